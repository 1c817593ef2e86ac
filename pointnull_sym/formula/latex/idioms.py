"""Turns of phrase that are put into the grammar's words: "k = 0, 1, ..., n" and "B \\to 1 as n \\to \\infty"."""

from itertools import takewhile

from lark import Token

from pointnull_sym.formula.latex.brackets import token
from pointnull_sym.formula.latex.tex import Unreadable

ARROWS = ("to", "up", "down")
_ENDS = ("COMMA", "CLOSE", "GAP", "ROW", "STOP", "AMPERSAND", "RIGHT", "END", "AND")


def with_ranges(signs: list[Token]) -> list[Token]:
    """Each run of consecutive integers as the bounds that it stands for."""
    out: list[Token] = []
    waiting = signs[::-1]
    while waiting:
        sign = waiting.pop()
        if sign.type == "FOR" and sign == "as" and not any(each.value in ARROWS for each in waiting[-2:-1]):
            advice = r"write \text{for} or \text{since}"
            raise Unreadable(f"'as' may give a condition or a reason here; {advice}", sign.start_pos or 0)
        if sign.type == "DOTS":
            _add_range(out, waiting, sign.start_pos or 0)
        else:
            out.append(sign)
    return out


def _add_range(out: list[Token], waiting: list[Token], at: int) -> None:
    refusal = Unreadable(r"dots are read only as in k = 0, 1, \dots, n; write a sum's general term with \sum", at)
    numbers: list[Token] = []
    while [each.type for each in out[-2:]] == ["NUMBER", "COMMA"] and out[-2].value.isdigit():
        numbers.insert(0, out[-2])
        del out[-2:]
    head = [each.type if each.type == "NAME" else each.value for each in out[-3:]]
    braced = head == ["NAME", "in", "{"]
    steps = {int(each.value) - place for place, each in enumerate(numbers)}
    if len(steps) != 1 or not (braced or head[-2:] == ["NAME", "=="]):
        raise refusal
    start = -3 if braced else -2
    name = out[start]
    del out[start:]
    if out and out[-1].type not in ("COMMA", "GAP", "FOR", "AND", "AMPERSAND", "ROW"):
        raise refusal
    last: list[Token] = []
    if waiting and waiting[-1].type == "COMMA":
        last = list(takewhile(lambda each: each.type not in _ENDS, reversed(waiting[-100:-1])))
        if any(each.type in ("RELATION", "IN", "FOR") for each in last):
            is_bounded = last[0].type == "NAME" and any(each.value in ("<", "<=") for each in last[1:2])
            if is_bounded or last[0] in tuple("mnKMN"):  # as in "k = 1, ..., n <= 5", where n may end the range
                raise refusal
            last = []  # the next condition
        elif any(each.type not in ("NAME", "NUMBER", "SIGN") for each in last):
            raise refusal
        if last:
            del waiting[-1 - len(last) :]  # with its comma
    elif waiting and waiting[-1].type not in (*_ENDS, "FOR", "OR", "IMPLIES", "COLON"):  # as in "1, ... n"
        raise refusal
    if braced and not (waiting and waiting.pop().type == "CLOSE"):
        raise refusal
    also, below = token("AND", "and", at, "And"), token("RELATION", "<=", at, "<=")
    whole = integers(at)
    if out and all(each.type != "FOR" for each in takewhile(lambda each: each.type != "ROW", reversed(out))):
        out.append(token("FOR", "for", at, "for"))  # a range that follows a claim is never a second claim
    out += [name, *whole, also, numbers[0], below, name, *([below, *last, also, *last, *whole] if last else [])]


def integers(at: int) -> list[Token]:
    return [token("IN", "in", at, "in"), token("SET", "integers", at, "integers")]


def limit(term: list[Token], arrow: Token, approach: list[Token]) -> list[Token]:
    """The left side of "the limit of the term equals ...", up to its equals sign."""
    at = arrow.start_pos or 0
    below = [token("DOWN", "_", at), token("LEFT", "{", at), *approach, token("RIGHT", "}", at)]
    operand = [token("OPEN", "(", at, "("), *term, token("CLOSE", ")", at, ")")]
    return [token("OPERATOR", r"\lim", at, "Limit"), *below, *operand, token("RELATION", "=", at, "==")]
