"""Trying one way after another, and asking SymPy for a proposal."""

import signal
import threading
from collections.abc import Callable, Iterable
from time import monotonic
from typing import Any

from pointnull_sym.formula.tree import Formula
from pointnull_sym.proof.kernel.arithmetic import arithmetic_of
from pointnull_sym.proof.kernel.theorem import Given, Stuck, Theorem

SYMPY_SECONDS = 2.0

Attempt = Callable[[], Theorem]


class OutOfTime(BaseException):
    """Not an Exception, so that neither a tactic nor SymPy takes it for a failed attempt."""


def first(attempts: Iterable[Attempt]) -> Theorem:
    """The first that succeeds. Otherwise the failure that says most: one that came from a subgoal."""
    failures = []
    for attempt in attempts:
        try:
            return attempt()
        except Stuck as stuck:
            failures.append(stuck)
    telling = [stuck for stuck in failures if stuck.cases] + [stuck for stuck in failures if stuck.goal]
    raise telling[0] if telling else failures[-1] if failures else Stuck("no method applies")


def proposal(given: Given, term: Formula, derive: Callable[..., Any], deadline: float, *others: Formula) -> Formula:
    """What `derive(sympy, term, *others)` makes of their SymPy forms, if it answers in time."""
    import sympy

    from pointnull_sym.formula.bridge import from_sympy, to_sympy

    def interrupt(*_: Any) -> None:
        raise OutOfTime

    if threading.current_thread() is not threading.main_thread():
        raise Stuck("SymPy cannot be interrupted outside the main thread")
    positive = {name for name in term.symbols if arithmetic_of(given).holds(Formula("sym", (), name) > 0)}
    handler = signal.signal(signal.SIGVTALRM, interrupt)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, max(0.01, min(SYMPY_SECONDS, (deadline - monotonic()) / 2)), 0.1)
        try:
            answer = derive(sympy, *(to_sympy(each, positive) for each in (term, *others)))
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        while isinstance(answer, sympy.Piecewise):  # the generic case comes first, and the kernel checks it
            answer = answer.args[0].expr
        return from_sympy(answer)
    except (Exception, OutOfTime):  # SymPy fails in many ways, and each only means that it has no proposal
        raise Stuck("SymPy proposed nothing") from None
    finally:
        signal.signal(signal.SIGVTALRM, handler)
