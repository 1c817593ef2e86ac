"""Closed forms for means. Under any law, a mean is brought to a combination of the means of monomials."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from pointnull_sym import work
from pointnull_sym.formula.conditions import equal
from pointnull_sym.formula.data import is_finite_run
from pointnull_sym.formula.draws import indices_of
from pointnull_sym.formula.labels import has_any_law
from pointnull_sym.formula.tree import TRUE, Formula, node
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Given, Goal, Proof, Stuck
from pointnull_sym.kernel.rules.logic import replaced
from pointnull_sym.kernel.rules.named_laws import cuts_in
from pointnull_sym.proof.tactics.attempts import Attempt, first
from pointnull_sym.proof.tactics.means import assumed, conditioning, named, samples
from pointnull_sym.proof.tactics.means.arguments import Argument, Provers, Tactic
from pointnull_sym.proof.tactics.means.bodies import Body
from pointnull_sym.proof.tactics.means.polynomials import Monomial, Parts
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import calculus_in, exposed

MAX_CASES = 3  # how deep a closed form by cases may be


def argument(search: Search, given: Given, closed_form: Tactic) -> Argument:
    """An empty one. `closed_form` finds that of any binder."""

    def existence(search: Search, given: Given, mean: Formula) -> Proof:
        return exists(Argument(search, given, provers), mean)

    provers = Provers(closed_form, existence)
    return Argument(search, given, provers)


def is_unfinished(equation: Proof) -> bool:
    """Whether it leaves a mean as an integral or a sum, for which more effort may find a closed form."""
    mean, found = equation.claim.args
    return mean.op == "Mean" and not has_any_law(mean) and bool(calculus_in(found))


def is_closed(outside: Argument, mean: Formula) -> bool:
    with suppress(Stuck):
        return not calculus_in(outside.anew().value(mean))
    return False


def takes(binder: Formula) -> bool:
    """Whether it is a mean, or a finite sum of means."""
    return binder.op == "Mean" or (
        binder.op == "Sum" and is_finite_run(binder) and any(map(takes, calculus_in(binder.body)))
    )


def value(outside: Argument, mean: Formula) -> Proof:
    """The theorem `mean == value`. The value may keep an integral or a sum that has no closed form."""
    if mean.op == "Sum":
        return samples.sum_of_means(outside, mean)
    try:
        return first(_attempts(Body(outside, mean)))
    except Stuck as stuck:
        known = Goal(outside.given, mean).symbols
        is_open = stuck.cases and all(each.symbols <= known and each not in outside.given for each in stuck.cases)
        if is_open and outside.search.splits < MAX_CASES and not has_any_law(mean):
            with suppress(Stuck):
                return _by_cases(outside, mean, stuck.cases)
        raise


def _by_cases(outside: Argument, mean: Formula, cases: Given) -> Proof:
    deeper = Argument(outside.search.but(splits=outside.search.splits + 1), outside.given, outside.provers)
    branches = {case: deeper.anew(case) for case in cases}
    values = [each.value(mean) for each in branches.values()]
    pairs = zip(values, (*cases[:-1], TRUE), strict=True)
    claim = equal(
        mean, values[0] if len(set(values)) == 1 else node("Piecewise", *(part for pair in pairs for part in pair))
    )
    ready = tuple(each.concluded(claim) for each in branches.values())
    outside = outside.anew()
    outside.by(rules.cases, claim, cases, ready=ready)
    return outside.concluded(claim)


def _attempts(body: Body) -> Iterator[Attempt]:
    term, w = body.term, body.w
    if w.value not in term.symbols:
        yield partial(body.by_parts, Parts(term, []))
        return
    is_named = not has_any_law(term)
    if is_named and _is_finite(body):
        yield partial(_by_enumeration, body)
    if any(each.op == "Derivative" for each in calculus_in(term)):
        yield partial(conditioning.with_inner_values, body, "Derivative")
    if is_named and any(each.op == "Mean" for each in calculus_in(term)):
        yield partial(conditioning.with_inner_values, body, "Mean")
        return
    only = body.draws[0] if len(body.draws) == 1 and body.is_fixed(body.draws[0]) else None
    is_single = is_named and only is not None and w.value not in replaced(term, only, TRUE).symbols
    if is_single and only is not None:
        if any(w.value not in each.symbols for each in calculus_in(term)):  # sums of covariates are better outside
            parts = body.polynomials.parts(body.polynomial)
            if not any(calculus_in(each) for _, each in parts.parts):
                yield partial(body.by_parts, parts)
        yield from named.attempts(body, only)
    is_polynomial = all(_is_plain(factor, power, w) for each in body.polynomial for factor, power in each)
    if is_named and not is_single and not is_polynomial and all(map(body.is_fixed, body.draws)):
        yield from samples.by_its_law(body)
    parts = body.polynomials.parts(body.polynomial)
    if len(body.polynomial) != 1 or not parts.parts or not body.is_itself(parts.parts[0][1]):
        if not (is_single and len(body.polynomial) == 1 and parts.parts and parts.parts[0][0].value == 1):
            yield partial(body.by_parts, parts)
    else:
        yield from _of_monomial(body, next(iter(body.polynomial)), is_named)
    if is_named and not is_single:
        yield from conditioning.one_level_at_a_time(body)
        entries = [each for each in body.draws if indices_of(each) and each in exposed(term) and body.is_fixed(each)]
        if len(entries) > 1:
            yield partial(samples.relabelled, body, entries[-1])


def _is_plain(factor: Formula, power: int, w: Formula) -> bool:
    return power > 0 and (factor.op == "Draw" or samples.is_sample_sum(factor, w))


def _of_monomial(body: Body, monomial: Monomial, is_named: bool) -> Iterator[Attempt]:
    groups, factors = body.polynomials.groups(monomial), sorted(monomial, key=str)
    if len(groups) > 1:
        yield partial(_by_independence, body)
        return
    if not is_named:
        yield from assumed.value(body, monomial)
    for factor, power in factors:
        if power > 0 and samples.is_sample_sum(factor, body.w):
            yield partial(samples.termwise, body, monomial, factor)
            return
        if factor.op == "Mean" and conditioning.is_needed_outside(body, factor):
            yield partial(conditioning.given_what_is_known, body, monomial, factor)
        elif power == 1 and factor.op == "Mean" and sum(each.op == "Mean" for each, _ in factors) == 1:
            yield partial(conditioning.in_one_step, body, monomial, factor)
        if body.term == factor and factor.op == "Product":
            yield partial(samples.factorwise, body)
    if not is_named and any(not body.is_fixed(each) for each in body.draws):
        yield from conditioning.one_level_at_a_time(body)
    for one, other in body.polynomials.alike(body.term, body.term):
        if one != other and not body.polynomials.differ(one, other) and len(indices_of(one)) == 1:
            same = equal(*indices_of(one), *indices_of(other))
            raise Stuck(f"it is not known whether {same!s}", cases=(same, node("!=", *same.args)))


def _by_independence(body: Body) -> Proof:
    argument = body.outside.anew()
    values = [argument.learn(body.mean_of(factor)) for factor in body.term.args]
    argument.by(rules.independence, body.mean)
    return argument.equation(body.mean, node("mul", *values))


def _is_finite(body: Body) -> bool:
    """Whether every draw stands in a test U < c."""
    term = body.term
    for drawn, cuts in cuts_in(term, body.w).items():
        term = _without(term, {0 * drawn, *(drawn < cut for cut in cuts if not cut.symbols)})
    return body.w.value not in term.symbols


def _without(term: Formula, tests: set[Formula]) -> Formula:
    return TRUE if term in tests else term.map(lambda arg: _without(arg, tests))


def _by_enumeration(body: Body) -> Proof:
    argument = body.outside.anew()
    return argument.equation(body.mean, argument.closed(argument.by(rules.finite_law, body.mean).args[1]))


def exists(outside: Argument, mean: Formula) -> Proof:
    """The theorem Defined(mean)."""
    search, claim = outside.search, node("Defined", mean)
    goal = Goal(outside.given, claim)
    if goal in search.proved:
        return search.proved[goal]
    key = goal, search.effort > 0
    if isinstance(failure := search.values.get(key), Stuck):
        raise failure

    def by_value() -> Proof:
        argument = outside.anew()
        argument.value(mean)
        return argument.concluded(claim)

    def attempts() -> Iterator[Attempt]:
        if has_any_law(mean) or mean.body.op == "Piecewise":
            yield lambda: first(assumed.existence(Body(outside, mean)))
        yield by_value
        if not has_any_law(mean):
            yield lambda: first(assumed.existence(Body(outside, mean)))

    search.values[key] = Stuck(f"{mean!s} is not known to exist")
    try:
        search.proved[goal] = first(attempts())
    except work.OutOfWork:
        del search.values[key]
        raise
    return search.proved[goal]


def fails_to_exist(outside: Argument, mean: Formula) -> Iterator[Attempt]:
    body = Body(outside, mean)
    if len(body.draws) == 1 and not has_any_law(mean):
        yield from named.no_mean(body, body.draws[0])
