"""Splits a display into its statements: rows are joined or parted, and conditions and punctuation are set aside."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations, dropwhile, pairwise, product
from typing import NamedTuple

from lark import Token

from pointnull_sym.formula.latex import idioms
from pointnull_sym.formula.latex.brackets import OPERAND_ENDS, token, with_outside
from pointnull_sym.formula.latex.tex import Unreadable
from pointnull_sym.formula.names import Name

_VERBS = frozenset(("RELATION", "IN", "IMPLIES"))
_JOINERS = _VERBS | {"SIGN", "TIMES", "SLASH", "AND", "OR"}
_SPACING = frozenset(("GAP", "AMPERSAND", "ROW"))
_PUNCTUATION = frozenset(("COMMA", "STOP", "MID"))
_NOT_OPERANDS = _JOINERS | _SPACING | _PUNCTUATION | {"FOR", "CLOSE", "RIGHT", "END", "OTHERWISE", "DIFFERENTIAL"}

DEFINING_WORDS = ("where", "with")
_UNIVERSAL_WORDS = (r"\forall", "for all", "for any", "for each", "for every")

Signs = list[Token]


class Proviso(NamedTuple):
    """A condition that follows a claim."""

    signs: Signs
    word: Token  # that leads its list, such as "for" or "where"

    @property
    def quantified(self) -> list[Name]:
        """The names that it says "for all" of: x in x > a and in a < x < b."""
        names = []
        for piece in split(self.signs, "COMMA") if self.word in _UNIVERSAL_WORDS else ():
            sides = split(split(split(piece, "AND")[0], "IN")[0], "RELATION")
            subjects = [sign for side in sides[1:-1] or sides for sign in side if sign.type == "NAME"]
            names += [sign.value for sign in (subjects if sides[2:] else subjects[:1])]
        return names


@dataclass
class Assertion:
    """Parts that stand side by side on a line, set apart by \\quad, and the conditions written after them."""

    parts: list[Signs] = field(default_factory=lambda: [[]])
    conditions: list[Proviso] = field(default_factory=list)
    stopped: bool = False  # its last row ended in punctuation


def statements(signs: Signs, one_equation: bool = False) -> list[Assertion]:
    """`one_equation` says that every row continues the first, as in multline."""
    found: list[Assertion] = []
    latest: dict[int, Assertion] = {}  # by column
    for row in split(_tidied(signs), "ROW"):
        cells = list(_cells(row))
        for column, cell in cells:
            before = latest[column] if column in latest and column == cells[0][0] else found[-1] if found else None
            words = [sign for sign in cell if sign.type not in _SPACING]
            if found and found[-1].conditions:
                _check_after_conditions(found[-1], words)
            beside = column > cells[0][0] and not _is_condition(words[0])
            if beside:
                before = latest.get(column) if words[0].type in _JOINERS else None
            if before is None or not ((one_equation and not before.stopped) or _continues(before, cell, words)):
                from_first_word = dropwhile(lambda sign: sign.type in _SPACING, cell)
                if beside and not any(sign.type == "AMPERSAND" for sign in from_first_word):
                    found[-1].parts.append([])  # an aside, as in "a &= b && x > 0"
                    _extend(found[-1], cell)
                    continue
                found.append(before := Assertion())
            latest[column] = before
            _extend(before, cell)
    for statement in found:
        if not all((*statement.parts, *(each.signs for each in statement.conditions))):
            at = next((sign.start_pos for part in statement.parts for sign in part), signs[-1].start_pos)
            raise Unreadable("a formula is missing before or after a condition or a punctuation mark", at or 0)
        _state_limit(statement)
        _check_scopes(statement)
    return found


def _names(signs: Signs) -> set[Name]:
    return {sign.value for sign in signs if sign.type == "NAME"}


def _check_scopes(statement: Assertion) -> None:
    """A comma may bind more tightly than an implication or a quantifier, and so may a closing "for all"."""
    advice = r"use \text{and} and brackets, or put \text{for} before a condition"
    pieces = [(part, piece) for part in statement.parts for piece in split(part, "COMMA") if piece]
    arrows = {id(piece) for _, piece in pieces if split(piece, "IMPLIES")[1:] and piece[0].type != "QUANTIFIER"}
    has_scope = arrows or any(piece[0].type == "QUANTIFIER" for _, piece in pieces)
    for (part, first), (other, second) in combinations(pieces if has_scope else (), 2):
        if first[0].type == "QUANTIFIER":
            is_unclear = second[0].type != "QUANTIFIER" and _names(first[:2]) & _names(second)
        else:
            may_join = id(second) in arrows if id(first) not in arrows else id(second) not in arrows and part is other
            is_unclear = may_join and _names(first) & _names(second)
        if is_unclear:
            raise Unreadable(f"it is not clear what the comma before this joins; {advice}", second[0].start_pos or 0)
    for condition in (each for each in statement.conditions if split(each.signs, "IMPLIES")[1:]):
        problem = r"the arrow after this may end the condition; use brackets, and \forall x\colon before a statement"
        raise Unreadable(problem, condition.word.start_pos or 0)
    for (_, piece), condition in product(pieces, statement.conditions):
        if piece[0].type == "QUANTIFIER":
            is_crossed = piece[0].value == "Exists" and condition.quantified
            if is_crossed or _names(piece[:2]) & _names(condition.signs):
                problem = r"this may belong inside the quantifier; put it there, as in \forall x > 0\colon"
                raise Unreadable(problem, condition.word.start_pos or 0)
    left, *others = split(statement.parts[-1], "IMPLIES")
    for condition in statement.conditions if others and statement.parts[-1][len(left)].value != "Implies" else ():
        if set(condition.quantified) - _names(left):
            problem = r"this may belong to the last side alone; put \forall x\colon before what it governs, in brackets"
            raise Unreadable(problem, condition.word.start_pos or 0)


def _check_after_conditions(before: Assertion, words: Signs) -> None:
    """A list of conditions that runs on into the next row must not turn into a claim."""
    names = {sign.value for part in before.parts for sign in part if sign.type == "NAME"}
    names.update(sign.value for each in before.conditions for sign in each.signs[1:] if sign.type == "NAME")
    gives_name = words[0].type == "NAME" and words[0].value in names and [each.value for each in words[1:2]] == ["=="]
    if words[0].type == "AND" or (gives_name and before.conditions[-1].word in DEFINING_WORDS):
        advice = r"start it with \text{where} if it is a condition, or give a claim its own display"
        raise Unreadable(f"this row may continue the conditions above it; {advice}", words[0].start_pos or 0)


def _state_limit(statement: Assertion) -> None:
    """A chain that ends in an arrow, with a condition such as n \\to \\infty, ends in a limit."""

    def relations(signs: Signs) -> list[int]:
        return [at for at, (sign, outside) in enumerate(with_outside(signs)) if outside and sign.type in _VERBS]

    def is_approach(signs: Signs) -> bool:
        return [signs[at].value in idioms.ARROWS for at in relations(signs)] == [True]

    aside = statement.parts[-1]
    if statement.parts[1:] and aside[0] == "(" and not relations(aside) and is_approach(aside[1:-1]):
        statement.parts.pop()  # as in "B \to 1 \quad (n \to \infty)"
        statement.conditions.append(Proviso(aside[1:-1], aside[0]))
    approaches = [each for each in statement.conditions if is_approach(each.signs)]
    chain = statement.parts[-1]
    places = [-1, *relations(chain)]
    if len(approaches) == 1 and places[1:] and chain[places[-1]].value == "to":
        before, arrow = places[-2:]
        if before < 0 or chain[before].type == "RELATION":
            statement.conditions.remove(approaches[0])
            stated = idioms.limit(chain[before + 1 : arrow], chain[arrow], approaches[0].signs) + chain[arrow + 1 :]
            statement.parts[-1:] = [stated] if before < 0 else [chain[:arrow], stated]


def _is_condition(sign: Token) -> bool:
    return sign.type == "FOR"


def split(signs: Signs, kind: str) -> list[Signs]:
    """At each sign of that kind which stands outside all brackets."""
    parts: list[Signs] = [[]]
    for sign, outside in with_outside(signs):
        if outside and sign.type == kind:
            parts.append([])
        else:
            parts[-1].append(sign)
    return parts


def _tidied(signs: Signs) -> Signs:
    """Without equation numbers typed by hand, or the spacing and punctuation inside brackets and cases."""
    out: Signs = []
    inside: list[str] = []
    for sign, following in pairwise([*signs, token("ROW", "", 0)]):
        if sign.type in ("AMPERSAND", "ROW", "END", "FOR", "AND", "OR") and inside[-1:] == ["CASES"]:
            while out[-1].type in ("COMMA", "STOP", "MID") or (sign.type == "END" and out[-1].type == "ROW"):
                out.pop()
        elif sign.type in ("AND", "OR") and any(each.type == "COMMA" for each in out[-2:]):
            while out and out[-1].type in ("COMMA", "GAP"):
                out.pop()
        if sign.type in ("CLOSE", "RIGHT", "END"):
            inside.pop()
        if sign.type == "QUANTIFIER" and sign.value == "ForAll" and not inside and _follows_claim(out):
            sign = token("FOR", sign, sign.start_pos, "for")
        if sign.type == "GAP" and inside and out[-1].type in OPERAND_ENDS and following.type not in _NOT_OPERANDS:
            out.append(token("COMMA", sign, sign.start_pos, ","))  # a wide gap is never a product
        elif not (inside and sign.type in _SPACING) or (inside[-1] == "CASES" and sign.type != "GAP"):
            out.append(sign)
        if sign.type in ("OPEN", "LEFT", "CASES"):
            inside.append(sign.type)
        if following.type == "ROW" and [each.type for each in out[-4:]] == ["GAP", "OPEN", "NUMBER", "CLOSE"]:
            del out[-4:]
    return out


def _follows_claim(out: Signs) -> bool:
    last = next((sign for sign in reversed(out) if sign.type not in _SPACING), None)
    return last is not None and last.type in OPERAND_ENDS | {"COMMA"}


def _cells(row: Signs) -> Iterator[tuple[int, Signs]]:
    """An alignment's columns come in pairs, but eqnarray's a & = & b is one cell."""
    cell: Signs = []
    count = 0
    for sign, outside in with_outside(row):
        if outside and sign.type == "AMPERSAND":
            words = [each for each in cell[-3:] if each.type != "GAP"]
            unfinished = count == 1 and words and words[-1].type in _JOINERS
            if unfinished:
                continue
            if count % 2:
                if any(each.type not in _SPACING for each in cell):
                    yield count // 2, cell
                cell, count = [], count + 1
                continue
            count += 1
        cell.append(sign)
    if any(each.type not in _SPACING for each in cell):
        yield count // 2, cell


def _has_verb(signs: Signs) -> bool:
    return any(outside and sign.type in _VERBS for sign, outside in with_outside(signs))


def _continues(before: Assertion, cell: Signs, words: Signs) -> bool:
    """Whether a row carries on the statement above it."""
    first, previous = words[0], before.parts[-1]
    if first.type in (_JOINERS - {"SIGN"}) | _PUNCTUATION or _is_condition(first) or not previous:
        return True
    if before.stopped:
        return False
    claim = split(words, "FOR")[0]
    if previous[-1].type in _JOINERS or not _has_verb(claim) or not _has_verb(previous):
        return True
    if first.type != "SIGN" or (cell[0] is first and any(sign.type == "AMPERSAND" for sign in cell)):
        return False
    if cell[0].type == "GAP" or cell[1].type == "GAP":
        return True
    advice = r"indent it with \quad if it continues, or end the row above with a comma if not"
    raise Unreadable(f"this row may continue the one above or start a new equation; {advice}", first.start_pos or 0)


def _extend(statement: Assertion, cell: Signs) -> None:
    claim, *conditions = split([sign for part in split(cell, "AMPERSAND") for sign in part], "FOR")
    words = [sign for sign in cell if sign.type not in _SPACING]
    statement.stopped = words[-1].type in _PUNCTUATION
    chunks, beside = list(filter(None, split(claim, "GAP"))), list[Signs]()
    if chunks and statement.parts[1:] and statement.parts[-1] and chunks[0][0].type in _JOINERS:
        # The row continues the chain, and not a bound that was written beside it.
        statement.parts, beside = statement.parts[:1], statement.parts[1:]
        if any(sign.value == "==" for part in beside for sign in part):
            raise Unreadable("it is not clear which equation this row continues", chunks[0][0].start_pos or 0)
    for place, chunk in enumerate(chunks):
        last = statement.parts[-1]
        joined = not place or not last or last[-1].type in _JOINERS | {"COLON"} or chunk[0].type in _JOINERS
        if place and chunk[0].type == "SIGN" and last and last[-1].type not in _JOINERS:
            joined = last[-1].type not in _PUNCTUATION  # "a = 0, \quad -b = c" is two equations
            if joined and _has_verb(last) and _has_verb(chunk):
                problem = "this may continue the equation or start another; close the gap, or put a comma before it"
                raise Unreadable(problem, chunk[0].start_pos or 0)
        if chunk[0].type in _PUNCTUATION:
            chunk, joined = chunk[1:], False
        if joined:
            statement.parts[-1] = _stripped(last) + chunk if last and last[-1].type in _PUNCTUATION else last + chunk
        elif chunk:
            statement.parts.append(chunk)
    statement.parts = [_stripped(part) for part in statement.parts] + beside
    leaders = [sign for sign, outside in with_outside(cell) if outside and _is_condition(sign)]
    if len(conditions) > 1:
        advice = "give each statement its own line"
        raise Unreadable(f"a line may have one list of conditions; {advice}", leaders[-1].start_pos or 0)
    for condition in conditions:
        for chunk in [_stripped(chunk) for chunk in split(condition, "GAP") if chunk] or [[]]:
            statement.conditions.append(Proviso(chunk[1:] if chunk and chunk[0].type == "AND" else chunk, leaders[0]))


def _stripped(signs: Signs) -> Signs:
    return signs[:-1] if signs and signs[-1].type in _PUNCTUATION else signs
