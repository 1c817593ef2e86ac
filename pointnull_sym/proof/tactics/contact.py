"""Inequalities in one symbol whose sides touch. Near the contact a high derivative of the gap keeps its sign."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from pointnull_sym.formula.conditions import equal
from pointnull_sym.formula.tidying import neat
from pointnull_sym.formula.tree import Formula, all_of, fresh, infinity, node, num
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Given, Proof, Stuck, extended
from pointnull_sym.kernel.ratios import Ratio
from pointnull_sym.kernel.rules.ranges import LEFT, RIGHT, opened
from pointnull_sym.proof.tactics.attempts import Attempt, first
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import slope
from pointnull_sym.proof.tactics.writing import as_formula

MAX_ORDER = 12
WIDTHS = tuple(Fraction(1, 2**k) for k in (0, 1, 2, 4, 7))  # of the neighbourhood, from the widest
BOXES = 40  # for each


def attempts(
    search: Search, given: Given, claim: Formula, gap: Ratio, x: Formula, ends: list[Formula]
) -> Iterator[Attempt]:
    """At a claim that holds where the gap is positive. The assumptions keep x between constant `ends`."""
    arithmetic, term = arithmetic_of(given), as_formula(gap)
    for point in dict.fromkeys(each for each in (num(0), num(1), *ends) if not infinity(each)):
        if _is_zero(term.subs({x.value: point})) and arithmetic.holds(all_of([ends[0] <= point, point <= ends[1]])):
            if arithmetic.holds(x > point) or arithmetic.holds(x < point):
                side = RIGHT if arithmetic.holds(x > point) else LEFT
                yield partial(_beside, search, given, claim, term, x, point, side)
            else:
                yield partial(search.split, given, claim, (x > point, x < point, equal(x, point)))
            return
    if infinity(ends[1]):
        yield from _at_infinity(search, given, claim, term, x, ends[0])


def _is_zero(constant: Formula) -> bool:
    with suppress(Stuck):
        return arithmetic_of(()).normal(constant).is_zero
    return False


def _beside(
    search: Search, given: Given, claim: Formula, term: Formula, x: Formula, point: Formula, side: int
) -> Proof:
    """Taylor's theorem on a neighbourhood of the point, and the rest of the range by other means."""
    arithmetic, chain = arithmetic_of(given), [term]
    while _is_zero(chain[-1].subs({x.value: point})):
        if len(chain) > MAX_ORDER:
            raise Stuck("the sides touch too closely")
        chain.append(as_formula(slope(arithmetic, arithmetic.normal(chain[-1]), x) * side))
    arithmetic_of(()).normal(chain[-1].subs({x.value: point}))  # which must exist

    def highest(width: Fraction) -> Proof:
        edge = neat(point + side * width)
        region, box = (
            ((point < x, x <= edge), (point, edge)) if side == RIGHT else ((x < point, x >= edge), (edge, point))
        )
        return search.but(effort=0).by(region, rules.boxes, chain[-1] > 0, {x.value: box}, BOXES)

    positive = first(partial(highest, width) for width in WIDTHS)
    for lower in reversed(chain[:-1]):
        positive = _from_slope(search.but(effort=0), lower, x, point, side, positive)
    near = positive.goal.given[1]
    far = node(">" if side == RIGHT else "<", *near.args)
    there = extended(given, near)
    settled = search.algebra(there, claim, [search.instance(there, positive, {}, {})])
    if arithmetic.holds(near):
        return search.by(given, rules.cases, claim, [near], ready=[settled])
    return search.but(splits=search.splits + 1).by(given, rules.cases, claim, [near, far], ready=[settled])


def _from_slope(search: Search, term: Formula, x: Formula, point: Formula, side: int, rising: Proof) -> Proof:
    """A term that is 0 at the point, and rises away from it, is positive."""
    region, relation = rising.goal.given, ">" if side == RIGHT else "<"
    span = node("Sup", term, x, *((point, x) if side == RIGHT else (x, point)))
    _, u, inside = opened(region, span)
    there = extended(region, *inside)
    particular = search.instance(there, rising, {x.value: u}, {})
    rate = search.by(there, rules.differentiate, node("Derivative", term, x, u))
    signed = search.algebra(there, node(relation, rate.claim.args[0], 0), [particular, rate])
    ordered = search.by(region, rules.mean_value, term, x, span.ends, relation, (True, True), ready=[signed])
    return search.algebra(region, term > 0, [ordered])


def _at_infinity(
    search: Search, given: Given, claim: Formula, term: Formula, x: Formula, low: Formula
) -> Iterator[Attempt]:
    """With 1/x as the variable, the contact is at 0."""
    t = fresh("t", [claim, *given])
    with suppress(Stuck):
        is_positive = arithmetic_of(given).holds(low > 0)
        region = (t > 0, t <= (1 / low if is_positive else num(1)))
        if is_positive and arithmetic_of(given).holds(x > low):
            region = (t > 0, t < 1 / low)
        arithmetic = arithmetic_of(region)
        inverted = arithmetic.normal(term.subs({x.value: 1 / t}))
        top = arithmetic.ratio(inverted.top) * arithmetic.sign(arithmetic.ratio(inverted.bottom))
        if not _is_zero(as_formula(top).subs({t.value: 0})):
            return
        if not is_positive:
            yield partial(search.split, given, claim, (x >= 1, x < 1))
            return
        yield partial(_by_inverse, search, given, claim, region, as_formula(top), t, x)


def _by_inverse(
    search: Search, given: Given, claim: Formula, region: Given, term: Formula, t: Formula, x: Formula
) -> Proof:
    general = _beside(search, region, term > 0, term, t, num(0), RIGHT)
    return search.algebra(given, claim, [search.but(effort=0).instance(given, general, {t.value: 1 / x}, {})])
