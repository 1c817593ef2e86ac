"""Trying one way after another, and asking SymPy for a proposal."""

import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from math import inf
from time import monotonic
from traceback import walk_stack
from types import FrameType
from typing import Any

from pointnull_sym.formula.tree import Formula, sym
from pointnull_sym.kernel.arithmetic import arithmetic_of, forget
from pointnull_sym.kernel.theorem import Given, Stuck, Theorem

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


@contextmanager
def time_limit(deadline: float) -> Iterator[None]:
    """Raises OutOfTime in the middle of Python code, a library's too. Only the main thread can be interrupted so."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def interrupt(_: int, frame: FrameType | None) -> None:
        if any(each.f_code.co_name == "_find_and_load" for each, _ in walk_stack(frame)):
            return  # a module must not be left half imported; the timer repeats
        forget()  # what was being built may be incomplete
        raise OutOfTime

    def quietly(report: Any) -> None:
        if not isinstance(report.exc_value, OutOfTime):  # lost in a finaliser, it is soon raised again
            hook(report)

    hook, sys.unraisablehook = sys.unraisablehook, quietly
    start, handler = monotonic(), signal.signal(signal.SIGALRM, interrupt)
    outer, _ = signal.setitimer(signal.ITIMER_REAL, 0)
    try:
        signal.setitimer(signal.ITIMER_REAL, max(0.001, min(deadline - start, outer or inf)), 0.25)
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
        sys.unraisablehook = hook
        signal.setitimer(signal.ITIMER_REAL, outer and max(0.001, outer - (monotonic() - start)), 0.25)


def proposal(given: Given, deadline: float, derive: Callable[..., Any], *terms: Formula) -> Formula:
    """What `derive` makes of the SymPy forms of some terms, if it answers in time."""
    import sympy

    from pointnull_sym.formula.bridge import from_sympy, to_sympy

    positive = {name for name in terms[0].symbols if arithmetic_of(given).holds(sym(name) > 0)}
    try:
        with time_limit(monotonic() + min(SYMPY_SECONDS, (deadline - monotonic()) / 2)):
            answer = derive(*(to_sympy(term, positive) for term in terms))
        while isinstance(answer, sympy.Piecewise):  # the generic case comes first, and the kernel checks it
            answer = answer.args[0].expr
        return from_sympy(answer)
    except (Exception, OutOfTime):  # SymPy fails in many ways, and each only means that it has no proposal
        raise Stuck("SymPy proposed nothing") from None
