"""The two-sided p-value of one observation: twice the smaller tail of a statistic that moves with theta."""

from contextlib import suppress
from fractions import Fraction

from pointnull_sym.bayes.answers import Withheld
from pointnull_sym.bayes.models.mixtures import Component, Distribution
from pointnull_sym.bayes.models.parameter import cancelled
from pointnull_sym.errors import InputError, Undefined
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import TRUE, Formula, node, num
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.points import position
from pointnull_sym.numeric.roots import sign
from pointnull_sym.numeric.tidying import tidied
from pointnull_sym.proof.quantities import Quantity

_TWICE_THE_SMALLER = template("Min(1, 2*Min(lower, upper))")


def p_value(model: Distribution, x: Formula, null: Formula) -> Quantity:
    at_null, anywhere = model.at(null), any("theta" in end.symbols for end in model.support)
    if (centre := fixed_centre(model)) is not None:
        # Both tails of x speak for a wider law. The statistic is the distance from the centre.
        upper = Quantity(2 * at_null.above(tidied(centre + node("Abs", x - centre)), anywhere))
        return Quantity(_TWICE_THE_SMALLER, lower=Quantity(template("1 - upper"), upper=upper), upper=upper)
    if not _moves_one_way(model, null):
        raise Withheld("the two tails of the observation were not shown to point to the two sides of the null")
    at_least = at_null.above(x, anywhere)
    if model.discrete:
        at_least = node("Piecewise", 1, x <= at_null.support[0], at_null.above(tidied(x - 1)), TRUE)
    return Quantity(_TWICE_THE_SMALLER, lower=at_null.below(x, anywhere), upper=at_least)


def fixed_centre(model: Distribution) -> Formula | None:
    """The point about which the law is symmetric whatever theta is, if there evidently is one."""
    centre, *others = {_centre(part) for part in model.components}
    return None if others or centre is None or "theta" in centre.symbols else centre


def _centre(part: Component) -> Formula | None:
    if part.family.name == "Beta" and part.arguments[0] == part.arguments[1]:
        return num(Fraction(1, 2))
    return tidied(cancelled(part.at(part.family.centre))) if part.family.centre else None


def _moves_one_way(model: Distribution, null: Formula) -> bool:
    """Whether a change in theta moves the whole law to one side, and does not widen or narrow it.

    The tails give a valid p-value either way, so a look at the bulk of each component is enough.
    """
    varying = [
        (name, value)
        for part in model.components
        for name, value in (("weight", part.weight), *part.parameters.items())
        if "theta" in value.symbols
    ]
    shifted = {name for name, _ in varying} <= {"mean", "loc"} and len({value for _, value in varying}) == 1
    may_spread = any(name in part.family.spreads for part in model.components for name, _ in varying)
    if not may_spread and (shifted or len(varying) == len(model.components) == 1):
        return True
    if (at_null := model.at(null)).symbols:
        return False
    points = [part.at(part.family.near, z=num(z)) for part in at_null.components for z in range(-2, 3)]
    for step in (Fraction(1, 2**40), Fraction(-1, 2**40)):
        with suppress(InputError, Undefined), precision(256):  # the null may be an end of the range
            moved = model.at(null + step)
            shifts = {sign(position(moved.below(y, True) - at_null.below(y, True))) for y in points}
            if shifts >= {1, -1}:
                return False
    return True
