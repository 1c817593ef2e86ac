"""A proof search: what it has found, how deep it may go, and its ways of putting theorems together."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from time import monotonic
from typing import Any

from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.tree import Formula, node
from pointnull_sym.kernel import logic
from pointnull_sym.kernel.arithmetic import arithmetic_of
from pointnull_sym.kernel.theorem import Given, Goal, Rule, Stuck, Theorem, establishes, extended, infer
from pointnull_sym.proof.tactics import calculus, strategy
from pointnull_sym.proof.tactics.attempts import Attempt, OutOfTime, first
from pointnull_sym.proof.tactics.terms import calculus_in

MAX_DEPTH = 24  # of nested subgoals
MAX_SPLITS = 6  # of nested case splits


class Search:
    """A prover. `effort` is how many of the slower tactics may be nested; at 0 none is used."""

    def __init__(self, seconds: float, effort: int = 0) -> None:
        self.deadline, self.effort = monotonic() + seconds, effort
        self.depth = self.splits = 0
        self.evaluating = False  # whether this is a side condition of some closed form
        self.proved: dict[Goal, Theorem] = {}
        self.failed: dict[Goal, tuple[int, Stuck]] = {}
        self.values: dict[tuple[Goal, bool], Theorem | Stuck] = {}

    def but(self, **changes: float) -> Search:
        """A search with other settings that shares what this one has found."""
        other = copy(self)
        vars(other).update(changes)
        return other

    def lighter(self) -> Search:
        return self.but(effort=self.effort - 1)

    def __call__(self, goal: Goal) -> Theorem:
        if goal in self.proved:
            return self.proved[goal]
        if goal in self.failed and self.failed[goal][0] >= self.effort:
            raise self.failed[goal][1]
        if monotonic() > self.deadline:
            raise OutOfTime
        if self.depth > MAX_DEPTH:
            raise Stuck("the proof would be too deep", goal=goal)
        self.failed[goal] = self.effort, Stuck("the proof would go in a circle", goal=goal)
        try:
            self.proved[goal] = first(strategy.attempts(self.but(depth=self.depth + 1), *goal))
        except Stuck as stuck:
            stuck.goal = stuck.goal or goal
            self.failed[goal] = self.effort, stuck
            raise
        except OutOfTime:
            del self.failed[goal]
            raise
        return self.proved[goal]

    def prove(self, given: Given, claim: Formula) -> Theorem:
        return self(Goal(given, claim))

    def can(self, given: Given, claim: Formula) -> bool:
        with suppress(Stuck):
            return bool(self.prove(given, claim))
        return False

    def by(self, given: Given, rule: Rule, *hints: Any, ready: Iterable[Theorem] = ()) -> Theorem:
        """Apply a rule of the kernel. Its premises come from `ready`, or else from this search."""
        theorems = list(ready)

        def prover(goal: Goal) -> Theorem:
            return next((each for each in theorems if establishes(each, goal)), None) or self(goal)

        try:
            return infer(given, prover, rule, *hints)
        except (Undecided, Undefined) as error:
            raise Stuck(str(error)) from None

    def using(self, given: Given, claim: Formula, theorems: Iterable[Theorem]) -> Theorem:
        """Prove a claim with the help of theorems."""
        theorems = list(theorems)
        if same := next((each for each in theorems if establishes(each, Goal(given, claim))), None):
            return same
        return self.by(given, logic.lemmas, claim, [each.claim for each in theorems], ready=theorems)

    def algebra(self, given: Given, claim: Formula, theorems: list[Theorem]) -> Theorem:
        """Prove a claim from theorems by algebra alone."""
        steps = [each.claim for each in theorems]
        last = self.by(extended(given, *steps), logic.arithmetic, claim, 500)
        return self.by(given, logic.lemmas, claim, steps, ready=[*theorems, last])

    def through(self, given: Given, claim: Formula, step: Attempt) -> Theorem:
        """Prove a claim by algebra from one step, and the closed forms of what else that step speaks of."""
        theorems = [step()]
        with suppress(Stuck):
            return self.algebra(given, claim, theorems)
        for binder in calculus_in(theorems[0].claim):
            with suppress(Stuck):
                theorems += [] if binder in claim.args else [calculus.value(self, given, binder)]
        return self.algebra(given, claim, theorems)

    def split(self, given: Given, claim: Formula, alternatives: Iterable[Formula]) -> Theorem:
        alternatives = tuple(alternatives)
        if self.splits >= MAX_SPLITS or any(each in given for each in alternatives):
            raise Stuck("there are too many cases")
        possible = [each for each in alternatives if not arithmetic_of(given).holds(node("Not", each))]
        return self.but(splits=self.splits + 1).by(given, logic.cases, claim, possible or alternatives)
