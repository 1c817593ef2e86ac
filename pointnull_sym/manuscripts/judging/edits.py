"""Small edits of a piece of LaTeX, of the kinds that `formula.slips` makes in a tree. Most will not be wanted."""

import re
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

from pointnull_sym.formula.names import LETTERS

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_ARGUMENT = rf"(?:{_GROUP}|\\[A-Za-z]+|[A-Za-z0-9])"
_ACCENT = r"\\(?:bar|hat|tilde|widehat|overline)\s*"
# Every macro is matched, so that its letters are not taken for symbols.
_PIECE = re.compile(
    rf"\\(?:text\w*|math(?:rm|bb|sf|op)|operatorname|label|begin|end)\s*{_GROUP}|_{_ARGUMENT}"
    rf"|(?P<symbol>(?:{_ACCENT}{_ARGUMENT}|(?P<macro>\\[A-Za-z]+)|[A-Za-z])(?:_{_ARGUMENT})?)|(?P<number>[0-9]+(?:\.[0-9]+)?)"
)
_POWER = re.compile(rf"\^\s*({_ARGUMENT})")
_OPENING = re.compile(r"^|(?<!_)[{(\[]\s*")
_CLOSING = re.compile(r"\s*(?:(?:\\right|\\[Bb]igg?r?)?(?:\\?\}|[)\]])|$)")


class Edit(NamedTuple):
    start: int
    end: int
    new: str

    def made(self, latex: str) -> str:
        return latex[: self.start] + self.new + latex[self.end :]


def symbols_of(latex: str, macros: frozenset[str]) -> list[re.Match[str]]:
    """`macros` are the author's own, any of which may be a symbol."""
    found = (each for each in _PIECE.finditer(latex) if each["symbol"])
    return [each for each in found if not each["macro"] or each["macro"] in macros or each["macro"] in LETTERS]


def edits(latex: str, kind: str, macros: frozenset[str], others: list[str]) -> Iterator[Edit]:
    """`others` are the symbols that one may have been mistaken for."""
    symbols = symbols_of(latex, macros)
    numbers = [each for each in _PIECE.finditer(latex) if each["number"] and each[0].isdigit()]
    starts = [each.end() for each in _OPENING.finditer(latex)]
    ends = [each.start() for each in _CLOSING.finditer(latex)]
    powers = list(_POWER.finditer(latex))
    if kind == "sign":
        for sign in re.finditer(r"[-+]\s*", latex):
            opposite = "" if sign.start() in starts else sign[0].translate(str.maketrans("+-", "-+"))
            yield Edit(*sign.span(), opposite)
        yield from (Edit(start, start, "-") for start in starts)
        yield from (Edit(*each.span(), f"^{{-{_bare(each[1])}}}") for each in powers)
    if kind in ("number", "factor"):
        for each in numbers:
            value = int(each[0])
            values = (value + 1, value - 1, value + 2, value - 2) if kind == "number" else (2 * value, value / 2)
            yield from (Edit(*each.span(), f"{new:g}") for new in values if new > 0 and new == int(new))
    if kind == "digit":
        digits = (at for each in _PIECE.finditer(latex) if each["number"] for at in range(*each.span()))
        yield from (Edit(at, at + 1, digit) for at in digits if latex[at] != "." for digit in "1234567890")
    if kind in ("number", "term"):
        yield from (Edit(*each.span(), "") for each in re.finditer(r"\s*[-+]\s*[0-9]+(?![0-9.])", latex))
    if kind == "number":
        bare = {each.end() for each in numbers if each.start() in starts}  # nobody writes 2+1 for 3
        yield from (Edit(end, end, step) for end in ends if end not in bare for step in ("-1", "+1"))
        yield from (Edit(*each.span(), f"^{{{_bare(each[1])}{step}}}") for each in powers for step in ("-1", "+1"))
        yield from (Edit(*each.span(), f"({each[0]}{step})") for each in symbols for step in ("-1", "+1"))
    if kind in ("factor", "term"):
        yield from (
            Edit(*each.span(), "") for each in (*numbers, *re.finditer(r"/\s*2|\\[dt]?frac\{?1\}?\{?2\}?", latex))
        )
    if kind in ("factor", "multiplier"):
        places = dict.fromkeys((*starts, *(each.end() for each in re.finditer(r"[-+]\s*", latex))))
        factors = ("2", r"\frac{1}{2}") if kind == "factor" else [f"{each} " for each in others]
        yield from (Edit(place, place, factor) for place in places for factor in factors)
    if kind == "power":
        yield from (Edit(*each.span(), "") for each in (*powers, *re.finditer(r"\\sqrt\b", latex)))
        yield from (
            Edit(*each.span(), f"^{{{form}}}".replace("#", _bare(each[1])))
            for each in powers
            for form in ("2#", "#/2", "-#")
        )
        closers = (each.end() for each in re.finditer(r"\)|\]", latex))
        yield from (Edit(end, end, "^2") for end in (*(each.end() for each in symbols), *closers))
        yield from (Edit(*each.span(), rf"\sqrt{{{each[0]}}}") for each in symbols)
        for each in re.finditer(rf"(\\[dt]?frac\s*)({_GROUP})\s*({_GROUP})", latex):
            yield Edit(*each.span(), each[1] + each[3] + each[2])
        for above, below in pairwise(symbols):
            if latex[above.end() : below.start()].strip() == "/":
                yield Edit(above.start(), below.end(), f"{below[0]}/{above[0]}")
    if kind == "symbol":
        for each in symbols:
            space = " " if latex[each.end() : each.end() + 1].isalpha() else ""
            yield from (Edit(*each.span(), other + space) for other in others if other != each[0])
        for first, second in combinations(symbols, 2):
            yield Edit(first.start(), second.end(), f"{second[0]} {latex[first.end() : second.start()]}{first[0]} ")
    if kind == "addend":
        yield from (
            Edit(*each.span(), f"^{{{_bare(each[1])}{sign}{other}}}")
            for each in powers
            for other in others
            for sign in "+-"
        )
    if kind == "term":
        yield from (Edit(*each.span(), "") for each in symbols)


def _bare(argument: str) -> str:
    return argument[1:-1] if argument.startswith("{") else argument
