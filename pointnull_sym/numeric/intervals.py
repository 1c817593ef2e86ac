"""Wide ranges, kept by their ends. As balls, [0, 2] * [0, 2] would be [-2, 4]."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from flint import arb, ctx, fmpq

NAN = arb.nan()
ZERO = arb(0)
INFINITY = arb.pos_inf()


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
        a, b, (low, high) = self.low, self.high, ends(other)
        if low >= ZERO:  # the product rises with this factor
            return between(a * (low if a >= ZERO else high), b * (high if b >= ZERO else low))
        if high <= ZERO:  # it falls
            return between(b * (low if b >= ZERO else high), a * (high if a >= ZERO else low))
        return hull((a * low, a * high, b * low, b * high))

    def __truediv__(self, other: Value) -> Value:
        return _quotient(self, other)

    def __rtruediv__(self, other: Value) -> Value:
        return _quotient(other, self)

    __radd__ = __add__
    __rmul__ = __mul__


# A ball here is finite or NAN, never infinite: 1/inf would be 0.
Value = fmpq | arb | Interval


def _quotient(top: Value, bottom: Value) -> Value:
    (a, b), (low, high) = ends(top), ends(bottom)
    if low > ZERO:  # the quotient rises with its numerator
        return between(a / (high if a >= ZERO else low), b / (low if b >= ZERO else high))
    return hull((a / low, a / high, b / low, b / high)) if high < ZERO else NAN


def ends(value: Value) -> tuple[arb, arb]:
    """Two exact balls: a lower bound and an upper bound. Both are NAN where the value is."""
    if isinstance(value, Interval):
        return value.low, value.high
    ball = value if isinstance(value, arb) else arb(value)
    return (ball.lower(), ball.upper()) if ball.is_finite() else (NAN, NAN)


def between(low: arb, high: arb) -> Value:
    return Interval(low.lower(), high.upper()) if low.is_finite() and high.is_finite() else NAN


def hull(values: Iterable[Value]) -> Value:
    """The least interval that holds them all. Arb's min and max keep a NAN."""
    pairs = map(ends, values)
    least, most = next(pairs)
    for low, high in pairs:
        least, most = least.min(low), most.max(high)
    return between(least, most)


def is_wide(ball: arb) -> bool:
    return ball.rel_accuracy_bits() < 24 and not ball.is_zero()


def as_value(number: Value | Fraction | int) -> Value:
    if isinstance(number, arb):
        return hull([number]) if is_wide(number) or not number.is_finite() else number
    return number if isinstance(number, fmpq | Interval) else fmpq(number.numerator, number.denominator)


def as_fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def simple_fraction(ball: arb, denominator: int | None = None) -> Fraction | None:
    """A guess: a fraction in the ball with at most that denominator, or by default too simple to be there by chance."""
    if ball.is_finite() and ball.contains(0):
        return Fraction(0)
    if not arb(2) ** -ctx.prec < abs(ball) < arb(2) ** ctx.prec:
        return None
    if denominator is None:
        if not ball.rad() < 2**-32:
            return None
        mantissa, exponent = map(int, ball.rad().man_exp())
        places = min(ctx.prec, -exponent - mantissa.bit_length()) if mantissa else ctx.prec
        denominator = 1 << min((places - 24) // 2, 4000)  # so that the chance of a false one is about 2**-24
    guess = as_fraction(ball.mid().fmpq()).limit_denominator(denominator)
    return guess if ball.overlaps(arb(fmpq(guess.numerator, guess.denominator))) else None


def as_ball(value: Value) -> arb:
    """A ball that holds the value. The slack of an interval's ball goes on the side away from zero."""
    if isinstance(value, fmpq):
        return arb(value)
    if not isinstance(value, Interval):
        return value
    low, high = value.low, value.high
    if low < ZERO and high <= ZERO:
        return -as_ball(-value)
    spread = arb(0, (high - low) * (0.5 + 2**-24))
    ball = (low + spread.rad()).lower() + spread
    if not (ball.contains(low) and ball.contains(high)):
        ball = low.union(high)
    return ball.nonnegative_part() if low >= ZERO else ball
