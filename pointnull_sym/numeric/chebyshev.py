"""A polynomial that stands in for an analytic function, and for its derivatives, with a proved error.

Let E(r) be the ellipse with foci -1 and 1 whose semi-axes add up to r. If f is analytic inside E(R), and |f| <= M
there, its kth Chebyshev coefficient is at most 2*M/R**k; and |T[k]| <= r**k inside E(r). At the n zeros of T[n], each
T[k] with k >= n agrees with 0 or with some ±T[j], where j < n. So inside E(r), for r < R, the interpolant there
errs by at most 4*M * (r/R)**n / (1 - r/R). The derivatives of the error are bounded by Cauchy's estimate.
"""

from collections.abc import Callable
from functools import lru_cache
from math import factorial

from flint import acb, arb, arb_mat, arb_poly, ctx, fmpq, fmpz_poly

from pointnull_sym import work
from pointnull_sym.numeric.intervals import NAN

RATIO = 4  # R

_MOST_RATIO = 2.7  # of r: further out the error is too large to be of use
_DISC = arb(2) ** -8  # the radius in Cauchy's estimate


def truncation(size: arb, quotient: arb, count: int) -> arb:
    """The error of the interpolant, where `size` is M and `quotient` is r/R. On [-1, 1] itself, r is 1."""
    return (4 * size * quotient**count / (1 - quotient)).upper()


def lebesgue(count: int) -> arb:
    """On [-1, 1] the interpolant is at most this times its greatest value at a node: 1 + 2*log(n)/pi."""
    return 1 + 2 * arb(count).log() / arb.pi()


def zeros(count: int) -> list[arb]:
    return _transform(count, _bits(count))[0]


def to_powers(count: int) -> arb_mat:
    """The matrix that takes values at the `zeros` to the interpolant's coefficients of 1, x, x**2 and so on."""
    return _to_powers(count, _bits(count))


class Interpolant:
    """Of a real f around centre ± half. `size` is M, for the ellipse whose foci are those two ends."""

    def __init__(self, f: Callable[[arb], arb], centre: arb, half: arb, size: arb, count: int) -> None:
        self.centre, self.half, self.size, self.count = centre, half, size, count
        self.bits = ctx.prec + 2 * count  # the powers of x cancel
        nodes, transform = _transform(count, _bits(count))
        with ctx.workprec(self.bits):
            points = [centre + half * node for node in nodes]
        values = arb_mat(count, 1, [f(point) for point in points])
        with ctx.workprec(self.bits):
            coefficients = (transform * values).entries()
            self.noise = sum((each.rad() for each in coefficients), arb(0))  # what their midpoints leave out
            terms = (arb_poly(fmpz_poly.chebyshev_t(k)) * each.mid() for k, each in enumerate(coefficients))
            self.derivatives = [sum(terms, arb_poly([]))]
        self.on_line = self._error(1 + (3 * _DISC).sqrt())  # that ellipse holds each disc around [-1, 1]

    def _error(self, r: arb) -> arb:
        return (truncation(self.size, r / RATIO, self.count) + self.noise * r**self.count).upper()

    def over(self, z: acb, order: int) -> acb:
        """The derivative of that order over a box, or a ball that is not finite if the box is too far out."""
        work.spend(3e-7 * self.count)
        with ctx.workprec(self.bits):
            y = (z - self.centre) / self.half
            error = self.on_line
            if not (y.imag.is_zero() and abs(y.real) <= 1):
                axis = (_distances(y) / 2 + _DISC).upper()  # on E(r), half the sum of the distances is (r + 1/r)/2
                r = (axis + (axis * axis - 1).sqrt()).upper()
                if not r < _MOST_RATIO:
                    return acb(NAN)
                error = self._error(r)
            while len(self.derivatives) <= order:
                self.derivatives.append(self.derivatives[-1].derivative())
            polynomial = self.derivatives[order]
            if not y.rad() < 2**-24:  # Taylor's form about the middle is far tighter
                work.spend(5e-8 * self.count**2)
                polynomial, y = polynomial(arb_poly([y.real.mid(), 1])), y - y.real.mid()
            doubt = arb(0, error * factorial(order) / _DISC**order)
            value = acb(polynomial(y.real) + doubt) if y.imag.is_zero() else polynomial(y) + acb(doubt, doubt)
            return value / self.half**order


def _distances(y: acb) -> arb:
    """A bound on |y - 1| + |y + 1| over a box. It grows with |Re y| and with |Im y|."""
    corner = acb(y.real.abs_upper(), y.imag.abs_upper())
    return abs(corner - 1) + abs(corner + 1)


def _bits(count: int) -> int:
    """The powers of x cancel. It is rounded up, so that a matrix serves again."""
    return -(-(ctx.prec + 2 * count) // 64) * 64


@lru_cache(maxsize=64)
def _to_powers(count: int, bits: int) -> arb_mat:
    polynomials = [fmpz_poly.chebyshev_t(k) for k in range(count)]
    with ctx.workprec(bits):
        return arb_mat([[each[power] for each in polynomials] for power in range(count)]) * _transform(count, bits)[1]


@lru_cache(maxsize=64)
def _transform(count: int, bits: int) -> tuple[list[arb], arb_mat]:
    """The zeros of T[count], and the matrix that takes values there to Chebyshev coefficients."""
    with ctx.workprec(bits):
        cosines = [arb.cos_pi_fmpq(fmpq(step, 2 * count)) for step in range(4 * count)]
        weights = [each * 2 / count for each in cosines]
        rows = [[weights[k * (2 * j + 1) % (4 * count)] for j in range(count)] for k in range(1, count)]
        return cosines[1 : 2 * count : 2], arb_mat([[arb(1) / count] * count, *rows])
