"""Renaming its symbols changes no claim's verdict."""

import json
from pathlib import Path
from random import Random

import pytest
from random_claims import Generator

from pointnull_sym.errors import InputError
from pointnull_sym.formula.tree import Formula, sym
from pointnull_sym.kernel.proofs import Goal
from pointnull_sym.proof.claims import goal_of
from pointnull_sym.proof.decide import judge

# Those that the tactics and the tables use for their own symbols, and some that sort first and last.
NAMES = ["u", "v", "x", "y", "t", "w", "k", "s", "z", "a", "n", "u_1", "x_1", "A", "zz"]
LINES = (Path(__file__).parent.parent / "cases" / "everyday.jsonl").read_text().splitlines()
CLAIMS = [(case["claim"], case["given"]) for case in map(json.loads, Random(0).sample(LINES, 40))]
CLAIMS += [(case.claim, case.given) for case in (Generator(seed).case() for seed in range(30))]


def renamed(formula: Formula, names: dict[str, str]) -> Formula:
    """Bound symbols too."""
    return sym(names[formula.value]) if formula.op == "sym" else formula.map(lambda arg: renamed(arg, names))


def verdict(goal: Goal) -> str:
    try:
        return judge(goal, 0.5, 6).verdict
    except InputError:
        return "contradictory"


@pytest.mark.parametrize(("claim", "given"), CLAIMS)
def test_renaming_changes_no_verdict(claim, given):
    goal = goal_of(claim, given)
    old = sorted({part.value for each in (goal.claim, *goal.given) for part in each.walk() if part.op == "sym"})
    names = dict(zip(old, Random(claim).sample(NAMES, len(old)), strict=True))
    other = Goal(tuple(renamed(each, names) for each in goal.given), renamed(goal.claim, names))
    assert verdict(other) == verdict(goal)
