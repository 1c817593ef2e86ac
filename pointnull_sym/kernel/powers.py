"""The laws of absolute values, roots, powers, exponentials and logarithms, each used only where its signs are known."""

from fractions import Fraction
from itertools import product
from math import lcm

from flint import fmpq_mat, fmpz

from pointnull_sym.formula.calculus import domain
from pointnull_sym.formula.tree import Formula, node
from pointnull_sym.kernel.ratios import Atom, Field, Ratio
from pointnull_sym.numeric.intervals import as_fraction

# These bear on what is found, never on whether it is right.
MAX_WHOLE_POWER = 2000  # the size of an exponent that is still multiplied out
SMALL_PRIME_BITS = 15  # a number is split into the primes of up to this size, and one other factor
MAX_ROOT = 200  # the size of a fractional power that is still written with a root
MAX_STEPS = 300  # of a recurrence such as gamma's


class PowerLaws(Field):
    """A subclass knows the assumptions, and answers `shows`, `holds` and `normal`."""

    def __init__(self) -> None:
        super().__init__()
        self._exponents: list[tuple[Ratio, Ratio]] = []  # independent exponents, each with its exponential
        self._roots: dict[str, tuple[Ratio, int]] = {}  # for each base, the finest root so far and its order
        self.origins: dict[int, tuple[Ratio, int]] = {}  # for each root's atom, its base and order
        self._sizes: dict[str, Ratio] = {}

    def shows(self, value: Ratio, relation: str) -> bool:
        """Whether `value relation 0` is established. False says nothing."""
        raise NotImplementedError

    def holds(self, statement: Formula) -> bool:
        raise NotImplementedError

    def normal(self, term: Formula) -> Ratio:
        raise NotImplementedError

    def size(self, value: Ratio) -> Ratio:
        """The absolute value."""
        return self._factorwise(value, Fraction(1))

    def _size(self, factor: Ratio) -> Ratio:
        """The absolute value of a polynomial."""
        if factor.key not in self._sizes:
            if self.shows(factor, ">="):
                self._sizes[factor.key] = factor
            elif self.shows(factor, "<="):
                self._sizes[factor.key] = -factor
            else:
                self._sizes[factor.key] = self.atom("Abs", (factor,), node("Abs", factor.formula()))
                self.relate(self._sizes[factor.key], 2, factor**2, root=False)
        return self._sizes[factor.key]

    def _sized_factors(self, value: Ratio) -> list[tuple[Ratio, int]]:
        """Polynomials that are nowhere negative, with powers, whose product is the size of a nonzero ratio."""
        constant, factors = value.factors
        sized = [(self._size(factor), power) for factor, power in factors]
        for whole, sign in ((abs(constant.numerator), 1), (constant.denominator, -1)):
            primes = fmpz(whole).factor_smooth(SMALL_PRIME_BITS)
            sized += [(self.ratio(int(prime)), sign * int(power)) for prime, power in primes]
        return sized

    def _factorwise(self, value: Ratio, power: Fraction) -> Ratio:
        """|value|**power, where the value is nonzero if the power is not positive."""
        if value.is_zero:
            return value
        total = self.ratio(1)
        for base, times in self._sized_factors(value):
            total *= self._root(base, power * times)
        return total

    def _root(self, base: Ratio, power: Fraction) -> Ratio:
        """A rational power of a polynomial that is nowhere negative."""
        if power.denominator == 1:
            return base ** int(power)
        if (atom := base.sole_atom) and atom.place in self.origins:
            origin, order = self.origins[atom.place]
            return self._root(origin, power / order)
        root, order = self._roots.get(base.key, (base, 1))
        if order % power.denominator:  # a finer root is needed, of which the one so far is a power
            finer = lcm(order, power.denominator)
            written = node("sqrt", base.formula()) if finer == 2 else base.formula() ** Fraction(1, finer)
            coarse, root = root, self.atom(("root", finer // order), (root,), written)
            self.relate(root, finer // order, coarse, root=True)
            self._roots[base.key] = root, finer
            self.origins[root.atoms[0].place] = base, finer
            order = finer
        whole = int(power)
        return base**whole * root ** int((power - whole) * order)

    def power(self, base: Ratio, exponent: Ratio) -> Ratio:
        """For a power that is defined. So a negative base has an integer exponent, and 0 has none below 0."""
        constant = exponent.constant
        if base.constant == 1 or constant == 0:  # 0**0 is 1
            return self.ratio(1)
        if base.is_zero and self.shows(exponent, ">"):
            return base
        if constant is not None and abs(constant) <= MAX_WHOLE_POWER and constant.denominator <= MAX_ROOT:
            return base ** int(constant) if constant.denominator == 1 else self._factorwise(base, constant)
        if self.shows(base, ">"):
            return self.exp(exponent * self.log(base))
        if base.constant == -1:
            for parity in (0, 1):
                if self.holds(node("integer", ((exponent - parity) / 2).formula())):
                    return base**parity
        elif self.shows(base, "<"):
            return self.power(self.ratio(-1), exponent) * self.power(-base, exponent)
        return self._opaque_power(base, exponent)

    def _opaque_power(self, base: Ratio, exponent: Ratio) -> Ratio:
        """An atom, or a multiple of one: b**(e + n) = b**e * b**n for an integer n, wherever all three are defined."""
        whole = next((constant for constant, atoms in exponent.terms if not atoms), 0)
        if exponent.bottom.is_one() and whole in range(1, MAX_STEPS) and exponent.constant is None:
            lower = base.formula() ** (exponent - whole).formula()
            if self.holds(domain(lower)):
                return self.normal(lower) * base ** int(whole)
        for atom in [each for each in self.atoms.values() if each.kind == "pow"]:
            its_base, its_exponent = atom.args
            steps = (exponent - its_exponent).constant if its_base.equals(base) else None
            if steps is not None and steps.denominator == 1 and (steps >= 0 or self.shows(base, "!=")):
                return atom.value * base ** int(steps)
        return self.atom("pow", (base, exponent), base.formula() ** exponent.formula())

    def log(self, value: Ratio) -> Ratio:
        """For a positive value: the sum of the logarithms of the sizes of its factors."""
        total = self.ratio(0)
        for base, times in self._sized_factors(value):
            atom = base.sole_atom
            if atom and atom.kind == "exp":
                total += atom.args[0] * times
            elif atom and atom.place in self.origins:
                origin, order = self.origins[atom.place]
                total += self.log(origin) * Fraction(times, order)
            elif conjugate := self._conjugate(base):
                total += (self.log(base * conjugate.args[0]) - conjugate.value) * times
            else:
                is_new = not self.find("log", (base,))
                logarithm = self.atom("log", (base,), node("log", base.formula()))
                if is_new:
                    self._exponents.append((logarithm, base))
                total += logarithm * times
        return total

    def _conjugate(self, base: Ratio) -> Atom | None:
        """An earlier logarithm of something that, times this polynomial, is free of its roots."""
        roots = {atom.place for atom in base.atoms if atom.place in self.origins}
        if not roots or self.find("log", (base,)):
            return None
        for atom in [each for each in self.atoms.values() if each.kind == "log"]:
            if not any(each.place in self.origins for each in (base * atom.args[0]).atoms):
                return atom
        return None

    def exp(self, value: Ratio) -> Ratio:
        """A product of earlier exponentials, if the exponent is a rational combination of theirs."""
        weights = self._combination(value)
        if weights is None:
            for (exponent, base), sign in product(self._exponents, (1, -1)):
                if (rest := value - exponent * sign).symbols < value.symbols:  # a simpler atom will do
                    return base**sign * self.exp(rest)
            exponential = self.atom("exp", (value,), node("exp", value.formula()))
            self._exponents.append((value, exponential))
            return exponential
        if any(abs(weight) > MAX_ROOT or weight.denominator > MAX_ROOT for weight in weights):
            return self.atom("exp", (value,), node("exp", value.formula()))
        total = self.ratio(1)
        for weight, (_, base) in zip(weights, self._exponents, strict=False):
            total *= self._root(base, weight)
        return total

    def _combination(self, value: Ratio) -> list[Fraction] | None:
        """Rational weights with which the earlier exponents add up to the value, by row reduction, if any do."""
        if value.is_zero:
            return []
        ratios = [exponent for exponent, _ in self._exponents] + [value]
        common = value.bottom
        for each in ratios:
            common *= each.bottom / each.bottom.gcd(common)
        columns = [self.ratio(each.top * (common / each.bottom)).top.to_dict() for each in ratios]
        rows = [[column.get(monomial, 0) for column in columns] for monomial in set().union(*columns)]
        reduced, rank = fmpq_mat(rows).rref()
        weights = [Fraction(0)] * len(ratios)
        for row in reduced.tolist()[:rank]:
            weights[next(at for at, entry in enumerate(row) if entry != 0)] = as_fraction(row[-1])
        return None if weights[-1] else weights[:-1]  # a pivot in the value's own column shows it to be independent
