"""Reads one column of a table as observations. No row is passed over unless it plainly holds none."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import chain, pairwise
from os import PathLike
from typing import NamedTuple

from pointnull_sym.errors import InputError
from pointnull_sym.sheets import Row, SheetRows, read_sheet, summaries, unheaded
from pointnull_sym.sheets.numerals import decimal_marks, is_blank, looks_numeric, read_numeral

MAX_CHARACTERS = 30_000_000
_TOP = 100  # the header is among this many first rows

DECIMAL = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?")
_MISSING = re.compile(r"nan|null|nil|none|missing|nat|<na>|na_real_|\?|#[A-Z/0]+[!?]", re.IGNORECASE)
_TRUTHS = {"TRUE": "1", "True": "1", "true": "1", "FALSE": "0", "False": "0", "false": "0"}
# An observation that is not read as a number, such as 1/2, (2.5) or inf. Unlike "2024 survey", it holds no word.
_GARBLED = re.compile(r"\W*(?:inf(?:inity)?|∞|\d(?!.*[^\W\d]{3}).*)", re.IGNORECASE)
_YEAR = re.compile(r"(?:18|19|20)\d\d")
_SPLIT_NUMBER = re.compile(r"[-+−$]?\d+,(?:\d+|\d{3}\.\d+)")
_NOTE = re.compile(r"#|(?:notes?|sources?)\b", re.IGNORECASE)
_UNSPLIT = "if a comma is part of a number, put the number in quotation marks, or use a decimal point"


class Column(NamedTuple):
    heading: str  # or "", if the table has none
    values: list[Decimal | Fraction]


def read_column(source: str | PathLike[str], name: str | None) -> Column:
    """The column with that heading, or that number from 1. With no name, the only column that holds numbers."""
    sheet = read_sheet(source, keep_empty=True, limit=MAX_CHARACTERS)
    rows = [Row(line, [_TRUTHS.get(cell, cell) for cell in cells]) for line, cells in sheet]
    top = _header_place(rows, name)
    header = [""] * len(rows[0].cells) if top is None else rows[top].cells
    body = _observations(rows[0 if top is None else top + 1 :])
    if sheet.delimiter == ",":
        _check_unsplit(body, [row.cells for row in body] if top is None else [header])
    if sheet.delimiter == " ":
        _check_spacing(sheet, None if top is None else rows[top], body, name)
    if top is not None:
        header = _aligned(sheet, rows[top], body)
    place = _only_numbers(header, body) if name is None else _named(header, name)
    heading = header[place]
    if top is not None and heading != name and _may_be_garbled(heading, rows[:top], sum(map(bool, header))):
        raise InputError(
            f"line {rows[top].line}: {heading[:40]!r} is not a number; if it is a heading, give it as `column`"
        )
    _check_second_header(body, place)
    values = _values(body, place)
    summaries.check_values(body, place, values)
    return Column(heading, values)


def _may_be_garbled(heading: str, above: list[Row], width: int) -> bool:
    """Whether it may be the first observation, as "about 5" may under a row that could be the header."""
    has_rival = any(sum(map(bool, row.cells)) == width for row in above)
    return not looks_numeric(heading) and bool(
        _GARBLED.fullmatch(heading) or (has_rival and re.search(r"(?<!\S)\d", heading))
    )


def _check_spacing(sheet: SheetRows, header: Row | None, body: list[Row], name: str | None) -> None:
    """Where spaces part the cells, one that is left out, or that holds a space, moves those after it."""
    advice = "part the cells with commas or tabs"
    longest = max(body, key=lambda row: sheet.lengths[row.line])
    width = sheet.lengths[longest.line]
    if header and name and sheet.lengths[header.line] > width and any(_matching(header.cells, name)):
        raise InputError(f"line {header.line} has more words than there are columns under it; {advice}")

    def numbers(row: Row) -> list[bool]:
        cells = row.cells[: sheet.lengths[header.line] + 1] if header else row.cells
        return [bool(cell) and (looks_numeric(cell) or _is_missing(cell)) for cell in cells]

    for row in body:
        if 1 < sheet.lengths[row.line] < width and numbers(row) != numbers(longest):
            raise InputError(
                f"lines {row.line} and {longest.line} do not have their numbers in the same columns; {advice}"
            )


def _check_unsplit(body: list[Row], models: list[list[str]]) -> None:
    """A row that is longer than one of the models may hold 1,234 or 1,5 as two cells."""
    if all(cells[-1] for cells in models):
        return
    width = min(len(cells) - next((at for at, cell in enumerate(reversed(cells)) if cell), 0) for cells in models)
    longer = [row for row in body if any(row.cells[width:])]
    split = [line for line, cells in longer if any(map(_SPLIT_NUMBER.fullmatch, map(",".join, pairwise(cells))))]
    if split and not len(split) < len(longer) == len(body):  # where all are longer, one cause must explain them all
        raise InputError(f"line {split[0]} has more cells than the header, or than another row; {_UNSPLIT}")


def _is_missing(cell: str) -> bool:
    return is_blank(cell) or bool(_MISSING.fullmatch(cell))


def _holds_data(row: Row) -> bool:
    return any(cell and (looks_numeric(cell) or _is_missing(cell)) for cell in row.cells)


def _matching(cells: Sequence[str], name: str) -> list[int]:
    exact = [place for place, cell in enumerate(cells) if cell == name]
    # NumPy writes its header as a comment.
    return exact or [place for place, cell in enumerate(cells) if cell.removeprefix("# ").casefold() == name.casefold()]


def _header_place(rows: list[Row], name: str | None) -> int | None:
    """Titles may stand above the header."""
    if name is not None and not name.isdigit():
        for place, row in enumerate(rows[:_TOP]):
            if _matching(row.cells, name):
                return place
    first = next((place for place, row in enumerate(rows[:_TOP]) if _holds_data(row)), None)
    if first is None:
        raise InputError("the table holds no numbers")
    filled = [sum(map(bool, row.cells)) for row in rows[:first]]
    top = max(range(first), key=lambda place: (filled[place], place)) if any(filled) else None
    if top is not None and all(rows[top].cells[at] for at, cell in enumerate(rows[first].cells) if looks_numeric(cell)):
        return top
    # A row that leaves a number with no heading may be only a title.
    return first if _has_numbers_for_headings(rows[first], rows[first + 1 : _TOP], name) else top


def _has_numbers_for_headings(first: Row, below: list[Row], name: str | None) -> bool:
    """Whether a first row that holds numbers is a header all the same, as "id,2023,2024" is, and pandas' ",0"."""
    below = [row for row in below if _holds_data(row)]
    if below and not first.cells[0] and all(map(str.isdigit, first.cells[1:])) and _counts_rows(below, 0):
        return True
    words = [
        place
        for place, cell in enumerate(first.cells)
        if not (looks_numeric(cell) or _is_missing(cell) or _GARBLED.fullmatch(cell))
    ]
    if below and any(all(looks_numeric(row.cells[place]) for row in below) for place in words):
        return True
    if not first.cells[0] and all(row.cells[0] for row in below):  # as a header's corner is
        words.append(0)
    if not (words and name is not None and name.isdecimal() and name in first.cells):
        if below and (cause := _like_headings(first.cells, words, below)):
            raise _header_or_observation(first, f"since {cause}")
        return False
    if 1 <= int(name) <= len(first.cells):  # as in "Ann,2", where the column's number is its first value
        raise _header_or_observation(first, f"and {name} a heading or a column's number")
    return True


def _header_or_observation(row: Row, cause: str) -> InputError:
    advice = "give the table one row of headings, with a word for each column"
    return InputError(f"line {row.line} may be a header or an observation, {cause}; {advice}")


def _like_headings(cells: list[str], words: list[int], below: list[Row]) -> str:
    """Why the numbers of a first row may be headings, or "". `words` are the places of its labels."""
    places = [place for place, cell in enumerate(cells) if looks_numeric(cell)]
    under = [row.cells[place] for place in places for row in below]
    if not places:
        return ""
    if all(_YEAR.fullmatch(cells[place]) for place in places) and not all(map(_YEAR.fullmatch, under)):
        return f"{cells[places[0]]} may be a year"
    if cells == [str(place) for place in range(len(cells))] and all("." in cell for cell in under):
        return "pandas heads its columns with numbers from 0"
    # A label may come again, or differ from another only in its number. Nothing else tells one from a heading.
    if not words or any(_stem(cells[place]) == _stem(row.cells[place]) for place in words for row in below):
        return ""
    return f"{cells[words[0]][:40]!r} may be a heading" if cells[words[0]] else "its first cell alone is empty"


def _stem(label: str) -> str:
    return re.sub(r"\d+", "0", label)


def _check_second_header(body: list[Row], place: int) -> None:
    """Years may stand under a heading that spans them, in a row with no label."""
    first, *others = body
    is_unlabelled = not first.cells[0] and all(row.cells[0] for row in others)
    if is_unlabelled and _YEAR.fullmatch(year := first.cells[place]):
        raise _header_or_observation(first, f"since it has no label, and {year} may be a year")


def _observations(rows: list[Row]) -> list[Row]:
    """Without comments and code fences, and without the empty rows and the notes at the end."""
    marked = [row for row in rows if row.cells[0].startswith(("#", "`")) and not _is_missing(row.cells[0])]
    lines = {row.line for row in marked}
    rows = [row for row in rows if row.line not in lines]
    for line, (label, *cells) in marked if not (rows and looks_numeric(rows[0].cells[0])) else ():
        if re.fullmatch(r"#\w+", label) and all(cells) and any(map(looks_numeric, cells)):
            raise InputError(f"line {line}: {label[:40]} may be a label or start a comment; drop the #, or the row")
    while rows and not any(rows[-1].cells[1:]) and (not rows[-1].cells[0] or _NOTE.match(rows[-1].cells[0])):
        if rows[-1].cells[0] and _is_missing(rows[-1].cells[0]):
            break
        rows.pop()
    if not rows:
        raise InputError("the table has a header, but no rows under it")
    if len(rows[0].cells) > 1:  # in a lone column, an empty row is how a missing value is saved
        rows = [row for row in rows if any(row.cells)]
    summaries.check_closing_labels(rows)
    return rows


def _counts_rows(body: list[Row], place: int) -> bool:
    first = body[0].cells[place]
    return first in ("0", "1") and all(row.cells[place] == str(at) for at, row in enumerate(body, int(first)))


def _aligned(sheet: SheetRows, top: Row, body: list[Row]) -> list[str]:
    """R writes no heading for the rows' names."""
    header = top.cells
    last = max((place for place, heading in enumerate(header, 1) if heading), default=len(header))
    if last == len(header):
        return header
    longer = next((row for row in body if any(map(looks_numeric, row.cells[last:]))), None)
    if all(header[:last]) and all(row.cells[last] and not any(row.cells[last + 1 :]) for row in body):
        names = [row.cells[0] for row in body]
        if _counts_rows(body, 0) or not any(map(looks_numeric, names)):
            sheet.check_row_names(top, body[0])
            return ["", *header[:-1]]
        if not longer and all(map(str.isdigit, names)) and len(set(names)) == len(names):
            raise unheaded(top)
    if longer:
        raise InputError(
            f"line {longer.line} has more cells than the header; give each column a heading. And {_UNSPLIT}"
        )
    return header


def _listed(header: Sequence[str]) -> str:
    return ", ".join(heading or f"number {place}" for place, heading in enumerate(header, 1))[:200]


def _named(header: list[str], name: str) -> int:
    places = _matching(header, name)
    if len(places) > 1:
        raise InputError(f"{len(places)} columns are named {name}; give `column` the number of one")
    if places:
        return places[0]
    if name.isdecimal() and 1 <= int(name) <= len(header):
        return int(name) - 1
    raise InputError(f"no column is named {name[:80]}; the columns are {_listed(header)}")


def _only_numbers(header: list[str], body: list[Row]) -> int:
    places = [place for place in range(len(header)) if any(looks_numeric(row.cells[place]) for row in body[:_TOP])]
    if len(places) > 1 and header[0].casefold() in ("", "id", "index") and any(header) and _counts_rows(body, 0):
        places.remove(0)
    if len(places) != 1 and len(header) > 1:
        raise InputError(f"choose a column with `column`; the columns are {_listed(header)}")
    return places[0] if places else 0


def _values(body: list[Row], place: int) -> list[Decimal | Fraction]:
    cells = [row.cells[place] for row in body]
    if missing := [row.line for row, cell in zip(body, cells, strict=True) if _is_missing(cell)]:
        others = f", as are {len(missing) - 1:,} more" if missing[1:] else ""
        raise InputError(f"line {missing[0]}: the value is missing{others}; remove such rows, or fill them in")
    nearby = (cell for row in body[:_TOP] for cell in row.cells)
    marks = decimal_marks(chain(cells[:_TOP], {cell for cell in cells if "," in cell or cell.count(".") > 1}), nearby)
    values: dict[str, Decimal | Fraction] = {}
    for row, cell in zip(body, cells, strict=True):
        if cell in values:
            continue
        if "," not in marks and DECIMAL.fullmatch(cell):
            values[cell] = Decimal(cell)
            continue
        try:
            numeral = read_numeral(cell, marks)
        except InputError as error:
            raise InputError(f"line {row.line}: {error}") from None
        if numeral.relation:
            raise InputError(f"line {row.line}: {cell[:40]!r} is a bound, and censored observations are not supported")
        values[cell] = numeral.value
    return [values[cell] for cell in cells]
