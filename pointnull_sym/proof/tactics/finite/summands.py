"""The term of a finite sum or product, taken apart into constants and what varies with the index.

Two sums are one atom to the kernel only if their bodies are written alike, so each part is written in one way.
"""

from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import NamedTuple

from pointnull_sym.formula.conditions import canonical
from pointnull_sym.formula.data import is_entry, is_finite_run
from pointnull_sym.formula.tree import BINDERS, Formula, node, num, sym
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.kernel.proofs import Given, Stuck
from pointnull_sym.kernel.ratios import Atom, Ratio, written_product
from pointnull_sym.proof.tactics.memory import CountingArithmetic, solver
from pointnull_sym.proof.tactics.terms import exposed, product

_INDEX = sym("#")


@lru_cache(maxsize=8192)
def runs_in(formula: Formula) -> tuple[Formula, ...]:
    """Its finite sums and products that are outside all binders."""
    return tuple(dict.fromkeys(filter(is_finite_run, exposed(formula))))


class Linear(NamedTuple):
    """A constant, plus a multiple of each of some parts."""

    constant: Ratio
    parts: dict[Ratio, Ratio]


class Summands:
    """Terms in the index u, under assumptions that put u in its range."""

    def __init__(self, within: Given, u: Formula) -> None:
        self.arithmetic, self.u = CountingArithmetic(within, solver()), u
        self._hidden: dict[Formula, Formula] = {}

    def varies(self, value: Ratio | Formula) -> bool:
        return self.u.value in value.symbols

    def normal(self, term: Formula) -> Ratio:
        """A part that has no normal form, such as an indicator, is taken as an unknown."""
        for part in exposed(term):
            with suppress(Stuck):
                self._prepare_exponential(part)
        return self.arithmetic.normal(self._masked(term))

    def _prepare_exponential(self, term: Formula) -> None:
        """So that exp(a + x[i]) is written with exp(a) and exp(x[i])."""
        arithmetic = self.arithmetic
        if term.op == "exp" and self.varies(term):
            exponent = arithmetic.normal(term.args[0])
        elif term.op == "pow" and self.varies(term.args[1]):
            exponent = arithmetic.normal(term.args[1] * node("log", term.args[0]))
        else:
            return
        constant = self.separated(exponent).constant
        arithmetic.exp(constant)
        arithmetic.exp(exponent - constant)

    def _masked(self, term: Formula) -> Formula:
        with suppress(Stuck):
            self.arithmetic.normal(term)
            return term
        if term.op in ("add", "neg", "mul") or (term.op == "pow" and term.args[1] in map(num, range(9))):
            return term.map(self._masked)
        if term.op == "div" and not self.varies(term.args[1]):
            return self._masked(term.args[0]) * self._masked(term.args[1] ** -1)
        name = f"?{self._key(term)}"
        mask = Formula("call", (self.u,), name) if self.varies(term) else sym(name)
        self._hidden[mask] = term
        return mask

    def linear(self, term: Formula) -> Linear:
        """Terms that were written apart are not put over one denominator."""
        parts: dict[Ratio, Ratio] = {}
        constant = self.arithmetic.ratio(0)
        for each in self._terms(term):
            found = self.separated(self.normal(each))
            constant += found.constant
            for part, weight in found.parts.items():
                parts[part] = parts[part] + weight if part in parts else weight
        return Linear(constant, {part: weight for part, weight in parts.items() if not weight.is_zero})

    def _terms(self, term: Formula) -> list[Formula]:
        if term.op == "add" and self.varies(term):
            return [each for arg in term.args for each in self._terms(arg)]
        moving = [at for at, arg in enumerate(term.args) if self.varies(arg)]
        if (term.op in ("mul", "neg") and len(moving) == 1) or (term.op == "div" and moving == [0]):
            (at,) = moving
            return [node(term.op, *term.args[:at], each, *term.args[at + 1 :]) for each in self._terms(term.args[at])]
        return [term]

    def separated(self, value: Ratio) -> Linear:
        arithmetic, one = self.arithmetic, self.arithmetic.ratio(1)
        below = arithmetic.ratio(value.bottom)
        varying = [self.oriented(each) ** power for each, power in below.factors[1] if self.varies(each)]
        divisor = prod(varying, start=one)
        scale, constant, parts = divisor / below, one * 0, dict[Ratio, Ratio]()
        for number, atoms in value.terms:
            part = product(arithmetic, Fraction(1), [each for each in atoms if self.varies(each[0].formula)]) / divisor
            weight = product(arithmetic, number, [each for each in atoms if not self.varies(each[0].formula)]) * scale
            if self.varies(part):
                parts[part] = parts[part] + weight if part in parts else weight
            else:
                constant += weight * part
        return Linear(constant, parts)

    def offsets(self, term: Formula, direction: int) -> list[Ratio]:
        """Each c, if every index that varies is u + c, or c - u for the direction -1. Otherwise none."""
        inner = {part.variable.value for part in term.walk() if part.op in BINDERS}
        found = []
        for index in (index for part in term.walk() if is_entry(part) for index in part.args if self.varies(index)):
            if index.symbols & inner or self.varies(offset := self.normal(index - direction * self.u)):
                return []
            found.append(offset)
        return found

    def written(self, value: Ratio) -> Formula:
        """The same text for the same ratio, in whatever order its atoms were met."""
        constant, factors = value.factors
        powers = []
        for factor, power in factors:
            oriented = self.oriented(factor)
            constant *= 1 if oriented == factor else (-1) ** abs(power)
            powers.append((oriented, power))
        powers.sort(key=lambda pair: self._key(self._polynomial(pair[0])))
        for at, (factor, power) in enumerate(powers):
            if constant < 0 and power % 2 and any(number < 0 for number, _ in factor.terms):
                powers[at], constant = (-factor, power), -constant
        return written_product(constant, [(self._polynomial(factor), power) for factor, power in powers])

    def _key(self, term: Formula) -> str:
        return _text(term, self.u.value)

    def _monomials(self, polynomial: Ratio) -> list[tuple[Fraction, list[tuple[Formula, int]]]]:
        found = []
        for number, atoms in polynomial.terms:
            powers = [(self._atom(atom), power) for atom, power in atoms]
            found.append((number, sorted(powers, key=lambda pair: self._key(pair[0]))))
        return sorted(found, key=lambda each: [(self._key(base), power) for base, power in each[1]], reverse=True)

    def oriented(self, polynomial: Ratio) -> Ratio:
        return polynomial if self._monomials(polynomial)[0][0] > 0 else -polynomial

    def _polynomial(self, polynomial: Ratio) -> Formula:
        monomials = sorted(self._monomials(polynomial), key=lambda each: each[0] < 0)
        return node("add", *(written_product(*each) for each in monomials))

    def _atom(self, atom: Atom) -> Formula:
        formula = atom.formula
        if formula in self._hidden:
            return self._hidden[formula]
        if atom.place in self.arithmetic.origins:
            base, order = self.arithmetic.origins[atom.place]
            return node("sqrt", self.written(base)) if order == 2 else self.written(base) ** Fraction(1, order)
        if atom.kind == "Abs":
            return node("Abs", self.written(self.oriented(atom.args[0])))
        if atom.kind in FUNCTIONS or formula.op in ("pow", "call"):
            return Formula(formula.op, tuple(map(self.written, atom.args)), formula.value)
        if is_finite_run(formula):
            return node(formula.op, formula.body, formula.variable, *map(self.written, atom.args))
        return formula


@lru_cache(maxsize=8192)
def _text(term: Formula, index: str) -> str:
    return str(canonical(term).subs({index: _INDEX}))
