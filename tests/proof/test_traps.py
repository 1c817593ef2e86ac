"""Claims on which SymPy, mpmath, Arb or Z3 mislead, and others aimed at the rules. Unknown is allowed; wrong is not."""

from pathlib import Path

import pytest

from pointnull_sym.errors import InputError
from pointnull_sym.proof.claims import goal_of
from pointnull_sym.proof.decide import judge

LINES = (Path(__file__).parent.parent / "cases" / "traps.txt").read_text().splitlines()
RIGHT = {"true": "proved", "false": "refuted", "contradictory": "refused"}


def verdicts(line, seconds):
    """The one given, and the right one."""
    truth, claim, *given = line.split(" | ")
    try:
        return judge(goal_of(claim, given), seconds, 6).verdict, RIGHT[truth]
    except InputError as error:
        assert "contradictory" in str(error)
        return "refused", RIGHT[truth]


@pytest.mark.parametrize("line", [line for line in LINES if not line.startswith("#")])
def test_never_the_wrong_verdict(line):
    found, right = verdicts(line, 0.1)
    assert found in (right, "unknown")


@pytest.mark.parametrize(
    "line",
    [
        "false | Sum((1/k)**k, (k, 0, 1)) == 2",
        "false | Sum(log(x)**k, (k, 0, 0)) == 1",
        "true | Sum(x**k, (k, 0, 1)) == 1 + x",
        "true | Not(Integral(1/x, (x, 1, oo)) < oo)",
        "true | Limit(x, x, oo) != -oo",
        "true | Limit(log(x), x, 0) < oo",
        "true | µ == μ",
        "true | Integral(factorial(t*t), (t, -1, 1/2)) > 1.4",
        "contradictory | n > 0 | n > 0 | integer(n) | n**2 == 2",
        "contradictory | x > 0 | x > 0 | x == oo",
        "contradictory | x > 0 | integer(n) | 0 < n < 1",
        "contradictory | x > 0 | x > 0 | Phi(-x) > phi(x)/x",
    ],
)
def test_the_right_verdict(line):
    found, right = verdicts(line, 120)
    assert found == right
