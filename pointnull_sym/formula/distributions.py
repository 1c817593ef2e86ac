"""The table of distributions: everything that the package knows about each family, side by side.

In the tree, Normal(0, 1) is a node whose op is "law" and whose value is the family's name. As in the function table,
the formulas of an entry are text in its parameters. They are trusted, and one test checks every entry numerically.
"""

from typing import NamedTuple

NOT_N = "for a normal distribution write Normal(mean, sd), with the standard deviation second"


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
    trend: str = "loc - x"  # linear in x, with the sign of the slope of a continuous family's density
    near: str = "loc + scale*z"  # roughly the quantile at Phi(z). It only steers searches
    reciprocal: tuple[str, ...] = ()  # a parameter and the name of its reciprocal. Authors differ, so either is named

    @property
    def latex(self) -> str:
        return rf"\mathrm{{{self.name}}}"

    @property
    def labels(self) -> list[str]:
        """The name that each argument is written with, or "" where its place says enough."""
        return [name if name in self.reciprocal else "" for name in self.parameters]

    @property
    def usage(self) -> str:
        others = [name for name in self.parameters if name not in self.reciprocal]
        forms = [[*others, f"{name}={name[0]}"] for name in self.reciprocal] or [others]
        return " or ".join(f"{self.name}({', '.join(form)})" for form in forms)


_LINE = ("-oo", "oo")
_Z = "((x - loc)/scale)"
_T_MASS = f"betainc_regularized(1/2, df/2, 0, {_Z}**2/(df + {_Z}**2))"  # between -|z| and |z|
_T_TAILS = f"betainc_regularized(df/2, 1/2, 0, df/(df + {_Z}**2))"

# fmt: off
_TABLE = (
    Family(
        "Normal", ("mean", "sd"), ("sd > 0",), _LINE, "phi((x - mean)/sd)/sd",
        "Phi((x - mean)/sd)", "Phi((mean - x)/sd)", "mean + sd*Phi_inv(q)", "mean",
        trend="mean - x", near="mean + sd*z",
    ),
    Family(
        "Cauchy", ("loc", "scale"), ("scale > 0",), _LINE, f"1/(pi*scale*(1 + {_Z}**2))",
        f"1/2 + atan({_Z})/pi", f"1/2 - atan({_Z})/pi", "loc + scale*tan(pi*(q - 1/2))", "loc",
    ),
    Family(
        "Laplace", ("loc", "scale"), ("scale > 0",), _LINE, "exp(-Abs(x - loc)/scale)/(2*scale)",
        f"Piecewise((exp({_Z})/2, x < loc), (1 - exp(-{_Z})/2, True))",
        f"Piecewise((exp(-{_Z})/2, x > loc), (1 - exp({_Z})/2, True))",
        "Piecewise((loc + scale*log(2*q), q < 1/2), (loc - scale*log(2*(1 - q)), True))", "loc",
    ),
    Family(
        "Logistic", ("loc", "scale"), ("scale > 0",), _LINE, "1/(4*scale*cosh((x - loc)/(2*scale))**2)",
        f"1/(1 + exp(-{_Z}))", f"1/(1 + exp({_Z}))", "loc + scale*log(q/(1 - q))", "loc",
    ),
    Family(
        "StudentT", ("df", "loc", "scale"), ("df > 0", "scale > 0"), _LINE,
        f"(1 + {_Z}**2/df)**(-(df + 1)/2)/(scale*sqrt(df)*beta(df/2, 1/2))",
        f"Piecewise(({_T_TAILS}/2, x < loc - scale), (1/2 + sign(x - loc)*{_T_MASS}/2, True))",
        f"Piecewise(({_T_TAILS}/2, x > loc + scale), (1/2 - sign(x - loc)*{_T_MASS}/2, True))", centre="loc",
        near="loc + scale*z*(1 + (z**2 + 1)/(4*df) + (5*z**4 + 16*z**2 + 3)/(96*df**2))",
    ),
    Family(
        "Uniform", ("a", "b"), ("a < b",), ("a", "b"), "1/(b - a)",
        "(x - a)/(b - a)", "(b - x)/(b - a)", "a + q*(b - a)", "(a + b)/2", trend="0", near="a + (b - a)*Phi(z)",
    ),
    Family(
        "Beta", ("a", "b"), ("a > 0", "b > 0"), ("0", "1"), "x**(a - 1)*(1 - x)**(b - 1)/beta(a, b)",
        "betainc_regularized(a, b, 0, x)", "betainc_regularized(a, b, x, 1)",
        trend="a - 1 - (a + b - 2)*x",
        near="a/(a + b*exp((1/a - 1/b)*(z**2 + 2)/6 - z*sqrt(1/a + 1/b + 1/(3*a**2) + 1/(3*b**2))))",
    ),
    Family(
        "Gamma", ("shape", "rate"), ("shape > 0", "rate > 0"), ("0", "oo"),
        "rate**shape*x**(shape - 1)*exp(-rate*x)/gamma(shape)",
        "lowergamma_regularized(shape, rate*x)", "uppergamma_regularized(shape, rate*x)",
        trend="shape - 1 - rate*x", near="shape/rate*Max(1 - 1/(9*shape) + z/sqrt(9*shape), 1/9)**3",
        reciprocal=("rate", "scale"),
    ),
    Family(
        "Binomial", ("n", "p"), ("integer(n)", "n >= 0", "0 <= p <= 1"), ("0", "n"),
        "binomial(n, x)*p**x*(1 - p)**(n - x)",
        "Piecewise((1, x >= n), (betainc_regularized(n - x, x + 1, 0, 1 - p), True))",
        "Piecewise((0, x >= n), (betainc_regularized(x + 1, n - x, 0, p), True))", discrete=True,
        near="floor(n*p + z*sqrt(n*p*(1 - p)))",
    ),
    Family(
        "Poisson", ("rate",), ("rate > 0",), ("0", "oo"), "rate**x*exp(-rate)/factorial(x)",
        "uppergamma_regularized(x + 1, rate)", "lowergamma_regularized(x + 1, rate)", discrete=True,
        near="floor(rate + z*sqrt(rate))", degenerate=("rate >= 0",),
    ),
)
# fmt: on

FAMILIES = {family.name: family for family in _TABLE}
