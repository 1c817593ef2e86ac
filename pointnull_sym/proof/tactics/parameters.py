"""Differentiation under the integral: in a claim, and to widen the list of standard integrals."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from pointnull_sym.formula import calculus
from pointnull_sym.formula.conditions import equal, with_body
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import Formula, all_of, conjuncts, infinity, node, num, sym
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Given, Proof, Stuck, extended
from pointnull_sym.kernel.rules.interchange import opened_twice
from pointnull_sym.kernel.rules.ranges import opened
from pointnull_sym.kernel.rules.tabulated import STANDARD
from pointnull_sym.proof.samples import plausible
from pointnull_sym.proof.tactics.attempts import Attempt, first
from pointnull_sym.proof.tactics.lemmas import rewritten
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.search import Z3_WORK, Search
from pointnull_sym.proof.tactics.terms import exposed, factors_where, gaps_in, slope
from pointnull_sym.proof.tactics.writing import as_formula

_BETWEEN = tuple(conjuncts(template("-r < d < r")))
_EXPONENTIAL_BOUND = template("exp(d*T) <= exp(r*Abs(T))")


def under_integral(search: Search, given: Given, derivative: Formula) -> Proof:
    """The theorem that the derivative of an integral is the integral of the derivative."""
    return first(_ways(search.but(effort=0), given, derivative))


def _ways(search: Search, given: Given, derivative: Formula) -> Iterator[Attempt]:
    integral, point = derivative.body, derivative.point
    radius = _radius(given, point)
    body, u, t, inside = opened_twice(given, derivative)
    within = extended(given, *inside, point - radius < t, t < point + radius)
    arithmetic = arithmetic_of(within)
    change = slope(arithmetic, arithmetic.normal(body), t)

    def in_place(term: Formula) -> Formula:
        return term.subs({t.value: point, u.value: integral.variable})

    def by_domination(bound: Formula, *ready: Proof) -> Proof:
        exists = search.by(given, rules.converges, with_body(integral, bound), (False, False))
        return search.by(given, rules.leibniz, derivative, rate, (radius, bound), ready=[exists, *ready])

    rate = in_place(as_formula(change))
    at_ends = (node("Defined", rate.subs({integral.variable.value: end})) for end in integral.ends)
    if not any(map(infinity, integral.ends)) and all(map(arithmetic_of(given).holds, at_ends)):
        yield partial(search.by, given, rules.leibniz, derivative, rate, None)
    if change.is_zero:
        return
    statistic = as_formula(slope(arithmetic, change, t) / change)
    if t.value not in statistic.symbols:  # the integrand's slope is exponential in t, so its extremes bound it
        general = search.by(_BETWEEN, rules.arithmetic, _EXPONENTIAL_BOUND, 500 * Z3_WORK)
        lemma = search.instance(within, general, {"d": t - point, "r": radius, "T": statistic}, {})
        bound = node("Abs", as_formula(change).subs({t.value: point})) * lemma.claim.args[1]
        dominated = search.algebra(within, node("Abs", calculus.derivative(body, t.value)) <= bound, [lemma])
        yield partial(by_domination, in_place(bound), dominated)
        return
    # Else each factor that depends on t may be bounded, as a sine is, or greatest at one end of the neighbourhood.
    steady = factors_where(change, lambda factor, _: t.value not in factor.symbols) * change.factors[0]
    ends = [node("Abs", as_formula(change).subs({t.value: end})) for end in (point - radius, point + radius)]
    for bound in (node("Abs", as_formula(steady)), ends[0] + ends[1]):
        if plausible(within, node("Abs", as_formula(change)) <= bound):
            yield partial(by_domination, in_place(bound))


def _radius(given: Given, point: Formula) -> Formula:
    """Half the way from a symbol to the nearest place where an assumption that is linear in it would fail."""
    arithmetic, margins = arithmetic_of(given), []
    for margin in gaps_in(each for each in given if each.op in ("<", ">") and point.op == "sym"):
        with suppress(Stuck):
            gap = arithmetic.normal(margin)
            rate = slope(arithmetic, gap, point)
            if point.value not in rate.symbols and arithmetic.shows(rate, "!="):
                margins.append(arithmetic.size(gap / rate))
    if not margins:
        return num(Fraction(1, 2))
    margins = list(dict.fromkeys(margins))
    return as_formula(
        sum((margin**-1 for margin in margins), arithmetic.ratio(0)) ** -1 / 2
    )  # below each, with no corner


def differentiated(search: Search, name: str, parameters: tuple[str, ...], signs: Given) -> Proof:
    """A standard integral, differentiated in each of some parameters, for all values that meet its condition."""
    formula, condition = map(template, STANDARD[name])
    given = extended((), condition, *signs)
    theorem = search.by(given, rules.standard, name, {each: sym(each) for each in sorted(formula.symbols)})
    for parameter in parameters:
        theorem = _once(search.but(effort=0), given, theorem, sym(parameter))
    return theorem


def _once(search: Search, given: Given, theorem: Proof, parameter: Formula) -> Proof:
    integral, closed = theorem.claim.args
    derivative = node("Derivative", integral, parameter, parameter)
    region = all_of(each for each in given if parameter.value in each.symbols)
    _, u, _ = opened(given, derivative, closed, region)
    nearby = search.instance(extended(given, region.subs({parameter.value: u})), theorem, {parameter.value: u}, {})
    same = search.by(given, rules.same_nearby, derivative, closed, region, ready=[nearby])
    of_closed = search.by(given, rules.differentiate, same.claim.args[1])
    exists = search.algebra(given, node("Defined", integral), [theorem])
    exchanged = under_integral(search, extended(given, exists.claim), derivative)
    exchanged = search.by(given, rules.lemmas, exchanged.claim, [exists.claim], ready=[exists, exchanged])
    value = as_formula(arithmetic_of(given).normal(of_closed.claim.args[1]))
    return search.algebra(given, equal(exchanged.claim.args[1], value), [same, of_closed, exchanged])


def in_claim(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    """Put the integral of the derivative in place of the derivative of an integral."""

    for part in exposed(claim):
        if part.op == "Derivative" and part.body.op == "Integral":
            yield partial(rewritten, search, given, claim, partial(under_integral, search, given, part))
            return
