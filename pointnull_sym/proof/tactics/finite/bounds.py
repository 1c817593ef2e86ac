"""Relations between finite sums over one range. Each comes from a relation that holds term by term."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, islice

from pointnull_sym.errors import Undecided
from pointnull_sym.formula.calculus import ONE, ZERO, derivative
from pointnull_sym.formula.conditions import CONVERSE, body_at, in_range
from pointnull_sym.formula.data import is_entry, is_finite_run
from pointnull_sym.formula.operators import ORDERS
from pointnull_sym.formula.tree import Formula, all_of, conjuncts, fresh, has_binder, node, sym
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Proof, Stuck, extended
from pointnull_sym.kernel.ratios import Ratio
from pointnull_sym.kernel.rules.finite import length
from pointnull_sym.kernel.rules.logic import replaced
from pointnull_sym.proof.tactics.finite.reduction import Inside, Reduction, existence, inside_of
from pointnull_sym.proof.tactics.finite.summands import runs_in
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.search import Z3_WORK
from pointnull_sym.proof.tactics.terms import coefficients, exposed, is_arbitrary, is_explicit, product

MAX_SUMMING = 2  # how deep relations between sums may be sought for the terms of other sums
MOST = 6  # lemmas of one kind


class SumsOverRange:
    """The sums of a goal that have the same ends as one of them."""

    def __init__(self, reduction: Reduction, run: Formula) -> None:
        self.reduction, self.search, self.ends = reduction, reduction.search, run.ends
        self.outside = arithmetic_of(reduction.known)
        self.u = fresh(run.variable.value, [*reduction.known, *reduction.runs])
        self.sums = [each for each in reduction.runs if self.holds(each)]
        everything = node("add", 0, *(body_at(each, self.u) for each in self.sums))
        self.inside: Inside = inside_of(self.search, reduction.known, self.total(everything))
        self.summands = self.inside.summands
        self.bodies = {each: self.normal(body_at(each, self.u)) for each in self.sums}
        self.primitives = {self.bodies[each]: each for each in self.sums if each not in reduction.equations}

    def holds(self, run: Formula) -> bool:
        pairs = zip(run.ends, self.ends, strict=True)
        return run.op == "Sum" and all(self.outside.normal(one - other).is_zero for one, other in pairs)

    def normal(self, term: Formula) -> Ratio:
        return self.summands.normal(self.inside.reduction.rewritten(term))

    def total(self, body: Formula) -> Formula:
        return node("Sum", body, self.u, *self.ends)

    def value(self, body: Ratio) -> Formula | None:
        """The sum of a term, if the goal's primitive sums give it."""
        constant, parts = self.summands.separated(body)
        if not parts.keys() <= self.primitives.keys():
            return None
        terms = [self.summands.written(weight) * self.primitives[part] for part, weight in parts.items()]
        return node("add", self.summands.written(constant) * length(self.total(ZERO)), *terms)

    def shows(self, value: Ratio, relation: str) -> bool:
        return self.summands.arithmetic.shows(value, relation)

    def summed(self, body: Formula, relation: str, *ready: Proof) -> Proof:
        """That the sum of a term stands in a relation to 0, because the term does."""
        is_nested = any(self.summands.varies(run) for run in runs_in(body))
        search = self.search if is_nested else self.search.but(summing=MAX_SUMMING)
        return search.by(self.reduction.known, rules.termwise, self.total(body), relation, ZERO, [], ready=ready)

    def gathered(self, claim: Formula, conditions: list[Formula]) -> Iterator[Proof]:
        """The claim as a single sum."""
        gap = self.outside.normal(claim.args[0] - claim.args[1])
        top, below = self.outside.ratio(gap.top), self.outside.ratio(gap.bottom)
        relation = claim.op if claim.op == "==" or self.outside.sign(below) > 0 else CONVERSE[claim.op]
        parts, rest = [], top * 0
        for number, atoms in top.terms:
            monomial = product(self.outside, number, atoms)
            own = [atom for atom, _ in atoms if is_finite_run(atom.formula) and self.holds(atom.formula)]
            if own:
                atom = max(own, key=lambda each: len(str(each.formula.body)))
                parts.append(((monomial / atom.value).formula(), body_at(atom.formula, self.u)))
            else:
                rest += monomial
        ways = [(ZERO if rest.is_zero else rest.formula() / length(self.total(ZERO)), parts)]
        for left, right in (each.args for each in conditions if each.op == "==" and not rest.is_zero):
            for run, other in ((left, right), (right, left)):  # weights that add up to 1 may share out the rest
                if is_finite_run(run) and self.holds(run) and not runs_in(other):
                    ways.insert(0, (ZERO, [*parts, (rest.formula() / other, body_at(run, self.u))]))
        for constant, terms in ways if parts else ():
            body = node("add", constant, *(weight * term for weight, term in terms))
            with suppress(Stuck):
                lemma = self.summed(body, relation)
                hints = self.total(body), "==", constant, terms
                self.reduction.equate(self.search.by(self.reduction.known, rules.termwise, *hints))
                yield lemma

    def cauchy_schwarz(self) -> Iterator[Proof]:
        """Sum(g)**2 <= Sum(f)*Sum(h), where g**2 == f*h."""
        terms = {value: body_at(run, self.u) for run, value in self.bodies.items() if self.summands.varies(value)}
        terms[self.summands.arithmetic.ratio(1)] = ONE
        for f, g, h in islice(self._triples(terms), MOST):
            with suppress(Stuck):
                yield self._discriminant(f, g, h)

    def _triples(self, terms: dict[Ratio, Formula]) -> Iterator[tuple[Formula, Formula, Formula]]:
        squares = {value**2: term for value, term in terms.items()}
        roots = {value**2: value for value in self.primitives}
        outer = [value for value in terms if self.shows(value, ">=")]
        count = length(self.total(ZERO))
        for f, h in combinations(outer, 2):
            if f * h in squares:
                yield terms[f], squares[f * h], terms[h]
                if f in roots and h in roots and self.outside.holds(count > 0):  # and the same about the means
                    a, b = (terms[roots[each]] - self.primitives[roots[each]] / count for each in (f, h))
                    yield a**2, a * b, b**2

    def _discriminant(self, f: Formula, g: Formula, h: Formula) -> Proof:
        search, known = self.search, self.reduction.known
        t = fresh("t", [*known, f, g, h, self.u])
        each = search.by(known, rules.termwise, self.total(h), ">=", ZERO, [(2 * t, g), (-(t**2), f)])
        values = {"a": self.total(f), "b": self.total(g), "c": self.total(h)}
        quadratic = search.by(known, rules.for_all, node("ForAll", each.claim, t), ready=[each])
        a, b, c = map(sym, values)
        never_negative = node("ForAll", c >= 2 * t * b + -(t**2) * a, t)
        lemma = search.by((never_negative,), rules.arithmetic, b**2 <= a * c, 500 * Z3_WORK)
        exist = [existence(search, known, run) for run in values.values()]
        return search.by(known, rules.instance, *lemma.goal, values, {}, ready=[lemma, quadratic, *exist])

    def tangents(self, claim: Formula) -> Iterator[Proof]:
        """Jensen's inequality: a convex function lies above its tangent at a weighted mean."""
        bodies = [*self.bodies.values()]
        with suppress(Stuck):
            gap = self.outside.normal(claim.args[0] - claim.args[1]).formula()
            for run in runs_in(gap):
                gap = replaced(gap, run, body_at(run, self.u) if self.holds(run) else run)
            bodies.append(self.normal(gap))
        shapes = (shape for body in bodies for shape in (*self._logarithms(body), *self._functions(body)))
        for weight, argument, function in islice(dict.fromkeys(shapes), MOST):
            with suppress(Stuck, Undecided):
                yield self._tangent(weight, argument, function)

    def _logarithms(self, body: Ratio) -> Iterator[tuple[Ratio, Ratio, Formula]]:
        """Each way to see w*log(z) in it, where the sums of w and of w*z are at hand."""
        logs = [atom for atom in body.atoms if atom.kind == "log" and self.summands.varies(atom.value)]
        lines = [coefficients(body, atom) for atom in logs]
        if not lines or any(len(line) != 2 for line in lines):
            return
        weight = lines[0][1]
        powers = [(line[1] / weight).constant for line in lines]
        if any(power is None or power.denominator != 1 for power in powers):
            return
        argument = weight / weight
        for atom, power in zip(logs, powers, strict=True):
            argument *= atom.args[0] ** int(power or 0)
        for factor, exponent in weight.factors[1]:
            if not self.summands.varies(factor):
                weight /= factor**exponent
        weight = weight if self.shows(weight, ">=") else -weight
        for z in (argument, argument**-1):
            if self.value(weight) is not None and self.value(weight * z) is not None:
                yield weight, z, node("log", self.u)

    def _functions(self, body: Ratio) -> Iterator[tuple[Ratio, Ratio, Formula]]:
        """Each way to see it as w*f(x) for an entry x, where the sums of w and w*x are at hand. f is in u."""
        for entry in dict.fromkeys(filter(is_entry, exposed(self.summands.written(body)))):
            x = self.summands.normal(entry)
            for weight in (x / x, *self.primitives):
                if self.summands.varies(x) and self.value(weight * x) is not None and self.shows(weight, ">="):
                    function = replaced(self.summands.written(body / weight), entry, sym("#"))
                    is_curved = "#" in function.symbols and not has_binder(function) and function != sym("#")
                    if is_curved and not self.summands.varies(function) and not is_arbitrary(function):
                        yield weight, x, function.subs({"#": self.u})

    def _tangent(self, weight: Ratio, argument: Ratio, function: Formula) -> Proof:
        search, u, within = self.search, self.u, self.inside.reduction.known
        above, below = self.value(weight * argument), self.value(weight)
        assert above is not None and below is not None
        w, z = self.summands.written(weight), self.summands.written(argument)
        mean = arithmetic_of(extended(self.reduction.known, below > 0)).normal(above / below).formula()
        m = fresh("m", [*within, function, u])
        domain = self._domain(z) if function != node("log", u) else [u > 0]
        plain = tuple(each for each in self.reduction.given if is_explicit(each))
        plain = tuple(each for each in plain if each.symbols & function.symbols)
        slope = derivative(function, u.value)
        height = function - function.subs({u.value: m}) - slope.subs({u.value: m}) * (u - m)
        curvature = derivative(slope, u.value)
        scalar = extended(plain, *domain)
        relation = next((op for op in (">=", "<=") if search.can(scalar, node(op, curvature, 0))), None)
        if relation is None:
            raise Stuck("the function is neither convex nor concave")
        lemma = search.prove(extended(scalar, *(each.subs({u.value: m}) for each in domain)), node(relation, height, 0))
        for each in domain:
            self.reduction.add(search.prove(self.reduction.known, each.subs({u.value: mean})))
        there = extended(self.reduction.known, *in_range(self.total(ZERO), u))
        instance = search.instance(there, lemma, {u.value: z, m.value: mean}, {})
        body = w * instance.claim.args[0]
        return self.summed(body, relation, search.using(there, node(relation, body, 0), [instance]))

    def _domain(self, entry: Formula) -> list[Formula]:
        """What the assumptions say of one entry alone, as conditions on u."""
        found = []
        for each in self.inside.reduction.known:
            for part in conjuncts(each.args[1] if each.op == "Implies" else each):
                general = replaced(part, entry, sym("#"))
                if "#" in general.symbols and not self.summands.varies(general) and not has_binder(general):
                    found.append(general.subs({"#": self.u}))
        return [each for each in found if not is_arbitrary(each) and each.op in ORDERS]


def ranges_of(reduction: Reduction, claim: Formula) -> Iterator[SumsOverRange]:
    seen: list[SumsOverRange] = []
    for run in runs_in(claim):
        if run.op == "Sum" and not any(each.holds(run) for each in seen):
            with suppress(Stuck):
                seen.append(SumsOverRange(reduction, run))
                yield seen[-1]


def single_terms(reduction: Reduction, claim: Formula) -> Iterator[Proof]:
    """Where the claim speaks of an entry, that a sum of terms of one sign is at least the term with its index."""
    indices = dict.fromkeys(index for part in exposed(claim) if is_entry(part) for index in part.args)
    outside = arithmetic_of(reduction.known)
    for fact in reduction.known if indices else ():
        if fact.op in ORDERS and fact.args[0].op == "Sum" and fact.args[1] == ZERO:
            run = fact.args[0]
            for index in indices:
                if outside.holds(all_of(in_range(run, index))):
                    with suppress(Stuck):
                        yield reduction.search.but(reducing=True).by(
                            reduction.known, rules.one_term, run, index, f"{fact.op[0]}="
                        )


def exchanged(reduction: Reduction, claim: Formula) -> Iterator[Proof]:
    """Each double sum in the other order."""
    by = partial(reduction.search.by, reduction.known)
    for run in runs_in(claim):
        i = fresh(run.variable.value, [run, *reduction.known])
        body = body_at(run, i)
        inner = [each for each in runs_in(body) if i.value in each.symbols]
        if run.op != "Sum" or len(inner) != 1 or inner[0].op != "Sum":
            continue
        (row,) = inner
        j = fresh(row.variable.value, [body, i, *reduction.known])
        term, outside = replaced(body, row, body_at(row, j)), arithmetic_of(reduction.given)
        columns, rows = [*row.ends], [*run.ends]
        with suppress(Stuck):
            for side in (0, 1):
                if i.value in row.ends[side].symbols:  # a triangle
                    offset = outside.normal(row.ends[side] - i).formula()
                    columns[side], rows[1 - side] = run.ends[side] + offset, j - offset
            total = node("Sum", node("Sum", term, j, *row.ends), i, *run.ends)
            yield by(rules.exchange, total, node("Sum", node("Sum", term, i, *rows), j, *columns))
