"""Marked displays become links, with their lines, definitions and assumptions."""

from pathlib import Path

import pytest

from pointnull_sym.errors import InputError
from pointnull_sym.formula.manuscript import read_manuscript
from pointnull_sym.formula.reader import read


@pytest.fixture
def manuscript(tmp_path):
    def written(text):
        path = tmp_path / "paper.tex"
        path.write_bytes(text.replace(" ¶ ", "\n").encode() if isinstance(text, str) else text)
        return read_manuscript(path)

    return written


def summary(result):
    assert result.errors == []
    return [
        f"{link.line}: {link.claim!s}" + "".join(f" | {each!s}" for each in link.assumptions) for link in result.links
    ]


def table(text):
    """Each case is a manuscript, with ¶ between its lines, and then what is expected of it."""
    return [[part.strip() for part in case.replace("\n", " ").split("=> ")] for case in text.strip().split("\n\n")]


CASES = table(r"""
% check: 0 < p < 1, B > 0 ¶ \begin{equation}\label{a} p ¶ < 1. \end{equation} => 3: p < 1 | 0 < p | p < 1 | B > 0

% check: $a, b > 0$ ¶ Some text, $x$$y$ and 5\%. ¶ $$ a + b > 0, $$ => 3: a + b > 0 | a > 0 | b > 0

% check ¶ \begin{align*} a &= b \nonumber\\[2pt] ¶ &\quad + c % no \\ ¶ \\ &\le d \tag{*} \\ \end{align*}
=> 2: a == b + c => 4: b + c <= d

% check ¶ \begin{eqnarray} a &=& b \\ ¶ & & {} + c \\ ¶ &<& d \end{eqnarray} => 2: a == b + c => 4: b + c < d

% check ¶ \begin{align} a &= b, & c &= d \\ ¶ -x &= y \end{align} => 2: a == b => 2: c == d => 3: -x == y

% check ¶ \begin{gather} a = b \\ ¶ c = d, \qquad x = y \end{gather} => 2: a == b => 3: c == d => 3: x == y

% check ¶ \begin{multline} a + b \\ ¶ - c = \left( d \right. \\ \left. + 1 \right) \end{multline}
=> 3: a + b - c == d + 1

% check ¶ \begin{equation}\begin{split} a = \\ b \\ ¶ &= c \end{split}\end{equation} => 2: a == b => 3: b == c

% check ¶ \begin{align} a &= b && \text{by $x \sim y$} \\ ¶
&\overset{(i)}{<} c && \text{Jensen's inequality} \end{align}
=> 2: a == b => 3: b < c

% check ¶ \[ \log x < x, \quad x > 0. \] => 2: log(x) < x | x > 0

% check ¶ \[ a/b \le c, \quad b > 0 \] => 2: a/b <= c | b > 0

% check ¶ \[ a < b, \quad b < c \] => 2: a < b => 2: b < c

% check ¶ \[ \log x < x,\ x > 0 \] => 2: log(x) < x | x > 0

% check ¶ \begin{align} |x| &= x && \text{if } x > 0, \\ ¶ |x| &= -x && \text{if $x < 0$.} \end{align}
=> 2: Abs(x) == x | x > 0 => 3: Abs(x) == -x | x < 0

% check ¶ \begin{align} 2x > 2 &\iff x > 1 \\ ¶ &\implies x > 0 \end{align}
=> 2: Equivalent(2*x > 2, x > 1) => 3: Implies(x > 1, x > 0)

% check ¶ \[ a = b \quad\text{and}\quad c = d \] => 2: a == b => 2: c == d

\newcommand\ab{ab}\newcommand{\pow}[2][2]{#2^{#1}}\def\h#1{\frac{#1}{2}}\DeclareMathOperator{\Erf}{erf} ¶
% check: \ab > 0 ¶ \[ \frac1\ab = \pow{x} + \pow[3]{y} + \h{\Erf(z)} \]
=> 3: 1/(a*b) == x**2 + y**3 + erf(z)/2 | a*b > 0

\let\old\epsilon \let\epsilon\varepsilon \let\varepsilon\old \DeclarePairedDelimiter\abs{\lvert}{\rvert}
\def\be{\begin{equation}}\def\ee{\end{equation}} ¶ % check ¶ \be \abs*{\epsilon} = \varepsilon \ee
=> 3: Abs(eps) == epsilon

\begin{verbatim} ¶ % check ¶ \[ 1 = 2 \] \end{verbatim} \iffalse ¶ % check ¶ \[ 1 = 3 \] \fi ¶ % check this later ¶
% check ¶ \verb|\[| \[ 1 = 1 \] \end{document} ¶ % check => 8: 1 == 1

% define ¶ \[ L := \theta^x \] ¶ % check ¶ \[ \int_0^1 L\,d\theta = \lim_{\theta\to1^-} L \]
=> 4: Integral(theta**x, (theta, 0, 1)) == Limit((-theta)**x, theta, -1)

% define ¶ \[ f(x \mid \mu) \equiv x - \mu, \quad g(x) = 2f(x|1) \] ¶ % check ¶ \[ g(\mu)^2 = 0 \]
=> 4: (2*(mu - 1))**2 == 0

% define ¶ \[ B = t^2, \quad t = x + 1 \] ¶ % check ¶ \[ \frac{dB}{dt} = 2t \]
=> 4: Derivative(t**2, t, at=x + 1) == 2*(x + 1)

% define ¶ \[ a_k = 1/k \] ¶ % check ¶ \[ \sum_{k=1}^2 a_k > 1 \] => 4: Sum(1/k, (k, 1, 2)) > 1

% define: n > 0 ¶ \[ f(x) = x/n, \quad x > 0 \] ¶ % check ¶ \[ f(2) > 0 \] => 4: Piecewise((2/n, 2 > 0)) > 0 | n > 0

% define ¶ \[ B = 2x ¶ = x + x \] ¶ % define ¶ \[ x = 1 \] ¶ % check ¶ \[ B = 2 \] => 3: 2*x == x + x => 7: 2*1 == 2

% define ¶ \[ \Pr(H_0|x) = x, \quad \Pr(H_1|x) = 1 - x \] ¶ % check ¶ \[ \Pr(H_1|x) < \Pr(H_0|x) \] => 4: 1 - x < x

% check ¶ \begin{align} a &= b && x > 0 \\ c &= d && -1 < y \end{align} => 2: a == b | x > 0 => 2: c == d | -1 < y

% check ¶ \begin{align} a &= b, \quad x > 0 \\ &= c \end{align} => 2: a == b | x > 0 => 2: b == c | x > 0

% check ¶ \[ a = 0, \qquad -b = c \] => 2: a == 0 => 2: -b == c

% define ¶ \[ \tau_n^2 = 1/n, \quad \mu_n = \tau_n^2 \mu_0 \] ¶ % Check ¶ \[ \mu_n < \mu_0 \] => 4: 1/n*mu_0 < mu_0

% define ¶ \[ \mathbb{P}(\theta > 0 \mid x) = \Phi(x) \] ¶ % check ¶ \[ \mathbb{P}(\theta > 0 \mid 2) < 1 \]
=> 4: Phi(2) < 1

% define ¶ \[ \ell(p) = x p \] ¶ % check ¶ \[ \ell'(p) = \ell''(x) \]
=> 4: Derivative(x*p, p) == Derivative(Derivative(x*u, u), u, at=x)

% check ¶ \[ \Phi'(2x) = 1 \] => 2: Derivative(Phi(u), u, at=2*x) == 1

% function: f(x \mid \theta), g(x) ¶ % check ¶ \[ f(x|0) = g'(x) \] => 3: f(x, 0) == Derivative(g(x), x)

% check: n = 1, 2, \ldots, x > 0, m \text{ integer} ¶ \[ n > 0 \] => 2: n > 0 | integer(n) | 1 <= n | x > 0 | integer(m)

% check ¶ \begin{gather} k < n, \\ k \in \{0, \dots, n - 1\}. \end{gather}
=> 2: k < n | integer(k) | 0 <= k | k <= n - 1 | integer(n - 1)

% check ¶ \begin{align} a &= 1/n \\ ¶ &\to 0 \quad \text{as } n \to \infty. \end{align}
=> 2: a == 1/n => 3: Limit(1/n, n, oo) == 0

% check ¶ \[ \left[ a/x \right]_{x=1}^{\infty} = [x^2]_0^b \] => 2: Limit(a/x, x, oo) - a/1 == b**2 - 0**2

% check ¶ \[ \underbrace{\mathbb{1}_{(0, 1]}(x)}_{\text{prior}} \stackrel{\text{(a)}}{\le} \mathbb{1}_{\{x > 0\}} \]
=> 2: Piecewise((1, 0 < x <= 1), (0, True)) <= Piecewise((1, x > 0), (0, True))
""")

ERRORS = table(r"""
% check ¶ \[ a ¶ = 1/2x \] => 3: it is not clear

% check ¶ no display => 1: no display follows

% check ¶ % check ¶ \[ 1 = 1 \] => 1: another mark

% check x > 0 ¶ \[ x > 0 \] => 1: put a colon

% check: x ¶ \[ x > 0 \] => 1: the condition x has no relation

% check ¶ \[ x + 1 \] => 2: there is no relation

% check ¶ \[ \] => 2: the marked display is empty

\[ ¶ % check ¶ 1 = 1 \] => 2: this mark is inside

% check ¶ \[ 1 = 1 => 2: this display is never closed

% check ¶ \begin{dmath} 1 = 1 \end{dmath} \[ 1 = 2 \] => 1: the display after this mark

% check ¶ \begin{gather} a = b \\ ¶ -c = d \end{gather} => 3: this row may continue

\def\a{\a\a} ¶ % check ¶ \[ \a = 1 \] => 3: the macro \a expands without end

\def\phi#1.{#1} ¶ % check ¶ \[ \phi = 1 \] => 3: the definition of \phi is not a simple one

% define ¶ \[ 2a = 1 \] => 2: a definition must start

% define ¶ \[ a = a + 1 \] => 2: in the definition of a: a is defined in terms of itself

% define ¶ \[ B = 1/2x \] ¶ % check ¶ \[ B > 0 \]
=> 2: in the definition of B => 4: the definition of B could not be read

% define ¶ \[ a_k = 1/k \] ¶ % check ¶ \[ a_1 = 1 \] => 4: a_{k} is defined, but a_{1} is not

% define ¶ \[ p(x|\theta) = x\theta^2 \] ¶ % check ¶ \[ p(\theta|x) > 0 \] => 4: p is defined for x

% define ¶ \[ P(H_0) = 1/3 \] ¶ % check ¶ \[ P(H_1) = 2/3 \] => 4: P is defined for H_0

% define ¶ \[ P(\theta > x \mid x) = x \] ¶ % check ¶ \[ P(\theta > x \mid 2) = 2 \] => 4: P is defined for x

% define ¶ \[ t^2 = 4 \] ¶ % check ¶ \[ t = 2 \] => 4: only the square of t

% define ¶ \[ a = 1, \quad 2b = 1 \] => 2: a definition must start

% define ¶ \[ a_k = k a_{k-1} \] ¶ % check ¶ \[ a_k > 0 \]
=> 2: in the definition of a_k: a_{k} is defined, but a_{k-1} => 4: the definition of a_k could not

% define ¶ \[ f(x, y) = x \] ¶ % check ¶ \[ f'(x, y) = 1 \] => 4: it is not clear what this prime

% function: p(x \mid y) ¶ % check ¶ \[ p(y \mid x) > 0 \] => 3: p is defined for x

% check ¶ \[ a = 0 \qquad -b = c \] => 2: this may continue

% check ¶ \[ \mathbb{E}_t[x + 1] = 1 \] => 2: \mathbb{E}_{t}(...) may be a function

% check ¶ \[ [a x]_0^1 = a \] => 2: name the variable

% check ¶ \[ a = b \quad \text{as } a > 0 \] => 2: 'as' may give

% check ¶ \begin{multline} a = b, \\ -1 < r < 1 \end{multline} => 2: this row may be a condition

% check: k = 1, 3, \dots ¶ \[ k > 0 \] => 1: dots are read only
""")


@pytest.mark.parametrize("case", CASES)
def test_links(manuscript, case):
    assert summary(manuscript(case[0])) == case[1:]


@pytest.mark.parametrize("case", ERRORS)
def test_errors(manuscript, case):
    errors = [f"{line}: {message}" for _, line, message in manuscript(case[0]).errors]
    assert [error[: len(start)] for error, start in zip(errors, case[1:], strict=True)] == case[1:]


def test_windows_files_and_unmarked_displays(manuscript):
    result = manuscript(b"\xef\xbb\xbf% check\r\n\\[ 1 < 2 \\]\r\nG\xf3mez \\[ \\foo \\] $$ x $$\r\n")
    assert (summary(result), result.unmarked) == (["2: 1 < 2"], 2)


def test_definitions_that_double_are_refused(manuscript):
    lines = [rf"% define ¶ \[ a_{{{n + 1}}} = a_{{{n}}} + a_{{{n}}} \]" for n in range(30)]
    assert "more than 250,000 parts" in manuscript(" ¶ ".join(lines)).errors[0].message


def test_a_missing_file_is_bad_input(tmp_path):
    with pytest.raises(InputError, match="cannot read"):
        read_manuscript(tmp_path / "absent.tex")


def test_the_example_keeps_the_claim_as_written():
    result = read_manuscript(Path(__file__).parents[2] / "examples/manuscript.tex")
    assert ([link.line for link in result.links], result.errors, result.unmarked) == ([31, 36, 37, 47, 52, 53], [], 1)
    assert result.links[2].written == read("2*eps/(2*eps + R) < 1")


@pytest.mark.parametrize(
    ("between", "value"),
    [
        (r"{\renewcommand{\size}{4} \emph{so} \def\size{5}}", 3),
        (r"\begingroup \def\size{4} \endgroup", 3),
        (r"\begin{proof} \renewcommand{\size}{4} \[ x \] \end{proof}", 3),
        (r"\begin{proof} \renewcommand{\size}{4} \emph{so}", 4),
        (r"{\global\def\size{4}}", 4),
        (r"{\gdef\size{4}}", 4),
        (r"\documentclass{article} \AtBeginDocument{\renewcommand{\size}{4}} \begin{document}", 4),
        (r"\iftrue \def\size{4} \else \def\size{5} \fi", 4),
        (r"\iffalse \def\size{4} \else \def\size{5} \fi", 5),
        (r"\iftrue \ifpdf a \else b \fi \def\size{4} \else \ifpdf \fi \def\size{5} \fi", 4),
        (r"\iffalse \iftoggle{a}{b}{c} $a \iff b$ \def\size{4} \fi", 3),
        (r"\newif\iflong \iflong \def\size{4} \fi", 3),
        (r"\newif\iflong \longtrue \iflong \def\size{4} \else \def\size{5} \fi", 4),
        (r"\let\iflong\iffalse \iflong \def\size{4} \fi", 3),
        (r"\ifpdf \def\size{4} \else \def\size{4} \fi", 4),
        (r"\providecommand{\size}{4}", 3),
    ],
)
def test_a_redefinition_lasts_as_long_as_it_does_in_tex(tmp_path, between, value):
    (tmp_path / "a.tex").write_text(f"\\newcommand{{\\size}}{{3}} {between}\n% check\n\\[ x = \\size \\]\n")
    (link,) = read_manuscript(tmp_path / "a.tex").links
    assert str(link.claim) == f"x == {value}"


@pytest.mark.parametrize(
    "between",
    [
        r"\ifpdf \def\size{4} \fi",
        r"\ifx\size\undefined \def\size{4} \else \def\size{5} \fi",
        r"\newif\iflong \newcommand{\final}{\longtrue} \final \iflong \def\size{4} \fi",
        r"\newif\iflong \ifpdf \longtrue \fi \iflong \else \def\size{4} \fi",
    ],
)
def test_a_macro_that_depends_on_an_unknown_test_is_not_guessed(tmp_path, between):
    (tmp_path / "a.tex").write_text(f"\\newcommand{{\\size}}{{3}} {between}\n% check\n\\[ x = \\size \\]\n")
    manuscript = read_manuscript(tmp_path / "a.tex")
    assert (manuscript.links, len(manuscript.errors)) == ([], 1)


def test_a_display_in_a_branch_that_is_not_taken_is_not_read(tmp_path):
    (tmp_path / "a.tex").write_text("\\iftrue\n% check\n\\[ x = 1 \\]\n\\else\n% check\n\\[ x = 2 \\]\n\\fi\n")
    assert [str(link.claim) for link in read_manuscript(tmp_path / "a.tex").links] == ["x == 1"]


def test_only_a_macro_that_latex_lacks_can_be_provided(tmp_path):
    provided = r"\providecommand{\log}{\log_2} \providecommand{\theta}{2} \providecommand{\erf}{\sin}"
    (tmp_path / "a.tex").write_text(f"{provided}\n% check\n\\[ y = \\log(\\theta) + \\erf(x) \\]\n")
    (link,) = read_manuscript(tmp_path / "a.tex").links
    assert str(link.claim) == "y == log(theta) + sin(x)"
