"""Exact rational functions of atoms. An atom stands for a real quantity that polynomial arithmetic cannot open."""

from __future__ import annotations

import re
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from pointnull_sym.formula.tree import Formula, node, num
from pointnull_sym.kernel.proofs import Stuck
from pointnull_sym.numeric.intervals import as_fraction

MAX_ATOMS = 96
MAX_POWER = 2000
Polynomial = Any
_RING = fmpq_mpoly_ctx.get(("v", MAX_ATOMS), "lex")
_GENERATORS = _RING.gens()
_PLACE = re.compile(r"v(\d+)")
_ONE = _RING.constant(1)


# What depends on a polynomial's text alone is shared by all fields, which meet the same ones again and again.


@lru_cache(maxsize=20_000)
def _places(polynomial: str) -> tuple[int, ...]:
    return tuple(sorted(set(map(int, _PLACE.findall(polynomial)))))


def _in_own_ring(polynomial: str) -> Polynomial:
    """There it is ten times faster to take apart than in the whole ring."""
    return fmpq_mpoly(polynomial, fmpq_mpoly_ctx.get([f"v{place}" for place in _places(polynomial)], "lex"))


@lru_cache(maxsize=20_000)
def _factorisation(polynomial: str) -> tuple[Fraction, list[tuple[Polynomial, int]]]:
    constant, factors = _in_own_ring(polynomial).factor()
    generators = [_GENERATORS[at] for at in _places(polynomial)]
    return as_fraction(constant), [(factor.compose(*generators, ctx=_RING), int(power)) for factor, power in factors]


@lru_cache(maxsize=4096)
def monomials(polynomial: str) -> list[tuple[Fraction, list[tuple[int, int]]]]:
    """Each is a coefficient, and the places of its atoms with their powers, the oldest first."""
    places = _places(polynomial)
    return [
        (as_fraction(constant), [(at, int(power)) for at, power in zip(places, powers, strict=True) if power][::-1])
        for powers, constant in _in_own_ring(polynomial).terms()
    ]


class Atom(NamedTuple):
    place: int
    kind: object  # atoms of one kind are equal where their arguments are
    args: tuple[Ratio, ...]
    formula: Formula
    value: Ratio


class Ratio:
    """top/bottom, where bottom is nowhere zero under the assumptions."""

    def __init__(self, field: Field, top: Polynomial, bottom: Polynomial, *, reduced: bool = False) -> None:
        """`reduced` saves time where neither the relations nor a common factor can make it simpler."""
        field.count(len(top) + len(bottom))
        self.field, self.top, self.bottom = field, top, bottom
        if reduced:
            return
        for generator, order, relation in reversed(field.relations):
            top %= relation
            if bottom.is_one():
                continue
            bottom %= relation
            if order and not bottom.is_zero() and (bottom % generator).is_zero():
                # Clear a root from below. It is not zero, as it divides the denominator.
                top, bottom = (part * generator ** (order - 1) % relation for part in (top, bottom))
        if bottom.is_zero():
            raise Stuck("a division by zero")
        if not bottom.is_one():  # to lowest terms, with a monic denominator
            common = top.gcd(bottom)
            common *= bottom.leading_coefficient() / common.leading_coefficient()
            top, bottom = top / common, bottom / common
        self.top, self.bottom = top, bottom

    def __add__(self, other: Operand) -> Ratio:
        other = self.field.ratio(other)
        if other.is_zero:
            return self
        if self.bottom == other.bottom:
            return Ratio(self.field, self.top + other.top, self.bottom, reduced=self.bottom.is_one())
        return Ratio(self.field, self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __mul__(self, other: Operand) -> Ratio:
        other = self.field.ratio(other)
        return Ratio(self.field, self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: Operand) -> Ratio:
        """The caller has shown that the divisor is nowhere zero."""
        other = self.field.ratio(other)
        return Ratio(self.field, self.top * other.bottom, self.bottom * other.top)

    def __neg__(self) -> Ratio:
        return Ratio(self.field, -self.top, self.bottom, reduced=True)

    def __sub__(self, other: Operand) -> Ratio:
        other = self.field.ratio(other)
        return self if other.is_zero else self + -other

    def __pow__(self, power: int) -> Ratio:
        """For a negative power, the caller has shown that this is nowhere zero."""
        if abs(power) > MAX_POWER:
            raise Stuck("a power is too large to expand")
        top, bottom = (self.top, self.bottom) if power >= 0 else (self.bottom, self.top)
        return Ratio(self.field, top ** abs(power), bottom ** abs(power))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ratio) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def equals(self, other: Operand) -> bool:
        """True only if the two are equal. False says nothing."""
        other = self.field.ratio(other)
        return self == other or (bool(self.field.relations) and (self - other).is_zero)

    @property
    def is_zero(self) -> bool:
        return bool(self.top.is_zero())

    @cached_property
    def constant(self) -> Fraction | None:
        if not (self.bottom.is_one() and self.top.is_constant()):
            return None
        return Fraction(0) if self.is_zero else as_fraction(self.top.leading_coefficient())

    @cached_property
    def atoms(self) -> list[Atom]:
        """The oldest first."""
        return [self.field.atoms[place] for place in reversed(_places(self.key))]

    @cached_property
    def sole_atom(self) -> Atom | None:
        """The atom that this is, if it is one."""
        return self.atoms[0] if self.atoms and self == self.atoms[0].value else None

    def argument_of(self, kind: str) -> Ratio | None:
        """The x for which this is the atom kind(x), if there is one."""
        return self.sole_atom.args[0] if self.sole_atom and self.sole_atom.kind == kind else None

    @cached_property
    def symbols(self) -> frozenset[str]:
        return frozenset().union(*(atom.formula.symbols for atom in self.atoms))

    @cached_property
    def key(self) -> str:
        return str(self.top) if self.bottom.is_one() else f"({self.top})/({self.bottom})"

    @property
    def top_key(self) -> str:
        return self.key if self.bottom.is_one() else str(self.top)

    @cached_property
    def factors(self) -> tuple[Fraction, list[tuple[Ratio, int]]]:
        """A constant, and irreducible polynomials with their powers, whose product this is."""
        if self.constant is not None:
            return self.constant, []
        (above, tops), (below, bottoms) = self.field.factored(self.top), self.field.factored(self.bottom)
        return above / below, tops + [(factor, -power) for factor, power in bottoms]

    @cached_property
    def terms(self) -> list[tuple[Fraction, list[tuple[Atom, int]]]]:
        """The monomials of `top`."""
        atoms = self.field.atoms
        return [(constant, [(atoms[at], power) for at, power in own]) for constant, own in monomials(self.top_key)]

    def formula(self) -> Formula:
        constant, factors = self.factors
        parts = []
        for factor, power in factors:
            if constant < 0 and power % 2 and any(sign < 0 for sign, _ in factor.terms):  # 1 - p, not -(p - 1)
                factor, constant = -factor, -constant
            parts.append((factor.expanded(), power))
        return written_product(constant, parts)

    def expanded(self) -> Formula:
        """`top` as a sum of monomials."""
        terms = sorted(self.terms, key=lambda term: term[0] < 0)
        parts = [
            written_product(constant, [(atom.formula, power) for atom, power in atoms]) for constant, atoms in terms
        ]
        return node("add", *parts)


def written_product(constant: Fraction, factors: list[tuple[Formula, int]]) -> Formula:
    """A number times whole powers, with a sign in front and one line of division."""

    def side(number: int, sign: int) -> Formula:
        parts = [base if power == sign else base ** abs(power) for base, power in factors if power * sign > 0]
        return node("mul", *parts) if number == 1 else node("mul", number, *parts)

    top, bottom = side(abs(constant.numerator), 1), side(constant.denominator, -1)
    size = top if bottom == num(1) else top / bottom
    return -size if constant < 0 else size


Operand = Ratio | int | Fraction


class Field:
    """The atoms met so far, and the polynomial relations that reduce their powers."""

    def __init__(self) -> None:
        self.atoms: dict[int, Atom] = {}
        self._kinds: dict[object, list[Atom]] = {}
        # Each is an atom, its order if it is a root (else 0), and a polynomial that is zero everywhere.
        self.relations: list[tuple[Polynomial, int, Polynomial]] = []
        self._factored: dict[str, tuple[Fraction, list[tuple[Ratio, int]]]] = {}

    def count(self, terms: int) -> None:
        """Is told the size of each ratio that is made. A search overrides it, to stop work that goes on too long."""

    def ratio(self, value: Operand | Polynomial) -> Ratio:
        if isinstance(value, Ratio):
            return value
        if isinstance(value, int | Fraction):
            return Ratio(self, _RING.constant(fmpq(value.numerator, value.denominator)), _ONE, reduced=True)
        return Ratio(self, value, _ONE)

    def find(self, kind: object, args: tuple[Ratio, ...]) -> Atom | None:
        alike = self._kinds.get(kind, ())
        return next((atom for atom in alike if all(map(Ratio.equals, atom.args, args))), None)

    def atom(self, kind: object, args: tuple[Ratio, ...], formula: Formula) -> Ratio:
        if found := self.find(kind, args):
            return found.value
        # A newer atom comes first in the ring's order, so that its relation reduces it to older ones.
        place = MAX_ATOMS - 1 - len(self.atoms)
        if place < 0:
            raise Stuck("too many distinct subexpressions")
        self.atoms[place] = Atom(place, kind, args, formula, self.ratio(_GENERATORS[place]))
        self._kinds.setdefault(kind, []).append(self.atoms[place])
        return self.atoms[place].value

    def relate(self, atom: Ratio, order: int, power: Ratio, *, root: bool) -> None:
        """Record that atom**order is the polynomial `power`, in older atoms."""
        self.relations.append((atom.top, order if root else 0, atom.top**order - power.top))

    def factored(self, polynomial: Polynomial) -> tuple[Fraction, list[tuple[Ratio, int]]]:
        if polynomial.is_one():
            return Fraction(1), []
        key = str(polynomial)
        if key not in self._factored:
            constant, factors = _factorisation(key)
            self._factored[key] = constant, [(self.ratio(factor), power) for factor, power in factors]
        return self._factored[key]
