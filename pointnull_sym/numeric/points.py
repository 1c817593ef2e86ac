"""Between exact points and balls: the ball around a constant, and a guess at the constant in a ball."""

from collections.abc import Callable
from typing import NamedTuple

from flint import arb

from pointnull_sym.formula.tree import Formula, infinity, node, num
from pointnull_sym.numeric.enclose import value_at
from pointnull_sym.numeric.intervals import as_ball, simple_fraction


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


def guessed(ball: arb) -> Formula | None:
    """A simple fraction, or else the logarithm of one, as a log-odds often is."""
    if (fraction := simple_fraction(ball)) is not None:
        return num(fraction)
    odds = simple_fraction(ball.exp())
    return node("log", odds) if odds else None
