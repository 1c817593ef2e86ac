"""The limit of a sequence, in terms of the tree's limit, whose variable is real.

To round the variable is always right. It is left as it was written only where the term plainly cannot oscillate, or
lack a value, between the integers: then the real limit and the sequence's are the same.
"""

from pointnull_sym.formula.calculus import factors_of, rational
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.tree import CONNECTIVES, RELATIONS, TRUE, Formula, has_binder, node
from pointnull_sym.functions import FUNCTIONS, PERIODIC

_MONOTONE = {
    name
    for name, each in FUNCTIONS.items()
    if {each.monotone, each.increasing} & {"True", each.domain} and "integer" not in each.domain + each.smooth
}
_STEADY = {"sym", "add", "neg", "mul", "div", "Piecewise", *RELATIONS, *CONNECTIVES, *_MONOTONE}
_STEADY_ABOVE_0 = ("gamma", "loggamma", "factorial", "digamma", "trigamma", "beta", "zeta")


def sequence_limit(limit: Formula) -> Formula:
    """The limit at infinity along the integers."""
    n = limit.variable

    def at_integers(part: Formula) -> Formula:
        return TRUE if part == node("integer", n) else part.map(at_integers) if n.value in part.symbols else part

    body = at_integers(limit.body)
    moving = [part for part in body.walk() if n.value in part.symbols]
    if limit.point.op != "oo" or not all(_is_steady(part, n) for part in moving):
        body = body.subs({n.value: node("floor", n)})
    return node("Limit", body, n, limit.point)


def steps_with(term: Formula, n: Formula) -> bool:
    """As 2*n, n**2 and n*(n + 1)/2 do, but not floor(n) or 1/n."""
    inner = term.args[:1] if term.op == "div" else term.args if term.op in ("add", "neg", "mul", "pow") else ()
    return term == n or any(steps_with(each, n) for each in inner)


def _is_steady(part: Formula, n: Formula) -> bool:
    """Of its outermost operation, as n rises to oo."""
    moving = [arg for arg in part.args if n.value in arg.symbols]
    if is_entry(part):  # language/limits.py rounds such an index
        return all(steps_with(index, n) for index in moving)
    if part.op == "pow":
        base, exponent = part.args
        # It also rounds such an exponent, where the base is negative.
        is_by_sign = base not in moving and bool(base.symbols) and not has_binder(base) and steps_with(exponent, n)
        is_by_sign &= all(each.op != "neg" for each, _ in factors_of(base))
        return exponent not in moving or is_by_sign or _is_positive(base, n)
    if part.op in PERIODIC:
        return _vanishes(part.args[0], n)
    if part.op in _STEADY_ABOVE_0 or (part.op == "binomial" and part.args[1] not in moving):
        return all(_is_positive(arg, n) for arg in moving)
    return part.op in _STEADY


def _rises(term: Formula, n: Formula) -> bool:
    """Whether it plainly tends to oo."""
    if n.value not in term.symbols:
        return False
    if term.op in ("add", "sqrt", "log", "exp"):
        return all(_rises(arg, n) for arg in term.args if n.value in arg.symbols)
    if term.op in ("mul", "div"):
        return all(_exceeds(each, 0) or (power > 0 and _rises(each, n)) for each, power in factors_of(term))
    if term.op == "pow":
        base, exponent = term.args
        return (_rises(base, n) and _exceeds(exponent, 0)) or (_exceeds(base, 1) and _rises(exponent, n))
    return term == n


def _vanishes(term: Formula, n: Formula) -> bool:
    """Whether it plainly tends to 0, as x/n does."""
    if term.op == "neg":
        return _vanishes(term.args[0], n)
    moving = [(each, power) for each, power in factors_of(term) if n.value in each.symbols]
    return bool(moving) and all(power < 0 and _rises(each, n) for each, power in moving)


def _is_positive(term: Formula, n: Formula) -> bool:
    """Whether it plainly is so in the end."""
    if term.op == "add":
        rest = [arg for arg in term.args if not _vanishes(arg, n)]
        return _rises(term, n) or (len(rest) == 1 and _exceeds(rest[0], 0))
    if term.op in ("mul", "div"):
        return all(_is_positive(arg, n) for arg in term.args)
    return _exceeds(term, 0) or _rises(term, n)


def _exceeds(term: Formula, bound: int) -> bool:
    return (value := rational(term)) is not None and value > bound
