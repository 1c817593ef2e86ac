"""Signs that the form of a formula shows at a glance, which spare a search or a proof."""

from pointnull_sym.formula.calculus import rational
from pointnull_sym.formula.tree import Formula
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.numeric.points import position


def evident_sign(term: Formula) -> int | None:
    """1 if plainly defined and positive everywhere, 0 if plainly defined and not negative, else None."""
    if not term.symbols:
        return 1 if position(term) > 0 else None
    signs = [evident_sign(arg) for arg in term.args if not arg.is_statement]
    known = [sign for sign in signs if sign is not None]
    match term.op:
        case "add" | "mul" | "sqrt" if len(known) == len(signs):
            return max(known) if term.op == "add" else min(known)
        case "div" if signs[1] == 1:
            return signs[0]
        case "pow" if signs[0] == 1 and _total(term.args[1]):
            return 1
        case "pow" if (power := rational(term.args[1])) is not None and power > 0:
            return 0 if signs[0] == 0 or (power % 2 == 0 and _total(term.args[0])) else None
        case op if op in FUNCTIONS and (FUNCTIONS[op].positive or op == "Abs") and _total(term):
            return 0 if op == "Abs" else 1
    return None


def _total(term: Formula) -> bool:
    """Whether it is plainly defined everywhere."""
    if not term.symbols:
        return bool(position(term).is_finite())
    if term.op in ("div", "log", "pow"):
        power = rational(term.args[1]) if term.op == "pow" else None
        whole = power is not None and power > 0 and power.denominator == 1
        guarded = term.args[1] if term.op == "div" else term.args[0]
        safe = whole or evident_sign(guarded) == 1 or (term.op == "pow" and evident_sign(term) == 0)
        return safe and all(map(_total, term.args))
    plain = term.op in ("sym", "add", "mul", "neg") or (term.op in FUNCTIONS and FUNCTIONS[term.op].domain == "True")
    return all(map(_total, term.args)) if plain else term.op == "sqrt" and evident_sign(term) is not None
