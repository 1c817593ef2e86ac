"""Settling one goal: cheap proofs and simple counterexamples first, then the dearer of each in turn."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from pointnull_sym import work
from pointnull_sym.errors import Undecided
from pointnull_sym.formula.substitution import with_functions
from pointnull_sym.formula.tree import has_binder
from pointnull_sym.kernel.proofs import Goal, Proof, Refutation, Stuck
from pointnull_sym.kernel.replay import Rejected, Replay
from pointnull_sym.language import as_stated, to_core
from pointnull_sym.numeric.enclose import Truth
from pointnull_sym.proof import explain, finite_laws
from pointnull_sym.proof.consistency import check_consistent, in_doubt
from pointnull_sym.proof.counterexamples import Hunt, function_choices
from pointnull_sym.proof.refutations import described
from pointnull_sym.proof.tactics.memory import forget, forget_arithmetic
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.strategy import new_search
from pointnull_sym.proof.tactics.terms import is_arbitrary
from pointnull_sym.proof.verdicts import Judgement, Verdict

MAX_EFFORT = 4

Method = Callable[[Search], Proof]
Outcome = Proof | Refutation
Stage = Callable[[Search], Outcome | None]


class Trial:
    """One goal. `method` replaces the automatic search, if the author has one."""

    def __init__(self, goal: Goal, replay: Replay, method: Method | None = None, *, refutable: bool = True) -> None:
        self.goal, self.replay, self.search, self.refutable = goal, replay, new_search(), refutable
        self.method = method or (lambda search: search(goal))
        self.stuck = Stuck("no method applies")
        self.hunt: Hunt | None = None
        self.late = False

    def outcome(self, *, hunt_first: bool = True) -> Outcome | None:
        """A proof or a refutation that has been replayed, if one is found with the work that is left."""
        stages: list[tuple[float, Stage]] = [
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
        if self.refutable and finite_laws.applies(self.goal):
            stages.insert(0, (0.1, partial(finite_laws.refutation, goal=self.goal, thoroughly=False)))
            stages.insert(3, (0.5, partial(finite_laws.refutation, goal=self.goal, thoroughly=True)))
        for share, stage in stages:
            if (found := self.attempt(share, stage)) is not None:
                return found
        return None

    def attempt(self, share: float, stage: Stage) -> Outcome | None:
        """One stage, with a share of the work that is left."""
        try:
            with work.allowance(share * work.left()):
                found = stage(self.search)
            if found is not None:
                self._replayed(found)
            return found
        except work.OutOfWork:
            forget_arithmetic()
            self.late = True
        except Rejected as rejected:
            self.stuck = Stuck(f"a proof was found, but it did not replay ({rejected})", goal=rejected.step.goal)
            if not self.search.careful:  # the step may have leaned on the search's memory
                self.search = new_search(careful=True)
                return self.attempt(share, stage)
        except (ArithmeticError, LookupError, ValueError, Undecided) as error:  # the other stages may still work
            self.stuck = Stuck(f"a method failed ({type(error).__name__}: {error})")
        return None

    def _replayed(self, outcome: Outcome) -> tuple[str, ...]:
        """The names of the cited lemmas that it rests on. Raises Rejected."""
        with work.uncounted():
            if isinstance(outcome, Proof):
                return tuple(sorted(lemma.name for lemma in self.replay.proof(outcome, self.goal)))
            self.replay.refutation(outcome, self.goal)
            return ()

    def _likely_an_identity(self) -> bool:
        return self.hunt is not None and Truth.UNKNOWN in self.hunt.sampled.values() and not self.stuck.cases

    def _proved(self, search: Search, effort: int) -> Proof | None:
        try:
            return self.method(search.but(effort=effort))
        except Stuck as stuck:
            self.stuck = stuck if effort == 0 or self.stuck.goal is None else self.stuck
            return None

    def _hunted(self, search: Search, stage: Callable[[Hunt], Refutation | None]) -> Refutation | None:
        for functions in function_choices(self.goal) if self.refutable and not finite_laws.applies(self.goal) else ():
            fixed = [each for each in self.goal.given if not each.symbols and is_arbitrary(each)]
            if all(search.can((), with_functions(each, functions, {})) for each in fixed):
                self.hunt = self.hunt if self.hunt and not functions else Hunt(search, self.goal, functions)
                self.hunt.search = search
                if found := stage(self.hunt):
                    return found
        return None

    def judgement(
        self, outcome: Outcome | None, digits: int, earlier: Mapping[Proof, str], *, mend: bool = True
    ) -> Judgement:
        if isinstance(outcome, Proof):
            lemmas, steps = self._replayed(outcome), explain.steps_of(outcome, earlier)
            verdict: Verdict = "conditional" if lemmas else "proved"
            return Judgement(self.goal, verdict, explain.method_of(steps), steps, lemmas, evidence=outcome)
        if isinstance(outcome, Refutation):
            self._replayed(outcome)
            with work.uncounted():
                return described(self.search, replace(outcome, goal=self.goal), digits, mend=mend)
        reason = f"{self.stuck}, and the search reached its limit" if self.late else str(self.stuck)
        return Judgement(self.goal, "unknown", reason, stuck=self.stuck.goal, sampling=self._sampling())

    def _sampling(self) -> str:
        if not (self.hunt and self.hunt.sampled and self.goal.symbols) or self.hunt.functions:
            return ""
        seen = list(self.hunt.sampled.values())
        sampling = f"Of {len(seen)} sample points it held at {seen.count(Truth.TRUE)}"
        if unsettled := seen.count(Truth.UNKNOWN):
            sampling += f", and enclosures could not tell at {unsettled}"
        return f"{sampling}. That is not a proof."


def judge(goal: Goal, seconds: float, digits: int, *, certify: bool = False) -> Judgement:
    """A goal as it was written, by its translation into the core."""
    stated, core = as_stated(goal), to_core(goal)
    judgement = _judged(core, seconds, digits, certify)
    return judgement if stated == core else replace(judgement, asked=stated)


def _judged(goal: Goal, seconds: float, digits: int, certify: bool) -> Judgement:
    """In place, and within `seconds` of counted work. To `certify` is to keep the evidence."""
    forget()
    with work.allowance(seconds):
        met = check_consistent(goal.given, seconds / 4)
        trial = Trial(goal, Replay())
        outcome = trial.outcome()
    judgement = in_doubt(goal) if isinstance(outcome, Proof) and not met else trial.judgement(outcome, digits, {})
    return judgement if certify else judgement.without_evidence()
