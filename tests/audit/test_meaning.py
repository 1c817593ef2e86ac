"""A manuscript's claims get the verdicts that their authors' meaning deserves, or are refused."""

import random
import re
from pathlib import Path

import pytest
import sympy

from pointnull_sym import Derivation, check, prove
from pointnull_sym.errors import InputError
from pointnull_sym.formula.manuscript import read_manuscript
from pointnull_sym.formula.reader import read

MANUSCRIPTS = Path(__file__).parents[1] / "cases/manuscripts"


def table(text):
    """Each case is a manuscript, with ¶ between its lines, and then what is expected of it."""
    cases = (case.replace("\n", " ").split(" => ") for case in text.strip().split("\n\n"))
    return [(source.replace(" ¶ ", "\n"), expected) for source, expected in cases]


def verdicts(path):
    found = check(path).json()
    assert found["errors"] == []
    return " ".join(claim["verdict"] for claim in found["claims"])


VERDICTS = table(r"""
% define ¶ \[ f(x) = x/c \text{ for } x > 0, c > 0 \] ¶ % check ¶ \[ f(y) > 0 \] ¶ % check ¶ \[ f(-1) < 0 \]
=> proved refuted

% define ¶ \[ g(x) = x \text{ for } x > 0 \] ¶ % check ¶ \[ \mathbb{I}(x > 0) g(x) > 0 \] ¶
% check ¶ \[ \mathbb{I}(x > 0) g(x) \ge 0 \] ¶ % check ¶ \[ \lim_{x \to 0} g(x) = 0 \] => refuted proved proved

% define ¶ \[ w(x) = 1 \text{ for } x > 0 \] ¶ % define ¶ \[ w(x) = 2 \text{ for } x \le 0 \] ¶
% check ¶ \[ w(1) + w(-1) = 3 \] ¶ % define ¶ \[ w(x) = 5 \] ¶ % check ¶ \[ w(1) = 5 \] => proved proved

% define ¶ \[ c(x) = 1 \] ¶ % check ¶ \[ c(1/x) = 1 \] ¶ % check ¶ \[ \left. (1 + 0 \cdot t) \right|_{t = \log x} = 1 \]
=> refuted refuted

% define ¶ \[ B = e^{-t^2} \text{ where } t = 2n \] ¶ % check ¶ \[ \lim_{n \to \infty} B = 0 \] => proved

% define ¶ \[ a_n = 1/n \text{ for } n = 1, 2, \dots \] ¶ % check ¶ \[ \lim_{n \to \infty} a_n = 0 \] => proved

% check: c = \int_0^1 q\,dp, q = 1 - p ¶ \[ c = \frac12 \] => proved

% check: \tau^2 = c, \tau > 0 ¶ \[ \int_0^1 \tau\,dx = \sqrt{c} \] => proved

% check: x > a ¶ \[ \lim_{x \to b} \frac{|x - b|}{x - b} = 1 \] => refuted

\documentclass{article} % define \x = a ¶ \begin{document} ¶ % check ¶ \[ 1 < 2 \] => proved

% check: a x^2 + b \ge 0 \text{ for all } x ¶ \[ b \ge 0 \] ¶ % check: y = x \text{ if } x > 0 ¶ \[ y > 0 \]
=> proved refuted

% function: f(x) ¶ % check: f(x) > 0 \text{ for all } x > 0 ¶ \[ f(x) + f(1) > 0 \] => proved

% check: q = 1 - p ¶ \[ \int_0^1 q \, dp = \frac12 \] => proved

% check ¶ \[ \frac{d}{dx} u = 2x \text{ with } u = v^2, v = x \] => proved

% check ¶ \[ \frac{d}{d\mu} (x - \mu)^2 = 0 \text{ for } \mu = x \] => proved

% check: |r| < 1 ¶ \[ \lim_{r \to -1} \frac{1}{1 + r} = \infty \] ¶
% check ¶ \[ \lim_{r \to -1} \frac{1}{1 + r} = \infty \]
=> proved refuted

% check: x > 0 ¶ \[ \lim_{x \to 0} x \log x = 0 \] ¶
% check ¶ \[ \lim_{x \to 1} \frac{|x - 1|}{x - 1} = 1 \text{ for } x > 0 \]
=> proved refuted

% define ¶ \[ F(x) = \Phi(x) \] ¶ % check ¶ \[ F(\infty) - F(-\infty) = 1 \] => proved

% check ¶ \[ \left[ x \log x - x \right]_0^1 = -1 \] => proved

% check ¶ \[ \frac{\mathbb{1}_{(0, 1)}(x)}{\sqrt{x}} \ge 0 \] => proved

% check ¶ \[ a_{n+1} = a_{1+n} \] ¶ % check ¶ \[ a_{2n} = a_{n+n} \] ¶ % check ¶ \[ a_{n+1} = a_n \] ¶
% check ¶ \[ a_{ij} = a_{ji} \] => proved proved refuted refuted

% check: x_{(1)} \le x_1 ¶ \[ x_{(1)} = x_1 \] ¶ % check ¶ \[ B_{1-2} = B_{2-3} \] ¶ % check ¶ \[ z_{.5} = z_{0.5} \]
=> refuted refuted proved

% check ¶ \[ \sum_{k=0}^\infty x^k = \frac{1}{1 - x}, \quad |x| < 1 \] => proved

% check: n = 1 ¶ \[ a_n = a_1 \] ¶ % check: i = j ¶ \[ x_i = x_j \] ¶ % check: n > 0 ¶ \[ a_n = a_1 \] ¶
% define ¶ \[ n = 2 \] ¶ % check ¶ \[ a_{n-1} = a_1 \] => proved proved refuted proved

% function: p(x), p(\theta) ¶ % check: x = \theta ¶ \[ p(x) = p(\theta) \] => refuted

Let $V$ be a matrix. ¶ % check: V \in \mathbb{R} ¶ \[ |2V| = 2|V| \] ¶ % check ¶ \[ |Z| \ge Z \] => proved proved

% check: r > 0 ¶ \[ (1 + r)^T > 0 \] ¶
% check ¶ \[ 1 - \mathrm{\pi} < 0 \] ¶ % check: \Delta > 0, n > 0 ¶ \[ \Delta n > 0 \]
=> proved proved proved

Hence % check: x > 0 ¶ \[ x + 1 < 1 \] ¶ \begin{equation}\label{a} % check: x > 0 ¶ x + 1 > 1 \end{equation}
=> refuted proved

% check: x > 0, ¶ %  y > 0 ¶ % a remark ¶ \[ x + y > 0 \] => proved

% check ¶ \[ 1 < 2 \quad \text{by counting}, \qquad 3 < 2 \] => proved refuted
""")

REFUSALS = table(r"""
% check ¶ \[ x^T y = y^T x \] => may be a transpose

% check ¶ \[ (AB)^t = A^t B^t \] => may be a transpose

% check ¶ \[ x^t y = y^t x \] => may be a transpose

% check ¶ \[ X'X = X X' \] => may be a transpose

% check: A > 0, B > 0 ¶ \[ (AB)^{-1} = A^{-1} B^{-1} \] => may be a matrix

% check ¶ \[ (I - H)^2 = I - 2H + H^2 \] => may be a matrix

% check ¶ \[ |A + B| \le |A| + |B| \] => a determinant

% check ¶ \[ AB = BA \] ¶ where $A$ and $B$ are $n \times n$ symmetric matrices. => makes A a matrix

Take the vector $y$. ¶ % check ¶ \[ y^2 \ge 0 \] => makes y a matrix or a vector

$u, v \in \mathbb{R}^n$ ¶ % check ¶ \[ uv = vu \] => makes u a matrix or a vector

% check ¶ \[ n\pi > 3n \text{ for } 0 < \pi < 1 \] => is a constant

% check: \pi \in (0, 1) ¶ \[ 0 = 1 \] => is a constant

% check: e > 0 ¶ \[ e > 2 \] => is a constant

% check ¶ \[ \hat\pi - \pi < \hat\pi - 3 \] => may be a parameter

Let $\pi$ be the prior probability. ¶ % check ¶ \[ \pi > 1 \] => makes \pi a parameter

The precision $\phi$ is known. ¶ % check ¶ \[ \phi(y - \mu) > 0 \] => as a symbol and as a function

% check ¶ \[ E(XY) = E X \cdot E Y \] => may be an operator

% check ¶ \[ \frac{\delta y}{\delta x} = \frac{y}{x} \] => looks like a derivative

% check ¶ \[ dy = 2x\,dx \] => may be an operator

% check ¶ \[ z(1 - \alpha/2) \le z \] => may be a function

% check ¶ \[ S(t + 1) + S(-1 - t) = 0 \] => may be a function

% check ¶ \[ e^{i\pi} = -1 \] => imaginary unit

% check: q = 1 - p ¶ \[ \frac{d}{dp} (pq) = q \] => may vary with p

% check ¶ \[ \int_0^1 q\,dp = q \text{ where } p + q = 1 \] => may vary with p

% check ¶ \[ \sup_{x>0} e^{-x} = e^{-5} \text{ for } x > 5 \] => narrow the range of x

% check ¶ \[ \sup_{x>0} e^{-x} = e^{-5}, \quad x > 5 \] => narrow the range of x

% check ¶ \[ t^2 \ge 1, \qquad t = 1 + x^2 \] => a condition or a second claim

% check ¶ \[ \frac{a + b}{a + b} = 1, \quad a + b > 0 \] => a condition or a second claim

% check ¶ \begin{gather} x/x = 1 \\ x > 0 \end{gather} => a condition or a claim

% check ¶ \[ \theta^{(t+1)} = \theta \cdot \theta^t \] => a label or a derivative

% check ¶ \[ |x| = x \tag{for $x > 0$} \] => may hold a condition

% function: f(x) ¶ % check: f(x) > 0 ¶ \[ f(0) > 0 \] => may be meant for every x

% check ¶ \begin{gather} a < b \text{ where } a = 1, \\ b = 2 \end{gather} => may continue the conditions

% check: x_i > 0 ¶ \[ x_1 + x_2 > 0 \] => may be meant for x_{1} too

% check: x = y ¶ \[ \sigma_x = \sigma_y \] => may be labels

% function: f_i(x) ¶ % check ¶ \[ \sum_{i=1}^2 f_i(x) = 2 f_i(x) \] => depends on i

% define ¶ \[ b_n = a_n + 1 \] ¶ % check ¶ \[ b_1 > a_1 \] => b_{1} is not

% define ¶ \[ s(k) = x_k \] ¶ % check ¶ \[ s(1) = s(2) \] => is defined for k

% define ¶ \[ \mathbb{E}[\theta] = 1/2 \] ¶ % check ¶ \[ \mathbb{E}[\theta^2] = 1/2 \] => is defined for theta

% define ¶ \[ p(x) = x^2 \] ¶ % check ¶ \[ p(\theta) \ge 0 \] => is defined for x

% define ¶ \[ p(x \mid y) = xy \] ¶ % check ¶ \[ p(x, y) = xy \] => other signs

% define ¶ \[ y = x^2 \] ¶ % check ¶ \[ y' = 2x \] => may be a derivative

% define ¶ \[ f(x) = x^2 \] ¶ % check ¶ \[ f \ge 0 \] => needs its arguments

% define ¶ \begin{align} w(x) &= 1 && \text{for } x > 0 \\ &= 0 && \text{for } x \le 0 \end{align} => cases or a chain

% define ¶ \begin{align} w &= 1 \\ w &= 2 \end{align} => defined twice

% check ¶ \[ |x| = x \quad \text{by symmetry if } x > 0 \] => a condition may follow

% check ¶ \[ x = 0 \quad \text{under the null} \] => is not read

% check: x > 0 ¶ % y > 0 ¶ \[ x + y > 0 \] => may continue the mark

% check x = 1 ¶ \[ x > 0 \] => put a colon

% function: f ¶ \[ 1 = 1 \] => put a colon

\[ 2 < 1 \] % check ¶ \[ 1 < 2 \] => follows a display

% check ¶ $2 < 1$. ¶ \[ 1 < 2 \] => a mark is for a display

\input{absent} => there is no file absent

\input{paper} => includes itself
""")


@pytest.mark.parametrize(("source", "expected"), VERDICTS)
def test_verdicts(tmp_path, source, expected):
    (tmp_path / "paper.tex").write_text(source)
    assert verdicts(tmp_path / "paper.tex") == expected


@pytest.mark.parametrize(("source", "message"), REFUSALS)
def test_refusals(tmp_path, source, message):
    (tmp_path / "paper.tex").write_text(source)
    found = read_manuscript(tmp_path / "paper.tex")
    assert found.links == []
    assert message in found.errors[0].message


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("definition_conditions", "proved proved proved refuted proved"),
        ("where_clause", "refuted proved refuted proved proved"),
        ("flat_prior", "proved proved"),
        ("infinity", " ".join(["proved"] * 8)),
    ],
)
def test_whole_manuscripts(name, expected):
    assert verdicts(MANUSCRIPTS / f"{name}.tex") == expected


def test_damaged_manuscripts_are_read_or_refused(tmp_path):
    rng, path = random.Random(0), tmp_path / "paper.tex"
    seeds = [re.findall(r"% \w+|\\[A-Za-z]+|\\?.|\n", source) for source, _ in VERDICTS + REFUSALS]
    pool = [sign for seed in seeds for sign in seed]
    for _ in range(1500):
        signs = list(rng.choice(seeds))
        for _ in range(rng.randint(1, 2)):
            place = rng.randint(0, len(signs))
            signs[place : place + rng.randint(0, 2)] = rng.sample(pool, rng.randint(0, 2))
        path.write_text("".join(signs))
        for link in read_manuscript(path).links:
            calls = {part.value: len(part.args) for part in link.claim.walk() if part.op == "call"}
            assert read(str(link.claim), functions=calls).is_statement, path.read_text()


def test_other_notation_is_not_taken_for_arithmetic():
    found = read_manuscript(MANUSCRIPTS / "misread.tex")
    assert (len(found.links), len(found.errors)) == (0, 9)


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        (r"\lim_{p \to 1} \frac{p}{1 - p} = \infty", ["0 < p < 1"], "proved"),
        (r"\int_0^1 q\,dp = 1/2 \text{ where } q = 1 - p", [], "proved"),
        ("a_n = a_1", ["n = 1"], "proved"),
        (r"|x| = x \text{ for } x > 0 \\ |x| = -x \text{ for } x < 0", [], "proved"),
        ("𝜋 > 3", [], "proved"),
    ],
)
def test_one_claim_is_read_with_its_assumptions(claim, given, verdict):
    assert prove(claim, given, latex=True).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "given", "message"),
    [
        (r"0 = 1 \text{ for } 0 < \pi < 1", [], "is a constant"),
        (r"0 = 1 \text{ for } x > 1, x < 0", [], "contradictory"),
        (r"\phi(y - 1) > 0", [r"\phi > 0"], "as a symbol and as a function"),
        ("x > 0", ["x"], "in assumption 1"),
    ],
)
def test_one_claim_is_refused_with_its_assumptions(claim, given, message):
    with pytest.raises(InputError, match=message):
        prove(claim, given, latex=True)


def test_letters_from_a_pdf_are_ordinary_letters():
    assert [prove(claim).verdict for claim in ("𝜋 > 3", "𝑥 + 𝜃 == θ + x")] == ["proved", "proved"]
    for claim in ("xⁿ == xn", "ϑ == θ", "𝐱 == x"):
        with pytest.raises(InputError, match="symbol"):
            prove(claim)


def test_included_files_are_followed_inside_the_folder(tmp_path):
    files = {
        "outside.tex": "% check\n\\[ 0 = 1 \\]",
        "paper/main.tex": "\\documentclass{article}\\input glyphtounicode \\input{macros.tex}\\begin{document}\n"
        "\\def\\part#1{\\input{parts/#1}}\\part{one}\n% check\n\\[ B = 2 \\]\n\\input{../outside}\\end{document}",
        "paper/macros.tex": "\\def\\two{2}",
        "paper/parts/one.tex": "% define\n\\[ B = \\two \\]\n\\subfile{parts/two}",
        "paper/parts/two.tex": "\\begin{document}\n\n% check\n\\[ B < 1 \\]\\end{document}",
    }
    (tmp_path / "paper/parts").mkdir(parents=True)
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    found = check(tmp_path / "paper/main.tex").json()
    places = [(Path(each["file"]).name, each["line"], each["verdict"]) for each in found["claims"]]
    assert places == [("two.tex", 4, "refuted"), ("main.tex", 4, "proved")]
    assert ["outside the manuscript's folder" in str(each) for each in found["errors"]] == [True]
    with pytest.raises(InputError, match=r"macros\.tex"):
        check(tmp_path / "paper/main.tex", fragment=tmp_path / "paper/macros.tex")


def test_declared_signs_go_with_definitions_and_chains():
    paper, n = Derivation("Signs"), sympy.Symbol("n", positive=True)
    paper.define("se", 1 / sympy.sqrt(n))
    paper.define("size(n)", sympy.Abs(n))
    paper.claim("defined", "", "se > 0")
    paper.claim("chain", "").start(n / (n + 1)).step("<", 1)
    paper.claim("fact", "", "1 > 0").have(sympy.Gt(n, -1, evaluate=False))
    paper.claim("outside", "", "size(-1) == -1")
    paper.claim("narrowed", "", "n > 0").have("se > 0").have(sympy.Gt(n, -1, evaluate=False))
    assert [each.verdict for each in paper.check().claims.values()] == ["proved"] * 3 + ["refuted"] * 2


def test_a_limit_in_text_keeps_its_real_variable():
    claim = Derivation("Real").claim("whole", "", "Limit(Piecewise((1, integer(x)), (0, True)), x, oo) == 1")
    assert claim.goal().claim == claim.statement


def test_limits_that_double_are_refused():
    with pytest.raises(InputError, match="parts"):
        prove(r"\lim_{x \to y} (x + " * 40 + "1" + ")" * 40 + "= 1", latex=True)


def test_two_sympy_symbols_of_one_name_stay_two():
    x, other = sympy.Symbol("x", positive=True), sympy.Symbol("x")
    area = sympy.Integral(x * other, (other, 0, 1))
    assert [prove(sympy.Eq(area, value)).verdict for value in (x / 2, sympy.Rational(1, 3))] == ["proved", "refuted"]
    with pytest.raises(InputError, match="two different"):
        Derivation("Twins").claim("chain", "").start(x).step("==", other)
    with pytest.raises(InputError, match="not a real symbol"):
        Derivation("Matrices").define("C", sympy.Mul(*sympy.symbols("A B", commutative=False)))


@pytest.mark.parametrize(
    ("claim", "message"),
    [(r"\int_0^1 dx\, B = 1/3", "follows the differential"), (r"\sum_{x=1}^2 x + B = 8", "may belong to the sum")],
)
def test_a_defined_name_does_not_hide_a_variable(tmp_path, claim, message):
    (path := tmp_path / "paper.tex").write_text(f"% define\n\\[ B = x^2 \\]\n% check\n\\[ {claim} \\]")
    (error,) = read_manuscript(path).errors
    assert message in error.message


def test_an_assumption_that_python_decided_is_refused():
    x = sympy.Symbol("x", real=True)
    with pytest.raises(InputError, match="an assumption was already True"):
        prove(x**2 > 0, given=x != 0)


def test_substitutions_that_depend_on_their_order_are_refused():
    x, y = sympy.symbols("x y", real=True)
    assert read(sympy.Subs(x * y, (x, y), (2, 3))) == read("2*3")
    with pytest.raises(InputError, match="no counterpart"):
        read(sympy.Subs(x * y, (x, y), (y, 3)))


def test_two_spellings_of_a_name_are_not_two_symbols():
    with pytest.raises(InputError, match="one symbol or two"):
        prove(r"\theta > 0", given=sympy.Symbol(r"\theta") > 0, latex=True)
    for head in ("\N{MICRO SIGN}", "f(\N{GREEK LUNATE EPSILON SYMBOL})"):
        with pytest.raises(InputError, match="is read as"):
            Derivation("Names").define(head, "2")


def test_at_does_not_seem_to_replace_a_definition_that_it_leaves():
    paper = Derivation("Inputs")
    paper.define("M(k)", "2*k")
    paper.define("t", "2")
    with pytest.raises(InputError, match="M is defined"):
        paper.value("v", "", "M(1)", at={"M(k)": "k + 100"})
    paper.table("products", "", "t*n", "n,p\n1,10\n3,30\n", at={sympy.Symbol("t"): 10})
    assert paper.check().exit_code == 0
