"""Reads the definitions and the arbitrary functions of a manuscript."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, pairwise
from typing import NamedTuple

from pointnull_sym.formula.declarations import Declarations, Definition
from pointnull_sym.formula.latex.displays import Display
from pointnull_sym.formula.latex.estimates import are_apart
from pointnull_sym.formula.latex.forms import Context
from pointnull_sym.formula.latex.indices import subscripted_by
from pointnull_sym.formula.latex.layout import Assertion, Signs, split
from pointnull_sym.formula.latex.rules import Rules, parse
from pointnull_sym.formula.latex.scanner import scan
from pointnull_sym.formula.latex.tex import Unreadable
from pointnull_sym.formula.latex.vocabulary import INDICATOR
from pointnull_sym.formula.tree import TRUE, Formula, all_of, node, num, sym

_START_WITH_NAME = "a definition must start with a name, as in B = ... or f(x) = ..."
_DEFINING_SIGNS = ("=", r"\equiv", r"\coloneqq", r"\triangleq")


class Equation(NamedTuple):
    """A definition as it is written. The first equality of a chain defines, and any later links are claims."""

    head: Formula
    at: int  # of its equals sign
    right: Signs


def equations(statement: Assertion) -> tuple[list[Equation], list[Signs]]:
    """The definitions on one line, and the conditions that stand beside them."""
    pieces = [piece for part in statement.parts for piece in split(part, "COMMA") if piece]
    start = statement.parts[0][0].start_pos or 0
    if not (pieces and _left_side(pieces[0])):
        raise Unreadable(_START_WITH_NAME, start)
    defining = [(piece, left) for piece in pieces if (left := _left_side(piece))]
    beside = [part for part in statement.parts[1:] if not any(map(_left_side, split(part, "COMMA")))]
    if len(pieces) != len(defining) + sum(len(split(part, "COMMA")) for part in beside):
        raise Unreadable(r"put \quad or \text{for} before a definition's conditions", start)
    for sign in (sign for part in beside for sign in part if sign.type == "RELATION" and sign.value == "=="):
        raise Unreadable(_START_WITH_NAME, sign.start_pos or 0)
    found = [Equation(_head(left), piece[len(left)].start_pos or 0, piece[len(left) + 1 :]) for piece, left in defining]
    if len({each.word.start_pos for each in statement.conditions}) > 1 and len(split(found[-1].right, "RELATION")) > 1:
        raise Unreadable("these rows may be cases or a chain; start each case with the name, or write cases", start)
    return found, beside


def _left_side(signs: Signs) -> Signs:
    """The name, with its bracket or its square, that the first equality defines."""
    left = split(signs, "RELATION")[0]
    shaped = [sign.type for sign in left] == ["NAME"] or _is_call(left) or _is_square(left)
    return left if shaped and len(left) < len(signs) and signs[len(left)].value == "==" else []


def _is_call(left: Signs) -> bool:
    return [sign.type for sign in left[:2]] == ["NAME", "OPEN"] and split(left[1:], "CLOSE") == [left[1:-1], []]


def _is_square(left: Signs) -> bool:
    return [sign.type for sign in left] == ["NAME", "UP", "LEFT", "NUMBER", "RIGHT"] and left[3].value == "2"


def _head(left: Signs) -> Formula:
    name, at = left[0].value, left[0].start_pos or 0
    if not _is_call(left):
        symbol = Formula("sym", (), name.plain, name.latex)
        return symbol**2 if _is_square(left) else symbol
    items = [item for part in split(left[2:-1], "COMMA") for item in split(part, "MID")]
    arguments = tuple(Rules(parse(item, at), Context()).formula for item in items)
    if len(set(arguments)) < len(arguments):
        raise Unreadable("a function's parameters must differ", at)
    separators, place = "", 1
    for item in items[:-1]:
        place += len(item) + 1
        separators += left[place].value
    return Formula("call", arguments, name.plain, f"{name.latex}({separators})")


def arbitrary_functions(signs: Signs, at: int, declarations: Declarations) -> Declarations:
    """With the functions that a `% function:` mark lists."""
    for left in split(signs, "COMMA"):
        head = _head(left) if _is_call(left) else None
        if head is None or any(each.op != "sym" for each in head.args):
            raise Unreadable(r"declare functions as in % function: f(x \mid \theta), g(x)", at)
        # p(x) and p(theta) are two functions, so the later one needs a name of its own.
        others = [each.body for each in declarations.definitions.get(head.value, ()) if each.head != head]
        name = head.value
        while any(each is not None and each.op == "call" and each.value == name for each in others):
            name = "_".join((name, *(each.value for each in head.args)))
        body = head if name == head.value else Formula("call", head.args, name)
        declarations = declarations.defining(Definition(head, body, arbitrary=True))
    return declarations


def with_labels(definition: Definition, value: Formula) -> Definition:
    """Notes which arguments must be matched exactly: the H_0 in P(H_0), or the theta in E[theta | x]."""
    is_operator = definition.head.spelling.startswith(("E(", "P(", "V(", r"\Pr", r"\math"))

    def is_label(argument: Formula) -> bool:
        if argument.op != "sym" or subscripted_by(value, argument.value):
            return True
        if any(each != argument and argument.value in each.symbols for each in definition.arguments):
            return True
        return argument.value not in value.symbols and (is_operator or not argument.value.islower())

    return definition._replace(labels=frozenset(filter(is_label, definition.arguments)))


def by_cases(cases: Sequence[Definition]) -> Definition:
    """One definition from its cases, of which the first that applies counts."""
    if len(cases) == 1:
        return _noting_indicator(cases[0])
    shared = tuple(each for each in cases[0].conditions if all(each in case.conditions for case in cases))
    branches: list[Formula] = []
    for case in cases:
        assert case.body is not None
        branches += [case.body, all_of(each for each in case.conditions if each not in shared)]
    return Definition(cases[0].head, node("Piecewise", *branches), shared)


def _noting_indicator(definition: Definition) -> Definition:
    body = definition.body
    if body is None or body.op != "Piecewise" or body.args != (num(1), body.args[1], num(0), TRUE):
        return definition
    return definition._replace(body=Formula(body.op, body.args, spelling=INDICATOR))


def are_exclusive(first: Definition, second: Definition) -> bool:
    """Whether two definitions are plainly for different values, so that the second is a case and no new meaning."""
    return any(are_apart(left, right) for left in first.conditions for right in second.conditions)


def unread(display: Display) -> Iterator[Definition]:
    """The names that a display tried to define. They must not pass for free symbols, or true claims would fail."""
    breaks = (r"\\", r"\quad", r"\qquad", *_DEFINING_SIGNS)
    runs = [(is_break, list(run)) for is_break, run in groupby(display.body, lambda each: each.text in breaks)]
    for (is_break, run), (_, following) in pairwise(runs):
        if not is_break and following[0].text in _DEFINING_SIGNS:
            bracket = next((place for place, each in enumerate(run) if each.text in ("(", r"\left")), len(run))
            with suppress(Unreadable):
                signs = scan(display.macros.expanded(run[:bracket], display.end), display.end)
                for name in [sign.value for sign in signs if sign.type == "NAME"][:1]:
                    yield Definition(sym(name.plain), None)
