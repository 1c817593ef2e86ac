"""Finds the cells of a table whose columns are set apart by spaces."""

import re
from collections import Counter
from itertools import pairwise

from pointnull_sym.errors import InputError

NUMERIC = re.compile(r"[-+−<>≤≥=.,(]*\d\S*|NA|NaN|-?[iI]nf|∞")
_WORD = re.compile(r'(?:"[^"]*"|`[^`]*`)(?!\S)|\S+')
_PHRASE = re.compile(r"\S+(?: \S+)*")
_SIZE = re.compile(r"\[\d+ rows x \d+ columns\]")  # pandas prints it under a table

Words = list[re.Match[str]]


def spaced_cells(lines: list[str]) -> list[list[str]]:
    """The cells of each line."""
    rows = [list(_WORD.finditer(line)) for line in lines]
    found = _of_data_frame(lines, rows) or _by_gaps(lines, rows)
    return [[re.sub(r'^"(.*)"$', r"\1", cell) for cell in cells] for cells in found]


def _of_data_frame(lines: list[str], rows: list[Words]) -> list[list[str]] | None:
    """As R and pandas print one: all of a column's cells end at one place, and the rows' names have no heading."""
    filled = [at for at, row in enumerate(rows) if row and not _SIZE.fullmatch(lines[at])]
    top = next((at for at in filled if rows[at][-1].end() == rows[filled[-1]][-1].end()), 0)
    header, body = rows[top], [at for at in filled if at > top]
    if any(NUMERIC.fullmatch(word[0]) for word in header) or any(map(_is_numeric, rows[:top])):
        return None
    if not body or any(rows[at][-1].end() != header[-1].end() for at in body):
        return None
    ends = sorted({word.end() for word in header}.intersection(*({word.end() for word in rows[at]} for at in body)))
    has_names = all(rows[at][0].end() <= header[0].start() for at in body)
    found = [[line] for line in lines]
    for at in (top, *body):
        start = next(word.start() for word in rows[at] if word.end() == ends[0]) if has_names and at > top else 0
        name, *cells = (lines[at][left:right].strip() for left, right in pairwise([0, start, *ends]))
        if any(
            "  " in cell or (" " in cell and at > top and any(map(NUMERIC.fullmatch, cell.split()))) for cell in cells
        ):
            return None  # two columns may have run together
        found[at] = [name, *cells] if has_names else cells
    return found


def _by_gaps(lines: list[str], rows: list[Words]) -> list[list[str]]:
    """A cell that is left out shows only by position."""
    first = next((at for at, row in enumerate(rows) if _is_numeric(row)), None)
    if first and rows[first - 1][1:] and rows[first - 1][0][0] == "#" and len(rows[first - 1]) == len(rows[first]) + 1:
        return _by_gaps(lines, [row[1:] if at == first - 1 else row for at, row in enumerate(rows)])  # NumPy's header
    if first is None or not _is_header(rows[max(first - 1, 0)], rows[first]):
        # A cell may hold single spaces where wider gaps part the cells.
        rows = [
            list(_PHRASE.finditer(line)) if "  " in line.strip() else row for line, row in zip(lines, rows, strict=True)
        ]
    numeric = [at for at, row in enumerate(rows) if _is_numeric(row)]
    data = max(numeric, _among_words(rows), key=len)
    width = max((len(rows[at]) for at in data), default=0)
    full = [rows[at] for at in data if len(rows[at]) == width]
    spans = [(min(w.start() for w in column), max(w.end() for w in column)) for column in zip(*full, strict=True)]
    found = []
    for at, row in enumerate(rows):
        cells = [word[0] for word in row]
        if 0 < width < len(row) and not NUMERIC.fullmatch(cells[0]) and at > data[-1] and data is numeric:
            cells = [lines[at]]  # a note
        elif 1 < len(row) < width:
            places = [[n for n, (start, end) in enumerate(spans) if w.start() < end and start < w.end()] for w in row]
            columns = [each[0] for each in places if len(each) == 1]
            if len(set(columns)) == len(row) and ("  " in lines[at] or lines[at].startswith(" ")):
                cells = [dict(zip(columns, cells, strict=True)).get(column, "") for column in range(width)]
            elif at > data[0] and all(map(NUMERIC.fullmatch, cells)) and columns != list(range(len(row))):
                raise InputError(
                    f"line {at + 1} has fewer cells than others, and it is not clear which is left out; put - there"
                )
        found.append(cells)
    return found


def _is_numeric(row: Words) -> bool:
    """But perhaps for its label."""
    return len(row) > 1 and all(NUMERIC.fullmatch(word[0]) for word in row[1:])


def _among_words(rows: list[Words]) -> list[int]:
    """The rows that hold a number, and have the length that is usual for those."""
    lengths = {at: len(row) for at, row in enumerate(rows) if any(NUMERIC.fullmatch(word[0]) for word in row)}
    counts = Counter(lengths.values())
    usual = max(counts, key=lambda length: (counts[length], length), default=0)
    return [at for at, length in lengths.items() if length == usual]


def _is_header(words: Words, below: Words) -> bool:
    """Whether each word heads one of those below, but for a row's label that has nothing above it."""
    return bool(words) and len(words) + (words[0].start() >= below[0].end()) == len(below)
