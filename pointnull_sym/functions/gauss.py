"""Gauss-Legendre quadrature with a proved error.

If f is analytic with |f| <= M inside the ellipse with foci -1 and 1 whose semi-axes add up to r, then the n-point rule
errs by at most 64/15 * M / ((r - 1) * r**(2*n - 1)). This is the bound that Arb's own integrator uses. That one calls
back into Python, where python-flint can lose an interrupt and go on with a stale value.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from operator import mul
from typing import NamedTuple

from flint import acb, arb, ctx

# Takes a box that meets the real line. Gives a bound on |f| there, which is finite only if f is analytic there.
Bound = Callable[[acb], arb]

_RATIOS, _LAST_RATIO = (4, 8, 16, 64, 1024), 2.5  # the values of r to try


class GaussRule(NamedTuple):
    """The integral over centre +- half is within `error` of the weighted sum of the values at the nodes."""

    centre: arb
    half: arb
    degree: int
    error: arb
    tolerance: arb  # rounding errors below this do not matter

    def points(self) -> tuple[list[arb], list[arb]]:
        """The nodes and their weights, at the ambient precision."""
        roots, weights = _legendre(self.degree, -(-ctx.prec // 64) * 64)
        return [self.centre + self.half * root for root in roots], [self.half * weight for weight in weights]

    def integral(self, f: Callable[[arb], arb], bits: int) -> arb:
        """Summed with at most `bits` bits."""
        centre, half, bits = self.centre, self.half, self._enough(f, bits) if bits > 600 else bits
        roots, weights = _legendre(self.degree, -(-max(bits, ctx.prec) // 64) * 64)
        with ctx.workprec(bits):
            values = map(f, [centre + half * root for root in roots])
            return half * sum(map(mul, weights, values)) + arb(0, self.error)

    def _enough(self, f: Callable[[arb], arb], most: int) -> int:
        """A small share of the whole needs fewer bits. The rounding errors of a few samples tell how many."""
        with ctx.workprec(most):
            noise = sum(f((self.centre + self.half * step / 2).mid()).rad() for step in range(-2, 3)) * self.half
        spare = float((self.tolerance / noise).max(1).log()) / math.log(2) - 80 if noise > 0 else 0
        return max(100, most - int(min(spare, most))) if spare > 0 else most


def gauss(f: Callable[[arb], arb], bound: Bound, a: arb, b: arb, tolerance: arb) -> GaussRule | None:
    """A rule for a real f from a to b, or None if the range should be split first. `f` only guides the choice."""
    centre, half = (a + b) / 2, (b - a) / 2
    most = min(ctx.prec // 4 + 28, ctx.prec // 9 + 100)  # making a rule takes time in the square of its degree
    degree, error, splits = 2 * most, arb.pos_inf(), min(4, (ctx.prec // 128).bit_length())
    for ratio in map(float, _RATIOS):
        size = ellipse_bound(bound, centre, half, ratio, splits)
        if ratio == _RATIOS[0] and not size.is_finite() and ctx.prec < 400:
            ratio, size = _LAST_RATIO, ellipse_bound(bound, centre, half, _LAST_RATIO, splits)
        if not size.is_finite():
            break
        if not error.is_finite():  # an error far below the rounding of the values themselves would be wasted
            floor = (f(centre - half / 64) * half).abs_upper() * arb((1, 6 - ctx.prec))
            tolerance = tolerance.max(floor) if floor.is_finite() else tolerance
        factor = size * half.abs_upper() * 64 * ratio / (15 * (ratio - 1))
        wanted = float((factor / tolerance).max(1).log()) / (2 * math.log(ratio)) if size > 0 else 0
        if not wanted < degree:
            break
        degree = _degree(wanted)
        error = factor / arb(ratio) ** (2 * degree)
        if ratio == _LAST_RATIO or degree <= 14:
            break
    if degree > 1.2 * most:
        return None
    return GaussRule(centre, half, degree, error.upper(), tolerance)


def _degree(wanted: float) -> int:
    """Even, and from a short ladder, since each rule is costly to make."""
    step = max(2, 2 ** (int(wanted).bit_length() - (3 if wanted < 128 else 2)))
    return step * (int(wanted) // step + 1)


@lru_cache(maxsize=256)
def _legendre(degree: int, bits: int) -> tuple[list[arb], list[arb]]:
    with ctx.workprec(bits):
        roots, weights = zip(*(arb.legendre_p_root(degree, at, weight=True) for at in range(degree // 2)), strict=True)
        return [*roots, *(-root for root in roots)], [*weights, *weights]


def ellipse_bound(bound: Bound, centre: arb, half: arb, ratio: float, splits: int) -> arb:
    """Cover the upper half by upright boxes. The lower half mirrors it. The margins cover the floats' rounding."""
    wide, tall = (ratio + 1 / ratio) / 2 + 2**-20, (ratio - 1 / ratio) / 2

    def covered(left: float, right: float, splits: int) -> arb:
        height = tall * (math.sqrt(1 - max(0, left, -right) ** 2) + 2**-20) / 2
        across = arb(wide * (left + right) / 2, wide * (right - left) / 2 + 2**-30)
        size = bound(acb(centre + half * across, half * arb(height, height)))
        if size.is_finite() or not splits:
            return size
        size = covered(left, (left + right) / 2, splits - 1)
        return size.max(covered((left + right) / 2, right, splits - 1)) if size.is_finite() else size

    with ctx.workprec(min(ctx.prec, 256 + ctx.prec // 4)):  # bounds need few bits, but must still gain from more
        return covered(-1, 1, splits)
