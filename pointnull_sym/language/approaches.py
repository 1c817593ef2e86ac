"""An assumption on the variable of a limit does not steer it. A goal is refused where one seems to."""

from contextlib import closing, suppress

from pointnull_sym.errors import InputError, Undecided
from pointnull_sym.formula.operators import ORDERS
from pointnull_sym.formula.tree import Formula, all_of, conjuncts, fresh, has_binder, infinity, num
from pointnull_sym.kernel.asymptotics import Approach
from pointnull_sym.kernel.goals import Given, Goal
from pointnull_sym.kernel.proofs import Stuck
from pointnull_sym.language.laws import Settler


def check_unsteered(goal: Goal) -> Goal:
    limits = dict.fromkeys(part for each in (goal.claim, *goal.given) for part in each.walk() if part.op == "Limit")
    if not limits:
        return goal
    premises = (part.args[0] for part in goal.claim.walk() if part.op == "Implies")
    known = tuple(each for each in conjuncts(all_of([*goal.given, *premises])) if not has_binder(each))
    with closing(Settler()) as settler:
        for limit in limits:
            for bound in (each for each in known if each.op in ORDERS and limit.variable.value in each.symbols):
                (_check_lasts if infinity(limit.point) else _check_side)(_Ways(limit, known, settler), bound)
    return goal


class _Ways:
    """What happens near a limit's point, from the right (1) or the left (-1). None where that cannot be told."""

    def __init__(self, limit: Formula, known: Given, settler: Settler) -> None:
        self.limit, self.known, self.settler = limit, known, settler
        self.u = fresh("u", [limit, *known])  # of which nothing is assumed
        self.renamed = {limit.variable.value: self.u}

    def approach(self, side: int) -> Approach:
        return Approach(self.settler.arithmetic(self.known), self.u, self.limit.point, side)

    def holds(self, statement: Formula, side: int) -> bool | None:
        with suppress(Stuck, Undecided):
            return self.approach(side).eventually(statement.subs(self.renamed))
        return None

    def value(self, side: int) -> Formula | None:
        with suppress(Stuck, Undecided):
            return self.approach(side).limit(self.limit.body.subs(self.renamed))
        return None


def _check_side(ways: _Ways, bound: Formula) -> None:
    """Under p < 1 a limit at 1 may be meant from the left. That matters unless the two sides plainly agree."""
    limit = ways.limit
    is_mirrored = limit.point == num(0) and _is_only_negated(limit.body, limit.variable)  # so it is from the left
    if is_mirrored or not (ways.holds(bound, 1) is False and ways.holds(bound, -1)):
        return
    if (right := ways.value(1)) is None or right != ways.value(-1):
        raise InputError(
            f"{limit!s} is from the right, though {bound!s}; "
            "for the left write Limit(f(-x), x, -a), and for the right use another letter"
        )


def _is_only_negated(term: Formula, x: Formula) -> bool:
    return term == -x or (term != x and all(_is_only_negated(arg, x) for arg in term.args))


def _check_lasts(ways: _Ways, bound: Formula) -> None:
    """As n grows, n*p < 1 may be meant to make p shrink. But k < n holds in the end whatever k is."""
    limit, x = ways.limit, ways.limit.variable
    for name in sorted(bound.symbols & limit.body.symbols - x.symbols):
        if x not in bound.args and not ways.holds(bound, 1):
            raise InputError(
                f"{bound!s} does not make {name} vary in {limit!s}; write its formula in its place, "
                f"or to hold it fixed use another letter for {x!s}"
            )
