"""Displays and how they are read. Each line is `prose ¶ display  =>  expected`, and the prose may be left out."""

LAYOUTS = r"""
C(z) :&= a + b \\ &= c  =>  C(z) == a + b; a + b == c
s = 30\,000 + 12\,500 + 1{,}250{,}000 + 0.123\,456  =>  s == 30000 + 12500 + 1250000 + 0.123456
x = 1 \text{ OR } x = 2 \quad \text{OR} \quad x = 3  =>  x == 1; x == 2; x == 3
a = \frac{\cal{L}(t) b}{\rm{B}(b, c)} + {\cal H}  =>  a == Lcal(t)*b/beta(b, c) + Hcal
& u = e^{-v} \\ & -\log u = v  =>  u == exp(-v); -log(u) == v
a = b \quad (n \ge 1).  =>  a == b; n >= 1
a &= b \\ &= c \\ &\le d  =>  a == b; b == c; c <= d
a = b = \\ = c  =>  a == b; b == c
a &= b + \\ &\quad c \\ &\quad + d  =>  a == b + c + d
a &= \left( b \right. \\ &\left. + c \right) d  =>  a == (b + c)*d
a &\overset{(3)}{=} \boxed{b} \stackrel{\text{ind}}{=} {\color{red} c} \tag{4}  =>  a == b; b == c
a &= b && \text{by the lemma} \\ &= c \quad (2)  =>  a == b; b == c
a = b, \qquad c = d.  =>  a == b; c == d
a = n p ~~~~~ b = n q  =>  a == n*p; b == n*q
a = n p \hspace{1cm} p < 1  =>  a == n*p; p < 1
a ~ = ~ n \; p \hspace{1mm} q  =>  a == n*p*q
a = \frac{1}{x} ~~~~ \text{at } x = 2  =>  a == 1/x; x == 2
a = {n \choose k} {1 \over 1 + x}  =>  a == binomial(n, k)*(1/(1 + x))
a = \frac{\cancel{x} y}{\cancel{x}} \footnote{If $x = 0$, see below.}  =>  a == x*y/x
a = \only<2>{b} \alert{c}  =>  a == b*c
a &= b^* \\ c &= d  =>  a == b_star; c == d
(3) \quad a &= b \\ \mathbf{Step~2:} \quad c &= d \\ \textbf{Bias:}\; u &= v  =>  a == b; c == d; u == v
\mathbf{BF}_{01} {=} \mathbf{0.75} + 0{.}5 θ²  =>  BF_01 == 0.75 + 0.5*theta**2
a = 10,000 x  =>  a == 10000*x
\theta_{\scriptscriptstyle 0} = \theta_{\mathbf{o}}^2  =>  theta_0 == theta_o**2
a = \begin{cases} 0 \; , & \text{if} \; x < 1 \\ 1 , & \text{if } x \geq 1 . \\ \end{cases}  =>  a == Piecewise((0, x < 1), (1, x >= 1))
a = \left\{\begin{array}{ll} x ~~~ \text{if } x > 0 \\ 0 ~~~ \text{otherwise} \end{array}\right.  =>  a == Piecewise((x, x > 0), (0, True))
a = \left\{ \begin{array}{ll} 1, & x < 1 \\ 0, & \mbox{otherwise} \end{array} \right. .  =>  a == Piecewise((1, x < 1), (0, True))
a &= b \uncover<2->{ \\ &= c} {\color[rgb]{1,0,0} {} = d}  =>  a == b; b == c; c == d
a = \only<1>{b} \only<2->{c} \textcolor<2>{red}{d}  =>  a == c*d
a = {(} b + c {)} f({\color{red} x - y}, z) \mkern-2mu u  =>  a == (b + c)*f(x - y, z)*u
a = \frac{1}{2,598,960} = f(1,250)  =>  a == 1/2598960; 1/2598960 == f(1, 250)
a = 2.5e-03 = \$3 \text{ million} = 4 \text{ days per week}  =>  a == 2.5*10**(-3); 2.5*10**(-3) == 3*10**6; 3*10**6 == 4
a = \surd\{1 + x\} / \surd n  =>  a == sqrt(1 + x)/sqrt(n)
m \pm 2s = (a, b) = [1, 5]  =>  m - 2*s == a; a == 1; m + 2*s == b; b == 5
a = \frac{n}{n + 1} \to 1 \quad \text{as } n \to \infty  =>  a == n/(n + 1); Limit(n/(n + 1), n, oo) == 1
\sqrt{n} \xrightarrow{n \to \infty} \infty  =>  Limit(sqrt(n), n, oo) == oo
\lim_{\tau^2 \to \infty} \tau^2 = \infty  =>  Limit(tau**2, tau, oo) == oo
Hence, as $g \to \infty$, ¶ 1/g \to 0  =>  Limit(1/g, g, oo) == 0
p(t \mid y) \propto t^a \sim \text{beta}(a + 1, 1)  =>  Proportional(p_t_given_y(t, y), t**a, t); Proportional(t**a, pdf(Beta(a + 1, 1), t), t)
p(t) = N(0, 1)  =>  p_t(t) == pdf(Normal(0, 1), t)
a = 1 - p \;\;(2)  =>  a == 1 - p
a = b\ \ (2.1). \\ = c~(*) \\ = d \hspace{3mm} [4] \\ = u \qquad (iii)  =>  a == b; b == c; c == d; d == u
a = x \cdot \;\; (2)  =>  a == x*2
x^2 \quad (2) \\ = y \\ \quad (3)  =>  x**2 == y
a &= b \quad (1) \\ &+ c  =>  a == b + c
a &= b && \text{the first part} \\ &\quad + c && \text{the second part}  =>  a == b + c
a = b \, (\text{by parts})  =>  a == b
a = t^x (1 - t) \; 0 < t < 1  =>  a == t**x*(1 - t); 0 < t; t < 1
a = e^{-x} \ x \ge 0  =>  a == exp(-x); x >= 0
a = e^{-x} \; (x > 0)  =>  a == exp(-x); x > 0
a = e^{-x} \text{ for x} > 0  =>  a == exp(-x); x > 0
a = P \; (X > 0)  =>  a == P(X > 0)
a = b \;\; c = d  =>  a == b; c == d
a = n \; p < 1  =>  a == n*p; n*p < 1
a = \mbox{$\sigma^2$} + x_\text{$0$} + \Bar{x} + 10^-6  =>  a == sigma**2 + x_0 + xbar + 10**(-6)
Hence, as $g \to \infty.$ ¶ 2/g \to 0  =>  Limit(2/g, g, oo) == 0
"""  # noqa: E501

DOTS = r"""
s = p(y_1 \mid m) \times \dots \times p(y_n \mid m)  =>  s == Product(p_y_i_given_m(y[i], m), (i, 1, n))
s = c + b_1 x_{i1} + \dots + b_k x_{ik} + u  =>  s == c + Sum(b[j]*x[i, j], (j, 1, k)) + u
s = 1 - q_1 - q_2 - \dots - q_k  =>  s == 1 - Sum(q[i], (i, 1, k))
s = \underbrace{p + p + \dots + p}_{n \text{ terms}}  =>  s == n*p
s = \underbrace{q \cdot q \cdot \ldots \cdot q}_{\text{$k$ times}}  =>  s == q**k
s = X_1 + X_2 + \cdots + X_n  =>  s == Sum(X[i], (i, 1, n))
s = \mathrm{Var}(X_1) + \ldots + \mathrm{Var}(X_n) + c  =>  s == Sum(Var(X[i]), (i, 1, n)) + c
s = x_0 + ... + x_{n-1} + x_n  =>  s == Sum(x[i], (i, 0, n))
s = 1 + \frac12 + \frac13 + \dots + \frac1n  =>  s == Sum(1/i, (i, 1, n))
s = 1 + q + \dots + q^{n-1}  =>  s == Sum(q**i, (i, 0, n - 1))
s = 1 + q + q^2 + \dots  =>  s == Sum(q**i, (i, 0, oo))
s = 1 + 2 + \dots + 2^n  =>  s == Sum(2**i, (i, 0, n))
s = 1 + x + \frac{x^2}{2!} + \frac{x^3}{3!} + \dots  =>  s == Sum(x**i/factorial(i), (i, 0, oo))
s = n (n - 1) \cdots (n - k + 1)  =>  s == Product(i, (i, n - k + 1, n))
s = p_1^{n_1} \cdots p_k^{n_k}  =>  s == Product(p[i]**n[i], (i, 1, k))
s = f(x_1) \times \dots \times f(x_n)  =>  s == Product(f(x[i]), (i, 1, n))
g(x_{1:n}) = g(x_{1:m})  =>  g(x) == g(x_1_to_m)
Take $x_1, \dots, x_n$. ¶ g(x_1, \dots, x_n) = g(x_{1:n}) = g(x_2, \dots, x_n)  =>  g(x) == g(x); g(x) == g(x_2_to_n)
"""

BINDERS = r"""
s = \partial g(\hat\mu) / \partial \hat{\mu}  =>  s == Derivative(g(muhat), muhat)
s = \int \pi^y (1 - \pi)^n d\pi  =>  s == Integral(pi_**y*(1 - pi_)**n, (pi_, 0, 1))
s = \frac{\partial}{\partial \pi} \log \pi  =>  s == Derivative(log(pi_), pi_)
s = \int_{[0,1]} x\,dx + \int_{u \in (0, b]} u\,du  =>  s == Integral(x, (x, 0, 1)) + Integral(u, (u, 0, b))
a = \int_\mathbb{R} g(x) dx  =>  a == Integral(g(x), (x, -oo, oo))
a = \int g(x, y) dx\,dy  =>  a == Integral(Integral(g(x, y), (x, -oo, oo)), (y, -oo, oo))
a = t^{\sum y} + \sum_2^\infty 1/N^2  =>  a == t**Sum(y[i], (i, 1, n)) + Sum(1/N**2, (N, 2, oo))
a = \frac{d}{dt} y \log t - n t  =>  a == Derivative(y*log(t) - n*t, t)
a = \frac{d}{dt} g(t) - n t  =>  a == Derivative(g(t), t) - n*t
a = \frac{\partial}{\partial (\sigma^2)} \log \sigma  =>  a == 1/(2*sigma)*Derivative(log(sigma), sigma)
s = \max_{0 \le p \le 1} p(1 - p) + \inf_{\tau^2 > 0} \tau^2  =>  s == Sup(p*(1 - p), (p, 0, 1)) + Inf(tau**2, (tau, 0, oo))
s = \sup_\mu e^{-\mu^2}  =>  s == Sup(exp(-mu**2), (mu, -oo, oo))
s = \sum_{k > 0} q^k + \partial_t t^2  =>  s == Sum(q**k, (k, 1, oo)) + Derivative(t**2, t)
s = \sum_1^m x_i + \Sigma_{j=1}^{j=m} y_j  =>  s == Sum(x[i], (i, 1, m)) + Sum(y[j], (j, 1, m))
s = \int_{u=0}^{u=1} u \, du  =>  s == Integral(u, (u, 0, 1))
s = \int_0^1 dx \, x \int_0^x \mathrm{d}y \, y + 1  =>  s == Integral(x*Integral(y, (y, 0, x)), (x, 0, 1)) + 1
s = \int_{\Theta_1} f(\theta_1) d\theta_1  =>  s == Integral(f(theta_1), (theta_1, -oo, oo))
s = \int_0^1 x \, F(dx)  =>  s == Integral(x*Derivative(F(x), x), (x, 0, 1))
s = \frac{\partial A}{\partial t}(t)  =>  s == Derivative(A(t), t)
s = t^2 \big|_{t = 3}  =>  s == evaluated(Limit(t**2, t, 3))
s = \pdv[2]{f(x)}{x} + \dv{x} x^2  =>  s == Derivative(Derivative(f(x), x), x) + Derivative(x**2, x)
Take $y_1, \dots, y_m$. ¶ s = \sum y_i  =>  s == Sum(y[i], (i, 1, m))
s = \sum_{i,j=1}^n a_{ij}  =>  s == Sum(Sum(a[i, j], (j, 1, n)), (i, 1, n))
s = \sum_{1 \le k \le m} -k  =>  s == Sum(-1*k, (k, 1, m))
s = \sum_{\text{all } x} x f(x)  =>  s == Sum(x*f(x), (x, x_first, x_last))
s = \sum_{n=0}^\infty a_{n+1} z^n  =>  s == Sum(a[n + 1]*z**n, (n, 0, oo))
s = \sum_{i=1}^n y^{(i)} \sigma_{prior}  =>  s == Sum(y_i[i]*sigma_prior, (i, 1, n))
s = \sum_{i=1}^n \mu_{z_i}  =>  s == Sum(mu_z_sub_i[i], (i, 1, n))
s = \int_0^1 (x - \mu_x)^2 dx  =>  s == Integral((x - mu_x)**2, (x, 0, 1))
s = \frac{d}{d\theta} E_\theta[X]  =>  s == Derivative(E(X | theta), theta)
s = \int_0^1 p_\theta(x) \, d\theta / p_{\theta_0}(x)  =>  s == Integral(p_theta_at(x, theta), (theta, 0, 1))/p_theta_at(x, theta_0)
s = \frac{\partial}{\partial x_i} x_i^2  =>  s == Derivative(x_i**2, x_i, at=x[i])
s = \frac{\partial}{\partial \sigma^2} \log \sigma^2  =>  s == 1/(2*sigma)*Derivative(log(sigma**2), sigma)
s = \frac{\partial^2}{\partial \sigma^2} \log \sigma  =>  s == Derivative(Derivative(log(sigma), sigma), sigma)
s = \int_0^\infty e^{-\tau^2} d\tau^2  =>  s == Integral(exp(-tau**2)*2*tau, (tau, 0, oo))
s = \int_0^1 z \, \mathrm{d}(2z + \mu)  =>  s == Integral(z*Derivative(2*z + mu, z), (z, 0, 1))
s = \int_0^1 x \, dF(x)  =>  s == Integral(x*Derivative(F(x), x), (x, 0, 1))
s = \frac{dF(x)}{dx}  =>  s == Derivative(F(x), x)
s = \int_{(-\infty - \mu)/\sigma}^{\infty - \mu} z \, dz  =>  s == Integral(z, (z, -oo, oo))
s = x^2 \Big|_0^c  =>  s == difference(Limit(x**2, x, c), Limit(x**2, x, 0))
s = \prod_{d=1}^D a_d \cdot b_d  =>  s == Product(a[d]*b[d], (d, 1, D))
s = \prod_{i=1}^n p(y_i \mid t) p(t)  =>  s == Product(p_y_i_given_t(y[i], t), (i, 1, n))*p_t(t)
s = \prod_{i=1}^n t^{y_i} e^{-t} \prod_{j=1}^m z_j  =>  s == Product(t**y[i]*exp(-t), (i, 1, n))*Product(z[j], (j, 1, m))
s = \prod_{i=1}^n a_i \prod_{j=1}^m b_{ij}  =>  s == Product(a[i]*Product(b[i, j], (j, 1, m)), (i, 1, n))
s = \prod_{i=1}^n a_i / \prod_{j=1}^m b_j  =>  s == Product(a[i], (i, 1, n))/Product(b[j], (j, 1, m))
s = \prod_{i=1}^n [1 + a_i] c  =>  s == Product(1 + a[i], (i, 1, n))*c
s = \sum_{i \in \{o, r\}} \hat\theta_i / \sigma_i^2  =>  s == thetahat_o/sigma_o**2 + thetahat_r/sigma_r**2
s = \prod_{k \in \{2, 3\}} w_k^k  =>  s == w_2**2*w_3**3
Let $F = h^2$ and $h = g - 1$. ¶ s = \min_{g > 0} F  =>  s == Inf(F, (g, 0, oo))
s = \frac{\partial^2}{\partial (\sigma^2)^2} \log \sigma  =>  s == 1/(2*sigma)*Derivative(1/(2*sigma)*Derivative(log(sigma), sigma), sigma)
s = \frac{\partial^2 g(\mu, \tau)}{\partial \mu \partial \tau^2}  =>  s == Derivative(1/(2*tau)*Derivative(g(mu, tau), tau), mu)
s = \frac{\partial^2}{\partial^2 t} t^3 + \partial g(t)/\partial t  =>  s == Derivative(Derivative(t**3, t), t) + Derivative(g(t), t)
s = \int_0^1 S(f) df + \int_0^1 t \, d(t)  =>  s == Integral(S(f), (f, 0, 1)) + Integral(t, (t, 0, 1))
s = \int_0^t \mathrm{d}t' \, g(t')  =>  s == Integral(g(t_prime), (t_prime, 0, t))
s = \int dx \, dy \, g(x, y)  =>  s == Integral(Integral(g(x, y), (x, -oo, oo)), (y, -oo, oo))
s = p(x') \int_{\mu' \in \Theta} p(\mu') d\mu'  =>  s == p_x_prime(x_prime)*Integral(p_mu(mu_prime), (mu_prime, -oo, oo))
"""  # noqa: E501

NAMES = r"""
u = \acute\mu  =>  u == muacute
X, Y_1 \sim N(0, 1)  =>  X ~ Normal(0, 1); Y_1 ~ Normal(0, 1)
X, Y \sim N(0, \Sigma)  =>  None
X, Y \sim N(0, 0, 1, 1, r)  =>  None
Let $\beta(x)$ be the effect. ¶ u = \beta + \beta \left(\frac{p - a}{b}\right)  =>  u == beta + beta*((p - a)/b)
The sampler draws $\theta^s$. ¶ \theta^{s+1} = \theta^s + \theta^0 + \theta^2 + p^s  =>  theta_splus1 == theta_s + theta_0 + theta**2 + p**s
There are $s$ successes, with chance $\theta^s$. ¶ u = \theta^{s+1}  =>  u == theta**(s + 1)
Take the counterfactual outcomes. ¶ u = E(Y^a) + E(Y^2)  =>  u == E(Y_a) + E(Y**2)
u = \exp(\bar{\mathbf{Z}}^2)  =>  u == exp(Zbfbar**2)
u = F_k^0(t + c) + \mu^0_k + \mu_k^1 + p^0  =>  u == F_0_k(t + c) + mu_0_k + mu_1_k + p**0
\log \text{OR} &= \mathrm{IF}(x) + \mathrm{OR}_1 HR^2  =>  log(OR) == IF(x) + OR_1*HR**2
u = P(A \text{OR} B)  =>  u == p_Or_A_B
u = \sigma^{2*} + \theta^{\prime 2} + \beta^\circ  =>  u == sigma_star**2 + theta_prime**2 + beta_circ
u = \Theta_R(x) + \theta_{\scaleto{\mathrm{alt}}{3pt}}  =>  u == Theta_R(x) + theta_alt
u = \mathbb{1}(x > 0, y \ne 1)  =>  u == Piecewise((1, And(x > 0, y != 1)), (0, True))
u = 1_{(a_{0}, a_{1}]}(x)  =>  u == Piecewise((1, a_0 < x <= a_1), (0, True))
Write $\pi \equiv a - b$. ¶ u = 3 \pi  =>  u == 3*pi_
Let $i(t)$ be the incidence. ¶ u = \sum_{i=1}^n x_i + i(t - 1)  =>  u == Sum(x[i], (i, 1, n)) + i(t - 1)
a = \V(2 X) + 1(X > 0) + \log \widehat{\mathrm{OR}}  =>  a == Var(2*X) + Piecewise((1, X > 0), (0, True)) + log(ORhat)
a = L(y^n \mid \theta) \, p(\theta \mid \sum y_i = 3)  =>  a == p_y_given_theta(y, theta)*p_theta_given_y_total(theta, 3)
a = E_y[y/\theta] + E_y[n/\theta]  =>  a == E(y/theta | theta) + n/theta
It is confluent. ¶ a = M(b, c, z)  =>  a == hyp1f1(b, c, z)
s = a\,{}^nC_k  =>  s == a*binomial(n, k)
s = x \, {}_2F_1(a, b; c; z) + {}_nC_k  =>  s == x*hyp2f1(a, b, c, z) + binomial(n, k)
s = \mathbb{I}_{\{x > 0\}}  =>  s == Piecewise((1, x > 0), (0, True))
s = \exp -\frac{x^2}{2} + 1  =>  s == exp(-x**2/2) + 1
s = 1/\mathrm{Beta}(a, b)  =>  s == 1/beta(a, b)
x \sim \mathrm{Beta}(a, b)  =>  x ~ Beta(a, b)
x \sim \mathcal{B}e(a, b)  =>  x ~ Beta(a, b)
x \sim \mathcal{P}(m)  =>  x ~ Poisson(m)
x \sim B(n, p)  =>  x ~ Binomial(n, p)
x \sim B(a, b)  =>  None
v \sim \text{Inv-}\chi^2(n, s^2)  =>  v ~ InverseGamma(n/2, n*s**2/2)
s = p(\sigma^2) \pi(\tau^2) \sqrt{2\pi(\sigma^2)}  =>  s == p_sigma_squared(sigma**2)*p_tau_squared(tau**2)*sqrt(2*pi*sigma**2)
A matrix, and $u \sim \mathrm{Gamma}$. ¶ s = \Gamma(a + n)  =>  s == gamma(a + n)
x \ind N(m, 1)  =>  x ~ Normal(m, 1)
s = y^{(rep)} d^{opt} \times age  =>  s == y_rep*d_opt*age
s = \widehat{\sigma^2} + \widehat{Gini}  =>  s == sigmahat**2 + Ginihat
s = IG(v; a, b)  =>  s == pdf(InverseGamma(a, b), v)
s = p(t \mid \dots)  =>  s == p_t_given_rest(t, rest)
s = \mathbb{1}(a, b > 0)  =>  s == Piecewise((1, And(a > 0, b > 0)), (0, True))
s = P(A \text{ or } B) + P(A \& B)  =>  s == p_Or_A_B + p_And_A_B
s = S_\theta(t + 1) t_\nu(1 - \alpha/2)  =>  s == S_theta(t + 1)*t_nu(1 - alpha/2)
s = \left(\begin{array}{c} n \\ k \end{array}\right)  =>  s == binomial(n, k)
Let $m'$ be the new mean. ¶ s = m' w  =>  s == m_prime*w
p(\hat\theta) = p(\theta \mid \hat\theta)  =>  p_thetahat(thetahat) == p_theta_given_thetahat(theta, thetahat)
The matrix $Q^T$ is not needed. ¶ s = \mathrm{Var}(Z) + (X_i - \bar{X})^2  =>  s == Var(Z) + (X[i] - Xbar)**2
A matrix, and random variables $X$ and $Y$. ¶ s = E(XY)  =>  s == E(X*Y)
s = p (1 - p) f(x + 1)  =>  s == p*(1 - p)*f(x + 1)
s = M_N(\log x) Lik(\mu) \dot{A}(\theta)  =>  s == M_N(log(x))*Lik(mu)*Adot(theta)
s = \mathbb{E} X^2 - \mathbb{E} X \, \mathbb{E} Y  =>  s == E(X**2) - E(X)*E(Y)
s = E(X - c)^2 - E(X)^2  =>  s == E((X - c)**2) - E(X)**2
\delta = \delta(T(x))  =>  delta == delta(T(x))
s = \mathbb{E}_{}[X] p(x \lvert y)  =>  s == E(X)*p_x_given_y(x, y)
s = y_{ijk} x_{t-j}  =>  s == y[i, j, k]*x[t - j]
s = \Gamma'(a)  =>  s == Derivative(gamma(a), a)
s = p(x \mid \pi)  =>  s == p_x_given_pi(x, pi_)
F = F^{-1}(u)  =>  F == F_inverse(u)
P(AB) = P(B \cap A) - P(A \cap B)  =>  p_And_A_B == p_And_B_A - p_And_A_B
x \sim N(m, \sigma^2 I_d)  =>  None
s = \mathsf{P}(A^c) + \mathrm{var}\, X  =>  s == p_Not_A + Var(X)
s = \Delta x^2  =>  s == Delta_x**2
s = 1\{x > 0\} + I_{(0,1)}(x)  =>  s == Piecewise((1, x > 0), (0, True)) + Piecewise((1, 0 < x < 1), (0, True))
s = \phi_o(u)  =>  s == phi_o(u)
s = \mathrm{KL}[P \,||\, Q]  =>  s == KL(P, Q)
The stationary law is $\pi(i)$. ¶ \pi(j) = 2 \pi(0)  =>  pi(j) == 2*pi(0)
Let $\pi \in (0, 1)$. ¶ s = (1 - \pi) \sqrt{2\pi}  =>  s == (1 - pi_)*sqrt(2*pi)
x \sim N(m, v)  =>  x ~ Normal(m, sqrt(v))
x \sim \mathcal{N}(m, \sigma^2/n)  =>  x ~ Normal(m, sigma/sqrt(n))
s = \mathrm{dnorm}(x, m, v)  =>  s == pdf(Normal(m, v), x)
Let $X$ be a matrix. ¶ s = R^2  =>  s == R**2
\pi(\theta) = \frac{1}{\pi(1 + \theta^2)}  =>  p_theta(theta) == 1/(pi*(1 + theta**2))
Let $\pi \in (0, 1)$. ¶ s = 2\pi v \sqrt{2\pi w} + 2\pi(1 - \pi)  =>  s == 2*pi*v*sqrt(2*pi*w) + 2*pi_*(1 - pi_)
x \sim \mathrm{Bernoulli}(\pi)  =>  x ~ Bernoulli(pi_)
\rho(a_0) = k p, \quad \rho(a_1) = 1 - p  =>  rho_a_0 == k*p; rho_a_1 == 1 - p
Let $\rho(a) = a^2$. ¶ \rho(a_0) = 1, \quad \rho(a_1) = 4  =>  rho(a_0) == 1; rho(a_1) == 4
The variance function $V(\mu)$ is known. ¶ s = V(\mu)  =>  s == V(mu)
s = \mathrm{BF}^1 + \widehat \mathrm{OR} + TP  =>  s == BF_1 + ORhat + TP
s = P(F \cap G) + P(Y_1 = y_1, \dots, Y_{12} = y_{12})  =>  s == p_And_F_G + p_y(y)
x \sim^{\mathrm{iid}} G(a, 1.)  =>  x ~ Gamma(a, rate=1)
x \sim G(\mu, 1)  =>  None
x \sim \text{i.i.d. } N(0, 1), \quad y \sim C(0, 1) \; i.i.d.  =>  x ~ Normal(0, 1); y ~ Cauchy(0, 1)
x \sim t(n - 2, m, 1)  =>  x ~ StudentT(n - 2, m, 1)
x \sim \mathrm{Cauchy}(0, \sigma^2)  =>  x ~ Cauchy(0, sigma)
x \sim t(m, 1, \nu)  =>  None
x \sim N(0, \sigma^2 I_{n_j})  =>  None
"""  # noqa: E501

UNREAD = r"""
s = \frac{x}{{2\sigma}^2}  =>  braces do not print
s = \sum_{k=1}^n {k+1}^2  =>  braces do not print
s = {2n}!  =>  braces do not print
s = a\,{}^nP_k  =>  may belong to the symbol after it
s = \frac{-d}{dx} x^2  =>  looks like a derivative
s = \operatorname{Cov} X  =>  may be an operator
s = \mathbb{E} \langle x \rangle^2  =>  no mean
s = \max_{1 \le i \le n} i^2  =>  the range of this
s = \sup_{t \in T} t  =>  is not read
s = P(X \in B)  =>  P(X \in B) is not read
For square matrices, ¶ s = (A + B)(A - B)  =>  a vector or a matrix
Let $A$ be a matrix. ¶ s = e^{A}  =>  a vector or a matrix
s = \symbf{x}' \mbox{\boldmath $b$}  =>  a vector or a matrix
\bar{X} \overset{p}{\to} \mu  =>  convergence
s = p(y_2) \cdots p(y_n)  =>  dots
s = 1 + O(1/n)  =>  O-term
s = x^\top A x  =>  a vector or a matrix
s = (X^T X)^{-1} X^T y  =>  a vector or a matrix
s = \mathbf{A} \mathbf{B}  =>  a vector or a matrix
Let $A$ and $B$ be matrices. ¶ s = AB  =>  a vector or a matrix
Let $V$ be a covariance matrix. ¶ s = \log |V|  =>  a vector or a matrix
s = ||x||^2  =>  a vector or a matrix
s = a'x  =>  a vector or a matrix
s = \begin{pmatrix} 1 & 0 \\ 0 & 1 \end{pmatrix}  =>  a vector or a matrix
s = 1 + 3 + \dots + (2n - 1)  =>  these dots
s = 1 + 3 + 5 + \dots + n  =>  these dots
s = 1 - x + x^2 - \dots  =>  these dots
s = a + b + \dots + z  =>  these dots
s = \sum_{x \in A} f(x)  =>  the set
s = \int_{\Theta_0} f(\theta) d\theta  =>  the set
s = \lim_{n \to \infty} a_n  =>  depends on n
s = \frac{\partial}{\partial x_i} \sum_j x_j^2  =>  depends on x_i
s = \int_0^4 \tau \, d\tau^2  =>  over a square
s = \operatorname{argmax}_x f(x)  =>  argmax
s = {n \choose y_1, \dots, y_k}  =>  dots
s = \frac{dP}{dQ}(z)  =>  at a point
s = \mathrm{KL}[\own]_2  =>  \own
s = 4 \bmod 3  =>  a remainder
s \overset{H_0}{=}  =>  a side is missing
s = a \pm \nabla b . c  =>  \nabla
s = \min_g F  =>  how the operand
Let $F = x^2$. ¶ s = \max_{g > 0} F  =>  how the operand
s = \mathbf{1} \alpha  =>  a vector or a matrix
s = \sum_{i \in \{o, r\}} x_{ij}  =>  the range of this
s = \int_{\boldsymbol{\Theta}_0} f(t) dt  =>  the set
"""

GUESSES = r"""
s = \frac{\partial}{\partial \pi} (2 \pi)  =>  both a variable and the constant
s = 2\frac{1}{2}  =>  its whole part
s = \frac{1}{2\pi}^{n/2}  =>  to a fraction or to a part
s = \exp -x y  =>  where the argument of exp ends
s = g(623,571,104)  =>  part a list
s = 1,645  =>  may be decimal
1/2 = 30 \text{ minutes}  =>  different units
2/3 = 0.666\ldots  =>  cut short
s = e^{itx}  =>  imaginary
s = (f g)(x)  =>  the argument of what stands before it
s \overset{n = 2}{=} -2x  =>  a condition stands over
s = a + \underbrace{b}_{=0}  =>  a brace gives a value
s = a + \underbrace{b}_{\text{0 by symmetry}}  =>  a brace gives a value
s = 1/2x  =>  where a denominator ends
s = \log x y  =>  where the argument of log ends
s = \mathrm{Gamma}(x \mid a, b)  =>  a rate or a scale
s = N(x \mid 0, \sigma)  =>  a variance, a standard deviation or a precision
s = \int x^2 e^{-x} dx  =>  the range of the integral
s = x + y \; (2)  =>  the number of the equation
s = \frac{x}{y} (12)  =>  the number of the equation
s &= b \quad \text{by parts} \\ &+ c  =>  where its sides start and end
s &= b \quad \text{by parts} \\ &- c  =>  where its sides start and end
s = \prod_{i=1}^n a_i / c  =>  where a product ends
s = \mathrm{BF}^2  =>  may be a label
s = \frac{\partial g(\lambda)}{\partial \lambda^2}  =>  a second derivative
"""
