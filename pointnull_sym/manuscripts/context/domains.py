"""What a link is taken to assume without saying: that its sides have values, and the usual signs of some letters."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from pointnull_sym.formula import densities
from pointnull_sym.formula.calculus import domain, factors_of, rational
from pointnull_sym.formula.conditions import in_range
from pointnull_sym.formula.data import is_entry, is_finite_run
from pointnull_sym.formula.operators import MOMENTS, ORDERS, stem_of
from pointnull_sym.formula.tree import BINDERS, OO, TRUE, Formula, all_of, conjuncts, infinity, node, num, sym
from pointnull_sym.manuscripts.reading.glossary import names_in
from pointnull_sym.manuscripts.results import Assumption
from pointnull_sym.proof.tactics.terms import exposed

_POSITIVE = re.compile(r"(?!sigma(hat)?_(xy|XY|12|ij)$)((sigma|tau)(hat)?|n)(_\w+)?")  # but for a covariance
_RATES_AND_SHAPES = re.compile(r"(lambda|alpha|nu|kappa)(_\w+)?")
SIGNED = re.compile(r"(mu|theta|delta|Delta|epsilon|[uvwxyzXYZ]|t|m|unread)(hat|bar|tilde)?(_\w+)?|\w+__\d+")
_SENSITIVE = ("sqrt", "log", "Abs", "pdf", "~", *ORDERS, "Proportional", "Integral")


def for_values(
    term: Formula, bound: frozenset[str] = frozenset(), indices: frozenset[str] = frozenset()
) -> Iterator[Formula]:
    """Conditions under which a term has a value. They are the usual ones, such as x > 0 for x**a, not the weakest."""
    for condition in conjuncts(_needed(term)):
        if condition.symbols.isdisjoint(bound | _outside_entries(condition, indices)) and _mentions_names(condition):
            yield condition
    if term.op in BINDERS:
        variable = frozenset((term.variable.value,))
        if is_finite_run(term):
            yield from for_values(term.body, bound, indices | variable)
        elif term.op == "Derivative" and term.point.symbols.isdisjoint((bound | indices) - variable):
            conditions = (
                each.subs({term.variable.value: term.point}) for each in for_values(term.body, bound, indices)
            )
            yield from filter(_mentions_names, conditions)
        else:
            yield from for_values(term.body, bound | variable, indices)
        yield from () if bound or indices else _throughout(term, for_values(term.body))
    if term.op == "Piecewise" and term.args[2:] == (num(0), TRUE):  # a product with an indicator
        masked = names_in(term.args[1])
        yield from (each for each in for_values(term.args[0], bound, indices) if masked.isdisjoint(names_in(each)))
    if term.op not in ("Piecewise", *MOMENTS):
        for arg in term.ends if term.op in BINDERS else term.args:
            yield from for_values(arg, bound, indices)


def _throughout(binder: Formula, conditions: Iterable[Formula]) -> Iterator[Formula]:
    """Those that are about arbitrary functions of its variable, for the whole range of an integral or a series."""
    x = binder.variable
    is_range = binder.op in ("Integral", "Sum") and not any(x.value in end.symbols for end in binder.ends)
    for condition in dict.fromkeys(conditions) if is_range else ():
        for each in _simplified(condition):
            if any(part.op == "call" and x.value in part.symbols and not is_entry(part) for part in each.walk()):
                inside = in_range(binder, x)
                yield node("ForAll", node("Implies", all_of(inside), each) if inside else each, x)


def _mentions_names(condition: Formula) -> bool:
    return any(part.op in ("sym", "call", *MOMENTS) for part in condition.walk())


def _outside_entries(formula: Formula, indices: frozenset[str]) -> frozenset[str]:
    """Those of the indices that occur other than in an entry such as x[i]."""
    if is_entry(formula):
        return frozenset()
    if formula.op == "sym":
        return formula.symbols & indices
    return formula.symbols & frozenset[str]().union(*(_outside_entries(arg, indices) for arg in formula.args))


def _needed(term: Formula) -> Formula:
    op, args = term.op, term.args
    if op == "pow" and rational(args[1]) is None:
        is_negative = args[0].op == "neg" and not args[0].symbols
        return node("integer", args[1]) if is_negative else args[0] > 0
    if op in ("gamma", "beta", "polygamma"):
        return all_of(each > 0 for each in args[1 if op == "polygamma" else 0 :])
    if op == "factorial":
        return all_of([node("integer", args[0]), args[0] >= 0])
    if (
        op == "binomial" and args[0].op == "add" and args[0].symbols & {"a", "alpha"}
    ):  # a shape, which need not be whole
        return all_of([node("integer", args[1]), args[1] >= 0, args[0] - args[1] + 1 > 0])
    if op == "binomial":
        return all_of([node("integer", args[0]), node("integer", args[1]), args[1] >= 0, args[1] <= args[0]])
    if op == "pdf":
        return _in_support(*args)
    if is_finite_run(term):
        return term.low <= term.high
    if op in BINDERS or op in ("Piecewise", "law", "call") or term.is_statement:
        return TRUE
    return domain(term)


def ends_in_supports(statement: Formula) -> Iterator[Formula]:
    """That a density is integrated up to a point of its support. No value needs this, so it displaces no bound."""
    for part in exposed(statement):
        law = _law_of_factor(part) if part.op == "Integral" else None
        if law is None:
            continue
        low, high = densities.support(law)
        if part.low == low and part.high != high and part.high.symbols:
            yield from filter(_mentions_names, conjuncts(_in_support(law, part.high)))


def _in_support(law: Formula, x: Formula) -> Formula:
    low, high = densities.support(law)
    order = "<=" if densities.is_discrete(law) else "<"
    inside = [node(order, *pair) for pair in ((low, x), (x, high)) if not any(map(infinity, pair))]
    if densities.is_discrete(law):
        inside.append(node("integer", x))
    return all_of([*densities.conditions(law), *inside])


def not_evident(conditions: Iterable[Formula], known: Sequence[Formula]) -> list[Formula]:
    """The conditions, simplified, and without those that the signs which are known settle at a glance."""
    simple = sorted(
        dict.fromkeys(part for each in conditions for part in _simplified(each)),
        key=lambda each: (each.op != ">", len(str(each))),
    )
    positive = {term for each in known if (term := _made_positive(each)) is not None}
    kept = []
    for each in simple:
        term = each.args[0] if each.op in (">", ">=", "!=") and each.args[1] == num(0) else None
        if each not in known and (term is None or not _is_positive(term, positive, strictly=each.op != ">=")):
            kept.append(each)
            positive |= {term} if term is not None and each.op == ">" else set()
    return kept


def _simplified(condition: Formula) -> list[Formula]:
    term = condition.args[0]
    if condition.op != "!=" or condition.args[1] != num(0):
        return [condition]
    if term.op in ("mul", "div", "neg", "pow", "sqrt"):
        factors = term.args[:1] if term.op == "pow" else term.args
        return [part for each in factors if _mentions_names(each) for part in _simplified(node("!=", each, 0))]
    return [condition]


def _made_positive(bound: Formula) -> Formula | None:
    if bound.op not in ORDERS:
        return None
    small, large = bound.args if "<" in bound.op else bound.args[::-1]
    if small.op == "num" and (small.value > 0 or "=" not in bound.op):
        return large
    return 1 - small if large == num(1) and "=" not in bound.op else None


def _is_positive(term: Formula, positive: set[Formula], *, strictly: bool = True) -> bool:
    op, args = term.op, term.args
    if term in positive or op in ("exp", "pi", "factorial", "Phi", "phi") or (op == "num" and term.value > 0):
        return True
    if op == "add":
        return all(_is_positive(each, positive, strictly=False) for each in args) and (
            not strictly or any(_is_positive(each, positive) for each in args)
        )
    if op in ("mul", "div", "gamma", "beta", "sqrt"):
        return all(_is_positive(each, positive, strictly=strictly) for each in args)
    if op == "pow" and args[1] == num(2) and not strictly:
        return True
    return op in ("pow", "Product") and _is_positive(args[0], positive)


def inside_supports(formula: Formula, ranges: Mapping[str, tuple[Formula, ...]] | None = None) -> Formula:
    """With the plain formula for each density whose argument is assumed to be in the support, or runs over it."""
    ranges = ranges or {}
    if formula.op == "pdf":
        law, x = formula.args
        if x.symbols.isdisjoint(ranges) or ranges.get(x.value) == densities.support(law):
            return densities.density(law, x)
    if formula.op in ("Piecewise", *MOMENTS):
        return formula
    if formula.op == "Integral" and formula.ends == (-OO, OO) and (own := _law_of_factor(formula)) is not None:
        ends = densities.support(own)  # it is 0 outside them
        formula = Formula("Integral", (formula.body, formula.variable, *ends), None, formula.spelling)
    if formula.op in BINDERS and not (is_finite_run(formula) and _is_only_an_index(formula)):
        ranges = {**ranges, formula.variable.value: formula.ends}
    return formula.map(lambda arg: inside_supports(arg, ranges))


def _law_of_factor(integral: Formula) -> Formula | None:
    """The continuous law whose density at the variable is a factor of the integrand, if there is just one."""
    x = integral.variable
    laws = [each.args[0] for each in _numerators(integral.body) if each.op == "pdf" and each.args[1] == x]
    is_plain = len(laws) == 1 and not densities.is_discrete(laws[0]) and x.value not in laws[0].symbols
    return laws[0] if is_plain else None


def _numerators(term: Formula) -> list[Formula]:
    if term.op in ("mul", "div"):
        return [each for arg in term.args[: 1 if term.op == "div" else None] for each in _numerators(arg)]
    return [term]


def _is_only_an_index(run: Formula) -> bool:
    return not _outside_entries(run.body, run.variable.symbols)


def existence(term: Formula) -> Iterator[Formula]:
    """That each outermost integral, series, limit and derivative exists, and those of arbitrary functions inside."""
    if term.op in ("==", "<") and infinity(term.args[1]):  # then that is the very question
        return
    if term.op in BINDERS and not is_finite_run(term):
        yield node("Defined", inside_supports(term))
        yield from _throughout(term, existence(term.body))
    elif term.op not in BINDERS and term.op != "Piecewise":
        for arg in term.args:
            yield from existence(arg)


def usual_signs(statement: Formula, bounded: set[str]) -> Iterator[Assumption]:
    """For a step that holds only so: integrals run upwards, and a letter that is seldom negative is positive."""
    for part in dict.fromkeys(part for part in exposed(statement) if part.op == "Integral"):
        if not any(map(infinity, part.ends)) and _mentions_names(part.low < part.high):
            yield Assumption(part.low < part.high, None, "for the integral to run upwards")
    if any(part.op in ("Abs", "sign") for part in statement.walk()):  # its author has both signs in mind
        return
    indices = {name for part in statement.walk() if is_entry(part) for name in part.symbols}
    parameters = {name for each in existence(statement) if each.args[0].op != "Derivative" for name in each.symbols}
    for name in sorted(statement.symbols - bounded - indices):
        is_parameter = name in parameters and not SIGNED.fullmatch(name) and not _POSITIVE.fullmatch(name)
        if is_parameter or _RATES_AND_SHAPES.fullmatch(name):
            yield Assumption(sym(name) > 0, None, "as usual for this letter")


def likely_signs(statement: Formula) -> list[Formula]:
    """Of a size N and a variance v. They are too unsure to prove a link from."""
    return [sym(name) > 0 for name in ("N", "v") if name in statement.symbols]


def _dropped_factors(statement: Formula) -> Iterator[Formula]:
    """The letters, the unknown factors and the data in its proportions that are free of their variables."""
    proportions = [part for part in conjuncts(statement) if part.op == "Proportional"]
    variables = {x.value for each in proportions for x in each.args[2:]}
    for factor, _ in (pair for each in proportions for side in each.args[:2] for pair in factors_of(side)):
        members = (each for each, _ in factors_of(factor.body) if is_entry(each)) if factor.op == "Product" else ()
        yield from (each for each in members if stem_of(each.value) not in variables)
        base = factor.args[0] if factor.op in ("sqrt", "pow") else factor
        if base.op == "sym" and variables.isdisjoint(factor.symbols) and not SIGNED.fullmatch(base.value):
            yield base
        is_unknown = any(part.op == "call" and not is_entry(part) for part in factor.walk())
        if is_unknown and factor.op in ("call", "Integral", "Sum") and variables.isdisjoint(factor.symbols):
            yield factor


def of_either_sign(statement: Formula) -> set[str]:
    """The names whose absolute values are taken. No author would take that of a name which has to be positive."""
    moduli = (part.args[0] for part in statement.walk() if part.op == "Abs")
    return {each.value for each in moduli if each.op == "sym" and each.value != "sigma"}


def conventions(statement: Formula, bounded: set[str]) -> Iterator[Assumption]:
    """Standard deviations and sample sizes are positive, where a sign could matter and none is stated."""
    yield from (Assumption(each > 0, None, "as a constant of proportionality") for each in _dropped_factors(statement))
    for event in (part.args[0] for part in statement.walk() if part.op == "P" and part.args[0].op[0] in "<>"):
        for modulus, limit in (event.args, event.args[::-1]):
            if modulus.op == "Abs" and limit.op == "sym" and limit.value not in bounded:
                yield Assumption(limit > 0, None, "as a bound on an absolute value")
    is_sensitive = any(
        part.op in _SENSITIVE or (part.op == "pow" and (rational(part.args[1]) or 0.5) % 1) for part in statement.walk()
    )
    symbols = {part.value: part for part in statement.walk() if part.op == "sym" and part.value in statement.symbols}
    for name in sorted(symbols.keys() - bounded - of_either_sign(statement)) if is_sensitive else ():
        if name == "n" and any(each.op in ORDERS and sym(name) not in each.args for each in conjuncts(statement)[:1]):
            yield Assumption(symbols[name] >= num(1), None, "as usual for this letter")
        elif _POSITIVE.fullmatch(name):
            yield Assumption(symbols[name] > num(0), None, "as usual for this letter")
