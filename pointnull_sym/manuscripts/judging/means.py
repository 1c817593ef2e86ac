"""Takes the means out of a goal, so that it can be sampled."""

from functools import lru_cache
from zlib import crc32

from pointnull_sym import work
from pointnull_sym.formula.tree import BINDERS, Formula, sym
from pointnull_sym.kernel.proofs import Given, Goal
from pointnull_sym.proof.tactics import calculus
from pointnull_sym.proof.tactics.attempts import stage
from pointnull_sym.proof.tactics.memory import forget
from pointnull_sym.proof.tactics.strategy import new_search

SECONDS = 0.3  # of counted work, for one mean


def has_mean(formula: Formula) -> bool:
    return any(part.op == "Mean" for part in formula.walk())


def without_means(core: Goal, paid: dict[Formula, Formula] | None = None) -> tuple[Goal, bool]:
    """With a closed form for each mean. One that is left stands as a symbol, and the flag says if any is.

    With `paid`, the work is counted, but only once for each mean.
    """
    free: list[Formula] = []

    def named(formula: Formula) -> Formula:
        if formula.op in BINDERS and not formula.is_statement and has_mean(formula):
            free.append(formula)
            return sym(f"mean_{crc32(str(formula).encode())}")
        return formula.map(named)

    def closed(formula: Formula) -> Formula:
        if not has_mean(formula):
            return formula
        if formula.op not in BINDERS or formula.is_statement:
            return formula.map(closed)
        value, cost = _closed(formula, tuple(each for each in core.given if _bears_on(each, formula)))
        if paid is not None and formula not in paid:
            paid[formula] = value
            work.spend(cost)
        return named(value)

    claim = closed(core.claim)
    has_free = bool(free)
    return Goal(tuple(closed(each) for each in core.given if each.op != "Defined"), claim), has_free


def _bears_on(condition: Formula, mean: Formula) -> bool:
    """The others are left out so that the changed forms of a link find its means in the cache."""
    return has_mean(condition) or (condition.op != "!=" and not condition.symbols.isdisjoint(mean.symbols))


@lru_cache(maxsize=512)
def _closed(mean: Formula, given: Given) -> tuple[Formula, float]:
    """And the work that it took. It has an allowance of its own, so that the cache does not alter what is counted."""
    forget(thoroughly=False)
    with work.uncounted(), stage(SECONDS):
        value = calculus.closed(new_search(), given, mean)  # with no replay, since no verdict rests on it
        return value, SECONDS - work.left()
    return mean, SECONDS
