"""Decides statements about normal forms with Z3, whose `unsat` alone is trusted.

Every real point that meets the assumptions gives a model of the clauses written here, with each atom at its true value.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache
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
    Solver,
    joined,
    negated,
    polynomial,
    power,
    relation_for,
    sign_clause,
    sign_of,
)
from pointnull_sym.kernel.facts import applications, facts, in_logarithms
from pointnull_sym.kernel.proofs import Given, Stuck
from pointnull_sym.kernel.ratios import Atom, Ratio
from pointnull_sym.numeric.enclose import enclose

_POLYNOMIAL = ("sym", "add", "mul", "neg", "div", "pow", "And", "Or", "Not", "Implies", "Equivalent", *QUANTIFIERS)
ANY_SIGN = frozenset((-1, 0, 1))

# These bear on what is found, never on whether it is right.
SIDE_LIMIT = 160_000  # of Z3's work on a side condition
FIRST_LIMIT = 40_000  # of its work without its preparations, which for most questions cost more than they save
NLSAT_ALONE = "(then (! simplify :elim_and true :blast_distinct true) tseitin-cnf-core nlsat)"
FEW_FUNCTIONS = 5  # up to which even a side condition may use monotonicity
SIGN_BITS = (64, 512)  # the precisions at which the sign of a constant is sought
BOUND_BITS = 64  # of the bounds on a constant that Z3 is given
BOUND_SIZE = 2.0**500  # a constant beyond this, or below its inverse, gets no bounds


def _signs_of_sum(a: int, b: int) -> Iterable[int]:
    """The signs that a sum may have, if its terms have these."""
    return ANY_SIGN if a * b < 0 else [sign_of(a + b)]


class Arithmetic(Algebra):
    """All that is known under one list of assumptions."""

    def __init__(self, given: Given, solver: Solver) -> None:
        super().__init__()
        self.solver = solver
        self.known: list[Clause] = []
        self.obstacles: list[Stuck] = []
        self._signs: dict[str, set[int]] = {}
        self._flags: dict[int, str] = {}  # atoms that are statements, with the meaning of those that Z3 knows
        self._integers: set[int] = set()
        self._open: list[Ratio] = []  # the polynomials whose signs were asked for, and are not plain
        self._doubtful: list[Atom] = []  # the flags for what the assumptions say may not be an integer
        self._linked: set[Clause] = set()
        self._stating_facts = False
        self._assumed = 0
        self._fact = cache(self.clause)
        self._answers: dict[object, bool] = {}
        # Plain bounds come first, because the laws of the functions ask for signs.
        plain = ("sym", "num", "add", "mul", "neg", "integer", *RELATIONS)
        integers_first = sorted(given, key=lambda each: each.op != "integer")
        for statement in sorted(integers_first, key=lambda each: sum(part.op not in plain for part in each.walk())):
            self.assume(statement)
        flags = [atom for atom in self.atoms.values() if atom.kind == "integer"]
        self._doubtful = [atom for atom in flags if self._plainly_integer(atom.args[0]) is None]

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
            with suppress(Stuck):
                strict = (op in RELATIONS or op == "integer") and not is_divergence(statement)
                sides = [self.normal(arg, exists=True) for arg in args if strict and not infinity(arg)]
                if len(sides) == 2:
                    self._learn(sides[0] - sides[1], op)
                    return
                if op == "integer" and (atom := sides[0].sole_atom):
                    self.known.append(self.clause(statement))
                    self._integers.add(atom.place)
            self.known.append(self.clause(statement))

    def _learn(self, value: Ratio, relation: str) -> None:
        """Record that `value relation 0`."""
        self.known.append(self.compare(value, relation))
        if relation in ("<", ">") and value.atoms and self._plainly_integer(value):  # which Z3 seldom makes use of
            self.known.append(self.compare(value - 1, ">=") if relation == ">" else self.compare(value + 1, "<="))
        sign, unsettled = self._sign_and_factors(value)
        if sign and len(unsettled) == 1:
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

    def shows(self, value: Ratio, relation: str) -> bool:
        return self._quickly(self.compare(value, relation))

    def sign(self, value: Ratio) -> int:
        """Raises Stuck, with the cases to consider, where it is not known."""
        for sign, relation in ((1, ">"), (-1, "<"), (0, "==")):
            if self.shows(value, relation):
                return sign
        unsettled = self._sign_and_factors(value)[1]
        doubt = (unsettled[0] if len(set(unsettled)) == 1 else value).formula()
        raise Stuck(f"the sign of {doubt!s} is not known", cases=(doubt > 0, doubt < 0, node("==", doubt, 0)))

    def holds(self, statement: Formula) -> bool:
        if statement.op == "True":
            return True
        if statement.op == "Or" and self.holds(statement.args[0]):  # the usual case of a domain, with no new atoms
            return True
        return self._quickly(self.clause(statement))

    def _quickly(self, goal: Clause) -> bool:
        key = goal, self._assumed, self._stating_facts
        if key not in self._answers:
            self._answers[key] = self.entails(goal, SIDE_LIMIT)
        return self._answers[key]

    def establish(self, claim: Formula, limit: int) -> None:
        self.obstacles.clear()
        clause = self.clause(claim)
        obstacles = list(self.obstacles)  # those of the claim itself
        if not self.entails(clause, limit, thorough=True):
            raise obstacles[0] if obstacles else Stuck("it does not follow by algebra")

    def entails(self, goal: Clause, limit: int, *, thorough: bool = False) -> bool:
        """Try ever more of what is known: too much at once makes Z3 slow."""
        if goal == YES:
            return True
        if goal == NO and not thorough:
            return False
        core = self._closure(self.atoms if goal == NO else goal.places)
        near = self._connected(core, lambda clause: self._opaque(clause.places) <= core)
        if self.refutes([negated(goal), *near], limit):
            return True
        wide = self._connected(core, lambda _: True)
        places = self._closure(core.union(*(clause.places for clause in wide)))
        if wide != near and self.refutes([negated(goal), *wide], limit):
            return True
        formulas = [self.atoms[place].formula for place in self._opaque(places if wide != near else core)]
        if self._stating_facts or not any(each.symbols or each.op == "call" for each in formulas):
            return False  # of constants, Arb knows more than the facts do
        attempts = [(wide, places)] if wide == near else [(near, core), (wide, places)]
        with_monotonicity = (False, True) if thorough else (len(formulas) <= FEW_FUNCTIONS,)
        for (clauses, about), pairs in product(attempts, with_monotonicity):
            self._stating_facts = True
            try:
                stated = list(map(self._fact, facts(self, about, pairs)))
                stated += map(self._fact, list(in_logarithms(self, self._open, about)))
                for term in applications(self, about):
                    if not term.symbols:
                        stated += self.bounds(term, self.normal(term))
            finally:
                self._stating_facts = False
            signs = [clause for clause in self.known if len(clause.places) == 1 and clause.places <= about]
            if stated and self.refutes([negated(goal), *clauses, *signs, *stated], limit):
                return True
        return False

    def _opaque(self, places: Iterable[int]) -> set[int]:
        """The atoms among these that are neither symbols nor known to Z3."""
        return {place for place in places if self.atoms[place].formula.op != "sym" and not self._flags.get(place)}

    def _closure(self, places: Iterable[int]) -> set[int]:
        """These atoms, and all those in their arguments."""
        found, waiting = set(), list(places)
        while waiting:
            if (place := waiting.pop()) not in found:
                found.add(place)
                waiting += [inner.place for arg in self.atoms[place].args for inner in arg.atoms]
        return found

    def _connected(self, places: set[int], admits: Callable[[Clause], bool]) -> list[Clause]:
        """The known clauses that a chain of shared atoms links to these."""
        candidates = [(clause, self._closure(clause.places)) for clause in self.known if admits(clause)]
        while True:
            chosen = [(clause, reach) for clause, reach in candidates if reach & places or not reach]
            wider = places.union(*(reach for _, reach in chosen))
            if wider == places:
                return [clause for clause, _ in chosen]
            places = wider

    def _definition(self, atom: Atom) -> Iterator[str]:
        """What an atom is, where that is polynomial."""
        name = f"v{atom.place}"
        if atom.kind == "Abs":
            inner = polynomial(atom.args[0])
            yield f"(and (>= {name} 0.0) (or (= {name} {inner}) (= (- {name}) {inner})))"
        elif atom.place in self.origins and isinstance(atom.kind, tuple):
            _, order = atom.kind
            yield f"(and (>= {name} 0.0) (= (* {power(name, order)}) {polynomial(atom.args[0])}))"
        elif atom.kind == "sin":
            (cosine,) = self._turn(atom.args[0])[0].atoms
            yield f"(= 1.0 (+ (* {name} {name}) (* v{cosine.place} v{cosine.place})))"
        if atom.place not in self._flags and not atom.formula.symbols:
            yield from (clause.text for clause in self.bounds(atom.formula, atom.value))

    def bounds(self, constant: Formula, value: Ratio) -> Iterator[Clause]:
        """Rational bounds on a constant, from Arb."""
        ball = self._ball(constant, BOUND_BITS)
        if ball is not None and ball != 0 and 1 / BOUND_SIZE < abs(ball) < BOUND_SIZE:
            for end, relation in ((ball.lower(), ">="), (ball.upper(), "<=")):
                mantissa, exponent = map(int, end.man_exp())
                gap = value - mantissa * Fraction(2) ** exponent
                yield sign_clause([self.ratio(gap.top), self.ratio(gap.bottom)], relation)

    def script(self, clauses: list[Clause], also: Collection[int] = ()) -> tuple[str, str]:
        """The clauses with their atoms and `also` these declared, and apart from them what `integer` means."""
        places = self._closure(place for clause in clauses for place in clause.places)
        atoms = [self.atoms[place] for place in sorted(places, reverse=True)]
        texts = [text for atom in atoms for text in self._definition(atom)] + [clause.text for clause in clauses]
        integers = "".join(f"(assert (= v{at} {self._flags[at]}))" for at in sorted(places) if self._flags.get(at))
        integers += "".join(f"(assert (is_int v{atom.place}))" for atom in atoms if atom.kind == "floor")
        asserted = "".join(f"(assert {text})" for text in dict.fromkeys(texts))
        used = [at for at in self.atoms if at in places or at in also or f"v{at}" in asserted]
        declared = "".join(f"(declare-const v{at} {'Bool' if at in self._flags else 'Real'})" for at in used)
        return declared + asserted, integers

    def refutes(self, clauses: list[Clause], limit: int) -> bool:
        script, integers = self.script(clauses)
        if "(forall" in script or "(exists" in script:
            answer = self.solver.answer(script, "(then simplify nlqsat)", limit)
        else:
            answer = self.solver.answer(script, NLSAT_ALONE, min(limit, FIRST_LIMIT))
            if answer == "unknown":
                answer = self.solver.answer(script, "qfnra-nlsat", limit)
        if answer == "unsat":
            return True
        return bool(integers) and self.solver.refutes(script + integers, "(then simplify smt)", limit)
