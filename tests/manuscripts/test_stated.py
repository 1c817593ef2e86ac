"""Results that are only stated: in the prose, for a special case, or as an inequality. Each case is about its last link."""

# ruff: noqa: E501

import pytest
from checks import cases, entries_of, verdict

TRUE = cases(r"""
a bound for every size: The chance of a false rejection at level $\alpha$ is $$q = 1 - (1-\alpha)^n \le n\alpha.$$
brackets with labels: So $$\underbracket[0.25pt]{(a+b)^2}_{\text{all}} = \overbracket{a^2 + b^2}^{\text{squares}} + 2ab$$
a dotless letter: Let $\jmath(\theta) = n/\theta^2$. Then $$\jmath(2) = n/4$$
a case that the sentence supposes: Let $d = b/a$ and $$Q = (b - a)^2/(s^2 + t^2).$$ ¶ If $d = 0$, then $$Q = a^2/(s^2+t^2).$$
a choice that gives a formula: Let $$B = \sqrt{1+ng}\,e^{-z^2 g/2}.$$ ¶ The choice $g = 1$ gives $$B = \sqrt{1+n}\,e^{-z^2/2}.$$
a special case does not displace the definition: Let $$T = (1+v)\log(v/w).$$ In the special case $w=1$, $T=(1+v)\log v$. ¶ Let $v = 9$ and $w = 3$. So $\sqrt{T} \approx 3.31$.
an inline inequality: Let $V = s^2t^2/(s^2+t^2)$ with $s > 0$ and $t > 0$. ¶ Clearly $V < t^2$.
a false bound is not assumed: Let $$B = \sqrt{1+n}\,e^{-z^2/2}.$$ Whatever the data, $B \ge \sqrt{1+n}$. ¶ Then $$2\log B = \log(1+n) - z^2$$
the density of a normal mean: Let $X_1,\dots,X_n \sim N(\theta,\sigma^2)$ independently. ¶ Then $$p(\bar x \mid \theta) = \sqrt{\frac{n}{2\pi\sigma^2}}\exp\left(-\frac{n(\bar x-\theta)^2}{2\sigma^2}\right)$$
a posterior probability as a number: Let $\theta \sim N(0,1)$ and $y \mid \theta \sim N(\theta,1)$, so $\theta \mid y \sim N(y/2,1/2)$. Take $y = 2$. ¶ Hence $$P(\theta < 0 \mid y) \approx 0.079.$$
two letters set at once: Let $$B = \frac{a+k}{a+b+n}.$$ ¶ With the uniform prior, $a = b = 1$, we get $$B = \frac{k+1}{n+2}.$$
an estimate that is a mean: Let $X_1,\dots,X_n \sim Bern(p)$ independently, and $\hat p = \bar X$. ¶ Then $$Var(\hat p) = p(1-p)/n$$
the general formula after a special case: Let $$B = \sqrt{1+r}\,e^{-z^2/2}.$$ ¶ ## Cases ¶ If $r = n$, then $$B = \sqrt{1+n}\,e^{-z^2/2}.$$ ¶ We have $$2\log B = \log(1+r) - z^2$$
a minimum: Let $B = \sqrt{1+ng}\exp(-\frac{z^2}{2}\frac{ng}{1+ng})$. ¶ For $|z|>1$ the minimum is attained at $\hat g = (z^2-1)/n$.
a root of the derivative: We have $$\frac{\partial}{\partial r}\log B = \frac{1}{1+r} - \frac{z^2}{(1+r)^2}.$$ ¶ It vanishes at $r = z^2 - 1$.
an inline equation that is solved: Let $s = \sigma\sqrt{2/n}$ and $\delta > 0$. ¶ We require $\delta/s = a + b$, that is, $$n = \frac{2\sigma^2(a+b)^2}{\delta^2}.$$
the Savage-Dickey ratio: Let $y \mid \theta \sim N(\theta,1)$ and $\theta \sim N(0,1)$. ¶ Then $$\frac{p(\theta = 0 \mid y)}{p(\theta = 0)} = \sqrt{2} e^{-y^2/4}.$$
a prior under the alternative: Let $y \mid \theta \sim N(\theta,1)$, $H_0: \theta = 0$ and $H_1: \theta \sim N(0,g)$. ¶ Under the alternative, $$m = \int p(y\mid\theta)\,\pi(\theta)\,d\theta = \frac{e^{-y^2/(2(1+g))}}{\sqrt{2\pi(1+g)}}$$
an ordinate under the alternative: Let $y \mid \theta \sim N(\theta,1)$, $H_0: \theta = 0$ and $H_1: \theta \sim N(0,g)$. ¶ Then $$p(\theta = 0 \mid H_1) = \frac{1}{\sqrt{2\pi g}}$$
a function without its argument: Let $\ell(p) = x\log p + (1-x)\log(1-p)$. ¶ $$\frac{\partial\ell}{\partial p} = \frac xp - \frac{1-x}{1-p}$$
a starred point is defined: Let $R(c) = c^2v + (1-c)^2t$. Then $R'(c) = 0$ at $c^* = t/(t+v)$. ¶ So $$R(c^*) = \frac{vt}{t+v}$$
zeros that are nearly digits: $$e^{4.6} \approx 100$$
""")
SLIPS = cases(r"""
a cited inequality: It is nonnegative by the inequality $\log r \ge r - 1$.
a reversed bound for every size: For every $n \ge 1$ we have $$\frac{t^2}{n(n+2)} \ge \frac{t^2}{3n}.$$
a bound that holds only below one observation: The chance of a false rejection at level $\alpha$ is $$q = 1 - (1-\alpha)^n \ge n\alpha.$$
a root of a fraction with no braces: So $$\frac{\sqrt\frac{2}{\pi}\exp(\tfrac12 x^2)}{\exp(-x)} = \sqrt\frac2\pi\exp(x - \tfrac12 x^2)$$
a lost square of a difference: We have $$A = E[(T-\theta)^2] = E[T - E(T) + E(T) - \theta]$$
a sign under an infinite range: We have $$A = a\int x f(x)\,dx + \int b f(x)\,dx = \int (ax - b) f(x)\,dx$$
a case that the sentence supposes: Let $d = b/a$ and $$Q = \frac{(b - a)^2}{s^2 + t^2}.$$ ¶ If instead $d = 0$, then $$Q = \frac{2a^2}{s^2+t^2}.$$
a value at a root: Let $$B = (1+r)^{1/2} \exp\left(-\frac{t^2 r}{2(1+r)}\right).$$ ¶ For $t>1$ its slope vanishes at $r = t^2 - 1$, and there $$B = t \exp\left(\frac{t^2-1}{2}\right).$$
a main clause with no then: If the prior is symmetric, $a = b$, its variance is $$\frac{ab}{(a+b)^2 (a+b+1)} = \frac{1}{2(2a+1)}.$$
an inline derivative: Let $h(r) = (r-1-\ln r)/2$. ¶ It has $h''(r) = 1/(2r)$.
an inline ratio upside down: Let $$q = \frac{K}{K+L}.$$ ¶ In odds form this is $q/(1-q) = L/K$.
a formula in another form: Put $m = (h a + k b)/(h + k)$. ¶ It may also be written as a correction, $$m = a + \frac{k}{h+k}(a - b).$$
a reversed inline inequality: Let $$G = \frac12\ln(1 + n\tau^2).$$ ¶ By concavity, $G \ge n\tau^2/2$.
a value beside one that is proved: Let $c(p) = p^{-1/2} - 1$. ¶ The rate is poor, with $c(0.01) = 9$ and merely $c(0.05) \approx 4.47$.
inputs that the line before bears out: Let $$B = \sqrt{1+n}\,e^{-t^2/2}.$$ ¶ Fix $t = 2$. ¶ With $n = 99$ we get $B \approx 1.35$. ¶ With $n = 9999$ we get $B \approx 135.3$.
a number for each arm: We need $91/0.85 \approx 104.7$ per arm.
twice the value is no truncation: So $(0.25-0.05)/2 = 0.2$.
inputs with their units: Let $$W = 2n(u - 1 - \log u).$$ ¶ For our $n = 25$ pumps and $u = 1.5$ we get $W = 2.36$.
a parameter that ends a chain: If $N \sim Po(\mu)$, then $E[N(N-1)] = G''(1) = \mu^2$, and ¶ $$E(N^3) = \mu^3 + 2\mu^2 + \mu.$$
a minimum: Let $B = \sqrt{1+ng}\exp(-\frac{z^2}{2}\frac{ng}{1+ng})$. ¶ For $|z|>1$ the minimum is attained at $\hat g = (z^2+1)/n$.
a maximiser: Let $$f(\xi) = \xi p^{\xi-1}.$$ ¶ The maximiser is $\hat\xi = 1/\log p$.
an inline equation that is solved: Let $s = \sigma\sqrt{2/n}$ and $\delta > 0$. ¶ We require $\delta/s = a + b$, that is, $$n = \frac{\sigma^2(a+b)^2}{\delta^2}.$$
a function without its argument: Let $\ell(p) = x\log p + (1-x)\log(1-p)$. ¶ $$\frac{\partial^2\ell}{\partial p^2} = -\frac x{p^2} + \frac{1-x}{(1-p)^2}$$
a whole value of a function: Let $f(u) = 1/(2\sqrt u)$. ¶ For instance $f(0.01) = 50$.
a derivative that is set to zero: Let $$\rho(d) = \exp\{k(d-m)+k^2s^2/2\}-k(d-m)-1.$$ ¶ Setting $\rho'(d)=0$ and solving, $$d = m - ks^2.$$
solving for a letter: ¶ Solving $\Delta = K\sigma\sqrt{2/n}$ for $n$ gives $$n = \frac{2K^2\sigma}{\Delta^2}.$$
the wrong tail of a normal law: Let $Z \sim N(0,1)$. ¶ $$A = P(Z > (cs-m)/w) = \Phi((cs-m)/w)$$
a reversed end of a chain: Let $0 < f < 1$. ¶ $$s = \frac{1}{fN} + \frac{1}{(1-f)N} = \frac{1}{Nf(1-f)} \le \frac{4}{N}$$
the solution of an inline equation: It touches zero if $gz^2/(1+g) = u^2$. ¶ The solution is $$g = \frac{u^2}{z^2+u^2}.$$
an exact tenth: The rate is $0.1$, so we expect $0.1 \times 372 = 42.7$ cases.
""")
NOT_PROVED = cases(r"""
a move is not its reverse: Let $p$ be a transition density. Then ¶ $$p(x,y) = p(y,x)$$
a logit ties its argument: Let $\mathrm{logit}(p) = \beta x$. Then ¶ $$\frac{\partial}{\partial\beta}\left(y\beta x + \log(1-p)\right) = yx$$
so does a probit: Let $\Phi^{-1}(p) = \beta x$. Then ¶ $$\frac{\partial}{\partial\beta}\left(y\beta x + \log(1-p)\right) = yx$$
a special case ends with its paragraph: Let $$V = \frac{\sigma^2}{n} + \tau^2.$$ ¶ When $\tau = 0$, $V = \sigma^2/n$. ¶ With heterogeneity, $$nV = \sigma^2.$$
the mean of a correlated sample: Let $X_1,\dots,X_n \sim N(\theta,\sigma^2)$ with common correlation $\rho$. ¶ Then $$p(\bar x \mid \theta) = \sqrt{\frac{n}{2\pi\sigma^2}}\exp\left(-\frac{n(\bar x-\theta)^2}{2\sigma^2}\right)$$
and in general: Let $$V = \frac{\sigma^2}{n} + \tau^2.$$ ¶ If $\tau = 0$ the studies are homogeneous, and in general we have $$V = \frac{\sigma^2}{n}.$$
and for positive tau: Let $$V = \frac{\sigma^2}{n} + \tau^2.$$ ¶ For $\tau = 0$ the interval is exact, and for positive $\tau$ we have $$V = \frac{\sigma^2}{n}.$$
although in general: Let $$B = \sqrt{1+ng}\,e^{-z^2 g/2}.$$ ¶ The choice $g = 1$ gives the unit-information prior, although in general we have $$B = \sqrt{1+n}\,e^{-z^2/2}.$$
unless: Let $$V = \frac{\sigma^2}{n} + \tau^2.$$ ¶ Unless $\tau = 0$, we have $$V = \frac{\sigma^2}{n}.$$
is rejected: Let $$V = \frac{\sigma^2}{n} + \tau^2.$$ ¶ If $\tau = 0$ is rejected, then $$V = \frac{\sigma^2}{n}.$$
one of two alternatives: Let $$V = \frac{\sigma^2}{n} + \tau^2.$$ ¶ If $\tau = 0$ or $n = 1$, then $$V = \sigma^2.$$
a score set to zero, with a doubled root: The score is $$U(\mu) = \frac{n(m-\mu)}{\mu^2}.$$ ¶ Setting this to zero gives $$\mu = 2m.$$
a statistic that vanishes: We have $$\frac{\partial\ell}{\partial\lambda} = \frac{s}{\lambda} - n.$$ The score statistic is $$Q = \frac{(s-n\lambda)^2}{n\lambda}.$$ ¶ It vanishes at $\lambda = -s/n$.
a maximum of a convex risk: Let $R(c) = c^2v + (1-c)^2t$ with $v>0$ and $t>0$. ¶ The maximum is attained at $c = t/(t+v)$.
the mode of a U-shaped beta: The density is $$f(x) = x^{a-1}(1-x)^{b-1}.$$ ¶ For $a<1$ and $b<1$ the mode is at $x = (a-1)/(a+b-2)$.
squared error minimised at the mode: The posterior density is $$f(\theta) = \theta^{a-1}e^{-b\theta}.$$ ¶ The expected squared error is minimised at $\theta^* = (a-1)/b$.
an arbitrary weight after the optimal one: Let $R(c) = c^2v + (1-c)^2t$. The optimal weight is $c = t/(t+v)$. ¶ For an arbitrary weight, $$c^2v + (1-c)^2t = \frac{vt}{t+v}.$$
a bound after what equality requires: Let $R(c) = c^2v + (1-c)^2t$. Equality in the bound requires $c = t/(t+v)$. ¶ For every weight we have $$c^2v + (1-c)^2t \le \frac{vt}{t+v}.$$
a starred name for a balanced design: Let $V = (c^*)^2 v$. ¶ If $k^* = a/b$, the design is balanced. ¶ For an arbitrary design, $$k^* b = a.$$
a Wald statistic after its boundary: The test is on the boundary when $\hat\theta = z s$. ¶ In general the Wald statistic is $$\frac{\hat\theta^2}{s^2} = z^2.$$
more dispersed than under the null, with the null density: Let $y \mid \theta \sim N(\theta,1)$, $H_0: \theta = 0$ and $H_1: \theta \sim N(0,g)$. ¶ The data are more dispersed than under the null, with $$p(y) = \frac{e^{-y^2/2}}{\sqrt{2\pi}}$$
a posterior ratio with a point mass: Let $y \mid \theta \sim N(\theta,1)$ and $\theta \sim N(0,1)$. We now add a point mass of one half at zero. ¶ Then $$\frac{P(\theta = 0 \mid y)}{P(\theta = 0)} = \sqrt{2} e^{-y^2/4}.$$
a bound for all weights after a displayed optimum: Let $R(c) = c^2v + (1-c)^2t$. The optimal weight is $$c = \frac{t}{t+v}.$$ ¶ For all $c$ we have $$c^2v + (1-c)^2t \le \frac{vt}{t+v}.$$
a point of inflection: Let $$f(x) = (x-a)^3.$$ ¶ The minimum is at $x = a$.
for all values after a special one: Let $$B = \sqrt{1+ng}.$$ ¶ If $g = 1$, then $B = \sqrt{1+n}$. For all $g$, $$B^2 = 1 + n.$$
a sample of n + m: Let $X_1,\dots,X_{n+m} \sim N(\theta,\sigma^2)$ independently. ¶ Then $$p(\bar x \mid \theta) = \sqrt{\frac{n}{2\pi\sigma^2}}\exp\left(-\frac{n(\bar x-\theta)^2}{2\sigma^2}\right)$$
zeros may be digits: $$e^{5} \approx 100$$
a general bound is not one case: We consider the case $z > 2$. Let $B = e^{-z^2/2}$. ¶ In general we have $$B < e^{-2}$$
a member outside the range: Let $w_i = v_i/(v_i + v_1)$ for $i = 2, \dots, k$. ¶ $$2 w_1 v_1 = v_1$$
a supposition ends at otherwise: Let $$Q = (b - a)^2.$$ ¶ If $b = 0$ it is small, but otherwise we have $$Q = a^2.$$
a point in the middle of a sentence: Let $$V = s^2 + x^2.$$ ¶ The mean vanishes at $x = 0$, and we have $$V = s^2.$$
what a false bound would force: Let $$B = \sqrt{1+n}\,e^{-z^2/2}.$$ Whatever the data, $B \ge \sqrt{1+n}$. ¶ Then $$2\log B = \log(1+n) + z^2$$
""")
NOT_REFUTED = cases(r"""
the law of another example: **Example 1.** Let $\lambda \sim U(0,2)$ and $N \mid \lambda \sim Poisson(\lambda)$. Define $V = Var(E(N \mid \lambda))$ and $W = E(Var(N \mid \lambda))$. Then $$E(\lambda) = \int_0^2 \lambda/2\,d\lambda = 1.$$ ¶ **Example 2.** The parameter is now bell-shaped. Solution: we have $V = Var(\lambda)$. The other one is $W = E(\lambda) = 1/2$.
an inequality that is nearly never met: The inequality $\log r \ge r - 1$ holds only at one point.
an inequality with no solution: The inequality $x^2 + 1 \le x$ has no solution.
a rounded margin with its unit: So $$m = 1.46\,\mathrm{g} \pm \frac{0.174}{\sqrt{50}}\,\mathrm{g} = 1.46\,\mathrm{g} \pm 0.025\,\mathrm{g}.$$
a stationary density: The transition density is $p(x,y) = e^{-(y-x)^2/2}/\sqrt{2\pi}$. A stationary density is one such that $$\pi(y) = \int \pi(x)\,p(x,y)\,dx.$$
the right maximum after a wrong derivative: Let $0<p<1$. We have $$\frac{\partial}{\partial\xi}\xi p^{\xi-1} = p^{\xi-1} + \xi p^{\xi-1}\ln p = p^{\xi-1}(1-\xi\ln p),$$ and the maximum is at $\hat\xi = -1/\ln p$.
the right solution after a wrong row: Solve $$2x + 3a = 5b.$$ ¶ Rearranging, $$2x = 5b + 3a \iff x = (5b - 3a)/2.$$
a density with its mass of 1: We have $$A = \int (x - m) f(x)\,dx = \int x f(x)\,dx - m$$
a composite alternative ends a point: Let $y \mid \theta \sim N(\theta, 1)$. We test $H_0: \theta = 0$ against $H_1: \theta = 2$. ¶ Now we test $H_0$ against $H_1: \theta \ne 0$. At an effect of 1, $$P(y > 1.645 \mid H_1) = 0.259$$
a tenth that was rounded: The rate is $7/61 \approx 0.1$, so we expect $0.1 \times 372 = 42.7$ cases.
one special case after another: Let $$B = \sqrt{1+c}\,e^{-c z^2 d/2}.$$ If $d = 1$, then $$B = \sqrt{1+c}\,e^{-cz^2/2}.$$ ¶ With twice the effect, we get $$B = \sqrt{1+c}\,e^{-cz^2}.$$
an inequality that would be absurd: Let $$G = \frac12\ln(1 + n\tau^2).$$ ¶ That would need $G \ge n\tau^2/2$.
an inequality that is denied after it: Let $$G = \frac12\ln(1 + n\tau^2).$$ ¶ The bound $G \ge n\tau^2/2$ is never met.
indicators in a product: Let $X_i \sim Ber(p)$ and $S = \sum_{i=1}^n X_i$. ¶ Then $$W = \prod_{i=1}^n (1+c(2X_i-1)) = (1+c)^{S}(1-c)^{n-S}.$$
the mean of a sample is not the sample: Let $X_1,\dots,X_n \sim Exp(\lambda)$ independently. ¶ Then $$\log p(\bar x \mid \lambda) + 0 = \log p(\bar x \mid \lambda) = n\log(n\lambda) + (n-1)\log\bar x - n\lambda\bar x - \log\Gamma(n)$$
another convention for the same function: We have $$M(t) = \int_0^\infty e^{tx} b e^{-bx} dx$$ for $t < b$. ¶ Some books take a scale, so there $M(t) = 1/(1 - bt)$.
a table of cases: With $n = s^2/t^2$ both count alike. ¶ Beyond that, $n > s^2/t^2$, the data prevail.
an equation that would follow: Let $q = 1 - p$. ¶ We would get $(p - 1 + q)C = -1$.
an equation that a condition gives: Let $q = 1 - p$ and $t = p/q$. ¶ The initial condition gives $$A + B = q(A + B) + q(A + Bt).$$
an inequality asked about: Let $V = s^2t^2/(s^2+t^2)$ with $s > 0$ and $t > 0$. ¶ It is natural to ask what happens should $V > t^2$ hold.
rules out: Let $V = s^2t^2/(s^2+t^2)$ with $s > 0$ and $t > 0$. ¶ This rules out $V > t^2$.
it can happen that: Let $V = \sigma^2/(n+k)$ with $k > 0$ and $n>0$ be the posterior variance. ¶ In a misspecified model it can happen that $V > \sigma^2/n$.
a question: Let $V = \sigma^2/(n+k)$ with $k > 0$ and $n>0$. ¶ Can $V > \sigma^2/n$? It cannot.
a sign reversed in words: Let $V = \sigma^2(1+\rho)/n$ with $\rho > 0$. ¶ Negative correlation reverses the effect, and $V < \sigma^2/n$.
a case and one-sided: Let $$B = \sqrt{1+ng}\,e^{-z^2/2}.$$ ¶ If $g = 1$ and the test is one-sided, then $$B = \frac12\sqrt{1+n}\,e^{-z^2/2}.$$
a case and the total: The sample size is $$n = \frac{(1+k)\sigma^2 z^2}{k\delta^2}.$$ ¶ When $k = 1$, the total over both arms is $$n = \frac{4\sigma^2 z^2}{\delta^2}.$$
one mean and a difference: Let $$V = \frac{\sigma^2(1+\rho)}{n}.$$ ¶ If $\rho = 0$, then $V = \sigma^2/n$ for one mean and $V = 2\sigma^2/n$ for a difference of two.
a second case in words: Let $$V = \frac{\sigma^2(1+\rho)}{n+k}.$$ ¶ For $\rho = 0$ we get $V = \sigma^2/(n+k)$, and for perfect correlation we get $$V = \frac{2\sigma^2}{n+k}.$$
a second case after a semicolon: Let $$V = \frac{\sigma^2(1+\rho)}{n+k}.$$ ¶ If $\rho = 0$, then $V = \sigma^2/(n+k)$; under perfect correlation $V = 2\sigma^2/(n+k)$.
and under another case: Let $$V = \frac{\sigma^2(1+\rho)}{n}.$$ ¶ Under $\rho = 0$ the arms are independent, and under perfect correlation we have $$V = \frac{2\sigma^2}{n}.$$
the biased estimator: Let $s^2 = S/(n-1)$. ¶ The biased estimator can be written as $$s^2 = \frac{S}{n}.$$
the one-sided version: Let $$K = \sqrt{1+n}\,e^{-z^2/2}$$ be the two-sided Bayes factor. ¶ Similarly, the one-sided version can be written as $$K = \frac12\sqrt{1+n}\,e^{-z^2/2}.$$
attested, after normalising: Let $f(x) = 1/(1+x^2)$. ¶ We have $f(1) = 0.5$, and after normalising $f(2) \approx 0.064$.
attested, on another scale: Let $h(r) = (r-1-\ln r)/2$. ¶ ## Deviance ¶ Recall that $h(1) = 0$. On the deviance scale, which doubles it, $h(2) \approx 0.307$.
per mille: The incidence is $12/400 = 30$ per mille.
per patient in thousands: The cost is $3000/12 = 0.25$ per patient, in thousands of euros.
about a tenth: With a prevalence of about $0.1$ (7 of 61), we expect $0.1 \times 372 = 42.7$ cases.
disjoint events: We have $$P(A) = P(B) + P(A \cap B^c).$$ ¶ Let $A$ and $B$ be disjoint. Then $$P(A \cup B) = P(A) + P(B).$$
one event in two wordings: Thus $$P(\text{he is ill} \mid \text{test is also positive}) = \frac{P(\text{he is ill}) P(\text{test is positive} \mid \text{he is ill})}{P(\text{test is also positive})}$$
a precision called tau: The variance is unknown. Let $\mu \sim N(m, \tau)$. ¶ So $$p(\mu) = \sqrt{\frac{\tau}{2\pi}}\exp\left(-\frac{\tau(\mu-m)^2}{2}\right)$$
a coefficient that is added: We have $$p(y \mid \theta) = \theta^y(1-\theta)^{n-y}.$$ ¶ Therefore $$p(y \mid \theta) = \binom{n}{y}\theta^y(1-\theta)^{n-y}$$
a maximum at an end: Let $$L(\theta) = \theta^{-n}.$$ ¶ The maximum is attained at $\hat\theta = m$.
another choice of a constant: It is unbiased when $c(n-1) = 1$. ¶ The usual choice $c = 1/n$ is not.
a score set to zero: The score is $$U(\mu) = \frac{n(m-\mu)}{\mu^2}.$$ ¶ Setting this to zero gives $$\mu = m.$$
an optimal weight with twice the data: Let $$R(c) = c^2v + (1-c)^2t.$$ ¶ With twice as much data the optimal weight is $c = 2t/(2t+v)$.
either of two defaults: Two defaults are in use, either $g/n = 1$ or $$g = n^2.$$
more dispersed than under the null: Let $y \mid \theta \sim N(\theta,1)$, $H_0: \theta = 0$ and $H_1: \theta \sim N(0,1)$. ¶ The data are more dispersed than under the null, with $$p(y) = \frac{e^{-y^2/4}}{\sqrt{4\pi}}$$
a score for Poisson counts instead: Let $\ell(p) = x\log p + (n-x)\log(1-p)$. ¶ For Poisson counts instead, the score is $$\frac{\partial\ell}{\partial p} = \frac xp - n$$
a score with a log prior added: Let $\ell(\lambda) = x\log\lambda - \lambda$. ¶ Adding the log of an exponential prior gives $$\frac{\partial\ell}{\partial\lambda} = \frac x\lambda - 2$$
what an improvement would mean: Let $V = \sigma^2(1+\rho^2)/n$. ¶ An improvement on the sample mean means $$V < \frac{\sigma^2}{n}.$$ No value of $\rho$ achieves this.
a density that is zero elsewhere: Let $f(x) = x^2$ on the unit interval, and zero elsewhere. ¶ Thus $f(0.5) = 0.25$ and $f(2) = 0$.
a likelihood rescaled in words: Let $L(p) = p^7(1-p)^3$. We rescale it to have maximum one. ¶ Then $L(0.7) = 1$.
another loss under the same name: Let $\theta = T(F)$. Squared error is $L(\theta,a) = (\theta-a)^2$. ¶ Absolute error is $L(\theta,a) = |\theta-a|$.
a number in an unknown case: Let $$F(x) = \begin{cases} s/2 & x < c \\ s & x \ge c \end{cases}$$ ¶ We have $F(100) = F(1/2)$.
an equation from the section on another case: For a fair coin, $$u_k - u_{k-1} = u_{k+1} - u_k.$$ ¶ ## A biased coin ¶ Let $q = 1-p$. Now we have $$q(u_k - u_{k-1}) = p(u_{k+1} - u_k).$$
a symmetric function: Let $r(i,j) = w(j)/w(i)$. ¶ Then $$A = Q(i,j)\,r(i,j) = Q(j,i)\frac{w(j)}{w(i)}$$
a sample of 2n: Let $X_i \sim N(\theta,\sigma^2)$ independently for $i = 1,\dots,2n$. ¶ Then $$p(\bar x \mid \theta) = \sqrt{\frac{n}{\pi\sigma^2}}\exp\left(-\frac{n(\bar x-\theta)^2}{\sigma^2}\right)$$
a listed sample of 2n: Let $X_1,\dots,X_{2n} \sim N(\theta,\sigma^2)$ independently. ¶ Then $$p(\bar x \mid \theta) = \sqrt{\frac{n}{\pi\sigma^2}}\exp\left(-\frac{n(\bar x-\theta)^2}{\sigma^2}\right)$$
a sample of ten: Let $X_1,\dots,X_{10} \sim N(\theta,1)$ independently. ¶ Then $$p(\bar x \mid \theta) = \sqrt{\frac{10}{2\pi}}\exp\left(-5(\bar x-\theta)^2\right)$$
a sample of n + 1: Let $X_1,\dots,X_{n+1} \sim N(\theta,1)$ independently. ¶ Then $$p(\bar x \mid \theta) = \sqrt{\frac{n+1}{2\pi}}\exp\left(-\frac{n+1}{2}(\bar x-\theta)^2\right)$$
a rate for each thousand: That is $12/400 = 30$ per thousand.
""")


@pytest.mark.parametrize("name", TRUE)
def test_a_stated_result_is_proved(name, tmp_path):
    assert verdict(entries_of(tmp_path, TRUE[name])[-1]) == "proved"


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_in_a_stated_result_is_refuted(name, tmp_path):
    assert verdict(entries_of(tmp_path, SLIPS[name])[-1]) == "refuted"


@pytest.mark.parametrize("name", NOT_PROVED)
def test_a_false_result_is_not_proved(name, tmp_path):
    assert verdict(entries_of(tmp_path, NOT_PROVED[name])[-1]) != "proved"


@pytest.mark.parametrize("name", NOT_REFUTED)
def test_a_result_that_may_be_right_is_not_refuted(name, tmp_path):
    assert verdict(entries_of(tmp_path, NOT_REFUTED[name])[-1]) != "refuted"


def test_a_false_identity_after_since_is_no_silent_premise(tmp_path):
    text = r"Since $\sqrt{a^2+b^2} = a + b$, we have $$\frac{\sqrt{a^2+b^2}}{a} = 1 + \frac{b}{a}$$"
    assert verdict(entries_of(tmp_path, text)[0]) == "unknown"


def test_a_concluded_bound_that_does_not_follow_is_no_silent_premise(tmp_path):
    assert verdict(entries_of(tmp_path, "Let $0<p<1$. Hence $$p < 1/4.$$")[-1]) == "unknown"


def test_a_ratio_with_a_slash_is_mended_by_turning_it_over(tmp_path):
    assert entries_of(tmp_path, SLIPS["an inline ratio upside down"])[-1].repair.latex == "K/L"


def test_a_product_ends_at_one_place_in_both_of_its_links(tmp_path):
    model = r"Let $y_i \mid \lambda \sim Poisson(\lambda)$ and $s = \sum_{i=1}^n y_i$. Then "
    chain = r"$$p(\lambda \mid y) \propto \prod_{i=1}^n p(y_i \mid \lambda) \propto \prod_{i=1}^n \lambda^{y_i} e^{-\lambda} \propto \lambda^s e^{-\lambda}$$"
    assert [verdict(each) for each in entries_of(tmp_path, model + chain)[-2:]] == ["proved", "refuted"]


def test_a_bound_is_not_proved_at_the_point_of_equality_that_follows_it(tmp_path):
    text = r"We have $$c^2u+(1-c)^2v \le \frac{uv}{u+v}.$$ Equality needs $$c = \frac{v}{u+v}.$$"
    assert verdict(entries_of(tmp_path, text)[0]) != "proved"


def test_a_new_letter_is_explained_by_the_formula_beside_it(tmp_path):
    text = r"$$E(m) = \frac{a+ny}{b+n} = Wy+(1-W)\frac ab, \qquad W=\frac n{n+b}.$$"
    assert [verdict(each) for each in entries_of(tmp_path, text)[1:]] == ["proved", "definition"]


@pytest.mark.parametrize(
    "words",
    ["with equality at", "with equality if and only if", "with equality only in the case where", "with the maximum at"],
)
def test_a_bound_is_not_proved_at_the_point_that_its_own_sentence_names(words, tmp_path):
    text = rf"We have $$e^{{m^2/2 - mz}} \le e^{{-z^2/2}},$$ {words} $m = z$."
    assert verdict(entries_of(tmp_path, text)[0]) == "refuted"
