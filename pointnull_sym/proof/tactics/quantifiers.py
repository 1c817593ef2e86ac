"""Using and proving ForAll and Exists."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from pointnull_sym.formula.conditions import body_at
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.tree import (
    CALCULUS,
    QUANTIFIERS,
    Formula,
    all_of,
    conjuncts,
    fresh,
    has_binder,
    num,
    sym,
)
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Given, Goal, Proof, Stuck, extended
from pointnull_sym.proof.samples import plausible
from pointnull_sym.proof.tactics import roots
from pointnull_sym.proof.tactics.attempts import Attempt
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.search import Z3_WORK, Search
from pointnull_sym.proof.tactics.terms import (
    exposed,
    gaps_in,
    is_arbitrary,
    is_explicit,
    matches,
    symbols_in,
    zeros_of,
)

MAX_INSTANCES = 24
MAX_SYMBOLS = 4  # at which a general statement is instantiated for want of better values


def from_assumptions(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    """Add the instances of general assumptions that speak of the same calls and integrals as the goal."""
    general = [each for each in given if each.op == "ForAll" or (each.op == "Implies" and has_binder(each))]
    if general and claim.op not in ("ForAll", "Implies", "And", "Continuous"):
        subjects = _subjects(claim, *given)
        found = [each for condition in general for each in _instances(search, given, condition, subjects, [])]
        new = [each for each in found if extended(given, each.claim) != given]
        if new and len(given) < 4 * MAX_INSTANCES:
            yield partial(search.using, given, claim, new[:MAX_INSTANCES])
    for condition in given:
        if condition.op == "Exists" and (has_binder(condition.body) or is_arbitrary(condition)):
            yield partial(_obtain, search, given, claim, condition)


def instances(search: Search, given: Given, *formulas: Formula) -> list[Proof]:
    """Those of the general assumptions that speak of the entries and other calls in some formulas."""
    subjects = [each for each in _subjects(*formulas) if each.op == "call"]
    names = {each.value for each in subjects}
    general = [
        each for each in given if each.op == "ForAll" and any(p.op == "call" and p.value in names for p in each.walk())
    ]
    return [each for condition in general for each in _instances(search, given, condition, subjects, [])]


def _obtain(search: Search, given: Given, claim: Formula, existence: Formula) -> Proof:
    def without(goal: Goal) -> Proof:
        return search(
            goal if goal.claim == existence else goal._replace(given=tuple(c for c in goal.given if c != existence))
        )

    return search.step(given, without, rules.obtain, claim, existence)


def _instances(
    search: Search, given: Given, general: Formula, subjects: list[Formula], ready: list[Proof]
) -> list[Proof]:
    """What follows from a statement, of which `ready` holds the theorem unless it is an assumption."""
    search = search.but(effort=0)
    if general.op == "Implies" and has_binder(general.args[1]):
        with suppress(Stuck):
            premise = general.args[0]
            ready = [*ready, search.by(given, rules.arithmetic, premise, 100 * Z3_WORK)]
            conclusion = search.by(given, rules.consequence, general, ready=ready)
            return _instances(search, given, general.args[1], subjects, [conclusion])
    if general.op != "ForAll":
        return ready[:1]
    values = _triggered(given, general, subjects)
    found = []
    for value in dict.fromkeys(values if general.body.op != "Continuous" else ()):
        with suppress(Stuck):
            instance = search.by(given, rules.particular, general, value, ready=ready)
            found += _instances(search, given, instance.claim, subjects, [instance])
    return found


def _subjects(*statements: Formula) -> list[Formula]:
    return list(dict.fromkeys(p for each in statements for p in exposed(each) if p.op in ("call", "sym", *CALCULUS)))


def _triggered(given: Given, quantified: Formula, subjects: list[Formula]) -> list[Formula]:
    """Values of the bound symbol at which a call or an integral in the body is one of the subjects.

    Failing that, they are the symbols that meet what the body asks of it.
    """
    body, name = quantified.body, quantified.variable.value
    inner = {part.variable.value for part in body.walk() if part.op in QUANTIFIERS}
    patterns = {
        p: 0 for p in body.walk() if p.op in ("call", *CALCULUS) and name in p.symbols and not p.symbols & inner
    }
    values = [value for pattern in patterns for subject in subjects for value in matches(pattern, subject, name)]
    for call in (part for part in body.walk() if is_entry(part) and part.symbols & inner):  # as in y[i, j] > 0
        alike = (each for each in subjects if each.op == "call" and each.value == call.value)
        pairs = (pair for each in alike for pair in zip(call.args, each.args, strict=False))
        values += [value for place, value in pairs if place == quantified.variable]
    nested = bool(inner) or (quantified.op == "ForAll" and quantified not in given)  # guesses would multiply
    if values or any(nested or pattern.op == "call" for pattern in patterns):
        return values
    while body.op == "ForAll":
        body = body.body
    guards = conjuncts(body.args[0]) if body.op == "Implies" else []
    guard = all_of(each for each in guards if name in each.symbols and not each.symbols & inner)
    symbols = [each for each in subjects if each.op == "sym" and each.value not in quantified.symbols]
    if not patterns:
        symbols += map(sym, symbols_in(quantified))
    bounds = arithmetic_of(tuple(each for each in given if is_explicit(each)))
    return list(islice((each for each in symbols if bounds.holds(guard.subs({name: each}))), MAX_SYMBOLS))


def to_prove(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    if claim.op == "ForAll":
        yield partial(search.by, given, rules.for_all, claim)
        return
    values = [*_triggered(given, claim, _subjects(*given)), num(0), num(1), *map(sym, symbols_in(claim))]
    u, arithmetic = fresh(claim.variable.value, [claim, *given]), arithmetic_of(given)
    gaps = gaps_in(part for part in exposed(body_at(claim, u)) if u.value in part.symbols)
    for edge in zeros_of(arithmetic, gaps, u.value):
        values += [edge, edge + 1, edge - 1, edge / 2]
    yield from roots.attempts(search, given, claim)
    for value in dict.fromkeys(values):
        if plausible(given, body_at(claim, value)):
            yield partial(search.by, given, rules.example, claim, value)
