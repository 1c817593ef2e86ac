"""The axes of a grid."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from itertools import accumulate, repeat
from math import floor, lcm
from typing import Any, NamedTuple

from flint import arb, fmpq

from pointnull_sym import workers
from pointnull_sym.errors import InputError, Undefined
from pointnull_sym.formula.inputs import blaming, check_no_range, literal, read_name, split, split_list
from pointnull_sym.formula.reader import read_term
from pointnull_sym.formula.tree import Formula, infinity, num
from pointnull_sym.numeric.enclose import enclose, exactly, value_at
from pointnull_sym.numeric.intervals import NAN, as_ball
from pointnull_sym.numeric.rounding import pointed

MAX_CELLS = 100_000_000
_MOST_FACTORS = 2000


class Single(NamedTuple):
    label: str
    value: Formula

    @property
    def size(self) -> int:
        return 1

    def part(self, start: int, stop: int) -> "Single":
        return self

    def term(self, place: int) -> Formula:
        return self.value

    def values(self) -> Iterable[fmpq | arb]:
        try:
            value = value_at(self.value, {})
        except Undefined:
            value = NAN
        return (value if type(value) is fmpq else as_ball(value),)


class Range(NamedTuple):
    """Evenly spaced rationals, which are never all held at once."""

    numerators: range
    denominator: int
    decimals: int | None  # of the labels, where the denominator is that power of ten

    @property
    def size(self) -> int:
        return len(self.numerators)

    def part(self, start: int, stop: int) -> "Range":
        return self._replace(numerators=self.numerators[start:stop])

    def labels(self) -> Iterable[str]:
        if self.decimals is None:
            return map(str, self.values())
        return map(pointed, self.numerators, repeat(self.decimals))

    def term(self, place: int) -> Formula:
        return num(Fraction(self.numerators[place], self.denominator))

    def values(self) -> Iterable[fmpq | arb]:
        return map(fmpq, self.numerators, repeat(self.denominator))


class Axis:
    """A symbol and its values, in the order given."""

    def __init__(self, name: str, runs: Iterable[Single | Range]) -> None:
        self.name, self.runs = name, tuple(runs)
        self.starts = [0, *accumulate(run.size for run in self.runs)]
        self.size = self.starts[-1]

    def part(self, start: int, stop: int) -> "Axis":
        places = range(bisect_right(self.starts, start) - 1, bisect_right(self.starts, stop - 1))
        offsets = ((self.runs[place], self.starts[place]) for place in places)
        return Axis(self.name, (run.part(max(start - offset, 0), stop - offset) for run, offset in offsets))

    def labels(self, quoted: Callable[[str], str] = str) -> list[str]:
        """Those of single values, which may be formulas, are passed through `quoted`."""
        return [
            label for run in self.runs for label in ([quoted(run.label)] if isinstance(run, Single) else run.labels())
        ]

    def term(self, place: int) -> Formula:
        run = bisect_right(self.starts, place) - 1
        return self.runs[run].term(place - self.starts[run])

    def extremes(self) -> list[Formula]:
        """Its single values, and the ends of its ranges."""
        return [run.term(place) for run in self.runs for place in {0, run.size - 1}]

    def values(self) -> list[fmpq | arb]:
        """Exact rationals, or else balls at the ambient precision."""
        return [value for run in self.runs for value in run.values()]


def read_axis(source: Any, values: Any, latex: bool, timeout: float) -> Axis:
    """From text such as "1.645,1.96" or "0.1:0.5:0.1", one number, or an iterable of numbers and formulas."""
    name = read_name(source, latex)
    with blaming(f"in the values of {name}"):
        if isinstance(values, range):
            runs: list[Single | Range] = [_checked(Range(values, 1, 0))]
        elif isinstance(values, Mapping) or hasattr(values, "columns"):  # either would yield its labels
            raise InputError(f"they must be a list or one column, not a {type(values).__name__}")
        elif isinstance(values, str):
            items = [split(item, ":") for item in split_list(values)]
            runs = [run for item in items for run in _item(item, latex, timeout)]
        else:
            runs = [_single(value, latex) for value in (values if isinstance(values, Iterable) else [values])]
        if not runs:
            raise InputError("there are none")
    return Axis(name, runs)


def _single(source: Any, latex: bool) -> Single:
    term = read_term(source, latex=latex)
    if term.symbols or infinity(term):
        raise InputError(f"{term!s} is not a number")
    return Single(str(term), literal(term))


def _item(parts: list[str], latex: bool, timeout: float) -> list[Single | Range]:
    if len(parts) == 1:
        check_no_range(read_term(parts[0], latex=latex))
        return [_single(parts[0], latex)]
    if len(parts) > 3:
        raise InputError("a range is FROM:TO, FROM:TO:STEP or FROM:TO:*FACTOR")
    if parts[2:] and parts[2].strip().startswith("*"):
        return _geometric_range(*(_single(part, latex).value for part in (*parts[:2], parts[2].strip()[1:])))
    start, end, step = (_single(part, latex).value for part in (*parts, "1")[:3])
    if all(each.op == "num" for each in (start, end, step)):
        return [_rational_range(start.value, end.value, step.value)]
    return workers.run(_formula_range, start, end, step, timeout=timeout)


def _geometric_range(*terms: Formula) -> list[Single | Range]:
    """A range such as 1:1e6:*10."""
    start, end, factor = (exactly(each, {}, 1000) for each in terms)
    if not (start and end and factor) or min(start, end, factor) < 0 or (end - start) * (factor - 1) <= 0:
        raise InputError("FROM:TO:*FACTOR needs positive rationals, and a factor that leads from the start to the end")
    values = [start]
    while (values[-1] * factor - end) * (factor - 1) <= 0:
        values.append(values[-1] * factor)
        if len(values) > _MOST_FACTORS:
            raise InputError(f"a range with a factor may have at most {_MOST_FACTORS:,} values")
    return [_rational_range(value, value, Fraction(1)) for value in values]


def _rational_range(start: Fraction, end: Fraction, step: Fraction) -> Range:
    if not step or (end - start) / step < 0:
        raise InputError("the step does not lead from the start of the range to its end")
    common = lcm(start.denominator, step.denominator)
    decimals = next((count for count in range(min(common.bit_length(), 30)) if 10**count % common == 0), None)
    denominator = common if decimals is None else 10**decimals
    first, stride = int(start * denominator), int(step * denominator)
    return _checked(
        Range(range(first, first + stride * (floor((end - start) / step) + 1), stride), denominator, decimals)
    )


def _formula_range(start: Formula, end: Formula, step: Formula) -> list[Single | Range]:
    """A range such as 0:pi:pi/4. Its end counts as reached if it is indistinguishable from a step at 300 digits."""
    numbers = [exactly(each, {}, 1000) for each in (start, end, step)]
    if None not in numbers:
        return [_rational_range(*numbers)]  # type: ignore[arg-type]
    steps = enclose((end - start) / step, {}, 1000)
    if not arb(-(2**-30)) < steps < 100_000:
        raise InputError("a range of formulas must reach its end in at most 100,000 steps")
    offsets = (step if count == 1 else count * step for count in range(1, int(steps.upper().floor().fmpz()) + 1))
    terms = [start, *(offset if start == num(0) else start + offset for offset in offsets)]
    return [Single(str(term), term) for term in terms]


def _checked(run: Range) -> Range:
    if not run.numerators:
        raise InputError("the range is empty")
    if run.numerators[MAX_CELLS:]:
        raise InputError(f"the range is longer than the limit of {MAX_CELLS:,} cells")
    return run
