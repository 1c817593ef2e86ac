"""Infima and minimisers, as suprema and maximisers of the negative."""

from pointnull_sym.formula.conditions import against_infinity
from pointnull_sym.formula.tree import OO, Formula, infinity, node


def as_maxima(formula: Formula) -> Formula:
    if not any(part.op in ("Inf", "ArgMin") for part in formula.walk()):
        return formula
    if against_infinity(formula) and any(side.op == "Inf" for side in formula.args):
        # Only a bare binder can be infinite, so both sides change sign and place.
        right, left = (_negated(side) for side in formula.args)
        return node(formula.op, left, right)
    formula = formula.map(as_maxima)
    if formula.op == "Inf":
        return -node("Sup", -formula.body, formula.variable, *formula.ends)
    if formula.op == "ArgMin":
        return node("ArgMax", -formula.body, formula.variable, *formula.ends)
    return formula


def _negated(side: Formula) -> Formula:
    if side.op == "Inf":
        return as_maxima(side).args[0]
    return OO if infinity(side) < 0 else -OO
