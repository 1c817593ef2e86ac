"""Polynomial clauses as SMT-LIB text, and the one call to Z3."""

import signal
from collections.abc import Iterable
from fractions import Fraction
from functools import cache, lru_cache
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
        kept += [part] * (part != neutral)
    text = f"({connective} {' '.join(part.text for part in kept)})"
    return Clause(text, frozenset().union(*(part.places for part in kept))) if kept else neutral


def negated(clause: Clause) -> Clause:
    return NO if clause == YES else YES if clause == NO else Clause(f"(not {clause.text})", clause.places)


@cache
def _z3_context() -> Any:
    import z3

    return z3.Context()


@lru_cache(maxsize=4096)
def ask_z3(script: str) -> str:
    import z3

    held = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGALRM})  # ctypes would garble an interruption
    try:
        return str(z3.Z3_eval_smtlib2_string(_z3_context().ref(), f"(push){script}(pop)")).strip()
    except z3.Z3Exception:
        _z3_context.cache_clear()
        return "unknown"
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, held)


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
