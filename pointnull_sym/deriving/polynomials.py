"""Normal forms as polynomials in some of their atoms."""

from collections.abc import Collection
from fractions import Fraction

from pointnull_sym.kernel.proofs import Stuck
from pointnull_sym.kernel.ratios import Atom, Ratio
from pointnull_sym.proof.tactics.terms import coefficients, product


def places_of(value: Ratio, names: Collection[str]) -> set[int]:
    """Of the atoms that depend on any of some symbols."""
    return {atom.place for atom in value.atoms if not atom.formula.symbols.isdisjoint(names)}


def collected(value: Ratio, places: Collection[int]) -> dict[Ratio, Ratio]:
    """The numerator's monomials in some atoms, each with its coefficient over the denominator."""
    field, weights = value.field, dict[Ratio, Ratio]()
    for number, atoms in value.terms:
        monomial = product(field, Fraction(1), [each for each in atoms if each[0].place in places])
        rest = product(field, number, [each for each in atoms if each[0].place not in places])
        weights[monomial] = rest + weights.get(monomial, 0)
    return {monomial: weight / field.ratio(value.bottom) for monomial, weight in weights.items()}


def varying_part(value: Ratio, names: Collection[str]) -> Ratio:
    """The product of the factors that depend on any of some symbols."""
    total = value.field.ratio(1)
    for factor, power in value.factors[1]:
        if not factor.symbols.isdisjoint(names):
            total *= factor**power
    return total


def substituted(value: Ratio, atom: Atom, point: Ratio, order: int = 1) -> Ratio:
    """With a value for atom**order. Raises Stuck if another power of the atom is left."""

    def at_point(polynomial: Ratio) -> Ratio:
        total = point * 0
        for power, weight in enumerate(coefficients(polynomial, atom)):
            if power % order and not weight.is_zero:
                raise Stuck("an odd power is left")
            total += weight * point ** (power // order)
        return total

    return at_point(value.field.ratio(value.top)) / at_point(value.field.ratio(value.bottom))
