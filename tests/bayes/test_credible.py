import json
from decimal import Decimal
from itertools import pairwise
from pathlib import Path

import mpmath as mp
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from pointnull_sym.bayes.credible import credible
from pointnull_sym.cli import main
from pointnull_sym.errors import InputError
from pointnull_sym.formula.reader import read
from pointnull_sym.proof.values import certified

LINES = (Path(__file__).parents[1] / "cases" / "inference.jsonl").read_text().splitlines()
CASES = [case for case in map(json.loads, LINES) if case["args"][0] == "credible"]
TESTS = ("central", "hpd", "lower_bound", "upper_bound")
seeded = settings(max_examples=25, derandomize=True, deadline=None)


def matches(wanted, found):
    if isinstance(wanted, dict):
        return all(matches(value, found[key]) for key, value in wanted.items())
    if isinstance(wanted, list):
        return len(wanted) == len(found) and all(map(matches, wanted, found))
    if isinstance(wanted, str):
        return abs(Decimal(wanted) - Decimal(found)) <= Decimal("0.501").scaleb(Decimal(wanted).as_tuple().exponent)
    return wanted == found


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_known_answers(case):
    run = CliRunner().invoke(main, [*case["args"], "--json"])
    assert run.exit_code == (2 if case.get("refused") else 0)
    assert case.get("refused") or matches(case["expect"], json.loads(run.stdout))


def component(kind, first, second):
    """Its text, and its density and distribution function in mpmath."""
    a, b = mp.mpf(first) / 4, mp.mpf(second) / 8
    texts = f"{first}/4", f"{second}/8"
    return {
        "Normal": ("Normal({}, {})", lambda x: mp.npdf(x, a, b), lambda x: mp.ncdf(x, a, b)),
        "Cauchy": (
            "Cauchy({}, {})",
            lambda x: b / mp.pi / (b * b + (x - a) ** 2),
            lambda x: mp.atan((x - a) / b) / mp.pi + 0.5,
        ),
        "Laplace": (
            "Laplace({}, {})",
            lambda x: mp.exp(-abs(x - a) / b) / (2 * b),
            lambda x: (1 + mp.sign(x - a) * (1 - mp.exp(-abs(x - a) / b))) / 2,
        ),
        "Gamma": (
            "Gamma({}, rate={})",
            lambda x: b**a * x ** (a - 1) * mp.exp(-b * x) / mp.gamma(a) if x > 0 else 0,
            lambda x: mp.gammainc(a, 0, b * x, regularized=True) if x > 0 else 0,
        ),
        "Beta": (
            "Beta({}, {})",
            lambda x: x ** (a - 1) * (1 - x) ** (b - 1) / mp.beta(a, b) if 0 < x < 1 else 0,
            lambda x: mp.betainc(a, b, 0, min(x, 1), regularized=True) if x > 0 else 0,
        ),
    }[kind] + (texts,)


@st.composite
def posteriors(draw):
    kinds = st.sampled_from(["Normal", "Cauchy", "Laplace", "Gamma", "Beta"])
    shapes = st.tuples(kinds, st.integers(2, 40), st.integers(3, 21).filter(lambda second: second != 8))
    parts = [component(*shape) for shape in draw(st.lists(shapes, min_size=1, max_size=3))]
    weights = [draw(st.integers(1, 9)) for _ in parts]
    pairs = list(zip(weights, parts, strict=True))
    return (
        " + ".join(f"{weight}/{sum(weights)}*{part[0].format(*part[3])}" for weight, part in pairs),
        lambda x: sum(weight * part[1](x) for weight, part in pairs) / sum(weights),
        lambda x: sum(weight * part[2](x) for weight, part in pairs) / sum(weights),
    )


alphas = st.sampled_from(["0.01", "0.05", "0.23", "0.47"])


@seeded
@given(posteriors(), alphas)
def test_the_hpd_set_has_the_right_mass_and_the_least_length(posterior, alpha):
    with mp.workdps(40):
        text, density, below = posterior
        result = credible(text, alpha=alpha, digits=30)
        sets, central = [tuple(map(mp.mpf, pair)) for pair in result.hpd], list(map(mp.mpf, result.central))
        assert abs(sum(below(high) - below(low) for low, high in sets) + mp.mpf(alpha) - 1) < 1e-10
        assert all(
            abs(a - b) < 1e-10
            for a, b in zip(map(below, central), (float(alpha) / 2, 1 - float(alpha) / 2), strict=True)
        )
        assert sum(high - low for low, high in sets) <= central[1] - central[0] + 1e-25
        # A set is the shortest of its mass just when no point outside it is denser than one inside.
        edges = [central[0] - 20, *(end for pair in sets for end in pair), central[1] + 20]
        heights = [
            [density(low + (high - low) * step) for step in (1e-6, *(count / 40 for count in range(1, 40)), 1 - 1e-6)]
            for low, high in pairwise(edges)
        ]
        assert max(map(max, heights[::2])) <= min(map(min, heights[1::2]))


@seeded
@given(posteriors(), alphas, st.integers(-30, 150))
def test_each_decision_minimises_expected_loss(posterior, alpha, tenths):
    text, _, below = posterior
    null = tenths / 16 + 1 / 128
    result, a, left = credible(text, null, alpha, digits=12), float(alpha), below(mp.mpf(null))
    right, outside = 1 - left, float(result.e_value)

    def best(**losses):
        return min(losses, key=losses.get)

    assert (result.direction or "accept") == best(accept=a / 2, above=left, below=right)
    assert result.decisions["lower_bound"] == best(reject=(1 - a) * left, accept=a * right)
    assert result.decisions["upper_bound"] == best(reject=(1 - a) * right, accept=a * left)
    assert result.decisions["hpd"] == best(reject=(1 - a / 2) * outside, accept=a / 2 + a / 2 * (1 - outside))
    assert result.rejects["hpd"] == all(not float(low) <= null <= float(high) for low, high in result.hpd)
    inside = below(mp.mpf(null) + 3) - left
    composite = credible(text, f"{null} < theta < {null} + 3", alpha).decisions
    assert composite["theorem_3"] == best(reject=(1 - a) * inside, accept=a * (1 - inside))
    assert composite["theorem_4"] == best(reject=a * inside, accept=(1 - a) * (1 - inside))


@pytest.mark.parametrize(
    ("named", "options", "formula", "support"),
    [
        ("Beta(1/2, 1/3)", {}, "theta**(-1/2)*(1 - theta)**(-2/3)", "0,1"),
        ("Gamma(3, scale=1/7)", {}, "x**2*exp(-7*x)", "(0, oo)"),
        ("0.5*Laplace(0, 1) + 0.5*Normal(4, 1)", {}, "exp(-Abs(theta))/2 + phi(theta - 4)", None),
        ("Binomial(1e9, theta)", {"x": "4e8", "prior": "Uniform(0, 1)"}, "theta**4e8*(1 - theta)**6e8", (0, 1)),
        ("Poisson(2*theta)", {"x": [3, 0], "prior": "Gamma(1, scale=2)"}, "theta**3*exp(-4.5*theta)", "0,oo"),
        ("Gamma(2, rate=theta)", {"x": "1,2", "prior": "Gamma(1, rate=1)"}, "theta**4*exp(-4*theta)", "0,oo"),
        (
            "Normal(theta, 2)",
            {"x": "1,2", "prior": "Normal(1, 3)"},
            "phi((theta-1)/2)*phi((theta-2)/2)*phi((theta-1)/3)",
            None,
        ),
        ("Normal(0, sqrt(theta))", {"x": "1,2", "prior": "1/theta"}, "exp(-2.5/theta)/theta**2", "0,oo"),
        ("Uniform(0, theta)", {"x": "0.1,0.3", "prior": "1/theta"}, "theta**-3", "0.3,oo"),
    ],
)
def test_a_formula_gives_what_the_named_posterior_does(named, options, formula, support):
    one, other = credible(named, "0.4", digits=20, **options), credible(formula, "0.4", support=support, digits=20)
    assert (one.values(), one.decisions, one.reasons) == (other.values(), other.decisions, other.reasons)
    assert set(one.reasons) <= {"mean", "mode", "sd"} and not one.undecided


@pytest.mark.parametrize(
    ("posterior", "null", "alpha", "wanted"),
    [
        ("Beta(1/2, 1/2)", "1/2", "0.05", {"hpd": [["0", "0.460770"], ["0.539230", "1.00000"]], "e_value": "0"}),
        ("Beta(1/2, 3)", "0", "0.05", {"e_value": "1.00000", "p_below": "0"}),
        ("0.5*Beta(1/2, 2) + 0.5*Beta(2, 1/2)", "0.5", "0.05", {"e_value": "0"}),  # the floor of a valley
        ("0.25*Beta(1, 1) + 0.75*Beta(2, 3)", "0", "0.05", {"e_value": "0"}),
        ("0.95*Beta(1, 1/2) + 0.05*Uniform(1, 2)", "-1", "0.1", {"hpd": [["0.102493", "1.00000"]]}),
        (
            "Normal(1e20, 1e-10)",
            "0",
            "0.05",
            {"decisions": {**dict.fromkeys(TESTS, "reject"), "upper_bound": "accept"}},
        ),
        ("Beta(3, 9)", "0.2", "0.05", {"e_value": "1.00000"}),
        ("Beta(10, 1)", "0.5", "0.05", {"p_below": "0.000976562", "e_value": "0.000976562"}),  # a tie, to even
        ("Beta(5, 1.001)", "0.3", "0.05", {"hpd": [["0.549098", "1.00000"]], "e_value": "0.00243485"}),
        ("Gamma(3, rate=1)", "-1", "0.05", {"e_value": "0", "p_below": "0", "direction": "above"}),
        ("Normal(0, 1)", "40", "0.05", {"p_above": "3.65589e-350", "e_value": "7.31179e-350", "direction": "below"}),
        ("Normal(0, 1)", "Abs(theta) < 1e-30", "0.05", {"p_null": "7.97885e-31"}),
        ("Normal(0, 1)", "Or(theta < -1, theta**2 > 4)", "0.05", {"p_null": "0.181405"}),
        ("0.5*Normal(-1000, 1) + 0.5*Normal(1000, 1)", "3", "0.5", {"lower_bound": "0", "direction": None}),
        ("0.5*Normal(-1, 1) + 0.5*Normal(1, 1)", "0", "0.05", {"e_value": "1.00000"}),  # the modes just merge
        (
            "0.99*Normal(0, 1) + 0.01*Normal(50, 1e-4)",
            "0",
            "0.05",
            {"hpd": [["-1.95569", "1.95569"], ["49.9996", "50.0004"]]},
        ),
        ("0.95*Uniform(0, 1) + 0.05*Uniform(1, 3)", "2", "0.05", {"hpd": [["0", "1.00000"]], "e_value": "0.0500000"}),
        ("Normal(0, 1)", "0 == theta", "0.05", {"e_value": "1.00000"}),
        ("Beta(1e-9, 1)", "0.5", "0.05", {"upper_bound": "1.94468e-22276395"}),
        ("Beta(2, 1e-9)", "0.5", "0.05", {"central": ["1.00000", "1.00000"]}),
        ("Laplace(10, 1)", "0", "0.1", {"e_value": "4.53999e-5"}),
        ("Max(0, 1 - theta**2) + phi(theta)", "1", "0.05", {"hpd": [["-1.56892", "1.56892"]], "e_value": "0.135990"}),
        ("Max(0, 1 - theta**4)", "1", "0.05", {"hpd": [["-0.847384", "0.847384"]], "e_value": "0"}),
        ("Normal(0, 1)", "theta**3*(1 - theta)**4 > 0", "0.05", {"p_null": "0.500000"}),
        ("Normal(0, 1)", "exp(theta) < 2", "0.05", {"p_null": "0.755891"}),
        ("Beta(3, 5)", "theta/(1 - theta) > 2", "0.05", {"p_null": "0.0452675"}),
        ("Max(0, 1 - theta**2)", "0.5", "0.05", {"p_below": "0.843750", "e_value": "0.312500"}),
        ("Max(0, 1 - Abs(theta - 0.5))", "0.5", "0.25", {"hpd": [["0", "1.00000"]], "central": ["0", "1.00000"]}),
    ],
)
def test_awkward_posteriors(posterior, null, alpha, wanted):
    result = credible(posterior, null, alpha)
    assert {key: result.json()[key] for key in wanted} == wanted
    assert result.exit_code == 0


def test_a_kink_that_is_known_only_by_search():
    def density(x):
        return max(mp.npdf(x), mp.npdf(x, 3) / 2)

    result = credible("Max(phi(theta), phi(theta - 3)/2)", "1", digits=20)
    with mp.workdps(25):
        kink, ((low, high),) = (9 + mp.log(4)) / 6, [map(mp.mpf, pair) for pair in result.hpd]
        total = mp.ncdf(kink) + mp.ncdf(3 - kink) / 2
        assert mp.almosteq(density(low), density(high), 1e-18)
        assert mp.almosteq((mp.ncdf(low) + mp.ncdf(3 - high) / 2) / total, mp.mpf("0.05"), 1e-18)
        assert mp.almosteq(mp.mpf(result.e_value), 1 - mp.erf(mp.sqrt(0.5)) / total, 1e-18)


def test_a_plateau_may_end_at_such_a_kink():
    result = credible("Min(1, 3 - cosh(theta))", alpha="0.9", support="0,1.7")
    assert "from 0 to about 1.31696" in result.reasons["hpd"]


def test_endless_kinks_leave_only_what_needs_them_undecided():
    result = credible("Normal(0, 1)", "sin(theta) > 0")
    assert (result.exit_code, result.undecided[0], result.lower_bound) == (3, "p_null", "-1.64485")


@pytest.mark.parametrize("null", ["Phi_inv(0.975)", "-Phi_inv(0.975)"])
def test_a_symmetric_posterior_ties_in_both_tests(null):
    decisions = credible("Normal(0, 1)", null).decisions
    assert (decisions["central"], decisions["hpd"]) == ("tie", "tie")
    assert credible("Normal(0, 1)", null, "0.05 + 1e-40").rejects["hpd"] is True
    assert credible("Normal(0, 1)", null, "0.05 - 1e-40").rejects["hpd"] is False


@pytest.mark.parametrize(("text", "latex"), [("N(0,1)", True), (r"\mathcal{N}(0, 4)", True), ("N(0, 1)", False)])
def test_a_bare_n_is_told_how_to_write_a_normal(text, latex):
    with pytest.raises(InputError, match=r"write Normal\(mean, sd\)"):
        credible(text, latex=latex)


def test_ties_are_reported_as_ties():
    result = credible("Beta(2, 2)", "0.1", "0.056")
    assert result.decisions == {"central": "tie", "hpd": "tie", "lower_bound": "reject", "upper_bound": "accept"}
    assert result.rejects["central"] is None
    assert "exact tie" in str(result)
    assert credible("Beta(2, 2)", "0.1", "0.056 + 1e-60").rejects["hpd"] is True
    assert credible("Uniform(0, 1)", "theta > 0.05").decisions["theorem_4"] == "tie"


@pytest.mark.parametrize(
    "posterior", ["Uniform(0, 1)", "0.5*Beta(1, 2) + 0.5*Beta(2, 1)", "Max(0, Min(1, 2 - Abs(theta)))"]
)
def test_a_plateau_at_the_cut_leaves_no_single_hpd_set(posterior):
    result = credible(posterior, "0.4", "0.5")
    assert (result.hpd, result.e_value, result.exit_code) == (None, "1.00000", 0)
    assert "plateau" in result.reasons["hpd"]


def test_a_quantile_in_a_gap_is_not_unique():
    result = credible("0.05*Uniform(0, 1) + 0.95*Uniform(2, 3)")
    assert result.lower_bound is None
    assert "from 1 to 2" in result.reasons["lower_bound"]


def test_symbols_give_formulas_that_agree_with_the_numbers():
    point = {"x": "1.5", "s": 2, "alpha": "0.1", "c": "0.25"}
    derived = credible("Normal(theta, s)", "c", "alpha", x="x", prior="Normal(0, 1)")
    numbers = credible("Normal(theta, s)", "c", "alpha", x="x", prior="Normal(0, 1)", at=point)
    values = {name: read(value) for name, value in point.items()}
    for name, formula in derived.formulas.items():
        assert certified(formula, 6, values) == numbers.values()[name].digits
    assert r"\Phi^{-1}" in derived.latex()
    assert "betainc" in credible("Beta(a, b)", "theta < 0.5").json()["equations"]["lower_bound"]


@pytest.mark.parametrize(
    ("posterior", "options", "message"),
    [
        ("Normal(0, 1)", {"alpha": "1"}, "`alpha`: it must lie"),
        ("Normal(0, 1)", {"null": "theta + 1"}, "`null` must be"),
        ("Normal(0, 1)", {"null": "1/0"}, "`null`: 1/0 is undefined"),
        ("Normal(0, 1)", {"alpha": "theta"}, "`alpha`: "),
        ("Poisson(3)", {}, "is discrete"),
        ("Normal(theta, 1)", {}, "add `x` and `prior`"),
        ("Normal(theta, 1)", {"x": 1}, "both the data"),
        ("Nromal(0, 1)", {}, "did you mean Normal"),
        ("Binomial(5, theta)", {"x": 6, "prior": "Beta(1, 1)"}, "6 is impossible"),
        ("1/theta", {"support": "0,1"}, "not a proper density"),
        ("theta", {"support": "-1,2"}, "negative between theta = -1 and 0"),
        ("theta", {"support": "2,1"}, "support is empty"),
        ("theta", {"support": "2"}, "two ends"),
    ],
)
def test_bad_input_names_its_cause(posterior, options, message):
    with pytest.raises(InputError, match=message):
        credible(posterior, **options)


def test_the_plot_names_a_null_that_is_off_its_scale():
    assert "the null at 500" in credible("Normal(0, 1)", 500).plot().x_label[-1]


def test_the_plot_shows_the_density_the_sets_and_the_null():
    density, shaded, central, null = credible("0.5*Normal(-5, 1) + 0.5*Normal(5, 1)", 0).plot().curves
    assert max(y for _, y in density.points) == pytest.approx(0.19947, abs=1e-4)
    assert all(3.04 < abs(x) < 6.96 for x, _ in shaded.points)
    assert [x for x, _ in (*central.points, *null.points)] == [-6.64485, 6.64485, 0]


def test_formulas_come_with_the_conditions_of_the_model_and_the_prior():
    found = credible("Binomial(n, theta)", x="x", prior="Beta(a, 1)").json()["assumptions"]
    assert {"a > 0", "integer(x)", "x <= n"} <= set(found)
    assert "c > 0" in credible("Poisson(c*theta)", x=1, prior="Gamma(1, rate=1)").json()["assumptions"]


def test_an_integral_of_a_step_is_no_line():
    result = credible("Normal(0, 1)", "Integral(sign(u), (u, 0, theta)) < 1", timeout=2)
    assert result.p_null in ("0.682689", None)
