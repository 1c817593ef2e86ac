"""The values of theta at which conditions hold."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby

from pointnull_sym.errors import InputError, Undecided, Undefined
from pointnull_sym.formula.calculus import ONE, ZERO, derivative, rational
from pointnull_sym.formula.conditions import OPPOSITE, between, defined, unfolded
from pointnull_sym.formula.tree import CONNECTIVES, RELATIONS, TRUE, Formula, all_of, infinity, node, sym
from pointnull_sym.numeric import switches
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.roots import ROUGH
from pointnull_sym.numeric.shapes.evident import evident_sign
from pointnull_sym.numeric.shapes.parts import branches
from pointnull_sym.numeric.suprema import supremum
from pointnull_sym.numeric.tidying import THETA, tidied
from pointnull_sym.proof.order import compare

Range = tuple[Formula, Formula]


def where(condition: Formula, low: Formula, high: Formula) -> list[Range]:
    """The intervals on which a condition on theta holds, but for single points."""
    found = branches(node("Piecewise", ONE, _plainer(condition), ZERO, TRUE), low, high)
    # On each interval the indicator is free of theta, but it may still hold a condition on constants.
    runs = [list(run) for holds, run in groupby(found, lambda branch: compare(branch[0], ZERO)) if holds]
    return [(run[0][1], run[-1][2]) for run in runs]


def _plainer(condition: Formula) -> Formula:
    """The same condition in And, Or and Not, with no infinite side and no floor that can be solved for."""
    if condition.op in ("Implies", "Equivalent"):
        return _plainer(unfolded(condition))
    if condition.op in CONNECTIVES:
        return condition.map(_plainer)
    if condition.op not in RELATIONS:
        return condition
    if any(map(infinity, condition.args)):
        finite = [defined(side) for side in condition.args if not infinity(side)]
        return all_of([*finite, node(condition.op, *map(infinity, condition.args))])
    return _without_floor(condition)


def _without_floor(relation: Formula) -> Formula:
    """A linear relation in floor(u) as one in u, since over an infinite range the floor has endlessly many steps."""
    margin = switches.branched(relation.args[0] - relation.args[1], "theta")
    floor = next((part for part in margin.walk() if part.op == "floor" and "theta" in part.symbols), None)
    if floor is None:
        return relation
    line = switches.assumed(margin, "theta", floor, sym("whole"))
    if line.symbols != {"whole"} or not switches.is_linear(line, "whole"):
        return relation
    if not (side := compare(slope := derivative(line, "whole"), 0)):
        return relation
    level, u = tidied(-line.subs({"whole": 0}) / slope), floor.args[0]
    under, beyond = u < tidied(node("ceiling", level)), u >= tidied(node("floor", level) + 1)
    negative, positive = (under, beyond) if side > 0 else (beyond, under)
    opposites = {"<": negative, ">": positive, "!=": node("Or", negative, positive)}
    return opposites[relation.op] if relation.op in opposites else node("Not", opposites[OPPOSITE[relation.op]])


def negative_part(term: Formula, low: Formula, high: Formula) -> Range | None:
    """An interval on which the term is negative, or None if there is none. Raises Undecided if neither is shown."""
    if _plainly_not_negative(term, low, high):
        return None
    with suppress(Undecided):
        return next(iter(where(term < 0, low, high)), None)
    from pointnull_sym.proof.closed import proves

    if proves(term >= 0, [low < THETA, high > THETA]):
        return None
    with precision(4 * ROUGH):
        deepest = supremum(-term, "theta", low, high, {})
    if deepest.value > 0:
        return low, high
    if deepest.value <= 0:
        return None
    raise Undecided(f"{term!s} was not shown to be at least 0 for every theta from {low!s} to {high!s}")


def not_negative(term: Formula, low: Formula, high: Formula) -> list[Formula]:
    """As an assumption on the other symbols, unless it is evident."""
    if evident_sign(term) is not None:
        return []
    inside = between(low, THETA, high)
    return [node("ForAll", node("Implies", all_of(inside), term >= 0) if inside else term >= 0, THETA)]


def _plainly_not_negative(term: Formula, low: Formula, high: Formula) -> bool:
    """Wherever it is defined. Each factor is taken alone, as the zeros of a product are harder to isolate."""
    if term.op in ("exp", "sqrt", "Abs") or evident_sign(term) is not None:
        return True
    if term.op == "pow" and (power := rational(term.args[1])) is not None and (power / 2).denominator != 2:
        return True  # an even power, or one that is not whole and so has no value at a negative base
    if term.op in ("add", "mul", "div", "pow", "Piecewise"):
        operands = {"pow": term.args[:1], "Piecewise": term.args[::2]}.get(term.op, term.args)
        if all(_plainly_not_negative(each, low, high) for each in operands):
            return True
    return switches.is_linear(term, "theta") and not where(term < 0, low, high)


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
    if not switches.is_linear(margin, "theta"):
        return None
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
    raise InputError(f"the model needs {condition!s}, which was not shown for all theta; narrow `support`")


def _tighter(op: str, old: Formula, new: Formula) -> Formula:
    if old.symbols or new.symbols:
        return new if infinity(old) else old if infinity(new) else node(op, old, new)
    return new if compare(new, old) == (1 if op == "Max" else -1) else old
