"""The rules for whether an integral or a sum exists, and whether it is infinite."""

from pointnull_sym.formula.conditions import between, equal
from pointnull_sym.formula.tree import CALCULUS, OO, Formula, all_of, infinity, node
from pointnull_sym.kernel.asymptotics import Approach
from pointnull_sym.kernel.premises import End, Expression, Premises, Sign, Statement, check
from pointnull_sym.kernel.rules.ranges import LEFT, RIGHT, Reached, need_continuous, need_range, on_segment, opened


def converges(need: Premises, binder: Expression, reached: Reached | None) -> Formula:
    """The comparison test. Over an upward range, an integral of a continuous function exists, and so does a sum of
    terms that are defined, if at each end that is not `reached` the body is big-O of a monotone function whose integral
    converges there. An end that is `reached` is finite, and an integrand is continuous at it.

    If `reached` is None, the ends are finite and in either order, and the integrand is continuous on the closed range.
    """
    check(binder.op in ("Integral", "Sum"))
    body, u, inside = opened(need.given, binder)
    low, high = binder.ends
    if reached is None:
        check(binder.op == "Integral")
        need(node("Continuous", body, u, u), on_segment(u, low, high))
        need(node("Defined", low - high))
        return node("Defined", binder)
    need_range(need, binder, "<=")
    need(node("Continuous", body, u, u) if binder.op == "Integral" else node("Defined", body), *inside)
    for end, side, is_reached in zip((low, high), (RIGHT, LEFT), reached, strict=True):
        if not is_reached:
            check(Approach(need.arithmetic, u, end, side).integral(body) == 0, "the body is too large at an end")
        elif binder.op == "Integral":
            need_continuous(need, body, u, end)
        else:
            check(not infinity(end), "an infinite end is never reached")
    return node("Defined", binder)


def part(need: Premises, whole: Expression, low: End, high: End) -> Formula:
    """An integral that exists does so between any two points of its range, and a sum that exists over any tail."""
    check(whole.op in ("Integral", "Sum"))
    check(whole.op == "Integral" or high == whole.high != low, "it is not a tail")
    need(node("Defined", whole))
    for end in (low, high):
        if end not in whole.ends:
            check(not infinity(end))
            exists = node("integer" if whole.op == "Sum" else "Defined", end)
            need(all_of([exists, *between(whole.low, end, whole.high, "<=")]))
    return node("Defined", node(whole.op, whole.body, whole.variable, low, high))


def diverges(need: Premises, binder: Expression, point: End, side: Sign) -> Formula:
    """The limit comparison test. An integral or a sum has no value if, inside its range and on one side of a point,
    its body is asymptotic to a monotone function whose integral diverges there. For a sum the point is infinite.
    """
    check(binder.op in ("Integral", "Sum"))
    check(binder.op == "Integral" or infinity(point) != 0, "a sum can diverge only at an infinite end")
    body, u, _ = opened(need.given, binder, point)
    approach = Approach(need.arithmetic, u, point, side)
    check(approach.eventually(all_of(between(binder.low, u, binder.high))), "the point is outside the range")
    check(approach.integral(body) != 0, "the body is small enough there")
    return node("Not", node("Defined", binder))


def missing_end(need: Premises, binder: Expression, end: Expression) -> Formula:
    """A binder has no value if its point, or an end of its range, is neither infinite nor a real number."""
    check(binder.op in CALCULUS)
    check(end in binder.ends, "it is not an end")
    need(node("Not", node("Defined", end)))
    return node("Not", node("Defined", binder))


def unbounded(need: Premises, binder: Expression, sign: Sign) -> Formula:
    """Monotone convergence: over an upward range, a sum of terms of one sign, or an integral of a continuous function
    of one sign, is infinite if it has no value.
    """
    check(binder.op in ("Integral", "Sum"))
    need_range(need, binder)
    body, u, inside = opened(need.given, binder)
    need(node("Not", node("Defined", binder)))
    need(sign * body >= 0, *inside)
    if binder.op == "Integral":
        need(node("Continuous", body, u, u), *inside)
    return equal(binder, OO if sign > 0 else -OO)


def bounded_below(need: Premises, binder: Expression) -> Formula:
    """An integral or a sum over an upward range, of a body that is never negative, does not diverge to -oo."""
    check(binder.op in ("Integral", "Sum"))
    need_range(need, binder, "<=")
    body, _, inside = opened(need.given, binder)
    need(body >= 0, *inside)
    return node("Not", equal(binder, -OO))


def infinite(need: Premises, divergence: Statement) -> Formula:
    """What diverges to one infinity has no value, and does not diverge to the other."""
    check(divergence.op == "==")
    binder, end = divergence.args
    check(binder.op in CALCULUS and infinity(end) != 0, "it does not say that a binder diverges")
    need(divergence)
    other_end = -OO if infinity(end) > 0 else OO
    return all_of([node("Not", node("Defined", binder)), node("Not", equal(binder, other_end))])
