from fractions import Fraction

import pytest
import sympy as sp

from pointnull_sym.errors import InputError
from pointnull_sym.formula.bridge import from_sympy, to_sympy
from pointnull_sym.formula.reader import read
from pointnull_sym.formula.tree import node, num
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.numeric.enclose import enclose, exactly
from pointnull_sym.proof.claims import goal_of

x, y, k = sp.symbols("x y k", real=True)
f = sp.Function("f")


def number(formula, **point):
    return float(enclose(formula, point, 100))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_function_has_the_same_value_in_sympy_and_back(name):
    tops = {"acosh": (17,), "lambertwm1": (-3,), "polygamma": (22, 3)}.get(name, (7, 3, 4, 9))
    term = node(name, *(num(Fraction(top, 11)) for top in tops[: len(FUNCTIONS[name].parameters)]))
    theirs = to_sympy(term)
    assert float(theirs) == pytest.approx(number(term), rel=1e-12)
    assert number(from_sympy(theirs)) == pytest.approx(number(term), rel=1e-12)


@pytest.mark.parametrize(
    "expression",
    [
        -2 * x / (3 * y**2), x ** sp.Rational(-3, 2), 1 / sp.sqrt(x), (-y) ** x, sp.E * x - sp.pi, sp.EulerGamma,
        sp.acos(x), sp.acot(y), sp.acot(x - sp.Rational(1, 3)), sp.cot(y), sp.asinh(y), sp.atanh(x),
        sp.lowergamma(x, 2), sp.uppergamma(x, 2), sp.polygamma(1, x), sp.Max(x, y, x * y), sp.Heaviside(y),
        sp.Piecewise((1, (x > 1) | (y > 0)), (x, (x > 0) & (y < 0)), (3, True)), sp.Derivative(x**3 * y, x, 2, y),
        sp.Sum(x**k, (k, 0, 3)), sp.Integral(k * x, (k, y, 1)), sp.Subs(sp.Derivative(k**3, k), k, x),
    ],
    ids=str,
)  # fmt: skip
def test_an_expression_keeps_its_value(expression):
    expected = expression.doit().subs({x: sp.Rational(1, 3), y: -2}).evalf(20)
    assert number(from_sympy(expression), x=Fraction(1, 3), y=-2) == pytest.approx(float(expected), rel=1e-12)


@pytest.mark.parametrize(
    "text",
    ["x < 1", "And(x > 0, y != 1)", "Integral(exp(-x), (x, 0, oo))", "Sum(1/k**2, (k, 1, n))", "Limit(1/x, x, 0)",
     "Derivative(x**2, x)", "Derivative(x**2, x, at=1)", "integer(n)", "Piecewise((x, x > 0), (1, True))", "-oo"],
)  # fmt: skip
def test_round_trip(text):
    assert to_sympy(from_sympy(to_sympy(read(text)))) == to_sympy(read(text))


def test_erfcinv_which_sympy_cannot_evaluate():
    assert number(node("erfc", from_sympy(sp.erfcinv(x))), x=Fraction(1, 3)) == pytest.approx(1 / 3)


def test_symbols_are_real_and_never_constants():
    assert to_sympy(read("E + I")).free_symbols == set(sp.symbols("E I", real=True))
    assert to_sympy(read("sqrt(x**2) + sqrt(y**2)"), positive=["x"]) == sp.Symbol("x", positive=True) + abs(y)
    assert from_sympy(sp.Symbol("pi")) != from_sympy(sp.pi)
    assert from_sympy(sp.Dummy("x")) != from_sympy(sp.Dummy("x"))


def test_a_limit_from_the_left_is_mirrored():
    assert str(from_sympy(sp.Limit(1 / x, x, 2, "-"))) == "Limit(1/(-x), x, -2)"


@pytest.mark.parametrize(
    ("written", "digits"), [("0.1", 15), ("0.1", 5), ("-2.5e-7", 15), ("1e-400", 15), ("1e400", 15), ("0.3", 40)]
)
def test_a_float_is_the_decimal_that_it_prints_as(written, digits):
    assert exactly(from_sympy(sp.Float(written, digits)), {}, 2000) == Fraction(written)


@pytest.mark.parametrize(
    ("declared", "given"),
    [
        ({}, []), ({"real": True}, []), ({"positive": True}, ["n > 0"]), ({"nonpositive": True}, ["n <= 0"]),
        ({"nonzero": True}, ["n != 0"]), ({"integer": True, "nonnegative": True}, ["n >= 0", "integer(n)"]),
        ({"even": True}, ["integer(n)", "integer(n/2)"]),
        ({"odd": True}, ["n != 0", "integer(n)", "integer((n - 1)/2)"]),
        ({"zero": True}, ["n == 0", "integer(n)", "integer(n/2)"]),
    ],
)  # fmt: skip
def test_what_a_symbol_is_declared_to_be_is_assumed(declared, given):
    assert list(map(str, goal_of(sp.Lt(sp.Symbol("n", **declared), 5, evaluate=False)).given)) == given


@pytest.mark.parametrize("kind", ["rational", "irrational", "prime", "composite", "imaginary", "extended_positive"])
def test_a_declaration_that_cannot_be_assumed_is_not_ignored(kind):
    with pytest.raises(InputError, match="may be declared"):
        goal_of(sp.Ne(sp.Symbol("q", **{kind: True}), 2, evaluate=False))


@pytest.mark.parametrize(
    "expression",
    [
        sp.I, sp.zoo, sp.nan, sp.airyai(x), sp.Integral(x, x), sp.Limit(1 / x, x, 0, "+-"), sp.Heaviside(x, 1),
        sp.Derivative(x**2, (x, k)), sp.Add(x, sp.oo, evaluate=False), f(x) + f(x, y), x + sp.Symbol("x"),
        sp.Function("g", positive=True)(x),
    ],
    ids=str,
)  # fmt: skip
def test_what_has_no_counterpart_is_refused(expression):
    with pytest.raises(InputError):
        goal_of(sp.Eq(expression, 0, evaluate=False))


def test_a_claim_that_sympy_has_already_decided_is_refused():
    with pytest.raises(InputError, match="already"):
        goal_of(sp.Eq(x / x, 1))


@pytest.mark.parametrize("variable", [sp.IndexedBase("b")[1], f(x)])
def test_no_layer_of_a_derivative_or_a_substitution_takes_what_is_not_a_symbol(variable):
    for expression in (sp.Derivative(variable * y, variable, y), sp.Subs(variable**2, variable, 2)):
        with pytest.raises(InputError, match="must be a symbol"):
            from_sympy(expression)


@pytest.mark.parametrize(
    "expression",
    [sp.Product(x, (k, 1, sp.oo), (y, 1, 2)), 2 * x**sp.oo, sp.oo * x / y, sp.Min(x, sp.oo, y, evaluate=False)],
)
def test_infinity_is_no_number_in_an_inner_part_either(expression):
    with pytest.raises(InputError, match="oo is not a number"):
        from_sympy(expression)


def test_a_substitution_may_put_infinity_at_the_end_of_a_range():
    assert from_sympy(sp.Subs(sp.Integral(f(x), (x, 0, y)), y, sp.oo)) == read(
        "Integral(f(x), (x, 0, oo))", functions={"f": 1}
    )


@pytest.mark.parametrize("form", [sp.Sum, sp.Product, sp.Integral])
def test_ranges_that_seem_to_start_with_the_outermost_are_refused(form):
    i, j, n = sp.symbols("i j n")
    with pytest.raises(InputError, match="the first range is the innermost"):
        read(form(j, (i, 1, n), (j, 1, i)))
    assert read(form(j, (j, 1, i), (i, 1, n))) == read(f"{form.__name__}(j, (j, 1, i), (i, 1, n))")


def test_two_dummy_sequences_of_one_name_stay_apart():
    first, second = (sp.IndexedBase(sp.Dummy("a"))[1] for _ in range(2))
    assert len({part.value for part in read(first + second).args}) == 2


def test_a_limit_along_the_even_numbers_is_not_taken_along_all():
    n = sp.Symbol("n", even=True)
    with pytest.raises(InputError, match="even or odd"):
        read(sp.Limit(sp.sin(sp.pi * n / 2, evaluate=False), n, sp.oo))
    assert read(sp.Limit(1 / n, n, sp.oo)) == read("Limit(1/n, n, oo)")
