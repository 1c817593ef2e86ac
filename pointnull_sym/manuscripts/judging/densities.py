"""Abstract densities and probabilities of events, in terms of one joint density and its marginals.

The events of a link part the outcomes into cells. Each cell has a positive weight w for each set of variables, and
a density or a probability is a ratio of sums of these. That a marginal is the integral of a joint density is assumed.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from pointnull_sym.errors import InputError
from pointnull_sym.formula.tree import BINDERS, TRUE, Formula, all_of, node, num, sym
from pointnull_sym.manuscripts.reading.glossary import Density, Glossary
from pointnull_sym.manuscripts.results import Assumption

MAX_EVENTS = 4
Values = dict[str, Formula]


class Joint:
    def __init__(self, glossary: Glossary, formulas: Sequence[Formula]) -> None:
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
        self.assumptions: list[Assumption] = []
        self.notes: list[Assumption] = []  # what the translation itself takes for granted
        if len(self.events) == 2 and re.fullmatch(r"([HMm])(cal)?_\w \1(cal)?_\w", " ".join(self.events)):
            self.cells = [cell for cell in self.cells if len(cell) == 1]
            total = node("add", *(Formula("call", (), f"p_{name}") for name in self.events))
            self.notes.append(Assumption(node("==", total, 1), None, "exactly one of two hypotheses holds"))

    def is_density(self, term: Formula) -> bool:
        return term.op == "call" and term.value in self.densities

    def translated(self, formula: Formula, bound: tuple[Formula, ...] = ()) -> Formula:
        if formula.op in BINDERS:
            body = self.translated(formula.body, (*bound, formula))
            return Formula(formula.op, (body, *formula.args[1:]), None, formula.spelling)
        formula = formula.map(lambda arg: self.translated(arg, bound))
        if not self.is_density(formula):
            return formula
        density: Density = self.densities[formula.value]
        values = dict(zip(density.variables, formula.args, strict=True))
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
        if values:
            return Formula("call", tuple(values[each] for each in sorted(values)), name)
        return sym(name)

    def assume_positive(self, density: Formula, bound: tuple[Formula, ...]) -> None:
        statement = _for_all(density > 0, [each.variable for each in bound])
        self.assumptions.append(Assumption(statement, None, "a density or a probability"))

    def marginalising(self, formula: Formula, bound: tuple[Formula, ...] = ()) -> Iterator[Assumption]:
        """For each integral or sum over a variable of a density in it: that it gives the marginal."""
        if formula.op in ("Integral", "Sum"):
            yield from self.over(formula, bound)
        for arg in formula.args:
            yield from self.marginalising(arg, (*bound, formula.variable) if formula.op in BINDERS else bound)

    def over(self, binder: Formula, bound: tuple[Formula, ...]) -> Iterator[Assumption]:
        x, joints = binder.variable, list[Values]()
        for call in filter(self.is_density, binder.body.walk()):
            density = self.densities[call.value]
            values = dict(zip(density.variables, call.args, strict=True))
            if x in values.values():
                joints.append(values)
        is_whole = binder.op == "Sum" or binder.spelling == "unstated" or binder.high.op == "oo"
        for values in joints if is_whole else ():
            rest = {name: value for name, value in values.items() if value != x}
            if len(rest) == len(values) - 1 and not any(x.value in value.symbols for value in rest.values()):
                for place in range(len(self.cells)):
                    marginal = self.cell(place, rest) if rest or self.events else num(1)
                    equation = node("==", Formula(binder.op, (self.cell(place, values), *binder.args[1:])), marginal)
                    yield Assumption(_for_all(equation, bound), None, "a marginal density")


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
