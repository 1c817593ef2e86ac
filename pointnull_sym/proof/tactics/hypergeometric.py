"""Partial sums by undetermined coefficients: Gosper's algorithm, and a guess from the term's own functions."""

from math import prod
from typing import NamedTuple

from pointnull_sym.formula.tree import Formula, node, num
from pointnull_sym.kernel.arithmetic import Arithmetic
from pointnull_sym.kernel.proofs import Stuck
from pointnull_sym.kernel.ratios import Ratio
from pointnull_sym.proof.tactics.linear import Weights, combination, is_fixed, moving, weighted
from pointnull_sym.proof.tactics.terms import polynomial
from pointnull_sym.proof.tactics.writing import as_formula

MAX_DEGREE = 12
_NOT_HYPERGEOMETRIC = "the ratio of the terms is not rational"


def shifted(arithmetic: Arithmetic, value: Ratio, k: Formula, by: int) -> Ratio:
    return arithmetic.normal(value.formula().subs({k.value: k + by}))


class GosperForm(NamedTuple):
    """A ratio of terms as a(k)/b(k) * c(k + 1)/c(k), in polynomials, where no a(k) shares a factor with a b(k + j)."""

    a: Ratio
    b: Ratio
    c: Ratio


def gosper_form(arithmetic: Arithmetic, ratio: Ratio, k: Formula) -> GosperForm:
    if any(atom.formula != k for atom in moving(ratio, k)):
        raise Stuck(_NOT_HYPERGEOMETRIC)
    index, one = arithmetic.normal(k), arithmetic.ratio(1)
    factors = [(factor, power) for factor, power in ratio.factors[1] if not is_fixed(k, factor)]
    above = [factor for factor, power in factors for _ in range(power)]
    b, c = one, one
    for factor in (factor for factor, power in factors for _ in range(-power)):
        for other in above:
            if steps := _steps_between(factor, other, index):
                above.remove(other)
                c *= prod((shifted(arithmetic, factor, k, j) for j in range(steps)), start=one)
                break
        else:
            b *= factor
    a = ratio * b * c / shifted(arithmetic, c, k, 1)
    if polynomial(a, index) is None:
        raise Stuck(_NOT_HYPERGEOMETRIC)
    return GosperForm(a, b, c)


def _steps_between(one: Ratio, other: Ratio, index: Ratio) -> int:
    """The j > 0 for which one(k + j) may be a multiple of other(k), or else 0."""
    first, second = polynomial(one, index) or [], polynomial(other, index) or []
    if len(first) != len(second):
        return 0
    steps = ((second[-2] / second[-1] - first[-2] / first[-1]) / (len(first) - 1)).constant
    return int(steps) if steps is not None and steps in range(1, MAX_DEGREE) else 0


def certificate(
    arithmetic: Arithmetic, ratio: Ratio, weight: Ratio, remainders: list[Ratio], k: Formula
) -> tuple[Ratio, Weights]:
    """For terms h with a given ratio: R and weights such that weight*h is the difference of R*h plus a combination of
    the remainders times h. The weight and the remainders are polynomials, and no remainder is used if none is needed.
    """
    index, (a, b, c) = arithmetic.normal(k), gosper_form(arithmetic, ratio, k)
    before = shifted(arithmetic, b, k, -1)
    degree = max(len(polynomial(each * c, index) or ()) for each in (weight, *remainders))
    if degree > MAX_DEGREE:
        raise Stuck("the degree is too high")
    powers = [index**j for j in range(degree + 1)]
    differences = [a * (index + 1) ** j - before * power for j, power in enumerate(powers)]
    weights = combination(arithmetic, weight * c, [*differences, *(each * c for each in remainders)], k)
    of_remainders = {at - len(powers): each for at, each in weights.items() if at >= len(powers)}
    return before * weighted(arithmetic, weights, powers) / c, of_remainders


def partial_sum(arithmetic: Arithmetic, term: Ratio, k: Formula) -> Formula:
    """A function whose differences are the terms, made of the functions and the denominators in them."""
    index = arithmetic.normal(k)
    functions = [atom.value for atom in moving(term, k) if atom.formula != k]
    for wave, other in (("cos", "sin"), ("sin", "cos")):
        angles = [atom.args[0].formula() for atom in moving(term, k) if atom.kind == wave]
        functions += [arithmetic.normal(node(other, angle)) for angle in angles]
    guesses = [index, *(each * index**j for each in dict.fromkeys(functions) for j in (0, 1, -1))]
    guesses += _alternating(arithmetic, term, k)
    differences = [shifted(arithmetic, guess, k, 1) - guess for guess in guesses]
    return as_formula(weighted(arithmetic, combination(arithmetic, term, differences, k), guesses))


def _alternating(arithmetic: Arithmetic, term: Ratio, k: Formula) -> list[Ratio]:
    """For each simple pole of terms that alternate, a function whose differences are (-1)**k/(k + a)."""
    if not any(atom.kind == "pow" and atom.args[0].constant == -1 for atom in moving(term, k)):
        return []
    lines = [polynomial(factor, arithmetic.normal(k)) for factor, power in term.factors[1] if power == -1]
    places = [k + (line[0] / line[1]).formula() for line in lines if line and len(line) == 2]
    halves = (node("digamma", each / 2) - node("digamma", (each + 1) / 2) for each in places)
    return [arithmetic.normal(num(-1) ** k * each) for each in halves]
