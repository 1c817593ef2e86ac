"""Statements about normal forms as polynomial clauses, and the signs that are plain without Z3.

At each real point that meets the assumptions, with each atom at its true value, a statement's clause holds exactly if
the statement is true, and every clause in `known` holds.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import product
from typing import Any

from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.conditions import body_at, canonical, is_divergence, unfolded
from pointnull_sym.formula.tree import BINDERS, OO, PI, QUANTIFIERS, RELATIONS, Formula, infinity, node, sym
from pointnull_sym.kernel.algebra import Algebra
from pointnull_sym.kernel.clauses import (
    NO,
    SIGNS,
    YES,
    Clause,
    joined,
    negated,
    polynomial,
    relation_for,
    sign_clause,
    sign_of,
)
from pointnull_sym.kernel.proofs import Stuck
from pointnull_sym.kernel.ratios import Atom, Ratio
from pointnull_sym.numeric.enclose import enclose

_POLYNOMIAL = ("sym", "add", "mul", "neg", "div", "pow", "And", "Or", "Not", "Implies", "Equivalent", *QUANTIFIERS)
ANY_SIGN = frozenset((-1, 0, 1))
SIGN_BITS = (64, 512)  # the precisions at which the sign of a constant is sought


def _signs_of_sum(a: int, b: int) -> Iterable[int]:
    """The signs that a sum may have, if its terms have these."""
    return ANY_SIGN if a * b < 0 else [sign_of(a + b)]


class Encoding(Algebra):
    def __init__(self) -> None:
        super().__init__()
        self.known: list[Clause] = []
        self.obstacles: list[Stuck] = []
        self._signs: dict[str, set[int]] = {}
        self._flags: dict[int, str] = {}  # atoms that are statements, with the meaning of those that Z3 knows
        self._integers: set[int] = set()
        self._open: list[Ratio] = []  # the polynomials whose signs were asked for, and are not plain
        self._doubtful: list[Atom] = []  # the flags for what the assumptions say may not be an integer
        self._linked: set[Clause] = set()
        self._assumed = 0

    def assume(self, statement: Formula) -> None:
        """Add a statement that is true, so that the terms in it exist."""
        op, args = statement.op, statement.args
        if op == "And":
            for part in args:
                self.assume(part)
        elif op == "Implies" and self.holds(args[0]):
            self.assume(args[1])
        elif op == "Defined" and not args[0].is_statement:
            with suppress(Stuck):
                self.normal(args[0], exists=True)
        elif op not in ("Implies", "Equivalent") and unfolded(statement) != statement:
            self.assume(unfolded(statement))
        elif op != "True":
            self._assumed += 1
            if (op in RELATIONS and not is_divergence(statement)) or op == "integer":
                with suppress(Stuck):
                    # It is true, so each of its terms but oo and -oo has a value.
                    sides = [self.normal(arg, exists=True) for arg in args if not infinity(arg)]
                    if len(sides) == 2:
                        self._learn(sides[0] - sides[1], op)
                        return
                    if op == "integer" and (atom := sides[0].sole_atom):
                        self.known.append(self.clause(statement))  # now, or the clause would be merely "true"
                        self._integers.add(atom.place)
            self.known.append(self.clause(statement))

    def _learn(self, value: Ratio, relation: str) -> None:
        """Record that `value relation 0`."""
        self.known.append(self.compare(value, relation))
        if relation in ("<", ">") and value.atoms and self._plainly_integer(value):  # which Z3 seldom makes use of
            self.known.append(self.compare(value - 1, ">=") if relation == ">" else self.compare(value + 1, "<="))
        sign, unsettled = self._sign_and_factors(value)
        if sign and len(unsettled) == 1:  # then the relation tells the sign of that one factor
            (factor,) = unsettled
            self._signs[factor.key] = self._evident(factor) & {each * sign for each in SIGNS[relation]}

    def _evident(self, factor: Ratio) -> set[int]:
        """The signs that a polynomial may take, as far as that is plain without Z3."""
        if factor.key not in self._signs:
            atom = factor.sole_atom
            signs = self._signs[factor.key] = self._plain_signs(factor, atom)
            if signs == ANY_SIGN and not atom:
                self._open.append(factor)
            if 0 < len(signs) < len(ANY_SIGN) and (atom or not factor.symbols):
                self.known.append(sign_clause([factor], relation_for(signs)))
        return self._signs[factor.key]

    def _plain_signs(self, factor: Ratio, atom: Atom | None) -> set[int]:
        """`atom` is the one that the polynomial consists of, if any."""
        if atom and atom.kind in ("exp", PI):
            return {1}
        if atom and (atom.kind == "Abs" or atom.place in self.origins):  # an absolute value or a root
            return {0, 1} if 0 in self._evident(atom.args[0]) else {1}
        if not factor.symbols:
            for bits in SIGN_BITS:
                ball = self._ball(factor.formula(), bits)
                if ball is not None and abs(ball) > 0:
                    return {1} if ball > 0 else {-1}
        if atom or not factor.symbols:
            return set(ANY_SIGN)
        signs = {0}
        for constant, atoms in factor.terms:
            of_term = {1} if constant > 0 else {-1}
            for each, order in atoms:
                of_term = {a * b**order for a, b in product(of_term, self._evident(each.value))}
            signs = {sign for a, b in product(signs, of_term) for sign in _signs_of_sum(a, b)}
        return signs

    @staticmethod
    @lru_cache(maxsize=1024)
    def _ball(constant: Formula, bits: int) -> Any:
        with suppress(Undefined, Undecided):
            plain = not any(part.op in ("call", "Draw", *BINDERS) for part in constant.walk())
            if plain and (ball := enclose(constant, {}, bits)).is_finite():
                return ball
        return None

    def _sign_and_factors(self, value: Ratio) -> tuple[int, list[Ratio]]:
        """The value has the sign of the first times the product of the second."""
        constant, factors = value.factors
        sign, unsettled = sign_of(constant), []
        for factor, order in factors:
            signs = self._evident(factor)
            if order < 0:  # a denominator is never zero
                signs = signs - {0}
            if len({each ** abs(order) for each in signs}) == 1:
                sign *= min(signs) ** abs(order)
            elif order % 2:
                unsettled.append(factor)
            else:
                unsettled += [factor, factor]
        return sign, unsettled

    def compare(self, value: Ratio, relation: str) -> Clause:
        """That `value relation 0`."""
        sign, unsettled = self._sign_and_factors(value)
        if relation in ("==", "!="):  # a square is 0 where its root is
            unsettled = list(dict.fromkeys(unsettled))
            for factor in unsettled if self._doubtful else ():
                self._link(sign_clause([factor], "=="), factor)
        possible = {sign}
        for factor in unsettled:
            possible = {a * b for a, b in product(possible, self._evident(factor))}
        if possible <= SIGNS[relation]:
            return YES
        if possible.isdisjoint(SIGNS[relation]):
            return NO
        return sign_clause(unsettled, relation_for({each * sign for each in SIGNS[relation]}))

    def clause(self, statement: Formula) -> Clause:
        """A clause that holds exactly where the statement is true. What cannot be opened becomes a bare flag."""
        op, args = statement.op, statement.args
        if op in ("True", "False"):
            return YES if op == "True" else NO
        if op in ("And", "Or"):
            return joined(op.lower(), map(self.clause, args))
        if op == "Defined" and args[0].op in BINDERS and not args[0].is_statement:
            with suppress(Stuck):
                return YES if self.find(*self.binder_key(args[0])) else self._flag(statement)
        elif unfolded(statement) != statement:
            return self.clause(unfolded(statement))
        try:
            if op == "Not" and args[0].op == "integer":
                return negated(self._integer(self.normal(args[0].args[0])))
            if op == "Not":  # of a statement that is never undefined
                return negated(self.clause(args[0]))
            if op == "integer":
                return self._integer(self.normal(args[0]))
            if op in QUANTIFIERS:
                return self._quantified(statement)
            if op in RELATIONS:
                return self._related(statement)
        except Stuck as stuck:
            self.obstacles.append(stuck)
        return self._flag(statement)

    def _related(self, relation: Formula) -> Clause:
        left, right = relation.args
        if not infinity(left) and not infinity(right):
            return self.compare(self.normal(left) - self.normal(right), relation.op)
        for side in relation.args:
            if not infinity(side):
                self.normal(side)
        return self.compare(self.ratio(infinity(left) - infinity(right)), relation.op)

    def _flag(self, statement: Formula, meaning: str = "", args: tuple[Ratio, ...] = ()) -> Clause:
        """A Boolean unknown, which stands for the statement's being true."""
        if is_divergence(statement):  # one spelling for B == oo and oo == B
            binder, end = sorted(statement.args, key=lambda side: abs(infinity(side)))
            statement = node("==", binder, OO if infinity(end) > 0 else -OO)
        (atom,) = self.atom("integer" if meaning else canonical(statement), args, statement).atoms
        self._flags[atom.place] = meaning
        return Clause(f"v{atom.place}", frozenset((atom.place,)))

    def _plainly_integer(self, value: Ratio) -> bool | None:
        """Whether it is an integer, if its form tells."""
        terms = value.terms
        whole = value.bottom.is_one() and all(a.place in self._integers or a.kind == "floor" for a in value.atoms)
        if whole and all(constant.denominator == 1 for constant, atoms in terms if atoms):
            return all(constant.denominator == 1 for constant, _ in terms)
        return None

    def _integer(self, value: Ratio) -> Clause:
        if (plainly := self._plainly_integer(value)) is not None:
            return YES if plainly else NO
        top, bottom = polynomial(self.ratio(value.top)), polynomial(self.ratio(value.bottom))
        quotient = top if value.bottom.is_one() else f"(/ {top} {bottom})"
        flag = self._flag(node("integer", value.formula()), f"(is_int {quotient})", (value,))
        self._link(flag, value)
        return flag

    def _link(self, case: Clause, value: Ratio) -> None:
        """Where the value is an integer, so is a whole multiple of it plus an integer. Z3 seldom sees this."""
        for atom in self._doubtful if case not in self._linked else ():
            if any(self._plainly_integer(atom.args[0] - value * times) for times in (1, -1, 2, -2)):
                self.known.append(joined("or", [negated(case), Clause(f"v{atom.place}", frozenset((atom.place,)))]))
        self._linked.add(case)

    def _quantified(self, statement: Formula) -> Clause:
        """Z3 takes the quantifier itself, if no atom but the bound symbol depends on it."""
        moving = (part for part in statement.body.walk() if statement.variable.value in part.symbols)
        if any(part.op not in (*_POLYNOMIAL, *RELATIONS) for part in moving):
            return self._flag(statement)
        bound = sym(f"${len(self.atoms)}")
        (atom,) = self.normal(bound).atoms
        body = self.clause(body_at(statement, bound))
        if any(bound.value in self.atoms[place].formula.symbols for place in body.places - {atom.place}):
            return self._flag(statement)
        return Clause(f"({statement.op.lower()} ((v{atom.place} Real)) {body.text})", body.places - {atom.place})
