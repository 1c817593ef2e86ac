"""A result that passed for a definition, against the equations that it may solve."""

from collections.abc import Sequence

from pointnull_sym.formula.slips import changes
from pointnull_sym.formula.tree import Formula, node, num, sym
from pointnull_sym.kernel.proofs import Given, Goal, extended
from pointnull_sym.manuscripts.context.facts import Fact
from pointnull_sym.manuscripts.context.origins import Origin
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.judging.attempts import Attempt, attempts
from pointnull_sym.manuscripts.judging.inquiries import Effort, Outcome
from pointnull_sym.manuscripts.judging.sampling import Seen, sampled
from pointnull_sym.manuscripts.judging.slips import Reading, mends
from pointnull_sym.manuscripts.judging.verdicts import is_out_of_range, settled
from pointnull_sym.manuscripts.reading.glossary import PLUS_OR_MINUS, names_in


def traced(origins: Sequence[Origin], effort: Effort) -> tuple[Question, Outcome] | None:
    """It is proved if it solves a sure one. It is refuted if it solves none, and a small change makes it solve one."""
    origins = [each for each in origins if each.premise is None or sampled(Goal((), each.premise)).holds]
    readings = [(origin, each) for origin in origins for each in attempts(origin.question)]
    for origin, each in readings:
        if sampled(each.goal).holds:
            is_sure = origin.may_prove and not (each.plan.root and _may_be_the_wrong_root(origin.question, each))
            return _proved(origin.question, each, effort) if is_sure else None
    if any(_gives_another_level(origin, each) for origin, each in readings):
        return None
    for origin in (each for each in origins if each.may_refute):
        outcome = settled(origin.question, effort)
        if outcome.verdict == "refuted" and outcome.mend is not None:
            return origin.question, outcome if origin.is_named else _as_suspect(origin.question, outcome)
    return None


def _as_suspect(question: Question, outcome: Outcome) -> Outcome:
    """Where only the letters point to the formula, the words may mean another one."""
    row = question.step.previous
    assert row is not None and row.span is not None
    reason = f"it is one small change from solving line {row.span.line}, but it may be about something else"
    return Outcome("unknown", outcome.statement, outcome.given, reason=reason)


def _proved(question: Question, attempt: Attempt, effort: Effort) -> tuple[Question, Outcome] | None:
    """Authors take square roots as if each letter were positive, so that is assumed, and shown, where it is needed."""
    letters = sorted(attempt.goal.claim.symbols - names_in(*(each.statement for each in question.bounds)))
    signs = [Fact("bound", sym(name) > 0, why="for the root to be the one that is meant") for name in letters]
    for each in (question, question._replace(bounds=[*question.bounds, *signs])):
        if (outcome := settled(each, effort)).verdict == "proved":
            return each, outcome
    return None


def _may_be_the_wrong_root(question: Question, attempt: Attempt) -> bool:
    """Whether it is out of range, or the other sign of a square root gives a solution too that may be positive."""
    step = question.step
    if is_out_of_range(question):
        return True
    if PLUS_OR_MINUS in step.right.symbols or step.curvature is not None:
        return False
    opposite = question._replace(step=step._replace(right=-step.right))
    if (
        step.left.op == "sym"
        and not is_out_of_range(opposite)
        and mends(question, opposite.step, Reading(attempt, Seen()))
    ):
        return True  # nothing that was read gives the letter a sign
    given = extended(attempt.goal.given, *(sym(name) > 0 for name in sorted(step.right.symbols)))
    flips = (each for each in changes(step.right, "sign", [], lambda _: False) if _has_root_as_factor(each.old))
    others = (each.made(step.right) for each in flips)
    solutions = (each for each in others if mends(question, step._replace(right=each), Reading(attempt, Seen())))
    return any(seen.fails or not seen.holds for seen in (sampled(Goal(given, each <= 0), 8) for each in solutions))


def _has_root_as_factor(term: Formula) -> bool:
    return term.op == "sqrt" or (term.op in ("mul", "div", "neg") and any(map(_has_root_as_factor, term.args)))


def _gives_another_level(origin: Origin, attempt: Attempt) -> bool:
    """Whether the formula comes to some function of its level alone, such as half of it, which words may ask for."""
    if origin.level in ("stated", "optimum"):
        return False
    value, level, given = attempt.left.subs({PLUS_OR_MINUS: num(1)}), attempt.right, attempt.goal.given
    if origin.level == "name":  # only a multiple, a reciprocal or a complement of that is plausible
        return any(_is_free_of(each.symbols, each, given) for each in (value / level, value * level, value + level))
    return _is_free_of(value.symbols - level.symbols, value, given)


def _is_free_of(names: frozenset[str], term: Formula, given: Given) -> bool:
    copies = {name: sym(f"{name}_again") for name in names}
    given = extended(given, *(each.subs(copies) for each in given))
    return not sampled(Goal(given, node("==", term, term.subs(copies)))).fails
