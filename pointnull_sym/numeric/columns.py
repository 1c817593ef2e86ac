"""Enclosures over a whole grid of points, one operation at a time.

Each subterm is computed once, over just the axes on which it depends, by loops that run in C. A ball that is not finite
means "don't know", as ever; here it also stands for an undefined cell, which `enclose` can then tell apart.
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
from itertools import chain, product, repeat
from math import lcm, prod
from typing import Any, NamedTuple

from flint import acb, arb, ctx, fmpq

from pointnull_sym.errors import Undefined
from pointnull_sym.formula.calculus import ONE
from pointnull_sym.formula.text import instance
from pointnull_sym.formula.tree import Formula, branches, has_binder, sym
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.functions.beta_tails import SPLITTING_BITS
from pointnull_sym.functions.entry import off_poles
from pointnull_sym.numeric import logic
from pointnull_sym.numeric.boxes import ELEMENTARY, Axes, in_two, sheet_cost, size
from pointnull_sym.numeric.compiler import condition, operation
from pointnull_sym.numeric.enclose import Point, program, scope_of
from pointnull_sym.numeric.evaluator import OPERATIONS, Evaluator
from pointnull_sym.numeric.intervals import NAN, ZERO, Value, as_ball, between
from pointnull_sym.numeric.operations import OutsideDomain

_FEWEST_SHARED, _LEAST_SHARED_COST = 100, 0.004  # below these, in cells and seconds, a polynomial is not considered
_FEWEST_BRANCHED, _MOST_CHANGES = 5, 4
_SHORTEST_ROW, _ROW_LOSS = 8, 28  # the cells that repay the coefficients of a series, and the bits that it may lose
_LONGEST_DENOMINATOR = 200  # in bits, of sums that are compared
_CANCELLING_BITS = 5  # that the rest of a formula may lose
_HOLD_ALL_POSITIVES = ("x > 0", "x >= 0", off_poles("x"), off_poles("x + 1"))  # domains

_Operator = Callable[[arb, arb], arb]


class BallArray(NamedTuple):
    names: frozenset[str]
    balls: list[arb]  # in row-major order over those axes; each is finite or NAN


class Sheet(Evaluator[BallArray]):
    """The product of some axes of exact rationals or balls, at the ambient precision.

    `known` holds the columns of subterms that are already computed over these axes, and gains the others.
    Given the `bits` that are needed, which are fewer than the precision, cells may share their enclosures.
    """

    def __init__(self, axes: Axes, known: dict[Formula, BallArray], bits: int | None = None) -> None:
        super().__init__()
        self.axes, self.known, self.bits = axes, known, bits
        self.unshared: set[Formula] = set()  # the parts of the terms that have had their try at a polynomial
        self.planning = 0.0  # the seconds spent on analyses that serve many cells

    def balls(self, term: Formula) -> Iterable[arb]:
        column = self.value(term)
        return self.spread(column.names, column.balls, frozenset(self.axes))

    def spread(self, names: frozenset[str], values: Sequence[Any], wider: frozenset[str]) -> Iterable[Any]:
        """The values, repeated along the axes that they lack."""
        run = 1  # the number of cells in the axes to the right of this one
        for name in reversed([name for name in self.axes if name in wider]):
            count = len(self.axes[name])
            if name not in names and count > 1:
                if run == 1:
                    values = list(chain.from_iterable(map(repeat, values, repeat(count))))
                else:
                    runs = (list(values[at : at + run]) * count for at in range(0, len(values), run))
                    values = list(chain.from_iterable(runs))
            run *= count
        return values

    def mapped(self, function: Callable[..., arb], *columns: BallArray) -> BallArray:
        names = frozenset().union(*(column.names for column in columns))
        return BallArray(names, list(map(function, *(self.spread(*column, names) for column in columns))))

    def whole(self, term: Formula) -> BallArray | None:
        if term.op == "sym":
            return BallArray(term.symbols, list(map(arb, self.axes[term.value])))
        axes = {name: values for name, values in self.axes.items() if name in term.symbols}
        if term.op == "Piecewise" and term.symbols and (balls := self.by_branches(term, axes)):
            return BallArray(term.symbols, balls)
        if term.symbols and (term.op == "Integral" or (term.op == "Sum" and not any(end.symbols for end in term.ends))):
            from pointnull_sym.numeric.families import BinderFamily, factored

            if term.op == "Integral" and (apart := factored(term, axes)) != term:
                return self.value(apart)
            family = BinderFamily(term, self.bits, _cell_by_cell, _at_once)
            column = BallArray(term.symbols, family.balls(axes))
            self.planning += family.planning if family.is_shared else 0
            return column
        if (
            self.bits
            and size(axes) >= _FEWEST_SHARED
            and (balls := self.by_sums(term, axes) or self.by_polynomials(term, axes, self.bits))
        ):
            return BallArray(term.symbols, balls)
        gains_from_rationals = term.op in FUNCTIONS and FUNCTIONS[term.op].of_rationals and ctx.prec >= SPLITTING_BITS
        if not term.symbols or term.op not in OPERATIONS or gains_from_rationals:
            return BallArray(term.symbols, _cell_by_cell(term, axes))
        if term.op in ("mul", "div"):  # Arb's quotient is NAN wherever the divisor may be 0
            return self.folded(operator.mul, operator.truediv, arb(1), _factors(term, term.symbols))
        return self.total(term) if term.op == "add" else None

    def by_branches(self, term: Formula, axes: Axes) -> list[arb] | None:
        """If the first condition is the same in all cells, or changes just a few times along one axis."""
        (value, test), *others = branches(term)
        if has_binder(test) or size(axes) < _FEWEST_BRANCHED:
            return None
        own = {name: values for name, values in axes.items() if name in test.symbols}
        outcomes = list(map(program(test, tuple(own)), product(*own.values())))
        changes = [at for at in range(1, len(outcomes)) if outcomes[at] != outcomes[at - 1]]
        if not changes and (outcomes[0] == logic.TRUE or (outcomes[0] == logic.FALSE and others)):
            taken = value if outcomes[0] == logic.TRUE else Formula("Piecewise", term.args[2:])
            return list(self.spread(*self.value(taken), term.symbols))
        varying = [name for name, values in own.items() if len(values) > 1]
        if len(varying) != 1 or not 0 < len(changes) <= _MOST_CHANGES:
            return None

        def apart(part: Axes) -> list[arb]:
            sheet = Sheet(part, {}, self.bits)
            balls = list(sheet.balls(term))
            self.planning += sheet.planning
            return balls

        return in_two(apart, axes, varying[0], changes[0])

    def by_sums(self, term: Formula, axes: Axes) -> list[arb] | None:
        """A function of a sum such as t + eps is computed once for each value of it. Even steps give few values."""
        outer, inner = _composed(term)
        is_apart = inner.op == "add" and all(len(arg.symbols) < 2 and not has_binder(arg) for arg in inner.args)
        is_crossed = size(axes) > max(map(len, axes.values()))
        if not (is_apart and is_crossed) or sheet_cost(term, axes) < 4 * sheet_cost(inner, axes):
            return None
        parts, denominator = list[tuple[frozenset[str], list[Any]]](), 1
        for arg in inner.args:
            exact = program(arg, tuple(arg.symbols))
            try:
                parts.append((arg.symbols, list(map(exact, product(*(axes[name] for name in arg.symbols))))))
            except (OutsideDomain, Undefined):
                return None
            for value in parts[-1][1]:
                if type(value) is not fmpq or denominator.bit_length() > _LONGEST_DENOMINATOR:
                    return None
                denominator = lcm(denominator, int(value.q))
        wholes = [self.spread(names, [int(x * denominator) for x in xs], term.symbols) for names, xs in parts]
        sums = list(map(sum, zip(*wholes, strict=True)))
        distinct = sorted(set(sums))
        if 4 * len(distinct) > 3 * len(sums):
            return None
        sheet = Sheet({"u": [fmpq(each, denominator) for each in distinct]}, {}, self.bits)
        return list(map(dict(zip(distinct, sheet.balls(outer), strict=True)).__getitem__, sums))

    def by_polynomials(self, term: Formula, axes: Axes, bits: int) -> list[arb] | None:
        """A whole formula gets one try. Its bounds are often too loose, so then each special function gets more."""
        is_special = term.op in FUNCTIONS and term.op not in ELEMENTARY
        if (term in self.unshared and not is_special) or not _is_analytic(term):
            return None
        self.unshared.update(term.walk())
        longest = max(axes, key=lambda name: len(axes[name]))
        if sheet_cost(term, axes) < _LEAST_SHARED_COST or len(axes[longest]) < bits // 4:
            return None
        from pointnull_sym.numeric.curves import Curve
        from pointnull_sym.numeric.sharing import GridFunction, may_pay, shared, uncut

        def bound(name: str, others: Point) -> Callable[[acb], arb]:
            return Curve(term, name, scope_of(others)).bound

        is_direct = all(FUNCTIONS[part.op].holomorphic for part in term.walk() if part.op in FUNCTIONS)
        f = GridFunction(partial(_at_once, term), partial(sheet_cost, term), bound, 1e-4 if is_direct else 6e-4)
        if not may_pay(f, axes, bits, longest):
            return None
        return shared(f, axes, bits + _CANCELLING_BITS) if is_special else uncut(f, axes, bits)

    def operate(self, term: Formula, args: list[BallArray]) -> BallArray:
        op = term.op
        if op == "neg":
            return self.mapped(operator.neg, *args)
        if op == "pow" and not args[1].names and args[1].balls[0] == 2:
            return self.mapped(operator.mul, args[0], args[0])
        if op in FUNCTIONS and ctx.prec < SPLITTING_BITS and (column := self.by_rows(op, args)):
            return column
        if op == "pow" and _positive(args[0]) and _finite(args[1]):
            column = self.power(*args)
        elif self.inside_domain(op, args):
            plain = operator.pow if op == "pow" else FUNCTIONS[op].ball
            # Arb's own method of that name spares a call for each cell, which matters only where the rest is cheap.
            column = self.mapped(getattr(arb, op, plain) if op in ELEMENTARY else plain, *args)
        else:
            return self.mapped(_guarded(operation(op)), *args)
        return column if _finite(column) else self.mapped(lambda ball: ball if ball.is_finite() else NAN, column)

    def by_rows(self, op: str, args: list[BallArray]) -> BallArray | None:
        """Cells that differ in just one argument are computed together. Any that comes out loose is done again."""
        names = frozenset().union(*(arg.names for arg in args))
        for parameter, function in FUNCTIONS[op].rows:
            others = list(args)
            own = others.pop(FUNCTIONS[op].parameters.index(parameter))
            fixed = frozenset().union(*(arg.names for arg in others))
            if self.count(names) < _SHORTEST_ROW * self.count(fixed):
                continue
            rows: list[list[arb]] = [[] for _ in range(self.count(fixed))]
            for row, x in zip(self.spread(fixed, rows, names), self.spread(*own, names), strict=True):
                row.append(x)
            results = list(map(iter, map(function, *(self.spread(*arg, fixed) for arg in others), rows)))
            balls: Iterable[arb] = map(next, self.spread(fixed, results, names))
            alone, least = _guarded(operation(op)), ctx.prec - _ROW_LOSS
            cells = zip(balls, zip(*(self.spread(*arg, names) for arg in args), strict=True), strict=True)
            return BallArray(
                names,
                [ball if ball.is_finite() and ball.rel_accuracy_bits() > least else alone(*at) for ball, at in cells],
            )
        return None

    def power(self, base: BallArray, exponent: BallArray) -> BallArray:
        """Of positive bases. Where each serves many cells, its logarithm is taken once."""
        is_shared = self.count(base.names | exponent.names) > 2 * len(base.balls)
        if not is_shared or all(map(arb.is_integer, exponent.balls)):
            return self.mapped(operator.pow, base, exponent)
        return self.mapped(arb.exp, self.mapped(operator.mul, exponent, self.mapped(arb.log, base)))

    def count(self, names: frozenset[str]) -> int:
        return prod(len(self.axes[name]) for name in names)

    def total(self, term: Formula) -> BallArray:
        match term.args:  # tails as they are usually written, such as 1 - Phi(x), without the cancellation
            case one, Formula("neg", (Formula(op, args),)) if (
                one == ONE and op in FUNCTIONS and FUNCTIONS[op].complement
            ):
                return self.value(instance(FUNCTIONS[op], FUNCTIONS[op].complement, args))
        parts = [(arg.args[0], True) if arg.op == "neg" else (arg, False) for arg in term.args]
        return self.folded(operator.add, operator.sub, ZERO, parts)

    def folded(self, join: _Operator, undo: _Operator, unit: arb, parts: Iterable[tuple[Formula, bool]]) -> BallArray:
        """A sum or a product of parts, each of which may be inverted.

        Those over the same axes combine before they are spread, and small columns before large ones.
        """

        def joined(left: tuple[BallArray, bool], right: tuple[BallArray, bool]) -> tuple[BallArray, bool]:
            (a, a_inverted), (b, b_inverted) = left, right
            if a_inverted == b_inverted:
                return self.mapped(join, a, b), a_inverted
            return self.mapped(undo, b, a) if a_inverted else self.mapped(undo, a, b), False

        groups: dict[frozenset[str], list[tuple[BallArray, bool]]] = {}
        for part, inverted in parts:
            column = self.value(part)
            groups.setdefault(column.names, []).append((column, inverted))
        order = sorted(groups, key=lambda names: (self.count(names), sorted(names)))
        column, inverted = reduce(joined, (reduce(joined, groups[names]) for names in order))
        return self.mapped(partial(undo, unit), column) if inverted else column

    def inside_domain(self, op: str, columns: list[BallArray]) -> bool:
        """Whether one test of the columns' ranges shows the operation to be defined in every cell."""
        if op != "pow" and FUNCTIONS[op].domain in _HOLD_ALL_POSITIVES and all(map(_positive, columns)):
            return True  # the commonest, in a third of the time
        if not all(map(_finite, columns)):
            return False
        if op == "pow":
            return all(each > 0 and each.is_integer() for each in columns[1].balls)
        if FUNCTIONS[op].domain == "True":
            return True
        ranges = [between(reduce(arb.min, balls), reduce(arb.max, balls)) for _, balls in columns]
        return condition(op, FUNCTIONS[op].domain)(ranges) == logic.TRUE


def _factors(term: Formula, names: frozenset[str], divides: bool = False) -> list[tuple[Formula, bool]]:
    """Each with whether it divides. A part in fewer symbols stays whole; so does b/c in a/(b/c), as c may be 0."""
    if term.symbols == names and term.op == "mul":
        return [factor for arg in term.args for factor in _factors(arg, names, divides)]
    if term.symbols == names and term.op == "div" and not divides:
        return [*_factors(term.args[0], names), *_factors(term.args[1], names, True)]
    return [(term, divides)]


def _composed(term: Formula) -> tuple[Formula, Formula]:
    """A formula in u, and the least part of the term that gives the term when it is put for u."""
    varying = [arg for arg in term.args if arg.symbols]
    if term.op not in OPERATIONS or len(varying) != 1:
        return sym("u"), term
    outer, inner = _composed(varying[0])
    return term.map(lambda arg: outer if arg.symbols else arg), inner


def _is_analytic(term: Formula) -> bool:
    """Whether it has no binder, and nothing that jumps or bends."""
    is_smooth = term.op in OPERATIONS and not (term.op in FUNCTIONS and FUNCTIONS[term.op].has_breaks)
    return not (term.args and term.symbols) or (is_smooth and all(map(_is_analytic, term.args)))


def _at_once(term: Formula, axes: Axes) -> list[arb]:
    return list(Sheet(axes, {}).balls(term))


def _cell_by_cell(term: Formula, axes: Axes) -> list[arb]:
    return list(map(_guarded(program(term, tuple(axes))), product(*axes.values())))


def _finite(column: BallArray) -> bool:
    return all(map(arb.is_finite, column.balls))


def _positive(column: BallArray) -> bool:
    return all(map(ZERO.__lt__, column.balls))


def _guarded(function: Callable[..., Value]) -> Callable[..., arb]:
    def guarded(*values: Any) -> arb:
        try:
            return as_ball(function(*values))
        except (OutsideDomain, Undefined):
            return NAN

    return guarded
