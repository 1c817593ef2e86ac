"""Decides statements about normal forms with Z3, whose `unsat` alone is trusted.

Every real point that meets the assumptions gives a model of the clauses written here, with each atom at its true value.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from fractions import Fraction
from functools import cache
from itertools import product

from pointnull_sym.formula.tree import RELATIONS, Formula, node
from pointnull_sym.kernel.clauses import (
    NO,
    YES,
    Clause,
    Solver,
    negated,
    polynomial,
    power,
    sign_clause,
)
from pointnull_sym.kernel.encoding import Encoding
from pointnull_sym.kernel.facts import applications, facts, in_logarithms
from pointnull_sym.kernel.proofs import Given, Stuck
from pointnull_sym.kernel.ratios import Atom, Ratio

# These bear on what is found, never on whether it is right.
SIDE_LIMIT = 160_000  # of Z3's work on a side condition
FIRST_LIMIT = 40_000  # of its work without its preparations, which for most questions cost more than they save
NLSAT_ALONE = "(then (! simplify :elim_and true :blast_distinct true) tseitin-cnf-core nlsat)"
FEW_FUNCTIONS = 5  # up to which even a side condition may use monotonicity
BOUND_BITS = 64  # of the bounds on a constant that Z3 is given
BOUND_SIZE = 2.0**500  # a constant beyond this, or below its inverse, gets no bounds


class Arithmetic(Encoding):
    """All that is known under one list of assumptions."""

    def __init__(self, given: Given, solver: Solver) -> None:
        super().__init__()
        self.solver = solver
        self._stating_facts = False
        self._fact = cache(self.clause)
        self._answers: dict[object, bool] = {}
        # Plain bounds come first, because the laws of the functions ask for signs.
        plain = ("sym", "num", "add", "mul", "neg", "integer", *RELATIONS)
        integers_first = sorted(given, key=lambda each: each.op != "integer")
        for statement in sorted(integers_first, key=lambda each: sum(part.op not in plain for part in each.walk())):
            self.assume(statement)
        flags = [atom for atom in self.atoms.values() if atom.kind == "integer"]
        self._doubtful = [atom for atom in flags if self._plainly_integer(atom.args[0]) is None]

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
        elif atom.kind == "sin" and (cosine := self.find("cos", atom.args)):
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
