"""Gómez-Villegas and Sanz on reconciling Bayesian and frequentist evidence, for any likelihood."""

import sympy
from pointnull_sym.derivations import _sources

from pointnull_sym import Derivation
from pointnull_sym.bayes import formulas

paper = Derivation(
    _sources.GS_TITLE,
    authors=_sources.GS_AUTHORS,
    prefix="gs",
    abstract="Gómez-Villegas and Sanz give a formula for the least posterior probability of a point null over unimodal "
    "symmetric priors. A mixture of two uniform priors can fall below it. The true infimum is the smaller of that "
    "formula and the bound of Berger and Sellke, and the correction leaves the paper's tables as they are.",
    note="The findings concern the text that was available to us, and a slip of one character may be due to its "
    "transcription rather than to the authors. Theorem 3.1 and formulas (3.2) and (3.4) are numbered as in the paper.",
    references=[_sources.GS, _sources.BERGER_SELLKE, _sources.KHINCHINE],
)

# ---- The posterior under a uniform prior

uniform = paper.section(
    "Uniform priors", "The null `theta == theta0` is given the mass that the prior puts within `eps` of it."
)
uniform.assume("eps > 0", example={"f(u)": "1/(1 + Abs(u))**2", "theta0": 0, "eps": 1, "k": 1, "b": 0})
uniform.function("f", "continuous", text="the likelihood")
uniform.define("f0", "f(theta0)", "Write")
uniform.define("M(k)", "Integral(f(theta), (theta, theta0 - k, theta0 + k))")
uniform.define(
    "U(k, theta)", "Piecewise((1/(2*k), Abs(theta - theta0) <= k), (0, True))", "The uniform prior of half-width `k`,"
)
uniform.define(
    "pi_U(k)",
    "Integral(U(k, theta), (theta, theta0 - eps, theta0 + eps))",
    "gives the null its mass, and the data their marginal density:",
)
uniform.define("m_U(k)", "Integral(U(k, theta)*f(theta), (theta, -oo, oo))")
uniform.define(
    "post(q, m)",
    "q*f0/(q*f0 + (1 - q)*m)",
    "With mass `q` and marginal `m`, Bayes' formula gives the null the probability",
)
uniform.define("N(k)", "2*f0 + (1/eps - 1/k)*M(k)", "The paper's posterior, with its denominator, is")
uniform.define("P(k)", "2*f0/N(k)")
LIKELIHOOD = ["ForAll(u, f(u) >= 0)", "f0 > 0"]

window = uniform.claim(
    "window", "A likelihood has mass in each window around the null.", "M(k) > 0", given=[*LIKELIHOOD, "k > 0"]
)
moments = uniform.claim(
    "uniform",
    "The null's mass and the marginal follow from the prior.",
    "And(pi_U(k) == Min(1, eps/k), m_U(k) == M(k)/(2*k))",
    given="k > 0",
)
posterior = (
    uniform.claim(
        "posterior",
        "Bayes' formula gives the paper's posterior for `k >= eps`.",
        given=[*LIKELIHOOD, "k >= eps"],
        using=[window, moments],
    )
    .start("post(pi_U(k), m_U(k))")
    .step("==", "post(eps/k, M(k)/(2*k))", "integrating the prior")
    .step("==", uniform.derive(sympy.factor, "post(eps/k, M(k)/(2*k))"), "derived by SymPy")
    .step("==", "P(k)", "as printed")
)
uniform.erratum(
    "posterior-any-k",
    "The posterior `P(k)` is used for every `k > 0`, but below `eps` the null has all the mass.",
    "post(pi_U(k), m_U(k)) == P(k)",
    given=[*LIKELIHOOD, "k > 0"],
    correction=posterior,
    witness={"f": "phi(u)", "theta0": 0, "eps": 1, "k": 0.5},
)

SLOPE = "-2*f0/N(k)**2*(M(k)/k**2 + (1/eps - 1/k)*(f(theta0 + k) + f(theta0 - k)))"
derivative = (
    uniform.claim(
        "derivative",
        "For any continuous `f`, the derivative in `k` has `f(theta0 + k) + f(theta0 - k)`.",
        given=["k > 0", "N(k) != 0"],
    )
    .start("Derivative(P(k), k)")
    .step("==", uniform.derive(sympy.diff, "P(k)", "k"), "Leibniz's rule, by SymPy")
    .step("==", SLOPE, "rearranging")
)
uniform.erratum(
    "derivative-printed",
    "The derivative in `k` is printed with `f(k) + f(-k)`.",
    "Derivative(P(k), k) == -2*f0/N(k)**2*(M(k)/k**2 + (1/eps - 1/k)*(f(k) + f(-k)))",
    given=[*LIKELIHOOD, "k >= eps"],
    correction=derivative,
    witness={"f": "phi(2 - u)", "theta0": 1, "eps": 0.5, "k": 2},
)

uniform.text("From here on, `f` is a likelihood that does not vanish at the null.")
uniform.assume(*LIKELIHOOD)
(
    uniform.claim("derivative-sign", "The posterior falls as the uniform prior widens.", given="k >= eps", using=window)
    .start("Derivative(P(k), k)")
    .step("==", SLOPE, "as `N(k) > 0`", using=derivative)
    .step("<", 0, "no term in the bracket is negative, and the first is positive")
)

uniform.define("I", "Integral(f(theta), (theta, -oo, oo))", "The paper's condition (3.1) and formula (3.2) concern")
uniform.define("D", formulas.DIFFUSE_LIMIT)
uniform.assume("Defined(I)")
LEFT_TAIL, RIGHT_TAIL = "Integral(f(theta), (theta, -oo, theta0 - k))", "Integral(f(theta), (theta, theta0 + k, oo))"
share = (
    uniform.claim("share", "No window holds more than the whole.", "0 < M(k) <= I", given="k > 0", using=window)
    .have(f"And({LEFT_TAIL} >= 0, {RIGHT_TAIL} >= 0)", "`f` is nonnegative")
    .have(f"I == {LEFT_TAIL} + M(k) + {RIGHT_TAIL}", "splitting the range")
)
total = uniform.claim("total", "So the whole is positive.", "I > 0", using=share.at(k=1))
WIDENED = "2*f0/(2*f0 + (1/eps - 1/k)*I)"
(
    uniform.claim("limit", "As the prior widens, the posterior tends to formula (3.2).", using=total)
    .start("Limit(P(k), k, oo)")
    .step("==", f"Limit({WIDENED}, k, oo)", "`M(k)` tends to `I`")
    .step("==", uniform.derive(sympy.limit, WIDENED, "k", "oo", positive="eps f0 I", unfold=False), "derived by SymPy")
    .step("==", "D", "as printed")
)

# ---- Theorem 3.1: first how low mixtures reach, and then that no prior goes lower

mixtures = uniform.section(
    "Mixtures of uniform priors",
    "The paper reduces the class of unimodal symmetric priors to its uniform members. But the null's mass and the "
    "marginal are both linear in the prior, so the odds against the null are not, and a mixture can do better than "
    "each of its components.",
)
mixtures.define(
    "Q(w, k, l)",
    "post(w*Min(1, eps/k) + (1 - w)*Min(1, eps/l), w*M(k)/(2*k) + (1 - w)*M(l)/(2*l))",
    "With weight `w` on half-width `k`, and the rest on half-width `l`, the posterior is",
)
mixtures.define(
    "S",
    "Sup(M(k)/(2*k), (k, 0, oo))",
    "A second candidate for the infimum is the bound `Lambda` of Berger and Sellke (1987). Write",
)
mixtures.define("Lambda", formulas.UNIMODAL_BOUND)
mixtures.define("P_inf", formulas.INFIMUM)
mixtures.define("C", "Max(I/(2*eps), S)")

peak = (
    mixtures.claim("peak", "The supremum exists, and is at least the likelihood at the null.", "S >= f0")
    .have("Limit(M(k)/(2*k), k, 0) == f0", "the fundamental theorem of calculus")
    .have("Defined(S)", "the ratio is continuous, with finite limits")
    .have("Limit(M(k)/(2*k), k, 0) <= S", "taking limits")
)
linear = mixtures.claim(
    "linear-bound",
    "A uniform prior's marginal is at most `C` times its mass.",
    "M(k)/(2*k) <= C*Min(1, eps/k)",
    given="k > 0",
    using=[share, peak],
).have("M(k)/(2*k) <= S", "the supremum's definition")

BELOW_AT_K = "ForAll(w, ForAll(l, Implies(And(0 < w < 1, l > 0), b <= Q(w, k, l))))"
BELOW = f"ForAll(k, Implies(k > 0, {BELOW_AT_K}))"
NARROWED, FLOOR = "post(w*Min(1, eps/k), w*M(k)/(2*k))", "f0/(f0 + M(k)/(2*Min(k, eps)))"
approach = (
    mixtures.claim(
        "approach",
        "A lower bound `b` for the mixtures survives when `l` grows and then `w` shrinks.",
        given=["k > 0", BELOW_AT_K],
        using=window,
    )
    .have("ForAll(w, Implies(0 < w < 1, b <= Limit(Q(w, k, l), l, oo)))", "taking limits")
    .have(f"ForAll(w, Implies(0 < w < 1, b <= {NARROWED}))", "evaluating them")
    .start("b")
    .step("<=", f"Limit({NARROWED}, w, 0)", "taking limits again")
    .step("==", FLOOR, "evaluating the limit")
)
sharp = (
    mixtures.claim(
        "sharp",
        "So no lower bound for the mixtures exceeds either candidate.",
        "b <= P_inf",
        given=BELOW,
        cases=["b > 0", "b <= 0"],
    )
    .have(f"ForAll(k, Implies(k > 0, b <= {FLOOR}))", "for each `k`", using=approach)
    .have(f"b <= Limit({FLOOR}, k, oo)", "taking limits", using=total)
    .have("And(I > 0, b <= D)", "evaluating the limit", using=total)
    .have("Implies(b > 0, S <= f0/b - f0)", "as `Min(k, eps) <= k`", using=window)
    .have("S >= f0", using=peak)
)

mixtures.define(
    "r_U(k)",
    "Integral(U(k, theta)*f(theta), (theta, theta0 - eps, theta0 + eps))",
    "We shall also need the part of a uniform prior's marginal that comes from near the null,",
)
near = mixtures.claim(
    "interval-part",
    "It comes from the narrower of two windows.",
    "r_U(k) == M(Min(k, eps))/(2*k)",
    given="k > 0",
    cases=["k >= eps", "k < eps"],
)

prior = mixtures.section("The infimum over unimodal symmetric priors")
prior.function("g", "nonnegative", text="the prior's density")
prior.assume(
    "Integral(g(theta), (theta, -oo, oo)) == 1",
    "ForAll(u, g(theta0 + u) == g(theta0 - u))",
    "ForAll(u, ForAll(v, Implies(0 < u < v, g(theta0 + v) <= g(theta0 + u))))",
    example={"g": "phi(u)"},
)
prior.define("pi_g", "Integral(g(theta), (theta, theta0 - eps, theta0 + eps))", "The null's mass and the marginal are")
prior.define("m_g", "Integral(g(theta)*f(theta), (theta, -oo, oo))")
prior.define(
    "r_g",
    "Integral(g(theta)*f(theta), (theta, theta0 - eps, theta0 + eps))",
    "and the part of the marginal that comes from near the null is",
)


def mixed(term: str) -> str:
    """The mean of a term over the half-widths K(s) of a mixture."""
    return f"Integral({term}, (s, 0, 1))"


MASS, MARGINAL, NEAR = map(mixed, ["Min(1, eps/K(s))", "M(K(s))/(2*K(s))", "M(Min(K(s), eps))/(2*K(s))"])
khinchine = prior.cite(
    "Khinchine's theorem",
    f"And(ForAll(s, K(s) > 0), pi_g == {MASS}, m_g == {MARGINAL}, r_g == {NEAR})",
    source="A unimodal symmetric distribution is a mixture of symmetric uniform ones (Khinchine, 1938), so an integral "
    "under it is the mean of the values that were found for them above. Let `K` be the quantile function of their "
    "half-width",
    introduces="K",
)
averaged = (
    prior.claim(
        "averaged",
        "Linear bounds pass to mixtures, and so to the whole class.",
        "And(0 < m_g <= C*pi_g, 0 < pi_g <= 1)",
        using=khinchine,
    )
    .have(f"0 < {MASS} <= {mixed('1')} == 1", "comparing integrands")
    .have(f"0 < {MARGINAL}", "likewise", using=window)
    .have(f"{mixed('C*Min(1, eps/K(s))')} == C*{MASS}", "linearity", using=peak)
    .have(f"{MARGINAL} <= {mixed('C*Min(1, eps/K(s))')}", "the bound for each uniform prior", using=linear)
)
theorem = (
    prior.claim(
        "theorem",
        "The infimum is the smaller of formula (3.2) and the Berger–Sellke bound.",
        "b <= P_inf <= post(pi_g, m_g)",
        given=BELOW,
    )
    .start("b")
    .step("<=", "P_inf", using=sharp)
    .step("==", "f0/(f0 + C)", "the definition of `C`", using=[peak, total])
    .step("<=", "post(pi_g, m_g)", "the odds against the null are at most `C/f0`", using=[averaged, peak])
)
prior.text(
    "The second inequality of the statement says that no prior of the class goes below `P_inf`. The first says that "
    "no larger number `b` is a lower bound, even for the mixtures of two uniform priors."
)

printed = mixtures.section("Theorem 3.1 as printed")
printed.erratum(
    "theorem-printed",
    "Theorem 3.1 gives formula (3.2) as the infimum, but a mixture of two uniform priors can fall below it.",
    "Q(w, k, l) >= D",
    given=["0 < w < 1", "k > 0", "l > 0"],
    correction=theorem,
    witness={"f": "phi(1.96 - 10*u)", "theta0": 0, "eps": 0.5, "w": 0.1, "k": 0.28, "l": 1000},
)
printed.text(
    "This is the normal model with `n == 100`, `sigma == 1` and `t == 1.96`. No single uniform prior would show the "
    "fault, as `P(k)` falls towards `D`."
)

# ---- Matching the p-value

matching = mixtures.section("Matching the p-value")
ROOT = matching.derive(
    lambda gap, eps: sympy.solve_linear(sympy.numer(sympy.cancel(gap)), symbols=[eps])[1],
    f"{formulas.DIFFUSE_LIMIT} - p",
    "eps",
    unfold=False,
)
matching.claim(
    "eps-star",
    "Formula (3.4) is the one `eps` at which formula (3.2) equals the p-value.",
    f"Equivalent(D == p, eps == {formulas.EPS_STAR})",
    given="0 < p < 1",
    using=total,
).have(f"Equivalent(D == p, eps == {ROOT})", "solved by SymPy")
(
    matching.claim(
        "eps-star-range",
        "The infimum never exceeds one half, so no `eps` makes it match a larger p-value.",
        "And(b <= 1/2, Implies(p > 1/2, b < p))",
        given=BELOW,
        using=[sharp, peak, total],
    )
    .start("b")
    .step("<=", "Lambda", "`b` is a lower bound")
    .step("<=", "1/2", "as `S >= f0`")
)

# ---- The interval hypothesis

interval = mixtures.section(
    "The interval hypothesis",
    "Now the null is `Abs(theta - theta0) <= eps`, and the prior has no atom. The paper treats the normal model, but "
    "its results hold for any likelihood.",
)
interval.claim(
    "interval-posterior",
    "Under a uniform prior, the interval's posterior is a ratio of windows.",
    "r_U(k)/m_U(k) == M(eps)/M(k)",
    given="k >= eps",
    using=[near, moments, window],
)
FALL = "Derivative(M(eps)/M(k), k)"
(
    interval.claim(
        "interval-decreasing",
        "It falls as the prior widens, strictly where the likelihood is positive.",
        f"And({FALL} <= 0, Implies(f(theta0 + k) > 0, {FALL} < 0))",
        given="k >= eps",
        using=[window, window.at(k="eps")],
    )
    .start(FALL)
    .step("==", f"M(eps)*{interval.derive(sympy.diff, '1/M(k)', 'k')}", "Leibniz's rule, by SymPy")
)
LIMIT = "Limit(M(eps)/M(k), k, oo)"
diffuse = interval.claim(
    "interval-limit", "Its limit is the interval's share of the likelihood.", f"{LIMIT} == M(eps)/I", using=total
)
inside = interval.claim(
    "interval-bound",
    "Every uniform prior gives the interval at least that share.",
    "M(eps)/I*(M(k)/(2*k)) <= M(Min(k, eps))/(2*k)",
    given="k > 0",
    using=[share, share.at(k="eps")],
    cases=["k >= eps", "k < eps"],
)

any_prior = prior.section("The interval's infimum")
spread = (
    any_prior.claim(
        "interval-averaged", "The last bound is linear too.", "r_g >= M(eps)/I*m_g", using=[khinchine, total]
    )
    .start(NEAR)
    .step(">=", mixed("M(eps)/I*(M(K(s))/(2*K(s)))"), "the bound for each uniform prior", using=inside)
    .step("==", f"M(eps)/I*{MARGINAL}", "linearity")
)
(
    any_prior.claim(
        "interval-infimum",
        "That share is the infimum over unimodal symmetric priors `g`.",
        "b <= M(eps)/I <= r_g/m_g",
        given="ForAll(k, Implies(k > eps, b <= M(eps)/M(k)))",
    )
    .have(f"{LIMIT} == M(eps)/I", using=diffuse)
    .have(f"b <= {LIMIT}", "taking limits")
    .have("r_g/m_g >= M(eps)/I", using=[averaged, spread])
)
