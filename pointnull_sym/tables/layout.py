"""Finds a printed table's header, and says for each cell which formula and which inputs it stands for."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from pointnull_sym.errors import InputError
from pointnull_sym.formula.reader import read_term
from pointnull_sym.formula.tree import Formula, sym
from pointnull_sym.sheets import Row, SheetRows
from pointnull_sym.sheets.numerals import is_blank, looks_numeric
from pointnull_sym.tables.scales import VALUE, HeadingScale, powers, scales_of, without_scale

INFINITE = re.compile(r"([-+]?)(?:\\infty|∞|oo|[iI]nf(?:inity)?)")
_HEDGED = re.compile(r"(?:\W*\\[A-Za-z]+|\W*(?:about|approx|circa|ca?)\b)+\W*\d")  # as in \approx 9
_SETTING = re.compile(r"([^\s,;:(=]+) ?= ?([-−]?[.,]?\d(?:[.,/e-]*\d)*)")  # as in n = 10


class PrintedCell(NamedTuple):
    """A cell to judge, by its place in the body. Its inputs are as printed."""

    row: int
    column: int
    formula: Formula
    inputs: dict[str, str]
    problem: str = ""  # why its row cannot be trusted
    hint: str = ""  # what may be the cause, if it is wrong
    scales: tuple[HeadingScale, ...] = ()  # whose readings are yet to be chosen
    powers: Mapping[str, int] = {}  # of ten, that a printed 1 is worth in an input, or under VALUE in the cell


class Layout(NamedTuple):
    header: list[str | Formula]
    body: list[Row]
    entries: list[PrintedCell]
    remarks: list[str]  # what was not judged
    doubts: Sequence[str] = ()  # numbers that were not judged, and may have been meant to be
    readings: Sequence[str] = ()  # how each scale was read


def grid_layout(sheet: list[Row], formula: Formula, rows: str, columns: str, known: Collection[str]) -> Layout:
    """The first column and the header row hold the inputs. A column before them may hold a third."""
    width = _usual_length(sheet)
    top = next((place for place, row in enumerate(sheet) if _heads_grid(row, width)), None)
    if top is None:
        raise InputError(f"no header row holds the values of {columns}; a grid has them above its cells")
    (line, header), below = sheet[top], sheet[top + 1 :]
    if below and _is_value(header[0]) and _length(sheet[top]) == _usual_length(below) - 1:
        header = ["", *header[:-1]]  # as R writes it, with no corner
    if _is_value(header[0]):
        raise InputError(
            f"line {line}: the header row should hold the values of {columns}, after a corner that is no number"
        )
    # A column of labels may stand before the inputs.
    words_first = not any(_is_value(row.cells[0]) for row in below)
    labelled = len(header) > 2 and (
        _spelling(header[1]) == _spelling(rows) or (words_first and not re.search(r"\d", header[1]))
    )
    key = 1 if labelled else 0
    for row, after in pairwise(below[1:]):
        is_alike = row.cells[key] == header[key] and row.cells != sheet[top].cells and _heads_grid(row, 1)
        if is_alike and (header[key] or after.cells[key] == below[0].cells[key] != ""):
            raise InputError(f"line {row.line} looks like the header of a second table; keep one table in a file")
    body, remarks, doubts = _body(sheet, top, range(key + 1, len(header)))
    used = headings(Row(line, header[:key]), formula.symbols - {rows, columns})
    _check_once(line, used, known)
    used[rows] = key
    if missing := sorted(formula.symbols - {*used, columns, *known}):
        raise InputError(f"no value is given for {', '.join(missing)}; give it with `at`")
    own = {name: header[at] for name, at in used.items() if name != rows}
    own |= {rows: header[key]} if _spelling(_without_unit(header[key])) == _spelling(rows) else {}
    notes = [*(text for text in header[: key + 1] if text not in own.values()), *_notes(sheet, top, body)]
    cells = {VALUE: [cell for row in body for cell in row.cells[key + 1 :]], columns: header[key + 1 :]}
    cells |= {name: [row.cells[at] for row in body] for name, at in used.items()}
    scaling = _scaling(formula, cells, own, notes)
    entries = [
        PrintedCell(place, column, formula, inputs | {columns: header[column]}, _overlong(row, header), *scaling)
        for place, row in enumerate(body)
        for inputs in [{name: row.cells[at] for name, at in used.items()}]
        for column in range(key + 1, len(header))
    ]
    corner: list[str | Formula] = [*header[:key], Formula("sym", (), rows)]
    return Layout([*corner, *header[key + 1 :]], body, entries, remarks, doubts)


def column_layout(sheet: SheetRows, formulas: Formula | Mapping[str, Formula], known: Collection[str]) -> Layout:
    """Columns are named after symbols. A lone formula is the last column's; a mapping gives each one's heading."""
    lone = isinstance(formulas, Formula)
    named = {} if isinstance(formulas, Formula) else dict(formulas)
    terms = [formulas] if isinstance(formulas, Formula) else list(named.values())
    symbols = frozenset().union(*(term.symbols for term in terms))
    needed = sorted((symbols - set(known)) | named.keys())
    width = _usual_length(sheet)

    def places(row: Row) -> dict[str, int]:
        # The last heading may repeat an input's name, or be that of a symbol with a value of its own.
        early = headings(Row(row.line, row.cells[: _length(row) - lone]), symbols | named.keys())
        return headings(row, set(needed) - early.keys()) | early

    candidates = [(place, places(row)) for place, row in enumerate(sheet[:100])]
    top, found = max(candidates, key=lambda each: (len(each[1].keys() & needed), _length(sheet[each[0]]) >= width))
    line, header = sheet[top]
    if missing := [name for name in needed if name not in found]:
        raise InputError(
            f"line {line}: no column is named {', '.join(missing)} "
            f"(the headings are {', '.join(filter(None, header))[:200]!r}). "
            "Name a column after each symbol, with the printed value last; or give the symbol with `at`; "
            "or, for a grid, give `rows` and `columns`"
        )
    _check_once(line, found, known)
    if not found and any(map(looks_numeric, header)):
        raise InputError(f"line {line}: the table needs a header row")
    for row in sheet[top + 1 :]:
        if found and row.cells != header and not any(map(_is_value, row.cells)) and places(row).keys() >= found.keys():
            raise InputError(f"line {row.line} looks like the header of a second table; keep one table in a file")
    if _has_row_labels(sheet[top], sheet[top + 1 :]):
        sheet.check_row_names(sheet[top], max(sheet[top + 1 :], key=_length))
        header, found = ["", *header[:-1]], {name: at + 1 for name, at in found.items()}
    judged = {found[name]: term for name, term in named.items()}
    if lone:
        judged[_value_column(Row(line, header), sheet[top + 1 :], found.values())] = terms[0]
    body, remarks, doubts = _body(sheet, top, judged)
    entries = []
    for column, term in judged.items():
        used = {name: at for name, at in found.items() if name in term.symbols}
        own = {name: header[at] for name, at in (*used.items(), (VALUE, column))}
        cells = {name: [row.cells[at] for row in body] for name, at in ((VALUE, column), *used.items())}
        scaling = _scaling(term, cells, own, _notes(sheet, top, body))
        for place, row in enumerate(body):
            inputs = {name: row.cells[at] for name, at in used.items()}
            entries.append(PrintedCell(place, column, term, inputs, _overlong(row, header), *scaling))
    entries.sort(key=lambda entry: (entry.row, entry.column))
    for at, text in enumerate(header[: _length(Row(line, header))]):
        if at in judged or at in found.values():
            continue
        name = f"the column {text}" if text else f"column {at + 1}"
        if lone and _may_hold_values(body, at, max(found.values(), default=0), next(iter(judged))):
            doubts.append(f"{name} holds numbers too; name the columns to judge with --column (in Python, column=)")
        elif text:
            remarks.append(f"{name}, which the formula does not use")
    names = {at: sym(name) for name, at in found.items() if name.isidentifier() and not powers(header[at])}
    return Layout([names.get(at, text) for at, text in enumerate(header)], body, entries, remarks, doubts)


def _check_once(line: int, found: Collection[str], known: Collection[str]) -> None:
    if twice := sorted(set(found) & set(known)):
        raise InputError(f"line {line}: {twice[0]} has both a column and a value from `at`; drop one")


def check_one_setting(sheet: list[Row], layout: Layout, known: Collection[str]) -> None:
    """Parts under "n = 10" and "n = 20" cannot be judged at one value of n."""
    judged, last = {0, *(entry.column for entry in layout.entries)}, max((row.line for row in layout.body), default=0)
    names, first = set(map(_spelling, known)), dict[str, str]()
    for line, cells in sheet:
        for at, cell in enumerate(cells):
            if "=" in cell and line <= last and (at in judged or sum(map(bool, cells)) == 1):
                for name, value in _SETTING.findall(cell.replace("$", "")):
                    if _spelling(name) in names and (other := first.setdefault(_spelling(name), value)) != value:
                        raise InputError(
                            f"line {line}: the table has parts for {name} = {other} and for {name} = {value}; "
                            f"keep one in a file, or give {name} a column"
                        )


def _has_row_labels(header: Row, below: Sequence[Row]) -> bool:
    """Whether each row starts with a label that has no heading, as R writes a table."""
    rows = [row.cells[: _length(row)] for row in below if any(map(looks_numeric, row.cells))]
    labels = {row[0] for row in rows if row[0].isdigit() or not looks_numeric(row[0])}
    if not rows or len(labels) < len(rows) or any(len(row) != _length(header) + 1 for row in rows):
        return False
    # Otherwise the extra cell may be a remark, or the second half of a number that was split at its decimal comma.
    return any(looks_numeric(row[-1]) for row in rows) and any("." in cell for row in rows for cell in row[1:])


def _may_hold_values(body: Sequence[Row], column: int, last_input: int, judged: int) -> bool:
    """Whether an unused column has numbers, other than whole ones before the inputs that label or count the rows."""
    cells = [row.cells[column] for row in body if re.match(r"\W*\d", row.cells[column])]
    if not any(map(looks_numeric, cells)):
        return False
    if column > last_input or not all(map(str.isdigit, cells)):
        return True
    numbered = cells in ([str(start + count) for count in range(len(cells))] for start in (0, 1))
    return not numbered and all(row.cells[judged].isdigit() for row in body)


def _notes(sheet: list[Row], top: int, body: list[Row]) -> list[str]:
    """The cells of the titles and the notes."""
    lines = {sheet[top].line, *(row.line for row in body)}
    return [cell for row in sheet if row.line not in lines and row.cells != sheet[top].cells for cell in row.cells]


def _scaling(
    term: Formula, cells: Mapping[str, Sequence[str]], own: Mapping[str, str], notes: Sequence[str]
) -> tuple[str, tuple[HeadingScale, ...]]:
    """A cell's hint and scales. A heading that only names its symbol has no scale, though that be called ppm."""
    own = {name: heading for name, heading in own.items() if _spelling(heading).lower() != _spelling(name).lower()}
    plain = [f"the heading {own[name]!r} is read as plain {name}" for name in own if name and not powers(own[name])]
    return "; ".join(plain), scales_of(term, cells, own, notes)


def _without_unit(heading: str) -> str:
    return re.sub(r"\(.*\)$|\[.*\]$", "", without_scale(heading))


def input_text(cell: str, name: str) -> str:
    """An input without its label, where it is written as in "t = 1.96"."""
    label, sign, value = cell.replace("$", "").rpartition("=")
    return value.strip() if sign and _spelling(label) == _spelling(name) else cell


def _value_column(header: Row, body: list[Row], inputs: Collection[int]) -> int:
    """The last, unless that holds an input or only words and a single other column can be meant."""
    last = _length(header) - 1
    words = [row.cells[last] for row in body if not is_blank(row.cells[last])]
    if last not in inputs and (not words or any(re.search(r"\d", word) for word in words)):
        return last
    others = [at for at in range(last) if at not in inputs and any(looks_numeric(row.cells[at]) for row in body)]
    if len(others) != 1:
        raise InputError(f"line {header.line}: no column is clearly that of the printed values; put it last")
    return others[0]


def _length(row: Row) -> int:
    return max(place for place, cell in enumerate(row.cells) if cell) + 1


def _usual_length(rows: Sequence[Row]) -> int:
    lengths = Counter(_length(row) for row in rows if any(map(looks_numeric, row.cells)))
    return max(lengths, key=lambda length: (lengths[length], length), default=1)


def _is_value(cell: str) -> bool:
    text = cell.rpartition("=")[2].strip()
    return looks_numeric(text) or bool(
        INFINITE.fullmatch(text) or re.fullmatch(r"\d+ ?/ ?\d+|\\[td]?frac[{}\d ]+", cell)
    )


def _is_scale(cell: str) -> bool:
    return bool(powers(cell)) and not without_scale(cell).strip("()[]")


def _stands_for_number(cell: str) -> bool:
    """Whether it is a constant such as pi, or a number after a word such as "about"."""
    try:
        return bool(_HEDGED.match(cell)) or not read_term(cell.replace("π", "pi"), latex="\\" in cell).symbols
    except InputError:
        return False


def _heads_grid(row: Row, width: int) -> bool:
    count = sum(map(_is_value, row.cells))
    is_title = _length(row) == 1 and "=" in row.cells[0]
    return not is_title and 2 * count >= max(1, width - 1) and count >= sum(map(bool, row.cells)) / 2


def _body(sheet: list[Row], top: int, judged: Collection[int]) -> tuple[list[Row], list[str], list[str]]:
    """The rows below the header, remarks on titles and notes, and doubts about rows of numbers that are not judged."""
    body, remarks, doubts = [], [], []
    for place, row in enumerate(sheet):
        filled = [cell for cell in row.cells if not is_blank(cell)]
        if not filled or row.cells == sheet[top].cells:
            continue
        quoted = f"line {row.line}, {' '.join(filled)[:60]!r},"
        has_value = any(not is_blank(row.cells[at]) for at in judged)
        # A cell that starts like a number may be a garbled one, so its row stays to be reported.
        numbers = [cell for cell in filled if re.match(r"\W*\d", cell) or _is_value(cell)]
        if place > top and has_value and not numbers:
            numbers = list(filter(_stands_for_number, filled))
        if not any(map(_is_value, filled)) and all(map(_is_scale, filled)):
            numbers = []
        if place < top and has_value and len(filled) > 1 and all(map(looks_numeric, filled)):
            doubts.append(f"{quoted} stands above the header")
        elif place < top or not numbers or (not has_value and any(re.search(r"[A-Za-z]{4}", n) for n in numbers)):
            remarks.append(f"{quoted} which is taken as a title or a note")
        elif has_value:
            body.append(row)
        elif all(_is_value(cell) and not re.search(r"\d \d", cell) for cell in numbers):
            body.append(row)
            remarks.append(f"{quoted} which has no value")
        else:
            doubts.append(f"{quoted} is not split into cells as the other rows are")
    return body, remarks, doubts


def _overlong(row: Row, header: list[str]) -> str:
    if _length(row) <= _length(Row(0, header)):
        return ""
    return "its row has more cells than the header (a decimal comma needs quotes, or semicolons between cells)"


def headings(row: Row, names: Collection[str]) -> dict[str, int]:
    """The column of each name that has one, in the order of the columns. The closest spelling wins."""
    found: dict[str, int] = {}
    for form in (str, _spelling, lambda text: _spelling(_without_unit(text)).lower()):
        free = {at: form(cell) for at, cell in enumerate(row.cells) if cell and at not in found.values()}
        wanted = {name: form(name) for name in sorted(names) if name not in found}
        for name, spelt in wanted.items():
            places = [at for at, text in free.items() if text == spelt != ""]
            if len(places) > 1:
                raise InputError(f"line {row.line}: {len(places)} columns are named {name}; keep one")
            if places and list(wanted.values()).count(spelt) == 1:
                found[name] = places[0]
    return dict(sorted(found.items(), key=lambda item: item[1]))


def _spelling(text: str) -> str:
    r"""One form for a name however it is typed: eps, ε and $\varepsilon$; or pi0, π₀ and \pi_{0}."""

    def spelt(letter: str) -> str:
        words = unicodedata.name(letter, "").replace("LAMDA", "LAMBDA").split()
        return letter if words[:1] != ["GREEK"] else words[-1].title() if letter.isupper() else words[-1].lower()

    text = re.sub(r"\\(?:math[a-z]+|text[a-z]*|boldsymbol|bm|var)", "", unicodedata.normalize("NFKC", text))
    text = re.sub(r"\\ast|\*", "star", "".join(map(spelt, text)))
    return re.sub(r"[\\${}_^ ]", "", text).replace("epsilon", "eps")
