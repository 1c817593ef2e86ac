"""For a refuted claim: a small change after which it is proved."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from pointnull_sym import work
from pointnull_sym.errors import InputError, Undecided
from pointnull_sym.formula.conditions import CONVERSE, OPPOSITE
from pointnull_sym.formula.operators import ORDERS
from pointnull_sym.formula.slips import KINDS, changed, symbols_in
from pointnull_sym.formula.substitution import with_functions
from pointnull_sym.formula.tree import Formula, has_binder, infinity, node
from pointnull_sym.kernel.proofs import Goal, Refutation
from pointnull_sym.language import to_core
from pointnull_sym.numeric.enclose import Truth
from pointnull_sym.proof.closed import proves
from pointnull_sym.proof.divergences import assumptions_as_read, check_proved
from pointnull_sym.proof.samples import evaluable, plausible, truth_at
from pointnull_sym.proof.tactics.attempts import stage
from pointnull_sym.proof.tactics.calculus import closed
from pointnull_sym.proof.tactics.strategy import new_search
from pointnull_sym.proof.verdicts import Judgement

SECONDS = 1.0  # of counted work, at most
CANDIDATE = 1e-3  # typical seconds for translating and compiling one
MOST_PROOFS = 4


def with_repair(judgement: Judgement, goal: Goal, seconds: float) -> Judgement:
    """The judgement must still have its evidence. A claim that only lacks an assumption is left as it is."""
    refutation = judgement.evidence
    if isinstance(refutation, Refutation) and not (refutation.undefined or judgement.mended):
        with stage(min(seconds, SECONDS)):
            return replace(judgement, repair=_repair(goal, refutation))
    return judgement


def _repair(goal: Goal, refutation: Refutation) -> Formula | None:
    search, proofs = new_search(), 0
    for claim in dict.fromkeys(_candidates(goal.claim)):
        work.spend(CANDIDATE)
        with suppress(InputError, Undecided):
            changed_goal = to_core(Goal(goal.given, claim))
            given, core = assumptions_as_read(changed_goal.given), changed_goal.claim
            plain = closed(search, given, core) if has_binder(core) and not refutation.functions else core
            there = with_functions(plain, refutation.functions, refutation.witness)
            if has_binder(there) and not evaluable(there):
                there = closed(search, (), there)
            if there.symbols or not evaluable(there) or truth_at(there, {}, (64,)) in (Truth.FALSE, Truth.UNDEFINED):
                continue
            if plausible(given, plain):
                if proves(core, given, work.left() / 2):
                    check_proved(search, changed_goal)
                    return claim
                if (proofs := proofs + 1) == MOST_PROOFS:
                    break
    return None


def _candidates(claim: Formula) -> Iterator[Formula]:
    """The likeliest slips first. Of an inequality only the sign is changed, since any cruder bound would hold."""
    if claim.op in ORDERS:
        yield from (node(op, *claim.args) for op in (OPPOSITE[CONVERSE[claim.op]], CONVERSE[claim.op]))
    if claim.op not in ("==", "Proportional") or any(map(infinity, claim.args)):
        return
    left, right, *variables = claim.args
    symbols = [each for each in symbols_in(left, right) if each.value in claim.symbols]
    for kind in KINDS:
        yield from (node(claim.op, left, each, *variables) for each in changed(right, kind, symbols) if each != left)
    for kind in KINDS if not has_binder(left) else ():
        yield from (node(claim.op, each, right, *variables) for each in changed(left, kind, symbols) if each != right)
