"""Improper Riemann integrals. The range is cut at kinks and singular points; each singular end gets a Tail."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import pairwise

from flint import acb, arb, ctx

from pointnull_sym.errors import Undefined
from pointnull_sym.formula.calculus import derivative
from pointnull_sym.formula.tree import BINDERS, OO, PI, Formula, infinity, node, num, sym
from pointnull_sym.numeric import roots, switches
from pointnull_sym.numeric.compiler import brief
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.ends.constants import Field, Unknown, ball
from pointnull_sym.numeric.ends.tails import End, Tail, first_start, order, position, tails
from pointnull_sym.numeric.intervals import NAN, simple_fraction
from pointnull_sym.numeric.quadrature import GUARD, Part, Share, effort, piece, total
from pointnull_sym.numeric.scope import Scope, precision
from pointnull_sym.numeric.waves import far_waves, oscillates

_MOST_SURPRISES = 8  # singular points that are found only by running into them


def integral(body: Formula, x: str, start: Formula, end: Formula, scope: Scope) -> arb:
    with precision(ctx.prec + GUARD):
        return _integral(body, x, start, end, Field(scope))


def _integral(body: Formula, x: str, start: Formula, end: Formula, field: Field) -> arb:
    try:
        direction = order(start, end, field)
    except Unknown:  # the ends overlap
        a, b = (ball(field.value(each)) for each in (start, end))
        return crude(Curve(body, x, field.scope), a, b).ball
    if not direction:
        return arb(0)
    cuts = [start, end] if direction > 0 else [end, start]
    for _ in range(_MOST_SURPRISES):
        result = total(_parts(body, x, cuts, field), effort(body))
        known = len(cuts)
        if not result.place.is_finite() or not _insert(_recognised(result.place), cuts, field) or len(cuts) == known:
            break
    return direction * result.ball


def planned(term: Formula, box: Scope, steps: int) -> tuple[arb, list[Share]] | None:
    """At each point of a box of parameters, the integral lies in the ball plus the shares' weighted sums at that point.

    None, unless that ball is narrow enough to be of use.
    """
    (start, end), field, shares = term.ends, Field(box), list[Share]()
    with suppress(Unknown, Undefined):
        if order(start, end, field) > 0:
            parts = _parts(term.body, term.variable.value, [start, end], field)
            rest = total(parts, steps * (1 + ctx.prec // 1000), shares).ball
            size = sum((share.size for share in shares), arb(0))
            if rest.rad() + size.rad() < size * arb((1, 20 - ctx.prec)):
                return rest, shares
    return None


def _parts(body: Formula, x: str, cuts: list[Formula], field: Field) -> list[Part]:
    """Adds the likely kinks and singular points to the cuts."""
    zeros = switches.linear_zeros(switches.branched(body, x), x)
    placed = {margin for margin, zero in zeros.items() if _insert(zero, cuts, field)}
    return [part for a, b in pairwise(cuts) for part in _segment(body, x, a, b, field, placed)]


def _insert(cut: Formula, cuts: list[Formula], field: Field) -> bool:
    """Add a cut if it is new and inside the range. Says whether it now lies strictly inside no segment."""
    try:
        field.value(cut)
        sides = [order(other, cut, field) for other in cuts]
    except (Unknown, Undefined):
        return False
    if sides[0] > 0 > sides[-1] and 0 not in sides:
        cuts.insert(sides.index(-1), cut)
    return True


def _recognised(place: arb) -> Formula:
    """A guess at the exact point in a narrow ball. Any guess is a valid cut."""
    for unit, value in (num(1), place), (PI, place / arb.pi()):
        if guess := simple_fraction(value + arb(0, 1e-13), 10**4):
            return num(guess) * unit
    return num(0)


def _segment(body: Formula, x: str, low: Formula, high: Formula, field: Field, placed: set[Formula]) -> Iterator[Part]:
    """Between two neighbouring cuts. The margins that are `placed` are linear and have no zero there."""
    a, b = position(low, field), position(high, field)
    if a.is_finite() and b.is_finite():
        inside = (a + b) / 2
    else:
        inside = a + 1 if a.is_finite() else b - 1 if b.is_finite() else arb(0)

    def branch(switch: Formula) -> Formula | None:
        margin = switches.margin(switch)
        if margin is None or margin not in placed:
            return None
        side = roots.sign(Curve(margin, x, field.scope).smooth(inside))
        return switches.outcome(switch, side) if side else None

    whole = Curve(body, x, field.scope)
    curve = Curve(switches.settled(switches.branched(body, x), x, field.scope, branch), x, field.scope)
    edges = []
    for edge, end in (a, End(low, 1, field)), (b, End(high, -1, field)):
        if not curve.smooth(edge).is_finite() and (near := _near_end(whole, curve.term, end, first_start(end, a, b))):
            edge, part = near
            yield part
        edges.append(edge)
    if edges[0].is_finite() and edges[1].is_finite():
        yield from finite_parts(whole, curve, *edges)
    else:
        yield Part(NAN)


def _near_end(whole: Curve, term: Formula, end: End, start: arb) -> tuple[arb, Part] | None:
    """A point near a singular or infinite end, and the integral between the two. There `term` equals `whole`."""
    x = whole.x
    if infinity(end.term) and oscillates(term, x) and (waving := _waving(term, x, end, start)):
        return waving
    for tail in tails(term, x, end, start):
        with suppress(Unknown):
            beyond = tail.integral(tail.start)
            if beyond is None and tail.sign():  # by comparison with its first scale
                raise Undefined(f"the integral of {brief(whole.term)} diverges as {x} approaches {end.term!s}")
            if beyond is not None and beyond.is_finite():
                return end.at(tail.start), integral_beyond(whole, tail, tail.start)
    _look_for_gaps(whole, end, start)
    return None


def _waving(term: Formula, x: str, end: End, u: arb) -> tuple[arb, Part] | None:
    """A point near an infinite end and the integral beyond it, if the term is made of waves that fall slowly."""
    try:
        start, steady, value = far_waves(term.subs({x: -sym(x)}) if end.inward > 0 else term, x, end.field, u.exp())
    except (Unknown, Undefined):
        return None
    return arb(-end.inward * start), Part(value + _integral(steady, x, num(start), OO, Field(end.field.scope)))


def _look_for_gaps(whole: Curve, end: End, u: arb) -> None:
    """Raise Undefined if a few samples near the end find a stretch on which the integrand has no value."""
    for doublings in range(5 if u.is_finite() else 0):
        crude(whole, *end.between(u * 2**doublings, u * (2**doublings + 2**-20)))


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
        value = tail.integral(u)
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
        self.tail = tail

    def bound(self, box: acb) -> arb:
        size = self.tail.bound(box)
        return size if size.is_finite() and not self.steep else min(size, super().bound(box))


def _in_logarithm(body: Formula, x: str, end: End) -> Formula:
    growing = infinity(end.term)
    distance = node("exp", sym(x) if growing else -sym(x))
    if growing:
        return body.subs({x: -end.inward * distance}) * distance
    vanishing = set()  # such as 1 - x at 1, which would cancel
    for part, zero in switches.linear_zeros(body, x).items():
        with suppress(Unknown, Undefined):
            if order(zero, end.term, end.field) == 0:
                vanishing.add(part)

    def moved(part: Formula) -> Formula:
        if part in vanishing:
            return derivative(part, x) * end.inward * distance
        if part.op in BINDERS or not part.args:
            return part.subs({x: end.term + end.inward * distance})
        return part.map(moved)

    return moved(body) * distance
