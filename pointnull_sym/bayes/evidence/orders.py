"""Which way a model's law moves as theta leaves the null, for every theta on one side of it.

The law at theta is reached from that at the null by steps. Each changes one parameter of one component, or moves weight
from one component to another. The table of distributions gives the direction of each step in the stochastic order, and
if all go the same way, so does the whole.
"""

from collections.abc import Iterator
from contextlib import suppress

from pointnull_sym.bayes.evidence.question import HypothesisTest
from pointnull_sym.bayes.models.mixtures import Component, Distribution, fails
from pointnull_sym.bayes.models.parameter import THETA, cancelled, fault
from pointnull_sym.errors import Undecided
from pointnull_sym.formula.calculus import ZERO
from pointnull_sym.formula.conditions import between
from pointnull_sym.formula.tree import Formula, infinity
from pointnull_sym.numeric.working_out import worked_out


def steps(model: Distribution, null: Formula, *, of_distance: bool) -> set[Formula] | None:
    """A term for each step, positive where it moves the law up. None if a step may move it both ways.

    With `of_distance`, the law is that of the distance from a centre that all the components keep.
    """

    def at_null(part: Component) -> Component:
        return part._replace(arguments=tuple(each.subs({"theta": null}) for each in part.arguments))

    found = [step for part in model.components for step in _between(at_null(part), part, of_distance)]
    varying = [part for part in model.components if "theta" in part.weight.symbols]
    for part in varying[:-1]:  # what weight it gains, the last loses
        gain = part.weight - part.weight.subs({"theta": null})
        lifts = _between(at_null(varying[-1]), at_null(part), of_distance)
        found += [None if lift is None else gain * lift for lift in lifts]
    known = [each for each in found if each is not None]
    return set(known) if len(known) == len(found) else None


def _between(old: Component, new: Component, of_distance: bool) -> Iterator[Formula | None]:
    if old.family != new.family:
        yield None
        return
    for (name, before), after, way in zip(old.parameters.items(), new.arguments, _ways(old, of_distance), strict=True):
        if before != after and (change := worked_out(cancelled(after - before))) != ZERO:
            way = _way_of_scale(old) if name in ("sd", "scale") and way == "?" and not of_distance else way
            yield {"+": change, ">": change, "-": -change, "<": -change}.get(way)


def _ways(part: Component, of_distance: bool) -> str:
    return (part.family.widens if of_distance else part.family.moves).ljust(len(part.arguments), "?")


def _way_of_scale(part: Component) -> str:
    """A symmetric law that is cut to one side of its centre moves further to that side as it widens."""
    if not (part.family.truncates and (text := part.family.truncates[0].centre)):
        return "?"
    (low, high), centre = part.support, part.at(text)
    if not infinity(low) and fails(low < centre):
        return "+"
    return "-" if not infinity(high) and fails(high > centre) else "?"


def directions(terms: set[Formula], question: HypothesisTest, side: int) -> set[int]:
    """Each of 1 and -1 for which every term is shown to have that sign, or to be 0, on this side of the null."""
    low, high = (question.null, question.support[1]) if side > 0 else (question.support[0], question.null)

    def is_not_negative(term: Formula) -> bool:
        if term.symbols - {"theta"} or low.symbols or high.symbols:
            from pointnull_sym.proof.closed import proves

            return proves(term >= 0, [*between(low, THETA, high), *question.assumptions])
        with suppress(Undecided):
            return (not (infinity(low) or infinity(high)) and fails(low < high)) or fault(term, low, high) is None
        return False

    return {way for way in (1, -1) if all(is_not_negative(each if way > 0 else -each) for each in terms)}
