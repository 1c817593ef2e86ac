"""Certified zeros of real functions, at the ambient precision.

A function here takes a ball and encloses its values at the precision current at the call, or gives a non-finite ball.
`slope` does the same for its derivative, and is finite only where the function is differentiable.
"""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from flint import arb, ctx

Real = Callable[[arb], arb]

ROUGH = 64  # bits that are enough to steer a search
NESTED_ROUGH = 32  # the same, where each value is an integral or a sum
_LONGEST_LEAP = 1 << 10
_OFF_CENTRE = arb(0.4892578125)  # zeros and peaks like to sit at round numbers, so splits avoid those


class Subinterval(NamedTuple):
    """A closed interval with exact ends. `sign` is 1 or -1; 0 where there is at most one zero; None if unknown."""

    low: arb
    high: arb
    sign: int | None


def sign(ball: arb) -> int:
    """1 or -1 where that is certain, else 0."""
    return 1 if ball > 0 else -1 if ball < 0 else 0


def split_point(low: arb, high: arb) -> arb:
    """An exact point that splits a finite range about evenly, in orders of magnitude if it spans many."""
    near, far = (low, high) if abs(low) < abs(high) else (high, low)
    least = abs(near) if near * far > 0 else abs(near).max(16)
    if abs(far) > 4 * least:
        return (sign(far) * (abs(far) * least).sqrt()).mid()
    return (low + (high - low) * _OFF_CENTRE).mid()


def root(f: Real, slope: Real, low: arb, high: arb, guess: arb | None = None, *, rising: bool | None = None) -> arb:
    """A ball within [low, high] in which the continuous function f has a zero, or a non-finite ball.

    The ends may be infinite. The search expects one change of sign, upwards if `rising`; when told that, it does not
    evaluate f at the ends. A wrong hint can make it fail, but not err.
    """
    with ctx.workprec(ctx.prec):  # the search changes the precision
        return _search(f, slope, arb(low), arb(high), guess, rising, ctx.prec)


def _search(f: Real, slope: Real, low: arb, high: arb, guess: arb | None, rising: bool | None, bits: int) -> arb:
    levels = [bits]
    while levels[-1] > ROUGH + 24:
        levels.append(max(ROUGH, levels[-1] // 2 + 12))
    a, b = (low.upper() if low.is_finite() else low), (high.lower() if high.is_finite() else high)
    if not a < b:
        return arb.nan()
    ctx.prec = levels.pop()
    x = guess.mid() if guess is not None and a < guess.mid() < b else _probe(a, b)
    if rising is None:
        rising = ((b.is_finite() and sign(f(b))) or (a.is_finite() and -sign(f(a))) or sign(slope(x))) > 0
    last_step = arb.pos_inf()
    for _ in range(2 * bits + 200):
        value, rate = f(x), slope(x)
        step, side = value / rate, sign(value)
        if side:
            a, b = (a, x) if (side > 0) == rising else (x, b)
        size = step.abs_upper() if step.is_finite() else arb.pos_inf()
        settled = not side or size < abs(x) * arb((1, -(ctx.prec // 2)))
        if settled and not levels:
            # Interval Newton: if x - f(x)/f'(near) lies in `near`, it holds the only zero in `near`.
            near = arb(x, 2 * size)
            found = x - value / slope(near) if near.is_finite() else near
            if found.is_finite() and near.contains(found) and low <= found <= high:
                if not side or found.rad() < 16 * (step.rad() + abs(x) * arb((1, -bits))):
                    return found
            elif not side:
                break
        if settled and levels:
            ctx.prec = levels.pop()
        following = (x - step).mid()
        is_leap = size > _LONGEST_LEAP * abs(x).max(1)  # as from a plateau, to where f is costly and tells little
        if is_leap or not (a < following < b and 2 * size < last_step):
            following = x if settled and not side else _probe(a, b)
        if not a < following < b:
            if not levels:
                break
            ctx.prec = levels.pop()
            following = _probe(a, b)
        x, last_step = following, arb.pos_inf() if settled else 2 * abs(following - x).mid()
        if not settled and size < last_step:
            last_step = size
    ctx.prec = bits
    return _bracket(f, x, a, b)


def _probe(low: arb, high: arb) -> arb:
    """A point inside a bracket, chosen so that a zero of any magnitude is reached in few steps."""
    if low < 0 < high:
        return arb(0)
    if high <= 0:
        return -_probe(high.neg(exact=True), low.neg(exact=True))
    if not high.is_finite():
        return (2 * low.max(1) ** 2).mid() if low > 0 else arb(1)
    if low == 0:
        return (high * high / 2).min(high / 2).min(1).mid()
    return (low * high).sqrt().mid() if high > 4 * low else ((low + high) / 2).mid()


def _bracket(f: Real, x: arb, low: arb, high: arb) -> arb:
    """Where Newton's test fails, as at a kink or a flat zero: the nearest change of sign seen around x."""
    for shift in range(-ctx.prec, 64, max(2, ctx.prec // 64)):
        reach = (abs(x) if x != 0 else arb(1)) * arb((1, shift))
        a, b = (x - reach).mid(), (x + reach).mid()
        a, b = a if a > low else low, b if b < high else high
        if a.is_finite() and b.is_finite() and sign(f(a)) * sign(f(b)) < 0:
            return a.union(b)
    return arb.nan()


def signs(f: Real, slope: Real, low: arb, high: arb, budget: int = 4000) -> list[Subinterval]:
    """Cut the range between two exact points into subintervals of known sign, in order, isolating every zero.

    A subinterval of sign 0 between opposite signs holds exactly one zero, to full precision. Those that touch the axis
    without crossing it, and whatever is left after `budget` splits, have the sign None.
    """
    found: list[Subinterval] = []
    waiting = deque([(low, high)])
    while waiting:
        a, b = waiting.popleft()
        span, middle, budget = _span(a, b), split_point(a, b), budget - 1
        values = f(span)
        rate = slope(span) if values.is_finite() and not sign(values) else arb.nan()
        if side := sign(values) or (rate.is_finite() and sign(f(middle) + rate * (span - middle))):
            found.append(Subinterval(a, b, side))
        elif sign(rate):
            found += _monotone(f, slope, a, b, rate)
        elif budget > 0 and a < middle < b and b - a > _scale(low, high, a) * arb((1, -ctx.prec)):
            waiting += [(a, middle), (middle, b)]
        else:
            found.append(Subinterval(a, b, None))
    merged: list[Subinterval] = []
    for each in sorted(found, key=lambda each: each[:2]):
        if merged and merged[-1].sign == each.sign:  # monotone subintervals that meet have the same direction
            each = each._replace(low=merged.pop().low)
        merged.append(each)
    return merged


def _span(a: arb, b: arb) -> arb:
    """A ball that holds both. If one is 0 it does not pass that, since a domain may end there."""
    if a == 0:
        return a.union(b).nonnegative_part()
    return -(-a).union(b).nonnegative_part() if b == 0 else a.union(b)


def _scale(low: arb, high: arb, x: arb) -> arb:
    """What a width near x is to be compared with. In a range that leaves out 0, a zero may be of any magnitude."""
    return (high - low).min(1).min(abs(x)) if low * high > 0 else (high - low).min(1)


def _monotone(f: Real, slope: Real, a: arb, b: arb, rate: arb) -> list[Subinterval]:
    at_a, at_b, direction = f(a), f(b), sign(rate)
    if sign(at_a) == direction or sign(at_b) == -direction:
        return [Subinterval(a, b, direction if sign(at_a) == direction else -direction)]
    zero = root(f, slope, a, b, rising=direction > 0) if sign(at_a) and sign(at_b) else arb.nan()
    if not zero.is_finite():
        zero = b - at_b / rate if sign(at_a) else a - at_a / rate  # by the mean value theorem, if there is one
    if not zero.is_finite():
        return [Subinterval(a, b, 0)]
    zero = arb(zero, zero.rad() + (abs(zero) + (b - a).min(1)) * arb((1, -ctx.prec)))  # so that its ends have a sign
    left, right = (min(b, max(a, end)) for end in (zero.lower(), zero.upper()))
    parts = Subinterval(a, left, -direction), Subinterval(left, right, 0), Subinterval(right, b, direction)
    return [part for part in parts if part.low < part.high]
