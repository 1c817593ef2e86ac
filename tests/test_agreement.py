"""`agrees` passes careful floating-point code, and finds where careless code fails."""

import math
from statistics import NormalDist

import pytest
import sympy

from pointnull_sym import InputError, Undecided, agrees


@pytest.mark.parametrize(
    ("function", "formula", "given"),
    [
        (math.log1p, "log(1 + y)", "y > -1"),
        (NormalDist().inv_cdf, "Phi_inv(p)", "0 < p < 1"),
        (lambda s, x: math.exp(-x / s) / s, "exp(-x/s)/s", ["s > 0", "x >= 0"]),
        (lambda k, n: math.comb(n, k), "binomial(n, k)", ["integer(n)", "integer(k)", "0 <= k <= n <= 500"]),
        (math.sqrt, sympy.sqrt(sympy.Symbol("v", positive=True)), ()),
    ],
)
def test_careful_code_agrees(function, formula, given):
    assert agrees(function, formula, given, examples=60).compared > 20


@pytest.mark.parametrize(
    ("function", "formula", "given", "message"),
    [
        (lambda x: 1 - NormalDist().cdf(x), "1 - Phi(x)", (), r"at x = 6\.0, the function gives 9\.8658"),
        (lambda x: math.log(1 + x), "log(1 + x)", "x > 0", r"at x = \S+e-"),
        (lambda x: math.log(math.exp(x)), "x", "x > 1", "raises OverflowError"),
        (lambda x: math.nan, "x", (), "at x = 0.0, the function gives nan"),
    ],
)
def test_careless_code_fails_at_a_simple_input(function, formula, given, message):
    with pytest.raises(AssertionError, match=message):
        agrees(function, formula, given)


def test_nothing_passes_without_being_compared():
    with pytest.raises(InputError, match="no floats"):
        agrees(math.exp, "x", ["x > 1", "x < 0"], examples=2)
    with pytest.raises(Undecided, match="no certified value"):
        agrees(math.exp, "log(x)", "x < 0", examples=5)


def test_the_order_of_parameters_is_not_guessed():
    with pytest.raises(InputError, match="lambda x, y"):
        agrees(lambda a, b: a - b, "x - y")


def test_a_value_too_small_for_a_float_is_not_called_zero():
    with pytest.raises(AssertionError, match=r"the value is [1-9]\.\d+e-\d{3}"):
        agrees(lambda x: 1.0, "exp(-1000*x)", "1 < x < 2")


def test_an_input_is_never_passed_in_the_place_of_another_parameter():
    with pytest.raises(InputError, match="another parameter before x"):
        agrees(lambda scale=1, x=0, /: scale * x, "x")
