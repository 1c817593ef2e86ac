"""What is computed in each cell, and the computing of all of them."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from functools import partial
from math import prod
from typing import Any

from pointnull_sym import workers
from pointnull_sym.bayes.answers import Answer
from pointnull_sym.bayes.models.samples import Sample, Summary
from pointnull_sym.errors import InputError, Undecided, Undefined
from pointnull_sym.formula.inputs import read_values
from pointnull_sym.formula.tree import Formula
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.tables.cells import point
from pointnull_sym.tables.grid import MAX_CELLS_HELD
from pointnull_sym.tables.inputs import Axis, read_axis

Point = Mapping[str, Formula]


class SweepPlan:
    """A call of `evidence` or `credible` in which some symbols or numeric options are still to get values.

    `sources` holds the arguments that state the problem and are not None.
    """

    options: tuple[str, ...] = ()  # those that may vary
    keys: tuple[str, ...] = ()  # each value that a cell may have

    def __init__(
        self, sources: Mapping[str, Any], sample: Sample | None, at: Any, only: Iterable[str], latex: bool
    ) -> None:
        self.sources, self.sample, self.at, self.latex = dict(sources), sample, read_values(at, latex), latex
        self.only = [only] if isinstance(only, str) else list(only)
        self.data: Summary | None = None  # to echo
        self.words = set[str]().union(*map(words_in, sources.values()))

    def vary(self, names: Sequence[str], first: Point, rounding: Rounding) -> None:
        """Gives each option among the names its own symbol, and reads the problem at its first point."""
        for name in names:
            if name in self.at or names.count(name) > 1:
                raise InputError(f"{name} is given twice")
            if name in self.words or (self.latex and name not in self.sources):
                continue
            if name in self.sources:
                raise InputError(f"`{name}` has a value, and is also to vary; drop one")
            if name not in self.options:
                known = ", ".join(self.options)
                raise InputError(f"nothing depends on {name}: it is no symbol of the problem, nor one of {known}")
        self._vary([name for name in names if name in self.options and name not in self.sources], first, rounding)

    def _vary(self, options: Sequence[str], first: Point, rounding: Rounding) -> None:
        raise NotImplementedError

    def expanded(self, only: Sequence[str]) -> list[str]:
        """The keys that those names stand for."""
        raise NotImplementedError

    def wanted(self) -> list[str]:
        """The keys, once the problem has been read."""
        raise NotImplementedError

    def cell(self, keys: Sequence[str], rounding: Rounding, timeout: float | None, at: Point) -> dict[str, Answer]:
        """It may hold further keys, for JSON alone."""
        raise NotImplementedError

    def at_once(
        self, axes: Sequence[Axis], keys: Sequence[str], rounding: Rounding, timeout: float | None
    ) -> Mapping[str, list[str | None]]:
        """What a whole grid gives sooner than its cells would. None stands for a cell to be computed by itself."""
        return {}

    def setting(self) -> str:
        """The arguments that do not vary, for a caption."""
        fixed = {name: ", ".join(_texts(source))[:80] for name, source in self.sources.items()}
        fixed |= {name: str(value) for name, value in self.at.items()}
        shown = {name: text for name, text in fixed.items() if text not in (name, "two-sided", "")}
        return "; ".join(text if name == "model" else f"{name} = {text}" for name, text in shown.items())


def _texts(source: Any) -> list[str]:
    return list(map(str, source[:100])) if isinstance(source, list | tuple) else [str(source)]


def words_in(source: Any) -> set[str]:
    """Its symbols are among them. The name of an argument, as in Cauchy(0, scale=1), is not."""
    texts = [] if isinstance(source, Sample) else _texts(source)
    return {word for text in texts for word in re.findall(r"[^\W\d]\w*+(?!\}?\s*=(?!=))", text)}


def check_closed(symbols: Iterable[str]) -> None:
    if missing := sorted(set(symbols) - {"theta"}):
        raise InputError(f"no value is given for {', '.join(missing)}: give it with `at` or `over`")


class Columns:
    """Each key's values in row-major order. Where there is none, `faults` has the answer that says why."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.values: dict[str, list[Any]] = {}
        self.faults: dict[str, dict[int, Answer]] = {}

    def put(self, key: str, place: int, answer: Answer) -> None:
        if key not in self.values:
            self.values[key] = [None] * self.size
        self.values[key][place] = answer.value
        if answer.value is None:
            self.faults.setdefault(key, {})[place] = answer


def read_axes(over: Any, latex: bool, timeout: float | None) -> list[Axis]:
    if not isinstance(over, Mapping) or not over:
        raise InputError('`over` must give each name its values, as {"t": "1:4:0.5"} does')
    axes = [read_axis(name, values, latex, workers.check_timeout(timeout)) for name, values in over.items()]
    if (size := prod(axis.size for axis in axes)) > MAX_CELLS_HELD:
        raise InputError(f"the grid has {size:,} cells; the limit is {MAX_CELLS_HELD:,}")
    return axes


def computed(
    plan: SweepPlan,
    axes: Sequence[Axis],
    keys: Sequence[str],
    rounding: Rounding,
    timeout: float | None,
    advance: Callable[[int], None],
) -> Columns:
    found = Columns(prod(axis.size for axis in axes))
    found.values = {key: [None] * found.size for key in keys} | dict(plan.at_once(axes, keys, rounding, timeout))
    rows = enumerate(zip(*(found.values[key] for key in keys), strict=True))
    waiting = [(at, [key for key, text in zip(keys, row, strict=True) if not text]) for at, row in rows if None in row]
    advance(found.size - len(waiting))
    jobs = ((missing, point(axes, place)) for place, missing in waiting)
    with closing(workers.stream(partial(_job, plan, rounding, None), jobs, timeout)) as answers:
        for (place, missing), cell in zip(waiting, answers, strict=True):
            if isinstance(cell, Undecided) and missing[1:]:  # now each key gets a time-out of its own
                cell = _job(plan, rounding, timeout, (missing, point(axes, place)))
            elif isinstance(cell, Undecided):
                cell = dict.fromkeys(missing, Answer(reason=str(cell), undecided=True))
            elif isinstance(cell, Exception):
                raise cell
            for key, answer in cell.items():
                found.put(key, place, answer)
            advance(1)
    return found


def _job(plan: SweepPlan, rounding: Rounding, timeout: float | None, job: tuple[list[str], Point]) -> dict[str, Answer]:
    """A value that is out of range spoils only its own cell."""
    keys, at = job
    try:
        return plan.cell(keys, rounding, timeout, at)
    except (InputError, Undefined, Undecided) as error:
        reason = str(error).replace("`", "")
        return dict.fromkeys(keys, Answer(reason=reason, undecided=isinstance(error, Undecided)))
