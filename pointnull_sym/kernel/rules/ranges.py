"""What the rules of calculus share: looking inside a binder, and the conditions on its range."""

from pointnull_sym.formula.conditions import body_at, in_range
from pointnull_sym.formula.tree import BINDERS, Formula, all_of, fresh, infinity, node
from pointnull_sym.kernel.premises import Premises, Sign, check
from pointnull_sym.kernel.proofs import Given

RIGHT: Sign = 1
LEFT: Sign = -1
Reached = tuple[bool, bool]  # for each end of a range: whether a function is continuous there, or only has a limit


def opened(given: Given, binder: Formula, *others: Formula) -> tuple[Formula, Formula, list[Formula]]:
    """The body at a symbol about which nothing is known, that symbol, and what the binder's range says of it."""
    u = fresh(binder.variable.value, [binder, *given, *others])
    return body_at(binder, u), u, in_range(binder, u)


def on_segment(u: Formula, low: Formula, high: Formula) -> Formula:
    """That u lies between two finite ends, which are included and may be in either order."""
    check(not infinity(low) and not infinity(high))
    return (u - low) * (u - high) <= 0


def limit_of(term: Formula, x: Formula, point: Formula, side: int) -> Formula:
    """The one-sided limit as a formula. One from the left is the limit of the mirror image."""
    if side == RIGHT or infinity(point):
        return node("Limit", term, x, point)
    return node("Limit", term.subs({x.value: -x}), x, -point)


def need_order(need: Premises, low: Formula, high: Formula, relation: str, *, discrete: bool = False) -> None:
    """The range runs upwards, and its finite ends exist. With "<" it is not empty; with "<=" it may be."""
    check(infinity(low) <= 0 <= infinity(high), "the range runs downwards")
    finite = [end for end in (low, high) if not infinity(end)]
    need(all_of(node("integer" if discrete else "Defined", end) for end in finite))
    if len(finite) == 2:
        need(node(relation, low, high + 1 if discrete else high))


def need_range(need: Premises, binder: Formula, relation: str = "<") -> None:
    need_order(need, binder.low, binder.high, relation, discrete=BINDERS[binder.op].discrete)


def need_at(need: Premises, condition: Formula, x: Formula, point: Formula) -> None:
    """The point is a real number, and the condition on x holds there."""
    need(all_of([node("Defined", point), condition.subs({x.value: point})]))


def need_continuous(need: Premises, term: Formula, x: Formula, end: Formula) -> None:
    """The end is a real number, and the term is continuous there."""
    check(not infinity(end))
    need(node("Continuous", term, x, end))


def end_values(
    need: Premises, term: Formula, x: Formula, ends: tuple[Formula, Formula], reached: Reached
) -> list[Formula]:
    """What a term tends to at each end of a range, from inside: its value there if it is `reached` continuously."""
    values = []
    for end, side, is_reached in zip(ends, (RIGHT, LEFT), reached, strict=True):
        if is_reached:
            need_continuous(need, term, x, end)
            values.append(term.subs({x.value: end}))
        else:
            limit = limit_of(term, x, end, side)
            need(node("Defined", limit))
            values.append(limit)
    return values
