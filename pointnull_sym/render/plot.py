"""Plots as image files, by matplotlib."""

import io
import os
import re
from collections.abc import Sequence
from itertools import cycle
from math import isfinite
from pathlib import Path
from textwrap import fill

from pointnull_sym.errors import InputError
from pointnull_sym.formula.tree import Formula
from pointnull_sym.outputs import write
from pointnull_sym.render.blocks import Inline, Plot
from pointnull_sym.render.maths import DISPLAY, INLINE, Printer
from pointnull_sym.render.terminal import inline

FORMATS = ("png", "pdf", "svg")
_WIDTH, _HEIGHT = 400, 230  # the room for a label, in points


def image_format(path: str | os.PathLike[str]) -> str:
    """The format that a file's name asks for. Call it early, to refuse a bad name before any long computation."""
    suffix = Path(path).suffix.lower()[1:]
    if suffix not in FORMATS:
        raise InputError(f"cannot save a plot as {path}: the name must end in .png, .pdf or .svg")
    return suffix


def save(plot: Plot, path: str | os.PathLike[str]) -> None:
    write(path, image(plot, image_format(path)))


def image(plot: Plot, form: str) -> bytes:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 4.2), dpi=130, layout="constrained")
    axes = figure.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    markers, dashes = cycle(("", "o", "s", "^", "D", "x", "p")), cycle(("--", ":", "-."))
    handles = []
    for curve in filter(lambda curve: curve.points, plot.curves):
        xs, ys = zip(*curve.points, strict=True)
        handle: object
        if curve.style == "area":
            handle = axes.fill_between(xs, ys, alpha=0.25, linewidth=0)
        elif curve.style == "mark":
            style = next(dashes)
            handle = [axes.axvline(x, color="black", linewidth=1, linestyle=style) for x in xs][-1]
        elif curve.style == "rule":
            (handle,) = axes.plot(xs, ys, color="0.6", linewidth=0.8, zorder=1)
        elif curve.style == "dashed":
            (handle,) = axes.plot(xs, ys, linestyle=next(dashes))
        else:
            marker = next(markers) or ("o" if len(xs) == 1 else "")
            every = 0.08 if len(xs) > 12 and all(map(isfinite, ys)) else len(xs) // 12 + 1  # a float spaces them evenly
            (handle,) = axes.plot(xs, ys, marker=marker, markevery=every, markersize=4, fillstyle="none")
        if curve.label:
            handles.append((handle, _typeset(curve.label, _WIDTH / 2) or _plain(curve.label)))
    if plot.x_scale == "log":
        axes.set_xscale("log", nonpositive="mask")
    if plot.y_scale == "log":
        axes.set_yscale("log", nonpositive="mask")
    axes.set_xlabel(_typeset(plot.x_label, _WIDTH) or _plain(plot.x_label))
    axes.set_ylabel(_typeset(plot.y_label, _HEIGHT) or _plain(plot.y_label))
    if len(plot.y_label) == 1 and isinstance(plot.y_label[0], Formula) and not _typeset(plot.y_label, _HEIGHT):
        # A formula that is too long for the side goes on top, or nowhere: its raw text would tell a reader nothing.
        axes.set_ylabel("value")
        for size in (10, 8.5, 7):
            room = _WIDTH * 10 / size
            if title := _typeset(plot.y_label, room, DISPLAY) or _typeset(plot.y_label, room):
                axes.set_title(title, fontsize=size)
                break
    if handles:
        # On a white ground, so that no vertical mark strikes through the words.
        columns = len(handles) // 12 + 1
        axes.legend(*zip(*handles, strict=True), fontsize="small", ncols=columns, edgecolor="white", framealpha=0.9)
    content = io.BytesIO()
    figure.savefig(content, format=form)
    return content.getvalue()


def _plain(parts: Sequence[Inline]) -> str:
    return fill(inline(parts), 50, max_lines=3, placeholder=" …").replace("$", r"\$")


def _typeset(parts: Sequence[Inline], room: float, style: int = INLINE) -> str:
    """It is "" unless it holds a formula whose LaTeX matplotlib knows, and fits in the room at 10 points."""
    from matplotlib.mathtext import MathTextParser

    formulas = [part for part in parts if isinstance(part, Formula)]
    if not formulas or len(inline(parts)) > 400:
        return ""
    printer = Printer(formulas)
    label = "".join(
        f"${printer.box(part, style).latex}$" if isinstance(part, Formula) else inline([part]).replace("$", r"\$")
        for part in parts
    )
    label = re.sub(r"\\([lg]e)\b", r"\\\1q", re.sub(r"\\[lr]vert ?", "|", label))
    label = re.sub(r"\\[bB]igg?([lr])", lambda found: r"\left" if found[1] == "l" else r"\right", label)
    label = label.replace(r"\frac", r"\dfrac") if style == DISPLAY and "^{\\frac" not in label else label
    try:
        return label if MathTextParser("path").parse(label).width <= room else ""
    except ValueError:
        return ""
