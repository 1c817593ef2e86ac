"""The function table. Each entry holds all that the package knows of one function, beside the code that computes it."""

from pointnull_sym.functions import breaks, elementary, gamma, incomplete, normal
from pointnull_sym.functions.entry import Function, Series

__all__ = ["FUNCTIONS", "NAMES", "Function", "Series"]

FUNCTIONS = {each.name: each for family in (elementary, breaks, normal, gamma, incomplete) for each in family.ENTRIES}
NAMES = {word: each.name for each in FUNCTIONS.values() for word in (each.name, *each.aliases)}
