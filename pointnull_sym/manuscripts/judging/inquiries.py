"""Asking the prover about one reading of a link, and what comes of the link in the end."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from pointnull_sym.errors import InputError
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.tree import Formula, node, sym
from pointnull_sym.kernel.proofs import Goal, extended
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.judging import decimals
from pointnull_sym.manuscripts.judging.attempts import Attempt
from pointnull_sym.manuscripts.judging.sampling import Seen
from pointnull_sym.manuscripts.judging.slips import Mend, Reading
from pointnull_sym.manuscripts.reading.glossary import names_in
from pointnull_sym.manuscripts.results import Assumption
from pointnull_sym.proof.decide import judge
from pointnull_sym.proof.samples import literal
from pointnull_sym.proof.verdicts import Judgement

# Of counted work, as shares of the time-out: for a goal that holds at the sample points, and for one that has none.
LIKELY, UNSEEN = 0.2, 0.05
MOST_LIKELY = 2  # searches for a witness that get the larger share


class Effort(NamedTuple):
    seconds: float
    digits: int
    certify: bool


@dataclass(frozen=True)
class Outcome:
    # "open" is unknown, with no sign that the link was meant as a claim.
    verdict: Literal["proved", "refuted", "unknown", "open", "unread"]
    statement: Formula
    given: tuple[Assumption, ...] = ()
    judgement: Judgement | None = None
    reason: str = ""
    repeats: tuple[int, ...] | None = None  # the links whose result it only states again
    by_row: bool = False  # whether it was judged as following from the row before
    false_reading: Reading | None = None  # of a refuted link, for its repair
    mend: Mend | None = None  # the change that shows it to be a slip, if one was needed
    bracketed: Step | None = None  # the link, with its products ending where they were taken to
    may_be_stale: bool = False  # it is not refuted only because a line that it rests on may no longer be in force


class Inquiry:
    """One link, with the readings of it that have not been proved."""

    def __init__(self, question: Question, effort: Effort) -> None:
        self.question, self.step, self.effort = question, question.step, effort
        self.false: list[Reading] = []
        self.confirmations = 0
        self.undecided: list[tuple[Attempt, Seen, Judgement | None]] = []

    def result(
        self,
        verdict: Literal["proved", "refuted", "unknown", "open"],
        attempt: Attempt,
        judgement: Judgement | None,
        reason: str = "",
    ) -> Outcome:
        statement = self.step.statement
        if attempt.goal.claim.op == "<=" and statement.op == "==":
            statement = decimals.to_the_digits(statement, self.step)
        by_row = attempt.plan.root or (
            self.step.previous in attempt.facts and bool(names_in(attempt.left, attempt.right))
        )
        return Outcome(verdict, statement, attempt.given, judgement, reason, by_row=by_row)

    def judged(self, goal: Goal, share: float) -> Judgement | None:
        with suppress(InputError):
            return judge(goal, share * self.effort.seconds, self.effort.digits, certify=self.effort.certify)
        return None

    def confirmed(self, reading: Reading) -> Outcome | None:
        for goal in _ordinary(*reading):
            self.confirmations += 1
            is_likely = reading.seen.witness is not None or reading.attempt.plan.random
            is_likely = is_likely and self.confirmations <= MOST_LIKELY
            judgement = self.judged(goal, LIKELY if is_likely else UNSEEN)
            if judgement is not None and judgement.verdict == "refuted" and judgement.undefined is None:
                return replace(self.result("refuted", reading.attempt, judgement), false_reading=reading)
        return None


def _ordinary(each: Attempt, seen: Seen) -> Iterator[Goal]:
    """The goal for positive values alone, so that no unstated sign explains a witness. Then at the sample point."""
    goal = each.goal
    random = {
        name
        for statement in goal.given
        if statement.op in ("~", "Random")
        for arg in statement.args[: 1 if statement.op == "~" else None]
        for name in arg.symbols
    }
    indices = {name for part in _all_parts(goal) if is_entry(part) for name in part.symbols}
    names = sorted(goal.symbols - random - indices)
    yield Goal(extended(goal.given, *(sym(name) > 0 for name in names)), goal.claim)
    if seen.witness is not None and names:
        point = seen.witness.point
        pinned = (node("==", sym(name), literal(point[name])) for name in names if name in point)
        yield Goal(extended(goal.given, *pinned), goal.claim)


def _all_parts(goal: Goal) -> Iterator[Formula]:
    return (part for each in (goal.claim, *goal.given) for part in each.walk())
