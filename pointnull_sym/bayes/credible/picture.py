"""A picture of a posterior density with its credible sets. Only the picture uses floating point."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from math import isfinite

from flint import arb

from pointnull_sym.bayes.credible.masses import SurveyedMeasure, measure
from pointnull_sym.bayes.credible.posteriors import Problem
from pointnull_sym.bayes.models.parameter import AXIS, THETA
from pointnull_sym.errors import InputError, Undefined
from pointnull_sym.formula.tree import node, num, sym
from pointnull_sym.numeric.enclose import compiled, precision
from pointnull_sym.numeric.points import position
from pointnull_sym.numeric.shapes.signs import where
from pointnull_sym.render.blocks import Inline, Trace
from pointnull_sym.render.results import Drawing

STEPS = 300


def picture(problem: Problem, central: Sequence[str | None], hpd: Sequence[tuple[str, str]]) -> Drawing:
    posterior, null, alpha = problem[:3]
    whole = measure(posterior)
    with precision(64 if isinstance(whole, SurveyedMeasure) else 128):
        density = (
            whole.height if isinstance(whole, SurveyedMeasure) else compiled(whole.posterior.density(THETA), ["theta"])
        )
        low, high, total = float(position(whole.low)), float(position(whole.high)), whole.total()
        sets = [(float(start), float(end)) for start, end in hpd]
        ends = [float(end) for end in central if end is not None]
        # Levels that no ordinary weight equals, so that the quantiles are unique.
        bulk = [float(whole.quantile(num(Fraction(count, 101))).enclose()) for count in (4, 97)]
        shown = [x for x in (*bulk, *ends, *(end for pair in sets for end in pair)) if isfinite(x)]
        width = max(shown, default=0) - min(shown, default=0)
        if not 0 < width < 1e300:
            raise InputError("the posterior is too narrow or too wide to plot")
        edges = [] if null is None else [null]
        if null is not None and null.is_statement:
            edges = [
                end for pair in where(AXIS, null, *posterior.support) for end in pair if end not in posterior.support
            ]
        places = [float(position(edge)) for edge in edges]
        marks = [x for x in places if abs(x - shown[0]) < 30 * width]
        left, right = min(shown + marks) - width / 4, max(shown + marks) + width / 4

        def sampled(*ranges: tuple[float, float]) -> list[tuple[float, float]]:
            points = []
            for x in sorted(
                start + (end - start) * (step + 0.5) / STEPS for start, end in ranges for step in range(STEPS)
            ):
                with suppress(Undefined):
                    points.append((x, float(density(arb(x)) / total) if low < x < high else 0.0))
            return [(x, y) for x, y in points if isfinite(y)]

        # Each piece of the HPD set is sampled on its own too, so that a narrow peak is not lost.
        near = [(max(2 * start - end, left, low), min(2 * end - start, right, high)) for start, end in sets]
        line = sampled(
            (max(left, low), min(right, high)), *(near if len(sets) > 1 or width < (right - left) / 3 else [])
        )
        shaded = [point for start, end in sets for point in ((start, 0.0), *sampled((start, end)), (end, 0.0))]
        # Down to 0 at each end of the support, so that the axis starts there.
        line = [(low, 0.0), *line] if left <= low else line
        line = [*line, (high, 0.0)] if high <= right else line
    curves = [
        Trace(["Posterior density"], line),
        Trace(["HPD set"], shaded, "area"),
        Trace(["Central interval"], [(x, 0.0) for x in ends], "mark"),
        Trace(
            ["Null" if null is None or not null.is_statement else "Edge of the null"], [(x, 0.0) for x in marks], "mark"
        ),
    ]
    label: list[Inline] = [THETA]
    if far := [f"{x:.3g}" for x in places if x not in marks]:
        label.append(f" (off the scale: the null at {', '.join(far)})")
    return Drawing(
        curves, label, ["density"], ["The posterior and its credible sets at ", node("==", sym("alpha"), alpha)]
    )
