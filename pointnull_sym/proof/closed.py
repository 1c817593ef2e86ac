"""The prover as a service to the numerical layers. Both functions run in place: call them inside a worker."""

from collections.abc import Iterable
from contextlib import suppress

from pointnull_sym.errors import Undefined
from pointnull_sym.formula.tree import Formula, node
from pointnull_sym.kernel.theorem import extended
from pointnull_sym.proof.tactics.attempts import OutOfTime, time_limit
from pointnull_sym.proof.tactics.calculus import closed
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import calculus_in


def closed_form(term: Formula, given: Iterable[Formula] = (), seconds: float = 4, effort: int = 1) -> Formula:
    """The term with each Integral, Sum, Limit and Derivative replaced by a checked closed form, where one is found.

    Raises Undefined if the term is proved to have no value. At an `effort` of 0, SymPy is not asked.
    """
    conditions = extended((), *given)
    for level in range(effort + 1):
        search = Search(seconds / (effort + 1), level)
        with suppress(OutOfTime), time_limit(search.deadline):
            term = closed(search, conditions, term)
            for binder in calculus_in(term) if level == 0 else ():
                if all(search.can(conditions, node("Not", node("Defined", each))) for each in (binder, term)):
                    raise Undefined(f"{binder!s} does not exist as a real number")
    return term


def proves(statement: Formula, given: Iterable[Formula] = (), seconds: float = 2, effort: int = 2) -> bool:
    """Whether a proof is found. False says nothing."""
    search, conditions = Search(seconds), extended((), *given)
    with suppress(OutOfTime), time_limit(search.deadline):
        return any(search.but(effort=level).can(conditions, statement) for level in range(effort + 1))
    return False
