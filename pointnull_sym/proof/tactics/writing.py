"""Writing a normal form the way people do. It is not trusted: use its result only where the kernel will check it."""

from fractions import Fraction
from typing import NamedTuple

from pointnull_sym.formula.tidying import outermost_neat
from pointnull_sym.formula.tree import Formula, node
from pointnull_sym.kernel.algebra import Algebra
from pointnull_sym.kernel.ratios import Atom, Ratio
from pointnull_sym.proof.tactics.terms import coefficients, product


class _Factors(NamedTuple):
    """Those of a numerator or a denominator."""

    plain: list[Formula]
    under_root: list[Formula]

    def times(self, whole: int) -> Formula:
        root = [node("sqrt", node("mul", 1, *self.under_root))] if self.under_root else []
        return node("mul", 1, whole, *root, *self.plain)


def as_formula(value: Ratio) -> Formula:
    """A normal form with its roots and exponentials gathered."""
    constant, factors = value.factors
    exponent, powers = value * 0, dict[Ratio, Fraction]()
    for factor, power in sorted(factors, key=lambda pair: as_root(pair[0].atoms[0].value)[1] == 1):
        base, order = as_root(factor)
        if inner := base.argument_of("exp"):
            exponent += inner * Fraction(power, order)
            continue
        if -base in powers:
            base, constant = -base, constant * Fraction(-1) ** power
        powers[base] = powers.get(base, 0) + Fraction(power, order)
    for atom in exponent.atoms:  # as x*exp(-log(x)) is 1
        parts = coefficients(exponent, atom)
        if atom.kind == "log" and len(parts) == 2 and parts[1].constant and atom.args[0] in powers:
            exponent, powers[atom.args[0]] = parts[0], powers[atom.args[0]] + parts[1].constant
    powers = {base: share for base, share in powers.items() if share}
    for base, share in powers.items():
        if base.constant and constant.denominator % base.constant == 0:
            powers[base], constant = share - 1, constant * base.constant
    top, bottom = _Factors([], []), _Factors([], [])
    for base, share in sorted(
        powers.items(), key=lambda pair: (bool(pair[0].symbols), len(pair[0].top), len(pair[0].key))
    ):
        if constant < 0 and share.denominator == 1 and share % 2 and any(sign < 0 for sign, _ in base.terms):
            base, constant = -base, -constant
        side = bottom if share < 0 else top
        if abs(share) == Fraction(1, 2):
            side.under_root.append(_termwise(base))
        else:
            side.plain.append(_termwise(base) if abs(share) == 1 else _termwise(base) ** abs(share))
    exponent, logarithms = without_logarithms(exponent)
    for atom, times in logarithms:
        if all(sign < 0 for sign, _ in times.terms):
            bottom.plain.append(atom.formula.args[0] ** as_formula(-times))
        else:
            top.plain.append(atom.formula.args[0] ** as_formula(times))
    if not exponent.is_zero:
        top.plain.append(node("exp", as_formula(exponent)))
    size = top.times(abs(constant.numerator)) / bottom.times(constant.denominator)
    return _neat_but_for_products(-size if constant < 0 else size)


def as_root(factor: Ratio) -> tuple[Ratio, int]:
    """Its base and its order, which is 1 if it is no root."""
    assert isinstance(factor.field, Algebra)
    return factor.field.origins.get(factor.sole_atom.place, (factor, 1)) if factor.sole_atom else (factor, 1)


def without_logarithms(exponent: Ratio) -> tuple[Ratio, list[tuple[Atom, Ratio]]]:
    """The rest of an exponent, and each log(x) in it with its coefficient c, so that exp(c*log(x)) may be x**c."""
    found = []
    for atom in exponent.atoms:
        parts = coefficients(exponent, atom) if atom.kind == "log" else []
        if len(parts) == 2 and not any(each.kind == "log" for each in parts[1].atoms):
            exponent = parts[0]
            found.append((atom, parts[1]))
    return exponent, found


def _neat_but_for_products(term: Formula) -> Formula:
    """Algebra knows a product only as it was written."""
    return term if term.op == "Product" else outermost_neat(term.map(_neat_but_for_products))


def _termwise(polynomial: Ratio) -> Formula:
    terms = sorted(polynomial.terms, key=lambda term: term[0] < 0)
    if len(terms) == 1:
        return polynomial.expanded()
    return node("add", *(as_formula(product(polynomial.field, *term)) for term in terms))
