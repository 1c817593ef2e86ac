"""Improper Riemann integrals. The range is cut at kinks and singular points; each singular end gets a Tail."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial

from flint import acb, arb, ctx

from pointnull_sym.errors import Divergent, Undefined
from pointnull_sym.formula.tree import OO, Formula, infinity, node, num, sym
from pointnull_sym.numeric import switches
from pointnull_sym.numeric.compiler import brief
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.cuts import (
    MOST_SURPRISES,
    failure_near,
    insert,
    look_for_gaps,
    segments,
    shifted,
    special_point,
)
from pointnull_sym.numeric.ends.constants import ConstantField, NoRule, ball
from pointnull_sym.numeric.ends.tails import End, Tail, first_start, order, position, tails
from pointnull_sym.numeric.intervals import NAN
from pointnull_sym.numeric.quadrature import GUARD, Part, Share, effort, piece, total
from pointnull_sym.numeric.scope import Scope, precision
from pointnull_sym.numeric.waves import far_waves, oscillates


def integral(body: Formula, x: str, start: Formula, end: Formula, scope: Scope) -> arb:
    with precision(ctx.prec + GUARD):
        return _integral(body, x, start, end, ConstantField(scope))


def _integral(body: Formula, x: str, start: Formula, end: Formula, field: ConstantField) -> arb:
    try:
        direction = order(start, end, field)
    except NoRule:  # the ends overlap
        a, b = (ball(field.value(each)) for each in (start, end))
        return crude(Curve(body, x, field.scope), a, b).ball
    if not direction:
        return arb(0)
    cuts = [start, end] if direction > 0 else [end, start]
    for _ in range(MOST_SURPRISES):
        result = total(_parts(body, x, cuts, field), effort(body))
        known = len(cuts)
        if result.place.is_finite():
            insert(special_point(body, x, result.place, field), cuts, field)
        if len(cuts) == known:
            break
    if not result.ball.is_finite():
        raise NoRule(f"its integrand could not be bounded {failure_near(x, result.place)}")
    return direction * result.ball


def planned(term: Formula, box: Scope, steps: int) -> tuple[arb, list[Share]] | None:
    """At each point of a box of parameters, the integral lies in the ball plus the shares' weighted sums at that point.

    None, unless that ball is narrow enough to be of use.
    """
    (start, end), field, shares = term.ends, ConstantField(box), list[Share]()
    with suppress(NoRule, Undefined):
        if order(start, end, field) > 0:
            parts = _parts(term.body, term.variable.value, [start, end], field)
            rest = total(parts, steps * (1 + ctx.prec // 1000), shares).ball
            size = sum((share.size for share in shares), arb(0))
            if rest.rad() + size.rad() < size * arb((1, 20 - ctx.prec)):
                return rest, shares
    return None


def _parts(body: Formula, x: str, cuts: list[Formula], field: ConstantField) -> list[Part]:
    return [part for each in segments(body, x, cuts, field) for part in _segment(body, x, *each, field)]


def _segment(body: Formula, x: str, term: Formula, low: Formula, high: Formula, field: ConstantField) -> Iterator[Part]:
    """Between two neighbouring cuts, where `term` equals the body."""
    a, b = position(low, field), position(high, field)
    whole, curve = Curve(body, x, field.scope), Curve(term, x, field.scope)
    edges = []
    for edge, end in (a, End(low, 1, field)), (b, End(high, -1, field)):
        if not curve.smooth(edge).is_finite() and (near := _near_end(whole, curve.term, end, first_start(end, a, b))):
            edge, part = near
            yield part
        edges.append(edge)
    if edges[0].is_finite() and edges[1].is_finite():
        yield from finite_parts(whole, curve, *edges)
    else:
        yield Part(NAN, None, a if not edges[0].is_finite() else b)


def _near_end(whole: Curve, term: Formula, end: End, start: arb) -> tuple[arb, Part] | None:
    """A point near a singular or infinite end, and the integral between the two. There `term` equals `whole`."""
    x = whole.x
    if infinity(end.term) and oscillates(term, x) and (waving := _waving(term, x, end, start)):
        return waving
    found = None
    for tail in tails(term, x, end, start):
        with suppress(NoRule):
            beyond = tail.integral(tail.start)
            if beyond is None and tail.sign():  # by comparison with its first scale
                raise Divergent(f"the integral of {brief(whole.term)} diverges as {x} approaches {end.term!s}")
            if beyond is not None and beyond.is_finite():
                found = tail
                if not (whole.steep and tail.is_crude(tail.terms)):
                    break
    if found:
        return end.at(found.start), integral_beyond(whole, found, found.start)
    look_for_gaps(whole, end, start)
    return None


def _waving(term: Formula, x: str, end: End, u: arb) -> tuple[arb, Part] | None:
    """A point near an infinite end and the integral beyond it, if the term is made of waves that fall slowly."""
    try:
        start, steady, value = far_waves(term.subs({x: -sym(x)}) if end.inward > 0 else term, x, end.field, u.exp())
    except (NoRule, Undefined):
        return None
    return arb(-end.inward * start), Part(value + _integral(steady, x, num(start), OO, ConstantField(end.field.scope)))


def finite_parts(whole: Curve, curve: Curve, a: arb, b: arb) -> Iterator[Part]:
    """From a to b. `curve` equals `whole` inside that range, but may have had some of its branches chosen."""
    low, high = a.upper(), b.lower()
    if not low < high:
        yield crude(whole, a, b)
    elif switches.first_switch(curve.term, curve.x) is None:
        yield piece(curve, a, b)
    else:
        yield from (crude(whole, *ends) for ends in ((a, low), (high, b)) if not (ends[0] - ends[1]).is_zero())
        for term, start, end in switches.stretches(curve.term, curve.x, curve.scope, low, high):
            yield crude(whole, start, end) if term is None else piece(Curve(term, curve.x, curve.scope), start, end)


def crude(curve: Curve, a: arb, b: arb) -> Part:
    """The width times the range of values. These functions are integrable wherever they are defined and bounded."""
    try:
        return Part((b - a) * curve.enclosure(a.union(b)), None, a.union(b))
    except Undefined:
        if a < b:
            raise
        return Part(NAN)


def integral_beyond(whole: Curve, tail: Tail, u: arb) -> Part:
    """The part beyond u. To refine it, some is integrated numerically and less is left to the expansion."""

    # Plain balls cannot tell x from an end other than 0 once they are within about exp(-0.69*precision) of it.
    blurred = not (infinity(tail.end.term) or position(tail.end.term, tail.end.field) == 0 or tail.continuation)
    farthest = arb(ctx.prec // 2 if blurred else (1, ctx.prec + 64))

    @cache
    def curve() -> Curve:
        return _Logarithmic(tail) if tail.continuation else Curve(tail.smooth, tail.x, whole.scope)

    def beyond(u: arb) -> Part:
        value = tail.renewed(u).integral(u)
        return Part(NAN) if value is None else Part(value, partial(extended, u) if u < farthest else None)

    def extended(u: arb, tolerance: arb) -> Iterator[Part]:
        for factor in (1.5, 2, 3, 4) if tail.continuation else (1.25, 1.5, 1.75, 2):
            rest = beyond(further := (u * factor).min(farthest + 1).mid())
            if rest.ball.rad() < tolerance:
                break
        yield rest
        if tail.continuation:
            yield piece(curve(), u, further)
        else:
            yield from finite_parts(whole, curve(), *tail.end.between(u, further))

    return beyond(u)


class _Logarithmic(Curve):
    """The integrand in the variable u = log(X), in which a power of X is entire and falls exponentially."""

    def __init__(self, tail: Tail) -> None:
        term = _in_logarithm(tail.smooth, tail.x, tail.end)
        with precision(ctx.prec * 5 // 3 if tail.expander.cancels else ctx.prec):
            super().__init__(term, tail.x, tail.end.field.scope)
        self.tail, self.is_crude = tail, tail.has_crude_continuation

    def bound(self, box: acb) -> arb:
        size = self.tail.bound(box)
        return size if size.is_finite() and not (self.steep or self.is_crude) else min(size, super().bound(box))


def _in_logarithm(body: Formula, x: str, end: End) -> Formula:
    growing = infinity(end.term)
    distance = node("exp", sym(x) if growing else -sym(x))
    if growing:
        return body.subs({x: -end.inward * distance}) * distance
    return shifted(body, x, end, distance) * distance
