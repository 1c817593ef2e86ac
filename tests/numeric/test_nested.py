"""Integrals and sums inside integrals, suprema and roots, against closed forms (model-labelled) and mpmath."""

import random

import mpmath
import pytest
from flint import acb, arb

from pointnull_sym.errors import Undefined
from pointnull_sym.formula.reader import read
from pointnull_sym.formula.tree import sym
from pointnull_sym.numeric.chebyshev import Interpolant
from pointnull_sym.numeric.enclose import enclose, precision, scope_of
from pointnull_sym.numeric.nested.inner import Inner, with_inner
from pointnull_sym.numeric.nested.panels import W


def inner(formula):
    return Inner(read(formula), "x", scope_of({}), False, may_be_empty=False)


@pytest.mark.parametrize(
    ("formula", "right"),
    [
        ("Integral(exp(-x)*Integral(exp(-u*(1 + x))*(1 + x), (u, 0, oo)), (x, 0, oo))", "1"),
        ("Integral(Integral(1/(1 + x*u), (u, 0, 1)), (x, 0, 1))", "pi**2/12"),
        ("Integral(Integral(x/sqrt(u*(x - u)), (u, 0, x)), (x, 0, 1))", "pi/2"),
        ("Integral(Integral(Abs(x - u), (u, 0, 1)), (x, 0, 1))", "1/3"),
        ("Integral(Integral(x*u, (u, 1, x)), (x, 0, 2))", "1"),
        ("Integral(exp(-2*x)*Sum(x**k/factorial(k), (k, 0, oo)), (x, 0, 3))", "1 - exp(-3)"),
        ("Integral(1 + Sum(x**k, (k, 3, 1)), (x, 0.1, 0.4))", "0.3"),
        ("Integral(exp(x) + Sum(exp(x*k), (k, 3, 1)), (x, 0, 1))", "exp(1) - 1"),
        ("Integral(Sum(x**k, (k, 0, 400)), (x, 0, 1))", "Sum(1/k, (k, 1, 401))"),
        ("Sup(x*Integral(exp(-u*(1 + x**2)), (u, 0, oo)), (x, 0, oo))", "1/2"),
    ],
)
def test_closed_forms_are_enclosed(formula, right):
    found, right = enclose(read(formula), {}, 40), enclose(read(right), {}, 100)
    assert found.overlaps(right)
    assert found.rel_accuracy_bits() > 24


def test_a_bound_on_the_real_line_does_not_show_analyticity():
    transform = inner("Integral(exp(-x*u)/(1 + u**2), (u, 0, oo))")  # it has a value at 0, and none to the left
    with precision(64):
        assert not transform.over(acb(0)).is_finite()
        assert transform.over(acb(arb(2, 1))).is_finite()


def test_a_factor_that_vanishes_does_not_hide_a_divergence():
    term = with_inner(read("(exp(x) - 1)*Integral(exp(-x*u), (u, 0, oo))"), frozenset("x"), scope_of({}), False)
    with pytest.raises(Undefined):
        enclose(term, {"x": 0}, 64)


def test_variables_of_integration_stay_apart_at_any_depth():
    term = read("Integral(Integral(exp(c*x*u), (u, 0, 1)), (x, 0, 1))")
    deep = enclose(term.subs({"c": sym(W)}), {W: 9}, 40)  # as it is met inside two more integrals
    assert deep.is_finite() and deep.overlaps(enclose(term, {"c": 9}, 40))


@pytest.mark.parametrize("count", [4, 12, 30])
def test_a_polynomial_encloses_its_function_and_the_derivatives(count):
    with precision(80):
        polynomial = Interpolant(arb.exp, arb(1), arb(2), arb(1 + 2 * 2.125).exp(), count)
        for z in acb(-1), acb(2.9), acb(3.5), acb(1, 1), acb(arb(0.5, 0.25)):
            for order in range(3):
                found = polynomial.over(z, order)
                assert found.is_finite() and found.contains(z.mid().exp())


@pytest.mark.parametrize("seed", range(4))
def test_against_mpmath(seed):
    rng = random.Random(seed)
    a, b, c = (rng.randint(3, 30) for _ in range(3))
    p, q, r = (mpmath.mpf(each) / 10 for each in (a, b, c))
    # mpmath is given each inner integral or sum in closed form.
    cases = (
        (
            f"Integral(x**({a}/10)*exp(-x)*Integral(u**({b}/10)*exp(-u*(x + {c}/10)), (u, 0, oo)), (x, 0, oo))",
            lambda x: x**p * mpmath.exp(-x) * mpmath.gamma(q + 1) / (x + r) ** (q + 1),
            mpmath.inf,
        ),
        (
            f"Integral((1 - x)**({a}/10)*Integral(1/(1 + {b}/10*x*u**2), (u, 0, 1)), (x, 0, 1))",
            lambda x: (1 - x) ** p * mpmath.atan(mpmath.sqrt(q * x)) / mpmath.sqrt(q * x),
            1,
        ),
        (
            f"Integral(sqrt(x)/Sum(({c}/10*x)**k/factorial(k)**2, (k, 0, oo)), (x, 0, 2))",
            lambda x: mpmath.sqrt(x) / mpmath.besseli(0, 2 * mpmath.sqrt(r * x)),
            2,
        ),
    )
    for formula, integrand, end in cases:
        found = enclose(read(formula), {}, 40)
        right = float(mpmath.quad(integrand, [0, 0.5, end]))
        assert found.rel_accuracy_bits() > 24
        assert found.overlaps(arb(right, right * 1e-13))
