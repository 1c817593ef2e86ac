"""A result that passed for a definition, against the equations that it may solve."""

from collections.abc import Sequence

from pointnull_sym.formula.tree import Formula, node, num, sym
from pointnull_sym.kernel.proofs import Given, Goal, extended
from pointnull_sym.manuscripts.context.facts import Fact
from pointnull_sym.manuscripts.context.origins import Origin
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.judging.attempts import Attempt, attempts
from pointnull_sym.manuscripts.judging.inquiries import Effort, Outcome
from pointnull_sym.manuscripts.judging.sampling import sampled
from pointnull_sym.manuscripts.judging.verdicts import is_out_of_range, settled
from pointnull_sym.manuscripts.reading.glossary import PLUS_OR_MINUS, names_in


def traced(origins: Sequence[Origin], effort: Effort) -> tuple[Question, Outcome] | None:
    """It is proved if it solves a sure one. It is refuted if it solves none, and a small change makes it solve one."""
    readings = [(origin, each) for origin in origins for each in attempts(origin.question)]
    for origin, each in readings:
        if sampled(each.goal).holds:
            is_allowed = origin.is_sure and not (each.plan.root and is_out_of_range(origin.question))
            return _proved(origin.question, each, effort) if is_allowed else None
    if any(_gives_another_level(origin, each) for origin, each in readings):
        return None
    for origin in origins:
        outcome = settled(origin.question, effort)
        if outcome.verdict == "refuted" and outcome.mend is not None:
            return origin.question, outcome
    return None


def _proved(question: Question, attempt: Attempt, effort: Effort) -> tuple[Question, Outcome] | None:
    """Authors take square roots as if each letter were positive, so that is assumed, and shown, where it is needed."""
    letters = sorted(attempt.goal.claim.symbols - names_in(*(each.statement for each in question.bounds)))
    signs = [Fact("bound", sym(name) > 0, why="for the root to be the one that is meant") for name in letters]
    for each in (question, question._replace(bounds=[*question.bounds, *signs])):
        if (outcome := settled(each, effort)).verdict == "proved":
            return each, outcome
    return None


def _gives_another_level(origin: Origin, attempt: Attempt) -> bool:
    """Whether the formula comes to some function of its level alone, such as half of it, which words may ask for."""
    if origin.level is None or origin.is_stated:
        return False
    value = attempt.left.subs({PLUS_OR_MINUS: num(1)})
    level, given = attempt.right, attempt.goal.given
    if origin.is_sure and level.op != "Phi":  # the level is the formula's own name, so only these are plausible
        return any(_is_free_of(each.symbols, each, given) for each in (value / level, value * level, value + level))
    return _is_free_of(value.symbols - level.symbols, value, given)


def _is_free_of(names: frozenset[str], term: Formula, given: Given) -> bool:
    copies = {name: sym(f"{name}_again") for name in names}
    given = extended(given, *(each.subs(copies) for each in given))
    return not sampled(Goal(given, node("==", term, term.subs(copies)))).fails
