import json
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest

from pointnull_sym.errors import InputError, Undecided, Undefined
from pointnull_sym.evaluation import evaluate

CASES = [json.loads(line) for line in (Path(__file__).parent / "cases/values.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_hard_values(case):
    _, formula, _, digits = case["args"]
    assert Decimal(evaluate(formula, digits=int(digits), timeout=60).value) == Decimal(case["expect"]["value"])


@pytest.mark.parametrize(
    ("formula", "same"),
    [
        ("1 - Phi(1e6)", "Phi(-1e6)"),
        ("log(Phi(1e5 + 1/3))", "-Phi(-1e5 - 1/3)"),
        ("log(1 + exp(-1e9))", "exp(-1e9)"),
        ("1 - 1/(1 + exp(-1e9))", "exp(-1e9)"),
        ("sqrt(4 + exp(-1e9)) - 2", "exp(-1e9)/4"),
        ("cosh(exp(-1e9)) - cos(exp(-1e9))", "exp(-2e9)"),
        ("cosh(1e9) - sinh(1e9)", "exp(-1e9)"),
        ("log(cosh(1e9) + sinh(-1e9))", "-1e9"),
        ("exp(1e9) + pi - exp(1e9)", "pi"),
        ("log(1 + exp(1e9)) - 1e9", "exp(-1e9)"),
        ("erfinv(exp(-1e6) - 1)", "Phi_inv(exp(-1e6)/2)/sqrt(2)"),
        ("gamma(-3 + exp(-1e9))", "-exp(1e9)/6"),
        ("gamma(-2 - exp(-1e9))", "-exp(1e9)/2"),
        ("1 - erf(1e4)", "erfc(1e4)"),
        ("1 - tanh(1e9)", "2*exp(-2e9)"),
        ("floor(erf(1e5)) + ceiling(1 - erf(1e5))", "1"),
        ("0.1234575*Phi(1e5)", "0.123457"),
        ("0.1234565 + exp(-1e9)", "0.123457"),
    ],
)
def test_cancellation_beyond_any_precision(formula, same):
    assert evaluate(formula).value == evaluate(same).value


@pytest.mark.parametrize(
    ("formula", "digits", "value"),
    [
        ("0.3 - 0.1 - 0.2", 6, "0"),
        ("0.15", 1, "0.2"),
        ("0.25", 1, "0.2"),
        ("betainc_regularized(2, 3, 0, 1/2)", 3, "0.688"),
        ("sqrt(2)**2 - 2", 6, "0"),
        ("log(6) - log(2) - log(3)", 6, "0"),
        ("sqrt(2)**2/8", 1, "0.2"),
        ("floor(log(8)/log(2))", 2, "3.0"),
        ("Piecewise((1, sqrt(2)*sqrt(3) == sqrt(6)), (2, True))", 1, "1"),
        ("Limit(sin(x)/x, x, 0)", 3, "1.00"),
        ("Integral(x*phi(x), (x, -oo, oo))", 6, "0"),
        ("Integral(x*phi(x)/(1 + x**2), (x, -oo, oo))", 6, "0"),
        ("Integral(log(x/(1 - x))*exp(x*(1 - x)), (x, 0, 1))", 6, "0"),
        ("(1/2)**9/Integral((1/2 - x)**9 + (1/2 + x)**9, (x, 0, 1/2))", 6, "0.0195312"),
    ],
)
def test_zeros_and_ties_terminate(formula, digits, value):
    assert evaluate(formula, digits=digits, timeout=60).value == value


@pytest.mark.parametrize("formula", ["1/(sqrt(2)**2 - 2)", "1 + tan(pi/2)", "gamma(-log(4)/log(2))"])
def test_a_pole_behind_a_hidden_zero(formula):
    with pytest.raises(Undefined):
        evaluate(formula, timeout=60)


def test_what_is_too_large_is_undecided():
    with pytest.raises(Undecided):
        evaluate("9**9**9**9", timeout=1)


def test_the_most_digits():
    assert evaluate("1/7 + 0*pi", digits=100_000).value == "0." + "142857" * 16_666 + "1429"


@pytest.mark.parametrize("x", ["0.1", 0.1, Fraction(1, 10), Decimal("0.1"), "exp(0)/10"])
def test_inputs_are_exact(x):
    assert evaluate("x", {"x": x}, digits=25).value == "0.1" + "0" * 24


@pytest.mark.parametrize(
    ("formula", "at", "message"),
    [
        ("x + y", {"x": 1}, "no value is given for y"),
        ("e**2", {}, "exp\\(1\\)"),
        ("x", {"pi": 1}, "not a symbol"),
        ("x", {"x": "1 +"}, "value of x: column"),
        ("1/x", {"x": "oo"}, "use Limit"),
        ("oo", {}, "not a number"),
        ("1 < 2", {}, "statement"),
    ],
)
def test_bad_input(formula, at, message):
    with pytest.raises(InputError, match=message):
        evaluate(formula, at)


def test_a_second_opinion_is_reported_either_way():
    assert evaluate("log(Phi(20))", second_opinion=True).json()["agrees"]
    beyond_mpmath = evaluate("1 - Phi(1e4)", second_opinion=True)
    assert not beyond_mpmath.json()["agrees"] and "does not confirm" in str(beyond_mpmath)


@pytest.mark.parametrize("text", ["lambertw(-exp(-1))", "lambertw(-1/exp(1), -1)", "lambertw(-exp(-2)*exp(1))**3"])
def test_a_function_at_an_irrational_end_of_its_domain(text):
    assert evaluate(text).value == "-1.00000"
