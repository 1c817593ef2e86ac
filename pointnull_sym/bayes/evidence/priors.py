"""The Bayes factor under a given prior: the mean likelihood under the null over that under the alternative."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple, Protocol

from pointnull_sym.bayes.answers import Withheld
from pointnull_sym.bayes.evidence.p_values import fixed_centre
from pointnull_sym.bayes.evidence.question import HypothesisTest
from pointnull_sym.bayes.models.mixtures import Component, Distribution
from pointnull_sym.bayes.models.parameter import AXIS, LINE, THETA, fault, integral, tighter
from pointnull_sym.errors import InputError, Undefined
from pointnull_sym.formula.calculus import ONE, ZERO
from pointnull_sym.formula.conditions import defined
from pointnull_sym.formula.distributions import POINT
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import OO, TRUE, Formula, infinity, node, sym
from pointnull_sym.numeric.shapes.signs import Range, where
from pointnull_sym.numeric.working_out import worked_out
from pointnull_sym.proof.order import compare
from pointnull_sym.proof.quantities import Quantity, integrated, worded


class PriorPiece(NamedTuple):
    """A weight times a density that has `mass` between two ends. With equal ends, it is a mass at one point."""

    weight: Formula
    density: Formula
    low: Formula
    high: Formula
    mass: Quantity
    law: Component | None = None  # the named distribution of which it is a part

    @property
    def is_whole_law(self) -> bool:
        return self.law is not None and self.law.support == (self.low, self.high)


class Weighable(Protocol):
    """A likelihood f, on any scale."""

    def height(self, theta: Formula) -> Quantity:
        """f at that value."""

    def weighted(self, piece: PriorPiece) -> Quantity:
        """The integral of f times the piece's density, without its weight."""


class Hypotheses:
    """The pieces of the prior under each hypothesis. Asking for them raises InputError if they make no distribution."""

    def __init__(self, question: HypothesisTest) -> None:
        if question.prior is None:
            raise Withheld("it needs a prior")
        self.question, self.prior = question, question.prior

    @cached_property
    def null(self) -> list[PriorPiece]:
        if (condition := self.question.condition) is None:
            return [_point(ONE, self.question.null)]
        return self._within(condition, self._ranges(condition), "where the null holds")

    @cached_property
    def alternative(self) -> list[PriorPiece]:
        question = self.question
        if question.condition is not None:
            otherwise = node("Not", question.condition)
            return self._within(otherwise, self._ranges(otherwise), "where the null fails")
        if question.side > 0:
            return self._within(question.null < THETA, [(question.null, OO)], "above the null")
        if question.side < 0:
            return self._within(question.null > THETA, [(-OO, question.null)], "below the null")
        return self._within(TRUE, [LINE], "at all")

    def mass(self, pieces: list[PriorPiece]) -> Quantity:
        if isinstance(self.prior, Distribution) and self.question.condition is None and not self.question.side:
            return Quantity(ONE)
        return _sum(pieces, [piece.mass for piece in pieces])

    def factor(self, model: Weighable) -> Quantity:
        return Quantity(template("f0/m"), f0=self._mean(model, self.null), m=self._mean(model, self.alternative))

    def null_share(self) -> Quantity:
        """The prior's own probability of a null that is a condition."""
        return Quantity(template("a/(a + b)"), a=self.mass(self.null), b=self.mass(self.alternative))

    def are_symmetric(self) -> bool:
        """Whether both are shown to be unchanged when theta is reflected in the null's centre."""
        centre, condition = self.question.null, self.question.condition
        mirror = {"theta": 2 * centre - THETA}
        if condition is not None and not AXIS.proves(node("Equivalent", condition, condition.subs(mirror)), []):
            return False
        if isinstance(self.prior, Distribution) and fixed_centre(self.prior) == worked_out(centre):
            return True
        points = [piece for piece in self.null + self.alternative if piece.low == piece.high]
        masses = [(worked_out(piece.low - centre), worked_out(piece.weight)) for piece in points]
        mirrored = [(worked_out(centre - piece.low), worked_out(piece.weight)) for piece in points]
        if any(masses.count(each) != mirrored.count(each) for each in masses):
            return False
        cases = [piece for piece in self.null + self.alternative if piece.low != piece.high]
        density = node("add", *[piece.weight * _extended(piece) for piece in cases])
        ends = [node("!=", THETA, at) for each in cases for end in each[2:4] for at in _with_image(end, centre)]
        return AXIS.proves(node("==", density, density.subs(mirror)), [*self.question.assumptions, *ends])

    def are_tied(self) -> bool:
        """Whether they are the two halves of a symmetric prior, and a statistic of 0 makes the likelihood even."""
        question = self.question
        if question.condition is None or question.test not in ("z", "t") or not isinstance(self.prior, Distribution):
            return False
        if question.statistic()[question.test] != ZERO or fixed_centre(self.prior) != ZERO:
            return False
        return self._ranges(question.condition) in ([(-OO, ZERO)], [(ZERO, OO)])

    def _mean(self, model: Weighable, pieces: list[PriorPiece]) -> Quantity:
        if len(pieces) == 1 and (at := pieces[0].low) == pieces[0].high:
            if (condition := self.question.condition) is None or not at.symbols:
                return model.height(at)
            # The symbols may put this hypothesis's only point in the other one.
            holds = (condition if pieces is self.null else node("Not", condition)).subs({"theta": at})
            return Quantity(node("Piecewise", model.height(at).written(), holds))
        values = [model.height(each.low) if each.low == each.high else model.weighted(each) for each in pieces]
        total, mass = _sum(pieces, values), self.mass(pieces)
        return total if mass.formula == ONE else Quantity(template("total/mass"), total=total, mass=mass)

    def _ranges(self, condition: Formula) -> list[Range]:
        low, high = self.question.prior_range
        if gaps := where(AXIS, node("Not", defined(condition)), low, high):
            raise InputError(f"`null` is undefined between theta = {worded(gaps[0][0])} and {worded(gaps[0][1])}")
        return where(AXIS, condition, low, high)

    def _within(self, condition: Formula, ranges: list[Range], place: str) -> list[PriorPiece]:
        """The condition holds on those ranges, but for single points."""
        if isinstance(self.prior, Formula):
            overlaps = _overlaps(self.question.prior_range, ranges)
            pieces = [piece for low, high in overlaps for piece in _of_formula(self.prior, low, high)]
        else:
            pieces = [piece for part in self.prior.components for piece in _of_law(part, condition, ranges)]
        if not pieces:
            raise InputError(f"`prior`: {self.prior!s} has no mass {place}")
        return pieces


def _point(weight: Formula, at: Formula) -> PriorPiece:
    return PriorPiece(weight, ONE, at, at, Quantity(ONE))


def _extended(piece: PriorPiece) -> Formula:
    inside = [TRUE if infinity(piece.low) else piece.low < THETA, TRUE if infinity(piece.high) else piece.high > THETA]
    return node("Piecewise", piece.density, node("And", *inside), 0, TRUE)


def _with_image(end: Formula, centre: Formula) -> list[Formula]:
    return [] if infinity(end) else [end, 2 * centre - end]


def _sum(pieces: list[PriorPiece], values: list[Quantity]) -> Quantity:
    if len(pieces) == 1 and pieces[0].weight == ONE:
        return values[0]
    parts: dict[str, Quantity | Formula] = {f"w{place}": piece.weight for place, piece in enumerate(pieces)}
    parts |= {f"v{place}": value for place, value in enumerate(values)}
    return Quantity(node("add", *[sym(f"w{place}") * sym(f"v{place}") for place in range(len(pieces))]), **parts)


def _of_law(part: Component, condition: Formula, ranges: list[Range]) -> Iterator[PriorPiece]:
    if part.family == POINT:
        (at,) = part.arguments
        counts = node("Piecewise", 1, condition.subs({"theta": at}), 0, TRUE)
        try:
            if counts.symbols or compare(counts, ZERO):
                yield _point(part.weight * counts if counts.symbols else part.weight, at)
        except Undefined:
            raise InputError(f"`null` is undefined at theta = {at!s}, where the prior has mass") from None
        return
    density = part.at(part.family.density, x=THETA)
    for low, high in _overlaps(part.support, ranges):
        yield PriorPiece(part.weight, density, low, high, Quantity(_mass(part, low, high)), part)


def _overlaps(support: Range, ranges: list[Range]) -> Iterator[Range]:
    """The part of each range that lies in the support."""
    for first, last in ranges:
        low, high = tighter("Max", support[0], first), tighter("Min", support[1], last)
        if (low, high) == support or infinity(low) or infinity(high):
            yield low, high
        elif low.symbols or high.symbols:
            yield low, node("Max", low, high)  # the range may miss the support
        elif compare(low, high) < 0:
            yield low, high


def _mass(part: Component, low: Formula, high: Formula) -> Formula:
    """From the nearer tail, where an end of the support shows which that is."""
    (start, end), family = part.support, part.family
    if high == end:
        return ONE if low == start else part.at(family.above, x=low)
    if low == start:
        return part.at(family.below, x=high)
    return part.at(family.below, x=high) - part.at(family.below, x=low)


def _of_formula(density: Formula, low: Formula, high: Formula) -> Iterator[PriorPiece]:
    """With symbols, that it is a density up to a constant is among the assumptions."""
    mass = integrated(integral(density, low, high))
    if not mass.symbols:
        if found := fault(density, low, high):
            wrong, (start, end) = found[0], map(worded, found[1])
            raise InputError(f"`prior` is {wrong} between theta = {start} and {end}; give its range with `support`")
        try:
            if not mass.compare(ZERO):
                return
        except Undefined as error:
            raise InputError(f"`prior`: a Bayes factor needs a proper prior, but {error}") from None
    yield PriorPiece(ONE, density, low, high, mass)
