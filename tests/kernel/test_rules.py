"""Each guard of the rules and the decision procedures fires on a hint in steps.py, and no side condition is idle."""

from contextlib import nullcontext
from functools import cache
from typing import NamedTuple

import pytest
from guards import GUARDS, OF_REPLAY, deleted, raised, recording, running
from steps import STEPS, formulas

from pointnull_sym import work
from pointnull_sym.errors import Undecided
from pointnull_sym.formula.conditions import equal
from pointnull_sym.formula.tree import TRUE, Formula, num
from pointnull_sym.kernel.arithmetic import Arithmetic
from pointnull_sym.kernel.clauses import Solver
from pointnull_sym.kernel.premises import Premises
from pointnull_sym.kernel.proofs import Goal, Refutation, Stuck
from pointnull_sym.kernel.replay import RULES, Replay, fits
from pointnull_sym.proof.decide import Trial
from pointnull_sym.proof.tactics.memory import forget
from pointnull_sym.proof.tactics.strategy import new_search

ROWS = [(rule, step) for rule, steps in STEPS.items() for step in steps]
OF_RULES = [guard for guard in GUARDS if guard not in OF_REPLAY]
SIDE_CONDITIONS = [guard for guard in OF_RULES if guard.file.startswith("rules/") and not guard.is_about_form]
SOLVER = Solver()


class Outcome(NamedTuple):
    conclusion: Formula | None  # None if the step is refused
    fired: set


def applied(rule, hints, given, without=None):
    """The premises are proved afterwards, so that a deleted guard has no part in their proofs."""
    assert fits(rule, hints)
    premises, conclusion = [], None
    need = Premises(given, lambda goal: premises.append((goal, running())), lambda given: Arithmetic(given, SOLVER))
    with deleted(without) if without else nullcontext(), recording() as fired:
        try:
            conclusion = RULES[rule](need, *hints)
        except (Stuck, Undecided) as refusal:
            fired |= raised(refusal)
    search = new_search()
    for goal, guards in premises:
        if not search.can(*goal):
            return Outcome(None, guards)
    return Outcome(conclusion, fired)


@cache
def outcome(row):
    rule, step = ROWS[row]
    return applied(rule, formulas(step.hints), formulas(step.given))


def of_another_form(rule, step):
    """A good step's hints, with one formula at a time replaced by one that has no parts."""
    hints = formulas(step.hints)
    for at, hint in enumerate(hints):
        if isinstance(hint, Formula):
            changed = (*hints[:at], TRUE if hint.is_statement else num(1), *hints[at + 1 :])
            if fits(rule, changed):
                yield changed


def is_refuted(goal):
    forget(thoroughly=False)
    with work.allowance(2):
        return isinstance(Trial(goal, Replay()).in_stages(), Refutation)


def named(row):
    rule, step = ROWS[row]
    return f"{rule}: {step.hints[0]}"[:80]


def test_every_rule_has_hints_with_which_it_works():
    assert {rule for rule, step in ROWS if step.is_good} == RULES.keys()


@pytest.mark.parametrize("row", [row for row, (_, step) in enumerate(ROWS) if step.is_good], ids=named)
def test_good_hints_give_a_step_that_replays(row):
    rule, step = ROWS[row]
    proof = new_search().by(formulas(step.given), RULES[rule], *formulas(step.hints))
    Replay().proof(proof, proof.goal)
    assert proof.claim == outcome(row).conclusion


@pytest.mark.parametrize("row", [row for row, (_, step) in enumerate(ROWS) if not step.is_good], ids=named)
def test_bad_hints_are_refused(row):
    assert outcome(row).conclusion is None


def test_every_guard_fires():
    fired = set().union(*(outcome(row).fired for row in range(len(ROWS))))
    for rule, step in ROWS:
        for hints in of_another_form(rule, step) if step.is_good else ():
            fired |= {guard for guard in applied(rule, hints, formulas(step.given)).fired if guard.is_about_form}
    idle = [guard for guard in OF_RULES if guard not in fired]
    assert not idle, "no row of steps.py makes these fire:\n" + "\n".join(map(repr, idle))


@pytest.mark.parametrize("guard", SIDE_CONDITIONS, ids=lambda guard: f"{guard.function}: {guard.text}"[:80])
def test_without_a_side_condition_the_kernel_proves_something_false(guard):
    for row, (rule, step) in enumerate(ROWS):
        if not step.is_good and guard in outcome(row).fired:
            given = formulas(step.given)
            conclusion = applied(rule, formulas(step.hints), given, without=guard).conclusion
            if conclusion is not None and (step.false_because or is_refuted(Goal(given, conclusion))):
                return
    pytest.fail(f"add a row to steps.py that fails this side condition alone, or remove it: {guard}")


def test_a_sum_that_is_compared_with_oo_is_not_written_out():
    """The comparison is false though the terms are undefined, and would be undefined if they stood in its place."""
    total = "Sum(Piecewise((1, @U < 1/2), (0, True))/0, (k, 1, 2))"
    mean = formulas(f"Mean(Piecewise((1, Defined({total} == oo)), (0, True)), w)")
    _, value = applied("finite_law", (mean,), ()).conclusion.args
    assert new_search().can((), equal(value, 1))
