"""Claims about data, laws and moments, which are model-labelled, and how their verdicts are told."""

import json
from pathlib import Path

import pytest

from pointnull_sym import InputError, prove

CASES = [
    json.loads(line)
    for name in ("statistics", "course", "estimation")
    for line in (Path(__file__).parent.parent / "cases" / f"{name}.jsonl").read_text().splitlines()
]
# Beyond the prover, or slow. They must never get the wrong verdict.
HARD = {"moments-mean-minimises", "moments-best-predictor", "estimators-variance-of-variance", "moments-stein"}
HARD |= {"mixed-blue", "mixed-gamma-share", "mixed-thinned-law", "mixed-mixed-poisson", "laws-poisson-difference"}
TOTAL = "Sum(x[i], (i, 1, n))"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case):
    right = "proved" if case["truth"] else "refuted"
    if case["id"] in HARD:
        assert prove(case["claim"], case["given"], timeout=1).verdict in (right, "unknown")
    else:
        assert prove(case["claim"], case["given"], timeout=60).verdict == right


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        ("k <= n - 1", ["integer(k)", "integer(n)", "k < n"], "proved"),
        ("k <= n - 1", ["integer(k)", "k < n"], "refuted"),
        ("k <= n/2 - 1", ["integer(k)", "integer(n)", "k < n/2"], "refuted"),
        ("k >= 3/2", ["integer(k)", "k > 1/2"], "refuted"),
        ("P(X >= k) == sf(Binomial(n, p), k - 1)", ["X ~ Binomial(n, p)", "integer(k)", "1 <= k <= n"], "proved"),
        ("Limit(Sum(k, (k, 1, n))/n**2, n, oo) == 1/2", [], "proved"),
        ("Limit(pdf(Binomial(n, a/n), 2), n, oo) == exp(-a)*a**2/2", ["a > 0"], "proved"),
        ("Limit(Var(X/n), n, oo) == 0", ["X ~ Binomial(n, p)"], "proved"),
        ("E((E(T | S) - m)**2) <= E((T - m)**2)", ["Random(S, T)"], "proved"),
        ("E((Y - E(Y | X))**2) <= Var(Y)", ["Random(X, Y)"], "proved"),
    ],
)
def test_methods(claim, given, verdict):
    assert prove(claim, given, timeout=60).verdict == verdict


NORMAL = ["n >= 1", "theta ~ Normal(0, 1)", "x[i] ~ Normal(theta, 1)"]
COINS = ["n >= 1", "theta ~ Beta(a, b)", "x[i] ~ Bernoulli(theta)", "Y ~ Bernoulli(theta)"]


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        (f"E(theta | x) == {TOTAL}/(n + 1)", NORMAL, "proved"),
        (f"E(theta | x) == {TOTAL}/n", NORMAL, "refuted"),
        ("Var(theta | x) == 1/(n + 1)", NORMAL, "proved"),
        (f"theta | x ~ Beta(a + {TOTAL}, b + n - {TOTAL})", COINS, "proved"),
        (f"P(Y == 1 | x) == (a + {TOTAL})/(a + b + n)", COINS, "proved"),
    ],
)
def test_given_a_whole_sample(claim, given, verdict):
    assert prove(claim, given, timeout=60).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("E(theta | x) == 0", NORMAL[1:]),
        (f"E(x[n + 1] | x) == {TOTAL}/(n + 1)", NORMAL),
        (f"E(theta | x) == {TOTAL} - Sum(x[i], (i, 1, m))", NORMAL),
        ("E(theta | x) == Sum(x[i], (i, 1, n - 1))/n", NORMAL),
        (f"E(theta | x, x) == {TOTAL}", NORMAL),
        (f"E(theta | x) == x + {TOTAL}", NORMAL),
        ("E(p | x) == 1/n", ["p ~ Beta(1, 1)", "x[i] ~ Binomial(n, p)"]),
        (f"E(theta | x) == {TOTAL}", [*NORMAL, "y[i] ~ Normal(x[i], 1)"]),
        (f"E(u[1] | x) == {TOTAL}", ["u[i] ~ Normal(0, 1)", "x[i] ~ Normal(u[i], 1)"]),
    ],
)
def test_a_sample_whose_extent_is_unclear_is_not_conditioned_on(claim, given):
    with pytest.raises(InputError):
        prove(claim, given)


def test_a_false_law_shows_the_distribution_functions_at_a_point():
    found = prove("X/2 ~ Normal(0, 1)", "X ~ Normal(0, 1)").json()
    assert found["witness"] == {"t": "1"}
    assert found["values"] == {"P(X/2 <= t)": "0.977250", "cdf(Normal(0, 1), t)": "0.841345"}


def test_a_witness_gives_the_sizes_of_groups():
    found = prove("Sum(Sum(1, (j, 1, n[i])), (i, 1, k)) == k", ["k >= 1", "integer(n[i])", "n[i] >= 1"]).json()
    assert found["witness"] == {"k": "2", "n[1]": "2", "n[2]": "1"}


def test_a_witness_is_a_small_sample():
    result = prove(f"Sum(x[i]**2, (i, 1, n)) >= {TOTAL}**2", ["n >= 1", "x[i] > 0"])
    assert result.json()["witness"] == {"n": "2", "x[1]": "1", "x[2]": "1"}
    assert "At n = 2, x[1] = 1 and x[2] = 1," in str(result)
    assert "x_{1}" in result.latex()


def test_a_witness_meets_an_assumption_on_the_total():
    found = prove("Sum(p[i]**2, (i, 1, n)) == 1/n", ["p[i] > 0", "Sum(p[i], (i, 1, n)) == 1"]).json()
    assert found["witness"]["n"] == "2"
    assert float(found["witness"]["p[1]"]) + float(found["witness"]["p[2]"]) == 1


def test_a_witness_is_as_large_as_the_assumptions_ask():
    assert len(prove(f"{TOTAL} == 0", "n >= 8").witness) == 9


def test_a_witness_for_any_law_is_a_law_on_few_points():
    result = prove("Var(2*X) == 2*Var(X)", "Random(X)")
    (law,) = result.json()["laws"]
    assert law["rows"] == [{"values": ["0"], "probability": "1/2"}, {"values": ["1"], "probability": "1/2"}]
    assert result.json()["values"] == {"Var(2*X)": "1.00000", "2*Var(X)": "0.500000"}


def test_a_false_proportion_shows_its_ratio_at_two_points():
    result = prove("Proportional(t**2, t, t)", "t > 0")
    ratios = {each["at"]["t"]: each["ratio"] for each in result.json()["ratios"]}
    assert ratios == {"1": "1.00000", "2": "2.00000"}
    assert "prime" not in str(result) and "prime" not in result.latex()


def test_a_proportion_with_a_zero_on_one_side_shows_no_ratio():
    (point, *_) = prove("Proportional(1 + t**2, 0*t, t)").json()["ratios"]
    assert (point["right"], point["ratio"]) == ("0", None)


def test_values_are_named_as_the_claim_names_them():
    found = prove("E(theta | X == 1) == 1", ["theta ~ Normal(0, 1)", "X ~ Normal(theta, 1)"]).json()
    assert found["values"] == {"E(theta | X == 1)": "0.500000"}


def test_what_a_law_assumes_is_shown():
    assert "It is taken to assume sigma > 0." in str(prove("E(X) == mu", "X ~ Normal(mu, sigma)"))


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("P(X + sin(X) <= 1) <= 1 - exp(-100 - m**2)", ["X ~ Cauchy(m, 1)"]),
        (f"Limit(E(Phi({TOTAL})), n, oo) == 1/2", ["x[i] ~ Logistic(0, 1)"]),
    ],
)
def test_an_unknown_is_in_the_letters_of_the_claim(claim, given):
    result = prove(claim, given, timeout=60)
    assert result.verdict == "unknown"
    assert result.json()["stuck"]["claim"]
    for text in (str(result), json.dumps(result.json())):
        assert not any(name in text for name in ("Mean", "Draw", "ForAll", "{}", "x_1", "0 != 0"))
