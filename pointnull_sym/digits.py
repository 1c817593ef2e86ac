"""The text of a rounded number, which can also be used as that number."""

import operator
import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any, NoReturn

_NUMBER = re.compile(r"-?(oo|([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?)")
_PADDING = re.compile(r"(?:\D?[<^>])?(?:[1-9]\d*)?s?")  # any other format would cut digits off, or add some
_NO_ARITHMETIC = "certified digits are text; put the arithmetic in the formula, or use float() or Fraction()"
_FAR = 10**17  # Decimal holds no exponent much past this


class Digits(str):
    """Correctly rounded digits: a string that also converts with `float` and compares with numbers.

    A comparison is exact, and is of the rounded number. A float stands for the decimal that it prints as.
    Arithmetic is refused, since its digits would not be certified.

    >>> p = evaluate("2*Phi(-2)", digits=3).value
    >>> p == "0.0455", p == 0.0455, p < 0.05, float(p)
    (True, True, True, 0.0455)
    """

    __slots__ = ()
    __hash__ = str.__hash__

    def __float__(self) -> float:
        return float(self.replace("oo", "inf"))

    def __format__(self, spec: str) -> str:
        if not _PADDING.fullmatch(spec):
            raise ValueError(f"the format {spec!r} would change certified digits; ask for others, or use float()")
        return str.__format__(self, spec)

    def __add__(self, other: object) -> str:
        if isinstance(other, Digits):
            raise TypeError(_NO_ARITHMETIC)
        return str.__add__(self, other) if isinstance(other, str) else NotImplemented

    def __mul__(self, other: object) -> NoReturn:
        raise TypeError(_NO_ARITHMETIC)

    __rmul__ = __mul__

    def __eq__(self, other: object) -> bool:
        return str.__eq__(self, other) if isinstance(other, str) else self._compare(operator.eq, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __lt__(self, other: object) -> bool:
        return self._compare(operator.lt, other)

    def __le__(self, other: object) -> bool:
        return self._compare(operator.le, other)

    def __gt__(self, other: object) -> bool:
        return self._compare(operator.gt, other)

    def __ge__(self, other: object) -> bool:
        return self._compare(operator.ge, other)

    def _compare(self, relation: Callable[[Any, Any], bool], other: object) -> bool:
        if isinstance(other, Rational):
            return relation(_decimal(self), Fraction(int(other.numerator), int(other.denominator)))
        if isinstance(other, str | Real | Decimal) and _NUMBER.fullmatch(text := str(other).lower()):
            shift = int(text.partition("e")[2] or 0)
            return relation(_decimal(self, shift), _decimal(text, shift))
        if isinstance(other, Real | Decimal):  # an infinity or a NaN, with which every finite number compares alike
            return relation(float(self) if "oo" in self else 0.0, float(other))
        if isinstance(other, str):  # Python would fall back on the order of the alphabet
            raise TypeError(f"certified digits are compared with decimals, not with {other!r}")
        return NotImplemented  # type: ignore[no-any-return]


def _decimal(text: str, shift: int = 0) -> Decimal:
    """The number over 10**shift, or one that is as far beyond comparison."""
    if text.endswith("oo"):
        return Decimal(text.replace("oo", "inf"))
    mantissa, _, exponent = text.partition("e")
    return Decimal(f"{mantissa}e{max(-_FAR, min(int(exponent or 0) - shift, _FAR))}")


def with_digits(value: Any) -> Any:
    """The value with each number that is text made Digits, inside lists and tuples too."""
    if type(value) in (list, tuple):
        return type(value)(map(with_digits, value))
    return Digits(value) if isinstance(value, str) and _NUMBER.fullmatch(value) else value
