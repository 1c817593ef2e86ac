"""The likelihood of a t statistic, in the standardised effect theta.

With x = theta*sqrt(N), its logarithm is K(r*x) - x**2/2, where K is the cumulant generating function of a chi variable
S with k degrees of freedom, as `formulas` says. Two facts give its Taylor polynomials.

The mean m = K' satisfies m' = k + y*m - m**2, by parts. That gives each coefficient from those before it.

Under any tilt, the log-density of S bends at least as much as a standard normal's, so D = S - m has E exp(w*D) at most
exp(w**2/2) for real w. For complex w of size 4/5, then, |E exp(w*D) - 1| <= 2*(exp(8/25) - 1) < 0.76, and the logarithm
of that mean is below 3/2 in size. By Cauchy's estimate, K's coefficient of degree d > 1 is at most (3/2)*(5/4)**d.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from operator import mul
from typing import NamedTuple

from flint import arb, arb_poly, ctx

from pointnull_sym.bayes import formulas
from pointnull_sym.bayes.evidence.ratios import StudentRatio
from pointnull_sym.bayes.models.parameter import AXIS, THETA
from pointnull_sym.bayes.surveys.cells import Taylor, span_of
from pointnull_sym.errors import Undefined
from pointnull_sym.formula.tree import Formula, node, num, sym
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.ends.constants import NoRule
from pointnull_sym.numeric.intervals import INFINITY, Value, as_ball, as_fraction, ends
from pointnull_sym.numeric.shapes.zeros import tail_of
from pointnull_sym.proof.quantities import Quantity
from pointnull_sym.render.blocks import Inline


class TTest(NamedTuple):
    t: Formula
    df: Formula
    size: Formula  # N

    def terms(self) -> "StudentTerms":
        return _terms(self)

    def described(self) -> list[Inline]:
        return ["the likelihood of ", node("==", sym("t"), self.t), " on ", self.df, " degrees of freedom"]

    def is_symmetric(self, centre: Formula) -> bool:
        return False  # it is so only if t is 0, and then it has a short formula


class StudentTerms:
    count, size = 1, 2**12  # the second only asks for spare bits

    def __init__(self, test: TTest) -> None:
        self.r, self.k = Quantity(formulas.T_CORRELATION, t=test.t, df=test.df), Quantity(test.df + 1)
        self.scale, self.ratio = Quantity(node("sqrt", test.size)), StudentRatio(Quantity(test.t), r=self.r, k=self.k)

    def heights(self, theta: Value) -> tuple[arb, arb]:
        low, high = ends(theta * as_ball(self.scale.enclose()))
        with precision(53):  # it is log-concave, and so least at an end
            least, most = self.ratio.at(low).min(self.ratio.at(high)), self.ratio.most(low, high)
        return (least.lower(), most.upper()) if least.is_finite() and most.is_finite() else (arb(0), INFINITY)

    def at(self, theta: arb) -> arb:
        return self.ratio.at(theta * self.scale.enclose())

    def has_kink(self, theta: Fraction) -> bool:
        return False

    def remainder(self, low: Fraction, high: Fraction, degree: int, tolerance: arb) -> arb | None:
        most = 1.5 * abs(1.25 * as_ball(self.r.enclose()) * self.scale.enclose()) ** degree
        return arb(0, most.upper()) if most * span_of(low, high).rad() ** degree <= tolerance else None

    def expansions(
        self, low: Fraction, high: Fraction, degree: int, remainder: arb
    ) -> Iterator[tuple[Fraction, Fraction, Taylor]]:
        span = span_of(low, high)
        r, k, scale = (as_ball(each.enclose()) for each in (self.r, self.k, self.scale))
        # The recurrence magnifies rounding errors by about exp(2*m*step), and m is below |y| + sqrt(k).
        growth = 2 * (abs(r * scale * span) + k.sqrt()) * abs(r * scale) * span.rad()
        lost = min(1.5 * float(growth.upper()), degree * float((growth + 2).log().upper()) * 1.5)
        with precision(ctx.prec + 32 * (int(lost) // 32 + 1)):
            r, k, scale = (as_ball(each.enclose()) for each in (self.r, self.k, self.scale))
            x = scale * span.mid()
            mean = [(self.ratio.score(x) + x) / r]
            for order in range(degree - 2):
                rate = (mean[order - 1] if order else k) + r * x * mean[order] - sum(map(mul, mean, reversed(mean)))
                mean.append(rate / (order + 1))
            cumulant = arb_poly([each * (r * scale) ** (order + 1) for order, each in enumerate(mean)]).integral()
            polynomial = cumulant + arb_poly([self.ratio.at(x).log(), -x * scale, -scale * scale / 2])
        yield low, high, Taylor(span.mid(), polynomial + arb_poly([remainder]).left_shift(degree))

    def beyond(self, weight: Formula, end: Formula, inward: int, u: arb, effort: int) -> tuple[arb, arb]:
        """A log-concave function lies below the exponential that touches it at a point."""
        point = (-inward * u.lower().exp().lower()).mid()  # no further out than where the tail starts
        rate = self.ratio.score(point * self.scale.enclose()) * self.scale.enclose() * inward
        if rate > 0:
            slower = num(as_fraction((rate / 2).lower().fmpq()))
            body = weight * node("exp", inward * slower * (THETA - as_fraction(point.fmpq())))
            with suppress(NoRule, Undefined):
                tail = tail_of(AXIS, body, end, inward, u)
                mass, height = tail.integral(u), self.at(point)
                return (height * tail.supremum()[1]).upper(), INFINITY if mass is None else (height * mass).abs_upper()
        return INFINITY, INFINITY


_terms = lru_cache(maxsize=4)(StudentTerms)
