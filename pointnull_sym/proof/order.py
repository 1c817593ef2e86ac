"""The order of terms that hold no symbols, with exact equality told apart from closeness."""

from pointnull_sym.formula.tree import Formula, Term, infinity, term
from pointnull_sym.numeric.enclose import precision, value_at
from pointnull_sym.numeric.intervals import as_ball
from pointnull_sym.proof.values import certified


def certified_sign(value: Formula) -> int:
    """1, -1, or 0 for exactly zero. Raises Undecided or Undefined, as `certified` does."""
    digit = certified(value, 3)
    return 0 if digit == "0" else -1 if digit.startswith("-") else 1


def compare(left: Term, right: Term) -> int:
    """The sign of left - right. Either may be infinite."""
    left, right = term(left), term(right)
    if infinity(left) or infinity(right):
        return max(-1, min(1, infinity(left) - infinity(right)))
    with precision(64):
        gap = as_ball(value_at(left, {}) - value_at(right, {}))
    if gap > 0 or gap < 0:
        return 1 if gap > 0 else -1
    return 0 if left == right or gap.is_zero() else certified_sign(left - right)
