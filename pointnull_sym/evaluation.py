"""One certified value."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from pointnull_sym import workers
from pointnull_sym.digits import Digits
from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.inputs import check_closed, read_beside, read_values, warn_of_unused
from pointnull_sym.formula.tree import Formula, node, sym
from pointnull_sym.language import term_to_core
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.proof.values import HEAD_START, PATIENCE, by_closed_form, certified, has_calculus, in_place, is_slow
from pointnull_sym.render.blocks import Block, Inline, Number, Text
from pointnull_sym.render.results import Result


class Value(Result):
    """One certified number, whose digits are in `value`. It converts with `float` and compares as they do.

    If mpmath was asked, `second_opinion` holds its digits, or says why it has none.
    """

    def __init__(self, formula: Formula, at: Mapping[str, Formula], value: str) -> None:
        self.formula, self.at, self.value, self.second_opinion = formula, at, Digits(value), ""

    def __float__(self) -> float:
        return float(self.value)

    def __eq__(self, other: object) -> bool:
        return self.value == _plain(other)

    def __lt__(self, other: object) -> bool:
        return self.value < _plain(other)

    def __le__(self, other: object) -> bool:
        return self.value <= _plain(other)

    def __gt__(self, other: object) -> bool:
        return self.value > _plain(other)

    def __ge__(self, other: object) -> bool:
        return self.value >= _plain(other)

    def __hash__(self) -> int:
        return hash(self.value)

    def __repr__(self) -> str:
        return f"Value({self.value!r})"

    def blocks(self) -> list[Block]:
        blocks: list[Block] = [Text([self.formula, " = ", Number(self.value), *where(self.at)])]
        if self.second_opinion == self.value:
            blocks.append(Text(["agrees"], "mpmath:", "good"))
        elif self.second_opinion:
            blocks.append(Text([f"does not confirm it: {self.second_opinion}"], "mpmath:", "unsure"))
        return blocks

    def json(self) -> dict[str, Any]:
        opinion = {"mpmath": self.second_opinion, "agrees": self.second_opinion == self.value}
        return {"value": str(self.value), "formula": str(self.formula), **(opinion if self.second_opinion else {})}

    def values(self) -> dict[str, Number]:
        return {"value": Number(self.value)}


def _plain(other: object) -> object:
    return other.value if isinstance(other, Value) else other


def evaluate(
    formula: Any,
    at: Mapping[Any, Any] | None = None,
    *,
    digits: int = 6,
    decimals: int | None = None,
    timeout: float | None = 10,
    latex: bool = False,
    second_opinion: bool = False,
) -> Value:
    """The value of a formula, correctly rounded to `digits` significant digits, or to `decimals` places if given.

    Raises Undefined, naming the subexpression at fault, where there is no value, and Undecided where none is certain.

    >>> evaluate("1 - Phi(t)", {"t": 40}, digits=10).value
    '3.655893541e-350'
    """
    rounding, timeout = Rounding(digits, decimals).checked(), workers.check_timeout(timeout)
    values = read_values(at, latex)
    written = read_beside(formula, values, latex)
    term = term_to_core(written)
    warn_of_unused(written.symbols, values)
    check_closed(term, values)
    patience = PATIENCE * timeout
    directly = partial(certified, term, rounding, values, patience, workers.note)
    if has_calculus(term):
        symbolically = partial(by_closed_form, term.subs(values), rounding, patience)
        value = workers.race(directly, symbolically, 0 if is_slow(term, rounding) else HEAD_START, timeout)
    else:
        value = in_place(term, rounding, values, timeout) or workers.run(directly, timeout=timeout)
    result = Value(written, values, value)
    if second_opinion:
        from pointnull_sym.numeric.second_opinion import opinion

        try:
            result.second_opinion = workers.run(opinion, term, values, rounding, value, timeout=timeout)
        except (Undefined, Undecided) as error:
            result.second_opinion = str(error)
    return result


def where(at: Mapping[str, Formula]) -> list[Inline]:
    """Such as " at n == 10, t == 2"."""
    equations = [node("==", sym(name), value) for name, value in at.items()]
    return [part for place, equation in enumerate(equations) for part in (", " if place else " at ", equation)]
