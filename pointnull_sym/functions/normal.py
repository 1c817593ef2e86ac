"""The normal distribution and the error function."""

from functools import lru_cache
from operator import methodcaller

from flint import acb, arb, ctx

from pointnull_sym.functions.balls import MODERATE, Ball, guarded, square
from pointnull_sym.functions.entry import Function, Series, X, meromorphic


@lru_cache(maxsize=64)
def _constants(bits: int) -> tuple[arb, arb]:
    """-1/sqrt(2) and 1/sqrt(2*pi)."""
    with ctx.workprec(bits):
        return -arb(2).rsqrt(), (2 * arb.pi()).rsqrt()


def erfc(x: Ball) -> Ball:
    if not (isinstance(x, arb) and x > MODERATE):
        return x.erfc()
    # Arb's bound on the effect of the radius is useless far out. There |(log erfc)'| < 2x + 1.
    return guarded(x * x, arb.erfc, x.mid()) * arb(0, x.rad() * (2 * x + 1)).exp()


def cdf(x: Ball) -> Ball:
    # erfc keeps its relative accuracy in the left tail, where 1 + erf would cancel.
    if x.real > -MODERATE:
        return (x * _constants(ctx.prec)[0]).erfc() / 2
    return guarded(x * x, lambda: erfc(x * _constants(ctx.prec)[0]) / 2)


def density(x: arb) -> arb:
    return (x * x / -2).exp() * _constants(ctx.prec)[1]


def quantile(p: arb) -> arb:
    return (2 * p).erfcinv() / _constants(ctx.prec)[0]


def _complex_density(z: acb) -> acb:
    return (square(z) / -2).exp() * _constants(ctx.prec)[1]


def _complex_quantile(p: acb) -> acb:
    """Phi_inv solves w' = 1/phi(w). A bound on that slope holds if it holds wherever it lets w go (Picard)."""
    start, step = quantile(p.real.mid()), acb(p.real, p.imag.union(0)) - p.real.mid()
    most = (2 / density(start)).upper()
    reach = arb(0, most * step.abs_upper())
    values = start + acb(reach, reach)
    return values if (1 / _complex_density(values)).abs_upper() < most else acb(arb.nan())


def _factored_cdf(z: acb) -> tuple[acb, acb] | None:
    """Phi(-w) = phi(w)/w * (1 + e). For |arg w| <= pi/4, |e| is at most the next term, 1/|w|**2 (DLMF 7.12(i))."""
    w = -z
    if not w.real > abs(w.imag).max(2):
        return None
    error = arb(0, 1 / w.abs_lower() ** 2)
    return acb(1 + error, error), -square(w) / 2 - (w * (2 * arb.pi()).sqrt()).log()


# fmt: off
ENTRIES = (
    Function(
        "Phi", X, cdf, r"\Phi", lambda sp, x: (1 + sp.erf(x / sp.sqrt(2))) / 2, lambda mp, x: mp.ncdf(x),
        letters=(r"\Phi",), holomorphic=meromorphic, factored=_factored_cdf,
        derivatives=("phi(x)",), recurrence=lambda n, x, last, before: -x * last - (n - 1) * before,
        # The remainder is a fraction of the first term left out (DLMF 7.12(i)).
        series=(Series("oo", "1 - phi(x)/x*(1 - 1/x**2 + 3/x**4 - 15/x**6 + 105*theta/x**8)", "x > 0"),
                Series("-oo", "1 - Phi(-x)"), Series("±oo", "theta")),
        reflection="1 - Phi(x)", inverse="Phi_inv", increasing="True", positive=True, values=(("0", "1/2"),),
        facts=("0 < Phi(x) < 1", "Equivalent(x > 0, Phi(x) > 1/2)", "Equivalent(x < 0, Phi(x) < 1/2)"),
        complement="Phi(-x)", cost="special", taylor=lambda u: (u / -arb(2).sqrt()).erfc() / 2,
    ),
    Function(
        "phi", X, density, r"\phi", "", lambda mp, x: mp.npdf(x), letters=(r"\phi",),
        holomorphic=meromorphic, continuation=_complex_density,
        derivatives=("-x*phi(x)",), equals="exp(-x**2/2)/sqrt(2*pi)", positive=True, monotone="True", even=True,
        cost="elementary",
    ),
    Function(
        "Phi_inv", X, quantile, r"\Phi^{-1}", lambda sp, x: sp.sqrt(2) * sp.erfinv(2 * x - 1),
        lambda mp, x: mp.sqrt(2) * mp.erfinv(2 * x - 1), domain="0 < x < 1",
        holomorphic=lambda z: 0 < z.real < 1, continuation=_complex_quantile, derivatives=("1/phi(Phi_inv(x))",),
        # With x = exp(-s**2/2) < 1/10, Phi(-s) < x. And Phi(-w) > phi(w)*w/(1 + w**2) > x at w = s - 1 > 1.14.
        series=(Series("0", "theta - sqrt(-2*log(x))", "0 < x < 1/10"), Series("1", "-Phi_inv(1 - x)")),
        inverse="Phi", increasing="0 < x < 1", reflection="-Phi_inv(x)", centre="1/2", values=(("1/2", "0"),),
        facts=("Equivalent(x > 1/2, Phi_inv(x) > 0)", "Equivalent(x < 1/2, Phi_inv(x) < 0)", "Phi(Phi_inv(x)) == x"),
        accurate=(("x > 1/2", "-Phi_inv(1 - x)"),), cost="special",
    ),
    Function(
        "erf", X, methodcaller("erf"), r"\operatorname{erf}", "erf", prefix=True, holomorphic=meromorphic,
        derivatives=("2*exp(-x**2)/sqrt(pi)",), equals="2*Phi(sqrt(2)*x) - 1",
        monotone="True", complement="erfc(x)", accurate=(("x < 0", "-erf(-x)"),), cost="special",
    ),
    Function(
        "erfc", X, erfc, r"\operatorname{erfc}", "erfc", prefix=True, holomorphic=meromorphic,
        derivatives=("-2*exp(-x**2)/sqrt(pi)",), equals="2*Phi(-sqrt(2)*x)", positive=True,
        monotone="True", complement="erf(x)", accurate=(("x < 0", "2 - erfc(-x)"),), cost="special",
    ),
    Function(
        "erfinv", X, methodcaller("erfinv"), r"\operatorname{erf}^{-1}", "erfinv", domain="-1 < x < 1",
        holomorphic=lambda z: abs(z.real) < 1, continuation=lambda z: _complex_quantile((1 + z) / 2) / arb(2).sqrt(),
        derivatives=("sqrt(pi)*exp(erfinv(x)**2)/2",), equals="Phi_inv((1 + x)/2)/sqrt(2)", inverse="erf",
        monotone="True", accurate=(("Abs(x) > 1/2", "Phi_inv((1 + x)/2)/sqrt(2)"),), cost="special",
    ),
)
# fmt: on
