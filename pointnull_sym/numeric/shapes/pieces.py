"""Cuts each smooth part of a density into pieces on which it rises, falls or is flat."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from flint import arb, ctx

from pointnull_sym.errors import Undefined
from pointnull_sym.formula.tree import Formula, infinity, num
from pointnull_sym.numeric import roots
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.ends.constants import Field, Unknown, ball
from pointnull_sym.numeric.ends.scales import Region
from pointnull_sym.numeric.ends.tails import End, Tail
from pointnull_sym.numeric.intervals import NAN, as_ball, ends
from pointnull_sym.numeric.logic import is_known
from pointnull_sym.numeric.shapes.parts import Part
from pointnull_sym.numeric.shapes.smooth import Smooth, over, quick, smooth_of
from pointnull_sym.numeric.shapes.zeros import attains, expansions, just_inside, sign_near, tail_sign
from pointnull_sym.proof.quantities import position, simplest


class Spot(NamedTuple):
    ball: arb
    exact: Formula | None = None


class Piece(NamedTuple):
    """If strictly monotone, `heights` are the limits at its two ends. Otherwise they bound it from below and above."""

    smooth: Smooth
    low: Spot
    high: Spot
    trend: int | None
    heights: tuple[arb, arb]
    density: roots.Real  # these two check nothing, and so hold only inside a monotone piece
    score: roots.Real  # the slope of the density's logarithm


def pieces(parts: Iterable[Part]) -> list[Piece]:
    """At the ambient precision. Those of unknown trend shrink to points as it rises, unless the density is wild."""
    return [piece for part in parts for piece in _pieces(part)]


def sharpened(shape: list[Piece]) -> list[Piece]:
    """With no doubt left around each turn that lies exactly at a simple fraction. It may need a proof, and be slow."""
    done = shape[:1]
    following = iter(enumerate(shape[1:], 1))
    for place, piece in following:
        before, after, span = done[-1], shape[min(place + 1, len(shape) - 1)], piece.low.ball.union(piece.high.ball)
        inner = piece.low.exact is None is piece.high.exact and piece.trend is None and before.trend and after.trend
        turn = simplest(span) if inner and roots.sign(piece.smooth.bend(span)) else None
        fenced = turn is not None and piece.low.ball < position(turn) < piece.high.ball
        if turn is not None and fenced and attains(piece.smooth.slope_term, turn):
            # The slope is monotone here, so this is its only zero.
            spot, height = Spot(position(turn), turn), position(piece.smooth.term.subs({"theta": turn}))
            done[-1] = before._replace(high=spot, heights=(before.heights[0], height))
            piece = next(following)[1]._replace(low=spot, heights=(height, after.heights[1]))
        done.append(piece)
    return done


def _pieces(part: Part) -> Iterator[Piece]:
    smooth = smooth_of(part.term)
    low, high = Spot(position(part.low), part.low), Spot(position(part.high), part.high)
    if part.trend == 0:
        yield Piece(smooth, low, high, 0, (position(part.term),) * 2, *quick(smooth, ctx.prec))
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
        yield Piece(smooth, start, end, trend, heights, *quick(smooth, ctx.prec))


@lru_cache(maxsize=256)
def _stretches(part: Part, bits: int) -> list[tuple[arb, int | None]]:
    """Where each stretch starts, and the sign of the slope on it if that is known."""
    smooth = smooth_of(part.term)
    with precision(bits):
        low, high = position(part.low), position(part.high)
        (start, first), (end, last) = _rim(smooth, part.low, 1, low, high), _rim(smooth, part.high, -1, low, high)
        if not (low <= start < end <= high):
            return [(low, None)]
        signs = roots.signs(smooth.slope, smooth.bend, start, end, 20 * bits)
    inner = [(each.low, each.sign or None) for each in signs]
    found = [(low, first)] * (not (low - start).is_zero()) + inner + [(end, last)] * (not (end - high).is_zero())
    return [each for at, each in enumerate(found) if not at or each[1] != found[at - 1][1]]


def _rim(smooth: Smooth, end: Formula, inward: int, low: arb, high: arb) -> tuple[arb, int | None]:
    """An exact point just inside an end, and the sign of the slope between the two."""
    edge = low if inward > 0 else high
    point = just_inside(edge, inward)
    if edge.is_finite() and Curve(smooth.term, "theta", {}).smooth(span := edge.union(point)).is_finite():
        side = roots.sign(smooth.slope(span))
        if side or roots.sign(smooth.bend(span)):
            return point, side or None
    return sign_near(smooth.slope_term, end, inward, low, high)


def _limit(smooth: Smooth, spot: Spot, inward: int, other: Spot) -> arb:
    """Of a monotone density, at an end."""
    if spot.exact is None:
        return as_ball(over(smooth.term, spot.ball))
    if infinity(spot.exact):
        return arb(0)  # since its integral is finite
    try:
        if (value := position(smooth.term.subs({"theta": spot.exact}))).is_finite():
            return value
    except Undefined:
        pass
    for tail in expansions(smooth.term, spot.exact, inward, *(spot.ball, other.ball)[::inward]):
        order = tail.terms[0][0].order() if tail.terms else -1
        if order <= 0:
            return ball(tail.terms[0][1]) if order == 0 else arb(0)
        if tail_sign(tail):
            return tail_sign(tail) * arb.pos_inf()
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
