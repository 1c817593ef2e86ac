"""Finding a certificate for a sum: its terms written out, a standard series, or a telescope."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from pointnull_sym.formula.conditions import between, body_at, equal
from pointnull_sym.formula.tree import Formula, infinity, node, num, summand
from pointnull_sym.proof.kernel import analysis
from pointnull_sym.proof.kernel.analysis import opened
from pointnull_sym.proof.kernel.arithmetic import Arithmetic, arithmetic_of
from pointnull_sym.proof.kernel.ratios import Ratio
from pointnull_sym.proof.kernel.theorem import Given, Stuck, Theorem, extended
from pointnull_sym.proof.tactics.attempts import Attempt, proposal
from pointnull_sym.proof.tactics.terms import polynomial
from pointnull_sym.proof.tactics.tidy import tidy

if TYPE_CHECKING:
    from pointnull_sym.proof.tactics.search import Search

MAX_TERMS = 60
MARGIN = 4  # how far inside the range the terms are examined, away from zeros and conventions at its ends


def steps(search: Search, given: Given, total: Formula) -> Iterator[Attempt]:
    """Attempts at an equation for the sum, whose right side may hold simpler sums."""
    by, outside = partial(search.by, given), arithmetic_of(given)
    _k, low, high = total.args[1:]
    if infinity(low):
        return
    count = None if infinity(high) else (outside.normal(high - low) + 1).constant
    if not infinity(high) and outside.holds(high < low):
        yield partial(by, analysis.empty, total)
    if count is not None and count.denominator == 1 and 0 < count <= MAX_TERMS:
        yield partial(by, analysis.terms, total, int(count))
        return
    _, u, _ = opened(given, total)
    well_inside = between(low + MARGIN, u, high if infinity(high) else high - MARGIN)
    arithmetic = arithmetic_of(extended(given, node("integer", u), *well_inside))
    series = _Series(search, given, total, arithmetic, u)
    with suppress(Stuck):
        term = arithmetic.normal(body_at(total, u))
        ratio = None if term.is_zero else arithmetic.normal(body_at(total, u + 1)) / term
        if ratio is not None:
            yield partial(series.standard, ratio)
            yield partial(series.moments, term)
            yield partial(series.fractions, term, ratio)
            if not infinity(high):
                yield partial(series.geometric, ratio)
    if search.effort > 0:
        yield lambda: by(
            analysis.telescope,
            total,
            series.bound(proposal(given, search.deadline, _partial_sum, body_at(total, u), u)),
        )


def _partial_sum(term: Any, k: Any) -> Any:
    from sympy.concrete.gosper import gosper_term

    return (gosper_term(term, k) * term).factor()


class _Series:
    def __init__(self, search: Search, given: Given, total: Formula, arithmetic: Arithmetic, u: Formula) -> None:
        self.search, self.given, self.total, self.arithmetic, self.u = search, given, total, arithmetic, u
        self.by, self.index = partial(search.by, given), arithmetic.normal(u)
        self.low, self.high = total.args[2:]

    def bound(self, term: Formula) -> Formula:
        return term.subs({self.u.value: self.total.args[1]})

    def linear_factors(self, value: Ratio) -> tuple[Ratio, list[Ratio], list[Ratio]]:
        """z, the a and the b in z * product(k + a) / product(k + b)."""
        z, above, below = value, list[Ratio](), list[Ratio]()
        for factor, power in value.factors[1]:
            line = polynomial(factor, self.index)
            if line is None or len(line) > 2:
                raise Stuck("the series is not of a known form")
            if len(line) == 2:
                (above if power > 0 else below).extend([line[0] / line[1]] * abs(power))
                z /= (factor / line[1]) ** power
        return z, above, below

    def geometric(self, ratio: Ratio) -> Theorem:
        if self.u.value in ratio.symbols:
            raise Stuck("the series is not geometric")
        term = self.total.args[0]
        return self.by(
            analysis.telescope,
            self.total,
            term * self.total.args[1] if ratio.constant == 1 else term / (ratio - 1).formula(),
        )

    def standard(self, ratio: Ratio) -> Theorem:
        z, above, below = self.linear_factors(ratio)
        low, one = self.arithmetic.normal(self.low), self.arithmetic.ratio(1)
        logarithmic = len(above) == len(below) == 1 and (below[0] - above[0]).constant == 1
        natural = low if not below else -above[0] + 1 if logarithmic else -below[0] + 1
        if len(above) == len(below) == 2 and z.constant == 1 and above[0].equals(above[1]):
            natural = low
        if not natural.equals(low):
            return self.from_start(natural.formula(), (natural - low).constant)
        if not low.is_zero:
            return self.by(analysis.shift, self.total, self.low)
        match len(above), len(below):
            case 0, 0:
                return self.multiple("geometric series", {"z": z})
            case 0, 1:
                return self.multiple("exponential series", {"z": z})
            case 1, 1 if logarithmic:
                return self.multiple("logarithmic series", {"z": z})
            case 1, 1 if infinity(self.high):
                return self.multiple("negative binomial series", {"z": z, "r": above[0]})
            case 1, 1:
                return self.multiple("binomial theorem", {"z": -z, "n": -above[0]})
            case 2, 2 if z.equals(one):
                return self.multiple("trigamma series", {"a": above[0]})
        raise Stuck("the series is not of a known form")

    def from_start(self, start: Formula, ahead: Any) -> Theorem:
        """Relate the sum to the one that begins where its standard form does."""
        if ahead is None or ahead.denominator != 1 or abs(ahead) > MAX_TERMS:
            raise Stuck("the series is not of a known form")
        if ahead > 0:
            if not infinity(self.high) and not arithmetic_of(self.given).holds(start - 1 <= self.high):
                raise Stuck(
                    "the sum may be short",
                    cases=(start - 1 <= self.high, *(equal(self.high, start - j) for j in range(2, int(ahead) + 2))),
                )
            return self.by(analysis.split, self.total, start)
        from pointnull_sym.proof.tactics.calculus import value

        whole, head = (node("Sum", *self.total.args[:2], start, end) for end in (self.high, self.low - 1))
        values = [value(self.search, self.given, each) for each in (whole, head)]
        exists = self.by(analysis.part, whole, self.low, self.high)
        cut = self.search.by(extended(self.given, exists.claim, values[1].claim), analysis.split, whole, self.low)
        claim = equal(self.total, values[0].claim.args[1] - values[1].claim.args[1])
        return self.search.algebra(self.given, claim, [*values, exists, cut])

    def multiple(self, name: str, values: dict[str, Ratio]) -> Theorem:
        """As its first term's multiple of a standard series."""
        known = self.by(analysis.standard, name, {symbol: tidy(each) for symbol, each in values.items()})
        model = body_at(known.claim.args[0], self.u)
        heads = [summand(each, self.u).subs({self.u.value: 0}) for each in (body_at(self.total, self.u), model)]
        factor = heads[0] / heads[1]
        with suppress(Stuck):
            factor = tidy(arithmetic_of(self.given).normal(factor))
        scaled = self.search.by(
            extended(self.given, known.claim), analysis.linearity, self.total, [(factor, self.bound(model))]
        )
        return self.search.algebra(self.given, equal(self.total, factor * known.claim.args[1]), [known, scaled])

    def moments(self, term: Ratio) -> Theorem:
        """Write a polynomial factor in falling powers, each of which only shifts a standard series."""
        body = body_at(self.total, self.u)
        weight, kernel = _weight_and_kernel(self.arithmetic, body, self.index)
        _z, _, below = self.linear_factors(
            self.arithmetic.normal(kernel.subs({self.u.value: self.u + 1})) / self.arithmetic.normal(kernel)
        )
        start = -below[0] + 1 if below else self.arithmetic.normal(self.low)
        parts, falling = [], self.index * 0 + 1
        while not weight.is_zero:
            at = self.arithmetic.normal(weight.formula().subs({self.u.value: start.formula()}))
            parts += [(at.formula(), self.bound(falling.formula() * kernel))] * (not at.is_zero)
            weight, falling, start = (weight - at) / (self.index - start), falling * (self.index - start), start + 1
        if len(parts) < 2:
            raise Stuck("the series is not of a known form")
        return self.by(analysis.linearity, self.total, parts)

    def fractions(self, term: Ratio, ratio: Ratio) -> Theorem:
        """A rational term, by partial fractions: simple poles give digamma, and double ones trigamma."""
        _, above, below = self.linear_factors(term)
        if not infinity(self.high) or len(below) < len(above) + 2:
            raise Stuck("the series is not of a known form")
        if not self.arithmetic.normal(self.low).is_zero:
            return self.by(analysis.shift, self.total, self.low)
        known, parts, value, rest = [], [], num(0), term
        for a in below:
            order = -sum(
                power
                for factor, power in rest.factors[1]
                if (line := polynomial(factor, self.index)) and line[1:] and (line[0] / line[1]).equals(a)
            )
            if order > 2:
                raise Stuck("the series is not of a known form")
            if order > 0:
                residue = self.arithmetic.normal(
                    (rest * (self.index + a) ** order).formula().subs({self.u.value: (-a).formula()})
                )
                rest -= residue / (self.index + a) ** order
                known.append(
                    self.by(
                        analysis.standard, "trigamma series" if order == 2 else "digamma series", {"a": a.formula()}
                    )
                )
                parts.append((residue.formula(), self.bound(body_at(known[-1].claim.args[0], self.u))))
                value += residue.formula() * known[-1].claim.args[1]
        scaled = self.search.by(
            extended(self.given, *(each.claim for each in known)), analysis.linearity, self.total, parts
        )
        return self.search.algebra(self.given, equal(self.total, value), [*known, scaled])


def _weight_and_kernel(arithmetic: Arithmetic, body: Formula, index: Ratio) -> tuple[Ratio, Formula]:
    """The polynomial factors of a term as it is written, and the others."""
    if polynomial(value := arithmetic.normal(body), index) is not None:
        return value, num(1)
    if body.op not in ("mul", "div", "neg"):
        return arithmetic.ratio(1), body
    pairs = [_weight_and_kernel(arithmetic, arg, index) for arg in body.args[: 1 if body.op == "div" else None]]
    weight = arithmetic.ratio(1)
    for each, _ in pairs:
        weight *= each
    return weight, node(body.op, *(kernel for _, kernel in pairs), *body.args[len(pairs) :])
