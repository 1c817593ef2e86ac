"""An undefined term leaves whatever needs it undefined, and each question has one answer however it is asked."""

import random
import subprocess
import sys
from fractions import Fraction
from functools import partial

import pytest
from flint import arb, ctx

from pointnull_sym import evaluate, table, work
from pointnull_sym.errors import Undefined
from pointnull_sym.formula.reader import read
from pointnull_sym.formula.tree import BINDERS, OO, RELATIONS, TRUE, Formula, node, num, sym
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.numeric.bisection import holds_on_box
from pointnull_sym.numeric.enclose import Truth, enclose, truth

UNDEFINED = ["1/0", "log(-1)", "0*sqrt(-2)", "gamma(0)**0", "0**(-1)", "Piecewise((1, 1 < 0))", "Sum(1/j, (j, 1, oo))"]
U = sym("u")


def places(chance, bad):
    """Terms that have `bad` in one argument place, for each place of each form."""

    def number():
        return num(chance.choice([0, 1, 2, -1, Fraction(1, 2)]))

    counts = {"add": 3, "mul": 3, "neg": 1, "div": 2, "pow": 2}
    for op, count in (counts | {name: len(f.parameters) for name, f in FUNCTIONS.items()}).items():
        for at in range(count):
            yield node(op, *(bad if each == at else number() for each in range(count)))
    yield node("Piecewise", bad, TRUE)
    yield node("Piecewise", number(), node(chance.choice(RELATIONS), bad, number()), number(), TRUE)
    yield node("Piecewise", number(), num(1) < 0, number(), node("integer", bad), number(), TRUE)
    for op, binder in BINDERS.items():
        if binder.is_statement or binder.shape == "outcome":  # a mean is never enclosed
            continue
        body, other = chance.choice([num(0), num(1), U]), chance.choice([number(), bad, OO, -OO])
        if binder.shape == "point":
            yield node(op, body, U, bad)
            yield node(op, body + bad, U, number())
        else:
            yield node(op, body, U, bad, other)
            yield node(op, body, U, other, bad)
            yield node(op, body, U, 5 + 0 * bad, 2)
            yield node(op, body + bad, U, 1, chance.choice([num(3), OO]))


@pytest.mark.parametrize("seed", range(6))
def test_an_undefined_argument_makes_the_whole_undefined(seed):
    chance = random.Random(seed)
    bad = read(chance.choice(UNDEFINED))
    for term in [*places(chance, bad), *places(chance, chance.choice(list(places(chance, bad))))]:
        with pytest.raises(Undefined):
            enclose(term, {}, 64)
        relation = node(chance.choice(RELATIONS), term, 1)
        for statement in (relation, node("Not", relation), node("integer", term), node("ForAll", relation, sym("v"))):
            assert truth(statement, {}, 64) is Truth.UNDEFINED, statement
        assert truth(node("Defined", term), {}, 64) is Truth.FALSE, term


def test_evaluate_says_so_too():
    chance = random.Random(0)
    for term in places(chance, read("0*log(-1)")):
        with pytest.raises(Undefined):
            evaluate(term)


def test_an_arbitrary_function_needs_its_argument():
    with pytest.raises(Undefined):
        enclose(Formula("call", (read("1/0"),), "f"), {}, 64)


@pytest.mark.parametrize("text", ["Sum(1/n, (k, 1, n))", "Integral(log(n), (u, 0, n))"])
def test_an_empty_range_never_visits_its_body(text):
    assert enclose(read(text), {"n": 0}, 64) == 0
    assert not enclose(read(text), {"n": arb(0, 1e-9)}, 64).is_finite()


# Where the finite end has no value, the integrand ignores u.
FROM_NOWHERE = [
    "Integral(Piecewise((exp(-u), a > 0), (0, True)), (u, log(a), oo))",
    "Integral(Piecewise((exp(u), a > 0), (0, True)), (u, -oo, log(a)))",
]


@pytest.mark.parametrize("inner", FROM_NOWHERE)
@pytest.mark.parametrize("outer", ["Sum({}, (a, -2, 2))", "Integral({}, (a, -2, -1))", "Sup({}, (a, -2, -1))"])
def test_an_inner_integral_needs_its_ends(outer, inner):
    with pytest.raises(Undefined):
        enclose(read(outer.format(inner)), {}, 64)


def test_a_sum_of_integrals_has_a_value_only_if_all_their_ends_have():
    assert truth(read(f"Sum({FROM_NOWHERE[0]}, (a, -2, 2)) < 2"), {}, 64) is Truth.UNDEFINED
    assert evaluate(f"Sum({FROM_NOWHERE[0]}, (a, 1, 2))").value == "1.50000"  # each integral is 1/a


@pytest.mark.parametrize("integral", FROM_NOWHERE)
def test_each_integral_in_a_table_needs_its_ends(integral):
    cells = table(integral, {"a": "-12:1"}).cells
    assert [cell.status for cell in cells] == ["undefined"] * 13 + ["certified"]


@pytest.mark.parametrize(
    "inner", ["Sum(1/(x - k), (k, 1, 2))", "Integral(u**(-x), (u, 1, oo))", "Derivative(1/(x - 1), x)"]
)
def test_a_comparison_with_infinity_has_a_truth_value_inside_a_binder_too(inner):
    body = f"Piecewise((1, {inner} < oo), (0, True))"
    assert truth(read(f"Defined(Sum({body}, (x, 1, 3)))"), {}, 64) in (Truth.TRUE, Truth.UNKNOWN)  # it fails at x = 1
    assert enclose(read(f"Sum({body}, (x, 3, 5))"), {}, 64) == 3


def test_a_box_with_no_symbols_is_a_point():
    assert holds_on_box(read("pi > 3"), [], {}, 10)
    assert not holds_on_box(read("pi > 4"), [], {}, 10)


def test_answers_depend_neither_on_the_ambient_precision_nor_on_earlier_calls():
    term = read("Integral(exp(-u**2)*sqrt(pi*u), (u, 0, oo)) + Sum(1/k**2, (k, 1, oo))")
    first = enclose(term, {}, 80)
    enclose(term, {}, 200)
    with ctx.workprec(20):
        again = enclose(term, {}, 80)
    assert (first.mid(), first.rad()) == (again.mid(), again.rad())


def test_the_numerics_load_no_sympy_and_have_no_clock():
    script = """
import sys
from pointnull_sym.formula.reader import read
from pointnull_sym.numeric.bisection import holds_on_box
from pointnull_sym.numeric.enclose import truth
truth(read("Integral(sin(x)/x, (x, 0, oo)) < Sum(1/k**2, (k, 1, oo)) + Sup(x - x**2, (x, 0, 1))"), {}, 40)
holds_on_box(read("exp(x) > x"), [], {"x": (read("0"), read("3"))}, 99)
assert not {"sympy", "mpmath"} & sys.modules.keys()
for name, module in sys.modules.items():
    if name.startswith(("pointnull_sym.numeric", "pointnull_sym.formula")):
        homes = {getattr(each, "__module__", None) or getattr(each, "__name__", None) for each in vars(module).values()}
        assert not homes & {"time", "datetime", "signal", "random"}, name
"""
    subprocess.run([sys.executable, "-c", script], check=True)


COSTLY = [
    "Integral(x**(1/3)*exp(-x), (x, 0, oo))",
    "Sum(1/k**2, (k, 1, oo))",
    "Sum(sin(k), (k, 1, 50))",
    "Sup(x*exp(-x)*Abs(x**2 - 2), (x, 0, oo))",
]


def spent(task):
    with work.allowance(100):
        task()
        return 100 - work.left()


@pytest.mark.parametrize("text", COSTLY)
def test_work_is_counted_alike_each_time_and_running_out_leaves_no_trace(text):
    task, before = partial(enclose, read(f"2*{text}"), {}, 80), ctx.prec
    price, first = spent(task), task()
    for share in (0.01, 0.3, 0.6, 0.99):
        with pytest.raises(work.OutOfWork), work.allowance(share * price):
            task()
        assert ctx.prec == before
    assert spent(task) == price
    assert (task().mid(), task().rad()) == (first.mid(), first.rad())


def test_bisection_is_counted():
    with pytest.raises(work.OutOfWork), work.allowance(0.01):
        holds_on_box(read("sin(x)**2 + cos(x)**2 <= 1"), [], {"x": (num(0), num(1))}, 10**9)
