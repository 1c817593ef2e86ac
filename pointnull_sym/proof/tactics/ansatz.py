"""Antiderivatives by undetermined coefficients, after Risch and Norman. The kernel checks each one.

The guess is a polynomial in the integrand's own functions over its own denominator, plus logarithms and arctangents.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from math import prod

from pointnull_sym.formula.tree import Formula, node
from pointnull_sym.kernel.arithmetic import Arithmetic
from pointnull_sym.kernel.proofs import Stuck
from pointnull_sym.kernel.ratios import Atom, Ratio
from pointnull_sym.proof.tactics.linear import Weights, combination, is_fixed, moving, weighted
from pointnull_sym.proof.tactics.terms import factors_where, polynomial, slope
from pointnull_sym.proof.tactics.writing import as_formula

MAX_FUNCTIONS = 6
MAX_UNKNOWNS = 200
_TOO_LARGE = "the integrand has too many parts"


def antiderivative(arithmetic: Arithmetic, value: Ratio, x: Formula) -> Formula:
    functions = _generators(arithmetic, value, x)
    guesses = _quotients(arithmetic, value, functions, x)
    others = list(dict(_transcendental(arithmetic, value, functions, x)).items())
    slopes = [slope(arithmetic, guess, x) for guess in guesses] + [rate for _, rate in others]
    weights = combination(arithmetic, value, slopes, x)
    parts = [as_formula(weights[at]) * term for at, (term, _) in enumerate(others, len(guesses)) if at in weights]
    return node("add", as_formula(weighted(arithmetic, weights, guesses)), *parts)


def reduction(arithmetic: Arithmetic, value: Ratio, models: Sequence[Ratio], x: Formula) -> tuple[Weights, Ratio]:
    """The weights of some models, and a function whose derivative makes up the rest of the value."""
    with suppress(Stuck):
        return combination(arithmetic, value, models, x), arithmetic.ratio(0)
    guesses = _quotients(arithmetic, value, _generators(arithmetic, value, x), x)
    weights = combination(arithmetic, value, [*models, *(slope(arithmetic, guess, x) for guess in guesses)], x)
    of_models = {place: weight for place, weight in weights.items() if place < len(models)}
    return of_models, weighted(arithmetic, weights, guesses, len(models))


def _generators(arithmetic: Arithmetic, value: Ratio, x: Formula) -> list[Atom]:
    """The symbol, the functions in the value, and those in their derivatives."""
    found = {atom.place: atom for atom in (*arithmetic.normal(x).atoms, *moving(value, x))}
    waiting = list(found.values())
    while waiting:
        for atom in moving(slope(arithmetic, waiting.pop().value, x), x):
            if atom.place not in found:
                found[atom.place] = atom
                waiting.append(atom)
        if len(found) > MAX_FUNCTIONS:
            raise Stuck(_TOO_LARGE)
    return list(found.values())


def _quotients(arithmetic: Arithmetic, value: Ratio, functions: list[Atom], x: Formula) -> list[Ratio]:
    """Each monomial that the antiderivative's numerator may hold, over the value's denominator."""
    bottom = factors_where(value, lambda factor, power: power < 0 and not is_fixed(x, factor)) ** -1
    above, below = value.top.degrees(), bottom.top.degrees()
    degree = {atom.place: int(max(above[atom.place], below[atom.place], 0)) for atom in functions}
    highest = []
    for atom in functions:
        if atom.kind == "sin":  # its square is written with the cosine
            highest.append(1)
        elif atom.kind == "exp":
            highest.append(max(degree[atom.place], 1))
        elif atom.place in arithmetic.origins and isinstance(atom.kind, tuple):
            highest.append(atom.kind[1] - 1)
        else:
            highest.append(degree[atom.place] + 1)
    if prod(each + 1 for each in highest) > MAX_UNKNOWNS:
        raise Stuck(_TOO_LARGE)
    powers = [[atom.value**k for k in range(most + 1)] for atom, most in zip(functions, highest, strict=True)]
    return [prod(monomial, start=bottom**-1) for monomial in product(*powers)]


def _transcendental(
    arithmetic: Arithmetic, value: Ratio, functions: list[Atom], x: Formula
) -> Iterator[tuple[Formula, Ratio]]:
    """The logarithms, arctangents and the like that the denominators call for, each with its derivative."""
    sources = [value, *(slope(arithmetic, atom.value, x) for atom in functions)]
    poles = [factor for each in sources for factor, k in each.factors[1] if k < 0 and not is_fixed(x, factor)]
    arguments = [*poles, *(atom.args[0] for atom in functions if atom.kind == "log")]
    if poles:
        arguments += [atom.value + 1 for atom in functions if atom.kind in ("sin", "cos")]
    for argument in dict.fromkeys(arguments):
        yield node("log", argument.formula()), slope(arithmetic, argument, x) / argument
    for pole, atom in product(dict.fromkeys(poles), functions):
        with suppress(Stuck):
            yield _arctangent(arithmetic, pole, atom.value, x)
    yield from _exponential_integrals(arithmetic, value, list(dict.fromkeys(poles)), x)
    with suppress(Stuck):
        yield _of_inverse_root(arithmetic, value, x)


def _exponential_integrals(
    arithmetic: Arithmetic, value: Ratio, poles: list[Ratio], x: Formula
) -> Iterator[tuple[Formula, Ratio]]:
    """Ei(k*(x - r)), where the value is exp(k*x) times a function with a pole at r."""
    rate, variable = value * 0, arithmetic.normal(x)
    for factor, power in value.factors[1]:
        if exponent := factor.argument_of("exp"):
            rate += slope(arithmetic, exponent, x) * power
    for pole in poles if is_fixed(x, rate) and not rate.is_zero else ():
        if len(line := polynomial(pole, variable) or []) == 2:
            argument = rate * pole / line[1]
            yield node("Ei", as_formula(argument)), arithmetic.exp(argument) * line[1] / pole


def _arctangent(arithmetic: Arithmetic, pole: Ratio, inner: Ratio, x: Formula) -> tuple[Formula, Ratio]:
    """For a denominator that is a quadratic, without zeros, in one function."""
    weights = combination(arithmetic, pole, [inner**0, inner, inner**2], x)
    if 2 in weights and 0 in weights:
        shift = weights.get(1, inner * 0) / weights[2] / 2
        spread = weights[0] / weights[2] - shift**2
        if arithmetic.shows(spread, ">"):
            width = node("sqrt", spread.formula())
            rate = slope(arithmetic, inner, x) * weights[2] / pole
            return node("atan", (inner + shift).formula() / width) / width, rate
    raise Stuck("the denominator is not such a quadratic")


def quadratic_root(arithmetic: Arithmetic, value: Ratio, x: Formula) -> tuple[Ratio, list[Ratio]]:
    """The product of the square roots in a value, and the coefficients of its square, if that is a quadratic."""
    roots = [atom.value for atom in moving(value, x) if atom.kind == ("root", 2)]
    root = prod(roots, start=arithmetic.ratio(1))
    square = polynomial(root**2, arithmetic.normal(x))
    if square is None or len(square) != 3:
        raise Stuck("there is no root of a quadratic")
    return root, square


def _of_inverse_root(arithmetic: Arithmetic, value: Ratio, x: Formula) -> tuple[Formula, Ratio]:
    root, (_, linear, leading) = quadratic_root(arithmetic, value, x)
    scale = node("sqrt", arithmetic.size(leading).formula())
    line = scale * (x + (linear / leading / 2).formula())
    if arithmetic.sign(leading) > 0:
        return node("log", line + as_formula(root)) / scale, root**-1
    return node("atan", line / as_formula(root)) / scale, root**-1
