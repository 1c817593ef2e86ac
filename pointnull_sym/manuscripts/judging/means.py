"""Takes the means out of a goal, so that it can be sampled."""

from functools import lru_cache
from zlib import crc32

from pointnull_sym import work
from pointnull_sym.formula.conditions import canonical
from pointnull_sym.formula.tree import BINDERS, Formula, sym
from pointnull_sym.kernel.proofs import Given, Goal
from pointnull_sym.proof.tactics import calculus
from pointnull_sym.proof.tactics.attempts import stage
from pointnull_sym.proof.tactics.memory import forget
from pointnull_sym.proof.tactics.strategy import new_search

SECONDS = 0.3  # of counted work, for one mean
SECONDS_FOR_POLYNOMIAL = 1.0  # in sums over samples, whose mean takes many steps but is sure to be found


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
    if condition.op == "!=" and not has_mean(condition):  # such as a sum of weights, by which the mean divides
        return any(part.op == "div" and canonical(part.args[1]) == canonical(condition.args[0]) for part in mean.walk())
    return has_mean(condition) or not (condition.symbols.isdisjoint(mean.symbols) and condition.op != "ForAll")


@lru_cache(maxsize=512)
def _closed(mean: Formula, given: Given) -> tuple[Formula, float]:
    """And the work that it took. It has an allowance of its own, so that the cache does not alter what is counted."""
    forget(thoroughly=False)
    seconds = SECONDS_FOR_POLYNOMIAL if _is_polynomial(mean.body, mean.variable.value) else SECONDS
    with work.uncounted(), stage(seconds):
        value = calculus.closed(new_search(), given, mean)  # with no replay, since no verdict rests on it
        return value, seconds - work.left()
    return mean, seconds


def _is_polynomial(term: Formula, outcome: str) -> bool:
    if outcome not in term.symbols or term.op in ("Draw", "call"):
        return True
    if term.op in ("div", "pow"):
        is_fixed = outcome not in term.args[1].symbols and (term.op == "div" or term.args[1].op == "num")
        return is_fixed and _is_polynomial(term.args[0], outcome)
    return term.op in ("add", "mul", "neg", "Sum") and all(_is_polynomial(each, outcome) for each in term.args)
