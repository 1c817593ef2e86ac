"""Antiderivatives of rational functions whose denominators have linear and quadratic factors. To be checked."""

from pointnull_sym.formula.tree import Formula, node
from pointnull_sym.kernel.arithmetic import Arithmetic
from pointnull_sym.kernel.proofs import Stuck
from pointnull_sym.kernel.ratios import Ratio
from pointnull_sym.proof.tactics.terms import polynomial, slope
from pointnull_sym.proof.tactics.writing import as_formula


def rational_antiderivative(arithmetic: Arithmetic, value: Ratio, x: Formula) -> Formula:
    """Remove the highest power of one factor of the denominator at a time, until a polynomial is left."""
    variable, parts = arithmetic.normal(x), []
    while (weights := polynomial(value, variable)) is None:
        factor, power = next(pair for pair in value.factors[1] if pair[1] < 0 and x.value in pair[0].symbols)
        rest = value * factor**-power
        shape, top, bottom = (polynomial(arithmetic.ratio(p), variable) for p in (factor, rest.top, rest.bottom))
        if not (shape and top and bottom) or len(shape) > 3:
            raise Stuck("the integrand is not of a known form")
        centre = -shape[-2] / shape[-1] / (len(shape) - 1)
        spread = shape[0] / shape[-1] - centre**2 if len(shape) == 3 else centre * 0
        # Modulo the factor, y = x - centre has y**2 = -spread, and `rest` is level + tilt*y.
        (a, b), (c, d) = (_modulo(each, centre, spread) for each in (top, bottom))
        norm = c**2 + d**2 * spread
        if not arithmetic.sign(norm) or (len(shape) == 3 and not arithmetic.sign(spread)):
            raise Stuck("the integrand is not of a known form")
        level, tilt, y = (a * c + b * d * spread) / norm, (b * c - a * d) / norm, variable - centre
        weight = (level if len(shape) == 2 else tilt / 2) / shape[-1]
        if power < -1:
            even = level * y / (shape[-1] * spread * 2) if len(shape) == 3 else 0
            part = as_formula((weight - even) * factor ** (power + 1) / (power + 1))
        else:
            part = as_formula(weight) * node("log", factor.formula())
            if len(shape) == 3 and not level.is_zero:
                part += as_formula(level / shape[-1]) * _of_inverse_quadratic(arithmetic, y.formula(), spread)
            part = with_sizes(arithmetic, part)
        parts.append(part)
        value -= slope(arithmetic, arithmetic.normal(part), x)
    rest = sum((weight * variable ** (k + 1) / (k + 1) for k, weight in enumerate(weights)), variable * 0)
    return node("add", as_formula(rest), *parts)


def _of_inverse_quadratic(arithmetic: Arithmetic, y: Formula, spread: Ratio) -> Formula:
    """The antiderivative of 1/(y**2 + spread)."""
    width = node("sqrt", arithmetic.size(spread).formula())
    if arithmetic.sign(spread) > 0:
        return node("atan", y / width) / width
    return node("log", (y - width) / (y + width)) / (2 * width)


def _modulo(weights: list[Ratio], centre: Ratio, spread: Ratio) -> tuple[Ratio, Ratio]:
    level = tilt = centre * 0
    for weight in reversed(weights):
        level, tilt = level * centre - tilt * spread + weight, level + tilt * centre
    return level, tilt


def with_sizes(arithmetic: Arithmetic, term: Formula) -> Formula:
    """A logarithm's argument may be negative, where its size serves as well."""
    term = term.map(lambda arg: with_sizes(arithmetic, arg))
    return node("log", -term.args[0]) if term.op == "log" and arithmetic.holds(term.args[0] < 0) else term
