"""A supremum and its place as two quantities that share one search."""

from collections.abc import Callable

from flint import arb, ctx

from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.tree import Formula
from pointnull_sym.numeric.intervals import NAN
from pointnull_sym.numeric.points import Maximum
from pointnull_sym.numeric.roots import sign
from pointnull_sym.proof.quantities import Quantity, searched

_FRUITLESS_ROUNDS = 3  # of rising precision, after which a search that has not narrowed is given up


class Supremum:
    def __init__(self, formula: Formula, search: Callable[[], Maximum], patient: bool, **parts: Quantity) -> None:
        """`search` encloses the formula, a Sup, at the ambient precision. A `patient` one is never given up."""
        self.search, self.patient, self._bits, self._failures = search, patient, 0, 0
        self.height = Quantity(formula, **parts).found_by(lambda: self.found.height, lambda: self._exact(0))
        self.place = searched(lambda: self.found.place, lambda: self._exact(1))

    @property
    def found(self) -> Maximum:
        if ctx.prec > self._bits:
            try:
                self._found, self._bits = self.search(), ctx.prec
            except Undefined as error:  # the function is known to be defined, so this is the search's own failure
                raise Undecided(f"the search for the supremum failed: {error}") from None
            height = self._found.height
            if not self.patient and not (height.is_finite() and height.rel_accuracy_bits() >= ctx.prec // 8):
                self._failures += 1
        if self._failures >= _FRUITLESS_ROUNDS:
            raise Undecided(f"the supremum was not narrowed down at working precisions up to {self._bits:,} bits")
        return self._found

    def _exact(self, index: int) -> Formula | None:
        pair = self.found.exactly()
        return None if pair is None else pair[index]


def crossing(f: Callable[[arb], arb], guess: arb) -> arb:
    """A ball around c, for an f that is positive on (0, c) and negative beyond. It is called at exact points only.

    The secant method steers. The ball rests on nothing but the signs of f at its ends.
    """
    low, high, unit = arb(0), arb.pos_inf(), arb((1, 4 - ctx.prec))
    x, before, stride, last_step = guess.mid(), None, arb(1.125), arb.pos_inf()
    for _ in range(2 * ctx.prec):
        if not (x > 0 and x.is_finite() and (side := sign(value := f(x)))):
            break
        low, high = (x, high) if side > 0 else (low, x)
        step = NAN if before is None else (value * (before[0] - x) / (value - before[1])).mid()
        if abs(step) < x * unit:
            break
        is_bracketed = low > 0 and high.is_finite()
        if not is_bracketed:
            following, stride = x * stride**side, stride * stride
        elif low < x + step < high and 2 * abs(step) < last_step:
            following = x + step
        else:
            following = (low * high).sqrt()
        last_step = abs(x - before[0]) if before and is_bracketed else last_step
        x, before = following.mid(), (x, value)
    while x > 0 and x.is_finite() and unit < 0.25:
        left, right = (x * (1 - unit)).mid(), (x * (1 + unit)).mid()
        low = left if left > low and f(left) > 0 else low
        high = right if right < high and f(right) < 0 else high
        if low >= left and high <= right:
            return low.union(high)
        unit *= 2 ** (ctx.prec // 16)
    return NAN
