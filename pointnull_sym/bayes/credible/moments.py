"""The mean and the standard deviation of a posterior. Each raises Withheld where there is none."""

from functools import lru_cache

from pointnull_sym.bayes.answers import Withheld
from pointnull_sym.bayes.credible.masses import SurveyedMeasure, measure
from pointnull_sym.bayes.credible.posteriors import FormulaPosterior, Posterior, Weighted
from pointnull_sym.bayes.models.mixtures import Component, Distribution, fails
from pointnull_sym.bayes.models.parameter import THETA, integral
from pointnull_sym.bayes.surveys.masses import mass
from pointnull_sym.errors import Undefined
from pointnull_sym.formula.calculus import ONE, ZERO
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import Formula, node
from pointnull_sym.numeric.intervals import as_ball
from pointnull_sym.numeric.points import guessed
from pointnull_sym.numeric.working_out import worked_out
from pointnull_sym.proof.order import compare
from pointnull_sym.proof.quantities import Quantity, integrated, searched

# For each family: its mean and its variance, and the order below which its moments exist. The others are integrated.
MOMENTS = {
    "Normal": ("mean", "sd**2", "oo"),
    "Cauchy": ("", "", "1"),
    "Laplace": ("loc", "2*scale**2", "oo"),
    "Logistic": ("loc", "(pi*scale)**2/3", "oo"),
    "StudentT": ("loc", "scale**2*df/(df - 2)", "df"),
    "Uniform": ("(a + b)/2", "(b - a)**2/12", "oo"),
    "Beta": ("a/(a + b)", "a*b/((a + b)**2*(a + b + 1))", "oo"),
    "Gamma": ("shape/rate", "shape/rate**2", "oo"),
    "Exponential": ("1/rate", "1/rate**2", "oo"),
    "ChiSquared": ("df", "2*df", "oo"),
    "FDist": ("d2/(d2 - 2)", "2*d2**2*(d1 + d2 - 2)/(d1*(d2 - 2)**2*(d2 - 4))", "d2/2"),
    "InverseGamma": ("scale/(shape - 1)", "scale**2/((shape - 1)**2*(shape - 2))", "shape"),
    "LogNormal": ("exp(mu + sigma**2/2)", "(exp(sigma**2) - 1)*exp(2*mu + sigma**2)", "oo"),
    "HalfNormal": ("sd*sqrt(2/pi)", "sd**2*(1 - 2/pi)", "oo"),
    "HalfCauchy": ("", "", "1"),
    "Weibull": ("scale*gamma(1 + 1/shape)", "scale**2*(gamma(1 + 2/shape) - gamma(1 + 1/shape)**2)", "oo"),
    "Pareto": ("shape*minimum/(shape - 1)", "shape*minimum**2/((shape - 1)**2*(shape - 2))", "shape"),
}
_TOO_HEAVY = {
    1: "it does not exist: a tail is so heavy that the integral of theta times the density diverges",
    2: "it does not exist: a tail is so heavy that the integral of theta**2 times the density diverges",
}


def tabulated(law: Distribution, order: int) -> tuple[Formula, list[Formula]] | None:
    """The mean or the variance, with the conditions under which it exists. It is None for an untabulated family."""
    if any(part.family.name not in MOMENTS or part.family.truncates for part in law.components):
        return None

    def entry(part: Component, place: int) -> Formula:
        return worked_out(part.at(MOMENTS[part.family.name][place]))

    conditions = [entry(part, 2) > order for part in law.components if MOMENTS[part.family.name][2] != "oo"]
    if any(map(fails, conditions)):
        raise Withheld(_TOO_HEAVY[order])
    mean = worked_out(law.mixed(lambda part: entry(part, 0)))
    if order == 1 or len(law.components) == 1:
        return mean if order == 1 else entry(law.components[0], 1), conditions
    return law.mixed(lambda part: entry(part, 1) + entry(part, 0) ** 2) - mean**2, conditions


def mean(posterior: Posterior) -> Quantity:
    if isinstance(posterior, Distribution) and (found := tabulated(posterior, 1)):
        return Quantity(found[0])
    centre = _centre(posterior)
    value = Quantity(template("centre + m"), centre=centre, m=_moment(posterior, centre, 1))

    def exact() -> Formula | None:
        candidate = guessed(as_ball(value.enclose()))
        return candidate if candidate is not None and measure(posterior).is_symmetric(candidate) else value.exact()

    return searched(value.enclose, exact)


def sd(posterior: Posterior) -> Quantity:
    if isinstance(posterior, Distribution) and (found := tabulated(posterior, 2)):
        return Quantity(node("sqrt", found[0]))
    second, first = (_moment(posterior, _centre(posterior), order) for order in (2, 1))
    return Quantity(template("sqrt(second - first**2)"), second=second, first=first)


@lru_cache(maxsize=16)
def _centre(posterior: Posterior) -> Formula:
    """A point about which moments are taken. If they are costly it lies in the bulk, so that little cancels."""
    if isinstance(whole := measure(posterior), SurveyedMeasure):
        return whole.typical
    low, high = posterior.support
    return low if compare(low, ZERO) > 0 else high if compare(high, ZERO) < 0 else ZERO


@lru_cache(maxsize=16)
def _moment(posterior: Posterior, centre: Formula, order: int) -> Quantity:
    """Each side of the centre is integrated by itself, so that no two divergences cancel."""
    (low, high), sides = posterior.support, {}
    for name, distance, start, end in ("left", centre - THETA, low, centre), ("right", THETA - centre, centre, high):
        weight = worked_out(distance**order)
        sides[name] = _integral(posterior, weight, start, end) if compare(start, end) < 0 else Quantity(ZERO)
        try:
            sides[name].enclose()
        except Undefined:
            raise Withheld(_TOO_HEAVY[order]) from None
    whole = Quantity(ONE) if isinstance(posterior, Distribution) else _integral(posterior, ONE, low, high)
    return Quantity(template("(right - left)/whole" if order == 1 else "(right + left)/whole"), whole=whole, **sides)


@lru_cache(maxsize=16)
def _integral(posterior: Posterior, weight: Formula, start: Formula, end: Formula) -> Quantity:
    if isinstance(posterior, Weighted):
        return searched(lambda: mass(posterior.likelihood, weight * posterior.prior, (start, end)), lambda: None)
    density = posterior.kernel if isinstance(posterior, FormulaPosterior) else posterior.density(THETA)
    terms = density.args if density.op == "add" and isinstance(posterior, Distribution) else [density]
    return integrated(node("add", *[integral(worked_out(weight * each), start, end) for each in terms]))
