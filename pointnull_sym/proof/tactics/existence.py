"""Whether a derivative, a limit, an integral, a sum or a supremum exists, and whether it is infinite."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import product
from typing import Any

from pointnull_sym.formula.conditions import defined, equal, is_divergence
from pointnull_sym.formula.operators import DISCRETE, LINEAR_BINDERS
from pointnull_sym.formula.tree import OO, TRUE, Formula, infinity, node
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.asymptotics import Approach
from pointnull_sym.kernel.proofs import Given, Proof, Stuck
from pointnull_sym.kernel.replay import Rule
from pointnull_sym.kernel.rules.ranges import LEFT, RIGHT, opened
from pointnull_sym.kernel.rules.solutions import SOLVERS
from pointnull_sym.proof.tactics import integrals, oscillation, solving
from pointnull_sym.proof.tactics.attempts import Attempt
from pointnull_sym.proof.tactics.calculus import through, value
from pointnull_sym.proof.tactics.comparisons import termwise
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import calculus_in, is_arbitrary, same_body

MAX_CUTS = 3  # of a range, nested, to show that an integral is infinite


def attempts(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    """At Continuous(...), Defined(binder) and Not(Defined(binder))."""
    if claim.op == "Continuous":
        yield partial(search.by, given, rules.continuity, claim)
    elif claim.op == "Defined":
        by_value = partial(through, search, given, claim, partial(value, search, given, claim.args[0]))
        is_value_wanted = search.evaluating or claim.symbols
        yield from [by_value] if is_value_wanted else ()
        if not (search.is_on_a_detour and claim.args[0].op == "Integral" and not is_arbitrary(claim)):
            yield from convergence(search, given, claim.args[0])
        yield from () if is_value_wanted else [by_value]
    elif claim.args[0].op == "Defined":
        yield from _divergence(search, given, claim.args[0].args[0])
        yield from oscillation.attempts(search, given, claim, claim.args[0].args[0])


def convergence(search: Search, given: Given, binder: Formula) -> Iterator[Attempt]:
    by, exists_by = partial(search.by, given), partial(through, search, given, node("Defined", binder))
    ends = binder.ends
    if (binder < OO) in given:
        yield partial(exists_by, partial(by, rules.bounded_below, binder))
    if binder.op == "Root":
        yield from solving.existence(search, given, binder)
    if binder.op == "Sup":
        yield partial(by, rules.bounded, binder)
    if binder.op == "Integral":
        for whole in (each for condition in given for each in calculus_in(condition) if each != binder):
            if same_body(whole, binder):
                yield partial(by, rules.part, whole, *ends)
        if is_arbitrary(binder):
            yield partial(exists_by, partial(termwise, search, given, binder))
        if not any(map(infinity, ends)):
            yield partial(by, rules.converges, binder, None)
    if binder.op in LINEAR_BINDERS:
        options = [(False,) if infinity(end) else (True,) if binder.op == "Sum" else (True, False) for end in ends]
        yield from (partial(by, rules.converges, binder, reached) for reached in product(*options))
    for point in integrals.trouble_spots(given, binder)[:1] if binder.op == "Integral" else ():
        yield partial(exists_by, partial(by, rules.split, binder, point))


def _divergence(search: Search, given: Given, binder: Formula) -> Iterator[Attempt]:
    by = partial(search.by, given)
    for end in binder.ends:
        if not infinity(end) and defined(end) != TRUE:
            yield partial(by, rules.missing_end, binder, end)
    if binder.op == "Derivative":
        yield partial(by, rules.difference_quotient, binder, False)
    elif binder.op in SOLVERS:
        yield from solving.absence(search, given, binder)
    elif binder.op in ("Limit", "Sup"):
        yield partial(with_infinite, search, given, node("Not", node("Defined", binder)), binder)
    for point, side in _where_it_may_diverge(given, binder):
        yield partial(by, rules.diverges, binder, point, side)
    if binder.op in DISCRETE:
        for point in integrals.trouble_spots(given, node("Integral", binder.body, binder.variable, -OO, OO)):
            yield partial(by, rules.missing_term, binder, point)


def _where_it_may_diverge(given: Given, binder: Formula) -> Iterator[tuple[Formula, int]]:
    if binder.op in LINEAR_BINDERS:
        yield from zip(binder.ends, (RIGHT, LEFT), strict=True)
    if binder.op == "Integral":
        yield from product(integrals.trouble_spots(given, binder), (RIGHT, LEFT))


def where_it_exists(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    """An integral or a series that is assumed to exist rules out the values of its parameters at which it diverges."""
    for binder in (each for each in calculus_in(claim) if node("Defined", each) in given and not is_arbitrary(each)):
        for place in _where_it_may_diverge(given, binder):
            try:
                yield partial(search.algebra, given, claim, [search.by(given, rules.diverges, binder, *place)])
            except Stuck as stuck:
                if stuck.cases and all(case.symbols <= binder.symbols for case in stuck.cases):
                    yield partial(search.split, given, claim, stuck.cases)
                    return


def by_convergence(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    """At Or(..., B == oo): in the case that B has a value, and in the case that it has none."""
    for part in claim.walk():
        if is_divergence(part) and part.args[0].op in (*LINEAR_BINDERS, "Mean") and part.args[0] in calculus_in(claim):
            exists = node("Defined", part.args[0])
            if exists not in given and node("Not", exists) not in given:
                yield partial(search.split, given, claim, (exists, node("Not", exists)))
                return


def with_infinite(search: Search, given: Given, claim: Formula, binder: Formula) -> Proof:
    """Prove a claim from the fact that a binder in it is infinite."""
    divergence = value(search, given, binder)
    consequences = search.by(given, rules.infinite, divergence.claim, ready=[divergence])
    if consequences.claim.args[0] in given and divergence.claim in given:
        raise Stuck(f"{binder!s} is infinite")
    return search.using(given, claim, [divergence, consequences])


def infinite_claim(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    """At Integral(...) == oo, Sum(...) == oo, and the denial of either."""
    inner = claim.args[0] if claim.op == "Not" else claim
    if not is_divergence(inner):
        return
    binder, end = sorted(inner.args, key=lambda side: abs(infinity(side)))

    def by_step(rule: Rule, *hints: Any) -> Proof:
        return through(search, given, claim, partial(search.by, given, rule, *hints))

    if claim.op == "Not":
        yield partial(search.by, given, rules.lemmas, claim, [node("Defined", binder)])
        yield partial(by_step, rules.bounded_below, binder)
        for place in _where_it_may_diverge(given, binder):
            yield partial(by_step, rules.infinite_part, binder, *place)
        yield partial(by_step, rules.infinite, equal(binder, -end))
        yield from oscillation.attempts(search, given, claim, binder)
    elif binder.op in LINEAR_BINDERS:
        yield partial(by_step, rules.unbounded, binder, infinity(end))
        if (
            binder.op == "Integral"
            and search.splits < MAX_CUTS
            and _signs_of_divergence(given, binder) == {infinity(end)}
        ):
            for point in (integrals.trouble_spots(given, binder) or integrals.sign_changes(given, binder))[:1]:
                step = partial(search.but(splits=search.splits + 1).by, given, rules.infinite_split)
                yield partial(through, search, given, claim, partial(step, binder, point, infinity(end)))


def _signs_of_divergence(given: Given, integral: Formula) -> set[int]:
    signs = set()
    for point, side in _where_it_may_diverge(given, integral):
        body, u, _ = opened(given, integral, point)
        with suppress(Stuck):
            signs.add(Approach(arithmetic_of(given), u, point, side).integral(body))
    return signs - {0}
