"""Constants that know when they cancel: Phi(t) - Phi(t) is 0 here, where a ball would only hold 0.

A coefficient is a rational (fmpq), a Constant, or a ball. The first two are *fixed*. A ball is *varying*: it holds
the values of some bounded function, so nothing ever cancels it.
"""

from __future__ import annotations

import operator
from functools import reduce
from math import prod
from typing import Any

from flint import acb, arb, fmpq, fmpq_mpoly_ctx

from pointnull_sym.formula.tree import Formula
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.functions.exact import from_ball
from pointnull_sym.numeric.compiler import operation
from pointnull_sym.numeric.enclose import Point, as_value, value_at
from pointnull_sym.numeric.intervals import as_ball, is_wide
from pointnull_sym.numeric.operations import OutsideDomain

Number = Any
_RING = fmpq_mpoly_ctx.get(("c", 64))
_UNIT, _HALF = _RING.constant(1), fmpq(1, 2)
_HUGE = 1000  # an exponent that may cancel by more than it is worth raising the precision


class Unknown(Exception):
    """No rule applies, or a sign cannot be told."""


class Constant:
    """A quotient of polynomials in opaque real numbers, with a ball around its value. Only its being 0 is exact."""

    __slots__ = ("ball", "bottom", "field", "top")

    def __init__(self, field: Field, top: Any, bottom: Any, ball: arb) -> None:
        self.field, self.top, self.bottom, self.ball = field, top, bottom, ball

    def __add__(self, other: Number) -> Number:
        if type(other) is Constant:
            top = self.top * other.bottom + other.top * self.bottom
            return self.field.quotient(top, self.bottom * other.bottom, self.ball + other.ball)
        if is_varying(other):
            return self.ball + other
        return Constant(self.field, self.top + self.bottom * other, self.bottom, self.ball + other)

    def __mul__(self, other: Number) -> Number:
        if type(other) is Constant:
            return self.field.quotient(self.top * other.top, self.bottom * other.bottom, self.ball * other.ball)
        if is_varying(other):
            return self.ball * other
        return fmpq(0) if other == 0 else Constant(self.field, self.top * other, self.bottom, self.ball * other)

    def __rtruediv__(self, other: Number) -> Number:
        sign(self)
        return Constant(self.field, self.bottom, self.top, 1 / self.ball) * other

    def __truediv__(self, other: Number) -> Number:
        return self * (fmpq(1) / other)

    def __neg__(self) -> Number:
        return self * -1

    def __sub__(self, other: Number) -> Number:
        return self + -other

    def __rsub__(self, other: Number) -> Number:
        return -self + other

    __radd__ = __add__
    __rmul__ = __mul__


def is_varying(number: Number) -> bool:
    return type(number) is arb or type(number) is acb


def ball(number: Number) -> Any:
    return number.ball if type(number) is Constant else number if is_varying(number) else arb(number)


def sign(number: Number) -> int:
    """The sign of the real part. Raises Unknown unless it is certain."""
    if type(number) is fmpq:
        return int(number.p > 0) - int(number.p < 0)
    real = ball(number).real
    if real > 0 or real < 0:
        return 1 if real > 0 else -1
    raise Unknown


def applied(op: str, args: list[Number]) -> Any:
    """A rational or a finite ball that holds the value of a power or of one of the table's functions."""
    if any(type(arg) is acb for arg in args):
        balls = [acb(ball(arg)) for arg in args]
        inside = (lambda base, _: base.real > 0) if op == "pow" else FUNCTIONS[op].holomorphic
        if not (inside and inside(*balls)):
            raise Unknown
        value = balls[0] ** balls[1] if op == "pow" else FUNCTIONS[op].ball(*balls)
    else:
        try:
            value = operation(op)(*(arg if type(arg) is fmpq else as_value(ball(arg)) for arg in args))
        except OutsideDomain:
            raise Unknown from None
        if type(value) is fmpq:
            return value
        value = as_ball(value)
    if not value.is_finite():
        raise Unknown
    return value


class Field:
    """The constants of one problem: its parameters, and functions of them."""

    def __init__(self, point: Point) -> None:
        self.point = point
        self.values: dict[Formula, Number] = {}
        self.atoms: list[tuple[Any, list[Number], Constant]] = []
        self.relations: list[Any] = []  # polynomials that are 0, such as c**2 - 2 where c is sqrt(2)

    def value(self, term: Formula) -> Number:
        """A term in the parameters alone, as a fixed number."""
        if term not in self.values:
            self.values[term] = self._value(term)
        return self.values[term]

    def _value(self, term: Formula) -> Number:
        value = value_at(term, self.point)
        if type(value) is fmpq:
            return value
        if (value := as_ball(value)).is_finite() and value.is_exact() and (rational := from_ball(value)) is not None:
            return rational
        if term.op not in ("add", "mul", "neg", "div", "pow", *FUNCTIONS):
            if not value.is_finite():
                raise Unknown
            return self.atom(term, [], value)
        args = [self.value(arg) for arg in term.args]  # their balls may be tighter, by what has cancelled
        if term.op == "div" and not sign(args[1]):
            raise Unknown
        if term.op in ("add", "mul", "div"):
            return reduce({"add": operator.add, "mul": operator.mul, "div": operator.truediv}[term.op], args)
        return -args[0] if term.op == "neg" else self.apply(term.op, *args)

    def apply(self, op: str, *args: Number) -> Number:
        """A power or a function of coefficients. It is fixed if they all are."""
        if op == "sqrt":
            op, args = "pow", (args[0], _HALF)
        x, last = args[0], args[-1]
        if op == "pow" and type(last) is fmpq and last.q == 1 and 0 < abs(last) <= 8:
            if last < 0 and not sign(x):
                raise Unknown
            return reduce(operator.mul, [x if last > 0 else 1 / x] * int(abs(last.p)))
        value = applied(op, list(args))
        if any(map(is_varying, args)):
            return ball(value)
        if type(value) is fmpq:
            return value
        if op in ("sin", "cos") and type(turns := 2 * x / self.value(Formula("pi"))) is fmpq and turns.q == 1:
            return fmpq((0, 1, 0, -1)[int(turns.p + (op == "cos")) % 4])
        if op == "exp" and ball(x) < -_HUGE:
            return 1 / self.apply(op, -x)
        if op in ("cosh", "sinh") and abs(ball(x)) > _HUGE:
            return (self.apply("exp", x) + self.apply("exp", -x) * (1 if op == "cosh" else -1)) / 2
        if op == "Phi" and ball(x) > 0:
            return 1 - self.apply(op, -x)
        if op == "log" and type(x) is fmpq and x.height_bits() < 40:
            primes = [*x.p.factor(), *((prime, -count) for prime, count in x.q.factor())]
            total: Number = sum(self.atom(op, [fmpq(prime)], arb(prime).log()) * count for prime, count in primes)
            return Constant(self, total.top, total.bottom, value)
        atom = self.atom(op, list(args), value)
        if op == "pow" and last == _HALF:
            relation = atom.top**2 - x if type(x) is fmpq else atom.top**2 * x.bottom - x.top
            self.relations += [] if relation in self.relations else [relation]
        return atom

    def atom(self, name: Any, args: list[Number], value: arb) -> Constant:
        for known, operands, atom in self.atoms:
            if known == name and all(one - other == 0 for one, other in zip(operands, args, strict=True)):
                return atom
        if len(self.atoms) == _RING.nvars():
            raise Unknown
        self.atoms.append((name, args, Constant(self, _RING.gen(_RING.nvars() - 1 - len(self.atoms)), _UNIT, value)))
        return self.atoms[-1][2]

    def quotient(self, top: Any, bottom: Any, value: arb) -> Number:
        for relation in self.relations:
            top, bottom = top % relation, bottom % relation
        if top.is_zero():
            return fmpq(0)
        if len(top) + len(bottom) > 120:  # too long to be worth tracking
            return self.atom(object(), [], value)
        if len(bottom) > 1 or bottom.total_degree() > 4:
            common = top.gcd(bottom)  # not 0 at the atoms' values, since `bottom` is not
            top, bottom = top / common, bottom / common
        ratio = top.leading_coefficient() / bottom.leading_coefficient()
        if top == bottom * ratio:
            return ratio
        if is_wide(value) and (afresh := self._ball(top) / self._ball(bottom)).rad() < value.rad():
            value = afresh  # what has cancelled no longer blurs it
        return Constant(self, top, bottom, value)

    def _ball(self, polynomial: Any) -> arb:
        balls = [atom.ball for _, _, atom in self.atoms]
        powers = (zip(balls, reversed(each), strict=False) for each in polynomial.monoms())
        monomials = (prod((base**power for base, power in each if power), start=arb(1)) for each in powers)
        return sum(map(operator.mul, monomials, polynomial.coeffs()), arb(0))
