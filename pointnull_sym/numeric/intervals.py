"""Wide ranges, kept by their ends. As balls, [0, 2] * [0, 2] would be [-2, 4]."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from typing import Any

from flint import arb, fmpq

NAN = arb.nan()
ZERO = arb(0)

# An exact rational (fmpq), a ball (arb) or an Interval. A ball is finite or NAN, never infinite: 1/inf would be 0.
Value = Any


class Interval:
    """The reals between two finite, exact balls. Arithmetic mixes with rationals and balls, and rounds outwards."""

    __slots__ = ("high", "low")

    def __init__(self, low: arb, high: arb) -> None:
        self.low, self.high = low, high

    def __neg__(self) -> Value:
        return between(-self.high, -self.low)

    def __abs__(self) -> Value:
        if self.low >= ZERO:
            return self
        return -self if self.high <= ZERO else between(ZERO, self.high.max(-self.low))

    def __add__(self, other: Value) -> Value:
        low, high = ends(other)
        return between(self.low + low, self.high + high)

    def __sub__(self, other: Value) -> Value:
        low, high = ends(other)
        return between(self.low - high, self.high - low)

    def __rsub__(self, other: Value) -> Value:
        return -self + other

    def __mul__(self, other: Value) -> Value:
        low, high = ends(other)
        return hull((self.low * low, self.low * high, self.high * low, self.high * high))

    def __truediv__(self, other: Value) -> Value:
        return _quotient(self, other)

    def __rtruediv__(self, other: Value) -> Value:
        return _quotient(other, self)

    __radd__ = __add__
    __rmul__ = __mul__


def _quotient(top: Value, bottom: Value) -> Value:
    low, high = ends(bottom)
    return hull([each / end for each in ends(top) for end in (low, high)]) if low > ZERO or high < ZERO else NAN


def ends(value: Value) -> tuple[arb, arb]:
    """Two balls: the first holds a lower bound and the second an upper bound. Both are NAN where the value is."""
    if type(value) is Interval:
        return value.low, value.high
    ball = arb(value)
    return (ball.lower(), ball.upper()) if ball.is_finite() else (NAN, NAN)


def between(low: arb, high: arb) -> Value:
    return Interval(low.lower(), high.upper()) if low.is_finite() and high.is_finite() else NAN


def hull(values: Iterable[Value]) -> Value:
    """The least interval that holds them all. Arb's min and max keep a NAN."""
    lows, highs = zip(*map(ends, values), strict=True)
    return between(reduce(arb.min, lows), reduce(arb.max, highs))


def is_wide(ball: arb) -> bool:
    return bool(ball.rel_accuracy_bits() < 24 and not ball.is_zero())


def as_fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def as_ball(value: Value) -> arb:
    """A ball that holds the value. The slack of an interval's ball goes on the side away from zero."""
    if type(value) is fmpq:
        return arb(value)
    if type(value) is not Interval:
        return value
    low, high = value.low, value.high
    if low < ZERO and high <= ZERO:
        return -as_ball(-value)
    spread = arb(0, (high - low) * (0.5 + 2**-24))
    ball = (low + spread.rad()).lower() + spread
    if not (ball.contains(low) and ball.contains(high)):
        ball = low.union(high)
    return ball.nonnegative_part() if low >= ZERO else ball
