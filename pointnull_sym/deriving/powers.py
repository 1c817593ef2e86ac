"""A normal form as a product of powers, with its roots and exponentials gathered."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from flint import fmpz

from pointnull_sym.kernel.powers import SMALL_PRIME_BITS
from pointnull_sym.kernel.ratios import Ratio
from pointnull_sym.proof.tactics.writing import as_root, without_logarithms


class Powers(NamedTuple):
    """number * exp(exponent) * each base to its power. A base is positive unless its power is an integer."""

    number: Fraction
    bases: dict[Ratio, Ratio]
    exponent: Ratio

    def raised(self, base: Ratio, power: Ratio) -> Powers:
        """Times one more power. One with an integer exponent must come after the others."""
        number = self.number
        if -base in self.bases and power.constant is not None and power.constant.denominator == 1:
            base, number = -base, number * Fraction(-1) ** power.constant.numerator
        bases = self.bases | {base: power + self.bases.get(base, 0)}
        return Powers(number, {each: its for each, its in bases.items() if not its.is_zero}, self.exponent)

    def times(self, other: Powers) -> Powers:
        total = Powers(self.number * other.number, self.bases, self.exponent + other.exponent)
        for base, power in other.bases.items():
            total = total.raised(base, power)
        return total.with_plain_roots()

    def with_negated(self, base: Ratio) -> Powers:
        """The same value, for a base whose power is an integer."""
        bases = {-each if each == base else each: power for each, power in self.bases.items()}
        return Powers(self.number * Fraction(-1) ** int(self.bases[base].constant or 0), bases, self.exponent)

    def with_plain_roots(self) -> Powers:
        """With 1/sqrt(2) for sqrt(2)/2, and 2*sqrt(2) for 2**(3/2)."""
        number, bases = self.number, dict(self.bases)
        for base, power in self.bases.items():
            if base.constant is None or power.constant is None:
                continue
            share = power.constant
            while share > 0 and number.denominator % base.constant == 0:
                number, share = number * base.constant, share - 1
            while share < 0 and number.numerator % base.constant == 0:
                number, share = number / base.constant, share + 1
            number *= base.constant ** int(share)
            bases[base] = base.field.ratio(share - int(share))
        return Powers(number, {base: power for base, power in bases.items() if not power.is_zero}, self.exponent)

    def root(self) -> Powers:
        """For a positive number. The sign is left open."""
        ratio = self.exponent.field.ratio
        total = Powers(Fraction(1), {base: power / 2 for base, power in self.bases.items()}, self.exponent / 2)
        for whole, sign in ((self.number.numerator, 1), (self.number.denominator, -1)):
            for prime, times in fmpz(whole).factor_smooth(SMALL_PRIME_BITS):
                total = total.raised(ratio(int(prime)), ratio(Fraction(sign * int(times), 2)))
        return total.with_plain_roots()

    def grouped(self) -> list[tuple[Ratio, Ratio]]:
        """Bases and powers, with (a/b)**r for a**r/b**r, and one square root above the line and one below."""
        single, shared = [], dict[Ratio, Ratio]()
        by_sign = sorted(self.bases.items(), key=lambda pair: all(number < 0 for number, _ in pair[1].terms))
        for base, power in by_sign:
            if power.constant is not None and power.constant.denominator == 1:
                single.append((base, power))
            elif -power in shared and power.constant is None:
                shared[-power] /= base
            else:
                shared[power] = base * shared.get(power, 1)
        return single + [(base, power) for power, base in shared.items()]


def powers_of(value: Ratio) -> Powers:
    number, factors = value.factors
    exponent, plain = value.field.ratio(0), []
    for factor, power in factors:
        base, order = as_root(factor)
        if inner := base.argument_of("exp"):
            exponent += inner * Fraction(power, order)
        else:
            plain.append((base, Fraction(power, order)))
    total = of_exponential(exponent)._replace(number=number)
    for base, share in sorted(plain, key=lambda pair: pair[1].denominator == 1):
        total = total.raised(base, value.field.ratio(share))
    return total.with_plain_roots()


def of_exponential(exponent: Ratio) -> Powers:
    """With x**c for exp(c*log(x))."""
    rest, logarithms = without_logarithms(exponent)
    return Powers(Fraction(1), {atom.args[0]: power for atom, power in logarithms}, rest)
