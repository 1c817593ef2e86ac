"""Cuts a function at its kinks, jumps and poles, into parts that each have one smooth formula."""

from collections.abc import Iterable, Iterator
from functools import cmp_to_key, lru_cache
from itertools import pairwise
from math import floor as floor_of
from typing import NamedTuple

from pointnull_sym.errors import Undecided
from pointnull_sym.formula.calculus import ZERO, derivative
from pointnull_sym.formula.tree import FALSE, TRUE, Formula, node, num
from pointnull_sym.numeric import roots, switches
from pointnull_sym.numeric.cuts import inside
from pointnull_sym.numeric.enclose import precision, scope_of
from pointnull_sym.numeric.intervals import NAN, as_ball, as_fraction
from pointnull_sym.numeric.points import position
from pointnull_sym.numeric.shapes.axis import Abscissa
from pointnull_sym.numeric.shapes.zeros import zeros
from pointnull_sym.numeric.working_out import worked_out

MAX_STEPS = 200


class SmoothPart(NamedTuple):
    """An open interval with one formula, free of kinks. `trend` is 1, -1, 0 if flat, or None if not known."""

    term: Formula
    low: Formula
    high: Formula
    trend: int | None


@lru_cache(maxsize=16)
def formula_parts(axis: Abscissa, term: Formula, low: Formula, high: Formula) -> list[SmoothPart]:
    return [_classified(axis, *each) for each in branches(axis, term, low, high)]


def _classified(axis: Abscissa, term: Formula, low: Formula, high: Formula) -> SmoothPart:
    """A formula may be constant without looking it, as an even mixture of Beta(1, 2) and Beta(2, 1) is."""
    if axis.name not in term.symbols:
        return SmoothPart(term, low, high, 0)
    middle = inside(low, high)
    constant = axis.at(term, middle)
    with precision(2 * roots.ROUGH):
        elsewhere = [(middle + inside(low, middle) * 6) / 7, (middle + inside(middle, high) * 10) / 11]
        level = all(as_ball(axis.over(term - constant, position(x))).contains(0) for x in elsewhere)
    if level and axis.throughout(node("==", term, constant), low, high):
        return SmoothPart(constant, low, high, 0)
    return SmoothPart(term, low, high, None)


def branches(axis: Abscissa, term: Formula, low: Formula, high: Formula) -> Iterator[tuple[Formula, Formula, Formula]]:
    """Open intervals that fill the range, each with the term's formula there, free of kinks and evident poles."""
    term = switches.settled(switches.branched(term, axis.name), axis.name, scope_of({}), lambda _: None)
    if (switch := switches.first_switch(term, axis.name)) is None:
        yield from ((term, start, end) for start, end in _between_poles(axis, term, low, high))
        return
    if switch.op == "floor":
        yield from branches(axis, switches.assumed(term, axis.name, switch, _steps(axis, switch, low, high)), low, high)
        return
    if (margin := switches.margin(switch)) is None:
        raise Undecided(f"the places at which {switch!s} changes were not found")
    spans = _between_poles(axis, margin, low, high)
    for span in spans:
        position(axis.at(margin, inside(*span)))  # raises Undefined, which says more than a failed search
    cuts = [each for span in spans for each in cut(axis, *span, zeros(axis, margin, *span))]
    for start, end in cuts:
        if side := axis.order(axis.at(margin, inside(start, end)), ZERO):
            holds = switches.outcome(switch, side)
        else:  # every isolated zero is a cut, so the margin is 0 throughout
            holds = TRUE if switch.op in ("==", "<=", ">=") else FALSE
        yield from branches(axis, switches.assumed(term, axis.name, switch, holds), start, end)


def _steps(axis: Abscissa, floor: Formula, low: Formula, high: Formula) -> Formula:
    """The floor as a Piecewise, over a range on which it takes few values."""
    with precision(2 * roots.ROUGH):
        span = position(low).union(position(high))
        values = as_ball(axis.over(floor.args[0], span)) if span.is_finite() else NAN
        if not values.rad() < MAX_STEPS / 2:
            raise Undecided(f"{floor!s} was not shown to take at most {MAX_STEPS} values from {low!s} to {high!s}")
        bounds = [floor_of(as_fraction(end.fmpq())) for end in (values.lower(), values.upper())]

    def among(least: int, most: int) -> Formula:
        if least == most:
            return num(least)
        middle = (least + most + 1) // 2
        return node("Piecewise", among(least, middle - 1), floor.args[0] < middle, among(middle, most), TRUE)

    return among(*bounds)


def _between_poles(axis: Abscissa, term: Formula, low: Formula, high: Formula) -> list[tuple[Formula, Formula]]:
    lines = switches.linear_zeros(term, axis.name)
    poles = (worked_out(zero) for line, zero in lines.items() if axis.compare(derivative(line, axis.name), 0))
    return cut(axis, low, high, poles)


def cut(axis: Abscissa, low: Formula, high: Formula, points: Iterable[Formula]) -> list[tuple[Formula, Formula]]:
    inner = {point for point in points if axis.order(low, point) < 0 < axis.order(high, point)}
    cuts = [low, *sorted(inner, key=cmp_to_key(axis.order)), high]
    return [(start, end) for start, end in pairwise(cuts) if axis.order(start, end)]
