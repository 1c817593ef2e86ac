"""The prover as a service. Each answer has been replayed. These functions run in place: call them inside a worker."""

from collections.abc import Callable, Iterable

from pointnull_sym import work
from pointnull_sym.errors import Undefined
from pointnull_sym.formula.conditions import absorbed, equal
from pointnull_sym.formula.tree import Formula, infinity, node
from pointnull_sym.kernel.proofs import Given, Goal, Proof, Stuck, extended
from pointnull_sym.kernel.replay import Rejected, Replay
from pointnull_sym.kernel.rules.logic import replaced
from pointnull_sym.proof.tactics.attempts import stage
from pointnull_sym.proof.tactics.calculus import value
from pointnull_sym.proof.tactics.memory import forget
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.strategy import new_search
from pointnull_sym.proof.tactics.terms import calculus_in


def _replayed(search: Search, find: Callable[[Search], tuple[Proof, Goal]]) -> Goal | None:
    """The goal, if `find` gives a proof of it that replays. One that leaned on the search's memory is sought again."""
    for prover in (search, new_search(search.effort, careful=True)):
        try:
            proof, goal = find(prover)
            with work.uncounted():
                return None if Replay().proof(proof, goal) else goal
        except Stuck:
            return None
        except Rejected:
            continue
    return None


def shown(search: Search, given: Given, claim: Formula) -> bool:
    """Whether the search finds a proof that replays. False says nothing."""
    return _replayed(search, lambda prover: (prover.prove(given, claim), Goal(given, claim))) is not None


def with_closed_forms(search: Search, given: Given, term: Formula) -> Formula:
    """The term with a closed form for each binder that has one, by a proof that replays."""
    for binder in reversed(calculus_in(term)):

        def equation(prover: Search, binder: Formula = binder) -> tuple[Proof, Goal]:
            proof = value(prover, given, binder)
            return proof, Goal(given, equal(binder, proof.claim.args[1]))

        if (goal := _replayed(search, equation)) and not infinity(closed := goal.claim.args[1]):
            term = replaced(term, binder, closed)
    return term


def closed_form(term: Formula, given: Iterable[Formula] = (), seconds: float = 4, effort: int = 1) -> Formula:
    """The term with each Integral, Sum, Limit and Derivative replaced by a checked closed form, where one is found.

    Raises Undefined if the term is proved to have no value. At an `effort` of 0, SymPy is not asked.
    """
    forget(thoroughly=False)
    conditions = extended((), *given)
    for level in range(effort + 1):
        search = new_search(level)
        with stage(seconds / (effort + 1)):
            term = with_closed_forms(search, conditions, term)
            for binder in calculus_in(term) if level == 0 and not absorbed(term) else ():
                if all(shown(search, conditions, node("Not", node("Defined", each))) for each in (binder, term)):
                    raise Undefined(f"{binder!s} does not exist as a real number")
    return term


def proves(statement: Formula, given: Iterable[Formula] = (), seconds: float = 2, effort: int = 2) -> bool:
    """Whether a proof is found within so many seconds of counted work. False says nothing."""
    forget(thoroughly=False)
    search, conditions = new_search(), extended((), *given)
    with stage(seconds):
        return any(shown(search.but(effort=level), conditions, statement) for level in range(effort + 1))
    return False
