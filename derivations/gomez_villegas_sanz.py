"""Gómez-Villegas and Sanz on reconciling Bayesian and frequentist evidence, for any likelihood."""

import sympy

from pointnull_sym import Derivation, read
from pointnull_sym.bayes import formulas

TITLE = "Reconciling Bayesian and frequentist evidence in the point null testing problem"
AUTHORS = "Gómez-Villegas and Sanz"

paper = Derivation(
    TITLE,
    authors=AUTHORS,
    prefix="gs",
    note="The findings concern the text that was available to us, and a slip of one character may be due to its "
    "transcription rather than to the authors. The fault in Theorem 3.1 changes none of the paper's tables.",
)
paper.assume("eps > 0")

# The posterior under a uniform prior, for any likelihood
general = paper.section(
    "Uniform priors", "The null's mass is the mass that the prior gives to within `eps` of `theta0`."
)
general.function("f", "nonnegative", "continuous", "integrable", text="the likelihood")
general.assume("f(theta0) > 0")
general.define("f0", "f(theta0)", "Write")
general.define("I", "Integral(f(theta), (theta, -oo, oo))")
general.define("M(k)", "Integral(f(theta), (theta, theta0 - k, theta0 + k))")
general.define("U(k, theta)", "Piecewise((1/(2*k), Abs(theta - theta0) <= k), (0, True))", "The uniform prior is")
general.define(
    "mass(k)", "Integral(U(k, theta), (theta, theta0 - eps, theta0 + eps))", "It gives the null's mass and the marginal"
)
general.define("m(k)", "Integral(U(k, theta)*f(theta), (theta, -oo, oo))")
general.define(
    "post(q, y)",
    "q*f0/(q*f0 + (1 - q)*y)",
    "With mass `q` and marginal `y`, Bayes' formula gives the null the probability",
)
general.define("P(k)", "2*f0/(2*f0 + (1/eps - 1/k)*M(k))", "The paper's posterior is")

window = (
    general.claim(
        "window",
        "The likelihood's mass in a window is positive, and at most its total.",
        "0 < M(k) <= I",
        given="k > 0",
    )
    .have("M(k) > 0", "`f` is continuous, and positive at `theta0`")
    .have("Integral(f(theta), (theta, -oo, theta0 - k)) >= 0", "`f` is nonnegative")
    .have("Integral(f(theta), (theta, theta0 + k, oo)) >= 0", "likewise")
    .have("I == Integral(f(theta), (theta, -oo, theta0 - k)) + M(k) + Integral(f(theta), (theta, theta0 + k, oo))")
)
total = general.claim("total", "The likelihood's total mass is positive.", "I > 0", using=window.at(k=1))
uniform = general.claim(
    "uniform",
    "The null's mass and the marginal under a uniform prior.",
    "And(mass(k) == Min(1, eps/k), m(k) == M(k)/(2*k))",
    given="k > 0",
)
posterior = (
    general.claim(
        "posterior", "Bayes' formula gives the paper's posterior, for `k >= eps`.", given="k >= eps", using=window
    )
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
    general.claim(
        "derivative", "The derivative in `k` has `f(theta0 + k) + f(theta0 - k)`.", given="k >= eps", using=window
    )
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
    general.claim(
        "derivative-sign",
        "The posterior falls as the uniform prior widens.",
        given="k >= eps",
        using=[window, derivative],
    )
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
theorem.define(
    "S",
    "Sup(M(k)/(2*k), (k, 0, oo))",
    "The second candidate for the infimum is the bound of Berger and Sellke, which uses",
)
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
linear = theorem.claim(
    "linear-bound",
    "Each uniform prior obeys a bound that is linear in the prior.",
    "And(0 < m(k) <= C*mass(k), m(k) <= S, 0 < mass(k) <= 1)",
    given="k > 0",
    using=[uniform, window, peak],
).have("M(k)/(2*k) <= S", "the supremum's definition")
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
    theorem.claim(
        "sharp",
        "So no lower bound exceeds either candidate.",
        read("b") <= formulas.INFIMUM,
        given=BELOW_MIXTURES,
        using=[total, peak],
        cases=["b > 0", "b <= 0"],
    )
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
prior.define(
    "pi0",
    "Integral(g(theta), (theta, theta0 - eps, theta0 + eps))",
    "Its mass near the null, its marginal, and the part of that near the null are",
)
prior.define("m_g", "Integral(g(theta)*f(theta), (theta, -oo, oo))")
prior.define("near_g", "Integral(g(theta)*f(theta), (theta, theta0 - eps, theta0 + eps))")
prior.define(
    "near(k)",
    "Integral(U(k, theta)*f(theta), (theta, theta0 - eps, theta0 + eps))",
    "Under a uniform prior the last is",
)
khinchine = prior.cite(
    "Khinchine's theorem",
    "And(ForAll(s, K(s) > 0), pi0 == Integral(mass(K(s)), (s, 0, 1)), m_g == Integral(m(K(s)), (s, 0, 1)),"
    " near_g == Integral(near(K(s)), (s, 0, 1)))",
    source="a symmetric unimodal distribution is a mixture of symmetric uniform ones (Khinchine, 1938); here K is "
    "the quantile function of their half-width",
    introduces="K",
)
averaged = (
    prior.claim(
        "averaged",
        "A linear bound passes to mixtures, and so to the whole class.",
        "And(0 < m_g <= C*pi0, m_g <= S, 0 < pi0 <= 1)",
        using=[khinchine, linear, peak],
    )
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
prior.claim(
    "fixed-mass",
    "With the null's mass fixed instead, the Bayes factor is at least `f0/S`.",
    "f0/m_g >= f0/S",
    using=[averaged, peak],
)

# The interval hypothesis
share = general.claim(
    "interval-limit",
    "Under ever wider uniform priors, the interval's posterior tends to a limit.",
    "Limit(M(eps)/M(k), k, oo) == M(eps)/I",
    using=total,
)
inside = prior.claim(
    "interval-bound",
    "Each uniform prior gives the interval at least that share of its marginal.",
    "M(eps)/I*m(k) <= near(k)",
    given="k > 0",
    using=[window, window.at(k="eps")],
    cases=["k >= eps", "k < eps"],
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
    .step(">=", "Integral(M(eps)/I*m(K(s)), (s, 0, 1))", "the bound for each uniform prior", using=[inside, uniform])
    .step("==", "M(eps)/I*Integral(m(K(s)), (s, 0, 1))", using=uniform)
)

# Matching the p-value
matching = theorem.section("Matching the p-value")
matching.assume("0 < p < 1")
SOLVED = matching.derive(
    lambda bound, p, eps: sympy.solve(bound - p, eps, simplify=False, check=False),
    formulas.DIFFUSE_LIMIT,
    "p",
    "eps",
    unfold=False,
)
(
    matching.claim(
        "eps-star",
        "Formula (3.4) solves (3.2) = p.",
        f"Equivalent({formulas.DIFFUSE_LIMIT} == p, eps == {formulas.EPS_STAR})",
        using=total,
    ).have(f"Equivalent({formulas.DIFFUSE_LIMIT} == p, eps == {SOLVED})", "solved by SymPy")
)
(
    matching.claim(
        "eps-star-range",
        "The infimum never exceeds one half, so it cannot match a larger p-value.",
        given="p > 1/2",
        using=[peak, total],
    )
    .start(formulas.INFIMUM)
    .step("<=", formulas.UNIMODAL_BOUND)
    .step("<=", "1/2", "as `S >= f0`")
    .step("<", "p")
)
