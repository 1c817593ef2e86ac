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
""")


@pytest.mark.parametrize("case", CASES)
def test_links(manuscript, case):
    assert summary(manuscript(case[0])) == case[1:]


@pytest.mark.parametrize("case", ERRORS)
def test_errors(manuscript, case):
    errors = [f"{line}: {message}" for line, message in manuscript(case[0]).errors]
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
