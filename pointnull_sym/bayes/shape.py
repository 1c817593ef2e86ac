"""The whole shape of a density: where it is one smooth formula, and where that rises, falls or is flat."""

from collections.abc import Iterable, Iterator
from functools import cached_property, cmp_to_key, lru_cache
from itertools import pairwise
from typing import NamedTuple

from flint import arb, ctx

from pointnull_sym.bayes.distributions import Component
from pointnull_sym.bayes.posteriors import THETA, Density, Posterior, tidied
from pointnull_sym.bayes.quantities import position
from pointnull_sym.errors import InputError, Undecided, Undefined
from pointnull_sym.formula.calculus import ONE, ZERO, derivative
from pointnull_sym.formula.tree import Formula, infinity, node, num
from pointnull_sym.numeric import roots, switches
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.enclose import compiled, value_at
from pointnull_sym.numeric.ends.constants import Field, Unknown, ball
from pointnull_sym.numeric.ends.scales import Region
from pointnull_sym.numeric.ends.tails import End, Tail, tails
from pointnull_sym.numeric.integrals import first_start
from pointnull_sym.numeric.intervals import NAN, Interval, Value, as_ball, ends, hull
from pointnull_sym.numeric.logic import is_known
from pointnull_sym.proof.order import compare


class Part(NamedTuple):
    """An open interval with one formula, free of kinks. `trend` is 1, -1, 0 if flat, or None if not known."""

    term: Formula
    low: Formula
    high: Formula
    trend: int | None


class Spot(NamedTuple):
    ball: arb
    exact: Formula | None = None


class Piece(NamedTuple):
    """If strictly monotone, `heights` are the limits at its two ends. Otherwise they bound it from below and above."""

    smooth: "Smooth"
    low: Spot
    high: Spot
    trend: int | None
    heights: tuple[arb, arb]


@lru_cache(maxsize=16)
def parts(posterior: Posterior) -> list[Part]:
    if isinstance(posterior, Density):
        return [
            Part(term, start, end, None if "theta" in term.symbols else 0)
            for term, start, end in branches(posterior.kernel, *posterior.support)
        ]
    turns = [zero for part in posterior.components for zero in _zeros(part.at(part.family.trend, x=THETA))]
    edges = [end for part in posterior.components for end in part.support]
    found = []
    for start, end in _cut(*posterior.support, turns + edges):
        inside = _inside(start, end)
        active = [each for each in posterior.components if _holds(each, inside)]
        trends = {compare(each.at(each.family.trend, x=inside), 0) for each in active}
        terms = [each.at(each.family.density, x=THETA if _varies(each) else inside) for each in active]
        if len(posterior.components) > 1:
            terms = [each.weight * term for each, term in zip(active, terms, strict=True)]
        total = node("add", *terms) if len(terms) > 1 else terms[0] if terms else ZERO
        trend = None if trends >= {1, -1} else sum(trends)
        found += (
            [Part(total, start, end, trend)]
            if trend is not None
            else [Part(*each, None) for each in branches(total, start, end)]
        )
    return found


def _holds(part: Component, x: Formula) -> bool:
    return compare(part.support[0], x) < 0 < compare(part.support[1], x)


def _varies(part: Component) -> bool:
    return any(compare(part.at(part.family.trend, x=x), 0) for x in (0, 1))


def gaps(posterior: Posterior) -> list[tuple[Formula, Formula]]:
    """Intervals of no mass, as far as they can be found."""
    try:
        return [(part.low, part.high) for part in parts(posterior) if part.trend == 0 and not compare(part.term, 0)]
    except Undecided:
        return []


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


class Smooth:
    """A formula with no kinks. It is taken as a sum of products, whose logarithms have simple slopes."""

    def __init__(self, term: Formula) -> None:
        self.term, self.at = term, compiled(term, ["theta"])
        self.summands = term.args if term.op == "add" else (term,)

    @cached_property
    def scores(self) -> list[Formula]:
        return [Curve(each, "theta", {}).log_slope.term for each in self.summands]

    @cached_property
    def slope_term(self) -> Formula:
        """With the sign of the slope, wherever the density is positive."""
        if len(self.summands) == 1:
            return self.scores[0]
        return node("add", *(each * score for each, score in zip(self.summands, self.scores, strict=True)))

    @cached_property
    def score(self) -> roots.Real:
        """The slope of the logarithm."""
        return compiled(self.slope_term / self.term if len(self.summands) > 1 else self.slope_term, ["theta"])

    @cached_property
    def _plain_slopes(self) -> list[Formula]:
        return [self.slope_term, derivative(self.term, "theta")]

    def height(self, span: arb) -> Value:
        return sum(self._range(each, score, span) for each, score in zip(self.summands, self.scores, strict=True))

    def slope(self, span: arb) -> arb:
        value = self._summed(span, self.scores, self._plain_slopes)
        # A ball could not hold both 1e-100 and 1 without holding 0. Over a range, only the sign is asked for.
        if type(value) is Interval and not span.is_exact() and (value.low > 0 or value.high < 0):
            return arb(roots.sign(value.low))
        return as_ball(value)

    @cached_property
    def _bends(self) -> tuple[list[Formula], list[Formula]]:
        factors = [score**2 + derivative(score, "theta") for score in self.scores]
        return factors, [derivative(self.slope_term, "theta"), _slopes(self.term)[2]]

    def bend(self, span: arb) -> arb:
        """The derivative of `slope`."""
        return as_ball(self._summed(span, *self._bends))

    def _summed(self, span: arb, factors: list[Formula], plain: list[Formula]) -> Value:
        """The sum of each summand times its factor; `plain` has the formula for one summand, and that for many."""
        if len(self.summands) == 1:
            return _over(plain[0], span)
        triples = zip(self.summands, self.scores, factors, strict=True)
        value = sum(self._range(each, score, span) * _over(factor, span) for each, score, factor in triples)
        return value if is_known(value) else _over(plain[1], span)

    @staticmethod
    def _range(term: Formula, score: Formula, span: arb) -> Value:
        rate = NAN if span.is_exact() else _over(score, span)
        if not is_known(rate):
            return _over(term, span)
        low, high = ends(rate)
        if low >= 0 or high <= 0:  # monotone
            return hull(_over(term, end) for end in ends(span))
        reach = hull([rate * hull([span - span.mid()])])
        return hull(end.exp() for end in ends(reach)) * _over(term, span.mid())  # by the mean value theorem


def _over(term: Formula, span: arb) -> Value:
    try:
        return value_at(term, {"theta": span})
    except Undefined:
        return NAN


_smooth = lru_cache(maxsize=256)(Smooth)


def pieces(posterior: Posterior) -> list[Piece]:
    """At the ambient precision. Those of unknown trend shrink to points as it rises, unless the density is wild."""
    found = [piece for part in parts(posterior) for piece in _pieces(part)]
    for piece in found:
        if piece.heights[1] < 0 or (piece.trend is not None and piece.heights[0] < 0):
            place = piece.high if piece.heights[1] < 0 else piece.low
            raise InputError(f"the density is negative near theta = {float(place.ball):.6g}; narrow the --support")
    return found


def _pieces(part: Part) -> Iterator[Piece]:
    smooth = _smooth(part.term)
    low, high = Spot(position(part.low), part.low), Spot(position(part.high), part.high)
    if part.trend == 0:
        yield Piece(smooth, low, high, 0, (position(part.term),) * 2)
        return
    stretches = _stretches(smooth, part) if part.trend is None else [(low.ball, part.trend)]
    spots = [low, *(Spot(start) for start, _ in stretches[1:]), high]
    for (start, end), (_, trend) in zip(pairwise(spots), stretches, strict=True):
        if trend:
            heights = _limit(smooth, start, 1, end), _limit(smooth, end, -1, start)
        else:
            heights = _bounds(smooth, start, end)
        yield Piece(smooth, start, end, trend, heights)


def _stretches(smooth: Smooth, part: Part) -> list[tuple[arb, int | None]]:
    """Where each stretch starts, and the sign of the slope on it if that is known."""
    low, high = position(part.low), position(part.high)
    (start, first), (end, last) = _rim(smooth, part.low, 1, low, high), _rim(smooth, part.high, -1, low, high)
    if not (low <= start < end <= high):
        return [(low, None)]
    inner = [
        (each.low, each.sign or None) for each in roots.signs(smooth.slope, smooth.bend, start, end, 40 * ctx.prec)
    ]
    found = [(low, first)] * (not (low - start).is_zero()) + inner + [(end, last)] * (not (end - high).is_zero())
    return [each for at, each in enumerate(found) if not at or each[1] != found[at - 1][1]]


def _rim(smooth: Smooth, end: Formula, inward: int, low: arb, high: arb) -> tuple[arb, int | None]:
    """An exact point just inside an end, and the sign of the slope between the two."""
    edge = low if inward > 0 else high
    if (
        edge.is_finite()
        and Curve(smooth.term, "theta", {}).smooth(edge).is_finite()
        and (slope := smooth.slope(edge)).is_finite()
    ):
        return edge if edge.is_exact() else (edge + 2 * inward * edge.rad()).mid(), roots.sign(slope) or None
    side, u = None, arb(ctx.prec).log() if infinity(end) else arb(ctx.prec // 4)
    for tail in _tails(smooth.slope_term, end, inward, low, high):
        if side := tail.sign() or None:
            u = tail.start
            break
    place = End(end, inward, Field({}))
    point, reach = place.at(u + 0.5).mid(), place.at(u)
    return point if inward * (reach - point) > 0 else NAN, side


def _tails(term: Formula, end: Formula, inward: int, low: arb, high: arb) -> Iterator[Tail]:
    place = End(end, inward, Field({}))
    return tails(term, "theta", place, first_start(place, low, high))


def _limit(smooth: Smooth, spot: Spot, inward: int, other: Spot) -> arb:
    """Of a monotone density, at an end."""
    if spot.exact is None:
        return as_ball(_over(smooth.term, spot.ball))
    if infinity(spot.exact):
        return arb(0)  # since its integral is finite
    try:
        if (value := position(smooth.term.subs({"theta": spot.exact}))).is_finite():
            return value
    except Undefined:
        pass
    for tail in _tails(smooth.term, spot.exact, inward, *(spot.ball, other.ball)[::inward]):
        order = tail.terms[0][0].order() if tail.terms else -1
        if order <= 0:
            return ball(tail.terms[0][1]) if order == 0 else arb(0)
        if tail.sign():
            return tail.sign() * arb.pos_inf()
    return NAN


def _bounds(smooth: Smooth, start: Spot, end: Spot) -> tuple[arb, arb]:
    values = smooth.height(start.ball.union(end.ball)) if start.ball.is_finite() and end.ball.is_finite() else NAN
    if is_known(values):
        return ends(values)
    for spot, inward, other in ((start, 1, end), (end, -1, start)):
        if spot.exact is not None and other.exact is None:
            # A tail in which the density wobbles for ever.
            u = abs(other.ball if infinity(spot.exact) else 1 / (other.ball - spot.ball)).log().lower()
            try:
                tail = Tail(smooth.term, "theta", End(spot.exact, inward, Field({})), u, 3) if u > 1 else None
                if tail and all(scale.order() <= 0 for scale, _ in tail.terms):
                    return ends(Region(u).range(tail.terms))
            except Unknown:
                pass
    return NAN, NAN
