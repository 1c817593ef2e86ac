"""The integral of a likelihood ratio L times a prior's density, at the ambient precision.

The share of a range lies between the least and the greatest L there, times the prior's mass there. That settles the
tails, and the ends at which the density is singular. The rest goes by Gauss's rule, with the bounds of `ratios`.
"""

from collections.abc import Iterator
from functools import lru_cache, partial

from flint import acb, arb, ctx

from pointnull_sym.bayes.evidence.ratios import LikelihoodRatio
from pointnull_sym.bayes.models.parameter import AXIS, THETA
from pointnull_sym.formula.calculus import ONE
from pointnull_sym.formula.tree import Formula, node, num
from pointnull_sym.functions.gauss import gauss
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.cuts import segments
from pointnull_sym.numeric.enclose import precision, scope_of
from pointnull_sym.numeric.ends.constants import ConstantField
from pointnull_sym.numeric.intervals import NAN, as_ball, as_fraction
from pointnull_sym.numeric.points import Endpoint, endpoint, position
from pointnull_sym.numeric.quadrature import Part, effort, total
from pointnull_sym.numeric.roots import ROUGH, split_point
from pointnull_sym.numeric.shapes.parts import branches
from pointnull_sym.proof.quantities import Quantity

_GUARD = 40  # bits, so that a range can be split until L is constant on it to the precision wanted


def average(
    ratio: LikelihoodRatio, scale: Quantity, density: Formula, low: Formula, high: Formula, mass: Quantity
) -> arb:
    """Of L(scale*theta)*density from low to high. The density is not negative, and has that mass there."""
    wanted = ctx.prec
    with precision(wanted + _GUARD):
        stretch, most, parts = as_ball(scale.enclose()), as_ball(mass.enclose()), []
        for branch, *ends in _branches(density, low, high):
            for term, start, end in segments(branch, "theta", ends, ConstantField(scope_of({}))):
                product = _Product(ratio, stretch, density, term, most, wanted)
                parts.append(product.part(endpoint(start), endpoint(end)))
    return total(parts, 8 * effort(density)).ball


@lru_cache(maxsize=64)
def _branches(density: Formula, low: Formula, high: Formula) -> list[tuple[Formula, Formula, Formula]]:
    with precision(ROUGH):
        return [(term, start, end) for term, start, end in branches(AXIS, density, low, high)]


def area(ratio: LikelihoodRatio, low: arb, high: arb) -> arb:
    """The integral of L itself, between two finite points."""
    product = _Product(ratio, arb(1), ONE, ONE, high - low, ctx.prec)
    return total([product.part(Endpoint(low), Endpoint(high))], effort(ONE)).ball


class _Product:
    """On a range inside which the density equals `term`, and has no more than that mass."""

    def __init__(
        self, ratio: LikelihoodRatio, scale: arb, density: Formula, term: Formula, mass: arb, bits: int
    ) -> None:
        self.ratio, self.scale, self.density, self.mass, self.bits = ratio, scale, density, mass, bits
        self.curve = Curve(term, "theta", scope_of({}))

    def at(self, theta: arb) -> arb:
        return self.ratio.at(self.scale * theta) * self.curve.at(theta)

    def bound(self, box: acb) -> arb:
        size = self.curve.bound(box)
        return (size * self.ratio.bound(self.scale * box)).upper() if size.is_finite() else size

    def part(self, low: Endpoint, high: Endpoint) -> Part:
        a, b = low.ball, high.ball
        first = (self.scale * a).lower() if a.is_finite() else a
        last = (self.scale * b).upper() if b.is_finite() else b
        height = self.curve.bound(acb(a.union(b))) if a.is_finite() and b.is_finite() else NAN
        mass = self.mass.min((b - a) * height) if height.is_finite() else self.mass
        crude = (self.ratio.most(first, last) * mass).union(0)
        return Part(crude, partial(self._refined, low, high, height.is_finite()) if crude.is_finite() else None)

    def _refined(self, low: Endpoint, high: Endpoint, is_smooth: bool, tolerance: arb) -> Iterator[Part]:
        a, b = low.ball, high.ball
        if is_smooth and (rule := gauss(self.at, self.bound, a, b, tolerance)):
            yield Part(rule.integral(self.at, self.bits + _GUARD // 2))
            return
        with ctx.workprec(self.bits + _GUARD):
            middle = self._middle(a, b)
            is_flat = (b - a) * self.scale < arb((1, -self.bits))
            if a < middle < b and (is_smooth or not is_flat):
                parts = [self.part(low, Endpoint(middle)), self.part(Endpoint(middle), high)]
            else:
                mass = position(node("Integral", self.density, THETA, _exact(low), _exact(high)))
                parts = [Part(self.ratio.at(self.scale * a.union(b)) * mass)]
        yield from parts

    def _middle(self, a: arb, b: arb) -> arb:
        """An infinite range is cut first at the peak of L, and then ever further from it."""
        if a.is_finite() and b.is_finite():
            return split_point(a.mid(), b.mid())
        peak, unit = self.ratio.peak()[0] / self.scale, 8 / self.scale
        if not (a.is_finite() or b.is_finite()):
            return (peak + unit / 32).mid()
        if a.is_finite():
            return (a.max(peak) + (a - peak).max(unit)).mid()
        return (b.min(peak) - (peak - b).max(unit)).mid()


def _exact(end: Endpoint) -> Formula:
    return num(as_fraction(end.ball.fmpq())) if end.exact is None else end.exact
