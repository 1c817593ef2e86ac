"""The rules that are particular to sums. Those that only rearrange or count the terms serve products too."""

from collections.abc import Sequence
from itertools import combinations

from pointnull_sym.formula.calculus import rational
from pointnull_sym.formula.conditions import body_at, equal
from pointnull_sym.formula.operators import DISCRETE
from pointnull_sym.formula.tree import BINDERS, Formula, all_of, fresh, infinity, node, num
from pointnull_sym.kernel.premises import Count, Expression, Premises, check
from pointnull_sym.kernel.rules.ranges import need_at, need_range, opened

MAX_TERMS = 10_000


def missing_term(need: Premises, total: Expression, index: Expression) -> Formula:
    """A sum has no value if one of its terms has none."""
    check(total.op in DISCRETE)
    body, u, inside = opened(need.given, total, index)
    need_at(need, all_of([*inside, node("Not", node("Defined", body))]), u, index)
    return node("Not", node("Defined", total))


def terms(need: Premises, total: Expression, count: Count) -> Formula:
    """A sum of `count` terms, each of which is defined, may be written out."""
    check(total.op in DISCRETE and count <= MAX_TERMS and not any(map(infinity, total.ends)))
    low, high = total.ends
    need(all_of([node("integer", low), equal(high, low + (count - 1))]))
    start = rational(low)
    indices = [low + step if start is None else num(start + step) for step in range(count)]
    value = node(BINDERS[total.op].operation, *(body_at(total, index) for index in indices))
    need(node("Defined", value))
    return equal(total, value)


def shift(need: Premises, total: Expression, by: Expression) -> Formula:
    """Moving its index by an integer changes neither the value of a sum nor whether it has one."""
    check(total.op in DISCRETE)
    u = fresh(total.variable.value, [total, *need.given, by])
    need(node("integer", by))
    ends = (end if infinity(end) else end - by for end in total.ends)
    moved = node(total.op, body_at(total, u + by), u, *ends)
    need(node("Or", node("Defined", moved), node("Defined", total)))
    return equal(total, moved)


def mirror(need: Premises, total: Expression) -> Formula:
    """Changing the sign of its index changes neither the value of a sum nor whether it has one."""
    check(total.op == "Sum")
    low, high = (end.args[0] if end.op == "neg" else -end for end in (total.high, total.low))
    mirrored = node("Sum", body_at(total, -total.variable), total.variable, low, high)
    need(node("Defined", mirrored))
    return equal(total, mirrored)


def telescope(need: Premises, total: Expression, partial: Expression) -> Formula:
    """If each term is F(k + 1) - F(k), the sum from a to b >= a - 1 is F(b + 1) - F(a), where that is defined.

    If b is oo, F(b + 1) is the limit of F. `partial` is F, in the sum's variable.
    """
    check(total.op == "Sum" and not infinity(total.low))
    need_range(need, total, "<=")
    k = total.variable
    body, u, inside = opened(need.given, total, partial)
    need(equal(body, partial.subs({k.value: u + 1}) - partial.subs({k.value: u})), *inside)
    last = node("Limit", partial, k, total.high) if infinity(total.high) else partial.subs({k.value: total.high + 1})
    value = last - partial.subs({k.value: total.low})
    need(node("Defined", value))
    return equal(total, value)


def exceptions(need: Premises, total: Expression, usual: Expression, points: Sequence[Expression]) -> Formula:
    """A sum whose terms are the `usual` ones, except at some distinct points of its range, is the sum of the usual
    terms corrected at those points. `usual` is in the sum's variable.
    """
    check(total.op == "Sum")
    other = node("Sum", usual, total.variable, *total.ends)
    body, u, inside = opened(need.given, total, other, *points)
    need(all_of(condition.subs({u.value: point}) for point in points for condition in inside))
    need(all_of(node("!=", *pair) for pair in combinations(points, 2)))
    need(equal(body, body_at(other, u)), *inside, *(node("!=", u, point) for point in points))
    value = node("add", other, *(body_at(total, point) - body_at(other, point) for point in points))
    need(node("Defined", value))
    return equal(total, value)
