import math
import random
from fractions import Fraction
from pathlib import Path

import mpmath
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pointnull_sym.errors import InputError
from pointnull_sym.tables.judging import _judge
from pointnull_sym.tables.printed import check_table

EXAMPLES = Path(__file__).parents[2] / "examples"
BOUND = "1/(1 + sqrt(2*pi/n)*exp(t**2/2)/(2*eps))"


def statuses(*args, **options):
    return [cell["status"] for cell in check_table(*args, **options).json()["cells"]]


@pytest.mark.parametrize(
    "text",
    [
        EXAMPLES / "posterior-bound.csv",
        "Table 1, 2024;;\n;;\nε \\ t;1,645;1,960\n0,1;0,0612;0,0356\n0,5;0,2449;0,1560\nSource: the paper;;\n",
        "| ε | t | |\n|---|---|---|\n| | 1.645 | 1.960 |\n| 0.1 | .0612 | — |\n| 0.5 | **0.2449** | 0.1560* |\n",
        "1.645 1.960\n0.1 0.0612 0.0356\n0.5 0.2449 0.1560\n",
        ",t = 1.645,t = 1.960\neps = 0.1,0.0612,0.0356\neps=1/2,0.2449,0.1560\n",
        " & & 1.645 & 1.960 \\\\\n\\multirow{2}{*}{$e$} & 0.1 & 0.0612 & 0.0356 \\\\ & 0.5 & 0.2449 & 0.1560",
    ],
)
def test_a_grid_has_its_one_misprint_found(text):
    result = check_table(BOUND, text, "eps", "t", at={"n": 10})
    (fault,) = [cell for cell in result.json()["cells"] if cell["status"] != "rounded"]
    assert (fault["status"], fault["value"], fault["correct"], fault["at"]["t"]) == (
        "wrong",
        "0.245889",
        "0.2459",
        "1.645",
    )
    assert result.exit_code == 1
    assert "0.2449 [1]" in str(result)


def test_each_status():
    table = EXAMPLES / "p-values.tex"
    assert statuses("2*Phi(-t)", table) == ["rounded", "wrong", "rounded", "truncated", "rounded"]
    result = check_table("2*Phi(-t)", table, rounded=["t"])
    assert result.counts == {"rounded": 3, "truncated": 1, "input-rounding": 1}
    assert result.exit_code == 0


@pytest.mark.parametrize("digits", [1, 6, 40])
def test_statuses_do_not_depend_on_digits(digits):
    rows = {
        "0.125,0.12": "rounded",
        "0.125,0.13": "rounded",
        "0.12500000000000000000000000000000000000000000001,0.12": "truncated",
        "0.12499999999999999999999999999999999999999999999,0.13": "wrong",
        "0.13,0.12": "wrong",
        "-0.129,-0.12": "truncated",
        "-0.121,-0.13": "wrong",
        "0.5,0.50000000000": "rounded",
        "0.5,0.50000000001": "wrong",
        "0.001,<0.001": "wrong",
        "0.001,≤0.001": "rounded",
        "0.00099999999999,<0.001": "rounded",
        "0,0.00": "rounded",
        "-0.009,0.00": "truncated",
    }
    assert statuses("x", "\n".join(["x,y", *rows]), digits=digits) == list(rows.values())


def test_input_rounding_is_attained_not_just_bracketed():
    assert statuses("floor(100*x)", "x,y\n1.0,97.0\n1.0,97.5\n", rounded="x") == ["input-rounding", "undecided"]
    assert statuses("x - x + 1", "x,y\n1.0,1.03\n", rounded="x") == ["wrong"]
    # The peak is inside the interval, so its ends alone would miss it.
    assert statuses("phi(100*(x - 1.02))", "x,y\n1.0,0.3989\n1.0,0.3991\n", rounded="x") == ["input-rounding", "wrong"]
    assert statuses("x*z", "x,y\n2.0,6.123456789012\n2.0,6.4\n", rounded=["x", "z"], at={"z": "3.0"}) == [
        "input-rounding",
        "wrong",
    ]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(10, 400), st.integers(-3, 3))
def test_input_rounding_agrees_with_the_ends_of_a_monotone_formula(t, slip):
    low, middle, high = (10_000 * mpmath.erfc((t + shift) / mpmath.sqrt(20_000)) for shift in (0.5, 0, -0.5))
    cell = max(0, int(middle) + 9 * slip)
    (status,) = statuses("2*Phi(-t)", f"t,p\n{t / 100:.2f},{float(Fraction(cell, 10_000)):.4f}\n", rounded=["t"])
    assert (status != "wrong") == (low - 0.5 <= cell <= high + 0.5 or cell == int(middle))


def test_nothing_is_skipped():
    result = check_table("log(x)", "x,note,y\n2,,0.6q\nten,,2.30\n-1,,0.00\n3,,1,10\n1,,0.0\n")
    assert [cell.finding.status for cell in result.cells] == [
        "unreadable",
        "unreadable",
        "wrong",
        "unreadable",
        "rounded",
    ]
    assert result.exit_code == 2
    for words in (
        "line 2",
        "'0.6q' is not a number",
        "the input x",
        "log(-1) is undefined",
        "more cells",
        "column note",
    ):
        assert words in str(result)


def test_the_value_column_is_found_where_only_one_can_be_meant():
    assert statuses("2*x", "y,x\n3.0,1.5\n") == statuses("2*x", "x,y,remark\n1.5,3.0,checked\n") == ["rounded"]
    assert statuses("2*x", "x,y\n(1.5),-3.0\n") == ["unreadable"]
    with pytest.raises(InputError, match="put it last"):
        check_table("2*x", "y,z,x\n3.0,4.0,1.5\n")


def test_columns_with_formulas_of_their_own_use_each_other_as_printed():
    formulas = {"p": "2*Phi(-t)", "eps_star": "p/(1 - p)*sqrt(2*pi/n)*exp(t**2/2)/2"}
    text = "t,p,$\\varepsilon^*$\n1.645,0.1,0.170\n3.291,0.001,0.089\n"
    result = check_table(formulas, text, at={"n": 10}, caption=["Table 2"], second_opinion=True)
    assert result.counts == {"rounded": 4}
    assert result.cells[1].at == {"t": "1.645", "p": "0.1"}
    assert [cell.finding.second_opinion for cell in result.cells] == ["agrees"] * 4
    assert str(result).startswith("Table 2")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a,b\n1,2\n", {}, "no column is named t, x"),
        ("t,t,x,y\n1,2,3,4\n", {}, "2 columns are named t"),
        ("t,x,y\n1,2,3\n", {"at": {"x": 1}}, "both a column and a value"),
        ("t,x,y\n1,2,3\n", {"rounded": ["z"]}, "`rounded` names z"),
        ("t,x,y\n1,2,3\n", {"rows": "t"}, "both `rows` and `columns`"),
        ("t,x,y\n", {}, "0 cells"),
        ("1,2,3\n4,5,6\n", {"rows": "t", "columns": "x"}, "line 1: the header row"),
    ],
)
def test_bad_input_names_its_cause(text, options, message):
    with pytest.raises(InputError, match=message):
        check_table("t + x", text, **options)


def test_a_tabular_aligned_at_the_decimal_point():
    text = "\\begin{tabular}{r@{.}l c}\n\\multicolumn{2}{c}{x} & v\\\\ 1&5 & 0.22\\\\ \\end{tabular}"
    assert statuses("exp(-x)", text) == ["rounded"]
    assert "1 cell:" in str(check_table("exp(-x)", text))


@pytest.mark.parametrize("label", ["∞", r"$\infty$", "oo"])
def test_an_infinite_input_stands_for_the_limit(label):
    assert statuses("n/(n + 1)", f"n,v\n1,0.5\n{label},1.0\n{label},0.9\n") == ["rounded", "rounded", "wrong"]
    assert statuses("t*n/(n + 1)", f",1,{label}\n2,1.0,2.0\n", "t", "n") == ["rounded", "rounded"]
    assert statuses("Sum(1/k**2, (k, 1, n))", f"n,v\n{label},1.645\n") == ["rounded"]


def test_a_limit_in_doubt_is_not_judged():
    assert statuses("m/(m + n)", "m,n,v\noo,oo,0.5\n") == ["unreadable"]
    assert statuses("sin(pi*n)", "n,v\noo,0.0\n", timeout=2) == ["undecided"]


def test_likely_causes_are_named():
    zeros, slip = check_table("x", "x,y\n1234,1200\n1334,1200\n").cells
    assert zeros.finding.status == slip.finding.status == "wrong"
    assert "1.2e+3 would be right" in zeros.finding.reason and slip.finding.reason is None
    assert "as above" in check_table("n*t", "n,t,v\n1,1,1.0\n,2,2.0\n").cells[1].finding.reason


@pytest.mark.parametrize(
    "text",
    [
        "      t    p\n1 1.645 0.10\n2 1.960 0.07\n",
        "       t    p\n9  1.645 0.10\n10 1.960 0.07\n",
        "      t  pval\n1 1.645  0.10\n2 1.960  0.07\n",
        "       t     p\n0  1.645  0.10\n1  1.960  0.07\n\n[2 rows x 2 columns]\n",
        "          t    p\nlow   1.645 0.10\nupper 1.960 0.07\n",
        "# A tibble: 2 × 2\n      t     p\n  <dbl> <dbl>\n1 1.645  0.10\n2 1.960  0.07\n",
        '"t" "p"\n"1" 1.645 0.1\n"2" 1.96 0.07\n',
        "t\tp\n1\t1.645\t0.1\n2\t1.96\t0.07\n",
        '"","t","p"\n"1",1.645,0.1\n"2",1.96,0.07\n',
        "t      p\n1.645  0.09996 98111\n1.960  0.07000 00000\n",
        "t,p\n1·645,0·10\n1·960,0·07\n",
        *(
            f"t;{heading}\n1.645;10.0\n1.96;7.0\n"
            for heading in ("p (%)", "p, %", "% beyond", "p in per cent", r"p [\%]")
        ),
        "t,p (%)\n1.645,10.0%\n1.96,7.0%\n",
        "t,5% point\n1.645,0.10\n1.96,0.07\n",
    ],
)
def test_tables_as_programs_and_journals_print_them(text):
    result = check_table("2*Phi(-t)", text)
    assert [cell.finding.status for cell in result.cells] == ["rounded", "wrong"]
    assert not result.layout.doubts


@pytest.mark.parametrize(
    "text",
    [
        "t,p1,p2\n1.96,0.07,0.05\n",
        "p1,t,p2\n0.07,1.96,0.05\n",
        "t,,p2\n1.96,0.07,0.05\n",
        "t,p\n1.96,0.05\n1.645,0.10\n1.96;0.07\n",
        "t,p\n1.96,0.05\n1.645,0.10\n1.96 0.07\n",
        "1.96,0.07\nt,p\n1.96,0.05\n",
    ],
)
def test_a_number_that_is_not_judged_is_no_pass(text):
    result = check_table("2*Phi(-t)", text)
    assert result.exit_code == 3 and "Not judged" in str(result)


def test_columns_to_judge_may_be_named():
    text = "t,p1,p2\n1.96,0.07,0.05\n"
    assert [check_table("2*Phi(-t)", text, column=each).exit_code for each in ("p1", "p2", ["p1", "p2"])] == [1, 0, 1]


def test_a_gap_in_aligned_text_keeps_its_column():
    text = "x   1    2    3\n1   1.0  2.0  3.0\n2        4.0  6.0\n3   3.0\n"
    assert statuses("x*y", text, "x", "y") == ["rounded"] * 6


def test_what_only_looks_like_a_number_is_unreadable():
    assert statuses("x", "x,y\n5-9,-4\n0.0312,0.0₃12\n") == ["unreadable"] * 2
    assert statuses("1/x", "x,y\n1,1.0\nInf,Inf\n") == ["rounded", "unreadable"]


@pytest.mark.parametrize("text", ["10--20", "-5--1", "-5-5", "1e3-1e4", "1/4-1/2", "0-pi", r"10\,(5)", "3/4/2020"])
def test_an_input_that_is_a_range_or_a_date_is_not_worked_out(text):
    assert statuses("x", f"x;y\n{text};30\n1-1e-3;0.999\n2*(pi - 3);0.283\n") == ["unreadable", "rounded", "rounded"]


def test_a_second_table_is_not_judged_under_the_first_header():
    with pytest.raises(InputError, match="line 3 looks like the header of a second table"):
        check_table("x - y", "x,y,v\n2,1,1.0\ny,x,v\n2,1,1.0\n")


def test_cells_judged_in_batches_get_the_findings_of_single_cells(monkeypatch):
    """Among them are ties, exact values, truncations, bounds and cells with no value."""
    rng = random.Random(4)
    lines = ["x,value"]
    for step in range(-3, 600):
        true = abs(step / 64) ** 0.5
        printed = rng.choice([f"{true:.2f}", f"{true:.9f}", f"{true:.3f}"[:-1], f"{true + 0.02:.2f}", "<1.5", "n.s."])
        lines.append(f"{step / 64},{printed}")
    batched = check_table("sqrt(x)", "\n".join(lines))
    assert batched.counts.keys() >= {"rounded", "truncated", "wrong"}
    monkeypatch.setattr("pointnull_sym.tables.judging._answers", lambda tasks, _: list(map(_judge, tasks)))
    assert check_table("sqrt(x)", "\n".join(lines)).json() == batched.json()


@pytest.mark.parametrize(
    "text",
    [
        "    n  p value\n0  10     0.10\n1  20     0.07\n",
        "   n kind    p\n1 10   ab 0.10\n2 20   cd 0.07\n",
        "# n p\n10 0.10\n20 0.07\n",
        'df,n,p\n"2,15","1,000",0.001\n"2,16","2,000",0.0007\n',
    ],
)
def test_each_input_is_read_from_its_own_column(text):
    assert statuses("1/n", text) == ["rounded", "wrong"]


def test_a_blank_heading_at_the_end_does_not_shift_the_others():
    with pytest.raises(InputError, match="either the first column or the last has no heading"):
        check_table("1/n", "n,p,\n10,0.1,0.7\n20,0.05,0.8\n")


@pytest.mark.parametrize("text", ["a,1,2\n1,1,2\n2,2,4\na,3,4\n1,3,4\n", "  1 2\n1 1 2\n2 2 4\n  3 4\n1 3 4\n2 6 8\n"])
def test_a_grid_that_goes_on_under_other_headings_is_refused(text):
    with pytest.raises(InputError, match="line 4 looks like the header of a second table"):
        check_table("a*b", text, "a", "b")


def test_a_computed_cell_with_no_format_is_judged_by_the_digits_that_it_shows(tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ("t", "p"),
        *((t, 1 - math.erf(t / 2**0.5)) for t in (1 / 3, 3, 4)),
        (2, 0.0455002638971),
        (1, 0.3 + 1e-16),
    ]:
        book.active.append(row)
    book.save(tmp_path / "p.xlsx")
    cells = check_table("2*Phi(-t)", tmp_path / "p.xlsx").cells
    assert [cell.finding.status for cell in cells] == ["rounded", "rounded", "rounded", "wrong", "rounded"]
    assert (cells[0].at["t"], cells[1].printed, cells[2].printed) == ("0.333333333333333", "0.002699796", "6.33425e-05")


@pytest.mark.parametrize("row", [r"pi,\approx 9", r"\pi,n.s.", "sqrt(2),about 9", "pi,pi/2", "large,ca. 9", "π,nine"])
def test_a_case_with_no_plain_number_is_not_a_note(row):
    assert statuses("x", f"x,y\n1,1\n{row}\nSource: Smith,Table 3\n") == ["rounded", "unreadable"]


@pytest.mark.parametrize(
    ("text", "axes"),
    [
        ("n = 10\na,1,2\n1,0.1,0.2\nn = 20\na,1,2\n1,0.05,0.10\n", ("a", "b")),
        ("a,1,2\nPanel A: $n=10$\n1,0.1,0.2\nPanel B: $n=20$\n1,0.05,0.10\n", ("a", "b")),
        (",a,1,2\nn = 10,1,0.1,0.2\nn = 20,1,0.05,0.10\n", ("a", "b")),
        ("a,b,v\nn = 10\n1,1,0.1\nn = 20\n1,1,0.05\n", ()),
    ],
)
def test_parts_for_two_values_of_a_symbol_are_not_judged_at_one(text, axes):
    with pytest.raises(InputError, match="parts for n = 10 and for n = 20"):
        check_table("a*b/n", text, *axes, at={"n": 10})
    same = text.replace("20", "10").replace("0.05", "0.1").replace("0.10", "0.2") + "Table 2 has n = 30\n"
    assert set(statuses("a*b/n", same, *axes, at={"n": 10})) == {"rounded"}


def test_one_of_several_settings_may_be_chosen_by_its_column():
    assert statuses("a/n", "a,n=10,n=20\n1,0.1,0.05\n", at={"n": 20}, column="n=20") == ["rounded"]


def test_a_column_before_a_grid_holds_a_third_input():
    text = "n,a,1,2\n10,1,0.1,0.2\n20,1,0.05,0.20\n"
    assert statuses("a*b/n", text, "a", "b") == ["rounded", "rounded", "rounded", "wrong"]
    with pytest.raises(InputError, match="n has both a column and a value"):
        check_table("a*b/n", text, "a", "b", at={"n": 10})


def test_an_input_with_braces_is_latex():
    assert statuses("x", "x;y\n$2^{10}$;1024\n1-10^{-3};0.999\n") == ["rounded", "rounded"]


def workbook(path, form, x, y):
    book = openpyxl.Workbook()
    book.active.append(["x", "y"])
    book.active.append([x, y])
    book.active["B2"].number_format = form
    book.save(path)
    return path


@pytest.mark.parametrize(
    ("form", "x", "y", "shown"),
    [
        ("0.0_%", 5, 5, "5.0"),
        ('"<"0.000', 0.0001, 0.001, "<0.001"),
        ("0.00;[Red]-0.0", -0.3, -0.26, "-0.3"),
        ("0.00;[Red]-0.0", 0.26, 0.26, "0.26"),
        ('0.0"%"', 0.05, 5, "5.0%"),
    ],
)
def test_a_number_format_is_read_as_it_shows(tmp_path, form, x, y, shown):
    (cell,) = check_table("x", workbook(tmp_path / "t.xlsx", form, x, y)).cells
    assert (cell.printed, cell.finding.status) == (shown, "rounded")


def test_a_number_format_that_adds_digits_is_refused(tmp_path):
    with pytest.raises(InputError, match="cell B2 has the format"):
        check_table("x", workbook(tmp_path / "t.xlsx", '0.0"e-3"', 0.0012, 1.2))
