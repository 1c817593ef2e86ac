"""The article and the summaries, for the bundled papers, a user's derivation and a manuscript."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from pointnull_sym import Derivation, InputError, check, prove, report

EXAMPLES = Path(__file__).parents[2] / "examples"
needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def faults(folder):
    """What one run of pdflatex complains of."""
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "report.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, timeout=200, check=False)
    log = (folder / "report.log").read_text("latin-1")
    found = re.findall(r"^(?:!|Overfull|Missing character|LaTeX Warning).*\n.*", log, re.MULTILINE)
    return found or ["pdflatex failed"] * run.returncode


@pytest.fixture(scope="module")
def draft():
    """One of each kind of finding."""
    paper = Derivation("50% of a_b & #1", authors="Måns", abstract="On `x**2`.", references=["Zed (2000).", "Abe."])
    paper.define("B", "x**2")
    square = paper.claim("square", "A square is not negative.", "B >= 0")
    shifted = paper.claim("shifted", "So this is positive.", using=square).start("B + 1").step(">", "B").step(">=", 0)
    paper.erratum("strict", "It is said to be positive.", "B > 0", correction=shifted)
    paper.claim("slip", "A step is wrong.").start("(x + 1)**2").step("==", "x**2 + 1", "expanding")
    cited = paper.cite("Bernoulli's inequality", "(1 + x)**n >= 1 + n*x", given=["x > 0", "n > 1"], source="Any book")
    paper.claim("cube", "It follows.", "(1 + x)**3 >= 1 + 3*x", given="x > 0", using=cited.at(n=3))
    paper.table("roots", "Square roots.", "sqrt(x)", "x, root\n2, 1.41\n3, 1.74", misprints={"1.74": "wrong"})
    paper.value("e", "Euler's number is", "exp(1)")
    return paper


@needs_tex
def test_the_bundled_report_compiles_within_the_margins(tmp_path):
    assert report(out=tmp_path, digits=50, timeout=60).exit_code == 0
    source = (tmp_path / "report.tex").read_text()
    for expected in ("Erratum 10.", r"\toprule", r"\begin{axis}", "References", "1210.1066", "transcription"):
        assert expected in source
    assert not re.search(r"\b(gs|th)\.\w", source.partition("Index of statements")[0])
    assert faults(tmp_path) == []


@needs_tex
@pytest.mark.parametrize("digits", [6, 1000])
def test_a_users_report_compiles_within_the_margins(draft, digits, tmp_path):
    assert report(draft, EXAMPLES / "manuscript.tex", out=tmp_path, digits=digits, timeout=60).exit_code == 1
    assert faults(tmp_path) == []


def test_statements_are_numbered_and_a_false_one_is_never_a_proposition(draft):
    source = " ".join(check(draft).article().split())
    for expected in ("{Lemma 1.}", "{Proposition 2.}", "The correction is Proposition 2.", "{Claim 3 (refuted).}"):
        assert expected in source
    for expected in ("{Proposition 4 (conditional).}", "Bernoulli's inequality (cited)", "expanding: REFUTED"):
        assert expected in source
    assert source.index("Abe.") < source.index("Zed (2000).")


def test_the_summary_reads_as_sentences(draft):
    summary = str(check(draft))
    for line in (
        "Proved (square): A square is not negative.",
        "Conditional (cube) on Bernoulli's inequality (cited): It follows.",
        "Erratum (strict): It is said to be positive.\n  At x = 0, B = 0",
        "At x = 3, 1.74 is wrong; the value is 1.73205.",
        ": refuted: step of slip: (x + 1)**2 == x**2 + 1",
    ):
        assert line in summary


def test_a_claim_shows_the_definitions_and_assumptions_of_its_own_section():
    paper = Derivation("Two sections")
    first, second = paper.section("One"), paper.section("Two")
    first.define("B", "x**2")
    second.assume("B > 1")
    second.claim("free", "Here `B` is a symbol.", "B > 0")
    audit = check(paper)
    assert ("x**2" in str(audit.only("free")), "B > 1" in str(audit.only("free"))) == (False, True)
    with pytest.raises(InputError, match="did you mean free"):
        audit.only("fre")


@pytest.mark.parametrize(
    ("claim", "said"),
    [
        ("Equivalent(x > 0, x**2 > 0)", "So x**2 > 0 holds, but x > 0 does not."),
        ("Equivalent(x >= 0, x > 0)", "So x >= 0 holds, but x > 0 does not."),
        ("exp(x) > 0", "Proved: exp(x) > 0"),
    ],
)
def test_a_verdict_in_words(claim, said):
    assert said in str(prove(claim))
