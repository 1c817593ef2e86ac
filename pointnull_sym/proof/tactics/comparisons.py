"""Relations between integrals, limits and suprema that have no closed form, from relations between their bodies."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from pointnull_sym.formula.conditions import body_at
from pointnull_sym.formula.tree import Formula, infinity, node, num, sym
from pointnull_sym.proof.kernel import analysis
from pointnull_sym.proof.kernel.analysis import opened
from pointnull_sym.proof.kernel.theorem import Given, Stuck, Theorem
from pointnull_sym.proof.tactics.attempts import Attempt
from pointnull_sym.proof.tactics.calculus import nearby
from pointnull_sym.proof.tactics.terms import calculus_in, is_arbitrary, matches

if TYPE_CHECKING:
    from pointnull_sym.proof.tactics.search import Search


def attempts(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    op, (left, right) = claim.op, claim.args
    if op in (">", ">="):
        op, left, right = op.replace(">", "<"), right, left
    if op == "==" and is_arbitrary(claim) and left.op == "Integral":
        yield partial(_pieced, search, given, claim)
    steps = _equal(search, given, left, right) if op == "==" else _ordered(search, given, left, op, right)
    if op != "!=" and not infinity(left) and not infinity(right):
        yield from (partial(search.through, given, claim, step) for step in steps)


def _equal(search: Search, given: Given, left: Formula, right: Formula) -> Iterator[Attempt]:
    if left.op == right.op and left.op in ("Integral", "Sum") and left.args[2:] == right.args[2:]:
        yield partial(search.by, given, analysis.linearity, left, [(num(1), body_at(right, left.args[1]))])
    for side in (left, right):
        if side.op in ("Integral", "Sum") and is_arbitrary(side):
            yield partial(termwise, search, given, side)


def _ordered(search: Search, given: Given, left: Formula, op: str, right: Formula) -> Iterator[Attempt]:
    by = partial(search.by, given)
    if left.op == "Sup" and op == "<=":
        yield partial(by, analysis.upper_bound, left, right)
    if right.op == "Sup":
        points = matches(right.args[0], left, right.args[1].value) or [right.args[1]]
        yield partial(by, analysis.below_supremum, right, points[0])
    for limit, relation, bound in ((left, "<=", right), (right, ">=", left)):
        if limit.op == "Limit" and op == "<=":
            yield partial(by, analysis.limit_order, limit, relation, bound, nearby(given, limit))
    integral = right if right.op == "Integral" else left
    if integral.op == "Integral" and all(side.op == "Integral" or side == num(0) for side in (left, right)):
        sides = [side if side.op == "Integral" else node("Integral", 0, *integral.args[1:]) for side in (left, right)]
        finite = [end for end in integral.args[2:] if not infinity(end)]
        marks = [(finite[0] + finite[1]) / 2] if finite[1:] else [num(0), *(end + k for end in finite for k in (1, -1))]
        marks += map(sym, sorted(frozenset().union(*(each.symbols for each in given))))
        for point in (None, *(marks if op == "<" else ())):  # where the bodies may differ, if not everywhere
            yield partial(by, analysis.comparison, *sides, op == "<", point)


def termwise(search: Search, given: Given, binder: Formula) -> Theorem:
    """An integral or a sum, term by term, with the constant factors taken out."""
    _, u, _ = opened(given, binder)
    body, parts = body_at(binder, u), []
    for term in body.args if body.op == "add" else [body]:
        sign, term = ([num(-1)], term.args[0]) if term.op == "neg" else ([], term)
        factors = [*sign, *(term.args if term.op == "mul" else [term])]
        fixed, moving = ([each for each in factors if (u.value in each.symbols) == kind] for kind in (False, True))
        rest = node("mul", *moving) if moving[1:] else moving[0] if moving else num(1)
        parts.append((node("mul", 1, *fixed), rest.subs({u.value: binder.args[1]})))
    if len(parts) == 1 and not parts[0][0].args[1:]:
        raise Stuck("there is no constant to take out")
    return search.by(given, analysis.linearity, binder, parts)


def _pieced(search: Search, given: Given, claim: Formula) -> Theorem:
    """An integral is the sum of those over the consecutive parts of its range that the claim names."""
    whole, *others = [each for each in calculus_in(claim) if each.op == "Integral"]
    cuts = []
    for _ in others:
        piece = next((each for each in others if each.args[2] == whole.args[2] and each.args[3] != whole.args[3]), None)
        if piece is not None:
            cuts.append(search.by(given, analysis.split, whole, piece.args[3]))
            whole = cuts[-1].claim.args[1].args[1]
    return search.algebra(given, claim, cuts)
