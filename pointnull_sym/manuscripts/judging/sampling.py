"""A goal at a few ordinary points. This only chooses what the prover is asked: no verdict rests on it."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import NamedTuple
from zlib import crc32

from pointnull_sym import work
from pointnull_sym.errors import InputError, Undecided
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.substitution import with_functions
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import BINDERS, Formula, conjuncts, has_binder, infinity, node, num, sym
from pointnull_sym.kernel.proofs import Functions, Given, Goal, extended
from pointnull_sym.language import to_core
from pointnull_sym.manuscripts.judging.means import has_mean, without_means
from pointnull_sym.numeric.enclose import Truth
from pointnull_sym.proof.counterexamples import needs_decay
from pointnull_sym.proof.equations import eliminated
from pointnull_sym.proof.samples import RationalPoint, approximately, evaluable, truth_at

SECONDS = 0.25  # of counted work
BINDER = 4e-4  # typical seconds
_LARGE, _SLACK = num(10**14), num(Fraction(1, 10**5))  # for a limit, which may be neared as slowly as a square root
_FRACTIONS = [Fraction(each, 100) for each in (13, 19, 23, 29, 37, 41, 47, 59, 67, 73, 83)]
_POOLS = (
    [each * 4 + 1 for each in _FRACTIONS],
    _FRACTIONS,
    [Fraction(each) for each in (2, 3, 4, 5)],
    [-each * 3 for each in _FRACTIONS],
    [each * 40 for each in _FRACTIONS],
    [Fraction(each) for each in (0, 1, 7, 12, 31, 50)],
)
# In a number c and the weighted sum u of the arguments. Data may have to be counts, or to lie between 0 and 1.
_SHAPES = ("c + u*u/(3 + c) + 1/(2 + u*u)", "u*u + floor(7*c)", "1/(1 + c + u*u/3)", "(1 + (-1)**u)/2")
_DECAYING = "(1 + c)*phi(u - c)"


class Witness(NamedTuple):
    """A sample point at which a claim seems false."""

    point: RationalPoint
    solved: dict[str, Formula]  # the symbols that equations among the assumptions fix
    shape: str  # of the data
    known: dict[Formula, Formula]  # the values there of the sums, integrals and means that were met


class Seen(NamedTuple):
    holds: int = 0
    fails: int = 0
    witness: Witness | None = None


def sampled(goal: Goal, count: int = 4) -> Seen:
    """At how many points that meet the assumptions the claim seems to hold, and at how many it certainly fails."""
    seen, is_faithful = Seen(), True
    with suppress(work.OutOfWork, InputError, Undecided), work.allowance(SECONDS):
        core = to_core(goal)
        is_faithful = not has_mean(core.claim)
        core, has_free_means = without_means(core)
        is_faithful = (is_faithful or not has_free_means) and _without_limits(core.claim) == core.claim
        core = Goal(core.given, _without_limits(core.claim))
        if has_free_means and core.claim.op != "==":
            return seen
        has_data = any(map(is_entry, core.claim.walk()))
        for shape in _SHAPES if has_data else _SHAPES[:1]:
            functions = _functions(core, shape)
            stated = (with_functions(each, functions, {}) for condition in core.given for each in _instances(condition))
            solved, given = _solved(extended((), *stated))
            claim = with_functions(core.claim, functions, {}).subs(solved)
            if not evaluable(claim) or any(
                each.op == "==" and has_binder(each) and _is_improper(each) for each in given
            ):
                break
            for point in _points(list(filter(_restricts, given)), claim, count):
                truth = holds(claim, point)
                if truth is None and not (seen.holds or seen.fails) and has_binder(claim):
                    return seen
                witness = seen.witness or (Witness(point, solved, shape, {}) if truth is False else None)
                seen = Seen(seen.holds + (truth is True), seen.fails + (truth is False), witness)
            if seen.holds or seen.fails:
                break
    # Free means may be tied to each other, and a limit may be neared slowly, so only the prover can tell that it fails.
    return seen if is_faithful or not seen.fails else Seen(witness=seen.witness)


def _solved(given: Given) -> tuple[dict[str, Formula], Given]:
    """To solve an equation may take a division, which is safe at the positive points that are preferred anyway."""
    solved, given = eliminated(given)
    names = sorted({name for each in given if each.op == "==" and not has_binder(each) for name in each.symbols})
    if not names:
        return solved, given
    more, rest = eliminated(extended(given, *(sym(name) > 0 for name in names)))
    return {name: value.subs(more) for name, value in solved.items()} | more, rest if more else given


def may_hold_at(goal: Goal, witness: Witness) -> bool:
    """Whether a claim holds where another one failed. It takes one evaluation, and does not look at the assumptions."""
    core = to_core(goal)
    core = without_means(core, witness.known)[0] if has_mean(core.claim) else core
    claim = _without_limits(core.claim)
    claim = with_functions(claim, _functions(Goal((), claim), witness.shape), {}).subs(witness.solved)
    others = {name: _POOLS[0][crc32(name.encode()) % len(_FRACTIONS)] for name in claim.symbols}
    point = others | witness.point
    return evaluable(claim) and _nearly_holds(_with_known(claim, point, witness.known), point)


def _nearly_holds(statement: Formula, point: RationalPoint) -> bool:
    if statement.op in ("And", "Or"):
        return (all if statement.op == "And" else any)(_nearly_holds(each, point) for each in statement.args)
    if statement.op == "==":
        return _agree(*(approximately(side, point, 64) for side in statement.args))
    return holds(statement, point) is True


def _with_known(term: Formula, point: RationalPoint, known: dict[Formula, Formula]) -> Formula:
    """With the value of each outermost sum or integral, which most changes of a link leave as it was."""
    if term.op not in BINDERS:
        return term.map(lambda arg: _with_known(arg, point, known)) if has_binder(term) else term
    if term not in known:
        work.spend(_binders_cost(term))
        value = approximately(term, point, 64)
        known[term] = num(0) / 0 if value is None else num(value)
    return known[term]


def _without_limits(formula: Formula) -> Formula:
    """With a large number for the infinity to which a variable tends, and with slack in an equation about it."""
    if not has_binder(formula):
        return formula
    rough = formula.map(_without_limits)
    if rough.op == "Limit" and infinity(rough.point):
        return rough.body.subs({rough.variable.value: _LARGE if infinity(rough.point) > 0 else -_LARGE})
    if rough.op == "==" and rough != formula:
        left, right = rough.args
        return node("Abs", left - right) <= _SLACK * (node("Abs", right) + (1 if right == num(0) else 0))
    return rough


def can_be_met(conditions: Formula) -> bool:
    """Whether an ordinary point is found that meets them."""
    with suppress(work.OutOfWork), work.allowance(SECONDS):
        return any(True for _ in _points(conjuncts(conditions), conditions, 1))
    return False


def _restricts(condition: Formula) -> bool:
    """That a sum is not 0 is dear to test, and holds at almost every point."""
    return evaluable(condition) and condition.op != "Defined" and not (condition.op == "!=" and has_binder(condition))


def _is_improper(formula: Formula) -> bool:
    return any(part.op == "oo" for part in formula.walk())


def _functions(goal: Goal, shape: str) -> Functions:
    every = {part for each in (goal.claim, *goal.given) for part in each.walk() if part.op == "call"}
    calls = {part.value: part for part in every}
    if len(calls) < len({(part.value, len(part.args)) for part in every}):
        raise InputError("a function has several numbers of arguments")
    functions, usual = {}, _DECAYING if needs_decay(goal.claim) else _SHAPES[0]
    for name, call in calls.items():
        parameters = tuple(f"u_{place}" for place in range(len(call.args)))
        u = node("add", *(sym(each) * (place + 1) for place, each in enumerate(parameters)))
        c = num(_FRACTIONS[crc32(name.encode()) % len(_FRACTIONS)] + Fraction(crc32(name.encode()) % 7, 8))
        functions[name] = parameters, template(shape if is_entry(call) else usual).subs({"u": u, "c": c})
    return functions


def _instances(condition: Formula) -> Iterator[Formula]:
    """A condition on every index, at a few."""
    if condition.op != "ForAll":
        yield condition
        return
    for index in (1, 2):
        body = condition.body.subs({condition.variable.value: index})
        for each in conjuncts(body.args[1] if body.op == "Implies" and body.args[0].op == "integer" else body):
            yield from _instances(each)


def _points(given: list[Formula], claim: Formula, count: int) -> Iterator[RationalPoint]:
    """With positive coordinates where they are allowed, and none of them special. Some are above 1, and some below."""
    names = sorted(claim.symbols.union(*(each.symbols for each in given)))
    checks = {name: [each for each in given if each.symbols and max(each.symbols) == name] for name in names}
    if not all(_admits(each, {}) for each in given if not each.symbols):
        return
    random, found = Random(0), 0
    for trial in range(6 * count if names else 1):
        point: RationalPoint = {}
        for name in names:
            first = trial % 2 if trial < 2 else random.randrange(2)
            pools = (_POOLS[first], _POOLS[1 - first], *_POOLS[2:])
            drawn = (each for pool in pools for each in random.sample(pool, 4))
            options = sorted(drawn, key=lambda each: each in point.values())
            value = next((v for v in options if all(_admits(each, point | {name: v}) for each in checks[name])), None)
            if value is None:
                break
            point[name] = value
        else:
            yield point
            found += 1
            if found == count:
                return


def _admits(condition: Formula, point: RationalPoint) -> bool:
    return holds(condition, point) is True


@lru_cache(maxsize=1024)
def _binders_cost(formula: Formula) -> float:
    """A sum or an integral takes longer than its size says, and one inside another much longer."""
    inside = sum(map(_binders_cost, formula.args))
    return BINDER + 3 * inside if formula.op in BINDERS else inside


def holds(statement: Formula, point: RationalPoint) -> bool | None:
    """True also where the sides of an equation agree to many digits."""
    if statement.op in ("And", "Or"):
        decisive, parts = statement.op == "Or", list[bool | None]()
        for arg in statement.args:
            parts.append(holds(arg, point))
            if parts[-1] is decisive:
                return decisive
        return None if None in parts else not decisive
    work.spend(_binders_cost(statement))
    truth = truth_at(statement, point, (64,))
    if truth is Truth.UNKNOWN and statement.op in ("==", "<=", ">="):
        return _agree(*(approximately(side, point, 64) for side in statement.args)) or None
    return {Truth.TRUE: True, Truth.FALSE: False}.get(truth)


def _agree(left: Fraction | None, right: Fraction | None) -> bool:
    return left is not None and right is not None and abs(left - right) <= (abs(left) + abs(right)) / 10**9
