"""The likelihood of independent observations, and what they and their model require."""

from collections import Counter
from collections.abc import Sequence

from pointnull_sym.bayes.models.distributions import Distribution
from pointnull_sym.bayes.models.terms import joined
from pointnull_sym.errors import InputError
from pointnull_sym.formula.conditions import defined
from pointnull_sym.formula.tree import Formula, conjuncts, infinity, node
from pointnull_sym.numeric.enclose import Truth, truth


def likelihood_of(model: Distribution, data: Sequence[Formula]) -> Formula:
    """Of independent observations, where the model's conditions and those of `observed` hold."""
    counts = Counter(data).items()
    return joined("mul", [model.density(x) ** count if count > 1 else model.density(x) for x, count in counts])


def parameter_conditions(model: Distribution) -> list[Formula]:
    """What theta must satisfy for the model's parameters to be defined and valid."""
    domains = [defined(each) for part in model.components for each in (part.weight, *part.arguments) if each.args]
    return [part for each in (*domains, *model.conditions) for part in conjuncts(each) if "theta" in part.symbols]


def observed(model: Distribution, data: Sequence[Formula]) -> list[Formula]:
    """That each observation lies in the model's support. Raises InputError if one is impossible."""
    (low, high), conditions = model.support, []
    for x in dict.fromkeys(data):
        within = [node("integer", x)] * model.discrete
        within += [low <= x] * (not infinity(low)) + [x <= high] * (not infinity(high))
        if infinity(x) or "theta" in x.symbols or any(_fails(each) for each in within):
            raise InputError(f"the observation {x!s} is impossible under {model}")
        conditions += within
    return conditions


def _fails(condition: Formula) -> bool:
    return not condition.symbols and truth(condition, {}, 256) is Truth.FALSE
