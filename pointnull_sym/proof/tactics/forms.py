"""Recognising the integrands of statistics from their logarithmic derivatives. All of it is guesswork to be checked."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import Formula, node, num
from pointnull_sym.kernel.arithmetic import Arithmetic
from pointnull_sym.kernel.proofs import Stuck
from pointnull_sym.kernel.ratios import Ratio
from pointnull_sym.proof.tactics.linear import grouped, is_fixed, moving, nested
from pointnull_sym.proof.tactics.partial_fractions import rational_antiderivative
from pointnull_sym.proof.tactics.standards import on_half_line, on_unit_interval
from pointnull_sym.proof.tactics.terms import coefficients, factors_where, polynomial, slope
from pointnull_sym.proof.tactics.writing import as_formula

_UNRECOGNISED = "the integrand is not of a known form"
_DISTRIBUTIONS = {
    "beta": "betainc_regularized(a, b, 0, x)",
    "beta prime": "betainc_regularized(a/k, s - a/k, 0, c*x**k/(1 + c*x**k))",
    "gamma": "lowergamma_regularized(a/k, b*x**k)",
}


def summands(value: Ratio, x: Formula) -> list[Ratio]:
    """Terms that are integrated separately: first by their transcendental part, then by their power of x."""
    groups = grouped(value, [atom for atom in moving(value, x) if atom.formula != x])
    return groups if len(groups) > 1 else grouped(value, moving(value, x))


def antiderivative(arithmetic: Arithmetic, value: Ratio, x: Formula, depth: int) -> Formula:
    if value.is_zero:
        return num(0)
    if not depth:
        raise Stuck(_UNRECOGNISED)
    try:
        return _primitive(arithmetic, value, x, depth)
    except Stuck as stuck:
        parts = summands(value, x)
        if len(parts) == 1 or stuck.cases:
            raise
    return node("add", *(antiderivative(arithmetic, part, x, depth) for part in parts))


def _primitive(arithmetic: Arithmetic, value: Ratio, x: Formula, depth: int) -> Formula:
    variable = arithmetic.normal(x)
    constant, factors = value.factors
    plain = factors_where(value, lambda each, k: (k > 0 and polynomial(each, variable)) or is_fixed(x, each)) * constant
    kernel = value / plain
    growth = slope(arithmetic, kernel, x) / kernel
    line = polynomial(growth, variable)
    if line is not None and len(line) <= 2:
        return _exponential(arithmetic, polynomial(plain, variable) or [], kernel, line, x)
    # The chain rule backwards: value = c * g' * g**s, for a factor g or the argument of an atom.
    atoms = moving(value, x)
    bases = [inner.args[0] for atom in atoms for arg in atom.args for inner in arg.atoms if inner.kind == "log"]
    bases += [factor for factor, _ in factors] + [arg for atom in atoms for arg in (atom.value, *atom.args)]
    for base in (each for each in bases if not is_fixed(x, each)):
        speed = slope(arithmetic, base, x)
        if speed.is_zero:
            continue
        outer = value / speed
        power = slope(arithmetic, outer, x) / outer * base / speed
        if is_fixed(x, power):
            if (power + 1).is_zero:
                return as_formula(outer * base) * node("log", base.formula())
            if arithmetic.sign(power + 1):
                return as_formula(outer * base / (power + 1))
        rate = slope(arithmetic, outer, x) / outer / speed
        if is_fixed(x, rate) and not rate.is_zero:
            return as_formula(outer / rate)
    for score in _scores(value, x):
        with suppress(Stuck):
            return _normal_in(arithmetic, value, score, x)
    if all(atom.formula == x for atom in moving(value, x)):
        return rational_antiderivative(arithmetic, value, x)
    for atom in moving(value, x):  # by parts, to be rid of a logarithm or a Phi
        if atom.kind in ("log", "Phi", "atan") and any(factor.equals(atom.value) and k > 0 for factor, k in factors):
            times = next(k for factor, k in factors if factor.equals(atom.value))
            rest = arithmetic.normal(antiderivative(arithmetic, value / atom.value**times, x, depth - 1))
            remainder = rest * slope(arithmetic, atom.value**times, x)
            return as_formula(rest * atom.value**times) - antiderivative(arithmetic, remainder, x, depth - 1)
    raise Stuck(_UNRECOGNISED)


def _scores(value: Ratio, x: Formula) -> Iterator[Ratio]:
    """Functions of x in which an exponent in the value may be quadratic."""
    for exponent in (atom.args[0] for atom in nested(value, x) if atom.kind == "exp"):
        yield from (atom.value for atom in moving(exponent, x) if atom.formula != x)
        square = exponent * 0 + 1
        for factor, power in exponent.factors[1]:
            if not is_fixed(x, factor):
                square *= factor ** (power // 2)
        if not is_fixed(x, square):
            yield square


def _normal_in(arithmetic: Arithmetic, value: Ratio, score: Ratio, x: Formula) -> Formula:
    """Of g' times a normal kernel in g, where g is the score."""
    speed = slope(arithmetic, score, x)
    if speed.is_zero:
        raise Stuck(_UNRECOGNISED)
    kernel = value / speed
    rate = slope(arithmetic, kernel, x) / kernel / speed
    precision = -slope(arithmetic, rate, x) / speed
    if not is_fixed(x, precision) or arithmetic.sign(precision) <= 0:
        raise Stuck(_UNRECOGNISED)
    root = arithmetic.normal(node("sqrt", precision.formula()))
    z = as_formula(-rate / root)
    return as_formula(kernel / root / arithmetic.normal(node("phi", z))) * node("Phi", z)


def _exponential(
    arithmetic: Arithmetic, weights: list[Ratio], kernel: Ratio, growth: list[Ratio], x: Formula
) -> Formula:
    """Of a polynomial times a kernel whose logarithmic derivative is 0, constant or linear."""
    variable, total = arithmetic.normal(x), arithmetic.ratio(0)
    if growth and not arithmetic.shows(growth[-1], "!=") and not arithmetic.sign(growth[-1]):
        growth = growth[:-1]
    rate = sum((each * variable**k for k, each in enumerate(growth)), arithmetic.ratio(0))
    # (x**k * kernel)' is a polynomial times the kernel, whose leading term removes the integrand's.
    while weights and (k := len(weights) - len(growth)) >= 0:
        image = variable**k * rate + (variable ** (k - 1) * k if k else 0)
        factor = weights[-1] / (polynomial(image, variable) or [])[-1]
        total += factor * variable**k
        rest = sum((each * variable**j for j, each in enumerate(weights)), -factor * image)
        weights = polynomial(rest, variable) or []
    if not weights:
        return as_formula(total * kernel)
    if arithmetic.sign(growth[1]) >= 0:
        raise Stuck(_UNRECOGNISED)
    mean, root = (-growth[0] / growth[1]).formula(), node("sqrt", (-growth[1]).formula())
    height = weights[0].formula() * as_formula(kernel).subs({x.value: mean})
    peak = as_formula(arithmetic.normal(height * template("sqrt(2*pi)") / root))
    area = peak * node("Phi", arithmetic.normal(root * (x - mean)).formula())
    return area if total.is_zero else as_formula(total * kernel) + area


def incomplete(arithmetic: Arithmetic, value: Ratio, x: Formula) -> Formula:
    """An antiderivative that is a multiple of a beta or a gamma distribution function."""
    entry = None
    with suppress(Stuck):
        entry = on_unit_interval(arithmetic, value, x)
    if entry is None or entry.name not in _DISTRIBUTIONS:
        entry = on_half_line(arithmetic, value, x)
    if entry.name not in _DISTRIBUTIONS:
        raise Stuck(_UNRECOGNISED)
    shape = template(_DISTRIBUTIONS[entry.name]).subs({"x": x} | entry.written())
    if not arithmetic.holds(node("Defined", shape)):
        raise Stuck(_UNRECOGNISED)
    return as_formula(value / slope(arithmetic, arithmetic.normal(shape), x)).subs({x.value: Fraction(1, 2)}) * shape


def centre(arithmetic: Arithmetic, value: Ratio, x: Formula) -> Formula | None:
    """The axis of a quadratic in the value, which is where to cut its range."""
    waiting = [value]
    while waiting:
        for factor, _ in waiting.pop().factors[1]:
            if (quadratic := polynomial(factor, arithmetic.normal(x))) and len(quadratic) == 3:
                return (-quadratic[1] / quadratic[2] / 2).formula()
            waiting += [arg for atom in moving(factor, x) for arg in atom.args]
    return None


def is_lognormal(arithmetic: Arithmetic, value: Ratio, x: Formula) -> bool:
    logarithm = arithmetic.normal(node("log", x)).atoms[0]
    return any(len(coefficients(arg, logarithm)) > 2 for atom in moving(value, x) for arg in atom.args)
