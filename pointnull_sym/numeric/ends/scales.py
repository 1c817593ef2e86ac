"""Scales of growth as X -> oo, and bounds on them. Throughout, u is log(X).

An expansion is a list of (scale, coefficient), the largest scale first. It equals its function, and does not merely
approximate it: the remainder lives in a last, varying coefficient.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cmp_to_key
from typing import Any, NamedTuple

from flint import acb, arb, fmpq

from pointnull_sym.numeric.ends.constants import Number, Unknown, ball, sign

ZERO, ONE = fmpq(0), fmpq(1)
MEAN = arb(0).union(1).nonnegative_part()  # a varying number in [0, 1]


class Scale(NamedTuple):
    """X**power * u**logs * exp(exponent), where `exponent` has fixed coefficients and scales larger than u."""

    power: Number
    logs: Number = ZERO
    exponent: tuple[Term, ...] = ()

    def times(self, other: Scale) -> Scale:
        if self.exponent and other.exponent:
            exponent = tuple(collected(self.exponent + other.exponent))
        else:
            exponent = self.exponent or other.exponent
        return Scale(self.power + other.power, self.logs + other.logs, exponent)

    def raised(self, by: Number) -> Scale:
        exponent = tuple((scale, size * by) for scale, size in self.exponent) if self.exponent and by != 0 else ()
        return Scale(self.power * by, self.logs * by, exponent)

    def over(self, other: Scale) -> Scale:
        return self.times(other.raised(-1))

    def order(self) -> int:
        """1 if it tends to oo, -1 if to 0, and 0 if it is 1."""
        return sign(self.exponent[0][1]) if self.exponent else sign(self.power) or sign(self.logs)

    def at(self, u: Any) -> Any:
        value = (ball(self.power) * u + sum(ball(size) * scale.at(u) for scale, size in self.exponent)).exp()
        return value if self.logs == 0 else value * u ** ball(self.logs)

    def growth(self) -> Expansion:
        """The derivative of its logarithm with respect to u."""
        inner = [term for scale, size in self.exponent for term in product([(scale, size)], scale.growth())]
        return collected([*inner, (UNIT, self.power), (LOG.raised(-1), self.logs)])


Term = tuple[Scale, Number]
Expansion = list[Term]
UNIT, LINEAR, LOG = Scale(ZERO), Scale(ONE), Scale(ZERO, ONE)


def compare(one: Scale, other: Scale) -> int:
    if one.exponent is not other.exponent:
        return one.over(other).order()
    return sign(one.power - other.power) or sign(one.logs - other.logs)


def _descending(one: Term, other: Term) -> int:
    return compare(other[0], one[0])


def collected(terms: Iterable[Term]) -> Expansion:
    """In order, with like terms added and zeros dropped."""
    merged: Expansion = []
    for scale, size in sorted(terms, key=cmp_to_key(_descending)):
        if merged and not compare(merged[-1][0], scale):
            size = size + merged.pop()[1]
        if size != 0 if type(size) is fmpq else True:
            merged.append((scale, size))
    return merged


def product(left: Expansion, right: Expansion) -> Expansion:
    terms = [(one.times(other), a * b) for one, a in left for other, b in right]
    return collected(terms) if len(left) > 1 < len(right) else terms


class Region(NamedTuple):
    """The real u >= start; or, if `wedge`, the complex u with Re u >= start and |Im u| <= Re u. And start > 1."""

    start: arb
    wedge: bool = False

    def peak(self, scale: Scale) -> arb:
        """An upper bound on the size of a scale that tends to 0."""
        if scale.exponent:
            self.decay(scale)
            return scale.at(self.start).upper()
        if scale.logs == 0 or sign(scale.logs) < 0:
            return scale.at(self.start).upper()
        # exp(a*u) * u**b peaks at u = -b/a. In the wedge, |u| <= sqrt(2) * Re u.
        summit = scale.at(self.start.max(-ball(scale.logs) / ball(scale.power)))
        return (summit * arb(2) ** (ball(scale.logs) / 2) if self.wedge else summit).upper()

    def decay(self, scale: Scale) -> arb:
        """A positive rate r such that the scale falls at least as fast as exp(-r*u)."""
        lead, size = self.collapsed(scale.growth())
        if self.wedge or lead.order() < 0 or not size < 0:
            raise Unknown
        return (-size.upper() / self.peak(lead.raised(-1))).lower()

    def values(self, scale: Scale) -> Any:
        """A ball that holds a scale that tends to 0, and holds 0."""
        peak = self.peak(scale)
        return acb(arb(0, peak), arb(0, peak)) if self.wedge else MEAN * peak

    def collapsed(self, terms: Expansion) -> Term:
        """One or more terms as a single varying one."""
        (lead, size), *rest = terms
        total = ball(size) + sum(ball(each) * self.values(scale.over(lead)) for scale, each in rest)
        if not total.is_finite():
            raise Unknown
        return lead, total

    def range(self, terms: Expansion) -> Any:
        """A ball that holds an expansion with no growing term."""
        return sum((ball(size) * (self.values(scale) if scale.order() else 1) for scale, size in terms), arb(0))

    def mass(self, scale: Scale) -> Callable[[arb], arb] | None:
        """The integral of the scale from any real u >= start to oo, as a function of u; or None if it diverges."""
        a, b = ball(scale.power), ball(scale.logs)
        if scale.exponent and scale.order() < 0:
            share = MEAN / self.decay(scale)
            return lambda u: share * scale.at(u).upper()
        if scale.exponent or sign(scale.power) > 0:
            return None
        if scale.power != 0:
            return (lambda u: scale.at(u) / -a) if scale.logs == 0 else lambda u: u ** (b + 1) * (-a * u).expint(-b)
        return (lambda u: u ** (b + 1) / -(b + 1)) if sign(scale.logs + 1) < 0 else None
