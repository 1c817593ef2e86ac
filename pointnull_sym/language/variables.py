"""When one symbol varies, as in a derivative, a limit or a sum, every other stays fixed.

An assumed equation makes no symbol a function of another: under y == 2*t, Derivative(y, t) would be 0. So a goal is
accepted only if no equation ties what varies to what stays fixed.
"""

from collections.abc import Sequence, Set

from pointnull_sym.errors import InputError
from pointnull_sym.formula.conditions import body_at
from pointnull_sym.formula.data import has_data, is_entry
from pointnull_sym.formula.moments import has_probability, is_name
from pointnull_sym.formula.operators import SEARCHES, stem_of
from pointnull_sym.formula.tree import CALCULUS, QUANTIFIERS, RELATIONS, Formula, all_of, conjuncts, node, num, sym
from pointnull_sym.kernel.goals import Goal, extended
from pointnull_sym.language.indices import binds_a_count, free_parts

_AT_A_POINT = ("Derivative", "Continuous")


def check_not_data(goal: Goal) -> Goal:
    """The symbol x has nothing to do with x[i], so a derivative or a proportion in x would hold the data fixed."""
    for part in goal.claim.walk() if has_data(goal.claim) else ():
        variables = {"Derivative": part.args[1:2], "Proportional": part.args[2:]}.get(part.op, ())
        for each in filter(is_entry, part.walk() if variables else ()):
            if sym(stem_of(each.value)) in variables:
                raise InputError(f"{each!s} is data, which cannot be the variable of {part.op}")
    return goal


def check_unrestricted(goal: Goal) -> None:
    """integer(n) restricts the n of a limit, but not that of ForAll or ArgMax. Nor does y == 2*n make y vary there."""
    stated = extended((), *goal.given)
    plain = [each for each in stated if not has_data(each) and not has_probability(each)]
    for binder, around in free_parts(goal.claim):
        if binder.op not in (*QUANTIFIERS, *SEARCHES) or (name := binder.variable.value) in around | goal.claim.symbols:
            continue
        for each in (each for each in plain if name in each.symbols and each not in binder.body.walk()):
            is_whole = each.op == "integer" and not (each.args[0] == binder.variable and binds_a_count(binder))
            is_tied = binder.op in QUANTIFIERS and bool(tied_to({name}, equations_in([each])) & binder.body.symbols)
            if is_whole or is_tied:
                raise InputError(
                    f"{each!s} does not restrict the {name} of {binder!s}, which is any real number; "
                    "write the condition or the formula inside, or use another letter"
                )


def check_untied(goal: Goal) -> Goal:
    premises = [part.args[0] for part in goal.claim.walk() if part.op == "Implies"]
    stated = conjuncts(all_of([*goal.given, *premises]))
    equations, whole = equations_in(stated), all_of([goal.claim, *goal.given])
    for binder in whole.walk() if equations else ():
        if binder.op in (*CALCULUS, "Continuous") and binder.op != "Mean":
            links = [each for each in equations if not _names_a_point(each, binder, equations, whole)]
            # In a limit, r == n*p may be meant to hold r fixed, and so to move p.
            held = goal.claim.symbols if binder.op == "Limit" else frozenset()
            tied = tied_to({binder.variable.value}, links, held) & letters(binder.body)
            if binder.op == "Derivative":  # a count cannot vary smoothly
                tied = {name for name in tied if node("integer", sym(name)) not in stated}
            check_fixed(tied, binder)
    return goal


def equations_in(assumptions: Sequence[Formula]) -> list[Formula]:
    """One about every index, such as mu[i] == b*x[i], is represented by one of its instances."""
    found = []
    for each in assumptions:
        while has_data(each) and each.op in ("ForAll", "Implies"):
            each = body_at(each, num(0)) if each.op == "ForAll" else each.args[1]
        found += [part for part in conjuncts(each) if part.op == "=="]
        if each.op in ("Implies", "Or", "Equivalent"):  # as in Implies(t > 0, y == 2*t)
            cases = equations_in(each.args[1:] if each.op == "Implies" else each.args)
            found += [part for part in cases if any(side.op == "sym" for side in part.args)]
    return found


def letters(formula: Formula) -> set[str]:
    """Its free symbols and its sequences."""
    return {*formula.symbols, *(part.value for part in formula.walk() if is_entry(part))}


def check_fixed(tied: Set[str], place: Formula) -> None:
    for name in sorted(tied):
        raise InputError(
            f"an assumed equation does not make {stem_of(name) or name} vary in {place!s}; write its formula in its "
            "place, or make it a definition. To name a point instead, put the variable alone on the left"
        )


def _names_a_point(equation: Formula, binder: Formula, equations: Sequence[Formula], whole: Formula) -> bool:
    """As t == 2*a does for a derivative in t, and as does a condition that a derivative vanishes."""
    t = binder.variable
    if any(part == binder or part.op == "Derivative" for part in equation.walk()):
        return not any(map(is_name, equation.args))
    if binder.op not in _AT_A_POINT:  # it is about another t if there is one, or if all that it ties is plainly fixed
        around = (part for part in whole.walk() if part.op in RELATIONS and binder in part.walk())
        fixed = {name for each in around for name in _outside(each, binder)}
        is_apart = t.value in fixed or equation.symbols & binder.body.symbols <= {t.value, *fixed}
        return binder.op != "Limit" and equation.args[0] == t and is_apart
    # It may be one of several estimates that are found jointly.
    is_estimate = has_data(equation) and equation.args[0].op == "sym" and any(each.args[0] == t for each in equations)
    return t.value in binder.body.symbols and (t in equation.args or is_estimate)


def _outside(formula: Formula, binder: Formula) -> Set[str]:
    """Its free symbols that stand somewhere other than in the binder's body."""
    parts = binder.ends if formula == binder else formula.args
    return formula.symbols & set().union(*(_outside(each, binder) for each in parts)) if parts else formula.symbols


def tied_to(moving: Set[str], equations: Sequence[Formula], held: Set[str] = frozenset()) -> set[str]:
    """The other symbols that could move with these. An equation with a name alone on one side moves only that."""
    moved, waiting = set(moving), list(equations)
    while touched := [each for each in waiting if letters(each) & moved]:
        waiting.remove(touched[0])
        alone = [side.value for side in touched[0].args if is_name(side) and side.value not in moved | held]
        # In log(m[0]) == b*x[0] the entries could move too. Those in a sum are data.
        entries = {part.value for part in touched[0].walk() if is_entry(part) and not part.symbols}
        moved.update(alone[:1] or touched[0].symbols | entries)
    return moved - moving
