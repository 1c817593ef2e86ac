"""How to write what R and SciPy call by other names. These are hints only: their defaults and keywords differ."""

import re

# By R's suffix and SciPy's name: the distribution, in the arguments that each of the two takes, in their order.
_LAWS = {
    ("norm", "norm"): ("Normal(mean, sd)", "Normal(loc, scale)"),
    ("t", "t"): ("StudentT(df, 0, 1)", "StudentT(df, loc, scale)"),
    ("", "nct"): ("", "NoncentralT(df, nc)"),
    ("chisq", "chi2"): ("ChiSquared(df)", "ChiSquared(df)"),
    ("", "ncx2"): ("", "NoncentralChiSquared(df, nc)"),
    ("f", "f"): ("FDist(df1, df2)", "FDist(dfn, dfd)"),
    ("cauchy", "cauchy"): ("Cauchy(location, scale)", "Cauchy(loc, scale)"),
    ("logis", "logistic"): ("Logistic(location, scale)", "Logistic(loc, scale)"),
    ("", "laplace"): ("", "Laplace(loc, scale)"),
    ("unif", "uniform"): ("Uniform(min, max)", "Uniform(loc, loc + scale)"),
    ("beta", "beta"): ("Beta(shape1, shape2)", "Beta(a, b)"),
    ("gamma", "gamma"): ("Gamma(shape, rate=rate)", "Gamma(a, scale=scale)"),
    ("invgamma", "invgamma"): ("InverseGamma(shape, scale)", "InverseGamma(a, scale)"),
    ("exp", "expon"): ("Exponential(rate)", "Exponential(1/scale)"),
    ("lnorm", "lognorm"): ("LogNormal(meanlog, sdlog)", "LogNormal(log(scale), s)"),
    ("weibull", "weibull_min"): ("Weibull(shape, scale)", "Weibull(c, scale)"),
    ("", "halfnorm"): ("", "HalfNormal(scale)"),
    ("", "halfcauchy"): ("", "HalfCauchy(scale)"),
    ("", "pareto"): ("", "Pareto(scale, b)"),
    ("binom", "binom"): ("Binomial(size, prob)", "Binomial(n, p)"),
    ("", "bernoulli"): ("", "Bernoulli(p)"),
    ("pois", "poisson"): ("Poisson(lambda)", "Poisson(mu)"),
    ("nbinom", "nbinom"): ("NegativeBinomial(size, prob)", "NegativeBinomial(n, p)"),
    ("geom", ""): ("NegativeBinomial(1, prob)", ""),
}
_R_LAWS = {name: law for (name, _), (law, _) in _LAWS.items() if name}
_SCIPY_LAWS = {name: law for (_, name), (_, law) in _LAWS.items() if name}
_PREFIXES = {"d": "pdf", "p": "cdf", "q": "ppf"}
_METHODS = {
    "pdf": "pdf({}, x)",
    "pmf": "pdf({}, k)",
    "cdf": "cdf({}, x)",
    "sf": "sf({}, x)",
    "ppf": "quantile({}, p)",
    "isf": "quantile({}, 1 - p)",
    "logpdf": "log(pdf({}, x))",
    "logpmf": "log(pdf({}, k))",
    "logcdf": "log(cdf({}, x))",
    "logsf": "log(sf({}, x))",
}
_STANDARD_NORMAL = {"pdf": "phi(x)", "cdf": "Phi(x)", "sf": "Phi(-x)", "ppf": "Phi_inv(p)", "isf": "-Phi_inv(p)"}
_NONCENTRAL = {"t": "NoncentralT(df, ncp)", "chisq": "NoncentralChiSquared(df, ncp)"}

_FUNCTIONS = {
    "choose comb": "binomial(n, k)",
    "lchoose": "log(binomial(n, k))",
    "lgamma gammaln": "loggamma(x)",
    "lfactorial": "loggamma(n + 1)",
    "lbeta betaln": "log(beta(a, b))",
    "psi": "digamma(x)",
    "psigamma": "polygamma(k, x), with the order first",
    "gammainc": "lowergamma_regularized(a, x) for SciPy's function",
    "gammaincc": "uppergamma_regularized(a, x)",
    "gammaincinv": "quantile(Gamma(a, rate=1), p)",
    "betainc": "betainc_regularized(a, b, 0, x) for SciPy's function",
    "betaincinv": "quantile(Beta(a, b), p)",
    "ndtr": "Phi(x)",
    "log_ndtr": "log(Phi(x))",
    "ndtri": "Phi_inv(p)",
    "erfcinv": "erfinv(1 - y)",
    "stdtr": "cdf(StudentT(df, 0, 1), t)",
    "stdtrit": "quantile(StudentT(df, 0, 1), p)",
    "iv": "besseli(v, x)",
    "kv": "besselk(v, x)",
    "i0": "besseli(0, x)",
    "i1": "besseli(1, x)",
    "besselI": "besseli(nu, x), with the order first",
    "besselK": "besselk(nu, x), with the order first",
    "expi": "Ei(x)",
    "log1p": "log(1 + x), which loses no digits here",
    "expm1": "exp(x) - 1, which loses no digits here",
    "pow power": "x**y",
    "fabs absolute": "Abs(x)",
    "pmin minimum": "Min(a, b)",
    "pmax maximum": "Max(a, b)",
    "ifelse where": "Piecewise((a, condition), (b, True))",
    "integrate quad": "Integral(f, (x, a, b))",
    "uniroot brentq": "Root(f, (x, a, b))",
    "optimize optimise minimize_scalar": "ArgMin(f, (x, a, b)), or ArgMax",
}
_BY_NAME = {name: hint for names, hint in _FUNCTIONS.items() for name in names.split()}
_PACKAGES = ("scipy", "stats", "st", "special", "sp", "np", "numpy", "math", "mpmath", "mp", "sympy", "integrate")

DOTTED = re.compile(r"[A-Za-z_]\w*(?:(?:\.|::)[A-Za-z_]\w*)+")


def foreign_hint(name: str) -> str:
    """What to write for a name such as pnorm or scipy.stats.norm.cdf, or "" if it is none that is known."""
    *owners, last = re.split(r"\.|::", name)
    if owners and owners[-1] in _SCIPY_LAWS and last in _METHODS:
        return _of_law(last, _SCIPY_LAWS[owners[-1]])
    if last[:1] in _PREFIXES and last[1:] in _R_LAWS:
        hint = _of_law(_PREFIXES[last[0]], _R_LAWS[last[1:]])
        hint += f", or with a noncentrality {_NONCENTRAL[last[1:]]}" if last[1:] in _NONCENTRAL else ""
        return hint + ("; the upper tail is sf" if last[0] == "p" else "")
    if last in _BY_NAME:
        return f"write {_BY_NAME[last]}"
    if last in _SCIPY_LAWS and last not in ("t", "f", "beta", "gamma"):
        return f"the distribution is {_SCIPY_LAWS[last]}, and its functions are pdf, cdf, sf and quantile"
    if owners and owners[0] in _PACKAGES:
        return f"write {last} without the name of its package"
    return ""


def _of_law(method: str, law: str) -> str:
    general = _METHODS[method].format(law)
    if law.startswith("Normal") and method in _STANDARD_NORMAL:
        return f"write {_STANDARD_NORMAL[method]}, or {general}"
    return f"write {general}"
