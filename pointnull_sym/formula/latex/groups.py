"""Braces do not print. These are the groups that were typed as one thing, and on paper read as another."""

import re

from lark import Token

from pointnull_sym.formula.latex import vocabulary
from pointnull_sym.formula.latex.brackets import NESTING, with_outside
from pointnull_sym.formula.latex.tex import Tex, Unreadable, spelled
from pointnull_sym.formula.names import FUNCTION_LETTERS

SCRIPTS = ("^", "_", "!")
UNPRINTED = "braces do not print, so this reads otherwise on paper; use round brackets"

_SCRIPTS = r"( (UP|DOWN) LEFT| BANG| SIDE)*+"
_OPERATORS = ("OPERATOR", "INTEGRAL", "DERIVATIVE")  # each takes what follows it, with braces or without
# More than the one factor that a function or a slash takes. Other such products are refused with no braces too.
_PRODUCT = re.compile(rf"TIMES|SLASH|^OPEN{_SCRIPTS} |(NAME|NUMBER|OPEN){_SCRIPTS} FUNCTION")
_SCRIPT = r"(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\[A-Za-z]++|\w)(?:[ {}]|\\[,!]|\\(?:math|text)\w* ?\{)*"
# What stands just before a script that may belong to the next symbol, and how that script goes on.
# A space after a macro, as in \rho ^n P_0, only ends its name.
_PRESCRIPTS = (
    (re.compile(r"(\\[ ,;:]|~|space)( ?\{| ?\})* ?$"), re.compile(rf"[_^] ?{_SCRIPT}[A-Za-z]")),
    (re.compile(r"(\{ ?\}?|strut|phantom ?\{[^{}]*\}) ?$"), re.compile(rf"[_^] ?{_SCRIPT}[A-Z]")),
    (re.compile(r"^(?!.*\\[A-Za-z]+ $).* $"), re.compile(rf"[_^] ?{_SCRIPT}[CP]\}}?_")),
)


def check_prescripts(items: list[Tex]) -> None:
    """In a\\,{}^nC_k the n is set apart from the a, and belongs to the C."""
    for place, sign in enumerate(items):
        if sign.text in ("^", "_"):
            before = spelled([*items[max(0, place - 6) : place], sign])[:-1]
            script = spelled(items[place : place + 24]).lstrip()
            if any(gap.search(before) and rest.match(script) for gap, rest in _PRESCRIPTS):
                advice = r"put it straight after its symbol, or write \binom"
                raise Unreadable(f"this script may belong to the symbol after it; {advice}", sign.at)


def outermost(signs: list[Token]) -> list[Token]:
    """Each bracket or argument is left with just the sign that opens it."""
    return [sign for sign, outside in with_outside(signs) if outside and NESTING.get(sign.type, 0) >= 0]


def misleads(before: list[Token], inner: list[Token], after: str) -> bool:
    """As the braces of 2{a + b}, {2x}^2, \\log{(1 + x)(1 - x)} and 1/{a \\cdot b} do."""
    if len(inner) < 2:
        return False
    shape, last = _shape(inner), before[-1] if before else None
    is_led = last is None or last.type in ("RELATION", "AMPERSAND", "ROW", "OPEN") or last == "+"
    is_ended = not after or vocabulary.SIGNS.get(after, ("",))[0] in ("SIGN", "RELATION", "ROW", "AMPERSAND", "STOP")
    if "SIGN" in shape and not (is_led and is_ended):
        return True
    if after in SCRIPTS and inner[-1].type != "CLOSE" and inner[0].type not in ("SQRT", "BINOM"):
        return True
    if inner[0].type in _OPERATORS or not _PRODUCT.search(shape) or (lead := _unscripted_end(before)) is None:
        return False
    return lead.type in ("SLASH", "FUNCTION") or (inner[0].type == "OPEN" and _may_apply(lead))


def has_several_factors(inner: list[Token]) -> bool:
    """On paper, the power of {2x}^2 or {n(n + 1)}^2 is the last factor's alone. That of {f(x + 1)}^2 is the value's."""
    if len(inner) < 2 or re.fullmatch(rf"\w+( LEFT)*{_SCRIPTS}", shape := _shape(inner)):
        return False
    if inner[-1].type == "CLOSE" and inner[0].type in _OPERATORS:
        return False
    if not re.fullmatch(rf"(NAME|FUNCTION){_SCRIPTS} OPEN", shape):
        return True
    start = max(at for at, (_, outside) in enumerate(with_outside(inner[:-1])) if outside)
    arguments = _shape(inner[start + 1 : -1])
    return not _may_apply(inner[0]) and "SIGN" in arguments and "COMMA" not in arguments and "MID" not in arguments


def _shape(signs: list[Token]) -> str:
    return " ".join(sign.type for sign in outermost(signs))


def _may_apply(sign: Token) -> bool:
    if sign.type != "NAME":
        return sign.type == "FUNCTION"
    return sign.value.stem[0] in FUNCTION_LETTERS or sign.value.stem[1].startswith((r"\math", r"\Pr"))


def _unscripted_end(signs: list[Token]) -> Token | None:
    """The last sign that is no part of a script: the log of \\log_2."""
    depth = 0
    for sign in reversed(signs):
        if not depth and sign.type not in ("RIGHT", "UP", "DOWN"):
            return sign
        depth += {"RIGHT": 1, "LEFT": -1}.get(sign.type, 0)
    return None
