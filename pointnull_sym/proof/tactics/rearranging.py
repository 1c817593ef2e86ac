"""Equations between integrals or series that need no closed form: each is written in terms of the others.

Most lines of a derivation only take out a constant, multiply out, shift an index or change a variable. The steps are
planned first, as if everything existed, and are proved only if they settle the claim.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from pointnull_sym.errors import Undecided
from pointnull_sym.formula.calculus import derivative
from pointnull_sym.formula.conditions import between, body_at, canonical
from pointnull_sym.formula.data import has_data, is_finite_run
from pointnull_sym.formula.draws import is_random
from pointnull_sym.formula.operators import LINEAR_BINDERS
from pointnull_sym.formula.tree import Formula, all_of, infinity, node, num
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.premises import Premises
from pointnull_sym.kernel.proofs import Given, Proof, Stuck, extended
from pointnull_sym.kernel.replay import Rule
from pointnull_sym.kernel.rules.logic import replaced
from pointnull_sym.kernel.rules.ranges import opened
from pointnull_sym.proof.tactics import calculus, existence
from pointnull_sym.proof.tactics.attempts import Attempt, first
from pointnull_sym.proof.tactics.lemmas import Lemmas
from pointnull_sym.proof.tactics.linear import combination
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.search import Z3_WORK, Search
from pointnull_sym.proof.tactics.terms import calculus_in, exposed, is_arbitrary, is_equation
from pointnull_sym.proof.tactics.writing import as_formula

MAX_BINDERS = 8
MAX_TERMS = 4  # that are split off a series


class _Step(NamedTuple):
    equation: Formula  # with a binder on its left
    rule: Rule
    hints: tuple[Any, ...]


def attempts(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    own = _linear_binders(claim)
    if not is_equation(claim) or not own or len(own) > MAX_BINDERS or search.evaluating:
        return
    assumed = [each for each in _linear_binders(*filter(is_equation, given)) if each not in own]
    steps = _eliminated(search, given, own, assumed[:MAX_BINDERS])
    if not steps and not all(map(calculus_in, claim.args)):
        return
    rest = _rewritten(claim, steps)
    formal = arithmetic_of(extended(given, *(node("Defined", side) for side in rest.args)))
    with suppress(Stuck):
        if formal.normal(rest.args[0] - rest.args[1]).is_zero or (steps and formal.holds(rest)):
            yield partial(_proved, search, given, claim, steps)


def _linear_binders(*formulas: Formula) -> list[Formula]:
    """One of each. Sums of data, and of what is random, have tactics of their own."""
    found = (part for each in formulas for part in calculus_in(each) if part.op in LINEAR_BINDERS)
    kept = (each for each in found if not is_random(each) and not (is_finite_run(each) and has_data(each)))
    return list({canonical(each): each for each in kept}.values())


def _step(given: Given, rule: Rule, *hints: Any) -> _Step:
    return _Step(rule(Premises(given, lambda goal: None, arithmetic_of), *hints), rule, hints)


def _rewritten(formula: Formula, steps: list[_Step]) -> Formula:
    for step in reversed(steps):
        formula = replaced(formula, *step.equation.args)
    return formula


def _eliminated(search: Search, given: Given, binders: list[Formula], known: list[Formula]) -> list[_Step]:
    """Steps, in the order of their proofs, for each binder that the others give. Those that are known to exist stay."""
    stated = [part for each in given for part in calculus_in(each)]
    left = sorted(binders, key=lambda each: (each not in stated, each.size))
    steps: list[_Step] = []
    for binder in left[::-1]:
        others = [each for each in (*known, *left) if each != binder]
        if found := _in_terms_of(search, given, binder, others) or _changed(search, given, binder, others):
            steps = [*found, *steps]
            left.remove(binder)
    return steps


def _in_terms_of(search: Search, given: Given, binder: Formula, others: list[Formula]) -> list[_Step]:
    """By linearity, in those that have the same range."""
    with suppress(Stuck):
        alike = [
            each
            for each in others
            if each.op == binder.op
            and binder.variable.value not in each.body.symbols - each.variable.symbols
            and all(_distance(given, *ends) == 0 for ends in zip(each.ends, binder.ends, strict=True))
        ]
        if not alike:
            return []
        _, u, inside = opened(given, binder, *others)
        within, bodies = extended(given, *inside), [body_at(each, u) for each in (binder, *alike)]
        for slope in (part for body in bodies for part in calculus_in(body) if part.op == "Derivative"):
            closed = calculus.closed(search.but(effort=0), within, slope)
            bodies = [replaced(body, slope, closed) for body in bodies]
        flat = [each for each in others if not calculus_in(each.body)]  # any other could lead back to this one
        inner = _eliminated(search, within, _linear_binders(*bodies), flat)
        bodies = [_rewritten(body, inner) for body in bodies]
        formal = arithmetic_of(extended(within, *(node("Defined", body) for body in bodies)))
        target, *candidates = map(formal.normal, bodies)
        weights = combination(formal, target, candidates, u)
        parts = [(as_formula(weight), body_at(alike[at], binder.variable)) for at, weight in weights.items()]
        return [_step(given, rules.linearity, binder, parts)]
    return []


def _distance(given: Given, one: Formula, other: Formula) -> int | None:
    """From one end to another, if it is a whole number."""
    if infinity(one) or infinity(other):
        return 0 if infinity(one) == infinity(other) else None
    gap = arithmetic_of(given).normal(other - one).constant
    return None if gap is None or gap.denominator != 1 else int(gap)


def _changed(search: Search, given: Given, binder: Formula, others: list[Formula]) -> list[_Step]:
    """By linearity, after one change of its range or its variable."""
    for other in (each for each in others if each.op == binder.op):
        with suppress(Stuck, Undecided):
            changes = _of_series if binder.op == "Sum" else _of_integral
            for change in changes(given, binder, other):
                found = [_piece(search, given, each, others) for each in calculus_in(change.equation.args[1])]
                if all(found):
                    return [*(step for steps in found for step in steps), change]
    return []


def _piece(search: Search, given: Given, piece: Formula, others: list[Formula]) -> list[_Step]:
    count = _distance(given, *piece.ends) if piece.op == "Sum" else None
    if count is not None and 0 <= count < MAX_TERMS:
        return [_step(given, rules.terms, piece, count + 1)]
    body, _, inside = opened(given, piece)
    if arithmetic_of(extended(given, *inside)).holds(node("==", body, 0)):
        return [_step(given, rules.linearity, piece, [])]
    return _in_terms_of(search, given, piece, others)


def _of_series(given: Given, total: Formula, other: Formula) -> Iterator[_Step]:
    at_start, at_end = (_distance(given, *ends) for ends in zip(total.ends, other.ends, strict=True))
    if at_start and at_end == (0 if infinity(total.high) else at_start):
        yield _step(given, rules.shift, total, num(-at_start))
    if at_start is not None and at_start > 0 and at_end == 0:
        yield _step(given, rules.split, total, other.low)
    if at_start == 0 and not infinity(other.high) and (infinity(total.high) or (at_end or 0) < 0):
        yield _step(given, rules.split, total, other.high + 1)


def _of_integral(given: Given, integral: Formula, other: Formula) -> Iterator[_Step]:
    """One that is explicit may have a closed form, which is quicker to find than the change that its author made."""
    if not is_arbitrary(integral):
        return
    for point in (end for end in other.ends if not infinity(end)):
        if arithmetic_of(given).holds(all_of(between(integral.low, point, integral.high))):
            yield _step(given, rules.split, integral, point)
    body, u, inside = opened(given, other, integral)
    own = [part for part in exposed(integral.body) if part.op == "call"]
    calls = [part for part in exposed(body) if part.op == "call"]
    paths = (
        path
        for one in own
        for call in calls
        if one.value == call.value
        for argument, path in zip(one.args, call.args, strict=False)
        if argument == integral.variable and u.value in path.symbols and path != u
    )
    for path in dict.fromkeys(paths):
        rising = arithmetic_of(extended(given, *inside)).holds(derivative(path, u.value) > 0)
        yield _step(given, rules.substitution, integral, path, u, other.ends, rising)


def _proved(search: Search, given: Given, claim: Formula, steps: list[_Step]) -> Proof:
    lemmas, rest = Lemmas(search, given), _rewritten(claim, steps)
    found = {canonical(step.equation.args[0]) for step in steps}
    for binder in calculus_in(node("add", *rest.args, *(step.equation.args[1] for step in steps))):
        if canonical(binder) not in found and not arithmetic_of(given).holds(exists := node("Defined", binder)):
            # A test of convergence is quicker than a closed form, and asks less of the parameters.
            lemmas.add(first((*existence.convergence(search, given, binder), partial(search.prove, given, exists))))
    for step in steps:
        lemmas.apply(step.rule, *step.hints)
    proof = search.by(lemmas.known, rules.arithmetic, rest, 200 * Z3_WORK)
    for at, step in enumerate(steps, 1):
        earlier = _rewritten(claim, steps[at:])
        proof = search.by(lemmas.known, rules.rewrite, earlier, *step.equation.args, ready=[proof])
    return lemmas.discharged(proof)
