"""Numbers as they are printed: each has a value, and a precision that its last digit shows."""

import re
import unicodedata
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from pointnull_sym.errors import InputError
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.sheets import bare

MAX_EXPONENT = 1_000_000

_BLANK = re.compile(r"[-‐‑‒–—―−.…·\s]*|\\(?:[lc]?dots|text[a-z]{2}dash)|#?n/?a|n\.a\.", re.IGNORECASE)
_SPELLINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"[−–‐‑‒]|^--|\\textminus|&minus;", "-"),
        (r"\\leq?(?:slant)?(?![a-z])|≤", "<="),
        (r"\\geq?(?:slant)?(?![a-z])|≥", ">="),
        (r"\\(?:textless|lt)(?![a-z])|&lt;", "<"),
        (r"\\(?:textgreater|gt)(?![a-z])|&gt;", ">"),
        (r"\{?\\cdot\}? ?|[·⋅]", "·"),
        (r"·(?= ?10(?:\^|\*\*|<sup>|[⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹]))|\\times", "×"),
        ("·", "."),  # the raised decimal point of British journals
        ("[₀-₉]", "?"),  # 0.0₃12 is not 0.0312
        (r"<sup>(.*?)</sup>", r"^\1"),
        (r"[⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"^\g<0>"),
        # Stars and other footnote marks.
        (r"\^\{(?:\\ast|\\star|\\d?dagger|[*†‡a-z ])+\}|\^(?:\\ast|\\star|\\d?dagger|[*†‡a-z]+)", ""),
        (r"\\(?:sym|tnote|textsuperscript)\{[*a-z]*\}|\\d?dag\b", ""),
        (r"\\(?:text(?:bf|it|rm)?|math(?:bf|rm|it)|emph|underline|bm|boldsymbol|num|bf|bfseries)(?![a-z])", ""),
        (r"\\[,;: ]|~|&nbsp;", " "),
        (r"\\!|[${}]|\\(?=[-%*<>])", ""),
        (r"^[*' ]+|[*†‡∗ ]+$|(?<=[<>=]) +|(?<=-) +", ""),
    )
]
_SUPERSCRIPTS = str.maketrans("⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹", "-+0123456789")
_NUMBER = re.compile(
    r"(?P<relation>[<>]=?)?(?P<sign>[-+])?"
    r"(?:10(?:\^|\*\*)\(?(?P<power>[-+]?[0-9]+)\)?|(?P<digits>[.,]?[0-9](?:[0-9.,'’]| (?=[0-9]))*)"
    r"(?: ?(?:[eED]|[×x*] ?10(?:\^|\*\*))\(?(?P<exponent>[-+]?[0-9]+)\)?)?)(?P<percent> ?%)?"
)


class Numeral(NamedTuple):
    """`unit` is the worth of the last digit. With a `relation` such as "<", the value is only a bound."""

    value: Fraction
    unit: Fraction
    relation: str = ""
    scientific: bool = False

    @property
    def figures(self) -> int:
        """How many significant digits it shows."""
        return len(str(int(abs(self.value) / self.unit)))

    @property
    def rounding(self) -> Rounding:
        """The precision to which it is printed."""
        return Rounding(self.figures) if self.scientific else Rounding(decimals=len(str(self.unit.denominator)) - 1)

    @property
    def digits(self) -> str:
        """The value in the usual spelling, to the same precision."""
        return str(self.rounding.text(self.value))


def is_blank(text: str) -> bool:
    return bool(_BLANK.fullmatch(text))


def looks_numeric(text: str) -> bool:
    return _matched(text) is not None


def decimal_marks(cells: Iterable[str], nearby: Iterable[str] = ()) -> str:
    """The decimal marks that some cell certainly uses: "", ".", "," or ".,". Failing that, the one used nearby.

    Other columns say less, since their "2,15" may be a list.
    """
    if own := _marks(cells):
        return own
    return others if len(others := _marks(nearby)) == 1 else ""


def _marks(cells: Iterable[str]) -> str:
    found: set[str] = set()
    for match in filter(None, map(_matched, cells)):
        readings = _readings(match["digits"] or "1")
        if len(readings) == 1:
            found |= readings.keys()
    return "".join(mark for mark in ".," if mark in found)


@lru_cache(maxsize=4096)  # inputs repeat
def read_numeral(text: str, marks: str = ".", power: int | None = None) -> Numeral:
    """`marks` are the table's decimal marks, which settle whether 1,645 is above a thousand.

    A heading may make a printed 1 worth that `power` of ten. A sign of per cent takes its place, unless the power
    is 0, which asks for the number as it is printed.
    """
    match = _matched(text)
    readings = _readings(match["digits"] or "1") if match else {}
    if not match or not readings:
        raise InputError(f"{text[:40]!r} is not a number")
    if len(set(readings.values())) > 1:
        used = "." if "." in match["digits"] else ","
        # Among decimal commas, 1.645 is as often a heading that a spreadsheet kept as text as it is 1645.
        mark = used if used in marks else {(".", ""): ".", (",", "."): "."}.get((used, marks))
        if not mark:
            raise InputError(
                f"{text!r} may be a decimal or hold a thousands separator; "
                "use decimal points throughout the table, and no separators"
            )
        readings = {mark: readings[mark]}
    whole, part = next(iter(readings.values()))
    exponent = match["power"] or match["exponent"] or "0"
    if abs(int(exponent)) + len(whole + part) > MAX_EXPONENT:
        raise InputError(f"{text[:40]!r} is past the limit of {MAX_EXPONENT:,} on a printed number's exponent")
    unit = Fraction(10) ** (int(exponent) - len(part) + (-2 if match["percent"] and power != 0 else power or 0))
    value = int((match["sign"] or "") + whole + part) * unit
    return Numeral(value, unit, match["relation"] or "", scientific=int(exponent) != 0 or unit > 1)


def with_decimal_points(formula: str, marks: str) -> str:
    """A cell that may hold a formula, with a point for each decimal comma. Whatever has two readings is refused."""
    if re.fullmatch(r"-?[\d.,]+[\\,;~ ]*\([\d.,]+\)|\d+([-/])\d+\1\d+", formula):
        raise InputError(f"{formula} may be a date, or a number with its standard error; write one number")
    if re.fullmatch(r"\( ?[\d.,]+([eE][-+]?\d+)? ?\)", formula):
        raise InputError(f"{formula} may mean a negative number; drop the brackets, or write a minus sign")
    if "(" in formula:  # a comma may then part a function's arguments
        return formula
    separators = "[,.]" if "," in marks else ","
    if found := re.search(rf"(?<![\d.])[1-9]\d{{0,2}}({separators})\d{{3}}(?!\d)", formula):
        raise InputError(f"the {found[1]!r} in {formula} may mark thousands or decimals; write it another way")
    return re.sub(r"(?<=\d),(?=\d)", ".", formula)


@lru_cache(maxsize=4096)
def _matched(text: str) -> re.Match[str] | None:
    if not text.strip("0123456789.") and (plain_decimal := _NUMBER.fullmatch(text)):
        return plain_decimal
    text = bare(text)
    for pattern, plain in _SPELLINGS:
        text = pattern.sub(plain, text)
    return _NUMBER.fullmatch(unicodedata.normalize("NFKC", text.translate(_SUPERSCRIPTS)))


@lru_cache(maxsize=4096)
def _readings(digits: str) -> dict[str, tuple[str, str]]:
    """The digits before and after the decimal mark, for each mark under which they make sense."""
    readings = {}
    for mark, other in (".,", ",."):
        whole, _, part = digits.partition(mark)
        grouped = re.fullmatch(rf"[0-9]*|[1-9][0-9]{{0,2}}([{other} '’])[0-9]{{3}}(?:\1[0-9]{{3}})*", whole)
        if grouped and re.fullmatch(r"[0-9]*|(?:[0-9]{3} )+[0-9]{1,4}|(?:[0-9]{5} )+[0-9]{1,5}", part):
            readings[mark] = re.sub(r"\D", "", whole), part.replace(" ", "")
    return readings
