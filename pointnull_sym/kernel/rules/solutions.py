"""The rules for Root and ArgMax.

Each exists where its body is defined throughout the open interval, and has exactly one zero, or one maximiser, there.
"""

from pointnull_sym.formula.conditions import between, body_at, equal
from pointnull_sym.formula.tree import OO, Formula, all_of, fresh, node
from pointnull_sym.kernel.premises import Expression, Premises, Sign, check
from pointnull_sym.kernel.rules.ranges import LEFT, RIGHT, limit_of, need_at, need_range, opened

SOLVERS = ("Root", "ArgMax")


def solution(need: Premises, binder: Expression, value: Expression) -> Formula:
    """A point of the interval is the root if the body is 0 there and nowhere else; and it is the maximiser if the body
    is less everywhere else.
    """
    check(binder.op in SOLVERS)
    body, u, inside = opened(need.given, binder, value)
    height = body_at(binder, value)
    need_at(need, all_of(inside), u, value)
    if binder.op == "Root":
        need(equal(height, 0))
    need(node("!=" if binder.op == "Root" else "<", body, height), *inside, node("!=", u, value))
    return equal(binder, value)


def solved(need: Premises, binder: Expression) -> Formula:
    """A root or a maximiser that exists lies in its interval. The body is defined there, and at a root it is 0."""
    check(binder.op in SOLVERS)
    need(node("Defined", binder))
    height = body_at(binder, binder)
    there = equal(height, 0) if binder.op == "Root" else node("Defined", height)
    return all_of([*between(binder.low, binder, binder.high), there])


def only_solution(need: Premises, binder: Expression, point: Expression) -> Formula:
    """If a root or a maximiser exists, the body is defined at each point of the interval. It is 0 at the root alone,
    and less than at the maximiser everywhere else.
    """
    check(binder.op in SOLVERS)
    need(node("Defined", binder))
    _, u, inside = opened(need.given, binder, point)
    need_at(need, all_of(inside), u, point)
    height, is_it = body_at(binder, point), equal(point, binder)
    if binder.op == "Root":
        return node("And", node("Defined", height), node("Equivalent", is_it, equal(height, 0)))
    return node("And", node("Defined", height), node("Or", is_it, height < body_at(binder, binder)))


def crossing(need: Premises, root: Expression, direction: Sign) -> Formula:
    """The intermediate value theorem: a function that is continuous and strictly increasing on a nonempty interval has
    exactly one zero there if its limit at the left end is negative or -oo, and that at the right is positive or oo.

    With a `direction` of -1, the same is asked of minus the body.
    """
    check(root.op == "Root")
    need_range(need, root)
    f = root.body if direction > 0 else -root.body
    x, (low, high) = root.variable, root.ends
    _, u, inside = opened(need.given, root)
    v = fresh(x.value, [root, u, *need.given])
    need(node("Continuous", f, x, u), *inside)
    need(f.subs({x.value: u}) < f.subs({x.value: v}), *inside, *between(low, v, high), u < v)
    start, finish = limit_of(f, x, low, RIGHT), limit_of(f, x, high, LEFT)
    need(node("Or", equal(start, -OO), start < 0))
    need(node("Or", equal(finish, OO), finish > 0))
    return node("Defined", root)
