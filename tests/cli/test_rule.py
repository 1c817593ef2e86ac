"""`pointnull rule`"""

import json
import shutil
from pathlib import Path

from click.testing import CliRunner

from pointnull_sym.cli import main

LOSSES = str(Path(__file__).parents[2] / "examples/losses.csv")


def run(*arguments):
    return CliRunner().invoke(main, ["rule", *arguments], catch_exceptions=False)


def test_it_points_out_the_action_that_is_never_bayes():
    result = run(LOSSES, "--given", "0 < alpha < 1/2")
    assert result.exit_code == 0
    assert "“accept” is never a Bayes action" in result.stdout


def test_json_from_latex(tmp_path):
    table = tmp_path / "losses.csv"
    table.write_text(Path(LOSSES).read_text().replace("alpha", r"\alpha"))
    actions = json.loads(run(str(table), "--latex", "--given", r"\alpha \in (0, 1)", "--json").stdout)["actions"]
    found = [(each["action"], each["condition"], each["never"], each["verdict"]) for each in actions]
    assert found[:2] == [("accept", "False", True, "proved"), ("below", "P1 >= 1/2", False, "proved")]


def test_the_fragment_never_replaces_the_table(tmp_path):
    table, fragment = shutil.copy(LOSSES, tmp_path), tmp_path / "rule.tex"
    assert run(table, "--tex", table).exit_code == 2
    assert run(table, "--tex", str(fragment)).exit_code == 0
    assert r"\toprule" in fragment.read_text()


def test_a_missing_file_is_bad_input():
    result = run("absent.csv")
    assert result.exit_code == 2
    assert "cannot read absent.csv" in result.stderr
