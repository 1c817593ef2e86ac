"""What the kernel established, worded so that it is true as docs/formulas.md reads it.

A reader gives a value to more terms than the kernel does: to what is infinite, and to the limit of a sequence. That
never makes a true statement false, except through a test such as `Defined` or a comparison with oo. A reader also
assumes more: that the end of a sum is an integer, and that an assumption holds at every index.
"""

from dataclasses import replace
from functools import partial

from pointnull_sym.formula.conditions import (
    REAL_ONLY,
    against_infinity,
    body_at,
    has_infinite_side,
    is_never_undefined,
    may_diverge,
    says_finite,
    with_body,
)
from pointnull_sym.formula.tree import QUANTIFIERS, Formula, all_of, infinity, node, sym
from pointnull_sym.kernel.proofs import Given, Goal, Refutation, extended
from pointnull_sym.language.indices import binds_a_count, free_indices, with_integers
from pointnull_sym.language.limits import of_sequences


def as_proved(goal: Goal) -> Goal:
    """Its assumptions must take in no more points than the kernel's do."""
    wholes = _wholes(goal)
    loose = (each for each in goal.given if not (against_infinity(each) and says_finite(each, goal.given)))
    allow_infinity = any(has_infinite_side(part) for each in loose for part in each.walk())
    given = (_exact(each, wholes, strictly=True, real=allow_infinity) for each in goal.given)
    return Goal(tuple(given), _exact(goal.claim, wholes))


def as_refuted(refutation: Refutation) -> Refutation:
    """Where the claim had no value and a reader might give it one, all that is refuted is that it is `Defined`."""
    (given, claim), wholes = refutation.goal, _wholes(refutation.goal)
    if refutation.undefined and any(map(_may_be_infinite, claim.walk())):
        claim, refutation = node("Defined", claim), replace(refutation, undefined=False)
    goal = Goal(tuple(_exact(each, wholes) for each in given), _exact(claim, wholes))
    return replace(refutation, goal=_with_nothing_implied(goal))


def as_cited(goal: Goal) -> Goal:
    """Whoever accepts it must accept all that the kernel took from it."""
    wholes = _wholes(goal)
    claim = _exact(goal.claim, wholes, strictly=True, real=True)
    return _with_nothing_implied(Goal(tuple(_exact(each, wholes) for each in goal.given), claim))


def _wholes(goal: Goal) -> Given:
    """What a reader takes to be an integer."""
    statements = (*with_integers(goal).given, goal.claim)
    return tuple(part for each in statements for part in each.walk() if part.op == "integer")


def _may_be_infinite(term: Formula) -> bool:
    return may_diverge(term) or term.op == "Inf"


def _exact(formula: Formula, wholes: Given, *, strictly: bool = False, real: bool = False) -> Formula:
    return _finite(_over_the_reals(formula, wholes, strictly), real)


def _finite(formula: Formula, real: bool) -> Formula:
    """If `real`, and inside what is compared with oo, a part that may be infinite counts only where it is real."""
    if formula.op in REAL_ONLY:
        return formula.map(partial(_finite, real=False))
    if against_infinity(formula):
        return formula.map(lambda side: side.map(partial(_finite, real=True)))
    if real and _may_be_infinite(formula):
        inner = formula.map(partial(_finite, real=False))
        return node("Piecewise", inner, node("Defined", inner))
    return formula.map(partial(_finite, real=real))


def _over_the_reals(formula: Formula, wholes: Given, strictly: bool) -> Formula:
    """If `strictly`, and inside a test, a limit that would be read along the integers is taken in 1/n, at 0."""
    formula = formula.map(lambda arg: _over_the_reals(arg, wholes, strictly or is_never_undefined(formula)))
    if formula.op in QUANTIFIERS:
        return _of_every_real(formula)
    if not (strictly and formula.op == "Limit" and infinity(formula.point)):
        return formula
    n = formula.variable
    if node("integer", n) not in wholes and of_sequences(Goal((), formula)).claim == formula:
        return formula
    return node("Limit", body_at(formula, infinity(formula.point) / n), n, 0)


def _of_every_real(quantified: Formula) -> Formula:
    """A reader would take a count to run over the integers, unless told that it need not be one."""
    if not binds_a_count(quantified):
        return quantified
    is_whole = node("integer", quantified.variable)
    return with_body(quantified, node("And", node("Or", is_whole, node("Not", is_whole)), quantified.body))


def _with_nothing_implied(goal: Goal) -> Goal:
    """A reader adds no assumption about a symbol that is bound."""
    implied = set(with_integers(goal).given) - {*goal.given, *extended((), *goal.given)}
    names = {name for each in implied for name in each.symbols}
    names.update(name for each in goal.given for name in free_indices(each, goal))
    if not names:
        return goal
    claim = node("Implies", all_of(goal.given), goal.claim) if goal.given else goal.claim
    for name in sorted(goal.symbols, reverse=True):
        claim = _of_every_real(node("ForAll", claim, sym(name)))
    return Goal((), claim)
