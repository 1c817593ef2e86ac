"""The likelihood of independent observations, and what they and their model require."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from pointnull_sym.bayes.models.factors import powers, reduced
from pointnull_sym.bayes.models.mixtures import Component, Distribution, fails
from pointnull_sym.bayes.models.parameter import cancelled
from pointnull_sym.bayes.models.samples import Sample, tallied, to_check
from pointnull_sym.errors import InputError
from pointnull_sym.formula.calculus import ZERO
from pointnull_sym.formula.conditions import between, defined
from pointnull_sym.formula.tree import Formula, all_of, conjuncts, infinity, node
from pointnull_sym.numeric.tidying import tidied


def likelihood_of(model: Distribution, data: Sequence[Formula]) -> Formula:
    """Of independent observations, where `parameter_conditions` and `observed` hold. Every support is closed.

    That of a Sample of several is right only up to a constant.
    """
    short = reduced(powers(model, data), data) if isinstance(data, Sample) and len(data) > 1 else None
    if short is not None and not short.statistics:
        return short.formula
    # Counts such as 10**9 are worked out first, so that a power of 0 is seen and dropped.
    parts = (part._replace(arguments=tuple(map(tidied, part.arguments))) for part in model.components)
    model = Distribution(tuple(parts))
    support = model.support
    narrower = {part for part in model.components if part.support != support}

    def density(x: Formula, part: Component) -> Formula:
        text = part.family.density
        return part.extended(text, x, ZERO, ZERO, closed=True) if part in narrower else part.at(text, x=x)

    counts = Counter[Formula]()
    for x, count in tallied(data):
        counts[model.mixed(partial(density, tidied(x)))] += count
    return node("mul", *[cancelled(each**count if count > 1 else each) for each, count in counts.items()])


def parameter_conditions(model: Distribution) -> list[Formula]:
    """What theta must satisfy for the model's parameters to be defined and valid."""
    domains = [defined(each) for part in model.components for each in (part.weight, *part.arguments) if each.args]
    needed = all_of([*domains, *model.conditions(degenerate=True)])
    return [each for each in conjuncts(needed) if "theta" in each.symbols]


def observed(model: Distribution, data: Sequence[Formula]) -> list[Formula]:
    """That each observation lies in the model's support. Raises InputError if one is impossible."""
    (low, high), conditions = model.support, []
    for x in to_check(data):
        within = between(low, x, high, "<" if all(part.family.is_open for part in model.components) else "<=")
        if model.discrete:
            within.insert(0, node("integer", x))
        if infinity(x) or "theta" in x.symbols or any(map(fails, within)):
            raise InputError(f"the observation {x!s} is impossible under {model}")
        conditions += within
    return conditions
