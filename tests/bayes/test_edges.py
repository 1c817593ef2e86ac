"""Priors that a one-sided cut meets or misses, symbols beside searched numbers, and the bounds on a t likelihood."""

import random

import pytest
from flint import acb, arb, ctx
from mpmath import mp

from pointnull_sym import credible, evaluate
from pointnull_sym.bayes.evidence import evidence
from pointnull_sym.bayes.evidence.ratios import FoldedRatio, StudentRatio
from pointnull_sym.errors import InputError, Undefined
from pointnull_sym.formula.reader import read
from pointnull_sym.proof.quantities import Quantity

T, Z = {"t": 2, "df": 9, "n": 10}, {"z": 2, "n": 10}


def t_ratio(r, k, x):
    """Kummer's two series, which cancel."""
    chi_mean, y = mp.sqrt(2) * mp.gamma((k + 1) / 2) / mp.gamma(k / 2), (r * x) ** 2 / 2
    return mp.exp(-x * x / 2) * (mp.hyp1f1(k / 2, 0.5, y) + chi_mean * r * x * mp.hyp1f1((k + 1) / 2, 1.5, y))


def z_likelihood(theta):
    return mp.exp(2 * mp.sqrt(10) * theta - 5 * theta**2)


def t_likelihood(theta):
    return t_ratio(2 / mp.sqrt(13), mp.mpf(10), mp.sqrt(10) * theta)


@pytest.mark.parametrize(("problem", "likelihood"), [(T, t_likelihood), (Z, z_likelihood)])
@pytest.mark.parametrize(
    ("support", "alternative", "kept"),
    [("1,2", "greater", (1, 2)), ("-1,2", "greater", (0, 2)), ("-2,-1", "less", (-2, -1)), ("-1,2", "less", (-1, 0))],
)
def test_a_one_sided_formula_stays_within_its_support(problem, likelihood, support, alternative, kept):
    found = evidence(**problem, prior="theta**2", support=support, alternative=alternative, only="bf10", timeout=None)
    with mp.workdps(25):
        expected = mp.quad(lambda x: likelihood(x) * x * x, kept) / mp.quad(lambda x: x * x, kept)
    assert float(found.bf10) == pytest.approx(float(expected), rel=5e-6)


@pytest.mark.parametrize("problem", [T, Z])
@pytest.mark.parametrize(("support", "alternative"), [("1,2", "less"), ("-2,-1", "greater"), ("-1,0", "greater")])
def test_a_formula_on_the_wrong_side_is_refused(problem, support, alternative):
    with pytest.raises(InputError, match="has no mass"):
        evidence(**problem, prior="1", support=support, alternative=alternative, only="bf01", timeout=None)


@pytest.mark.parametrize("problem", [T, Z])
def test_a_grid_has_no_value_for_a_point_on_the_wrong_side(problem):
    problem = problem | {"prior": "Point(a)", "alternative": "greater", "only": "bf01"}
    values = evidence(**problem, over={"a": "-0.05:1:0.01"})["bf01"]
    assert [value is None for value in values] == [True] * 6 + [False] * 100
    assert "0 < a" in evidence(**problem).json()["assumptions"]


def test_a_grid_refuses_what_a_single_cell_does():
    assert evidence(alternative="less", only="p_value", over={"p": "0.01:1:0.01"})["p_value"][-2:] == ["0.990000", None]


def test_a_first_cell_that_is_out_of_range_spoils_no_other():
    values = evidence(**T, prior="Cauchy(0, r)", only="bf01", over={"r": [0, 1]})["bf01"]
    assert values == [None, evidence(**T, prior="Cauchy(0, 1)", only="bf01").bf01]


@pytest.mark.parametrize("prior", ["w*Point(1) + (1 - w)*Uniform(0, 1)", "Point(0.5)", "Uniform(-1, 1)"])
def test_a_symbol_beside_a_computed_factor(prior):
    at = {"w": 0.25, "q": 0.3}
    formula = evidence(**T, prior=prior, pi0="q", only="posterior").posterior
    values = {name: at[name] for name in formula.symbols}
    assert evaluate(formula, at=values).value == evidence(**T, prior=prior, pi0="q", only="posterior", at=at).posterior


def test_a_symbol_beside_a_number_that_has_no_formula():
    """Two such numbers once cancelled, which left the posterior equal to pi0."""
    found = evidence("Cauchy(theta, 1)", x=list(range(12)), null=3, pi0="q", prior="Normal(0, 1)", only="posterior")
    assert (found.posterior, found.undecided) == (None, ["posterior"])


@pytest.mark.parametrize(
    ("problem", "words"),
    [
        ({"df": 43, "n": 45}, "one sample of that size has df = 44"),
        ({"df": 88, "n": 20, "n2": 25}, "only df = 43"),
        ({"df": 31.7, "n": 20, "n2": 25}, "Welch"),
        ({"df": 9, "n": 10, "prior": "Normal(-0.5, 0.1)", "alternative": "greater"}, "other side of the null"),
        ({"df": 43, "n": 20, "n2": 25, "prior": "Normal(0.5, 0.1)", "alternative": "greater"}, None),
        ({"df": 9, "n": 10, "prior": "Normal(100, 10)"}, "not in the data's units"),
        ({"df": "n - 1", "n": "n"}, None),
    ],
)
def test_notes(problem, words):
    found = evidence(t=2, **problem, only="p_value")
    assert [words in note for note in found.json().get("notes", [])] == [True] * bool(words)


@pytest.mark.parametrize(("null", "count"), [("theta <= 100", 1), ("Abs(theta) < 0.1", 1), ("theta <= 0", 0), (100, 0)])
def test_a_condition_that_may_be_in_the_units_of_the_data_gets_a_note(null, count):
    assert len(evidence(data=[101, 99.5, 104], null=null, prior="Cauchy(0, 1)", only="p_value").notes) == count


@pytest.mark.parametrize("null", ["-0.1,0.1", "[-0.1, 0.1]", (-0.1, 0.1)])
def test_an_interval_given_by_its_ends_gets_a_hint(null):
    with pytest.raises(InputError, match="write an interval as"):
        evidence(**T, null=null, prior="Cauchy(0, 1)")


@pytest.mark.parametrize("seed", range(30))
def test_the_bounds_on_a_t_likelihood_hold_off_the_real_line(seed):
    rng = random.Random(seed)
    t, df = rng.choice([-60, -8, -1.5, 1.5, 8, 60]), rng.choice([0.25, 2, 9])
    left, width, height = rng.randint(-60, 50), rng.choice([0, 2, 10]), rng.choice([1, 5, 12])
    r, k = (Quantity(read(text)) for text in (f"{t}/sqrt({df} + {t * t})", f"{df} + 1"))
    whole = StudentRatio(Quantity(read(str(t))), r=r, k=k)
    with ctx.workprec(64):
        box = acb(arb(left).union(left + width), arb(0).union(height))
        bounds = [ratio.bound(box).log() for ratio in (whole, FoldedRatio(whole))]
    with mp.workdps(900):
        for x in mp.mpc(left, height), mp.mpc(left + width, height), mp.mpc(left + width / 2, 0.5):
            ahead, behind = (t_ratio(t / mp.sqrt(df + t * t), mp.mpf(df) + 1, each) for each in (x, -x))
            assert float(mp.log(abs(ahead))) <= bounds[0].upper()
            assert float(mp.log(abs(ahead + behind) / 2)) <= bounds[1].upper()


@pytest.mark.parametrize(
    ("posterior", "options", "median", "bound"),
    [
        # Each peak has half the mass, so the 5% quantile is the 10% one of the lower peak.
        ("exp(-(theta - 20)**2/2) + exp(-(theta + 10)**2/2)", {}, "5.00000", "-11.2816"),
        ("exp(-(theta - 100)**2/2) + exp(-theta**2/2)", {}, "50.0000", "-1.28155"),
        ("Normal(theta, 1)", {"x": "0", "prior": "0.5*Normal(-20, 1) + 0.5*Normal(20, 1)"}, "0", "-10.9062"),
    ],
)
def test_quantiles_of_a_posterior_with_a_deep_valley(posterior, options, median, bound):
    result = credible(posterior, only=["median", "lower_bound"], **options).json()
    assert (result["median"], result["lower_bound"]) == (median, bound)


def test_a_likelihood_that_is_all_but_flat_between_two_observations():
    bound = evidence("Logistic(theta, 1)", x=[-30, 31], null=40, only="bf01_all")["bf01_all"]
    assert bound == evaluate("cosh(15.25)**4/(cosh(35)*cosh(4.5))**2").value
    assert credible("Logistic(theta, 1)", x=[-30, 31], prior="1", only="mode").json()["mode"] == "0.500000"


def test_a_long_likelihood_that_is_all_but_flat_between_two_clusters():
    data = [*range(-45, -35), *range(38, 48)]

    def likelihood(theta):
        return mp.fprod(mp.sech((x - theta) / 2) ** 2 for x in data)

    with mp.workdps(15):
        right = mp.quad(lambda theta: likelihood(theta) / likelihood(0) * mp.npdf(theta, 0, 20), range(-48, 49, 4))
    found = evidence("Logistic(theta, 1)", x=data, null=0, prior="Normal(0, 20)", only="bf10")["bf10"]
    assert found == mp.nstr(right, 6, strip_zeros=False)


@pytest.mark.parametrize("size", [9, 10])
@pytest.mark.parametrize(
    "model", ["Exponential({}*theta)", "Normal(1, theta/{})", "HalfCauchy(theta/{})", "LogNormal(0, theta/{})"]
)
def test_a_negative_constant_in_a_parameter_only_mirrors_theta(model, size):
    data, keys = list(range(1, size + 1)), ["bf01_all", "bf01_symmetric", "bf01_unimodal"]
    plain, mirrored = (model.format(constant) for constant in ("log(2)", "log(1/2)"))
    right = evidence(plain, x=data, null=1, support="0.1, 9", only=keys)
    found = evidence(mirrored, x=data, null=-1, support="-9, -0.1", only=keys)
    assert [float(found[key]) for key in keys] == [float(right[key]) for key in keys]
    mean = credible(plain, x=data, prior="1", support="0.1, 9", only="mean").mean
    assert credible(mirrored, x=data, prior="1", support="-9, -0.1", only="mean").mean == f"-{mean}"


def test_a_negative_constant_from_at_keeps_the_likelihood_positive():
    found = evidence("Exponential(a*theta)", at={"a": -2}, x=range(1, 10), null=-1, only="bf01_symmetric")
    assert found.bf01_symmetric == evaluate("2*exp(-90)/(0.1**9*exp(-9))").value  # the far point adds under 1e-60


@pytest.mark.parametrize(
    ("model", "x"),
    [
        ("Truncated(LogNormal(theta, 1), 1, oo)", 1),
        ("Truncated(InverseGamma(2, exp(theta)), -1, 3)", 3),
        ("0.5*Truncated(LogNormal(theta, 1), 1, oo) + 0.5*Normal(0, 1)", 1),
        ("0.5*LogNormal(theta, 1) + 0.5*Exponential(exp(theta))", 0),
    ],
)
def test_an_observation_at_an_end_has_the_density_that_pdf_gives(model, x):
    density = " + ".join(f"pdf({law.removeprefix('0.5*')}, {x})" for law in model.split(" + "))
    right = evaluate(f"({density.replace('theta', '0')})/({density.replace('theta', '1')})").value
    assert evidence(model, x=x, null=0, prior="Point(1)", only="bf01").bf01 == right


def test_a_cut_is_closed_and_the_end_of_an_open_support_is_not():
    assert evidence("Truncated(LogNormal(0, 1), theta, oo)", x=2, null=2, only="bf01_all").bf01_all == "1.00000"
    with pytest.raises(InputError, match="impossible"):
        evidence("Truncated(LogNormal(theta, 1), -1, 3)", x=0, null=0)


@pytest.mark.parametrize(
    ("x", "alternative", "right"),
    [
        (0.01, "two-sided", "2*(2*Phi(0.01) - 1)/(2*Phi(1) - 1)"),
        (0.9, "two-sided", "4*(Phi(1) - Phi(0.9))/(2*Phi(1) - 1)"),
        (-0.9, "greater", "2*(Phi(1) - Phi(0.9))/(2*Phi(1) - 1)"),
    ],
)
def test_the_tails_of_an_evenly_cut_law_are_those_of_the_distance(x, alternative, right):
    found = evidence("Truncated(Normal(0, theta), -1, 1)", x=x, null=1, alternative=alternative, only="p_value")
    assert found.p_value == evaluate(right).value


@pytest.mark.parametrize("alternative", ["two-sided", "greater"])
def test_an_unevenly_cut_law_that_widens_has_no_p_value(alternative):
    found = evidence("Truncated(Normal(0, theta), -1, 1.2)", x=-0.99, null=2, alternative=alternative, only="p_value")
    assert found.p_value is None and "tail" in found.reasons["p_value"]


@pytest.mark.parametrize(
    ("model", "null", "support"),
    [("Normal((theta - 1e-13)**2, 1)", 0, "-1, 1e-13"), ("Normal(1 - 1e26*theta**2, 1)", "1e-13", "0, 1")],
)
def test_the_side_of_a_p_value_is_found_on_the_scale_of_the_null(model, null, support):
    """In both, the mean is about 0 at the null. A step of 1e-12 would pass its turn."""
    side = "greater" if null == 0 else "less"
    found = evidence(model, x=1, null=null, support=support, alternative=side, only="p_value")
    assert found.p_value == evaluate("Phi(1)" if null == 0 else "Phi(-1)").value


@pytest.mark.parametrize(
    "problem",
    [
        {"z": 2, "n": 1, "prior": "theta", "support": "a, 2"},
        {"z": 2, "n": 1, "prior": "theta*phi(theta)", "null": "a", "alternative": "greater"},
        {"likelihood": "theta", "null": 1, "prior": "Uniform(a, 2)"},
    ],
)
def test_a_formula_on_a_range_with_symbols_is_assumed_not_to_be_negative(problem):
    assert any("ForAll" in each for each in evidence(**problem, only="bf01").json()["assumptions"])


def test_credible_reads_its_null_as_evidence_does():
    assert credible("Normal(0, 1)", "quantile(Normal(0, 1), 0.3)", only="p_below").p_below == "0.300000"
    assert credible("Normal(0, 1)", "cdf(Normal(0, 1), theta) < 0.3", only="p_null").p_null == "0.300000"
    for null in "100-200", "NA":
        with pytest.raises(InputError, match="`null`"):
            credible("Normal(150, 100)", null)


def test_a_flat_top_is_named_by_its_ends():
    assert credible("Uniform(0, 1)", only="mode").reasons["mode"].endswith("from 0 to 1")


def test_no_trials_give_no_evidence():
    assert evidence("Binomial(0, theta)", x=0, null=0.5, only="bf01_all").bf01_all == "1.00000"


@pytest.mark.parametrize(
    ("model", "null", "alternative"),
    [
        ("Normal(theta - theta**2, 1)", 0, "greater"),  # the mean rises at first, and then falls for ever
        ("Normal(1 - theta**2, 1)", 0.001, "less"),
        ("Normal(0, 1 + (theta - 1)**2)", 0, "greater"),
        ("Normal(theta, 1 + theta/10)", 0, "two-sided"),  # below -10, the lower tail grows with theta
        ("0.99*Normal(theta, 1) + 0.01*Normal(-theta, 1)", 0, "greater"),
        ("Truncated(Cauchy(theta, 1), 0, oo)", 0, "less"),  # far to the left, its tail is heavier than at 0
        ("0.5*Normal(0, theta) + 0.5*Normal(0, 1/theta)", 2, "two-sided"),
        ("Normal(Max(theta, 0), 1)", 0, "less"),
        ("LogNormal(theta, theta/10)", 1, "greater"),
    ],
)
def test_no_p_value_is_given_unless_every_theta_moves_the_law_one_way(model, null, alternative):
    found = evidence(model, x=1, null=null, alternative=alternative, only=["p_value", "theta_all"], timeout=None)
    assert found.p_value is None and "tail" in found.reasons["p_value"]


@pytest.mark.parametrize(
    ("model", "x", "null", "greater"),
    [
        ("Beta(theta, 1 - theta)", 0.75, 0.5, "1/3"),
        ("Gamma(theta, scale=theta)", 2, 1, "exp(-2)"),
        ("Truncated(Normal(0, theta), 0, oo)", 2, 1, "2*Phi(-2)"),
        ("Truncated(Normal(0, theta), -oo, 0)", -2, 1, "2*Phi(-2)"),
        ("Truncated(Exponential(theta), 0, 1)", 0.5, 1, "(1 - exp(-1/2))/(1 - exp(-1))"),
        ("theta*Normal(0, 1) + (1 - theta)*Normal(3, 1)", 1, 0.5, "(Phi(1) + Phi(-2))/2"),
        ("theta*Normal(0, 3) + (1 - theta)*Normal(0, 1)", 3, 0.5, "Phi(-1) + Phi(-3)"),
        ("0.5*Normal(theta, 1) + 0.5*Normal(theta**3, 2)", 2, 0, "(Phi(-2) + Phi(-1))/2"),
        ("StudentT(theta, 0, 1)", 1 / 2, 1, "2*atan(1/2)/pi"),
    ],
)
def test_the_tail_of_a_law_that_moves_in_several_steps(model, x, null, greater):
    options = {"x": x, "null": null, "only": "p_value", "timeout": None}
    assert evidence(model, alternative="greater", **options).p_value == evaluate(greater).value
    assert evidence(model, **options).p_value == evaluate(f"2*Min({greater}, 1 - ({greater}))").value


def test_a_one_sided_p_value_with_symbols():
    found = evidence("Exponential(theta)", x="x", null="r", alternative="greater", only="p_value")
    assert evaluate(found.p_value, {"x": 3, "r": 2}).value == evaluate("1 - exp(-6)").value


def test_a_symbol_that_bounds_the_support_is_not_taken_for_theta():
    median = credible("1/b", support="0,b").equations["median"]
    assert evaluate(median.args[0], at={"b": 4, "q": 1}) == "0.250000"
    median = credible("x/b", support="0,b").equations["median"]
    assert evaluate(median.args[0], at={"b": 4, "q": 1}) == "0.0625000"


def test_a_one_sided_symmetric_prior_may_move_out_without_end():
    found = evidence(likelihood="1 - exp(-theta)", null=1, support="0,oo", alternative="greater", only="k_symmetric")
    assert found.k_symmetric == "oo"


@pytest.mark.parametrize(
    ("x", "alternative", "expected"), [(7, "two-sided", 0), (7, "greater", 0), (4, "greater", 27 / 131)]
)
def test_a_count_at_or_beyond_a_truncation_that_moves(x, alternative, expected):
    model = "Truncated(Poisson(3), -oo, theta)"
    found = evidence(model, x=x, null=4, support="1,20", alternative=alternative, only="p_value")
    assert float(found.p_value) == pytest.approx(expected, rel=5e-6)


def test_a_one_sided_bound_leaves_out_the_null_where_the_likelihood_jumps():
    """Eight heads have the probability 45/1024 in ten tosses, and at most 9/512 in fewer."""
    found = evidence("Binomial(floor(theta), 1/2)", x=8, null=10, support="0,30", alternative="less", only="bf01_all")
    assert found.bf01_all == "2.50000"
    found = evidence("Uniform(0, theta)", x=2, null=2, alternative="less", only="bf01_all")
    assert "probability 0" in found.reasons["bf01_all"]


def test_a_formula_has_no_value_where_a_symbol_leaves_a_hypothesis_no_mass():
    factor = evidence(z=2, n=1, null="theta < 0", prior="0.5*Point(a) + 0.5*Point(1)", only="bf01").bf01
    assert float(evaluate(factor, at={"a": -1})) == pytest.approx(float(mp.exp(-4)), rel=5e-6)
    with pytest.raises(Undefined):
        evaluate(factor, at={"a": 2})


def test_a_prior_for_a_noncentrality_is_assumed_not_to_reach_below_0():
    assert "0 <= a" in evidence(f=2, df="2,9", prior="1", support="a,3", only="bf01").json()["assumptions"]
