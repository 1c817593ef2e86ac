"""Functions at the rational points where their values are rational. Each gives None elsewhere, or if too long."""

from collections.abc import Callable
from typing import Any

from flint import arb, ctx, fmpq, fmpz

Rational = Any


def affordable(bits: Any) -> bool:
    """Exact numbers may be a few times longer than the working precision, so that raising it makes more exact."""
    return bool(bits <= 2000 + 8 * ctx.prec)


def from_ball(ball: arb) -> Rational:
    """The value of a ball of radius zero."""
    mantissa, exponent = ball.man_exp()
    return mantissa * fmpq(2) ** exponent if affordable(abs(exponent)) else None


def power(base: Rational, exponent: Rational) -> Rational:
    """For a defined power."""
    if not affordable(base.height_bits() * abs(exponent.p)):
        return None
    if exponent.q == 1:
        return base**exponent.p
    if exponent.q > base.height_bits():
        return None
    root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
    return root**exponent.p if root**exponent.q == base else None


def _small_integers(*values: Rational) -> bool:
    return all(value.q == 1 and value >= 0 and affordable(value.p * value.p.bit_length()) for value in values)


def _factorial(n: Rational) -> Rational:
    return fmpq(fmpz.fac_ui(int(n.p))) if _small_integers(n) else None


def _beta(a: Rational, b: Rational) -> Rational:
    if not _small_integers(a - 1, b - 1, a + b):
        return None
    return _factorial(a - 1) * _factorial(b - 1) / _factorial(a + b - 1)


def _binomial(n: Rational, k: Rational) -> Rational:
    if n.q == 1 == k.q and n >= 0:
        k = min(k, n - k)
    if k.q != 1 or not affordable(k.p * (n.height_bits() + k.height_bits())):
        return None
    value = fmpq(int(k >= 0))
    for step in range(int(k.p)):
        value *= (n - step) / (step + 1)
    return value


def _beta_mass(a: Rational, b: Rational, start: Rational, end: Rational) -> Rational:
    if start == end:
        return fmpq(0)
    below = [_beta_below(a, b, x) for x in (start, end)]
    return None if None in below else below[1] - below[0]


def _beta_below(a: Rational, b: Rational, x: Rational) -> Rational:
    if x in (0, 1) or (a == b and 2 * x == 1):
        return x
    if a.q != 1 or b.q != 1 or not affordable(8 * (a + b).p * x.height_bits()):
        return None
    trials = int((a + b).p) - 1  # the chance of at least `a` successes
    return sum(fmpz.bin_uiui(trials, k) * x**k * (1 - x) ** (trials - k) for k in range(int(a.p), trials + 1))


def _sign(x: Rational) -> Rational:
    return fmpq((x > 0) - (x < 0))


EXACT: dict[str, Callable[..., Rational]] = {
    "sqrt": lambda x: fmpq(x.p.isqrt(), x.q.isqrt()) if x.p.is_square() and x.q.is_square() else None,
    "Abs": abs,
    "Min": min,
    "Max": max,
    "sign": _sign,
    "Heaviside": lambda x: (_sign(x) + 1) / 2,
    "floor": lambda x: fmpq(x.floor()),
    "ceiling": lambda x: fmpq(x.ceil()),
    "gamma": lambda x: _factorial(x - 1),
    "factorial": _factorial,
    "beta": _beta,
    "binomial": _binomial,
    "betainc_regularized": _beta_mass,
}
