"""One integral in many cells. The error is bounded once for a whole box of parameters, and the nodes of quadrature
become one more axis of the sheet, so that what does not vary between cells is computed once.
"""

from collections.abc import Callable, Mapping, Sequence
from math import prod
from typing import NamedTuple

from flint import arb, arb_mat, fmpq

from pointnull_sym.formula.tree import Formula, has_binder
from pointnull_sym.numeric.enclose import precision, scope_of
from pointnull_sym.numeric.integrals import planned
from pointnull_sym.numeric.intervals import NAN, as_ball, hull
from pointnull_sym.numeric.quadrature import Share
from pointnull_sym.numeric.roots import between
from pointnull_sym.numeric.scope import Scope

Axes = Mapping[str, Sequence[fmpq | arb]]

_FEWEST_CELLS = 5  # that repay an analysis of their box
_MOST_CUTS = 5
_STEPS, _FEWER_STEPS = 150, 50  # allowed for it; the fewer where cutting the box is cheap and likely to save nodes


class Family(NamedTuple):
    """The two functions enclose a term in each cell of some axes, in row-major order."""

    integral: Formula
    cell_by_cell: Callable[[Formula, Axes], list[arb]]
    at_once: Callable[[Formula, Axes], list[arb]]

    def balls(self, axes: Axes, cuts: int = 0) -> list[arb]:
        """In row-major order over the axes, which are those of the integral's symbols."""
        term, count = self.integral, prod(map(len, axes.values()))
        if count < _FEWEST_CELLS or cuts > _MOST_CUTS or term.low.symbols or term.high.symbols or has_binder(term.body):
            return self.cell_by_cell(term, axes)
        ranges = {name: as_ball(hull(values)) for name, values in axes.items() if len(values) > 1}
        spread = {name: float(ball.rad() / abs(ball.mid())) for name, ball in ranges.items()}
        widest = max(spread, key=spread.__getitem__)
        eager = cuts < _MOST_CUTS and count > 8 * _FEWEST_CELLS and spread[widest] > 0.7
        if plan := planned(term, _box(axes), _FEWER_STEPS if eager else _STEPS):
            return self.summed(*plan, axes, count)
        if not cuts and not planned(term, _box({name: values[-2:] for name, values in axes.items()}), _STEPS):
            return self.cell_by_cell(term, axes)  # even neighbours differ too much
        values, middle = axes[widest], between(ranges[widest].lower(), ranges[widest].upper())
        cut = min(sum((each < middle) == (values[0] < middle) for each in values), len(values) - 1)
        halves = [self.balls({**axes, widest: part}, cuts + 1) for part in (values[:cut], values[cut:])]
        # Each row, which is one cell of the earlier axes, takes a run from each half.
        rows = prod(len(axes[name]) for name in list(axes)[: list(axes).index(widest)])
        runs = [(balls, len(balls) // rows) for balls in halves]
        return [each for row in range(rows) for balls, run in runs for each in balls[row * run : (row + 1) * run]]

    def summed(self, rest: arb, shares: list[Share], axes: Axes, count: int) -> list[arb]:
        sums = arb_mat(count, 1)
        for curve, rule, _ in shares:
            with precision(curve.bits):
                nodes, weights = rule.points()
                heights = self.at_once(curve.term, {**axes, curve.x: nodes})
                sums += arb_mat(count, len(nodes), heights) * arb_mat(len(nodes), 1, weights)
        return [each + rest if each.is_finite() else NAN for each in sums.entries()]


def _box(axes: Axes) -> Scope:
    return scope_of({name: as_ball(hull(values)) if len(values) > 1 else values[0] for name, values in axes.items()})
