"""Numbers that are known through enclosures, and that may turn out to have an exact form."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, TypeVar

from flint import arb, ctx

from pointnull_sym.errors import Undecided
from pointnull_sym.formula.tree import Formula, infinity, node, num
from pointnull_sym.numeric.enclose import precision, value_at
from pointnull_sym.numeric.intervals import as_ball, as_fraction
from pointnull_sym.numeric.roots import sign
from pointnull_sym.numeric.rounding import Rounding, precisions
from pointnull_sym.proof.order import compare
from pointnull_sym.proof.values import certified, has_calculus

SPARE_BITS = 20_000

Answer = TypeVar("Answer")


class NotUnique(Exception):
    """Many values fit the definition. The message says which."""


class Quantity(NamedTuple):
    """Both work at the ambient precision. `exact` is asked only where enclosures fail, as at a zero or a tie."""

    enclose: Callable[[], arb]
    exact: Callable[[], Formula | None]

    def digits(self, rounding: Rounding) -> str:
        return self._settled(rounding.bits, rounding.text, lambda term: digits_of(term, rounding))

    def compare(self, other: Formula) -> int:
        return self._settled(64, lambda ball: sign(ball - position(other)) or None, lambda term: compare(term, other))

    def _settled(
        self, start: int, by_ball: Callable[[arb], Answer | None], by_term: Callable[[Formula], Answer]
    ) -> Answer:
        for count, bits in enumerate(precisions(start, 2 * start + SPARE_BITS)):
            with precision(bits):
                if (answer := by_ball(self.enclose())) is not None:
                    return answer
                if count and (term := self.exact()) is not None:
                    return by_term(checked_form(term) if has_calculus(term) else term)
        raise Undecided(f"it was still uncertain at a working precision of {bits:,} bits")


@lru_cache(maxsize=64)
def checked_form(term: Formula, given: tuple[Formula, ...] = (), quickly: bool = False) -> Formula:
    """With closed forms for its integrals. SymPy is slow to ask, so it is asked only where there are symbols."""
    from pointnull_sym.proof.closed import closed_form

    return closed_form(term, given, *((4, 1) if term.symbols and not quickly else (1, 0)))


def known(term: Formula) -> Quantity:
    return Quantity(lambda: position(term), lambda: term)


def digits_of(term: Formula, rounding: Rounding) -> str:
    return {1: "oo", -1: "-oo"}[infinity(term)] if infinity(term) else certified(term, rounding)


def position(term: Formula) -> arb:
    """A ball around a term with no symbols, which may be infinite."""
    return infinity(term) * arb.pos_inf() if infinity(term) else as_ball(value_at(term, {}))


def simplest(ball: arb) -> Formula | None:
    """A guess at an exact value: a fraction in the ball that is too simple to be there by chance."""
    if not ball.rad() < 2**-24 or not abs(ball) < arb(2) ** ctx.prec:
        return None
    if ball.contains(0) or not abs(ball) > arb(2) ** -ctx.prec:
        return num(0) if ball.contains(0) else None
    middle = ball.mid().fmpq()
    guess = num(as_fraction(middle).limit_denominator(1 << ctx.prec // 4))
    return guess if ball.overlaps(position(guess)) else None


def guessed(ball: arb) -> Formula | None:
    """The same, or else the logarithm of such a fraction, as a log-odds often is."""
    if (fraction := simplest(ball)) is not None:
        return fraction
    odds = simplest(ball.exp())
    return None if odds is None or odds == num(0) else node("log", odds)


def worded(term: Formula) -> str:
    """For a message: a number that is defined by a search is given by its digits."""
    return f"about {certified(term, 6)}" if has_calculus(term) else str(term)
