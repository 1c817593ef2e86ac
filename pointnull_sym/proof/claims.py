"""`prove` and `prove_all`: from what the user wrote to a verdict, in a process that can be stopped."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from pointnull_sym import work, workers
from pointnull_sym.errors import InputError, Undecided
from pointnull_sym.formula.reader import read, read_statement
from pointnull_sym.formula.tree import Formula, all_of, node
from pointnull_sym.kernel.proofs import Given, Goal, extended
from pointnull_sym.language.namesakes import check_namesakes
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.outputs import File, check_output
from pointnull_sym.proof.decide import judge
from pointnull_sym.proof.scope import declared, several, with_distinct_names
from pointnull_sym.proof.verdicts import Judgement

SEARCH_SHARE = 0.85  # of the time-out, so that a search that fails can still say where
CEILING = 0.55  # of that. Counted work can take twice its typical time, and must still end before the time-out


def goal_of(claim: Any, given: Any = (), *, latex: bool = False, functions: Mapping[str, int] | None = None) -> Goal:
    """Read a claim and its assumptions, with those that its SymPy symbols carry."""
    if _is_decided(claim):
        raise _decided("the claim", claim)
    statement: Any = claim if latex and isinstance(claim, str) else read_statement(claim, functions=functions)
    assumptions: Sequence[Any] = _assumptions([claim], given, latex, functions)
    if any(isinstance(each, str) for each in (statement, *assumptions)):
        from pointnull_sym.formula.latex import read_claim

        statement, assumptions = read_claim(statement, assumptions, functions)
    goal = Goal(extended((), *declared([claim, *several(given)]), *assumptions), statement)
    if isinstance(claim, str):
        check_namesakes(goal)
    return with_distinct_names(goal)


def read_under(
    sources: Sequence[Any], given: Any, *, latex: bool, given_in_latex: bool | None = None
) -> tuple[list[Formula], Given]:
    """Terms or conditions, and their assumptions, as `goal_of` would read them in one claim."""
    formulas: list[Any] = [each if latex and isinstance(each, str) else read(each) for each in sources]
    assumptions: Sequence[Any] = _assumptions(sources, given, latex if given_in_latex is None else given_in_latex, None)
    if any(isinstance(each, str) for each in (*formulas, *assumptions)):
        from pointnull_sym.formula.latex import read_together

        formulas, assumptions = read_together(formulas, assumptions)
    known = extended((), *declared([*sources, *several(given)]), *assumptions)
    with_distinct_names(Goal(known, all_of(node("Defined", each) for each in formulas)))
    return formulas, known


def _assumptions(
    about: Sequence[Any], given: Any, latex: bool, functions: Mapping[str, int] | None
) -> list[str | Formula]:
    """LaTeX stays text, since its parts bear on how each is read."""
    found: list[str | Formula] = []
    for at, source in enumerate(several(given), 1):
        # SymPy decides an assumption that the claim's symbols carry. But Python decides x != 0 by its looks.
        is_carried = not isinstance(source, bool) and any(hasattr(each, "free_symbols") for each in about)
        if _is_decided(source) and not is_carried:
            raise _decided("an assumption", source)
        try:
            found.append(source if latex and isinstance(source, str) else read_statement(source, functions=functions))
        except InputError as error:
            raise InputError(f"in assumption {at}, {error}") from None
    return found


def _is_decided(source: Any) -> bool:
    return isinstance(source, bool) or type(source).__name__ in ("BooleanTrue", "BooleanFalse")


def _decided(role: str, source: Any) -> InputError:
    return InputError(
        f"{role} was already {source} when it arrived: Python or SymPy decided it, perhaps wrongly. "
        "Give it as text, or as Eq(a, b, evaluate=False) and the like"
    )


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
    with work.allowance(seconds, CEILING * seconds):
        judgement = judge(goal, seconds, digits, certify=True)
    if judgement.verdict == "refuted":
        from pointnull_sym.proof.repairs import with_repair

        judgement = with_repair(judgement, goal, seconds / 8)
    return judgement if certify else judgement.without_evidence()


def failure(error: Exception) -> str:
    return str(error) if isinstance(error, Undecided) else f"the checker failed ({type(error).__name__}: {error})"
