"""Removing the zeros, ones and double negatives that substitution leaves behind, by form alone."""

from fractions import Fraction
from math import prod

from pointnull_sym.formula.calculus import ONE, ZERO, rational
from pointnull_sym.formula.tree import Formula, node, num


def trimmed(formula: Formula) -> Formula:
    """The same value, with the same domain."""
    return _trimmed(formula.map(trimmed))


def neat(formula: Formula) -> Formula:
    """Trimmed, and with 0 for 0*u and the like. Where both exist, the two are equal."""
    return outermost_neat(formula.map(neat))


def outermost_neat(formula: Formula) -> Formula:
    """Of a formula whose operands are neat already."""
    formula = _trimmed(formula)
    if formula.op == "neg":  # a sign may have been taken out of a product
        return _trimmed(-_absorbed(formula.args[0]))
    return _absorbed(formula)


def _absorbed(term: Formula) -> Formula:
    values = [rational(arg) for arg in term.args]
    if (term.op == "mul" and 0 in values) or (term.op == "div" and values[0] == 0):
        return ZERO
    if term.op == "pow" and (values[0] == 1 or (values[0] == 0 and values[1])):
        return term.args[0]
    return ONE if term.op == "pow" and values[1] == 0 else term


def _trimmed(formula: Formula) -> Formula:
    """At the outermost operation."""
    op, args = formula.op, formula.args
    if op == "add":
        return _sum(_operands(formula))
    if op == "neg" and args[0].op == "neg":
        return args[0].args[0]
    if op in ("mul", "div") and (signs := sum(arg.op == "neg" for arg in args)):
        size = _trimmed(node(op, *(arg.args[0] if arg.op == "neg" else arg for arg in args)))
        return _trimmed(-size) if signs % 2 else size
    if op == "mul":
        return _product(_operands(formula))
    if (op in ("div", "pow") and rational(args[1]) == 1) or (op == "neg" and rational(args[0]) == 0):
        return args[0]
    if op == "Abs" and (value := rational(args[0])) is not None:
        return num(abs(value))
    return formula


def _operands(term: Formula) -> list[Formula]:
    """Of a sum or a product, with those of the sums or products in it."""
    return [each for arg in term.args for each in (arg.args if arg.op == term.op else [arg])]


def _sum(terms: list[Formula]) -> Formula:
    terms = [each for each in terms if rational(each) != 0]
    numbers = [value for each in terms if (value := rational(each)) is not None]
    if len(numbers) > 1:  # a single one keeps its spelling
        terms = [each for each in terms if rational(each) is None]
        if total := Fraction(sum(numbers)):
            terms.append(num(total) if total > 0 else -num(-total))
    return node("add", *terms)


def _product(factors: list[Formula]) -> Formula:
    factors = [each for each in factors if each != ONE]
    numbers = [each.value for each in factors if each.op == "num"]
    if len(numbers) > 1:
        factors = [each for each in factors if each.op != "num"]
        if prod(numbers) != 1:
            factors.insert(0, num(prod(numbers)))
    return node("mul", *factors)
