"""Finite products, factor by factor."""

from flint import arb, ctx

from pointnull_sym.errors import Undefined
from pointnull_sym.formula.tree import Formula, node
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.ends.constants import NoRule
from pointnull_sym.numeric.intervals import NAN
from pointnull_sym.numeric.quadrature import GUARD
from pointnull_sym.numeric.scope import Scope, precision
from pointnull_sym.numeric.sums import series, whole_end

_MOST_FACTORS = 20_000


def product(body: Formula, k: str, start: Formula, end: Formula, scope: Scope) -> arb:
    """A long one is the exponential of a sum of logarithms, if its factors are positive."""
    first, last = whole_end(start, scope), whole_end(end, scope)
    with precision(ctx.prec + GUARD):
        if last - first >= _MOST_FACTORS:
            try:
                return series(node("log", body), k, start, end, scope).exp()
            except (Undefined, NoRule):  # a factor may be negative or 0, and the product still have a value
                return NAN
        factors, value = Curve(body, k, scope), arb(1)
        for at in range(first, last + 1):
            value *= factors.enclosure(at)
        return value if value.is_finite() else NAN
