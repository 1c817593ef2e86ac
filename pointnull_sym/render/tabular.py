"""Tables in booktabs style. A long one breaks across pages; a wide one folds its cells, or splits into panels."""

import math
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from pointnull_sym.render.blocks import Cell, Inline, Number, Table
from pointnull_sym.render.lines import inline, natural_width

_GAP = 1.25  # between columns
_MARK = 1.3
_NARROWEST = 9.0  # a column folds no further than this
_MOST_LINES = 30  # in a table that stays on one page
_MOST_DIGIT_LINES = 10  # of one number in one row, since a row cannot break across pages


def table(block: Table, room: float) -> str:
    if not block.columns:
        return inline(block.caption, room / 2)
    layout = _TableLayout(block)
    panels = list(layout.panels(room))
    notes = [
        rf"\textsuperscript{{{_letter(number)}}}\,{inline(note, room / 2)}" for note, number in layout.notes.items()
    ]
    captions = [inline(block.caption, room / 2), *[""] * len(panels)]
    return "\n\n".join(
        layout.panel(columns, room, captions[place], notes if columns is panels[-1] else [])
        for place, columns in enumerate(panels)
    )


def _letter(number: int) -> str:
    """Notes are lettered, since a raised digit would look like a power."""
    rest, last = divmod(number - 1, 26)
    return (_letter(rest) if rest else "") + chr(ord("a") + last)


class _TableLayout:
    def __init__(self, block: Table) -> None:
        self.block, self.notes = block, block.footnotes()
        self.widths = [0.0] * block.columns
        for row in (block.header, *block.rows):
            self.widths[: len(row)] = map(max, self.widths, map(_width, row))

    def panels(self, room: float) -> Iterator[list[int]]:
        """Runs of columns that fit side by side, each led by the first column."""
        needs = [min(ems, _NARROWEST) + _GAP for ems in self.widths]
        panel = [0]
        for column in range(1, len(needs)):
            if len(panel) > 1 and sum(needs[each] for each in panel) + needs[column] > room + _GAP:
                yield panel
                panel = [0]
            panel.append(column)
        yield panel

    def fold(self, columns: list[int], room: float) -> float:
        """The width at which to fold cells: narrow columns keep theirs, and the others share what is left."""
        room -= _GAP * (len(columns) - 1)
        widths = sorted(self.widths[column] for column in columns)
        for place, ems in enumerate(widths):
            if ems * (len(widths) - place) > room:
                return room / (len(widths) - place)
            room -= ems
        return math.inf

    def panel(self, columns: list[int], room: float, caption: str, notes: list[str]) -> str:
        fold = self.fold(columns, room)
        header = [*self.lines(self.block.header, columns, fold), r"\midrule"] if self.block.header else []
        body = [line for row in self.block.rows for line in self.lines(row, columns, fold)]
        height = len(body) + sum(math.ceil(natural_width(note) / room) for note in self.notes if notes)
        if fold < math.inf:
            height += int(sum(max(map(_width, row), default=0) / fold for row in self.block.rows))
        foot = [r"{\footnotesize\raggedright\noindent " + "\\par\\noindent\n".join(notes) + r"\par}"] if notes else []
        if height > _MOST_LINES:
            head = [r"\toprule", *header]
            first = [rf"\caption{{{caption}}}\\", *head, r"\endfirsthead"] if caption else []
            # Fixed widths, or the pages would agree only after a second run of TeX.
            shape = "".join(f"p{{{min(self.widths[column], fold):.2f}em}}" for column in columns)
            top = [
                rf"\begin{{longtable}}{{@{{}}{shape}@{{}}}}",
                *first,
                *head,
                r"\endhead",
                r"\bottomrule",
                r"\endfoot",
            ]
            uncounted = [] if caption else [r"\addtocounter{table}{-1}"]  # longtable counts itself even so
            return "\n".join([*top, *body, r"\end{longtable}", *uncounted, *foot])
        shape = "@{}" + "l" * len(columns) + "@{}"
        grid = [rf"\begin{{tabular}}{{{shape}}}", r"\toprule", *header, *body, r"\bottomrule", r"\end{tabular}"]
        if notes:
            ems = min(room, max(sum(self.widths[column] + _GAP for column in columns), 0.6 * room))
            grid += [rf"\par\smallskip\begin{{minipage}}{{{ems:.1f}em}}", *foot, r"\end{minipage}"]
        if caption:
            return "\n".join([r"\begin{table}[htbp]", r"\centering", rf"\caption{{{caption}}}", *grid, r"\end{table}"])
        return "\n".join([r"\begin{center}", *grid, r"\end{center}"])

    def lines(self, row: Sequence[Cell], columns: list[int], fold: float) -> list[str]:
        cells = [self.cell(row[column], fold) if column < len(row) else [""] for column in columns]
        return [" & ".join(line) + r" \\" for line in zip_longest(*cells, fillvalue="")]

    def cell(self, cell: Cell, fold: float) -> list[str]:
        """The cell's source, in one part unless it is a number too long for one row."""
        mark = _letter(self.notes[tuple(cell.note)]) if cell.note else "*" if cell.flagged else ""
        mark = mark and rf"\textsuperscript{{{mark}}}"
        style = r"{{\bfseries\boldmath {}}}" if cell.flagged else "{}"
        if fold == math.inf or _width(cell) <= fold:
            return [style.format(inline(cell.parts)) + mark]
        room = (fold - _MARK) / (1.2 if cell.flagged else 1) - 1
        texts = [style.format(inline(parts, room)) for parts in _portions(cell.parts, room)]
        texts[-1] += mark
        return [rf"\parbox[t]{{{fold:.2f}em}}{{\raggedright {text}\strut}}" for text in texts]


def _width(cell: Cell) -> float:
    return natural_width(cell.parts) * (1.2 if cell.flagged else 1) + (_MARK if cell.note or cell.flagged else 0)


def _portions(parts: Sequence[Inline], room: float) -> list[Sequence[Inline]]:
    size = max(1, int(room / 5)) * 10 * _MOST_DIGIT_LINES
    if len(parts) != 1 or not isinstance(parts[0], Number) or len(parts[0].digits) <= size:
        return [parts]
    digits, e, exponent = parts[0].digits.partition("e")
    portions = [digits[start : start + size] for start in range(0, len(digits), size)]
    portions[-1] += e + exponent
    return [[Number(portion)] for portion in portions]
