"""Undetermined coefficients: a value as a linear combination of others, with weights that are free of one symbol."""

from collections.abc import Collection, Sequence
from fractions import Fraction

from pointnull_sym.formula.tree import Formula
from pointnull_sym.kernel.arithmetic import Arithmetic
from pointnull_sym.kernel.proofs import Stuck
from pointnull_sym.kernel.ratios import Atom, Ratio
from pointnull_sym.proof.tactics.terms import coefficients, product

Weights = dict[int, Ratio]  # by the place of each candidate in its list
_TARGET = -1


def moving(value: Ratio, x: Formula) -> list[Atom]:
    return [atom for atom in value.atoms if x.value in atom.formula.symbols]


def nested(value: Ratio, x: Formula) -> list[Atom]:
    """The atoms that depend on x, at any depth."""
    return [
        each for atom in moving(value, x) for each in (atom, *(inner for arg in atom.args for inner in nested(arg, x)))
    ]


def is_fixed(x: Formula, *values: Ratio) -> bool:
    return not any(x.value in value.symbols for value in values)


def collected(value: Ratio, chosen: Collection[Atom]) -> dict[Ratio, Ratio]:
    """The numerator's monomials in some atoms, each with its coefficient over the denominator."""
    field, weights = value.field, dict[Ratio, Ratio]()
    for number, atoms in value.terms:
        monomial = product(field, Fraction(1), [each for each in atoms if each[0] in chosen])
        rest = product(field, number, [each for each in atoms if each[0] not in chosen])
        weights[monomial] = rest + weights.get(monomial, 0)
    return {monomial: weight / field.ratio(value.bottom) for monomial, weight in weights.items()}


def grouped(value: Ratio, chosen: Collection[Atom]) -> list[Ratio]:
    """Terms that add up to the value, one for each monomial in some atoms."""
    return [monomial * weight for monomial, weight in collected(value, chosen).items()]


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


def combination(arithmetic: Arithmetic, target: Ratio, candidates: Sequence[Ratio], x: Formula) -> Weights:
    """By Gaussian elimination on the monomials in what depends on x. Earlier candidates are preferred.

    Raises Stuck where there is none, and with cases where a weight's denominator may vanish.
    """
    common = target.bottom
    for each in candidates:
        common *= each.bottom / each.bottom.gcd(common)
    atoms = [atom for atom in arithmetic.atoms.values() if x.value in atom.formula.symbols]
    pivots: dict[tuple[int, ...], tuple[Ratio, Ratio, Weights]] = {}

    def is_dependent(value: Ratio, weights: Weights) -> bool:
        """Subtracts multiples of the pivots, keeping count in `weights`. What is left becomes a pivot."""
        rest = arithmetic.ratio(value.top * (common / value.bottom))
        while not rest.is_zero:
            monomial, leading = _leading(rest, atoms)
            if monomial not in pivots:
                pivots[monomial] = rest, leading, weights
                return False
            pivot, its_leading, its_weights = pivots[monomial]
            factor = -leading / its_leading
            rest += pivot * factor
            for place, weight in its_weights.items():
                weights[place] = weight * factor + weights.get(place, 0)
        return True

    for place, candidate in enumerate(candidates):
        is_dependent(candidate, {place: arithmetic.ratio(1)})
    weights = {_TARGET: arithmetic.ratio(1)}
    if not is_dependent(target, weights):
        raise Stuck("no combination fits")
    found = {place: -weight for place, weight in sorted(weights.items()) if place != _TARGET and not weight.is_zero}
    for denominator in dict.fromkeys(each for weight in found.values() for each, k in weight.factors[1] if k < 0):
        if not arithmetic.shows(denominator, "!=") and not arithmetic.sign(denominator):
            raise Stuck("no combination fits")
    return found


def _leading(value: Ratio, atoms: list[Atom]) -> tuple[tuple[int, ...], Ratio]:
    """The powers of the greatest monomial in some atoms, and its coefficient."""
    top, degrees, powers = value.top, value.top.degrees(), []
    for atom in atoms:
        powers.append(int(degrees[atom.place]))
        if powers[-1]:
            top //= atom.value.top ** powers[-1]
            degrees = top.degrees()
    return tuple(powers), Ratio(value.field, top, value.bottom)


def weighted(arithmetic: Arithmetic, weights: Weights, values: Sequence[Ratio], start: int = 0) -> Ratio:
    """The part of a combination that belongs to the values whose places begin at `start`."""
    total = arithmetic.ratio(0)
    for place, value in enumerate(values, start):
        if place in weights:
            total += weights[place] * value
    return total
