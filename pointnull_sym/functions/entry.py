"""What an entry of the function table may say.

Its formulas are text in its parameters. They are trusted, and one generic test checks each of them numerically.
"""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from flint import acb, arb, arb_series, fmpq


class Series(NamedTuple):
    """The function's form as its last argument tends to `at`, with its remainder.

    Wherever `where` holds and `formula` is defined, the function is defined, and equals `formula` for some `theta` in
    [0, 1]. The numerics take `theta` for a ball, and the kernel for O(1).
    """

    at: Literal["oo", "-oo", "±oo", "0", "1", "anywhere", "shape"]  # "shape": as some other argument grows
    formula: str
    where: str = "True"  # a conjunction of <, > and ==
    averaged: bool = False  # for complex x too, the function is a weighted mean of `formula` over 0 <= theta <= 1
    complex_theta: int = 0  # if given, the equality holds for Re x > 0 with a complex theta of at most this modulus


class Function(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    ball: Callable[..., Any]  # the Arb form, for balls that lie inside the domain
    latex: str  # a macro that takes bracketed arguments, or a pattern with #1, #2
    sympy: str | Callable[..., Any] = ""  # SymPy's name, or a builder that takes the module first; by default `equals`
    mpmath: Callable[..., Any] | None = None  # takes the mpmath context first; by default mpmath's function `name`

    # Reading.
    aliases: tuple[str, ...] = ()  # other names, in text and in LaTeX
    letters: tuple[str, ...] = ()  # LaTeX letters that mean it before a bracket, and are symbols elsewhere
    prefix: bool = False  # whether LaTeX may leave out its brackets, as in \log x
    overridable: bool = False  # whether its names may also be those of a user's symbol or function, which comes first

    # Where it is defined, and how regular it is.
    domain: str = "True"
    smooth: str = ""  # an open set where it is real analytic; by default the domain. integer(p) means that p is fixed
    continuous: bool = True  # on its domain
    holomorphic: Callable[..., bool] | None = None  # whether complex balls lie clear of its branch cuts

    # Calculus.
    derivatives: tuple[str, ...] = ()  # one for each parameter; "" where unknown
    recurrence: Callable[..., Any] | None = None  # derivative n + 1 from n >= 1, x, and derivatives n and n - 1
    series: tuple[Series, ...] = ()  # the first that applies is used

    # Algebra.
    equals: str = ""  # the same in simpler terms, wherever both are defined. With no series, it has no wider domain
    reflection: str = ""  # its value at 2*centre - x, in terms of x
    centre: str = "0"
    period: str = ""  # if it is periodic
    step: tuple[str, str] | None = None  # (c, d) such that f(x + 1) = c*f(x) + d
    shifts: tuple[tuple[str, str, str], ...] = ()  # the same for several parameters: (p, c, d) for a step in p
    laws: tuple[str, ...] = ()  # its value at x from its values elsewhere, wherever both sides are defined
    # (arguments, value), wherever both are defined. They may hold parameters; with steps, they stay in the domain.
    values: tuple[tuple[str, str], ...] = ()
    inverse: str = ""  # the g for which g(f(x)) == x throughout the domain
    increasing: str = ""  # an interval of x on which it strictly increases
    positive: bool = False  # throughout the domain
    facts: tuple[str, ...] = ()  # true throughout the domain
    comparisons: tuple[str, ...] = ()  # true of its values f at (a, x) and f_ at (a_, x_), both in the domain

    # Tighter or faster enclosures.
    # What `ball` costs: about as much as exp, or as gamma. Either promises that it gives up rather than run long, even
    # at 2**(10**30), so that it needs no worker. "unbounded" promises nothing.
    cost: Literal["elementary", "special", "unbounded"] = "unbounded"
    exact: Callable[..., fmpq | None] | None = None  # its value at rationals in the domain, if rational and short
    of_rationals: Callable[..., arb] | None = None  # as `ball`, for arguments that may also be rationals
    # (parameter, f): as `ball`, but f takes that argument last, as a list. Outside the domain no ball is finite.
    rows: tuple[tuple[str, Callable[..., list[arb]]], ...] = ()
    monotone: str = ""  # on a box where this holds, it is monotone in each argument; by default `increasing`
    even: bool = False  # then `monotone` speaks of |x|
    complement: str = ""  # 1 - f with the same domain, and with no cancellation where f is near 1
    accurate: tuple[tuple[str, str], ...] = ()  # (condition, f): a form with the same domain that cancels less there
    continuation: Callable[..., acb] | None = None  # the Arb form where `holomorphic` holds; by default `ball`
    factored: Callable[[acb], tuple[acb, acb] | None] | None = None  # analytic (s, g) with f = s*exp(g), if it can
    taylor: Callable[[arb_series], arb_series] | None = None  # of a power series; not finite unless analytic there

    @property
    def has_breaks(self) -> bool:
        """Whether it is defined everywhere, but has corners or jumps."""
        return self.domain == "True" and bool(self.smooth)

    @property
    def steps(self) -> dict[str, tuple[str, str]]:
        """For each parameter in which it has a recurrence, the factor and the addend."""
        return {"x": self.step} if self.step else {name: (factor, addend) for name, factor, addend in self.shifts}

    @property
    def definition(self) -> str:
        """A formula that may stand in for it: wherever that has a value, the function has the same. Or ""."""
        return "" if self.series else self.equals


X = ("x",)


def off_poles(x: str) -> str:
    """That x is not one of 0, -1, -2 and so on."""
    return f"Or({x} > 0, Not(integer({x})))"


def meromorphic(*_: acb) -> bool:
    return True  # at a pole Arb itself answers with an unbounded ball


def right_half_plane(z: acb) -> bool:
    return z.real > 0
