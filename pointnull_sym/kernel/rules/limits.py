"""The rules for limits. A limit at a finite point is from the right."""

from typing import Literal

from pointnull_sym.formula.conditions import body_at, equal, regular
from pointnull_sym.formula.tree import OO, Formula, all_of, fresh, infinity, node
from pointnull_sym.kernel.asymptotics import Approach
from pointnull_sym.kernel.premises import End, Expression, Premises, Statement, check
from pointnull_sym.kernel.rules.ranges import RIGHT, need_at, opened


def limit(need: Premises, binder: Expression, value: End) -> Formula:
    """A term tends to what the leading term of its asymptotic expansion tends to. That may be oo or -oo."""
    check(binder.op == "Limit")
    body, u, _ = opened(need.given, binder)
    found = Approach(need.arithmetic, u, binder.point, RIGHT).limit(body)
    if infinity(found) or infinity(value):
        check(infinity(found) == infinity(value), "the limit has another value")
    else:
        check(need.arithmetic.holds(equal(found, value)), "the limit has another value")
    return equal(binder, value)


def same_nearby(need: Premises, binder: Expression, other: Expression, region: Statement) -> Formula:
    """Functions that agree near a point have the same limit or derivative there, if the `other` has any.

    `other` and `region` are in the binder's variable. For a derivative, the region holds a neighbourhood of the point.
    """
    check(binder.op in ("Limit", "Derivative"))
    x, point = binder.variable, binder.point
    changed = node(binder.op, other, x, point)
    body, u, _ = opened(need.given, binder, other, region)
    near = region.subs({x.value: u})
    if binder.op == "Limit":
        check(Approach(need.arithmetic, u, point, RIGHT).eventually(near), "the region is not near the point")
    else:
        need_at(need, all_of([region, regular(region, x.value)]), x, point)
    need(equal(body, body_at(changed, u)), near)
    need(node("Defined", changed))
    return equal(binder, changed)


def limit_order(
    need: Premises, binder: Expression, relation: Literal["<=", ">="], bound: Expression, region: Statement
) -> Formula:
    """A limit that exists keeps a weak inequality with a constant, if that holds in a `region` near the point.

    The region is in the limit's variable.
    """
    check(binder.op == "Limit")
    body, u, _ = opened(need.given, binder, bound, region)
    near = region.subs({binder.variable.value: u})
    check(Approach(need.arithmetic, u, binder.point, RIGHT).eventually(near), "the region is not near the point")
    need(node("Defined", binder))
    need(node(relation, body, bound), near)
    return node(relation, binder, bound)


Along = tuple[Expression, Expression]  # a sequence of points, and the values there


def oscillates(need: Premises, binder: Expression, first: Along, second: Along) -> Formula:
    """A function has no limit, finite or infinite, if it has different ones along two sequences that tend to the point.

    An integral or a sum up to oo is the limit of those up to a finite end. Each sequence is given by its points and its
    values, both in the binder's variable, which runs through the positive integers.
    """
    check(binder.op == "Limit" or (binder.op in ("Integral", "Sum") and infinity(binder.high) > 0))
    x, point = binder.variable, binder.ends[-1]
    n = fresh(x.value, [binder, *need.given, *(each.subs({x.value: 0}) for each in (*first, *second))])
    approach, limits = Approach(need.arithmetic, n, OO, RIGHT), []
    for sequence in (first, second):
        place, value = (each.subs({x.value: n}) for each in sequence)
        if infinity(point):
            arrives = infinity(approach.limit(place)) == infinity(point)
        else:
            arrives = infinity(approach.limit(1 / (place - point))) > 0
        check(arrives, "the sequence does not tend to the point")
        there = body_at(binder, place) if binder.op == "Limit" else node(binder.op, binder.body, x, binder.low, place)
        need(equal(there, value), node("integer", n), n >= 1)
        limits.append(approach.limit(value))
    need(node("!=", *limits))
    return all_of(node("Not", each) for each in (node("Defined", binder), equal(binder, OO), equal(binder, -OO)))
