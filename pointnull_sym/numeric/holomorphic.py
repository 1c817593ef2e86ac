"""Single operations on wide complex balls. Each raises Singular unless it is analytic throughout its operands."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from flint import acb, arb

from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.functions.balls import normal_density, normal_quantile


class Singular(Exception):
    pass


def whole_power(base: arb, exponent: arb) -> arb:
    if exponent == 2:
        return base * base
    value = base**exponent  # Arb refuses a base that holds 0
    return value if value.is_finite() or exponent <= 0 else arb(0, base.abs_upper() ** exponent)


def _square(z: acb) -> acb:
    """Tighter than z*z, which does not know that its factors are equal."""
    x, y = z.real, z.imag
    a, b, c, d = x.abs_lower(), x.abs_upper(), y.abs_lower(), y.abs_upper()
    return acb((a * a - d * d).union(b * b - c * c), 2 * x * y)


def checked(op: str, exponent: arb | None) -> Callable[..., acb]:
    """A power, with its exponent if that is constant, or one of the table's functions."""
    whole = (
        int(exponent.unique_fmpz())
        if exponent is not None and exponent.is_integer() and abs(exponent) < 1e300
        else None
    )
    function = FUNCTIONS.get(op)

    def power(base: Any, by: Any) -> acb:
        if not (base.is_finite() and by.is_finite()):
            raise Singular
        if whole == 0:
            return acb(1)
        if (whole is None or abs(whole) > 8) and base.real > 0:
            return (by * acb(base).log()).exp()
        if whole is None or (whole < 0 and base.contains(0)):
            raise Singular
        base = acb(base) if whole > 0 else 1 / acb(base)
        return _square(base) if whole == 2 else base ** abs(whole) if whole % 2 else _square(base) ** abs(whole // 2)

    def call(*args: Any) -> acb:
        args = tuple(map(acb, args))
        if op == "Abs" and abs(args[0].real) > 0:
            return args[0] * args[0].real.sgn()
        if op == "Phi_inv":
            return _quantile(args[0])
        if not (function and function.holomorphic and all(map(acb.is_finite, args)) and function.holomorphic(*args)):
            raise Singular
        return function.ball(*args)

    return power if op == "pow" else call


def _quantile(p: acb) -> acb:
    """Phi_inv solves w' = 1/phi(w). A bound on that slope holds if it holds wherever it lets w go (Picard)."""
    if not 0 < p.real < 1:
        raise Singular
    start, step = normal_quantile(p.real.mid()), acb(p.real, p.imag.union(0)) - p.real.mid()
    most = (2 / normal_density(start)).upper()
    reach = arb(0, most * step.abs_upper())
    if not (1 / normal_density(values := start + acb(reach, reach))).abs_upper() < most:
        raise Singular
    return values


class Scaled:
    """size * exp(log), where `log` is real on the real line. Unlike a wide ball, it keeps an exponential from 0."""

    __slots__ = ("log", "size")

    def __init__(self, size: Any, log: Any) -> None:
        if not (size.is_finite() and log.is_finite()):
            raise Singular
        self.size, self.log = size, log

    def __add__(self, other: Any) -> Scaled:
        small, big = sorted((self, _lifted(other)), key=lambda each: each.log.real.mid())
        return Scaled(big.size + small.size * (small.log - big.log).exp(), big.log)

    def __mul__(self, other: Any) -> Scaled:
        other = _lifted(other)
        return Scaled(self.size * other.size, self.log + other.log)

    def __rtruediv__(self, other: Any) -> Scaled:
        return Scaled(other / self.size, -self.log)

    def __truediv__(self, other: Any) -> Any:
        return self * (1 / other)

    def __neg__(self) -> Scaled:
        return Scaled(-self.size, self.log)

    __radd__ = __add__
    __rmul__ = __mul__


def _lifted(value: Any) -> Scaled:
    return value if type(value) is Scaled else Scaled(value, arb(0))


def plain(value: Any) -> Any:
    return value.size * value.log.exp() if type(value) is Scaled else value


def scaled(op: str, exponent: arb | None) -> Callable[..., Any]:
    """As `checked`, on operands that may be Scaled."""
    ordinary, log = checked(op, exponent), checked("log", None)

    def call(*args: Any) -> Any:
        first = _lifted(args[0])
        if op == "exp":
            return Scaled(arb(1), plain(args[0]))
        if op == "gamma" and plain(args[0]).real > 0:
            return Scaled(arb(1), acb(plain(args[0])).lgamma())
        if op == "Phi" and (w := -acb(plain(args[0]))).real > abs(w.imag).max(2):
            error = arb(0, 1 / w.abs_lower() ** 2)  # for |arg w| <= pi/4, at most the first term left out (DLMF 7.12)
            return Scaled(acb(1 + error, error), -_square(w) / 2 - (w * (2 * arb.pi()).sqrt()).log())
        if op == "log":
            return log(first.size) + first.log
        if op == "sqrt":
            return Scaled(ordinary(first.size), first.log / 2)
        if op == "pow" and first.size.real > 0:
            return Scaled(arb(1), plain(args[1]) * (log(first.size) + first.log))
        if op == "pow" and exponent is not None:
            return Scaled(ordinary(first.size, exponent), first.log * exponent)
        return ordinary(*map(plain, args))

    return call
