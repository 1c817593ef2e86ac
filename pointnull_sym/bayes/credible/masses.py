"""Posterior probabilities and quantiles by integration, enclosed at the ambient precision."""

from bisect import bisect_left
from functools import cached_property, lru_cache

from flint import arb, ctx

from pointnull_sym.bayes.credible.measures import Balance, Measure
from pointnull_sym.bayes.credible.named import Mixture
from pointnull_sym.bayes.credible.posteriors import FormulaPosterior, Posterior, Weighted
from pointnull_sym.bayes.surveys.masses import heaviest, mass
from pointnull_sym.errors import InputError, Undecided, Undefined
from pointnull_sym.formula.calculus import ZERO
from pointnull_sym.formula.tree import Formula, num, sym
from pointnull_sym.numeric.enclose import compiled
from pointnull_sym.numeric.intervals import NAN
from pointnull_sym.numeric.points import position
from pointnull_sym.proof.quantities import searched


class _Integrated(Measure):
    """Masses by integration. What lies between each two points met so far is kept, so later integrals are short."""

    def __init__(self, posterior: FormulaPosterior) -> None:
        super().__init__(posterior)
        self.density = posterior
        self.known: dict[int, tuple[list[arb], list[arb]]] = {}  # by precision: the points, and the integrals

    def checked(self) -> "_Integrated":
        """Itself, if the posterior is proper."""
        try:
            side = searched(self.total, lambda: self.density.integral(self.low, self.high)).compare(ZERO)
        except Undefined as error:
            raise InputError(
                f"the posterior is not a proper density from {self.low!s} to {self.high!s}: {error}"
            ) from None
        except Undecided as error:
            raise Undecided(f"the density was not shown to have a finite integral: {error}") from None
        if side <= 0:
            raise InputError(f"the density's integral from {self.low!s} to {self.high!s} is not positive")
        return self

    def total(self) -> arb:
        return self._table()[1][-1]

    def _table(self) -> tuple[list[arb], list[arb]]:
        """The integrals are those up to each point from the one before, then that to the end, and lastly the whole."""
        if ctx.prec not in self.known:
            self.known[ctx.prec] = [], [self._integral(None, None)] * 2
        return self.known[ctx.prec]

    def _integral(self, start: arb | None, end: arb | None) -> arb:
        ends = {name: point for name, point in (("start", start), ("end", end)) if point is not None}
        term = self.density.integral(
            self.low if start is None else sym("start"), self.high if end is None else sym("end")
        )
        return compiled(term, list(ends))(*ends.values())

    def _place(self, x: arb) -> int:
        """How many of the integrals lie below an exact point of the support, which joins the table if it is new."""
        points, integrals = self._table()
        at = bisect_left(points, x)
        if at == len(points) or points[at] != x:
            before, after = points[at - 1] if at else None, points[at] if at < len(points) else None
            # The shorter side is integrated, and the other is what is left, unless that cancels.
            left_is_shorter = after is None or (before is not None and not after - x < x - before)
            shorter, longer = ((before, x), (x, after)) if left_is_shorter else ((x, after), (before, x))
            small = self._integral(*shorter)
            if (large := integrals[at] - small).rel_accuracy_bits() < ctx.prec - 12:
                direct = self._integral(*longer)  # very far out in a tail, this may be the looser
                large = large if large.rad() < direct.rad() else direct
            points.insert(at, x)
            integrals[at : at + 1] = [small, large] if left_is_shorter else [large, small]
        return at + 1

    def _around(self, x: arb) -> tuple[arb, arb]:
        """Exact points on either side of a ball, each clearly inside the support or else infinite."""
        low, high = position(self.low), position(self.high)
        if x <= low or x >= high:
            return (arb.neg_inf(),) * 2 if x <= low else (arb.pos_inf(),) * 2
        left, right = (x, x) if x.is_exact() else (x.lower(), x.upper())
        margin = 2 * (low.rad() + high.rad())
        left, right = left if left < high else (high - margin).lower(), right if right > low else (low + margin).upper()
        return left if low < left < high else arb.neg_inf(), right if low < right < high else arb.pos_inf()

    def _sum(self, start: arb, end: arb) -> arb:
        if not start < end:
            return arb(0)
        first = self._place(start) if start.is_finite() else 0
        last = self._place(end) if end.is_finite() else -1
        return sum(self._table()[1][first:last], arb(0))

    def unscaled(self, start: arb, end: arb) -> arb:
        if not all(each.is_finite() or (each.is_exact() and not each.is_nan()) for each in (start, end)):
            return NAN
        (outer_start, inner_start), (inner_end, outer_end) = self._around(start), self._around(end)
        return self._sum(outer_start, outer_end).union(self._sum(inner_start, inner_end))

    def mass(self, start: arb, end: arb) -> arb:
        return self.unscaled(start, end) / self.total()

    def balance(self, level: Formula) -> tuple[Balance, arb | None]:
        def height(x: arb) -> arb:
            try:
                return self.height(x)
            except Undefined:  # an isolated point, which an integral passes over
                return NAN

        return (
            lambda x: position(1 - level) * self.unscaled(arb.neg_inf(), x),
            lambda x: position(level) * self.unscaled(x, arb.pos_inf()),
            lambda x: position(1 - level) * height(x),
            lambda x: position(level) * height(x),
        ), None

    def height(self, x: arb) -> arb:
        return compiled(self.density.kernel, ["theta"])(x)


class SurveyedMeasure(_Integrated):
    """That of a long likelihood. Its `density` is the prior alone."""

    has_formula = False

    def __init__(self, posterior: Weighted) -> None:
        super().__init__(FormulaPosterior(posterior.prior, posterior.support))
        self.weighted = posterior

    def checked(self) -> "SurveyedMeasure":
        if not self.total() > 0 or not self.total().is_finite():
            raise Undecided("the posterior was not shown to have a finite and positive integral")
        return self

    def _integral(self, start: arb | None, end: arb | None) -> arb:
        return mass(*self.weighted, start, end)

    def _is_even(self, centre: Formula) -> bool:
        return self.weighted.likelihood.source.is_symmetric(centre) and super()._is_even(centre)

    def height(self, x: arb) -> arb:
        return self.weighted.likelihood.over(x) * super().height(x)

    def balance(self, level: Formula) -> tuple[Balance, arb | None]:
        return super().balance(level)[0], position(self.typical)

    @cached_property
    def typical(self) -> Formula:
        """A short number in the bulk of the posterior, from which a search need not stray into the tails."""
        return num(heaviest(*self.weighted))


@lru_cache(maxsize=16)
def measure(posterior: Posterior) -> Measure:
    if isinstance(posterior, Weighted):
        return SurveyedMeasure(posterior).checked()
    return _Integrated(posterior).checked() if isinstance(posterior, FormulaPosterior) else Mixture(posterior)
