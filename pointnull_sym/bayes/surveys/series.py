"""The Taylor series in theta of a formula, with balls for coefficients."""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from operator import add, mul, neg
from typing import Any

from flint import arb, arb_poly, arb_series, ctx

from pointnull_sym.errors import Undefined
from pointnull_sym.formula.calculus import rational
from pointnull_sym.formula.text import instance, template
from pointnull_sym.formula.tree import Formula
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.numeric.enclose import compiled

# Takes a series for theta and a ball for each other symbol. Gives a series, or a ball if it is free of theta.
Step = Callable[[Mapping[str, Any]], Any]

_MOST_FACTORS = 8
_FUNCTIONS = {"neg": neg, **{name: each.taylor for name, each in FUNCTIONS.items() if each.taylor}}


class NoSeries(Exception):
    """The formula has an operation whose series is not known here."""


class PowerSeries:
    def __init__(self, term: Formula) -> None:
        self.step = _step(term)

    def total(self, theta: arb, length: int, points: Sequence[tuple[int, Mapping[str, arb]]]) -> arb_poly | None:
        """The first terms of the sum over the points, each taken so many times.

        It holds about each value in the ball `theta`. It is None unless the formula is analytic at all of them.
        """
        cap, ctx.cap = ctx.cap, length
        try:
            variable = arb_series([theta, 1], prec=length)
            terms = (self.step({**point, "theta": variable}) * count for count, point in points)
            coefficients = sum(terms, arb_series([], prec=length)).coeffs()
        except (ValueError, ZeroDivisionError, Undefined):  # how flint refuses to divide by a ball that holds 0
            return None
        finally:
            ctx.cap = cap
        return arb_poly(coefficients) if all(each.is_finite() for each in coefficients) else None


def _step(term: Formula) -> Step:
    if term.op == "sym":
        return lambda point: point[term.value]
    if "theta" not in term.symbols:
        names = sorted(term.symbols)
        constant = compiled(term, names)
        return lambda point: constant(*[point[name] for name in names])
    if term.op in FUNCTIONS and term.op not in _FUNCTIONS and FUNCTIONS[term.op].definition:
        return _step(instance(FUNCTIONS[term.op], FUNCTIONS[term.op].definition, term.args))
    if term.op not in ("add", "mul", "div", "pow", *_FUNCTIONS):
        raise NoSeries
    match term:
        case Formula("log", (Formula("add", (one, Formula("exp", (exponent,)))),)) if rational(one) == 1:
            inner = _step(exponent)
            return lambda point: _softplus(inner(point))
        case Formula("log", (Formula("pow", (Formula("cosh", (u,)), times)),)):
            return _step(times * template("log(1 + exp(2*u)) - u - log(2)").subs({"u": u}))
    steps = list(map(_step, term.args))
    first, last = steps[0], steps[-1]
    if term.op in ("add", "mul"):
        join = add if term.op == "add" else mul
        return lambda point: reduce(join, [step(point) for step in steps])
    if term.op == "div":
        return lambda point: first(point) * _inverse(last(point))
    if term.op != "pow":
        function = _FUNCTIONS[term.op]
        return lambda point: function(first(point))
    power = rational(term.args[1])
    if power is None or abs(power) not in range(1, _MOST_FACTORS + 1):
        return lambda point: (first(point).log() * last(point)).exp()
    count = abs(int(power))
    return lambda point: reduce(mul, [first(point) if power > 0 else _inverse(first(point))] * count)


def _softplus(u: arb_series) -> arb_series:
    """log(1 + exp(u)), as in a logistic density. Over a range of large u, the plain form's coefficients are loose."""
    return u + (1 + (-u).exp()).log() if u[0].mid() > 0 else (1 + u.exp()).log()


def _inverse(value: arb | arb_series) -> arb | arb_series:
    return 1 / value if isinstance(value, arb) else value.inv()
