"""Enclosures over a whole grid of points, one operation at a time.

Each subterm is computed once, over just the axes on which it depends, by loops that run in C. A ball that is not finite
means "don't know", as ever; here it also stands for an undefined cell, which `enclose` can then tell apart.
"""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from itertools import chain, repeat
from math import prod
from typing import Any, NamedTuple

from flint import arb, ctx

from pointnull_sym.errors import Undefined
from pointnull_sym.formula.calculus import ONE
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import Formula, node
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.functions.beta_tails import SPLITTING_BITS, beta_mass
from pointnull_sym.numeric import logic
from pointnull_sym.numeric.compiler import operation, program
from pointnull_sym.numeric.intervals import NAN, ZERO, Value, as_ball, between
from pointnull_sym.numeric.operations import OutsideDomain

_FORMS: dict[str, Callable[..., arb]] = {"pow": operator.pow, "betainc_regularized": beta_mass}


class Column(NamedTuple):
    names: frozenset[str]
    balls: list[arb]  # in row-major order over those axes; each is finite or NAN


class Sheet:
    """The product of some axes of exact rationals or balls, at the ambient precision.

    `known` holds the columns of subterms that are already computed over these axes, and gains the others.
    """

    def __init__(self, axes: Mapping[str, Sequence[Value]], known: dict[Formula, Column]) -> None:
        self.axes, self.known = axes, known

    def balls(self, term: Formula) -> Iterable[arb]:
        column = self.column(term)
        return self.spread(column.names, column.balls, frozenset(self.axes))

    def column(self, term: Formula) -> Column:
        if term not in self.known:
            self.known[term] = self.computed(term)
        return self.known[term]

    def spread(self, names: frozenset[str], values: Sequence[Any], wider: frozenset[str]) -> Iterable[Any]:
        """The values, repeated along the axes that they lack."""
        run = 1  # the number of cells in the axes to the right of this one
        for name in reversed([name for name in self.axes if name in wider]):
            size = len(self.axes[name])
            if name not in names and size > 1:
                if run == 1:
                    values = list(chain.from_iterable(map(repeat, values, repeat(size))))
                else:
                    runs = (list(values[at : at + run]) * size for at in range(0, len(values), run))
                    values = list(chain.from_iterable(runs))
            run *= size
        return values

    def mapped(self, function: Callable[..., arb], *columns: Column) -> Column:
        names = frozenset().union(*(column.names for column in columns))
        return Column(names, list(map(function, *(self.spread(*column, names) for column in columns))))

    def computed(self, term: Formula) -> Column:
        op = term.op
        if op == "sym":
            return Column(term.symbols, list(map(arb, self.axes[term.value])))
        if op == "Integral" and term.symbols:
            from pointnull_sym.numeric.families import integrals

            axes = {name: values for name, values in self.axes.items() if name in term.symbols}
            return Column(term.symbols, integrals(term, axes))
        if not term.symbols or not (op in FUNCTIONS or op in ("add", "mul", "neg", "div", "pow")):
            return self.cell_by_cell(term)
        if op == "add":
            return self.total(term)
        columns = [self.column(arg) for arg in term.args]
        if (
            op == "betainc_regularized"
            and ctx.prec >= SPLITTING_BITS
            and not all(map(arb.is_integer, columns[1].balls))
        ):
            return self.cell_by_cell(term)
        if op == "mul":
            return reduce(lambda a, b: self.mapped(operator.mul, a, b), sorted(columns, key=self.order))
        if op in ("neg", "div"):  # Arb's quotient is NAN wherever the divisor may be 0
            return self.mapped(operator.neg if op == "neg" else operator.truediv, *columns)
        if op == "pow" and not columns[1].names and columns[1].balls[0] == 2:
            return self.mapped(operator.mul, columns[0], columns[0])
        if self.inside_domain(op, columns):
            column = self.mapped(_FORMS.get(op) or FUNCTIONS[op].ball, *columns)
            if _finite(column):
                return column
            return self.mapped(lambda ball: ball if ball.is_finite() else NAN, column)
        return self.mapped(_guarded(operation(op)), *columns)

    def order(self, column: Column) -> tuple[int, list[str]]:
        """Small columns first, and those over the same axes together, so that they combine before they are spread."""
        return prod(len(self.axes[name]) for name in column.names), sorted(column.names)

    def total(self, term: Formula) -> Column:
        if len(term.args) == 2 and term.args[0] == ONE and term.args[1].op == "neg":
            match term.args[1].args[0]:  # tails as they are usually written, without the cancellation
                case Formula("Phi", (x,)):
                    return self.column(node("Phi", -x))
                case Formula("erf", (x,)):
                    return self.column(node("erfc", x))
        parts = [(self.column(arg.args[0] if arg.op == "neg" else arg), arg.op == "neg") for arg in term.args]
        (total, negative), *rest = sorted(parts, key=lambda part: (self.order(part[0]), part[1]))
        if negative:
            total = self.mapped(operator.neg, total)
        for column, negative in rest:
            total = self.mapped(operator.sub if negative else operator.add, total, column)
        return total

    def inside_domain(self, op: str, columns: list[Column]) -> bool:
        """Whether one test of the columns' ranges shows the operation to be defined in every cell."""
        if not all(map(_finite, columns)):
            return False
        if op == "pow":
            bases, exponents = columns
            return all(map(ZERO.__lt__, bases.balls)) or all(each > 0 and each.is_integer() for each in exponents.balls)
        function = FUNCTIONS[op]
        if function.domain == "True":
            return True
        if function.domain in ("x > 0", "x >= 0"):  # the commonest, in a third of the time
            return all(map(ZERO.__lt__, columns[0].balls))
        ranges = [between(reduce(arb.min, balls), reduce(arb.max, balls)) for _, balls in columns]
        return bool(program(template(function.domain), function.parameters)(ranges) == logic.TRUE)

    def cell_by_cell(self, term: Formula) -> Column:
        names = tuple(sorted(term.symbols))
        run = program(term, names)
        enclosed = _guarded(lambda *values: run(values))
        inputs = [self.spread(frozenset((name,)), self.axes[name], term.symbols) for name in names]
        return Column(term.symbols, list(map(enclosed, *inputs)) if names else [enclosed()])


def _finite(column: Column) -> bool:
    return all(map(arb.is_finite, column.balls))


def _guarded(function: Callable[..., Value]) -> Callable[..., arb]:
    def guarded(*values: Value) -> arb:
        try:
            return as_ball(function(*values))
        except (OutsideDomain, Undefined):
            return NAN

    return guarded
