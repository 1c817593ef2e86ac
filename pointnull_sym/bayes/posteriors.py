"""A posterior from what the user gives: a distribution, a density formula, or a model with data and a prior."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from pointnull_sym.bayes.distributions import FAMILIES, Component, Distribution, names_distribution, read_distribution
from pointnull_sym.errors import InputError
from pointnull_sym.formula.calculus import ONE, ZERO, derivative
from pointnull_sym.formula.reader import read_term, template
from pointnull_sym.formula.tree import OO, Formula, Term, conjuncts, node, num, sym
from pointnull_sym.numeric.enclose import Truth, exactly, truth
from pointnull_sym.proof.order import compare

THETA = sym("theta")
MAX_OBSERVATIONS = 10_000


class Density(NamedTuple):
    """A density in theta, up to a constant, between the ends of its support."""

    kernel: Formula
    support: tuple[Formula, Formula]

    @property
    def symbols(self) -> frozenset[str]:
        return (self.kernel.symbols - {"theta"}) | self.support[0].symbols | self.support[1].symbols

    def integral(self, start: Term, end: Term) -> Formula:
        return node("Integral", self.kernel, THETA, start, end)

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


def read_posterior(
    source: Any, support: Any, x: Any, prior: Any, at: Mapping[str, Formula], latex: bool = False
) -> Posterior:
    """`source` is the posterior; or, with a `prior`, a likelihood formula or the model of the observations `x`."""
    given = _read(source, at, latex)
    ends = None if support is None else [read_term(end, latex=latex).subs(at) for end in _listed(support)]
    if ends is not None and len(ends) != 2:
        raise InputError("the support needs two ends, such as 0,1 or 0,oo")
    if isinstance(given, Distribution) and (x is None) != (prior is None):
        raise InputError("a model needs both the data, in --x, and a --prior")
    if isinstance(given, Formula) and x is not None:
        raise InputError("--x needs a model such as Normal(theta, 1); write the data into a likelihood formula")
    belief = given if prior is None else _read(prior, at, latex)
    if isinstance(belief, Distribution) and (belief.discrete or "theta" in belief.symbols):
        what = "is discrete" if belief.discrete else "depends on theta"
        remedy = "; for a model, add --x and --prior" if prior is None else ""
        raise InputError(f"{belief} {what}, so it is not a continuous distribution of theta{remedy}")
    if prior is None and isinstance(given, Distribution) and ends is None:
        return given
    likelihood, conditions = ONE, list[Formula]()
    if prior is not None and isinstance(given, Distribution):
        data = [read_term(each, latex=latex).subs(at) for each in _listed(x)]
        likelihood, conditions = _likelihood(given, data)
        if ends is None and isinstance(belief, Distribution) and (found := _conjugate(given, data, belief)):
            return found
    elif prior is not None and isinstance(given, Formula):
        likelihood = given
    if isinstance(belief, Distribution):
        density = belief.density(THETA)
        # A sum of products, which is the form whose slope is enclosed best.
        terms = [_times(likelihood, each) for each in (density.args if density.op == "add" else [density])]
        kernel, limits = node("add", *terms) if len(terms) > 1 else terms[0], belief.support
    else:
        kernel, limits = _times(likelihood, belief), (-OO, OO)
    if "theta" not in kernel.symbols and len(kernel.symbols) == 1 and isinstance(belief, Formula):
        kernel = kernel.subs(dict.fromkeys(kernel.symbols, THETA))
    if "theta" not in kernel.symbols and kernel.symbols and isinstance(belief, Formula):
        raise InputError(f"the density must be a formula in theta, but has {', '.join(sorted(kernel.symbols))}")
    return Density(kernel, _narrowed(limits, ends, conditions))


def _read(source: Any, at: Mapping[str, Formula], latex: bool) -> Distribution | Formula:
    if isinstance(source, Distribution):
        return source.subs(at)
    if isinstance(source, str) and names_distribution(source):
        found = read_distribution(source, latex)
        return found.subs(at) if at else found
    try:
        return read_term(source, latex=latex).subs(at)
    except InputError as error:
        if "unknown function" in str(error) and re.match(r"\s*[A-Z]\w*\(", source):
            read_distribution(source, latex)  # says which distribution may have been meant
        raise


def _listed(items: Any) -> list[Any]:
    """Values from an iterable, or from text with commas between them."""
    if isinstance(items, str):
        inner = re.fullmatch(r"\s*[(\[]([^()]*)[)\]]\s*", items)
        items = re.split(r"(?<!\\)[,:](?![^(]*\))", inner[1] if inner else items)
    found = list(items) if isinstance(items, Iterable) else [items]
    if not 0 < len(found) <= MAX_OBSERVATIONS:
        raise InputError(f"a list needs from 1 to the limit of {MAX_OBSERVATIONS:,} values, not {len(found):,}")
    return found


def _times(left: Formula, right: Formula) -> Formula:
    return right if left == ONE else left if right == ONE else left * right


def _likelihood(model: Distribution, data: Sequence[Formula]) -> tuple[Formula, list[Formula]]:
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
        total = node("add", *data) if len(data) > 1 else data[0]
        values = known | {f"{name}0": value for name, value in belief.parameters.items()}
        values |= {"count": num(len(data)), "total": total, "factor": factor}
        arguments = tuple(tidied(template(text).subs(values)) for text in rule.arguments)
        return Distribution((Component(belief.family, arguments),))
    return None


def tidied(term: Formula) -> Formula:
    """The same term, with its rational parts worked out and its idle zeros and ones dropped."""
    if not term.symbols and not term.is_statement and term.args and not any(a.op == "oo" for a in term.walk()):
        value = exactly(term, {}, 64)
        if value is not None:
            return _literal(value) if value >= 0 else -_literal(-value)
    term = term.map(tidied)
    if term.op == "mul" and ZERO in term.args:
        return ZERO
    if term.op in ("add", "mul"):
        idle = ZERO if term.op == "add" else ONE
        kept = [arg for arg in term.args if arg not in (idle, -ZERO)] or [idle]
        return node(term.op, *kept) if len(kept) > 1 else kept[0]
    return term.args[0] if term.op in ("div", "pow") and term.args[1] == ONE else term


def _literal(value: Fraction) -> Formula:
    """Spelt as a decimal if that is short."""
    decimal = f"{float(value):g}" if 1e-4 <= value < 1e6 else ""
    return num(value, decimal if decimal and Fraction(decimal) == value else "")


def _narrowed(
    limits: tuple[Formula, Formula], ends: list[Formula] | None, conditions: list[Formula]
) -> tuple[Formula, Formula]:
    """The range of theta that the prior, the stated support and the model all allow."""
    bounds, others = [(ends[0], -1), (ends[1], 1)] if ends else [], []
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
