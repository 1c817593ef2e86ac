"""Searching for a term's closed form, and for the further conditions or the cases that it needs."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from pointnull_sym import work
from pointnull_sym.deriving.binders import proposed
from pointnull_sym.deriving.conditions import follows, needed, plainest, random_names
from pointnull_sym.deriving.statistics import is_statistic, regathered, sums_of_squares
from pointnull_sym.deriving.textbook import Textbook, size
from pointnull_sym.formula import densities
from pointnull_sym.formula.conditions import defined, equal
from pointnull_sym.formula.data import is_entry, is_finite_run
from pointnull_sym.formula.draws import in_support, is_random
from pointnull_sym.formula.labels import has_any_law
from pointnull_sym.formula.operators import OF_A_LAW
from pointnull_sym.formula.tree import (
    BINDERS,
    RELATIONS,
    TRUE,
    Formula,
    all_of,
    conjuncts,
    has_binder,
    infinity,
    node,
    sym,
)
from pointnull_sym.kernel.proofs import Given, Goal, Stuck, extended
from pointnull_sym.kernel.rules.logic import replaced
from pointnull_sym.language import as_stated, to_core
from pointnull_sym.proof.divergences import assumptions_as_read
from pointnull_sym.proof.tactics.attempts import stage
from pointnull_sym.proof.tactics.finite.reduction import Reduction
from pointnull_sym.proof.tactics.lemmas import assuming
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.moments import of_observed
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import calculus_in

MAX_DEPTH = 7  # of conditions and cases, one inside another
MAX_ROUNDS = 4  # of closed forms that hold further binders


class Proposal(NamedTuple):
    """It counts for nothing until the kernel has proved it."""

    value: Formula
    conditions: tuple[Formula, ...] = ()  # beyond the assumptions


class TermProblem:
    """A term as it was written, under assumptions."""

    def __init__(self, search: Search, given: Given, term: Formula) -> None:
        self.search, self.term = search, term
        self.given = as_stated(Goal(given, equal(term, term))).given
        self.random = random_names(given)
        self.source = all_of([equal(term, term), *given])
        self.stuck = Stuck("no method applies")
        self._cores: dict[Given, tuple[Given, Formula]] = {}
        self.valid = tuple(needed(self.core(())[0], self._validity(term, frozenset()), self.source))

    def core(self, conditions: Given) -> tuple[Given, Formula]:
        """The assumptions with these further ones, and the term, as the kernel takes them."""
        if conditions not in self._cores:
            given, claim = to_core(Goal(extended(self.given, *conditions), equal(self.term, self.term)))
            given = assumptions_as_read(given)
            self._cores[conditions] = assuming(given, of_observed(self.search, given, claim)), claim.args[0]
        return self._cores[conditions]

    def _validity(self, term: Formula, bound: frozenset[str]) -> Iterator[Formula]:
        """That each distribution in it has valid parameters, that data lie in its support, and that no sum is empty."""
        if is_finite_run(term) and term.high.symbols and not term.low.symbols and not term.high.symbols & bound:
            nonempty = term.high >= term.low
            if self.may_assume(nonempty) and not follows(self.core(())[0], node("Not", nonempty)):
                yield nonempty
        if term.op in OF_A_LAW and term.args[0].value != "Point":
            law, point = term.args
            conditions = densities.conditions(law)
            if term.op == "pdf" and is_entry(point):
                conditions.append(in_support(law, point))
            for condition in conjuncts(all_of(conditions)):
                indices = frozenset().union(*(part.symbols for part in condition.walk() if is_entry(part)))
                if condition.symbols and not (condition.symbols - indices) & bound and self.may_assume(condition):
                    yield condition
        if term.op in BINDERS:
            is_own_point = term.op == "Derivative" and term.point == term.variable
            yield from self._validity(term.body, bound if is_own_point else bound | term.variable.symbols)
        for arg in term.ends if term.op in BINDERS else term.args:
            yield from self._validity(arg, bound)

    def may_assume(self, condition: Formula) -> bool:
        names = {part.value for part in condition.walk() if part.op in ("sym", "call")}
        return not names & self.random and all(map(is_statistic, calculus_in(condition))) and not is_random(condition)

    def proposals(self) -> Iterator[Proposal]:
        """The best first. One that needs no further condition is preferred, and so is one that is found cheaply."""
        conditional = None
        for effort, may_add, share in ((0, True, 0.3), (1, False, 0.3), (1, True, 0.4), (2, False, 0.5), (3, True, 1)):
            if conditional and (may_add or effort > 1):
                break
            found = None
            with stage(share * work.left()), suppress(Stuck):
                found = _Exploration(self, self.search.but(effort=effort)).solved(self.valid, MAX_DEPTH, may_add)
            if found and found.conditions != self.valid:
                conditional = found
                if self._is_undefined_otherwise(found):
                    break
            elif found:
                yield found
                break
        if conditional:
            yield conditional._replace(conditions=self.fewest(conditional.conditions))

    def _is_undefined_otherwise(self, found: Proposal) -> bool:
        added = [each for each in found.conditions if each not in self.valid]
        given, term = self.core(self.valid)
        with stage(0.1 * work.left()):
            return self.search.can(extended(given, node("Not", all_of(added))), node("Not", node("Defined", term)))
        return False

    def fewest(self, conditions: Given) -> Given:
        return tuple(needed(self.core(())[0], conditions, self.source))


class _Exploration:
    """At one effort."""

    def __init__(self, question: TermProblem, search: Search) -> None:
        self.question, self.search = question, search

    def solved(self, conditions: Given, depth: int, may_add: bool) -> Proposal:
        given, term = self.question.core(conditions)
        try:
            return Proposal(self._tidied(given, self._evaluated(given, term)), conditions)
        except Stuck as stuck:
            if conditions == self.question.valid:
                self.question.stuck = stuck
            if not depth:
                raise
            names = Goal(given, term).symbols
            if stuck.cases and all(self._is_about(each, names) for each in stuck.cases):
                with suppress(Stuck):
                    return self._by_cases(conditions, stuck.cases, depth, may_add)
            elif may_add and (wanted := self._wanted(given, stuck, names)) is not None:
                return self._with_condition(conditions, wanted, depth)
            if may_add:
                return self._with_positive_symbols(conditions, term, depth)
            raise

    def _is_about(self, condition: Formula, names: frozenset[str]) -> bool:
        return bool(condition.symbols) and condition.symbols <= names and self.question.may_assume(condition)

    def _evaluated(self, given: Given, term: Formula) -> Formula:
        """With no binder left but sums and products of data. It is oo or -oo if the term itself diverges to that."""
        term, theorems = _with_definitions(given, term), list[Formula]()
        for _ in range(MAX_ROUNDS):
            for binder in reversed(calculus_in(term)):
                if not is_statistic(binder):
                    found = proposed(self.search, given, binder)
                    if infinity(found) and term != binder:
                        raise Stuck(f"{binder!s} is infinite")
                    term = replaced(term, binder, found)
                    theorems += [node("Defined", found)] if has_binder(found) else []
            if any(map(is_statistic, calculus_in(term))):
                term = Reduction(self.search, given).rewritten(term)
            if all(map(is_statistic, calculus_in(term))):
                break
        if has_any_law(term):
            book = Textbook(given, self.question.source)
            term = book.normal(term).formula()
        if left := [each for each in term.walk() if each.op in BINDERS and not is_statistic(each)]:
            raise Stuck(f"no closed form was found for {left[0]!s}")
        if has_binder(term):
            self.search.prove(extended(given, *theorems), node("Defined", term))
        elif not infinity(term):
            arithmetic_of(given).normal(term)
        return term

    def _tidied(self, given: Given, rough: Formula) -> Formula:
        """The shortest form that the search shows to be equal."""
        if infinity(rough):
            return rough
        with stage(0.5 * work.left()):
            forms = regathered(self.search, given, rough, self.question.source)
            book = Textbook(given, self.question.source)
            exists = [node("Defined", rough)] if has_binder(rough) else []
            for tidy in sorted(map(book.tidied, forms), key=size):
                if tidy == rough or self.search.can(extended(given, *exists), equal(rough, tidy)):
                    return tidy
        return rough

    def _wanted(self, given: Given, stuck: Stuck, names: frozenset[str]) -> Formula | None:
        """What the failed step lacked. Of the ways in which a term may be defined, the first is the usual one."""
        lacking = [stuck.needs, stuck.goal.claim if stuck.goal else None]
        for claim in (each for each in lacking if each is not None):
            for part in conjuncts(defined(claim.args[0]) if claim.op == "Defined" else claim):
                usual = part.args[0] if part.op == "Or" else part
                is_plain = usual.op in (*RELATIONS, "integer") and usual.op != "==" and self._is_about(usual, names)
                if is_plain and not follows(given, part) and not follows(given, node("Not", usual)):
                    return plainest(given, usual, self.question.source)
        return None

    def _with_condition(self, conditions: Given, wanted: Formula, depth: int) -> Proposal:
        if wanted in conditions:
            raise Stuck("the search would go in a circle")
        return self.solved(extended(conditions, wanted), depth - 1, may_add=True)

    def _with_positive_symbols(self, conditions: Given, term: Formula, depth: int) -> Proposal:
        """The last resort. Each of these guesses is then dropped if the value can be had without it."""
        given, _ = self.question.core(conditions)
        guesses = [
            guess
            for guess in (
                each > 0 for each in (*map(sym, sorted(term.symbols)), *sums_of_squares(self.question.term, term))
            )
            if self.question.may_assume(guess) and not follows(given, guess) and not follows(given, node("Not", guess))
        ]
        if not guesses:
            raise Stuck("no further condition helps")
        found = self.solved(extended(conditions, *guesses), depth - 1, may_add=True)
        for guess in guesses:
            fewer = tuple(each for each in found.conditions if each != guess)
            with suppress(Stuck):
                found = self.solved(fewer, 0, may_add=False)
        return found

    def _by_cases(self, conditions: Given, cases: Given, depth: int, may_add: bool) -> Proposal:
        """The first open case that has a value fixes the further conditions. Cases with none are then excluded."""
        given, _ = self.question.core(conditions)
        possible = [each for each in cases if not follows(given, node("Not", each))]
        if any(follows(given, each) for each in possible):
            raise Stuck("the search would go in a circle")
        worded = [plainest(given, each, self.question.source) for each in possible]
        values: dict[Formula, Formula] = {}
        excluded = False
        for case in sorted(worded, key=lambda each: each.op == "=="):
            if case.op == "==" and not values and any(each.op != "==" for each in worded):
                break
            if follows(self.question.core(conditions)[0], node("Not", case)):
                continue
            try:
                found = self.solved(extended(conditions, case), depth - 1, may_add and not values)
                if infinity(found.value):
                    raise Stuck("the term is infinite in this case")
            except Stuck:
                if not may_add:
                    raise
                excluded = True
                continue
            values[case] = found.value
            conditions = tuple(each for each in found.conditions if each not in conjuncts(case))
        if not values:
            raise Stuck("no case has a closed form")
        given, _ = self.question.core(conditions)
        if excluded:
            conditions = extended(conditions, plainest(given, node("Or", *values), self.question.source))
        return Proposal(self._joined(given, values), conditions)

    def _joined(self, given: Given, values: dict[Formula, Formula]) -> Formula:
        """One formula if one serves in every case, and otherwise as few as will do."""
        serves = {
            formula: [
                case
                for case, own in values.items()
                if own == formula or self.search.but(effort=0).can(extended(given, case), equal(formula, own))
            ]
            for formula in sorted(set(values.values()), key=lambda each: (size(each), str(each)))
        }
        branches: list[Formula] = []
        left = list(values)
        while left:
            formula = max(serves, key=lambda each: (left[0] in serves[each], len(set(serves[each]) & set(left))))
            covered, left = (
                [each for each in left if each in serves[formula]],
                [each for each in left if each not in serves[formula]],
            )
            branches += [formula, plainest(given, node("Or", *covered), self.question.source) if left else TRUE]
        if len(branches) == 2:
            return branches[0]
        if branches[-2].op == "Piecewise":
            branches[-2:] = branches[-2].args
        return node("Piecewise", *branches)


def _with_definitions(given: Given, term: Formula) -> Formula:
    """With the value of each symbol that an assumption such as n == 10 defines."""
    for equation in (each for each in given if each.op == "==" and not has_binder(each)):
        name, definition = equation.args
        if name.op == "sym" and name.value not in definition.symbols:
            term = term.subs({name.value: definition})
    return term
