"""Arithmetic on wide ranges gives the least range that holds its values at the corners."""

import operator
from itertools import combinations_with_replacement, product

import pytest
from flint import arb, fmpq

from pointnull_sym.numeric.intervals import NAN, between, ends
from pointnull_sym.numeric.logic import is_known
from pointnull_sym.numeric.operations import power

RANGES = list(combinations_with_replacement([-8, -2, 0, 0.5, 4], 2))


@pytest.mark.parametrize("operation", [operator.mul, operator.truediv])
def test_products_and_quotients_of_every_sign(operation):
    for left, right in product(RANGES, repeat=2):
        found = operation(between(*map(arb, left)), between(*map(arb, right)))
        if operation is operator.truediv and right[0] <= 0 <= right[1]:
            assert not is_known(found)
        else:
            corners = [operation(*corner) for corner in product(left, right)]
            assert ends(found) == (min(corners), max(corners))


@pytest.mark.parametrize("operation", [operator.mul, operator.truediv])
def test_an_unknown_operand_is_never_lost(operation):
    for each in (between(*map(arb, pair)) for pair in RANGES):
        assert not is_known(operation(each, NAN)) and not is_known(operation(NAN, each))


def test_powers_of_a_positive_range():
    base = between(arb(0.25), arb(4))
    assert ends(power(base, fmpq(-2))) == (1 / 16, 16) and ends(power(base, fmpq(3, 2))) == (1 / 8, 8)
