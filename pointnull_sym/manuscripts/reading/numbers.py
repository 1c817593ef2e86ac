"""Numbers as authors print them: with commas, with a unit, with a power of ten after an e, or cut short with dots."""

import re

from pointnull_sym.formula.latex.tex import Tex
from pointnull_sym.manuscripts.reading.glossary import Doubt
from pointnull_sym.manuscripts.reading.groups import nesting
from pointnull_sym.manuscripts.reading.remarks import THOUSANDS

_SCALES = {"thousand": "10^3", "million": "10^6", "billion": "10^9", "percent": "10^{-2}", "per cent": "10^{-2}"}
UNIT = re.compile(
    rf"({'|'.join(_SCALES)}|[ckm]?m|[km]?g|ms|s|sec|min|hr?|ft|in|lb|mph|[Uu][Ss][Dd]|feet|people|year|day|hour|minute"
    r"|(?!(?:bias|loss|odds|as|is|has|this|thus|less|plus|minus|times|consts?|constants)\b)[a-z]{2,}s)\b"
)
_NUMERIC = r"(?:[-+*/0-9.()^{}! ]|\\(?:d?frac|times|cdot|sqrt|pm)\b)*[0-9})]"
_WITH_UNIT = re.compile(rf"({_NUMERIC}) ?\\(?:text|mathrm) ?\{{ ?([^{{}}]*)\}}(?:\^\{{?[23]\}}?)? ?")
_SCIENTIFIC = re.compile(r"(?<![\w^])([0-9]+\.?[0-9]*)(?:[eE]|\\(?:text|mathrm)\{[eE]\})([-+])0*([0-9]+)(?![0-9.^])")
_CUT_SHORT = re.compile(r"(\.[0-9]+) ?\\dots(?! ?[,0-9])")


def with_plain_numbers(text: str) -> tuple[str, list[Doubt]]:
    doubts = []
    if (found := _WITH_UNIT.fullmatch(text)) and (unit := UNIT.match(found[2])) and re.search("[0-9]", found[1]):
        text = rf"{found[1]} \times {_SCALES[unit[0]]}" if unit[0] in _SCALES else found[1]
        doubts.append(Doubt("its sides may be in different units", "decisive"))
    if _CUT_SHORT.search(text):
        text = _CUT_SHORT.sub(r"\1", text)
        doubts.append(Doubt("a decimal with dots is cut short, and not rounded", "decisive"))
    for found in reversed(list(_SCIENTIFIC.finditer(text))):
        is_plain = "." in found[1] or found[1] == "1" or found[0].endswith(f"0{found[3]}")  # 2e-3 may be 2 e - 3
        if is_plain:
            number = rf"{found[1]} \times 10^{{{found[2].strip('+')}{found[3]}}}"
            text = text.replace(found[0], number if found[0] == text.strip() else f"({number})")
    return text, doubts


def with_thousands(items: list[Tex]) -> list[Tex]:
    """A comma before three digits parts thousands, unless it may part two arguments or two subscripts."""
    if all(each.text != "," for each in items):
        return items
    letters = "".join(each.text if len(each.text) == 1 else " " for each in items)
    commas = {
        place: found
        for found in re.finditer(r"(?<![0-9.,])[1-9][0-9]{0,2}(,[0-9]{3})+(?![0-9]|,[0-9])", letters)
        if not any(each.spaced for each in items[found.start() + 1 : found.end()])
        for place in range(*found.span())
        if letters[place] == ","
    }
    out, in_list = list[Tex](), [False]
    for place, each in enumerate(items):
        if nesting(each.text) > 0:
            in_list.append(each.text != "{" or letters[place - 1 : place] == "_")
        elif nesting(each.text) < 0 and in_list[1:]:
            in_list.pop()
        if place not in commas or (in_list[-1] and commas[place][0].count(",") == 1):
            out.append(each)
        elif in_list[-1] or commas[place][0].count(",") == 1:
            out.append(each._replace(text=THOUSANDS))
    return out
