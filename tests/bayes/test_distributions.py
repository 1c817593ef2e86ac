from fractions import Fraction

import mpmath as mp
import pytest

from pointnull_sym.bayes.models.mixtures import FAMILIES
from pointnull_sym.bayes.models.reader import read_distribution
from pointnull_sym.errors import InputError
from pointnull_sym.formula.calculus import derivative
from pointnull_sym.formula.reader import read
from pointnull_sym.formula.tree import sym
from pointnull_sym.numeric.enclose import enclose

CONTINUOUS = [
    "Normal(1, 2)",
    "Cauchy(1, 2)",
    "Laplace(1, 2)",
    "Logistic(1, 2)",
    "StudentT(2.5, 1, 0.5)",
    "Uniform(0, 3)",
    "Beta(2.5, 0.5)",
    "Gamma(2.5, rate=3)",
    "0.25*Gamma(2, scale=3) + 0.75*Uniform(0.5, 2)",
]
POINTS = [Fraction(1, 10), Fraction(7, 10)]


def value(term, **point):
    return float(enclose(term, point, 100))


def test_every_family_is_tried():
    assert {text.split("(")[0] for text in CONTINUOUS} >= FAMILIES.keys() - {"Binomial", "Poisson"}


@pytest.mark.parametrize("text", CONTINUOUS)
@pytest.mark.parametrize("x", POINTS)
def test_a_familys_formulas_agree_with_each_other(text, x):
    law, step = read_distribution(text), Fraction(1, 10**9)
    assert value(law.below(x) + law.above(x)) == pytest.approx(1)
    assert value((law.below(x + step) - law.below(x)) / step) == pytest.approx(value(law.density(x)))
    if len(law.components) == 1:
        (part,) = law.components
        slope = value(derivative(law.density(sym("x")), "x"), x=x)
        assert mp.sign(slope) == mp.sign(value(part.at(part.family.trend, x=x)))
        if part.family.quantile:
            assert value(part.at(part.family.quantile, q=law.below(x))) == pytest.approx(x)


@pytest.mark.parametrize("text", ["Binomial(5, 0.3)", "Binomial(5, 1)", "Poisson(2.5)"])
def test_masses_add_up_to_the_tails(text):
    law = read_distribution(text)
    for x in range(6):
        assert sum(value(law.density(k)) for k in range(x + 1)) == pytest.approx(value(law.below(x)))
        assert value(law.below(x) + law.above(x)) == pytest.approx(1)


@pytest.mark.parametrize(
    ("text", "latex", "written"),
    [
        ("Normal(theta, 1/sqrt(n))", False, "Normal(theta, 1/sqrt(n))"),
        ("Normal(sd=2, mean=Max(0, 1))", False, "Normal(Max(0, 1), 2)"),
        ("Gamma(2, scale=4)", False, "Gamma(2, rate=1/4)"),
        ("(Normal(0, 1) + 3*Cauchy(0, 1))/4", False, "(1/4)*Normal(0, 1) + (3/4)*Cauchy(0, 1)"),
        ("w*Beta(1, 2) + (1 - w)*Beta(2, 1)", False, "w*Beta(1, 2) + (1 - w)*Beta(2, 1)"),
        (r"\frac12 \mathrm{Normal}\left(\theta, 1\right) + 0.5\,Normal(0, 2)", True, None),
        (r"\operatorname{Gamma}(2, \text{rate}=\frac{1}{4})", True, "Gamma(2, rate=1/4)"),
    ],
)
def test_reading(text, latex, written):
    law = read_distribution(text, latex)
    assert str(law) == (written or "(1/2)*Normal(theta, 1) + 0.5*Normal(0, 2)")
    assert read_distribution(str(law)) == law


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Gamma(2, 3)", "rate or a scale"),
        ("Gamma(2, scale=0)", "scale > 0"),
        ("Gamma(rate=2, scale=3)", "shape is missing"),
        ("Normal(0, -1)", "sd > 0, but sd = -1"),
        ("Normal(0, var=1)", "no argument var"),
        ("Normal(0)", "takes 2 arguments"),
        ("Normal(0, 1 +)", "Normal's sd"),
        ("Normal(0, 1", "not closed"),
        ("Normal(oo, 1)", "mean must be finite"),
        ("Uniform(2, 1)", "a < b"),
        ("Binomial(2.5, 0.5)", r"integer\(n\)"),
        ("Nromal(0, 1)", "did you mean Normal"),
        ("0.5*Normal(0, 1) + 0.4*Normal(1, 1)", "weights must sum to 1, but they sum to 0.9"),
        ("2*Normal(0, 1) - Normal(1, 1)", "weight must be positive"),
        ("Normal(0, 1)*Normal(0, 1)", "a mixture is a sum"),
        ("0.5*Normal(0, 1) + 0.5*Poisson(1)", "discrete and continuous"),
    ],
)
def test_errors_name_the_argument(text, message):
    with pytest.raises(InputError, match=message):
        read_distribution(text)


def test_values_for_symbols_are_checked_too():
    with pytest.raises(InputError, match="sd > 0"):
        read_distribution("Normal(0, s)").subs({"s": read("-1")})
