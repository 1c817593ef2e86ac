"""Bounds on a formula with no kinks, and on its slope, over a range of its variable."""

from functools import cached_property, lru_cache, reduce
from operator import add, mul

from flint import arb, ctx

from pointnull_sym.formula.calculus import derivative
from pointnull_sym.formula.tree import Formula, node
from pointnull_sym.numeric import roots
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.intervals import NAN, Interval, Value, as_ball, ends, hull
from pointnull_sym.numeric.logic import is_known
from pointnull_sym.numeric.shapes.axis import Axis


class Smooth:
    """A formula with no kinks. It is taken as a sum of products, whose logarithms have simple slopes."""

    def __init__(self, axis: Axis, term: Formula) -> None:
        self.axis, self.term = axis, term
        self.summands = term.args if term.op == "add" else (term,)
        self._last: tuple[arb, int, list[tuple[Value, Value]]] = (NAN, 0, [])

    @cached_property
    def scores(self) -> list[Formula]:
        return [self.axis.curve(each).log_slope.term for each in self.summands]

    @cached_property
    def slope_term(self) -> Formula:
        """With the sign of the slope, wherever the formula is positive."""
        if len(self.summands) == 1:
            return self.scores[0]
        return node("add", *(each * score for each, score in zip(self.summands, self.scores, strict=True)))

    @cached_property
    def _plain_slopes(self) -> list[Formula]:
        return [self.slope_term, derivative(self.term, self.axis.name)]

    def height(self, span: arb) -> Value:
        return sum((value for value, _ in self._ranges(span)), arb(0))

    def slope(self, span: arb) -> arb:
        value = self._summed(span, None, self._plain_slopes)
        # A ball could not hold both 1e-100 and 1 without holding 0. Over a range, only the sign is asked for.
        if type(value) is Interval and not span.is_exact() and (value.low > 0 or value.high < 0):
            return arb(roots.sign(value.low))
        return as_ball(value)

    @cached_property
    def _bends(self) -> tuple[list[Formula], list[Formula]]:
        factors = [score**2 + derivative(score, self.axis.name) for score in self.scores]
        return factors, [derivative(self.slope_term, self.axis.name), derivative(self._plain_slopes[1], self.axis.name)]

    def bend(self, span: arb) -> arb:
        """The derivative of `slope`."""
        return as_ball(self._summed(span, *self._bends))

    def _summed(self, span: arb, factors: list[Formula] | None, plain: list[Formula]) -> Value:
        """The sum of each summand times its factor, by default its score. `plain` says so for one summand, and many."""
        if len(self.summands) == 1:
            return self.axis.over(plain[0], span)
        heights, scores = zip(*self._ranges(span), strict=True)
        value = reduce(
            add, map(mul, heights, scores if factors is None else [self.axis.over(each, span) for each in factors])
        )
        # Near a zero of one summand its score is huge, and the product with it says little.
        useful = is_known(value) and (not span.is_exact() or roots.sign(as_ball(value)))
        return value if useful else self.axis.over(plain[1], span)

    def _ranges(self, span: arb) -> list[tuple[Value, Value]]:
        """Each summand's values and its score. The bend is mostly asked for straight after the slope."""
        if self._last[0] is not span or self._last[1] != ctx.prec:
            pairs = zip(self.summands, (self.axis.over(score, span) for score in self.scores), strict=True)
            self._last = span, ctx.prec, [(self._range(term, rate, span), rate) for term, rate in pairs]
        return self._last[2]

    def _range(self, term: Formula, rate: Value, span: arb) -> Value:
        if span.is_exact() or not is_known(rate):
            return self.axis.over(term, span)
        low, high = ends(rate)
        if low >= 0 or high <= 0:  # monotone
            return hull(self.axis.over(term, end) for end in ends(span))
        reach = hull([rate * hull([span - span.mid()])])
        return hull(end.exp() for end in ends(reach)) * self.axis.over(term, span.mid())  # by the mean value theorem


smooth_of = lru_cache(maxsize=256)(Smooth)


@lru_cache(maxsize=256)
def quick(smooth: Smooth, bits: int) -> tuple[roots.Real, roots.Real]:
    score = smooth.slope_term / smooth.term if len(smooth.summands) > 1 else smooth.slope_term
    with precision(bits):
        return smooth.axis.curve(smooth.term).at, smooth.axis.curve(score).at
