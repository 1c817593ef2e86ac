"""Moments and probabilities on a finite space, by listing its outcomes. It shares no code with the package.

A space is a list of (probability, values by name). All arithmetic is rational.
"""

import ast
import operator
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb, prod

OPERATORS = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.Pow: operator.pow, ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le,
    ast.Gt: operator.gt, ast.GtE: operator.ge,
}  # fmt: skip
FUNCTIONS = {
    "Abs": abs, "Max": max, "Min": min, "Not": operator.not_, "And": lambda *parts: all(parts),
    "Or": lambda *parts: any(parts), "integer": lambda x: x.denominator == 1,
}  # fmt: skip


class NullCondition(ZeroDivisionError):
    """A moment is conditional on an event of probability 0."""


@cache
def parsed(text):
    return ast.parse(text.replace(" | ", ", GIVEN, "), mode="eval").body


def value(text, space, constants):
    return _value(parsed(text), space, constants)


def _value(tree, space, point):
    def of(part):
        return _value(part, space, point)

    match tree:
        case ast.Constant(number):
            return Fraction(str(number))
        case ast.Name(name):
            return point[name]
        case ast.Subscript(ast.Name(name), index):
            return point[f"{name}[{of(index)}]"]
        case ast.UnaryOp(ast.USub(), operand):
            return -of(operand)
        case ast.BinOp(left, op, right):
            return OPERATORS[type(op)](of(left), of(right))
        case ast.Compare(left, ops, rights):
            sides = [of(left), *map(of, rights)]
            return all(OPERATORS[type(op)](*sides[at : at + 2]) for at, op in enumerate(ops))
        case ast.Call(ast.Name("Sum"), [body, ast.Tuple([index, low, high])]):
            places = range(int(of(low)), int(of(high)) + 1)
            return sum((_value(body, space, point | {index.id: Fraction(at)}) for at in places), Fraction(0))
        case ast.Call(ast.Name("E" | "P" | "Var" | "Cov" as name), args):
            return _moment(name, args, space, point)
    return FUNCTIONS[tree.func.id](*map(of, tree.args))


def _moment(name, args, space, point):
    count = 2 if name == "Cov" else 1

    def meets(condition, outcome):
        here = _value(condition, space, point | outcome)
        return here if isinstance(here, bool) else here == _value(condition, space, point)

    kept = [(p, outcome) for p, outcome in space if p and all(meets(each, outcome) for each in args[count + 1 :])]
    if not kept:
        raise NullCondition
    total = sum(p for p, _ in kept)
    rows = [(p / total, [_value(each, space, point | outcome) for each in args[:count]]) for p, outcome in kept]
    first, last = (sum(p * values[at] for p, values in rows) for at in (0, -1))
    return first if name in "EP" else sum(p * (values[0] - first) * (values[-1] - last) for p, values in rows)


def independent(*spaces):
    return [
        (prod(p for p, _ in parts), {name: x for _, outcome in parts for name, x in outcome.items()})
        for parts in product(*spaces)
    ]


def with_binomial(space, name, trials, chance, constants):
    """With one more variable, whose parameters may depend on the others. None if they are not valid."""
    found = []
    for weight, outcome in space:
        n, p = (value(text, space, constants | outcome) for text in (trials, chance))
        if n.denominator != 1 or n < 0 or not 0 <= p <= 1:
            return None
        masses = {k: comb(int(n), k) * p**k * (1 - p) ** int(n - k) for k in range(int(n) + 1)}
        found += [(weight * mass, outcome | {name: Fraction(k)}) for k, mass in masses.items()]
    return found
