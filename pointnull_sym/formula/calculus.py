"""Where a single operation is defined or smooth, and the rules of differentiation."""

from fractions import Fraction

from pointnull_sym.errors import Undecided
from pointnull_sym.formula.tree import BINDERS, TRUE, Formula, all_of, branches, conjuncts, node, num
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


def domain(term: Formula) -> Formula:
    """When the outermost operation is defined, given that its operands are. Not for Piecewise or binders."""
    if term.op == "div":
        return node("!=", term.args[1], 0)
    if term.op == "pow":
        base, exponent = term.args
        power = rational(exponent)
        if power is None:
            at_zero = node("And", node("==", base, 0), exponent >= 0)  # 0**0 is 1
            return node("Or", base > 0, at_zero, node("And", base < 0, node("integer", exponent)))
        if power.denominator == 1:
            return TRUE if power >= 0 else node("!=", base, 0)
        return base >= 0 if power > 0 else base > 0
    function = FUNCTIONS.get(term.op)
    return function.at(function.domain, term.args) if function else TRUE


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
    # Only the operands that vary need lie in the interior.
    interior = [part for part in conjuncts(function.at(function.smooth, term.args)) if x in part.symbols]
    return all_of([domain(term), *interior])


def derivative(term: Formula, x: str) -> Formula:
    """The derivative, valid wherever each operation in `term` is smooth and no Piecewise is at a break."""
    if x not in term.symbols:
        return ZERO
    op, args = term.op, term.args
    if op == "sym":
        return ONE
    if op == "Piecewise":
        return node(op, *(part for value, test in branches(term) for part in (derivative(value, x), test)))
    if op == "Integral" and (args[1].value == x or x not in args[0].symbols):
        body, bound, start, end = args
        at_start, at_end = (_product([body.subs({bound.value: e}), derivative(e, x)]) for e in (start, end))
        return _sum([at_end, _negative(at_start)])
    if op in BINDERS or op == "call":
        raise Undecided(f"no rule differentiates {term!s}")
    slopes = [derivative(arg, x) for arg in args]
    match op:
        case "add":
            return _sum(slopes)
        case "neg":
            return _negative(slopes[0])
        case "mul":
            return _sum([_product([*args[:at], slope, *args[at + 1 :]]) for at, slope in enumerate(slopes)])
        case "div":
            top, bottom = args
            if slopes[1] == ZERO:
                return slopes[0] / bottom
            return _sum([_product([slopes[0], bottom]), _negative(_product([top, slopes[1]]))]) / bottom**2
        case "pow":
            base, exponent = args
            power = rational(exponent)
            if power in (0, 1):
                return _product([num(power), slopes[0]])
            lower = base if power == 2 else base ** (exponent - 1 if power is None else power - 1)
            return _sum([_product([exponent, lower, slopes[0]]), _product([term, node("log", base), slopes[1]])])
    function, parts = FUNCTIONS[op], []
    for text, slope in zip(function.derivatives, slopes, strict=True):
        if slope != ZERO:
            if not text:
                raise Undecided(f"no rule differentiates {term!s}")
            parts.append(_product([function.at(text, args), slope]))
    return _sum(parts)


def _sum(terms: list[Formula]) -> Formula:
    terms = [term for term in terms if term != ZERO]
    return node("add", *terms) if len(terms) > 1 else terms[0] if terms else ZERO


def _product(factors: list[Formula]) -> Formula:
    factors = [factor for factor in factors if factor != ONE]
    return ZERO if ZERO in factors else node("mul", *factors) if len(factors) > 1 else factors[0] if factors else ONE


def _negative(term: Formula) -> Formula:
    return ZERO if term == ZERO else -term
