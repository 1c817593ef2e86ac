"""A bound on an inner integral or sum F(z) over a complex box that meets the real line.

If f(z, W) is analytic in z throughout the box for each W, and |f(z, W)| <= g(W) there, where g has a finite integral,
then the integral of f is analytic in z too, and at most that of g (by the theorems of Fubini and Morera). Likewise for
sums. Here g is a constant on each of finitely many panels, and an expansion beyond them.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from flint import acb, arb, ctx, fmpq

from pointnull_sym.errors import Undefined
from pointnull_sym.formula.tree import OO, Formula, node, sym
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.numeric import switches
from pointnull_sym.numeric.curves import Curve, log_slope, slope_of
from pointnull_sym.numeric.ends.constants import ConstantField, NoRule, box
from pointnull_sym.numeric.ends.expansions import Expander
from pointnull_sym.numeric.ends.scales import LINEAR, ONE, Expansion, Region, ScaledTerm, constant
from pointnull_sym.numeric.ends.tails import summed
from pointnull_sym.numeric.intervals import INFINITY, NAN, as_ball
from pointnull_sym.numeric.nested.panels import HalfLine, Panel, PartialTotal, W, factors, half_lines, refined
from pointnull_sym.numeric.scope import Scope, precision

# Tuning: these decide only how tight the bound is, and whether one is found.
_FIRST_START, _LAST_START = 4, 2**1024  # where the expansion takes over; each try is at the square of the last
_LAST_GROWING = 256
_LENGTH = 3
_PANELS, _MOST_PANELS = 120, 500


def around(x: arb) -> acb:
    """A box with the ball in its interior. A bound on the real line alone shows neither analyticity nor continuity."""
    margin = arb(0, (x.abs_lower() if x != 0 else arb(1)) * 2**-60)
    return acb(x + margin, margin)


class Majorant:
    """Of a binder whose ends are free of x."""

    def __init__(self, binder: Formula, x: str, scope: Scope) -> None:
        self.binder, self.x, self.scope, self.bits = binder, x, scope, min(max(ctx.prec, 64), 192)
        self.field = ConstantField(scope)
        self.curves: dict[tuple[Formula, Panel | fmpq], Curve] = {}

    def bound(self, z: acb, slack: float) -> arb:
        """Or infinity. It aims at 1 + `slack` times the least that this method could give."""
        with precision(self.bits), suppress(NoRule, Undefined):
            lines = half_lines(self.binder, self.x, self.scope.having({self.x: z.real}))
            shares = (share for line in lines for share in self.whole(line, z))
            return sum(refined(shares, slack, _PANELS, _MOST_PANELS), arb(0)).upper()
        return INFINITY

    def derivative(self, x: arb, order: int) -> arb:
        """Where the bound is finite around x, each half-line may be differentiated under its integral sign."""
        if not self.bound(around(x), 100).is_finite():
            return NAN
        scope, total = self.scope.having({self.x: x}), arb(0)
        with suppress(NoRule, Undefined):
            with precision(self.bits):
                lines = list(half_lines(self.binder, self.x, scope))
            for term, discrete, stop in lines:
                for _ in range(order):
                    term = slope_of(term, self.x)
                binder = node("Sum" if discrete else "Integral", term, sym(W), 1, OO if stop is None else stop - 1)
                total += as_ball(scope.value(binder))
            return total
        return NAN

    def whole(self, line: HalfLine, z: acb) -> Iterator[PartialTotal[arb]]:
        if line.stop is None:
            yield from self.parted(line, z, 1, _FIRST_START)
        elif line.stop > 1:
            yield self.panel(line.term, z, Panel(fmpq(1), fmpq(line.stop), True))

    def parted(self, line: HalfLine, z: acb, low: int, start: int) -> Iterator[PartialTotal[arb]]:
        """From `low` on, with an expansion from `start` on."""
        size = self.beyond(line, z, start)
        yield self.panel(line.term, z, Panel(fmpq(low), fmpq(start), line.discrete))
        yield PartialTotal(
            size, arb(0), size, partial(self.parted, line, z, start, start**2) if start < _LAST_START else None
        )

    def panel(self, term: Formula, z: acb, panel: Panel) -> PartialTotal[arb]:
        sample = self.curve(term, panel.middle).bound(z)
        if not sample.is_finite():
            raise NoRule  # no smaller panel would help
        if panel.is_point:
            return PartialTotal(sample, sample, arb(0))
        size = self.curve(term, panel).bound(z)
        if size.is_finite() and size > 2 * sample:  # f(z, W) = f(z, m) * exp((W - m) * a mean of f_W/f)
            rate = self.curve(log_slope(term, W), panel).over(z)
            centred = sample * (as_ball(panel.span - panel.middle) * rate.real).upper().exp()
            size = centred.upper() if centred < size else size

        def split() -> list[PartialTotal[arb]]:
            return [self.panel(term, z, half) for half in panel.halves()]

        if not size.is_finite():
            return PartialTotal(INFINITY, sample, INFINITY, split if panel.width > panel.low / 2**30 else None)
        return PartialTotal(
            (size * panel.width).upper(), sample * panel.width, ((size - sample) * panel.width).mid(), split
        )

    def curve(self, term: Formula, where: Panel | fmpq) -> Curve:
        """The term as a function of x alone. What is free of x is real, and need not be smooth in W."""
        if (term, where) not in self.curves:
            self.curves[term, where] = Curve(
                term, self.x, self.scope.having({W: where.span if isinstance(where, Panel) else where})
            )
        return self.curves[term, where]

    def beyond(self, line: HalfLine, z: acb, start: int) -> arb:
        """A bound on the part from `start` on, or infinity. Raises NoRule if no later start is likely to give one."""
        region = Region(arb(start).log().lower())
        parts = factors(line.term)  # of a factor that is free of W, only the modulus matters
        front = self.curve(node("mul", *(part for part in parts if W not in part.symbols)), fmpq(start)).bound(z)
        rest = node("mul", *(part for part in parts if W in part.symbols))
        try:
            terms = _Continued(self.field, region, self.x, z).value(switches.branched(rest, W))
            grows = bool(terms) and terms[0].scale.times(LINEAR).order() > 0
        except NoRule:
            return INFINITY
        if grows and start >= _LAST_GROWING:
            raise NoRule
        with suppress(NoRule):
            moduli = [ScaledTerm(scale, box(c).abs_upper()) for scale, c in terms]
            size = summed(moduli, arb(start).log(), discrete=line.discrete)
            if size.is_finite() and front.is_finite():
                return (size * front).upper()
        return INFINITY


class _Continued(Expander):
    """Expands as W -> oo along the real line, with a complex box for x. Success shows analyticity in x."""

    def __init__(self, field: ConstantField, region: Region, x: str, z: acb) -> None:
        super().__init__(field, region, _LENGTH, {W: [ScaledTerm(LINEAR, ONE)], x: constant(z)})
        self.x, self.z, self.own = x, z, self.variables
        self.differentiating: set[str] = set()

    def operate(self, term: Formula, args: list[Expansion]) -> Expansion:
        try:
            return super().operate(term, args)
        except NoRule:
            if term.op not in FUNCTIONS or self.variables is not self.own or self.x not in term.symbols:
                raise
        return self.by_derivative(term)

    def by_derivative(self, term: Formula) -> Expansion:
        """For a function whose series holds only on the real line: f(x + i*y) = f(x) + i*y * a mean of f'."""
        function = FUNCTIONS[term.op]
        if not function.continuous or function.has_breaks or term.op in self.differentiating:
            raise NoRule
        self.differentiating.add(term.op)
        try:
            on_line = self.value_with(term, {**self.own, self.x: constant(self.z.real)})
            slope = self.value(slope_of(term, self.x))
        finally:
            self.differentiating.remove(term.op)
        # The sum must not be taken for a real one, even where the slope is 0.
        return self.add(
            self.multiply(constant(acb(1)), on_line), self.multiply(constant(acb(0, self.z.imag.union(0))), slope)
        )
