"""Computes a grid's cells in order, block by block, on all cores."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from functools import cached_property, partial
from itertools import islice, product
from math import prod
from time import monotonic, process_time
from typing import NamedTuple

from pointnull_sym import workers
from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.tree import Formula, node, num, sym
from pointnull_sym.numeric.boxes import sheet_cost
from pointnull_sym.numeric.columns import BallArray, Sheet
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.harmless import is_harmless, moderate
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.proof.values import (
    HEAD_START,
    PATIENCE,
    by_closed_form,
    certified,
    has_calculus,
    in_place,
    is_slow,
    quickly,
)
from pointnull_sym.tables.inputs import Axis, Range

BLOCK_SECONDS, SHARED_SECONDS = 0.1, 24.0  # the second, where a block shares a costly analysis among its cells
BLOCK_CELLS, TRIAL_CELLS = 16384, 6
SPARE_BITS = 12  # of a shared enclosure. It leaves about one cell in a few thousand to be computed by itself
BLOCK_BITS = 1 << 25  # of one column, so that memory is bounded at any precision
RACES = 4
IN_PLACE_SECONDS, IN_PLACE_RETRIES = 0.05, 200
_FEW_CELLS = 16  # that are sooner computed one by one than swept again
SYMBOLIC_SECONDS = (0.15, 0.7)  # about what a closed form costs at each effort; the second imports SymPy


class CellBlock(NamedTuple):
    """Consecutive cells: the product of some of each axis. A cell with no value has None, and a fault."""

    axes: Sequence[Axis]
    values: list[str | None]
    faults: dict[int, Undefined | Undecided]

    def labels(self) -> Iterator[tuple[str, ...]]:
        return product(*(axis.labels() for axis in self.axes))

    def after(self, start: int) -> Iterator["CellBlock"]:
        """Without its first few cells."""
        while start < len(self.values):
            axes = _box(self.axes, start, len(self.values))
            stop = start + _count(axes)
            faults = {place - start: fault for place, fault in self.faults.items() if start <= place < stop}
            yield CellBlock(axes, self.values[start:stop], faults)
            start = stop


def point(axes: Sequence[Axis], place: int) -> dict[str, Formula]:
    """The inputs of a cell, from its place in row-major order."""
    terms = {}
    for axis in reversed(axes):
        place, index = divmod(place, axis.size)
        terms[axis.name] = axis.term(index)
    return terms


def blocks(term: Formula, axes: Sequence[Axis], rounding: Rounding, timeout: float) -> Iterator[CellBlock]:
    """Every cell, in row-major order."""
    run = _Schedule(term, axes, rounding, timeout)
    if block := _without_workers(term, axes, rounding, timeout):
        yield run.completed(block)
        return
    if has_calculus(term):  # once, and not in each forked worker
        from pointnull_sym.numeric import binders, families  # noqa: F401
    yield from run.first_cells()
    if has_calculus(run.term) and TRIAL_CELLS < run.size < run.total / workers.cores():
        run.size = TRIAL_CELLS  # one short block first, to learn how long the rest may be
        yield from run.other_cells(1)
    yield from run.other_cells()


def _without_workers(term: Formula, axes: Sequence[Axis], rounding: Rounding, timeout: float) -> CellBlock | None:
    """The whole grid, if that is harmless and takes less time than a worker would save. A few cells may stay open."""
    if _count(axes) > BLOCK_CELLS or not is_harmless(term, rounding.bits, timeout):
        return None
    inputs, sizes = [each for axis in axes for each in axis.extremes()], {axis.name: range(axis.size) for axis in axes}
    with precision(rounding.bits):
        cost = sheet_cost(term, sizes) + 2e-6 * _count(axes) + 2e-5 * len(inputs)
        is_quick = cost * (1 + rounding.bits / 1000) < IN_PLACE_SECONDS
        if not (is_quick and all(is_harmless(each, rounding.bits, timeout) for each in inputs)):
            return None
        sheet = Sheet({axis.name: axis.values() for axis in axes}, {})
        block = CellBlock(axes, rounding.texts(moderate(sheet.balls(term))), {})
    for place in _blanks(block.values)[:IN_PLACE_RETRIES]:
        try:
            block.values[place] = in_place(term, rounding, point(axes, place), timeout)
        except (Undefined, Undecided) as error:
            block.faults[place] = error.with_traceback(None)
    return block if len(_blanks(block.values)) - len(block.faults) <= _FEW_CELLS else None


class _Task(NamedTuple):
    term: Formula
    axes: Sequence[Axis]
    rounding: Rounding
    patience: float
    symbolic: bool  # whether to seek a closed form for this one cell, before any numerics
    seconds: float  # the time-out of a block, which has that of one cell beyond what it is expected to take
    repeated: int  # how many of its first cells have been given already


class _Schedule:
    """Blocks start small, and grow to take about BLOCK_SECONDS. What a block leaves open is retried cell by cell.

    Where the numerics of integrals or sums prove slow, a closed form is sought for the whole grid, or for each cell.

    Timing chooses among these short cuts, so they may give only digits, which are the same by any way. Why a cell has
    none is always told by the formula as it was written, or, failing that, by its closed forms in a fixed order.
    """

    def __init__(self, term: Formula, axes: Sequence[Axis], rounding: Rounding, timeout: float) -> None:
        self.written, self.axes, self.rounding, self.timeout = term, axes, rounding, timeout
        self.term, self.patience = term, PATIENCE * timeout
        self.total, self.sent, self.may_close = _count(axes), 0, has_calculus(term)
        self.symbolic, self.effort, self.pace = False, 0, 0.0
        self.largest = max(1, min(BLOCK_CELLS, BLOCK_BITS // rounding.bits))
        self.size = 1 if self.may_close or rounding.bits > 500 else self.largest // 32
        self.has_faults = False

    def task(self, size: int) -> _Task:
        """It may repeat the start of a row, since the rest of that row would cost an error analysis of its own."""
        size, row = 1 if self.symbolic else size, _count(self.axes[1:])
        repeated = self.sent % row if size >= 2 * row and not self.has_faults else 0
        box = _box(self.axes, self.sent - repeated, size + repeated)
        seconds = self.timeout + 2 * self.pace * _count(box)
        return _Task(self.term, box, self.rounding, self.patience, self.symbolic, seconds, repeated)

    def first_cells(self) -> Iterator[CellBlock]:
        """Numerics race closed forms, until a cell that has a value shows which is faster."""
        while self.may_close and self.sent < min(self.total, RACES):
            cell = _box(self.axes, self.sent, 1)
            directly = partial(_timed, self.term, self.rounding, point(cell, 0), self.patience)
            symbolically = partial(_closed_somehow, self.term, self.axes, cell)
            head_start = 0 if is_slow(self.term, self.rounding) else HEAD_START
            try:
                answer = workers.race(directly, symbolically, head_start, self.timeout)
            except (Undefined, Undecided) as error:
                self.sent += 1
                self.may_close, self.has_faults = isinstance(error, Undefined), True
                yield CellBlock(cell, [None], {0: error})
                continue
            if isinstance(answer, Formula):
                self.term, self.symbolic, self.may_close = answer, answer == self.term, False
                return
            value, seconds = answer
            self.sent += 1
            yield CellBlock(cell, [value], {})
            self.keep_pace(seconds / 6)  # the first cell also paid for imports and compiling
            return

    def other_cells(self, most_blocks: int | None = None) -> Iterator[CellBlock]:
        under_way: deque[_Task] = deque()

        def tasks() -> Iterator[_Task]:
            while self.sent < self.total:
                under_way.append(self.task(self.next_size()))
                self.sent += _count(under_way[-1].axes) - under_way[-1].repeated
                yield under_way[-1]

        start = monotonic()
        with closing(workers.stream(_computed, islice(tasks(), most_blocks), self.timeout)) as answers:
            for answer in answers:
                task = under_way.popleft()
                count = _count(task.axes)
                if isinstance(answer, Exception):
                    answer = [None] * count, {0: _fault(answer)} if count == 1 else {}, self.timeout, 0
                self.keep_pace(answer[2] / count, answer[3] / count)
                is_typical = not answer[3] or answer[2] > 1  # a short block says little of what sharing will save
                if self.may_close and is_typical and monotonic() - start > HEAD_START:
                    self.close_if_it_pays(self.pace * (self.total - self.sent) / workers.cores())
                as_written = task.term == self.written and not task.symbolic
                told = as_written and (count == 1 or not has_calculus(task.term))  # as `certified` would tell them
                block = CellBlock(task.axes, answer[0], answer[1] if told else {})
                self.has_faults |= None in block.values
                yield from map(self.completed, block.after(task.repeated))

    def next_size(self) -> int:
        if not has_calculus(self.term):  # near the end, keep every core busy
            return min(self.size, max(self.size // 8, (self.total - self.sent) // workers.cores()))
        # Each block costs an error analysis, so they are few and alike, and a short rest joins the last.
        size = min(self.size, -(-self.total // workers.cores()))
        left = self.total - self.sent
        return -(-left // max(1, round(left / size)))

    def keep_pace(self, seconds: float, planning: float = 0) -> None:
        """From the seconds for each cell, and the part of those that a longer block would not add to."""
        wanted = SHARED_SECONDS if planning else min(BLOCK_SECONDS, self.timeout / 10)
        self.pace = max(seconds - planning, seconds / 10, 1e-9)
        self.size = max(1, min(self.largest, int(wanted / self.pace)))

    def close_if_it_pays(self, seconds_left: float) -> None:
        if seconds_left > 4 * SYMBOLIC_SECONDS[self.effort]:
            patience = min(self.timeout, seconds_left / 3)
            with suppress(Undecided):
                self.term = workers.run(_closed, self.term, self.axes, self.effort, timeout=patience)
            self.effort += 1
            self.may_close = has_calculus(self.term) and self.effort < len(SYMBOLIC_SECONDS)

    def completed(self, block: CellBlock) -> CellBlock:
        """Each cell that is still open gets every effort, by itself."""
        places = [place for place in _blanks(block.values) if place not in block.faults]
        self.retry(
            block, places, partial(certified, self.written, self.rounding, patience=self.patience, tell=workers.note)
        )
        if has_calculus(self.written):
            self.retry(block, _undecided(block), partial(_by_own_form, self.written, self.rounding, self.patience))
            if _undecided(block) and self.general_form is not None:
                in_general = partial(certified, self.general_form, self.rounding, patience=self.patience)
                self.retry(block, _undecided(block), in_general)
        return block._replace(faults=dict(sorted(block.faults.items())))

    def retry(self, block: CellBlock, places: list[int], method: Callable[[dict[str, Formula]], str]) -> None:
        """Of several reasons for Undecided, the first stands."""
        if not places:
            return
        with closing(workers.stream(method, (point(block.axes, place) for place in places), self.timeout)) as answers:
            for place, answer in zip(places, answers, strict=True):
                if isinstance(answer, Undecided):
                    block.faults.setdefault(place, answer)
                elif isinstance(answer, Exception):
                    block.faults[place] = _fault(answer)
                else:
                    block.values[place] = answer
                    block.faults.pop(place, None)

    @cached_property
    def general_form(self) -> Formula | None:
        with suppress(Undecided):
            return workers.run(_closed, self.written, self.axes, timeout=self.timeout)
        return None


def _undecided(block: CellBlock) -> list[int]:
    return [place for place, fault in block.faults.items() if isinstance(fault, Undecided)]


def _blanks(values: list[str | None]) -> list[int]:
    return [place for place, value in enumerate(values) if value is None] if None in values else []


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


# A worker's last block: its working precision, its axes, and its columns, of which the next block may share some.
_last: tuple[int, list[object], dict[Formula, BallArray]] = (0, [], {})


def _sheet(axes: Sequence[Axis], rounding: Rounding) -> Sheet:
    global _last
    bits = rounding.bits
    shape: list[object] = [(axis.name, axis.runs) for axis in axes]
    last_bits, last_shape, columns = _last
    comparable = bits == last_bits and len(shape) == len(last_shape)
    same = {axis.name for axis, new, old in zip(axes, shape, last_shape, strict=False) if new == old}
    kept = {term: column for term, column in columns.items() if comparable and column.names and column.names <= same}
    _last = bits, shape, kept
    return Sheet({axis.name: axis.values() for axis in axes}, kept, rounding.least_bits + SPARE_BITS)


def _swept(term: Formula, axes: Sequence[Axis], rounding: Rounding) -> tuple[list[str | None], float]:
    """All the cells at once, and the seconds of planning. If cancellation spoils many, they are swept again, finely."""
    with precision(rounding.bits):
        sheet = _sheet(axes, rounding)
        balls = list(sheet.balls(term))
        values = rounding.texts(balls)
    spoilt = [place for place in _blanks(values) if balls[place].is_finite()]
    if len(spoilt) > _FEW_CELLS:
        places, kept = _around(axes, spoilt)
        extra = 0 if has_calculus(term) else 400
        if 12 * len(spoilt) > len(places) and (extra or sheet.planning):
            with precision(rounding.bits + extra):
                whole = {axis.name: axis.values() for axis in axes}
                finer = Sheet({name: [whole[name][at] for at in kept[name]] for name in whole}, {})
                for place, value in zip(places, rounding.texts(finer.balls(term)), strict=True):
                    values[place] = values[place] or value
    return values, sheet.planning


def _around(axes: Sequence[Axis], places: list[int]) -> tuple[list[int], dict[str, list[int]]]:
    """The least product of values that holds these cells: the places of its cells, and of its values on each axis."""
    cells, kept, stride = [0], {}, _count(axes)
    for axis in axes:
        stride //= axis.size
        kept[axis.name] = sorted({place // stride % axis.size for place in places})
        cells = [cell + at * stride for cell in cells for at in kept[axis.name]]
    return cells, kept


def _computed(task: _Task) -> tuple[list[str | None], dict[int, Undefined | Undecided], float, float]:
    """A block's values and faults, its seconds, and those spent on planning. Only a lone cell gets every effort."""
    (term, axes, rounding, patience, symbolic, seconds, _), start = task, process_time()
    faults: dict[int, Undefined | Undecided] = {}
    values: list[str | None] = [None]
    lone, planning = _count(axes) == 1, 0.0
    if not lone:
        workers.allow(seconds)
        values, planning = _swept(term, axes, rounding)
    for place in _blanks(values):
        at = point(axes, place)
        try:
            if symbolic:
                from pointnull_sym.proof.closed import closed_form

                term = closed_form(term.subs(at))
            values[place] = (
                certified(term, rounding, at, patience, workers.note) if lone else quickly(term, rounding, at)
            )
        except (Undefined, Undecided) as error:
            faults[place] = error.with_traceback(None)
    return values, faults, process_time() - start, planning


def _timed(term: Formula, rounding: Rounding, at: dict[str, Formula], patience: float) -> tuple[str, float]:
    start = process_time()
    return certified(term, rounding, at, patience, workers.note), process_time() - start


def _by_own_form(term: Formula, rounding: Rounding, patience: float, at: dict[str, Formula]) -> str:
    return by_closed_form(term.subs(at), rounding, patience)


def _closed(term: Formula, axes: Sequence[Axis], effort: int = 1) -> Formula:
    from pointnull_sym.proof.closed import closed_form

    with suppress(Undefined):  # each cell will say so for itself
        if (closed := closed_form(term, [fact for axis in axes for fact in _facts(axis)], effort=effort)) != term:
            return closed
    raise Undecided("no closed form was found")


def _closed_somehow(term: Formula, axes: Sequence[Axis], cell: Sequence[Axis]) -> Formula:
    """A closed form for the grid; or the term unchanged, if there is one just for the cell."""
    with suppress(Undecided):
        return _closed(term, axes)
    _closed(term.subs(point(cell, 0)), ())
    return term


def _facts(axis: Axis) -> list[Formula]:
    """What holds of all the values on an axis."""
    extremes = axis.extremes()
    if any(each.op != "num" for each in extremes):
        return []
    x, values = sym(axis.name), [each.value for each in extremes]
    whole = all(run.denominator == 1 for run in axis.runs if isinstance(run, Range))
    whole = whole and all(value.denominator == 1 for value in values)
    return [x >= num(min(values)), x <= num(max(values)), *([node("integer", x)] if whole else [])]
