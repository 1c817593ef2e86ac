"""Between exact points and balls: the ball around a constant, and a guess at the constant in a ball."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from flint import arb, ctx

from pointnull_sym.formula.tree import Formula, infinity, node, num
from pointnull_sym.numeric.enclose import value_at
from pointnull_sym.numeric.intervals import as_ball, as_fraction, as_value


class Endpoint(NamedTuple):
    """An end of an interval, with its exact value if that is known."""

    ball: arb
    exact: Formula | None = None


class Maximum(NamedTuple):
    """A supremum, which may be infinite, and a ball that holds a place where it is reached or approached."""

    height: arb
    place: arb
    exactly: Callable[[], tuple[Formula, Formula] | None] = lambda: None  # the height and the place


def position(term: Formula) -> arb:
    """A ball around a term with no symbols, which may be infinite."""
    return infinity(term) * arb.pos_inf() if infinity(term) else as_ball(value_at(term, {}))


def endpoint(term: Formula) -> Endpoint:
    return Endpoint(position(term), term)


def simple_fraction(ball: arb, denominator: int | None = None) -> Fraction | None:
    """A guess: a fraction in the ball with at most that denominator, or by default too simple to be there by chance."""
    if ball.is_finite() and ball.contains(0):
        return Fraction(0)
    if not arb(2) ** -ctx.prec < abs(ball) < arb(2) ** ctx.prec:
        return None
    if denominator is None:
        if not ball.rad() < 2**-32:
            return None
        mantissa, exponent = map(int, ball.rad().man_exp())
        places = min(ctx.prec, -exponent - mantissa.bit_length()) if mantissa else ctx.prec
        denominator = 1 << min((places - 24) // 2, 4000)  # so that the chance of a false one is about 2**-24
    guess = as_fraction(ball.mid().fmpq()).limit_denominator(denominator)
    return guess if ball.overlaps(as_ball(as_value(guess))) else None


def guessed(ball: arb) -> Formula | None:
    """A simple fraction, or else the logarithm of one, as a log-odds often is."""
    if (fraction := simple_fraction(ball)) is not None:
        return num(fraction)
    odds = simple_fraction(ball.exp())
    return node("log", odds) if odds else None
