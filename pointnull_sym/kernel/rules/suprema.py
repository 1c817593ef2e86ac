"""The rules for suprema. One exists where its body is defined and bounded above on a nonempty open interval."""

from pointnull_sym.formula.conditions import body_at, equal
from pointnull_sym.formula.tree import OO, Formula, all_of, node
from pointnull_sym.kernel.premises import Expression, Premises, Sign, check
from pointnull_sym.kernel.rules.ranges import LEFT, RIGHT, limit_of, need_at, need_range, opened


def upper_bound(need: Premises, supremum: Expression, bound: Expression) -> Formula:
    """A function with a real upper bound on a nonempty interval has a supremum there, of at most that bound."""
    check(supremum.op == "Sup")
    need_range(need, supremum)
    body, _, inside = opened(need.given, supremum, bound)
    need(body <= bound, *inside)
    return supremum <= bound


def bounded(need: Premises, supremum: Expression) -> Formula:
    """A function that is continuous on a nonempty interval, with finite limits at both ends, has a supremum there."""
    check(supremum.op == "Sup")
    need_range(need, supremum)
    body, x, (low, high) = supremum.body, supremum.variable, supremum.ends
    _, u, inside = opened(need.given, supremum)
    need(node("Continuous", body, x, u), *inside)
    need(all_of(node("Defined", limit_of(body, x, end, side)) for end, side in ((low, RIGHT), (high, LEFT))))
    return node("Defined", supremum)


def below_supremum(need: Premises, supremum: Expression, point: Expression) -> Formula:
    """A supremum that exists is at least the value at any point of its interval."""
    check(supremum.op == "Sup")
    _, u, inside = opened(need.given, supremum, point)
    need(node("Defined", supremum))
    need_at(need, all_of(inside), u, point)
    return body_at(supremum, point) <= supremum


def unbounded_above(need: Premises, supremum: Expression, side: Sign) -> Formula:
    """A function that is defined on a nonempty interval, and tends to oo at an end, has the supremum oo.

    The end is the one from whose `side` the interval lies.
    """
    check(supremum.op == "Sup")
    need_range(need, supremum)
    body, _, inside = opened(need.given, supremum)
    need(node("Defined", body), *inside)
    end = supremum.low if side == RIGHT else supremum.high
    need(equal(limit_of(supremum.body, supremum.variable, end, side), OO))
    return equal(supremum, OO)
