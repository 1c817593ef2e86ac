"""Reads the table in an Excel workbook as text."""

import operator
import re
import warnings
from decimal import ROUND_HALF_UP, Context, Decimal
from os import PathLike
from typing import Any
from zipfile import ZipFile

import openpyxl

from pointnull_sym.errors import InputError

MAX_CELLS = 1_000_000
MAX_BYTES = 100_000_000  # once unpacked

_DECORATION = re.compile(r'"[^"]*"|\[[^\]]*\]|[_*\\].|[ ()$€£]|(?<!E)[-+]')  # of a format: it changes no digit
_FORMAT = re.compile(r"[#0]*(?:,[#0]{3})?(?:\.(?P<places>0*)(?P<optional>#*))?(?P<exponent>E[-+]0+)?(?P<percent>%)?")
_CONDITION = re.compile(r"\[([<>]=?|=|<>) *(-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\]")
_RELATIONS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "=": "eq", "<>": "ne"}


def read_workbook(path: str | PathLike[str], as_shown: bool) -> tuple[list[list[str]], dict[str, str]]:
    """The rows of its one sheet that holds a table. Numbers are as stored, or else rounded as their formats say.

    And for each computed number that has no format, the fewer digits that its cell shows.
    """
    try:
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise InputError(f"{path} unpacks to more than the limit of {MAX_BYTES:,} bytes")
        written, computed = _sheets(path, data_only=False), _sheets(path, data_only=True)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    except Exception as error:  # a damaged file can fail in the ZIP reader, the XML parser or openpyxl
        raise InputError(f"{path} is not an Excel workbook that can be read ({error})") from None
    used = [name for name, rows in written.items() if any(cell.value is not None for row in rows for cell in row)]
    used = [name for name in used if _is_table(written[name])] or used
    if len(used) > 1:
        raise InputError(f"{path} has several sheets ({', '.join(used)}); save the one with the table by itself")
    if not used:
        return [], {}
    for sources, results in zip(written[used[0]], computed[used[0]], strict=True):
        for source, result in zip(sources, results, strict=True):
            if source.data_type == "f" and result.value is None and result.data_type != "str":
                raise InputError(f"cell {source.coordinate} has a formula but no value; open {path} and save it again")
    cells = (cell for row in computed[used[0]] for cell in row if as_shown and isinstance(cell.value, float))
    narrowed = {_text(cell, as_shown): _narrowed(cell.value) for cell in cells if _fills_general(cell)}
    return [[_text(cell, as_shown) for cell in row] for row in computed[used[0]]], narrowed


def _fills_general(cell: Any) -> bool:
    """Whether it has no format, and so many digits that nobody typed them. The last of those are noise."""
    is_long = Decimal(f"{cell.value:.10g}") != Decimal(f"{cell.value:.15g}")  # unlike 0.1 + 0.2, which shows as 0.3
    return bool(cell.number_format == "General" and is_long and float(f"{cell.value:.13g}") != cell.value)


def _narrowed(number: float) -> str:
    """The format General shows 11 characters."""
    if not 1e-4 <= abs(number) < 1e11:
        return f"{number:.5e}"
    return f"{number:.{max(0, 10 - len(str(int(abs(number)))))}f}"


def _is_table(rows: list[Any]) -> bool:
    """Unlike a sheet of notes, it has cells side by side, or a column of numbers."""
    filled = [[cell.value for cell in row if cell.value is not None] for row in rows]
    numbers = sum(bool(re.fullmatch(r"[-+\d.,eE ]+", str(value))) for row in filled for value in row)
    return numbers > 1 or any(len(row) > 1 for row in filled)


def _sheets(path: str | PathLike[str], data_only: bool) -> dict[str, list[Any]]:
    sheets: dict[str, list[Any]] = {}
    count = 0
    with open(path, "rb") as file, warnings.catch_warnings(action="ignore"):  # they concern styles, which are not read
        for sheet in openpyxl.load_workbook(file, read_only=True, data_only=data_only).worksheets:
            sheet.reset_dimensions()  # some programs state a size that is too small
            sheets[sheet.title] = []
            for row in sheet.iter_rows():
                count += max(len(row), 1)
                if count > MAX_CELLS:
                    raise InputError(f"{path} has more than the limit of {MAX_CELLS:,} cells")
                sheets[sheet.title].append(row)
    return sheets


def _text(cell: Any, as_shown: bool) -> str:
    if cell.value is None:
        return ""
    if cell.is_date:  # 2024-01-02 would pass for a subtraction
        return f"the date or time {cell.value}"
    if cell.data_type != "n":
        return str(cell.value)
    number = Decimal(f"{cell.value:.15g}")  # Excel keeps 15 digits
    if not as_shown:
        return str(number)
    section = _section(cell.number_format, number)
    spelling = _DECORATION.sub("", section)
    literal = "".join(map("".join, re.findall(r'"([^"]*)"|\\(.)', section)))
    if literal and not spelling:  # such as "<.001"
        return literal
    form = _FORMAT.fullmatch(spelling)
    if re.search("[0-9]", literal) or not (form or spelling in ("General", "@", "")):  # such as "e-3"
        raise InputError(f"cell {cell.coordinate} has the format {cell.number_format}; use Number or Scientific")
    relation, percent = "".join(re.findall("[<>]=?|[≤≥]", literal)), "%" * ("%" in literal + spelling)
    if not (form and spelling):
        return f"{relation}{number}{percent}"
    if form["percent"]:
        number = number.scaleb(2)
    exponent = number.adjusted() if form["exponent"] else 0
    least = len(form["places"] or "")
    unit = Decimal(10) ** -(least + len(form["optional"] or ""))
    rounded = number.scaleb(-exponent).quantize(unit, ROUND_HALF_UP, Context(prec=1000))
    whole, _, part = f"{rounded:f}".partition(".")
    digits = f"{whole}.{part.rstrip('0').ljust(least, '0')}".rstrip(".")
    return relation + digits + (f"e{exponent}" if form["exponent"] else "") + percent


def _section(form: str, number: Decimal) -> str:
    """The part of a number format that applies, by conditions such as [<0.001] or else by the number's sign."""
    sections = form.split(";")[:3]
    conditions = list(map(_CONDITION.search, sections))
    for section, found in zip(sections, conditions, strict=True):
        if found and getattr(operator, _RELATIONS[found[1]])(number, Decimal(found[2])):
            return section
    if not any(conditions):
        return sections[1] if number < 0 and sections[1:] and "0" in sections[1] else sections[0]
    return "General" if conditions[-1] else sections[-1]
