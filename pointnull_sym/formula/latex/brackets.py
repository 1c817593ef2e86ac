"""Matches brackets while LaTeX is scanned, and decides whether each bar opens, closes or means "given"."""

from collections.abc import Iterable, Iterator
from typing import Any

from lark import Token

from pointnull_sym.formula.latex import vocabulary
from pointnull_sym.formula.latex.tex import Stream, Tex, Unreadable
from pointnull_sym.formula.text import MAX_DEPTH

OPERAND_ENDS = frozenset(
    ("NUMBER", "NAME", "CLOSE", "RIGHT", "BANG", "INFINITY", "DIFFERENTIAL", "SET", "END", "TRUTH")
)
NESTING = {"OPEN": 1, "LEFT": 1, "CASES": 1, "CLOSE": -1, "RIGHT": -1, "END": -1}  # how each changes the depth


def token(kind: str, text: str, at: int | None, value: Any = None) -> Token:
    """A token of the grammar: it prints as it was written, and `value` is what it means."""
    made = Token(kind, text, at)
    made.value = value
    return made


def with_outside(signs: Iterable[Token]) -> Iterator[tuple[Token, bool]]:
    """Each sign, and whether it stands outside all brackets."""
    depth = 0
    for sign in signs:
        before, depth = depth, depth + NESTING.get(sign.type, 0)
        yield sign, min(before, depth) == 0


class Brackets:
    def __init__(self, out: list[Token]) -> None:
        self.out = out
        self.open: list[int] = []  # the places of the brackets that are still open
        self.plain: set[int] = set()  # the places of openers that are a bare |
        self.suspended = 0  # brackets that \right. left open at the end of a line
        self.doubtful = False  # whether a closing bar might instead have opened

    @property
    def all_closed(self) -> bool:
        return not self.open

    def new_clause(self) -> None:
        self.doubtful = False

    def take(self, first: Tex, stream: Stream) -> bool:
        """Emit the bracket that starts here, if one does."""
        side = vocabulary.SIZES.get(first.text)
        sign = first if side is None else stream.next()
        text = "|" if sign.text == r"\vert" else sign.text
        if text == "." and side in ("l", "r"):
            if side == "r" or self.suspended:
                self.suspended += 1 if side == "r" else -1
            else:
                self.opens(".", sign)
        elif text == "|" and side == "m":
            self.out.append(token("MID", "|", sign.at, "|"))
        elif text == "|" and not side:
            self.bar(sign, stream.peek())
        elif text in vocabulary.OPENERS or (text == "|" and side == "l"):
            self.opens(vocabulary.OPENERS.get(text, text), sign)
        elif text in vocabulary.CLOSERS or text == "|":
            self.closes(vocabulary.CLOSERS.get(text, text), sign)
        elif side is not None and text in ("/", r"\mid"):
            stream.push([sign])
        elif side is not None:
            raise Unreadable(f"{first.text} must be followed by a round, square or curly bracket, or a bar", first.at)
        else:
            return False
        return True

    def opens(self, shape: str, sign: Tex, kind: str = "OPEN") -> None:
        if len(self.open) >= MAX_DEPTH:
            raise Unreadable(f"the formula is nested more than {MAX_DEPTH} deep", sign.at)
        self.open.append(len(self.out))
        self.out.append(token(kind, sign.text, sign.at, shape))

    def closes(self, shape: str, sign: Tex, kind: str = "CLOSE") -> None:
        if shape != "|":
            self.lone_bar()
        if not self.open:
            advice = r"; to evaluate, write \left. ... \right|_{x=a}" if shape == "|" else ""
            raise Unreadable(f"this {sign.text} closes nothing{advice}", sign.at)
        self.open.pop()
        self.out.append(token(kind, sign.text, sign.at, shape))

    def lone_bar(self) -> None:
        """A bar that is still open here means "given", as in f(x|y)."""
        if self.open and self.open[-1] in self.plain:
            place = self.open.pop()
            self.out[place] = token("MID", "|", self.out[place].start_pos, "|")

    def cases(self, sign: Tex) -> None:
        if sign.text == r"\begin":
            self.opens("cases", sign, "CASES")
        else:
            self.closes("cases", sign, "END")

    def bar(self, sign: Tex, following: Tex) -> None:
        """A bar closes if an operand ends before it and a bar is open. |a|b|c| can be read two ways."""
        after_operand = bool(self.out) and self.out[-1].type in OPERAND_ENDS
        if after_operand and self.open and self.open[-1] in self.plain:
            ends = following.text in (*vocabulary.CLOSERS, "|", "^", "") or following.text in vocabulary.SIGNS
            self.doubtful |= not ends
            self.closes("|", sign)
            return
        if after_operand and self.doubtful and self.out[-1].value != "|":
            raise Unreadable(r"these bars can be paired in two ways; write \lvert and \rvert", sign.at)
        self.plain.add(len(self.out))
        self.opens("|", sign)

    def finish(self) -> None:
        if self.open:
            opener = self.out[self.open[-1]]
            raise Unreadable(f"this {opener} is never closed", opener.start_pos or 0)
