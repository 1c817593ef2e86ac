"""Tells a root that is the quantile of a continuous distribution, and so needs no search for a second one."""

from flint import arb

from pointnull_sym.formula.densities import quantile_equations
from pointnull_sym.formula.tree import Formula, node, sym
from pointnull_sym.numeric.intervals import is_wide
from pointnull_sym.numeric.logic import TRUE
from pointnull_sym.numeric.scope import Scope


def is_quantile(body: Formula, x: str, start: Formula, end: Formula, scope: Scope) -> bool:
    """Whether it is a distribution function less a constant, over the support, with valid parameters.

    It is then continuous and strictly increasing. Over wide parameters the answer is no, as it would seldom help.
    """
    if any(isinstance(each, arb) and is_wide(each) for each in scope.point.values()):
        return False
    for equation, conditions in quantile_equations():
        values = {"x": sym(x)}
        if _fits(equation, node("Root", body, sym(x), start, end), values):
            is_fixed = all(x not in value.symbols for name, value in values.items() if name != "x")
            if is_fixed and scope.outcomes(conditions.subs(values)) == TRUE:
                return True
    return False


def _fits(pattern: Formula, term: Formula, values: dict[str, Formula]) -> bool:
    """Whether the term is the pattern with these values for its symbols. It adds those that are missing."""
    if pattern.op == "sym":
        return values.setdefault(pattern.value, term) == term
    is_alike = (pattern.op, pattern.value, len(pattern.args)) == (term.op, term.value, len(term.args))
    return is_alike and all(_fits(*pair, values) for pair in zip(pattern.args, term.args, strict=True))
