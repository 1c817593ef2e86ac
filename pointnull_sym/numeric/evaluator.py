"""The one walk over a term that each special arithmetic shares: grids, offsets, constants, expansions and curves."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from typing import Generic, TypeVar

from pointnull_sym.formula.text import instance, template
from pointnull_sym.formula.tree import BINDERS, Formula, sym
from pointnull_sym.functions import FUNCTIONS, Function

T = TypeVar("T")

# The op of an integral or a sum that stands in an outer body as a function of one argument. Its `value` is a
# `nested.inner.Inner`, whose methods enclose it.
INNER = "inner"

OPERATIONS = frozenset(("add", "mul", "neg", "div", "pow", *FUNCTIONS))  # these need all their operands, and no more
# The functions that are made of exp or gamma, and so grow or fall too fast for a wide ball.
EXPONENTIAL = frozenset(name for name, each in FUNCTIONS.items() if re.search(r"\b(exp|gamma)\(", each.definition))


@lru_cache(maxsize=2048)
def opened(term: Formula, x: str, names: frozenset[str]) -> Formula:
    """The term, with each of these functions of x replaced by its definition. Binders are left as they are."""
    if x not in term.symbols or term.op in BINDERS:
        return term
    term = term.map(lambda arg: opened(arg, x, names))
    return instance(FUNCTIONS[term.op], FUNCTIONS[term.op].definition, term.args) if term.op in names else term


@lru_cache(maxsize=2048)
def cost(term: Formula, bits: int) -> float:
    """About how many seconds it takes on a narrow ball, as `work.spend` counts them."""
    operations = sum(8 if part.op in FUNCTIONS or part.op == "pow" else 1 for part in set(term.walk()))
    return 1.6e-7 * operations * (1 + bits / 1000 + (bits / 1000) ** 2)


class Evaluator(ABC, Generic[T]):
    """Evaluates each distinct subterm once. `variables` are the symbols whose values are given in this arithmetic."""

    def __init__(self, variables: dict[str, T] | None = None) -> None:
        self.variables = variables or {}
        self.known = {sym(name): value for name, value in self.variables.items()}

    @abstractmethod
    def whole(self, term: Formula) -> T | None:
        """The value of a term that is not to be taken apart; or None, for one of the OPERATIONS that is."""

    @abstractmethod
    def operate(self, term: Formula, args: list[T]) -> T:
        """The term's outermost operation, on the values of its operands."""

    def value(self, term: Formula) -> T:
        if term not in self.known:
            value = self.whole(term)
            self.known[term] = self.operate(term, list(map(self.value, term.args))) if value is None else value
        return self.known[term]

    def varies(self, term: Formula) -> bool:
        return not term.symbols.isdisjoint(self.variables)

    def value_with(self, term: Formula, variables: dict[str, T]) -> T:
        """With other variables in place of the present ones."""
        outer = self.variables, self.known
        Evaluator.__init__(self, variables)
        try:
            return self.value(term)
        finally:
            self.variables, self.known = outer

    def instance(self, function: Function, text: str, args: Sequence[T]) -> T:
        """One of the formulas in a function's entry, at these arguments."""
        return self.value_with(template(text), dict(zip(function.parameters, args, strict=True)))
