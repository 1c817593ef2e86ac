"""Claims about finite sums and products, for every length: they are reduced to primitive sums, and those compared."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from pointnull_sym.formula.data import has_data, is_finite_run
from pointnull_sym.formula.tree import RELATIONS, Formula, all_of, node
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Given, Goal, Proof, Stuck, extended
from pointnull_sym.proof.tactics.attempts import Attempt, first
from pointnull_sym.proof.tactics.calculus import value
from pointnull_sym.proof.tactics.finite import bounds
from pointnull_sym.proof.tactics.finite.abstraction import abstractly
from pointnull_sym.proof.tactics.finite.reduction import Reduction, existence, signs_matter
from pointnull_sym.proof.tactics.finite.summands import runs_in
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.search import Z3_WORK, Search
from pointnull_sym.proof.tactics.terms import calculus_in, exposed, is_equation

Prover = Callable[[Given, Formula], Proof]


def comes_first(search: Search, claim: Formula) -> bool:
    """Whether the claim has sums of data or products, and nothing else that could have a closed form."""
    runs = runs_in(claim)
    is_wanted = any(has_data(run) or run.op == "Product" or search.inducting for run in runs)
    return is_wanted and len(runs) == len(calculus_in(claim))


def attempts(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    if claim.op in ("And", "Implies", "ForAll", "Exists"):
        return
    is_series = not has_data(claim) and not comes_first(search, claim)
    if is_series and (search.evaluating or search.splits or len(runs_in(claim)) < 2):
        return  # one sum alone has nothing to cancel with
    if is_equation(claim) and runs_in(claim) and len({frozenset(runs_in(side)) for side in claim.args}) == 1:
        yield partial(_as_they_stand, search, given, claim)
    if runs_in(claim) or (has_data(claim) and any(map(runs_in, given))):
        yield partial(_by_reduction, search, given, claim)
    elif has_data(claim) and search.effort > 0:
        yield partial(abstractly, search, given, claim)


def _as_they_stand(search: Search, given: Given, claim: Formula) -> Proof:
    """Where both sides have the same sums, algebra may not need to know what is in them."""
    formal = arithmetic_of(extended(given, *(node("Defined", side) for side in claim.args)))
    if not formal.normal(claim.args[0] - claim.args[1]).is_zero:
        raise Stuck("it does not follow by algebra")
    return search.algebra(given, claim, [existence(search, given, run) for run in runs_in(claim)])


def _by_reduction(search: Search, given: Given, claim: Formula) -> Proof:
    if claim.op == "Defined" and not signs_matter(claim):
        return search.algebra(given, claim, [existence(search, given, run) for run in runs_in(claim)])
    try:
        problem = _Problem(search, given, claim)
    except Stuck as stuck:
        if stuck.cases and all(case.symbols <= Goal(given, claim).symbols for case in stuck.cases):
            return search.split(given, claim, stuck.cases)
        raise
    return problem.reduction.discharged(first(problem.attempts()))


class _Problem:
    def __init__(self, search: Search, given: Given, claim: Formula) -> None:
        self.search, self.claim, self.reduction = search, claim, Reduction(search, given)
        is_plain = search.reducing and claim.op == "==" and not signs_matter(claim)
        self.conditions = [] if is_plain else self.reduction.read_assumptions()
        self.reduction.align(*self.conditions, claim)
        self.reduced = self.reduction.rewritten(claim)
        self.reduction.add_instances(self.reduced)

    def attempts(self) -> Iterator[Attempt]:
        """Each proves the claim under the assumptions and the theorems that have been found by then."""
        reduction, reduced = self.reduction, self.reduced
        if reduced.op in ("==", "Defined") and not signs_matter(reduced):
            yield self.by_algebra
        reduction.add_signs(self.claim, *self.conditions)
        if not self.search.reducing:
            reduction.add_all([*bounds.single_terms(reduction, reduced)])
        self.conditions += [
            each.claim for each in reduction.theorems if each.rule != "finite" and each.claim.op != "=="
        ]
        self.conditions = [
            each for each in self.conditions if reduction.rewritten(each) != each or each in reduction.given
        ]
        reduction.add_instances(*reduction.known)
        yield self.by_algebra
        if reduction.known != reduction.given and self.needs_other_tactics():
            yield self.with_closed_forms
            yield self.by_search
            return
        if self.search.effort > 0:
            yield self.as_numbers
        may_sum = self.search.summing < bounds.MAX_SUMMING and not self.search.inducting
        if reduced.op in RELATIONS and reduced.op != "!=" and may_sum:
            yield from self.termwise()

    def needs_other_tactics(self) -> bool:
        """Such as cases, or the closed form of a sum without data."""
        if not has_data(self.claim) and not comes_first(self.search, self.claim):
            return False  # they were tried before
        if self.reduced.op not in RELATIONS or any(part.op == "Piecewise" for part in exposed(self.reduced)):
            return True
        return not all(
            is_finite_run(each) and (has_data(each) or self.search.inducting) for each in calculus_in(self.reduced)
        )

    def termwise(self) -> Iterator[Attempt]:
        reduction, reduced, search = self.reduction, self.reduced, self.search
        reduction.search = search.but(summing=search.summing + 1)
        ranges = [*bounds.ranges_of(reduction, reduced)]
        conditions = list(map(reduction.rewritten, self.conditions))
        if reduced.op != "==" and not search.summing:
            lemmas = []
            for lemma in (lemma for each in ranges for lemma in each.cauchy_schwarz()):
                lemmas.append(lemma)
                yield partial(self.by_algebra, lemma)
            if len(lemmas) > 1:
                yield partial(self.by_algebra, *lemmas)
        for size in (part.args[0] for part in exposed(reduced) if part.op == "Abs" and runs_in(part)):
            if not any(arithmetic_of(reduction.known).holds(node(op, size, 0)) for op in (">=", "<=")):
                yield partial(search.split, reduction.known, self.claim, (size >= 0, size < 0))
                return
        if reduced.op != "==" and not search.summing and search.effort > 0:
            for lemma in (lemma for each in ranges for lemma in each.tangents(reduced)):
                yield partial(self.by_algebra, lemma)
                yield partial(self.as_numbers, lemma)
        is_nested = any(runs_in(run.body) for run in runs_in(reduced))
        for each in [] if is_nested and reduced.op == "==" else ranges:
            with suppress(Stuck):
                yield from (partial(self.by_algebra, lemma) for lemma in each.gathered(reduced, conditions))
        if not search.summing:
            for lemma in bounds.exchanged(reduction, reduced):
                yield partial(self.by_algebra, lemma)

    def by_algebra(self, *lemmas: Proof) -> Proof:
        limit = (200 + 400 * self.search.effort) * Z3_WORK
        return self._with(lemmas, lambda given, claim: self.search.by(given, rules.arithmetic, claim, limit))

    def with_closed_forms(self) -> Proof:
        """For the sums without data."""
        reduction = self.reduction
        for run in runs_in(self.reduced):
            if not has_data(run):
                reduction.equate(value(self.search.but(effort=0), reduction.given, run))
        return self.by_algebra()

    def by_search(self) -> Proof:
        return self._with((), self.search.prove, bare=True)

    def as_numbers(self, *lemmas: Proof) -> Proof:
        return self._with(lemmas, partial(abstractly, self.search), bare=True)

    def _with(self, lemmas: tuple[Proof, ...], prove: Prover, *, bare: bool = False) -> Proof:
        """What is known of runs that are not primitive is rewritten with the claim, as its premise."""
        reduction = self.reduction
        premises = [each.claim for each in lemmas]
        if not bare and runs_in(self.reduced):
            premises += [each for each in self.conditions if reduction.rewritten(each) != each]
        whole = node("Implies", all_of(premises), self.claim) if premises else self.claim
        if lemmas:
            reduction.align(whole)
        chain: list[tuple[Formula, Proof]] = []
        reduced = reduction.rewritten(whole, chain)
        proof = reduction.unwound(chain, prove(reduction.known, reduced))
        if not premises:
            return proof
        held = [*lemmas, proof]
        if premises[1:]:
            held.append(self.search.by(reduction.known, rules.conjunction, whole.args[0], ready=lemmas))
        return self.search.by(reduction.known, rules.consequence, whole, ready=held)
