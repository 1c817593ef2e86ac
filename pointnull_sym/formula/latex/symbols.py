"""Puts a symbol's name together from its letter or word, accents, subscript and stars."""

import re
from collections.abc import Callable
from typing import Any

from lark import Token

from pointnull_sym.formula.latex import vocabulary
from pointnull_sym.formula.latex.tex import Stream, Tex, Unreadable, spelled
from pointnull_sym.formula.names import FUNCTION_WORDS, LETTERS, UPRIGHT_PI, Name

_MARKS = {"*": "star", r"\ast": "star", r"\star": "star", r"\dagger": "dagger", r"\prime": "prime"}
_IN_SUBSCRIPTS = {
    **{",": "_", "/": "_over_", "+": "_plus_", "-": "_minus_", "_": "_sub_", "|": "_given_", r"\mid": "_given_"},
    **{"(": "_of_", ")": "_end", ".": "_point_", ":": "_to_", "*": "ast", r"\ast": "ast", r"\infty": "oo"},
    **{r"\max": "max", r"\min": "min", **LETTERS},
}
_PROSE = frozenset((r"\text", r"\textrm", r"\textup", r"\textnormal", r"\mbox", r"\textit"))
_WORD = re.compile(r"[A-Za-z](\\_|[A-Za-z0-9])*")


def scan_word(command: Tex, written: str) -> tuple[str, Any]:
    """The kind and value of an upright word."""
    if f"{command.text}{{{written.strip()}}}" == UPRIGHT_PI:
        return "NAME", Name(("pi_rm", UPRIGHT_PI))
    if not _WORD.fullmatch(written if command.text in _PROSE else written.strip()):
        advice = r"of words, only conditions (\text{for}), connectives and reasons (\quad\text{by ...}) are"
        raise Unreadable(f"the text {written.strip()[:40]!r} is not read; {advice}", command.at)
    written = written.strip()
    word = written.replace("\\_", "_")
    if command.text == r"\mathtt" or (command.text == r"\mathit" and len(word) == 1):
        return "NAME", Name((word, f"{command.text}{{{written}}}"))
    if word in FUNCTION_WORDS:
        return "FUNCTION", FUNCTION_WORDS[word]
    distinct = "_rm" if len(word) == 1 and word not in "deB" else ""
    return "NAME", Name((word + distinct, rf"\mathrm{{{written}}}"))


def scan_accent(command: Tex, stream: Stream, scan: Callable[[list[Tex]], list[Token]]) -> Name:
    if command.text == r"\Pr":
        return Name(("Pr", r"\Pr"))
    inner = scan(stream.argument())
    if len(inner) != 1 or inner[0].type != "NAME" or len(inner[0].value.accents) > 2:
        raise Unreadable(f"{command.text} may stand over one symbol only; give the quantity a name", command.at)
    name: Name = inner[0].value
    if command.text == r"\mathcal":
        return name._replace(stem=(name.stem[0] + "cal", rf"\mathcal{{{name.stem[1]}}}"))
    return name._replace(accents=(*name.accents, command.text))


def marked(name: Name, superscript: list[Tex]) -> Name | None:
    """The name with its stars or primes, or None if the superscript is an exponent."""
    if superscript and all(each.text in _MARKS for each in superscript) and len(name.marks) < 9:
        return name._replace(marks=(*name.marks, *(_MARKS[each.text] for each in superscript)))
    return None


def subscripted(name: Name, subscript: list[Tex], sign: Tex) -> Name:
    """A subscript is a label: z_{\\alpha/2} is the one symbol z_alpha_over_2."""
    for each in subscript:
        known = each.text in (*_IN_SUBSCRIPTS, "{", "}", r"\rm") or each.text in vocabulary.UPRIGHT
        if not (known or each.text in vocabulary.SILENT or (each.text.isascii() and each.text.isalnum())):
            raise Unreadable(f"{each.text[:30]!r} cannot be part of a symbol's subscript; use a plain label", each.at)
    plain = "".join(_IN_SUBSCRIPTS.get(each.text, each.text if each.text.isalnum() else "") for each in subscript)
    plain = plain.removesuffix("_end")  # elsewhere it keeps z_{(1-a)/2} apart from z_{(1-a/2)}
    latex = spelled(each for each in subscript if each.text not in vocabulary.SILENT).strip()
    latex = re.sub(
        r"\\rm ?([A-Za-z0-9]*)", r"\\mathrm{\1}", re.sub(r"\\(text\w*|mbox|operatorname) ?", r"\\mathrm", latex)
    )
    if name.subscript or not plain.strip("_") or re.search(r"(_|\\math\w\w) ?($|[}_])|_[^{]*_", latex):
        raise Unreadable("a symbol takes one subscript, and it may not be empty", sign.at)
    if plain.endswith(tuple(_MARKS.values())):
        plain += "_"  # x_{star} must not become the name of x^*
    return name._replace(subscript=(plain, latex.replace("|", r"\mid ")))
