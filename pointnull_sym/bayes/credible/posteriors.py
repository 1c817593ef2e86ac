"""A posterior from what the user gives: a distribution, a density formula, or a model with data and a prior."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from pointnull_sym.bayes.formulas import EFFECTIVE_SIZE
from pointnull_sym.bayes.models.mixtures import Component, Distribution, fails
from pointnull_sym.bayes.models.parameter import AXIS, LINE, THETA, integral, narrowed, not_negative
from pointnull_sym.bayes.models.reader import ArgumentReader
from pointnull_sym.bayes.models.samples import Summary, option_of, total
from pointnull_sym.bayes.models.sampling import likelihood_of, observed, parameter_conditions
from pointnull_sym.bayes.surveys.likelihoods import LongLikelihood
from pointnull_sym.bayes.surveys.observations import long_likelihood
from pointnull_sym.errors import InputError, Undecided
from pointnull_sym.formula.calculus import ONE, ZERO, derivative
from pointnull_sym.formula.distributions import FAMILIES
from pointnull_sym.formula.inputs import blaming
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import Formula, Term, infinity, node, num
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.numeric.cuts import inside
from pointnull_sym.numeric.shapes.parts import SmoothPart, cut, formula_parts
from pointnull_sym.numeric.shapes.signs import Range, negative_part
from pointnull_sym.numeric.working_out import worked_out
from pointnull_sym.proof.order import compare
from pointnull_sym.proof.quantities import worded
from pointnull_sym.render.blocks import Inline


class FormulaPosterior(NamedTuple):
    """A density in theta, up to a constant, between the ends of its support."""

    kernel: Formula
    support: tuple[Formula, Formula]
    factors: tuple[Formula, Distribution] | None = None  # if the kernel is a likelihood times a named prior

    @property
    def symbols(self) -> frozenset[str]:
        return (self.kernel.symbols - {"theta"}) | self.support[0].symbols | self.support[1].symbols

    def density(self, x: Term) -> Formula:
        return AXIS.at(self.kernel, x)

    def integral(self, start: Term, end: Term) -> Formula:
        return integral(self.kernel, start, end)

    def below(self, x: Term) -> Formula:
        return self.integral(self.support[0], x) / self.integral(*self.support)

    def above(self, x: Term) -> Formula:
        return self.integral(x, self.support[1]) / self.integral(*self.support)


class Weighted(NamedTuple):
    """A likelihood that is too long for a formula, times a prior's density, between the ends of its support."""

    likelihood: LongLikelihood
    prior: Formula
    support: tuple[Formula, Formula]

    @property
    def symbols(self) -> frozenset[str]:
        return self.prior.symbols - {"theta"}

    def described(self) -> list[Inline]:
        parts = self.likelihood.source.described()
        return parts if self.prior == ONE else [*parts, ", times ", self.prior, ","]


Posterior = Distribution | FormulaPosterior | Weighted


class Problem(NamedTuple):
    posterior: Posterior
    null: Formula | None  # a value, or a condition on theta
    alpha: Formula
    assumptions: tuple[Formula, ...] = ()  # on the symbols of the model, the data and the prior
    data: Summary | None = None

    @property
    def symbols(self) -> frozenset[str]:
        of_null = self.null.symbols - {"theta"} if self.null is not None else set()
        return self.posterior.symbols | self.alpha.symbols | of_null

    def json(self) -> dict[str, Any]:
        posterior = self.posterior
        if isinstance(posterior, Weighted):
            shown = "".join(map(str, posterior.described())).rstrip(",")
        else:
            shown = str(posterior if isinstance(posterior, Distribution) else posterior.kernel)
        echo = {} if self.data is None else {"data": self.data.json()}
        return {"posterior": shown, "support": [str(end) for end in posterior.support], **echo}


# By the families of the model and the prior: the model's parameter that is theta times `factor`, and the posterior's
# arguments. Those are in the model's parameters, the prior's (with a suffix 0), and the data's `count` and `total`.
_CONJUGATES = {
    ("Binomial", "Beta"): ("p", "a0 + total", "b0 + count*n - total"),
    ("Bernoulli", "Beta"): ("p", "a0 + total", "b0 + count - total"),
    ("NegativeBinomial", "Beta"): ("p", "a0 + count*r", "b0 + total"),
    ("Exponential", "Gamma"): ("rate", "shape0 + count", "rate0 + factor*total"),
    ("Poisson", "Gamma"): ("rate", "shape0 + total", "rate0 + count*factor"),
    ("Gamma", "Gamma"): ("rate", "shape0 + count*shape", "rate0 + factor*total"),
    ("Normal", "Normal"): (
        "mean",
        "(sd**2*mean0 + sd0**2*factor*total)/(sd**2 + count*factor**2*sd0**2)",
        "sqrt(sd**2*sd0**2/(sd**2 + count*factor**2*sd0**2))",
    ),
}


def read_posterior(
    source: Any, ends: Range, data: Sequence[Formula], prior: Any, reader: ArgumentReader
) -> tuple[Posterior, list[Formula]]:
    """The posterior, and what its symbols must satisfy.

    `source` is the posterior; or, with a `prior`, a likelihood formula or the model of the `data`.
    """
    given = reader.distribution_or_term(source)
    if isinstance(given, Distribution) and bool(data) == (prior is None):
        raise InputError("a model needs both the data, in `x` or `data`, and a `prior`")
    if isinstance(given, Formula) and data:
        raise InputError(
            f"{option_of(data)} needs a model such as Normal(theta, 1); write the data into a likelihood formula"
        )
    with blaming("`prior`"):
        belief = given if prior is None else reader.distribution_or_term(prior)
    if isinstance(belief, Distribution) and (belief.discrete or "theta" in belief.symbols):
        what = "is discrete" if belief.discrete else "depends on theta"
        remedy = "; for a model, add `x` and `prior`" if prior is None else ""
        raise InputError(f"{belief} {what}, so it is not a continuous distribution of theta{remedy}")
    needs = belief.conditions() if isinstance(belief, Distribution) else []
    if prior is None and isinstance(given, Distribution) and ends == LINE and _has_trends(given):
        return given, needs
    formulas = {"the density": given} if prior is None else {"the likelihood": given, "the prior": belief}
    written = _in_theta(formulas, ends)
    likelihood, conditions = written.get("the likelihood", ONE), list[Formula]()
    if prior is not None and isinstance(given, Distribution):
        if "theta" not in given.symbols:
            raise InputError(f"the model {given} does not depend on theta")
        with blaming(option_of(data)):
            possible = observed(given, data)
        needs += given.conditions() + possible
        conditions = parameter_conditions(given) + [each for each in possible if "theta" in each.symbols]
        if ends == LINE and isinstance(belief, Distribution) and (found := _conjugate(given, data, belief)):
            return found[0], needs + found[1]
    if isinstance(belief, Distribution):
        density, limits = belief.density(THETA), belief.support
    else:
        density, limits = written["the density" if prior is None else "the prior"], LINE
    low, high = narrowed(limits, ends, conditions)
    needs += [] if infinity(low) or infinity(high) else [low < high]
    for name, formula in written.items():
        if formula.symbols - {"theta"} or low.symbols or high.symbols:
            needs += not_negative(formula, low, high)
            continue
        with blaming(name):
            negative = negative_part(AXIS, formula, low, high)
        if negative:
            start, end = map(worded, negative)
            raise InputError(f"{name} is negative between theta = {start} and {end}; narrow `support`")
    if prior is not None and isinstance(given, Distribution):
        if density.symbols <= {"theta"} and (long := long_likelihood(given, data, (low, high))):
            return Weighted(long, density, (low, high)), needs
        likelihood = likelihood_of(given, data)
    # A sum of products, which is the form whose slope is enclosed best.
    terms = density.args if density.op == "add" and isinstance(belief, Distribution) else [density]
    factors = (likelihood, belief) if isinstance(belief, Distribution) and _has_trends(belief) else None
    return FormulaPosterior(node("add", *[_times(likelihood, each) for each in terms]), (low, high), factors), needs


def effect_posterior(
    numbers: Mapping[str, Formula], ends: Range, prior: Any, reader: ArgumentReader
) -> tuple[Posterior, list[Formula]]:
    """That of the standardised effect in a t test, from `t`, `df`, `n` and perhaps `n2`."""
    from pointnull_sym.bayes.surveys.student import TTest

    for name, value in numbers.items():
        with blaming(f"`{name}`"):
            if value.symbols or infinity(value):
                raise InputError(f"it must be a number, not {value!s}")
            if compare(value, ZERO) <= 0 and name != "t":
                raise InputError(f"it must be positive, but is {value!s}")
    size = worked_out(EFFECTIVE_SIZE.subs(numbers)) if "n2" in numbers else numbers["n"]
    if not compare(numbers["t"], ZERO):
        return read_posterior(node("exp", -size * THETA**2 / 2), ends, (), prior, reader)
    belief, needs = read_posterior(ONE, ends, (), prior, reader)
    if belief.symbols:
        raise InputError(f"a t test's posterior has no formula: give {min(belief.symbols)} a value with `at`")
    likelihood = LongLikelihood(TTest(numbers["t"], numbers["df"], size), LINE)
    assert isinstance(belief, FormulaPosterior)
    return Weighted(likelihood, belief.kernel, belief.support), needs


def _has_trends(law: Distribution) -> bool:
    """If not, its shape must be found as that of a formula is."""
    return all(part.family.trend for part in law.components)


def _in_theta(factors: Mapping[str, Distribution | Formula], ends: Range) -> dict[str, Formula]:
    """The factors that are formulas. A lone symbol stands for theta, if the first has it and none is a distribution.

    One that bounds the support, as b does for the density 1/b on (0, b), is a constant.
    """
    formulas = {role: each for role, each in factors.items() if isinstance(each, Formula)}
    constants = ends[0].symbols | ends[1].symbols
    names = {name for each in formulas.values() for name in each.symbols} - constants
    first, *_ = factors.values()
    is_word = isinstance(first, Formula) and first.op == "sym" and len(first.value) > 1  # such as uniform
    if len(names) == 1 and len(formulas) == len(factors) and names <= first.symbols and not is_word:
        formulas = {role: each.subs(dict.fromkeys(names, THETA)) for role, each in formulas.items()}
    for role, each in formulas.items():
        if "theta" in each.symbols or each == ONE:
            continue
        if each.symbols - constants:  # it would cancel, as a constant
            raise InputError(f"{role} must be a formula in theta, but has {', '.join(sorted(each.symbols))}")
        # Between two ends a number is a uniform density. But beta(2, 5) is meant as a law, and 0.707 alone as a scale.
        if any(map(infinity, ends)) or any(part.op in FUNCTIONS and part.args for part in each.walk()):
            raise InputError(
                f"{role} {str(each)[:60]} is a constant: name a distribution with its capital letter, "
                "as in Beta(2, 5) or Cauchy(0, 0.707), or write 1 for a flat density"
            )
    return formulas


def _times(left: Formula, right: Formula) -> Formula:
    return right if left == ONE else left if right == ONE else left * right


def _conjugate(
    model: Distribution, data: Sequence[Formula], prior: Distribution
) -> tuple[Distribution, list[Formula]] | None:
    """The named posterior, and any condition that it needs beyond those of the model and the prior."""
    if len(model.components) > 1 or len(prior.components) > 1:
        return None
    (sampled,), (belief,) = model.components, prior.components
    if belief.family.name == "Uniform" and belief.arguments == (ZERO, ONE):
        belief = Component(FAMILIES["Beta"], (ONE, ONE))
    if belief.family.name == "Exponential":
        belief = Component(FAMILIES["Gamma"], (ONE, *belief.arguments))
    if (pair := (sampled.family.name, belief.family.name)) not in _CONJUGATES:
        return None
    (name, *texts), known = _CONJUGATES[pair], sampled.parameters
    unknown = known.pop(name)
    others = [arg for arg in unknown.args if arg != THETA]
    scaled = unknown.op == "mul" and len(unknown.args) == 2 and len(others) == 1 and name != "p"
    factor = others[0] if scaled else ONE
    if (unknown != THETA and not scaled) or any("theta" in each.symbols for each in (factor, *known.values())):
        return None
    if name == "rate" and fails(factor > 0):
        return None
    values = known | {f"{each}0": value for each, value in belief.parameters.items()}
    values |= {"count": num(len(data)), "total": total(data), "factor": factor}
    arguments = tuple(worked_out(template(text).subs(values)) for text in texts)
    return Distribution((Component(belief.family, arguments),)), [factor > 0] if name == "rate" else []


def parts(posterior: Posterior) -> list[SmoothPart]:
    assert not isinstance(posterior, Weighted)
    if isinstance(posterior, FormulaPosterior):
        return formula_parts(AXIS, posterior.kernel, *posterior.support)
    return _mixture_parts(posterior)


@lru_cache(maxsize=16)
def _mixture_parts(mixture: Distribution) -> list[SmoothPart]:
    members = [member_of(part) for part in mixture.components]
    found = []
    for start, end in cut(AXIS, *mixture.support, (each for member in members for each in member.cuts)):
        middle = inside(start, end)
        active = [each for each in members if compare(each.cuts[0], middle) < 0 < compare(each.cuts[-1], middle)]
        trends = {each.after if compare(middle, each.cuts[1]) > 0 else each.before for each in active}
        total = node("add", *[each.density for each in active])
        if trends >= {1, -1}:
            found += formula_parts(AXIS, total, start, end)
        else:
            found.append(SmoothPart(total, start, end, sum(trends)))
    return found


class _Member(NamedTuple):
    """A component: the ends of its support with any turning point between, and its trend before and after that."""

    density: Formula
    cuts: list[Formula]
    before: int
    after: int


def member_of(part: Component) -> _Member:
    low, high = part.support
    start, slope = (each.subs(part.parameters) for each in _line(part.family.trend))
    after = compare(slope, 0)
    turn = worked_out(-start / slope) if after else None
    if turn is not None and compare(low, turn) < 0 < compare(high, turn):
        cuts, trends = [low, turn, high], (-after, after)
    else:
        cuts, trends = [low, high], (compare(start + slope * inside(low, high), 0),) * 2
    density = part.at(part.family.density, x=THETA if any(trends) else inside(low, high))
    return _Member(part.weighted(density), cuts, *trends)


@cache
def _line(text: str) -> tuple[Formula, Formula]:
    return worked_out(template(text).subs({"x": 0})), derivative(template(text), "x")


def gaps(posterior: Posterior) -> list[tuple[Formula, Formula]]:
    """Intervals of no mass, as far as they can be found."""
    try:
        return [(part.low, part.high) for part in parts(posterior) if part.trend == 0 and not compare(part.term, 0)]
    except Undecided:
        return []
