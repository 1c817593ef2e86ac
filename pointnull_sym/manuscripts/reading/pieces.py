"""Cuts a formula, outside its brackets, into runs of terms and the signs and words that may part them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pointnull_sym.formula.latex import vocabulary
from pointnull_sym.formula.latex.tex import BRACES, Tex, spelled
from pointnull_sym.formula.names import LETTERS
from pointnull_sym.manuscripts.reading.groups import closing, nesting, outside
from pointnull_sym.manuscripts.reading.numbers import UNIT
from pointnull_sym.manuscripts.reading.signs import ACRONYMS

_RELATIONS = {sign: meaning for sign, (kind, meaning) in vocabulary.SIGNS.items() if kind in ("RELATION", "IN")}
_RELATIONS |= {
    sign: meaning
    for meaning, *signs in map(
        str.split,
        r""":= \coloneqq \triangleq \equiv ≔ ≡
        =: \eqqcolon
        required \required
        approx \approx \doteq \simeq \approxeq \cong ≈
        propto \propto \varpropto ∝
        ~ \sim ∼
        order \asymp \ll \gg \lesssim \gtrsim \succ \prec \succeq \preceq
        set \subset \subseteq \supset \supseteq \perp
        to \mapsto \rightsquigarrow \leftarrow \gets""".splitlines(),
    )
    for sign in signs
}
_PAIRS = {
    (":", "="): ":=",
    ("=", ":"): "=:",
    ("<", "="): "<=",
    (">", "="): ">=",
    ("=", "="): "==",
    (r"\not", "="): "!=",
}
_ARROWS = {sign for sign, (kind, _) in vocabulary.SIGNS.items() if kind == "IMPLIES"} | {r"\therefore"}
_OVER_DIGITS = (r"\overline", r"\bar", r"\dot", r"\underbrace", r"\overbrace")  # as in a recurring decimal
_LAYOUT = ("\\\\", "&", r"\quad")
OPERATORS = ("+", "-", r"\cdot", r"\times", "*", "/", r"\pm", r"\mp")
CONDITION = re.compile(
    r"\b(if|for|at$|when\w*|where|provided|with|unless|assuming|given|under|such that|s\.t|subject)\b"
)
_LINKING = re.compile(
    r"(and|or|as|so|then|thus|hence|since|because|by|but|i\.e|e\.g|vs|versus|against|i\.?i\.?d|independent\w*|otherwise"
    r"|iff|a\.s)\.?"
)


class Piece(NamedTuple):
    """What stands outside all brackets: a run of a term, or a sign that may part two."""

    kind: str  # term, relation, row, gap, stop, arrow, words or colon
    tokens: list[Tex]
    value: str = ""


def pieces_of(items: list[Tex]) -> list[Piece]:
    return _unconditioned(list(_pieces(items)))


def _pieces(items: list[Tex]) -> Iterator[Piece]:
    place = 0
    while place < len(items):
        token, last = items[place], place
        text, following = token.text, items[place + 1].text if place + 1 < len(items) else ""
        if (text, following) in _PAIRS and not items[place + 1].spaced:
            last += 1
            yield Piece("relation", items[place : last + 1], _PAIRS[text, following])
        elif text in _RELATIONS:
            yield Piece("relation", [token], _RELATIONS[text])
        elif text in (r"\text", r"\mathrm") and following == "{":
            last = closing(items, place + 1)
            words, before = items[place : last + 1], items[place - 1].text if place else ""
            is_heading = before in ("", "\\\\") and spelled(items[last + 1 : last + 3]).replace(" ", "") == "&="
            is_side = is_heading and not spelled(words[2:]).strip().startswith("(")  # as in \text{the odds} &= ...
            yield from _words(words, before, items[last + 1 + is_side : last + 2 + is_side])
        elif text in ("^", "_", r"\frac") and following:
            last = _group_end(items, place + 1)
            yield Piece("term", items[place : last + 1])
        elif text in (",", ";", r"\vdots") or (
            text == "." and not following.isdigit() and following not in _OVER_DIGITS
        ):
            yield Piece("stop", [token], text)
        elif text == "(" and _is_condition(items, place):
            last = closing(items, place)
            yield Piece("words", [token], "for")
            yield from _pieces(items[place + 1 : last])
        else:
            last = _group_end(items, place)
            if last > place and text != "{" and not _has_environment(items[place:last]):
                yield Piece("term", [each for each in items[place : last + 1] if each.text not in _LAYOUT])
                place = last + 1
                continue
            kinds = {"\\\\": "row", "&": "gap", r"\quad": "gap", ":": "colon", r"\forall": "words"}
            kind = "arrow" if text in _ARROWS else kinds.get(text, "term")
            yield Piece(kind, items[place : last + 1], "for" if text == r"\forall" else "")
        place = last + 1


def _is_condition(items: list[Tex], opener: int) -> bool:
    """Whether a bracket stands apart at the end of a clause and holds a relation, as in "... (i = 1, ..., n)"."""
    if not opener or items[opener - 1].text not in (r"\quad", "&"):
        return False
    last = closing(items, opener)
    inside = [items[place].text for place in outside(items, opener + 1, last)]
    is_last = spelled(items[last + 1 : last + 2]).strip() in ("", ".", ",", ";", "\\\\")
    return is_last and items[last].text == ")" and r"\text" not in inside and any(each in _RELATIONS for each in inside)


def _has_environment(items: list[Tex]) -> bool:
    return any(each.text.startswith(r"\begin") for each in items)


def _group_end(items: list[Tex], first: int) -> int:
    """A bracket that its author never closed ends where a row starts with a relation."""
    last, braces = closing(items, first), 0
    for place in range(first, last - 2):
        braces += BRACES.get(items[place].text, nesting(items[place].text) if len(items[place].text) > 8 else 0)
        if not braces and [each.text for each in items[place : place + 3]] == ["\\\\", "&", "="]:
            return place - 1
    return last


def _words(items: list[Tex], before: str, after: list[Tex]) -> Iterator[Piece]:
    """Text is a term if it names something. A condition may hold formulas between dollar signs."""
    inner = items[2:-1]
    dollars = [place for place, each in enumerate(inner) if each.text in ("$", r"\(", r"\)")]
    words = spelled(inner[: dollars[0]] if dollars else inner).strip(" ,;:").lower()
    is_linking = bool(CONDITION.match(words.lstrip("(")) or _LINKING.fullmatch(words))
    following = after[0].text if after else ""
    is_operand = following in (*OPERATORS, *_RELATIONS, "(", "[", "_", "^") or before in (*OPERATORS, *_RELATIONS)
    is_between = r"\quad" in (before, following) or (before.isalnum() and (following.isalnum() or following in LETTERS))
    is_linking &= spelled(inner) not in ACRONYMS or is_between
    is_name = re.fullmatch(r"[a-z0-9-]+\.?", words) and not (before in ("&", r"\quad") and following in ("", "\\\\"))
    is_label = spelled(inner).rstrip(" ~\\").endswith(":") and before in ("", "\\\\", "&") and not dollars
    if not words.strip(".") or (is_label and not is_linking):
        yield Piece("gap", items[:1])
    elif not (is_linking or dollars) and (is_operand or is_name or (before.isdigit() and UNIT.match(words))):
        yield Piece("term", items)
    else:
        yield Piece("words", items[:1], words)
        if following in _RELATIONS and not dollars and re.fullmatch(r"(for|if|when|where)( all)? [a-z]", words):
            yield Piece("term", [each for each in inner if each.text.isalpha()][-1:])  # as in \text{for x} > 0
    if dollars[1:] and CONDITION.search(words):
        yield from _pieces(inner[dollars[0] + 1 : dollars[1]])
        yield from _words([*items[:2], *inner[dollars[1] + 1 :], items[-1]], "", after)


def _unconditioned(pieces: list[Piece]) -> list[Piece]:
    """In "theta | X = x ~ D" the equals sign and any comma belong to the left side."""
    bar = None
    for place, piece in enumerate(pieces):
        if piece.tokens[0].text in ("|", r"\mid") and bar is None:
            bar = place
        elif piece.value == "~" and bar is not None:
            pieces[bar:place] = [
                each if each.kind == "gap" else Piece("term", each.tokens) for each in pieces[bar:place]
            ]
        if piece.kind in ("row", "words", "arrow") or piece.value == "~" or piece.tokens[0].text == r"\quad":
            bar = None
    return pieces
