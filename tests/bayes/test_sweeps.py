"""`evidence` and `credible` over a grid, and against a printed table."""

import json

import pytest
from click.testing import CliRunner

from pointnull_sym import InputError, credible, evidence, table
from pointnull_sym.cli import main
from pointnull_sym.render import pgfplot
from pointnull_sym.render.plot import image

CAUCHY = "Cauchy(0, 1/sqrt(2))"


def pointnull(*args):
    return CliRunner().invoke(main, list(map(str, args)))


@pytest.mark.parametrize(
    ("options", "over", "single"),
    [
        ({"prior": "Normal(0, 1)", "eps": 0.1}, {"p": [0.5, 0.01], "n": [5, 30]}, {"p": 0.01, "n": 30}),
        ({"t": 2, "df": "n + n2 - 2", "prior": CAUCHY}, {"n": [9], "n2": [5, 7]}, {"n": 9, "n2": 7, "df": 14}),
        ({"f": 3, "df": "d,20"}, {"d": [1, 4]}, {"df": "4,20"}),
        ({"z": 2, "n": 9, "prior": "Normal(0, sigma)"}, {"sigma": [3]}, {"prior": "Normal(0, 3)"}),
        ({"z": 2, "n": 9, "prior": "StudentT(df, 0, 1)"}, {"df": [3]}, {"prior": "StudentT(3, 0, 1)"}),
        ({"z": 2, "n": 9, "prior": CAUCHY, "null": "Abs(theta) < w"}, {"w": [0.2]}, {"null": "Abs(theta) < 0.2"}),
        ({"model": "Binomial(n, theta)", "null": 0.5}, {"n": [9], "x": [8]}, {"model": "Binomial(9, theta)", "x": 8}),
        ({"data": [1, 2, 4]}, {"null": [0, 1]}, {"null": 1}),
    ],
)
def test_the_last_cell_is_what_a_single_call_gives(options, over, single):
    cell, alone = evidence(**options, over=over).cells[-1], evidence(**options | single)
    assert alone.values() and all(cell[key] == alone[key] for key in alone.values())


def test_a_whole_grid_agrees_with_its_cells():
    keys = ["bf10", "p_value", "posterior"]
    grid = evidence(df="n - 1", prior=CAUCHY, only=keys, over={"t": "-3:3:0.1", "n": "1,4,50"}, decimals=5)
    for cell in grid.cells[1::41]:
        t, n = cell["at"]["t"], int(cell["at"]["n"])
        if n == 1:
            assert cell["bf10"] is None and "df > 0" in cell["reasons"]["bf10"]
        else:
            alone = evidence(t=t, n=n, df=n - 1, prior=CAUCHY, only=keys, decimals=5)
            assert [cell[key] for key in keys] == [alone[key] for key in keys]


def test_credible_cells():
    cells = credible("Normal(-m, 1)/2 + Normal(m, 1)/2", 0, over={"m": [0, 5], "alpha": [0.1]}).cells
    assert cells[0]["central"] == cells[0]["hpd"][0] == ["-1.64485", "1.64485"]
    assert (len(cells[1]["hpd"]), cells[1]["hpd_low"], cells[1]["rejects"]["hpd"]) == (2, None, True)
    assert credible(df=19, n=20, prior=CAUCHY, over={"t": [2.6]}, only="median")["median"] == ["0.515495"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"z": 2, "over": {"q": 1}}, "nothing depends on q"),
        ({"z": 2, "over": {"z": 1}}, "`z` has a value"),
        ({"z": "a", "at": {"a": 1}, "over": {"a": 1}}, "given twice"),
        ({"z": "a", "over": {"n": 1}}, "no value is given for a"),
        ({"over": {"p": "2,3"}}, "no cell has a value.* 0 < p <= 1"),
        ({"over": {"z": "1:2000", "n": "1:2000"}}, "the limit is 1,000,000"),
        ({"over": {"z": "1:9:*1"}}, "a factor that leads"),
        ({"z": 2, "rows": "n"}, "add `against`"),
        ({"t": 2, "df": 9, "n": 10, "prior": "Cauchy(0, scale=1)", "over": {"scale": "1,2"}}, "nothing depends on"),
        ({"n": 10, "prior": CAUCHY, "against": "n,z,bf10\n100,2,0.7\n"}, "line 1: there is a column n, but `n`"),
        ({"n": 10, "df": "n - 1", "prior": CAUCHY, "against": "n,t,bf10\n100,2,0.7\n"}, "a column n, but `n`"),
        ({"pi0": 0.5, "against": "π₀,z,posterior_all\n0.9,2,0.549\n"}, "a column pi0, but `pi0`"),
        ({"n": 9, "prior": "Normal(0, s)", "at": {"s": 1}, "against": "s,z,bf10\n2,2,1.1\n"}, "a column s, but `at`"),
        ({"against": "alternative,z,p_value\ngreater,2,0.0228\n"}, "a column alternative"),
        ({"against": "z,value\n1,0.6\n"}, "name the printed quantity"),
        ({"against": "w,bf01_all\n1,0.6\n"}, "no column is named after"),
    ],
)
def test_bad_sweeps(options, message):
    with pytest.raises(InputError, match=message):
        evidence(**options)


def test_formats(tmp_path):
    command = ["evidence", "--over", "p=0.05,0", "--only", "bf01_all", "--digits", 3]
    assert pointnull(*command, "--format", "csv").stdout == "p,bf01_all\n0.05,0.147\n0,undefined\n"
    assert json.loads(pointnull(*command, "--json").stdout)["cells"][0] == {"at": {"p": "0.05"}, "bf01_all": "0.147"}
    assert "| 0.147" in pointnull(*command, "--format", "markdown").stdout
    assert r"\toprule" in pointnull(*command, "--format", "latex").stdout
    run = pointnull(*command, "--plot", tmp_path / "a.svg", "--y-scale", "log", "--x-label", "my label")
    assert run.exit_code == 0 and "my label" in (tmp_path / "a.svg").read_text()
    assert pointnull("evidence", "--z", 2, "--format", "csv").exit_code == 2


def test_printed_tables():
    def statuses(result):
        return [cell.finding.status for cell in result.cells]

    grid, options = "n,2,3\n20,1.20,6.47\n50,0.96,<8\n", {"df": "n - 1", "prior": CAUCHY, "only": "bf10"}
    expected = ["truncated", "wrong", "rounded", "rounded"]
    assert statuses(evidence(against=grid, rows="n", columns="t", **options)) == expected
    assert statuses(evidence(against=grid, over={"n": 0, "t": 0}, **options)) == expected
    assert statuses(evidence(against="z,p,bf01_all\n1,0.3,0.60653065971\n0,1,1.00\n")) == ["rounded"] * 2
    assert statuses(evidence(against="z,B,C\n1,0.61,7\n", only="bf01_all", column="B")) == ["rounded"]
    assert statuses(evidence(against="z,bf01_all\n∞,0.0\n")) == ["undecided"]
    assert statuses(evidence(against="z,bf01\n1,0.5\n")) == ["undecided"]
    assert statuses(credible("Beta(a, 2)", against="a,mean,sd\n2,0.50,0.25\n")) == ["rounded", "wrong"]


def test_a_column_that_only_resembles_an_argument_is_no_clash():
    halved = evidence(z=2, n="2*n", prior="Normal(0, 1)", against="n,bf10\n5,1.86\n")
    of_values = evidence(p=0.05, only="posterior_all", against="pi0,P(H0)\n0.5,0.128\n")
    assert halved.counts == of_values.counts == {"rounded": 1}


def test_a_shape_called_alpha_is_not_also_the_level():
    # The distribution function of Beta(a, 1) is x**a.
    assert credible("Beta(alpha, 1)", over={"alpha": "0.5,1"}, only="lower_bound")["lower_bound"] == [0.0025, 0.05]
    assert credible("Beta(1, 1)", over={"alpha": "0.5,0.1"}, only="lower_bound")["lower_bound"] == [0.5, 0.1]


def test_a_test_that_does_not_go_with_the_null_is_refused():
    with pytest.raises(InputError, match="test_theorem_3 does not go"):
        credible("Beta(a, 2)", null=0.5, over={"a": [1]}, only="test_theorem_3")


def test_axes_suit_the_values():
    def scales(result):
        return result.plot()[-2:]

    lindley = evidence(z=1.96, prior="Normal(0, 1)", over={"n": "1:1e6:*10"}, only="posterior")
    assert scales(lindley) == ("log", "linear") and lindley.plot().y_label == ["posterior probability of the null"]
    assert scales(evidence(over={"z": "0:4"}, only="bf01_all")) == ("linear", "log")
    assert scales(table("n/(n + 100)", {"n": "10:100000:500"})) == ("log", "linear")
    assert scales(table("phi(x)", {"x": "0.01:4:0.01"})) == ("linear", "linear")
    assert "xmode=log" in pgfplot.figure(lindley.plot(), 40)
    assert lindley.plot().styled(x_scale="linear").x_scale == "linear"
    with pytest.raises(InputError, match="needs positive values"):
        table("-x", {"x": "1:3"}).plot().styled(y_scale="log")


def test_a_long_formula_is_not_drawn_as_raw_text():
    formula = "Integral(exp(-g*r)*(1 + g**2/19)**(-10)*(1 + 20*g)**(-1/2)*(2 + sin(g))/(3 + r*g), (g, 0, 1))"
    drawn = image(table(formula, {"r": "1,2"}).plot(), "svg").decode()
    assert "Integral(" not in drawn and r"\int" in drawn
