"""Gómez-Villegas and Sanz, continued: the normal model, the tables and the figure."""

import sympy
from pointnull_sym.derivations.gomez_villegas_sanz import AUTHORS, TITLE, corrected, peak

from pointnull_sym import Derivation, read
from pointnull_sym.bayes import formulas
from pointnull_sym.render.blocks import Plot

paper = Derivation(TITLE, authors=AUTHORS, prefix="gs")

normal = paper.section("The normal model", "The mean `xbar` of `n` observations has known variance `sigma**2/n`.")
normal.assume("eps > 0", "n > 0", "sigma > 0")
normal.define("f(theta)", "phi(sqrt(n)*(xbar - theta)/sigma)", "Up to a constant factor, the likelihood is")
normal.define("t", "sqrt(n)*(xbar - theta0)/sigma", "and the statistic is")
normal.define("f0", "f(theta0)", "As before,")
normal.define("I", "Integral(f(theta), (theta, -oo, oo))")
normal.define("M(k)", "Integral(f(theta), (theta, theta0 - k, theta0 + k))")
normal.define("S", "Sup(M(k)/(2*k), (k, 0, oo))")
NORMAL = "phi(sqrt(n)*(xbar - u)/sigma)"

# SymPy integrates the likelihood in the standardised variable z.
normal.define(
    "A(theta)",
    normal.derive(sympy.integrate, "f(xbar + z*sigma/sqrt(n))*sigma/sqrt(n)", "z", positive="n sigma").subs(
        {"z": read("sqrt(n)*(theta - xbar)/sigma")}
    ),
    "SymPy gives the likelihood the antiderivative",
)
(
    normal.claim("normal-integral", "The integral in (3.2) has a closed form.")
    .start("I/f0")
    .step("==", "(Limit(A(theta), theta, oo) - Limit(A(theta), theta, -oo))/f0", "SymPy's antiderivative")
    .step("==", formulas.NORMAL_I_OVER_F0)
)
BOUND = formulas.DIFFUSE_LIMIT.subs({"I": formulas.NORMAL_I_OVER_F0, "f0": 1})
(
    normal.claim("normal-bound", "Example 3.1's form of (3.2).")
    .start(formulas.DIFFUSE_LIMIT)
    .step("==", BOUND, "the integral above")
    .step("==", "(1 + 1/(2*eps)*sqrt(2*pi)*sigma/sqrt(n)*exp(n/(2*sigma**2)*(xbar - theta0)**2))**(-1)", "as printed")
)
normal_peak = (
    normal.claim(
        "normal-peak",
        "The supremum lies between the likelihood at the null and at its mode.",
        "f0 <= S <= phi(0)",
        using=peak.at(f=NORMAL),
    )
    .have("ForAll(k, Implies(k > 0, M(k) <= Integral(phi(0), (theta, theta0 - k, theta0 + k))))")
    .have("S <= phi(0)")
)
SAME, NARROW = f"{formulas.INFIMUM} == {formulas.DIFFUSE_LIMIT}", "eps*sqrt(n)/sigma <= sqrt(pi/2)"
suffices = normal.claim(
    "normal-narrow", "For a narrow interval the printed formula is the infimum.", SAME, given=NARROW, using=normal_peak
)
needed = normal.claim(
    "normal-wide",
    "For a wider one it is not, where `t == 0`.",
    f"Not({SAME})",
    given=[f"Not({NARROW})", "xbar == theta0"],
    using=normal_peak,
)
(
    normal.claim(
        "theorem-normal",
        "So (3.2) is the infimum at every `t` exactly when `eps*sqrt(n)/sigma` is at most `sqrt(pi/2)`.",
        f"Equivalent(ForAll(xbar, {SAME}), {NARROW})",
    )
    .have(f"Implies({NARROW}, ForAll(xbar, {SAME}))", using=suffices)
    .have(f"Implies(Not({NARROW}), Exists(xbar, Not({SAME})))", "at `xbar == theta0`", using=needed.at(xbar="theta0"))
)

EPS_STAR = formulas.EPS_STAR.subs({"I": formulas.NORMAL_I_OVER_F0, "f0": 1})
IN_T = str(formulas.EPS_STAR) + " == 1/2*p/(1 - p)*sqrt(2*pi)*sigma/sqrt(n)*exp({}t**2/2)"
in_t = normal.claim("eps-star-t", "In terms of `t`, (3.4) has `exp(t**2/2)`.", IN_T.format(""), given="0 < p < 1")
normal.erratum(
    "eps-star-t-printed",
    "In terms of `t`, (3.4) is printed with `exp(-t**2/2)`.",
    IN_T.format("-"),
    given="0 < p < 1",
    correction=in_t,
    witness={"n": 1, "sigma": 1, "theta0": 0, "xbar": 1.96, "p": 0.05, "eps": 1},
)

normal.define("U(k, theta)", "Piecewise((1/(2*k), Abs(theta - theta0) <= k), (0, True))", "Under the uniform prior")
normal.define(
    "R(k)",
    "Integral(U(k, theta)*f(theta), (theta, theta0 - eps, theta0 + eps))/Integral(U(k, theta)*f(theta), (theta, -oo, oo))",
    "the interval hypothesis has the posterior probability",
)
normal.define("W(k)", "Phi(t + k*sqrt(n)/sigma) - Phi(t - k*sqrt(n)/sigma)", "Write")
(
    normal.claim("interval-posterior", "The interval's posterior under a uniform prior.", given="k >= eps")
    .have("W(k) > 0")
    .start("R(k)")
    .step("==", "M(eps)/M(k)", "the prior is constant on its range")
    .step("==", "(A(theta0 + eps) - A(theta0 - eps))/(A(theta0 + k) - A(theta0 - k))", "SymPy's antiderivative")
    .step("==", "W(eps)/W(k)", "as printed")
)
(
    normal.claim("interval-decreasing", "It falls as the prior widens.", given="k >= eps")
    .have("And(W(eps) > 0, W(k) > 0)")
    .start("Derivative(W(eps)/W(k), k)")
    .step("==", "-W(eps)/W(k)**2*sqrt(n)/sigma*(phi(t + k*sqrt(n)/sigma) + phi(t - k*sqrt(n)/sigma))")
    .step("<", 0)
)
(
    normal.claim("normal-interval-limit", "Its limit is the paper's bound for the interval hypothesis.")
    .start("Limit(W(eps)/W(k), k, oo)")
    .step("==", "M(eps)/I")
    .step("==", formulas.NORMAL_INTERVAL_INFIMUM)
)
normal.define("P(k)", "2*f0/(2*f0 + (1/eps - 1/k)*M(k))", "The point null's posterior under a uniform prior is again")
normal.erratum(
    "subjective-printed",
    "The discussion says that any one prior gives a posterior above the p-value. It need only be above the infimum.",
    f"P(k) > {formulas.NORMAL_P_VALUE}",
    given="k >= eps",
    correction=corrected,
    witness={"n": 10, "sigma": 1, "theta0": 0, "xbar": "1.645/sqrt(10)", "eps": 0.1, "k": 10},
)

tables = paper.section("The tables and the figure", "These take `n == 10` and `sigma == 1`.")
tables.table(
    "table-1",
    "The paper's Table 1: formula (3.2), by `eps` (rows) and `t` (columns).",
    BOUND,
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
    "The paper's Table 2: the matching `eps`, the interval's bound there, and the bound with `pi0 == 1/2`.",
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


@tables.figure
def figure_1() -> Plot:
    from pointnull_sym.bayes.figure import normal_figure

    return normal_figure(10, 1, ["0.1", "0.2", "0.3", "0.4"])
