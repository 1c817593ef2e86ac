"""Putting a formula in place of a function keeps the domain of each argument."""

import pytest

from pointnull_sym import read
from pointnull_sym.formula.substitution import applied, with_functions


@pytest.mark.parametrize(
    ("body", "argument", "result"),
    [
        ("u + 1", "1/x", "1/x + 1"),
        ("1", "x + 1", "1"),
        ("1", "1/x", "1 + 0*(1/x)"),
        ("Piecewise((u, c > 0), (0, True))", "1/x", "Piecewise((1/x, c > 0), (0, True)) + 0*(1/x)"),
        ("Sum(u, (k, 1, n))", "1/x", "Sum(1/x, (k, 1, n)) + 0*(1/x)"),
        ("Sum(u**k, (k, 1, oo))", "1/x", "Sum((1/x)**k, (k, 1, oo))"),
        ("1 - exp(-u)", "oo", "Limit(1 - exp(-u), u, oo)"),
        ("Integral(phi(t), (t, -u, u))", "oo", "Integral(phi(t), (t, -oo, oo))"),
    ],
)
def test_a_definition_at_an_argument(body, argument, result):
    assert applied(read(body), ["u"], [read(argument)]) == read(result)


@pytest.mark.parametrize("body", ["1", "Integral(exp(-t*u**2 - t), (t, 0, oo))"])
def test_what_replaces_a_call_is_undefined_where_its_argument_is(body):
    replaced = with_functions(read("f(1/x)", functions={"f": 1}), {"f": (("u",), read(body))}, {})
    assert replaced.args[-1] == read("0*(1/x)")
