"""SymPy's data, products and random variables are read as SymPy means them, and its matrices not at all."""

import pytest
import sympy
from sympy import Eq, stats
from sympy.stats.rv import RandomSymbol

from pointnull_sym import InputError, evaluate, prove
from pointnull_sym.formula.bridge import assumptions_of
from pointnull_sym.formula.random_symbols import DISTRIBUTIONS
from pointnull_sym.proof.claims import goal_of

mu, sigma = sympy.Symbol("mu"), sympy.Symbol("sigma", positive=True)
i, n = sympy.Symbol("i", integer=True), sympy.Symbol("n", integer=True, positive=True)
X = stats.Normal("X", mu, sigma)


@pytest.mark.parametrize("kind", DISTRIBUTIONS)
def test_each_law_has_sympys_density(kind):
    values = {"n": 5, "p": sympy.Rational(1, 3)}
    arguments = [values.get(name, at + 2) for at, name in enumerate(DISTRIBUTIONS[kind][1:])]
    variable = getattr(stats, kind)("V", *arguments)
    point = {"Beta": sympy.Rational(1, 3), "Bernoulli": 1, "Uniform": sympy.Rational(5, 2)}.get(kind, 4)
    (model,) = assumptions_of([variable])
    ours = evaluate(f"pdf({model.args[1]!s}, {point})", digits=12)
    assert float(ours) == pytest.approx(float(stats.density(variable)(point)), rel=1e-10)


def test_moments_of_named_laws():
    assert prove(Eq(stats.Expectation(X**2), mu**2 + sigma**2)).verdict == "proved"
    assert prove(Eq(stats.Variance(2 * X), 2 * sigma**2)).verdict == "refuted"
    assert prove(Eq(stats.Probability(mu < X), sympy.S.Half)).verdict == "proved"


def test_a_random_parameter_brings_its_own_law():
    Y = stats.Normal("Y", X, 1)
    assert prove(Eq(stats.Variance(Y), sigma**2 + 1)).verdict == "proved"
    assert prove(Eq(stats.Covariance(X, Y), 0)).verdict == "refuted"


def test_a_second_argument_is_a_condition():
    T = stats.Exponential("T", sigma)
    assert prove(Eq(stats.Expectation(T, T > 1), 1 + 1 / sigma)).verdict == "proved"


def test_variables_without_a_law_may_be_dependent():
    U, V = RandomSymbol("U"), RandomSymbol("V")
    assert prove(Eq(stats.Variance(U + V), stats.Variance(U) + stats.Variance(V))).verdict == "refuted"


def test_a_product_of_entries():
    w = sympy.IndexedBase("w", positive=True)
    claim = Eq(sympy.log(sympy.Product(w[i], (i, 1, n))), sympy.Sum(sympy.log(w[i]), (i, 1, n)))
    assert prove(claim).verdict == "proved"


A, B = sympy.MatrixSymbol("A", 2, 2), sympy.MatrixSymbol("B", 2, 2)
p, q = sympy.symbols("p q", commutative=False)


@pytest.mark.parametrize(
    "claim",
    [
        Eq(A * B, B * A, evaluate=False),
        Eq(sympy.Trace(A * B), sympy.Trace(A) * sympy.Trace(B)),
        Eq(sympy.Determinant(2 * A), 2 * sympy.Determinant(A)),
        Eq(A[0, 1], A[1, 0]),
        Eq(sympy.ImmutableMatrix([[mu, 1]]), sympy.ImmutableMatrix([[1, mu]]), evaluate=False),
        Eq(p * q, q * p),
        Eq(stats.Expectation(stats.MultivariateNormal("M", [0, 0], [[1, 0], [0, 1]])[0]), 0),
        Eq(stats.Expectation(stats.Geometric("G", sympy.S.Half)), 2),
        Eq(stats.Expectation(stats.Bernoulli("S", sympy.S.Half, 1, -1)), 0),
        Eq(stats.Expectation(X * sympy.Symbol("X")), 0),
        Eq(stats.Expectation(X - stats.Normal("X", 0, 1)), 0),
        Eq(stats.Probability(X), 1),
    ],
)
def test_what_has_no_counterpart_is_refused(claim):
    with pytest.raises(InputError):
        goal_of(claim)
