"""Reads a documented subset of LaTeX into the tree. It takes all of its input or refuses, and never guesses."""

import re
from collections.abc import Iterable, Mapping

from pointnull_sym.errors import InputError
from pointnull_sym.formula.latex.forms import Context, built
from pointnull_sym.formula.latex.layout import Signs, statements
from pointnull_sym.formula.latex.rules import Rules, parse
from pointnull_sym.formula.latex.scanner import scan
from pointnull_sym.formula.latex.tex import Unreadable, tokens
from pointnull_sym.formula.reader import MAX_LENGTH
from pointnull_sym.formula.tree import RELATIONS, Formula, all_of, conjuncts

_DELIMITED = re.compile(r"\s*(?:\$\$(.*)\$\$|\$(.*)\$|\\\[(.*)\\\]|\\\((.*)\\\))\s*|(.*)", re.DOTALL)


def read_latex(
    text: str, functions: Mapping[str, int] | None = None, symbols: Iterable[str] = (), laws: bool = False
) -> Formula:
    """The formula that the LaTeX shows.

    `functions` gives the arity of each arbitrary function that it may call.
    `symbols` names quantities, which settles that F(1 - x) is a product and that e is not Euler's number.
    With `laws`, it may name distributions.
    """
    if len(text) > MAX_LENGTH:
        raise InputError(f"the formula has {len(text):,} characters; the limit is {MAX_LENGTH:,}")
    inside = _DELIMITED.fullmatch(text)
    assert inside and inside.lastindex
    start, end = inside.span(inside.lastindex)
    try:
        signs = scan(list(tokens(text[start:end], start)), end)
        return _whole(signs, Context(functions or {}, frozenset(symbols), laws=laws), end)
    except Unreadable as error:
        raise InputError(f"column {error.at + 1}: {error.problem}\n{pointed(text, error.at)}") from None


def pointed(text: str, at: int) -> str:
    """An excerpt with a caret under the place."""
    first = max(0, at - 60)
    excerpt = "".join(letter if letter.isprintable() else " " for letter in text[first : at + 20])
    return f"  {excerpt}\n  {' ' * (at - first)}^"


def _whole(signs: Signs, context: Context, end: int) -> Formula:
    formulas = []
    for statement in statements(signs):
        parts = [Rules(parse(part, end), context).formula for part in statement.parts]
        at = statement.parts[-1][0].start_pos or 0
        if any(is_side_condition(part, parts[0]) for part in parts[1:]):
            advice = r"put \text{for} or \text{and} before it"
            raise Unreadable(f"this may be a condition or a second claim; {advice}", at)
        claim = built(at, "And", *parts) if len(parts) > 1 else parts[0]
        given = [Rules(parse(part, end), context).formula for part in statement.conditions]
        given = [condition for condition in given if condition.op != "sym"]  # "for all x" says nothing more
        formulas.append(built(at, "Implies", all_of(given), claim) if given else claim)
    if not formulas:
        raise Unreadable("the formula is empty", 0)
    return built(end, "And", *formulas) if len(formulas) > 1 else formulas[0]


def is_side_condition(later: Formula, first: Formula) -> bool:
    """Whether a statement that follows another on its line is a plainer bound on a symbol, as in "..., x > 0"."""
    return _plainness(later) > _plainness(first)


def _plainness(statement: Formula) -> int:
    """2 if it compares only symbols and constants, 1 if it bounds a symbol by anything else, and otherwise 0."""
    parts = [part.args[0] if part.op == "Not" else part for part in conjuncts(statement)]
    for part in parts:
        lone = (side for side in part.args if side.op == "sym")
        bounded = any(sum(side.value in each.symbols for each in part.args) == 1 for side in lone)
        if part.op not in (*RELATIONS[1:], "integer", "Defined") or not bounded:
            return 0
    return 1 + all(side.op == "sym" or not side.symbols for part in parts for side in part.args)
