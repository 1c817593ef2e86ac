"""Symbols that a reader would take for something else, until an assumption says what they are."""

from pointnull_sym.errors import InputError
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.moments import has_probability
from pointnull_sym.formula.operators import stem_of
from pointnull_sym.formula.tree import all_of
from pointnull_sym.kernel.goals import Goal


def check_namesakes(goal: Goal) -> None:
    """As any number, the e of e**x or the xbar beside x[i] would refute what its author meant."""
    unexplained = goal.claim.symbols - all_of(goal.given).symbols
    for part in goal.claim.walk() if unexplained else ():
        is_base = part.op == "log" or (part.op == "pow" and bool(part.args[1].symbols))
        if is_base and (base := part.args[0]).value in unexplained & {"e", "E"} and not base.spelling:
            raise InputError(f"{base!s} is a symbol; for Euler's number write exp, and for a symbol assume its range")
        # In a moment, the model's own checks say what is missing.
        if is_entry(part) and not has_probability(goal.claim):
            for name in sorted(unexplained & {f"{stem_of(part.value)}{mark}" for mark in ("bar", "_bar")}):
                mean = f"Sum({stem_of(part.value)}[i], (i, 1, n))/n"
                raise InputError(
                    f"{name} is any number, so give it another name; for the mean, assume {name} == {mean}"
                )
