"""Results that are stated in free words, and traced to a formula by their letters. Each case is about its last link."""

# ruff: noqa: E501

import pytest
from checks import cases, entries_of, verdict, version_of

# «What is right¦a slip»
DECIDED = cases(r"""
an inverse: A test of size $\alpha$ has the power $$w = \alpha^x.$$ Whoever states a power has thereby chosen $$x = \frac{\log «w¦\alpha»}{\log «\alpha¦w»}$$
a quantile for a power: The power is $$P = \Phi(\sqrt{c}\,t - z_\alpha).$$ The second study therefore needs the relative size $$c = \frac{(z_\alpha + z_\beta)^2}{t«^2¦»}$$
a level in its sentence: The predictive value is $$V = \frac{pL}{1+p(L-1)}.$$ We ask for $V = 1/2$, which puts the break-even point at $$p_0 = \frac{1}{L«+¦-»1}$$
a square that is solved for: Let $$B = \sqrt{1+r}\exp\{-z^2r/(2(1+r))\}.$$ A verdict needs $B = 1/k$, and the boundary is $$z^2 = \frac{1+r}{r}\left(\log(1+r) «+¦-» 2\log k\right)$$
two letters for each other: The cost is $$C = \frac{(1+(m-1)r)(a+bm)}{m}.$$ Planners who treat the size as continuous find the least cost with $$m^* = \sqrt{\frac{«a¦b»(1-r)}{«b¦a»r}}$$
two modes: The density is $$f = \frac{x^2}{r\sqrt{2\pi r}}e^{-x^2/(2r)}. \label{f}$$ The density \eqref{f} has two modes, located at $$x = \pm\sqrt{«2¦»r}$$
the value at an optimum: The cost is $$C = an + b/n + c.$$ It is least at $$n^* = \sqrt{b/a}.$$ One then pays $$C_{\min} = 2\sqrt{ab} «+¦-» c$$
a limit: The variance is $$V = \frac{t^2+s^2(1+(k-1)r)}{k}.$$ It has a floor: $$\lim_{k\to\infty} V = rs«^2¦»$$
a limit that is neared slowly: The power is $$P = \Phi\left(\frac{\sqrt{c}\,z - a}{\sqrt{1+c(1+2h)}}\right).$$ It has a ceiling: $$\lim_{c\to\infty} P = \Phi(z/\sqrt{1+«2¦»h})$$
a bound in the prose: The variance is $$W = \frac{s^2(1-r^2)}{n}.$$ It follows that $W «\le¦\ge» s^2/n$, whatever the sign.
a bound after another: Let $$M = \frac{t^2s^2}{t^2+s^2}.$$ Clearly $M \le t^2$. Moreover $M «\le¦\ge» s^2$.
a root of a formula in one letter: The ratio is $$q = \frac{l^2}{1-l}.$$ Practitioners read off $$l = \frac{\sqrt{q^2+«4¦2»q}-q}{2}$$
a subscript for a level that is cited: Let $$B = \sqrt{1+r}\exp\{-z^2r/(2(1+r))\} \label{b}$$ ¶ Setting \eqref{b} equal to $1/k$ and solving for the statistic gives $$z_k^2 = \frac{1+r}{r}\left(\log(1+r) + «2¦»\log k\right)$$
a first member: The variance is $$v_t = s^2\frac{l}{2-l}\left(1-(1-l)^{2t}\right).$$ At the start this is just $v_1 = «¦2»l^2s^2$.
a definition that is written out: Let $$N = ab/m.$$ We saw $r = a + b - m$. What remains, $f = N - r$, factorises: $$f = \frac{(a-m)(b«-¦+»m)}{m}$$
two digits for each other: The bound is $$B = |z|\exp((1-z^2)/2).$$ In our running example with $z = 2.5$, the bound stands at $B = «0.181¦0.118»$.
one digit of a cited formula: The bound is $$B = 10|z|\exp((1-z^2)/2). \label{b}$$ For $z = 2.5$ a sceptic reads from \eqref{b} that $B = «1.81¦2.81»$.
a formula after a solution for one of its letters: Let $$B = \sqrt{1+g}\exp\{-z^2g/(2(1+g))\} \label{b}$$ ¶ Solving \eqref{b} for $z^2$ gives $$z^2 = \frac{1+g}{g}(\log(1+g) - 2\log B).$$ ¶ Next, $$\frac{\partial}{\partial g}\log B = \frac{1}{2(1+g)} «-¦+» \frac{z^2}{2(1+g)^2}$$
""")
# «What is left as a definition, since its level is not stated¦a slip, whatever the level»
REFUTED = cases(r"""
a level with a letter: Let $$B = \sqrt{1+r}\exp\{-z^2r/(2(1+r))\}.$$ The evidence turns strong at $$z^2 = \frac{1+r}{r}\left(\log(1«+¦-»r) + 2\log k\right)$$
an even chance: The power is $$P = \Phi\left(\frac{d\sqrt n}{2} - \frac{\log k}{d\sqrt n}\right). \label{p}$$ The odds of success in \eqref{p} are even at $$n = \frac{«2¦»\log k}{d^2}$$
""")
LEFT_ALONE = cases(r"""
half a level: The standard error is $$s = \sigma\sqrt{(1+r)/n}.$$ For a margin of error $d$ we need $$n = 4\sigma^2(1+r)/d^2$$
the other hypothesis: Let $$B = \sqrt{1+r}\exp\{-z^2r/(2(1+r))\}.$$ The evidence is $k$ for one party at $$z^2 = \frac{1+r}{r}\left(\log(1+r) + 2\log k\right)$$
twice the size, with no citation: The power is $$P = \Phi(d\sqrt{n}/\sigma - z_\alpha).$$ A parallel trial needs $$n = \frac{2\sigma^2(z_\alpha + z_\beta)^2}{d^2}$$
a definition: The power is $$P = \Phi(\sqrt{c}\,t - z_\alpha).$$ Define $$c = \frac{(z_\alpha + z_\beta)^2}{t}$$
a variant: The power is $$P = \Phi(\sqrt{c}\,t - z_\alpha).$$ Others use instead $$c = \frac{(z_\alpha + z_\beta)^2}{t}$$
a minimum for a maximum: Let $a > 0$ and $$f = x^3 - 3a^2x + b.$$ Its readers will find the largest value near $$x = a$$
a formula from another section: The power is $$P = \Phi(\sqrt{c}\,t - z_\alpha).$$ ¶ ## Costs ¶ A patient costs $$c = \frac{(z_\alpha + z_\beta)^2}{t}$$
a count beside a formula with no values: Let $$m = 2 + k/100.$$ Take $k = 3.87$, in the tens of thousands, so $m = 389$.
a target before its inputs: The variance is $$V = S^2/n.$$ To obtain $V = 2.5$ with $S = 50$ we must mail $n = 1800$ forms.
one digit with no citation: The effect is $$D = 1+(m-1)r.$$ With $m = 20$ and $r = 0.05$, clusters twice as large show $D = 2.95$.
""")


@pytest.mark.parametrize("name", DECIDED)
@pytest.mark.parametrize(("version", "expected"), [(1, "proved"), (2, "refuted")])
def test_a_result_is_checked_against_its_origin(name, version, expected, tmp_path):
    assert verdict(entries_of(tmp_path, version_of(DECIDED[name], version))[-1]) == expected


@pytest.mark.parametrize("name", REFUTED)
@pytest.mark.parametrize(("version", "expected"), [(1, "definition"), (2, "refuted")])
def test_a_result_that_nearly_solves_a_formula_is_refuted(name, version, expected, tmp_path):
    assert verdict(entries_of(tmp_path, version_of(REFUTED[name], version))[-1]) == expected


@pytest.mark.parametrize("name", LEFT_ALONE)
def test_a_result_whose_origin_is_unsure_gets_no_verdict(name, tmp_path):
    verdicts = [verdict(each) for each in entries_of(tmp_path, LEFT_ALONE[name])]
    assert "refuted" not in verdicts
    assert verdicts[-1] != "proved"


def test_a_bound_for_all_values_is_not_proved_by_the_best_one(tmp_path):
    text = r"Let $$V = \frac{s^2}{p(1-p)}.$$ Balance, $p = 1/2$, is best; for any allocation, therefore, $$V \le 4s^2$$"
    assert verdict(entries_of(tmp_path, text)[-1]) != "proved"


def test_a_traced_slip_is_repaired_in_the_authors_latex(tmp_path):
    link = entries_of(tmp_path, version_of(DECIDED["a level in its sentence"], 2))[-1]
    assert link.repair.latex == r"\frac{1}{L+1}"


def test_a_result_after_a_reason_does_not_prove_the_line_that_it_comes_from(tmp_path):
    text = "Let $c = a + b$. It is $$p = c/(c + s).$$ Since $s = 1$, this becomes $$p = (a + b)/(a + b + s).$$"
    assert "definition" in [verdict(each) for each in entries_of(tmp_path, text) if "p ==" in str(each.statement)][:1]
