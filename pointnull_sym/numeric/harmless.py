"""Computations that are sure to end soon, whatever their values, and so need no worker to stop them.

Each operation named here gives up rather than run long, even at such arguments as 2**(10**30): up to `_MOST_BITS` the
slowest takes about 4 ms. Exact arithmetic is short if its inputs are, since a power is exact only while it is short.
"""

from collections.abc import Iterable

from flint import arb

from pointnull_sym.formula.tree import CONNECTIVES, RELATIONS, Formula
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.numeric.intervals import NAN

_BOUNDED = {"num", "sym", "pi", "add", "mul", "neg", "div", "pow", "Piecewise", "True", "False", "integer"}
_BOUNDED |= {*RELATIONS, *CONNECTIVES, *(name for name, each in FUNCTIONS.items() if each.cost != "unbounded")}
_MOST_BITS = 3400  # enough for 1,000 digits
_MOST_PARTS = 120
_LONGEST_NUMBER = 400  # in bits
_LEAST_TIMEOUT = 1  # which is more than so many parts can take
_TINY, _HUGE = arb((1, -20_000)), arb((1, 20_000))


def is_harmless(term: Formula, bits: int, timeout: float) -> bool:
    """Whether one enclosure of the term at this precision is sure to end within the time-out."""
    parts = list(term.walk())
    is_small = bits <= _MOST_BITS and len(parts) <= _MOST_PARTS and timeout >= _LEAST_TIMEOUT
    return is_small and all(part.op in _BOUNDED and (part.op != "num" or _is_short(part)) for part in parts)


def _is_short(number: Formula) -> bool:
    return bool(max(abs(number.value.numerator), number.value.denominator).bit_length() <= _LONGEST_NUMBER)


def moderate(balls: Iterable[arb]) -> list[arb]:
    """With NAN for any that is not safe to round: with a vast exponent, that can exhaust the memory."""
    return [ball if _TINY < abs(ball) < _HUGE or ball.is_zero() else NAN for ball in balls]
