"""Neighbouring cells of a smooth function share one polynomial enclosure.

Along one axis the function is computed only at Chebyshev's nodes, and interpolated. One bound on it over an ellipse
around that axis, for all real values of the other symbols in their ranges, bounds the error in every cell: see
`chebyshev`. The nodes are a box of cells again, in which another axis may be treated likewise.

Costs are estimated in seconds. They decide only whether a polynomial is used, and a box is cut in two if that may help.
"""

from collections.abc import Callable
from functools import partial, reduce
from itertools import chain, repeat
from math import ceil, inf, log2
from operator import mul, sub
from typing import NamedTuple

from flint import arb, arb_mat, arb_poly, ctx

from pointnull_sym.functions.gauss import Bound, ellipse_bound
from pointnull_sym.numeric import chebyshev
from pointnull_sym.numeric.boxes import Axes, Balls, SampledSizes, bits_of, in_two, row, size, spans, stride
from pointnull_sym.numeric.compiler import Point
from pointnull_sym.numeric.intervals import as_ball

_FEWEST_VALUES = 12  # on an axis, that could repay a polynomial
_FEWEST_LINES = 6  # that repay a matrix of powers
_MOST_NODES = 120
_LEAST_GAIN = 1.4
_ANALYSES = 40  # a box is analysed only if it costs as much as this many bounds
_RATIOS, _LAST_RATIO = (4.0, 8.0, 24.0, 100.0, 1000.0), 2.5  # of the ellipses to try


class GridFunction(NamedTuple):
    """A real function of the symbols of some axes."""

    balls: Balls
    cost: Callable[[Axes], float]  # of `balls`
    bound: Callable[[str, Point], Bound]  # as a function of one symbol, with the others anywhere in those balls
    bound_cost: float


class _Polynomial(NamedTuple):
    """At so many `nodes` in centre ± half, the interpolant along an axis is within `error` of the function there."""

    name: str
    centre: arb
    half: arb
    nodes: int
    error: arb


def may_pay(f: GridFunction, axes: Axes, bits: int, longest: str, gain: float = _LEAST_GAIN) -> bool:
    """By costs alone, at the fewest nodes that could be hoped for."""
    count = 3 + bits // 7
    is_large = len(axes[longest]) >= _FEWEST_VALUES and f.cost(axes) > _ANALYSES * f.bound_cost
    return is_large and count <= _MOST_NODES and _gain(f, axes, longest, count) > gain


def shared(f: GridFunction, axes: Axes, bits: int, sample: SampledSizes | None = None) -> list[arb]:
    """Enclosures in each cell, which aim at so many correct bits."""
    return _shared(f, bits, frozenset(), axes, sample)


def uncut(f: GridFunction, axes: Axes, bits: int) -> list[arb] | None:
    """The same, but only if one polynomial pays well for the whole box."""
    if not may_pay(f, axes, bits, max(axes, key=lambda name: len(axes[name])), 3 * _LEAST_GAIN):
        return None
    sample = SampledSizes(f.balls, axes)
    best, gain = _best(f, axes, frozenset(), sample.least - bits)
    if best and gain > 2 * _LEAST_GAIN and not _is_too_uneven(sample, bits):
        return _by_nodes(f, bits, frozenset(), axes, sample, best)
    return None


def _shared(
    f: GridFunction, bits: int, done: frozenset[str], axes: Axes, sample: SampledSizes | None = None
) -> list[arb]:
    """The axes that are `done` hold nodes."""
    free = [name for name in axes if name not in done]
    if not (free and may_pay(f, axes, bits, max(free, key=lambda name: len(axes[name])))):
        return f.balls(axes)
    sample = sample or SampledSizes(f.balls, axes)
    best, gain = (None, 0) if _is_too_uneven(sample, bits) else _best(f, axes, done, sample.least - bits)
    if best and gain > _LEAST_GAIN:
        return _by_nodes(f, bits, done, axes, sample, best)
    if not done and f.cost(axes) > 3 * _ANALYSES * f.bound_cost and (name := _to_cut(f, bits, axes, sample, best)):
        return in_two(partial(_shared, f, bits, done), axes, name, len(axes[name]) // 2)
    return f.balls(axes)


def _is_too_uneven(sample: SampledSizes, bits: int) -> bool:
    """Whether rounding errors in the large cells would swamp the small ones."""
    return sample.most - sample.least + bits > ctx.prec - 4


def _by_nodes(
    f: GridFunction, bits: int, done: frozenset[str], axes: Axes, sample: SampledSizes, polynomial: _Polynomial
) -> list[arb]:
    nodes = [polynomial.centre + polynomial.half * zero for zero in chebyshev.zeros(polynomial.nodes)]
    heights = _shared(f, bits, done | {polynomial.name}, {**axes, polynomial.name: nodes}, sample)
    return _interpolated(polynomial, heights, axes) if all(map(arb.is_finite, heights)) else f.balls(axes)


def _to_cut(f: GridFunction, bits: int, axes: Axes, sample: SampledSizes, best: _Polynomial | None) -> str | None:
    """The axis to cut in two, if the halves are likely to fare better."""
    if _is_too_uneven(sample, bits):
        return sample.steepest() if sample.least > -inf else None
    name = best.name if best else max(axes, key=lambda name: len(axes[name]))
    near = [{other: values[len(values) * part // 8 :][:2] for other, values in axes.items()} for part in (1, 7)]
    if not (best or any(_polynomial(f, each, name, sample.most) for each in near)):
        return None  # even neighbours have no bound
    others = [other for other in axes if other != name and len(axes[other]) > 1]
    alone = _polynomial(f, row(axes, name), name, sample.least - bits) if others else None
    if alone and _gain(f, axes, name, alone.nodes) > 1.2 * _LEAST_GAIN:  # so the other axes are too wide
        return max(others, key=lambda other: len(axes[other]))
    # Half of the axis would need over half of the nodes, unless a singular point is near.
    return None if best and best.nodes < 3 + bits // 3 else name


def _best(f: GridFunction, axes: Axes, done: frozenset[str], tolerance: float) -> tuple[_Polynomial | None, float]:
    """The polynomial that gains most, and its gain."""
    best, most = None, 0.0
    for name in sorted(axes.keys() - done, key=lambda name: (-len(axes[name]), name)):
        polynomial = _polynomial(f, axes, name, tolerance) if len(axes[name]) >= _FEWEST_VALUES and most < 4 else None
        if polynomial and (gain := _gain(f, axes, name, polynomial.nodes)) > most:
            best, most = polynomial, gain
    return best, most


def _gain(f: GridFunction, axes: Axes, name: str, count: int) -> float:
    values, cells = axes[name], size(axes)
    length = 1 + ctx.prec / 250
    terms = min(3.5e-8 * cells, 1e-8 * cells + 1.5e-7 * len(values))  # by Horner's rule, or by a matrix of powers
    products = 1e-7 * cells + 5e-7 * len(values) + length * count * (terms + 1e-7 * count)
    return f.cost(axes) / (f.cost({**axes, name: [values[0]] * count}) + products)


def _polynomial(f: GridFunction, axes: Axes, name: str, tolerance: float) -> _Polynomial | None:
    """With few nodes, and an error of about 2**tolerance. None if the function is not shown to be analytic."""
    point = spans(axes)
    whole = as_ball(point.pop(name))
    if not (whole.is_finite() and whole.rad() > 0):
        return None
    centre, half, bound, best = whole.mid(), whole.rad(), f.bound(name, point), None
    for ratio in _RATIOS:
        most = ellipse_bound(bound, centre, half, ratio, 2 if best is None else 1)
        if not (best or most.is_finite()):
            ratio, most = _LAST_RATIO, ellipse_bound(bound, centre, half, _LAST_RATIO, 3)
        wanted = max(2.0, (bits_of(most) + 2.5 - tolerance) / log2(ratio))
        if not most.is_finite() or not wanted < (best.nodes - 1 if best else _MOST_NODES):
            break
        count = ceil(wanted)
        best = _Polynomial(name, centre, half, count, chebyshev.truncation(most, arb(1) / ratio, count))
        if ratio == _LAST_RATIO:
            break
    return best


def _interpolated(polynomial: _Polynomial, heights: list[arb], axes: Axes) -> list[arb]:
    """The polynomials through the midpoints of the heights. Lebesgue's constant bounds the effect of their radii."""
    name, centre, half, count, error = polynomial
    inner, noise = stride(axes, name), reduce(arb.max, map(arb.rad, heights))
    doubt, middles = arb(0, error + chebyshev.lebesgue(count) * noise), list(map(arb.mid, heights))
    # A line is the cells that differ only along this axis. Each has a polynomial of its own.
    starts = [outer + at for outer in range(0, len(middles), count * inner) for at in range(inner)]
    lines = arb_mat([middles[start : start + count * inner : inner] for start in starts])
    to_powers = chebyshev.to_powers(count).transpose()
    with ctx.workprec(ctx.prec + 2 * count):  # the powers cancel
        coefficients = lines * to_powers + arb_mat([[doubt, *repeat(0, count - 1)]] * len(starts))
    ys = list(map(mul, map(sub, map(arb, axes[name]), repeat(centre)), repeat(1 / half)))  # in [-1, 1]
    if len(starts) < _FEWEST_LINES:
        values = [arb_poly(each).evaluate(ys, algorithm="iter") for each in coefficients.tolist()]
    else:
        powers = [[arb(1)] * len(ys), ys]
        while len(powers) < count:
            powers.append(list(map(mul, powers[-1], ys)))
        flat = (coefficients * arb_mat(count, len(ys), list(chain.from_iterable(powers)))).entries()
        values = [flat[at : at + len(ys)] for at in range(0, len(flat), len(ys))]
    if inner == 1:
        return list(chain.from_iterable(values))
    across = (zip(*values[at : at + inner], strict=True) for at in range(0, len(values), inner))
    return list(chain.from_iterable(chain.from_iterable(across)))
