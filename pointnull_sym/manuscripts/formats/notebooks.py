"""Jupyter notebooks, of which the Markdown cells are read. A line's number is its number in the notebook's file."""

import json
import re
from collections.abc import Iterator
from typing import Any

from pointnull_sym.errors import InputError
from pointnull_sym.formula.latex.sources import Loaded
from pointnull_sym.formula.latex.tex import Tex
from pointnull_sym.manuscripts.formats.markdown import markdown_file

_STRING_OR_LINE_END = re.compile(r'"(?:[^"\\]|\\.)*+"|\n')


def notebook_file(name: str, text: str, offset: int) -> Loaded:
    strings = _strings(text)
    whole, items, lines = "", list[Tex](), list[int]()
    for kind, pieces in _cells(name, text):
        # The file's strings come in the order of its cells, so each piece is the next string that equals it.
        numbers = [next((number for string, number in strings if string == piece), 1) for piece in pieces]
        if kind != "markdown" or not pieces:
            continue
        cell = "".join(pieces) + "\n\n"
        lines.append(numbers[0])
        for piece, number, following in zip(pieces, numbers, [*numbers[1:], numbers[-1]], strict=True):
            lines += [number] * piece.count("\n")
            if piece.endswith("\n"):
                lines[-1] = following
        lines.append(numbers[-1])
        items += [*markdown_file(name, cell, offset + len(whole)).tokens, Tex(r"\par", offset + len(whole + cell) - 1)]
        whole += cell
    return Loaded(whole, items, [*lines, lines[-1] if lines else 1])


def _cells(name: str, text: str) -> list[tuple[Any, list[str]]]:
    try:
        cells = [(cell["cell_type"], cell["source"]) for cell in json.loads(text)["cells"]]
        cells = [(kind, [source] if isinstance(source, str) else list(source)) for kind, source in cells]
        if all(isinstance(piece, str) for _, pieces in cells for piece in pieces):
            return cells
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    raise InputError(f"{name} is not a Jupyter notebook in format 4")


def _strings(text: str) -> Iterator[tuple[str, int]]:
    """Each string of a JSON text, with its line."""
    line = 1
    for found in _STRING_OR_LINE_END.finditer(text):
        if found[0] == "\n":
            line += 1
        else:
            yield json.loads(found[0]), line
