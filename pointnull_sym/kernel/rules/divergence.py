"""The rules that tell from a part of its range which infinity a binder is, or is not."""

from pointnull_sym.formula.conditions import equal
from pointnull_sym.formula.tree import OO, Formula, node
from pointnull_sym.kernel.asymptotics import Approach
from pointnull_sym.kernel.premises import End, Expression, Premises, Sign, check
from pointnull_sym.kernel.rules.existence import diverges
from pointnull_sym.kernel.rules.ranges import opened


def infinite_part(need: Premises, binder: Expression, point: End, side: Sign) -> Formula:
    """An integral or a sum does not diverge to one infinity if, on one side of a point, it diverges to the other.

    The conditions are those of the limit comparison test.
    """
    diverges(need, binder, point, side)
    body, u, _ = opened(need.given, binder, point)
    sign = Approach(need.arithmetic, u, point, side).integral(body)
    return node("Not", equal(binder, -OO if sign > 0 else OO))


def infinite_split(need: Premises, integral: Expression, point: Expression, sign: Sign) -> Formula:
    """An integral is additive in its range, where one part is infinite and the other is finite or the same."""
    check(integral.op == "Integral")
    end = OO if sign > 0 else -OO
    before = node("Integral", integral.body, integral.variable, integral.low, point)
    after = node("Integral", integral.body, integral.variable, point, integral.high)
    need(node("Or", equal(before, end), equal(after, end)))
    for part in (before, after):
        need(node("Or", equal(part, end), node("Defined", part)))
    return equal(integral, end)
