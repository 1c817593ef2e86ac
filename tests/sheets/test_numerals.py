from fractions import Fraction

import pytest

from pointnull_sym.errors import InputError
from pointnull_sym.sheets.numerals import decimal_marks, is_blank, read_numeral


@pytest.mark.parametrize(
    ("text", "value", "unit", "relation"),
    [
        (".05", "0.05", "0.01", ""),
        ("0.0500", "0.05", "0.0001", ""),
        ("０．５", "0.5", "0.1", ""),
        ("0,050", "0.05", "0.001", ""),
        ("−1.50", "-1.5", "0.01", ""),
        ("$-$1.50", "-1.5", "0.01", ""),
        ("--1.5", "-1.5", "0.1", ""),
        (r"1.2\times10^{-3}", "0.0012", "0.0001", ""),
        (r"$1.20 \cdot 10^{-3}$", "0.0012", "0.00001", ""),
        ("1.2 × 10⁻³", "0.0012", "0.0001", ""),
        ("1.2 x 10^-3", "0.0012", "0.0001", ""),
        ("1.2E+03", "1200", "100", ""),
        ("10^{-4}", "0.0001", "0.0001", ""),
        ("<0.001", "0.001", "0.001", "<"),
        (r"$\leq$ .001***", "0.001", "0.001", "<="),
        (r"\textgreater{}0.99", "0.99", "0.01", ">"),
        (r"\textbf{0.012}$^{**}$", "0.012", "0.001", ""),
        ("**0.012**", "0.012", "0.001", ""),
        ("0.012†", "0.012", "0.001", ""),
        (r"5.2\%", "0.052", "0.001", ""),
        ("1,234.50", "1234.5", "0.01", ""),
        (r"1{,}234", "1234", "1", ""),
        (r"0.123\,456", "0.123456", "0.000001", ""),
    ],
)
def test_printed_forms(text, value, unit, relation):
    assert read_numeral(text)[:3] == (Fraction(value), Fraction(unit), relation)


@pytest.mark.parametrize(
    "text", ["0.O5", "1.2.3", "(0.05)", "0.05 0.06", "1-2", "0.5±0.1", "1e99999999999", "2^3", "0.5²", "see"]
)
def test_anything_else_is_refused(text):
    with pytest.raises(InputError):
        read_numeral(text)


def test_the_table_settles_what_a_comma_means():
    assert read_numeral("1,645", decimal_marks(["1,645", "0,05"])).value == Fraction("1.645")
    assert read_numeral("1,645", decimal_marks(["1,645", "0.05"])).value == 1645
    assert read_numeral("1.645", decimal_marks(["1.645", "2"])).value == Fraction("1.645")
    assert read_numeral("1,645", decimal_marks(["0,05", "0.05"])).value == Fraction("1.645")
    for text, others in [("1,645", ["2"]), ("1.645", ["0,05"])]:
        with pytest.raises(InputError, match="thousands separator"):
            read_numeral(text, decimal_marks(others))


def test_blanks():
    assert all(map(is_blank, ["", "-", "--", "—", r"\dots", "NA", "n/a"]))
    assert not any(map(is_blank, ["-0", "?", "nan"]))
