import csv
from decimal import Context, Decimal
from itertools import islice, product

import pytest
from flint import fmpq

from pointnull_sym.errors import InputError
from pointnull_sym.evaluation import evaluate
from pointnull_sym.formula.reader import read
from pointnull_sym.numeric.columns import Sheet
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.tables.grid import Grid, table


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ("0.1:0.5:0.1", "0.1 0.2 0.3 0.4 0.5"),
        ("1:-1:-0.75", "1.00 0.25 -0.50"),
        ("1.960, -2, 5:7", "1.960 -2 5 6 7"),
        ("0:1:1/3", "0 1/3 2/3 1"),
        ("0:pi:pi/2", "0 pi/2 2*(pi/2)"),
        (range(0, 5, 2), "0 2 4"),
        ([0.1, "exp(-1)"], "0.1 exp(-1)"),
        (7, "7"),
    ],
)
def test_axes(values, labels):
    cells = table("x", {"x": values}).cells
    assert [cell.at["x"] for cell in cells] == labels.split()
    assert [cell.value for cell in cells] == [evaluate(label).value for label in labels.split()]


@pytest.mark.parametrize("sizes", [(3, 5, 700), (700, 5, 3), (1, 9000, 1), (21, 22, 23)])
def test_every_cell_of_a_large_grid_is_in_its_place(sizes):
    axes = [range(1, size + 1) for size in sizes]
    cells = table("(x*z - 7*y)/8 + z**2 - x*y", dict(zip("xyz", axes, strict=True)), digits=4).cells
    for cell, (x, y, z) in zip(cells, product(*axes), strict=True):
        assert cell.at == {"x": str(x), "y": str(y), "z": str(z)}
        assert Decimal(cell.value) == Context(4).plus(Decimal(x * z - 7 * y) / 8 + z**2 - x * y)


def test_tables_in_a_row_share_no_stale_column():
    for y in ("1,2", "1,3"):
        values = [cell.value for cell in table("x + exp(y)", {"x": "0:0", "y": y}).cells]
        assert values == [evaluate(f"exp({each})").value for each in y.split(",")]


def test_an_undefined_cell_is_marked_and_the_rest_go_on():
    result = table("1/(x - 0.3)", {"x": "0.1:0.4:0.1"}, decimals=1)
    assert [cell.value for cell in result.cells] == ["-5.0", "-10.0", None, "10.0"]
    assert result.cells[2].status == "undefined" and "1/(x - 0.3)" in result.cells[2].reason
    assert result.exit_code == 0 and "undefined" in str(result)


def test_a_cell_that_runs_out_of_time_loses_no_other():
    result = table("9**9**9**x", {"x": "-1,9,0"}, timeout=1)
    assert [cell.status for cell in result.cells] == ["certified", "undecided", "certified"]
    assert result.exit_code == 3


@pytest.mark.parametrize("formula", ["1 - Phi(x)", "1 - erf(x)", "Phi(x + 1) - Phi(x)", "log(1 + exp(-9*x))"])
def test_cells_that_cancel_match_single_values(formula):
    cells = table(formula, {"x": "0:60:3"}, digits=12).cells
    assert [cell.value for cell in cells] == [evaluate(formula, cell.at, digits=12).value for cell in cells]


def test_integrals_over_a_grid():
    over = {"t": "0:3:0.5"}
    assert table("Integral(phi(u), (u, t, oo))", over, digits=20).cells == table("Phi(-t)", over, digits=20).cells


@pytest.mark.parametrize("values", ["1:3", "0:3"])
def test_closed_forms_serve_where_numerics_are_slow(values):
    cells = table("Integral(exp(-a*x**2)*x**2, (x, 0, oo))", {"a": values}, digits=3000, timeout=60).cells
    assert cells[-3:] == table("sqrt(pi/a**3)/4", {"a": "1:3"}, digits=3000).cells


@pytest.mark.parametrize("formula", ["Integral(exp(-a*x), (x, 0, oo))", "Integral(x, (x, 0, 1))/(a - 5)/(a + 1)"])
def test_timing_changes_no_cell_and_no_reason(formula, monkeypatch):
    def cells(head_start, block_seconds, symbolic_seconds):
        monkeypatch.setattr("pointnull_sym.tables.cells.HEAD_START", head_start)
        monkeypatch.setattr("pointnull_sym.tables.cells.BLOCK_SECONDS", block_seconds)
        monkeypatch.setattr("pointnull_sym.tables.cells.SYMBOLIC_SECONDS", (symbolic_seconds,) * 2)
        return table(formula, {"a": "-1,1,2,3,0,4,5,6,-2"}).cells

    unhurried = cells(999, 999, 999)
    assert {cell.status for cell in unhurried} == {"certified", "undefined"}
    assert cells(0, 0, 0) == cells(0, 999, 0) == unhurried


def test_a_huge_grid_streams():
    assert [cell.value for cell in islice(Grid("x", {"x": "1:1e8"}, digits=1), 2)] == ["1", "2"]


def test_csv_quotes_formulas():
    assert list(csv.reader(table("x", {"x": "Max(1, 2)"}).csv().splitlines()))[1] == ["Max(1, 2)", "2.00000"]


def test_a_plot_has_a_curve_for_each_setting():
    plot = table("a*x", {"x": "1:3", "a": "1,2"}).plot()
    assert [curve.points for curve in plot.curves] == [[(1, 1), (2, 2), (3, 3)], [(1, 2), (2, 4), (3, 6)]]


@pytest.mark.parametrize(("formula", "values"), [("exp(x)", "1,1000"), ("log(x)", "1,1e400")])
def test_a_plot_drops_no_value_in_silence(formula, values):
    with pytest.raises(InputError, match="plot its logarithm"):
        table(formula, {"x": values}).plot()


def test_a_second_opinion_on_each_cell():
    result = table("1 - Phi(x)", {"x": "1,30,1e4"}, second_opinion=True)
    assert [cell["agrees"] for cell in result.json()["cells"]] == [True, True, False]
    assert "confirms 2 of 3" in str(result)


@pytest.mark.parametrize(
    ("over", "options", "message"),
    [
        ({"x": "0:1:1e-30"}, {}, "100,000,000"),
        ({"x": "1:1e5", "y": "1:1e5"}, {}, "100,000,000"),
        ({"x": "1:2e6"}, {}, "1,000,000"),
        ({"x": "1:1e6"}, {"digits": 100_000}, "digits in all"),
        ({"x": "0:1e9999999"}, {}, "100,000"),
        ({"x": "1:0"}, {}, "step"),
        ({"x": "0:1:0"}, {}, "step"),
        ({"x": "1,,2"}, {}, "values of x"),
        ({"x": "1,y"}, {}, "not a number"),
        ({"x": []}, {}, "none"),
        ({"x": 1}, {"at": {"x": 2}}, "twice"),
        ({"y": 1}, {}, "for x"),
        ({}, {}, "`over`"),
    ],
)
def test_bad_grids_are_refused(over, options, message):
    with pytest.raises(InputError, match=message):
        table("x", over, **options)


@pytest.mark.parametrize(
    ("integral", "closed"),
    [
        ("Integral(exp(x*u + y), (u, 0, 1))", "exp(y)*(exp(x) - 1)/x"),
        ("Integral(u**(x - 1/2)*(1 - u)**y, (u, 0, 1))", "beta(x + 1/2, y + 1)"),
        ("Integral(phi(u - x)*phi(u*y), (u, -oo, oo))", "phi(x*y/sqrt(1 + y**2))/sqrt(1 + y**2)"),
        ("Integral(Abs(u - x)*y, (u, 0, 1))", "y*(x**2 + (1 - x)**2)/2"),
        ("Integral(1/(u + x - 0.55), (u, 0, 1))", "log(x + 0.45) - log(x - 0.55)"),
    ],
)
def test_integrals_that_share_their_analysis(integral, closed):
    axes = {"x": [fmpq(k, 10) for k in range(1, 9)], "y": [fmpq(k, 3) for k in range(1, 4)]}
    with precision(80):
        found, right = (list(Sheet(axes, {}).balls(read(text))) for text in (integral, closed))
    for one, other in zip(found, right, strict=True):
        assert (one.overlaps(other) and one.rad() < 1e-17) if other.is_finite() else not one.is_finite()


def test_no_csv_label_is_a_spreadsheet_formula():
    assert table("x", {"x": "-pi,-1.5"}, digits=2).csv() == "x,value\n(-pi),-3.1\n-1.5,-1.5\n"
