"""Limits, integrals and sums that have no value because they keep swinging."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import combinations

from pointnull_sym.formula.conditions import body_at, with_ends
from pointnull_sym.formula.operators import LINEAR_BINDERS
from pointnull_sym.formula.tree import OO, PI, Formula, fresh, infinity, node
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.asymptotics import Approach
from pointnull_sym.kernel.proofs import Given, Stuck, extended
from pointnull_sym.kernel.rules.ranges import RIGHT
from pointnull_sym.proof.tactics.attempts import Attempt
from pointnull_sym.proof.tactics.calculus import closed, through
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import exposed, zeros
from pointnull_sym.proof.tactics.writing import as_formula


def attempts(search: Search, given: Given, claim: Formula, binder: Formula) -> Iterator[Attempt]:
    """At a claim that follows if the binder has no value and is not infinite."""
    if binder.op != "Limit" and not (binder.op in LINEAR_BINDERS and infinity(binder.high) > 0):
        return
    x, n = binder.variable, fresh("n", [binder, binder.variable, *given])
    whole = extended(given, node("integer", n), n >= 1)
    found = []
    for place in _sequences(whole, binder, n):
        with suppress(Stuck):
            there = body_at(binder, place) if binder.op == "Limit" else with_ends(binder, binder.low, place)
            value = as_formula(arithmetic_of(whole).normal(closed(search.but(effort=0), whole, there)))
            limit = Approach(arithmetic_of(given), n, OO, RIGHT).limit(value)
            found.append((limit, (place.subs({n.value: x}), value.subs({n.value: x}))))
    for (limit, one), (its_limit, other) in combinations(found, 2):
        if arithmetic_of(given).holds(node("!=", limit, its_limit)):
            yield partial(
                through, search, given, claim, partial(search.by, given, rules.oscillates, binder, one, other)
            )
            return


def _sequences(whole: Given, binder: Formula, n: Formula) -> Iterator[Formula]:
    """Points at which a periodic part of the body has a fixed phase."""
    if binder.op == "Sum":
        if any(part.op in ("pow", "sin", "cos") for part in exposed(binder.body)):
            yield from (2 * n, 2 * n + 1)
        return
    x, arithmetic = fresh("x", [binder, n, *whole]), arithmetic_of(whole)
    point = binder.ends[-1]
    near = arithmetic_of(whole if infinity(point) else extended(whole, x > point))
    for part in exposed(body_at(binder, x)):
        if part.op in ("sin", "cos", "tan", "floor", "ceiling") and x.value in part.symbols:
            period = 1 if part.op in ("floor", "ceiling") else 2 * PI
            with suppress(Stuck):
                direction = infinity(Approach(arithmetic, x, point, RIGHT).limit(part.args[0]))
                for phase in (0, Fraction(1, 4), Fraction(1, 2), Fraction(1, 8)) if direction else ():
                    level = direction * (n + phase) * period
                    yield from zeros(near, near.normal(part.args[0] - level), x.value)[:1]
            return
