"""Lists of values as users give them: text with commas, sequences, arrays, series and data frames."""

import re
from collections.abc import Iterable, Mapping, Set
from itertools import islice
from typing import Any

from pointnull_sym.errors import InputError
from pointnull_sym.formula.inputs import split

MAX_OBSERVATIONS = 10_000

# These would pass for symbols.
NO_NUMBER = re.compile(r"-?(n/a|na|na_real_|nat|nan|null|nil|none|missing|inf|infinity|tbd|true|false)", re.IGNORECASE)
_SPACED = re.compile(r"[\d.)}]\s+([-+−]\S|[\d.])")
# Three or more values of three digits each are far more often a list than one number.
_THOUSANDS = re.compile(r"[-+−]?([1-9]\d?(,\d{3})+|[1-9]\d\d,\d{3})(\.\d+)?")
_LEADING_ZERO = re.compile(r"\d,0\d")


def entries(source: Any) -> list[Any]:
    """Each value, not yet read. Whatever has two readings is refused."""
    found = _of_text(source) if isinstance(source, str) else _of_collection(source)
    if not 0 < len(found) <= MAX_OBSERVATIONS:
        raise InputError(f"it needs from 1 to the limit of {MAX_OBSERVATIONS:,} values")
    for text in (each.strip()[:200] for each in found if isinstance(each, str)):
        if len(split(text, ":")) > 1:
            raise InputError(f"{text!r} looks like a range; list each value, with commas between them")
        if _SPACED.search(text):
            raise InputError(f"{text!r} may be one value or several; put commas between values, or drop the space")
    return found


def unbracketed(text: str) -> str:
    inner = re.fullmatch(r"\s*[(\[]([^()]*)[)\]]\s*", text)
    return inner[1] if inner else text


def _of_text(text: str) -> list[str]:
    text = unbracketed(text)
    for run in re.split(r",\s+", text.strip()):
        if _THOUSANDS.fullmatch(run) or _LEADING_ZERO.search(run):
            raise InputError(
                f"a comma in {run[:60]!r} may be part of one number; "
                "write a number without commas, and put a space after a comma between two numbers"
            )
    return split(text, ",")


def _of_collection(source: Any) -> list[Any]:
    if isinstance(source, Mapping | Set | bytes | bytearray):
        raise InputError(f"it takes a list, an array or one column of values, not a {type(source).__name__}")
    if hasattr(source, "to_numpy"):  # a data frame iterates over its labels
        source = source.to_numpy()
    match getattr(source, "shape", None):
        case ():
            return [source[()]]
        case (_, 1):
            source = source[:, 0]
        case (_, _, *_) as shape:
            raise InputError(f"it takes one column of values, but this has the shape {shape}; choose a column")
    return list(islice(source, MAX_OBSERVATIONS + 1)) if isinstance(source, Iterable) else [source]
