"""A number whose precision can rise, and that may turn out to have an exact form."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Self, TypeVar

from flint import arb, ctx, fmpq

from pointnull_sym.errors import Undecided
from pointnull_sym.formula.tree import Formula, infinity, sym
from pointnull_sym.numeric.enclose import precision, value_at
from pointnull_sym.numeric.intervals import NAN, as_ball
from pointnull_sym.numeric.points import position
from pointnull_sym.numeric.roots import sign
from pointnull_sym.numeric.rounding import SPARE_BITS, Rounding, precisions
from pointnull_sym.proof.order import compare
from pointnull_sym.proof.values import certified, has_calculus

_CLOSED_FORM_BITS = 600  # from here on, looking for a closed form costs less than quadrature
_NO_FORMULA = sym("?")

Settled = TypeVar("Settled")


class Quantity:
    """A formula, in which a symbol may stand for another quantity, so that a costly part is enclosed once and shared.

    The parts' own symbols are the user's, and never clash with the names that `formula` gives to the parts.
    """

    def __init__(self, formula: Formula, **parts: "Quantity | Formula") -> None:
        self.formula = formula
        self.parts = {
            name: part if isinstance(part, Quantity) else Quantity(part)
            for name, part in parts.items()
            if name in formula.symbols
        }
        own = formula.symbols.difference(parts)
        self.symbols: frozenset[str] = own.union(*(part.symbols for part in self.parts.values()))
        self._search: tuple[Callable[[], fmpq | arb], Callable[[], Formula | None]] | None = None
        self._bits = 0
        self._value: fmpq | arb = NAN

    def found_by(self, enclose: Callable[[], fmpq | arb], exact: Callable[[], Formula | None]) -> Self:
        """With a search in place of the formula. `exact` is asked only where enclosures fail, as at a zero or a tie."""
        self._search = enclose, exact
        return self

    def written(self) -> Formula:
        if self.formula is _NO_FORMULA:
            raise Undecided("a part of it is a number that has no formula, so give each symbol a value")
        return self.formula.subs({name: part.written() for name, part in self.parts.items()})

    def enclose(self) -> fmpq | arb:
        """A ball or an exact rational, at the ambient precision or better."""
        if ctx.prec > self._bits:
            self._value, self._bits = self._search[0]() if self._search else self._evaluated(), ctx.prec
        return self._value

    def exact(self) -> Formula | None:
        """An equal formula in which no search is left, if one is known."""
        if self._search:
            return self._search[1]()
        parts = {name: found for name, part in self.parts.items() if (found := part.exact()) is not None}
        return self.formula.subs(parts) if len(parts) == len(self.parts) else None

    def digits(self, rounding: Rounding) -> str:
        if infinity(self.formula):
            return str(self.formula)
        return self._settled(rounding.bits, rounding.text, lambda term: certified(term, rounding))

    def compare(self, other: Formula) -> int:
        return self._settled(64, lambda ball: sign(ball - position(other)) or None, lambda term: compare(term, other))

    def _evaluated(self) -> fmpq | arb:
        if self.formula.op == "num":
            return fmpq(self.formula.value.numerator, self.formula.value.denominator)
        value = value_at(self.formula, {name: part.enclose() for name, part in self.parts.items()})
        return value if type(value) is fmpq else as_ball(value)

    def _settled(
        self, start: int, by_ball: Callable[[fmpq | arb], Settled | None], by_term: Callable[[Formula], Settled]
    ) -> Settled:
        for count, bits in enumerate(precisions(start, 2 * start + SPARE_BITS)):
            with precision(bits):
                if (answer := by_ball(self.enclose())) is not None:
                    return answer
                if count and (term := self.exact()) is not None:
                    return by_term(checked_form(term) if has_calculus(term) else term)
        raise Undecided(f"it was still uncertain at a working precision of {bits:,} bits")


def searched(enclose: Callable[[], fmpq | arb], exact: Callable[[], Formula | None]) -> Quantity:
    """A number that has no formula, and that a search encloses at the ambient precision."""
    number = Quantity(_NO_FORMULA).found_by(enclose, exact)
    number.symbols = frozenset()
    return number


def integrated(formula: Formula, hint: Callable[[], Formula | None] = lambda: None) -> Quantity:
    """A term with integrals. At high precision it goes by a checked closed form, unless that cancels badly.

    `hint` may give a closed form that was checked in another way.
    """

    @cache
    def closed() -> Formula:
        return checked_form(formula) if (hinted := hint()) is None else hinted

    def enclose() -> fmpq | arb:
        if ctx.prec >= _CLOSED_FORM_BITS and closed() != formula:
            value = Quantity(closed()).enclose()
            if as_ball(value).rel_accuracy_bits() > ctx.prec // 2:
                return value
        return Quantity(formula).enclose()

    return Quantity(formula).found_by(enclose, closed)


@lru_cache(maxsize=64)
def checked_form(term: Formula, given: tuple[Formula, ...] = (), quickly: bool = False) -> Formula:
    """With closed forms for its integrals. SymPy is slow to ask, so it is asked only where there are symbols."""
    from pointnull_sym.proof.closed import closed_form

    return closed_form(term, given, *((4, 1) if term.symbols and not quickly else (1, 0)))


def worded(term: Formula) -> str:
    """For a message: a number that is defined by a search is given by its digits."""
    return f"about {certified(term, 6)}" if has_calculus(term) else str(term)
