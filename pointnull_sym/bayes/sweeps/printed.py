"""Checks a printed table against the keys of `evidence` or `credible`."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial
from typing import Any

from pointnull_sym.bayes.sweeps.plans import Point, SweepPlan, words_in
from pointnull_sym.errors import InputError, Undecided, Undefined
from pointnull_sym.formula.inputs import read_name
from pointnull_sym.formula.tree import Formula, num, sym
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.sheets import Row, read_sheet
from pointnull_sym.tables.layout import headings
from pointnull_sym.tables.printed import CheckedTable, check_cells

_STATISTICS = ("z", "t", "p", "chi2", "f")
_SETTINGS = ("alternative", "prior", "support")  # arguments that no column can vary
_MORE_DIGITS = (0, 15, 60)


def check(
    plan: SweepPlan,
    against: Any,
    names: Sequence[str],
    rows: str | None,
    columns: str | None,
    heading: str | None,
    digits: int,
    timeout: float | None,
) -> CheckedTable:
    """`names` are the inputs, if the caller knows them. `heading` is that of the values, if it is no key."""
    sheet = read_sheet(against, as_shown=True)
    keys = plan.expanded(plan.only)
    known = {*plan.options, *plan.words, *plan.keys, *plan.at, *_SETTINGS, *names}
    header, found = max(((row, headings(row, known)) for row in sheet[:100]), key=lambda each: len(each[1]))
    names = [read_name(name, plan.latex) for name in names]
    if len(names) == 2 and rows is None and columns is None and not set(names) <= found.keys():
        rows, columns = names
    if rows is not None and columns is not None:
        names = [read_name(name, plan.latex) for name in (rows, columns)]
    named = [key for key in found if key in (keys or plan.keys)] if rows is None and heading is None else []
    of_values = heading or ("" if named else header.cells[-1])
    _check_overrides(plan, header, [name for name, at in found.items() if header.cells[at] != of_values], names)
    names = names or _inputs(plan, list(found))
    if not named and len(keys) != 1:
        raise InputError("name the printed quantity with `only`, once; or head each column of values with its key")
    if words := [key for key in named or keys if key.startswith("test_")]:
        raise InputError(f"{words[0]} is a decision, and only numbers can be checked")
    if missing := [key for key in keys if named and key not in named]:
        raise InputError(f"no column is named {missing[0]}")
    plan.vary(names, dict.fromkeys(names, num(Fraction(1, 2))), Rounding(digits))
    terms = {key: Formula("call", tuple(map(sym, names)), key) for key in named or keys}
    formula = terms if named else terms[keys[0]] if heading is None else {heading: terms[keys[0]]}
    given = {*plan.at, *plan.sources} - set(names)
    return check_cells(formula, against, rows, columns, digits, timeout, partial(_Value, plan, digits), given)


def _check_overrides(plan: SweepPlan, header: Row, found: Sequence[str], chosen: Sequence[str]) -> None:
    """A row must not be judged at another value than its own. `chosen` are the inputs that the caller has named."""
    for name in (name for name in found if name not in (*chosen, *plan.keys)):
        if name in plan.at or (name in plan.sources and name not in words_in(plan.sources[name])):
            argument = "at" if name in plan.at else name
            raise InputError(
                f"line {header.line}: there is a column {name}, but `{argument}` would give all the rows one value; "
                "drop one of the two"
            )


def _inputs(plan: SweepPlan, found: Sequence[str]) -> list[str]:
    """The headings that name a symbol or an option with no value. One statistic may stand beside another."""
    names = [name for name in found if name not in (*plan.keys, *plan.at, *_SETTINGS, "theta")]
    names = [name for name in names if name not in plan.sources or name in plan.words]
    is_stated = plan.sample is not None or any(name in plan.sources for name in (*_STATISTICS, "model", "likelihood"))
    spare = [name for name in names if name in _STATISTICS and name not in plan.words][0 if is_stated else 1 :]
    if not (names := [name for name in names if name not in spare]):
        raise InputError("no column is named after a symbol or an option; for a grid, give `rows` and `columns`")
    return names


class _Value:
    """That of the key which `term` calls, at one point."""

    def __init__(self, plan: SweepPlan, digits: int, term: Formula, at: Point) -> None:
        self.first, self._digits = digits, cache(partial(_digits, plan, term.value, at))

    def digits(self, rounding: Rounding) -> str:
        return self._digits(rounding)

    def side(self, number: Fraction) -> int:
        """Rounding is monotone, so digits that differ from the number's own show on which side the value lies."""
        for more in _MORE_DIGITS:
            rounding = Rounding(self.first + more)
            own, other = (_exact(text) for text in (self.digits(rounding), str(rounding.text(number))))
            if own != other or not own:
                return (own > other) - (own < other)
        raise Undecided(f"the value agrees with {float(number):g} to {rounding.digits} digits, and may equal it")


def _exact(text: str) -> Decimal:
    return Decimal(text.replace("oo", "Infinity"))


def _digits(plan: SweepPlan, key: str, at: Point, rounding: Rounding) -> str:
    """A key that has no value here was probably not what the table means, so the cell is not called wrong."""
    try:
        value, reason, _ = plan.cell([key], rounding, None, at)[key]
    except (InputError, Undefined) as error:
        value, reason = None, str(error).replace("`", "")
    if value is None:
        raise Undecided(f"{key} has no value: {reason}")
    return str(value)
