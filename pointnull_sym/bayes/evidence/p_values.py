"""The p-value of a test statistic, or of one observation. A `side` is 1 or -1 for a one-sided test, and otherwise 0."""

from fractions import Fraction
from functools import cache

from pointnull_sym.bayes.answers import Withheld
from pointnull_sym.bayes.evidence.location import standardised
from pointnull_sym.bayes.evidence.orders import directions, steps
from pointnull_sym.bayes.evidence.question import HypothesisTest
from pointnull_sym.bayes.models.mixtures import Component, Distribution
from pointnull_sym.bayes.models.parameter import cancelled
from pointnull_sym.formula.distributions import FAMILIES
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import TRUE, Formula, infinity, node, num, sym
from pointnull_sym.numeric.working_out import worked_out
from pointnull_sym.proof.quantities import Quantity

_TWICE_THE_SMALLER = template("Min(1, 2*Min(lower, upper))")


@cache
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
    centre = fixed_centre(model)
    changes = steps(model, null, of_distance=centre is not None)
    # A lone step goes one way at each theta, whichever that is.
    if changes is None or not (
        side or len(changes) < 2 or all(directions(changes, question, each) for each in (1, -1))
    ):
        raise Withheld("the two tails of the observation were not shown to point to the two sides of the null")
    if centre is not None:
        # Both tails of x speak for a wider law. The statistic is the distance from the centre.
        upper = Quantity(2 * at_null.above(worked_out(centre + node("Abs", x - centre)), anywhere))
        lower = Quantity(template("1 - upper"), upper=upper)
    else:
        at_least = at_null.above(worked_out(x - 1) if model.discrete else x, anywhere)
        if model.discrete:
            at_least = node("Piecewise", 1, x <= at_null.support[0], at_least, TRUE)
        lower, upper = Quantity(at_null.below(x, anywhere)), Quantity(at_least)
    if not side:
        return Quantity(_TWICE_THE_SMALLER, lower=lower, upper=upper)
    if len(ways := directions(changes, question, side)) != 1:
        raise Withheld("it was not shown that one tail of the observation points to the whole alternative")
    return upper if ways == {1} else lower


def fixed_centre(model: Distribution) -> Formula | None:
    """The point about which the law is symmetric whatever theta is, if there evidently is one."""
    centre, *others = {_centre(part) for part in model.components}
    return None if others or centre is None or "theta" in centre.symbols else centre


def _centre(part: Component) -> Formula | None:
    if part.family.truncates:  # it stays symmetric if it is cut equally far to each side
        whole, (low, high) = part.family.truncates[0], part.support
        centre = _centre(Component(whole, part.arguments[: len(whole.parameters)]))
        return None if infinity(low) or infinity(high) or worked_out(cancelled((low + high) / 2)) != centre else centre
    if part.family.name == "Beta" and part.arguments[0] == part.arguments[1]:
        return num(Fraction(1, 2))
    return worked_out(cancelled(part.at(part.family.centre))) if part.family.centre else None
