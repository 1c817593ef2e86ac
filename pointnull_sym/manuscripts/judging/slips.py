"""Whether a false link is one small change away from a true one. If so, it was surely meant as an identity."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from pointnull_sym import work
from pointnull_sym.errors import InputError, Undecided
from pointnull_sym.formula.latex.forms import size
from pointnull_sym.formula.slips import KINDS, changed, symbols_in
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.judging.attempts import Attempt, attempt, rough_goal
from pointnull_sym.manuscripts.judging.randomness import moments_in
from pointnull_sym.manuscripts.judging.sampling import Seen, may_hold_at, sampled

REBUILDING = 1.2e-5  # typical seconds for each part of a link
DENSITY = 1e-2  # and for each density whose support has to be looked at
MOMENT = 3e-2  # and for the closed form of a moment that was changed


class Reading(NamedTuple):
    attempt: Attempt
    seen: Seen


def near_misses(question: Question, false: Reading, kinds: Collection[str]) -> Iterator[tuple[str, Step]]:
    """The changed links that hold at the sample points, each with the kind of change."""
    known = set(moments_in(question.step.left, question.step.right))
    for kind, step in _changes(question, kinds):
        if false.attempt.plan.random:
            work.spend(MOMENT * len(set(moments_in(step.left, step.right)) - known))
        if mends(question._replace(step=step), false):
            yield kind, step


def _changes(question: Question, kinds: Collection[str]) -> Iterator[tuple[str, Step]]:
    """A part that both sides have was copied, and is taken to be right."""
    step = question.step
    defined = (each.head for each in question.latest.values() if each.head.op == "sym")
    before = (step.previous.statement,) if step.previous else ()
    symbols = symbols_in(step.left, step.right, *defined, *before)
    copied = {part for part in set(step.left.walk()) & set(step.right.walk()) if size(part) > 3}
    ordered = [each for each in KINDS if each in kinds]
    for kind in ordered:
        yield from ((kind, step._replace(right=each)) for each in changed(step.right, kind, symbols, copied))
    for kind in ordered if step.role != "named" else ():
        yield from ((kind, step._replace(left=each)) for each in changed(step.left, kind, symbols, copied))


def mends(question: Question, false: Reading) -> bool:
    step = question.step
    work.spend(sum(DENSITY if part.op == "pdf" else REBUILDING for part in false.attempt.goal.claim.walk()))
    if step.left == step.right and size(step.left) < 12:
        return False
    with suppress(InputError, Undecided):
        witness = false.seen.witness
        if witness is not None and not may_hold_at(rough_goal(question, false.attempt), witness):
            return False
        found = sampled(attempt(question, false.attempt.plan).goal, 3)
        return bool(found.holds and not found.fails)
    return False
