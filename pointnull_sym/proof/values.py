"""Certified values."""

from collections.abc import Mapping

from pointnull_sym.formula.tree import Formula, Term
from pointnull_sym.numeric.enclose import value_at
from pointnull_sym.numeric.rounding import Rounding, refine


def certified(term: Formula, digits: int | Rounding, at: Mapping[str, Term] | None = None) -> str:
    """The correctly rounded value. Raises Undefined or Undecided. It may be slow: call it inside a worker."""
    closed = term.subs(at or {})
    return refine(lambda: value_at(closed, {}), digits, 1 << 16)
