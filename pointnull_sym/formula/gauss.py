"""Gauss-Legendre quadrature with a proved error.

If f is analytic with |f| <= M inside the ellipse with foci -1 and 1 whose semi-axes add up to r, then the n-point rule
errs by at most 64/15 * M / ((r - 1) * r**(2*n - 1)). This is the bound that Arb's own integrator uses. That one calls
back into Python, where python-flint can lose an interrupt and go on with a stale value.
"""

import math
from collections.abc import Callable
from functools import lru_cache

from flint import acb, arb, ctx

# Takes a box that meets the real line. Gives a bound on |f| there, which is finite only if f is analytic there.
Bound = Callable[[acb], arb]

_RATIOS, _LAST_RATIO = (4, 8, 16, 64, 1024), 2.5  # the values of r to try


def gauss(f: Callable[[arb], arb], bound: Bound, a: arb, b: arb, tolerance: arb, bits: int) -> arb | None:
    """The integral of a real f from a to b, summed with `bits` bits; or None if the range should be split first."""
    centre, half, most = (a + b) / 2, (b - a) / 2, ctx.prec // 4 + 28
    degree, error = 2 * most, arb.pos_inf()
    for ratio in map(float, _RATIOS):
        size = _ellipse_bound(bound, centre, half, ratio)
        if ratio == _RATIOS[0] and not size.is_finite() and ctx.prec < 400:
            ratio, size = _LAST_RATIO, _ellipse_bound(bound, centre, half, _LAST_RATIO)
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
    with ctx.workprec(bits):
        value = arb(0)
        for node, weight in _rule(degree, -(-bits // 64) * 64):
            offset = half * node
            value += weight * (f(centre - offset) + f(centre + offset))
        value = value * half + arb(0, error.upper())
    return value if value.is_finite() else None


def _degree(wanted: float) -> int:
    """Even, and from a short ladder, since each rule is costly to make."""
    step = max(2, 2 ** (int(wanted).bit_length() - (3 if wanted < 128 else 2)))
    return step * (int(wanted) // step + 1)


@lru_cache(maxsize=256)
def _rule(degree: int, bits: int) -> list[tuple[arb, arb]]:
    with ctx.workprec(bits):
        return [arb.legendre_p_root(degree, at, weight=True) for at in range(degree // 2)]


def _ellipse_bound(bound: Bound, centre: arb, half: arb, ratio: float) -> arb:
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

    splits = min(4, (ctx.prec // 128).bit_length())
    with ctx.workprec(min(ctx.prec, 256 + ctx.prec // 4)):  # bounds need few bits, but must still gain from more
        return covered(-1, 1, splits)
