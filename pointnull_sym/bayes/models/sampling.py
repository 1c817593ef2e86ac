"""The likelihood of independent observations, and what they and their model require."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from pointnull_sym.bayes.models.mixtures import Component, Distribution
from pointnull_sym.bayes.models.parameter import cancelled
from pointnull_sym.errors import InputError
from pointnull_sym.formula.calculus import ONE, ZERO
from pointnull_sym.formula.conditions import between, defined
from pointnull_sym.formula.tree import Formula, conjuncts, infinity, node
from pointnull_sym.numeric.enclose import Truth, truth
from pointnull_sym.numeric.tidying import joined, tidied
from pointnull_sym.proof.order import compare


def likelihood_of(model: Distribution, data: Sequence[Formula]) -> Formula:
    """Of independent observations, for each theta that meets `parameter_conditions`. Every support is closed.

    An observation may rule some values of theta out. There the likelihood is 0, but a prior may still have mass.
    """
    # Counts such as 10**9 are worked out first, so that a power of 0 is seen and dropped.
    parts = [part._replace(arguments=tuple(map(tidied, part.arguments))) for part in model.components]
    moving = has_moving_support(model)

    def density(part: Component, x: Formula) -> Formula:
        if moving or part.support != Distribution(tuple(parts)).support:
            value = tidied(cancelled(part.extended(part.family.density, x, ZERO, ZERO, closed=True)))
        else:  # `observed` puts x within it
            value = part.at(part.family.density, x=x)
        return value if part.weight == ONE else part.weight * value

    counts = Counter(map(tidied, data))
    densities = {x: joined("add", [density(part, x) for part in parts]) for x in counts}
    return joined("mul", [densities[x] ** count if count > 1 else densities[x] for x, count in counts.items()])


def has_moving_support(model: Distribution) -> bool:
    return any("theta" in end.symbols for part in model.components for end in part.support)


def parameter_conditions(model: Distribution) -> list[Formula]:
    """What theta must satisfy for the model's parameters to be defined and valid."""
    domains = [defined(each) for part in model.components for each in (part.weight, *part.arguments) if each.args]
    return [
        part for each in (*domains, *model.weakest_conditions) for part in conjuncts(each) if "theta" in part.symbols
    ]


def observed(model: Distribution, data: Sequence[Formula]) -> list[Formula]:
    """That each observation lies in the model's support. Raises InputError if one is impossible."""
    (low, high), conditions = model.support, []
    for x in dict.fromkeys(data):
        within = between(low, x, high, "<=")
        if model.discrete:
            within.insert(0, node("integer", x))
        if infinity(x) or "theta" in x.symbols or any(_fails(each) for each in within):
            raise InputError(f"the observation {x!s} is impossible under {model}")
        conditions += within
    return conditions


def _fails(condition: Formula) -> bool:
    return not condition.symbols and not _holds(condition)


def _holds(condition: Formula) -> bool:
    """For integer(x) or a <= b, with no symbols. What precision cannot settle goes to the prover."""
    if (verdict := truth(condition, {}, 256)) is not Truth.UNKNOWN:
        return verdict is Truth.TRUE
    if condition.op == "integer":
        return not compare(condition.args[0], node("floor", condition.args[0] + Fraction(1, 2)))
    return compare(*condition.args) <= 0
