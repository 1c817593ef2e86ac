"""The display blocks. A result describes itself once in these, and so gets every form of output."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pointnull_sym.formula.tree import Formula


class Number(NamedTuple):
    """Digits that are already rounded, such as "3.66e-350"."""

    digits: str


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


class Link(NamedTuple):
    relation: str
    right: Formula
    reason: Sequence[Inline] = ()


class Chain(NamedTuple):
    """A displayed formula, followed by one relation and one reason a line."""

    first: Formula
    links: Sequence[Link] = ()


class Cell(NamedTuple):
    """A table's cell. A `tone` other than "" marks it, and `note` is the footnote that says why."""

    parts: Sequence[Inline]
    tone: str = ""
    note: Sequence[Inline] = ()


class Table(NamedTuple):
    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    caption: Sequence[Inline] = ()


class Curve(NamedTuple):
    """`style` is "line", "dashed", "area" (shaded down to zero) or "mark" (a vertical rule at each x)."""

    label: Sequence[Inline]
    points: Sequence[tuple[float, float]]
    style: str = "line"


class Plot(NamedTuple):
    curves: Sequence[Curve]
    x_label: Sequence[Inline]
    y_label: Sequence[Inline]
    caption: Sequence[Inline] = ()


Block = Heading | Text | Chain | Table | Plot


class Result:
    """What every command returns."""

    def blocks(self) -> list[Block]:
        raise NotImplementedError

    def json(self) -> dict[str, Any]:
        raise NotImplementedError

    def values(self) -> dict[str, Number]:
        """Named numbers, which become LaTeX macros."""
        return {}

    @property
    def exit_code(self) -> int:
        return 0

    def __str__(self) -> str:
        from pointnull_sym.render.terminal import plain_text

        return plain_text(self.blocks())
