"""Showing that equations have a solution, by the intermediate value theorem in one unknown after another."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import islice, pairwise
from typing import NamedTuple

from pointnull_sym.formula.conditions import body_at
from pointnull_sym.formula.tree import Formula, conjuncts, fresh, sym
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Given, Goal, Proof
from pointnull_sym.proof.samples import (
    FAILS,
    RationalPoint,
    Sampler,
    approximately,
    evaluable,
    literal,
    simplest_between,
    truth_at,
)
from pointnull_sym.proof.tactics.attempts import Attempt, first
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import is_equation

DIGITS = 6  # to which the last root is bracketed; each earlier one gets this many more, as the later ones move with it
BOXES = 50
GRID = tuple(sign * Fraction(10) ** power for power in (-12, -6, -3, -2, 2, 3, 4, 6, 12) for sign in (1, -1))


class RootBracket(NamedTuple):
    """A short range of an unknown, at whose ends an equation's sides are in opposite orders."""

    equation: Formula
    unknown: str
    low: Fraction
    high: Fraction


def attempts(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    """At Exists(x, Exists(y, ...)) with no free symbol, where each unknown has an equation."""
    unknowns, body = list[str](), claim
    while body.op == "Exists":
        unknowns.append(fresh(body.variable.value, [*given, *map(sym, unknowns)]).value)
        body = body_at(body, sym(unknowns[-1]))
    if not claim.symbols:
        for found in islice(brackets(conjuncts(body), unknowns, {}), 2):
            yield partial(_Roots(search, claim, unknowns, found).obtained, given, 0)


def brackets(
    conditions: Sequence[Formula], unknowns: Sequence[str], point: RationalPoint
) -> Iterator[list[RootBracket]]:
    """For each unknown that has no value at the point, a bracket in which the conditions seem to be met."""
    left = set(unknowns) - point.keys()
    if not left:
        yield []
        return
    usable = [each for each in conditions if evaluable(each)]
    equation = next((each for each in usable if is_equation(each) and len(each.symbols - point.keys()) == 1), None)
    if equation is None:
        return
    (name,) = equation.symbols - point.keys()
    values = {other: literal(value) for other, value in point.items()}
    checks = [each for each in usable if not is_equation(each) and each.symbols - point.keys() == {name}]
    checks = [each.subs(values) for each in checks]
    gap = (equation.args[0] - equation.args[1]).subs(values)
    for low, high in _sign_changes(gap, name, checks, DIGITS * len(left)):
        middle = (low + high) / 2
        if not any(truth_at(each, {name: middle}) in FAILS for each in checks):
            for later in brackets(conditions, unknowns, point | {name: middle}):
                yield [RootBracket(equation, name, low, high), *later]


def _sign_changes(gap: Formula, name: str, checks: list[Formula], digits: int) -> Iterator[tuple[Fraction, Fraction]]:
    sampler = Sampler(checks, [name])
    near = [point[name] for point in sampler.simple()]
    far = [at for at in GRID if sampler.admits({name: at})] + [point[name] for point in sampler.scattered(30)]
    for places in (near, near + far):
        heights = [(at, height) for at in sorted(set(places)) if (height := approximately(gap, {name: at}, 64))]
        changes = [(start, end) for start, end in pairwise(heights) if start[1] * end[1] < 0]
        for (low, at_low), (high, at_high) in sorted(changes, key=lambda pair: abs(pair[0][0] + pair[1][0])):
            height = at_low
            while (high - low) * 10**digits > max(abs(low), abs(high), Fraction(1, 10**12)):
                middle = simplest_between((2 * low + high) / 3, (low + 2 * high) / 3)
                if not (height := approximately(gap, {name: middle}, 128) or Fraction(0)):
                    low, high = (low + middle) / 2, (middle + high) / 2
                elif height * at_low > 0:
                    low = middle
                else:
                    high = middle
            if abs(height) <= max(abs(at_low), abs(at_high)):  # not a pole
                yield low, high


class _Roots:
    """The proof from some brackets: each root is obtained, and then they serve as the example."""

    def __init__(self, search: Search, claim: Formula, unknowns: list[str], found: list[RootBracket]) -> None:
        self.search, self.claim, self.unknowns, self.brackets = search, claim, unknowns, found

    def obtained(self, given: Given, count: int) -> Proof:
        """The claim, where the assumptions speak of the first `count` roots."""
        if count == len(self.brackets):
            return self.instantiated(given, self.claim, self.unknowns)
        equation, name, low, high = self.brackets[count]
        hints = equation, sym(name), literal(low), literal(high)
        existence = self.search.step(given, partial(self.in_box, count), rules.intermediate_value, *hints)

        def prover(goal: Goal) -> Proof:
            return existence if goal.claim == existence.claim else self.obtained(goal.given, count + 1)

        return self.search.step(given, prover, rules.obtain, self.claim, existence.claim)

    def instantiated(self, given: Given, claim: Formula, names: list[str]) -> Proof:
        in_box = partial(self.in_box, len(self.brackets))
        if not names:
            return (
                self.search.step(given, in_box, rules.conjunction, claim)
                if claim.op == "And"
                else in_box(Goal(given, claim))
            )

        def prover(goal: Goal) -> Proof:
            is_body = goal.claim == body_at(claim, sym(names[0]))
            return self.instantiated(given, goal.claim, names[1:]) if is_body else self.search(goal)

        return self.search.step(given, prover, rules.example, claim, sym(names[0]))

    def in_box(self, count: int, goal: Goal) -> Proof:
        """A premise, by enclosures over the first `count` brackets if they serve."""
        given, claim = goal
        if claim in given:
            return self.search.by(given, rules.assumption, claim)
        if not claim.symbols:
            return self.search.prove((), claim)
        box = {each.unknown: (literal(each.low), literal(each.high)) for each in self.brackets[:count]}

        def assumed(bounds: Goal) -> Proof:
            return self.search.by(given, rules.assumption, bounds.claim)

        by_boxes = partial(self.search.step, given, assumed, rules.boxes, claim, box, BOXES)
        return first([by_boxes, partial(self.search, goal)])
