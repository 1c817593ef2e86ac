"""A formula that is built by operators means what its text would."""

import pytest

from pointnull_sym import InputError, prove, read

X, OO = read("x"), read("oo")


@pytest.mark.parametrize("built", [X * 0.1, 0.1 * X, read("a*x").subs({"a": 0.1}), X - 0.9 * X])
def test_a_float_is_the_decimal_that_it_prints_as(built):
    assert prove(f"{built} == x/10").verdict == "proved"


@pytest.mark.parametrize(
    ("built", "problem"),
    [
        (X + OO > 0, "oo is not a number"),
        (read("exp(-x) >= 0").subs({"x": OO}), "oo is not a number"),
        (read("Defined(y + 1)").subs({"y": X < 1}), "is a statement"),
    ],
)
def test_what_is_no_number_is_refused(built, problem):
    with pytest.raises(InputError, match=problem):
        prove(built)
