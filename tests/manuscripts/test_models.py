"""What follows from the model that a manuscript states. Each case is about the last relation on its last line."""

# ruff: noqa: E501

import mpmath
import pytest
import sympy
from checks import cases, entries_of, verdict

from pointnull_sym.manuscripts.context.models import INFORMATION

PROVED = cases(r"""
a Bayes factor: Bayes. Let $y \mid \theta \sim N(\theta, \sigma^2)$. Test $H_0: \theta = 0$ against $H_1: \theta \sim N(0, \tau^2)$. ¶ $$\mathrm{BF}_{01} = \sqrt{1 + \tau^2/\sigma^2} \exp\left(-\frac{y^2}{2\sigma^2} + \frac{y^2}{2(\sigma^2 + \tau^2)}\right)$$
a Bayes factor for counts: Bayes. Let $Y \sim \mathrm{Bin}(n, \theta)$, $H_0: \theta = 1/2$ and $\theta \mid H_A \sim \mathrm{Beta}(a, b)$. ¶ $$BF(H_A : H_0) = 2^n \frac{B(a + y, b + n - y)}{B(a, b)}$$
two Bayes factors: Bayes, with $p(y \mid H_0)$. ¶ $$\frac{P(H_1 \mid y)}{P(H_0 \mid y)} = BF_{10} \frac{P(H_1)}{P(H_0)}$$
the probability of a null: Let $y \sim N(\theta, 1)$, $H_0: \theta = 0$, $\theta \mid H_1 \sim N(0, 1)$ and $P(H_0) = 1/2$. ¶ $$P(H_0 \mid y) = \frac{1}{1 + e^{y^2/4}/\sqrt{2}}$$
a point null in abstract densities: Test $H_0: \theta = \theta_0$. ¶ $$\frac{p(y \mid H_0)}{p(y \mid H_1)} = \frac{p(y \mid \theta_0)}{\int p(y \mid \theta) p(\theta \mid H_1)\,d\theta}$$
a marginal law: Let $y \mid \mu \sim N(\mu, 1)$ and $\mu \sim N(0, v)$. Then $$y \sim N(0, 1 + v)$$
a law under a null: Let $y \mid \mu \sim N(\mu, 1)$ and $H_0: \mu = 0$. Then $$y \mid H_0 \sim N(0, 1)$$
a posterior from a sample: Let $X_1, \dots, X_n \sim \mathrm{Poisson}(\lambda)$, $\lambda \sim \mathrm{Gamma}(a, b)$. ¶ $$\lambda \mid x_1, \dots, x_n \sim \mathrm{Gamma}(a + n \bar{x}, b + n)$$
a posterior given the data: Let $y_i \sim N(\mu, \sigma^2)$ and $\mu \mid \sigma^2 \sim N(m, \sigma^2/k)$, $1/\sigma^2 \sim \mathrm{Gamma}(a, b)$. ¶ $$\mu \mid \text{data}, \sigma^2 \sim N\left(\frac{k m + n \bar{y}}{k + n}, \frac{\sigma^2}{k + n}\right)$$
a posterior of a precision: Let $y_i \sim N(m, \sigma^2)$ and $1/\sigma^2 \sim \mathrm{Gamma}(a, b)$. ¶ $$1/\sigma^2 \mid y \sim \mathrm{Gamma}\left(a + n/2, b + \sum_{i=1}^n (y_i - m)^2/2\right)$$
a joint prior: Let $y_i \sim N(\mu, \sigma^2)$ and $p(\mu, \sigma^2) \propto 1/\sigma^2$. ¶ $$\mu \mid \sigma^2, y \sim N(\bar{y}, \sigma^2/n)$$
a flat prior in words: Let $z \sim N(\theta, s^2)$, with a flat prior for $\theta$. ¶ $$\theta \mid z \sim N(z, s^2)$$
one member of a hierarchy: Let $y_j \mid \theta_j \sim N(\theta_j, 1)$ and $\theta_j \sim N(\mu, 1)$. ¶ $$\theta_j \mid y, \mu \sim N((y_j + \mu)/2, 1/2)$$
the top of a hierarchy: Let $\theta_j \mid \mu \sim N(\mu, 1)$ and $\mu \sim N(0, 1)$. ¶ $$\mu \mid \theta_1, \dots, \theta_n \sim N\left(\frac{n\bar\theta}{n + 1}, \frac{1}{n + 1}\right)$$
a member's marginal: Let $y_i \mid \theta_i \sim N(\theta_i, s_i^2)$ and $\theta_i \sim N(\mu, \tau^2)$. Hence $$y_i \mid \mu, \tau \sim N(\mu, s_i^2 + \tau^2)$$
a predictive law: Let $y \sim N(\theta, 1)$ and $\theta \sim N(0, 1)$. Then $$\tilde{y} \mid y \sim N(y/2, 3/2)$$
a second study: Let $\hat\theta_k \mid \theta \sim N(\theta, \sigma_k^2)$, with a flat prior for $\theta$. Then $$\hat\theta_r \mid \hat\theta_o \sim N(\hat\theta_o, \sigma_o^2 + \sigma_r^2)$$
a posterior from two formulas: $$p(x \mid \theta) = \theta e^{-\theta x}$$ $$\pi(\theta) = e^{-\theta}$$ Then $$\theta \mid x \sim \mathrm{Gamma}(2, 1 + x)$$
a likelihood: Let $Y_i \sim N(m, \sigma^2)$. The likelihood is $$L(\sigma^2) \propto (\sigma^2)^{-n/2} \exp\left(-\frac{1}{2\sigma^2} \sum_{i=1}^n (y_i - m)^2\right)$$
a log likelihood: Let $Y \sim \mathrm{Poisson}(\lambda)$. The log likelihood is $$\ell(\lambda) = y \log\lambda - \lambda - \log(y!)$$
an estimate: Let $Y \sim \mathrm{Bin}(n, p)$. The likelihood is maximised at $$\hat{p} = y/n$$
an estimate from a formula: $$\ell(r) = n \log r - r t$$ Setting its derivative to zero gives $$\hat{r} = n/t$$
a prediction in abstract densities: $$p(\tilde{y} \mid y) = \int p(\tilde{y} \mid \theta) p(\theta \mid y)\,d\theta$$
a hierarchy in abstract densities: $$p(\theta, \phi \mid y) \propto p(y \mid \theta) p(\theta \mid \phi) p(\phi)$$
the law of a mean: Let $X_1, \dots, X_n \sim N(\mu, \sigma^2)$. Then $$\bar{X} \sim N(\mu, \sigma^2/n)$$
the law of a standardised mean: Let $\bar{X} \sim N(\mu, \sigma^2/n)$. Then $$Z = \frac{\bar{X} - \mu}{\sigma/\sqrt{n}} \sim N(0, 1)$$
the law of a total: Let $Y_i \sim \mathrm{Poisson}(\lambda)$. Then $$\sum_{i=1}^n Y_i \sim \mathrm{Poisson}(n\lambda)$$
the law of a square: Let $Z \sim N(0, 1)$. Then $$Z^2 \sim \chi^2_1$$
the law of a difference: Let $X \sim N(a, s^2)$, $Y \sim N(b, t^2)$. Then $$X - Y \sim N(a - b, s^2 + t^2)$$
one member of a sample: Let $X_i \sim \mathrm{Poisson}(\theta)$. ¶ $$P(X_1 = 0) = e^{-\theta}$$
a small letter in a moment: Let $Y \sim \mathrm{Bin}(n, \theta)$. ¶ $$E(n - y) = n - n\theta$$
a moment of a stated posterior: We found $\theta \mid y_1, \dots, y_n \sim \mathrm{Beta}(A, B)$. ¶ $$E(\theta \mid y) = \frac{A}{A + B}$$
a scaled inverse law: Let $y_i \sim N(0, \sigma^2)$ and $\sigma^2 \sim \text{Inv-}\chi^2(v, s^2)$. ¶ $$\sigma^2 \mid y \sim \text{Inv-}\chi^2(v + n, (v s^2 + \sum_{i=1}^n y_i^2)/(v + n))$$
a proportion in the random parameter: Let $\mu \sim N(0, 1)$. ¶ $$\sqrt{\tau} e^{-\tau (x - \mu)^2} \propto e^{-\tau\mu^2 + 2\tau x\mu}$$
a posterior mean as an integral: $$\int_0^1 \theta p(\theta \mid y)\,d\theta = E(\theta \mid y)$$
a mean under a named density: $$E_g[h(x)/g(x)] = \int \frac{h(x)}{g(x)} g(x)\,dx$$
an estimate of a variance: $$L(\sigma^2) = (\sigma^2)^{-n/2} e^{-S/(2\sigma^2)}$$ ¶ Maximising it gives $$\hat\sigma^2 = S/n$$
a prior that replaces a point alternative: Bayes. Let $z \sim N(\theta, 1)$, $H_0: \theta = 0$, $H_1: \theta = 2$. Now take $\theta \mid H_1 \sim N(0, 3)$. ¶ $$BF_{01}(z) = 2 e^{-3z^2/8}$$
a law that is read off a kernel: $$p(\theta \mid y) \propto \theta^{u} e^{-v\theta}$$ Thus $$\theta \mid y \sim \mathrm{Gamma}(u + 1, v)$$
a density that is read off a kernel: $$p(\theta \mid y) \propto \theta^{u} (1 - \theta)^v$$ Thus $$p(\theta \mid y) = \mathrm{Beta}(\theta \mid u + 1, v + 1)$$
a moment of a stated density: $$p(\theta \mid y, n) = \mathrm{Beta}(\theta \mid y + 1, n - y + 1)$$ ¶ $$E(\theta \mid y) = \frac{y + 1}{n + 2}$$
a parameter in bold: Let $x \sim N(\theta, 1)$ and $\boldsymbol\theta \sim N(0, 1)$. ¶ $$\boldsymbol\theta \mid x \sim N(x/2, 1/2)$$
a variance defined by its precision: Let $x \sim N(\theta, 1)$, $\theta \sim N(0, t^2)$, $\frac{1}{s^2} = 1 + \frac{1}{t^2}$. ¶ $$\theta \mid x \sim N(s^2 x, s^2)$$
a proportion of logarithms: Let $\theta \mid y \sim \mathrm{Gamma}(a, b)$. ¶ $$\log p(\theta \mid y) \propto (a - 1)\log\theta - b\theta$$
two priors: $$p(\mu \mid \lambda, y) \propto p(y \mid \mu, \lambda) p(\mu) p(\lambda)$$
a model on a slide of the same title: Exercise ¶ Let $x \sim N(\theta, 1)$, $\theta \sim N(0, 1)$. ¶ Exercise ¶ $$\theta \mid x \sim N(x/2, 1/2)$$
a proportion over two displays: $$p(m \mid x) \propto e^{-k(x - m)^2}$$ $$\propto e^{-k m^2 + 2kxm}$$
""")

# Each is a case of PROVED, with one text put for another.
SPOILT = {
    "a Bayes factor": (r"\mathrm{BF}_{01}", r"\mathrm{BF}_{10}"),
    "a Bayes factor for counts": ("b + n - y", "b + n"),
    "two Bayes factors": ("BF_{10}", "BF_{01}"),
    "the probability of a null": ("P(H_0) = 1/2", "P(H_0) = 1/3"),
    "a marginal law": ("N(0, 1 + v)", "N(0, 2 + v)"),
    "a law under a null": (r"y \mid H_0", r"y \mid H_1"),
    "a posterior from a sample": ("b + n)", "b + 1)"),
    "a posterior of a precision": ("a + n/2", "a + n"),
    "a member's marginal": (r"s_i^2 + \tau^2", "s_i^2"),
    "a predictive law": ("3/2", "1/2"),
    "a second study": (r"\sigma_o^2 + \sigma_r^2", r"\sigma_r^2"),
    "a likelihood": ("^{-n/2}", "^{-1/2}"),
    "an estimate": ("y/n", "y/(n - 1)"),
    "a prediction in abstract densities": (r"p(\theta \mid y)\,d", r"p(\theta)\,d"),
    "a law that is read off a kernel": ("u + 1", "u"),
    "a density that is read off a kernel": ("v + 1", "v + 2"),
    "two priors": (r"p(\mu) p", "p"),
    "the law of a mean": (r"\sigma^2/n", r"\sigma^2/n^2"),
    "the law of a difference": ("s^2 + t^2", "s^2 + 2t^2"),
}

NOT_CLAIMS = cases(r"""
definition, of a Bayes factor: Bayes. Let $y \sim N(\theta, 1)$ and $H_0: \theta = 0$. ¶ $$BF_{01} = \frac{p(y \mid H_0)}{p(y \mid H_1)}$$
definition, of a likelihood: Let $y \sim N(\theta, 1)$. The likelihood is $$L(\theta) = p(y \mid \theta)$$
definition, of a likelihood without its constant: Let $y \sim N(\theta, 1)$. The likelihood is $$L(\theta) = e^{-(y - \theta)^2/2}$$
definition, of another estimate: Let $Y \sim \mathrm{Bin}(n, p)$. Instead of the maximum we use $$\hat{p} = (y + 1)/(n + 2)$$
premise, a second model: Let $y \mid \mu \sim N(\mu, 1)$ and $\mu \sim N(0, 1)$. ¶ Now suppose that $$y \sim N(0, 3)$$
premise, a posterior that is only stated again: We have $\mu \mid y \sim N(y, 1)$. Recall that $$\mu \mid y \sim N(y, 1)$$
premise, a normal approximation: Let $X_i \sim \mathrm{Poisson}(m)$. For large $n$, $$\bar{X} \sim N(m, m/n)$$
premise, a posterior with the wrong end: Let $x \sim \mathrm{Exp}(\mathrm{rate} = \theta)$, $\theta \sim \mathrm{Uniform}(0, 1)$. ¶ $$\theta \mid x \sim \mathrm{Gamma}(2, x)$$
""")


@pytest.mark.parametrize("name", PROVED)
def test_a_link_is_proved_from_the_model(name, tmp_path):
    assert verdict(entries_of(tmp_path, PROVED[name])[-1]) == "proved"


@pytest.mark.parametrize("name", SPOILT)
def test_a_link_that_the_model_does_not_give_is_not_proved(name, tmp_path):
    assert SPOILT[name][0] in PROVED[name]
    assert verdict(entries_of(tmp_path, PROVED[name].replace(*SPOILT[name]))[-1]) != "proved"


@pytest.mark.parametrize("name", NOT_CLAIMS)
def test_what_the_model_does_not_bear_on_is_no_claim(name, tmp_path):
    assert verdict(entries_of(tmp_path, NOT_CLAIMS[name])[-1]) == name.split(",")[0]


def test_a_wrong_number_in_a_bayes_factor_is_refuted(tmp_path):
    text = PROVED["a Bayes factor"].replace(r"\sqrt{1 + \tau", r"\sqrt{2 + \tau")
    assert verdict(entries_of(tmp_path, text)[-1]) == "refuted"


def test_each_statement_of_the_model_is_shown_with_its_line(tmp_path):
    text = "Let $y \\sim N(m, 1)$.\n\nLet $m \\sim N(0, 1)$.\n\nThen $$y \\sim N(0, 2)$$"
    (link,) = entries_of(tmp_path, text)
    lines = {str(each.statement): each.span.line for each in link.given if each.span}
    assert lines == {"y ~ Normal(m, 1)": 1, "m ~ Normal(0, 1)": 3}


DENSITIES = {  # each with its values, or with the start of its range
    "Normal": (lambda x, a, b: mpmath.npdf(x, a, b), -mpmath.inf),
    "Exponential": (lambda x, a, _: a * mpmath.exp(-a * x), 0),
    "Gamma": (lambda x, a, b: b**a * x ** (a - 1) * mpmath.exp(-b * x) / mpmath.gamma(a), 0),
    "Binomial": (lambda x, a, b: mpmath.binomial(a, x) * b**x * (1 - b) ** (a - x), range(6)),
    "Bernoulli": (lambda x, a, _: a**x * (1 - a) ** (1 - x), range(2)),
    "Poisson": (lambda x, a, _: a**x * mpmath.exp(-a) / mpmath.factorial(x), range(60)),
}


@pytest.mark.parametrize(("family", "place"), INFORMATION)
def test_the_table_of_information_holds_the_mean_squared_score(family, place):
    (density, where), values = DENSITIES[family], [0.3 if family == "Bernoulli" else 5, 0.7]

    def term(x):
        slope = mpmath.diff(lambda *own: density(x, *own), values, (1 - place, place))
        return slope**2 / density(x, *values)

    mean = sum(map(term, where)) if isinstance(where, range) else mpmath.quad(term, [where, 5, 100])
    known = sympy.sympify(INFORMATION[family, place]).subs(dict(zip("ab", values, strict=True)))
    assert float(mean) == pytest.approx(float(known), rel=1e-4)
