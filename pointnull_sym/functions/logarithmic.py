"""Logarithms to other bases, inverse hyperbolic functions, log odds, and Lambert's W."""

from collections.abc import Callable
from operator import methodcaller

from flint import fmpq

from pointnull_sym.functions.entry import Function, Series, X, meromorphic, right_half_plane


def _exact_logarithm(base: int) -> Callable[[fmpq], fmpq | None]:
    def logarithm(x: fmpq) -> fmpq | None:
        size = max(x, 1 / x)
        count = len(str(size.p)) - 1 if base == 10 else size.p.bit_length() - 1
        if size != base**count:
            return None
        return fmpq(count if x >= 1 else -count)

    return logarithm


# fmt: off
ENTRIES = (
    Function(
        "log10", X, lambda x: x.log() / type(x)(10).log(), r"\log_{10}", overridable=True, prefix=True,
        domain="x > 0", holomorphic=right_half_plane, derivatives=("1/(x*log(10))",), equals="log(x)/log(10)",
        exact=_exact_logarithm(10), monotone="True", cost="elementary",
    ),
    Function(
        "log2", X, lambda x: x.log() / type(x)(2).log(), r"\log_{2}", "", lambda mp, x: mp.log(x, 2),
        overridable=True, prefix=True, domain="x > 0", holomorphic=right_half_plane, derivatives=("1/(x*log(2))",),
        equals="log(x)/log(2)", exact=_exact_logarithm(2), monotone="True", cost="elementary",
    ),
    Function(
        "asinh", X, methodcaller("asinh"), r"\operatorname{arsinh}", "asinh", aliases=("arsinh", "arcsinh"),
        overridable=True, prefix=True, holomorphic=lambda z: abs(z.imag) < 1 or abs(z.real) > 0,
        derivatives=("1/sqrt(x**2 + 1)",), equals="log(x + sqrt(x**2 + 1))", inverse="sinh",
        monotone="True", accurate=(("x < 0", "-asinh(-x)"),), cost="elementary",
    ),
    Function(
        "acosh", X, methodcaller("acosh"), r"\operatorname{arcosh}", "acosh", aliases=("arcosh", "arccosh"),
        overridable=True, prefix=True, domain="x >= 1", smooth="x > 1", holomorphic=lambda z: z.real > 1,
        derivatives=("1/sqrt(x**2 - 1)",), equals="log(x + sqrt(x**2 - 1))", inverse="cosh", monotone="True",
        cost="elementary",
    ),
    Function(
        "atanh", X, methodcaller("atanh"), r"\operatorname{artanh}", "atanh", aliases=("artanh", "arctanh"),
        overridable=True, prefix=True, domain="-1 < x < 1", holomorphic=lambda z: abs(z.real) < 1,
        derivatives=("1/(1 - x**2)",), equals="log((1 + x)/(1 - x))/2", inverse="tanh", monotone="True",
        cost="elementary",
    ),
    Function(
        "logit", X, lambda x: (x / (1 - x)).log(), r"\operatorname{logit}", "", lambda mp, x: mp.log(x / (1 - x)),
        overridable=True, prefix=True, domain="0 < x < 1", holomorphic=lambda z: 0 < z.real < 1,
        derivatives=("1/(x*(1 - x))",), equals="log(x/(1 - x))", inverse="expit", monotone="True", cost="elementary",
    ),
    Function(
        "expit", X, lambda x: 1 / (1 + (-x).exp()), r"\operatorname{expit}", "", lambda mp, x: 1 / (1 + mp.exp(-x)),
        overridable=True, prefix=True, holomorphic=meromorphic, derivatives=("expit(x)*expit(-x)",),
        equals="1/(1 + exp(-x))", inverse="logit", positive=True, monotone="True", complement="expit(-x)",
        cost="elementary",
    ),
    Function(
        "lambertw", X, methodcaller("lambertw"), r"\operatorname{lambertw}", "LambertW", aliases=("LambertW",),
        overridable=True, domain="x >= -exp(-1)", smooth="x > -exp(-1)", holomorphic=lambda z: z.real > -0.3678,
        derivatives=("exp(-lambertw(x))/(1 + lambertw(x))",), increasing="x >= -exp(-1)", monotone="True",
        # With L = log(x) > 1, W = L - log(W) lies between L - log(L) and L, and log(L/W) <= 2*log(L)/L.
        series=(Series("oo", "log(x) - log(log(x)) + 2*theta*log(log(x))/log(x)", "x > 3"),),
        values=(("0", "0"), ("exp(1)", "1"), ("-exp(-1)", "-1")),
        facts=("lambertw(x)*exp(lambertw(x)) == x", "Or(lambertw(x) > -1, And(lambertw(x) == -1, x == -exp(-1)))",
               "lambertw(x) <= x"),
    ),
    Function(  # the lower branch, which is also written lambertw(x, -1)
        "lambertwm1", X, methodcaller("lambertw", -1), r"\operatorname{lambertwm1}",
        lambda sp, x: sp.LambertW(x, -1), lambda mp, x: mp.lambertw(x, -1).real, overridable=True,
        domain="-exp(-1) <= x < 0", smooth="-exp(-1) < x < 0", holomorphic=lambda z: -0.3678 < z.real < 0,
        continuation=lambda z: z.lambertw(-1, middle=True),  # which has no cut between -1/e and 0
        derivatives=("exp(-lambertwm1(x))/(1 + lambertwm1(x))",), monotone="True", values=(("-exp(-1)", "-1"),),
        # With L = -log(-x) > 1, w = -W solves w = L + log(w). So L <= w <= 2*L, and log(w/L) <= log(2*L)/L.
        series=(Series("0", "log(-x) - log(-log(-x)) + theta*log(-2*log(-x))/log(-x)", "-1/3 < x < 0"),),
        facts=("lambertwm1(x)*exp(lambertwm1(x)) == x",
               "Or(lambertwm1(x) < -1, And(lambertwm1(x) == -1, x == -exp(-1)))"),
        comparisons=("Implies(x < x_, f > f_)",),
    ),
)
# fmt: on
