"""Which divergences a goal must allow for, so that no claim is refuted merely because something in it is infinite."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain

from pointnull_sym.errors import Undecided
from pointnull_sym.formula.conditions import against_infinity, equal
from pointnull_sym.formula.labels import has_any_law
from pointnull_sym.formula.operators import LINEAR_BINDERS
from pointnull_sym.formula.substitution import with_functions
from pointnull_sym.formula.tree import BINDERS, OO, QUANTIFIERS, RELATIONS, Formula, all_of, infinity, node
from pointnull_sym.kernel.proofs import Given, Refutation, extended
from pointnull_sym.kernel.rules.ranges import opened
from pointnull_sym.numeric.enclose import Truth
from pointnull_sym.proof.closed import shown
from pointnull_sym.proof.extended_reals import divergences_of, is_opaque, may_diverge, restated
from pointnull_sym.proof.samples import Sampler, evaluable, literal, truth_at
from pointnull_sym.proof.tactics.integrals import trouble_spots
from pointnull_sym.proof.tactics.search import Search

WIDTHS = (Fraction(1, 10**9), Fraction(1, 10**100))  # of a stretch on which a body may have no value


def _binders(formula: Formula, *, covered: bool = True) -> Iterator[tuple[Formula, bool]]:
    """The outermost parts that may diverge, each with whether the translation reaches it.

    Defined, Continuous and Derivative speak of real values only, on any reading.
    """
    if may_diverge(formula):
        yield formula, covered
    elif formula.op not in ("Defined", "Continuous", "Derivative") and not against_infinity(formula):
        for arg in formula.args:
            yield from _binders(arg, covered=covered and not is_opaque(formula))


def declared(statement: Formula) -> set[Formula]:
    """Those that a relation with oo plainly speaks of, as `2*Sum(...) == oo` does."""
    relations = [part for part in statement.walk() if part.op in RELATIONS and any(map(infinity, part.args))]
    found = {each for relation in relations for binder, _ in _binders(relation) for each in divergences_of(binder)}
    with suppress(Undecided):
        restated(statement, found)
        return found
    return set()


def assumptions_as_read(given: Given) -> Given:
    """An assumption allows for a divergence only if it mentions oo."""
    return extended((), *(restated(each, declared(each)) for each in given))


def taken_as_finite(search: Search, given: Given) -> list[Formula]:
    """The parts of assumptions that might have met them by diverging. That moments exist is said elsewhere."""
    found = []
    for condition in given:
        others = tuple(each for each in given if each != condition)
        for binder in dict.fromkeys(binder for binder, _ in _binders(condition) if binder.op != "Mean"):
            if _matter(condition, divergences_of(binder)) and not search.can(others, node("Defined", binder)):
                found.append(binder)
    return list(dict.fromkeys(found))


def _matter(statement: Formula, divergences: list[Formula]) -> bool:
    with suppress(Undecided):
        return restated(statement, divergences) != statement
    return True


def at_witness(search: Search, claim: Formula, refutation: Refutation) -> set[Formula]:
    """The divergences in a claim that are not ruled out at a witness, by proofs that replay.

    Raises Undecided if one of them stands where the translation does not reach.
    """
    if refutation.undefined:
        _check_moments(claim)
    binders = dict.fromkeys(_binders(claim))
    bound = {part.variable.value for part in claim.walk() if part.op in QUANTIFIERS}
    values = {name: value for name, value in refutation.witness.items() if name not in bound}

    def there(statement: Formula) -> Formula:
        return with_functions(statement, refutation.functions, values)

    def holds(statement: Formula) -> bool:
        return shown(search, (), there(statement))

    def is_nested(binder: Formula) -> bool:
        return any(may_diverge(part) for arg in binder.args for part in arg.walk())

    every = [each for binder, _ in binders for each in divergences_of(binder)]
    if all(covered and not is_nested(binder) for binder, covered in binders) and not _matter(claim, every):
        return set()
    found: set[Formula] = set()
    for binder, covered in binders:
        if holds(node("Defined", binder)) or (not is_nested(binder) and _lacks_a_part(search, there(binder))):
            continue
        possible = [each for each in divergences_of(binder) if not holds(node("Not", each))]
        if possible and not covered:
            raise Undecided(f"{binder!s} may be infinite, in a place where that has no reading")
        if is_nested(binder) and not any(map(holds, possible)):
            raise Undecided(f"a part of {binder!s} may be infinite, in a place where that has no reading")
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
