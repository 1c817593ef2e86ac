"""Putting theorems about means together, and proving their premises, which are about one outcome."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from pointnull_sym.formula.conditions import body_at, equal
from pointnull_sym.formula.data import has_data, is_finite_run
from pointnull_sym.formula.draws import in_support, indices_of, is_random, law_in, outcome_of
from pointnull_sym.formula.labels import count_of_indices, is_labelled, name_in
from pointnull_sym.formula.tidying import neat
from pointnull_sym.formula.tree import BINDERS, RELATIONS, Formula, fresh, has_binder, infinity, node, num
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Given, Goal, Proof, Stuck, establishes, extended
from pointnull_sym.kernel.replay import Rule
from pointnull_sym.kernel.rules.logic import replaced
from pointnull_sym.proof.samples import plausible
from pointnull_sym.proof.tactics.lemmas import Lemmas
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.search import Z3_WORK, Search
from pointnull_sym.proof.tactics.terms import bearing_on, calculus_in, exposed, is_arbitrary
from pointnull_sym.proof.tactics.writing import as_formula

MAX_SPLITS = 9  # of the cases at one outcome
MAX_INSTANCES = 40

Prover = Callable[[Goal], Proof]
Tactic = Callable[[Search, Given, Formula], Proof]


class Provers(NamedTuple):
    """What the tactics for means call back: for the closed form of any binder, and for the existence of a mean."""

    value: Tactic
    exists: Tactic


class Argument(Lemmas):
    """Lemmas about means."""

    def __init__(self, search: Search, given: Given, provers: Provers) -> None:
        super().__init__(search, given)
        self.provers = provers

    def anew(self, *assuming: Formula) -> Argument:
        return Argument(self.search, extended(self.given, *assuming), self.provers)

    def with_instances(self, subject: Formula) -> Argument:
        """A new one, with what is assumed of every outcome and every index, at those of the subject."""
        other = self.anew()
        other.add_all(instances(self.search, self.given, subject))
        return other

    def branch(self) -> Argument:
        other = self.anew()
        other.known, other.theorems = self.known, list(self.theorems)
        return other

    def by(self, rule: Rule, *hints: Any, ready: tuple[Proof, ...] = (), prover: Prover | None = None) -> Formula:
        """Adds a step. Its premises are `ready`, or settled by algebra and cases; its relations may need a `prover`."""

        def premise(goal: Goal) -> Proof:
            found = next((each for each in ready if establishes(each, goal)), None)
            return found or (prover if prover and goal.claim.op != "Defined" else self.settled)(goal)

        return self.add(self.search.step(self.known, premise, rule, *hints))

    def value(self, binder: Formula) -> Formula:
        """Adds its closed form, and returns that."""
        found = self.provers.value(self.search, self.given, binder)
        if infinity(found.claim.args[1]):
            raise Stuck(f"{binder!s} is infinite")
        return self.add(found).args[1]

    def learn(self, binder: Formula) -> Formula:
        """Adds its closed form, or else that it exists, and returns the simplest term for it."""
        try:
            return self.value(binder)
        except Stuck as stuck:
            if stuck.cases and not is_arbitrary(binder):
                raise
            try:
                self.add(self.existence(self.given, binder))
            except Stuck:
                raise stuck from None
        return binder

    def closed(self, term: Formula) -> Formula:
        """The term with what is learnt of each binder in it."""
        for binder in reversed(calculus_in(term)):
            term = replaced(term, binder, self.learn(binder))
        return term

    def existence(self, given: Given, binder: Formula) -> Proof:
        if binder.op == "Mean":
            return self.provers.exists(self.search, given, binder)
        if is_finite_run(binder):
            return self.search.step(given, self.settled, rules.finite, binder)
        return self.search.prove(given, node("Defined", binder))

    def concluded(self, claim: Formula, last: Prover | None = None) -> Proof:
        if same := next((each for each in self.theorems if establishes(each, Goal(self.given, claim))), None):
            return same
        steps = self.theorems[:-1] if self.theorems and self.theorems[-1].claim == claim else self.theorems
        if len(steps) < len(self.theorems):
            final = self.theorems[-1]
        else:
            final = (last or self.settled)(Goal(self.known, claim))
        if not steps:
            return final
        return self.search.by(self.given, rules.lemmas, claim, [each.claim for each in steps], ready=[*steps, final])

    def equation(self, mean: Formula, value: Formula) -> Proof:
        """That the mean has this value, written tidily."""
        return self.concluded(equal(mean, self.tidied(value)))

    def add_variance(self, mean: Formula, w: Formula) -> None:
        """That the square of a mean is at most the mean of the square, where both are known to exist. w is new."""
        x = body_at(mean, w)
        spread = node("Mean", (x - mean) ** 2, w)
        self.by(rules.mean_linearity, spread, mean**2, [(num(1), x**2), (-2 * mean, x)])
        self.by(rules.positive_mean, spread, False)

    def tidied(self, term: Formula) -> Formula:
        with suppress(Stuck):
            return as_formula(arithmetic_of(self.known).normal(term))
        return neat(term)

    def _after(self, goal: Goal, theorems: list[Proof], last: Prover) -> Proof:
        inner = Argument(self.search, goal.given, self.provers)
        inner.add_all(theorems)
        return inner.concluded(goal.claim, last)

    def settled(self, goal: Goal, splits: int = 0, *, instantiate: bool = True) -> Proof:
        """By algebra, in each case of its Piecewise terms, once the binders in it are known to exist."""
        given, claim = goal
        again = partial(self.settled, splits=splits, instantiate=False)
        try:
            return self.search.by(given, rules.arithmetic, claim, (200 + 200 * self.search.effort) * Z3_WORK)
        except Stuck as stuck:
            obstacle = stuck
        if instantiate and (found := instances(self.search, given, claim)):
            return self._after(goal, found, again)
        if claim.op == "Defined" and claim.args[0].op in BINDERS:
            return self.existence(given, claim.args[0])
        wanted = claim if claim.op == "Defined" else obstacle.needs
        if missing := _missing(given, wanted) if wanted is not None and wanted.op == "Defined" else []:
            return self._after(goal, [self.existence(given, each) for each in missing], again)
        cases = obstacle.cases or _undecided(given)
        if cases and splits < MAX_SPLITS and not any(each in given for each in cases):
            return self.search.step(given, partial(again, splits=splits + 1), rules.cases, claim, cases)
        if claim.op == "And":
            return self.search.step(given, again, rules.conjunction, claim)
        raise obstacle

    def by_any_means(self, goal: Goal) -> Proof:
        with suppress(Stuck):
            return self.settled(goal)
        return self.search(goal)

    def with_signs(self, signs: list[Proof], goal: Goal) -> Proof:
        """`as_numbers`, with those of the theorems that are about the same outcome."""
        usable = [
            each for each in signs if each.claim.symbols <= goal.symbols and set(each.goal.given) <= set(goal.given)
        ]
        return self._after(goal, usable, self.as_numbers)

    def as_numbers(self, goal: Goal) -> Proof:
        """As an instance of a statement that has a symbol for each random quantity and each mean."""
        inner = Argument(self.search, goal.given, self.provers).with_instances(goal.claim)
        general, values = generalised(Goal(inner.known, goal.claim))
        if has_binder(general.claim) or not values:
            return inner.concluded(goal.claim, self.by_any_means)
        if not plausible(*general):
            raise Stuck("it does not follow from a relation that holds at every outcome")
        theorem = self.search.but(splits=0)(general)
        inner.by(rules.instance, *theorem.goal, values, {}, ready=(theorem,))
        return inner.concluded(goal.claim)


def positive_likelihoods(search: Search, given: Given, term: Formula) -> list[Proof]:
    """That its products of data are positive. A bound on its size is much simpler for that."""
    found = []
    for likelihood in (each for each in calculus_in(term) if each.op == "Product" and has_data(each)):
        with suppress(Stuck):
            found.append(search.prove(given, likelihood > 0))
    return found


def _undecided(given: Given) -> Given:
    """The cases on which the value that a mean was found to have depends."""
    arithmetic = arithmetic_of(given)
    for equation in (each for each in given if each.op == "==" and each.args[0].op == "Mean"):
        try:
            arithmetic.normal(equation.args[1])
        except Stuck as stuck:
            if stuck.cases:
                return stuck.cases
    return ()


def _missing(given: Given, claim: Formula) -> list[Formula]:
    wanted = (node("Defined", each) for each in calculus_in(claim))
    return [each.args[0] for each in wanted if each not in given and not arithmetic_of(given).holds(each)]


def generalised(goal: Goal) -> tuple[Goal, dict[str, Formula]]:
    """A goal about numbers, of which this one is an instance at the values that are returned."""
    names: dict[Formula, Formula] = {}
    supports = []

    def general(formula: Formula) -> Formula:
        is_atom = formula.op in ("Draw", "Mean", "call") or (is_finite_run(formula) and is_random(formula))
        if not is_atom:
            return formula if formula.op in BINDERS else formula.map(general)
        if formula not in names:
            names[formula] = fresh("s", [goal.claim, *goal.given, *names.values()])
            if formula.op == "Draw":
                supports.append(general(in_support(law_in(formula), formula)))
        return names[formula]

    claim, given = general(goal.claim), []
    own = len(names)
    for condition in goal.given:
        while condition.op == "Implies" and arithmetic_of(goal.given).holds(condition.args[0]):
            condition = condition.args[1]
        if condition.op != "Defined" or condition.args[0].op not in BINDERS:
            given.append(general(condition))
    others = {name.value for name in list(names.values())[own:]}
    plain = (each for each in extended((), *given, *supports) if not has_binder(each))
    general_goal = Goal(bearing_on(claim.symbols, [each for each in plain if others.isdisjoint(each.symbols)]), claim)
    return general_goal, {name.value: formula for formula, name in names.items() if name.value in general_goal.symbols}


def indices_in(term: Formula) -> Iterator[Formula]:
    """The indices of the random variables and the data in it, apart from those that it binds."""
    for part in term.walk():
        if part.op == "Draw":
            indices = indices_of(part)
        elif part.op == "call":
            indices = part.args[: count_of_indices(name_in(part.value))] if is_labelled(part) else part.args
        else:
            continue
        yield from (index for index in indices if index.symbols <= term.symbols)


def instances(search: Search, given: Given, subject: Formula) -> list[Proof]:
    """What is assumed of every outcome and every index, at those of the subject. Only what is new is returned."""
    general = [each for each in given if each.op == "ForAll" and _labels(each) & _labels(subject)]
    if not general:
        return []
    draws = [part for part in subject.walk() if part.op == "Draw"]
    outcomes = [each for each in dict.fromkeys(map(outcome_of, draws)) if each.symbols <= subject.symbols]
    indices, found = list(dict.fromkeys(indices_in(subject))), list[Proof]()
    limit = 100 * Z3_WORK

    def specialise(theorem: Proof) -> None:
        statement = theorem.claim
        if statement.op == "ForAll":
            is_outcome = any(part.op == "Draw" and outcome_of(part) == statement.variable for part in statement.walk())
            for value in outcomes if is_outcome else indices:
                with suppress(Stuck):
                    exists = search.by(given, rules.arithmetic, node("Defined", value), limit)
                    if len(found) < MAX_INSTANCES and body_at(statement, value) not in given:
                        specialise(search.by(given, rules.particular, statement, value, ready=[theorem, exists]))
        elif statement.op == "Implies":
            with suppress(Stuck):
                if extended(given, statement.args[1]) != given:
                    premise = search.by(given, rules.arithmetic, statement.args[0], limit)
                    specialise(search.by(given, rules.consequence, statement, ready=[theorem, premise]))
        elif extended(given, statement) != given:
            found.append(theorem)

    for each in general:
        specialise(search.by(given, rules.assumption, each))
    return found


def _labels(formula: Formula) -> set[str]:
    return {part.value for part in formula.walk() if part.op in ("Draw", "call")}


def known_means(given: Given) -> list[Formula]:
    """The means that exist because an assumption speaks of them."""
    definite = [each for each in given if each.op in RELATIONS and not any(map(infinity, each.args))]
    definite += [each for each in given if each.op == "Defined"]
    return list(dict.fromkeys(part for each in definite for part in exposed(each) if part.op == "Mean"))
