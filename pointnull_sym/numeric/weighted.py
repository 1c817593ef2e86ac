"""A weighted sum of a formula's values at some nodes, in each cell of a box. It serves integrals and series."""

from collections.abc import Callable
from functools import cached_property
from itertools import chain, cycle
from operator import mul

from flint import acb, arb, arb_mat

from pointnull_sym.formula.tree import Formula, node
from pointnull_sym.functions.gauss import Bound
from pointnull_sym.numeric.boxes import Axes, SampledSizes, sheet_cost, size, span
from pointnull_sym.numeric.compiler import Point
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.enclose import precision, scope_of
from pointnull_sym.numeric.intervals import INFINITY, NAN
from pointnull_sym.numeric.nested.panels import factors
from pointnull_sym.numeric.sharing import GridFunction, shared

Enclosing = Callable[[Formula, Axes], list[arb]]  # encloses a term in each cell
Points = dict[tuple[Formula, str, int], tuple[list[arb], list[arb]]]  # by term, variable and precision: nodes, weights

_RUN = 8  # nodes that are bounded together
_MOST_HEIGHTS = 1 << 17  # values of a term that are held at once


class WeightedSum:
    """With a ball, `rest`, that holds whatever it leaves out in any cell. The terms have no binders."""

    def __init__(self, rest: arb, points: Points, at_once: Enclosing) -> None:
        self.rest, self.points, self.at_once = rest, points, at_once
        self.nodes = sum(len(nodes) for nodes, _ in points.values())

    def balls(self, axes: Axes, bits: int | None, sample: SampledSizes | None) -> list[arb]:
        f = GridFunction(self.sums, self.cost, self.bound, 2e-6 * self.nodes)
        sums = shared(f, axes, bits, sample) if bits else self.sums(axes)
        return [each + self.rest if each.is_finite() else NAN for each in sums]

    def sums(self, axes: Axes) -> list[arb]:
        count = size(axes)
        sums, step = arb_mat(count, 1), max(16, _MOST_HEIGHTS // count)
        for (term, x, bits), (nodes, weights) in self.points.items():
            with precision(bits):
                for at in range(0, len(nodes), step):
                    sums += self.of_nodes(term, axes, {x: nodes[at : at + step]}, weights[at : at + step])
        balls: list[arb] = sums.entries()
        return balls

    def of_nodes(self, term: Formula, axes: Axes, nodes: Axes, weights: list[arb]) -> arb_mat:
        """A column of sums. Those of f(a, x)*g(b, x), such as a likelihood times a prior, are a product of matrices."""
        count = len(weights)
        if parts := _separated(term, axes):
            (f, first), (g, last) = parts
            left, right = self.at_once(f, {**first, **nodes}), self.at_once(g, {**nodes, **last})
            if all(map(arb.is_finite, chain(left, right))):
                weighted = arb_mat(size(first), count, list(map(mul, left, cycle(weights))))
                return arb_mat(size(axes), 1, (weighted * arb_mat(count, size(last), right)).entries())
        return arb_mat(size(axes), count, self.at_once(term, {**axes, **nodes})) * arb_mat(count, 1, weights)

    def cost(self, axes: Axes) -> float:
        seconds = 0.0
        for (term, x, _), (nodes, _) in self.points.items():
            parts = _separated(term, axes) or [(term, axes)]
            seconds += sum(sheet_cost(part, {**own, x: nodes}) for part, own in parts) + 3e-8 * size(axes) * len(nodes)
        return seconds

    def bound(self, name: str, others: Point) -> Bound:
        """A run of nodes adds at most their total weight times a bound over their span."""
        curves = {(term, x): Curve(term, name, scope_of(others)).over_several((name, x)) for term, x, _ in self.points}

        def of_run(f: Callable[..., acb], box: acb, run: _NodeRun) -> arb:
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
    def runs(self) -> list[tuple[tuple[Formula, str], "_NodeRun"]]:
        runs = []
        for (term, x, _), (nodes, weights) in self.points.items():
            ordered = sorted(zip(nodes, weights, strict=True), key=lambda point: point[0].mid())
            runs += [((term, x), _NodeRun(ordered[at : at + _RUN])) for at in range(0, len(ordered), _RUN)]
        return runs


def _separated(term: Formula, axes: Axes) -> list[tuple[Formula, Axes]] | None:
    """Two factors whose product is the term: one over the first few axes, and one over the others."""
    names, parts = list(axes), factors(term)
    for cut in range(1, len(names)):
        first, last = ({name: axes[name] for name in some} for some in (names[:cut], names[cut:]))
        left = [part for part in parts if part.symbols.isdisjoint(last)]
        right = [part for part in parts if part not in left]
        if min(size(first), size(last)) > 2 and all(part.symbols.isdisjoint(first) for part in right):
            return [(node("mul", *left), first), (node("mul", *right), last)]
    return None


class _NodeRun:
    """Neighbouring nodes, each with its weight."""

    def __init__(self, nodes: list[tuple[arb, arb]]) -> None:
        self.nodes, self.span = nodes, acb(span([node for node, _ in nodes]))
        self.weight = sum((abs(weight) for _, weight in nodes), arb(0))

    @cached_property
    def halves(self) -> tuple["_NodeRun", "_NodeRun"]:
        return _NodeRun(self.nodes[: len(self.nodes) // 2]), _NodeRun(self.nodes[len(self.nodes) // 2 :])
