"""Writing terms the way people do."""

from fractions import Fraction
from math import prod

from pointnull_sym.formula.calculus import rational
from pointnull_sym.formula.tree import Formula, node, num
from pointnull_sym.kernel.algebra import Algebra
from pointnull_sym.kernel.ratios import Ratio
from pointnull_sym.proof.tactics.terms import coefficients, product

ZERO, ONE = num(0), num(1)


def tidy(value: Ratio) -> Formula:
    """A normal form with its roots and exponentials gathered."""
    algebra = value.field
    assert isinstance(algebra, Algebra)
    constant, factors = value.factors
    exponent, powers = algebra.ratio(0), dict[Ratio, Fraction]()
    for factor, power in sorted(factors, key=lambda pair: pair[0].atoms[0].place not in algebra.origins):
        atom = factor.atoms[0]
        base, order = algebra.origins.get(atom.place, (factor, 1)) if factor == atom.value else (factor, 1)
        if base.atoms and base == base.atoms[0].value and base.atoms[0].kind == "exp":
            exponent += base.atoms[0].args[0] * Fraction(power, order)
            continue
        if -base in powers:
            base, constant = -base, constant * Fraction(-1) ** power
        powers[base] = powers.get(base, 0) + Fraction(power, order)
    for base, share in powers.items():
        if base.constant and constant.denominator % base.constant == 0:
            powers[base], constant = share - 1, constant * base.constant
    sides: tuple[list[Formula], list[Formula]] = ([], [])
    rooted: tuple[list[Formula], list[Formula]] = ([], [])
    for base, share in sorted(
        powers.items(), key=lambda pair: (bool(pair[0].symbols), len(pair[0].top), len(pair[0].key))
    ):
        if constant < 0 and share.denominator == 1 and share % 2 and any(sign < 0 for sign, _ in base.terms):
            base, constant = -base, -constant
        (rooted if abs(share) == Fraction(1, 2) else sides)[share < 0].append(_raised(_termwise(base), abs(share)))
    for side, whole, roots in zip(sides, (abs(constant.numerator), constant.denominator), rooted, strict=True):
        side[:0] = [num(whole), *([node("sqrt", node("mul", 1, *roots))] if roots else [])]
    for atom in exponent.atoms:
        parts = coefficients(exponent, atom)
        if atom.kind == "log" and len(parts) == 2 and not any(each.kind == "log" for each in parts[1].atoms):
            below = all(sign < 0 for sign, _ in parts[1].terms)
            sides[below].append(atom.formula.args[0] ** tidy(-parts[1] if below else parts[1]))
            exponent = parts[0]
    sides[0].extend([] if exponent.is_zero else [node("exp", tidy(exponent))])
    size = node("mul", 1, *sides[0]) / node("mul", 1, *sides[1])
    return neat(-size if constant < 0 else size)


def _termwise(polynomial: Ratio) -> Formula:
    terms = sorted(polynomial.terms, key=lambda term: term[0] < 0)
    if len(terms) == 1:
        return polynomial.expanded()
    return node("add", *(tidy(product(polynomial.field, *term)) for term in terms))


def _raised(base: Formula, power: Fraction) -> Formula:
    return base if power in (1, Fraction(1, 2)) else base**power


def neat(formula: Formula) -> Formula:
    """Without the zeros, ones and double negatives that substitution leaves. Where both exist, the two are equal."""
    formula = formula.map(neat)
    op, args = formula.op, formula.args
    values = [rational(arg) for arg in args]
    if op == "add":
        terms = [each for arg in args for each in (arg.args if arg.op == "add" else [arg])]
        numbers = [value for each in terms if (value := rational(each)) is not None]
        if len(numbers) > 1 or 0 in numbers:
            terms = [each for each in terms if rational(each) is None] + [_number(Fraction(sum(numbers)))] * (
                sum(numbers) != 0
            )
        return node(op, *terms) if terms[1:] else terms[0] if terms else ZERO
    if op in ("mul", "div", "neg") and (op == "neg") < any(arg.op == "neg" for arg in args) + (op == "neg"):
        if op == "neg":
            return args[0].args[0]
        plain = neat(node(op, *(arg.args[0] if arg.op == "neg" else arg for arg in args)))
        return neat(-plain) if sum(arg.op == "neg" for arg in args) % 2 else plain
    if op == "mul":
        factors = [each for arg in args for each in (arg.args if arg.op == "mul" else [arg])]
        numbers = [each.value for each in factors if each.op == "num"]
        if len(numbers) > 1 or {0, 1} & set(numbers):
            factors = [num(prod(numbers))] * (prod(numbers) != 1) + [each for each in factors if each.op != "num"]
        return ZERO if 0 in numbers else node(op, *factors) if factors[1:] else factors[0] if factors else ONE
    if (op in ("div", "pow") and values[1] == 1) or (op in ("neg", "div") and values[0] == 0):
        return args[0]
    if op == "Abs" and values[0] is not None:
        return _number(abs(values[0]))
    if op == "pow" and (values[0] == 1 or (values[0] == 0 and values[1])):
        return args[0]
    return formula


def _number(value: Fraction) -> Formula:
    return -num(-value) if value < 0 else num(value)
