"""The prover's main loop: logic first, then closed forms, then algebra, then the slower tactics."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import copy
from functools import partial
from time import monotonic
from typing import Any

from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.conditions import against_infinity, canonical, unfolded
from pointnull_sym.formula.tree import CALCULUS, QUANTIFIERS, RELATIONS, Formula, infinity, node
from pointnull_sym.proof.kernel import logic
from pointnull_sym.proof.kernel.arithmetic import arithmetic_of
from pointnull_sym.proof.kernel.theorem import Given, Goal, Rule, Stuck, Theorem, establishes, extended, infer
from pointnull_sym.proof.samples import evaluable, has_binder, plausible
from pointnull_sym.proof.tactics import calculus, comparisons, existence, inequalities, quantifiers
from pointnull_sym.proof.tactics.attempts import Attempt, OutOfTime, first
from pointnull_sym.proof.tactics.terms import calculus_in, is_arbitrary, polynomial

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
        before = self.failed.get(goal)
        self.failed[goal] = self.effort, Stuck("the proof would go in a circle", goal=goal)
        try:
            self.proved[goal] = first(self.but(depth=self.depth + 1)._attempts(*goal))
        except Stuck as stuck:
            stuck.goal = stuck.goal or goal
            self.failed[goal] = self.effort, stuck
            raise
        except OutOfTime:
            self.failed.update({goal: before}) if before else self.failed.pop(goal)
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

    def _attempts(self, given: Given, claim: Formula) -> Iterator[Attempt]:
        by = partial(self.by, given)
        if canonical(claim) in map(canonical, given):
            yield partial(by, logic.assumption, claim)
        for symbol, value in _definitions(given):
            equation = node("==", symbol, value)
            step = by(logic.assumption, equation) if equation in given else by(logic.arithmetic, equation, 200)
            yield partial(by, logic.eliminate, claim, symbol, value, ready=[step])
            return
        numeric = not claim.symbols and evaluable(claim)
        if numeric and not (claim.op in ("==", "Defined") and has_binder(claim)):
            yield partial(by, logic.enclosure, claim, 64)
        inner = claim.args[0] if claim.op == "Not" else claim
        about_existence = inner.op == "Continuous" or (inner.op == "Defined" and inner.args[0].op in CALCULUS)
        unfolds = claim.op != "==" and against_infinity(claim)
        binders = [] if about_existence or claim.op in ("And", "Implies") or unfolds else calculus_in(claim)
        general = any(condition.op in QUANTIFIERS for condition in given)
        if general or (binders and any(map(has_binder, given))):  # the assumptions may already say all that is needed
            yield partial(by, logic.arithmetic, claim, 30)
        for attempt in quantifiers.from_assumptions(self, given, claim):
            yield attempt
            return
        comparable = claim.op in RELATIONS and not against_infinity(claim)
        if comparable and (is_arbitrary(claim) or claim.args[0].op == claim.args[1].op):
            yield from comparisons.attempts(self, given, claim)
            comparable = False
        obstacles: list[Stuck] = []
        for binder in binders:
            try:
                found = calculus.value(self, given, binder)
            except Stuck as stuck:
                obstacles.append(stuck)
                continue
            if infinity(found.claim.args[1]):
                yield partial(existence.with_infinite, self, given, claim, binder)
            else:
                yield partial(by, logic.rewrite, claim, *found.claim.args, ready=[found])
                if not numeric:
                    yield from comparisons.attempts(self, given, claim) if comparable and not self.effort else ()
                    return
        try:
            theorem = by(logic.arithmetic, claim, 200 + 400 * self.effort)
            yield lambda: theorem
        except Stuck as stuck:
            obstacles.append(stuck)
        if numeric:
            yield from (partial(by, logic.enclosure, claim, bits) for bits in (64, 256, 4096)[: 3 - has_binder(claim)])
        if about_existence:
            try:
                theorem = first(existence.attempts(self, given, claim))
                yield lambda: theorem
            except Stuck as stuck:
                yield from self._around(given, claim, stuck) if self.effort > 0 else ()
                yield partial(_fail, stuck)
            return
        yield from inequalities.by_logarithms(self, given, claim) if self.effort > 0 else ()
        yield from existence.infinite_claim(self, given, claim)
        yield from self._logic(given, claim)
        for obstacle in obstacles:
            yield from self._around(given, claim, obstacle)
        yield from comparisons.attempts(self, given, claim) if comparable else ()
        if claim.op in RELATIONS:
            yield from () if self.evaluating else calculus.with_values(self, given, claim)
            if self.effort > 0 and not has_binder(claim) and not is_arbitrary(claim) and plausible(given, claim):
                yield from inequalities.attempts(self, given, claim)
                yield from inequalities.by_contraposition(self, given, claim)
        if binders and self.effort > 0 and not self.evaluating and not is_arbitrary(claim):
            yield from self._edges_apart(given, claim)
        yield partial(_fail, obstacles[0])

    def _edges_apart(self, given: Given, claim: Formula) -> Iterator[Attempt]:
        """A closed form often fails only where a parameter is 0, or at an end of its range."""
        gaps = [
            each.args[0] - each.args[1] for each in given if each.op in ("<=", ">=") and each.symbols & claim.symbols
        ]
        bases = [part.args[0] for part in claim.walk() if part.op == "pow" and part.args[1].symbols]
        for gap in (each for each in (*bases, *gaps) if each.symbols and each.symbols <= claim.symbols):
            with suppress(Stuck):
                arithmetic = arithmetic_of(given)
                if not any(arithmetic.holds(node(op, gap, 0)) for op in "<>"):
                    yield partial(self.split, given, claim, (gap > 0, gap < 0, node("==", gap, 0)))
                    return

    def _around(self, given: Given, claim: Formula, stuck: Stuck) -> Iterator[Attempt]:
        """Remove what stood in the way."""
        known = Goal(given, claim).symbols
        if stuck.cases and all(case.symbols <= known for case in stuck.cases):
            yield partial(self.split, given, claim, stuck.cases)
        elif stuck.needs is not None and stuck.needs.symbols <= known and stuck.needs not in (*given, claim):
            yield from [partial(self.by, given, logic.lemmas, claim, [stuck.needs])] * (
                claim.op in (*RELATIONS, "integer")
            )

    def _logic(self, given: Given, claim: Formula) -> Iterator[Attempt]:
        by = partial(self.by, given)
        if claim.op == "And":
            yield partial(by, logic.conjunction, claim)
        elif claim.op == "Implies":
            yield partial(by, logic.implication, claim)
        elif claim.op == "Or":
            for part in claim.args:
                if plausible(given, part):
                    yield partial(by, logic.lemmas, claim, [part])
            yield partial(by, logic.disjunction, claim, len(claim.args) - 1)
        elif claim.op in QUANTIFIERS:
            yield from quantifiers.to_prove(self, given, claim)
        if claim.op != "Implies" and unfolded(claim) != claim:
            yield partial(by, logic.unfold, claim)
        for condition in given if claim.op in RELATIONS else ():
            relevant = condition.op == "Or" and condition.symbols & claim.symbols
            if relevant and not any(part in given for part in condition.args):
                yield partial(self.split, given, claim, condition.args)
                return


def _fail(stuck: Stuck) -> Theorem:
    raise stuck


def _definitions(given: Given) -> Iterator[tuple[Formula, Formula]]:
    """Assumptions that give a symbol its value."""
    for condition in given:
        for symbol, value in (condition.args, condition.args[::-1]) if condition.op == "==" else ():
            if symbol.op == "sym" and symbol.value not in value.symbols and not infinity(value):
                yield symbol, value
    for condition in given:
        with suppress(Stuck):
            if condition.op == "==" and not has_binder(condition) and not is_arbitrary(condition):
                gap = arithmetic_of(given).normal(condition.args[0] - condition.args[1])
                for atom in reversed(gap.atoms):
                    line = polynomial(gap, atom.value) if atom.formula.op == "sym" else None
                    if line and len(line) == 2 and arithmetic_of(given).shows(line[1], "!="):
                        yield atom.formula, (-line[0] / line[1]).formula()
