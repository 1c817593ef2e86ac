"""The cells of a large mixture's density.

A cell takes into its polynomial each component that is smooth and far enough away, and hands that sum down. Only the
components that are near stay open, so each is met a few times at each depth of the tree.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, reduce
from typing import NamedTuple

from flint import arb, arb_poly, ctx

from pointnull_sym.bayes.models.parameter import AXIS
from pointnull_sym.bayes.surveys.cells import CellTree, Place, Taylor, TaylorCell, ball, degree_for, span_of
from pointnull_sym.bayes.surveys.series import PowerSeries
from pointnull_sym.formula.tree import Formula
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.intervals import INFINITY, ends
from pointnull_sym.numeric.points import position

GUARD = 24  # bits


class Arc(NamedTuple):
    """A weighted component between two kinks or ends. It has the trend `before` up to any turn, and `after` beyond."""

    term: Formula
    low: Place
    high: Place
    turn: Formula | None
    before: int
    after: int


def tree_of(arcs: Sequence[Arc]) -> CellTree:
    bits = ctx.prec
    with precision(bits + GUARD):
        low, high = min(arc.low for arc in arcs), max(arc.high for arc in arcs)
        return CellTree(_Mixed(low, high, bits, list(map(_Open, arcs)), _Settled(None, arb(0), arb(0))), ctx.prec)


class _Open:
    def __init__(self, arc: Arc) -> None:
        self.arc, self.series, self.at = arc, PowerSeries(arc.term), AXIS.curve(arc.term).at
        self.turn = None if arc.turn is None else position(arc.turn)
        self._ends: dict[Place, arb] = {}

    def heights(self, low: Place, high: Place) -> tuple[arb, arb]:
        """It is monotone on each side of its turn. Where an end has no value, the trend says what it may be."""
        arc, values = self.arc, []
        start, end = max(low, arc.low), min(high, arc.high)
        for place, is_highest in (start, arc.before < 0), (end, arc.after > 0):
            if place not in self._ends:
                self._ends[place] = self.at(ball(place)) if isinstance(place, Fraction) else arb(0)
            if not (value := self._ends[place]).is_finite() and (is_highest or place not in (arc.low, arc.high)):
                return arb(0), INFINITY
            values.append(value if value.is_finite() else arb(0))
        if self.turn is not None and not (_is_above(start, self.turn) or _is_above(-end, -self.turn)):
            values.append(self.at(self.turn))
        least, most = reduce(arb.min, values).lower(), reduce(arb.max, values).upper()
        if not most.is_finite():
            return arb(0), INFINITY
        return least.max(0) if (start, end) == (low, high) else arb(0), most

    def polynomial(self, span: arb, degree: int, allowed: arb) -> arb_poly | None:
        """About the middle of the span, if its last coefficient is within what is allowed."""
        rough = self.series.total(span, degree + 1, [(1, {})])
        if rough is None or not abs(rough[degree]) <= allowed:
            return None
        exact = self.series.total(span.mid(), degree, [(1, {})])
        return None if exact is None else exact + arb_poly([rough[degree]]).left_shift(degree)


def _is_above(place: Place, point: arb) -> bool:
    return isinstance(place, Fraction) and ball(place) > point


class _Settled(NamedTuple):
    """The sum of the components that are no longer open, with bounds on it."""

    taylor: Taylor | None
    least: arb
    most: arb


class _Logarithm(Taylor):
    """That of the polynomial."""

    def over(self, span: arb, order: int = 0) -> arb:
        value = super().over(span)
        if not order:
            return value.log()
        score = super().over(span, 1) / value
        return score if order == 1 else super().over(span, 2) / value - score * score


class _Mixed(TaylorCell):
    def __init__(self, low: Place, high: Place, bits: int, near: list[_Open], settled: _Settled) -> None:
        super().__init__(low, high, bits)
        self.near = {each: each.heights(low, high) for each in near if low < each.arc.high and each.arc.low < high}
        if settled.taylor and isinstance(low, Fraction) and isinstance(high, Fraction):
            least, most = ends(settled.taylor.over(span_of(low, high)))
            settled = _Settled(settled.taylor, settled.least.max(least).lower(), settled.most.min(most).upper())
        self.settled = settled

    @cached_property
    def heights(self) -> tuple[arb, arb]:
        least, most = (sum(side, arb(0)) for side in zip(self.settled[1:], *self.near.values(), strict=True))
        return least.lower().max(0), most.upper() if most.is_finite() else INFINITY

    @cached_property
    def children(self) -> Sequence[TaylorCell]:
        low, high, near, settled = self.low, self.high, list(self.near), self.settled
        if isinstance(low, Fraction) and isinstance(high, Fraction) and self.heights[0] > 0:
            near, settled = self._settle(low, high)
            if not near and settled.taylor:
                return [TaylorCell(low, high, self.bits, _Logarithm(settled.taylor.centre, settled.taylor.polynomial))]
        kinks = sorted({end for each in near for end in (each.arc.low, each.arc.high) if low < end < high})
        halves = [(low, kinks[len(kinks) // 2]), (kinks[len(kinks) // 2], high)] if kinks else self.halves()
        return [_Mixed(*pair, self.bits, near, settled) for pair in halves]

    def _settle(self, low: Fraction, high: Fraction) -> tuple[list[_Open], _Settled]:
        span, degree, near = span_of(low, high), degree_for(self.bits), []
        allowed = self.heights[0] * arb((1, -self.bits - 4)) / span.rad() ** degree
        taylor, least, most = self.settled
        total = taylor.polynomial(arb_poly([span.mid() - taylor.centre, 1])) if taylor else arb_poly([])
        for each, (lowest, highest) in self.near.items():
            covers = each.arc.low <= low and high <= each.arc.high and highest.is_finite()
            if covers and (polynomial := each.polynomial(span, degree, allowed)) is not None:
                total, least, most = total + polynomial, least + lowest, most + highest
            else:
                near.append(each)
        return near, _Settled(Taylor(span.mid(), total), least.lower(), most.upper())
