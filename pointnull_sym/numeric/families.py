"""One integral in many cells. The error is bounded once for a whole box of parameters, and the nodes of quadrature
become one more axis of the sheet, so that what does not vary between cells is computed once. What is left is a finite
sum of smooth terms, and neighbouring cells may share a polynomial for that.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from math import inf
from time import process_time

from flint import acb, arb, arb_mat, ctx

from pointnull_sym.errors import Undefined
from pointnull_sym.formula.conditions import body_at
from pointnull_sym.formula.tree import Formula, fresh, has_binder, node, num
from pointnull_sym.functions.gauss import Bound
from pointnull_sym.numeric.boxes import Axes, Sample, bits_of, in_two, row, sheet_cost, size, span, spans
from pointnull_sym.numeric.compiler import Point
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.enclose import precision, scope_of
from pointnull_sym.numeric.integrals import planned
from pointnull_sym.numeric.intervals import INFINITY, NAN, ends
from pointnull_sym.numeric.nested.panels import factors, fixed_range
from pointnull_sym.numeric.quadrature import GUARD, Share
from pointnull_sym.numeric.roots import between
from pointnull_sym.numeric.sharing import Smooth, shared

# Tuning.
_FEWEST_CELLS = 5  # that repay an analysis of their box
_MANY_CELLS = 150  # that repay several
_LONG_AXIS = 24  # is kept whole if it can be, for the sake of a polynomial
_MOST_CUTS = 5
_STEPS, _FEWER_STEPS = 150, 50  # allowed for it; the fewer where cutting the box is cheap and likely to save nodes
_RUN = 8  # nodes that are bounded together
_MOST_HEIGHTS = 1 << 17  # of the integrand, held at once

Enclosing = Callable[[Formula, Axes], list[arb]]


def factored(integral: Formula, axes: Axes) -> Formula:
    """With fixed ends, and with what is free of its variable taken out. Where this has a value, so has the integral.

    What stays inside varies less from cell to cell, and is bounded more tightly.
    """
    u, box = fresh(integral.variable.value, [integral]), scope_of(spans(axes))
    width, body, low, high = num(1), body_at(integral, u), integral.low, integral.high
    if low.symbols or high.symbols:
        width, body, low, high = fixed_range(body, u.value, low, high)

    def is_positive(part: Formula) -> bool:
        with suppress(Undefined):
            return u.value not in part.symbols and not has_binder(part) and ends(box.value(part))[0] > 0
        return False

    def parts(term: Formula) -> Iterator[Formula]:
        for factor in factors(term):
            base = factors(factor.args[0]) if factor.op == "pow" and u.value not in factor.args[1].symbols else []
            positive = [part for part in base if part.symbols and is_positive(part)]
            if 0 < len(positive) < len(base):  # (a*b)**e is a**e * b**e, if a > 0
                yield node("mul", *positive) ** factor.args[1]
                yield node("mul", *(part for part in base if part not in positive)) ** factor.args[1]
            else:
                yield factor

    inside, outside = list[Formula](), [width]
    for part in parts(body):
        (outside if part.symbols and u.value not in part.symbols else inside).append(part)
    if outside == [num(1)] and (low, high) == integral.ends:
        return integral
    return node("mul", *outside, node("Integral", node("mul", *inside), u, low, high))


class Family:
    """The two functions enclose a term in each cell of some axes. `bits` are those needed, if fewer than are used."""

    def __init__(self, integral: Formula, bits: int | None, cell_by_cell: Enclosing, at_once: Enclosing) -> None:
        self.integral, self.bits, self.cell_by_cell, self.at_once = integral, bits, cell_by_cell, at_once
        self.planning = 0.0  # the seconds spent on analyses, for whoever chooses the size of boxes
        self.is_shared = False  # whether any of them has served
        self.long: str | None = None  # an axis along which one rule has served, and which is cut only reluctantly
        self.usual_nodes = inf  # of that rule

    def balls(self, axes: Axes) -> list[arb]:
        """In row-major order over the axes, which are those of the integral's symbols. Its ends have none."""
        if has_binder(self.integral.body):
            return self.cell_by_cell(self.integral, axes)
        for name, values in axes.items() if size(axes) >= 4 * _MANY_CELLS else ():
            rule = (
                self.rule(row(axes, name), self.bits, _FEWER_STEPS) if _LONG_AXIS <= len(values) < size(axes) else None
            )
            if rule and rule.nodes < self.usual_nodes:
                self.long, self.usual_nodes = name, rule.nodes
        return self.in_box(0, axes)

    def in_box(self, cuts: int, axes: Axes) -> list[arb]:
        """After so many cuts of boxes that had few cells."""
        count = size(axes)
        if count < _FEWEST_CELLS or cuts > _MOST_CUTS:
            return self.cell_by_cell(self.integral, axes)
        ranges = {name: span(values) for name, values in axes.items() if len(values) > 1}
        spread = {name: float(ball.rad() / abs(ball.mid())) for name, ball in ranges.items()}
        if self.long in spread:
            spread[self.long] = min(spread[self.long], 1) / 6
        widest = max(spread, key=spread.__getitem__)
        eager = cuts < _MOST_CUTS and count > 8 * _FEWEST_CELLS and spread[widest] > 0.7
        bits, halves = self.bits if count >= _MANY_CELLS else None, partial(self.in_box, cuts + (count < _MANY_CELLS))
        has_rows = self.long is not None and count > max(6 * _MANY_CELLS, 3 * len(axes[self.long]))
        rule = self.rule(axes, bits, _FEWER_STEPS if eager or has_rows else _STEPS)
        if rule and has_rows and rule.nodes > 1.6 * self.usual_nodes:
            widest = max((name for name in spread if name != self.long), key=spread.__getitem__)  # to save nodes
        elif rule and bits:
            sample = Sample(rule.sums, axes)
            if not bits_of(arb(rule.rest.rad())) > sample.least - bits + 3 > -inf:
                return rule.balls(axes, bits, sample)
            name = sample.steepest()  # one error for the whole box would swamp its small cells
            return in_two(halves, axes, name, len(axes[name]) // 2)
        elif rule:
            return rule.balls(axes, self.bits, None)
        elif not (self.is_shared or self.rule({name: values[-2:] for name, values in axes.items()}, bits, _STEPS)):
            return self.cell_by_cell(self.integral, axes)  # even neighbours differ too much
        values, middle = axes[widest], between(ranges[widest].lower(), ranges[widest].upper())
        cut = min(sum((each < middle) == (values[0] < middle) for each in values), len(values) - 1)
        return in_two(halves, axes, widest, len(values) // 2 if widest == self.long else cut)

    def rule(self, axes: Axes, bits: int | None, steps: int) -> "_Rule | None":
        start, box = process_time(), scope_of(spans(axes))
        with precision(bits + GUARD if bits else ctx.prec):
            plan = planned(self.integral, box, steps)
        self.planning += process_time() - start
        self.is_shared |= plan is not None
        return _Rule(*plan, self.at_once) if plan else None


class _Rule:
    """In each cell of a box, the integral lies in `rest` plus a weighted sum of its integrands' values."""

    def __init__(self, rest: arb, shares: list[Share], at_once: Enclosing) -> None:
        self.rest, self.at_once = rest, at_once
        self.nodes = sum(share.rule.degree for share in shares)
        self.points: dict[tuple[Formula, str, int], tuple[list[arb], list[arb]]] = {}
        for curve, rule, _ in shares:
            with precision(bits := max(curve.bits, ctx.prec)):
                nodes, weights = rule.points()
            all_nodes, all_weights = self.points.setdefault((curve.term, curve.x, bits), ([], []))
            all_nodes += nodes
            all_weights += weights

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
