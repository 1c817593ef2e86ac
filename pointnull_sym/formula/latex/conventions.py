"""Spells out the notation whose meaning depends on what the names stand for, once their definitions are in place.

That is a limit's side, an evaluation bar, and an indicator's power to mask a factor.
"""

import math
import re
from collections.abc import Iterator, Sequence

from pointnull_sym.errors import InputError
from pointnull_sym.formula.latex.binders import BOTH_SIDES, DIFFERENCE, EVALUATED, FROM_LEFT, PROVISIONAL
from pointnull_sym.formula.latex.estimates import estimate, seems_true
from pointnull_sym.formula.latex.forms import size
from pointnull_sym.formula.latex.indices import check_subscripts
from pointnull_sym.formula.latex.samples import check_range, over_entries
from pointnull_sym.formula.latex.vocabulary import INDICATOR
from pointnull_sym.formula.moments import check_substitution
from pointnull_sym.formula.operators import SEARCHES
from pointnull_sym.formula.sequences import sequence_limit
from pointnull_sym.formula.substitution import applied
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import (
    BINDERS,
    RELATIONS,
    TRUE,
    Formula,
    all_of,
    conjuncts,
    infinity,
    node,
    num,
)
from pointnull_sym.functions import FUNCTIONS

_STEP = 1e-7
_COUNTS = frozenset("jkmnKMN")  # letters that tend to infinity through the integers


def spelt_out(formula: Formula, assumptions: Sequence[Formula]) -> Formula:
    """The formula in the tree's own terms."""
    if formula.op in ("mul", "div"):
        rest, masks = _unmasked(formula)
        if masks:  # the product is 0 where an indicator is, even if another factor is undefined there
            return spelt_out(node("Piecewise", rest, all_of(masks), 0, TRUE), assumptions)
    if formula.op in PROVISIONAL:
        return _provisional(formula, assumptions)
    if formula.op == "Implies":
        assumptions = [*assumptions, *conjuncts(formula.args[0])]
    formula = over_entries(formula).map(lambda arg: spelt_out(arg, assumptions))
    if formula.op in BINDERS:
        _check_binder(formula)
    if formula.op == "Limit" and infinity(formula.point) > 0:
        n = formula.variable
        counts = (n.value in _COUNTS and node("Defined", n) not in assumptions) or node("integer", n) in assumptions
        return sequence_limit(formula) if counts else formula
    return _side_by_side(formula) if formula.op in RELATIONS else formula


def _unmasked(term: Formula) -> tuple[Formula, list[Formula]]:
    """A product without its indicators, and their conditions."""
    if term.op == "Piecewise" and term.spelling == INDICATOR:
        return num(1), [term.args[1]]
    if term.op in ("div", "neg"):
        first, masks = _unmasked(term.args[0])
        return Formula(term.op, (first, *term.args[1:]), None, term.spelling), masks
    if term.op != "mul":
        return term, []
    parts = [_unmasked(arg) for arg in term.args]
    factors = [factor for factor, masks in parts if not masks or factor != num(1)]
    return node("mul", *factors), [each for _, masks in parts for each in masks]


def _check_binder(binder: Formula) -> None:
    """Whoever writes dy/dx, or the limit of P in k, does not mean a constant."""
    x, symbols = binder.variable, binder.body.symbols
    check_range(binder)
    check_subscripts(binder.body, x)
    measures = r"[WB]_\{[stu]\}" if x.value in symbols else r"([BFGHPQW]|\\Phi)(_.*)?"
    is_flat = binder.body != num(1) and symbols <= all_of(binder.ends).symbols  # as a uniform density is
    measures += "" if x.value in symbols or is_flat else r"|\\[mn]u(_.*)?"
    if binder.op == "Integral" and re.fullmatch(measures, x.spelling):
        raise InputError(f"d{x.spelling} may be a measure or a process; write its density, or rename the variable")
    if binder.op in ("Limit", "Derivative", *SEARCHES) and symbols and x.value not in symbols:
        advice = "write its formula, or give it a definition"
        raise InputError(f"the operand does not show how it depends on {x.spelling or x.value}; {advice}")


def _provisional(form: Formula, assumptions: Sequence[Formula]) -> Formula:
    limits = [limit.map(lambda arg: spelt_out(arg, assumptions)) for limit in form.args]
    size(limits[0])  # since each of these forms copies its operand
    _check_binder(limits[0])
    check_substitution(limits[0].variable.value, limits[0].body, assumptions)
    if form.op == EVALUATED:
        return _value(limits[0])
    if form.op == DIFFERENCE:
        top, bottom = limits
        falling = not (top.point.symbols | bottom.point.symbols) and estimate(top.point - bottom.point, {}) < 0
        return node("add", _at_end(top, is_top=not falling), -_at_end(bottom, is_top=falling))
    (right,) = limits
    if infinity(right.point):
        return right
    side = "left" if form.op == FROM_LEFT else _only_side(right, assumptions)
    if side:
        return _from_left(right) if side == "left" else right
    if any(_at_edge(part, right) for part in right.body.walk()):
        advice = rf"say which side is meant, as in {right.variable.spelling} \to 0^+"
        raise InputError(f"the expression may be defined on only one side of this point; {advice}")
    return Formula("Piecewise", (right, node("==", right, _from_left(right))), None, BOTH_SIDES)


def _from_left(limit: Formula) -> Formula:
    """The tree's Limit is from the right, so one from the left is its mirror image."""
    x, point = limit.variable, limit.point
    return node("Limit", limit.body.subs({x.value: -x}), x, point if point == num(0) else -point)


def _only_side(limit: Formula, assumptions: Sequence[Formula]) -> str:
    """The side, "left" or "right", if the point is an end of the range that is allowed to the variable."""
    x, place = limit.variable.value, estimate(limit.point, {})
    step = _STEP * (abs(place) or 1)
    for condition in (*assumptions, *_domain(limit.body)):
        if condition.op not in RELATIONS or x not in condition.symbols:
            continue
        if not math.isclose(*(estimate(side, {x: place}) for side in condition.args), rel_tol=1e-14):
            continue
        left, right = (bool(seems_true(condition, {x: place + change})) for change in (-step, step))
        if left != right:
            return "left" if left else "right"
    return ""


def _domain(term: Formula) -> Iterator[Formula]:
    """The conditions of the definitions in a term."""
    if term.op == "Piecewise" and len(term.args) == 2:
        yield from conjuncts(term.args[1])
        yield from _domain(term.args[0])
    elif term.op != "Piecewise":
        for arg in term.ends if term.op in BINDERS else term.args:
            yield from _domain(arg)


def _side_by_side(relation: Formula) -> Formula:
    """A relation with a two-sided limit, in terms of its two sides, which may be infinite."""
    for place, limit in enumerate(relation.args):
        if limit.op == "Piecewise" and limit.spelling == BOTH_SIDES and relation.op != "!=":
            agreement = limit.args[1]
            right, left = (
                _side_by_side(node(relation.op, *relation.args[:place], side, *relation.args[place + 1 :]))
                for side in agreement.args
            )
            return node("And", right, left if relation.op == "==" else agreement)
    return relation


def _at_edge(part: Formula, limit: Formula) -> bool:
    """Whether a logarithm, root or quantile meets the edge of its domain at the limit's point."""
    x, place = limit.variable.value, estimate(limit.point, {})
    is_root = part.op == "pow" and estimate(part.args[1], {x: math.pi}) % 1 != 0
    edges = [0.0] if is_root else _edges(part.op)
    if not edges or x not in part.args[0].symbols:
        return False
    below, above = (estimate(part.args[0], {x: place + change}) for change in (-_STEP, _STEP))
    return any((below - edge) * (above - edge) < 0 for edge in edges)


def _edges(op: str) -> list[float]:
    """The ends of a function's domain, if that is an interval."""
    if op not in FUNCTIONS or len(FUNCTIONS[op].parameters) > 1:
        return []
    bounds = [bound for bound in conjuncts(template(FUNCTIONS[op].domain)) if template("x") in bound.args]
    return [estimate(side, {}) for bound in bounds for side in bound.args if not side.symbols]


def _value(limit: Formula) -> Formula:
    return applied(limit.body, [limit.variable.value], [limit.point])


def _at_end(limit: Formula, *, is_top: bool) -> Formula:
    """An antiderivative at an end of its range: the limit from inside where it has no value, as x log x at 0."""
    x, place = limit.variable.value, estimate(limit.point, {})
    operands = [part.args[-1] for part in limit.body.walk() if part.op in ("log", "div")]
    vanishes = any(each.symbols == {x} and estimate(each, {x: place}) == 0 for each in operands)
    left_out = any(
        each.op in ("<", ">") and each.symbols == {x} and estimate(each.args[0] - each.args[1], {x: place}) == 0
        for each in _domain(limit.body)
    )
    if infinity(limit.point) or limit.point.symbols or not (vanishes or left_out):
        return _value(limit)
    return _from_left(limit) if is_top else limit
