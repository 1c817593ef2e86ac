"""The values of a formula's symbols, with the means to enclose the binders in it.

A term may hold an integral, whose integrand is a term again. So the methods for binders are handed down in a scope,
and import nothing from above. `enclose.scope_of` makes one.
"""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NamedTuple

from flint import arb, ctx

from pointnull_sym.formula.tree import Formula
from pointnull_sym.numeric.compiler import BinderMethod, Point, program
from pointnull_sym.numeric.intervals import Value, as_ball, as_value
from pointnull_sym.numeric.logic import Outcomes

_PRECISION_LOCK = threading.RLock()


def precision(bits: int) -> AbstractContextManager[None]:
    """Flint has one working precision for the whole process, so threads take turns. A worker has only one thread."""
    return ctx.workprec(bits) if threading.active_count() == 1 else _in_turn(bits)


@contextmanager
def _in_turn(bits: int) -> Iterator[None]:
    with _PRECISION_LOCK, ctx.workprec(bits):
        yield


class Scope(NamedTuple):
    """It computes at the ambient precision."""

    point: Point
    binders: BinderMethod

    def having(self, values: Point) -> "Scope":
        return Scope({**self.point, **values}, self.binders)

    def value(self, term: Formula) -> Value:
        """Not yet made a ball: a rational stays exact."""
        value: Value = self._run(term)
        return value

    def ball(self, term: Formula, bits: int) -> arb:
        with precision(bits):
            return as_ball(self._run(term))

    def outcomes(self, statement: Formula) -> Outcomes:
        return int(self._run(statement))

    def _run(self, formula: Formula) -> Any:
        names = tuple(sorted(name for name in formula.symbols if name in self.point))
        return program(formula, names, self.binders)([as_value(self.point[name]) for name in names])
