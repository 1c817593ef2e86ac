"""Reads a table saved as CSV, aligned text, Markdown, a LaTeX tabular or an Excel workbook into rows of text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from os import PathLike
from typing import NamedTuple

from pointnull_sym.errors import InputError
from pointnull_sym.sheets.spacing import NUMERIC, spaced_cells
from pointnull_sym.texts import read_text

MAX_CHARACTERS = 5_000_000

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"  # braces, nested up to three deep
_OPTION = r"(?:\s*\[[^\]\n]*\])?"
_BEGIN = re.compile(
    rf"\\begin\{{(?:tabular[*xy]\}}\s*{_GROUP}|(?:tabular|longtable|array|tblr)\}}){_OPTION}\s*({_GROUP})"
)
_COLUMN = re.compile(rf"\*\s*\{{(\d{{1,3}})\}}\s*({_GROUP})|[@!]\s*({_GROUP})|{_GROUP}|\[[^\]]*\]|\\\w+|([A-Za-z])")
_INSIDE_NUMBER = re.compile(r"[.,·×±/eE]|\\(?:cdot|pm|times.*)")
_MOST_COLUMNS = 10_000
_END = re.compile(r"\\end\{(?:tabular[*xy]?|longtable|array|tblr)\}")
_RULES = re.compile(
    rf"\\(?:hline|hdashline|endhead|endfirsthead|endfoot|endlastfoot|centering|(?:small|med|big)skip)\b"
    rf"|\\(?:(?:top|mid|bottom)rule|addlinespace)\b(?:\[[^\]\n]*\])?"
    rf"|\\(?:c(?:line|midrule)|noalign|(?:row|cell)?color|[hv]space\*?|[hv]?phantom|label|caption|rule{_OPTION}{_GROUP})"
    rf"{_OPTION}(?:\([lr]*\))?\s*{_GROUP}"
)
_SPAN = re.compile(rf"\\multi(column|row)\s*\{{(\d{{1,3}})\}}\s*(?:{_GROUP}|\*)\s*({_GROUP})")
_FONTS = r"text(?:bf|it|rm|sf|tt|sl)?|math(?:bf|rm|it)|emph|underline|bm|boldsymbol|num|mbox|textcolor\{\w+\}"
_WRAPPERS = [
    re.compile(pattern, re.DOTALL)
    for pattern in (
        r"\$+([^$]*)\$+",
        r"\\\((.*)\\\)",
        r"\*\*([^*].*)\*\*",
        r"\*([^*]+)\*",
        r"_{1,2}([^_]+)_{1,2}",
        r"`([^`]*)`",
        r"<(?:b|i|em|strong)>(.*)</(?:b|i|em|strong)>",
        rf"(?:\\(?:{_FONTS})\s*)?(?={_GROUP}$)\{{(.*)\}}",
        r"\\(?:bf|it|em|bfseries|itshape|boldmath)\b(.*)",
    )
]
_PLAIN = re.compile(r"[-+.,0-9A-Za-z]*")
_MARKDOWN_RULE = re.compile(r"(?=.*\|)(?=.*-)[-|:+ \t]+")
_GROUPING = re.compile(r"[\xa0\u2009\u202f](?<=\d.)(?=\d{3}(?!\d))")  # a space that does not break a number


class Row(NamedTuple):
    line: int
    cells: list[str]


class SheetRows(list[Row]):
    """`lengths` has, by line, how many cells a row of delimited text had before it was padded.

    `narrowed` has, for a workbook's number that is too long for its cell, what the cell shows of it.
    """

    def __init__(self, rows: Iterable[Row], delimiter: str = "") -> None:
        super().__init__(rows)
        self.delimiter = delimiter
        self.lengths = {row.line: len(row.cells) for row in self} if delimiter else {}
        self.narrowed: dict[str, str] = {}

    def check_row_names(self, header: Row, row: Row) -> None:
        """R writes no cell above the rows' names. A blank cell at the header's end is not that, or not for certain."""
        if self.lengths.get(header.line, 0) >= self.lengths.get(row.line, 0):
            raise unheaded(header)


def unheaded(header: Row) -> InputError:
    return InputError(
        f"line {header.line}: either the first column or the last has no heading; give each column one of its own"
    )


def read_sheet(
    source: str | PathLike[str], as_shown: bool = False, keep_empty: bool = False, limit: int = MAX_CHARACTERS
) -> SheetRows:
    """The rows of a file, or of text with a line break in it, all of one length.

    Empty rows and columns are dropped, and so is markup round a whole cell, such as $...$ or bold type.
    With `as_shown`, a workbook's numbers are rounded as its cells show them. With `keep_empty`, empty rows stay.
    """
    if not isinstance(source, str | PathLike):
        raise InputError(f"a table is a file or its text, not a {type(source).__name__}")
    if isinstance(source, str) and re.search("[\r\n]", source):
        found = _parsed(source, limit)
    elif str(source).lower().endswith((".xlsx", ".xlsm")):
        from pointnull_sym.sheets.workbooks import read_workbook

        texts, narrowed = read_workbook(source, as_shown)
        found = SheetRows(Row(line, cells) for line, cells in enumerate(texts, 1))
        found.narrowed = narrowed
    elif str(source).lower().endswith((".xls", ".xlsb", ".ods", ".numbers")):
        raise InputError(f"{source} is a kind of spreadsheet that is not read; save it as .xlsx or CSV")
    else:
        found = _parsed(read_text(source, limit), limit)
    rows = [Row(line, [bare(cell) for cell in cells]) for line, cells in found]
    rows = [row for row in rows if keep_empty or any(row.cells)]
    used = sorted({place for row in rows for place, cell in enumerate(row.cells) if cell})
    if not any(cell.strip(",;") for row in rows for cell in row.cells):
        raise InputError("the table is empty")
    if len(rows) * len(used) > limit:
        raise InputError(f"the table has more than the limit of {limit:,} cells")
    found[:] = (Row(line, [cells[place] if place < len(cells) else "" for place in used]) for line, cells in rows)
    return found


def bare(cell: str) -> str:
    """The text without the markup that surrounds all of it."""
    if _PLAIN.fullmatch(cell):
        return cell
    cell = " ".join(cell.replace("\u200b", "").strip("\0").split())
    while len(cell) < 1000 and (found := next(filter(None, (each.fullmatch(cell) for each in _WRAPPERS)), None)):
        cell = found[1].strip()
    return cell


def _parsed(text: str, limit: int) -> SheetRows:
    if len(text) > limit:
        raise InputError(f"the table is longer than the limit of {limit:,} characters")
    lines = re.split(r"\r\n|\r|\n", _GROUPING.sub("", text.removeprefix("\ufeff")))
    text = "\n".join(lines)
    if _BEGIN.search(text) or re.search(r"&.*\\\\", text):
        return SheetRows(_tabular(text))
    if any(line.lstrip().startswith("|") or _MARKDOWN_RULE.fullmatch(line) for line in lines):
        return SheetRows(_markdown(lines))
    return _delimited(lines)


def _tabular(text: str) -> list[Row]:
    text = re.sub(r"(\\.)|%.*", lambda found: found[1] or "", text)
    openings = list(_BEGIN.finditer(text))
    if len(openings) > 1:
        line = text.count("\n", 0, openings[1].start()) + 1
        raise InputError(f"line {line}: a second tabular starts here; keep one table in a file")
    start = openings[0].end() if openings else 0
    closing = _END.search(text, start)
    body = _RULES.sub(lambda found: "\n" * found[0].count("\n"), text[start : closing.start() if closing else None])
    line, rows = text.count("\n", 0, start) + 1, []
    joints = _joints(openings[0][1], text) if openings else {}
    carried: dict[int, tuple[str, int]] = {}  # by column: the text of a \multirow, and the last row that it covers
    for count, piece in enumerate(re.split(r"\\\\\*?(?:\[[^\]\n]*\])?|\\tabularnewline\b", body)):
        cells: list[str] = []
        for cell in map(str.strip, re.split(r"(?<!\\)&", piece)):
            above, last = carried.get(len(cells), ("", -1))
            if span := _SPAN.fullmatch(cell):
                if span[1] == "row":
                    carried[len(cells)] = span[3], count + int(span[2]) - 1
                cells.append(span[3])
                if span[1] == "column":
                    cells += [""] * (int(span[2]) - 1)
            else:
                cells.append(cell or (above if count <= last else ""))
        for at in reversed(range(1, len(cells))):
            if at in joints:
                right = bare(cells.pop(at))
                cells[at - 1] = bare(cells[at - 1]) + (joints[at] + right if right else "")
        rows.append(Row(line + piece.count("\n", 0, len(piece) - len(piece.lstrip())), cells))
        line += piece.count("\n")
    return rows


def _joints(specification: str, text: str) -> dict[int, str]:
    """The columns that continue a number from the one before, as in r@{.}l, each with what is printed between."""
    types = dict(re.findall(rf"\\newcolumntype\s*\{{(\w)\}}{_OPTION}\s*({_GROUP})", text))
    waiting = _COLUMN.findall(specification[1:-1])[::-1]
    letters: list[str] = []
    between: dict[int, str] = {}
    for _ in range(_MOST_COLUMNS):
        if not waiting:
            return {
                at: mark.replace(r"\cdot", ".").replace("·", ".")
                for at, mark in between.items()
                if _INSIDE_NUMBER.fullmatch(mark) or (not mark and letters[at - 1 : at + 1] == ["r", "l"])
            }
        count, repeated, mark, letter = waiting.pop()
        if repeated or letter in types:
            waiting += _COLUMN.findall((repeated or types[letter])[1:-1])[::-1] * int(count or 1)
        elif letter:
            letters.append(letter)
        elif mark:
            between[len(letters)] = between.get(len(letters), "") + ("" if mark == "{}" else bare(mark) or " ")
        if len(waiting) > _MOST_COLUMNS:
            break
    raise InputError(f"the tabular's list of columns has more than the limit of {_MOST_COLUMNS:,} parts")


def _markdown(lines: list[str]) -> list[Row]:
    lines = [line.strip() for line in lines]
    rule = next(filter(_MARKDOWN_RULE.fullmatch, lines), "")
    width = len(re.findall("-+", rule)) or min(len(_at_bars(line, "")) for line in lines if "|" in line)
    rows, is_ruled = [], False
    for number, line in enumerate(lines, 1):
        if _MARKDOWN_RULE.fullmatch(line) and ("--" in line or not is_ruled):  # a later "| - |" is a missing value
            is_ruled = True
            continue
        cells = _at_bars(line, "")
        if len(cells) > width:  # a bar may be inside a formula. Otherwise, as in "$5 | $6", the signs are money
            cells = _at_bars(line, r"\$[^$]*\$(?!\d)|")
        rows.append(Row(number, [cell.replace(r"\|", "|") for cell in cells]))
    return rows


def _at_bars(line: str, whole: str) -> list[str]:
    """A bar that is escaped belongs to its cell, and so does one in what the alternative `whole` matches."""
    closed = line if re.search(r"(?<!\\)\|$", line) else line + "|"
    return re.findall(rf"((?:\\.|{whole}[^|])*)\|", closed.removeprefix("|"))


def _delimited(lines: list[str]) -> SheetRows:
    if declared := re.fullmatch(r'"?sep=(.)"?', lines[0]):
        delimiter = declared[1]
        rows = _split(["", *lines[1:]], delimiter)
    else:
        # Commas come last, since they may be decimal commas or a formula's.
        used = {",", *"".join(lines)}
        splits = {delimiter: _split(lines, delimiter) for delimiter in "\t;|," if delimiter in used}
        counts = {key: sum(sum(map(bool, row.cells)) > 1 for row in rows) for key, rows in splits.items()}
        best = max(counts.values())
        lone = sum(bool(NUMERIC.fullmatch(line.strip())) for line in lines)  # as under the one heading "2024 income"
        if best < 2 and sum(len(line.split()) > 1 for line in lines) > max(best, lone):
            return SheetRows((Row(line, cells) for line, cells in enumerate(spaced_cells(lines), 1)), " ")
        delimiter = next(key for key in splits if 2 * counts[key] > best or counts[key] == best)
        if delimiter != "," and delimiter not in lines[0] and _is_rectangle(splits[","]):  # as in the cell "a;b"
            delimiter = ","
        rows = splits[delimiter]
    swallowed = re.compile(rf"\n *[-+.,\d]*\d *{re.escape(delimiter)}")
    for row in rows:
        if any(map(swallowed.search, row.cells)):
            raise InputError(f"line {row.line}: a quotation mark is not closed, so the next rows fall into one cell")
    return SheetRows(rows, delimiter)


def _is_rectangle(rows: list[Row]) -> bool:
    width = len(rows[0].cells)
    return width > 1 and all(len(row.cells) in (0, width) for row in rows)


def _split(lines: list[str], delimiter: str) -> list[Row]:
    text = "\n".join(lines)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}") from None
    if delimiter != "," or not re.search(r"[(\[{]", text):
        return rows
    # A row that has the usual length was not split, though its cells may hold ":(" and ":)".
    joined = [Row(line, _rejoined(cells)) for line, cells in rows]
    lengths = Counter(len(row.cells) for row, same in zip(rows, joined, strict=True) if row == same and row.cells[1:])
    usual = min(lengths, key=lambda length: (-lengths[length], length), default=0)
    return [row if len(row.cells) == usual else other for row, other in zip(rows, joined, strict=True)]


def _rejoined(cells: Iterable[str]) -> list[str]:
    """Put back together what a comma inside brackets has split, as in Max(a, b) typed without quotes."""
    joined: list[str] = []
    pending: list[str] = []
    depth = 0
    for cell in cells:
        pending.append(cell)
        depth += sum(map(cell.count, "([{")) - sum(map(cell.count, ")]}"))
        if depth <= 0:
            joined.append(",".join(pending))
            pending, depth = [], 0
    return joined + pending
