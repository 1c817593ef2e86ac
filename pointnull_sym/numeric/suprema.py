"""Global suprema over an open interval, by branch and bound, with Newton's method at each peak."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterable, Iterator
from itertools import count, pairwise
from typing import NamedTuple

from flint import acb, arb, ctx, fmpq

from pointnull_sym.errors import Divergent, Undefined
from pointnull_sym.formula.tree import Formula
from pointnull_sym.numeric import roots, switches
from pointnull_sym.numeric.compiler import brief
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.cuts import MOST_SURPRISES, failure_near, insert, look_for_gaps, special_point
from pointnull_sym.numeric.ends.constants import ConstantField, NoRule, ball
from pointnull_sym.numeric.ends.tails import End, Tail, first_start, order, position, tails
from pointnull_sym.numeric.intervals import INFINITY, NAN, Value, ends
from pointnull_sym.numeric.quadrature import GUARD, effort
from pointnull_sym.numeric.scope import Scope, precision


class Unbounded(Divergent):
    """The supremum of `body` is infinite."""

    body: Formula


class Peak(NamedTuple):
    """`value` is not finite if unknown. The supremum is attained or approached only within the `places`.

    Those are disjoint balls, in order, or an infinite end. Where there are several, a tie was not ruled out.
    """

    value: arb
    places: tuple[arb, ...] = ()


class _Claim(NamedTuple):
    """The supremum over one share of the interval lies between `lower` and `upper`, and within `place`."""

    lower: arb
    upper: arb
    place: arb
    refine: Callable[[arb], Iterable[_Claim]] | None = None  # takes the best lower bound so far


def supremum(body: Formula, x: str, start: Formula, end: Formula, scope: Scope, *, strict: bool = False) -> Peak:
    """Of `body` over start < x < end, at the ambient precision. Raises Undefined if there certainly is none.

    If `strict`, it raises NoRule, with the reason, in place of giving a value that is not finite.
    """
    try:
        with precision(ctx.prec + GUARD):
            return _supremum(Curve(body, x, scope), [start, end], ConstantField(scope))
    except NoRule:
        if strict:
            raise
        return Peak(NAN)


def _supremum(whole: Curve, cuts: list[Formula], field: ConstantField) -> Peak:
    """Where a narrow place leaves the value in doubt, the search begins again with a cut there."""
    if order(cuts[0], cuts[1], field) <= 0:
        raise Undefined(f"the supremum of {brief(whole.term)} is over an empty interval")
    peak, doubt = _highest(list(_claims(whole, cuts, field)), 4 * effort(whole.term))
    for _ in range(MOST_SURPRISES):
        known = len(cuts)
        if peak.value.rel_accuracy_bits() < 16 and doubt.rad() < 1e-6 and doubt.is_finite():
            insert(special_point(whole.term, whole.x, doubt, field), cuts, field)
        if len(cuts) == known:
            break
        try:
            peak, doubt = _highest(list(_claims(whole, cuts, field)), 4 * effort(whole.term))
        except NoRule:
            break
    if not peak.value.is_finite():
        raise NoRule(f"its body could not be bounded {failure_near(whole.x, doubt)}")
    return peak


def _highest(claims: Iterable[_Claim], most_steps: int) -> tuple[Peak, arb]:
    """Also gives the place with the highest upper bound."""
    best, ties, final = -INFINITY, count(), []
    waiting: list[tuple[arb, int, _Claim]] = []
    for steps in range(most_steps, -1, -1):
        for claim in claims:
            best = max(best, claim.lower)
            if claim.refine:
                heapq.heappush(waiting, (-claim.upper, -next(ties), claim))
            elif claim.upper.is_finite():
                final.append(claim)
            else:
                return Peak(NAN), claim.place
        if not (steps and waiting) or waiting[0][2].upper < best:
            break
        refine = heapq.heappop(waiting)[2].refine
        claims = refine(best) if refine else ()
    rivals = [claim for claim in (*final, *(claim for _, _, claim in waiting)) if not claim.upper < best]
    places: list[arb] = []
    for place in sorted((claim.place for claim in rivals), key=arb.lower):
        places.append(places.pop().union(place) if places and places[-1].overlaps(place) else place)
    highest = max(rivals, key=lambda claim: claim.upper)
    if not (best.is_finite() and highest.upper.is_finite()):
        return Peak(NAN), highest.place
    return Peak(best.union(highest.upper), tuple(places)), highest.place


def _claims(whole: Curve, cuts: list[Formula], field: ConstantField) -> Iterator[_Claim]:
    for start, end in pairwise(cuts):
        yield from _within(whole, start, end, field)
    for cut in cuts[1:-1]:
        yield _enclosed(ball(field.value(whole.term.subs({whole.x: cut}))), position(cut, field))


def _within(whole: Curve, start: Formula, end: Formula, field: ConstantField) -> Iterator[_Claim]:
    x, edges = whole.x, [position(start, field), position(end, field)]
    term, (a, b) = switches.branched(whole.term, x), edges
    for zero in switches.linear_zeros(term, x).values():
        if a < whole.constant(zero) < b and isinstance(exact := whole.scope.value(zero), fmpq):
            whole.values(exact)  # a single undefined point is enough
    for at, side in enumerate([End(start, 1, field), End(end, -1, field)]):
        regular = whole.smooth(edges[at]).is_finite()
        if regular and roots.sign(whole.slope.smooth(edges[at])):
            continue
        nearer = _neighbourhoods(whole, tails(term, x, side, first_start(side, a, b)))
        if nearest := next(nearer, None):
            yield _beyond(whole, *nearest, nearer)
            edges[at] = side.at(nearest[0].start)
        elif not regular:
            look_for_gaps(whole, side, first_start(side, a, b))
            raise NoRule(f"its body could not be bounded {failure_near(x, (a, b)[at])}")
    yield from _between(whole, term, edges[0], edges[1], 0)


def _neighbourhoods(whole: Curve, nearer: Iterator[Tail]) -> Iterator[tuple[Tail, _Claim]]:
    """Ever smaller neighbourhoods of an end. The place is the end itself once nothing else can compete."""
    for tail in nearer:
        try:
            lower, upper, unattained = tail.supremum()
        except NoRule:
            continue
        if lower == INFINITY:
            error = Unbounded(f"{brief(whole.term)} is unbounded as {whole.x} approaches {tail.end.term!s}")
            error.body = whole.term
            raise error
        end = position(tail.end.term, tail.end.field)
        nearest = end.union(tail.end.at(tail.start)) if end.is_finite() else arb(0, INFINITY)
        yield tail, _Claim(lower, upper, end if unattained else nearest)


def _beyond(whole: Curve, tail: Tail, claim: _Claim, nearer: Iterator[tuple[Tail, _Claim]]) -> _Claim:
    def shrunk(_: arb) -> Iterator[_Claim]:
        if (nearest := next(nearer, None)) is None:
            yield claim
            return
        yield _beyond(whole, *nearest, nearer)
        near, far = tail.end.at(nearest[0].start), tail.end.at(tail.start)
        a, b = (near, far) if tail.end.inward > 0 else (far, near)
        yield from _between(whole, tail.smooth, a, b, int(float(nearest[0].start)))

    end = position(tail.end.term, tail.end.field)
    tight = claim.lower.is_finite() and claim.upper - claim.lower <= abs(claim.lower) * arb((1, GUARD // 2 - ctx.prec))
    return claim if tight or end.contains(claim.place) else claim._replace(refine=shrunk)


def _between(whole: Curve, term: Formula, a: arb, b: arb, depth: int) -> Iterator[_Claim]:
    """From a to b, both included. There `term` is the body, perhaps with some of its branches chosen."""
    low, high = a.upper(), b.lower()
    if not low < high:
        yield _at(whole, a.union(b))
        return
    yield from (_at(whole, a.union(low)), _at(whole, b.union(high)))  # `low` and `high` are rounded inwards
    for smooth, start, end in switches.stretches(term, whole.x, whole.scope, low, high):
        if smooth is None:
            yield _at(whole, start.union(end))
        else:
            yield _over(Curve(smooth, whole.x, whole.scope), start, end, depth)


def _enclosed(values: Value, place: arb, refine: Callable[[arb], Iterable[_Claim]] | None = None) -> _Claim:
    low, high = ends(values)
    return _Claim(low, high, place, refine) if low.is_finite() else _Claim(-INFINITY, INFINITY, place, refine)


def _rough(curve: Curve, depth: int) -> int:
    if curve.is_nested and depth < 12:
        return min(ctx.prec, roots.NESTED_ROUGH)
    return min(ctx.prec, 64 * (2 + depth // 16))


def _at(curve: Curve, place: arb) -> _Claim:
    """A ball that holds a point of the interval, or an end at which the curve is continuous."""
    with precision(_rough(curve, 0)):
        values = curve.values(place)
    return _enclosed(values, place, lambda _: [_enclosed(curve.values(place), place)])


def _over(curve: Curve, a: arb, b: arb, depth: int) -> _Claim:
    span = a.union(b)
    with precision(_rough(curve, depth)):
        claim = _enclosed(curve.values(span), span, lambda best: _examined(curve, a, b, depth, claim.upper, best))
        if curve.steep:
            claim = claim._replace(upper=min(claim.upper, curve.bound(acb(span))))
    return claim


def _examined(curve: Curve, a: arb, b: arb, depth: int, upper: arb, best: arb) -> Iterator[_Claim]:
    """By the mean value theorem, f lies in f(middle) + f'(span)*(span - middle). If that may beat `best`: a monotone f
    is highest at an end, a concave one where its slope changes sign, and any other range is split.
    """
    span, middle = a.union(b), roots.split_point(a, b)
    if curve.x not in curve.term.symbols:
        yield _enclosed(curve.values(span), span)
        return
    with precision(_rough(curve, depth)):
        height, offset = curve.enclosure(middle), span - middle
        # A positive product is better studied through its logarithm, which rises and peaks with it.
        logarithmic = curve.steep and height > 0 and curve.log_slope.smooth(span).is_finite()
        slope = curve.log_slope if logarithmic else curve.slope
        rate, bend = (each.smooth(span) if upper.is_finite() else NAN for each in (slope, slope.slope))
        if rate.is_finite() and bend.is_finite():
            rate = rate.intersection(slope.at(middle) + bend * offset)
        centred = height * (rate * offset).exp() if logarithmic else height + rate * offset
        upper = centred.upper() if centred.upper() < upper else upper
    lower = _enclosed(height, middle).lower
    if upper < best:
        return
    if roots.sign(rate):
        yield _at(curve, b if rate > 0 else a)
    elif rate.is_finite() and bend < 0:
        for low, high, side in roots.signs(slope.smooth, slope.slope.smooth, a, b):
            yield _at(curve, high if side == 1 else low if side == -1 else low.union(high))
    elif _rough(curve, depth) == ctx.prec and upper - lower < 4 * height.rad() + abs(lower) * arb((1, -ctx.prec)):
        yield _Claim(lower, upper, span)
    elif a < middle < b and depth < ctx.prec + 100:
        halves = _over(curve, a, middle, depth + 1), _over(curve, middle, b, depth + 1)
        yield from (half._replace(lower=max(half.lower, lower), upper=min(half.upper, upper)) for half in halves)
    else:
        yield _Claim(lower, upper, span)
