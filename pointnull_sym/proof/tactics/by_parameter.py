"""An integral as that of its derivative in a parameter, from a value of the parameter at which the integrand is 0."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from pointnull_sym.formula.conditions import equal
from pointnull_sym.formula.tree import RELATIONS, Formula, fresh, has_binder, node, num, sym
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Given, Proof, Stuck, extended
from pointnull_sym.kernel.rules.ranges import on_segment, opened
from pointnull_sym.proof.tactics.attempts import Attempt, first
from pointnull_sym.proof.tactics.calculus import closed, value
from pointnull_sym.proof.tactics.lemmas import rewritten
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.parameters import under_integral
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import calculus_in, is_arbitrary


def attempts(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:

    for binder in calculus_in(claim):
        if any(_starts(given, binder)):
            yield partial(rewritten, search, given, claim, partial(theorem, search, given, binder))


def theorem(search: Search, given: Given, integral: Formula) -> Proof:
    """The theorem `integral == closed form`."""
    plain = search.but(effort=0, evaluating=True)
    return first(partial(_from, plain, given, integral, *each) for each in _starts(given, integral))


def _starts(given: Given, integral: Formula) -> Iterator[tuple[Formula, Formula]]:
    """Each parameter, with a value at which the integrand vanishes."""
    if integral.op != "Integral" or has_binder(integral.body) or is_arbitrary(integral):
        return
    body, _, inside = opened(given, integral)
    parameters = list(map(sym, sorted(integral.symbols - node("add", *integral.ends).symbols)))
    for parameter in parameters:
        for start in (each for each in (*parameters, num(0), num(1)) if each != parameter):
            with suppress(Stuck):
                if arithmetic_of(extended(given, *inside)).normal(body.subs({parameter.value: start})).is_zero:
                    yield parameter, start


def _from(search: Search, given: Given, integral: Formula, parameter: Formula, start: Formula) -> Proof:
    t = fresh("t", [integral, integral.variable, *given])
    moving, name = integral.subs({parameter.value: t}), parameter.value
    kept = (each for each in given if each.op in RELATIONS and name in each.symbols)
    region = (each.subs({name: t}) for each in kept if arithmetic_of(given).holds(each.subs({name: start})))
    general = _slope(search, extended(given, *region, on_segment(t, start, parameter)), moving, t)
    total = node("Integral", general.claim.args[1], t, start, parameter)
    _, u, _ = opened(given, total, moving)
    ready = [search.instance(extended(given, on_segment(u, start, parameter)), general, {t.value: u}, {})]
    for end in (start, parameter):
        slope = search.instance(given, general, {t.value: end}, {})
        exists = search.algebra(given, node("Defined", slope.claim.args[0]), [slope])
        ready.append(search.by(given, rules.differentiable, slope.claim.args[0], ready=[exists]))
    difference = search.by(given, rules.antiderivative, total, moving, None, ready=ready)
    known = [difference, value(search, given, integral.subs({name: start}))]
    if calculus_in(found := closed(search, given, total)):
        raise Stuck(f"no closed form was found for {total!s}")
    return search.algebra(given, equal(integral, found), [*known, value(search, given, total)])


def _slope(search: Search, given: Given, integral: Formula, t: Formula) -> Proof:
    """The theorem that the derivative in t has a closed form."""
    exists = _converges(search, given, integral)
    exchanged = under_integral(search, extended(given, exists.claim), node("Derivative", integral, t, t))
    rate = _value_in_every_case(search, given, exchanged.claim.args[1])
    return search.algebra(given, equal(exchanged.claim.args[0], rate.claim.args[1]), [exists, exchanged, rate])


def _value_in_every_case(search: Search, given: Given, integral: Formula) -> Proof:
    try:
        return value(search, given, integral)
    except Stuck as stuck:
        if not stuck.cases:
            raise
        usual = value(search, extended(given, stuck.cases[0]), integral)
        return search.split(given, usual.claim, stuck.cases)


def _converges(search: Search, given: Given, integral: Formula) -> Proof:
    try:
        return search.by(given, rules.converges, integral, (False, False))
    except Stuck as stuck:
        if not stuck.cases or any(each in given for each in stuck.cases):
            raise
        possible = [each for each in stuck.cases if not arithmetic_of(given).holds(node("Not", each))]
        # In the case of an equation, the search substitutes.
        ready = [_converges(search, extended(given, each), integral) for each in possible if each.op != "=="]
        return search.by(given, rules.cases, node("Defined", integral), possible, ready=ready)
