"""Which divergences a goal must allow for, so that no claim is refuted merely because something in it is infinite."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import chain
from typing import NamedTuple

from pointnull_sym.errors import Undecided
from pointnull_sym.formula.conditions import REAL_ONLY, against_infinity, equal, has_infinite_side, may_diverge
from pointnull_sym.formula.labels import has_any_law
from pointnull_sym.formula.operators import LINEAR_BINDERS
from pointnull_sym.formula.substitution import with_functions
from pointnull_sym.formula.tree import BINDERS, CALCULUS, OO, QUANTIFIERS, Formula, all_of, infinity, node, sym
from pointnull_sym.kernel.proofs import Given, Goal, Proof, Refutation, extended
from pointnull_sym.kernel.rules.ranges import opened
from pointnull_sym.numeric.enclose import Truth
from pointnull_sym.proof.closed import shown
from pointnull_sym.proof.extended_reals import Divergences, divergences_of, is_opaque, restated
from pointnull_sym.proof.samples import Sampler, evaluable, literal, truth_at
from pointnull_sym.proof.tactics.integrals import trouble_spots
from pointnull_sym.proof.tactics.search import Search

WIDTHS = (Fraction(1, 10**9), Fraction(1, 10**100))  # of a stretch on which a body may have no value

Prover = Callable[[Formula], bool]  # true only of a statement that has a proof that replays


class Occurrence(NamedTuple):
    """A subformula where it stands."""

    formula: Formula
    covered: bool = True  # whether the translation reaches it
    bound: tuple[Formula, ...] = ()  # the variables of the binders around it

    def children(self) -> Iterator["Occurrence"]:
        covered, operands = self.covered and not is_opaque(self.formula), self.formula.args
        if self.formula.op in BINDERS:
            yield Occurrence(self.formula.body, covered, (*self.bound, self.formula.variable))
            operands = self.formula.ends
        yield from (Occurrence(each, covered, self.bound) for each in operands)

    def inside(self) -> Iterator["Occurrence"]:
        """All its own parts, at any depth."""
        for child in self.children():
            yield from (child, *child.inside())

    def always(self, holds: Prover, statement: Formula) -> bool:
        """Whether a statement about it holds at every value of the bound variables, even one that is free elsewhere."""
        for variable in reversed(self.bound):
            if variable.value in statement.symbols:
                statement = node("ForAll", statement, variable)
        return holds(statement)


def _binders(part: Occurrence) -> Iterator[Occurrence]:
    """The outermost parts that may diverge."""
    if may_diverge(part.formula):
        yield part
    elif part.formula.op not in REAL_ONLY and not against_infinity(part.formula):
        for child in part.children():
            yield from _binders(child)


def _is_nested(binder: Formula) -> bool:
    return any(may_diverge(part) for arg in binder.args for part in arg.walk())


def _divergences_left(binder: Occurrence, holds: Prover) -> list[Formula]:
    """Those that are not ruled out."""
    return [each for each in divergences_of(binder.formula) if not binder.always(holds, node("Not", each))]


def _check_nested(binder: Occurrence, holds: Prover) -> None:
    """To the kernel, a binder with an infinite part neither has a value nor diverges. In the extended reals it may.

    So the two readings agree if it has a value, if it diverges, or if no part of it does. Raises Undecided.
    """
    ways = [node("Defined", binder.formula), *divergences_of(binder.formula)]
    if not _is_nested(binder.formula) or any(binder.always(holds, each) for each in ways):
        return
    for part in (each for each in binder.inside() if may_diverge(each.formula)):
        if not part.always(holds, node("Defined", part.formula)) and _divergences_left(part, holds):
            raise Undecided(f"a part of {binder.formula!s} may be infinite, in a place where that has no reading")


def check_comparisons(search: Search, goal: Goal, outcome: Proof | Refutation) -> None:
    """That an outcome does not rest on how the kernel compares with oo what has no value. Raises Undecided.

    A proved claim, and an assumption that a witness meets, must not gain by a denial that a reader would not make.
    A refuted claim, and an assumption of a proof, must not lose by one.
    """
    given = extended((), *goal.given)
    if isinstance(outcome, Refutation):
        holds = _there(search, outcome)
        for side in (*_compared(given, denied=True), *_compared([goal.claim], denied=False)):
            _check_parts(side, holds)
        for side in _compared([goal.claim], denied=True):
            _check_has_value(side, holds)
        return
    for side in _compared([goal.claim], denied=True):
        _check_parts(side, partial(shown, search, assumptions_as_read(given)))
    for condition in (each for each in given if not _says_finite(each)):
        for side in _compared([condition], denied=False):
            others = assumptions_as_read(tuple(each for each in given if each != condition))
            _check_parts(side, partial(shown, search, others))


def _says_finite(assumption: Formula) -> bool:
    return assumption.op in ("<", ">") and has_infinite_side(assumption)


def _compared(statements: Iterable[Formula], *, denied: bool) -> Iterator[Occurrence]:
    """The sides of those comparisons with oo, at any depth, that help a statement by failing, or else by holding."""

    def sides(part: Occurrence, denials: set[bool]) -> Iterator[Occurrence]:
        op = part.formula.op
        if has_infinite_side(part.formula) and (denied != (op == "!=")) in denials:
            yield from part.children()
        for place, child in enumerate(part.children()):
            if op == "Not" or (op == "Implies" and place == 0):
                yield from sides(child, {not each for each in denials})
            else:
                yield from sides(child, denials if op in ("And", "Or", "Implies", *QUANTIFIERS) else {False, True})

    return (side for each in statements for side in sides(Occurrence(each), {False}))


def _check_parts(side: Occurrence, holds: Prover) -> None:
    """That nothing is infinite in a place that the translation does not reach."""
    if is_opaque(side.formula):
        _check_nested(side, holds)
    else:
        for child in side.children():
            _check_parts(child, holds)


def _check_has_value(side: Occurrence, holds: Prover) -> None:
    """A bare B that has no value, even an infinite one, is not oo. So a denial of 2*B == oo is not refuted for that."""
    every = _every_divergence(side)
    if every and side.formula.op not in CALCULUS and not side.always(holds, restated(side.formula <= OO, every)):
        raise Undecided(f"{side.formula!s} is compared with oo where it may have no value, not even an infinite one")


def _every_divergence(whole: Occurrence) -> set[Formula]:
    return {each for part in _binders(whole) for each in divergences_of(part.formula)}


def _there(search: Search, refutation: Refutation) -> Prover:
    """At the witness."""
    return lambda statement: shown(search, (), with_functions(statement, refutation.functions, refutation.witness))


def declared(statement: Formula, elsewhere: Iterable[Formula] = ()) -> set[Formula]:
    """Those that a relation with oo plainly speaks of, as `2*Sum(...) == oo` does, and those allowed `elsewhere`."""
    relations = map(Occurrence, filter(has_infinite_side, statement.walk()))
    found = set(elsewhere).union(*map(_every_divergence, relations))
    with suppress(Undecided):
        restated(statement, found)
        return found
    return set()


def assumptions_as_read(given: Given) -> Given:
    """They allow for a divergence only of what one of them compares with oo, as 0 < B <= oo does in its second half."""
    sides = _compared((each for each in extended((), *given) if not _says_finite(each)), denied=False)
    allowed = set().union(*map(_every_divergence, sides))
    return extended((), *(restated(each, declared(each, allowed)) for each in given))


def taken_as_finite(search: Search, given: Given) -> list[Formula]:
    """The parts of assumptions that might have met them by diverging. That moments exist is said elsewhere."""
    found = []
    for condition in given:
        others = tuple(each for each in given if each != condition)
        for binder in dict.fromkeys(
            part.formula for part in _binders(Occurrence(condition)) if part.formula.op != "Mean"
        ):
            left_out = [each for each in divergences_of(binder) if each not in condition.walk()]
            if _matter(condition, left_out) and not search.can(others, node("Defined", binder)):
                found.append(binder)
    return list(dict.fromkeys(found))


def _matter(statement: Formula, divergences: Divergences) -> bool:
    with suppress(Undecided):
        return restated(statement, divergences) != statement
    return True


def at_witness(search: Search, claim: Formula, refutation: Refutation) -> set[Formula]:
    """The divergences in a claim that are not ruled out at a witness, by proofs that replay.

    Raises Undecided if one of them stands where the translation does not reach.
    """
    if refutation.undefined:
        _check_moments(claim)
    parts, holds = dict.fromkeys(_binders(Occurrence(claim))), _there(search, refutation)
    every = _every_divergence(Occurrence(claim))
    if all(part.covered and not _is_nested(part.formula) for part in parts) and not _matter(claim, every):
        return set()
    found: set[Formula] = set()
    for part in parts:
        binder = part.formula
        if part.always(holds, node("Defined", binder)):
            continue
        values = {name: value for name, value in refutation.witness.items() if sym(name) not in part.bound}
        if not _is_nested(binder) and _lacks_a_part(search, with_functions(binder, refutation.functions, values)):
            continue
        possible = _divergences_left(part, holds)
        if possible and not part.covered:
            raise Undecided(f"{binder!s} may be infinite, in a place where that has no reading")
        _check_nested(part, holds)
        found.update(possible)
    return found


def _check_moments(claim: Formula) -> None:
    """Moments under any law are taken to exist, but no assumption says so of those that vary with a bound symbol."""
    for binder in (part for part in claim.walk() if part.op in BINDERS and not BINDERS[part.op].discrete):
        for mean in (part for part in binder.body.walk() if part.op == "Mean" and has_any_law(part)):
            if binder.op != "Mean" and binder.variable.value in mean.symbols:
                raise Undecided(f"{mean!s} may not exist, or its condition be impossible, at some {binder.variable!s}")


def _lacks_a_part(search: Search, binder: Formula) -> bool:
    """Whether an end, a term or a stretch of the body has no value, so that there is nothing to diverge."""
    if any(shown(search, (), node("Not", node("Defined", end))) for end in binder.ends if not infinity(end)):
        return True
    if binder.op not in (*LINEAR_BINDERS, "Sup") or binder.symbols or not evaluable(binder):
        return False
    body, u, inside = opened((), binder)
    fault = all_of([*inside, node("Not", node("Defined", body))])
    sampler = Sampler(inside, [u.value])
    places = [literal(point[u.value]) for point in chain(sampler.simple(), sampler.scattered(20))]
    spots = trouble_spots((), node("Integral", body, u, -OO, OO))
    places += [*spots, *(spot + 1 for spot in spots), *(spot - 1 for spot in spots)]
    for place in places:
        if truth_at(fault.subs({u.value: place}), {}) is Truth.TRUE:
            stretches = [(place < u, u < place + width) for width in WIDTHS]
            if any(shown(search, each, fault) for each in ([(equal(u, place),)] if binder.op == "Sum" else stretches)):
                return True
    return False
