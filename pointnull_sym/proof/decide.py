"""Settling one goal: cheap proofs and simple counterexamples first, then the dearer of each in turn."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from time import monotonic

from pointnull_sym.errors import InputError, Undecided
from pointnull_sym.formula.tree import FALSE, Formula, node, num, sym, with_functions
from pointnull_sym.numeric.enclose import Truth
from pointnull_sym.proof import explain
from pointnull_sym.proof.counterexamples import Hunt, function_choices
from pointnull_sym.proof.kernel import logic
from pointnull_sym.proof.kernel.arithmetic import forget
from pointnull_sym.proof.kernel.theorem import Given, Goal, Refutation, Stuck, Theorem, extended
from pointnull_sym.proof.samples import evaluable, has_binder, plausible, some_points, truth_at
from pointnull_sym.proof.tactics.attempts import OutOfTime, time_limit
from pointnull_sym.proof.tactics.calculus import closed
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import exposed, is_arbitrary
from pointnull_sym.proof.verdicts import Judgement

MAX_EFFORT = 4
MENDING_SECONDS = 0.5

Proof = Callable[[Search], Theorem]


def check_consistent(given: Given, seconds: float) -> bool:
    """Contradictory assumptions would prove anything, so they are bad input.

    False if that is in doubt: values that meet them should have been found, and were not.
    """
    search, found, doubtful = Search(seconds), False, all(map(evaluable, given))

    def contradictory(conditions: Given) -> bool:
        if not all(map(evaluable, conditions)):
            samples = [Formula("call", (num(at),), name) for name in Goal(conditions, FALSE).calls for at in (0, 1)]
            return search.can(extended(conditions, *(node("Defined", each) for each in samples)), FALSE)
        with suppress(Stuck):
            return bool(search.by(conditions, logic.arithmetic, FALSE, 300))
        others = ((tuple(c for c in conditions if c != each), each) for each in conditions)
        return any(
            search.but(effort=2).can(rest, node("Not", denied))
            for rest, each in others
            for denied in (each, node("Defined", each))
        )

    with suppress(OutOfTime), time_limit(search.deadline):
        hunt = Hunt(search, Goal(given, FALSE), {}) if doubtful else None
        if hunt and hunt.is_possible():
            return True
        found = contradictory(given)
        doubtful = bool(hunt and not hunt.has_equation())
        for condition in given if found else ():
            fewer = tuple(each for each in given if each != condition)
            given = fewer if contradictory(fewer) else given
    if found:
        raise InputError(f"the assumptions are contradictory: no values meet {' and '.join(map(str, given))}")
    return not doubtful


def in_doubt(goal: Goal) -> Judgement:
    """For a claim that follows from assumptions which `check_consistent` left in doubt."""
    return Judgement(goal, "unknown", "it follows from the assumptions, but no values were found that meet them all")


class Trial:
    """One goal, and the time there is for it. `proof` replaces the automatic search, if the author has one."""

    def __init__(self, goal: Goal, seconds: float, proof: Proof | None = None) -> None:
        self.goal, self.search = goal, Search(seconds)
        self.proof = proof or (lambda search: search(goal))
        self.stuck = Stuck("no method applies")
        self.hunt: Hunt | None = None
        self.late = False

    def outcome(self, *, hunt_first: bool = True) -> Theorem | Refutation | None:
        stages: list[tuple[float, Callable[[Search], Theorem | Refutation | None]]] = [
            (0.5, lambda search: self._hunted(search, Hunt.quick)),
            (0.5, lambda search: self._proved(search, 0)),
        ]
        if not hunt_first or has_binder(self.goal.claim) or is_arbitrary(self.goal.claim):
            stages.reverse()
        stages += [
            (0.3, lambda search: self._proved(search, 1) if self._likely_an_identity() else None),
            (0.4, lambda search: self._hunted(search, lambda hunt: hunt.directed(self.stuck))),
            (0.3, lambda search: self._proved(search, 1)),
            (0.2, lambda search: self._hunted(search, Hunt.climb)),
            (0.4, lambda search: self._proved(search, 2)),
            (0.2, lambda search: self._hunted(search, Hunt.thorough)),
            (0.6, lambda search: self._proved(search, 3)),
            (1.0, lambda search: self._proved(search, MAX_EFFORT)),
        ]
        for share, stage in stages:  # each gets a share of the time that is left
            deadline = monotonic() + share * (self.search.deadline - monotonic())
            try:
                with time_limit(deadline):
                    found = stage(self.search.but(deadline=deadline))
            except OutOfTime:
                self.late = True
                continue
            except (
                ArithmeticError,
                LookupError,
                ValueError,
                Undecided,
            ) as error:  # a failed guess must not end the other stages
                self.stuck = Stuck(f"a method failed ({type(error).__name__}: {error})")
                continue
            if found is not None:
                return found
        return None

    def _likely_an_identity(self) -> bool:
        return self.hunt is not None and Truth.UNKNOWN in self.hunt.sampled.values() and not self.stuck.cases

    def _proved(self, search: Search, effort: int) -> Theorem | None:
        try:
            return self.proof(search.but(effort=effort))
        except Stuck as stuck:
            self.stuck = stuck if effort == 0 or self.stuck.goal is None else self.stuck
            return None

    def _hunted(self, search: Search, stage: Callable[[Hunt], Refutation | None]) -> Refutation | None:
        for functions in function_choices(self.goal):
            fixed = [each for each in self.goal.given if not each.symbols and is_arbitrary(each)]
            if all(search.can((), with_functions(each, functions, {})) for each in fixed):
                self.hunt = self.hunt if self.hunt and not functions else Hunt(search, self.goal, functions)
                self.hunt.search = search
                if found := stage(self.hunt):
                    return found
        return None

    def judgement(
        self, outcome: Theorem | Refutation | None, digits: int, earlier: Mapping[Theorem, str], *, mend: bool = True
    ) -> Judgement:
        if isinstance(outcome, Theorem):
            assert outcome.claim == self.goal.claim and set(outcome.goal.given) <= set(self.goal.given)
            steps, lemmas = explain.steps_of(outcome, earlier), tuple(sorted(lemma.name for lemma in outcome.rests_on))
            return Judgement(self.goal, "conditional" if lemmas else "proved", explain.method_of(steps), steps, lemmas)
        if isinstance(outcome, Refutation):
            return self._refuted(outcome, digits, mend)
        seen = list(self.hunt.sampled.values()) if self.hunt and self.goal.symbols and not self.hunt.functions else []
        unsettled = seen.count(Truth.UNKNOWN)
        sampling = f"Of {len(seen)} sample points it held at {seen.count(Truth.TRUE)}"
        sampling += f", and enclosures could not tell at {unsettled}" * bool(unsettled) + ". That is not a proof."
        reason = str(self.stuck) + ", and the time ran out" * self.late
        return Judgement(self.goal, "unknown", reason, stuck=self.stuck.goal, sampling=sampling * bool(seen))

    def _refuted(self, refutation: Refutation, digits: int, mend: bool) -> Judgement:
        functions = {f"{name}({', '.join(names)})": body for name, (names, body) in refutation.functions.items()}
        method = "a point where it is undefined" if refutation.undefined else "a counterexample"
        found = Judgement(self.goal, "refuted", method, witness={**functions, **refutation.witness})
        search = self.search.but(deadline=min(self.search.deadline, monotonic() + 4 * MENDING_SECONDS))
        with suppress(OutOfTime), time_limit(search.deadline):
            if refutation.undefined:
                part, condition = explain.culprit_of(search, refutation)
                found = replace(found, undefined=part, missing=[condition] if condition is not None else [])
            else:
                found = replace(found, sides=explain.sides_of(search, refutation, digits))
            search = search.but(deadline=min(search.deadline, monotonic() + MENDING_SECONDS))
            for missing in self._remedies(search, refutation, found.missing) if mend else ():
                given = extended(self.goal.given, *missing)
                if some_points(given, self.goal.claim.symbols) and search.but(effort=1).can(given, self.goal.claim):
                    return replace(found, missing=missing, mended=True)
        return found

    def _remedies(self, search: Search, refutation: Refutation, needed: list[Formula]) -> Iterator[list[Formula]]:
        """Assumptions that exclude the witness, and under which sampling finds no other."""
        goal, witness = self.goal, refutation.witness
        if refutation.functions or not evaluable(goal.claim) or len(witness) > 6:
            return
        domains = [condition for part in exposed(goal.claim) if (condition := explain.needed_by(part)) is not None]
        domains = [each for each in dict.fromkeys(domains) if not search.can(goal.given, each)]
        signs = [node(op, sym(name), 0) for name in witness for op in ("!=", ">=", ">")]
        signs = [each for each in signs if not search.can(goal.given, each)]
        strict = [each for each in signs if each.op == ">"]
        # A wrong formula is not cured by an assumption, though an inequality may well hold on a half-line.
        for missing in (needed, domains, *([each] for each in signs), *map(list, combinations(strict, 2)), strict):
            if any(truth_at(each.subs(witness), {}) is not Truth.TRUE for each in missing):
                given = extended(goal.given, *missing)
                claim = (
                    closed(search, given, goal.claim)
                    if refutation.undefined
                    else self.hunt.claim
                    if self.hunt
                    else goal.claim
                )
                if not has_binder(claim) and plausible(given, claim):
                    yield missing


def judge(goal: Goal, seconds: float, digits: int) -> Judgement:
    """In place, and within about `seconds` unless a library hangs."""
    start = monotonic()
    forget()  # so that the verdict does not depend on the claims that came before
    met = check_consistent(goal.given, seconds / 4)
    trial = Trial(goal, seconds - (monotonic() - start))
    outcome = trial.outcome()
    return in_doubt(goal) if isinstance(outcome, Theorem) and not met else trial.judgement(outcome, digits, {})
