"""Induction on an integer symbol."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from math import ceil

from pointnull_sym import work
from pointnull_sym.formula.calculus import rational
from pointnull_sym.formula.conditions import equal
from pointnull_sym.formula.data import has_data, is_finite_run
from pointnull_sym.formula.tree import CALCULUS, RELATIONS, Formula, fresh, node, num, sym
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Given, Goal, Proof, Stuck
from pointnull_sym.proof.samples import plausible
from pointnull_sym.proof.tactics.attempts import Attempt, first, stage
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.search import Z3_WORK, Search

SHARE = 0.7  # of the work that is left


def attempts(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    is_side_condition = search.inducting or search.evaluating or search.summing or search.reducing
    if search.effort == 0 or is_side_condition or claim.op not in (*RELATIONS, "integer"):
        return
    for n in (each.args[0] for each in given if each.op == "integer"):
        if n.op == "sym" and n.value in claim.symbols and _steps_simply(claim, n.value) and plausible(given, claim):
            yield partial(_from_its_least, search.lighter().but(inducting=True), given, claim, n)


def _steps_simply(claim: Formula, name: str) -> bool:
    """Whether the claim at n + 1 is likely to be written in terms of the claim at n."""
    if claim.op == "integer":
        return True
    if not has_data(claim) and any(name in part.body.symbols for part in claim.walk() if part.op in CALCULUS):
        return False  # every term changes with n
    for part in claim.walk():
        if is_finite_run(part):
            places = part.ends
        elif part.op in ("pow", "factorial", "gamma", "binomial"):
            places = part.args[1:] if part.op == "pow" else part.args
        else:
            continue
        if any(name in each.symbols for each in places):
            return True
    return False


def _from_its_least(search: Search, given: Given, claim: Formula, n: Formula) -> Proof:
    arithmetic = arithmetic_of(given)
    sides = [side for each in given if each.op in RELATIONS and n.value in each.symbols for side in each.args]
    marks = {0, 1, *(ceil(value) + step for side in sides if (value := rational(side)) is not None for step in (0, 1))}
    starts = [num(mark) for mark in sorted(marks, reverse=True) if arithmetic.holds(n >= mark)][:1]
    starts += [side for side in sides if side.op == "sym" and side != n and arithmetic.holds(n >= side)]
    if not starts and any(map(is_finite_run, claim.walk())):  # below 0 they are empty
        return search.but(effort=search.effort + 1, inducting=False).split(given, claim, (n >= 0, n < 0))
    with stage(SHARE * work.left()):
        return first(partial(_induction, search, given, claim, n, start) for start in starts)
    raise Stuck("induction took too long")


def _induction(search: Search, given: Given, claim: Formula, n: Formula, start: Formula) -> Proof:
    m = fresh(n.value, [claim, start, *given])
    step = claim.subs({n.value: m + 1})

    def prover(goal: Goal) -> Proof:
        if goal.claim != step:
            return search(goal)
        return first(_steps(search, goal, claim.subs({n.value: m}), (equal(m, start), m >= start + 1)))

    return search.step(given, prover, rules.induction, claim, n, start, n)


def _steps(search: Search, goal: Goal, hypothesis: Formula, cases: Given) -> Iterator[Attempt]:
    if hypothesis.op == "integer":
        yield partial(_divisible, search, goal, hypothesis)
    yield partial(search.but(effort=0), goal)
    if hypothesis.op in RELATIONS and hypothesis.op != "!=" and any(map(is_finite_run, hypothesis.walk())):
        yield partial(_by_increments, search.but(effort=search.effort + 1), goal, hypothesis)
    yield partial(search, goal)
    yield partial(search.split, *goal, cases)


def _by_increments(search: Search, goal: Goal, hypothesis: Formula) -> Proof:
    """The larger side grows at least as much as the smaller."""
    increments = (after - before for after, before in zip(goal.claim.args, hypothesis.args, strict=True))
    return search.algebra(*goal, [search.prove(goal.given, node(f"{hypothesis.op[0]}=", *increments))])


def _divisible(search: Search, goal: Goal, hypothesis: Formula) -> Proof:
    """The term at n + 1 is a whole multiple of the term at n, plus an integer."""
    (after,), (before,) = goal.claim.args, hypothesis.args
    bases = [part.args[0] for part in before.walk() if part.op == "pow" and part.args[1].symbols]
    a, b, c = map(sym, "abc")
    whole = search.by(
        tuple(node("integer", each) for each in (a, b, c)), rules.arithmetic, node("integer", a * b + c), Z3_WORK
    )
    for multiple in (num(1), *bases):
        with suppress(Stuck):
            rest = arithmetic_of(goal.given).normal(after - multiple * before).formula()
            values = {"a": multiple, "b": before, "c": rest}
            is_simpler = len(str(rest)) < len(str(before))  # so that a further induction will end
            theorem = search.but(effort=1, inducting=not is_simpler).instance(goal.given, whole, values, {})
            return search.algebra(*goal, [theorem])
    raise Stuck("the step leaves a remainder")
