"""A formula near one end of its range, where x is `end + inward/X`, or `-inward*X` at an infinite end."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from flint import acb, arb, fmpq

from pointnull_sym.formula.tree import Formula, infinity, node, num
from pointnull_sym.functions.balls import UNIT_INTERVAL
from pointnull_sym.numeric import switches
from pointnull_sym.numeric.ends.constants import ConstantField, NoRule, ball, box, is_varying, sign
from pointnull_sym.numeric.ends.expansions import Expander
from pointnull_sym.numeric.ends.scales import (
    LINEAR,
    ONE,
    UNIT,
    Expansion,
    Region,
    Scale,
    ScaledTerm,
    constant,
    product,
    split,
)
from pointnull_sym.numeric.evaluator import INNER
from pointnull_sym.numeric.intervals import INFINITY

# Tuning: these decide only whether an expansion is found.
_LAST_START = 2**13  # an expansion must hold from this u on
_LENGTHS = (3, 8)  # terms to keep: few, unless they cancel
_RETRIED_STARTS = (4, 40)  # between these, a failure may be due to a divisor that cancelled, so more terms are tried
_FARTHEST_BASE = 6  # the u at which a divergent integral is parted
_SECTOR_STARTS = (1, 2, 4)  # as multiples of the start on the real line


class End(NamedTuple):
    term: Formula  # may be oo or -oo
    inward: int  # 1 at a lower end, -1 at an upper one
    field: ConstantField

    @property
    def jacobian(self) -> Scale:
        """|dx/du|."""
        return LINEAR if infinity(self.term) else Scale(-ONE)

    def expansion(self) -> Expansion:
        """That of x."""
        if infinity(self.term):
            return [ScaledTerm(LINEAR, fmpq(-self.inward))]
        return [*constant(self.field.value(self.term)), ScaledTerm(Scale(-ONE), fmpq(self.inward))]

    def at(self, u: arb) -> arb:
        """x, where X is exp(u)."""
        return sum((ball(c) * scale.at(u) for scale, c in self.expansion()), arb(0))

    def between(self, outer: arb, inner: arb) -> tuple[arb, arb]:
        """The range of x, lower end first, for u from `outer` up to `inner`."""
        return (self.at(inner), self.at(outer)) if self.inward > 0 else (self.at(outer), self.at(inner))


def order(low: Formula, high: Formula, field: ConstantField) -> int:
    """The sign of high - low."""
    if infinity(low) or infinity(high):
        return sign(fmpq(infinity(high) - infinity(low)))
    return sign(field.value(high) - field.value(low))


def position(end: Formula, field: ConstantField) -> arb:
    return infinity(end) * INFINITY if infinity(end) else ball(field.value(end))


def first_start(end: End, low: arb, high: arb) -> arb:
    """A value of u = log(X) > 1 beyond which lies only a part of the range that is clear of its other end."""
    other = high if end.inward > 0 else low
    if not other.is_finite():
        return arb(4).log().upper()
    if infinity(end.term):
        return (4 + 2 * (-end.inward * other).max(0)).log().upper()
    return (4 / (high - low).lower().min(1)).log().upper()


def tails(body: Formula, x: str, end: End, start: arb) -> Iterator[Tail]:
    """Expansions that start ever nearer to the end, from u = start > 1 on."""
    while start < _LAST_START:
        best = None
        for length in _LENGTHS:
            try:
                best = Tail(body, x, end, start, length)
            except NoRule:
                if not _RETRIED_STARTS[0] < start < _RETRIED_STARTS[1]:
                    break
            if best and not best.is_vague():
                break
        if best:
            yield best
        start = 2 * start


class Continuation(NamedTuple):
    """The expansion of an analytic continuation into a sector. It has only powers and logarithms."""

    terms: Expansion
    region: Region
    narrow: bool  # if so, it holds only where |Im u| <= 1/2


class Tail:
    """An expansion that holds for all u = log(X) >= start. Raises NoRule if it cannot be made."""

    def __init__(self, body: Formula, x: str, end: End, start: arb, length: int) -> None:
        self.x, self.end, self.start, self.length, self.region = x, end, start, length, Region(start)
        self.expander = _WithIntegrals(end.field, self.region, length, {x: end.expansion()})
        self.smooth = switches.settled(body, x, end.field.scope, self._outcome)  # the body, beyond the start
        self.terms = self.expander.value(self.smooth)

    def renewed(self, u: arb) -> Tail:
        """For the part beyond u. What bounds an inner integral is crude, and improves with the start."""
        if u > self.start and any(part.op == INNER for part in self.smooth.walk()) and not self.continuation:
            with suppress(NoRule):
                tail = Tail(self.smooth, self.x, self.end, u.lower(), self.length)
                new, old = tail.integral(u), self.integral(u)
                if new is not None and old is not None and new.rad() < old.rad():
                    return tail
        return self

    def _outcome(self, switch: Formula) -> Formula | None:
        """The one value that a floor or a condition has beyond the start; or None if it may change for ever."""
        if switch.op != "floor":
            margin = switches.margin(switch)
            side = 0 if margin is None else self._side(self.expander.value(margin))
            return switches.outcome(switch, side) if side else None
        terms = self.expander.value(switch.args[0])
        if terms and terms[0].scale.order() > 0:
            return None
        if not abs(middle := ball(self.region.range(terms)).mid()) < 2**50:
            raise NoRule
        nearest = round(float(middle))
        excess = self.expander.value(switch.args[0] - nearest)
        if not (side := self._side(excess)):
            return None
        if not abs(self.region.range(excess)) < 1:
            raise NoRule
        return num(nearest if side > 0 else nearest - 1)

    def _side(self, terms: Expansion) -> int:
        """The sign; 0 if it may never settle; NoRule if it settles only further out."""
        return self.region.sign(terms) if terms and not is_varying(terms[0].coefficient) else 0

    def is_vague(self) -> bool:
        """Whether terms that cancelled or vanished have left too little to go on. It only guides the search."""
        if not self.terms:
            return False
        first, last = self.terms[0], self.terms[-1]
        if first.scale.exponent or len(self.terms) > 2 or not is_varying(last.coefficient):
            return self.expander.cancels and is_varying(first.coefficient)
        return self.expander.cancels or ball(last.coefficient).contains(0)

    def is_crude(self, terms: Expansion) -> bool:
        """Whether the remainder swamps the first term at the start. It only guides the search."""
        if len(terms) < 2 or terms[0].scale.exponent:
            return False
        first, last = (box(c).abs_upper() * scale.at(self.start) for scale, c in (terms[0], terms[-1]))
        return bool(last > first * 2**40)

    @cached_property
    def has_crude_continuation(self) -> bool:
        """Whether its bound in the sector is far above its values. It only guides the search."""
        if self.continuation is None or not (self.terms and self.continuation.terms):
            return False
        terms, region, _ = self.continuation
        real, continued = (box(c).abs_upper() * scale.at(region.start) for scale, c in (self.terms[0], terms[0]))
        return self.is_crude(terms) or bool(continued > real * 2**40)

    def sign(self) -> int:
        """1 or -1 if the body is that times its first scale times a factor that stays away from 0. Else 0."""
        with suppress(NoRule):
            return self.region.sign(self.terms)
        return 0

    def supremum(self) -> tuple[arb, arb, bool]:
        """Bounds on it, and whether it is the limit at the end and is not attained."""
        growing, limit, small = split(self.terms)
        if growing:
            lead, c = self.region.collapsed(self.terms)
            if ball(c) < 0:
                return -INFINITY, (ball(c).upper() * self.region.minimum(lead)).upper(), False
            return (INFINITY if ball(c) > 0 else -INFINITY), INFINITY, False
        if not small:
            return ball(limit).lower(), ball(limit).upper(), False
        lead, c = self.region.collapsed(small)
        excess = ball(c).upper().max(0) * self.region.maximum(lead)
        return ball(limit).lower(), (ball(limit) + excess).upper(), ball(c) < 0 and not is_varying(limit)

    def integral(self, u: arb) -> arb | None:
        """The integral over x of the part beyond u, or None if its first scale is not integrable.

        Each scale is positive, so by the mean value theorem a varying coefficient can be taken out of its integral.
        """
        total = arb(0)
        for coefficient, integral in self._integrals:
            if integral is None:
                return None
            total += coefficient * integral(u)
        return total

    @cached_property
    def _integrals(self) -> list[tuple[arb, Callable[[arb], arb] | None]]:
        return [(ball(c), self.region.integral(scale.times(self.end.jacobian))) for scale, c in self.terms]

    @cached_property
    def continuation(self) -> Continuation | None:
        if any(term.scale.exponent for term in self.terms):
            return None
        for factor in _SECTOR_STARTS:
            region = Region(self.start * factor, sector=True)
            expander = Expander(self.end.field, region, self.length, {self.x: self.end.expansion()})
            with suppress(NoRule):
                terms = expander.value(self.smooth)
                if any(term.scale.exponent for term in terms):
                    return None
                return Continuation(terms, region, expander.narrow)
        return None

    def disc_sum(self, u: arb) -> arb:
        """A bound on the sum of |body| at any z[j] with |z[j]| >= exp(u) + j and |arg z[j]| <= 1/2, or infinity."""
        if self.continuation is None or not u >= self.continuation.region.start:
            return INFINITY
        # There Re log z <= |log z| <= 2 Re log z.
        moduli = [ScaledTerm(scale, abs(box(c)) * 2 ** ball(scale.logs).max(0)) for scale, c in self.continuation.terms]
        return summed(moduli, u).upper()

    def bound(self, u: acb) -> arb:
        """A bound on the body times |dx/du| over a complex box of u on which it is analytic, or infinity."""
        if self.continuation is None:
            return INFINITY
        (terms, region, narrow), least, most = self.continuation, u.real.lower(), u.abs_upper()
        if not (least >= region.start and abs(u.imag) <= (0.5 if narrow else least)):
            return INFINITY
        total = arb(0)
        for scale, c in terms:  # |exp(a*u) * u**b| is exp(a * Re u) * |u|**b
            a, b = ball(scale.power + self.end.jacobian.power), ball(scale.logs)
            total += box(c).abs_upper() * (a * u.real).upper().exp() * (least**b).max(most**b)
        return total.upper()


def summed(terms: Expansion, u: arb, *, discrete: bool = True) -> arb:
    """The sum from X = exp(u) on, or else the integral. A falling scale's sum is that plus part of its first term."""
    total, region = arb(0), Region(u)
    for scale, c in terms:
        integral = region.integral(scale.times(LINEAR))
        if integral is None or (discrete and region.sign(scale.log_derivative()) >= 0):
            raise NoRule
        total += ball(c) * (integral(u) + UNIT_INTERVAL * scale.at(u) if discrete else integral(u))
    return total


class _WithIntegrals(Expander):
    """Also expands an integral whose ends vary, but whose integrand does not. For a real region only."""

    def whole(self, term: Formula) -> Expansion | None:
        if term.op != "Integral" or not self.varies(term):
            return super().whole(term)
        if not (term.body.symbols - term.variable.symbols).isdisjoint(self.variables):
            raise NoRule
        (low, before), (high, after) = (self.from_limit(term, end) for end in term.ends)
        return self.add(self.value(node("Integral", term.body, term.variable, low, high)), after, self.negative(before))

    def from_limit(self, integral: Formula, end: Formula) -> tuple[Formula, Expansion]:
        """The limit of one end, and the integral from that limit to the end."""
        if not self.varies(end):
            return end, []
        point, inward, large, start = self.approach(self.value(end))
        if not start > 1:
            raise NoRule
        approached = End(point, inward, self.field)
        y, parts = integral.variable.value, []
        body = switches.branched(integral.body, y)
        terms = product(Tail(body, y, approached, start, self.length).terms, [ScaledTerm(approached.jacobian, ONE)])
        if terms and terms[0].scale.order() >= 0:
            return self.from_near(body, y, approached, large, start)
        for scale, c in terms:
            # The integral of a scale beyond u is its value at u over its rate of decay, or else a fraction of that.
            is_power = scale == Scale(scale.power)
            share = -1 / scale.power if is_power else UNIT_INTERVAL / Region(start).decay_rate(scale)
            parts.append(self.multiply(constant(c * share * approached.inward), self.composed(scale, large)))
        return approached.term, self.add(*parts)

    def from_near(self, body: Formula, y: str, end: End, large: Expansion, start: arb) -> tuple[Formula, Expansion]:
        """As `from_limit`, from a point near a limit at which the integral may diverge. There X is `first`."""
        first = int(start.min(_FARTHEST_BASE).exp().lower().floor().lower().fmpz())
        if first < 3:
            raise NoRule
        tail, u, parts = Tail(body, y, end, arb(first).log().lower(), self.length), self.log(large), []
        for scale, c in product(tail.terms, [ScaledTerm(end.jacobian, ONE)]):
            if scale == Scale(scale.power) and scale.order():
                value = self.add(
                    self.composed(scale, large), constant(-self.field.apply("pow", fmpq(first), scale.power))
                )
                value = self.multiply(constant(1 / scale.power), value)
            elif scale == UNIT:
                value = self.add(u, constant(-self.field.apply("log", fmpq(first))))
            elif scale.order() > 0:
                if tail.region.sign(scale.log_derivative()) <= 0:
                    raise NoRule
                # It rises, so its integral is at most the length in u times its last value.
                value = self.multiply(constant(UNIT_INTERVAL), u, self.composed(scale, large))
            else:
                value = self.multiply(constant(UNIT_INTERVAL * tail.region.maximum(scale)), u)
            parts.append(self.multiply(constant(c * -end.inward), value))
        base = num(-end.inward * first) if infinity(end.term) else end.term + num(end.inward) / first
        return base, self.add(*parts)

    def composed(self, scale: Scale, large: Expansion) -> Expansion:
        """The scale, with another function that tends to oo in place of X."""
        exponent = self.add(*(self.multiply(constant(c), self.composed(each, large)) for each, c in scale.exponent))
        value = self.multiply(self.exp(exponent), self.power(large, scale.power))
        return value if scale.logs == 0 else self.multiply(value, self.power(self.log(large), scale.logs))
