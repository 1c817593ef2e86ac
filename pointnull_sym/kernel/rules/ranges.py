"""What the rules of calculus share: looking inside a binder, and the conditions on its range."""

from pointnull_sym.formula.conditions import between, body_at
from pointnull_sym.formula.tree import BINDERS, Formula, all_of, fresh, infinity, node
from pointnull_sym.kernel.premises import Premises, Sign, check
from pointnull_sym.kernel.proofs import Given

RIGHT: Sign = 1
LEFT: Sign = -1
Reached = tuple[bool, bool]  # for each end of a range: whether a function is continuous there, or only has a limit


def opened(given: Given, binder: Formula, *others: Formula) -> tuple[Formula, Formula, list[Formula]]:
    """The body at a symbol about which nothing is known, that symbol, and what the binder's range says of it."""
    u = fresh(binder.variable.value, [binder, *given, *others])
    if BINDERS[binder.op].discrete:
        inside = [node("integer", u), *between(binder.low, u, binder.high, "<=")]
    elif BINDERS[binder.op].shape == "range":
        inside = between(binder.low, u, binder.high)
    else:
        inside = []
    return body_at(binder, u), u, inside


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


def end_value(need: Premises, term: Formula, x: Formula, end: Formula, side: int, reached: bool) -> Formula:
    """What a term tends to at an end of a range: its value there if it is `reached` continuously."""
    if not reached:
        need(node("Defined", limit_of(term, x, end, side)))
        return limit_of(term, x, end, side)
    check(not infinity(end), "an infinite end is never reached")
    need(node("Continuous", term, x, end))
    return term.subs({x.value: end})
