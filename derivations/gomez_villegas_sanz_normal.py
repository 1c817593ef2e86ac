"""Gómez-Villegas and Sanz, continued: the normal model, the tables and the figure."""

import sympy
from pointnull_sym.derivations import _sources

from pointnull_sym import Derivation, read
from pointnull_sym.bayes import formulas
from pointnull_sym.bayes.figure import normal_figure

paper = Derivation(_sources.GS_TITLE, authors=_sources.GS_AUTHORS, prefix="gs")

bounded = paper.section("A bounded likelihood")
bounded.function("f", "continuous", text="a likelihood")
bounded.define("M(k)", "Integral(f(theta), (theta, theta0 - k, theta0 + k))", "As before,")
bounded.define("S", "Sup(M(k)/(2*k), (k, 0, oo))")
capped = (
    bounded.claim(
        "capped", "A bound on the likelihood bounds `S`.", "f(theta0) <= S <= B", given="ForAll(u, f(u) <= B)"
    )
    .have("ForAll(k, Implies(k > 0, M(k) <= Integral(B, (theta, theta0 - k, theta0 + k))))", "comparing integrands")
    .have("S <= B", "the least upper bound")
    .have("Limit(M(k)/(2*k), k, 0) == f(theta0)", "the fundamental theorem of calculus")
    .have("Limit(M(k)/(2*k), k, 0) <= S", "taking limits")
)

sample = paper.section("A normal sample", "The observations `x[i]` have mean `theta` and known variance `sigma**2`.")
sample.assume("n >= 1", "sigma > 0")
sample.define("xbar", "Sum(x[i], (i, 1, n))/n", "Their mean and their sum of squares are")
sample.define("Q", "Sum((x[i] - xbar)**2, (i, 1, n))")
(
    sample.claim("normal-sample", "The likelihood depends on `theta` through the mean alone.")
    .start("Product(pdf(Normal(theta, sigma), x[i]), (i, 1, n))")
    .step("==", "exp(-(Q + n*(xbar - theta)**2)/(2*sigma**2))/(sigma*sqrt(2*pi))**n", "splitting the sum of squares")
    .step("==", "exp(-Q/(2*sigma**2))/(sigma**n*sqrt(2*pi)**(n - 1))*phi(sqrt(n)*(xbar - theta)/sigma)")
)
sample.claim(
    "normal-mean",
    "The mean is normal too.",
    "xbar ~ Normal(theta, sigma/sqrt(n))",
    given="x[i] ~ Normal(theta, sigma)",
)

normal = paper.section("The normal model", "The mean `xbar` of `n` observations has known variance `sigma**2/n`.")
normal.assume("eps > 0", "n > 0", "sigma > 0")
normal.define(
    "f(theta)", "phi(sqrt(n)*(xbar - theta)/sigma)", "The likelihood, up to a constant factor, and the statistic are"
)
normal.define("t", "sqrt(n)*(xbar - theta0)/sigma")
normal.define("f0", "f(theta0)", "As before,")
normal.define("I", "Integral(f(theta), (theta, -oo, oo))")
normal.define("M(k)", "Integral(f(theta), (theta, theta0 - k, theta0 + k))")
normal.define("S", "Sup(M(k)/(2*k), (k, 0, oo))")
normal.define("D", formulas.DIFFUSE_LIMIT)
normal.define("Lambda", formulas.UNIMODAL_BOUND)
normal.define("P(k)", "2*f0/(2*f0 + (1/eps - 1/k)*M(k))")
normal.define(
    "A(z)",
    normal.derive(sympy.integrate, "phi(z)", "z"),
    "In the variable `z == sqrt(n)*(xbar - theta)/sigma` the likelihood is `phi(z)`, which SymPy integrates to",
)
normal.define("W(k)", "Phi(t + k*sqrt(n)/sigma) - Phi(t - k*sqrt(n)/sigma)", "Finally, write")

whole = (
    normal.claim("normal-total", "The likelihood's integral does not depend on the data.")
    .start("I")
    .step("==", "sigma/sqrt(n)*(Limit(A(z), z, oo) - Limit(A(z), z, -oo))", "SymPy's antiderivative")
    .step("==", "sigma/sqrt(n)", "evaluating the limits")
)
part = (
    normal.claim("normal-window", "Its integral over a window is a normal probability.")
    .start("M(k)")
    .step("==", "sigma/sqrt(n)*(A(t + k*sqrt(n)/sigma) - A(t - k*sqrt(n)/sigma))", "SymPy's antiderivative")
    .step("==", "sigma/sqrt(n)*W(k)")
)
normal.claim(
    "normal-integral",
    "The integral in formula (3.2) has a closed form.",
    f"I/f0 == {formulas.NORMAL_I_OVER_F0}",
    using=whole,
)
normal.claim(
    "normal-bound",
    "Formula (3.2) takes the form that Example 3.1 prints.",
    "D == (1 + 1/(2*eps)*sqrt(2*pi)*sigma/sqrt(n)*exp(n/(2*sigma**2)*(xbar - theta0)**2))**(-1)",
    using=whole,
)

# ---- When the printed Theorem 3.1 is right after all

NARROW, SAME = "eps*sqrt(n)/sigma <= sqrt(pi/2)", "Min(D, Lambda) == D"
peak = normal.claim(
    "normal-peak",
    "The supremum lies between the likelihood at the null and at its mode.",
    "f0 <= S <= phi(0)",
    using=capped.at(f="phi(sqrt(n)*(xbar - u)/sigma)", B="phi(0)"),
)
narrow = normal.claim(
    "normal-narrow",
    "For a narrow interval, formula (3.2) is the smaller candidate.",
    SAME,
    given=NARROW,
    using=[whole, peak],
)
wide = normal.claim(
    "normal-wide",
    "For a wider one it is not, where `t == 0`.",
    f"Not({SAME})",
    given=[f"Not({NARROW})", "xbar == theta0"],
    using=peak,
)
(
    normal.claim(
        "theorem-normal",
        "So the correction leaves Theorem 3.1 unchanged at every `t` exactly when the interval is narrow.",
        f"Equivalent(ForAll(xbar, {SAME}), {NARROW})",
    )
    .have(f"Implies({NARROW}, ForAll(xbar, {SAME}))", "the narrow case", using=narrow)
    .have(
        f"Implies(Not({NARROW}), Exists(xbar, Not({SAME})))",
        "at `xbar == theta0`",
        using=wide.at(xbar="theta0"),
    )
)

# ---- The matching eps, the interval hypothesis and the discussion

normal.define("eps_star", formulas.EPS_STAR, "For a p-value `p`, formula (3.4) is")
in_t = normal.claim(
    "eps-star-t",
    "In terms of `t`, formula (3.4) has `exp(t**2/2)`.",
    "eps_star == 1/2*p/(1 - p)*sqrt(2*pi)*sigma/sqrt(n)*exp(t**2/2)",
    given="0 < p < 1",
    using=whole,
)
normal.erratum(
    "eps-star-t-printed",
    "In terms of `t`, formula (3.4) is printed with `exp(-t**2/2)`.",
    "eps_star == 1/2*p/(1 - p)*sqrt(2*pi)*sigma/sqrt(n)*exp(-t**2/2)",
    given="0 < p < 1",
    correction=in_t,
    witness={"n": 1, "sigma": 1, "theta0": 0, "xbar": 1.96, "p": 0.05, "eps": 1},
)
normal.claim(
    "normal-interval",
    "The interval hypothesis has the posterior and the infimum that the paper prints.",
    f"And(M(eps)/M(k) == W(eps)/W(k), M(eps)/I == {formulas.NORMAL_INTERVAL_INFIMUM})",
    given="k >= eps",
    using=[whole, part, part.at(k="eps")],
).have("W(k) > 0", "`Phi` is increasing")
ratio = normal.claim(
    "ratio",
    "A larger denominator gives a smaller fraction.",
    "2*y/(2*y + (1/eps - 1/k)*m) > 1/(1 + J/(2*eps*y))",
    given=["k >= eps", "y > 0", "0 < m <= J"],
)
subjective = normal.claim(
    "subjective",
    "A uniform prior's posterior exceeds formula (3.2), which may itself be below the p-value.",
    "P(k) > D",
    given="k >= eps",
    using=ratio.at(y="f0", m="M(k)", J="I"),
).have("0 < M(k) <= I", "`W(k)` is a probability", using=[whole, part])
normal.erratum(
    "subjective-printed",
    "The discussion says that any one prior gives a posterior above the p-value.",
    f"P(k) > {formulas.NORMAL_P_VALUE}",
    given="k >= eps",
    correction=subjective,
    witness={"n": 10, "sigma": 1, "theta0": 0, "xbar": "1.645/sqrt(10)", "eps": 0.1, "k": 10},
)

# ---- The tables and the figure, from the formulas that are proved above

RATIO = {"I": formulas.NORMAL_I_OVER_F0, "f0": read("1")}
EPS_STAR = formulas.EPS_STAR.subs(RATIO)
tables = paper.section(
    "The tables and the figure",
    "These take `n == 10` and `sigma == 1`, with `t` and `p` as printed and `eps_star` unrounded.",
)
tables.table(
    "table-1",
    "Formula (3.2), by `eps` (rows) and `t` (columns), as printed.",
    formulas.DIFFUSE_LIMIT.subs(RATIO),
    """
    eps, 1.645,  1.960,  2.576,  3.291
    0.1, 0.0612, 0.0356, 0.0091, 0.0011
    0.3, 0.1636, 0.0998, 0.0267, 0.0034
    0.5, 0.2449, 0.1560, 0.0437, 0.0056
    """,
    rows="eps",
    columns="t",
    at={"n": 10, "sigma": 1},
    misprints={"0.2449": "wrong"},
)
tables.table(
    "table-2",
    "The matching `eps`, the interval's bound there, and the bound with `pi0 == 1/2`, as printed.",
    {
        "p": formulas.NORMAL_P_VALUE,
        "eps_star": EPS_STAR,
        "interval": formulas.NORMAL_INTERVAL_INFIMUM.subs({"eps": EPS_STAR}),
        "half": formulas.POSTERIOR.subs({"pi0": read("1/2"), "B": formulas.NORMAL_BF_UNIMODAL}),
    },
    """
    t,     p,     eps_star, interval, half
    1.645, 0.1,   0.170,    0.1198,   0.390
    1.960, 0.05,  0.142,    0.0575,   0.290
    2.576, 0.01,  0.111,    0.0121,   0.109
    3.291, 0.001, 0.089,    0.0011,   0.018
    """,
    at={"n": 10, "sigma": 1},
    labels={"interval": "Interval", "half": read("pi0 == 1/2")},
    misprints={"0.0575": "truncated", "0.0121": "wrong", "0.390": "wrong"},
)
tables.text(
    "The last column is `Lambda`. Formula (3.2) is below it throughout both tables, so the correction of Theorem 3.1 "
    "changes no cell. The figure is redrawn from the paper's description of it, with the corrected infimum."
)
tables.figure(lambda: normal_figure(n=10, sigma=1, epsilons=["0.1", "0.2", "0.3", "0.4"]))
