"""Blocks as Markdown with typeset mathematics, as a notebook shows it. Users' text is never markup."""

import re
from base64 import b64encode
from collections.abc import Sequence

from pointnull_sym.render.blocks import Block, Calculation, Cell, Heading, Inline, Number, Plot, Table, Text
from pointnull_sym.render.lines import mathematics, rows
from pointnull_sym.render.terminal import printable

_WIDTH = 55.0  # ems in a notebook's output
_MARKUP = re.compile(r"[$\\&<>`*_\[\]|~#]|:(?=//)|^[-+=]|(?<=[0-9])[.)](?= )")
# A notebook looks for mathematics after it has read the Markdown, but never across a tag.
_ENTITIES = {"$": "<span>&#36;</span>", "\\": "<span>&#92;</span>", "&": "&amp;", "<": "&lt;", ">": "&gt;"}


def markdown(blocks: Sequence[Block]) -> str:
    return "\n\n".join(map(_block, blocks)) + "\n"


def escaped(text: str) -> str:
    return _MARKUP.sub(lambda sign: _ENTITIES.get(sign[0], "\\" + sign[0]), printable(text))


def inline(parts: Sequence[Inline]) -> str:
    """Numbers stay as digits, so that they can be copied and read back."""
    plain = [part.digits if isinstance(part, Number) else part for part in parts]
    texts = (escaped(box) if isinstance(box, str) else f"${box.latex}$" for box in mathematics(plain))
    return re.sub(r"^\\-(?=[0-9.])", "-", "".join(texts).replace("$$", "$ $").strip())


def _block(block: Block) -> str:
    match block:
        case Heading():
            return f"{'#' * min(block.level + 1, 6)} {escaped(block.text)}"
        case Text():
            label = f"**{escaped(block.label.strip())}** " if block.label.strip() else ""
            return "> " * block.indent + label + inline(block.parts)
        case Calculation():
            return _chain(block)
        case Table():
            return _table(block)
        case Plot():
            from pointnull_sym.render.plot import image

            source = b64encode(image(block, "png")).decode()
            return f"![plot](data:image/png;base64,{source})\n\n{inline(block.caption)}".rstrip()


def _chain(chain: Calculation) -> str:
    """Reasons are numbered notes below the alignment, where they can wrap and their text stays text."""
    lines: list[str] = []
    notes: list[str] = []
    for group, reason in zip(rows(chain, _WIDTH), chain.reasons, strict=True):
        lines += [f"{row.left}&{row.right}" for row in group]
        if reason:
            notes.append(f"{len(notes) + 1}. {inline(reason)}")
            lines[-1] += f" && ({len(notes)})"
    body = " \\\\\n".join(lines)
    return "\n".join([r"$$\begin{aligned}", body, r"\end{aligned}$$", "", *notes]).rstrip()


def _table(table: Table) -> str:
    numbers, columns = table.footnotes(), table.columns

    def cell(cell: Cell) -> str:
        text = f"**{inline(cell.parts)}**" if cell.flagged and cell.parts else inline(cell.parts)
        return f"{text} \\[{numbers[tuple(cell.note)]}\\]" if cell.note else text

    def line(texts: list[str]) -> str:
        return f"| {' | '.join(texts + [''] * (columns - len(texts)))} |"

    grid = [line(list(map(cell, row))) for row in (table.header, *table.rows)]
    grid.insert(1, line(["---"] * columns))
    notes = (f"\\[{number}\\] {inline(note)}" for note, number in numbers.items())
    return "\n\n".join(filter(None, [inline(table.caption), "\n".join(grid), *notes]))
