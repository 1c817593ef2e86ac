"""The rules that use what a draw's law is."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, pairwise, product
from math import prod
from typing import Annotated

from pointnull_sym.formula.additive import Summand, law_of_square, law_of_total
from pointnull_sym.formula.calculus import rational
from pointnull_sym.formula.conditions import against_infinity, between, body_at, equal, is_never_undefined, term_by_term
from pointnull_sym.formula.data import is_finite_run
from pointnull_sym.formula.densities import cdf
from pointnull_sym.formula.densities import density as inner_density
from pointnull_sym.formula.distributions import FAMILIES
from pointnull_sym.formula.draws import (
    UNIFORM,
    draw,
    in_support,
    indicator,
    indices_of,
    is_discrete,
    law_in,
    outcome_of,
    support,
)
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import FALSE, TRUE, Formula, all_of, fresh, infinity, node, num
from pointnull_sym.kernel.premises import End, Expression, Premises, Variable, check
from pointnull_sym.kernel.rules.logic import replaced
from pointnull_sym.kernel.rules.means import Parts, coordinates, need_independent
from pointnull_sym.kernel.rules.ranges import need_order, opened

MAX_ORDER, MAX_CELLS, MAX_TERMS = 16, 512, 10
Order = Annotated[int, range(1, MAX_ORDER + 1)]

# E(X**(k + 1)), in terms of m = E(X**k) and l = E(X**(k - 1)), and the condition under which it exists.
MOMENTS = {
    "Normal": ("mean*m + k*sd**2*l", "True"),
    "Laplace": ("loc**(k + 1) + k*(k + 1)*scale**2*l", "True"),
    "StudentT": ("(loc*(df - 2*k - 1)*m + k*(df*scale**2 + loc**2)*l)/(df - k - 1)", "df > k + 1"),
    "Uniform": ("(b**(k + 2) - a**(k + 2))/((k + 2)*(b - a))", "True"),
    "Beta": ("m*(a + k)/(a + b + k)", "True"),
    "Gamma": ("m*(shape + k)/rate", "True"),
    "Exponential": ("m*(k + 1)/rate", "True"),
    "ChiSquared": ("m*(df + 2*k)", "True"),
    "InverseGamma": ("m*scale/(shape - k - 1)", "shape > k + 1"),
    "NoncentralChiSquared": ("(df + ncp + 4*k)*m - 2*k*(df + 2*k - 2)*l", "True"),
    "NoncentralT": ("ncp*sqrt(df/2)*gamma((df - k - 1)/2)/gamma((df - k)/2)*m + k*df/(df - k - 1)*l", "df > k + 1"),
}
# The same for the falling powers X*(X - 1)*...*(X - k) of a count.
FACTORIAL_MOMENTS = {
    "Binomial": ("m*(n - k)*p", "True"),
    "Bernoulli": ("m*(1 - k)*p", "True"),
    "Poisson": ("m*rate", "True"),
    "NegativeBinomial": ("m*(r + k)*(1 - p)/p", "True"),
}


def _need_fixed(need: Premises, drawn: Formula, w: Formula) -> None:
    """It is a draw at w, from a valid law, and neither that law nor its indices are random."""
    check(drawn.op == "Draw" and outcome_of(drawn) == w)
    check(not any(w.value in arg.symbols for arg in drawn.args[1:]), "its law or its index is random")
    need(node("Defined", drawn))


def _as_function(body: Formula, drawn: Formula, x: Formula) -> Formula:
    found = replaced(body, drawn, x)
    check(outcome_of(drawn).value not in found.symbols, "the body is not a function of that draw alone")
    return found


def against_density(body: Formula, law: Formula, x: Formula) -> Formula:
    return node("Sum" if is_discrete(law) else "Integral", body * inner_density(law, x), x, *support(law))


def density(need: Premises, mean: Expression, drawn: Expression, bound: Expression | None) -> Formula:
    """The mean of a function of one draw is its integral or sum against the density, if that converges absolutely.

    It does if the size of the body is at most a `bound`, itself a function of the draw, whose integral or sum exists.
    A finite sum needs none.
    """
    check(mean.op == "Mean")
    _need_fixed(need, drawn, mean.variable)
    law, x = law_in(drawn), fresh("x", [mean.body, drawn, *need.given, drawn if bound is None else bound])
    body = _as_function(mean.body, drawn, x)
    value = against_density(body, law, x)
    need(node("Defined", value))
    if bound is None:
        check(is_finite_run(value), "it may not converge absolutely")
    else:
        upper = _as_function(bound, drawn, x)
        need(node("Abs", body) <= upper, in_support(law, x), node("Defined", body))
        need(node("Defined", against_density(upper, law, x)))
    return equal(mean, value)


def no_mean(need: Premises, mean: Expression, drawn: Expression, low: End, high: End, nowhere: bool) -> Formula:
    """A function of one draw has no mean if, on a range where the density is positive, it is defined `nowhere`; or if
    it is continuous there and its integral against the density does not exist; or if its sum against the mass does not.
    """
    check(mean.op == "Mean")
    _need_fixed(need, drawn, mean.variable)
    law, x = law_in(drawn), fresh("x", [mean.body, drawn, low, high, *need.given])
    body = _as_function(mean.body, drawn, x)
    whole = against_density(body, law, x)
    part = node(whole.op, whole.body, x, low, high)
    need_order(need, low, high, "<", discrete=is_discrete(law))
    inside = [node("integer", x), *between(low, x, high, "<=")] if is_discrete(law) else between(low, x, high)
    need(all_of([in_support(law, x), inner_density(law, x) > 0]), *inside)
    if nowhere:
        need(node("Not", node("Defined", body)), *inside)
    else:
        if not is_discrete(law):
            need(node("Continuous", whole.body, x, x), *inside)
        need(node("Not", node("Defined", part)))
    return node("Not", node("Defined", mean))


def power_of(drawn: Formula, order: int) -> Formula:
    """The power whose mean is listed: for a count, the falling one."""
    if law_in(drawn).value in FACTORIAL_MOMENTS:
        return node("mul", drawn, *(drawn - step for step in range(1, order)))
    return drawn**order if order > 1 else drawn


def moment(need: Premises, drawn: Expression, order: Order) -> Formula:
    """The listed moments. They are trusted, and the tests check each against its density."""
    check(drawn.op == "Draw" and outcome_of(drawn).op == "sym")
    _need_fixed(need, drawn, outcome_of(drawn))
    law = law_in(drawn)
    step, condition = map(template, {**MOMENTS, **FACTORIAL_MOMENTS}[law.value])
    values = dict(zip(FAMILIES[law.value].parameters, law.args, strict=True))
    need(condition.subs({**values, "k": order - 1}))
    before, value = num(0), num(1)
    for k in range(order):
        before, value = value, step.subs({**values, "k": k, "m": value, "l": before})
    return equal(node("Mean", power_of(drawn, order), outcome_of(drawn)), value)


def cumulative(need: Premises, drawn: Expression, point: Expression, strict: bool) -> Formula:
    """The probability that a draw is at most a point is its distribution function there.

    If the law is continuous, so is the probability that it is below the point.
    """
    check(drawn.op == "Draw" and outcome_of(drawn).op == "sym")
    w, law = outcome_of(drawn), law_in(drawn)
    _need_fixed(need, drawn, w)
    check(w.value not in point.symbols, "the point is random")
    check(not (strict and is_discrete(law)), "the point itself may have a positive probability")
    need(node("Defined", point))
    event = drawn < point if strict else drawn <= point
    return equal(node("Mean", indicator(event), w), cdf(law, point))


def squared_error(normal: Formula) -> Formula:
    mean, _ = law_in(normal).args
    return (normal - mean) ** 2


def _summand(factor: Formula, term: Formula, w: Formula) -> Summand:
    """From a draw or its `squared_error`, or from the sum of a sample of those, each of which may have a weight."""
    run: tuple[Formula, ...] = ()
    if term.op == "Sum" and is_finite_run(term):
        body, index, _ = opened((), term, factor, w)
        term, run = body, (index, *term.ends)
        if term.op == "mul" and len(term.args) == 2:
            factor, term = factor * term.args[0], term.args[1]
    is_square = term.op == "pow"
    if is_square:
        square, term = term, next((part for part in term.walk() if part.op == "Draw"), term)
        check(term.op == "Draw" and law_in(term).value == "Normal" and square == squared_error(term))
    check(term.op == "Draw" and outcome_of(term) == w)
    check(not run or run[0] in indices_of(term), "the terms of a sum may be one draw")
    fixed = (factor, *term.args[1:], *run)
    check(not any(w.value in each.symbols for each in fixed), "a factor, a law, an index or a range is random")
    return Summand(factor, law_of_square(law_in(term)) if is_square else law_in(term), run)


def total_law(parts: Parts, w: Formula) -> tuple[Formula, Formula]:
    """The law of a linear combination of independent terms, and the condition under which it is that."""
    summands = [_summand(factor, term, w) for factor, term in parts]
    found = law_of_total(summands)
    check(found is not None)
    assert found is not None
    return found[0], all_of([found[1], *(each.run[1] <= each.run[2] for each in summands if each.run)])


def law_of_sum(need: Premises, mean: Expression, parts: Parts, outer: Expression, z: Variable, label: str) -> Formula:
    """A sum of independent terms may be replaced by one new draw with the same law, which formula/additive.py gives.

    The body is `outer` with the sum in place of z. What else `outer` holds is independent of both the sum and the draw.
    """
    check(mean.op == "Mean" and z != mean.variable)
    w = mean.variable
    law, condition = total_law(parts, w)
    need(condition)
    terms = [term for _, term in parts]
    anywhere = fresh(z.value, [outer, w, *terms, *need.given])  # z may stand in an index, and the sum takes any value
    need_independent(need, [outer.subs({z.value: anywhere}), *terms], w)
    check(all(each.label != label for each in coordinates(outer, w, [outer])), "the new draw is not new")
    total = node("add", *(factor * term for factor, term in parts))
    new_draw = draw(label, w, law)
    # Where each factor is 0 the new law is not valid. Only a test such as Defined(z) could tell, and yet have a value.
    if any(is_never_undefined(part) and z.value in part.symbols for part in outer.walk()):
        need(node("Defined", new_draw))
    old, new = (node("Mean", outer.subs({z.value: each}), w) for each in (total, new_draw))
    body, u, _ = opened(need.given, mean, old)
    need(node("Defined", total.subs({w.value: u})))
    need(equal(body, body_at(old, u)), node("Defined", body_at(old, u)))
    need(node("Defined", new))
    return equal(mean, new)


def written_out(term: Formula, w: Formula) -> Formula:
    """With the terms of each short random sum or product whose ends are numbers.

    One that is compared with oo stays, since that comparison is never undefined and one of its terms may be.
    """
    if w.value not in term.symbols or against_infinity(term):
        return term
    low, high = map(rational, term.ends) if is_finite_run(term) else (None, None)
    if low is None or high is None or low.denominator != 1 or high - low not in range(MAX_TERMS):
        return term.map(lambda arg: written_out(arg, w))
    return term_by_term(term, int(low), int(high), lambda each: written_out(each, w))


def cuts_in(body: Formula, w: Formula) -> dict[Formula, list[Formula]]:
    """For each uniform draw U at w, the terms c of its tests U < c."""
    cuts: dict[Formula, list[Formula]] = {}
    for test in dict.fromkeys(part for part in body.walk() if part.op == "<"):
        drawn, cut = test.args
        if drawn.op == "Draw" and drawn.args[:2] == (w, UNIFORM) and not infinity(cut):
            cuts.setdefault(drawn, []).append(cut)
    return cuts


def in_cell(body: Formula, cuts: dict[Formula, list[Formula]], places: Sequence[int]) -> Formula:
    """The body where each draw lies above so many of its cuts, which are in increasing order."""
    for (drawn, own), place in zip(cuts.items(), places, strict=True):
        body = replaced(body, 0 * drawn, num(0))  # which a substitution adds, to keep a call's domain
        for at, cut in enumerate(own):
            body = replaced(body, drawn < cut, FALSE if at < place else TRUE)
    return body


def finite_law(need: Premises, mean: Expression) -> Formula:
    """If a body depends on the outcome only by comparing independent uniform draws with numbers, then it is constant on
    finitely many boxes, and its mean is the sum of those constants times the volumes of the boxes.
    """
    check(mean.op == "Mean")
    w = mean.variable
    body = written_out(mean.body, w)
    cuts = cuts_in(body, w)
    levels: list[list[Fraction]] = []
    for drawn, own in cuts.items():
        numbers = {cut: number for cut in own if (number := rational(cut)) is not None}
        check(len(numbers) == len(own))
        check(all(0 <= number <= 1 for number in numbers.values()), "a cut is not between 0 and 1")
        _need_fixed(need, drawn, w)
        own.sort(key=numbers.__getitem__)
        levels.append([Fraction(0), *sorted(numbers.values()), Fraction(1)])
    check(prod(len(each) - 1 for each in levels) <= MAX_CELLS)
    for pair in combinations(cuts, 2):
        need_independent(need, pair, w)
    terms = []
    for cell in product(*(enumerate(pairwise(each)) for each in levels)):
        if volume := prod(high - low for _, (low, high) in cell):
            terms.append(num(volume) * in_cell(body, cuts, [place for place, _ in cell]))
    value = node("add", *terms)
    check(w.value not in value.symbols, "the body depends on the outcome in another way")
    need(node("Defined", value))
    return equal(mean, value)
