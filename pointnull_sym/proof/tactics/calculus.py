"""Closed forms, existence and comparison for derivatives, limits, integrals and sums."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import product
from typing import TYPE_CHECKING

from pointnull_sym.formula.tree import RELATIONS, TRUE, Formula, all_of, fresh, infinity, node, num, sym
from pointnull_sym.proof.kernel import analysis, logic
from pointnull_sym.proof.kernel.analysis import LEFT, RIGHT, opened
from pointnull_sym.proof.kernel.arithmetic import arithmetic_of
from pointnull_sym.proof.kernel.asymptotics import Approach
from pointnull_sym.proof.kernel.conditions import between, body_at, canonical, equal, is_divergence
from pointnull_sym.proof.kernel.theorem import Given, Goal, Stuck, Theorem, extended
from pointnull_sym.proof.samples import evaluable
from pointnull_sym.proof.tactics import integrals, series
from pointnull_sym.proof.tactics.attempts import Attempt, OutOfTime, first
from pointnull_sym.proof.tactics.terms import breaks, calculus_in, is_arbitrary, matches, poles, zeros
from pointnull_sym.proof.tactics.tidy import tidy

if TYPE_CHECKING:
    from pointnull_sym.proof.tactics.search import Search


def value(search: Search, given: Given, binder: Formula) -> Theorem:
    """The theorem `binder == closed form`."""
    key = Goal(given, binder), search.effort > 0
    if isinstance(easy := search.values.get((key[0], False)), Theorem):
        return easy
    if key not in search.values:
        search.values[key] = Stuck("the closed form would go in a circle")
        try:
            search.values[key] = first(partial(_resolved, search, given, step) for step in _steps(search, given, binder))
        except Stuck as stuck:
            search.values[key] = stuck
        except OutOfTime:
            del search.values[key]
            raise
    found = search.values[key]
    if isinstance(found, Stuck):
        raise found
    search.values[key[0], False] = found
    return found


def closed(search: Search, given: Given, term: Formula) -> Formula:
    """The term with a closed form for each binder that has one."""
    for binder in reversed(calculus_in(term)):
        with suppress(Stuck):
            if not infinity(found := value(search, given, binder).claim.args[1]):
                term = logic.replaced(term, binder, found)
    return term


def _resolved(search: Search, given: Given, step: Attempt) -> Theorem:
    """Carry an equation on until its right side is closed and tidy."""
    theorem = step()
    binder, rough = theorem.claim.args
    if infinity(rough):
        return theorem
    final = closed(search, given, rough)
    for rest in calculus_in(final):
        constant = rest.op == "Sup" or (rest != binder and rest in binder.walk())
        if not constant and (not is_arbitrary(rest) or any(part.op == "Piecewise" for part in rest.walk())):
            value(search, given, rest)  # it raises what stood in the way, unless the value is infinite
            raise Stuck(f"no closed form was found for {binder!s}")
    with suppress(Stuck):
        short = tidy(arithmetic_of(given).normal(final))
        if short != rough:
            return search.by(given, logic.rewrite, equal(binder, short), binder, rough, ready=[theorem])
    return theorem if final == rough else search.by(given, logic.rewrite, equal(binder, final), binder, rough, ready=[theorem])


def _steps(search: Search, given: Given, binder: Formula) -> Iterator[Attempt]:
    by = partial(search.by, given)
    if binder.op in ("Derivative", "Limit") and any(binder.args[1].value in each.symbols for each in calculus_in(binder.args[0])):
        yield partial(_closed_nearby, search, given, binder)
    if binder.op == "Derivative":
        yield partial(by, analysis.differentiate, binder)
        yield partial(_at_a_break, search, given, binder)
    elif binder.op == "Limit":
        yield partial(_with_closed_constants, search, given, binder)
        if binder.args[0].op == "div" and binder.args[2] == num(0) and is_arbitrary(binder):
            yield partial(_as_slope, search, given, binder)
    elif is_arbitrary(binder) and binder.args[1].value in binder.args[0].symbols:
        yield from integrals.by_pieces(search, given, binder) if binder.op == "Integral" else ()
    elif binder.op != "Sup":
        yield from _with_closed_body(search, given, binder)
        yield from (integrals if binder.op == "Integral" else series).steps(search, given, binder)


def _with_closed_constants(search: Search, given: Given, limit: Formula) -> Theorem:
    """A limit, once what it needs is known to exist."""
    try:
        return search.by(given, analysis.limit, limit)
    except Stuck as stuck:
        if stuck.needs is None or stuck.needs in given or not search.can(given, stuck.needs):
            raise
        theorem = _with_closed_constants(search, extended(given, stuck.needs), limit)
        return search.by(given, logic.lemmas, theorem.claim, [stuck.needs], ready=[theorem])


def _as_slope(search: Search, given: Given, limit: Formula) -> Theorem:
    """The limit of g(x)/(c*x) at 0, where g(0) is 0, is g'(0)/c."""
    (top, bottom), x = limit.args[0].args, limit.args[1]
    definition = search.by(given, analysis.slope_as_limit, node("Derivative", top / bottom.subs({x.value: 1}), x, 0))
    quotient, slope = definition.claim.args
    same = search.by(extended(given, definition.claim), analysis.same_nearby, limit, body_at(quotient, x), x > 0)
    return search.algebra(given, equal(limit, slope), [definition, same])


def nearby(given: Given, binder: Formula) -> Formula:
    """Plain conditions on the bound symbol that hold near the point of a limit or a derivative."""
    body, x, point = binder.args
    u = fresh(x.value, [binder, *given])
    marks = [num(0), num(1), *(sym(name) for name in sorted(body.symbols - {x.value})), *[point] * (not infinity(point))]
    candidates = [node(op, u, mark) for mark in marks for op in "<>" if x.value not in mark.symbols]
    if binder.op == "Derivative":
        candidates += [each.subs({x.value: u}) for each in given if each.op in ("<", ">", "!=") and x.value in each.symbols]
    region = []
    for candidate in candidates:
        with suppress(Stuck):
            if binder.op == "Limit":
                holds = Approach(arithmetic_of(given), u, point, RIGHT).eventually(candidate)
            else:
                holds = arithmetic_of(given).holds(candidate.subs({u.value: point}))
            region += [candidate.subs({u.value: x})] * holds
    return all_of(region)


def _closed_nearby(search: Search, given: Given, binder: Formula) -> Theorem:
    x, region = binder.args[1], nearby(given, binder)
    body, u, _ = opened(given, binder, region)
    simpler = closed(search, extended(given, region.subs({x.value: u})), body)
    if simpler == body:
        raise Stuck(f"no closed form was found for {body!s}")
    return search.by(given, analysis.same_nearby, binder, simpler.subs({u.value: x}), region)


def _with_closed_body(search: Search, given: Given, binder: Formula) -> Iterator[Attempt]:
    if any(binder.args[1].value in each.symbols for each in calculus_in(binder.args[0])):
        _, u, inside = opened(given, binder)
        simpler = closed(search, extended(given, *inside), body_at(binder, u))
        if not calculus_in(simpler):
            yield partial(search.by, given, analysis.linearity, binder, [(num(1), simpler.subs({u.value: binder.args[1]}))])


def _at_a_break(search: Search, given: Given, slope: Formula) -> Theorem:
    """Where the chain rule fails: set apart the points at fault, and use the definition there."""
    body, x, point = slope.args
    arithmetic = arithmetic_of(given)
    for edge in (each.subs({x.value: point}) for each in (*breaks(body, x.value), *poles(body, x.value))):
        if not arithmetic.holds(node("!=", edge, 0)) and not arithmetic.holds(equal(edge, 0)):
            roots = []
            with suppress(Stuck):
                roots = zeros(arithmetic, arithmetic.normal(edge), point.value) if point.op == "sym" else []
            at_roots = [equal(point, root) for root in roots]
            complete = roots and arithmetic.holds(node("Or", node("!=", edge, 0), *at_roots))
            raise Stuck(f"{body!s} may have a corner", cases=(edge > 0, edge < 0, *(at_roots if complete else [equal(edge, 0)])))
    return search.by(given, analysis.difference_quotient, slope, True)


def with_values(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    """Add the closed forms of the binders in the assumptions."""
    found = []
    valued = {each.args[0] for each in given if each.op == "==" and not calculus_in(each.args[1])}
    for binder in dict.fromkeys(part for each in given if each.op in RELATIONS for part in calculus_in(each)):
        with suppress(Stuck):
            found += [] if binder in valued else [value(search.but(effort=0), given, binder)]
    if any(each.claim not in given for each in found):
        yield partial(search.using, given, claim, found)


def with_infinite(search: Search, given: Given, claim: Formula, binder: Formula) -> Theorem:
    divergence = value(search, given, binder)
    consequences = search.by(given, analysis.infinite, divergence.claim, ready=[divergence])
    if consequences.claim.args[0] in given and divergence.claim in given:
        raise Stuck(f"{binder!s} is infinite")
    return search.using(given, claim, [divergence, consequences])


def existence(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    """Continuous(...), Defined(binder) and Not(Defined(binder))."""
    by = partial(search.by, given)
    if claim.op == "Continuous":
        yield partial(by, analysis.continuity, claim)
    elif claim.op == "Defined":
        binder = claim.args[0]

        def from_value() -> Theorem:
            found = value(search, given, binder)
            if infinity(found.claim.args[1]) or found.claim in given:
                raise Stuck(f"{binder!s} is infinite")
            return search.algebra(given, claim, [found])

        yield from_value
        yield from _convergence(search, given, binder)
    elif claim.args[0].op == "Defined":
        yield from _divergence(search, given, claim.args[0].args[0])


def _convergence(search: Search, given: Given, binder: Formula) -> Iterator[Attempt]:
    if binder.op == "Sup":
        yield partial(search.by, given, analysis.bounded, binder)
    if binder.op not in ("Integral", "Sum"):
        return
    ends = binder.args[2:]
    for whole in (each for condition in given for each in calculus_in(condition) if each != binder):
        if whole.op == "Integral" and canonical(node("Sup", *whole.args[:2], *ends)) == canonical(node("Sup", *binder.args)):
            yield partial(search.by, given, analysis.part, whole, *ends)
    if binder.op == "Integral" and is_arbitrary(binder):
        yield lambda: search.algebra(given, node("Defined", binder), [_combined(search, given, binder)])
    if binder.op == "Integral" and not any(map(infinity, ends)):
        yield partial(search.by, given, analysis.converges, binder, None)
    options = [(False,) if infinity(end) else (True,) if binder.op == "Sum" else (True, False) for end in ends]
    yield from (partial(search.by, given, analysis.converges, binder, reached) for reached in product(*options))
    if binder.op == "Integral":
        for point in integrals.trouble_spots(given, binder)[:1]:
            yield lambda: search.using(given, node("Defined", binder), [search.by(given, analysis.split, binder, point)])  # noqa: B023


def _combined(search: Search, given: Given, integral: Formula) -> Theorem:
    """An integral, term by term, with the constant factors taken out."""
    _, u, _ = opened(given, integral)
    body, parts = body_at(integral, u), []
    terms = [each for each in body.args] if body.op == "add" else [body]
    for term in terms:
        factors = list(term.args) if term.op == "mul" else [term]
        fixed = [each for each in factors if u.value not in each.symbols]
        moving = [each for each in factors if u.value in each.symbols] or [num(1)]
        parts.append((node("mul", 1, *fixed), (node("mul", *moving) if moving[1:] else moving[0]).subs({u.value: integral.args[1]})))
    if len(parts) == 1 and not parts[0][0].args[1:]:
        raise Stuck("the integrand has no constant to take out")
    return search.by(given, analysis.linearity, integral, parts)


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


def _divergence(search: Search, given: Given, binder: Formula) -> Iterator[Attempt]:
    by = partial(search.by, given)
    claim = node("Not", node("Defined", binder))
    if binder.op == "Derivative":
        yield partial(by, analysis.difference_quotient, binder, False)
    elif binder.op == "Limit":
        yield lambda: search.using(given, claim, [by(analysis.infinite, (found := value(search, given, binder)).claim, ready=[found])])
    elif binder.op in ("Integral", "Sum"):
        low, high = binder.args[2:]
        yield from (partial(by, analysis.diverges, binder, *end) for end in ((high, LEFT), (low, RIGHT)))
        for point in integrals.trouble_spots(given, node("Integral", *binder.args[:2], *((low, high) if binder.op == "Integral" else _WHOLE))):
            if binder.op == "Sum":
                yield partial(by, analysis.missing_term, binder, point)
            else:
                yield from (partial(by, analysis.diverges, binder, point, side) for side in (RIGHT, LEFT))


_WHOLE = (-Formula("oo"), Formula("oo"))


def infinite_claim(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    """Integral(...) == oo, Sum(...) == oo, and the denial of either."""
    inner = claim.args[0] if claim.op == "Not" else claim
    if is_divergence(inner):
        binder, end = sorted(inner.args, key=lambda side: abs(infinity(side)))
        if claim.op == "Not":
            yield partial(search.by, given, logic.lemmas, claim, [node("Defined", binder)])
        elif binder.op in ("Integral", "Sum"):
            yield lambda: search.using(given, claim, [search.by(given, analysis.unbounded, binder, infinity(end))])


def comparisons(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    """A relation between a supremum, a limit or an integral and something else, by the order of their bodies."""
    by = partial(search.by, given)
    op, (left, right) = claim.op, claim.args
    if op in (">", ">="):
        op, left, right = op.replace(">", "<"), right, left
    if op == "==" and left.op == "Integral" and is_arbitrary(claim):
        if right.op == "Integral" and left.args[2:] == right.args[2:]:
            yield lambda: search.algebra(given, claim, [by(analysis.linearity, left, [(num(1), body_at(right, left.args[1]))])])
        yield lambda: search.algebra(given, claim, [_combined(search, given, left)])
        yield partial(_pieced, search, given, claim)
    if op == "==" and right.op == "Integral" and is_arbitrary(claim):
        yield lambda: search.algebra(given, claim, [_combined(search, given, right)])
    if op not in ("<", "<=") or infinity(left) or infinity(right):
        return

    def through(*steps: Attempt) -> Theorem:
        theorems = [step() for step in steps]
        if all(each.claim in given for each in theorems):
            raise Stuck("that is known already")
        for binder in dict.fromkeys(part for each in theorems for part in calculus_in(each.claim)):
            with suppress(Stuck):
                theorems += [] if binder in claim.args else [value(search, given, binder)]
        return search.algebra(given, claim, theorems)

    if left.op == "Sup" and op == "<=":
        yield partial(through, partial(by, analysis.upper_bound, left, right))
    if right.op == "Sup":
        points = matches(right.args[0], left, right.args[1].value) or [right.args[1]]
        yield partial(through, partial(by, analysis.below_supremum, right, points[0]))
    for limit, relation, bound in ((left, "<=", right), (right, ">=", left)):
        if limit.op == "Limit" and op == "<=":
            yield partial(through, partial(by, analysis.limit_order, limit, relation, bound, nearby(given, limit)))
    integral = right if right.op == "Integral" else left
    if integral.op == "Integral":
        sides = [side if side.op == "Integral" else node("Integral", 0, *integral.args[1:]) for side in (left, right)]
        if all(side.op == "Integral" or side == num(0) for side in (left, right)):
            low, high = integral.args[2:]
            middle = num(0) if infinity(low) and infinity(high) else high - 1 if infinity(low) else low + 1 if infinity(high) else (low + high) / 2
            marks = [middle, *(sym(name) for name in sorted(frozenset().union(*(each.symbols for each in given))))]
            for point in (None, *(marks if op == "<" else ())):
                yield partial(through, partial(by, analysis.comparison, *sides, op == "<", point))
