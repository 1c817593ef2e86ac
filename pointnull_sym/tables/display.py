"""A grid's cells as a table or a plot, whatever computed them."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise, product
from math import isfinite, isinf, log, nan, prod

from pointnull_sym.errors import InputError
from pointnull_sym.formula.tree import sym
from pointnull_sym.numeric.enclose import enclose
from pointnull_sym.render.blocks import Cell, Inline, Number, Table, Trace
from pointnull_sym.tables.inputs import Axis

MAX_COLUMNS = 20
MAX_CURVES = 20
_WIDE = 100  # the ratio of the ends of an axis, from which on it may be logarithmic


def tabulated(axes: Sequence[Axis], columns: Mapping[str, Sequence[Cell]], caption: Sequence[Inline]) -> Table:
    """Each column has its cells in row-major order. If there is only one, the last symbol may run across."""
    labels = [[Cell([part]) for part in _inputs(axis)] for axis in axes]
    *outer, last = axes
    header = [Cell([sym(axis.name)]) for axis in axes]
    if outer and last.size <= MAX_COLUMNS and len(columns) == 1:
        (shown,) = columns.values()
        header[-1:] = [Cell([sym(last.name), " = ", *label.parts]) for label in labels[-1]]
        starts = enumerate(product(*labels[:-1]))
        rows = [[*start, *shown[row * last.size : (row + 1) * last.size]] for row, start in starts]
    else:
        header += [Cell([heading]) for heading in columns]
        rows = [[*start, *cells] for start, *cells in zip(product(*labels), *columns.values(), strict=True)]
    return Table(header, rows, caption)


def _inputs(axis: Axis) -> list[Inline]:
    """Plain decimals are numbers; anything else is typeset."""
    labels = enumerate(axis.labels())
    return [Number(label) if not label.strip("-.0123456789") else axis.term(place) for place, label in labels]


def plot_axis(axes: Sequence[Axis], quantities: int = 1) -> Axis:
    """The longest. Each quantity has a curve for each setting of the others."""
    across = max(axes, key=lambda axis: axis.size)
    if (count := quantities * prod(axis.size for axis in axes) // across.size) > MAX_CURVES:
        raise InputError(f"the plot would have {count:,} curves; the limit is {MAX_CURVES}")
    return across


def curves(axes: Sequence[Axis], values: Sequence[str | None], name: Sequence[Inline] = ()) -> list[Trace]:
    across = plot_axis(axes)
    xs = [float(enclose(across.term(place), {}, 64)) for place in range(across.size)]
    found: dict[tuple[tuple[str, str], ...], list[tuple[float, float]]] = {}
    stride = prod(axis.size for axis in axes[axes.index(across) + 1 :])
    for place, (labels, value) in enumerate(zip(product(*(axis.labels() for axis in axes)), values, strict=True)):
        setting = tuple((axis.name, label) for axis, label in zip(axes, labels, strict=True) if axis is not across)
        x, y = xs[place // stride % across.size], nan if not value or "oo" in value else float(value)
        if isinf(x) or isinf(y):
            raise InputError("a number past 1e308 cannot be plotted; plot its logarithm, or narrow the range")
        found.setdefault(setting, []).append((x, y))
    return [Trace(_legend(name, setting), sorted(points)) for setting, points in found.items()]


def _legend(name: Sequence[Inline], setting: Iterable[tuple[str, str]]) -> list[Inline]:
    parts: list[Inline] = [part for symbol, label in setting for part in (", ", sym(symbol), f" = {label}")]
    return [*name, *parts] if name else parts[1:]


def scales(drawn: Sequence[Trace], is_ratio: bool = False) -> tuple[str, str]:
    """An axis is logarithmic where a linear one would crowd what happens into its first tenth.

    A quantity that `is_ratio`, such as a Bayes factor, needs only to vary widely.
    """
    lines = [[(x, y) for x, y in curve.points if isfinite(y)] for curve in drawn]
    xs, ys = ([point[axis] for line in lines for point in line] for axis in (0, 1))
    is_log = is_ratio and _is_wide(ys, _WIDE / 5)
    if not _is_wide(xs, _WIDE):
        return "linear", "log" if is_log else "linear"
    tenth = min(xs) + (max(xs) - min(xs)) / 10
    steps = [(x, abs(log(z) - log(y) if is_log else z - y)) for line in lines for (x, y), (_, z) in pairwise(line)]
    changes_early = sum(change for x, change in steps if x < tenth) > 0.6 * sum(change for _, change in steps)
    is_crowded = changes_early or 2 * sum(x < tenth for x in xs) > len(xs)
    is_log = is_log or (is_crowded and _is_wide(ys, _WIDE))
    return "log" if is_crowded else "linear", "log" if is_log else "linear"


def _is_wide(values: Sequence[float], ratio: float) -> bool:
    return bool(values) and 0 < ratio * min(values) <= max(values)
