"""Observations, priors and formulas are read as they were meant, or refused."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

from pointnull_sym import InputError, credible, evidence
from pointnull_sym.cli import main


class Frame:
    """What matters of a data frame: it iterates over its labels."""

    def __init__(self, rows):
        self.rows = np.array(rows)

    def __iter__(self):
        return iter(range(self.rows.shape[1]))

    def to_numpy(self):
        return self.rows


def mean(x):
    return evidence("Normal(theta, 1)", x=x, null=0, only="theta_all").theta_all


@pytest.mark.parametrize(
    "x",
    [
        "0.1,250,349.9",
        "[0.1, 250, 349.9]",
        "200,150,250",
        "150, 250",
        "201 - 1",
        np.array([0.1, 250, 349.9], dtype="float32"),
        np.array([[150], [250]]),
        np.array(200),
        Frame([[150], [250]]),
    ],
)
def test_observations_give_their_values(x):
    assert mean(x) == "200.000"


@pytest.mark.parametrize(
    ("x", "message"),
    [
        ("1:10", "range"),
        ("1,050", "comma"),
        ("49,581", "comma"),
        ("1,250.5, 2,300", "comma"),
        ("500,050,000", "comma"),
        ("1.2 -0.5 -0.3", "one value or several"),
        ("1\n-2", "one value or several"),
        ("1, 2 -3", "one value or several"),
        ("1,NA,3", "value 2: NA is not a number"),
        ("1, n/a", "not a number"),
        ([1, None], "value 2"),
        ([1, float("nan")], "value 2"),
        ({0: 1.5}, "not a dict"),
        (b"1,2", "not a bytes"),
        (Frame([[1, 2], [3, 4]]), "one column"),
        (Frame([[1, 2]]), "one column"),
    ],
)
def test_observations_with_two_readings_are_refused(x, message):
    with pytest.raises(InputError, match=message):
        mean(x)


@pytest.mark.parametrize("command", [["evidence"], ["credible", "--prior", "Normal(0, 1)"]])
def test_a_repeated_x_accumulates(command):
    def run(*options):
        done = CliRunner().invoke(main, [*command, "Normal(theta, 1)", "--null", "0", "--json", *options])
        return json.loads(done.stdout)

    assert run("--x", "1", "--x", "200", "--x", "3,4") == run("--x", "1, 200, 3, 4")


@pytest.mark.parametrize("support", ["0,100", "0:100", "(0,100)", (0, 100)])
def test_a_support_has_one_reading(support):
    assert credible("1", support=support).lower_bound == "5.00000"


@pytest.mark.parametrize(
    ("posterior", "options", "message"),
    [
        ("theta*(3 - floor(theta))", {"support": "0,4.5"}, "negative between theta = 4 and 4.5"),
        ("phi(theta)*((theta - 5)**2 - 1e-30)", {}, "negative"),
        ("exp(-theta)*(0.9 + sin(theta))", {"support": "0,oo"}, "negative"),
        ("theta", {"prior": "theta", "support": "-1,1"}, "the likelihood is negative"),
        ("theta - 0.2", {"prior": "Beta(a, 2)"}, "negative"),
        ("p**7*(1 - p)**3", {"prior": "Beta(1, 1)"}, "formula in theta"),
        ("Normal(0, theta)", {"x": "1,2", "prior": "1/sigma"}, "formula in theta"),
        ("Binomial(20, theta)", {"x": 15, "prior": "beta(2, 5)"}, r"the prior beta\(2, 5\) is a constant"),
        ("beta(16, 6)", {"support": "0,1"}, "is a constant"),
        ("uniform", {"support": "0,1"}, "formula in theta"),
        (None, {"t": 2.6, "df": 19, "n": 20, "prior": 0.707}, "is a constant"),
        (None, {"t": 2.6, "df": 19, "n": 20, "prior": "medium", "support": "0,oo"}, "formula in theta"),
        ("Normal(m, 1)", {"at": {"m": "oo"}}, "oo is not a number"),
        ("Normal(0, 1)", {"at": {"alpha": 0.1}}, "give it as `alpha`"),
        ("Normal(0, 1)", {"null": "Piecewise((1, theta > 0)) > 0"}, "undefined"),
        ("Poisson(theta)", {"x": "2 + exp(-500)", "prior": "Gamma(1, rate=1)"}, "impossible"),
    ],
)
def test_what_is_no_posterior_is_refused(posterior, options, message):
    with pytest.raises(InputError, match=message):
        credible(posterior, **options)


def test_a_thousand_observations_from_a_generator_on_a_moving_support():
    assert credible("Uniform(0, theta)", x=(k for k in range(1001)), prior="1/theta").hpd[0][0] == "1000.00"
    assert evidence("Uniform(0, theta)", x=range(1001), null=1001, only="bf01_all").bf01_all == "0.367696"


def test_a_number_between_two_ends_is_a_uniform_density():
    assert credible("1/(2*pi)", support="0,2*pi", only="mean").mean == "3.14159"


def test_a_symbol_may_have_the_name_of_an_option_or_be_an_infinite_end():
    assert credible("Beta(alpha, 1)", at={"alpha": 3}, only="mean").mean == "0.750000"
    assert credible("Truncated(Normal(0, 1), 0, b)", at={"b": "oo"}, only="mean").mean == "0.797885"
    assert evidence(z=0, n=3, prior="Normal(0, sigma)", at={"sigma": 1}, only="bf01").bf01 == "2.00000"


@pytest.mark.parametrize("name", ["pi0", "pi_0", "sigma", "null"])
@pytest.mark.parametrize("over", [None, {"n": [5, 10]}])
def test_at_does_not_leave_an_option_at_its_default(name, over):
    with pytest.raises(InputError, match=f"gives a value to {name}, which is no symbol"):
        evidence(z=2, at={name: 0.1}, over=over)
