"""Tells the d of a derivative or an integral from a symbol named d."""

from lark import Token

from pointnull_sym.formula.latex.brackets import NESTING, token
from pointnull_sym.formula.latex.groups import outermost
from pointnull_sym.formula.latex.tex import Unreadable
from pointnull_sym.formula.names import Name
from pointnull_sym.formula.text import MAX_DEPTH

_D = (Name(("d", "d")), Name(("d", r"\mathrm{d}")))


def _is_d(sign: Token) -> bool:
    return sign.type == "PARTIAL" or (sign.type == "NAME" and sign.value in _D)


def _kinds(signs: list[Token]) -> str:
    return " ".join(sign.type for sign in signs)


def _order(signs: list[Token]) -> tuple[int, list[Token]]:
    """The whole number in a leading superscript, or 1, and the signs after it."""
    if _kinds(signs[:4]) == "UP LEFT NUMBER RIGHT" and signs[2].value.isdigit() and len(signs[2]) < 3:
        return int(signs[2].value), signs[4:]
    return 1, signs


def _is_other_differential(signs: list[Token]) -> bool:
    """As d log x, d(x^2) and (dx)^2 are, but not d(d + 1)."""
    if _kinds(signs[:4]) == "OPEN NAME NAME CLOSE":
        return signs[1].value in _D
    is_applied = _kinds(signs[1:2]) in ("FUNCTION", "OPEN", "SQRT", "FRAC")
    return is_applied and [sign.value in _D for sign in signs[:3]] == [True, False, False]


def _would_cancel(top: list[Token], bottom: list[Token]) -> bool:
    """As the d of -d/dx or d^2/d^2x would, and the delta of delta/(delta x). Nobody writes such a product."""
    if not bottom or bottom[0].type != "NAME" or bottom[0].value.plain not in ("d", "delta"):
        return False
    above, below = outermost(top), outermost(bottom)
    is_product = (
        all(sign.type != "SIGN" for sign in (*above[1:], *below)) and _kinds(_order(bottom[1:])[1][:1]) == "NAME"
    )
    return is_product and any(sign.type == "NAME" and sign.value == bottom[0].value for sign in above)


def derivative(top: list[Token], bottom: list[Token], at: int) -> list[Token]:
    """The tokens for a fraction such as d^2/dx^2 or df(x)/dx; none for an ordinary fraction."""
    is_plain = top and _is_d(top[0]) and len(bottom) > 1 and _is_d(bottom[0]) and bottom[1].type == "NAME"
    is_by_other = top and top[0].value in _D and _kinds(top[1:2]) != "SIGN" and _is_other_differential(bottom)
    if is_by_other or (not is_plain and _would_cancel(top, bottom)):
        advice = r"differentiate by a symbol, as in \frac{d}{dx}, or write d \cdot for a product"
        raise Unreadable(f"this looks like a derivative, in a form that is not read; {advice}", at)
    if not is_plain:
        return []
    order, operand = _order(top[1:])
    variables: list[Name] = []
    while len(bottom) > 1 and _is_d(bottom[0]) and bottom[1].type == "NAME" and len(variables) < MAX_DEPTH:
        count, rest = _order(bottom[2:])
        variables, bottom = variables + [bottom[1].value] * count, rest
    if bottom or len(variables) != order or not order or _kinds(operand[:1]) in ("UP", "SIGN"):
        advice = r"write \frac{d^2}{dx^2} with the orders in figures, or d \cdot x for a product"
        raise Unreadable(f"this looks like a derivative, but its orders do not agree; {advice}", at)
    sign = token("DERIVATIVE", r"\frac", at, variables[::-1])
    if not operand:
        return [sign]
    left, right = token("OPEN", "(", at, "‹"), token("CLOSE", ")", at, "›")  # brackets that hold no arguments
    return [left, sign, left, *operand, right, right]


def with_differentials(signs: list[Token]) -> list[Token]:
    """In a formula with an integral, d before a name is a differential. One in a numerator moves after the fraction."""
    if not any(sign.type == "INTEGRAL" for sign in signs):
        return signs
    out: list[Token] = []
    groups: list[list[Token] | None] = []  # for each open group: None if a numerator, else the differentials it owes
    owed: list[Token] = []
    for sign in signs:
        if sign.type == "NAME" and out and out[-1].type == "NAME" and _is_d(out[-1]):
            sign = token("DIFFERENTIAL", f"d{sign}", out.pop().start_pos, sign.value)
        elif sign.type == "LEFT":
            groups.append(None if out[-1].type == "FRAC" else owed)
            owed = []
        elif sign.type == "RIGHT":
            debts = groups.pop()
            if debts is None and out[-1].type == "DIFFERENTIAL" and not _has_own_integral(out):
                owed = [out.pop()]
                out += [token("NUMBER", "1", sign.start_pos, "1")] if out[-1].type == "LEFT" else []
            out += [sign, *(debts or ())]
            continue
        out.append(sign)
    return out


def _has_own_integral(out: list[Token]) -> bool:
    """Whether the group that is ending holds an integral for each of its differentials."""
    depth, kinds = 0, list[str]()
    for sign in reversed(out):
        depth -= NESTING[sign.type] if sign.type in ("LEFT", "RIGHT") else 0
        if depth < 0:
            break
        kinds.append(sign.type)
    return kinds.count("INTEGRAL") >= kinds.count("DIFFERENTIAL")
