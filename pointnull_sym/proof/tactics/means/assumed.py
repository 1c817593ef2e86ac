"""What follows of a mean under any law from the assumptions: its value, or that it exists."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from pointnull_sym.formula.conditions import body_at, canonical
from pointnull_sym.formula.operators import ORDERS
from pointnull_sym.formula.tree import Formula, infinity, node, num
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Proof, Stuck
from pointnull_sym.kernel.rules.logic import replaced
from pointnull_sym.proof.tactics.attempts import Attempt
from pointnull_sym.proof.tactics.means.arguments import Argument, instances, known_means
from pointnull_sym.proof.tactics.means.bodies import Body
from pointnull_sym.proof.tactics.means.polynomials import CONSTANT, Monomial, Polynomial, Polynomials, degree, rank
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.terms import calculus_in, coefficients
from pointnull_sym.proof.tactics.writing import as_formula


def _expansions(body: Body, means: list[Formula]) -> dict[Formula, Polynomial]:
    found = {}
    terms = [body_at(each, body.w) for each in means]
    polynomials = Polynomials(body.outside.given, body.w, node("add", body.term, *terms))
    for mean, term in zip(means, terms, strict=True):
        with suppress(Stuck):
            found[mean] = polynomials.of(term)
    return found


def value(body: Body, monomial: Monomial) -> Iterator[Attempt]:
    """From an equation in which it is the highest moment."""
    argument = body.outside.with_instances(body.mean)
    for equation in (each for each in argument.known if each.op == "==" and not any(map(infinity, each.args))):
        means = [each for each in calculus_in(equation) if each.op == "Mean"]
        expansions = _expansions(body, means)
        found = [each for polynomial in expansions.values() for each in polynomial]
        if found and len(expansions) == len(means) and max(found, key=rank) == monomial:
            yield partial(_solved, body, argument.branch(), equation, expansions, monomial)


def _solved(
    body: Body, argument: Argument, equation: Formula, expansions: dict[Formula, Polynomial], monomial: Monomial
) -> Proof:
    gap = equation.args[0] - equation.args[1]
    argument.add(argument.existence(argument.given, body.mean))
    for mean, polynomial in expansions.items():
        if monomial not in polynomial:
            gap = replaced(gap, mean, argument.learn(mean))
        elif canonical(mean) != canonical(body.mean):
            other = Body(body.outside, mean)
            parts = other.polynomials.parts(other.polynomial)
            means = [(argument.closed(factor), other.mean_of(each)) for factor, each in parts.parts]
            own = canonical(body.mean)
            terms = [factor * (each if canonical(each) == own else argument.learn(each)) for factor, each in means]
            other.linear(argument, parts)
            gap = replaced(gap, mean, node("add", argument.closed(parts.constant), *terms))
    arithmetic = arithmetic_of(argument.known)
    line = coefficients(arithmetic.normal(gap), arithmetic.normal(body.mean).atoms[0])
    if len(line) != 2 or not arithmetic.shows(line[1], "!="):
        raise Stuck("the equation does not give it")
    return argument.equation(body.mean, as_formula(-line[0] / line[1]))


def existence(body: Body) -> Iterator[Attempt]:
    """By domination."""
    argument, claim = body.outside.with_instances(body.mean), node("Defined", body.mean)
    if arithmetic_of(argument.known).holds(claim):
        yield partial(argument.concluded, claim)

    def dominated(constant: Formula, parts: list[tuple[Formula, Formula]], *, seek: bool = False) -> Proof:
        branch = argument.branch()
        for _, each in parts if seek else ():
            branch.add(branch.existence(branch.given, body.mean_of(each)))
        hints = [(factor, body.bound(each)) for factor, each in parts]
        branch.by(rules.dominated, body.mean, constant, hints, prover=branch.as_numbers)
        return branch.concluded(claim)

    one, polynomial = num(1), body.polynomial
    if len(polynomial) != 1 or CONSTANT in polynomial or next(iter(polynomial.values())).constant != 1:
        if all(factor.is_statement for monomial in polynomial for factor, _ in monomial):
            yield partial(dominated, node("add", *(node("Abs", as_formula(each)) for each in polynomial.values())), [])
        else:
            constant, parts = body.polynomials.parts(polynomial)
            sized = [(node("Abs", factor), each) for factor, each in parts]
            yield partial(dominated, node("Abs", constant), sized, seek=True)
        return
    (whole,) = polynomial
    monomial = frozenset(each for each in whole if not _is_bounded(*each))
    if not monomial:
        yield partial(dominated, one, [])
        return
    names = _variables(body.term)
    known = [each for each in known_means(argument.known) if _variables(each) & names]
    expansions = _expansions(body, known)
    for mean, other in expansions.items():
        if (bound := _bound_from(monomial, other)) is not None:
            yield partial(dominated, bound, [(bound, body_at(mean, body.w))])
    if whole != monomial:
        yield partial(dominated, num(0), [(one, body.polynomials.written(monomial))], seek=True)
    for factor, power in monomial if len(monomial) == 1 else ():
        if factor.op == "Abs" and power == 1:
            yield partial(dominated, num(0), [(one, factor.args[0])], seek=True)
        elif factor.op == "Mean" and power == 2:
            yield partial(_by_variance, body, argument.branch(), factor)
    if len(monomial) > 1 and len(body.polynomials.groups(monomial)) == 1:
        first, *rest = sorted(monomial, key=str)
        squares = [frozenset((each, 2 * power) for each, power in half) for half in ([first], rest)]
        if degree(monomial) <= 4:
            yield partial(dominated, num(0), [(one, body.polynomials.written(each)) for each in squares], seek=True)
    yield partial(dominated, one, [(one, body_at(each, body.w)) for each in known[:4]])
    for bound in _assumed_bounds(body):
        yield partial(dominated, (1 + bound) ** int(degree(monomial)), [])


def _by_variance(body: Body, argument: Argument, inner: Formula) -> Proof:
    """The square of a conditional mean is at most the conditional mean of the square."""
    second = node("Mean", inner.body**2, inner.variable)
    for each in (second, inner):
        argument.add(argument.existence(argument.given, body.mean_of(each)))
    at_outcome = argument.anew(node("Defined", second), node("Defined", inner))
    at_outcome.add_variance(inner, Body(at_outcome, second).w)
    parts = [(num(1), second), (num(0), inner)]
    bound = node("add", 0, *(factor * node("Abs", each) for factor, each in parts))
    premise = at_outcome.concluded(node("Abs", body.term) <= bound)
    argument.by(rules.dominated, body.mean, num(0), [(c, body.bound(each)) for c, each in parts], ready=(premise,))
    return argument.concluded(node("Defined", body.mean))


def _is_bounded(factor: Formula, power: int) -> bool:
    return factor.is_statement or (factor.op in ("sin", "cos", "Phi", "phi", "sign", "tanh") and power > 0)


def _variables(term: Formula) -> set[str]:
    return {part.value for part in term.walk() if part.op in ("call", "Draw") and part.value.endswith("}")}


def _bound_from(monomial: Monomial, polynomial: Polynomial) -> Formula | None:
    """A c for which the monomial is at most c*(1 + Abs(polynomial)), if both are in the same one quantity."""
    if polynomial.keys() == {monomial} and polynomial[monomial].constant == 1:
        return num(1)
    random = [each for each in polynomial if each != CONSTANT]
    bases = {factor.args[0] if factor.op == "Abs" else factor for each in (monomial, *random) for factor, _ in each}
    if len(bases) != 1 or not random or any(power < 0 for each in (monomial, *random) for _, power in each):
        return None
    top = max(random, key=degree)
    if degree(top) < degree(monomial):
        return None
    lead = polynomial[top]
    if len(polynomial) == 1 and lead.constant == 1:
        return num(1)
    sizes = [node("Abs", as_formula(each / lead)) for each in polynomial.values()]
    return (2 * node("add", *sizes)) ** int(degree(top)) + 2 / node("Abs", as_formula(lead))


def _assumed_bounds(body: Body) -> Iterator[Formula]:
    """The sizes of the constants with which assumptions compare the variables."""
    found = [each.claim for each in instances(body.outside.search, body.outside.given, body.term)]
    sides = [side for each in found if each.op in ORDERS for side in each.args]
    if constants := [node("Abs", each) for each in sides if body.w.value not in each.symbols]:
        yield node("add", *constants)
