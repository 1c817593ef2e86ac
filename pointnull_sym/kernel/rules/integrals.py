"""The rules for the values of integrals, some of which serve sums too. An integral is an improper Riemann integral."""

from collections.abc import Sequence

from pointnull_sym.formula.calculus import derivative
from pointnull_sym.formula.conditions import between, body_at, equal, regular
from pointnull_sym.formula.tree import OO, Formula, all_of, fresh, infinity, node
from pointnull_sym.kernel.premises import End, Expression, Premises, Variable, check
from pointnull_sym.kernel.rules.ranges import (
    LEFT,
    RIGHT,
    Reached,
    end_values,
    limit_of,
    need_at,
    need_order,
    need_range,
    on_segment,
    opened,
)


def antiderivative(need: Premises, integral: Expression, primitive: Expression, reached: Reached | None) -> Formula:
    """The fundamental theorem: if a < b, and F' = f is continuous on (a, b), then f integrates to F(b-) - F(a+),
    where both limits exist. `primitive` is F, in the integral's variable.

    If `reached` is None, the ends are finite and in either order, and the conditions hold on the closed range.
    """
    check(integral.op == "Integral")
    body, x, (low, high) = integral.body, integral.variable, integral.ends
    integrand, u, inside = opened(need.given, integral, primitive)
    if reached is None:
        inside, reached = [on_segment(u, low, high)], (True, True)
    else:
        need_range(need, integral)
    need(node("Continuous", body, x, u), *inside)
    need(equal(node("Derivative", primitive, x, u), integrand), *inside)
    start, finish = end_values(need, primitive, x, (low, high), reached)
    return equal(integral, finish - start)


def substitution(
    need: Premises, integral: Expression, old: Expression, new: Variable, ends: tuple[End, End], rising: bool
) -> Formula:
    """A change of variable, where `old` is the integral's variable as a function g of the `new` one.

    If the `ends` run upwards, g is continuously differentiable between them, g' keeps one strict sign, and g tends to
    the integral's ends, then f integrates to what f(g)*|g'| does, if that exists.
    """
    check(integral.op == "Integral")
    start, finish = ends
    need_order(need, start, finish, "<")
    u = fresh(new.value, [node("Sup", old, new, start, finish), integral, *need.given])
    path = old.subs({new.value: u})
    velocity = derivative(path, u.value)
    if rising:
        speed, monotone, first, last = velocity, velocity > 0, integral.low, integral.high
    else:
        speed, monotone, first, last = -velocity, velocity < 0, integral.high, integral.low
    need(all_of([regular(path, u.value), monotone]), *between(start, u, finish))
    need(equal(limit_of(path, u, start, RIGHT), first))
    need(equal(limit_of(path, u, finish, LEFT), last))
    changed = node("Integral", body_at(integral, path) * speed, u, start, finish)
    need(node("Defined", changed))
    return equal(integral, changed)


def linearity(need: Premises, binder: Expression, parts: Sequence[tuple[Expression, Expression]]) -> Formula:
    """Integrals and sums over an upward range are linear, where each part exists.

    A part is a constant factor, and a body in the binder's variable.
    """
    check(binder.op in ("Integral", "Sum"))
    need_range(need, binder, "<=")
    pieces = [(factor, node(binder.op, body, binder.variable, *binder.ends)) for factor, body in parts]
    value = node("add", *(factor * piece for factor, piece in pieces))
    body, u, inside = opened(need.given, binder, value)
    need(equal(body, node("add", *(factor * body_at(piece, u) for factor, piece in pieces))), *inside)
    need(node("Defined", value))
    return equal(binder, value)


def split(need: Premises, binder: Expression, point: Expression) -> Formula:
    """An integral or a sum is additive in its range, where both parts exist.

    The second part of a sum starts at the point, which lies in the range or just after it. A product splits likewise.
    """
    check(binder.op in ("Integral", "Sum", "Product"))
    body, x, (low, high) = binder.body, binder.variable, binder.ends
    last = point
    if binder.op != "Integral":
        last = point - 1
        need(all_of([node("integer", point), *between(low, point, OO, "<="), *between(-OO, last, high, "<=")]))
    before, after = node(binder.op, body, x, low, last), node(binder.op, body, x, point, high)
    value = before * after if binder.op == "Product" else before + after
    need(node("Defined", value))
    return equal(binder, value)


def reverse(need: Premises, integral: Expression) -> Formula:
    """Exchanging its ends changes the sign of an integral that exists."""
    check(integral.op == "Integral")
    value = -node("Integral", integral.body, integral.variable, integral.high, integral.low)
    need(node("Defined", value))
    return equal(integral, value)


def empty(need: Premises, binder: Expression) -> Formula:
    """An integral between equal real ends is 0, and so is a sum whose last integer comes before its first.

    Such a product is 1.
    """
    check(binder.op in ("Integral", "Sum", "Product") and not any(map(infinity, binder.ends)))
    low, high = binder.ends
    if binder.op != "Integral":
        need(all_of([node("integer", low), node("integer", high), high < low]))
    else:
        need(equal(low, high))
    return equal(binder, 1 if binder.op == "Product" else 0)


def comparison(need: Premises, lower: Expression, upper: Expression, strict: bool, point: Expression | None) -> Formula:
    """Integrals that exist over one upward range keep the order of their integrands, and so do sums.

    The order is strict if the range is not empty, and the integrands differ everywhere in it, or at a `point` of it
    where their difference is continuous.
    """
    check(lower.op == upper.op and lower.op in ("Integral", "Sum"))
    check(lower.ends == upper.ends, "the ranges differ")
    need_range(need, lower, "<" if strict else "<=")
    need(all_of([node("Defined", lower), node("Defined", upper)]))
    small, u, inside = opened(need.given, lower, upper)
    large = body_at(upper, u)
    need(small < large if strict and point is None else small <= large, *inside)
    if point is not None:
        need_at(need, all_of([*inside, small < large, regular(large - small, u.value, corners=True)]), u, point)
    return lower < upper if strict else lower <= upper
