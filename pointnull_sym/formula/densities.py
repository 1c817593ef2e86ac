"""The formulas of a distribution: its conditions and support, and its density, tails and quantiles on the whole line.

Each of the four functions is undefined unless the parameters are valid.
"""

from functools import cache

from pointnull_sym.errors import InputError
from pointnull_sym.formula.distributions import FAMILIES, POINT, TRUNCATED, Family
from pointnull_sym.formula.substitution import with_domains
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import OO, RELATIONS, TRUE, Formula, Term, all_of, has_binder, infinity, node, num, sym

CASES_OF_A_LAW = "law"  # the spelling of each Piecewise and floor made here, which assumptions often settle

X, Q, ZERO, ONE = sym("x"), sym("q"), num(0), num(1)
_STANDARD = {"loc": ZERO, "scale": ONE, "rate": ONE}


def member(law: Formula) -> tuple[Family, tuple[Formula, ...]]:
    """The entry of a law, and the values of its parameters. A truncated law gets an entry of its own."""
    if law.value == POINT.name:
        raise InputError(f"{law!s} has neither a density nor masses at integers, which is needed here")
    if law.value != TRUNCATED.name:
        return FAMILIES[law.value], law.args
    (family, arguments), (low, high) = member(law.args[0]), law.args[1:]
    if infinity(low) and infinity(high):
        return family, arguments
    finite = (end for end in (low, high) if not infinity(end))
    return _truncated(family, not infinity(low), not infinity(high)), (*arguments, *finite)


def law_with(family: Family, arguments: tuple[Formula, ...]) -> Formula:
    """The inverse of `member`."""
    if family.truncates is None:
        return Formula("law", arguments, family.name)
    whole, has_low, has_high = family.truncates
    count = len(whole.parameters)
    low, high = arguments[count] if has_low else -OO, arguments[-1] if has_high else OO
    return Formula("law", (law_with(whole, arguments[:count]), low, high), TRUNCATED.name)


def conditions(law: Formula) -> list[Formula]:
    """What makes the parameters valid."""
    if law.value == POINT.name:
        return []
    return [_at(law, template(text)) for text in member(law)[0].conditions]


def support(law: Formula) -> tuple[Formula, Formula]:
    low, high = (_at(law, template(text)) for text in member(law)[0].support)
    return low, high


def is_discrete(law: Formula) -> bool:
    """Whether its values are integers. If not, it has a density."""
    return member(law)[0].discrete


def density(law: Formula, x: Formula) -> Formula:
    """For valid parameters, and x strictly inside the support or at one of its integers."""
    return _at(law, template(member(law)[0].density), x=x)


def pdf(law: Formula, x: Formula) -> Formula:
    if law.value == POINT.name:
        return _cases((ONE, node("==", x, law.args[0])), (ZERO, TRUE))
    return _if_valid(law, _pdf(member(law)[0]), x=x)


def cdf(law: Formula, x: Formula) -> Formula:
    if law.value == POINT.name:
        return _cases((ONE, x >= law.args[0]), (ZERO, TRUE))
    return _if_valid(law, _tail(member(law)[0], is_lower=True), x=x)


def sf(law: Formula, x: Formula) -> Formula:
    if law.value == POINT.name:
        return _cases((ONE, x < law.args[0]), (ZERO, TRUE))
    return _if_valid(law, _tail(member(law)[0], is_lower=False), x=x)


def quantile(law: Formula, level: Formula) -> Formula:
    """The least x with cdf >= level. At 0 and 1 it is an end of the support, if that is finite."""
    if law.value == POINT.name:
        return _cases((law.args[0], all_of([level >= 0, level <= 1])))
    family = member(law)[0]
    ends = zip(map(template, family.support), (0, 1), strict=True)
    at_ends = [(end, node("==", Q, at)) for end, at in ends if not infinity(end)]
    if family.discrete and "p" in family.parameters:  # the chance may put all the mass on the least value
        least = template(family.support[0])
        at_ends.insert(
            1, (least, all_of([node("==", Q, 1), node("==", template(family.density).subs({"x": least}), 1)]))
        )
    return _if_valid(law, _cases((_quantile(family), all_of([Q > 0, Q < 1])), *at_ends), q=level)


def _at(law: Formula, formula: Formula, **points: Term) -> Formula:
    family, arguments = member(law)
    return _without_units(_marked(formula).subs({**dict(zip(family.parameters, arguments, strict=True)), **points}))


def _without_units(formula: Formula) -> Formula:
    """Without what a standard law leaves behind, as in (x - 0)/1.

    Stored certificates hold these very formulas, so this must do no more, and cannot be `tidying.trimmed`.
    """
    if formula.op in RELATIONS and any(map(infinity, formula.args)):  # to the kernel, 1*B == oo is not B == oo
        return formula
    formula = formula.map(_without_units)
    if formula.op == "div" and formula.args[1] == ONE:
        return formula.args[0]
    idle = {"add": (ZERO, -ZERO), "mul": (ONE,)}.get(formula.op, ())
    if any(arg in idle for arg in formula.args):
        return node(formula.op, *(arg for arg in formula.args if arg not in idle))
    return formula


def _if_valid(law: Formula, formula: Formula, **points: Term) -> Formula:
    family, arguments = member(law)
    valid = all_of(map(template, family.degenerate or family.conditions))
    unchecked = [value for name, value in zip(family.parameters, arguments, strict=True) if name not in valid.symbols]
    value = _at(law, _cases((formula, valid)), **points)
    return with_domains(value, unchecked) if formula.op == "Piecewise" else value  # a case may ignore a parameter


def _marked(formula: Formula) -> Formula:
    formula = formula.map(_marked)
    return Formula(formula.op, formula.args, None, CASES_OF_A_LAW) if formula.op in ("Piecewise", "floor") else formula


def _cases(*cases: tuple[Formula, Formula]) -> Formula:
    value, test = cases[0]
    if test == TRUE:
        return value
    return Formula("Piecewise", tuple(part for case in cases for part in case), None, CASES_OF_A_LAW)


# The rest is in a family's own parameters, x and q.


def _pdf(family: Family) -> Formula:
    inside = [*density_bounds(family), node("integer", X)] if family.discrete else density_bounds(family)
    return _cases((template(family.density), all_of(inside)), (ZERO, TRUE))


def density_bounds(family: Family) -> list[Formula]:
    """Where the formula of the density holds. An end at which a law is cut is never open."""
    low, high = map(template, family.support)
    relation = "<" if family.is_open and not family.truncates else "<="
    own = [node(relation, *pair) for pair in ((low, X), (X, high)) if not any(map(infinity, pair))]
    return own + density_bounds(family.truncates[0]) if family.is_open and family.truncates else own


def _tail(family: Family, *, is_lower: bool) -> Formula:
    low, high = map(template, family.support)
    below, above = family.smooth_tails or (family.below, family.above)
    inside, left, right = (template(below), ZERO, ONE) if is_lower else (template(above), ONE, ZERO)
    cases = []
    if not infinity(low):
        cases.append((left, low > X if family.discrete else low >= X))
    if not infinity(high):
        cases.append((right, high <= X))
    return _cases(*cases, (inside.subs({"x": node("floor", X)}) if family.discrete else inside, TRUE))


def _quantile(family: Family) -> Formula:
    """For 0 < q < 1."""
    if family.quantile:
        return template(family.quantile)
    below = template(family.smooth_tails[0] if family.smooth_tails else family.below)
    if not family.discrete:
        return node("Root", below - Q, X, *map(template, family.support))
    # It is the number of integers x >= 0 with cdf < q. Cantelli's inequality settles all but those near the mean.
    mean, variance = map(template, family.moments)
    first = node("Max", 0, node("ceiling", mean - node("sqrt", variance * (1 - Q) / Q)))
    last = node("floor", mean + node("sqrt", variance * Q / (1 - Q)))
    return first + node("Sum", node("Piecewise", 1, below < Q, 0, TRUE), X, first, last)


@cache
def quantile_equations() -> list[tuple[Formula, Formula]]:
    """Each Root that `quantile` writes with no integral in it, and the conditions on its parameters."""
    found = []
    for family in FAMILIES.values():
        if not (family.quantile or family.discrete or has_binder((root := _quantile(family)).body)):
            forms = [(root, all_of(map(template, family.conditions)))]
            for name in filter(_STANDARD.__contains__, family.parameters):
                standard = {name: _STANDARD[name]}
                forms += [(_without_units(form.subs(standard)), needs.subs(standard)) for form, needs in forms]
            found += forms
    return found


@cache
def _truncated(whole: Family, has_low: bool, has_high: bool) -> Family:
    """The family, given that it lies in a closed interval. Each finite end is a further parameter."""
    low, high = (sym(f"{name}{len(whole.parameters)}") for name in ("low", "high"))
    start, end = map(template, whole.support)
    cdf_of, sf_of = _tail(whole, is_lower=True), _tail(whole, is_lower=False)
    before, not_before, not_after, after = ZERO, ONE, ONE, ZERO
    if has_low:
        least = node("ceiling", low) if whole.discrete else low
        just_short = {"x": least - 1 if whole.discrete else low}
        before, not_before = cdf_of.subs(just_short), sf_of.subs(just_short)
        start = least if infinity(start) else node("Max", start, least)
    if has_high:
        most = node("floor", high) if whole.discrete else high
        not_after, after = cdf_of.subs({"x": high}), sf_of.subs({"x": high})
        end = most if infinity(end) else node("Min", end, most)
    mass = not_after - before if has_low and has_high else not_before if has_low else not_after
    # Inside the support of a continuous family, the density is positive.
    has_mass = [mass > 0] if whole.discrete else [] if infinity(start) or infinity(end) else [start < end]
    below, above = map(template, whole.smooth_tails or (whole.below, whole.above))
    has_quantile = whole.discrete or bool(whole.quantile)
    middle = template(whole.near)
    return whole._replace(
        name=TRUNCATED.name,
        truncates=(whole, has_low, has_high),
        parameters=(*whole.parameters, *(each.value for each, has in ((low, has_low), (high, has_high)) if has)),
        conditions=(*whole.conditions, *map(str, has_mass)),
        degenerate=(),
        support=(str(start), str(end)),
        density=str(template(whole.density) / mass),
        below=str(((below - before if has_high else not_before - above) if has_low else below) / mass),
        above=str(((above - after if has_low else not_after - below) if has_high else above) / mass),
        smooth_tails=(),
        quantile=str(_quantile(whole).subs({"q": before + Q * mass})) if has_quantile else "",
        centre="",
        near=str(_clamped(middle, start, end)),
        moves=_kept_when_cut(whole.moves, whole) + "+" * (has_low + has_high),
        widens=_kept_when_cut(whole.widens, whole) + "-" * has_low + "+" * has_high,
    )


def _kept_when_cut(directions: str, whole: Family) -> str:
    return directions.replace("<", "?").replace(">", "?").ljust(len(whole.parameters), "?")


def _clamped(value: Formula, low: Formula, high: Formula) -> Formula:
    value = value if infinity(low) else node("Max", value, low)
    return value if infinity(high) else node("Min", value, high)
