"""Bounds on a formula with no kinks, and on its slope, over a range of theta."""

from functools import cached_property, lru_cache

from flint import arb

from pointnull_sym.errors import Undefined
from pointnull_sym.formula.calculus import derivative
from pointnull_sym.formula.tree import Formula, node
from pointnull_sym.numeric import roots
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.enclose import precision, value_at
from pointnull_sym.numeric.intervals import NAN, Interval, Value, as_ball, ends, hull
from pointnull_sym.numeric.logic import is_known


class Smooth:
    """A formula with no kinks. It is taken as a sum of products, whose logarithms have simple slopes."""

    def __init__(self, term: Formula) -> None:
        self.term = term
        self.summands = term.args if term.op == "add" else (term,)

    @cached_property
    def scores(self) -> list[Formula]:
        return [Curve(each, "theta", {}).log_slope.term for each in self.summands]

    @cached_property
    def slope_term(self) -> Formula:
        """With the sign of the slope, wherever the density is positive."""
        if len(self.summands) == 1:
            return self.scores[0]
        return node("add", *(each * score for each, score in zip(self.summands, self.scores, strict=True)))

    @cached_property
    def _plain_slopes(self) -> list[Formula]:
        return [self.slope_term, derivative(self.term, "theta")]

    def height(self, span: arb) -> Value:
        return sum(self._range(each, score, span) for each, score in zip(self.summands, self.scores, strict=True))

    def slope(self, span: arb) -> arb:
        value = self._summed(span, self.scores, self._plain_slopes)
        # A ball could not hold both 1e-100 and 1 without holding 0. Over a range, only the sign is asked for.
        if type(value) is Interval and not span.is_exact() and (value.low > 0 or value.high < 0):
            return arb(roots.sign(value.low))
        return as_ball(value)

    @cached_property
    def _bends(self) -> tuple[list[Formula], list[Formula]]:
        factors = [score**2 + derivative(score, "theta") for score in self.scores]
        return factors, [derivative(self.slope_term, "theta"), derivative(self._plain_slopes[1], "theta")]

    def bend(self, span: arb) -> arb:
        """The derivative of `slope`."""
        return as_ball(self._summed(span, *self._bends))

    def _summed(self, span: arb, factors: list[Formula], plain: list[Formula]) -> Value:
        """The sum of each summand times its factor; `plain` has the formula for one summand, and that for many."""
        if len(self.summands) == 1:
            return over(plain[0], span)
        triples = zip(self.summands, self.scores, factors, strict=True)
        value = sum(self._range(each, score, span) * over(factor, span) for each, score, factor in triples)
        return value if is_known(value) else over(plain[1], span)

    @staticmethod
    def _range(term: Formula, score: Formula, span: arb) -> Value:
        rate = NAN if span.is_exact() else over(score, span)
        if not is_known(rate):
            return over(term, span)
        low, high = ends(rate)
        if low >= 0 or high <= 0:  # monotone
            return hull(over(term, end) for end in ends(span))
        reach = hull([rate * hull([span - span.mid()])])
        return hull(end.exp() for end in ends(reach)) * over(term, span.mid())  # by the mean value theorem


def over(term: Formula, span: arb) -> Value:
    try:
        return value_at(term, {"theta": span})
    except Undefined:
        return NAN


smooth_of = lru_cache(maxsize=256)(Smooth)


@lru_cache(maxsize=256)
def quick(smooth: Smooth, bits: int) -> tuple[roots.Real, roots.Real]:
    score = smooth.slope_term / smooth.term if len(smooth.summands) > 1 else smooth.slope_term
    with precision(bits):
        return Curve(smooth.term, "theta", {}).at, Curve(score, "theta", {}).at
