"""Derive and verify the mathematics of Bayesian point-null testing."""

from importlib import import_module
from typing import Any

# Imported on first use, so that a command pays only for what it needs.
_HOMES = {
    "Formula": "formula.tree",
    "InputError": "errors",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
