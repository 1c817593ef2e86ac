"""`prove` and `prove_all`: from what the user wrote to a verdict, in a process that can be stopped."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from pointnull_sym import workers
from pointnull_sym.errors import InputError, Undecided
from pointnull_sym.formula.reader import read_statement
from pointnull_sym.kernel.proofs import Goal, extended
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.outputs import File, check_output
from pointnull_sym.proof.decide import judge
from pointnull_sym.proof.scope import declared, several, with_distinct_names
from pointnull_sym.proof.verdicts import Judgement

SEARCH_SHARE = 0.85  # of the time-out, so that a search that fails can still say where


def goal_of(claim: Any, given: Any = (), *, latex: bool = False, functions: Mapping[str, int] | None = None) -> Goal:
    """Read a claim and its assumptions, with those that its SymPy symbols carry."""
    sources = [claim, *several(given)]
    is_latex = latex and isinstance(claim, str)  # then its assumptions bear on how it is read
    statements = []
    for at, source in enumerate(sources):
        decided = isinstance(source, bool) or type(source).__name__ in ("BooleanTrue", "BooleanFalse")
        # SymPy decides an assumption that the claim's symbols carry. But Python decides x != 0 by its looks.
        if decided and (isinstance(source, bool) or not (at and hasattr(claim, "free_symbols"))):
            raise InputError(
                f"{'an assumption' if at else 'the claim'} was already {source} when it arrived: Python or SymPy "
                "decided it, perhaps wrongly. Give it as text, or as Eq(a, b, evaluate=False) and the like"
            )
        try:
            is_deferred = is_latex and isinstance(source, str)
            statements.append(source if is_deferred else read_statement(source, latex=latex, functions=functions))
        except InputError as error:
            raise InputError(f"in assumption {at}, {error}" if at else str(error)) from None
    statement, *assumptions = statements
    if is_latex:
        from pointnull_sym.formula.latex import read_claim

        statement, assumptions = read_claim(claim, assumptions, functions)
    return with_distinct_names(Goal(extended((), *declared(sources), *assumptions), statement))


def prove(
    claim: Any,
    given: Any = (),
    *,
    digits: int = 6,
    timeout: float | None = 10,
    latex: bool = False,
    certificate: File | None = None,
) -> Judgement:
    """Prove or refute a claim, for all real values that meet the assumptions in `given`.

    Each may be text, LaTeX (with `latex`) or a SymPy relation. Raises InputError for bad input.
    `certificate` names a file in which to save the proof or the counterexample, for `verify` to replay.
    """
    if certificate:
        check_output(certificate)
    goal = goal_of(claim, given, latex=latex)
    (result,) = prove_all([goal], digits=digits, timeout=timeout, certify=bool(certificate))
    if isinstance(result, InputError):
        raise result
    if certificate:
        from pointnull_sym.proof.certifying import save_certificate

        save_certificate(certificate, [("claim", result)])
    return result


def prove_all(
    goals: Iterable[Goal], *, digits: int = 6, timeout: float | None = 10, certify: bool = False
) -> Iterator[Judgement | InputError]:
    """A judgement for each goal, or the fault in its assumptions: in order, as they come, and on all cores."""
    Rounding(digits).checked()
    timeout = workers.check_timeout(timeout)
    waiting: list[Goal] = []

    def noted() -> Iterator[Goal]:
        for goal in goals:
            waiting.append(goal)
            yield goal

    job = partial(_judged, seconds=timeout * SEARCH_SHARE, digits=digits, certify=certify)
    for answer in workers.stream(job, noted(), timeout):
        goal = waiting.pop(0)
        if isinstance(answer, Judgement | InputError):
            yield answer
        else:
            yield Judgement(goal, "unknown", failure(answer))


def _judged(goal: Goal, seconds: float, digits: int, certify: bool) -> Judgement:
    judgement = judge(goal, seconds, digits, certify=True)
    if judgement.verdict == "refuted":
        from pointnull_sym.proof.repairs import with_repair

        judgement = with_repair(judgement, goal, seconds / 8)
    return judgement if certify else judgement.without_evidence()


def failure(error: Exception) -> str:
    return str(error) if isinstance(error, Undecided) else f"the checker failed ({type(error).__name__}: {error})"
