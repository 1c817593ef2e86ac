"""Many observations, held as exact numbers and not as formulas, and read from a file, an array or a data frame."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, cmp_to_key
from itertools import islice
from math import lcm
from numbers import Rational, Real
from os import PathLike
from typing import Any, NamedTuple, overload

from pointnull_sym.digits import Digits
from pointnull_sym.errors import InputError
from pointnull_sym.formula.tree import Formula, node, num
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.proof.order import compare
from pointnull_sym.proof.values import certified
from pointnull_sym.render.blocks import Inline, Number, Text

MAX_VALUES = 1_000_000
MAX_DIGITS = 1000  # of the values, when all are written over one denominator


class Summary(NamedTuple):
    """What was read. The standard deviation has the divisor size - 1."""

    size: int
    mean: Digits
    sd: Digits | None
    minimum: Digits
    maximum: Digits
    column: str | None
    null_mean: Formula | None = None  # from which a t statistic is measured
    t: Digits | None = None

    def json(self) -> dict[str, Any]:
        listed = self._asdict() | {"null_mean": str(self.null_mean)}
        return {
            name: each for name, each in listed.items() if self.null_mean is not None or name not in ("null_mean", "t")
        }

    def text(self) -> Text:
        parts: list[Inline] = [f"{self.size:,} observation{'s' if self.size > 1 else ''}"]
        parts += [f" of {self.column}"] if self.column else []
        parts += [", with mean ", Number(self.mean)]
        parts += [" and standard deviation ", Number(self.sd)] if self.sd else []
        parts += [", from ", Number(self.minimum), " to ", Number(self.maximum), "."]
        if self.null_mean is not None and self.t:
            parts += [" Measured from a mean of ", self.null_mean, ", Student's t is ", Number(self.t), "."]
        return Text(parts, "Data:")


class Sample(Sequence[Formula]):
    """Rational observations over one denominator."""

    def __init__(self, values: Iterable[Decimal | Fraction | int], column: str = "", option: str = "data") -> None:
        ratios = [value.as_integer_ratio() for value in values]
        if not 0 < len(ratios) <= MAX_VALUES:
            raise InputError(f"it needs from 1 to the limit of {MAX_VALUES:,} values")
        self.denominator, limit = 1, 10**MAX_DIGITS
        for bottom in {bottom for _, bottom in ratios}:
            self.denominator = min(lcm(self.denominator, bottom), limit)
        if self.denominator == limit or max(abs(top) for top, _ in ratios) >= limit:
            raise InputError(f"the values need more than the limit of {MAX_DIGITS:,} digits")
        self.numerators = tuple(top * (self.denominator // bottom) for top, bottom in ratios)
        self.column, self.option, self._hash = column, option, hash(self.numerators)

    def __len__(self) -> int:
        return len(self.numerators)

    @overload
    def __getitem__(self, place: int) -> Formula: ...
    @overload
    def __getitem__(self, place: slice) -> Sequence[Formula]: ...
    def __getitem__(self, place: int | slice) -> Formula | Sequence[Formula]:
        if isinstance(place, slice):
            return [self[each] for each in range(len(self))[place]]
        return spelt(Fraction(self.numerators[place], self.denominator))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sample):
            return False
        return self is other or (self.denominator, self.numerators) == (other.denominator, other.numerators)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "counts"}

    @cached_property
    def counts(self) -> list[tuple[int, int]]:
        """Each distinct numerator, in rising order, with how often it occurs."""
        return sorted(Counter(self.numerators).items())

    @cached_property
    def mean(self) -> Fraction:
        return Fraction(sum(self.numerators), len(self) * self.denominator)

    @cached_property
    def squares(self) -> Fraction:
        """The sum of the squared distances from the mean."""
        return Fraction(sum(top * top for top in self.numerators), self.denominator**2) - len(self) * self.mean**2

    @cached_property
    def ends(self) -> tuple[Fraction, Fraction]:
        return Fraction(min(self.numerators), self.denominator), Fraction(max(self.numerators), self.denominator)

    @property
    def sd(self) -> Formula:
        return node("sqrt", self.squares / (len(self) - 1))

    def summary(self, rounding: Rounding) -> Summary:
        mean, least, most = (Digits(rounding.text(each)) for each in (self.mean, *self.ends))
        sd = Digits(certified(self.sd, rounding)) if len(self) > 1 else None
        return Summary(len(self), mean, sd, least, most, self.column or None)


def spelt(value: Fraction) -> Formula:
    """As a decimal, if it is a short one."""
    decimal = repr(float(value)) if value.denominator > 1 and 1e-300 < abs(value) < 1e15 else ""
    return num(value, decimal if decimal and Fraction(decimal) == value else "")


def option_of(data: Sequence[Formula]) -> str:
    """The argument to blame for them."""
    return f"`{data.option if isinstance(data, Sample) else 'x'}`"


def total(data: Sequence[Formula]) -> Formula:
    return spelt(data.mean * len(data)) if isinstance(data, Sample) else node("add", *data)


def tallied(data: Sequence[Formula]) -> Iterable[tuple[Formula, int]]:
    """Each distinct observation, with how often it occurs."""
    if isinstance(data, Sample):
        return ((spelt(Fraction(top, data.denominator)), count) for top, count in data.counts)
    return Counter(data).items()


def extremes(data: Sequence[Formula]) -> Sequence[Formula]:
    """Observations that all lie in an interval just if the data do."""
    if isinstance(data, Sample):
        return [spelt(end) for end in data.ends]
    if any(x.symbols for x in data):
        return data
    return min(data, key=cmp_to_key(compare)), max(data, key=cmp_to_key(compare))


def to_check(data: Sequence[Formula]) -> Iterator[Formula]:
    """Observations among which is an impossible one, if the data have any: out of range, or not a whole number."""
    if not isinstance(data, Sample):
        yield from dict.fromkeys(data)
        return
    yield from extremes(data)
    if data.denominator > 1:
        yield data[next(place for place, top in enumerate(data.numerators) if top % data.denominator)]


def read_sample(source: Any, column: Any = None, option: str = "data") -> Sample:
    """From a file's name, a list, an array, a series, a data frame, or a mapping of columns."""
    if isinstance(source, str | PathLike):
        from pointnull_sym.sheets.columns import read_column

        heading, values = read_column(source, None if column is None else str(column))
        return Sample(values, heading, option)
    source, heading = _chosen(source, column)
    source = one_column(source)
    if isinstance(source, Mapping | Set | bytes | bytearray) or not isinstance(source, Iterable):
        raise InputError(f"it takes a file, a list, an array or a data frame, not a {type(source).__name__}")
    return Sample((_exact(value, row) for row, value in enumerate(islice(source, MAX_VALUES + 1), 1)), heading, option)


def one_column(source: Any) -> Any:
    """An array or a data frame as an array of one dimension. Anything else is left as it is."""
    if hasattr(source, "to_numpy"):  # a data frame iterates over its labels
        source = source.to_numpy()
    if getattr(getattr(source, "dtype", None), "kind", "") == "m":  # each would pass for an integer
        raise InputError("durations are counted in a unit that NumPy chooses; divide them by the one that is meant")
    match getattr(source, "shape", None):
        case (_, 1):
            return source[:, 0]
        case () | (_, _, *_) as shape:
            raise InputError(f"it takes one column of values, but this has the shape {shape}; choose a column")
    return source


def _chosen(source: Any, column: Any) -> tuple[Any, str]:
    """The column, and its heading."""
    fields = getattr(getattr(source, "dtype", None), "names", None)
    names = list(source if isinstance(source, Mapping) else fields or getattr(source, "columns", ()))
    if not names and column is not None:
        raise InputError(f"`column` needs a file or a data frame, not a {type(source).__name__}")
    if not names:
        return source, str(getattr(source, "name", None) or "")
    listed = ", ".join(map(str, names))[:200]
    if column is None and len(names) > 1:
        raise InputError(f"choose a column with `column`; the columns are {listed}")
    if column is not None and column not in names:
        raise InputError(f"no column is named {column}; the columns are {listed}")
    column = names[0] if column is None else column
    return source[column], str(column)


def _exact(value: Any, row: int) -> Decimal | Fraction:
    """A float is the decimal that it prints as, and a truth value is 1 or 0."""
    from_text = isinstance(value, float | Decimal) or (isinstance(value, Real) and not isinstance(value, Rational))
    if from_text and (number := Decimal(str(value))).is_finite():
        if abs(number.adjusted()) > MAX_DIGITS:
            raise InputError(f"row {row}: the value needs more than the limit of {MAX_DIGITS:,} digits")
        return number
    if str(value) in ("True", "False") and not isinstance(value, str):  # NumPy's are no subclass of bool
        return Fraction(bool(value))
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if str(value).lower() in ("nan", "none", "<na>", "nat", "--", ""):
        raise InputError(f"row {row}: the value is missing; remove such rows, or fill them in")
    raise InputError(f"row {row}: {repr(value)[:40]} is not a number")
