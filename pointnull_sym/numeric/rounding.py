"""Correct rounding: digits are given only where every point of the enclosure rounds to them. Ties go to even."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from math import floor, inf, log10
from numbers import Integral
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq, fmpz

from pointnull_sym.errors import InputError, Undecided
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.intervals import ZERO, Value, as_ball

MAX_DIGITS = 100_000
MAX_BITS = 1 << 22
SPARE_BITS = 20_000  # how far beyond the digits asked for a search may raise its precision

_HALF_UNIT = arb(0, 0.5)


class Rounding(NamedTuple):
    """To `digits` significant digits or, if `decimals` is given, to that many places."""

    digits: int = 6
    decimals: int | None = None

    def checked(self) -> "Rounding":
        decimals = None if self.decimals is None else _count("decimals", self.decimals, 0)
        return Rounding(_count("digits", self.digits, 1), decimals)

    @property
    def bits(self) -> int:
        """A first working precision, with enough to spare that nearly every value is settled by it."""
        return max(64, self.least_bits + 40)

    @property
    def least_bits(self) -> int:
        return int((self.digits if self.decimals is None else self.decimals + 3) * 3.3220)

    def text(self, value: Value | Fraction | int) -> str | None:
        """The digits of a ball or an exact rational, or None if it is too wide. Call it at the working precision."""
        return significant(value, self.digits) if self.decimals is None else fixed(value, self.decimals)

    def texts(self, balls: Iterable[arb]) -> list[str | None]:
        """The same as `text` for each ball, but faster."""
        if self.decimals is None:
            return list(_significant_texts(balls, self.digits))
        return list(_fixed_texts(balls, self.decimals))


def _count(name: str, count: Any, least: int) -> int:
    if isinstance(count, bool) or not isinstance(count, Integral) or not least <= int(count) <= MAX_DIGITS:
        raise InputError(f"`{name}` must be a whole number from {least} to the limit of {MAX_DIGITS:,}")
    return int(count)


def precisions(start: int, limit: int = MAX_BITS) -> Iterator[int]:
    """Rising working precisions. A long computation that just fails is retried with a little more before doubling."""
    if start > 2000:
        yield start
        start += 500
    while start <= limit:
        yield start
        start *= 2


def significant(value: Value | Fraction | int, digits: int) -> str | None:
    """Such as "0.0500", "123" or "3.66e-350". Trailing zeros are kept, and an exact zero is "0"."""
    if isinstance(value, fmpq | Fraction | int):
        return _written(*_exact_significant(fmpq(value.numerator, value.denominator), digits))
    return next(_significant_texts([as_ball(value)], digits))


def fixed(value: Value | Fraction | int, decimals: int) -> str | None:
    """Such as "0.050" or "-12.300". What rounds to zero has no sign."""
    if isinstance(value, fmpq | Fraction | int):
        return pointed(_nearest(fmpq(value.numerator, value.denominator) * _ten_to(decimals)), decimals)
    ball = as_ball(value)
    if ball.is_finite() and abs(ball) > _power_of_ten(MAX_DIGITS, 64):
        raise Undecided(f"the value has over {MAX_DIGITS:,} digits before the point: ask for significant digits")
    return next(_fixed_texts([ball], decimals))


# In both loops below, a ball widened by 1/2 holds the nearest integer to each of its points, and both neighbours of a
# tie. So if it holds just one integer, every point rounds to that.


def _significant_texts(balls: Iterable[arb], digits: int) -> Iterator[str | None]:
    least, most = _ten_to(digits - 1), _ten_to(digits)
    scale, before, cut, between, after = ZERO, "", 0, "", ""
    finer, power = ZERO, ""  # of the last value that rounded to a power of ten
    for ball in balls:
        nearest = (ball * scale + _HALF_UNIT).unique_fmpz()  # most often the last value's scale suits this one
        if nearest is None or not least < nearest < most:
            if power and (ball * finer + _HALF_UNIT).unique_fmpz() == most:
                yield power
                continue
            if not (ball.is_finite() and ball != ZERO):
                yield "0" if ball.is_zero() else None
                continue
            leading = _leading_place(ball)
            scale, before, cut, between, after = _layout(ball < ZERO, leading, digits, ctx.prec)
            nearest = (ball * scale + _HALF_UNIT).unique_fmpz()
            if nearest is None or not least < nearest < most:
                finer, power = _as_power_of_ten(ball, leading, digits)
                yield power or _by_both_ends(ball, leading, digits)
                continue
        text = nearest.str()
        yield f"{before}{text[:cut]}{between}{text[cut:]}{after}"


def _as_power_of_ten(ball: arb, leading: int, digits: int) -> tuple[arb, str]:
    """As many a probability does, it may round to a power of ten even at the finer spacing that holds below that.

    The scale of that spacing, and the digits; or "" for those.
    """
    negative = ball < ZERO
    for place in (leading, leading + 1):
        scale = _layout(negative, place - 1, digits, ctx.prec)[0]
        if (ball * scale + _HALF_UNIT).unique_fmpz() == _ten_to(digits):
            return scale, _written(-_ten_to(digits - 1) if negative else _ten_to(digits - 1), place)
    return ZERO, ""


def _by_both_ends(ball: arb, leading: int, digits: int) -> str | None:
    """Near a tie or a power of ten. Rounding is monotone, so it is enough that both ends agree."""
    shift = leading if abs(leading) > ctx.prec else 0
    scaled = ball * _power_of_ten(-shift, ctx.prec) if shift else ball
    if scaled.rel_accuracy_bits() < 2:
        return None
    low, high = (_exact_significant(end, digits) for end in rational_ends(scaled))
    return _written(low[0], low[1] + shift) if low == high else None


def _fixed_texts(balls: Iterable[arb], decimals: int) -> Iterator[str | None]:
    scale, most = _power_of_ten(decimals, ctx.prec), _power_of_ten(MAX_DIGITS, 64)
    for ball in balls:
        if not abs(ball) < most:
            yield None
            continue
        scaled = ball * scale
        nearest = (scaled + _HALF_UNIT).unique_fmpz()
        if nearest is None and scaled.rel_accuracy_bits() >= 2:
            low, high = map(_nearest, rational_ends(scaled))
            nearest = low if low == high else None
        yield None if nearest is None else pointed(nearest, decimals)


def rational_ends(ball: arb) -> tuple[fmpq, fmpq]:
    """Exact bounds. The ball must be finite, with exponents that are small enough to write out."""
    return ball.lower().fmpq(), ball.upper().fmpq()


@lru_cache(maxsize=1024)
def _ten_to(exponent: int) -> fmpz:
    return fmpz(10) ** exponent


@lru_cache(maxsize=4096)
def _power_of_ten(exponent: int, bits: int) -> arb:
    with precision(bits + 2 * exponent.bit_length()):
        return arb(10) ** exponent


def _leading_place(ball: arb) -> int:
    """The floor of log10 |ball|, give or take one."""
    size = abs(float(ball))
    if 1e-300 < size < inf:
        return floor(log10(size))
    middle = ball.mid()
    mantissa, exponent = map(int, middle.man_exp())
    if abs(exponent) < 1 << 40:
        return floor(log10(abs(mantissa)) + exponent * log10(2))
    with precision(64 + exponent.bit_length()):
        return int((abs(middle).log() / arb.const_log10()).mid().floor().fmpz())


def _nearest(number: fmpq) -> fmpz:
    whole, rest = divmod(2 * number.p + number.q, 2 * number.q)
    return whole - 1 if not rest and whole % 2 else whole


def _exact_significant(number: fmpq, digits: int) -> tuple[fmpz, int]:
    """The digits as an integer, and the place of the first."""
    if not number:
        return fmpz(0), 0
    leading = floor((number.p.bit_length() - number.q.bit_length() - 1) * log10(2)) - 1  # never too high
    while True:
        shift = digits - 1 - leading
        nearest = _nearest(number * _ten_to(shift) if shift >= 0 else number / _ten_to(-shift))
        if abs(nearest) < _ten_to(digits):
            return nearest, leading
        leading += 1


@lru_cache(maxsize=4096)
def _layout(negative: bool, leading: int, digits: int, bits: int) -> tuple[arb, str, int, str, str]:
    """The factor that makes such a value a positive integer of that many digits, and its punctuation."""
    scale = _power_of_ten(digits - 1 - leading, bits)
    return -scale if negative else scale, *_punctuation(negative, leading, digits)


def _punctuation(negative: bool, leading: int, digits: int) -> tuple[str, int, str, str]:
    """What goes before the digits, where they are cut, what goes there, and what goes after."""
    sign = "-" if negative else ""
    if -5 < leading < 0:
        return f"{sign}0.{'0' * (-1 - leading)}", 0, "", ""
    if 0 <= leading < digits:
        return sign, leading + 1, "." if leading + 1 < digits else "", ""
    return sign, 1, "." if digits > 1 else "", f"e{leading:+}"


def _written(whole: fmpz | int, leading: int) -> str:
    text = str(abs(whole))
    before, cut, between, after = _punctuation(whole < 0, leading, len(text))
    return f"{before}{text[:cut]}{between}{text[cut:]}{after}"


def pointed(whole: fmpz | int, decimals: int) -> str:
    digits = (whole.str() if isinstance(whole, fmpz) else str(whole)).zfill(decimals + 1 + (whole < 0))
    return f"{digits[:-decimals]}.{digits[-decimals:]}" if decimals else digits
