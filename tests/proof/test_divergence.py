"""What diverges is read in the extended reals, and an indeterminate form is undefined."""

import pytest

from pointnull_sym import prove

HARMONIC, ROOTS = "Sum(1/k, (k, 1, oo))", "Sum(1/sqrt(k), (k, 1, oo))"
CASES = [
    (f"{ROOTS} >= {HARMONIC}", [], "proved"),
    (f"{ROOTS} > {HARMONIC}", [], "refuted"),
    (f"2*{HARMONIC} == oo", [], "proved"),
    (f"-2*{HARMONIC} == oo", [], "refuted"),
    (f"exp(-{HARMONIC}) == 0", [], "proved"),
    (f"{HARMONIC} - {HARMONIC} == 0", [], "refuted"),
    (f"0*{HARMONIC} == 0", [], "refuted"),
    (f"{HARMONIC}/{HARMONIC} == 1", [], "refuted"),
    ("Limit(-n, n, oo)**3 < 0", [], "proved"),
    ("Limit(-n, n, oo)**2 < 0", [], "refuted"),
    ("Integral(1/x**2, (x, -1, 1)) > 0", [], "proved"),
    ("Integral(1/x, (x, -1, 1)) > 0", [], "refuted"),
    ("Sup(x, (x, 0, oo)) > 5", [], "proved"),
    ("Inf(log(x), (x, 0, 1)) == -oo", [], "proved"),
    ("E(1/X) >= 1/E(X)", ["X ~ Exponential(1)"], "proved"),
    ("E(X) == oo", ["X ~ Pareto(1, 1)"], "proved"),
    ("E(X) < oo", ["X ~ Pareto(1, 1)"], "refuted"),
    ("E(X) == oo", ["X ~ Pareto(1, 2)"], "refuted"),
    ("E(X) == a/(a - 1)", ["X ~ Pareto(1, a)"], "refuted"),
    ("Var(X) == oo", ["X ~ StudentT(2, 0, 1)"], "proved"),
    ("E(X) == oo", ["X ~ Cauchy(0, 1)"], "refuted"),
    ("E(X) >= 0", ["X ~ Cauchy(0, 1)"], "refuted"),
    ("E(log(X)) <= 1", ["X ~ Normal(0, 1)"], "refuted"),
]


@pytest.mark.parametrize(("claim", "given", "verdict"), CASES)
def test_verdict(claim, given, verdict):
    assert prove(claim, given, timeout=30).verdict == verdict


POWER = "Integral(t**a, (t, 0, 1))"
HEAVY, LIGHT = ["X ~ Uniform(0, 1)", "Y ~ Pareto(1, 1)"], ["X ~ Uniform(0, 1)", "Y ~ Pareto(1, 2)"]


@pytest.mark.parametrize(
    ("claim", "given", "wrong"),
    [
        ("E(X*E(Y)) == oo", HEAVY, "refuted"),
        ("E(X*E(Y)) != oo", HEAVY, "proved"),
        ("Not(E(X*E(Y)) >= oo)", HEAVY, "proved"),
        ("E(X/E(Y)) < oo", HEAVY, "refuted"),
        ("a > 0", ["E(X*E(Y)) != oo", *HEAVY], "refuted"),
        ("E(Var(Y | X)) == oo", ["X ~ Uniform(1, 2)", "Y | X ~ StudentT(2, X, 1)"], "refuted"),
        (f"Defined({POWER})", [f"E(X + {POWER}) == oo", "X ~ Pareto(1, 1)"], "proved"),
        # The witness gives a value to the free k, and none to the bound one.
        ("Sum(Integral(x**(-k), (x, 0, 1)), (k, 1, 2)) > k", ["k == 0"], "refuted"),
        ("Product(Sum(1/j**k, (j, 1, oo)), (k, 1, 1)) > k", ["k > 2"], "refuted"),
    ],
)
def test_an_infinite_part_of_a_binder_is_not_taken_for_an_undefined_one(claim, given, wrong):
    assert prove(claim, given, timeout=10).verdict != wrong


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        ("E(X*E(Y)) != oo", LIGHT, "proved"),
        ("E(X*E(Y)) == oo", LIGHT, "refuted"),
        ("E((X - E(X))**2) < oo", ["X ~ Cauchy(0, 1)"], "refuted"),
    ],
)
def test_a_binder_with_no_infinite_part_is_compared_with_oo(claim, given, verdict):
    assert prove(claim, given, timeout=30).verdict == verdict
