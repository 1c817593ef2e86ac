"""Putting a formula in place of a function keeps the domain of each argument."""

import pytest

from pointnull_sym import Derivation, read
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
        ("Integral(phi(t), (t, -u, u))", "oo", "Limit(Integral(phi(t), (t, -u, u)), u, oo)"),
        ("1 - 2*Integral(phi(t), (t, 0, u))/c", "oo", "1 - 2*Integral(phi(t), (t, 0, oo))/c"),
        ("Integral(phi(u), (u, u, 0))", "-oo", "Integral(phi(u), (u, -oo, 0))"),
        ("Integral(phi(t), (t, -u, 0))", "oo", "Integral(phi(t), (t, -oo, 0))"),
        ("Integral(1/t, (t, u, oo))", "oo", "Limit(Integral(1/t, (t, u, oo)), u, oo)"),
        ("c*Integral(1/t, (t, 1, u))", "oo", "Limit(c*Integral(1/t, (t, 1, u)), u, oo)"),
        ("floor(Integral(exp(-t), (t, 0, u)))", "oo", "Limit(floor(Integral(exp(-t), (t, 0, u))), u, oo)"),
    ],
)
def test_a_definition_at_an_argument(body, argument, result):
    assert applied(read(body), ["u"], [read(argument)]) == read(result)


@pytest.mark.parametrize("body", ["1", "Integral(exp(-t*u**2 - t), (t, 0, oo))"])
def test_what_replaces_a_call_is_undefined_where_its_argument_is(body):
    replaced = with_functions(read("f(1/x)", functions={"f": 1}), {"f": (("u",), read(body))}, {})
    assert replaced.args[-1] == read("0*(1/x)")


@pytest.mark.parametrize(
    ("head", "body", "claim", "verdicts"),
    [
        ("M(a)", "Integral(t/(1 + t**2), (t, -a, a))", "M(oo) == 0", {"proved"}),
        ("M(a)", "Integral(phi(t), (t, -a, a))", "M(oo) == 1", {"proved"}),
        ("M(a)", "Integral(1/t, (t, 1, a)) - Integral(1/t, (t, 2, a))", "M(oo) == log(2)", {"proved"}),
        ("M(a)", "Sup(1/t, (t, a, oo))", "M(oo) == 0", {"proved"}),
        ("M(a)", "Integral(1/t, (t, a, oo))", "M(oo) == 0", {"refuted", "unknown"}),
        ("M(a, b)", "a/(a + b)", "M(oo, oo) == 1", {"refuted"}),
        ("M(a, b)", "Phi(a)*Phi(b)", "M(oo, oo) == 1", {"proved"}),
        ("M(a, b)", "Integral(phi(t), (t, a, b))", "M(-oo, oo) == 1", {"proved"}),
    ],
)
def test_a_defined_function_at_infinity_is_its_limit(head, body, claim, verdicts):
    paper = Derivation("Limits")
    paper.define(head, body)
    paper.claim("c", "", claim)
    assert paper.check().claims["c"].verdict in verdicts


@pytest.mark.parametrize("claim", ["F(-oo) == 0", "S(oo) == 0"])
@pytest.mark.parametrize("properties", [("continuous", "integrable"), ("continuous",)])
def test_a_tail_vanishes_at_infinity_only_if_the_integral_exists(claim, properties):
    paper = Derivation("Tails")
    paper.function("f", *properties)
    paper.define("F(x)", "Integral(f(t), (t, -oo, x))")
    paper.define("S(x)", "Integral(f(t), (t, x, oo))")
    paper.claim("c", "", claim)
    assert (paper.check().claims["c"].verdict == "proved") == ("integrable" in properties)
