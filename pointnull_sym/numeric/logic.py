"""What a statement may be over a box: a set of outcomes, as the bits of an int."""

import operator
from collections.abc import Callable

from flint import arb, fmpq

from pointnull_sym.numeric.intervals import Interval, Value, ends

TRUE, FALSE, UNDEFINED = 1, 2, 4
EITHER = TRUE | FALSE
ANYTHING = EITHER | UNDEFINED

Outcomes = int


def negation(a: Outcomes) -> Outcomes:
    """The bits of TRUE and FALSE change places."""
    return (a & TRUE) << 1 | (a & FALSE) >> 1 | a & UNDEFINED


def conjunction(a: Outcomes, b: Outcomes) -> Outcomes:
    """Strong Kleene: false if either is, else undefined if either is."""
    undefined = (a | b) & UNDEFINED if a != FALSE and b != FALSE else 0
    return a & b & TRUE | (a | b) & FALSE | undefined


def disjunction(a: Outcomes, b: Outcomes) -> Outcomes:
    return negation(conjunction(negation(a), negation(b)))


def implication(a: Outcomes, b: Outcomes) -> Outcomes:
    return disjunction(negation(a), b)


def equivalence(a: Outcomes, b: Outcomes) -> Outcomes:
    return conjunction(implication(a, b), implication(b, a))


def is_known(value: Value) -> bool:
    return not isinstance(value, arb) or value.is_finite()


def _order(holds: Callable[..., bool], fails: Callable[..., bool]) -> Callable[..., Outcomes]:
    """The relation < or <=. On balls, Python's comparisons are true only where they hold for every pair of points."""

    def compare(left: Value, right: Value) -> Outcomes:
        if isinstance(left, Interval) or isinstance(right, Interval):
            (left_low, left_high), (right_low, right_high) = ends(left), ends(right)
            always, never = holds(left_high, right_low), fails(left_low, right_high)
        else:
            always = holds(left, right)
            never = not always and fails(left, right)
        if always or never:
            return TRUE if always else FALSE
        return EITHER if is_known(left) and is_known(right) else ANYTHING

    return compare


less, at_most = _order(operator.lt, operator.ge), _order(operator.le, operator.gt)


def equal(left: Value, right: Value) -> Outcomes:
    return conjunction(at_most(left, right), at_most(right, left))


def integer(value: Value) -> Outcomes:
    if isinstance(value, fmpq):
        return TRUE if value.q == 1 else FALSE
    if isinstance(value, Interval):
        if value.low == value.high:
            return integer(value.low)
        return FALSE if value.low.ceil() > value.high else EITHER
    if not value.is_finite():
        return ANYTHING
    return TRUE if value.is_integer() else EITHER if value.contains_integer() else FALSE


RELATIONS: dict[str, Callable[..., Outcomes]] = {
    "<": less,
    "<=": at_most,
    ">": lambda left, right: less(right, left),
    ">=": lambda left, right: at_most(right, left),
    "==": equal,
    "!=": lambda left, right: negation(equal(left, right)),
}
