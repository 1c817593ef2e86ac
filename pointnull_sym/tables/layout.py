"""Finds a printed table's header, and says for each cell which formula and which inputs it stands for."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from pointnull_sym.errors import InputError
from pointnull_sym.formula.sheets import Row
from pointnull_sym.formula.tree import Formula
from pointnull_sym.tables.numerals import is_blank, looks_numeric


class Entry(NamedTuple):
    """A cell to judge, by its place in the body. Its inputs are as printed."""

    row: int
    column: int
    formula: Formula
    inputs: dict[str, str]
    problem: str = ""  # why its row cannot be trusted
    hint: str = ""  # what may be the cause, if it is wrong


class Layout(NamedTuple):
    header: list[str | Formula]
    body: list[Row]
    entries: list[Entry]
    remarks: list[str]  # what was not judged


def grid_layout(sheet: list[Row], formula: Formula, rows: str, columns: str) -> Layout:
    """The first column and the header row hold the inputs."""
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
    labelled = len(header) > 2 and not re.search(r"\d", header[1]) and not any(_is_value(row.cells[0]) for row in below)
    key = int(labelled)
    body, remarks = _body(sheet, top)
    entries = [
        Entry(place, column, formula, {rows: row.cells[key], columns: header[column]}, _overlong(row, header))
        for place, row in enumerate(body)
        for column in range(key + 1, len(header))
    ]
    corner: list[str | Formula] = [*header[:key], Formula("sym", (), rows)]
    return Layout([*corner, *header[key + 1 :]], body, entries, remarks)


def column_layout(sheet: list[Row], formulas: Formula | Mapping[str, Formula], known: Collection[str]) -> Layout:
    """Columns are named after symbols. A lone formula is the last column's; a mapping gives each one's heading."""
    lone = isinstance(formulas, Formula)
    named = {} if isinstance(formulas, Formula) else dict(formulas)
    terms = [formulas] if isinstance(formulas, Formula) else list(named.values())
    symbols = frozenset().union(*(term.symbols for term in terms))
    needed = sorted((symbols - set(known)) | named.keys())
    width = _usual_length(sheet)

    def places(row: Row) -> dict[str, int]:
        # The last heading may repeat an input's name, or be that of a symbol with a value of its own.
        early = _headings(Row(row.line, row.cells[: _length(row) - lone]), symbols | named.keys())
        return _headings(row, set(needed) - early.keys()) | early

    candidates = [(place, places(row)) for place, row in enumerate(sheet[:100])]
    top, found = max(candidates, key=lambda each: (len(each[1].keys() & needed), _length(sheet[each[0]]) >= width))
    line, header = sheet[top]
    if missing := [name for name in needed if name not in found]:
        raise InputError(
            f"line {line}: no column is named {', '.join(missing)} "
            f"(the headings are {', '.join(filter(None, header))[:200]!r}). "
            "Name a column after each symbol, with the printed value last; or give the symbol with --at; "
            "or, for a grid, give --rows and --columns"
        )
    if twice := sorted(found.keys() & set(known)):
        raise InputError(f"line {line}: {twice[0]} has both a column and a value from --at; drop one")
    if not found and any(map(looks_numeric, header)):
        raise InputError(f"line {line}: the table needs a header row")
    body, remarks = _body(sheet, top)
    judged = {found[name]: term for name, term in named.items()}
    if lone:
        judged[_value_column(sheet[top], body, found.values())] = terms[0]
    hints = {
        column: f"the heading {header[at]} says per cent, so the formula may need a factor of 100"
        for column, term in judged.items()
        for at in (*(at for name, at in found.items() if name in term.symbols), column)
        if re.search(r"%|per ?cent", header[at], re.IGNORECASE)
    }
    entries = [
        Entry(place, column, term, inputs, _overlong(row, header), hints.get(column, ""))
        for place, row in enumerate(body)
        for column, term in sorted(judged.items())
        for inputs in [{name: row.cells[at] for name, at in found.items() if name in term.symbols}]
    ]
    names = {at: Formula("sym", (), name) for name, at in found.items() if name.isidentifier()}
    unused = [text for at, text in enumerate(header) if text and at not in judged and at not in found.values()]
    remarks += [f"the column {text}, which the formula does not use" for text in unused]
    return Layout([names.get(at, text) for at, text in enumerate(header)], body, entries, remarks)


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
    return looks_numeric(cell.rpartition("=")[2]) or bool(re.fullmatch(r"\d+ ?/ ?\d+|\\[td]?frac[{}\d ]+", cell))


def _heads_grid(row: Row, width: int) -> bool:
    count = sum(map(_is_value, row.cells))
    return 2 * count >= max(1, width - 1) and count >= sum(map(bool, row.cells)) / 2


def _body(sheet: list[Row], top: int) -> tuple[list[Row], list[str]]:
    """The rows below the header, and remarks on those that are only text: titles, notes and repeated headers."""
    body, remarks = [], []
    for place, row in enumerate(sheet):
        filled = [cell for cell in row.cells if not is_blank(cell)]
        # A cell that starts like a number may be a garbled one, so its row stays to be reported.
        if place < top or (place > top and not any(re.match(r"\W*\d", cell) or _is_value(cell) for cell in filled)):
            if filled:
                remarks.append(f"line {row.line}, {' '.join(filled)[:60]!r}, which is taken as a title or a note")
        elif row.cells != sheet[top].cells:
            body.append(row)
    return body, remarks


def _overlong(row: Row, header: list[str]) -> str:
    if _length(row) <= _length(Row(0, header)):
        return ""
    return "its row has more cells than the header (a decimal comma needs quotes, or semicolons between cells)"


def _headings(row: Row, names: Collection[str]) -> dict[str, int]:
    """The column of each name that has one, in the order of the columns. The closest spelling wins."""
    found: dict[str, int] = {}
    for form in (str, _spelling, lambda text: _spelling(re.sub(r"\(.*\)$|\[.*\]$", "", text)).lower()):
        free = {at: form(cell) for at, cell in enumerate(row.cells) if cell and at not in found.values()}
        wanted = {name: form(name) for name in sorted(names) if name not in found}
        for name, spelt in wanted.items():
            places = [at for at, text in free.items() if text == spelt]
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
