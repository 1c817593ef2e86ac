"""Per cent and other scales, in the headings and cells of a printed table."""

import pytest

from pointnull_sym.tables.printed import check_table


def statuses(*args, **options):
    return [cell["status"] for cell in check_table(*args, **options).json()["cells"]]


@pytest.mark.parametrize("heading", ["alpha (%)", "α %", r"$\alpha$ (\%)"])
@pytest.mark.parametrize("formula", ["Phi_inv(1 - alpha/2)", "Phi_inv(1 - alpha/200)"])
def test_an_input_in_per_cent_is_scaled_once(heading, formula):
    assert statuses(formula, f"{heading},z\n5,1.960\n1,2.570\n") == ["rounded", "wrong"]
    assert statuses(f"k*{formula}", f"{heading},1,2\n5,1.960,3.950\n", "alpha", "k") == ["rounded", "wrong"]


def test_a_formula_that_gives_a_percentage_is_not_scaled_again():
    assert statuses("200*Phi(-t)", "t,p (%)\n1.96,5.0\n1.96,500.0\n") == ["rounded", "wrong"]


def test_a_per_cent_sign_does_not_count_twice():
    assert statuses("200*Phi(-t)", "t,p (%)\n1.96,5.0%\n1.96,500.0%\n") == ["rounded", "wrong"]
    assert statuses("1 - alpha/100", "alpha (%),y\n5%,0.95\n") == ["rounded"]


def test_a_sign_of_per_cent_does_not_count_twice_under_a_plain_heading():
    assert check_table("100*Phi(x)", "x,value\n0,50%\n1,84.1%\n").counts == {"rounded": 2}
    assert check_table("Phi_inv(1 - alpha/100)", "alpha,z\n5%,1.645\n").counts == {"rounded": 1}
    grid = ",5%,10%\n20%,1.0%,2.0%\n"
    assert check_table("100*(a/100)*(b/100)", grid, rows="a", columns="b").counts == {"rounded": 2}


def test_a_factor_of_a_thousand_is_not_that_of_a_percentage():
    assert check_table("1000/n", "n,share (%)\n4000,25\n2000,50%\n").counts == {"rounded": 2}


@pytest.mark.parametrize(
    "heading",
    [
        *("n (thousands)", "n in thousands", "n ('000)", "n [1000s]", "n (000s)", "n, in units of 1,000"),
        *("n (x 10^3)", "n × 10⁻³", r"$n\times10^{-3}$", "n/1000", "n (10^3)", r"$10^{-3}\,n$", "n (x1000)"),
    ],
)
def test_the_scale_of_an_input_is_applied(heading):
    result = check_table("1/sqrt(n)", f"{heading};se\n1;0.0316\n4;0.0158\n10;0.0120\n")
    assert result.counts == {"rounded": 2, "wrong": 1} and not result.layout.doubts
    assert result.json()["cells"][1]["at"] == {"n": "4e+3"} and "1e3 in n" in str(result)
    grid = f"{heading};1;2\n1;0.0316;0.0632\n4;0.0158;0.0361\n"
    assert statuses("s/sqrt(n)", grid, "n", "s") == ["rounded", "rounded", "rounded", "wrong"]


@pytest.mark.parametrize("heading", ["BF (x 10^3)", "1000 BF", "BF per 1000", "BF (‰)", "BF in thousandths"])
@pytest.mark.parametrize("formula", ["exp(-t**2/2)", "1000*exp(-t**2/2)", "10**3*exp(-t**2/2)"])
def test_the_scale_of_a_value_counts_once(heading, formula):
    result = check_table(formula, f"t,{heading}\n3,11.1\n4,0.335\n2,153.3\n")
    assert result.counts == {"rounded": 2, "wrong": 1} and not result.layout.doubts


def test_a_factor_in_a_heading_is_read_in_one_way_for_its_whole_column():
    text = "t,BF (x 10^3)\n4,2.98\n5,268\n3,90017\n"
    assert statuses("exp(t**2/2)", text) == ["rounded", "rounded", "wrong"]


def test_cells_that_fit_only_without_their_scale_are_neither_passed_nor_wrong():
    result = check_table("2*n", "n (thousands),y\n1,2\n4,8\n")
    assert result.exit_code == 3 and "only without it" in str(result)
    assert statuses("1/n", "n (thousands),y\n2,0.7000\n4,0.9000\n") == ["wrong", "wrong"]


@pytest.mark.parametrize(
    "text",
    ["p (%),1,2\n1.96,2.5,5.0\n1.645,5.0,11.0\n", "Entries are × 10^2\nt,1,2\n1.96,2.5,5.0\n1.645,5.0,11.0\n"],
)
def test_a_scale_in_a_corner_or_a_title_is_applied(text):
    assert statuses("k*Phi(-t)", text, "t", "k") == ["rounded", "rounded", "rounded", "wrong"]


def test_a_row_of_units_is_applied():
    assert check_table("2*Phi(-t)", "t,p\n,(× 10^3)\n1.96,50\n1.645,100\n").exit_code == 0


@pytest.mark.parametrize("heading", ["p (n = 10^3)", "t(1000)", "BF10", "max 100", "10^4 draws", "x10", "p (n=1/100)"])
def test_a_number_in_a_heading_need_not_be_a_scale(heading):
    assert check_table("2*Phi(-t)", f"t,{heading}\n1.96,0.050\n").exit_code == 0


def test_a_unit_that_is_not_applied_is_named():
    (cell,) = check_table("sin(x)", "x (degrees),y\n30,0.500\n").cells
    assert "'x (degrees)' is read as plain x" in cell.finding.reason


def test_a_symbol_named_like_a_scale_is_not_scaled():
    assert check_table("ppm + x100", "ppm,x100,y\n1,2,3\n").exit_code == 0


@pytest.mark.parametrize(
    ("formula", "text", "code"),
    [
        ("Phi_inv((100 + level)/200)", "level,z\n95%,1.96\n", 0),
        ("2*x/100", "x,v\n5%,0.10\n", 0),
        ("sqrt(p*(1 - p)/100)", "p,se\n50%,0.050\n", 0),
        ("sqrt(p*(1 - p)/100)", "p (%),se\n50,0.050\n", 0),
        ("n*p/100", "n,p (%),v\n40,5,2.0\n", 3),
        ("p/0.01", "p,v (%)\n0.05,5.0\n", 3),
        ("10**2*p", "p,v (%)\n0.05,5.0\n", 3),
    ],
)
def test_per_cent_is_counted_once_however_the_formula_spells_its_factor(formula, text, code):
    result = check_table(formula, text)
    assert (result.counts, result.exit_code) == ({"rounded": 1}, code)


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        ("100/n", "n,share (%)\n400,25\n200,50\n125,70\n"),
        ("100/n", "n,share\n400,25%\n200,50%\n125,70%\n"),
        ("p/200", "p (%),v\n50,0.0025\n20,0.0010\n10,0.0007\n"),
    ],
)
def test_a_hundred_in_the_formula_need_not_be_that_of_per_cent(formula, text):
    result = check_table(formula, text)
    assert [cell.finding.status for cell in result.cells] == ["rounded", "rounded", "wrong"]
    assert not result.layout.doubts


@pytest.mark.parametrize("text", ["x,y (%)\n5,10\n6,12\n", "x (%),y\n5,10\n6,12\n", "x,y\n5,10%\n6,12%\n"])
def test_cells_that_fit_only_without_their_per_cent_are_neither_passed_nor_wrong(text):
    result = check_table("2*x", text)
    assert result.exit_code == 3 and "%" in result.layout.doubts[0]


@pytest.mark.parametrize("heading", ["95-percent limit", r"95\,\% limit", r"$95$\% limit", r"95~\% limit"])
def test_a_level_in_per_cent_is_no_scale(heading):
    assert check_table("1.96*s", f"s;{heading}\n1;1.96\n").exit_code == 0


def test_zeros_and_bounds_do_not_choose_a_scale():
    assert statuses("2*Phi(-t)", "t,p (%)\n3,0.0\n2.5,<0.1\n") == ["wrong", "wrong"]
    rows = "".join(f"{a},0,{a}\n" for a in range(1, 9))  # every other cell is 0
    assert check_table("a*b/1000", f"Entries in thousandths\na,0,1\n{rows}", "a", "b").counts == {"rounded": 16}


def test_a_sign_of_per_cent_is_shown_as_it_was_printed():
    assert "5.0%" in str(check_table("2*Phi(-t)", "t,p (%)\n1.96,5.0%\n"))
