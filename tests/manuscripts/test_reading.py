"""What the formulas of an unmarked manuscript are read as. A misreading is far worse than a link that is unread."""

import re

import pytest
from displays import BINDERS, DOTS, GUESSES, LAYOUTS, NAMES, UNREAD

from pointnull_sym import check
from pointnull_sym.formula.tree import node, num, sym
from pointnull_sym.manuscripts.checking import outline_of
from pointnull_sym.manuscripts.reading.glossary import names_in
from pointnull_sym.manuscripts.showing import as_written
from pointnull_sym.render.maths import typeset


def rows(table):
    for line in table.strip().splitlines():
        written, expected = line.rsplit("  =>  ", 1)
        prose, _, display = written.rpartition(" ¶ ")
        yield pytest.param(prose, display, expected, id=display[:60])


@pytest.fixture
def read(tmp_path):
    def last_display(prose, display):
        (tmp_path / "a.tex").write_text(f"{prose}\n\\begin{{align}} {display} \\end{{align}}\n", encoding="utf-8")
        outline = outline_of(str(tmp_path / "a.tex"))
        return [each for each in outline.entries if each.site.line > 1], outline.glossary.unknowns

    return last_display


@pytest.mark.parametrize(("prose", "display", "expected"), [*rows(LAYOUTS), *rows(DOTS), *rows(BINDERS), *rows(NAMES)])
def test_what_is_read(read, prose, display, expected):
    entries, _ = read(prose, display)
    assert "; ".join(str(each.statement) for each in entries) == expected


@pytest.mark.parametrize(("prose", "display", "reason"), list(rows(UNREAD)))
def test_what_is_left_unread(read, prose, display, reason):
    (entry,), unknowns = read(prose, display)
    if entry.statement is None:
        assert reason in entry.reason
    else:
        assert any(reason in unknowns[name].reason for name in names_in(entry.statement) & unknowns.keys())


@pytest.mark.parametrize(("prose", "display", "doubt"), list(rows(GUESSES)))
def test_a_guess_is_noted(read, prose, display, doubt):
    (entry,), _ = read(prose, display)
    assert any(doubt in each.reason for each in entry.doubts)


def test_an_unread_term_costs_only_its_own_links(read):
    entries, _ = read("", r"a = b + O(1) = c = d")
    assert [str(each.statement) for each in entries] == ["None", "None", "c == d"]


@pytest.mark.parametrize("form", [r"(y - Xb)'(y - Xb)", r"x^\top A x", r"\|y - Xb\|^2", r"\det \Sigma"])
def test_a_number_that_is_made_of_arrays_leaves_the_rest_of_its_term_to_be_read(read, form):
    (entry,), unknowns = read("The matrices are known.", rf"s = \frac{{n}}{{2}} \exp(-\tau {form})")
    assert {"n", "tau"} <= entry.right.symbols
    assert not any(unknowns[name].is_array for name in entry.right.symbols & unknowns.keys())


@pytest.mark.parametrize(
    "display",
    [
        "AB = BA",
        "(A + B)^2 = A^2 + 2AB + B^2",
        r"(AB)^\top = A^\top B^\top",
        "(AB)' = A'B'",
        "(AB)^{-1} = A^{-1} B^{-1}",
        r"x y^\top = y^\top x",
        r"(X^T y)(y^T X) = (y^T X)(X^T y)",
        r"I(t)^{-1} J(t) = J(t) I(t)^{-1}",
        r"e^{\mathbf{A} + \mathbf{B}} = e^{\mathbf{A}} e^{\mathbf{B}}",
        r"\det(2A) = 2^n \det A",
        r"\mathrm{Var}(\mathbf{A} \mathbf{x}) = \mathbf{A}^2 \mathrm{Var}(\mathbf{x})",
    ],
)
def test_what_holds_only_for_numbers_or_only_for_matrices_is_not_decided(tmp_path, display):
    (tmp_path / "a.tex").write_text(f"For matrices it follows that \\[ {display} \\]", encoding="utf-8")
    (paper,) = check(tmp_path / "a.tex").manuscripts
    assert len(paper.entries) == 1
    assert not [each for each in paper.links if each.verdict != "unknown"]


@pytest.mark.parametrize(
    ("display", "verdicts"),
    [
        (r"\frac{n}{n + 1} \to 1 \text{ as } n \to \infty", ["proved"]),
        (r"\frac{n}{n + 1} \to 2 \text{ as } n \to \infty", ["unknown"]),
        (r"\sqrt{1 + n} \to \infty \text{ as } n \to \infty", ["proved"]),
        (r"1.5 \pm 1.96 \times 0.31 = (0.89, 2.11)", ["proved", "proved"]),
        (r"1.5 \pm 1.96 \times 0.31 = (0.89, 2.71)", ["proved", "refuted"]),
        (r"4 \times 30 = 2 \text{ hours}", ["unknown"]),
        (r"y = \lim_{x \to 0} f_x", []),
        (r"4 \times 300 = 1,200", ["proved"]),
    ],
)
def test_what_is_said_in_short_is_judged(tmp_path, display, verdicts):
    (tmp_path / "a.tex").write_text(f"Hence \\[ {display} \\]", encoding="utf-8")
    assert [each.verdict for each in check(tmp_path / "a.tex").manuscripts[0].links] == verdicts


@pytest.mark.parametrize("operator", [r"\frac{\partial^3}{\partial (s^2)^3}", r"\frac{d}{d \own}"])
def test_an_unread_operator_is_no_factor(read, operator):
    (entry,), unknowns = read("", rf"{operator} s^4 + 1 = 0")
    assert entry.left.symbols <= unknowns.keys()


@pytest.mark.parametrize("space", ["\\ ", r"\,", "&nbsp;"])
def test_a_space_that_is_spelled_out_in_markdown_parts_words(tmp_path, space):
    (tmp_path / "a.md").write_text(f"They are i.i.d.{space}normal.", encoding="utf-8")
    assert outline_of(str(tmp_path / "a.md")).passages.prose == "They are i.i.d. normal."


def test_nested_lists_are_not_written_out_without_end(read):
    (entry,), unknowns = read("", "s = " + r"\prod_{i \in \{a, b\}} " * 40 + "x")
    assert "too long" in unknowns[entry.right.value].reason


def test_a_display_that_is_only_a_sign_is_not_carried_on(read):
    entries, _ = read(r"\[ \to \]", "a = b")
    assert [str(each.statement) for each in entries] == ["a == b"]


def test_an_unread_part_leaves_its_coefficient_out(read):
    (entry,), _ = read("", r"2 (Q\{a : b\} + \own) = 2 Q\{a : b\} + 2 \own")
    assert str(entry.statement) == "2*(Q__2 + unread__1) == 2*Q__2 + 2*unread__1"


def test_the_same_unread_part_has_the_same_name_and_another_has_not(read):
    (same, other), _ = read("", r"2 \sum_{x \in A} x = \sum_{x \in A} 2x = \sum_{x \in B} 2x")
    assert names_in(same.left) == names_in(same.right) != names_in(other.right)


def test_what_is_shown_has_no_name_that_the_reader_made_up(tmp_path):
    display = r"P(A \cup B^c \mid y) p(y \mid \theta = 2) \own = g(u) g(u, v) \own"
    (tmp_path / "a.tex").write_text(rf"See \href{{https://example.org}}{{this}}. Hence \[ 2 {display} \]", "utf-8")
    audit = check(tmp_path / "a.tex", strict=True, html=tmp_path / "a.html")
    assert not re.search("__|_given_|_form", str(audit))
    assert "See this. Hence" in (tmp_path / "a.html").read_text("utf-8")


def test_a_density_and_an_unread_part_are_shown_as_they_were_written(tmp_path):
    (tmp_path / "a.tex").write_text(r"\[ s = P(A \cup B^c \mid y) p(y \mid \theta = 2) g(u) g(u, v) + \own \]", "utf-8")
    outline = outline_of(str(tmp_path / "a.tex"))
    shown = as_written(outline.entries[0].right, outline.glossary)
    assert str(shown) == r"p(A or not B | y)*p(y | theta = 2)*g(u)*g(u, v) + «\own»"
    assert r"p(y \mid \theta = 2)" in typeset(node("Integral", shown, sym("y"), num(0), num(1)))


def test_phi_and_varphi_are_not_both_the_normal_density(read):
    (entry,), _ = read(r"Here $\phi$ is the standard normal density.", r"u = \phi(z - t) \varphi(t)")
    assert [each.op for each in entry.right.args] == ["phi", "call"]


def test_a_curly_apostrophe_is_a_prime(read):
    (entry,), _ = read("", "u = g\u2019(x)")
    assert entry.right.op == "Derivative"
