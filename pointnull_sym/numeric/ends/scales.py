"""An asymptotic scale as X -> oo, and bounds on its members. Throughout, u is log(X).

An expansion is a list of terms, the largest scale first. It equals its function throughout a region, and does not
merely approximate it: the remainder lives in a varying coefficient.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cmp_to_key
from typing import NamedTuple

from flint import acb, arb, fmpq

from pointnull_sym.functions.balls import UNIT_INTERVAL
from pointnull_sym.numeric.ends.constants import NoRule, Number, ball, box, is_zero, sign

ZERO, ONE = fmpq(0), fmpq(1)


class Scale(NamedTuple):
    """X**power * u**logs * exp(exponent), a positive function. Its numbers are fixed, and `exponent` outgrows u."""

    power: Number
    logs: Number = ZERO
    exponent: tuple[ScaledTerm, ...] = ()

    def times(self, other: Scale) -> Scale:
        if self.exponent and other.exponent:
            exponent = tuple(collected(self.exponent + other.exponent))
        else:
            exponent = self.exponent or other.exponent
        return Scale(self.power + other.power, self.logs + other.logs, exponent)

    def raised(self, by: Number | int) -> Scale:
        exponent = tuple(ScaledTerm(scale, c * by) for scale, c in self.exponent) if self.exponent and by != 0 else ()
        return Scale(self.power * by, self.logs * by, exponent)

    def over(self, other: Scale) -> Scale:
        return self.times(other.raised(-1))

    def order(self) -> int:
        """1 if it tends to oo, -1 if to 0, and 0 if it is 1."""
        return sign(self.exponent[0].coefficient) if self.exponent else sign(self.power) or sign(self.logs)

    def at(self, u: arb) -> arb:
        value = (ball(self.power) * u + sum(ball(c) * scale.at(u) for scale, c in self.exponent)).exp()
        return value if self.logs == 0 else value * u ** ball(self.logs)

    def log_derivative(self) -> Expansion:
        """With respect to u: power + logs/u + the derivative of the exponent."""
        inner = [each for term in self.exponent for each in product([term], term.scale.log_derivative())]
        return collected([*inner, ScaledTerm(UNIT, self.power), ScaledTerm(LOG.raised(-1), self.logs)])


class ScaledTerm(NamedTuple):
    scale: Scale
    coefficient: Number


Expansion = list[ScaledTerm]  # 0 has no terms
UNIT, LINEAR, LOG = Scale(ZERO), Scale(ONE), Scale(ZERO, ONE)  # 1, X and u


def compare(one: Scale, other: Scale) -> int:
    """The order of one/other."""
    if one.exponent is not other.exponent:
        return one.over(other).order()
    return sign(one.power - other.power) or sign(one.logs - other.logs)


@cmp_to_key
def _descending(one: ScaledTerm, other: ScaledTerm) -> int:
    return compare(other.scale, one.scale)


def constant(number: Number) -> Expansion:
    return [] if is_zero(number) else [ScaledTerm(UNIT, number)]


def collected(terms: Iterable[ScaledTerm]) -> Expansion:
    """In order, with like terms added and zeros dropped."""
    merged: Expansion = []
    for term in sorted(terms, key=_descending):
        if merged and not compare(merged[-1].scale, term.scale):
            term = ScaledTerm(term.scale, term.coefficient + merged.pop().coefficient)
        if not is_zero(term.coefficient):
            merged.append(term)
    return merged


def product(left: Expansion, right: Expansion) -> Expansion:
    terms = [ScaledTerm(one.times(other), a * b) for one, a in left for other, b in right]
    return collected(terms) if len(left) > 1 and len(right) > 1 else terms


def split(terms: Expansion) -> tuple[Expansion, Number, Expansion]:
    """The terms that grow, the coefficient of 1, and the terms that tend to 0."""
    groups: dict[int, Expansion] = {1: [], 0: [], -1: []}
    for term in terms:
        groups[term.scale.order()].append(term)
    return groups[1], groups[0][0].coefficient if groups[0] else ZERO, groups[-1]


class Region(NamedTuple):
    """The real u >= start; or, if `sector`, the complex u with Re u >= start and |Im u| <= Re u. And start > 1."""

    start: arb
    sector: bool = False

    def maximum(self, scale: Scale) -> arb:
        """An upper bound on the modulus of a scale that does not grow."""
        if scale.exponent:
            self.decay_rate(scale)  # shows that it falls throughout
        if scale.exponent or sign(scale.logs) <= 0:
            return scale.at(self.start).upper()
        # With a < 0 < b, exp(a*u) * u**b peaks at u = -b/a. In the sector, |u| <= sqrt(2) * Re u.
        a, b = ball(scale.power), ball(scale.logs)
        peak = scale.at(self.start.max(-b / a))
        return (peak * arb(2) ** (b / 2) if self.sector else peak).upper()

    def decay_rate(self, scale: Scale) -> arb:
        """An r > 0 such that the scale's logarithmic derivative is at most -r throughout a real region."""
        lead, size = self.collapsed(scale.log_derivative())
        if self.sector or lead.order() < 0 or not ball(size) < 0:
            raise NoRule
        return (-ball(size).upper() * self.minimum(lead)).lower()

    def minimum(self, scale: Scale) -> arb:
        """A ball that holds a lower bound on the modulus of a scale that does not tend to 0."""
        return 1 / self.maximum(scale.raised(-1))

    def values(self, scale: Scale) -> arb | acb:
        """A ball that holds 0, and every value of a scale that tends to 0."""
        most = self.maximum(scale)
        return acb(arb(0, most), arb(0, most)) if self.sector else UNIT_INTERVAL * most

    def range(self, terms: Expansion) -> arb | acb:
        """A ball that holds every value of an expansion with no growing term."""
        return sum((box(c) * (self.values(scale) if scale.order() else 1) for scale, c in terms), arb(0))

    def collapsed(self, terms: Expansion) -> ScaledTerm:
        """One or more terms as a single one: the first scale, with a varying coefficient."""
        (lead, first), *rest = terms
        total = box(first) + sum(box(c) * self.values(scale.over(lead)) for scale, c in rest)
        if not total.is_finite():
            raise NoRule
        return ScaledTerm(lead, total)

    def sign(self, terms: Expansion) -> int:
        """The sign throughout the region; in a sector, that of the collapsed coefficient's real part. Else NoRule."""
        return sign(self.collapsed(terms).coefficient) if terms else 0

    def integral(self, scale: Scale) -> Callable[[arb], arb] | None:
        """The integral of the scale from any real u >= start to oo, as a function of u; or None if it diverges."""
        a, b = ball(scale.power), ball(scale.logs)
        if scale.exponent and scale.order() < 0:
            share = UNIT_INTERVAL / self.decay_rate(scale)  # beyond u it is at most scale(u) * exp(-r*(v - u))
            return lambda u: share * scale.at(u).upper()
        if scale.exponent or sign(scale.power) > 0:
            return None
        if scale.power == 0:
            return (lambda u: u ** (b + 1) / -(b + 1)) if sign(scale.logs + 1) < 0 else None
        if scale.logs == 0:
            return lambda u: scale.at(u) / -a
        return lambda u: u ** (b + 1) * (-a * u).expint(-b)  # the generalised exponential integral (DLMF 8.19.3)
