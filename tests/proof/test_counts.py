"""An index, or the end of a sum, is an integer even where it is bound."""

import pytest

from pointnull_sym import InputError, prove
from pointnull_sym.certificates.wording import as_proved
from pointnull_sym.formula.reader import read
from pointnull_sym.kernel.proofs import Goal
from pointnull_sym.language import to_core


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        ("ForAll(j, Implies(j > 0, x[j] >= 1))", ["x[i] == i"], "proved"),
        ("ForAll(j, Implies(1 < j < 3, x[j] == x[2]))", [], "proved"),
        ("ForAll(j, E(x[j]) == 0)", ["x[i] ~ Normal(0, 1)"], "proved"),
        ("ForAll(n, Implies(n >= 1, Sum(k, (k, 1, n)) == n*(n + 1)/2))", [], "proved"),
        ("Sum(x[i], (i, 1, n)) > 0", ["ForAll(i, x[i] > 0)", "n >= 1"], "proved"),
        ("Exists(j, And(0 < j < 1, x[j] <= x[j] + 1))", [], "refuted"),
        ("ForAll(j, x[j] >= 1)", ["x[i] > 0"], "refuted"),
        ("Exists(t, And(0 < t < 1, x[1] < x[1] + t))", [], "proved"),
    ],
)
def test_a_quantified_count_runs_over_the_integers(claim, given, verdict):
    assert prove(claim, given, timeout=30).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("Sup(x[i], (i, 0, 3)) == Max(x[1], x[2])", []),
        ("Inf(x[i], (i, 0, oo)) == 1", ["x[j] == j"]),
        ("Sup(Sum(1/2**k, (k, 1, n)), (n, 1, oo)) == 1", []),
        ("m == 2", ["ArgMax(x[2*i], (i, 0, 5)) == m"]),
        ("Integral(x[i], (i, 0, 1)) > 0", ["x[j] > 0"]),
    ],
)
def test_a_count_is_refused_as_a_real_variable(claim, given):
    with pytest.raises(InputError, match="is an index or ends a sum"):
        prove(claim, given)


@pytest.mark.parametrize("body", ["x[floor(t)]", "Piecewise((x[t], integer(t)), (0, True))", "Sum(x[t], (t, 1, 3))"])
def test_a_real_variable_may_be_rounded_tested_or_hidden(body):
    goal = Goal((), read(f"Sup({body}, (t, 0, 3)) > 0"))
    assert to_core(goal) == goal


def test_a_premise_makes_a_limit_that_of_a_sequence():
    core = to_core(Goal((), read("Implies(integer(n), Limit(sin(pi*n), n, oo) == 0)")))
    assert core.claim == read("Implies(integer(n), Limit(sin(pi*floor(n)), n, oo) == 0)")


def test_a_limit_that_may_be_along_the_even_numbers_is_refused_where_that_matters():
    with pytest.raises(InputError, match="for the even numbers"):
        prove("Limit(cos(pi*m), m, oo) == 1", "integer(m/2)")
    assert prove("Limit(1/m, m, oo) == 0", "integer(m/2)").verdict == "proved"


def test_an_equation_in_an_equivalence_ties_its_symbols():
    with pytest.raises(InputError, match="does not make y vary"):
        prove("Derivative(y, t) == 2", ["Equivalent(t > 0, y == 2*t)", "t > 0"])


@pytest.mark.parametrize(
    "claim",
    [
        "Exists(j, And(0 < j < 1, x[j] == x[j]))",
        "Implies(integer(n), Not(Defined(Limit(sin(pi*n), n, oo))))",
    ],
)
def test_what_a_certificate_says_of_real_numbers_is_worded_so_that_no_integer_is_read_into_it(claim):
    kernels = Goal((), read(claim))
    worded = as_proved(kernels)
    assert to_core(kernels) != kernels and to_core(worded) == worded


@pytest.mark.parametrize(
    "term",
    [
        "sin(pi/2**(-n))",
        "cos(pi/(1/n))",
        "(1/n - 1/2)**n",
        "(1/2 - 1)**n",
        "r**factorial(n)",
        "zeta(-2*n)",
        "gamma(1/2 - n)",
        "polygamma(n, 2)",
        "besseli(n, -1)",
        "Integral(t**n, (t, -1, 1))",
        "Integral(sin(t/n), (t, 0, pi*n**2))",
        "x[factorial(n)]",
    ],
)
def test_a_count_is_rounded_unless_the_term_is_plainly_steady(term):
    core = to_core(Goal((read("integer(n)"),), read(f"Limit({term}, n, oo) == 0")))
    assert "floor(n)" in str(core.claim) and to_core(core) == core


@pytest.mark.parametrize("term", ["(1 - t/n)**n", "(n/(n + 1))**n", "n*sin(-t/sqrt(n))", "gamma(n/2 + a)/2**n"])
def test_a_plainly_steady_term_is_left_as_it_was_written(term):
    goal = Goal((read("integer(n)"),), read(f"Limit({term}, n, oo) == 0"))
    assert to_core(goal) == goal


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("Limit(binomial(2*n, n)*sqrt(n)/4**n, n, oo) == 1/sqrt(pi)", "proved"),
        ("Limit(cos(t/sqrt(n))**n, n, oo) == exp(-t**2/2)", "proved"),
        ("Limit(Integral(exp(-t), (t, 0, n)), n, oo) == 2", "refuted"),
    ],
)
def test_rounding_does_not_hide_a_limit(claim, verdict):
    assert prove(claim, "integer(n)", timeout=30).verdict == verdict


def test_a_variable_that_is_rounded_in_one_place_only_is_not_taken_for_an_integer():
    assert prove("Limit(t - floor(t), t, oo) == 0", timeout=2).verdict != "proved"


def test_a_test_for_the_odd_numbers_does_not_let_in_fractions():
    assert prove("Exists(j, And(0 < j < 1, Not(integer(j/2)), x[j] < x[j] + 1))", timeout=30).verdict == "refuted"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("ArgMax(-(n - 1/4)**2, (n, -5, 5)) == 0", ["integer(n)"]),
        ("Sup(1/n, (n, 0, oo)) == 1/2", ["integer(n/2)"]),
        ("Exists(n, 2*n == 1)", ["integer(n)"]),
        ("ForAll(t, Implies(t > 0, y > 0))", ["y == 2*t"]),
        ("Limit(sin(pi*n), n, oo) == 0", ["integer(n + 1)"]),
        ("Limit(cos(pi*n), n, oo) == 1", ["n == 2*k", "integer(k)"]),
        ("Or(Not(integer(n)), Limit(sin(pi*n), n, oo) == 0)", []),
    ],
)
def test_an_assumption_that_only_seems_to_restrict_a_bound_symbol_is_refused(claim, given):
    with pytest.raises(InputError, match="does not restrict the"):
        prove(claim, given)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("ArgMax(p*(1 - p), (p, 0, 1)) == 1/2", ["0 < p < 1"]),
        ("ForAll(n, Implies(integer(n), Or(n <= 0, n >= 1)))", ["integer(n)"]),
        ("ForAll(t, Implies(y == 2*t, y/2 == t))", []),
        ("ForAll(i, x[i] >= 0)", ["x[i] > 0"]),
        ("Limit(1/n, n, oo) == 0", ["n == 2*k", "integer(k)"]),
        ("Continuous(a*t, t)", ["t == 2*a"]),
    ],
)
def test_a_bound_symbol_may_share_its_letter_where_that_misleads_nobody(claim, given):
    assert prove(claim, given, timeout=30).verdict == "proved"


def test_an_equation_does_not_make_a_symbol_discontinuous():
    with pytest.raises(InputError, match="does not make y vary"):
        prove("Continuous(y, t)", "y == floor(t)")
