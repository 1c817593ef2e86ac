"""Finds the brackets, braces and environments in a run of tokens."""

from itertools import pairwise

from pointnull_sym.formula.latex.tex import Tex


def nesting(text: str) -> int:
    """How a token changes the depth."""
    if text in ("{", "(", "[", r"\{", r"\lvert", r"\langle", r"\lfloor", r"\lceil") or text.startswith(r"\begin{"):
        return 1
    if text in ("}", ")", "]", r"\}", r"\rvert", r"\rangle", r"\rfloor", r"\rceil") or text.startswith(r"\end{"):
        return -1
    return 0


def closing(items: list[Tex], opener: int) -> int:
    """The place of the token that ends the group which starts at `opener`: itself, if it opens none."""
    depth = 0
    for place in range(opener, len(items)):
        depth += nesting(items[place].text)
        if depth <= 0:
            return place
    return len(items) - 1


def outside(items: list[Tex], first: int = 0, end: int | None = None) -> list[int]:
    """The places in a range that are outside its brackets, with those of the brackets that open."""
    places = []
    while first < (len(items) if end is None else end):
        places.append(first)
        first = closing(items, first) + 1
    return places


def split(items: list[Tex], sign: str) -> list[list[Tex]]:
    """At each such sign outside all brackets."""
    cuts = [-1, *(place for place in outside(items) if items[place].text == sign), len(items)]
    return [items[before + 1 : after] for before, after in pairwise(cuts)]
