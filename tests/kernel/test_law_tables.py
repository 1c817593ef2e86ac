"""The trusted tables of moments and of the laws of sums, against numerical integration of the densities."""

from functools import cache

import pytest
from mpmath import mp

from pointnull_sym import read
from pointnull_sym.formula.additive import ADDITIVE, Summand, law_of_square, law_of_total
from pointnull_sym.formula.densities import density, is_discrete, support
from pointnull_sym.formula.draws import draw
from pointnull_sym.formula.tree import infinity, num, sym
from pointnull_sym.kernel.rules.named_laws import FACTORIAL_MOMENTS, MOMENTS, moment
from pointnull_sym.proof.mpmath_functions import to_mpmath

# Two members of each family, which can be added if any can.
MEMBERS = {
    "Normal": ("1/2, 3/2", "-1, 2"), "Laplace": ("1/2, 3/2",), "StudentT": ("9, 1/2, 3/2",), "Uniform": ("-1, 3",),
    "Beta": ("2, 3",), "Gamma": ("3, rate=2", "2, rate=2"), "Exponential": ("2", "2"), "ChiSquared": ("4", "6"),
    "InverseGamma": ("9, 2",), "NoncentralChiSquared": ("4, 3/2",), "NoncentralT": ("12, 1/2",),
    "Binomial": ("6, 1/3", "2, 1/3"), "Bernoulli": ("1/3", "1/3"), "Poisson": ("3/2", "2"),
    "NegativeBinomial": ("5/2, 2/3", "2, 2/3"), "Cauchy": ("1, 2", "-1/2, 1"),
}  # fmt: skip


def members(name):
    return [read(f"{name}({each})", laws=True) for each in MEMBERS[name]]


def number(term):
    return mp.inf * infinity(term) if infinity(term) else to_mpmath(term)()


def density_of(law):
    (low, high), inside = map(number, support(law)), to_mpmath(density(law, sym("x")), "x")
    return cache(lambda x: inside(x=x) if low < x < high or (is_discrete(law) and x in (low, high)) else 0)


def total(law, function, corners=()):
    low, high = map(number, support(law))
    if is_discrete(law):
        return mp.fsum(function(k) for k in range(int(min(high, 60)) + 1))
    return mp.quad(function, [low, *sorted(each for each in {0.5, *corners} if low < each < high), high], maxdegree=5)


@pytest.mark.parametrize("name", MOMENTS | FACTORIAL_MOMENTS)
def test_moments(name):
    law = members(name)[0]
    height, power = density_of(law), mp.ff if name in FACTORIAL_MOMENTS else pow
    for order in range(1, 6):
        listed = moment(lambda *_: None, draw("X{}", sym("w"), law), order).args[1]
        expected = total(law, lambda x, order=order: power(x, order) * height(x))
        assert float(number(listed)) == pytest.approx(float(expected), rel=1e-6, abs=1e-9)


@pytest.mark.parametrize("name", ADDITIVE)
def test_the_density_of_a_sum_is_the_convolution(name):
    first, second = members(name)
    c = 1 if is_discrete(first) else -2 if name in ("Normal", "Cauchy") else 2
    law, _ = law_of_total([Summand(num(c), first), Summand(num(c), second)])
    f, g = density_of(first), density_of(second)
    for point in (1, 2):
        at = mp.mpf(point) / c
        expected = total(first, lambda x, at=at: f(x) * g(at - x), [at]) / abs(c)
        assert float(density_of(law)(point)) == pytest.approx(float(expected), rel=1e-6)


def test_the_density_of_a_squared_error():
    height = density_of(law_of_square(read("Normal(1, 3/2)", laws=True)))
    for root in (1, 3):
        assert float(height(root**2)) == pytest.approx(float(mp.npdf(root, 0, 1.5) / root))
