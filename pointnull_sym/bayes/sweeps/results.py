"""What `evidence` and `credible` return over a grid."""

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import Any

from pointnull_sym.bayes.sweeps.plans import Columns, SweepPlan
from pointnull_sym.digits import Digits, with_digits
from pointnull_sym.errors import InputError
from pointnull_sym.formula.tree import sym
from pointnull_sym.render.blocks import Block, Cell, Inline, Number, Trace
from pointnull_sym.render.results import Drawing, Result
from pointnull_sym.tables import display
from pointnull_sym.tables.cells import CellBlock
from pointnull_sym.tables.grid import csv_header, csv_lines
from pointnull_sym.tables.inputs import Axis

_CLASSES = {
    "all": "all priors",
    "symmetric": "symmetric priors",
    "unimodal": "unimodal priors",
    "normal": "normal priors",
    "calibration": "−e p log p",
}
# For each key: the kind of quantity, which labels an axis, and what tells it from others of that kind.
_LABELS = {
    "p_value": ("p-value", ""),
    "bf01": ("Bayes factor for the null", "given prior"),
    "bf10": ("Bayes factor against the null", ""),
    "posterior": ("posterior probability of the null", "given prior"),
    **{f"bf01_{name}": ("least Bayes factor for the null", words) for name, words in _CLASSES.items()},
    **{f"posterior_{name}": ("least posterior probability of the null", words) for name, words in _CLASSES.items()},
    "infimum": ("least posterior probability of the null", "mass tied to ε"),
    "diffuse_limit": ("posterior probability of the null", "diffuse limit"),
    "interval_infimum": ("least posterior probability of the interval", ""),
    "eps_star": ("ε at which the infimum is the p-value", ""),
    **{key: ("θ", f"posterior {key}") for key in ("mean", "median", "mode")},
    **{f"central_{end}": ("θ", f"central interval, {end} end") for end in ("low", "high")},
    **{f"hpd_{end}": ("θ", f"HPD interval, {end} end") for end in ("low", "high")},
    **{f"{side}_bound": ("θ", f"{side} bound") for side in ("lower", "upper")},
    "sd": ("posterior standard deviation", ""),
    "e_value": ("e-value", ""),
    "p_null": ("posterior probability of the null", ""),
    **{f"p_{side}": (f"posterior probability {side} the null", "") for side in ("below", "above")},
}
# With no key asked for, a plot shows the first of these groups that has values.
_USUAL = (("bf01",), tuple(f"bf01_{name}" for name in _CLASSES), ("central_low", "median", "central_high"))


class Sweep(Result):
    """`cells` has a dict for each point, with its inputs under "at". `result["bf10"]` lists one key's values in order.

    A value that is missing is None, and the cell's "reasons" say why.
    """

    def __init__(self, plan: SweepPlan, axes: Sequence[Axis], keys: Sequence[str], found: Columns) -> None:
        self._plan, self._axes, self._found, self.data = plan, axes, found, plan.data
        faults = [fault for key in keys for fault in found.faults.get(key, {}).values()]
        if len(faults) == len(keys) * found.size and not any(fault.undecided for fault in faults):
            raise InputError(f"no cell has a value; the first: {faults[0].reason}")
        # Unless it was asked for, a key that does not apply to the problem is left out.
        self.names = [key for key in keys if plan.only or any(found.values[key]) or self._undecided(key)]
        self._extras = [key for key in found.values if key not in keys]

    def _undecided(self, key: str) -> bool:
        return any(fault.undecided for fault in self._found.faults.get(key, {}).values())

    def __getitem__(self, key: str) -> list[Any]:
        return [with_digits(value) for value in self._found.values[key]]

    @property
    def exit_code(self) -> int:
        return 3 if any(map(self._undecided, self.names)) else 0

    def headline(self) -> str:
        over = ", ".join(axis.name for axis in self._axes)
        return f"of {', '.join(self.names)} over {over}: {self._found.size:,} cells"

    @cached_property
    def cells(self) -> list[dict[str, Any]]:
        return [{key: with_digits(value) for key, value in cell.items()} for cell in self.json()["cells"]]

    def json(self) -> dict[str, Any]:
        names, keys = [axis.name for axis in self._axes], [*self.names, *self._extras]
        points = product(*(axis.labels() for axis in self._axes))
        cells: list[dict[str, Any]] = [{"at": dict(zip(names, at, strict=True))} for at in points]
        for key in keys:
            for cell, value in zip(cells, self._found.values[key], strict=True):
                cell[key] = value
        for key in self.names:
            for place, fault in self._found.faults.get(key, {}).items():
                cells[place].setdefault("reasons", {})[key] = fault.reason
                if fault.undecided:
                    cells[place].setdefault("undecided", []).append(key)
        return {"cells": cells} | ({} if self.data is None else {"data": self.data.json()})

    def csv(self) -> str:
        """One line for each cell. Where a key has no value, the line says "undefined" or "undecided"."""
        columns = {key: list(self._found.values[key]) for key in self.names}
        for key, values in columns.items():
            for place, fault in self._found.faults.get(key, {}).items():
                values[place] = "undecided" if fault.undecided else "undefined"
        lines: list[str | None] = list(map(",".join, zip(*columns.values(), strict=True)))
        return csv_header([axis.name for axis in self._axes], self.names) + csv_lines(CellBlock(self._axes, lines, {}))

    def blocks(self) -> list[Block]:
        table = display.tabulated(self._axes, {key: self._shown(key) for key in self.names}, self._caption(self.names))
        return [table] if self.data is None else [self.data.text(), table]

    def _shown(self, key: str) -> list[Cell]:
        shown = [Cell([Number(value) if isinstance(value, Digits) else value or ""]) for value in self[key]]
        for place, fault in self._found.faults.get(key, {}).items():
            word, tone = ("undecided", "unsure") if fault.undecided else ("none", "")
            shown[place] = Cell([word], tone, [fault.reason])
        return shown

    def _caption(self, keys: Sequence[str]) -> list[Inline]:
        parts = [_named(keys[0]) if len(keys) == 1 else "", self._plan.setting()]
        return ["; ".join(filter(None, parts))] if any(parts) else []

    def plot(self) -> Drawing:
        """The keys against the longest axis, with a curve for each setting of the others."""
        keys = [key for key in self.names if any(isinstance(value, Digits) for value in self[key])]
        if not self._plan.only:
            keys = next(filter(None, ([key for key in group if key in keys] for group in _USUAL)), keys)
        if not keys:
            raise InputError("the plot has nothing to draw")
        across = display.plot_axis(self._axes, len(keys))
        kinds = {_LABELS.get(key, (key, ""))[0].removeprefix("least ") for key in keys}
        drawn = []
        for key in keys:
            name = _named(key) if len(kinds) > 1 else _LABELS.get(key, (key, ""))[1] or _named(key)
            drawn += display.curves(self._axes, self._found.values[key], [name] if keys[1:] else [])
        is_ratio = all(key.startswith(("bf", "p_value")) for key in keys)
        x_scale, y_scale = display.scales(drawn, is_ratio)
        heights = [y for curve in drawn for _, y in curve.points if y > 0] or [1]
        if is_ratio and min(heights) < 1 < max(heights):  # where the data favour neither hypothesis
            drawn.append(Trace([], [(drawn[0].points[end][0], 1.0) for end in (0, -1)], "rule"))
        label = _named(keys[0]) if len(keys) == 1 else self._kind(keys) if len(kinds) == 1 else "value"
        return Drawing(drawn, [sym(across.name)], [label], self._caption(keys), x_scale, y_scale)

    @staticmethod
    def _kind(keys: Sequence[str]) -> str:
        return min((_LABELS.get(key, (key, ""))[0] for key in keys), key=len)


def _named(key: str) -> str:
    kind, detail = _LABELS.get(key, (key, ""))
    if kind == "θ":
        return detail
    return f"{kind}, {detail}" if detail and detail != "given prior" else kind
