"""Integrals and sums to oo of waves, g(x)*cos(w*x + c), whose amplitude g falls only like a power.

Let T(a) be the integral from a, and p = pi/w. Then T(a + k*p) = (-1)**k * G(a + k*p), where G(z) is the integral over
t > 0 of g(z + t)*cos(w*t + w*a + c). If g is analytic in a right half-plane, is at most M there and tends to 0, then
turning the path up and down shows that G is analytic there too, with |G| <= M/w. The mean of T(a + k*p) under binomial
weights C(m, k)/2**m is an mth difference of G over 2**m: by Cauchy's estimate on discs of radius m*p, it is at most
m!/(2*m)**m * M/w. What separates T(a) from that mean are integrals over finite ranges.

Sums of such waves are summed by parts. Let z = exp(i*w), which is not 1, and let D be the forward difference. The sum
of g(k) * z**k over k >= a is g(a) * z**a/(1 - z), plus z/(1 - z) times the same sum for Dg. After m steps that leaves
|1 - z|**-m times the sum of |D**m g(k)|, and each of those is at most m! * M/(k - e)**m, if the half-plane begins at e.
"""

from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from flint import acb, arb, ctx, fmpq, fmpz

from pointnull_sym import work
from pointnull_sym.formula.calculus import ONE, ZERO, derivative, rational
from pointnull_sym.formula.tree import OO, PI, Formula, node
from pointnull_sym.numeric import switches
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.ends.constants import ConstantField, NoRule, ball, sign
from pointnull_sym.numeric.ends.tails import End, tails
from pointnull_sym.numeric.quadrature import effort, piece, total
from pointnull_sym.numeric.scope import precision

_MOST_WAVES = 64
_MOST_TERMS = 10**5  # that are added up before a wave's tail


class _Wave(NamedTuple):
    amplitude: Formula
    phase: Formula  # linear in x


def oscillates(term: Formula, x: str) -> bool:
    return any(part.op in ("sin", "cos") and x in part.symbols for part in term.walk())


def far_waves(term: Formula, x: str, field: ConstantField, least: arb) -> tuple[int, Formula, arb]:
    """A point beyond `least`; the part of the term that does not oscillate; the rest's integral from that point on."""
    steady, moving, order = ZERO, [], ctx.prec * 5 // 12 + 4
    for amplitude, phase in _waves(term, x):
        field.value(phase.subs({x: 0}))  # it must be defined
        if not sign(frequency := field.value(derivative(phase, x))):
            steady += amplitude * node("cos", phase.subs({x: 0}))
            continue
        smooth, edge, size = _in_half_plane(amplitude, x, field)
        step = arb.pi() / abs(ball(frequency))
        least = least.max(edge + order * step)
        moving.append((Curve(smooth * node("cos", phase), x, field.scope), step, size))
    if not (moving and least < 2**50):
        raise NoRule
    start, value = int(float(least.upper())) + 2, arb(0)
    for curve, step, size in moving:
        value += arb(0, size * step / arb.pi() * arb.fac_ui(order) / arb(2 * order) ** order)  # M/w * m!/(2*m)**m
        ways = fmpz(2) ** order
        for k in range(order):
            ways -= fmpz.bin_uiui(order, k)  # those in which the range reaches past this half period
            lobe = total([piece(curve, start + k * step, start + (k + 1) * step)], effort(curve.term))
            value += lobe.ball * ways / fmpz(2) ** order
    return start, steady, value


def summed_waves(term: Formula, k: str, field: ConstantField, first: int) -> tuple[int, Formula, arb]:
    """As `far_waves`, for a sum: an index from `first` on, the part that does not oscillate, and the rest's sum."""
    steady, moving, order, least = ZERO, [], ctx.prec * 5 // 12 + 4, arb(first)
    for amplitude, phase in _waves(term, k):
        field.value(phase.subs({k: 0}))  # it must be defined
        turns = field.value(derivative(phase, k) / (2 * PI))
        if isinstance(turns, fmpq) and turns.q == 1:
            steady += amplitude * node("cos", phase.subs({k: 0}))
            continue
        smooth, edge, size = _in_half_plane(amplitude, k, field)
        gap = 2 * abs(ball(turns).sin_pi())  # |1 - z|
        least = least.max(edge + 2 * order / gap)
        moving.append((smooth, phase, edge, size, gap))
    if not (moving and least < first + _MOST_TERMS):
        raise NoRule
    start, value = int(least.upper().ceil().upper().fmpz()), arb(0)
    for smooth, phase, edge, size, gap in moving:
        distance = start - edge  # the sum over k is at most its first term plus an integral
        value += arb(0, arb.fac_ui(order) * size / (gap * distance) ** order * (1 + distance / (order - 1)))
        with precision(ctx.prec + int(order * float((2 / gap).log().upper()) * 1.5)):  # the differences cancel
            heights, angle = Curve(smooth, k, field.scope), Curve(phase, k, field.scope)
            work.spend(order * (heights.cost + order * 1e-7))
            turn, following = (acb(0, angle.enclosure(at)).exp() for at in (start, start + 1))
            z, differences = following / turn, [heights.enclosure(start + step) for step in range(order)]
            for _ in range(order):
                value += (differences[0] * turn / (1 - z)).real
                turn *= z / (1 - z)
                differences = [after - before for before, after in pairwise(differences)]
    return start, steady, value


def _in_half_plane(amplitude: Formula, x: str, field: ConstantField) -> tuple[Formula, arb, arb]:
    """The amplitude without kinks, the left edge of a half-plane in which it tends to 0, and a bound on it there."""
    for tail in tails(amplitude, x, End(OO, -1, field), arb(2)):  # with Re u >= 2, a sector holds |Im u| <= pi/2
        if tail.continuation is None:
            break
        terms, region, narrow = tail.continuation
        if narrow or any(term.scale.order() >= 0 for term in terms):
            break
        return tail.smooth, region.start.exp(), region.range(terms).abs_upper()
    raise NoRule


def _waves(term: Formula, x: str) -> list[_Wave]:
    """The term as a sum of waves."""
    if not oscillates(term, x):
        return [_Wave(term, ZERO)]
    match term.op, term.args:
        case "sin" | "cos", (phase,) if switches.is_linear(phase, x):
            return [_Wave(ONE, phase if term.op == "cos" else phase - PI / 2)]
        case "add", args:
            return [wave for arg in args for wave in _waves(arg, x)]
        case "neg", (inner,):
            return [_Wave(-amplitude, phase) for amplitude, phase in _waves(inner, x)]
        case "div", (top, bottom) if not oscillates(bottom, x):
            return [_Wave(amplitude / bottom, phase) for amplitude, phase in _waves(top, x)]
        case "mul", args:
            return reduce(_product, (_waves(arg, x) for arg in args))
        case "pow", (base, exponent) if (count := rational(exponent)) in range(1, 7):
            return reduce(_product, [_waves(base, x)] * int(count or 0))
    raise NoRule


def _product(left: list[_Wave], right: list[_Wave]) -> list[_Wave]:
    waves = []
    for g, a in left:
        for h, b in right:
            waves += [_Wave(g * h, a + b)] if ZERO in (a, b) else [_Wave(g * h / 2, a + b), _Wave(g * h / 2, a - b)]
    if len(waves) > _MOST_WAVES:
        raise NoRule
    return waves
