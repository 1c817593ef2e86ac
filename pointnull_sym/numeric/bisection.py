"""A statement over a whole box, by bisection."""

from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress

from flint import arb

from pointnull_sym import work
from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.operators import ORDERS
from pointnull_sym.formula.tree import Formula, infinity, node, sym
from pointnull_sym.numeric.enclose import Truth, enclose, precision, truth
from pointnull_sym.numeric.evaluator import cost
from pointnull_sym.numeric.intervals import as_ball, between

BITS = 96
Box = dict[str, tuple[arb, arb]]


def holds_on_box(
    claim: Formula, conditions: Sequence[Formula], bounds: Mapping[str, tuple[Formula, Formula]], limit: int
) -> bool:
    """True only if the claim holds at each point of the box that meets the conditions. `limit` counts sub-boxes."""
    with precision(BITS), suppress(Undefined):
        whole = {
            name: (enclose(low, {}, BITS).lower(), enclose(high, {}, BITS).upper())
            for name, (low, high) in bounds.items()
        }
        if not all(low.is_finite() and high.is_finite() for low, high in whole.values()):
            return False
        waiting = deque([whole])
        price = 20 * (1 + len(whole)) * sum(cost(each, BITS) for each in (claim, *conditions))
        for _ in range(limit):
            work.spend(price)
            box = waiting.popleft()
            balls = {name: as_ball(between(*ends)) for name, ends in box.items()}
            excluded = any(truth(condition, balls, BITS) is Truth.FALSE for condition in conditions)
            if not (excluded or truth(claim, balls, BITS) is Truth.TRUE or _by_mean_value(claim, balls)):
                if not box:
                    return False
                shares = {each: (high - low) / (whole[each][1] - whole[each][0]) for each, (low, high) in box.items()}
                name = max(box, key=lambda each: float(shares[each]))
                low, high = box[name]
                middle = ((low + high) / 2).mid()
                waiting += [box | {name: (low, middle)}, box | {name: (middle, high)}]
            if not waiting:
                return True
    return False


def _by_mean_value(claim: Formula, balls: dict[str, arb]) -> bool:
    """gap(box) lies in gap(centre) + sum of slope(box) * (box - centre), which narrows with the square of the width."""
    if claim.op not in ORDERS or any(map(infinity, claim.args)):
        return False
    gap = claim.args[0] - claim.args[1]
    with suppress(Undefined, Undecided):
        value = enclose(gap, {name: ball.mid() for name, ball in balls.items()}, BITS)
        for name in sorted(gap.symbols):
            x = sym(name)
            value += enclose(node("Derivative", gap, x, x), balls, BITS) * (balls[name] - balls[name].mid())
        return bool(value < 0 if "<" in claim.op else value > 0)
    return False
