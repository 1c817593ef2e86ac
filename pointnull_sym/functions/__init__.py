"""The function table: everything that the package knows about each function, side by side.

The formulas in an entry are text in the entry's parameters. They are trusted, and the tests check each against Arb.
"""

from collections.abc import Callable
from functools import lru_cache
from operator import methodcaller
from typing import Any, NamedTuple

from flint import acb, arb

from pointnull_sym.formula.tree import Formula
from pointnull_sym.functions import balls


class Function(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    ball: Callable[..., Any]  # the Arb form, for arguments that lie inside the domain
    latex: str  # a macro that takes bracketed arguments, or a pattern with #1, #2
    sympy: str | Callable[..., Any] = ""  # SymPy's name, or a builder that takes the module first; by default `equals`
    mpmath: Callable[..., Any] | None = None  # takes the mpmath context first; by default mpmath's function `name`
    domain: str = "True"
    smooth: str = ""  # an open set where it is real analytic; by default the domain
    continuous: bool = True  # on its domain
    holomorphic: Callable[..., bool] | None = None  # whether complex balls lie where `ball` is its analytic extension
    derivatives: tuple[str, ...] = ()  # one for each parameter; "" where unknown
    equals: str = ""  # the same function in simpler terms, wherever both are defined
    reflection: str = ""  # its value at 2*centre - x, in terms of x
    centre: str = "0"
    step: tuple[str, str] | None = None  # (c, d) such that f(x + 1) = c*f(x) + d
    laws: tuple[str, ...] = ()  # its value at x from its values elsewhere, wherever both sides are defined
    values: tuple[tuple[str, str], ...] = ()  # (x, f(x)) at special points
    far: tuple[str, str] | None = None  # (g, r) such that f = g + O(r) as x tends to oo
    inverse: str = ""
    increasing: str = ""  # an interval of x on which it strictly increases
    facts: tuple[str, ...] = ()  # true throughout the domain

    def at(self, text: str, args: tuple[Formula, ...]) -> Formula:
        """One of the entry's formulas, at the given arguments."""
        return _instance(text, self.parameters, args)


@lru_cache(maxsize=4096)
def _instance(text: str, parameters: tuple[str, ...], args: tuple[Formula, ...]) -> Formula:
    from pointnull_sym.formula.text import template

    return template(text).subs(dict(zip(parameters, args, strict=True)))


def _meromorphic(*_: Any) -> bool:
    return True  # at a pole Arb itself answers with an unbounded ball


def _right_half_plane(z: Any) -> bool:
    return bool(z.real > 0)


def _trigamma(x: Any) -> Any:
    return acb(x).polygamma(1).real if isinstance(x, arb) and not x > 0 else type(x)(2).zeta(x)


def _off_poles(x: str) -> str:
    return f"Or({x} > 0, Not(integer({x})))"


X = ("x",)

# fmt: off
_TABLE = (
    Function(
        "exp", X, methodcaller("exp"), r"\exp", "exp", holomorphic=_meromorphic,
        derivatives=("exp(x)",), increasing="True",
        facts=("exp(x) > 0", "Or(x == 0, exp(x) > 1 + x)", "exp(x)*(1 - x) <= 1", "Equivalent(x == 0, exp(x) == 1)"),
    ),
    Function(
        "log", X, methodcaller("log"), r"\log", "log", domain="x > 0", holomorphic=_right_half_plane,
        derivatives=("1/x",), increasing="x > 0",
        facts=("Or(And(x == 1, log(x) == 0), And(log(x) < x - 1, x*log(x) > x - 1))",),
    ),
    Function(
        "sqrt", X, methodcaller("sqrt"), r"\sqrt{#1}", "sqrt", domain="x >= 0", smooth="x > 0",
        holomorphic=_right_half_plane, derivatives=("1/(2*sqrt(x))",), equals="x**(1/2)",
    ),
    Function(
        "Abs", X, abs, r"\left|#1\right|", "Abs", lambda mp, x: abs(x), smooth="x != 0",
        derivatives=("Abs(x)/x",), equals="Piecewise((x, x >= 0), (-x, True))",
    ),
    Function(
        "Min", ("x", "y"), lambda x, y: x.min(y), r"\min", "Min", lambda mp, x, y: min(x, y), smooth="x != y",
        derivatives=("Heaviside(y - x)", "Heaviside(x - y)"), equals="Piecewise((x, x <= y), (y, True))",
    ),
    Function(
        "Max", ("x", "y"), lambda x, y: x.max(y), r"\max", "Max", lambda mp, x, y: max(x, y), smooth="x != y",
        derivatives=("Heaviside(x - y)", "Heaviside(y - x)"), equals="Piecewise((x, x >= y), (y, True))",
    ),
    Function(
        "sign", X, methodcaller("sgn"), r"\operatorname{sign}", "sign", smooth="x != 0", continuous=False,
        derivatives=("0",), equals="Piecewise((1, x > 0), (-1, x < 0), (0, True))",
    ),
    Function(
        "Heaviside", X, lambda x: (x.sgn() + 1) / 2, r"\operatorname{Heaviside}", "Heaviside",
        lambda mp, x: (mp.sign(x) + 1) / 2, smooth="x != 0", continuous=False,
        derivatives=("0",), equals="Piecewise((1, x > 0), (0, x < 0), (1/2, True))",
    ),
    Function(
        "floor", X, methodcaller("floor"), r"\left\lfloor #1\right\rfloor", "floor",
        smooth="Not(integer(x))", continuous=False,
        derivatives=("0",), step=("1", "1"), far=("x", "1"), facts=("integer(floor(x))", "x - 1 < floor(x) <= x"),
    ),
    Function(
        "ceiling", X, methodcaller("ceil"), r"\left\lceil #1\right\rceil", "ceiling", lambda mp, x: mp.ceil(x),
        smooth="Not(integer(x))", continuous=False, derivatives=("0",), equals="-floor(-x)",
    ),
    Function(
        "sin", X, methodcaller("sin"), r"\sin", "sin", holomorphic=_meromorphic,
        derivatives=("cos(x)",), reflection="-sin(x)", increasing="-pi/2 <= x <= pi/2", far=("0", "1"),
        values=(("pi/6", "1/2"), ("pi/4", "sqrt(2)/2"), ("pi/3", "sqrt(3)/2")),
        facts=("-1 <= sin(x) <= 1", "Implies(x > 0, sin(x) < x)", "Implies(x < 0, sin(x) > x)",
               "Implies(x == 0, sin(x) == 0)", "Implies(0 < x < pi, sin(x) > 0)", "Implies(-pi < x < 0, sin(x) < 0)",
               "Implies(pi < x < 2*pi, sin(x) < 0)"),
    ),
    Function(
        "cos", X, methodcaller("cos"), r"\cos", "cos", holomorphic=_meromorphic,
        derivatives=("-sin(x)",), reflection="cos(x)", increasing="-pi <= x <= 0", far=("0", "1"),
        values=(("pi/6", "sqrt(3)/2"), ("pi/4", "sqrt(2)/2"), ("pi/3", "1/2")),
        facts=("-1 <= cos(x) <= 1", "cos(x) >= 1 - x**2/2", "Implies(-pi/2 < x < pi/2, cos(x) > 0)",
               "Implies(pi/2 < x < 3*pi/2, cos(x) < 0)", "Implies(3*pi/2 < x < 5*pi/2, cos(x) > 0)"),
    ),
    Function(
        "tan", X, methodcaller("tan"), r"\tan", "tan", domain="cos(x) != 0", holomorphic=_meromorphic,
        derivatives=("1 + tan(x)**2",), equals="sin(x)/cos(x)",
    ),
    Function(
        "atan", X, methodcaller("atan"), r"\arctan", "atan",
        holomorphic=lambda z: bool(abs(z.imag) < 1 or abs(z.real) > 0),
        derivatives=("1/(1 + x**2)",), reflection="-atan(x)", increasing="True", far=("pi/2 - atan(1/x)", "0"),
        laws=("pi*Abs(x)/(2*x) - atan(1/x)",),
        values=(("0", "0"), ("1/sqrt(3)", "pi/6"), ("1", "pi/4"), ("sqrt(3)", "pi/3")),
        facts=("-pi/2 < atan(x) < pi/2", "Implies(x > 0, 0 < atan(x) < x)", "Implies(x < 0, x < atan(x) < 0)",
               "Implies(x == 0, atan(x) == 0)"),
    ),
    Function(
        "asin", X, methodcaller("asin"), r"\arcsin", "asin", domain="-1 <= x <= 1", smooth="-1 < x < 1",
        holomorphic=lambda z: bool(abs(z.real) < 1),
        derivatives=("1/sqrt(1 - x**2)",), equals="2*atan(x/(1 + sqrt(1 - x**2)))",
    ),
    Function(
        "sinh", X, methodcaller("sinh"), r"\sinh", "sinh", holomorphic=_meromorphic,
        derivatives=("cosh(x)",), equals="(exp(x) - exp(-x))/2",
    ),
    Function(
        "cosh", X, methodcaller("cosh"), r"\cosh", "cosh", holomorphic=_meromorphic,
        derivatives=("sinh(x)",), equals="(exp(x) + exp(-x))/2",
    ),
    Function(
        "tanh", X, methodcaller("tanh"), r"\tanh", "tanh", holomorphic=_meromorphic,
        derivatives=("1 - tanh(x)**2",), equals="(exp(x) - exp(-x))/(exp(x) + exp(-x))",
    ),
    Function(
        "Phi", X, balls.normal_cdf, r"\Phi", lambda sp, x: (1 + sp.erf(x / sp.sqrt(2))) / 2,
        lambda mp, x: mp.ncdf(x), holomorphic=_meromorphic,
        derivatives=("phi(x)",), reflection="1 - Phi(x)", inverse="Phi_inv", increasing="True",
        values=(("0", "1/2"),), far=("1 - phi(x)*(1/x - 1/x**3 + 3/x**5 - 15/x**7)", "phi(x)/x**9"),
        facts=("0 < Phi(x) < 1", "Equivalent(x > 0, Phi(x) > 1/2)", "Equivalent(x < 0, Phi(x) < 1/2)"),
    ),
    Function(
        "phi", X, balls.normal_density, r"\phi", "", lambda mp, x: mp.npdf(x), holomorphic=_meromorphic,
        derivatives=("-x*phi(x)",), equals="exp(-x**2/2)/sqrt(2*pi)",
    ),
    Function(
        "Phi_inv", X, balls.normal_quantile, r"\Phi^{-1}", lambda sp, x: sp.sqrt(2) * sp.erfinv(2 * x - 1),
        lambda mp, x: mp.sqrt(2) * mp.erfinv(2 * x - 1),
        domain="0 < x < 1", derivatives=("1/phi(Phi_inv(x))",), inverse="Phi", increasing="0 < x < 1",
        reflection="-Phi_inv(x)", centre="1/2", values=(("1/2", "0"),),
        facts=("Equivalent(x > 1/2, Phi_inv(x) > 0)", "Equivalent(x < 1/2, Phi_inv(x) < 0)", "Phi(Phi_inv(x)) == x"),
    ),
    Function(
        "erf", X, methodcaller("erf"), r"\operatorname{erf}", "erf", holomorphic=_meromorphic,
        derivatives=("2*exp(-x**2)/sqrt(pi)",), equals="2*Phi(sqrt(2)*x) - 1",
    ),
    Function(
        "erfc", X, balls.erfc, r"\operatorname{erfc}", "erfc", holomorphic=_meromorphic,
        derivatives=("-2*exp(-x**2)/sqrt(pi)",), equals="2*Phi(-sqrt(2)*x)",
    ),
    Function(
        "erfinv", X, methodcaller("erfinv"), r"\operatorname{erf}^{-1}", "erfinv", domain="-1 < x < 1",
        derivatives=("sqrt(pi)*exp(erfinv(x)**2)/2",), equals="Phi_inv((1 + x)/2)/sqrt(2)",
    ),
    Function(
        "gamma", X, methodcaller("gamma"), r"\Gamma", "gamma", domain=_off_poles("x"), holomorphic=_meromorphic,
        derivatives=("gamma(x)*digamma(x)",), increasing="x >= 3/2",
        laws=("2**(x - 1)*gamma(x/2)*gamma((x + 1)/2)/sqrt(pi)", "2**(1 - 2*x)*sqrt(pi)*gamma(2*x)/gamma(x + 1/2)",
              "pi/(sin(pi*x)*gamma(1 - x))"),
        step=("x", "0"), values=(("1", "1"), ("1/2", "sqrt(pi)")),
        far=("sqrt(2*pi/x)*exp(x*log(x) - x)*(1 + 1/(12*x) + 1/(288*x**2))", "exp(x*log(x) - x)/x**(7/2)"),
        facts=("gamma(x) != 0", "Implies(x > 0, gamma(x) > 0.88)"),
    ),
    Function(
        "loggamma", X, methodcaller("lgamma"), r"\operatorname{loggamma}", "loggamma", domain="x > 0",
        holomorphic=_right_half_plane, derivatives=("digamma(x)",), equals="log(gamma(x))",
    ),
    Function(
        "digamma", X, methodcaller("digamma"), r"\operatorname{digamma}", "digamma", domain=_off_poles("x"),
        holomorphic=_meromorphic, derivatives=("trigamma(x)",), increasing="x > 0",
        step=("1", "1/x"), far=("log(x) - 1/(2*x) - 1/(12*x**2)", "1/x**4"),
        values=(("1/2", "digamma(1) - 2*log(2)"),
                ("1/3", "digamma(1) - 3*log(3)/2 - pi/sqrt(12)"), ("2/3", "digamma(1) - 3*log(3)/2 + pi/sqrt(12)"),
                ("1/4", "digamma(1) - 3*log(2) - pi/2"), ("3/4", "digamma(1) - 3*log(2) + pi/2")),
        facts=("Implies(x > 0, log(Abs(x)) - 1/x < digamma(x) < log(Abs(x)) - 1/(2*x))",),
    ),
    Function(
        "trigamma", X, _trigamma, r"\operatorname{trigamma}", "trigamma",
        lambda mp, x: mp.psi(1, x), domain=_off_poles("x"), holomorphic=_right_half_plane, derivatives=("",),
        step=("1", "-1/x**2"), values=(("1", "pi**2/6"), ("1/2", "pi**2/2")), far=("1/x + 1/(2*x**2)", "1/x**3"),
        facts=("trigamma(x) > 0", "Implies(x > 0, x + 1/2 < x**2*trigamma(x) < x + 1)"),
    ),
    Function(
        "factorial", X, lambda x: (x + 1).gamma(), "#1!", "factorial", domain=_off_poles("x + 1"),
        holomorphic=_meromorphic, derivatives=("factorial(x)*digamma(x + 1)",), equals="gamma(x + 1)",
    ),
    Function(
        "beta", ("a", "b"), balls.beta, r"\mathrm{B}", "beta", domain=f"And({_off_poles('a')}, {_off_poles('b')})",
        smooth=f"And({_off_poles('a')}, {_off_poles('b')}, {_off_poles('a + b')})", holomorphic=_meromorphic,
        derivatives=("beta(a, b)*(digamma(a) - digamma(a + b))", "beta(a, b)*(digamma(b) - digamma(a + b))"),
        equals="gamma(a)*gamma(b)/gamma(a + b)",
    ),
    Function(
        "binomial", ("n", "k"), balls.binomial, r"\binom{#1}{#2}", "binomial",
        domain=f"Or({_off_poles('n + 1')}, integer(k))", smooth="And(n > -1, k > -1, n - k > -1)", continuous=False,
        holomorphic=lambda n, k: bool(n.real > -1),
        derivatives=("binomial(n, k)*(digamma(n + 1) - digamma(n - k + 1))",
                     "binomial(n, k)*(digamma(n - k + 1) - digamma(k + 1))"),
        equals="gamma(n + 1)/(gamma(k + 1)*gamma(n - k + 1))",
        facts=("Implies(And(integer(n), integer(k), n >= 0, Or(k < 0, k > n)), binomial(n, k) == 0)",),
    ),
    Function(
        "betainc_regularized", ("a", "b", "x1", "x2"), balls.beta_mass, r"\operatorname{betainc\_regularized}",
        "betainc_regularized", lambda mp, a, b, x1, x2: mp.betainc(a, b, x1, x2, regularized=True),
        domain="And(a > 0, b > 0, 0 <= x1 <= 1, 0 <= x2 <= 1)", smooth="And(a > 0, b > 0, 0 < x1 < 1, 0 < x2 < 1)",
        derivatives=("", "", "-x1**(a - 1)*(1 - x1)**(b - 1)/beta(a, b)", "x2**(a - 1)*(1 - x2)**(b - 1)/beta(a, b)"),
        facts=("Equivalent(x1 < x2, betainc_regularized(a, b, x1, x2) > 0)",
               "Equivalent(x1 == x2, betainc_regularized(a, b, x1, x2) == 0)",
               "Equivalent(x2 - x1 == 1, betainc_regularized(a, b, x1, x2) == 1)",
               "-1 <= betainc_regularized(a, b, x1, x2) <= 1"),
    ),
    Function(
        "lowergamma_regularized", ("a", "x"), balls.gamma_below, r"\operatorname{lowergamma\_regularized}",
        lambda sp, a, x: sp.lowergamma(a, x) / sp.gamma(a),
        lambda mp, a, x: mp.gammainc(a, 0, x, regularized=True), domain="And(a > 0, x >= 0)",
        smooth="And(a > 0, x > 0)", derivatives=("", "x**(a - 1)*exp(-x)/gamma(a)"),
        facts=("0 <= lowergamma_regularized(a, x) < 1", "Equivalent(x == 0, lowergamma_regularized(a, x) == 0)"),
    ),
    Function(
        "uppergamma_regularized", ("a", "x"), balls.gamma_above, r"\operatorname{uppergamma\_regularized}", "",
        lambda mp, a, x: mp.gammainc(a, x, mp.inf, regularized=True), domain="And(a > 0, x >= 0)",
        smooth="And(a > 0, x > 0)", derivatives=("", "-x**(a - 1)*exp(-x)/gamma(a)"),
        equals="1 - lowergamma_regularized(a, x)",
    ),
)
# fmt: on

FUNCTIONS = {function.name: function for function in _TABLE}
