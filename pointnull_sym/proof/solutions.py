"""Values at which assumptions about numbers seem to hold. Only a proof shows that they do."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice

from pointnull_sym import work
from pointnull_sym.errors import Undecided
from pointnull_sym.formula.calculus import domain
from pointnull_sym.formula.conditions import against_infinity, body_at, unfolded
from pointnull_sym.formula.data import is_finite_run
from pointnull_sym.formula.draws import is_random
from pointnull_sym.formula.operators import LINEAR_BINDERS
from pointnull_sym.formula.tree import CALCULUS, TRUE, Formula, all_of, fresh, has_binder, infinity, node, sym
from pointnull_sym.kernel.asymptotics import Approach
from pointnull_sym.kernel.proofs import Given, Stuck, Witness, extended
from pointnull_sym.kernel.rules.ranges import LEFT, RIGHT, opened
from pointnull_sym.numeric.enclose import Truth
from pointnull_sym.proof.equations import completed, eliminated
from pointnull_sym.proof.models import model_of
from pointnull_sym.proof.samples import FAILS, RationalPoint, Sampler, evaluable, literal, truth_at
from pointnull_sym.proof.tactics.calculus import closed
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.roots import brackets
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import exposed, is_equation, symbols_in

# Where a ForAll is sampled: the outermost one, the next, and all deeper ones.
INSTANCES = ((0, 1, -1, Fraction(1, 2), 3, -7, 7), (Fraction(1, 4), 2, 0, -3), (Fraction(3, 4), 5))
INSTANCE_SECONDS = 1e-4
NEAR_POINTS, FAR_POINTS, CONVERGENT_POINTS = 15, 150, 60


def solutions(search: Search, given: Given, *, briefly: bool) -> Iterator[Witness]:
    """The simplest first. A symbol is left out where it is a root with no formula.

    To look `briefly` is to try two points, and only where each integral and the like has a closed form.
    """
    names = symbols_in(*given)
    converging = [each.args[0] for each in given if _is_convergence(each)]
    consequences = _consequences(search, tuple(each for each in given if not _is_convergence(each)), briefly)
    if consequences is None:
        return
    if not names:
        yield {}
        return
    solved, rest = eliminated(tuple(sorted(consequences, key=lambda each: each.size)))
    rest = extended(rest, *(domain(part) for value in solved.values() for part in exposed(value)))
    free = [name for name in symbols_in(*given, *consequences) if name not in solved]
    sampler = Sampler(rest, free, lenient=True)

    def witness(point: RationalPoint) -> Witness:
        values = completed({name: literal(value) for name, value in point.items()}, solved)
        return {name: values[name] for name in names if name in values}

    def points() -> Iterator[RationalPoint]:
        yield from sampler.earliest()
        yield from model_of(rest, TRUE, sampler.names)
        yield from islice(sampler.simple(), CONVERGENT_POINTS if converging else 0)
        if not briefly:
            yield from islice(sampler.simple(), 4)
            yield from sampler.scattered(3)

    for values in map(witness, filter(sampler.admits, points())):
        if not any(_diverges(each.subs(values)) for each in converging):
            yield values
    if not briefly:
        yield from map(witness, _beside_roots(rest, free))
        yield from map(witness, islice(filter(sampler.admits, sampler.scattered(FAR_POINTS, seed=1)), 3))


def _is_convergence(condition: Formula) -> bool:
    """Whether it says that an integral or a series exists. That is told at each point, from its ends alone."""
    return condition.op == "Defined" and condition.args[0].op in LINEAR_BINDERS and evaluable(condition)


def _diverges(binder: Formula) -> bool:
    body, u, _ = opened((), binder)
    for end, side in zip(binder.ends, (RIGHT, LEFT), strict=True):
        with suppress(Stuck, Undecided):
            if (binder.op == "Integral" or infinity(end)) and Approach(arithmetic_of(()), u, end, side).integral(body):
                return True
    return False


def _consequences(search: Search, given: Given, briefly: bool) -> Given | None:
    """Conditions that can be evaluated, and that hold wherever the assumptions do. None if they seem never to."""
    conditions: Given = ()
    for condition in given:
        while condition.op == "Exists":
            condition = body_at(condition, fresh(condition.variable.value, [*given, *conditions]))
        if is_random(condition):
            condition = closed(search.but(effort=0), tuple(filter(evaluable, given)), condition)
        conditions = extended(conditions, _weakened(condition, 0))
    plain = tuple(each for each in conditions if not has_binder(each))
    if any(not each.symbols and truth_at(each, {}) in FAILS for each in plain):
        return None
    bounds = tuple(each for each in plain if each in given and each.symbols and not is_equation(each))
    found = []
    for condition in conditions:
        if has_binder(condition):
            condition = closed(search.but(effort=0), bounds, condition)
            if any(map(against_infinity, condition.walk())):  # enclosures say nothing of divergence
                continue
            if briefly and not all(is_finite_run(part) for part in condition.walk() if part.op in CALCULUS):
                return None
            if not condition.symbols and truth_at(condition, {}, (64,)) in FAILS:
                return None
        if condition.symbols:
            found.append(condition)
    return tuple(found)


def _weakened(statement: Formula, depth: int) -> Formula:
    if statement.op == "Implies" and not (premise := statement.args[0]).symbols and evaluable(premise):
        return _weakened(statement.args[1], depth) if truth_at(premise, {}) is Truth.TRUE else TRUE
    if evaluable(statement):
        return statement
    if statement.op == "ForAll":
        places = [literal(Fraction(at)) for at in INSTANCES[min(depth, len(INSTANCES) - 1)]]
        if depth == 0:
            places += map(sym, symbols_in(statement)[:1])
        work.spend(INSTANCE_SECONDS * len(places))
        return all_of(_weakened(body_at(statement, at), depth + 1) for at in places)
    if statement.op in ("And", "Or"):
        return node(statement.op, *(_weakened(part, depth) for part in statement.args))
    if statement.op != "Defined" and unfolded(statement) != statement:
        return _weakened(unfolded(statement), depth)
    return TRUE


def _beside_roots(given: Given, names: list[str]) -> Iterator[RationalPoint]:
    """Values of some symbols, at which the equations seem to have a root in the others."""
    equations = sorted((each for each in given if is_equation(each) and each.symbols), key=lambda e: len(e.symbols))
    sampler = Sampler([each for each in given if each not in equations], names, lenient=True)
    for point in chain(islice(sampler.simple(), NEAR_POINTS), sampler.scattered(NEAR_POINTS)) if equations else ():
        failing = [each for each in equations if truth_at(each, point) in FAILS]
        for unknowns in islice(_unknowns(failing, frozenset()), 4):
            others = {name: value for name, value in point.items() if name not in unknowns}
            if unknowns and any(brackets(given, unknowns, others)):
                yield others
            if not others:
                return


def _unknowns(equations: list[Formula], taken: frozenset[str]) -> Iterator[list[str]]:
    """A symbol for each equation, which stands in no earlier one."""
    if not equations:
        yield []
        return
    first, *later = equations
    for name in symbols_in(first):
        if name not in taken:
            yield from ([name, *rest] for rest in _unknowns(later, taken | first.symbols))
