"""Numbers that the prose works out from a formula, as in "for k = 3 it is already R = 1.33"."""

from pointnull_sym.manuscripts.context.factors import NEAR
from pointnull_sym.manuscripts.context.facts import Fact, key_of, moments_in
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.judging import decimals
from pointnull_sym.manuscripts.judging.attempts import Attempt
from pointnull_sym.manuscripts.reading.glossary import names_in
from pointnull_sym.proof.samples import approximately


def is_miscalculated(question: Question, attempt: Attempt) -> bool:
    """Whether a false number comes from a formula that is in force, at inputs that the text gives there and then."""
    step, result = question.step, decimals.shown_result(question.step)
    if result is None or step.role == "later":
        return False
    if names_in(attempt.left, attempt.right) or moments_in(attempt.left) or attempt.doubts or result[1].figures < 2:
        return False
    formulas = [each for each in attempt.substituted if each.kind == "definition"]
    inputs = [each for each in attempt.substituted if each.kind == "value"]
    if not formulas or key_of(formulas[0].head) != key_of(step.left) or not formulas[0].body.symbols:
        return False
    is_target = any(key_of(each.head) in question.solved_for for each in inputs)
    if is_target or decimals.may_be_rounding(attempt.left, result[1]):
        return False
    if is_mistyped(step, attempt):
        return True
    is_fresh = bool(step.left.args) or any(each.position.sentence == step.position.sentence for each in inputs)
    are_near = all(each.position.paragraph == step.position.paragraph and not each.tentative for each in inputs)
    are_in_force = all(_is_in_force(each, step, question) for each in formulas)
    return step.cues.qualifiers.is_computed and is_fresh and are_near and are_in_force


def is_mistyped(step: Step, attempt: Attempt) -> bool:
    """Whether a printed result has the right digits but for one slip of the hand, which other inputs would not give.

    Two neighbours may be exchanged. Or one digit may be wrong, if two more after it are right and the formula is cited.
    Chance gives either in about one number of a hundred, so two digits that agree are not enough on their own.
    """
    result = decimals.shown_result(step)
    if result is None or not result[0] or names_in(attempt.left) or (value := approximately(attempt.left, {})) is None:
        return False
    written, right = (str(round(each / result[1].unit)) for each in (result[1].value, value))
    if len(written) != len(right):
        return False
    wrong = [place for place, digit in enumerate(written) if digit != right[place]]
    if len(wrong) == 1:  # round values, such as 2.00 and 0.125, share their last digits with many others
        return bool(step.cited) and len(written) - wrong[0] > 2 and int(written[-2:]) % 25 > 0
    if len(wrong) != 2 or wrong[1] - wrong[0] != 1 or sorted(written) != sorted(right):
        return False
    if wrong[1] < len(written) - 1:  # a right digit follows, which neither another case nor another method would give
        return True
    own = (each for each in attempt.substituted if each.kind == "value")
    is_far = abs(int(written) - int(right)) > int(right) / 10  # for another method at the same inputs
    has_inputs = is_far and any(each.position.sentence == step.position.sentence for each in own)
    is_near = all(each.position.section == step.position.section for each in attempt.substituted if each.span)
    is_worked_out = (has_inputs or step.cues.qualifiers.is_computed) and (is_near or len(written) > 2)
    return (is_worked_out or bool(step.cited)) and "simulated" not in step.cues.qualifiers.topics


def _is_in_force(formula: Fact, step: Step, question: Question) -> bool:
    if formula.span in step.attested:
        return True
    is_near = (
        formula.position.section == step.position.section and 0 < step.position.order - formula.position.order < NEAR
    )
    is_alone = key_of(formula.head) not in question.contested
    return is_near and is_alone and not (formula.tentative or formula.position.is_foreign_to(step.position))
