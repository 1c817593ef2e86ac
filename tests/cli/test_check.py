"""`pointnull check` and `report` on users' own derivation files and manuscripts."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from pointnull_sym.audit import entries
from pointnull_sym.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"
HEAD = 'from pointnull_sym import Derivation, read\npaper = Derivation("A paper")\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def check(body, *options):
    """The body starts at line 3."""
    Path("paper.py").write_text(HEAD + body)
    return run("check", "paper.py", *options)


def verdicts(result):
    return {claim["id"]: claim["verdict"] for claim in json.loads(result.stdout)["claims"]}


def test_a_failing_step_points_to_its_line():
    body = (
        '(\npaper.claim("a", "A square")\n.start("(x + 1)**2")\n.step("==", "(1 + x)**2")\n.step("==", "1 + x**2")\n)'
    )
    result = check(body)
    assert result.exit_code == 1
    assert "paper.py:7: refuted" in result.stdout
    (claim,) = json.loads(check(body, "--json").stdout)["claims"]
    assert claim["line"] == 4
    assert [(step["line"], step["verdict"]) for step in claim["steps"]] == [(6, "proved"), (7, "refuted")]


TRUE, FALSE = 'a = paper.claim("a", "", "x == x")\n', 'paper.claim("b", "", "x > 0")\n'
HARD = 'paper.claim("c", "", "Sum(1/(k**3*sin(k)**2), (k, 1, oo)) > 1")\n'


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (TRUE, 0),
        (TRUE + 'paper.erratum("e", "", "x > 0", correction=a)', 0),
        (HARD, 3),
        (HARD + FALSE, 1),
        (FALSE + 'paper.value("v", "", "log(0)")', 2),
        (FALSE + 'paper = Derivation("Another")\n' + TRUE, 1),
        ('paper.table("t", "", "1/x", "x,y\\n3,0.34\\n")', 1),
        ('paper.table("t", "", "1/x", "x,y\\n3,0.34\\n", misprints={"0.34": "wrong"})', 0),
        ('paper.table("t", "", "1/x", "x,y\\n3,0.33\\n", misprints={"0.33": "wrong"})', 1),
    ],
)
def test_exit_codes(body, code):
    assert check(body, "--timeout", "1").exit_code == code


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('paper.claim("a", "", "x +")', "column 4"),
        ('paper.claim("a", "", "x > 0"', "SyntaxError"),
        ('paper.clam("a")', "AttributeError"),
        ('paper.claim("a")', "TypeError"),
        ('paper.claim("a", "x > 0")', "a claims nothing"),
        ('paper.claim("a", "", "x > 0", given=["x > 1", "x < 1"])', "contradictory"),
        ('read("exp(")', "column 5"),
        ("import no_such_module", "ModuleNotFoundError"),
        ("raise SystemExit(0)", "SystemExit"),
        ('paper.table("t", "", "1/x", "x,y\\n3,0.33\\n", row="x")', "row"),
    ],
)
def test_a_mistake_is_told_by_file_and_line(line, message):
    result = check(f"\n{line}\n", "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith("error: paper.py:4: ")
    assert message in result.stderr


def test_files_that_are_not_derivations():
    Path("empty.py").write_text("x = 1")
    Path("notes.txt").write_text("x")
    for name, message in {"empty.py": "makes no", "notes.txt": "neither", "absent.py": "no file"}.items():
        result = run("check", name)
        assert result.exit_code == 2
        assert message in result.stderr


def test_prints_do_not_spoil_json():
    Path("paper.py").write_text(HEAD + 'import os\nprint("said"); os.write(1, b"written")\n' + TRUE)
    command = [sys.executable, "-c", "from pointnull_sym.cli import main; main()", "check", "paper.py", "--json"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert verdicts(result) == {"a": "proved"}
    assert "said" in result.stderr and "written" in result.stderr


@pytest.mark.parametrize(("fault", "reason"), [("sum(range(10**15))", "time-out of 1 s"), ("os._exit(1)", "abruptly")])
def test_a_claim_that_hangs_or_crashes_loses_nothing_else(fault, reason):
    body = f"""
import os
from pointnull_sym.audit import entries
real = entries.check_claim
entries.check_claim = lambda claim, *rest: {fault} if claim.id == "hangs" else real(claim, *rest)
first = paper.claim("first", "", "x == x")
hangs = paper.claim("hangs", "", "x == x")
paper.claim("after", "", "y == y", using=first)
paper.claim("rests", "", "y == y", using=hangs)
"""
    result = check(body, "--json", "--timeout", "1")
    assert verdicts(result) == {"first": "proved", "hangs": "unknown", "after": "proved", "rests": "unknown"}
    assert reason in json.loads(result.stdout)["claims"][1]["method"]
    assert result.exit_code == 3


def test_a_file_that_never_ends_is_stopped_at_its_line(monkeypatch):
    monkeypatch.setattr(entries, "LOADING_SECONDS", 2)
    result = check("import time\nsum(range(10**15))\n", "--timeout", "0.5")
    assert result.exit_code == 3
    assert "paper.py:4: the file was still running" in result.stderr


def test_results_from_another_file_are_checked_too():
    lemma = 'cited = paper.cite("Known", "exp(x) > 0", source="a book")\n'
    Path("base.py").write_text(HEAD + TRUE + 'bad = paper.claim("a2", "", "x > 0")\n' + lemma)
    sound = 'from base import a, bad, cited\npaper.claim("a", "", "y == y", using=[a, cited])\n'
    result = check(sound, "--json")
    assert (verdicts(result), result.exit_code) == ({"a": "conditional"}, 0)
    assert json.loads(result.stdout)["lemmas"] == [{"name": "Known", "source": "a book"}]
    result = check(sound + 'paper.claim("b", "", "y > 0", using=bad)', "--json")
    assert verdicts(result) == {"a": "conditional", "base:a2": "refuted", "b": "unknown"}
    result = check(sound + 'paper.erratum("e", "", "y > 0", correction=bad)')
    assert result.exit_code == 1
    assert "base.py:4: refuted" in result.stdout


def test_a_mistake_in_an_imported_file_points_there():
    Path("base.py").write_text(HEAD + "1/0")
    assert "base.py:3: ZeroDivisionError" in check("import base").stderr


def test_one_line_runs_a_derivation_under_pytest():
    Path("paper.py").write_text(HEAD + "test_paper = paper.as_test()\n" + TRUE + FALSE)
    result = subprocess.run([sys.executable, "-m", "pytest", "paper.py"], capture_output=True, text=True)
    assert "1 failed, 1 passed" in result.stdout
    assert "test_paper[b]" in result.stdout


def test_no_output_replaces_an_input():
    Path("papers").mkdir()
    sources = {
        "papers/paper.py": HEAD + 'import base\npaper.table("t", "", "1/x", "values.tex")',
        "papers/base.py": "",
        "papers/values.tex": "x & y \\\\\n3 & 0.33 \\\\\n",
        "report.tex": "% check\n\\[ x = x \\]",
        "whole.tex": "\\begin{document}\\end{document}",
    }
    for name, text in sources.items():
        Path(name).write_text(text)
    Path("link.tex").hardlink_to("report.tex")
    for line in (
        *(f"check papers/paper.py --tex papers/{name}" for name in ("paper.py", "base.py", "values.tex")),
        "check report.tex --tex ./report.tex",
        "check report.tex --tex link.tex",
        "check --tex whole.tex",
        "report report.tex --out .",
        "report papers/paper.py --out papers",
    ):
        result = run(*line.split())
        assert (result.exit_code, "overwrite" in result.stderr) == (2, True), line
    assert {name: Path(name).read_text() for name in sources} == sources
    assert [run("check", "papers/paper.py", "--tex", "out.tex").exit_code for _ in "12"] == [0, 0]


def test_lindley_from_first_formula_to_pdf():
    result = run("report", str(EXAMPLES / "lindley.py"), "--out", "out", "--json")
    assert list(verdicts(result).values()) == ["proved"] * 5 + ["refuted"]
    assert result.exit_code == 0
    assert "0.993220" in Path("out/values.tex").read_text()
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    subprocess.run(["pdflatex", "-interaction=batchmode", "report.tex"], cwd="out", check=True, capture_output=True)
    assert "Overfull" not in Path("out/report.log").read_text(errors="replace")


def test_the_example_manuscript_has_one_slip():
    shutil.copy(EXAMPLES / "manuscript.tex", "paper.tex")
    result, found = run("check", "paper.tex"), json.loads(run("check", "paper.tex", "--json").stdout)
    lines = [(claim["line"], claim["verdict"]) for claim in found["claims"]]
    assert lines == [*((line, "proved") for line in (31, 36, 37, 47, 52)), (53, "refuted")]
    assert (result.exit_code, found["unmarked"], found["errors"]) == (1, 1, [])
    assert "\npaper.tex:53: refuted" in result.stdout
    assert "(1 + R/(2*eps_star))**(-1) == p" in result.stdout
    assert "2.06637" in result.stdout and "0.760173" in result.stdout
    assert Path("paper.tex").read_bytes() == (EXAMPLES / "manuscript.tex").read_bytes()


def test_a_display_that_cannot_be_checked_is_an_error_and_the_rest_go_on():
    displays = ["% check", r"\[ 1/2x = y \]", "% check: x > 1, x < 0", r"\[ x = 2 \]", "% check", r"\[ 1 < 2 < 1 \]"]
    Path("paper.tex").write_text("\n".join([*displays, r"\[ a = b \]", "% check"]))
    result = run("check", "paper.tex", "--json")
    found = json.loads(result.stdout)
    assert [error["line"] for error in found["errors"]] == [2, 4, 8]
    assert verdicts(result) == {"paper.tex:6": "proved", "paper.tex:6.2": "refuted"}
    assert (result.exit_code, found["unmarked"]) == (2, 1)
    assert result.stderr.startswith("paper.tex:2: error: ")
    assert "paper.tex:2: error" in run("check", "paper.tex").stdout
