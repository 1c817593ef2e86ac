"""Differentiation under the integral."""

from pointnull_sym.formula.calculus import derivative
from pointnull_sym.formula.conditions import body_at, equal, regular
from pointnull_sym.formula.tree import Formula, all_of, fresh, node
from pointnull_sym.kernel.premises import Expression, Premises, check
from pointnull_sym.kernel.proofs import Given
from pointnull_sym.kernel.rules.ranges import need_range, on_segment, opened


def opened_twice(given: Given, slope: Formula, *others: Formula) -> tuple[Formula, Formula, Formula, list[Formula]]:
    """For the derivative in t of an integral in x: the integrand at a new x and t, those two, and that x is inside."""
    t = fresh(slope.variable.value, [slope, *given, *others])
    integrand, x, inside = opened(given, body_at(slope, t), slope, t, *others)
    return integrand, x, t, inside


def leibniz(
    need: Premises, slope: Expression, rate: Expression, domination: tuple[Expression, Expression] | None
) -> Formula:
    """The integral of f(x, t) over a fixed upward range has as its derivative the integral of df/dt, which is `rate`.

    `domination` is a radius and a bound g. The integral must exist at the point, and so must that of g. For t within
    the radius of the point and x inside the range, f and df/dt must be continuous, and |df/dt| <= g.

    With None the range is finite, and f and df/dt are continuous on the closed range at the point. Then a constant
    bounds df/dt. `rate` and g are in the integral's variable.
    """
    check(slope.op == "Derivative" and slope.body.op == "Integral")
    variable, ends, point = slope.body.variable, slope.body.ends, slope.point
    check(all(slope.variable.value not in end.symbols for end in ends), "an end of the range moves")
    result = node("Integral", rate, variable, *ends)
    need_range(need, result, "<=")
    need(node("Defined", point))
    integrand, x, t, inside = opened_twice(need.given, slope, result, *_outside_scope(domination, variable))
    change = derivative(integrand, t.value)
    smooth = all_of([regular(integrand, t.value), regular(integrand, x.value, corners=True)])
    if domination is None:
        need(smooth.subs({t.value: point}), on_segment(x, *ends))
    else:
        radius, bound = domination
        majorant = node("Integral", bound, variable, *ends)
        near = point - radius < t, t < point + radius
        need(radius > 0)
        need(node("Defined", body_at(slope, point)))
        need(node("Defined", majorant))
        need(smooth, *inside, *near)
        need(node("Abs", change) <= body_at(majorant, x), *inside, *near)
    need(equal(body_at(result, x), change.subs({t.value: point})), *inside)
    return equal(slope, result)


def _outside_scope(domination: tuple[Formula, Formula] | None, variable: Formula) -> tuple[Formula, ...]:
    """Terms with the free symbols of a radius and a bound."""
    if domination is None:
        return ()
    radius, bound = domination
    return radius, bound.subs({variable.value: 0})
