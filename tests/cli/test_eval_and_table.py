import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from pointnull_sym.cli import main


def pointnull(*args):
    return CliRunner().invoke(main, args, catch_exceptions=False)


def test_eval_prints_the_bare_value_of_a_formula_that_starts_with_a_minus():
    assert pointnull("eval", "-2*x", "--at", "x=1/3").stdout == "-0.666667\n"


def test_an_undefined_value_is_null_with_its_reason():
    result = pointnull("eval", "1 + log(x)", "--at", "x=0", "--json")
    assert result.exit_code == 2 and "log(x)" in result.stderr
    assert json.loads(result.stdout)["value"] is None and "log(x)" in json.loads(result.stdout)["reason"]


def test_latex_names_and_values():
    result = pointnull("eval", r"2\sigma_0", "--latex", "--at", r"\sigma_0=\frac{1}{4}", "--json")
    assert json.loads(result.stdout)["value"] == "0.500000"


@pytest.mark.parametrize(
    "arguments", [["eval", "Phi(1)"], ["table", "Phi(1/x)", "--over=x=0:100"], ["table", "Phi(x)", "--over=x=1,pi"]]
)
def test_a_small_command_imports_nothing_heavy(arguments):
    heavy = {"sympy", "mpmath", "rich", "z3", "lark", "multiprocessing", "pickle", "dataclasses"}
    script = (
        "import atexit, sys; from pointnull_sym import cli\n"
        f"atexit.register(lambda: print(sorted({heavy} & set(sys.modules)))); cli.main({arguments})"
    )
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "0.841345" in output and output.endswith("\n[]\n")


def test_streamed_json():
    cells = json.loads(pointnull("table", "1/x", "--over", "x=0:999", "--json").stdout)["cells"]
    assert len(cells) == 1000 and cells[0]["value"] is None and cells[4] == {"at": {"x": "4"}, "value": "0.250000"}


def test_csv():
    result = pointnull("table", "y/x", "--over", "x=0,2", "--over", "y=1,3", "--format", "csv", "--decimals", "1")
    assert result.stdout == "x,y,value\n0,1,undefined\n0,3,undefined\n2,1,0.5\n2,3,1.5\n"
    assert result.exit_code == 0 and "divides by zero" in result.stderr


@pytest.mark.parametrize(("form", "mark"), [("text", "y = 3"), ("markdown", "|"), ("latex", r"\toprule")])
def test_formats(form, mark):
    output = pointnull("table", "y/x", "--over", "x=1,2", "--over", "y=1,3", "--format", form).stdout
    assert mark in output and "1.50000" in output


def test_plot_and_fragment_files(tmp_path):
    pointnull("table", "1/x", "--over", "x=0:3", "--plot", str(tmp_path / "a.png"), "--tex", str(tmp_path / "a.tex"))
    assert (tmp_path / "a.png").stat().st_size and "0.333333" in (tmp_path / "a.tex").read_text()


@pytest.mark.parametrize(
    "args",
    [
        "eval x --at x",
        "eval x --at x=1 --at x=2",
        "eval 1 --digits 1000000000",
        "eval 1 --timeout 0",
        "table x",
        "table x --over x=1 --rows x",
        "table x --over x=1 --against a.csv",
    ],
)
def test_bad_input_exits_2(args):
    result = pointnull(*args.split())
    assert result.exit_code == 2 and result.stderr.startswith("error:") and not result.stdout


def test_a_fragment_never_replaces_the_printed_table(tmp_path):
    printed = tmp_path / "printed.tex"
    printed.write_text("x,value\n2,0.5\n")
    result = pointnull("table", "1/x", "--against", str(printed), "--tex", str(printed))
    assert result.exit_code == 2 and printed.read_text() == "x,value\n2,0.5\n"


def test_a_fragment_leaves_no_draft_behind(tmp_path):
    assert pointnull("eval", "1/3", "--tex", str(tmp_path / "third.tex")).exit_code == 0
    assert pointnull("eval", "1/3", "--tex", str(tmp_path / "absent" / "third.tex")).exit_code == 2
    assert [path.name for path in tmp_path.iterdir()] == ["third.tex"]


@pytest.mark.parametrize("form", ["text", "csv", "json", "markdown", "latex"])
def test_a_table_with_no_defined_cell_is_bad_input(form):
    result = pointnull("table", "log(x)", "--over", "x=-2:0", "--format", form)
    assert result.exit_code == 2 and "undefined" in result.output


@pytest.mark.parametrize("values", ["1,050", "0,05", "1.2 -0.5 -0.3"])
def test_values_that_could_be_read_in_two_ways_are_refused(values):
    assert pointnull("table", "x", "--over", f"x={values}").exit_code == 2


def test_a_mistyped_name_is_named():
    result = pointnull("eval", "n/10", "--at", "n=1", "--at", "m=20")
    assert (result.exit_code, result.stdout) == (0, "0.100000\n")
    assert result.stderr == "warning: --at gives m, which the formula does not use\n"
    assert "--over gives T," in pointnull("table", "Phi(t)", "--over", "T=1:3").stderr
