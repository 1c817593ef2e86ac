"""A limit at infinity is that of a sequence if its variable is a count.

It is one if it is assumed to be an integer, or stands where an integer is needed: in an index, in the end of a sum or a
product, in a count of a law, or in the exponent of a negative number.
"""

from collections.abc import Iterator

from pointnull_sym.errors import InputError
from pointnull_sym.formula.calculus import rational
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.densities import CASES_OF_A_LAW, conditions
from pointnull_sym.formula.draws import law_in
from pointnull_sym.formula.operators import DISCRETE
from pointnull_sym.formula.sequences import sequence_limit, steps_with
from pointnull_sym.formula.tree import CONNECTIVES, TRUE, Formula, all_of, has_binder, infinity, node, sym
from pointnull_sym.kernel.goals import Given, Goal, extended
from pointnull_sym.language.indices import free_parts


def along_integers(formula: Formula, given: Given = ()) -> Formula:
    if not has_binder(formula):
        return formula
    if formula.op == "Implies":
        premise, conclusion = formula.args
        return node("Implies", along_integers(premise, given), along_integers(conclusion, extended(given, premise)))
    formula = formula.map(lambda arg: along_integers(arg, given))
    if formula.op != "Limit" or not infinity(formula.point):
        return formula
    n = formula.variable
    _check_every_integer(formula, given)
    parts = [part for part, bound in free_parts(formula.body) if n.value not in bound]
    if any(steps_with(term, n) for part in parts for term in _needed_whole(part)):
        return _at(formula, node("floor", n))
    tests = (test for part in parts if part.spelling == CASES_OF_A_LAW for test in part.walk() if test.op == "integer")
    counts = [*(test.args[0] for test in tests), *(end for part in parts if part.op in DISCRETE for end in part.ends)]
    is_counted = any(steps_with(each, n) for each in counts)
    is_assumed = node("integer", n) in given and _is_unrounded(formula.body, n)
    return sequence_limit(formula) if is_counted or is_assumed else formula


def _check_every_integer(limit: Formula, given: Given) -> None:
    """Beside integer(n/2) it may be meant along the even numbers, and that matters if the term needs n rounded."""
    n = limit.variable
    for each in (each for each in given if each.op == "integer" and each.symbols == n.symbols):
        if any(part.op == "div" for part in each.walk()) and node("floor", n) in sequence_limit(limit).walk():
            raise InputError(f"{each!s} does not restrict the {n!s} of a limit; for the even numbers, write 2*k for it")


def of_sequences(goal: Goal) -> Goal:
    stated = extended((), *goal.given)
    statements = [along_integers(each, stated) for each in (*goal.given, goal.claim)]
    _check_real(all_of(statements), stated)
    *given, claim = map(_by_sign, statements)
    return Goal(tuple(given), claim)


def _check_real(whole: Formula, given: Given) -> None:
    """Beside integer(n + 1), or n == 2*k for an integer k, a limit that is read as real may be meant of a sequence."""
    signs = list(_tests(whole))
    signs += (each for each in given if each.op == "==" and _is_of_counts(each, given))
    for limit in (part for part in whole.walk() if signs and part.op == "Limit" and infinity(part.point)):
        n = limit.variable
        for each in (each for each in signs if n.value in each.symbols and _is_unrounded(limit.body, n)):
            if node("floor", n) not in limit.walk() and node("floor", n) in sequence_limit(limit).walk():
                raise InputError(
                    f"{each!s} does not restrict the {n!s} of {limit!s}; for a sequence assume integer({n!s}), "
                    "and for a real variable use another letter"
                )


def _tests(statement: Formula) -> Iterator[Formula]:
    """Those for an integer that stand outside all terms and quantifiers."""
    if statement.op == "integer":
        yield statement
    for arg in statement.args if statement.op in CONNECTIVES else ():
        yield from _tests(arg)


def _is_of_counts(equation: Formula, given: Given) -> bool:
    """Whether all its symbols but one are assumed to be integers."""
    return len(equation.symbols) > 1 and sum(node("integer", sym(name)) not in given for name in equation.symbols) == 1


def _by_sign(formula: Formula) -> Formula:
    """A limit of r**n is along the integers just where r is negative. Assumptions often settle that, as for a law."""
    formula = formula.map(_by_sign) if has_binder(formula) else formula
    if formula.op != "Limit" or not infinity(formula.point):
        return formula
    n = formula.variable
    powers = [(part.args, bound) for part, bound in free_parts(formula.body) if part.op == "pow"]
    signs = dict.fromkeys(
        base < 0
        for (base, exponent), bound in powers
        if n.value not in bound and steps_with(exponent, n)
        if base.symbols.isdisjoint({n.value, *bound}) and not has_binder(base) and rational(base) is None
    )
    if not signs:
        return formula
    return _at(formula, Formula("Piecewise", (node("floor", n), node("Or", *signs), n, TRUE), None, CASES_OF_A_LAW))


def _at(limit: Formula, point: Formula) -> Formula:
    return node("Limit", limit.body.subs({limit.variable.value: point}), limit.variable, limit.point)


def _needed_whole(part: Formula) -> tuple[Formula, ...]:
    if part.op == "Draw":
        return tuple(each.args[0] for each in conditions(law_in(part)) if each.op == "integer")
    if part.op == "pow":
        return part.args[1:] if (rational(part.args[0]) or 0) < 0 else ()
    return part.args if is_entry(part) else ()


def _is_unrounded(term: Formula, n: Formula) -> bool:
    """Whether n stands in it other than as floor(n)."""
    is_open = n.value in term.symbols and term != node("floor", n)
    return term == n or (is_open and any(_is_unrounded(each, n) for each in term.args))
