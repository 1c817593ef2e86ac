"""Gaps between the sides of a link that rounded numbers, a printed table or a unit could account for."""

from fractions import Fraction

from pointnull_sym.formula.tree import conjuncts, node, num
from pointnull_sym.kernel.proofs import Goal
from pointnull_sym.manuscripts.context.facts import key_of
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.judging import decimals
from pointnull_sym.manuscripts.judging.attempts import Attempt
from pointnull_sym.manuscripts.judging.sampling import sampled
from pointnull_sym.manuscripts.judging.slips import Reading
from pointnull_sym.manuscripts.reading.glossary import PLUS_OR_MINUS, names_in
from pointnull_sym.proof.samples import approximately

_TO_A_WHOLE = Fraction(1, 40)  # how far a rule of thumb moves a constant, as from 1.96 to 2 or from 15.7 to 16
_OF_TIME = (60, 3600, 1440, 24, 168, 7, 30, 12, 52, 365)
_CONVERSIONS = (*_OF_TIME, *(10**power for power in range(2, 10)), 2.54, 3.281, 1.609, 2.205)


def may_explain(question: Question, reading: Reading) -> bool:
    attempt = reading.attempt
    if PLUS_OR_MINUS in attempt.left.symbols & attempt.right.symbols and _ends_may_be_rounded(attempt):
        return True
    if reading.seen.witness is not None and _has_rounded_constant(attempt):
        return True
    return _has_rounded_input(question, attempt) or _has_rounded_count(question, attempt)


def _ends_may_be_rounded(attempt: Attempt) -> bool:
    gaps = [(attempt.left - attempt.right).subs({PLUS_OR_MINUS: sign}) for sign in (num(1), -num(1))]
    return all(not names_in(gap) and decimals.may_be_rounding(gap, None) for gap in gaps)


def _has_rounded_constant(attempt: Attempt) -> bool:
    """As exp(0.4) x = 1.5 x has. The decimal stands on one side only, and its rounding covers the gap."""
    settings = (each.args for each in attempt.goal.given if each.op == "==" and each.args[1].op == "num")
    stated = {name.value: number for name, number in settings if name.op == "sym"} | {PLUS_OR_MINUS: num(1)}
    sides = [side.subs(stated) for side in (attempt.left, attempt.right)]
    (left, on_left), (right, on_right) = (decimals.with_inputs(side, 2) for side in sides)
    is_equation = all(each.op == "==" for each in conjuncts(attempt.goal.claim))
    if on_left == on_right or not is_equation or (not names_in(*sides) and any(map(decimals.printed, sides))):
        return False
    is_replaced = on_left.keys() - on_right.keys() and on_right.keys() - on_left.keys()  # by another decimal
    middle = {name: num(each.value) for name, each in (on_left | on_right).items()}
    gap, moves = sides[0] - sides[1], []
    for name, each in (on_left | on_right).items():
        reach = max(each.unit / 2, 0 if is_replaced else _TO_A_WHOLE * each.value)
        moved = ((left - right).subs(middle | {name: num(each.value + sign * reach)}) for sign in (1, -1))
        moves.append(node("Max", *(node("Abs", other - gap) for other in moved)))
    return not sampled(Goal(attempt.goal.given, node("Abs", gap) <= node("add", *moves)), 2).fails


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


def may_be_converted(attempt: Attempt) -> bool:
    """Whether its sides are numbers whose ratio is that of two units, to within a hundredth or the digits shown."""
    for term, number in ((attempt.left, attempt.right), (attempt.right, attempt.left)):
        value, shown = (None if names_in(each) else approximately(each, {}) for each in (term, number))
        if value and shown:
            numeral = decimals.printed(number)
            slack = max(abs(shown) / 100, numeral.unit / 2 if numeral and numeral.figures > 1 else Fraction(0))
            if any(abs(value * Fraction(each) ** way - shown) <= slack for each in _CONVERSIONS for way in (1, -1)):
                return True
    return False


def is_of_one_size(attempt: Attempt) -> bool:
    """Whether its sides are numbers that are too near each other for a change of units to explain the gap."""
    ratio = None if names_in(attempt.left, attempt.right) else approximately(attempt.left / attempt.right, {})
    return ratio is not None and Fraction(4, 5) < ratio < Fraction(5, 4)
