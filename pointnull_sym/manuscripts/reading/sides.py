"""The sides of a chain as terms. Beside a tilde they are a random variable and its law."""

import re

from pointnull_sym.formula.latex.tex import Tex, spelled, tokens
from pointnull_sym.manuscripts.reading.chains import Chain
from pointnull_sym.manuscripts.reading.glossary import PLUS_OR_MINUS
from pointnull_sym.manuscripts.reading.groups import closing
from pointnull_sym.manuscripts.reading.signs import STAND_IN
from pointnull_sym.manuscripts.reading.terms import Term, TermReader

_SCALED = re.compile(  # the scaled inverse chi-squared law is an inverse gamma law
    r"(?:\\[a-z]+ ?\{ ?)?(?:[Ss]caled[- ])?[Ii]nv(?:erse)?[-} ]+\\chi ?\^\{?2\}? ?\(([^,]+),([^,]+)\)"
)
_LOCATED = re.compile(r"(?:t|\\(?:mathrm|text) ?\{t\}) ?_ ?(\{(?:[^{}]|\{[^{}]*\})*\}|\\[a-z]+|\w) ?\((.*,.*)\)")


def read_sides(chain: Chain, reader: TermReader) -> list[Term]:
    kinds = [sign.kind for sign in chain.signs]
    tilde = kinds.index("~") if "~" in kinds else len(kinds)
    terms: list[Term] = []
    variable = None
    for place, side in enumerate(chain.sides):
        is_law = tilde < place and (place == tilde + 1 or kinds[place - 1] == "==")
        is_subject = place == tilde == 0
        items = _as_moment(side.tokens) if is_subject else _as_law(side.tokens) if is_law else _with_signs(side.tokens)
        terms.append(reader.read(items, variable, is_law=is_law))
        for part in terms[-1].formula.walk() if terms[-1].formula is not None else ():
            variable = part.variable if part.op == "Integral" else variable
    return terms


def _with_signs(items: list[Tex]) -> list[Tex]:
    out = []
    for each in items:
        if each.text in (r"\pm", r"\mp", "±"):
            sign = "-" if each.text == r"\mp" else "+"
            out += [Tex(text, each.at) for text in (sign, STAND_IN + PLUS_OR_MINUS, r"\cdot")]
        else:
            out.append(each)
    return out


def _as_law(items: list[Tex]) -> list[Tex]:
    """With the degrees of freedom in brackets, where they are a subscript."""
    if items and items[0].text == "{":  # of a macro
        items = [*items[1 : (end := closing(items, 0))], *items[end + 1 :]]
    if found := _LOCATED.fullmatch(spelled(items).strip()):
        return list(tokens(rf"\mathrm{{locationt}}({found[1]}, {found[2]})"))
    if found := _SCALED.fullmatch(spelled(items).strip()):
        freedom, scale = found.groups()
        return list(tokens(rf"\mathrm{{InvGamma}}(({freedom})/2, \mathrm{{rate}} = ({freedom})({scale})/2)"))
    text = re.sub(r"\\chi ?\^\{?2\}?|\\chi(?=.*\^\{?2\}?$)", r"\\mathrm{chisq}", spelled(items).strip())
    found = re.fullmatch(r"(\\mathrm\{(?:chisq|t|F)\}|t|F) ?(?:_ ?\{(.*)\}|_ ?(\\?\w+)|\((.*)\))(?:\^\{?2\}?)?", text)
    return list(tokens(f"{found[1]}({found[2] or found[3] or found[4]})")) if found else items


def _as_moment(items: list[Tex]) -> list[Tex]:
    """The left side of a tilde is read as the argument of an expectation, which may have the same conditions."""
    if (
        items[1:] and items[0].text in ("p", "P", "f", r"\pi") and items[1].text == "("
    ):  # as in p(theta | y) ~ Beta(a, b)
        items = items[1:] if closing(items, 1) == len(items) - 1 else items
    if items and items[0].text in ("(", r"\{", "[") and closing(items, 0) == len(items) - 1:
        items = items[1:-1]
    text = re.sub(r"^([^|,]*)_\{?1\}? ?,[^|]*?\\dots[^|]*?(?=\||\\mid|$)", r"\1_i ", spelled(items))
    return list(tokens(f"E({text})"))
