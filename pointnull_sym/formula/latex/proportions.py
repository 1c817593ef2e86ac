"""The sign \\propto, which is read only where it is plain what varies."""

from typing import Self

from lark import Token

from pointnull_sym.formula.latex.forms import built
from pointnull_sym.formula.latex.tex import Unreadable
from pointnull_sym.formula.tree import Formula

_ADVICE = r"it is not plain what varies here; name it, as in \propto_{\theta}"


class Proportion(str):
    """The value of the sign's token: the relation's name, with the variables in its subscript."""

    variables: list[Formula]

    def __new__(cls, subscript: list[Token] | None = None) -> Self:
        sign = super().__new__(cls, "Proportional")
        names = [each for each in subscript or () if each.type != "COMMA"]
        if any(each.type != "NAME" for each in names):
            raise Unreadable(_ADVICE, names[0].start_pos or 0)
        sign.variables = [Formula("sym", (), each.value.plain, each.value.latex) for each in names]
        return sign


def proportional(sign: Token, left: Formula, right: Formula) -> Formula:
    variables = sign.value.variables or _variables(left, right)
    if not variables:
        raise Unreadable(_ADVICE, sign.start_pos or 0)
    return built(sign.start_pos or 0, "Proportional", left, right, *variables)


def _variables(left: Formula, right: Formula) -> list[Formula]:
    """The only symbol; or else what a whole side is the density of, as theta in p(theta | x) or pdf(D, theta)."""
    names = left.symbols | right.symbols
    if len(names) == 1:
        return [next(part for part in (left * right).walk() if part.op == "sym" and part.value in names)]
    found = {_subject(side) for side in (left, right)} - {()}
    return list(found.pop()) if len(found) == 1 else []


def _subject(side: Formula) -> tuple[Formula, ...]:
    if side.op == "pdf":
        subject = side.args[1:]
    elif side.op == "call" and "|" in (separators := side.spelling.rpartition("(")[2]):
        subject = side.args[: separators.index("|") + 1]
    else:
        return ()
    return subject if all(each.op == "sym" for each in subject) else ()
