"""Running text and displayed derivations as LaTeX, broken to fit a given width in ems."""

import math
import re
from collections.abc import Sequence

from pointnull_sym.formula.tree import Formula
from pointnull_sym.render import escape
from pointnull_sym.render.blocks import Chain, Inline, Number
from pointnull_sym.render.boxes import Piece, broken, joined, piece, width
from pointnull_sym.render.maths import DISPLAY, INLINE, JUNCTION, SIGNS, Box, Printer, numeral

_DECIMAL = re.compile(r"-?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_RELATIONS = SIGNS | {"=": "=", "=>": r"\implies", "==>": r"\implies", "<=>": r"\iff", "<==": r"\impliedby"}
_CONTINUATION = 2.0  # the indent of a formula's later lines
_NARROWEST_REASON = 11.0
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


def rows(chain: Chain, room: float) -> list[list[tuple[str, float]]]:
    """For each link, its lines for an alignment, each with the width that it reaches. A lone formula is one link."""
    printer = Printer([chain.first, *(link.right for link in chain.links)], room - 6)
    first = printer.box(chain.first, DISPLAY, JUNCTION if chain.links else 0)
    links = [[_relation(link.relation), *printer.box(link.right, DISPLAY, JUNCTION).pieces] for link in chain.links]
    if links and first.width <= room / 3 and first.width + max(map(width, links)) <= room:
        lefts = [first.latex + " ", *[""] * len(links)]
        return [
            [(f"{left}&{joined(link)}", first.width + width(link))] for left, link in zip(lefts, links, strict=False)
        ]
    groups = [_continued(link, room, 1.0) for link in links] or [[]]
    return [_continued(first.pieces, room, 0.0) + groups[0], *groups[1:]]


def _relation(relation: str) -> Piece:
    if relation in _RELATIONS:
        return piece(_RELATIONS[relation] + " ")
    return Piece(rf"\mathrel{{\text{{{escape.escaped(relation)}}}}} ", escape.width(relation) + 0.6)


def _continued(pieces: list[Piece], room: float, indent: float) -> list[tuple[str, float]]:
    lines = []
    for place, line in enumerate(broken(pieces, room - indent, _CONTINUATION)):
        ems = indent + _CONTINUATION * bool(place)
        line = [piece(line[0].lead), *line[1:]] if place and line[0].lead else line
        lines.append(("&" + r"\quad" * int(ems) + " " * bool(ems) + joined(line), ems + width(line)))
    return lines


def display(chain: Chain, room: float, stop: str = "") -> str:
    """An aligned derivation. Reasons stand at the right where they fit, and otherwise below their lines."""
    groups = rows(chain, room - 0.5)
    if not chain.links and len(groups[0]) == 1:
        return f"\\[\n  {groups[0][0][0][1:]}{stop}\n\\]"
    spare = room - 2.5 - max(reach for group in groups for _, reach in group)
    reasons = [link.reason for link in chain.links] or [()]
    widths = [_REASON_SCALE * natural_width(reason) for reason in reasons]
    beside = all(ems <= spare or (spare >= _NARROWEST_REASON and ems <= 3 * spare) for ems in widths)
    lines: list[str] = []
    for group, reason, ems in zip(groups, reasons, widths, strict=True):
        lines += [line for line, _ in group]
        if reason and beside:
            lines[-1] += " && " + _reason(reason, ems, spare)
        elif reason:
            lines[-1] += "\\\\*[-0.3ex]\n  &\\qquad " + _reason(reason, ems, room - 3 - _left_width(chain, groups))
    source = " \\\\\n  ".join(lines)
    return f"\\begin{{align*}}\n  {source}{stop}\n\\end{{align*}}"


def _left_width(chain: Chain, groups: list[list[tuple[str, float]]]) -> float:
    """The width of what stands left of the alignment's &."""
    return 0.0 if groups[0][0][0].startswith("&") else Printer([chain.first]).box(chain.first, DISPLAY).width + 2


def _reason(reason: Sequence[Inline], ems: float, room: float) -> str:
    if ems <= room:
        return rf"\text{{\footnotesize {inline(reason)}}}"
    return rf"\parbox[t]{{{room:.1f}em}}{{\footnotesize\raggedright {inline(reason, room - 2)}\strut}}"
