"""The function table. Each entry holds all that the package knows of one function, beside the code that computes it."""

from pointnull_sym.functions import breaks, elementary, gamma, hypergeometric, incomplete, logarithmic, normal
from pointnull_sym.functions.entry import Function, Series

__all__ = ["FUNCTIONS", "JUMPING", "NAMES", "PERIODIC", "RESERVED", "Function", "Series"]

_MODULES = (elementary, logarithmic, breaks, normal, gamma, incomplete, hypergeometric)
FUNCTIONS = {each.name: each for family in _MODULES for each in family.ENTRIES}
NAMES = {word: each.name for each in FUNCTIONS.values() for word in (each.name, *each.aliases)}
JUMPING = {"Piecewise", *(name for name, each in FUNCTIONS.items() if each.has_breaks and not each.continuous)}
PERIODIC = frozenset(name for name, each in FUNCTIONS.items() if each.period)
RESERVED = frozenset(word for word, name in NAMES.items() if not FUNCTIONS[name].overridable)
