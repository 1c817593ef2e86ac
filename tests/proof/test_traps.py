"""Claims on which SymPy, mpmath, Arb or Z3 mislead, and others aimed at the rules."""

import warnings
from pathlib import Path

import pytest

from pointnull_sym.errors import InputError
from pointnull_sym.proof.claims import SEARCH_SHARE, goal_of
from pointnull_sym.proof.decide import judge

LINES = (Path(__file__).parent.parent / "cases" / "traps.txt").read_text(encoding="utf-8").splitlines()
TRAPS = [line for line in LINES if not line.startswith("#")]
BEYOND_REACH = [line for line in TRAPS if line.split()[0].endswith("?")]
RIGHT = {"true": "proved", "false": "refuted", "contradictory": "refused"}
# In seconds of counted work. The first is what a user gets. With the second, every stage of the search has its turn.
USUAL, SHORTER = 10 * SEARCH_SHARE, 2.0


def verdicts(line, seconds):
    """The one given, and the right one."""
    truth, claim, *given = line.split(" | ")
    try:
        found = judge(goal_of(claim, given), seconds, 6).verdict
    except InputError as error:
        assert "contradictory" in str(error)
        found = "refused"
    return found, RIGHT[truth.removesuffix("?")]


@pytest.mark.parametrize("line", [line for line in TRAPS if line not in BEYOND_REACH])
def test_the_right_verdict(line):
    found, right = verdicts(line, USUAL)
    assert found == right


@pytest.mark.parametrize("line", BEYOND_REACH)
def test_never_the_wrong_verdict(line):
    found, right = verdicts(line, SHORTER)
    assert found in (right, "unknown")
    if found == right:
        warnings.warn(f"this is now decided, so take away its question mark: {line}", stacklevel=1)
