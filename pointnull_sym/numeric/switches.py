"""Kinks and jumps: cutting a range into stretches on each of which a formula takes one branch throughout."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial

from flint import arb, ctx

from pointnull_sym.formula.calculus import derivative
from pointnull_sym.formula.tidying import trimmed
from pointnull_sym.formula.tree import BINDERS, FALSE, RELATIONS, TRUE, Formula, branches, infinity, num
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.numeric import logic, roots
from pointnull_sym.numeric.compiler import or_nan
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.evaluator import opened
from pointnull_sym.numeric.intervals import NAN
from pointnull_sym.numeric.scope import Scope

_BRANCHED = frozenset(name for name, each in FUNCTIONS.items() if each.has_breaks and each.definition)
_HOLDS = {1: (">", ">=", "!="), -1: ("<", "<=", "!=")}


def branched(term: Formula, x: str) -> Formula:
    """The same function of x, with Piecewise and floor as its only sources of kinks and jumps."""
    return opened(term, x, _BRANCHED)


@lru_cache(maxsize=1024)
def first_switch(term: Formula, x: str) -> Formula | None:
    """A floor or a condition that is always evaluated, and that has no other inside it."""
    if x not in term.symbols or term.op in BINDERS:
        return term if term.is_statement else None
    for arg in term.args[1:2] if term.op == "Piecewise" else term.args:
        if (switch := first_switch(arg, x)) is not None:
            return switch
    return term if term.op == "floor" or term.is_statement else None


@lru_cache(maxsize=1024)
def assumed(term: Formula, x: str, switch: Formula, value: Formula) -> Formula:
    """The term where the switch has that value."""
    if term == switch:
        return value
    if term.op in BINDERS or (x not in term.symbols and not term.is_statement):
        return term
    term = term.map(lambda arg: assumed(arg, x, switch, value))
    op, args = term.op, term.args
    if op == "Piecewise":
        left = [part for pair in branches(term) if pair[1] != FALSE for part in pair]
        return left[0] if left[1:2] == [TRUE] else Formula(op, tuple(left or (num(0), FALSE)))  # else undefined
    if op in ("And", "Or"):
        decisive, neutral = (FALSE, TRUE) if op == "And" else (TRUE, FALSE)
        left = [arg for arg in args if arg != neutral] or [neutral]
        return decisive if decisive in left else left[0] if len(left) == 1 else Formula(op, tuple(left))
    return {TRUE: FALSE, FALSE: TRUE}.get(args[0], term) if op == "Not" else term


def margin(switch: Formula) -> Formula | None:
    """The function whose sign decides a relation."""
    return switch.args[0] - switch.args[1] if switch.op in RELATIONS and not any(map(infinity, switch.args)) else None


def outcome(relation: Formula, side: int) -> Formula:
    return TRUE if relation.op in _HOLDS[side] else FALSE


def decided(switch: Formula, scope: Scope) -> Formula | None:
    """The truth of a condition, if it is the same throughout the scope."""
    return {logic.TRUE: TRUE, logic.FALSE: FALSE}.get(scope.outcomes(switch)) if switch.is_statement else None


def settled(term: Formula, x: str, scope: Scope, decide: Callable[[Formula], Formula | None]) -> Formula:
    """Take branches for as long as the parameters or `decide` tell which."""
    while (switch := first_switch(term, x)) is not None:
        value = decide(switch) if x in switch.symbols else decided(switch, scope)
        if value is None or (simpler := assumed(term, x, switch, value)) == term:
            break
        term = simpler
    return term


def stretches(term: Formula, x: str, scope: Scope, low: arb, high: arb) -> Iterator[tuple[Formula | None, arb, arb]]:
    """Cut between exact ends into stretches, each with its formula free of switches, or with None."""
    term = settled(term, x, scope, lambda _: None)
    switch = first_switch(term, x)
    if switch is None:
        yield term, low, high
        return
    for value, a, b in _outcomes(switch, x, scope, low, high) if x in switch.symbols else [(None, low, high)]:
        if value is None:
            yield None, a, b
        else:
            yield from stretches(settled(term, x, scope, {switch: value}.get), x, scope, a, b)


def _outcomes(switch: Formula, x: str, scope: Scope, low: arb, high: arb) -> list[tuple[Formula | None, arb, arb]]:
    if (difference := margin(switch)) is not None:
        return [(outcome(switch, s) if s else None, a, b) for a, b, s in _signs(difference, x, scope, low, high)]
    values = or_nan(Curve(switch.args[0], x, scope).enclosure, low.union(high)) if switch.op == "floor" else NAN
    if not (values.rad() < min(ctx.prec**2 // 16, 20_000) and abs(values) < 2**50):
        return [(None, low, high)]
    found: list[tuple[Formula | None, arb, arb]] = []
    pending = [(low, high, _floor(values.lower()), _floor(values.upper()))]
    while pending:  # on each, the floor lies between `least` and `most`
        start, end, least, most = pending.pop()
        level = (least + most + 1) // 2
        if least == most:
            found.append((num(least), start, end))
            continue
        for a, b, side in _signs(switch.args[0] - level, x, scope, start, end):
            if side:
                pending.append((a, b, level, most) if side > 0 else (a, b, least, level - 1))
            else:
                found.append((None, a, b))
    return found


def _floor(point: arb) -> int:
    return int(point.floor().fmpz())


def _signs(term: Formula, x: str, scope: Scope, low: arb, high: arb) -> list[roots.Subinterval]:
    curve = Curve(term, x, scope)
    return roots.signs(partial(or_nan, curve.enclosure), curve.slope.smooth, low, high, budget=400 + 2 * ctx.prec)


def is_linear(term: Formula, x: str) -> bool:
    varying = [arg for arg in term.args if x in arg.symbols]
    scaled = len(varying) == 1 and (term.op == "mul" or (term.op == "div" and x in term.args[0].symbols))
    return (scaled or term.op in ("sym", "add", "neg")) and all(is_linear(arg, x) for arg in varying)


@lru_cache(maxsize=1024)
def linear_zeros(term: Formula, x: str) -> dict[Formula, Formula]:
    """Where kinks and singularities may be: the zero of each linear margin, divisor, base or restricted argument."""
    found: dict[Formula, Formula] = {}

    def visit(part: Formula, critical: bool) -> None:
        if x not in part.symbols or part.op in BINDERS:
            return
        if critical and is_linear(part, x):
            found[part] = trimmed(-part.subs({x: 0}) / derivative(part, x))
            return
        if (difference := margin(part)) is not None:
            visit(difference, True)
        for at, arg in enumerate(part.args):
            if part.op == "pow":
                whole = part.args[1].op == "num" and part.args[1].value.denominator == 1 and part.args[1].value > 0
                visit(arg, at == 0 and (critical or not whole))
            elif part.op in FUNCTIONS:
                visit(arg, FUNCTIONS[part.op].domain != "True")
            else:
                visit(arg, (critical and part.op != "add") or (part.op, at) == ("div", 1))

    visit(term, False)
    return found
