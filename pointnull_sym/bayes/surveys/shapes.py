"""Where a function rises and falls: by itself, times a weight, or folded about a point.

Only the stretches whose heights matter are resolved. The others keep their bounds, so no peak can be missed.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, partial, reduce
from heapq import heappop, heappush
from itertools import count, groupby, pairwise
from typing import NamedTuple

from flint import arb

from pointnull_sym.bayes.models.parameter import AXIS
from pointnull_sym.bayes.surveys.cells import (
    CellTree,
    Place,
    TaylorCell,
    ball,
    inner_place,
    interval,
    span_of,
    tail_start,
)
from pointnull_sym.bayes.surveys.likelihoods import LongLikelihood
from pointnull_sym.bayes.surveys.masses import smooth_parts
from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.calculus import ONE
from pointnull_sym.formula.tree import OO, Formula, num
from pointnull_sym.numeric import roots
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.ends.constants import NoRule
from pointnull_sym.numeric.intervals import INFINITY, NAN, as_ball, as_fraction, ends
from pointnull_sym.numeric.points import Endpoint, Maximum, endpoint
from pointnull_sym.numeric.shapes.maxima import Candidate, best_of
from pointnull_sym.numeric.shapes.pieces import Piece, Smooth, limit_at, top_of
from pointnull_sym.numeric.shapes.zeros import sign_near, tail_of

_MOST_STEPS = 200_000
_NO_BOUND = "the highest peak was not found, since some range of theta could not be bounded"


class Leg(NamedTuple):
    """The likelihood at origin + direction*k, within a cell."""

    cell: TaylorCell
    origin: Fraction
    direction: int

    def thetas(self, low: Place, high: Place) -> tuple[Place, Place]:
        if self.direction > 0:
            return _shifted(low, self.origin), _shifted(high, self.origin)
        return _shifted(-high, self.origin), _shifted(-low, self.origin)

    @property
    def span(self) -> tuple[Place, Place]:
        """The values of k that the cell covers."""
        low, high = _shifted(self.cell.low, -self.origin), _shifted(self.cell.high, -self.origin)
        return (low, high) if self.direction > 0 else (-high, -low)

    def logarithm(self, k: arb, order: int = 0) -> arb:
        assert self.cell.taylor is not None
        theta = k if not self.origin and self.direction > 0 else ball(self.origin) + self.direction * k
        value = self.cell.taylor.over(theta, order)
        return self.direction * value if order == 1 else value


def _shifted(place: Place, by: Fraction) -> Place:
    return place + by if isinstance(place, Fraction) else place


class Stretch:
    """The weight times the mean of the legs, from `low` to `high`. With two legs, or a moved one, the weight is 1."""

    def __init__(
        self, low: Place, high: Place, legs: Sequence[Leg], weight: Curve, whole: tuple[Place, Place] | None = None
    ) -> None:
        self.low, self.high, self.legs, self.weight, self.whole = low, high, legs, weight, whole or (low, high)

    @cached_property
    def _leg_heights(self) -> list[tuple[arb, arb]]:
        return list(map(self._heights, self.legs))

    def _heights(self, leg: Leg) -> tuple[arb, arb]:
        cell, (low, high) = leg.cell, leg.thetas(self.low, self.high)
        if cell.inward:
            applies = (low, high) == (cell.low, cell.high) or self.weight.term == ONE
            return arb(0), cell.beyond(self.weight.term)[0] if applies else INFINITY
        least, most = cell.heights_on(low, high)
        if self.weight.term == ONE:
            return least, most
        lightest, heaviest = NAN, NAN
        if isinstance(low, Fraction) and isinstance(high, Fraction):
            lightest, heaviest = ends(AXIS.over(self.weight.term, interval(low, high)))
        if not heaviest.is_finite() and most.is_finite():
            lightest, heaviest = arb(0), self._weight_near_end()
        return (least * lightest.max(0), most * heaviest) if (most * heaviest).is_finite() else (arb(0), INFINITY)

    def _weight_near_end(self) -> arb:
        """A bound on it by an expansion, where one end of the stretch is infinite, or is an end of the whole."""
        for end, other, inward in (self.low, self.high, 1), (self.high, self.low, -1):
            if end in self.whole and (found := tail_start(end, other, inward)):
                with suppress(NoRule, Undefined):
                    return tail_of(AXIS, self.weight.term, found[0], inward, found[1]).supremum()[1]
        return INFINITY

    @cached_property
    def heights(self) -> tuple[arb, arb]:
        least, most = (sum(side, arb(0)) / len(self.legs) for side in zip(*self._leg_heights, strict=True))
        return least.lower().max(0), most.upper() if most.is_finite() else INFINITY

    @property
    def has_polynomials(self) -> bool:
        return all(leg.cell.taylor for leg in self.legs)

    def split(self) -> list["Stretch"]:
        """None of them, if it can be split no further."""
        rough = [place for place, leg in enumerate(self.legs) if not leg.cell.taylor]
        if rough:
            place = max(rough, key=lambda place: self._leg_heights[place][1].mid())
        else:
            place = max(range(len(self.legs)), key=lambda place: self.legs[place].cell.high - self.legs[place].cell.low)
        found = []
        for child in self.legs[place].cell.children:
            leg = self.legs[place]._replace(cell=child)
            if (low := max(self.low, leg.span[0])) < (high := min(self.high, leg.span[1])):
                legs = [*self.legs[:place], leg, *self.legs[place + 1 :]]
                found.append(Stretch(low, high, legs, self.weight, self.whole))
        return sorted(found, key=lambda each: each.low)

    # The rest needs polynomials.

    def trend_at_pole(self) -> int:
        """-1 if the weight has a pole at its lower end and it falls from there, 1 for the mirror image, and else 0."""
        if self.heights[1].is_finite() or not self.has_polynomials or self.weight.term == ONE:
            return 0
        if not (slope := self.legs[0].logarithm(self.span, 1)).is_finite():
            return 0
        steepest = num(as_fraction(slope.abs_upper().fmpq()))
        smooth, low, high = Smooth(AXIS, self.weight.term), _endpoint(self.low), _endpoint(self.high)
        for end, other, inward in (low, high, 1), (high, low, -1):
            assert end.exact is not None
            if limit_at(smooth, end, inward, other) == INFINITY:
                rate = inward * self.weight.log_slope.term + steepest  # bounds the slope of the logarithm, inwards
                point, side = sign_near(
                    AXIS, rate, end.exact, inward, *((low.ball, INFINITY) if inward > 0 else (-INFINITY, high.ball))
                )
                return -inward if side == -1 and inward * (point - other.ball) >= 0 else 0
        return 0

    @cached_property
    def span(self) -> arb:
        assert isinstance(self.low, Fraction) and isinstance(self.high, Fraction)
        return span_of(self.low, self.high)

    def value(self, k: arb) -> arb:
        mean = sum((leg.logarithm(k).exp() for leg in self.legs), arb(0)) / len(self.legs)
        return mean * as_ball(AXIS.over(self.weight.term, k))

    def slope(self, k: arb) -> arb:
        """With the sign of the slope."""
        if len(self.legs) == 1:
            return self.legs[0].logarithm(k, 1) + as_ball(AXIS.over(self.weight.log_slope.term, k))
        return sum((leg.logarithm(k).exp() * leg.logarithm(k, 1) for leg in self.legs), arb(0)) / 2

    def bend(self, k: arb) -> arb:
        """The derivative of `slope`."""
        if len(self.legs) == 1:
            return self.legs[0].logarithm(k, 2) + as_ball(AXIS.over(self.weight.log_slope.slope.term, k))
        rates = [(leg.logarithm(k).exp(), leg.logarithm(k, 1), leg.logarithm(k, 2)) for leg in self.legs]
        return sum((height * (slope * slope + bend) for height, slope, bend in rates), arb(0)) / 2

    def score(self, k: arb) -> arb:
        """The slope of its logarithm."""
        return self.slope(k) if len(self.legs) == 1 else self.slope(k) / self.value(k)


class _Segment(NamedTuple):
    """A part of a stretch. Without a trend it has bounds, and with one its heights at the two ends."""

    low: Place
    high: Place
    trend: int | None
    stretch: Stretch


class Graph(NamedTuple):
    """A function, as stretches that cover its range in order. `slivers` cover the ends that are not rational."""

    tree: CellTree
    stretches: list[Stretch]
    slivers: list[Piece]
    is_level_at_zero: bool = False  # whether its slope is known to start from 0 there

    def pieces(self, floor: arb, ceiling: arb = INFINITY) -> list[Piece]:
        """Monotone wherever the height may lie between the two."""
        found = list(self.slivers)
        with precision(self.tree.working):
            for whole in self.stretches:
                for trend, group in groupby(self._runs(whole, floor, ceiling), lambda run: run.trend):
                    runs = list(group)
                    found += [self._monotone(runs)] if trend else map(_bounded, runs)
        return sorted(found, key=lambda piece: (piece.low.ball.mid(), piece.high.ball.mid()))

    def top(self) -> list[Piece]:
        """Pieces that are monotone wherever the supremum may lie."""
        return self.pieces(self.high_value())

    def is_log_concave(self, span: arb) -> bool:
        """Whether a weighted function is shown to be so on a short span. Its kinks, if any, are those of -Abs."""
        low, high, waiting = inner_place(span, -1), inner_place(span, 1), list(self.stretches)
        with precision(self.tree.working):
            if not any(each.low < low and high < each.high for each in waiting):
                return False
            while waiting:
                stretch = waiting.pop()
                if stretch.high < low or high < stretch.low:
                    continue
                if not (stretch.has_polynomials and stretch.bend(span) < 0):
                    if stretch.has_polynomials or not (halves := stretch.split()):
                        return False
                    waiting += halves
        return True

    def maximum(self) -> Maximum:
        """The supremum, and a ball that holds every place where it may be reached."""
        return bounded_best([Candidate(least.union(most), at) for least, most, at in map(top_of, self.top())])

    def high_value(self) -> arb:
        """One that the function reaches, and that is near its supremum. The highest stretch is split first."""
        best, order = arb(0), count()
        waiting: list[tuple[arb, int, Stretch]] = []
        with precision(self.tree.working):
            new = self.stretches
            for _ in range(_MOST_STEPS):
                for each in new:
                    best = best if best >= each.heights[0] else each.heights[0]
                    heappush(waiting, (-each.heights[1], -next(order), each))
                if not waiting or waiting[0][2].heights[1] <= 1.25 * best:
                    return best
                highest = heappop(waiting)[2]
                new = [] if highest.trend_at_pole() else highest.split()
        raise Undecided(_NO_BOUND)

    def _runs(self, whole: Stretch, floor: arb, ceiling: arb) -> Iterator[_Segment]:
        waiting = [whole]
        for _ in range(_MOST_STEPS):
            if not waiting:
                return
            stretch = waiting.pop()
            matters = not (stretch.heights[1] < floor or stretch.heights[0] > ceiling)
            if matters and stretch.has_polynomials and (runs := self._trends(stretch)):
                yield from runs
            elif matters and not self._is_level(stretch) and (halves := stretch.split()):
                waiting += reversed(halves)
            else:
                yield _Segment(stretch.low, stretch.high, None, stretch)
        raise Undecided(_NO_BOUND)

    def _is_level(self, stretch: Stretch) -> bool:
        """Whether its bounds agree to the precision, so that nothing is gained by splitting it."""
        least, most = stretch.heights
        return most - least < least * arb((1, 8 - self.tree.root.bits))

    def _trends(self, stretch: Stretch) -> list[_Segment]:
        """None of them, if it should be split first."""
        low, high, span = stretch.low, stretch.high, stretch.span
        assert isinstance(low, Fraction) and isinstance(high, Fraction)
        if side := stretch.trend_at_pole():
            return [_Segment(low, high, side, stretch)]
        slope, bend = stretch.slope(span), stretch.bend(span)
        if side := roots.sign(slope) or roots.sign(stretch.slope(span.mid()) + bend * arb(0, span.rad())):
            return [_Segment(low, high, side, stretch)]
        if not roots.sign(bend):
            return []
        if low == 0 and self.is_level_at_zero:
            return [_Segment(low, high, roots.sign(bend), stretch)]
        signs = roots.signs(stretch.slope, stretch.bend, ball(low).upper(), ball(high).lower(), 50)
        cuts = [(as_fraction(each.low.fmpq()), as_fraction(each.high.fmpq()), each.sign or None) for each in signs]
        cuts = [(low, cuts[0][0], None), *cuts, (cuts[-1][1], high, None)]
        return [_Segment(start, end, trend, stretch) for start, end, trend in cuts if start < end]

    def _monotone(self, runs: list[_Segment]) -> Piece:
        first, last = runs[0], runs[-1]
        low, high = _endpoint(first.low), _endpoint(last.high)
        heights = (
            INFINITY if first.stretch.trend_at_pole() < 0 else first.stretch.value(low.ball),
            INFINITY if last.stretch.trend_at_pole() > 0 else last.stretch.value(high.ball),
        )
        edges = [_endpoint(run.high).ball for run in runs[:-1]]

        def across(method: Callable[[Stretch, arb], arb], k: arb) -> arb:
            """Over each stretch that the ball meets. The mean value theorem holds across a kink with that hull."""
            start = bisect_left(edges, True, key=lambda edge: not edge < k)
            stop = bisect_left(edges, True, key=lambda edge: edge > k)
            with precision(self.tree.working):
                return reduce(arb.union, (method(run.stretch, k) for run in runs[start : stop + 1]))

        smooth = Smooth(AXIS, first.stretch.weight.term)
        return Piece(
            smooth, low, high, first.trend, heights, partial(across, Stretch.value), partial(across, Stretch.score)
        )


def _endpoint(place: Place) -> Endpoint:
    return endpoint(num(place) if isinstance(place, Fraction) else OO if place > 0 else -OO)


def _bounded(run: _Segment) -> Piece:
    heights = Stretch(run.low, run.high, run.stretch.legs, run.stretch.weight, run.stretch.whole).heights
    return _unresolved(run.stretch.weight.term, _endpoint(run.low), _endpoint(run.high), heights)


def _unresolved(weight: Formula, low: Endpoint, high: Endpoint, heights: tuple[arb, arb]) -> Piece:
    return Piece(Smooth(AXIS, weight), low, high, None, heights, lambda _: NAN, lambda _: NAN)


def bounded_best(candidates: Sequence[Candidate]) -> Maximum:
    if not (best := best_of(AXIS, candidates)).height.is_finite():
        raise Undecided(_NO_BOUND)
    return best


def weighted(likelihood: LongLikelihood, weight: Formula, support: tuple[Formula, Formula]) -> Graph:
    """The likelihood times the weight, on a part of its range."""
    stretches, slivers = [], []
    with likelihood.working() as tree:
        for term, low, high in smooth_parts(weight, *support):
            start, end = inner_place(low, 1), inner_place(high, -1)
            stretches.append(Stretch(start, end, [Leg(tree.root, Fraction(0), 1)], AXIS.curve(term)))
            inexact = [(endpoint(low), _endpoint(start))] if start != inner_place(low, -1) else []
            inexact += [(_endpoint(end), endpoint(high))] if end != inner_place(high, 1) else []
            for left, right in inexact:
                span = left.ball.union(right.ball)
                heights = ends(likelihood.source.terms().at(span) * as_ball(AXIS.over(term, span)))
                slivers.append(_unresolved(term, left, right, heights))
    return Graph(tree, stretches, slivers)


def between_cuts(tree: CellTree, parts: Sequence[tuple[Formula, Place, Place]], cuts: Sequence[Place]) -> Graph:
    """The function, which is continuous between the cuts, times a weight that is smooth on each of its parts."""
    legs, stretches = [Leg(tree.root, Fraction(0), 1)], list[Stretch]()
    for term, low, high in parts:
        places = [low, *(cut for cut in cuts if low < cut < high), high]
        stretches += [Stretch(start, end, legs, AXIS.curve(term)) for start, end in pairwise(places)]
    return Graph(tree, stretches, [])


def folded(likelihood: LongLikelihood, centre: Fraction, directions: Sequence[int], reach: Place) -> Graph:
    """The mean over the directions of the likelihood at centre + direction*k, for k from 0 to `reach`."""
    with likelihood.working() as tree:
        legs = [Leg(tree.root, centre, direction) for direction in directions]
        is_level = len(legs) == 2 and not likelihood.source.terms().has_kink(centre)  # by symmetry
        return Graph(tree, [Stretch(Fraction(0), reach, legs, AXIS.curve(ONE))], [], is_level)
