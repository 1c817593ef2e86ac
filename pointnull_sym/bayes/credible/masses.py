"""Posterior probabilities and quantiles, enclosed at the ambient precision."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache, partial
from itertools import accumulate

from flint import arb, ctx, fmpq

from pointnull_sym.bayes.answers import Withheld
from pointnull_sym.bayes.credible.posteriors import Density, Posterior, Weighted, gaps
from pointnull_sym.bayes.models.mixtures import FEW_COMPONENTS, Component, Distribution
from pointnull_sym.bayes.models.parameter import AXIS, THETA
from pointnull_sym.bayes.surveys.masses import heaviest, mass
from pointnull_sym.errors import InputError, Undecided, Undefined
from pointnull_sym.formula.calculus import ONE, ZERO
from pointnull_sym.formula.distributions import Family
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import Formula, infinity, node, num, sym
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.enclose import compiled, precision, program, scope_of
from pointnull_sym.numeric.intervals import NAN, Value, as_ball, as_value
from pointnull_sym.numeric.points import guessed, position
from pointnull_sym.numeric.roots import ROUGH, Real, root, sign
from pointnull_sym.numeric.tidying import tidied
from pointnull_sym.proof.order import compare
from pointnull_sym.proof.quantities import Quantity, searched, worded

# At x: two amounts whose difference has the sign of P(theta <= x) - level, the rate at which the first rises, and
# that at which the second falls. Neither amount cancels, however far out in a tail or a valley x lies.
Balance = tuple[Real, Real, Real, Real]

_FAINT = 24  # bits beyond the precision


class Measure:
    """What the kinds of posterior share."""

    has_formula = True

    def __init__(self, posterior: Distribution | Density) -> None:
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
            if last[1].is_zero() or last[2].is_zero():
                return arb(sign(last[1] - last[2]) or NAN)
            return (last[1] / last[2]).log()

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
            candidate = guessed(enclose())
            return candidate if candidate is not None and not self.side(candidate, level) else None

        return searched(enclose, exact)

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


@cache
def _programs(family: Family) -> dict[tuple[str, bool], Callable[[Sequence[Value]], Value]]:
    """A family's functions of its parameters and x, inside its support (True) or anywhere. All members share them."""
    generic, x = Component(family, tuple(map(sym, family.parameters))), sym("x")
    outside = {"density": (ZERO, ZERO), "below": (ZERO, ONE), "above": (ONE, ZERO)}
    terms = {(name, False): generic.extended(getattr(family, name), x, *ends) for name, ends in outside.items()}
    terms |= {(name, True): template(getattr(family, name)) for name in outside}
    terms["near", True] = template(family.near).subs({"z": x})
    return {key: program(term, (*family.parameters, "x")) for key, term in terms.items()}


class _Named:
    """One component of a mixture."""

    def __init__(self, part: Component) -> None:
        self.part, self.programs = part, _programs(part.family)
        self.weight, *self.arguments = (Quantity(each).enclose for each in (part.weight, *part.arguments))
        with precision(2 * ROUGH):
            self.low, self.high = map(position, part.support)
        self._bits = 0
        self._bulks: dict[int, tuple[arb, arb]] = {}
        self._density: Real | None = None

    def near(self, z: arb) -> arb:
        return self._run("near", True, z).mid()

    @cached_property
    def middle(self) -> arb:
        with precision(2 * ROUGH):
            return self.near(arb(0))

    def bulk(self) -> tuple[arb, arb]:
        """Two points beyond each of which its mass is faint at this precision. NAN stands for one not found."""
        if ctx.prec not in self._bulks:
            faint = arb((1, -ctx.prec - _FAINT))
            low, high = NAN, NAN
            with suppress(Undefined):
                low, high = (self.near(side * (-2 * faint.log()).sqrt()) for side in (-1, 1))
            self._bulks[ctx.prec] = (
                low if low.is_finite() and self.at("below", low) < faint else NAN,
                high if high.is_finite() and self.at("above", high) < faint else NAN,
            )
        return self._bulks[ctx.prec]

    def _run(self, name: str, inside: bool, x: arb) -> arb:
        return as_ball(self.programs[name, inside]([*[argument() for argument in self.arguments], as_value(x)]))

    def at(self, name: str, x: arb) -> arb:
        inside = self.low < x < self.high
        if inside and name == "density":
            return self._bound_density()(x)
        value = self._run(name, inside, x)
        if value.is_finite() or x.is_exact() or name == "density":
            return value
        return self.at(name, x.lower()).union(self.at(name, x.upper()))  # the ball hangs over an end of the support

    def _bound_density(self) -> Real:
        """With its constants worked out once. It checks no domain, and needs none inside the support."""
        if self._density is None or ctx.prec > self._bits:
            self._bits = max(ctx.prec, 4 * ROUGH)
            with precision(self._bits):
                point = {name: value() for name, value in zip(self.part.family.parameters, self.arguments, strict=True)}
                self._density = Curve(template(self.part.family.density), "x", scope_of(point)).at
        return self._density

    def mass(self, start: arb, end: arb) -> arb:
        if not (start.is_finite() or start < 0) or not (end.is_finite() or end > 0):
            return NAN
        if not end.is_finite():
            return self.at("above", start) if start.is_finite() else arb(1)
        if not start.is_finite():
            return self.at("below", end)
        if start > self.middle:
            return self.at("above", start) - self.at("above", end)
        return self.at("below", end) - self.at("below", start)


def _summed(parts: list[_Named], name: str, start: Callable[[int], arb] = lambda _: arb(0)) -> Real:
    def summed(x: arb) -> arb:
        total = start(ctx.prec)
        for each in parts:
            total += each.at(name, x) * each.weight()
        return total

    return summed


class _Mixture(Measure):
    def __init__(self, posterior: Distribution) -> None:
        super().__init__(posterior)
        self.parts = list(map(_Named, posterior.components))
        if len(self.parts) > 1:
            self.parts.sort(key=lambda each: each.middle)

    def mass(self, start: arb, end: arb) -> arb:
        """The components that lie far off are only bounded, unless the others have too little mass there."""
        near, far, faint = list[_Named](), list[_Named](), arb((1, -ctx.prec - _FAINT))
        for each in self.parts:
            low, high = each.bulk() if len(self.parts) > FEW_COMPONENTS else (NAN, NAN)
            (far if end < low or start > high else near).append(each)
        found = sum((each.weight() * each.mass(start, end) for each in near), arb(0))
        if far and found > arb((1, -_FAINT)):
            return found + arb(0, faint)
        return sum((each.weight() * each.mass(start, end) for each in far), found)

    def _is_even(self, centre: Formula) -> bool:
        """A large mixture is too long for the prover, but its components may plainly pair off."""

        def reflected(part: Component, side: int) -> tuple[object, ...]:
            moved = {part.family.centre: side * (part.parameters[part.family.centre] - centre)}
            return part.family, tidied(part.weight), *map(tidied, (part.parameters | moved).values())

        parts = [each.part for each in self.parts]
        if not all(part.family.centre in part.parameters for part in parts):
            return super()._is_even(centre)
        own, mirrored = (Counter(reflected(part, side) for part in parts) for side in (1, -1))
        return own == mirrored or super()._is_even(centre)

    def _gaps(self) -> list[tuple[Formula, Formula]]:
        return [] if any(each.part.support == (self.low, self.high) for each in self.parts) else super()._gaps()

    def quantile(self, level: Formula) -> Quantity:
        part = self.parts[0].part
        if len(self.parts) == 1 and part.family.centre and not compare(2 * level, 1):
            return Quantity(part.at(part.family.centre))
        if len(self.parts) == 1 and part.family.quantile:
            return Quantity(part.at(part.family.quantile, q=level))
        return super().quantile(level)

    def balance(self, level: Formula) -> tuple[Balance, arb | None]:
        # P(theta <= x) is the weight of the first components, less their upper tails, plus the lower tails of the rest.
        wanted = Quantity(level).enclose
        with precision(ROUGH):
            weights = [as_ball(each.weight()) for each in self.parts]
            shortfalls = [as_ball(wanted()) - passed for passed in accumulate(weights, initial=arb(0))]
            count = min(range(len(shortfalls)), key=lambda count: abs(shortfalls[count]).mid())
            within = min(max(count if shortfalls[count] > 0 else count - 1, 0), len(weights) - 1)
            z = -arb(2).sqrt() * (2 * shortfalls[within] / weights[within]).mid().erfcinv()
        first, rest = self.parts[:count], self.parts[count:]
        with precision(2 * ROUGH):
            guess = self.parts[within].near(z) if z.is_finite() else None

        @lru_cache(maxsize=8)
        def surplus(side: int, bits: int) -> arb:
            return as_ball(side * (sum((each.weight() for each in first), fmpq(0)) - wanted())).max(0)

        plus, minus = _summed(rest, "below", partial(surplus, 1)), _summed(first, "above", partial(surplus, -1))
        return (plus, minus, _summed(rest, "density"), _summed(first, "density")), guess


class _Integrated(Measure):
    """Masses by integration. What lies between each two points met so far is kept, so later integrals are short."""

    def __init__(self, posterior: Density) -> None:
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
                large = self._integral(*longer)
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


class Surveyed(_Integrated):
    """That of a long likelihood. Its `density` is the prior alone."""

    has_formula = False

    def __init__(self, posterior: Weighted) -> None:
        super().__init__(Density(posterior.prior, posterior.support))
        self.weighted = posterior

    def checked(self) -> "Surveyed":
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
        return Surveyed(posterior).checked()
    return _Integrated(posterior).checked() if isinstance(posterior, Density) else _Mixture(posterior)
