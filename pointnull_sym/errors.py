"""The three ways in which a request can end without an answer, and a warning."""

import re
from collections.abc import Iterable, Mapping


class InputError(ValueError):
    """The input is at fault. The message names the cause and the place.

    It names an argument as Python does, between backticks: "`alpha` must be below 1". On the command line the same
    message reads "--alpha must be below 1".
    """


class Undefined(ArithmeticError):
    """The quantity certainly has no real value. The message names the subexpression at fault."""


class Divergent(Undefined):
    """It has no real value because of a part that may be infinite."""


class Undecided(Exception):
    """The answer could not be certified. The message says what was tried."""


class UnusedName(UserWarning):
    """A name is given a value that nothing uses. It may be mistyped, or be meant for other formulas."""


def with_options(message: str, options: Mapping[str, str]) -> str:
    """The message with each `argument` replaced by its option. One that the command lacks came from Python code."""
    return re.sub(r"`(\w+)`", lambda found: options.get(found[1], found[0]), message)


def worst_exit_code(codes: Iterable[int]) -> int:
    """Bad input (2) outranks a refutation (1), which outranks an undecided result (3)."""
    return max(codes, key=(0, 3, 1, 2).index, default=0)
