"""Cuts a density at its kinks, jumps and poles, into parts that each have one smooth formula."""

from collections.abc import Iterable, Iterator
from functools import cache, cmp_to_key, lru_cache
from itertools import pairwise
from math import floor as floor_of
from typing import NamedTuple

from pointnull_sym.bayes.models.mixtures import Component, Distribution
from pointnull_sym.errors import Undecided
from pointnull_sym.formula.calculus import ONE, ZERO, derivative
from pointnull_sym.formula.reader import template
from pointnull_sym.formula.tree import FALSE, TRUE, Formula, infinity, node, num
from pointnull_sym.numeric import roots, switches
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.intervals import NAN, as_ball, as_fraction
from pointnull_sym.numeric.shapes.smooth import over
from pointnull_sym.numeric.shapes.zeros import zeros
from pointnull_sym.numeric.tidying import THETA, joined, tidied
from pointnull_sym.proof.order import compare
from pointnull_sym.proof.quantities import Quantity, position
from pointnull_sym.proof.values import has_calculus

MAX_STEPS = 200


class Part(NamedTuple):
    """An open interval with one formula, free of kinks. `trend` is 1, -1, 0 if flat, or None if not known."""

    term: Formula
    low: Formula
    high: Formula
    trend: int | None


@lru_cache(maxsize=16)
def formula_parts(term: Formula, low: Formula, high: Formula) -> list[Part]:
    return [_classified(*each) for each in branches(term, low, high)]


@lru_cache(maxsize=16)
def mixture_parts(mixture: Distribution) -> list[Part]:
    members = [_member(part, weighted=len(mixture.components) > 1) for part in mixture.components]
    found = []
    for start, end in _cut(*mixture.support, (cut for member in members for cut in member.cuts)):
        inside = _inside(start, end)
        active = [each for each in members if compare(each.cuts[0], inside) < 0 < compare(each.cuts[-1], inside)]
        trends = {each.trends[compare(inside, each.cuts[1]) > 0] for each in active}
        terms = [each.density for each in active]
        total = joined("add", terms)
        if trends >= {1, -1}:
            found += formula_parts(total, start, end)
        else:
            found.append(Part(total, start, end, sum(trends)))
    return found


class _Member(NamedTuple):
    """A component: the ends of its support with any turning point between, and its trend before and after that."""

    density: Formula
    cuts: list[Formula]
    trends: tuple[int, int]


def _member(part: Component, weighted: bool) -> _Member:
    low, high = part.support
    start, slope = (each.subs(part.parameters) for each in _line(part.family.trend))
    after = compare(slope, 0)
    turn = tidied(-start / slope) if after else None
    if turn is not None and compare(low, turn) < 0 < compare(high, turn):
        cuts, trends = [low, turn, high], (-after, after)
    else:
        cuts, trends = [low, high], (compare(start + slope * _inside(low, high), 0),) * 2
    density = part.at(part.family.density, x=THETA if any(trends) else _inside(low, high))
    return _Member(part.weight * density if weighted else density, cuts, trends)


@cache
def _line(text: str) -> tuple[Formula, Formula]:
    return tidied(template(text).subs({"x": 0})), derivative(template(text), "x")


def _classified(term: Formula, low: Formula, high: Formula) -> Part:
    """A formula may be constant without looking it, as an even mixture of Beta(1, 2) and Beta(2, 1) is."""
    if "theta" not in term.symbols:
        return Part(term, low, high, 0)
    middle = _inside(low, high)
    constant = term.subs({"theta": middle})
    with precision(2 * roots.ROUGH):
        elsewhere = [(middle + _inside(low, middle) * 6) / 7, (middle + _inside(middle, high) * 10) / 11]
        level = all(as_ball(over(term - constant, position(x))).contains(0) for x in elsewhere)
    if level:
        from pointnull_sym.proof.closed import proves

        if proves(node("==", term, constant), [low < THETA, high > THETA]):
            return Part(constant, low, high, 0)
    return Part(term, low, high, None)


def branches(term: Formula, low: Formula, high: Formula) -> Iterator[tuple[Formula, Formula, Formula]]:
    """Open intervals that fill the range, each with the term's formula there, free of kinks and evident poles."""
    term = switches.settled(switches.branched(term, "theta"), "theta", {}, lambda _: None)
    if (switch := switches.first_switch(term, "theta")) is None:
        yield from ((term, start, end) for start, end in _between_poles(term, low, high))
        return
    if switch.op == "floor":
        yield from branches(switches.assumed(term, "theta", switch, _steps(switch, low, high)), low, high)
        return
    if (margin := switches.margin(switch)) is None:
        raise Undecided(f"the places at which {switch!s} changes were not found")
    spans = _between_poles(margin, low, high)
    for span in spans:
        position(margin.subs({"theta": _inside(*span)}))  # raises Undefined, which says more than a failed search
    cuts = [each for span in spans for each in _cut(*span, zeros(margin, *span))]
    for start, end in cuts:
        if side := _order(margin.subs({"theta": _inside(start, end)}), ZERO):
            holds = switches.outcome(switch, side)
        else:  # every isolated zero is a cut, so the margin is 0 throughout
            holds = TRUE if switch.op in ("==", "<=", ">=") else FALSE
        yield from branches(switches.assumed(term, "theta", switch, holds), start, end)


def _steps(floor: Formula, low: Formula, high: Formula) -> Formula:
    """The floor as a Piecewise, over a range on which it takes few values."""
    with precision(2 * roots.ROUGH):
        span = position(low).union(position(high))
        values = as_ball(over(floor.args[0], span)) if span.is_finite() else NAN
        if not values.rad() < MAX_STEPS / 2:
            raise Undecided(f"{floor!s} was not shown to take at most {MAX_STEPS} values from {low!s} to {high!s}")
        bounds = [floor_of(as_fraction(end.fmpq())) for end in (values.lower(), values.upper())]

    def among(least: int, most: int) -> Formula:
        if least == most:
            return num(least)
        middle = (least + most + 1) // 2
        return node("Piecewise", among(least, middle - 1), floor.args[0] < middle, among(middle, most), TRUE)

    return among(*bounds)


def _between_poles(term: Formula, low: Formula, high: Formula) -> list[tuple[Formula, Formula]]:
    lines = switches.linear_zeros(term, "theta")
    return _cut(low, high, (tidied(zero) for line, zero in lines.items() if compare(derivative(line, "theta"), 0)))


def _cut(low: Formula, high: Formula, points: Iterable[Formula]) -> list[tuple[Formula, Formula]]:
    inner = {point for point in points if _order(low, point) < 0 < _order(high, point)}
    cuts = [low, *sorted(inner, key=cmp_to_key(_order)), high]
    return [(start, end) for start, end in pairwise(cuts) if _order(start, end)]


def _order(left: Formula, right: Formula) -> int:
    """As `compare`, but a kink that was found by search is placed by precision alone: no proof would succeed."""
    if left == right or infinity(left) or infinity(right) or not has_calculus(gap := left - right):
        return compare(left, right)
    return Quantity(lambda: position(gap), lambda: None).compare(ZERO)


def _inside(low: Formula, high: Formula) -> Formula:
    if infinity(low):
        return num(0) if infinity(high) else high - ONE
    return low + ONE if infinity(high) else (low + high) / 2
