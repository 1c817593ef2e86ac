"""A proof counts only with an example that meets its assumptions, and ordinary assumptions have one."""

from pathlib import Path

import pytest

from pointnull_sym import Derivation, InputError, check, prove
from pointnull_sym.language import to_core
from pointnull_sym.proof.claims import goal_of
from pointnull_sym.proof.consistency import check_consistent

TOTAL, SQUARES = "Sum(x[i], (i, 1, n))", "Sum(x[i]**2, (i, 1, n))"
POSSIBLE = f"""
integer(n); n > 1000; integer(k); 100 < k < n/7; 0 < p < 1/n
2*Phi(-t) == p; 0 < p < exp(-1); t > 0
phi(a) == phi(b); a < b; Phi(b) - Phi(a) == 0.95
digamma(a) - log(a) == -1/10; a > 0
ForAll(u, f(u) >= 0); Integral(f(u), (u, -oo, oo)) == 1
0 < x[i] < 1; n >= 30; {TOTAL} > 0
x[i] > 0; {TOTAL} == 1; n >= 2
{TOTAL} == 0; {SQUARES} == n; n >= 3
{TOTAL} == 12; {SQUARES} == 50; n == 20
x[i]**2 == x[i]; n >= 2; 0 < {TOTAL} < n
integer(x[i]); x[i] >= 0; {TOTAL} > 0
x[i + 1] == 2*x[i]; x[0] == 1
x[i] > 0; Sum(x[i], (i, 1, oo)) == 1
p[i, j] >= 0; Sum(p[i, j], (j, 1, n)) == 1; n >= 2
X ~ Normal(mu, sigma); P(X > c) == 0.05
theta ~ Gamma(a, rate=b); X ~ Poisson(theta); E(X) == 3; Var(X) == 5
Random(X, Y); Independent(X, Y); E(X) == mu; Var(X) == sigma**2; sigma > 0
Random(X, Y); Var(X) == 2; Var(Y) == 3; Cov(X, Y) == -1; E(X) == 5; E(Y) == 7
Random(X, Y, Z); Var(X) == 1; Var(Y) == 1; Var(Z) == 1; Cov(X, Y) == 0; Cov(X, Z) == 0; Cov(Y, Z) == 0
Random(X); E(X) == 0; E(X**2) == 1; E(X**3) == 0; E(X**4) == 3
Random(X); X >= 0; E(X) == 10; Var(X) == 7
""".strip().splitlines()


@pytest.mark.parametrize("given", POSSIBLE)
def test_ordinary_assumptions_have_an_example(given):
    claim = "E(X) == 0" if "X" in given else "0 < 1"
    assert check_consistent(to_core(goal_of(claim, given.split("; "), functions={"f": 1})).given, 8)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("x > 1", ["ForAll(u, exp(u) < x)", "x > 2"]),
        ("x[1] == 7", ["x[i] > 0", f"{TOTAL} == 0", "n >= 1"]),
    ],
)
def test_impossible_assumptions_are_refused(claim, given):
    with pytest.raises(InputError, match="contradictory"):
        prove(claim, given)


def test_a_density_without_its_support_is_refused():
    with pytest.raises(InputError, match="contradictory"):
        check(Path(__file__).parent.parent / "cases" / "derivations" / "vacuous.py")


def test_what_follows_from_assumptions_with_no_example_is_unknown():
    found = prove("Cov(X, Y) > 1", ["Random(X, Y)", "Var(X) == 1", "Var(Y) == 1", "Cov(X, Y) == 2"], timeout=3)
    assert (found.verdict, found.lacks_example) == ("unknown", True)


def test_an_improper_density_proves_nothing():
    paper = Derivation("Improper")
    paper.function("f")
    paper.claim("claim", "", "f(0) > 0", given=["ForAll(u, f(u) >= 1)", "Integral(f(u), (u, -oo, oo)) == 1"])
    assert paper.check().claims["claim"].judgement.lacks_example


@pytest.mark.parametrize(("function", "verdict"), [("2**(u**3)", "proved"), ("2**u", "unknown")])
def test_a_suggested_example_is_checked(function, verdict):
    paper = Derivation("Odds")
    paper.function("f")
    paper.assume("ForAll(u, f(u)*f(-u) == 1)", "f(1) == 2", "f(2) == 256", example={"f": function})
    paper.claim("half", "", "f(-1) == 1/2")
    assert paper.check(timeout=3).claims["half"].verdict == verdict


def test_given_covariances_have_a_counterexample_too():
    given = ["Random(X, Y)", "Var(X) == 4", "Var(Y) == 9", "Cov(X, Y) == 3"]
    assert prove("Var(X + Y) == 13", given).json()["values"] == {"Var(X + Y)": "19.0000"}


def test_futile_stages_leave_work_for_the_one_that_succeeds():
    assert prove("Integral(sqrt(x + 1/x - 2), (x, 0, 2)) == 8/3 - 2*sqrt(2)/3").verdict == "proved"
