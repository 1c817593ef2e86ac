"""What the verdicts on the links around one say of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pointnull_sym.formula.tree import Formula
from pointnull_sym.manuscripts.context.factors import NEAR
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.judging.inquiries import Outcome
from pointnull_sym.manuscripts.results import Span


def to_ask_again(questions: Sequence[Question], outcomes: dict[int, Outcome]) -> Iterator[Question]:
    """The links of which a proved link beside them tells more: how a side is meant, or what is still in force."""
    for at, question in enumerate(questions):
        step, before = question.step, outcomes.get(question.step.number - 1)
        if before is not None and (left := _settled_side(before, outcomes[step.number])) is not None:
            yield question._replace(step=step._replace(left=left, is_left_settled=True))
            continue
        if not outcomes[step.number].may_be_stale or step.is_supposed:
            continue
        near = (each.step for each in questions[max(0, at - NEAR) : at + NEAR])
        beside = (outcomes[each.number] for each in near if _is_beside(each, step))
        attested = {each.span for one in beside if one.verdict == "proved" for each in one.given if each.span}
        formulas = [*question.latest.values(), *question.earliest.values()]
        # A link may hold whatever is put into both its sides, which says nothing of another example's facts.
        foreign = (each for each in (*formulas, *question.laws) if each.position.example != step.position.example)
        attested -= {each.span for each in foreign if each.position.example != -1}
        if any(each.span in attested for each in formulas):
            follows = before is not None and before.verdict == "proved"
            follows = follows and questions[at - 1].step.position.sentence == step.position.sentence
            yield question._replace(step=step._replace(attested=step.attested | attested, follows_a_proof=follows))


def _settled_side(before: Outcome, outcome: Outcome) -> Formula | None:
    """The side that two links share, if the first is true of one reading only and the second took another."""
    first, second = before.bracketed, outcome.bracketed
    if first is None or second is None or before.verdict != "proved" or first.site.right != second.site.left:
        return None
    return first.right if first.is_right_settled and first.right != second.left else None


def _is_beside(other: Step, step: Step) -> bool:
    """What a later paragraph uses may have come back into force only there."""
    own, place = step.position, other.position
    return (place.section, place.part) == (own.section, own.part) and place.paragraph <= own.paragraph


def is_solved(step: Step, outcomes: dict[int, Outcome]) -> bool:
    """Whether the next row follows from this one, which is then an equation that is being solved."""
    following = outcomes.get(step.number + 1)
    return (
        step.role != "later"
        and not step.is_inline
        and following is not None
        and following.by_row
        and following.verdict in ("proved", "refuted")
    )


def after_slips(steps: Sequence[Step], outcomes: dict[int, Outcome]) -> dict[int, Outcome]:
    """A link that starts from a wrong row may be right. The slip is reported where it stands."""
    wrong: dict[Span, int] = {}  # for each sign from a slip to the end of its chain, the line of that slip
    changed, line, chain = {}, 0, None
    for step in steps:
        line, chain = line if step.position.chain == chain else 0, step.position.chain
        outcome = outcomes.get(step.number)
        if outcome is not None and in_company(step, outcome, outcomes)[0] == "refuted":
            sources = [wrong[each.span] for each in outcome.given if each.span in wrong]
            if sources and (outcome.by_row or step.has_printed_result):
                reason = f"it starts from the row that is wrong in line {sources[0]}"
                changed[step.number] = replace(outcome, verdict="unknown", judgement=None, reason=reason)
            else:
                line = step.site.line
        if line:
            wrong[step.site.sign] = line
    return changed


def in_company(step: Step, outcome: Outcome, outcomes: dict[int, Outcome]) -> tuple[str, str]:
    """The verdict and its reason, in the light of the other links."""
    if outcome.repeats is not None:
        if outcome.repeats and all(each in outcomes and outcomes[each].verdict == "proved" for each in outcome.repeats):
            return "proved", ""
        lines = [each.span.line for each in outcome.given if each.span]
        return "open", f"it repeats line {lines[0]}, which is not established"
    if outcome.verdict == "refuted" and step.role != "later":
        before = outcomes.get(step.number - 1)
        is_solving = (
            step.follows
            or is_solved(step, outcomes)
            or (before is not None and before.by_row and before.verdict == "proved")
        )
        if outcome.by_row and not (is_solving or outcome.mend):
            return "open", "it does not follow from the equation before, but may be another one"
        if not outcome.by_row and is_solved(step, outcomes):
            return "open", "it is an equation that the next row solves"
    return outcome.verdict, outcome.reason
