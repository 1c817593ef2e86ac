"""Derive and verify the mathematics of Bayesian point-null testing."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pointnull_sym.agreement import Agreement, agrees
    from pointnull_sym.audit.derivation import Derivation
    from pointnull_sym.audit.findings import ClaimFinding
    from pointnull_sym.audit.reporting import report
    from pointnull_sym.audit.results import Audit
    from pointnull_sym.audit.running import check
    from pointnull_sym.bayes.credible import credible
    from pointnull_sym.bayes.credible.results import CredibleSets
    from pointnull_sym.bayes.credible.symbolic import CredibleFormulas
    from pointnull_sym.bayes.evidence import evidence
    from pointnull_sym.bayes.evidence.results import Evidence
    from pointnull_sym.bayes.losses import Losses
    from pointnull_sym.bayes.rules import Rule, rule
    from pointnull_sym.bayes.sweeps.results import Sweep
    from pointnull_sym.certificates.verifying import Verification, verify
    from pointnull_sym.deriving import derive
    from pointnull_sym.deriving.results import Derived
    from pointnull_sym.digits import Digits
    from pointnull_sym.errors import InputError, Undecided, Undefined
    from pointnull_sym.evaluation import Value, evaluate
    from pointnull_sym.formula.reader import read
    from pointnull_sym.formula.tree import Formula
    from pointnull_sym.proof.chains import Claim
    from pointnull_sym.proof.claims import prove
    from pointnull_sym.proof.mpmath_functions import to_mpmath
    from pointnull_sym.proof.verdicts import Judgement
    from pointnull_sym.render.results import Drawing, Result
    from pointnull_sym.tables.grid import Entry, Grid, ValueTable, table
    from pointnull_sym.tables.printed import CheckedTable, check_table

# Imported on first use, so that a command pays only for what it needs.
_HOMES = {
    "agreement": ["Agreement", "agrees"],
    "audit.derivation": ["Derivation"],
    "audit.findings": ["ClaimFinding"],
    "audit.reporting": ["report"],
    "audit.results": ["Audit"],
    "audit.running": ["check"],
    "bayes.credible": ["credible"],
    "bayes.credible.results": ["CredibleSets"],
    "bayes.credible.symbolic": ["CredibleFormulas"],
    "bayes.evidence": ["evidence"],
    "bayes.evidence.results": ["Evidence"],
    "bayes.losses": ["Losses"],
    "bayes.rules": ["Rule", "rule"],
    "bayes.sweeps.results": ["Sweep"],
    "certificates.verifying": ["Verification", "verify"],
    "deriving": ["derive"],
    "deriving.results": ["Derived"],
    "digits": ["Digits"],
    "errors": ["InputError", "Undecided", "Undefined"],
    "evaluation": ["Value", "evaluate"],
    "formula.reader": ["read"],
    "formula.tree": ["Formula"],
    "proof.mpmath_functions": ["to_mpmath"],
    "proof.chains": ["Claim"],
    "proof.claims": ["prove"],
    "proof.verdicts": ["Judgement"],
    "render.results": ["Drawing", "Result"],
    "tables.grid": ["Entry", "Grid", "ValueTable", "table"],
    "tables.printed": ["CheckedTable", "check_table"],
}
__all__ = [
    "Agreement", "Audit", "CheckedTable", "Claim", "ClaimFinding", "CredibleFormulas", "CredibleSets", "Derivation",
    "Derived", "Digits", "Drawing", "Entry", "Evidence", "Formula", "Grid", "InputError", "Judgement", "Losses",
    "Result", "Rule", "Sweep", "Undecided", "Undefined", "Value", "ValueTable", "Verification", "agrees", "check",
    "check_table", "credible", "derive", "evaluate", "evidence", "prove", "read", "report", "rule", "table",
    "to_mpmath", "verify",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted([*__all__, *(name for name in globals() if name.startswith("__"))])
