"""The whole shape of a density: where it is one smooth formula, and where that rises, falls or is flat."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache, cached_property, cmp_to_key, lru_cache
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from flint import arb, ctx

from pointnull_sym.bayes.distributions import Component
from pointnull_sym.bayes.posteriors import THETA, Density, Posterior, tidied
from pointnull_sym.bayes.quantities import position, simplest
from pointnull_sym.errors import InputError, Undecided, Undefined
from pointnull_sym.formula.calculus import ONE, ZERO, derivative
from pointnull_sym.formula.reader import template
from pointnull_sym.formula.tree import TRUE, Formula, infinity, node, num
from pointnull_sym.numeric import roots, switches
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.enclose import precision, value_at
from pointnull_sym.numeric.ends.constants import Field, Unknown, ball
from pointnull_sym.numeric.ends.scales import Region
from pointnull_sym.numeric.ends.tails import End, Tail, first_start, tails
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
    density: roots.Real  # these two check nothing, and so hold only inside a monotone piece
    score: roots.Real  # the slope of the density's logarithm


@lru_cache(maxsize=16)
def parts(posterior: Posterior) -> list[Part]:
    if isinstance(posterior, Density):
        return [_classified(*each) for each in branches(posterior.kernel, *posterior.support)]
    members = [_member(part, weighted=len(posterior.components) > 1) for part in posterior.components]
    found = []
    for start, end in _cut(*posterior.support, (cut for member in members for cut in member.cuts)):
        inside = _inside(start, end)
        active = [each for each in members if compare(each.cuts[0], inside) < 0 < compare(each.cuts[-1], inside)]
        trends = {each.trends[compare(inside, each.cuts[1]) > 0] for each in active}
        terms = [each.density for each in active]
        total = node("add", *terms) if len(terms) > 1 else terms[0] if terms else ZERO
        if trends >= {1, -1}:
            found += [_classified(*each) for each in branches(total, start, end)]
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
        level = all(as_ball(_over(term - constant, position(x))).contains(0) for x in elsewhere)
    if level:
        from pointnull_sym.proof.closed import proves

        if proves(node("==", term, constant), [low < THETA, high > THETA]):
            return Part(constant, low, high, 0)
    return Part(term, low, high, None)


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


class Smooth:
    """A formula with no kinks. It is taken as a sum of products, whose logarithms have simple slopes."""

    def __init__(self, term: Formula) -> None:
        self.term = term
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


@lru_cache(maxsize=256)
def _quick(smooth: Smooth, bits: int) -> tuple[roots.Real, roots.Real]:
    score = smooth.slope_term / smooth.term if len(smooth.summands) > 1 else smooth.slope_term
    with precision(bits):
        return Curve(smooth.term, "theta", {}).at, Curve(score, "theta", {}).at


def pieces(posterior: Posterior) -> list[Piece]:
    """At the ambient precision. Those of unknown trend shrink to points as it rises, unless the density is wild."""
    found = [piece for part in parts(posterior) for piece in _pieces(part)]
    for piece in found:
        if piece.heights[1] < 0 or (piece.trend is not None and piece.heights[0] < 0):
            place = piece.high if piece.heights[1] < piece.heights[0] else piece.low
            raise InputError(f"the density is negative near theta = {float(place.ball):.6g}; narrow the --support")
    return found


def sharpened(shape: list[Piece]) -> list[Piece]:
    """With no doubt left around each turn that lies exactly at a simple fraction. It may need a proof, and be slow."""
    done = shape[:1]
    following = iter(enumerate(shape[1:], 1))
    for place, piece in following:
        before, after, span = done[-1], shape[min(place + 1, len(shape) - 1)], piece.low.ball.union(piece.high.ball)
        inner = piece.low.exact is None is piece.high.exact and piece.trend is None and before.trend and after.trend
        turn = simplest(span) if inner and roots.sign(piece.smooth.bend(span)) else None
        if turn is not None and piece.low.ball < position(turn) < piece.high.ball and _is_turn(piece.smooth, turn):
            # The slope is monotone here, so this is its only zero.
            spot, height = Spot(position(turn), turn), position(piece.smooth.term.subs({"theta": turn}))
            done[-1] = before._replace(high=spot, heights=(before.heights[0], height))
            piece = next(following)[1]._replace(low=spot, heights=(height, after.heights[1]))
        done.append(piece)
    return done


def _is_turn(smooth: Smooth, x: Formula) -> bool:
    try:
        return not compare(smooth.slope_term.subs({"theta": x}), 0)
    except (Undecided, Undefined):
        return False


def _pieces(part: Part) -> Iterator[Piece]:
    smooth = _smooth(part.term)
    low, high = Spot(position(part.low), part.low), Spot(position(part.high), part.high)
    if part.trend == 0:
        yield Piece(smooth, low, high, 0, (position(part.term),) * 2, *_quick(smooth, ctx.prec))
        return
    rough = max(roots.ROUGH, ctx.prec // 4)  # the turns need only be fenced off, unless the level comes near one
    stretches = _stretches(part, rough) if part.trend is None else [(low.ball, part.trend)]
    for (a, trend), (b, _) in pairwise(stretches[1:]):
        # Where several turns coincide, bisection is hopeless. An expansion about the exact point is not.
        if trend is None and b - a > abs(a).max(1) * arb((1, -rough // 2)) and abs(a) + abs(b) < 1e12:
            point = num(Fraction(float((a + b) / 2)).limit_denominator(1000))
            if a < position(point) < b and smooth.slope(position(point)).contains(0):
                yield from (*_pieces(part._replace(high=point)), *_pieces(part._replace(low=point)))
                return
    spots = [low, *(Spot(start) for start, _ in stretches[1:]), high]
    for (start, end), (_, trend) in zip(pairwise(spots), stretches, strict=True):
        if trend:
            heights = _limit(smooth, start, 1, end), _limit(smooth, end, -1, start)
        else:
            heights = _bounds(smooth, start, end)
        yield Piece(smooth, start, end, trend, heights, *_quick(smooth, ctx.prec))


@lru_cache(maxsize=256)
def _stretches(part: Part, bits: int) -> list[tuple[arb, int | None]]:
    """Where each stretch starts, and the sign of the slope on it if that is known."""
    smooth = _smooth(part.term)
    with precision(bits):
        low, high = position(part.low), position(part.high)
        (start, first), (end, last) = _rim(smooth, part.low, 1, low, high), _rim(smooth, part.high, -1, low, high)
        if not (low <= start < end <= high):
            return [(low, None)]
        inner = [(each.low, each.sign or None) for each in roots.signs(smooth.slope, smooth.bend, start, end, 8 * bits)]
    found = [(low, first)] * (not (low - start).is_zero()) + inner + [(end, last)] * (not (end - high).is_zero())
    return [each for at, each in enumerate(found) if not at or each[1] != found[at - 1][1]]


def _rim(smooth: Smooth, end: Formula, inward: int, low: arb, high: arb) -> tuple[arb, int | None]:
    """An exact point just inside an end, and the sign of the slope between the two."""
    edge = low if inward > 0 else high
    point = (edge + 2 * inward * edge.rad()).mid() if not edge.is_exact() else edge
    if edge.is_finite() and Curve(smooth.term, "theta", {}).smooth(span := edge.union(point)).is_finite():
        side = roots.sign(smooth.slope(span))
        if side or roots.sign(smooth.bend(span)):
            return point, side or None
    trend, u = None, arb(ctx.prec).log() if infinity(end) else arb(ctx.prec // 4)
    for tail in _tails(smooth.slope_term, end, inward, low, high):
        if trend := _sign(tail) or None:
            u = tail.start
            break
    place = End(end, inward, Field({}))
    point, reach = place.at(u + 0.5).mid(), place.at(u)
    return point if inward * (reach - point) > 0 else NAN, trend


def _tails(term: Formula, end: Formula, inward: int, low: arb, high: arb) -> Iterator[Tail]:
    place = End(end, inward, Field({}))
    return tails(term, "theta", place, first_start(place, low, high))


def _sign(tail: Tail) -> int:
    try:
        return tail.sign()
    except Unknown:  # its first term does not yet outweigh the rest
        return 0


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
        if _sign(tail):
            return _sign(tail) * arb.pos_inf()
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
