import openpyxl
import pytest

from pointnull_sym.errors import InputError
from pointnull_sym.sheets import read_sheet

LOSSES = [["action", "low", "high"], ["accept", "1 - alpha/2", "Max(a,b)"], ["reject", "a**2*b**2", "0"]]


@pytest.mark.parametrize(
    "text",
    [
        'action,low,high\naccept,1 - alpha/2,"Max(a,b)"\nreject,a**2*b**2,0\n',
        "action, low, high\naccept, 1 - alpha/2, Max(a, b)\nreject, a**2*b**2, 0",
        "\ufeffaction;low;high\r\n;;\r\naccept;1 - alpha/2;Max(a,b)\r\nreject;a**2*b**2;0\r\n",
        "sep=;\raction;low;high\raccept;1 - alpha/2;Max(a,b)\rreject;a**2*b**2;0\r",
        "\taction\tlow\thigh\t\n\taccept\t1 - alpha/2\tMax(a,b)\t\n\treject\ta**2*b**2\t0\t\n",
        "action  low  high\naccept  1 - alpha/2  Max(a,b)\nreject  a**2*b**2  0\n",
        "|action|low|high|\n|:--|--:|---|\n| **accept** | `1 - alpha/2` | $Max(a,b)$ |\n| reject | a**2*b**2 | 0 |\n",
        "action | low | high\n--- | --- | ---\naccept | 1 - alpha/2 | Max(a,b)\nreject | a**2*b**2 | 0\n",
        r"""\begin{table}\caption{Losses, 5\%}\begin{tabular}{@{}l>{\raggedright}p{2cm}r@{}}\toprule
        \multicolumn{1}{c}{action} & \textbf{low} & {\bf high} \\ \cmidrule(lr){2-3} % a comment & more \\
        accept & $1 - alpha/2$ & Max(a,b) \\[2pt] \hline
        reject & a**2*b**2 & 0 \end{tabular}\end{table}""",
    ],
)
def test_every_form_gives_the_same_cells(text):
    assert [row.cells for row in read_sheet(text)] == LOSSES


def test_rows_know_their_lines():
    assert [row.line for row in read_sheet('a,b\n\n"two\nlines",1\n3,4\n')] == [1, 3, 5]
    assert [row.line for row in read_sheet("\\begin{tabular}{ll}\n\\hline\na & b \\\\\n\\hline\n1 &\n2\n")] == [3, 5]


def test_spans_keep_the_columns_in_line():
    text = "\\multicolumn{2}{c}{in} & out \\\\\n\\multirow{2}{*}{1} & 2 & 3 \\\\\n & 4 & 5 \\\\\n & 6 & 7\n"
    assert [row.cells for row in read_sheet(text)] == [
        ["in", "", "out"],
        ["1", "2", "3"],
        ["1", "4", "5"],
        ["", "6", "7"],
    ]


def test_a_bar_in_a_formula_stays_in_its_cell():
    assert read_sheet("| $P(H|x)$ | a\\|b |\n|-|-|\n")[0].cells == ["P(H|x)", "a|b"]


def test_bad_files_are_named(tmp_path):
    for name in ("image.csv", "image.xlsx"):
        (tmp_path / name).write_bytes(bytes(range(256)))
    for source, message in [
        (tmp_path / "image.csv", "not a text file"),
        (tmp_path / "image.xlsx", "not an Excel workbook"),
        (tmp_path / "absent.xlsx", "cannot read"),
        (tmp_path / "old.xls", "save it as .xlsx"),
        ('t,p,note\n1,0.5,"\n2,0.7,"\n', "line 2: a quotation mark is not closed"),
        ("t n p\n1.645 10 0.1\n1.960 0.05\n", "line 3 has fewer cells"),
        (tmp_path / "absent.csv", "cannot read"),
        (tmp_path, "cannot read"),
        (",,\n\n", "empty"),
        ("\\begin{tabular}{l}1\\end{tabular}\n\\begin{tabular}{l}2\\end{tabular}", "line 2: a second tabular"),
    ]:
        with pytest.raises(InputError, match=message):
            read_sheet(source)


@pytest.mark.parametrize(
    ("preamble", "columns", "row", "cells"),
    [
        ("", "r@{.}l c", "1&5 & 0.22", ["1.5", "0.22"]),
        ("", "@{}|*{2}{r@{.}l|}@{}", r"$-1$&5 & \textbf{0}&\textbf{22}", ["-1.5", "0.22"]),
        ("", r"p{2cm}>{\bf}r@{$,$}l", "a & 0&22", ["a", "0,22"]),
        ("", r"r@{$\cdot$}lr@{}l", "10& & 0&.22", ["10", "0.22"]),
        ("", "r@{.}lr@{.}l", r"\multicolumn{2}{c}{x} & &05", ["x", ".05"]),
        ("", r"S[table-format=1.2]r@{$\pm$}l", "1 & 0.2&0.1", ["1", r"0.2\pm0.1"]),
        ("", r"r@{\quad}l@{}l", "1&5&2", ["1", "5", "2"]),
        ("", "r@{ }l", "1&5", ["1", "5"]),
        (r"\newcolumntype{d}{r@{.}l}", "dd", "1&5 & 0&22", ["1.5", "0.22"]),
    ],
)
def test_columns_that_print_as_one_number_are_joined(preamble, columns, row, cells):
    text = f"{preamble}\\begin{{tabular}}{{{columns}}}\n{row}\\\\\n\\end{{tabular}}"
    assert [each.cells for each in read_sheet(text)] == [cells]


def test_an_endless_list_of_columns_is_refused():
    with pytest.raises(InputError, match="list of columns"):
        read_sheet("\\newcolumntype{d}{dd}\n\\begin{tabular}{d} 1 \\end{tabular}")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_each_usual_encoding(encoding, tmp_path):
    (tmp_path / "a.csv").write_text("Größe;µ\r\n–1,5;2×10²†\r\n", encoding=encoding, newline="")
    assert [row.cells for row in read_sheet(tmp_path / "a.csv")] == [["Größe", "µ"], ["–1,5", "2×10²†"]]


def workbook(path, *cells):
    book = openpyxl.Workbook()
    book.create_sheet("Empty")
    for place, (value, form) in enumerate(cells, 1):
        book.active.cell(2, place, value).number_format = form
    book.save(path)
    return path


@pytest.mark.parametrize(
    ("value", "form", "stored", "shown"),
    [
        (0.1, "0.000", "0.1", "0.100"),
        (0.1 + 0.2, "General", "0.3", "0.3"),
        (0.125, "0.00", "0.125", "0.13"),
        (0.04996, "0.0%", "0.04996", "5.0%"),
        (-1234.5, "#,##0.00_);[Red](#,##0.00)", "-1234.5", "-1234.50"),
        (0.00012345, "0.00E+00", "0.00012345", "1.23e-4"),
        (2.5, "0.0##", "2.5", "2.5"),
        (100, "0", "100", "100"),
        (4.5, '0.00"%"', "4.5", "4.50%"),
        (0.05, '[<0.001]"<.001";0.000', "0.05", "0.050"),
        (0.0002, '[<0.001]"<.001";0.000', "0.0002", "<.001"),
        (0.0002, "[>=0.01]0.00;[>=0.001]0.000;0.0E+00", "0.0002", "2.0e-4"),
        ("0.10", "@", "0.10", "0.10"),
    ],
)
def test_a_workbook_as_stored_and_as_shown(value, form, stored, shown, tmp_path):
    path = workbook(tmp_path / "a.xlsx", (value, form))
    assert (read_sheet(path), read_sheet(path, as_shown=True)) == ([(2, [stored])], [(2, [shown])])


def test_a_workbook_in_doubt_is_refused(tmp_path):
    for cell, message in [(("=1/3", "General"), "A2 has a formula but no value"), ((1500, "0.0,"), "has the format")]:
        with pytest.raises(InputError, match=message):
            read_sheet(workbook(tmp_path / "a.xlsx", cell), as_shown=True)
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    book.active["B2"], book["Empty"]["A1"] = 1, "Read me first."
    book.save(tmp_path / "a.xlsx")
    assert read_sheet(tmp_path / "a.xlsx") == [(2, ["1500", "1"])]
    book["Empty"]["B1"] = 1
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="several sheets"):
        read_sheet(tmp_path / "a.xlsx")
