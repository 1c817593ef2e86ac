"""Plots as image files, by matplotlib."""

import io
import os
import re
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from textwrap import fill

from pointnull_sym.errors import InputError
from pointnull_sym.formula.tree import Formula
from pointnull_sym.outputs import write
from pointnull_sym.render.blocks import Inline, Plot
from pointnull_sym.render.maths import INLINE, Printer
from pointnull_sym.render.terminal import inline

FORMATS = ("png", "pdf", "svg")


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
        elif curve.style == "dashed":
            (handle,) = axes.plot(xs, ys, linestyle=next(dashes))
        else:
            marker = next(markers) or ("o" if len(xs) == 1 else "")
            (handle,) = axes.plot(xs, ys, marker=marker, markevery=len(xs) // 12 + 1, markersize=4, fillstyle="none")
        if curve.label:
            handles.append((handle, _label(curve.label)))
    axes.set(xlabel=_label(plot.x_label), ylabel=_label(plot.y_label))
    if handles:
        axes.legend(*zip(*handles, strict=True), frameon=False, fontsize="small", ncols=len(handles) // 12 + 1)
    content = io.BytesIO()
    figure.savefig(content, format=form)
    return content.getvalue()


def _label(parts: Sequence[Inline]) -> str:
    """Typeset where matplotlib knows the LaTeX and the label is short; otherwise plain text."""
    from matplotlib.mathtext import MathTextParser

    plain = fill(inline(parts), 50, max_lines=3, placeholder=" …").replace("$", r"\$")
    formulas = [part for part in parts if isinstance(part, Formula)]
    if not formulas or len(inline(parts)) > 70:
        return plain
    printer = Printer(formulas)
    label = "".join(
        f"${printer.box(part, INLINE).latex}$" if isinstance(part, Formula) else inline([part]).replace("$", r"\$")
        for part in parts
    )
    label = re.sub(r"\\([lg]e)\b", r"\\\1q", re.sub(r"\\[lr]vert ?", "|", label))
    try:
        MathTextParser("path").parse(label)
    except ValueError:
        return plain
    return label
