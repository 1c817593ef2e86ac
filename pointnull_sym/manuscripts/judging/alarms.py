"""Whether a link that is false as it was read is the author's slip, or may only lack its context.

Some things bar a report altogether. Otherwise a link is reported if nothing is in doubt (doubts.py), or else if one
small change makes it an identity (slips.py) and that cannot be a coincidence (coincidences.py).
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from pointnull_sym import work
from pointnull_sym.errors import InputError
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.latex.forms import size
from pointnull_sym.formula.tree import has_binder, num, sym
from pointnull_sym.manuscripts.context.facts import OUTSIDE, Fact, key_of
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.judging import decimals
from pointnull_sym.manuscripts.judging.attempts import Attempt, Plan, attempt
from pointnull_sym.manuscripts.judging.coincidences import is_coincidence, only_vanishes, telling_kinds
from pointnull_sym.manuscripts.judging.comparison import LEAST_PARTS, ORDERS, is_linear, one_sided
from pointnull_sym.manuscripts.judging.doubts import doubt
from pointnull_sym.manuscripts.judging.randomness import CONVENTIONS
from pointnull_sym.manuscripts.judging.sampling import sampled
from pointnull_sym.manuscripts.judging.slips import Mend, Reading, candidates, mends
from pointnull_sym.manuscripts.reading.glossary import PLUS_OR_MINUS, names_in

_BY_CASES = ("Abs", "sqrt", "Piecewise", "Max", "Min", "sign", "floor", "ceiling", "P", *ORDERS)
_PARTLY = "it holds for some values only, and the manuscript may restrict them"
MOST_READINGS = 3  # in which a mend is sought
SECONDS, SECONDS_WITH_MEANS = 0.6, 1.5  # of counted work for the first; half as much for each next one


def excuse(question: Question, reading: Reading) -> str:
    """What might explain the link, or "" if nothing could."""
    return _bar(question, reading) or (_PARTLY if reading.seen.holds else doubt(question, reading.attempt))


def near_miss(question: Question, false: Sequence[Reading]) -> tuple[Reading, Mend] | None:
    """A reading, and a change that shows it to be a slip. The readings whose sides are most alike are tried."""
    distinct = {each.attempt.goal: each for each in reversed(false) if each.seen.witness is not None}
    readings = [each for each in reversed(distinct.values()) if telling_kinds(question, each.attempt)]
    readings.sort(key=lambda each: (not each.attempt.plan.random, len(one_sided(question, each.attempt))))
    for rank, reading in enumerate(each for each in readings[:MOST_READINGS] if not _bar(question, each)):
        seconds = SECONDS_WITH_MEANS if reading.attempt.plan.random else SECONDS
        with suppress(work.OutOfWork), work.allowance(seconds / 2**rank):
            for mend in candidates(question, reading, telling_kinds(question, reading.attempt)):
                if is_coincidence(question, reading.attempt, mend) or not mends(question, mend.step, reading):
                    continue
                if not only_vanishes(question, reading, mend):
                    return reading, mend
    return None


def holds_by_chance(reading: Reading) -> bool:
    """An equation with no cases that holds at a few points, such as where an exponent is 0, is false all the same."""
    has_cases = any(part.op in _BY_CASES for part in reading.attempt.goal.claim.walk())
    return reading.seen.holds <= reading.seen.fails and not has_cases


def is_fit_to_show(question: Question, attempt: Attempt) -> bool:
    """Whether a reading rests on nothing but what was read."""
    is_read = names_in(attempt.left, attempt.right).isdisjoint(question.glossary.unknowns)
    return is_read and not any(fact.tentative for fact in attempt.facts)


def _bar(question: Question, reading: Reading) -> str:
    """What no small change could rule out."""
    step, (attempt, seen) = question.step, reading
    equations = (each for each in attempt.goal.given if attempt.plan.premises)
    if unknowns := sorted(names_in(attempt.left, attempt.right, *equations) & question.glossary.unknowns.keys()):
        return f"{question.glossary.unknowns[unknowns[0]].latex} was not read"
    if PLUS_OR_MINUS in attempt.left.symbols & attempt.right.symbols and _ends_may_be_rounded(attempt):
        return "the gap may come from rounding"
    if step.case:
        return "it is stated for a case that was not read"
    own = (fact for fact in attempt.facts if fact.kind == "definition" and key_of(fact.head) == key_of(step.left))
    if step.role != "later" and not step.claimed and any(_is_distant(fact, step) for fact in own):
        return "it may give the name a new meaning in this section"
    if step.role == "named" and step.left.op == "call" and any(_is_renamed(fact, step) for fact in attempt.facts):
        return "it is the same formula, as a function of another of its letters"
    if reason := _in_a_calculation(step, attempt):
        return reason
    if seen.holds and not holds_by_chance(reading):
        return _PARTLY
    if {"p", "q"} <= step.left.symbols | step.right.symbols and mends(question, _with_complement(step), reading):
        return "it holds if q is 1 - p"
    for guess in attempt.doubts:
        if guess.weight == "decisive":
            return guess.reason
        if guess.weight == "parameters" and not _fails_by_any_convention(question, attempt):
            return guess.reason
    if step.relation == "propto" and mends(question, step._replace(right=-step.right), reading):
        return "it holds with a negative constant"
    if attempt.substituted and has_binder(step.statement) and _holds_as_written(question):
        return "it holds if its names are kept fixed while its variable changes"
    return ""


def _in_a_calculation(step: Step, attempt: Attempt) -> str:
    """Authors solve one problem after another with the same letters, so what a letter was before says little."""
    stated = [fact for fact in attempt.facts if fact.span and fact.kind != "bound" and fact.position != OUTSIDE]
    is_announced = step.claimed or any(fact.claimed for fact in stated)
    if not stated or is_announced or decimals.shown_result(step):
        return ""
    if {step.previous} == set(stated) and stated[0].head != step.left:  # it is judged by the row before alone
        return ""
    if is_linear(step.left) and is_linear(step.right):
        return "it may be an equation that is being solved"
    is_letter = step.left.op == "sym" or is_entry(step.left)
    is_redefined = any(key_of(fact.head) == key_of(step.left) for fact in stated)
    is_simple = size(step.right) < 1.5 * LEAST_PARTS  # a long formula is not so near an earlier one by chance
    if step.role == "named" and is_letter and is_redefined and is_simple:
        return "it may give the name a new meaning"
    return ""


def _is_renamed(fact: Fact, step: Step) -> bool:
    return fact.kind == "definition" and key_of(fact.head) == key_of(step.left) and fact.body == step.right


def _ends_may_be_rounded(attempt: Attempt) -> bool:
    gaps = [(attempt.left - attempt.right).subs({PLUS_OR_MINUS: sign}) for sign in (num(1), -num(1))]
    return all(not names_in(gap) and decimals.may_be_rounding(gap, None) for gap in gaps)


def _with_complement(step: Step) -> Step:
    left, right = (side.subs({"q": 1 - sym("p")}) for side in (step.left, step.right))
    return step._replace(left=left, right=right)


def _holds_as_written(question: Question) -> bool:
    with suppress(InputError):
        seen = sampled(attempt(question, Plan({})).goal, 2)
        return bool(seen.holds and not seen.fails)
    return False


def _is_distant(fact: Fact, step: Step) -> bool:
    """Whether it is from another section, and is no theorem that is only now proved."""
    return fact.position.section not in (step.position.section, -1) and not fact.claimed


def _fails_by_any_convention(question: Question, false: Attempt) -> bool:
    stated = (false.left, false.right, *false.goal.given)
    families = {part.value for each in stated for part in each.walk() if part.op == "law"}
    conventions = [name for name, meant in CONVENTIONS.items() if families.intersection(meant)]
    with suppress(InputError):
        seen = (sampled(attempt(question, replace(false.plan, convention=each)).goal, 2) for each in conventions)
        return bool(conventions) and all(each.fails and not each.holds for each in seen)
    return False
