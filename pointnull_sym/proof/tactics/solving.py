"""Roots, maximisers and suprema: their values, whether they exist, and what follows from their definitions."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations

from pointnull_sym.formula.conditions import between, body_at, equal, in_range
from pointnull_sym.formula.tree import RELATIONS, Formula, all_of, fresh, infinity, node, sym
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.asymptotics import Approach
from pointnull_sym.kernel.proofs import Given, Goal, Proof, Stuck, extended
from pointnull_sym.kernel.rules.logic import replaced
from pointnull_sym.kernel.rules.ranges import LEFT, RIGHT, limit_of, opened
from pointnull_sym.kernel.rules.solutions import SOLVERS
from pointnull_sym.proof.samples import plausible
from pointnull_sym.proof.tactics.attempts import Attempt, first
from pointnull_sym.proof.tactics.lemmas import assuming
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.search import Z3_WORK, Search
from pointnull_sym.proof.tactics.terms import breaks, calculus_in, slope, zeros, zeros_of


def steps(search: Search, given: Given, binder: Formula) -> Iterator[Attempt]:
    """At `binder == closed form`, for a Root, an ArgMax or a Sup."""
    if binder.op in SOLVERS and _is_solved(given, binder):  # its definition is in use, as no closed form was found
        return
    points, cases = _candidates(search, given, binder)
    for point in points:
        yield partial(_attained if binder.op == "Sup" else _is_solution, search, given, binder, point)
    if binder.op == "Sup":
        yield partial(_approached, search, given, binder, RIGHT)
        yield partial(_approached, search, given, binder, LEFT)
    if cases:
        yield partial(_undecided, cases)


def _undecided(cases: Given) -> Proof:
    raise Stuck(f"it is not known whether {cases[0]!s}", cases=cases)


def _simplified(search: Search, given: Given, binder: Formula) -> Formula:
    """With the variable taken out of the sums, products and integrals in its body, as far as that can be done."""
    body, u, inside = opened(given, binder)
    if all(u.value not in each.symbols for each in calculus_in(body)):
        return binder
    return node(binder.op, search.simplified(extended(given, *inside), body), u, *binder.ends)


def _special_points(given: Given, binder: Formula) -> list[Formula]:
    """The body's zeros; or its stationary points and corners. Some may be missing, or lie outside the interval."""
    body, u, inside = opened(given, binder)
    within = extended(given, *inside)
    found = zeros_of(arithmetic_of(within), breaks(body, u.value), u.value)
    for within_piece in _pieces(within, body, u):
        with suppress(Stuck):
            arithmetic = arithmetic_of(within_piece)
            value = arithmetic.normal(body)
            found += zeros(arithmetic, value if binder.op == "Root" else slope(arithmetic, value, u), u.value)
    return list(dict.fromkeys(found))


def _pieces(given: Given, body: Formula, u: Formula) -> list[Given]:
    """The assumptions, cut at the body's first corners and with its constant integrals and sums taken to exist."""
    pieces = [extended(given, *(node("Defined", each) for each in calculus_in(body) if u.value not in each.symbols))]
    for edge in list(dict.fromkeys(breaks(body, u.value)))[:2]:
        pieces = [extended(piece, side) for piece in pieces for side in (edge > 0, edge < 0)]
    return pieces


def _candidates(search: Search, given: Given, binder: Formula) -> tuple[list[Formula], Given]:
    """The special points that seem to be the answer; and the cases to consider, if one may or may not be in range."""
    points, cases = [], tuple[Formula, ...]()
    for point in _special_points(given, _simplified(search, given, binder)):
        bounds = between(binder.low, point, binder.high)
        if doubts := [each for each in bounds if not plausible(given, each)]:
            if not plausible(given, node("Not", all_of(bounds))):
                cases = cases or (doubts[0], node(">=", *doubts[0].args))
        elif _seems_to_solve(given, binder, point):
            points.append(point)
    return points, cases


def _seems_to_solve(given: Given, binder: Formula, point: Formula) -> bool:
    body, _, inside = opened(given, binder, point)
    if binder.op == "Root":
        return plausible(given, equal(body_at(binder, point), 0))
    return plausible(extended(given, *inside), body <= body_at(binder, point))


def _by_slope(search: Search, given: Given, binder: Formula, ends: tuple[Formula, Formula], op: str) -> Proof:
    """That the body's value at the second end stands in this relation to that at the first."""
    # Naming the values at the ends lets the prover compare each function in the slope with its values there.
    named = [node("Defined", body_at(binder, end)) for end in ends if end.op != "sym"]
    proof = search.by(extended(given, *named), rules.mean_value, binder.body, binder.variable, ends, op, (True, True))
    return search.by(given, rules.lemmas, proof.claim, named, ready=[proof]) if named else proof


def _either_side(search: Search, goal: Goal, binder: Formula, point: Formula, slopes: tuple[str, str]) -> Proof:
    """A claim about the body at the symbol that was last introduced, from its slopes before and after a point."""
    given, claim = goal
    u = _new_symbol(goal, binder, point)
    plain = _simplified(search, tuple(each for each in given if u.value not in each.symbols), binder)
    proofs = []
    for case, ends, op in zip((u < point, u > point), ((u, point), (point, u)), slopes, strict=True):
        there = extended(given, case)
        conclude = search.but(effort=0).using if calculus_in(claim) else search.algebra
        proofs.append(conclude(there, claim, [_by_slope(search, there, plain, ends, op)]))
    cases = [u < point, u > point]
    if node("!=", u, point) not in given:
        cases.append(equal(u, point))
    return search.by(given, rules.cases, claim, cases, ready=proofs)


def _new_symbol(goal: Goal, *others: Formula) -> Formula:
    names = goal.claim.symbols.difference(*(each.symbols for each in others))
    if len(names) != 1:
        raise Stuck("the body does not depend on its variable")
    return sym(min(names))


def _compared(search: Search, binder: Formula, point: Formula, goal: Goal) -> Proof:
    """A premise that compares the body, all over the interval, with its value at a point."""
    shapes = [(">", ">"), ("<", "<")] if binder.op == "Root" else [(">", "<")]
    if binder.op == "Sup":
        shapes = [(">=", "<=")]
    ways: list[Attempt] = [partial(_either_side, search, goal, binder, point, slopes) for slopes in shapes]
    directly = partial(search.but(effort=0), goal)
    ways = [*ways, directly] if calculus_in(goal.claim) else [directly, *ways]  # the cheaper first
    if search.effort:
        ways.append(partial(search.but(effort=search.effort + 1), goal))
    return first(ways)


def _with_comparison(search: Search, given: Given, binder: Formula, point: Formula) -> Callable[[Goal], Proof]:
    known = Goal(given, equal(binder, point)).symbols
    return lambda goal: search(goal) if goal.symbols <= known else _compared(search, binder, point, goal)


def _is_solution(search: Search, given: Given, binder: Formula, point: Formula) -> Proof:
    return search.step(given, _with_comparison(search, given, binder, point), rules.solution, binder, point)


def _attained(search: Search, given: Given, supremum: Formula, point: Formula) -> Proof:
    top = body_at(supremum, point)
    bound = search.step(given, _with_comparison(search, given, supremum, point), rules.upper_bound, supremum, top)
    reached = search.by(extended(given, bound.claim), rules.below_supremum, supremum, point)
    return search.algebra(given, equal(supremum, top), [bound, reached])


def _approached(search: Search, given: Given, supremum: Formula, side: int) -> Proof:
    """A supremum that is the limit at the end on whose `side` the interval lies."""
    body, u, inside = opened(given, supremum)
    x, end = supremum.variable, supremum.low if side == RIGHT else supremum.high
    top = Approach(arithmetic_of(given), u, end, side).limit(body)
    if infinity(top) > 0:
        return search.by(given, rules.unbounded_above, supremum, side)
    if infinity(top) or not plausible(extended(given, *inside), body <= top):
        raise Stuck(f"{supremum!s} is not the limit at {end!s}")
    bound = search.but(effort=search.effort + 1).by(given, rules.upper_bound, supremum, top)
    bounded = extended(given, bound.claim)
    limit = limit_of(supremum.body, x, end, side)
    tends = search.by(bounded, rules.limit, limit, top)
    mirrored = side == LEFT and not infinity(end)

    def prover(goal: Goal) -> Proof:
        if goal.claim.op != "<=":
            return search(goal)
        near = _new_symbol(goal, supremum)
        return search.by(goal.given, rules.below_supremum, supremum, -near if mirrored else near)

    region = all_of(between(supremum.low, -x if mirrored else x, supremum.high))
    least = search.step(extended(bounded, tends.claim), prover, rules.limit_order, limit, "<=", supremum, region)
    return search.algebra(given, equal(supremum, top), [bound, tends, least])


def existence(search: Search, given: Given, root: Formula) -> Iterator[Attempt]:
    """At Defined(root), where it has no closed form."""

    def prover(direction: int, goal: Goal) -> Proof:
        if goal.claim.op == "Or":
            return first(partial(_by_part, search, goal, part) for part in reversed(goal.claim.args))
        if goal.claim.op == "<" and goal.given != given:
            return _monotone(search, goal, root, direction)
        return search(goal)

    for direction in (1, -1):
        yield partial(search.step, given, partial(prover, direction), rules.crossing, root, direction)


def _by_part(search: Search, goal: Goal, part: Formula) -> Proof:
    return search.algebra(*goal, [search.prove(goal.given, part)])


def _monotone(search: Search, goal: Goal, root: Formula, direction: int) -> Proof:
    """That the body rises or falls from u to v, where the last assumption is u < v."""
    u, v = goal.given[-1].args
    with suppress(Stuck):
        return search.by(goal.given, rules.arithmetic, goal.claim, 200 * Z3_WORK)
    with suppress(Stuck):
        return search.algebra(*goal, [_by_slope(search, goal.given, root, (u, v), ">" if direction > 0 else "<")])
    return search(goal)


def absence(search: Search, given: Given, binder: Formula) -> Iterator[Attempt]:
    """At Not(Defined(binder)): if it existed, its definition would lead to a contradiction."""
    exists = node("Defined", binder)
    claim, supposed = node("Not", exists), extended(given, exists)
    body, u, inside = opened(given, binder)
    within = extended(given, *inside)

    def absurd(general: Formula | None, points: list[Formula]) -> Proof:
        facts = [search.by(supposed, rules.solved, binder)]
        known = extended(supposed, facts[0].claim)
        if general is not None:
            facts.append(search.instance(known, search.prove(within, general), {u.value: binder}, {}))
        facts += [search.by(known, rules.only_solution, binder, point) for point in points]
        return search.by(given, rules.cases, claim, [exists, claim], ready=[search.algebra(supposed, claim, facts)])

    if binder.op == "Root" and plausible(within, node("!=", body, 0)):
        yield partial(absurd, node("!=", body, 0), [])
    for end, direction in ((binder.low, -1), (binder.high, 1)) if binder.op == "ArgMax" else ():
        further = u + direction if infinity(end) else (u + end) / 2
        if plausible(within, better := body <= body_at(binder, further)):
            yield partial(absurd, better, [further.subs({u.value: binder})])
    points = _candidates(search, given, binder)[0]
    for one, other in combinations(points[:3], 2):
        if binder.op == "Root":
            yield partial(absurd, None, [one, other])
        else:
            yield partial(absurd, body <= body_at(binder, one), [one, other])


def attempts(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    """At a claim about roots and maximisers for which no closed form was found."""
    solvers = [each for each in calculus_in(all_of([claim, *given])) if each.op in SOLVERS]
    if not solvers or claim.op in ("And", "Implies"):
        return
    for side, other in (claim.args, claim.args[::-1]) if claim.op == "==" else ():
        is_plain = not infinity(other) and not any(each in solvers for each in calculus_in(other))
        if side.op in SOLVERS and is_plain and not _is_solved(given, side) and _seems_to_solve(given, side, other):
            yield partial(_then, search, given, claim, partial(_is_solution, search, given, side, other))
    if unsolved := [each for each in solvers if not _is_solved(given, each)]:
        yield partial(_with_definitions, search, given, claim, unsolved)
    elif claim.op in RELATIONS and not search.evaluating:
        for root in (each for each in calculus_in(claim) if each.op == "Root"):
            yield from _through_the_body(search, given, claim, root)


def _then(search: Search, given: Given, claim: Formula, step: Attempt) -> Proof:
    proof = step()
    return proof if proof.claim == claim else search.algebra(given, claim, [proof])


def _is_solved(given: Given, binder: Formula) -> bool:
    height = body_at(binder, binder)
    return equal(height, 0) in given or node("Defined", height) in given


def _with_definitions(search: Search, given: Given, claim: Formula, solvers: list[Formula]) -> Proof:
    theorems: list[Proof] = []
    for binder in solvers:
        known = assuming(given, theorems)
        theorems.append(search.prove(known, node("Defined", binder)))
        theorems.append(search.by(extended(known, theorems[-1].claim), rules.solved, binder))
    return search.using(given, claim, theorems)


def _through_the_body(search: Search, given: Given, claim: Formula, root: Formula) -> Iterator[Attempt]:
    """Solve the claim for the root, and see what the body does at that point."""
    r = fresh("r", [claim, *given])
    gap = replaced(claim.args[0] - claim.args[1], root, r)
    for point in zeros_of(arithmetic_of(extended(given, *in_range(root, r))), [gap], r.value)[:2]:
        yield partial(_at_point, search, given, claim, root, point)


def _at_point(search: Search, given: Given, claim: Formula, root: Formula, point: Formula) -> Proof:
    for bound in between(root.low, point, root.high):
        if bound not in given and not search.but(effort=0).can(given, bound):
            return search.split(given, claim, (bound, node(">=", *bound.args)))
    height = body_at(root, point)
    unique = search.by(given, rules.only_solution, root, point)
    with suppress(Stuck):
        return search.algebra(given, claim, [unique])
    if claim.op == "==":
        return search.algebra(given, claim, [search.but(evaluating=True).prove(given, equal(height, 0)), unique])
    _, u, inside = opened(given, root, point)
    v = fresh(u.value, [u, root, claim, *given])
    pair = extended(given, *inside, *between(root.low, v, root.high), u < v)
    for direction, op in ((1, "<"), (-1, ">")):
        with suppress(Stuck):
            order = _monotone(search, Goal(pair, node(op, body_at(root, u), body_at(root, v))), root, direction)
            break
    else:
        raise Stuck(f"{root.body!s} is not known to be monotone")
    # The claim says on which side of the point the root lies, and so what sign the body has there.
    is_after = arithmetic_of(extended(given, root > point)).holds(claim)
    sign = ("<" if is_after == (direction > 0) else ">") + claim.op[1:]
    sign_there = search.but(evaluating=True).prove(given, node("!=" if claim.op == "!=" else sign, height, 0))
    proofs = []
    for low, high in ((point, root), (root, point)):
        there = extended(given, low < high)
        ordered = search.instance(there, order, {u.value: low, v.value: high}, {})
        proofs.append(search.algebra(there, claim, [sign_there, ordered]))
    proofs.append(search.algebra(extended(given, equal(point, root)), claim, [sign_there, unique]))
    return search.by(given, rules.cases, claim, [point < root, root < point, equal(point, root)], ready=proofs)
