"""Values as an exact rational plus a small ball, for cancellation that no working precision could outrun.

Phi(1e6) is 1 - Phi(-1e6), so 1 - Phi(1e6) and log(Phi(1e6)) keep their relative accuracy, as does log(1 + exp(-1e9)).
"""

from functools import reduce
from typing import NamedTuple

from flint import arb, fmpq

from pointnull_sym.formula.tree import Formula, node
from pointnull_sym.functions import FUNCTIONS, Function, exact
from pointnull_sym.numeric.compiler import condition, operation
from pointnull_sym.numeric.enclose import Point, value_at
from pointnull_sym.numeric.evaluator import OPERATIONS, Evaluator
from pointnull_sym.numeric.intervals import NAN, ZERO, Value, as_ball
from pointnull_sym.numeric.logic import TRUE
from pointnull_sym.numeric.operations import OutsideDomain


class Offset(NamedTuple):
    exact: fmpq
    rest: arb

    @property
    def whole(self) -> fmpq | arb:
        return self.exact if self.rest.is_zero() else self.exact + self.rest

    @property
    def is_close(self) -> bool:
        """Whether it is so near its rational part that it has that sign."""
        return abs(self.rest) < abs(self.exact) / 2

    def plus(self, other: "Offset") -> "Offset":
        return Offset(self.exact + other.exact, self.rest + other.rest)

    def times(self, other: "Offset") -> "Offset":
        return Offset(self.exact * other.exact, self.exact * other.rest + self.rest * other.whole)


def offset_at(term: Formula, point: Point) -> Offset:
    """At the ambient precision. The rest is NAN unless the term is certainly defined."""
    return _Offsets(point).value(term)


class _Offsets(Evaluator[Offset]):
    def __init__(self, point: Point) -> None:
        super().__init__()
        self.point = point

    def whole(self, term: Formula) -> Offset | None:
        return None if term.op in OPERATIONS else _split(value_at(term, self.point))

    def operate(self, term: Formula, args: list[Offset]) -> Offset:
        if term.op in ("add", "mul"):
            return reduce(Offset.plus if term.op == "add" else Offset.times, args)
        if term.op == "neg":
            return Offset(-args[0].exact, -args[0].rest)
        try:
            plain = operation(term.op)(*(arg.whole for arg in args))
        except OutsideDomain:
            return _split(NAN)
        if isinstance(plain, fmpq):
            return _split(plain)
        near = self.log_of_sum(term.args[0]) if term.op == "log" else None
        near = near or _near_rational(term.op, args)
        if near is None and term.op in FUNCTIONS:
            near = self.by_identity(FUNCTIONS[term.op], args, as_ball(plain))
        return near if near and near.rest.is_finite() else _split(plain)

    def log_of_sum(self, total: Formula) -> Offset | None:
        """log(exp(y) + r) is y + log(1 + r/exp(y))."""
        for at, part in enumerate(total.args if total.op == "add" else ()):
            if part.op == "exp":
                others = node("add", 0, *total.args[:at], *total.args[at + 1 :])
                if abs(ratio := arb(self.value(others / part).whole)) < 0.5:
                    return self.value(part.args[0]).plus(_split(ratio.log1p()))
        return None

    def by_identity(self, function: Function, args: list[Offset], value: arb) -> Offset | None:
        for where, form in function.accurate:
            if condition(function.name, where)([arg.whole for arg in args]) == TRUE:
                return self.instance(function, form, args)
        if function.complement and abs(value - 1) < 0.5:
            return self.instance(function, f"1 - ({function.complement})", args)
        return None


def _split(value: Value) -> Offset:
    return Offset(value, ZERO) if isinstance(value, fmpq) else Offset(fmpq(0), as_ball(value))


def _near_rational(op: str, args: list[Offset]) -> Offset | None:
    """The basic operations at q + d. Each case is an identity, under conditions that imply its domain."""
    first, second = args[0], args[-1]
    q, d = first
    match op:
        case "div" if second.is_close:
            return first.times(Offset(1 / second.exact, -second.rest / (second.exact * second.whole)))
        case "pow" if first.is_close and q > 0 and second.rest.is_zero():
            power = fmpq(1) if q == 1 else exact.power(q, second.exact)
            return None if power is None else Offset(power, power * (second.exact * (d / q).log1p()).expm1())
        case "log" if first.is_close and q == 1:
            return _split(d.log1p())
        case "exp" if abs(q + d) < 1:
            return Offset(fmpq(1), (q + d).expm1())
        case "floor" if q.q == 1 and 0 < abs(d) < 1:
            return _split(q if d > 0 else q - 1)
    return None
