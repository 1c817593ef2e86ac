"""Constants that know when they cancel: Phi(t) - Phi(t) is 0 here, where a ball would only hold 0.

A coefficient is a rational (fmpq), a Constant, or a ball. The first two are *fixed*. A ball is *varying*: it holds
the values of some bounded function, so nothing ever cancels it.
"""

from __future__ import annotations

import operator
from collections.abc import Sequence
from functools import reduce
from math import prod
from typing import NamedTuple

from flint import acb, arb, fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from pointnull_sym.formula.tree import PI, Formula
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.functions.exact import from_ball
from pointnull_sym.numeric import holomorphic
from pointnull_sym.numeric.compiler import operation
from pointnull_sym.numeric.evaluator import OPERATIONS, Evaluator
from pointnull_sym.numeric.intervals import as_ball, as_value, is_wide
from pointnull_sym.numeric.operations import OutsideDomain
from pointnull_sym.numeric.scope import Scope

# Tuning: these decide only how much cancels.
_MOST_ATOMS = 64
_MOST_MONOMIALS = 120  # a longer quotient becomes an atom
_MOST_FACTORS = 8  # a higher whole power becomes an atom
_MOST_FACTORED_BITS = 40  # the logarithm of a shorter rational is a sum over its primes
_HUGE = 1000  # an exponent that may cancel by more than it is worth raising the precision

_RING = fmpq_mpoly_ctx.get(("c", _MOST_ATOMS))
_HALF = fmpq(1, 2)


class NoRule(Exception):
    """No rule applies, or a sign cannot be told. Any text says, for a user, what could not be done."""


class Constant:
    """top/bottom, polynomials in a field's atoms, with a ball around its value. The bottom's value is never 0."""

    __slots__ = ("ball", "bottom", "field", "top")

    def __init__(self, field: ConstantField, top: fmpq_mpoly, bottom: fmpq_mpoly, ball: arb) -> None:
        self.field, self.top, self.bottom, self.ball = field, top, bottom, ball

    def __add__(self, other: Number | int) -> Number:
        if isinstance(other, Constant):
            top = self.top * other.bottom + other.top * self.bottom
            return self.field.quotient(top, self.bottom * other.bottom, self.ball + other.ball)
        if isinstance(other, VARYING):
            return self.ball + other
        return Constant(self.field, self.top + self.bottom * other, self.bottom, self.ball + other)

    def __mul__(self, other: Number | int) -> Number:
        if isinstance(other, Constant):
            return self.field.quotient(self.top * other.top, self.bottom * other.bottom, _times(self.ball, other.ball))
        if isinstance(other, VARYING):
            return self.ball * other
        return fmpq(0) if other == 0 else Constant(self.field, self.top * other, self.bottom, self.ball * other)

    def __rtruediv__(self, other: Number | int) -> Number:
        sign(self)  # shows that the top is not 0
        inverse = as_ball(fmpq(1) / as_value(self.ball)) if is_wide(self.ball) else 1 / self.ball
        return Constant(self.field, self.bottom, self.top, inverse) * other

    def __truediv__(self, other: Number | int) -> Number:
        return self * (fmpq(1) / other)

    def __neg__(self) -> Number:
        return self * -1

    def __sub__(self, other: Number | int) -> Number:
        return self + -other

    def __rsub__(self, other: Number | int) -> Number:
        return -self + other

    __radd__ = __add__
    __rmul__ = __mul__


def _times(a: arb, b: arb) -> arb:
    """By their ends, where the product of two wide balls would lose its sign."""
    product = a * b
    return as_ball(as_value(a) * as_value(b)) if product.contains(0) and a != 0 and b != 0 else product


Number = fmpq | Constant | arb | acb
VARYING = (arb, acb)


def is_varying(number: Number) -> bool:
    return isinstance(number, VARYING)


def is_zero(number: Number) -> bool:
    """Whether it is the fixed number 0."""
    return isinstance(number, fmpq) and number == 0


def ball(number: Number) -> arb:
    """A ball that holds a real coefficient."""
    if isinstance(number, acb):
        raise NoRule
    return number.ball if isinstance(number, Constant) else arb(number)


def box(number: Number) -> arb | acb:
    """A ball that holds a real or complex coefficient."""
    return number if isinstance(number, VARYING) else ball(number)


def sign(number: Number) -> int:
    """The sign of the real part. Raises NoRule unless it is certain."""
    real = number.p if isinstance(number, fmpq) else box(number).real
    if real > 0:
        return 1
    if real < 0:
        return -1
    if is_zero(number):
        return 0
    raise NoRule


def _enclosed(op: str, args: Sequence[Number]) -> fmpq | arb | acb:
    """A rational or a finite ball that holds the value of a power or of one of the table's functions."""
    try:
        if any(isinstance(arg, acb) for arg in args):
            value: arb | acb = holomorphic.checked(op)(*map(box, args))
        else:
            real = operation(op)(*(arg if isinstance(arg, fmpq) else as_value(ball(arg)) for arg in args))
            if isinstance(real, fmpq):
                return real
            value = as_ball(real)
    except (holomorphic.Singular, OutsideDomain):
        raise NoRule from None
    if not value.is_finite():
        raise NoRule
    return value


class _Atom(NamedTuple):
    """A real number that is treated as an indeterminate: an operation on fixed arguments, or a formula with none."""

    name: object
    args: Sequence[Number]
    constant: Constant


class ConstantField(Evaluator[Number]):
    """The constants of one problem: its parameters, and functions of them. `value` gives a term as a fixed number."""

    def __init__(self, scope: Scope) -> None:
        super().__init__()
        self.scope = scope
        self.atoms: list[_Atom] = []
        self.relations: list[fmpq_mpoly] = []  # polynomials that are 0, such as c**2 - 2 where c is sqrt(2)

    def whole(self, term: Formula) -> Number | None:
        if self.varies(term):
            return None
        value = self.scope.value(term)
        if isinstance(value, fmpq):
            return value
        value = as_ball(value)
        if value.is_finite() and value.is_exact() and (rational := from_ball(value)) is not None:
            return rational
        if term.op in OPERATIONS:
            return None  # even with no enclosure so far, since its operands may cancel
        if not value.is_finite():
            raise NoRule
        return self.atom(term, [], value)

    def operate(self, term: Formula, args: list[Number]) -> Number:
        match term.op:
            case "add" | "mul":
                return reduce(operator.add if term.op == "add" else operator.mul, args)
            case "neg":
                return -args[0]
            case "div":
                if not sign(args[1]):
                    raise NoRule
                return args[0] / args[1]
        return self.apply(term.op, *args)

    def apply(self, op: str, *args: Number) -> Number:
        """A power or a function of coefficients. It is fixed if they all are. Raises NoRule unless it is defined."""
        if op == "sqrt":
            op, args = "pow", (args[0], _HALF)
        base, exponent = args[0], args[-1]
        if op == "pow" and isinstance(exponent, fmpq) and exponent.q == 1 and 0 < abs(exponent) <= _MOST_FACTORS:
            if exponent < 0 and not sign(base):
                raise NoRule
            return reduce(operator.mul, [base if exponent > 0 else 1 / base] * int(abs(exponent)))
        value = _enclosed(op, args)
        if any(map(is_varying, args)):
            return box(value)
        if isinstance(value, fmpq):
            return value
        if op != "pow" and (rewritten := self.by_identity(op, args, ball(value))) is not None:
            return rewritten
        atom = self.atom(op, args, ball(value))
        if op == "pow" and exponent == _HALF and isinstance(base, fmpq | Constant):
            relation = atom.top**2 - base if isinstance(base, fmpq) else atom.top**2 * base.bottom - base.top
            if not relation.is_zero() and relation not in self.relations:  # it is 0 if the base is the atom's square
                self.relations.append(relation)
        return atom

    def by_identity(self, op: str, args: Sequence[Number], value: arb) -> Number | None:
        """A function's value in terms of other atoms, so that more cancels; or None."""
        function, x = FUNCTIONS[op], args[0]
        if op in ("sin", "cos") and isinstance(quarters := 2 * x / self.value(PI), fmpq) and quarters.q == 1:
            return fmpq(((0, 1, 0, -1) if op == "sin" else (1, 0, -1, 0))[int(quarters) % 4])
        if function.reflection in (f"{op}(x)", f"-{op}(x)") and function.centre == "0" and ball(x) < 0:
            return self.instance(function, function.reflection, [-x])
        if op == "exp" and ball(x) < -_HUGE:
            return 1 / self.apply(op, -x)
        if op == "log" and isinstance(x, fmpq) and x.height_bits() < _MOST_FACTORED_BITS:
            powers = [*x.p.factor(), *((prime, -count) for prime, count in x.q.factor())]
            logs = (self.atom(op, [fmpq(prime)], arb(prime).log()).top * count for prime, count in powers)
            return Constant(self, sum(logs, _RING.constant(0)), _RING.constant(1), value)
        if "exp(" in function.definition and abs(ball(x)) > _HUGE:
            return self.instance(function, function.definition, args)
        if function.complement and abs(value - 1) < 0.5:
            return 1 - self.instance(function, function.complement, args)
        return None

    def atom(self, name: object, args: Sequence[Number], value: arb) -> Constant:
        for atom in self.atoms:
            if atom.name == name and all(is_zero(one - other) for one, other in zip(atom.args, args, strict=True)):
                return atom.constant
        if len(self.atoms) == _MOST_ATOMS:
            raise NoRule
        # Later atoms come first in the ring's order, so that each relation rewrites the square of its own atom.
        constant = Constant(self, _RING.gen(_MOST_ATOMS - 1 - len(self.atoms)), _RING.constant(1), value)
        self.atoms.append(_Atom(name, args, constant))
        return constant

    def quotient(self, top: fmpq_mpoly, bottom: fmpq_mpoly, value: arb) -> Number:
        """top/bottom, reduced. The ball holds its value."""
        for relation in self.relations:
            top, bottom = top % relation, bottom % relation
        if top.is_zero():
            return fmpq(0)
        if len(top) + len(bottom) > _MOST_MONOMIALS:
            return self.atom(object(), [], value)
        if len(bottom) > 1 or bottom.total_degree() > 4:  # a short monomial is not worth the search
            common = top.gcd(bottom)  # not 0 at the atoms' values, since `bottom` is not
            top, bottom = top / common, bottom / common
        ratio = top.leading_coefficient() / bottom.leading_coefficient()
        if top == bottom * ratio:
            return ratio
        if is_wide(value) and (afresh := self._ball(top) / self._ball(bottom)).rad() < value.rad():
            value = afresh  # what has cancelled no longer blurs it
        return Constant(self, top, bottom, value)

    def _ball(self, polynomial: fmpq_mpoly) -> arb:
        total = arb(0)
        for powers, coefficient in polynomial.terms():
            factors = zip(self.atoms, reversed(powers), strict=False)
            total += coefficient * prod((atom.constant.ball**power for atom, power in factors if power), start=arb(1))
        return total
