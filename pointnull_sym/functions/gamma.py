"""The gamma function and its relatives."""

import math
from collections.abc import Iterator
from operator import methodcaller
from typing import Any

from flint import acb, arb, arb_series, fmpq, fmpz

from pointnull_sym.functions.balls import MODERATE, Ball, guarded
from pointnull_sym.functions.entry import Function, Series, X, meromorphic, off_poles, right_half_plane
from pointnull_sym.functions.exact import affordable


def _gamma(x: fmpq | arb) -> arb:
    """Arb has faster ways for fractions with small denominators."""
    return arb.gamma_fmpq(x) if isinstance(x, fmpq) and x.q <= 6 and abs(x) < 100 else arb(x).gamma()


def _trigamma(x: arb) -> arb:
    return arb(2).zeta(x) if x > 0 else acb(x).polygamma(1).real


def beta(a: Ball, b: Ball) -> Ball:
    size = abs(a) + abs(b)
    return _beta(a, b) if size < MODERATE else guarded(size, _beta, a, b)


def _beta(a: Ball, b: Ball) -> Ball:
    return a.gamma() * b.gamma() * (a + b).rgamma()


def binomial(n: Ball, k: Ball) -> Ball:
    size = abs(n) + abs(k)
    return _binomial(n, k) if size < MODERATE else guarded(size, _binomial, n, k)


def _binomial(n: Ball, k: Ball) -> Ball:
    if isinstance(k, arb) and k.is_integer() and not n > -1:  # a polynomial in n, though gamma(n + 1) may have a pole
        if k < 0:
            return arb(0)
        return k.cos_pi() * _binomial(k - n - 1, k) if n < 0 else (n - k + 1).rising(k) * (k + 1).rgamma()
    return (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma()


def _mpmath_binomial(mp: Any, n: Any, k: Any) -> Any:
    if k < 0 and mp.isint(k):  # also where n is a negative integer, for which mpmath has another convention
        return mp.zero
    return mp.binomial(n, k)


def _exact_factorial(n: fmpq) -> fmpq | None:
    return fmpq(fmpz.fac_ui(n.p)) if n.q == 1 and n >= 0 and affordable(n.p * n.p.bit_length()) else None


def _exact_beta(a: fmpq, b: fmpq) -> fmpq | None:
    if a.q != 1 or b.q != 1 or (whole := _exact_factorial(a + b - 1)) is None:
        return None
    return fmpz.fac_ui(a.p - 1) * fmpz.fac_ui(b.p - 1) / whole


def _exact_binomial(n: fmpq, k: fmpq) -> fmpq | None:
    if n.q == 1 == k.q and n >= 0:
        k = min(k, n - k)
    if k.q != 1 or not affordable(k.p * (n.height_bits() + k.height_bits())):
        return None
    value = fmpq(1 if k >= 0 else 0)
    for step in range(int(k)):
        value *= (n - step) / (step + 1)
    return value


def _polygamma(k: Ball, x: Ball) -> Ball:
    value = acb(x).polygamma(k)
    return value if isinstance(x, acb) else value.real


def _exact_zeta(x: fmpq) -> fmpq | None:
    if x.q != 1 or not -1000 < x <= 0:
        return None
    n = -int(x)
    return fmpq(-1) ** n * fmpq.bernoulli(n + 1) / (n + 1)


def _zeta_values(most: int) -> Iterator[tuple[str, str]]:
    """Euler's, at the even and the negative integers."""
    for n in range(2, most + 1, 2):
        yield str(n), f"{abs(fmpq.bernoulli(n)) * 2 ** (n - 1) / math.factorial(n)}*pi**{n}"
    for n in range(most // 4):
        yield str(-n), str(_exact_zeta(fmpq(-n)))


# In each series, for x > 0, the remainder is a fraction of the first term left out. In Stirling's series for Re x > 0,
# it is at most sec(arg(x)/2)**6 <= 8 times that term (DLMF 5.11(ii)).
_STIRLING = "(x - 1/2)*log(x) - x + log(2*pi)/2 + 1/(12*x) - 1/(360*x**3) + theta/(1260*x**5)"
_POLE = "(-1)**k*factorial(k)/x**(k + 1)"

# fmt: off
ENTRIES = (
    Function(
        "gamma", X, methodcaller("gamma"), r"\Gamma", "gamma", letters=(r"\Gamma",), domain=off_poles("x"),
        holomorphic=meromorphic, factored=lambda z: (acb(1), z.lgamma()) if z.real > 0 else None,
        derivatives=("gamma(x)*digamma(x)",), series=(Series("oo", "exp(loggamma(x))"),), increasing="x >= 3/2",
        laws=("2**(x - 1)*gamma(x/2)*gamma((x + 1)/2)/sqrt(pi)", "2**(1 - 2*x)*sqrt(pi)*gamma(2*x)/gamma(x + 1/2)",
              "pi/(sin(pi*x)*gamma(1 - x))"),
        step=("x", "0"), values=(("1", "1"), ("1/2", "sqrt(pi)")),
        facts=("gamma(x) != 0", "Implies(x > 0, gamma(x) > 0.88)"),
        exact=lambda x: _exact_factorial(x - 1), of_rationals=_gamma, monotone="Or(0 < x <= 1.4616, x >= 1.4617)",
        accurate=(("x < 1/4", "(-1)**floor(x + 1/2)*pi/(gamma(1 - x)*sin(pi*(x - floor(x + 1/2))))"),), cost="special",
        taylor=lambda u: u.lgamma().exp(),
    ),
    Function(
        "loggamma", X, methodcaller("lgamma"), r"\operatorname{loggamma}", "loggamma", domain="x > 0",
        holomorphic=right_half_plane, derivatives=("digamma(x)",), equals="log(gamma(x))",
        series=(Series("oo", _STIRLING, "x > 0", complex_theta=8), Series("0", "loggamma(x + 1) - log(x)")),
        monotone="Or(0 < x <= 1.4616, x >= 1.4617)", cost="special", taylor=arb_series.lgamma,
    ),
    Function(
        "digamma", X, methodcaller("digamma"), r"\operatorname{digamma}", "digamma", domain=off_poles("x"),
        holomorphic=meromorphic, derivatives=("trigamma(x)",), increasing="x > 0", step=("1", "1/x"),
        laws=("digamma(1 - x) - pi*cos(pi*x)/sin(pi*x)", "(digamma(x/2) + digamma((x + 1)/2))/2 + log(2)",
              "2*digamma(2*x) - digamma(x + 1/2) - 2*log(2)"),
        series=(Series("oo", "log(x) - 1/(2*x) - 1/(12*x**2) + theta/(120*x**4)", "x > 0"),),
        values=(("1/2", "digamma(1) - 2*log(2)"),
                ("1/3", "digamma(1) - 3*log(3)/2 - pi/sqrt(12)"), ("2/3", "digamma(1) - 3*log(3)/2 + pi/sqrt(12)"),
                ("1/4", "digamma(1) - 3*log(2) - pi/2"), ("3/4", "digamma(1) - 3*log(2) + pi/2")),
        facts=("Implies(x > 0, log(Abs(x)) - 1/x < digamma(x) < log(Abs(x)) - 1/(2*x))",), cost="special",
    ),
    Function(
        "trigamma", X, _trigamma, r"\operatorname{trigamma}", "trigamma", lambda mp, x: mp.psi(1, x),
        domain=off_poles("x"), holomorphic=right_half_plane, continuation=lambda z: acb(2).zeta(z),
        derivatives=("polygamma(2, x)",), series=(Series("oo", "1/x + 1/(2*x**2) + theta/(6*x**3)", "x > 0"),),
        laws=("(pi/sin(pi*x))**2 - trigamma(1 - x)", "(trigamma(x/2) + trigamma((x + 1)/2))/4",
              "4*trigamma(2*x) - trigamma(x + 1/2)"),
        step=("1", "-1/x**2"), values=(("1", "pi**2/6"), ("1/2", "pi**2/2")), positive=True, monotone="x > 0",
        facts=("trigamma(x) > 0", "Implies(x > 0, x + 1/2 < x**2*trigamma(x) < x + 1)"),
        comparisons=("Implies(0 < x < x_, f > f_)",),
    ),
    Function(
        "polygamma", ("k", "x"), _polygamma, r"\operatorname{polygamma}", "polygamma",
        lambda mp, k, x: mp.psi(int(k), x), overridable=True, domain=f"And(integer(k), k >= 0, {off_poles('x')})",
        smooth=f"And(integer(k), {off_poles('x')})",
        holomorphic=lambda k, z: k.imag == 0 and k.real.is_integer() and k.real >= 0,
        derivatives=("", "polygamma(k + 1, x)"), shifts=(("x", "1", _POLE),), monotone="And(integer(k), x > 0)",
        # A power of -1 has no value unless k is whole, which keeps each series inside the domain.
        series=(Series("oo", "(-1)**(k + 1)*gamma(k)/x**k*(1 + k/(2*x) + theta*k*(k + 1)/(12*x**2))",
                       "And(k > 0, x > 0)"),
                Series("oo", "digamma(x)", "k == 0"), Series("0", f"polygamma(k, x + 1) - {_POLE}")),
        values=(("0, x", "digamma(x)"), ("1, x", "trigamma(x)"), ("k, 1", "(-1)**(k + 1)*factorial(k)*zeta(k + 1)"),
                ("k, 1/2", "(-1)**(k + 1)*factorial(k)*(2**(k + 1) - 1)*zeta(k + 1)")),
        facts=("Implies(And(k > 0, x > 0), (-1)**k*polygamma(k, x) < 0)",),
    ),
    Function(
        "zeta", X, methodcaller("zeta"), r"\zeta", "zeta", letters=(r"\zeta",), overridable=True, domain="x != 1",
        holomorphic=meromorphic, derivatives=("",), values=tuple(_zeta_values(40)), exact=_exact_zeta,
        # At oo, the terms from the third on are less than their integral from 2.
        # At 1, zeta(x) - 1/(x - 1) is -digamma(1), and its slope is in [0, 1/12] for 0 < x < 2. By Hermite's formula
        # that slope is the integral of 2*Im(L*exp(-x*L))/(exp(2*pi*t) - 1) over t > 0, where L = log(1 + i*t). Now
        # Re L >= 0, |L| <= t and |L - i*t| <= t**2/2, so the imaginary part lies between t - (x + 1/2)*t**2 and t.
        # In its place t gives 1/12, and t**2 gives zeta(3)/(2*pi**3) < 1/50.
        series=(Series("oo", "1 + (1 + 2*theta/(x - 1))/2**x", "x > 1"),
                Series("1", "1/(x - 1) - digamma(1) + theta*(x - 1)/10", "0 < x < 2")),
        facts=("Implies(x > 0, 0 < zeta(x) - 1/(x - 1) < 1)", "Implies(x > 1, zeta(x) > 1)"),
        comparisons=("Implies(1 < x < x_, f > f_)",), monotone="Or(-2 < x < 1, x > 1)",
    ),
    Function(
        "factorial", X, lambda x: (x + 1).gamma(), "#1!", "factorial", domain=off_poles("x + 1"),
        holomorphic=meromorphic, derivatives=("factorial(x)*digamma(x + 1)",), equals="gamma(x + 1)",
        exact=_exact_factorial, monotone="Or(-1 < x <= 0.4616, x >= 0.4617)", cost="special",
    ),
    Function(
        "beta", ("a", "b"), beta, r"\mathrm{B}", "beta", letters=("B", r"\mathrm{B}", r"\beta"),
        domain=f"And({off_poles('a')}, {off_poles('b')})",
        smooth=f"And({off_poles('a')}, {off_poles('b')}, {off_poles('a + b')})", holomorphic=meromorphic,
        derivatives=("beta(a, b)*(digamma(a) - digamma(a + b))", "beta(a, b)*(digamma(b) - digamma(a + b))"),
        equals="gamma(a)*gamma(b)/gamma(a + b)", exact=_exact_beta, monotone="And(a > 0, b > 0)",
        facts=("Implies(And(integer(a + b), a + b <= 0), beta(a, b) == 0)",),
    ),
    Function(
        "binomial", ("n", "k"), binomial, r"\binom{#1}{#2}", "binomial", _mpmath_binomial,
        domain=f"Or({off_poles('n + 1')}, integer(k))", smooth="And(n > -1, k > -1, n - k > -1)", continuous=False,
        holomorphic=lambda n, k: n.real > -1,
        derivatives=("binomial(n, k)*(digamma(n + 1) - digamma(n - k + 1))",
                     "binomial(n, k)*(digamma(n - k + 1) - digamma(k + 1))"),
        equals="gamma(n + 1)/(gamma(k + 1)*gamma(n - k + 1))", exact=_exact_binomial,
        laws=("(-1)**k*binomial(k - n - 1, k)", "n/k*binomial(n - 1, k - 1)", "(n - k + 1)/k*binomial(n, k - 1)",
              "(k + 1)/(n - k)*binomial(n, k + 1)", "binomial(n + 1, k + 1) - binomial(n, k + 1)",
              "binomial(n + 1, k) - binomial(n, k - 1)"),
        facts=("Implies(And(integer(n), integer(k), n >= 0, Or(k < 0, k > n)), binomial(n, k) == 0)",),
    ),
)
# fmt: on
