"""What a rule is written with: a way to demand premises, a way to refuse, and the kinds of hint."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Annotated, Literal

from pointnull_sym.formula.tree import Formula
from pointnull_sym.kernel.arithmetic import Arithmetic
from pointnull_sym.kernel.proofs import Given, Goal, Stuck, extended

# A replay holds each hint to its annotation, so a rule may rely on that.
Statement = Annotated[Formula, "statement"]
Expression = Annotated[Formula, "term"]  # any term but oo and -oo
End = Annotated[Formula, "end"]  # any term
Variable = Annotated[Formula, "symbol"]
Count = Annotated[int, range(100_000_001)]
Sign = Literal[1, -1]
Values = Mapping[str, Expression]  # for symbols
Bodies = Mapping[str, tuple[tuple[str, ...], Expression]]  # for arbitrary functions, each after its parameters


class Premises:
    """The assumptions of one step. Calling it demands a premise under them, and under `assuming` as well."""

    def __init__(self, given: Given, meet: Callable[[Goal], None], algebra: Callable[[Given], Arithmetic]) -> None:
        self.given = given
        self.goal = meet  # demands a premise that has assumptions of its own
        self._algebra = algebra

    def __call__(self, claim: Formula, *assuming: Formula) -> None:
        if claim.op != "True":
            self.goal(Goal(extended(self.given, *assuming), claim))

    @cached_property
    def arithmetic(self) -> Arithmetic:
        return self._algebra(self.given)


def check(condition: bool, problem: str = "the rule does not apply") -> None:
    """A side condition says what its problem is. A check without one asks only for hints of the right form and size."""
    if not condition:
        raise Stuck(problem)
