"""Running text and displayed derivations as LaTeX, broken to fit a given width in ems."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from pointnull_sym.formula.tree import Formula
from pointnull_sym.render import escape
from pointnull_sym.render.blocks import Calculation, Inline, Number
from pointnull_sym.render.boxes import Fragment, broken, joined, piece, width
from pointnull_sym.render.maths import DISPLAY, INLINE, JUNCTION, SIGNS, Box, Printer, numeral

_DECIMAL = re.compile(r"-?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_RELATIONS = SIGNS | {"=": "=", "=>": r"\implies", "==>": r"\implies", "<=>": r"\iff", "<==": r"\impliedby"}
_RELATIONS |= {"∝": r"\propto"}
_CONTINUATION = 2.0  # the indent of a formula's later lines
_APART = 2.5  # between equations on one line
_REASON_SCALE = 0.92  # \footnotesize is no wider than this, against the text


def mathematics(parts: Sequence[Inline], room: float = math.inf) -> list[Box | str]:
    """Each part as mathematics or as unescaped text."""
    formulas = [part for part in parts if isinstance(part, Formula)]
    printer = Printer(formulas, room) if formulas else None
    boxes: list[Box | str] = []
    for part in parts:
        if isinstance(part, Number):
            boxes.append(numeral(part.digits, room) if _DECIMAL.fullmatch(part.digits) else part.digits)
        else:
            boxes.append(printer.box(part, INLINE) if printer and isinstance(part, Formula) else str(part))
    return boxes


def natural_width(parts: Sequence[Inline]) -> float:
    return sum(escape.width(box) if isinstance(box, str) else box.width for box in mathematics(parts))


def inline(parts: Sequence[Inline], room: float = math.inf) -> str:
    """Text and mathematics, which TeX may break at least every `room` ems."""
    sources: list[str] = []
    run = 0.0  # the width since TeX's last chance to break
    for part, box in zip(parts, mathematics(parts, room), strict=True):
        if isinstance(box, str):
            source, words = escape.escaped(box, room), box.split(" ")
            first, last = escape.width(words[0]), escape.width(words[-1])
            whole = len(words) == 1
        else:
            digits = isinstance(part, Number) and box.width > room  # these may break often, and so fill their lines
            lines = broken(box.pieces, min(room, 6) if digits else room)
            source = "$" + "\\allowbreak\n".join(map(joined, lines)) + "$"
            first, last, whole = width(lines[0]), width(lines[-1]), len(lines) == 1
        if run and first and run + first > room + 1:
            source, run = r"\allowbreak{}" + source, 0.0
        run = run + last if whole else last
        sources.append("{}" + source if sources and sources[-1][-1:] == source[:1] == "$" else source)
    return "".join(sources)


class AlignedRow(NamedTuple):
    """What stands on each side of an alignment's &, and the width of the two."""

    left: str
    right: str
    reach: float


def rows(chain: Calculation, room: float) -> list[list[AlignedRow]]:
    """For each link, its rows in an alignment. A lone formula is one link."""
    printer = Printer([chain.first, *(link.right for link in chain.links)], room - 6)
    first = printer.box(chain.first, DISPLAY, JUNCTION if chain.links else 0)
    links = [[_relation(link.relation), *printer.box(link.right, DISPLAY, JUNCTION).pieces] for link in chain.links]
    if links and first.width <= room / 3 and first.width + max(map(width, links)) <= room:
        lefts = [first.latex + " ", *[""] * len(links)]
        return [
            [AlignedRow(left, joined(link), first.width + width(link))]
            for left, link in zip(lefts, links, strict=False)
        ]
    groups = [_continued(link, room, 1.0) for link in links] or [[]]
    return [_continued(first.pieces, room, 0.0) + groups[0], *groups[1:]]


def _relation(relation: str) -> Fragment:
    if relation in _RELATIONS:
        return piece(_RELATIONS[relation] + " ")
    return Fragment(rf"\mathrel{{\text{{{escape.escaped(relation)}}}}} ", escape.width(relation) + 0.6)


def _continued(pieces: list[Fragment], room: float, indent: float) -> list[AlignedRow]:
    lines = []
    for place, line in enumerate(broken(pieces, room - indent, _CONTINUATION)):
        ems = indent + _CONTINUATION if place else indent
        line = [piece(line[0].lead), *line[1:]] if place and line[0].lead else line
        lines.append(AlignedRow("", r"\quad" * int(ems) + (" " if ems else "") + joined(line), ems + width(line)))
    return lines


def display(chains: Sequence[Calculation], room: float) -> str:
    """Formulas and aligned derivations, one below another. Each reason is a tag, which TeX lowers if it must."""
    lines: list[str] = []
    spare = 0.0  # on the last line, if a short equation may join it
    for chain in chains:
        groups = rows(chain, room - 1)
        sources = [[_flush(row, groups[0][0].left) for row in group] for group in groups]
        sources[-1][-1] += chain.stop
        for source, reason in zip(sources, chain.reasons, strict=True):
            source[-1] += f" \\tag*{{{_reason(reason, room - 3)}}}" if reason else ""
        short = len(chain.links) == len(sources[0]) == 1 and not any(chain.reasons)
        ems = groups[0][0].reach + _APART
        if short and ems <= spare:
            lines[-1], spare = lines[-1] + r" \qquad " + sources[0][0][1:], spare - ems
        else:
            lines, spare = lines + [line for source in sources for line in source], (room - ems) * short
    if len(lines) == 1 and not any(chains[0].reasons):
        return f"\\[\n  {lines[0][1:]}\n\\]"
    body = " \\\\\n  ".join(lines)
    return f"\\begin{{align*}}\n  {body}\n\\end{{align*}}"


def _flush(row: AlignedRow, left: str) -> str:
    """The row made to start at the margin, so that several chains can share one display."""
    return f"&{row.left}{row.right}" if row.left or not left else rf"&\hphantom{{{left.strip()}}} {row.right}"


def _reason(reason: Sequence[Inline], room: float) -> str:
    if _REASON_SCALE * natural_width(reason) <= room:
        return rf"\footnotesize {inline(reason)}"
    return rf"\parbox[t]{{{room:.1f}em}}{{\footnotesize\raggedleft {inline(reason, room - 2)}\strut}}"
