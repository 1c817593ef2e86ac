"""Abstract densities and probabilities of events, in terms of one joint density and its marginals.

The events of a link part the outcomes into cells. Each cell has a positive weight w for each set of variables, and
a density or a probability is a ratio of sums of these. That a marginal is the integral of a joint density is assumed.
"""

import re
from collections.abc import Sequence
from itertools import product

from pointnull_sym.errors import InputError
from pointnull_sym.formula.tree import BINDERS, OO, TRUE, Formula, all_of, node, num, sym
from pointnull_sym.manuscripts.reading.glossary import Density, Glossary
from pointnull_sym.manuscripts.results import Assumption

MAX_EVENTS = 4
Values = dict[str, Formula]


class Joint:
    def __init__(self, glossary: Glossary, formulas: Sequence[Formula], hypotheses: int) -> None:
        self.densities = glossary.densities
        calls = [part for formula in formulas for part in formula.walk() if self.is_density(part)]
        items = [each for call in calls for each in (*self.densities[call.value].of, *self.densities[call.value].given)]
        self.events = sorted({name for each in items if isinstance(each, Formula) for name in each.symbols})
        if len(self.events) > MAX_EVENTS:
            raise InputError(f"it has more than {MAX_EVENTS} events")
        self.cells = [
            {name for name, holds in zip(self.events, each, strict=True) if holds}
            for each in product((True, False), repeat=len(self.events))
        ]
        self.positive: dict[Formula, Formula] = {}  # for each weight that was used, the statement that it is
        self.weights: dict[Formula, tuple[int, Values]] = {}  # the cell and the values of each
        self.notes: list[Assumption] = []  # what the translation itself takes for granted
        if len(self.events) == 2 and re.fullmatch(r"([HMm])(cal)?_\w \1(cal)?_\w", " ".join(self.events)):
            self.cells = [cell for cell in self.cells if len(cell) == 1]
            total = node("add", *(Formula("call", (), f"p_{name}") for name in self.events))
            if hypotheses > 2:
                self.cells.append(set())
                self.notes.append(Assumption(total < 1, None, "at most one of these hypotheses holds"))
            else:
                self.notes.append(Assumption(node("==", total, 1), None, "exactly one of two hypotheses holds"))

    def is_density(self, term: Formula) -> bool:
        return term.op == "call" and term.value in self.densities

    def translated(self, formula: Formula, bound: tuple[Formula, ...] = ()) -> Formula:
        if formula.op in BINDERS:
            body = self.translated(formula.body, (*bound, formula))
            binder = Formula(formula.op, (body, *formula.args[1:]), None, formula.spelling)
            is_linear = formula.op in ("Integral", "Sum") and any(map(self.is_density, formula.body.walk()))
            return self.integrated(binder, bound) if is_linear else binder
        formula = formula.map(lambda arg: self.translated(arg, bound))
        if not self.is_density(formula):
            return formula
        density: Density = self.densities[formula.value]
        values = dict(zip(density.variables, formula.args, strict=False))
        if [values.get(name) for name in density.variables] != list(formula.args):
            raise InputError("a density has two values of one variable")
        whole = self.mass(values, (*density.of, *density.given), bound)
        if not density.given:
            return whole
        return whole / self.mass(
            {name: values[name] for name in density.given if isinstance(name, str)}, density.given, bound
        )

    def mass(self, values: Values, items: Sequence[str | Formula], bound: tuple[Formula, ...]) -> Formula:
        event = all_of(each for each in items if isinstance(each, Formula))
        cells = [place for place, cell in enumerate(self.cells) if _holds(event, cell)]
        if not values and len(cells) == len(self.cells):
            return num(1)
        for place in cells:
            self.assume_positive(self.cell(place, values), bound)
        mass = node("add", *(self.cell(place, values) for place in cells))
        if len(self.cells) == 1:
            return mass
        for place in range(len(self.cells)):
            self.assume_positive(self.cell(place, {}), bound)
        return mass / node("add", *(self.cell(place, {}) for place in range(len(self.cells))))

    def cell(self, place: int, values: Values) -> Formula:
        inside = [name if name in self.cells[place] else f"not_{name}" for name in self.events]
        name = "_".join(("w" if self.events else "p", *sorted(values), *inside))
        weight = Formula("call", tuple(values[each] for each in sorted(values)), name) if values else sym(name)
        self.weights[weight] = place, values
        return weight

    def assume_positive(self, weight: Formula, bound: tuple[Formula, ...]) -> None:
        self.positive[weight] = _for_all(weight > 0, [each.variable for each in bound])

    def assumed_of(self, formulas: Sequence[Formula]) -> list[Assumption]:
        """That the weights which are left in some translated formulas are positive."""
        parts = {part for formula in formulas for part in formula.walk()}
        positive = (statement for weight, statement in self.positive.items() if weight in parts)
        return [Assumption(each, None, "a density or a probability") for each in positive]

    def integrated(self, binder: Formula, bound: tuple[Formula, ...]) -> Formula:
        """An integral or a sum, with the weights cancelled, the constant factors in front, and a marginal by name."""
        above, below = _factors(binder.body)
        for each in [each for each in below if any(part in self.weights for part in each.walk())]:
            if each in above:
                above.remove(each)
                below.remove(each)
        x = binder.variable.value
        inner = _ratio(*([each for each in part if x in each.symbols] for part in (above, below)))
        outer = _ratio(*([each for each in part if x not in each.symbols] for part in (above, below)))
        value = Formula(binder.op, (inner, *binder.args[1:]), None, binder.spelling)
        marginals = [self.marginal(each, binder, bound) for each in (inner.args if inner.op == "add" else (inner,))]
        if all(each is not None for each in marginals):
            total = node("add", *(each for each in marginals if each is not None))
            self.notes.append(Assumption(node("==", value, total), None, "a marginal density"))
            value = total
        return value if outer == num(1) else outer * value

    def marginal(self, weight: Formula, binder: Formula, bound: tuple[Formula, ...]) -> Formula | None:
        """Of a weight, if the binder runs over all values of one of its variables."""
        x = binder.variable
        is_whole = (binder.low, binder.high) in ((-OO, OO), (sym(f"{x.value}_first"), sym(f"{x.value}_last")))
        is_whole |= binder.spelling == "unstated" or (binder.low == num(0) and binder.high == OO)
        if weight not in self.weights or not is_whole:
            return None
        place, values = self.weights[weight]
        rest = {name: value for name, value in values.items() if x.value not in value.symbols}
        running = [value for value in values.values() if x.value in value.symbols]
        if running != [x]:
            return None
        if not (rest or self.events):
            return num(1)
        self.assume_positive(self.cell(place, rest), bound)
        return self.cell(place, rest)


def _factors(term: Formula) -> tuple[list[Formula], list[Formula]]:
    """Those above the line and those below it."""
    if term.op == "div":
        (top, under), (bottom, over) = map(_factors, term.args)
        return [*top, *over], [*under, *bottom]
    if term.op == "mul":
        parts = [_factors(each) for each in term.args]
        return [each for part in parts for each in part[0]], [each for part in parts for each in part[1]]
    return [term], []


def _ratio(above: list[Formula], below: list[Formula]) -> Formula:
    return node("mul", *above) / node("mul", *below) if below else node("mul", *above)


def _for_all(statement: Formula, variables: Sequence[Formula]) -> Formula:
    for variable in variables:
        if variable.value in statement.symbols:
            statement = node("ForAll", statement, variable)
    return statement


def _holds(event: Formula, cell: set[str]) -> bool:
    if event.op == "sym":
        return event.value in cell
    if event.op == "Not":
        return not _holds(event.args[0], cell)
    return event == TRUE or (any if event.op == "Or" else all)(_holds(each, cell) for each in event.args)
