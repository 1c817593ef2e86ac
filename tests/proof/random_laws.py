"""Random claims about distributions, special functions, proportionality and solving, checked by the oracle.

python tests/proof/random_laws.py COUNT SEED [SECONDS]
"""

import sys

import random_claims
from random_claims import Case

# fmt: off
LAWS = [
    "Normal(U, V)", "Cauchy(U, V)", "StudentT(U, 0, 1)", "FDist(U, V)", "Gamma(U, rate=V)", "Exponential(U)",
    "ChiSquared(U)", "Uniform(U, V)", "Beta(U, V)", "InverseGamma(U, V)", "LogNormal(U, V)", "HalfNormal(U)",
    "HalfCauchy(U)", "Weibull(U, V)", "Pareto(U, V)", "Binomial(N, U)", "Bernoulli(U)", "Poisson(U)",
    "NegativeBinomial(U, V)",
]
OF_ANY_LAW = [
    "cdf(#, x) + sf(#, x) == 1", "pdf(#, x) >= 0", "pdf(#, x) > 0", "cdf(#, x) <= cdf(#, x + 1)", "cdf(#, x) < 1",
    "cdf(#, x) - cdf(#, x - 1) == pdf(#, x)", "cdf(#, quantile(#, y)) == y", "quantile(#, cdf(#, x)) == x",
    "quantile(#, y) >= 0", "quantile(#, 1/3) < quantile(#, 1/2)", "cdf(#, -x) == sf(#, x)", "pdf(#, 0) == 0",
]
IDENTITIES = [
    "cdf(Poisson(U), N) == sf(ChiSquared(2*N + 2), 2*U)", "sf(FDist(1, U), x**2) == 2*sf(StudentT(U, 0, 1), x)",
    "cdf(Beta(U, V), x) == sf(Beta(V, U), 1 - x)", "cdf(InverseGamma(U, V), x) == sf(Gamma(U, rate=V), 1/x)",
    "sf(Binomial(N, x), 1) == cdf(Beta(2, N - 1), x)",
    "quantile(Gamma(U, rate=V), y) == quantile(ChiSquared(2*U), y)/(2*V)",
    "lowergamma_regularized(U + 1, x) < lowergamma_regularized(U, x)", "lambertw(U)*exp(lambertw(U)) == U",
    "betainc_regularized(U, V, x, y) == betainc_regularized(V, U, 1 - y, 1 - x)", "asinh(-U) == -asinh(U)",
    "betainc_regularized(U, U, 0, x) <= betainc_regularized(U, U + 1, 0, x)", "expit(logit(U)) == U",
    "polygamma(N, x + 1) == polygamma(N, x) + (-1)**N*factorial(N)/x**(N + 1)", "acosh(cosh(U)) == U",
    "x*(besseli(U - 1, x) - besseli(U + 1, x)) == 2*U*besseli(U, x)", "besseli(-U, x) == besseli(U, x)",
    "besselk(U, x) < besselk(U + 1, x)", "zeta(U) > zeta(U + 1)", "Ei(U) < Ei(U + 1)", "2*atanh(U) == logit((1 + U)/2)",
]
# The oracle compares the two sides at several x in (0, 1).
PROPORTIONS = [
    ("pdf(Beta(U, V), x)", "x**(U - 1)*(1 - x)**(V - 1)"), ("U*x", "V*x"), ("pdf(Uniform(0, U), x)", "1"),
    ("pdf(Binomial(N, x), 1)*x", "pdf(Beta(3, N), x)"), ("pdf(Normal(x, V), U)", "exp(-(x - U)**2/(2*V**2))"),
    ("pdf(Poisson(x), N)*pdf(Exponential(U), x)", "pdf(Gamma(N + 1, rate=U + 1), x)"), ("Abs(x - U)", "x - U"),
]
# A binder, its value, and exactly where it has that value; then its other values, if any.
SOLVED = [
    ("Root(t**2 - U, (t, 0, oo))", "sqrt(U)", "U > 0"), ("Root(t**2 - U, (t, -oo, oo))", "0", "U == 0"),
    ("Root(U*t - V, (t, 0, 1))", "V/U", "And(U*V > 0, Abs(V) < Abs(U))"),
    ("Root(exp(t) - U, (t, -oo, oo))", "log(U)", "U > 0"),
    ("Root(log(t) - U, (t, V, oo))", "exp(U)", "0 <= V < exp(U)"),
    ("Root(t*exp(t) - U, (t, 0, oo))", "lambertw(U)", "U > 0"),
    ("ArgMax(U*log(t) - V*t, (t, 0, oo))", "U/V", "And(U > 0, V > 0)"),
    ("ArgMin(Abs(t - U), (t, 0, 1))", "U", "0 < U < 1"),
    ("ArgMin(U*t**2 + V*t, (t, -oo, oo))", "-V/(2*U)", "U > 0"), ("ArgMin((t**2 - U)**2, (t, -oo, oo))", "0", "U <= 0"),
    ("Inf((t - U)**2, (t, 0, oo))", "0", "U >= 0", "(U**2, True)"),
    ("Inf(exp(U*t), (t, 0, oo))", "0", "U < 0", "(1, True)"),
    ("Inf(t + U/t, (t, 0, oo))", "2*sqrt(U)", "U >= 0"), ("Sup(U*t, (t, 0, 1))", "U", "U > 0", "(0, True)"),
]
# fmt: on


class Generator(random_claims.Generator):
    def case(self):
        family = self.choice(["law", "law", "identity", "identity", "proportion", "solved", "solved"])
        if family == "solved":
            binder, value, condition, *others, total = self.filled(*self.choice(SOLVED), "U*V", depths=(0, 0, 0, 1))
            claim = binder + self.slipped(f" == {value}")
            given = self.assumptions(claim) if self.random() < 0.5 else [self.slipped(condition)]
            known = {binder: f"Piecewise({', '.join([f'({value}, {condition})', *others])})"}
            return Case(family, claim, [*given, f"{total} == {total}"], known)
        if family == "proportion":
            f, g = self.filled(*self.choice(PROPORTIONS), depths=(0,), names="ab")
            claim = f"Proportional({f}, {self.slipped(g)}, x)"
            return Case(family, claim, [*self.likely(claim, "abn"), "0 < x < 1"], {})
        law = self.choice(LAWS)
        if self.random() < 0.25:
            law = f"Truncated({law}, {self.choice(['0, oo', '1/2, 2', '-oo, 1', '1, oo'])})"
        text = self.choice(OF_ANY_LAW).replace("#", law) if family == "law" else self.choice(IDENTITIES)
        claim = self.slipped(*self.filled(text, depths=(0,), names="ab"), 0.2)
        return Case(family, claim, self.likely(claim, "abnxy"), {})

    def likely(self, claim, names):
        """Assumptions that mostly make the parameters valid."""
        options = {"n": ["And(integer(n), n >= 0)", "And(integer(n), n >= 2)"], "x": ["x > 0", "x >= 0", "0 < x < 1"]}
        options |= {name: [f"{name} > 0", f"0 < {name} < 1", f"0 < {name} < 1", f"0 <= {name} <= 1"] for name in "aby"}
        used = [name for name in random_claims.symbols_in(claim) if name in names]
        return [self.choice(options[name]) for name in used if self.random() < 0.9]


if __name__ == "__main__":
    sys.exit(random_claims.main(int(sys.argv[1]), int(sys.argv[2]), *map(float, sys.argv[3:]), generator=Generator))
