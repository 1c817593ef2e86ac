"""A slip is refuted and mended. A link that its context may explain is not. Each case is about its last line."""

# ruff: noqa: E501

import pytest
from checks import cases, entries_of, verdict

# After each ⇒ stands a side as it may be mended.
SLIPS = cases(r"""
after a list of values: Here $y = 0, \dots, n$. ¶ $$u = (n - y)^2 = n^2 - 2ny - y^2$$ ⇒ n^2 - 2ny + y^2
a sign: $$u = (a - b)^2 = a^2 + 2ab + b^2$$ ⇒ (a +b)^2 ⇒ a^2 - 2ab + b^2
a first link: $$(a + b)(a - b) + c = a^2 + b^2 + c$$ ⇒ a^2 - b^2 + c
a moment under any law: $$\mathrm{Var}(X) = E(X^2) + E(X)^2$$ ⇒ E(X^2) - E(X)^2
inside a moment: The variance is defined as $$\mathrm{Var}(X) = E[(X + E(X))^2]$$ ⇒ E[(X - E(X))^2]
a rate or a scale: Let $X \sim \mathrm{Exp}(b)$. ¶ $$E(X) = \frac{2}{b}$$ ⇒ \frac{1}{b}
a rule of probability: $$P(A \cup B) = P(A) + P(B) + P(A \cap B)$$ ⇒ P(A) + P(B) - P(A \cap B)
a solved row: Suppose that $$3x + b = c$$ ¶ Solving, $$x = (c + b)/3$$ ⇒ (c - b)/3
a name with an unread definition: Let $k = \mathrm{tr}(A^T A)$. ¶ $$u = (k + 1)^2 = k^2 + 2k + 2$$ ⇒ k^2 + 2k + 1
a near miss in another example: Example 1. Let $g(t) = t^2 + 1$. ¶ Example 2. With the same curve, ¶ $$u = g(a + b) - g(a) = 2ab - b^2$$ ⇒ 2ab + b^2
a differential: $$u = \int_0^1 (x + t)^2\,dx = \int_0^1 (x^2 + 2xt + t^2)\,dt$$ ⇒ \int_0^1 (x^2 + 2xt + t^2)\,dx
beside a Bessel function: $$u = \log(\sqrt{2\pi} I_0(k)) = \log(2\pi) + \log I_0(k)$$ ⇒ \log(\sqrt{2\pi}) + \log I_0(k) ⇒ \log({2\pi} I_0(k))
a whole number: $$u = \frac{2}{\frac{1}{4}} = 9$$ ⇒ 8
a lost square, in the prose: For any $X$ we have $\mathrm{Var}(cX + d) = c \mathrm{Var}(X)$. ⇒ c^2 \mathrm{Var}(X)
a long formula in other letters: $$w = \frac{c}{1 - c} \frac{s}{\sqrt{2\pi n}} e^{n d^2/(2 s^2)}$$ ¶ If we let $z = d \sqrt{n}/s$, then $$w = \frac{c}{1 - c} \frac{s}{\sqrt{2\pi n}} e^{-z^2/2}$$ ⇒ \frac{c}{1 - c} \frac{s}{\sqrt{2\pi n}} e^{z^2/2}
a quantile with its digits swapped: $$m = 1.96 s/\sqrt{4n} = 1.69 s/(2\sqrt{n})$$ ⇒ 1.96 s/(2\sqrt{n})
a number with its unit: The wait in hours is $$u = 3/4 + 1/2 = 1.52$$ ⇒ 1.25
a decimal: $$\sqrt{2} \approx 1.424$$ ⇒ 1.414
""")

NO_ALARMS = cases(r"""
minutes for hours: The spread is $$s = \sigma/\sqrt{n}$$ ¶ For $\sigma = 2$ hours and $n = 50$ we get $s = 17.0$ minutes.
months for years: The wait in months is $$u = 1/0.4 = 30$$
thousands: In thousands of euros, $$u = 250 \times 50 = 12.5$$
a rate: The risk is $$r = a/n$$ ¶ For $a = 7$ and $n = 310$ we get $r = 22.6$ cases per thousand.
two for a quantile: The bound is $$U = \bar x + z s/\sqrt n \label{u}$$ ¶ With $z = 1.96$, \eqref{u} becomes $$U = \bar x + 2s/\sqrt n$$
a rule of thumb: $$n = 2(1.96 + 0.84)^2/d^2 = 16/d^2$$
two for a quantile among numbers: $$u = 10 + 1.96 \times 3 = 10 + 2 \times 3$$
a reason about both sides: $$u = c + (1 - a) b (p - d)/(1 - d - a) = c + b (p - d)/(1 - d - a)$$ since $a = 0$ in this case.
a reason after the display: $$u = c + (1 - a) b (p - d) = c + b (p - d)$$ since $a = 0$ in this case.
a scale beside a rate: The rate is unknown. Let $Y \mid \theta \sim \mathrm{Exp}(\theta)$ and $\theta \sim \mathrm{Gamma}(a, b)$. ¶ $$p(\theta \mid y) \propto p(\theta) p(y \mid \theta) \propto (\theta^{a-1} e^{-b^{-1} \theta}) (\theta e^{-\theta y}) = \theta^a e^{-(b^{-1} + y) \theta}$$
a normaliser that changes: $$p(t \mid y) = \frac{1}{Z} 2 t^3 (1 - t)^2 e^{-t} = \frac{1}{Z} t^3 (1 - t)^2 e^{-t}$$
a moment with a value: Let $\sigma_Y^2 = \mathrm{Var}(W) = 1$ and $e_1 = \sigma_Y U$. ¶ $$\mathrm{Var}(e_1) = \sigma_Y^2 \mathrm{Var}(U)$$
a moment of the posterior: Let $\theta \sim \mathrm{Beta}(2, 3)$. ¶ $$\theta \mid y \sim \mathrm{Beta}(7, 9)$$ ¶ So $$E(\theta) = 7/16$$
an observed value: We observe $Y = 0$. Then ¶ $$u = \frac{1}{2 + n} + \frac{n}{2 + n} \frac{y}{n} = \frac{1}{2 + n}$$
a variable in a subscript: $$p(c \mid y) \propto p(y \mid z, c) p(c) \propto g_{c,\infty}(z) p(c)$$
an indicator as a name: $$u = g(t) = I_A \cdot \frac{1}{t(1 - t)} = t^{-1} (1 - t)^{-1}$$
per cent on both sides: It is $100 \cdot 3/20 = 15$\%.
a value of a defined name: Let $p = 2(1 - \Phi(|z|))$. ¶ The trial (with $p = 0.0002$) was large.
a branch in words: Take the lower branch of Lambert's function. ¶ $$W(-0.1) \approx -3.58$$
a name in a special case: Let $u = y/n$ and $v = w m + (1 - w) u$. ¶ Nothing is shrunk: $t = y/n = v = u$.
an observed total: Let $x_i \in \{0, 1\}$. ¶ Suppose that just one is ill, i.e., $\sum_{i=1}^n x_i = 1$.
a flat prior: $$p(\theta \mid x) \propto p(x \mid \theta) p(\theta) \propto p(x \mid \theta)$$
a change of variables: Let $\eta \sim U(0, 1)$. Then ¶ $$p(\theta) \propto p(\eta) \cdot |g'(\eta)|^{-1}$$
a variance by an undefined macro: $$\V(\frac{1}{N} \sum X_i) = \frac{1}{N^2} \V(\sum X_i)$$
an equation to solve: $$x^2 + 1 = 2x$$
an equation set to zero: Let $f(x) = (x - a) e^{-x}$. ¶ $$f'(x) = 0 = (1 - x + a) e^{-x}$$
a system of equations: $$x + y = 1$$ ¶ $$x - y = 1$$
a condition that was not read: $$F(y) = 0 \quad \text{if} \quad y < \min(\mathcal{Y})$$ ¶ So $$F(y) = 1 \quad \text{if} \quad y > \max(\mathcal{Y})$$
two values of an outcome: These are the odds that $y_i = 1$. ¶ Then the odds of $y_i = 0$ are their inverse.
another estimator: $$v = \frac{1}{n} \sum_{i=1}^n (x_i - m)^2$$ ¶ The unbiased one is then $$v = \frac{1}{n - 1} \sum_{i=1}^n (x_i - m)^2$$
the other tail: $$p = 1 - \Phi(z \sqrt{n} + d)$$ ¶ Similarly we get $$p = 1 - \Phi(z \sqrt{n} - d)$$
another section: # One ¶ $$M(t) = q + p e^{t} + c$$ ¶ # Two ¶ So $$M(t) = (q + p e^{t} + c)^2$$
a definition that comes later: $$u = \int_0^1 f(x)\,dx = \int_0^1 e^{cx}\,dx$$ Later take $f(x) = c \sin x$.
a value under a hypothesis: $$z = \frac{(m - \mu)\sqrt{n}}{s} = \frac{\sqrt{n} m - \sqrt{n} \mu_0}{s}$$
a constraint that was not read: The weights are balanced. ¶ $$u = \frac{1}{n} \sum_{i=1}^n w_i g_i = 0$$
a sign that is not stated: $$u = \sqrt{a^2 b^2} = ab$$
a scale: Let $X \sim \mathrm{Gamma}(a, b)$. ¶ $$E(X) = ab$$
a standard deviation: Let $X \sim N(m, s)$. ¶ $$\mathrm{Var}(X) = s^2$$
independence: $$\mathrm{Var}(X + Y) = \mathrm{Var}(X) + \mathrm{Var}(Y)$$
a factorising density: $$p(x, y) = p(x) p(y)$$
a moment as a function: $$v = \mathrm{Var}(p) = p - p^2$$
a variance with divisor n: $$u = \frac{1}{n} \sum_{i=1}^n (x_i - \bar{x})^2 = s_x^2$$
a loose slash: $$u = \frac{c p}{d q} = c \cdot p / d \cdot q$$
an unread part: $$u = 2 (\mathrm{tr}(A^T A) + 1) = 2 \mathrm{tr}(A^T A) + 1$$
a prior given as a density: $$y \sim \mathrm{Bin}(n, p)$$ ¶ $$\mathrm{p}(p) = \mathrm{Beta}(p; a, b)$$ ¶ Then $$\mathrm{p}(p \mid y) = \mathrm{Beta}(p; a + y, b + n - y)$$
a ratio that is defined by an equation: The ratio $$r = \frac{a}{b} = \frac{a + b}{a}$$
a moment whose law was not read: $$E(T^2) = 2/b^2$$ ¶ So $$\mathrm{Var}(T) = 1/b^2$$
a law that is stated later: Let $X \sim N(0, 1)$. ¶ So $$P(Y = X) = 1/2$$ It follows that $Y \sim N(0, 1)$.
a derivative set to zero: $$f'(q) = 2p - 2q$$ ¶ Solving, $$0 = 2p - 2q$$
a factor dropped at zero: $$0 = 2 (p - q) r + 2 s t = (p - q) r + s t$$
a new name for an entry: $$u = \sum_{k=1}^n a_k b_k c_k d_k = \sum_{k=1}^n a_k c_k d_k t_k$$
events beside densities: $$P(A \mid X = x) = \frac{P(A, X = x)}{P(X = x)}$$
an event that is independent of itself: $$P(A \cap A) = P(A) P(A)$$
a name that is kept fixed: Let $w = c m^2$. ¶ $$u = \frac{\partial}{\partial m} (w - m)^2 = -2 (w - m)$$
two laws of dependent variables: Let $X \sim N(0, 1)$ and $Y \sim N(0, 1)$, not independent. ¶ So $$P(X + Y = 0) = 1/2$$
bounds of two cases: $$G(x) = \begin{cases} 0 & x < a \\ 1 & x \ge a \end{cases}$$ ¶ If $x < a$, it is 0. If $x > b$, then $$u = G(b) + c - c = 1 + 0$$
a model under a hypothesis: $$y = m + a + \varepsilon$$ ¶ $$F = \frac{n (t - a)^2}{(y - t)^2} \overset{H_0}{=} \frac{n t^2}{(y - t)^2}$$
a mean of another size: $$\bar{x} = \frac{1}{n} \sum_{i=1}^n x_i$$ ¶ $$u = \sum_{i=1}^N (x_i - \bar{x})^2 = \sum_{i=1}^N x_i^2 - N \bar{x}^2$$
a total and its parts: $$v = \frac{N_1}{N} - \frac{N_1^2}{N^2} + 0 N_0 = \frac{N_1}{N} \frac{N_0}{N}$$
a process: $$v = \mathrm{Cov}(N(s), N(s)) + \mathrm{Cov}(N(s), N(t) - N(s)) = \mathrm{Var}(N(s))$$
an indicator: Let $E(Y) = a/b$. ¶ $$v = E(Y^2) - E(Y)^2 = \frac{a}{b} - \frac{a^2}{b^2}$$
rounded inputs: $$0.33 \times 3.1 \approx 1.03$$
a worked value that is worked out anew: $$w = 3/(3 + 4)$$ ¶ Next year, $$v = w = 5/(5 + 4)$$
a worked value from another section: # One ¶ $$w = 3/(3 + 4)$$ ¶ # Two ¶ $$v = 7 w + 1 = 6$$
a definition from another example: Example 1. Let $g(t) = t^2 + 1$. ¶ Example 2. The curve is a cubic. ¶ $$u = g(a + 1) - g(a) = 3a^2 + 3a + 1$$
a law from another exercise: Exercise 1. Let $X \sim \mathrm{Poisson}(3)$. ¶ Exercise 2. Roll a die. ¶ So $$E(X) = 7/2$$
two families: $$U \sim \mathrm{Unif}(0, 1) = \mathrm{beta}(1, 1)$$
a variance as a function, at numbers: $$v = \mathrm{Var}(0) = \mathrm{Var}(1) = 0$$
antiderivatives: $$G = \int x e^{-x^2}\,dx + x^2 e^{-x^2} = x^2 e^{-x^2} + \frac{x^2}{2} e^{-x^2} + \int x^3 e^{-x^2}\,dx$$
a sum over a set: Let $X \sim \mathrm{Bern}(p)$. ¶ $$E(X) = \sum_{x \in \mathcal{X}} x P(X = x)$$
a condition in a subscript: $$u = \int_0^1 2t J_{t < 1/2}\,dt = \frac{J_{t < 1/2}}{4}$$
one case of a function: $$F(x) = \int_0^x g(z)\,dz$$ ¶ $$F(x) = \int_0^x 0\,dz, \quad \text{if} \quad x < a$$ ¶ $$u = F(b) + \int_b^x 0\,dz = 1 + 0$$
an earlier case: $$F(x) = \begin{cases} 0 & x < a \\ 1 & x \ge a \end{cases}$$ ¶ $$h(x) = 0, \text{ if } x < a$$ ¶ $$u = F(b) + x - x = 1 + 0, \text{ if } x > b$$
effects that sum to zero: $$\sum_{k=1}^{12} a_k = 0$$
a limit whose sign is left out: $$\lim_{m \to \infty} v(m) = \frac{2/(m + 1)}{m + 4} = 0$$
a negative constant: For $0 < t < 1$, $$u(t) \propto \frac{t^2}{\log t} (-\log t)^3 \propto t^2 (-\log t)^2$$
a number over a product: Let $c = -1/2s^2$. ¶ $$u = -c^{-1} = 2s^2$$
a labelled prior of a variance: This gives $\pi_R(\sigma^2) \propto 1/\sigma^2$.
moments of an earlier law: Let $X \sim \mathrm{Bin}(n, p)$. Then $E(X) = np$ and $\mathrm{Var}(X) = np(1 - p)$. ¶ Let $X \sim \mathrm{Geom}(p)$. Then $E(X) = 1/p$. ¶ So $$\mathrm{Var}(X) = \frac{1 - p}{p^2}$$
data that have a word for a name: Here $p(\text{HT} \mid \theta) = \theta(1 - \theta)$. ¶ $$p(\theta \mid \text{HT}) \propto \theta^3 (1 - \theta)$$ ¶ So $$\theta \mid \text{HT} \sim \mathrm{Beta}(4, 2)$$
a value from the prose: Let $X \sim \mathrm{Beta}(a, b)$ and $m = E(X)$. ¶ For a mean of a half, $$v = \frac{m(1 - m)}{a + b + 1} = \frac{0.25}{a + b + 1}$$
after an approximation: $$z^2 = \log(1 + n t)/n \approx \log(n t)/n$$ ¶ Multiplying by $n$ leads to $$n z^2 + c t^2 = \log(n) + \log(t) + c t^2$$
rows that start with words: $$\begin{aligned} \text{the mean} &= \frac{a}{b} \\ \text{the spread} &= \sqrt{\frac{a}{b^2}} \end{aligned}$$
rounded numbers on both sides: $$u = 3 \times (1/52.41) = 1/17.47 = 2/34.95$$
a prior from another example: Example 1. Let $\pi(\theta) = 3\theta^2$. ¶ Example 2. As above, with $a = 1$ and $b = 1$ for a flat one, ¶ $$\pi(\theta) \propto \theta^{a - 1} (1 - \theta)^{b - 1}$$
a least value: If $p(s \mid y) > p(t \mid y)$, move. For $0 < s < 1$ and $0 < t < 1$, ¶ $$u = \min(1, p(s \mid y)/p(t \mid y)) = \min\left(1, \frac{s^4 (1 - s)^{21}}{t^4 (1 - t)^{21}}\right)$$
the constants of another problem: So $C = 2$ and $D = 5$. ¶ For the next recursion we get $$u_1 = C(-1)^1 + D 4^1 = -C + 4D = 7$$
balance equations: We find $w_1 = w_2/3$. ¶ For another chain we have $$w_1 = \tfrac12 w_1 + \tfrac14 w_2$$
a general solution: So $$u_n = C 2^n + D 5^n$$ ¶ With the particular solution, we get $$u_n = 1 + C 2^n + D 5^n$$
a root that is set to zero: $$m s^2 - (m + r) s + r = (s - 1)(m s - r) = 0$$
a complement that is not stated: $$u = p(1 + a) + q(1 + b) = 1 + pa + qb$$
a parameter with a value in words: Let $T \sim \mathrm{Exp}(r)$. The rate is three. ¶ $$u = 5 E(T) = 5 \times \tfrac13$$
an observed frequency: $$u = \frac{1}{S} \sum_{s=1}^S I(k = 1) = 0.6$$
a side that starts in the text: The error is sd/$\sqrt{30} \approx 0.21$.
a rounded margin: $$u = 0.25 \pm 1.96 \cdot 0.0037 = 0.25 \pm 0.00725$$
one formula as a function of each letter: $$f(y; m) = e^{-(y - m)^2/s^2}/s$$ ¶ So $$f(y; s) = e^{-(y - m)^2/s^2}/s$$
a dropped constant: $$p(\theta) \propto 2 \theta^2 \theta = \theta^3$$
""")


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_is_refuted_and_mended(name, tmp_path):
    text, *repairs = SLIPS[name].split(" ⇒ ")
    link = entries_of(tmp_path, text)[-1]
    assert verdict(link) == "refuted"
    assert link.repair.latex.replace(" ", "") in [each.replace(" ", "") for each in repairs]


@pytest.mark.parametrize("name", NO_ALARMS)
def test_what_the_context_may_explain_is_not_refuted(name, tmp_path):
    found = [verdict(each) for each in entries_of(tmp_path, NO_ALARMS[name])]
    assert found
    assert "refuted" not in found


def test_a_slip_that_breaks_two_links_is_one_finding(tmp_path):
    found = entries_of(tmp_path, "$$u = (a + b)(a - b) = a^2 + ab - ab + b^2 = a^2 - b^2$$")
    assert [verdict(each) for each in found] == ["definition", "refuted", "unknown"]


def test_a_covariance_that_is_kept_is_not_assumed_to_vanish(tmp_path):
    display = r"$$\mathrm{Var}(X + Y) = \mathrm{Var}(X) + \mathrm{Var}(Y) - 2 \mathrm{Cov}(X, Y)$$"
    (link,) = entries_of(tmp_path, f"Some variables are independent.\n\n{display}")
    assert verdict(link) == "refuted"


def test_the_entries_of_a_variable_are_not_constants(tmp_path):
    (link,) = entries_of(tmp_path, r"$$u(p) \propto \prod_{j=1}^k p_j^{a} \propto \prod_{j=1}^k p_j^{a + 1}$$")[1:]
    assert verdict(link) != "proved"


def test_a_density_is_integrated_up_to_a_point_of_its_support(tmp_path):
    display = r"$$u = \int_0^x \mathrm{Beta}(z; a, b)\,dz = \int_0^x \frac{z^{a-1} (1 - z)^{b-1}}{B(a, b)}\,dz$$"
    link = entries_of(tmp_path, display)[-1]
    assert verdict(link) == "proved"
    assert "x < 1" in [str(each.statement) for each in link.given]


def test_a_stated_end_beyond_the_support_is_not_moved_into_it(tmp_path):
    text = r"For $x > 1$, $$u = \int_0^x \mathrm{Beta}(z; 2, 2)\,dz = 3x^2 - 2x^3$$"
    assert verdict(entries_of(tmp_path, text)[-1]) != "proved"


@pytest.mark.parametrize(("one", "other"), [(r"i\cdot", r"\cdot i"), ("i1", "1i")])
def test_rows_and_columns_are_different_sequences(one, other, tmp_path):
    display = rf"$$u = \sum_{{i=1}}^n y_{{{one}}} = \sum_{{i=1}}^n y_{{{other}}}$$"
    assert verdict(entries_of(tmp_path, display)[-1]) == "unknown"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"Let $X \sim N(m, s^2)$. So $$u = E\left(\frac{X - m}{s}\right)^2 = 1$$", "proved"),
        (r"$$\mathrm{Var}(aX + Y) = E[(aX + Y - E(aX + Y))^2]$$", "proved"),
        (r"$$u = (a + b)^2 \displaybreak[0] \\ = a^2 + 2ab + b^2$$", "proved"),
        (r"$$u = \int_0^1 dx/(1 + x) = 1/(1 + x)$$", "unread"),
    ],
)
def test_a_formula_has_its_authors_meaning(text, expected, tmp_path):
    assert verdict(entries_of(tmp_path, text)[-1]) == expected


def test_no_repair_works_by_making_a_term_vanish(tmp_path):
    link = entries_of(tmp_path, r"$$u = \frac{7}{\frac{1}{30} + \frac{1}{4}} = \frac{7}{\frac{1}{4}}$$")[-1]
    assert verdict(link) == "refuted"
    assert link.repair is None or "{0}" not in link.repair.latex


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        (r"2(1.96 + 0.84)^2/0.5^2 \approx 62", "unknown"),
        (r"2(1.96 + 0.84)^2/0.5^2 \approx 63", "proved"),
        (r"12.5 \times 3.25 = 40.5", "unknown"),
        (r"0.247/0.0131 = 18.8", "proved"),
    ],
)
def test_an_input_that_looks_exact_is_not_moved_to_prove_a_result(link, expected, tmp_path):
    assert [verdict(each) for each in entries_of(tmp_path, f"Hence $${link}$$")] == [expected]


@pytest.mark.parametrize(("sign", "expected"), [("-", "proved"), ("+", "refuted")])
def test_a_reason_after_a_display_holds_in_it(sign, expected, tmp_path):
    text = f"$$u = (1 - a)(b - c)^2 = b^2 {sign} 2bc + c^2$$ since $a = 0$."
    assert verdict(entries_of(tmp_path, text)[1]) == expected
