"""Polynomial clauses as SMT-LIB text, and the one call to Z3."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

from pointnull_sym.kernel.ratios import Ratio

SIGNS = {"==": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}


class Clause(NamedTuple):
    """SMT-LIB text, and the atoms in it."""

    text: str
    places: frozenset[int] = frozenset()


YES, NO = Clause("true"), Clause("false")


def joined(connective: str, parts: Iterable[Clause]) -> Clause:
    neutral, decisive = (YES, NO) if connective == "and" else (NO, YES)
    kept = []
    for part in parts:
        if part == decisive:
            return decisive
        if part != neutral:
            kept.append(part)
    text = f"({connective} {' '.join(part.text for part in kept)})"
    return Clause(text, frozenset().union(*(part.places for part in kept))) if kept else neutral


def negated(clause: Clause) -> Clause:
    return NO if clause == YES else YES if clause == NO else Clause(f"(not {clause.text})", clause.places)


class Solver:
    """Z3, bounded by its own count of work and never by a clock."""

    def __init__(self) -> None:
        self._context: Any = None
        self._answers: dict[tuple[str, int], str] = {}

    def refutes(self, script: str, limit: int) -> bool:
        """True only if the script's assertions have no model."""
        if (script, limit) not in self._answers:
            self._answers[script, limit] = self.ask(script, limit)
        return self._answers[script, limit] == "unsat"

    def ask(self, script: str, limit: int) -> str:
        import z3

        self._context = self._context or z3.Context()
        bounded = f"(push)(set-option :rlimit {max(limit, 1)}){script}(set-option :rlimit 0)(pop)"  # 0 is no limit
        try:
            return str(z3.Z3_eval_smtlib2_string(self._context.ref(), bounded)).strip()
        except z3.Z3Exception:
            self._context = None  # it may still hold the script
            return "unknown"


def _number(value: Fraction) -> str:
    text = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return f"(- {text})" if value < 0 else text


def polynomial(value: Ratio) -> str:
    monomials = (
        f"(* {_number(constant)} {''.join(f'v{atom.place} ' * power for atom, power in atoms)}1.0)"
        for constant, atoms in value.terms
    )
    return f"(+ 0.0 {' '.join(monomials)})"


def sign_clause(parts: list[Ratio], relation: str) -> Clause:
    text = f"({relation.replace('==', '=').replace('!=', 'distinct')} (* 1.0 {' '.join(map(polynomial, parts))}) 0.0)"
    return Clause(text, frozenset(atom.place for part in parts for atom in part.atoms))


def relation_for(signs: set[int]) -> str:
    return next(relation for relation, meaning in SIGNS.items() if meaning == signs)
