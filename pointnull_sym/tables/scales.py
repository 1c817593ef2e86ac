"""The scale that a heading gives its numbers, as in "n (thousands)", "rate per 1000" or "BF (× 10^3)".

A heading does not say whether the formula is on that scale already. And under "× 10^3", some authors have multiplied
and others ask the reader to. So a scale has several readings, and the cells must show which is meant.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from pointnull_sym.formula.calculus import rational
from pointnull_sym.formula.tree import Formula, num, sym

VALUE = ""  # stands for the judged cell among the names of its inputs

# The unit of a column, as in "p (%)" or "power in per cent"; but not the level of "95% limit".
_PER_CENT = re.compile(r"(?<!\d)(?<!\d[- ])(?:\bin )?(?:%|\bper ?cent(?:age)?\b(?! points?))", re.IGNORECASE)

_WORDS = {"ten": 1, "hundred": 2, "thousand": 3, "million": 6, "billion": 9}
_WORD = "|".join(_WORDS)
_RAISED = r"10(?:\^|\*\*)(?:\([-+]?\d{1,3}\)|[-+]?\d{1,3})|1e[-+]?\d{1,3}"
_POWER = rf"(?:{_RAISED}|1(?:,?0)+|0?\.0*1)(?![\d.]|,\d)"
# Each form, with the signs that its exponent may have in the worth of a printed 1.
_FORMS = [
    (re.compile(pattern, re.IGNORECASE), signs)
    for pattern, signs in (
        (rf"\b(?:in )?(?P<size>{_WORD})ths\b", (-1,)),
        (rf"\bper (?P<size>{_POWER}|(?:(?:{_WORD}) )?(?:{_WORD})\b|mille\b)", (-1,)),
        (r"(?:\bin )?(?P<size>‰|\bppm\b)", (-1,)),
        (rf"\b(?:in )?(?:units|multiples) of (?P<size>{_POWER})", (1,)),
        (rf"(?:\bin )?\b(?P<size>(?:(?:{_WORD})s of )?(?:{_WORD})|1(?:,?0){{2,}})'?s\b", (1,)),
        (rf"(?<=[(\[])(?P<size>{_WORD}|'?000)'?s?(?=[)\]])", (1,)),
        (rf"(?<=[(\[])(?P<size>{_RAISED})(?=[)\]])", (1, -1)),
        (rf"(?:[×*·/÷]|(?<![^\W\d])x(?= ?1\S\S)|\btimes) ?(?P<size>{_POWER})", (1, -1)),
        (rf"(?:^|(?<=[(\[]))(?P<size>{_POWER})(?: ?[×*·]| x | ?(?=[^\W\d]{{1,2}}\b|\\))", (1, -1)),
    )
]
_SPELLINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"[⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda found: "^" + unicodedata.normalize("NFKC", found[0])),
        (r"<sup>(.*?)</sup>", r"^\1"),
        (r"\\(?:times|cdot)(?![a-z])", "×"),
        (r"\\textperthousand", "‰"),
        (r"\\%", "%"),
        ("[−–]", "-"),
        ("’", "'"),
        (r"[${}]|\\!|(?<=\d)(?:\\,| )(?=000)", ""),
        (r"(?:\\[,;: ]|[~ ])+", " "),
    )
]


# The name of an input or of the value, with the power of ten that a printed 1 is worth there; or None, for no scaling.
# The power 0 sets a cell's own sign of per cent aside too.
Reading = tuple[str, int] | None


class HeadingScale(NamedTuple):
    heading: str
    readings: tuple[Reading, ...]
    is_binding: bool  # whether it is a fault to ignore it
    ignored: Reading = None

    @property
    def choices(self) -> list[Reading]:
        """The likeliest first."""
        return [*self.readings, self.ignored] if self.is_binding else [self.ignored, *self.readings]


def scales_of(
    term: Formula, cells: Mapping[str, Sequence[str]], own: Mapping[str, str], notes: Sequence[str]
) -> tuple[HeadingScale, ...]:
    """`cells` has the printed inputs and values by name, and `own` their headings. A note may be about any of them."""
    scales = []
    for name, texts in cells.items():
        heading = own.get(name, "")
        found, signed = powers(heading), next((text for text in texts if "%" in text), "")
        is_headed = bool(_PER_CENT.search(_plain(heading)))
        if is_headed or (signed and not found):
            has_factor = _has_factor_100(term) if name == VALUE else _divides_by_100(term, name)
            reading = (name, -2) if is_headed else None
            scales.append(HeadingScale(heading if is_headed else signed, (reading,), not has_factor, (name, 0)))
        elif found:
            scales.append(HeadingScale(heading, tuple(product([name], found)), not _shows_factor(term, found[0])))
    free = [name for name in cells if not powers(own.get(name, ""))]
    for note in dict.fromkeys(notes):
        if free and (found := powers(note)):
            scales.append(HeadingScale(note[:60], tuple(product(free, found)), is_binding=False))
    return tuple(scales)


def powers(heading: str) -> list[int]:
    """Those of ten that a printed 1 may be worth."""
    if _PER_CENT.search(_plain(heading)):
        return [-2]
    text = re.sub(r"[=<>≤≥][^,;)\]]*", "", _plain(heading))  # a setting, such as a = 1/100, is no scale
    for form, signs in _FORMS:
        if (found := form.search(text)) and (size := _exponent(found["size"].lower())):
            return [sign * size for sign in signs]
    return []


def without_scale(heading: str) -> str:
    text = _PER_CENT.sub("", _plain(heading))
    return next((form.sub("", text) for form, _ in _FORMS if form.search(text)), text).strip(" ,/")


def _shows_factor(formula: Formula, power: int) -> bool:
    """Whether it holds a multiple of that power of ten or divides by one, so that it may be on the scale already."""
    for part in formula.walk():
        size = rational(part)
        if part.op == "pow" and part.args[0] == num(10) and (exponent := rational(part.args[1])):
            size = Fraction(10) ** min(abs(int(exponent)), abs(power))
        if size and any(each % 10 ** abs(power) == 0 for each in (size, 1 / size)):
            return True
    return False


def _has_factor_100(term: Formula) -> bool:
    """Whether the term is written as a percentage already, as are 200*Phi(-t) and 100 - 100*p."""
    match term.op:
        case "num":
            return bool(0 < term.value < 1000 and term.value % 100 == 0)
        case "mul":
            return any(map(_has_factor_100, term.args))
        case "add":
            return all(map(_has_factor_100, term.args))
        case "neg" | "div":
            return _has_factor_100(term.args[0])
    return False


def _divides_by_100(term: Formula, name: str) -> bool:
    """Whether the term takes a symbol for a percentage already, as do alpha/200, (100 - alpha)/100 and 0.01*alpha."""
    symbol = sym(name)
    for part in term.walk():
        if part.op == "div" and part.args[0].symbols == {name} and part.args[1].op == "num":
            top = part.args[0]
            is_multiple = top.op == "mul" and all(each == symbol or each.op == "num" for each in top.args)
            is_complement = top.op == "add" and num(100) in top.args
            if _has_factor_100(part.args[1]) and (top == symbol or is_multiple or is_complement):
                return True
        if part.op == "mul" and symbol in part.args and num(Fraction(1, 100)) in part.args:
            return True
    return False


def _plain(heading: str) -> str:
    for pattern, plain in _SPELLINGS:
        heading = pattern.sub(plain, heading)
    return heading


def _exponent(size: str) -> int:
    if words := re.findall(_WORD, size):
        return sum(map(_WORDS.__getitem__, words))
    if raised := re.search(r"[\^*e]\(?([-+]?\d+)", size):
        return int(raised[1])
    if "." in size:
        return -len(size.partition(".")[2])
    return {"‰": 3, "mille": 3, "ppm": 6}.get(size, size.count("0"))
