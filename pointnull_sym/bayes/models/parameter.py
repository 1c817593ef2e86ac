"""The parameter theta: its range under a model, and integrals over it."""

from collections.abc import Sequence
from contextlib import suppress

from pointnull_sym.errors import InputError, Undecided, Undefined
from pointnull_sym.formula.calculus import ZERO, derivative
from pointnull_sym.formula.conditions import between, defined
from pointnull_sym.formula.tree import OO, Formula, Term, all_of, conjuncts, infinity, node, sym
from pointnull_sym.numeric.shapes.axis import Abscissa
from pointnull_sym.numeric.shapes.evident import evident_sign
from pointnull_sym.numeric.shapes.signs import Range, negative_part, where
from pointnull_sym.numeric.switches import is_linear
from pointnull_sym.numeric.working_out import worked_out
from pointnull_sym.proof.order import compare


def _proves(claim: Formula, given: Sequence[Formula]) -> bool:
    from pointnull_sym.proof.closed import proves

    return proves(claim, given)


THETA, AXIS, LINE = sym("theta"), Abscissa("theta", compare, _proves), (-OO, OO)


def integral(term: Formula, start: Term, end: Term) -> Formula:
    """Over theta. Summands go one by one, as their tails may differ in kind, unless their divergences could cancel."""
    apart = term.op == "add" and term.symbols == {"theta"} and all(evident_sign(arg) is not None for arg in term.args)
    return node("add", *[node("Integral", each, THETA, start, end) for each in (term.args if apart else (term,))])


def cancelled(term: Formula) -> Formula:
    """Without theta in a sum from which it cancels, such as the width of Uniform(theta - 1, theta + 1)."""
    if term.op == "add" and is_linear(term, "theta") and worked_out(derivative(term, "theta")) == ZERO:
        return worked_out(term.subs({"theta": 0}))
    return term.map(cancelled) if "theta" in term.symbols else term


def on_other_symbols(conditions: Sequence[Formula]) -> tuple[Formula, ...]:
    """Those of the conditions' parts that hold symbols, but not theta. They are what a formula assumes."""
    return tuple(each for each in conjuncts(all_of(conditions)) if each.symbols and "theta" not in each.symbols)


def not_negative(term: Formula, low: Formula, high: Formula) -> list[Formula]:
    """As an assumption on the other symbols, unless it is evident."""
    if evident_sign(term) is not None:
        return []
    inside = between(low, THETA, high)
    return [node("ForAll", node("Implies", all_of(inside), term >= 0) if inside else term >= 0, THETA)]


def fault(term: Formula, low: Formula, high: Formula) -> tuple[str, Range] | None:
    """An interval between the two on which the term is "undefined" or "negative", if there is one."""
    if evident_sign(term) is not None:
        return None
    try:
        undefined = where(AXIS, node("Not", defined(term)), low, high)
    except Undecided:
        if not AXIS.throughout(node("Defined", term), low, high):
            raise Undecided(f"{term!s} was not shown to be defined for every theta") from None
        undefined = []
    if undefined:
        return "undefined", undefined[0]
    try:
        negative = negative_part(AXIS, term, low, high)
    except Undecided:
        if _proves(term >= 0, [*between(low, THETA, high), defined(term)]):
            return None
        raise
    return ("negative", negative) if negative else None


def narrowed(limits: Range, stated: Range, conditions: Sequence[Formula]) -> Range:
    """The range of theta that the prior's limits, the stated support and the model's conditions all allow."""
    low, high = tighter("Max", limits[0], stated[0]), tighter("Min", limits[1], stated[1])
    others = []
    for condition in dict.fromkeys(conditions):
        match _linear(condition):
            case None:
                others.append(condition)
            case bound, -1:
                low = tighter("Max", low, bound)
            case bound, _:
                high = tighter("Min", high, bound)
    if not (low.symbols or high.symbols) and compare(low, high) >= 0:
        raise InputError(f"the support is empty: it runs from {low!s} to {high!s}")
    return _allowed(all_of(others), low, high) if others else (low, high)


def _linear(condition: Formula) -> tuple[Formula, int] | None:
    """The bound that a linear inequality puts on theta, with -1 for a lower one and 1 for an upper."""
    if condition.op not in ("<", "<=", ">", ">=") or any(map(infinity, condition.args)):
        return None
    margin = condition.args[0] - condition.args[1]
    if not is_linear(margin, "theta"):
        return None
    if (slope := derivative(margin, "theta")).symbols or not (side := compare(slope, 0)):
        return None
    start = margin.subs({"theta": 0})
    return worked_out(-start / slope if side > 0 else start / -slope), side if condition.op[0] == "<" else -side


def _allowed(condition: Formula, low: Formula, high: Formula) -> Range:
    if not (condition.symbols - {"theta"} or low.symbols or high.symbols):
        with suppress(Undecided, Undefined):
            if len(allowed := where(AXIS, condition, low, high)) == 1:
                return allowed[0]
    if AXIS.throughout(condition, low, high):
        return low, high
    raise InputError(f"the model needs {condition!s}, which was not shown for all theta; narrow `support`")


def tighter(op: str, old: Formula, new: Formula) -> Formula:
    """The "Max" of two lower ends, or the "Min" of two upper ones."""
    if old.symbols or new.symbols:
        if infinity(new) or new == old:
            return old
        return new if infinity(old) else node(op, old, new)
    return new if compare(new, old) == (1 if op == "Max" else -1) else old
