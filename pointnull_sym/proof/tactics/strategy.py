"""The order in which a goal is attacked: logic first, then closed forms, then algebra, then the slower tactics."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from pointnull_sym.formula.conditions import against_infinity, canonical, is_divergence, unfolded
from pointnull_sym.formula.data import has_data, is_finite_run
from pointnull_sym.formula.draws import is_random
from pointnull_sym.formula.tree import CALCULUS, QUANTIFIERS, RELATIONS, Formula, has_binder, infinity, node, num
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Given, Goal, Proof, Stuck, establishes
from pointnull_sym.numeric.enclose import Truth
from pointnull_sym.proof.samples import evaluable, plausible, truth_at
from pointnull_sym.proof.tactics import (
    by_parameter,
    calculus,
    comparisons,
    equations,
    existence,
    finite,
    inequalities,
    likelihoods,
    moments,
    parameters,
    powers,
    quantifiers,
    rearranging,
    solving,
)
from pointnull_sym.proof.tactics.attempts import Attempt, first
from pointnull_sym.proof.tactics.finite import induction
from pointnull_sym.proof.tactics.finite.reduction import Reduction
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.search import Z3_WORK, Search
from pointnull_sym.proof.tactics.terms import as_definition, calculus_in, is_arbitrary, is_explicit, polynomial


def new_search(effort: int = 0, *, careful: bool = False) -> Search:
    return Search(attempts, _simplified, effort, careful=careful)


def _simplified(search: Search, given: Given, term: Formula) -> Formula:
    if likelihoods.takes(term):
        with suppress(Stuck):
            return likelihoods.value(search, given, term).claim.args[1]
    if has_data(term) or any(part.op == "Product" for part in calculus_in(term)):
        with suppress(Stuck):
            term = Reduction(search, given).rewritten(term)
    return calculus.closed(search, given, term)


def attempts(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    by = partial(search.by, given)
    if canonical(claim) in map(canonical, given):
        yield partial(by, rules.assumption, claim)
    for symbol, value in _definitions(given):
        equation = node("==", symbol, value)
        step = by(rules.assumption, equation) if equation in given else by(rules.arithmetic, equation, 200 * Z3_WORK)
        yield partial(_eliminated, search, given, claim, step)
        return
    if moments.takes(claim):
        yield from moments.attempts(search, given, claim)
        return
    if _is_numeric(claim) and not (has_binder(claim) and (search.evaluating or claim.op in ("==", "Defined"))):
        yield partial(by, rules.enclosure, claim, 64)
        if not given and not has_binder(claim) and truth_at(claim, {}, (64,)) is Truth.FALSE:
            return
    general = any(condition.op in QUANTIFIERS for condition in given)
    if general or (_binders(claim) and any(map(has_binder, given))):  # the assumptions may say all that is needed
        yield partial(by, rules.arithmetic, claim, 30 * Z3_WORK)
    for attempt in quantifiers.from_assumptions(search, given, claim):
        yield attempt
        return
    yield from (_of_existence if _is_about_existence(claim) else _of_values)(search, given, claim)


def _eliminated(search: Search, given: Given, claim: Formula, definition: Proof) -> Proof:
    """An equation that has become sqrt(a)**2 == a is dropped, since no sample could be seen to meet it."""

    def prover(goal: Goal) -> Proof:
        if establishes(definition, goal):
            return definition
        root = definition.claim.args[1]
        rest = tuple(each for each in goal.given if root.op != "sqrt" or each != node("==", root**2, root.args[0]))
        return search(goal._replace(given=rest))

    return search.step(given, prover, rules.eliminate, claim, *definition.claim.args)


def _is_numeric(claim: Formula) -> bool:
    return not claim.symbols and evaluable(claim)


def _is_about_existence(claim: Formula) -> bool:
    inner = claim.args[0] if claim.op == "Not" else claim
    return inner.op == "Continuous" or (inner.op == "Defined" and inner.args[0].op in CALCULUS)


def _binders(claim: Formula) -> list[Formula]:
    """Those to seek closed forms for. There are none in a claim that is better taken apart first."""
    apart = claim.op in ("And", "Implies") or (claim.op != "==" and against_infinity(claim))
    return [] if apart or _is_about_existence(claim) else calculus_in(claim)


def _directly(search: Search, given: Given, claim: Formula, obstacles: list[Stuck]) -> Iterator[Attempt]:
    yield _noting(partial(search.by, given, rules.arithmetic, claim, (200 + 400 * search.effort) * Z3_WORK), obstacles)
    if _is_numeric(claim) and not (has_binder(claim) and search.evaluating):
        for bits in (64, 256) if has_binder(claim) else (64, 256, 4096):
            yield partial(search.by, given, rules.enclosure, claim, bits)


def _noting(attempt: Attempt, obstacles: list[Stuck]) -> Attempt:
    def noted() -> Proof:
        try:
            return attempt()
        except Stuck as stuck:
            obstacles.append(stuck)
            raise

    return noted


def _of_existence(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    obstacles: list[Stuck] = []
    if claim.op == "Defined" and is_finite_run(claim.args[0]):
        yield partial(search.by, given, rules.finite, claim.args[0])
    yield from _directly(search, given, claim, [])
    yield _noting(partial(first, existence.attempts(search, given, claim)), obstacles)
    if search.evaluating and not search.is_on_a_detour and _is_numeric(claim):  # last, as a closed form is wanted
        yield partial(search.by, given, rules.enclosure, claim, 64)
    if search.effort > 0:
        yield from _around(search, given, claim, obstacles[0])
    yield partial(_fail, obstacles[0])


def _of_values(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    is_about_samples = finite.comes_first(search, claim)
    if is_about_samples and claim.op in RELATIONS and has_data(claim) and not against_infinity(claim):
        yield from finite.attempts(search, given, claim)
        yield from induction.attempts(search, given, claim)
        return
    if is_about_samples and claim.op == "And":
        yield partial(search.by, given, rules.conjunction, claim)
        return
    # The step of an induction is hard for Z3 where it has exponentials, and calculus is then the better way.
    is_analytic = not has_binder(claim) and any(part.op == "exp" for each in (claim, *given) for part in each.walk())
    is_analytic = is_analytic or any(map(likelihoods.takes, calculus_in(claim)))
    if not is_analytic:
        yield from induction.attempts(search, given, claim)
    if is_about_samples:
        yield from finite.attempts(search, given, claim)
    yield from rearranging.attempts(search, given, claim)
    comparable = claim.op in RELATIONS and not against_infinity(claim)
    by_comparison = comparisons.attempts(search, given, claim) if comparable else iter(())  # tried only once
    if comparable and (is_arbitrary(claim) or claim.args[0].op == claim.args[1].op):
        yield from by_comparison
    if comparable and not search.evaluating:
        yield from existence.where_it_exists(search, given, claim)
    obstacles: list[Stuck] = []
    for binder in _binders(claim):
        if search.effort > 0 and not search.evaluating and (easy := calculus.obstacle(search, given, binder)):
            yield from _around(search, given, claim, easy) if easy.cases else ()  # before any detour
        try:
            found = likelihoods.value(search, given, binder)
        except Stuck as stuck:
            obstacles.append(stuck)
            continue
        if infinity(found.claim.args[1]):
            yield partial(existence.with_infinite, search, given, claim, binder)
            continue
        if likelihoods.takes(binder):  # the theorem also says which functions of the statistics are defined
            yield partial(search.algebra, given, claim, [found])
        yield partial(search.by, given, rules.rewrite, claim, *found.claim.args, ready=[found])
        if not _is_numeric(claim):  # the rewritten claim has met every other tactic
            if search.effort == 0:
                yield from by_comparison
            return
    if obstacles:
        yield from equations.from_answer(search, given, claim)
        if claim.op == "==" and not search.evaluating:
            yield from by_parameter.attempts(search, given, claim)
    yield from equations.by_logarithms(search, given, claim)
    yield from powers.on_a_box(search, given, claim)
    yield from powers.for_any_exponents(search, given, claim)
    yield from _directly(search, given, claim, obstacles)
    yield from equations.by_addition_laws(search, given, claim)
    if search.effort > 0:
        yield from inequalities.by_logarithms(search, given, claim)
    yield from existence.infinite_claim(search, given, claim)
    yield from solving.attempts(search, given, claim)
    yield from _logic(search, given, claim)
    if search.splits and any(part.op == "Piecewise" for part in claim.walk()):
        yield from _at_an_edge(search, given, claim)
    for obstacle in obstacles:
        yield from _around(search, given, claim, obstacle)
    if not is_about_samples:
        yield from finite.attempts(search, given, claim)
    yield from by_comparison
    if claim.op in RELATIONS and not search.evaluating:
        yield from parameters.in_claim(search, given, claim)
        yield from calculus.with_values(search, given, claim)
    if search.effort > 0 and not is_arbitrary(claim):
        yield from _slowly(search, given, claim)
    if is_analytic:
        yield from induction.attempts(search, given, claim)
    yield partial(_fail, obstacles[0])


def _slowly(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    if claim.op in RELATIONS and not has_binder(claim) and plausible(given, claim):
        yield from equations.at_poles(search, given, claim)
        yield from inequalities.attempts(search, given, claim)
        yield from inequalities.by_contraposition(search, given, claim)
    if _binders(claim) and not search.evaluating:
        # A closed form often fails only where a parameter is 0, or at an end of its range.
        gaps = [part.args[0] for part in claim.walk() if part.op == "pow" and part.args[1].symbols]
        gaps += [each.args[0] - each.args[1] for each in given if each.op in ("<=", ">=")]
        for gap in (each for each in gaps if each.symbols and each.symbols <= claim.symbols):
            if not any(arithmetic_of(given).holds(node(op, gap, 0)) for op in "<>"):
                yield partial(search.split, given, claim, (gap > 0, gap < 0, node("==", gap, 0)))
                return


def _at_an_edge(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    """A case may leave only the edge of an assumption, as k < 1 does of an integer k >= 0."""
    for each in given:
        if each.op not in ("<=", ">=") or has_binder(each) or each.symbols.isdisjoint(claim.symbols):
            continue
        if (edge := node("==", *each.args)) not in given and arithmetic_of(given).holds(edge):
            yield partial(search.by, given, rules.lemmas, claim, [edge])
            return


def _around(search: Search, given: Given, claim: Formula, stuck: Stuck) -> Iterator[Attempt]:
    """Remove what stood in the way."""
    known, needs = Goal(given, claim).symbols, stuck.needs if claim.op in (*RELATIONS, "integer") else None
    if stuck.cases and all(case.symbols <= known for case in stuck.cases):
        yield partial(search.split, given, claim, stuck.cases)
    elif needs is not None and needs.symbols <= known and needs not in (*given, claim):
        yield partial(search.by, given, rules.lemmas, claim, [needs])


def _logic(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    by = partial(search.by, given)
    if claim.op == "And":
        yield partial(by, rules.conjunction, claim)
    elif claim.op == "Implies":
        yield partial(by, rules.implication, claim)
    elif claim.op == "Or":
        for part in claim.args:
            if plausible(given, part):
                yield partial(by, rules.lemmas, claim, [part])
        yield from existence.by_convergence(search, given, claim)
        yield partial(by, rules.disjunction, claim, len(claim.args) - 1)
    elif claim.op in QUANTIFIERS:
        yield from quantifiers.to_prove(search, given, claim)
    if unfolded(claim) != claim and (claim.op != "Implies" or any(map(is_divergence, claim.args[0].walk()))):
        yield partial(by, rules.unfold, claim)
    for condition in given if claim.op in RELATIONS else ():
        relevant = condition.op == "Or" and condition.symbols & claim.symbols
        if relevant and not any(part in given for part in condition.args):
            yield partial(search.split, given, claim, condition.args)
            return


def _fail(stuck: Stuck) -> Proof:
    """The last attempt, so that the failure which is reported is the one that says most."""
    raise stuck


def _definitions(given: Given) -> Iterator[tuple[Formula, Formula]]:
    """Assumptions that give a symbol its value."""
    for condition in given:
        yield from (pair for pair in as_definition(condition) if not infinity(pair[1]) and not is_random(pair[1]))
    for condition in given:
        with suppress(Stuck):
            if condition.op == "==" and is_explicit(condition):
                gap = arithmetic_of(given).normal(condition.args[0] - condition.args[1])
                for atom in reversed(gap.atoms):
                    line = polynomial(gap, atom.value) if atom.formula.op == "sym" else None
                    if line and len(line) == 2 and arithmetic_of(given).shows(line[1], "!="):
                        yield atom.formula, (-line[0] / line[1]).formula()
    for condition in given:  # s**2 == a, which is how a square root is written where there is no sign for it
        square, value = condition.args if condition.op == "==" else (condition, condition)
        if square.op == "pow" and square.args[0].op == "sym" and square.args[1] == num(2):
            root = square.args[0]
            if root.value not in value.symbols and not has_binder(value) and arithmetic_of(given).holds(root >= 0):
                yield root, node("sqrt", value)
