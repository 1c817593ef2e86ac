"""What the Arb forms of several functions share."""

from collections.abc import Callable
from typing import Any, TypeVar

from flint import acb, arb, ctx

T = TypeVar("T")
Ball = TypeVar("Ball", arb, acb)

MODERATE = arb(100)  # up to here, Arb's own routines are quick and nearly always tight
UNIT_INTERVAL = arb(0).union(1).nonnegative_part()
_MOST_GUARD_BITS = 20_000


def guarded(size: arb | acb, function: Callable[..., T], *args: Any) -> T:
    """Call with the extra bits that an exponent of about size*log(size) uses up."""
    extra = float(size.abs_upper().max(2).log()) * 1.6 + 16
    with ctx.extraprec(int(extra) if extra < _MOST_GUARD_BITS else 0):
        return function(*args)


def square(z: acb) -> acb:
    """Tighter than z*z, which does not know that its factors are equal."""
    x, y = z.real, z.imag
    a, b, c, d = x.abs_lower(), x.abs_upper(), y.abs_lower(), y.abs_upper()
    return acb((a * a - d * d).union(b * b - c * c), 2 * x * y)
