"""Infima and minimisers, as suprema and maximisers of the negative."""

from pointnull_sym.formula.tree import Formula, node


def as_maxima(formula: Formula) -> Formula:
    if not any(part.op in ("Inf", "ArgMin") for part in formula.walk()):
        return formula
    formula = formula.map(as_maxima)
    if formula.op == "Inf":
        return -node("Sup", -formula.body, formula.variable, *formula.ends)
    if formula.op == "ArgMin":
        return node("ArgMax", -formula.body, formula.variable, *formula.ends)
    return formula
