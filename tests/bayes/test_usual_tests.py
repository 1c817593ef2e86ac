"""The t, chi-squared and F tests, one-sided alternatives, nulls that are conditions, and each kind of prior."""

import json
import random
from pathlib import Path

import pytest
from flint import arb, ctx
from mpmath import mp

from pointnull_sym import evaluate
from pointnull_sym.bayes.evidence import evidence
from pointnull_sym.bayes.evidence.cauchy import default_factor
from pointnull_sym.bayes.evidence.chi import log_mean_exp
from pointnull_sym.bayes.evidence.grids import whole_grid
from pointnull_sym.bayes.evidence.question import read_question
from pointnull_sym.bayes.models.reader import ArgumentReader
from pointnull_sym.errors import InputError
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.tables.cells import point
from pointnull_sym.tables.inputs import read_axis

CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "cases/usual_tests.jsonl").read_text().splitlines()]
T, Z, CAUCHY = {"t": 2.6, "df": 19, "n": 20}, {"z": 2.2, "n": 20}, "Cauchy(0, 1/sqrt(2))"


def factor(digits=12, **problem):
    return evidence(**problem, only="bf01", digits=digits, timeout=None).bf01


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_known_values(case):
    options = {name[2:]: value for name, value in zip(case["args"][1::2], case["args"][2::2], strict=True)}
    found = evidence(**options | {"digits": 12})
    assert {key: found[key] for key in case["expect"]} == case["expect"]
    assert found.exit_code == 0


@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
@pytest.mark.parametrize(
    ("t", "n"), [(0, 30), (2, 2), (-3.5, 7.5), (10, 10), (5, 1000), (-40, 10**6), (40, 10**4), (25, 4)]
)
def test_the_default_factor_agrees_with_general_quadrature(t, n, alternative):
    problem = {"t": t, "df": n - 1, "n": n, "alternative": alternative, "digits": 18}
    assert factor(**problem, prior="Cauchy(0, 0.707)") == factor(**problem, prior="StudentT(1, 0, 0.707)")


def test_the_error_bounds_hold_where_they_are_far_above_the_rounding_errors():
    rng = random.Random(0)
    for _ in range(150):
        df, t = arb(10 ** rng.uniform(-0.5, 5)), arb(rng.uniform(-1, 1) * 10 ** rng.uniform(0, 1.2))
        b, a, side = arb(10 ** rng.uniform(-4, 4)), t * 10 ** rng.uniform(-1, 1), rng.choice([0, 0, 1])
        with ctx.workprec(128):
            r, k = t / (df + t * t).sqrt(), df + 1
            rough, fine = (default_factor(df, b, side, abs(r), bits) for bits in (rng.randint(2, 12), 60))
            assert fine is None or rough(r).contains(fine(r)), (df, t, b, side)
            assert log_mean_exp(k, a, rng.randint(6, 14)).contains(log_mean_exp(k, a, 60)), (k, a)


@pytest.mark.parametrize("problem", [T, Z], ids=["t", "z"])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"prior": "Normal(0, 2)"}, {"prior": "7*exp(-theta**2/8)"}),
        ({"prior": "HalfCauchy(1)"}, {"prior": "Truncated(Cauchy(0, 1), 0, oo)"}),
        ({"prior": "HalfNormal(1)"}, {"prior": "Normal(0, 1)", "alternative": "greater"}),
        ({"prior": "Truncated(Normal(1, 1), -oo, 0)"}, {"prior": "Normal(1, 1)", "alternative": "less"}),
        ({"prior": "Gamma(1/2, rate=1)"}, {"prior": "exp(-theta)/sqrt(theta)", "support": "0,oo"}),
        ({"prior": "Exponential(1)"}, {"prior": "exp(-theta)", "alternative": "greater"}),
        ({"prior": "Point(0.5)"}, {"prior": "Point(-1)/4 + Point(0)/4 + Point(0.5)/2", "alternative": "greater"}),
        ({"prior": "Normal(0, 1)"}, {"prior": "0.3*Point(0) + 0.7*Normal(0, 1)", "null": "theta**2 <= 0"}),
        ({"prior": "Normal(0, 1)"}, {"prior": "Normal(0, 1)", "null": "theta == 0"}),
        ({"prior": "Max(0, 1 - Abs(theta))"}, {"prior": "1 - Abs(theta)", "support": "-1,1"}),
    ],
)
def test_two_ways_to_state_one_prior(problem, one, other):
    assert factor(**problem, **one) == factor(**problem, **other) is not None


def test_a_directional_null_sets_the_two_one_sided_factors_against_each_other():
    less, greater = (float(factor(**T, prior=CAUCHY, alternative=side)) for side in ("less", "greater"))
    assert float(factor(**T, prior=CAUCHY, null="theta <= 0")) == pytest.approx(greater / less, rel=1e-10)


def test_the_prior_gives_a_condition_its_probability_unless_pi0_does():
    problem = {"model": "Binomial(10, theta)", "x": 10, "null": "theta < 1/4", "prior": "1", "timeout": None}
    found = evidence(**problem)
    assert (found.posterior, found.p_value) == (evaluate("1/4**11").value, None)
    assert evidence(**problem, pi0=0.5).posterior == evaluate("3/(4**11 + 2)").value


def test_a_statistic_of_0_favours_neither_direction():
    found = evidence(t=0, df=9, n=10, prior=CAUCHY, null="theta <= 0")
    assert (found.bf01, found.favours, found.exit_code) == (1, "neither", 0)


@pytest.mark.parametrize(
    ("model", "x", "null", "greater"),
    [
        ("Binomial(10, theta)", 9, 0.5, "11/1024"),
        ("Exponential(theta)", 3, 1, "1 - exp(-3)"),  # a greater rate makes x smaller
        ("Normal(-theta, 1)", 2, 0, "Phi(2)"),
        ("Normal(0, theta)", -3, 1, "2*Phi(-3)"),
        ("Normal(theta, 2)", "1, 2, 4", 1, "Phi(-2/sqrt(3))"),
    ],
)
def test_a_one_sided_p_value_is_the_tail_that_the_alternative_moves_to(model, x, null, greater):
    found = evidence(model, x=x, null=null, alternative="greater", only="p_value", timeout=None)
    assert found.p_value == evaluate(greater).value


def test_one_sided_bounds_of_any_likelihood_are_those_of_the_z_test():
    keys = ["bf01_all", "theta_all", "bf01_symmetric", "k_symmetric", "bf01_unimodal", "k_unimodal"]
    for z in (-2.2, 0.5):
        general = evidence(likelihood=f"phi({z} - theta)", null=0, alternative="less", only=keys, timeout=None)
        assert general.answers == evidence(z=z, n=1, alternative="less", only=keys, timeout=None).answers


def test_a_one_sided_p_value_gives_the_side():
    found = evidence(p=0.025, n=1, alternative="less", eps=0.1, timeout=None)
    assert (found.p_value, found.theta_all) == (0.025, "-1.95996")
    assert "two-sided" in found.reasons["infimum"]


def test_a_two_sided_p_value_needs_a_symmetric_prior():
    known = {"z": "Phi_inv(0.975)", "n": 20}
    for prior in ("theta**2*phi(theta)", "Point(-1)/2 + Point(1)/2"):
        assert factor(p=0.05, n=20, prior=prior) == factor(**known, prior=prior)
    assert factor(p=0.05, n=20, prior="Point(1)") is None
    assert factor(p=0.05, n=20, prior=CAUCHY, null="theta < 0") is None


def test_an_f_test_with_one_degree_of_freedom_is_a_t_test():
    t, f = evidence(t=-7, df=12.5, digits=30), evidence(f=49, df="1,12.5", digits=30)
    assert (f.p_value, f.bf01_normal, f.bf01_all) == (t.p_value, t.bf01_normal, t.bf01_symmetric)
    assert "sample size" in t.reasons["theta_all"]


def test_a_long_series_is_summed_from_its_peak():
    with mp.workdps(30):
        chi2, f = mp.hyp0f1(50, 5000 * 4000 / 4), mp.hyp1f1(60, 50, mp.mpf(4000) / 2 * 200 / 220)
        expected = [mp.nstr(mp.exp(2000) / each, 12, strip_zeros=False) for each in (chi2, f)]
    found = [factor(chi2=5000, df=100, prior="Point(4000)"), factor(f=2, df=(100, 20), prior="Point(4000)")]
    assert found == expected


def test_a_statistic_of_0():
    for problem in ({"chi2": 0, "df": 3}, {"f": 0, "df": "3,20"}):
        found = evidence(**problem, prior="Exponential(1/2)", timeout=None)
        assert (found.p_value, found.bf01_all, found.bf01_normal, found.bf01) == (1, 1, 1, 2)


def test_symbols_give_formulas_that_agree_with_the_numbers():
    keys, at = ["p_value", "bf01_normal", "diffuse_limit", "bf01"], {"r": 2.6, "k": 19, "g": 20}
    problem = {"t": "r", "df": "k", "n": "g", "eps": 0.1, "prior": "Normal(0, 1)/2 + Point(0.3)/2", "only": keys}
    formulas, numbers = evidence(**problem), evidence(**problem, at=at)
    assert [evaluate(formulas[key], at=at).value for key in keys] == [numbers[key] for key in keys]


@pytest.mark.parametrize(
    ("problem", "test", "words"),
    [
        (T, "one-sample t", "A one-sample t test"),
        (T | {"n2": 5, "alternative": "less"}, "two-sample t", "Alternative: theta < 0"),
        (T | {"df": 38}, "one-sample t", "one sample of that size has df = 19"),
        ({"chi2": 8.84, "df": 3}, "chi-squared", "A chi-squared test of 8.84 on 3 degrees of freedom"),
        ({"f": 3.6, "df": "3,200"}, "F", "An F test of 3.6 on 3 and 200 degrees of freedom"),
        (Z | {"prior": "theta**2*phi(theta)"}, "z", "rescaled to have mass 1"),
        (T | {"prior": CAUCHY, "null": "Abs(theta) < 0.1"}, "one-sample t", "Null: Abs(theta) < 0.1"),
    ],
)
def test_the_output_says_which_test_was_done(problem, test, words):
    found = evidence(**problem, timeout=None)
    assert found.json()["test"] == test
    assert words in str(found)
    assert found.latex()


@pytest.mark.parametrize(
    ("problem", "message"),
    [
        (T | {"df": 0}, "`df`.*df > 0"),
        (T | {"n": -3, "prior": CAUCHY, "only": "bf10"}, "`n`"),
        (T | {"pi0": 1, "prior": CAUCHY, "only": "posterior"}, "`pi0`"),
        (T | {"n2": 0}, "`n2`"),
        (T | {"null": 0.2}, "tests theta == 0"),
        (T | {"alternative": "bigger"}, "two-sided, greater or less"),
        (T | {"null": "theta < 0"}, "needs a `prior`"),
        (T | {"null": "theta < c", "prior": CAUCHY}, "give c a value"),
        (T | {"null": "x < 0", "prior": CAUCHY}, "does not hold theta"),
        (T | {"null": "log(theta) < 0", "prior": CAUCHY}, "`null` is undefined"),
        (T | {"null": "theta < 0", "prior": "HalfNormal(1)"}, "no mass where the null holds"),
        (T | {"null": "theta < 0", "prior": CAUCHY, "alternative": "less"}, "a point, not a condition"),
        (T | {"prior": "HalfNormal(1)", "alternative": "less"}, "no mass below the null"),
        (T | {"prior": "1/(1 + Abs(theta))"}, "proper prior"),
        (Z | {"prior": "1"}, "proper prior"),
        (Z | {"prior": "theta*phi(theta)"}, "`prior` is negative"),
        (Z | {"prior": "sqrt(theta)*exp(-theta)"}, "`prior` is undefined"),
        (Z | {"prior": "0*theta"}, "no mass"),
        (T | {"prior": 0.707}, "names no distribution"),
        (T | {"support": "0,1"}, "`support` does not go"),
        ({"t": 2, "df": 5, "prior": CAUCHY}, "needs `n`"),
        ({"z": 2, "df": 5}, "`df` does not go"),
        ({"p": 1, "alternative": "less"}, "below 1"),
        ({"chi2": 2}, "needs `df`"),
        ({"chi2": -1, "df": 2}, "`chi2`"),
        ({"chi2": 2, "df": 2, "prior": CAUCHY}, "mass outside"),
        ({"chi2": 2, "df": 2, "alternative": "less"}, "no sign"),
        ({"f": 2, "df": 3}, "two values"),
        ({"f": 2, "df": "3,0"}, "`df`"),
        ({"model": "Binomial(9, theta)", "x": 2, "null": 1, "alternative": "greater"}, "no value lies"),
    ],
)
def test_bad_input_names_its_cause(problem, message):
    with pytest.raises(InputError, match=message):
        evidence(**problem, timeout=None)


@pytest.mark.parametrize("alternative", ["two-sided", "greater"])
def test_a_whole_grid_has_the_digits_of_its_cells(alternative):
    problem = {"t": "t", "n": "n", "df": "n - 1", "prior": "Cauchy(0, r)", "alternative": alternative}
    axes = [read_axis(*each, False, 10) for each in (("n", "1,2,30,5000"), ("t", "-3:9"), ("r", "1/sqrt(2),-1,2"))]
    keys = ["p_value", "bf01_normal", "bf01", "posterior"]
    columns = whole_grid(read_question(problem, [], ArgumentReader(None, False)), axes, keys, Rounding(), 10)
    for place in range(0, 4 * 13 * 3, 5):
        found = [columns[key][place] for key in keys if key in columns]
        try:
            cell = evidence(**problem, at=point(axes, place), only=keys, timeout=None)
        except InputError:
            assert set(found) == {None}
        else:
            assert found == [cell[key] for key in keys if key in columns]
    assert set(columns) >= {"p_value", "bf01", "posterior"}


def test_a_point_mass_on_the_edge_of_a_condition_counts_for_one_hypothesis():
    result = evidence(z=1, n=1, null="theta < pi", prior="0.5*Point(0) + 0.5*Point(pi)", only="bf01")
    assert result.bf01 == mp.nstr(mp.npdf(1) / mp.npdf(1 - mp.pi), 6)


def test_a_point_mass_where_the_condition_has_no_meaning_is_not_dropped():
    with pytest.raises(InputError, match="`null` is undefined at theta = 0"):
        evidence(z=1, n=1, null="1/theta > 2", prior="0.5*Point(0) + 0.5*Normal(0, 1)", only="posterior")
