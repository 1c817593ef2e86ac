"""Single operations on values. Each is exact where it can be, and gives NAN unless it is certainly defined.

Each raises `OutsideDomain` only where it is undefined at every point of its operands.
"""

from collections.abc import Callable, Sequence
from itertools import product

from flint import arb, fmpq

from pointnull_sym.functions import Function, exact
from pointnull_sym.functions.beta_tails import beta_mass
from pointnull_sym.numeric.intervals import NAN, ZERO, Interval, Value, as_ball, ends, hull, is_wide
from pointnull_sym.numeric.logic import FALSE, TRUE, Outcomes, at_most, equal, integer, is_known, less

Test = Callable[[Sequence[Value]], Outcomes]

# Over a box on which the condition holds, the function is monotone in each argument that is not a single point, so
# that its extremes are at corners. The table's `increasing` serves for the rest. Others are enclosed by Arb, loosely.
MONOTONE = {
    **dict.fromkeys(("sqrt", "Min", "Max", "sign", "Heaviside", "floor", "ceiling", "asin", "sinh", "tanh"), "True"),
    **dict.fromkeys(("erf", "erfc", "erfinv", "lowergamma_regularized", "uppergamma_regularized"), "True"),
    **dict.fromkeys(("Abs", "cosh", "phi"), "True"),  # in |x|: see EVEN
    **dict.fromkeys(("gamma", "loggamma"), "Or(0 < x <= 1.4616, x >= 1.4617)"),
    "factorial": "Or(-1 < x <= 0.4616, x >= 0.4617)",
    "trigamma": "x > 0",
    "cos": "Or(-pi <= x <= 0, 0 <= x <= pi)",
    "beta": "And(a > 0, b > 0)",
    "betainc_regularized": "Or(x1 == 0, x2 == 1)",
}
EVEN = ("Abs", "cosh", "phi")


def _gamma(x: Value) -> arb:
    return arb.gamma_fmpq(x) if type(x) is fmpq and x.q <= 6 and abs(x) < 100 else arb(x).gamma()


# Forms that take narrow balls, and gain from taking rationals as they are.
FASTER: dict[str, Callable[..., arb]] = {"betainc_regularized": beta_mass, "gamma": _gamma}


class OutsideDomain(Exception):
    pass


def divide(top: Value, bottom: Value) -> Value:
    if bottom == 0:  # for a ball, only if it is exactly 0
        raise OutsideDomain
    return top / bottom


def power(base: Value, exponent: Value) -> Value:
    """Defined when base > 0, or base == 0 <= exponent, or base < 0 and the exponent is an integer. 0**0 is 1."""
    if type(base) is arb and type(exponent) is not Interval and base > ZERO and not is_wide(base):
        return _finite(base**exponent) if is_known(exponent) else NAN
    if not (is_known(base) and is_known(exponent)):
        return NAN
    if type(exponent) is arb and exponent.is_exact() and (rational := exact.from_ball(exponent)) is not None:
        exponent = rational
    if equal(exponent, ZERO) == TRUE:
        return fmpq(1)
    if equal(base, ZERO) == TRUE:
        if less(exponent, ZERO) == TRUE:
            raise OutsideDomain
        if less(ZERO, exponent) == TRUE:
            return fmpq(0)
    if type(exponent) is fmpq and exponent.q == 1:
        return _whole_power(base, exponent) if exponent > 0 or equal(base, ZERO) == FALSE else NAN
    if less(base, ZERO) == TRUE and integer(exponent) == FALSE:
        raise OutsideDomain
    if not (less(ZERO, base) == TRUE or at_most(ZERO, base) == at_most(ZERO, exponent) == TRUE):
        return NAN
    if type(base) is fmpq and base > 0 and type(exponent) is not Interval:
        rational = fmpq(1) if base == 1 else exact.power(base, exponent) if type(exponent) is fmpq else None
        return _finite(arb(base) ** exponent) if rational is None else rational
    # For base >= 0 the power is monotone in each operand, even across its jump at (0, 0).
    return hull(low**high for low, high in product(ends(base), ends(exponent)))


def _whole_power(base: Value, exponent: Value) -> Value:
    if type(base) is fmpq and (rational := exact.power(base, exponent)) is not None:
        return rational
    odd = exponent.p % 2

    def at(point: arb) -> Value:
        size = abs(point) ** exponent
        return -size if odd and point < ZERO else size

    if type(base) is not Interval and not is_wide(ball := arb(base)):
        return _finite(at(ball))
    # An odd power is monotone wherever it is defined throughout; an even one is monotone in |base|.
    return hull(map(at, ends(base if odd else abs(hull([base])))))


def _finite(ball: arb) -> Value:
    return ball if ball.is_finite() else NAN


def application(function: Function, domain: Test | None, monotone: Test) -> Callable[..., Value]:
    """One of the table's functions, given the tests of its domain and of where it is monotone."""
    rational_form, ball_form = exact.EXACT.get(function.name), function.ball
    faster_form = FASTER.get(function.name)

    def over_box(args: Sequence[Value]) -> Value:
        if not all(map(is_known, args)):
            return NAN
        args = [arg if type(arg) is fmpq else hull([arg]) for arg in args]
        if function.name in EVEN:
            args = [abs(args[0])]
        if monotone(args) != TRUE:
            return _finite(ball_form(*map(as_ball, args)))
        corners = product(*((arb(arg),) if type(arg) is fmpq else ends(arg) for arg in args))
        return hull(ball_form(*corner) for corner in corners)

    def apply(*args: Value) -> Value:
        if domain and (inside := domain(args)) != TRUE:
            if inside == FALSE:
                raise OutsideDomain
            return NAN
        rational = True
        for arg in args:
            if type(arg) is not fmpq:
                if type(arg) is Interval or is_wide(arg):  # NAN is wide
                    return over_box(args)
                rational = False
        if rational and rational_form and (value := rational_form(*args)) is not None:
            return value
        balls = tuple(map(arb, args))
        ball = faster_form(*args) if faster_form else ball_form(*balls)
        if is_wide(ball) and not all(map(arb.is_exact, balls)) and monotone(balls) == TRUE:
            # Arb's bound on what the arguments' radii do can be far too large, as for erfc(1e10 + 1/3).
            corners = as_ball(over_box(balls))
            ball = corners if corners.is_finite() and not corners.rad() > ball.rad() else ball
        if not ball.is_finite():
            return NAN
        return value if ball.is_exact() and (value := exact.from_ball(ball)) is not None else ball

    return apply
