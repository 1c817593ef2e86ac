"""Checks a printed table against the formula that it is said to show."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from os import PathLike
from typing import Any, NamedTuple, Protocol

from flint import arb, fmpq

from pointnull_sym import workers
from pointnull_sym.digits import with_digits
from pointnull_sym.errors import InputError, Undecided, Undefined, worst_exit_code
from pointnull_sym.formula.inputs import read_name, read_values
from pointnull_sym.formula.reader import read_term
from pointnull_sym.formula.text import misuse
from pointnull_sym.formula.tree import Formula, infinity, node, num, sym
from pointnull_sym.formula.writer import write
from pointnull_sym.language import term_to_core
from pointnull_sym.numeric.enclose import precision, value_at
from pointnull_sym.numeric.intervals import as_ball
from pointnull_sym.numeric.roots import sign
from pointnull_sym.numeric.rounding import Rounding, significant
from pointnull_sym.proof.order import certified_sign
from pointnull_sym.proof.values import certified, has_calculus
from pointnull_sym.render.blocks import Block, Cell, Inline, Number, Table, Text
from pointnull_sym.render.results import Result
from pointnull_sym.render.terminal import inline
from pointnull_sym.sheets import read_sheet
from pointnull_sym.sheets.numerals import Numeral, decimal_marks, is_blank, looks_numeric, read_numeral
from pointnull_sym.tables.layout import INFINITE, VALUE, Layout, PrintedCell, column_layout, grid_layout, input_text
from pointnull_sym.tables.statuses import explaining_inputs, plain_status

MAX_CELLS = 100_000
AGREES = "agrees"

_BATCH = 500  # cells that a worker is sent at once
_TONES = {"rounded": "", "truncated": "unsure", "input-rounding": "unsure", "undecided": "unsure"}
_TONES |= {"wrong": "bad", "unreadable": "bad"}


class Finding(NamedTuple):
    """`status` is rounded, truncated, input-rounding or wrong; or else unreadable or undecided, with the `reason`."""

    status: str
    value: str | None = None
    correct: str | None = None  # of a cell that is not a correct rounding: the value, to the printed precision
    reason: str | None = None
    second_opinion: str | None = None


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
        return {"cells": cells, "counts": self.counts, "not_judged": [*self.layout.doubts, *self.layout.remarks]}

    def table(self) -> Table:
        """The table as printed, with each fault marked."""
        rows = [[Cell(_shown(text, self.marks)) for text in row.cells] for row in self.layout.body]
        for cell in self.cells:
            rows[cell.row][cell.column] = Cell(
                _shown(cell.printed, self.marks), _TONES[cell.finding.status], _note(cell)
            )
        header = [Cell(_shown(each, self.marks) if isinstance(each, str) else [each]) for each in self.layout.header]
        return Table(header, rows, self.caption)

    def headline(self) -> str:
        return ", ".join(f"{count} {status}" for status, count in self.counts.items())

    def blocks(self) -> list[Block]:
        tone = {0: "good", 3: "unsure"}.get(self.exit_code, "bad")
        count = "1 cell:" if len(self.cells) == 1 else f"{len(self.cells)} cells:"
        blocks: list[Block] = [self.table(), Text([f"{self.headline()}."], count, tone)]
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
    layout = _laid_out(formula, against, rows, columns, fixed, latex)
    symbols = frozenset().union(*(entry.formula.symbols for entry in layout.entries))
    rounded = frozenset(read_name(name, latex) for name in ([rounded] if isinstance(rounded, str) else rounded))
    if strangers := sorted(rounded - symbols):
        raise InputError(f"`rounded` names {strangers[0]}, which is not in the formula")
    for name, value in fixed.items():
        if value.symbols or (name in rounded and not looks_numeric(write(value))):
            raise InputError(f"`at` must give {name} a {'decimal' if name in rounded else 'number'}, not {value!s}")
    judge = partial(_findings, timeout=workers.check_timeout(timeout), second_opinion=second_opinion)
    return _checked(layout, fixed, rounded, digits, judge, labels, caption or _grid_caption(rows, columns))


class Computed(Protocol):
    """A cell's true value, where no formula gives it. Its methods raise Undefined or Undecided."""

    def digits(self, rounding: Rounding, /) -> str: ...

    def side(self, number: Fraction, /) -> int:
        """The sign of the value less the number."""


def check_cells(
    terms: Formula | Mapping[str, Formula],
    against: str | PathLike[str],
    rows: str | None,
    columns: str | None,
    digits: int,
    timeout: float | None,
    value: Callable[[Formula, Mapping[str, Formula]], Computed],
) -> CheckedTable:
    """As `check_table`. The terms only name the inputs, and `value` takes one of them and the inputs' values."""
    layout = _laid_out(terms, against, rows, columns, {}, False)
    judge = partial(_findings, timeout=workers.check_timeout(timeout), second_opinion=False, value=value)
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
    judge: "Callable[[list[_Case]], list[Finding]]",
    labels: Mapping[str, str | Formula] | None,
    caption: Sequence[Inline],
) -> CheckedTable:
    texts = [cell for row in layout.body for cell in row.cells]
    marks = decimal_marks([*texts, *(each for each in layout.header if isinstance(each, str))])
    entries = [entry for entry in layout.entries if not is_blank(_printed(layout, entry)) or entry.problem]
    if not entries:
        raise InputError("the table has 0 cells to check: no value is printed under its header")
    if len(entries) > MAX_CELLS:
        raise InputError(f"the table has {len(entries):,} cells to check; the limit is {MAX_CELLS:,}")
    tasks = [_Case(entry, _printed(layout, entry), marks, fixed, rounded, digits) for entry in entries]
    cells = []
    for task, finding in zip(tasks, judge(tasks), strict=True):
        entry = task.entry
        shown = {
            name: inline(_shown(input_text(text, name), marks, name in entry.percent))
            for name, text in entry.inputs.items()
        }
        finding = finding._replace(value=with_digits(finding.value), correct=with_digits(finding.correct))
        cells.append(Judged(entry.row, entry.column, layout.body[entry.row].line, shown, task.printed, finding))
    header = [(labels or {}).get(str(heading), heading) for heading in layout.header]
    return CheckedTable(layout._replace(header=header), cells, marks, caption)


def _laid_out(
    formula: Any, against: Any, rows: str | None, columns: str | None, fixed: Mapping[str, Formula], latex: bool
) -> Layout:
    if (rows is None) != (columns is None) or (rows is not None and rows == columns):
        raise InputError("a grid needs both `rows` and `columns`, each with a symbol of its own")
    sheet = read_sheet(against, as_shown=True)
    if isinstance(formula, Mapping):
        if rows is not None:
            raise InputError("a grid has one formula, not one for each column")
        return column_layout(
            sheet, {name: term_to_core(read_term(text, latex=latex)) for name, text in formula.items()}, fixed
        )
    term = term_to_core(read_term(formula, latex=latex))
    if rows is None or columns is None:
        return column_layout(sheet, term, fixed)
    for name in (rows, columns):
        if name in fixed:
            raise InputError(f"{name} heads the grid, but `at` gives it too")
        if name not in term.symbols:
            raise InputError(f"{name} heads the grid, but is not in the formula")
    if missing := sorted(term.symbols - {rows, columns, *fixed}):
        raise InputError(f"no value is given for {', '.join(missing)}; give it with `at`")
    return grid_layout(sheet, term, rows, columns)


def _printed(layout: Layout, entry: PrintedCell) -> str:
    return layout.body[entry.row].cells[entry.column]


def _shown(text: str, marks: str, percent: bool = False) -> list[Inline]:
    """A cell as it was read."""
    try:
        number = read_numeral(text, marks, percent)
    except InputError:
        return [text]
    return [number.relation, Number(number.digits)] if number.relation else [Number(number.digits)]


class _Case(NamedTuple):
    entry: PrintedCell
    printed: str
    marks: str
    fixed: dict[str, Formula]
    rounded: frozenset[str]
    digits: int


def _findings(
    tasks: list[_Case], timeout: float, second_opinion: bool, value: Callable[..., Computed] | None = None
) -> list[Finding]:
    findings = []
    judge = partial(_judge, computed=value)
    for answer in workers.stream(judge, tasks, timeout) if value else _answers(tasks, timeout):
        if isinstance(answer, Exception) and not isinstance(answer, Undecided):
            raise answer
        findings.append(Finding("undecided", reason=str(answer)) if isinstance(answer, Undecided) else answer)
    if not second_opinion:
        return findings
    # Apart from the verdicts, so that none is lost if mpmath fails or hangs.
    jobs = [(task, finding.value) for task, finding in zip(tasks, findings, strict=True)]
    return [
        finding._replace(second_opinion=f"it gives no value: {said}" if isinstance(said, Exception) else said)
        for finding, said in zip(findings, workers.stream(_second_opinion, jobs, timeout), strict=True)
    ]


def _answers(tasks: list[_Case], timeout: float) -> list[Finding | Exception]:
    """Most cells are judged in batches. Each of the others gets the time-out for itself."""
    batches = [tasks[at : at + _BATCH] for at in range(0, len(tasks), _BATCH)]
    found: list[Finding | None] = []
    for batch, answer in zip(batches, workers.stream(_at_a_glance, batches, min(timeout, 2)), strict=True):
        found += [None] * len(batch) if isinstance(answer, Exception) else answer
    rest = [task for task, finding in zip(tasks, found, strict=True) if finding is None]
    answers = iter(list(workers.stream(_judge, rest, timeout)))
    return [finding or next(answers) for finding in found]


def _at_a_glance(tasks: list[_Case]) -> list[Finding | None]:
    """What `_judge` finds, for each cell that one cheap enclosure settles."""
    is_cheap = cache(lambda formula: not has_calculus(formula))
    findings: list[Finding | None] = [None] * len(tasks)
    for place, task in enumerate(tasks):
        if is_cheap(task.entry.formula) and not task.entry.problem:
            with suppress(InputError, Undefined, Undecided), precision(Rounding(task.digits).bits + 64):
                findings[place] = _by_one_ball(task)
    return findings


def _by_one_ball(task: _Case) -> Finding | None:
    term, point, _ = _inputs(task)
    if any(each.op != "num" for each in point.values()):
        return None
    printed = read_numeral(task.printed, task.marks, VALUE in task.entry.percent)
    ball = as_ball(value_at(term, {name: each.value for name, each in point.items()}))

    def side(number: Fraction) -> int:
        if found := sign(ball - fmpq(number.numerator, number.denominator)):
            return found
        raise Undecided("the ball holds a boundary")

    value, status = Rounding(task.digits).text(ball), plain_status(printed, side)
    if value and status == "rounded":
        return Finding(status, value)
    correct = printed.rounding.text(ball) if status == "truncated" else None
    return Finding(status, value, correct) if value and correct else None


def _judge(task: _Case, computed: Callable[..., Computed] | None = None) -> Finding:
    try:
        if task.entry.problem:
            raise InputError(task.entry.problem)
        term, point, loose = _inputs(task)
    except InputError as error:
        return Finding("unreadable", reason=str(error))
    if computed and (term != task.entry.formula or any(map(infinity, point.values()))):
        return Finding("undecided", reason="an infinite input needs a limit, which is taken only of a formula")
    true = computed(term, point) if computed else _OfFormula(term.subs(point), task.digits)
    value, reason = None, None
    try:
        value = true.digits(Rounding(task.digits))
    except Undefined as error:
        if term != task.entry.formula:  # a limit over the reals may fail where one over whole numbers exists
            return Finding("undecided", reason=f"no limit at infinity was found: {error}")
        reason = str(error)
    try:
        printed = read_numeral(task.printed, task.marks, VALUE in task.entry.percent)
    except InputError as error:
        return Finding("unreadable", value, reason=str(error))
    status = plain_status(printed, true.side) if value else "wrong"
    if status == "wrong" and loose:
        try:
            found = explaining_inputs(term.subs({key: point[key] for key in point.keys() - loose}), printed, loose)
        except Undecided as error:
            status, reason = "undecided", str(error)
        else:
            if found:
                places = (f"{name} = {significant(found[name], loose[name].figures + 3)}" for name in found)
                status, reason = "input-rounding", f"the cell is right near {', '.join(places)}"
    correct = None
    if value and status != "rounded" and not printed.relation:
        with suppress(Undecided):  # the status is certain all the same
            correct = true.digits(printed.rounding)
    if status == "wrong" and VALUE in task.entry.percent:
        reason = reason or "the heading says that the cell is in per cent"
    return Finding(status, value, correct, reason or (status == "wrong" and task.entry.hint) or None)


def _inputs(task: _Case) -> tuple[Formula, dict[str, Formula], dict[str, Numeral]]:
    """The cell's term, the value of each input, and the printed forms of those that may be rounded."""
    point = dict(task.fixed)
    loose = {name: read_numeral(write(point[name])) for name in task.rounded & point.keys()}
    for name, cell in task.entry.inputs.items():
        text = input_text(cell, name)
        if infinite_input := INFINITE.fullmatch(text):
            text = f"{infinite_input[1]}oo"
        if not text:
            raise InputError(f"the input {name} is blank; if that means 'as above', repeat the value in each row")
        try:
            if looks_numeric(text):
                number = read_numeral(text, task.marks, name in task.entry.percent)
                point[name] = sym(name) if number.relation else num(number.value)
                loose |= {name: number} if name in task.rounded else {}
            elif is_blank(text) or re.fullmatch(r"\(.*|[\d.]+(?: ?[-–−] ?[\d.]+)+", text):
                # A formula would take an accountant's (2.5) for 2.5, and the range 5-9 for -4.
                point[name] = sym(name)
            else:
                point[name] = read_term(text, latex="\\" in text)
                if name in task.entry.percent:
                    point[name] /= 100
        except InputError as error:
            cause = error if looks_numeric(text) else f"{text[:40]!r} is not a number"
            raise InputError(f"the input {name}: {cause}") from None
        if point[name].symbols:
            raise InputError(f"the input {name}: {text[:40]!r} is not a number")
    term = task.entry.formula
    infinite = [name for name in point if name in term.symbols and infinity(point[name])]
    if infinite and any(map(misuse, node("Defined", term.subs(point)).walk())):
        if infinite[1:]:
            raise InputError(f"{' and '.join(infinite)} are infinite, and the order of their limits may matter")
        term = node("Limit", term, sym(infinite[0]), point.pop(infinite[0]))
    return term, point, {name: number for name, number in loose.items() if name in term.symbols}


class _OfFormula:
    def __init__(self, term: Formula, digits: int) -> None:
        self.term, self.first, self._known = term, Rounding(digits), dict[Rounding, str]()

    def digits(self, rounding: Rounding) -> str:
        if rounding not in self._known:
            self._known[rounding] = certified(self.term, rounding)
        return self._known[rounding]

    def side(self, number: Fraction) -> int:
        """The first digits, which are already certain, settle nearly every case."""
        with precision(self.first.bits):
            near = arb(self.digits(self.first)) * (1 + arb(0, arb(10) ** (1 - self.first.digits) / 2))
            side = sign(near - fmpq(number.numerator, number.denominator))
        return side or certified_sign(self.term - number)


def _second_opinion(job: tuple[_Case, str | None]) -> str | None:
    from pointnull_sym.numeric.second_opinion import opinion

    task, value = job
    if value is None:
        return None
    found = opinion(*_inputs(task)[:2], Rounding(task.digits), value)
    return AGREES if found == value else f"it gives {found}, not {value}"
