"""The keys of `evidence` that a whole grid gives far sooner than its cells would one by one."""

from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import product
from math import prod

from pointnull_sym import workers
from pointnull_sym.bayes.answers import Withheld
from pointnull_sym.bayes.evidence.bounds import UNDER_PRIOR, Bounds
from pointnull_sym.bayes.evidence.defaults import Default, default_test, digits_along_t, working_bits
from pointnull_sym.bayes.evidence.question import HypothesisTest
from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.tree import Formula, all_of, has_binder, node
from pointnull_sym.numeric.enclose import Truth, precision, program, truth
from pointnull_sym.numeric.intervals import Value, as_value
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.tables.inputs import Axis

_FEW_CELLS = 100  # these are done before a formula would have been found
_ROWS_A_WORKER = 1000

Columns = dict[str, list[str | None]]


def whole_grid(
    question: HypothesisTest, axes: Sequence[Axis], keys: Sequence[str], rounding: Rounding, timeout: float | None
) -> Columns:
    """The digits of some of the keys, in row-major order, for a question whose symbols are the axes.

    A cell that has None may still have a value, and is to be computed by itself.
    """
    if not question.test or question.condition is not None or prod(axis.size for axis in axes) < _FEW_CELLS:
        return {}
    test, found = default_test(question, rounding), Columns()
    by_series = [key for key in keys if key in UNDER_PRIOR and test]
    try:
        terms = workers.run(_formulas, question, [key for key in keys if key not in by_series], timeout=timeout)
    except Undecided:
        return {}
    names = {axis.name for axis in axes}
    if test and by_series and all(term.symbols <= names for term in (*test, *question.assumptions)):
        found |= _by_series(question, test, axes, by_series, rounding)
    for key, term in terms.items():
        if term.symbols <= names:
            from pointnull_sym.tables.cells import blocks

            cells = blocks(term, axes, rounding, workers.check_timeout(timeout))
            found[key] = [value for block in cells for value in block.values]
    return found


def _formulas(question: HypothesisTest, keys: Sequence[str]) -> dict[str, Formula]:
    """Those that need no integral or search. Each is undefined where the question's assumptions fail."""
    bounds, found = Bounds(question.checked()), {}
    for key in keys:
        with suppress(Withheld, Undefined, Undecided), precision(64):
            term = bounds.quantity(key).written()
            if not has_binder(term):
                found[key] = node("Piecewise", term, all_of(question.assumptions))
    return found


def _by_series(
    question: HypothesisTest, test: Default, axes: Sequence[Axis], keys: Sequence[str], rounding: Rounding
) -> Columns:
    """A row is a set of cells that differ in nothing but t."""
    valid = all_of(question.assumptions)
    fixed = frozenset[str]().union(*(term.symbols for term in (*test[1:], valid)))
    shares = min(workers.cores(), 1 + prod(axis.size for axis in axes if axis.name in fixed) // _ROWS_A_WORKER)
    job = partial(_rows, test, valid, question.side, axes, fixed, keys, rounding, shares)
    size = prod(axis.size for axis in axes)
    found: Columns = {key: [None] * size for key in keys}
    with closing(workers.stream(job, range(shares), None)) as answers:
        for rows in answers:
            if isinstance(rows, Exception):
                raise rows
            for (places, digits), key in product(rows, keys):
                for place, text in zip(places, digits[key], strict=True):
                    found[key][place] = text
    return found


def _rows(
    test: Default,
    valid: Formula,
    side: int,
    axes: Sequence[Axis],
    fixed: frozenset[str],
    keys: Sequence[str],
    rounding: Rounding,
    shares: int,
    share: int,
) -> list[tuple[list[int], Columns]]:
    """One share of the rows, each with the places of its cells. The axes that are `fixed` do not vary in a row."""
    found = []
    with precision(working_bits(rounding, side)):
        across, along = (_points(axes, [(axis.name in fixed) == kind for axis in axes]) for kind in (True, False))
        names = tuple(axis.name for axis in axes if axis.name in fixed)
        others = [program(term, names) for term in test[1:]]
        t = program(test.t, (*names, *(axis.name for axis in axes if axis.name not in fixed)))
        for start, point in across[share::shares]:
            if truth(valid, dict(zip(names, point, strict=True)), rounding.bits) is Truth.TRUE:
                with suppress(Undefined):
                    statistics, values = [t([*point, *rest]) for _, rest in along], [each(point) for each in others]
                    places = [start + offset for offset, _ in along]
                    found.append((places, digits_along_t(statistics, values, side, keys, rounding)))
    return found


def _points(axes: Sequence[Axis], chosen: Sequence[bool]) -> list[tuple[int, list[Value]]]:
    """Each combination of values of the chosen axes, with what it adds to the place of a cell."""
    points: list[tuple[int, list[Value]]] = [(0, [])]
    for axis, is_chosen in zip(axes, chosen, strict=True):
        if is_chosen:
            values = list(enumerate(map(as_value, axis.values())))
            points = [(place * axis.size + at, [*point, value]) for place, point in points for at, value in values]
        else:
            points = [(place * axis.size, point) for place, point in points]
    return points
