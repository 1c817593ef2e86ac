"""The table of distributions: everything that the package knows about each family, side by side.

In the tree, Normal(0, 1) is a node whose op is "law" and whose value is the family's name. As in the function table,
the formulas of an entry are text in its parameters. They are trusted, and one test checks every entry numerically.
"""

import re
from typing import NamedTuple

NOT_N = "for a normal distribution write Normal(mean, sd), with the standard deviation second"
# By family and parameter: how an argument is written by one who has another order or another convention in mind.
_VARIANCE = r"((sigma|tau|[στs]|s[de])(_\w+|\d+|\[.*\])?|[\d.]+)\*\*2(/\w+)?"
_MISLEADING = {
    **dict.fromkeys((("Normal", "sd"), ("HalfNormal", "sd"), ("LogNormal", "sigma")), _VARIANCE),
    **dict.fromkeys((("Binomial", "n"), ("NegativeBinomial", "r")), "p"),
    ("StudentT", "scale"): "nu|df",
    ("Exponential", "rate"): "scale|mean",
    ("Weibull", "scale"): "k|shape",
    ("Pareto", "shape"): "x_?m|minimum|scale",
}


class Family(NamedTuple):
    """The formulas in x hold strictly inside the support; for a discrete family, at each of its integers."""

    name: str
    parameters: tuple[str, ...]
    conditions: tuple[str, ...]
    support: tuple[str, str]
    density: str  # or the mass at x
    below: str  # P(X <= x)
    above: str  # P(X > x), free of cancellation
    quantile: str = ""  # in the level q
    centre: str = ""  # of symmetry, where the density is highest
    discrete: bool = False
    degenerate: tuple[str, ...] = ()  # weaker conditions, if there are any, under which it is still a distribution
    is_open: bool = False  # whether the density is 0 at the ends of the support, though its formula has no value there
    smooth_tails: tuple[str, ...] = ()  # `below` and `above` without cases, for proofs and roots
    moments: tuple[str, ...] = ()  # the mean and variance, of a discrete family on 0, 1, ... with no `quantile`
    # For each parameter, which way the law goes as it grows: "+" or "-" in the likelihood ratio order, which survives
    # truncation; ">" or "<" only in the stochastic order; and "?" in neither. With no entry, nothing is known.
    moves: str = ""
    widens: str = ""  # the same for the distance from a point of symmetry that stays where it is
    trend: str = "loc - x"  # linear in x, with the sign of the slope of a continuous family's density; or ""
    near: str = "loc + scale*z"  # roughly the quantile at Phi(z). It only steers searches
    reciprocal: tuple[str, ...] = ()  # a parameter and the name of its reciprocal. Authors differ, so either is named
    truncates: "tuple[Family, bool, bool] | None" = None  # the family, and which of its sides are cut

    @property
    def latex(self) -> str:
        return rf"\mathrm{{{self.name}}}"

    @property
    def labels(self) -> list[str]:
        """The name that each argument is written with, or "" where its place says enough."""
        return [name if name in self.reciprocal else "" for name in self.parameters]

    def must_name(self, parameter: str, argument: str) -> bool:
        """Whether the argument looks like something else, as the sd of Normal(mu, sigma**2) does."""
        return bool(re.fullmatch(_MISLEADING.get((self.name, parameter), ""), argument))

    @property
    def usage(self) -> str:
        others = [name for name in self.parameters if name not in self.reciprocal]
        forms = [[*others, f"{name}={name[0]}"] for name in self.reciprocal] or [others]
        return " or ".join(f"{self.name}({', '.join(form)})" for form in forms)


_LINE, _POSITIVE = ("-oo", "oo"), ("0", "oo")
_Z = "((x - loc)/scale)"
_T_MASS = f"betainc_regularized(1/2, df/2, 0, {_Z}**2/(df + {_Z}**2))"  # between -|z| and |z|
_T_TAILS = f"betainc_regularized(df/2, 1/2, 0, df/(df + {_Z}**2))"
_T_SHARE = f"betainc_regularized(df/2, df/2, 0, (1 {{}} {_Z}/sqrt(df + {_Z}**2))/2)"
_CHI_SQUARED = "x**(df/2 - 1)*exp(-x/2)/(2**(df/2)*gamma(df/2))"
_CUBE = "Max(1 - 1/(9*{0}) + z/sqrt(9*{0}), 1/9)**3"  # roughly the quantile of a gamma law with this shape and mean 1
_LOG_Z = "((log(x) - mu)/sigma)"
_HAZARD = "(x/scale)**shape"
# A noncentral t variable is (Z + ncp)/s, where df*s**2 is chi-squared.
_OVER_SD = "Integral(2*(df/2)**(df/2)/gamma(df/2)*s**(df - 1)*exp(-df*s**2/2)*Phi({}), (s, 0, oo))"
_NCT_Y = "(ncp*x/sqrt(2*(df + x**2)))"
_NCT = (
    f"(1 + x**2/df)**(-(df + 1)/2)/(sqrt(df)*beta(df/2, 1/2))*exp(-ncp**2/2)*(hyp1f1((df + 1)/2, 1/2, {_NCT_Y}**2)"
    f" + 2*{_NCT_Y}*gamma(df/2 + 1)/gamma((df + 1)/2)*hyp1f1(df/2 + 1, 3/2, {_NCT_Y}**2))"
)
# The density of the root of a noncentral chi-squared variable.
_NONCENTRAL_CHI = "s**(df/2)*ncp**(1/2 - df/4)*exp(-(s**2 + ncp)/2)*besseli(df/2 - 1, sqrt(ncp)*s)"

# fmt: off
_TABLE = (
    Family(
        "Normal", ("mean", "sd"), ("sd > 0",), _LINE, "phi((x - mean)/sd)/sd",
        "Phi((x - mean)/sd)", "Phi((mean - x)/sd)", "mean + sd*Phi_inv(q)", "mean",
        trend="mean - x", near="mean + sd*z", moves="+?", widens="?+",
    ),
    Family(
        "Cauchy", ("loc", "scale"), ("scale > 0",), _LINE, f"1/(pi*scale*(1 + {_Z}**2))",
        f"1/2 + atan({_Z})/pi", f"1/2 - atan({_Z})/pi", "loc + scale*tan(pi*(q - 1/2))", "loc", moves=">?", widens="?+",
    ),
    Family(
        "Laplace", ("loc", "scale"), ("scale > 0",), _LINE, "exp(-Abs(x - loc)/scale)/(2*scale)",
        f"Piecewise((exp({_Z})/2, x < loc), (1 - exp(-{_Z})/2, True))",
        f"Piecewise((exp(-{_Z})/2, x > loc), (1 - exp({_Z})/2, True))",
        "Piecewise((loc + scale*log(2*q), q < 1/2), (loc - scale*log(2*(1 - q)), True))", "loc",
        moves="+?", widens="?+",
    ),
    Family(
        "Logistic", ("loc", "scale"), ("scale > 0",), _LINE, "1/(4*scale*cosh((x - loc)/(2*scale))**2)",
        f"1/(1 + exp(-{_Z}))", f"1/(1 + exp({_Z}))", "loc + scale*log(q/(1 - q))", "loc", moves="+?", widens="?+",
    ),
    Family(
        "StudentT", ("df", "loc", "scale"), ("df > 0", "scale > 0"), _LINE,
        f"(1 + {_Z}**2/df)**(-(df + 1)/2)/(scale*sqrt(df)*beta(df/2, 1/2))",
        f"Piecewise(({_T_TAILS}/2, x < loc - scale), (1/2 + sign(x - loc)*{_T_MASS}/2, True))",
        f"Piecewise(({_T_TAILS}/2, x > loc + scale), (1/2 - sign(x - loc)*{_T_MASS}/2, True))", centre="loc",
        near="loc + scale*z*(1 + (z**2 + 1)/(4*df) + (5*z**4 + 16*z**2 + 3)/(96*df**2))",
        smooth_tails=(_T_SHARE.format("+"), _T_SHARE.format("-")), moves="?>?", widens="<?+",
    ),
    Family(
        "Uniform", ("a", "b"), ("a < b",), ("a", "b"), "1/(b - a)",
        "(x - a)/(b - a)", "(b - x)/(b - a)", "a + q*(b - a)", "(a + b)/2", trend="0", near="a + (b - a)*Phi(z)",
        moves="++", widens="-+",
    ),
    Family(
        "Beta", ("a", "b"), ("a > 0", "b > 0"), ("0", "1"), "x**(a - 1)*(1 - x)**(b - 1)/beta(a, b)",
        "betainc_regularized(a, b, 0, x)", "betainc_regularized(a, b, x, 1)",
        trend="a - 1 - (a + b - 2)*x",
        near="a/(a + b*exp((1/a - 1/b)*(z**2 + 2)/6 - z*sqrt(1/a + 1/b + 1/(3*a**2) + 1/(3*b**2))))",
        moves="+-", widens="--",
    ),
    Family(
        "Gamma", ("shape", "rate"), ("shape > 0", "rate > 0"), _POSITIVE,
        "rate**shape*x**(shape - 1)*exp(-rate*x)/gamma(shape)",
        "lowergamma_regularized(shape, rate*x)", "uppergamma_regularized(shape, rate*x)",
        trend="shape - 1 - rate*x", near=f"shape/rate*{_CUBE.format('shape')}",
        reciprocal=("rate", "scale"), moves="+-",
    ),
    Family(
        "Binomial", ("n", "p"), ("integer(n)", "n >= 0", "0 <= p <= 1"), ("0", "n"),
        "binomial(n, x)*p**x*(1 - p)**(n - x)",
        "Piecewise((1, x >= n), (betainc_regularized(n - x, x + 1, 0, 1 - p), True))",
        "Piecewise((0, x >= n), (betainc_regularized(x + 1, n - x, 0, p), True))", discrete=True,
        near="floor(n*p + z*sqrt(n*p*(1 - p)))", moments=("n*p", "n*p*(1 - p)"), moves="++",
    ),
    Family(
        "Poisson", ("rate",), ("rate > 0",), ("0", "oo"), "rate**x*exp(-rate)/factorial(x)",
        "uppergamma_regularized(x + 1, rate)", "lowergamma_regularized(x + 1, rate)", discrete=True,
        near="floor(rate + z*sqrt(rate))", degenerate=("rate >= 0",), moments=("rate", "rate"), moves="+",
    ),
    Family(
        "Bernoulli", ("p",), ("0 <= p <= 1",), ("0", "1"), "p**x*(1 - p)**(1 - x)",
        "1 - p + p*x", "p - p*x", "Piecewise((0, q <= 1 - p), (1, True))", discrete=True, near="floor(p + Phi(z))",
        moves="+",
    ),
    Family(
        "NegativeBinomial", ("r", "p"), ("r > 0", "0 < p <= 1"), ("0", "oo"), "binomial(x + r - 1, x)*p**r*(1 - p)**x",
        "betainc_regularized(r, x + 1, 0, p)", "betainc_regularized(x + 1, r, 0, 1 - p)", discrete=True,
        near="floor((r*(1 - p) + z*sqrt(r*(1 - p)))/p)", moments=("r*(1 - p)/p", "r*(1 - p)/p**2"), moves="+-",
    ),
    Family(
        "Exponential", ("rate",), ("rate > 0",), _POSITIVE, "rate*exp(-rate*x)",
        "1 - exp(-rate*x)", "exp(-rate*x)", "-log(1 - q)/rate", trend="-1", near="-log(Phi(-z))/rate", moves="-",
    ),
    Family(
        "ChiSquared", ("df",), ("df > 0",), _POSITIVE, _CHI_SQUARED,
        "lowergamma_regularized(df/2, x/2)", "uppergamma_regularized(df/2, x/2)",
        trend="df - 2 - x", near=f"df*{_CUBE.format('(df/2)')}", moves="+",
    ),
    Family(
        "FDist", ("d1", "d2"), ("d1 > 0", "d2 > 0"), _POSITIVE,
        "(d1/d2)**(d1/2)*x**(d1/2 - 1)*(1 + d1*x/d2)**(-(d1 + d2)/2)/beta(d1/2, d2/2)",
        "betainc_regularized(d1/2, d2/2, 0, d1*x/(d1*x + d2))", "betainc_regularized(d2/2, d1/2, 0, d2/(d1*x + d2))",
        trend="d2*(d1 - 2) - d1*(d2 + 2)*x", near="exp(z*sqrt(2/d1 + 2/d2))",
    ),
    Family(
        "InverseGamma", ("shape", "scale"), ("shape > 0", "scale > 0"), _POSITIVE,
        "scale**shape*x**(-shape - 1)*exp(-scale/x)/gamma(shape)",
        "uppergamma_regularized(shape, scale/x)", "lowergamma_regularized(shape, scale/x)", is_open=True,
        trend="scale - (shape + 1)*x", near="scale/shape*exp(z/sqrt(shape))", moves="-+",
    ),
    Family(
        "LogNormal", ("mu", "sigma"), ("sigma > 0",), _POSITIVE, f"phi({_LOG_Z})/(sigma*x)",
        f"Phi({_LOG_Z})", f"Phi(-{_LOG_Z})", "exp(mu + sigma*Phi_inv(q))", is_open=True,
        trend="exp(mu - sigma**2) - x", near="exp(mu + sigma*z)", moves="+?",
    ),
    Family(
        "HalfNormal", ("sd",), ("sd > 0",), _POSITIVE, "2*phi(x/sd)/sd",
        "erf(x/(sqrt(2)*sd))", "2*Phi(-x/sd)", "sd*Phi_inv((1 + q)/2)", trend="-1", near="-sd*Phi_inv(Phi(-z)/2)",
        moves="+",
    ),
    Family(
        "HalfCauchy", ("scale",), ("scale > 0",), _POSITIVE, "2/(pi*scale*(1 + (x/scale)**2))",
        "2*atan(x/scale)/pi", "2*atan(scale/x)/pi", "scale*tan(pi*q/2)", trend="-1", near="scale/tan(pi*Phi(-z)/2)",
        moves="+",
    ),
    Family(
        "Weibull", ("shape", "scale"), ("shape > 0", "scale > 0"), _POSITIVE,
        f"shape/scale*(x/scale)**(shape - 1)*exp(-{_HAZARD})",
        f"1 - exp(-{_HAZARD})", f"exp(-{_HAZARD})", "scale*(-log(1 - q))**(1/shape)",
        trend="scale*Max(1 - 1/shape, 0)**(1/shape) - x", near="scale*(-log(Phi(-z)))**(1/shape)", moves="?+",
    ),
    Family(
        "Pareto", ("minimum", "shape"), ("minimum > 0", "shape > 0"), ("minimum", "oo"),
        "shape*minimum**shape/x**(shape + 1)", "1 - (minimum/x)**shape", "(minimum/x)**shape",
        "minimum*(1 - q)**(-1/shape)", trend="-1", near="minimum*Phi(-z)**(-1/shape)", moves="+-",
    ),
    Family(
        "NoncentralT", ("df", "ncp"), ("df > 0",), _LINE, _NCT,
        _OVER_SD.format("x*s - ncp"), _OVER_SD.format("ncp - x*s"),
        trend="", near="ncp + z*sqrt(1 + (1 + ncp**2/2)/df)", moves="?+",
    ),
    Family(
        "NoncentralChiSquared", ("df", "ncp"), ("df > 0", "ncp >= 0"), _POSITIVE,
        f"Piecewise((exp(-ncp/2)*{_CHI_SQUARED}, Or(ncp == 0, x == 0)),"
        " ((x/ncp)**(df/4 - 1/2)*exp(-(x + ncp)/2)*besseli(df/2 - 1, sqrt(ncp*x))/2, True))",
        "Piecewise((lowergamma_regularized(df/2, x/2), ncp == 0),"
        f" (Integral({_NONCENTRAL_CHI}, (s, 0, sqrt(x))), True))",
        "Piecewise((uppergamma_regularized(df/2, x/2), ncp == 0),"
        f" (Integral({_NONCENTRAL_CHI}, (s, sqrt(x), oo)), True))",
        trend="", near="(df + ncp)*exp(z*sqrt(2*df + 4*ncp)/(df + ncp))", moves=">+",
    ),
)
# fmt: on

FAMILIES = {family.name: family for family in _TABLE}

# Two more are written in the same way, but their formulas are in densities.py.
POINT = Family("Point", ("a",), (), ("a", "a"), "", "", "")
TRUNCATED = Family("Truncated", ("distribution", "low", "high"), (), ("low", "high"), "", "", "")
LAWS = FAMILIES | {POINT.name: POINT, TRUNCATED.name: TRUNCATED}
