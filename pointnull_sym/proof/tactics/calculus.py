"""Closed forms for derivatives, limits, integrals and sums."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from pointnull_sym import work
from pointnull_sym.formula.conditions import body_at, equal
from pointnull_sym.formula.draws import is_random
from pointnull_sym.formula.operators import SEARCHES
from pointnull_sym.formula.tree import RELATIONS, TRUE, Formula, all_of, fresh, infinity, node, num, sym
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.asymptotics import Approach
from pointnull_sym.kernel.proofs import Given, Goal, Proof, Stuck, extended
from pointnull_sym.kernel.rules.logic import replaced
from pointnull_sym.kernel.rules.ranges import RIGHT, opened
from pointnull_sym.proof.samples import approximately, evaluable
from pointnull_sym.proof.tactics import integrals, series, solving
from pointnull_sym.proof.tactics.attempts import Attempt, first
from pointnull_sym.proof.tactics.lemmas import rewritten
from pointnull_sym.proof.tactics.means import values as means
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import (
    breaks,
    calculus_in,
    exposed,
    is_arbitrary,
    poles,
    symbols_in,
    zeros_of,
)
from pointnull_sym.proof.tactics.writing import as_formula


def value(search: Search, given: Given, binder: Formula) -> Proof:
    """The theorem `binder == closed form`."""
    key = Goal(given, binder), min(search.reach, search.but(effort=1).reach)
    if isinstance(easy := search.values.get((key[0], False)), Proof) and not means.is_unfinished(easy):
        return easy
    if key not in search.values:
        search = search.but(evaluating=True)
        search.values[key] = Stuck("the closed form would go in a circle")
        try:
            if means.takes(binder):
                search.values[key] = means.value(means.argument(search, given, value), binder)
            else:
                steps = _steps(search, given, binder)
                search.values[key] = first(partial(_resolved, search, given, step) for step in steps)
        except Stuck as stuck:
            search.values[key] = stuck
        except work.OutOfWork:
            del search.values[key]
            raise
    found = search.values[key]
    if isinstance(found, Stuck):
        raise found
    search.values[key[0], False] = found
    return found


def obstacle(search: Search, given: Given, binder: Formula) -> Stuck | None:
    """What keeps the quick methods from a closed form, if anything."""
    try:
        value(search.but(effort=0), given, binder)
    except Stuck as stuck:
        return stuck
    return None


def closed(search: Search, given: Given, term: Formula) -> Formula:
    """The term with a closed form for each binder that has one."""
    for binder in reversed(calculus_in(term)):
        with suppress(Stuck):
            if not infinity(found := value(search, given, binder).claim.args[1]):
                term = replaced(term, binder, found)
    return term


def through(search: Search, given: Given, claim: Formula, step: Attempt) -> Proof:
    """Prove a claim by algebra from one step, and the closed forms of what else that step speaks of."""
    proofs = [step()]
    with suppress(Stuck):
        return search.algebra(given, claim, proofs)
    for binder in calculus_in(proofs[0].claim):
        if binder not in claim.args:
            with suppress(Stuck):
                proofs.append(value(search, given, binder))
    return search.algebra(given, claim, proofs)


def _resolved(search: Search, given: Given, step: Attempt) -> Proof:
    """Carry an equation on until its right side is closed and tidy."""
    theorem = step()
    binder, rough = theorem.claim.args
    if infinity(rough):
        return theorem
    if binder.op == "Integral":  # the step's premises have been through the detours that it allows
        search = search.but(detours=0)
    final = closed(search, given, rough)
    for rest in calculus_in(final):
        constant = rest.op in SEARCHES or (rest != binder and rest in binder.walk())
        is_open = is_arbitrary(rest) or (binder.op == "Derivative" and is_random(rest))
        if not constant and (not is_open or any(part.op == "Piecewise" for part in rest.walk())):
            value(search, given, rest)  # it raises what stood in the way, unless the value is infinite
            raise Stuck(f"no closed form was found for {binder!s}")
    with suppress(Stuck):
        short = as_formula(arithmetic_of(given).normal(final))
        if short != rough:
            return rewritten(search, given, equal(binder, short), lambda: theorem)
    return theorem if final == rough else rewritten(search, given, equal(binder, final), lambda: theorem)


def _steps(search: Search, given: Given, binder: Formula) -> Iterator[Attempt]:
    by = partial(search.by, given)
    if binder.op in ("Derivative", "Limit") and _is_nested(binder):
        yield partial(_closed_nearby, search, given, binder)
    if binder.op == "Derivative":
        yield partial(by, rules.differentiate, binder)
        if not is_arbitrary(binder) or any(part.op == "Limit" for each in given for part in each.walk()):
            yield partial(_at_a_break, search, given, binder)  # no limit of an arbitrary function is known unasked
        yield partial(_with_plain_exponents, search, given, binder)
    elif binder.op == "Limit":
        yield partial(_with_closed_constants, search, given, binder)
        if binder.body.op == "div" and binder.point == num(0) and is_arbitrary(binder):
            yield partial(_as_slope, search, given, binder)
    elif binder.op == "Product":
        count = None if any(map(infinity, binder.ends)) else arithmetic_of(given).normal(binder.high - binder.low + 1)
        if count is not None and count.constant in range(1, series.MAX_TERMS):
            yield partial(by, rules.terms, binder, int(count.constant or 0))
    elif binder.op in SEARCHES:
        if binder.op != "Sup" or search.effort > 0:
            yield from solving.steps(search, given, binder)
    elif is_arbitrary(binder) and binder.variable.value in binder.body.symbols:
        yield from integrals.by_pieces(search, given, binder) if binder.op == "Integral" else ()
    elif len(binder.ends) == 2:
        yield from _with_closed_body(search, given, binder)
        steps = integrals.steps if binder.op == "Integral" else series.steps
        yield from steps(search, given, binder)


def _is_nested(binder: Formula) -> bool:
    return any(binder.variable.value in each.symbols for each in calculus_in(binder.body))


def _with_closed_constants(search: Search, given: Given, limit: Formula) -> Proof:
    """A limit, once what it needs is known to exist."""
    try:
        body, u, _ = opened(given, limit)
        return search.by(given, rules.limit, limit, Approach(arithmetic_of(given), u, limit.point, RIGHT).limit(body))
    except Stuck as stuck:
        if stuck.needs is None or stuck.needs in given or not search.can(given, stuck.needs):
            raise
        theorem = _with_closed_constants(search, extended(given, stuck.needs), limit)
        return search.by(given, rules.lemmas, theorem.claim, [stuck.needs], ready=[theorem])


def _as_slope(search: Search, given: Given, limit: Formula) -> Proof:
    """The limit of g(x)/(c*x) at 0, where g(0) is 0, is g'(0)/c."""
    (top, bottom), x = limit.body.args, limit.variable
    definition = search.by(given, rules.slope_as_limit, node("Derivative", top / bottom.subs({x.value: 1}), x, 0))
    quotient, rate = definition.claim.args
    same = search.by(extended(given, definition.claim), rules.same_nearby, limit, body_at(quotient, x), x > 0)
    return search.algebra(given, equal(limit, rate), [definition, same])


def nearby(given: Given, binder: Formula) -> Formula:
    """Plain conditions on the bound symbol that hold near the point of a limit or a derivative."""
    body, x, point = binder.body, binder.variable, binder.point
    u = fresh(x.value, [binder, *given])
    marks = [num(0), num(1), *(sym(name) for name in symbols_in(body) if name != x.value)]
    if not infinity(point):
        marks.append(point)
    candidates = [node(op, u, mark) for mark in marks for op in "<>"]
    if binder.op == "Derivative":
        innermost = (part.body for part in binder.walk() if part.op == "Derivative" and part.variable == x)
        candidates += [node("!=", each.subs({x.value: u}), 0) for each in poles(next(innermost), x.value)]
    if binder.op == "Derivative" and point.op == "sym":
        about_point = [each for each in given if each.op in ("<", ">", "!=") and point.value in each.symbols]
        candidates += [each.subs({point.value: u}) for each in about_point]
    candidates = [each for each in candidates if x.value not in each.symbols - {u.value}]  # the binder would capture it
    region = []
    for candidate in candidates:
        with suppress(Stuck):
            if binder.op == "Limit":
                holds = Approach(arithmetic_of(given), u, point, RIGHT).eventually(candidate)
            else:
                holds = arithmetic_of(given).holds(candidate.subs({u.value: point}))
            if holds:
                region.append(candidate.subs({u.value: x}))
    return all_of(region)


def _closed_nearby(search: Search, given: Given, binder: Formula) -> Proof:
    x, region = binder.variable, nearby(given, binder)
    body, u, _ = opened(given, binder, region)
    simpler = closed(search, extended(given, region.subs({x.value: u})), body)
    if simpler == body:
        raise Stuck(f"no closed form was found for {body!s}")
    return search.by(given, rules.same_nearby, binder, simpler.subs({u.value: x}), region)


def _with_plain_exponents(search: Search, given: Given, derivative: Formula) -> Proof:
    """The chain rule asks for a positive base, unless the exponent is written as a number."""
    body = derivative.body
    for power in (part for part in exposed(body) if part.op == "pow" and part.args[1].symbols):
        if (exponent := arithmetic_of(()).normal(power.args[1]).constant) is not None:
            body = replaced(body, power, power.args[0] ** num(exponent))
    if body == derivative.body:
        raise Stuck(f"no rule gives {derivative!s}")
    return search.by(given, rules.same_nearby, derivative, body, TRUE)


def _with_closed_body(search: Search, given: Given, binder: Formula) -> Iterator[Attempt]:
    if _is_nested(binder):
        _, u, inside = opened(given, binder)
        simpler = closed(search, extended(given, *inside), body_at(binder, u))
        if not calculus_in(simpler):
            parts = [(num(1), simpler.subs({u.value: binder.variable}))]
            yield partial(search.by, given, rules.linearity, binder, parts)


def _at_a_break(search: Search, given: Given, derivative: Formula) -> Proof:
    """Where the chain rule fails: set apart the points at fault, and use the definition there."""
    body, x, point = derivative.body, derivative.variable, derivative.point
    arithmetic = arithmetic_of(given)
    for edge in (each.subs({x.value: point}) for each in (*breaks(body, x.value), *poles(body, x.value))):
        if not arithmetic.holds(node("!=", edge, 0)) and not arithmetic.holds(equal(edge, 0)):
            roots = zeros_of(arithmetic, [edge], point.value) if point.op == "sym" else []
            at_roots = [equal(point, root) for root in roots]
            complete = roots and arithmetic.holds(node("Or", node("!=", edge, 0), *at_roots))
            at_edge = at_roots if complete else [equal(edge, 0)]
            raise Stuck(f"{body!s} may have a corner", cases=(edge > 0, edge < 0, *at_edge))
    return search.by(given, rules.difference_quotient, derivative, True)


def with_values(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    """Add the closed forms of the binders in the assumptions."""
    found = []
    valued = {each.args[0] for each in given if each.op == "==" and not calculus_in(each.args[1])}
    for binder in dict.fromkeys(part for each in given if each.op in RELATIONS for part in calculus_in(each)):
        with suppress(Stuck):
            if binder not in valued:
                found.append(value(search.but(effort=0), given, binder))
    # And bounds on those of the claim that have none.
    for binder in calculus_in(claim) if search.effort > 0 and claim.symbols else ():
        if not binder.symbols and evaluable(binder) and (near := approximately(binder, {}, 64)):
            bounds = all_of([binder > near - abs(near) / 2**32, binder < near + abs(near) / 2**32])
            with suppress(Stuck):
                if bounds.args[0] not in given:
                    found.append(search.by(given, rules.enclosure, bounds, 64))
    if any(each.claim not in given for each in found):
        yield partial(search.using, given, claim, found)
