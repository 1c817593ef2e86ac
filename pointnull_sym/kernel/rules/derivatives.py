"""The rules for continuity and derivatives."""

from typing import Literal

from pointnull_sym.formula.calculus import derivative
from pointnull_sym.formula.conditions import between, body_at, equal, regular
from pointnull_sym.formula.tree import Formula, all_of, fresh, node
from pointnull_sym.kernel.premises import End, Expression, Premises, Statement, Variable, check
from pointnull_sym.kernel.rules.ranges import Reached, end_values, need_at, need_order


def continuity(need: Premises, claim: Statement) -> Formula:
    """A composition of functions is continuous at a point if each is continuous where it is applied."""
    check(claim.op == "Continuous")
    need_at(need, regular(claim.body, claim.variable.value, corners=True), claim.variable, claim.point)
    return claim


def differentiable(need: Premises, slope: Expression) -> Formula:
    """A function is continuous where it has a derivative."""
    check(slope.op == "Derivative")
    need(node("Defined", slope))
    return node("Continuous", slope.body, slope.variable, slope.point)


def differentiate(need: Premises, slope: Expression) -> Formula:
    """The chain rule, at a point where each function in the body is differentiable.

    An integral is differentiable in an end near which its integrand is continuous.
    """
    check(slope.op == "Derivative")
    x = slope.variable
    need_at(need, regular(slope.body, x.value), x, slope.point)
    return equal(slope, derivative(slope.body, x.value, termwise=True).subs({x.value: slope.point}))


def _one_sided_slopes(slope: Formula) -> tuple[Formula, Formula]:
    point, h = slope.point, fresh("h", [slope])
    right = (body_at(slope, point + h) - body_at(slope, point)) / h
    left = (body_at(slope, point + -h) - body_at(slope, point)) / -h
    return node("Limit", right, h, 0), node("Limit", left, h, 0)


def difference_quotient(need: Premises, slope: Expression, exists: bool) -> Formula:
    """At a real point, the derivative exists exactly if the difference quotient has one limit from both sides."""
    check(slope.op == "Derivative")
    right, left = _one_sided_slopes(slope)
    agree = all_of([node("Defined", right), node("Defined", left), equal(right, left)])
    if not exists:
        need(node("Not", agree))
        return node("Not", node("Defined", slope))
    need(node("Defined", slope.point))
    need(agree)
    return equal(slope, right)


def slope_as_limit(need: Premises, slope: Expression) -> Formula:
    """A derivative that exists is the limit of the difference quotient from the right."""
    check(slope.op == "Derivative")
    need(node("Defined", slope))
    right, _ = _one_sided_slopes(slope)
    return equal(right, slope)


def mean_value(
    need: Premises,
    term: Expression,
    x: Variable,
    ends: tuple[End, End],
    relation: Literal["==", "<", "<=", ">", ">="],
    reached: Reached,
) -> Formula:
    """The mean value theorem: if a < b and f' > 0 on (a, b), then f(b-) > f(a+), where both limits exist.

    The same holds with each of the other relations in place of >.
    """
    low, high = ends
    need_order(need, low, high, "<")
    u = fresh(x.value, [node("Sup", term, x, low, high), *need.given])
    need(node(relation, node("Derivative", term, x, u), 0), *between(low, u, high))
    start, finish = end_values(need, term, x, ends, reached)
    return node(relation, finish, start)
