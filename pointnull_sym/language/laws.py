"""pdf, cdf, sf and quantile, as formulas by cases; and leaving out the cases that cannot arise."""

from collections.abc import Iterator
from contextlib import closing
from functools import cache, partial

from pointnull_sym.errors import InputError
from pointnull_sym.formula import densities
from pointnull_sym.formula.conditions import between, body_at, has_infinite_side, may_diverge
from pointnull_sym.formula.operators import OF_A_LAW
from pointnull_sym.formula.tree import BINDERS, TRUE, Formula, branches, conjuncts, has_binder, infinity, node
from pointnull_sym.kernel.goals import Given, Goal, extended
from pointnull_sym.numeric.enclose import Truth, truth

_FORMULAS = {"pdf": densities.pdf, "cdf": densities.cdf, "sf": densities.sf, "quantile": densities.quantile}


def by_cases(formula: Formula) -> Formula:
    if not any(part.op in OF_A_LAW for part in formula.walk()):
        return formula
    with closing(Settler()) as settler:
        return settler.settled(_written_out(formula), ())


def settled(goal: Goal) -> Goal:
    """The same goal, without the cases of a distribution's formulas that the other assumptions exclude."""
    if not any(map(_has_cases, (goal.claim, *goal.given))):
        return goal
    known = extended((), *(each for each in goal.given if not _has_cases(each)))
    if any(has_infinite_side(part) for each in goal.given for part in each.walk()):
        # The assumptions may then allow B to be infinite, but to the kernel r == 1/B says that r is not 0.
        known = tuple(each for each in known if not any(map(may_diverge, each.walk())))
    with closing(Settler()) as settler:
        return Goal(tuple(settler.settled(each, known) for each in goal.given), settler.settled(goal.claim, known))


def _written_out(formula: Formula) -> Formula:
    if formula.op in OF_A_LAW and formula.args[0].op != "law":
        raise InputError(f"{formula.op} takes a named distribution, not {formula.args[0]!s}")
    formula = formula.map(_written_out)
    return _FORMULAS[formula.op](*formula.args) if formula.op in OF_A_LAW else formula


def _has_cases(formula: Formula) -> bool:
    return any(part.spelling == densities.CASES_OF_A_LAW for part in formula.walk())


class Settler:
    """Each change keeps the value, or the lack of one, at every point where what is `known` is true."""

    def __init__(self) -> None:
        from pointnull_sym.kernel.arithmetic import Arithmetic  # most formulas have no law, and it is slow to load
        from pointnull_sym.kernel.clauses import Solver

        self.solver = Solver()
        self.arithmetic = cache(partial(Arithmetic, solver=self.solver))

    def close(self) -> None:
        """Z3's memory is large, and would otherwise wait for the collector of cycles."""
        self.solver.reset()

    def holds(self, statement: Formula, known: Given) -> bool:
        if not statement.symbols and not has_binder(statement) and truth(statement, {}, 64) is Truth.TRUE:
            return True
        return statement in known or (bool(known) and self.arithmetic(known).holds(statement))

    def settled(self, formula: Formula, known: Given) -> Formula:
        if not _has_cases(formula):
            return formula
        if formula.op in BINDERS:
            ends = (self.settled(end, known) for end in formula.ends)
            formula = Formula(formula.op, (formula.body, formula.variable, *ends), None, formula.spelling)
            body = self.settled(formula.body, self.inside(formula, known))
            return Formula(formula.op, (body, *formula.args[1:]), None, formula.spelling)
        if formula.spelling != densities.CASES_OF_A_LAW:
            return formula.map(lambda arg: self.settled(arg, known))
        if formula.op == "floor":
            x = self.settled(formula.args[0], known)
            return x if self.holds(node("integer", x), known) else formula.map(lambda _: x)
        kept = [part for case in self.possible(formula, known) for part in case]
        if not kept:  # it has no value, and its conditions say why
            return formula
        return kept[0] if kept[1] == TRUE else Formula(formula.op, tuple(kept), None, formula.spelling)

    def possible(self, piecewise: Formula, known: Given) -> Iterator[tuple[Formula, Formula]]:
        for value, written in branches(piecewise):
            test = node(
                "And", *(each for each in conjuncts(self.settled(written, known)) if not self.holds(each, known))
            )
            if test == TRUE or not self.holds(node("Not", test), known):
                yield self.settled(value, known), test
            if test == TRUE:
                return

    def inside(self, binder: Formula, known: Given) -> Given:
        """What is true wherever the binder looks at its body."""
        x, entry = binder.variable, BINDERS[binder.op]
        outer = tuple(each for each in known if x.value not in each.symbols)
        if entry.shape != "range" or any(x.value in end.symbols for end in binder.ends):
            return outer
        low, high = binder.ends
        if infinity(low) > 0 or infinity(high) < 0:
            return outer
        if entry.discrete:
            of_data = [body_at(each, x) for each in outer if each.op == "ForAll"]
            return extended(outer, node("integer", x), *between(low, x, high, "<="), *of_data)
        may_run_down = binder.op == "Integral" and not infinity(low) and not infinity(high)
        if may_run_down and not self.holds(low <= high, outer):
            return outer
        return extended(outer, *between(low, x, high))
