"""A formula near one end of its range, where x is `end + inward/X`, or `-inward*X` at an infinite end."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from flint import acb, arb, fmpq

from pointnull_sym.formula.tree import OO, Formula, infinity, node, num
from pointnull_sym.numeric import switches
from pointnull_sym.numeric.ends.constants import Field, Unknown, ball, is_varying, sign
from pointnull_sym.numeric.ends.expansions import Expander, split
from pointnull_sym.numeric.ends.scales import LINEAR, MEAN, ONE, UNIT, Expansion, Region, Scale, collected, product

_FARTHEST = 2**13  # an expansion must hold from X = 2**this on
_LENGTHS = (3, 8)  # terms to keep: few, unless they cancel


class End(NamedTuple):
    term: Formula  # may be oo or -oo
    inward: int  # 1 at a lower end, -1 at an upper one
    field: Field

    @property
    def step(self) -> int:
        """The power of X in x."""
        return 1 if infinity(self.term) else -1

    def expansion(self) -> Expansion:
        if infinity(self.term):
            return [(LINEAR, fmpq(-self.inward))]
        return collected([(UNIT, self.field.value(self.term)), (Scale(-ONE), fmpq(self.inward))])

    def at(self, u: arb) -> arb:
        """x, where X is exp(u)."""
        return sum(ball(size) * scale.at(u) for scale, size in self.expansion())


def order(low: Formula, high: Formula, field: Field) -> int:
    """The sign of high - low."""
    if infinity(low) or infinity(high):
        return sign(fmpq(infinity(high) - infinity(low)))
    return sign(field.value(high) - field.value(low))


def position(end: Formula, field: Field) -> arb:
    return infinity(end) * arb.pos_inf() if infinity(end) else ball(field.value(end))


def first_start(end: End, low: arb, high: arb) -> arb:
    """A value of u = log(X) beyond which lies only a part of the range that is clear of its other end."""
    other = high if end.inward > 0 else low
    if infinity(end.term):
        return (4 + 2 * (-end.inward * other).max(0) if other.is_finite() else arb(4)).log().upper()
    return (4 / (high - low).lower().min(1) if other.is_finite() else arb(4)).log().upper()


class _WithIntegrals(Expander):
    """Also expands an integral whose ends vary, but whose integrand does not."""

    def binder(self, term: Formula, values: dict[str, Expansion]) -> Expansion:
        if term.op != "Integral" or self.region.wedge:
            raise Unknown
        body, y, *ends = term.args
        if not values.keys().isdisjoint(body.symbols - y.symbols):
            raise Unknown
        (start, before), (end, after) = (self.overshoot(body, y.value, each, values) for each in ends)
        whole = self.expand(node("Integral", body, y, start, end), {})
        return self.add(whole, after, self.operate("neg", [before]))

    def overshoot(self, body: Formula, y: str, end: Formula, values: dict[str, Expansion]) -> tuple[Formula, Expansion]:
        """The limit of one end, and the integral from that limit to the end."""
        if end.symbols.isdisjoint(values):
            return end, []
        growing, limit, small = split(terms := self.expand(end, values))
        if not (growing or (small and type(limit) is fmpq)):
            raise Unknown
        side = sign(self.region.collapsed(terms if growing else small)[1])
        distance = product([(UNIT, fmpq(side))], terms if growing else small)
        if growing:
            approached, large = End(OO if side > 0 else -OO, -side, self.field), distance
        else:
            approached, large = End(num(Fraction(str(limit))), side, self.field), self.power(distance, -ONE)
        lead, size = self.region.collapsed(large)
        start = (size.lower() / self.region.peak(lead.raised(-1))).log().lower()
        if not start > 1:
            raise Unknown
        parts = []
        for scale, size in Tail(switches.branched(body, y), y, approached, start, self.length).terms:
            scale = scale.times(Scale(fmpq(approached.step)))
            if scale.order() >= 0:
                raise Unknown
            share = -1 / scale.power if scale == Scale(scale.power) else MEAN / Region(start).decay(scale)
            parts.append(product([(UNIT, size * share * approached.inward)], self.composed(scale, large)))
        return approached.term, self.add(*parts)

    def composed(self, scale: Scale, large: Expansion) -> Expansion:
        """The scale, with another function that tends to oo in place of X."""
        exponent = [product([(UNIT, size)], self.composed(each, large)) for each, size in scale.exponent]
        logs = [self.power(self.log(large), scale.logs)] if scale.logs != 0 else []
        powers = [self.power(large, scale.power)] if scale.power != 0 else []
        return self.multiply(self.exp(self.add(*exponent)), *powers, *logs)


class Tail:
    """An expansion that holds for all u = log(X) >= start. Raises Unknown if it cannot be made."""

    def __init__(self, body: Formula, x: str, end: End, start: arb, length: int) -> None:
        self.x, self.end, self.start, self.length = x, end, start, length
        self.expander = _WithIntegrals(end.field, Region(start), length)
        self.smooth = switches.settled(body, x, end.field.point, self._branch)  # the body, beyond the start
        self.terms = self._expanded(self.expander, self.smooth)

    def _expanded(self, expander: Expander, term: Formula) -> Expansion:
        return expander.expand(term, {self.x: self.end.expansion()})

    def _branch(self, switch: Formula) -> Formula | None:
        difference, level = switches.margin(switch), 0
        if switch.op == "floor":
            terms = self._expanded(self.expander, switch.args[0])
            if terms and terms[0][0].order() > 0:
                return None
            if not abs(limit := Region(self.start).range(terms).mid()) < 2**50:
                raise Unknown
            level = round(float(limit))
            difference = switch.args[0] - level
        terms = [] if difference is None else self._expanded(self.expander, difference)
        if not terms or is_varying(terms[0][1]):
            return None
        side = sign(Region(self.start).collapsed(terms)[1])
        if switch.op != "floor":
            return switches.outcome(switch, side)
        if not abs(Region(self.start).range(terms)) < 1:
            raise Unknown
        return num(level - (side < 0))

    def is_vague(self) -> bool:
        """Whether terms that cancelled or vanished have left too little to go on."""
        if not self.terms or self.terms[0][0].exponent or len(self.terms) > 2 or not is_varying(self.terms[-1][1]):
            return bool(self.terms and self.expander.cancels and is_varying(self.terms[0][1]))
        return self.expander.cancels or self.terms[-1][1].contains(0)

    def sign(self) -> int:
        """1 or -1 if the body has that sign throughout, else 0."""
        size = Region(self.start).collapsed(self.terms)[1] if self.terms else 0
        return int(size > 0) - int(size < 0)

    def supremum(self) -> tuple[arb, arb, bool]:
        """Bounds on it, and whether it is the limit at the end and is not attained."""
        region, unbounded = Region(self.start), arb.pos_inf()
        limit = sum((ball(size) for scale, size in self.terms if not scale.order()), arb(0))
        if not (rest := [term for term in self.terms if term[0].order()]):
            return limit.lower(), limit.upper(), False
        if rest[0][0].order() > 0:
            lead, size = region.collapsed(self.terms)
            upper = (size.upper() / region.peak(lead.raised(-1))).upper() if size < 0 else unbounded
            return (unbounded if size > 0 else -unbounded), upper, False
        lead, size = region.collapsed(rest)
        unattained = size < 0 and not any(is_varying(each) for scale, each in self.terms if not scale.order())
        return limit.lower(), (limit + size.upper().max(0) * region.peak(lead)).upper(), unattained

    def integral(self, u: arb) -> arb | None:
        """The integral over x of the part beyond u, or None if its first term is not integrable."""
        if any(mass is None for _, mass in self._masses):
            return None
        return sum((size * mass(u) for size, mass in self._masses if mass), arb(0))

    @cached_property
    def _masses(self) -> list[tuple[arb, Callable[[arb], arb] | None]]:
        jacobian = Scale(fmpq(self.end.step))  # |dx/du|
        return [(ball(size), Region(self.start).mass(scale.times(jacobian))) for scale, size in self.terms]

    def sum(self, u: arb) -> arb:
        """The sum over X = exp(u), exp(u) + 1, ..."""
        return _summed(self.terms, u)

    def disc_sum(self, u: arb) -> arb:
        """A bound on the sum of |body| at any z[j] with |z[j]| >= exp(u) + j and |arg z[j]| <= 1/2, or infinity."""
        if self.wedge is None or not u >= self.wedge[0].region.start:
            return arb.pos_inf()
        # There Re log z <= |log z| <= 2 Re log z.
        sizes = [(scale, abs(ball(size)) * 2 ** ball(scale.logs).max(0)) for scale, size in self.wedge[1]]
        return _summed(sizes, u).upper()

    @cached_property
    def wedge(self) -> tuple[Expander, Expansion] | None:
        """The expansion of the body's analytic continuation, if it has only powers and logarithms."""
        if not any(scale.exponent for scale, _ in self.terms):
            for doublings in range(3):
                expander = Expander(self.end.field, Region(self.start * 2**doublings, wedge=True), self.length)
                try:
                    terms = self._expanded(expander, self.smooth)
                    return None if any(scale.exponent for scale, _ in terms) else (expander, terms)
                except Unknown:
                    continue
        return None

    def bound(self, u: acb) -> arb:
        """A bound on the body times |dx/du| over a complex box of u on which it is analytic, or infinity."""
        if self.wedge is None:
            return arb.pos_inf()
        (expander, terms), low, high = self.wedge, u.real.lower(), u.abs_upper()
        if not (low >= expander.region.start and abs(u.imag) <= (0.5 if expander.narrow else low)):
            return arb.pos_inf()
        total = arb(0)
        for scale, size in terms:
            logs = ball(scale.logs)
            power = (ball(scale.power + self.end.step) * u.real).upper().exp()
            total += ball(size).abs_upper() * power * (low**logs).max(high**logs)
        return total.upper()


def _summed(terms: Expansion, u: arb) -> arb:
    """A falling scale adds up to its integral and some part of its first term."""
    total, region = arb(0), Region(u)
    for scale, size in terms:
        mass = region.mass(scale.times(LINEAR))
        if mass is None or not region.collapsed(scale.growth())[1] < 0:
            raise Unknown
        total += ball(size) * (mass(u) + MEAN * scale.at(u))
    return total


def tails(body: Formula, x: str, end: End, start: arb) -> Iterator[Tail]:
    """Expansions that start ever nearer to the end, from u = start > 1 on."""
    while start < _FARTHEST:
        best = None
        for length in _LENGTHS:
            try:
                best = Tail(body, x, end, start, length)
            except Unknown:
                if not 4 < start < 40:  # by then, the cause may be a divisor that cancelled
                    break
            if best and not best.is_vague():
                break
        if best:
            yield best
        start = 2 * start
