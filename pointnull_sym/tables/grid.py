"""Certified tables over a grid."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, partial
from itertools import product
from math import prod
from typing import Any, NamedTuple

from pointnull_sym import workers
from pointnull_sym.digits import Digits
from pointnull_sym.errors import InputError, Undecided, Undefined
from pointnull_sym.evaluation import where
from pointnull_sym.formula.inputs import check_closed, read_beside, read_values, warn_of_unused
from pointnull_sym.formula.tree import Formula, sym
from pointnull_sym.language import term_to_core
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.render.blocks import Block, Cell, Number, Text
from pointnull_sym.render.results import Drawing, Result
from pointnull_sym.tables import cells, display
from pointnull_sym.tables.inputs import MAX_CELLS, read_axis

MAX_DIGITS_STREAMED = 10_000_000_000  # in all the cells together
MAX_CELLS_HELD = 1_000_000
MAX_DIGITS_HELD = 200_000_000


class Entry(NamedTuple):
    """One cell. `value` is None where `status` is "undefined" or "undecided", and `reason` then says why."""

    at: dict[str, str]
    value: Digits | None
    status: str = "certified"
    reason: str = ""


def status(fault: Undefined | Undecided) -> str:
    return type(fault).__name__.lower()


def exit_code(statuses: Counter[str], size: int) -> int:
    """A table may have undefined cells, but one that has nothing else is bad input."""
    if statuses["undefined"] == size:
        return 2
    return 3 if statuses["undecided"] else 0


class Grid:
    """A formula and the points at which it is wanted. Iterating computes its cells in order, in bounded memory.

    `over` maps each symbol to its values: text such as "1,2,5" or "0.1:0.5:0.1", or an iterable. The last runs fastest.
    """

    def __init__(
        self,
        formula: Any,
        over: Mapping[Any, Any],
        at: Mapping[Any, Any] | None = None,
        *,
        digits: int = 6,
        decimals: int | None = None,
        timeout: float | None = 10,
        latex: bool = False,
    ) -> None:
        timeout = workers.check_timeout(timeout)
        self.rounding, self.timeout = Rounding(digits, decimals).checked(), timeout
        self.at = read_values(at, latex)
        self.axes = [read_axis(name, values, latex, timeout) for name, values in over.items()]
        self.names = [axis.name for axis in self.axes]
        self.formula = read_beside(formula, [*self.at, *self.names], latex)
        if not self.axes:
            raise InputError("a table needs a symbol to vary: give its values in `over`")
        for place, name in enumerate(self.names):
            if name in self.at or name in self.names[:place]:
                raise InputError(f"{name} is given twice")
        self._term = term_to_core(self.formula)
        warn_of_unused(self.formula.symbols, self.at, self.names)
        check_closed(self._term, self.at, self.names)
        self.size = prod(axis.size for axis in self.axes)
        self._check_size(MAX_CELLS, MAX_DIGITS_STREAMED, "")

    def __repr__(self) -> str:
        return f"<Grid of {self.formula!s} over {', '.join(self.names)}: {self.size:,} cells>"

    def _check_size(self, most_cells: int, most_digits: int, advice: str) -> None:
        digits = self.size * (self.rounding.digits if self.rounding.decimals is None else self.rounding.decimals)
        for count, limit, unit in ((self.size, most_cells, "cells"), (digits, most_digits, "digits in all")):
            if count > limit:
                raise InputError(f"the grid has {count:,} {unit}; the limit is {limit:,}{advice}")

    def blocks(self) -> Iterator[cells.CellBlock]:
        return cells.blocks(self._term.subs(self.at), self.axes, self.rounding, self.timeout)

    def __iter__(self) -> Iterator[Entry]:
        for block in self.blocks():
            yield from entries(block)

    def computed(self, second_opinion: bool = False, advance: Callable[[int], None] | None = None) -> "ValueTable":
        """All the cells, held in memory. `advance` is told how many more are done."""
        self._check_size(MAX_CELLS_HELD, MAX_DIGITS_HELD, " (CSV and JSON are streamed, and may be larger)")
        whole = cells.CellBlock(self.axes, [], {})
        for block in self.blocks():
            whole.faults.update({len(whole.values) + place: fault for place, fault in block.faults.items()})
            whole.values.extend(block.values)
            if advance:
                advance(len(block.values))
        return ValueTable(self, whole, self._doubts(whole) if second_opinion else None)

    def _doubts(self, whole: cells.CellBlock) -> dict[int, str]:
        """mpmath's value, or why it has none, for each cell that it does not confirm."""
        known = {place: value for place, value in enumerate(whole.values) if value}
        questions = ((cells.point(self.axes, place), value) for place, value in known.items())
        answers = workers.stream(partial(_opinion, self._term.subs(self.at), self.rounding), questions, self.timeout)
        return {place: str(answer) for place, answer in zip(known, answers, strict=True) if answer != known[place]}


def _opinion(term: Formula, rounding: Rounding, question: tuple[Mapping[str, Formula], str]) -> str:
    from pointnull_sym.numeric.second_opinion import opinion

    return opinion(term, question[0], rounding, question[1])


def entries(block: cells.CellBlock) -> Iterator[Entry]:
    names = [axis.name for axis in block.axes]
    for place, (labels, value) in enumerate(zip(block.labels(), block.values, strict=True)):
        at = dict(zip(names, labels, strict=True))
        if value:
            yield Entry(at, Digits(value))
        else:
            yield Entry(at, None, status(block.faults[place]), str(block.faults[place]))


def csv_header(names: Iterable[str], headings: Iterable[str] = ("value",)) -> str:
    return ",".join([*map(_quoted, names), *headings]) + "\n"


def csv_lines(block: cells.CellBlock) -> str:
    """One cell a line, the value last. Where there is none, the line says "undefined" or "undecided"."""
    values = list(block.values)
    for place, fault in block.faults.items():
        values[place] = status(fault)
    starts = map(",".join, product(*(axis.labels(_quoted) for axis in block.axes)))
    return "".join([f"{start},{value}\n" for start, value in zip(starts, values, strict=True)])


def _quoted(text: str) -> str:
    if text.startswith("-") and text.strip("-+./0123456789e"):
        text = f"({text})"  # a spreadsheet would run -pi as a formula of its own
    return f'"{text}"' if "," in text else text  # a formula holds no quotation mark


def json_cells(block: cells.CellBlock) -> str:
    """The cells as JSON objects, with commas between."""
    from json import dumps

    ends = [f'"{value}"' for value in block.values]
    for place, fault in block.faults.items():
        ends[place] = f'null, "status": "{status(fault)}", "reason": {dumps(str(fault))}'
    pairs = []
    for axis in block.axes:
        name = dumps(axis.name)
        pairs.append([f'{name}: "{label}"' for label in axis.labels()])  # a formula holds nothing to escape
    starts = map(", ".join, product(*pairs))
    return ", ".join([f'{{"at": {{{start}}}, "value": {end}}}' for start, end in zip(starts, ends, strict=True)])


class ValueTable(Result):
    """A table of certified values. `cells` lists each as an `Entry`, in order.

    If mpmath was asked, `doubts` maps the place of each cell that it does not confirm to what it gave instead.
    """

    def __init__(self, grid: Grid, whole: cells.CellBlock, doubts: dict[int, str] | None) -> None:
        self.grid, self._whole, self.doubts = grid, whole, doubts

    @cached_property
    def cells(self) -> list[Entry]:
        return list(entries(self._whole))

    @property
    def exit_code(self) -> int:
        return exit_code(Counter(map(status, self._whole.faults.values())), self.grid.size)

    def headline(self) -> str:
        return f"of {self.grid.formula!s} over {', '.join(self.grid.names)}: {self.grid.size:,} cells"

    def csv(self) -> str:
        """One line for each cell, with its value last."""
        return csv_header(self.grid.names) + csv_lines(self._whole)

    def json(self) -> dict[str, Any]:
        from json import loads

        listed = loads(f"[{json_cells(self._whole)}]")
        for place, cell in enumerate(listed if self.doubts is not None else ()):
            if cell["value"]:
                cell["mpmath"] = (self.doubts or {}).get(place, cell["value"])
                cell["agrees"] = cell["mpmath"] == cell["value"]
        return {"cells": listed}

    def blocks(self) -> list[Block]:
        grid, shown = self.grid, self._shown()
        caption = [grid.formula, *where(grid.at)]
        blocks: list[Block] = [display.tabulated(grid.axes, {"value": shown}, caption)]
        if self.exit_code == 2:
            blocks.append(Text(["the formula is undefined in every cell."], "Error:", "bad"))
        if self.doubts is not None:
            asked = grid.size - len(self._whole.faults)
            summary = f"confirms {asked - len(self.doubts):,} of {asked:,} values"
            blocks.append(Text([summary], "mpmath:", "unsure" if self.doubts else "good"))
        return blocks

    def _shown(self) -> list[Cell]:
        shown = [Cell((Number(value or ""),)) for value in self._whole.values]
        for place, fault in self._whole.faults.items():
            shown[place] = Cell([status(fault)], "unsure", [str(fault)])
        for place, doubt in (self.doubts or {}).items():
            shown[place] = Cell(shown[place].parts, "unsure", [f"mpmath does not confirm it: {doubt}"])
        return shown

    def plot(self) -> Drawing:
        """The values against the longest axis, with a curve for each setting of the others."""
        grid, drawn = self.grid, display.curves(self.grid.axes, self._whole.values)
        across, caption = display.plot_axis(grid.axes), [grid.formula, *where(grid.at)]
        return Drawing(drawn, [sym(across.name)], [grid.formula], caption, *display.scales(drawn))


def table(
    formula: Any,
    over: Mapping[Any, Any],
    at: Mapping[Any, Any] | None = None,
    *,
    digits: int = 6,
    decimals: int | None = None,
    timeout: float | None = 10,
    latex: bool = False,
    second_opinion: bool = False,
) -> ValueTable:
    """A formula's correctly rounded values over a grid. A cell that has none is marked, and the rest go on.

    >>> [cell.value for cell in table("1/x", {"x": "0:1:0.5"}, digits=3).cells]
    [None, '2.00', '1.00']
    """
    grid = Grid(formula, over, at, digits=digits, decimals=decimals, timeout=timeout, latex=latex)
    return grid.computed(second_opinion)
