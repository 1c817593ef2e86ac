"""The values of theta at which conditions hold."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

from pointnull_sym.bayes.models.terms import THETA, tidied
from pointnull_sym.bayes.shapes.parts import branches
from pointnull_sym.errors import InputError, Undecided, Undefined
from pointnull_sym.formula.calculus import ONE, ZERO, derivative
from pointnull_sym.formula.tree import TRUE, Formula, all_of, infinity, node
from pointnull_sym.proof.order import compare

Range = tuple[Formula, Formula]


def where(condition: Formula, low: Formula, high: Formula) -> list[Range]:
    """The intervals on which a condition on theta holds, but for single points."""
    found = branches(node("Piecewise", ONE, condition, ZERO, TRUE), low, high)
    runs = [list(run) for term, run in groupby(found, itemgetter(0)) if term == ONE]
    return [(run[0][1], run[-1][2]) for run in runs]


def narrowed(limits: Range, stated: Range, conditions: Sequence[Formula]) -> Range:
    """The range of theta that the prior's limits, the stated support and the model's conditions all allow."""
    low, high = _tighter("Max", limits[0], stated[0]), _tighter("Min", limits[1], stated[1])
    others = []
    for condition in dict.fromkeys(conditions):
        match _linear(condition):
            case None:
                others.append(condition)
            case bound, -1:
                low = _tighter("Max", low, bound)
            case bound, _:
                high = _tighter("Min", high, bound)
    if not (low.symbols or high.symbols) and compare(low, high) >= 0:
        raise InputError(f"the support is empty: it runs from {low!s} to {high!s}")
    return _allowed(all_of(others), low, high) if others else (low, high)


def _linear(condition: Formula) -> tuple[Formula, int] | None:
    """The bound that a linear inequality puts on theta, with -1 for a lower one and 1 for an upper."""
    if condition.op not in ("<", "<=", ">", ">=") or any(map(infinity, condition.args)):
        return None
    margin = condition.args[0] - condition.args[1]
    if (slope := derivative(margin, "theta")).symbols or not (side := compare(slope, 0)):
        return None
    start = margin.subs({"theta": 0})
    return tidied(-start / slope if side > 0 else start / -slope), side if condition.op[0] == "<" else -side


def _allowed(condition: Formula, low: Formula, high: Formula) -> Range:
    try:
        if not (condition.symbols - {"theta"} or low.symbols or high.symbols):
            match where(condition, low, high):
                case [only]:
                    return only
    except (Undecided, Undefined):
        pass
    from pointnull_sym.proof.closed import proves

    if proves(condition, [low < THETA, high > THETA]):
        return low, high
    raise InputError(f"the model needs {condition!s}, which was not shown for all theta; narrow the --support")


def _tighter(op: str, old: Formula, new: Formula) -> Formula:
    if old.symbols or new.symbols:
        return new if infinity(old) else old if infinity(new) else node(op, old, new)
    return new if compare(new, old) == (1 if op == "Max" else -1) else old
