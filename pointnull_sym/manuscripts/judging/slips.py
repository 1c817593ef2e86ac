"""Whether a false link is one small change away from a true one. If so, it was surely meant as an identity."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from pointnull_sym import work
from pointnull_sym.errors import InputError, Undecided
from pointnull_sym.formula.slips import KINDS, changed, symbols_in
from pointnull_sym.formula.substitution import with_functions
from pointnull_sym.language import term_to_core
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.judging.attempts import Attempt, attempt
from pointnull_sym.manuscripts.judging.sampling import Seen, holds, sampled

SECONDS = 0.8  # of counted work
REBUILDING = 1e-3  # typical seconds


def is_near_miss(question: Question, false: Attempt, seen: Seen, kinds: Collection[str]) -> bool:
    with suppress(work.OutOfWork), work.allowance(SECONDS):
        return any(near_misses(question, false, seen, kinds))
    return False


def near_misses(question: Question, false: Attempt, seen: Seen, kinds: Collection[str]) -> Iterator[tuple[str, Step]]:
    """The changed links that hold at the sample points, each with the kind of change."""
    step = question.step
    symbols = symbols_in(
        step.left, step.right, *(each.head for each in question.latest.values() if each.head.op == "sym")
    )
    kinds = [each for each in KINDS if each in kinds]
    changes = [(kind, step._replace(right=each)) for kind in kinds for each in changed(step.right, kind, symbols)]
    if step.role != "named":
        changes += ((kind, step._replace(left=each)) for kind in kinds for each in changed(step.left, kind, symbols))
    return ((kind, each) for kind, each in changes if mends(question._replace(step=each), false, seen))


def mends(question: Question, false: Attempt, seen: Seen) -> bool:
    work.spend(REBUILDING)
    if question.step.left == question.step.right and len(list(question.step.left.walk())) < 12:
        return False
    with suppress(InputError, Undecided):
        goal = attempt(question, false.plan).goal
        if seen.point is not None and goal.claim.op == "==" and goal.claim.symbols <= seen.point.keys():
            claim = with_functions(term_to_core(goal.claim), seen.functions or {}, {})
            if not goal.calls - set(seen.functions or ()) and not holds(claim, seen.point):
                return False
        found = sampled(goal, 2)
        return bool(found.holds and not found.fails)
    return False
