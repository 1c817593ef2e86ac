"""The default Bayes factor of a t test, straight from `cauchy`: for one question, or for many that share it.

The work is bounded, so it needs no time-out. Whatever is left as None here is answered in the general way.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import groupby
from math import frexp
from typing import NamedTuple

from flint import arb

from pointnull_sym.bayes import formulas
from pointnull_sym.bayes.evidence.cauchy import default_factor
from pointnull_sym.bayes.evidence.question import HypothesisTest
from pointnull_sym.bayes.models.mixtures import Distribution
from pointnull_sym.formula.calculus import ZERO
from pointnull_sym.formula.tree import Formula, has_binder
from pointnull_sym.numeric.enclose import precision, program
from pointnull_sym.numeric.intervals import NAN, Value, as_ball
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.proof.quantities import Quantity

_MOST_DIGITS = 100
_SPARE = 16  # bits beyond the digits, so that only about one value in 10,000 lies too near a tie
_CANCELLING = 50  # bits, for a one-sided factor against the data, whose two series nearly cancel


class Default(NamedTuple):
    """The terms on which the factor depends."""

    t: Formula
    df: Formula
    size: Formula
    scale: Formula
    pi0: Formula


def default_test(question: HypothesisTest, rounding: Rounding) -> Default | None:
    """If it is a t test of a point null, under a Cauchy prior about it."""
    prior, numbers = question.prior, question.numbers
    if question.test != "t" or question.condition is not None or not isinstance(prior, Distribution):
        return None
    (law, *others), is_plain = prior.components, rounding.digits <= _MOST_DIGITS and rounding.decimals is None
    if others or law.family.name != "Cauchy" or law.arguments[0] != ZERO or not is_plain:
        return None
    test = Default(numbers["t"], numbers["df"], question.effective_size, law.arguments[1], numbers["pi0"])
    return None if any(map(has_binder, test)) else test


def working_bits(rounding: Rounding, side: int) -> int:
    return rounding.bits + (_CANCELLING if side else 0)


def digits_along_t(
    statistics: Sequence[Value], others: Sequence[Value], side: int, keys: Sequence[str], rounding: Rounding
) -> dict[str, list[str | None]]:
    """Of bf01, bf10 and posterior. `others` holds the values of the other terms of `Default`, which must be valid."""
    df, (size, scale, pi0) = as_ball(others[0]), others[1:]
    rate = program(formulas.CAUCHY_RATE, ("N", "scale"))([size, scale])
    factors: list[arb] = []
    bits = rounding.least_bits + _SPARE + (_CANCELLING if side else 0)
    for _, run in groupby(map(as_ball, statistics), _band):
        correlations = [t / (df + t * t).sqrt() for t in run]  # formulas.T_CORRELATION, but several times faster
        reach = reduce(arb.max, map(arb.abs_upper, correlations))
        factor = default_factor(df, as_ball(rate), side, reach, bits, len(correlations))
        factors += map(factor, correlations) if factor else [NAN] * len(correlations)
    balls: dict[str, list[arb]] = {"bf10": factors}
    if set(keys) != {"bf10"}:
        balls["bf01"] = [1 / each for each in balls["bf10"]]
    if "posterior" in keys:
        posterior = program(formulas.POSTERIOR, ("B", "pi0"))
        balls["posterior"] = [as_ball(posterior([each, pi0])) for each in balls["bf01"]]
    return {key: rounding.texts(balls[key]) for key in keys}


def _band(t: arb) -> int:
    """The length of the series grows as t**2, so neighbours share it only while that stays within a factor of 2."""
    size = float(t)
    return max(0, frexp(size * size / 40)[1])


def digits_at_once(question: HypothesisTest, keys: Sequence[str], rounding: Rounding) -> dict[str, str] | None:
    """For a question whose numbers are written out, so that checking them is quick too."""
    test = default_test(question, rounding)
    if (
        test is None
        or test.scale.symbols
        or question.given
        or any(each.op != "num" for each in question.numbers.values())
    ):
        return None
    with precision(working_bits(rounding, question.side)):
        question.checked()
        t, *others = (Quantity(term).enclose() for term in test)
        found = {
            key: text for key, (text,) in digits_along_t([t], others, question.side, keys, rounding).items() if text
        }
    return found if len(found) == len(keys) else None
