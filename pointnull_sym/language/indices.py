"""Indices: the ends of sums and products are integers, and a free index in an assumption means every index."""

from collections.abc import Iterator, Set

from pointnull_sym.errors import InputError
from pointnull_sym.formula.data import has_data, is_entry
from pointnull_sym.formula.operators import DISCRETE, SEARCHES
from pointnull_sym.formula.tree import (
    BINDERS,
    QUANTIFIERS,
    Formula,
    all_of,
    has_binder,
    node,
    sym,
)
from pointnull_sym.kernel.goals import Goal, extended


def with_integers(goal: Goal) -> Goal:
    """Assumes an integer each symbol that ends a sum or a product, each end such as n*m, and the claim's indices."""
    names = [*ends_in(goal), *indices_in(goal.claim)]
    products = (
        end
        for end, bound in _run_ends(goal)
        if _is_of_wholes(end) and end.symbols.isdisjoint(bound) and not end.symbols <= set(names)
    )
    wholes = [*map(as_integer, names), *(node("integer", end) for end in products)]
    return Goal(extended(goal.given, *wholes), goal.claim) if wholes else goal


def free_indices(assumption: Formula, goal: Goal) -> list[str]:
    """The symbols that stand for every integer in it. One that ends a sum is one number, even in x[n]."""
    ends = ends_in(goal) if has_data(assumption) else []
    return [name for name in indices_in(assumption) if name not in ends]


def is_only_an_index(name: str, formula: Formula) -> bool:
    if is_entry(formula) or name not in formula.symbols:
        return True
    return formula != sym(name) and all(is_only_an_index(name, arg) for arg in formula.args)


def as_integer(name: str) -> Formula:
    return node("integer", sym(name))


def for_every_index(goal: Goal) -> Goal:
    given = []
    for assumption in goal.given:
        for name in reversed(free_indices(assumption, goal)):
            assumption = node("ForAll", node("Implies", as_integer(name), assumption), sym(name))
        given.append(assumption)
    return Goal(tuple(given), goal.claim)


def binds_a_count(binder: Formula) -> bool:
    """Whether its variable is an index or ends a sum, and the body does not itself test that for being an integer.

    Not(integer(n/2)) is no such test: it is meant of the odd numbers, but would also let in n = 1/2.
    """
    name = binder.variable.value
    parts = [part for part, bound in free_parts(binder.body) if name in part.symbols - bound]
    places = (part.ends if part.op in DISCRETE else part.args if is_entry(part) else () for part in parts)
    counts = [term for terms in places for term in terms if name in _ending(term)]
    return bool(counts) and all(node("integer", each) not in parts for each in (binder.variable, *counts))


def over_integers(formula: Formula) -> Formula:
    """ForAll and Exists run over the integers where their variable is a count, as a free one does."""
    formula = formula.map(over_integers) if has_binder(formula) else formula
    if formula.op not in QUANTIFIERS or not binds_a_count(formula):
        return formula
    joint = "Implies" if formula.op == "ForAll" else "And"
    return node(formula.op, node(joint, as_integer(formula.variable.value), formula.body), formula.variable)


def check_not_counts(formula: Formula) -> Formula:
    """A supremum over i of x[i] would look between the entries, where nothing is said of the sequence."""
    for part in formula.walk():
        if part.op in (*SEARCHES, "Integral") and binds_a_count(part):
            raise InputError(
                f"{part.variable!s} is an index or ends a sum, but in {part!s} it is a real variable; "
                f"write floor({part.variable!s}) there, or state the claim of each integer"
            )
    return formula


def free_parts(formula: Formula, bound: frozenset[str] = frozenset()) -> Iterator[tuple[Formula, frozenset[str]]]:
    """Each subformula, with the symbols that are bound around it."""
    yield formula, bound
    if formula.op in BINDERS:
        yield from free_parts(formula.body, bound | formula.variable.symbols)
    for arg in formula.ends if formula.op in BINDERS else formula.args:
        yield from free_parts(arg, bound)


def _counted(term: Formula) -> list[str]:
    """The symbols of a term such as n, n - 1 or 2*n + m, but not those of floor(x) or n/2."""
    is_plain = all(map(_is_whole, term.walk()))
    is_linear = all(sum(bool(arg.symbols) for arg in part.args) < 2 for part in term.walk() if part.op == "mul")
    return sorted(term.symbols) if is_plain and is_linear else []


def _ending(end: Formula, bound: Set[str] = frozenset()) -> list[str]:
    """Also the one free symbol of an end such as n**2, 2**n or n*(n + 1)/2, and those of Min(n, m).

    But in n*p, only the product need be an integer.
    """
    if end.op in ("Min", "Max", "Abs"):
        return [name for arg in end.args for name in _ending(arg, bound)]
    top = end.args[0] if end.op == "div" and end.args[1].op == "num" and _is_whole(end.args[1]) else end
    return sorted(top.symbols - bound) if _is_of_wholes(top) and len(top.symbols - bound) == 1 else _counted(end)


def _is_of_wholes(term: Formula) -> bool:
    return all(part.op in ("pow", "factorial", "binomial") or _is_whole(part) for part in term.walk())


def _is_whole(part: Formula) -> bool:
    return part.op in ("sym", "add", "neg", "mul") or (part.op == "num" and part.value.denominator == 1)


def _run_ends(goal: Goal) -> list[tuple[Formula, frozenset[str]]]:
    """Each end of a sum or a product, with the symbols that are bound around it."""
    parts = free_parts(all_of([goal.claim, *goal.given]))
    return [(end, bound) for run, bound in parts if run.op in BINDERS and BINDERS[run.op].discrete for end in run.ends]


def ends_in(goal: Goal) -> list[str]:
    """The symbols that end a run. In any other end, such as n*m or floor(n/2), so does one that is also an index."""
    ends, whole = _run_ends(goal), all_of([goal.claim, *goal.given])
    indices, found = indices_in(whole) if ends else [], list[str]()
    for end, bound in ends:
        # The m of an end i*m is whole if that is so at every i, but a test of the end may leave some out.
        own = _ending(end, frozenset() if bound and node("integer", end) in whole.walk() else bound)
        own += (each for each in indices if not is_only_an_index(each, end))
        found += (name for name in own if name not in bound)
    return list(dict.fromkeys(found))


def indices_in(formula: Formula) -> list[str]:
    entries = [(part, bound) for part, bound in free_parts(formula) if is_entry(part)] if has_data(formula) else []
    found = (name for each, bound in entries for index in each.args for name in _counted(index) if name not in bound)
    return list(dict.fromkeys(found))
