"""Sums, products and integrals over sets.

One over the whole space has no stated range. Any other set gets two ends which stand as unknowns, so that what holds
for every range can be proved, and nothing refuted.
"""

import re
from typing import Literal

from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.densities import support
from pointnull_sym.formula.latex.tex import Tex, spelled
from pointnull_sym.formula.tree import OO, Formula, num
from pointnull_sym.manuscripts.reading.glossary import Glossary, Unknown, letters_in
from pointnull_sym.manuscripts.reading.groups import closing
from pointnull_sym.manuscripts.reading.idioms import retokenised
from pointnull_sym.manuscripts.reading.signs import STAND_IN

_VARIABLE = r"(?:[a-z]|\\(?!in\b|math|text|substack)[a-z]+\b)(?:_(?:\w|\{\w+\}))?'?"
_SPACE = r"(?:\\mathcal ?(?:\{ ?[A-Z] ?\}|[A-Z])|\\Omega|\\Theta)"
_WHOLE = re.compile(rf"(?:\\text ?\{{ ?all ?\}} ?)?({_VARIABLE})(?: ?\\in ?{_SPACE})?")
_PART = re.compile(rf"(?:\\substack ?\{{ ?)?({_VARIABLE}) ?(?:\\in\b|:)(.*)")
_BETWEEN = re.compile(r"(?:([01]) ?\\leq? ?)?([a-z]) ?\\leq? ?(\w)")
_PAIR = re.compile(r"([i-n]) ?, ?([i-n])( ?= ?[01])?")
_SET = re.compile(rf"(?!{_SPACE}$|\\mathbb|\\Re\b)(\\mathcal|\\mathbf ?\{{ ?\\?[A-Z][a-z]* ?\}}_|\\?[A-Z])[^<>=]*")


def with_ranges(items: list[Tex], glossary: Glossary) -> list[Tex]:
    items = list(items)
    for sign in reversed(range(len(items) - 2)):
        if items[sign].text not in (r"\sum", r"\prod", r"\int") or items[sign + 1].text != "_":
            continue
        end = closing(items, sign + 2) + 1
        if items[sign + 2].text in (r"\mathcal", r"\mathbb"):
            end = closing(items, end) + 1
        below = items[sign + 3 : end - 1] if items[sign + 2].text == "{" else items[sign + 2 : end]
        above = items[end : closing(items, end + 1) + 1] if spelled(items[end : end + 1]).strip() == "^" else []
        if items[sign].text == r"\int":
            written = None if above else _integral(below, glossary)
        else:
            written = _run(items[sign].text, below, spelled(above), glossary)
        if written is not None:
            items[sign : end + len(above)] = retokenised(written)
    return items


def _run(sign: str, below: list[Tex], above: str, glossary: Glossary) -> str | None:
    text = spelled(below).strip()
    if found := _PAIR.fullmatch(text):
        return "".join(f"{sign}_{{{index}{found[3] or ''}}}{above}" for index in found.group(1, 2))
    if above:
        return None
    if found := _WHOLE.fullmatch(text):
        return f"{sign}_{{{found[1]}}}"
    if (found := _BETWEEN.fullmatch(text)) and (found[1] or (found[2], found[3]) == ("i", "n")):
        return f"{sign}_{{{found[2]}={found[1] or 1}}}^{{{found[3]}}}"
    if not (found := _PART.fullmatch(text)):
        return None
    if re.fullmatch(r" ?\\\{ ?0 ?, ?1 ?\\\}", found[2]):
        return f"{sign}_{{{found[1]}=0}}^{{1}}"
    if re.fullmatch(r" ?\\\{ ?\w( ?, ?\w){1,3} ?\\\}", found[2]):  # its terms are written out
        return None
    low, high = _ends(text, letters_in(below) - letters_in(retokenised(found[1])[:1]), glossary)
    return f"{sign}_{{{found[1]}={low}}}^{{{high}}}"


def _integral(below: list[Tex], glossary: Glossary) -> str | None:
    region = re.sub(rf"^{_VARIABLE} ?\\in\b", "", spelled(below).strip()).strip()
    if re.fullmatch(f"{_SPACE}|[XYZ]", region):
        return r"\int "
    if region.startswith(r"\mathbb"):
        return rf"\int_{{{region}}}"
    if interval := re.fullmatch(r"[(\[]([^,()\[\]]+),([^,()\[\]]+)[)\]]", region):
        return rf"\int_{{{interval[1]}}}^{{{interval[2]}}}"
    if not _SET.fullmatch(region):
        return None
    low, high = _ends(region, letters_in(retokenised(region)), glossary)
    return rf"\int_{{{low}}}^{{{high}}}"


def _ends(region: str, letters: frozenset[str], glossary: Glossary) -> list[str]:
    ends = (Unknown(f"the {end} of {region}", f"the set in {region} is not read", letters) for end in ("start", "end"))
    return [STAND_IN + glossary.unknown(each) for each in ends]


def likely_range(body: Formula, x: Formula) -> tuple[Formula, Formula, Literal["slight", "grave"]]:
    """The support of a density of the variable, or else where the powers and logarithms have values."""
    for part in body.walk():
        if part.op == "pdf" and part.args[1] == x:
            return *support(part.args[0]), "slight"
    if any(part.op == "call" and not is_entry(part) and x.value in part.symbols for part in body.walk()):
        return -OO, OO, "slight"
    positive = {
        part.args[0]
        for part in body.walk()
        if part.op in ("log", "sqrt") or (part.op == "pow" and part.args[1].op != "num")
    }
    if num(1) - x in positive or any(part.op == "pow" and part.args[0] == num(1) - x for part in body.walk()):
        return num(0), num(1), "grave"
    return num(0) if x in positive else -OO, OO, "grave"
