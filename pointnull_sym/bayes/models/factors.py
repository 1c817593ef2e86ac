"""A model's density as a product of powers, and the sufficient statistics that this shows.

By the factorisation theorem the data enter only through a few sums if, in each power, either the base is free of the
observation and the exponent is a polynomial in some functions of it, or the base is free of theta and the exponent of
the observation. No family is named here.
"""

from collections.abc import Iterator
from fractions import Fraction
from math import factorial
from typing import NamedTuple

from flint import arb, fmpq

from pointnull_sym.bayes.models.mixtures import Distribution, fails
from pointnull_sym.bayes.models.parameter import cancelled
from pointnull_sym.bayes.models.samples import Sample, extremes, spelt
from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.calculus import ONE, ZERO, derivative, rational
from pointnull_sym.formula.tree import Formula, node, sym
from pointnull_sym.numeric.enclose import precision, program
from pointnull_sym.numeric.evaluator import opened
from pointnull_sym.numeric.intervals import as_ball, as_fraction
from pointnull_sym.numeric.shapes.evident import evident_sign
from pointnull_sym.numeric.working_out import worked_out

X, U = "#x", "#u"  # an observation, and a function of it. No user's symbol has such a name
_PRODUCTS = frozenset(("phi", "beta", "binomial", "factorial"))
_MOST_DEGREE = 6


class Power(NamedTuple):
    base: Formula | None  # None stands for e
    exponent: Formula

    @property
    def formula(self) -> Formula:
        return node("exp", self.exponent) if self.base is None else worked_out(self.base**self.exponent)


def powers(model: Distribution, sample: Sample) -> list[Power] | None:
    """The density's factors that hold theta. None, unless the others are positive and so cancel from every ratio."""
    if len({tuple(part.allows(sym(X))) for part in model.components}) > 1:
        return None
    density = opened(cancelled(worked_out(model.density(sym(X)))), "theta", _PRODUCTS)
    found = list(_powers(density, 1))
    constants = [each.formula for each in found if "theta" not in each.formula.symbols]
    # A density is positive inside its support, so only the least and the greatest observation can be at fault.
    for factor in (each for each in constants if X in each.symbols):
        if factor.symbols != {X} or any(fails(factor.subs({X: x}) > 0) for x in extremes(sample)):
            return None
    if any(X not in each.symbols and evident_sign(each) != 1 for each in constants):
        # As in theta/log(1/2), a constant may be negative. Only the product of the factors free of x is then positive.
        shared = [each for each in found if X not in each.formula.symbols]
        product = worked_out(node("mul", *[each.formula for each in shared]))
        found = [Power(product, ONE), *(each for each in found if each not in shared)]
    return [each for each in found if "theta" in each.formula.symbols]


def _powers(term: Formula, side: int) -> Iterator[Power]:
    match term.op, term.args:
        case "mul", factors:
            yield from (power for factor in factors for power in _powers(factor, side))
        case "div", (top, bottom):
            yield from (*_powers(top, side), *_powers(bottom, -side))
        case "exp", (exponent,):
            yield Power(None, exponent if side > 0 else -exponent)
        case "pow", (base, exponent) if (rational(exponent) or 1) % 2:  # an even power's base may be negative
            yield Power(base, exponent if side > 0 else -exponent)
        case _:
            yield Power(term, ONE if side > 0 else -ONE)


class SufficientStatistic(NamedTuple):
    """The mean of a function of the observation if `order` is 1, and else the sum of a power of its deviations."""

    function: Formula
    order: int

    @property
    def is_rational(self) -> bool:
        """Whether its exact value is of modest length."""
        return all(map(_keeps_denominator, self.function.walk()))

    def value(self, sample: Sample) -> fmpq | arb:
        """At the ambient precision."""
        if self.function == sym(X) and self.order <= 2:
            return fmpq(*(sample.mean if self.order == 1 else sample.squares).as_integer_ratio())
        run, exact = program(self.function, (X,)), self.is_rational
        values = [(run([fmpq(top, sample.denominator)]), count) for top, count in sample.counts]
        pairs = [(value if exact and isinstance(value, fmpq) else as_ball(value), count) for value, count in values]
        mean = sum((value * count for value, count in pairs), fmpq(0)) / len(sample)
        if self.order == 1:
            return mean
        return sum((_whole_power(value - mean, self.order) * count for value, count in pairs), fmpq(0))


def _whole_power(base: fmpq | arb, order: int) -> fmpq | arb:
    return base if order == 1 else base * _whole_power(base, order - 1)  # Arb's power refuses a ball that holds 0


def _keeps_denominator(term: Formula) -> bool:
    if term.op == "pow":
        return rational(term.args[1]) in range(1, _MOST_DEGREE + 1)
    if term.op == "div":
        return not term.args[1].symbols
    return term.op in ("num", "sym", "add", "mul", "neg", "Abs")


class Reduced(NamedTuple):
    """A likelihood, up to a constant, in theta and in a symbol for each statistic that is not rational."""

    powers: list[Power]
    statistics: dict[str, SufficientStatistic]

    @property
    def formula(self) -> Formula:
        return node("mul", *[each.formula for each in self.powers])


class _NotSeparable(Exception):
    pass


def reduced(factors: list[Power] | None, sample: Sample) -> Reduced | None:
    """The likelihood in terms of sufficient statistics, if the factors show any."""
    if factors is None:
        return None
    reduction = _Reduction(sample)
    try:
        found = [each for factor in factors for each in reduction.product(factor)]
    except (_NotSeparable, Undefined, Undecided):
        return None
    return Reduced([each for each in found if "theta" in each.formula.symbols], reduction.statistics)


class _Reduction:
    def __init__(self, sample: Sample) -> None:
        self.sample, self.statistics = sample, dict[str, SufficientStatistic]()

    def product(self, power: Power) -> list[Power]:
        """Over the observations."""
        base, exponent = power
        if base is None:
            return [Power(None, _with_theta(self.sum(_separated(exponent))))]
        if X not in base.symbols:
            return [Power(base, self.sum(_separated(exponent)))]
        of_x, of_theta = _apart(base)
        if X in exponent.symbols or "theta" in of_x.symbols:
            raise _NotSeparable
        return [Power(None, self.sum(exponent * node("log", of_x))), Power(of_theta, self.sum(exponent))]

    def sum(self, term: Formula) -> Formula:
        """Over the observations, by Taylor's formula about the mean, in which nothing cancels."""
        if X not in term.symbols:
            return worked_out(len(self.sample) * term)
        functions: set[Formula] = set()
        polynomial = _masked(term, functions)
        if len(functions) > 1 and term.op in ("add", "neg"):
            return term.map(self.sum)
        if len(functions) > 1:
            raise _NotSeparable
        (function,) = functions
        at_mean = {U: self.statistic(function, 1)}
        terms = [len(self.sample) * polynomial.subs(at_mean)]
        for order in range(1, _degree(polynomial) + 1):
            polynomial = derivative(polynomial, U)
            if order > 1:  # the deviations themselves add up to 0
                terms.append(polynomial.subs(at_mean) * self.statistic(function, order) / factorial(order))
        return worked_out(node("add", *terms))

    def statistic(self, function: Formula, order: int) -> Formula:
        statistic = SufficientStatistic(function, order)
        with precision(64):
            value = statistic.value(self.sample)  # raises Undefined, as for the logarithm of 0
        if isinstance(value, fmpq):
            return spelt(as_fraction(value))
        self.statistics[name := f"#{len(self.statistics)}"] = statistic
        return sym(name)


def _with_theta(term: Formula) -> Formula:
    """Without the summands that are constant."""
    return node("add", *[arg for arg in term.args if "theta" in arg.symbols]) if term.op == "add" else term


def _apart(term: Formula) -> tuple[Formula, Formula]:
    """As a factor that holds the observation, and one that does not."""
    if X not in term.symbols:
        return ONE, term
    if term.op not in ("mul", "div"):
        return term, ONE
    with_x, without = zip(*map(_apart, term.args), strict=True)
    return worked_out(node(term.op, *with_x)), worked_out(node(term.op, *without))


def _separated(term: Formula) -> Formula:
    """With (x/theta)**1.5 as x**1.5*(1/theta)**1.5. If x**1.5 is defined, the two are equal."""
    term = term.map(_separated)
    if term.op == "pow" and not term.args[1].symbols and (rational(term.args[1]) or Fraction(1, 2)).denominator > 1:
        of_x, rest = _apart(term.args[0])
        if of_x.symbols == {X} and "theta" in rest.symbols:
            return of_x ** term.args[1] * rest ** term.args[1]
    return term


def _masked(term: Formula, functions: set[Formula]) -> Formula:
    """With U in place of each largest part that holds the observation alone. Those are added to `functions`."""
    if term.symbols == {X}:
        functions.add(term)
        return sym(U)
    return term.map(lambda arg: _masked(arg, functions)) if X in term.symbols else term


def _degree(term: Formula) -> int:
    """A bound on its degree as a polynomial in U."""
    if U not in term.symbols:
        return 0
    match term.op, term.args:
        case "sym", _:
            return 1
        case "add" | "neg", args:
            return max(map(_degree, args))
        case "mul", args:
            return sum(map(_degree, args))
        case "div", (top, bottom) if U not in bottom.symbols:
            return _degree(top)
        case "pow", (base, exponent) if (power := rational(exponent) or ZERO.value) in range(1, _MOST_DEGREE + 1):
            return int(power) * _degree(base)
    raise _NotSeparable
