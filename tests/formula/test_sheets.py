import pytest

from pointnull_sym.errors import InputError
from pointnull_sym.formula.sheets import read_sheet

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
    (tmp_path / "wide.csv").write_text("t,p\n1,2\n", encoding="utf-16")
    for source, message in [
        (tmp_path / "wide.csv", "not UTF-8"),
        (tmp_path / "absent.csv", "cannot read"),
        (tmp_path, "cannot read"),
        (",,\n\n", "empty"),
        ("\\begin{tabular}{l}1\\end{tabular}\n\\begin{tabular}{l}2\\end{tabular}", "line 2: a second tabular"),
    ]:
        with pytest.raises(InputError, match=message):
            read_sheet(source)
