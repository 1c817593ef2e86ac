"""Proving a statement about data as one about numbers, with a symbol for each entry and each finite sum or product."""

from contextlib import suppress

from pointnull_sym.formula.data import is_entry, is_finite_run
from pointnull_sym.formula.tree import BINDERS, Formula, fresh
from pointnull_sym.kernel.proofs import Given, Proof, Stuck, extended
from pointnull_sym.proof.samples import plausible
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import bearing_on, is_explicit


def abstractly(search: Search, given: Given, claim: Formula) -> Proof:
    arithmetic = arithmetic_of(given)
    symbols: dict[object, Formula] = {}
    values: dict[str, Formula] = {}

    def abstract(formula: Formula, *, admit: bool) -> Formula:
        """Terms that are one atom get one symbol. Unless it may `admit` new ones, others stay as they are."""
        if is_entry(formula) or is_finite_run(formula):
            with suppress(Stuck):
                key = arithmetic.normal(formula).key
                if key not in symbols and admit:
                    symbols[key] = fresh("s", [claim, *given, *symbols.values()])
                    values[symbols[key].value] = formula
                return symbols.get(key, formula)
        return formula if formula.op in BINDERS else formula.map(lambda arg: abstract(arg, admit=admit))

    general = abstract(claim, admit=True)
    if not values or not is_explicit(general):
        raise Stuck("it is not a statement about numbers")
    conditions: Given = ()
    for condition in given:
        while condition.op == "Implies" and arithmetic.holds(condition.args[0]):
            condition = condition.args[1]
        plain = abstract(condition, admit=False)
        if is_explicit(plain) and plain.op != "Defined":
            conditions = extended(conditions, plain)
    conditions = bearing_on(general.symbols, conditions)
    if not plausible(conditions, general):
        raise Stuck("it does not hold of all numbers")
    theorem = search.but(inducting=True).prove(conditions, general)
    return search.using(given, claim, [search.instance(given, theorem, values, {})])
