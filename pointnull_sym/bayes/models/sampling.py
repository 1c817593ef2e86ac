"""The likelihood of independent observations, and the range of theta that their model allows."""

from collections.abc import Sequence

from pointnull_sym.bayes.models.distributions import Distribution
from pointnull_sym.bayes.models.terms import THETA, tidied
from pointnull_sym.errors import InputError
from pointnull_sym.formula.calculus import derivative
from pointnull_sym.formula.tree import OO, Formula, conjuncts, node
from pointnull_sym.numeric.enclose import Truth, truth
from pointnull_sym.proof.order import compare


def likelihood_of(model: Distribution, data: Sequence[Formula]) -> tuple[Formula, list[Formula]]:
    """Of independent observations, with the conditions on theta under which it is valid."""
    if "theta" not in model.symbols:
        raise InputError(f"the model {model} does not depend on theta")
    low, high = model.support
    conditions = [part for condition in model.conditions for part in conjuncts(condition)]
    for x in dict.fromkeys(data):
        within = [node("integer", x), low <= x, x <= high] if model.discrete else [low <= x, x <= high]
        if "theta" in x.symbols or any(not each.symbols and truth(each, {}, 256) is Truth.FALSE for each in within):
            raise InputError(f"the observation {x!s} is impossible under {model}")
        conditions += within
    factors = [
        model.density(x) ** count if (count := data.count(x)) > 1 else model.density(x) for x in dict.fromkeys(data)
    ]
    return node("mul", *factors) if len(factors) > 1 else factors[0], [c for c in conditions if "theta" in c.symbols]


def narrowed(
    limits: tuple[Formula, Formula], ends: tuple[Formula, Formula], conditions: list[Formula]
) -> tuple[Formula, Formula]:
    """The range of theta that the prior, the stated support and the model all allow."""
    bounds, others = [(ends[0], -1), (ends[1], 1)], []
    for condition in dict.fromkeys(conditions):
        ordered = condition.op in ("<", "<=", ">", ">=")
        margin = condition.args[0] - condition.args[1] if ordered else None
        if margin is None or any(part.op == "oo" for part in margin.walk()):
            others += [] if ordered else [condition]
        elif (slope := derivative(margin, "theta")).symbols or not compare(slope, 0):
            others.append(condition)
        else:
            side = compare(slope, 0) * (1 if condition.op[0] == "<" else -1)
            bounds.append((tidied(-margin.subs({"theta": 0}) / slope), side))
    low, high = limits
    for bound, side in bounds:
        if side < 0:
            low = _tighter("Max", low, bound)
        else:
            high = _tighter("Min", high, bound)
    if not (low.symbols or high.symbols) and compare(low, high) >= 0:
        raise InputError(f"the support is empty: it runs from {low!s} to {high!s}")
    for condition in others:
        from pointnull_sym.proof.closed import proves

        if not proves(condition, [low < THETA, high > THETA]):
            raise InputError(f"the model needs {condition!s}, which was not shown for all theta; narrow the --support")
    return low, high


def _tighter(op: str, old: Formula, new: Formula) -> Formula:
    if old.symbols or new.symbols:
        return new if old in (OO, -OO) else old if new in (OO, -OO) else node(op, old, new)
    return new if compare(new, old) == (1 if op == "Max" else -1) else old
