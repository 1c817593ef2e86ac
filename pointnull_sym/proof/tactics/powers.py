"""Inequalities that are best not multiplied out: those with high powers, and those that enclosures settle on a box."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from pointnull_sym.formula.calculus import rational
from pointnull_sym.formula.conditions import unfolded
from pointnull_sym.formula.operators import ORDERS
from pointnull_sym.formula.tree import Formula, fresh, has_binder, infinity, num
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Given, Proof, extended
from pointnull_sym.proof.samples import approximately, plausible
from pointnull_sym.proof.tactics.attempts import Attempt
from pointnull_sym.proof.tactics.search import Search

HIGH_POWER = 10
FEW_BOXES = 60


def on_a_box(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    """An inequality between transcendental functions, where the assumptions plainly bound each symbol."""
    if claim.op not in ORDERS or not 0 < len(claim.symbols) <= 2 or has_binder(claim):
        return
    if not any(part.op in FUNCTIONS and not FUNCTIONS[part.op].has_breaks and part.symbols for part in claim.walk()):
        return
    lows, highs = {}, {}
    for condition in (each for each in given if each.op in ORDERS and not any(map(infinity, each.args))):
        small, large = condition.args if "<" in condition.op else condition.args[::-1]
        if large.op == "sym" and not small.symbols:
            lows[large.value] = small
        elif small.op == "sym" and not large.symbols:
            highs[small.value] = large
    if claim.symbols <= lows.keys() & highs.keys():
        box = {name: (lows[name], highs[name]) for name in sorted(claim.symbols)}
        gap = claim.args[0] - claim.args[1]
        corners = ({name: approximately(ends[at], {}) for name, ends in box.items()} for at in (0, 1))
        # Where the sides meet or have no value at an end, no box there is ever small enough.
        if all(approximately(gap, {k: v for k, v in corner.items() if v is not None}) for corner in corners):
            yield partial(search.by, given, rules.boxes, claim, box, FEW_BOXES * 4**search.effort)


def for_any_exponents(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    """An inequality with high powers often holds for all exponents that are in the same order."""
    relation = unfolded(claim)
    if relation.op not in ORDERS or has_binder(claim):
        return
    parts = [part for each in (claim, *given) for part in each.walk() if part.op == "pow" and part.args[0].symbols]
    sizes = sorted({size for part in parts if (size := rational(part.args[1])) and size >= HIGH_POWER})
    if not sizes:
        return
    names: list[Formula] = []
    for _ in sizes:
        names.append(fresh("n", [claim, *given, *names]))

    def general(formula: Formula) -> Formula:
        formula = formula.map(general)
        if formula.op == "pow" and formula.args[0].symbols and (size := rational(formula.args[1])) and size in sizes:
            return formula.args[0] ** names[sizes.index(size)]
        return formula

    def special() -> Proof:
        theorem = search.prove(conditions, general(claim))
        return search.instance(
            given, theorem, {name.value: num(size) for name, size in zip(names, sizes, strict=True)}, {}
        )

    conditions = extended(tuple(map(general, given)), *(small < large for small, large in pairwise([num(2), *names])))
    if plausible(conditions, general(claim)):
        yield special
