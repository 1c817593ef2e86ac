"""Whether a link that is false as it was read is the author's slip, or may only lack its context.

Every guard against a false alarm is of one of three kinds, and each kind has its file:

- a *bar* (bars.py) is an explanation that looks just like a small slip, so the link is never reported;
- a *doubt* (doubts.py) is an explanation that would not leave the link one small change from an identity, so the link
  is reported only if such a mend is found (slips.py);
- a *coincidence* (coincidences.py) is a way in which a sound link may have a mend, which then does not count.
"""

from collections.abc import Sequence
from contextlib import suppress

from pointnull_sym import work
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.judging.attempts import Attempt
from pointnull_sym.manuscripts.judging.bars import PARTLY, bar
from pointnull_sym.manuscripts.judging.coincidences import is_coincidence, only_vanishes, telling_kinds
from pointnull_sym.manuscripts.judging.comparison import is_one_case, one_sided
from pointnull_sym.manuscripts.judging.doubts import borrowed, contested, doubt, guess
from pointnull_sym.manuscripts.judging.evaluations import is_miscalculated
from pointnull_sym.manuscripts.judging.slips import Mend, Reading, candidates, mends
from pointnull_sym.manuscripts.reading.glossary import names_in

MOST_READINGS = 3  # in which a mend is sought
SECONDS, SECONDS_WITH_MEANS = 0.6, 1.5  # of counted work for the first; half as much for each next one


def excuse(question: Question, reading: Reading) -> str:
    """What might explain the link, or "" if nothing could."""
    if reason := bar(question, reading):
        return reason
    if is_miscalculated(question, reading.attempt):
        return ""
    return PARTLY if reading.seen.holds else doubt(question, reading.attempt)


def near_miss(question: Question, false: Sequence[Reading]) -> tuple[Reading, Mend] | None:
    """A reading, and a change that shows it to be a slip. The readings whose sides are most alike are tried."""
    distinct = {each.attempt.goal: each for each in reversed(false) if each.seen.witness is not None}
    readings = [each for each in reversed(distinct.values()) if telling_kinds(question, each.attempt)]
    readings.sort(key=lambda each: _remoteness(question, each.attempt))
    for rank, reading in enumerate(each for each in readings[:MOST_READINGS] if not bar(question, each)):
        seconds = SECONDS_WITH_MEANS if reading.attempt.plan.random else SECONDS
        with suppress(work.OutOfWork), work.allowance(seconds / 2**rank):
            for mend in candidates(question, reading, telling_kinds(question, reading.attempt)):
                if is_coincidence(question, reading.attempt, mend) or not mends(question, mend.step, reading):
                    continue
                if not only_vanishes(question, reading, mend):
                    return reading, mend
    return None


def _remoteness(question: Question, attempt: Attempt) -> tuple[bool, bool, bool, int]:
    is_supposed = is_one_case(question.step, attempt)
    is_of_another_case = is_supposed and any(fact.tentative and fact.span for fact in attempt.facts)
    return not attempt.plan.random, not is_supposed, is_of_another_case, len(one_sided(question, attempt))


def is_fit_to_show(question: Question, attempt: Attempt) -> bool:
    """Whether a reading rests on nothing but what was read."""
    is_read = names_in(attempt.left, attempt.right).isdisjoint(question.glossary.unknowns)
    return is_read and not any(fact.tentative for fact in attempt.facts)


def is_sound(question: Question, reading: Reading) -> bool:
    """Whether nothing bars a reading, and its facts are sure, near, and the only ones for their names."""
    step, attempt = question.step, reading.attempt
    is_unsure = borrowed(step, attempt) or guess(step, attempt) or contested(question, attempt) or attempt.plan.values
    return is_fit_to_show(question, attempt) and not (is_unsure or bar(question, reading))
