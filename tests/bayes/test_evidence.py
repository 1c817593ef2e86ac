import pytest
from mpmath import mp

from pointnull_sym.bayes.evidence import evidence
from pointnull_sym.bayes.figure import normal_figure
from pointnull_sym.bayes.models.parameter import AXIS
from pointnull_sym.errors import InputError, Undefined
from pointnull_sym.formula.reader import read
from pointnull_sym.numeric.shapes.maxima import _searched
from pointnull_sym.proof.values import certified

TIED = ("diffuse_limit", "infimum", "interval_infimum", "eps_star")


@pytest.mark.parametrize("t", ["0", "0.5", "1", "-1", "sqrt(2)**2/2"])
def test_within_one_standard_error_the_bounds_are_exactly_one(t):
    result = evidence(z=t, n=5, pi0="0.25", digits=1)
    assert [result[f"bf01_{name}"] for name in ("symmetric", "unimodal", "normal")] == ["1"] * 3
    assert result.posterior_unimodal == "0.2"  # a tie, which goes to even
    assert result.k_unimodal == "0"


def test_just_beyond_one_standard_error_the_bound_is_below_one():
    # The bound is 1 - 5*(t**2 - 1)**2/12 to leading order.
    assert evidence(z="1 + 1e-20", n=1, digits=43).bf01_unimodal == "0." + "9" * 39 + "8333"


@pytest.mark.parametrize(
    ("problem", "key", "expected"),
    [
        ({"z": 20, "n": 10}, "bf01_unimodal", "2.48464e-86"),
        ({"z": 1000, "n": 10**9, "eps": "1e-30"}, "interval_infimum", "1.44873e-217173"),
        ({"z": 1, "n": 1, "eps": "1e-3000"}, "interval_infimum", "4.83941e-3001"),
        ({"model": "Binomial(1500, theta)", "x": 1500, "null": 0.5, "prior": "Beta(1, 1)"}, "bf10", "2.33675e+448"),
        ({"model": "Binomial(10**9, theta)", "x": 500050000, "null": 0.5}, "bf01_unimodal", "0.0264967"),
        ({"likelihood": "exp(500050000*theta)/(1 + exp(theta))**10**9", "null": 0}, "bf01_unimodal", "0.0264967"),
        ({"model": "Binomial(10**9, theta)", "x": "1e9", "null": 0.5}, "bf01_all", "2.16780e-301029996"),
        ({"z": "1 + 1e-400", "n": 1}, "k_unimodal", "3.16228e-200"),
        ({"likelihood": "phi(theta) + 2*phi(theta - 1e6)", "null": 1}, "bf01_symmetric", "0.606531"),
        ({"model": "Binomial(10000, theta)", "x": 5050, "null": 0.5}, "bf01_symmetric", "1.00000"),
        ({"model": "Binomial(10, theta)", "x": 10, "null": 0.5}, "bf01_all", "0.000976562"),
        ({"model": "Binomial(9, theta)", "x": 0, "null": 0.5}, "bf01_unimodal", "0.0195312"),
        ({"model": "Binomial(20, theta)", "x": 2, "null": 0, "prior": "Uniform(0, 1)"}, "bf01", "0"),
        ({"model": "Laplace(theta, 1)", "x": 1, "null": 0}, "bf01_calibration", "1.00000"),
        ({"model": "Cauchy(theta, 1)", "x": "1/sqrt(3)", "null": 0}, "bf01_unimodal", "1.00000"),
        ({"model": "Cauchy(theta, 1)", "x": 1, "null": 1, "prior": "Cauchy(0, 1)"}, "bf01", "2.50000"),
        ({"model": "Uniform(theta - 1, theta + 1)", "x": 0.5, "null": 0, "eps": 0.1}, "infimum", "0.0909091"),
        ({"model": "Uniform(0, theta)", "x": 2, "null": 3}, "bf01_symmetric", "0.888889"),
        ({"model": "Normal(0, sqrt(theta))", "x": 3, "null": 1}, "theta_all", "9.00000"),
        (
            {"likelihood": "1/(1+theta**2) + exp(theta - exp(theta))", "null": 0, "eps": 1},
            "diffuse_limit",
            "0.397793",
        ),
        ({"model": "Normal(0, 1/theta)", "x": 3, "null": 1}, "bf01_all", "0.0549469"),
        ({"model": "Normal(log(theta), 1)", "x": 3, "null": 2}, "theta_all", "20.0855"),
        ({"model": "Binomial(10, theta/(1 + theta))", "x": 3, "null": 1}, "bf01_all", "0.439188"),
        ({"likelihood": "Max(phi(theta - 2), 0.1/(1 + theta**2))", "null": 0}, "bf01_unimodal", "0.624799"),
        ({"model": "Normal(theta, 2)", "x": [1, 2, 4], "null": 0}, "theta_all", "2.33333"),
        ({"likelihood": "exp(-(theta - 1)**2/2) + 3*exp(-50*(theta - 8)**2)", "null": 0}, "bf01_unimodal", "1.00000"),
        ({"likelihood": "phi(theta) + 4*exp(-1e6*(theta - 200)**2)", "null": 0}, "theta_all", "200.000"),
        ({"likelihood": "Phi(theta)", "null": 0}, "bf01_unimodal", "1.00000"),
        ({"likelihood": "Phi(theta)", "null": -1}, "bf01_unimodal", "0.317311"),
        ({"likelihood": "exp(theta)", "null": 0}, "bf01_unimodal", "0"),
        ({"likelihood": "phi(x - theta)", "x": 1.96, "null": 0}, "bf01_unimodal", "0.409290"),
        ({"likelihood": "theta**7*(1 - theta)**3", "null": 0.5, "support": "0,1"}, "bf01_all", "0.439188"),
        ({"likelihood": "theta**7*(1 - theta)**3", "null": 0.5, "prior": "Beta(2, 2)"}, "bf01", "1.04736"),
    ],
)
def test_hard_values(problem, key, expected):
    assert evidence(**problem, only=key)[key] == expected


def test_a_tie_at_an_irrational_peak():
    result = evidence(likelihood="exp(theta)/(1 + exp(theta))**5", null=0, digits=12, only="bf01_all")
    assert result.bf01_all == "0.381469726562"  # exactly 0.3814697265625


def test_a_thousand_digits():
    result = evidence(z="1.96", n=10, digits=1000)
    with mp.workdps(1020):
        t = mp.mpf("1.96")
        k = mp.findroot(lambda k: k * (mp.npdf(k - t) + mp.npdf(k + t)) - mp.ncdf(k - t) + mp.ncdf(-k - t), 2.8)
        expected = 2 * mp.npdf(t) / (mp.npdf(k - t) + mp.npdf(k + t))
        assert result.bf01_unimodal == mp.nstr(expected, 1000, strip_zeros=False)


@pytest.mark.parametrize(
    ("problem", "reason"),
    [
        ({"likelihood": "1/(1 + Abs(theta))", "null": 2}, "integrable"),
        ({"likelihood": "theta**2*exp(-theta**2)", "null": 0}, "positive at the null"),
        ({"model": "Poisson(theta)", "x": 7, "null": 3}, "whole line"),
        ({"model": "Normal(0, theta)", "x": 2.5, "null": 1}, "whole line"),
    ],
)
def test_where_the_theorem_does_not_apply_the_rest_goes_on(problem, reason):
    result = evidence(**problem, eps=0.1)
    assert all(result[key] is None and reason in result.reasons[key] for key in TIED)
    assert result.bf01_unimodal is not None
    assert result.exit_code == 0


@pytest.mark.parametrize(
    "likelihood",
    ["theta**3*exp(-theta)", "exp(-sqrt(theta))", "phi(theta)*((theta - 5)**2 - 1e-30)", "log(theta + 1e9)"],
)
def test_what_is_not_a_likelihood_on_the_line_gives_no_bound(likelihood):
    result = evidence(likelihood=likelihood, null=1, eps=0.1)
    assert all(result[key] is None for key in (*TIED, "bf01_all", "bf01_symmetric", "bf01_unimodal"))


def test_the_printed_formula_is_flagged_only_where_it_fails():
    holds, fails = evidence(z=1.96, n=10, eps=0.1), evidence(z=1.96, n=100, eps=0.5)
    assert (holds.printed_holds, fails.printed_holds) == (True, False)
    assert "too high" in str(fails)
    assert "too high" not in str(holds)
    assert evidence("Laplace(theta, 1)", x=0, null=0, eps=1).printed_holds  # the two are equal


def test_eps_star_is_for_the_corrected_infimum():
    result = evidence("Cauchy(theta, 1)", x=2, null=0)  # the p-value is 0.295, and the infimum can reach 0.354
    assert result.eps_star is not None
    result = evidence("StudentT(0.5, theta, 1)", x=10, null=0)
    assert float(result.posterior_unimodal) < float(result.p_value) < 0.5
    assert result.eps_star is None


def test_the_direction_is_said_in_words():
    assert "favour the null, by 19.2114 to 1" in str(
        evidence("Binomial(98451, theta)", x=49581, null=0.5, prior="Beta(1, 1)")
    )
    assert evidence(z=1000, n=10, prior="Normal(0, 1)").favours == "alternative"


@pytest.mark.parametrize(
    ("problem", "at"),
    [
        (
            {"t": "t", "n": "n", "sigma": "s", "eps": "k", "prior": "Normal(0, tau)"},
            {"t": -2, "n": 9, "s": 2, "k": 3, "tau": 3},
        ),
        ({"z": 2, "n": "t", "eps": "pi0", "pi0": "B"}, {"t": 7, "pi0": 1, "B": "1/3"}),
        ({"model": "Cauchy(theta, s)", "x": "k", "null": 1, "eps": "t"}, {"s": 2, "k": 9, "t": 1}),
        (
            {"model": "Poisson(theta)", "x": "x", "null": "m", "prior": "Gamma(a, rate=b)"},
            {"x": 7, "m": 3, "a": 2, "b": 1},
        ),
    ],
)
def test_symbols_give_formulas_with_the_same_values(problem, at):
    formulas, numbers = evidence(**problem), evidence(**problem, at=at)
    point = {name: read(value) for name, value in at.items()}
    checked = [key for key in formulas.values() if formulas[key] == numbers[key]]
    assert len(checked) == len(formulas.values())
    for key, text in formulas.json().get("latex", {}).items():
        if "Integral" not in str(formulas[key]) and key != "closed_form":
            assert text
            assert certified(formulas[key], 6, point) == numbers[key], key
    assert "\\begin" in formulas.latex()


def test_a_closed_form_is_given_only_where_one_is_confirmed():
    result = evidence("Poisson(theta)", x=7, null=3, prior="0.5*Gamma(2, rate=1) + 0.5*Gamma(9, scale=1)")
    assert certified(result.closed_form, 6) == result.bf01
    assert evidence(z=2.5, n=1, prior="Cauchy(0, 1)").closed_form is None


@pytest.mark.parametrize(
    "problem",
    [
        {"z": "1.96", "n": 10, "prior": "Normal(1, 2)"},
        {"model": "Normal(theta, 1)", "x": 2, "null": 0, "prior": "Laplace(0, 1)"},
        {"model": "Binomial(10000, theta)", "x": 5100, "null": 0.5, "prior": "0.5*Beta(1, 1) + 0.5*Beta(1/2, 1/2)"},
        {"model": "Poisson(3*theta)", "x": 1000, "null": 300, "prior": "Gamma(2, scale=500)"},
    ],
)
def test_a_tidied_closed_form_keeps_its_value(problem):
    result = evidence(**problem, only="bf01", digits=20)
    assert certified(result.closed_form, 20) == result.bf01


def test_the_factors_of_a_closed_form_are_merged():
    assert str(evidence(z=2, n=3, prior="Normal(0, 1)", only="bf01").closed_form) == "2*exp(-1.5)"


def test_a_value_out_of_time_is_undecided_and_the_rest_go_on():
    result = evidence(z=2, n=1, prior="Cauchy(0, 1)", digits=20_000, only=["bf01_all", "bf01", "posterior"], timeout=1)
    assert result.undecided == ["bf01", "posterior"]
    assert result.bf01_all.startswith("0.135335")
    assert result.exit_code == 3


@pytest.mark.parametrize(
    ("problem", "message"),
    [
        ({}, "state the problem"),
        ({"t": 2, "sigma": 1}, "`t` needs `n`"),
        ({"t": 2, "n": 9}, "`sigma`.*`df`"),
        ({"t": 2, "n": 9, "df": 8, "sigma": 1}, "either `sigma`"),
        ({"z": 2, "eps": 1}, "needs `n`"),
        ({"z": 2, "p": 0.05}, "one way"),
        ({"p": 0}, "`p`"),
        ({"p": 5}, "`p`"),
        ({"z": 2, "given": "theta > 0"}, "`support`"),
        ({"z": "a", "given": "a > 0", "at": {"a": -1}}, "does not hold"),
        ({"z": 2, "n": 0}, "`n`"),
        ({"z": "oo", "n": 1}, "`z`"),
        ({"z": "9**9**9**9", "n": 1}, "`z`: .* limit"),
        ({"z": "1/0", "n": 1}, "`z`"),
        ({"z": 2, "n": 1, "sigma": -1}, "`sigma`"),
        ({"z": 2, "n": 1, "eps": "sqrt(2) - 2"}, "`eps`"),
        ({"z": 2, "n": 1, "pi0": 1}, "`pi0`"),
        ({"z": 2, "n": 1, "x": 1}, "`x` does not go"),
        ({"z": 2, "n": 1, "only": "bf_unimodal"}, "did you mean bf01_unimodal"),
        ({"z": 2, "n": 1, "prior": "0.5*Normal(0, 1) + 0.6*Normal(1, 1)"}, "`prior`: the weights"),
        ({"z": 2, "n": 1, "prior": "Poisson(2)"}, "`prior`"),
        ({"model": "Normal(theta, -1)", "x": 1, "null": 0}, "sd > 0"),
        ({"model": "Normal(mu, 1)", "x": 1, "null": 0}, "theta"),
        ({"model": "Binomial(10, theta)", "x": 11, "null": 0.5}, "`x`"),
        ({"model": "Binomial(10, theta)", "x": 2.5, "null": 0.5}, "`x`"),
        ({"model": "Binomial(10, theta)", "x": 3, "null": 1.5}, "`null`"),
        ({"model": "Binomial(10, theta)", "x": 3, "null": 0.5, "prior": "Normal(0.5, 1)"}, "`prior`"),
        ({"likelihood": "1/theta**2", "null": 0}, "`likelihood`"),
        ({"likelihood": "phi(theta)", "null": 2, "support": "0,1"}, "`null`"),
    ],
)
def test_bad_input_names_the_argument(problem, message):
    with pytest.raises(InputError, match=message):
        evidence(**problem)


def test_figure_one():
    p_value, first, *_, fixed = normal_figure(10, 1, [0.1, 0.2, 0.3, 0.4]).curves
    assert dict(p_value.points)[2.0] == pytest.approx(0.0455)
    assert dict(first.points)[2.0] == float(evidence(z=2, n=10, eps=0.1, digits=5).infimum)
    assert (fixed.points[0], fixed.points[-1][0]) == ((0, 0.5), 4)


@pytest.mark.parametrize(
    ("problem", "curves"),
    [
        ({"model": "Cauchy(theta, 2)", "x": 14, "null": 1}, 7),
        ({"model": "Binomial(30, theta)", "x": 21, "null": 0.5}, 3),
        ({"likelihood": "exp(7*theta)/(1 + exp(theta))**10", "null": 0, "eps": 0.2}, 6),
    ],
)
def test_the_figure_for_other_models(problem, curves):
    assert len(evidence(**problem).plot().curves) == curves


def test_the_figure_takes_its_eps_from_the_scale_of_the_statistic():
    curves = evidence(z=2, n=10**9, only="p_value").plot().curves
    assert len({curve.points[20] for curve in curves[1:5]}) == 4


def test_z_and_p_and_t_state_the_same_problem():
    z, t = evidence(z=2, n=9, sigma=3, eps=0.1), evidence(t=2, n=9, sigma=3, eps=0.1)
    assert z.json() == t.json()
    p = evidence(p="2*Phi(-2)", n=9, sigma=3, eps=0.1)
    assert p.values() == {key: value for key, value in z.values().items() if key != "theta_all"}
    assert evidence(p=0.05, n=4, prior="Normal(1, 1)").bf01 is None
    assert evidence(p="2*Phi(-2)", n=3, prior="Normal(0, 1)").bf01 == "0.446260"
    assert evidence(p=1).bf01_unimodal == "1.00000"


def test_without_n_only_what_depends_on_it_is_missing():
    result = evidence(z=1.96)
    assert (result.bf01_unimodal, result.k_unimodal, result.eps_star, result.exit_code) == ("0.409290", None, None, 0)
    assert len(result.plot().curves) == len(evidence(p=0.05).plot().curves) == 3


@pytest.mark.parametrize(
    ("model", "x", "expected"),
    [
        ("Normal(0, sqrt(theta))", "0.001", "0.00159577"),
        ("Normal(5, theta)", "2", "0.00539959"),
        ("Laplace(0, theta)", "-3", "0.0995741"),
        ("Uniform(-theta, theta)", "0.01", "0.0200000"),
        ("Uniform(-theta, theta)", "3", "0"),
        ("Beta(theta, theta)", "0.51", "0.0400000"),
        ("0.5*Uniform(-theta, theta) + 0.5*Uniform(-2, 2)", "0.1", "0.150000"),
        ("Uniform(theta, 2*theta)", "1.1", "0.200000"),
        ("Uniform(-theta, 2*theta)", "0", None),
        ("0.5*Normal(0, theta) + 0.5*Normal(1, 1)", "0", None),
        ("Gamma(theta, rate=theta)", "1", None),
    ],
)
def test_the_p_value_is_two_sided_in_theta(model, x, expected):
    assert evidence(model, x=x, null=1, only="p_value").p_value == expected


def test_a_formula_holds_wherever_its_assumptions_do():
    p_value = evidence("Uniform(0, theta)", x="x", null=2, only="p_value").p_value
    assert [certified(p_value, 1, {"x": x}) for x in (1, 3)] == ["1", "0"]
    with pytest.raises(Undefined):
        certified(evidence(z="z", n=1, only="eps_star").eps_star, 6, {"z": 0})
    found = evidence("Binomial(9, theta)", x=2, null=0.5, prior="Uniform(a, b)", only="p_value").json()
    assert found["assumptions"] == ["a < b", "0 <= a", "b <= 1"]
    assert "a < 2" in evidence("Uniform(a, theta)", x=1, null=2, only="p_value").json()["assumptions"]
    assert "ForAll" in str(evidence(likelihood="(a + theta)*phi(theta)", null=0, only="bf01_all"))


@pytest.mark.parametrize(("z", "side"), [("sqrt(2*log(2)) + 1e-30", "alternative"), ("sqrt(2*log(2)) - 1e-30", "null")])
def test_the_direction_does_not_depend_on_the_digits(z, side):
    result = evidence(z=z, n=1, prior="Normal(0, 1)", only="bf01")
    assert (result.bf01, result.favours) == ("1.00000", side)


def test_an_exact_tie_favours_neither():
    assert evidence("Binomial(1, theta)", x=1, null=0.5, prior="Beta(1, 1)").favours == "neither"


def test_a_jump_counts_at_an_end_of_the_range_but_not_where_the_model_is_invalid():
    assert evidence("Poisson(floor(theta))", x=9, null=1, support="1,5", only="theta_all").theta_all == "5.00000"
    assert evidence("Binomial(9, Piecewise((2, theta == 1), (0.5, True)))", x=9, null=0).bf01_all == "1.00000"


def test_a_likelihood_of_integral_zero_has_no_tied_bounds():
    assert evidence("Uniform(theta - 1, theta + 1)", x="0,2", null=1, eps=0.1).diffuse_limit is None


def test_a_null_at_the_end_of_the_range_is_a_value_of_theta():
    assert evidence("Uniform(0, theta)", x=10, null=10, support="1,10", only="bf01_all").bf01_all == "1.00000"


def test_an_unbounded_supremum_inside_the_likelihood_is_no_unbounded_likelihood():
    with pytest.raises(Undefined):
        _searched(AXIS, read("Sup(u*theta, (u, 0, oo))/(theta - 1.5)"), read(1), read(2), {})


def test_a_weight_or_a_poisson_rate_may_be_zero_at_the_null():
    assert evidence("Poisson(theta)", x=0, null=0, prior="Gamma(1, rate=1)").bf01 == "2.00000"
    mixture = evidence("theta*Normal(2, 1) + (1 - theta)*Normal(0, 1)", x=2, null=0)
    assert (mixture.bf01_all, mixture.p_value) == ("0.135335", "0.0455003")
