"""Where a single operation is defined or smooth, and the rules of differentiation."""

from fractions import Fraction

from pointnull_sym.errors import Undecided
from pointnull_sym.formula.data import is_finite_run
from pointnull_sym.formula.draws import indices_of, law_in, validity
from pointnull_sym.formula.text import instance
from pointnull_sym.formula.tree import BINDERS, FALSE, TRUE, Formula, all_of, branches, conjuncts, node, num
from pointnull_sym.functions import FUNCTIONS

ZERO, ONE = num(0), num(1)


def rational(term: Formula) -> Fraction | None:
    """The value of a literal such as 2, -0.5 or -(1/3)."""
    if term.op == "num":
        return Fraction(term.value)
    parts = [rational(arg) for arg in term.args] if term.op in ("neg", "div") else []
    match parts:
        case [Fraction() as value]:
            return -value
        case [Fraction() as top, Fraction() as bottom] if bottom:
            return top / bottom
    return None


def factors_of(term: Formula, power: int = 1) -> list[tuple[Formula, int]]:
    """Those of its products and quotients, each with 1, or with -1 if it divides."""
    if term.op == "mul":
        return [pair for arg in term.args for pair in factors_of(arg, power)]
    if term.op == "div":
        return factors_of(term.args[0], power) + factors_of(term.args[1], -power)
    return [(term, power)]


def domain(term: Formula) -> Formula:
    """When the outermost operation is defined, given that its operands are. Not for Piecewise or binders."""
    if term.op == "div":
        _, bottom = term.args
        return node("!=", bottom, 0)
    if term.op == "pow":
        base, exponent = term.args
        power = rational(exponent)
        if power is None:
            at_zero = node("And", node("==", base, 0), exponent >= 0)  # 0**0 is 1
            return node("Or", base > 0, at_zero, node("And", base < 0, node("integer", exponent)))
        if power.denominator == 1:
            return TRUE if power >= 0 else node("!=", base, 0)
        return base >= 0 if power > 0 else base > 0
    if term.op == "Draw":
        return all_of([*(node("integer", index) for index in indices_of(term)), validity(law_in(term))])
    function = FUNCTIONS.get(term.op)
    return instance(function, function.domain, term.args) if function else TRUE


def smooth_domain(term: Formula, x: str) -> Formula:
    """An open condition under which the outermost operation is analytic in those operands that vary with x."""
    if term.op == "pow":
        base, exponent = term.args
        power = rational(exponent)
        if power is not None and power.denominator == 1:
            return domain(term)
        if power is not None or x in exponent.symbols:
            return base > 0
        return node("Or", base > 0, node("And", node("integer", exponent), node("Or", base < 0, exponent >= 1)))
    function = FUNCTIONS.get(term.op)
    if not function or not function.smooth:
        return domain(term)
    interior = conjuncts(instance(function, function.smooth, term.args))
    if function.continuous:  # then only the operands that vary need lie in the interior
        interior = [part for part in interior if x in part.symbols]
    return all_of([domain(term), *(_open(part, x) for part in interior)])


def _open(condition: Formula, x: str) -> Formula:
    """What varies with x is not taken to stay an integer."""
    if condition.op in ("And", "Or"):
        return condition.map(lambda part: _open(part, x))
    return FALSE if condition.op == "integer" and x in condition.symbols else condition


def only_in_ends(binder: Formula, x: str) -> bool:
    """Whether a binder depends on x through its ends alone."""
    return binder.variable.value == x or x not in binder.body.symbols


def derivative(term: Formula, x: str, *, termwise: bool = False) -> Formula:
    """The derivative, valid wherever each operation in `term` is smooth and no Piecewise is at a break.

    `termwise` admits finite sums and products, for a caller that knows each of their terms to be regular.
    """
    if x not in term.symbols:
        return ZERO
    op, args = term.op, term.args
    if op == "sym":
        return ONE
    if op == "Piecewise":
        return node(
            op, *(part for value, test in branches(term) for part in (derivative(value, x, termwise=termwise), test))
        )
    if op == "Integral" and only_in_ends(term, x):  # the fundamental theorem, with the chain rule
        at_low, at_high = (
            _product([term.body.subs({term.variable.value: end}), derivative(end, x)]) for end in term.ends
        )
        return _sum([at_high, _negative(at_low)])
    if termwise and is_finite_run(term) and not any(x in end.symbols for end in term.ends):
        slope = derivative(term.body, x, termwise=True)
        if op == "Sum":
            return node("Sum", slope, term.variable, *term.ends)
        return term * node("Sum", slope / term.body, term.variable, *term.ends)
    if op in BINDERS or op in ("call", "Draw"):
        raise Undecided(f"no rule differentiates {term!s}")
    slopes = [derivative(arg, x, termwise=termwise) for arg in args]
    match op:
        case "add":
            return _sum(slopes)
        case "neg":
            return _negative(slopes[0])
        case "mul":
            return _sum([_product([*args[:at], slope, *args[at + 1 :]]) for at, slope in enumerate(slopes)])
        case "div":
            return _of_quotient(*args, *slopes)
        case "pow":
            return _of_power(*args, *slopes)
    function, parts = FUNCTIONS[op], []
    for text, slope in zip(function.derivatives, slopes, strict=True):
        if slope != ZERO:
            if not text:
                raise Undecided(f"no rule differentiates {term!s}")
            parts.append(_product([instance(function, text, args), slope]))
    return _sum(parts)


def _of_quotient(top: Formula, bottom: Formula, top_slope: Formula, bottom_slope: Formula) -> Formula:
    """(u/v)' = (u'*v - u*v')/v**2."""
    if bottom_slope == ZERO:
        return top_slope / bottom
    return _sum([_product([top_slope, bottom]), _negative(_product([top, bottom_slope]))]) / bottom**2


def _of_power(base: Formula, exponent: Formula, base_slope: Formula, exponent_slope: Formula) -> Formula:
    """(u**v)' = v*u**(v - 1)*u' + u**v*log(u)*v'. If v is constant the second term goes, so u may be negative."""
    power = rational(exponent)
    if power is None:
        lower = base ** (exponent - 1)
    elif power in (0, 1):
        return _product([num(power), base_slope])
    else:
        lower = base if power == 2 else base ** (power - 1)
    by_base = _product([exponent, lower, base_slope])
    return _sum([by_base, _product([base**exponent, node("log", base), exponent_slope])])


def _sum(terms: list[Formula]) -> Formula:
    return node("add", *(term for term in terms if term != ZERO))


def _product(factors: list[Formula]) -> Formula:
    return ZERO if ZERO in factors else node("mul", *(factor for factor in factors if factor != ONE))


def _negative(term: Formula) -> Formula:
    return ZERO if term == ZERO else -term
