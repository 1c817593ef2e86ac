"""Closed forms: their values, their conditions, and that nothing unproved is shown."""

import json
from pathlib import Path

import pytest
import sympy

from pointnull_sym import InputError, Undefined, derive, prove, read
from pointnull_sym.deriving import closed_forms, steps, terms
from pointnull_sym.deriving.results import DerivedLine
from pointnull_sym.formula.conditions import equal
from pointnull_sym.proof.tactics.strategy import new_search

CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "cases" / "derive.jsonl").read_text().splitlines()]


def option(case, name):
    return [value for key, value in zip(case["args"][2::2], case["args"][3::2], strict=True) if key == name]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_values_agree_with_an_independent_computation(case):
    at = dict(each.split("=") for each in option(case, "--at"))
    found = derive(case["args"][1], option(case, "--given"), at, digits=20)
    assert found.value == case["expect"]["value"]
    assert not any(name in str(found.result) for name in ("Integral", "Sum", "Limit", "Derivative", "E("))
    assert found.steps[-1].right == found.result


@pytest.mark.parametrize(
    ("term", "given", "result", "added"),
    [
        ("Integral(x*exp(-s*x), (x, 0, oo))", [], "1/s**2", ["s > 0"]),
        ("Sum(r**k, (k, 0, oo))", ["r > 0"], "1/(1 - r)", ["r < 1"]),
        ("E(exp(t*X))", ["X ~ Gamma(a, rate=b)", "a > 0", "b > 0"], "(b/(b - t))**a", ["t < b"]),
        ("E(1/(X + 1))", ["X ~ Poisson(m)"], "(1 - exp(-m))/m", ["m > 0"]),
        ("Var(log(X))", ["X ~ Gamma(a, rate=b)"], "trigamma(a)", ["a > 0", "b > 0"]),
        ("Var(X + Y)", ["Random(X, Y)", "Independent(X, Y)", "Var(X) == s", "Var(Y) == t"], "s + t", []),
        ("Integral((exp(-x) - exp(-c*x))/x, (x, 0, oo))", ["c > 0"], "log(c)", []),
        ("Product(1 + 1/k, (k, 1, n))", [], "n + 1", ["integer(n)", "n >= 1"]),
    ],
)
def test_it_states_the_conditions_that_it_needed(term, given, result, added):
    found = derive(term, given)
    assert (str(found.result), sorted(map(str, found.added))) == (result, added)


def test_each_printed_step_is_a_theorem_under_the_printed_conditions():
    found = derive("Integral(pdf(Normal(t, 1), x)*pdf(Normal(0, tau), t), (t, -oo, oo))").json()
    assert "completing the square" in [step["reason"] for step in found["steps"]]
    assert {prove(step["statement"], found["conditions"]).verdict for step in found["steps"]} == {"proved"}


def test_a_false_proposal_is_not_shown(monkeypatch):
    monkeypatch.setattr(closed_forms.TermProblem, "proposals", lambda _: [closed_forms.Proposal(read("123/456"))])
    *_, found = terms.closed_form_of(read("Integral(x, (x, 0, 1))"), (), 5)
    assert (found.verdict, found.result, found.steps, found.exit_code) == ("unknown", None, (), 3)
    assert "123" not in f"{found} {found.latex()} {found.json()}"


def test_a_false_line_is_left_out():
    result = read("2*x")
    lines = [DerivedLine("==", read(text), text) for text in ("3*x", "4*x/2", "2*x")]
    claims = [equal(line.right, result) for line in lines]
    kept = steps.proved_lines(new_search(), read("x + x"), lines, (), claims)
    assert [str(line.right) for line in kept] == ["4*x/2", "2*x"]


@pytest.mark.parametrize("term", ["Integral(1/x, (x, 0, 1))", "Sum(1/k, (k, 1, oo))", "log(-1)"])
def test_a_term_with_no_value_is_undefined(term):
    with pytest.raises(Undefined):
        derive(term)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"at": {"s": -1}}, "holds where s > 0"),
        ({"at": {"s": 1, "q": 2}}, "q, which stands in neither"),
        ({"at": {"s": "t"}}, "takes numbers"),
        ({"given": ["s > 1", "s < 0"]}, "contradict"),
        ({"timeout": 0}, "timeout"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        derive("Integral(exp(-s*x), (x, 0, oo))", **arguments)


def test_sympy_and_latex_are_read():
    x, s = sympy.Symbol("x"), sympy.Symbol("s", positive=True)
    assert str(derive(sympy.Integral(sympy.exp(-s * x), (x, 0, sympy.oo))).result) == "1/s"
    assert derive(r"\int_0^1 x^2\,dx", latex=True).value == "0.333333"
