"""Statements that could be taken in a sense that their author did not mean are refused."""

import pytest
import sympy
from sympy import stats

from pointnull_sym import Derivation, check, derive, evaluate, prove
from pointnull_sym.errors import InputError, Undecided
from pointnull_sym.formula.reader import read, read_term
from pointnull_sym.kernel.goals import Goal
from pointnull_sym.language import to_core

SAMPLE = ["theta ~ Normal(0, 1)", "x[i] ~ Normal(theta, 1)", "n >= 1"]
REGRESSION = ["y[i] == a + b*x[i] + e[i]", "e[i] ~ Normal(0, s)"]


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("Var(S) == 0", ["X ~ Normal(0, 1)", "log(S) == X"]),
        ("Var(t) == 0", ["Random(X)", "2*s == X", "t == s"]),
        ("Var(S) == 0", ["Random(X, Y)", "X + Y == S"]),
        ("Var(y[2]) == 1", ["X ~ Normal(0, 1)", "y[n] == X", "Sum(1, (i, 1, n)) > 0"]),
        ("Var(xbar) == 1/n", ["x[i] ~ Normal(0, 1)", "n >= 1"]),
        ("Var(X_1 + X_2) == 1", ["X_1 ~ Normal(0, 1)"]),
        ("Cov(X, Y) == 0", ["Random(X)", "2*Y == X"]),
        ("Var(X + Y) == Var(X)", ["Random(X)", "Y**3 == X"]),
        ("Var(S) == 0", ["X ~ Bernoulli(1/2)", "S >= X"]),
        ("Var(y[1]) == 0", ["Random(x[i])", "2*y[i] == x[i]"]),
    ],
)
def test_a_name_that_an_assumption_ties_to_a_random_variable_is_not_taken_for_a_constant(claim, given):
    with pytest.raises(InputError, match=r"not clear whether|nothing in .* is random"):
        prove(claim, given)


def test_a_bound_on_a_random_variable_is_a_constant():
    assert prove("E(b - X) >= 0", ["Random(X)", "X <= b"]).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "given", "message"),
    [
        ("Cov(X, Y) == 0", ["Random(X)"], "nothing in Y is random"),
        ("Var(X + Y) == 1", ["X ~ Normal(0, 1)"], "not clear whether Y"),
        ("Var(X + eps) == 1", ["X ~ Normal(0, 1)"], "not clear whether eps"),
        ("P(X + e > 0) == 1/2", ["X ~ Normal(0, 1)"], "not clear whether e "),
        ("Var(Y[1]) == 1", ["Y[i] == t + epsilon[i]", "t ~ Normal(0, 1)"], "not clear whether epsilon"),
        ("Var(Y[i]) == 1", ["Y[i] == b*X[i] + e[i]", "e[i] ~ Normal(0, 1)"], r"such as c\[i\]"),
        ("Var(y[1, 2]) == 1", ["y[i, i] == e[i]", "e[i] ~ Normal(0, 1)"], "not clear whether y"),
        ("Var(e[1] + v[1]) == Var(e[1])", ["Random(e[i])", "Implies(i >= 1, v[i] == e[i])"], "not clear whether v"),
        ("Var(Y) == m", ["Y ~ Poisson(m)", "log(m) == a + b*X", "Independent(X, Y)"], "m alone on the left"),
        ("Var(Y) == 2", ["Y ~ Normal(m, 1)", "log(m) == X", "Random(X)"], "m alone on the left"),
        ("Var(y[1]) == E(y[1])", ["y[i] ~ Poisson(m[i])", "log(m[i]) == u[i]", "u[i] ~ Normal(0, 1)"], "alone on the"),
        ("Var(theta | x) == 1/(1 + n)", [*SAMPLE, "0 <= i <= n"], "numbered from 1 to n"),
        ("Var(theta | x) == 1/(1 + n)", [*SAMPLE, "1 <= i <= 2*n"], "numbered from 1 to n"),
        ("Derivative(Sum(m[i], (i, 1, n)), b) == 0", ["log(m[i]) == a + b*x[i]"], "does not make m vary"),
        ("Derivative(y, t) == 0", ["Implies(t > 0, y == t)", "t > 0"], "does not make y vary"),
        ("Derivative(y, t) == 0", ["Or(y == t, y == -t)"], "does not make y vary"),
        ("Implies(x[i] > 0, Sum(x[i], (i, 1, n)) > 0)", ["n >= 1"], "may be meant for every i"),
        ("E(X*Y) == 0", ["X ~ Normal(0, 1)", "Y > 0"], "not clear whether Y"),
        ("Var(X + Y) == 1", ["X ~ Normal(0, 1)", "Y == 2*Z"], "not clear whether Y"),
        ("Var(S) == 1", ["X ~ Normal(0, 1)", "S == X + Y"], "not clear whether Y"),
        ("Var(x + y) == 1", ["x ~ Normal(0, 1)"], "not clear whether y"),
        ("Var(theta_1 - theta_2) == 2", ["theta_1 ~ Normal(0, 1)"], "not clear whether theta_2"),
        ("Cov(x, y) == 0", ["x ~ Normal(0, 1)"], "nothing in y"),
        ("E(s2) == sigma**2", ["x[i] ~ Normal(0, sigma)"], "nothing in s2"),
        ("Var(theta | x) == 1/n", SAMPLE[1:], "nothing in theta"),
        ("E(b | X) == X/2", ["X ~ Normal(b, 1)"], "nothing in b"),
        ("Var(X) == E(Var(X | theta))", ["X ~ Normal(theta, 1)"], "theta of .* is not random"),
        ("E(X | mu == 0) == mu", ["X ~ Normal(mu, 1)"], "holds only inside"),
        ("E(X | Not(mu == 0)) == 1", ["X ~ Normal(mu, 1)"], "is not random"),
        ("Implies(X >= 0, P(X >= 1) <= E(X))", ["Random(X)"], "every outcome"),
        ("E(t | X) == X/2", ["t ~ Normal(0, 1)", "X ~ Normal(t, 1)", "t > 0"], "cannot hold surely"),
        ("E(t | X) == 0", ["t ~ Normal(0, 1)", "X ~ Normal(t, 1)", "t == 0"], "if it was observed"),
        ("Equivalent(X == 0, E(X**2) == 0)", ["Random(X)"], "every outcome"),
        ("p == 0", ["X ~ Bernoulli(p)", "X == 0"], "if it was observed"),
        ("E(X | p) == p", ["p ~ Normal(1/2, 1)", "X ~ Bernoulli(p)"], "cannot hold surely"),
        ("E(X | Or(X == 1, X == -1)) == 0", ["X ~ Normal(0, 1)"], "probability 0"),
        ("E(Y | X == Y**2) == 0", ["X ~ Normal(0, 1)", "Y ~ Normal(0, 1)"], "probability 0"),
        ("Var(Derivative(L, mu)) == 1", ["X ~ Normal(mu, 1)", "L == -(X - mu)**2/2"], "does not make L vary"),
        ("Derivative(L, mu) == X - mu", ["X ~ Normal(mu, 1)", "L == -(X - mu)**2/2"], "does not make L vary"),
        ("x[k] == x[1]", ["x[k] == 0", "k > 5"], "does not restrict"),
        ("x[i] == x[j]", ["x[i] == 0", "i != j"], "does not restrict"),
        ("x[5] > 0", ["x[i] > 0", "i < n"], "does not restrict"),
        ("s > 0", ["s == x[0]", "x[i] > 0", "i >= 1"], "does not restrict"),
        ("Var(x[1] - x[2]) == 0", ["Random(x[i])", "Cov(x[i], x[j]) == c"], "even where they are equal"),
        ("x[1] == x[2]", ["x[k] >= x[i]"], "even where they are equal"),
        ("Sum(d**2, (i, 1, n)) == n*d**2", ["d == x[i] - m"], "one value for every i"),
        ("Derivative(t*y, t) == y", ["y == 2*t"], "does not make y vary"),
        ("Derivative(t*y, t) == y", ["2*t == y"], "does not make y vary"),
        ("Derivative(p*q, p) == 1 - 2*p", ["p + q == 1"], "does not make q vary"),
        ("Integral(p*q, (p, 0, 1)) == 1/6", ["p + q == 1"], "does not make q vary"),
        ("ArgMax(p*q, (p, 0, 1)) == 1/2", ["q == 1 - p"], "does not make q vary"),
        ("Limit((1 - p)**n, n, oo) == exp(-r)", ["n*p == r", "0 < p < 1"], "does not make p vary"),
        ("Implies(y == 2*t, Derivative(y, t) == 2)", [], "does not make y vary"),
        ("Derivative(v, t) == 2", ["v == Derivative(t**2, t)"], "does not make v vary"),
        ("Derivative(Sum((y[i] - m[i])**2, (i, 1, n)), b) == 0", ["m[i] == a + b*x[i]"], "does not make m vary"),
        ("E(y[1] | b == 0) == 0", ["y[i] ~ Normal(m[i] + b, 1)", "m[i] == b*x[i]"], "does not make m vary"),
        ("Proportional(exp(m[1]), exp(b**2), b)", ["m[i] == b*x[i]", "x[i] > 0"], "fixes the variable"),
        ("s == 2", ["y == 2*t", "s == Derivative(y, t)"], "does not make y vary"),
        ("E(E(Y | X)) == E(Y)", ["Random(Y)"], "not clear what X is"),
        ("Var(theta | x) == 1/2", ["theta ~ Normal(0, 1)", "X ~ Normal(theta, 1)"], "not clear what x is"),
        ("P(Z > 0 | H0) == 1/2", ["Z ~ Normal(0, 1)"], "not clear what H0 is"),
        ("Var(theta | x, y) == 1/(1 + n + m)", [*SAMPLE, "y[j] ~ Normal(theta, 1)"], "are observed"),
        ("Var(theta | x) == 1/(1 + N)", SAMPLE, "are observed"),
        ("Var(theta | x, Sum(x[i], (i, 1, n)) == s) == 1/(1 + n)", SAMPLE, "probability 0"),
        ("Limit(P(X == 0), n, oo) == exp(-r)", ["X ~ Binomial(n, p)", "p == r/n"], "does not make p vary"),
        ("Limit(P(X == 0), n, oo) == exp(-r)", ["X ~ Binomial(n, p)", "r == n*p"], "does not make p vary"),
        ("Derivative(E(X), t) == 0", ["X ~ Normal(mu, 1)", "mu == 2*u", "u == t"], "does not make mu vary"),
        ("Var(X | mu == 1) == 4", ["X ~ Normal(mu, s)", "s == 2*mu"], "does not make s vary"),
        ("Var(theta | x[i]) == 1/(1 + n)", SAMPLE, "one entry or the whole sample"),
        ("E(theta | X) == x/2", ["theta ~ Normal(0, 1)", "X ~ Normal(theta, 1)"], "may be the value of X"),
        ("E(X) == theta", ["theta ~ Normal(0, 1)", "X ~ Normal(theta, 1)"], "averages over theta"),
        ("Var(X + Y) == 2", ["X ~ Normal(0, 1)", "Y ~ Normal(0, 1)", "Cov(X, Y) == rho"], "dependent"),
        ("s == p", ["X ~ Bernoulli(p)", "Y ~ Bernoulli(q)", "P(X == 1 | Y == 1) == s"], "dependent"),
        ("Cov(x[1], x[2]) == 0", ["Random(x[i])", "x[i] ~ Normal(0, 1)"], "any joint law"),
        ("Var(X + Y) == 2", ["X ~ Normal(0, 1)", "Y ~ Normal(0, 1)", "Cov(X, Y) - r == 0"], "dependent"),
        ("Derivative(y, t) == 0", ["2*u == y", "u == t"], "does not make y vary"),
        ("Derivative(y, t) == 0", ["y == 2*t"], "does not make y vary"),
        ("Limit(s, n, oo) == 0", ["s == 1/n"], "does not make s vary"),
        ("Integral(y, (t, 0, 1)) == 1", ["y == 2*t"], "does not make y vary"),
        ("Var(X + e) == Var(X)", ["Random(X)", "E(e) == 0"], "not clear whether e is random"),
        ("P(And(A, x > 0)) == P(A)*P(x > 0)", [], "nothing in x > 0 is random"),
        ("P(A | X > 0) == P(A)", [], "is not random"),
        ("P(A | X == 1) == P(A)", [], "is not random"),
        ("E(X | Y) == E(X)", ["Random(X)", "Y > 0"], "is not random"),
        ("E(X | theta == 0) == E(X | theta == 1)", ["Random(X)"], "is not random"),
        ("E(X | mu0 == mu) == mu0", ["X ~ Normal(mu, 1)"], "is not random"),
        ("E(X + Y | a == b, b == 1) == 2", ["X ~ Normal(a, 1)", "Y ~ Normal(b, 1)"], "is not random"),
        ("Cov(M, Y) == 0", ["Random(M)", "X ~ Normal(M, 1)", "Y ~ Normal(0, 1)"], "M may depend on Y"),
        ("Cov(X, Z) == 0", ["Independent(X, Y)", "Z ~ Normal(0, 1)"], "X may depend on Z"),
        ("E(Y | x) == E(Y)", ["Random(Y)", "x[i] ~ Normal(0, 1)", "n >= 1"], "Y may depend on every x"),
        ("Var(X) == 0", ["Random(X)", "2*y == X", "E(X*y) == 1"], "not clear whether y"),
        ("xbar ~ Normal(0, 1/sqrt(n))", ["x[i] ~ Normal(0, 1)", "n >= 1"], "nothing in xbar"),
        ("E(Y | 1) == E(Y)", ["Random(Y)"], "is not random"),
        ("Cov(X, Y) == 0", ["X ~ Normal(0, 1)", "Y ~ Normal(0, 1)", "Random(X, Y)"], "any joint law"),
        ("Sum(x[j], (j, 1, n)) >= Sum(0*x[j], (j, 1, m))", ["x[i] > 0", "1 <= i <= m"], "does not restrict"),
        ("Derivative(E(X), mu) == 0", ["Random(X)", "E(X) == mu"], "may vary with mu"),
        ("E(Y) == b*E(X)", ["Random(X, Y)", "E(Y | X == x) == b*x"], "for every x"),
        ("Sum(E(D), (k, 1, 2)) == -3", ["X ~ Normal(0, 1)", "D == X - k"], "another index"),
        ("x[1] == 0", ["x[i] == 0", "i > 5"], "does not restrict"),
        ("Sum(x[j], (j, 1, n)) == 0", ["x[i] == 0", "1 <= i <= k"], "does not restrict"),
        ("E(x[1]) == 0", ["x[i] ~ Normal(0, 1)", "i > 5"], "does not restrict"),
        ("Var(x[i] + x[j]) == 0", ["Random(x[k])", "Cov(x[i], x[j]) == 0", "i != j"], "does not restrict"),
        ("x[1] == 0", ["x[i] == 0", "Or(i == 2, i == 3)"], "does not restrict"),
        ("x[1] == 0", ["x[i] == 0", "integer(i/2)"], "does not restrict"),
        ("x[0] > 0", ["x[i] > 0", "i >= 1"], "does not restrict"),
        ("E(x[n + 1]) == 0", ["x[i] ~ Normal(0, 1)", "1 <= i <= n"], "does not restrict"),
        ("Sum(x[j], (j, 0, n)) > 0", ["x[i] > 0", "1 <= i <= n"], "does not restrict"),
        ("Sum(x[j + 1], (j, 1, n)) > 0", ["x[i] > 0", "1 <= i <= n"], "does not restrict"),
        ("Sum(x[j], (j, 1, n)) > 0", ["x[i] > 0", "1 <= i < n"], "does not restrict"),
        ("Sup(y, (t, 0, 1)) == 2", ["y == 2*t"], "does not make y vary"),
        ("Sum(y, (k, 1, n)) == n*(n + 1)", ["y == 2*k", "n >= 1"], "does not make y vary"),
        ("Product(y, (k, 1, 3)) == 6", ["y == k"], "does not make y vary"),
        ("Limit((1 - p)**n, n, oo) == exp(-r)", ["p == r/n", "0 < p < 1"], "does not make p vary"),
        ("Derivative(t*y, t) == 4*t", ["y == 2*t"], "does not make y vary"),
        ("Integral(t*y, (t, 0, 1)) == 2/3", ["y == 4*u", "u == t/2"], "does not make y vary"),
        ("Var(X | X + Y == s) == 0", ["X ~ Normal(0, 1)"], "not clear whether Y"),
        ("P(X > 0 | X > Y) == 1", ["X ~ Normal(0, 1)", "Y > 0"], "not clear whether Y"),
        ("t | t + e == y ~ Normal(y/2, 1)", ["t ~ Normal(0, 1)"], "not clear whether e "),
        ("X + Y ~ Normal(0, sqrt(2))", ["X ~ Normal(0, 1)"], "not clear whether Y"),
        ("t | m == 1 ~ Beta(1 + X, 2 - X)", ["t ~ Uniform(0, 1)", "X ~ Binomial(m, t)"], "values of X depend on m"),
        ("E(P(A | Y)) == P(A)", [], "not clear what Y is"),
        ("Sum(Cov(Y, X*Y), (X, 0, 1)) == 1", ["X ~ Bernoulli(1/4)", "Y ~ Normal(0, 1)"], "variable of a sum"),
        ("Integral(P(Y > 0 | Y < X), (X, 0, 1)) > 0", ["X ~ Uniform(0, 1)", "Y ~ Normal(0, 1)"], "variable of a sum"),
        ("Derivative(S - E(S), mu) == 0", ["S == mu + Z", "Z ~ Normal(0, 1)"], "does not make S vary"),
        ("Derivative(y, t) == 2", ["Implies(t > 0, 2*t == y)", "t > 0"], "does not make y vary"),
        ("E(X - m | mu == 0) == 0", ["X ~ Normal(mu, 1)", "m == E(X)"], "does not make m vary"),
        ("E(y[1] | m == 0) == 0", ["y[i] ~ Normal(m[i], 1)"], "is not random"),
        ("Var(y[1] | i == 2) == 1", ["y[i] ~ Normal(0, 1 + i**2)"], "is not random"),
        ("E(t | X, m == 1) == (1 + X)/3", ["t ~ Uniform(0, 1)", "X ~ Binomial(m, t)"], "values of X depend on m"),
        ("theta ~ Normal(Sum(x[i], (i, 1, n))/(n + 1), 1/sqrt(n + 1))", SAMPLE, "after a bar, with no index"),
        ("E(theta | x) == Sum(Sum(x[i], (i, 1, k)), (k, 1, n))", SAMPLE, "are observed"),
        ("Limit(Sum(x[i], (i, 1, n))/n, n, oo) == mu", ["x[i] ~ Normal(mu, 1)"], "almost surely"),
        ("Sum(x[i]/2**i, (i, 1, oo)) < oo", ["x[i] ~ Exponential(1)"], "almost surely"),
        ("Exists(i, x[i] > 0)", ["x[i] ~ Normal(0, 1)"], "almost surely"),
        ("x[1] > 0", ["Independent(x[i], Y)", "Y ~ Uniform(0, 1)", "x[i] > Y"], "beside a variable with a named law"),
        ("x[4] > 0", ["x[i**2] > 0"], "about one i"),
        ("x[5] > 0", ["x[i] > 0", "i <= c[1]"], "does not restrict"),
        ("x[5] > 0", ["x[i] > 0", "i <= Sum(z[j], (j, 1, m))"], "does not restrict"),
        ("Sum(x[k], (k, 1, n)) > 0", ["x[i] > 0", "1 <= i <= k", "n >= 1"], "does not restrict"),
        ("Var(theta | x) == 1/(1 + n)", [*SAMPLE, "i + 1 <= n"], "numbered from 1 to n"),
        ("E(Sum(y[i], (i, 1, n))) == n*a", ["y[i] ~ Poisson(a + b*i)", "n >= 1"], "not clear for which i"),
        ("E(y[1]) <= E(y[2])", ["y[i] ~ Poisson(a + b*i)", "1 <= i <= n"], "not clear for which i"),
        ("E(y[0]) > 0", ["y[i] ~ Poisson(a*i)"], "not clear for which i"),
        ("Var(Y) == 0", ["Random(Y)", "Y == 2*X"], "not clear whether X"),
        ("Var(y) == 0", ["Random(y)", "y == a + e"], "not clear whether e "),
        ("Integral(y, (t, 0, 1)) == 1/2", ["t == y"], "does not make y vary"),
        ("Integral(x*phi(z), (z, -oo, oo)) == m", ["z == (x - m)/s", "s > 0"], "does not make x vary"),
        ("Derivative(E(X), t) == 0", ["Random(X, Z)", "X - Z == t", "E(Z) == 0"], "may vary with t"),
        ("Limit(E(X), n, oo) == 0", ["Random(X)", "0 <= X <= 1/n"], "may vary with n"),
        ("Limit(X/n, n, oo) == 0", ["Random(X)", "E(X) == n"], "may vary with n"),
        ("Proportional(x[1]**2, x[1], x)", ["x[i] > 0"], "is data"),
        ("Derivative(Sum(x[i]**2, (i, 1, n)), x) == 0", [], "is data"),
        (r"\mathbb{E}[X] = 0", [r"X \mid H_0 \sim N(0, 1)"], "not given H_0"),
        (r"\mathbb{E}[X_{n+1} - X_n] = p", [r"X_n \sim \mathrm{Bin}(n, p)"], "not clear whether"),
        (r"P(A) = P(A \mid S)P(S) + P(A \mid \bar{S})P(\bar{S})", [], "complement"),
        (r"\mathbb{E}[X] = e^{\mu + \sigma^2/2}", [r"X \sim \mathrm{LogNormal}(\mu, \sigma^2)"], "takes a scale"),
        (r"\operatorname{Var}(X) = (n^2 - 1)/12", [r"X \sim U(1, n)"], "on the integers"),
        (r"\left. \mathbb{E}[X - \mu] \right|_{\mu = 0} = 0", [r"X \sim N(\mu, 1)"], "is a parameter"),
        (r"\lim_{\mu \to 1} \mathbb{E}[X - \mu] = 0", [r"X \sim N(\mu, 1)"], "is a parameter"),
    ],
)
def test_a_statement_with_two_readings_is_refused(claim, given, message):
    with pytest.raises(InputError, match=message):
        prove(claim, given, latex="\\" in claim)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("Derivative(E(X), mu) == 1", ["Z ~ Normal(0, 1)", "X == mu + Z"]),
        ("Limit(Var(M), n, oo) == 0", ["x[i] ~ Normal(0, 1)", "M == Sum(x[i], (i, 1, n))/n", "n >= 1"]),
        ("E(Derivative((X - mu)**2, mu)**2) == 4", ["X ~ Normal(mu, 1)"]),
        ("Var(Y*X) == Y**2", ["X ~ Normal(0, 1)"]),
        ("Var(X + C) == 1", ["X ~ Normal(0, 1)"]),
        ("Var(X + eps) == 1", ["X ~ Normal(0, 1)", "eps > 0"]),
        ("P(X > eps) <= 1", ["X ~ Normal(0, 1)"]),
        ("Var(y[i]) == s**2", REGRESSION),
        ("Cov(y[i], y[j]) == 0", [*REGRESSION, "i != j"]),
        ("Cov(y[1], y[2]) == 0", [*REGRESSION, "1 <= i <= n"]),
        ("Var(Y) == s**2", ["Y == a + b*x + e", "e ~ Normal(0, s)"]),
        ("Var(Y[i]) == 1", ["Y[i] == b*c[i] + e[i]", "e[i] ~ Normal(0, 1)"]),
        ("E(Y) == exp(1/2)", ["Y ~ Poisson(m)", "m == exp(X)", "X ~ Normal(0, 1)"]),
        ("Var(theta | x) == 1/(1 + n)", [*SAMPLE, "1 <= i <= n"]),
        ("E(X | X + b*Y == s) == s/(1 + b**2)", ["X ~ Normal(0, 1)", "Y ~ Normal(0, 1)"]),
        ("P(X <= x) + P(X > x) == 1", ["X ~ Normal(0, 1)"]),
        ("E(Sum(x[i]*y[i], (i, 1, n))) == 0", ["y[i] ~ Normal(0, 1)", "Sum(x[i], (i, 1, n)) == 1"]),
        ("E(X - mu) == E(X) - E(mu)", ["X ~ Normal(mu, 1)"]),
        ("E(m) == E(Y)", ["Random(X, Y)", "m == E(Y | X)"]),
        ("X | mu == 0 ~ Normal(mu, 1)", ["X ~ Normal(mu, 1)"]),
        ("theta | X == x ~ Normal(X/2, 1/sqrt(2))", ["theta ~ Normal(0, 1)", "X ~ Normal(theta, 1)"]),
        ("E(Y | X == 1) == 1/2", ["X ~ Bernoulli(p)", "Y ~ Bernoulli(X/2)"]),
        ("E(X | p == 1) == 3", ["p ~ Uniform(0, 1)", "X ~ Binomial(3, p)"]),
        ("E(t | X == 0) == 2", ["t ~ Exponential(1)", "X ~ Exponential(t)"]),
        ("x[5] > 0", ["x[i] > 0", "i < n", "n > 5"]),
        ("x[k] == x[k + 1]", ["x[k] == 0", "k > 5"]),
        ("Cov(x[1], x[2]) == 0", ["x[i] ~ Normal(0, 1)", "1 <= i <= n"]),
        ("Var(x[i] + x[j]) == 2*v", ["Independent(x[i])", "Var(x[i]) == v", "i != j"]),
        ("Cov(x[1], x[2]) == c", ["Random(x[i])", "Implies(i != j, Cov(x[i], x[j]) == c)"]),
        ("Derivative(k*log(p) + (n - k)*log(1 - p), p) == 0", ["p == k/n", "0 < k < n"]),
        ("Derivative(Sum((x[i] - m)**2, (i, 1, n)), m) == 0", ["n*m == Sum(x[i], (i, 1, n))", "n >= 1"]),
        ("Cov(X, c) == 0", ["Random(X)"]),
        ("E(X | theta) - E(X) == theta", ["theta ~ Normal(0, 1)", "X ~ Normal(theta, 1)"]),
        ("Var(X + Y) == 2", ["X ~ Normal(0, 1)", "Y ~ Normal(0, 1)", "Cov(X, Y) == 0"]),
        ("Derivative(E((X - a)**2), a) == 0", ["X ~ Normal(mu, 1)", "a == mu"]),
        ("Integral(1/(b - a), (x, a, b)) == 1", ["a < b", "x == (a + b)/2"]),
        ("Limit(Var(X), n, oo) == 0", ["X ~ Normal(mu, s/sqrt(n))", "z == sqrt(n)*mu/s"]),
        ("E(2*X | A) == 2*E(X | A)", ["Random(X)"]),
        ("E(2*X | S) == 2*E(X | S)", ["Random(X)", "P(S) > 0"]),
        ("Derivative(E(X), p) == m/p", ["X ~ Binomial(n, p)", "m == n*p", "0 < p < 1"]),
        ("Y | X + Y == s ~ Normal(s/2, 1/sqrt(2))", ["X ~ Normal(0, 1)", "Y ~ Normal(0, 1)"]),
        (r"\sum_{i=1}^n x_i > 0", [r"x_i > 0, i = 1, \dots, n"]),
        (r"\operatorname{Var}(\sum_{i=1}^n X_i) = n", [r"X_i \sim N(0, 1), i = 1, \dots, n"]),
        (r"\mathbb{E}[Y_1] = \beta x_1", [r"Y_i \sim N(\beta x_i, 1)"]),
        ("Cov(X, Z) == 0", ["Independent(X, Y, Z)", "Z ~ Normal(0, 1)"]),
        ("E(X | mu == mu0) == mu0", ["X ~ Normal(mu, 1)"]),
        ("Cov(x[i], x[j]) == 0", ["x[i] ~ Normal(0, 1)", "i != j"]),
        ("Derivative((m - mu)**2, mu) == 0", ["m == mu"]),
        ("X + Y ~ Normal(Y, 1)", ["X ~ Normal(0, 1)"]),
        ("X | X != 0 ~ Normal(0, 1)", ["X ~ Normal(0, 1)"]),
        ("X | Abs(X) > 0 ~ Normal(0, 1)", ["X ~ Normal(0, 1)"]),
        ("E(X | X + mu, mu == 0) == X", ["X ~ Normal(mu, 1)"]),
        ("E(t | X, s == 1) == X/2", ["t ~ Normal(0, 1)", "X ~ Normal(t, s)"]),
        ("Var(t | x == x0) == 1/2", ["t ~ Normal(0, 1)", "x ~ Normal(t, 1)"]),
        ("E(X | mu == 0) == m", ["X ~ Normal(mu, 1)", "m == E(X | mu == 0)"]),
        ("X > 0", ["Random(X, Y)", "X > Y", "Y > 0"]),
        ("x[1] > 0", ["Random(x[i], Y)", "x[i] > Y", "Y > 0"]),
        ("X <= 1", ["Independent(X, Y)", "X + Y == 1", "Y >= 0"]),
        ("x[k**2] >= 0", ["x[k**2] > 0"]),
        ("Sum(Sum(y[i, j], (j, 1, n[i])), (i, 1, k)) >= 0", ["y[i, j] > 0", "1 <= j <= n[i]", "integer(n[i])"]),
        ("Sum(1, (i, 1, n**2)) == n**2", []),
        ("Limit(Sum(1, (i, 1, n**2))/n**2, n, oo) == 1", []),
        ("Limit(E(X)/n, n, oo) == 2*p", ["X ~ Binomial(2*n, p)"]),
        ("Limit(E(Sum(x[i], (i, 1, n))/n), n, oo) == mu", ["Random(x[i])", "E(x[i]) == mu", "1 <= i <= n"]),
        ("Limit(p**n, n, oo) == 0", ["0 < p < 1"]),
        ("Var(y[2]) == 2", ["y[i] ~ Normal(0, sqrt(i))"]),
        ("Var(y[2]) == 1/4", ["y[i] == e[i]/i", "e[i] ~ Normal(0, 1)"]),
        ("E(T) == b", ["T == Sum(x[i]*y[i], (i, 1, n))/Sum(x[i]**2, (i, 1, n))", "y[i] ~ Normal(b*x[i], 1)"]),
        ("E(T) == 0", ["T == Sum(e[i]/w[i], (i, 1, n))", "e[i] ~ Normal(0, 1)"]),
        ("E(Z) == 0", ["Z == X/s", "s == 2*t", "X ~ Normal(0, 1)"]),
        ("Integral(c, (t, 0, t)) == c**2", ["t == c"]),
        ("Proportional(Abs(s), s, s)", ["Proportional(s*t, t, t)"]),
        ("Sum(c, (i, 1, n)) == n*x[1]", ["x[i] == c", "n >= 1"]),
        ("Sum(x[n + 1 - j], (j, 1, n)) > 0", ["x[i] > 0", "1 <= i <= n"]),
        ("x[1] > x[0]", ["x[i] > x[i - 1]", "i >= 1"]),
        ("Sum(x[j], (j, 1, n)) > 0", ["x[i] > 0", "1 <= i <= n"]),
    ],
)
def test_its_plain_neighbour_is_proved(claim, given):
    assert prove(claim, given, latex="\\" in claim).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("X | Y ~ Uniform(1, 0)", ["X ~ Normal(0, 1)", "Y ~ Poisson(1)"]),
        ("X | Y ~ Binomial(-1, 1/2)", ["X ~ Poisson(1)", "Y ~ Poisson(1)"]),
        ("E(Y | X == 1) == 1/2", ["X ~ Bernoulli(0)", "Y ~ Bernoulli(1/2)"]),
        ("P(X == 1 | X == 1, Z == 0) == 1", ["Z ~ Bernoulli(1/2)", "X ~ Bernoulli(Z/2)"]),
        ("Var(m) == 0", ["Random(X, Y)", "m == E(Y | X)"]),
        (
            "E(Y | T + Y == 0, T > 0) == 0",
            ["T == Sum(x[i], (i, 1, 2))", "x[i] ~ Normal(0, 1)", "Y ~ Normal(0, 1)"],
        ),
        ("x[1] == 0", ["x[i] == c*i", "x[i] >= 0", "x[1] >= 0", "i >= 1"]),
        ("x[0] >= 0", ["x[i] == x[i - 1]**2", "i >= 1"]),
        ("Sum(P(A | X == k)*P(X == k), (k, 0, 1)) < 1", ["Random(X)"]),
    ],
)
def test_a_false_claim_is_not_proved_by_what_the_translation_adds_or_omits(claim, given):
    assert prove(claim, given, timeout=2).verdict != "proved"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("X <= Z", ["Z ~ Bernoulli(1/2)", "X ~ Bernoulli(Z/2)"]),
        ("X == 0", ["X ~ Binomial(3, p)", "p == 0"]),
        ("Limit(E(x[n]), n, oo) == 0", ["x[i] ~ Normal(0, 1)"]),
        ("Limit(x[n], n, oo) == 1", ["x[i] == 1"]),
        ("t | X == 1 ~ Normal(0, 1)", ["t ~ Normal(0, 1)", "X ~ Bernoulli(sign(t)**2/2)"]),
        ("X | X > N, X < N + 1 ~ Uniform(0, 2)", ["X ~ Uniform(0, 2)", "N ~ Bernoulli(1/2)"]),
        ("X | Y ~ Uniform(0, 2)", ["X ~ Uniform(N, N + 1)", "N ~ Bernoulli(1/2)", "Y ~ Normal(0, 1)"]),
        ("Y ~ Point(X)", ["Random(X, Y)", "X - Y == 0"]),
        ("Limit(sin(pi*n), n, oo) == 0", ["integer(n)"]),
        ("E(y[1]) == 0", ["y[i] == sqrt(a + b*i)*e[i]", "e[i] ~ Normal(0, 1)", "1 <= i <= n"]),
        ("X > 0", ["Independent(X, Y)", "Y ~ Uniform(0, 1)", "X > Y"]),
    ],
)
def test_a_true_claim_is_not_refuted_at_an_impossible_value(claim, given):
    assert prove(claim, given, timeout=2).verdict != "refuted"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("x[1] == 0", ["x[i] == 2*x[0]", "i >= 1"]),
        ("x[2] <= 0", ["x[i] >= 2*x[1]", "x[i] <= 3*x[1]", "2 <= i <= 5"]),
        ("y[0] > 0", ["ForAll(i, y[i] == x[i])", "x[i] > 0", "i >= 1"]),
        ("s[1] > 0", ["X ~ Normal(0, s[k])"]),
        ("E(theta | Sum(x[i], (i, 1, n)) == s) == s/(n + 1) + c[1]", [*SAMPLE, "c[n] == 0"]),
        ("Proportional(s**2, s, s)", ["Proportional(s*t, t, t)"]),
        ("Sum(x[i], (i, 1, n**2)) > 0", ["x[n] > 0", "n >= 1"]),
        ("E(y[1]) <= E(y[2])", ["y[i] ~ Poisson(a + b*i)", "1 <= i <= n", "n >= 2"]),
        ("b >= 0", ["y[i] ~ Poisson(m[i])", "m[i] == a + b*i", "1 <= i <= n"]),
        ("b == 0", ["y[i] ~ Normal(m[i], 1)", "m[i] == sqrt(a + b*i)", "1 <= i <= n"]),
    ],
)
def test_an_assumption_reaches_no_further_than_it_was_written(claim, given):
    assert prove(claim, given).verdict == "refuted"


@pytest.mark.parametrize(
    ("claim", "given", "presumed"),
    [
        ("Var(theta | x[i], x[j]) == 1/3", SAMPLE[:2], "i != j"),
        ("x[i] | x[j] ~ Normal(0, 1)", ["x[k] ~ Normal(0, 1)"], "i != j"),
        ("E(X | a*X + b*Y == s) == a*s/(a**2 + b**2)", ["X ~ Normal(0, 1)", "Y ~ Normal(0, 1)"], "b != 0"),
    ],
)
def test_what_a_condition_takes_for_granted_is_shown(claim, given, presumed):
    found = prove(claim, given)
    assert found.verdict == "proved"
    assert presumed in found.json()["read_as"]["given"]
    assert f"It is taken to assume {presumed}." in str(found)


def test_a_result_says_which_names_it_took_for_constants():
    paper = Derivation("Shifts")
    paper.claim("shift", "", "Var(X + w) == 1", given="X ~ Normal(0, 1)")
    audit = paper.check()
    results = [prove("Var(X + w) == 1", "X ~ Normal(0, 1)"), derive("Var(X + w)", "X ~ Normal(0, 1)")]
    for found in (*results, audit.claims["shift"]):
        assert found.json()["taken_as_constant"] == ["w"]
    for found in (*results, audit):
        assert "It takes w to be constant, and not random." in str(found)
    assert prove("Var(Y) == 1", "Y ~ Normal(X, 1)").json()["taken_as_constant"] == ["X"]
    assert prove("P(X > 0 | X > Y) >= Y - Y", ["X ~ Normal(0, 1)", "Y > 0"]).json()["taken_as_constant"] == ["Y"]
    assert "taken_as_constant" not in prove("E(Sum(x[i], (i, 1, n))) == 0", "x[i] ~ Normal(0, s)").json()


def test_a_posterior_is_not_for_other_observations_than_a_bound_names():
    with pytest.raises(InputError, match="numbered from 1 to n"):
        derive("theta | x", [*SAMPLE, "0 <= i <= n"])


def test_a_posterior_heeds_a_bound_in_any_form():
    with pytest.raises(InputError, match="numbered from 1 to"):
        derive("theta | x", [*SAMPLE, "i + 1 <= n"])


@pytest.mark.parametrize(
    ("limit", "given", "body"),
    [
        ("Limit((-1/2)**n, n, oo)", [], "(-1/2)**floor(n)"),
        ("Limit(r**n, n, oo)", ["-1 < r < 0"], "r**floor(n)"),
        ("Limit(r**n, n, oo)", ["r > 0"], "r**n"),
        ("Limit(r**n, n, oo)", [], "r**Piecewise((floor(n), r < 0), (n, True))"),
        ("Limit(r**(1/n), n, oo)", [], "r**(1/n)"),
        ("Limit(sin(pi*n), n, oo)", ["integer(n)"], "sin(pi*floor(n))"),
        ("Limit(sin(pi*n), n, oo)", [], "sin(pi*n)"),
    ],
)
def test_a_limit_is_along_the_integers_just_where_its_variable_is_a_count(limit, given, body):
    core = to_core(Goal(tuple(map(read, given)), read(f"{limit} == 0")))
    assert str(core.claim.args[0].body) == str(read_term(body))
    assert to_core(core).claim == core.claim


def test_a_name_on_the_right_of_an_equation_is_a_constant():
    assert prove("Var(X) == Var(Y)", ["Random(X, Y)", "X + Y == n"], timeout=2).verdict != "refuted"


@pytest.mark.parametrize("claim", ["Var(X) < oo", "E(X**2) + 1 < oo"])
def test_a_claim_that_a_moment_is_finite_does_not_assume_it(claim):
    assert prove(claim, "Random(X)", timeout=2).verdict != "proved"


def test_a_defined_function_does_not_hide_the_parameter_of_a_law(tmp_path):
    paper = Derivation("Power")
    paper.define("power(theta)", "P(X > 1)")
    with pytest.raises(InputError, match="is a parameter"):
        paper.claim("flat", "", "power(0) == power(1)", given="X ~ Normal(theta, 1)")
        paper.check()
    file = tmp_path / "risk.tex"
    file.write_text(
        "% define\n\\[ R(\\theta) = E[(X - \\theta)^2] \\]\n% check: X \\sim N(\\theta, 1)\n\\[ R(0) = 1 \\]\n"
    )
    assert "is a parameter" in str(check(file).json())


def test_a_defined_function_does_not_replace_a_variable_that_is_conditioned_on():
    paper = Derivation("Regression")
    paper.assume("X ~ Normal(0, 1)", "Z ~ Normal(0, 1)", "Y ~ Normal(0, 1)")
    paper.define("m(W)", "E(W)")
    paper.claim("functional", "", "m(X) == m(Z)")
    assert paper.check().claims["functional"].verdict == "proved"
    paper.define("g(X)", "E(X + Y | X)")
    with pytest.raises(InputError, match="is conditional on X"):
        paper.claim("value", "", "g(Z) == Z")
        paper.check()


def test_a_defined_parameter_of_a_law_is_not_held_fixed_by_its_formula():
    paper = Derivation("Scales")
    paper.define("s", "2*t")
    with pytest.raises(InputError, match="s is defined"):
        paper.claim("slope", "", "Derivative(Var(X), s) == 0", given="X ~ Normal(0, s)")
        paper.check()


def test_sympy_does_not_hide_the_parameter_of_a_law():
    mu = sympy.Symbol("mu", real=True)
    mean = stats.Expectation(stats.Normal("X", mu, 1))
    for term in (sympy.Subs(mean, mu, 1), sympy.Limit(mean, mu, 1, "-")):
        with pytest.raises(InputError, match="is a parameter"):
            prove(sympy.Eq(term, 1, evaluate=False))


def test_the_declared_sign_of_a_random_symbol_is_assumed():
    positive = stats.rv.RandomSymbol(sympy.Symbol("Y", positive=True))
    assert prove(sympy.Gt(stats.Expectation(positive), 0, evaluate=False)).verdict == "proved"


@pytest.mark.parametrize(
    ("subject", "given", "message"),
    [
        ("theta | x[1]", [], "after the bar"),
        ("theta | X, Z", ["Random(Z)"], "Z may depend on theta"),
        ("theta | X == Y", ["Y ~ Normal(theta, 1)"], "Y is random"),
        ("theta | X == 1, X == 2", [], "twice"),
        ("E(theta + S | x)", ["Y ~ Normal(theta, 1)", "S == Y"], "not observed"),
    ],
)
def test_a_posterior_leaves_out_nothing_that_is_observed(subject, given, message):
    with pytest.raises(InputError, match=message):
        derive(subject, ["theta ~ Normal(0, 1)", "X ~ Normal(theta, 1)", "x[i] ~ Normal(theta, 1)", *given])


@pytest.mark.parametrize(
    ("subject", "given", "at", "message"),
    [
        ("theta | X == 3", ["theta ~ Normal(0, 1)", "X ~ Normal(theta, 1)"], {"X": 5}, "has one already"),
        ("E(Sum(y[i], (i, 1, n)))", ["y[i] ~ Poisson(t[i])"], {"t": [-1, 2]}, "do not meet"),
        ("P(A | B)", ["P(A, B) == a", "P(B) == b"], {"a": "0.5", "b": "0.2"}, "no law was found"),
        ("E(X**2)", ["Random(X)", "E(X) == mu", "Var(X) == v"], {"mu": 3, "v": -1}, "contradictory"),
        ("Sum(x[i], (i, 1, n))", [], {"n": 2}, "stands for any data"),
    ],
)
def test_a_result_is_not_evaluated_where_its_model_is_impossible(subject, given, at, message):
    with pytest.raises((InputError, Undecided), match=message):
        derive(subject, given, at)


def test_a_closed_form_in_data_alone_has_no_value():
    found = derive("Integral(x[1], (t, 0, 1))")
    assert (str(found.result), found.value) == ("x[1]", None)


def test_a_counterexample_says_which_entries_its_law_is_for():
    assert "the same value for every such i" in str(prove("Cov(x[1], x[2]) == 0", "Random(x[i])"))
    assert "Here i is not 1" in str(prove("Var(x[1] + x[2]) == 2*Var(x[1])", "Independent(x[i])"))


@pytest.mark.parametrize("end", ["n*m", "floor(n/2)", "Min(n, m)", "n*(n + 1)/2"])
def test_a_symbol_in_any_end_of_a_sum_is_one_number(end):
    given = ["x[n] > 0", "integer(m)"]
    assert prove(f"Sum(x[i], (i, 1, {end})) >= 0", given).verdict == "refuted"
    assert prove(f"Sum(x[i]**2, (i, 1, {end})) + x[n] > 0", [*given, f"integer({end})"]).verdict == "proved"


def test_an_end_that_is_a_product_is_an_integer():
    found = prove("Sum(1, (i, 1, n*m)) == n*m", ["n >= 1", "m >= 1"])
    assert found.verdict == "proved" and read("integer(n*m)") in found.goal.given


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("x[1] > 0", ["x[n] > 0", "X ~ Binomial(n, p)"]),
        ("Sum(x[i], (i, 1, n)) == n*x[k]", ["x[k] == 1", "n >= 1"]),
        ("Sum(x[i], (i, 1, n))/k > 0", ["x[k] > 0", "n >= 1", "k >= 1"]),
    ],
)
def test_an_index_that_is_a_number_elsewhere_is_refused(claim, given):
    with pytest.raises(InputError, match="may be about every"):
        prove(claim, given)


@pytest.mark.parametrize(
    ("claim", "given", "meaning"),
    [
        ("Derivative(e**x, x) == e**x", [], "e == exp(1)"),
        ("log(E) == 1", [], "E == exp(1)"),
        ("log(y) == x", ["y == e**x"], "e == exp(1)"),
        ("S == 0", ["n >= 1", "S == Sum(x[i] - xbar, (i, 1, n))"], "xbar == Sum(x[i], (i, 1, n))/n"),
        ("Sum(x[i], (i, 1, n)) == n*xbar", ["n >= 1", "xbar > 0"], "xbar == Sum(x[i], (i, 1, n))/n"),
        ("Sum(x[i] - xbar, (i, 1, n)) == 0", ["n >= 1"], "xbar == Sum(x[i], (i, 1, n))/n"),
    ],
)
def test_a_symbol_that_looks_like_a_constant_or_a_mean_needs_an_assumption(claim, given, meaning):
    with pytest.raises(InputError, match=r"is a symbol|is any number"):
        prove(claim, given)
    assert prove(claim, [*given, meaning]).verdict == "proved"
    paper = Derivation("Namesakes")
    paper.claim("bare", "", claim, given=given)
    with pytest.raises(InputError, match=r"is a symbol|is any number"):
        paper.check()
    paper = Derivation("Namesakes")
    paper.claim("explained", "", claim, given=[*given, meaning])
    assert paper.check().claims["explained"].verdict == "proved"


def test_an_expected_count_may_be_called_e():
    assert prove("z**2 == (O - E)**2/E", "z == (O - E)/sqrt(E)").verdict == "proved"


def test_a_derivation_looks_for_a_bare_e_in_its_definitions_and_its_lines():
    defined, stepped, explained = (Derivation(title) for title in ("Defined", "Stepped", "Explained"))
    explained.define("e", "exp(1)")
    for paper in (defined, explained):
        paper.define("B", "e**(-t**2/2)")
        paper.claim("bound", "", "B <= 1")
    stepped.claim("line", "", "exp(x) > 0").have("exp(x) == e**x")
    for paper in (defined, stepped):
        with pytest.raises(InputError, match="is a symbol"):
            paper.check()
    assert explained.check().claims["bound"].verdict == "proved"


def test_a_derivation_takes_a_value_as_eval_does():
    paper = Derivation("Values")
    paper.function("f")
    paper.value("density", "", "f(0)", at={"f": "pdf(Exponential(2), u)"})
    assert paper.check(digits=2).values()["density"].digits == "2.0"
    with pytest.raises(InputError, match="use Limit"):
        paper.value("far", "", "x/(1 + x)", at={"x": "oo"})


@pytest.mark.parametrize("entry", ["x[1]", "x[i]"])
def test_one_count_of_a_sample_may_stand_after_the_bar(entry):
    model = ["x[i] ~ Poisson(theta)", "theta ~ Gamma(a, rate=b)"]
    assert str(derive(f"E(theta | {entry})", model).result) == f"(a + {entry})/(b + 1)"


@pytest.mark.parametrize(
    ("subject", "given", "at"),
    [
        ("E(X)", ["X ~ Normal(m, 1)", "m ~ Normal(0, 1)"], {"m": 1}),
        ("theta | X", ["X ~ Normal(theta, 1)", "Y ~ Normal(theta, 1)", "theta ~ Normal(0, 1)"], {"X": 1, "Y": 9}),
        ("theta | x", [*SAMPLE, "y[i] ~ Normal(theta, 1)"], {"x": "1, 2", "y": "7, 8"}),
        ("E(theta | x)", SAMPLE, {"x": "1, 2", "theta": 5}),
    ],
)
def test_a_value_for_a_random_name_is_not_ignored(subject, given, at):
    with pytest.raises(InputError, match="put it after a bar"):
        derive(subject, given, at)


def test_a_random_name_after_a_bar_takes_a_value():
    assert derive("E(X | m)", ["X ~ Normal(m, 1)", "m ~ Normal(0, 1)"], {"m": 3}).value == 3


def test_a_condition_takes_the_same_for_granted_where_existence_is_claimed():
    normals, mean = ["X ~ Normal(0, 1)", "Y ~ Normal(0, 1)", "a > 0"], "E(X | a*X + b*Y == s)"
    found = prove(f"Defined({mean})", normals, timeout=30)
    assert found.verdict == "proved" and "It is taken to assume b != 0." in str(found)
    with pytest.raises(InputError, match="cannot be assumed of a bound symbol"):
        prove(f"Exists(b, Not(Defined({mean})))", normals)


def test_what_cannot_be_assumed_of_a_bound_symbol_refutes_nothing():
    mean = "E(theta | x[1], x[j])"
    found = prove(f"ForAll(j, {mean} < {mean} + 1)", SAMPLE[:2], timeout=60)
    assert found.verdict == "unknown" and "its conditions need 1 != j" in str(found)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("E(X) < oo", ["Random(X)", "E(X) > -oo", "E(X) > 0"]),
        ("exp(-E(X)) > 0", ["Random(X)", "-oo < E(X)"]),
        ("Sum(x[i], (i, 1, oo)) < oo", ["Sum(x[i], (i, 1, oo)) > -oo", "Sum(x[i], (i, 1, oo)) >= 0"]),
    ],
)
def test_what_exceeds_minus_infinity_may_be_infinite(claim, given):
    assert prove(claim, given, timeout=2).verdict != "proved"


@pytest.mark.parametrize("name", ["X", "x[i]"])
def test_a_mean_between_the_two_infinities_is_finite(name):
    given = [f"Random({name}, Y)", f"-oo < E({name}) < oo"]
    assert prove(f"E({name} + Y) == E({name}) + E(Y)", given).verdict == "proved"


@pytest.mark.parametrize(
    "given",
    [
        ["X ~ Binomial(n, p)", "Y ~ Binomial(n, q)", "X + Y <= n"],
        ["X ~ Normal(m, 1)", "m ~ Normal(0, 1)", "Y ~ Normal(0, 1)", "Cov(X, Y) == r"],
    ],
)
def test_an_assumption_cannot_join_variables_that_the_model_keeps_apart(given):
    with pytest.raises(InputError, match="seems to make variables dependent"):
        prove("Cov(X, Y) == 0", given)


def test_an_assumption_may_compare_the_values_of_independent_variables():
    assert prove("X - Y > 0", ["X ~ Normal(0, 1)", "Y ~ Normal(0, 1)", "X > Y"]).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "wholes"),
    [
        ("Sum(1, (j, Max(0, n - m), Min(n, k))) >= 0", ["m", "n", "k"]),
        ("Sum(1, (j, 1, n*(n + 1)/2)) >= 0", ["n"]),
        ("Sum(1, (j, 1, binomial(n, 2))) >= 0", ["n"]),
        ("Sum(1, (j, 1, n**2 + m)) >= 0", ["n**2 + m"]),
        ("Sum(Sum(1, (j, 1, i*m)), (i, 1, n)) >= 0", ["n", "m"]),
        ("ForAll(i, Implies(integer(i*p), Sum(1, (j, 1, i*p)) >= 0))", []),
        ("Sum(1, (j, 1, x/h)) >= 0", []),
    ],
)
def test_a_claim_is_not_about_the_points_at_which_an_end_is_no_integer(claim, wholes):
    assert set(to_core(Goal((), read(claim))).given) == {read(f"integer({each})") for each in wholes}


def test_a_count_is_no_real_variable_in_a_value_either():
    with pytest.raises(InputError, match="it is a real variable"):
        evaluate("Sup(Sum(1/2**k, (k, 1, n)), (n, 1, oo))")


@pytest.mark.parametrize(
    ("law", "value"),
    [("Binomial(3, 0)", "0"), ("Bernoulli(0)", "0"), ("NegativeBinomial(3, 1)", "0"), ("Binomial(3, 1/2)", "3.00000")],
)
def test_the_last_quantile_is_a_value_that_the_law_can_take(law, value):
    assert evaluate(f"quantile({law}, 1)").value == value


def test_two_differences_claim_nothing_of_the_ends_of_a_chain():
    claim = Derivation("Chain").claim("c", "").start("x").step("!=", "x + 1")
    assert claim.statement == read("x != x + 1")
    with pytest.raises(InputError, match="claims nothing"):
        claim.step("!=", "x").goal()
