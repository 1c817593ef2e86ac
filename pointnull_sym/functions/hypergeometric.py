"""The exponential integral, the modified Bessel functions, and the hypergeometric functions of Kummer and Gauss."""

from collections.abc import Callable
from math import prod
from typing import Any, Literal

from flint import acb, arb

from pointnull_sym.functions.balls import Ball
from pointnull_sym.functions.entry import Function, Series, X, off_poles
from pointnull_sym.functions.exact import affordable


def _complex_ei(z: acb) -> acb:
    return z.ei() if z.real > 0 else -(-z).expint(1)  # Arb's own has a cut along the negative axis


def _is_whole(z: arb | acb) -> bool:
    return z.imag == 0 and z.real.is_integer()


def _is_off_poles(z: acb) -> bool:
    return z.real > 0 or not z.real.contains_integer()


def _besseli(v: Ball, x: Ball) -> Ball:
    return x.bessel_i(abs(v.real) if _is_whole(v) else v)


# On a wide complex ball, Arb's own routines give little or nothing. Each function below bounds the modulus of one of
# them over a box, for real parameters, or gives a ball that is not finite. A series is at most that of its moduli.


def _most_i(v: arb, z: acb) -> arb:
    v = abs(v) if v.is_integer() else v
    if v >= 0:
        return z.abs_upper().bessel_i(v)
    return z.abs_upper().bessel_i(v) * (z.abs_lower() / z.abs_upper()) ** v if v > -1 else arb.nan()


def _steepest_i(v: arb, z: acb) -> arb:
    if v.is_integer():
        return (_most_i(v - 1, z) + _most_i(v + 1, z)) / 2
    return _most_i(v + 1, z) + abs(v / z) * _most_i(v, z)


def _most_k(v: arb, z: acb) -> arb:
    return z.real.lower().bessel_k(v)  # it is the integral of exp(-z*cosh(t))*cosh(v*t)


def _most_kummer(a: arb, b: arb, z: acb) -> arb:
    if not b > 0:
        return arb.nan()
    if z.real.mid() < 0:  # by Kummer's transformation
        return z.real.upper().exp() * z.abs_upper().hypgeom_1f1(abs(b - a), b)
    return z.abs_upper().hypgeom_1f1(abs(a), b)


def _most_gauss(a: arb, b: arb, c: arb, z: acb) -> arb:
    front = arb(1)
    if z.real < 0:  # by Pfaff's transformation
        front, b, z = abs((1 - z) ** -a), c - b, 1 - 1 / (1 - z)
    return front * z.abs_upper().hypgeom_2f1(abs(a), abs(b), c) if c > 0 and abs(z) < 1 else arb.nan()


def _continuation(
    value: Callable[..., acb], most: Callable[..., arb], steepest: Callable[..., arb]
) -> Callable[..., acb]:
    """The tightest of Arb's ball, a disc, and the mean value form. `steepest` bounds the derivative."""

    def continuation(*args: acb) -> acb:
        *parameters, z = args
        found = [value(*args)]
        if found[0].rel_accuracy_bits() < 4 and all(each.imag == 0 for each in parameters):
            real = [each.real for each in parameters]
            size, reach = arb(0, most(*real, z).upper()), arb(0, (steepest(*real, z) * abs(z - z.mid())).upper())
            found += [acb(size, size), value(*parameters, z.mid()) + acb(reach, reach)]
        return min((each for each in found if each.is_finite()), key=acb.rad, default=acb(arb.nan()))

    return continuation


_complex_i = _continuation(_besseli, _most_i, _steepest_i)
_complex_k = _continuation(lambda v, z: z.bessel_k(v), _most_k, lambda v, z: _most_k(abs(v) + 1, z))
_complex_kummer = _continuation(
    lambda a, b, z: z.hypgeom_1f1(a, b), _most_kummer, lambda a, b, z: abs(a / b) * _most_kummer(a + 1, b + 1, z)
)
_complex_gauss = _continuation(
    lambda a, b, c, z: z.hypgeom_2f1(a, b, c),
    _most_gauss,
    lambda a, b, c, z: abs(a * b / c) * _most_gauss(a + 1, b + 1, c + 1, z),
)


def _mpmath_besseli(mp: Any, v: Any, x: Any) -> Any:
    return mp.besseli(abs(v) if mp.isint(v) else v, x).real


def _polynomial(*args: Any) -> Any:
    """The hypergeometric series in rationals or balls, if it soon stops."""
    *tops, bottom, x = args
    degrees = [int(arb(-top).fmpz()) for top in tops if top <= 0 and arb(top).is_integer() and affordable(-10 * top)]
    if not degrees:
        return None
    total = term = type(x)(1)
    for n in range(min(degrees)):
        term = term * prod(top + n for top in tops) * x / ((bottom + n) * (n + 1))
        total += term
    return total


def _hypergeometric(*args: Any) -> Any:
    """Arb is not asked at a pole of the bottom, where its transformations fail: hyp1f1(-2, -2, x) is not exp(x)."""
    *parameters, x = args
    by_arb = x.hypgeom_1f1 if len(parameters) == 2 else x.hypgeom_2f1
    value = arb.nan() if parameters[-1] <= 0 and parameters[-1].is_integer() else by_arb(*parameters)
    if value.is_finite():
        return value
    if (polynomial := _polynomial(*args)) is not None:
        return polynomial
    if len(parameters) == 3 and x == 1:
        a, b, c = parameters
        if c > a + b:  # Gauss's sum
            return c.gamma() * (c - a - b).gamma() * (c - a).rgamma() * (c - b).rgamma()
    return value


def _ends_in_time(top: str, bottom: str) -> str:
    """That the series is a polynomial, which stops before a zero of the denominator."""
    return f"And(integer({top}), {top} <= 0, Or({bottom} <= {top}, {off_poles(bottom)}))"


_WHOLE_OR_POSITIVE = "Or(x > 0, integer(v))"
_ROOT = "sqrt(2/(pi*x))"
_DECAY = "sqrt(pi/(2*x))*exp(-x)"
# With S ~ Gamma(v + 1/2), U = S/(2*x) and p = v - 1/2, Poisson's integral makes I equal to exp(x)/sqrt(2*pi*x) times M,
# the mean of (1 - U)**p over U < 1. For v >= 0, M is within (1 + v)**2/x of 1.
# Below: that power, taken as 0 from 1 on, is at least 1 - Max(p, 1)*U; and the mean of U is (v + 1/2)/(2*x).
# Above: M <= 1 if p >= 0. Otherwise I falls as v grows, so take v == 0, where (1 - U)**p <= 1 + U/sqrt(1 - U). Over
# U < 1/2 the last term adds at most sqrt(2)/(4*x) < 0.36/x. Beyond, U times its density is at most
# sqrt(2*x/pi)*exp(-x), and 1/sqrt(1 - U) integrates to sqrt(2). That adds under 0.47/x, as x**1.5*exp(-x) < 0.41.
_FAR_I = "exp(x)/sqrt(2*pi*x)*(1 + (2*theta - 1)*(1 + v)**2/x)"
# Likewise K is sqrt(pi/(2*x))*exp(-x) times the mean of (1 + U)**p, and 1 <= 1 + U <= exp(U).
_FAR_K = f"{_DECAY}*(1 - theta*(Abs(v) - 1/2)/(2*x))**(-Abs(v) - 1/2)"
# Poisson's integral: a mean over -1 < t < 1 with the weight (1 - t**2)**(v - 1/2), which at v == -1/2 is all at the two
# ends. It is crude, but holds for complex x.
_POISSON_I = "(x/2)**v/gamma(v + 1)*exp((2*theta - 1)*x)"
_ENDS: tuple[Literal["0", "oo"], ...] = ("0", "oo")
# With T ~ Gamma(v), K is gamma(v)/2*(2/x)**v times the mean of exp(-x**2/(4*T)); and 1 - exp(-y) <= y**(v/(v + 1)).
_NEAR_K = "(2/x)**v*(gamma(v) - theta*(x/2)**(2*v/(v + 1))*gamma(v**2/(v + 1)))/2"

# fmt: off
ENTRIES = (
    Function(
        "Ei", X, lambda x: x.ei(), r"\operatorname{Ei}", "Ei", lambda mp, x: mp.ei(x), overridable=True,
        domain="x != 0", holomorphic=lambda z: abs(z.real) > 0, continuation=_complex_ei, derivatives=("exp(x)/x",),
        # Each is seen by comparing derivatives.
        series=(Series("0", "log(Abs(x)) - digamma(1) + x*exp(theta*x)"),
                Series("-oo", "exp(x)/(x - theta)", "x < 0"), Series("oo", "exp(x)/(x - 2*theta)", "x > 6")),
        increasing="x > 0", monotone="x != 0", facts=("Implies(x < 0, And(x*Ei(x) < exp(x), exp(x) < (x - 1)*Ei(x)))",),
    ),
    Function(
        "besseli", ("v", "x"), _besseli, r"\operatorname{besseli}", "besseli", _mpmath_besseli, overridable=True,
        domain="Or(x > 0, integer(v), And(x == 0, v > 0))", smooth=_WHOLE_OR_POSITIVE, continuous=False,
        holomorphic=lambda v, z: z.real > 0 or _is_whole(v), continuation=_complex_i,
        derivatives=("", "(besseli(v - 1, x) + besseli(v + 1, x))/2"),
        series=(Series("0", "(x/2)**v/gamma(v + 1)*exp(theta*x**2/(4*(v + 1)))", "And(v > -1, x > 0)"),
                Series("oo", _FAR_I, "And(v > 0, x > 0)"), Series("oo", _FAR_I, "And(v == 0, x > 0)"),
                Series("oo", "besseli(v + 2, x) + 2*(v + 1)/x*besseli(v + 1, x)", "And(-3 < v < 0, x > 0)"),
                *(Series(end, _POISSON_I, f"And(v {relation} -1/2, x > 0)", averaged=True)
                  for end in _ENDS for relation in (">", "==")),
                Series("anywhere", "besseli(1, x)", "v == -1")),
        values=(("0, 0", "1"), ("v, 0", "Piecewise((0, v != 0))"),
                ("1/2, x", f"{_ROOT}*sinh(x)"), ("-1/2, x", f"{_ROOT}*cosh(x)")),
        laws=("besseli(v - 2, x) - 2*(v - 1)/x*besseli(v - 1, x)", "besseli(v + 2, x) + 2*(v + 1)/x*besseli(v + 1, x)",
              "x*(besseli(v - 1, x) - besseli(v + 1, x))/(2*v)", "Piecewise((besseli(-v, x), integer(v)))",
              "Piecewise(((-1)**v*besseli(v, -x), integer(v)))"),
        facts=("Implies(And(v > -1, x > 0), besseli(v, x) > 0)", "Implies(v == 0, besseli(v, x) >= 1 + x**2/4)"),
        comparisons=("Implies(And(0 <= v_ <= v, 0 < x <= x_), Or(f < f_, And(v == v_, x == x_)))",),
        monotone="And(v >= 0, x >= 0)",
    ),
    Function(
        "besselk", ("v", "x"), lambda v, x: x.bessel_k(v), r"\operatorname{besselk}", "besselk", overridable=True,
        domain="x > 0", holomorphic=lambda v, z: z.real > 0, continuation=_complex_k,
        derivatives=("", "-(besselk(v - 1, x) + besselk(v + 1, x))/2"),
        series=(Series("oo", _FAR_K, "x > Abs(v)"), Series("0", _NEAR_K, "And(v > 0, x > 0)"),
                Series("0", "digamma(1) - log(x/2) + theta*x", "And(v == 0, 0 < x < 1)"),
                Series("0", "besselk(-v, x)", "v < 0")),
        values=(("1/2, x", _DECAY), ("-1/2, x", _DECAY), ("3/2, x", f"{_DECAY}*(1 + 1/x)")),
        laws=("besselk(-v, x)", "besselk(v - 2, x) + 2*(v - 1)/x*besselk(v - 1, x)",
              "besselk(v + 2, x) - 2*(v + 1)/x*besselk(v + 1, x)", "x*(besselk(v + 1, x) - besselk(v - 1, x))/(2*v)"),
        positive=True, facts=("besselk(v, x) > 0",), monotone="Or(v >= 0, v <= 0)",
        comparisons=("Implies(And(v**2 <= v_**2, x_ <= x), Or(f < f_, And(v**2 == v_**2, x == x_)))",),
    ),
    Function(
        "hyp1f1", ("a", "b", "x"), _hypergeometric, r"\operatorname{hyp1f1}",
        lambda sp, a, b, x: sp.hyper([a], [b], x), overridable=True,
        domain=f"Or({off_poles('b')}, {_ends_in_time('a', 'b')})", smooth=off_poles("b"), continuous=False,
        holomorphic=lambda a, b, z: _is_off_poles(b), continuation=_complex_kummer,
        derivatives=("", "", "a/b*hyp1f1(a + 1, b + 1, x)"),
        # It rises with a, and is exp(x) at a == b. At a == b + m, for whole m, it is at most exp(x)*(1 + x/b)**m.
        series=(Series("oo", "exp(x)*(1 + theta*(1 + x/b)**(a - b + 1))", "And(0 < b < a, x > 0)"),
                Series("oo", "theta*exp(x)", "And(0 < a < b, x > 0)"),
                Series("-oo", "exp(x)*hyp1f1(b - a, b, -x)", "b > 0")),
        values=(("a, b, 0", "1"), ("0, b, x", "1"), ("b, b, x", f"Piecewise((exp(x), {off_poles('b')}))"),
                ("-1, b, x", "1 - x/b"), ("b + 1, b, x", f"Piecewise((exp(x)*(1 + x/b), {off_poles('b')}))"),
                ("1, 2, x", "(exp(x) - 1)/x"), ("1/2, 3/2, x", "sqrt(-pi/x)*erf(sqrt(-x))/2"),
                ("a, a + 1, x", "gamma(a + 1)*lowergamma_regularized(a, -x)/(-x)**a"),
                ("1, b, x", "gamma(b)*exp(x)*lowergamma_regularized(b - 1, x)/x**(b - 1)")),
        laws=(f"Piecewise((exp(x)*hyp1f1(b - a, b, -x), {off_poles('b')}))",),
        facts=("Implies(And(a > 0, b > 0, x > 0), hyp1f1(a, b, x) > 1 + a*x/b)",
               "Implies(And(0 < b, a <= b, x <= 0), hyp1f1(a, b, x) > 0)"),
        exact=_polynomial, monotone="And(a > 0, b > 0, x >= 0)",
    ),
    Function(
        "hyp2f1", ("a", "b", "c", "x"), _hypergeometric, r"\operatorname{hyp2f1}",
        lambda sp, a, b, c, x: sp.hyper([a, b], [c], x), overridable=True,
        domain=f"Or(And({off_poles('c')}, Or(x < 1, And(x == 1, c > a + b))),"
               f" {_ends_in_time('a', 'c')}, {_ends_in_time('b', 'c')})",
        smooth=f"And({off_poles('c')}, x < 1)", continuous=False,
        holomorphic=lambda a, b, c, z: _is_off_poles(c) and z.real < 1, continuation=_complex_gauss,
        derivatives=("", "", "", "a*b/c*hyp2f1(a + 1, b + 1, c + 1, x)"),
        values=(("a, b, c, 0", "1"), ("0, b, c, x", "1"), ("a, 0, c, x", "1"),
                ("-1, b, c, x", "1 - b*x/c"), ("a, -1, c, x", "1 - a*x/c"),
                ("a, c, c, x", f"Piecewise(((1 - x)**(-a), {off_poles('c')}))"),
                ("c, b, c, x", f"Piecewise(((1 - x)**(-b), {off_poles('c')}))"),
                ("a, b, c, 1", "gamma(c)*gamma(c - a - b)/(gamma(c - a)*gamma(c - b))"),
                ("1, 1, 2, x", "-log(1 - x)/x"), ("1/2, 1/2, 3/2, x", "asin(sqrt(x))/sqrt(x)"),
                ("1/2, 1, 3/2, x", "Piecewise((atanh(sqrt(x))/sqrt(x), x > 0), (atan(sqrt(-x))/sqrt(-x), True))"),
                ("a, b, a + 1, x", "a*beta(a, 1 - b)*betainc_regularized(a, 1 - b, 0, x)/x**a")),
        # The transformations of Euler and Pfaff.
        laws=("hyp2f1(b, a, c, x)", *(f"Piecewise(({form}, And(x < 1, {off_poles('c')})))" for form in (
              "(1 - x)**(c - a - b)*hyp2f1(c - a, c - b, c, x)", "(1 - x)**(-a)*hyp2f1(a, c - b, c, x/(x - 1))",
              "(1 - x)**(-b)*hyp2f1(c - a, b, c, x/(x - 1))"))),
        facts=("Implies(And(a > 0, b > 0, c > 0, x > 0), hyp2f1(a, b, c, x) > 1 + a*b*x/c)",),
        exact=_polynomial, monotone="And(a > 0, b > 0, c > 0, x >= 0)",
    ),
)
# fmt: on
