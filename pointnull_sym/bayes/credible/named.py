"""The probabilities and quantiles of a named distribution or a mixture, from the formulas of its families."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache, partial
from itertools import accumulate

from flint import arb, ctx, fmpq

from pointnull_sym.bayes.credible.measures import Balance, Measure
from pointnull_sym.bayes.models.mixtures import FEW_COMPONENTS, Component, Distribution
from pointnull_sym.errors import Undefined
from pointnull_sym.formula.calculus import ONE, ZERO
from pointnull_sym.formula.distributions import Family
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import Formula, sym
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.enclose import precision, program, scope_of
from pointnull_sym.numeric.intervals import NAN, Value, as_ball, as_value
from pointnull_sym.numeric.points import position
from pointnull_sym.numeric.roots import ROUGH, Real
from pointnull_sym.numeric.working_out import worked_out
from pointnull_sym.proof.order import compare
from pointnull_sym.proof.quantities import Quantity

_FAINT = 24  # bits beyond the precision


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


class Mixture(Measure):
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
            return part.family, worked_out(part.weight), *map(worked_out, (part.parameters | moved).values())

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
