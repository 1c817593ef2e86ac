"""An inequality on the variable of a limit does not steer it."""

import pytest

from pointnull_sym import InputError, prove


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("Limit(1/(1 - p), p, 1) == -oo", ["0 < p < 1"]),
        ("Limit(1/(1 - p), p, 1) == oo", ["p**2 <= 1"]),
        ("Limit(Abs(x)/x, x, 0) == -1", ["x < 0"]),
        ("Limit(sqrt(b - x), x, b) == 0", ["x < b"]),
        ("Implies(x < 0, Limit(1/x, x, 0) == -oo)", []),
        ("Limit(1/Var(X), p, 1) == oo", ["X ~ Bernoulli(p)"]),
    ],
)
def test_a_limit_that_may_be_meant_from_the_left_is_refused(claim, given):
    with pytest.raises(InputError, match="is from the right, though"):
        prove(claim, given)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("Limit(n*p, n, oo) == oo", ["0 < p <= 1/n"]),
        ("Limit(y, n, oo) == 0", ["0 <= y <= 1/n"]),
        ("Limit(E(X), n, oo) == 0", ["X ~ Normal(m, 1)", "n*m**2 < 1"]),
    ],
)
def test_a_bound_that_seems_to_move_another_symbol_is_refused(claim, given):
    with pytest.raises(InputError, match=r"does not make \w vary"):
        prove(claim, given)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("Limit((1 - p**3)/(1 - p), p, 1) == 3", ["0 < p < 1"]),
        ("Limit(1/(1 - (-p)), p, -1) == oo", ["0 < p < 1"]),
        ("Limit(1/p, p, 0) == oo", ["0 < p < 1"]),
        ("Limit(1/(-x), x, 0) == -oo", ["x < 0"]),
        ("Limit(k/n, n, oo) == 0", ["0 < k < n"]),
        ("Limit(k/n, n, oo) == 0", ["k/n < 1"]),
        ("Limit(Phi(x - m), x, -oo) == 0", ["x > m"]),
    ],
)
def test_a_bound_that_leaves_no_doubt_is_accepted(claim, given):
    assert prove(claim, given, timeout=30).verdict == "proved"


def test_a_limit_from_the_left_in_latex_is_accepted():
    assert prove(r"\lim_{x \to 0} \frac{|x|}{x} = -1", "x < 0", latex=True, timeout=30).verdict == "proved"
