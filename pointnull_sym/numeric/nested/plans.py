"""One weighted sum that gives an inner integral or sum for every x in a ball, with one bound on its error."""

from itertools import chain
from operator import mul

from flint import acb, arb, ctx, fmpq

from pointnull_sym import work
from pointnull_sym.formula.tree import Formula, node, sym
from pointnull_sym.functions.gauss import GaussRule
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.evaluator import INNER, OPERATIONS
from pointnull_sym.numeric.integrals import planned
from pointnull_sym.numeric.intervals import NAN
from pointnull_sym.numeric.nested.majorants import Majorant
from pointnull_sym.numeric.nested.panels import W, factors, half_lines
from pointnull_sym.numeric.scope import precision

_STEPS = 120
_MOST_TERMS = 4096


class _WeightedSum:
    """Of a curve at some nodes, where it has a finite bound, as a function of x. What is free of x is computed once."""

    def __init__(self, curve: Curve, x: str, nodes: list[arb], weights: list[arb], *, smooth: bool) -> None:
        self.curve, self.x = curve, x
        self.columns: dict[Formula, list[arb]] = {}

        def column(part: Formula) -> list[arb]:
            fixed = Curve(part, curve.x, curve.scope)
            work.spend(len(nodes) * fixed.cost)
            return list(map(fixed.at if smooth else fixed.enclosure, nodes))

        def masked(part: Formula) -> Formula:
            if curve.x not in part.symbols:
                return part
            if x in part.symbols:
                return part.map(masked)
            self.columns[part] = self.columns.get(part) or column(part)
            return sym(f"?{list(self.columns).index(part)}")

        weight = node("mul", *(each for each in factors(curve.term) if x not in each.symbols))
        self.weights = list(map(mul, weights, column(weight)))
        self.term = masked(node("mul", *(each for each in factors(curve.term) if x in each.symbols)))

    def at(self, x: arb) -> arb:
        with precision(self.curve.bits):
            curve = Curve(self.term, self.curve.x, self.curve.scope.having({self.x: x}))
            work.spend(len(self.weights) * curve.cost)
            f = curve.of_several(tuple(f"?{at}" for at in range(len(self.columns))))
            if not self.columns:
                return sum(self.weights, arb(0)) * f()
            return sum(map(mul, self.weights, map(f, *self.columns.values())), arb(0))


class QuadraturePlan:
    """For each x in the span, the binder lies within `rest` plus the weighted sums."""

    def __init__(self, span: arb, rest: arb, sums: list[_WeightedSum]) -> None:
        self.span, self.rest, self.sums = span, rest, sums

    def at(self, x: arb) -> arb:
        return sum((each.at(x) for each in self.sums), self.rest) if self.span.contains(x) else NAN


def plan(majorant: Majorant, span: arb) -> QuadraturePlan | None:
    """To about the ambient precision. The majorant must be finite on the span."""
    if not _is_plain(majorant.binder.body, majorant.x, majorant.binder.variable.value):
        return None
    return (_of_integral if majorant.binder.op == "Integral" else _of_sum)(majorant, span)


def _is_plain(term: Formula, x: str, u: str) -> bool:
    """Whether no binder in it has both variables."""
    if not {x, u} <= term.symbols:
        return True
    is_binder = term.op not in (*OPERATIONS, INNER, "Piecewise") and not term.is_statement
    return not is_binder and all(_is_plain(arg, x, u) for arg in term.args)


def _of_integral(majorant: Majorant, span: arb) -> QuadraturePlan | None:
    """The errors of the rules, and the parts that have none, are bounded for the whole span by `planned`."""
    found = planned(majorant.binder, majorant.scope.having({majorant.x: span}), _STEPS)
    if found is None:
        return None
    rules: dict[Curve, list[GaussRule]] = {}
    for share in found[1]:
        rules.setdefault(share.curve, []).append(share.rule)
    sums = []
    for curve, own in rules.items():
        with precision(curve.bits):
            nodes, weights = (list(chain(*parts)) for parts in zip(*map(GaussRule.points, own), strict=True))
            sums.append(_WeightedSum(curve, majorant.x, nodes, weights, smooth=True))
    return QuadraturePlan(span, found[0], sums)


def _of_sum(majorant: Majorant, span: arb) -> QuadraturePlan | None:
    """Its first terms, as many as leave a negligible tail. The majorant bounds that for the whole span."""
    x, scope = majorant.x, majorant.scope.having({majorant.x: span})
    (line,) = half_lines(majorant.binder, x, scope)
    curve, sums, start, size = Curve(line.term, W, scope), list[_WeightedSum](), 1, arb(0)
    while start < _MOST_TERMS:
        stop = 2 * start + 22 if line.stop is None else min(2 * start + 22, line.stop)
        nodes = [arb(fmpq(at)) for at in range(start, stop)]
        sums.append(_WeightedSum(curve, x, nodes, [arb(1)] * len(nodes), smooth=False))
        start, size = stop, size.max(abs(sums[-1].at(span.mid())))
        if line.stop is not None and stop >= line.stop:
            return QuadraturePlan(span, arb(0), sums)
        if line.stop is None and (tail := majorant.beyond(line, acb(span), stop)) < size * arb((1, -ctx.prec)):
            return QuadraturePlan(span, arb(0, tail), sums)
    return None
