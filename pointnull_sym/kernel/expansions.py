"""The arithmetic of asymptotic expansions as t -> oo, with their error terms carried rigorously.

A scale is y**power * exp(a sum of multiples of scales that tend to oo), where y = log(log(t)). So log(t) is exp(y), and
t is exp(log(t)). Any two scales compare, and an expansion is a sum of scales with coefficients, plus o(a scale).
Nothing here depends on how many logarithms lead from t to y, so the caller may take more than two.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache, cmp_to_key, reduce
from itertools import count
from math import factorial
from typing import NamedTuple

from pointnull_sym.formula.tree import node
from pointnull_sym.kernel.arithmetic import Arithmetic
from pointnull_sym.kernel.clauses import sign_of
from pointnull_sym.kernel.proofs import Stuck
from pointnull_sym.kernel.ratios import Ratio

MAX_FACTORS = 8  # of a whole power that is multiplied out; it bears on what is found, never on whether it is right


class GrowthRate(NamedTuple):
    power: Fraction = Fraction(0)
    exponent: Terms = ()


Terms = tuple[tuple[GrowthRate, Ratio], ...]  # scales with their coefficients, the largest first
UNIT, LOG_LOG_T = GrowthRate(), GrowthRate(Fraction(1))


class AsymptoticSum(NamedTuple):
    """No term's scale is below that of the error."""

    terms: Terms = ()
    error: GrowthRate | None = None  # None where it is exact

    @property
    def size(self) -> GrowthRate | None:
        """A scale that the value is big-O of; None for an exact zero."""
        return self.terms[0][0] if self.terms else self.error


class TooShort(Stuck):
    """More terms might tell."""

    def __init__(self) -> None:
        super().__init__("the leading terms cancel")


class TooFast(Stuck):
    """A slower y might tell."""

    def __init__(self) -> None:
        super().__init__("the logarithms are nested too deeply")


class Expansions:
    """Operations that keep `length` terms, over coefficients of which `arithmetic` knows the signs."""

    def __init__(self, arithmetic: Arithmetic) -> None:
        self.arithmetic, self.one, self.length = arithmetic, arithmetic.ratio(1), 2
        self.order, self.times = cache(self._order), cache(self._times)

    def sign(self, coefficient: Ratio) -> int:
        """1 or -1."""
        if sign := self.arithmetic.sign(coefficient):
            return sign
        raise Stuck(f"{coefficient.formula()!s} is zero, though not plainly so")

    def _order(self, a: GrowthRate, b: GrowthRate) -> int:
        """1 if a grows faster than b, -1 if slower, 0 if they are the same.

        Each scale in an exponent outgrows log(y), so the powers of y count only where the exponents are equal.
        """
        gap = () if a.exponent is b.exponent else self._merged([*a.exponent, *((s, -c) for s, c in b.exponent)])
        if not gap:
            return sign_of(a.power - b.power)
        _, coefficient = gap[0]
        return self.sign(coefficient)

    def _merged(self, terms: Iterable[tuple[GrowthRate, Ratio]]) -> Terms:
        """In decreasing order, with each scale once."""
        merged: list[tuple[GrowthRate, Ratio]] = []
        size = cmp_to_key(self.order)
        for scale, value in sorted(terms, key=lambda term: size(term[0]), reverse=True):
            if merged and self.order(merged[-1][0], scale) == 0:
                value += merged.pop()[1]
            merged.append((scale, value))
        return tuple((scale, value) for scale, value in merged if not value.is_zero)

    def _times(self, a: GrowthRate, b: GrowthRate) -> GrowthRate:
        return GrowthRate(a.power + b.power, self._merged(a.exponent + b.exponent))

    def _raised(self, scale: GrowthRate, power: Ratio) -> GrowthRate:
        if scale.power and power.constant is None:
            raise Stuck("a symbolic power of log(log(x))")
        return GrowthRate(scale.power * (power.constant or 0), self._merged((s, c * power) for s, c in scale.exponent))

    def constant(self, value: Ratio) -> AsymptoticSum:
        return AsymptoticSum(self._merged([(UNIT, value)]))

    def _cut(self, terms: Iterable[tuple[GrowthRate, Ratio]], errors: Iterable[GrowthRate | None]) -> AsymptoticSum:
        """The largest error absorbs the others, and the terms below it."""
        error = max((each for each in errors if each is not None), key=cmp_to_key(self.order), default=None)
        kept = self._merged((s, c) for s, c in terms if error is None or self.order(s, error) >= 0)
        if len(kept) > self.length:  # what is dropped is little-o of the last term that stays
            kept = kept[: self.length]
            error, _ = kept[-1]
        return AsymptoticSum(kept, error)

    def add(self, a: AsymptoticSum, b: AsymptoticSum) -> AsymptoticSum:
        return self._cut(a.terms + b.terms, [a.error, b.error])

    def multiply(self, a: AsymptoticSum, b: AsymptoticSum) -> AsymptoticSum:
        """o(s)*O(t) is o(s*t)."""
        pairs = ((a.error, b.size), (b.error, a.size))
        errors = [self.times(error, size) for error, size in pairs if error is not None and size is not None]
        return self._cut(((self.times(s, t), c * d) for s, c in a.terms for t, d in b.terms), errors)

    def taylor(self, coefficients: Iterator[Ratio], small: AsymptoticSum) -> AsymptoticSum:
        """Taylor's theorem, for a smooth function of what tends to 0: after the nth power, the rest is o(size**n)."""
        total, power = self.constant(next(coefficients)), self.constant(self.one)
        if small.size is None:
            return total
        degree = 0
        while degree < self.length and (coefficient := next(coefficients, None)) is not None:
            degree, power = degree + 1, self.multiply(power, small)
            total = self.add(total, self.multiply(self.constant(coefficient), power))
        return self.add(total, AsymptoticSum((), self._raised(small.size, self.one * degree)))

    def parts(self, value: AsymptoticSum) -> tuple[Terms, Ratio, AsymptoticSum]:
        """What tends to infinity, the constant, and what tends to 0."""
        if value.error and self.order(value.error, UNIT) > 0:
            raise TooShort
        large, level, small = (tuple((s, c) for s, c in value.terms if self.order(s, UNIT) == k) for k in (1, 0, -1))
        return large, level[0][1] if level else self.one * 0, AsymptoticSum(small, value.error)

    def limit(self, value: AsymptoticSum) -> Ratio | int:
        """The limit, or the sign of an infinite one."""
        if value.terms:
            scale, coefficient = value.terms[0]
            if self.order(scale, UNIT) > 0:
                return self.sign(coefficient)
        _, level, _ = self.parts(value)
        return level

    def leading(self, value: AsymptoticSum) -> tuple[GrowthRate, Ratio, AsymptoticSum]:
        """The value is coefficient * scale * (1 + small), where the coefficient is not zero and `small` tends to 0."""
        if not value.terms and value.error:
            raise TooShort
        if not value.terms:
            raise Stuck("the term vanishes near the point")
        scale, coefficient = value.terms[0]
        if not self.arithmetic.shows(coefficient, "!="):
            self.sign(coefficient)  # for the cases to consider
        inverse = AsymptoticSum(((self._raised(scale, -self.one), self.one / coefficient),))
        return scale, coefficient, self.multiply(AsymptoticSum(value.terms[1:], value.error), inverse)

    def power(self, base: AsymptoticSum, power: Ratio) -> AsymptoticSum:
        """(c*s*(1 + small))**p = c**p * s**p * (1 + small)**p, the last by the binomial series."""
        if power.constant in range(1, MAX_FACTORS + 1):
            return reduce(self.multiply, [base for _ in range(int(power.constant or 0))])
        scale, coefficient, small = self.leading(base)
        whole = self.arithmetic.holds(node("integer", power.formula()))
        if not whole and self.sign(coefficient) < 0:
            raise Stuck("a power of a negative base")

        def binomials() -> Iterator[Ratio]:
            value = self.one
            for k in count():
                yield value
                value = value * (power - k) / (k + 1)

        front = AsymptoticSum(((self._raised(scale, power), self.arithmetic.power(coefficient, power)),))
        return self.multiply(front, self.taylor(binomials(), small))

    def exp(self, value: AsymptoticSum) -> AsymptoticSum:
        """exp(large + level + small) = exp(level) * exp(large) * exp(small), of which the second is a scale."""
        if value.terms and value.error and self.order(value.error, UNIT) > 0:
            scale, coefficient = value.terms[0]
            if self.arithmetic.shows(coefficient, "<"):  # the exponent falls ever further below half its leading term
                return AsymptoticSum((), GrowthRate(exponent=((scale, coefficient / 2),)))
        large, level, small = self.parts(value)
        front = AsymptoticSum(((GrowthRate(exponent=large), self.arithmetic.exp(level)),))
        return self.multiply(front, self.taylor((self.one / factorial(k) for k in count()), small))

    def log(self, value: AsymptoticSum) -> AsymptoticSum:
        """log(c*s*(1 + small)) = log(s) + log(c) + log(1 + small), where log(s) is the exponent of s."""
        scale, coefficient, small = self.leading(value)
        if scale.power:  # log(y) is no scale
            raise TooFast
        if self.sign(coefficient) < 0:
            raise Stuck("the logarithm has no expansion")
        front = self.add(AsymptoticSum(scale.exponent), self.constant(self.arithmetic.log(coefficient)))
        coefficients = (self.one * (Fraction((-1) ** (k + 1), k) if k else 0) for k in count())
        return self.add(front, self.taylor(coefficients, small))
