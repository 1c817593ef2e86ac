"""Tails of one beta or gamma distribution at many points, which share the coefficients of a series.

A ball is finite only for a point inside the domain. Any other is left for the function's own routine.
"""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import accumulate
from operator import mul, truediv

from flint import arb, arb_poly, ctx

_ZERO, _ONE, _NAN = arb(0), arb(1), arb.nan()
_HALF, _PAST_HALF = arb(0.5), arb(0.51)


def beta_row(upper: bool, a: arb, b: arb, end: arb, xs: Sequence[arb]) -> list[arb]:
    """The mass from each x to `end` if `upper`, and otherwise from `end` to x. Each is summed from its nearer end."""
    if not (a > 0 and b > 0 and end == int(upper)):
        return [_NAN] * len(xs)
    near = _where(partial(_beta_below, a, b), xs, [_ZERO < x < _PAST_HALF for x in xs])
    is_far = [_HALF < x < _ONE and not mass.is_finite() for x, mass in zip(xs, near, strict=True)]
    far = _where(lambda some: _beta_below(b, a, [_ONE - x for x in some]), xs, is_far)
    own, others = (far, near) if upper else (near, far)
    return [mass if mass.is_finite() else _ONE - other for mass, other in zip(own, others, strict=True)]


def gamma_row(upper: bool, a: arb, xs: Sequence[arb]) -> list[arb]:
    limit = a + 6 * a.sqrt() + ctx.prec / 4  # beyond it the series is long, and the upper tail cancels
    below = _where(partial(_gamma_below, a), xs, [_ZERO < x < limit and a > _ZERO for x in xs])
    return [_ONE - mass for mass in below] if upper else below


def _where(f: Callable[[list[arb]], list[arb]], xs: Sequence[arb], chosen: list[bool]) -> list[arb]:
    values = iter(f([x for x, is_chosen in zip(xs, chosen, strict=True) if is_chosen]) if any(chosen) else ())
    return [next(values) if is_chosen else _NAN for is_chosen in chosen]


def _beta_below(a: arb, b: arb, xs: list[arb]) -> list[arb]:
    """DLMF 8.17.8."""
    shift, sums = (a + b).lgamma() - (a + 1).lgamma() - b.lgamma(), _sums(a + b, 1, a + 1, xs)
    return [(a * x.log() + b * (_ONE - x).log() + shift).exp() * total for x, total in zip(xs, sums, strict=True)]


def _gamma_below(a: arb, xs: list[arb]) -> list[arb]:
    """DLMF 8.7.1."""
    shift, sums = (a + 1).lgamma(), _sums(_ONE, 0, a + 1, xs)
    return [(a * x.log() - x - shift).exp() * total for x, total in zip(xs, sums, strict=True)]


def _sums(top: arb, step: int, bottom: arb, xs: list[arb]) -> list[arb]:
    """1 + r[0]*x + r[0]*r[1]*x**2 + ... at each positive x, where r[k] = (top + k*step)/(bottom + k) is positive."""
    most = reduce(arb.max, xs)
    count = _length(float(top), step, float(bottom), float(most))
    # r[k] moves monotonically towards `step`, so a geometric series in this ratio bounds all from the last term on.
    ratio = most * ((top + count * step) / (bottom + count)).max(step)
    if not (count and ratio < 1):
        return [_NAN] * len(xs)
    ratios = map(truediv, map(top.__add__, map(step.__mul__, range(count))), map(bottom.__add__, range(count)))
    *coefficients, last = accumulate(ratios, mul, initial=_ONE)
    return list(arb_poly([*coefficients, last * _ONE.union(1 / (1 - ratio))]).evaluate(xs, algorithm="iter"))


def _length(top: float, step: int, bottom: float, x: float) -> int:
    """About how many terms matter, or 0 if they are too many."""
    share, least = 1.0, 0.5**ctx.prec  # of a term in the greatest so far
    for k in range(5 * ctx.prec):
        share *= x * (top + k * step) / (bottom + k)
        share = share if share < 1 else 1.0
        if share < least:
            return k + 1
    return 0
