"""Finding the formulas of a manuscript, in each format and across files, with the right file and line."""

import json
from pathlib import Path

import pytest

from pointnull_sym import InputError, check
from pointnull_sym.formula.latex import sources
from pointnull_sym.manuscripts.checking import outline_of
from pointnull_sym.manuscripts.finding import is_marked, manuscripts_in
from pointnull_sym.manuscripts.formats import read_passages

SLIP = r"(a + b)^2 - b^2 = a^2 + 2ab = a (a - 2b)"


@pytest.fixture
def write(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")

    def files(texts):
        for name, text in texts.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return next(iter(texts))

    return files


def found(name):
    entries = outline_of(name).entries
    return [(Path(each.site.file).as_posix(), each.site.line, str(each.statement)) for each in entries]


def problems(name):
    passages = outline_of(name).passages
    return [(passages.span(each.at, each.at).line, each.problem) for each in passages.problems]


def notebook(*cells):
    listed = [{"cell_type": kind, "metadata": {}, "source": text.splitlines(keepends=True)} for kind, text in cells]
    return json.dumps({"cells": listed, "nbformat": 4}, indent=1)


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.tex", "% $x = 1$\n\\begin{verbatim}\n$x = 2$\n\\end{verbatim}\n\\[ y\n= 3 \\]", 6),
        ("a.tex", "\\iffalse $x = 1$ \\fi It costs \\$5.\n$$ y = 3 $$", 2),
        ("a.tex", "\\documentclass{article}\n\\begin{document}\n\\( y = 3 \\)\n\\end{document}\n$x = 1$", 3),
        ("a.tex", "\\newcommand{\\be}{\\begin{equation}}\\def\\ee{\\end{equation}}\n\\be\ny = 3 \\ee", 3),
        ("a.tex", "\\newcommand{\\eq}[1]{\\begin{align}#1\\end{align}}\n\\eq{y\n&= 3}", 3),
        ("a.tex", "\\begin{IEEEeqnarray}{rCl}\ny &=& 3\n\\end{IEEEeqnarray}", 2),
        ("a.tex", "\\begin{subequations}\\begin{dmath}\ny = 3\n\\end{dmath}\\end{subequations}", 2),
        ("a.tex", "\\newenvironment{eq}[1]{\\begin{align}\\label{#1}}{\\end{align}}\n\\begin{eq}{a}y = 3\\end{eq}", 2),
        ("a.tex", "\\def\\bs{\\[\\begin{split}}\\def\\es{\\end{split}\\]}\n\\bs y &= 3 \\es", 2),
        ("a.tex", "\\def\\bal#1\\eal{\\begin{align}#1\\end{align}}\n\\bal y &= 3 \\eal", 2),
        ("a.md", "So {$$}y = 3{/$$}.", 1),
        ("a.md", "So {math}`y = 3`.", 1),
        ("a.md", "So $`y = 3`$.", 1),
        ("a.md", ":::{math}\n:label: one\ny = 3\n:::", 3),
        ("a.md", "\\begin{aligned}\ny &= 3\n\\end{aligned}", 2),
        ("a.Rnw", "<<fit, echo=FALSE>>=\nd$x = d$z %*% 1\n@\n\\Sexpr{d$x} and $y = 3$", 4),
        ("a.md", "---\ntitle: $x = 1$\n---\n`$x = 2$` <!-- $x = 4$ -->\n\n$$\ny = 3\n$$", 7),
        ("a.md", "From $5 = a bargain, to $6.\n\n    $x = 1$\n\n> $$ y\n> = 3 $$", 6),
        ("a.md", "```math\ny = 3\n```", 2),
        ("a.md", "```{math}\n:label: one\ny = 3\n```", 3),
        ("a.md", "Text\n\\\\[ y = 3 \\\\]", 2),
        ("a.md", "\\newcommand{\\three}{\n  3\n}\n\\begin{align}\ny &= \\three\n\\end{align}", 5),
        ("a.Rmd", "```{r}\nd$x = d$z\n```\n\n```{theorem, name='A'}\n$y = 3$\n```", 6),
        ("a.Rmd", "---\nheader-includes:\n  - \\newcommand{\\three}{3}\n---\n$y = \\three$", 5),
        ("a.qmd", "```{python}\nprint('$x = 1$')\n```\n::: {.proof}\n$$\ny = 3\n$$ {#eq-one}\n:::", 6),
    ],
)
def test_only_the_mathematics_is_found_and_on_its_line(write, name, text, line):
    assert found(write({name: text})) == [(name, line, "y == 3")]


@pytest.mark.parametrize(
    ("definition", "use", "read"),
    [
        (r"\NewDocumentCommand{\m}{s O{2} m}{\IfBooleanT{#1}{-}#3^#2}", r"\m{a} \m*[3]{b}", "a**2 - b**3"),
        (r"\NewDocumentCommand\m{m o}{f(#1\IfNoValueF{#2}{, #2})}", r"\m{a}[b] + g(\m{1}[2])", "f(a, b) + g(f(1, 2))"),
        (r"\newcommandx\m[2][1={a,b},2=c]{f(#1) #2}", r"\m + \m[u,v][w]", "f(a, b)*c + f(u, v)*w"),
        (r"\def\m(#1,#2){\frac{#1}{#2}}", r"\m(a,b + 1)", "a/(b + 1)"),
        (r"\DeclarePairedDelimiter\m{\lvert}{\rvert}", r"\m[\big]{a} + \m*{b}", "Abs(a) + Abs(b)"),
        (r"\DeclarePairedDelimiterX\m[2]{(}{)}{#1 - #2}", r"2 \m{a}{b}", "2*(a - b)"),
        (r"\newcommand{\m}[1][]{\ifthenelse{\equal{#1}{}}{a}{b_#1}}", r"\m + \m[0]", "a + b_0"),
        (r"\def\m#1{\ifnum#1>1 a\else\ifnum#1=1 b\else c\fi\fi}", r"\m{2} + \m{1} + \m{0}", "a + b + c"),
        (r"\newcommand\m[1][]{\if\relax\detokenize{#1}\relax a\else b_#1\fi}", r"\m + \m[0]", "a + b_0"),
        (r"\def\m{\ifmmode a\else$a$\fi}", r"\m", "a"),
        (r"\let\old\left \renewcommand{\left}{\mathopen{}\mathclose\bgroup\old}", r"2\left(a + b\right)", "2*(a + b)"),
        (r"\def\label#1{\gdef\@saved{#1}}", r"a \label{one}", "a"),
        ("", r"\abs{a} \eps", "Abs(a)*eps"),
        (r"\providecommand{\eps}{0.1}", r"\eps", "0.1"),
    ],
)
def test_macros_as_authors_define_them(write, definition, use, read):
    assert found(write({"a.tex": f"{definition}\n\\[ y = {use} \\]"})) == [("a.tex", 2, f"y == {read}")]


def test_a_comment_in_a_macro_is_no_part_of_it(write):
    assert found(write({"a.tex": "\\newcommand{\\m}[1]{% twice\n2 #1%\n}\n$y = \\m{a}$"})) == [("a.tex", 4, "y == 2*a")]


@pytest.mark.parametrize("root", ["main.tex", "main.Rnw"])
def test_a_chapter_has_the_macros_of_the_document_that_includes_it(write, root):
    other = "\\documentclass{book}\\def\\three{4}\\begin{document}\\end{document}"
    main = "\\documentclass{book}\\def\\three{3}\\begin{document}$x = 1$\\include{one}\\end{document}"
    write({"another.tex": other, root: main, "one.tex": "$y = \\three$"})
    assert found("one.tex") == [("one.tex", 1, "y == 3")]


def test_an_example_in_quarto_is_a_section(write):
    assert len(outline_of(write({"a.qmd": "$x = 1$\n\n::: {#exm-two}\n$x = 2$\n:::"})).passages.sections) == 1


def test_a_notebook_gives_the_lines_of_its_file(write):
    text = notebook(("markdown", "Text\n$x = 1$"), ("code", "Text\n'$z = 2$'"), ("markdown", "Text\n$$\ny = 3\n$$"))
    lines = text.split("\n")
    places = [(lines[line - 1].strip(), statement) for _, line, statement in found(write({"a.ipynb": text}))]
    assert places == [('"$x = 1$"', "x == 1"), ('"y = 3\\n",', "y == 3")]


@pytest.mark.parametrize("text", ["", "[]", '{"cells": [{"source": 3}]}', '{"worksheets": []}', "[" * 100_000])
def test_what_is_no_notebook_is_refused(write, text):
    with pytest.raises(InputError, match="is not a Jupyter notebook"):
        found(write({"a.ipynb": text}))


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.tex", "$y = \\Sexpr{round(x, 2)}$"), ("a.Rnw", "$y = \\Sexpr{d$x}$"), ("a.Rmd", "$$y = `r 1 + 1`$$")],
)
def test_a_value_that_code_computes_is_unread(write, name, text):
    assert [each.reason for each in outline_of(write({name: text})).entries] == ["it holds a value that code computes"]


@pytest.mark.parametrize(
    ("name", "text", "part"),
    [
        ("a.tex", "\\input{parts/b}", "parts/b.tex"),
        ("a.tex", "\\input parts/b", "parts/b.tex"),
        ("a.tex", "\\include{parts/b_1}", "parts/b_1.tex"),
        ("a.tex", "\\import{parts/}{b}", "parts/b.tex"),
        ("a.Rnw", "<<child='b.Rnw'>>=\n@", "b.Rnw"),
        ("a.Rnw", "\\SweaveInput{b.Rnw}", "b.Rnw"),
        ("a.Rmd", '```{r part, child="parts/b.Rmd"}\n```', "parts/b.Rmd"),
        ("a.qmd", "```{r}\n#| child: b.qmd\n```", "b.qmd"),
        ("a.qmd", "{{< include _b.qmd >}}", "_b.qmd"),
    ],
)
def test_included_files_are_read_in_their_place(write, name, text, part):
    write({name: f"$x = 1$\n\n{text}\n\n$z = 5$", part: "Text\n$y = 3$"})
    assert found(name) == [(name, 1, "x == 1"), (part, 2, "y == 3"), (name, 5 + text.count("\n"), "z == 5")]


@pytest.mark.parametrize(
    ("name", "text", "others"),
    [
        ("a.tex", "\\usepackage[final]{amsmath, own}", ["own.sty"]),
        ("a.tex", "\\documentclass{own}\\begin{document}", ["own.cls"]),
        ("a.tex", "\\input{own}", ["own.tex"]),
        ("a.Rmd", "---\noutput:\n  pdf_document:\n    includes:\n      in_header: own.tex\n---", ["own.tex"]),
        ("a.qmd", "{{< include own.tex >}}", ["own.tex"]),
        ("a.qmd", "", ["_quarto.yml", "own.tex"]),
        ("a.Rmd", "", ["_bookdown.yml", "index.Rmd"]),
    ],
)
def test_macros_come_from_the_files_of_the_project(write, name, text, others):
    texts = dict.fromkeys(others[:-1], "include-in-header: own.tex") | {others[-1]: "\\newcommand{\\three}{3}"}
    write({name: f"{text}\n\n$y = \\three$", **texts})
    assert [statement for *_, statement in found(name)] == ["y == 3"]


@pytest.mark.parametrize(
    ("name", "command"),
    [("a.tex", "\\input{../b}"), ("a.tex", "\\input{link}"), ("a.qmd", "{{< include ../b.tex >}}")],
)
def test_a_file_outside_the_folder_is_not_read(write, name, command):
    write({name: f"\n{command}\n\n$y = 3$", "../b.tex": "$x = 1$"})
    Path("link.tex").symlink_to("../b.tex")
    assert found(name) == [(name, 4, "y == 3")]
    ((line, problem),) = problems(name)
    assert (line, "outside the manuscript's folder" in problem) == (2, True)


def test_nor_are_macros_outside_the_folder(write):
    write({"a.tex": "\\usepackage{../own} $y = \\three$", "../own.sty": "\\def\\three{3}"})
    assert next(iter(outline_of("a.tex").glossary.unknowns.values())).latex == r"\three"


def test_a_cycle_and_a_missing_file_cost_only_themselves(write):
    write({"a.tex": "\\input{b}\n\\input{lost}\n$y = 3$", "b.tex": "$x = 1$ \\input{a}"})
    assert found("a.tex") == [("b.tex", 1, "x == 1"), ("a.tex", 3, "y == 3")]
    assert problems("a.tex") == [
        (1, "a.tex includes itself"),
        (2, "there is no file lost to include, so it is not checked"),
    ]


def test_a_folder_gives_each_manuscript_once(write):
    formula = "$y = 3$"
    write(
        {"main.tex": "\\input{parts/b}", "parts/b.tex": formula, "c.Rmd": formula, "c.md": formula, "README.md": "Hi"}
    )
    write({".hidden/d.md": formula, "book/_bookdown.yml": "", "book/index.Rmd": formula, "book/e.Rmd": formula})
    names = [each.as_posix() for each in manuscripts_in(Path())]
    assert names == ["book/e.Rmd", "book/index.Rmd", "c.Rmd", "main.tex"]


def test_a_folder_that_is_named_is_one_project(write):
    write(
        {
            "one/a.tex": "\\input{../common} \\input{../../b} $y = \\three$",
            "common.tex": "\\def\\three{3}",
            "../b.tex": "",
        }
    )
    (paper,) = check(".").manuscripts
    assert [each.reason[-20:] or str(each.statement) for each in paper.skipped] == ["y == 3", "r, so it is not read"]


def test_a_folder_with_no_manuscript_is_refused(write):
    with pytest.raises(InputError, match="there is no manuscript in"):
        check(".")


@pytest.mark.parametrize("suffix", ["tex", "Rnw", "md"])
@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n"), ("utf-8", "\r")]
)
def test_files_as_editors_save_them(write, suffix, encoding, line_end):
    text = "The naïve estimator – due to Hájek – has\n\n$$\ny = 3\n$$\n".replace("\n", line_end)
    assert found(write({f"a.{suffix}": text.encode(encoding)})) == [(f"a.{suffix}", 4, "y == 3")]


def test_the_limit_of_size_counts_included_files(write, monkeypatch):
    monkeypatch.setattr(sources, "MAX_CHARACTERS", 1_000)
    write({"a.tex": "\\input{b}\\input{b}", "b.tex": "word " * 150, "c.tex": "word " * 250})
    assert "longer than the limit of 1,000" in problems("a.tex")[0][1]
    with pytest.raises(InputError, match="longer than the limit of 1,000"):
        found("c.tex")


@pytest.mark.parametrize(
    "side", ["(" * 500 + "x" + ")" * 500, r"\frac{1}{" * 300 + "x" + "}" * 300, "x + " * 2_000 + "x", r"\loop"]
)
def test_a_side_past_the_limits_costs_only_its_link(write, side):
    outline = outline_of(write({"a.tex": f"\\def\\loop{{\\loop x}}\\[ z = {side} \\] \\[ y = 3 \\]"}))
    first, second = outline.entries
    assert first.statement is None or first.statement.symbols & outline.glossary.unknowns.keys()
    assert str(second.statement) == "y == 3"


def test_a_marked_manuscript_is_checked_where_it_is_marked(write):
    write({"a.tex": f"\\[ {SLIP} \\]\n\\input{{b}}", "b.tex": "% check\n\\[ x + x = 2x \\]", "c.tex": "% check this\n"})
    assert (is_marked(Path("a.tex")), is_marked(Path("c.tex"))) == (True, False)
    before = Path("a.tex").read_bytes()
    assert (check("a.tex").exit_code, check("a.tex", whole=True).exit_code) == (0, 1)
    assert Path("a.tex").read_bytes() == before


def test_an_input_may_be_named_from_the_folder_above(tmp_path):
    (tmp_path / "paper").mkdir()
    (tmp_path / "paper" / "main.tex").write_text(r"\input{paper/part}", encoding="utf-8")
    (tmp_path / "paper" / "part.tex").write_text(r"\[ 1 + 1 = 2 \]", encoding="utf-8")
    assert len(read_passages(str(tmp_path / "paper" / "main.tex")).formulas) == 1
