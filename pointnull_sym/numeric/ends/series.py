"""Arithmetic on expansions. Each operation succeeds only if it is defined throughout the region, and in a sector only
if it is analytic there. Otherwise it raises NoRule.
"""

from collections.abc import Callable
from math import factorial

from flint import acb, arb, fmpq

from pointnull_sym import work
from pointnull_sym.functions.balls import UNIT_INTERVAL
from pointnull_sym.functions.exact import from_ball
from pointnull_sym.numeric.ends.constants import ConstantField, NoRule, Number, ball, box, is_varying, is_zero, sign
from pointnull_sym.numeric.ends.scales import (
    LOG,
    ONE,
    ZERO,
    Expansion,
    Region,
    Scale,
    ScaledTerm,
    collected,
    compare,
    constant,
    product,
    split,
)

# Takes y and n. Gives a function's derivatives of orders 0 to n at y. Raises NoRule unless it is analytic there.
Derivatives = Callable[[Number, int], list[Number]]

_UNIT_SQUARE = acb(arb(0, 1), arb(0, 1))
_TERM_SECONDS = 1e-5  # what a term typically costs
_MOST_GROWING = 6  # terms that are kept beyond the length, since exp needs them all
_MOST_FACTORS = 4  # a higher whole power is taken by the binomial series


class ExpansionAlgebra:
    """Expansions over one region, cut to `length` terms."""

    def __init__(self, field: ConstantField, region: Region, length: int) -> None:
        self.field, self.region, self.length = field, region, length
        self.cancels = False  # whether leading terms have cancelled, so that plain evaluation will lose digits

    def fraction(self) -> arb:
        """A coefficient that is only known to lie in [0, 1]. That says nothing of a continuation into a sector."""
        if self.region.sector:
            raise NoRule
        return UNIT_INTERVAL

    def shortened(self, terms: Expansion) -> Expansion:
        """Collapsed from the first varying term on, or from the length wanted."""
        work.spend(_TERM_SECONDS * (1 + len(terms)))
        room = self.length
        for at, (scale, coefficient) in enumerate(terms[:-1]):
            grows = scale.order() > 0 if scale.exponent or scale.power == 0 else ball(scale.power) > 0
            if at >= _MOST_GROWING or not grows:
                room -= 1
            if not room or is_varying(coefficient):
                return [*terms[:at], self.region.collapsed(terms[at:])]
        return terms

    def add(self, *parts: Expansion) -> Expansion:
        terms = collected(term for part in parts for term in part)
        if terms and any(part and compare(part[0].scale, terms[0].scale) > 0 for part in parts):
            self.cancels = True
        return self.shortened(terms)

    def negative(self, terms: Expansion) -> Expansion:
        return [ScaledTerm(scale, -coefficient) for scale, coefficient in terms]

    def multiply(self, first: Expansion, *rest: Expansion) -> Expansion:
        for factor in rest:
            first = self.shortened(product(first, factor))
        return first

    def power(self, base: Expansion, exponent: Number) -> Expansion:
        """For a fixed e, (c*s*(1 + h))**e = c**e * s**e * (1 + h)**e, if 1 + h > 0, and c > 0 or e is whole."""
        whole = int(exponent) if isinstance(exponent, fmpq) and exponent.q == 1 else None
        if whole == 0:
            return constant(ONE)
        if whole is not None and 0 < whole <= _MOST_FACTORS:
            return self.multiply(*[base] * whole)
        if not base or (sign(base[0].coefficient) < 0 and whole is None):
            raise NoRule

        def derivatives(y: Number, order: int) -> list[Number]:
            found = [ONE if _positive(y) is ONE else self.field.apply("pow", y, exponent)]
            for n in range(order):
                found.append(found[n] * (exponent - n) / y)
            return found

        s, c = base[0]
        front = ScaledTerm(s.raised(exponent), self.field.apply("pow", c, exponent))
        return product([front], self.taylor(derivatives, ONE, _relative(base)))

    def log(self, argument: Expansion) -> Expansion:
        """log(c*s*(1 + h)) = log(s) + log(c) + log(1 + h), if c > 0 and 1 + h > 0."""
        if not argument:
            raise NoRule

        def derivatives(y: Number, order: int) -> list[Number]:
            found = [self.field.apply("log", _positive(y)), 1 / y]
            for n in range(1, order):
                found.append(found[n] * -n / y)
            return found[: order + 1]

        (s, c), h = argument[0], _relative(argument)
        log_c = constant(self.field.apply("log", _positive(c)))
        log_s = [*s.exponent, ScaledTerm(LOG, s.power)]
        if s.logs != 0:  # log(u) has no scale of its own, but lies in [0, u]
            log_s.append(ScaledTerm(LOG, self.fraction() * s.logs))
        if h and not s.order():
            self.cancels = True
        return self.add(log_s, log_c, self.taylor(derivatives, ONE, h))

    def exp(self, argument: Expansion) -> Expansion:
        """The growing terms make a new scale, the constant a factor, and the rest a Taylor series."""
        growing, limit, small = split(argument)
        power: Number = ZERO
        exponent, factor = [], self.field.apply("exp", limit)
        for s, c in growing:
            if compare(s, LOG) < 0:
                raise NoRule
            if is_varying(c):  # with m >= c, exp(c*s) is exp(m*s) times some number in [0, 1]
                factor = self.fraction() * factor
                if isinstance(c, acb):  # and of modulus 1, for its imaginary part
                    factor, c = factor * _UNIT_SQUARE, c.real
                if not ball(c).is_finite() or (most := from_ball(ball(c).upper())) is None:
                    raise NoRule
                c = most
            if not compare(s, LOG):
                power = c
            elif not is_zero(c):
                exponent.append(ScaledTerm(s, c))

        def derivatives(y: Number, order: int) -> list[Number]:
            return [ONE if y is ZERO else self.field.apply("exp", y)] * (order + 1)

        return product([ScaledTerm(Scale(power, ZERO, tuple(exponent)), factor)], self.taylor(derivatives, ZERO, small))

    def taylor(self, derivatives: Derivatives, centre: Number, step: Expansion, order: int = 0) -> Expansion:
        """f(centre + step), for a step that tends to 0. By default the order n fills the length.

        By Taylor's theorem, the remainder is step**n/n! times a weighted mean of the nth derivative between centre and
        centre + step. A ball is convex, so it holds that mean if it holds the derivative there.
        """
        if not step:
            return constant(derivatives(centre, 0)[0])
        order = order or self.length - 1
        between = centre + self.region.range(step)
        terms, power = [], constant(ONE)
        for n, derivative in enumerate([*derivatives(centre, order - 1), derivatives(between, order)[-1]]):
            if not box(derivative).is_finite():
                raise NoRule
            if n:
                power = self.multiply(power, step)
            terms += product(constant(derivative / factorial(n)), power)
        return self.shortened(collected(terms))


def _positive(number: Number) -> Number:
    if sign(number) <= 0:
        raise NoRule
    return number


def _relative(terms: Expansion) -> Expansion:
    """h, where the expansion is its first term times 1 + h."""
    (s, c), *rest = terms
    return product([ScaledTerm(s.raised(-1), 1 / c)], rest) if rest else []
