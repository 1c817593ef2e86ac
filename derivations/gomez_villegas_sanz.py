"""Gómez-Villegas and Sanz on reconciling Bayesian and frequentist evidence, restated and checked."""

import sympy

from pointnull_sym import Derivation, read
from pointnull_sym.bayes import formulas
from pointnull_sym.bayes.figure import normal_figure

paper = Derivation(
    "Reconciling Bayesian and frequentist evidence in the point null testing problem",
    authors="Gómez-Villegas and Sanz",
    prefix="gs",
    note="The findings concern the text that was available to us, and a slip of one character may be due to its "
    "transcription rather than to the authors. The fault in Theorem 3.1 changes none of the paper's tables.",
)
paper.assume("eps > 0")

# The posterior under a uniform prior, for any likelihood
general = paper.section("Uniform priors", "The null's mass is the mass that the prior gives to within `eps` of `theta0`.")
general.function("f", "nonnegative", "continuous", "integrable", text="the likelihood")
general.assume("f(theta0) > 0")
general.define("f0", "f(theta0)", "Write")
general.define("I", "Integral(f(theta), (theta, -oo, oo))")
general.define("M(k)", "Integral(f(theta), (theta, theta0 - k, theta0 + k))")
general.define("U(k, theta)", "Piecewise((1/(2*k), Abs(theta - theta0) <= k), (0, True))", "The uniform prior is")
general.define("mass(k)", "Integral(U(k, theta), (theta, theta0 - eps, theta0 + eps))", "It gives the null's mass and the marginal")
general.define("m(k)", "Integral(U(k, theta)*f(theta), (theta, -oo, oo))")
general.define("post(q, y)", "q*f0/(q*f0 + (1 - q)*y)", "With mass `q` and marginal `y`, Bayes' formula gives the null the probability")
general.define("P(k)", "2*f0/(2*f0 + (1/eps - 1/k)*M(k))", "The paper's posterior is")

window = (
    general.claim("window", "The likelihood's mass in a window is positive, and at most its total.", "0 < M(k) <= I", given="k > 0")
    .have("M(k) > 0", "`f` is continuous, and positive at `theta0`")
    .have("Integral(f(theta), (theta, -oo, theta0 - k)) >= 0", "`f` is nonnegative")
    .have("Integral(f(theta), (theta, theta0 + k, oo)) >= 0", "likewise")
    .have("I == Integral(f(theta), (theta, -oo, theta0 - k)) + M(k) + Integral(f(theta), (theta, theta0 + k, oo))")
)
total = general.claim("total", "The likelihood's total mass is positive.", "I > 0", using=window.at(k=1))
uniform = general.claim(
    "uniform", "The null's mass and the marginal under a uniform prior.", "And(mass(k) == Min(1, eps/k), m(k) == M(k)/(2*k))", given="k > 0"
)
posterior = (
    general.claim("posterior", "Bayes' formula gives the paper's posterior, for `k >= eps`.", given="k >= eps", using=window)
    .start("post(mass(k), m(k))")
    .step("==", "post(eps/k, M(k)/(2*k))", "integrating the prior")
    .step("==", general.derive(sympy.factor, "post(eps/k, M(k)/(2*k))"), "derived by SymPy")
    .step("==", "P(k)", "as printed")
)
general.erratum(
    "posterior-any-k",
    "That posterior is used for every `k > 0`, but below `eps` the null has all the mass.",
    "post(mass(k), m(k)) == P(k)",
    given="k > 0",
    correction=posterior,
    witness={"f": "phi(u)", "theta0": 0, "eps": 1, "k": 0.5},
)

SLOPE = "-2*f0*(M(k)/k**2 + (1/eps - 1/k)*({}))/(2*f0 + (1/eps - 1/k)*M(k))**2"
derivative = (
    general.claim("derivative", "The derivative in `k` has `f(theta0 + k) + f(theta0 - k)`.", given="k >= eps", using=window)
    .start("Derivative(P(k), k)")
    .step("==", general.derive(sympy.diff, "P(k)", "k"), "Leibniz's rule, by SymPy")
    .step("==", SLOPE.format("f(theta0 + k) + f(theta0 - k)"), "rearranging")
)
general.erratum(
    "derivative-printed",
    "The derivative in `k` is printed with `f(k) + f(-k)`.",
    "Derivative(P(k), k) == " + SLOPE.format("f(k) + f(-k)"),
    given="k >= eps",
    correction=derivative,
    witness={"f": "phi(2 - u)", "theta0": 1, "eps": 0.5, "k": 2},
)
(
    general.claim("derivative-sign", "The posterior falls as the uniform prior widens.", given="k >= eps", using=[window, derivative])
    .start("Derivative(P(k), k)")
    .step("==", SLOPE.format("f(theta0 + k) + f(theta0 - k)"))
    .step("<", 0, "each term in the bracket is nonnegative, and the first is positive")
)
WIDENED = "2*f0/(2*f0 + (1/eps - 1/k)*I)"
limit = (
    general.claim("limit", "Its limit is the right side of (3.2).", using=total)
    .start("Limit(P(k), k, oo)")
    .step("==", f"Limit({WIDENED}, k, oo)", "`M(k)` tends to `I`")
    .step("==", general.derive(sympy.limit, WIDENED, "k", "oo", positive="eps f0 I", unfold=False), "derived by SymPy")
    .step("==", formulas.DIFFUSE_LIMIT, "formula (3.2)")
)

# Theorem 3.1
theorem = general.section(
    "The infimum over unimodal symmetric priors",
    "The paper reduces the class to its uniform members. But the null's mass and the marginal are both linear in the "
    "prior, so the odds against the null are not, and a mixture can do better than each of its components.",
)
theorem.define("S", "Sup(M(k)/(2*k), (k, 0, oo))", "The second candidate for the infimum is the bound of Berger and Sellke, which uses")
theorem.define("C", "Max(I/(2*eps), S)")
theorem.define(
    "Q(w, k, l)",
    "post(w*Min(1, eps/k) + (1 - w)*Min(1, eps/l), w*M(k)/(2*k) + (1 - w)*M(l)/(2*l))",
    "A mixture of two uniform priors, with weight `w` on the first, has the posterior",
)
peak = (
    theorem.claim("peak", "The supremum exists, and is at least the likelihood at the null.", "S >= f0")
    .have("Limit(M(k)/(2*k), k, 0) == f0", "the fundamental theorem of calculus")
    .have("Defined(S)", "the ratio is continuous, with finite limits")
    .have("Limit(M(k)/(2*k), k, 0) <= S", "taking limits")
)
linear = (
    theorem.claim("linear-bound", "Each uniform prior obeys a bound that is linear in the prior.", "And(0 < m(k) <= C*mass(k), m(k) <= S, 0 < mass(k) <= 1)", given="k > 0", using=[uniform, window, peak])
    .have("M(k)/(2*k) <= S", "the supremum's definition")
)
approach = (
    theorem.claim(
        "approach",
        "A lower bound `b` for all such mixtures survives when `l` grows and then `w` shrinks.",
        given=["k > 0", "ForAll(w, ForAll(l, Implies(And(0 < w < 1, l > 0), b <= Q(w, k, l))))"],
        using=[window, total],
    )
    .have("ForAll(w, Implies(0 < w < 1, b <= Limit(Q(w, k, l), l, oo)))", "taking limits")
    .have("ForAll(w, Implies(0 < w < 1, b <= post(w*Min(1, eps/k), w*M(k)/(2*k))))", "evaluating them")
    .start("b")
    .step("<=", "Limit(post(w*Min(1, eps/k), w*M(k)/(2*k)), w, 0)", "taking limits again")
    .step("==", "f0/(f0 + M(k)/(2*Min(k, eps)))")
)
BELOW_MIXTURES = "ForAll(k, Implies(k > 0, ForAll(w, ForAll(l, Implies(And(0 < w < 1, l > 0), b <= Q(w, k, l))))))"
sharp = (
    theorem.claim("sharp", "So no lower bound exceeds either candidate.", read("b") <= formulas.INFIMUM, given=BELOW_MIXTURES, using=[total, peak], cases=["b > 0", "b <= 0"])
    .have("ForAll(k, Implies(k > 0, b <= f0/(f0 + M(k)/(2*Min(k, eps)))))", "for each `k`", using=approach)
    .have("b <= Limit(f0/(f0 + M(k)/(2*Min(k, eps))), k, oo)", "taking limits")
    .have(read("b") <= formulas.DIFFUSE_LIMIT, "evaluating the limit")
    .have("Implies(b > 0, S <= f0/b - f0)", "as `Min(k, eps) <= k`", using=window)
)

prior = theorem.section("Any prior of the class")
prior.function("g", "nonnegative", text="the prior's density")
prior.assume(
    "Integral(g(theta), (theta, -oo, oo)) == 1",
    "ForAll(u, g(theta0 + u) == g(theta0 - u))",
    "ForAll(u, ForAll(v, Implies(0 < u < v, g(theta0 + v) <= g(theta0 + u))))",
)
prior.define("pi0", "Integral(g(theta), (theta, theta0 - eps, theta0 + eps))", "Its mass near the null, its marginal, and the part of that near the null are")
prior.define("m_g", "Integral(g(theta)*f(theta), (theta, -oo, oo))")
prior.define("near_g", "Integral(g(theta)*f(theta), (theta, theta0 - eps, theta0 + eps))")
prior.define("near(k)", "Integral(U(k, theta)*f(theta), (theta, theta0 - eps, theta0 + eps))", "Under a uniform prior the last is")
khinchine = prior.cite(
    "Khinchine's theorem",
    "And(ForAll(s, K(s) > 0), pi0 == Integral(mass(K(s)), (s, 0, 1)), m_g == Integral(m(K(s)), (s, 0, 1)),"
    " near_g == Integral(near(K(s)), (s, 0, 1)))",
    source="a symmetric unimodal distribution is a mixture of symmetric uniform ones (Khinchine, 1938); here K is "
    "the quantile function of their half-width",
    introduces="K",
)
averaged = (
    prior.claim("averaged", "A linear bound passes to mixtures, and so to the whole class.", "And(0 < m_g <= C*pi0, m_g <= S, 0 < pi0 <= 1)", using=[khinchine, linear, peak])
    .have("0 < Integral(mass(K(s)), (s, 0, 1)) <= Integral(1, (s, 0, 1))")
    .have("0 < Integral(m(K(s)), (s, 0, 1)) <= Integral(S, (s, 0, 1))")
    .start("Integral(m(K(s)), (s, 0, 1))")
    .step("<=", "Integral(C*mass(K(s)), (s, 0, 1))", "the bound for each uniform prior")
    .step("==", "C*Integral(mass(K(s)), (s, 0, 1))")
)
corrected = (
    prior.claim(
        "theorem",
        "The infimum is the smaller of (3.2) and the Berger–Sellke bound.",
        f"b <= {formulas.INFIMUM} <= post(pi0, m_g)",
        given=BELOW_MIXTURES,
        using=[averaged, sharp, peak, total],
    )
    .start("post(pi0, m_g)")
    .step(">=", "f0/(f0 + C)", "the odds against the null are at most `C/f0`")
    .step("==", formulas.INFIMUM)
)
theorem.erratum(
    "theorem-printed",
    "Theorem 3.1 gives (3.2) as the infimum, but a mixture of two uniform priors can fall below it.",
    f"Q(w, k, l) >= {formulas.DIFFUSE_LIMIT}",
    given=["0 < w < 1", "k > 0", "l > 0"],
    correction=corrected,
    witness={"f": "phi(1.96 - 10*u)", "theta0": 0, "eps": 0.5, "w": 0.1, "k": 0.28, "l": 1000},
)
prior.claim("fixed-mass", "With the null's mass fixed instead, the Bayes factor is at least `f0/S`.", "f0/m_g >= f0/S", using=[averaged, peak])

# The interval hypothesis
share = general.claim("interval-limit", "Under ever wider uniform priors, the interval's posterior tends to a limit.", f"Limit(M(eps)/M(k), k, oo) == M(eps)/I", using=total)
inside = (
    prior.claim("interval-bound", "Each uniform prior gives the interval at least that share of its marginal.", "M(eps)/I*m(k) <= near(k)", given="k > 0", using=[window, window.at(k="eps")], cases=["k >= eps", "k < eps"])
)
(
    prior.claim(
        "interval-infimum",
        "That limit is the infimum over the class: `b` is any lower bound for the uniform priors.",
        "b <= M(eps)/I <= near_g/m_g",
        given="ForAll(k, Implies(k > eps, b <= M(eps)/M(k)))",
        using=[khinchine, averaged, total],
    )
    .have("b <= Limit(M(eps)/M(k), k, oo)", "taking limits")
    .have("b <= M(eps)/I", using=share)
    .start("Integral(near(K(s)), (s, 0, 1))")
    .step(">=", "Integral(M(eps)/I*m(K(s)), (s, 0, 1))", "the bound for each uniform prior", using=inside)
    .step("==", "M(eps)/I*Integral(m(K(s)), (s, 0, 1))")
)

# Matching the p-value
matching = theorem.section("Matching the p-value")
matching.assume("0 < p < 1")
SOLVED = matching.derive(lambda bound, p, eps: sympy.solve(bound - p, eps), formulas.DIFFUSE_LIMIT, "p", "eps", unfold=False)
(
    matching.claim("eps-star", "Formula (3.4) solves (3.2) = p.", f"Equivalent({formulas.DIFFUSE_LIMIT} == p, eps == {formulas.EPS_STAR})", using=total)
    .have(f"Equivalent({formulas.DIFFUSE_LIMIT} == p, eps == {SOLVED})", "solved by SymPy")
)
(
    matching.claim("eps-star-range", "The infimum never exceeds one half, so it cannot match a larger p-value.", given="p > 1/2", using=[peak, total])
    .start(formulas.INFIMUM)
    .step("<=", formulas.UNIMODAL_BOUND)
    .step("<=", "1/2", "as `S >= f0`")
    .step("<", "p")
)

# The normal model
normal = paper.section("The normal model", "The mean `xbar` of `n` observations has known variance `sigma**2/n`.")
normal.assume("n > 0", "sigma > 0")
normal.define("f(theta)", "phi(sqrt(n)*(xbar - theta)/sigma)", "Up to a constant factor, the likelihood is")
normal.define("t", "sqrt(n)*(xbar - theta0)/sigma", "and the statistic is")
normal.define("f0", "f(theta0)", "As before,")
normal.define("I", "Integral(f(theta), (theta, -oo, oo))")
normal.define("M(k)", "Integral(f(theta), (theta, theta0 - k, theta0 + k))")
normal.define("S", "Sup(M(k)/(2*k), (k, 0, oo))")
NORMAL = "phi(sqrt(n)*(xbar - u)/sigma)"

(
    normal.claim("normal-integral", "The integral in (3.2) has a closed form.")
    .start("I/f0")
    .step("==", normal.derive(lambda ratio: ratio.doit().simplify(), "I/f0", positive="n sigma"), "derived by SymPy")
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
    normal.claim("normal-peak", "The supremum lies between the likelihood at the null and at its mode.", "f0 <= S <= phi(0)", using=peak.at(f=NORMAL))
    .have("ForAll(k, Implies(k > 0, M(k) <= Integral(phi(0), (theta, theta0 - k, theta0 + k))))")
    .have("S <= phi(0)")
)
SAME, NARROW = f"{formulas.INFIMUM} == {formulas.DIFFUSE_LIMIT}", "eps*sqrt(n)/sigma <= sqrt(pi/2)"
suffices = normal.claim("normal-narrow", "For a narrow interval the printed formula is the infimum.", SAME, given=NARROW, using=normal_peak)
needed = normal.claim("normal-wide", "For a wider one it is not, where `t == 0`.", f"Not({SAME})", given=[f"Not({NARROW})", "xbar == theta0"], using=normal_peak)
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
normal.define("R(k)", "Integral(U(k, theta)*f(theta), (theta, theta0 - eps, theta0 + eps))/Integral(U(k, theta)*f(theta), (theta, -oo, oo))", "the interval hypothesis has the posterior probability")
normal.define("W(k)", "Phi(t + k*sqrt(n)/sigma) - Phi(t - k*sqrt(n)/sigma)", "Write")
(
    normal.claim("interval-posterior", "The interval's posterior under a uniform prior.", given="k >= eps")
    .have("W(k) > 0")
    .start("R(k)")
    .step("==", "M(eps)/M(k)", "the prior is constant on its range")
    .step("==", normal.derive(lambda ratio: ratio.doit().simplify(), "M(eps)/M(k)", positive="n sigma"), "derived by SymPy")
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

# The tables, with t and p as printed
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
tables.figure(lambda: normal_figure(10, 1, ["0.1", "0.2", "0.3", "0.4"]))
