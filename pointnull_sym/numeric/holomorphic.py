"""Single operations on wide complex balls. Each raises Singular unless it is analytic throughout its operands."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from flint import acb, arb

from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.functions.balls import square

_MOST_FACTORS = 8  # a higher whole power is tighter by way of its logarithm


class Singular(Exception):
    pass


def checked(op: str, exponent: arb | None = None) -> Callable[..., acb]:
    """A power, with its exponent if that is constant, or one of the table's functions."""
    is_whole = exponent is not None and exponent.is_integer() and abs(exponent) < 1e300
    n = int(exponent.fmpz()) if exponent is not None and is_whole else None
    function = FUNCTIONS.get(op)

    def power(base: arb | acb, by: arb | acb) -> acb:
        if not (base.is_finite() and by.is_finite()):
            raise Singular
        if n == 0:
            return acb(1)
        if (n is None or abs(n) > _MOST_FACTORS) and base.real > 0:
            return (by * acb(base).log()).exp()
        if n is None or (n < 0 and base.contains(0)):
            raise Singular
        z = acb(base) if n > 0 else 1 / acb(base)
        if n % 2:
            return z ** abs(n)
        return square(z) if abs(n) == 2 else square(z) ** abs(n // 2)

    def call(*operands: arb | acb) -> acb:
        args = tuple(map(acb, operands))
        if not (function and function.holomorphic and all(map(acb.is_finite, args)) and function.holomorphic(*args)):
            raise Singular
        value: acb = (function.continuation or function.ball)(*args)
        return value

    return power if op == "pow" else call


class Scaled:
    """size * exp(log), where `log` is real on the real line. Unlike a wide ball, it keeps an exponential from 0."""

    __slots__ = ("log", "size")

    def __init__(self, size: arb | acb, log: arb | acb) -> None:
        if not (size.is_finite() and log.is_finite()):
            raise Singular
        self.size, self.log = size, log

    def __add__(self, other: Operand) -> Scaled:
        small, big = sorted((self, _lifted(other)), key=lambda each: each.log.real.mid())
        return Scaled(big.size + small.size * (small.log - big.log).exp(), big.log)

    def __mul__(self, other: Operand) -> Scaled:
        other = _lifted(other)
        return Scaled(self.size * other.size, self.log + other.log)

    def __rtruediv__(self, other: arb | acb | int) -> Scaled:
        return Scaled(other / self.size, -self.log)

    def __truediv__(self, other: Operand) -> Scaled:
        return self * (1 / other)

    def __neg__(self) -> Scaled:
        return Scaled(-self.size, self.log)

    __radd__ = __add__
    __rmul__ = __mul__


Operand = Scaled | arb | acb


def _lifted(value: Operand) -> Scaled:
    return value if isinstance(value, Scaled) else Scaled(value, arb(0))


def plain(value: Operand) -> arb | acb:
    return value.size * value.log.exp() if isinstance(value, Scaled) else value


def scaled(op: str, exponent: arb | None = None) -> Callable[..., Any]:
    """As `checked`, on operands that may be Scaled."""
    ordinary, log = checked(op, exponent), checked("log")
    factored = FUNCTIONS[op].factored if op in FUNCTIONS else None

    def call(*args: Operand) -> Operand:
        first = _lifted(args[0])
        if op == "exp":
            return Scaled(arb(1), plain(args[0]))
        if op == "log":
            return log(first.size) + first.log
        if op == "sqrt":
            return Scaled(ordinary(first.size), first.log / 2)
        if op == "pow" and first.size.real > 0:
            return Scaled(arb(1), plain(args[1]) * (log(first.size) + first.log))
        if op == "pow" and exponent is not None:
            return Scaled(ordinary(first.size, exponent), first.log * exponent)
        if factored and (factors := factored(acb(plain(args[0])))):
            return Scaled(*factors)
        return ordinary(*map(plain, args))

    return call
