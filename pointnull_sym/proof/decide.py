"""Settling one goal: cheap proofs and simple counterexamples first, then the dearer of each in turn."""

from collections.abc import Callable, Mapping
from time import monotonic

from pointnull_sym.errors import Undecided
from pointnull_sym.formula.tree import has_binder, with_functions
from pointnull_sym.kernel.arithmetic import forget
from pointnull_sym.kernel.theorem import Goal, Refutation, Stuck, Theorem, establishes
from pointnull_sym.numeric.enclose import Truth
from pointnull_sym.proof import explain
from pointnull_sym.proof.consistency import check_consistent, in_doubt
from pointnull_sym.proof.counterexamples import Hunt, function_choices
from pointnull_sym.proof.refutations import described
from pointnull_sym.proof.tactics.attempts import OutOfTime, time_limit
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import is_arbitrary
from pointnull_sym.proof.verdicts import Judgement

MAX_EFFORT = 4

Proof = Callable[[Search], Theorem]


class Trial:
    """One goal, and the time there is for it. `proof` replaces the automatic search, if the author has one."""

    def __init__(self, goal: Goal, seconds: float, proof: Proof | None = None, *, refutable: bool = True) -> None:
        self.goal, self.search, self.refutable = goal, Search(seconds), refutable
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
            except (ArithmeticError, LookupError, ValueError, Undecided) as error:  # the other stages may still work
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
        for functions in function_choices(self.goal) if self.refutable else ():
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
            if not establishes(outcome, self.goal):
                raise TypeError("the proof is of another goal")
            steps, lemmas = explain.steps_of(outcome, earlier), tuple(sorted(lemma.name for lemma in outcome.rests_on))
            return Judgement(self.goal, "conditional" if lemmas else "proved", explain.method_of(steps), steps, lemmas)
        if isinstance(outcome, Refutation):
            return described(self.search, outcome, digits, mend=mend)
        seen = list(self.hunt.sampled.values()) if self.hunt and self.goal.symbols and not self.hunt.functions else []
        unsettled = seen.count(Truth.UNKNOWN)
        sampling = f"Of {len(seen)} sample points it held at {seen.count(Truth.TRUE)}"
        sampling += f", and enclosures could not tell at {unsettled}" * bool(unsettled) + ". That is not a proof."
        reason = str(self.stuck) + ", and the time ran out" * self.late
        return Judgement(self.goal, "unknown", reason, stuck=self.stuck.goal, sampling=sampling * bool(seen))


def judge(goal: Goal, seconds: float, digits: int) -> Judgement:
    """In place, and within about `seconds` unless a library hangs."""
    start = monotonic()
    forget()  # so that the verdict does not depend on the claims that came before
    met = check_consistent(goal.given, seconds / 4)
    trial = Trial(goal, seconds - (monotonic() - start))
    outcome = trial.outcome()
    return in_doubt(goal) if isinstance(outcome, Theorem) and not met else trial.judgement(outcome, digits, {})
