"""Counted work. A search that is bounded by it ends in the same way on a slow or a busy machine.

Work is given in seconds, but never read from a clock: each costly operation spends what it typically takes.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from threading import local


class OutOfWork(BaseException):
    """Not an Exception, so that neither a tactic nor SymPy takes it for a failed attempt."""


class _Meter(local):
    spent = 0.0
    planned = inf  # what the shares of a search are taken from
    limit = inf  # where it is stopped, which may be sooner
    search: object = None


_meter = _Meter()


def spend(seconds: float) -> None:
    _meter.spent += seconds
    if _meter.spent > _meter.limit:
        raise OutOfWork


def search() -> object:
    """Stands for the outermost allowance, or is None outside any. A cache of counted work must not outlast it."""
    return _meter.search


def left() -> float:
    return max(0.0, _meter.planned - _meter.spent)


def room() -> float:
    """What is left below the ceiling."""
    return max(0.0, _meter.limit - _meter.spent)


@contextmanager
def allowance(seconds: float, ceiling: float = inf) -> Iterator[None]:
    """Inside, at most this much may be spent, and no more than is left outside.

    A `ceiling` stops the work sooner, but leaves each stage its share of the whole, which few stages use up.
    """
    spent, planned, limit, search = _meter.spent, _meter.planned, _meter.limit, _meter.search
    _meter.search = search or object()
    _meter.planned = min(seconds, left())
    _meter.limit = min(_meter.planned, ceiling, room())
    _meter.spent = 0.0  # so that earlier work does not alter the rounding
    try:
        yield
    finally:
        _meter.spent, _meter.planned, _meter.limit, _meter.search = spent + _meter.spent, planned, limit, search


@contextmanager
def uncounted() -> Iterator[None]:
    """For work that must be finished, whatever is left."""
    outer = _meter.spent, _meter.planned, _meter.limit
    _meter.planned = _meter.limit = inf
    try:
        yield
    finally:
        _meter.spent, _meter.planned, _meter.limit = outer
