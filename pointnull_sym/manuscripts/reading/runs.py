"""Dots whose general term shows in the way that they are written, as in p(y_1 | m) ... p(y_n | m) and a + ... + a."""

import re

from pointnull_sym.formula.latex.tex import Tex, spelled, tokens
from pointnull_sym.manuscripts.reading.groups import closing, outside, split

_TIMES = (r"\cdot", r"\times")
_COUNT = re.compile(
    r"(?:\\(?:text|mathrm) ?\{ ?)?\$? ?([a-zA-Z]|[0-9]+) ?\$? ?(?:\\(?:text|mathrm) ?\{ ?)?-? ?"
    r"(?:times|terms|factors|copies) ?\}"
)
_STARTS = ("(", "[", r"\{", "{")


def with_runs(items: list[Tex]) -> list[Tex]:
    """With a sum or a product in place of each such run."""
    for dots in reversed([place for place, each in enumerate(items) if each.text == r"\dots"][:8]):
        if dots >= len(items) or items[dots].text != r"\dots":
            continue
        opener = next(
            (at for at in reversed(range(dots)) if items[at].text in _STARTS and closing(items, at) > dots), -1
        )
        end = closing(items, opener) if opener >= 0 else len(items)
        if opener > 0 and items[opener - 1].text == r"\underbrace" and (counted := _counted(items, opener, end)):
            items = counted
        elif run := _indexed(items[opener + 1 : dots], items[dots + 1 : end], {each.text for each in items}):
            items = [*items[: opener + 1], *run, *items[end:]]
    return items


def _counted(items: list[Tex], opener: int, end: int) -> list[Tex]:
    """Equal terms over a brace that says how many they are."""
    last = closing(items, end + 2) if spelled(items[end + 1 : end + 3]).replace(" ", "") == "_{" else end
    count = _COUNT.fullmatch(spelled(items[end + 3 : last]).strip())
    for sign in ("+", *_TIMES) if count else ():
        parts = {_written(each): each for each in split(items[opener + 1 : end], sign)}
        if parts.pop(r"\dots", None) and len(parts) == 1 and count:
            before, after = (rf"({count[1]} \cdot (", "))") if sign == "+" else ("((", f")^{{{count[1]}}})")
            return [*items[: opener - 1], *tokens(before), *parts.popitem()[1], *tokens(after), *items[last + 1 :]]
    return []


def _written(items: list[Tex]) -> str:
    return "".join(each.text for each in items if each.text not in "{}")


def _indexed(before: list[Tex], after: list[Tex], taken: set[str]) -> list[Tex]:
    """The terms around the dots must differ in their subscripts alone: 1, or 1 and then 2, and a letter."""
    if not (before and after):
        return []
    sign = before[-1].text if before[-1].text in ("+", "-", *_TIMES) else ""
    is_sum = sign in ("+", "-")
    if is_sum and after[0].text != sign:
        return []
    before, after = before[:-1] if sign else before, after[1:] if after[0].text in (sign, *_TIMES) else after
    cuts = [*outside(after)[1:], len(after)]
    stop = next((cut for cut in cuts if cut == len(after) or after[cut].text in ("+", "-", ",")), 0)
    index = next((each for each in "ij" if each not in taken), None)
    for end in [stop] if is_sum else [cut for cut in reversed(cuts) if cut <= stop][-20:]:
        term, rest = after[:end], after[end:]
        is_whole = not rest or (rest[0].text not in ("^", "_", "!", "'", "/", *_STARTS) and term[-1].text not in _TIMES)
        for letter, holes in _holes(term).items() if is_whole and index else ():
            head = _without_first_terms(before, term, holes, sign)
            if head is not None:
                assert index
                general = _filled(term, holes, index)
                run = tokens(rf"(\{'sum' if is_sum else 'prod'}_{{{index}=1}}^{{{letter}}} (")
                return [*head, *(tokens(r"\cdot") if head and not sign else ()), *run, *general, *tokens("))"), *rest]
    return []


def _holes(term: list[Tex]) -> dict[str, list[int]]:
    """The places of each letter that stands in a subscript, if it stands nowhere else."""
    below = {
        place
        for at, each in enumerate(term[:-1])
        if each.text == "_"
        for place in range(at + 1, closing(term, at + 1) + 1)
    }
    letters = sorted({term[place].text for place in below if re.fullmatch("[A-Za-z]", term[place].text)})
    places = {letter: [at for at, each in enumerate(term) if each.text == letter] for letter in letters}
    return {letter: found for letter, found in places.items() if below.issuperset(found)}


def _filled(term: list[Tex], holes: list[int], value: str) -> list[Tex]:
    return [each._replace(text=value) if place in holes else each for place, each in enumerate(term)]


def _without_first_terms(before: list[Tex], term: list[Tex], holes: list[int], sign: str) -> list[Tex] | None:
    """What stands before the terms at 1, 2 and 3, or before as many of them as are written."""
    for count in (3, 2, 1):
        wanted = sign.join(_written(_filled(term, holes, str(value))) for value in range(1, count + 1))
        for start in outside(before)[-200:]:
            lead = before[start - 1].text if start else ""
            is_boundary = lead in (("-",) if sign == "-" else ("", "+")) if sign in ("+", "-") else _starts_factor(lead)
            if is_boundary and _written(before[start:]) == wanted:
                is_divided = sign not in ("+", "-") and any(each.text == "/" for each in before[:start])
                return None if is_divided else before[:start]
    return None


def _starts_factor(lead: str) -> bool:
    """After this token. A command may take what follows as its argument."""
    return lead in ("", "+", "-", ")", "]", *_TIMES)
