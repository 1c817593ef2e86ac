"""Tails of the beta and gamma distributions, on balls, for shapes of any size.

Each works out the smaller tail: by Arb where that is tight, else by a series of positive terms, else by quadrature.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from flint import acb, arb, ctx

from pointnull_sym.functions.balls import MODERATE, UNIT_INTERVAL, guarded
from pointnull_sym.functions.gauss import gauss


def beta_between(a: arb, b: arb, x1: arb, x2: arb) -> arb:
    # Take the difference of the two smaller tails.
    if x1.is_zero() or (x2 != 1 and x1.mid() * (a + b) < a):
        return _monotone(_beta_tail, x2, False, a, b) - _monotone(_beta_tail, x1, False, a, b)
    return _monotone(_beta_tail, x1, True, a, b) - _monotone(_beta_tail, x2, True, a, b)


def gamma_below(a: arb, x: arb) -> arb:
    return _monotone(_gamma_tail, x, False, a)


def gamma_above(a: arb, x: arb) -> arb:
    return _monotone(_gamma_tail, x, True, a)


def _monotone(tail: Callable[..., arb], x: arb, upper: bool, *shapes: arb) -> arb:
    """The probability below x, or above it if `upper`. Over a wide x it lies between its values at the ends."""
    if x.is_zero():
        return arb(1 if upper else 0)
    if not all(each.is_finite() for each in (x, *shapes)):
        return arb.nan()
    size = sum(shapes, x)
    if x.is_exact() or (x.rad() * size < x * 2**-20 and not x.contains(1)):
        value = guarded(size, tail, x, upper, *shapes)
        return value if value.rad() < 1 else UNIT_INTERVAL
    top = min(x.upper(), arb(1)) if tail is _beta_tail else x.upper()
    return _monotone(tail, max(x.lower(), arb(0)), upper, *shapes).union(_monotone(tail, top, upper, *shapes))


def _is_tight(value: arb, *args: arb) -> bool:
    return bool(value.rel_accuracy_bits() > 0.95 * min(ctx.prec - 16, *map(arb.rel_accuracy_bits, args)) - 10)


def _beta_tail(x: arb, upper: bool, a: arb, b: arb) -> arb:
    if x == 1:
        return arb(0 if upper else 1)
    y, beyond_mean = 1 - x, bool(x.mid() * (a + b) > a)
    if beyond_mean:
        a, b, x, y = b, a, y, x
    if a + b < MODERATE and x < 0.99 and _is_tight(small := x.beta_lower(a, b, regularized=True), x, a, b):
        return small if upper == beyond_mean else 1 - small
    log_beta = a.lgamma() + b.lgamma() - (a + b).lgamma()
    # DLMF 8.17.8: x**a * (1 - x)**b / (a*B(a, b)) times the hypergeometric F(a + b, 1; a + 1; x).
    small = _series(x * (a + b), x, a + 1) * (a * x.log() + b * y.log() - log_beta).exp() / a
    if not small.is_finite():

        def log_density(s: Any) -> tuple[Any, Any]:  # of the log-odds
            odds = s.exp()
            if not (s.real < 0 or abs(s.imag) < 1.5):  # else the logarithm might meet its cut
                return arb.nan(), arb.nan()
            return a * s - (a + b) * odds.log1p() - log_beta, a - (a + b) * (1 - 1 / (1 + odds))

        small = _log_concave_tail(log_density, (x / y).log(), -1)
    return small if upper == beyond_mean else 1 - small


def _gamma_tail(x: arb, upper: bool, a: arb) -> arb:
    if a < MODERATE or x > 2 * a:
        tail = partial(arb.gamma_upper if upper else arb.gamma_lower, regularized=1)
        value = tail(x, a)
        if not _is_tight(value, x, a) and a.lower() > 0:  # it is monotone in x, and the other way in a
            with ctx.extraprec(ctx.prec + 64):  # Arb's series cancels by about 1.5*x bits
                value = tail(x.lower(), a.upper()).union(tail(x.upper(), a.lower()))
        if _is_tight(value, x, a):
            return value
    log_gamma, beyond_mean = a.lgamma(), bool(x.mid() > a)
    small = arb.nan() if beyond_mean else _series(x, arb(0), a + 1)  # DLMF 8.7.1
    small *= (a * x.log() - x - log_gamma).exp() / a
    if not small.is_finite():
        direction = 1 if beyond_mean else -1
        small = _log_concave_tail(lambda s: (a * s - s.exp() - log_gamma, a - s.exp()), x.log(), direction)
    return small if upper == beyond_mean else 1 - small


def _series(first: arb, step: arb, bottom: arb) -> arb:
    """1 + r[0] + r[0]*r[1] + ..., where r[k] = (first + k*step)/(bottom + k); or a non-finite ball if that is long."""
    nats = 0.7 * ctx.prec
    length = (nats / (1 - (first / bottom).max(step))).min((2 * nats * bottom / (1 - step)).sqrt() + nats / (1 - step))
    if not 0 < length < 20 * ctx.prec + ctx.prec**2 // 50:
        return arb.nan()
    total = term = arb(1)
    for _ in range(int(float(length)) // 8 + 2):
        for _ in range(8):
            term = term * first / bottom
            total, first, bottom = total + term, first + step, bottom + 1
        if term < arb((1, -ctx.prec)):
            break
    # r[k] moves monotonically towards `step`, so the geometric series in this ratio bounds the rest.
    ratio = (first / bottom).max(step)
    return total + arb(0, term / (1 - ratio)) if ratio < 1 else arb.nan()


def _log_concave_tail(log_density: Callable[[Any], tuple[Any, Any]], start: arb, direction: int) -> arb:
    """The mass beyond `start`. `log_density` gives a concave function and its slope, finite only where analytic."""
    at_start, reach = log_density(start)[0], arb((1, -ctx.prec))
    for _ in range(2 * ctx.prec):
        end = (start + direction * reach).mid()
        height, slope = log_density(end)
        if height < at_start - 0.7 * ctx.prec:
            break
        reach *= 2 if height < at_start - 2**-20 else 256
    if not (direction * slope < 0 and at_start.rad() < 1):
        return arb.nan()

    def density(s: arb) -> arb:
        return arb.exp(log_density(s)[0])

    def bound(box: acb) -> arb:  # in mean value form, since the terms nearly cancel
        middle = box.real.mid()
        logarithm: acb = log_density(middle)[0] + log_density(box)[1] * (box - middle)
        return logarithm.real.upper().exp().upper()

    tolerance = at_start.exp().upper() * reach / ctx.prec * (arb((1, 8 - ctx.prec)) + at_start.rad())
    mass, waiting = arb(0, (height.exp() / slope).abs_upper()), [(start, end)]  # beyond, it is under its tangent
    for _ in range(4 * ctx.prec):
        a, b = waiting.pop()
        rule = gauss(density, bound, a, b, tolerance)
        if rule is None:
            waiting += [(a, middle := ((a + b) / 2).mid()), (middle, b)]
            continue
        mass += direction * rule.integral(density, ctx.prec)
        if not waiting:
            return mass
    return arb.nan()
