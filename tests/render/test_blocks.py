"""Each form of output shows the blocks, and keeps users' text as text."""

import sys

import pytest
from markdown_it import MarkdownIt

from pointnull_sym.errors import InputError
from pointnull_sym.formula.reader import read
from pointnull_sym.formula.tree import sym
from pointnull_sym.render import plot, terminal
from pointnull_sym.render.blocks import Calculation, CalculationStep, Cell, Heading, Number, Table, Text, Trace, prose
from pointnull_sym.render.latex import fragment
from pointnull_sym.render.markdown import markdown
from pointnull_sym.render.maths import typeset
from pointnull_sym.render.results import Drawing, Result

TABLE = Table(
    [Cell([sym("eps")]), Cell(["value"])], [[Cell([Number("-0.5")]), Cell([Number("0.2449")], "bad", ["wrong"])]]
)
CHAIN = Calculation(read("exp(x)"), [CalculationStep(">=", read("1 + x"), ["convexity"])])
STYLES = ("line", "dashed", "area", "mark")
PLOT = Drawing(
    [Trace(prose("$5 `Abs(t) <= 1`"), [(0, 1), (1, 2)], style) for style in STYLES], [read("Sum(k, (k, 0, n))")], []
)


class Example(Result):
    def blocks(self):
        return [Heading("Title"), Text(["fine"], "proved", "good"), CHAIN, TABLE, PLOT]


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("theta0 + eps_star**2 + xbar + pi0", r"\theta_{0} + {\varepsilon^{*}}^{2} + \bar{x} + \pi_{0}"),
        ("Lambda*BF + bf01 + p_obs", r"\Lambda\,\mathrm{BF} + \mathrm{bf}_{01} + p_{\mathrm{obs}}"),
        ("theta_0 - theta0", r"\theta_{0} - \mathtt{theta0}"),
        ("e*exp(1)", r"\mathtt{e} \cdot e"),
        ("phi(phi) + gamma(gamma) + beta(beta, 1)", r"\phi(\varphi) + \Gamma(\gamma) + \mathrm{B}(\beta, 1)"),
        ("x - (x + y) + 0.50", "x - (x + y) + 0.50"),
        ("Limit(x, x, 0)*y", r"\left(\lim_{x \to 0^{+}} x\right)\,y"),
        ("1/2*p/(1 - p)*exp(-t**2/2)", r"\frac{1}{2}\,\frac{p}{1 - p}\,e^{-t^{2}/2}"),
        ("And(0 < p, p < 1, integer(n))", r"0 < p < 1\text{ and }n \in \mathbb{Z}"),
    ],
)
def test_typeset(text, latex):
    assert typeset(read(text)) == latex


def test_latex_notation_is_kept():
    latex = r"\exp(\overline{x}) + a/b + z_{\alpha/2}"
    assert typeset(read(latex, latex=True)) == latex


def test_prose():
    assert prose("at `k == 2`, not `k = 2` or `x") == ["at ", read("k == 2"), ", not ", "k = 2", " or `x"]


def test_plain_text():
    assert str(Example()).splitlines() == [
        *("Title", "proved fine", "    exp(x)", "      >= 1 + x    [convexity]", ""),
        *("eps   value", "----  ----------", "-0.5  0.2449 [1]", "[1] wrong"),
    ]


def test_control_characters_are_shown_not_obeyed():
    assert terminal.plain_text([Text(["a\x1b[2J\rb\u202e"])]) == r"a\x1b[2J b\u202e"


def test_a_terminal_gets_colour_and_wrapping(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "40")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    terminal.show([Text(["[bold]word " * 9], "refuted", "bad"), Table([], [[Cell([Number("7" * 90)])]]), TABLE])
    out = capsys.readouterr().out
    assert ("\x1b[1;31mrefuted" in out, out.count("[bold]word"), out.count("7")) == (True, 9, 90)
    assert [line for line in out.splitlines() if "\x1b" not in line and len(line) > 40] == ["7" * 90]


def test_a_notebook_gets_mathematics_tables_and_plots():
    source = Example()._repr_markdown_()
    for expected in (r"e^{x} &\ge 1 + x", r"| -0.5 | **0.2449** \[1\] |", "](data:image/png;base64,"):
        assert expected in source


def test_a_plot_shows_itself_in_a_notebook():
    assert PLOT._repr_markdown_().startswith("![plot](data:image/png")


def test_text_is_not_markup_in_markdown():
    html = MarkdownIt().render(markdown([Text([r"# <b>a</b> *b* [c](d) `e` $f$ \(g\) &lt;"])]))
    dollar, backslash = "<span>$</span>", "<span>\\</span>"
    assert (
        html == f"<p># &lt;b&gt;a&lt;/b&gt; *b* [c](d) `e` {dollar}f{dollar} {backslash}(g{backslash}) &amp;lt;</p>\n"
    )


def test_a_fragment_names_only_the_packages_it_needs():
    assert fragment([CHAIN]).startswith("% Needs \\usepackage{amsmath,amssymb}\n")
    assert Example().latex().startswith("% Needs \\usepackage{amsmath,amssymb,booktabs,pgfplots}\n")


@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("a.PDF", b"%PDF"), ("a.svg", b"<?xml")])
def test_plots_are_saved(name, start, tmp_path):
    plot.save(PLOT, tmp_path / name)
    assert [path.read_bytes().startswith(start) for path in tmp_path.iterdir()] == [True]


@pytest.mark.parametrize("name", ["a.gif", "absent/a.png"])
def test_a_plot_that_cannot_be_saved_leaves_nothing(name, tmp_path):
    with pytest.raises(InputError, match="cannot"):
        plot.save(PLOT, tmp_path / name)
    assert list(tmp_path.iterdir()) == []
