"""Rough values, which help to choose between readings of a formula. No verdict rests on them."""

import math
import operator
from collections.abc import Mapping
from zlib import crc32

from pointnull_sym.formula.tree import Formula, ascending

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "!=": operator.ne}


def estimate(term: Formula, point: Mapping[str, float]) -> float:
    """Each symbol that is given no value gets an arbitrary one of its own.

    The result is nan where the term is undefined, or takes more than elementary functions.
    """
    args = [estimate(arg, point) for arg in term.args]
    try:
        match term.op:
            case "num":
                return float(term.value)
            case "sym":
                return point.get(term.value, 0.3 + crc32(term.value.encode()) / 2**35)
            case "pi":
                return math.pi
            case "oo":
                return math.inf
            case "add":
                return sum(args)
            case "mul":
                return math.prod(args)
            case "neg":
                return -args[0]
            case "div":
                return args[0] / args[1]
            case "Abs":
                return abs(args[0])
            case "pow" | "exp" | "log" | "sin" | "cos" | "tan" | "sqrt":
                return float(getattr(math, term.op)(*args))
    except (ArithmeticError, ValueError):
        pass
    return math.nan


def seems_true(statement: Formula, point: Mapping[str, float]) -> bool | None:
    """None if the statement is no inequality, or a side has no estimate."""
    if statement.op not in _COMPARISONS:
        return None
    left, right = (estimate(side, point) for side in statement.args)
    return None if math.isnan(left - right) else bool(_COMPARISONS[statement.op](left, right))


def are_apart(left: Formula, right: Formula) -> bool:
    """Whether two bounds overlap at most in an end."""
    if {left.op, right.op} == {"==", "!="}:
        return set(left.args) == set(right.args)
    if "==" in (left.op, right.op):
        equation, bound = (left, right) if left.op == "==" else (right, left)
        x, value = equation.args
        if x.op != "sym" or x.value not in bound.symbols:
            return False
        if bound.op == "==":
            return bound.args[0] == x and not bound.args[1].symbols and bound.args[1] != value
        return seems_true(bound, {x.value: estimate(value, {})}) is False
    if not {left.op, right.op} <= {"<", "<=", ">", ">="}:
        return False
    (a, b), (c, d) = ascending(left), ascending(right)
    for low, above, below, high in ((a, b, c, d), (c, d, a, b)):  # low < x and x < high
        is_empty = low == high or (not (low.symbols | high.symbols) and estimate(high - low, {}) <= 0)
        if above == below and above.symbols and is_empty:
            return True
    return False
