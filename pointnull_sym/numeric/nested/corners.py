"""Orders of magnitude over a quadrant Z[0] >= 1, Z[1] >= 1. Each operation succeeds only if it is defined throughout.

Write L[i] = 1 + log(Z[i])/depth, for a fixed depth > 0, so that L[i] >= 1 too. A value is a list of terms. At each
point of the quadrant it equals their sum, for some choice of numbers from the intervals in them.
"""

from __future__ import annotations

from contextlib import suppress
from functools import reduce
from typing import NamedTuple

from flint import arb, fmpq

from pointnull_sym import work
from pointnull_sym.errors import Undefined
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import OO, RELATIONS, TRUE, Formula, branches, conjuncts, infinity, num
from pointnull_sym.functions import Function, Series
from pointnull_sym.numeric import logic
from pointnull_sym.numeric.compiler import operation
from pointnull_sym.numeric.ends.constants import NoRule
from pointnull_sym.numeric.ends.expansions import Asymptotic
from pointnull_sym.numeric.intervals import NAN, Interval, Value, as_ball, as_value, between, ends
from pointnull_sym.numeric.operations import OutsideDomain
from pointnull_sym.numeric.scope import Scope

ZERO, ONE = fmpq(0), fmpq(1)
FRACTION = Interval(arb(0), arb(1))
Powers = tuple[fmpq, ...]  # of Z[0], Z[1], L[0] and L[1]

_NONE: Powers = (ZERO,) * 4
_LOGS: list[Powers] = [(ZERO, ZERO, ONE, ZERO), (ZERO, ZERO, ZERO, ONE)]
# Tuning: these decide only how tight a bound is, and whether one is found.
_MOST_TERMS = 6
_MOST_FACTORS = 4
_STEEPEST = 10**7


class CornerTerm(NamedTuple):
    """coefficient * scale, where the scale is the product of the powers and of exp(the sum of `exponent`)."""

    coefficient: Value
    powers: Powers = _NONE
    exponent: tuple[CornerTerm, ...] = ()

    def times(self, other: CornerTerm) -> CornerTerm:
        powers = tuple(a + b for a, b in zip(self.powers, other.powers, strict=True))
        exponent = tuple(_collected([*self.exponent, *other.exponent]))
        return CornerTerm(self.coefficient * other.coefficient, powers, exponent)

    def scale_raised(self, by: fmpq) -> CornerTerm:
        exponent = tuple(each._replace(coefficient=each.coefficient * by) for each in self.exponent)
        return CornerTerm(ONE, tuple(power * by for power in self.powers), exponent)

    @property
    def is_constant(self) -> bool:
        return self.powers == _NONE and not self.exponent


Terms = list[CornerTerm]


def monomial(coefficient: Value, first: fmpq, second: fmpq = ZERO) -> Terms:
    return [CornerTerm(coefficient, (first, second, ZERO, ZERO))]


def _collected(terms: Terms) -> Terms:
    """With like terms added, and exact zeros dropped."""
    sums: dict[Powers, Value] = {}
    for c, powers, exponent in terms:
        if not exponent:
            sums[powers] = sums[powers] + c if powers in sums else c
    plain = [CornerTerm(c, powers) for powers, c in sums.items() if not (isinstance(c, fmpq) and c == 0)]
    return plain + [term for term in terms if term.exponent]


def _applied(op: str, *args: Value) -> Value:
    with suppress(OutsideDomain):
        if logic.is_known(value := operation(op)(*map(as_value, args))):
            return value
    raise NoRule


class Corner(Asymptotic[Terms]):
    """`variables` has the value of each symbol that varies. The scope has the others."""

    def __init__(self, scope: Scope, depth: int, variables: dict[str, Terms]) -> None:
        super().__init__(variables)
        self.scope, self.depth = scope, depth

    # Bounds.

    def majorised(self, term: CornerTerm) -> tuple[arb, list[fmpq]]:
        """(c, [a, b]) such that the term's scale is at most c * Z[0]**a * Z[1]**b.

        L**q <= Z**(q/depth) for q >= 0. In the exponent, a product of powers Z**p * L**q, with p >= 0 and q >= 1 or
        q == 0, is at least 1 + (p + q/depth)*log(Z), its tangent; and a lone L equals that.
        """
        size, powers = arb(1), [term.powers[at] + max(ZERO, term.powers[at + 2]) / self.depth for at in (0, 1)]
        for c, inner, tower in self.absorbed(list(term.exponent)):
            most = ends(c)[1]
            if not (most <= 0 or (inner in _LOGS and not tower and most < _STEEPEST)):
                raise NoRule
            if not tower and min(inner) >= 0 and not any(0 < q < 1 for q in inner[2:]):
                size *= most.exp()
                for at in (0, 1):
                    slope = (most * (inner[at] + inner[at + 2] / self.depth)).upper().max(-_STEEPEST)
                    powers[at] += fmpq((64 * slope).upper().ceil().upper().fmpz(), 64)
        return size.upper(), powers

    def range(self, terms: Terms) -> Value:
        """All the values; NAN unless each term is bounded."""
        total: Value = ZERO
        for term in terms:
            if term.is_constant:
                total += term.coefficient
                continue
            try:
                size, powers = self.majorised(term)
            except NoRule:
                return NAN
            if max(powers) > 0:
                return NAN
            total += term.coefficient * between(arb(0), size)
        return total

    def joined(self, leader: CornerTerm, other: CornerTerm) -> CornerTerm | None:
        """Their sum on the scale of the first, if that dominates."""
        share = self.range([other.times(leader.scale_raised(-ONE))])
        return leader._replace(coefficient=leader.coefficient + share) if logic.is_known(share) else None

    def absorbed(self, terms: Terms) -> Terms:
        """The same sum, in terms of which none dominates another."""
        kept: Terms = []
        for term in terms:
            for at, leader in enumerate(kept):
                if both := self.joined(leader, term) or self.joined(term, leader):
                    kept[at] = both
                    break
            else:
                kept.append(term)
        return self.absorbed(kept) if 1 < len(kept) < len(terms) else kept

    def sign(self, terms: Terms) -> int | None:
        """The sign throughout the quadrant, or None."""
        if not terms:
            return 0
        for form in terms, self.absorbed(terms):
            for side in 1, -1:
                lows = [ends(term.coefficient * arb(side))[0] for term in form]
                if all(low >= 0 for low in lows) and any(low > 0 for low in lows):
                    return side
        return None

    def holds(self, statement: Formula) -> bool | None:
        """Whether it is true throughout, or false throughout. None if it is only known to be defined."""
        if not self.varies(statement):
            outcomes = self.scope.outcomes(statement)
            if outcomes & logic.UNDEFINED:
                raise NoRule
            return {logic.TRUE: True, logic.FALSE: False}.get(outcomes)
        if statement.op in ("And", "Or"):
            parts, decisive = list(map(self.holds, statement.args)), statement.op == "Or"
            if decisive in parts:
                return decisive
            return None if None in parts else not decisive
        if statement.op not in RELATIONS or any(map(infinity, statement.args)):
            raise NoRule
        side = self.sign(self.value(statement.args[0] - statement.args[1]))
        return None if side is None else logic.RELATIONS[statement.op](fmpq(side), ZERO) == logic.TRUE

    # Arithmetic.

    def add(self, *parts: Terms) -> Terms:
        terms = _collected([term for part in parts for term in part])
        work.spend(1e-5 * (1 + len(terms)))
        if len(terms) > _MOST_TERMS and len(terms := self.absorbed(terms)) > 2 * _MOST_TERMS:
            raise NoRule
        return terms

    def negative(self, terms: Terms) -> Terms:
        return self.multiply([CornerTerm(-ONE)], terms)

    def multiply(self, left: Terms, right: Terms) -> Terms:
        if any(term.exponent for term in left + right):  # afterwards, no two would be seen to share their exponent
            left = left if any(term.exponent for term in left) else self.absorbed(left)
            right = right if any(term.exponent for term in right) else self.absorbed(right)
        return self.add([one.times(other) for one in left for other in right])

    def power(self, base: Terms, by: fmpq) -> Terms:
        if by == 0:
            return [CornerTerm(ONE)]
        short = self.absorbed(base)
        if len(short) == 1:
            return [short[0].scale_raised(by)._replace(coefficient=_applied("pow", short[0].coefficient, by))]
        if by.q == 1 and 0 < by <= _MOST_FACTORS:
            return reduce(self.multiply, [base] * int(by))
        if not all(ends(term.coefficient)[0] > 0 for term in short) or not (short or by > 0):
            raise NoRule
        # A sum of n positive terms is at least each of them, and at most n times the largest.
        if by < 0:
            return self.multiply(
                [CornerTerm(FRACTION)], self.power([min(short, key=lambda term: len(term.exponent))], by)
            )
        spread = [CornerTerm(FRACTION * _applied("pow", fmpq(len(short) or 1), by))]
        return self.multiply(spread, self.add(*(self.power([term], by) for term in short)))

    def exp(self, argument: Terms) -> Terms:
        bounded, growing = [], []
        for term in argument:
            if logic.is_known(self.range([term])):
                bounded.append(term)
            else:
                growing.append(term)
        return [CornerTerm(_applied("exp", self.range(bounded)), _NONE, tuple(growing))]

    def log(self, argument: Terms) -> Terms:
        """log(Z) is depth*(L - 1), and log(L) lies between 0 and L."""
        match self.absorbed(argument):
            case [CornerTerm(c, powers, exponent)]:
                terms = [CornerTerm(_applied("log", c)), *exponent]
                for at, log in enumerate(_LOGS):
                    terms += [CornerTerm(powers[at] * self.depth, log), CornerTerm(-powers[at] * self.depth)]
                    if powers[at + 2] != 0:
                        terms.append(CornerTerm(FRACTION * powers[at + 2], log))
                return self.add(terms)
            case [_, *_] as short if all(ends(term.coefficient)[0] > 0 for term in short):
                # The mean of the terms lies between the least and the largest, and so does its logarithm.
                logs = (self.multiply([CornerTerm(FRACTION)], self.log([term])) for term in short)
                return self.add([CornerTerm(arb(len(short)).log())], *logs)
        raise NoRule

    # Formulas.

    def constant_term(self, term: Formula) -> Terms:
        if not logic.is_known(value := self.scope.value(term)):
            raise NoRule
        return _collected([CornerTerm(value)])

    def piecewise(self, term: Formula) -> Terms:
        """Each branch that may be taken counts with a weight of 0 or 1."""
        possible = []
        for value, test in branches(term):
            holds = test == TRUE or self.holds(test)
            if holds is not False:
                possible.append(self.value(value))
            if holds and len(possible) == 1:
                return possible[0]
            if holds:
                return self.add(*(self.multiply([CornerTerm(FRACTION)], each) for each in possible))
        raise NoRule

    def fixed_power(self, base: Terms, exponent: Terms) -> Terms | None:
        by = self.range(exponent) if all(each.is_constant for each in exponent) else None
        return self.power(base, by) if isinstance(by, fmpq) else None

    def function(self, function: Function, args: list[Terms]) -> Terms:
        if function.definition:
            return self.instance(function, function.definition, args)
        ranges = list(map(self.range, args))
        places = [self.place(args[-1])]
        if not all(map(logic.is_known, ranges[:-1])):
            places = ["shape"]
        for series in function.series:
            if series.at in places:
                with suppress(NoRule):
                    return self.by_series(function, series, args)
        with suppress(NoRule):
            return [CornerTerm(_applied(function.name, *ranges))]
        for series in function.series:
            if series.at in ("anywhere", "±oo", "shape"):
                with suppress(NoRule):
                    return self.by_series(function, series, args)
        raise NoRule

    def place(self, x: Terms) -> str:
        """Where x tends, in the words of `Series.at`, or "". It only guides the choice of a series."""
        short = self.absorbed(x)
        if len(short) != 1 or short[0].is_constant:
            return ""
        if abs(as_ball(self.range(short))) < 1:
            return "0"
        with suppress(NoRule):
            if abs(as_ball(self.range(self.power(short, -ONE)))) < 0.5:
                return "oo" if self.sign(short) == 1 else "-oo"
        return ""

    def by_series(self, function: Function, series: Series, args: list[Terms]) -> Terms:
        variables = dict(zip(function.parameters, args, strict=True))
        for relation in conjuncts(template(series.where)):
            side = self.sign(self.value_with(relation.args[0] - relation.args[1], variables))
            if side is None or logic.RELATIONS[relation.op](fmpq(side), ZERO) != logic.TRUE:
                raise NoRule
        return self.value_with(template(series.formula), {**variables, "theta": [CornerTerm(FRACTION)]})

    def inner(self, term: Formula) -> Terms:
        """By its growth as its argument tends to 0 or to an infinity, or else by its range."""
        argument = self.value(term.args[0])
        with suppress(Undefined):
            if logic.is_known(span := self.range(argument)) and logic.is_known(values := term.value.values(span)):
                return [CornerTerm(values)]
        place, side = self.place(argument), self.sign(argument)
        if not (place and side):
            raise NoRule
        size = self.multiply([CornerTerm(fmpq(side))], argument)
        large = self.power(size, -ONE) if place == "0" else size
        start = -ends(self.range(self.power(large, -ONE)))[1].log()
        end = (num(0), side) if place == "0" else (OO if side > 0 else -OO, -side)
        coefficient, power = term.value.growth(*end, start.lower())
        return self.multiply([CornerTerm(as_value(coefficient))], self.power(large, power))
