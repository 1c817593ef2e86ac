"""The likelihood of independent observations, and what they and their model require."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from pointnull_sym.bayes.models.factors import X, powers, reduced
from pointnull_sym.bayes.models.mixtures import Component, Distribution, fails
from pointnull_sym.bayes.models.parameter import cancelled
from pointnull_sym.bayes.models.samples import Sample, tallied, to_check
from pointnull_sym.errors import InputError
from pointnull_sym.formula.calculus import ZERO
from pointnull_sym.formula.conditions import defined
from pointnull_sym.formula.tree import TRUE, Formula, all_of, conjuncts, infinity, node, sym
from pointnull_sym.numeric.working_out import worked_out


def likelihood_of(model: Distribution, data: Sequence[Formula]) -> Formula:
    """Of independent observations, where `parameter_conditions` and `observed` hold.

    That of a Sample of several is right only up to a constant.
    """
    short = reduced(powers(model, data), data) if isinstance(data, Sample) and len(data) > 1 else None
    if short is not None and not short.statistics:
        return short.formula
    # Counts such as 10**9 are worked out first, so that a power of 0 is seen and dropped.
    parts = (part._replace(arguments=tuple(map(worked_out, part.arguments))) for part in model.components)
    model = Distribution(tuple(parts))
    allowed = model.allows(sym(X))
    narrower = {part for part in model.components if part.allows(sym(X)) != allowed}

    def density(x: Formula, part: Component) -> Formula:
        inside = part.at(part.family.density, x=x)
        return node("Piecewise", inside, all_of(part.allows(x)), ZERO, TRUE) if part in narrower else inside

    counts = Counter[Formula]()
    for x, count in tallied(data):
        counts[model.mixed(partial(density, worked_out(x)))] += count
    return node("mul", *[cancelled(each**count if count > 1 else each) for each, count in counts.items()])


def parameter_conditions(model: Distribution) -> list[Formula]:
    """What theta must satisfy for the model's parameters to be defined and valid."""
    domains = [defined(each) for part in model.components for each in (part.weight, *part.arguments) if each.args]
    needed = all_of([*domains, *model.conditions(degenerate=True)])
    return [each for each in conjuncts(needed) if "theta" in each.symbols]


def observed(model: Distribution, data: Sequence[Formula]) -> list[Formula]:
    """That each observation lies in the model's support. Raises InputError if one is impossible."""
    conditions = []
    for x in to_check(data):
        within = [node("integer", x), *model.allows(x)] if model.discrete else model.allows(x)
        if infinity(x) or "theta" in x.symbols or any(map(fails, within)):
            raise InputError(f"the observation {x!s} is impossible under {model}")
        conditions += within
    return conditions
