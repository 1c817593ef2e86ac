"""Every command reads LaTeX with its assumptions and its values, as `prove` does."""

import pytest
import sympy

from pointnull_sym import InputError, agrees, check_table, derive, evaluate, evidence, prove, read, rule, table

LOSSES = "action,low,high\nkeep,0,{}\ndrop,1,0\n"
POISSON = [r"x_i \sim \mathrm{Poisson}(\theta) \text{ for } i = 1, \dots, m", r"\theta \sim \mathrm{Exponential}(1)"]


@pytest.mark.parametrize(
    ("term", "given", "right"),
    [
        (r"\int_0^1 q\,dp \text{ where } q = 1 - p", [], "1/2"),
        (r"\int_0^\infty e^{-sx} dx", [r"s = 2a \text{ where } a > 0"], "1/(2*a)"),
        (r"\lim_{p \to 1} \frac{|1 - p|}{1 - p}", ["0 < p < 1"], "1"),
        (r"\mathrm{Var}(x_1 + x_2)", [r"x_i \sim N(0, 1)"], "2"),
        (r"\theta \mid x", POISSON, "Gamma(1 + Sum(x[i], (i, 1, m)), rate=m + 1)"),
    ],
)
def test_derive(term, given, right):
    assert str(derive(term, given, latex=True).result) == right


def test_an_assumption_on_entries_is_about_the_data_that_are_given():
    term = r"\sum_{i=1}^n (x_i - \bar{x})^2"
    assert derive(term, "x_i > 0", {"x": "1, 4"}, latex=True).value == 4.5
    with pytest.raises(InputError, match="do not meet"):
        derive(term, "x_i > 0", {"x": "-1, 2"}, latex=True)


@pytest.mark.parametrize("given", [r"c = 2k \text{ where } k > 0", r"c > k \text{ for all } k < 1"])
def test_rule(given):
    found = rule(LOSSES.format("c"), given, latex=True)
    assert found.given == prove("c > 0", given, latex=True).goal.given
    assert found.actions[0].condition == read("P1 >= c/(1 + c)")


def test_a_clause_after_where_is_assumed_by_the_other_commands():
    given = r"x > y \text{ where } y > 0"
    assert agrees(lambda x: x, "|x|", given, examples=30, latex=True).compared
    assert prove(sympy.Symbol("x") > 0, [given], latex=True).verdict == "proved"
    found = evidence(z="x", given=given, only="p_value", latex=True)
    assert found.json()["assumptions"] == ["x > y", "y > 0"]


@pytest.mark.parametrize(
    "call",
    [
        lambda term: derive(term, r"\phi > 0", latex=True),
        lambda term: rule(LOSSES.format(term), r"\phi > 0", latex=True),
        lambda term: agrees(lambda x: x, term, r"\phi > 0", latex=True),
        lambda term: evaluate(term, {r"\phi": 2, "x": 1}, latex=True),
        lambda term: table(term, {r"\phi": "2, 3"}, {"x": 1}, latex=True),
        lambda term: check_table(term, "x,value\n1,4\n", at={r"\phi": 2}, latex=True),
    ],
)
def test_a_symbol_is_not_taken_for_a_function(call):
    with pytest.raises(InputError, match="as a symbol and as a function"):
        call(r"\phi(1 + x)")


def test_a_name_with_a_value_is_a_factor():
    assert evaluate("F(1 - x)", {"F": 3, "x": 2}, latex=True).value == -3


def test_an_assumption_that_python_decided_is_not_dropped():
    x = sympy.Symbol("x")
    with pytest.raises(InputError, match="already True"):
        agrees(lambda x: 1.0, sympy.sign(x) ** 2, x != 0)
