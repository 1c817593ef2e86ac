"""Recognising a kernel in the table of distributions, by its support and its logarithmic derivative."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from pointnull_sym import work
from pointnull_sym.deriving.textbook import Textbook, size
from pointnull_sym.errors import Undecided
from pointnull_sym.formula import densities
from pointnull_sym.formula.conditions import between
from pointnull_sym.formula.distributions import FAMILIES, TRUNCATED, Family
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tidying import neat
from pointnull_sym.formula.tree import Formula, all_of, infinity, node, num, sym
from pointnull_sym.kernel.arithmetic import Arithmetic
from pointnull_sym.kernel.clauses import Solver
from pointnull_sym.kernel.proofs import Stuck, extended
from pointnull_sym.kernel.ratios import Atom, Ratio
from pointnull_sym.proof.tactics.linear import collected, is_fixed, moving, substituted
from pointnull_sym.proof.tactics.terms import coefficients, factors_where, slope

Ends = tuple[Formula, Formula]


def log_kernel(book: Textbook, density: Formula, x: Formula) -> dict[Ratio, Ratio]:
    """The logarithm of a positive term, but for what is free of x: functions of x, each with its constant weight."""
    weights: dict[Ratio, Ratio] = {}
    for term in _logarithm(density, x):
        for part, weight in _separated(book.normal(term), x):
            if x.value in part.symbols:
                weights[part] = weight + weights.get(part, 0)
    return weights


def _separated(value: Ratio, x: Formula) -> list[tuple[Ratio, Ratio]]:
    """Functions of x, each with a constant weight, that add up to the value."""
    below = factors_where(value.field.ratio(value.bottom), lambda factor, _: not is_fixed(x, factor))
    return [(monomial / below, weight * below) for monomial, weight in collected(value, moving(value, x)).items()]


def _logarithm(term: Formula, x: Formula) -> list[Formula]:
    """Terms that add up to it, but for constants."""
    if x.value not in term.symbols:
        return []
    match term:
        case Formula("mul", factors):
            return [each for factor in factors for each in _logarithm(factor, x)]
        case Formula("div", (top, bottom)):
            return [*_logarithm(top, x), *(-each for each in _logarithm(bottom, x))]
        case Formula("pow", (base, exponent)) if x.value not in exponent.symbols:
            return [exponent * each for each in _logarithm(base, x)]
        case Formula("pow", (base, exponent)):
            return [exponent * node("log", base)]
        case Formula("exp", (exponent,)):
            return [exponent]
        case Formula("phi", (z,)):
            return [-(z**2) / 2]
    return [node("log", term)]


def total_of(book: Textbook, weights: dict[Ratio, Ratio]) -> Ratio:
    return sum((part * weight for part, weight in weights.items()), book.arithmetic.ratio(0))


def kernel_of(book: Textbook, logarithm: Ratio, x: Formula) -> Formula:
    """Powers times one exponential, with each function of x once, as in x**(a - 1)*exp(-(b + n)*x)."""
    powers, divisors, terms = [], [], []
    for function, factor in _separated(logarithm, x):
        part = book.written(function)
        if part.op == "log" and (factor.constant or 0) < 0:
            divisors.append(part.args[0] ** book.written(-factor))
        elif part.op == "log":
            powers.append(part.args[0] ** book.written(factor))
        elif len(factor.terms) == 1:
            terms.append(book.written(function * factor))
        else:
            is_negative = sum(1 if number > 0 else -1 for number, _ in factor.terms) < 0
            magnitude = book.written(-factor if is_negative else factor)
            term = magnitude / part.args[1] if part.op == "div" and part.args[0] == num(1) else magnitude * part
            terms.append(-term if is_negative else term)
    exponentials = [node("exp", node("add", *terms))] if terms else []
    return neat(
        node("mul", *sorted(powers, key=lambda each: size(each.args[0])), *exponentials) / node("mul", *divisors)
    )


def laws_with(book: Textbook, logarithm: Ratio, x: Formula, ends: Ends, first: str = "") -> Iterator[Formula]:
    """Laws that seem to have this kernel between the ends. The family `first` leads, and truncated laws come last."""
    try:
        score = slope(book.arithmetic, logarithm, x)
    except Stuck:
        return
    families = [each for each in FAMILIES.values() if not each.discrete]
    families.sort(key=lambda each: (each.name != first, len(each.parameters)))
    truncated = []
    for family in families:
        with suppress(Stuck):
            law = _member(book, family, score, x, ends)
            own = densities.support(law)
            if book.arithmetic.holds(node("Not", all_of(densities.conditions(law)))):
                continue
            if all(_is_same(book, *pair) for pair in zip(own, ends, strict=True)):
                yield law
            elif all(infinity(end) == infinity(its) or not infinity(end) for end, its in zip(ends, own, strict=True)):
                truncated.append(Formula("law", (law, *ends), TRUNCATED.name))
    yield from truncated


def _is_same(book: Textbook, one: Formula, other: Formula) -> bool:
    if infinity(one) or infinity(other):
        return infinity(one) == infinity(other)
    return book.normal(one - other).is_zero


@cache
def _score(family: Family) -> Formula | None:
    """The logarithmic derivative of its density, if the parameters enter that rationally."""
    x, density = sym("x"), template(family.density)
    inside = between(template(family.support[0]), x, template(family.support[1]))
    with suppress(Stuck, Undecided), work.uncounted():
        arithmetic = Arithmetic(extended((), *map(template, family.conditions), *inside), Solver())
        score = slope(arithmetic, arithmetic.normal(node("add", *_logarithm(density, x))), x)
        if all(atom.formula.op == "sym" or atom.formula.symbols == x.symbols for atom in score.atoms):
            return score.formula()
    return None


def _member(book: Textbook, family: Family, score: Ratio, x: Formula, ends: Ends) -> Formula:
    """The parameters that give the family this score. One that is an end of the support is read off."""
    if (pattern := _score(family)) is None:
        raise Stuck("the family has no rational score")
    values = {name: end for name, end in zip(family.support, ends, strict=True) if name in family.parameters}
    if any(map(infinity, values.values())):
        raise Stuck("the supports differ")
    unknowns = {name: sym(f"?{at}") for at, name in enumerate(family.parameters) if name not in values}
    gap = book.normal(pattern.subs({**values, **unknowns, "x": x})) - score
    top = book.arithmetic.ratio(gap.top)
    equations = list(collected(top, moving(top, x)).values())
    solution = _solved(equations, [book.normal(each).atoms[0] for each in unknowns.values()])
    for name, unknown in unknowns.items():
        value, order = solution[unknown]
        values[name] = book.written(value) if order == 1 else book.root(value)
    return Formula("law", tuple(values[name] for name in family.parameters), family.name)


def _solved(equations: list[Ratio], unknowns: list[Atom]) -> dict[Formula, tuple[Ratio, int]]:
    """The value of each unknown, with 1, or of its square, with 2. They are eliminated one at a time."""
    equations = [each for each in equations if not each.is_zero]
    if not unknowns and not equations:
        return {}
    names = {atom.formula.value for atom in unknowns}
    for equation in equations:
        for atom in unknowns:
            weights = coefficients(equation, atom)
            order = len(weights) - 1
            is_pure = order == 1 or (order == 2 and weights[1].is_zero)
            if not is_pure or weights[-1].symbols & names:
                continue
            value = -weights[0] / weights[-1]
            rest = _solved(
                [substituted(each, atom, value, order) for each in equations],
                [each for each in unknowns if each is not atom],
            )
            for other in (each for each in unknowns if each.formula in rest):
                value = substituted(value, other, *rest[other.formula])
            return rest | {atom.formula: (value, order)}
    raise Stuck("no parameters fit")
