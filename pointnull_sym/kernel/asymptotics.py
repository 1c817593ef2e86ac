"""Limits, eventual signs and convergence, from expansions whose error terms are carried rigorously.

Every approach becomes t -> oo. A scale is y**power * exp(a sum of larger scales), where y = log(log(t)).
Any two scales compare, and an expansion is a sum of scales with coefficients, plus o(a scale).
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cache, cmp_to_key, reduce
from itertools import count
from typing import NamedTuple, TypeVar

from pointnull_sym.errors import Undecided
from pointnull_sym.formula.calculus import derivative, domain, smooth_domain
from pointnull_sym.formula.conditions import unfolded
from pointnull_sym.formula.text import instance, template
from pointnull_sym.formula.tree import OO, RELATIONS, TRUE, Formula, branches, infinity, node, sym
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.kernel.arithmetic import Arithmetic
from pointnull_sym.kernel.clauses import SIGNS
from pointnull_sym.kernel.proofs import Stuck
from pointnull_sym.kernel.ratios import Ratio

T = TypeVar("T")
LENGTHS = (1, 2, 4, 8)  # how many terms are kept, at each attempt


class Scale(NamedTuple):
    power: Fraction = Fraction(0)
    exponent: Terms = ()


Terms = tuple[tuple[Scale, Ratio], ...]  # in decreasing order of scale
UNIT, SLOWEST = Scale(), Scale(Fraction(1))


class Expansion(NamedTuple):
    terms: Terms = ()
    error: Scale | None = None  # None where it is exact


class TooShort(Stuck):
    def __init__(self) -> None:
        super().__init__("the leading terms cancel")


class Approach:
    """A symbol that tends to a point from one side, or to an infinity. The assumptions do not mention it."""

    def __init__(self, arithmetic: Arithmetic, x: Formula, point: Formula, side: int) -> None:
        self.arithmetic, self.x = arithmetic, x.value
        self._order, self._times = cache(self._compared), cache(self._product)
        self.one = arithmetic.ratio(1)
        self.log_t = Scale(exponent=((SLOWEST, self.one),))
        t, inverse = (Scale(exponent=((self.log_t, self.one * sign),)) for sign in (1, -1))
        self.length = 2
        if infinity(point):
            self.path, self.width = Expansion(((t, self.one * infinity(point)),)), t
        else:
            self.path = self._add(self._constant(arithmetic.normal(point)), Expansion(((inverse, self.one * side),)))
            self.width = inverse  # the size of t*dx/dt
        self._expanded: dict[Formula, Expansion] = {}

    def limit(self, term: Formula) -> Formula:
        value = self._lengthening(lambda: self._limit(self._expand(term)))
        return value.formula() if isinstance(value, Ratio) else OO if value > 0 else -OO

    def eventually(self, statement: Formula) -> bool:
        """Whether the statement is true near the point, or else false near it."""
        return self._lengthening(lambda: self._eventually(statement))

    def integral(self, term: Formula) -> int:
        """0 if the term's integral converges absolutely near the point, else the sign with which it diverges."""

        def small(scale: Scale) -> bool:
            # Over y, the integrand is the scale times t*dx/dt times log(t); any exponential decay in y is enough.
            density = self._times(self._times(scale, self.width), self.log_t)
            if not density.exponent and density.power < 0:
                raise TooShort
            return self._order(density, UNIT) < 0

        def test() -> int:
            expansion = self._expand(term)
            if expansion.terms and not small(expansion.terms[0][0]):
                return self._sign(expansion.terms[0][1])
            if not expansion.terms and expansion.error and not small(expansion.error):
                raise TooShort
            return 0

        return self._lengthening(test)

    def _lengthening(self, attempt: Callable[[], T]) -> T:
        for length in LENGTHS:
            self.length, self._expanded = length, {}
            try:
                return attempt()
            except TooShort:
                continue
        raise Stuck("the leading terms cancel, or the term oscillates")

    def _sign(self, value: Ratio) -> int:
        if sign := self.arithmetic.sign(value):
            return sign
        raise Stuck(f"{value.formula()!s} is zero, though not plainly so")

    def _compared(self, a: Scale, b: Scale) -> int:
        """1 if a grows faster than b, -1 if slower, 0 if they are the same."""
        gap = () if a.exponent is b.exponent else self._merged([*a.exponent, *((s, -c) for s, c in b.exponent)])
        return self._sign(gap[0][1]) if gap else (a.power > b.power) - (a.power < b.power)

    def _merged(self, terms: Iterable[tuple[Scale, Ratio]]) -> Terms:
        merged: list[tuple[Scale, Ratio]] = []
        size = cmp_to_key(self._order)
        for scale, value in sorted(terms, key=lambda term: size(term[0]), reverse=True):
            if merged and self._order(merged[-1][0], scale) == 0:
                value += merged.pop()[1]
            merged.append((scale, value))
        return tuple((scale, value) for scale, value in merged if not value.is_zero)

    def _product(self, a: Scale, b: Scale) -> Scale:
        return Scale(a.power + b.power, self._merged(a.exponent + b.exponent))

    def _raised(self, scale: Scale, power: Ratio) -> Scale:
        if scale.power and power.constant is None:
            raise Stuck("a symbolic power of log(log(x))")
        return Scale(scale.power * (power.constant or 0), self._merged((s, c * power) for s, c in scale.exponent))

    def _constant(self, value: Ratio) -> Expansion:
        return Expansion(self._merged([(UNIT, value)]))

    def _cut(self, terms: Iterable[tuple[Scale, Ratio]], errors: list[Scale | None]) -> Expansion:
        error = max((each for each in errors if each), key=cmp_to_key(self._order), default=None)
        kept = self._merged(term for term in terms if error is None or self._order(term[0], error) >= 0)
        # What is dropped is little-o of the last term that stays.
        return (
            Expansion(kept[: self.length], kept[self.length - 1][0]) if kept[self.length :] else Expansion(kept, error)
        )

    def _add(self, a: Expansion, b: Expansion) -> Expansion:
        return self._cut(a.terms + b.terms, [a.error, b.error])

    def _multiply(self, a: Expansion, b: Expansion) -> Expansion:
        errors = [self._times(p.error, size) if p.error and (size := _size(q)) else None for p, q in ((a, b), (b, a))]
        return self._cut(((self._times(s, t), c * d) for s, c in a.terms for t, d in b.terms), errors)

    def _taylor(self, coefficients: Iterator[Ratio], small: Expansion) -> Expansion:
        """A smooth function of what tends to 0: after the nth power, the rest is little-o of that power."""
        total, power, size = self._constant(next(coefficients)), self._constant(self.one), _size(small)
        if size is None:
            return total
        degree = 0
        for degree, coefficient in zip(range(1, self.length + 1), coefficients, strict=False):  # noqa: B007
            power = self._multiply(power, small)
            total = self._add(total, self._multiply(self._constant(coefficient), power))
        return self._add(total, Expansion((), self._raised(size, self.one * degree)))

    def _parts(self, value: Expansion) -> tuple[Terms, Ratio, Expansion]:
        """What tends to infinity, the constant, and what tends to 0."""
        if value.error and self._order(value.error, UNIT) > 0:
            raise TooShort
        large, level, small = (
            tuple(term for term in value.terms if self._order(term[0], UNIT) == k) for k in (1, 0, -1)
        )
        return large, level[0][1] if level else self.one * 0, Expansion(small, value.error)

    def _limit(self, value: Expansion) -> Ratio | int:
        """The limit, or the sign of an infinite one."""
        if value.terms and self._order(value.terms[0][0], UNIT) > 0:
            return self._sign(value.terms[0][1])
        return self._parts(value)[1]

    def _leading(self, value: Expansion) -> tuple[Scale, Ratio, Expansion]:
        """The value is coefficient * scale * (1 + small)."""
        if not value.terms:
            raise TooShort if value.error else Stuck("the term vanishes near the point")
        scale, coefficient = value.terms[0]
        if not self.arithmetic.shows(coefficient, "!="):
            self._sign(coefficient)
        inverse = Expansion(((self._raised(scale, -self.one), self.one / coefficient),))
        return scale, coefficient, self._multiply(Expansion(value.terms[1:], value.error), inverse)

    def _power(self, base: Expansion, power: Ratio) -> Expansion:
        if power.constant in range(1, 9):
            return reduce(self._multiply, [base] * int(power.constant or 0))
        scale, coefficient, small = self._leading(base)
        whole = self.arithmetic.holds(node("integer", power.formula()))
        if not whole and self._sign(coefficient) < 0:
            raise Stuck("a power of a negative base")

        def binomials() -> Iterator[Ratio]:
            value = self.one
            for k in count():
                yield value
                value = value * (power - k) / (k + 1)

        front = Expansion(((self._raised(scale, power), self.arithmetic.power(coefficient, power)),))
        return self._multiply(front, self._taylor(binomials(), small))

    def _exp(self, value: Expansion) -> Expansion:
        if value.terms and value.error and self._order(value.error, UNIT) > 0:
            scale, coefficient = value.terms[0]
            if self.arithmetic.shows(coefficient, "<"):  # the exponent is soon below half its leading term
                return Expansion((), Scale(exponent=((scale, coefficient / 2),)))
        large, level, small = self._parts(value)
        inverse_factorials = (self.one / reduce(int.__mul__, range(1, k + 1), 1) for k in count())
        front = Expansion(((Scale(exponent=large), self.arithmetic.exp(level)),))
        return self._multiply(front, self._taylor(inverse_factorials, small))

    def _log(self, value: Expansion) -> Expansion:
        scale, coefficient, small = self._leading(value)
        if scale.power or self._sign(coefficient) < 0:
            raise Stuck("the logarithm has no expansion")
        front = self._add(Expansion(scale.exponent), self._constant(self.arithmetic.log(coefficient)))
        return self._add(front, self._taylor((self.one * (k and Fraction(-((-1) ** k), k)) for k in count()), small))

    def _eventually(self, statement: Formula) -> bool:
        op, args = statement.op, statement.args
        if self.x not in statement.symbols:
            if self.arithmetic.holds(statement) or self.arithmetic.holds(node("Not", statement)):
                return self.arithmetic.holds(statement)
            raise Stuck(f"it is not known whether {statement!s}", cases=(statement, unfolded(node("Not", statement))))
        if op in ("And", "Or"):
            return (all if op == "And" else any)(map(self._eventually, args))
        if op == "Not":
            return not self._eventually(args[0])
        if op in ("Implies", "Equivalent"):
            return self._eventually(unfolded(statement))
        if op == "integer" and not (parts := self._parts(self._expand(args[0])))[0]:
            self._leading(parts[2])  # it tends to a number without ever being it
            return False
        if op not in RELATIONS:
            raise Stuck(f"{statement!s} may change for ever")
        gap = self._expand(args[0] - args[1])
        if not gap.terms and gap.error:
            raise TooShort
        return (self._sign(gap.terms[0][1]) if gap.terms else 0) in SIGNS[op]

    def _surely(self, statement: Formula) -> bool:
        try:
            return statement == TRUE or self._eventually(statement)
        except Stuck:
            return False

    def _expand(self, term: Formula) -> Expansion:
        """Succeeds only for a term that is defined near the point."""
        if term not in self._expanded:
            self._expanded[term] = self._expand_anew(term)
        return self._expanded[term]

    def _expand_anew(self, term: Formula) -> Expansion:
        op, args = term.op, term.args
        if self.x not in term.symbols:
            return self._constant(self.arithmetic.normal(term))
        match op:
            case "sym":
                return self.path
            case "bounded":  # the theta of a series: O(1) is o(y)
                return Expansion((), SLOWEST)
            case "add" | "mul":
                return reduce(self._add if op == "add" else self._multiply, map(self._expand, args))
            case "neg":
                return self._multiply(self._constant(-self.one), self._expand(args[0]))
            case "div":
                return self._multiply(self._expand(args[0]), self._power(self._expand(args[1]), -self.one))
            case "pow" if self.x not in args[1].symbols:
                return self._power(self._expand(args[0]), self.arithmetic.normal(args[1]))
            case "pow":
                return self._expand(node("exp", args[1] * node("log", args[0])))
            case "exp" | "log":
                return (self._exp if op == "exp" else self._log)(self._expand(args[0]))
            case "Piecewise":
                for value, test in branches(term):
                    if self._eventually(test):
                        return self._expand(value)
            case "Integral" if args[1].value == self.x or self.x not in args[0].symbols:
                return self._widening(term)
        if op not in FUNCTIONS or not self._eventually(domain(term)):
            raise Stuck(f"{term!s} has no expansion")
        function = FUNCTIONS[op]
        return (
            self._expand(instance(function, function.definition, args)) if function.definition else self._function(term)
        )

    def _widening(self, integral: Formula) -> Expansion:
        """An integral that exists over an infinite range is the limit of those whose ends run off to fill it."""
        ends = []
        for end, side, far in zip(integral.ends, (-1, 1), (-OO, OO), strict=True):
            moves = self.x in end.symbols
            if moves and self._limit(self._expand(end)) != side:
                raise Stuck(f"{integral!s} has no expansion")
            if infinity(end) == -side:  # the integral from oo to oo is 0, and says nothing of the tail
                raise Stuck(f"{integral!s} runs downwards")
            ends.append(far if moves else end)
        whole = self.arithmetic.normal(node("Integral", integral.body, integral.variable, *ends))
        return self._add(self._constant(whole), Expansion((), UNIT))

    def _function(self, term: Formula) -> Expansion:
        function, args = FUNCTIONS[term.op], term.args
        limits = [self._limit(self._expand(arg)) for arg in args]
        moving = [at for at, arg in enumerate(args) if self.x in arg.symbols]
        for series in function.series if moving == [len(args) - 1] else ():
            if series.at in _places(limits[-1]) and self._surely(instance(function, series.where, args)):
                values = dict(zip(function.parameters, args, strict=True), theta=node("bounded", sym(self.x)))
                return self._expand(template(series.formula).subs(values))
        points = [each.formula() for each in limits if isinstance(each, Ratio)]
        if len(points) < len(args):
            raise Stuck(f"{term!s} has no expansion")
        u = sym("#u")
        model, there = node(term.op, *points[: moving[0]], u, *points[moving[0] + 1 :]), {u.value: points[moving[0]]}
        if len(moving) == 1 and self.arithmetic.holds(smooth_domain(model, u.value).subs(there)):
            return self._taylor(self._derivatives(model, there), self._parts(self._expand(args[moving[0]]))[2])
        if function.continuous and self.arithmetic.holds(domain(model).subs(there)):
            return self._add(self._constant(self.arithmetic.normal(model.subs(there))), Expansion((), UNIT))
        if function.step and function.continuous and self.arithmetic.shows(self.arithmetic.normal(points[0]), "=="):
            factor, addend = (instance(function, text, args) for text in function.step)  # step away from a pole
            return self._expand((node(term.op, args[0] + 1) - addend) / factor)
        raise Stuck(f"{term!s} has no expansion")

    def _derivatives(self, model: Formula, there: dict[str, Formula]) -> Iterator[Ratio]:
        """Taylor's coefficients, for as long as the table gives derivatives."""
        factorial = 1
        for k in count(1):
            yield self.arithmetic.normal(model.subs(there)) / factorial
            try:
                model, factorial = derivative(model, *there), factorial * k
            except Undecided:
                return


def _places(limit: Ratio | int) -> list[str]:
    """A limit, or the sign of an infinite one, in the words of `Series.at`."""
    return [str(limit.constant)] if isinstance(limit, Ratio) else ["±oo", "oo" if limit > 0 else "-oo"]


def _size(value: Expansion) -> Scale | None:
    """A scale that the value is big-O of; None for an exact zero."""
    return value.terms[0][0] if value.terms else value.error
