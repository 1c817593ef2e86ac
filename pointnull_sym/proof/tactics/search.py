"""A proof search: what it has found, how deep it may go, and its ways of putting theorems together."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import copy
from typing import Any

from pointnull_sym import work
from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.substitution import PART
from pointnull_sym.formula.tree import Formula, node
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.premises import Premises
from pointnull_sym.kernel.proofs import Functions, Given, Goal, Proof, Stuck, Witness, establishes, extended
from pointnull_sym.kernel.replay import Rejected, Rule, check_step, fits
from pointnull_sym.proof.tactics.attempts import Attempt, first
from pointnull_sym.proof.tactics.memory import arithmetic_of, solver
from pointnull_sym.proof.tactics.side_conditions import side_condition

MAX_DEPTH = 24  # of nested subgoals
MAX_SPLITS = 6  # of nested case splits
DETOURS = 2
STEP = 2e-4  # typical seconds for applying a rule, or for taking up a subgoal
Z3_WORK = 2000  # the limit on Z3 that suits a question of about a millisecond

Strategy = Callable[["Search", Given, Formula], Iterable[Attempt]]
Simplifier = Callable[["Search", Given, Formula], Formula]


class Search:
    """A prover, which nothing trusts. `effort` is how many of the slower tactics may be nested; at 0 none is used."""

    def __init__(self, strategy: Strategy, simplifier: Simplifier, effort: int = 0, *, careful: bool = False) -> None:
        self.strategy, self.simplifier, self.effort = strategy, simplifier, effort
        self.careful = careful  # whether each step is checked from cold as soon as it is made
        self.depth = self.splits = 0
        self.detours = DETOURS  # how many more changes of variable, or integrations by parts, may be nested
        self.evaluating = False  # whether this is a side condition of some closed form
        self.inducting = False
        self.reducing = False  # whether this is a side condition of a theorem about one finite sum
        self.summing = 0  # how many relations between finite sums this is a term of
        self.reductions: dict[Formula, list[tuple[Given, Proof | None]]] = {}  # of finite sums and products
        self.insides: dict[Goal, Any] = {}  # what is known of their bodies
        self.proved: dict[Goal, Proof] = {}
        self.failed: dict[Goal, tuple[int, Stuck]] = {}
        self.values: dict[tuple[Goal, int], Proof | Stuck] = {}
        self.refused: dict[tuple[Given, Rule, tuple[Any, ...]], Stuck] = {}  # by a procedure, whatever the effort

    def but(self, **changes: float) -> Search:
        """A search with other settings that shares what this one has found."""
        other = copy(self)
        vars(other).update(changes)
        return other

    @property
    def reach(self) -> int:
        """What fails at one reach fails at any less."""
        return self.effort and self.effort * (DETOURS + 1) + self.detours

    @property
    def is_on_a_detour(self) -> bool:
        """Then an integral is of use only with its closed form."""
        return self.detours < DETOURS

    def lighter(self) -> Search:
        return self.but(effort=self.effort - 1)

    def __call__(self, goal: Goal) -> Proof:
        if goal in self.proved:
            return self.proved[goal]
        if goal in self.failed and self.failed[goal][0] >= self.reach:
            raise self.failed[goal][1]
        work.spend(STEP + PART * goal.claim.size)
        if self.depth > MAX_DEPTH:
            raise Stuck("the proof would be too deep", goal=goal)
        self.failed[goal] = self.reach, Stuck("the proof would go in a circle", goal=goal)
        try:
            self.proved[goal] = first(self.strategy(self.but(depth=self.depth + 1), *goal))
        except Stuck as stuck:
            stuck.goal = stuck.goal or goal
            self.failed[goal] = self.reach, stuck
            raise
        except work.OutOfWork:
            del self.failed[goal]
            raise
        return self.proved[goal]

    def prove(self, given: Given, claim: Formula) -> Proof:
        return self(Goal(given, claim))

    def simplified(self, given: Given, term: Formula) -> Formula:
        """A term that the search can prove equal to it, with closed forms or primitive sums for its binders."""
        return self.simplifier(self, given, term)

    def can(self, given: Given, claim: Formula) -> bool:
        with suppress(Stuck):
            return bool(self.prove(given, claim))
        return False

    def by(self, given: Given, rule: Rule, *hints: Any, ready: Iterable[Proof] = ()) -> Proof:
        """Apply a rule of the kernel. Its premises come from `ready`, or else from this search."""
        proofs = list(ready)

        def prover(goal: Goal) -> Proof:
            found = next((each for each in proofs if establishes(each, goal)), None)
            is_a_case = rule is rules.cases and goal.given != given  # which is shown with its assumptions
            if found is None and not is_a_case:
                found = side_condition(goal)
            return found or self(goal)

        if rule not in (rules.arithmetic, rules.enclosure):
            return self.step(given, prover, rule, *hints)
        if (given, rule, hints) not in self.refused:
            try:
                return self.step(given, prover, rule, *hints)
            except Stuck as stuck:
                self.refused[given, rule, hints] = stuck
        raise copy(self.refused[given, rule, hints])

    def step(self, given: Given, prover: Callable[[Goal], Proof], rule: Rule, *hints: Any) -> Proof:
        """Apply a rule of the kernel, with the premises that `prover` finds."""
        work.spend(STEP)
        premises: list[Proof] = []
        try:
            if not fits(rule.__name__, hints):
                raise Stuck("the rule does not apply")
            claim = rule(Premises(given, lambda goal: premises.append(prover(goal)), arithmetic_of), *hints)
            step = Proof(Goal(given, claim), rule.__name__, hints, tuple(premises))
            if self.careful:
                check_step(step, solver())
        except (Undecided, Undefined, Rejected) as error:
            raise Stuck(str(error)) from None
        return step

    def instance(self, given: Given, general: Proof, values: Witness, functions: Functions) -> Proof:
        return self.by(given, rules.instance, *general.goal, values, functions, ready=[general])

    def using(self, given: Given, claim: Formula, theorems: Iterable[Proof]) -> Proof:
        """Prove a claim with the help of theorems."""
        theorems = list(theorems)
        if same := next((each for each in theorems if establishes(each, Goal(given, claim))), None):
            return same
        return self.by(given, rules.lemmas, claim, [each.claim for each in theorems], ready=theorems)

    def algebra(self, given: Given, claim: Formula, theorems: list[Proof]) -> Proof:
        """Prove a claim from theorems by algebra alone."""
        steps = [each.claim for each in theorems]
        known = extended(given, *steps)
        last = side_condition(Goal(known, claim)) if claim.op == "Defined" else None
        last = last or self.by(known, rules.arithmetic, claim, 500 * Z3_WORK)
        return self.by(given, rules.lemmas, claim, steps, ready=[*theorems, last])

    def split(self, given: Given, claim: Formula, alternatives: Iterable[Formula]) -> Proof:
        alternatives = tuple(alternatives)
        if self.splits >= MAX_SPLITS or any(each in given for each in alternatives):
            raise Stuck("there are too many cases")
        possible = [each for each in alternatives if not arithmetic_of(given).holds(node("Not", each))]
        return self.but(splits=self.splits + 1).by(given, rules.cases, claim, possible or alternatives)
