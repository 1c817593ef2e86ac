"""Statements that could be taken in a sense that their author did not mean are refused."""

import pytest

from pointnull_sym import prove
from pointnull_sym.errors import InputError


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("Var(S) == 0", ["X ~ Normal(0, 1)", "log(S) == X"]),
        ("Cov(X, Y) == 0", ["Random(X)", "2*Y == X"]),
        ("Var(X + Y) == Var(X)", ["Random(X)", "Y**3 == X"]),
        ("Var(S) == 0", ["X ~ Bernoulli(1/2)", "S >= X"]),
        ("Var(y[1]) == 0", ["Random(x[i])", "2*y[i] == x[i]"]),
    ],
)
def test_a_name_that_an_assumption_ties_to_a_random_variable_is_not_taken_for_a_constant(claim, given):
    with pytest.raises(InputError, match="not clear whether"):
        prove(claim, given)


def test_a_bound_on_a_random_variable_is_a_constant():
    assert prove("E(b - X) >= 0", ["Random(X)", "X <= b"]).verdict == "proved"
