"""Enclosures of Integral, Sum and Sup."""

from flint import arb, ctx

from pointnull_sym.formula.tree import Formula
from pointnull_sym.numeric.enclose import Point, precision
from pointnull_sym.numeric.ends.constants import Unknown
from pointnull_sym.numeric.integrals import integral
from pointnull_sym.numeric.intervals import NAN
from pointnull_sym.numeric.quadrature import GUARD
from pointnull_sym.numeric.sums import series
from pointnull_sym.numeric.suprema import supremum


def enclose_binder(term: Formula, point: Point) -> arb:
    """At the ambient precision. A finite ball shows that the value exists; Undefined, that it does not."""
    body, x, start, end = term.args
    if term.op == "Sup":
        return supremum(body, x.value, start, end, point).value
    try:
        with precision(ctx.prec + GUARD):
            return (integral if term.op == "Integral" else series)(body, x.value, start, end, point)
    except Unknown:
        return NAN
