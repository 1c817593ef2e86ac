"""Constructions that authors set in many ways, each put into the one way that the grammar knows."""

import re

from pointnull_sym.formula.latex.tex import Tex, spelled, tokens
from pointnull_sym.manuscripts.reading.groups import closing, nesting, outside, split

_PUNCTUATION = (",", ".", ";", r"\quad", "&")
_CASE_WORD = re.compile(r"\\(text|mathrm) ?\{[ ,]*(if|for|when|otherwise|else)")
_DIFFERENTIAL = re.compile(r" ?(?:d|\{?\\(?:mathrm|text) ?\{ ?d ?\}\}?) ?(?P<x>\\[a-z]+|[a-zA-Z])(?:_(?:\w|\{\w+\}))?")
_DIFFERENTIALS = re.compile(rf"(?<![A-Za-z\\])(?:{_DIFFERENTIAL.pattern}(?:\^\{{?2\}}?)?){{2,4}} ?$")
_LEADING = re.compile(
    rf"{_DIFFERENTIAL.pattern}'*(?:{_DIFFERENTIAL.pattern.replace('?P<x>', '')}'*(?![A-Za-z])){{0,3}}"
)
_VARIABLES = ("x", "y", "z", "t", "u", "v", "w", "s", "r", r"\theta")


def in_usual_shapes(items: list[Tex]) -> list[Tex]:
    texts = {each.text for each in items}
    if r"\begin{cases}" in texts:
        items = _with_cases(items)
    if r"\rangle" in texts:
        items = _with_means(items)
    if texts & {"|", r"\|", r"\rvert", r"\mid"}:
        items = _with_bars(items)
    if r"\int" in texts:
        items = _with_differentials(_with_all_signs(_with_integrands_first(items)))
    if r"\exp" in texts:
        items = _with_exponents(items)
    if r"\surd" in texts:
        items = _with_roots(items)
    return [each for each in items if each.text != r"\quad"]


def _with_cases(items: list[Tex]) -> list[Tex]:
    """Each row as a value, an ampersand and a condition."""
    first = next((place for place, each in enumerate(items) if each.text == r"\begin{cases}"), None)
    if first is None:
        return items
    last = closing(items, first)
    rows = [row for each in split(items[first + 1 : last], "\\\\") if (row := _stripped(each))]
    inner = [token for row in rows for token in (*tokens("\\\\"), *_case(row))][1:]
    return [*items[: first + 1], *inner, *items[last : last + 1], *_with_cases(items[last + 1 :])]


def _case(row: list[Tex]) -> list[Tex]:
    places = outside(row)
    cuts = [place for place in places if row[place].text == "&"]
    cuts += [place for place in places if _CASE_WORD.match(spelled(row[place : place + 14]).lstrip())]
    cuts += [place for place in places if row[place].text in (",", r"\quad")]
    if not cuts:
        return row
    condition = [each for each in _stripped(row[cuts[0] :]) if each.text != "&"]
    return [*_stripped(row[: cuts[0]]), *tokens("&"), *condition]


def _stripped(items: list[Tex]) -> list[Tex]:
    kept = [place for place, each in enumerate(items) if each.text not in _PUNCTUATION]
    if not kept:
        return []
    is_decimal = kept[0] > 0 and items[kept[0] - 1].text == "."
    return items[kept[0] - is_decimal : kept[-1] + 1]


def _with_means(items: list[Tex]) -> list[Tex]:
    """The subscript of <X>_p goes to the front, where that of E_p[X] is."""
    items = list(items)
    for first in reversed(range(len(items))):
        if items[first].text == r"\langle" and spelled(items[(last := closing(items, first)) + 1 : last + 2]) == "_":
            end = closing(items, last + 2) + 1
            items[first:end] = [
                *tokens(" E"),
                *items[last + 1 : end],
                *tokens("["),
                *items[first + 1 : last],
                *tokens("]"),
            ]
    return items


def _with_bars(items: list[Tex]) -> list[Tex]:
    """The double bar of KL[P || Q] only parts two arguments, and F |_a^b is [F]_a^b."""
    items = list(items)
    for opener in reversed(range(-1, len(items))):
        if opener >= 0 and items[opener].text not in ("(", "[", "{", r"\{"):
            continue
        end = closing(items, opener) if opener >= 0 else len(items)
        inner = items[opener + 1 : end]
        places = [place for place, each in enumerate(inner) if each.text in ("|", r"\|", r"\mid", r"\rvert")]
        bars = [place for place in places if _depth(inner[:place]) == 0] if len(places) < 20 else []
        is_double = "".join(inner[place].text for place in bars) in ("||", r"\|") and bars[-1] - bars[0] < 2
        if is_double and opener >= 0 and bars[0] > 0 and bars[-1] < len(inner) - 1:
            items[opener + 1 + bars[0] : opener + 2 + bars[-1]] = tokens(";")
        elif len(bars) == 4 and bars[1] - bars[0] == bars[3] - bars[2] == 1 < bars[2] - bars[1]:
            for place in (bars[2], bars[0]):  # a norm
                items[opener + 1 + place : opener + 3 + place] = tokens(r"\|")
        elif len(bars) == 1 and bars[0] > 0 and spelled(inner[bars[0] + 1 : bars[0] + 2]).strip() in ("_", "^"):
            items[opener + 1 : end] = _evaluated(inner, bars[0])
    return items


def _depth(items: list[Tex]) -> int:
    return sum(nesting(each.text) for each in items)


def _evaluated(items: list[Tex], bar: int) -> list[Tex]:
    """In "F + G |_a^b" the bar may belong to both terms or to one, so that stays as it is."""
    if any(items[place].text in ("+", "-") for place in outside(items[:bar]) if place):
        return items
    return [*tokens("["), *items[:bar], *tokens("]"), *items[bar + 1 :]]


def _term_end(items: list[Tex], first: int) -> int:
    while first < len(items) and items[first].text not in ("+", "-", ",") and nesting(items[first].text) >= 0:
        first = closing(items, first) + 1
    return first


def _with_exponents(items: list[Tex]) -> list[Tex]:
    """An exp with a minus sign straight after it takes the term that follows."""
    items = list(items)
    for minus in reversed(range(1, len(items))):
        if (items[minus - 1].text, items[minus].text) == (r"\exp", "-"):
            end = _term_end(items, minus + 1)
            items[minus:end] = [*tokens("("), *items[minus:end], *tokens(")")]
    return items


def _with_roots(items: list[Tex]) -> list[Tex]:
    """A root sign with no bar takes the bracket after it, or a lone number or letter that ends the product."""
    items = list(items)
    for sign in reversed([place for place, each in enumerate(items[:-1]) if each.text == r"\surd"]):
        end = closing(items, sign + 1) + 1
        following = items[end].text if end < len(items) else ""
        if following not in ("^", "_") if end > sign + 2 else following in ("", "+", "-", ")", "}", "/", "]"):
            items[sign:end] = [*tokens(r" \sqrt{"), *items[sign + 1 : end], *tokens("}")]
    return items


def _with_integrands_first(items: list[Tex]) -> list[Tex]:
    """Physicists write the differential straight after the sign. The integrand is then the rest of the term."""
    items = list(items)
    for sign in reversed([place for place, each in enumerate(items) if each.text == r"\int"][:8]):
        first = sign + 1
        while first + 1 < len(items) and items[first].text in ("_", "^"):
            first = closing(items, first + 1) + 1
        found = _LEADING.match(spelled(items[first : first + 48]))
        if not found:
            continue
        body = first + len(list(tokens(found[0])))
        end = _term_end(items, body)
        variable = found["x"]
        if (
            items[body:end]
            and items[body].text not in ("/", "^")
            and any(each.text == variable for each in items[body:end])
        ):
            items[first:end] = [*items[body:end], *tokens(r" \,"), *items[first:body]]
    return items


def _with_all_signs(items: list[Tex]) -> list[Tex]:
    """One sign with no range may serve for several differentials."""
    items = list(items)
    for sign in reversed([place for place, each in enumerate(items[:-1]) if each.text == r"\int"][:8]):
        term = items[sign + 1 : _term_end(items, sign + 1)]
        is_alone = all(each.text != r"\int" for each in (*items[:sign], *term))
        found = _DIFFERENTIALS.search(spelled(term)) if is_alone and items[sign + 1].text not in "_^" else None
        if found:
            items[sign:sign] = [items[sign]] * (len(_DIFFERENTIAL.findall(found[0])) - 1)
    return items


def _with_differentials(items: list[Tex]) -> list[Tex]:
    """An upright d(g(x)) is g'(x) dx. Its variable is the one that the integral's ends do not hold."""
    items = list(items)
    for opener in reversed(range(4, len(items))):
        is_upright = re.fullmatch(r"\\(mathrm|text)\{d\}\(", spelled(items[opener - 4 : opener + 1]).replace(" ", ""))
        signs = [place for place in range(opener) if items[place].text == r"\int"] if is_upright else []
        if not signs:
            continue
        body = signs[-1] + 1
        while body < opener and items[body].text in ("_", "^"):
            body = closing(items, body + 1) + 1
        end = closing(items, opener) + 1
        own = {each.text for each in items[opener:end]} - {each.text for each in items[signs[-1] : body]}
        variables = [each for each in _VARIABLES if each in own]
        is_product = not any(items[body + place].text in ("+", "-") for place in outside(items[body:opener])[1:])
        if len(variables) == 1 and is_product and body < opener - 4:
            slope = [*tokens(rf"\cdot (\frac{{d}}{{d{variables[0]}}}"), *items[opener:end]]
            items[opener - 4 : end] = [*slope, *tokens(f") d{variables[0]}")]
    return items
