"""What a manuscript says elsewhere bears on a link. Each case is about the relations on its last line."""

# ruff: noqa: E501

import pytest
from checks import cases, check, entries_of, verdict

PROVED = cases(r"""
per cent after a formula: The rate is $11/75 = 15$\% here.
the lower branch: Lambert's function has $W(y) \le -1$. ¶ $$W(-0.1) \approx -3.58$$
an improper prior: $$\int_0^1 \frac{1}{t(1 - t)}\,dt = +\infty$$
a proper prior: $$\int_1^\infty t^{-2}\,dt < \infty$$
a series that diverges: $$\sum_{k=3}^\infty 1/k = \infty$$
a mean with no data: The information is $$u = -E(-n/\lambda^2) = n/\lambda^2$$
after a stray delimiter: A price in $$ signs. ¶ Then we find that ¶ $$u = 2(a + b) = 2a + 2b$$
doubled delimiters: $$$$u = a$$$$ ¶ $$2(u + b) = 2a + 2b$$
steps left out: $$u = (a + b)^2 = \dots = a^2 + 2ab + b^2$$
a density before a tilde: $$p(\theta \mid y) \sim \mathrm{Beta}(2, 6)$$ ¶ $$E(\theta \mid y) = 1/4$$
a new constant: $$p(\theta \mid y) = \binom{n}{y} \theta^y \theta^a / B(a, b) = c(y) \theta^{a + y}$$
a mean as a series: $$E(Y \mid \theta) = \sum_{y=0}^\infty y p(y \mid \theta)$$
a rate that is called a scale: The conjugate prior has a shape and a scale. Let $\theta \sim \mathrm{Gamma}(a, b)$. ¶ $$E(\theta) = a/b$$
the shape of Pareto first: Let $\alpha > 1$ and $X \sim \mathrm{Pareto}(\alpha, c)$. ¶ $$E(X) = \alpha c/(\alpha - 1)$$
the mean of a group: $$u = \prod_{i=1}^{n_A} t^{y_{A,i}} = t^{n_A \bar{y}_A}$$
a condition that is not read: $$p(\mu \mid y > 0) \propto \tau^n e^{-\tau \mu} \mu \propto e^{-\tau \mu} \mu$$
members in bold: $$p(t \mid \mathbf{y_1}, \dots, \mathbf{y_n}) \propto p(\mathbf{y_1}, \dots, \mathbf{y_n}, \mid t) p(t)$$
the probability of a label: $$P(Z_i = 1 \mid y_i, w) = P(Z_i = 1 \mid w) p(y_i \mid Z_i = 1, w) / p(y_i \mid w)$$
a root that is dropped: $$p(\mu \mid y) \propto \phi_0^{1/2} e^{-\phi_0 \mu^2} \propto e^{-\phi_0 \mu^2}$$
the density of a precision: $$p(1/\sigma^2 \mid y) \propto p(y \mid 1/\sigma^2) p(1/\sigma^2)$$
a mean by an undefined macro: $$\E(2X) = 2 \E X$$
dnorm with a variance: $$p(t) \propto e^{-a t^2/2} \propto \text{dnorm}(t, 0, 1/a)$$
dnorm with a deviation: $$p(t) \propto e^{-a t^2/2} \propto \text{dnorm}(t, 0, 1/\sqrt{a})$$
a law from a macro: Let $X \sim {\rm Bin}(n, p)$. ¶ $$E(X) = np$$
a law in italics: Let $v \sim Inv-Gamma(3, 4)$. ¶ $$E(v) = 2$$
the kernel of a t density: $$t_\nu(x \mid m, s^2) \propto (1 + (x - m)^2/(\nu s^2))^{-(\nu + 1)/2}$$
a logarithm beside an indicator: $$u = c e^{-cx} I(x > 0) = \exp(\log c - cx) I(x > 0)$$
a plain s: $$u = \sum_{i=1}^n (y_i - \mu)^2 = (n - 1) s^2 + n (\bar{y} - \mu)^2$$
a proportion in a Latin letter: $$p(b \mid \lambda) \propto \prod_{i=1}^n \lambda_i e^{-\lambda_i b} \propto e^{-b \sum \lambda_i}$$
a proportion in one entry: $$p(\theta_j \mid y, \mu) \propto e^{-(y_j - \theta_j)^2} e^{-(\theta_j - \mu)^2} \propto e^{2\theta_j (y_j + \mu - \theta_j)}$$
a proportion in a sequence: $$p(\theta \mid y) \propto n! \prod_{k=1}^K \frac{\theta_k^{y_k}}{y_k!} \prod_{k=1}^K \theta_k^{a_k} \propto \prod_{k=1}^K \theta_k^{a_k + y_k}$$
total probability: $$P(A_j \mid B) = \frac{P(B \mid A_j) P(A_j)}{\sum_{k=1}^n P(B \mid A_k) P(A_k)}$$
an independent sample: The data are independent. ¶ $$u = p(y \mid \theta) p(\theta) = p(\theta) \prod_{i=1}^n p(y_i \mid \theta)$$
an abstract likelihood: With the likelihood, ¶ $$p(\theta \mid y) \propto L(\theta) \pi(\theta)$$
probabilities beside a density: $$\Pr(Y = k) = \int \Pr(Y = k \mid \theta) p(\theta)\,d\theta$$
an integral over a support: Let $\theta \sim \mathrm{Beta}(a, b)$. ¶ $$u = \int \theta^c p(\theta)\,d\theta = \int_0^1 \theta^c \frac{\theta^{a-1} (1 - \theta)^{b-1}}{B(a, b)}\,d\theta$$
a mean over the data: Let $y \sim \mathrm{Bin}(n, \theta)$ and $\theta \sim \mathrm{Beta}(a, b)$. ¶ $$u = E_{y|\theta}[y/\theta^2] = n/\theta$$
a rule of Jeffreys: Let $X \sim \mathrm{Poisson}(\theta)$. By Jeffreys, ¶ $$\pi(\theta) \propto \sqrt{I(\theta)} \propto \theta^{-1/2}$$
the value under a null: Let $y \sim N(\theta, 1)$ and $H_0: \theta = 0$. ¶ $$u = p(y \mid \theta_0) = N(y; 0, 1)$$
a definition in a display: $$u = a + b$$ ¶ $$u^2 = a^2 + 2ab + b^2$$
a definition in the prose: Let $u = a + b$. ¶ $$u^2 - b^2 = a(a + 2b)$$
a function: Let $g(t) = t^2 + 1$. ¶ $$g(a + 1) - g(a) = 2a + 1$$
a bound in the prose: Let $a > 0$. ¶ $$\sqrt{a^2} + 1 = a + 1$$
a sign in words: The rate $b$ is positive. ¶ $$|b| + b = 2b$$
the latest meaning: # One ¶ Let $u = a$. ¶ # Two ¶ Let $u = 2a$. ¶ $$u + u = 4a$$
a law: Let $X \sim \mathrm{Poisson}(\lambda)$. ¶ $$E(X^2) = \lambda + \lambda^2$$
a law in words: Here $X$ is normal with mean $m$ and variance $v$. ¶ $$E(X^2) = v + m^2$$
a law after a definition: $$Z = (X - m)/s \sim N(0, 1)$$ ¶ $$2 s Z = 2X - 2m$$
two forms of a law: $$Y \sim N(2m/2, s^2 n/n^2) = N(m, s^2/n)$$
a beta law in small letters: Let $X \sim \text{beta}(2, 3)$. ¶ $$E(X) = 2/5$$
moments in words: Suppose that $W$ has mean $m$ and variance $v$. ¶ $$E((2W)^2) = 4v + 4m^2$$
a law from its density: $$f_W(w) = 6 w (1 - w)$$ ¶ Hence $$W \sim \mathrm{Beta}(2, 2)$$
a definition for another variable: $$\mathrm{cv}(X) = \sigma_X / \mu_X$$ ¶ So $$u = 2 \mu_Z \mathrm{cv}(Z) = 2 \sigma_Z$$
any law: Let $D = \exp(\sin Y)$. ¶ $$E((D + Z)^2) = E(D^2) + 2 E(DZ) + E(Z^2)$$
a defined parameter: Let $X \sim \mathrm{Poisson}(m)$ and let $m = a b$. ¶ $$E(X) = ab$$
a named derivative: Let $\ell(m, s) = -m^2/s$. ¶ $$\ell_m(m, s) = -2m/s$$
data in a model: $$y_i = m + \varepsilon_i$$ ¶ $$\frac{\partial}{\partial m} \sum_{i=1}^n (y_i - m)^2 = -2 \sum_{i=1}^n (y_i - m)$$
a bar: $$\sum_{i=1}^n (x_i - \bar{x}) = 0$$
a sample covariance: $$\sum_{i=1}^n (x_i - \bar{x})(y_i - \bar{y}) = (n - 1) s_{xy}$$
a named mean: $$E(X - \mu_X) = 0$$
a named density: Let $X \sim \mathrm{Beta}(2, 1)$. ¶ $$\int_0^1 x f_X(x)\,dx = 2/3$$
a named distribution function: $$P(X > t) = 1 - F_X(t)$$
the definition of a mean: $$E(X^2) = \int_{-\infty}^{\infty} x^2 f_X(x)\,dx$$
a marginal: $$p(y) = \int p(y \mid \theta) p(\theta)\,d\theta$$
a conditional marginal: $$\int p(\theta \mid \psi, y) p(\psi \mid y)\,d\psi = p(\theta \mid y)$$
a posterior: Let $X \mid p \sim \mathrm{Bin}(n, p)$, $p \sim \mathrm{Beta}(a, b)$. ¶ $$p \mid X = x \sim \mathrm{Beta}(a + x, b + n - x)$$
a solved row: Suppose that $$3x + b = c$$ ¶ Solving, $$x = (c - b)/3$$
a row with two signs: Suppose that $$(x - m)/s = \pm 2$$ ¶ Rearranging, $$x - m = \pm 2s$$
an antiderivative: $$\int x e^{-x^2}\,dx = -\frac{1}{2} e^{-x^2}$$
the end of a product: $$\prod_{i=1}^n \frac{c}{y_i} = \prod_{i=1}^n \left(\frac{1}{y_i}\right) c^n$$
an example that is continued: Example 1. Let $a = 2$. ¶ Example 2 (continued). ¶ $$3a + 1 = 7$$
the proof of an exercise: Exercise 1. Let $a = 2$. ¶ Proof. We have $$3a + 1 = 7$$
an assumed moment: Let $E(X^3) = 2m$. ¶ $$v = E(X^3) = 2m$$
a printed decimal: $$\sqrt{2} \approx 1.414$$
""")

NOT_CLAIMS = cases(r"""
definition, of a name: $$u = a + b$$
definition, with a new meaning: Let $u = a + b$. ¶ Now let $$u = a - b$$
definition, of two values: Take $a = b = 2$. ¶ Then come unit weights ($a = b = 1$).
premise, an equation: Suppose that $$a^2 + b^2 = 2ab + 1$$
premise, a bound: Let $0 < p < 1$.
premise, a law that is not that of the density: Let $W \sim \mathrm{Beta}(3, 2)$. ¶ $$f_W(w) = 6 w (1 - w)$$ ¶ Hence $$W \sim \mathrm{Beta}(3, 2)$$
premise, a law: $$X \sim N(0, 1)$$
""")

NOT_PROVED = cases(r"""
a result of another case: 1) If $t$ is large, then $P(Y \le t) = 1$. ¶ 2) If $t$ is small, then $$u = P(Y \le t) = 1 + P(Y > t)$$
a bound of another case: Case 1: Let $x > 0$. ¶ Case 2: Here $$u = |x| + 1 = x + 1$$
proper by assumption: $$\int p(y \mid \theta) p(\theta)\,d\theta < \infty$$
one notation for another: $$u = p(x \mid \theta) = \Pr(X = x \mid \theta)$$
a constant that is known: Let $c = 3$. ¶ $$p(\theta \mid y) = 2 \theta^y \theta^a = c \theta^{a + y}$$
a factor that is no constant: $$p(\theta \mid y) = 2 \theta^y \theta^a = c(\theta) \theta^{a + y}$$
finite by assumption: $$\int_0^\infty g(t)\,dt < \infty$$
an infinity of the other sign: $$\int_0^1 -\frac{1}{t}\,dt = \infty$$
a mean of a parameter with a prior: Let $\lambda \sim \mathrm{Gamma}(a, b)$. The information is $$u = E(n/\lambda^2) = n/\lambda^2$$
an entry that a sum hides: $$p(\theta_j \mid y) \propto \theta_j e^{-\sum_{k=1}^K \theta_k} \propto \theta_j$$
an entry that a name hides: Let $w = \sum_{k=1}^K \theta_k$. ¶ $$p(\theta_j \mid y) \propto \theta_j e^{-w} \propto \theta_j$$
a sequence that a name hides: Let $w = \sum_{k=1}^K \theta_k$. ¶ $$p(\theta \mid y) \propto w \prod_{k=1}^K \theta_k \propto \prod_{k=1}^K \theta_k$$
some of the cases: $$u = p(y) = \sum_{k=2}^n p(y \mid H_k) p(H_k)$$
independence from itself: The data are independent. ¶ $$u = p(y \mid \theta) = \prod_{i=1}^n p(y_i \mid \theta)$$
a wrong rule of Jeffreys: Let $X \sim \mathrm{Poisson}(\theta)$. By Jeffreys, ¶ $$\pi(\theta) \propto \sqrt{I(\theta)} \propto \theta^{1/2}$$
a value from another example: Example 1. Let $a = 2$. ¶ Example 2. A die is cast. ¶ $$3a + 1 = 7$$
a law from another exercise: Exercise 1. Let $X \sim \mathrm{Poisson}(2)$. ¶ Exercise 2. A die shows $X$. ¶ $$E(X) = 2$$
a law that an unread one replaced: Let $X \sim N(m, 1)$. ¶ Now let $X \sim \mathrm{Gumbel}(m)$. ¶ $$E(X) = m$$
a formula at one special case: When $a = 1$ we have $t = 0$. In general $$2a = 2(1 - t)/(1 + t)$$
the first of a list of values: Let $y_i = 0, 1$. ¶ $$u = \sum_{i=1}^n y_i + 1 = 2\sum_{i=1}^n y_i + 1$$
a covariance under two laws: Let $X \sim N(0, 1)$ and $Y \sim N(0, 1)$. ¶ $$\mathrm{Var}(X + Y) = \mathrm{Var}(X) + \mathrm{Var}(Y) + 3\mathrm{Cov}(X, Y)$$
a covariance of independent variables: Suppose $X$ and $Y$ are independent. ¶ $$\mathrm{Var}(X + Y) = \mathrm{Var}(X) + \mathrm{Var}(Y) + 3\mathrm{Cov}(X, Y)$$
a covariance that was 0: Let $\mathrm{Cov}(X, Y) = 0$. ¶ $$\mathrm{Var}(X + Y) = \mathrm{Var}(X) + \mathrm{Var}(Y) + 3\mathrm{Cov}(X, Y)$$
two values of a density: Let $T \sim N(0, 1)$. ¶ $$P(T = 1) = 2 P(T = 2)$$
a result that is stated twice: $$E(X^3) = 2m$$ ¶ $$v = E(X^3) = 2m$$
a result that is turned round: $$E(X^3) = 2m$$ ¶ $$2m = E(X^3)$$
""")


@pytest.mark.parametrize("name", NOT_PROVED)
def test_a_link_is_not_proved_from_what_does_not_bear_on_it(name, tmp_path):
    assert verdict(entries_of(tmp_path, NOT_PROVED[name])[-1]) != "proved"


@pytest.mark.parametrize("name", PROVED)
def test_a_link_is_proved_from_its_context(name, tmp_path):
    assert verdict(entries_of(tmp_path, PROVED[name])[-1]) == "proved"


@pytest.mark.parametrize("name", NOT_CLAIMS)
def test_a_definition_or_a_premise_is_no_claim(name, tmp_path):
    assert {verdict(each) for each in entries_of(tmp_path, NOT_CLAIMS[name])} == {name.split(",")[0]}


def test_a_where_clause_serves_the_display_before_it(tmp_path):
    found = entries_of(tmp_path, "$$u^2 - b^2 = a(a + 2b)$$ where $u = a + b$.")
    assert [verdict(each) for each in found] == ["proved", "definition"]


@pytest.mark.parametrize(("between", "is_proved"), [("Moreover,", True), ("Proof. For any $a$,", False)])
def test_a_case_ends_with_its_proof(between, is_proved, tmp_path):
    text = f"Proof. If $a > 0$, all is plain.\n\n{between}\n\n$$u = |a| + a = 2a$$"
    assert (verdict(entries_of(tmp_path, text)[-1]) == "proved") == is_proved


def test_what_follows_the_end_of_a_proof_is_no_part_of_it(tmp_path):
    path = tmp_path / "a.tex"
    path.write_text(r"\begin{proof}Plain.\end{proof} We work for $a > 0$. \section{Next} \[u = |a| + a = 2a\]")
    assert verdict(check(path).entries[-1]) == "proved"


def test_laws_of_two_families_are_not_compared_as_numbers(tmp_path):
    assert verdict(entries_of(tmp_path, r"$$U \sim \mathrm{Unif}(0, 1) = N(0, 1)$$")[-1]) == "unread"


def test_a_limit_from_both_sides_may_be_among_the_premises(tmp_path):
    text = r"Suppose that $\lim_{t \to 0} (t + c) = d$." + "\n\n$$u = (c + d)^2 = c^2 + 2cd + d^2$$"
    assert verdict(entries_of(tmp_path, text)[-1]) == "proved"


def test_each_assumption_names_its_line(tmp_path):
    (link,) = entries_of(tmp_path, "Let $a > 0$.\n\nLet $u = a^2$.\n\n$$\\sqrt{u} + a = 2a$$")
    assert {(str(each.statement), each.span.line) for each in link.given if each.span} == {
        ("a > 0", 1),
        ("u == a**2", 3),
    }


def test_what_is_given_from_outside_is_used(tmp_path):
    text = "$$u^2 - b^2 = a(a + 2b)$$"
    assert [verdict(entries_of(tmp_path, text, given)[0]) for given in ((), ["u = a + b"])] == ["unknown", "proved"]


@pytest.mark.parametrize(
    ("step", "assumed"),
    [
        (r"\int_0^\infty \lambda e^{-2\lambda x} dx = \frac{1}{2}", "lambda > 0"),
        (r"\int_0^x b z^{a-1} e^{-z} dz = b \int_0^x z^{a-1} e^{-z} dz", "0 < x"),
        (r"\int h(x) f(x) dx = \int h(x) \frac{f(x)}{g(x)} g(x) dx", "ForAll(x, g(x) != 0)"),
        (r"\sqrt{x^2} = x", None),
        (r"|\lambda| + \lambda = 2 \lambda", None),
    ],
)
def test_what_authors_take_for_granted_is_assumed_and_shown(step, assumed, tmp_path):
    link = entries_of(tmp_path, f"$$u = {step}$$")[-1]
    assert (verdict(link) == "proved") == (assumed is not None)
    assert assumed is None or assumed in [str(each.statement) for each in link.given]


def test_a_case_that_a_later_paragraph_takes_up_proves_no_formula_by_cases(tmp_path):
    text = "Let $g = I(p < a)$ and $h = I(p < b)$, with $p > a$. So $$1 - g = 1 - g + (1 - h).$$\n\nFor $p < b$ we go on.\n"
    (tmp_path / "a.md").write_text(text, encoding="utf-8")
    assert "proved" not in map(verdict, check(tmp_path / "a.md").entries)


def test_letters_that_were_set_equal_elsewhere_prove_no_bound(tmp_path):
    text = (
        "Assume $s_i = s$ for all $i$, with $s > 0$ and $k > 2$.\n\nNow $2ks^2 > \\sum_{i=1}^k s_i^2$ can be made true."
    )
    assert verdict(entries_of(tmp_path, text)[-1]) != "proved"


def test_a_differential_equation_is_a_premise(tmp_path):
    assert [verdict(each) for each in entries_of(tmp_path, r"The epidemic obeys $$\frac{dS}{dt} = -\beta S I$$")] == [
        "premise"
    ]
