"""Plots drawn by pgfplots from their points, with curves that differ in greyscale too."""

import math
from collections.abc import Sequence
from itertools import cycle

from pointnull_sym.render.blocks import Plot, Trace
from pointnull_sym.render.lines import inline, natural_width

_MOST_POINTS = 400  # a curve; TeX's memory is small
_COLOURS = ("black", "blue!70!black", "red!70!black", "green!45!black", "orange!80!black", "violet")
_MARKERS = ("", "o", "square", "triangle", "diamond", "x", "pentagon", "+", "asterisk")
_DASHES = ("dashed", "densely dotted", "dashdotted", "loosely dashed", "dashdotdotted")
_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"  # shrinks it only if its labels stick out
_SHADES = ("black!15", "black!35", "black!55")


def figure(plot: Plot, room: float) -> str:
    curves = [curve for curve in plot.curves if any(map(_is_finite, curve.points))]
    labelled = max((natural_width(curve.label) for curve in curves), default=0)
    options = [
        r"width=0.82\linewidth, height=0.52\linewidth, axis lines*=left, tick align=outside, enlarge x limits=false",
        "unbounded coords=jump, axis on top, tick label style={font=\\small}",
        rf"label style={{text width=0.5\linewidth, align=center}}, xlabel={{{inline(plot.x_label, room / 3)}}}",
        f"ylabel={{{inline(plot.y_label, room / 3)}}}",
        f"{_ticks(curves, 0, plot.x_scale)}, {_ticks(curves, 1, plot.y_scale)}",
        f"legend columns={max(1, min(4, int(room / (0.8 * labelled + 4))))}, legend cell align=left",
        r"legend style={at={(0.5,1.03)}, anchor=south, draw=none, font=\small, column sep=0.4em}",
    ]
    lines = [_FIT + r"{\begin{tikzpicture}", "\\begin{axis}[\n  " + ",\n  ".join(options) + "]"]
    heights = [y for curve in curves if curve.style != "mark" for x, y in curve.points if _is_finite((x, y))] or [0, 1]
    heights = [y for y in heights if y > 0 or plot.y_scale != "log"] or [1]
    span = (min(heights), max(heights))
    markers, dashes, shades = cycle(_MARKERS), cycle(_DASHES), cycle(_SHADES)
    colours = cycle(_COLOURS)
    for curve in sorted(curves, key=lambda curve: curve.style != "area"):  # shading goes underneath
        points = _thinned(curve.points)
        if curve.style == "area":
            style = f"draw=none, fill={next(shades)}, area legend"
            points = [point for run in _runs(points) for point in ((run[0][0], 0), *run, (run[-1][0], 0))]
        elif curve.style == "mark":
            style = f"black, {next(dashes)}"
            points = [(x, y) for x, _ in points for y in (*span, math.nan)]
        elif curve.style == "rule":
            style = "thin, black!40"
        elif curve.style == "dashed":
            style = f"thick, {next(colours)}, {next(dashes)}"
        else:
            marker = next(markers) or ("*" if len(points) == 1 else "none")
            style = f"semithick, {next(colours)}, mark={marker}, mark size=1.8pt, mark repeat={len(points) // 12 + 1}"
        pairs = [f"({x:.12g},{y:.12g})" if _is_finite((x, y)) else "(nan,nan)" for x, y in points]
        coordinates = "\n".join("  " + " ".join(pairs[start : start + 4]) for start in range(0, len(pairs), 4))
        lines.append(f"\\addplot[{style}{'' if curve.label else ', forget plot'}] coordinates {{\n{coordinates}\n}};")
        if curve.label:
            label = inline(curve.label, room / 3)
            long = natural_width(curve.label) > 0.6 * room
            label = rf"\parbox{{{0.6 * room:.1f}em}}{{\raggedright {label}}}" if long else label
            lines.append(rf"\addlegendentry{{{label}}}")
    lines += [r"\end{axis}", r"\end{tikzpicture}}"]
    caption = [rf"\caption{{{inline(plot.caption, room / 2)}}}"] if plot.caption else []
    return "\n".join([r"\begin{figure}[htbp]", r"\centering", *lines, *caption, r"\end{figure}"])


def _is_finite(point: tuple[float, float]) -> bool:
    return math.isfinite(point[0]) and math.isfinite(point[1])


def _runs(points: Sequence[tuple[float, float]]) -> list[list[tuple[float, float]]]:
    """The stretches between gaps."""
    runs: list[list[tuple[float, float]]] = [[]]
    for point in points:
        if _is_finite(point):
            runs[-1].append(point)
        else:
            runs.append([])
    return [run for run in runs if run]


def _thinned(points: Sequence[tuple[float, float]]) -> list[tuple[float, float]]:
    """Fewer points, keeping the ends, gaps and extremes of each stretch so that no peak is lost."""
    if len(points) <= _MOST_POINTS:
        return list(points)
    step, kept = 2 * len(points) // _MOST_POINTS + 1, {0, len(points) - 1}
    for start in range(0, len(points), step):
        places = range(start, min(start + step, len(points)))
        finite = sorted((points[place][1], place) for place in places if _is_finite(points[place]))
        kept.update(place for _, place in finite[:1] + finite[-1:])
        kept.update([place for place in places if not _is_finite(points[place])][:1])
    return [points[place] for place in sorted(kept)]


def _ticks(curves: Sequence[Trace], axis: int, scale: str) -> str:
    """Plain decimals where they are short, and enough digits to tell the ticks of a narrow range apart."""
    if scale == "log":
        return f"{'xy'[axis]}mode=log"
    values = [point[axis] for curve in curves for point in curve.points if _is_finite(point)] or [0]
    size, span = max(map(abs, values)), max(values) - min(values)
    digits = 3 + int(math.log10(size / span)) if 0 < span < size else 3
    form = f"fixed, precision={min(digits + 3, 12)}" if 1e-3 < size < 1e6 else f"sci, precision={min(digits, 12)}"
    name = "xy"[axis]
    return f"scaled {name} ticks=false, {name}ticklabel style={{/pgf/number format/.cd, {form}, 1000 sep={{}}}}"
