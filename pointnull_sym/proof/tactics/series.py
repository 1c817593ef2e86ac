"""Finding a certificate for a sum: its terms written out, a standard series, or a telescope."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from math import prod

from pointnull_sym.formula.conditions import between, body_at, equal, unfolded, with_body, with_ends
from pointnull_sym.formula.tidying import neat
from pointnull_sym.formula.tree import OO, Formula, infinity, node, num
from pointnull_sym.functions import JUMPING
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.arithmetic import Arithmetic
from pointnull_sym.kernel.proofs import Given, Proof, Stuck, extended
from pointnull_sym.kernel.ratios import Ratio
from pointnull_sym.kernel.rules.ranges import opened
from pointnull_sym.proof.tactics import zeilberger
from pointnull_sym.proof.tactics.attempts import Attempt
from pointnull_sym.proof.tactics.hypergeometric import certificate, partial_sum
from pointnull_sym.proof.tactics.lemmas import Lemmas, combined
from pointnull_sym.proof.tactics.linear import substituted
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import breaks, factors_where, polynomial, slope, zeros
from pointnull_sym.proof.tactics.writing import as_formula

MAX_TERMS = 60
MARGIN = 4  # how far inside the range the terms are examined, away from zeros and conventions at its ends
_UNRECOGNISED = "the series is not of a known form"


def steps(search: Search, given: Given, total: Formula) -> Iterator[Attempt]:
    """Attempts at an equation for the sum, whose right side may hold simpler sums."""
    by, outside = partial(search.by, given), arithmetic_of(given)
    low, high = total.ends
    if infinity(low):
        yield partial(by, rules.split, total, num(0)) if infinity(high) else partial(by, rules.mirror, total)
        return
    count = None if infinity(high) else (outside.normal(high - low) + 1).constant
    if not infinity(high) and outside.holds(high < low):
        yield partial(by, rules.empty, total)
    if count is not None and count.denominator == 1 and 0 < count <= MAX_TERMS:
        yield partial(by, rules.terms, total, int(count))
        return
    if cut := _at_a_kink(search, given, total):
        yield cut
        return
    _, u, _ = opened(given, total)
    well_inside = between(low + MARGIN, u, high if infinity(high) else high - MARGIN)
    arithmetic = arithmetic_of(extended(given, node("integer", u), *well_inside))
    series = _Sum(search, given, total, arithmetic, u)
    with suppress(Stuck):
        term = arithmetic.normal(body_at(total, u))
        yield partial(series.powers, term)
        if term.is_zero:  # but perhaps for a term at an end
            first_vanishes = outside.holds(equal(body_at(total, low), 0))
            if search.depth < 12:
                yield partial(by, rules.split, total, high if first_vanishes else low + 1)
            return
        ratio = arithmetic.normal(body_at(total, u + 1)) / term
        yield partial(series.standard, ratio)
        for base in (atom.args[0] for atom in term.atoms if atom.kind == "pow" and u.value in atom.args[1].symbols):
            if u.value not in base.symbols:
                yield partial(_by_sign, outside, base.formula())
        if not infinity(high):
            yield partial(series.gosper, with_remainder=True)
        yield series.moments
        yield partial(series.fractions, term)
        yield partial(series.zeta, term)
        if not infinity(high):
            yield partial(series.geometric, ratio)
        else:
            yield partial(series.gosper, with_remainder=False)
        yield lambda: by_partial_sum(search, given, total, series.bound(partial_sum(arithmetic, term, u)))
        if infinity(high):
            yield partial(series.hypergeometric, ratio)
        else:
            yield partial(zeilberger.by_recurrence, search, given, total)


def _by_sign(arithmetic: Arithmetic, base: Formula) -> Proof:
    """The laws of powers are known only once the sign of the base is."""
    arithmetic.sign(arithmetic.normal(base))
    raise Stuck(_UNRECOGNISED)


def _at_a_kink(search: Search, given: Given, total: Formula) -> Attempt | None:
    """A split where the terms change their formula. Raises Stuck, with cases, where that may lie in the range."""
    body, u, inside = opened(given, total)
    outside, within = arithmetic_of(given), arithmetic_of(extended(given, *inside))
    is_continuous = not any(part.op in JUMPING for part in body.walk())
    for edge in breaks(body, u.value):
        if within.holds(edge > 0) or within.holds(edge < 0):
            continue
        if is_continuous and (within.holds(edge >= 0) or within.holds(edge <= 0)):
            continue
        for root in zeros(outside, outside.normal(edge), u.value):
            below = root if outside.holds(node("integer", root)) else node("floor", root)
            for point in (below, below + 1):
                conditions = [total.low < point, *between(-OO, point, total.high, "<=")]
                if all(map(outside.holds, conditions)):
                    return partial(search.by, given, rules.split, total, as_formula(outside.normal(point)))
                if not any(outside.holds(node("Not", each)) for each in conditions):
                    doubtful = next(each for each in conditions if not outside.holds(each))
                    raise Stuck("a corner may lie in the range", cases=(doubtful, unfolded(node("Not", doubtful))))
    return None


def by_partial_sum(search: Search, given: Given, total: Formula, primitive: Formula) -> Proof:
    """By telescoping. A term at an end is set apart where the antiderivative has no plain value beside it."""
    k, (low, high) = total.variable, total.ends

    def is_regular(place: Formula) -> bool:
        with suppress(Stuck):
            value = arithmetic_of(given).normal(primitive.subs({k.value: place}))
            return not any(atom.kind in ("binomial", "beta") for atom in value.atoms)
        return False

    start = low if is_regular(low) else neat(low + 1)
    stop = high if infinity(high) or is_regular(high + 1) else neat(high - 1)
    lemmas = Lemmas(search, given)
    value = lemmas.apply(rules.telescope, with_ends(total, start, stop), primitive).args[1]
    if stop != high:
        value += lemmas.apply(rules.terms, with_ends(total, high, high), 1).args[1]
        lemmas.apply(rules.split, with_ends(total, start, high), high)
    if start != low:
        value += lemmas.apply(rules.terms, with_ends(total, low, low), 1).args[1]
        lemmas.apply(rules.split, total, start)
    return lemmas.algebra(equal(total, value))


class _Sum:
    def __init__(self, search: Search, given: Given, total: Formula, arithmetic: Arithmetic, u: Formula) -> None:
        self.search, self.given, self.total, self.arithmetic, self.u = search, given, total, arithmetic, u
        self.by, self.index = partial(search.by, given), arithmetic.normal(u)
        self.low, self.high = total.ends

    def bound(self, term: Formula) -> Formula:
        return term.subs({self.u.value: self.total.variable})

    def ratio_of(self, term: Formula) -> Ratio:
        return self.arithmetic.normal(term.subs({self.u.value: self.u + 1})) / self.arithmetic.normal(term)

    def linear_factors(self, value: Ratio) -> tuple[Ratio, list[Ratio], list[Ratio]]:
        """z, the a and the b in z * product(k + a) / product(k + b)."""
        z, above, below = value, list[Ratio](), list[Ratio]()
        for factor, power in value.factors[1]:
            line = polynomial(factor, self.index)
            if line is None or len(line) > 2:
                raise Stuck(_UNRECOGNISED)
            if len(line) == 2:
                offsets = above if power > 0 else below
                offsets += [line[0] / line[1] for _ in range(abs(power))]
                z /= (factor / line[1]) ** power
        return z, above, below

    def powers(self, term: Ratio) -> Proof:
        """A polynomial, whose partial sum is one of the next degree."""
        total = self.index * 0
        while (weights := polynomial(term, self.index)) and not infinity(self.high):
            lead, degree = weights[-1] / len(weights), len(weights)
            total += lead * self.index**degree
            term -= lead * ((self.index + 1) ** degree - self.index**degree)
        if not term.is_zero:
            raise Stuck(_UNRECOGNISED)
        return self.by(rules.telescope, self.total, self.bound(total.formula()))

    def zeta(self, term: Ratio) -> Proof:
        """A multiple of a power of the index."""
        power = -slope(self.arithmetic, term, self.u) * self.index / term
        skipped = self.arithmetic.normal(self.low - 1).constant
        if self.u.value in power.symbols or skipped not in range(MAX_TERMS) or not infinity(self.high):
            raise Stuck(_UNRECOGNISED)
        return self.multiple("zeta series", {"s": power}, int(skipped or 0))

    def geometric(self, ratio: Ratio) -> Proof:
        if self.u.value in ratio.symbols:
            raise Stuck("the series is not geometric")
        term = self.total.body
        if not self.arithmetic.shows(ratio - 1, "!="):
            raise Stuck("the ratio may be 1", cases=(node("!=", ratio.formula(), 1), equal(ratio.formula(), 1)))
        return self.by(rules.telescope, self.total, term / (ratio - 1).formula())

    def gosper(self, *, with_remainder: bool) -> Proof:
        """The terms telescope, but perhaps for a multiple of those without their polynomial factor."""
        arithmetic, u, total = self.arithmetic, self.u, self.total
        weight, kernel = _weight_and_kernel(arithmetic, body_at(total, u), self.index)
        ratio = self.ratio_of(kernel)
        remainders = [self.index**0] if with_remainder and u.value in weight.symbols else []
        multiplier, rest = certificate(arithmetic, ratio, weight, remainders, u)
        primitive = self.bound(as_formula(multiplier) * kernel)
        if not rest:
            return by_partial_sum(self.search, self.given, total, primitive)
        differences = self.bound(as_formula(weight - rest[0]) * kernel)
        known = by_partial_sum(self.search, self.given, with_body(total, differences), primitive)
        plain = with_body(total, self.bound(kernel))
        exists = self.search.prove(self.given, node("Defined", plain))
        parts = [(num(1), differences), (as_formula(rest[0]), plain.body)]
        lemmas = Lemmas(self.search, self.given, [known, exists])
        lemmas.apply(rules.linearity, total, parts)
        return lemmas.algebra(equal(total, known.claim.args[1] + as_formula(rest[0]) * plain))

    def standard(self, ratio: Ratio) -> Proof:
        """As a multiple of a standard series, or of its tail."""
        z, above, below = self.linear_factors(ratio)
        low = self.arithmetic.normal(self.low)
        offsets = {(each + low).constant for each in below}
        if not above and len(below) == 2 and offsets in ({0.5, 1}, {1, 1.5}):
            name = "cos" if 0.5 in offsets else "sin"
            hyperbolic = arithmetic_of(self.given).holds(z.formula() >= 0)
            return self.multiple(f"{name}h series" if hyperbolic else f"{name} series", {"z": z * 4}, 0)
        if len(above) == len(below) == 2 and z.constant == 1 and not infinity(self.high):
            return self.beta_binomial(above, below)
        if len(above) > len(below) or len(below) > 1:
            raise Stuck(_UNRECOGNISED)
        if not below:
            return self.multiple("geometric series", {"z": z}, 0)
        logarithmic = bool(above) and (below[0] - above[0]).constant == 1
        if logarithmic and z.constant == -1:
            raise Stuck(_UNRECOGNISED)
        start = -(above[0] if logarithmic else below[0]) + 1  # the index of the standard series' first term
        skipped = (low - start).constant
        if skipped is None or skipped.denominator != 1 or abs(skipped) > MAX_TERMS:
            raise Stuck(_UNRECOGNISED)
        if skipped < 0:
            long_enough = infinity(self.high) or arithmetic_of(self.given).holds(start.formula() - 1 <= self.high)
            short = (equal(self.high, (start - j).formula()) for j in range(2, 2 - int(skipped)))
            if not long_enough:
                raise Stuck("the sum may be short", cases=(start.formula() - 1 <= self.high, *short))
            return self.by(rules.split, self.total, start.formula())
        if logarithmic or not above:
            return self.multiple("logarithmic series" if above else "exponential series", {"z": z}, int(skipped))
        if infinity(self.high):
            return self.multiple("negative binomial series", {"z": z, "r": above[0] + start}, int(skipped))
        return self.multiple("binomial theorem", {"z": -z, "n": -above[0] - start}, int(skipped))

    def hypergeometric(self, ratio: Ratio) -> Proof:
        z, above, below = self.linear_factors(ratio)
        low, one = self.arithmetic.normal(self.low), self.index**0
        above, below = [each + low for each in above], [each + low for each in below]
        if one in below:
            below.remove(one)
        else:
            above.append(one)
        if len(below) != 1 or len(above) > 2:
            raise Stuck(_UNRECOGNISED)
        values = dict(zip("ab", sorted(above, key=lambda each: each.constant or 0), strict=False))
        name = ("Bessel series", "Kummer's series", "Gauss's series")[len(above)]
        return self.multiple(name, values | {"c": below[0], "z": z}, 0)

    def beta_binomial(self, above: list[Ratio], below: list[Ratio]) -> Proof:
        """Its terms have the ratio (k - n)*(k + a)/((k + 1)*(k + 1 - b - n)), with k counted from its start."""
        high = self.arithmetic.normal(self.high)
        first, other = sorted(below, key=lambda each: each.constant is None)
        start, a = -first + 1, next((each for each in above if each != -high), above[0])
        if not self.arithmetic.shows(a + start, ">"):
            raise Stuck(_UNRECOGNISED)
        if (self.arithmetic.normal(self.low) - start).constant != 0:
            return self.by(rules.split, self.total, start.formula())
        return self.multiple("beta-binomial sum", {"n": high - start, "a": a + start, "b": -other - high + 1}, 0)

    def multiple(self, name: str, values: dict[str, Ratio], skipped: int) -> Proof:
        """The sum's first term corresponds to the one that follows `skipped` terms of the standard series."""
        standard = self.by(rules.standard, name, {symbol: as_formula(each) for symbol, each in values.items()})
        lemmas = Lemmas(self.search.but(effort=0), self.given, [standard])
        whole, value = standard.claim.args

        tail = whole
        if skipped:
            tail = lemmas.apply(rules.part, whole, num(skipped), whole.high).args[0]
            value -= lemmas.apply(rules.terms, with_ends(whole, whole.low, skipped - 1), skipped).args[1]
            lemmas.apply(rules.split, whole, num(skipped))
        moved = lemmas.apply(rules.shift, tail, skipped - self.low).args[1] if tail.low != self.low else tail
        heads = [body_at(each, self.low) for each in (self.total, moved)]
        factor = heads[0] / heads[1]
        with suppress(Stuck):
            factor = as_formula(arithmetic_of(self.given).normal(factor))
        lemmas.apply(rules.linearity, self.total, [(factor, self.bound(body_at(moved, self.u)))])
        return lemmas.algebra(equal(self.total, factor * value))

    def moments(self) -> Proof:
        """Write a polynomial factor in falling powers, each of which only shifts a standard series."""
        body = body_at(self.total, self.u)
        weight, kernel = _weight_and_kernel(self.arithmetic, body, self.index)
        _, _, below = self.linear_factors(self.ratio_of(kernel))
        start = -min(below, key=lambda each: each.constant is None) + 1 if below else self.arithmetic.normal(self.low)
        parts, falling = [], self.index * 0 + 1
        while not weight.is_zero:
            at = self.arithmetic.normal(weight.formula().subs({self.u.value: start.formula()}))
            if not at.is_zero:
                parts.append((at.formula(), self.bound(falling.formula() * kernel)))
            weight, falling, start = (weight - at) / (self.index - start), falling * (self.index - start), start + 1
        if len(parts) < 2:
            raise Stuck(_UNRECOGNISED)
        return self.by(rules.linearity, self.total, parts)

    def at(self, value: Ratio, point: Ratio) -> Ratio:
        """A rational function of the index at a point. Raises Stuck, with cases, where that may be a pole."""
        found = substituted(value, self.index.atoms[0], point)
        for factor, power in found.factors[1]:
            if power < 0 and not self.arithmetic.shows(factor, "!="):
                gap = factor.formula()
                raise Stuck("two poles may coincide", cases=(node("!=", gap, 0), equal(gap, 0)))
        return found

    def fractions(self, term: Ratio) -> Proof:
        """By partial fractions. For a rational term, or an alternating one, each pole gives a polygamma function."""
        rest = factors_where(term, lambda each, _: polynomial(each, self.index)) * term.factors[0]
        kernel, (_, above, below) = term / rest, self.linear_factors(rest)
        if not infinity(self.high) or len(below) <= len(above):
            raise Stuck(_UNRECOGNISED)
        if not self.arithmetic.normal(self.low).is_zero:
            return self.by(rules.shift, self.total, self.low)
        poles = []
        for a in below:
            if order := sum(a == each for each in self.linear_factors(self.arithmetic.ratio(rest.bottom))[1]):
                residue = self.at(rest * (self.index + a) ** order, -a)
                rest -= residue / (self.index + a) ** order
                poles.append((residue.formula(), a.formula(), order))
        sign = self.arithmetic.normal(num(-1) ** self.u)
        alternates = self.u.value not in (kernel / sign).symbols
        if self.u.value in kernel.symbols and not alternates:
            if len(poles) < 2:
                raise Stuck(_UNRECOGNISED)
            parts = [(residue, self.bound(as_formula(kernel) / (self.u + a) ** order)) for residue, a, order in poles]
            return self.by(rules.linearity, self.total, parts)
        known = []
        for _, shift, order in poles:
            if order == 1 and not alternates:  # these weights add up to 0, or the sum diverges
                known.append(self.by(rules.standard, "digamma series", {"a": shift}))
            else:
                name = "alternating series" if alternates else "polygamma series"
                known.append(self.by(rules.standard, name, {"a": shift, "n": num(order)}))
        scale = as_formula(kernel / sign if alternates else kernel)
        weighted = [(scale * residue, each) for (residue, _, _), each in zip(poles, known, strict=True)]
        return combined(self.search, self.given, self.total, self.u, weighted)


def _weight_and_kernel(arithmetic: Arithmetic, body: Formula, index: Ratio) -> tuple[Ratio, Formula]:
    """The polynomial factors of a term as it is written, and the others."""
    if polynomial(value := arithmetic.normal(body), index) is not None:
        return value, num(1)
    if body.op not in ("mul", "div", "neg"):
        return arithmetic.ratio(1), body
    factors = body.args[:1] if body.op == "div" else body.args
    pairs = [_weight_and_kernel(arithmetic, arg, index) for arg in factors]
    weight = prod((each for each, _ in pairs), start=arithmetic.ratio(1))
    return weight, node(body.op, *(kernel for _, kernel in pairs), *body.args[len(pairs) :])
