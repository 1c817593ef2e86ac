"""An inner integral or sum as a function of one symbol. It shares its error analysis between nearby arguments.

Every method here is rigorous. Counting requests only decides which is used.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from math import inf
from typing import Generic, NamedTuple, TypeVar

from flint import acb, arb, ctx, fmpq

from pointnull_sym.errors import Undefined
from pointnull_sym.formula.calculus import only_in_ends, rational
from pointnull_sym.formula.conditions import against_infinity, body_at
from pointnull_sym.formula.operators import LINEAR_BINDERS
from pointnull_sym.formula.tree import BINDERS, Formula, fresh, has_binder, infinity, node, sym
from pointnull_sym.functions.gauss import ellipse_bound
from pointnull_sym.numeric.chebyshev import RATIO, Interpolant
from pointnull_sym.numeric.ends.constants import NoRule
from pointnull_sym.numeric.evaluator import INNER
from pointnull_sym.numeric.intervals import NAN, Value, as_ball, ends, is_wide
from pointnull_sym.numeric.logic import is_known
from pointnull_sym.numeric.nested.growth import SHORTFALL, Known, growth, over_range
from pointnull_sym.numeric.nested.majorants import Majorant, around
from pointnull_sym.numeric.nested.panels import W, X, fixed_range
from pointnull_sym.numeric.nested.plans import QuadraturePlan, plan
from pointnull_sym.numeric.quadrature import GUARD
from pointnull_sym.numeric.roots import NESTED_ROUGH as ROUGH
from pointnull_sym.numeric.scope import Scope, precision

T = TypeVar("T")

# Tuning.
_PLAN_REQUESTS, _POLYNOMIAL_REQUESTS = 4, 60  # in one cell, before either is made for it
_POLYNOMIAL_BITS = 150  # beyond this precision, a narrow argument gets a computation of its own
_SLACK = 60  # of a majorant
_MOST_LOSS = 30  # bits by which a polynomial's function may be smaller than its bound
_FINEST = 14  # the narrowest cell is 2**-14 of its distance from 0
_MOST_OCTAVES = 192


def with_inner(term: Formula, bound: frozenset[str], scope: Scope, tight: bool) -> Formula:
    """The same term, with an `Inner` for each integral or sum whose body has just one of the `bound` symbols.

    `tight` says that bounds on its modulus would not be enough, as they are for a factor of an integrand.
    """
    varying = term.symbols & bound
    if not (varying and has_binder(term)) or against_infinity(term):  # that speaks of divergence, which no Inner can
        return term
    if term.op not in BINDERS:
        term = _with_exponentials_inside(term, bound)
        args = (with_inner(arg, bound, scope, tight or not _is_linear_in(term, at)) for at, arg in enumerate(term.args))
        return Formula(term.op, tuple(args), term.value)
    if term.op not in LINEAR_BINDERS:
        return term
    u = fresh(term.variable.value, [term, *map(sym, bound)])
    body, (low, high) = with_inner(body_at(term, u), bound | {u.value}, scope, False), term.ends
    x, *others = varying
    moving = x in low.symbols | high.symbols
    clashes = not term.symbols.isdisjoint((W, X))  # deep in a nest, these names are already in use
    if others or clashes or only_in_ends(term, x) or (moving and term.op == "Sum"):
        return node(term.op, body, u, low, high)
    factors = []
    if moving:
        width, body, low, high = fixed_range(body, u.value, low, high)
        factors.append(width)
    inner = Inner(node(term.op, body, u, low, high), x, scope, tight, may_be_empty=moving)
    return node("mul", *factors, Formula(INNER, (sym(x),), inner))


def _is_linear_in(term: Formula, at: int) -> bool:
    """Or a polynomial in that operand, so that a bound on the operand bounds the whole."""
    if term.op == "pow":
        return at == 0 and rational(term.args[1]) in range(1, 9)
    return term.op in ("add", "mul", "neg") or (term.op, at) == ("div", 0) or (term.op == "Piecewise" and at % 2 == 0)


def _with_exponentials_inside(term: Formula, bound: frozenset[str]) -> Formula:
    """exp(-x**2) * Integral(exp(x*u - u**2), ...) as one integral, which then grows no faster than a power of x."""
    binders = [arg for arg in term.args if has_binder(arg) and arg.symbols & bound]
    if term.op != "mul" or len(binders) != 1 or binders[0].op not in LINEAR_BINDERS:
        return term
    (binder,), varying = binders, binders[0].symbols & bound
    if not infinity(binder.low) < infinity(binder.high) or not _has_exponential(binder.body, varying):
        return term  # over an empty range, a factor with no value would come to have one
    moved = [
        arg
        for arg in term.args
        if arg.symbols & bound == varying and _has_exponential(arg, bound) and _is_never_zero(arg)
    ]
    u = fresh(binder.variable.value, [term])
    whole = node(binder.op, node("mul", *moved, body_at(binder, u)), u, *binder.ends)
    return node("mul", *(whole if arg is binder else arg for arg in term.args if arg not in moved), 1)


def _has_exponential(term: Formula, names: frozenset[str]) -> bool:
    return any(part.op in ("exp", "pow") and part.args[-1].symbols & names for part in term.walk())


def _is_never_zero(term: Formula) -> bool:
    """A factor of 0 would give a divergent integral a value, if it were moved inside."""
    if term.op in ("mul", "neg", "sqrt"):
        return all(map(_is_never_zero, term.args))
    if term.op in ("div", "pow"):
        return _is_never_zero(term.args[0])
    return term.op in ("exp", "pi") or (term.op == "num" and term.value != 0)


class _Cell(NamedTuple):
    """From `place` to `place + 1`, times 2**level."""

    level: int
    place: int

    @property
    def centre(self) -> arb:
        return arb((2 * self.place + 1, self.level - 1))

    @property
    def half(self) -> arb:
        return arb((1, self.level - 1))


def _cells(z: acb) -> Iterator[_Cell]:
    """Ever smaller cells that hold the middle of the box, for as long as they are large beside it."""
    mantissa, exponent = map(int, z.real.mid().man_exp())
    magnitude = exponent + mantissa.bit_length()
    if abs(magnitude) > 8 * _MOST_OCTAVES:
        return
    reach = z.real.rad().max(z.imag.abs_upper())
    for level in range(max(0, magnitude - 1), magnitude - _FINEST, -1):
        if not reach < arb((3, level - 3)):
            return
        shift = exponent - level  # the place is floor(mantissa * 2**shift)
        yield _Cell(level, mantissa << shift if shift > 0 else mantissa >> -shift)


class _Atlas(Generic[T]):
    """Things that serve a whole cell. One is made for the largest cell that allows it, once it has been asked for."""

    def __init__(self, make: Callable[[_Cell], T | None], requests: int) -> None:
        self.make, self.requests = make, requests
        self.made: dict[_Cell, T | None] = {}
        self.asked: Counter[_Cell] = Counter()

    def find(self, z: acb, at_once: float | None) -> T | None:
        """Cells of that level or below are served with no wait."""
        for cell in _cells(z):
            if cell not in self.made:
                self.asked[cell] += 1
                is_due = (self.asked[cell] >= self.requests) if at_once is None else (cell.level <= at_once)
                if is_due:
                    self.made[cell] = self.make(cell)
            if found := self.made.get(cell):
                return found
        return None


class Inner:
    """The value of a formula whose op is INNER. The binder's ends are free of x. It lasts for one outer enclosure."""

    def __init__(self, binder: Formula, x: str, scope: Scope, tight: bool, *, may_be_empty: bool) -> None:
        self.binder, self.x, self.scope, self.tight, self.may_be_empty = binder, x, scope, tight, may_be_empty
        self.bits = max(ctx.prec + GUARD, ROUGH)
        self.majorant = Majorant(binder, x, scope)
        tiers = {ROUGH, min(self.bits, _POLYNOMIAL_BITS), self.bits}
        self.plans = {bits: _Atlas(partial(self._plan, bits), _PLAN_REQUESTS) for bits in tiers}
        self.polynomials = {bits: _Atlas(partial(self._polynomial, bits), _POLYNOMIAL_REQUESTS) for bits in tiers}
        self._bounds: dict[tuple[arb, ...], arb] = {}
        self._ranges: dict[tuple[arb, arb], Value] = {}
        self._known: Known = {}
        self._growths: dict[tuple[Formula, int, int], tuple[arb, fmpq] | None] = {}

    def written(self, argument: Formula) -> Formula:
        return self.binder.subs({self.x: argument})

    @cached_property
    def slope(self) -> _Derivative:
        return _Derivative(self, 1)

    def values(self, span: Value) -> Value:
        """On a real ball. Raises Undefined if there is certainly no value anywhere in it."""
        ball = as_ball(span)
        if not ball.is_finite():
            return NAN
        is_short = is_wide(ball) and ball.rad() < abs(ball.mid()) / 4
        if (value := self.by_polynomial(acb(ball), 0, self.tight and is_short).real).is_finite():
            return value
        if not is_wide(ball):
            return self._at(span if isinstance(span, fmpq) else ball)
        key = ends(span)
        if key not in self._ranges:
            self._ranges[key] = NAN
            with suppress(NoRule, Undefined):
                self._ranges[key] = over_range(self.binder, self.x, self.scope, span, self._known, self.tight)
        if is_known(self._ranges[key]) or not is_short:
            return self._ranges[key]
        with precision(min(ctx.prec, 24)):
            return self._directly(ball)

    def over(self, z: acb) -> acb:
        """On a box that meets the real line. It is finite only if the function is analytic there."""
        if not z.is_finite():
            return acb(NAN)
        if (value := self.by_polynomial(z, 0, self.tight)).is_finite():
            return value
        ball = arb(0, self._bound(around(z.real) if z.imag.is_zero() else z))
        return acb(ball, 0 if z.imag.is_zero() else ball) if ball.is_finite() else acb(NAN)

    def by_polynomial(self, z: acb, order: int, at_once: bool) -> acb:
        wants_more = min(ctx.prec, self.bits) > _POLYNOMIAL_BITS and z.imag.is_zero() and not is_wide(z.real)
        if wants_more and not at_once:
            return acb(NAN)
        polynomial = self.polynomials[min(self._bits(), _POLYNOMIAL_BITS)].find(z, inf if at_once else None)
        value = polynomial.over(z, order) if polynomial else acb(NAN)
        if wants_more and value.is_finite():
            closer = self.majorant.derivative(z.real, order) if order else self._at(z.real)
            if closer.rad() < value.real.rad():
                return acb(closer)
        return value

    def growth(self, point: Formula, inward: int, start: arb) -> tuple[arb, fmpq]:
        """(c, a) such that it is c * X**a wherever log(X) >= start, as x nears the point. Else raises NoRule."""
        if not start > arb(2).log():
            raise NoRule
        octaves = int(((start.min(_MOST_OCTAVES) - arb(SHORTFALL).log()) / arb(2).log()).lower().floor().fmpz())
        spare = max(0, octaves.bit_length() - 3)
        key = point, inward, max(1, octaves >> spare << spare)
        if key not in self._growths:
            self._growths[key] = None
            with suppress(NoRule, Undefined):
                self._growths[key] = growth(self.binder, self.x, self.scope, key[:2], key[2], self._known, self.tight)
        if (found := self._growths[key]) is None:
            raise NoRule
        return found

    def _bound(self, z: acb) -> arb:
        key = z.real.mid(), z.real.rad(), z.imag.mid(), z.imag.rad()
        if key not in self._bounds:
            self._bounds[key] = self.majorant.bound(z, _SLACK)
        return self._bounds[key]

    def _directly(self, x: fmpq | arb) -> arb:
        try:
            with precision(max(24, ctx.prec - GUARD // 2)):  # it adds its own guard
                return as_ball(self.scope.having({self.x: x}).value(self.binder))
        except Undefined:
            if self.may_be_empty:  # the width before it may be 0
                return NAN
            raise

    def _at(self, x: fmpq | arb, at_once: int | None = None) -> arb:
        ball, bits = as_ball(x), self._bits()
        if ball.rad() <= abs(ball).lower() * arb((1, 8 - bits)) and (
            found := self.plans[bits].find(acb(ball), at_once)
        ):
            value = found.at(ball)
            if value.rel_accuracy_bits() > bits - GUARD or (at_once is not None and value.is_finite()):
                return value
        return self._directly(x)

    def _bits(self) -> int:
        """Plans and polynomials come in at most three precisions."""
        return min((bits for bits in self.plans if bits >= ctx.prec), default=self.bits)

    def _plan(self, bits: int, cell: _Cell) -> QuadraturePlan | None:
        span = arb(cell.centre, cell.half * (1 + 2**-20))
        if self._bound(acb(span)).is_finite():
            with precision(bits + GUARD), suppress(NoRule, Undefined):
                return plan(self.majorant, span)
        return None

    def _polynomial(self, bits: int, cell: _Cell) -> Interpolant | None:
        with precision(bits), suppress(Undefined):
            size = ellipse_bound(self._bound, cell.centre, cell.half, RATIO, 1)
            if not size.is_finite():
                return None
            loss = (size / abs(self._at(cell.centre, cell.level))).max(1).log() / arb(2).log()
            if loss < _MOST_LOSS:
                count = 4 * (int(bits + 1.3 * float(loss)) // 8 + 1)
                polynomial = Interpolant(partial(self._at, at_once=cell.level), cell.centre, cell.half, size, count)
                return polynomial if polynomial.on_line.is_finite() else None
        return None


class _Derivative:
    """Of an `Inner`. It is finite only where that is analytic."""

    def __init__(self, inner: Inner, order: int) -> None:
        self.inner, self.order = inner, order

    def written(self, argument: Formula) -> Formula:
        term, x = self.inner.binder, sym(self.inner.x)
        for _ in range(self.order - 1):
            term = node("Derivative", term, x, x)
        return node("Derivative", term, x, argument)

    @cached_property
    def slope(self) -> _Derivative:
        return _Derivative(self.inner, self.order + 1)

    def values(self, span: Value) -> Value:
        return self.over(acb(as_ball(span))).real

    def over(self, z: acb) -> acb:
        return self.inner.by_polynomial(z, self.order, self.inner.tight) if z.is_finite() else acb(NAN)

    def growth(self, *_: object) -> tuple[arb, fmpq]:
        raise NoRule
