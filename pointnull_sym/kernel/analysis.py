"""The rules of calculus. Each is a textbook theorem, with its conditions demanded as premises."""

from collections.abc import Sequence

from pointnull_sym.formula.calculus import derivative, rational
from pointnull_sym.formula.conditions import between, body_at, equal, regular
from pointnull_sym.formula.tree import OO, Formula, all_of, fresh, infinity, node, num, summand
from pointnull_sym.kernel.arithmetic import arithmetic_of
from pointnull_sym.kernel.asymptotics import Approach
from pointnull_sym.kernel.logic import check
from pointnull_sym.kernel.standard import STANDARD
from pointnull_sym.kernel.theorem import Given, Premises, Witness, instance_of, rule

RIGHT, LEFT = 1, -1


def _term(given: Given, total: Formula, u: Formula) -> Formula:
    return summand(body_at(total, u), u, lambda base: arithmetic_of(given).holds(node("!=", base, 0)))


def opened(given: Given, binder: Formula, *others: Formula) -> tuple[Formula, Formula, list[Formula]]:
    """The body at a symbol about which nothing is known, that symbol, and what the binder's range says of it."""
    u = fresh(binder.args[1].value, [binder, *given, *others])
    if binder.op == "Sum":
        return _term(given, binder, u), u, [node("integer", u), *between(binder.args[2], u, binder.args[3], "<=")]
    return body_at(binder, u), u, between(binder.args[2], u, binder.args[3]) if len(binder.args) == 4 else []


def limit_of(term: Formula, x: Formula, point: Formula, side: int) -> Formula:
    """The one-sided limit as a formula. One from the left is the limit of the mirror image."""
    if side == RIGHT or infinity(point):
        return node("Limit", term, x, point)
    return node("Limit", term.subs({x.value: -x}), x, -point)


def _ordered(need: Premises, binder: Formula, relation: str = "<") -> None:
    """The range runs upwards; its finite ends exist, and for a Sum are integers."""
    low, high = binder.args[2:]
    check(infinity(low) <= 0 <= infinity(high))
    finite = [end for end in (low, high) if not infinity(end)]
    need(all_of(node("integer" if binder.op == "Sum" else "Defined", end) for end in finite))
    if len(finite) == 2:
        need(node(relation, low, high + 1 if binder.op == "Sum" else high))


def _end_value(need: Premises, term: Formula, x: Formula, end: Formula, side: int, reached: bool) -> Formula:
    """What a term tends to at an end of a range: its value there if it is `reached` continuously."""
    if reached:
        need(node("Continuous", term, x, end))
        return term.subs({x.value: end})
    need(node("Defined", limit_of(term, x, end, side)))
    return limit_of(term, x, end, side)


def _at(condition: Formula, x: Formula, point: Formula) -> Formula:
    check(not infinity(point))
    return all_of([node("Defined", point), condition.subs({x.value: point})])


@rule
def continuity(need: Premises, claim: Formula) -> Formula:
    check(claim.op == "Continuous")
    body, x, point = claim.args
    need(_at(regular(body, x.value, corners=True), x, point))
    return claim


@rule
def differentiate(need: Premises, slope: Formula) -> Formula:
    """The chain rule, and Leibniz's rule for moving ends."""
    check(slope.op == "Derivative")
    body, x, point = slope.args
    need(_at(regular(body, x.value), x, point))
    return equal(slope, derivative(body, x.value).subs({x.value: point}))


def one_sided_slopes(slope: Formula) -> tuple[Formula, Formula]:
    point, h = slope.args[2], fresh("h", [slope])
    right, left = (
        node("Limit", (body_at(slope, point + step) - body_at(slope, point)) / step, h, 0) for step in (h, -h)
    )
    return right, left


@rule
def difference_quotient(need: Premises, slope: Formula, exists: bool) -> Formula:
    """The definition of the derivative."""
    check(slope.op == "Derivative")
    right, left = one_sided_slopes(slope)
    agree = all_of([node("Defined", right), node("Defined", left), equal(right, left)])
    need(agree if exists else node("Not", agree))
    return equal(slope, right) if exists else node("Not", node("Defined", slope))


@rule
def slope_as_limit(need: Premises, slope: Formula) -> Formula:
    check(slope.op == "Derivative")
    need(node("Defined", slope))
    return equal(one_sided_slopes(slope)[0], slope)


@rule
def same_nearby(need: Premises, binder: Formula, other: Formula, region: Formula) -> Formula:
    """A limit or a derivative depends only on the body near its point. `other` and `region` are in its symbol."""
    check(binder.op in ("Limit", "Derivative"))
    x, point = binder.args[1:]
    changed = node(binder.op, other, x, point)
    body, u, _ = opened(need.given, binder, other, region)
    near = region.subs({x.value: u})
    if binder.op == "Limit":
        check(Approach(arithmetic_of(need.given), u, point, RIGHT).eventually(near))
    else:
        need(_at(all_of([region, regular(region, x.value)]), x, point))
    need(equal(body, body_at(changed, u)), near)
    need(node("Defined", changed))
    return equal(binder, changed)


@rule
def limit(need: Premises, binder: Formula) -> Formula:
    """By asymptotic expansion. The value may be oo or -oo."""
    check(binder.op == "Limit")
    body, u, _ = opened(need.given, binder)
    return equal(binder, Approach(arithmetic_of(need.given), u, binder.args[2], RIGHT).limit(body))


@rule
def limit_order(need: Premises, binder: Formula, relation: str, bound: Formula, region: Formula) -> Formula:
    """Limits keep a weak inequality that holds near the point."""
    check(binder.op == "Limit" and relation in ("<=", ">="))
    body, u, _ = opened(need.given, binder, bound, region)
    near = region.subs({binder.args[1].value: u})
    check(Approach(arithmetic_of(need.given), u, binder.args[2], RIGHT).eventually(near))
    need(node("Defined", binder))
    need(node(relation, body, bound), near)
    return node(relation, binder, bound)


@rule
def mean_value(need: Premises, span: Formula, relation: str, reached: tuple[bool, bool]) -> Formula:
    """The sign of a derivative orders the values at the ends. The term and the range are written as a Sup."""
    check(span.op == "Sup" and relation != "!=")
    term, x, low, high = span.args
    _ordered(need, span)
    _, u, inside = opened(need.given, span)
    need(node(relation, node("Derivative", term, x, u), 0), *inside)
    start = _end_value(need, term, x, low, RIGHT, reached[0])
    return node(relation, _end_value(need, term, x, high, LEFT, reached[1]), start)


@rule
def antiderivative(need: Premises, integral: Formula, primitive: Formula, reached: tuple[bool, bool] | None) -> Formula:
    """The fundamental theorem, on an open range or, if `reached` is None, on a closed one in either order."""
    check(integral.op == "Integral")
    body, x, low, high = integral.args
    at_u, u, inside = opened(need.given, integral, primitive)
    if reached is None:
        check(not infinity(low) and not infinity(high))
        inside = [(u - low) * (u - high) <= 0]
    else:
        _ordered(need, integral)
    need(node("Continuous", body, x, u), *inside)
    need(equal(node("Derivative", primitive, x, u), at_u), *inside)
    first, last = reached or (True, True)
    start = _end_value(need, primitive, x, low, RIGHT, first)
    return equal(integral, _end_value(need, primitive, x, high, LEFT, last) - start)


@rule
def substitution(need: Premises, integral: Formula, path: Formula, rising: bool) -> Formula:
    """A change of variable. The old variable, in terms of the new one and its range, is written as a Sup."""
    check(integral.op == "Integral" and path.op == "Sup")
    _ordered(need, path)
    old, u, inside = opened(need.given, path, integral)
    speed = derivative(old, u.value)
    need(all_of([regular(old, u.value), speed > 0 if rising else speed < 0]), *inside)
    ends = integral.args[2:] if rising else integral.args[:1:-1]
    for new_end, side, old_end in zip(path.args[2:], (RIGHT, LEFT), ends, strict=True):
        need(equal(limit_of(old, u, new_end, side), old_end))
    changed = node("Integral", body_at(integral, old) * (speed if rising else -speed), u, *path.args[2:])
    need(node("Defined", changed))
    return equal(integral, changed)


@rule
def linearity(need: Premises, binder: Formula, parts: Sequence[tuple[Formula, Formula]]) -> Formula:
    """An integral or a sum of (constant, body) pairs, each body in the binder's symbol."""
    check(binder.op in ("Integral", "Sum") and bool(parts))
    _ordered(need, binder, "<=")
    pieces = [(factor, node(binder.op, body, *binder.args[1:])) for factor, body in parts]
    body, u, inside = opened(need.given, binder, *(part for pair in pieces for part in pair))
    bodies = [_term(need.given, piece, u) if binder.op == "Sum" else body_at(piece, u) for _, piece in pieces]
    need(
        equal(body, node("add", 0, *(factor * each for (factor, _), each in zip(pieces, bodies, strict=True)))), *inside
    )
    total = [factor * piece for factor, piece in pieces]
    value = node("add", *total) if len(total) > 1 else total[0]
    need(node("Defined", value))
    return equal(binder, value)


@rule
def split(need: Premises, binder: Formula, point: Formula) -> Formula:
    """Cut a range in two. The second part of a Sum starts at the point."""
    check(binder.op in ("Integral", "Sum") and not infinity(point))
    body, x, low, high = binder.args
    if binder.op == "Sum":
        need(all_of([node("integer", point), *between(low, point, OO, "<="), *between(-OO, point - 1, high, "<=")]))
    value = node(binder.op, body, x, low, point - 1 if binder.op == "Sum" else point) + node(
        binder.op, body, x, point, high
    )
    need(node("Defined", value))
    return equal(binder, value)


@rule
def reverse(need: Premises, integral: Formula) -> Formula:
    check(integral.op == "Integral")
    value = -node("Integral", *integral.args[:2], *integral.args[:1:-1])
    need(node("Defined", value))
    return equal(integral, value)


@rule
def empty(need: Premises, binder: Formula) -> Formula:
    check(binder.op in ("Integral", "Sum") and not any(map(infinity, binder.args[2:])))
    low, high = binder.args[2:]
    need(all_of([node("integer", low), node("integer", high), high < low]) if binder.op == "Sum" else equal(low, high))
    return equal(binder, 0)


@rule
def standard(need: Premises, name: str, values: Witness) -> Formula:
    """One of the listed standard integrals and series."""
    return instance_of(need, STANDARD[name], values, {})


@rule
def comparison(need: Premises, lower: Formula, upper: Formula, strict: bool, point: Formula | None = None) -> Formula:
    """Integrals keep order; strictly if the bodies differ everywhere, or at a point where both are continuous."""
    check(lower.op == upper.op == "Integral" and lower.args[2:] == upper.args[2:])
    _ordered(need, lower, "<" if strict else "<=")
    need(all_of([node("Defined", lower), node("Defined", upper)]))
    small, u, inside = opened(need.given, lower, upper)
    large = body_at(upper, u)
    need(small < large if strict and point is None else small <= large, *inside)
    if point is not None:
        need(_at(all_of([*inside, small < large, regular(large - small, u.value, corners=True)]), u, point))
    return lower < upper if strict else lower <= upper


@rule
def converges(need: Premises, binder: Formula, reached: tuple[bool, bool] | None) -> Formula:
    """A continuous integrand, or a term that is always defined, that is small enough at the ends."""
    check(binder.op in ("Integral", "Sum"))
    body, u, inside = opened(need.given, binder)
    low, high = binder.args[2:]
    if reached is None:
        check(binder.op == "Integral" and not infinity(low) and not infinity(high))
        need(node("Defined", low - high))
        inside = [(u - low) * (u - high) <= 0]
    else:
        _ordered(need, binder, "<=")
    need(node("Continuous", body, u, u) if binder.op == "Integral" else node("Defined", body), *inside)
    for end, side, is_reached in zip((low, high), (RIGHT, LEFT), reached or (), strict=reached is not None):
        if is_reached:
            check(not infinity(end))
            if binder.op == "Integral":
                need(node("Continuous", body, u, end))
        else:
            check(binder.op == "Integral" or bool(infinity(end)))
            check(Approach(arithmetic_of(need.given), u, end, side).integral(body) == 0)
    return node("Defined", binder)


@rule
def part(need: Premises, whole: Formula, low: Formula, high: Formula) -> Formula:
    """An integral or a sum that exists does so over any part of its range."""
    check(whole.op in ("Integral", "Sum"))
    _ordered(need, whole, "<=")
    need(node("Defined", whole))
    for end in (low, high):
        if end not in whole.args[2:]:
            check(not infinity(end))
            exists = node("integer" if whole.op == "Sum" else "Defined", end)
            need(all_of([exists, *between(whole.args[2], end, whole.args[3], "<=")]))
    check(infinity(low) <= 0 <= infinity(high) and (whole.op == "Integral" or high == whole.args[3] != low))
    return node("Defined", node(whole.op, *whole.args[:2], low, high))


@rule
def diverges(need: Premises, binder: Formula, point: Formula, side: int) -> Formula:
    """The body is too large on one side of a point of the range."""
    check(binder.op == "Integral" or (binder.op == "Sum" and bool(infinity(point))))
    _ordered(need, binder)
    body, u, _ = opened(need.given, binder, point)
    approach = Approach(arithmetic_of(need.given), u, point, side)
    check(approach.eventually(all_of(between(binder.args[2], u, binder.args[3]))) and approach.integral(body) != 0)
    return node("Not", node("Defined", binder))


@rule
def unbounded(need: Premises, binder: Formula, sign: int) -> Formula:
    """An integral or a sum of continuous terms of one sign that has no value is infinite."""
    check(binder.op in ("Integral", "Sum") and sign in (1, -1))
    _ordered(need, binder)
    body, u, inside = opened(need.given, binder)
    need(node("Not", node("Defined", binder)))
    need(all_of([sign * body >= 0, *([node("Continuous", body, u, u)] if binder.op == "Integral" else [])]), *inside)
    return equal(binder, OO if sign > 0 else -OO)


@rule
def bounded_below(need: Premises, binder: Formula) -> Formula:
    check(binder.op in ("Integral", "Sum"))
    _ordered(need, binder, "<=")
    body, _, inside = opened(need.given, binder)
    need(body >= 0, *inside)
    return node("Not", equal(binder, -OO))


@rule
def infinite(need: Premises, divergence: Formula) -> Formula:
    """What tends to infinity has no value, and does not tend to the other infinity."""
    binder, end = divergence.args
    check(divergence.op == "==" and bool(infinity(end)))
    need(divergence)
    return all_of([node("Not", node("Defined", binder)), node("Not", equal(binder, -OO if infinity(end) > 0 else OO))])


@rule
def missing_term(need: Premises, total: Formula, index: Formula) -> Formula:
    check(total.op == "Sum")
    body, u, inside = opened(need.given, total, index)
    need(_at(all_of([*inside, node("Not", node("Defined", body))]), u, index))
    return node("Not", node("Defined", total))


@rule
def terms(need: Premises, total: Formula, count: int) -> Formula:
    """A short sum, written out."""
    check(total.op == "Sum" and count > 0 and not any(map(infinity, total.args[2:])))
    body, k, low, high = total.args
    need(all_of([node("integer", low), equal(high, low + (count - 1))]))
    start = rational(low)
    indices = [low + step if start is None else num(start + step) for step in range(count)]
    value = node("add", 0, *(summand(body, k).subs({k.value: index}) for index in indices))
    need(node("Defined", value))
    return equal(total, value)


@rule
def shift(need: Premises, total: Formula, by: Formula) -> Formula:
    """Count a sum's terms from another start."""
    check(total.op == "Sum")
    u = fresh(total.args[1].value, [total, *need.given, by])
    need(node("integer", by))
    ends = (end if infinity(end) else end - by for end in total.args[2:])
    moved = node("Sum", body_at(total, u + by), u, *ends)
    need(node("Or", node("Defined", moved), node("Defined", total)))
    return equal(total, moved)


@rule
def telescope(need: Premises, total: Formula, partial: Formula) -> Formula:
    """Each term is the step in `partial`, which is in the sum's symbol."""
    check(total.op == "Sum" and not infinity(total.args[2]))
    _ordered(need, total, "<=")
    k, low, high = total.args[1:]
    body, u, inside = opened(need.given, total, partial)
    need(equal(body, partial.subs({k.value: u + 1}) - partial.subs({k.value: u})), *inside)
    value = (node("Limit", partial, k, high) if infinity(high) else partial.subs({k.value: high + 1})) - partial.subs(
        {k.value: low}
    )
    need(node("Defined", value))
    return equal(total, value)


@rule
def upper_bound(need: Premises, supremum: Formula, bound: Formula) -> Formula:
    """A supremum exists, and is at most any upper bound."""
    check(supremum.op == "Sup")
    _ordered(need, supremum)
    body, _, inside = opened(need.given, supremum, bound)
    need(body <= bound, *inside)
    check(not infinity(bound))
    return supremum <= bound


@rule
def bounded(need: Premises, supremum: Formula) -> Formula:
    """A continuous function with finite limits at both ends has a supremum."""
    check(supremum.op == "Sup")
    _ordered(need, supremum)
    body, x, low, high = supremum.args
    _, u, inside = opened(need.given, supremum)
    need(node("Continuous", body, x, u), *inside)
    need(all_of(node("Defined", limit_of(body, x, end, side)) for end, side in ((low, RIGHT), (high, LEFT))))
    return node("Defined", supremum)


@rule
def below_supremum(need: Premises, supremum: Formula, point: Formula) -> Formula:
    check(supremum.op == "Sup")
    _, u, inside = opened(need.given, supremum, point)
    need(node("Defined", supremum))
    need(_at(all_of(inside), u, point))
    return body_at(supremum, point) <= supremum
