"""`prove` on the case files, which are model-labelled, and what its answers say."""

import gc
import json
from pathlib import Path

import pytest
import sympy

from pointnull_sym import InputError, prove
from pointnull_sym.formula.reader import read
from pointnull_sym.kernel.clauses import Solver
from pointnull_sym.kernel.proofs import Goal
from pointnull_sym.proof.decide import judge

CASES = [
    json.loads(line)
    for name in ("claims", "textbook", "everyday", "methods")
    for line in (Path(__file__).parent.parent / "cases" / f"{name}.jsonl").read_text().splitlines()
]
# Beyond the prover. They must never get the wrong verdict.
HARD = {"E129", "E285", "E289"}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case):
    right = "proved" if case["truth"] else "refuted"
    if case["id"] in HARD:
        assert prove(case["claim"], case["given"], timeout=1).verdict in (right, "unknown")
    else:
        assert prove(case["claim"], case["given"], timeout=60).verdict == right


def test_a_proof_says_how_it_went():
    result = prove("Phi(-x) < phi(x)/x", "x > 0")
    assert "the mean value theorem" in result.method
    assert result.steps[-1].statement == result.goal.claim


def test_a_refutation_gives_the_witness_and_both_values():
    found = prove("1 - Phi(x) > phi(x)/x", "x > 0").json()
    assert found["witness"] == {"x": "1"}
    assert found["values"] == {"1 - Phi(x)": "0.158655", "phi(x)/x": "0.241971"}


def test_values_get_enough_digits_to_differ():
    left, right = prove("exp(x) >= 1 + x + 1e-30").json()["values"].values()
    assert left != right


@pytest.mark.parametrize(
    ("claim", "given", "missing"),
    [
        ("x/x == 1", [], "x != 0"),
        ("sqrt(x**2) == x", [], "x >= 0"),
        ("Integral(phi(x/s)/s, (x, -oo, oo)) == 1", [], "s > 0"),
        ("Sum(1, (k, 1, n/2)) == n/2", ["n >= 2"], "integer(n/2)"),
    ],
)
def test_a_missing_assumption_is_named(claim, given, missing):
    found = prove(claim, given, timeout=60).json()
    assert (found["verdict"], found["missing_assumptions"], found["proved_with_them"]) == ("refuted", [missing], True)


@pytest.mark.parametrize(
    ("claim", "given", "witness"),
    [
        ("x**2 != 2", [], "sqrt(2)"),
        ("-exp(1)*x*log(x) < 1", ["0 < x < 1"], "exp(-1)"),
        ("(x - 123.456)**2 > 1e-9", [], "123.456"),
        ("Min(x, 1e50) == x", [], "1e51"),
    ],
)
def test_witnesses_are_simple(claim, given, witness):
    assert prove(claim, given).json()["witness"] == {"x": witness}


def test_an_unknown_says_what_was_tried():
    result = prove("Limit(sin(x)*sin(sqrt(2)*x), x, oo) == 0")
    assert (result.verdict, result.exit_code) == ("unknown", 3)
    assert "Limit" in result.json()["stuck"]["claim"]


@pytest.mark.parametrize("given", [["x > 1", "x < 0"], ["exp(x) < 0"], ["log(-1 - x**2) > 0"], ["x > 0", "sin(x) > x"]])
def test_contradictory_assumptions_are_refused(given):
    with pytest.raises(InputError, match="contradictory"):
        prove("x == 5", given)


def test_assumptions_that_nothing_is_found_to_meet_prove_nothing():
    assert prove("n > 0", ["integer(m)", "integer(n)", "n > 1", "m**2 == 2*n**2"], timeout=3).verdict == "unknown"


def test_sympy_relations_bring_their_symbols_assumptions():
    x = sympy.Symbol("x", positive=True)
    assert prove(sympy.Le(sympy.log(x), x - 1)).verdict == "proved"


def test_a_relation_that_sympy_has_already_decided_is_refused():
    with pytest.raises(InputError, match="already"):
        prove(sympy.log(1 + sympy.Rational(1, 10**10)) < sympy.Rational(1, 10**11))


def test_a_judgement_is_not_a_boolean():
    with pytest.raises(TypeError, match="verdict"):
        bool(prove("1 < 2"))


def test_an_assumption_that_sympy_has_decided_is_not_dropped():
    with pytest.raises(InputError, match="an assumption was already True"):
        prove("x > 0", sympy.Symbol("x", positive=True) > 0)


def test_pi_taken_for_a_probability_gets_a_hint():
    with pytest.raises(InputError, match="pi is the constant"):
        prove("pi*(1 - pi) <= 1/4", "0 < pi < 1")


def test_a_verdict_does_not_leave_its_solver_to_the_collector():
    """Each would hold 30 MB, and a long batch would run out of memory."""

    def solvers():
        return sum(type(each) is Solver and each._context is not None for each in gc.get_objects())

    gc.disable()
    try:
        before = solvers()
        for claim in ("Phi(-x) < phi(x)/x", "sin(x) > x - x**3/6", "atan(x) > x/(1 + x**2)"):
            assert judge(Goal((read("x > 0"),), read(claim)), 10, 6).verdict == "proved"
        assert solvers() <= before + 1  # the search keeps one
    finally:
        gc.enable()
