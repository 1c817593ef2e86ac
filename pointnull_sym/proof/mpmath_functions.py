"""A formula as a function for mpmath's users. mpmath computes each value, and an enclosure checks it."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any

import mpmath
from flint import arb

from pointnull_sym.errors import InputError, Undecided, Undefined
from pointnull_sym.formula.reader import read_term
from pointnull_sym.formula.tree import Formula, num
from pointnull_sym.language import term_to_core
from pointnull_sym.numeric.enclose import enclose, precision
from pointnull_sym.numeric.rounding import MAX_DIGITS, Rounding
from pointnull_sym.numeric.second_opinion import MpmathEvaluator
from pointnull_sym.proof.values import certified

_SPARE_BITS = 24
_ROUNDING_BITS = 3  # by which a value may miss its last bit


def to_mpmath(
    formula: Any, symbols: Iterable[Any] | None = None, *, digits: int | None = None, latex: bool = False
) -> Callable[..., Any]:
    """The formula as a function that gives an `mpmath.mpf`, good to `digits` (by default `mpmath.mp.dps` when called).

    It takes `symbols` in order (by default alphabetical), or by name. A float or text stands for the decimal it shows.
    Outside the domain it raises Undefined, and where mpmath's value cannot be confirmed, Undecided.
    """
    written = read_term(formula, latex=latex)
    listed = symbols.replace(",", " ").split() if isinstance(symbols, str) else symbols
    names = sorted(written.symbols) if listed is None else [str(read_term(each, latex=latex)) for each in listed]
    if missing := written.symbols.difference(names):
        raise InputError(f"symbols lacks {', '.join(sorted(missing))}")
    if digits is not None:
        Rounding(digits).checked()
    term, evaluator = term_to_core(written), MpmathEvaluator()

    def function(*values: Any, **named: Any) -> Any:
        if sorted([*names[: len(values)], *named]) != sorted(names) or len(values) > len(names):
            raise InputError(f"the function takes a value for each of ({', '.join(names)})")
        given = {**dict(zip(names, values, strict=False)), **named}
        numbers = {name: value for name, value in given.items() if isinstance(value, mpmath.mpf)}
        if not all(map(mpmath.isfinite, numbers.values())):
            raise InputError("the function takes finite numbers")
        terms = {name: term_to_core(read_term(value)) for name, value in given.items() if name not in numbers}
        bits, closed = mpmath.mp.prec if digits is None else mpmath.libmp.dps_to_prec(digits), term.subs(terms)
        ball = _enclosure(closed, numbers, bits)
        try:
            value = evaluator.settled(closed, numbers, bits)
        except Undefined as error:
            raise Undecided(f"mpmath loses the value, which `evaluate` gives: to it, {error}") from None
        with precision(bits + _SPARE_BITS):
            if not abs(arb(value) - ball) <= abs(ball).lower() * arb((1, _ROUNDING_BITS - bits)):
                right = ball.str(6, radius=False)
                raise Undecided(f"mpmath gives {mpmath.nstr(value, 6)}, which is not {right} to the digits asked for")
        return mpmath.mpf(value, prec=bits)

    return function


def _enclosure(term: Formula, numbers: Mapping[str, Any], bits: int) -> arb:
    """A ball that is tighter than those bits, or is exactly 0. Raises Undefined or Undecided."""
    ball = enclose(term, {name: arb(number) for name, number in numbers.items()}, bits + _SPARE_BITS)
    if ball.is_zero() or ball.rel_accuracy_bits() > bits:
        return ball
    exact = {name: _exact(number) for name, number in numbers.items()}
    digits = min(mpmath.libmp.prec_to_dps(bits) + 3, MAX_DIGITS)
    text = certified(term, digits, exact)
    with precision(bits + _SPARE_BITS):
        return arb(text) * (1 + arb(0, arb(10) ** (1 - digits)))


def _exact(number: Any) -> Formula:
    negative, mantissa, exponent, _ = number._mpf_
    signed = -int(mantissa) if negative else int(mantissa)
    return num(signed * Fraction(2) ** exponent) if abs(exponent) < 10**5 else signed * num(2) ** exponent
