"""Limits, eventual signs and convergence, from the expansion of a term as its variable approaches a point.

Every approach becomes t -> oo: the variable is t, -t, point + 1/t or point - 1/t.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import reduce
from itertools import count, permutations, product
from math import factorial
from typing import TypeVar

from pointnull_sym.errors import Undecided
from pointnull_sym.formula.calculus import derivative, domain, only_in_ends, smooth_domain
from pointnull_sym.formula.conditions import unfolded
from pointnull_sym.formula.text import instance, template
from pointnull_sym.formula.tree import OO, RELATIONS, TRUE, Formula, branches, has_binder, infinity, node, sym
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.kernel.arithmetic import Arithmetic
from pointnull_sym.kernel.clauses import SIGNS
from pointnull_sym.kernel.expansions import LOG_LOG_T, UNIT, AsymptoticSum, Expansions, GrowthRate, TooFast, TooShort
from pointnull_sym.kernel.proofs import Stuck
from pointnull_sym.kernel.ratios import Ratio

T = TypeVar("T")
LENGTHS = (1, 2, 4, 8)  # how many terms are kept, at each attempt
MAX_LOGARITHMS = 5


class Approach:
    """A symbol that tends to a point from one side, or to an infinity. The assumptions do not mention it."""

    def __init__(self, arithmetic: Arithmetic, x: Formula, point: Formula, side: int) -> None:
        self.arithmetic, self.x = arithmetic, x.value
        self.series, self.point, self.side = Expansions(arithmetic), point, side
        self.logarithms = [LOG_LOG_T]  # y, exp(y) and so on, up to log(t)
        self._go_deeper()
        self._expanded: dict[Formula, AsymptoticSum] = {}
        self._gathering = False  # whether terms are first rewritten, so that they cancel less

    def _go_deeper(self) -> None:
        """Put one more logarithm between t and y."""
        series = self.series
        self.logarithms.append(GrowthRate(exponent=((self.logarithms[-1], series.one),)))
        t, inverse = (GrowthRate(exponent=((self.logarithms[-1], series.one * sign),)) for sign in (1, -1))
        if infinity(self.point):
            self.path = AsymptoticSum(((t, series.one * infinity(self.point)),))
            self.width = t  # the size of t*dx/dt
        else:
            start = series.constant(self.arithmetic.normal(self.point))
            self.path = series.add(start, AsymptoticSum(((inverse, series.one * self.side),)))
            self.width = inverse

    def limit(self, term: Formula) -> Formula:
        if infinity(self.point) and (unrounded := _unrounded(term, sym(self.x))) != term:
            with suppress(Stuck):  # if g(x) has a limit, g(floor(x)) has the same
                return self.limit(unrounded)
        value = self._lengthening(lambda: self._limit(term))
        if isinstance(value, Ratio):
            return value.formula()
        return OO if value > 0 else -OO

    def eventually(self, statement: Formula) -> bool:
        """Whether the statement is true near the point, or else false near it."""
        return self._lengthening(lambda: self._eventually(statement))

    def integral(self, term: Formula) -> int:
        """0 if the term's integral converges absolutely near the point, else the sign with which it diverges."""
        return self._lengthening(lambda: self._integral(self._expand(term)))

    def _lengthening(self, attempt: Callable[[], T]) -> T:
        """The answer of the first setting that gives one. Each setting is rigorous, so the order is only for speed."""
        for gathering, length in product((False, True), LENGTHS):
            self._gathering, self.series.length, self._expanded = gathering, length, {}
            try:
                return attempt()
            except TooShort:
                continue
            except TooFast:
                if len(self.logarithms) < MAX_LOGARITHMS:
                    self._go_deeper()
                    return self._lengthening(attempt)
        raise Stuck("the leading terms cancel, or the term oscillates")

    def _limit(self, term: Formula) -> Ratio | int:
        if self._gathering and (exponent := _exponent(term)) is not None and self._limit(exponent) == 1:
            return 1  # exp tends to oo with its argument, whatever the later terms of that may be
        return self.series.limit(self._expand(term))

    def _integral(self, value: AsymptoticSum) -> int:
        """The limit comparison test. A scale is positive, and in the end monotone."""
        if value.size is None or self._is_integrable(value.size):
            return 0
        if not value.terms:
            raise TooShort
        _, coefficient = value.terms[0]
        return self.series.sign(coefficient)

    def _is_integrable(self, scale: GrowthRate) -> bool:
        """Over y, the integrand is the scale times t*dx/dt times each of log(t), log(log(t))... above y.

        Its integral converges if it decays exponentially in some power of y, and diverges if it does not decay.
        """
        density = reduce(self.series.times, [scale, self.width, *self.logarithms[1:]])
        if not density.exponent and density.power < 0:
            raise TooShort
        return self.series.order(density, UNIT) < 0

    def _eventually(self, statement: Formula) -> bool:
        op, args = statement.op, statement.args
        if self.x not in statement.symbols:
            return self.arithmetic.decides(statement)
        match op:
            case "And":
                return all(map(self._eventually, args))
            case "Or":
                return any(map(self._eventually, args))
            case "Not":
                return not self._eventually(args[0])
            case "Implies" | "Equivalent":
                return self._eventually(unfolded(statement))
            case "integer":
                large, _, small = self.series.parts(self._expand(args[0]))
                if not large:
                    self.series.leading(small)  # it tends to a number without ever being it
                    return False
        if op not in RELATIONS:
            raise Stuck(f"{statement!s} may change for ever")
        left, right = args
        gap = self._expand(left - right)
        if gap.terms:
            _, coefficient = gap.terms[0]
            return self.series.sign(coefficient) in SIGNS[op]
        if gap.error:
            raise TooShort
        return 0 in SIGNS[op]

    def _surely(self, statement: Formula) -> bool:
        try:
            return statement == TRUE or self._eventually(statement)
        except Stuck:
            return False

    def _expand(self, term: Formula) -> AsymptoticSum:
        """Succeeds only for a term that is defined near the point."""
        if term not in self._expanded:
            self._expanded[term] = self._expand_anew(term)
        return self._expanded[term]

    def _expand_anew(self, term: Formula) -> AsymptoticSum:
        series = self.series
        if self.x not in term.symbols:
            return series.constant(self.arithmetic.normal(term))
        if self._gathering:
            with suppress(Stuck):
                if (gathered := self._gathered(term)) is not None:
                    return self._expand(gathered)
        match term:
            case Formula("sym"):
                return self.path
            case Formula("bounded"):  # the theta of a series: O(1) is o(y)
                return AsymptoticSum((), LOG_LOG_T)
            case Formula("add", terms):
                return reduce(series.add, map(self._expand, terms))
            case Formula("mul", factors):
                return reduce(series.multiply, map(self._expand, factors))
            case Formula("neg", (inner,)):
                return series.multiply(series.constant(-series.one), self._expand(inner))
            case Formula("div", (top, bottom)):
                return series.multiply(self._expand(top), series.power(self._expand(bottom), -series.one))
            case Formula("pow", (base, exponent)) if self.x not in exponent.symbols:
                return series.power(self._expand(base), self.arithmetic.normal(exponent))
            case Formula("pow", (base, exponent)):
                return self._expand(node("exp", exponent * node("log", base)))
            case Formula("exp", (inner,)):
                return series.exp(self._expand(inner))
            case Formula("log", (inner,)):
                return series.log(self._expand(inner))
            case Formula("Piecewise"):
                for value, test in branches(term):
                    if self._eventually(test):
                        return self._expand(value)
            case Formula("Integral") if only_in_ends(term, self.x):
                return self._widening(term)
        if term.op not in FUNCTIONS or not self._eventually(domain(term)):
            raise Stuck(f"{term!s} has no expansion")
        function = FUNCTIONS[term.op]
        if function.definition:
            return self._expand(instance(function, function.definition, term.args))
        return self._function(term)

    def _gathered(self, term: Formula) -> Formula | None:
        """An equal term with the same domain near the point, in which nearly equal values do not meet, if any."""
        if term.op == "log":
            return _exponent(term.args[0])
        if term.op in ("mul", "div") and (exponent := _exponent(term)) is not None:
            return node("exp", exponent)
        for one, other in permutations(term.args if term.op == "add" else (), 2):
            if one.op in FUNCTIONS and len(one.args) == 1 and other.op == "neg" and other.args[0].op == one.op:
                # The mean value theorem: f(a) - f(b) = (a - b)*f'(b + theta*(a - b)), where f is smooth between.
                (a,), (b,) = one.args, other.args[0].args
                inner = node(one.op, b + node("bounded", sym(self.x)) * (a - b))
                (text,) = FUNCTIONS[one.op].derivatives
                if text and self._eventually(smooth_domain(inner, self.x)):
                    rest = list(term.args)
                    rest.remove(one)
                    rest.remove(other)
                    return node("add", (a - b) * instance(FUNCTIONS[one.op], text, inner.args), *rest)
        return None

    def _tending_to(self, limit: Formula) -> AsymptoticSum:
        """limit + o(1)."""
        return self.series.add(self.series.constant(self.arithmetic.normal(limit)), AsymptoticSum((), UNIT))

    def _widening(self, integral: Formula) -> AsymptoticSum:
        """An integral that exists over an infinite range is the limit of those whose ends run off to fill it.

        If it exists over the whole line, its tails tend to 0.
        """
        for fixed, moving in permutations(integral.ends):
            if infinity(fixed) and self._limit(moving) == infinity(fixed):
                self.arithmetic.normal(node("Integral", integral.body, integral.variable, -OO, OO))
                return AsymptoticSum((), UNIT)
        ends = []
        for end, side, far in zip(integral.ends, (-1, 1), (-OO, OO), strict=True):
            moves = self.x in end.symbols
            if moves and self._limit(end) != side:  # only the sign of an infinite limit equals an int
                raise Stuck(f"{integral!s} has no expansion")
            ends.append(far if moves else end)
        return self._tending_to(node("Integral", integral.body, integral.variable, *ends))

    def _function(self, term: Formula) -> AsymptoticSum:
        """Of a table function inside its domain: by a listed series, Taylor's theorem, continuity or a recurrence."""
        function, args = FUNCTIONS[term.op], term.args
        limits = [self._limit(arg) for arg in args]
        moving = [at for at, arg in enumerate(args) if self.x in arg.symbols]
        if moving == [len(args) - 1]:
            for listed in function.series:
                if listed.at in _places(limits[-1]) and self._surely(instance(function, listed.where, args)):
                    values = dict(zip(function.parameters, args, strict=True), theta=node("bounded", sym(self.x)))
                    return self._expand(template(listed.formula).subs(values))
        points = [each.formula() for each in limits if isinstance(each, Ratio)]
        if len(points) < len(args):
            raise Stuck(f"{term!s} has no expansion")
        first, u = moving[0], sym("#u")
        of_u = node(term.op, *points[:first], u, *points[first + 1 :])
        there = {u.value: points[first]}
        if len(moving) == 1 and self.arithmetic.holds(smooth_domain(of_u, u.value).subs(there)):
            _, _, small = self.series.parts(self._expand(args[first]))
            return self.series.taylor(self._coefficients(of_u, u.value, points[first]), small)
        if function.continuous and self.arithmetic.holds(domain(of_u).subs(there)):  # in all its arguments at once
            return self._tending_to(of_u.subs(there))
        if function.step and function.continuous and self.arithmetic.shows(self.arithmetic.normal(points[0]), "=="):
            c, d = (instance(function, text, args) for text in function.step)  # f(x + 1) = c*f(x) + d has no pole at 0
            return self._expand((node(term.op, args[0] + 1) - d) / c)
        raise Stuck(f"{term!s} has no expansion")

    def _coefficients(self, term: Formula, u: str, point: Formula) -> Iterator[Ratio]:
        """Taylor's coefficients in u about a point, for as long as the table gives derivatives."""
        for k in count():
            yield self.arithmetic.normal(term.subs({u: point})) / factorial(k)
            try:
                term = derivative(term, u)
            except Undecided:
                return


def _unrounded(term: Formula, x: Formula) -> Formula:
    """g(x), if the term is g(floor(x)), and otherwise the term."""

    def put(part: Formula, value: Formula) -> Formula:
        return value if part == node("floor", x) else part.map(lambda arg: put(arg, value))

    return term if has_binder(term) or x.value in put(term, TRUE).symbols else put(term, x)


def _exponent(term: Formula) -> Formula | None:
    """Of an exponential, or of a product or quotient of exponentials."""
    if term.op == "exp":
        return term.args[0]
    parts = [_exponent(arg) for arg in term.args] if term.op in ("mul", "div") else []
    exponents = [part for part in parts if part is not None]
    if not parts or len(exponents) < len(parts):
        return None
    return node("add", *exponents) if term.op == "mul" else exponents[0] - exponents[1]


def _places(limit: Ratio | int) -> list[str]:
    """A limit, or the sign of an infinite one, in the words of `Series.at`."""
    return [str(limit.constant)] if isinstance(limit, Ratio) else ["±oo", "oo" if limit > 0 else "-oo"]
