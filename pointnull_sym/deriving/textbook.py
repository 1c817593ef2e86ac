"""Proposing the form in which a textbook would print a term. It is formal guesswork, which the kernel must confirm."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from math import prod

from pointnull_sym.deriving.gammas import regroupings
from pointnull_sym.deriving.powers import Powers, of_exponential, powers_of
from pointnull_sym.formula.calculus import rational
from pointnull_sym.formula.conditions import in_range
from pointnull_sym.formula.operators import OF_A_LAW
from pointnull_sym.formula.tidying import neat
from pointnull_sym.formula.tree import BINDERS, PI, Formula, branches, has_binder, node, num
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.kernel.proofs import Given, Stuck, extended
from pointnull_sym.kernel.ratios import Atom, Ratio, written_product
from pointnull_sym.proof.tactics.linear import grouped, substituted
from pointnull_sym.proof.tactics.memory import CountingArithmetic, solver
from pointnull_sym.proof.tactics.terms import exposed, factors_where

MAX_COLLECTED = 6  # terms of a polynomial that is still collected in each of its atoms
MAX_SIGNED = 3  # terms of a polynomial whose sign is still looked into
HALF = Fraction(1, 2)
_WEIGHTS = {"add": 0.1, "mul": 0.0, "pow": 0.0, "neg": 0.3, "div": 0.4, "factorial": 0.5}


@lru_cache(maxsize=8192)
def size(formula: Formula) -> float:
    """Roughly the number of marks on the page. A fraction inside a fraction costs more."""
    own = _WEIGHTS.get(formula.op, 1.0)
    if formula.op == "div":
        own += sum(map(_has_fraction, formula.args))
    return own + sum(map(size, formula.args))


def _has_fraction(term: Formula) -> bool:
    return term.op == "div" or (term.op in ("add", "mul", "neg") and any(map(_has_fraction, term.args)))


class Textbook:
    """Writes terms that are taken to be defined. In a difference, a symbol that comes early in `source` leads."""

    def __init__(self, given: Given, source: Formula) -> None:
        self.given, self.source = given, source
        self.arithmetic = CountingArithmetic(tuple(each for each in given if not has_binder(each)), solver())
        points = [part.args[1] for part in source.walk() if part.op in OF_A_LAW]
        parts = [part for each in (*points, source) for part in each.walk()]
        self._order = list(dict.fromkeys(part.value for part in parts if part.op == "sym"))
        self._scores = [part.args[0] for part in parts if part.op in ("phi", "Phi") and not has_binder(part)]
        self._written: dict[Ratio, Formula] = {}

    def normal(self, term: Formula) -> Ratio:
        if any(part.op in OF_A_LAW for part in exposed(term)):
            raise Stuck("a distribution has no normal form")
        return self.arithmetic.normal(term, exists=True)

    def rank(self, term: Formula) -> list[int]:
        """The places at which its symbols first stand in the source."""
        return sorted(self._order.index(name) for name in term.symbols if name in self._order)

    def tidied(self, term: Formula) -> Formula:
        """The shorter of the term with its parts tidied, and the term written afresh."""
        if term.op == "Piecewise":
            possible = [case for case in branches(term) if not self.arithmetic.holds(node("Not", case[1]))]
            if possible and self.arithmetic.holds(possible[0][1]):
                return self.tidied(possible[0][0])
            cases = ((self._under(test).tidied(value), test) for value, test in possible or branches(term))
            return node("Piecewise", *(part for case in cases for part in case))
        if term.op in BINDERS:
            return self._binder(term)
        if not term.args or term.is_statement or term.op == "Draw":
            return term
        forms = [neat(term.map(self.tidied) if term.op in FUNCTIONS else term)]
        with suppress(Stuck):
            forms.insert(0, self.written(self._with_complements(self.normal(term))))
        return min(forms, key=size)

    def _under(self, *conditions: Formula) -> "Textbook":
        return Textbook(extended(self.given, *conditions), self.source)

    def _binder(self, binder: Formula) -> Formula:
        x = binder.variable
        if BINDERS[binder.op].shape == "outcome":
            return neat(binder)
        outer = tuple(each for each in self.given if x.value not in each.symbols)
        body = Textbook(extended(outer, *in_range(binder, x)), self.source).tidied(binder.body)
        return node(binder.op, body, x, *map(self.tidied, binder.ends))

    def _with_complements(self, value: Ratio) -> Ratio:
        """With Phi(-x) for 1 - Phi(x), and the like, wherever that is shorter."""
        for atom in value.atoms:
            if (other := self._complement(atom)) is not None:
                changed = substituted(value, atom, -other + 1)
                value = min(value, changed, key=lambda each: size(self.written(each)))
        return value

    def _complement(self, atom: Atom) -> Ratio | None:
        if atom.kind == "Phi":
            return self.formal("Phi", -atom.args[0])
        if atom.kind == "lowergamma_regularized":
            return self.formal("uppergamma_regularized", *atom.args)
        if atom.kind == "betainc_regularized":
            a, b, _, x = atom.args
            return self.formal("betainc_regularized", a, b, x, self.arithmetic.ratio(1))
        return None

    def is_integer(self, value: Ratio) -> bool:
        """Plainly so."""
        is_whole = value.bottom.is_one() and all(number.denominator == 1 for number, _ in value.terms)
        return is_whole and all(node("integer", atom.formula) in self.given for atom in value.atoms)

    def formal(self, name: str, *args: Ratio) -> Ratio:
        """A function's value as an atom, to which none of its laws is applied."""
        return self.arithmetic.atom(name, args, node(name, *(arg.formula() for arg in args)))

    def written(self, value: Ratio) -> Formula:
        if value.constant is not None:
            return written_product(value.constant, [])
        if value not in self._written:
            self._written[value] = min(self._forms(value), key=size)
        return self._written[value]

    def _forms(self, value: Ratio) -> Iterator[Formula]:
        if len(value.terms) == 1:
            yield self._as_product(value)
            return
        _, factors = value.factors
        if value.bottom.is_one() and [power for _, power in factors] == [1]:
            yield from self._as_sums(value)
            if value.factors[0].denominator > 1 or abs(value.factors[0]) > 1:
                yield from [self._as_product(value)] if factors[0][0] not in (value, -value) else []
            return
        yield self._as_product(value)
        yield from self._as_sums(value)
        yield from self._balanced(value)
        common = factors_where(value, lambda factor, power: power > 0 and len(factor.terms) == 1)
        if common.constant is None and not value.bottom.is_one():
            yield _times(self.written(common), self.written(value / common))

    # Sums

    def _as_sums(self, value: Ratio) -> Iterator[Formula]:
        """By its terms, by the functions in them, and by the powers of each atom."""
        groupings = [value.atoms, [atom for atom in value.atoms if atom.formula.op != "sym"]]
        if len(value.terms) <= MAX_COLLECTED:
            groupings += [[atom] for atom in value.atoms]
        for atoms in groupings:
            if len(parts := grouped(value, atoms)) > 1:
                yield self._sum(parts)
                if len(gathered := self._with_logarithms_gathered(parts)) < len(parts):
                    yield self._sum(gathered)

    def _balanced(self, value: Ratio) -> Iterator[Formula]:
        """With the mean of the exponents of its terms taken out, as in exp(c)*(exp(x)*f + exp(-x)*g)."""
        parts = grouped(value, [atom for atom in value.atoms if atom.formula.op != "sym"])
        exponents = [powers_of(part).exponent for part in parts]
        if len(parts) > 1 and not any(each.is_zero for each in exponents):
            scale = self.formal("exp", sum(exponents[1:], exponents[0]) / len(parts)) * abs(value.factors[0])
            scale *= factors_where(value, lambda factor, power: power < 0 and powers_of(factor).exponent.is_zero)
            yield _times(self.written(scale), self._sum([part / scale for part in parts]))

    def _sum(self, parts: Sequence[Ratio]) -> Formula:
        terms = [each for part in map(self.written, parts) for each in (part.args if part.op == "add" else [part])]
        are_symbols = all(_unsigned(each).op == "sym" for each in terms if rational(each) is None)

        def place(term: Formula) -> tuple[bool, bool, float, str]:
            """As in a + b - 1, 1 - p and 1 + t**2."""
            is_number = rational(term) is not None
            return term.op == "neg", is_number if are_symbols else not is_number, size(term) // 3, str(term).lower()

        return node("add", *sorted(terms, key=place))

    def _with_logarithms_gathered(self, parts: Sequence[Ratio]) -> list[Ratio]:
        """c*log(a) - c*log(b) becomes c*log(a/b)."""
        others, arguments = [], dict[Ratio, list[Ratio]]()
        for part in parts:
            logs = [factor.atoms[0] for factor, power in part.factors[1] if power == 1 and factor.argument_of("log")]
            if len(logs) != 1:
                others.append(part)
                continue
            weight = part / logs[0].value
            for known in arguments:
                if (times := (weight / known).constant) in (1, -1, 2, -2):
                    arguments[known].append(logs[0].args[0] ** int(times or 1))
                    break
            else:
                arguments[weight] = [logs[0].args[0]]
        for weight, (first, *more) in arguments.items():
            argument = prod(more, start=first)
            if more and self.written(weight).op == "neg":
                weight, argument = -weight, argument**-1
            others.append(weight * self.formal("log", argument))
        return others

    # Products

    def _as_product(self, value: Ratio) -> Formula:
        best = self._gathered(powers_of(value))
        while True:
            options = [(self._gathered(powers_of(each)), each) for each in regroupings(value, self)]
            form, regrouped = min(options, key=lambda pair: size(pair[0]), default=(best, value))
            if size(form) >= size(best):
                return best
            best, value = form, regrouped

    def exponential(self, exponent: Ratio) -> Formula:
        return self._product(of_exponential(exponent))

    def root(self, value: Ratio) -> Formula:
        """The square root of a positive value."""
        forms = [node("sqrt", self.written(value))]
        halved = self._halved(value)
        if halved and all(self.arithmetic.shows(base, ">") for base, power in halved.bases.items() if _is_whole(power)):
            forms.insert(0, self._product(halved))
        return min(forms, key=size)

    def _halved(self, value: Ratio) -> Powers | None:
        """A square root of either sign."""
        whole = self._oriented(powers_of(value))
        return whole.root() if whole.number > 0 else None

    def _gathered(self, powers: Powers) -> Formula:
        """With phi, if that is shorter than the exponential."""
        forms = [self._product(powers)]
        of_pi = powers.bases.get(self.normal(PI))
        if of_pi is not None and of_pi.constant == -HALF and not powers.exponent.is_zero:
            rest = powers.times(powers_of(self.normal(node("sqrt", 2 * PI))))._replace(exponent=powers.exponent * 0)
            forms += [self._product(rest, node("phi", z)) for z in self._square_roots(powers.exponent * -2)]
        return min(forms, key=size)

    def _square_roots(self, square: Ratio) -> Iterator[Formula]:
        """By factoring, and among the arguments of phi and Phi in the source."""
        halved = self._halved(square)
        if halved and any(map(_is_whole, halved.bases.values())):
            yield _unsigned(self._product(halved))
        for score in (each for each in self._scores if each.symbols == square.symbols):
            with suppress(Stuck):
                if square.equals(self.normal(score) ** 2):
                    yield score

    def _leads(self, polynomial: Ratio) -> bool:
        """Whether it is the better one to write of itself and its negative."""
        balance = sum(1 if number > 0 else -1 for number, _ in polynomial.terms)
        if abs(balance) < len(polynomial.terms) <= MAX_SIGNED:
            if self.arithmetic.shows(polynomial, ">="):
                return True
            if self.arithmetic.shows(polynomial, "<="):
                return False
        if balance:
            return balance > 0
        leading, _ = min(polynomial.terms, key=lambda term: self.rank(node("mul", *(a.formula for a, _ in term[1]))))
        return leading > 0

    def _oriented(self, powers: Powers) -> Powers:
        for base, power in powers.bases.items():
            if _is_whole(power) and len(base.terms) > 1 and not self._leads(base):
                powers = powers.with_negated(base)
        return powers

    def _product(self, powers: Powers, *last: Formula) -> Formula:
        powers = self._oriented(powers)
        for base, power in powers.bases.items():
            is_difference = len({number > 0 for number, _ in base.terms}) == 2
            if powers.number < 0 and is_difference and _is_whole(power) and (power.constant or 0) % 2:
                powers = powers.with_negated(base)
        above: list[Formula] = []
        below: list[Formula] = []
        for base, power in powers.grouped():
            is_below = all(number < 0 for number, _ in power.terms)
            (below if is_below else above).append(self._power(base, -power if is_below else power))
        if not powers.exponent.is_zero:
            above.append(node("exp", self.written(powers.exponent)))
        sides = []
        for whole, factors in ((abs(powers.number.numerator), [*above, *last]), (powers.number.denominator, below)):
            factors.sort(key=_place_in_product)
            sides.append(node("mul", *factors) if whole == 1 else node("mul", whole, *factors))
        magnitude = sides[0] if sides[1] == num(1) else sides[0] / sides[1]
        return -magnitude if powers.number < 0 else magnitude

    def _power(self, base: Ratio, power: Ratio) -> Formula:
        written = self._atom(base.sole_atom) if base.sole_atom else self.written(base)
        if power.constant == 1:
            return written
        return node("sqrt", written) if power.constant == HALF else written ** self.written(power)

    def _atom(self, atom: Atom) -> Formula:
        formula = atom.formula
        if atom.kind == "gamma" and self.is_integer(atom.args[0]):
            (x,) = atom.args
            return min(node("factorial", self.written(x - 1)), node("gamma", self.written(x)), key=size)
        if atom.kind == "Abs" and not self._leads(atom.args[0]):
            return node("Abs", self.written(-atom.args[0]))
        if atom.kind in FUNCTIONS or formula.op in ("pow", "call"):
            return Formula(formula.op, tuple(map(self.written, atom.args)), formula.value)
        return self._binder(formula) if formula.op in BINDERS else formula


def _times(first: Formula, second: Formula) -> Formula:
    """With one line of division, if the first is a fraction."""
    if first.op == "div":
        return neat(first.args[0] * second / first.args[1])
    return neat(first * second)


def _is_whole(power: Ratio) -> bool:
    return power.constant is not None and power.constant.denominator == 1


def _unsigned(term: Formula) -> Formula:
    return term.args[0] if term.op == "neg" else term


def _place_in_product(factor: Formula) -> tuple[int, float, str]:
    """Constants, counts, symbols, brackets, roots, exponentials, other functions, and sums or integrals."""
    base = factor.args[0] if factor.op == "pow" else factor
    ranks = {"binomial": 1, "sym": 2, "call": 3, "add": 4, "div": 4, "mul": 4, "sqrt": 5, "exp": 6}
    is_last = has_binder(factor) or str(factor).startswith("?")
    rank = 8 if is_last else ranks.get(base.op, 7) if factor.symbols or base.op == "exp" else 0
    return rank, size(base), str(factor).lower()
