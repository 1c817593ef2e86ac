"""A supremum and its place as two quantities that share one search."""

from collections.abc import Callable

from flint import ctx

from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.tree import Formula
from pointnull_sym.numeric.points import Maximum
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
