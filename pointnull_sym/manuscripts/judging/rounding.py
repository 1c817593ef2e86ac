"""Gaps between the sides of a link that rounded numbers, a printed table or a unit could account for."""

from fractions import Fraction

from pointnull_sym.formula.tree import conjuncts, num
from pointnull_sym.kernel.proofs import Goal
from pointnull_sym.manuscripts.context.facts import key_of
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.judging import decimals
from pointnull_sym.manuscripts.judging.attempts import Attempt
from pointnull_sym.manuscripts.judging.sampling import Witness, sampled
from pointnull_sym.manuscripts.judging.slips import Reading
from pointnull_sym.manuscripts.reading.glossary import PLUS_OR_MINUS, names_in
from pointnull_sym.proof.samples import approximately


def may_explain(question: Question, reading: Reading) -> bool:
    attempt, witness = reading.attempt, reading.seen.witness
    if PLUS_OR_MINUS in attempt.left.symbols & attempt.right.symbols and _ends_may_be_rounded(attempt):
        return True
    if witness is not None and _has_rounded_constant(attempt, witness):
        return True
    return _has_rounded_input(question, attempt) or _has_rounded_count(question, attempt)


def _ends_may_be_rounded(attempt: Attempt) -> bool:
    gaps = [(attempt.left - attempt.right).subs({PLUS_OR_MINUS: sign}) for sign in (num(1), -num(1))]
    return all(not names_in(gap) and decimals.may_be_rounding(gap, None) for gap in gaps)


def _has_rounded_constant(attempt: Attempt, witness: Witness) -> bool:
    """As exp(0.4) x = 1.5 x has. The decimal stands on one side only, and its rounding covers the gap."""
    gap = attempt.left - attempt.right
    left, right = (decimals.with_inputs(side, 2).inputs.keys() for side in (attempt.left, attempt.right))
    is_equation = all(each.op == "==" for each in conjuncts(attempt.goal.claim))
    values = {name: num(value) for name, value in witness.point.items()} | {PLUS_OR_MINUS: num(1)}
    if left == right or not is_equation or not gap.symbols or not names_in(gap) <= values.keys():
        return False
    return decimals.may_be_rounding(gap.subs(values), None)


def _has_rounded_input(question: Question, attempt: Attempt) -> bool:
    """A decimal of one digit, such as 0.1, is exact unless it was just worked out or called rough."""
    result = decimals.shown_result(question.step)
    if result is None or names_in(attempt.left, attempt.right):
        return False
    term = (attempt.left, attempt.right)[1 - result[0]]
    inputs = [part for part in term.walk() if "." in part.spelling]
    is_rough = any(part in question.results or part.spelling in question.step.cues.qualifiers.rough for part in inputs)
    return is_rough and decimals.may_be_rounding(term, result[1], figures=1)


def _has_rounded_count(question: Question, attempt: Attempt) -> bool:
    """A whole input that has a formula of its own may have been worked out, and used before it was rounded."""
    values = (each for each in attempt.substituted if each.kind == "value" and key_of(each.head) in question.latest)
    counts = [each.body.value for each in values if each.body.op == "num" and each.body.spelling.isdigit()]
    if not any(counts) or names_in(attempt.left, attempt.right):
        return False
    ratio = approximately(attempt.left / attempt.right, {})
    return ratio is not None and abs(ratio - 1) < 1 / min(filter(None, counts))


def may_be_from_a_table(step: Step, attempt: Attempt) -> bool:
    """A table takes z to two decimals, which moves a probability by up to 0.002, and a small one by a few per cent."""
    result, parts = decimals.shown_result(step), list(attempt.goal.claim.walk())
    is_looked_up = any(each.op == "Phi" and decimals.printed(each.args[0]) is None for each in parts)
    normals = (each.args[1] for each in attempt.goal.given if each.op == "~" and each.args[1].value == "Normal")
    is_looked_up |= any(each.op == "P" for each in parts) and any(law.args != (num(0), num(1)) for law in normals)
    if result is None or not is_looked_up or attempt.goal.claim.op != "<=":
        return False
    slack = min(Fraction(1, 500), abs(result[1].value) / 30) + result[1].unit
    return bool(sampled(Goal(attempt.goal.given, attempt.goal.claim.args[0] <= num(slack)), 1).holds)


def is_of_one_size(attempt: Attempt) -> bool:
    """Whether its sides are numbers that are too near each other for a change of units to explain the gap."""
    ratio = None if names_in(attempt.left, attempt.right) else approximately(attempt.left / attempt.right, {})
    return ratio is not None and Fraction(4, 5) < ratio < Fraction(5, 4)
