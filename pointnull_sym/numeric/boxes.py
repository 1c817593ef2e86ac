"""A box of cells: the product of some axes of exact rationals or narrow balls, in row-major order."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence, Sized
from functools import lru_cache, reduce
from math import inf, prod

from flint import arb, ctx, fmpq

from pointnull_sym.formula.tree import Formula, num
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.numeric.intervals import as_ball, between

Axes = Mapping[str, Sequence[fmpq | arb]]
Balls = Callable[[Axes], list[arb]]  # encloses a function in each cell; each ball is finite or NAN

ELEMENTARY = {"pow", *(name for name, each in FUNCTIONS.items() if each.cost == "elementary")}


def size(axes: Axes) -> int:
    return prod(map(len, axes.values()))


def stride(axes: Axes, name: str) -> int:
    """The number of cells in the axes after this one."""
    return prod(map(len, list(axes.values())[list(axes).index(name) + 1 :]))


def span(values: Sequence[fmpq | arb]) -> arb:
    """A ball that holds them all."""
    balls = list(map(arb, values))
    return as_ball(between(reduce(arb.min, balls), reduce(arb.max, balls)))


def spans(axes: Axes) -> dict[str, fmpq | arb]:
    return {name: span(values) if len(values) > 1 else values[0] for name, values in axes.items()}


def sheet_cost(term: Formula, axes: Mapping[str, Sized]) -> float:
    """About how many seconds the term takes in all cells, when each part is computed over just its own axes."""
    units = sum(weight * prod(len(axes[name]) for name in names) for names, weight in _weights(term))
    return 8e-8 * units * (1 + ctx.prec / 250)


@lru_cache(maxsize=256)
def _weights(term: Formula) -> list[tuple[frozenset[str], int]]:
    """The cost of the operations on each set of symbols, in multiplications."""
    weights = Counter[frozenset[str]]()
    for part in {part for part in term.walk() if part.args and part.symbols and part.symbols <= term.symbols}:
        if part.op in ("add", "mul", "neg", "div") or (part.op == "pow" and part.args[1] == num(2)):
            weights[part.symbols] += 1 + sum(arg.symbols == part.symbols for arg in part.args) // 3
        elif part.op in ELEMENTARY:
            weights[part.symbols] += 4
        else:
            weights[part.symbols] += 150 if len(part.args) > 1 else 8 if part.op in ("gamma", "factorial") else 24
    return list(weights.items())


def row(axes: Axes, name: str) -> Axes:
    """One axis whole, at the middle value of each other."""
    return {other: values if other == name else [values[len(values) // 2]] for other, values in axes.items()}


def in_two(balls: Balls, axes: Axes, name: str, cut: int) -> list[arb]:
    """Computed apart before and after a place on one axis."""
    values, inner = axes[name], stride(axes, name)
    parts = [(balls({**axes, name: part}), len(part) * inner) for part in (values[:cut], values[cut:])]
    whole: list[arb] = []
    for outer in range(size(axes) // (len(values) * inner)):
        for part, run in parts:
            whole += part[outer * run : (outer + 1) * run]
    return whole


class SampledSizes:
    """A function's sizes at the ends and the middle of each axis. They only guide the choice of a method."""

    def __init__(self, balls: Balls, axes: Axes) -> None:
        self.axes = {
            name: values if len(values) < 4 else [values[0], values[len(values) // 2], values[-1]]
            for name, values in axes.items()
        }
        self.logs = [
            bits_of(ball) if ball.is_finite() and ball.rel_accuracy_bits() > 0 else -inf for ball in balls(self.axes)
        ]
        known = [each for each in self.logs if each > -inf]
        self.least, self.most = min(known, default=-inf), max(known, default=inf)

    def steepest(self) -> str:
        """The axis along which the size changes most. Some axis must have several values."""

        def change(name: str) -> float:
            step, count = stride(self.axes, name), len(self.axes[name])
            logs = [max(each, self.least, -1e9) for each in self.logs]
            return sum(abs(logs[at] - logs[at - step]) for at in range(len(logs)) if at // step % count)

        return max((name for name, values in self.axes.items() if len(values) > 1), key=change)


def bits_of(ball: arb) -> float:
    """About log2 of the greatest modulus in the ball, for judging sizes."""
    if not ball.is_finite():
        return inf
    return -inf if ball.is_zero() else float(ball.abs_upper().log()) * 1.4427
