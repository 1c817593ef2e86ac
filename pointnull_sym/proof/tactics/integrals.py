"""Finding a certificate for an integral: an antiderivative, a standard form, or a change of variable."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import product as combinations_of
from typing import Any

from pointnull_sym.errors import Undecided
from pointnull_sym.formula.calculus import derivative
from pointnull_sym.formula.conditions import between, body_at, equal, with_body
from pointnull_sym.formula.tidying import neat
from pointnull_sym.formula.tree import OO, Formula, all_of, fresh, infinity, node, num
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.arithmetic import Arithmetic
from pointnull_sym.kernel.asymptotics import Approach
from pointnull_sym.kernel.proofs import Given, Proof, Stuck, extended
from pointnull_sym.kernel.ratios import Ratio
from pointnull_sym.kernel.replay import Rule
from pointnull_sym.kernel.rules.ranges import LEFT, RIGHT, opened
from pointnull_sym.proof.tactics import ansatz, changes, forms, standards
from pointnull_sym.proof.tactics.attempts import Attempt, first, proposal
from pointnull_sym.proof.tactics.lemmas import Lemmas, combined
from pointnull_sym.proof.tactics.linear import Weights, combination, is_fixed, moving, nested
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.partial_fractions import with_sizes
from pointnull_sym.proof.tactics.search import DETOURS, Search
from pointnull_sym.proof.tactics.terms import breaks, exposed, factors_where, poles, polynomial, slope, zeros_of
from pointnull_sym.proof.tactics.writing import as_formula

MAX_DEPTH = 14  # of the search, beyond which no further change of variable is tried


def _roots(given: Given, integral: Formula, finder: Callable[[Formula, str], Iterator[Formula]]) -> list[Formula]:
    body, u, _ = opened(given, integral)
    return zeros_of(arithmetic_of(given), finder(body, u.value), u.value)


def trouble_spots(given: Given, integral: Formula) -> list[Formula]:
    """Points strictly inside the range where the integrand may break or be undefined."""
    return _inside(given, integral, _roots(given, integral, breaks) + _roots(given, integral, poles))


def sign_changes(given: Given, integral: Formula) -> list[Formula]:
    """Points strictly inside the range where the integrand may be zero."""
    body, u, inside = opened(given, integral)
    return _inside(given, integral, zeros_of(arithmetic_of(extended(given, *inside)), [body], u.value))


def _inside(given: Given, integral: Formula, points: list[Formula]) -> list[Formula]:
    holds = arithmetic_of(given).holds
    return [point for point in points if all(map(holds, between(integral.low, point, integral.high)))]


def by_pieces(search: Search, given: Given, integral: Formula) -> Iterator[Attempt]:
    """An arbitrary function has no closed form, but a Piecewise factor can be resolved, and a shifted argument."""
    by, (low, high) = partial(search.by, given), integral.ends
    if not infinity(low) and not infinity(high) and arithmetic_of(given).holds(equal(low, high)):
        yield partial(by, rules.empty, integral)
        return
    body, u, inside = opened(given, integral)
    calls = [part for part in exposed(body) if part.op == "call"]
    arguments = list(dict.fromkeys(arg for call in calls for arg in call.args if u.value in arg.symbols))
    if any(part.op == "Piecewise" for part in exposed(body)):
        if cut := _cut(search, given, integral):
            yield cut
            return
    elif len(arguments) != 1 or u in arguments:
        return
    arithmetic = arithmetic_of(extended(given, *inside))
    value = arithmetic.normal(body)
    line = polynomial(arithmetic.normal(u if u in arguments or not arguments else arguments[0]), arithmetic.normal(u))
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
    factor = factors_where(value, lambda each, _: is_fixed(u, each)) * value.factors[0]
    rest = num(0) if value.is_zero else as_formula(value / factor).subs({u.value: integral.variable})
    yield partial(by, rules.linearity, integral, [(as_formula(factor), rest)])


def _cut(search: Search, given: Given, integral: Formula) -> Attempt | None:
    """A split at a trouble spot. Raises Stuck, with cases, where a corner may or may not lie in the range."""
    outside, (low, high) = arithmetic_of(given), integral.ends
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
    low, high = integral.ends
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


def by_primitive(search: Search, given: Given, integral: Formula, primitive: Formula) -> Proof:
    """By the fundamental theorem. The antiderivative is in the integral's variable."""
    outside, x = arithmetic_of(given), integral.variable.value
    ways: list[tuple[bool, ...] | None] = [None]
    if any(map(infinity, integral.ends)) or outside.holds(integral.low < integral.high):
        has_value = [
            not infinity(end) and outside.holds(node("Defined", primitive.subs({x: end}))) for end in integral.ends
        ]
        ways = list(combinations_of(*((True, False) if each else (False,) for each in has_value)))
    efforts = dict.fromkeys((0, search.effort))
    return first(
        partial(search.but(effort=effort).by, given, rules.antiderivative, integral, primitive, reached)
        for effort in efforts
        for reached in (ways[-1:] if effort else ways)
    )


class _Integrand:
    """An integral with no corner inside its range."""

    def __init__(
        self, search: Search, given: Given, integral: Formula, arithmetic: Arithmetic, u: Formula, ordered: bool
    ) -> None:
        self.search, self.given, self.integral, self.arithmetic = search, given, integral, arithmetic
        self.u, self.ordered, self.by = u, ordered, partial(search.by, given)
        self.low, self.high = integral.ends
        self.on_a_detour = search.but(detours=search.detours - 1)

    def bound(self, term: Formula) -> Formula:
        return term.subs({self.u.value: self.integral.variable})

    def attempts(self, integrand: Ratio) -> Iterator[Attempt]:
        arithmetic, u = self.arithmetic, self.u
        yield lambda: self.fundamental(forms.antiderivative(arithmetic, integrand, u, 1))
        if self.ordered:
            yield partial(self.standard, integrand, last_resort=False)
        if self.ordered and self.diverges():
            return
        yield lambda: self.fundamental(forms.antiderivative(arithmetic, integrand, u, 4))
        groups = forms.summands(integrand, u) if self.ordered else []
        is_bounded = not infinity(self.low) and not infinity(self.high)
        if len(groups) < 2 or is_bounded:
            yield lambda: self.fundamental(ansatz.antiderivative(arithmetic, integrand, u))
        if len(groups) > 1:
            parts = [(num(1), self.bound(as_formula(each))) for each in groups]
            yield partial(self.without_detours, rules.linearity, self.integral, parts)
            if not is_bounded:
                yield lambda: self.fundamental(ansatz.antiderivative(arithmetic, integrand, u))
        # Powers up to a symbol make a distribution function. After a change of variable they would be hypergeometric.
        is_cumulative = self.low == num(0) and self.high.op == "sym" and self.high.value not in integrand.symbols
        if is_cumulative and any(atom.kind == "log" for atom in nested(integrand, u)):
            yield lambda: self.fundamental(forms.incomplete(arithmetic, integrand, u))
        if self.ordered and self.search.depth < MAX_DEPTH and not (is_bounded and self.has_waves(integrand)):
            yield from self.changes(integrand)
        if not (infinity(self.high) and self.low == num(0)):
            yield lambda: self.fundamental(forms.incomplete(arithmetic, integrand, u))
        if self.search.effort > 0 and self.search.detours > 0 and self.ordered:
            yield from self.detours(integrand)
            if len(groups) > 1:
                yield partial(self.on_a_detour.by, self.given, rules.linearity, self.integral, parts)
        if self.ordered:
            yield partial(self.standard, integrand, last_resort=True)
        if self.search.effort > 0 and self.search.detours == DETOURS:
            inside = extended(self.given, *between(self.low, u, self.high))
            yield lambda: self.fundamental(proposal(inside, _integrate, as_formula(integrand), u))

    def diverges(self) -> bool:
        """Whether it plainly has no value to be found."""
        outside, body = arithmetic_of(self.given), body_at(self.integral, self.u)
        with suppress(Stuck):
            return any(Approach(outside, self.u, *end).integral(body) for end in ((self.high, LEFT), (self.low, RIGHT)))
        return False

    def has_waves(self, integrand: Ratio) -> bool:
        return any(atom.kind in ("sin", "cos") for atom in nested(integrand, self.u))

    def without_detours(self, rule: Rule, *hints: Any) -> Proof:
        return self.search.but(detours=0).by(self.given, rule, *hints)

    def over_range(self, body: Formula) -> Formula:
        return with_body(self.integral, self.bound(body))

    def fundamental(self, primitive: Formula, integral: Formula | None = None) -> Proof:
        primitive = self.bound(neat(with_sizes(self.arithmetic, primitive)))
        return by_primitive(self.search, self.given, self.integral if integral is None else integral, primitive)

    def standard(self, integrand: Ratio, *, last_resort: bool) -> Proof:
        """As a combination of standard integrals and an exact derivative."""
        entries = standards.entries(self.arithmetic, integrand, self.u, self.low, self.high)
        if last_resort != any(entry.name in standards.HYPERGEOMETRIC for entry in entries):
            raise Stuck("another form is preferred")
        models = [self.arithmetic.normal(entry.integrand(self.u)) for entry in entries]
        if entries and entries[0].name in standards.REDUCIBLE:
            weights, primitive = ansatz.reduction(self.arithmetic, integrand, models, self.u)
        else:
            weights, primitive = self.weights(integrand, models), integrand * 0
        parts = [(as_formula(weight), entries[at].theorem(self.search, self.given)) for at, weight in weights.items()]
        if not primitive.is_zero:
            parts.append((num(1), self.exact(primitive)))
        return combined(self.search, self.given, self.integral, self.u, parts)

    def weights(self, integrand: Ratio, models: list[Ratio]) -> Weights:
        """A constant factor may be hidden in an exponential that depends on the variable."""
        if len(models) == 1 and not is_fixed(self.u, factor := integrand / models[0]):
            with suppress(Stuck):
                if slope(self.arithmetic, factor, self.u).is_zero:
                    return {0: self.arithmetic.normal(as_formula(factor).subs({self.u.value: Fraction(1, 2)}))}
        return combination(self.arithmetic, integrand, models, self.u)

    def exact(self, primitive: Ratio) -> Proof:
        """The integral of a function's derivative."""
        return self.fundamental(
            as_formula(primitive), self.over_range(as_formula(slope(self.arithmetic, primitive, self.u)))
        )

    def detours(self, integrand: Ratio) -> Iterator[Attempt]:
        """Ways that lead to another integral, which may be no easier."""
        ends = self.low, self.high
        v = fresh("v", [self.integral, self.u, *self.given])
        for involution in changes.involutions(self.arithmetic, ends, self.u):
            yield partial(self.by_symmetry, integrand, involution, v)
        for change in changes.suggested(self.arithmetic, body_at(self.integral, self.u), self.u, ends, v):
            yield partial(self.by_change, change, v)
        for factor, power in integrand.factors[1]:
            atom = factor.atoms[-1]
            gets_simpler = atom.kind in ("log", "atan", "Phi") or (self.has_waves(integrand) and atom.formula == self.u)
            if power > 0 and gets_simpler and not is_fixed(self.u, factor):
                yield partial(self.by_parts, integrand, factor**power)

    def at_ends(self, term: Formula) -> list[Formula]:
        """Its limits there, which may be infinite."""
        outside, sides = arithmetic_of(self.given), ((self.low, RIGHT), (self.high, LEFT))
        return [Approach(outside, self.u, end, side).limit(term) for end, side in sides]

    def by_change(self, change: changes.Substitution, v: Formula) -> Proof:
        start, finish = self.at_ends(change.new)
        rising = arithmetic_of(self.given).holds(start < finish)
        ends = (start, finish) if rising else (finish, start)
        return self.on_a_detour.by(self.given, rules.substitution, self.integral, change.old, v, ends, rising)

    def by_parts(self, integrand: Ratio, factor: Ratio) -> Proof:
        """Differentiate one factor and integrate the rest, from an end if the product would have no limit there."""
        arithmetic, u = self.arithmetic, self.u
        try:
            rest = forms.antiderivative(arithmetic, integrand / factor, u, 2)
        except Stuck:
            rest = ansatz.antiderivative(arithmetic, integrand / factor, u)
        rest = with_sizes(arithmetic, rest)
        primitive = arithmetic.normal(rest)
        for of_factor, of_rest in zip(self.at_ends(as_formula(factor)), self.at_ends(rest), strict=True):
            if infinity(of_factor) and not infinity(of_rest):
                primitive = arithmetic.normal(rest - of_rest)
        boundary = self.exact(primitive * factor)
        remaining = self.over_range(as_formula(primitive * slope(arithmetic, factor, u)))
        exists = self.on_a_detour.prove(self.given, node("Defined", remaining))
        itself = self.search.algebra(self.given, equal(remaining, remaining), [exists])
        return combined(self.search, self.given, self.integral, self.u, [(num(1), boundary), (num(-1), itself)])

    def by_symmetry(self, integrand: Ratio, involution: Formula, v: Formula) -> Proof:
        """The integral is that of the mean of its integrand and the mirror image, which may be simpler."""
        arithmetic, u, search = self.arithmetic, self.u, self.search.but(effort=0)
        image = body_at(self.integral, involution) * -derivative(involution, u.value)
        mean = (integrand + arithmetic.normal(image)) / 2
        if len(moving(mean, u)) >= len(moving(integrand, u)):
            raise Stuck("the integrand has no such symmetry")
        simpler = self.over_range(as_formula(mean))
        self.on_a_detour.prove(self.given, node("Defined", simpler))
        both = [self.integral, self.over_range(image)]
        lemmas = Lemmas(search, self.given)
        for each in both:
            lemmas.add(search.by(self.given, rules.converges, each, (False, False)))
        lemmas.apply(rules.substitution, self.integral, involution.subs({u.value: v}), v, self.integral.ends, False)
        lemmas.apply(rules.linearity, simpler, [(num(Fraction(1, 2)), each.body) for each in both])
        return lemmas.algebra(equal(self.integral, simpler))

    def changes(self, integrand: Ratio) -> Iterator[Attempt]:
        """Changes of variable that bring the range to (0, oo) or (0, 1), or remove an exponential or a logarithm."""
        arithmetic, u, low, high = self.arithmetic, self.u, self.low, self.high
        v = fresh("v", [self.integral, *self.given])
        x = arithmetic.normal(u)
        zero = num(0)

        def change(old: Formula, start: Formula, end: Formula, rising: bool = True) -> Attempt:
            return partial(self.without_detours, rules.substitution, self.integral, old, v, (start, end), rising)

        atoms = moving(integrand, u)
        inner = [
            arithmetic.normal(part.args[0]) for atom in atoms for part in exposed(atom.formula) if part.op == "exp"
        ]
        lines = [line for each in inner if (line := polynomial(each, x)) and len(line) == 2]
        logarithms = {atom.args[0] for atom in atoms if atom.kind == "log"}
        starts_at_zero = not infinity(low) and arithmetic.normal(low).is_zero
        axis = forms.centre(arithmetic, integrand, u)
        centre, is_symmetric = zero if axis is None else axis, axis is not None
        if infinity(low) and infinity(high):
            for offset, rate in lines[:1]:
                rising = arithmetic.sign(rate) > 0
                yield change((node("log", v) - offset.formula()) / rate.formula(), zero, OO, rising)
            yield partial(self.by, rules.split, self.integral, centre)
        elif is_symmetric and arithmetic_of(self.given).holds(all_of(between(low, centre, high))):
            yield partial(self.by, rules.split, self.integral, centre)
        elif (is_symmetric or infinity(low)) and not infinity(high) and arithmetic_of(self.given).holds(high <= centre):
            yield change(centre - v, neat(centre - high), OO if infinity(low) else neat(centre - low), False)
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
