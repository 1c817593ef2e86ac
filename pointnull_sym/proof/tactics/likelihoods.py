"""Calculus in the parameter of a likelihood: the data enter by a few statistics, and those are taken as numbers."""

from collections.abc import Iterator
from contextlib import suppress

from pointnull_sym.formula.conditions import equal
from pointnull_sym.formula.data import has_data, is_entry, is_finite_run
from pointnull_sym.formula.draws import is_random
from pointnull_sym.formula.tree import BINDERS, RELATIONS, Formula, conjuncts, fresh, has_binder, infinity, node, num
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Given, Goal, Proof, Stuck, extended
from pointnull_sym.kernel.rules.logic import replaced
from pointnull_sym.kernel.rules.ranges import opened
from pointnull_sym.proof.tactics import calculus
from pointnull_sym.proof.tactics.finite.reduction import Reduction
from pointnull_sym.proof.tactics.finite.summands import runs_in
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import calculus_in, is_arbitrary, is_explicit

MAX_FACTS = 4  # about the statistics, beyond their signs


def value(search: Search, given: Given, binder: Formula) -> Proof:
    """The theorem `binder == closed form`, where the closed form may have sums and products of data."""
    if not takes(binder):
        return calculus.value(search, given, binder)
    if binder.op == "Derivative" and not any(part.op == "Piecewise" for part in binder.walk()):
        with suppress(Stuck):  # term by term, which keeps the sums as they were written
            return calculus.value(search, given, binder)
    key = Goal(given, node("Defined", binder)), -1 - min(search.effort, 1)  # apart from the keys of calculus.value
    if key not in search.values:
        try:
            search.values[key] = _by_statistics(search.but(evaluating=True), given, binder)
        except Stuck as stuck:
            search.values[key] = stuck
    found = search.values[key]
    if isinstance(found, Proof):
        return found
    with suppress(Stuck):
        return calculus.value(search, given, binder)
    raise found


def takes(binder: Formula) -> bool:
    is_calculus = binder.op in ("Integral", "Derivative", "Limit")
    return is_calculus and has_data(binder.body) and not is_random(binder) and not has_data(node("add", *binder.ends))


def reduced(search: Search, given: Given, binder: Formula) -> Formula:
    """The same binder, with the sums and products in its body written in primitive ones."""
    x = binder.variable
    if BINDERS[binder.op].shape == "range":
        body, u, inside = opened(given, binder)
    else:
        region = calculus.nearby(given, binder)
        body, u, _ = opened(given, binder, region)
        inside = [region.subs({x.value: u})]
    within = extended(given, *inside)
    for inner in filter(takes, calculus_in(body)):
        body = replaced(body, inner, value(search, within, inner).claim.args[1])
    return node(binder.op, Reduction(search, within).rewritten(body).subs({u.value: x}), x, *binder.ends)


def _by_statistics(search: Search, given: Given, binder: Formula) -> Proof:
    simpler = reduced(search, given, binder)
    if any(binder.variable.value in run.symbols for run in runs_in(simpler.body)):
        if binder.op != "Derivative" or simpler == binder:
            raise Stuck("the data have no sufficient statistic")
        known = calculus.value(search, given, simpler)
    else:
        known = with_numbers(search, given, simpler)
    if simpler == binder:
        return known
    if infinity(known.claim.args[1]):
        raise Stuck(f"{binder!s} is infinite")
    there = extended(given, known.claim)
    if binder.op == "Integral":
        same = search.by(there, rules.linearity, binder, [(num(1), simpler.body)])
    else:
        same = search.by(there, rules.same_nearby, binder, simpler.body, calculus.nearby(given, binder))
    return search.algebra(given, equal(binder, known.claim.args[1]), [known, same])


def with_numbers(search: Search, given: Given, binder: Formula) -> Proof:
    """An instance of the closed form for all numbers that meet what is found out about the statistics."""
    symbols: dict[Formula, Formula] = {}

    def abstract(term: Formula) -> Formula:
        if not (is_entry(term) or is_finite_run(term)) or binder.variable.value in term.symbols:
            return term if term.op in BINDERS else term.map(abstract)
        return symbols.setdefault(term, fresh("s", [binder, binder.variable, *given, *symbols.values()]))

    general = node(binder.op, abstract(binder.body), binder.variable, *binder.ends)
    if is_arbitrary(general):
        raise Stuck("the data have no sufficient statistic")
    values = {symbol.value: statistic for statistic, symbol in symbols.items()}
    conditions = tuple(each for each in given if is_explicit(each))
    facts = Reduction(search, given)
    facts.add_signs(*symbols)
    for fact in [each for each in facts.known if each.op in RELATIONS and each.op != "==" and runs_in(each)]:
        plain = facts.rewritten(fact)
        for statistic, symbol in symbols.items():
            plain = replaced(plain, statistic, symbol)
        if is_explicit(plain):
            conditions = extended(conditions, plain)
    names = Goal(conditions, general).symbols
    for _ in range(MAX_FACTS):
        try:
            theorem = calculus.value(search, conditions, general)
        except Stuck as stuck:
            wanted = (each for each in _lacking(stuck) if each.symbols <= names and each.symbols & values.keys())
            found = next((each for each in wanted if search.can(given, each.subs(values))), None)
            if found is None or found in conditions:
                raise _in_terms_of_data(stuck, values) from None
            conditions = extended(conditions, found)
        else:
            return search.instance(given, theorem, values, {})
    raise Stuck("too much is needed of the statistics")


def _lacking(stuck: Stuck) -> Iterator[Formula]:
    yield from stuck.cases
    for claim in (stuck.needs, stuck.goal.claim if stuck.goal else None):
        if claim is not None and not has_binder(claim):
            yield from conjuncts(claim)


def _in_terms_of_data(stuck: Stuck, values: dict[str, Formula]) -> Stuck:
    cases = tuple(each.subs(values) for each in stuck.cases)
    needs = next((each.subs(values) for each in _lacking(stuck) if not cases), None)
    return Stuck("no closed form was found in terms of the statistics", cases=cases, needs=needs)
