"""An inner integral or sum, rewritten over half-lines 1 <= W < oo, and panels that cover a part of one."""

from collections.abc import Callable, Iterable, Iterator
from math import isqrt
from typing import Generic, NamedTuple, TypeVar

from flint import arb, fmpq

from pointnull_sym.formula.conditions import body_at
from pointnull_sym.formula.substitution import with_domains
from pointnull_sym.formula.tree import Formula, infinity, num, sym
from pointnull_sym.numeric import switches
from pointnull_sym.numeric.cuts import segments, shifted
from pointnull_sym.numeric.ends.constants import ConstantField, NoRule
from pointnull_sym.numeric.ends.tails import End, order
from pointnull_sym.numeric.intervals import NAN, Value, between
from pointnull_sym.numeric.scope import Scope
from pointnull_sym.numeric.sums import whole_end

W, X = "?W", "?X"  # the inner and the outer variable, once rewritten; no reader accepts these names

T = TypeVar("T")

_OFF_CENTRE = fmpq(63, 128)


class HalfLine(NamedTuple):
    """The integral of `term` over W >= 1; or, if `discrete`, its sum over W = 1, 2, ... up to any `stop`, excluded."""

    term: Formula
    discrete: bool = False
    stop: int | None = None


def fixed_range(body: Formula, u: str, low: Formula, high: Formula) -> tuple[Formula, Formula, Formula, Formula]:
    """A factor, a body and two ends that are numbers, such that the factor times that integral equals the given one.

    The factor has no value where an end has none. The body cannot be left to show that, as a branch may ignore u.
    """
    if infinity(low) and infinity(high):
        return num(1), body, low, high
    if infinity(low):
        return with_domains(num(1), [high]), body.subs({u: high + sym(u)}), low, num(0)
    if infinity(high):
        return with_domains(num(1), [low]), body.subs({u: low + sym(u)}), num(0), high
    if low == num(0):
        return high, body.subs({u: high * sym(u)}), low, num(1)
    return high - low, body.subs({u: low + (high - low) * sym(u)}), num(0), num(1)


def half_lines(binder: Formula, x: str, scope: Scope) -> Iterator[HalfLine]:
    """They add up to the binder, for each x in the scope's ball, which may be NAN. The binder's ends are free of x."""
    u = binder.variable.value
    if binder.op == "Sum":
        if infinity(binder.low) or infinity(binder.high) < 0:
            raise NoRule
        first = whole_end(binder.low, scope)
        stop = None if infinity(binder.high) else max(1, whole_end(binder.high, scope) - first + 2)
        yield HalfLine(_chosen(body_at(binder, sym(W) + (first - 1)), x, scope), True, stop)
        return
    field = ConstantField(scope)
    direction = order(binder.low, binder.high, field)
    if not direction:
        return
    cuts = list(binder.ends) if direction > 0 else list(reversed(binder.ends))
    if all(map(infinity, cuts)):
        cuts.insert(1, num(0))
    for term, low, high in segments(binder.body if direction > 0 else -binder.body, u, cuts, field):
        if x in low.symbols | high.symbols:  # a kink that moves with x
            factor, term, low, high = fixed_range(term, u, low, high)
            term = factor * term
        for half in _halves(term, u, low, high, field):
            yield HalfLine(_chosen(half, x, scope))


def _halves(term: Formula, u: str, low: Formula, high: Formula, field: ConstantField) -> Iterator[Formula]:
    """The distance from a finite end is half the width over W; or, if the other is infinite, 1/W and then W."""
    w = sym(W)
    finite = [end for end in (End(low, 1, field), End(high, -1, field)) if not infinity(end.term)]
    reach = num(1) if len(finite) == 1 else (high - low) / 2
    for end in finite:
        yield shifted(term, u, end, reach / w) * reach / w**2
        if len(finite) == 1:
            yield shifted(term, u, end, w)


def _chosen(term: Formula, x: str, scope: Scope) -> Formula:
    """With the branches that the range of x decides."""
    scope = scope.having({W: NAN})
    return switches.settled(switches.branched(term, x), x, scope, lambda switch: switches.decided(switch, scope))


def factors(term: Formula) -> list[Formula]:
    if term.op == "mul":
        return [factor for arg in term.args for factor in factors(arg)]
    if term.op == "div":
        return [*factors(term.args[0]), *(1 / factor for factor in factors(term.args[1]))]
    return [num(-1), *factors(term.args[0])] if term.op == "neg" else [term]


class Panel(NamedTuple):
    """The reals from `low` to `high`; or, if `discrete`, the integers, of which `high` is left out."""

    low: fmpq
    high: fmpq
    discrete: bool

    @property
    def width(self) -> fmpq:
        return self.high - self.low

    @property
    def is_point(self) -> bool:
        return self.discrete and self.width == 1

    @property
    def span(self) -> Value:
        return self.low if self.is_point else between(arb(self.low), arb(self.high - 1 if self.discrete else self.high))

    @property
    def middle(self) -> fmpq:
        if self.high > 4 * self.low:
            return fmpq(isqrt(int((self.low * self.high).ceil())))
        return self.low + ((self.width / 2).floor() if self.discrete else self.width * _OFF_CENTRE)

    def halves(self) -> list["Panel"]:
        return [self._replace(high=self.middle), self._replace(low=self.middle)]


class PartialTotal(NamedTuple, Generic[T]):
    """What is known of one part of a total. `size` and `excess`, which may be infinite, only guide the search."""

    known: T
    size: arb
    excess: arb
    split: Callable[[], Iterable["PartialTotal[T]"]] | None = None  # gives shares that add up to this one


def refined(first: Iterable[PartialTotal[T]], slack: float | arb, more: int, most: int) -> list[T]:
    """Split until each excess is finite, in at `most` so many shares; and then into about so many `more`, unless the
    whole excess is within `slack` times the size.
    """
    shares, allowed = list(first), None
    while shares:
        worst = max(share.excess for share in shares)
        if worst.is_finite():
            tolerance = (slack * sum((share.size for share in shares), arb(0))).mid()
            allowed = allowed or len(shares) + more
            if not sum(share.excess for share in shares) > tolerance or len(shares) >= allowed:
                break
            worst = max(tolerance / len(shares), worst / 8).mid()
        elif len(shares) > most:
            raise NoRule
        if not any(share.split and share.excess >= worst for share in shares):
            if not worst.is_finite():
                raise NoRule
            break
        shares = [each for old in shares for each in (old.split() if old.split and old.excess >= worst else [old])]
    return [share.known for share in shares]
