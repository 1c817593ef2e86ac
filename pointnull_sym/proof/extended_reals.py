"""A statement as it is read in the extended reals, in the kernel's own terms. This translation is trusted.

To the kernel, what diverges has no value, and only `B == oo` says how a bare integral, sum, limit or supremum B does.
So `B > 5` is restated as `Or(B > 5, B == oo)`. As usual, oo - oo, 0*oo and oo/oo have no value.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from pointnull_sym.errors import Undecided
from pointnull_sym.formula.calculus import rational
from pointnull_sym.formula.conditions import OPPOSITE, against_infinity, equal, may_diverge, unfolded
from pointnull_sym.formula.tree import (
    BINDERS,
    FALSE,
    OO,
    QUANTIFIERS,
    RELATIONS,
    TRUE,
    Formula,
    all_of,
    fresh,
    infinity,
    node,
    num,
)
from pointnull_sym.kernel.clauses import SIGNS, sign_of

MAX_CASES = 64

Divergences = Collection[Formula]  # statements such as B == oo: the only ways of diverging that are allowed for


class ExtendedValue(NamedTuple):
    """What a term is where a condition is true: oo, -oo, or a term that may have a real value."""

    condition: Formula
    value: Formula


def divergences_of(binder: Formula) -> list[Formula]:
    return [equal(binder, OO)] if binder.op == "Sup" else [equal(binder, OO), equal(binder, -OO)]


def restated(statement: Formula, divergences: Divergences, *, true: bool = True) -> Formula:
    """A statement that is true only where this one is true in the extended reals. Raises Undecided.

    It is true at each such point, too, if nothing diverges there in another way, or in a place that `is_opaque`.
    Unless `true`, all this holds with false for true, as it must under a denial.
    """
    op, args = statement.op, statement.args
    if op in RELATIONS:
        if true:
            return _relation(statement, divergences)
        opposite = node(OPPOSITE[op], *args)
        denial = _relation(opposite, divergences)
        return statement if denial == opposite else node("Not", denial)
    if op == "Not":
        inner = restated(args[0], divergences, true=not true)
        return inner.args[0] if inner.op == "Not" and inner != args[0] else node(op, inner)
    if op in ("And", "Or"):
        return statement.map(lambda part: restated(part, divergences, true=true))
    if op == "Implies":
        return node(op, restated(args[0], divergences, true=not true), restated(args[1], divergences, true=true))
    if op == "Equivalent":
        both_ways = restated(unfolded(statement), divergences, true=true)
        return statement if both_ways == unfolded(statement) else both_ways
    if op in QUANTIFIERS:
        return node(op, restated(statement.body, divergences, true=true), statement.variable)
    return statement


def is_opaque(formula: Formula) -> bool:
    """Whether the translation does not look inside it."""
    return formula.op in ("Piecewise", "integer", "Defined", "Draw") or formula.op in BINDERS.keys() - QUANTIFIERS


def _relation(relation: Formula, divergences: Divergences) -> Formula:
    lefts, rights = (_values(side, divergences) for side in relation.args)
    if against_infinity(relation) or len(lefts) == len(rights) == 1:
        return relation
    ways = [
        all_of([left.condition, right.condition, _compared(left.value, relation.op, right.value)])
        for left, right in product(lefts, rights)
    ]
    return node("Or", *dict.fromkeys(way for way in ways if _is_possible(way)))


def _compared(left: Formula, relation: str, right: Formula) -> Formula:
    """The relation, worked out if a side is infinite or both are numerals."""
    first, second = rational(left), rational(right)
    if infinity(left) or infinity(right):
        holds = sign_of(infinity(left) - infinity(right)) in SIGNS[relation]
        return _real([left, right]) if holds else FALSE
    if first is not None and second is not None:
        return TRUE if sign_of(first - second) in SIGNS[relation] else FALSE
    return node(relation, left, right)


def _values(term: Formula, divergences: Divergences) -> list[ExtendedValue]:
    """The term as it stands comes first."""
    if may_diverge(term):
        return _of_binder(term, divergences)
    if is_opaque(term) or infinity(term) or not term.args:
        return [ExtendedValue(TRUE, term)]
    operands = [_values(arg, divergences) for arg in term.args]
    if prod(map(len, operands)) > MAX_CASES:
        raise Undecided("too many of its parts may be infinite")
    found = []
    for chosen in product(*operands):
        for condition, value in _operation(term, [each.value for each in chosen]):
            found.append(ExtendedValue(all_of([*(each.condition for each in chosen), condition]), value))
    return [each for each in found if _is_possible(each.condition)]


def _of_binder(binder: Formula, divergences: Divergences) -> list[ExtendedValue]:
    infinite = [ExtendedValue(each, each.args[1]) for each in divergences_of(binder) if each in divergences]
    return [ExtendedValue(TRUE, binder), *infinite]


def _operation(term: Formula, operands: Sequence[Formula]) -> Iterator[ExtendedValue]:
    """The term's outermost operation on other operands. An indeterminate form gives nothing."""
    signs = [infinity(each) for each in operands if infinity(each)]
    finite = [each for each in operands if not infinity(each)]
    if not signs:
        yield ExtendedValue(TRUE, Formula(term.op, tuple(operands), term.value, term.spelling))
    elif term.op == "neg":
        yield ExtendedValue(TRUE, _infinite(-signs[0]))
    elif term.op == "add":
        if len(set(signs)) == 1:
            yield ExtendedValue(_real(finite), _infinite(signs[0]))
    elif term.op == "div" and infinity(operands[1]):
        if finite:
            yield ExtendedValue(_real(finite), num(0))
    elif term.op in ("mul", "div"):
        factor = node("mul", *finite)
        yield ExtendedValue(_compared(factor, ">", num(0)), _infinite(prod(signs)))
        yield ExtendedValue(_compared(factor, "<", num(0)), _infinite(-prod(signs)))
    elif term.op == "pow" and (power := rational(operands[1])) is not None and power > 0 and power.denominator == 1:
        yield ExtendedValue(TRUE, _infinite(signs[0] if power % 2 else 1))
    elif len(signs) == 1:  # a function at oo or -oo is its limit there
        y = fresh("y", finite)
        body = Formula(term.op, tuple(y if infinity(each) else each for each in operands), term.value)
        limit = node("Limit", body, y, _infinite(signs[0]))
        yield from _of_binder(limit, divergences_of(limit))
    else:
        raise Undecided("a function has several arguments that may be infinite")


def _real(terms: Sequence[Formula]) -> Formula:
    """That each term but oo and -oo has a value."""
    plain = [each for each in terms if infinity(each) or not each.args or rational(each) is not None]
    return all_of(node("Defined", each) for each in terms if each not in plain)


def _is_possible(condition: Formula) -> bool:
    return condition != FALSE and not (condition.op == "And" and FALSE in condition.args)


def _infinite(sign: int) -> Formula:
    return OO if sign > 0 else -OO
