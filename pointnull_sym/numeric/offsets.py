"""Values as an exact rational plus a small ball, for cancellation that no working precision could outrun.

Phi(1e6) is 1 - Phi(-1e6), so 1 - Phi(1e6) and log(Phi(1e6)) keep their relative accuracy, as does log(1 + exp(-1e9)).
"""

from functools import reduce
from typing import Any, NamedTuple

from flint import arb, fmpq

from pointnull_sym.formula.tree import Formula, node
from pointnull_sym.functions import FUNCTIONS, exact
from pointnull_sym.numeric.compiler import operation
from pointnull_sym.numeric.enclose import Point, value_at
from pointnull_sym.numeric.intervals import NAN, ZERO, Value, as_ball
from pointnull_sym.numeric.operations import OutsideDomain

ONE = fmpq(1)


class Offset(NamedTuple):
    exact: Any
    rest: arb

    @property
    def whole(self) -> Value:
        return self.exact if self.rest.is_zero() else self.exact + self.rest

    def plus(self, other: "Offset") -> "Offset":
        return Offset(self.exact + other.exact, self.rest + other.rest)

    def times(self, other: "Offset") -> "Offset":
        return Offset(self.exact * other.exact, self.exact * other.rest + self.rest * other.whole)


def offset_at(term: Formula, point: Point) -> Offset:
    """At the ambient precision. The rest is NAN unless the term is certainly defined."""
    if term.op not in FUNCTIONS and term.op not in ("add", "mul", "neg", "div", "pow"):
        return _split(value_at(term, point))
    args = [offset_at(arg, point) for arg in term.args]
    if term.op in ("add", "mul"):
        return reduce(Offset.plus if term.op == "add" else Offset.times, args)
    if term.op == "neg":
        return Offset(-args[0].exact, -args[0].rest)
    if term.op == "log" and (near := _log_of_sum(term.args[0], point)) is not None:
        return near
    if (near := _near_rational(term.op, *args)) is not None:
        return near
    try:
        return _split(operation(term.op)(*(arg.whole for arg in args)))
    except OutsideDomain:
        return _split(NAN)


def _log_of_sum(total: Formula, point: Point) -> Offset | None:
    """log(exp(y) + r) is y + log(1 + r/exp(y))."""
    for at, part in enumerate(total.args if total.op == "add" else ()):
        if part.op == "exp":
            ratio = as_ball(value_at(node("add", 0, *total.args[:at], *total.args[at + 1 :]) / part, point))
            if abs(ratio) < 0.5:
                return offset_at(part.args[0], point).plus(_split(ratio.log1p()))
    return None


def _split(value: Value) -> Offset:
    return Offset(value, ZERO) if type(value) is fmpq else Offset(fmpq(0), as_ball(value))


def _near_rational(op: str, first: Offset, second: Offset | None = None, *others: Offset) -> Offset | None:
    """Each case is an identity, under conditions that put its operands inside the domain."""
    (q, d), x = first, arb(first.whole)
    close = q != 0 and abs(d) < abs(q) / 2
    if second is not None:
        if op == "div" and second.exact != 0 and abs(second.rest) < abs(second.exact) / 2:
            return first.times(Offset(1 / second.exact, -second.rest / (second.exact * second.whole)))
        if op == "pow" and close and q > 0 and second.rest.is_zero():
            power = ONE if q == 1 else exact.power(q, second.exact)
            return None if power is None else Offset(power, power * _expm1(second.exact * (d / q).log1p()))
        if op == "uppergamma_regularized" and x > 0 and 0 < arb(second.whole) < x:
            return Offset(ONE, -as_ball(operation("lowergamma_regularized")(first.whole, second.whole)))
        if op == "lowergamma_regularized" and 0 < x < arb(second.whole):
            return Offset(ONE, -as_ball(operation("uppergamma_regularized")(first.whole, second.whole)))
        return None
    side = 1 if x > 0 else -1
    match op:
        case "sqrt":
            return _near_rational("pow", first, Offset(ONE / 2, ZERO))
        case "Abs" if close:
            return Offset(side * q, side * d)
        case "log" if close and q == 1:
            return _split(d.log1p())
        case "exp" if abs(x) < 1:
            return Offset(ONE, x.expm1())
        case "cos" if abs(x) < 1:
            return Offset(ONE, -2 * (x / 2).sin() * (x / 2).sin())
        case "cosh" if abs(x) < 1:
            return Offset(ONE, 2 * (x / 2).sinh() * (x / 2).sinh())
        case "Phi" if x > 1:
            return Offset(ONE, -FUNCTIONS["Phi"].ball(-x))
        case "erf" if abs(x) > 1:
            return Offset(side * ONE, -side * abs(x).erfc())
        case "erfc" if x < -1:
            return Offset(2 * ONE, -abs(x).erfc())
        case "tanh" if abs(x) > 1:
            return Offset(side * ONE, -2 * side / (1 + (2 * abs(x)).exp()))
        case "Phi_inv" if close and q == 1 and d < 0:
            return _split(-operation("Phi_inv")(-d))
        case "erfinv" if close and q == side and side * d < 0:
            return _split(-side * operation("Phi_inv")(abs(d) / 2) / arb(2).sqrt())
        case "gamma" if q.q == 1 and q <= 0 and 0 < abs(d) < 0.5:  # by reflection
            return _split((-1) ** int(q.p % 2) * arb.pi() * (1 - x).rgamma() / d.sin_pi())
        case "floor" | "ceiling" if q.q == 1 and 0 < abs(d) < 1:
            return _split(q + int(d > 0) - int(op == "floor"))
    return None


def _expm1(x: arb) -> arb:
    ball = x.expm1()
    return ball if ball.is_finite() else NAN
