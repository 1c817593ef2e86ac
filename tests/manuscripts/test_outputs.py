"""The page, the annotations and the repairs that come of checking a manuscript."""

import json
from html.parser import HTMLParser

import pytest
from click.testing import CliRunner

from pointnull_sym import InputError, check, prove
from pointnull_sym.cli import main

PAPER = r"""\documentclass{article}
\begin{document}
\section{Squares}
Let $s > 0$. Text such as <script>alert(1)</script> stays text, as does $\text{<img src=x>} \href{javascript:x}{y}$.
\begin{align}
  (a + s)^2 - a^2 &= 2as + s^2 \\
    &= s \left(2a - s\right).
\end{align}
\end{document}
"""


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my, paper.tex").write_text(PAPER)
    return lambda *options: CliRunner().invoke(main, ["check", "my, paper.tex", *options])


def test_each_sign_of_the_page_opens_onto_its_verdict(run, tmp_path):
    assert run("--html", "paper.html").exit_code == 1
    page = Page((tmp_path / "paper.html").read_text())
    cards = {f"#{each['id']}": each["class"].split()[1] for tag, each in page.tags if tag == "aside"}
    signs = {each["href"]: each["class"] for tag, each in page.tags if tag == "a"}
    assert signs == cards
    assert {"premise", "proved", "refuted"} <= set(cards.values())
    assert "<script>alert(1)</script> stays text" in page.text
    assert not [tag for tag, each in page.tags if tag in ("script", "img", "link") or "src" in each]
    assert all(each["href"].startswith("#m") for _, each in page.tags if "href" in each)


def test_markdown_stays_text_too(tmp_path):
    (tmp_path / "a.md").write_text(
        "<script>x</script> ![a](b.png) [c](javascript:d) *So*\n$$ (1+x)^2 = 1 + 2x + x^2 $$\n"
    )
    check(tmp_path / "a.md", html=tmp_path / "a.html")
    page = Page((tmp_path / "a.html").read_text())
    assert not {"script", "img"} & {tag for tag, _ in page.tags}
    assert [each["class"] for tag, each in page.tags if tag == "a"] == ["proved"]


def test_the_page_replaces_no_file_of_the_user(run, tmp_path):
    assert run("--html", "my, paper.tex").exit_code == 2
    with pytest.raises(InputError, match="overwrite"):
        check("my, paper.tex", html="my, paper.tex")
    assert (tmp_path / "my, paper.tex").read_text() == PAPER


def test_github_annotations(run):
    done = run("--format", "github")
    (line,) = done.stdout.splitlines()
    assert done.exit_code == 1
    assert line.startswith("::error file=my%2C paper.tex,line=7,title=pointnull refuted::")


def test_sarif(run):
    (result,) = json.loads(run("--format", "sarif").stdout)["runs"][0]["results"]
    assert (result["ruleId"], result["level"]) == ("refuted", "error")
    place = {"artifactLocation": {"uri": "my%2C%20paper.tex"}, "region": {"startLine": 7}}
    assert result["locations"] == [{"physicalLocation": place}]


@pytest.mark.parametrize(
    ("left", "wrong", "right"),
    [
        ("2as + s^2", r"s \left(2a - s\right)", r"s \left(2a + s\right)"),
        (r"\sigma^2 (1 + a)^2", r"\sigma (1 + 2a + a^2)", r"\sigma^2 (1 + 2a + a^2)"),
        (r"s^{a} s^{n-1} e^{-s}", r"e^{-s} s^{a+n}", r"e^{-s} s^{a+n-1}"),
        (r"\frac{1}{a} + \frac{1}{s}", r"\frac{a + a}{a s}", r"\frac{s + a}{a s}"),
        (r"\sqrt{2} + 1", "2.424", "2.414"),
    ],
)
def test_a_repair_is_in_the_authors_latex(tmp_path, left, wrong, right):
    file = tmp_path / "a.tex"
    file.write_text(f"Let $a > 0$, $s > 0$ and $\\sigma > 0$. Then\n\\[ T = {left} = {wrong} . \\]\n")
    (manuscript,) = check(file).manuscripts
    (link,) = manuscript.links
    assert (link.verdict, manuscript.source(link.repair.span), link.repair.latex) == ("refuted", wrong, right)


@pytest.mark.parametrize(
    ("claim", "given", "repair"),
    [
        ("Sum(k, (k, 1, n)) == n*(n - 1)/2", "n >= 1", "Sum(k, (k, 1, n)) == n*(n + 1)/2"),
        ("Integral(x**2*phi(x/s)/s, (x, -oo, oo)) == s", "s > 0", "Integral(x**2*phi(x/s)/s, (x, -oo, oo)) == s**2"),
        ("exp(x) <= 1 + x", (), "exp(x) >= 1 + x"),
        ("sin(x) == x", (), None),
    ],
)
def test_prove_offers_a_repair(claim, given, repair):
    found = prove(claim, given).json()
    assert (found["verdict"], found["repair"] and found["repair"]["statement"]) == ("refuted", repair)


def test_the_page_shows_limits_evaluations_and_references(tmp_path):
    (tmp_path / "a.md").write_text(
        "$$ \\label{eq:one} c = \\lim_{x \\to 0} g(x) + [g(x)]_{x=0}^{1} $$\n\nSee \\eqref{eq:one}. <!-- hidden -->"
    )
    (paper,) = check(tmp_path / "a.md", html=tmp_path / "a.html").manuscripts
    text = Page((tmp_path / "a.html").read_text(encoding="utf-8")).text
    assert (text.count("(eq:one)"), "eqref" in text, "hidden -->" in text) == (2, False, False)
    assert str(paper.entries[0].statement).endswith("(g(1) - g(0))")


def test_the_page_keeps_fonts_and_mathematics_inside_text(tmp_path):
    (tmp_path / "a.md").write_text(r"$$ \mathcal{N} \mathbb{R} \bm\theta = 1 \text{ if $x > 0$} \\[2mm] $$")
    check(tmp_path / "a.md", html=tmp_path / "a.html")
    text = Page((tmp_path / "a.html").read_text(encoding="utf-8")).text
    assert "𝒩ℝ𝜽" in text
    assert not any(each in text for each in ("pointnullmark", "$", "2mm"))
