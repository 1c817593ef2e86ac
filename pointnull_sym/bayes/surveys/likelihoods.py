"""The cells of a likelihood."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from typing import NamedTuple, Protocol

from flint import arb, ctx

from pointnull_sym.bayes.surveys.cells import (
    CellTree,
    Place,
    Taylor,
    TaylorCell,
    degree_for,
    inner_place,
    interval,
    tail_start,
)
from pointnull_sym.formula.tree import Formula
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.intervals import INFINITY, NAN, Value
from pointnull_sym.numeric.points import position
from pointnull_sym.render.blocks import Inline

# Tuning: these decide only how soon an answer comes.
_MANY = 500  # terms, from which on a polynomial is so costly that two more halvings first try to do without it
_MOST_CELLS = 1000
_GUARD = 12  # bits, beside those that a long sum loses


class Terms(Protocol):
    """A log-likelihood: the sum of `count` terms, from `size` observations."""

    count: int
    size: int

    def heights(self, theta: Value) -> tuple[arb, arb]:
        """Crude bounds on the likelihood from below and above. The second may be infinite."""

    def at(self, theta: arb) -> arb:
        """The likelihood on a narrow ball."""

    def has_kink(self, theta: Fraction) -> bool: ...

    def remainder(self, low: Fraction, high: Fraction, degree: int, tolerance: arb) -> arb | None:
        """The last coefficient of a Taylor polynomial on the range, if that term stays within the tolerance."""

    def expansions(
        self, low: Fraction, high: Fraction, degree: int, remainder: arb
    ) -> Iterable[tuple[Fraction, Fraction, Taylor]]:
        """Polynomials with that last coefficient, each with its part of the range."""

    def beyond(self, weight: Formula, end: Formula, inward: int, u: arb, effort: int) -> tuple[arb, arb]:
        """Bounds on the weighted likelihood and on its integral, past the point u of a `Tail` at that end."""


class Source(Protocol):
    """What was observed. It can be hashed and sent to a worker, as its terms cannot."""

    def __hash__(self) -> int: ...

    def terms(self) -> Terms: ...

    def described(self) -> list[Inline]: ...

    def is_symmetric(self, centre: Formula) -> bool:
        """Whether the likelihood is shown to be symmetric about that point."""


class LongLikelihood(NamedTuple):
    """Up to a constant, on a range over which the model's parameters are valid."""

    source: Source
    support: tuple[Formula, Formula]

    @contextmanager
    def working(self) -> Iterator[CellTree]:
        """Its cells, good for the ambient precision, with that raised to suit them."""
        trees = _trees(self)
        if not trees or trees[0].root.bits < ctx.prec:
            terms, bits = self.source.terms(), ctx.prec
            with precision(working := bits + _GUARD + terms.size.bit_length()):
                whole = _Whole(terms, inner_place(self.support[0], -1), inner_place(self.support[1], 1), bits)
            trees[:] = [CellTree(_Unresolved(whole, whole.low, whole.high), working)]
        with precision(trees[0].working):
            yield trees[0]

    def at(self, theta: Formula) -> arb:
        """Term by term, as suits a single point."""
        with self.working():
            return self.source.terms().at(position(theta))

    def over(self, span: arb) -> arb:
        """By the polynomials, as suits many points. It is not finite where they do not reach."""
        if not span.is_finite():
            return NAN
        with self.working() as tree:
            low, high, waiting, values = inner_place(span, -1), inner_place(span, 1), [tree.root], list[arb]()
            for _ in range(_MOST_CELLS):
                if not waiting:
                    return reduce(arb.union, values) if values else NAN
                cell = waiting.pop()
                if low <= cell.high and cell.low <= high:
                    if cell.taylor:
                        values.append(cell.taylor.over(span).exp())
                    elif not cell.children:
                        break
                    else:
                        waiting += cell.children
        return NAN


@lru_cache(maxsize=4)
def _trees(likelihood: LongLikelihood) -> list[CellTree]:
    """A place for the most precise one so far."""
    return []


class _Whole(NamedTuple):
    terms: Terms
    low: Place
    high: Place
    bits: int

    def chart(self, low: Fraction, high: Fraction) -> "_Chart | None":
        remainder = self.terms.remainder(low, high, degree_for(self.bits), arb((1, -self.bits)))
        return None if remainder is None else _Chart(self, low, high, remainder)


class _Chart:
    """A range on which Taylor polynomials are known to be accurate. They are made when they are first needed."""

    def __init__(self, whole: _Whole, low: Fraction, high: Fraction, remainder: arb) -> None:
        self.whole, self.low, self.high, self.remainder = whole, low, high, remainder

    @cached_property
    def polynomials(self) -> list[tuple[Fraction, Fraction, Taylor]]:
        return list(self.whole.terms.expansions(self.low, self.high, degree_for(self.whole.bits), self.remainder))

    def is_worth_making(self, width: Fraction) -> bool:
        return self.whole.terms.count < _MANY or "polynomials" in vars(self) or 4 * width <= self.high - self.low

    def cells(self, low: Fraction, high: Fraction) -> list[TaylorCell]:
        clipped = ((max(low, start), min(high, end), taylor) for start, end, taylor in self.polynomials)
        return _gathered(
            [TaylorCell(start, end, self.whole.bits, taylor) for start, end, taylor in clipped if start < end]
        )


class _Unresolved(TaylorCell):
    """One that has no polynomial. `depth` counts how often its end of the range has been cut back."""

    def __init__(self, whole: _Whole, low: Place, high: Place, chart: _Chart | None = None, depth: int = 0) -> None:
        super().__init__(low, high, whole.bits)
        self.whole, self.chart, self.depth = whole, chart, depth
        self._beyond: dict[Formula, tuple[arb, arb]] = {}

    @cached_property
    def heights(self) -> tuple[arb, arb]:
        if isinstance(self.low, Fraction) and isinstance(self.high, Fraction):
            return self.whole.terms.heights(interval(self.low, self.high))
        return arb(0), INFINITY

    @cached_property
    def inward(self) -> int:
        at_low, at_high = self.low == self.whole.low, self.high == self.whole.high
        if at_low == at_high or self.heights[1].is_finite():
            return 0
        return 1 if at_low else -1

    def beyond(self, weight: Formula) -> tuple[arb, arb]:
        if weight not in self._beyond:
            end, other = (self.low, self.high) if self.inward > 0 else (self.high, self.low)
            self._beyond[weight] = INFINITY, INFINITY
            if found := tail_start(end, other, self.inward):
                self._beyond[weight] = self.whole.terms.beyond(weight, found[0], self.inward, found[1], self.depth)
        return self._beyond[weight]

    @cached_property
    def children(self) -> Sequence[TaylorCell]:
        low, high, chart = self.low, self.high, self.chart
        if isinstance(low, Fraction) and isinstance(high, Fraction) and not self.inward:
            chart = chart or self.whole.chart(low, high)
            if chart and chart.is_worth_making(high - low):
                return chart.cells(low, high)
        return [_Unresolved(self.whole, *pair, chart, self.depth + abs(self.inward)) for pair in self.halves()]


def _gathered(cells: list[TaylorCell]) -> list[TaylorCell]:
    """Many cells, as between kinks, under a balanced tree, so that a search visits few of them."""
    if len(cells) <= 4:
        return cells
    parents = []
    for half in cells[: len(cells) // 2], cells[len(cells) // 2 :]:
        parent = TaylorCell(half[0].low, half[-1].high, half[0].bits)
        parent.children = _gathered(half)
        lows, highs = zip(*(child.heights for child in parent.children), strict=True)
        parent.heights = reduce(arb.min, lows).lower(), reduce(arb.max, highs).upper()
        parents.append(parent)
    return parents
