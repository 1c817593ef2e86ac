"""Posteriors, against the textbook's updates."""

import pytest

from pointnull_sym import InputError, derive, read
from pointnull_sym.deriving import posteriors

POISSON = ["x[i] ~ Poisson(t)", "t ~ Gamma(a, rate=b)"]


@pytest.mark.parametrize(
    ("given", "at", "family", "parameters"),
    [
        (POISSON, {"x": [1, 4, 2], "a": 2, "b": 1}, "Gamma", [9, 4]),
        (["x[i] ~ Normal(t, 2)", "t ~ Normal(1, 1)"], {"x": range(12)}, "Normal", [4.375, 0.5]),
        (["x[i] ~ Normal(1, sqrt(t))", "t ~ InverseGamma(2, 3)"], {"x": [0, 4]}, "InverseGamma", [3, 8]),
        (["x[i] ~ NegativeBinomial(3, t)", "t ~ Uniform(0, 1)"], {"x": [0, 5]}, "Beta", [7, 6]),
        (["x[i] ~ Uniform(0, t)", "t ~ Pareto(1, 2)"], {"x": [2, 1, 7]}, "Pareto", [7, 5]),
        (["x[i] ~ Binomial(m, t)", "t ~ Beta(1, 2)"], {"x": [0, 3], "m": 4}, "Beta", [4, 7]),
        (["x[i] ~ Pareto(m, t)", "t ~ Exponential(1)"], {"x": ["2*exp(3)"], "m": 2}, "Gamma", [2, 4]),
        # These two are in no list of conjugate pairs.
        (["x[i] ~ Poisson(t*z[i])", "t ~ ChiSquared(4)"], {"x": [1, 2], "z": [3, 4]}, "Gamma", [5, 7.5]),
        (["x[i] ~ Normal(log(t), 1)", "t ~ LogNormal(0, 1)"], {"x": [1, 2, 5]}, "LogNormal", [2, 0.5]),
    ],
)
def test_the_kernel_is_recognised(given, at, family, parameters):
    found = derive("t | x", given, at)
    assert (found.result.value, [float(each) for each in found.parameters.values()]) == (family, parameters)


def test_one_observation_with_its_value():
    assert str(derive("p | X == 3", ["X ~ Binomial(10, p)", "p ~ Beta(2, 2)"]).result) == "Beta(5, 9)"


def test_a_moment_given_a_sample():
    found = derive("Var(t | x)", POISSON, {"x": [1, 4, 2], "a": 2, "b": 1})
    assert (float(found.value), found.json()["posterior"]["result"]) == (9 / 16, str(derive("t | x", POISSON).result))


def test_a_posterior_with_no_name_has_only_its_kernel():
    found = derive("t | X == 0", ["X ~ Normal(t, 1)", "t ~ Cauchy(0, 1)"])
    assert (found.verdict, found.result, str(found.kernel)) == ("unknown", None, "exp(-t**2/2)/(1 + t**2)")


@pytest.mark.parametrize("wrong", ["Beta(5, 8)", "Truncated(Beta(5, 9), 0, 1/2)"])
def test_a_wrong_guess_is_not_shown(monkeypatch, wrong):
    monkeypatch.setattr(posteriors._Posterior, "guesses", lambda _: [read(f"p ~ {wrong}").args[1]])
    given = (read("X ~ Binomial(10, p)"), read("p ~ Beta(2, 2)"))
    *_, found = posteriors.posterior_of(read("p"), (read("X == 3"),), given, 5)
    assert (found.verdict, found.result) == ("unknown", None)


@pytest.mark.parametrize(
    ("term", "given", "at", "message"),
    [
        ("t | x", POISSON[:1], {}, "t has no prior"),
        ("t | y", POISSON, {}, "y stands in no distribution"),
        ("E(t*Y | x)", [*POISSON, "Random(Y)"], {}, "one parameter"),
        ("t | t", POISSON, {}, "both sides"),
        ("t | x", [*POISSON, "b ~ Exponential(1)"], {}, "b is random too"),
        ("t | x", [*POISSON, "t > 1"], {}, "use Truncated"),
        ("t | x", ["x[i] ~ Poisson(t)", "t ~ Normal(0, 1)"], {}, "does not ensure"),
        ("t | x", POISSON, {"x": [1, -2], "a": 1, "b": 1}, r"x\[2\] >= 0"),
        ("t | x", POISSON, {"x": [1, 2], "a": 1, "b": 1, "n": 3}, "2 entries"),
    ],
)
def test_a_model_that_makes_no_sense_is_refused(term, given, at, message):
    with pytest.raises(InputError, match=message):
        derive(term, given, at)


COUNTS = ["x[i] ~ Poisson(theta)", "theta ~ Gamma(2, rate=1)"]


@pytest.mark.parametrize(
    "given",
    [
        ["Sum(x[i], (i, 0, n - 1)) == s"],
        ["Sum(x[k], (k, 0, n)) == s", "1 <= i <= n"],
        ["Sum(x[i], (i, 1, 10)) == 30"],
        ["Sum(x[i], (i, 1, 2*n)) == s"],
    ],
)
def test_a_sum_over_another_range_leaves_the_sample_in_doubt(given):
    with pytest.raises(InputError, match="a sample is numbered from 1 to a symbol"):
        derive("theta | x", COUNTS + given)


def test_a_sum_over_part_of_a_sample_whose_size_is_stated():
    found = derive("theta | x", [*COUNTS, "1 <= i <= n", "n >= 2", "Sum(x[i], (i, 1, 2)) == 5"], {"x": "1,4,2"})
    assert found.parameters == {"shape": 9, "rate": 4}


@pytest.mark.parametrize(
    ("entries", "message"),
    [("1,050,2", "one number or two"), ("1, 3 -2", "put commas"), ("1-5", "a range"), ({1, 2}, "one list")],
)
def test_entries_that_have_two_readings_are_refused(entries, message):
    with pytest.raises(InputError, match=message):
        derive("theta | x", COUNTS, {"x": entries})


def test_listed_entries_are_not_put_into_a_sum_from_0():
    with pytest.raises(InputError, match="numbered from 1"):
        derive("Derivative(Sum(x[i], (i, 0, n - 1)) + t*x[1], t)", at={"x": "1,2,3"})


NORMAL = ["x[i] ~ Normal(theta, 1)", "theta ~ Normal(0, 1)"]


@pytest.mark.parametrize(
    "law", ["y[i] ~ Normal(theta + x[i + 1], 1)", "y[j] ~ Normal(theta + x[j], 1)", "y ~ Normal(x[5], 1)"]
)
def test_an_observation_may_not_depend_on_entries_beyond_a_sample(law):
    with pytest.raises(InputError, match="may lie beyond the observed"):
        derive("theta | x, y", [*NORMAL, law])


@pytest.mark.parametrize(
    ("law", "y", "mean"),
    [("y[i] ~ Normal(theta + x[i], 1)", [4, 6], 2), ("y ~ Normal(theta + Sum(x[k], (k, 1, n)), 1)", 10, 2.5)],
)
def test_an_observation_may_depend_on_the_observed_entries(law, y, mean):
    assert derive("theta | x, y", [*NORMAL, law], {"x": [1, 2], "y": y}).parameters["mean"] == mean
