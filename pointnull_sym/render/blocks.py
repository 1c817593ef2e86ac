"""The display blocks. A result describes itself once in these, and so gets every form of output."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pointnull_sym.digits import Digits
from pointnull_sym.errors import InputError
from pointnull_sym.formula.tree import Formula


class Number(NamedTuple):
    """Digits that are already rounded, such as "3.66e-350"."""

    digits: str

    def __float__(self) -> float:
        return float(Digits(self.digits))


Inline = str | Formula | Number  # a str is always plain text, never markup


class Heading(NamedTuple):
    text: str
    level: int = 1


class Text(NamedTuple):
    """A paragraph. `label` leads it, in the colour of `tone`: "good", "bad", "unsure" or ""."""

    parts: Sequence[Inline]
    label: str = ""
    tone: str = ""
    indent: int = 0


class CalculationStep(NamedTuple):
    relation: str
    right: Formula
    reason: Sequence[Inline] = ()


class Calculation(NamedTuple):
    """A displayed formula, followed by one relation and one reason a line. `stop` is its punctuation in LaTeX."""

    first: Formula
    links: Sequence[CalculationStep] = ()
    reason: Sequence[Inline] = ()  # of a statement that has no links
    stop: str = ""

    @property
    def reasons(self) -> list[Sequence[Inline]]:
        return [link.reason for link in self.links] or [self.reason]


class Cell(NamedTuple):
    """A table's cell. A `tone` other than "" marks it, and `note` is the footnote that says why."""

    parts: Sequence[Inline]
    tone: str = ""
    note: Sequence[Inline] = ()

    @property
    def flagged(self) -> bool:
        """Whether the cell needs a mark that shows without colour."""
        return self.tone in ("bad", "unsure")


class Table(NamedTuple):
    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    caption: Sequence[Inline] = ()

    @property
    def columns(self) -> int:
        return max(map(len, (self.header, *self.rows)))

    def footnotes(self) -> dict[tuple[Inline, ...], int]:
        """Each distinct note with its number, in reading order."""
        notes = dict.fromkeys(tuple(cell.note) for row in (self.header, *self.rows) for cell in row if cell.note)
        return {note: number for number, note in enumerate(notes, 1)}


class Trace(NamedTuple):
    """`style` is "line", "dashed", "rule" (faint), "area" (shaded down to zero) or "mark" (a rule at each x)."""

    label: Sequence[Inline]
    points: Sequence[tuple[float, float]]
    style: str = "line"


class Plot(NamedTuple):
    curves: Sequence[Trace]
    x_label: Sequence[Inline]
    y_label: Sequence[Inline]
    caption: Sequence[Inline] = ()
    x_scale: str = "linear"  # or "log"
    y_scale: str = "linear"


Block = Heading | Text | Calculation | Table | Plot


def prose(text: str, functions: Mapping[str, int] | None = None) -> list[Inline]:
    """Text in which what stands between backticks is a formula. A span that is not one stays text."""
    from pointnull_sym.formula.reader import read

    spans = text.split("`")
    if len(spans) % 2 == 0:  # the last backtick has no partner
        spans[-2:] = ["`".join(spans[-2:])]
    parts: list[Inline] = []
    for place, span in enumerate(spans):
        try:
            parts.append(read(span, functions=functions) if place % 2 else span)
        except InputError:
            parts.append(span)
    return [part for part in parts if part != ""]
