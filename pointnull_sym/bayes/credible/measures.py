"""What the kinds of posterior share: probabilities, and the search for a quantile."""

from fractions import Fraction
from functools import cached_property

from flint import arb, ctx

from pointnull_sym.bayes.answers import Withheld
from pointnull_sym.bayes.credible.posteriors import FormulaPosterior, gaps
from pointnull_sym.bayes.models.mixtures import Distribution
from pointnull_sym.bayes.models.parameter import AXIS, THETA
from pointnull_sym.formula.calculus import ONE, ZERO
from pointnull_sym.formula.tree import Formula, infinity, node, num
from pointnull_sym.numeric.intervals import NAN, as_ball
from pointnull_sym.numeric.points import guessed, position
from pointnull_sym.numeric.roots import Real, root, sign
from pointnull_sym.proof.order import compare
from pointnull_sym.proof.quantities import Quantity, searched, worded

# At x: two amounts whose difference has the sign of P(theta <= x) - level, the rate at which the first rises, and
# that at which the second falls. Neither amount cancels, however far out in a tail or a valley x lies.
Balance = tuple[Real, Real, Real, Real]


class Measure:
    """What the kinds of posterior share."""

    has_formula = True

    def __init__(self, posterior: Distribution | FormulaPosterior) -> None:
        self.posterior = posterior
        self.low, self.high = posterior.support

    def mass(self, start: arb, end: arb) -> arb:
        """Between two balls, which may be infinite or reach outside the support."""
        raise NotImplementedError

    def total(self) -> arb:
        """The integral of the formula that stands for the density."""
        return arb(1)

    def balance(self, level: Formula) -> tuple[Balance, arb | None]:
        """With a guess at where it is even."""
        raise NotImplementedError

    def below(self, x: Formula) -> Formula:
        if compare(x, self.low) <= 0:
            return ZERO
        return ONE if compare(x, self.high) >= 0 else self.posterior.below(x)

    def between(self, spans: list[tuple[Formula, Formula]]) -> Formula:
        """The mass of disjoint intervals."""
        return node("add", ZERO, *(self._between(start, end) for start, end in spans), ZERO)

    def _between(self, start: Formula, end: Formula) -> Formula:
        if compare(end, self.high) >= 0 and compare(self.low, start) < 0 < compare(self.high, start):
            return self.posterior.above(start)
        return self.below(end) - self.below(start)

    def probability(self, spans: list[tuple[Formula, Formula]]) -> Quantity:
        return searched(
            lambda: sum((self.mass(position(start), position(end)) for start, end in spans), arb(0)),
            lambda: self.between(spans) if self.has_formula else None,
        )

    def side(self, x: Formula, level: Formula) -> int:
        """The sign of P(theta <= x) - level, for a level strictly between 0 and 1."""
        if compare(x, self.low) <= 0 or compare(x, self.high) >= 0:
            return -1 if compare(x, self.low) <= 0 else 1
        (plus, minus, _, _), _ = self.balance(level)

        def exact() -> Formula | None:
            if not compare(2 * level, 1) and self.is_symmetric(x):
                return ZERO
            return self.below(x) - level if self.has_formula else None

        return searched(lambda: plus(position(x)) - minus(position(x)), exact).compare(ZERO)

    def is_symmetric(self, centre: Formula) -> bool:
        """Whether the density is shown to be symmetric about that point."""
        if not (infinity(self.low) and infinity(self.high)) and (
            infinity(self.low) or infinity(self.high) or compare(self.low + self.high, 2 * centre)
        ):
            return False
        return self._is_even(centre)

    def _is_even(self, centre: Formula) -> bool:
        mirrored = node("==", self.posterior.density(centre + THETA), self.posterior.density(centre - THETA))
        return AXIS.proves(mirrored, [THETA > 0, centre + THETA < self.high])

    def quantile(self, level: Formula) -> Quantity:
        (plus, minus, rise, fall), guess = self.balance(level)
        last: list[arb] = [NAN, NAN, NAN]  # x and the two amounts there, which the slope needs next

        def excess(x: arb) -> arb:
            """In logarithms, in which Newton's method is quick in the tails too."""
            last[:] = x, plus(x), minus(x)
            if not (last[1] > 0 and last[2] > 0):  # far out in a tail. The slope is NAN, so only the sign is used
                return arb(sign(last[1] - last[2]) or NAN)
            ratio = last[1] / last[2]
            return ratio.log() if ratio > 0 else last[1].log() - last[2].log()

        def slope(x: arb) -> arb:
            up, down, step = rise(x), fall(x), x - last[0]
            if not x.contains(last[0]):
                return up / plus(x) + down / minus(x)
            return up / (last[1] + up * step) + down / (last[2] - down * step)  # by the mean value theorem

        def enclose() -> arb:
            nonlocal guess
            found = root(excess, slope, position(self.low), position(self.high), guess, rising=True)
            guess = found if found.is_finite() else guess
            return found if found.is_finite() else self._at_an_end(excess)

        def exact() -> Formula | None:
            for start, end in self._gaps():
                if not self.side(start, level):
                    gap = f"from {worded(start)} to {worded(end)}"
                    raise Withheld(f"not unique: no mass lies {gap}, so any value there would do")
            if not compare(2 * level, 1) and self._centre is not None:
                return self._centre
            candidate = guessed(enclose())
            return candidate if candidate is not None and not self.side(candidate, level) else None

        return searched(enclose, exact)

    @cached_property
    def _centre(self) -> Formula | None:
        """A point of symmetry. It is sought from the tails, since the median may lie in a valley too deep to search."""
        low, high = (as_ball(self.quantile(num(Fraction(each, 97))).enclose()) for each in (1, 96))
        candidate = guessed((low + high) / 2)
        return candidate if candidate is not None and self.is_symmetric(candidate) else None

    def _gaps(self) -> list[tuple[Formula, Formula]]:
        return gaps(self.posterior)

    def _at_an_end(self, excess: Real) -> arb:
        """A quantile that is nearer to an end of the support than this precision can tell, as 1 - 1e-1000 is."""
        low, high = position(self.low), position(self.high)
        for end, inward in ((low, 1), (high, -1)):
            x = (end + inward * abs(end) * arb((1, 8 - ctx.prec))).mid()
            if low < x < high and sign(excess(x)) == inward:
                return x.union(end)
        return NAN
