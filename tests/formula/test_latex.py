"""The LaTeX reader takes each ordinary form as printed, and refuses each doubtful one."""

import random
import re

import pytest

from pointnull_sym import prove
from pointnull_sym.errors import InputError
from pointnull_sym.formula.latex import read_claim, read_latex, vocabulary
from pointnull_sym.formula.reader import read
from pointnull_sym.formula.tree import conjuncts


def table(text):
    return [tuple(part.strip() for part in line.split(" => ")) for line in text.strip().splitlines()]


READ = table(r"""
    \operatorname{Var}(X+Y)^{1/2} => Var(X + Y)**(1/2)
    \operatorname{Var}[X+Y] (1-p) + E(X+1)\,n => Var(X + Y)*(1 - p) + E(X + 1)*n
    \int_0^1 nu^{n-1}\,du => Integral(n*u**(n - 1), (u, 0, 1))
    \int_0^\infty e^{-mu}\,du => Integral(exp(-(m*u)), (u, 0, oo))
    \int_a^b \frac{1}{b-a}\,d\mu => Integral(1/(b - a), (mu, a, b))
    \mathrm{mu} + u => mu + u
    \rho ^{n}P_{0} => rho**n*P_0
    1·3·5 + 2\!\cdot\!4\!\cdot\!6 + 1{\cdot}2{\cdot}3 => 1*3*5 + 2*4*6 + 1*2*3
    \frac12\,(3) + 2\ \ (3) x => 1/2*3 + 2*3*x
    \bar{x}{}^2 y + a\,^2 + a^n C_k => xbar**2*y + a**2 + a**n*C_k
    \frac{2d}{d(d+1)} + \frac{\delta}{\delta x + 1} => 2*d/(d*(d + 1)) + delta/(delta*x + 1)
    2·10^3 + 1.5·2 + \exp\{x\} => 2*10**3 + 1.5*2 + exp(x)
    E(X+1)E(Y) + E[X+1]c => E(X + 1)*E(Y) + E(X + 1)*c
    \sup_{0<x<1} x \cdot \sup_{0<x<1} (x-2) => Sup(x, (x, 0, 1))*Sup(x - 2, (x, 0, 1))
    \lim_{x\to0^+} x/\lim_{x\to0^+} 2x => Limit(x, x, 0)/Limit(2*x, x, 0)
    \sup_{0<x<1} x \sup_{0<t<1} t x => Sup(x*Sup(t*x, (t, 0, 1)), (x, 0, 1))
    xy > 2 \quad \text{for $x > 1$, $y > 2$.} => Implies(And(x > 1, y > 2), x*y > 2)
    \max(a \text{, } b, c) + \int_0^1 .5x\,dx => Max(a, Max(b, c)) + Integral(0.5*x, (x, 0, 1))
    {\Gamma(n+1)}^2 + {(a+b)}^2 + {B(a+1, b)}^2 => gamma(n + 1)**2 + (a + b)**2 + beta(a + 1, b)**2
    1/{(a+b)^2} + \log{\log x} + a{(x-1)/2} => 1/(a + b)**2 + log(log(x)) + a*(x - 1)/2
    0 < 2\,x < \sup_{0<y<1}\; y < 2 => 0 < 2*x < Sup(y, (y, 0, 1)) < 2
    a = \sigma \; z = 2 => a == sigma*z == 2
    \frac{\sqrt{2\pi}\sigma}{\sqrt n} e^{(\bar{x} - \theta_0)^2} => (sqrt(2*pi)*sigma/sqrt(n))*exp((xbar - theta_0)**2)
    \Phi^{-1}(p) + \Phi(x)^2 + \phi^2(x) => Phi_inv(p) + Phi(x)**2 + phi(x)**2
    p(1-p) + F(1-F) + x(1/2)^n => p*(1 - p) + F*(1 - F) + x*(1/2)**n
    \pi(1+x^2) \pi_0 => pi*(1 + x**2)*pi_0
    \log(x) y => log(x)*y
    \log(1+x) - x => log(1 + x) - x
    -e\,p\ln p => -(exp(1)*p*log(p))
    \sin x \cos x + \log x^2 + \log\log n + \log_2 8 => sin(x)*cos(x) + log(x**2) + log(log(n)) + log2(8)
    \sin^2 x + \tan^{-1} x + \operatorname{erf}(x) => sin(x)**2 + atan(x) + erf(x)
    \max\{x,0\} + \bigl(1+x\bigr)^2 + \left[y^2\right] => Max(x, 0) + (1 + x)**2 + y**2
    \exp\left\{x\right\} \exp{(y)} \mathrm{e}^{z} => exp(x)*exp(y)*exp(z)
    1{,}000 + 1\,000\,000 + .5 + 1.2\times10^{-3} => 1000 + 1000000 + 0.5 + 1.2*10**(-3)
    d \cdot 2 + b d c + \frac{d}{d+1} => d*2 + b*d*c + d/(d + 1)
    x^2 y + \frac12 + x^\frac{1}{2} + {1 \over 2} => x**2*y + 1/2 + x**(1/2) + 1/2
    ab/c + a/b \cdot c + 2^k 3^j => a*b/c + a/b*c + 2**k*3**j
    \hat\theta + \overline{x}_n + \sigma^2_0 + \sigma^{*2} => thetahat + xbar_n + sigma_0**2 + sigma_star**2
    \varepsilon^* + \epsilon + θ + x' + x_* => eps_star + epsilon + theta + x_prime + x_ast
    z_{\alpha/2} + \mathrm{BF}_{01} \pi_0 + x_{\text{obs}} => z_alpha_over_2 + BF_01*pi_0 + x_obs
    \binom nk + {n \choose k} + 2n! => binomial(n, k) + binomial(n, k) + 2*factorial(n)
    B(a, b) \Gamma(a) \lfloor x \rfloor => beta(a, b)*gamma(a)*floor(x)
    ||x| - |y|| + 2|x||y| + \left|z\right| => Abs(Abs(x) - Abs(y)) + 2*Abs(x)*Abs(y) + Abs(z)
    \sqrt[3]{x} => Piecewise((x**(1/3), x >= 0), (-(-x)**(1/3), True))
    \mathbb{I}(x > 0) => Piecewise((1, x > 0), (0, True))
    \begin{cases} x, & \text{if $x \ge 0$}, \\ 0 & \text{otherwise}. \end{cases} => Piecewise((x, x >= 0), (0, True))
    \int_0^1\int_0^x x + y \,\mathrm{d}y\,dx => Integral(x + y, (y, 0, x), (x, 0, 1))
    \int_{\mathbb R} \frac{dx}{1+x^2} => Integral(1/(1 + x**2), (x, -oo, oo))
    \int_{|x - c| \le k} x\,dx => Piecewise((Integral(x, (x, c - k, c + k)), c - k <= c + k), (0, True))
    \sum_{i=1}^n x_i + x_{n+1} + \sigma_x => Sum(x[i], (i, 1, n)) + x[n + 1] + sigma_x
    \sum_{i=1}^n (x_i - \bar{x}) => Sum(x[i] - Sum(x[i], (i, 1, n))/n, (i, 1, n))
    \sum_{i,j=1}^n \pi_i a_{ij} => Sum(Sum(pi[i]*a[i, j], (j, 1, n)), (i, 1, n))
    \sum_{1 \le i < j \le n} x_i x_j => Sum(Sum(x[i]*x[j], (j, i + 1, n)), (i, 1, n))
    \sum_{i=1}^n \sum_{j \ne i} x_j => Sum(Sum(Piecewise((x[j], j != i), (0, True)), (j, 1, n)), (i, 1, n))
    \sum_i \sum_{j < i} x_j - \sum_{i=1}^n i => Sum(Sum(x[j], (j, 1, i - 1)), (i, 1, n)) - Sum(i, (i, 1, n))
    \sum_{i=2}^n \sum_{j > i} x_j => Sum(Sum(x[j], (j, i + 1, n)), (i, 2, n))
    \sum_{i=0}^{n-1} \sum_{j > i} x_j => Sum(Sum(x[j], (j, i + 1, n - 1)), (i, 0, n - 1))
    1/\sum_{i=1}^n w_i x_i + \log \sum_{i=1}^n (c x_i c) => 1/Sum(w[i]*x[i], (i, 1, n)) + log(Sum(c*x[i]*c, (i, 1, n)))
    \begin{cases} 0 & \text{else} \\ 1 & x > a, x < b \end{cases} => Piecewise((1, And(x > a, x < b)), (0, True))
    \sum_{i=1}^n x_i^* - \bar{x}^* => Sum(x_star[i], (i, 1, n)) - Sum(x_star[i], (i, 1, n))/n
    \sin(a + b) x + \cos(n + 1) \sin x => sin(a + b)*x + cos(n + 1)*sin(x)
    a \hspace{1pt} b \;\; c \hspace{2cm} + d => a*b*c + d
    \sum_{i<j} x_i - \sum_{i=1}^n x_i => Sum(Sum(x[i], (i, 1, j - 1)), (j, 1, n)) - Sum(x[i], (i, 1, n))
    \prod_{i=1}^n x_i \prod_{i=1}^n y_i => Product(x[i], (i, 1, n))*Product(y[i], (i, 1, n))
    \sum_{k=1}^\infty a/k^2 + 1 => Sum(a/k**2, (k, 1, oo)) + 1
    \lim_{x \to 0^+} x\log x => Limit(x*log(x), x, 0)
    \lim_{x \to (1/2)^+} (x - k)^+ => Limit(Max(x - k, 0), x, 1/2)
    -(x - k)^+ + a(x - k)_+^2 - [y]^{+} => -Max(x - k, 0) + a*Max(x - k, 0)**2 - Max(y, 0)
    \lim_{x \to {(-1)^+}} x + \lim_{y {\to} (-1)^+} y => Limit(x, x, -1) + Limit(y, y, -1)
    1 \wedge \frac{a}{b} => Min(1, a/b)
    2(a \vee b^2 \vee (c + 1)) \ge 0 => 2*Max(Max(a, b**2), c + 1) >= 0
    a > 0 \wedge b > 0 => And(a > 0, b > 0)
    \frac1n \to 0 \quad (n\to\infty) => Limit(1/n, n, oo) == 0
    \lim_{x \uparrow 1} x => Limit(-x, x, -1)
    \lim_{x \to 0} |x|/x = 1 => And(Limit(Abs(x)/x, x, 0) == 1, Limit(Abs(-x)/(-x), x, 0) == 1)
    \inf_{0 < x < 1} x => Inf(x, (x, 0, 1))
    \frac{d}{dx} x e^x + x\frac{d\Phi(x)}{dx} => Derivative(x*exp(x), x) + x*Derivative(Phi(x), x)
    \frac{\partial^2}{\partial x^2} x^y => Derivative(x**y, x, 2)
    \left.\frac{d}{dx} x^2\right|_{x=3} => Derivative(x**2, x, at=3)
    $0 < p \leq 1$ => 0 < p <= 1
    a, b > 0, n \in \mathbb{N}_0 => And(a > 0, b > 0, And(integer(n), n >= 0))
    p \in (0, 1] \iff p \notin \{0, 2\} => Equivalent(0 < p <= 1, Not(Or(p == 0, p == 2)))
    \log x < x, \quad \text{for all } x > 0. => Implies(x > 0, log(x) < x)
    x = y \quad (3.2) => x == y
    \MoveEqLeft[3] (a+b)^2 \displaybreak[0] \\[1pc] = \smash[b]{c} \\[+2pt plus 1pt] < d => (a + b)**2 == c < d
    \int_0^1 x\,dx / \int_0^2 x\,dx \cdot y => Integral(x, (x, 0, 1))/Integral(x, (x, 0, 2))*y
    \mathbb{1}_{x > 0}(1 - x) => Piecewise((1 - x, x > 0), (0, True))
    z_{(1-a)/2} - z_{(1-a/2)} => z__of_1_minus_a_end_over_2 - z__of_1_minus_a_over_2
    a < b, c < d, x > \mu, \sigma > 0 => And(a < b, c < d, x > mu, sigma > 0)
    \sup_{x \in (a, \infty)} (a - x) => Sup(a - x, (x, a, oo))
    \sum_{i=1}^n (x_i - c_{min}) + x_{n+1} => Sum(x[i] - c_min, (i, 1, n)) + x[n + 1]
    \sum_{t=1}^T x_t - x_T - x_y => Sum(x[t], (t, 1, T)) - x[T] - x_y
    a \ne 0 \ne b => And(a != 0, 0 != b)
    a \overset{(c)}{=} b \overset{(d)}{=} c => a == b == c
    XYZ + \Delta \sqrt{n} + E_i \theta + [(n-1)/2] x => X*Y*Z + Delta*sqrt(n) + E_i*theta + (n - 1)/2*x
    x^{ab} > 0 \text{ for } a > 1 => Implies(a > 1, x**(a*b) > 0)
    \frac{d}{d(d+1)} => d/(d*(d + 1))
    \begin{aligned} a &= b \\ &\quad + c \\ &\le d && \text{by (3)} \end{aligned} => a == b + c <= d
""")

REFUSED = table(r"""
    x - => 4: the formula ends too soon
    (3-9) (5-15 => 7: this ( is never closed
    \left(a\right] => do not match
    1/2x => 2: it is not clear where this denominator ends
    e^{-x^2/2\sigma^2} => denominator ends
    a/b/c => denominator ends
    x^23 => write ^{23}
    x^-1 => in braces
    x^a^b => ambiguous
    x^{(2)} => label
    2 3 => side by side
    2\frac12 => side by side
    x2 => a number follows a symbol
    1e-3 => power of ten
    1{,}645 => may be decimal
    1,5 => may only separate statements
    x \pm 1 => two cases
    x \approx 1 => a bound
    x % 2 => percentage
    \foo x => not in the subset
    \sin x y => argument of \sin ends
    \log 2\pi => argument of \log ends
    \log x/2 => argument of \log ends
    \log(1+x)^2 => may belong to the argument
    \log^{-1} x => inverse
    \Phi x => in brackets
    \phi(1-\phi) => as a symbol and as a function
    p(x) => may be a function
    f(x+1) => may be a function
    \pi(\theta) => may be a function
    q(x|y) => may be a function
    \operatorname{probit}(1-p) => may be a function
    \operatorname{probit} p => may be an operator
    exp(1+x) => write \exp
    BF_{01} => write \mathrm{BF}
    {a+b}^2 => braces do not print
    {n(n+1)}^2 => braces do not print
    {(a+b)(a-b)}^2 => braces do not print
    {2(n+1)}! => braces do not print
    1/{2 \cdot 3} => braces do not print
    1/\underbrace{a \cdot b}_{c} => braces do not print
    \log{(1+x)(1-x)} => braces do not print
    \log_2{a \times b} => braces do not print
    \sin{x \cos y} => braces do not print
    \Gamma{(n+1)/2} => braces do not print
    x^0.5 => this point may belong
    \sqrt2.25 => this point may belong
    \int_0^1.5 x\,dx => this point may belong
    2^{2}.3 => this point may belong
    e^x > 1 \; x > 0 => may part two statements
    y = x^2 \ \ 0 < x < 1 => may part two statements
    a = 1~~b = 2 => may part two statements
    a = \frac{1}{2} \text{ } x \in (0, 1) => may part two statements
    1/\lim_{x \to 0} (x+1) \cdot 2 => how much of the term
    \log\frac{d}{dx} x^2 \cdot 2 => how much of the term
    \frac{a}{b}^2 => in brackets
    \overline{x^2} => one symbol
    |a|b|c| => paired in two ways
    n!! => ambiguous
    x != 0 => \ne
    \frac{dy}{dx} => how it depends on x
    \frac{d}{dx}(x^2) x => how much is differentiated
    \sum_{i=1}^\infty x_i => depends on i
    \sum_{i=1}^n x_{(i)} => depends on i
    \sum_i x_i => needs its range
    \sum_{i=1}^{n-1} \sum_{j>i} x_j => how far the range j > i reaches
    \sum_{i=2}^n \sum_{j<i} x_j => how far the range
    \sum_{1 \le i < j \le n} \sum_{k \ne j} x_k => how far the range
    \sum_{i=1}^\infty \sum_{j<i} 2^{-i} - \sum_{k=1}^n k => how far the range
    \sum_{i=1}^n \sum_{i \ne j} x_i x_j => which index runs
    \sum_i \sum_{i < j} x_i x_j - \sum_{i=1}^n x_i => which index runs
    \sum_{i=1}^{n-1} (x_{i+1} - x_i) - \sum_j x_j => needs its range
    \sum_{i=1}^{n-1} (x_i - \bar x) => not clear of which
    \sum_{i=1}^k (x_i - \bar x) = 0 \text{ for } k < n => not clear of which
    1/\sum_{i=1}^n x_i \cdot c => how much of the term
    a/\sum_{i=1}^n x_i / n => how much of the term
    a/\sum_{i=1}^n x_i \sum_{i=1}^n y_i => how much of the term
    a/\prod_{i=1}^n x_i \prod_{i=1}^n y_i => how much of the term
    \log \sum_{i=1}^n x_i / n => how much of the term
    \begin{cases} 0 & x < a, x > b \\ 1 & \text{otherwise} \end{cases} => this comma may mean either
    \begin{cases} 0 & x = 0, x = 1 \\ 1 & \text{otherwise} \end{cases} => this comma may mean either
    \forall x\colon x^2 > 0 \text{ for } x > 0 => inside the quantifier
    \exists x\colon x > y \text{ for all } y => inside the quantifier
    \sum_{i=1}^n x_{\text{i}} => depends on i
    \sin(n+1)x => may belong to the angle
    \cos(2k-1)\frac{\pi}{2} => may belong to the angle
    x^2 \ne x \quad \text{in general} => is not read
    n^2 > 10 n \quad \text{eventually} => a condition is needed
    \prod_{i=1}^n x_i c => where this product ends
    \sum_{i=1}^n x_i x_i^T => may be a transpose
    \sum_{i=1}^n x_i x_i' => may be a transpose
    \sum_{i=1}^n \sum_{j=1}^n y_{ij} - y_{12} => different numbers of indices
    \sum_{i=1}^n (y_i - \bar{y}_n) => may be a mean
    \sum_{i=1}^n y_i + x_j \sum_{i<j} x_i => runs over j too
    \sum_{k=1}^n k^2 + k => may belong to the sum
    \int x\,dx => needs its range
    \int_0^1 x => needs a differential
    \int_0^1 dx\,x => follows the differential
    \int_0^1 x\,dF(x) => follows the differential
    \int_0^1 \pi\,d\pi => is a constant
    \lim_{x \to 0} x\log x => which side
    \lim_{k \to \infty} P => how it depends on k
    \sup_k k => open interval
    x \to 0 => only under \lim
    \log(x)_+ => \max(x, 0)
    (x - k)_- => \max(-x, 0)
    (x - k)^- => \max(-x, 0)
    \lim_{x \to (-1)_+} x => unexpected _
    x^+ + 1 => \max(x, 0)
    (x)^+2 => exponent in braces
    a + b \wedge c => \min(a, b)
    x \le a \vee b => \max(a, b)
    a \land b => condition is needed
    0 < a, b < 1 => one symbol or to both
    n \in \mathbb{N} => holds 0
    e^x > 1, \quad x > 0 => a condition or a second claim
    x = 1 \quad \text{(n even)} => is not read
    \int_0^1 dx/(1+x) => follows the differential
    \int_0^1 dx \cdot x => follows the differential
    \frac{d \log y}{d \log x} => looks like a derivative
    \frac{d}{d(x^2)} x^4 => looks like a derivative
    \frac{d^2}{(dx)^2} x^3 => looks like a derivative
    \sin^{(n+1)}(x) => label or a derivative
    \phi^{(2k)}(0) => label or a derivative
    \hat\theta^{(-i)} => label or a derivative
    x^{[2]} => label or a derivative
    \log(n)! => may belong to the argument
    k \le n \text{ for } k = 1, \dots n => dots are read only
    k \le 5 \text{ for } k = 1, \dots, n \le 5 => dots are read only
    \mathbb{1}_{\{x>0\}}(x) => the indicator's argument
    (y^{\text{obs}})^2 \ge 0 \text{ for } y < 1 => may be no power
    x^{\underline{k}} = 0 \text{ for } x = 0 => may be no power
    E\left(\frac{X-\mu}{\sigma}\right)^2 => how much E applies to
    E(\log X)^2 => how much E applies to
    1 = 1 \quad \text{by symmetry} = 2 => the chain goes on
    \pi = 3.14 \quad \text{to two decimals} => is not read
    X = -X \quad \text{in distribution} => is not read
    |x| \overset{(x>0)}{=} x => not in the subset
    |x| = x \tag{$x>0$} => may hold a condition
    y^{obs} => as in y_{obs}
    y^{adj} > 0 \text{ for } y > 0 => may be no power
    \hat\theta^{JS} > 0 \text{ for } \hat\theta > 0 => may be no power
    y^{\mathrm{A}} > 0 \text{ for } y > 0 => may be no power
    y^{\text{obs}} > y \text{ for } y^{\text{obs}} > 0 => may be no power
    C_n^k > 0 \text{ for } k < n => binomial coefficient
    x_+ \ge x \text{ for } x < 1 => a part of x
    \log(2x) = \log x + \text{const} \text{ for } x > 0 => left open
    TP \cdot FN => look like a word
    RR \ge 0 => look like a word
    \frac{MSR}{MST} => look like a word
    df + 1 => degrees of freedom
    \sum_{k=0}^{[n/2]} k => integer part
    v\,{}_tp_x => the symbol after it
    e > 0 \text{ where } e = y - m => e is a constant
    \pi < 1 \text{ where } \pi = x/n => is a constant
    \operatorname{Var}(a + e) => error term
    1 \le i, j \le n => to one symbol or to both
    0 < a, b, c < 1 => to one symbol or to both
    1 > a, b > 0 => to one symbol or to both
    a \le x, y \le b => to one symbol or to both
    P(0 < X, Y < 1) => to one symbol or to both
    a \ne b \ne c => all three differ
    x > 0, y > 0 \implies xy > 0 => what the comma before this joins
    x > 0, \quad y > 0 \implies xy > 0 => what the comma before this joins
    xy > 0 \iff x > 0, y > 0 => what the comma before this joins
    \forall x > 1\colon x^2 > 1, x^3 > 1 => what the comma before this joins
    a = 0 \iff ax = 0 \text{ for all } x => the last side alone
    x \le r \text{ for } x = 0, 1, \dots, r \le 5 => dots are read only
    E|X| => may be an operator
    E \log X => may be an operator
    E\frac{1}{X} => may be an operator
    E\sum_{i=1}^n X_i => may be an operator
    E_\theta X => may be an operator
    \operatorname{Var}_\theta X => may be an operator
    \Delta \log x => may be an operator
    V(2X + 1) => may be a function
    X \sim \mathrm{Normal}(0, 1/n) => takes a standard deviation
    X \overset{(d)}{=} -X => not in the subset
    \sin x = x \quad \text{(first order)} => is not read
    \sum_{i=1}^n x_i - y_i => may belong to the sum
    \sum_{j=1}^2 p_{0j} - p_{01} => different numbers of indices
    \lim_{x \to +0} \frac{1}{x} => side of a limit
    \lim_{x \to 1-0} \frac{1}{1-x} => side of a limit
    \inf_{a < x} (x + a) => which symbol varies
    \int_0^t W_s\,dW_s => a measure or a process
    \int_0^1 x\,dF => a measure or a process
    a\,{}^nC_k => may belong to the symbol after it
    a\,^{n+1}\!C_k => may belong to the symbol after it
    a{^n}\mathrm{C}_k => may belong to the symbol after it
    a\;_tp_x => may belong to the symbol after it
    {\sqrt{2}x}^2 => braces do not print
    \frac{-d^2}{dx^2} x^3 => looks like a derivative
    \frac{2\,d\log x}{dx} => looks like a derivative
    \frac{d^2}{d^2x} x^3 => looks like a derivative
    \frac{\delta}{\delta x} x^3 => looks like a derivative
    \Phi(1{\cdot}96) => may be a decimal point
    \Phi(1·96) => may be a decimal point
    x - \{x\} => the fractional one
    2[x] => may mean the integer part
    sqrt{x} => write \sqrt
    x - mu => write \mu
    nu > 0 => write \nu
    u + minus => look like a word
    u + sum(x) => look like a word
    x^2 > 0 if x > 0 => write \text{if}
    n^2 > 8 \text{ for } n > 1\ \text{odd} => 'odd' is not read
    a x \ge 0 \text{ for all } x > 0 \implies a \ge 0 => may end the condition
    \int_0^1 x^2\,d\mu => a measure or a process
    \int_0^2 d\mu => a measure or a process
    E(b-1)b => how much E applies to
    X \sim N(\mu, \sigma_{12}) => N takes a variance
    x = \frac12\ \ (3) => the number of the equation
    x = \frac12~~[3]. => the number of the equation
    x = \sqrt{2} \hspace{2mm} (2.1) => the number of the equation
    x = (1+y)\;\;\left(3\right) => the number of the equation
    \sum_{k<n} k + \sum_{j=1}^m j => runs over n too
    \sum_{i=1}^n \sum_{j \ne k} x_i x_j => runs over k too
    \operatorname{Var}(X-1)^2 => how much \mathrm{Var} applies to
    E(X-1)X => how much E applies to
    X \sim N(\mu, \sigma) => N takes a variance
    X \sim N(\mu, \sigma/\sqrt{n}) => N takes a variance
    X \sim \mathrm{Weibull}(\lambda, k) => does not look like Weibull's scale
    a > 0 \text{ and } x > 1 \text{ or } x < -1 => use brackets
    \infty - 1 => not a number
    \, => empty
""")


@pytest.mark.parametrize(("latex", "text"), READ)
def test_reads(latex, text):
    assert read_latex(latex) == read(text)


@pytest.mark.parametrize(("latex", "message"), REFUSED)
def test_refuses(latex, message):
    with pytest.raises(InputError, match=rf"^column .*{re.escape(message)}"):
        read_latex(latex)


@pytest.mark.parametrize(
    ("latex", "text"),
    table(r"""
        q = 1 - p \text{ where } 0 < p < 1 => And(q == 1 - p, 0 < p, p < 1)
        y = x \text{ if } x > 0 => Implies(x > 0, y == x)
        a x^2 + b \ge 0 \text{ for all } x => ForAll(x, a*x**2 + b >= 0)
        c < t \quad \forall t > a => ForAll(t, Implies(t > a, c < t))
        c > 0, c < x \text{ for all } a < x < b => And(c > 0, ForAll(x, Implies(a < x < b, c < x)))
        c < x y \text{ for all } x, y => ForAll(x, ForAll(y, c < x*y))
    """),
)
def test_the_conditions_of_an_assumption(latex, text):
    assert read_claim("z > 1", [latex])[1] == list(conjuncts(read(text)))


@pytest.mark.parametrize(
    ("claim", "given", "message"),
    [
        (r"\log x \le x - 1, \; x > 0", [], "a condition or a second claim"),
        (r"\log x \le x - 1 \\ x > 0", [], "a condition or a second claim"),
        ("q > 0", [r"q = 1 - p \text{ for } 0 < p < 1"], "may be assumed too"),
        ("c > 0", [r"c s < c t \text{ for all } s < t"], "for all t too"),
        ("c < 0", [r"c < x + y \text{ for all } x > 0 \text{ and } y > 0"], "for all y too"),
    ],
)
def test_a_condition_of_unclear_reach_is_refused(claim, given, message):
    with pytest.raises(InputError, match=message):
        read_claim(claim, given)


@pytest.mark.parametrize(
    "gap", [r"\hspace{1cm}", r"\hspace*{2em}", r"\hfill", "~~~", r"\ \ \ \ ", r"\;\;\;", r"\,\,\,"]
)
def test_any_wide_space_parts_two_statements(gap):
    assert read_latex(rf"a = b {gap} c = d") == read("And(a == b, c == d)")
    with pytest.raises(InputError, match="a condition or a second claim"):
        read_claim(rf"\log x < x {gap} x > 0", [])


@pytest.mark.parametrize(
    ("claim", "meaning", "message"),
    [
        (r"\int_0^1 x f\,dx = f/2", r"f \in \mathbb{R}", "may be a function of x"),
        (r"\int_0^1 g\,dx = g", r"g \in \mathbb{R}", "may be a function of x"),
        (r"\frac{d}{dx} (x f) = f", r"f \in \mathbb{R}", "may be a function of x"),
    ],
)
def test_a_name_that_may_depend_on_others_needs_an_assumption(claim, meaning, message):
    with pytest.raises(InputError, match=message):
        read_claim(claim, [])
    assert prove(claim, [meaning, r"n \ge 1"], latex=True).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "meaning"),
    [
        (r"X_{(1)} \le X_{(2)}", r"X_{(1)} < X_{(2)}"),
        (r"X_{(1)} \le X_2", r"X_{(1)} = \min(X_1, X_2)"),
        (r"x_{\min} \le \bar{x}", r"\bar{x} > x_{\min}"),
        (r"x_{1:n} \le x_{n:n}", r"x_{1:n} < x_{n:n}"),
        (r"\sum_{i=1}^n x_i \le n x_{(n)}", r"x_i \le x_{(n)}"),
        (r"\sum_{i=1}^n x_i \le n x_{\max}", r"x_i \le x_{\max}"),
        (r"\sum_{j=1}^n x_{1j} = x_{1+}", r"x_{1+} = \sum_{j=1}^n x_{1j}"),
    ],
)
def test_an_order_statistic_or_a_total_is_no_free_symbol_in_a_counterexample(claim, meaning):
    with pytest.raises(InputError, match="an order statistic or a total"):
        prove(claim, [r"n \ge 1"], latex=True)
    assert prove(claim, [meaning, r"n \ge 1"], latex=True).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        (r"\sum_{i=1}^n (x_i - x_{\min}) = \sum_{i=1}^n x_i - n x_{\min}", [r"n \ge 1"], "proved"),
        (r"(X_{(n)} - X_{(1)})^2 \ge 0", [], "proved"),
        (r"2X_{(1)} \le X_{(2)}", [r"X_{(1)} \le X_{(2)}"], "refuted"),
        (r"X_{(n)} \le \theta", [], "refuted"),
        (r"\int_0^h \frac{x}{h}\,dx = 0 \text{ or } h \ne 1", [], "refuted"),
        (r"\operatorname{Var}(X) = \sigma_{11}", [r"X \sim N(0, \sigma_{11})"], "proved"),
        (r"a^2 \ge 0 \quad \text{(always)}", [], "proved"),
        (r"a + b = b + a \quad \text{(fixed effects)}", [], "proved"),
    ],
)
def test_what_has_one_reading_gets_its_verdict(claim, given, verdict):
    assert prove(claim, given, latex=True).verdict == verdict


def test_a_count_that_is_said_to_be_real_has_a_real_limit():
    claim = r"\lim_{k \to \infty} \sin(\pi k) = 0"
    assert read_claim(claim, [r"k \in \mathbb{R}"])[0] == read("Limit(sin(pi*k), k, oo) == 0")
    assert read_claim(claim, [])[0] == read("Limit(sin(pi*floor(k)), k, oo) == 0")


def test_declared_names():
    assert read_latex(r"f(x|-k)", {"f": 2}) == read("f(x, -k)", functions={"f": 2})
    assert read_latex("e F(1-x)", symbols=["e", "F"]) == read("e*F*(1 - x)")


@pytest.mark.parametrize(
    ("opening", "closing"),
    [("(", ")"), ("{", "}"), ("x^{", "}"), (r"\log", ""), (r"\neg", "=1"), (r"\int_0^1", " dx"), (r"\lim_{x\to1}", "")],
)
def test_deep_nesting_is_refused(opening, closing):
    with pytest.raises(InputError, match=r"nested|parts"):
        read_latex(f"{opening} " * 3000 + "x" + closing * 3000)


def test_damaged_formulas_are_read_or_refused():
    rng = random.Random(0)
    seeds = [re.findall(r"\\[A-Za-z]+|\\?.", latex) for latex, _ in READ + REFUSED]
    pool = [*vocabulary.SIGNS, *vocabulary.SIZES, *vocabulary.UPRIGHT, *(sign for seed in seeds for sign in seed), "\0"]
    outcomes = set()
    for _ in range(5000):
        signs = list(rng.choice(seeds))
        for _ in range(rng.randint(1, 3)):
            place = rng.randint(0, len(signs))
            signs[place : place + rng.randint(0, 2)] = rng.sample(pool, rng.randint(0, 2))
        try:
            formula = read_latex("".join(sign + " " * sign.startswith("\\") for sign in signs))
            outcomes.add(read(str(formula)).is_statement == formula.is_statement)
        except InputError as error:
            outcomes.add(re.match(r"column \d+: .+\n.*\n +\^$", str(error)) and "refused")
    assert outcomes == {True, "refused"}


@pytest.mark.parametrize(
    "text",
    [
        r"\sup_{x>0} e^{-x} = e^{-5} \text{ for } x>5",
        r"\inf_{x \in \mathbb{R}} x^2 = 1 \text{ if } |x| > 1",
        r"\sup_{x>0} e^{-x} = e^{-a} \text{ for } x>a",
        r"\sup_{x>0} e^{-x} = 1 \text{ for } x \in \mathbb{Z}",
        r"\int_0^2 x\,dx = 1/2 \text{ for } 0 < x < 1",
        r"\sum_{k=0}^3 2^k = 14 \text{ for } k > 0",
        r"\prod_{k=1}^3 k = 3 \text{ where } k \ne 2",
    ],
)
def test_a_condition_that_would_narrow_a_bound_variable_is_refused(text):
    for reader in (read_latex, lambda source: read_claim(source, [])):
        with pytest.raises(InputError, match="narrow the range"):
            reader(text)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        (r"\int_0^1 x\,dx = 1/2 \text{ for } 0 \le x \le 1", "Integral(x, (x, 0, 1)) == 1/2"),
        (r"\sum_{k=0}^n k \ge 0 \text{ for } k = 0, 1, \dots, n", "Sum(k, (k, 0, n)) >= 0"),
        (r"\sup_{x>0} e^{-x} > e^{-x} \text{ for } x>5", "Sup(exp(-x), (x, 0, oo)) > exp(-x)"),
    ],
)
def test_a_condition_that_repeats_a_range_or_bears_on_a_free_symbol_is_read(text, plain):
    assert read_claim(text, [])[0] == read(plain)
