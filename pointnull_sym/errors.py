"""The three ways in which a request can end without an answer."""


class InputError(ValueError):
    """The input is at fault. The message names the cause and the place."""


class Undefined(ArithmeticError):
    """The quantity certainly has no real value. The message names the subexpression at fault."""


class Undecided(Exception):
    """The answer could not be certified. The message says what was tried."""
