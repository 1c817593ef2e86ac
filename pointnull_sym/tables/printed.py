"""Checks a printed table against the formula that it is said to show."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice, product
from os import PathLike
from typing import Any, NamedTuple

from pointnull_sym import workers
from pointnull_sym.digits import with_digits
from pointnull_sym.errors import InputError, worst_exit_code
from pointnull_sym.formula.inputs import read_beside, read_name, read_values, warn_of_unused
from pointnull_sym.formula.tree import Formula, sym
from pointnull_sym.formula.writer import write
from pointnull_sym.language import term_to_core
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.render.blocks import Block, Cell, Inline, Number, Table, Text
from pointnull_sym.render.results import Result
from pointnull_sym.render.terminal import inline
from pointnull_sym.sheets import SheetRows, read_sheet
from pointnull_sym.sheets.numerals import decimal_marks, is_blank, looks_numeric, read_numeral
from pointnull_sym.tables.judging import AGREES, Case, Computed, Finding, findings_of
from pointnull_sym.tables.layout import Layout, PrintedCell, check_one_setting, column_layout, grid_layout, input_text
from pointnull_sym.tables.scales import VALUE, HeadingScale, Reading

MAX_CELLS = 100_000
_TRIAL_CELLS, _MOST_READINGS = 12, 30  # in choosing how to read the scales


_TONES = {"rounded": "", "truncated": "unsure", "input-rounding": "unsure", "undecided": "unsure"}
_TONES |= {"wrong": "bad", "unreadable": "bad"}


class Judged(NamedTuple):
    row: int
    column: int
    line: int
    at: dict[str, str]
    printed: str
    finding: Finding


@dataclass(frozen=True, repr=False)
class CheckedTable(Result):
    """A printed table, judged. Each of `cells` has its inputs `at`, the `printed` text and a `finding`."""

    layout: Layout
    cells: list[Judged]
    marks: str  # the decimal marks that it uses
    caption: Sequence[Inline] = ()

    @property
    def counts(self) -> dict[str, int]:
        """How many cells have each status."""
        counts = Counter(cell.finding.status for cell in self.cells)
        return {status: counts[status] for status in _TONES if counts[status]}

    @property
    def disagreements(self) -> list[Judged]:
        """The cells for which mpmath, if it was asked, did not confirm the value."""
        return [cell for cell in self.cells if cell.finding.second_opinion not in (None, AGREES)]

    @property
    def exit_code(self) -> int:
        codes = {"unreadable": 2, "wrong": 1, "undecided": 3}
        found = [codes.get(status, 0) for status in self.counts]
        return worst_exit_code([*found, 3 if self.layout.doubts else 0])

    def json(self) -> dict[str, Any]:
        cells = [
            {"at": cell.at, "printed": cell.printed, "value": cell.finding.value, "line": cell.line}
            | {key: value for key, value in cell.finding._asdict().items() if value is not None}
            for cell in self.cells
        ]
        data = {"cells": cells, "counts": self.counts, "not_judged": [*self.layout.doubts, *self.layout.remarks]}
        return data | ({"scales": list(self.layout.readings)} if self.layout.readings else {})

    def table(self) -> Table:
        """The table as printed, with each fault marked."""
        rows = [[Cell(_as_printed(text, self.marks)) for text in row.cells] for row in self.layout.body]
        for cell in self.cells:
            rows[cell.row][cell.column] = Cell(
                _as_printed(cell.printed, self.marks), _TONES[cell.finding.status], _note(cell)
            )
        header = [
            Cell(_as_printed(each, self.marks) if isinstance(each, str) else [each]) for each in self.layout.header
        ]
        return Table(header, rows, self.caption)

    def headline(self) -> str:
        return ", ".join(f"{count} {status}" for status, count in self.counts.items())

    def blocks(self) -> list[Block]:
        tone = {0: "good", 3: "unsure"}.get(self.exit_code, "bad")
        count = "1 cell:" if len(self.cells) == 1 else f"{len(self.cells)} cells:"
        blocks: list[Block] = [self.table(), Text([f"{self.headline()}."], count, tone)]
        blocks += [Text([f"{reading}."], "Scale:") for reading in self.layout.readings]
        blocks += [Text([f"{doubt}."], "Not judged:", "unsure") for doubt in self.layout.doubts]
        blocks += [Text([f"{remark}."], "Not judged:") for remark in self.layout.remarks]
        for cell in self.disagreements:
            blocks.append(
                Text([f"line {cell.line}, {cell.printed}: {cell.finding.second_opinion}."], "mpmath:", "unsure")
            )
        if not self.disagreements and any(cell.finding.second_opinion for cell in self.cells):
            blocks.append(Text(["agrees with each value."], "mpmath:", "good"))
        return blocks


def _note(cell: Judged) -> list[Inline]:
    status, value, correct, reason, _ = cell.finding
    if status == "rounded":
        return []
    parts: list[Inline] = [f"line {cell.line}: {status}" if status == "unreadable" else status]
    parts += [": the value is ", Number(value)] if value else []
    parts += [", which rounds to ", Number(correct)] if value and correct and correct != value else []
    return parts + ([f"{';' if value else ':'} {reason}"] if reason else [])


def check_table(
    formula: Any,
    against: str | PathLike[str],
    rows: str | None = None,
    columns: str | None = None,
    rounded: Iterable[str] = (),
    at: Mapping[str, Any] | None = None,
    digits: int = 6,
    timeout: float | None = 10,
    latex: bool = False,
    *,
    column: str | Iterable[str] = (),
    caption: Sequence[Inline] = (),
    labels: Mapping[str, str | Formula] | None = None,
    second_opinion: bool = False,
) -> CheckedTable:
    """Judge each cell of the table in `against`, a file or text with line breaks.

    With `rows` and `columns` it is a grid. Otherwise columns are named after symbols, and the last holds the values
    of `formula`; or `formula` maps headings to formulas, each of which may use the other columns as they are printed.
    `column` gives the heading of the values, or several headings, where the last column is not the only one meant.
    `rounded` names the inputs that may themselves be rounded. `labels` gives headings to show in place of the file's.

    >>> check_table("sqrt(x)", "x,root\\n2,1.414\\n3,1.742\\n")
    <CheckedTable 1 rounded, 1 wrong>
    """
    Rounding(digits).checked()
    fixed = read_values(at, latex)
    rows, columns = (None if name is None else read_name(name, latex) for name in (rows, columns))
    if headings := [column] if isinstance(column, str) else list(column):
        if isinstance(formula, Mapping) or rows or columns:
            raise InputError("`column` goes with one formula, and not with a grid's `rows` and `columns`")
        formula = dict.fromkeys(headings, formula)
    layout = _laid_out(formula, against, rows, columns, fixed, latex, fixed)
    symbols = frozenset().union(*(entry.formula.symbols for entry in layout.entries))
    warn_of_unused(symbols if layout.entries else fixed, fixed)
    rounded = frozenset(read_name(name, latex) for name in ([rounded] if isinstance(rounded, str) else rounded))
    if strangers := sorted(rounded - symbols):
        raise InputError(f"`rounded` names {strangers[0]}, which is not in the formula")
    for name, value in fixed.items():
        if value.symbols or (name in rounded and not looks_numeric(write(value))):
            raise InputError(f"`at` must give {name} a {'decimal' if name in rounded else 'number'}, not {value!s}")
    judge = partial(findings_of, timeout=workers.check_timeout(timeout), second_opinion=second_opinion)
    return _checked(layout, fixed, rounded, digits, judge, labels, caption or _grid_caption(rows, columns))


def check_cells(
    terms: Formula | Mapping[str, Formula],
    against: str | PathLike[str],
    rows: str | None,
    columns: str | None,
    digits: int,
    timeout: float | None,
    value: Callable[[Formula, Mapping[str, Formula]], Computed],
    given: Collection[str],
) -> CheckedTable:
    """As `check_table`. The terms only name the inputs, and `value` takes one of them and the inputs' values.

    `given` names what has one value for the whole table.
    """
    layout = _laid_out(terms, against, rows, columns, {}, False, given)
    judge = partial(findings_of, timeout=workers.check_timeout(timeout), second_opinion=False, value=value)
    return _checked(layout, {}, frozenset(), digits, judge, None, _grid_caption(rows, columns))


def _grid_caption(rows: str | None, columns: str | None) -> list[Inline]:
    if not (rows and columns):
        return []
    return ["Rows are values of ", sym(rows), " and columns are values of ", sym(columns), "."]


def _checked(
    layout: Layout,
    fixed: dict[str, Formula],
    rounded: frozenset[str],
    digits: int,
    judge: Callable[[list[Case]], list[Finding]],
    labels: Mapping[str, str | Formula] | None,
    caption: Sequence[Inline],
) -> CheckedTable:
    texts = [cell for row in layout.body for cell in row.cells]
    used = {text for entry in layout.entries for text in (_printed(layout, entry), *entry.inputs.values())}
    marks = decimal_marks(used, [*texts, *(each for each in layout.header if isinstance(each, str))])
    entries = [entry for entry in layout.entries if not is_blank(_printed(layout, entry)) or entry.problem]
    if not entries:
        raise InputError("the table has 0 cells to check: no value is printed under its header")
    if len(entries) > MAX_CELLS:
        raise InputError(f"the table has {len(entries):,} cells to check; the limit is {MAX_CELLS:,}")
    tasks = [Case(entry, _printed(layout, entry), marks, fixed, rounded, digits) for entry in entries]
    tasks, readings, doubts = _scaled(tasks, judge)
    layout = layout._replace(readings=readings, doubts=[*layout.doubts, *doubts])
    cells = []
    for task, finding in zip(tasks, judge(tasks), strict=True):
        entry = task.entry
        shown = {
            name: inline(_shown(input_text(text, name), marks, entry.powers.get(name)))
            for name, text in entry.inputs.items()
        }
        finding = finding._replace(value=with_digits(finding.value), correct=with_digits(finding.correct))
        cells.append(Judged(entry.row, entry.column, layout.body[entry.row].line, shown, task.printed, finding))
    header = [(labels or {}).get(str(heading), heading) for heading in layout.header]
    return CheckedTable(layout._replace(header=header), cells, marks, caption)


def _scaled(tasks: list[Case], judge: Callable[[list[Case]], list[Finding]]) -> tuple[list[Case], list[str], list[str]]:
    """The cases, with each scale read in one way for all that it heads; what was read; and doubts about that."""
    groups: dict[tuple[tuple[HeadingScale, ...], Formula], list[int]] = {}
    for place, task in enumerate(tasks):
        if task.entry.scales:
            groups.setdefault((task.entry.scales, task.entry.formula), []).append(place)
    tasks, readings, doubts = list(tasks), [], []
    for (scales, _), places in groups.items():
        chosen = _best_reading([tasks[at] for at in places if _is_telling(tasks[at])], scales, judge)
        for place in places:
            tasks[place] = _read_as(tasks[place], chosen)
        for (heading, _, is_binding, ignored), reading in zip(scales, chosen, strict=True):
            if reading and reading != ignored:
                name = "the value" if reading[0] == VALUE else reading[0]
                readings.append(f"by {heading!r}, a printed 1 stands for 1e{reading[1]} in {name}")
            elif is_binding and reading == ignored:
                advice = "if the formula is on that scale, take the scale out of the table"
                doubts.append(f"the scale in {heading!r}, since the cells fit only without it; {advice}")
    return tasks, list(dict.fromkeys(readings)), list(dict.fromkeys(doubts))


def _is_telling(task: Case) -> bool:
    """A zero or a bound is right on many a scale."""
    try:
        return bool(task.numeral.value) and not task.numeral.relation
    except InputError:
        return False


def _best_reading(
    cases: list[Case], scales: Sequence[HeadingScale], judge: Callable[[list[Case]], list[Finding]]
) -> Sequence[Reading]:
    """The first under which the most cells are right. Any but the likeliest needs half of them, to rule out chance."""
    trial = cases[:: 1 + len(cases) // _TRIAL_CELLS]
    ways = list(islice(product(*(scale.choices for scale in scales)), _MOST_READINGS))
    best, most = ways[0], (len(trial) - 1) // 2
    for way in ways:
        statuses = [finding.status for finding in judge([_read_as(task, way) for task in trial])]
        if (right := sum(status in ("rounded", "truncated", "input-rounding") for status in statuses)) > most:
            best, most = way, right
        if "wrong" not in statuses and way is best:
            break
    return best


def _read_as(task: Case, readings: Sequence[Reading]) -> Case:
    return task._replace(entry=task.entry._replace(powers=dict(filter(None, readings))))


def _laid_out(
    formula: Any,
    against: Any,
    rows: str | None,
    columns: str | None,
    fixed: Mapping[str, Formula],
    latex: bool,
    given: Collection[str],
) -> Layout:
    if (rows is None) != (columns is None) or (rows is not None and rows == columns):
        raise InputError("a grid needs both `rows` and `columns`, each with a symbol of its own")
    sheet = read_sheet(against, as_shown=True)
    layout = _layout_of(sheet, formula, rows, columns, fixed, latex)
    check_one_setting(sheet, layout, given)
    for entry in layout.entries:  # as an input, such a number keeps all its digits
        text = _printed(layout, entry)
        layout.body[entry.row].cells[entry.column] = sheet.narrowed.get(text, text)
    return layout


def _layout_of(
    sheet: SheetRows, formula: Any, rows: str | None, columns: str | None, fixed: Mapping[str, Formula], latex: bool
) -> Layout:
    if isinstance(formula, Mapping):
        if rows is not None:
            raise InputError("a grid has one formula, not one for each column")
        return column_layout(
            sheet, {name: term_to_core(read_beside(text, fixed, latex)) for name, text in formula.items()}, fixed
        )
    term = term_to_core(read_beside(formula, [*fixed, *filter(None, (rows, columns))], latex))
    if rows is None or columns is None:
        return column_layout(sheet, term, fixed)
    for name in (rows, columns):
        if name in fixed:
            raise InputError(f"{name} heads the grid, but `at` gives it too")
        if name not in term.symbols:
            raise InputError(f"{name} heads the grid, but is not in the formula")
    return grid_layout(sheet, term, rows, columns, fixed)


def _printed(layout: Layout, entry: PrintedCell) -> str:
    return layout.body[entry.row].cells[entry.column]


def _as_printed(text: str, marks: str) -> tuple[Inline, ...]:
    """With its sign of per cent, but with no scale applied."""
    parts = _shown(text, marks, 0)
    return (*parts, "%") if "%" in text and isinstance(parts[-1], Number) else parts


@lru_cache(maxsize=4096)  # inputs repeat
def _shown(text: str, marks: str, power: int | None) -> tuple[Inline, ...]:
    """A cell as it was read."""
    try:
        number = read_numeral(text, marks, power)
    except InputError:
        return (text,)
    return (number.relation, Number(number.digits)) if number.relation else (Number(number.digits),)
