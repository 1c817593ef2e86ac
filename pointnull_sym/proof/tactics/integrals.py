"""Finding a certificate for an integral: an antiderivative, a standard form, or a change of variable."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import product as combinations_of
from math import prod
from typing import Any

from pointnull_sym.errors import Undecided
from pointnull_sym.formula.conditions import between, body_at, equal
from pointnull_sym.formula.tree import OO, Formula, fresh, infinity, node, num
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.arithmetic import Arithmetic
from pointnull_sym.kernel.proofs import Given, Proof, Stuck, extended
from pointnull_sym.kernel.ratios import Ratio
from pointnull_sym.kernel.rules.ranges import opened
from pointnull_sym.proof.tactics import forms
from pointnull_sym.proof.tactics.attempts import Attempt, first, proposal
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.partial_fractions import with_sizes
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import breaks, exposed, poles, polynomial, zeros
from pointnull_sym.proof.tactics.tidy import neat, tidy

MAX_DEPTH = 14  # of the search, beyond which no further change of variable is tried


def _roots(given: Given, integral: Formula, finder: Callable[[Formula, str], Iterator[Formula]]) -> list[Formula]:
    body, u, _ = opened(given, integral)
    arithmetic, found = arithmetic_of(given), []
    for edge in finder(body, u.value):
        with suppress(Stuck):
            found += zeros(arithmetic, arithmetic.normal(edge), u.value)
    return list(dict.fromkeys(found))


def trouble_spots(given: Given, integral: Formula) -> list[Formula]:
    """Points strictly inside the range where the integrand may break or be undefined."""
    candidates = _roots(given, integral, breaks) + _roots(given, integral, poles)
    low, high = integral.args[2:]
    return [point for point in candidates if all(map(arithmetic_of(given).holds, between(low, point, high)))]


def by_pieces(search: Search, given: Given, integral: Formula) -> Iterator[Attempt]:
    """An arbitrary function has no closed form, but a Piecewise factor can be resolved, and a shifted argument."""
    by, (low, high) = partial(search.by, given), integral.args[2:]
    if not infinity(low) and not infinity(high) and arithmetic_of(given).holds(equal(low, high)):
        yield partial(by, rules.empty, integral)
        return
    body, u, inside = opened(given, integral)
    arguments = {arg for part in exposed(body) if part.op == "call" for arg in part.args if u.value in arg.symbols}
    if any(part.op == "Piecewise" for part in exposed(body)):
        if cut := _cut(search, given, integral):
            yield cut
            return
    elif len(arguments) != 1 or u in arguments:
        return
    arithmetic = arithmetic_of(extended(given, *inside))
    value = arithmetic.normal(body)
    line = polynomial(arithmetic.normal(min(arguments, key=str, default=u)), arithmetic.normal(u))
    if line is None or len(line) != 2:
        return
    if not line[0].is_zero or line[1].constant != 1:
        rising = arithmetic.sign(line[1]) > 0
        ends = [
            (end if rising else neat(-end)) if infinity(end) else (arithmetic.normal(end) * line[1] + line[0]).formula()
            for end in (low, high)
        ]
        old = (u - line[0].formula()) / line[1].formula()
        yield partial(by, rules.substitution, integral, old, u, tuple(ends if rising else reversed(ends)), rising)
        return
    constant, factors = value.factors
    factor = prod((each**k for each, k in factors if u.value not in each.symbols), start=arithmetic.ratio(constant))
    rest = num(0) if value.is_zero else tidy(value / factor).subs({u.value: integral.args[1]})
    yield partial(by, rules.linearity, integral, [(tidy(factor), rest)])


def _cut(search: Search, given: Given, integral: Formula) -> Attempt | None:
    """A split at a trouble spot. Raises Stuck, with cases, where a corner may or may not lie in the range."""
    outside, (low, high) = arithmetic_of(given), integral.args[2:]
    for point in trouble_spots(given, integral):
        return partial(search.by, given, rules.split, integral, point)
    for point in _roots(given, integral, breaks):
        conditions = between(low, point, high)
        if not any(outside.holds(node(">=", *each.args)) for each in conditions):
            doubtful = next(each for each in conditions if not outside.holds(each))
            raise Stuck("a corner may lie in the range", cases=(doubtful, node(">=", *doubtful.args)))
    return None


def steps(search: Search, given: Given, integral: Formula) -> Iterator[Attempt]:
    """Attempts at an equation for the integral, whose right side may hold simpler integrals."""
    by, outside = partial(search.by, given), arithmetic_of(given)
    low, high = integral.args[2:]
    finite = not infinity(low) and not infinity(high)
    if finite and outside.holds(equal(low, high)):
        yield partial(by, rules.empty, integral)
        return
    if infinity(low) > 0 or infinity(high) < 0 or (finite and outside.holds(low > high)):
        if low != high:
            yield partial(by, rules.reverse, integral)
        return
    if cut := _cut(search, given, integral):
        yield cut
        return
    ordered = not finite or outside.holds(low < high)
    body, u, inside = opened(given, integral)
    arithmetic = arithmetic_of(extended(given, *(inside if ordered else [(u - low) * (u - high) <= 0])))
    try:
        integrand = arithmetic.normal(body)
    except Stuck:
        if ordered:
            raise
        outside.sign(outside.normal(high - low))
        return
    tactic = _Integrand(search, given, integral, arithmetic, u, ordered)
    with suppress(Undecided):
        yield from tactic.attempts(integrand)
    if not ordered:
        outside.sign(outside.normal(high - low))


class _Integrand:
    """An integral with no corner inside its range."""

    def __init__(
        self, search: Search, given: Given, integral: Formula, arithmetic: Arithmetic, u: Formula, ordered: bool
    ) -> None:
        self.search, self.given, self.integral, self.arithmetic = search, given, integral, arithmetic
        self.u, self.ordered, self.by = u, ordered, partial(search.by, given)
        self.low, self.high = integral.args[2:]

    def bound(self, term: Formula) -> Formula:
        return term.subs({self.u.value: self.integral.args[1]})

    def attempts(self, integrand: Ratio) -> Iterator[Attempt]:
        yield lambda: self.fundamental(forms.antiderivative(self.arithmetic, integrand, self.u, 1))
        if self.ordered:
            yield partial(self.standard, integrand)
        yield lambda: self.fundamental(forms.antiderivative(self.arithmetic, integrand, self.u, 4))
        if self.ordered:
            groups = forms.summands(self.arithmetic, integrand, self.u)
            if len(groups) > 1:
                yield partial(
                    self.by, rules.linearity, self.integral, [(num(1), self.bound(tidy(each))) for each in groups]
                )
            if self.search.depth < MAX_DEPTH:
                yield from self.changes(integrand)
        yield lambda: self.fundamental(forms.incomplete(self.arithmetic, integrand, self.u))
        if self.search.effort > 0:
            inside = extended(self.given, *between(self.low, self.u, self.high))
            yield lambda: self.fundamental(proposal(inside, _integrate, tidy(integrand), self.u))

    def fundamental(self, primitive: Formula) -> Proof:
        options = [(False,) if infinity(end) else (True, False) for end in (self.low, self.high)]
        primitive = self.bound(neat(with_sizes(self.arithmetic, primitive)))
        ways = list(combinations_of(*options)) if self.ordered else [None]
        return first(partial(self.by, rules.antiderivative, self.integral, primitive, reached) for reached in ways)

    def standard(self, integrand: Ratio) -> Proof:
        """As a constant times a standard integral."""
        ends: tuple[object, ...] = tuple(
            "oo" if infinity(end) else self.arithmetic.normal(end).constant for end in (self.low, self.high)
        )
        name, values = forms.standard_integral(
            self.arithmetic, integrand, self.u, (ends[0], ends[1]), infinity(self.low)
        )
        known = self.by(rules.standard, name, {symbol: tidy(each) for symbol, each in values.items()})
        listed = known.claim.args[0]
        model = body_at(listed, self.u)
        ratio = integrand / self.arithmetic.normal(model)
        inner = num(Fraction(1, 2) if ends == (0, 1) else 0 if infinity(self.low) else 1)
        factor = tidy(ratio) if self.u.value not in ratio.symbols else tidy(ratio).subs({self.u.value: inner})
        with_it = extended(self.given, known.claim)
        scaled = self.search.by(with_it, rules.linearity, self.integral, [(factor, self.bound(model))])
        return self.search.algebra(self.given, equal(self.integral, factor * known.claim.args[1]), [known, scaled])

    def changes(self, integrand: Ratio) -> Iterator[Attempt]:
        """Changes of variable that bring the range to (0, oo) or (0, 1), or remove an exponential or a logarithm."""
        arithmetic, u, low, high = self.arithmetic, self.u, self.low, self.high
        v = fresh("v", [self.integral, *self.given])
        x = arithmetic.normal(u)
        zero = num(0)

        def change(old: Formula, start: Formula, end: Formula, rising: bool = True) -> Attempt:
            return partial(self.by, rules.substitution, self.integral, old, v, (start, end), rising)

        moving = [atom for atom in integrand.atoms if u.value in atom.formula.symbols]
        inner = [
            arithmetic.normal(part.args[0]) for atom in moving for part in exposed(atom.formula) if part.op == "exp"
        ]
        lines = [line for each in inner if (line := polynomial(each, x)) and len(line) == 2]
        logarithms = {atom.args[0] for atom in moving if atom.kind == "log"}
        starts_at_zero = not infinity(low) and arithmetic.normal(low).is_zero
        if infinity(low) and infinity(high):
            for offset, rate in lines[:1]:
                rising = arithmetic.sign(rate) > 0
                yield change((node("log", v) - offset.formula()) / rate.formula(), zero, OO, rising)
            yield partial(self.by, rules.split, self.integral, forms.centre(arithmetic, integrand, u))
        elif infinity(low):
            yield change(high - v, zero, OO, False)
        elif infinity(high) and not starts_at_zero:
            yield change(low + v, zero, OO)
        elif not infinity(high) and not (starts_at_zero and arithmetic.normal(high).constant == 1):
            yield change(low + (high - low) * v, zero, num(1))
        elif not infinity(high) and logarithms == {-x + 1}:
            yield change(1 - v, zero, num(1), False)
        if starts_at_zero and any(
            atom.kind == "log" and atom.args[0].equals(x) for each in (*inner, integrand) for atom in each.atoms
        ):
            if infinity(high) and forms.is_lognormal(arithmetic, integrand, u):
                yield change(node("exp", v), -OO, OO)
            elif not infinity(high) and arithmetic.normal(high).constant == 1:
                yield change(node("exp", -v), zero, OO, False)


def _integrate(integrand: Any, x: Any) -> Any:
    return integrand.integrate(x, meijerg=False)
