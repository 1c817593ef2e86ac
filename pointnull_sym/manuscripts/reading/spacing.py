"""Tells a space that parts two things in a row, such as a formula and its number, from one inside a product."""

import re

from pointnull_sym.formula.latex import vocabulary
from pointnull_sym.formula.latex.scanner import POINTS, takes_gap
from pointnull_sym.formula.latex.tex import Stream, Tex, spelled
from pointnull_sym.formula.names import LETTERS
from pointnull_sym.manuscripts.reading.remarks import NUMBERED

EQUATION_NUMBER = re.compile(
    r"(?:\( ?(?:(?:[Ee]q[n.]* ?)?[0-9A-Z][0-9A-Z.a-z]*'*(?: ?\\%)?|[a-e]|i+|i?vi*|(?:\*|\\ast|\\star|\\dagger| )+) ?\)"
    r"|\[ ?[0-9][0-9.]* ?\])[.,]?"
)

# In points.
_WIDTHS = {r"\,": 1.7, **dict.fromkeys(("~", "\\ ", r"\;", r"\:", r"\space", r"\enspace"), 3.4)}
_LENGTH = re.compile(rf"\*?\{{([0-9]*\.?[0-9]+)({'|'.join(POINTS)})\}}")
_SINGLE, _DOUBLE = 3, 6

_ROW_END = r" ?[.,]? ?(?:$|\\\\|\\(?:end|label|nonumber|notag)\b)"
_SUBSCRIPT = r"(?:_(?:\\?\w+|\{[^{}]*\}))?"
_NAME = rf"(?:[A-Za-z]|{'|'.join(map(re.escape, LETTERS))})(?![A-Za-z]){_SUBSCRIPT}"
_ORDER = r"(?:[<>]|\\(?:[lgn]eq?|in)(?![A-Za-z]))"
_NUMBER = re.compile(EQUATION_NUMBER.pattern + _ROW_END)
_COUNT = re.compile(rf"\( ?[1-9][0-9]?(?:\.[0-9]{{1,2}})? ?\){_ROW_END}")
_STATEMENT = re.compile(rf"{_NAME} ?(?:=|{_ORDER})|[0-9.]+ ?{_ORDER}|[(\[] ?\\(?:text|mbox)\w* ?\{{ ?\w+ \w")
_BOUND = re.compile(rf"(?P<name>{_NAME}) ?{_ORDER} ?[0-9.]+{_ROW_END}")
_CONDITION = re.compile(rf"\( ?(?:{_NAME}|[0-9]+) ?(?:=|{_ORDER})[^()]*\){_ROW_END}")
_NO_FACTOR = re.compile(
    rf"(?:0|- ?\\infty) ?{_ORDER} ?[A-Za-z\\]|\( ?\*+ ?\)"
    rf"|[(\[] ?\\(?:text|mbox)\w* ?\{{ ?(?:{'|'.join(vocabulary.REASONS)}) "
)
_UNFINISHED = re.compile(  # it ends with a sign or an operator
    rf"(?:[-+*/=<>(\[{{,&]|(?!{_NAME}$|\\(?:infty|r[a-z]+)$)\\[A-Za-z]+){_SUBSCRIPT}$"
)
_FUNCTION = re.compile(  # it ends with what may be the name of one
    r"(?:\\(?:math|text|operatorname)\w* ?\{[^{}]*\}|\b(?:[fpIP]|[A-Z][a-z]+)|\\Gamma|\\Phi|(?<![\w.^_])1)"
    rf"{_SUBSCRIPT}$"
)


def with_gaps(items: list[Tex]) -> list[Tex]:
    """With a \\quad in place of each space that parts."""
    out: list[Tex] = []
    place = 0
    while place < len(items):
        width, end = _space(items, place)
        space = items[place:end]
        if space and takes_gap(space[0], Stream(space[1:], 0)):
            space = [Tex(r"\quad", items[place].at, spaced=True)]
        elif width or (items[place].text == "(" and items[place].spaced):
            before, after = spelled(out[-60:]), spelled(items[end : end + 40]).lstrip()
            if _parts(before, width, after):
                space = [Tex(r"\quad", items[place].at, spaced=True)]
            elif _may_be_number(before, width, after):
                space = [Tex(NUMBERED, items[place].at)]
        out += (*space, *items[end : end + 1])
        place = end + 1
    return out


def _space(items: list[Tex], place: int) -> tuple[float, int]:
    """The width and the end of the space that starts here."""
    width = 0.0
    while place < len(items):
        if items[place].text in _WIDTHS:
            width, place = width + _WIDTHS[items[place].text], place + 1
        elif items[place].text == r"\hspace" and (
            length := _LENGTH.match("".join(each.text for each in items[place + 1 : place + 14]))
        ):
            width, place = width + float(length[1]) * POINTS[length[2]], place + 1 + len(length[0])
        else:
            break
    return width, place


def _parts(before: str, width: float, after: str) -> bool:
    if _NO_FACTOR.match(after) or (width >= _DOUBLE and _NUMBER.match(after)):
        return not _UNFINISHED.search(before)
    bound = _BOUND.match(after)
    is_condition = _CONDITION.match(after) or (bound and re.search(rf"=.*{re.escape(bound['name'])}\b", before))
    is_apart = (width >= _SINGLE and is_condition) or (width >= _DOUBLE and _STATEMENT.match(after))
    return bool(is_apart) and not (_UNFINISHED.search(before) or _FUNCTION.search(before))


def _may_be_number(before: str, width: float, after: str) -> bool:
    """As the (2) in "= x + y (2)" may be. After plain arithmetic it is a factor, unless it is set apart."""
    if not _COUNT.match(after) or _UNFINISHED.search(before):
        return False
    side = re.sub(r"\\(d?frac|times|cdot|left|right|sqrt)\b", "", re.split(r"=|\\approx", before)[-1])
    is_function = _FUNCTION.search(before) and not before.endswith("1")
    return width >= _SINGLE or bool(re.search("[A-Za-z]", side) and not is_function)
