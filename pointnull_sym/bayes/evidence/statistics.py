"""The bounds for a t, chi-squared or F test, and for a one-sided z test. L is the likelihood ratio of `ratios`.

Each supremum is of a function with a single peak, so a change of sign of its slope encloses the global maximum.

    All priors         L is log-concave.
    Symmetric          g(k) = (L(k) + L(-k))/2 is an F ratio in k**2, and so log-concave in k**2. It rises iff |t| > 1.
    Unimodal           The mean A(k) of g, or on one side of L, over (0, k). k**2*A' = k*(g - A) starts at 0 and has the
                       slope k*g', so it is positive and then negative. At the peak A meets g.
    Half-normal        The kernel exp(-x**2/(2*v)) is totally positive, so the mean of L has no more turns than L has.
"""

from collections.abc import Callable
from functools import cache, cached_property, partial

from flint import arb, ctx

from pointnull_sym.bayes import formulas
from pointnull_sym.bayes.answers import Withheld
from pointnull_sym.bayes.evidence.averages import area, average
from pointnull_sym.bayes.evidence.cauchy import default_factor
from pointnull_sym.bayes.evidence.p_values import of_statistic
from pointnull_sym.bayes.evidence.priors import PriorPiece
from pointnull_sym.bayes.evidence.question import HypothesisTest
from pointnull_sym.bayes.evidence.ratios import (
    ChiSquaredRatio,
    FoldedRatio,
    FRatio,
    LikelihoodRatio,
    StudentRatio,
    no_signal,
)
from pointnull_sym.bayes.evidence.suprema import Supremum, crossing
from pointnull_sym.bayes.models.parameter import LINE, THETA
from pointnull_sym.formula.calculus import ONE, ZERO
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import OO, Formula, node, num, sym
from pointnull_sym.numeric.curves import log_slope
from pointnull_sym.numeric.enclose import value_at
from pointnull_sym.numeric.intervals import NAN, as_ball
from pointnull_sym.numeric.points import Maximum
from pointnull_sym.numeric.working_out import worked_out
from pointnull_sym.proof.quantities import Quantity

_GUARD = 16  # bits, for a search

# For each test: the least factor over g-priors, and the g that attains it where that is positive.
_G_PRIORS = {
    "t": (formulas.T_BF_NORMAL, "t**2 - 1"),
    "chi2": (formulas.CHI2_BF_NORMAL, "y/d1 - 1"),
    "f": (formulas.F_BF_NORMAL, "F - 1"),
}
_HALF_NORMAL = {"z": formulas.Z_HALF_NORMAL_PRIOR, "t": formulas.T_HALF_NORMAL_PRIOR}


class Statistic:
    def __init__(self, question: HypothesisTest) -> None:
        self.question, self.test, self.side = question, question.test, question.side
        self.parts = {name: Quantity(value) for name, value in question.statistic().items()}
        self.symbolic = any(part.symbols for part in self.parts.values())
        self._supremum = cache(self._search)

    def p_value(self) -> Quantity:
        return Quantity(of_statistic(self.test, self.side), **self.parts)

    def ratio(self) -> Quantity:
        return Quantity(formulas.T_I_OVER_F0, N=self._size, **self.parts)

    def interval(self, eps: Formula) -> Quantity:
        near = self.weighted(PriorPiece(ONE, ONE, -eps, eps, Quantity(2 * eps)))
        return Quantity(formulas.INTERVAL_INFIMUM, M_eps=near, I=self.ratio())

    def height(self, theta: Formula) -> Quantity:
        if theta == self.question.null:
            return Quantity(ONE)
        x = Quantity(template("scale*theta"), scale=self._scale, theta=theta)
        written = self._ratio.written(worked_out(x.written()))
        if written.symbols:
            return Quantity(written)
        if not x.compare(ZERO):
            return Quantity(ONE)
        return Quantity(written).found_by(lambda: self._ratio.at(as_ball(x.enclose())), lambda: written)

    def weighted(self, piece: PriorPiece) -> Quantity:
        if (variance := self._normal_variance(piece)) is not None:
            return Quantity(formulas.T_NORMAL_PRIOR, g=variance, **self._ratio.parts)
        f = self._ratio.written(worked_out(self._scale.written() * THETA))
        integral = Quantity(node("Integral", f * piece.density, THETA, piece.low, piece.high))
        if integral.symbols:
            return integral
        enclose: Callable[[], arb] = partial(
            average, self._ratio, self._scale, piece.density, piece.low, piece.high, piece.mass
        )
        if self.test == "t" and (cauchy := _centred_cauchy(piece)):
            enclose = partial(self._by_series, *cauchy, piece.mass, enclose)
        return integral.found_by(enclose, lambda: None)

    def _by_series(self, scale: Formula, side: int, mass: Quantity, otherwise: Callable[[], arb]) -> arb:
        """The series may be too long, and against the data it cancels."""
        rate = Quantity(formulas.CAUCHY_RATE, N=self._size, scale=scale)
        df, b, r = (as_ball(each.enclose()) for each in (self.parts["df"], rate, self._ratio.parts["r"]))
        factor = default_factor(df, b, side, abs(r), ctx.prec - 16)
        value = NAN if factor is None else factor(r) * as_ball(mass.enclose())
        return value if value.rel_accuracy_bits() > ctx.prec // 2 else otherwise()

    def factor(self, priors: str) -> Quantity:
        if priors == "normal" and not self.side:
            return Quantity(_G_PRIORS[self.test][0], **self.parts)
        if priors in ("symmetric", "unimodal") and self.test not in ("z", "t"):
            raise Withheld("a noncentrality has no sign, so no prior for it is symmetric about the null")
        if self.test == "z" and priors in ("all", "symmetric"):
            return Quantity(formulas.NORMAL_BF_ALL, t=Quantity(template("Max(z, 0)"), **self._ahead.parts))
        if not self.symbolic and not self._rises(priors):
            return Quantity(ONE)
        return Quantity(template("1/S"), S=self._supremum(priors).height)

    def place(self, priors: str) -> Quantity:
        """The mode for all priors, the standard deviation for normal ones, and otherwise the width."""
        self.factor(priors)
        if priors == "normal" and not self.side:
            best = Quantity(template(f"Max({_G_PRIORS[self.test][1]}, 0)"), **self.parts)
        elif self.symbolic or self._scale.symbols:
            raise Withheld("it has no formula")
        else:
            best = self._supremum(priors).place if self._rises(priors) else Quantity(ZERO)
        if priors == "all":
            shift = {"side": num(self.side or 1), "null": self.question.null}
            return Quantity(template("null + side*x/scale"), x=best, scale=self._scale, **shift)
        return Quantity(template("sqrt(x)/scale" if priors == "normal" else "x/scale"), x=best, scale=self._scale)

    @cached_property
    def _size(self) -> Quantity:
        if "n" not in self.question.numbers:
            raise Withheld("it needs the sample size n")
        return Quantity(self.question.effective_size)

    @cached_property
    def _scale(self) -> Quantity:
        """The noncentrality for each unit of theta."""
        return Quantity(template("sqrt(N)"), N=self._size) if self.test in ("z", "t") else Quantity(ONE)

    @cached_property
    def _ratio(self) -> LikelihoodRatio:
        return self._ratio_of(self.parts)

    @cached_property
    def _ahead(self) -> LikelihoodRatio:
        """With the line turned round, if need be, so that a one-sided alternative is x > 0."""
        if self.side >= 0:
            return self._ratio
        return self._ratio_of(self.parts | {self.test: Quantity(template("-x"), x=self.parts[self.test])})

    def _ratio_of(self, parts: dict[str, Quantity]) -> LikelihoodRatio:
        if self.test == "z":
            return LikelihoodRatio(parts["z"], **parts)
        if self.test == "t":
            r, k = Quantity(formulas.T_CORRELATION, **parts), Quantity(template("df + 1"), **parts)
            return StudentRatio(parts["t"], r=r, k=k)
        guess = Quantity(template(f"d1*Max({_G_PRIORS[self.test][1]}, 0)"), **parts)
        if self.test == "f":
            return FRatio(guess, d1=parts["d1"], d2=parts["d2"], R=Quantity(formulas.F_SHARE, **parts))
        return ChiSquaredRatio(guess, **parts) if parts["y"].symbols or parts["y"].compare(ZERO) else no_signal(guess)

    def _normal_variance(self, piece: PriorPiece) -> Quantity | None:
        """That of the noncentrality of a t test, if the piece is a whole normal law about the null."""
        law = piece.law
        if self.test != "t" or law is None or (law.family.name, law.arguments[0]) != ("Normal", ZERO):
            return None
        if not piece.is_whole_law:
            return None
        return Quantity(template("N*sd**2"), N=self._size, sd=law.arguments[1])

    def _rises(self, priors: str) -> bool:
        """Whether some prior of the class does better than the null."""
        if self.side:
            return self._ahead.side > 0
        if priors == "all":
            return self._ratio.side != 0
        return Quantity(template("t**2"), **self.parts).compare(ONE) > 0

    def _search(self, priors: str) -> Supremum:
        if self.side and priors == "symmetric":  # cut to one side, they are all the priors on that side
            return self._supremum("all")

        def guarded() -> Maximum:
            with ctx.workprec(ctx.prec + _GUARD):
                if priors in ("unimodal", "normal"):
                    return self._unimodal() if priors == "unimodal" else self._half_normal()
                place, height = (self._ahead if priors == "all" else self._folded).peak()
                return Maximum(height, place)

        return Supremum(self._written(priors), guarded, patient=True, **self._ahead.parts)

    def _written(self, priors: str) -> Formula:
        """The supremum, in the parts of the ratio."""
        x, w, f = sym("x"), sym("w"), self._ahead.formula
        if priors == "normal":
            return node("Sup", _HALF_NORMAL[self.test], sym("g"), 0, OO)
        if priors == "all":
            return node("Sup", f, x, -OO if self.test == "t" and not self.side else 0, OO)
        g = f if self.side else (f + f.subs({"x": -x})) / 2
        if priors == "symmetric":
            return node("Sup", g, x, 0, OO)
        return node("Sup", node("Integral", g, x, 0, w) / w, w, 0, OO)

    @cached_property
    def _folded(self) -> LikelihoodRatio:
        """g, or on one side L."""
        if self.side:
            return self._ahead
        assert isinstance(self._ratio, StudentRatio)
        return FoldedRatio(self._ratio)

    def _unimodal(self) -> Maximum:
        g, met = self._folded, [(arb(0), arb(0))]

        def excess(k: arb) -> arb:
            """log(g/A). Each integral starts from the nearest point below that has been met."""
            start, mass = max((each for each in met if each[0] < k), key=lambda each: each[0])
            mass += area(g, start, k)
            met.append((k, mass))
            return (g.at(k) * k / mass).log()

        k = crossing(excess, self._distance + self._distance.min(0.75))
        return Maximum(g.at(k), k)

    def _half_normal(self) -> Maximum:
        mean, point = _HALF_NORMAL[self.test], {name: part.enclose() for name, part in self._ahead.parts.items()}

        def value(term: Formula, g: arb) -> arb:
            return as_ball(value_at(term, {**point, "g": g})) if g > 0 else NAN

        g = crossing(lambda g: g * value(log_slope(mean, "g"), g), self._distance**2)
        return Maximum(value(mean, g), g)

    @property
    def _distance(self) -> arb:
        return abs(as_ball(self._ratio.guess.enclose()))


def _centred_cauchy(piece: PriorPiece) -> tuple[Formula, int] | None:
    """If it is a Cauchy law about 0 or a half of one: the scale, and the side of that half."""
    if piece.law is None or piece.law.family.name not in ("Cauchy", "HalfCauchy"):
        return None
    side = {LINE: 0, (ZERO, OO): 1, (-OO, ZERO): -1}.get((piece.low, piece.high))
    if side is None or piece.law.parameters.get("loc", ZERO) != ZERO:
        return None
    return piece.law.parameters["scale"], side
