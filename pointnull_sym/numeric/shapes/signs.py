"""The values of a variable at which conditions hold."""

from contextlib import suppress
from itertools import groupby

from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.calculus import ONE, ZERO, derivative, rational
from pointnull_sym.formula.conditions import OPPOSITE, defined, unfolded
from pointnull_sym.formula.tree import CONNECTIVES, RELATIONS, TRUE, Formula, all_of, infinity, node, sym
from pointnull_sym.numeric import switches
from pointnull_sym.numeric.enclose import precision, scope_of
from pointnull_sym.numeric.roots import ROUGH
from pointnull_sym.numeric.shapes.axis import Abscissa
from pointnull_sym.numeric.shapes.evident import evident_sign
from pointnull_sym.numeric.shapes.parts import branches
from pointnull_sym.numeric.suprema import supremum
from pointnull_sym.numeric.working_out import worked_out

Range = tuple[Formula, Formula]


def where(axis: Abscissa, condition: Formula, low: Formula, high: Formula) -> list[Range]:
    """The intervals on which a condition holds, but for single points."""
    found = branches(axis, node("Piecewise", ONE, _plainer(axis, condition), ZERO, TRUE), low, high)
    # On each interval the indicator is constant, but it may still hold a condition on constants.
    runs = [list(run) for holds, run in groupby(found, lambda branch: axis.compare(branch[0], ZERO)) if holds]
    return [(run[0][1], run[-1][2]) for run in runs]


def _plainer(axis: Abscissa, condition: Formula) -> Formula:
    """The same condition in And, Or and Not, with no infinite side and no floor that can be solved for."""
    if condition.op in ("Implies", "Equivalent"):
        return _plainer(axis, unfolded(condition))
    if condition.op in CONNECTIVES:
        return condition.map(lambda arg: _plainer(axis, arg))
    if condition.op not in RELATIONS:
        return condition
    if any(map(infinity, condition.args)):
        finite = [defined(side) for side in condition.args if not infinity(side)]
        return all_of([*finite, node(condition.op, *map(infinity, condition.args))])
    return _without_floor(axis, condition)


def _without_floor(axis: Abscissa, relation: Formula) -> Formula:
    """A linear relation in floor(u) as one in u, since over an infinite range the floor has endlessly many steps."""
    margin = switches.branched(relation.args[0] - relation.args[1], axis.name)
    floor = next((part for part in margin.walk() if part.op == "floor" and axis.name in part.symbols), None)
    if floor is None:
        return relation
    line = switches.assumed(margin, axis.name, floor, sym("whole"))
    if line.symbols != {"whole"} or not switches.is_linear(line, "whole"):
        return relation
    if not (side := axis.compare(slope := derivative(line, "whole"), 0)):
        return relation
    level, u = worked_out(-line.subs({"whole": 0}) / slope), floor.args[0]
    under, beyond = u < worked_out(node("ceiling", level)), u >= worked_out(node("floor", level) + 1)
    negative, positive = (under, beyond) if side > 0 else (beyond, under)
    opposites = {"<": negative, ">": positive, "!=": node("Or", negative, positive)}
    return opposites[relation.op] if relation.op in opposites else node("Not", opposites[OPPOSITE[relation.op]])


def negative_part(axis: Abscissa, term: Formula, low: Formula, high: Formula) -> Range | None:
    """An interval on which the term is negative, or None if there is none. Raises Undecided if neither is shown."""
    if _plainly_not_negative(axis, term, low, high):
        return None
    with suppress(Undecided):
        return next(iter(where(axis, term < 0, low, high)), None)
    with suppress(Undefined), precision(4 * ROUGH):  # a single undefined point is no fault here
        depth = supremum(-term, axis.name, low, high, scope_of({})).value
        if depth > 0 or depth <= 0:
            return (low, high) if depth > 0 else None
    if axis.throughout(term >= 0, low, high):
        return None
    raise Undecided(f"{term!s} was not shown to be at least 0 from {low!s} to {high!s}")


def _plainly_not_negative(axis: Abscissa, term: Formula, low: Formula, high: Formula) -> bool:
    """Wherever it is defined. Each factor is taken alone, as the zeros of a product are harder to isolate."""
    if term.op in ("exp", "sqrt", "Abs") or evident_sign(term) is not None:
        return True
    if term.op == "pow" and (power := rational(term.args[1])) is not None and (power / 2).denominator != 2:
        return True  # an even power, or one that is not whole and so has no value at a negative base
    if term.op in ("add", "mul", "div", "pow", "Piecewise"):
        operands = {"pow": term.args[:1], "Piecewise": term.args[::2]}.get(term.op, term.args)
        if all(_plainly_not_negative(axis, each, low, high) for each in operands):
            return True
    return switches.is_linear(term, axis.name) and not where(axis, term < 0, low, high)
