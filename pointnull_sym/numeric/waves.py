"""Integrals to oo of waves, g(x)*cos(w*x + c), whose amplitude g falls only like a power.

Let T(a) be the integral from a, and p = pi/w. Then T(a + k*p) = (-1)**k * G(a + k*p), where G(z) is the integral over
t > 0 of g(z + t)*cos(w*t + w*a + c). If g is analytic in a right half-plane, is at most M there and tends to 0, then
turning the path up and down shows that G is analytic there too, with |G| <= M/w. The mean of T(a + k*p) under binomial
weights C(m, k)/2**m is an mth difference of G over 2**m: by Cauchy's estimate on discs of radius m*p, it is at most
m!/(2*m)**m * M/w. What separates T(a) from that mean are integrals over finite ranges.
"""

from functools import reduce
from typing import NamedTuple

from flint import arb, ctx, fmpz

from pointnull_sym.formula.calculus import ONE, ZERO, derivative, rational
from pointnull_sym.formula.tree import OO, PI, Formula, node
from pointnull_sym.numeric import switches
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.ends.constants import Field, Unknown, ball, sign
from pointnull_sym.numeric.ends.tails import End, tails
from pointnull_sym.numeric.quadrature import effort, piece, total

_MOST_WAVES = 64


class _Wave(NamedTuple):
    amplitude: Formula
    phase: Formula  # linear in x


def oscillates(term: Formula, x: str) -> bool:
    return any(part.op in ("sin", "cos") and x in part.symbols for part in term.walk())


def far_waves(term: Formula, x: str, field: Field, least: arb) -> tuple[int, Formula, arb]:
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
        raise Unknown
    start, value = int(float(least.upper())) + 2, arb(0)
    for curve, step, size in moving:
        value += arb(0, size * step / arb.pi() * arb.fac_ui(order) / arb(2 * order) ** order)
        ways = fmpz(2) ** order
        for k in range(order):
            ways -= fmpz.bin_uiui(order, k)  # those in which the range reaches past this half period
            lobe = total([piece(curve, start + k * step, start + (k + 1) * step)], effort(curve.term))
            value += lobe.ball * ways / fmpz(2) ** order
    return start, steady, value


def _in_half_plane(amplitude: Formula, x: str, field: Field) -> tuple[Formula, arb, arb]:
    """The amplitude without kinks, the left edge of a half-plane in which it tends to 0, and a bound on it there."""
    for tail in tails(amplitude, x, End(OO, -1, field), arb(2)):  # with Re u >= 2, a sector holds |Im u| <= pi/2
        if tail.continuation is None:
            break
        terms, region, narrow = tail.continuation
        if narrow or any(term.scale.order() >= 0 for term in terms):
            break
        return tail.smooth, region.start.exp(), region.range(terms).abs_upper()
    raise Unknown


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
    raise Unknown


def _product(left: list[_Wave], right: list[_Wave]) -> list[_Wave]:
    waves = []
    for g, a in left:
        for h, b in right:
            waves += [_Wave(g * h, a + b)] if ZERO in (a, b) else [_Wave(g * h / 2, a + b), _Wave(g * h / 2, a - b)]
    if len(waves) > _MOST_WAVES:
        raise Unknown
    return waves
