"""Rigorous enclosures of terms, and the truth of statements, at a point or over a box.

A finite ball means that the term is defined at every point of the input, and that its values lie in the ball. A ball
that is not finite means "don't know". Undefined is raised only where the term is undefined at every point of the input.
"""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from enum import Enum
from fractions import Fraction
from typing import Any

from flint import arb, ctx, fmpq

from pointnull_sym.formula.tree import Formula
from pointnull_sym.numeric import logic
from pointnull_sym.numeric.compiler import program
from pointnull_sym.numeric.intervals import as_ball, as_fraction, as_value

Point = Mapping[str, Any]  # each value is a Fraction, an int or a ball, which may be wide


class Truth(Enum):
    """What holds at every point of the input."""

    TRUE = logic.TRUE
    FALSE = logic.FALSE
    UNDEFINED = logic.UNDEFINED
    UNKNOWN = logic.ANYTHING

    def __bool__(self) -> bool:
        raise TypeError("a Truth has four values: compare it with `is`")


_TRUTHS = {each.value: each for each in Truth}


_PRECISION_LOCK = threading.RLock()


def precision(bits: int) -> AbstractContextManager[None]:
    """Flint has one working precision for the whole process, so threads take turns. A worker has only one thread."""
    return ctx.workprec(bits) if threading.active_count() == 1 else _in_turn(bits)


@contextmanager
def _in_turn(bits: int) -> Iterator[None]:
    with _PRECISION_LOCK, ctx.workprec(bits):
        yield


def enclose(term: Formula, point: Point, bits: int) -> arb:
    with precision(bits):
        return as_ball(value_at(term, point))


def truth(statement: Formula, point: Point, bits: int) -> Truth:
    """Exact wherever the arithmetic is rational."""
    with precision(bits):
        return _TRUTHS.get(value_at(statement, point), Truth.UNKNOWN)


def exactly(term: Formula, point: Point, bits: int) -> Fraction | None:
    """The value, where rational arithmetic on numbers not much longer than `bits` gives it."""
    with precision(bits):
        value = value_at(term, point)
    return as_fraction(value) if isinstance(value, fmpq) else None


def compiled(term: Formula, names: Sequence[str]) -> Callable[..., arb]:
    """`enclose` as a function of the named symbols, at the ambient precision, for inner loops."""
    run = program(term, tuple(names))
    return lambda *values: as_ball(run([as_value(value) for value in values]))


def value_at(formula: Formula, point: Point) -> Any:
    """At the ambient precision, and not yet made a ball: a rational stays exact. A statement gives its Outcomes."""
    names = tuple(sorted(name for name in formula.symbols if name in point))
    return program(formula, names)([as_value(point[name]) for name in names])
