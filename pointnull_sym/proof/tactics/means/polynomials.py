"""The body of a mean as a polynomial in random quantities and indicators, with coefficients that are not random."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from pointnull_sym import work
from pointnull_sym.formula.calculus import rational
from pointnull_sym.formula.conditions import canonical, unfolded
from pointnull_sym.formula.draws import draws_at, indices_of
from pointnull_sym.formula.tidying import neat
from pointnull_sym.formula.tree import RELATIONS, TRUE, Formula, all_of, branches, infinity, node, num
from pointnull_sym.kernel.proofs import Given, Stuck, extended
from pointnull_sym.kernel.ratios import Ratio, written_product
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.terms import calculus_in, components
from pointnull_sym.proof.tactics.writing import as_formula

MAX_POWER, MAX_TERMS = 16, 400
PRODUCT_SECONDS = 2e-5  # of counted work, for multiplying two monomials

Monomial = frozenset[tuple[Formula, int]]  # of factors with their powers. A statement stands for its indicator
Polynomial = dict[Monomial, Ratio]
CONSTANT: Monomial = frozenset()


class Parts(NamedTuple):
    """As the rule of linearity takes them."""

    constant: Formula
    parts: list[tuple[Formula, Formula]]


class Polynomials:
    """At the outcome w, of which the assumptions may speak. The binders that are not random in `term` exist."""

    def __init__(self, given: Given, w: Formula, term: Formula) -> None:
        constants = [each for each in calculus_in(term) if w.value not in each.symbols]
        self.w, self.arithmetic = w, arithmetic_of(extended(given, *(node("Defined", each) for each in constants)))
        self.one = self.arithmetic.ratio(1)
        self._first_seen: dict[Formula, Formula] = {}

    def of(self, term: Formula) -> Polynomial:
        op, args = term.op, term.args
        if term.is_statement:
            return self._indicator(term)
        if self.w.value not in term.symbols and op != "Piecewise":
            return self._sum([{CONSTANT: self.arithmetic.normal(term)}])
        match op:
            case "add":
                return self._sum(map(self.of, args))
            case "neg":
                return self._scaled(self.of(args[0]), -self.one)
            case "mul":
                return reduce(self._product, map(self.of, args))
            case "div":
                return self._product(self.of(args[0]), self._reciprocal(args[1]))
            case "pow" if (power := rational(args[1])) is not None and abs(power) in range(1, MAX_POWER + 1):
                base = self.of(args[0]) if power > 0 else self._reciprocal(args[0])
                return reduce(self._product, [base] * abs(int(power)))
            case "exp":
                return self._exponential(self.of(args[0]))
            case "Piecewise":
                return self._cases(term)
        return self._atom(term)

    def _atom(self, term: Formula, power: int = 1) -> Polynomial:
        return {frozenset([(self._first_seen.setdefault(canonical(term), term), power)]): self.one}

    def _sum(self, terms: Iterable[Polynomial]) -> Polynomial:
        total: Polynomial = {}
        for monomial, coefficient in (item for term in terms for item in term.items()):
            total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
        if len(total) > MAX_TERMS:
            raise Stuck("there are too many terms")
        return {monomial: coefficient for monomial, coefficient in total.items() if not coefficient.is_zero}

    def _scaled(self, term: Polynomial, factor: Ratio) -> Polynomial:
        return {monomial: coefficient * factor for monomial, coefficient in term.items()}

    def _product(self, left: Polynomial, right: Polynomial) -> Polynomial:
        work.spend(PRODUCT_SECONDS * len(left) * len(right))
        pairs = ((one, other) for one in left for other in right)
        return self._sum(self._scaled(self._joined(one, other), left[one] * right[other]) for one, other in pairs)

    def _joined(self, one: Monomial, other: Monomial) -> Polynomial:
        powers = dict(one)
        for factor, power in other:
            powers[factor] = 1 if factor.is_statement else powers.get(factor, 0) + power
        for factor, power in powers.items():
            if factor.op == "Abs" and power > 1:
                rest = {frozenset((each, k) for each, k in {**powers, factor: power - 2}.items() if k): self.one}
                return self._product(rest, self.of(factor.args[0] ** 2))
        return {frozenset(item for item in powers.items() if item[1]): self.one}

    def _reciprocal(self, term: Formula) -> Polynomial:
        found = self.of(term)
        if len(found) != 1 or any(factor.is_statement for factor, _ in next(iter(found))):
            return self._atom(term, -1)
        ((monomial, coefficient),) = found.items()
        return {frozenset((factor, -power) for factor, power in monomial): self.one / coefficient}

    def _exponential(self, exponent: Polynomial) -> Polynomial:
        factors = []
        for monomial, coefficient in exponent.items():
            if monomial == CONSTANT:
                factors.append({CONSTANT: self.arithmetic.exp(coefficient)})
            else:
                factors.append(self._atom(node("exp", neat(as_formula(coefficient) * self.written(monomial)))))
        return reduce(self._product, factors, {CONSTANT: self.one})

    def _cases(self, piecewise: Formula) -> Polynomial:
        terms, left = [], {CONSTANT: self.one}
        for value, test in branches(piecewise):
            if taken := self._product(left, self._indicator(test)):
                terms.append(self._product(taken, self.of(value)))
            if not (left := self._sum([left, self._scaled(taken, -self.one)])):
                break
        return self._sum(terms)

    def _complement(self, event: Polynomial) -> Polynomial:
        return self._sum([{CONSTANT: self.one}, self._scaled(event, -self.one)])

    def _indicator(self, event: Formula) -> Polynomial:
        """In terms of the events a > b, a == b and integer(a)."""
        op, args = event.op, event.args
        if op == "And":
            return reduce(self._product, map(self._indicator, args))
        if op == "Or":
            return self._complement(reduce(self._product, (self._complement(self._indicator(each)) for each in args)))
        if op == "Not":
            return self._complement(self._indicator(args[0]))
        if op in ("Implies", "Equivalent"):
            return self._indicator(unfolded(event))
        if self.arithmetic.holds(event):
            return {CONSTANT: self.one}
        if self.arithmetic.holds(node("Not", event)):
            return {}
        if self.w.value not in event.symbols:
            raise Stuck(f"it is not known whether {event!s}", cases=(event, unfolded(node("Not", event))))
        if op not in RELATIONS or op == "==" or any(map(infinity, args)):
            return self._atom(event)
        left, right = args
        if op != ">":
            plainer = {"<": right > left, "!=": node("==", left, right), "<=": left > right, ">=": right > left}[op]
            return self._indicator(plainer) if op == "<" else self._complement(self._indicator(plainer))
        if left.op in ("Max", "Min"):
            return self._indicator(node("Or" if left.op == "Max" else "And", *(each > right for each in left.args)))
        if right.op in ("Max", "Min"):
            return self._indicator(node("And" if right.op == "Max" else "Or", *(left > each for each in right.args)))
        return self._atom(event)

    def groups(self, monomial: Monomial) -> list[Monomial]:
        """Its factors, gathered so that different groups are independent."""
        groups = components(_in_order(monomial), lambda one, other: self._share_a_draw(one[0], other[0]))
        return sorted(map(frozenset, groups), key=lambda group: str(_in_order(group)[0][0]))

    def _share_a_draw(self, one: Formula, other: Formula) -> bool:
        return any(not self.differ(*pair) for pair in self.alike(one, other))

    def alike(self, one: Formula, other: Formula) -> Iterator[tuple[Formula, Formula]]:
        """The pairs of draws with one label. A pair with an index that is bound stands for the same draw twice."""
        for first, around in draws_at(one, self.w):
            for second, also_around in draws_at(other, self.w):
                if first.value == second.value:
                    yield (first, first) if around or also_around else (first, second)

    def differ(self, one: Formula, other: Formula) -> bool:
        pairs = zip(indices_of(one), indices_of(other), strict=False)
        return one != other and self.arithmetic.holds(node("Or", *(node("!=", *pair) for pair in pairs)))

    def written(self, monomial: Monomial) -> Formula:
        """As a product of independent factors."""
        return node("mul", *map(_written, self.groups(monomial)))

    def parts(self, polynomial: Polynomial) -> Parts:
        constant = as_formula(polynomial[CONSTANT]) if CONSTANT in polynomial else num(0)
        random = sorted((each for each in polynomial if each != CONSTANT), key=rank, reverse=True)
        return Parts(constant, [(as_formula(polynomial[each]), self.written(each)) for each in random])


def degree(monomial: Monomial) -> Fraction:
    return sum(
        (Fraction(1, 8) if factor.is_statement else Fraction(abs(power)) for factor, power in monomial), Fraction(0)
    )


def rank(monomial: Monomial) -> tuple[Fraction, int, str]:
    return degree(monomial), len(monomial), str(_in_order(monomial))


def _in_order(monomial: Monomial) -> list[tuple[Formula, int]]:
    return sorted(monomial, key=lambda item: (str(item[0]), item[1]))


def _written(monomial: Monomial) -> Formula:
    value = written_product(Fraction(1), [(each, k) for each, k in _in_order(monomial) if not each.is_statement])
    events = all_of(each for each, _ in _in_order(monomial) if each.is_statement)
    return value if events == TRUE else node("Piecewise", value, events, 0, TRUE)


def size_bounds(polynomials: Polynomials, body: Formula) -> Iterator[Formula]:
    """Terms that are no smaller than the size of a body, and have no corner that it lacks."""
    factors = list(_factors(body))
    signed = [each for each in factors if not _has_one_sign(polynomials, each)]
    sizes = [
        each if _is_nonnegative(polynomials, each) else node("Abs", each) for each in factors if each not in signed
    ]
    if not signed:
        yield body if all(size in factors for size in sizes) else node("mul", *sizes)
        return
    if len(signed) == 2:
        yield node("mul", *sizes, signed[0] ** 2 + signed[1] ** 2)
    yield node("mul", *sizes, 1 + node("mul", *signed) ** 2)


def _factors(term: Formula) -> Iterator[Formula]:
    power = rational(term.args[1]) if term.op == "pow" else None
    if term.op == "mul":
        yield from (each for arg in term.args for each in _factors(arg))
    elif power is not None and power in range(3, MAX_POWER, 2):
        yield from (term.args[0] ** (power - 1), term.args[0])
    else:
        yield term


def _is_nonnegative(polynomials: Polynomials, term: Formula) -> bool:
    if term.op == "Piecewise":
        arithmetic = polynomials.arithmetic
        return all(arithmetic.holds(node("Or", node("Not", test), value >= 0)) for value, test in branches(term))
    return polynomials.arithmetic.holds(term >= 0)


def _has_one_sign(polynomials: Polynomials, term: Formula) -> bool:
    if polynomials.w.value not in term.symbols and term.op != "Piecewise":
        return True
    return _is_nonnegative(polynomials, term) or polynomials.arithmetic.holds(term <= 0)
