"""The standard integrals and series. They are trusted, and the tests check each against mpmath."""

from collections.abc import Mapping

from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import Formula, conjuncts
from pointnull_sym.kernel.premises import Expression, Premises
from pointnull_sym.kernel.rules.logic import conditions_of_instance

_NO_POLE = "Or(a > 0, Not(integer(a)))"

# Each is a formula and the condition under which it holds.
STANDARD = {
    "gamma": (
        "Integral(x**(a - 1)*exp(-b*x**k), (x, 0, oo)) == gamma(a/k)/(Abs(k)*b**(a/k))",
        "And(b > 0, a*k > 0)",
    ),
    "beta": (
        "Integral(x**(a - 1)*(1 - x)**(b - 1), (x, 0, 1)) == beta(a, b)",
        "And(a > 0, b > 0)",
    ),
    "beta prime": (
        "Integral(x**(a - 1)/(1 + c*x**k)**s, (x, 0, oo)) == beta(a/k, s - a/k)/(k*c**(a/k))",
        "And(c > 0, k > 0, a > 0, s*k > a)",
    ),
    "digamma": (
        "Integral((x**(a - 1) - x**(b - 1))/(1 - x**k), (x, 0, 1)) == (digamma(b/k) - digamma(a/k))/k",
        "And(a > 0, b > 0, k > 0)",
    ),
    "Kummer": (
        "Integral(x**(a - 1)*(1 - x)**(b - 1)*exp(z*x), (x, 0, 1)) == beta(a, b)*hyp1f1(a, a + b, z)",
        "And(a > 0, b > 0)",
    ),
    "Euler": (
        "Integral(x**(a - 1)*(1 - x)**(b - 1)/(1 - z*x)**s, (x, 0, 1)) == beta(a, b)*hyp2f1(s, a, a + b, z)",
        "And(a > 0, b > 0, z < 1)",
    ),
    "Bessel": (
        "Integral(x**(v - 1)*exp(-a*x - b/x), (x, 0, oo)) == 2*(b/a)**(v/2)*besselk(v, 2*sqrt(a*b))",
        "And(a > 0, b > 0)",
    ),
    "probit": (
        "Integral(Phi(a + b*x)*phi((x - m)/s), (x, -oo, oo)) == s*Phi((a + b*m)/sqrt(1 + b**2*s**2))",
        "s > 0",
    ),
    "normal cosine": ("Integral(cos(t*x)*exp(-b*x**2), (x, 0, oo)) == sqrt(pi/b)*exp(-t**2/(4*b))/2", "b > 0"),
    "Cauchy cosine": ("Integral(cos(t*x)/(b + x**2), (x, 0, oo)) == pi*exp(-Abs(t)*sqrt(b))/(2*sqrt(b))", "b > 0"),
    "sine power": (
        "Integral(sin(t*x**k)/x**(a + 1), (x, 0, oo)) == pi*t**(a/k)/(2*k*gamma(a/k + 1)*cos(pi*a/(2*k)))",
        "And(t > 0, k > 0, -k < a < k)",
    ),
    "cosine power": (
        "Integral((1 - cos(t*x**k))/x**(a + 1), (x, 0, oo)) == pi*t**(a/k)/(2*k*gamma(a/k + 1)*sin(pi*a/(2*k)))",
        "And(t > 0, k > 0, 0 < a < 2*k)",
    ),
    "geometric series": ("Sum(z**k, (k, 0, oo)) == 1/(1 - z)", "-1 < z < 1"),
    "exponential series": ("Sum(z**k/factorial(k), (k, 0, oo)) == exp(z)", "True"),
    "cosh series": ("Sum(z**k/factorial(2*k), (k, 0, oo)) == cosh(sqrt(z))", "z >= 0"),
    "sinh series": ("Sum(z**k/factorial(2*k + 1), (k, 0, oo)) == sinh(sqrt(z))/sqrt(z)", "z > 0"),
    "cos series": ("Sum(z**k/factorial(2*k), (k, 0, oo)) == cos(sqrt(-z))", "z <= 0"),
    "sin series": ("Sum(z**k/factorial(2*k + 1), (k, 0, oo)) == sin(sqrt(-z))/sqrt(-z)", "z < 0"),
    "logarithmic series": ("Sum(z**k/(k + 1), (k, 0, oo)) == -log(1 - z)/z", "And(-1 <= z < 1, z != 0)"),
    "negative binomial series": (
        "Sum(gamma(k + r)*z**k/factorial(k), (k, 0, oo)) == gamma(r)/(1 - z)**r",
        "And(r > 0, -1 < z < 1)",
    ),
    "Bessel series": (
        "Sum(z**k/(gamma(k + c)*factorial(k)), (k, 0, oo)) == besseli(c - 1, 2*sqrt(z))/z**((c - 1)/2)",
        "And(c > 0, z > 0)",
    ),
    "Kummer's series": (
        "Sum(gamma(k + a)/gamma(k + c)*z**k/factorial(k), (k, 0, oo)) == gamma(a)/gamma(c)*hyp1f1(a, c, z)",
        "And(a > 0, c > 0)",
    ),
    "Gauss's series": (
        "Sum(gamma(k + a)*gamma(k + b)/gamma(k + c)*z**k/factorial(k), (k, 0, oo))"
        " == gamma(a)*gamma(b)/gamma(c)*hyp2f1(a, b, c, z)",
        "And(a > 0, b > 0, c > 0, Or(-1 < z < 1, And(z == 1, c > a + b)))",
    ),
    "binomial theorem": (
        "Sum(binomial(n, k)*z**k, (k, 0, n)) == (1 + z)**n",
        "And(integer(n), n >= 0)",
    ),
    "beta-binomial sum": (
        "Sum(binomial(n, k)*beta(a + k, b + n - k), (k, 0, n)) == beta(a, b)",
        "And(integer(n), n >= 0, a > 0, b > 0)",
    ),
    "digamma series": ("Sum(1/(k + a) - 1/(k + 1), (k, 0, oo)) == digamma(1) - digamma(a)", _NO_POLE),
    "polygamma series": (
        "Sum(1/(k + a)**n, (k, 0, oo)) == (-1)**n*polygamma(n - 1, a)/factorial(n - 1)",
        f"And({_NO_POLE}, integer(n), n >= 2)",
    ),
    "alternating series": (
        "Sum((-1)**k/(k + a)**n, (k, 0, oo))"
        " == (polygamma(n - 1, a/2) - polygamma(n - 1, (a + 1)/2))/((-2)**n*factorial(n - 1))",
        f"And({_NO_POLE}, integer(n), n >= 1)",
    ),
    "zeta series": ("Sum(1/(k + 1)**s, (k, 0, oo)) == zeta(s)", "s > 1"),
}


def standard(need: Premises, name: str, values: Mapping[str, Expression]) -> Formula:
    """A listed formula holds at any values that meet its condition."""
    formula, condition = map(template, STANDARD[name])
    for each in conditions_of_instance(tuple(conjuncts(condition)), values, {}):
        need(each)
    return formula.subs(values)
