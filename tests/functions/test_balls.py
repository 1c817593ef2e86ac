import random

import mpmath
import pytest
from flint import arb, ctx

from pointnull_sym import evaluate, table
from pointnull_sym.functions import FUNCTIONS, gamma, normal, tails

BILLION = arb(10**9)


def agrees(found, right, bits):
    with ctx.workprec(400):
        reference = arb(mpmath.nstr(right, 80)) * arb(1, 1e-70)
        return found.overlaps(reference) and found.rel_accuracy_bits() > bits - 25


@pytest.mark.parametrize("bits", [53, 170])
def test_incomplete_functions_are_tight_in_both_tails(bits):
    chance = random.Random(bits)
    for _ in range(60):
        a, b = (10 ** chance.uniform(-2, 2.8) for _ in "ab")
        x = chance.choice([chance.random(), 10 ** chance.uniform(-12, 0), 1 - 10 ** chance.uniform(-9, 0)])
        y = a * 10 ** chance.uniform(-1, 1)
        with mpmath.workdps(120), ctx.workprec(bits):
            shapes, rest = (arb(a), arb(b)), 1 - mpmath.mpf(x)
            assert agrees(tails.beta_between(*shapes, arb(0), arb(x)), mpmath.betainc(a, b, 0, x, True), bits)
            assert agrees(tails.beta_between(*shapes, arb(x), arb(1)), mpmath.betainc(b, a, 0, rest, True), bits)
            assert agrees(tails.gamma_below(arb(a), arb(y)), mpmath.gammainc(a, 0, y, True), bits)
            assert agrees(tails.gamma_above(arb(a), arb(y)), mpmath.gammainc(a, y, mpmath.inf, True), bits)


def test_huge_shapes_satisfy_their_recurrences():
    a, b, x, y = BILLION, 3 * BILLION, arb(0.25 - 2**-17), BILLION + 20_000
    with ctx.workprec(200):
        step = tails.beta_between(a, b, arb(0), x) - tails.beta_between(a + 1, b, arb(0), x)
        assert step.overlaps(x**a * (1 - x) ** b / (a * gamma.beta(a, b)))
        assert step.rel_accuracy_bits() > 160
        step = tails.gamma_above(a + 1, y) - tails.gamma_above(a, y)
        assert step.overlaps(y**a * (-y).exp() / (a + 1).gamma())
        assert step.rel_accuracy_bits() > 160
        assert abs(tails.beta_between(a, a, arb(0), arb(0.5)) - 0.5) < 1e-55


def test_huge_arguments_keep_their_digits():
    with ctx.workprec(64), mpmath.workdps(150):
        assert agrees(normal.cdf(arb(-(10**6))), mpmath.ncdf(-(10**6)), 64)
        assert agrees(gamma.beta(arb(10**20), arb(0.5)), mpmath.beta(10**20, 0.5), 64)
        assert agrees(gamma.binomial(arb(10**20), arb(3)), mpmath.binomial(10**20, 3), 64)
        assert agrees(gamma.binomial(arb(-5), BILLION + 1), -mpmath.binomial(10**9 + 5, 4), 64)
    with ctx.workprec(250), mpmath.workdps(150):
        assert agrees(normal.erfc(10**6 + arb(1) / 3), mpmath.erfc(10**6 + mpmath.mpf(1) / 3), 220)


def test_a_wide_argument_gives_the_range_between_its_ends():
    shape = arb(3000)
    wide = tails.beta_between(shape, shape, arb(0), arb(0.5, 0.001))
    assert all(wide.contains(tails.beta_between(shape, shape, arb(0), arb(x))) for x in (0.4991, 0.5, 0.5009))
    assert wide.rad() < 0.07


@pytest.mark.parametrize(
    "parameters", [(-2, -2), (-2, -42), (-60, -61), (-230, -230), (-100, 1, -100), (-230, 1, -230)]
)
@pytest.mark.parametrize("x", [-400.5, -31.5, -1.5, 31.5])
def test_a_series_that_stops_before_a_pole_is_its_polynomial(parameters, x):
    *tops, bottom = parameters
    with mpmath.workdps(400), ctx.workprec(64):
        right = mpmath.fsum(
            mpmath.fprod(mpmath.rf(top, n) for top in tops) / mpmath.rf(bottom, n) * mpmath.power(x, n) / mpmath.fac(n)
            for n in range(1 - tops[0])
        )
        found = FUNCTIONS[f"hyp{len(tops)}f1"].ball(*map(arb, parameters), arb(x))
    with ctx.workprec(400):
        assert found.is_finite()
        assert found.overlaps(arb(mpmath.nstr(right, 80)) * arb(1, 1e-70))


def test_such_a_polynomial_has_its_digits():
    assert evaluate("hyp1f1(-2, -2, -10*pi)").value == "463.064"  # 1 + x + x**2/2
    assert evaluate("hyp1f1(-300, -300, -400)").value == "7.74266e+165"
    cells = table("hyp1f1(-2, -3, x)", {"x": "-33:-31"}).cells  # 1 + 2*x/3 + x**2/6
    assert [cell.value for cell in cells] == ["160.500", "150.333", "140.500"]


def test_the_lower_branch_of_lambert_w_can_be_integrated():
    assert evaluate("Integral(lambertw(x, -1), (x, -0.3, 0))", digits=12).value == "-1.00281393181"
