"""Computes a grid's cells in order, block by block, on all cores."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import product
from math import prod
from time import monotonic
from typing import NamedTuple

from pointnull_sym import workers
from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.tree import Formula, node, num, sym
from pointnull_sym.numeric.columns import Column, Sheet
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.proof.values import certified, has_calculus, quickly, separated
from pointnull_sym.tables.inputs import Axis, Range

BLOCK_SECONDS = 0.1
BLOCK_CELLS = 8192
BLOCK_BITS = 1 << 25  # of one column, so that memory is bounded at any precision
SYMBOLIC_SECONDS = 1.0  # about what it costs to import SymPy and confirm a closed form


class Block(NamedTuple):
    """Consecutive cells: the product of some of each axis. A cell with no value has None, and a fault."""

    axes: Sequence[Axis]
    values: list[str | None]
    faults: dict[int, Undefined | Undecided]

    def labels(self) -> Iterator[tuple[str, ...]]:
        return product(*(axis.labels() for axis in self.axes))


def point(axes: Sequence[Axis], place: int) -> dict[str, Formula]:
    """The inputs of a cell, from its place in row-major order."""
    terms = {}
    for axis in reversed(axes):
        place, index = divmod(place, axis.size)
        terms[axis.name] = axis.term(index)
    return terms


def blocks(term: Formula, axes: Sequence[Axis], rounding: Rounding, timeout: float) -> Iterator[Block]:
    """Blocks start small, and grow to take about BLOCK_SECONDS. What a block leaves open is retried cell by cell."""
    total, calculus = prod(axis.size for axis in axes), has_calculus(term)
    if calculus:
        term = _closed_if_it_pays(term, axes, rounding, timeout)
        calculus = has_calculus(term)
    largest = max(1, min(BLOCK_CELLS, BLOCK_BITS // rounding.bits))
    size = 1 if calculus else max(1, largest // 32 if rounding.bits < 500 else 1)
    sent: deque[list[Axis]] = deque()

    def parts() -> Iterator[list[Axis]]:
        start = 0
        while start < total:
            # Near the end, smaller blocks keep every core busy.
            sent.append(_box(axes, start, min(size, max(size // 8, (total - start) // (2 * workers.cores())))))
            start += _count(sent[-1])
            yield sent[-1]

    alone = partial(certified, term, rounding, patience=0.9 * timeout)
    with closing(workers.stream(partial(_computed, term, rounding, 0.9 * timeout), parts(), timeout)) as answers:
        for answer in answers:
            part = sent.popleft()
            if isinstance(answer, Exception):
                size = max(1, _count(part) // 16)
                block = Block(part, [None] * _count(part), {0: _fault(answer)} if _count(part) == 1 else {})
            else:
                block, seconds = Block(part, *answer[:2]), answer[2]
                pace = _count(part) * min(BLOCK_SECONDS, timeout / 10) / max(seconds, 1e-6)
                size = max(1, min(largest, int(pace)))
            if None in block.values:
                _complete(block, alone, timeout)
            yield block


def _count(axes: Sequence[Axis]) -> int:
    return prod(axis.size for axis in axes)


def _box(axes: Sequence[Axis], start: int, size: int) -> list[Axis]:
    """The largest product of parts of the axes that begins at cell `start` and has at most `size` cells, or one."""
    first, *rest = axes
    inner = _count(rest)
    index, offset = divmod(start, inner)
    if rest and (offset or size < inner):
        return [first.part(index, index + 1), *_box(rest, offset, size)]
    return [first.part(index, min(index + max(1, size // inner), first.size)), *rest]


def _fault(error: Exception) -> Undefined | Undecided:
    if not isinstance(error, Undefined | Undecided):
        raise error
    return error


def _complete(block: Block, alone: Callable[[Mapping[str, Formula]], str], timeout: float) -> None:
    places = [place for place, value in enumerate(block.values) if value is None and place not in block.faults]
    answers = workers.stream(alone, (point(block.axes, place) for place in places), timeout)
    with closing(answers):
        for place, answer in zip(places, answers, strict=True):
            if isinstance(answer, Exception):
                block.faults[place] = _fault(answer)
            else:
                block.values[place] = answer


# A worker's last block: its working precision, its axes, and its columns, of which the next block may share some.
_last: tuple[int, list[object], dict[Formula, Column]] = (0, [], {})


def _sheet(axes: Sequence[Axis], bits: int) -> Sheet:
    global _last
    shape: list[object] = [(axis.name, axis.runs) for axis in axes]
    last_bits, last_shape, columns = _last
    comparable = bits == last_bits and len(shape) == len(last_shape)
    same = {axis.name for axis, new, old in zip(axes, shape, last_shape, strict=False) if new == old}
    kept = {term: column for term, column in columns.items() if comparable and column.names and column.names <= same}
    _last = bits, shape, kept
    return Sheet({axis.name: axis.values() for axis in axes}, kept)


def _computed(
    term: Formula, rounding: Rounding, patience: float, axes: Sequence[Axis]
) -> tuple[list[str | None], dict[int, Undefined | Undecided], float]:
    """A block's values and faults, and the seconds that they took."""
    start = monotonic()
    faults: dict[int, Undefined | Undecided] = {}
    values: list[str | None] = [None]
    attempt: Callable[[Mapping[str, Formula]], str | None] = partial(certified, term, rounding, patience=patience)
    if _count(axes) > 1:
        with precision(rounding.bits):
            values = rounding.texts(_sheet(axes, rounding.bits).balls(term))
        attempt = lambda at: quickly(*separated(term, at), rounding)  # noqa: E731
    for place in [place for place, value in enumerate(values) if value is None] if None in values else ():
        try:
            values[place] = attempt(point(axes, place))
        except (Undefined, Undecided) as error:
            faults[place] = error.with_traceback(None)
    return values, faults, monotonic() - start


def _closed_if_it_pays(term: Formula, axes: Sequence[Axis], rounding: Rounding, timeout: float) -> Formula:
    """One closed form for the whole grid, if numerics for a typical cell show that they would be slower."""
    total, cost = _count(axes), float("inf")
    if total == 1 and rounding.bits < 500:
        return term
    with suppress(Undefined, Undecided):
        patience = min(timeout, max(0.3, SYMBOLIC_SECONDS * workers.cores() / total))
        cost = workers.run(_cost, term, point(axes, total // 2), rounding, timeout=patience)
    numerics = cost * total / workers.cores()
    if numerics > SYMBOLIC_SECONDS:
        with suppress(Undefined, Undecided):
            return workers.run(_closed, term, axes, timeout=min(timeout, SYMBOLIC_SECONDS + numerics / 2))
    return term


def _cost(term: Formula, at: Mapping[str, Formula], rounding: Rounding) -> float:
    start = monotonic()
    return monotonic() - start if quickly(*separated(term, at), rounding) else float("inf")


def _closed(term: Formula, axes: Sequence[Axis]) -> Formula:
    from pointnull_sym.proof.closed import closed_form

    return closed_form(term, tuple(fact for axis in axes for fact in _facts(axis)))


def _facts(axis: Axis) -> list[Formula]:
    """What holds of all the values on an axis."""
    extremes = [run.term(place) for run in axis.runs for place in (0, run.size - 1)]
    if any(each.op != "num" for each in extremes):
        return []
    x, values = sym(axis.name), [each.value for each in extremes]
    whole = all(run.denominator == 1 for run in axis.runs if isinstance(run, Range))
    whole = whole and all(value.denominator == 1 for value in values)
    return [x >= num(min(values)), x <= num(max(values)), *([node("integer", x)] if whole else [])]
