"""Proofs and refutations as plain data. Anyone may make one, and it counts for nothing until it has been replayed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from pointnull_sym.formula.conditions import canonical
from pointnull_sym.formula.tree import Formula
from pointnull_sym.kernel.goals import Given as Given
from pointnull_sym.kernel.goals import Goal as Goal
from pointnull_sym.kernel.goals import extended as extended

Witness = Mapping[str, Formula]
Functions = Mapping[str, tuple[tuple[str, ...], Formula]]  # name: (parameters, body)


class Stuck(Exception):
    """A step could not be made. It might be with `needs` established, or in each of `cases`."""

    def __init__(self, reason: str, needs: Formula | None = None, cases: Given = (), goal: Goal | None = None) -> None:
        super().__init__(reason)
        self.needs, self.cases, self.goal = needs, cases, goal


@dataclass(frozen=True, eq=False, repr=False)
class Proof:
    """One step: a stated goal, the rule that is to give it, that rule's hints, and proofs of its premises in order."""

    goal: Goal
    rule: str
    hints: tuple[Any, ...] = ()
    premises: tuple[Proof, ...] = ()

    @property
    def claim(self) -> Formula:
        return self.goal.claim


@dataclass(frozen=True, eq=False, repr=False)
class Refutation:
    """Values and functions that meet a goal's assumptions and fail its claim, with a proof that they do.

    A refutation of the claim False is an example: it shows that the assumptions can be met.
    """

    goal: Goal
    witness: Witness
    functions: Functions
    undefined: bool  # the claim has no truth value at the witness, rather than the wrong one
    proof: Proof


class Lemma(NamedTuple):
    """A textbook theorem that is cited, not checked."""

    name: str
    source: str
    goal: Goal
    introduces: tuple[str, ...] = ()  # functions whose existence it asserts


def citing(lemma: Lemma) -> Proof:
    return Proof(lemma.goal, "cited", (lemma.name, lemma.source, lemma.introduces, lemma.goal.claim))


def establishes(proof: Proof, goal: Goal) -> bool:
    """Whether it states the same claim, up to the names of bound symbols, under no further assumption."""
    same = proof.claim == goal.claim or canonical(proof.claim) == canonical(goal.claim)
    return same and set(proof.goal.given) <= set(goal.given)
