"""The least Bayes factors of the normal model, with the null's mass fixed. `pointnull evidence` computes with these."""

import sympy
from pointnull_sym.derivations import _sources

from pointnull_sym import Derivation
from pointnull_sym.bayes import formulas

paper = Derivation(
    "Lower bounds on the Bayes factor in the normal model",
    prefix="normal",
    note="These classical bounds are due to Edwards, Lindman and Savage (1963), Berger and Sellke (1987), and Sellke, "
    "Bayarri and Berger (2001). The parameter is measured from the null in standard errors, so that the likelihood is "
    "`phi(t - theta)`. Each Bayes factor is for the null.",
    abstract="For comparison, we also prove the classical lower bounds on the Bayes factor in the normal model.",
    references=[_sources.BERGER_SELLKE, _sources.EDWARDS, _sources.SELLKE],
)
paper.claim(
    "posterior",
    "The posterior rises with the Bayes factor `B`, so each bound on `B` gives one on the posterior.",
    f"Derivative({formulas.POSTERIOR}, B) > 0",
    given=["0 < pi0 < 1", "B > 0"],
)

priors = paper.section("All priors, and symmetric ones")
priors.function("g", "nonnegative", text="the prior's density")
priors.define("m", "Integral(g(theta)*phi(t - theta), (theta, -oo, oo))", "The marginal is")
(
    priors.claim(
        "all",
        "No prior does better than all its mass at `theta == t`.",
        f"phi(t)/m >= {formulas.NORMAL_BF_ALL}",
        given=["Integral(g(theta), (theta, -oo, oo)) == 1", "m > 0"],
        example={"g": "phi(u)", "t": 0},
    )
    .start("m")
    .step("<=", "Integral(phi(0)*g(theta), (theta, -oo, oo))", "the likelihood is greatest at `t`")
    .step("==", "phi(0)*Integral(g(theta), (theta, -oo, oo))", "linearity")
    .step("==", "phi(0)", "`g` is a density")
)
priors.define("h(k)", "(phi(t + k) + phi(t - k))/2", "A pair of equal masses at `k` and `-k` has the marginal")
priors.define("H", "Sup(h(k), (k, 0, oo))")
priors.define(
    "m_s",
    "Integral(g(k)*h(k), (k, 0, oo))",
    "If `g` is the density of the distance from the null, a symmetric prior has the marginal",
)
(
    priors.claim(
        "symmetric",
        "No symmetric prior does better than the best such pair.",
        f"phi(t)/m_s >= {formulas.NORMAL_BF_SYMMETRIC}",
        given=["Integral(g(k), (k, 0, oo)) == 1", "m_s > 0"],
        example={"g": "2*phi(u)"},
    )
    .have("Defined(H)", "continuity, with finite limits")
    .have("ForAll(k, Implies(k > 0, h(k) <= H))")
    .start("m_s")
    .step("<=", "Integral(H*g(k), (k, 0, oo))")
    .step("==", "H")
)

unimodal = paper.section(
    "Unimodal symmetric priors", "These are the mixtures of uniform priors, by Khinchine's theorem."
)
unimodal.define("w(k)", "(Phi(t + k) - Phi(t - k))/(2*k)", "The uniform prior of half-width `k` has the marginal")
unimodal.define("W", "Sup(w(k), (k, 0, oo))")
unimodal.claim(
    "uniform",
    "That formula follows from the prior.",
    "Integral(phi(t - theta)/(2*k), (theta, -k, k)) == w(k)",
    given="k > 0",
)
unimodal.function("K", "positive", text="the quantile function of the half-width")
unimodal.define("m_u", "Integral(w(K(s)), (s, 0, 1))", "The mixture has the marginal")
(
    unimodal.claim(
        "unimodal",
        "No mixture does better than the best uniform prior.",
        f"phi(t)/m_u >= {formulas.NORMAL_BF_UNIMODAL}",
        given="m_u > 0",
    )
    .have("Defined(W)", "continuity, with finite limits")
    .have("ForAll(s, w(K(s)) <= W)")
    .start("m_u")
    .step("<=", "Integral(W, (s, 0, 1))")
    .step("==", "W", "a constant integrand")
)

normal = paper.section("Normal priors, and the calibration of p-values")
normal.define("B(v)", "sqrt(1 + v)*exp(-t**2*v/(2*(1 + v)))", "A normal prior of variance `v` gives the Bayes factor")
normal.claim(
    "factor",
    "That formula follows from the prior.",
    "phi(t)/Integral(phi(t - theta)*phi(theta/sqrt(v))/sqrt(v), (theta, -oo, oo)) == B(v)",
    given="v > 0",
)
BEST = normal.derive(lambda factor, v: sympy.solve(sympy.cancel(factor.diff(v) / factor), v), "B(v)", "v")
(
    normal.claim(
        "normal", "No variance does better than a closed form.", f"B(v) >= {formulas.NORMAL_BF_NORMAL}", given="v > 0"
    )
    .have("exp(t**2/(1 + v) - 1) >= t**2/(1 + v)", "a tangent of the exponential")
    .have("exp(v/(1 + v)) <= 1 + v", "another")
)
normal.claim(
    "normal-attained",
    "Away from the null, the variance that SymPy solves for attains that bound.",
    f"B({BEST}) == {formulas.NORMAL_BF_NORMAL}",
    given="Abs(t) > 1",
)
normal.claim(
    "normal-approached",
    "Near the null, it is approached as the prior narrows.",
    f"Limit(B(v), v, 0) == {formulas.NORMAL_BF_NORMAL}",
    given="Abs(t) <= 1",
)
(
    normal.claim(
        "calibration",
        "Against a Beta(`xi`, 1) density for the p-value, the Bayes factor is at least its calibration.",
        f"1/(xi*p**(xi - 1)) >= {formulas.CALIBRATION}",
        given=["0 < p < 1", "0 < xi <= 1"],
        cases=["p < exp(-1)", "p >= exp(-1)"],
    )
    .have("exp(-xi*log(p) - 1) >= -xi*log(p)", "a tangent of the exponential")
    .have("exp((1 - xi)*log(p)) >= 1 + (1 - xi)*log(p)", "another")
    .have("Implies(p >= exp(-1), log(p) >= -1)", "the logarithm is increasing")
)
