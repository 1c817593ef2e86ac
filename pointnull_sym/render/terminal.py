"""Blocks as text: plain for pipes and `str`, wrapped and coloured for a terminal."""

import re
import sys
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, zip_longest
from typing import TYPE_CHECKING, NamedTuple

from pointnull_sym.render.blocks import Block, Calculation, Cell, Heading, Inline, Number, Plot, Table, Text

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
        for line in piece.fitted(console.width) if isinstance(piece, _Grid) else _wrapped(piece, console.width):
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

    def fitted(self, room: int) -> Iterator[_Line]:
        """The lines for a terminal. Cells fold between words, and never inside a number.

        Columns that still do not fit go on below, beside a copy of the first.
        """
        if _across(self.widths) <= room:
            yield from self.lines()
            return
        least = [1] * len(self.widths)
        for row in self.texts:
            least[: len(row)] = map(max, least, (max(map(len, text.split(" "))) for text in row))
        panels = [[0]]
        for column in range(1, len(least)):
            if len(panels[-1]) > 1 and _across([least[each] for each in (*panels[-1], column)]) > room:
                panels.append([0])
            panels[-1].append(column)
        for place, panel in enumerate(panels):
            widths = {column: max(self.widths[column], 1) for column in panel}
            while _across(widths.values()) > room and (slack := [at for at in panel if widths[at] > least[at]]):
                widest = max(slack, key=widths.__getitem__)
                widths[widest] = min(widths[widest] - 1, max(room, least[widest]))
            if place:
                yield _Line()
            yield from self._folded(widths)

    def _folded(self, widths: dict[int, int]) -> Iterator[_Line]:
        from textwrap import wrap

        for place, (cells, texts) in enumerate(zip(self.cells, self.texts, strict=True)):
            heading = self.headed and not place
            shown = [at for at in widths if at < len(cells)]
            styles = ["bold" if heading else _COLOURS.get(cells[at].tone, "") for at in shown]
            folds = [wrap(texts[at], widths[at], break_long_words=False, break_on_hyphens=False) for at in shown]
            for parts in zip_longest(*folds, fillvalue=""):
                padded = [part.ljust(widths[at]) + _SEPARATOR for part, at in zip(parts, shown, strict=True)]
                yield _Line(list(zip(padded, styles, strict=True)))
            if heading:
                yield _Line([(_SEPARATOR.join("-" * width for width in widths.values()), "dim")])


def _across(widths: Collection[int]) -> int:
    return sum(widths) + len(_SEPARATOR) * (len(widths) - 1)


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
            case Calculation():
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


def _wrapped(line: _Line, room: int) -> Iterator[_Line]:
    """A line breaks only between words, so that a long number can still be copied whole."""
    spans: list[Span] = []
    indent = used = line.indent
    for text, style in line.spans:
        for word in re.findall(r"\S+ *| +", text):
            if spans and spans[-1][0].endswith(" ") and used + len(word.rstrip()) > room:
                yield _Line(spans, indent)
                spans, indent, used = [], line.indent + 2, line.indent + 2
            spans.append((word, style))
            used += len(word)
    yield _Line(spans, indent)


def _show_line(console: "Console", line: _Line) -> None:
    from rich.text import Text as Styled

    if not any(style for _, style in line.spans):
        print(line)  # far quicker, which tells in a long table
        return
    runs = [("".join(text for text, _ in run), style) for style, run in groupby(line.spans, lambda span: span[1])]
    text = Styled.assemble(" " * line.indent, *runs)
    text.rstrip()
    console.print(text, soft_wrap=True)
