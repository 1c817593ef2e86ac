"""The three ways in which a request can end without an answer."""

from collections.abc import Iterable


class InputError(ValueError):
    """The input is at fault. The message names the cause and the place."""


class Undefined(ArithmeticError):
    """The quantity certainly has no real value. The message names the subexpression at fault."""


class Undecided(Exception):
    """The answer could not be certified. The message says what was tried."""


def worst_exit_code(codes: Iterable[int]) -> int:
    """Bad input (2) outranks a refutation (1), which outranks an undecided result (3)."""
    return max(codes, key=(0, 3, 1, 2).index, default=0)
