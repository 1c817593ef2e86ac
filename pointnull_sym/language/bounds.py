"""How far an assumption about every index reaches.

It becomes one closed statement: for each integer that meets the separate bounds on the index. Only a law, and beside a
model a formula that just defines entries, hold beyond their bounds, and then only as far as that says nothing more of
their parameters.
"""

from collections.abc import Iterator, Sequence, Set
from contextlib import closing
from itertools import combinations

from pointnull_sym.errors import InputError
from pointnull_sym.formula.data import has_data, is_entry, is_finite_run
from pointnull_sym.formula.moments import has_probability
from pointnull_sym.formula.operators import MODELS, ORDERS
from pointnull_sym.formula.substitution import with_functions
from pointnull_sym.formula.tree import (
    BINDERS,
    CONNECTIVES,
    RELATIONS,
    TRUE,
    Formula,
    all_of,
    ascending,
    conjuncts,
    fresh,
    node,
    sym,
)
from pointnull_sym.kernel.goals import Given, Goal, extended
from pointnull_sym.language.indices import as_integer, ends_in, free_indices, free_parts, indices_in, is_only_an_index
from pointnull_sym.language.laws import Settler


def within_bounds(goal: Goal) -> Goal:
    """Accepts an assumption about every index only where it could not be meant for fewer, or for more."""
    _check_premise(goal.claim)
    if not any(map(has_data, goal.given)):
        return goal
    given = []
    for assumption in extended((), *goal.given):
        for name in (
            each
            for each in ends_in(goal)
            if _is_recurrence(assumption, each) or _is_general_term(assumption, each, goal)
        ):
            raise InputError(
                f"{name} ends a sum or a product, so {assumption!s} would be about that one {name}; "
                "to mean every index, use another letter in it, which ends no sum, or write the formula in its place"
            )
        if assumption.op in MODELS:
            for head in assumption.args[:1] if assumption.op == "~" else assumption.args:
                _bounds(head, assumption, goal)
        else:
            _check_compound_indices(assumption, goal)
            if free := free_indices(assumption, goal):
                bounds = _bounds(assumption, assumption, goal)
                _check_letters(assumption, free)
                _check_no_number(assumption, free, goal)
                if bounds and not (defines_entries(assumption, goal) and any(map(has_probability, goal.given))):
                    assumption = node("Implies", all_of(bounds), assumption)
        given.append(assumption)
    return Goal(tuple(given), goal.claim)


def defines_entries(assumption: Formula, goal: Goal) -> bool:
    """Whether it gives them by a formula in other names, which can be put in their place."""
    if assumption.op != "==" or not _gives_entries(assumption, goal):
        return False
    left, right = assumption.args
    return all(part.value != left.value for part in right.walk())


def _has_other_entries(sequence: str, goal: Goal) -> bool:
    """Whether the claim has an entry of it of which no assumption speaks."""
    stated = {part for each in goal.given for part in each.walk() if is_entry(part)}
    return any(part.value == sequence and part not in stated for part in goal.claim.walk())


def _check_compound_indices(assumption: Formula, goal: Goal) -> None:
    """The i of x[i**2] > 0 or x[i/2] > 0 is one number, though it may be meant for all."""
    settled = {*indices_in(assumption), *ends_in(goal)}
    for part, bound in free_parts(assumption):
        if is_entry(part) and _has_other_entries(part.value, goal):
            for name in sorted(part.symbols - bound - settled):
                raise InputError(
                    f"{assumption!s} would be about one {name}; "
                    f"to mean every index, write ForAll({name}, Implies(integer({name}), ...))"
                )


def _is_general_term(assumption: Formula, name: str, goal: Goal) -> bool:
    """Whether it is such as x[n] == 1/n, where the claim has an entry of x of which no assumption speaks."""
    left = assumption.args[0] if assumption.op == "==" else assumption
    if not is_entry(left) or name not in left.symbols or is_only_an_index(name, assumption):
        return False
    is_alone = all(part.value != left.value for part in assumption.args[1].walk())
    return is_alone and _has_other_entries(left.value, goal)


def _check_premise(claim: Formula) -> None:
    """In Implies(x[i] > 0, Sum(x[i], (i, 1, n)) > 0) the first i is one number, though it is meant for all."""
    for part in (each for each in conjuncts(claim) if each.op in ("Implies", "Equivalent")):
        summed = {each.variable.value for each in part.walk() if is_finite_run(each)}
        for one, other in (part.args, part.args[::-1]) if part.op == "Equivalent" else (part.args,):
            for name in sorted(summed.intersection(indices_in(one)) - other.symbols):
                raise InputError(
                    f"{one!s} may be meant for every {name}; if so, make it an assumption, "
                    "and if not, use another letter in it"
                )


def _check_no_number(assumption: Formula, free: list[str], goal: Goal) -> None:
    """Beside X ~ Binomial(n, p), or a claim that divides by n, x[n] > 0 may be about that one n.

    So may x[k] == 0 beside a claim about x[k] and the sample, since it would make all the entries the same.
    """
    is_level = assumption.op == "==" and is_entry(assumption.args[0]) and assumption.args[1].symbols.isdisjoint(free)
    is_level &= any(is_entry(part) and part.symbols.isdisjoint(free) for part in goal.claim.walk())
    if any(_has_other_entries(part.value, goal) for part in assumption.walk() if is_entry(part)):
        for place in (goal.claim, *(each for each in goal.given if each.op == "~")):
            for name in sorted(
                place.symbols.intersection(free).difference(() if is_level and place.op != "~" else indices_in(place))
            ):
                raise InputError(
                    f"{assumption!s} may be about every {name}, or about the one in {place!s}; "
                    "to mean every index, use another letter in it"
                )


def _check_letters(assumption: Formula, free: list[str]) -> None:
    if assumption.op == "==" and assumption.args[0].op == "sym" and not has_probability(assumption):
        raise InputError(
            f"{assumption!s} would give {assumption.args[0]!s} one value for every {free[0]}; "
            "if that is meant, exchange its sides, and if not, give that name the index too"
        )
    # Of two letters for one sequence, it must say how they are related: by a condition, or a term such as c[i, j].
    entries = [part for part in assumption.walk() if is_entry(part)]
    for one, other in combinations(free, 2):
        is_related = any({one, other} <= each.symbols for each in entries) or any(
            {one, other} <= part.symbols and not has_data(part) for part in assumption.walk()
        )
        sequences = [{each.value for each in entries if name in each.symbols} for name in (one, other)]
        if sequences[0] & sequences[1] and not is_related:
            raise InputError(
                f"{assumption!s} would hold for every {one} and {other}, even where they are equal; "
                f"say which are meant, as in Implies({one} != {other}, ...)"
            )


def _bounds(part: Formula, assumption: Formula, goal: Goal) -> list[Formula]:
    """The separate assumptions on its free indices, such as 1 <= i. Each entry that the goal uses must meet them."""
    free, plain = free_indices(part, goal), _plain(goal)
    has_model = any(map(has_probability, goal.given))
    used = _used(goal, with_sources=has_model and assumption.op not in MODELS)
    found = []
    for bound in stated_bounds(free, goal.given):
        if has_data(bound) and (assumption.op in MODELS or _is_regression(assumption, goal)):
            continue
        index, *others = _bounded(bound, free)
        is_of_a_sample = has_probability(assumption) or _is_regression(assumption, goal)
        # A model is of the whole sample. Beside it, i != j says which of its entries the claim is about.
        is_of_the_claim = assumption.op in MODELS or len(bound.symbols.intersection(indices_in(goal.claim))) > 1
        if is_of_a_sample and is_of_the_claim and not others and index in goal.claim.symbols:
            continue
        rebinding = _rebinding(used, part, bound.symbols.difference(free))
        is_for_every_size = rebinding == {"Limit"} and _is_size(bound, index)
        with closing(Settler()) as settler:
            entries = _entries(used, plain, settler)
            beyond = [x for x, known in entries if others or not _is_within(x, part, free, bound, known, settler)]
            # Whoever speaks of x[2] takes a random sample of size n to have a second entry, unless n == 1 is assumed.
            is_size = has_model and not others and _is_size(bound, index)
            is_missed = any(
                x.symbols or not is_size or _is_within(x, part, free, node("Not", bound), plain, settler)
                for x in beyond
            )
        if is_missed or (rebinding and not is_for_every_size):
            raise InputError(
                f"{part!s} holds for every index, and {bound!s} does not restrict it; "
                f"to do so, write Implies({bound!s}, ...), or in LaTeX put it after \\text{{for}}"
            )
        if not beyond and not is_for_every_size:
            found.append(bound)
    return found


def extent(head: Formula, needs: Formula, goal: Goal) -> Formula:
    """The indices at which a law or a formula for the entries `head` is taken to have what it `needs` to make sense.

    At every integer, a + b*i > 0 would say that b is 0. So it is assumed within the stated bounds, or else only as far
    as it says no more than it does of the first entry.
    """
    formulas = [each.args for each in extended((), *goal.given) if defines_entries(each, goal)]
    bodies = {left.value: (tuple(index.value for index in left.args), right) for left, right in formulas}
    for _ in bodies:
        needs = with_functions(needs, bodies, {})
    return all_of(_extent_in(index, head, needs, goal) for index in head.args)


def _extent_in(index: Formula, head: Formula, needs: Formula, goal: Goal) -> Formula:
    name, plain, used = index.value, _plain(goal), _used(goal, with_sources=True)
    loose = all_of(each for each in conjuncts(needs) if name in each.symbols and not is_only_an_index(name, each))
    if loose == TRUE:
        return TRUE
    free, other = [each.value for each in head.args], fresh(name, [needs, *plain])
    at_first = extended(plain, node("integer", other), needs.subs({name: 1}))
    stated = stated_bounds([name], goal.given)
    has_start = any(name in ascending(each)[1].symbols for each in stated if each.op in ORDERS)
    with closing(Settler()) as settler:

        def covers(bound: Formula) -> bool:
            entries = _entries(used, plain, settler)
            is_met = all(_is_within(x, head, free, bound, known, settler) for x, known in entries)
            return is_met and not _rebinding(used, head, bound.symbols.difference(free))

        if settler.holds(loose.subs({name: other}), at_first):
            return TRUE
        if settler.holds(loose.subs({name: other}), (*at_first, other >= 1)) and covers(index >= 1):
            return index >= 1
        if has_start and covers(all_of(stated)):
            return all_of(stated)
    raise InputError(
        f"{head!s} needs {loose!s}, and it is not clear for which {name}; "
        f"assume bounds, such as 1 <= {name} <= n, that each entry in the claim is sure to meet"
    )


def _plain(goal: Goal) -> Given:
    return tuple(each for each in extended((), *goal.given) if _is_about_numbers(each) and not has_data(each))


def stated_bounds(free: Sequence[str], given: Sequence[Formula]) -> list[Formula]:
    """The assumptions that restrict these indices."""
    stated = (each for each in extended((), *given) if _is_about_numbers(each) and each not in map(as_integer, free))
    return [each for each in stated if _bounded(each, free)]


def _bounded(statement: Formula, free: Sequence[str]) -> list[str]:
    """The indices that it bounds, as j <= n[i] does j. But x[i] > i is about x."""
    in_entries = {name for part in statement.walk() if is_entry(part) for name in part.symbols}
    return sorted(statement.symbols.intersection(free) - in_entries)


def _used(goal: Goal, *, with_sources: bool) -> Formula:
    """The claim, and the assumptions about particular entries."""
    used = all_of([goal.claim, *(each for each in goal.given if each.op != "ForAll" and not free_indices(each, goal))])
    sources = [each for each in extended((), *goal.given) if with_sources and _gives_entries(each, goal)]
    return _with_sources(used, sources)


def _rebinding(used: Formula, part: Formula, names: Set[str]) -> set[str]:
    """The binders around its entries in which one of these names is another symbol, as n is in a limit in n."""
    sequences = {each.value for each in part.walk() if is_entry(each)}
    binders = (each for each in used.walk() if each.op in BINDERS and each.variable.value in names)
    return {each.op for each in binders if any(inner.value in sequences for inner in each.body.walk())}


def _gives_entries(assumption: Formula, goal: Goal) -> bool:
    """Whether it gives a formula or a law to every entry of a sequence."""
    if assumption.op not in ("==", "~") or not is_entry(assumption.args[0]):
        return False
    return set(assumption.args[0].args) <= set(map(sym, free_indices(assumption, goal)))


def _with_sources(formula: Formula, sources: list[Formula]) -> Formula:
    """Only for finding entries: under y[j] ~ Normal(m[j], 1), whoever speaks of y[1] uses m[1] too."""
    formula = formula.map(lambda arg: _with_sources(arg, sources))
    own = [each for each in sources if is_entry(formula) and each.args[0].value == formula.value]
    rest = [each for each in sources if each not in own]
    there = (
        each.args[1].subs({i.value: at for i, at in zip(each.args[0].args, formula.args, strict=True)}) for each in own
    )
    return Formula("add", (formula, *(_with_sources(each, rest) for each in there))) if own else formula


def _is_regression(assumption: Formula, goal: Goal) -> bool:
    """Whether it is such as y[i] == b*x[i] + e[i], in a goal with a model."""
    is_of_entries = assumption.op == "==" and is_entry(assumption.args[0]) and has_data(assumption.args[1])
    return is_of_entries and any(each.op in MODELS for each in goal.given)


def _is_about_numbers(statement: Formula) -> bool:
    return statement.op in (*RELATIONS, *CONNECTIVES, "integer") and not has_probability(statement)


def _is_size(bound: Formula, index: str) -> bool:
    """Whether it is such as i <= n."""
    return any(bound in (sym(index) <= sym(size), sym(size) >= sym(index)) for size in bound.symbols)


def _entries(formula: Formula, known: Given, settler: Settler) -> Iterator[tuple[Formula, Given]]:
    """Each entry, with what is known where it stands."""
    if is_entry(formula):
        yield formula, known
    if formula.op in BINDERS and has_data(formula.body):
        yield from _entries(formula.body, settler.inside(formula, known), settler)
    for arg in formula.ends if formula.op in BINDERS else formula.args:
        yield from _entries(arg, known, settler)


def _is_within(
    entry: Formula, part: Formula, free: Sequence[str], bound: Formula, known: Given, settler: Settler
) -> bool:
    """Whether the part speaks of the entry at indices that meet the bound, if it speaks of that sequence at all."""
    wanted, names = [], bound.symbols.intersection(free)
    for own in (each for each in part.walk() if is_entry(each) and each.value == entry.value):
        pairs = [pair for pair in zip(own.args, entry.args, strict=True) if pair[0].symbols & names]
        if at := {name: used - place.subs({name: 0}) for place, used in pairs for name in place.symbols & names}:
            wanted.append(node("And", *(node("==", place.subs(at), used) for place, used in pairs), bound.subs(at)))
    return not wanted or settler.holds(node("Or", *wanted), known)


def _is_recurrence(assumption: Formula, name: str) -> bool:
    """Whether it has two entries of one sequence whose indices depend on the symbol, as x[n + 1] == 2*x[n] does."""
    entries = {part for part, bound in free_parts(assumption) if is_entry(part) and name in part.symbols - bound}
    return len({each.value for each in entries}) < len(entries)
