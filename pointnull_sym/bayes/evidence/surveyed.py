"""The bounds for a sample whose likelihood is too long for a formula. `surveys` does the work."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, cached_property, partial

from flint import arb, ctx

from pointnull_sym.bayes import formulas
from pointnull_sym.bayes.answers import Withheld
from pointnull_sym.bayes.evidence.p_values import p_value
from pointnull_sym.bayes.evidence.priors import PriorPiece
from pointnull_sym.bayes.evidence.question import HypothesisTest
from pointnull_sym.bayes.evidence.suprema import Supremum
from pointnull_sym.bayes.models.parameter import LINE
from pointnull_sym.bayes.surveys import shapes
from pointnull_sym.bayes.surveys.cells import Place, ball, inner_place
from pointnull_sym.bayes.surveys.likelihoods import LongLikelihood
from pointnull_sym.bayes.surveys.masses import mass
from pointnull_sym.errors import Undecided
from pointnull_sym.formula.calculus import ONE, ZERO, rational
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import Formula
from pointnull_sym.numeric.intervals import NAN, as_ball
from pointnull_sym.numeric.points import Maximum
from pointnull_sym.numeric.shapes.maxima import Candidate, mean_tops
from pointnull_sym.numeric.shapes.pieces import Piece
from pointnull_sym.numeric.working_out import worked_out
from pointnull_sym.proof.quantities import Quantity, searched


class Surveyed:
    """It has the methods of `Likelihood`."""

    def __init__(self, question: HypothesisTest, likelihood: LongLikelihood) -> None:
        self.question, self.null, self.side, self.support = question, question.null, question.side, question.reached
        self.likelihood = likelihood
        self._supremum = cache(self._search)

    def p_value(self) -> Quantity:
        return p_value(self.question)

    def height(self, theta: Formula) -> Quantity:
        _check_numbers(theta)
        return searched(partial(self.likelihood.at, theta), lambda: None)

    def weighted(self, piece: PriorPiece) -> Quantity:
        _check_numbers(piece.density.subs({"theta": 0}), piece.low, piece.high)
        return searched(partial(mass, self.likelihood, piece.density, (piece.low, piece.high)), lambda: None)

    def ratio(self) -> Quantity:
        return Quantity(template("I/f0"), I=self._total, f0=self._f0)

    def interval(self, eps: Formula) -> Quantity:
        near = self.weighted(
            PriorPiece(ONE, ONE, worked_out(self.null - eps), worked_out(self.null + eps), Quantity(2 * eps))
        )
        return Quantity(formulas.INTERVAL_INFIMUM, I=self._total, M_eps=near)

    def factor(self, priors: str) -> Quantity:
        top = self._supremum(priors)
        return Quantity(template("f0/S"), f0=self._f0, S=searched(lambda: top.found.height, lambda: None))

    def place(self, priors: str) -> Quantity:
        top = self._supremum(priors)
        if not (top.found.place.is_zero() or top.found.place.rel_accuracy_bits() > ctx.prec // 2):
            raise Withheld("several priors may do equally well: no single one was certified")
        return top.place

    @cached_property
    def _f0(self) -> Quantity:
        return self.height(self.null)

    @cached_property
    def _total(self) -> Quantity:
        return self.weighted(PriorPiece(ONE, ONE, *LINE, Quantity(ONE)))

    def _search(self, priors: str) -> Supremum:
        search = {"all": self._all, "symmetric": self._symmetric, "unimodal": self._unimodal}[priors]
        return Supremum(ZERO, search, patient=False)

    def _all(self) -> Maximum:
        return shapes.weighted(self.likelihood, ONE, self.support).maximum()

    def _symmetric(self) -> Maximum:
        return self._folded().maximum()

    @cached_property
    def _centre(self) -> Fraction:
        if (centre := rational(worked_out(self.null))) is None:
            raise Undecided("with so many observations, this bound needs a null that is a rational number")
        return centre

    def _folded(self) -> shapes.Graph:
        """g(k): the mean of the likelihood at k on each side of the null, or its value on the alternative's side."""
        directions = [self.side] if self.side else [1, -1]
        edges = [self.support[1] if direction > 0 else self.support[0] for direction in directions]
        if any(inner_place(edge, 1) != inner_place(edge, -1) for edge in edges):
            raise Undecided("with so many observations, this bound needs a range whose ends are rational numbers")
        gaps = [inner_place(edge, 1) - self._centre for edge in edges]
        reach: Place = min(max(gap, -gap) for gap in gaps)
        if not reach:
            raise Withheld("no prior is symmetric about a null at the end of the parameter's range")
        return shapes.folded(self.likelihood, self._centre, directions, reach)

    def _mean(self, k: arb) -> arb:
        """A(k), the mean of g from 0 to k."""
        centre = ball(self._centre)
        start, end = centre if self.side > 0 else centre - k, centre if self.side < 0 else centre + k
        return mass(self.likelihood, ONE, self.support, start, end) / (k if self.side else 2 * k)

    def _unimodal(self) -> Maximum:
        """A can rise only where g is above it, so whatever lies below one value of A needs no closer look."""
        graph = self._folded()
        peak = graph.maximum().place.upper()
        start = as_ball(self._f0.enclose())
        floor = (self._mean(peak).max(start) if peak > 0 else start).lower() * 0.99
        if not floor > 0:
            return Maximum(NAN, NAN)
        shape = [piece for piece in graph.pieces(floor.lower()) if piece.trend or not piece.heights[1] < floor]
        return shapes.bounded_best([top for piece in shape for top in self._tops(piece)])

    def _tops(self, piece: Piece) -> Iterator[Candidate]:
        return mean_tops(piece, self._mean, piece.value, lambda k: piece.value(k) * piece.score(k))


def _check_numbers(*terms: Formula) -> None:
    if symbols := sorted({name for term in terms for name in term.symbols}):
        raise Withheld(f"these data have no short formula, so {symbols[0]} needs a value")
