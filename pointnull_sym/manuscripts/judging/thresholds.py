"""Two inequalities that are said to be equivalent. Their sides must then be equal at the same points.

A slip moves that threshold. Sample points would seldom fall in the gap, and one row may well imply the other.
"""

from pointnull_sym.formula.operators import ORDERS
from pointnull_sym.formula.tree import node
from pointnull_sym.kernel.proofs import Goal
from pointnull_sym.manuscripts.context.facts import Fact
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.judging.attempts import Attempt, attempts
from pointnull_sym.manuscripts.judging.plans import ALL
from pointnull_sym.manuscripts.judging.sampling import sampled
from pointnull_sym.manuscripts.judging.slips import Reading


def is_loose(step: Step) -> bool:
    """Whether a threshold may move from row to row: it is a whole number, or some constant, or only has to suffice."""
    if step.previous is None or step.relation not in ORDERS:
        return False
    sides, names = {step.left, step.right}, step.left.symbols | step.right.symbols
    is_count = names <= set("nNkm") or any(
        each.op == "num" and each.value > 1 and "." not in each.spelling for each in sides
    )
    constants = {str(each) for each in sides.intersection(step.previous.statement.args)} & set("cCkK")
    return is_count or bool(constants) or "sufficient" in step.cues.qualifiers.topics


def as_equations(question: Question) -> Question | None:
    """With an equals sign in both rows, if they are such inequalities."""
    step, row = question.step, question.step.previous
    if row is None or not step.is_reversible or step.relation not in ORDERS or row.statement.op not in ORDERS:
        return None
    if is_loose(step):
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


def equivalence(by_row: Attempt, row: Fact) -> Attempt:
    """That the two rows agree, in place of the claim that the second follows."""
    assert by_row.row is not None
    given = tuple(each for each in by_row.goal.given if each != by_row.row)
    shown = tuple(each for each in by_row.given if each.span != row.span)
    return by_row._replace(goal=Goal(given, node("Equivalent", by_row.row, by_row.goal.claim)), given=shown)
