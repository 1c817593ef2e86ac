import pickle
import re
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pointnull_sym.errors import InputError, Undefined
from pointnull_sym.formula.reader import read, read_statement, read_term
from pointnull_sym.formula.text import MAX_DEPTH
from pointnull_sym.formula.tokens import MAX_LENGTH
from pointnull_sym.formula.tree import Formula, node, num, sym
from pointnull_sym.formula.writer import write
from pointnull_sym.numeric.enclose import exactly

POINT = {"x": Fraction(3), "y": Fraction(-2, 7)}


def value(formula):
    try:
        return exactly(formula, POINT, 64)
    except Undefined:
        return "undefined"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-x**2", "-9"), ("(-x)**2", "9"), ("2**3**2", "512"), ("2^3^2", "512"), ("2^x*2", "16"), ("2**-x*8", "1"),
        ("-2**-2", "-1/4"), ("1 - 2 - 3", "-4"), ("12/2/3", "2"), ("12/2*3", "18"), ("1 + 2*3", "7"),
        ("1 - -x", "4"), ("+x", "3"), ("0.1 + 0.2", "3/10"), (".5 + 5.", "11/2"), ("1e-3", "1/1000"), ("2E+2", "200"),
        ("007", "7"), ("Rational(1, 3)", "1/3"), ("Max(1, x, 2, y, 0)", "3"), ("min(x, 1) + abs(-x)", "4"),
        ("2×x − 2 · 2", "2"), (" x\n+\t1 ", "4"), ("Piecewise((1, x < 0), (2, 0 < x < 5), (3, True),)", "2"),
    ],
)  # fmt: skip
def test_precedence_and_exact_numbers(text, expected):
    assert value(read(text)) == Fraction(expected)


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("0 < p <= 1", "And(0 < p, p <= 1)"), ("Ne(a, b)", "a != b"), ("x ≤ π", "x <= pi"), ("x ≠ ∞", "x != oo"),
        ("log(x, 2)", "log(x)/log(2)"), ("ln(x)", "log(x)"), ("1e6000", "1*10**6000"),
        ("Derivative(u, x, 2)", "Derivative(Derivative(u, x), x)"),
        ("Derivative(u, x, y)", "Derivative(Derivative(u, x), y)"),
        ("Sum(u, (j, 0, k), (k, 0, n))", "Sum(Sum(u, (j, 0, k)), (k, 0, n))"),
    ],
)  # fmt: skip
def test_two_ways_to_write_one_formula(text, same):
    assert read(text) == read(same)


@pytest.mark.parametrize("name", ["e", "E", "I", "N", "S", "lambda", "beta", "gamma", "sigma_0", "θ", "__import__"])
def test_other_names_are_symbols(name):
    assert read(name) == sym(name)


def test_a_formula_is_kept_as_written():
    assert [str(read(text)) for text in ("x/x", "0*(1/x)", "0.50 + 1e-3")] == ["x/x", "0*(1/x)", "0.50 + 1e-3"]


def test_python_numbers_are_the_decimals_that_they_print_as():
    assert [value(read(each)) for each in (0.1, -1e-5, Decimal("2.50"), 7)] == [
        Fraction(each) for each in ("0.1", "-1e-5", "2.5", "7")
    ]
    with pytest.raises(InputError, match="not a real number"):
        read(float("nan"))


@pytest.mark.parametrize(
    ("text", "column", "advice"),
    [
        ("", 1, "found the end"), ("x +", 4, "found the end"), ("(x + 1", 7, "')'"), ("x + 1)", 6, "')'"),
        ("2x", 2, "write *"), ("x = 1", 3, "write =="), ("n!", 2, "factorial"), ("|x|", 1, "Abs"),
        ("x > 0 and x < 1", 7, "And("), (r"\frac{1}{2}", 1, "`latex`"), ("1,500", 2, "','"),
        ("1 + sqr(x)", 5, "did you mean sqrt?"), ("Gamma(x)", 1, "did you mean gamma?"), ("p(1 - p)", 1, "p*(...)"),
        ("exp + 1", 1, "brackets"), ("exp(x, y)", 1, "1 argument, not 2"), ("Max(x)", 1, "at least 2"),
        ("1 + (x > 0)", 1, "quantity is needed"), ("And(x, y > 0)", 1, "condition is needed"),
        ("oo - 1", 1, "oo is not a number"), ("Integral(x, x)", 13, "a range"), ("Limit(x, 1, 0)", 1, "a symbol"),
        ("1 + x²", 5, "x**2"), ("½", 1, "1/2"), ("x < inf", 5, "oo"), ("Continuous(1/x, x, 1)", 20, "at=a"),
    ],
)  # fmt: skip
def test_an_error_points_at_its_column(text, column, advice):
    with pytest.raises(InputError) as error:
        read(text)
    problem, _, pointer = str(error.value).split("\n")
    assert problem.startswith(f"column {column}: ") and advice in problem
    assert pointer.index("^") == column + 1


def test_terms_and_statements_are_told_apart():
    with pytest.raises(InputError, match="is a statement"):
        read_term("x > 0")
    with pytest.raises(InputError, match="not a statement"):
        read_statement("x")


@pytest.mark.parametrize(
    "text",
    ["(" * 5000 + "x" + ")" * 5000, "-" * 5000 + "x", "x" + "**x" * 5000, "x" + "/x" * 5000, "exp(" * 5000,
     "Derivative(x, x, 1000000000)", "Sum(x" + ", (k, 0, 1)" * 5000 + ")"],
    ids=lambda text: text[:8],
)  # fmt: skip
def test_deep_nesting_is_refused(text):
    with pytest.raises(InputError, match=f"more than {MAX_DEPTH} deep"):
        read(text)


def test_length_is_limited_and_huge_numbers_are_not_worked_out():
    with pytest.raises(InputError, match=f"{MAX_LENGTH:,}"):
        read("x+" * MAX_LENGTH + "x")
    assert len(read("x+" * 10_000 + "x").args) == 10_001
    assert str(read("9**9**9**9 + 1e999999999999")) == "9**(9**(9**9)) + 1*10**999999999999"


@pytest.mark.parametrize(
    "text", ["open({!r}, 'w')", "__import__('os').mkdir({!r})", "exec(\"open({!r}, 'w')\")", "x.__class__({!r})"]
)
def test_text_is_never_executed(text, tmp_path):
    with pytest.raises(InputError):
        read(text.format(str(tmp_path / "made")))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "text",
    ["0 < p < 1", "And(a < b, c < d)", "ForAll(x, Exists(y, Implies(x > 0, Not(integer(y)))))", "Limit(1/x, x, -oo)",
     "Derivative(x**2, x, at=1)", "Sup(Piecewise((x, x > 0), (0, True)), (x, -oo, 1))", "(x**y)**z", "a - (b - c)"],
)  # fmt: skip
def test_round_trip(text):
    assert write(read(text)) == text
    assert pickle.loads(pickle.dumps(read(text))) == read(text)


LEAVES = st.sampled_from([sym("x"), sym("y"), *(num(Fraction(each)) for each in ("0", "2", "-3", "1/2", "-2/3"))])
TERMS = st.recursive(
    LEAVES,
    lambda inner: (
        st.builds(node, st.sampled_from(["add", "mul", "div"]), inner, inner)
        | st.builds(node, st.sampled_from(["neg", "Abs"]), inner)
        | st.builds(node, st.just("pow"), inner, st.sampled_from([num(2), num(-1), -num(3), sym("x")]))
    ),
    max_leaves=8,
)


@settings(max_examples=300)
@given(TERMS)
def test_a_written_tree_keeps_its_value(term):
    assert value(read(write(term))) == value(term)
    assert value(read(f"2/{term}")) == value(2 / term)


TOKENS = [
    *"xxyy1120(((()))),,,+-*/^<>=!.|[\\'\0²θ−", "**", "==", "<=", "1e5", "0.5", "oo", "pi", "True", "at=", " ",
    *(f"{name}(" for name in ("exp", "log", "Max", "And", "Not", "Piecewise(", "Sum", "Limit", "Derivative", "ForAll")),
]  # fmt: skip
SEEDS = [
    "Piecewise((x**2/2, Abs(x) <= 1), (-x, True))", "Integral(exp(-x*y), (x, 0, oo)) == 1/y", "0 < -x/2 <= 1e-3",
    "ForAll(x, Or(x > 0, Not(integer(x))))", "Derivative(Max(x, y, 1), x, 2, at=0) != Limit(log(x, 2), x, -oo)",
]  # fmt: skip


def test_fuzzed_text_is_refused_or_reads_back_the_same():
    random, accepted = Random(0), 0
    for _ in range(10_000):
        text = random.choice([*SEEDS, "", ""])
        for _ in range(random.randint(1, 3 if text else 12)):
            at = random.randint(0, len(text))
            text = text[:at] + random.choice([*TOKENS, "", ""]) + text[at + random.choice([0, 0, 1, 3]) :]
        formula = None
        with suppress(InputError):
            formula = read(text)
        if isinstance(formula, Formula):
            accepted += 1
            written = write(read(write(formula)))
            assert write(read(written)) == written and read(written).symbols == formula.symbols, text
    assert accepted > 250


def test_other_libraries_numbers_are_read_as_they_print():
    import mpmath
    import numpy

    numbers = (numpy.int64(3), numpy.float32(0.1), numpy.float64(0.25), mpmath.mpf("0.5"))
    assert [str(read(each)) for each in numbers] == ["3", "0.1", "0.25", "0.5"]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Derivative(exp(x), x, n)", "an order must be a numeral"),
        ("Derivative(x**n, x, n)", "an order must be a numeral"),
        ("Derivative(exp(t), t, r, at=0)", "an order must be a numeral"),
        ("Sum(1, (i, 1, n), (j, 1, i))", "the first range is the innermost"),
        ("Integral(1, (x, 0, 1), (z, 0, 1), (y, x, 1))", "the first range is the innermost"),
    ],
)
def test_a_list_of_variables_that_may_be_meant_otherwise_is_refused(text, problem):
    with pytest.raises(InputError, match=problem):
        read(text)


@pytest.mark.parametrize(
    ("text", "nested"),
    [
        ("Derivative(m/v, v, m)", "Derivative(Derivative(m/v, v), m)"),
        ("Derivative(n**3, n, n)", "Derivative(Derivative(n**3, n), n)"),
        ("Sum(1, (j, 1, i), (i, 1, n))", "Sum(Sum(1, (j, 1, i)), (i, 1, n))"),
        ("Integral(t, (t, 0, s), (s, 0, t))", "Integral(Integral(t, (t, 0, s)), (s, 0, t))"),
    ],
)
def test_a_list_of_variables_nests_from_the_inside_out(text, nested):
    assert read(text) == read(nested)


@pytest.mark.parametrize("text", ["Phi(1·96)", "Min(5, 1,000)", "Max(x, 0,05)"])
def test_what_may_be_one_number_is_not_read_as_two(text):
    with pytest.raises(InputError, match="may be one number or two"):
        read(text)


def test_a_raised_dot_before_a_power_of_ten_is_a_product():
    assert read("2·10**3 + 1.5·2") == read("2*10**3 + 1.5*2")


def test_two_raised_dots_are_no_decimal_points():
    assert read("1·3·15·7") == read("1*3*15*7")


@pytest.mark.parametrize(
    "law",
    [
        "Normal(0, sd=sigma**2)",
        "Normal(m, sd=s**2/n)",
        "Normal(0, sd=10**2)",
        "LogNormal(0, sigma=tau_0**2)",
        "Weibull(lambda, scale=k)",
        "Binomial(n=p, m)",
        "StudentT(mu, sigma, scale=nu)",
        "Exponential(rate=mean)",
    ],
)
def test_an_argument_that_looks_like_another_must_be_named(law):
    assert str(read(law, laws=True)) == law
    with pytest.raises(InputError, match="does not look like"):
        read(re.sub(r"\w+=", "", law), laws=True)
