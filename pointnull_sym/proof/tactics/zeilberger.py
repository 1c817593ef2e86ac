"""Sums up to n whose terms depend on n, where Zeilberger's algorithm finds the ratio of one sum to the next."""

from pointnull_sym.formula.conditions import body_at, equal, with_ends
from pointnull_sym.formula.tidying import neat
from pointnull_sym.formula.tree import Formula, fresh, node, num
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.arithmetic import Arithmetic
from pointnull_sym.kernel.proofs import Given, Proof, Stuck, extended
from pointnull_sym.proof.tactics.hypergeometric import certificate, shifted
from pointnull_sym.proof.tactics.lemmas import Lemmas
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import polynomial
from pointnull_sym.proof.tactics.writing import as_formula

_NO_RECURRENCE = "the sums have no rational ratio"


def by_recurrence(search: Search, given: Given, total: Formula) -> Proof:
    """The closed form is the product of the ratios, and it is proved by induction from the sum of one term."""
    n, low, k = total.high, total.low, total.variable
    if n.op != "sym" or n.value not in total.body.symbols - {k.value} or low.symbols:
        raise Stuck(_NO_RECURRENCE)
    search, m = search.but(effort=0), fresh(n.value, [total, *given])
    before, after = total.subs({n.value: m}), total.subs({n.value: m + 1})
    stepping = extended(given, node("integer", m), low <= m, m + 1 <= n)
    u = fresh(k.value, [total, m, *given])
    ratio, multiplier = _recurrence(extended(stepping, node("integer", u), low <= u, u <= m), before, after, u)
    first_term = arithmetic_of(given).normal(body_at(total, low).subs({n.value: low}))
    value = as_formula(
        arithmetic_of(given).normal(as_formula(first_term) * product_of(arithmetic_of(stepping), ratio, m, low, n))
    )
    claim = equal(total, value)
    start = claim.subs({n.value: low})
    base = search.algebra(given, start, [search.by(given, rules.terms, start.args[0], 1)])

    assumed = extended(stepping, claim.subs({n.value: m}))
    lemmas = Lemmas(search, assumed)

    differences = node("Sum", after.body - ratio * body_at(before, after.variable), after.variable, low, m)
    lemmas.apply(rules.telescope, differences, multiplier.subs({u.value: after.variable}) * after.body)
    parts = [(num(1), differences.body), (ratio, body_at(before, after.variable))]
    lemmas.apply(rules.linearity, with_ends(after, low, m), parts)
    lemmas.apply(rules.terms, with_ends(after, m + 1, m + 1), 1)
    lemmas.apply(rules.split, after, m + 1)
    step = lemmas.algebra(claim.subs({n.value: m + 1}))
    return search.by(given, rules.induction, claim, n, low, n, ready=[base, step])


def _recurrence(inside: Given, before: Formula, after: Formula, k: Formula) -> tuple[Formula, Formula]:
    """r and R such that, for the terms F before and G after, G - r*F is the difference of R*G in k."""
    arithmetic = arithmetic_of(inside)
    term = arithmetic.normal(body_at(after, k))
    quotient = arithmetic.normal(body_at(before, k)) / term
    top, bottom = arithmetic.ratio(quotient.top), arithmetic.ratio(quotient.bottom)
    ratio = arithmetic.normal(body_at(after, k + 1)) / term * bottom / shifted(arithmetic, bottom, k, 1)
    multiplier, weights = certificate(arithmetic, ratio, bottom, [top], k)
    if not weights:
        raise Stuck(_NO_RECURRENCE)
    return as_formula(weights[0]), as_formula(multiplier / bottom)


def product_of(arithmetic: Arithmetic, ratio: Formula, m: Formula, low: Formula, n: Formula) -> Formula:
    """Of a ratio of linear factors in m, from low to n - 1."""
    constant, factors = arithmetic.normal(ratio), []
    for factor, power in constant.factors[1]:
        line = polynomial(factor, arithmetic.normal(m))
        if line is None or len(line) > 2:
            raise Stuck(_NO_RECURRENCE)
        if len(line) == 2:
            offset = line[0] / line[1]
            sign = arithmetic.sign(factor / line[1])
            constant /= (factor / line[1] * sign) ** power
            if sign > 0:
                rising = node("gamma", n + offset.formula()) / node("gamma", low + offset.formula())
            else:
                rising = node("gamma", 1 - low - offset.formula()) / node("gamma", 1 - n - offset.formula())
            factors.append(rising**power)
    return node("mul", as_formula(constant) ** neat(n - low), *factors)
