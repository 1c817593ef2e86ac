"""A link has the meaning that its words, its layout and its definitions give it. Each case is about its last line."""

# ruff: noqa: E501

import pytest
from checks import cases, check, entries_of, verdict

TRUE = cases(r"""
a moment after the number in its chain: We know that $$Var(U) = 3 = E(U^2)$$ and $E(V^2) = 3$. ¶ $$u = E(U^2) + E(V^2) + E(UV) = 6 + E(UV)$$
a formula within its scope: We have $$E(|cX|) = c E(|X|) \quad \text{for } c > 0.$$ ¶ If $c > 1$, then $$u = E(|cX|) - E(|X|) = (c - 1) E(|X|)$$
an end of an integral is constant: Let $x = 2t$. ¶ $$u = \int_0^t t x\,dx = t^3/2$$
a marginal under the alternative: Let $\bar x \mid \mu \sim N(\mu, 1/n)$, $H_0: \mu = 0$ and $H_1: \mu \sim N(0,g)$. The marginal density under $H_1$ is $$m_1(\bar x) = \sqrt{\frac{n}{2\pi(1+ng)}}\exp\left(-\frac{n\bar x^2}{2(1+ng)}\right).$$
a derivative for fixed z: Let $z = \sqrt{n} y$ and $B = \sqrt{n}e^{-z^2/2}$. ¶ For fixed $z$, $$\frac{\partial B}{\partial n} = \frac{e^{-z^2/2}}{2\sqrt{n}}.$$
a mean from a density: Let $X$ have density $f(x) = \lambda e^{-\lambda x}$ for $x > 0$. Then $$E(X^2) = 2/\lambda^2.$$
a mean from a density with two ends: $M$ has density $f_M(t) = nt^{n-1}/\theta^n$ for $0<t<\theta$, so $$E[M^2] = \frac{n}{n+2}\theta^2.$$
moment under a labelled hypothesis: Let $y \mid \theta \sim N(\theta, 1)$. We test $H_0: \theta = 0$ against $H_1: \theta = \mu$. ¶ Then $$\Pr(y > c \mid H_1) = \Phi(\mu - c)$$
posterior moment under a hypothesis: Let $y \mid \theta \sim N(\theta, 1)$, and $H_1: \theta \sim N(0, g)$ with $g>0$. ¶ Then $$\mathrm{Var}(\theta \mid y, H_1) = \frac{g}{1+g}$$
subscript of E names the hypothesis: Let $X \sim N(0,1)$ under the null. ¶ Then $$E_0[e^{\lambda X}] = e^{\lambda^2/2}$$
definition in the display just before is dropped: Let $X \sim N(\mu, 1)$ and $$T = 2X + 1.$$ ¶ Then $$\mathrm{Var}(T) = 4$$
iid with a mean and a variance in words: Let $X_1,\ldots,X_n$ be i.i.d. with mean $\mu$ and variance $\sigma^2$. ¶ Hence $$\mathrm{Var}(\bar X) = \frac{\sigma^2}{n}$$
stated moments of the members of a sample: Let $X_1,\ldots,X_n$ be i.i.d. with $\mathrm{Var}(X_i)=\sigma^2$. ¶ $$\frac1{n^2}\sum_{i=1}^n \mathrm{Var}(X_i) = \frac{\sigma^2}{n}$$
claimed inequalities become premises: Let $0<p<1$ and $q = 1-p$. ¶ Hence $$-q\log q \le p.$$
mean of a weighted average: Let $y_i \sim N(\mu, v_i)$ be independent, and $\hat\mu = \frac{\sum_{i=1}^k w_i y_i}{\sum_{i=1}^k w_i}$. ¶ Then $$E(\hat\mu) = \mu$$
B is not the beta function if the word factor occurs: Let $\theta \sim \mathrm{Beta}(a,b)$. The Bayes factor is ¶ $$\frac{B(a+1,b)}{B(a,b)} = \frac{a}{a+b}$$
minimum of a named quantity: Let $$F = \sqrt{1+g}\exp\left(-\frac{g z^2}{2(1+g)}\right)$$ and $z > 1$. ¶ Thus $$\min_{g>0} F = z \exp(-z^2/2)\sqrt{e}$$
the bare readings use up the tries: Let $X_1,\ldots,X_n$ be i.i.d. and $$\bar X = \frac1n\sum_{i=1}^n X_i, \qquad S^2 = \frac1{n-1}\sum_{i=1}^n (X_i-\bar X)^2.$$ ¶ By independence, $$\mathrm{Var}(\bar X) = \frac1{n^2}\sum_{i=1}^n \mathrm{Var}(X_i)$$
second derivative at a compound point: Let $$\ell(\lambda) = n\log\lambda - \lambda s.$$ ¶ Then $$-\ell''(n/s) = s^2/n$$
members by number: Let $w_i = 1/v_i$. ¶ $$\frac{w_1 w_2}{w_1 + w_2} = \frac{1}{v_1 + v_2}$$
binomial coefficient with a real top: Let $a>0$ and let $k$ be a positive integer. ¶ $$\frac{\Gamma(a+k)}{k!\,\Gamma(a)} = \binom{a+k-1}{k}$$
a root: We must solve $$u^2 - 2 z u + 2\log k = 0,$$ whose root is ¶ $$u = z + \sqrt{z^2 - 2\log k}.$$
a parameter behind a name: Let $w = n/(n+1)$ and $B(n) = \sqrt{1+n}\, e^{-w z^2/2}$. Then ¶ $$B(2n) = \sqrt{1+2n}\, e^{-n z^2/(2n+1)}$$
the size of a test: Under $H_0$, $Z \sim N(0,1)$, and under $H_1$, $Z \sim N(2,1)$. ¶ The type I error rate is ¶ $$P(Z > 1.96) = 0.025$$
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
a wrong coefficient: $$u = e^{0.7} t^{-2} = 2.9 t^{-2}$$
a uniform law in words: Let $X \mid \theta \sim Bin(n,\theta)$. $H_0: \theta = 1/2$. Under $H_1$, $\theta$ is uniform on $(0,1)$. ¶ Then $$p(x \mid H_1) = \frac{1}{n}.$$
a wrong variance from a density: Let $X$ have density $f(x) = \lambda e^{-\lambda x}$ for $x > 0$. Then $$Var(X) = 2/\lambda^2.$$
power with the wrong tail: Let $y \mid \theta \sim N(\theta, 1)$. We test $H_0: \theta = 0$ against $H_1: \theta = \mu$. ¶ The power is $$\Pr(y > c \mid H_1) = \Phi(c - \mu)$$
definition in the display just before is dropped (2): Let $X \sim N(\mu, \sigma^2)$ and $$T = 2X + 1.$$ ¶ Then $$\mathrm{Var}(T) = 2\sigma^2$$
inline value of a defined function: Let $$M(p) = -e\,p\log p.$$ ¶ Thus $M(0.005) = 0.027$.
an earlier if or let turns a claim into a premise: Let $y \sim N(\mu, 1)$. ¶ If the true effect is $\mu$, the power is $$\Pr(y > c) = \Phi(c - \mu)$$
posterior law with a wrong mean, inline: Let $y \mid \mu \sim N(\mu, \sigma^2)$ and $\mu \sim N(m_0, \tau^2)$. Put $v_1 = \sigma^2\tau^2/(\sigma^2+\tau^2)$ and $m_1 = v_1(y/\sigma^2 - m_0/\tau^2)$. ¶ Then $\mu \mid y \sim N(m_1, v_1)$.
value of a name that also has a definition: Write $z = \sqrt{n}\,y/\sigma$. The Bayes factor is $$BF_{01} = \sqrt{1+n}\,e^{-z^2/2}.$$ ¶ For example, $z = 2$ and $n = 99$ give $BF_{01} \approx 3.15$.
BF_10 without the word Bayes: The evidence is $$BF_{01} = \sqrt{1+n}\,e^{-z^2/2}.$$ ¶ Hence $$2\log BF_{10} = z^2 + \log(1+n)$$
a stated root or maximiser is only a definition: We must solve $$u^2 - 2 z u + 2\log k = 0,$$ whose positive root is ¶ $$u = z + \sqrt{z^2 + 2\log k}.$$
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
a formula outside its scope: We have $$E(|cX|) = c E(|X|) \quad \text{for } c > 0.$$ ¶ If $c < 0$, then $$u = E(|cX|) + E(|X|) = (c + 1) E(|X|)$$
a scope in the words after it: The bound is $$B = z e^{(1-z^2)/2}$$ for $z > 1$. ¶ When $z < 1$, $$u = 2B = 2 z e^{(1-z^2)/2}$$
a number outside the scope of its formula: For $z > 1$ the bound is $$B = z e^{(1-z^2)/2}.$$ ¶ When $z = 0.5$, $B = 0.727$.
a function outside its scope: Let $$F(t) = t^2 \quad \text{for } t > 0.$$ ¶ If $t < 0$, then $$u = F(t) + t^2 = 2 t^2$$
half of a density: Let $X$ have density $f(x) = e^{-x}/2$ for $x > 0$, and be symmetric about zero. Then $$E(X^2) = 1$$
the square of a mean: Let $Y \sim N(\mu,1)$. Then $$E(Y^2) - 1 = M''(0) - 1 = \mu^2.$$ ¶ Hence $$E(Y) = |\mu|.$$
the square of a statistic: Let $y \mid \theta \sim N(\theta,s^2)$. Then $$W = \frac{y^2}{s^2} = z^2.$$ ¶ Hence $$2\{1-\Phi(|z|)\} = 2\Phi(-z).$$
a limit for fixed z: Let $z = \sqrt{n} y$ with $y > 0$ and $B = \sqrt{n}e^{-z^2/2}$. ¶ For fixed $z$, $$\lim_{n\to\infty} B = 0.$$
a hypothesis named earlier in the sentence is supposed for the power: Let $y \mid \theta \sim N(\theta, 1)$. We test $H_0: \theta = 0$ against $H_1: \theta = 2$. ¶ The critical value under $H_0$ is 1.645, so the power is $$P(y > 1.645) = 0.05$$
a posterior moment under a hypothesis takes the prior: Let $y \mid \theta \sim N(\theta, 1)$, $H_0: \theta = 0$, $H_1: \theta \sim N(0, 1)$. ¶ Under $H_1$, the posterior mean is $$E(\theta) = 0$$
a member beside a sum: Let $w_i = v_i/\sum_{i=1}^n v_i$. ¶ Then $$n w_1 = 1$$
a critical value overrides the statistic's definition: Let $y = 5$, $s = 2$ and $z = y/s$. The critical value is $z = 1.96$. ¶ Thus the p-value is $$2\Phi(-z) = 0.05$$
the wrong root is proved: We must solve $$\lambda^2 - 3\lambda + 2 = 0.$$ The roots are $$\lambda = \pm 1$$
a concluded bound is proved from a rejection region, a case or a false bound: We reject for $z > 2$. Let $B = e^{-z^2/2}$. ¶ For any data we have $$B < e^{-2}$$
a base inside a moment is assumed positive: Let $X \sim \mathrm{Poisson}(\lambda)$. For any real $s$, ¶ $$E(s^X) = e^{\lambda(|s|-1)}$$
a root of the wrong sign: We must solve $$u^2 - z u - 1 = 0,$$ whose positive root is ¶ $$u = \frac{z - \sqrt{z^2 + 4}}{2}.$$
a function hides its argument in a defined name: Let $w = n/(n+1)$ and $B(n) = \sqrt{1+n}\, e^{-w z^2/2}$. Then ¶ $$\frac{B(2n)}{B(n)} = \sqrt{\frac{1+2n}{1+n}}$$
a function hides its argument in a defined name (3): Let $\mu = e^{\beta}$ and $\ell(\beta) = y\beta - \mu$. Then ¶ $$\ell(\beta_1) - \ell(\beta_0) = y(\beta_1-\beta_0)$$
the bound variable is defined by a name that is held constant: Let $\tau = 1/\sigma^2$ be the precision. Then ¶ $$p(\tau \mid y) \propto \frac{1}{\sigma^n} e^{-\tau S/2} \propto e^{-\tau S/2}$$
the bound variable is defined by a name that is held constant (3): Let $z = (x-\mu)/\sigma$. Then ¶ $$\int_{-\infty}^{\infty} x \frac{e^{-z^2/2}}{\sqrt{2\pi}}\,dz = x$$
a derivative in one entry holds the sum constant: Let $Z = \sum_{j=1}^K e^{a_j}$. Then ¶ $$\frac{\partial}{\partial a_i} \frac{e^{a_i}}{Z} = \frac{e^{a_i}}{Z}$$
a derivative in one entry holds the sum constant (2): Let $\bar{x} = \frac1n\sum_{i=1}^n x_i$. Then ¶ $$\frac{\partial}{\partial x_i} (x_i - \bar{x})^2 = 2(x_i - \bar{x})$$
an implicit definition is held constant (2): Let $p + q = 1$. Then ¶ $$\frac{d}{dp}(pq) = q$$
an equivalence is proved in one direction only: We reject when ¶ $$z > 1.96$$ ¶ or equivalently when ¶ $$|z| > 1.96$$
an equivalence is proved in one direction only (2): $$|z| < 1.96 \iff z < 1.96$$
a sentence with no hypothesis gets the last one's law (2): Under $H_0$, $Z \sim N(0,1)$, and under $H_1$, $Z \sim N(2,1)$. ¶ The type I error rate is ¶ $$P(Z > 2) = 0.5$$
if the null is false is read as under the null (2): Under $H_0$, $y \sim N(0, 1)$, and if $H_0$ is false, $y \sim N(0, 2)$. Then ¶ $$p(y \mid H_0) = \frac{1}{\sqrt{4\pi}} e^{-y^2/4}$$
exact inputs are treated as rounded in a proof: $$p = 1 - 0.999^{500} = 0.30$$
exact inputs are treated as rounded in a proof (2): $$z = \frac{10.3 - 10.1}{0.100} = 2.9$$
a statistic is taken for a constant in a moment: Let $X_1, \dots, X_n$ be iid $N(\mu, \sigma^2)$, $S$ the sample standard deviation and $T = \sqrt{n}(\bar{X} - \mu)/S$. Then ¶ $$\mathrm{Var}(T) = \sigma^2/S^2$$
a statistic is taken for a constant in a moment (2): Let $\hat\theta$ be an estimator from $X$. Then ¶ $$E(\hat\theta X) = \hat\theta E(X)$$
a definition is used outside its stated range: Let $f(x) = 2x$ for $0 < x < 1$. Then ¶ $$\int_0^2 f(x)\,dx = 4$$
a definition is used outside its stated range (2): Let $F(x) = 1 - e^{-x}$ for $x > 0$. Then ¶ $$F(-1) = 1 - e$$
one f for the densities of two variables (2): Let $f(x) = e^{-x}$ be the density of $X$ and $Y = 2X$, with density $f(y)$. Then ¶ $$\int_0^\infty y f(y)\,dy = 1$$
a rejection region is assumed: We reject if $z > 1.645$. The two-sided p-value is ¶ $$2\Phi(-|z|) = 2\Phi(-z)$$
a superscript 0 or 1 is a label: The potential outcomes are $Y^0$ and $Y^1$. Then ¶ $$E(Y^1 - Y^0) = E(Y) - 1$$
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
a formula for the other sign: For $t > 0$ we have $$F(t) = t^3.$$ ¶ For $t < 0$, $$u = F(t) + F(t) = -2 t^3$$
a value outside the scope of a formula: For $z > 1$ the bound is $$B = z e^{(1-z^2)/2}. \label{b}$$ ¶ For $z = 0.5$, \eqref{b} gives $B \approx 1.00$.
a derivative that names its function: Let $g(t) = t^2$. ¶ ## Cubes ¶ Recall that $$g'(t) = \frac{d t^3}{d t} = 3 t^2$$
a function named by another parameter: Let $t = e^s$. ¶ $$J(s) = 1/t$$ ¶ $$u = \sqrt{J(t)} (1 + t)^2 = (1 + t)^2/\sqrt{t}$$
a rounded coefficient: $$u = e^{0.7 - 2 \log t} = e^{0.7} t^{-2} = 2.0 t^{-2}$$
a mean that another example defined: Example 1. Here $\bar{x} = (a + b)/2$. ¶ Example 2. The estimate is $$m = \frac{1}{n} \sum_{i=1}^n x_i = \bar{x}$$
digits under a brace: $$1 - 10^{-9} = 0.\underbrace{99}_{9}$$
a ruled table: $$\begin{array}{c|c} (a + b)^2 = a^2 + 2ab + b^2 & 3 \end{array}$$
a hypothesis named earlier in the sentence is supposed for the power: Let $y \mid \theta \sim N(\theta, 1)$. We test $H_0: \theta = 0$ against $H_1: \theta = 2$. ¶ The critical value under $H_0$ is 1.645, so the power is $$P(y > 1.645) = 0.639$$
under the null but otherwise: Let $y \mid \theta \sim N(\theta, 1)$. We test $H_0: \theta = 0$ against $H_1: \theta = 2$. ¶ The mean is zero under the null, but otherwise we have $$E(y) = 2$$
if the null is rejected is read as under the alternative: We test $H_0: \theta = 0$ against $H_1: \theta = 1$, where $y \mid \theta \sim N(\theta, 1)$. ¶ If $H_0$ is rejected when $y > 1.645$, the size is $$P(y > 1.645) = 0.05$$
when the null is wrong is read as under the null: Let $y \mid \theta \sim N(\theta, 1)$. We test $H_0: \theta = 0$ against $H_1: \theta = 2$. ¶ When $H_0$ is wrong, we get $$P(y > 1.645) = 0.639$$
a posterior moment under a hypothesis takes the prior: Let $y \mid \theta \sim N(\theta, 1)$, $H_0: \theta = 0$, $H_1: \theta \sim N(0, 1)$. ¶ Under $H_1$, the posterior variance is $$\mathrm{Var}(\theta) = 1/2$$
a member beside a sum: Let $\pi_i = e^{a_i}/\sum_{i=1}^3 e^{a_i}$. ¶ Then $$\frac{\pi_1}{\pi_2} = e^{a_1 - a_2}$$
the main clause after an if that was not read: Let $X \sim \mathrm{Bin}(10, 0.5)$. ¶ If the success probability is $0.7$, the expected count is $$E(X) = 7$$
a critical value overrides the statistic's definition: Write $z = \sqrt{n}\,y/\sigma$ and let $\sigma = 2$, $y = 0.5$. The Bayes factor is $$B = \sqrt{1+n}\,e^{-z^2/2}.$$ ¶ We reject at $z = 1.96$. With $n = 100$ we get $B = 0.442$.
an inline value is of a variant of the function: Let $$L(p) = p^3(1-p)^7.$$ ¶ After normalising we get $L(0.3) = 2.935$.
an inline law is of a variant of the model: Let $y \mid \mu \sim N(\mu, 1)$ and $\mu \sim N(0, 1)$. ¶ With two observations we get $\mu \mid y \sim N(2y/3, 1/3)$.
a root of another case of the equation: We solve $$(\beta - z) + \lambda = 0.$$ For negative values the solution is $$\beta = z + \lambda$$
a bound under another supposition is refuted: Let $V = \sigma^2 + \tau^2$, where $\tau > 0$. With negative correlation we get $$V < \sigma^2$$
a word of size picks the null for a power: Under $H_0$, $Z \sim N(0,1)$, and under $H_1$, $Z \sim N(2,1)$. ¶ At this significance level, the chance of detecting the effect is $$P(Z > 1.96) = 0.516$$
M_1 and H_1 are taken for the same hypothesis: Let $y \mid \theta \sim N(\theta, 1)$, with $M_0: \theta = 0$ and $M_1: \theta = 1$ and $M_2: \theta = 2$. Within the last we test $H_1: \theta = 3$. ¶ Then $$E(y \mid M_1) = 1$$
a member outside the range: Let $w_i = 1/v_i$ for $i \ge 2$. ¶ The first weight is twice as large, so $$w_1 w_2 = \frac{2}{v_1 v_2}$$
under a hypothesis that was never spelt out: Let $X \sim N(\mu, \sigma^2)$. ¶ Under $H_0$, the second moment is $$E(X^2) = \sigma^2$$
the bound variable is defined by a name that is held constant (2): Let $\tau = 1/\sigma^2$ be the precision. Then ¶ $$\frac{\partial}{\partial \tau}\left(-\log\sigma - \frac{\tau y^2}{2}\right) = \frac{1}{2\tau}-\frac{y^2}{2}$$
a threshold in whole numbers: We need ¶ $$1 - 0.95^n \ge 0.5$$ ¶ Solving for $n$ gives ¶ $$n \ge 14$$
a threshold in whole numbers (2): We need ¶ $$1.96 \cdot 15/\sqrt{n} \le 2$$ ¶ Solving for $n$ gives ¶ $$n \ge 217$$
a threshold in whole numbers (3): Let $k$ and $n$ be integers. Then ¶ $$k + 1 > n \iff k \ge n$$
solving or rearranging is taken for an equivalence: We need ¶ $$2 e^{-2 n \epsilon^2} \le \delta$$ ¶ Solving for $n$, it suffices to take ¶ $$n \ge \frac{\log(2/\delta)}{\epsilon^2}$$
solving or rearranging is taken for an equivalence (2): We have ¶ $$t^2 \le 2 v x + 2 b t x$$ ¶ Solving this quadratic inequality gives ¶ $$t \le \sqrt{2 v x} + 2 b x$$
a generic critical constant: The likelihood ratio test rejects when ¶ $$\exp(-n\bar{x}^2/2) < c$$ ¶ which is equivalent to ¶ $$n\bar{x}^2 > c$$
if the null is false is read as under the null: Under $H_0$, $Z \sim N(0,1)$. If $H_0$ is false, $Z \sim N(2,1)$. ¶ Under $H_0$, ¶ $$P(Z > 1.96) = 0.025$$
a number from a formula takes the wrong inputs: The bound is $$B = -e p \log p.$$ ¶ For $p = 0.05$ and $p = 0.01$ we get, respectively, $B = 0.407$ and 0.125.
a number from a formula takes the wrong inputs (2): The standard error is $$s = \sigma/\sqrt{n}.$$ ¶ Let $\sigma = 10$ and $n = 25$. We have $s = 1.41$ for $n = 50$.
a number from a formula is about a variant: The Bayes factor is $$B = \sqrt{1+n}\, e^{-z^2/2}.$$ ¶ For $n = 100$ and $z = 1.96$, a Cauchy prior instead gives $B = 1.9$.
a number from a formula is about a variant (2): The statistic is $$z = \sqrt{n} d.$$ ¶ For $n = 100$ and $d = 0.2$ the result is borderline, while quadrupling the sample gives $z = 4.0$.
another Bayes factor than the model's: Let $y \mid \theta \sim N(\theta, 1)$, $H_0: \theta = 0$, $H_1: \theta \sim N(0, 1)$. The one-sided Bayes factor is ¶ $$BF_{10} = \sqrt{2} e^{y^2/4}\Phi(y/\sqrt{2})$$
another Bayes factor than the model's (2): Let $y \mid \theta \sim N(\theta, 1)$, $H_0: \theta = 0$, $H_1: \theta \sim N(0, 1)$. The Bayes factor is $BF_{01} = \sqrt2 e^{-y^2/4}$. ¶ Now suppose that the alternative is a point mass at one. Then ¶ $$BF_{01} = e^{1/2 - y}$$
times 100 and a per cent sign: $$\frac{45}{125} \times 100 = 36\%$$
times 100 and a per cent sign (2): $$p = 100(1 - 0.05) = 95\%$$
a rounded whole number is taken as exact: $$\text{power} = \Phi(7 - 1.96) = 1$$
a rounded whole number is taken as exact (2): $$B = e^{12} = 163000$$
a rounded whole number is taken as exact (3): $$n = (1.96 \cdot 15/2)^2 = 216.09 = 217$$
a value from a normal table: Let $X \sim N(100, 15^2)$. From the table, ¶ $$P(X > 125) = 0.0475$$
a value from a normal table (2): $$P = 1 - \Phi(5/3) = 0.0475$$
a number goes on in the prose: The odds are $0.6/0.4 = 3$ to 2.
a number goes on in the prose (2): The cost is $2000 \times 1500 = 3$ million dollars.
a number goes on in the prose (3): The risk is $3/1000 = 3$ per thousand.
a row that starts with an equals sign joins the wrong chain: $$m = 3 \cdot 4 = 12, \quad v = 2 \cdot 4$$ $$= 8$$
a row that starts with an equals sign joins the wrong chain (2): $$\begin{aligned} m &= (x+1)^2 & v &= (x-1)^2 \\ &= x^2+2x+1 & &= x^2-2x+1 \end{aligned}$$
cases written as rows of one chain: $$\begin{aligned} X &= 1 \quad \text{with probability } p \\ &= 0 \quad \text{with probability } 1-p \end{aligned}$$
cases written as rows of one chain (2): $$\begin{aligned} f(x) &= 1/4, \quad x = 0 \\ &= 3/4, \quad x = 1 \end{aligned}$$
cases written as rows of one chain (3): $$\begin{aligned} f(x) &= 1 - x^2 \quad \text{for } x < 1 \\ &= 1 + x^2 \quad \text{otherwise} \end{aligned}$$
the left side of a display is in the prose: $$m = (2+4)/2 = 3$$ ¶ The variance ¶ $$= (1 + 1)/1$$
the left side of a display is in the prose (2): $$m = (2+4)/2 = 3$$ ¶ and the standard deviation $s$ ¶ $$= \sqrt{2}$$
a sum goes on in the next display: $$S = (a+b)^2 = a^2 + b^2$$ $$+ 2ab$$
a gloss after a result is read as arithmetic: $$m = \frac{12}{40} = 0.30 \quad (30\%)$$
a gloss after a result is read as arithmetic (2): $$\bar{x} = 50/10 = 5 \pm 0.3$$
a ratio or a recurring decimal is cut short: $$\frac{0.2}{0.8} = 1:4$$
a ratio or a recurring decimal is cut short (2): $$1/3 = 0.\overline{3}$$
one f for the densities of two variables: Let $f(x) = e^{-x}$ be the density of $X$ and $Y = 2X$, with density $f(y)$. Then ¶ $$\int_0^\infty y f(y)\,dy = 2$$
an inequality that is ruled out: Let $V = \sigma^2 + \tau^2$, where $\tau > 0$. No prior can therefore give ¶ $$V < \sigma^2$$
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


def test_a_definition_is_not_proved_from_its_own_consequence(tmp_path):
    text = r"Here $$\frac{1}{v} = \frac{1}{s^2} - \frac{1}{t^2}.$$ We can write $v = s^2 t^2/(t^2 - s^2)$."
    assert verdicts(tmp_path, text)[0] == "definition"


def test_a_control_space_parts_a_word_from_a_law(tmp_path):
    path = tmp_path / "a.tex"
    path.write_text(r"Let $X_1,\ldots,X_n$ be i.i.d.\ $N(\mu,\sigma^2)$. Then \[ Var(\bar X) = \sigma^2/n. \]")
    assert verdict(check(path).entries[-1]) == "proved"


def test_the_independence_of_separate_laws_is_shown(tmp_path):
    link = entries_of(tmp_path, r"Let $X \sim N(0, 1)$ and $Y \sim N(0, 1)$. Then $$Var(X + Y) = 2$$")[-1]
    assert verdict(link) == "proved"
    assert "Independent" in [each.statement.op for each in link.given]
