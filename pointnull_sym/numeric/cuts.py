"""Exact points at which to cut a range, so that each kink or singular point is an end. Any cut is valid."""

from contextlib import suppress
from itertools import pairwise

from flint import arb

from pointnull_sym.errors import Undefined
from pointnull_sym.formula.calculus import derivative
from pointnull_sym.formula.tree import BINDERS, PI, Formula, infinity, num
from pointnull_sym.numeric import switches
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.ends.constants import ConstantField, NoRule, sign
from pointnull_sym.numeric.ends.tails import End, order, position
from pointnull_sym.numeric.intervals import simple_fraction

MOST_SURPRISES = 8  # singular points that are found only by running into them


def segments(
    body: Formula, x: str, cuts: list[Formula], field: ConstantField
) -> list[tuple[Formula, Formula, Formula]]:
    """Adds the likely kinks and singular points to the cuts. Gives the body between each two cuts, and those two."""
    body = switches.branched(body, x)
    placed = {margin for margin, zero in switches.linear_zeros(body, x).items() if insert(zero, cuts, field)}
    return [(_between(body, x, low, high, field, placed), low, high) for low, high in pairwise(cuts)]


def _between(body: Formula, x: str, low: Formula, high: Formula, field: ConstantField, placed: set[Formula]) -> Formula:
    """With its branches chosen. The margins that are `placed` are linear, and have no zero between the two cuts."""

    def branch(switch: Formula) -> Formula | None:
        margin = switches.margin(switch)
        if margin is not None and margin in placed:
            with suppress(NoRule, Undefined):
                if side := sign(field.value(margin.subs({x: inside(low, high)}))):
                    return switches.outcome(switch, side)
        return None

    return switches.settled(body, x, field.scope, branch)


def inside(low: Formula, high: Formula) -> Formula:
    """A point of the open interval."""
    if infinity(low):
        return num(0) if infinity(high) else high - 1
    return low + 1 if infinity(high) else (low + high) / 2


def insert(cut: Formula, cuts: list[Formula], field: ConstantField) -> bool:
    """Add a cut if it is new and inside the range. Says whether it now lies strictly inside no segment."""
    try:
        field.value(cut)
        sides = [order(other, cut, field) for other in cuts]
    except (NoRule, Undefined):
        return False
    if sides[0] > 0 > sides[-1] and 0 not in sides:
        cuts.insert(sides.index(-1), cut)
    return True


def special_point(body: Formula, x: str, place: arb, field: ConstantField) -> Formula:
    """A guess at the exact point in a narrow ball where the body is not smooth."""
    place += arb(0, 1e-13)
    for zero in switches.linear_zeros(switches.branched(body, x), x).values():
        with suppress(NoRule, Undefined):
            if place.is_finite() and place.overlaps(position(zero, field)):
                return zero
    for denominator, slack in (12, 0), (4, 1e-4), (10**4, 0):  # a search may have stopped short of it
        if (guess := simple_fraction(place + arb(0, slack), denominator)) is not None:
            return num(guess)
        if turns := simple_fraction(place / arb.pi() + arb(0, slack), denominator):
            multiple = PI if turns.numerator == 1 else turns.numerator * PI
            return multiple if turns.denominator == 1 else multiple / turns.denominator
    return num(0)


def look_for_gaps(whole: Curve, end: End, u: arb) -> None:
    """Raise Undefined if a few samples near the end find a stretch on which the formula has no value."""
    samples = 2 if whole.is_nested else 5
    for doublings in range(samples if u.is_finite() else 0):
        a, b = end.between(u * 2**doublings, u * (2**doublings + 2**-20))
        if a < b:
            whole.enclosure(a.union(b))


def failure_near(x: str, place: arb) -> str:
    """Where a method failed, for a message."""
    if not place.mid().is_finite():
        return f"as {x} approaches {'oo' if place > 0 else '-oo'}" if place > 0 or place < 0 else "over the whole range"
    low, high = (f"{float(end):.6g}" for end in (place.lower(), place.upper()))
    if place.contains(0) and place.rad() < 1e-9:
        low = high = "0"
    return f"near {x} = {low}" if low == high else f"for {x} between {low} and {high}"


def shifted(body: Formula, x: str, end: End, distance: Formula) -> Formula:
    """The body at that distance from a finite end."""
    step = distance if end.inward > 0 else -distance
    if end.term == num(0):
        return body.subs({x: step})
    vanishing = set()  # such as 1 - x at 1, which would cancel
    for part, zero in switches.linear_zeros(body, x).items():
        with suppress(NoRule, Undefined):
            if order(zero, end.term, end.field) == 0:
                vanishing.add(part)

    def moved(part: Formula) -> Formula:
        if part in vanishing:
            return derivative(part, x) * step
        if part.op in BINDERS or not part.args:
            return part.subs({x: end.term + step})
        return part.map(moved)

    return moved(body)
