"""The p-value of a test statistic, or of one observation. A `side` is 1 or -1 for a one-sided test, and otherwise 0."""

from contextlib import suppress
from fractions import Fraction

from flint import arb

from pointnull_sym.bayes.answers import Withheld
from pointnull_sym.bayes.evidence.location import standardised
from pointnull_sym.bayes.evidence.question import HypothesisTest
from pointnull_sym.bayes.models.mixtures import Component, Distribution
from pointnull_sym.bayes.models.parameter import cancelled
from pointnull_sym.errors import InputError, Undefined
from pointnull_sym.formula.distributions import FAMILIES
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import TRUE, Formula, infinity, node, num, sym
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.intervals import as_fraction
from pointnull_sym.numeric.points import position
from pointnull_sym.numeric.roots import sign
from pointnull_sym.numeric.tidying import tidied
from pointnull_sym.proof.quantities import Quantity

_TWICE_THE_SMALLER = template("Min(1, 2*Min(lower, upper))")


def of_statistic(test: str, side: int) -> Formula:
    """In the symbols of `HypothesisTest.statistic`."""
    if test in ("chi2", "f"):
        law = Component(FAMILIES["ChiSquared"], (sym("d1"),))
        law = law if test == "chi2" else Component(FAMILIES["FDist"], (sym("d1"), sym("d2")))
        return law.at(law.family.above, x=sym("y" if test == "chi2" else "F"))
    law, x = standardised("Normal" if test == "z" else "StudentT"), sym(test)
    if not side:
        return 2 * law.at(law.family.below, x=-node("Abs", x))
    return law.at(law.family.above if side > 0 else law.family.below, x=x)


def p_value(question: HypothesisTest) -> Quantity:
    """The tail towards which the alternative moves the observation, or twice the smaller tail."""
    model, null, side = question.model, question.null, question.side
    if not isinstance(model, Distribution):
        raise Withheld("a likelihood alone does not determine a p-value")
    if len(question.data) > 1:
        raise Withheld("a p-value needs a single statistic, and these are several observations")
    (x,) = question.data
    at_null, anywhere = model.at(null), any("theta" in end.symbols for end in model.support)
    if (centre := fixed_centre(model)) is not None:
        # Both tails of x speak for a wider law. The statistic is the distance from the centre.
        upper = Quantity(2 * at_null.above(tidied(centre + node("Abs", x - centre)), anywhere))
        lower = Quantity(template("1 - upper"), upper=upper)
    elif _moves_one_way(question, model):
        at_least = at_null.above(x, anywhere)
        if model.discrete:
            at_least = node("Piecewise", 1, x <= at_null.support[0], at_null.above(tidied(x - 1)), TRUE)
        lower, upper = Quantity(at_null.below(x, anywhere)), Quantity(at_least)
    else:
        raise Withheld("the two tails of the observation were not shown to point to the two sides of the null")
    if not side:
        return Quantity(_TWICE_THE_SMALLER, lower=lower, upper=upper)
    shifts = set() if at_null.symbols else _shifts(question, model, side, range(-2 if centre is None else 1, 3))
    if len(shifts) != 1:
        raise Withheld("it was not shown which tail of the observation points to the alternative")
    return upper if shifts == {-1} else lower


def fixed_centre(model: Distribution) -> Formula | None:
    """The point about which the law is symmetric whatever theta is, if there evidently is one."""
    centre, *others = {_centre(part) for part in model.components}
    return None if others or centre is None or "theta" in centre.symbols else centre


def _centre(part: Component) -> Formula | None:
    if part.family.truncates:  # it stays symmetric if it is cut equally far to each side
        whole, (low, high) = part.family.truncates[0], part.support
        centre = _centre(Component(whole, part.arguments[: len(whole.parameters)]))
        return None if infinity(low) or infinity(high) or tidied(cancelled((low + high) / 2)) != centre else centre
    if part.family.name == "Beta" and part.arguments[0] == part.arguments[1]:
        return num(Fraction(1, 2))
    return tidied(cancelled(part.at(part.family.centre))) if part.family.centre else None


def _moves_one_way(question: HypothesisTest, model: Distribution) -> bool:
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
    if model.at(question.null).symbols:
        return False
    return all(len(_shifts(question, model, side, range(-2, 3))) < 2 for side in (1, -1))


def _shifts(question: HypothesisTest, model: Distribution, side: int, scores: range) -> set[int]:
    """The signs with which the distribution function changes, near these normal scores, as theta leaves the null."""
    null, edge = question.null, question.support[side > 0]
    at_null = model.at(null)
    points = [point for part in at_null.components for z in scores for point in _near(part, num(z))]
    with suppress(InputError, Undefined), precision(256):  # the null may be an end of the range
        scales = [each for each in (null, *([] if infinity(edge) else [edge - null])) if not each.symbols]
        # The step is short on each scale that the problem has, so that it passes no turn or pole.
        step = min([arb(1), *(size for each in scales if (size := abs(position(each)).lower()) > 0)]) / 2**40
        moved = model.at(null + side * as_fraction(step.mid().fmpq()))
        return {sign(position(moved.below(y, True) - at_null.below(y, True))) for y in points} - {0}
    return set()


def _near(part: Component, z: Formula) -> list[Formula]:
    """Those of a law that is cut on both sides may all fall at its ends, so it gets evenly spread ones too."""
    (low, high), points = part.support, [part.at(part.family.near, z=z)]
    if part.family.truncates and not (part.family.discrete or infinity(low) or infinity(high)):
        points.append(low + (high - low) * (z + 3) / 6)
    return points
