"""Printed decimals, which are right to the digits shown, and may have been worked out from rounded numbers."""

from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from pointnull_sym.errors import Undecided
from pointnull_sym.formula.calculus import rational
from pointnull_sym.formula.tree import Formula, node, num, sym
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.results import Assumption
from pointnull_sym.proof.samples import approximately, literal
from pointnull_sym.sheets.numerals import Numeral

MAX_INPUTS = 8


def printed(term: Formula) -> Numeral | None:
    """A number as 0.25, -3, 1.2 x 10^-5 or 5%."""
    if term.op == "neg":
        return (inner := printed(term.args[0])) and inner._replace(value=-inner.value)
    if term.op == "mul" and len(term.args) == 2 and term.args[0].op == "num":
        power, digits = term.args[1], printed(term.args[0])
        is_power = power.spelling == "1e-2" or (power.op == "pow" and power.args[0] == num(10))
        exponent = rational(power.args[1]) if power.op == "pow" else Fraction(-2)
        if digits and is_power and exponent is not None and exponent.denominator == 1 and abs(exponent) < 400:
            scale = Fraction(10) ** int(exponent)
            return Numeral(digits.value * scale, digits.unit * scale, scientific=True)
    if term.op != "num" or "e" in term.spelling:
        return None
    return Numeral(term.value, Fraction(1, 10 ** len(term.spelling.partition(".")[2])))


def shown_result(step: Step) -> tuple[int, Numeral] | None:
    """Which side is a number that is only meant to the digits shown, and that number."""
    for place, side in ((1, step.right), (0, step.left)):
        numeral = printed(side)
        if numeral is None or step.relation not in ("==", "approx"):
            continue
        if step.relation == "approx" and numeral.unit == 1 and numeral.value:
            zeros = len(str(numeral.value)) - len(str(numeral.value).rstrip("0"))
            return place, numeral._replace(unit=Fraction(10**zeros))
        if step.relation == "approx" or numeral.unit < 1 or numeral.scientific:
            return place, numeral
    return None


def to_the_digits(equation: Formula, step: Step) -> Formula:
    """The equation as a bound on the gap, if a side is such a number and the other is not exactly that."""
    result = shown_result(step)
    if result is None or equation.op != "==":
        return equation
    gap = equation.args[1 - result[0]] - equation.args[result[0]]
    if (
        not gap.symbols
        and all(part.op != "call" for part in gap.walk())
        and approximately(gap, {}) == 0
        and _is_rational(gap)
    ):
        return equation
    slack = result[1].unit / 2
    if slack > 1 and not result[1].scientific:  # the zeros of 100 may be digits, so 140 is not taken to give it
        slack = min(slack, abs(result[1].value) / 10)
    return node("Abs", gap) <= literal(slack)


def _is_rational(term: Formula) -> bool:
    return all(part.op in ("num", "add", "neg", "mul", "div", "pow", "binomial", "factorial") for part in term.walk())


class Rounded(NamedTuple):
    """A term with a symbol for each decimal that may be a rounded number."""

    term: Formula
    inputs: dict[str, Numeral]


def with_inputs(term: Formula, figures: int) -> Rounded:
    """Those decimals count that show at least so many significant digits."""
    inputs: dict[str, Numeral] = {}

    def named(part: Formula) -> Formula:
        numeral = printed(part) if part.op == "num" else None
        if numeral and numeral.unit < 1 and numeral.figures >= figures:
            name = "printed_" + part.spelling.replace(".", "_")
            inputs[name] = numeral
            return sym(name)
        return part.map(named) if part.op != "pow" else node("pow", named(part.args[0]), part.args[1])

    return Rounded(named(term), inputs)


def unrounded(term: Formula, result: Numeral) -> tuple[Formula, list[Assumption]] | None:
    """The term at numbers that round to its decimals and that give the result, if there are any."""
    from pointnull_sym.tables.statuses import explaining_inputs

    general, inputs = with_inputs(term, 3)
    exact = {name: literal(each.value) for name, each in inputs.items() if _looks_exact(each)}
    general, inputs = general.subs(exact), {name: inputs[name] for name in inputs if name not in exact}
    with suppress(Undecided):
        if 0 < len(inputs) <= MAX_INPUTS and (point := explaining_inputs(general, result, inputs)):
            values = {name: literal(value) for name, value in point.items()}
            why = "a number that rounds to {}"
            given = [
                Assumption(node("==", sym(name), values[name]), None, why.format(inputs[name].digits))
                for name in inputs
            ]
            return general.subs(values), given
    return None


def _looks_exact(numeral: Numeral) -> bool:
    """As 12.5, 3.25 and 0.975 do. The quantile 1.96 is right to two more places than it shows."""
    ends_in_five = numeral.value / numeral.unit % 10 == 5
    return (ends_in_five and (40 * numeral.value).denominator == 1) or numeral.value == Fraction("1.96")


def is_far(term: Formula, result: Numeral) -> bool:
    """Whether it is so far from the result that rounded inputs, though they could explain it, prove nothing."""
    value = approximately(term, {})
    return value is None or abs(value - result.value) > max(3 * result.unit, abs(result.value) / 20)


def as_rounded(whole: Numeral) -> Numeral:
    """A whole number, with the unit to which it may have been rounded: by its zeros, but a probability is finer."""
    if abs(whole.value) <= 1:
        return whole._replace(unit=Fraction(1, 200))
    digits = str(whole.value)
    return whole._replace(unit=max(whole.unit, Fraction(10 ** (len(digits) - len(digits.rstrip("0"))), 2)))


def may_be_rounding(term: Formula, result: Numeral | None, figures: int = 2) -> bool:
    """Whether truncation and the rounding of its decimals could make a term the result, or 0 if there is none."""
    gap, inputs = with_inputs(term - (num(result.value) if result else 0), figures)
    middle = {name: each.value for name, each in inputs.items()}
    value = approximately(gap, middle)
    if value is None:
        return bool(inputs)
    slack = result.unit if result else Fraction(0)
    if result and value * result.value < 0 and abs(value) > abs(result.value) / 4:
        slack *= Fraction(3, 4)  # no truncation makes a number so much larger
    for name, each in inputs.items():
        moved = (approximately(gap, middle | {name: each.value + sign * each.unit / 2}) for sign in (1, -1))
        slack += max(abs(value if other is None else other - value) for other in moved)
    return abs(value) < slack * Fraction(999_999, 10**6)  # a gap of a whole unit is no truncation
