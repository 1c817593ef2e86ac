"""Reads a table of losses as people save it: actions down, regions across, and a formula in each cell."""

import re
from collections.abc import Container, Sequence
from contextlib import suppress
from os import PathLike
from typing import Any

from pointnull_sym.bayes.losses import Losses
from pointnull_sym.bayes.models.reader import NO_NUMBER
from pointnull_sym.errors import InputError
from pointnull_sym.formula.inputs import check_no_range
from pointnull_sym.formula.names import LETTERS
from pointnull_sym.formula.reader import read_statement, read_term
from pointnull_sym.formula.tree import Formula, all_of, infinity
from pointnull_sym.kernel.proofs import Given, extended
from pointnull_sym.proof.claims import read_under
from pointnull_sym.sheets import Row, read_sheet
from pointnull_sym.sheets.numerals import decimal_marks, with_decimal_points

MAX_SIDE = 30  # actions, and regions

_CORNER = re.compile(r"$|.*(action|decision|loss)", re.IGNORECASE)
_ACTION = re.compile(r"(accept|reject|retain)\b", re.IGNORECASE)
_EXTRA = re.compile(
    r"(grand )?totals?|sum|mean|average|max(imum)?|min(imum)?|risk|expected( \w+)?|remarks?|notes?|comments?|actions?"
    r"|decisions?|descr?(iptions?)?|types?|kind|labels?|names?|category|id|code|index|units?|unnamed.*",
    re.IGNORECASE,
)
_PROBABILITY = re.compile(
    r"(pr?|pi|π)\s*([(\[].*)?|(prior|posterior|weight|chance|likelihood|belief|frequency|mass)s?\s*(\(.*)?"
    r"|[^<>=≤≥]*(?<![a-z])prob(s|ability|abilities)?(?![a-z])[^<>=≤≥]*",
    re.IGNORECASE,
)
_GAINS = re.compile(r"utilit|pay-?off|\bgains?\b|profit|reward", re.IGNORECASE)
_WORDS = re.compile(r"[^\W\d_]+([-/ _][^\W\d_]+)*")


def read_losses(source: str | PathLike[str], given: Any = (), latex: bool = False) -> tuple[Losses, Given]:
    """The table, and the assumptions. A name in those stands for a number, however much it looks like a word."""
    _, conditions = read_under([], given, latex=latex)
    symbols = all_of(conditions).symbols
    rows = read_sheet(source)
    while rows and sum(map(bool, rows[0].cells)) < 2:  # a title
        del rows[0]
    while len(rows) > 3 and not any(rows[-1].cells[1:]) and re.search(r"^[#`]|:|\.$|( \S+){4}", rows[-1].cells[0]):
        del rows[-1]  # a note, and not an action whose losses were forgotten
    if not (2 < len(rows) <= MAX_SIDE + 1 and 2 < len(rows[0].cells) <= MAX_SIDE + 1):
        raise InputError(
            f"a loss table needs a header of 2 to {MAX_SIDE} regions, then a row for each of 2 to {MAX_SIDE} actions"
        )
    header, *body = rows
    regions, actions = _regions(header), [row.cells[0] for row in body]
    if any(map(_ACTION.match, regions)) and not any(map(_ACTION.match, actions)):
        raise InputError(f"line {header.line} seems to name actions: put the actions down, and the regions across")
    for names, kind, lines in ((regions, "region", [header] * len(regions)), (actions, "action", body)):
        for at, (name, row) in enumerate(zip(names, lines, strict=True)):
            if _EXTRA.fullmatch(name):
                advice = "keep only the actions' names, in the first column, and their losses"
                raise InputError(f"line {row.line}: {name} does not look like the name of one {kind}; {advice}")
            if _PROBABILITY.fullmatch(name):
                advice = 'keep only losses in the table, and give a probability as an assumption, such as "P1 == 0.3"'
                raise InputError(f"line {row.line}: {name} looks like probabilities, not like one {kind}; {advice}")
            if not name or name in names[:at]:
                problem = f"{name} is there twice" if name else "one has none"
                raise InputError(f"line {row.line}: each {kind} needs a name of its own, but {problem}")
    columns = [(header, name, [row.cells[at] for row in body]) for at, name in enumerate(regions, 1)]
    for row, name, cells in (*columns, *((row, row.cells[0], row.cells[1:]) for row in body)):
        if _is_text(cells, symbols):
            raise InputError(
                f"line {row.line}: {name} holds words ({', '.join(cells[:3])}), not losses; "
                f'remove it or, if they are symbols, say so in an assumption such as "{cells[0]} > 0"'
            )
    marks = decimal_marks(cell for row in body for cell in row.cells[1:])
    losses, parameters = {}, _parameters(regions) or {"theta"} - symbols
    for row in body:
        cells_read = [_loss(row, at, marks, given, latex) for at in range(1, len(row.cells))]
        losses[row.cells[0]] = tuple(loss for loss, _ in cells_read)
        conditions = extended(conditions, *(each for _, own in cells_read for each in own))
        for name in sorted(parameters & {name for loss, _ in cells_read for name in loss.symbols}):
            raise InputError(
                f"line {row.line}: a loss depends on the parameter {name}, but it must be constant in its region; "
                "give its posterior mean there a name of its own"
            )
    return Losses(tuple(regions), losses), conditions


def _parameters(regions: Sequence[str]) -> set[str]:
    """What the headings restrict: of the symbols that all their relations share, theta or else the first."""
    relations = []
    for region in regions:
        with suppress(InputError):  # a heading may be any words
            text = re.sub(r"(?<![<>=!])=(?!=)", "=" if "\\" in region else "==", region.rpartition(":")[2])
            relations.append(read_statement(text, latex="\\" in text))
    shared = frozenset.intersection(*(each.symbols for each in relations)) if relations else frozenset()
    if "theta" in shared or len(shared) < 2:
        return set(shared & {"theta"} or shared)
    return {next(part.value for part in relations[0].walk() if part.op == "sym" and part.value in shared)}


def _is_text(cells: Sequence[str], symbols: Container[str]) -> bool:
    """Whether every cell is made of letters alone, and some would be read as a symbol with a word for its name."""
    if not all(map(_WORDS.fullmatch, cells)):
        return False
    names = (name for cell in cells for name in re.split("[-/ ]", cell) if name not in symbols)
    stems = (name.partition("_")[0] for name in names)
    return any(len(stem) > 1 and stem not in LETTERS.values() for stem in stems)


def _regions(header: Row) -> list[str]:
    corner, *regions = header.cells
    if _GAINS.search(corner):
        raise InputError(f"line {header.line}: {corner} suggests gains, but the table must hold losses; negate them")
    if _CORNER.match(corner) and not _ACTION.match(corner):
        return regions
    if _ACTION.match(corner) or any(re.fullmatch(r"[-+.,/\d]+", region) for region in regions):
        raise InputError(
            f"line {header.line} looks like an action's losses, but the first row must name the regions; "
            'if it does, start it with "action"'
        )
    return regions if regions[-1] else header.cells[:-1]  # R writes no corner cell


def _loss(row: Row, at: int, marks: str, given: Any, latex: bool) -> tuple[Formula, Given]:
    text = row.cells[at]
    try:
        if not text.strip("-–—"):
            raise InputError("the cell is empty; write 0 for no loss")
        formula = with_decimal_points(text, marks)
        (loss,), conditions = read_under([formula], given, latex=latex or "\\" in text, given_in_latex=latex)
        if NO_NUMBER.fullmatch(text) or infinity(read_term(loss)):
            raise InputError(f"{text} is no loss; write a finite number or a formula")
        check_no_range(loss)
        return loss, conditions
    except InputError as error:
        raise InputError(f"line {row.line}, cell {at + 1}: {error}") from None
