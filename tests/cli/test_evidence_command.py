import json
from decimal import Decimal
from pathlib import Path

import pytest
from click.testing import CliRunner

from pointnull_sym.cli import main

LINES = (Path(__file__).parents[1] / "cases" / "inference.jsonl").read_text().splitlines()
CASES = [case for case in map(json.loads, LINES) if case["args"][0] == "evidence"]


def run(*args):
    return CliRunner().invoke(main, args, catch_exceptions=False)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_known_answers(case):
    done = run(*case["args"], "--json")
    found = json.loads(done.stdout)
    assert done.exit_code == 0
    for key, text in case["expect"].items():
        if text is None:
            assert found[key] is None
            assert found["reasons"][key]
        elif key == "favours":
            assert found[key] == text
        else:
            assert abs(Decimal(found[key]) - Decimal(text)) <= Decimal("0.501").scaleb(
                Decimal(text).as_tuple().exponent
            )


def test_latex_in_and_files_out(tmp_path):
    tex, plot = tmp_path / "evidence.tex", tmp_path / "figure.svg"
    options = ["--null", "0", "--eps", r"\frac{1}{10}", "--latex", "--tex", str(tex), "--plot", str(plot)]
    done = run("evidence", r"\mathrm{Normal}(\theta, 1)", "--x", "1.96", *options)
    assert "0.409290" in done.stdout
    assert "0.409290" in tex.read_text()
    assert "<svg" in plot.read_text()


def test_a_problem_with_no_answer_at_all_is_bad_input():
    done = run("evidence", "--likelihood", "theta**7*(1 - theta)**3", "--null", "0.5", "--json")
    assert done.exit_code == 2
    assert "--support" in done.stderr
    assert json.loads(done.stdout)["bf01_all"] is None
