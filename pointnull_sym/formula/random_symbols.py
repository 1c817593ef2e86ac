"""The random variables and the unevaluated moments of sympy.stats. They are known by name, as it is slow to import."""

from collections.abc import Callable, Iterable
from typing import Any

from pointnull_sym.errors import InputError
from pointnull_sym.formula.distributions import FAMILIES
from pointnull_sym.formula.laws import law_of
from pointnull_sym.formula.moments import moment
from pointnull_sym.formula.tree import Formula, node, num

Converter = Callable[[Any], Formula]

MOMENT_NAMES = {"Expectation": "E", "Variance": "Var", "Covariance": "Cov", "Probability": "P"}
# For each of SymPy's distributions: our family, and our names for its parameters, in SymPy's order.
DISTRIBUTIONS = {
    "Normal": ("Normal", "mean", "sd"),
    "Cauchy": ("Cauchy", "loc", "scale"),
    "Laplace": ("Laplace", "loc", "scale"),
    "Logistic": ("Logistic", "loc", "scale"),
    "StudentT": ("StudentT", "df"),
    "Uniform": ("Uniform", "a", "b"),
    "Beta": ("Beta", "a", "b"),
    "Gamma": ("Gamma", "shape", "scale"),
    "Binomial": ("Binomial", "n", "p"),
    "Bernoulli": ("Bernoulli", "p"),
    "Poisson": ("Poisson", "rate"),
    "NegativeBinomial": ("NegativeBinomial", "r", "p"),
    "Exponential": ("Exponential", "rate"),
    "ChiSquared": ("ChiSquared", "df"),
    "FDistribution": ("FDist", "d1", "d2"),
    "GammaInverse": ("InverseGamma", "shape", "scale"),
    "LogNormal": ("LogNormal", "mu", "sigma"),
    "Weibull": ("Weibull", "scale", "shape"),
    "Pareto": ("Pareto", "minimum", "shape"),
}


def is_random_symbol(expression: Any) -> bool:
    return type(expression).__name__ == "RandomSymbol"


def _distribution(variable: Any) -> Any:
    """None for a variable that was given no law."""
    space = type(variable.pspace).__name__
    if space == "PSpace":
        return None
    if space == "CompoundPSpace":  # its parameters are random
        return variable.pspace.distribution.args[0]
    if not space.startswith("Single"):
        raise InputError(f"SymPy's {variable} has a joint or conditional law, which has no counterpart here")
    return variable.pspace.distribution


def with_parameters(symbols: Iterable[Any]) -> set[Any]:
    """With the symbols in the laws of those that are random, which SymPy does not count as free."""
    found = set(symbols)
    for variable in filter(is_random_symbol, list(found)):
        if (distribution := _distribution(variable)) is not None:
            found |= with_parameters(distribution.free_symbols)
    return found


def model_of(variable: Any, convert: Converter) -> Formula:
    """The assumption that gives it its law."""
    distribution = _distribution(variable)
    if distribution is None:
        return node("Random", convert(variable))
    kind = type(distribution).__name__.removesuffix("Distribution")
    if kind not in DISTRIBUTIONS:
        raise InputError(f"{variable} has SymPy's {kind} distribution, which has no counterpart here")
    name, *parameters = DISTRIBUTIONS[kind]
    if distribution.args[len(parameters) :] not in ((), (1, 0)):
        raise InputError(f"{variable} must count 1 for a success and 0 for a failure")
    values = dict(zip(parameters, map(convert, distribution.args), strict=False))
    if name == "StudentT":
        values |= {"loc": num(0), "scale": num(1)}
    return node("~", convert(variable), law_of(FAMILIES[name], list(values.items())))


def moment_of(expression: Any, convert: Converter) -> Formula:
    op, args = MOMENT_NAMES[type(expression).__name__], list(map(convert, expression.args))
    count = 2 if op == "Cov" else 1
    if not all(each.is_statement for each in (args if op == "P" else args[count:])):
        raise InputError(f"write the events of {expression} as relations, such as X > 0")
    return moment(op, args[:count], args[count:])
