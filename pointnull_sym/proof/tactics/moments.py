"""Goals that have means in them."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from pointnull_sym.formula.conditions import against_infinity, is_divergence
from pointnull_sym.formula.data import has_data
from pointnull_sym.formula.densities import CASES_OF_A_LAW
from pointnull_sym.formula.draws import is_random
from pointnull_sym.formula.labels import has_any_law
from pointnull_sym.formula.tree import RELATIONS, Formula, all_of, branches, has_binder, infinity, node, num
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Given, Goal, Proof, Stuck
from pointnull_sym.kernel.rules.logic import replaced
from pointnull_sym.proof.tactics import calculus
from pointnull_sym.proof.tactics.attempts import Attempt, first
from pointnull_sym.proof.tactics.lemmas import assuming
from pointnull_sym.proof.tactics.means import bounds, values
from pointnull_sym.proof.tactics.means.arguments import Argument, instances
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import calculus_in


def takes(claim: Formula) -> bool:
    if _divergence_in(claim) is not None:
        return True
    inner = claim.args[0] if claim.op == "Not" and claim.args[0].op == "Defined" else claim
    is_about_values = inner.op == "Defined" or (inner.op in RELATIONS and not against_infinity(inner))
    return is_about_values and any(map(values.takes, calculus_in(claim)))


def _divergence_in(claim: Formula) -> tuple[Formula, int] | None:
    """The mean and the sign, if the claim says that a mean is infinite, or denies it."""
    inner = claim.args[0] if claim.op == "Not" else claim
    if not is_divergence(inner):
        return None
    mean, end = inner.args if infinity(inner.args[1]) else inner.args[::-1]
    return (mean, infinity(end)) if mean.op == "Mean" else None


def _by_its_parts(search: Search, given: Given, claim: Formula, mean: Formula, sign: int) -> Iterator[Attempt]:
    """At Mean(...) == oo or its denial, which depend on whether the mean exists, and that of its other part."""
    outside = values.argument(search, given, calculus.value)
    meaning = search.by(given, rules.infinite_mean, mean, sign)
    no_value, other_exists = meaning.claim.args[1].args

    def after(*needed: Formula, vanishes: bool = False) -> Proof:
        argument = outside.anew()
        for each in needed:
            argument.add(search.prove(given, each))
        if vanishes:
            argument.by(rules.mean_linearity, other_exists.args[0], num(0), [], prover=argument.as_numbers)
        argument.add(meaning)
        return argument.concluded(claim)

    if claim.op == "Not":
        yield partial(after, node("Defined", mean))
        yield partial(after, node("Not", other_exists))
    else:
        yield partial(after, no_value, vanishes=True)
        yield partial(after, no_value, other_exists)


def of_observed(search: Search, given: Given, formula: Formula) -> list[Proof]:
    """What is assumed of every entry, at those that decide a case in a mean, as x[1] does in E(theta | x[1])."""
    cases = (part for mean in formula.walk() if mean.op == "Mean" for part in mean.walk() if part.op == "Piecewise")
    tests = (test for each in cases for _, test in branches(each) if has_data(test) and not is_random(test))
    return instances(search, given, all_of(test for test in tests if test.symbols <= formula.symbols))


def attempts(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    if observed := of_observed(search, given, claim):
        yield partial(search.using, given, claim, observed)
        return
    if (divergence := _divergence_in(claim)) is not None:
        yield lambda: first(_by_its_parts(search, given, claim, *divergence))
        return
    if claim.op != "Not" and any(_has_no_value(given, each) for each in calculus_in(claim) if each.op == "Mean"):
        return
    outside = values.argument(search, given, calculus.value)
    if claim.op == "Defined" and claim.args[0].op == "Mean":
        yield partial(values.exists, outside, claim.args[0])
    elif claim.op == "Defined" and claim.args[0].op == "Sum":
        yield lambda: outside.existence(given, claim.args[0])
    elif claim.op == "Not":
        yield from _undefined(outside, claim)
    else:
        yield partial(_with_cases, outside, claim)


def _has_no_value(given: Given, mean: Formula) -> bool:
    """Whether it is plainly the mean of an undefined constant, for which no bound is worth seeking."""
    is_constant = mean.variable.value not in mean.body.symbols
    return is_constant and arithmetic_of(given).holds(node("Not", node("Defined", mean.body)))


def _undefined(outside: Argument, claim: Formula) -> Iterator[Attempt]:
    """It is enough that one mean does not exist, or else that the claim is undefined at the values of all."""
    means = list(filter(values.takes, calculus_in(claim)))

    def for_lack_of(mean: Formula) -> Proof:
        argument = outside.anew()
        argument.add(first(values.fails_to_exist(outside, mean)))
        return argument.concluded(claim)

    if claim.args[0].args[0] not in means:
        yield partial(_rewritten, outside, claim, means)
    yield from (partial(for_lack_of, mean) for mean in means if mean.op == "Mean")


def _with_cases(outside: Argument, claim: Formula) -> Proof:
    if (test := _open_case(outside, claim)) is not None:
        return outside.search.split(outside.given, claim, [node(op, *test.args) for op in ("<", "==", ">")])
    try:
        return first(_of_values(outside, claim))
    except Stuck as stuck:
        if stuck.cases and all(case.symbols <= Goal(outside.given, claim).symbols for case in stuck.cases):
            return outside.search.split(outside.given, claim, stuck.cases)
        raise


def _open_case(outside: Argument, claim: Formula) -> Formula | None:
    """Of a continuous distribution function beside the means, which too may change form where its support ends."""
    arithmetic = arithmetic_of(outside.given)
    for cases in (side for side in claim.args if side.op == "Piecewise" and side.spelling == CASES_OF_A_LAW):
        for _, test in branches(cases):
            if arithmetic.holds(test):
                break
            if test.op in ("<=", ">=") and not has_binder(test) and not arithmetic.holds(node("Not", test)):
                return test
    return None


def _of_values(outside: Argument, claim: Formula) -> Iterator[Attempt]:
    means = list(filter(values.takes, calculus_in(claim)))
    if not any(map(has_any_law, means)):
        yield partial(_rewritten, outside, claim, means)
        # An inequality may hold for any law, and be harder to see in the closed forms.
        is_bound = claim.op in ("<=", ">=") and len(means) > 1 and outside.search.effort > 0
        if not is_bound and all(values.is_closed(outside, mean) for mean in means):
            return
    elif any(map(has_data, means)):
        with suppress(Stuck):  # what is left may be a claim about sums of weights
            if not any(is_random(outside.anew().value(mean)) for mean in means):
                yield partial(_rewritten, outside, claim, means)
    yield from bounds.attempts(outside, claim)


def _rewritten(outside: Argument, claim: Formula, means: list[Formula]) -> Proof:
    """The other tactics take the claim with a value in place of each mean."""
    search, given = outside.search, outside.given
    found = [calculus.value(search, given, mean) for mean in means]
    if not any(has_data(each.claim.args[1]) for each in found):
        return search.by(given, rules.rewrite, claim, *found[0].claim.args, ready=found)
    # That a function of the statistics is defined may be hard to show afresh.
    defined = [search.algebra(given, node("Defined", each.claim.args[1]), [each]) for each in found]
    there, claims = assuming(given, defined), [claim]
    for each in found:
        claims.append(replaced(claims[-1], *each.claim.args))
    proof = search.prove(there, claims.pop())
    for earlier, each in zip(reversed(claims), reversed(found), strict=True):
        proof = search.by(there, rules.rewrite, earlier, *each.claim.args, ready=[each, proof])
    return search.by(given, rules.lemmas, claim, [each.claim for each in defined], ready=[*defined, proof])
