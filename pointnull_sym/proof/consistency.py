"""Whether assumptions can be met. A proof from them counts only with an example, and a contradiction is refused."""

from contextlib import closing
from dataclasses import replace
from itertools import product

from pointnull_sym import work
from pointnull_sym.errors import InputError
from pointnull_sym.formula.tree import FALSE, PI, Formula, has_binder, node, num
from pointnull_sym.kernel.proofs import Given, Goal, Refutation, extended
from pointnull_sym.kernel.replay import Replay
from pointnull_sym.proof.candidates import arities_in
from pointnull_sym.proof.closed import shown
from pointnull_sym.proof.divergences import taken_as_finite
from pointnull_sym.proof.examples import NOTHING, Assignment, Examples
from pointnull_sym.proof.tactics.attempts import stage
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.strategy import new_search
from pointnull_sym.proof.verdicts import Judgement

SHARE = 0.15  # of the work, for a first look for an example, and again for a contradiction
PLACES = ((0, 1), (-1, 2), (-2, 10), (-10, 1000))  # where arbitrary functions are looked at, a pair at a time


class Assumptions:
    """Those of one claim. Contradictory ones would prove anything, so they raise InputError."""

    def __init__(self, given: Given, examples: Examples, suggestion: Assignment = NOTHING) -> None:
        self.given, self.examples, self.suggestion = given, examples, suggestion
        self._example: Refutation | None = None
        self._searched = not given
        self._finite: list[Formula] = []
        if given:
            with work.allowance(SHARE * work.left()):
                self._example = examples.find(given, suggestion)
            if self._example is None:
                _refuse_if_contradictory(given)
            self._finite = taken_as_finite(examples.search.but(effort=0), given)

    def can_be_met(self) -> bool:
        """False says nothing. The longer search is made only now, when a proof depends on it."""
        if self._example is None and not self._searched:
            self._searched = True
            for effort, share in ((0, 0.4), (1, 0.5), (3, 1.0)):
                with work.allowance(share * work.left()):
                    self._example = self.examples.find(self.given, self.suggestion, effort)
        return self._example is not None or not self.given

    def backing(self, judgement: Judgement) -> Judgement:
        """A proof stands with its example, and is otherwise unknown."""
        if judgement.verdict not in ("proved", "conditional"):
            return judgement
        if self.can_be_met():
            if self._example is not None:  # the search that found it is not trusted
                with work.uncounted():
                    self.examples.replay.refutation(self._example, Goal(self.given, FALSE))
            return replace(judgement, example=self._example, finite=self._finite)
        reason = "it follows from the assumptions, but no example was found that meets them all"
        with work.uncounted():
            if (unmet := self.examples.unmet(self.given, self.suggestion)) is not None:
                reason += f"; the one that is given was not shown to meet {unmet!s}"
        return Judgement(judgement.goal, "unknown", reason, asked=judgement.asked, lacks_example=True)


def check_consistent(given: Given, seconds: float) -> bool:
    """Whether an example is found that meets the assumptions. Raises InputError if they are contradictory."""
    with work.allowance(seconds), closing(Replay()) as replay:
        return Assumptions(given, Examples(replay)).can_be_met()


def _refuse_if_contradictory(given: Given) -> None:
    search, found = new_search(), False
    with stage(SHARE * work.left()):
        found = _contradictory(search, given)
    if not found:
        return
    with stage(SHARE * work.left()):
        for condition in given:
            fewer = tuple(each for each in given if each != condition)
            if fewer and _contradictory(search, fewer):
                given = fewer
    message = f"the assumptions are contradictory: no values meet {' and '.join(map(str, given))}"
    if any(PI in each.walk() and not each.symbols and not has_binder(each) for each in given):
        message += r" (pi is the constant; call a probability pi0, or \pi_0 in LaTeX)"
    for binder in taken_as_finite(search, given)[:1]:
        message += f" ({binder!s} is taken to be finite, since it is not compared with oo)"
    raise InputError(message)


def _contradictory(search: Search, given: Given) -> bool:
    """By a proof that replays."""
    if shown(search, given, FALSE):
        return True
    for places in PLACES if arities_in(given) else ():
        # An arbitrary function has a value everywhere. To say so makes the search look there.
        calls = [
            Formula("call", (num(at),) * count, name) for name, count in arities_in(given).items() for at in places
        ]
        if shown(search, extended(given, *(node("Defined", call) for call in calls)), FALSE):
            return True
    longest_first = sorted(given, key=lambda each: -each.size)  # a plain bound is seldom at fault
    for effort, condition in product((0, 2), longest_first):
        others = tuple(each for each in given if each != condition)
        denials = node("Not", condition), node("Not", node("Defined", condition))
        if any(shown(search.but(effort=effort), others, denial) for denial in denials):
            return True
    return False
