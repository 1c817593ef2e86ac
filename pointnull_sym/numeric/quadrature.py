"""Adding up enclosures until they are tight, and Gauss-Legendre quadrature with a proved error."""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import count
from typing import NamedTuple

from flint import acb, arb, ctx

from pointnull_sym.numeric.curves import INFINITY, Curve
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.intervals import NAN
from pointnull_sym.numeric.roots import between

GUARD = 12  # bits of the ambient precision that rounding errors may use up
_RATIOS, _LAST_RATIO = (4, 8, 16, 64, 1024), 2.5  # the sizes of ellipse to try


class Part(NamedTuple):
    """An enclosure of a share of the total. `refine` takes an error to aim at and gives parts that add up to it."""

    ball: arb
    refine: Callable[[arb], Iterable[Part]] | None = None
    place: arb = NAN  # where the trouble is, if the ball is not finite


def effort() -> int:
    """How many steps a search may take. It grows with the precision, so that asking again tries harder."""
    return min(ctx.prec**2 // 8, 50_000)


def total(parts: Iterable[Part]) -> Part:
    """Refine the widest part until all are small beside the largest. The result is rigorous whenever it stops."""
    done, scale, unit, order = arb(0), arb(0), arb((1, GUARD // 2 - ctx.prec)), count()
    waiting: list[tuple[arb, int, Part]] = []
    for steps in range(effort(), -1, -1):
        for part in parts:
            finite = part.ball.is_finite()
            if finite:
                scale = scale.max(part.ball.abs_lower())
            if part.refine:  # among parts with no bound the newest comes first, to run down a singularity quickly
                heapq.heappush(waiting, (-part.ball.rad() if finite else -INFINITY, -next(order), part))
            elif finite:
                done += part.ball
            else:
                return part
        tolerance = (scale * unit).max(done.rad() / 64).mid()
        if not (steps and waiting and -waiting[0][0] > tolerance):
            break
        refine = heapq.heappop(waiting)[2].refine
        parts = refine(tolerance) if refine else ()
    return Part(sum((part.ball for _, _, part in waiting), done))


def piece(curve: Curve, a: arb, b: arb, depth: int = 0) -> Part:
    """The integral from a to b, where a < b."""
    span, width = a.union(b), b - a
    size = curve.bound(acb(span))
    values = arb(0, size) if size.is_finite() else curve.enclosure(span) if depth > 2 and a < b else NAN
    return Part(width * values, partial(_refined, curve, a, b, depth, width * values))


def _refined(curve: Curve, a: arb, b: arb, depth: int, crude: arb, tolerance: arb) -> Iterator[Part]:
    middle = between(a, b)
    if crude.is_finite() and (value := _gauss(curve, a, b, middle, tolerance)) is not None:
        yield Part(value)
    elif a < middle < b and depth < ctx.prec + 100:
        yield piece(curve, a, middle, depth + 1)
        yield piece(curve, middle, b, depth + 1)
    else:
        yield Part(crude, None, a.union(b))


def _gauss(curve: Curve, a: arb, b: arb, sample: arb, tolerance: arb) -> arb | None:
    """If |f| <= M inside the ellipse with foci -1, 1 and semi-axes adding up to r, and f is analytic there, then the
    n-point rule errs by at most 64/15 * M / ((r - 1) * r**(2*n - 1)) (Trefethen, SIAM Review 50, Theorem 4.5).
    """
    centre, half, most = (a + b) / 2, (b - a) / 2, ctx.prec // 4 + 28
    degree, error = 2 * most, INFINITY
    for ratio in _RATIOS:
        size = _ellipse_bound(curve, centre, half, ratio)
        if ratio == _RATIOS[0] and not size.is_finite() and ctx.prec < 400:
            ratio, size = _LAST_RATIO, _ellipse_bound(curve, centre, half, _LAST_RATIO)
        if not size.is_finite():
            break
        if not error.is_finite():  # an error far below the rounding of this piece's own values would be wasted
            floor = curve.at(sample).abs_upper() * half.abs_upper() * arb((1, GUARD // 2 - ctx.prec))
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
    with precision(curve.bits):
        f, value = curve.at, arb(0)
        for node, weight in _rule(degree, -(-curve.bits // 64) * 64):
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
    with precision(bits):
        return [arb.legendre_p_root(degree, at, weight=True) for at in range(degree // 2)]


def _ellipse_bound(curve: Curve, centre: arb, half: arb, ratio: float) -> arb:
    """Cover the upper half by upright boxes. The lower half mirrors it. The margins cover the floats' rounding."""
    wide, tall = (ratio + 1 / ratio) / 2 + 2**-20, (ratio - 1 / ratio) / 2

    def covered(left: float, right: float, splits: int) -> arb:
        height = tall * (math.sqrt(1 - max(0, left, -right) ** 2) + 2**-20) / 2
        across = arb(wide * (left + right) / 2, wide * (right - left) / 2 + 2**-30)
        size = curve.bound(acb(centre + half * across, half * arb(height, height)))
        if size.is_finite() or not splits:
            return size
        size = covered(left, (left + right) / 2, splits - 1)
        return size.max(covered((left + right) / 2, right, splits - 1)) if size.is_finite() else size

    splits = min(4, (ctx.prec // 128).bit_length())
    with precision(min(ctx.prec, 256 + ctx.prec // 4)):  # bounds need few bits, but must still gain from more
        return covered(-1, 1, splits)
