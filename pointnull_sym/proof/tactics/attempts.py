"""Trying one way after another, and asking SymPy for a proposal."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from pointnull_sym import work
from pointnull_sym.formula.tree import Formula, sym
from pointnull_sym.kernel.proofs import Given, Proof, Stuck
from pointnull_sym.proof.tactics.memory import arithmetic_of, forget_arithmetic

SYMPY_CALLS = 1_000_000  # of Python functions, after which SymPy is stopped
SYMPY_SECONDS = 1.0  # the work that this stands for

Attempt = Callable[[], Proof]


def first(attempts: Iterable[Attempt]) -> Proof:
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
def stage(seconds: float) -> Iterator[None]:
    """Do as much as this much work allows, and then go on with what follows."""
    try:
        with work.allowance(seconds):
            yield
    except work.OutOfWork:
        forget_arithmetic()


@contextmanager
def _at_most(calls: int) -> Iterator[None]:
    """Raises OutOfWork in the middle of a library's Python code."""
    from inspect import CO_GENERATOR
    from traceback import walk_stack

    def count(frame: FrameType, *_: Any) -> None:
        nonlocal calls
        calls -= 1
        if calls < 0 and not frame.f_code.co_flags & CO_GENERATOR:  # one that is being closed would swallow the error
            if not any(each.f_code.co_name == "_find_and_load" for each, _ in walk_stack(frame)):
                raise work.OutOfWork
            calls = 1000  # a module must not be left half imported

    outer = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(outer)


def proposal(given: Given, derive: Callable[..., Any], *terms: Formula) -> Formula:
    """What `derive` makes of the SymPy forms of some terms, if it answers soon."""
    import sympy

    from pointnull_sym.formula.bridge import from_sympy, to_sympy

    positive = {name for name in terms[0].symbols if arithmetic_of(given).holds(sym(name) > 0)}
    work.spend(SYMPY_SECONDS / 2)  # a flat price, since its count of calls varies a little from run to run
    sympy.core.cache.clear_cache()
    try:
        with _at_most(SYMPY_CALLS):
            answer = derive(*(to_sympy(term, positive) for term in terms))
        while isinstance(answer, sympy.Piecewise):  # the generic case comes first, and the kernel checks it
            answer = answer.args[0].expr
        return from_sympy(answer)
    except (Exception, work.OutOfWork):  # SymPy fails in many ways, and each only means that it has no proposal
        raise Stuck("SymPy proposed nothing") from None
