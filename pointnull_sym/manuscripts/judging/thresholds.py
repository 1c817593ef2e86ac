"""Two inequalities that are said to be equivalent. Their sides must then be equal at the same points.

A slip moves that threshold. Sample points would seldom fall in the gap, and one row may well imply the other.
"""

from pointnull_sym.formula.tree import node
from pointnull_sym.kernel.proofs import Goal
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.judging.attempts import ALL, Attempt, attempt, attempts
from pointnull_sym.manuscripts.judging.sampling import sampled
from pointnull_sym.manuscripts.judging.slips import Reading

_ORDERS = ("<", "<=", ">", ">=")


def as_equations(question: Question) -> Question | None:
    """With an equals sign in both rows, if they are such inequalities."""
    step, row = question.step, question.step.previous
    if row is None or not step.is_reversible or step.relation not in _ORDERS or row.statement.op not in _ORDERS:
        return None
    row = row._replace(statement=node("==", row.head, row.body))
    bounds = [each for each in question.bounds if each.position.chain != row.position.chain]
    return question._replace(step=step._replace(relation="==", previous=row), bounds=bounds)


def moved(equations: Question) -> Reading | None:
    """A reading of the equations in which the second never seems to follow, unless in another it does."""
    by_row = (each for each in attempts(equations) if equations.step.previous in each.facts)
    readings = [Reading(each, sampled(each.goal)) for each in by_row]
    if any(each.seen.holds for each in readings):
        return None
    return next((each for each in readings if each.seen.fails and each.attempt.plan.depth == ALL), None)


def equivalence(question: Question, equations: Attempt) -> Attempt:
    """That the inequalities agree, in the same reading as their equations."""
    step, own = question.step, attempt(question, equations.plan)
    assert step.previous is not None
    equation = next(each for each in equations.goal.given if each not in own.goal.given)
    row = node(step.previous.statement.op, *equation.args)
    given = tuple(each for each in equations.goal.given if each != equation)
    shown = tuple(each for each in equations.given if each.span != step.previous.span)
    return own._replace(goal=Goal(given, node("Equivalent", row, own.goal.claim)), given=shown)
