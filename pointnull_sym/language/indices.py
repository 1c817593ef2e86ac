"""Indices: the ends of sums and products are integers, and a free index in an assumption means every index."""

from collections.abc import Iterator

from pointnull_sym.errors import InputError
from pointnull_sym.formula.data import has_data, is_entry, is_finite_run
from pointnull_sym.formula.densities import CASES_OF_A_LAW, conditions
from pointnull_sym.formula.draws import law_in
from pointnull_sym.formula.operators import stem_of
from pointnull_sym.formula.sequences import sequence_limit
from pointnull_sym.formula.tree import (
    BINDERS,
    CONNECTIVES,
    RELATIONS,
    Formula,
    all_of,
    conjuncts,
    has_binder,
    infinity,
    node,
    num,
    sym,
)
from pointnull_sym.kernel.goals import Goal, extended
from pointnull_sym.numeric.enclose import exactly

LARGE = 1000  # the value of every size, when an index is compared with the ends of a sample
_MOVING = ("Derivative", "Limit", "Integral", "Sup", "Sum", "Product")


def with_integers(goal: Goal) -> Goal:
    """Assumes an integer each symbol that ends a sum or a product, or that is an index in the claim."""
    names = [*_ends(goal), *_indices(goal.claim)]
    return Goal(extended(goal.given, *(node("integer", sym(name)) for name in names)), goal.claim) if names else goal


def free_indices(assumption: Formula, goal: Goal) -> list[str]:
    """The symbols that stand for every integer in it. One that ends a sum is one number, even in x[n]."""
    if not has_data(assumption):
        return []
    ends = _ends(goal)
    for name in ends:
        if _is_recurrence(assumption, name):
            raise InputError(
                f"{name} ends a sum or a product, so {assumption!s} would be about that one {name}; "
                "to mean every index, use another letter in it"
            )
    free = [name for name in _indices(assumption) if name not in ends]
    for other in (part for each in goal.given for part in conjuncts(each) if _may_restrict(part)):
        shared = other.symbols.intersection(free)
        if len(shared) > 1 or (
            shared - goal.claim.symbols and not _is_whole_range(other, min(shared), assumption, goal)
        ):
            raise InputError(
                f"{assumption!s} holds for every index, and {other!s} does not restrict it; "
                f"to do so, write Implies({other!s}, ...), or in LaTeX put it after \\text{{for}}"
            )
    return free


def _may_restrict(statement: Formula) -> bool:
    is_divisibility = statement.op == "integer" and statement.args[0].op != "sym"
    return (statement.op in (*RELATIONS, *CONNECTIVES) or is_divisibility) and not has_data(statement)


def _is_whole_range(bound: Formula, index: str, assumption: Formula, goal: Goal) -> bool:
    """Whether it is such as 1 <= i or i <= n, which only say what a sample's indices are."""
    if bound.op not in ("<", "<=", ">", ">="):
        return False
    small, large = bound.args if "<" in bound.op else bound.args[::-1]
    samples = {part.value for part in assumption.walk() if is_entry(part)}
    runs = [part for part, inner in _free_parts(goal.claim) if is_finite_run(part) and not part.high.symbols & inner]
    lasts = [run.high for run in runs if any(part.value in samples for part in run.walk())]
    is_first = small == num(0) or (small == num(1) and "=" in bound.op)
    is_last = large in lasts and all(each.symbols == large.symbols for each in lasts) if lasts else bool(large.symbols)
    if not (is_first if large == sym(index) else small == sym(index) and is_last):
        return False

    def allows(value: Formula) -> bool:
        gap = (large - small).subs({index: value})
        room = exactly(gap.subs(dict.fromkeys(gap.symbols, LARGE)), {}, 64)
        return room is None or room > 0 or (room == 0 and "=" in bound.op)

    # Each entry in the claim must be one that the assumption speaks of within the bound: not x[0], nor x[n + 1].
    spoken = [place for place in _places(assumption) if index in place[2].symbols]
    for name, position, used in _places(goal.claim):
        offsets = [own.subs({index: 0}) for *which, own in spoken if which == [name, position]]
        if offsets and not any(allows(used - offset) for offset in offsets):
            return False
    return True


def _places(formula: Formula) -> list[tuple[str, int, Formula]]:
    """Each index of each entry, after the sequence's name and its position. One that runs is taken at both ends."""
    found = [place for arg in formula.args for place in _places(arg)]
    if is_entry(formula):
        return found + [(formula.value, position, index) for position, index in enumerate(formula.args)]
    if formula.op in BINDERS and BINDERS[formula.op].discrete:
        ends = [num(infinity(end) * LARGE**2) if infinity(end) else end for end in formula.ends]
        at_ends = ((name, at, index.subs({formula.variable.value: end})) for name, at, index in found for end in ends)
        return list(dict.fromkeys(at_ends))
    return found


def check_variables(goal: Goal) -> Goal:
    """The symbol x has nothing to do with x[i], so a derivative or a proportion in x would hold the data fixed."""
    for part in goal.claim.walk() if has_data(goal.claim) else ():
        variables = {"Derivative": part.args[1:2], "Proportional": part.args[2:]}.get(part.op, ())
        for each in filter(is_entry, part.walk() if variables else ()):
            if sym(stem_of(each.value)) in variables:
                raise InputError(f"{each!s} is data, which cannot be the variable of {part.op}")
    return goal


def check_definitions(goal: Goal) -> Goal:
    """An assumption y == 2*t does not make y a function of t, so Derivative(y, t) would be 0."""
    equations = [each for each in goal.given if each.op == "=="]
    for part in goal.claim.walk() if equations else ():
        if part.op not in _MOVING:
            continue
        tied = {part.variable.value}
        if part.variable.value in part.body.symbols:
            # An equation may then only name a point, as mu == xbar does. But p == r/n is a formula for p.
            formulas = [each.args for each in equations if each.args[0].op == "sym" and each.args[1].op != "sym"]
            for _ in formulas:
                tied |= {left.value for left, right in formulas if right.symbols & tied and not has_data(right)}
        else:
            # The x of an assumed x == c is not the variable of an integral or a sum, which is often a dummy.
            links = [each for each in equations if part.op in ("Derivative", "Limit") or each.args[0] != part.variable]
            if part.op in ("Sum", "Product"):  # x[i] == c is about every i, and leaves c a constant
                links = [each for each in links if not has_data(each)]
            for _ in links:
                tied = tied.union(*(each.symbols for each in links if each.symbols & tied))
        for name in sorted(tied & part.body.symbols - {part.variable.value}):
            raise InputError(
                f"an assumed equation does not make {name} vary in {part!s}; "
                "write its formula there, or make it a definition"
            )
    return goal


def for_every_index(goal: Goal) -> Goal:
    given = []
    for assumption in goal.given:
        for name in reversed(free_indices(assumption, goal)):
            assumption = node("ForAll", node("Implies", node("integer", sym(name)), assumption), sym(name))
        given.append(assumption)
    return Goal(tuple(given), goal.claim)


def along_integers(formula: Formula) -> Formula:
    """A limit at infinity is that of a sequence, if its variable ends a sum or a product, or a law needs it whole."""
    if not has_binder(formula):
        return formula
    formula = formula.map(along_integers)
    if formula.op != "Limit" or not infinity(formula.point):
        return formula
    n, whole = formula.variable, node("integer", formula.variable)
    parts = [part for part, bound in _free_parts(formula.body) if n.value not in bound]
    if any(part.op == "Draw" and whole in conditions(law_in(part)) for part in parts):
        return node("Limit", formula.body.subs({n.value: node("floor", n)}), n, formula.point)
    is_counted = any(part.spelling == CASES_OF_A_LAW and whole in part.walk() for part in parts)
    return sequence_limit(formula) if is_counted or n.value in _ends(Goal((), formula.body)) else formula


def of_sequences(goal: Goal) -> Goal:
    return Goal(tuple(map(along_integers, goal.given)), along_integers(goal.claim))


def _free_parts(formula: Formula, bound: frozenset[str] = frozenset()) -> Iterator[tuple[Formula, frozenset[str]]]:
    """Each subformula, with the symbols that are bound around it."""
    yield formula, bound
    if formula.op in BINDERS:
        yield from _free_parts(formula.body, bound | formula.variable.symbols)
    for arg in formula.ends if formula.op in BINDERS else formula.args:
        yield from _free_parts(arg, bound)


def _counted(term: Formula) -> list[str]:
    """The symbols of a term such as n, n - 1 or 2*n + m, but not those of floor(x) or n/2."""
    is_plain = all(
        part.op in ("sym", "add", "neg", "mul") or (part.op == "num" and part.value.denominator == 1)
        for part in term.walk()
    )
    is_linear = all(sum(bool(arg.symbols) for arg in part.args) < 2 for part in term.walk() if part.op == "mul")
    return sorted(term.symbols) if is_plain and is_linear else []


def _ends(goal: Goal) -> list[str]:
    whole = all_of([goal.claim, *goal.given])
    runs = [(part, bound) for part, bound in _free_parts(whole) if part.op in BINDERS and BINDERS[part.op].discrete]
    found = (name for run, bound in runs for end in run.ends for name in _counted(end) if name not in bound)
    return list(dict.fromkeys(found))


def _indices(formula: Formula) -> list[str]:
    entries = [(part, bound) for part, bound in _free_parts(formula) if is_entry(part)] if has_data(formula) else []
    found = (name for each, bound in entries for index in each.args for name in _counted(index) if name not in bound)
    return list(dict.fromkeys(found))


def _is_recurrence(assumption: Formula, name: str) -> bool:
    """Whether it has two entries of one sequence whose indices depend on the symbol, as x[n + 1] == 2*x[n] does."""
    entries = {part for part, bound in _free_parts(assumption) if is_entry(part) and name in part.symbols - bound}
    return len({each.value for each in entries}) < len(entries)
