"""A Derivative as a formula, with a condition under which that formula is right."""

from pointnull_sym.errors import Undecided
from pointnull_sym.formula.calculus import derivative, smooth_domain
from pointnull_sym.formula.tree import BINDERS, CONNECTIVES, FALSE, RELATIONS, Formula, all_of, branches, infinity, node


def differentiated(term: Formula) -> tuple[Formula, Formula]:
    """The value of a Derivative, and a condition that suffices for it. Raises Undecided where no rule applies."""
    body, x, point = term.args
    conditions = []

    def expanded(part: Formula) -> Formula:
        if part.op == "Derivative":
            value, condition = differentiated(part)
            conditions.append(condition)
            # The inner condition must last as x moves, which it does if the inner body is analytic in x too.
            inner = part.args[0].subs({part.args[1].value: part.args[2]})
            conditions.append(_analytic(expanded(inner), x.value))
            conditions.append(_analytic(expanded(part.args[2]), x.value))
            return value
        return part if part.op in BINDERS else part.map(expanded)

    body = expanded(body)
    at = {x.value: point}
    condition = all_of([node("Defined", point), all_of([*conditions, _analytic(body, x.value)]).subs(at)])
    return derivative(body, x.value).subs(at), condition


def _analytic(term: Formula, x: str) -> Formula:
    """A condition under which a term is analytic in x, or a statement keeps its truth value, near the point."""
    op, args = term.op, term.args
    if infinity(term) or x not in term.symbols:
        return all_of([]) if infinity(term) else node("Defined", term)
    if op == "Piecewise":
        rest = FALSE
        for value, test in reversed(branches(term)):
            taken = node("Or", node("And", test, _analytic(value, x)), node("And", node("Not", test), rest))
            rest = node("And", _analytic(test, x), taken)
        return rest
    if op == "Integral" and (args[1].value == x or x not in args[0].symbols):
        body, bound, *limits = args
        at_ends = [_analytic(body, bound.value).subs({bound.value: end}) for end in limits if x in end.symbols]
        return all_of([*at_ends, *(_analytic(end, x) for end in limits), node("Defined", term)])
    if op in BINDERS or op in ("call", "Defined"):
        raise Undecided(f"no rule differentiates {term!s}")
    parts = [_analytic(arg, x) for arg in args]
    if op in RELATIONS:
        return all_of([*parts, node("!=", *args)])
    if op == "integer":
        return all_of([*parts, node("Not", term)])
    return all_of(parts if op in CONNECTIVES else [*parts, smooth_domain(term, x)])
