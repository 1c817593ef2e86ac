"""Using and proving ForAll and Exists."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from pointnull_sym.formula.tree import BINDERS, CALCULUS, QUANTIFIERS, RELATIONS, Formula, infinity, num, sym
from pointnull_sym.proof.kernel import logic
from pointnull_sym.proof.kernel.arithmetic import arithmetic_of
from pointnull_sym.proof.kernel.conditions import body_at
from pointnull_sym.proof.kernel.theorem import Given, Goal, Stuck, Theorem, extended, infer
from pointnull_sym.proof.samples import has_binder, plausible
from pointnull_sym.proof.tactics.attempts import Attempt
from pointnull_sym.proof.tactics.terms import exposed, is_arbitrary, zeros

if TYPE_CHECKING:
    from pointnull_sym.proof.tactics.search import Search

MAX_INSTANCES = 24


def from_assumptions(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    """Add the instances of general assumptions that speak of the same calls and integrals as the goal."""
    general = [condition for condition in given if condition.op == "ForAll"]
    if general and claim.op not in ("ForAll", "Implies", "And", "Continuous"):
        subjects = [part for each in (claim, *given) for part in exposed(each) if part.op in ("call", *CALCULUS)]
        found: list[Theorem] = []
        for condition in general:
            found += _instances(search, given, condition, list(dict.fromkeys(subjects)), [])
        new = [each for each in found if each.claim.op != "ForAll" and extended(given, each.claim) != given]
        if new and len(given) < 4 * MAX_INSTANCES:
            yield partial(search.using, given, claim, new[:MAX_INSTANCES])
    for condition in given:
        if condition.op == "Exists" and has_binder(condition.args[0]) | is_arbitrary(condition):
            yield partial(_obtain, search, given, claim, condition)


def _obtain(search: Search, given: Given, claim: Formula, existence: Formula) -> Theorem:
    def without(goal: Goal) -> Theorem:
        return search(goal if goal.claim == existence else goal._replace(given=tuple(c for c in goal.given if c != existence)))

    return infer(given, without, logic.obtain, claim, existence)


def _instances(search: Search, given: Given, general: Formula, subjects: list[Formula], ready: list[Theorem]) -> list[Theorem]:
    name = general.args[1].value
    patterns = [part for part in general.args[0].walk() if part.op in ("call", *CALCULUS) and name in part.symbols]
    inner = {part.args[1].value for part in general.args[0].walk() if part.op in QUANTIFIERS}
    values = [match[0] for p in patterns if not p.symbols & inner for s in subjects if (match := _matches(p, s, name))]
    found = []
    for value in dict.fromkeys(values if general.args[0].op != "Continuous" else ()):
        with suppress(Stuck):
            instance = search.but(effort=0).by(given, logic.particular, general, value, ready=ready)
            found += _instances(search, given, instance.claim, subjects, [instance]) if instance.claim.op == "ForAll" else [instance]
    return found


def _matches(pattern: Formula, subject: Formula, name: str) -> list[Formula]:
    """The value of a symbol that makes the pattern the subject, in a list of at most one."""

    def guesses(one: Formula, other: Formula) -> Iterator[Formula]:
        if one == sym(name):
            yield other
        elif name in one.symbols and one.op == other.op and len(one.args) == len(other.args):
            for pair in list(zip(one.args, other.args, strict=True))[2 * (one.op in BINDERS) :]:
                yield from guesses(*pair)

    return [value for value in guesses(pattern, subject) if not infinity(value) and pattern.subs({name: value}) == subject][:1]


def to_prove(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    if claim.op == "ForAll":
        yield partial(search.by, given, logic.for_all, claim)
        return
    name, values = claim.args[1].value, [num(0), num(1)]
    if not any(name in condition.symbols for condition in given):
        for part in exposed(claim.args[0]):
            with suppress(Stuck):
                if part.op in RELATIONS:
                    edges = zeros(arithmetic_of(given), arithmetic_of(given).normal(part.args[0] - part.args[1]), name)
                    values += [each for edge in edges for each in (edge, edge + 1, edge - 1, edge / 2)]
    for value in dict.fromkeys(values):
        if plausible(given, body_at(claim, value)):
            yield partial(search.by, given, logic.example, claim, value)
