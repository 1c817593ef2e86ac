"""The range of theta as a tree of cells, each with bounds on a function. A cell is split only when it is asked to."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from math import inf
from typing import NamedTuple

from flint import arb, arb_poly, fmpq

from pointnull_sym.formula.calculus import rational
from pointnull_sym.formula.tree import OO, Formula, infinity, num
from pointnull_sym.numeric.intervals import INFINITY, Value, as_fraction, ends, hull
from pointnull_sym.numeric.points import position
from pointnull_sym.numeric.working_out import worked_out

_FARTHEST = 2**2000

Place = Fraction | float  # a float is infinite


def ball(x: Fraction) -> arb:
    return arb(fmpq(x.numerator, x.denominator))


def span_of(low: Fraction, high: Fraction) -> arb:
    return ball(low).union(ball(high))


def interval(low: Fraction, high: Fraction) -> Value:
    return hull([ball(low), ball(high)])


def inner_place(end: Formula | arb, inward: int) -> Place:
    """The end if it is rational or infinite, and else a fraction just to that side of it."""
    if isinstance(end, Formula):
        if infinity(end):
            return infinity(end) * inf
        if (value := rational(worked_out(end))) is not None:
            return value
        end = position(end)
    if not end.is_finite():
        return inf if end > 0 else -inf
    return as_fraction((end.upper() if inward > 0 else end.lower()).fmpq())


def tail_start(end: Place, other: Place, inward: int) -> tuple[Formula, arb] | None:
    """The end as a term, and the u of a `Tail` that reaches from it to the other place, if that is near enough."""
    if not isinstance(other, Fraction):
        return None
    large = 1 / abs(other - end) if isinstance(end, Fraction) else -inward * other
    term = num(end) if isinstance(end, Fraction) else OO if end > 0 else -OO
    return (term, ball(large).log()) if large > 3 else None


def degree_for(bits: int) -> int:
    """A higher one makes each polynomial dearer, and lets it reach further."""
    return bits // 3 + 10


class Taylor:
    """A function on a range, as a polynomial in theta - centre.

    The last coefficient holds that of every point in the range. So by Taylor's theorem with Lagrange's remainder, the
    polynomial and its first two derivatives enclose the function and its own.
    """

    def __init__(self, centre: arb, polynomial: arb_poly) -> None:
        self.centre, self.polynomial = centre, polynomial

    @cached_property
    def _derivatives(self) -> list[arb_poly]:
        slope = self.polynomial.derivative()
        return [self.polynomial, slope, slope.derivative()]

    def over(self, span: arb, order: int = 0) -> arb:
        """The derivative of that order, by the mean value theorem about the middle of the span."""
        if order == 2 or span.is_exact():
            return self._derivatives[order](span - self.centre)
        return Taylor.over(self, span.mid(), order) + Taylor.over(self, span, order + 1) * arb(0, span.rad())

    def exact_part(self, span: arb) -> tuple[arb_poly, arb]:
        """A polynomial with exact coefficients, and what the function adds to it on the span."""
        coefficients = self.polynomial.coeffs()
        error = arb_poly([each.rad() for each in coefficients])((span - self.centre).abs_upper())
        return arb_poly([each.mid() for each in coefficients]), arb(0, error.upper())


class TaylorCell:
    """Where it has a `taylor`, that encloses the function's logarithm to about `bits` bits."""

    def __init__(self, low: Place, high: Place, bits: int, taylor: Taylor | None = None) -> None:
        self.low, self.high, self.bits, self.taylor = low, high, bits, taylor
        self.masses: dict[Formula, arb] = {}  # the integral with each weight, once it is known

    @cached_property
    def heights(self) -> tuple[arb, arb]:
        """Bounds on the function from below and above."""
        return self.heights_on(self.low, self.high)

    def heights_on(self, low: Place, high: Place) -> tuple[arb, arb]:
        if not (self.taylor and isinstance(low, Fraction) and isinstance(high, Fraction)):
            return self.heights
        least, most = ends(self.taylor.over(span_of(low, high)))
        return (least.exp().lower(), most.exp().upper()) if most.is_finite() else (arb(0), INFINITY)

    @cached_property
    def inward(self) -> int:
        """1 or -1 if it lies at an infinite or singular end of the range, where `beyond` must bound it. Else 0."""
        return 0

    def beyond(self, weight: Formula) -> tuple[arb, arb]:
        """Bounds on the weighted function and on its integral."""
        raise NotImplementedError

    @cached_property
    def children(self) -> Sequence["TaylorCell"]:
        """They cover it. There are none once it is as narrow, or as far out, as is of any use."""
        return [TaylorCell(low, high, self.bits, self.taylor) for low, high in self.halves()]

    def halves(self) -> list[tuple[Place, Place]]:
        middle = self._middle()
        return [] if middle is None else [(self.low, middle), (middle, self.high)]

    def _middle(self) -> Fraction | None:
        low, high = self.low, self.high
        if low < 0 < high:
            return Fraction(0)
        near, far, side = (low, high, 1) if low >= 0 else (-high, -low, -1)
        assert isinstance(near, Fraction)
        if not isinstance(far, Fraction):
            return side * max(Fraction(16), near * min(near, Fraction(2**200))) if near < _FARTHEST else None
        width = far - near
        if width * 2**self.bits < near or width * _FARTHEST < 1:
            return None
        if self.inward:
            step = width * min(Fraction(1, 4), max(width, Fraction(1, 2**20)))
            return side * (near + step if self.inward == side else far - step)
        if near and far > 16 * near:  # halfway in orders of magnitude
            return side * near * Fraction(2) ** (int(far / near).bit_length() // 2)
        return side * (near + far) / 2


class CellTree(NamedTuple):
    """Work with it at the `working` precision, which allows for what a long sum loses."""

    root: TaylorCell
    working: int
