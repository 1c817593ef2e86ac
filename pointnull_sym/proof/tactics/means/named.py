"""The mean of a function of one draw from a named law."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cmp_to_key, partial
from itertools import pairwise, product

from pointnull_sym.formula.calculus import rational
from pointnull_sym.formula.conditions import between, equal, with_body
from pointnull_sym.formula.data import has_data, is_finite_run
from pointnull_sym.formula.draws import in_support, indicator, is_discrete, law_in, support
from pointnull_sym.formula.tidying import neat
from pointnull_sym.formula.tree import BINDERS, OO, Formula, branches, fresh, infinity, node, num
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Given, Proof, Stuck, extended
from pointnull_sym.kernel.rules.logic import replaced
from pointnull_sym.kernel.rules.named_laws import FACTORIAL_MOMENTS, MAX_ORDER, MOMENTS, against_density, power_of
from pointnull_sym.proof.tactics.attempts import Attempt, first
from pointnull_sym.proof.tactics.lemmas import assuming
from pointnull_sym.proof.tactics.means.arguments import Argument, positive_likelihoods
from pointnull_sym.proof.tactics.means.bodies import Body
from pointnull_sym.proof.tactics.means.polynomials import Parts, Polynomials, size_bounds
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.search import Z3_WORK
from pointnull_sym.proof.tactics.terms import (
    calculus_in,
    coefficients,
    gaps_in,
    poles,
    tests_in,
    zeros_of,
)
from pointnull_sym.proof.tactics.writing import as_formula

MAX_POINTS = 30  # of a discrete law that are taken one by one


def attempts(body: Body, drawn: Formula) -> Iterator[Attempt]:
    one = _OneDraw(body, drawn)
    yield one.by_moments
    if one.tests and is_discrete(one.law):
        yield one.by_points
    if one.tests:
        yield one.by_steps
    yield one.by_density


def no_mean(body: Body, drawn: Formula) -> Iterator[Attempt]:
    """Over the whole support, or between two points at which the body may cease to be defined."""
    one, outside = _OneDraw(body, drawn), body.outside
    low, high = support(one.law)
    inner = [each for each in one.roots([*poles(one.function, one.x.value)]) if one.holds(in_support(one.law, each))]
    ranges = [(low, high)] if not inner else list(pairwise([low, *one.in_order(inner), high]))
    if is_discrete(one.law):
        ranges = [(low, high), *((each, each) for each in inner)]
    for ends, nowhere in product(ranges, (True, False)):
        yield partial(outside.search.by, outside.given, rules.no_mean, body.mean, body.bound(drawn), *ends, nowhere)


class _OneDraw:
    def __init__(self, body: Body, drawn: Formula) -> None:
        self.body, self.drawn, self.law, self.outside = body, drawn, law_in(drawn), body.outside
        self.x = fresh("x", [body.term, drawn, *self.outside.given])
        self.function = replaced(body.term, drawn, self.x)
        self.inside = extended(self.outside.given, in_support(self.law, self.x))
        # Whether it holds data, as a likelihood does. Its integral is then in terms of their statistics.
        self.is_weighted = not is_discrete(self.law) and any(
            is_finite_run(each) and has_data(each) for each in calculus_in(self.function) + calculus_in(self.law)
        )
        relations = dict.fromkeys(tests_in(self.function))
        self.tests = [each for each in relations if self.x.value in each.symbols and self._is_open(each)]

    def holds(self, statement: Formula) -> bool:
        return arithmetic_of(self.outside.given).holds(statement)

    def _is_open(self, test: Formula) -> bool:
        return not any(map(arithmetic_of(self.inside).holds, (test, node("Not", test))))

    def by_moments(self) -> Proof:
        """A polynomial, in the powers whose means are listed."""
        if self.law.value not in MOMENTS | FACTORIAL_MOMENTS or self.tests:
            raise Stuck("its moments are not listed")
        arithmetic = arithmetic_of(extended(self.inside, *self.outside.with_instances(self.body.term).known))
        rest, (x,) = arithmetic.normal(self.function), arithmetic.normal(self.x).atoms
        argument, parts, terms = self.outside.anew(), [], []
        while len(weights := coefficients(rest, x)) > 1:
            if len(weights) > MAX_ORDER + 1 or any(self.x.value in each.symbols for each in weights):
                raise Stuck("it is not a polynomial")
            power, weight = power_of(self.drawn, len(weights) - 1), as_formula(weights[-1])
            rest -= weights[-1] * arithmetic.normal(replaced(power, self.drawn, self.x))
            parts.append((weight, power))
            terms.append(weight * argument.by(rules.moment, self.drawn, len(weights) - 1).args[1])
        if self.x.value in rest.symbols:
            raise Stuck("it is not a polynomial")
        if not (len(parts) == 1 and self.body.is_itself(parts[0][1])):
            self.body.linear(argument, Parts(as_formula(rest), parts))
        return argument.equation(self.body.mean, node("add", as_formula(rest), *terms))

    def roots(self, edges: list[Formula]) -> list[Formula]:
        found = {}
        for root in zeros_of(arithmetic_of(self.inside), edges, self.x.value):
            with suppress(Stuck):
                value = arithmetic_of(self.outside.given).normal(root)
                found[value] = as_formula(value)
        return list(found.values())

    def in_order(self, points: list[Formula]) -> list[Formula]:
        arithmetic = arithmetic_of(self.outside.given)

        def compared(one: Formula, other: Formula) -> int:
            if self.holds(one <= other) or self.holds(one >= other):
                return -1 if self.holds(one <= other) else 1
            return arithmetic.sign(arithmetic.normal(one - other))

        return sorted(points, key=cmp_to_key(compared))

    def by_steps(self) -> Proof:
        """A step function, by the distribution function at its steps."""
        values = _without_tests(self.function)
        if self.x.value in values.symbols:
            raise Stuck("it is not a step function")
        function = _without_weaker_tests(self.function, self.inside)
        edges = gaps_in(test for test in self.tests if test in function.walk())
        points, x, argument = self.in_order(self.roots(edges)), self.x, self.outside.anew()
        # Naming the values at the steps lets algebra compare an increasing function with them.
        for edge, point in product(edges, points):
            if any(part.op in FUNCTIONS and FUNCTIONS[part.op].increasing for part in edge.walk()):
                with suppress(Stuck):
                    argument.by(rules.arithmetic, node("Defined", edge.subs({x.value: point})), 100 * Z3_WORK)
        levels = [self._level(function, argument.known, low, high) for low, high in pairwise([-OO, *points, OO])]
        parts, terms = [], []
        for point, (before, after) in zip(points, pairwise(levels), strict=True):
            there = _settled(function.subs({x.value: point}), self.outside.given)
            for jump, strict in ((before - there, True), (there - after, False)):
                if not (size := arithmetic_of(self.outside.given).normal(jump)).is_zero:
                    edge, strict = (self._below(point), False) if strict and is_discrete(self.law) else (point, strict)
                    parts.append((as_formula(size), indicator(self.drawn < edge if strict else self.drawn <= edge)))
                    probability = argument.by(rules.cumulative, self.drawn, edge, strict).args[1]
                    terms.append(parts[-1][0] * self._plainly(probability))
        if not (len(parts) == 1 and self.body.is_itself(parts[0][1])):
            self.body.linear(argument, Parts(levels[-1], parts))
        return argument.equation(self.body.mean, node("add", levels[-1], *terms))

    def _level(self, function: Formula, known: Given, low: Formula, high: Formula) -> Formula:
        """Between two steps. A test may have no value outside the support."""
        try:
            return _settled(function, extended(known, *between(low, self.x, high)))
        except Stuck:
            return _settled(function, extended(known, *self.inside, *between(low, self.x, high)))

    def _plainly(self, probability: Formula) -> Formula:
        try:
            return _settled(probability, self.outside.given)
        except Stuck:
            return probability

    def _below(self, point: Formula) -> Formula:
        return neat(point - 1) if self.holds(node("integer", point)) else node("ceiling", point) - 1

    def by_points(self) -> Proof:
        """Of a count, where the body follows one formula but at a few points."""
        low, high = support(self.law)
        edges = self.roots(gaps_in(self.tests))
        if all(test.op in ("==", "!=") for test in self.tests):
            points = [each for each in edges if not self.holds(node("Not", in_support(self.law, each)))]
            for condition in (
                each for point in points for each in (node("integer", point), *between(low, point, high, "<="))
            ):
                if not self.holds(condition):
                    raise Stuck(f"it is not known whether {condition!s}", cases=(condition, node("Not", condition)))
            beyond = [node("!=", self.x, each) for each in edges]
        else:
            numbers = [rational(each) for each in (low, *edges)]
            if None in numbers or (last := int(max(each or 0 for each in numbers))) > MAX_POINTS:
                raise Stuck("there are too many points")
            points = [num(each) for each in range(int(numbers[0] or 0), last + 1)]
            points = [each for each in points if infinity(high) or not self.holds(each > high)]
            if doubtful := [each for each in points if not infinity(high) and not self.holds(each <= high)]:
                raise Stuck("the support may be short", cases=(doubtful[0] <= high, doubtful[0] > high))
            beyond = [self.x >= last + 1]
        if rational(high) in range(MAX_POINTS):
            raise Stuck("the sum is short enough to write out")

        def total(term: Formula, argument: Argument) -> Formula:
            whole = against_density(term, self.law, self.x)
            plain = against_density(_settled(term, extended(self.inside, *beyond)), self.law, self.x)
            if arithmetic_of(self.inside).holds(equal(plain.body, 0)):
                plain = with_body(plain, 0)
                argument.by(rules.linearity, plain, [])
                value = num(0)
            else:
                value = argument.learn(plain)
            corrections = argument.by(rules.exceptions, whole, plain.body, points).args[1]
            return replaced(corrections, plain, value)

        return self._against_density(total)

    def by_density(self) -> Proof:
        def total(term: Formula, argument: Argument) -> Formula:
            whole, search = against_density(term, self.law, self.x), argument.search
            if not self.is_weighted:
                return argument.learn(whole)
            if (value := search.simplified(argument.given, whole)).op == whole.op or infinity(value):
                raise Stuck(f"no closed form was found for {whole!s}")
            return argument.add(search.but(evaluating=False).prove(argument.given, equal(whole, value))).args[1]

        return self._against_density(total)

    def _against_density(self, total: Callable[[Formula, Argument], Formula]) -> Proof:
        argument = self.outside.anew()
        value = total(self.function, argument)
        if is_finite_run(against_density(self.function, self.law, self.x)):
            argument.by(rules.density, self.body.mean, self.body.bound(self.drawn), None)
            return argument.equation(self.body.mean, value)

        signs = positive_likelihoods(argument.search, self.inside, self.function)

        def bounded_by(bound: Formula) -> Proof:
            branch, upper = argument.branch(), against_density(bound, self.law, self.x)
            if bound != self.function and self.is_weighted:
                total(bound, branch)
            elif bound != self.function:
                try:
                    branch.add(self._converges(upper))
                except Stuck:
                    total(bound, branch)
            hints = self.body.bound(self.drawn), self.body.bound(bound.subs({self.x.value: self.drawn}))
            branch.by(rules.density, self.body.mean, *hints, prover=partial(branch.with_signs, signs))
            return branch.equation(self.body.mean, value)

        polynomials = Polynomials(assuming(self.inside, signs), self.x, self.function)
        smooth = list(size_bounds(polynomials, self.function))
        bounds = smooth if smooth == [self.function] or self.is_weighted else [node("Abs", self.function), *smooth]
        return first(partial(bounded_by, each) for each in bounds)

    def _converges(self, binder: Formula) -> Proof:
        search, given = self.outside.search, self.outside.given
        options = [
            (False,) if infinity(end) else (True,) if binder.op == "Sum" else (False, True) for end in binder.ends
        ]
        return first(partial(search.by, given, rules.converges, binder, reached) for reached in product(*options))


def _without_tests(term: Formula) -> Formula:
    if term.op == "Piecewise":
        return node("add", 0, *(_without_tests(value) for value, _ in branches(term)))
    return term.map(_without_tests)


def _without_weaker_tests(term: Formula, given: Given) -> Formula:
    """Of X > s + t and X > s, which a conditional probability joins, only the first matters."""
    if term.op == "And" and len(term.args) == 2:
        for one, other in (term.args, term.args[::-1]):
            if arithmetic_of(extended(given, one)).holds(other):
                return one
    return term if term.op in BINDERS else term.map(lambda arg: _without_weaker_tests(arg, given))


def _settled(term: Formula, given: Given) -> Formula:
    """With the case of each Piecewise that holds. Raises Stuck where that is not known."""
    if term.op != "Piecewise":
        return term if term.op in BINDERS else term.map(lambda arg: _settled(arg, given))
    return _settled(arithmetic_of(given).case_of(term), given)
