"""Derivatives that the grammar lacks: those with a slash, and those with respect to a variance."""

import re

from pointnull_sym.formula.latex.binders import variable
from pointnull_sym.formula.names import Name
from pointnull_sym.formula.tree import Formula, num

D = r"(?:\\partial|d|\\(?:mathrm|text) ?\{ ?d ?\})"
OF_SQUARE = r"\variance"  # before a letter in braces, which it makes into the name of that letter's square
SQUARE = "__squared"  # ends the stem of that name

_SUBSCRIPT = r"(?:_(?:\w|\{\w+\}))?"
_PLAIN = r"(?:\\[A-Za-z]+|[A-Za-z])(?![A-Za-z])"
_LETTER = rf"(?:\\(?:hat|tilde|bar|mathbf) ?(?:\{{ ?{_PLAIN} ?\}}|{_PLAIN})|{_PLAIN}){_SUBSCRIPT}"
_TWO = r" ?\^(?:2|\{2\})"
_WITH_SLASH = re.compile(
    rf"(?<![A-Za-z\\_^/])({D}(?:{_TWO})? ?(?:\\(?:log|ln) ?)?{_LETTER}(?:\([^()]*\))?) ?/ ?({D} ?{_LETTER}(?:{_TWO})?)"
    r"(?! ?(?:[\w(^']|\\partial))"
)
_FRACTION = re.compile(
    rf"(?P<head>\\[dt]?frac ?\{{ ?{D}(?P<second>{_TWO})?(?! ?\^)(?:[^{{}}]|\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}})*\}} ?\{{)"
    rf" ?(?P<below>\(? ?{D}(?:[^{{}}]|\{{\w+\}})*)\}}"
)
_GREEK = rf"(\\[a-z]+{_SUBSCRIPT})"
_SQUARED = re.compile(rf"{D} ?(?:\( ?{_GREEK}{_TWO} ?\)|{_GREEK}{_TWO})")
_SQUARED_TWICE = re.compile(
    rf"{D} ?\( ?{_GREEK}{_TWO} ?\){_TWO}|\( ?{D} ?{_GREEK}{_TWO} ?\){_TWO}|{D} ?{_GREEK} ?\^(?:4|\{{4\}})"
)
_SQUARED_SIGN = re.compile(rf"{D}{_TWO} ?({_LETTER})")  # a common way to misprint a second derivative


def with_derivatives(text: str) -> str:
    return _FRACTION.sub(_with_squares, _WITH_SLASH.sub(r"\\frac{\1}{\2}", text))


def _with_squares(found: re.Match[str]) -> str:
    """An exponent 2 below the line belongs to the variable if the order is accounted for without it."""

    def once(square: re.Match[str]) -> str:
        return rf"\partial {OF_SQUARE}{{{square[square.lastindex or 0]}}}"

    below = found["below"].strip()
    if found["second"] and (twice := _SQUARED_TWICE.fullmatch(below)):
        below = f"{once(twice)}^2"
    elif found["second"] and (misplaced := _SQUARED_SIGN.fullmatch(below)):
        below = rf"\partial {misplaced[1]}^2"
    elif not found["second"] or len(re.findall(rf"(?<![A-Za-z\\]){D}|\\partial", below)) == 2:
        below = _SQUARED.sub(once, below)
    return found[0] if below == found["below"].strip() else f"{found['head']}{below}}}"


def root_of(name: Name) -> Name:
    """The letter, if the name is that of its square."""
    return name._replace(stem=(name.stem[0].removesuffix(SQUARE), name.stem[1]))


def by_squares(slope: Formula, names: list[Name], at: int) -> Formula:
    """`slope` is taken by the roots of the names, from the first outwards. But d(s^2) is 2 s ds."""
    if not names:
        return slope
    slope = Formula("Derivative", (by_squares(slope.body, names[:-1], at), *slope.args[1:]))
    root = root_of(names[-1])
    return slope if root == names[-1] else num(1) / (num(2) * variable(root, at)) * slope
