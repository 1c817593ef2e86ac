"""Means, variances and risks under what a manuscript states or implies. Each case is about its last line."""

# ruff: noqa: E501

import pytest
from checks import cases, entries_of, verdict

from pointnull_sym import prove
from pointnull_sym.errors import InputError

MODELS = {
    "NORMAL": r"Let $X_1,\dots,X_n$ be iid $N(\mu,\sigma^2)$.",
    "ANY": r"Let $X_1,\dots,X_n$ be i.i.d. with mean $\mu$ and variance $\sigma^2$.",
    "SPREAD": r"Let $S^2=\frac{1}{n-1}\sum_{i=1}^n (X_i-\bar X)^2$.",
    "POOLED": r"Let $Y_i \sim N(\mu, v_i)$ independently, $w_i = 1/v_i$, $W=\sum_{i=1}^k w_i$ and $\hat\mu = \frac{1}{W}\sum_{i=1}^k w_i Y_i$.",
    "SHRUNK": r"Let $Y \sim \mathrm{Bin}(n,p)$ and $\hat{p} = (Y+1)/(n+2)$.",
    "COUNTS": r"Let $y_i \sim Poisson(\theta)$, so that $\theta \mid y \sim Gamma(A,B)$ with rate $B$.",
    "KERNEL": r"We get $$p(\theta\mid y) \propto \theta^{a+y-1}(1-\theta)^{b+n-y-1}$$",
    "FOUND": r"We found $$E(M) = \frac{n\theta}{n+1}$$ and $$E(M^2) = \frac{n\theta^2}{n+2}$$",
}

TRUE = cases(r"""
the sample variance: NORMAL SPREAD ¶ Then $$Var(S^2) = \frac{2\sigma^4}{n-1}$$
the variance with another divisor: NORMAL Let $V=\frac{1}{n}\sum_{i=1}^n (X_i-\bar X)^2$. ¶ Then $$Var(V) = \frac{2(n-1)\sigma^4}{n^2}$$
a squared mean: NORMAL ¶ Then $$Var(\bar X^2) = \frac{4\mu^2\sigma^2}{n}+\frac{2\sigma^4}{n^2}$$
the first member beside its sample: ANY ¶ Then $$Cov(X_1, \bar X) = \sigma^2/n$$
two members with no law: ANY ¶ Then $$Var(X_1 + X_2) = 2\sigma^2$$
a residual: NORMAL ¶ Then $$Var(X_i - \bar X) = \frac{n-1}{n}\sigma^2$$
a mean with a law of its own: NORMAL Recall that $\bar X \sim N(\mu,\sigma^2/n)$. ¶ Then $$Cov(X_1,\bar X) = \sigma^2/n$$
copies of one variable: Let $X_1,\dots,X_n$ be iid copies of $X$. ¶ Then $$Var(\bar X) = Var(X)/n$$
moments that are stated of the first: Let $X_1,\dots,X_n$ be iid with $E(X_1) = \mu$ and $Var(X_1) = \sigma^2$. ¶ Then $$E(\bar X^2) = \mu^2+\sigma^2/n$$
a sample from a population: Let $X_1,\dots,X_n$ be a random sample from a population with mean $\mu$ and variance $\sigma^2$. ¶ Then $$Var(\bar X) = \sigma^2/n$$
a weighted mean: POOLED ¶ Then $$Var(\hat\mu) = 1/W$$
a weighted residual: POOLED ¶ Then $$Var(Y_i - \hat\mu) = v_i - 1/W$$
a bias: SHRUNK ¶ The bias is $$\mathrm{Bias}(\hat p) = \frac{1-2p}{n+2}$$
a mean squared error: SHRUNK ¶ Hence $$\mathrm{MSE}(\hat p) = \frac{np(1-p)+(1-2p)^2}{(n+2)^2}$$
a sample of ten: Let $X_1,\dots,X_{10}$ be iid $N(\mu,\sigma^2)$. ¶ Then $$Var(\bar X) = \sigma^2/10$$
a sample of n + m: Let $X_1,\dots,X_{n+m}$ be iid Poisson with mean $\lambda$. ¶ Then $$Var(\bar X) = \lambda/(n+m)$$
the law of a variance: Let $\sigma^2 \sim IG(a,b)$ with $a>1$. ¶ Then $$E(\sigma^2) = b/(a-1)$$
the law of a logarithm: Let $\log X \sim N(\mu,\sigma^2)$. ¶ Then $$E(X) = e^{\mu+\sigma^2/2}$$
the law of a multiple: Let $T/\sigma^2 \sim \chi^2_{n-1}$. ¶ Then $$Var(T) = 2(n-1)\sigma^4$$
a posterior that holds data: So $\theta \mid y \sim Gamma(a+n, b+\sum_{i=1}^n y_i)$, with $a + n > 1$. ¶ Then $$E(1/\theta \mid y) = \frac{b+\sum_{i=1}^n y_i}{a+n-1}$$
a new count: COUNTS ¶ Then $$Var(\tilde y \mid y) = A/B + A/B^2$$
one group of many: Let $y_j \sim N(\theta_j, \sigma_j^2)$ and $\theta_j \sim N(\mu,\tau^2)$. ¶ Then $$E(\theta_j \mid y_j) = \frac{\tau^2 y_j + \sigma_j^2\mu}{\tau^2+\sigma_j^2}$$
a posterior in words: Let $y \sim N(\theta,1)$. The posterior for $\theta$ is normal with mean $m$ and variance $v$. ¶ Then $$E(\theta^2 \mid y) = m^2+v$$
a posterior with no subject: The posterior is $\mathrm{Beta}(a+y, b+n-y)$. ¶ Then $$E(\theta \mid y) = \frac{a+y}{a+b+n}$$
a posterior mean without its data: Let $\theta \sim Beta(1,1)$, so $\theta \mid y \sim Beta(3, 9)$. ¶ Then $$E(\theta) = 1/4$$
a prior mean after the posterior: Let $\theta \sim Beta(a,b)$, so $\theta \mid y \sim Beta(a+y, b+n-y)$. ¶ Then $$E(\theta) = \frac{a}{a+b}$$
a heavy tail with no bound: Let $X \sim t_\nu$. ¶ Then $$Var(X) = \frac{\nu}{\nu-2}$$
a reciprocal with no bound: Let $V$ be chi-squared with $\nu$ degrees of freedom. ¶ Then $$E(1/V) = \frac{1}{\nu-2}$$
a binomial law in words: Let $X$ be binomial with parameters $n$ and $p$. ¶ Then $$Var(X) = np(1-p)$$
a parameter that is held fixed: Let $y_i \sim N(m,\sigma^2)$. ¶ Then $$E_y[\frac{1}{\sigma^4}\sum_{i=1}^n (y_i-m)^2] = n/\sigma^2$$
common moments in words and signs: Let $Y_1, Y_2, \dots$ be IID with common expectation $E(Y_1) = \mu$ and common variance $Var(Y_1) = \sigma^2$. ¶ Then $$\sum_{i=1}^n E(Y_i) = n\mu$$
a beta kernel: KERNEL ¶ Then $$E(\theta \mid y) = \frac{a+y}{a+b+n}$$
a normal kernel: We get $$p(\mu\mid y) \propto \exp(-n(\mu-\bar y)^2/(2\sigma^2))$$ ¶ Then $$Var(\mu \mid y) = \sigma^2/n$$
a density on an interval: Let $X$ have density $f(x) = 2x$ on $(0,1)$. ¶ Then $$E(X) = 2/3$$
the density of a sample: Let $X_1,\dots,X_n$ be iid with density $f(x;\theta) = \theta x^{\theta-1}$, $0<x<1$. ¶ Then $$E(X_1) = \theta/(\theta+1)$$
a variance from two moments: FOUND ¶ So $$Var(M) = \frac{n\theta^2}{(n+1)^2(n+2)}$$
moments in place of an earlier law: ## One ¶ Let $X_i \sim U(0,\theta)$. ¶ ## Two ¶ ANY ¶ Then $$Var(\bar X) = \sigma^2/n$$
a parameter that was found to be a moment: NORMAL SPREAD We saw that $\sqrt{E(S^2)} = \sigma$. ¶ Then $$E(\bar X^2) = \mu^2 + \sigma^2/n$$
""")

SLIPS = cases(r"""
the sample variance: NORMAL SPREAD ¶ Then $$Var(S^2) = \frac{\sigma^4}{n-1}$$
a residual: NORMAL ¶ Then $$Var(X_i - \bar X) = \frac{n+1}{n}\sigma^2$$
a random sample: Let $X_1,\dots,X_n$ be a random sample from $N(\mu,\sigma^2)$. ¶ Then $$Var(\bar X) = \sigma^2/n^2$$
a label on the sign: Let $X_1,\dots,X_n \overset{iid}{\sim} Poisson(\lambda)$. ¶ Then $$Var(\bar X) = \lambda/n^2$$
a bias: SHRUNK ¶ The bias is $$\mathrm{Bias}(\hat p) = \frac{1+2p}{n+2}$$
a mean squared error: SHRUNK ¶ Hence $$\mathrm{MSE}(\hat p) = \frac{np(1-p)+(1-2p)^2}{n+2}$$
a sample of ten: Let $X_1,\dots,X_{10}$ be iid $N(\mu,\sigma^2)$. ¶ Then $$Var(\bar X) = \sigma^2/100$$
the law of a variance: So $\sigma^2 \mid y \sim IG(a,b)$ with $a>2$. ¶ Then $$E(\sigma^2 \mid y) = b/(a-2)$$
a new count: COUNTS ¶ Then $$Var(\tilde y \mid y) = A/B - A/B^2$$
a beta kernel: KERNEL ¶ Then $$E(\theta \mid y) = \frac{a+y+1}{a+b+n}$$
a variance from two moments: FOUND ¶ So $$Var(M) = \frac{n\theta^2}{(n+1)(n+2)}$$
a heavy tail with no bound: Let $X \sim IG(a,b)$. ¶ Then $$Var(X) = \frac{b^2}{(a-1)(a-2)}$$
a squared mean: NORMAL ¶ Then $$Var(\bar X^2) = \frac{2\mu^2\sigma^2}{n}+\frac{2\sigma^4}{n^2}$$
a conclusion in the prose: Let $X \sim Poisson(\lambda)$. ¶ Then $E(X^2) = \lambda^2$.
""")

RIGHT_AS_MEANT = cases(r"""
a sample from an urn: Let $X_1,\dots,X_5$ be a random sample of the 10 balls in an urn, so that $X_i \sim Bernoulli(p)$. ¶ Then $$Var(\bar X) = \frac{p(1-p)}{9}$$
a sample of pairs: Take a random sample of twins, with heights $X \sim N(\mu,\sigma^2)$ and $Y \sim N(\mu,\sigma^2)$. ¶ Then $$Var(X+Y) = 3\sigma^2$$
a new observation with an index: NORMAL Let $X_j$ be a new observation. ¶ Then $$Var(X_j - \bar X) = \frac{n+1}{n}\sigma^2$$
the mean of the others: NORMAL Let $\bar X$ be the mean of the others. ¶ Then $$Var(X_1 - \bar X) = \frac{n}{n-1}\sigma^2$$
an outlier: NORMAL Let $X_1 \sim N(\mu, 9\sigma^2)$ be an outlier. ¶ Then $$Cov(X_1, \bar X) = 9\sigma^2/n$$
a normal sample with ties: Let $X_i \sim N(\mu,\sigma^2)$ come in identical pairs. SPREAD ¶ Then $$E(S^2) = \frac{n-2}{n-1}\sigma^2$$
other data in words: NORMAL SPREAD ¶ Now let the data be Laplace with the same variance. ¶ Then $$Var(S^2) = \frac{2\sigma^4}{n-1} + \frac{3\sigma^4}{n}$$
a limiting law: Asymptotically $\sqrt{n}(\hat\lambda-\lambda)/\lambda \sim N(0,1)$. ¶ Then $$E(\hat\lambda) = \frac{n\lambda}{n-1}$$
a bias with the other sign: SHRUNK We define $\mathrm{Bias}(\hat\theta) = \theta - E(\hat\theta)$. ¶ Hence $$\mathrm{Bias}(\hat p) = \frac{2p-1}{n+2}$$
a relative bias: SHRUNK ¶ The relative bias is $$\mathrm{Bias}(\hat p) = \frac{1-2p}{p(n+2)}$$
another estimand: NORMAL Let $\hat\mu = \bar X^2$ be our estimator of $\mu^2$. ¶ Hence $$\mathrm{Bias}(\hat\mu) = \sigma^2/n$$
twice as many: Let $X_1,\dots,X_{10}$ be iid $N(\mu,\sigma^2)$. Now take twice as many. ¶ Then $$Var(\bar X) = \sigma^2/20$$
a part of the sample: Let $X_1,\dots,X_{n+m}$ be iid $N(\mu,\sigma^2)$. We observe the first $n$, and $\bar X$ is their mean. ¶ Then $$Var(\bar X) = \sigma^2/n$$
a new count over two years: COUNTS Let $\tilde y$ be the count over two years. ¶ Then $$E(\tilde y \mid y) = 2A/B$$
a kernel under another prior: KERNEL ¶ With one more prior success, $$E(\theta \mid y) = \frac{a+y+1}{a+b+n+1}$$
a kernel of a count: We get $$p(k\mid y) \propto k^{y}e^{-bk}$$ for whole numbers. ¶ Then $$E(k \mid y) = \frac{y}{b}$$
a letter with a new meaning: We found $$E(M) = \theta/2$$ and $$E(M^2) = \theta^2/3$$ ¶ Now let $M$ be the larger of two. ¶ So $$Var(M) = \frac{\theta^2}{18}$$
a posterior from other data: The posterior of $\theta$ is $Beta(a+1, b)$. ¶ After a second success, $$E(\theta \mid y) = \frac{a+2}{a+b+2}$$
a posterior of something else: The posterior is $N(m, v)$ for half the effect. ¶ Then $$E(\theta \mid y) = 2m$$
a prior mean inside a posterior one: Let $\theta \sim Beta(a,b)$, so $\theta \mid y \sim Beta(a+y, b+n-y)$. ¶ Then $$E(\theta \mid y) = \frac{y + (a+b)E(\theta)}{a+b+n}$$
binomial parameters in the other order: Let $X$ be binomial with parameters $p$ and $n$. ¶ Then $$Var(X) = np(1-p)$$
a flat prior further up: Let $y_j \sim N(\theta_j, 1)$ and $\theta_j \sim N(\mu,1)$, with a flat prior on $\mu$. ¶ Then $$E(\theta_j \mid y_j) = y_j$$
a truncation in words: Let $X \sim Poisson(\lambda)$. ¶ Now discard the zeros. Then $E(X) = \lambda/(1-e^{-\lambda})$.
a parameter that words fix: Let $X \sim Bin(n,p)$ with a fair coin. ¶ Then $E(X) = n/2$.
""")

FALSE_AS_MEANT = cases(r"""
a finite population: Let $X_1,\dots,X_n$ be a simple random sample from a population with mean $\mu$ and variance $\sigma^2$. ¶ Then $$Var(\bar X) = \sigma^2/n$$
an outlier: NORMAL Let $X_1 \sim N(\mu, 9\sigma^2)$ be an outlier. ¶ Then $$Cov(X_1, \bar X) = \sigma^2/n$$
the sample variance beside a member: NORMAL SPREAD ¶ Then $$Cov(X_1^2, S^2) = 0$$
a correlated normal sample: Let $X_i \sim N(\mu,\sigma^2)$ have common correlation $\rho$. SPREAD ¶ Then $$E(S^2) = \sigma^2$$
a new count given its rate: COUNTS ¶ Then $$Var(\tilde y \mid \theta, y) = A/B + A/B^2$$
a posterior mean for the prior one: So $\theta \mid y \sim Beta(a+y, b)$. ¶ Then $$E(\theta \mid y) = E(\theta)$$
a heavy tail for every parameter: Let $X \sim t_\nu$. ¶ For every $\nu > 0$, $$E(X) = 0$$
a parameter with an unread law: Let $X \mid \theta \sim Poisson(\theta)$, where $\theta$ has a Lindley distribution. ¶ Then $$Var(X) = Var(X \mid \theta)$$
laws that differ: Let $X_1,\dots,X_n$ be independent but not identically distributed. ¶ Then $$Var(\bar X) = Var(X_1)/n$$
another sample that is iid: Let $X_1,\dots,X_n$ be independent, and let $Y_i$ be iid. ¶ Then $$E(\bar X) = E(X_1)$$
a kernel that its prior cuts: Let $\theta \sim U(0,1/2)$. We get $$p(\theta\mid y) \propto \theta^{y}(1-\theta)^{n-y}$$ ¶ Then $$E(\theta \mid y) = \frac{y+1}{n+2}$$
""")


def verdicts(folder, text):
    for name, model in MODELS.items():
        text = text.replace(name, model)
    found = [verdict(each) for each in entries_of(folder, text)]
    assert found
    return found


@pytest.mark.parametrize("name", TRUE)
def test_a_true_moment_is_proved(name, tmp_path):
    assert verdicts(tmp_path, TRUE[name])[-1] == "proved"


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_in_a_moment_is_refuted(name, tmp_path):
    assert verdicts(tmp_path, SLIPS[name])[-1] == "refuted"


@pytest.mark.parametrize("name", RIGHT_AS_MEANT)
def test_no_moment_is_refuted_that_the_words_explain(name, tmp_path):
    assert "refuted" not in verdicts(tmp_path, RIGHT_AS_MEANT[name])


@pytest.mark.parametrize("name", FALSE_AS_MEANT)
def test_no_moment_is_proved_against_the_model(name, tmp_path):
    assert verdicts(tmp_path, FALSE_AS_MEANT[name])[-1] != "proved"


def test_a_whole_sample_with_no_law_cannot_be_conditioned_on():
    with pytest.raises(InputError, match="needs a named law"):
        prove("E(t | x) == Sum(x[i], (i, 1, n))", ["Random(t, x)", "Independent(x[i], x, t)"])
