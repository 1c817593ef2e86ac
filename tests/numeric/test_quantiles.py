"""Quantiles skip the search for a second root, and nothing else does."""

import pytest

from pointnull_sym import Undefined, read, table
from pointnull_sym.language import term_to_core
from pointnull_sym.numeric.enclose import precision, scope_of
from pointnull_sym.numeric.quantiles import is_quantile
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.proof.values import certified

LAWS = ["StudentT(n, 0, 1)", "StudentT(n, 2, 3)", "ChiSquared(n)", "FDist(n, 20)", "Beta(n, 3)", "Gamma(n, rate=1)"]


def root_in(text):
    return next(part for part in term_to_core(read(text)).walk() if part.op == "Root")


def is_taken_for_one(root):
    with precision(64):
        return is_quantile(root.body, root.variable.value, *root.ends, scope_of({}))


@pytest.mark.parametrize("law", [*LAWS, "InverseGamma(n, 2)"])
@pytest.mark.parametrize(("n", "p"), [("1/2", "0.01"), ("7", "1/2"), ("150", "0.9995")])
def test_the_distribution_function_passes_the_level_within_the_last_digit(law, n, p):
    at = {"n": read(n), "p": read(p)}
    root = root_in(f"quantile({law}, p)").subs(at)
    assert is_taken_for_one(root)
    digits = certified(root, Rounding(decimals=15))
    for step, sign in ("-", "-1.0"), ("+", "1.0"):
        assert certified(term_to_core(read(f"sign(cdf({law}, {digits} {step} 5e-16) - p)")).subs(at), 2) == sign


@pytest.mark.parametrize(
    "text",
    [
        "Root(betainc_regularized(2, 2, 0, x) - x, (x, 0, 1))",
        "Root(betainc_regularized(x, 2, 0, x) - 1/2, (x, 0, 1))",
        "Root(betainc_regularized(2, 2, 0, x) - 1/2, (x, 0, 2))",
        "Root(betainc_regularized(-1, 2, 0, x) - 1/2, (x, 0, 1))",
        "Root(betainc_regularized(2/2, 3/2, 0, 2*x/(1*x + 3)) - 1/2, (x, 0, oo))",
    ],
)
def test_what_only_resembles_one_is_searched_whole(text):
    assert not is_taken_for_one(root_in(text))


def test_a_level_that_is_never_reached_has_no_root():
    with pytest.raises(Undefined, match="no root"):
        certified(root_in("Root(lowergamma_regularized(3/2, x/2) - 2, (x, 0, oo))"), 6)


def test_critical_values_of_t():
    cells = table("quantile(StudentT(n, 0, 1), 0.975)", {"n": "1,2,10,30"}, decimals=3).cells
    assert [cell.value for cell in cells] == ["12.706", "4.303", "2.228", "2.042"]
