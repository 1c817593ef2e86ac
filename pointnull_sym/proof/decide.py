"""Settling one goal: cheap proofs and simple counterexamples first, then the dearer of each in turn."""

from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import replace
from functools import cache, partial
from itertools import islice

from pointnull_sym import work
from pointnull_sym.errors import Undecided
from pointnull_sym.formula.draws import is_random
from pointnull_sym.formula.labels import folded
from pointnull_sym.formula.substitution import with_functions
from pointnull_sym.formula.tree import RELATIONS, Formula, conjuncts, has_binder
from pointnull_sym.kernel.proofs import Goal, Proof, Refutation, Stuck
from pointnull_sym.kernel.replay import Rejected, Replay
from pointnull_sym.language import as_stated, to_core
from pointnull_sym.language.namesakes import check_refutable
from pointnull_sym.numeric.enclose import Truth
from pointnull_sym.proof import datasets, divergences, explain, finite_laws
from pointnull_sym.proof.as_asked import as_asked
from pointnull_sym.proof.consistency import Assumptions
from pointnull_sym.proof.counterexamples import WitnessSearch, function_choices
from pointnull_sym.proof.examples import Examples
from pointnull_sym.proof.extended_reals import restated
from pointnull_sym.proof.refutations import described
from pointnull_sym.proof.samples import FAILS, truth_at
from pointnull_sym.proof.tactics import attempts
from pointnull_sym.proof.tactics.memory import forget, forget_arithmetic
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.strategy import new_search
from pointnull_sym.proof.tactics.terms import is_arbitrary
from pointnull_sym.proof.verdicts import Judgement, Verdict

MAX_EFFORT = 4
MOST_OF_ROOM = 0.6  # for any stage but the last, so that a futile one leaves work for the next
MENDING = 0.25  # of the work that a refutation leaves, for the assumption that would mend the claim
FIRST_DATASETS, MOST_DATASETS = 1, 6  # how many sizes of sample are tried in a quick look, and in any other

Method = Callable[[Search, Goal], Proof]
Outcome = Proof | Refutation
Stage = Callable[[Search], Outcome | None]
WitnessStage = Callable[[WitnessSearch], Refutation | None]


class Trial:
    """One goal. `method` replaces the automatic search, if the author has one."""

    def __init__(self, goal: Goal, replay: Replay, method: Method | None = None, *, refutable: bool = True) -> None:
        self.asked, self.replay, self.search, self.refutable = goal, replay, new_search(), refutable
        self.method: Method = method or (lambda search, goal: search(goal))
        self.before_dear_stages: Callable[[], object] = lambda: None
        self.divergences: set[Formula] = divergences.declared(goal.claim)
        self._take_up(Goal(divergences.assumptions_as_read(goal.given), restated(goal.claim, self.divergences)))

    def _take_up(self, goal: Goal) -> None:
        self.goal = goal
        self.stuck = Stuck("no method applies")
        self.witnesses: WitnessSearch | None = None
        self._searches: dict[Goal, WitnessSearch] = {}
        self.late = False
        self.is_doubtful = False  # with no outcome: whether the kernel had one, which may not hold for a reader

    def outcome(self, *, refute_first: bool = True, opening: Stage | None = None) -> Outcome | None:
        """A proof or a refutation of `goal` that has been replayed, if one is found with the work that is left.

        Where a refutation may be due only to something infinite, the goal is restated in the extended reals.
        """
        while True:
            found = self.in_stages(refute_first, opening)
            if found is None:
                return None
            search, self.is_doubtful = self.search.but(effort=0), True
            try:
                with work.allowance(work.left()):
                    divergences.check_comparisons(search, self.asked, found)
                    if isinstance(found, Proof) or not (found.undefined or self.goal.claim != self.asked.claim):
                        return found
                    self.divergences |= divergences.at_witness(search, self.asked.claim, found)
                claim = restated(self.asked.claim, self.divergences)
            except (ArithmeticError, LookupError, ValueError, Undecided) as error:
                self.stuck, self.late, self.witnesses = Stuck(str(error)), False, None
                return None
            except work.OutOfWork:
                forget_arithmetic()
                self.stuck, self.late, self.witnesses = Stuck("a part of it may be infinite"), True, None
                return None
            if claim == self.goal.claim:
                return found
            self._take_up(Goal(self.goal.given, claim))

    def in_stages(self, refute_first: bool = True, opening: Stage | None = None) -> Outcome | None:
        """For `goal` as it stands, with the kernel's meaning."""
        stages: list[tuple[float, Stage]] = [
            (0.5, lambda search: self._refuted(search, WitnessSearch.quick)),
            (0.5, lambda search: self._proved(search, 0)),
        ]
        if not refute_first or has_binder(self.goal.claim) or is_arbitrary(self.goal.claim):
            stages.reverse()
        if refute_first and datasets.applies(self.goal) and not is_random(self.goal.claim):
            stages.insert(0, (0.05, lambda search: self._refuted(search, WitnessSearch.glance)))
        if opening:
            stages.insert(0, (0.5, opening))
        dear: list[tuple[float, Stage]] = [
            (0.3, lambda search: self._proved(search, 1) if self._is_likely_true() else None),
            (0.4, lambda search: self._refuted(search, lambda witnesses: witnesses.directed(self.stuck))),
            (0.3, lambda search: self._proved(search, 1)),
            (0.2, lambda search: self._refuted(search, WitnessSearch.climb)),
            (0.4, lambda search: self._proved(search, 2)),
            (0.2, lambda search: self._refuted(search, WitnessSearch.thorough)),
            (0.6, lambda search: self._proved(search, 3)),
            (1.0, lambda search: self._proved(search, MAX_EFFORT)),
        ]
        stages += dear
        if self.refutable and finite_laws.applies(self.goal):
            stages.insert(0, (0.1, partial(finite_laws.refutation, goal=self.goal, thoroughly=False)))
            stages.insert(3, (0.5, partial(finite_laws.refutation, goal=self.goal, thoroughly=True)))
        for share, stage in stages:
            if stage is dear[0][1]:
                self.before_dear_stages()
            if (found := self.attempt(share, stage)) is not None:
                return found
        return None

    def attempt(self, share: float, stage: Stage) -> Outcome | None:
        """One stage, with a share of the work that is left."""
        try:
            with work.allowance(share * work.left(), max(share, MOST_OF_ROOM) * work.room()):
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

    def _is_likely_true(self) -> bool:
        """As a claim is that a small sample did not refute, or one whose sides enclosures could not tell apart."""
        if any(goal != self.goal for goal in self._searches):
            return True
        return self.witnesses is not None and Truth.UNKNOWN in self.witnesses.sampled.values() and not self.stuck.cases

    def _proved(self, search: Search, effort: int) -> Proof | None:
        if effort > 1:
            forget_arithmetic()  # the atoms that earlier attempts left behind can make normal forms awkward
        try:
            return self.method(search.but(effort=effort), self.goal)
        except Stuck as stuck:
            self.stuck = stuck if effort == 0 or self.stuck.goal is None else self.stuck
            return None

    def _refuted(self, search: Search, stage: WitnessStage) -> Refutation | None:
        if not self.refutable or finite_laws.applies(self.goal):
            return None
        count = FIRST_DATASETS if stage in (WitnessSearch.glance, WitnessSearch.quick) else MOST_DATASETS
        samples = list(islice(datasets.datasets(self.goal), count)) if datasets.applies(self.goal) else []
        is_searched = bool(samples) or stage is WitnessSearch.glance
        for at, sample in enumerate(samples):
            with attempts.stage(work.left() / min(2, len(samples) - at)):
                if found := self._with_functions(search, sample.goal, stage):
                    if lifted := sample.lifted(search, found):
                        return lifted
                    is_searched = False  # its entries were not shown to belong to a sequence that is allowed
        return None if is_searched else self._with_functions(search, self.goal, stage)

    def _with_functions(self, search: Search, goal: Goal, stage: WitnessStage) -> Refutation | None:
        for functions in function_choices(goal):
            fixed = [each for each in goal.given if not each.symbols and is_arbitrary(each)]
            if all(search.can((), with_functions(each, functions, {})) for each in fixed):
                if functions or goal not in self._searches:
                    self._searches[goal] = WitnessSearch(search, goal, functions)
                witnesses = self._searches[goal]
                witnesses.search = search
                if goal == self.goal:
                    self.witnesses = witnesses
                if found := stage(witnesses):
                    return found
        return None

    def judgement(
        self, outcome: Outcome | None, digits: int, earlier: Mapping[Proof, str], *, mend: bool = True
    ) -> Judgement:
        found = self._judgement(outcome, digits, earlier, mend)
        return found if self.goal == self.asked else replace(found, asked=self.asked)

    def _judgement(self, outcome: Outcome | None, digits: int, earlier: Mapping[Proof, str], mend: bool) -> Judgement:
        if isinstance(outcome, Proof):
            lemmas, steps = self._replayed(outcome), explain.steps_of(outcome, earlier)
            verdict: Verdict = "conditional" if lemmas else "proved"
            return Judgement(self.goal, verdict, explain.method_of(steps), steps, lemmas, evidence=outcome)
        if isinstance(outcome, Refutation):
            self._replayed(outcome)
            mending = MENDING * work.left() if mend else 0
            with work.uncounted():
                return described(self.search, replace(outcome, goal=self.goal), digits, mending)
        with work.uncounted():
            stuck = self.stuck if _is_recognisable(self.stuck, self.goal) else Stuck("no method applies")
        reason = f"{stuck}, and the search reached its limit" if self.late else str(stuck)
        return Judgement(self.goal, "unknown", reason, stuck=stuck.goal or self.goal, sampling=self._sampling())

    def _sampling(self) -> str:
        if not (self.witnesses and self.witnesses.sampled and self.goal.symbols) or self.witnesses.functions:
            return ""
        seen = list(self.witnesses.sampled.values())
        if Truth.TRUE not in seen and is_random(self.goal.claim):  # enclosures know nothing of means
            return ""
        sampling = f"Of {len(seen)} sample points it held at {seen.count(Truth.TRUE)}"
        if unsettled := seen.count(Truth.UNKNOWN):
            sampling += f", and enclosures could not tell at {unsettled}"
        return f"{sampling}. That is not a proof."


def _is_recognisable(stuck: Stuck, goal: Goal) -> bool:
    """Whether it is in the letters of the goal, and is more than a plain fact about numbers, such as 0 != 0."""
    claim = (stuck.goal or goal).claim
    if claim != goal.claim and not claim.symbols and not has_binder(claim) and truth_at(claim, {}) in FAILS:
        return False
    if any(part.op in RELATIONS and part.args[0] == part.args[1] for part in conjuncts(claim)):
        return False

    def letters(*formulas: Formula) -> set[str]:
        return {part.value for each in formulas for part in folded(each).walk() if part.op == "sym"}

    shown = {name for each in (claim, *stuck.cases) for name in folded(each).symbols}
    return shown <= letters(goal.claim, *goal.given)


def judge(goal: Goal, seconds: float, digits: int, *, certify: bool = False) -> Judgement:
    """A goal as it was written, by its translation into the core. To `certify` is to keep the evidence."""
    stated, core = as_stated(goal), to_core(goal)
    judgement = _judged(core, seconds, digits, mend=stated.claim.op != "Proportional")
    if judgement.verdict == "refuted":
        check_refutable(goal)
    if stated != core:
        judgement = as_asked(judgement, stated, digits)
    return judgement if certify else judgement.without_evidence()


def _judged(goal: Goal, seconds: float, digits: int, *, mend: bool) -> Judgement:
    """In place, and within `seconds` of counted work."""
    forget()
    with work.allowance(seconds), closing(Replay()) as replay:
        trial = Trial(goal, replay)
        # A witness is itself an example of the assumptions, so one that comes quickly spares the search for another.
        trial.before_dear_stages = assumptions = cache(partial(Assumptions, trial.goal.given, Examples(replay)))
        judgement = trial.judgement(trial.outcome(), digits, {}, mend=mend)
        return judgement if judgement.verdict == "refuted" else assumptions().backing(judgement)
