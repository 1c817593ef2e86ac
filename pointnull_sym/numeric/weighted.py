"""A weighted sum of a formula's values at some nodes, in each cell of a box. It serves integrals and series."""

from collections.abc import Callable
from functools import cached_property

from flint import acb, arb, arb_mat

from pointnull_sym.formula.tree import Formula
from pointnull_sym.functions.gauss import Bound
from pointnull_sym.numeric.boxes import Axes, Sample, sheet_cost, size, span
from pointnull_sym.numeric.compiler import Point
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.enclose import precision, scope_of
from pointnull_sym.numeric.intervals import INFINITY, NAN
from pointnull_sym.numeric.sharing import Smooth, shared

Enclosing = Callable[[Formula, Axes], list[arb]]  # encloses a term in each cell
Points = dict[tuple[Formula, str, int], tuple[list[arb], list[arb]]]  # by term, variable and precision: nodes, weights

_RUN = 8  # nodes that are bounded together
_MOST_HEIGHTS = 1 << 17  # values of a term that are held at once


class WeightedSum:
    """With a ball, `rest`, that holds whatever it leaves out in any cell. The terms have no binders."""

    def __init__(self, rest: arb, points: Points, at_once: Enclosing) -> None:
        self.rest, self.points, self.at_once = rest, points, at_once
        self.nodes = sum(len(nodes) for nodes, _ in points.values())

    def balls(self, axes: Axes, bits: int | None, sample: Sample | None) -> list[arb]:
        f = Smooth(self.sums, self.cost, self.bound, 2e-6 * self.nodes)
        sums = shared(f, axes, bits, sample) if bits else self.sums(axes)
        return [each + self.rest if each.is_finite() else NAN for each in sums]

    def sums(self, axes: Axes) -> list[arb]:
        count = size(axes)
        sums, step = arb_mat(count, 1), max(16, _MOST_HEIGHTS // count)
        for (term, x, bits), (nodes, weights) in self.points.items():
            with precision(bits):
                for at in range(0, len(nodes), step):
                    some = weights[at : at + step]
                    heights = self.at_once(term, {**axes, x: nodes[at : at + step]})
                    sums += arb_mat(count, len(some), heights) * arb_mat(len(some), 1, some)
        balls: list[arb] = sums.entries()
        return balls

    def cost(self, axes: Axes) -> float:
        return sum(sheet_cost(term, {**axes, x: nodes}) for (term, x, _), (nodes, _) in self.points.items())

    def bound(self, name: str, others: Point) -> Bound:
        """A run of nodes adds at most their total weight times a bound over their span."""
        curves = {(term, x): Curve(term, name, scope_of(others)).over_several((name, x)) for term, x, _ in self.points}

        def of_run(f: Callable[..., acb], box: acb, run: _Run) -> arb:
            most = f(box, run.span).abs_upper()
            if most.is_finite() or len(run.nodes) == 1:
                return most * run.weight
            first = of_run(f, box, run.halves[0])
            return first + of_run(f, box, run.halves[1]) if first.is_finite() else first

        def bound(box: acb) -> arb:
            total = arb(0)
            for key, run in self.runs:
                if not (total := total + of_run(curves[key], box, run)).is_finite():
                    return INFINITY
            return total.upper()

        return bound

    @cached_property
    def runs(self) -> list[tuple[tuple[Formula, str], "_Run"]]:
        runs = []
        for (term, x, _), (nodes, weights) in self.points.items():
            ordered = sorted(zip(nodes, weights, strict=True), key=lambda point: point[0].mid())
            runs += [((term, x), _Run(ordered[at : at + _RUN])) for at in range(0, len(ordered), _RUN)]
        return runs


class _Run:
    """Neighbouring nodes, each with its weight."""

    def __init__(self, nodes: list[tuple[arb, arb]]) -> None:
        self.nodes, self.span = nodes, acb(span([node for node, _ in nodes]))
        self.weight = sum((abs(weight) for _, weight in nodes), arb(0))

    @cached_property
    def halves(self) -> tuple["_Run", "_Run"]:
        return _Run(self.nodes[: len(self.nodes) // 2]), _Run(self.nodes[len(self.nodes) // 2 :])
