"""Recognising the integrands of statistics from their logarithmic derivatives. All of it is guesswork to be checked."""

from fractions import Fraction

from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import Formula, node, num
from pointnull_sym.kernel.arithmetic import Arithmetic
from pointnull_sym.kernel.proofs import Stuck
from pointnull_sym.kernel.ratios import Atom, Ratio
from pointnull_sym.proof.tactics.partial_fractions import rational_antiderivative
from pointnull_sym.proof.tactics.terms import coefficients, polynomial, product, slope
from pointnull_sym.proof.tactics.tidy import tidy

_UNRECOGNISED = "the integrand is not of a known form"
_DISTRIBUTIONS = {"beta": "betainc_regularized(a, b, 0, x)", "gamma": "lowergamma_regularized(a/k, b*x**k)"}


def _moving(value: Ratio, x: Formula) -> list[Atom]:
    return [atom for atom in value.atoms if x.value in atom.formula.symbols]


def _fixed(x: Formula, *values: Ratio) -> bool:
    return not any(x.value in value.symbols for value in values)


def _groups(arithmetic: Arithmetic, value: Ratio, x: Formula, apart: list[Atom]) -> list[Ratio]:
    """The terms of the numerator, gathered by their powers of some atoms."""
    groups: dict[object, Ratio] = {}
    for constant, powers in value.terms:
        key = tuple((atom.place, power) for atom, power in powers if any(atom is each for each in apart))
        groups[key] = product(arithmetic, constant, powers) + groups.get(key, 0)
    return [group / arithmetic.ratio(value.bottom) for group in groups.values()]


def summands(arithmetic: Arithmetic, value: Ratio, x: Formula) -> list[Ratio]:
    """Terms that are integrated separately: first by their transcendental part, then by their power of x."""
    groups = _groups(arithmetic, value, x, [atom for atom in _moving(value, x) if atom.formula != x])
    waves = [[atom.value for atom in _moving(group, x) if atom.kind == "cos"] for group in groups]
    if len(groups) > 1 and all(len(each) == 1 for each in waves):  # differences of cosines, each against 1
        levels = [group / each[0] for group, each in zip(groups, waves, strict=True)]
        if sum(levels[1:], levels[0]).is_zero:
            return [group - level for group, level in zip(groups, levels, strict=True)]
    return groups if len(groups) > 1 else _groups(arithmetic, value, x, _moving(value, x))


def antiderivative(arithmetic: Arithmetic, value: Ratio, x: Formula, depth: int) -> Formula:
    if value.is_zero:
        return num(0)
    if not depth:
        raise Stuck(_UNRECOGNISED)
    try:
        return _primitive(arithmetic, value, x, depth)
    except Stuck as stuck:
        parts = summands(arithmetic, value, x)
        if len(parts) == 1 or stuck.cases:
            raise
    return node("add", *(antiderivative(arithmetic, part, x, depth) for part in parts))


def _primitive(arithmetic: Arithmetic, value: Ratio, x: Formula, depth: int) -> Formula:
    variable = arithmetic.normal(x)
    constant, factors = value.factors
    plain = arithmetic.ratio(constant)
    for factor, times in factors:
        if (times > 0 and polynomial(factor, variable)) or _fixed(x, factor):
            plain *= factor**times
    kernel = value / plain
    growth = slope(arithmetic, kernel, x) / kernel
    line = polynomial(growth, variable)
    if line is not None and len(line) <= 2:
        return _exponential(arithmetic, polynomial(plain, variable) or [], kernel, line, x)
    # The chain rule backwards: value = c * g' * g**s, for a factor g or the argument of an atom.
    bases = [factor for factor, _ in factors] + [arg for atom in _moving(value, x) for arg in (atom.value, *atom.args)]
    bases += [
        inner.args[0] for atom in _moving(value, x) for arg in atom.args for inner in arg.atoms if inner.kind == "log"
    ]
    for base in (each for each in bases if not _fixed(x, each)):
        speed = slope(arithmetic, base, x)
        if speed.is_zero:
            continue
        outer = value / speed
        power = slope(arithmetic, outer, x) / outer * base / speed
        if _fixed(x, power):
            if (power + 1).is_zero:
                return tidy(outer * base) * node("log", base.formula())
            if arithmetic.sign(power + 1):
                return tidy(outer * base / (power + 1))
        rate = slope(arithmetic, outer, x) / outer / speed
        if _fixed(x, rate) and not rate.is_zero:
            return tidy(outer / rate)
    if all(atom.formula == x for atom in _moving(value, x)):
        return rational_antiderivative(arithmetic, value, x)
    for atom in _moving(value, x):  # by parts, to be rid of a logarithm or a Phi
        if atom.kind in ("log", "Phi", "atan") and any(factor.equals(atom.value) and k > 0 for factor, k in factors):
            times = next(k for factor, k in factors if factor.equals(atom.value))
            rest = arithmetic.normal(antiderivative(arithmetic, value / atom.value**times, x, depth - 1))
            remainder = rest * slope(arithmetic, atom.value**times, x)
            return tidy(rest * atom.value**times) - antiderivative(arithmetic, remainder, x, depth - 1)
    raise Stuck(_UNRECOGNISED)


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
        return tidy(total * kernel)
    if arithmetic.sign(growth[1]) >= 0:
        raise Stuck(_UNRECOGNISED)
    mean, root = (-growth[0] / growth[1]).formula(), node("sqrt", (-growth[1]).formula())
    peak = tidy(
        arithmetic.normal(weights[0].formula() * tidy(kernel).subs({x.value: mean}) * template("sqrt(2*pi)") / root)
    )
    area = peak * node("Phi", arithmetic.normal(root * (x - mean)).formula())
    return area if total.is_zero else tidy(total * kernel) + area


def incomplete(arithmetic: Arithmetic, value: Ratio, x: Formula) -> Formula:
    """An antiderivative that is a multiple of a beta or a gamma distribution function."""
    try:
        name, values = standard_integral(arithmetic, value, x, (0, 1), 0)
    except Stuck:
        name, values = standard_integral(arithmetic, value, x, (0, "oo"), 0)
    if name not in _DISTRIBUTIONS:
        raise Stuck(_UNRECOGNISED)
    shape = template(_DISTRIBUTIONS[name]).subs({"x": x} | {key: tidy(each) for key, each in values.items()})
    return tidy(value / slope(arithmetic, arithmetic.normal(shape), x)).subs({x.value: Fraction(1, 2)}) * shape


def centre(arithmetic: Arithmetic, value: Ratio, x: Formula) -> Formula:
    """The axis of a quadratic in the value, which is where to cut the whole line."""
    waiting = [value]
    while waiting:
        for factor, _ in waiting.pop().factors[1]:
            if (quadratic := polynomial(factor, arithmetic.normal(x))) and len(quadratic) == 3:
                return (-quadratic[1] / quadratic[2] / 2).formula()
            waiting += [arg for atom in _moving(factor, x) for arg in atom.args]
    return num(0)


def is_lognormal(arithmetic: Arithmetic, value: Ratio, x: Formula) -> bool:
    logarithm = arithmetic.normal(node("log", x)).atoms[0]
    return any(len(coefficients(arg, logarithm)) > 2 for atom in _moving(value, x) for arg in atom.args)


def standard_integral(
    arithmetic: Arithmetic, value: Ratio, x: Formula, ends: tuple[object, object], whole_line: int
) -> tuple[str, dict[str, Ratio]]:
    """The name of the standard integral of which the value looks like a multiple, and its parameters."""
    variable = arithmetic.normal(x)

    def euler(term: Ratio) -> Ratio:
        return slope(arithmetic, term, x) * variable

    if whole_line and ends[1] == "oo":
        return "probit", _probit(arithmetic, value, x)
    if ends not in ((0, "oo"), (0, 1)):
        raise Stuck(_UNRECOGNISED)
    if ends[1] == "oo" and any(atom.kind in ("sin", "cos") for atom in _moving(value, x)):
        return _wave(arithmetic, value, x)
    logarithm = arithmetic.normal(node("log", x))
    logs = next((power for factor, power in value.factors[1] if factor.equals(logarithm)), 0)
    suffix = " log" * logs
    growth = euler(value / logarithm**logs) / (value / logarithm**logs)
    if ends == (0, 1):
        line = polynomial(growth * (-variable + 1), variable)  # (a - 1)*(1 - x) - (b - 1)*x
        if line is None or len(line) > 2 or logs not in (0, 1):
            raise Stuck(_UNRECOGNISED)
        level, tilt = [*line, variable * 0, variable * 0][:2]
        return f"beta{suffix}", {"a": level + 1, "b": -level - tilt + 1}
    bend = euler(growth)
    if bend.is_zero or logs not in (0, 1, 2):
        raise Stuck(_UNRECOGNISED)
    line = polynomial(growth * variable, variable)  # b + s*x - a*x**2
    if line and len(line) == 3 and not line[0].is_zero and line[1].constant in (-0.5, -1.5):
        return "inverse Gaussian" if line[1].constant == -0.5 else "Wald", {"a": -line[2], "b": line[0]}
    order = euler(bend) / bend
    if _fixed(x, order) and not order.is_zero:  # growth = a - 1 - b*k*x**k
        rate = arithmetic.normal(tidy(-bend / order**2).subs({x.value: 1}))
        return f"gamma{suffix}", {"a": growth - bend / order + 1, "b": rate, "k": order}
    turn = euler(order)  # growth = a - 1 - s*k*y/(1 + y), with y = c*x**k
    if turn.is_zero or not _fixed(x, order**2 - turn * 2, bend / turn):
        raise Stuck(_UNRECOGNISED)
    k, s = arithmetic.normal(node("sqrt", (order**2 - turn * 2).formula())), bend / turn * 2
    scale = arithmetic.normal(tidy((k - order) / (k + order)).subs({x.value: 1}))
    return f"beta prime{suffix}", {"a": growth + s * (k - order) / 2 + 1, "c": scale, "k": k, "s": s}


def _probit(arithmetic: Arithmetic, value: Ratio, x: Formula) -> dict[str, Ratio]:
    variable = arithmetic.normal(x)
    for atom in _moving(value, x):
        parts = coefficients(value, atom)
        if atom.kind == "Phi" and len(parts) == 2 and parts[0].is_zero:
            line, growth = (
                polynomial(atom.args[0], variable),
                polynomial(slope(arithmetic, parts[1], x) / parts[1], variable),
            )
            if line and growth and len(line) == len(growth) == 2:
                deviation = arithmetic.normal(1 / node("sqrt", (-growth[1]).formula()))
                return {"a": line[0], "b": line[1], "m": -growth[0] / growth[1], "s": deviation}
    raise Stuck(_UNRECOGNISED)


def _wave(arithmetic: Arithmetic, value: Ratio, x: Formula) -> tuple[str, dict[str, Ratio]]:
    """A sine, a cosine or 1 - cosine, times a power, a normal kernel or a Cauchy one."""
    variable = arithmetic.normal(x)
    waves = [atom for atom in _moving(value, x) if atom.kind in ("sin", "cos")]
    parts, angle = coefficients(value, waves[0]), waves[0].args[0]
    if len(waves) == 1 and len(parts) == 2:
        k = slope(arithmetic, angle, x) * variable / angle
        t = arithmetic.normal(tidy(angle).subs({x.value: 1}))
        growth = slope(arithmetic, parts[1], x) * variable / parts[1]
        if _fixed(x, growth, k):
            return "sine power" if waves[0].kind == "sin" else "cosine power", {"t": t, "k": k, "a": -growth - 1}
        if _fixed(x, rate := -growth / variable**2 / 2):
            return "normal cosine", {"t": t, "b": rate}
        if _fixed(x, spread := variable**2 * -2 / growth - variable**2):
            return "Cauchy cosine", {"t": t, "b": spread}
    raise Stuck(_UNRECOGNISED)
