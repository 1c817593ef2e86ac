"""Tables of losses, their expected losses, and the tables behind the tests that invert credible sets."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pointnull_sym.formula.reader import read_term
from pointnull_sym.formula.tree import Formula, Term, all_of, node, num


class Losses(NamedTuple):
    """The loss of each action, in each region of the parameter. The regions cover it and do not overlap."""

    regions: tuple[str, ...]
    actions: Mapping[str, tuple[Formula, ...]]

    @property
    def symbols(self) -> set[str]:
        return {name for row in self.actions.values() for loss in row for name in loss.symbols}

    def at(self, values: Mapping[str, Term]) -> Losses:
        return Losses(
            self.regions, {name: tuple(loss.subs(values) for loss in row) for name, row in self.actions.items()}
        )

    def expected(self, action: str, probabilities: Sequence[Formula]) -> Formula:
        pairs = [pair for pair in zip(self.actions[action], probabilities, strict=True) if num(0) not in pair]
        terms = [loss if mass == num(1) else mass if loss == num(1) else loss * mass for loss, mass in pairs]
        return node("add", *terms)

    def dominates(self, action: str, other: str) -> Formula:
        """That the action loses no more in any region, and less in one."""
        pairs = list(zip(self.actions[action], self.actions[other], strict=True))
        return all_of([*(own <= rival for own, rival in pairs), node("Or", *(own < rival for own, rival in pairs))])

    def is_bayes(self, action: str, probabilities: Sequence[Formula], *, alone: bool = False) -> Formula:
        """That no action has a smaller expected loss; with `alone`, that every other has a larger one."""
        own, others = self.expected(action, probabilities), (each for each in self.actions if each != action)
        return all_of(node("<" if alone else "<=", own, self.expected(other, probabilities)) for other in others)


def losses(regions: Sequence[str], actions: Mapping[str, Sequence[Any]]) -> Losses:
    return Losses(tuple(regions), {name: tuple(map(read_term, row)) for name, row in actions.items()})


# Madruga, Esteves and Wechsler's loss. T is the set where the density is higher than at the null.
HPD = losses(("in T", "not in T"), {"accept": ("b + c", "b"), "reject": (0, "a")})
HPD_AT_LEVEL = HPD.at({"a": read_term("1 - alpha/2"), "b": read_term("alpha/2"), "c": read_term("alpha/2")})

# Three decisions: accept the null, or conclude that theta is below it or above it.
DIRECTIONAL = losses(
    ("below", "at the null", "above"), {"accept": ("a", 0, "a"), "below": (0, "c", "c"), "above": ("b", "b", 0)}
)
CENTRAL = DIRECTIONAL.at({"a": read_term("alpha/2"), "b": 1, "c": 1})

# A composite null, where a false rejection is the greater loss, and where a false acceptance is.
BOUND = losses(("null", "alternative"), {"accept": (0, "alpha"), "reject": ("1 - alpha", 0)})
CAUTIOUS = losses(("null", "alternative"), {"accept": (0, "1 - alpha"), "reject": ("alpha", 0)})
