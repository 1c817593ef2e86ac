"""Each quantity of `evidence`, put together from the proved formulas and the model's own parts."""

from copy import copy
from functools import cached_property, partial
from typing import TYPE_CHECKING

from pointnull_sym.bayes import formulas
from pointnull_sym.bayes.answers import Withheld
from pointnull_sym.bayes.evidence.location import RISING, Location
from pointnull_sym.bayes.evidence.priors import Hypotheses
from pointnull_sym.bayes.evidence.question import HypothesisTest
from pointnull_sym.bayes.models.mixtures import FEW_COMPONENTS, Component, Distribution
from pointnull_sym.bayes.models.parameter import LINE, THETA, on_other_symbols
from pointnull_sym.bayes.models.samples import Sample, total
from pointnull_sym.bayes.models.sampling import observed
from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.calculus import ONE, ZERO
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import OO, Formula, infinity, node, num, sym
from pointnull_sym.numeric.working_out import worked_out
from pointnull_sym.proof.quantities import Quantity, checked_form, integrated
from pointnull_sym.proof.values import has_calculus

if TYPE_CHECKING:
    from pointnull_sym.bayes.evidence.likelihood import Likelihood
    from pointnull_sym.bayes.evidence.statistics import Statistic
    from pointnull_sym.bayes.evidence.surveyed import Surveyed

CLASSES = ("all", "symmetric", "unimodal", "normal")
PLACES = {"all": "theta_all", "symmetric": "k_symmetric", "unimodal": "k_unimodal", "normal": "sd_normal"}
UNDER_PRIOR = ("bf01", "bf10", "posterior")
KEYS = (
    "p_value",
    *(key for name in CLASSES for key in (f"bf01_{name}", f"posterior_{name}", PLACES[name])),
    *("bf01_calibration", "posterior_calibration"),
    *("diffuse_limit", "interval_infimum", "infimum", "eps_star"),
    *UNDER_PRIOR,
)
_NO_SIDE = "a p-value does not say on which side of the null the mean fell"


def located(question: HypothesisTest) -> Location | None:
    """The problem as one of a location family, if it is one."""
    model, data, null = question.model, question.data, question.null
    if question.is_noncentral or question.condition is not None:
        return None
    if model is None:
        numbers = question.numbers
        return Location("Normal", question.z, numbers.get("n"), numbers["sigma"], ONE, null)
    if not isinstance(model, Distribution) or len(model.components) > 1 or question.support != LINE:
        return None
    family = model.components[0].family
    *shapes, centre, scale = ONE, *model.components[0].arguments
    if family.name not in RISING or centre != THETA or any("theta" in each.symbols for each in (*shapes, scale)):
        return None
    if len(data) > 1 and family.name != "Normal":
        return None
    n = num(len(data))
    t = worked_out(node("sqrt", n) * (total(data) / n - null) / scale)
    return Location(family.name, t, n, scale, shapes[-1], null)


def _statistic(question: HypothesisTest) -> "Statistic":
    from pointnull_sym.bayes.evidence.statistics import Statistic  # the normal model starts sooner without it

    return Statistic(question)


def _mean(f: Formula, part: Component) -> Formula:
    """Under one component of the prior, over its own support."""
    return node("Integral", f * part.at(part.family.density, x=THETA), THETA, *part.support)


def _generic_mean(question: HypothesisTest, model: Distribution, part: Component) -> Formula:
    """The checker finds a conjugate pair's closed form far sooner with symbols in place of the numbers.

    It must be on the scale of the question's own likelihood, so there is one observation, whose constants are kept.
    """
    values: dict[str, Formula] = {}

    def named(term: Formula) -> Formula:
        if not term.symbols:
            values[name := f"c{len(values)}"] = term
            return sym(name)
        return term

    def generic(each: Component) -> Component:
        return each._replace(arguments=tuple(map(named, each.arguments)))

    # The assumptions are the distributions' own conditions, which the numbers have been checked to meet.
    part = generic(part._replace(weight=ONE))
    model = Distribution(tuple(map(generic, model.components)))
    data = [named(question.data[0])]
    given = on_other_symbols([*Distribution((part,)).conditions(), *model.conditions(), *observed(model, data)])
    f = question._replace(model=model, data=data).likelihood()
    return checked_form(_mean(f, part), given, quickly=True).subs(values)


def _conjugate_form(question: HypothesisTest, prior: Distribution) -> Formula | None:
    model, data = question.model, question.data
    if not isinstance(model, Distribution) or len(data) > 1 or not model.discrete:
        return None
    closed = prior.mixed(partial(_generic_mean, question, model))
    return None if has_calculus(closed) else closed


class Bounds:
    """Call `quantity` at the working precision: deciding whether one exists encloses parts that are then kept."""

    def __init__(self, question: HypothesisTest) -> None:
        self.question = question
        self._found: dict[str, Quantity | Exception] = {}

    @cached_property
    def model(self) -> "Location | Likelihood | Statistic | Surveyed":
        question, location = self.question, located(self.question)
        if question.is_noncentral:
            return _statistic(question)
        if location and question.side and location.family == "Normal":
            numbers = {name: part.formula for name, part in location.parts.items() if name in ("n", "sigma")}
            numbers |= {"z": location.signed.formula, "null": question.null}
            return _statistic(question._replace(model=None, data=(), numbers=numbers))
        return location if location and not question.side else self._surveyed or self._general

    def quantity(self, key: str) -> Quantity:
        """Raises Withheld, Undefined or Undecided."""
        if key not in self._found:
            try:
                self._found[key] = self._built(key)
            except (Withheld, Undefined, Undecided) as error:
                self._found[key] = error
        if isinstance(found := self._found[key], Exception):
            raise found
        return found

    def with_eps(self, eps: Formula) -> "Bounds":
        """The same problem at another eps. It shares the model, and so every search."""
        other = copy(self)
        other.model = self.model
        other.question, other._found = self.question._replace(numbers={**self.question.numbers, "eps": eps}), {}
        return other

    def _built(self, key: str) -> Quantity:
        kind, _, name = key.partition("_")
        if self.question.condition is not None and key not in UNDER_PRIOR:
            raise Withheld("it needs a null that is a point")
        if kind == "posterior":
            factor = self.quantity(f"bf01_{name}" if name else "bf01")
            pi0 = self.question.numbers.get("pi0")
            return Quantity(formulas.POSTERIOR, B=factor, pi0=self._hypotheses.null_share() if pi0 is None else pi0)
        if key == "theta_all" and self.question.lacks_sign:
            raise Withheld(_NO_SIDE)
        if name in CLASSES:
            return self._over_class(name, is_place=kind != "bf01")
        match key:
            case "p_value":
                stated = self.question.numbers.get("p")
                return self.model.p_value() if stated is None else Quantity(stated)
            case "bf01_calibration":
                return Quantity(formulas.CALIBRATION, p=self._positive("p_value", "the p-value is 0"))
            case "diffuse_limit":
                return Quantity(formulas.DIFFUSE_LIMIT, **self._tied())
            case "infimum":
                return Quantity(formulas.INFIMUM, **self._tied(), S=self._steepest)
            case "interval_infimum":
                self._check_theorem()
                return self.model.interval(self._eps)
            case "eps_star":
                return self._eps_star()
            case "bf10":
                return Quantity(template("1/B"), B=self._positive("bf01", "the data are impossible under the null"))
        return self._under_prior()

    def _over_class(self, priors: str, is_place: bool) -> Quantity:
        """The least factor, or the number that picks out the prior which attains it."""
        question, location = self.question, located(self.question)
        if not (question.test or (location and location.family == "Normal")):
            if priors == "normal":
                raise Withheld("the bound over normal priors is for the normal model")
            if priors == "symmetric" and question.side:  # cut to one side, they are all the priors on that side
                found = self._over_class("all", is_place)
                if is_place and infinity(found.formula):
                    return Quantity(OO)
                return Quantity(template("Abs(theta - null)"), theta=found, null=question.null) if is_place else found
        return self.model.place(priors) if is_place else self.model.factor(priors)

    def printed_holds(self) -> bool:
        """Whether formula (3.2) is the infimum."""
        return self._at_most(self.quantity("diffuse_limit"), self._ceiling)

    def _under_prior(self) -> Quantity:
        question, hypotheses, prior = self.question, self._hypotheses, self.question.prior
        if question.lacks_sign and not hypotheses.are_symmetric():
            raise Withheld(f"{_NO_SIDE}, and the prior is not symmetric about it, as far as was shown: give z")
        if hypotheses.are_tied():
            return Quantity(ONE)
        if question.is_noncentral:
            return hypotheses.factor(_statistic(question))
        if self._surveyed:
            return hypotheses.factor(self._surveyed)
        is_uncut = question.condition is None and not question.side
        if is_uncut and isinstance(prior, Distribution) and all(piece.is_whole_law for piece in hypotheses.alternative):
            return self._under_whole_laws(prior)
        return hypotheses.factor(self._general)

    def _under_whole_laws(self, prior: Distribution) -> Quantity:
        """Here a conjugate pair has a closed form."""
        model = self._general
        for part in prior.components:
            model.check(*part.support)
        marginal = prior.mixed(partial(_mean, model.f))
        if marginal.symbols:  # with f0 under the integral, the checker cancels what the two share
            odds = checked_form(prior.mixed(partial(_mean, model.f / worked_out(model.f0))), self.question.assumptions)
            if not has_calculus(odds):
                return Quantity(1 / odds)
        mean = integrated(marginal, partial(_conjugate_form, self.question, prior))
        return Quantity(template("f0/m"), f0=model.f0, m=mean)

    @cached_property
    def _hypotheses(self) -> Hypotheses:
        return Hypotheses(self.question)

    @cached_property
    def _surveyed(self) -> "Surveyed | None":
        question = self.question
        is_large = isinstance(question.model, Distribution) and len(question.model.components) > FEW_COMPONENTS
        if not (is_large or isinstance(question.data, Sample)):
            return None
        from pointnull_sym.bayes.evidence.surveyed import Surveyed
        from pointnull_sym.bayes.surveys.observations import long_likelihood

        likelihood = long_likelihood(question.model, question.data, question.support)
        return None if likelihood is None else Surveyed(question, likelihood)

    @cached_property
    def _general(self) -> "Likelihood":
        from pointnull_sym.bayes.evidence.likelihood import Likelihood  # the normal model starts sooner without it

        return Likelihood(self.question)

    @property
    def _eps(self) -> Formula:
        if "eps" not in self.question.numbers:
            raise Withheld("it needs a value of eps")
        return self.question.numbers["eps"]

    def _tied(self) -> dict[str, Quantity | Formula]:
        """The likelihood is scaled so that f0 is 1."""
        return {"eps": self._eps, "I": self._ratio, "f0": ONE}

    @cached_property
    def _ratio(self) -> Quantity:
        self._check_theorem()
        return self.model.ratio()

    def _check_theorem(self) -> None:
        if self.question.side:
            raise Withheld("Theorem 3.1 is for a two-sided alternative")
        if self.question.test in ("chi2", "f"):
            raise Withheld("Theorem 3.1 needs a parameter on the whole line, but a noncentrality is not negative")
        if self.question.support != LINE:
            low, high = self.question.support
            raise Withheld(f"Theorem 3.1 needs a parameter on the whole line, but theta runs from {low!s} to {high!s}")

    @cached_property
    def _steepest(self) -> Quantity:
        factor = self.quantity("bf01_unimodal")
        if factor.formula.op == "div":
            return Quantity(factor.formula.args[1] / factor.formula.args[0], **factor.parts)
        return Quantity(template("1/B"), B=factor)

    @cached_property
    def _ceiling(self) -> Quantity:
        return Quantity(formulas.UNIMODAL_BOUND, S=self._steepest, f0=ONE)

    def _eps_star(self) -> Quantity:
        """As eps grows, (3.2) rises from 0 to 1, but the infimum follows it only as far as the ceiling."""
        ratio, p = self._ratio, self._positive("p_value", "the p-value is 0, and the infimum is not")
        if not p.symbols:
            if not self._at_most(p, Quantity(template("1/2"))):
                raise Withheld("the p-value is above 1/2, and the infimum never is")
            if not self._ceiling.symbols and not self._at_most(p, self._ceiling):
                raise Withheld(
                    "whatever eps, the infimum stays below the p-value, as the unimodal bound at pi0 = 1/2 does"
                )
        guarded = node("Piecewise", formulas.EPS_STAR, template("p <= most"))
        formula = guarded if p.symbols or self._ceiling.symbols else formulas.EPS_STAR
        return Quantity(formula, p=p, I=ratio, f0=ONE, most=self._ceiling)

    def _positive(self, key: str, otherwise: str) -> Quantity:
        found = self.quantity(key)
        if not found.symbols and not found.compare(ZERO):
            raise Withheld(otherwise)
        return found

    @staticmethod
    def _at_most(left: Quantity, right: Quantity) -> bool:
        return Quantity(template("a - b"), a=left, b=right).compare(ZERO) <= 0
