"""A posterior from what the user gives: a distribution, a density formula, or a model with data and a prior."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pointnull_sym.bayes.models.distributions import FAMILIES, Component, Distribution
from pointnull_sym.bayes.models.reader import Reader
from pointnull_sym.bayes.models.sampling import likelihood_of, observed, parameter_conditions
from pointnull_sym.bayes.models.terms import LINE, THETA, joined, tidied
from pointnull_sym.bayes.shapes.evident import integral
from pointnull_sym.bayes.shapes.parts import Part, formula_parts, mixture_parts
from pointnull_sym.bayes.shapes.ranges import narrowed
from pointnull_sym.errors import InputError, Undecided
from pointnull_sym.formula.calculus import ONE, ZERO
from pointnull_sym.formula.inputs import blaming
from pointnull_sym.formula.reader import template
from pointnull_sym.formula.tree import Formula, Term, num
from pointnull_sym.proof.order import compare


class Density(NamedTuple):
    """A density in theta, up to a constant, between the ends of its support."""

    kernel: Formula
    support: tuple[Formula, Formula]

    @property
    def symbols(self) -> frozenset[str]:
        return (self.kernel.symbols - {"theta"}) | self.support[0].symbols | self.support[1].symbols

    def integral(self, start: Term, end: Term) -> Formula:
        return integral(self.kernel, start, end)

    def below(self, x: Term) -> Formula:
        return self.integral(self.support[0], x) / self.integral(*self.support)

    def above(self, x: Term) -> Formula:
        return self.integral(x, self.support[1]) / self.integral(*self.support)


Posterior = Distribution | Density


class _Conjugate(NamedTuple):
    """In the model's parameters, the prior's (with a suffix 0), and the data's `count` and `total`."""

    model: str
    unknown: str  # the model's parameter that is theta times `factor`
    prior: str
    arguments: tuple[str, str]


_CONJUGATES = (
    _Conjugate("Binomial", "p", "Beta", ("a0 + total", "b0 + count*n - total")),
    _Conjugate("Poisson", "rate", "Gamma", ("shape0 + total", "rate0 + count*factor")),
    _Conjugate("Gamma", "rate", "Gamma", ("shape0 + count*shape", "rate0 + factor*total")),
    _Conjugate(
        "Normal",
        "mean",
        "Normal",
        (
            "(sd**2*mean0 + sd0**2*factor*total)/(sd**2 + count*factor**2*sd0**2)",
            "sqrt(sd**2*sd0**2/(sd**2 + count*factor**2*sd0**2))",
        ),
    ),
)


def read_posterior(source: Any, support: Any, x: Any, prior: Any, reader: Reader) -> Posterior:
    """`source` is the posterior; or, with a `prior`, a likelihood formula or the model of the observations `x`."""
    given, ends = reader.distribution_or_term(source), reader.support(support)
    if isinstance(given, Distribution) and (x is None) != (prior is None):
        raise InputError("a model needs both the data, in --x, and a --prior")
    if isinstance(given, Formula) and x is not None:
        raise InputError("--x needs a model such as Normal(theta, 1); write the data into a likelihood formula")
    with blaming("--prior"):
        belief = given if prior is None else reader.distribution_or_term(prior)
    if isinstance(belief, Distribution) and (belief.discrete or "theta" in belief.symbols):
        what = "is discrete" if belief.discrete else "depends on theta"
        remedy = "; for a model, add --x and --prior" if prior is None else ""
        raise InputError(f"{belief} {what}, so it is not a continuous distribution of theta{remedy}")
    if prior is None and isinstance(given, Distribution) and ends == LINE:
        return given
    likelihood, conditions = ONE, list[Formula]()
    if prior is not None and isinstance(given, Distribution):
        data = reader.terms("x", x)
        if "theta" not in given.symbols:
            raise InputError(f"the model {given} does not depend on theta")
        conditions = parameter_conditions(given) + [c for c in observed(given, data) if "theta" in c.symbols]
        likelihood = likelihood_of(given, data)
        if ends == LINE and isinstance(belief, Distribution) and (found := _conjugate(given, data, belief)):
            return found
    elif prior is not None and isinstance(given, Formula):
        likelihood = given
    if isinstance(belief, Distribution):
        density = belief.density(THETA)
        # A sum of products, which is the form whose slope is enclosed best.
        terms = [_times(likelihood, each) for each in (density.args if density.op == "add" else [density])]
        kernel, limits = joined("add", terms), belief.support
    else:
        kernel, limits = _times(likelihood, belief), LINE
    if "theta" not in kernel.symbols and len(kernel.symbols) == 1 and isinstance(belief, Formula):
        kernel = kernel.subs(dict.fromkeys(kernel.symbols, THETA))
    if "theta" not in kernel.symbols and kernel.symbols and isinstance(belief, Formula):
        raise InputError(f"the density must be a formula in theta, but has {', '.join(sorted(kernel.symbols))}")
    return Density(kernel, narrowed(limits, ends, conditions))


def _times(left: Formula, right: Formula) -> Formula:
    return right if left == ONE else left if right == ONE else left * right


def _conjugate(model: Distribution, data: Sequence[Formula], prior: Distribution) -> Distribution | None:
    if len(model.components) > 1 or len(prior.components) > 1:
        return None
    (sampled,), (belief,) = model.components, prior.components
    if belief.family.name == "Uniform" and belief.arguments == (ZERO, ONE):
        belief = Component(FAMILIES["Beta"], (ONE, ONE))
    for rule in _CONJUGATES:
        if (rule.model, rule.prior) != (sampled.family.name, belief.family.name):
            continue
        known = sampled.parameters
        unknown = known.pop(rule.unknown)
        others = [arg for arg in unknown.args if arg != THETA]
        scaled = unknown.op == "mul" and len(unknown.args) == 2 and len(others) == 1 and rule.prior != "Beta"
        factor = others[0] if scaled else ONE
        if (unknown != THETA and not scaled) or any("theta" in each.symbols for each in (factor, *known.values())):
            return None
        if rule.prior == "Gamma" and not factor.symbols and compare(factor, 0) <= 0:
            return None
        total = joined("add", data)
        values = known | {f"{name}0": value for name, value in belief.parameters.items()}
        values |= {"count": num(len(data)), "total": total, "factor": factor}
        arguments = tuple(tidied(template(text).subs(values)) for text in rule.arguments)
        return Distribution((Component(belief.family, arguments),))
    return None


def parts(posterior: Posterior) -> list[Part]:
    if isinstance(posterior, Density):
        return formula_parts(posterior.kernel, *posterior.support)
    return mixture_parts(posterior)


def gaps(posterior: Posterior) -> list[tuple[Formula, Formula]]:
    """Intervals of no mass, as far as they can be found."""
    try:
        return [(part.low, part.high) for part in parts(posterior) if part.trend == 0 and not compare(part.term, 0)]
    except Undecided:
        return []
