"""The Python API is one surface, and what has been documented stays where it is."""

import json
import math
import pickle
import pkgutil
import runpy
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from functools import partial
from inspect import signature
from pathlib import Path

import numpy
import pytest

import pointnull_sym
from pointnull_sym import Derivation, Digits, InputError, Result

ROOT = Path(__file__).parent.parent

# All that the manual, notebooks and derivations of 0.1.0 import or name.
DOCUMENTED = """
:Derivation :Formula :Grid :InputError :Undecided :Undefined :check :check_table :credible :evaluate :evidence :prove
:read :report :rule :table :to_mpmath .bayes.formulas .bayes.losses:Losses .bayes.credible:credible
.bayes.evidence:evidence .bayes.figure:normal_figure .bayes.rules:bayes_condition .formula.latex:read_latex
.formula.manuscript:read_manuscript .formula.reader:read .render.blocks:Cell .render.blocks:Number .render.blocks:Table
.render.latex:fragment .render.latex:macros .render.maths:typeset .render.plot:image .tables.grid:Grid
.tables.printed:check_table
"""


def checked(**options):
    paper = Derivation("Squares")
    paper.claim("square", "A square.", "x**2 >= 0")
    paper.value("third", "A third is", "1/3")
    return pointnull_sym.check(paper, **options)


# Each call, and what its repr must show.
CALLS = {
    "check": (checked, "1 proved"),
    "check_table": (partial(pointnull_sym.check_table, "1/x", "x,y\n3,0.33\n"), "1 rounded"),
    "credible": (partial(pointnull_sym.credible, "Normal(0, 1)"), "central_high=1.95996"),
    "evaluate": (partial(pointnull_sym.evaluate, "1/3"), "0.333333"),
    "evidence": (partial(pointnull_sym.evidence, z=2, only=["p_value"]), "0.0455003"),
    "prove": (partial(pointnull_sym.prove, "pi < 3"), "Refuted: pi < 3"),
    "rule": (partial(pointnull_sym.rule, "action,low,high\nstay,0,1\ngo,1,0\n"), "stay when"),
    "table": (partial(pointnull_sym.table, "1/x", {"x": "1:3"}), "3 cells"),
}
WITH_DIGITS = [name for name in CALLS if "digits" in signature(getattr(pointnull_sym, name)).parameters]


@pytest.mark.parametrize("name", DOCUMENTED.split())
def test_what_was_documented_is_still_there(name):
    assert pkgutil.resolve_name(f"pointnull_sym{name}")


def test_every_name_is_listed_and_none_is_imported_early():
    script = (
        "import sys, pointnull_sym as p; print(set(p.__all__) <= set(dir(p)), [m for m in sys.modules if 'sym.' in m])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True []\n"
    assert sorted(name for names in pointnull_sym._HOMES.values() for name in names) == sorted(pointnull_sym.__all__)


def test_every_kind_of_result_is_exported():
    exported = {getattr(pointnull_sym, name) for name in pointnull_sym.__all__}
    assert {kind for kind in Result.__subclasses__() if kind.__module__.startswith("pointnull_sym")} <= exported


def test_the_reference_is_current():
    written = runpy.run_path(str(ROOT / "docs/make_api.py"))["page"]()
    assert (ROOT / "docs/api.md").read_text("utf-8") == written, "run `make api`"


@pytest.mark.parametrize("name", CALLS)
def test_a_result_shows_its_gist_and_needs_no_time_limit(name):
    call, gist = CALLS[name]
    shown = repr(call(timeout=None))
    assert gist in shown and "\n" not in shown


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("timeout", [0, -1, math.nan, "10", True])
def test_a_bad_timeout_is_refused_alike(name, timeout):
    with pytest.raises(InputError, match="timeout"):
        CALLS[name][0](timeout=timeout)


@pytest.mark.parametrize("name", WITH_DIGITS)
def test_digits_are_taken_alike(name):
    call = CALLS[name][0]
    assert call(digits=numpy.int64(3)).json() == call(digits=3).json()
    for digits in (0, 2.5, "3", None, True, 10**9):
        with pytest.raises(InputError, match="`digits`"):
            call(digits=digits)


def test_every_result_gives_digits():
    value, sets = CALLS["evaluate"][0](), CALLS["credible"][0]()
    numbers = [
        value.value,
        CALLS["table"][0]().cells[0].value,
        CALLS["check_table"][0]().cells[0].finding.value,
        CALLS["evidence"][0]().p_value,
        CALLS["prove"][0]().sides[0].value,
        *(sets.central[0], sets.hpd[0][1], sets.lower_bound),
    ]
    assert {type(each) for each in numbers} == {Digits}
    assert 0.3 < value <= 0.333333 and value == "0.333333" and float(checked().values()["third"]) == 0.333333


def test_digits_are_still_their_string():
    digits = Digits("0.0500")
    assert digits == "0.0500" and digits != "0.05" and {"0.0500": 1}[digits] == 1
    assert (json.dumps(digits), repr(digits), f"{digits:>7}") == ('"0.0500"', "'0.0500'", " 0.0500")
    assert pickle.loads(pickle.dumps(digits)) == 0.05


def test_digits_are_not_repeated_joined_or_cut_as_text():
    digits = Digits("3.66e-350")
    for misuse in (lambda: digits * 2, lambda: 2 * digits, lambda: digits + digits, lambda: digits < "1/20"):
        with pytest.raises(TypeError, match="certified digits"):
            misuse()
    for spec in (".3", ".3g", "012", "0<12"):
        with pytest.raises(ValueError, match="would change certified digits"):
            format(digits, spec)
    assert "p = " + digits + "." == "p = 3.66e-350."


def test_a_value_is_in_no_order_with_nan():
    value = pointnull_sym.evaluate("1/3")
    assert not (value > math.nan or value >= math.nan or value < math.nan or value <= math.nan)


def test_a_name_that_no_formula_uses_is_warned_of():
    with pytest.warns(UserWarning, match="`at` gives N, which"):
        assert pointnull_sym.evaluate("n + 1", {"n": 1, "N": 2}) == 2
    with pytest.warns(UserWarning, match="`over` gives y, which"):
        pointnull_sym.table("x", {"t": "1,2", "y": "1"}, {"x": "2*t"})
    with pytest.warns(UserWarning, match="`at` gives n, which"):
        pointnull_sym.check_table("x/10", "x,y\n1,0.1\n", at={"n": 20})


def test_digits_compare_exactly():
    for same in (0.05, Fraction(1, 20), Decimal("5E-2"), numpy.float64(0.05)):
        assert Digits("0.0500") == same and Digits("0.0500") <= same and not Digits("0.0500") < same
    assert Digits("0.05000000000000000000001") > 0.05 and Digits("1") != math.nan and Digits("1") != None  # noqa: E711
    tiny = "9" * 30
    rising = ["-oo", "-1e+400", "-2", "0", f"1e-{tiny}", f"2e-{tiny}", "3.66e-350", "9", "10", f"1e+{tiny}", "oo"]
    assert sorted(map(Digits, reversed(rising))) == rising
    assert 0 < Digits(f"1e-{tiny}") < 1e-300 and Digits("1e+400") < math.inf == Digits("oo") == float(Digits("oo"))
