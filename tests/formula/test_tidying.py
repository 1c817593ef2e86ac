import pytest

from pointnull_sym.formula.reader import read
from pointnull_sym.formula.tidying import neat, trimmed


@pytest.mark.parametrize(
    ("written", "tidy"),
    [("-(0 - pi)/1", "pi"), ("2*(3*x)**1 + 1 - 1", "6*x"), ("(-x)*(-y)", "x*y"), ("x + Abs(-2) - 5", "x - 3")],
)
def test_what_substitution_leaves_is_removed(written, tidy):
    assert trimmed(read(written)) == neat(read(written)) == read(tidy)


@pytest.mark.parametrize(("written", "value"), [("0*log(x)", "0"), ("0/x", "0"), ("log(x)**0", "1"), ("1**(1/x)", "1")])
def test_only_the_neat_form_may_have_a_wider_domain(written, value):
    assert neat(read(written)) == read(value)
    assert "x" in trimmed(read(written)).symbols
