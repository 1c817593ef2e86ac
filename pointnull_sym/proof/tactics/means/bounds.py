"""Relations between means that have no closed form. Each classical inequality is the mean of a pointwise one."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, product

from pointnull_sym.errors import Undecided
from pointnull_sym.formula.calculus import ONE, ZERO, derivative, domain
from pointnull_sym.formula.conditions import OPPOSITE, body_at, canonical, equal
from pointnull_sym.formula.draws import indicator, is_random
from pointnull_sym.formula.operators import ORDERS
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import BINDERS, RELATIONS, Formula, all_of, fresh, infinity, node, num
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Goal, Proof, Stuck, extended
from pointnull_sym.kernel.rules.logic import replaced
from pointnull_sym.proof.samples import plausible
from pointnull_sym.proof.tactics.attempts import Attempt
from pointnull_sym.proof.tactics.finite.summands import runs_in
from pointnull_sym.proof.tactics.means.arguments import Argument, generalised, instances
from pointnull_sym.proof.tactics.means.bodies import Body
from pointnull_sym.proof.tactics.means.polynomials import Polynomials
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.terms import calculus_in, exposed

MAX_EVENTS, MAX_SQUARES = 4, 6
_POLYNOMIAL = ("call", "Draw", "law", "sym", "num", "mul", "pow")
# The constant, and the coefficients of Z**2, Z and the indicator of Z >= t, in the proof of Cantelli's inequality.
_CANTELLI = ("(v - (t - m)*m)**2", "(t - m)**2", "2*(t - m)*(v - (t - m)*m)", "-((t - m)**2 + v)**2")


def attempts(outside: Argument, claim: Formula) -> Iterator[Attempt]:
    """With ever more theorems about the means of the claim and the assumptions."""
    problem = _Moments(outside, claim)
    yield problem.by_algebra
    if claim.op == "Defined":
        return
    for stage in (problem.add_equalities, problem.add_signs):
        if stage():
            yield problem.by_algebra
    problem.keep_signs()
    if claim.op in RELATIONS and claim.op != "!=" and not any(map(infinity, claim.args)):
        yield problem.by_tangent
    bounds = problem.add_cells, problem.add_variances, problem.add_tails, problem.add_products, problem.add_tangents
    for stage in bounds:
        if stage():
            yield problem.by_algebra
    if outside.search.effort > 0:
        yield problem.as_numbers


def _means(formulas: Iterable[Formula]) -> list[Formula]:
    found = {canonical(each): each for formula in formulas for each in calculus_in(formula) if each.op == "Mean"}
    return list(found.values())


class _Moments:
    def __init__(self, outside: Argument, claim: Formula) -> None:
        argument = outside.with_instances(claim)
        self.argument, self.claim = argument, claim
        conditions = [each for each in argument.known if each.op in RELATIONS]
        self.written, values = _means([claim, *conditions]), []
        for mean in self.written:
            try:
                values.append(argument.learn(mean))
            except Stuck as stuck:
                if mean in calculus_in(claim) and stuck.cases:
                    raise
        for total in (each for formula in (claim, *conditions) for each in calculus_in(formula) if each.op != "Mean"):
            with suppress(Stuck):
                argument.learn(total)
        self.basic, self.lemmas = _means(values), list[list[Proof]]()
        self.w = fresh("w", [claim, *argument.known, *(part for part in claim.walk() if part.op == "sym")])
        self.bodies = {each: body_at(each, self.w) for each in (*self.written, *self.basic)}
        self.surely = [
            each.claim for each in instances(outside.search, outside.given, node("add", *self.bodies.values()))
        ]
        self.surely = [each for each in self.surely if self.w.value in each.symbols]

    def by_algebra(self) -> Proof:
        """From as few of the lemmas as are needed, so that the proof can be read."""
        needed, proof = self.lemmas, self._from(self.lemmas)
        for lemma in self.lemmas:
            with suppress(Stuck):
                proof = self._from(fewer := [each for each in needed if each is not lemma])
                needed = fewer
        return proof

    def _from(self, lemmas: list[list[Proof]]) -> Proof:
        return self.having(lemmas).concluded(self.claim)

    def having(self, lemmas: list[list[Proof]]) -> Argument:
        argument = self.argument.branch()
        argument.add_all(each for lemma in lemmas for each in lemma)
        return argument

    def as_numbers(self) -> Proof:
        argument = self.having(self.lemmas)
        return argument.concluded(self.claim, argument.as_numbers)

    def keep_signs(self) -> None:
        """Of the means in the claim, for the lemmas that divide by one or take its logarithm."""
        if any(is_random(domain(part)) for part in self._parts()):
            self.argument, self.lemmas = self.having(self.lemmas), []

    def _parts(self) -> Iterator[Formula]:
        whole = node("And", self.claim, *self.bodies.values())
        return (part for part in exposed(whole) if part.op not in ("Draw", "law"))

    def mean_of(self, term: Formula) -> Formula:
        return node("Mean", term, self.w)

    def polynomials(self, term: Formula) -> Polynomials:
        return Polynomials((*self.argument.given, *self.surely), self.w, term)

    def _tried(self, steps: Iterable[Callable[[Argument], object]]) -> bool:
        """Keeps the theorems of each step that succeeds, as one lemma."""
        before = len(self.lemmas)
        for step in steps:
            with suppress(Stuck, Undecided):
                step(branch := self.argument.branch())
                if found := branch.theorems[len(self.argument.theorems) :]:
                    self.lemmas.append(found)
        return len(self.lemmas) > before

    def nonnegative(self, term: Formula, argument: Argument, *, strict: bool = False) -> None:
        """Adds that a term that is never negative has such a mean, and what that mean is."""
        argument.by(rules.positive_mean, self._learnt(term, argument), strict, prover=argument.as_numbers)

    def _learnt(self, term: Formula, argument: Argument) -> Formula:
        argument.learn(self.mean_of(term))
        return self.mean_of(term)

    def combination(self, constant: Formula, parts: list[tuple[Formula, Formula]], argument: Argument) -> Formula:
        """The mean of a linear combination of bodies, whose value is added."""
        for _, each in parts:
            if not arithmetic_of(argument.known).holds(node("Defined", self.mean_of(each))):
                argument.learn(self.mean_of(each))
        mean = self.mean_of(node("add", constant, *(factor * each for factor, each in parts)))
        argument.by(rules.mean_linearity, mean, constant, parts)
        return mean

    def at_least_zero(self, constant: Formula, parts: list[tuple[Formula, Formula]], argument: Argument) -> None:
        body = node("add", constant, *(factor * each for factor, each in parts))
        if not plausible(*generalised(Goal((*argument.known, *self.surely), body >= 0))[0]):
            raise Stuck(f"{body!s} may be negative")
        argument.by(rules.positive_mean, self.combination(constant, parts, argument), False, prover=argument.as_numbers)

    def add_equalities(self) -> bool:
        """Of means whose bodies are equal, though written differently."""

        def same(one: Formula, other: Formula, argument: Argument) -> None:
            prover = argument.by_any_means if runs_in(one) and runs_in(other) else None
            argument.by(rules.mean_linearity, self.mean_of(one), ZERO, [(ONE, other)], prover=prover)

        opaque = [self.bodies[each] for each in self.basic if self.bodies[each].op not in ("call", "Piecewise")]
        opaque = [each for each in opaque if not all(part.op in _POLYNOMIAL for part in exposed(each))]
        return self._tried(partial(same, *pair) for pair in combinations(opaque[:8], 2))

    def add_signs(self) -> bool:
        def sign(term: Formula, argument: Argument) -> None:
            arithmetic = arithmetic_of((*argument.given, *self.surely, node("Defined", term)))
            for signed, strict in product((term, -term), (True, False)):
                if term.op == "Piecewise" and signed == term and not strict:
                    argument.by(rules.positive_mean, self.mean_of(term), False)
                elif arithmetic.holds(signed > 0 if strict else signed >= 0):
                    self.nonnegative(signed, argument, strict=strict)
                    return

        terms = list(dict.fromkeys(self.bodies.values()))
        gaps = [_gap(each) for each in self.surely if each.op in ORDERS]
        terms += [*gaps, *(one * other for one, other in combinations(gaps, 2))]
        terms += [each + sign * each.args[0] for each in terms if each.op == "Abs" for sign in (1, -1)]
        return self._tried(partial(sign, each) for each in terms)

    def by_tangent(self) -> Proof:
        """The claim, made linear about the means, is the mean of a relation that holds at every outcome.

        This gives Markov's, Chebyshev's and Jensen's inequalities, and the bounds of Boole and Bonferroni.
        """
        gap, means = _gap(self.claim), _means([self.claim])
        names: dict[Formula, Formula] = {}
        for mean in means:
            names[canonical(mean)] = fresh("m", [self.claim, self.w, *names.values()])

        def general(term: Formula) -> Formula:
            if term.op in BINDERS:
                return names.get(canonical(term), term)
            return term.map(general)

        values = {names[canonical(mean)].value: mean for mean in means}
        try:
            slopes = [derivative(general(gap), name).subs(values) for name in values]
        except Undecided as error:
            raise Stuck(str(error)) from None
        constant = node("add", gap, *(-(slope * mean) for slope, mean in zip(slopes, means, strict=True)))
        parts = [(slope, body_at(mean, self.w)) for slope, mean in zip(slopes, means, strict=True)]
        argument = self.argument.branch()
        mean = self.combination(argument.tidied(constant), [(argument.tidied(c), each) for c, each in parts], argument)
        if self.claim.op == "==":
            argument.by(
                rules.mean_linearity, mean, ZERO, [(ZERO, each) for _, each in parts], prover=argument.as_numbers
            )
        else:
            argument.by(rules.positive_mean, mean, self.claim.op in ("<", ">"), prover=argument.as_numbers)
        return argument.concluded(self.claim)

    def _events(self) -> list[Formula]:
        found: dict[Formula, None] = {}
        for mean in (*self.basic, *(each for each in self.written if equal(each, 0) in self.argument.given)):
            term = self.bodies[mean]
            found |= {
                each: None for monomial in self.polynomials(term).of(term) for each, _ in monomial if each.is_statement
            }
        return list(found)

    def add_cells(self) -> bool:
        """Each combination of the events and their complements has a probability that is not negative, or is 0."""

        def cell(event: Formula, argument: Argument) -> None:
            mean = self._learnt(indicator(event), argument)
            exist = (node("Defined", each) for each in calculus_in(event))
            if arithmetic_of((*argument.given, *self.surely, *exist)).holds(node("Not", event)):
                argument.by(rules.mean_linearity, mean, ZERO, [])
            else:
                argument.by(rules.positive_mean, mean, False)

        events = self._events()
        cells = product(*((each, node("Not", each)) for each in events)) if 0 < len(events) <= MAX_EVENTS else ()
        return self._tried(partial(cell, all_of(each)) for each in cells)

    def _roots(self) -> list[Formula]:
        """Terms whose squares have means that are spoken of."""
        found = []
        for term in self.bodies.values():
            if term.op == "pow" and term.args[1].op == "num" and term.args[1].value % 2 == 0:
                base, half = term.args[0], term.args[1].value / 2
                root = base if half == 1 else base**half
                found += [root, *([node("Abs", root)] if node("Abs", root) in self.bodies.values() else [])]
        return list(dict.fromkeys(found))[:MAX_SQUARES]

    def variance(self, term: Formula, argument: Argument) -> Formula:
        mean = self.mean_of(term)
        self.at_least_zero(mean**2, [(ONE, term**2), (-2 * mean, term)], argument)
        return self.mean_of(term**2) - mean**2

    def add_variances(self) -> bool:
        def conditional(term: Formula, argument: Argument) -> None:
            """The mean of a conditional variance."""
            inner = term.args[0]
            w = fresh("w", [self.w, inner, *argument.known])
            second = node("Mean", body_at(inner, w) ** 2, w)
            mean = self.combination(ZERO, [(ONE, second), (-ONE, term)], argument)
            body = Body(Argument(argument.search, argument.known, argument.provers), mean)
            at_outcome = argument.anew(node("Defined", mean.body))
            at_outcome.add_variance(inner, w)
            argument.by(rules.positive_mean, mean, False, ready=(at_outcome.concluded(body.term >= 0),))

        squares = [
            each for each in dict.fromkeys(self.bodies.values()) if each.op == "pow" and each.args[0].op == "Mean"
        ]
        steps: list[Callable[[Argument], object]] = [partial(self.variance, each) for each in self._roots()]
        if squares:  # an error is orthogonal to what a conditional mean knows, so the squares differ by a square
            roots = [root for root in self._roots() if canonical(self.mean_of(root**2)) in map(canonical, self.written)]
            steps += [partial(self.nonnegative, (one - other) ** 2) for one, other in combinations(roots, 2)]
        return self._tried([*steps, *(partial(conditional, each) for each in squares)])

    def add_tails(self) -> bool:
        """Markov's inequality for a quantity, its square and its exponential, and Cantelli's."""

        def markov(event: Formula, term: Formula, level: Formula, argument: Argument) -> None:
            self.at_least_zero(ZERO, [(ONE, term), (-level, indicator(event))], argument)

        def cantelli(event: Formula, term: Formula, level: Formula, argument: Argument) -> None:
            """By Markov's inequality for the square of d*(Z - m) + v, where d is the distance of the level from m."""
            mean, chance = self.mean_of(term), self.mean_of(indicator(event))
            argument.learn(mean)
            if not arithmetic_of(argument.known).holds(level > mean):
                raise Stuck("the level may be below the mean")
            variance = self.variance(term, argument)
            inner, values = argument.branch(), {"m": mean, "v": variance, "t": level}
            constant, *factors = (template(each).subs(values) for each in _CANTELLI)
            bound = self.combination(
                constant, list(zip(factors, (term**2, term, indicator(event)), strict=True)), inner
            )
            constant, square, line, step = map(template, _CANTELLI)
            z = template("z")
            pointwise = node("add", constant, square * z**2, line * z, step * indicator(z >= template("t"))) >= 0
            at_outcome = Argument(argument.search, extended(inner.known, node("Defined", bound.body)), argument.provers)
            if "=" not in event.op:
                pointwise = replaced(pointwise, z >= template("t"), z > template("t"))
            _apply(at_outcome, "And(t > m, v >= 0)", pointwise, {**values, "z": term})
            inner.by(rules.positive_mean, bound, False, ready=(at_outcome.concluded(bound.body >= 0),))
            from_that = "And(t > m, v >= 0, v*((t - m)**2 + v) >= p*((t - m)**2 + v)**2)"
            found = _apply(inner, from_that, template("p <= v/(v + (t - m)**2)"), {**values, "p": chance})
            argument.add(inner.concluded(found))

        steps = []
        tests = (part for mean in _means([self.claim]) for part in exposed(self.bodies[mean]) if part.op in RELATIONS)
        for test in (each for each in dict.fromkeys(tests) if each.op not in ("==", "!=")):
            for event in (test, node(OPPOSITE[test.op], *test.args)):
                large, small = event.args if ">" in event.op else event.args[::-1]
                term, level = (large, small) if self.w.value in large.symbols else (-small, -large)
                if self.w.value in level.symbols:
                    term, level = term - level, ZERO
                steps += [partial(markov, event, term, level), partial(markov, event, term**2, level**2)]
                if term.op != "Abs":
                    steps.append(partial(cantelli, event, term, level))
        return self._tried(steps)

    def add_products(self) -> bool:
        """The inequality of Cauchy and Schwarz, for moments about 0 and about the means."""

        def schwarz(f: Formula, g: Formula, centred: bool, argument: Argument) -> None:
            m, n = (self.mean_of(f), self.mean_of(g)) if centred else (ZERO, ZERO)
            bodies = [f**2, g**2, node("mul", f, g), *((f, g) if centred else ())]
            for each in bodies:
                argument.learn(self.mean_of(each))
            a, b, c = (self.mean_of(each) - less for each, less in zip(bodies, (m**2, n**2, m * n), strict=False))
            inner = argument.branch()
            for s, t in ((c, -a), (b, -c), (ONE, ONE), (ONE, -ONE)):  # the square of s*(f - m) + t*(g - n)
                shift = s * m + t * n
                factors = s**2, t**2, 2 * s * t, -2 * s * shift, -2 * t * shift
                self.at_least_zero(shift**2, list(zip(factors, bodies, strict=False)), inner)
            squares = "And(a*(a*b - c**2) >= 0, b*(a*b - c**2) >= 0, a + b + 2*c >= 0, a + b - 2*c >= 0)"
            found = _apply(inner, squares, template("And(c**2 <= a*b, a >= 0, b >= 0)"), {"a": a, "b": b, "c": c})
            argument.add(inner.concluded(found))

        pairs: list[tuple[Formula, Formula, bool]] = []
        for term in self.bodies.values():
            sized = term.op == "Abs"
            whole = term.args[0] if sized else term
            if whole.op == "mul" and len(whole.args) == 2 and all(self.w.value in each.symbols for each in whole.args):
                f, g = (node("Abs", each) if sized else each for each in whole.args)
                pairs += [(f, g, False), (f, g, True)]
        return self._tried(partial(schwarz, *each) for each in list(dict.fromkeys(pairs))[:MAX_SQUARES])

    def add_tangents(self) -> bool:
        """Jensen's inequality, for a body that is a convex or a concave function of another."""

        def jensen(outer: Formula, inner: Formula, sign: int, argument: Argument) -> None:
            x, mean = fresh("x", [outer]), self.mean_of(inner)
            function = replaced(outer, inner, x)
            if self.w.value in function.symbols:
                raise Stuck("it is not a function of that alone")
            slope, height = (each.subs({x.value: mean}) for each in (derivative(function, x.value), function))
            self.at_least_zero(sign * (slope * mean - height), [(num(sign), outer), (-sign * slope, inner)], argument)

        terms = list(dict.fromkeys(self.bodies.values()))
        pairs = [(one, other) for one in terms for other in terms if one != other and other in exposed(one)]
        return self._tried(
            partial(jensen, *pair, sign) for pair in pairs[:6] for sign in (1, -1) if pair[0].op != "Piecewise"
        )


def _apply(argument: Argument, given: str, claim: Formula, values: dict[str, Formula]) -> Formula:
    """Adds an instance of a lemma about numbers."""
    lemma = argument.search.but(splits=0).prove(template(given).args, claim)
    return argument.by(rules.instance, *lemma.goal, values, {}, ready=(lemma,))


def _gap(relation: Formula) -> Formula:
    """The larger side less the smaller."""
    left, right = relation.args
    return right - left if "<" in relation.op else left - right
