"""Means of means: averaging over some variables first, and the other way round."""

from collections.abc import Iterator
from functools import partial

from pointnull_sym.formula.conditions import body_at, equal
from pointnull_sym.formula.draws import draws_at
from pointnull_sym.formula.tree import BINDERS, Formula, node, num
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Proof
from pointnull_sym.kernel.rules.logic import replaced
from pointnull_sym.kernel.rules.means import iterated
from pointnull_sym.proof.tactics.attempts import Attempt, first
from pointnull_sym.proof.tactics.lemmas import assuming
from pointnull_sym.proof.tactics.means.arguments import positive_likelihoods
from pointnull_sym.proof.tactics.means.bodies import Body
from pointnull_sym.proof.tactics.means.polynomials import Monomial, Parts, Polynomials, size_bounds
from pointnull_sym.proof.tactics.terms import calculus_in


def with_inner_values(body: Body, kind: str) -> Proof:
    """By the closed forms of the means, or of the derivatives, inside it."""
    at_outcome, term = body.outside.anew(), body.term
    for inner in reversed([each for each in calculus_in(term) if each.op == kind]):
        term = replaced(term, inner, at_outcome.value(inner))
    return body.as_that_of(at_outcome.tidied(term) if kind == "Mean" else term, at_outcome)


def last_variables(body: Body) -> list[str]:
    """The labels of the draws on which nothing else in the body depends."""
    earlier = set()
    for part in body.term.walk():
        others = part.args[1:] if part.op == "Draw" else part.ends if part.op in BINDERS else ()
        earlier |= {drawn.value for each in others for drawn, _ in draws_at(each, body.w)}
    return list(dict.fromkeys(each.value for each in reversed(body.draws) if each.value not in earlier))


def one_level_at_a_time(body: Body) -> Iterator[Attempt]:
    labels, last = {each.value for each in body.draws}, last_variables(body)
    if len(last) < len(labels):
        yield partial(_averaging_first, body, last)
    for name in last if len(last) > 1 else ():
        yield partial(_averaging_first, body, [name])


def _averaging_first(body: Body, labels: list[str]) -> Proof:
    argument = body.outside.anew()
    value = argument.value(iterated(body.mean, labels))

    signs = positive_likelihoods(argument.search, argument.given, body.term)
    prover = partial(argument.with_signs, signs) if signs else None

    def bounded_by(bound: Formula | None) -> Proof:
        branch = argument.branch()
        if bound is not None and bound != body.term:
            branch.value(iterated(node("Mean", body.bound(bound), body.mean.variable), labels))
        branch.by(rules.tower, body.mean, labels, None if bound is None else body.bound(bound), prover=prover)
        return branch.equation(body.mean, value)

    known = assuming(body.outside.given, signs)
    polynomials = Polynomials(known, body.w, body.term) if signs else body.polynomials
    bounds = [*size_bounds(polynomials, body.term), node("Abs", body.term), None]
    return first(partial(bounded_by, each) for each in bounds)


def _averaged_in(inner: Formula) -> list[str]:
    return list(dict.fromkeys(each.value for each, _ in draws_at(inner.body, inner.variable)))


def is_needed_outside(body: Body, inner: Formula) -> bool:
    """Whether the rest of the body holds a variable that an inner mean is over."""
    return any(each.value in _averaged_in(inner) for each in body.draws)


def given_what_is_known(body: Body, monomial: Monomial, inner: Formula) -> Proof:
    """E(f(X)*g) is E(f(X)*E(g | X)), where X is what an inner mean is conditional on."""
    labels, w, written = _averaged_in(inner), body.w, body.polynomials.written
    moving = frozenset(item for item in monomial if any(each.value in labels for each, _ in draws_at(item[0], w)))
    known, averaged = written(monomial - moving), iterated(body.mean_of(written(moving)), labels).body
    term, argument = node("mul", known, averaged), body.outside.anew()
    value = argument.learn(body.mean_of(term))
    argument.add(argument.existence(argument.given, body.mean))
    twice = argument.by(rules.tower, body.mean, labels, None).args[1]
    whole, at_outcome = body_at(twice, w), body.outside.anew(node("Defined", term))
    at_outcome.by(rules.mean_linearity, whole, num(0), [(known, body_at(averaged, whole.variable))])
    same = at_outcome.concluded(equal(whole, node("add", 0, 1 * term)))
    Body(body.outside, twice).linear(argument, Parts(num(0), [(num(1), term)]), same)
    return argument.equation(body.mean, value)


def in_one_step(body: Body, monomial: Monomial, inner: Formula) -> Proof:
    """E(f(X)*E(g | X)) is E(f(X)*g), if that exists."""
    w, labels = body.w, _averaged_in(inner)
    rest = body.polynomials.written(monomial - {(inner, 1)})
    whole = body.mean_of(body_at(inner, w) if len(monomial) == 1 else node("mul", rest, body_at(inner, w)))
    argument = body.outside.anew()
    value = argument.learn(whole)
    twice = argument.by(rules.tower, whole, labels, None).args[1]
    if len(monomial) > 1:
        argument.add(body.outside.existence(body.outside.given, body.mean))
        at_outcome = body.outside.anew(node("Defined", body.term))
        at_outcome.by(rules.mean_linearity, twice.body, num(0), [(rest, body_at(inner, twice.body.variable))])
        same = at_outcome.concluded(equal(twice.body, node("add", 0, 1 * body.term)))
        Body(body.outside, twice).linear(argument, Parts(num(0), [(num(1), body.term)]), same)
    return argument.equation(body.mean, value)
