"""Enclosures of the binders that are terms, each by its own method."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from flint import arb, fmpq

from pointnull_sym import work
from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.conditions import against_infinity, body_at, term_by_term
from pointnull_sym.formula.operators import LINEAR_BINDERS
from pointnull_sym.formula.tree import BINDERS, TRUE, Formula, fresh, has_binder, node
from pointnull_sym.numeric.ends.constants import NoRule
from pointnull_sym.numeric.integrals import integral
from pointnull_sym.numeric.intervals import NAN
from pointnull_sym.numeric.limits import limit
from pointnull_sym.numeric.products import product
from pointnull_sym.numeric.scope import Scope
from pointnull_sym.numeric.slopes import differentiated
from pointnull_sym.numeric.solving import maximum_point, root
from pointnull_sym.numeric.sums import series
from pointnull_sym.numeric.suprema import supremum

_MOST_UNROLLED = 300

# Each takes the body, the name of the variable, the binder's ends or its point, and the scope. It may raise NoRule.
_METHODS: dict[str, Callable[..., fmpq | arb]] = {
    "Integral": integral,
    "Sum": series,
    "Product": product,
    "Sup": lambda *problem: supremum(*problem, strict=True).value,
    "Root": root,
    "ArgMax": maximum_point,
    "Limit": limit,
}


def enclose_binder(term: Formula, scope: Scope) -> fmpq | arb:
    """At the ambient precision. A finite ball shows that the value exists; Undefined, that it does not."""
    if term.op == "Limit" and work.search():
        return NAN  # a search for a proof has rules of its own for limits
    try:
        return _enclosed(term, scope)
    except NoRule:
        return NAN


def obstacle(term: Formula, scope: Scope) -> str:
    """What kept a binder from being enclosed, if its method can say."""
    try:
        _enclosed(term, scope)
    except NoRule as error:
        return str(error)
    return ""


def _enclosed(term: Formula, scope: Scope) -> fmpq | arb:
    if term.op not in _METHODS:
        raise NoRule
    x = term.variable
    if x.value in term.symbols:  # an end uses the same name
        x = fresh(x.value, [term, term.body])
    body = term.body if x == term.variable else body_at(term, x)
    if _may_write_out(body):
        body = _written_out(body, x.value, scope)
    if has_binder(body):
        from pointnull_sym.numeric.nested.inner import with_inner  # a plain integral should not wait for the import

        body = with_inner(body, frozenset((x.value,)), scope, tight=term.op not in LINEAR_BINDERS)
    return _METHODS[term.op](body, x.value, *term.ends, scope)


@lru_cache(maxsize=1024)
def _may_write_out(term: Formula) -> bool:
    return any(part.op in ("Sum", "Derivative") for part in term.walk())


def _written_out(term: Formula, x: str, scope: Scope) -> Formula:
    """The same function of x, with ordinary formulas for derivatives, and for short sums such as mixtures."""
    if term.op == "Derivative" and x in term.symbols:
        with suppress(Undecided):
            value, condition = differentiated(term)
            return node("Piecewise", value, condition, term, TRUE)
    if term.op == "Sum" and x in term.symbols and not any(x in end.symbols for end in term.ends):
        with suppress(Undefined):
            first, last = map(scope.value, term.ends)
            if not (isinstance(first, fmpq) and isinstance(last, fmpq) and first.q == 1 == last.q):
                return term
            if 0 <= last - first < _MOST_UNROLLED:
                return term_by_term(term, int(first), int(last), lambda each: _written_out(each, x, scope))
    if term.op in BINDERS or against_infinity(term):  # only a bare binder can be compared with oo where it has no value
        return term
    return term.map(lambda arg: _written_out(arg, x, scope))
