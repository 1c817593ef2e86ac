"""Expectations, probabilities and the sign \\sim."""

import re
from collections.abc import Sequence
from itertools import pairwise

from lark import Token

from pointnull_sym.errors import InputError
from pointnull_sym.formula.distributions import LAWS, Family
from pointnull_sym.formula.latex.brackets import NESTING, token, with_outside
from pointnull_sym.formula.latex.forms import Bracket, Context, Factor, built, located
from pointnull_sym.formula.latex.scanner import scan
from pointnull_sym.formula.latex.tex import Unreadable, tokens
from pointnull_sym.formula.laws import law_of
from pointnull_sym.formula.moments import as_event, moment
from pointnull_sym.formula.names import Name
from pointnull_sym.formula.operators import MODELS
from pointnull_sym.formula.tree import Formula, node, num

_MOMENTS = {
    **dict.fromkeys(("E", "E_bb", "E_rm"), "E"),
    **dict.fromkeys(("Var", "var", "V_bb"), "Var"),
    **dict.fromkeys(("Cov", "cov"), "Cov"),
    **dict.fromkeys(("P", "P_bb", "P_rm", "Pr", "Prob"), "P"),
}
_WITH_VARIANCE = "N"
_FAMILIES = {name: name for name in LAWS} | {
    **dict.fromkeys(("N", "Ncal", "N_rm"), _WITH_VARIANCE),
    **dict.fromkeys(("U", "Ucal", "U_rm", "Unif"), "Uniform"),
    **dict.fromkeys(("Bin", "Binom"), "Binomial"),
    **dict.fromkeys(("Ber", "Bern"), "Bernoulli"),
    **dict.fromkeys(("Po", "Poi", "Pois", "Poiss"), "Poisson"),
    **{"Be": "Beta", "Exp": "Exponential", "chi": "ChiSquared", "t": "StudentT", "F": "FDist"},
}
_NO_LAW = r"\sim needs a named distribution after it, such as N(0, 1); otherwise state an equality or a bound"
_SCRIPT = ["UP", "LEFT", "NUMBER", "RIGHT"]
_SIM, _LAW = "~", "law "  # the stems of the names that stand for the sign, and for a distribution after it


def with_laws(signs: list[Token]) -> list[Token]:
    """Each "X | theta \\sim D" as the application ~(X, D | theta), which the grammar reads like any other."""
    outside = [at for at, (_, is_outside) in enumerate(with_outside(signs)) if is_outside]
    place = next((at for at in outside if signs[at].type == "RELATION" and signs[at].value == _SIM), None)
    if place is None:
        return signs
    bar = next((at for at in outside if at < place and signs[at].type == "MID"), place)
    verbs = [at for at in outside if at < bar and signs[at].type in ("RELATION", "IN")]
    joints = [at for at in outside if at < bar and signs[at].type in ("COMMA", "AND")]
    start = next((at + 1 for at in joints if at > verbs[-1]), 0) if verbs else 0
    end = next((at for at in outside if at > place and signs[at].type in ("COMMA", "AND")), len(signs))
    sign, law = signs[place], _law_signs(signs[place + 1 : end], signs[place])
    cuts = [start - 1, *(at for at in joints if at >= start), bar]
    comma, found = token("COMMA", ",", sign.start_pos, ","), signs[:start]
    for first, last in pairwise(cuts):
        inside = [*signs[first + 1 : last], comma, *law, *signs[bar:place]]
        found += [*signs[max(first, start) : first + 1], *_applied(Name((_SIM, r"\sim")), inside, sign)]
    return [*found, *signs[end : end + 1], *with_laws(signs[end + 1 :])]


def _applied(name: Name, inside: Sequence[Token], source: Token) -> list[Token]:
    at = source.start_pos
    return [token("NAME", source, at, name), token("OPEN", "(", at, "("), *inside, token("CLOSE", ")", at, ")")]


def _law_signs(signs: list[Token], sim: Token) -> list[Token]:
    """A family's name and its arguments in brackets, from that or from t_\\nu, \\chi^2_k or F_{m,n}."""
    name: Name | None = signs[0].value if signs and signs[0].type == "NAME" else None
    if name is None or name.stem[0] not in _FAMILIES or name.accents or name.marks:
        raise Unreadable(_NO_LAW, sim.start_pos or 0)
    rest = signs[1:]
    if name.stem[0] == "chi":
        if [each.value for each in rest[2:3]] != ["2"] or [each.type for each in rest[:4]] != _SCRIPT:
            raise Unreadable(_NO_LAW, sim.start_pos or 0)
        rest = rest[4:]
    has_freedom = name.stem[0] in ("chi", "t", "F")
    if name.subscript and has_freedom and not rest:
        at = signs[0].start_pos or 0
        inside = scan([each._replace(at=at) for each in tokens(name.subscript[1], 0)], at)
    elif not name.subscript and has_freedom and rest and rest[0].type == "DOWN" and _is_one_group(rest[1:]):
        inside = rest[2:-1]
    elif not name.subscript and _is_one_group(rest) and rest[0].value in ("(", "["):
        inside = rest[1:-1]
    else:
        raise Unreadable(_NO_LAW, sim.start_pos or 0)
    return _applied(Name((_LAW + name.stem[0], name.stem[1])), inside, signs[0])


def _is_one_group(signs: list[Token]) -> bool:
    depths = [sum(NESTING.get(each.type, 0) for each in signs[: at + 1]) for at in range(len(signs))]
    return bool(depths) and depths[0] == 1 and depths.index(0) == len(signs) - 1


def application(
    context: Context, factor: Factor, following: Factor, bracket: Bracket, after: Factor | None
) -> Formula | None:
    """The name before this bracket, if it is notation of probability. `after` is the factor next to the bracket."""
    name: Name = factor.value
    items, at = list(bracket.items), factor.at
    if name.plain == _SIM:
        return built(at, _SIM, *items[:2], *map(_as_condition, items[2:]))
    if name.plain.startswith(_LAW):
        with located(at):
            return _law(name.plain.removeprefix(_LAW), items)
    if name.plain in MODELS and set(bracket.separators) <= {","}:
        return built(at, name.plain, *items)
    if name.plain not in _MOMENTS or name.plain in context.quantities:
        return None
    if bracket.shape not in ("()", "[]", "{}") or ";" in bracket.separators or bracket.separators.count("|") > 1:
        raise Unreadable(f"write {name.latex}(...), with any conditions after one bar", at)
    op = _MOMENTS[name.plain]
    # Many write E((X - m)/s)^2 for the mean of the square, as they write E(X - m)^2.
    is_monomial = all(part.op in ("sym", "num", "mul", "pow") for part in items[0].walk())
    is_raised = following.up is not None and (bracket.holds_sum or not (is_monomial or "|" in bracket.separators))
    is_raised &= op == "E" or following.up == [num(2)]  # Var(X + Y)^{1/2} is a standard deviation
    is_followed = bracket.holds_sum and after is not None and _may_be_inside(after, bracket, op)
    if op in ("E", "Var") and (is_raised or is_followed):
        advice = rf"write {name.latex}[(...)^2] for the mean of a product, or ({name.latex}[...])^2"
        raise Unreadable(f"it is not clear how much {name.latex} applies to; {advice}", at)
    count = (bracket.separators + "|").index("|") + 1
    operands = [event(each) if op == "P" else each for each in items[:count]]
    with located(at):
        return moment(op, operands, list(map(_as_condition, items[count:])))


def _may_be_inside(factor: Factor, bracket: Bracket, op: str) -> bool:
    """As the last X of E(X - m)X may be, where round brackets could be those of the sum alone."""
    if factor.bracket:
        return op == "E" or bracket.shape == "()"
    name = factor.value.plain if factor.kind == "NAME" else ""
    is_constant = op == "E" and name in tuple("abcknp") and name not in bracket.items[0].symbols  # then both agree
    return bracket.shape == "()" and factor.kind in ("NAME", "FUNCTION") and not (is_constant or name in _MOMENTS)


def _law(written: str, items: list[Formula]) -> Formula:
    name = _FAMILIES[written]
    # A doubled subscript, as in \sigma_{11}, marks a variance.
    if name == _WITH_VARIANCE and re.fullmatch(r"sigma(_(?!(\w)_?\2\b)\w+)?(/sqrt\(.*\))?", str(items[-1])):
        raise InputError(r"N takes a variance; for a standard deviation write N(m, \sigma^2)")
    if name == _WITH_VARIANCE:
        name, items = "Normal", [*items[:1], *map(standard_deviation, items[1:])]
    elif name == "Normal" and any(map(_seems_variance, items[1:])):
        raise InputError(r"\mathrm{Normal} takes a standard deviation; write N(m, v), where v is the variance")
    elif written in ("LogNormal", "HalfNormal", "StudentT") and any(map(_is_square, items[-1:])):
        raise InputError(rf"\mathrm{{{name}}} takes a scale, and not its square; write \sigma for \sigma^2")
    elif written != name == "Uniform" and [*map(str, items)] in (["1", "n"], ["1", "N"]):
        raise InputError(r"this law may be on the integers; for the interval, write \mathrm{Uniform}")
    elif written == "Exp" and any(each.op == "sym" and each.value in ("theta", "beta", "mu") for each in items):
        raise InputError(r"this may be a mean or a rate; write \mathrm{Exponential}(rate)")
    elif written == "t" and len(items) == 1:
        items = [*items, num(0), num(1)]
    elif written == "t":
        raise InputError(r"authors differ on these arguments; write \mathrm{StudentT}(df, location, scale)")
    return law_with_labels(LAWS[name], items)


def law_with_labels(family: Family, items: Sequence[Formula]) -> Formula:
    """An equation among the arguments, as in \\text{rate} = 3, names one."""
    labelled = [
        (each.args[0].value, each.args[1]) if each.op == "==" and each.args[0].op == "sym" else ("", each)
        for each in items
    ]
    return law_of(family, labelled, is_typed=True)


def _is_square(term: Formula) -> bool:
    return term.op == "pow" and term.args[1] == num(2)


def _seems_variance(term: Formula) -> bool:
    """As sigma**2/n, v, 1/n and 1/tau do."""
    is_usual = re.fullmatch(r"[vV](_\w+)?|1/[A-Za-z]\w*|[A-Za-z]\w*\*\*\(-1\)", str(term))
    return bool(is_usual) or (term.op != "sqrt" and any(map(_is_square, term.walk())))


def standard_deviation(variance: Formula) -> Formula:
    """Of sigma**2 it is sigma, since that letter is a standard deviation. Likewise tau."""
    if variance == num(1):
        return variance
    if _is_square(variance) and variance.args[0].op == "num":
        return variance.args[0]
    factors = variance.args[:1] if variance.op == "div" else (variance,)
    factors = factors[0].args if factors[0].op == "mul" else factors
    for square in factors:
        if _is_square(square) and square.args[0].op == "sym" and re.match("sigma|tau", square.args[0].value):
            rest = node("mul", *(each for each in factors if each is not square))
            sd = square.args[0] if rest == num(1) else square.args[0] * node("sqrt", rest)
            return sd / node("sqrt", variance.args[1]) if variance.op == "div" else sd
    return node("sqrt", variance)


def is_complement(exponent: Formula | None) -> bool:
    return exponent is not None and exponent.op == "sym" and exponent.value in ("c", "C", "c_rm", "C_rm")


def event(formula: Formula) -> Formula:
    """A name as an event, with A^c and \\bar{A} as its complement."""
    if formula.op == "pow" and is_complement(formula.args[1]) and formula.args[0].op == "sym":
        return node("Not", event(formula.args[0]))
    if formula.op == "sym" and (barred := re.fullmatch(r"\\(?:bar|overline)\{([^{}]*)\}(.*)", formula.spelling)):
        return node("Not", event(Formula("sym", (), formula.value.replace("bar", "", 1), barred[1] + barred[2])))
    if formula.op == "sym" and formula.value.endswith("_prime"):
        raise InputError(f"{formula.spelling} may be a complement; write ^c for that, or use another name")
    return as_event(formula)


def _as_condition(formula: Formula) -> Formula:
    """After a bar, only the complement of one of the first capitals is plainly an event."""
    base = formula.args[0] if formula.op == "pow" and is_complement(formula.args[1]) else formula
    is_marked = base is not formula or re.match(r".bar|.*_prime", str(base.value))
    return event(formula) if base.op == "sym" and base.value[0] in "ABCDEFGH" and is_marked else formula


def has_stray_event(formula: Formula) -> bool:
    if formula.op in ("E", "Var", "Cov", "P", _SIM):
        return False
    return formula.op == "event" or any(map(has_stray_event, formula.args))
