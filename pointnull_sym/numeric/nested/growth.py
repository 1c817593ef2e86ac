"""An inner integral or sum as its parameter x nears an end: it is c * X**a, for some c in a ball, wherever X >= X0.

As in `ends.tails`, x is `end + inward/X` or `-inward*X`. Put Z = X/X0. The mass of the integral may move along its
half-line as Z grows, at any of a few rates 0 = k[0] < k[1] < ... So, for some 1 = B[0] < B[1] < ..., the half-line is
cut at each B[i] * Z**k[i] and B[i + 1] * Z**k[i]. That leaves
    strips   W = s * Z**k[i], where s runs from B[i] to B[i + 1];
    wedges   W = B[i + 1] * Z0**k[i] * Z1**k[i + 1], where Z0*Z1 = Z, between two strips; and
    a last   W = B[i + 1] * Z**k[i] * Z1, beyond the last strip.
Any choice of the rates is valid. With the right ones, each sum in the integrand has one dominant term in each part.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import chain, combinations, product

from flint import arb, ctx, fmpq

from pointnull_sym.errors import Undefined
from pointnull_sym.formula.calculus import rational
from pointnull_sym.formula.tree import BINDERS, FALSE, TRUE, Formula, infinity, node, num, sym
from pointnull_sym.numeric import logic, switches
from pointnull_sym.numeric.cuts import shifted
from pointnull_sym.numeric.ends.constants import ConstantField, NoRule
from pointnull_sym.numeric.ends.tails import End
from pointnull_sym.numeric.intervals import INFINITY, NAN, Value, as_ball, as_fraction, between, ends
from pointnull_sym.numeric.nested.corners import FRACTION, ONE, ZERO, Corner, Terms, monomial
from pointnull_sym.numeric.nested.panels import HalfLine, Panel, PartialTotal, W, X, factors, half_lines, refined
from pointnull_sym.numeric.scope import Scope, precision

SHORTFALL = fmpq(255, 256)  # so that a start at a power of 2 is covered, despite rounding
Powers = list[tuple[Value, fmpq]]  # the sum of each coefficient times Z to each power
Known = dict[tuple[Formula, Panel, fmpq, bool], Value]  # the masses of weights, which serve again

# Tuning: these decide only how tight the ball is, and whether one is found.
_MOST_RATES = 4
_PANELS, _MOST_PANELS = 16, 100
_RANGE_BITS = 32
_LAST_TRIES = 5
_EDGE_FACTORS = (1, 16, 4096)
_LEAST_GAP = fmpq(1, 16)


def growth(
    binder: Formula, x: str, scope: Scope, end: tuple[Formula, int], octaves: int, known: Known, tight: bool
) -> tuple[arb, fmpq]:
    """(c, a), where X0 is SHORTFALL * 2**octaves. The binder's ends are free of x. Raises NoRule if it finds none."""
    point, inward = end
    shares: list[PartialTotal[Powers]] = []
    with precision(min(ctx.prec, 32 + octaves) if tight else 64):
        for line in half_lines(binder, x, scope.having({x: NAN})):
            if infinity(point):
                term = line.term.subs({x: sym(X) if inward < 0 else -sym(X)})
            else:
                term = shifted(line.term, x, End(point, inward, ConstantField(scope.having({W: NAN}))), 1 / sym(X))
            shares += _Parts(line._replace(term=term), scope, octaves, known, x, tight=tight).shares()
        slack = arb(2) ** -(1 + octaves // 2) if tight else 0.9
        parts = list(chain(*refined(shares, slack, _PANELS + 2 * min(octaves, 16), _MOST_PANELS)))
        lead = max((power for _, power in parts), default=ZERO)
        total: Value = ZERO
        for c, power in parts:
            total += c if power == lead else c * FRACTION
        coefficient = as_ball(total * arb(SHORTFALL * 2**octaves) ** -lead)
    if not coefficient.is_finite():
        raise NoRule
    return coefficient, lead


def over_range(binder: Formula, x: str, scope: Scope, span: Value, known: Known, tight: bool) -> Value:
    """The values for x in a wide range. This is the case in which nothing depends on X."""
    shares: list[PartialTotal[Powers]] = []
    ball = as_ball(span)
    slack = (ball.rad() / (abs(ball.mid()) + ball.rad()) + 0.2).mid()  # the width of the range leaves that much
    with precision(_RANGE_BITS):
        for line in half_lines(binder, x, scope.having({x: ball})):
            shares += _Parts(line, scope.having({x: span}), 2, known, x, tight=tight).shares()
        return sum((c for powers in refined(shares, slack, _PANELS, _MOST_PANELS) for c, _ in powers), ZERO)


class _Parts:
    """The strips and wedges of one half-line."""

    def __init__(self, line: HalfLine, scope: Scope, octaves: int, known: Known, x: str, *, tight: bool) -> None:
        self.known, self.x = known, x
        self.line, self.scope, self.octaves, self.tight = line, scope, octaves, tight
        self.start = SHORTFALL * 2**octaves
        quadrant = self.corner(monomial(self.start, ONE), monomial(ONE, ZERO, ONE))

        def decide(switch: Formula) -> Formula | None:
            with suppress(NoRule):
                if switch.is_statement and (holds := quadrant.holds(switch)) is not None:
                    return TRUE if holds else FALSE
            return None

        self.term = switches.settled(line.term, W, scope.having({X: NAN}), decide)
        self.term = switches.settled(self.term, X, scope.having({W: NAN}), decide)

    def corner(self, x: Terms, w: Terms) -> Corner:
        return Corner(self.scope, self.octaves, {X: x, W: w})

    def shares(self) -> Iterator[PartialTotal[Powers]]:
        if self.line.stop is not None:
            if self.line.stop > 1:
                yield self.strip(Panel(ONE, fmpq(self.line.stop), True), ZERO)
            return
        low = ONE
        rates = _rates(self.term)
        for rate, following in zip(rates, [*rates[1:], None], strict=False):
            between_rates = rate + 1 if following is None else (rate + following) / 2
            high = max(4 * low, fmpq(2) ** int(between_rates * self.octaves))
            if following is None:
                yield self.last(high, rate)
            else:
                high, wedge = self.first_wedge(high, rate, following)
                yield wedge
            yield self.strip(self.panel_of(low, high, rate), rate)
            low = high

    def first_wedge(self, edge: fmpq, rate: fmpq, following: fmpq) -> tuple[fmpq, PartialTotal[Powers]]:
        """A term may come to dominate only further out."""
        for factor in _EDGE_FACTORS:
            with suppress(NoRule):
                return edge * factor, self.wedge(edge * factor, rate, following)
        raise NoRule

    def last(self, edge: fmpq, rate: fmpq, tries: int = _LAST_TRIES) -> PartialTotal[Powers]:
        """The last wedge. To refine it, the last strip is made longer."""

        def split() -> list[PartialTotal[Powers]]:
            further = edge * min(edge, fmpq(2**16))
            return [self.last(further, rate, tries - 1), self.strip(self.panel_of(edge, further, rate), rate)]

        try:
            return self.wedge(edge, rate, None)._replace(split=split if tries else None)
        except NoRule:
            return PartialTotal([], arb(0), INFINITY, split if tries else None)

    def panel_of(self, low: fmpq, high: fmpq, rate: fmpq) -> Panel:
        return Panel(low, high, self.line.discrete and rate == 0)

    def index(self, w: Value, least: arb | fmpq) -> Value:
        """A sum is the integral of its term at floor(W), which is more than W*(1 - 1/W)."""
        return w * between(1 - 1 / arb(least), arb(1)) if self.line.discrete else w

    def share(self, powers: Powers) -> PartialTotal[Powers]:
        size, excess = arb(0), arb(0)
        for c, power in powers:
            size += abs(as_ball(c).mid())
            excess += as_ball(c).rad() * arb(self.start) ** max(power, ZERO)
        if not excess.is_finite():
            raise NoRule
        return PartialTotal(powers, size, excess.mid())

    def wedge(self, edge: fmpq, rate: fmpq, following: fmpq | None) -> PartialTotal[Powers]:
        """Here dW is W times a constant times d log(Z1). Each term is at most a constant times Z0**a * Z1**b."""
        x = monomial(self.start, ONE, ZERO if following is None else ONE)
        steps = rate, ONE if following is None else following
        corner, powers = self.corner(x, monomial(self.index(edge, edge), *steps)), Powers()
        for term in corner.multiply(corner.value(self.term), monomial(edge, *steps)):
            size, (a, b) = corner.majorised(term)
            most = term.coefficient * FRACTION * size
            if following is not None:  # over 1 <= Z1 <= Z, the integral is (Z**b - Z**a)/(b - a), which rises with both
                larger = max(a, b, min(a, b) + _LEAST_GAP)
                powers.append((most * (following - rate) / (larger - min(a, b)), larger))
            elif b < 0:
                powers.append((most / -b, a))
            else:
                raise NoRule
        return self.share(powers)

    def strip(self, panel: Panel, rate: fmpq, first: bool = True) -> PartialTotal[Powers]:
        def split() -> list[PartialTotal[Powers]]:
            return [self.strip(half, rate, False) for half in panel.halves()]

        can_split = not panel.is_point and panel.width > panel.low / 2**20
        try:
            share = self.share(self.panel(panel, rate, self.tight and not first))
        except (NoRule, Undefined):
            if not can_split:
                raise NoRule from None
            return PartialTotal([], arb(0), INFINITY, split)
        return share._replace(split=split if can_split else None)

    def panel(self, panel: Panel, rate: fmpq, exactly: bool) -> Powers:
        """The factors that keep their shape as Z grows are a weight, and the others lie within their range."""
        if rate == 0:  # what is free of X is then a constant, whatever its form
            corner = Corner(self.scope.having({W: panel.span}), self.octaves, {X: monomial(self.start, ONE)})
        else:
            corner = self.corner(monomial(self.start, ONE), monomial(self.index(panel.span, panel.low), rate))
        steady, degree, others = [], ZERO, []
        for factor in factors(self.term):
            is_uneven = (self.line.discrete and rate != 0) or self.x in factor.symbols
            found = None if is_uneven else _degree(factor, rate, self.scope)
            if found is None:
                others.append(factor)
            else:
                steady.append(factor)
                degree += found
        values, powers = corner.value(node("mul", *others)), Powers()
        weight = node("mul", *steady)
        key = weight, panel, self.start if X in weight.symbols else ONE, exactly
        if key not in self.known:
            self.known[key] = self.mass(weight, panel, exactly)
        mass = self.known[key]
        for term in values:
            size, (a, _) = corner.majorised(term)
            is_power = not term.exponent and term.powers[2] == 0
            powers.append((term.coefficient * mass * (ONE if is_power else FRACTION * size), a + degree + rate))
        return powers

    def mass(self, weight: Formula, panel: Panel, exactly: bool) -> Value:
        """Its integral at X0, if it keeps one sign, as the mean value theorem needs. Else its range times the width."""
        scope = self.scope.having({X: self.start})
        values = scope.having({W: panel.span}).value(weight)
        if not logic.is_known(values):
            raise NoRule
        if exactly and not panel.is_point and (ends(values)[0] >= 0 or ends(values)[1] <= 0):
            low, high = num(as_fraction(panel.low)), num(as_fraction(panel.high - 1 if panel.discrete else panel.high))
            mass = as_ball(scope.value(node("Sum" if panel.discrete else "Integral", weight, sym(W), low, high)))
            if mass.rad() < as_ball(values).rad() * panel.width:
                return mass
        return values * panel.width


def _degree(term: Formula, rate: fmpq, scope: Scope) -> fmpq | None:
    """The d for which the term at (t*X, t**rate * W) is t**d times that at (X, W), for each t > 0; if that is plain."""
    if X not in term.symbols and (W not in term.symbols or rate == 0):
        return ZERO
    if term.op == "sym":
        return ONE if term.value == X else rate
    if term.op in BINDERS:
        return None
    degrees = [degree for arg in term.args if (degree := _degree(arg, rate, scope)) is not None]
    if len(degrees) < len(term.args):
        return None
    match term.op:
        case "mul":
            return sum(degrees, ZERO)
        case "div":
            return degrees[0] - degrees[1]
        case "sqrt":
            return degrees[0] / 2
        case "add" | "neg" | "Abs" if len(set(degrees)) == 1:
            return degrees[0]
        case "pow" if term.args[1].symbols.isdisjoint((X, W)) and isinstance(by := scope.value(term.args[1]), fmpq):
            return degrees[0] * by
    return ZERO if all(degree == 0 for degree in degrees) else None


def _rates(term: Formula) -> list[fmpq]:
    """A guess at the k for which two monomials that compete in the term are of one size where W is X**k."""
    rates, unit = {ZERO}, {(ZERO, ZERO)}

    def monomials(part: Formula) -> set[tuple[fmpq, fmpq]]:
        if part.symbols.isdisjoint((X, W)) or part.op in BINDERS:
            return unit
        if part.op == "sym":
            return {(ONE, ZERO) if part.value == X else (ZERO, ONE)}
        args = list(map(monomials, part.args))
        by = fmpq(1, 2) if part.op == "sqrt" else rational(part.args[1]) if part.op == "pow" else None
        if by is not None:
            return {(a * by.numerator / by.denominator, b * by.numerator / by.denominator) for a, b in args[0]}
        if part.op == "div":
            args[1] = {(-a, -b) for a, b in args[1]}
        if part.op in ("mul", "div", "neg"):
            return reduce(lambda left, right: {(a + c, b + d) for (a, b), (c, d) in product(left, right)}, args)
        rivals = set().union(*args) if part.op in ("add", *logic.RELATIONS) else unit.union(args[-1])
        for (a, b), (c, d) in combinations(sorted(rivals)[:12], 2):
            if (a - c) * (b - d) < 0:
                rates.add((c - a) / (b - d))
        return set(sorted(rivals)[:12]) if part.op == "add" else unit

    monomials(term)
    return sorted(sorted(rates, key=fmpq.height_bits)[:_MOST_RATES])
