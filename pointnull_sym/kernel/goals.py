"""What is to be proved."""

from typing import NamedTuple

from pointnull_sym.formula.tree import Formula, conjuncts

Given = tuple[Formula, ...]


class Goal(NamedTuple):
    """The claim is defined and true for all real values, and all functions, that make each of `given` true."""

    given: Given
    claim: Formula

    @property
    def symbols(self) -> frozenset[str]:
        return self.claim.symbols.union(*(each.symbols for each in self.given))

    @property
    def calls(self) -> set[str]:
        """The names of its arbitrary functions."""
        return {part.value for each in (self.claim, *self.given) for part in each.walk() if part.op == "call"}


def extended(given: Given, *more: Formula) -> Given:
    return tuple(dict.fromkeys((*given, *(part for statement in more for part in conjuncts(statement)))))
