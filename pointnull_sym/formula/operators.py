"""The operators that are not functions: the table of binders, the relations and the connectives."""

from typing import Literal, NamedTuple


class Binder(NamedTuple):
    """A form that binds a symbol. Its arguments are its body, that variable, and then what `shape` names."""

    name: str
    shape: Literal["range", "point", "quantifier", "outcome"]  # two ends, one point, or for the last two nothing
    sign: str = ""  # in LaTeX, if it is written before its body with the range or the point on it
    is_statement: bool = False
    infinite_ends: bool = False  # whether an end or the point may be oo or -oo
    is_linear: bool = False  # whether it is linear in its body, and additive in its range
    may_diverge: bool = False  # whether it may be oo or -oo where it has no real value
    operation: str = ""  # "add" or "mul", if it joins the terms at the integers of its range

    @property
    def discrete(self) -> bool:
        """Whether the variable takes the integers of the closed range, or else the open interval."""
        return bool(self.operation)


_BINDERS = (
    Binder("Integral", "range", r"\int", infinite_ends=True, is_linear=True, may_diverge=True),
    Binder("Sum", "range", r"\sum", infinite_ends=True, is_linear=True, may_diverge=True, operation="add"),
    Binder("Product", "range", r"\prod", operation="mul"),
    Binder("Sup", "range", r"\sup", infinite_ends=True, may_diverge=True),
    Binder("Inf", "range", r"\inf", infinite_ends=True),
    Binder("Root", "range", r"\operatorname*{root}", infinite_ends=True),
    Binder("ArgMax", "range", r"\operatorname*{argmax}", infinite_ends=True),
    Binder("ArgMin", "range", r"\operatorname*{argmin}", infinite_ends=True),
    Binder("Limit", "point", r"\lim", infinite_ends=True, may_diverge=True),
    Binder("Derivative", "point"),
    Binder("Mean", "outcome", may_diverge=True),  # only translations and certificates write it: see draws.py
    Binder("Continuous", "point", is_statement=True),
    Binder("ForAll", "quantifier", is_statement=True),
    Binder("Exists", "quantifier", is_statement=True),
)

BINDERS = {binder.name: binder for binder in _BINDERS}
LINEAR_BINDERS = tuple(binder.name for binder in _BINDERS if binder.is_linear)
DISCRETE = tuple(binder.name for binder in _BINDERS if binder.discrete)
ACCUMULATIONS = tuple(binder.name for binder in _BINDERS if binder.is_linear or binder.discrete)
SEARCHES = tuple(binder.name for binder in _BINDERS if binder.shape == "range" and binder.name not in ACCUMULATIONS)
ORDERS = ("<", "<=", ">", ">=")
RELATIONS = ("==", "!=", *ORDERS)
OF_A_LAW = ("pdf", "cdf", "sf", "quantile")  # each takes a distribution and a number
CONNECTIVES = ("And", "Or", "Not", "Implies", "Equivalent")
MOMENTS = {"E": 1, "Var": 1, "Cov": 2, "P": 1}  # each with its number of operands, which any conditions follow
MODELS = ("~", "Random", "Independent")  # the statements that make variables random


def is_sequence(name: str) -> bool:
    """Whether an arbitrary function's name, such as "x[]" or "x[,]", is that of data."""
    return name.endswith("]")


def stem_of(name: str) -> str:
    """The x of "x[]"."""
    return name.rpartition("[")[0]
