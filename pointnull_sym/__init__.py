"""Derive and verify the mathematics of Bayesian point-null testing."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pointnull_sym.audit.derivation import Derivation
    from pointnull_sym.audit.reporting import report
    from pointnull_sym.audit.running import check
    from pointnull_sym.bayes.credible import credible
    from pointnull_sym.bayes.evidence import evidence
    from pointnull_sym.bayes.rules import rule
    from pointnull_sym.errors import InputError, Undecided, Undefined
    from pointnull_sym.evaluation import evaluate
    from pointnull_sym.formula.reader import read
    from pointnull_sym.formula.tree import Formula
    from pointnull_sym.numeric.second_opinion import to_mpmath
    from pointnull_sym.proof.claims import prove
    from pointnull_sym.tables.grid import Grid, table
    from pointnull_sym.tables.printed import check_table

# Imported on first use, so that a command pays only for what it needs.
_HOMES = {
    "Derivation": "audit.derivation",
    "Formula": "formula.tree",
    "Grid": "tables.grid",
    "InputError": "errors",
    "Undecided": "errors",
    "Undefined": "errors",
    "check": "audit.running",
    "check_table": "tables.printed",
    "credible": "bayes.credible",
    "evaluate": "evaluation",
    "evidence": "bayes.evidence",
    "prove": "proof.claims",
    "read": "formula.reader",
    "report": "audit.reporting",
    "rule": "bayes.rules",
    "table": "tables.grid",
    "to_mpmath": "numeric.second_opinion",
}
__all__ = [
    "Derivation", "Formula", "Grid", "InputError", "Undecided", "Undefined", "check", "check_table", "credible",
    "evaluate", "evidence", "prove", "read", "report", "rule", "table", "to_mpmath",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
