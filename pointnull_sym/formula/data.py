"""Data. The entry x[i] is a call of an arbitrary function named "x[]", and x[i, j] of one named "x[,]".

No reader accepts such a name, so a sequence is never confused with a symbol or a function of the same letter.
"""

from functools import lru_cache

from pointnull_sym.formula.operators import BINDERS, is_sequence
from pointnull_sym.formula.tree import Formula, infinity


def entry(stem: str, *indices: Formula) -> Formula:
    return Formula("call", indices, f"{stem}[{',' * (len(indices) - 1)}]")


def is_entry(formula: Formula) -> bool:
    return formula.op == "call" and is_sequence(formula.value)


@lru_cache(maxsize=8192)
def has_data(formula: Formula) -> bool:
    return is_entry(formula) or any(map(has_data, formula.args))


def is_finite_run(formula: Formula) -> bool:
    """Whether this is a sum or a product between two finite ends."""
    return formula.op in BINDERS and BINDERS[formula.op].discrete and not any(map(infinity, formula.ends))
