"""The regularised incomplete beta and gamma functions."""

from functools import partial
from typing import Any

from flint import fmpq, fmpz

from pointnull_sym.functions.beta_tails import beta_mass
from pointnull_sym.functions.entry import Function, Series
from pointnull_sym.functions.exact import affordable
from pointnull_sym.functions.tail_rows import beta_row, gamma_row
from pointnull_sym.functions.tails import gamma_above, gamma_below


def _exact_beta_mass(a: fmpq, b: fmpq, start: fmpq, end: fmpq) -> fmpq | None:
    if start == end:
        return fmpq(0)
    before, after = _exact_beta_below(a, b, start), _exact_beta_below(a, b, end)
    return None if before is None or after is None else after - before


def _exact_beta_below(a: fmpq, b: fmpq, x: fmpq) -> fmpq | None:
    if x in (0, 1) or (a == b and 2 * x == 1):
        return x
    if a.q != 1 or b.q != 1 or not affordable(8 * (a + b).p * x.height_bits()):
        return None
    n = int(a + b) - 1  # it is the chance of at least `a` successes in n trials
    return sum((fmpz.bin_uiui(n, k) * x**k * (1 - x) ** (n - k) for k in range(int(a), n + 1)), fmpq(0))


def _mpmath_beta_mass(mp: Any, a: Any, b: Any, start: Any, end: Any) -> Any:
    if start > a / (a + b):  # an upper tail, which would cancel
        return mp.betainc(b, a, 1 - end, 1 - start, regularized=True)
    return mp.betainc(a, b, start, end, regularized=True)


_BETA_BELOW = "a > 0, b > 0, x1 == 0, 0 < x2, x2 < 1"
_BETA_NEAR_ZERO = "x2**a/(a*beta(a, b))*(1 - theta*x2)**(b - 1)"
_GAMMA_NEAR_ZERO = "x**a/gamma(a + 1)*exp(-theta*x)"
_BETA_STEP = "(x2**a*(1 - x2)**b - x1**a*(1 - x1)**b)/beta(a, b)"

# fmt: off
ENTRIES = (
    Function(
        "betainc_regularized", ("a", "b", "x1", "x2"), beta_mass, r"\operatorname{betainc\_regularized}",
        "betainc_regularized", _mpmath_beta_mass,
        domain="And(a > 0, b > 0, 0 <= x1 <= 1, 0 <= x2 <= 1)", smooth="And(a > 0, b > 0, 0 < x1 < 1, 0 < x2 < 1)",
        derivatives=("", "", "-x1**(a - 1)*(1 - x1)**(b - 1)/beta(a, b)", "x2**(a - 1)*(1 - x2)**(b - 1)/beta(a, b)"),
        # At 0, put t = theta*x2 in the integral. Then theta has the density a*theta**(a - 1).
        series=(Series("0", _BETA_NEAR_ZERO, f"And({_BETA_BELOW})", averaged=True),
                Series("1", "1 - betainc_regularized(b, a, 0, 1 - x2)", "x1 == 0"),
                Series("anywhere", "betainc_regularized(a, b, 0, x2) - betainc_regularized(a, b, 0, x1)", "x1 > 0"),
                Series("shape", _BETA_NEAR_ZERO, f"And({_BETA_BELOW}, b < a*(1 - x2)/8)", averaged=True),
                Series("shape", "1 - betainc_regularized(b, a, 0, 1 - x2)", f"And({_BETA_BELOW}, a < b*x2/8)"),
                Series("shape", "theta", f"And({_BETA_BELOW})")),
        facts=("Equivalent(x1 < x2, betainc_regularized(a, b, x1, x2) > 0)",
               "Equivalent(x1 == x2, betainc_regularized(a, b, x1, x2) == 0)",
               "Equivalent(x2 - x1 == 1, betainc_regularized(a, b, x1, x2) == 1)",
               "-1 <= betainc_regularized(a, b, x1, x2) <= 1"),
        shifts=(("a", "1", f"-{_BETA_STEP}/a"), ("b", "1", f"{_BETA_STEP}/b")),
        values=(("a, b, x2, x2", "0"), ("a, b, 0, 1", "1"), ("a, 1, 0, x2", "x2**a"),
                ("1, b, 0, x2", "1 - (1 - x2)**b"), ("a, a, 0, 1/2", "1/2"),
                ("1/2, 1/2, 0, x2", "2*atan(sqrt(x2/(1 - x2)))/pi"),
                ("a, a, 0, x2", "(1 + sign(2*x2 - 1)*betainc_regularized(1/2, a, 0, (2*x2 - 1)**2))/2")),
        laws=("1 - betainc_regularized(a, b, 0, x1) - betainc_regularized(b, a, 0, 1 - x2)",),
        comparisons=("Implies(And(x1 == 0, x1_ == 0, a_ <= a, b <= b_, x2 <= x2_),"
                     " Or(f < f_, And(f == f_, x2 == x2_, Or(x2 == 0, x2 == 1, And(a == a_, b == b_)))))",),
        exact=_exact_beta_mass, of_rationals=beta_mass, monotone="Or(x1 == 0, x2 == 1)",
        rows=(("x1", partial(beta_row, True)), ("x2", partial(beta_row, False))),
    ),
    Function(
        "lowergamma_regularized", ("a", "x"), gamma_below, r"\operatorname{lowergamma\_regularized}",
        lambda sp, a, x: sp.lowergamma(a, x) / sp.gamma(a),
        lambda mp, a, x: mp.gammainc(a, 0, x, regularized=True), domain="And(a > 0, x >= 0)",
        smooth="And(a > 0, x > 0)", derivatives=("", "x**(a - 1)*exp(-x)/gamma(a)"),
        # At 0, put t = theta*x in the integral. At oo, the tail is x**(a - 1)*exp(-x)/gamma(a) times the mean of
        # (1 + t/x)**(a - 1) for exponential t. As 1 <= 1 + t/x <= exp(t/x), that is between 1 and 1/(1 - (a - 1)/x).
        series=(Series("0", _GAMMA_NEAR_ZERO, "And(a > 0, x > 0)", averaged=True),
                Series("oo", "1 - x**(a - 1)*exp(-x)/gamma(a)/(1 - theta*(a - 1)/x)", "0 < a < x"),
                Series("shape", _GAMMA_NEAR_ZERO, "0 < 3*x < a", averaged=True),
                Series("shape", "theta", "And(a > 0, x > 0)")),
        facts=("0 <= lowergamma_regularized(a, x) < 1", "Equivalent(x == 0, lowergamma_regularized(a, x) == 0)"),
        shifts=(("a", "1", "-x**a*exp(-x)/gamma(a + 1)"),),
        values=(("a, 0", "0"), ("1, x", "1 - exp(-x)"), ("1/2, x", "erf(sqrt(x))")),
        comparisons=("Implies(And(a_ <= a, x <= x_), Or(f < f_, And(f == f_, x == x_, Or(x == 0, a == a_))))",),
        monotone="True", complement="uppergamma_regularized(a, x)", rows=(("x", partial(gamma_row, False)),),
    ),
    Function(
        "uppergamma_regularized", ("a", "x"), gamma_above, r"\operatorname{uppergamma\_regularized}", "",
        lambda mp, a, x: mp.gammainc(a, x, mp.inf, regularized=True), domain="And(a > 0, x >= 0)",
        smooth="And(a > 0, x > 0)", derivatives=("", "-x**(a - 1)*exp(-x)/gamma(a)"),
        equals="1 - lowergamma_regularized(a, x)", positive=True,
        monotone="True", complement="lowergamma_regularized(a, x)", rows=(("x", partial(gamma_row, True)),),
    ),
)
# fmt: on
