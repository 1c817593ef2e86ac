"""Marginal likelihoods, scores and estimates for n observations, at samples small enough to work by hand."""

import pytest

from pointnull_sym import InputError, derive


@pytest.mark.parametrize(
    ("term", "at", "value"),
    [
        ("Integral(Product(pdf(Poisson(t), x[i]), (i, 1, n))*exp(-t), (t, 0, oo))", {"x": [1, 2]}, 1 / 27),
        ("Integral(Product(pdf(Bernoulli(p), x[i]), (i, 1, n)), (p, 0, 1))", {"x": [1, 0, 1]}, 1 / 12),
        ("Derivative(Sum(log(pdf(Normal(m, s), x[i])), (i, 1, n)), s)", {"x": [0, 4], "m": 1, "s": 2}, 1 / 4),
        ("ArgMax(Sum(log(pdf(Exponential(t), x[i])), (i, 1, n)), (t, 0, oo))", {"x": [3, 5]}, 1 / 4),
    ],
)
def test_calculus_in_the_parameter_of_a_likelihood(term, at, value):
    assert float(derive(term, at=at, digits=12).value) == pytest.approx(value, rel=1e-11)


def test_an_estimate_may_need_a_condition_on_the_data():
    term = "ArgMax(Sum(x[i]*log(t) - t, (i, 1, n)), (t, 0, oo))"
    assert "Sum(x[i], (i, 1, n)) > 0" in derive(term).json()["conditions"]
    with pytest.raises(InputError, match="do not meet"):
        derive(term, at={"x": [0, 0]})
