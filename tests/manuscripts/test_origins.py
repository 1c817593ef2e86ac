"""Results that are stated in free words, and traced to a formula by their letters. Each case is about its last link."""

# ruff: noqa: E501

import pytest
from checks import cases, entries_of, verdict, version_of

# «What is right¦a slip»
DECIDED = cases(r"""
an inverse: A test of size $\alpha$ has the power $$w = \alpha^x.$$ Whoever states a power has thereby chosen $$x = \frac{\log «w¦\alpha»}{\log «\alpha¦w»}$$
a level in its sentence: The predictive value is $$V = \frac{pL}{1+p(L-1)}.$$ We ask for $V = 1/2$, which puts the break-even point at $$p_0 = \frac{1}{L«+¦-»1}$$
a square that is solved for: Let $$B = \sqrt{1+r}\exp\{-z^2r/(2(1+r))\}.$$ A verdict needs $B = 1/k$, and the boundary is $$z^2 = \frac{1+r}{r}\left(\log(1+r) «+¦-» 2\log k\right)$$
two modes: The density is $$f = \frac{x^2}{r\sqrt{2\pi r}}e^{-x^2/(2r)}. \label{f}$$ The density \eqref{f} has two modes, located at $$x = \pm\sqrt{«2¦»r}$$
the value at an optimum: The cost is $$C = an + b/n + c.$$ It is least at $$n^* = \sqrt{b/a}.$$ One then pays $$C_{\min} = 2\sqrt{ab} «+¦-» c$$
a limit: The variance is $$V = \frac{t^2+s^2(1+(k-1)r)}{k}.$$ It has a floor: $$\lim_{k\to\infty} V = rs«^2¦»$$
a limit that is neared slowly: The power is $$P = \Phi\left(\frac{\sqrt{c}\,z - a}{\sqrt{1+c(1+2h)}}\right).$$ It has a ceiling: $$\lim_{c\to\infty} P = \Phi(z/\sqrt{1+«2¦»h})$$
a bound in the prose: The variance is $$W = \frac{s^2(1-r^2)}{n}.$$ It follows that $W «\le¦\ge» s^2/n$, whatever the sign.
a bound after another: Let $$M = \frac{t^2s^2}{t^2+s^2}.$$ Clearly $M \le t^2$. Moreover $M «\le¦\ge» s^2$.
a subscript for a level that is cited: Let $$B = \sqrt{1+r}\exp\{-z^2r/(2(1+r))\} \label{b}$$ ¶ Setting \eqref{b} equal to $1/k$ and solving for the statistic gives $$z_k^2 = \frac{1+r}{r}\left(\log(1+r) + «2¦»\log k\right)$$
a first member: The variance is $$v_t = s^2\frac{l}{2-l}\left(1-(1-l)^{2t}\right).$$ At the start this is just $v_1 = «¦2»l^2s^2$.
a definition that is written out: Let $$N = ab/m.$$ We saw $r = a + b - m$. What remains, $f = N - r$, factorises: $$f = \frac{(a-m)(b«-¦+»m)}{m}$$
two digits for each other: The bound is $$B = |z|\exp((1-z^2)/2).$$ In our running example with $z = 2.5$, the bound stands at $B = «0.181¦0.118»$.
one digit of a cited formula: The bound is $$B = 10|z|\exp((1-z^2)/2). \label{b}$$ For $z = 2.5$ a sceptic reads from \eqref{b} that $B = «1.81¦2.81»$.
a formula after a solution for one of its letters: Let $$B = \sqrt{1+g}\exp\{-z^2g/(2(1+g))\} \label{b}$$ ¶ Solving \eqref{b} for $z^2$ gives $$z^2 = \frac{1+g}{g}(\log(1+g) - 2\log B).$$ ¶ Next, $$\frac{\partial}{\partial g}\log B = \frac{1}{2(1+g)} «-¦+» \frac{z^2}{2(1+g)^2}$$
""")
# «What is left as a definition, since its level is not stated¦a slip, whatever the level»
REFUTED = cases(r"""
an even chance: The power is $$P = \Phi\left(\frac{d\sqrt n}{2} - \frac{\log k}{d\sqrt n}\right). \label{p}$$ The odds of success in \eqref{p} are even at $$n = \frac{«2¦»\log k}{d^2}$$
""")
# Only the letters point to the formula.
UNCITED = cases(r"""
a quantile for a power: The power is $$P = \Phi(\sqrt{c}\,t - z_\alpha).$$ The second study therefore needs the relative size $$c = \frac{(z_\alpha + z_\beta)^2}{t«^2¦»}$$
two letters for each other: The cost is $$C = \frac{(1+(m-1)r)(a+bm)}{m}.$$ Planners who treat the size as continuous find the least cost with $$m^* = \sqrt{\frac{«a¦b»(1-r)}{«b¦a»r}}$$
a root of a formula in one letter: The ratio is $$q = \frac{l^2}{1-l}.$$ Practitioners read off $$l = \frac{\sqrt{q^2+«4¦2»q}-q}{2}$$
a level with a letter: Let $$B = \sqrt{1+r}\exp\{-z^2r/(2(1+r))\}.$$ The evidence turns strong at $$z^2 = \frac{1+r}{r}\left(\log(1«+¦-»r) + 2\log k\right)$$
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
a first design: The variance with $k$ repeats is $$V_k = s^2(1+(k-1)r)/k.$$ The first design has $V_1 = 2s^2$.
a root whose sign only a word gives: The statistic is $$q = nb^2/s^2.$$ A protective effect is therefore $$b = s\sqrt{q/n}$$
one digit with no citation: The effect is $$D = 1+(m-1)r.$$ With $m = 20$ and $r = 0.05$, clusters twice as large show $D = 2.95$.
""")
# Each is right as its author means it, and one small change from what the formula before it gives.
RIGHT = cases(r"""
a dropout: The power is $$P = \Phi(d\sqrt{n}/\sigma - z_\alpha).$$ Allowing for one dropout, we recruit $$n = \frac{\sigma^2(z_\alpha + z_\beta)^2}{d^2} + 1$$
a total of two arms: The power with $n$ per arm is $$P = \Phi(d\sqrt{n}/(\sqrt2\sigma) - z_\alpha). \label{p}$$ By \eqref{p} the whole trial has the size $$n_{tot} = \frac{4\sigma^2(z_\alpha + z_\beta)^2}{d^2}$$
a subscript for another design: The variance is $$V = \frac{\sigma^2(1+r)}{n}.$$ A crossover trial gets the same precision from $$n_c = \frac{\sigma^2(1-r)}{V}$$
a design in an opening phrase: The variance of the sum is $$V = \frac{2\sigma^2(1+r)}{n}.$$ For the difference, the number of pairs is $$n = \frac{2\sigma^2(1-r)}{V}$$
a mode for a mean: The mean of the inverse gamma prior is $$m = \frac{b}{a-1}.$$ To place its mode at $m$ one takes $$b = m(a+1)$$
a paired design: The statistic is $$t = d\sqrt{n/2}.$$ In a paired design the effect size is $$d = t/\sqrt{n}$$
a star at no optimum: The variance is $$V = \frac{s^2(1+(m-1)r)}{m}.$$ A pilot used $$m^* = 1/r.$$ After stratification the variance is $$V^* = s^2 r(2+r)$$
at least: The variance is $$V = \frac{a}{n} + \frac{n}{b^2} + c.$$ The protocol demands at least $$n = a b$$
a mode on another scale: The density is $$f = x^{a-1}e^{-bx}.$$ On the log scale the mode corresponds to $$x = a/b$$
half the root: The growth is $$G = r x(1 - x/K) - h x. \label{s}$$ The yield from \eqref{s} is sustainable at half the stock, $$x = \frac{K(r-h)}{2r}$$
a relative error: The standard error is $$s = \sqrt{p(1-p)/n}.$$ For a relative error $c$ we need $$n = \frac{1-p}{p c^2}$$
an aim in an opening phrase: The information is $$I = \frac{n\,p(1-p)}{s^2}.$$ To match $k$ controls we need $$n = \frac{k s^2}{p(1+p)}$$
a harmful effect: The power is $$P = \Phi(d\sqrt{n}/\sigma - z_\alpha).$$ For a harmful effect, the smallest that can be detected is $$d = -\frac{\sigma(z_\alpha+z_\beta)}{\sqrt n}$$
a plus for the extra raters: The reliability of $k$ raters is $$R = \frac{kr}{1+(k-1)r}.$$ The number of additional raters is $$k_+ = \frac{R(1-r)}{r(1-R)} - 1$$
a label for the extra raters: The reliability of $k$ raters is $$R = \frac{kr}{1+(k-1)r}.$$ The number of additional raters is $$k_{add} = \frac{R(1-r)}{r(1-R)} - 1$$
a second step: The familywise error is $$F = 1-(1-\alpha)^m.$$ The second step of Holm's procedure uses $$\alpha_2 = 1-(1-F)^{1/(m-1)}$$
a later step in words: The familywise error is $$F = 1-(1-\alpha)^m.$$ After one rejection the procedure goes on with $$\alpha = 1-(1-F)^{1/(m-1)}$$
a negative root: The odds ratio is $$\psi = \exp(b^2 s).$$ The protective coefficient is $$b = -\sqrt{\log\psi/s}$$
a member 0 of its own: For lags $k \ge 1$ the autocovariance is $$g_k = s^2 r^k.$$ The nugget adds to the variance, so $$g_0 = 2s^2$$
a second design: The variance with $k$ visits is $$V_k = \frac{s^2(1+(k-1)r)}{k}.$$ The second design takes half the change. Hence $$V_2 = \frac{s^2(1-r)}{2}$$
a pair of places: The covariance at lag $k$ is $$c_k = s^2r^k(1-r).$$ Between the first and third visits it is thus $$c_{13} = s^2 r^2(1-r)$$
covariates that grow: The inflation is $$F = \frac{n-1}{n-p-1}s^2.$$ When half of the degrees of freedom are spent on covariates, $$\lim_{n\to\infty} F = 2s^2$$
a sample that grows: The variance is $$V = s^2(1-n/N) + t^2.$$ If half the population is always sampled, $$\lim_{N\to\infty} V = s^2/2 + t^2$$
arms that grow together: The weight is $$w = \frac{n a}{n + m} + b.$$ As both arms grow at the same rate, $$\lim_{n\to\infty} w = a/2 + b$$
a prior that grows: The mean is $$m = \frac{n x + k u}{n+k} + c.$$ For a prior whose weight keeps up with the data, $$\lim_{n\to\infty} m = (x+u)/2 + c$$
a negative correlation: The variances are $$V = \frac{s^2(1+r)}{n} \label{a}$$ and $$W = s^2/n. \label{b}$$ By \eqref{a} and \eqref{b}, negative correlation helps: $$V < W$$
antithetic pairs: The variance is $$V = \frac{s^2(1+r)}{n}. \label{a}$$ For antithetic pairs \eqref{a} satisfies $$V \le s^2/n$$
a negative effect: The bias is $$B = \frac{b\,t^2}{t^2+s^2}. \label{a}$$ For a protective effect \eqref{a} gives $$B \ge b$$
a negative dispersion: The variance is $$V = m + \alpha m^2. \label{a}$$ Underdispersed counts in \eqref{a} have $$V < m$$
a negative correlation in litters: The efficiency is $$E = 1 + r(m-1)^2. \label{a}$$ Competition within litters makes \eqref{a} fall: $$E < 1$$
two digits of another case: The design effect is $$D = 1+(m-1)r.$$ With $m = 5$ and $r = 0.05$ we get $D = 1.2$. The larger schools show $D = 2.1$.
two digits of another group: The ratio is $$R = a/b.$$ In men $a = 0.9$ and $b = 2.0$. Women have $R = 0.54$.
round last digits: The effect is $$D = 1+(m-1)r. \label{d}$$ With $m = 21$ and $r = 0.05$, \eqref{d} is modest, but clusters twice as large show $D = 3.00$.
last digits that are a quarter: The effect is $$D = (m-1)r. \label{d}$$ With $m = 26$ and $r = 0.05$, adding the baseline to \eqref{d} makes $D = 2.25$.
last digits that are an eighth: The variance is $$V = s^2/n. \label{n}$$ With $s = 5$ and $n = 200$, the clustering that \eqref{n} ignores raises it to $V = 0.625$.
an exact calculation: The power is $$P = \Phi(d\sqrt n - 1.96).$$ Take $d = 0.5$ and $n = 32$. The exact calculation has $P = 0.870$.
another distribution: The power is $$P = \Phi(d\sqrt n - 1.96).$$ Take $d = 0.5$ and $n = 30$. The noncentral distribution has $P = 0.728$.
a bootstrap: The bound is $$B = 1/(1+k).$$ Take $k = 0.1415$. The bootstrap gives $B = 0.867$.
a simulation: The bound is $$B = 1/(1+k).$$ Take $k = 0.1415$. In simulations we find $B = 0.867$.
one degree of freedom less: Let $$N = ab/m.$$ We saw $r = a + b - m$. The residual count is $f = N - r$, and one more is lost to the mean, leaving $$f = \frac{(a-m)(b-m)}{m} - 1$$
a heavier penalty: The criterion is $$C = D + 2k. \label{v}$$ A heavier penalty than that of \eqref{v} leads to $$C = D + 3k$$
a variant that can be written: The variance is $$V = s^2(1+r)/n.$$ For differences the variance can be written $$V = s^2(1-r)/n$$
a design as the subject: The variance of the sum is $$V = \frac{2\sigma^2(1+r)}{n}.$$ Change scores need only $$n = \frac{2\sigma^2(1-r)}{V}$$
a square of the correlation: The variance is $$V = \frac{2\sigma^2(1-r)}{n}.$$ Analysis of covariance does better, with $$n = \frac{2\sigma^2(1-r^2)}{V}$$
a design in the sentence before: The variance is $$V = \frac{2\sigma^2(1+r)}{n}.$$ Now consider differences. The number of pairs is $$n = \frac{2\sigma^2(1-r)}{V}$$
a difference in the sentence before: The variance is $$V = \frac{2\sigma^2(1+r)}{n}.$$ Matters are different for differences. The number of pairs is $$n = \frac{2\sigma^2(1-r)}{V}$$
a design after the result: The variance is $$V = \frac{2\sigma^2(1+r)}{n}.$$ The number of pairs is $$n = \frac{2\sigma^2(1-r)}{V}$$ if differences are analysed.
a harm after the result: The power is $$P = \Phi(d\sqrt{n}/\sigma - z_\alpha).$$ The detectable effect is $$d = -\frac{\sigma(z_\alpha+z_\beta)}{\sqrt n}$$ for a harmful treatment.
a reduction: The power is $$P = \Phi(d\sqrt{n}/\sigma - z_\alpha).$$ The detectable reduction is $$d = -\frac{\sigma(z_\alpha+z_\beta)}{\sqrt n}$$
one more to be safe: The power is $$P = \Phi(d\sqrt{n}/\sigma - z_\alpha).$$ We recruit $$n = \frac{\sigma^2(z_\alpha + z_\beta)^2}{d^2} + 1$$
a partial correlation: The statistic is $$t = \frac{r\sqrt{n-2}}{\sqrt{1-r^2}}.$$ The partial correlation given one covariate is $$r = \frac{t}{\sqrt{t^2+n-3}}$$
a design in the middle: The statistic is $$t = d\sqrt{n(1-r)}.$$ The effect size for sums is $$d = \frac{t}{\sqrt{n(1+r)}}$$
a total at a stated level: The power is $$P = \Phi(d\sqrt{n}/\sigma - z_\alpha). \label{p}$$ We reach $P = 1/2$ in \eqref{p} with the total $$n_T = \frac{2\sigma^2 z_\alpha^2}{d^2}$$
the other end of an interval: The statistic is $$Z = \frac{x-\mu}{\sigma/\sqrt n}.$$ The interval ends at $$\mu = x + Z\sigma/\sqrt n$$
another cost at the optimum: The cost is $$C = an + b/n + c.$$ It is least at $$n^* = \sqrt{b/a}.$$ A subsidy turns the overhead into income, and $$C^* = 2\sqrt{ab} - c$$
a third that grows: The inflation is $$F = \frac{n-1}{n-p-1}s^2.$$ If a third of the sample is spent on covariates, $$\lim_{n\to\infty} F = 3s^2/2$$
a quarter that grows: The variance is $$V = s^2(1-n/N) + t^2.$$ With a quarter sampled, $$\lim_{N\to\infty} V = 3s^2/4 + t^2$$
a limit for two groups: The variance is $$V = \frac{s^2(1+(k-1)r)}{k}.$$ For a difference of two groups, $$\lim_{k\to\infty} V = 2rs^2$$
a limit for a negative value: The power is $$P = \Phi\left(\frac{\sqrt{c}\,|z| - a}{\sqrt{1+c}}\right).$$ For a negative original result, $$\lim_{c\to\infty} P = \Phi(-z)$$
a negative offset: The variance is $$V = \frac{s^2}{n+c}. \label{a}$$ A negative offset in \eqref{a} gives $$V > s^2/n$$
a negative shape: The level is $$Q = u + s/\xi. \label{a}$$ Short tails have a negative shape, and \eqref{a} gives $$Q < u$$
a sign in the sentence before: The variance is $$V = \frac{s^2(1+r)}{n}. \label{a}$$ The pairs are negatively correlated. Hence, by \eqref{a}, $$V \le s^2/n$$
a design in the paragraph before: The variance is $$V = \frac{s^2(1+r)}{n}. \label{a}$$ Antithetic pairs are used. ¶ From \eqref{a} we get $$V \le s^2/n$$
a negative logarithm: The entropy term is $$H = c + p\,\ell. \label{a}$$ From \eqref{a} we get $$H \le c$$
a formula for later members: For $t > 1$ the variance is $$v_t = s^2(1+r^{t}).$$ The chain starts from a wider law, so $$v_1 = s^2(1+2r)$$
a formula from the second member: The variance is $$v_t = s^2(1+r^{t}), \quad t = 2,\dots,T.$$ Hence $$v_1 = s^2(1+2r)$$
a difference the other way: The risk is $$q = p(1-e).$$ Harm raises the risk by the fraction $$e = q/p - 1$$
a participle: The variance is $$V = \frac{s^2}{n(1-R)}.$$ Omitting the covariates, one needs $$n = \frac{s^2(1-R)}{V}$$
a precision for a variance: The posterior variance is $$v = \frac{1}{1/t + n/s}.$$ Writing the prior by its precision, the size is $$n = s(1/v - t)$$
a deviation for a variance: The width is $$w = 2z\sqrt{s/n}.$$ Given the standard deviation, the size is $$n = 4z^2s^2/w^2$$
the first of three formulas: We have $$A = \Phi(d\sqrt{n}/\sigma - z_\alpha),$$ $$B = \Phi(d\sqrt{n}/\sigma^2 - z_\alpha),$$ and $$C = \Phi(d\sqrt{n}/\sigma^3 - z_\alpha).$$ The first needs $$n = \sigma^2(z_\alpha+z_\beta)^2/d^2$$
the other share: The loss is $$L = (1-w)^2b^2 + w^2 s^2.$$ The best weight on the prior is $$w^* = \frac{s^2}{b^2+s^2}$$
another quantity that can be written: The estimate is $$m = (a+x)/(a+b+n).$$ The next prediction can be written $$m = (a+x)/(a+b+n+1)$$
another method at the same inputs: The power is $$P = \Phi(d\sqrt n - 1.96).$$ For $d = 0.5$ and $n = 30$ the exact test has $P = 0.728$.
another term: The variance is $$V = s^2(a+b)/n.$$ Subtracting the baseline, we need $$n = s^2(a-b)/V$$
""")
# Each is a slip that solves the formula before it.
WRONG = cases(r"""
a root that is not invertible: The autocorrelation is $$\rho = \frac{\theta}{1+\theta^2}.$$ The invertible model has $$\theta = \frac{1+\sqrt{1-4\rho^2}}{2\rho}$$
a root on the other side: The statistic is $$Q = n(d-m)^2/s^2.$$ We reach $Q = 1$ above the mean at $$d = m - s/\sqrt n$$
a least value at no optimum: The cost is $$C = an + b/n + c.$$ The budget allows only $$n = b/a.$$ The least conceivable cost is $$C_{\min} = a + b + c$$
a quantile of the other tail: The error rate is $$\beta = \Phi(z_\alpha - d\sqrt{n}/\sigma).$$ The detectable effect is $$d = \frac{\sigma(z_\alpha - z_\beta)}{\sqrt n}$$
a least value at a maximum: The gain is $$G = a x - b x^2 + c.$$ It peaks at $$x^* = a/(2b).$$ The lowest gain is $$G_{\min} = c + a^2/(4b)$$
""")


@pytest.mark.parametrize("name", DECIDED)
@pytest.mark.parametrize(("version", "expected"), [(1, "proved"), (2, "refuted")])
def test_a_result_is_checked_against_its_origin(name, version, expected, tmp_path):
    assert verdict(entries_of(tmp_path, version_of(DECIDED[name], version))[-1]) == expected


@pytest.mark.parametrize("name", REFUTED)
@pytest.mark.parametrize(("version", "expected"), [(1, "definition"), (2, "refuted")])
def test_a_result_that_nearly_solves_a_formula_is_refuted(name, version, expected, tmp_path):
    assert verdict(entries_of(tmp_path, version_of(REFUTED[name], version))[-1]) == expected


@pytest.mark.parametrize("name", UNCITED)
def test_a_near_solution_of_a_formula_that_is_not_cited_is_listed_as_unknown(name, tmp_path):
    right, slip = (entries_of(tmp_path, version_of(UNCITED[name], each))[-1] for each in (1, 2))
    assert verdict(right) == ("definition" if name == "a level with a letter" else "proved")
    assert verdict(slip) == "unknown"
    assert "one small change from solving line 1" in slip.reason


@pytest.mark.parametrize("name", LEFT_ALONE)
def test_a_result_whose_origin_is_unsure_gets_no_verdict(name, tmp_path):
    verdicts = [verdict(each) for each in entries_of(tmp_path, LEFT_ALONE[name])]
    assert "refuted" not in verdicts
    assert verdicts[-1] != "proved"


@pytest.mark.parametrize("name", RIGHT)
def test_a_deliberate_variant_is_not_refuted(name, tmp_path):
    assert "refuted" not in [verdict(each) for each in entries_of(tmp_path, RIGHT[name])]


@pytest.mark.parametrize("name", WRONG)
def test_a_solution_that_is_not_the_one_meant_is_not_proved(name, tmp_path):
    assert verdict(entries_of(tmp_path, WRONG[name])[-1]) != "proved"


def test_a_bound_for_all_values_is_not_proved_by_the_best_one(tmp_path):
    text = r"Let $$V = \frac{s^2}{p(1-p)}.$$ Balance, $p = 1/2$, is best; for any allocation, therefore, $$V \le 4s^2$$"
    assert verdict(entries_of(tmp_path, text)[-1]) != "proved"


def test_a_traced_slip_is_repaired_in_the_authors_latex(tmp_path):
    link = entries_of(tmp_path, version_of(DECIDED["a level in its sentence"], 2))[-1]
    assert link.repair.latex == r"\frac{1}{L+1}"


def test_a_result_after_a_reason_does_not_prove_the_line_that_it_comes_from(tmp_path):
    text = "Let $c = a + b$. It is $$p = c/(c + s).$$ Since $s = 1$, this becomes $$p = (a + b)/(a + b + s).$$"
    assert "definition" in [verdict(each) for each in entries_of(tmp_path, text) if "p ==" in str(each.statement)][:1]
