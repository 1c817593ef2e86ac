import mpmath
import pytest

from pointnull_sym.errors import InputError, Undefined
from pointnull_sym.evaluation import evaluate
from pointnull_sym.proof.mpmath_functions import to_mpmath


@pytest.mark.parametrize(
    ("text", "x", "expected"),
    [
        ("betainc_regularized(2, 3, 0, x)", 0.5, "0.6875"),
        ("betainc_regularized(200, 300, x, 1)", 0.9, "1.7106014558525603940e-165"),
        ("x**x + (x*pi)**0", 0, "2"),
        ("1/x", 3, "0.33333333333333333333"),
        ("x + 0.2 - 0.3", 0.1, "0"),
        ("1 - Phi(x)", 40, "3.6558935409150297037e-350"),
        ("log(1 + exp(-x))", 200, "1.3838965267367375306e-87"),
        ("erfinv(1 - x)", "1e-30", "8.1486162231698646074"),
        ("sqrt(x)**2 - x", 2, "0"),
        ("Sum(1/k**2, (k, 1, x))", 3, "1.3611111111111111111"),
        ("Sum(x**k/factorial(k), (k, 0, oo))", 1, "2.7182818284590452354"),
        ("Limit(sin(x*u)/u, u, 0)", 2, "2"),
        ("Derivative(x**x, x)", 1, "1"),
        ("Integral(phi(u - x), (u, -oo, oo))", 100, "1"),
        ("Integral(phi(u), (u, x, oo))", 20, "2.7536241186062336951e-89"),
        ("Integral(1/sqrt(u), (u, x, 0))", 1, "-2"),
    ],
)
def test_the_faults_of_lambdify_are_mended(text, x, expected):
    with mpmath.workdps(30):
        assert abs(to_mpmath(text, digits=22)(x) - mpmath.mpf(expected)) <= abs(mpmath.mpf(expected)) * 1e-19


@pytest.mark.parametrize("text", ["log(x)", "sqrt(x)", "x**(1/3)", "Piecewise((1, x > 0))", "1/(x + 1)", "gamma(x)"])
def test_it_never_leaves_the_domain(text):
    with pytest.raises(Undefined):
        to_mpmath(text)(-1)


def test_it_follows_mpmaths_precision_and_suits_its_solvers():
    with mpmath.workdps(40):
        assert abs(mpmath.findroot(to_mpmath("exp(e) - 2"), 1) - mpmath.log(2)) < 1e-38


def test_arguments_go_by_order_or_name():
    function = to_mpmath("a - b", ["b", "a"])
    assert function(1, 3) == function(1, a=3) == 2
    with pytest.raises(InputError, match=r"\(b, a\)"):
        function(1)


@pytest.mark.parametrize("digits", [6, 1000])
@pytest.mark.parametrize(
    "text",
    [
        "Sup((Phi(1.645 + k) - Phi(1.645 - k))/(2*k), (k, 0, oo))",
        "Sup((Phi(0.5 + k) - Phi(0.5 - k))/(2*k), (k, 0, oo))",
        "Sup(phi(x) + 2*phi(x - 100), (x, -oo, oo))",
        "Sup(x**3*(1 - x)**7, (x, 0, 1))",
        "Sup(1 - Abs(x - 1/3), (x, 0, 1))",
        "Sup(1 - exp(-x), (x, 0, oo))",
    ],
)
def test_it_confirms_suprema_at_summits_kinks_and_ends(text, digits):
    assert evaluate(text, digits=digits, second_opinion=True, timeout=60).json()["agrees"]
