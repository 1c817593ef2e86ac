"""Rigorous enclosures of terms, and the truth of statements, at a point or over a box.

A finite ball means that the term is defined at every point of the input, and that its values lie in the ball. A ball
that is not finite means "don't know". Undefined is raised only where the term is undefined at every point of the input.
"""

from collections.abc import Callable, Sequence
from enum import Enum
from fractions import Fraction

from flint import arb, fmpq

from pointnull_sym.formula.tree import Formula
from pointnull_sym.numeric import compiler, logic
from pointnull_sym.numeric.compiler import Point as Point
from pointnull_sym.numeric.intervals import Value, as_ball, as_fraction, as_value
from pointnull_sym.numeric.scope import Scope
from pointnull_sym.numeric.scope import precision as precision


class Truth(Enum):
    """What holds at every point of the input."""

    TRUE = logic.TRUE
    FALSE = logic.FALSE
    UNDEFINED = logic.UNDEFINED
    UNKNOWN = logic.ANYTHING

    def __bool__(self) -> bool:
        raise TypeError("a Truth has four values: compare it with `is`")


_TRUTHS = {each.value: each for each in Truth}


def enclose(term: Formula, point: Point, bits: int) -> arb:
    return scope_of(point).ball(term, bits)


def truth(statement: Formula, point: Point, bits: int) -> Truth:
    """Exact wherever the arithmetic is rational."""
    with precision(bits):
        return _TRUTHS.get(scope_of(point).outcomes(statement), Truth.UNKNOWN)


def exactly(term: Formula, point: Point, bits: int) -> Fraction | None:
    """The value, where rational arithmetic on numbers not much longer than `bits` gives it."""
    with precision(bits):
        value = value_at(term, point)
    return as_fraction(value) if isinstance(value, fmpq) else None


def value_at(term: Formula, point: Point) -> Value:
    """At the ambient precision, and not yet made a ball: a rational stays exact."""
    return scope_of(point).value(term)


def program(term: Formula, names: tuple[str, ...]) -> Callable[[Sequence[Value]], Value]:
    """`value_at` as a function of the named symbols' values, for inner loops."""
    return compiler.program(term, names, _enclose_binder)


def compiled(term: Formula, names: Sequence[str]) -> Callable[..., arb]:
    """`enclose` as a function of the named symbols, at the ambient precision."""
    run = program(term, tuple(names))
    return lambda *values: as_ball(run([as_value(value) for value in values]))


def scope_of(point: Point) -> Scope:
    return Scope(point, _enclose_binder)


def obstacle(binder: Formula, point: Point) -> str:
    """What keeps a binder from being enclosed at the ambient precision, or ""."""
    from pointnull_sym.numeric import binders

    return binders.obstacle(binder, scope_of(point))


def _enclose_binder(term: Formula, point: Point) -> fmpq | arb:
    from pointnull_sym.numeric.binders import enclose_binder  # most formulas have none, and it is slow to load

    return enclose_binder(term, scope_of(point))
