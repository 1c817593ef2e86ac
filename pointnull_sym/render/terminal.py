"""Blocks as text: plain for pipes and `str`, wrapped and coloured for a terminal."""

import re
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from pointnull_sym.render.blocks import Block, Cell, Chain, Heading, Inline, Number, Plot, Table, Text

if TYPE_CHECKING:
    from rich.console import Console

_COLOURS = {"good": "green", "bad": "red", "unsure": "yellow"}
_SEPARATOR = "  "

Span = tuple[str, str]  # some text and its rich style


class _Line(NamedTuple):
    spans: Sequence[Span] = ()
    indent: int = 0

    def __str__(self) -> str:
        return (" " * self.indent + "".join(text for text, _ in self.spans)).rstrip()


def printable(text: str) -> str:
    """The text on one line, with control and direction-changing characters shown as escapes."""
    if text.isprintable():
        return text
    spaced = re.sub(r"[^\S ]+", " ", text)
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in spaced)


def inline(parts: Sequence[Inline]) -> str:
    return "".join([part.digits if isinstance(part, Number) else printable(str(part)) for part in parts])


def plain_text(blocks: Sequence[Block]) -> str:
    """No colour and no wrapping, so that each paragraph or row is one line."""
    return "\n".join(str(line) for piece in _pieces(blocks) for line in _lines(piece))


def show(blocks: Sequence[Block]) -> None:
    """Print to standard output. A pipe, or a bare value, does not pay for importing rich."""
    bare = len(blocks) == 1 and isinstance(blocks[0], Text) and not blocks[0].label
    if bare or not sys.stdout.isatty():
        print(plain_text(blocks))
        return
    from rich.console import Console

    console = Console(highlight=False, markup=False, emoji=False)
    for piece in _pieces(blocks):
        if isinstance(piece, _Grid) and sum(piece.widths) + len(_SEPARATOR) * len(piece.widths) > console.width:
            _show_folded(console, piece)
            continue
        for line in _lines(piece):
            _show_line(console, line)


class _Grid:
    """A table's cells as text, the header first."""

    def __init__(self, table: Table) -> None:
        numbers = table.footnotes()
        self.headed = bool(table.header)
        self.cells = [table.header, *table.rows] if self.headed else table.rows
        self.texts = [[_cell(cell, numbers) for cell in row] for row in self.cells]
        self.widths = [0] * table.columns
        for row in self.texts:
            self.widths[: len(row)] = map(max, self.widths, map(len, row))

    def lines(self) -> Iterator[_Line]:
        for place, (cells, texts) in enumerate(zip(self.cells, self.texts, strict=True)):
            padded = [text.ljust(width) + _SEPARATOR for text, width in zip(texts, self.widths, strict=False)]
            if self.headed and not place:
                yield _Line([("".join(padded), "bold")])
                yield _Line([(_SEPARATOR.join("-" * width for width in self.widths), "dim")])
            else:
                yield _Line([(text, _COLOURS.get(cell.tone, "")) for text, cell in zip(padded, cells, strict=True)])


def _cell(cell: Cell, numbers: dict[tuple[Inline, ...], int]) -> str:
    text = inline(cell.parts)
    if cell.note:
        return f"{text} [{numbers[tuple(cell.note)]}]"
    return f"{text} *" if cell.flagged else text


def _lines(piece: _Line | _Grid) -> Iterator[_Line]:
    return piece.lines() if isinstance(piece, _Grid) else iter((piece,))


def _pieces(blocks: Sequence[Block]) -> Iterator[_Line | _Grid]:
    """Headings and tables stand apart from what is around them; paragraphs and chains follow closely."""
    previous: Block | None = None
    for block in blocks:
        if isinstance(block, Plot) and not block.caption:
            continue
        after_text = previous is not None and not isinstance(previous, Heading)
        if isinstance(previous, Table) or (isinstance(block, Heading | Table) and after_text):
            yield _Line()
        previous = block
        match block:
            case Heading():
                yield _Line([(printable(block.text), "bold underline" if block.level == 1 else "bold")])
            case Text():
                label = printable(block.label) + " " if block.label else ""
                spans = [(label, f"bold {_COLOURS.get(block.tone, '')}"), (inline(block.parts), "")]
                yield _Line(spans if label else spans[1:], 2 * block.indent)
            case Chain():
                yield _explained([block.first], block.reason, 4)
                for link in block.links:
                    yield _explained([link.relation, " ", link.right], link.reason, 6)
            case Table():
                if block.caption:
                    yield _Line([(inline(block.caption), "italic")])
                yield _Grid(block)
                for note, number in block.footnotes().items():
                    yield _Line([(f"[{number}] {inline(note)}", "")])
            case Plot():
                yield _Line([(f"(Figure: {inline(block.caption)})", "dim")])


def _explained(parts: Sequence[Inline], reason: Sequence[Inline], indent: int) -> _Line:
    return _Line([(inline(parts), ""), *([(f"    [{inline(reason)}]", "dim")] if reason else [])], indent)


def _show_line(console: "Console", line: _Line) -> None:
    from rich.text import Text as Styled

    plain = str(line)
    if len(plain) <= console.width and not any(style for _, style in line.spans):
        print(plain)  # far quicker, which tells in a long table
        return
    text = Styled.assemble(*line.spans)
    text.rstrip()
    room = console.width - line.indent
    for place, part in enumerate(text.wrap(console, max(room - 2, 10)) if len(text) > room else [text]):
        part.rstrip()
        console.print(Styled(" " * (line.indent + 2 * bool(place))) + part, soft_wrap=True)


def _show_folded(console: "Console", grid: _Grid) -> None:
    """A table wider than the terminal folds its cells, and never drops a digit."""
    from rich import box
    from rich.table import Table as Folded
    from rich.text import Text as Styled

    if 8 * len(grid.widths) > console.width:  # too many columns to fold
        print("\n".join(map(str, grid.lines())))
        return
    rows = [
        [Styled(text, _COLOURS.get(cell.tone, "")) for text, cell in zip(texts, cells, strict=True)]
        for texts, cells in zip(grid.texts, grid.cells, strict=True)
    ]
    table = Folded(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, show_header=grid.headed)
    header = rows.pop(0) if grid.headed else []
    for place in range(len(grid.widths)):
        table.add_column(header[place] if place < len(header) else "", overflow="fold")
    for row in rows:
        table.add_row(*row)
    console.print(table)
