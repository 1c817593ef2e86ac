"""Working out the numbers in a formula, and gathering its factors. No proof checks the result, so this is trusted.

It adds the evaluator to the rules of `formula.tidying`, which lies below the evaluator and so cannot call it.
"""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from pointnull_sym.formula.calculus import ONE, factors_of, rational
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tidying import outermost_neat
from pointnull_sym.formula.tree import Formula, node, num
from pointnull_sym.numeric.enclose import exactly


def worked_out(term: Formula) -> Formula:
    """Neat, with the rational parts worked out. It is equal wherever the original is defined."""
    if not term.args:
        return term
    if not term.symbols and not term.is_statement and not any(part.op == "oo" for part in term.walk()):
        value = exactly(term, {}, 64)
        if value is not None:
            return _decimal(value) if value >= 0 else -_decimal(-value)
    return outermost_neat(term.map(worked_out))


def _decimal(value: Fraction) -> Formula:
    """Spelt as a decimal if that is short."""
    decimal = f"{float(value):g}" if 1e-300 < value < 1e6 else ""
    return num(value, decimal if decimal and Fraction(decimal) == value else "")


def gathered(term: Formula) -> Formula:
    """Each product as one quotient, without the factors that cancel. It is equal wherever the original is defined."""
    return worked_out(_gathered(worked_out(term)))


def shortest(term: Formula) -> Formula:
    """The gathered form, with phi written out if it then merges with the factors beside it."""

    def opened(part: Formula) -> Formula:
        part = part.map(opened)
        return template("exp(-x**2/2)/sqrt(2*pi)").subs({"x": part.args[0]}) if part.op == "phi" else part

    return min(gathered(term), gathered(opened(term)), key=lambda each: len(str(each)))


def _gathered(term: Formula) -> Formula:
    if term.op not in ("mul", "div"):
        return term.map(_gathered)
    constant, powers = Fraction(1), Counter[Formula]()
    for factor, power in _merged([(each.map(_gathered), power) for each, power in factors_of(term)]):
        if value := rational(factor):
            constant *= value**power
        else:
            powers[factor] += power
    top, bottom = (
        node("mul", ONE, whole, *(each ** abs(power) for each, power in powers.items() if power * side > 0))
        for whole, side in ((constant.numerator, 1), (constant.denominator, -1))
    )
    return worked_out(top / bottom)


def _merged(factors: list[tuple[Formula, int]]) -> Iterator[tuple[Formula, int]]:
    """With one exponential, one square root, and one power of each base."""
    kinds: dict[object, list[tuple[Formula, int]]] = {}
    for place, (factor, power) in enumerate(factors):
        kind = factor.op if factor.op in ("exp", "sqrt") else factor.args[0] if factor.op == "pow" else place
        kinds.setdefault(kind, []).append((factor, power))
    for group in kinds.values():
        first, operands = group[0][0], [(each.args[-1], power) for each, power in group if each.args]
        if len(group) == 1 and first.op != "exp":
            yield group[0]
        elif first.op == "sqrt":
            inner = node("mul", ONE, *(each if power > 0 else 1 / each for each, power in operands))
            yield worked_out(node("sqrt", _gathered(inner))), 1
        else:
            signed = [each if power > 0 else _negated(each) for each, power in operands]
            yield worked_out(node(first.op, *first.args[:-1], node("add", *signed))), 1


def _negated(term: Formula) -> Formula:
    if term.op in ("mul", "div") and (first := _negated(term.args[0])).op != "neg":
        return node(term.op, first, *term.args[1:])
    return term.args[0] if term.op == "neg" else -term
