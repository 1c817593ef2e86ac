"""Relations between integrals, limits and suprema that have no closed form, from relations between their bodies."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from pointnull_sym.formula.conditions import between, body_at, with_body
from pointnull_sym.formula.operators import LINEAR_BINDERS
from pointnull_sym.formula.tree import RELATIONS, Formula, all_of, fresh, infinity, node, num, sym
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Given, Proof, Stuck
from pointnull_sym.kernel.rules.ranges import opened
from pointnull_sym.proof.tactics.attempts import Attempt
from pointnull_sym.proof.tactics.calculus import nearby, through, value
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import calculus_in, is_arbitrary, matches, same_body, symbols_in


def attempts(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    op, (left, right) = claim.op, claim.args
    if op in (">", ">="):
        op, left, right = op.replace(">", "<"), right, left
    steps = _equal(search, given, left, right) if op == "==" else _ordered(search, given, left, op, right)
    if op != "!=" and not infinity(left) and not infinity(right):
        yield from (partial(through, search, given, claim, step) for step in steps)
    if is_arbitrary(claim) and not search.evaluating:
        yield partial(_pieced, search, given, claim)


def _equal(search: Search, given: Given, left: Formula, right: Formula) -> Iterator[Attempt]:
    if left.op == right.op and left.op in LINEAR_BINDERS and left.ends == right.ends:
        yield partial(search.by, given, rules.linearity, left, [(num(1), body_at(right, left.variable))])
    for side in (left, right):
        if side.op in LINEAR_BINDERS and is_arbitrary(side):
            yield partial(termwise, search, given, side)


def _ordered(search: Search, given: Given, left: Formula, op: str, right: Formula) -> Iterator[Attempt]:
    by = partial(search.by, given)
    if left.op == "Sup" and op == "<=":
        yield partial(by, rules.upper_bound, left, right)
    if right.op == "Sup":
        u = fresh("u", [left, right])
        points = matches(body_at(right, u), left, u.value) or [sym(name) for name in symbols_in(left)]
        yield from (partial(by, rules.below_supremum, right, point) for point in points)
    for limit, relation, bound in ((left, "<=", right), (right, ">=", left)):
        if limit.op == "Limit" and op == "<=":
            yield partial(by, rules.limit_order, limit, relation, bound, nearby(given, limit))
    integral = right if right.op == "Integral" else left
    if integral.op == "Integral" and all(side.op == "Integral" or side == num(0) for side in (left, right)):
        sides = [side if side.op == "Integral" else with_body(integral, 0) for side in (left, right)]
        finite = [end for end in integral.ends if not infinity(end)]
        marks = [(finite[0] + finite[1]) / 2] if finite[1:] else [num(0), *(end + k for end in finite for k in (1, -1))]
        marks += map(sym, symbols_in(*given))
        for point in (None, *(marks if op == "<" else ())):  # where the bodies may differ, if not everywhere
            yield partial(by, rules.comparison, *sides, op == "<", point)


def termwise(search: Search, given: Given, binder: Formula) -> Proof:
    """An integral or a sum, term by term, with the constant factors taken out."""
    _, u, _ = opened(given, binder)
    body, parts = body_at(binder, u), []
    for term in body.args if body.op == "add" else [body]:
        sign, term = ([num(-1)], term.args[0]) if term.op == "neg" else ([], term)
        factors = [*sign, *(term.args if term.op == "mul" else [term])]
        fixed = [each for each in factors if u.value not in each.symbols]
        moving = [each for each in factors if u.value in each.symbols]
        rest = node("mul", *moving)
        parts.append((node("mul", 1, *fixed), rest.subs({u.value: binder.variable})))
    if len(parts) == 1 and parts[0][0] == num(1):
        raise Stuck("there is no constant to take out")
    return search.by(given, rules.linearity, binder, parts)


def _pieced(search: Search, given: Given, claim: Formula) -> Proof:
    """Cut each integral where others of the same integrand end, and note which of the pieces are not negative."""
    own = [each for each in calculus_in(claim) if each.op == "Integral" and is_arbitrary(each)]
    theorems: list[Proof] = []

    assumed = [each for condition in given if condition.op in RELATIONS for each in calculus_in(condition)]
    pieces = list(own)
    for whole in dict.fromkeys(each for each in (*own, *assumed) if any(same_body(each, other) for other in own)):
        for point in dict.fromkeys(end for other in own if same_body(whole, other) for end in other.ends):
            inside = all_of(between(whole.low, point, whole.high, "<="))
            if not infinity(point) and point not in whole.ends and arithmetic_of(given).holds(inside):
                theorems.append(search.by(given, rules.split, whole, point))
                first, whole = theorems[-1].claim.args[1].args
                pieces += [first, whole]
    for piece in dict.fromkeys(pieces) if claim.op != "==" and pieces[1:] else ():
        with suppress(Stuck):
            theorems.append(search.by(given, rules.comparison, with_body(piece, 0), piece, False, None))
            theorems.append(value(search, given, theorems[-1].claim.args[0]))
    if not theorems:
        raise Stuck("there is no range to cut")
    return search.algebra(given, claim, theorems)
