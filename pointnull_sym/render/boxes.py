"""Pieces of LaTeX with an upper estimate of their width, and the choice of where to break a line.

TeX cannot break inside a fraction or a sized bracket, so the printer has to know widths before TeX runs.
Widths are in ems, and bound those of Computer Modern; the tests compile against them.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

LAST_RESORT = 50  # the cost of a break where no reader expects one
SCRIPT_SCALE = 0.85

_WIDTHS = {
    **dict.fromkeys("0123456789/*", 0.5),
    **dict.fromkeys("()[]ilt!", 0.39),
    **dict.fromkeys(".", 0.28),
    **dict.fromkeys((*"abcegjopqrsyz", r"\theta", r"\varepsilon", r"\epsilon"), 0.53),
    **dict.fromkeys((*"dfhknuvx", r"\pi", r"\sigma", r"\mu", r"\lambda"), 0.61),
    **dict.fromkeys("mw", 0.88),
    **dict.fromkeys("MW", 1.1),
    **dict.fromkeys(",;", 0.45),
    **dict.fromkeys("{}^_ ", 0.0),
    **dict.fromkeys(("+", "-", r"\times"), 1.23),
    **dict.fromkeys(("=", "<", ">", r"\le", r"\ge", r"\ne", r"\in", r"\notin"), 1.34),
    **dict.fromkeys((r"\iff", r"\implies", r"\impliedby"), 3.0),
    **dict.fromkeys((r"\to", r"\sum", r"\lim", r"\sup", r"\int", r"\exp", r"\log", r"\sin", r"\cos"), 1.8),
    **dict.fromkeys((r"\min", r"\max", r"\tan", r"\sinh", r"\cosh", r"\tanh"), 2.25),
    **dict.fromkeys((r"\arctan", r"\arcsin"), 3.1),
    **dict.fromkeys((r"\mathrm", r"\mathtt", r"\mathit", r"\mathbb", r"\bar", r"\hat", r"\tilde", r"\!"), 0.0),
    **dict.fromkeys((r"\operatorname", r"\lvert", r"\rvert"), 0.34),
    r"\,": 0.17,
    r"\cdot": 0.73,
    r"\mid": 0.84,
    **dict.fromkeys((r"\infty", r"\quad"), 1.0),
}
_TOKEN = re.compile(r"\\text\{([^}]*)\}|\\[A-Za-z]+|\\?.")


def measure(latex: str) -> float:
    """The width of mathematics that has no fractions or sized brackets."""
    return sum(
        text_width(token[1]) if token[1] else _WIDTHS.get(token[0], 0.69 if token[0][-1].islower() else 0.92)
        for token in _TOKEN.finditer(latex)
    )


def text_width(text: str) -> float:
    """The width of upright text, before it is escaped."""
    return sum(
        0.4 if letter in " .,:;'!|()[]-fijlrt" else 0.56 if letter.isdigit() or letter in "abcdeghknopqsuvxyz" else 1.03
        for letter in text
    )


class Fragment(NamedTuple):
    """LaTeX that cannot be broken. A break before it costs `cost`, and puts `lead` at the start of the new line."""

    latex: str
    width: float
    cost: int = LAST_RESORT
    lead: str = ""


def piece(latex: str, cost: int = LAST_RESORT, lead: str = "") -> Fragment:
    return Fragment(latex, measure(latex), cost, lead)


def width(pieces: Iterable[Fragment]) -> float:
    return sum(each.width for each in pieces)


def joined(pieces: Iterable[Fragment]) -> str:
    parts: list[str] = []
    for each in pieces:
        if parts and each.latex[:1].isalpha() and re.search(r"\\[A-Za-z]+$", parts[-1]):
            parts.append(" ")  # or the letter would become part of the macro's name
        parts.append(each.latex)
    return "".join(parts).strip()


def broken(pieces: list[Fragment], room: float, indent: float = 0.0) -> list[list[Fragment]]:
    """Lines no wider than `room`, less `indent` after the first. Each ends at the cheapest break that fills it well."""
    lines, start = [], 0
    while start < len(pieces):
        available = room - (indent + measure(pieces[start].lead) if start else 0)
        used, end, best = pieces[start].width, start + 1, (float("inf"), start + 1)
        while end < len(pieces) and used <= available:
            cost = pieces[end].cost + 15 * (1 - used / available) ** 3
            best = (cost, end) if cost <= best[0] else best
            used, end = used + pieces[end].width, end + 1
        end = end if used <= available else best[1]
        lines.append(pieces[start:end])
        start = end
    return lines
