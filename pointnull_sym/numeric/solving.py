"""The one zero, or the one maximum point, of a formula on an open interval. It must have a value throughout.

Every part of the interval is examined, so a finite ball also shows that there is no other such point.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from flint import arb, ctx, fmpq

from pointnull_sym.errors import Undefined
from pointnull_sym.formula.tree import Formula, num
from pointnull_sym.numeric import logic, roots, switches
from pointnull_sym.numeric.compiler import brief
from pointnull_sym.numeric.curves import Curve, is_continuous
from pointnull_sym.numeric.cuts import MOST_SURPRISES, failure_near, insert, look_for_gaps, special_point
from pointnull_sym.numeric.ends.constants import ConstantField, NoRule, ball, is_zero, sign
from pointnull_sym.numeric.ends.tails import End, first_start, order, position, tails
from pointnull_sym.numeric.intervals import ZERO, as_ball, between, simple_fraction
from pointnull_sym.numeric.quadrature import GUARD, effort
from pointnull_sym.numeric.quantiles import is_quantile
from pointnull_sym.numeric.scope import Scope, precision
from pointnull_sym.numeric.suprema import supremum

_DEPTH = 10


class _Finding(NamedTuple):
    """A ball that holds exactly one zero, if `is_zero`; or else one about which nothing is known."""

    place: fmpq | arb
    is_zero: bool


def root(body: Formula, x: str, start: Formula, end: Formula, scope: Scope) -> fmpq | arb:
    with precision(ctx.prec + GUARD):
        whole, field, cuts = Curve(body, x, scope), ConstantField(scope), [start, end]
        within = f"{x} between {brief(start)} and {brief(end)}"
        if order(start, end, field) <= 0:
            raise Undefined(f"{brief(body)} has no root, as there is no {within}")
        if is_quantile(body, x, start, end, scope):
            zero = roots.root(whole.enclosure, whole.slope.smooth, *(position(cut, field) for cut in cuts), rising=True)
            if zero.is_finite() and position(start, field) < zero < position(end, field):
                return _exactly(whole, zero)
        for _ in range(MOST_SURPRISES):
            zeros, doubts = list[fmpq | arb](), list[arb]()
            for place, is_a_zero in _findings(whole, cuts, field):
                if is_a_zero:
                    zeros.append(place)
                else:
                    doubts.append(as_ball(place))
                if len(zeros) > 1:
                    near = " and ".join(_shown(each) for each in sorted(zeros, key=lambda each: as_ball(each).mid()))
                    raise Undefined(f"{brief(body)} has more than one root for {within}, such as {near}")
            if not doubts:
                if not zeros:
                    raise Undefined(f"{brief(body)} has no root for {within}")
                return _exactly(whole, zeros[0])
            known = len(cuts)
            for place in doubts[:MOST_SURPRISES]:
                insert(special_point(body, x, place, field), cuts, field)
            if len(cuts) == known:
                break
        raise NoRule(f"the sign of {brief(body)} could not be told {failure_near(x, doubts[0])}")


def _shown(place: fmpq | arb) -> str:
    return as_ball(place).mid().str(6, radius=False)


def _exactly(whole: Curve, zero: fmpq | arb) -> fmpq | arb:
    """A rational in the ball at which the formula is exactly 0 is that zero, since the ball holds no other."""
    if isinstance(zero, arb) and not whole.is_nested and (guess := simple_fraction(zero)) is not None:
        point = fmpq(guess.numerator, guess.denominator)
        with suppress(NoRule):
            if zero.contains(point) and is_zero(
                ConstantField(whole.scope).value(whole.term.subs({whole.x: num(guess)}))
            ):
                return point
    return zero


def _findings(whole: Curve, cuts: list[Formula], field: ConstantField) -> Iterator[_Finding]:
    """Together they hold every zero."""
    term = switches.branched(whole.term, whole.x)
    for cut in cuts[1:-1]:
        place = field.value(cut)
        exact = place if isinstance(place, fmpq) else ball(place)
        try:
            if not sign(field.value(whole.term.subs({whole.x: cut}))):
                yield _Finding(exact, True)
        except NoRule:
            yield _Finding(exact, False)
    for low, high in pairwise(cuts):
        a, b = position(low, field), position(high, field)
        edges = []
        for end in End(low, 1, field), End(high, -1, field):
            if (edge := _edge(whole, term, end, a, b)) is None:
                yield _Finding(position(end.term, field), False)
                edge = end.at(2 * first_start(end, a, b)).mid()  # two zeros further in would still settle the matter
            elif steady := _monotone_stretch(whole, term, end, first_start(end, a, b), edge):
                edge, zeros = steady
                yield from zeros
            edges.append(edge)
        first, last = edges
        if not (a.lower() <= first and last <= b.upper()):
            raise NoRule
        if first < last:
            for smooth, left, right in switches.stretches(term, whole.x, whole.scope, first, last):
                if smooth is not None:
                    yield from _zeros(Curve(smooth, whole.x, whole.scope), left, right)
                elif not roots.sign(whole.enclosure(left.union(right))):
                    yield _Finding(left.union(right), False)


def _edge(whole: Curve, term: Formula, end: End, a: arb, b: arb) -> arb | None:
    """An exact point of the interval, such that there is no zero between it and the end, or at it."""
    place = a if end.inward > 0 else b
    if place.is_finite() and roots.sign(whole.enclosure(place) if whole.smooth(place).is_finite() else arb(0)):
        return place.upper() if end.inward > 0 else place.lower()
    start = first_start(end, a, b)
    for tail in tails(term, whole.x, end, start):
        if not tail.terms:
            raise Undefined(f"{brief(whole.term)} has more than one root: it is 0 as {whole.x} nears {end.term!s}")
        if tail.sign():
            edge = end.at(tail.start)
            return (edge.lower() if end.inward > 0 else edge.upper()) if a < edge < b else None
    look_for_gaps(whole, end, start)
    return None


def _monotone_stretch(
    whole: Curve, term: Formula, end: End, start: arb, edge: arb
) -> tuple[arb, list[_Finding]] | None:
    """A point further in than the edge, and any zero between the two, if an expansion shows the slope's sign there.

    Expansions cancel what balls cannot, as in x/sqrt(1 + x**2), so this spares a fine subdivision of a long tail.
    """
    x, inward = whole.x, end.inward
    is_long = inward * (end.at(1.5 * start) - edge) > 0
    if whole.is_nested or not is_long or whole.smooth(position(end.term, end.field)).is_finite():
        return None
    for tail in tails(term, x, end, start):  # each shows that the formula is defined beyond its start
        inner = end.at(tail.start).lower() if inward > 0 else end.at(tail.start).upper()
        if not inward * (inner - edge) > 0:
            break
        curve = Curve(tail.smooth, x, whole.scope)
        slope = next(tails(curve.slope.term, x, end, tail.start), None)
        if slope and slope.start == tail.start and slope.sign():
            low, high = (edge, inner) if inward > 0 else (inner, edge)
            left, right = (roots.sign(curve.enclosure(each)) for each in (low, high))
            if left and right:
                return inner, [_Finding(_only_zero(curve, low, high, right), True)] if left != right else []
    return None


def _only_zero(curve: Curve, a: arb, b: arb, last: int) -> arb:
    """Where the curve is continuous and strictly monotone, and changes sign to `last`."""
    zero = roots.root(curve.enclosure, curve.slope.smooth, a, b, roots.split_point(a, b), rising=last > 0)
    return zero if zero.is_finite() else _halved(curve, a, b, last)


def _zeros(curve: Curve, low: arb, high: arb, bits: int = 0) -> Iterator[_Finding]:
    """They are isolated at a low precision, and then each is narrowed."""
    if curve.x not in curve.term.symbols and curve.enclosure(low).is_zero() and low < high:
        yield from (_Finding(low, True), _Finding(high, True))
        return
    bits = bits or min(ctx.prec, roots.NESTED_ROUGH if curve.is_nested else roots.ROUGH)
    with precision(bits):
        doubtful = list(_in_doubt(curve, low, high)) if curve.is_nested else [(low, high)]
        found = [
            each
            for ends in doubtful
            for each in roots.signs(curve.enclosure, curve.slope.smooth, *ends, effort(curve.term))
        ]
    for a, b, side in found:
        if side:
            continue
        left, right = (roots.sign(curve.enclosure(each)) for each in (a, b))
        if side == 0 and left * right < 0:  # it is continuous and strictly monotone here
            yield _Finding(_only_zero(curve, a, b, right), True)
        elif side == 0 and left * right > 0:
            continue
        elif bits < ctx.prec:
            yield from _zeros(curve, a, b, ctx.prec)
        else:
            yield _Finding(a.union(b), False)


def _in_doubt(curve: Curve, low: arb, high: arb, depth: int = 0) -> Iterator[tuple[arb, arb]]:
    """The short ranges in which a zero may lie. A range of values that is too wide for a ball may still have a sign."""
    values, middle = curve.values(between(low, high)), roots.split_point(low, high)
    if logic.equal(values, ZERO) == logic.FALSE:
        return
    if depth < _DEPTH and low < middle < high and high - low > abs(low).max(abs(high)).max(int(low * high <= 0)) / 6:
        yield from _in_doubt(curve, low, middle, depth + 1)
        yield from _in_doubt(curve, middle, high, depth + 1)
    else:
        yield low, high


def _halved(curve: Curve, a: arb, b: arb, last: int) -> arb:
    """The zero by bisection, where the sign at b is `last`."""
    for _ in range(ctx.prec):
        middle = roots.split_point(a, b)
        if not (a < middle < b and (side := roots.sign(curve.enclosure(middle)))):
            break
        a, b = (a, middle) if side == last else (middle, b)
    return a.union(b)


def maximum_point(body: Formula, x: str, start: Formula, end: Formula, scope: Scope) -> fmpq | arb:
    """The supremum is attained or approached only in its `places`. It remains to show that it is attained just once."""
    places = supremum(body, x, start, end, scope, strict=True).places
    with precision(ctx.prec + GUARD):
        whole, field = Curve(body, x, scope), ConstantField(scope)
        a, b = position(start, field), position(end, field)
        if x not in body.symbols:
            raise Undefined(f"{brief(body)} is the same for every {x}, so no one point is its greatest")
        if all(_is_only_an_end(whole, place, a, b) for place in places):
            raise Undefined(f"{brief(body)} has no greatest value: it only nears its supremum at an end of the range")
        hull = places[0].union(places[-1])
        if not a < hull < b:
            raise NoRule(f"the greatest value of {brief(body)} could not be told from that near an end of the range")
        # A continuous function attains its supremum on a closed interval; and only once, if it is strictly concave.
        if whole.smooth(hull).is_finite() and whole.slope.slope.smooth(hull) < 0:
            return _exactly(whole.slope, _stationary_point(whole, hull))
        if _is_bent_once(whole, hull):
            return hull
        points = [_isolated_peak(whole, place, field, a, b) for place in places]
        if len(points) == 1 and points[0] is not None:
            found = field.value(points[0])
            return found if isinstance(found, fmpq) else ball(found)
        if known := [point for point in points if point is not None]:
            heights = [field.value(body.subs({x: point})) for point in known]
            ties = all(is_zero(height - heights[0]) for height in heights)
            if len(known) == len(points) and ties and order(known[0], known[-1], field):
                raise Undefined(f"{brief(body)} is greatest both at {brief(known[0])} and at {brief(known[-1])}")
        raise NoRule(f"it could not be shown that {brief(body)} is greatest at just one point {failure_near(x, hull)}")


def _is_only_an_end(whole: Curve, place: arb, a: arb, b: arb) -> bool:
    """Whether no point of the open interval in that place can be a maximum."""
    if place in (a, b):
        return True
    return whole.smooth(place).is_finite() and bool(roots.sign(whole.slope.smooth(place)))


def _stationary_point(whole: Curve, hull: arb) -> arb:
    """The slope's one zero in the ball, more tightly if a rival nearby has widened that."""
    if hull.rel_accuracy_bits() < ctx.prec - 2 * GUARD:
        slope = whole.slope
        zero = roots.root(slope.smooth, slope.slope.smooth, hull.lower(), hull.upper(), rising=False)
        if zero.is_finite() and hull.contains(zero):
            return zero
    return hull


def _is_bent_once(whole: Curve, place: arb) -> bool:
    """Whether it is continuous, and made of two strictly monotone branches that meet at no more than one point.

    Then it attains its supremum there, and no other point can be a local maximum.
    """
    x, scope = whole.x, whole.scope.having({whole.x: place})
    term = switches.settled(switches.branched(whole.term, x), x, scope, lambda each: switches.decided(each, scope))
    switch = switches.first_switch(term, x)
    margin = None if switch is None else switches.margin(switch)
    if switch is None or margin is None or not is_continuous(whole.term, x):
        return False
    sides = [switches.assumed(term, x, switch, switches.outcome(switch, side)) for side in (1, -1)]
    curves = [Curve(each, x, whole.scope) for each in (margin, *sides)]
    return all(each.smooth(place).is_finite() and roots.sign(each.slope.smooth(place)) for each in curves)


def _isolated_peak(whole: Curve, place: arb, field: ConstantField, a: arb, b: arb) -> Formula | None:
    """An exact point between a and b that is higher than all else in that place, as at a kink or a flat top."""
    point = special_point(whole.term, whole.x, place, field)
    with suppress(NoRule, Undefined):
        if not a < position(point, field) < b:
            return None
        drop = switches.branched(whole.term - whole.term.subs({whole.x: point}), whole.x)
        distance = abs(place - position(point, field)).upper()
        for inward in 1, -1:
            near = (tail for tail in tails(drop, whole.x, End(point, inward, field), arb(2)) if tail.sign())
            if not ((tail := next(near, None)) and tail.sign() < 0 and distance < (-tail.start).exp()):
                return None
        return point
    return None
