"""Results that a sentence works out from numbered equations. Each case is about its last link."""

# ruff: noqa: E501

import pytest
from checks import cases, check, entries_of, verdict, version_of

# «What is right¦a slip»
WORKED_OUT = cases(r"""
a value that explains a new case: Let $$B = \sqrt{1+r}\exp\{-(y-a)^2/2 + (y-m)^2/(2(1+r))\} \label{bf}$$ ¶ ## Local priors ¶ A local prior is obtained by setting $m = a$ in \eqref{bf}, which leads to the Bayes factor $$B = \sqrt{1+r}\exp\left\{«-¦»\frac{(y-a)^2 r}{2(1+r)}\right\}$$
a value that is put in: Let $$B = \sqrt{1+ng}\exp\{-z^2ng/(2(1+ng))\} \label{bf}$$ ¶ ## Unit information ¶ Substituting $g = 1$ into \eqref{bf} gives $$B = \sqrt{1+n}\exp\left\{-\frac{z^2 n}{«2¦»(1+n)}\right\}$$
one equation in another: Let $$B = \sqrt{1+r}\exp\{-z^2r/(2(1+r))\} \label{bf}$$ ¶ The best is $$r = z^2 - 1 \label{r}$$ ¶ ## Bound ¶ Plugging \eqref{r} into \eqref{bf}, we obtain $$B = \sqrt{z^2}\exp\{«(1-z^2)/2¦1-z^2»\}$$
an equation that is solved: We need $$\frac{\delta\sqrt n}{\sigma} = a + b \label{p}$$ ¶ The cost is $$C = c n + d.$$ ¶ ## Size ¶ Solving \eqref{p} for $n$ gives $$n = \frac{\sigma^2(a+b)^«2¦3»}{\delta^2}$$
a definition that is solved: Let $$w = \frac{n\tau^2}{n\tau^2+\sigma^2} \label{p}$$ ¶ The cost is $$C = c n + d.$$ ¶ Solving \eqref{p} for $n$ gives $$n = \frac{w\sigma^2}{(1«-¦+»w)\tau^2}$$
a rearrangement: Let $$\frac{q}{1-q} = B\frac{p}{1-p} \label{o}$$ ¶ The cost is $$C = c n + d.$$ ¶ Rearranging \eqref{o}, $$q = \frac{Bp}{1«-¦+»p+Bp}$$
a new parameter: Let $$B = \sqrt{1+n\tau^2/\sigma^2}\exp\{-z^2 n\tau^2/(2(\sigma^2+n\tau^2))\} \label{bf}$$ ¶ ## Scale ¶ With $r = n\tau^2/\sigma^2$, \eqref{bf} becomes $$B = \sqrt{1+r}\exp\left\{-\frac{z^2r}{2(1«+¦-»r)}\right\}$$
a logarithm: Let $$B = \sqrt{1+r}\exp\{-z^2r/(2(1+r))\} \label{bf}$$ ¶ ## Appendix ¶ Taking logarithms in \eqref{bf}, $$\log B = \frac12\log(1+r) «-¦+» \frac{z^2r}{2(1+r)}$$
a derivative of an earlier version: Let $$B = \sqrt{1+r}\exp\{-z^2r/(2(1+r))\} \label{bf}$$ ¶ ## Other ¶ Here $$B = 1/(1+r).$$ ¶ ## Appendix ¶ Differentiating \eqref{bf}, $$\frac{\partial \log B}{\partial r} = \frac1{2(1+r)} - \frac{z^2}{«2¦»(1+r)^2}$$
a number: Let $$B = \sqrt{1+n}\exp\{-z^2n/(2(1+n))\} \label{bf}$$ ¶ ## Example ¶ For $n = 99$ and $z = 2$, \eqref{bf} gives $B \approx «1.38¦1.83»$.
another form: Let $$m = \frac{a/v + y/s}{1/v+1/s} \label{m}$$ ¶ ## Shrinkage ¶ Equation \eqref{m} can be written as $$m = y + \frac{s}{s+v}(«a-y¦y-a»)$$
a special case: Let $$m = \frac{a/v + y/s}{1/v+1/s} \label{m}$$ ¶ ## Shrinkage ¶ When $a = 0$, \eqref{m} reduces to $$m = \frac{«v¦s»y}{s+v}$$
a formula that is set to a level: Let $$B = \sqrt{1+r}\exp\{-z^2r/(2(1+r))\} \label{bf}$$ ¶ ## Threshold ¶ Setting \eqref{bf} equal to $k$ and solving for $z^2$ gives $$z^2 = \frac{1+r}{r}\left(\log(1+r) «-¦+» 2\log k\right)$$
a score that is set to zero: We have $$\frac{\partial\ell}{\partial\theta} = \frac{y}{\theta} - \frac{n-y}{1-\theta} + \frac{a}{\theta} \label{s}$$ ¶ The cost is $$C = c\theta + d.$$ ¶ Setting \eqref{s} to zero gives $$\hat\theta = \frac{y+a}{n«+¦-»a}$$
one of two roots: Let $$x^2 + 2ax = b \label{n}$$ ¶ Solving \eqref{n} for $x$ gives $$x = -a - \sqrt{a^2«+¦-»b}$$
a wordy solution: Let $$k = \frac{n(1+(m-1)r)}{m} \label{k}$$ ¶ ## Fixed ¶ If enough clusters are at hand, we can solve \eqref{k} for their size, obtaining $$m = \frac{n(1-r)}{k «-¦+» nr}$$
a level that the sentence names: Let $$B = (1+g)^{-p/2} \label{b}$$ ¶ With $K > 1$, the support \eqref{b} reaches $1/K$ when $$g = K^{«2/p¦p/2»} - 1$$
a level in words: Let $$B = \sqrt{2}\,e^{-z^2/4} \label{b}$$ ¶ Setting \eqref{b} equal to one, the two parties draw at $$z = \pm\sqrt{«2¦3»\log 2}$$
a minimum of what is cited: Let $$B = \sqrt{1+r}\exp\{-z^2r/(2(1+r))\} \label{bf}$$ ¶ ## Bound ¶ Provided that $|z| > 1$, the right-hand side of \eqref{bf} is smallest at $$\hat r = z^2 «-¦+» 1$$
a minimum of what the sentence before cites: Let $$R(c) = 2vc^2 + (cv-1)^2 \label{r}$$ ¶ ## Best ¶ The second term of \eqref{r} is the bias. The minimum, however, is attained at $$c^* = \frac{1}{v «+¦-» 2}$$
a ratio of two equations: Let $$n = 2(1-r^2)a \label{a}$$ ¶ For changes, $$n = 4(1-r)a \label{b}$$ ¶ The ratio of \eqref{a} to \eqref{b} is $$E = \frac{1«+¦-»r}{2}$$
a difference of two equations: Let $$u = (1-B)s \label{a}$$ ¶ Also $$r = s(1 - (p-2)B/p) \label{b}$$ ¶ Subtracting \eqref{a} from \eqref{b} shows that the cost is $$D = \frac{«2¦3»Bs}{p}$$
a wordy special case: Let $$B = \frac{b^a e^t}{(b+t)^{a+y}} \label{b}$$ ¶ ## Default ¶ With a unit exponential prior, $a = b = 1$, expression \eqref{b} simplifies to $$B = \frac{e^t}{(1+t)^{y«+1¦»}}$$
a side of a display that is set to a level: Let $$B = \sqrt{1+r}\exp\{-z^2r/(2(1+r))\} \label{bf}$$ ¶ Setting the right-hand side of \eqref{bf} equal to $k$ gives $$z^2 = \frac{1+r}{r}\left(\log(1+r) «-¦+» 2\log k\right)$$
a reference between dollar signs: Let $$t = \frac{ru}{1+ru} \label{t}$$ ¶ An idle drug has $t = r/(1+r)$. ¶ With $r = c/(1-c)$, $\eqref{t}$ becomes $$t = \frac{cu}{1-c«+¦-»cu}$$
a bound that a display shows: Let $0 < r < 1$, $m > 0$ and $$K = \frac{n(1+(m-1)r)}{m} \label{k}$$ ¶ Large clusters help little. Indeed \eqref{k} shows that, whatever their size, $$K «>¦<» nr$$
a second number from one formula: The excess is $$R = \frac{(1+k)^2}{4k}.$$ For $k = 2$ the price is modest, $R = 1.125$, but for $k = 3$ it is already $R = «1.33¦1.50»$.
a whole number: Let $$T = -\log(1-g)/l - b \label{t}$$ ¶ For $l = 0.001$ and $g = 0.95$, the choice $b = 1000$ calls for $T = «1996¦2896»$ hours.
""")
NOT_PROVED = cases(r"""
a number that is repeated for other inputs: The design effect is $$D = 1+(m-1)\rho \label{d}$$ ¶ With $m = 20$ and $\rho = 0.05$ we get $D = 1.95$. With clusters of fifty we get $D = 1.95$.
lists of inputs and numbers: The design effect is $$D = 1+(m-1)\rho \label{d}$$ ¶ For $m = 20$, and $\rho = 0.01$ and $\rho = 0.05$, we get $D = 1.95$ and $D = 1.95$, respectively.
a root against a stated bound: We need $$x^2 - 2ax = b \label{f}$$ with $a>0$, $b>0$ and $x>0$. ¶ Solving \eqref{f} for $x$ gives $$x = a - \sqrt{a^2+b}$$
a negative standard deviation: The variance is $$V = \sigma^2/n \label{v}$$ ¶ Solving \eqref{v} for $\sigma$ gives $$\sigma = -\sqrt{nV}$$
the other root: We need $$x^2 - 2ax = b \label{f}$$ with $a>0$, $b>0$. ¶ The upper limit follows from \eqref{f} as $$x = a - \sqrt{a^2+b}$$
a root for a stationary point: Let $$L = a n - b/n \label{c}$$ ¶ Setting the derivative of \eqref{c} to zero gives $$n = \sqrt{b/a}$$
a root of the formula for one of its derivative: The cost is $$C = a n + b/n \label{c}$$ ¶ Differentiating \eqref{c} with respect to $n$ and equating to zero, we get $$a = -b/n^2$$
half a level: The standard error is $$s = \sigma/\sqrt{n} \label{se}$$ ¶ Setting twice \eqref{se} equal to $d$ and solving for $n$ gives $$n = \sigma^2/d^2$$
the number of a display for another: The bound is $$B = -e p\log p \label{b}$$ ¶ At $p = 0.05$, the posterior probability based on \eqref{b} is $0.407$.
a ratio for its root: Let $$V = \sigma^2/n \label{v}$$ and $$W = \tau^2/n \label{w}$$ ¶ The square root of the ratio of \eqref{v} to \eqref{w} is $$R = \sigma^2/\tau^2$$
a number that is repeated in another section: The design effect is $$D = 1+(m-1)\rho \label{d}$$ ¶ With $m = 20$ and $\rho = 0.05$ we get $D = 1.95$. ¶ ## Second trial ¶ The second trial has clusters of fifty and a correlation of a tenth, so $D = 1.95$.
a maximum beside a minimum: Let $$f = x^3 - 3a^2x \label{f}$$ with $a > 0$. ¶ Equation \eqref{f} has its minimum at $$x = \pm a$$
""")
NOT_REFUTED = cases(r"""
an input that the sentence before doubles: The design effect is $$D = 1+(m-1)\rho \label{d}$$ ¶ With $m = 20$ and $\rho = 0.05$ we get $D = 1.95$. Now double the cluster size. With $\rho = 0.05$ we get $D = 2.95$.
a condition in the sentence before: The weights sum to one. Hence $$ax+by = \frac{ax+by}{a+b} = \frac{a}{1}x + by$$
a quantity that is based on a display: The bound is $$B = -e p\log p \label{b}$$ ¶ At $p = 0.05$, the posterior probability based on \eqref{b} is $0.289$.
the p-value of a display: Let $$T = \sqrt n\bar x/s \label{t}$$ ¶ With $n = 25$, $\bar x = 0.9$ and $s = 2$, the p-value of \eqref{t} is $0.034$.
the square of a display: The standard error is $$s = \sigma/\sqrt{n} \label{se}$$ ¶ For $\sigma = 3$ and $n = 20$, squaring \eqref{se} gives $0.45$.
one minus a display: The bound is $$B = -e p\log p \label{b}$$ ¶ For $p = 0.05$, one minus \eqref{b} is $0.59$.
a number for another quantity: With $n = 20$ and $\sigma = 3$ the standard error is $$s = \sigma/\sqrt n$$ which gives $1.31$ for the margin of error.
a number by another method: The Bayes factor is $$B = \sqrt{1+n}\exp\{-z^2n/(2(1+n))\} \label{bf}$$ ¶ For $n = 99$ and $z = 2$, the BIC gives $B = 1.35$.
a number that is then raised: The sample size is $$n = \frac{2\sigma^2(a+b)^2}{\delta^2} \label{n}$$ ¶ For $\sigma = 1$, $a = 1.96$, $b = 0.84$ and $\delta = 0.5$, we get $n = 62.7$, so we recruit $n = 75$.
a number for both arms: The sample size is $$n = \frac{2\sigma^2(a+b)^2}{\delta^2} \label{n}$$ ¶ For $\sigma = 1$, $a = 1.96$, $b = 0.84$ and $\delta = 0.5$, we get $n = 126$ in both arms together.
a method after the number: The familywise error rate is $$F = 1-(1-\alpha)^k \label{f}$$ ¶ With $\alpha = 0.05$ and $k = 10$, we get $F = 0.50$ from the Bonferroni bound.
an input with no letter: The design effect is $$D = 1+(m-1)\rho \label{d}$$ ¶ With $m = 20$ and $\rho = 0.05$ we get $D = 1.95$, whereas a correlation of $0.1$ gives $D = 2.90$.
an input in words: The design effect is $$D = 1+(m-1)\rho \label{d}$$ ¶ With $m = 20$ and $\rho = 0.05$ we get $D = 1.95$. With $\rho = 0.05$ and clusters of fifty we get $D = 3.45$.
an inequality that marks a case: The inequality $(a+b)^2 \le 4ab$ holds if and only if the groups are balanced.
an inequality that is called wrong: The inequality $1 - x \ge e^{-x}$ is wrong.
an inequality for other signs: For negative weights the inequality $v(x^2+1) \le 2vx$ holds.
a letter that stands for another: The familywise error rate is $$F = 1-(1-\alpha)^k \label{f}$$ ¶ The Bonferroni level is $$\alpha' = \alpha/k \label{e}$$ ¶ Substituting \eqref{e} into \eqref{f} gives $$F = 1-(1-\alpha/k)^k$$
a letter that is new to the display: The variance is $$V = \sigma^2/n \label{v}$$ ¶ Substituting $m = 2n$ into \eqref{v} gives $$V = \frac{\sigma^2}{2n}$$
a constant that is ignored: Let $$L = \binom{n}{y}\theta^y(1-\theta)^{n-y} \label{l}$$ ¶ Taking logarithms in \eqref{l}, $$\log L = y\log\theta+(n-y)\log(1-\theta)$$ ignoring the constant.
an unbiased form: Let $$V = \frac{S}{n} \label{v}$$ ¶ The unbiased form of \eqref{v} is $$V = \frac{S}{n-1}$$
a total: The sample size is $$n = \frac{2\sigma^2(a+b)^2}{\delta^2} \label{n}$$ ¶ With $d = \delta/\sigma$, the total sample size from \eqref{n} is $$n = \frac{4(a+b)^2}{d^2}$$
a letter with a new meaning: The sample size is $$n = \frac{2\sigma^2(a+b)^2}{\delta^2} \label{n}$$ ¶ With $d = \delta/\sigma$, \eqref{n} becomes $$n = \frac{4(a+b)^2}{d^2}$$ where $n$ is now the total over both arms.
two groups in the sentence before: The variance is $$V = \sigma^2/n \label{v}$$ ¶ We now turn to the difference between two groups of equal size. Setting $\sigma = 1$, \eqref{v} becomes $$V = \frac{2}{n}$$
another way to sample: The variance is $$V = \sigma^2/n \label{v}$$ ¶ Under cluster sampling, with $n = km$, \eqref{v} becomes $$V = \frac{\sigma^2}{km}(1+(m-1)\rho)$$
a reciprocal: The Bayes factor is $$B = \sqrt{1+r}\exp\{-z^2r/(2(1+r))\} \label{bf}$$ ¶ Inverting \eqref{bf} gives the Bayes factor against the null, $$B = \frac{1}{\sqrt{1+r}}\exp\{z^2r/(2(1+r))\}$$
the same form: Let $$U = \bar x + z\sigma/\sqrt n \label{v}$$ ¶ The lower limit has the same form as \eqref{v}, $$U = \bar x - z\sigma/\sqrt n$$
a derivative in another letter: The cost is $$C = a n + b/n \label{c}$$ ¶ Differentiating \eqref{c} with respect to $n$ and equating to zero, we get $$a = b/n^2$$
a margin that is no level: The standard error is $$s = \sigma/\sqrt{n} \label{se}$$ ¶ For a margin of error $d$, \eqref{se} gives $$n = 4\sigma^2/d^2$$
twice a display: The standard error is $$s = \sigma/\sqrt{n} \label{se}$$ ¶ Setting twice \eqref{se} equal to $d$ and solving for $n$ gives $$n = 4\sigma^2/d^2$$
a restricted maximum: The log likelihood is $$\ell = -\frac n2\log v - \frac{S}{2v} \label{l}$$ ¶ The restricted maximum likelihood estimate under \eqref{l} is $$\hat v = \frac{S}{n-1}$$
a ratio with no order: Let $$V = \sigma^2/n \label{v}$$ and $$W = \sigma^2/n+\tau^2 \label{w}$$ ¶ The ratio of \eqref{v} and \eqref{w} is $$R = 1 + n\tau^2/\sigma^2$$
the root of a ratio: The variance is $$V = \sigma^2/n \label{v}$$ ¶ The other is $$W = \tau^2/n \label{w}$$ ¶ The square root of the ratio of \eqref{v} to \eqref{w} is $$R = \sigma/\tau$$
a count that was rounded: Let $$m = 2z/K, \quad n = m(1-R)/R.$$ With $R = 29/92$ we find $m = 11$ and $n = 25$.
the odds for the other hypothesis: Let $$B = (1+r)^{-3/2} \label{b}$$ ¶ To obtain a Bayes factor of $K$ for the null from \eqref{b} one needs $$r = K^{-2/3} - 1$$
a number from the right formula after a wrong one: Let $$S = (U-L)^2/(4\sqrt{UL}) \label{a}$$ ¶ Equation \eqref{a} can be written as $$S = \frac{(U-L)^2}{2\sqrt{UL}}.$$ So $L = 0.1$ and $U = 0.9$ give $S = 0.53$.
a number for other inputs in words: The excess is $$R = \frac{(1+k)^2}{4k}.$$ For $k = 3$ and twice the variance it is $R = 2.67$.
a slab in words: Let $y \mid \beta \sim N(\beta,1)$. We suppose that $\beta$ is zero with probability $1-e$, and is otherwise drawn from $N(0,v)$. ¶ The posterior mean is $$E(\beta \mid y) = w\,\frac{v}{1+v}\,y.$$
another design: Let $$n = \frac{\sigma^2(a+b)^2}{\delta^2} \label{n}$$ ¶ ## Two groups ¶ For two groups, \eqref{n} becomes $$n = \frac{2\sigma^2(a+b)^2}{\delta^2}$$
another design in the sentence before: Let $$n = \frac{\sigma^2(a+b)^2}{\delta^2} \label{n}$$ ¶ ## Two groups ¶ Now take two groups of equal size. Then \eqref{n} becomes $$n = \frac{2\sigma^2(a+b)^2}{\delta^2}$$
a change that only words describe: Let $$n = \frac{\sigma^2(a+b)^2}{\delta^2} \label{n}$$ ¶ ## Two groups ¶ The variance of the difference is twice as large. Equation \eqref{n} becomes $$n = \frac{2\sigma^2(a+b)^2}{\delta^2}$$
a limit: Let $$w = \frac{n}{n+k} \label{n}$$ ¶ Letting $n \to \infty$ in \eqref{n} gives $$w = 1$$
a term in place of a letter: Let $$w = \frac{n}{n+k} \label{n}$$ ¶ Substituting $n - 1$ for $n$ in \eqref{n} gives $$w = \frac{n-1}{n-1+k}$$
a letter in terms of itself: Let $$w = \frac{n}{n+k} \label{n}$$ ¶ Substituting $n = 2n$ in \eqref{n} gives $$w = \frac{2n}{2n+k}$$
letters that are equal in words: Let $$w = \frac{n^2}{n^2+k+m} \label{n}$$ ¶ Let the two be equal. From \eqref{n}, $$w = \frac{n^2}{n^2+k+k}$$
a large sample in the sentence before: Let $$w = \frac{n+1}{n+k} \label{n}$$ ¶ Take a very large sample. Then \eqref{n} simplifies to $$w = \frac{n}{n+k}$$
a large sample after the display: Let $$w = \frac{n+1}{n+k} \label{n}$$ ¶ Then \eqref{n} simplifies to $$w = \frac{n}{n+k}$$ when the sample is large.
a prior in words: Let $$m = \frac{a+y}{a+b+n} \label{n}$$ ¶ Take a uniform prior. Then \eqref{n} becomes $$m = \frac{1+y}{2+n}$$
a solution that is rounded up: We need $$\frac{\delta\sqrt n}{\sigma} = a + b \label{p}$$ ¶ Solving \eqref{p} for $n$ gives $$n = \left\lceil\frac{\sigma^2(a+b)^2}{\delta^2}\right\rceil$$
a solution that is a minimum: We have $$R = c^2v + (1-c)^2t \label{p}$$ ¶ Solving \eqref{p} for $c$ gives $$c = \frac{t}{t+v}$$
what this refers to: Let $$B = \sqrt{1+n\tau^2} \label{b}$$ ¶ ## Two ¶ The effective size is $n/2$. Substituting this into \eqref{b} gives $$B = \sqrt{1+n\tau^2/2}$$
nothing that is put in: Let $$B = \sqrt{1+n\tau^2} \label{b}$$ ¶ ## Two ¶ The effective size is $n/2$. Substituting into \eqref{b} gives $$B = \sqrt{1+n\tau^2/2}$$
""")
BOUND = r"\frac{\delta\sqrt n}{\sigma} \ge a + b"
SIZE = r"n = \frac{\sigma^2(a+b)^3}{\delta^2}"
NUMBERINGS = {
    "a.tex": rf"We need \begin{{equation}}\label{{eq:p}} {BOUND} \end{{equation}} \section{{Size}} Solving Eq.~(\ref{{eq:p}}) for $n$ gives \[ {SIZE} \]",
    "a.Rmd": rf"We need $$ {BOUND} (\#eq:p) $$ ¶# Size¶Solving equation \@ref(eq:p) for $n$ gives $$ {SIZE} $$",
    "a.qmd": rf"We need $$ {BOUND} $$ {{#eq-p}} ¶¶# Size¶¶Solving @eq-p for $n$ gives $$ {SIZE} $$",
    "a.md": rf"We need $$ {BOUND} \tag{{2.1}} $$ ¶¶# Size¶¶Solving (2.1) for $n$ gives $$ {SIZE} $$",
}


@pytest.mark.parametrize("name", WORKED_OUT)
@pytest.mark.parametrize(("version", "expected"), [(1, "proved"), (2, "refuted")])
def test_a_result_is_checked_against_what_it_cites(name, version, expected, tmp_path):
    assert verdict(entries_of(tmp_path, version_of(WORKED_OUT[name], version))[-1]) == expected


@pytest.mark.parametrize("name", NOT_REFUTED)
def test_a_result_that_rests_on_more_than_it_cites_is_not_refuted(name, tmp_path):
    assert verdict(entries_of(tmp_path, NOT_REFUTED[name])[-1]) != "refuted"


@pytest.mark.parametrize("name", NOT_PROVED)
def test_a_result_that_its_words_do_not_give_is_not_proved(name, tmp_path):
    assert verdict(entries_of(tmp_path, NOT_PROVED[name])[-1]) != "proved"


@pytest.mark.parametrize("name", NUMBERINGS)
def test_each_format_has_its_references(name, tmp_path):
    (tmp_path / name).write_text(NUMBERINGS[name].replace("¶", "\n"), encoding="utf-8")
    assert verdict(check(tmp_path / name).entries[-1]) == "refuted"


def test_the_version_that_is_cited_is_the_one_that_is_used(tmp_path):
    versions = r"Let $$V = s/n + t \label{old}$$ ¶ ## Clusters ¶ Here $$V = (1+r)s/n.$$ ¶ From \eqref{old}, "
    verdicts = [
        entries_of(tmp_path, f"{versions}$$nV = {each}$$".replace(" ¶ ", "\n\n")) for each in ("s + nt", "(1+r)s")
    ]
    assert [verdict(each[-1]) == "proved" for each in verdicts] == [True, False]


@pytest.mark.parametrize(("number", "expected"), [("0.146", "proved"), ("0.164", "refuted")])
@pytest.mark.parametrize("words", [r"$$ which is $#$ for $z = 1.96$.", r"$$ At $z = 1.96$, \eqref{b} gives $#$."])
def test_a_number_with_no_sign_is_a_value_of_its_display(words, number, expected, tmp_path):
    entries = entries_of(tmp_path, r"Let $$B = \exp(-z^2/2), \label{b}" + words.replace("#", number))
    assert expected in map(verdict, entries)


def test_an_arrow_among_arguments_is_unread(tmp_path):
    assert "failed" not in entries_of(tmp_path, r"$$ACE(Z \rightarrow Y) = E[X] - E[X] = 0$$")[0].reason


def test_a_formula_is_not_proved_from_its_own_inverse(tmp_path):
    text = r"Let $$a = w/(1-w) \label{a}$$ Then \eqref{a} holds with $$a = v/(v+t).$$ So $$t = v(1-a)/a.$$"
    assert verdict(entries_of(tmp_path, text)[1]) != "proved"
