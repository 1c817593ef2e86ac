"""Which divergences a goal must allow for, so that the kernel's verdict is also true in the extended reals.

Where the kernel gives a term a value, or a statement a truth value, a reader gives it the same one. The exception is a
comparison with oo, which the kernel denies of a binder with an infinite part. And where the kernel gives none, a reader
may: `restated` supplies that, except for a hidden part. So each statement is relied on in one direction.

- True to the kernel, so true to a reader: a proved claim, the assumptions at a witness, and those of a lemma in use.
  Only such a denial can break this, and then the answer is unknown.
- True to a reader, so true to the kernel: a refuted claim, the assumptions of a proof, and what a lemma claims. This
  needs every divergence allowed for, and no hidden part infinite. For a refuted claim that is proved at the witness.
  The others take what is left to be finite, by the convention of docs/formulas.md; `taken_as_finite` lists it.

A derivation's lines and its `using` hand on only the kernel's theorems, so they need nothing more.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import chain
from typing import NamedTuple

from pointnull_sym.errors import Undecided
from pointnull_sym.formula.conditions import (
    REAL_ONLY,
    against_infinity,
    equal,
    has_infinite_side,
    may_diverge,
    says_finite,
)
from pointnull_sym.formula.labels import PRESUMED, folded, has_any_law
from pointnull_sym.formula.operators import LINEAR_BINDERS, RELATIONS
from pointnull_sym.formula.substitution import with_functions
from pointnull_sym.formula.tree import BINDERS, CALCULUS, OO, QUANTIFIERS, Formula, all_of, infinity, node, sym
from pointnull_sym.kernel.proofs import Given, Goal, Proof, Refutation, extended
from pointnull_sym.kernel.rules.ranges import opened
from pointnull_sym.numeric.enclose import Truth
from pointnull_sym.proof.closed import shown
from pointnull_sym.proof.extended_reals import Divergences, divergences_of, is_opaque, restated
from pointnull_sym.proof.samples import Sampler, evaluable, literal, truth_at
from pointnull_sym.proof.tactics.attempts import stage
from pointnull_sym.proof.tactics.integrals import trouble_spots
from pointnull_sym.proof.tactics.search import Search

NOTE_SECONDS = 0.2  # of counted work, for telling what the assumptions take to be finite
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


def _hidden(part: Occurrence) -> Iterator[Occurrence]:
    """The parts that may diverge, at any depth, which the translation does not reach."""
    if may_diverge(part.formula) and not part.covered:
        yield part
    for child in part.children() if part.formula.op not in REAL_ONLY else ():
        yield from _hidden(child)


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
    if isinstance(outcome, Proof):
        check_proved(search, goal)
        return
    holds = _there(search, outcome)
    for side in (*_compared(goal.given, denied=True), *_compared([goal.claim], denied=False)):
        _check_parts(side, holds)
    for side in _compared([goal.claim], denied=True):
        _check_has_value(side, holds)


def check_proved(search: Search, goal: Goal) -> None:
    """The same of any proof of the goal. Whatever is reported as proved must pass this. Raises Undecided."""
    given = extended((), *goal.given)
    check_denials(search, given, [goal.claim])
    for side in _maybe_infinite(given):
        _check_parts(side, partial(shown, search, _certain(given)))


def check_denials(search: Search, given: Given, statements: Iterable[Formula]) -> None:
    """That a reader takes these to be true wherever the kernel does, under the assumptions. Raises Undecided."""
    for side in _compared(statements, denied=True):
        _check_parts(side, partial(shown, search, assumptions_as_read(given)))


def _certain(given: Given) -> Given:
    """What the assumptions say with nothing taken to be finite. Otherwise two of them could vouch for each other."""
    found = []
    for whole in (each for each in map(Occurrence, given) if not any(_hidden(each))):
        with suppress(Undecided):
            found.append(restated(whole.formula, _every_divergence(whole)))
    return extended((), *found)


def _maybe_infinite(given: Given) -> Iterator[Occurrence]:
    """The sides that the assumptions compare with oo, other than to say that they are finite."""
    given = extended((), *given)
    return _compared((each for each in given if not says_finite(each, given)), denied=False)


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
    allowed = set().union(*map(_every_divergence, _maybe_infinite(given)))
    return extended((), *(restated(each, declared(each, allowed)) for each in given))


def taken_as_finite(search: Search, given: Given) -> list[Formula]:
    """The parts of assumptions, as they are read, that might have met them by diverging."""
    ruled_out = {each for assumption in given for each in _ruled_out(assumption)}
    parts = (part for each in given for part in _left_out(each))
    found = [part for part in parts if part.bound or not ruled_out.issuperset(divergences_of(part.formula))]
    with stage(NOTE_SECONDS):  # if the work runs out, too many are listed
        for part in list(found):
            if part.always(partial(search.can, _certain(given)), node("Defined", part.formula)):
                found.remove(part)
    return list(dict.fromkeys(part.formula for part in found))


def _ruled_out(assumption: Formula) -> set[Formula]:
    """The divergences at which a relation cannot hold, as B == oo is for B < 5."""
    whole = Occurrence(assumption)
    every = _every_divergence(whole) if assumption.op in RELATIONS and not any(_hidden(whole)) else set()
    return {each for each in every if not _matter(assumption, every, beyond=every - {each})}


def _left_out(assumption: Formula) -> Iterator[Occurrence]:
    """A probability is always finite. Two parts may matter only together, as they do in B == C."""
    whole = Occurrence(assumption)
    parts = [part for part in dict.fromkeys((*_binders(whole), *_hidden(whole))) if folded(part.formula).op != "P"]
    allowed = {side.formula for side in _compared([assumption], denied=False)}
    every = {each for part in parts for each in divergences_of(part.formula)}
    for part in parts:
        rest = every.difference(divergences_of(part.formula))
        if not part.covered or (part.formula not in allowed and _matter(assumption, every, beyond=rest)):
            yield part


def _matter(statement: Formula, divergences: Divergences, beyond: Divergences = ()) -> bool:
    with suppress(Undecided):
        return restated(statement, divergences) != restated(statement, beyond)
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
    """Moments under any law are taken to exist, but no assumption says so of those that vary with a bound symbol.

    The same goes for what a condition takes for granted.
    """
    for binder in (part for part in claim.walk() if part.op in BINDERS and not BINDERS[part.op].discrete):
        for part in (each for each in binder.body.walk() if each.spelling == PRESUMED):
            if binder.variable.value in part.symbols:
                raise Undecided(f"its conditions need {part!s}, which may fail at some {binder.variable!s}")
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
