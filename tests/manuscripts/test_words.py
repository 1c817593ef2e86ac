"""What the words around a formula say changes its verdict. Each case is about its last line."""

# ruff: noqa: E501

import pytest
from checks import cases, entries_of, verdict

TRUE = cases(r"""
a positive test: $$P(D \mid +) = \frac{P(+ \mid D) P(D)}{P(+ \mid D) P(D) + \{1 - P(- \mid D^c)\} \{1 - P(D)\}}$$
a capital logarithm: $$u = Ln(a b^2) = Ln(a) + 2 Ln(b)$$
a correlation by custom: $$u = \mathrm{Corr}(X, Y) \mathrm{SD}(X) \mathrm{SD}(Y) = \mathrm{Cov}(X, Y)$$
a scaled variable: $$u = E[(aX - E(aX))^2] = E[(aX - a E(X))^2]$$
laws under two hypotheses: Under $H_0$, $y \sim N(0, 1)$, and under $H_1$, $y \sim N(0, 2)$. The Bayes factor is ¶ $$BF_{01} = \frac{p(y \mid H_0)}{p(y \mid H_1)} = \sqrt{2} e^{-y^2/4}$$
phi is a power function: The power function $\phi(\theta) = 1 - \Phi(1.96 - \theta)$ has size ¶ $$\phi(0) = 0.025$$
a standard error as the spread: Throughout, the second argument of the normal is the standard deviation. Let $\bar{X} \sim N(\mu, \sigma/\sqrt{n})$. Then ¶ $$Var(\bar{X}) = \sigma^2/n$$
hypotheses in words: Let $\bar{y} \mid \theta \sim N(\theta, \sigma^2/n)$. Under the null, $\theta = 0$, and under the alternative $\theta \sim N(0, \tau^2)$. The Bayes factor is ¶ $$BF_{01} = \sqrt{1 + n\tau^2/\sigma^2}\, \exp\left(-\frac{n\bar{y}^2}{2\sigma^2}\frac{n\tau^2}{\sigma^2 + n\tau^2}\right)$$
a least value: We have $$B(g) = \sqrt{1+g}\, e^{-z^2 g/(2(1+g))}.$$ ¶ For $z > 1$, ¶ $$\min_{g > 0} B(g) = z e^{(1-z^2)/2}$$
if and only if: Let $B = \sqrt{1+n}\, e^{-z^2/2}$. Then $B < 1/k$ if and only if ¶ $$z^2 > \log(1+n) + 2\log k$$
a double arrow: $$\frac{\bar{x} - \mu}{\sigma/\sqrt{n}} > z \iff \bar{x} > \mu + z\sigma/\sqrt{n}$$
two tails: Let $z \sim N(\mu, 1)$. The power is ¶ $$\Pr(|z| > c) = \Phi(\mu - c) + \Phi(-\mu - c)$$
a named prior probability: Let $BF_{01} = p(y \mid H_0)/p(y \mid H_1)$ be the Bayes factor and $P(H_0) = \pi_0$. Then ¶ $$P(H_0 \mid y) = \left(1 + \frac{1-\pi_0}{\pi_0} \frac{1}{BF_{01}}\right)^{-1}$$
a mean given a whole sample: Let $y_i \sim Poisson(\theta)$ independently and $\theta \sim Gamma(a, b)$ with rate $b$. Then ¶ $$E(\theta \mid y) = \frac{a + \sum_{i=1}^n y_i}{b + n}$$
""")
SLIPS = cases(r"""
under rival bounds: We test $\theta \le 0$ against $\theta \ge 0$. ¶ The log likelihood ratio is ¶ $$\ell = -(y-\theta)^2/2 + y^2/2 = -y\theta - \theta^2/2$$
a stated precision: Let $\theta \sim N(0, \tau)$, where $\tau$ is the precision. Then ¶ $$Var(\theta) = \tau$$
a Bayes factor that lacks a factor: Let $\bar{y} \mid \theta \sim N(\theta, \sigma^2/n)$, $H_0: \theta = 0$ and $H_1: \theta \sim N(0, \tau^2)$. The Bayes factor is ¶ $$BF_{01} = \sqrt{1 + n\tau^2/\sigma^2}\, \exp\left(-\frac{n\bar{y}^2}{2\sigma^2}\right)$$
a number from a formula: We have $$B = \sqrt{1+n}\, e^{-z^2 n/(2(n+1))}.$$ ¶ For $n = 100$ and $z = 1.96$, we get $B = 0.67$.
a value of a function: The bound is $$B(p) = -e p \log p.$$ ¶ At the usual level, ¶ $$B(0.05) = 0.29$$
one tail for two: The two-sided p-value is $p = 2(1-\Phi(|z|))$. ¶ We observe $z = 1.96$, so $p = 0.025$.
a reciprocal Bayes factor: The Bayes factor is $$BF_{01} = \sqrt{1+n}\, e^{-z^2/2}.$$ ¶ Hence ¶ $$BF_{10} = \sqrt{1+n}\, e^{z^2/2}$$
a posterior probability: Let $BF_{01} = p(y \mid H_0)/p(y \mid H_1)$ be the Bayes factor and $\pi_0 = P(H_0)$. Then ¶ $$P(H_0 \mid y) = \left(1 + \frac{1-\pi_0}{\pi_0} BF_{01}\right)^{-1}$$
inverted odds: Let $BF_{01} = p(y \mid H_0)/p(y \mid H_1)$ be the Bayes factor. Then ¶ $$\frac{P(H_0 \mid y)}{P(H_1 \mid y)} = BF_{01} \frac{P(H_1)}{P(H_0)}$$
a marginal law: Let $\bar{y} \mid \theta \sim N(\theta, \sigma^2/n)$, $H_0: \theta = 0$ and $H_1: \theta \sim N(0, \tau^2)$. Under the alternative, marginally ¶ $$\bar{y} \sim N(0, \sigma^2/n + \tau)$$
a reversed row: We have $$\sqrt{n}\, e^{-z^2/2} < 1$$ ¶ which is equivalent to ¶ $$z^2 < \log n$$
a reversed bound: Let $B = \sqrt{1+n}\, e^{-z^2 n/(2(n+1))}$ with $n > 0$. Hence ¶ $$B \le e^{-z^2/2}$$
a formula in other terms: Let $z = \sqrt{n}\bar{y}/\sigma$. We have $$B = \exp(-n\bar{y}^2/(2\sigma^2)).$$ ¶ In terms of the test statistic, ¶ $$B = \exp(-z^2)$$
a moved threshold: We have $$\sqrt{1+n}\, e^{-z^2/2} < 1/k$$ ¶ which is equivalent to ¶ $$z^2 > \log(1+n) + \log k$$
a threshold after an inline bound: Let $B = \sqrt{1+n}\, e^{-z^2/2}$. Then $B < 1/k$ if and only if ¶ $$z^2 > \log(1+n) - 2\log k$$
a threshold after a double arrow: $$\frac{\bar{x} - \mu}{\sigma/\sqrt{n}} > z \iff \bar{x} > \mu + z\sigma/n$$
a wrong side of a threshold: $$\frac{\bar{x} - \mu}{\sigma/\sqrt{n}} > z \iff \bar{x} < \mu + z\sigma/\sqrt{n}$$
""")
FALSE_AS_MEANT = cases(r"""
masses under an earlier density: Let $X \sim N(0, 1)$. ¶ $$P(X = x) = 2 P(X = x, Y = 1)$$
one law for two hypotheses: Under $H_0$, $y \sim N(0, \sigma^2)$, and under $H_1$, $y \sim N(0, \sigma^2 + \tau^2)$. The Bayes factor is ¶ $$BF_{01} = \frac{p(y \mid H_0)}{p(y \mid H_1)} = 1$$
the null law gives no power: Under $H_0$, $Z \sim N(0,1)$. ¶ Under $H_1$ the power is ¶ $$P(Z > 1.96) = 0.025$$
a case from an earlier paragraph: When $\tau = \sigma$ we get the unit information prior. ¶ In general the shrinkage factor is ¶ $$\frac{n\tau^2}{\sigma^2 + n\tau^2} = \frac{n}{1+n}$$
a sign from another section: ## One-sided tests ¶ Assume $z > 0$. ¶ ## Two-sided tests ¶ Now $z$ has either sign, and ¶ $$2\Phi(-|z|) = 2\Phi(-z)$$
what is to be shown: We want to show that $\frac{a+b}{2} \le \sqrt{ab}$ for $a>0$, $b>0$. ¶ Hence ¶ $$a + b \le 2\sqrt{ab}$$
a stated covariance: Let $X \sim N(0, 1)$ and $Y \sim N(0, 1)$ with $Cov(X,Y) = \rho$. Then ¶ $$Var(X+Y) = 2$$
independence that is denied: Let $X$ and $Y$ be random variables. We do not assume independence. Then ¶ $$Var(X+Y) = Var(X) + Var(Y)$$
independence in another case: If $X$ and $Y$ are independent, the covariance vanishes. ¶ In general, for dependent variables, ¶ $$Var(X-Y) = Var(X) + Var(Y)$$
a log-normal law in words: Let $X$ be log-normal with mean $\mu$ and variance $\sigma^2$. Then ¶ $$E(X^3) = \mu^3 + 3\mu\sigma^2$$
a noninformative prior that is not flat: Let $y \mid \theta \sim Bin(n, \theta)$. We use Jeffreys' noninformative prior. Then ¶ $$\theta \mid y \sim Beta(y+1, n-y+1)$$
a uniform prior with ends: Let $y \mid \theta \sim N(\theta, 1)$. We use a uniform prior for $\theta$ on $[0, 1]$. Then ¶ $$\theta \mid y \sim N(y, 1)$$
a one-sided prior: Let $y \mid \theta \sim N(\theta, 1)$, $H_0: \theta = 0$, $H_1: \theta \sim N(0, 1)$ restricted to $\theta > 0$. The Bayes factor is ¶ $$BF_{01} = \sqrt{2} e^{-y^2/4}$$
tau in an absolute value: Let $\hat\tau$ be the estimated treatment effect. The two-sided p-value is ¶ $$2\Phi(-|\hat\tau|/s) = 2\Phi(-\hat\tau/s)$$
sigma as a covariance: Let $\sigma_{xy}$ be the covariance. Then ¶ $$\sqrt{\frac{\sigma_{xy}^2}{\sigma_x^2\sigma_y^2}} = \frac{\sigma_{xy}}{\sigma_x\sigma_y}$$
a Bayes factor against its subscript: Let $B_{01}$ be the Bayes factor in favour of $H_1$ over $H_0$. Let $y \mid \theta \sim N(\theta, 1)$, $H_0: \theta = 0$, $H_1: \theta \sim N(0, 1)$. Then ¶ $$B_{01} = \sqrt{2} e^{-y^2/4}$$
the law of a mean: The sample mean of $X_1, \dots, X_n$ is normal with mean $\mu$ and variance $\sigma^2/n$. Then ¶ $$Var(X_i) = \sigma^2/n$$
a posterior mode: Let $y \mid \theta \sim Bin(n, \theta)$ and $\theta \sim Beta(a, b)$. The maximum a posteriori estimate is ¶ $$\hat\theta = y/n$$
a restricted maximum: Let $y \sim N(\theta, 1)$, where $\theta \ge 0$. The restricted maximum likelihood estimate is ¶ $$\hat\theta = y$$
another sample variance: Let $s^2$ be the maximum likelihood estimate of the variance. Then ¶ $$\sum_{i=1}^n (y_i - \mu)^2 = (n-1)s^2 + n(\bar{y}-\mu)^2$$
a weighted mean: Let $\bar{y}$ be the precision-weighted mean of $y_1, \dots, y_n$. Then ¶ $$\sum_{i=1}^n (y_i - \bar{y}) = 0$$
three hypotheses: We compare three hypotheses $H_0: \theta = 0$, $H_1: \theta = 1$ and $H_2: \theta = 2$. Then ¶ $$P(H_0 \mid y) = \frac{P(H_0) p(y \mid H_0)}{P(H_0) p(y \mid H_0) + (1 - P(H_0)) p(y \mid H_1)}$$
a special value on both sides: Under the null, $\mu = 0$. ¶ $$u = (\mu_0 + y)^2 = \mu_0^2 - 2\mu_0 y + y^2$$
""")
RIGHT_AS_MEANT = cases(r"""
the power is not under the null: Under $H_0$, $Z \sim N(0,1)$. ¶ Under $H_1$, with a shift of 2.8, the power is ¶ $$P(Z > 1.96) = 0.80$$
a stated correlation: Let $X \sim N(0, \sigma^2)$ and $Y \sim N(0, \sigma^2)$ have correlation $1/2$. Then ¶ $$Var(X+Y) = 3\sigma^2$$
an inverse gamma law in words: The variance $v$ is inverse-gamma with shape $a$ and scale $b$, and $y \mid v \sim N(0, v)$. Then ¶ $$v \mid y \sim IG(a + 1/2, b + y^2/2)$$
to first order: For large $n$, to first order, ¶ $$B = \sqrt{1+n\tau^2} e^{-z^2/2} = \sqrt{n\tau^2} e^{-z^2/2}$$
up to a constant: Up to a constant factor, the likelihood is ¶ $$L(\theta) = \binom{10}{3}\theta^3(1-\theta)^7 = \theta^3(1-\theta)^7$$
a prior that is only named: Let $y \mid \theta \sim Bin(n, \theta)$ and $\theta \sim Beta(1,1)$. ¶ Under Jeffreys' prior the posterior becomes ¶ $$\theta \mid y \sim Beta(y+1/2, n-y+1/2)$$
a flat prior on a logarithm: Let $y \mid \lambda \sim Poisson(\lambda)$. We take a flat prior on the logarithm of $\lambda$. Then ¶ $$p(\lambda \mid y) \propto \lambda^{y-1} e^{-\lambda}$$
a truncated law: Let $\theta \sim N(0, 1)$, truncated to the positive half-line. Then ¶ $$E(\theta) = \sqrt{2/\pi}$$
B is a Bayes factor: The Bayes factor for $s$ successes and $f$ failures is written $B(s, f)$. For example, ¶ $$B(3, 7) = 1.29$$
base ten: Jeffreys grades evidence on the base-10 logarithmic scale. Here ¶ $$\log B = \log 30 = 1.48$$
bits: The S-value, in bits, is ¶ $$s = -\log(0.05) = 4.3$$
equal sizes: With equal group sizes, ¶ $$V = \frac{\sigma^2}{n_1} + \frac{\sigma^2}{n_2} = \frac{2\sigma^2}{n_1}$$
weights that sum to one: Since the weights sum to one, ¶ $$S = \sum_{i=1}^n w_i (x_i - m) = \sum_{i=1}^n w_i x_i - m$$
another author's error: Let $z = y/\sigma$ and $L(\theta) = e^{-(y-\theta)^2/(2\sigma^2)}$. ¶ Smith (2001) incorrectly states that ¶ $$L(0)/L(y) = e^{z^2/2}$$
what is said to be false: Note that it is not true that ¶ $$\frac{1}{\sigma^2/n + \tau^2} = \frac{n}{\sigma^2 + \tau^2}$$
a Bayes factor the other way: Let $B_{01}$ be the Bayes factor against the null. Let $y \mid \theta \sim N(\theta, 1)$, $H_0: \theta = 0$, $H_1: \theta \sim N(0, 1)$. Then ¶ $$B_{01} = \frac{1}{\sqrt{2}} e^{y^2/4}$$
the law of a logarithm: The logarithm of $X$ is normal with mean $0$ and variance $1$. Then ¶ $$E(X) = e^{1/2}$$
where two densities cross: The two densities cross at the point ¶ $$\frac{1}{\sigma}e^{-(x-\mu)^2/(2\sigma^2)} = \frac{1}{\sigma}e^{-(x+\mu)^2/(2\sigma^2)}$$
where two sides balance: The Bayes factor is one where ¶ $$\frac{1}{2}\log(1+n) - \frac{z^2}{2} = \frac{z^2}{2} - \frac12\log(1+n)$$
per cent: The false positive risk, in per cent, is ¶ $$R = \frac{45}{45+80} = 36$$
a simulation: Let $Z \sim N(0,1)$. In 1000 simulations we found ¶ $$P(Z > 1.96) = 0.031$$
a mean given a dependent variable: Let $X \sim N(a, s^2)$ and $Y \sim N(b, t^2)$ be not independent. ¶ $$E(X \mid Y) = a + r (Y - b)$$
a point inside a support: Let $U_i \sim U(0, 1)$ be independent. ¶ $$u = \prod_{i=1}^n P(U_i \le a) = a^n$$
the square of an indicator: Here $X$ is a random variable, and so $$E[X^2] = E[X]$$
a product that is set to zero: $$0 = -\binom{x}{3} p^2 (1-p)^{x-4} (px - 3)$$
a weaker bound: Let $a > 0$. $$x > 2a \implies x > a$$
a proof by contradiction: Let $B = 1 + z^2$. For a contradiction, we then have ¶ $$B < 1/2$$
""")


def verdicts(folder, text):
    return [verdict(each) for each in entries_of(folder, text)]


@pytest.mark.parametrize("name", TRUE)
def test_the_words_supply_what_a_proof_needs(name, tmp_path):
    assert verdicts(tmp_path, TRUE[name])[-1] == "proved"


@pytest.mark.parametrize("name", SLIPS)
def test_a_result_that_the_text_derives_wrongly_is_refuted(name, tmp_path):
    assert verdicts(tmp_path, SLIPS[name])[-1] == "refuted"


@pytest.mark.parametrize("name", FALSE_AS_MEANT)
def test_no_link_is_proved_against_the_words(name, tmp_path):
    assert verdicts(tmp_path, FALSE_AS_MEANT[name])[-1] != "proved"


@pytest.mark.parametrize("name", RIGHT_AS_MEANT)
def test_no_link_is_refuted_that_the_words_explain(name, tmp_path):
    found = verdicts(tmp_path, RIGHT_AS_MEANT[name])
    assert found
    assert "refuted" not in found


def test_a_moved_threshold_is_shown_as_an_equivalence_and_mended(tmp_path):
    link = entries_of(tmp_path, SLIPS["a threshold after a double arrow"])[-1]
    assert link.statement.op == "Equivalent"
    assert link.repair.latex == r"\mu + z\sigma/\sqrt{n}"


def test_a_formula_that_its_model_contradicts_is_no_definition(tmp_path):
    text = r"Let $y \mid \theta \sim Bin(n, \theta)$, $H_0: \theta = 1/2$ and $H_1: \theta \sim Beta(1,1)$. The Bayes factor is ¶ $$BF_{01} = (n+1) 2^{-n}$$"
    assert verdicts(tmp_path, text.replace(" ¶ ", "\n\n")) == ["unknown"]


def test_the_independence_of_separate_laws_is_shown(tmp_path):
    link = entries_of(tmp_path, r"Let $X \sim N(0, 1)$ and $Y \sim N(0, 1)$. Then $$Var(X + Y) = 2$$")[-1]
    assert verdict(link) == "proved"
    assert "Independent" in [each.statement.op for each in link.given]
