"""The rule by which an equation has a root that no formula gives."""

from pointnull_sym.formula.tree import Formula, fresh, infinity, node
from pointnull_sym.kernel.premises import Expression, Premises, Statement, Variable, check


def intermediate_value(need: Premises, equation: Statement, x: Variable, low: Expression, high: Expression) -> Formula:
    """The intermediate value theorem: if a <= b, f is continuous on [a, b] and f(a)*f(b) <= 0, then f has a zero there.

    Here f is the difference of the equation's sides, as a function of x.
    """
    check(equation.op == "==" and not any(map(infinity, equation.args)))
    check(x.value not in low.symbols | high.symbols, "an end depends on the unknown")
    left, right = equation.args
    gap = left - right
    u = fresh(x.value, [node("Sup", gap, x, low, high), *need.given])
    need(low <= high)
    need(node("Continuous", gap, x, u), low <= u, u <= high)
    need(gap.subs({x.value: low}) * gap.subs({x.value: high}) <= 0)
    return node("Exists", node("And", low <= x, x <= high, equation), x)
