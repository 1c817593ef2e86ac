"""A formula whose symbols stand for other amounts, so that a costly part is enclosed once and shared."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from flint import arb, ctx, fmpq

from pointnull_sym.formula.tree import Formula, sym
from pointnull_sym.numeric.enclose import value_at
from pointnull_sym.numeric.intervals import Value, as_ball
from pointnull_sym.proof.quantities import Quantity, checked_form

_CLOSED_FORM_BITS = 600  # from here on, looking for a closed form costs less than quadrature


class Withheld(Exception):
    """The quantity's conditions fail. The message says which."""


class Amount:
    """The parts' own symbols are the user's, and never clash with the names that `formula` gives to the parts."""

    def __init__(self, formula: Formula, **parts: "Amount | Formula") -> None:
        self.formula = formula
        self.parts = {
            name: part if isinstance(part, Amount) else Amount(part)
            for name, part in parts.items()
            if name in formula.symbols
        }
        own = formula.symbols.difference(parts)
        self.symbols: frozenset[str] = own.union(*(part.symbols for part in self.parts.values()))
        self._bits, self._value = 0, None

    def written(self) -> Formula:
        return self.formula.subs({name: part.written() for name, part in self.parts.items()})

    def enclose(self) -> Value:
        """A ball or an exact rational, at the ambient precision or better."""
        if ctx.prec > self._bits:
            self._value, self._bits = self._computed(), ctx.prec
        return self._value

    def exact(self) -> Formula | None:
        """An equal formula in which no search is left, if one is known."""
        parts = {name: found for name, part in self.parts.items() if (found := part.exact()) is not None}
        return self.formula.subs(parts) if len(parts) == len(self.parts) else None

    @property
    def quantity(self) -> Quantity:
        return Quantity(self.enclose, self.exact)

    def _computed(self) -> Value:
        if self.formula.op == "num":
            return fmpq(self.formula.value.numerator, self.formula.value.denominator)
        value = value_at(self.formula, {name: part.enclose() for name, part in self.parts.items()})
        return value if type(value) is fmpq else as_ball(value)


class Integrated(Amount):
    """A term with integrals. At high precision it goes by a checked closed form, unless that cancels badly."""

    def __init__(self, formula: Formula, hint: Callable[[], Formula | None] = lambda: None) -> None:
        """`hint` may give a closed form that was checked in another way."""
        super().__init__(formula)
        self.hint = hint

    @cached_property
    def closed(self) -> Formula:
        hinted = self.hint()
        return checked_form(self.formula) if hinted is None else hinted

    def exact(self) -> Formula:
        return self.closed

    def _computed(self) -> Value:
        if ctx.prec >= _CLOSED_FORM_BITS and self.closed != self.formula:
            value = Amount(self.closed).enclose()
            if as_ball(value).rel_accuracy_bits() > ctx.prec // 2:
                return value
        return super()._computed()


class Summit(NamedTuple):
    """A supremum, and a ball that holds a place where it is reached or approached."""

    height: arb
    place: arb
    exactly: Callable[[], tuple[Formula, Formula] | None] = lambda: None  # the height and the place


class Highest(Amount):
    """A Sup, and a search that encloses it at the ambient precision."""

    def __init__(self, formula: Formula, search: Callable[[], Summit], **parts: Amount | Formula) -> None:
        super().__init__(formula, **parts)
        self.search = search
        self._summits: list[tuple[int, Summit]] = []

    @property
    def summit(self) -> Summit:
        if not self._summits or ctx.prec > self._summits[-1][0]:
            self._summits.append((ctx.prec, self.search()))
        return self._summits[-1][1]

    def exact(self) -> Formula | None:
        found = self.summit.exactly()
        return None if found is None else found[0]

    def _computed(self) -> Value:
        return self.summit.height


class Place(Amount):
    """Where a supremum is. It has no formula, so it serves only where there are no symbols."""

    def __init__(self, highest: Highest) -> None:
        super().__init__(sym("k"), k=highest)
        self.highest = highest

    def exact(self) -> Formula | None:
        found = self.highest.summit.exactly()
        return None if found is None else found[1]

    def _computed(self) -> Value:
        return self.highest.summit.place
