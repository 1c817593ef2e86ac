"""One integral or sum in many cells. The error is bounded once for a whole box of parameters, and the nodes
become one more axis of the sheet, so that what does not vary between cells is computed once. What is left is a finite
sum of smooth terms, and neighbouring cells may share a polynomial for that.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from math import inf
from time import process_time

from flint import arb, ctx

from pointnull_sym.errors import Undefined
from pointnull_sym.formula.conditions import body_at
from pointnull_sym.formula.tree import OO, Formula, fresh, has_binder, infinity, node, num
from pointnull_sym.numeric import switches
from pointnull_sym.numeric.boxes import Axes, SampledSizes, bits_of, in_two, row, size, span, spans
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.enclose import precision, scope_of
from pointnull_sym.numeric.ends.constants import ConstantField, NoRule
from pointnull_sym.numeric.ends.tails import End, Tail, summed
from pointnull_sym.numeric.integrals import planned
from pointnull_sym.numeric.intervals import ends
from pointnull_sym.numeric.nested.panels import factors, fixed_range
from pointnull_sym.numeric.quadrature import GUARD
from pointnull_sym.numeric.roots import split_point
from pointnull_sym.numeric.scope import Scope
from pointnull_sym.numeric.sums import whole_end
from pointnull_sym.numeric.weighted import Enclosing, Points, WeightedSum

# Tuning.
_FEWEST_CELLS = 5  # that repay an analysis of their box
_MANY_CELLS = 150  # that repay several
_LONG_AXIS = 24  # is kept whole if it can be, for the sake of a polynomial
_MOST_CUTS = 5
_STEPS, _FEWER_STEPS = 150, 50  # allowed for it; the fewer where cutting the box is cheap and likely to save nodes
_GUARD = 9  # bits of a rule beyond those needed
_MOST_TERMS = 2000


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


class BinderFamily:
    """The two functions enclose a term in each cell of some axes. `bits` are those needed, if fewer than are used."""

    def __init__(self, binder: Formula, bits: int | None, cell_by_cell: Enclosing, at_once: Enclosing) -> None:
        self.binder, self.bits, self.cell_by_cell, self.at_once = binder, bits, cell_by_cell, at_once
        self.planning = 0.0  # the seconds spent on analyses, for whoever chooses the size of boxes
        self.is_shared = False  # whether any of them has served
        self.long: str | None = None  # an axis along which one rule has served, and which is cut only reluctantly
        self.usual_nodes = inf  # of that rule

    def balls(self, axes: Axes) -> list[arb]:
        """In row-major order over the axes, which are those of the binder's symbols. Its ends have none."""
        if has_binder(self.binder.body) or self.binder.variable.value in axes:
            return self.cell_by_cell(self.binder, axes)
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
            return self.cell_by_cell(self.binder, axes)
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
            sample = SampledSizes(rule.sums, axes)
            if not bits_of(arb(rule.rest.rad())) > sample.least - bits + 3 > -inf:
                return rule.balls(axes, bits, sample)
            name = sample.steepest()  # one error for the whole box would swamp its small cells
            return in_two(halves, axes, name, len(axes[name]) // 2)
        elif rule:
            return rule.balls(axes, self.bits, None)
        elif not (self.is_shared or self.rule({name: values[-2:] for name, values in axes.items()}, bits, _STEPS)):
            return self.cell_by_cell(self.binder, axes)  # even neighbours differ too much
        values, middle = axes[widest], split_point(ranges[widest].lower(), ranges[widest].upper())
        cut = min(sum((each < middle) == (values[0] < middle) for each in values), len(values) - 1)
        return in_two(halves, axes, widest, len(values) // 2 if widest == self.long else cut)

    def rule(self, axes: Axes, bits: int | None, steps: int) -> WeightedSum | None:
        start, box, ambient = process_time(), scope_of(spans(axes)), ctx.prec
        with precision(bits + _GUARD if bits else ambient):
            is_sum = self.binder.op == "Sum"
            plan = _of_sum(self.binder, box, ambient) if is_sum else _of_integral(self.binder, box, steps, ambient)
        self.planning += process_time() - start
        self.is_shared |= plan is not None
        return WeightedSum(*plan, self.at_once) if plan else None


def _of_integral(integral: Formula, box: Scope, steps: int, least_bits: int) -> tuple[arb, Points] | None:
    if (plan := planned(integral, box, steps)) is None:
        return None
    points: Points = {}
    for curve, rule, _ in plan[1]:
        with precision(bits := max(curve.bits, least_bits)):
            nodes, weights = rule.points()
        all_nodes, all_weights = points.setdefault((curve.term, curve.x, bits), ([], []))
        all_nodes += nodes
        all_weights += weights
    return plan[0], points


def _of_sum(series: Formula, box: Scope, bits: int) -> tuple[arb, Points] | None:
    """All its terms, or as many as leave a tail that an expansion shows to be negligible throughout the box."""
    k, body = series.variable.value, series.body

    def first_terms(stop: int) -> Points:
        return {(body, k, bits): (list(map(arb, range(first, stop))), [arb(1)] * (stop - first))}

    with suppress(NoRule, Undefined):
        if infinity(series.low) or infinity(series.high) < 0:
            return None
        first = whole_end(series.low, box)
        if not infinity(series.high):
            stop = whole_end(series.high, box) + 1
            return (arb(0), first_terms(stop)) if 0 < stop - first <= _MOST_TERMS else None
        typical, end = Curve(body, k, box).typical, End(OO, -1, ConstantField(box))
        scale, stop = abs(typical.enclosure(first)), max(first, 0) + 8
        while stop - first <= _MOST_TERMS:
            last = abs(typical.enclosure(stop))
            scale, u = scale.max(last), arb(stop).log()
            if not last > (tolerance := scale * arb((1, GUARD // 2 - ctx.prec))):
                with suppress(NoRule):
                    rest = summed(Tail(switches.branched(body, k), k, end, u.lower(), 3).terms, u)
                    if rest.rad() <= tolerance:
                        return rest, first_terms(stop)
            stop += stop // 2
    return None
