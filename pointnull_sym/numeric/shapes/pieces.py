"""Cuts each smooth part of a function that is not negative into pieces on which it rises, falls or is flat."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache, reduce
from itertools import groupby, pairwise
from operator import add, itemgetter, mul
from typing import NamedTuple

from flint import arb, ctx

from pointnull_sym.errors import Undefined
from pointnull_sym.formula.calculus import derivative
from pointnull_sym.formula.tree import Formula, infinity, node, num
from pointnull_sym.numeric import roots
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.ends.constants import NoRule, ball
from pointnull_sym.numeric.ends.scales import split
from pointnull_sym.numeric.intervals import NAN, Interval, Value, as_ball, ends, hull, simple_fraction
from pointnull_sym.numeric.logic import is_known
from pointnull_sym.numeric.points import Endpoint, endpoint, guessed, position
from pointnull_sym.numeric.shapes.axis import Abscissa
from pointnull_sym.numeric.shapes.parts import SmoothPart
from pointnull_sym.numeric.shapes.zeros import expansions, just_inside, sign_near, tail_of


class Smooth:
    """Bounds on a formula with no kinks, and on its slope.

    It is taken as a sum of products, whose logarithms have simple slopes.
    """

    def __init__(self, axis: Abscissa, term: Formula) -> None:
        self.axis, self.term = axis, term
        self.summands = term.args if term.op == "add" else (term,)
        self._last: tuple[arb, int, list[tuple[Value, Value]]] = (NAN, 0, [])

    @cached_property
    def scores(self) -> list[Formula]:
        return [self.axis.curve(each).log_slope.term for each in self.summands]

    @cached_property
    def slope_term(self) -> Formula:
        """With the sign of the slope, wherever the formula is positive."""
        if len(self.summands) == 1:
            return self.scores[0]
        return node("add", *(each * score for each, score in zip(self.summands, self.scores, strict=True)))

    @cached_property
    def _plain_slopes(self) -> list[Formula]:
        return [self.slope_term, derivative(self.term, self.axis.name)]

    def height(self, span: arb) -> Value:
        return sum((value for value, _ in self._ranges(span)), arb(0))

    def slope(self, span: arb) -> arb:
        value = self._summed(span, None, self._plain_slopes)
        # A ball could not hold both 1e-100 and 1 without holding 0. Over a range, only the sign is asked for.
        if type(value) is Interval and not span.is_exact() and (value.low > 0 or value.high < 0):
            return arb(roots.sign(value.low))
        return as_ball(value)

    @cached_property
    def _bends(self) -> tuple[list[Formula], list[Formula]]:
        factors = [score**2 + derivative(score, self.axis.name) for score in self.scores]
        return factors, [derivative(self.slope_term, self.axis.name), derivative(self._plain_slopes[1], self.axis.name)]

    def bend(self, span: arb) -> arb:
        """The derivative of `slope`."""
        return as_ball(self._summed(span, *self._bends))

    def _summed(self, span: arb, factors: list[Formula] | None, plain: list[Formula]) -> Value:
        """The sum of each summand times its factor, by default its score. `plain` says so for one summand, and many."""
        if len(self.summands) == 1:
            return self.axis.over(plain[0], span)
        heights, scores = zip(*self._ranges(span), strict=True)
        value = reduce(
            add, map(mul, heights, scores if factors is None else [self.axis.over(each, span) for each in factors])
        )
        # Near a zero of one summand its score is huge, and the product with it says little.
        useful = is_known(value) and (not span.is_exact() or roots.sign(as_ball(value)))
        return value if useful else self.axis.over(plain[1], span)

    def _ranges(self, span: arb) -> list[tuple[Value, Value]]:
        """Each summand's values and its score. The bend is mostly asked for straight after the slope."""
        if self._last[0] is not span or self._last[1] != ctx.prec:
            pairs = zip(self.summands, (self.axis.over(score, span) for score in self.scores), strict=True)
            self._last = span, ctx.prec, [(self._range(term, rate, span), rate) for term, rate in pairs]
        return self._last[2]

    def _range(self, term: Formula, rate: Value, span: arb) -> Value:
        if span.is_exact() or not is_known(rate):
            return self.axis.over(term, span)
        low, high = ends(rate)
        if low >= 0 or high <= 0:  # monotone
            return hull(self.axis.over(term, end) for end in ends(span))
        reach = hull([rate * hull([span - span.mid()])])
        return hull(end.exp() for end in ends(reach)) * self.axis.over(term, span.mid())  # by the mean value theorem


_smooth = lru_cache(maxsize=256)(Smooth)


@lru_cache(maxsize=256)
def _quick(smooth: Smooth, bits: int) -> tuple[roots.Real, roots.Real]:
    score = smooth.slope_term / smooth.term if len(smooth.summands) > 1 else smooth.slope_term
    with precision(bits):
        return smooth.axis.curve(smooth.term).at, smooth.axis.curve(score).at


class Piece(NamedTuple):
    """If strictly monotone, `heights` are the limits at its two ends. Otherwise they bound it from below and above.

    At an infinite end of a monotone piece the height is 0, which is the limit only if the function is integrable.
    """

    smooth: Smooth
    low: Endpoint
    high: Endpoint
    trend: int | None
    heights: tuple[arb, arb]
    value: roots.Real  # these two check nothing, and so hold only inside a monotone piece
    score: roots.Real  # the slope of the logarithm


def top_of(piece: Piece) -> tuple[arb, arb, Endpoint]:
    """Balls around a height that it reaches and one that it does not pass, and where."""
    if not piece.trend:
        return piece.heights[0], piece.heights[1], Endpoint(piece.low.ball.union(piece.high.ball))
    height, at = (piece.heights[1], piece.high) if piece.trend > 0 else (piece.heights[0], piece.low)
    return height, height, at


def pieces(axis: Abscissa, parts: Iterable[SmoothPart]) -> list[Piece]:
    """At the ambient precision. Those of unknown trend shrink to points as it rises, unless the function is wild."""
    return [piece for part in parts for piece in _pieces(_smooth(axis, part.term), part)]


def sharpened(shape: list[Piece]) -> list[Piece]:
    """With no doubt left around each turn that lies exactly at a simple fraction. It may need a proof, and be slow."""
    done = shape[:1]
    following = iter(enumerate(shape[1:], 1))
    for place, piece in following:
        before, after, span = done[-1], shape[min(place + 1, len(shape) - 1)], piece.low.ball.union(piece.high.ball)
        inner = piece.low.exact is None is piece.high.exact and piece.trend is None and before.trend and after.trend
        turn = guessed(span) if inner and roots.sign(piece.smooth.bend(span)) else None
        fenced, axis = turn is not None and piece.low.ball < position(turn) < piece.high.ball, piece.smooth.axis
        if turn is not None and fenced and axis.attains(piece.smooth.slope_term, turn):
            # The slope is monotone here, so this is its only zero.
            point, height = endpoint(turn), position(axis.at(piece.smooth.term, turn))
            done[-1] = before._replace(high=point, heights=(before.heights[0], height))
            piece = next(following)[1]._replace(low=point, heights=(height, after.heights[1]))
        done.append(piece)
    return done


def _pieces(smooth: Smooth, part: SmoothPart) -> Iterator[Piece]:
    low, high = endpoint(part.low), endpoint(part.high)
    if part.trend == 0:
        yield Piece(smooth, low, high, 0, (position(part.term),) * 2, *_quick(smooth, ctx.prec))
        return
    rough = max(roots.ROUGH, ctx.prec // 4)  # the turns need only be fenced off, unless the level comes near one
    runs = _slope_signs(smooth, part, rough) if part.trend is None else [(low.ball, part.trend)]
    for (a, trend), (b, _) in pairwise(runs[1:]):
        # Where several turns coincide, bisection is hopeless. An expansion about the exact point is not.
        if trend is None and b - a > abs(a).max(1) * arb((1, -rough // 2)):
            point = num(simple_fraction(a.union(b), 1000) or 0)
            if a < position(point) < b and smooth.slope(position(point)).contains(0):
                yield from (*_pieces(smooth, part._replace(high=point)), *_pieces(smooth, part._replace(low=point)))
                return
    cuts = [low, *(Endpoint(start) for start, _ in runs[1:]), high]
    for (start, end), (_, trend) in zip(pairwise(cuts), runs, strict=True):
        if trend:
            heights = limit_at(smooth, start, 1, end), limit_at(smooth, end, -1, start)
        else:
            heights = _bounds(smooth, start, end)
        yield Piece(smooth, start, end, trend, heights, *_quick(smooth, ctx.prec))


@lru_cache(maxsize=256)
def _slope_signs(smooth: Smooth, part: SmoothPart, bits: int) -> list[tuple[arb, int | None]]:
    """Where each run starts, and the sign of the slope on it if that is known."""
    with precision(bits):
        low, high = position(part.low), position(part.high)
        (start, first), (end, last) = (
            _near_end(smooth, part.low, 1, low, high),
            _near_end(smooth, part.high, -1, low, high),
        )
        if not (low <= start < end <= high):
            return [(low, None)]
        signs = roots.signs(smooth.slope, smooth.bend, start, end, 20 * bits)
    found = [(each.low, each.sign or None) for each in signs]
    if not (low - start).is_zero():
        found.insert(0, (low, first))
    if not (end - high).is_zero():
        found.append((end, last))
    return [next(run) for _, run in groupby(found, itemgetter(1))]


def _near_end(smooth: Smooth, end: Formula, inward: int, low: arb, high: arb) -> tuple[arb, int | None]:
    """An exact point just inside an end, and the sign of the slope between the two."""
    edge = low if inward > 0 else high
    point = just_inside(edge, inward)
    if edge.is_finite() and smooth.axis.curve(smooth.term).smooth(span := edge.union(point)).is_finite():
        side = roots.sign(smooth.slope(span))
        if side or roots.sign(smooth.bend(span)):
            return point, side or None
    return sign_near(smooth.axis, smooth.slope_term, end, inward, low, high)


def limit_at(smooth: Smooth, point: Endpoint, inward: int, other: Endpoint) -> arb:
    """Of a monotone function, at an end."""
    if point.exact is None:
        return as_ball(smooth.axis.over(smooth.term, point.ball))
    if infinity(point.exact):
        return arb(0)
    with suppress(Undefined):
        if (value := position(smooth.axis.at(smooth.term, point.exact))).is_finite():
            return value
    low, high = (point, other) if inward > 0 else (other, point)
    for tail in expansions(smooth.axis, smooth.term, point.exact, inward, low.ball, high.ball):
        order = tail.terms[0][0].order() if tail.terms else -1
        if order <= 0:
            return ball(tail.terms[0][1]) if order == 0 else arb(0)
        if side := tail.sign():
            return side * arb.pos_inf()
    return NAN


def _bounds(smooth: Smooth, start: Endpoint, end: Endpoint) -> tuple[arb, arb]:
    values = smooth.height(start.ball.union(end.ball)) if start.ball.is_finite() and end.ball.is_finite() else NAN
    if is_known(values):
        return ends(values)
    for point, inward, other in ((start, 1, end), (end, -1, start)):
        if point.exact is not None and other.exact is None:
            # A tail in which the function wobbles for ever.
            u = abs(other.ball if infinity(point.exact) else 1 / (other.ball - point.ball)).log().lower()
            if u > 1:
                with suppress(NoRule):
                    tail = tail_of(smooth.axis, smooth.term, point.exact, inward, u)
                    if not split(tail.terms)[0]:
                        return ends(tail.region.range(tail.terms).real)
    return NAN, NAN
