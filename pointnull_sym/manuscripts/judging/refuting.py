"""What is said of a link that was not proved: it is refuted with a witness, or else the reason why not."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from pointnull_sym.formula.tree import Formula, node
from pointnull_sym.kernel.proofs import Goal, extended
from pointnull_sym.manuscripts.context import domains
from pointnull_sym.manuscripts.context.facts import key_of
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.judging import alarms, thresholds
from pointnull_sym.manuscripts.judging.attempts import Attempt, attempt
from pointnull_sym.manuscripts.judging.bars import holds_by_chance
from pointnull_sym.manuscripts.judging.doubts import borrowed
from pointnull_sym.manuscripts.judging.evaluations import is_mistyped
from pointnull_sym.manuscripts.judging.inquiries import LIKELY, Inquiry, Outcome
from pointnull_sym.manuscripts.judging.plans import ALL
from pointnull_sym.manuscripts.judging.sampling import Seen, sampled
from pointnull_sym.manuscripts.judging.slips import Reading
from pointnull_sym.manuscripts.reading.glossary import names_in

_OPPOSITES = {"<": ">=", "<=": ">=", ">": "<=", ">=": "<="}


def unproved(inquiry: Inquiry) -> Outcome:
    step, unknowns = inquiry.step, inquiry.question.glossary.unknowns
    for each, seen, judgement in inquiry.undecided:
        if seen.holds and (each.plan.depth == ALL or step.relation not in _OPPOSITES):  # a free name may be any size
            reason = "it holds at the sample points, but no proof was found"
            return inquiry.result(
                "unknown",
                each,
                judgement if judgement is not None and judgement.verdict == "unknown" else None,
                reason,
            )
    unread = [unknowns[name] for name in sorted(names_in(step.left, step.right)) if name in unknowns]
    if unread and (step.otherwise is None or not all(each.is_name for each in unread)):
        return Outcome("unread", step.statement, reason=unread[0].reason)
    if step.relation == "approx" and not any(not names_in(each.left, each.right) for each, _ in inquiry.false):
        return Outcome("open", step.statement, reason="the values of its symbols were not found")
    fullest = list(_fullest_readings(inquiry))
    is_random = any(each.attempt.plan.random for each in fullest)
    is_number = any(not names_in(each.left, each.right) for each, _ in fullest)
    for each, _, judgement in inquiry.undecided:
        is_modelled = any(fact in inquiry.question.modelled.values() for fact in each.facts)
        if is_number and (
            is_modelled or (not (each.plan.values or each.plan.random) and names_in(each.left, each.right))
        ):
            continue  # the number differs from the author's own formula, whatever else may be said of its letters
        if each.plan.depth == ALL and not (is_random and each.plan.premises):
            is_stuck = judgement is not None and judgement.verdict == "unknown"
            reason = judgement.method if judgement is not None and is_stuck else "no proof was found"
            return _as_near_miss(inquiry, None) or inquiry.result("open", each, None, reason)
    if not fullest:
        return Outcome("open", step.statement, reason="no proof was found")
    return _refuted(inquiry, fullest)


def with_moved_threshold(inquiry: Inquiry) -> Outcome | None:
    """It is refuted, or else unknown: that one row implies the other would not make them equivalent."""
    equations, row = thresholds.as_equations(inquiry.question), inquiry.step.previous
    if equations is None or row is None or (reading := thresholds.moved(equations)) is None:
        return None
    both_ways = thresholds.equivalence(attempt(inquiry.question, reading.attempt.plan), row)
    reason = alarms.excuse(equations, reading)
    if not inquiry.step.is_equivalent:
        reason = reason or "the row may be weaker or stronger on purpose"
    miss = alarms.near_miss(equations, [reading])
    found = None if reason and not miss else inquiry.confirmed(Reading(both_ways, Seen()))
    if found is None:
        reason = f"its threshold seems not to be that of the row before, but {reason or 'no witness was confirmed'}"
        return inquiry.result("open", both_ways, None, reason)
    statement = node("Equivalent", row.statement, inquiry.step.statement)
    return replace(found, statement=statement, by_row=True, false_reading=reading, mend=miss[1] if miss else None)


def _fullest_readings(inquiry: Inquiry) -> Iterator[Reading]:
    """The false readings that have all the context, the one to report first."""
    full = [pair for pair in inquiry.false if pair[0].plan.depth == ALL]
    is_modelled = any(each.plan.random for each, _ in full)
    is_closed = any(not names_in(each.left, each.right) for each, _ in full)

    def rank(pair: Reading) -> tuple[bool, ...]:
        each = pair[0]
        modelled = any(fact in inquiry.question.modelled.values() for fact in each.facts)
        return (
            each.plan.random != is_modelled,
            is_closed and bool(names_in(each.left, each.right)),
            each.plan.values,
            not each.plan.independent,
            inquiry.step.previous not in each.facts,
            not any(fact.kind == "constraint" for fact in each.facts),
            not modelled,
        )

    yield from sorted(full, key=rank)


def _refuted(inquiry: Inquiry, fullest: list[Reading]) -> Outcome:
    reading = next((each for each in fullest if is_mistyped(inquiry.step, each.attempt)), fullest[0])
    if inquiry.step.relation in _OPPOSITES:
        others = [] if any(each.seen.holds for each in fullest) else fullest[1:]
        others += (each for each in inquiry.false if each.attempt.plan.depth < ALL)
        sound = [each for each in (reading, *others) if not each.seen.holds and alarms.is_sound(inquiry.question, each)]
        if reversal := next(filter(None, (_as_reversed(inquiry, each) for each in sound[:2])), None):
            return reversal
    holds_somewhere = any(each.seen.holds and not holds_by_chance(each) for each in fullest)
    if holds_somewhere:
        reading = reading._replace(seen=reading.seen._replace(holds=1, fails=0))
    reason = alarms.excuse(inquiry.question, reading)
    if reason and not holds_somewhere and _is_false_in_any_case(inquiry, inquiry.false[0]):
        reading, reason = inquiry.false[0], ""
    if reason:
        found = None if holds_somewhere else _as_near_miss(inquiry, reading)
        is_claim = _contradicts_model(inquiry, reading.attempt) or _contradicts_definition(
            inquiry.step, reading.attempt
        )
        verdict: Literal["unknown", "open"] = "unknown" if is_claim else "open"
        unsure = inquiry.result(verdict, reading.attempt, None, f"it is false as it was read, but {reason}")
        return found or replace(unsure, may_be_stale=any(_may_be_stale(inquiry.step, each.attempt) for each in fullest))
    found = inquiry.confirmed(reading)
    if found is not None and found.by_row:
        return replace(found, mend=miss[1]) if (miss := alarms.near_miss(inquiry.question, [reading])) else found
    return found or inquiry.result("open", reading.attempt, None, "it seems false, but no witness was confirmed")


def _may_be_stale(step: Step, each: Attempt) -> bool:
    facts = (fact for fact in each.facts if fact.span and fact.kind != "bound")
    is_number = not names_in(each.left, each.right)
    return any(is_number or fact.position.section != step.position.section for fact in facts)


def _contradicts_model(inquiry: Inquiry, each: Attempt) -> bool:
    """Whether the model says what its left side is. Then it is no definition, whatever else may explain it."""
    fact = inquiry.question.modelled.get(key_of(inquiry.step.left))
    is_derived = fact in each.facts and any(one.sources for one in each.facts)
    return is_derived and not inquiry.step.is_inline and alarms.is_fit_to_show(inquiry.question, each)


def _contradicts_definition(step: Step, each: Attempt) -> bool:
    """Whether a formula is said to follow for a name that its section has defined. Then it defines nothing."""
    own = (fact for fact in each.facts if fact.kind == "definition" and key_of(fact.head) == key_of(step.left))
    is_near = any(fact.span and fact.position.section == step.position.section and names_in(fact.body) for fact in own)
    is_concluded = step.role == "named" and step.cues.mood == "follows"
    return is_near and is_concluded and bool(names_in(step.right)) and not borrowed(step, each)


def _as_reversed(inquiry: Inquiry, reading: Reading) -> Outcome | None:
    """An inequality that is stated as true is a slip if it is the opposite one that follows."""
    goal, step = reading.attempt.goal, inquiry.step
    is_derived = any(fact.kind != "bound" for fact in reading.attempt.facts) and step.cues.mood == "follows"
    is_derived = is_derived and step.cues.qualifiers.is_plain and not step.is_inline
    if goal.claim.op not in _OPPOSITES or not (is_derived or _is_general(step, reading.attempt)):
        return None
    if sampled(Goal(goal.given, node("==", *goal.claim.args)), 2).holds:
        return None  # it may be one of several cases, of which another was taken for a definition
    conditions = (each for each in goal.given if is_derived or _is_sign(each))
    given = extended((), *conditions, *domains.likely_signs(goal.claim))
    opposite = inquiry.judged(Goal(given, node(_OPPOSITES[goal.claim.op], *goal.claim.args)), LIKELY)
    return inquiry.confirmed(reading) if opposite is not None and opposite.verdict == "proved" else None


def _is_general(step: Step, each: Attempt) -> bool:
    """Whether it is offered as a truth about two formulas, and not as a condition on their letters."""
    qualifiers, is_later = step.cues.qualifiers, step.role == "later"
    earlier = (fact for fact in each.facts if fact.position.sentence != step.position.sentence)
    has_earlier_signs = any(fact.kind == "bound" for fact in earlier)  # which its words may reverse
    is_offered = is_later or (qualifiers.is_direct and not has_earlier_signs)
    is_universal = bool(qualifiers.topics & {"general", "universal"})
    is_concluded = bool(step.cited) or (is_universal and step.cues.mood == "follows")
    is_asserted = qualifiers.asserts or ((is_offered or is_concluded) and not step.is_inline)
    is_variant = not is_later and (step.cues.contrasts or "variant" in qualifiers.topics)
    is_supposed = step.is_supposed and not (step.cited and step.cues.word == "satisfies")
    if not is_asserted or is_variant or is_supposed or "inexact" in qualifiers.topics:
        return False
    compares_formulas = bool(names_in(each.left) & names_in(each.right))
    return (compares_formulas or is_concluded) and not each.plan.premises


def _is_sign(condition: Formula) -> bool:
    """Or another bound by a number. Any other condition may mark one case of several."""
    return condition.op == "Defined" or (condition.op != "==" and not all(map(names_in, condition.args)))


def _is_false_in_any_case(inquiry: Inquiry, plainest: Reading) -> bool:
    """Whether a step only rearranges its names, so that what they stand for does not matter."""
    left, right = names_in(plainest.attempt.left), names_in(plainest.attempt.right)
    return inquiry.step.role == "later" and left == right and not alarms.excuse(inquiry.question, plainest)


def _as_near_miss(inquiry: Inquiry, fullest: Reading | None) -> Outcome | None:
    """The witness is one of the fullest reading, unless that rests on a guess or on what was not read."""
    unsure = (Reading(each, seen) for each, seen, _ in inquiry.undecided)
    miss = alarms.near_miss(inquiry.question, [*inquiry.false, *unsure])
    if miss is None:
        return None
    near, mend = miss
    shown = [near]
    if fullest is not None and fullest.attempt.plan.random == near.attempt.plan.random:
        shown = [fullest, near] if alarms.is_fit_to_show(inquiry.question, fullest.attempt) else shown
    found = next(filter(None, map(inquiry.confirmed, shown)), None)
    return found and replace(found, false_reading=near, mend=mend)
