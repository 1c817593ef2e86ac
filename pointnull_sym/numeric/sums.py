"""Sums. Short runs are added term by term, negligible ones are bounded, and long smooth ones become integrals."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import pairwise

from flint import acb, arb, ctx

from pointnull_sym import work
from pointnull_sym.errors import Divergent, Undefined
from pointnull_sym.formula.conditions import body_at
from pointnull_sym.formula.tree import BINDERS, OO, TRUE, Formula, infinity, node, num, sym
from pointnull_sym.numeric import switches
from pointnull_sym.numeric.compiler import brief
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.cuts import failure_near
from pointnull_sym.numeric.ends.constants import ConstantField, NoRule
from pointnull_sym.numeric.ends.tails import End, Tail, summed, tails
from pointnull_sym.numeric.integrals import integral_beyond
from pointnull_sym.numeric.intervals import INFINITY, NAN
from pointnull_sym.numeric.quadrature import GUARD, Part, effort, piece, total
from pointnull_sym.numeric.roots import split_point
from pointnull_sym.numeric.scope import Scope, precision
from pointnull_sym.numeric.waves import oscillates, summed_waves

_RUN = 64  # terms that are added in one step
_INDEX_BITS = 2000


def series(body: Formula, k: str, start: Formula, end: Formula, scope: Scope) -> arb:
    if infinity(start) > 0 or infinity(end) < 0:
        return NAN
    with precision(ctx.prec + GUARD):
        result = total(list(_parts(body, k, start, end, scope)), effort(body))
    if not result.ball.is_finite():
        raise NoRule(f"its terms could not be bounded {failure_near(k, result.place)}")
    return result.ball


def _parts(body: Formula, k: str, start: Formula, end: Formula, scope: Scope) -> Iterator[Part]:
    first, last = (None if infinity(each) else whole_end(each, scope) for each in (start, end))
    if first is not None:
        yield from _Series(body, k, scope).parts(first, None if last is None else last + 1)
        return
    # Downwards from the last term, or else from 0 each way.
    yield from _Series(body.subs({k: -sym(k)}), k, scope, body).parts(-(last or 0), None)
    if last is None:
        yield from _Series(body, k, scope).parts(1, None)


def whole_end(end: Formula, scope: Scope) -> int:
    value = scope.ball(end, ctx.prec + _INDEX_BITS)
    if value.is_finite() and not value.contains_integer():
        raise Undefined(f"a sum or a product cannot end at {brief(end)}, which is not an integer")
    if not (value.is_integer() and abs(value) < 2**_INDEX_BITS):
        raise NoRule
    return int(value.fmpz())


class _Series:
    """Each method encloses the sum over start <= k < stop, where None is oo."""

    def __init__(self, body: Formula, k: str, scope: Scope, written: Formula | None = None) -> None:
        self.body, self.k, self.scope, self.written = body, k, scope, body if written is None else written
        self.terms = Curve(body, k, scope)
        self.order = ctx.prec // 4 + 2  # of Gregory's formula, whose differences lose as many bits
        self.reach = 8 * self.order  # the radius of the discs in Cauchy's estimate
        self.damping = arb.fac_ui(self.order) / arb(self.reach) ** self.order
        with precision(ctx.prec + self.order):
            self.curve = Curve(body, k, scope)

    def parts(self, start: int, stop: int | None) -> Iterator[Part]:
        if stop is not None and stop - start <= _RUN:
            yield self.run(start, stop)
        elif stop is None and (plain := self.without_binomials(start)):
            first, body = plain
            yield self.block(start, first)
            yield from _Series(body, self.k, self.scope, self.written).parts(first, None)
        elif (even := self.unsigned(self.body, 0)) != self.body:
            # A negative base has no powers between the integers, so the terms are taken in pairs.
            doubled = 2 * sym(self.k)
            pair = even.subs({self.k: doubled}) + self.unsigned(self.body, 1).subs({self.k: doubled + 1})
            yield self.run(start, start + start % 2)
            yield self.vanishing(even) if stop is None else self.run(stop - stop % 2, stop)
            pairs = _Series(pair, self.k, self.scope, self.written)
            yield from pairs.parts((start + 1) // 2, None if stop is None else stop // 2)
        elif stop is None:
            yield from self.infinite(start)
        else:
            yield self.block(start, stop)

    def without_binomials(self, start: int) -> tuple[int, Formula] | None:
        """An index beyond each fixed n in a binomial(n, k), and the term from there on; or None, if it has none."""
        k, tops = sym(self.k), [arb(start), arb(0)]

        def rewritten(term: Formula) -> Formula:
            if term.op == "binomial" and term.args[1] == k and self.k not in (n := term.args[0]).symbols:
                value = self.curve.constant(n)
                if abs(value) < 2**50 and (value.is_integer() or value < 0 or not value.contains_integer()):
                    tops.append(value)
                    if value.is_integer() and value >= 0:
                        return num(0)
                    return num(-1) ** k * node("gamma", k - n) / node("gamma", -n) / node("factorial", k)
            return term if term.op in BINDERS else term.map(rewritten)

        body = rewritten(self.body)
        return None if body == self.body else (max(int(top.upper().floor().fmpz()) for top in tops) + 1, body)

    def with_integrals(self, term: Formula) -> Formula:
        """The same term for whole k, with each partial sum as the integral of a step function, to be expanded."""
        if term.op == "Sum" and self.k in term.high.symbols and all(map(self.is_whole, term.ends)):
            steps = body_at(term, node("floor", term.variable))
            whole = node("Integral", steps, term.variable, term.low, term.high + 1)
            return node("Piecewise", whole, term.high >= term.low, 0, TRUE)
        return term if term.op in BINDERS else term.map(self.with_integrals)

    def unsigned(self, term: Formula, parity: int) -> Formula:
        """The same term for k of that parity, with the sign taken out of each power of a negative constant."""
        if self.k not in term.symbols or term.op in BINDERS:
            return term
        if term.op == "pow" and self.k not in term.args[0].symbols and self.curve.constant(term.args[0]) < 0:
            base, exponent = term.args
            if self.is_whole(exponent):
                size = (-base) ** exponent
                return -size if whole_end(exponent.subs({self.k: parity}), self.scope) % 2 else size
        return term.map(lambda arg: self.unsigned(arg, parity))

    def is_whole(self, term: Formula) -> bool:
        """Whether it is a polynomial in k with integers for coefficients, whose parity is set by that of k."""
        if self.k not in term.symbols:
            return bool(self.curve.constant(term).is_integer())
        return term.op in ("sym", "add", "mul", "neg") and all(map(self.is_whole, term.args))

    def tails(self, body: Formula, start: int) -> Iterator[Tail]:
        end = End(OO, -1, ConstantField(self.scope))
        return tails(
            switches.branched(self.with_integrals(body), self.k), self.k, end, arb(max(start, 8)).log().upper()
        )

    def diverges(self) -> Undefined:
        return Divergent(f"the sum of {brief(self.written)} diverges")

    def vanishing(self, term: Formula) -> Part:
        """0 if the term tends to 0, so that pairs have the same sum as single terms."""
        for tail in self.tails(term, 0):
            if not tail.terms or tail.terms[0].scale.order() < 0:
                return Part(arb(0))
            if tail.sign():
                raise self.diverges()
        return Part(NAN, None, INFINITY)

    def run(self, start: int, stop: int) -> Part:
        if stop - start > 8 and self.curve.bound(acb(arb(start).union(stop - 1))).is_finite():
            work.spend((stop - start) * self.curve.cost)
            return Part(sum(map(self.curve.at, map(arb, range(start, stop))), arb(0)))
        return Part(sum(map(self.terms.enclosure, range(start, stop)), arb(0)), None, arb(start).union(stop - 1))

    def block(self, start: int, stop: int) -> Part:
        if stop <= start:
            return Part(arb(0))
        span = arb(start).union(stop - 1)
        size = self.curve.bound(acb(span))
        values = arb(0, size) if size.is_finite() else self.terms.enclosure(span)
        return Part((stop - start) * values, partial(self.split, start, stop), span)

    def split(self, start: int, stop: int, tolerance: arb) -> Iterator[Part]:
        if stop - start <= _RUN:
            yield self.run(start, stop)
            return
        with precision(ctx.prec + max(abs(start), abs(stop)).bit_length()):
            middle = int(split_point(arb(start), arb(stop)).floor().fmpz())
        if stop - start > 4 * self.reach:
            span = arb(start - self.reach).union(stop + self.order + self.reach)
            size = self.curve.bound(acb(span, arb(0).union(self.reach)))
            error = (stop - start) * size * self.damping
            if size.is_finite() and (error < tolerance or size < 2**self.order * abs(self.curve.at(arb(middle)))):
                yield Part(self.correction(self.curve, start) - self.correction(self.curve, stop) + arb(0, error))
                yield piece(self.curve, arb(start), arb(stop))
                return
        middle = min(max(middle, start + 1), stop - 1)
        yield from (self.block(start, middle), self.block(middle, stop))

    def correction(self, curve: Curve, start: int) -> arb:
        """Gregory's formula: the sum over A <= k < B is the integral from A to B, plus this at A, less this at B.

        Integrate Newton's interpolation formula over each [k, k + 1]. Each leaves G[m] times an mth derivative in
        [k, k + m], where |G[m]| < 1; by Cauchy's estimate that is at most `damping` times a bound on a disc.
        """
        work.spend(self.order * (curve.cost + self.order * 1e-7))
        with precision(curve.bits):
            differences, value = [curve.at(arb(start + step)) for step in range(self.order - 1)], arb(0)
            for weight in _gregory(self.order, curve.bits):
                value += weight * differences[0]
                differences = [after - before for before, after in pairwise(differences)]
        return value

    def infinite(self, start: int) -> Iterator[Part]:
        if oscillates(self.body, self.k):
            with suppress(NoRule):  # nothing is yielded until all is found, or the method below would count it again
                first, steady, value = summed_waves(self.body, self.k, ConstantField(self.scope), start)
                others = list(_Series(steady, self.k, self.scope, self.written).parts(first, None))
                yield from (Part(value), self.block(start, first), *others)
                return
        for tail in self.tails(self.body, start):
            first = int(tail.start.exp().upper().fmpq().ceil()) + 1
            try:
                if tail.integral(tail.start) is None:
                    if tail.sign():
                        raise self.diverges()
                    continue
                rest = self.rest(tail, first)
            except NoRule:
                continue
            if rest.ball.is_finite():
                yield from (rest, self.block(start, first))
                return
        yield Part(NAN, None, INFINITY)

    def rest(self, tail: Tail, start: int) -> Part:
        return Part(summed(tail.terms, arb(start).log()), partial(self.extended, tail, start))

    def extended(self, tail: Tail, start: int, tolerance: arb) -> Iterator[Part]:
        """By Gregory's formula, whose error is at most `damping` times the sum of the bounds on each index's disc."""
        # From 2.2 times their radius on, the discs lie within half a radian of the real line.
        size = tail.disc_sum(arb(start - self.reach).log()) if start > 2.2 * self.reach else NAN
        if not size.is_finite():
            yield from (self.block(start, 2 * start), self.rest(tail, 2 * start))
            return
        with precision(self.curve.bits):
            curve = Curve(tail.smooth, self.k, self.scope)
        yield Part(self.correction(curve, start) + arb(0, size * self.damping))
        yield integral_beyond(self.curve, tail, arb(start).log())


@lru_cache(maxsize=16)
def _gregory(order: int, bits: int) -> list[arb]:
    """G[1], ..., G[order - 1], the coefficients of z/log(1 + z)."""
    with precision(bits + 2 * order):
        logarithm, found = [arb((-1) ** n) / (n + 1) for n in range(order)], [arb(1)]
        for n in range(1, order):
            found.append(-sum((logarithm[n - at] * each for at, each in enumerate(found)), arb(0)))
    return found[1:]
