"""The variable of a function whose shape is studied, and what the study may ask of the prover."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.conditions import between
from pointnull_sym.formula.tree import Formula, Term, has_binder, infinity, sym
from pointnull_sym.numeric.compiler import or_nan
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.enclose import precision, program, scope_of
from pointnull_sym.numeric.intervals import Value, as_value
from pointnull_sym.numeric.points import position
from pointnull_sym.numeric.roots import ROUGH, sign
from pointnull_sym.numeric.rounding import SPARE_BITS, precisions


class Abscissa(NamedTuple):
    name: str
    compare: Callable[[Term, Term], int]  # the sign of the difference of two constants, 0 only if they are equal
    proves: Callable[[Formula, Sequence[Formula]], bool]  # whether a claim is shown to follow from assumptions

    def at(self, term: Formula, x: Term) -> Formula:
        return term.subs({self.name: x})

    def over(self, term: Formula, span: Value) -> Value:
        """The term's values, or NAN where they are not known or not defined."""
        return or_nan(program(term, (self.name,)), [as_value(span)])

    def curve(self, term: Formula) -> Curve:
        return Curve(term, self.name, scope_of({}))

    def throughout(self, claim: Formula, low: Formula, high: Formula) -> bool:
        """Whether the claim is proved on the open interval."""
        return self.proves(claim, between(low, sym(self.name), high))

    def attains(self, term: Formula, x: Formula, value: Term = 0) -> bool:
        """Whether the term is shown to have exactly that value at x."""
        try:  # nothing exact is known of a point that was found by search
            return not has_binder(x) and not self.compare(self.at(term, x), value)
        except (Undecided, Undefined):
            return False

    def order(self, left: Formula, right: Formula) -> int:
        """As `compare`, but a point that was found by search is placed by precision alone: no proof would succeed."""
        if left == right or infinity(left) or infinity(right) or not has_binder(left - right):
            return self.compare(left, right)
        for bits in precisions(ROUGH, SPARE_BITS):
            with precision(bits):
                if side := sign(position(left - right)):
                    return side
        raise Undecided(f"two kinks were not told apart at a working precision of {bits:,} bits")
