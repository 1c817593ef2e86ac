"""Single operations on values. Each is exact where it can be, and gives NAN unless it is certainly defined.

Each raises `OutsideDomain` only where it is undefined at every point of its operands.
"""

from collections.abc import Callable, Sequence
from itertools import product

from flint import arb, fmpq

from pointnull_sym.functions import Function, exact
from pointnull_sym.numeric.intervals import NAN, ZERO, Interval, Value, as_ball, ends, hull, is_wide
from pointnull_sym.numeric.logic import FALSE, TRUE, Outcomes, at_most, equal, integer, is_known, less

Test = Callable[[Sequence[Value]], Outcomes]


class OutsideDomain(Exception):
    pass


def divide(top: Value, bottom: Value) -> Value:
    if bottom == 0:  # for a ball, only if it is exactly 0
        raise OutsideDomain
    return top / bottom


def power(base: Value, exponent: Value) -> Value:
    """Defined when base > 0, or base == 0 <= exponent, or base < 0 and the exponent is an integer. 0**0 is 1."""
    if isinstance(base, arb) and not isinstance(exponent, Interval) and base > ZERO and not is_wide(base):
        return _finite(base**exponent) if is_known(exponent) else NAN
    if isinstance(base, Interval) and base.low > ZERO and isinstance(exponent, fmpq) and exponent != 0:
        return hull((base.low**exponent, base.high**exponent))
    if not (is_known(base) and is_known(exponent)):
        return NAN
    if isinstance(exponent, arb) and exponent.is_exact() and (rational := exact.from_ball(exponent)) is not None:
        exponent = rational
    if equal(exponent, ZERO) == TRUE:
        return fmpq(1)
    if equal(base, ZERO) == TRUE:
        if less(exponent, ZERO) == TRUE:
            raise OutsideDomain
        if less(ZERO, exponent) == TRUE:
            return fmpq(0)
    if isinstance(exponent, fmpq) and exponent.q == 1:
        return _whole_power(base, exponent) if exponent > 0 or equal(base, ZERO) == FALSE else NAN
    if less(base, ZERO) == TRUE and integer(exponent) == FALSE:
        raise OutsideDomain
    if not (less(ZERO, base) == TRUE or at_most(ZERO, base) == at_most(ZERO, exponent) == TRUE):
        return NAN
    if isinstance(base, fmpq) and base > 0 and not isinstance(exponent, Interval):
        rational = fmpq(1) if base == 1 else exact.power(base, exponent) if isinstance(exponent, fmpq) else None
        return _finite(arb(base) ** exponent) if rational is None else rational
    # For base >= 0 the power is monotone in each operand, even across its jump at (0, 0).
    return hull(low**high for low, high in product(ends(base), ends(exponent)))


def _whole_power(base: Value, exponent: fmpq) -> Value:
    if isinstance(base, fmpq) and (rational := exact.power(base, exponent)) is not None:
        return rational
    odd = exponent.p % 2

    def at(point: arb) -> arb:
        size = abs(point) ** exponent
        return -size if odd and point < ZERO else size

    if not isinstance(base, Interval) and not is_wide(ball := arb(base)):
        return _finite(at(ball))
    # An odd power is monotone wherever it is defined throughout; an even one is monotone in |base|.
    return hull(map(at, ends(base if odd else abs(hull([base])))))


def _finite(ball: arb) -> Value:
    return ball if ball.is_finite() else NAN


def application(function: Function, domain: Test | None, monotone: Test) -> Callable[..., Value]:
    """One of the table's functions, given the tests of its domain and of where it is monotone."""
    rational_form, ball_form, faster_form = function.exact, function.ball, function.of_rationals

    def over_box(args: Sequence[Value]) -> Value:
        if not all(map(is_known, args)):
            return NAN
        args = [arg if isinstance(arg, fmpq) else hull([arg]) for arg in args]
        if function.even:
            args = [abs(args[0])]
        if monotone(args) != TRUE:
            return _finite(ball_form(*map(as_ball, args)))
        # Monotone in each argument, it has its extremes at corners.
        corners = product(*((arb(arg),) if isinstance(arg, fmpq) else ends(arg) for arg in args))
        return hull(ball_form(*corner) for corner in corners)

    def apply(*args: Value) -> Value:
        if domain and (inside := domain(args)) != TRUE:
            if inside == FALSE:
                raise OutsideDomain
            return NAN
        rational = True
        for arg in args:
            if not isinstance(arg, fmpq):
                if isinstance(arg, Interval) or is_wide(arg):  # NAN is wide
                    return over_box(args)
                rational = False
        if rational and rational_form and (value := rational_form(*args)) is not None:
            return value
        balls = tuple(map(as_ball, args))
        ball = faster_form(*args) if faster_form else ball_form(*balls)
        if is_wide(ball) and not all(map(arb.is_exact, balls)) and monotone(balls) == TRUE:
            # Arb's bound on what the arguments' radii do can be far too large, as for erfc(1e10 + 1/3).
            corners = as_ball(over_box(balls))
            ball = corners if corners.is_finite() and not corners.rad() > ball.rad() else ball
        if not ball.is_finite():
            return NAN
        return value if ball.is_exact() and (value := exact.from_ball(ball)) is not None else ball

    return apply
