"""Easy premises are proved from the assumptions that bear on them, by steps that replay."""

import pytest

from pointnull_sym.formula.reader import read_statement
from pointnull_sym.kernel.proofs import Goal
from pointnull_sym.kernel.replay import Replay
from pointnull_sym.proof.tactics.side_conditions import side_condition

WHOLE = "Integral(exp(-u**2), (u, 0, k))"
GIVEN = ("eps > 0", "k >= eps", "0 < w", "ForAll(u, exp(u) > w)", f"{WHOLE} > eps", "log(w) < k")


def goal(claim):
    return Goal(tuple(map(read_statement, GIVEN)), read_statement(claim))


@pytest.mark.parametrize(
    ("claim", "kept"),
    [
        ("t - k < t + k", ["eps > 0", "k >= eps"]),
        ("Defined(t + 1)", []),
        ("Defined(1/w)", ["0 < w"]),
        (f"Defined({WHOLE})", [f"{WHOLE} > eps"]),
    ],
)
def test_only_what_bears_on_a_premise_is_kept(claim, kept):
    proof = side_condition(goal(claim))
    assert proof.goal.given == tuple(map(read_statement, kept))
    assert Replay().proof(proof, goal(claim)) == frozenset()


@pytest.mark.parametrize("claim", ["k < eps", "Defined(1/t)", "Defined(Integral(1/u, (u, 0, k)))"])
def test_a_false_premise_is_left_open(claim):
    assert side_condition(goal(claim)) is None
