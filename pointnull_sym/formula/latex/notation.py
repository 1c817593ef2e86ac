"""What a manuscript's own words say of its letters. It only ever leads to a refusal."""

import re
from collections.abc import Collection
from typing import NamedTuple

from pointnull_sym.errors import InputError
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.latex.doubts import is_plain_pi
from pointnull_sym.formula.tree import Formula

_LETTER = r"(?:\\[A-Za-z]++|(?<![A-Za-z\\])[A-Za-z])"
_SYMBOL = rf"(?:\\(?:hat|tilde|bar) ?\{{? ?)?{_LETTER}\}}?(?:_(?:\{{[^{{}}$]{{1,20}}\}}|\\[A-Za-z]++|\w))?"
_LIST = rf"{_SYMBOL}(?:, ?{_SYMBOL}){{0,9}}"
_INLINE = rf"\$ ?{_LIST} ?(?:(?:=|\\in\b|\\sim\b)[^$]{{0,200}})?\$"
_INLINES = rf"{_INLINE}(?:(?:,| and|, and) {_INLINE}){{0,9}}"
_ARRAY = r"(?:matri(?:x|ces)|vectors?)\b"
_ADJECTIVES = r"(?:(?!(?:of|in|for|with|and|that|which|from|to|on|by)\b)(?:[\w,-]+|\(?\$[^$]{1,40}\$[\w)-]*) ){0,7}"
_ARRAYS = re.compile(
    rf"({_INLINES}),? (?:be|is|are|denotes?|represents?) {_ADJECTIVES}(?:\$[^$]{{1,40}}\$-|\w+-)?{_ARRAY}"
    rf"|\b{_ARRAY},? ({_INLINES})"
    rf"|({_LIST}) ?\\in ?\\mathbb ?\{{?R\}}?\^(?!\{{? ?[+*1-])"
    rf"|({_SYMBOL}) ?\^ ?\{{? ?(?:\\top|\\intercal|\\(?:mathrm|mathsf|text|rm) ?\{{?T)"
    rf"|(?:\\det|\\tr|\{{(?:tr|det|rank)\}}) ?(?:\\left)?\(? ?({_SYMBOL})"
)
_PARAMETERS = re.compile(
    r"\\(pi|phi) ?(?:\\in\b|\\sim\b|= ?0?\.[0-9])|0 ?(?:<|\\leq?) ?\\(pi|phi) ?(?:<|\\leq?)|\b1 ?- ?\\(pi)\b(?![_(^])"
    r"|\\(phi) ?> ?0|\b(?:probability|proportion|prevalence|precision|parameter|dispersion) \$\\(pi|phi)\$"
    r"|\$\\(pi|phi)\$ (?:be|is|denotes?) (?:\w+ ){1,3}"
    r"(?:probability(?! density)|proportion|prevalence|precision|parameter|dispersion)"
)


class Notation(NamedTuple):
    arrays: frozenset[str] = frozenset()  # the LaTeX of each matrix and vector, without braces and spaces
    parameters: frozenset[str] = frozenset()  # among pi and phi

    def check(self, formula: Formula, scalars: Collection[str]) -> None:
        for part in formula.walk():
            if part.op == "sym" and _bare(part.spelling) in self.arrays and part.value not in scalars:
                advice = rf"symbols are real numbers, so if it is one here, assume {part.spelling} \in \mathbb{{R}}"
                raise InputError(f"the manuscript makes {part.spelling} a matrix or a vector; {advice}")
            stem = _bare(part.spelling.rpartition("(")[0]) if is_entry(part) else None
            if stem and any(each.startswith(f"{stem}_") for each in self.arrays):
                raise InputError(f"the manuscript makes the {stem} matrices or vectors, but data are real numbers")
            is_plainly_constant = part.op == "sqrt" or (part.op == "mul" and part.args[0].op == "num")
            if "pi" in self.parameters and any(map(is_plain_pi, part.args)) and not is_plainly_constant:
                advice = r"call the parameter \pi_0, or for the constant write \mathrm{\pi}"
                raise InputError(rf"the manuscript makes \pi a parameter; {advice}")


def notation_of(source: str) -> Notation:
    text = " ".join(re.sub(r"\\[()]", "$", re.sub(r"(?<!\\)%.*", "", source)).replace("~", " ").split())
    arrays = set[str]()
    for found in _ARRAYS.finditer(text):
        named = found[found.lastindex or 0]
        for names in re.findall(rf"\$ ?({_LIST})[^$]*\$", named) if "$" in named else [named]:
            arrays.update(map(_bare, re.findall(_SYMBOL, names)))
    parameters = (found[found.lastindex or 0] for found in _PARAMETERS.finditer(text))
    return Notation(frozenset(arrays), frozenset(parameters))


def _bare(latex: str) -> str:
    return re.sub(r"[{} ]", "", latex)
