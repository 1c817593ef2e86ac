"""Expands a formula as X -> oo. Success shows that it is defined throughout the region, and in a sector analytic.

A sector is tried only once the real line has shown the formula to be defined.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from typing import TypeVar

from flint import acb, arb, fmpq

from pointnull_sym.errors import Undefined
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import OO, RELATIONS, TRUE, Formula, branches, conjuncts, num
from pointnull_sym.functions import FUNCTIONS, Function, Series
from pointnull_sym.functions.balls import UNIT_INTERVAL
from pointnull_sym.numeric.ends.constants import ConstantField, NoRule, Number, ball, box, is_varying, sign
from pointnull_sym.numeric.ends.scales import LINEAR, ONE, UNIT, ZERO, Expansion, Region, compare, constant, split
from pointnull_sym.numeric.ends.series import ExpansionAlgebra
from pointnull_sym.numeric.evaluator import EXPONENTIAL, INNER, OPERATIONS, Evaluator, opened
from pointnull_sym.numeric.intervals import as_fraction

_SIGNS = {"<": -1, "==": 0, ">": 1}
_POLES = [fmpq(-n) for n in range(30)]  # of a function with a recurrence, which leads away from them

T = TypeVar("T")


class Asymptotic(Evaluator[T]):
    """The reduction of a formula to the few operations that an arithmetic of orders of magnitude supplies.

    Each succeeds only where its result is defined throughout the region, and otherwise raises NoRule.
    """

    add: Callable[..., T]
    multiply: Callable[..., T]
    negative: Callable[..., T]
    power: Callable[..., T]  # to a fixed number
    exp: Callable[..., T]
    log: Callable[..., T]
    fixed_power: Callable[..., T | None]  # of two values, if the second is a fixed number
    function: Callable[..., T]  # an entry of the table, at a list of values
    constant_term: Callable[..., T]  # these three take a formula
    piecewise: Callable[..., T]
    inner: Callable[..., T]

    def whole(self, term: Formula) -> T | None:
        if not self.varies(term):
            try:
                return self.constant_term(term)
            except Undefined:  # perhaps only in a branch that is never taken
                raise NoRule from None
        if term.op == "Piecewise":
            return self.piecewise(term)
        if term.op == INNER:
            return self.inner(term)
        if term.op not in OPERATIONS:
            raise NoRule
        return None

    def operate(self, term: Formula, args: list[T]) -> T:
        first, last = args[0], args[-1]
        match term.op:
            case "add":
                return self.add(*args)
            case "mul":
                return reduce(self.multiply, args)
            case "neg":
                return self.negative(first)
            case "div":
                return self.multiply(first, self.power(last, fmpq(-1)))
            case "pow":
                value = self.fixed_power(first, last)
                return self.exp(self.multiply(last, self.log(first))) if value is None else value
            case "exp":
                return self.exp(first)
            case "log":
                return self.log(first)
        return self.function(FUNCTIONS[term.op], args)


class Expander(ExpansionAlgebra, Asymptotic[Expansion]):
    """`variables` has the expansion of each symbol that varies. The field has the others."""

    def __init__(self, field: ConstantField, region: Region, length: int, variables: dict[str, Expansion]) -> None:
        ExpansionAlgebra.__init__(self, field, region, length)
        Asymptotic.__init__(self, variables)
        self.narrow = False  # whether the expansions hold only in the part of a sector where |Im u| <= 1/2

    def constant_term(self, term: Formula) -> Expansion:
        return constant(self.field.value(term))

    def is_real(self, *values: Expansion) -> bool:
        """Whatever depends on a complex parameter has a complex coefficient."""
        return not self.region.sector and not any(isinstance(c, acb) for terms in values for _, c in terms)

    def approach(self, terms: Expansion) -> tuple[Formula, int, Expansion, arb]:
        """For a real x that nears a point or an infinity: that end, `inward`, its X, and a lower bound on log(X)."""
        growing, limit, small = split(terms)
        if not self.is_real(terms):
            raise NoRule
        if growing:
            side = self.region.sign(terms)
            point, inward, large = OO if side > 0 else -OO, -side, terms if side > 0 else self.negative(terms)
        elif small and isinstance(limit, fmpq):
            point, inward = num(as_fraction(limit)), self.region.sign(small)
            large = self.power(small if inward > 0 else self.negative(small), -ONE)
        else:
            raise NoRule
        lead, size = self.region.collapsed(large)
        return point, inward, large, (ball(size).lower() * self.region.minimum(lead)).log().lower()

    def inner(self, term: Formula) -> Expansion:
        """An inner integral or sum: by its range where it is analytic, and else by its growth."""
        argument = self.value(term.args[0])
        if not split(argument)[0]:
            values = term.value.over(acb(self.region.range(argument)))
            if values.is_finite():
                return constant(values.real if self.is_real(argument) else values)
        point, inward, large, start = self.approach(argument)
        coefficient, power = term.value.growth(point, inward, start)
        return self.multiply(constant(coefficient), self.power(large, power))

    def piecewise(self, piecewise: Formula) -> Expansion:
        """Where branches may alternate for ever. All must be defined, and each counts with a weight of 0 or 1."""
        values, tests = zip(*branches(piecewise), strict=True)
        if tests[-1] != TRUE or any(test.op not in RELATIONS for test in tests[:-1]):
            raise NoRule
        if not self.is_real(*(self.value(side) for test in tests for side in test.args)):
            raise NoRule
        return self.add(*(self.multiply(constant(self.fraction()), self.value(each)) for each in values))

    def fixed_power(self, base: Expansion, exponent: Expansion) -> Expansion | None:
        if not base and self.region.sign(exponent) > 0:
            return []
        by = _fixed(exponent)
        return None if by is None else self.power(base, by)

    def function(self, function: Function, args: list[Expansion]) -> Expansion:
        fixed = [number for number in map(_fixed, args) if number is not None]
        x_is_fixed = _fixed(args[-1]) is not None
        if len(fixed) == len(args):
            return constant(self.field.apply(function.name, *fixed))
        if function.definition:
            return self.instance(function, function.definition, args)
        only_x_varies = not x_is_fixed and len(fixed) == len(args) - 1
        places = ["anywhere", *_places(args[-1])] if only_x_varies else ["anywhere"]
        if any(split(arg)[0] for arg in args[:-1]):
            places.append("shape")
        for series in function.series:
            if series.at in places:
                with suppress(NoRule):
                    return self.by_series(function, series, args)
        growing, limit, small = split(args[-1])
        if growing:
            raise NoRule
        if not only_x_varies:
            if any(split(arg)[0] for arg in args):
                raise NoRule
            ranges = (self.region.range(arg) if (number := _fixed(arg)) is None else number for arg in args)
            return constant(self.field.apply(function.name, *ranges))
        if function.step and function.continuous and limit in _POLES:
            factor, addend = function.step
            return self.instance(function, f"({function.name}(x + 1) - ({addend}))/({factor})", args)
        return self.by_taylor(function, fixed, limit, small)

    def by_series(self, function: Function, series: Series, args: list[Expansion]) -> Expansion:
        variables = dict(zip(function.parameters, args, strict=True))
        for relation in conjuncts(template(series.where)):
            left, right = relation.args
            cancelled = self.cancels  # by a test, which is no part of the value
            if self.region.sign(self.value_with(left - right, variables)) != _SIGNS[relation.op]:
                raise NoRule
            self.cancels = cancelled
        formula = template(series.formula)
        if "theta" in formula.symbols:
            variables["theta"] = constant(self.theta(series, args))
        return self.value_with(formula, variables)

    def theta(self, series: Series, args: list[Expansion]) -> arb | acb:
        """A ball for the unknown in a series' remainder."""
        if self.is_real(*args):
            return UNIT_INTERVAL
        if any(_fixed(arg) is None and not self.is_real(arg) for arg in args[:-1]):
            raise NoRule
        if series.averaged:  # balls are convex, so they hold the mean of what they hold
            return UNIT_INTERVAL
        # If x is c*X with |arg c| < pi/4, and |arg X| <= 1/2, then Re x > 0.
        lead, c = self.region.collapsed(args[-1])
        if not series.complex_theta or compare(lead, LINEAR) or not box(c).real > abs(box(c).imag):
            raise NoRule
        self.narrow = True
        return acb(arb(0, series.complex_theta), arb(0, series.complex_theta))

    def by_taylor(self, function: Function, others: list[Number], limit: Number, small: Expansion) -> Expansion:
        """With no recurrence for the derivatives, this is the mean value theorem; with no derivative, only a range."""
        slope, between = function.derivatives[-1], box(limit) + self.region.range(small)
        if not (slope and function.continuous and small):
            return constant(self.field.apply(function.name, *others, between))
        if not self.region.sector:
            self.field.apply(function.name, *others, between.real)  # shows that it is defined there

        def derivatives(y: Number, order: int) -> list[Number]:
            # A first derivative in the remainder needs no value, which may not be at hand for complex y.
            found = [ZERO if order == 1 and y is not limit else self.field.apply(function.name, *others, y)]
            if order:
                found.append(self.slope(function, [*others, y]))
            for n in range(1, order):
                assert function.recurrence
                found.append(function.recurrence(n, y, found[n], found[n - 1]))
            return found

        return self.taylor(derivatives, limit, small, order=0 if function.recurrence else 1)

    def slope(self, function: Function, args: list[Number]) -> Number:
        """The derivative in the last argument. It is in the same atoms as expansions, so that it can cancel them."""
        formula = opened(template(function.derivatives[-1]), function.parameters[-1], EXPONENTIAL)
        terms = self.value_with(formula, dict(zip(function.parameters, map(constant, args), strict=True)))
        return terms[0].coefficient if terms else ZERO


def _fixed(terms: Expansion) -> Number | None:
    """The value of an expansion that is a fixed number."""
    match terms:
        case []:
            return ZERO
        case [(scale, coefficient)] if scale == UNIT and not is_varying(coefficient):
            return coefficient
    return None


def _places(x: Expansion) -> list[str]:
    """Where x tends, in the words of `Series.at`."""
    growing, limit, _ = split(x)
    if not growing:
        return [str(place) for place in (0, 1) if limit == place]
    with suppress(NoRule):
        return ["±oo", "oo" if sign(growing[0].coefficient) > 0 else "-oo"]
    return ["±oo"]
