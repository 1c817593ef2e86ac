"""Enclosures over a whole grid of points, one operation at a time.

Each subterm is computed once, over just the axes on which it depends, by loops that run in C. A ball that is not finite
means "don't know", as ever; here it also stands for an undefined cell, which `enclose` can then tell apart.
"""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from itertools import chain, product, repeat
from math import prod
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq

from pointnull_sym.errors import Undefined
from pointnull_sym.formula.calculus import ONE
from pointnull_sym.formula.text import instance
from pointnull_sym.formula.tree import Formula
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.functions.beta_tails import SPLITTING_BITS
from pointnull_sym.numeric import logic
from pointnull_sym.numeric.compiler import condition, operation
from pointnull_sym.numeric.enclose import program
from pointnull_sym.numeric.evaluator import OPERATIONS, Evaluator
from pointnull_sym.numeric.intervals import NAN, ZERO, Value, as_ball, between
from pointnull_sym.numeric.operations import OutsideDomain

Axes = Mapping[str, Sequence[fmpq | arb]]


class Column(NamedTuple):
    names: frozenset[str]
    balls: list[arb]  # in row-major order over those axes; each is finite or NAN


class Sheet(Evaluator[Column]):
    """The product of some axes of exact rationals or balls, at the ambient precision.

    `known` holds the columns of subterms that are already computed over these axes, and gains the others.
    """

    def __init__(self, axes: Axes, known: dict[Formula, Column]) -> None:
        super().__init__()
        self.axes, self.known = axes, known

    def balls(self, term: Formula) -> Iterable[arb]:
        column = self.value(term)
        return self.spread(column.names, column.balls, frozenset(self.axes))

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

    def whole(self, term: Formula) -> Column | None:
        if term.op == "sym":
            return Column(term.symbols, list(map(arb, self.axes[term.value])))
        axes = {name: values for name, values in self.axes.items() if name in term.symbols}
        if term.op == "Integral" and term.symbols:
            from pointnull_sym.numeric.families import Family

            return Column(term.symbols, Family(term, _cell_by_cell, _at_once).balls(axes))
        gains_from_rationals = term.op in FUNCTIONS and FUNCTIONS[term.op].of_rationals and ctx.prec >= SPLITTING_BITS
        if not term.symbols or term.op not in OPERATIONS or gains_from_rationals:
            return Column(term.symbols, _cell_by_cell(term, axes))
        return self.total(term) if term.op == "add" else None

    def operate(self, term: Formula, args: list[Column]) -> Column:
        op = term.op
        if op == "mul":
            return reduce(lambda a, b: self.mapped(operator.mul, a, b), sorted(args, key=self.order))
        if op in ("neg", "div"):  # Arb's quotient is NAN wherever the divisor may be 0
            return self.mapped(operator.neg if op == "neg" else operator.truediv, *args)
        if op == "pow" and not args[1].names and args[1].balls[0] == 2:
            return self.mapped(operator.mul, args[0], args[0])
        if not self.inside_domain(op, args):
            return self.mapped(_guarded(operation(op)), *args)
        column = self.mapped(operator.pow if op == "pow" else FUNCTIONS[op].ball, *args)
        return column if _finite(column) else self.mapped(lambda ball: ball if ball.is_finite() else NAN, column)

    def order(self, column: Column) -> tuple[int, list[str]]:
        """Small columns first, and those over the same axes together, so that they combine before they are spread."""
        return prod(len(self.axes[name]) for name in column.names), sorted(column.names)

    def total(self, term: Formula) -> Column:
        match term.args:  # tails as they are usually written, such as 1 - Phi(x), without the cancellation
            case one, Formula("neg", (Formula(op, args),)) if (
                one == ONE and op in FUNCTIONS and FUNCTIONS[op].complement
            ):
                return self.value(instance(FUNCTIONS[op], FUNCTIONS[op].complement, args))
        parts = [(self.value(arg.args[0] if arg.op == "neg" else arg), arg.op == "neg") for arg in term.args]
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
        return condition(op, function.domain)(ranges) == logic.TRUE


def _at_once(term: Formula, axes: Axes) -> list[arb]:
    return list(Sheet(axes, {}).balls(term))


def _cell_by_cell(term: Formula, axes: Axes) -> list[arb]:
    return list(map(_guarded(program(term, tuple(axes))), product(*axes.values())))


def _finite(column: Column) -> bool:
    return all(map(arb.is_finite, column.balls))


def _guarded(function: Callable[..., Value]) -> Callable[..., arb]:
    def guarded(*values: Any) -> arb:
        try:
            return as_ball(function(*values))
        except (OutsideDomain, Undefined):
            return NAN

    return guarded
