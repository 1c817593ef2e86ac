"""Whether assumptions can be met."""

from contextlib import suppress

from pointnull_sym.errors import InputError
from pointnull_sym.formula.tree import FALSE, PI, Formula, node, num
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Given, Goal, Stuck, extended
from pointnull_sym.proof.counterexamples import Hunt
from pointnull_sym.proof.samples import evaluable
from pointnull_sym.proof.tactics.attempts import stage
from pointnull_sym.proof.tactics.search import Z3_WORK
from pointnull_sym.proof.tactics.strategy import new_search
from pointnull_sym.proof.verdicts import Judgement


def check_consistent(given: Given, seconds: float) -> bool:
    """Contradictory assumptions would prove anything, so they are bad input.

    False if that is in doubt: values that meet them should have been found, and were not.
    """
    search, found, doubtful = new_search(), False, all(map(evaluable, given))

    def contradictory(conditions: Given) -> bool:
        if not all(map(evaluable, conditions)):
            samples = [Formula("call", (num(at),), name) for name in Goal(conditions, FALSE).calls for at in (0, 1)]
            return search.can(extended(conditions, *(node("Defined", each) for each in samples)), FALSE)
        with suppress(Stuck):
            return bool(search.by(conditions, rules.arithmetic, FALSE, 300 * Z3_WORK))
        others = ((tuple(c for c in conditions if c != each), each) for each in conditions)
        return any(
            search.but(effort=2).can(rest, node("Not", denied))
            for rest, each in others
            for denied in (each, node("Defined", each))
        )

    with stage(seconds):
        hunt = Hunt(search, Goal(given, FALSE), {}) if doubtful else None
        if hunt and hunt.is_possible():
            return True
        found = contradictory(given)
        doubtful = bool(hunt and not hunt.has_equation())
        for condition in given if found else ():
            fewer = tuple(each for each in given if each != condition)
            given = fewer if contradictory(fewer) else given
    if found:
        about_pi = any(PI in each.walk() and not each.symbols for each in given)
        hint = r" (pi is the constant; call a probability pi0, or \pi_0 in LaTeX)" * about_pi
        raise InputError(f"the assumptions are contradictory: no values meet {' and '.join(map(str, given))}{hint}")
    return not doubtful


def in_doubt(goal: Goal) -> Judgement:
    """For a claim that follows from assumptions which `check_consistent` left in doubt."""
    return Judgement(goal, "unknown", "it follows from the assumptions, but no values were found that meet them all")
