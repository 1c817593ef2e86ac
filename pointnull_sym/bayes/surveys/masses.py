"""Integrals of a likelihood times a weight that is not negative, such as a prior."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, partial
from typing import NamedTuple

from flint import acb, arb, ctx

from pointnull_sym.bayes.models.parameter import AXIS, integral
from pointnull_sym.bayes.surveys.cells import Place, Taylor, TaylorCell, ball, inner_place, interval, span_of
from pointnull_sym.bayes.surveys.likelihoods import LongLikelihood
from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.tree import Formula
from pointnull_sym.functions.gauss import gauss
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.intervals import NAN, as_ball, ends
from pointnull_sym.numeric.points import position
from pointnull_sym.numeric.quadrature import Part, total
from pointnull_sym.numeric.shapes.parts import branches

_MOST_STEPS = 100_000


def mass(
    likelihood: LongLikelihood,
    weight: Formula,
    support: tuple[Formula, Formula],
    start: arb | None = None,
    end: arb | None = None,
) -> arb:
    """Over the part of the weight's support from `start` to `end`, which is all of it by default."""
    with likelihood.working() as tree:
        parts: list[Part] = []
        for term, low, high in smooth_parts(weight, *support):
            firsts: list[Formula | arb] = [low] if start is None else [low, start]
            lasts: list[Formula | arb] = [high] if end is None else [high, end]
            inner = max(inner_place(each, 1) for each in firsts), min(inner_place(each, -1) for each in lasts)
            outer = max(inner_place(each, -1) for each in firsts), min(inner_place(each, 1) for each in lasts)
            curve = AXIS.curve(term)
            doubtful = [(outer[0], inner[0]), (inner[1], outer[1])] if inner[0] < inner[1] else [outer]
            for span, is_sure in [(inner, True), *((each, False) for each in doubtful)]:
                parts += _WeightedLikelihood(curve, *span, is_sure).parts([tree.root])
        found = total(parts, _MOST_STEPS).ball
    if not found.is_finite() and start is None and end is None:  # a higher precision would be slow, and no better
        raise Undecided("an integral of the likelihood could not be bounded: it may diverge")
    return found


def heaviest(likelihood: LongLikelihood, weight: Formula, support: tuple[Formula, Formula]) -> Fraction:
    """The middle of the cell that holds the most of a finite, positive `mass`. It only steers searches."""
    mass(likelihood, weight, support)
    best, most = Fraction(0), arb(0)
    with likelihood.working() as tree:
        for term, low, high in smooth_parts(weight, *support):
            waiting = [tree.root]
            while waiting:
                cell = waiting.pop()
                waiting += vars(cell).get("children", ())  # only those that were needed
                start, end = max(cell.low, inner_place(low, 1)), min(cell.high, inner_place(high, -1))
                if cell.taylor and isinstance(start, Fraction) and isinstance(end, Fraction) and start < end:
                    middle = ball((start + end) / 2)
                    share = cell.taylor.over(middle).exp() * as_ball(AXIS.over(term, middle)) * ball(end - start)
                    if share > most:
                        best, most = (start + end) / 2, share
    return best


@lru_cache(maxsize=32)
def smooth_parts(weight: Formula, low: Formula, high: Formula) -> list[tuple[Formula, Formula, Formula]]:
    return list(branches(AXIS, weight, low, high))


class _WeightedLikelihood(NamedTuple):
    """Between two places. Unless it `is_sure`, they hold an inexact end, and any share of the integral may count."""

    weight: Curve
    low: Place
    high: Place
    is_sure: bool

    def parts(self, cells: Iterable[TaylorCell]) -> Iterator[Part]:
        for cell in cells:
            low, high = max(self.low, cell.low), min(self.high, cell.high)
            if not low < high:
                continue
            if self.is_sure and (low, high) == (cell.low, cell.high) and self.weight.term in cell.masses:
                yield Part(cell.masses[self.weight.term])
            else:
                crude = self._crude(cell, low, high)
                yield Part(crude, partial(self._refined, cell, low, high, crude))

    def _crude(self, cell: TaylorCell, low: Place, high: Place) -> arb:
        if cell.inward:
            return cell.beyond(self.weight.term)[1].union(0) if (low, high) == (cell.low, cell.high) else NAN
        least, most = cell.heights_on(low, high)
        if not (most.is_finite() and isinstance(low, Fraction) and isinstance(high, Fraction)):
            return NAN
        lightest, heaviest = ends(AXIS.over(self.weight.term, interval(low, high)))
        if not self.is_sure:
            return (most * heaviest * ball(high - low)).union(0)
        if heaviest.is_finite():
            return (least * lightest).union(most * heaviest) * ball(high - low)
        if low == self.low or high == self.high:  # the weight may have a pole there
            with suppress(Undefined):
                return least.union(most) * position(integral(self.weight.term, low, high))
        return NAN

    def _refined(self, cell: TaylorCell, low: Place, high: Place, crude: arb, tolerance: arb) -> Iterator[Part]:
        if cell.taylor and isinstance(low, Fraction) and isinstance(high, Fraction) and crude.is_finite():
            value = _quadrature(cell.taylor, self.weight, low, high) if self.is_sure else crude
            if value.is_finite():
                if self.is_sure and (low, high) == (cell.low, cell.high):
                    cell.masses[self.weight.term] = value
                yield Part(value)
                return
        yield from self.parts(cell.children) if cell.children else [Part(crude)]


def _quadrature(taylor: Taylor, weight: Curve, low: Fraction, high: Fraction) -> arb:
    """The log-likelihood is a polynomial with exact coefficients, plus at most `error`, which is taken outside."""
    polynomial, error = taylor.exact_part(span_of(low, high))
    slope, centre = polynomial.derivative(), taylor.centre

    def height(x: arb) -> arb:
        return polynomial(x - centre).exp() * weight.at(x)

    def bound(box: acb) -> arb:
        middle = box.real.mid()
        exponent = polynomial(middle - centre) + (slope(box - centre) * (box - middle)).real
        return (exponent.upper().exp() * weight.bound(box)).upper()

    rule = gauss(height, bound, ball(low), ball(high), arb(0))
    return NAN if rule is None else rule.integral(height, ctx.prec) * error.exp()
