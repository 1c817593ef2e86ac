"""Cuts a density at its kinks, jumps and poles, into parts that each have one smooth formula."""

from collections.abc import Iterable, Iterator
from functools import cache, cmp_to_key, lru_cache
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from pointnull_sym.bayes.models.distributions import Component, Distribution
from pointnull_sym.bayes.models.terms import THETA, tidied
from pointnull_sym.bayes.quantities import position
from pointnull_sym.bayes.shapes.smooth import over
from pointnull_sym.errors import Undecided
from pointnull_sym.formula.calculus import ONE, ZERO, derivative
from pointnull_sym.formula.reader import template
from pointnull_sym.formula.tree import TRUE, Formula, infinity, node, num
from pointnull_sym.numeric import roots, switches
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.intervals import as_ball
from pointnull_sym.proof.order import compare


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
        total = node("add", *terms) if len(terms) > 1 else terms[0] if terms else ZERO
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
        for start, end in _cut(low, high, map(tidied, switches.linear_zeros(term, "theta").values())):
            yield term, start, end
        return
    margin = switches.margin(switch)
    if margin is None or _slopes(margin)[2].symbols:
        raise Undecided(f"the places at which {switch!s} changes were not found: it is not linear or quadratic")
    for start, end in _cut(low, high, _zeros(margin)):
        side = compare(margin.subs({"theta": _inside(start, end)}), 0)
        holds = switches.outcome(switch, side) if side else Formula(str("=" in switch.op and switch.op != "!="))
        yield from branches(switches.settled(term, "theta", {}, {switch: holds}.get), start, end)


def where(condition: Formula, low: Formula, high: Formula) -> list[tuple[Formula, Formula]]:
    """The intervals on which a condition on theta holds, but for single points."""
    found = branches(node("Piecewise", ONE, condition, ZERO, TRUE), low, high)
    runs = [list(run) for term, run in groupby(found, itemgetter(0)) if term == ONE]
    return [(run[0][1], run[-1][2]) for run in runs]


def _slopes(term: Formula) -> list[Formula]:
    first = derivative(term, "theta")
    return [term, first, derivative(first, "theta")]


def _zeros(polynomial: Formula) -> list[Formula]:
    """Of one whose degree is at most 2."""
    c, b, twice_a = (each.subs({"theta": 0}) for each in _slopes(polynomial))
    if not compare(twice_a, 0):
        return [tidied(-c / b)] if compare(b, 0) else []
    square = b * b - 2 * twice_a * c
    return [tidied((side * node("sqrt", square) - b) / twice_a) for side in (-1, 1) if compare(square, 0) >= 0]


def _cut(low: Formula, high: Formula, points: Iterable[Formula]) -> list[tuple[Formula, Formula]]:
    inner = {point for point in points if compare(low, point) < 0 < compare(high, point)}
    cuts = [low, *sorted(inner, key=cmp_to_key(compare)), high]
    return [(start, end) for start, end in pairwise(cuts) if compare(start, end)]


def _inside(low: Formula, high: Formula) -> Formula:
    if infinity(low):
        return num(0) if infinity(high) else high - ONE
    return low + ONE if infinity(high) else (low + high) / 2
