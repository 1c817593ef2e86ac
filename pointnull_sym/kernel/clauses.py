"""Polynomial clauses as SMT-LIB text, and the one call to Z3."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from pointnull_sym.kernel.ratios import Ratio, monomials

SIGNS = {"==": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}
_IN_SMT = {"==": "=", "!=": "distinct"}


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
    if clause in (YES, NO):
        return NO if clause == YES else YES
    return Clause(f"(not {clause.text})", clause.places)


class Solver:
    """Z3, bounded by its own count of work and never by a clock."""

    def __init__(self) -> None:
        self._context: Any = None
        self.answers: dict[tuple[str, str, int], str] = {}

    def refutes(self, script: str, method: str, limit: int) -> bool:
        """True only if the script's assertions have no model."""
        return self.answer(script, method, limit) == "unsat"

    def answer(self, script: str, method: str, limit: int) -> str:
        if (script, method, limit) not in self.answers:
            self.answers[script, method, limit] = self.ask(script, method, limit)
        return self.answers[script, method, limit]

    def ask(self, script: str, method: str, limit: int, then: str = "") -> str:
        """What Z3 prints when it checks the script by one of its tactics, and `then` obeys further commands."""
        import z3

        self._context = self._context or z3.Context()
        bound = f"(set-option :rlimit {max(limit, 1)})"  # 0 would mean no limit
        commands = f"(push){script}{bound}(check-sat-using {method})(set-option :rlimit 0){then}(pop)"
        try:
            return str(z3.Z3_eval_smtlib2_string(self._context.ref(), commands)).strip()
        except z3.Z3Exception:
            self.reset()  # it may still hold the script
            return "unknown"

    def reset(self) -> None:
        """Give back Z3's memory, which is large, and with it all trace of earlier questions."""
        self._context = None


def _number(value: Fraction) -> str:
    text = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return f"(- {text})" if value < 0 else text


def power(name: str, order: int) -> str:
    """The factors of a power, to stand in a product."""
    return f"{name} " * order


def polynomial(value: Ratio) -> str:
    """The top of a ratio."""
    return _polynomial(value.top_key)


@lru_cache(maxsize=4096)
def _polynomial(key: str) -> str:
    terms = (
        f"(* {_number(constant)} {''.join(power(f'v{place}', order) for place, order in atoms)}1.0)"
        for constant, atoms in monomials(key)
    )
    return f"(+ 0.0 {' '.join(terms)})"


def sign_clause(parts: list[Ratio], relation: str) -> Clause:
    """That the product of some polynomials stands in this relation to 0."""
    text = f"({_IN_SMT.get(relation, relation)} (* 1.0 {' '.join(map(polynomial, parts))}) 0.0)"
    return Clause(text, frozenset(atom.place for part in parts for atom in part.atoms))


def sign_of(number: int | Fraction) -> int:
    if number == 0:
        return 0
    return 1 if number > 0 else -1


def relation_for(signs: set[int]) -> str:
    return next(relation for relation, meaning in SIGNS.items() if meaning == signs)
