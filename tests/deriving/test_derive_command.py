"""What `pointnull derive` prints and writes."""

import json
import shutil
import subprocess

import pytest
from click.testing import CliRunner

from pointnull_sym import derive, verify
from pointnull_sym.cli import main

MARGINAL = ["Integral(pdf(Normal(t, s), x)*pdf(Normal(m, tau), t), (t, -oo, oo))"]
POSTERIOR = ["mu | x", "--given", "x[i] ~ Normal(mu, s)", "--given", "mu ~ Normal(m, tau)"]


def run(*args):
    return CliRunner().invoke(main, ["derive", *map(str, args)])


def test_json():
    done = run("Integral(x*exp(-s*x), (x, 0, oo))", "--at", "s=4", "--json")
    found = json.loads(done.stdout)
    assert (done.exit_code, found["verdict"], found["result"], found["value"]) == (0, "proved", "1/s**2", "0.0625000")
    assert found["conditions"] == ["s > 0"]
    assert found["steps"][-1]["statement"].endswith("== 1/s**2")


def test_a_divergent_term_and_a_time_out_have_no_result():
    assert json.loads(run("Integral(1/x, (x, 0, 1))", "--json").stdout)["verdict"] == "undefined"
    late = run(*POSTERIOR, "--timeout", "0.001", "--json")
    assert (late.exit_code, json.loads(late.stdout)["result"]) == (3, None)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize("args", [MARGINAL, POSTERIOR])
def test_the_derivation_compiles_within_the_margins(args, tmp_path):
    assert run(*args, "--tex", tmp_path / "part.tex").exit_code == 0
    assert (tmp_path / "part.tex").read_text().count(r"\tag*") >= 3
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}"
    (tmp_path / "main.tex").write_text(preamble + r"\begin{document}\input{part}\end{document}")
    command = ["pdflatex", "-interaction=nonstopmode", "-draftmode", "main.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=100, check=True)
    assert b"Overfull" not in done.stdout


@pytest.mark.parametrize("args", [MARGINAL, POSTERIOR])
def test_the_certificate_verifies(args, tmp_path):
    assert run(*args, "--certificate", tmp_path / "proofs.json").exit_code == 0
    claims = verify(tmp_path / "proofs.json").json()["claims"]
    assert {"result", "line-1"} <= {claim["id"] for claim in claims}
    assert {claim["verdict"] for claim in claims} == {"proved"}


def test_a_notebook_shows_the_aligned_lines():
    assert r"\begin{aligned}" in derive("Integral(x*exp(-s*x), (x, 0, oo))")._repr_markdown_()
