"""Enclosures of Integral, Sum and Sup."""

from contextlib import suppress
from functools import lru_cache

from flint import arb, ctx

from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.tree import BINDERS, TRUE, Formula, fresh, node
from pointnull_sym.numeric.enclose import Point, exactly, precision
from pointnull_sym.numeric.ends.constants import Unknown
from pointnull_sym.numeric.integrals import integral
from pointnull_sym.numeric.intervals import NAN
from pointnull_sym.numeric.quadrature import GUARD
from pointnull_sym.numeric.slopes import differentiated
from pointnull_sym.numeric.sums import series
from pointnull_sym.numeric.suprema import supremum

_MOST_UNROLLED = 300


def enclose_binder(term: Formula, point: Point) -> arb:
    """At the ambient precision. A finite ball shows that the value exists; Undefined, that it does not."""
    if term.op == "Limit":
        return NAN
    body, x, start, end = term.args
    if x.value in term.symbols:  # an end uses the same name
        renamed = fresh(x.value, [term, body])
        body, x = body.subs({x.value: renamed}), renamed
    body = _written_out(body, x.value, point) if _may_write_out(body) else body
    if term.op == "Sup":
        return supremum(body, x.value, start, end, point).value
    try:
        with precision(ctx.prec + GUARD):
            return (integral if term.op == "Integral" else series)(body, x.value, start, end, point)
    except Unknown:
        return NAN


@lru_cache(maxsize=1024)
def _may_write_out(term: Formula) -> bool:
    return any(part.op in ("Sum", "Derivative") for part in term.walk())


def _written_out(term: Formula, x: str, point: Point) -> Formula:
    """The same function of x, with ordinary formulas for derivatives, and for short sums such as mixtures."""
    if term.op == "Derivative" and x in term.symbols:
        with suppress(Undecided):
            value, condition = differentiated(term)
            return node("Piecewise", value, condition, term, TRUE)
    if term.op == "Sum" and x in term.symbols and not any(x in end.symbols for end in term.args[2:]):
        body, k, *ends = term.args
        with suppress(Undefined):
            first, last = (exactly(end, point, ctx.prec) for end in ends)
            if first is not None and last is not None and first.denominator == 1 == last.denominator:
                terms = (body.subs({k.value: at}) for at in range(int(first), int(last) + 1))
                return _written_out(node("add", 0, *terms), x, point) if 0 <= last - first < _MOST_UNROLLED else term
    return term if term.op in BINDERS else term.map(lambda arg: _written_out(arg, x, point))
