"""Cells that share a polynomial or a rule of quadrature get the same digits as cells computed one by one."""

import random
from itertools import product

import mpmath
import pytest
from flint import arb, fmpq

from pointnull_sym import table
from pointnull_sym.errors import Undefined
from pointnull_sym.formula.reader import read
from pointnull_sym.functions import tail_rows
from pointnull_sym.language import term_to_core
from pointnull_sym.numeric import boxes, sharing
from pointnull_sym.numeric.columns import Sheet
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.enclose import compiled, precision, scope_of

T_TEST = (
    "Integral(((1 + t**2/((1 + n*g)*(n - 1)))/(1 + t**2/(n - 1)))**(-n/2)/sqrt(1 + n*g)"
    "*pdf(InverseGamma(1/2, 1/4), g), (g, 0, oo))"
)


def axis(start, count, denominator):
    return [fmpq(start + step, denominator) for step in range(count)]


def shared(formula, axes, bits):
    """The balls, as if each cell were costly, and the number of cells that were computed."""
    term, counts = read(formula), []

    def balls(some):
        counts.append(boxes.size(some))
        return list(Sheet(some, {}).balls(term))

    def bound(name, others):
        return Curve(term, name, scope_of(others)).bound

    with precision(80):
        f = sharing.GridFunction(balls, lambda some: 1e-3 * boxes.size(some), bound, 1e-4)
        return sharing.shared(f, axes, bits), sum(counts)


def exact(formula, axes):
    """One cell at a time."""
    f = compiled(term_to_core(read(formula)), list(axes))

    def ball(values):
        try:
            return f(*values)
        except Undefined:
            return arb.nan()

    with precision(200):
        return list(map(ball, product(*axes.values())))


@pytest.mark.parametrize("seed", range(12))
def test_polynomials_enclose_every_cell(seed):
    """With few bits, the error of interpolation is all that the radii hold."""
    rng = random.Random(seed)
    a, b = rng.randint(1, 9), rng.randint(1, 9)
    formula = rng.choice(
        [
            f"exp({a}*x*y/9)/(1 + {b}*x**2) + z",
            f"Phi({a}*x/3 - y)*z",
            f"log({a} + x + y*z)*cos({b}*y/3)",
            f"gamma({b} + x + z)/({a} + y)",
        ]
    )
    names = rng.sample("xyz", 3)
    sizes = {"x": axis(rng.randint(-30, 30), 70, 100), "y": axis(rng.randint(0, 40), 40, 200), "z": axis(1, 3, 7)}
    if seed % 2:
        rng.shuffle(sizes["x"])
    axes = {name: sizes[name] for name in names}
    bits = rng.choice([3, 10, 30])
    balls, computed = shared(formula, axes, bits)
    assert computed < len(balls) / 2
    assert all(
        ball.is_finite() and ball.contains(right) for ball, right in zip(balls, exact(formula, axes), strict=True)
    )
    assert sorted(ball.rel_accuracy_bits() for ball in balls)[len(balls) // 10] >= bits - 2


@pytest.mark.parametrize(
    "formula",
    ["1/(x - 0.505)", "sqrt(x - 0.3)", "log((x - 0.5)**2)", "Abs(x - 0.4003)", "1 + exp(-1e7*(x - 0.37)**2)", "x**x/x"],
)
def test_no_polynomial_hides_a_pole_a_gap_a_kink_or_a_spike(formula):
    axes = {"x": axis(0, 1000, 1000)}
    balls, _ = shared(formula, axes, 20)
    for ball, right in zip(balls, exact(formula, axes), strict=True):
        assert not ball.is_finite() or (right.is_finite() and ball.overlaps(right))
    assert sum(map(arb.is_finite, balls)) > 690


@pytest.mark.parametrize(
    ("integral", "closed"),
    [
        ("Integral(exp(-u*x)*u**y, (u, 0, oo))", "gamma(y + 1)/x**(y + 1)"),
        ("Integral(y*exp(x*u), (u, y, x))", "y*(exp(x**2) - exp(x*y))/x"),
        ("Integral(((1 + u**2)/x)**(-y - 1)*u, (u, 0, oo))", "x**(y + 1)/(2*y)"),
        ("Integral(sqrt(x*y)*exp(-u)*Abs(u - 1), (u, 0, oo))", "sqrt(x*y)*2*exp(-1)"),
        ("Sum((x*y)**k/factorial(k), (k, 0, oo))", "exp(x*y)"),
        ("Sum((-y/x)**k, (k, 2, oo))", "(y/x)**2/(1 + y/x)"),
        ("Sum(x*y**k, (k, -3, 40))", "x*(y**-3 - y**41)/(1 - y)"),
        (
            "Piecewise((Integral(exp(x*u), (u, 0, y)), x < 1.2), (y, True))",
            "Piecewise(((exp(x*y) - 1)/x, x < 1.2), (y, True))",
        ),
        ("Integral((-x*(u - 2))**y, (u, 0, 1))", "x**y*(2**(y + 1) - 1)/(y + 1)"),
    ],
)
def test_integrals_and_sums_in_many_cells_enclose_their_closed_forms(integral, closed):
    axes = {"x": axis(200, 100, 200), "y": axis(60, 6, 100)}
    with precision(64):
        balls = list(Sheet(axes, {}, 24).balls(read(integral)))
    assert all(ball.contains(right) for ball, right in zip(balls, exact(closed, axes), strict=True))
    assert min(ball.rel_accuracy_bits() for ball in balls) > 16


def test_a_table_of_bayes_factors_against_mpmath():
    cells = table(T_TEST, {"t": "0:4:0.01", "n": "20:22"}).cells
    for cell in random.Random(1).sample(cells, 8):
        t, n = mpmath.mpf(cell.at["t"]), int(cell.at["n"])

        def integrand(g, t=t, n=n):
            ratio = (1 + t**2 / ((1 + n * g) * (n - 1))) / (1 + t**2 / (n - 1))
            return ratio ** (-n / 2) / mpmath.sqrt((1 + n * g) * 4 * mpmath.pi * g**3) * mpmath.exp(-1 / (4 * g))

        assert float(cell.value) == float(mpmath.nstr(mpmath.quad(integrand, [0, 0.1, 1, 10, mpmath.inf]), 6))


def test_cancellation_after_a_shared_enclosure_costs_no_digit():
    formula, over = "(Integral(exp(x*u), (u, 0, 1)) - 1)/x", {"x": "0.0001:0.1:0.0001"}
    assert table(formula, over).csv() == table("((exp(x) - 1)/x - 1)/x", over).csv()


def test_cells_with_no_value_stay_so_among_shared_ones():
    result = table("Integral(sqrt(x)*exp(-u*(x + 2)), (u, y, 1))", {"y": "0,1", "x": "-0.02:2:0.01"})
    undefined = [(cell.at["y"], cell.at["x"]) for cell in result.cells if cell.status != "certified"]
    assert undefined == list(product(["0"], ["-0.02", "-0.01"]))
    assert {cell.value for cell in result.cells if cell.at["y"] == "1"} == {"0"}


@pytest.mark.parametrize(
    "formula",
    [
        "Piecewise((sqrt(x), x > 0), (y, x < 0))",
        "Piecewise((1, 1/x > y), (2, True))",
        "Piecewise((x, log(x) < 0), (y, y > 0.3))",
        "cdf(StudentT(9*y, 0, 1), 3*x)",
        "Sum(x**k*y, (k, 0, oo))",
        "besselk(y + 1/2, x)",
    ],
)
def test_branches_and_divergence_are_told_cell_by_cell(formula):
    axes = {"y": axis(0, 4, 5), "x": axis(-6, 14, 5)}
    with precision(64):
        balls = list(Sheet(axes, {}, 24).balls(term_to_core(read(formula))))
    for ball, right in zip(balls, exact(formula, axes), strict=True):
        assert ball.is_finite() == right.is_finite() and ball.overlaps(right)


def test_a_special_function_is_shared_within_a_formula_that_cancels():
    formula, axes = "y/(Phi(3*x + x*y) - Phi(3*x - x*y))", {"x": axis(300, 150, 1000), "y": axis(1, 60, 100)}
    with precision(64):
        balls = list(Sheet(axes, {}, 24).balls(read(formula)))
    assert all(ball.contains(right) for ball, right in zip(balls, exact(formula, axes), strict=True))
    assert 16 < min(ball.rel_accuracy_bits() for ball in balls) < 40  # a cell by itself has far more


@pytest.mark.parametrize(
    "formula",
    [
        "x/(1/y)/(z - 1/7)*y",  # undefined where y is 0, though the quotient would cancel
        "1/x/y/(x*z)",
        "-x - y*z - 2 - x",
        "(2 + x)**(y/3)*x**z",
        "gamma(x)*factorial(y - 1)",
        "Sum(x**k/(1 + k*y)/(z + k), (k, 1, 6))",
        "Sum((x - k/4)*z/(y + k/4 - 1), (k, 1, 6))",
        "Integral(exp(-(u - x)**2)*(1 + z*u**2)**(-y), (u, 0, 1))",
    ],
)
@pytest.mark.parametrize("names", ["xyz", "zxy"])
def test_regrouped_operations_enclose_every_cell_and_hide_no_gap(formula, names):
    sizes = {"x": axis(-1, 5, 4), "y": axis(0, 4, 4), "z": axis(1, 3, 7)}
    axes = {name: sizes[name] for name in names}
    with precision(80):
        balls = list(Sheet(axes, {}).balls(read(formula)))
    for ball, right in zip(balls, exact(formula, axes), strict=True):
        assert ball.contains(right) and ball.rad() < 1e-15 if right.is_finite() else not ball.is_finite()


@pytest.mark.parametrize(
    "formula",
    [
        "betainc_regularized(3*y, 9/2, 0, x)",
        "betainc_regularized(1/3, 70*y, x, 1)",
        "betainc_regularized(2.5, 1/7, y, x)",
        "betainc_regularized(2.5, 1/7, x, y)",
        "betainc_regularized(300*y + 1/3, 500, 0, x*y)",
        "lowergamma_regularized(9*y, 30*x)",
        "uppergamma_regularized(y/7, 90*x*y)",
        "Phi(3*x + y) - Phi((3*x - y)/2)",
        "1 - Phi(40*(1 - x - y))",
        "gamma(10*x - 2*y)",
        "loggamma(1/x + y)",
        "Phi(x + y + pi)",
    ],
)
@pytest.mark.parametrize("names", ["xy", "yx"])
def test_cells_that_share_a_series_or_an_argument_are_tight_and_hide_no_gap(formula, names):
    """Each axis passes the ends of the domain."""
    sizes = {"x": axis(-2, 25, 20), "y": axis(-1, 6, 4)}
    axes = {name: sizes[name] for name in names}
    with precision(80):
        balls = list(Sheet(axes, {}, 50).balls(read(formula)))
    pairs = list(zip(balls, exact(formula, axes), strict=True))
    assert all(right.is_finite() and ball.overlaps(right) for ball, right in pairs if ball.is_finite())
    assert sum(ball.rel_accuracy_bits() > 45 for ball in balls if ball.is_finite()) > 0.8 * sum(
        right.is_finite() for _, right in pairs
    )


@pytest.mark.parametrize("terms", [1, 4, 12])
@pytest.mark.parametrize(("a", "b"), [(0.25, 0.125), (0.5, 1), (3, 2.5), (0.5, 6)])
def test_a_shared_series_that_is_cut_short_still_encloses(monkeypatch, terms, a, b):
    monkeypatch.setattr(tail_rows, "_length", lambda *_: terms)
    a, b, xs = arb(a), arb(b), [arb(step) / 16 for step in range(1, 16)]
    with precision(80):
        balls = [*tail_rows.beta_row(False, a, b, arb(0), xs), *tail_rows.gamma_row(True, a, xs)]
    with precision(200):
        rights = [x.beta_lower(a, b, regularized=True) for x in xs] + [x.gamma_upper(a, regularized=1) for x in xs]
    assert all(map(arb.contains, balls, rights)) and sum(map(arb.is_finite, balls)) >= len(xs)


def test_a_function_of_a_sum_is_computed_once_for_each_of_its_values():
    with precision(80):
        balls = list(Sheet({"x": axis(0, 20, 10), "y": axis(0, 20, 10)}, {}, 50).balls(read("Phi(x - y)")))
    assert len(set(map(id, balls))) == 39


def test_values_that_round_to_a_power_of_ten_are_told_from_their_neighbours():
    values = [1 - 4e-5, 1 - 6e-5, 1 + 4e-4, -1, 1, 10 - 4e-4, 1 - 1e-9, 1 + 6e-4]
    found = [cell.value for cell in table("x*exp(1e-12)", {"x": values}, digits=4).cells]
    assert found == ["1.000", "0.9999", "1.000", "-1.000", "1.000", "10.00", "1.000", "1.001"]
