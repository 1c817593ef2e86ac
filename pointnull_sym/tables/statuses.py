"""The status of one printed cell. Each is decided rigorously, or Undecided is raised."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from heapq import heappop, heappush
from itertools import product

from flint import arb, fmpq

from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.tree import Formula, all_of, node, num, sym
from pointnull_sym.numeric.enclose import Truth, enclose, precision, truth
from pointnull_sym.sheets.numerals import Numeral

MAX_BOXES = 4000

Point = dict[str, Fraction]
Box = dict[str, tuple[Fraction, Fraction]]


def plain_status(printed: Numeral, side: Callable[[Fraction], int]) -> str:
    """One of rounded, truncated and wrong. `side` is the sign of the true value less a given number."""
    value, unit, relation = printed.value, printed.unit, printed.relation
    if relation:
        return "rounded" if side(value) in {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}[relation] else "wrong"
    # A tie may fairly be rounded either way.
    if side(value - unit / 2) >= 0 >= side(value + unit / 2):
        return "rounded"
    # Truncation is towards zero.
    low = value - unit if value <= 0 else value
    high = value + unit if value >= 0 else value
    return "truncated" if side(low) > 0 > side(high) else "wrong"


def explaining_inputs(term: Formula, printed: Numeral, inputs: Mapping[str, Numeral]) -> Point | None:
    """Values that round to the printed inputs, at which the term rounds to the printed cell; None if there are none."""
    y = sym("y")
    low, high = (num(printed.value + side * printed.unit / 2) for side in (-1, 1))
    fits = node(printed.relation, y, printed.value) if printed.relation else all_of([low <= y, y <= high])
    claim = fits.subs({"y": term})
    bits = 100 + 2 * max(int(abs(each.value) / each.unit).bit_length() for each in (printed, *inputs.values()))
    whole: Box = {name: (each.value - each.unit / 2, each.value + each.unit / 2) for name, each in inputs.items()}
    straddling: dict[bool, Point] = {}  # the latest points at which the term was too low and too high

    def miss(point: Point) -> float:
        """How far the term is from the printed value, in its units, which only steers the search; -1 for a fit."""
        try:
            gap = enclose((term - printed.value) / printed.unit, point, bits)
        except Undefined:
            return float("inf")
        if (printed.relation or not abs(gap) > 1) and truth(claim, point, bits) is Truth.TRUE:
            return -1
        if abs(gap) > 0:
            straddling[bool(gap > 0)] = point
        return abs(float(gap)) if gap.is_finite() else float("inf")

    corners = [dict(zip(whole, corner, strict=True)) for corner in product(*whole.values())] if len(whole) < 7 else []
    for point in [_middle(whole), *corners]:
        if miss(point) < 0:
            return point
    waiting = [(0.0, 0, whole)]
    for count in range(MAX_BOXES):
        # Between a point that is too low and one that is too high, a continuous term has a fit.
        for _ in range(bits if len(straddling) == 2 else 0):
            point = {name: (straddling[False][name] + straddling[True][name]) / 2 for name in whole}
            if miss(point) < 0:
                return point
        straddling = dict(list(straddling.items())[:1])
        if not waiting:
            return None
        box = heappop(waiting)[2]
        if truth(claim, _balls(box, bits), bits) in (Truth.FALSE, Truth.UNDEFINED):
            continue
        name = max(box, key=lambda name: (box[name][1] - box[name][0]) / inputs[name].unit)
        (start, end), middle = box[name], _middle(box)[name]
        for place, half in enumerate(({**box, name: (start, middle)}, {**box, name: (middle, end)})):
            if (distance := miss(_middle(half))) < 0:
                return _middle(half)
            heappush(waiting, (distance, 2 * count + place + 1, half))
    raise Undecided(f"the inputs' rounding was neither shown to explain it nor ruled out, after {MAX_BOXES:,} boxes")


def _middle(box: Box) -> Point:
    return {name: (start + end) / 2 for name, (start, end) in box.items()}


def _balls(box: Box, bits: int) -> dict[str, arb]:
    with precision(bits):
        ends = {name: [arb(fmpq(end.numerator, end.denominator)) for end in pair] for name, pair in box.items()}
        return {name: start.union(end) for name, (start, end) in ends.items()}
