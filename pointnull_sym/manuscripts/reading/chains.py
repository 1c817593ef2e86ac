"""Cuts a formula into chains of sides and relation signs, before any side is read."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from pointnull_sym.formula.latex import vocabulary
from pointnull_sym.formula.latex.tex import Tex, spelled
from pointnull_sym.manuscripts.formats.passages import Maths
from pointnull_sym.manuscripts.reading.pieces import CONDITION, OPERATORS, Piece, pieces_of
from pointnull_sym.manuscripts.reading.remarks import ADRIFT
from pointnull_sym.manuscripts.reading.spacing import EQUATION_NUMBER
from pointnull_sym.manuscripts.reading.typography import tidied

_RULED_TABLE = re.compile(r"\\begin ?\{array\} ?\{[^{}]*\|")
_GOES_ON = ("+", r"\times", r"\cdot")
_ITEM = re.compile(r"\( ?([0-9A-Z][0-9.]*[a-z]?|[a-z]|[ivx]+|\*+|\\ast|\\star) ?\)")  # the number before an equation


class Sign(NamedTuple):
    kind: str  # a relation of the tree, "in", or another meaning in _RELATIONS
    start: int
    end: int
    written: str = ""


class Side(NamedTuple):
    tokens: list[Tex]
    start: int
    end: int


@dataclass(eq=False)
class Chain:
    """Sides with a sign between each two. `lead` is how it is joined to what stands before it in its formula."""

    maths: Maths
    lead: str = ""  # "condition", "arrow", "label" (after H_0:), "aside" (later in a row), or "" for a new row
    word: str = ""  # that leads a condition, such as "for" or "where"; or "iff" for a double arrow
    row: int = 0
    sides: list[Side] = field(default_factory=list)
    signs: list[Sign] = field(default_factory=list)
    label: list[Tex] = field(default_factory=list)  # such as H_0, before a colon
    continued: bool = False  # its first side is the last one of the display before
    has_rival: bool = False  # another equation or a case follows it in its last row


def chains(maths: Maths, before: Chain | None = None) -> list[Chain]:
    """`before` is the last chain of the display before, which this one may carry on.

    A formula that starts with a term and no relation gives a chain of one side.
    """
    found = _Layout(maths, pieces_of(tidied(maths.body, maths.end))).chains(before)
    if _RULED_TABLE.match(spelled(maths.body).strip()):  # its other columns are no factors
        for side in (side for chain in found for side in chain.sides[1:] if side.tokens):
            side.tokens.append(Tex(ADRIFT, side.start))
    return found


def _goes_on(row: list[Piece]) -> bool:
    """Whether it starts with a sign that joins it to what stands above. A minus may also start an equation."""
    sign = row[0].tokens[0].text if row else ""
    return sign in _GOES_ON or (sign == "-" and all(each.kind != "relation" for each in row))


def _is_number(row: list[Piece]) -> bool:
    written = spelled(each for piece in row[:12] if piece.kind != "gap" for each in piece.tokens[:20])
    return bool(EQUATION_NUMBER.fullmatch(written.strip()))


class _Layout:
    def __init__(self, maths: Maths, pieces: list[Piece]) -> None:
        self.maths, self.pieces = maths, pieces
        self.offsets = sorted({each.at for each in maths.body} | {maths.end})
        self.found: list[Chain] = []
        self.closed: set[Chain] = set()  # the same, to look up
        self.chain: Chain | None = None  # that is open
        self.main: Chain | None = None  # the last one that began a row
        self.label: list[Tex] = []
        self.side: list[Tex] = []
        self.lead, self.word, self.row = "", "", 0
        self.in_row = False  # whether the row has had a term or a relation yet
        self.has_rival = False  # whether another equation or a case has followed the main chain since its last side
        self.in_remark = False  # after words that give a reason, up to the end of the row

    def chains(self, before: Chain | None) -> list[Chain]:
        if [each.tokens[0].text for each in self.pieces[:1]] == [r"\dots"]:  # it stands for the display before
            del self.pieces[0]
        first = next((each for each in self.pieces if each.kind not in ("gap", "row")), None)
        sides = [side for side in before.sides if side.tokens] if before else []
        if before and first and (first.kind == "relation" or (sides and not before.sides[-1].tokens)):
            self.chain = self.main = Chain(self.maths, sides=sides[-1:], continued=True)
            if first.kind == "relation":
                self.side = self.chain.sides.pop().tokens if sides else []
            else:
                self.chain.signs.append(before.signs.pop())
                before.sides.pop()
        elif before and before.signs and first and first.tokens[0].text in _GOES_ON:
            last = before.sides[-1]
            last.tokens.append(Tex(ADRIFT, last.start))
        for place, piece in enumerate(self.pieces):
            if piece.kind == "row" or not self.in_remark:
                getattr(self, piece.kind if piece.kind != "row" else "new_row")(piece, place)
        self.close()
        if self.main:
            self.main.has_rival = self.has_rival
        if self.found and self.found[0].continued and before:
            if before.has_rival and self.found[0].sides[1:]:
                self.found[0].sides[1].tokens.append(Tex(ADRIFT, self.found[0].sides[1].start))
            self.found[0].sides[0] = next((side for side in reversed(before.sides) if side.tokens), before.sides[-1])
        return self.found

    def after(self, offset: int) -> int:
        return self.offsets[min(bisect_right(self.offsets, offset), len(self.offsets) - 1)]

    def ahead(self, place: int, *ends: str) -> list[Piece]:
        """The pieces after this one, up to the next of some kinds, without the gaps that lead them."""
        found: list[Piece] = []
        for piece in self.pieces[place + 1 : place + 400]:
            if piece.kind in ends and (found or piece.kind not in ("gap", "row")):
                break
            if found or piece.kind not in ("gap", "row"):
                found.append(piece)
        return found

    @property
    def is_unfinished(self) -> bool:
        is_script = [each.text for each in self.side[-2:-1]] in (["^"], ["_"])  # as the star of x^* is
        return bool(self.side[-1].text in OPERATORS and not is_script if self.side else self.chain)

    def end_side(self, default: int) -> None:
        assert self.chain
        places = [each.at for each in self.side]
        self.chain.sides.append(
            Side(self.side, min(places), self.after(max(places))) if places else Side([], default, default)
        )
        self.side = []

    def close(self, lead: str = "", word: str = "") -> None:
        if self.chain and (self.chain.signs or (self.side and not self.found)):
            self.end_side(self.chain.signs[-1].end if self.chain.signs else self.maths.end)
            if self.chain not in self.closed:
                self.closed.add(self.chain)
                self.found.append(self.chain)
        if self.chain and self.chain.lead == "aside" and [each.kind for each in self.chain.signs] == ["=="]:
            self.has_rival = True
        self.chain, self.side, self.lead, self.word = None, [], lead, word

    def part(self) -> None:
        """Another statement follows in the row. After a condition it is another."""
        self.close(*((self.lead, self.word) if self.lead in ("condition", "label") else ("aside", "")))

    def open(self) -> Chain:
        if self.chain is None:
            self.chain = Chain(self.maths, self.lead, self.word, self.row, label=self.label)
            if not self.in_row or self.lead == "arrow":
                self.main, self.has_rival = self.chain, False
        self.in_row = True
        return self.chain

    def term(self, piece: Piece, place: int) -> None:
        is_apart = [each.tokens[0].text for each in self.pieces[place + 1 : place + 2]] == [r"\quad"]
        if is_apart and self.chain is None and _ITEM.fullmatch(spelled(piece.tokens).strip()):
            return
        self.open()
        self.side += piece.tokens

    def relation(self, piece: Piece, _: int) -> None:
        sign = Sign(piece.value, piece.tokens[0].at, self.after(piece.tokens[-1].at), piece.tokens[0].text)
        if self.chain is None and self.main and self.main.signs and self.lead != "arrow":
            self.chain, self.in_row = self.main, True
            self.side = [Tex(ADRIFT, piece.tokens[-1].at)] if self.has_rival else []
            self.has_rival = False
        elif self.side or not (self.chain and self.chain.signs):
            self.open()
            self.end_side(sign.start)
        else:
            return  # the sign that ended a row is repeated
        assert self.chain
        self.chain.signs.append(sign)

    def new_row(self, _: Piece, place: int) -> None:
        row = self.ahead(place, "row", "words", "arrow")
        self.row, self.in_row, self.in_remark = self.row + 1, False, False
        if self.chain is not self.main and not self.is_unfinished and _goes_on(row):
            self.resume()
        if self.chain is None or not row:
            self.close(*((self.lead, self.word) if self.lead == "arrow" else ()))
            return
        has_relation = any(each.kind == "relation" for each in row)
        is_indented = self.pieces[place + 1].kind == "gap"
        is_flush = has_relation and [each.kind for each in self.pieces[:2]] == ["gap", "term"]  # as is the first row
        leads_on = row[0].tokens[0].text in OPERATORS and (
            (is_indented and not is_flush) or row[0].tokens[0].text != "-"
        )
        if _is_number(row) and self.pieces[place + 1].tokens[0].text == r"\quad" and not self.is_unfinished:
            self.in_remark = True
        elif self.chain is not self.main and (row[0].kind == "relation" or leads_on) and not self.is_unfinished:
            self.close()
        elif self.is_unfinished or leads_on or row[0].kind == "relation":
            self.in_row = True
        elif has_relation:
            self.close()

    def resume(self) -> None:
        """A row seems to carry a sum or a product on, after a remark or a condition has closed its chain."""
        self.close()
        if self.main and self.main.signs and self.main.sides[-1].tokens:
            last = self.main.sides.pop()
            self.chain, self.side = self.main, [*last.tokens, Tex(ADRIFT, last.start)]

    def gap(self, _: Piece, place: int) -> None:
        rest = self.ahead(place, "row", "gap", "words", "arrow")
        if self.in_row and self.side and not self.is_unfinished and self.ends_with_number(place):
            self.in_remark = True
            return
        if not (self.chain and self.chain.signs and self.in_row and rest) or self.is_unfinished:
            return
        if self.pieces[place - 1].kind in ("row", "gap") or rest[0].kind != "term":
            return
        written = spelled(each for piece in rest for each in piece.tokens).strip()
        row = self.ahead(place, "row", "words", "arrow")
        is_column = self.pieces[place].tokens[0].text == "&" == self.pieces[place + 1].tokens[0].text
        if rest[0].tokens[0].text in OPERATORS and not any(each.kind == "relation" for each in rest):
            return
        if any(each.kind == "relation" for each in row):
            self.part()
        elif EQUATION_NUMBER.fullmatch(written) or is_column or r"\text" in written or "ref" in written:
            self.close()
            self.in_remark = True

    def ends_with_number(self, gap: int) -> bool:
        """Whether all that is left of the row is the number of its equation."""
        return _is_number(list(takewhile(lambda each: each.kind != "row", self.pieces[gap : gap + 12])))

    def stop(self, piece: Piece, place: int) -> None:
        if piece.value == "," and self.is_in_list(place):
            self.side += piece.tokens
        elif self.chain:
            self.part()

    def is_in_list(self, comma: int) -> bool:
        """As the commas are in "a, b > 0" and in "i = 1, 2, ..., n"."""
        following = self.pieces[comma + 1].kind if comma + 1 < len(self.pieces) else "row"
        if self.chain is None or following != "term":
            return False
        rest = self.ahead(comma, "row", "words", "arrow")
        if not (self.chain.signs and any(each.kind == "relation" for each in rest)):
            return True
        has_dots = any(each.text == r"\dots" for each in (*self.side[-1:], *(each.tokens[0] for each in rest[:5])))
        return has_dots and all(each.text.isdigit() or each.text in (",", r"\dots") for each in self.side)

    def arrow(self, piece: Piece, _: int) -> None:
        is_double = vocabulary.SIGNS.get(piece.tokens[0].text, ("", ""))[1] == "Equivalent"
        self.close("arrow", "iff" if is_double else "")

    def colon(self, _: Piece, place: int) -> None:
        if self.side and any(each.tokens[0].text.isdigit() for each in self.pieces[place + 1 : place + 2]):
            self.side.append(Tex(ADRIFT, self.side[-1].at))  # it may be a ratio
        self.label = self.side
        self.close("label" if self.chain and not self.chain.signs and self.lead != "condition" else "aside")

    def words(self, piece: Piece, _: int) -> None:
        if piece.value == "if and only if":
            self.close("arrow", "iff")
        elif condition := CONDITION.search(piece.value):
            self.close("condition", condition[1])
            self.has_rival |= condition[1] in ("if", "for", "when", "with")
        elif piece.value in ("so", "then", "thus", "hence", "iff", "i.e."):
            self.close("arrow", "iff" if piece.value == "iff" else "")
        elif piece.value in ("and", "or", "vs", "vs.", "versus", "against"):
            self.part()
        elif self.in_row:
            self.close("condition", "since")
