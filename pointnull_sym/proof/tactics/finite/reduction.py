"""Writing finite sums and products in terms of primitive ones, such as Sum(x[i]) and Sum(x[i]*y[i])."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial

from pointnull_sym.formula.calculus import ONE, ZERO
from pointnull_sym.formula.conditions import body_at, canonical, equal, in_range, with_body, with_ends
from pointnull_sym.formula.data import has_data
from pointnull_sym.formula.tidying import neat
from pointnull_sym.formula.tree import FALSE, RELATIONS, TRUE, Formula, all_of, node
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Given, Goal, Proof, Stuck, extended
from pointnull_sym.kernel.ratios import Ratio
from pointnull_sym.kernel.rules.logic import replaced
from pointnull_sym.kernel.rules.ranges import opened
from pointnull_sym.proof.tactics import quantifiers
from pointnull_sym.proof.tactics.calculus import closed
from pointnull_sym.proof.tactics.finite.summands import Summands, runs_in
from pointnull_sym.proof.tactics.lemmas import Lemmas, assuming
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import calculus_in, exposed, same_body, tests_in, zeros
from pointnull_sym.proof.tactics.writing import as_formula

MAX_TERMS = 60  # that are written out
MAX_PEELED = 4  # terms that are split off one end
MAX_REWRITES = 80
_SIGN_MATTERS = ("pow", "log", "sqrt", "Abs", "Piecewise")


class Reduction(Lemmas):
    """The theorems that have been found about the sums and products of one goal."""

    def __init__(self, search: Search, given: Given) -> None:
        super().__init__(search, given)
        self.equations: dict[Formula, Proof] = {}  # for each run that is not primitive
        self.runs: dict[Formula, None] = {}  # all that were met

    def rewritten(self, formula: Formula, chain: list[tuple[Formula, Proof]] | None = None) -> Formula:
        """With primitive runs only. `chain` is told each earlier form, and the equation that was used on it."""
        for _ in range(MAX_REWRITES):
            for run in sorted(runs_in(formula), key=lambda each: -len(runs_in(each.body))):
                if run not in self.runs:
                    self._meet(run)
                if run in self.equations:
                    if chain is not None:
                        chain.append((formula, self.equations[run]))
                    formula = replaced(formula, *self.equations[run].claim.args)
                    break
            else:
                return formula
        raise Stuck("there are too many sums")

    def _meet(self, run: Formula) -> None:
        self.runs[run] = None
        try:
            equation = step(self.search, self.given, run)
        except Stuck as stuck:
            if stuck.cases and all(case.symbols <= Goal(self.given, run).symbols for case in stuck.cases):
                raise
            equation = None
        if equation is not None and not self._leads_to(equation.claim.args[1], run):
            self.equate(equation)
        else:
            self.add_existence(run)

    def _leads_to(self, term: Formula, run: Formula) -> bool:
        later = (self.equations[each].claim.args[1] for each in runs_in(term) if each in self.equations)
        return run in runs_in(term) or any(self._leads_to(each, run) for each in later)

    def add_existence(self, run: Formula) -> None:
        if canonical(run) not in map(canonical, _existing(self.known)):
            with suppress(Stuck):
                self.add(existence(self.search, self.given, run))

    def equate(self, equation: Proof) -> None:
        self.equations[equation.claim.args[0]] = equation
        self.runs[equation.claim.args[0]] = None
        self.add(equation)

    def read_assumptions(self) -> list[Formula]:
        """Those about sums and products. Inside a reduction only what is done already is used, or it would not end."""
        found = [each for each in self.given if each.op in RELATIONS and runs_in(each)]
        if self.search.reducing:
            found = [each for each in found if all(self.search.reductions.get(run) for run in runs_in(each))]
        return [each for each in found if each.op != "==" or len(set(map(self.rewritten, each.args))) == 2]

    def add_signs(self, *formulas: Formula) -> None:
        """Of their runs, both as written and as rewritten."""
        for run in dict.fromkeys(
            run for each in formulas for form in (each, self.rewritten(each)) for run in runs_in(form)
        ):
            if not any(each.op in RELATIONS and each.op != "==" and each.args == (run, ZERO) for each in self.known):
                with suppress(Stuck):
                    self.add(sign(self.search, self.given, run, is_primitive=run not in self.equations))

    def add_instances(self, *formulas: Formula) -> None:
        self.add_all(quantifiers.instances(self.search, self.known, *formulas))

    def align(self, *formulas: Formula) -> None:
        """Cut the ranges of runs that have one body, until they are equal or do not overlap."""
        for _ in range(MAX_REWRITES):
            runs = dict.fromkeys(run for each in formulas for run in runs_in(self.rewritten(each)))
            cut = next((each for run in runs for each in self._cuts(run, runs)), None)
            if cut is None:
                return
            self.equate(cut)

    def _cuts(self, run: Formula, runs: Iterable[Formula]) -> Iterator[Proof]:
        outside = arithmetic_of(self.given)
        for other in runs:
            if other.ends == run.ends or not same_body(other, run):
                continue
            for point in (other.low, neat(other.high + 1)):
                before, after = outside.normal(point - run.low), outside.normal(run.high + 1 - point)
                if before.is_zero or after.is_zero or any((each.constant or 0) < 0 for each in (before, after)):
                    continue
                if outside.shows(before, ">=") and outside.shows(after, ">="):
                    yield self.search.by(self.given, rules.split, run, point)
                elif before.constant in range(MAX_PEELED) or after.constant in range(MAX_PEELED):
                    yield self._peeled(run, neat(run.low + 1) if before.constant else run.high)

    def _peeled(self, run: Formula, point: Formula) -> Proof:
        if not arithmetic_of(self.given).holds(run.low <= run.high):
            raise Stuck(f"{run!s} may be empty", cases=(run.low <= run.high, run.high < run.low))
        return self.search.by(self.given, rules.split, run, point)

    def unwound(self, chain: list[tuple[Formula, Proof]], last: Proof) -> Proof:
        """From a proof of what a statement was rewritten to, one of the statement. Both may assume the theorems."""
        for earlier, equation in reversed(chain):
            last = self.search.by(self.known, rules.rewrite, earlier, *equation.claim.args, ready=[equation, last])
        return last


def _existing(given: Given) -> Iterator[Formula]:
    for each in given:
        if each.op in RELATIONS or (each.op == "Defined" and not each.args[0].is_statement):
            yield from (run for arg in each.args for run in _evaluated(arg))


def _evaluated(term: Formula) -> tuple[Formula, ...]:
    return () if any(part.op == "Piecewise" for part in exposed(term)) else runs_in(term)


def signs_matter(formula: Formula) -> bool:
    """Whether it is defined, or has a normal form, only if the sign of some run is known."""
    for part in exposed(formula):
        is_polynomial = part.op == "pow" and part.args[1].op == "num" and part.args[1].value in range(99)
        if part.op in _SIGN_MATTERS and not is_polynomial and runs_in(part):
            return True
        if part.op == "div" and runs_in(part.args[1]):
            return True
    return False


class Inside:
    """The body of a run at an index in its range, with the runs in that body reduced."""

    def __init__(self, search: Search, given: Given, run: Formula) -> None:
        self.search, self.given, self.run = search, given, run
        self.written, self.u, inside = opened(given, run)
        self.within = extended(given, *inside)
        if runs_in(self.written):  # their ends may be data
            self.within = assuming(self.within, quantifiers.instances(search, self.within, self.written))
        for inner in runs_in(self.written):
            if self.u.value not in inner.symbols:  # what is found outside will serve everywhere
                Reduction(search, given).rewritten(inner)
        self.reduction = Reduction(search, self.within)
        body = self.written
        if len(calculus_in(body)) > len(runs_in(body)):
            body = closed(search, self.within, body)
        self.body = self.reduction.rewritten(body)
        if runs_in(self.body):
            self.reduction.align(body)
            self.body = self.reduction.rewritten(body)
            if signs_matter(self.body):
                for each in self.reduction.read_assumptions():
                    self.reduction.rewritten(each)
                self.reduction.add_signs(body)
        self.reduction.add_instances(self.body)

    @cached_property
    def summands(self) -> Summands:
        return Summands(self.reduction.known, self.u)

    def bound(self, term: Formula) -> Formula:
        return term.subs({self.u.value: self.run.variable})

    def part(self, value: Ratio) -> Formula:
        return self.bound(self.summands.written(value))

    def is_itself(self, body: Formula) -> bool:
        return canonical(body) == canonical(self.run.body)


def inside_of(search: Search, given: Given, run: Formula) -> Inside:
    key = Goal(given, run)
    if key not in search.insides:
        search.insides[key] = Inside(search, given, run)
    inside: Inside = search.insides[key]
    inside.search = inside.reduction.search = search
    return inside


def existence(search: Search, given: Given, run: Formula) -> Proof:
    """What was shown under fewer assumptions serves again."""
    earlier = search.reductions.setdefault(node("Defined", canonical(run)), [])
    for assumed, proof in earlier:
        if proof and set(assumed) <= set(given):
            return proof
    proof = search.but(reducing=True).by(given, rules.finite, run)
    earlier.append((given, proof))
    return proof


def step(search: Search, given: Given, run: Formula) -> Proof | None:
    """An equation that brings a run nearer to primitive ones, or None if it is one."""
    search = search.but(reducing=True, effort=0)
    earlier = search.reductions.setdefault(run, [])
    for assumed, equation in earlier:
        names = Goal(assumed, run).symbols
        further = (each for each in given if each not in assumed)
        if set(assumed) <= set(given) and (equation or all(runs_in(each) or each.symbols - names for each in further)):
            return equation
    equation = _by_its_ends(search, given, run) or _by_its_body(inside_of(search, given, run))
    earlier.append((given, equation))
    return equation


def _by_its_ends(search: Search, given: Given, run: Formula) -> Proof | None:
    outside = arithmetic_of(given)
    count = outside.normal(run.high - run.low + 1).constant
    if count in range(1, MAX_TERMS):
        return search.by(given, rules.terms, run, int(count or 0))
    if outside.holds(run.high < run.low):
        return search.by(given, rules.empty, run)
    if not has_data(run) or runs_in(run.body):
        return _without_last(search, given, run)
    return None


def _without_last(search: Search, given: Given, run: Formula) -> Proof | None:
    """A range that ends at n + 1 is brought to end at n."""
    outside = arithmetic_of(given)
    high = outside.normal(run.high)
    surplus = next((number for number, atoms in high.terms if not atoms), 0)
    if high.atoms and high.bottom.is_one() and surplus in range(1, MAX_PEELED) and outside.holds(run.low <= run.high):
        return search.by(given, rules.split, run, run.high)
    return None


def _by_its_body(inside: Inside) -> Proof | None:
    equation = _by_cases(inside) or _reindexed(inside)
    equation = equation or (_linear(inside) if inside.run.op == "Sum" else _factored(inside))
    return equation or _without_last(inside.search, inside.given, inside.run)


def _reindexed(inside: Inside) -> Proof | None:
    """So that the lowest index is the variable itself."""
    by, summands = partial(inside.search.by, inside.given), inside.summands
    if backwards := summands.offsets(inside.body, -1):
        return by(rules.reflect, inside.run, summands.written(backwards[0]))
    offsets = summands.offsets(inside.body, 1)
    if not offsets or any((each - offsets[0]).constant is None for each in offsets):
        return None
    lowest = min(offsets, key=lambda each: (each - offsets[0]).constant or 0)
    return None if lowest.is_zero else by(rules.shift, inside.run, summands.written(-lowest))


def _need_length(inside: Inside) -> None:
    low, high = inside.run.ends
    if not arithmetic_of(inside.given).holds(low <= high + 1):
        raise Stuck(f"{inside.run!s} may be empty", cases=(low <= high, high < low))


def _linear(inside: Inside) -> Proof | None:
    constant, weights = inside.summands.linear(inside.body)
    parts = [(inside.summands.written(weight), inside.part(part)) for part, weight in weights.items()]
    if constant.is_zero and len(parts) == 1 and parts[0][0] == ONE and inside.is_itself(parts[0][1]):
        return None
    if not constant.is_zero:
        _need_length(inside)
    return inside.search.by(inside.given, rules.termwise, inside.run, "==", inside.summands.written(constant), parts)


def _factored(inside: Inside) -> Proof | None:
    """The positive factors go into a sum of logarithms."""
    summands = inside.summands
    arithmetic, value = summands.arithmetic, summands.normal(inside.body)
    constant, exponent, parts = value, arithmetic.ratio(0), []
    for factor, power in value.factors[1]:
        if not summands.varies(factor):
            continue
        size = next((each for each in (factor, -factor) if arithmetic.shows(each, ">")), None)
        if size is not None:
            exponent += arithmetic.log(size) * power
        else:
            size = factor if arithmetic.shows(factor, ">=") else summands.oriented(factor)
            size = -factor if arithmetic.shows(factor, "<=") else size
            parts.append((node("neg", -power) if power < 0 else node("add", power), inside.part(size)))
        constant /= size**power
    if constant.constant == 1 and exponent.is_zero and len(parts) == 1 and inside.is_itself(parts[0][1]):
        return None
    if constant.constant != 1:
        _need_length(inside)
    hints = summands.written(constant), inside.part(exponent), parts
    return inside.search.by(inside.given, rules.factorwise, inside.run, *hints)


def _by_cases(inside: Inside) -> Proof | None:
    """A body with cases on its index, such as i == j or i <= m."""
    arithmetic, u = inside.summands.arithmetic, inside.u
    for test in tests_in(inside.written):
        if has_data(test) or arithmetic.holds(test) or arithmetic.holds(node("Not", test)):
            continue
        if u.value not in test.symbols:
            raise Stuck(f"it is not known whether {test!s}", cases=(test, node("Not", test)))
        gap = arithmetic.normal(test.args[0] - test.args[1])
        for point in zeros(arithmetic, gap, u.value)[:1]:
            if test.op in ("==", "!="):
                return _at_one_index(inside, test, point) or _cut(inside, point, neat(point + 1))
            holds_before = arithmetic.holds(test.subs({u.value: point - 1}))
            return _cut(inside, neat(point + 1) if holds_before == ("=" in test.op) else point)
    return None


def _cut(inside: Inside, *points: Formula) -> Proof | None:
    outside, (low, high) = arithmetic_of(inside.given), inside.run.ends
    for point in points:
        is_end = outside.normal(point - low).is_zero or outside.normal(high + 1 - point).is_zero
        if not is_end and outside.holds(all_of([node("integer", point), low <= point, point - 1 <= high])):
            return inside.search.by(inside.given, rules.split, inside.run, point)
    return None


def _at_one_index(inside: Inside, test: Formula, index: Formula) -> Proof | None:
    """The sum of the terms as they are elsewhere, with a correction at that index."""
    run, by = inside.run, partial(inside.search.by, inside.given)
    if run.op != "Sum" or not arithmetic_of(inside.given).holds(all_of(in_range(run, index))):
        return None
    usual = inside.bound(_without_settled_cases(replaced(inside.written, test, FALSE if test.op == "==" else TRUE)))
    correction = with_body(run, run.body - usual)
    with suppress(Stuck):
        parted = by(rules.termwise, run, "==", ZERO, [(ONE, usual), (ONE, correction.body)])
        single = by(rules.one_term, correction, index, "==")
        claim = equal(run, replaced(parted.claim.args[1], correction, body_at(correction, index)))
        return inside.search.algebra(inside.given, claim, [parted, single])
    return None


def _without_settled_cases(term: Formula) -> Formula:
    term = term.map(_without_settled_cases)
    while term.op == "Piecewise" and term.args[1] == FALSE and term.args[2:]:
        term = node("Piecewise", *term.args[2:])
    return term.args[0] if term.op == "Piecewise" and term.args[1] == TRUE else term


def sign(search: Search, given: Given, run: Formula, *, is_primitive: bool) -> Proof:
    """That a run is positive, or not negative or the like, because its terms are."""
    search = search.but(reducing=True, effort=0)
    inside = inside_of(search, given, run)
    if runs_in(inside.written):
        inside.reduction.add_signs(inside.written)
    summands = Summands(inside.reduction.known, inside.u) if runs_in(inside.written) else inside.summands
    if any(part.op == "Piecewise" for part in exposed(inside.written)):
        holds: Callable[[Formula], bool] = partial(search.can, inside.within)
    else:
        holds = summands.arithmetic.holds
    if run.op == "Product":
        relations = [op for op in (">=", "!=") if is_primitive and holds(node(op, inside.written, 0))]
        return _sign_of_product(search, given, run, relations)
    for weak, strict in ((">=", ">"), ("<=", "<")):
        if holds(node(weak, inside.written, 0)):
            is_strict = holds(node(strict, inside.written, 0)) and arithmetic_of(given).holds(run.low <= run.high)
            return search.by(given, rules.termwise, run, strict if is_strict else weak, ZERO, [])
    raise Stuck("its terms have no one sign")


def _sign_of_product(search: Search, given: Given, run: Formula, relations: list[str]) -> Proof:
    if not relations:
        raise Stuck("its factors have no one sign")
    m = opened(given, run, run.variable)[1]
    claim = node(relations[0], with_ends(run, run.low, m), 0)

    def prover(goal: Goal) -> Proof:
        if goal.given == given:
            return search(goal)
        longer = goal.claim.args[0]
        parted = search.by(goal.given, rules.split, longer, longer.high)
        last = search.by(goal.given, rules.terms, parted.claim.args[1].args[1], 1)
        return search.algebra(*goal, [parted, last, *quantifiers.instances(search, goal.given, last.claim)])

    return search.step(
        given, prover, rules.induction, claim, m, as_formula(arithmetic_of(given).normal(run.low - 1)), run.high
    )
