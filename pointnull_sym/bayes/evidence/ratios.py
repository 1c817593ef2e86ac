"""The likelihood of a z, t, chi-squared or F statistic over its value at the null: a function L of the noncentrality.

Each L is positive, entire and log-concave, so it has a single peak.

For z and t, L(x) is the mean of exp(Z*x - x**2/2) over a law of Z, as `formulas` says. So |L(x + i*y)| is at most
L(x)*exp(y**2/2). For t it is log-concave by Prékopa's theorem, since |r| < 1.

For chi-squared and F, L(x) is exp(-x/2) times a power series G with positive terms. So |L(x)| is at most
L(|x|)*exp((|x| - Re x)/2). The coefficients of G' over those of G fall, and so G'/G does, by the lemma of Biernacki
and Krzyż.

In each, L' = gain*M - drift*L, where M is the `raised` ratio, which has more degrees of freedom.
"""

from bisect import bisect
from collections.abc import Callable
from functools import cached_property
from itertools import count

from flint import acb, arb, ctx

from pointnull_sym.bayes import formulas
from pointnull_sym.bayes.evidence.chi import log_mean_exp
from pointnull_sym.bayes.evidence.suprema import crossing
from pointnull_sym.formula.calculus import ONE, ZERO
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import Formula, sym
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.enclose import scope_of
from pointnull_sym.numeric.intervals import NAN, as_ball
from pointnull_sym.numeric.roots import ROUGH
from pointnull_sym.numeric.rounding import SPARE_BITS, precisions
from pointnull_sym.proof.quantities import Quantity

_TALL = 4  # the height of a box from which a second bound is worth trying
_MOST_TERMS = 10**8  # a later peak is left to the formula, for which Arb has an asymptotic series


class LikelihoodRatio:
    """That of a z statistic. Its methods enclose at the ambient precision."""

    formula = formulas.Z_RATIO
    gain = template("z")

    def __init__(self, guess: Quantity, **parts: Quantity) -> None:
        """`guess` is near the peak, and has its sign."""
        self.guess, self.parts, self._gain = guess, parts, Quantity(self.gain, **parts)
        self._curves: dict[int, Callable[[arb], arb]] = {}
        self._peak = 0, NAN, NAN

    def written(self, x: Formula) -> Formula:
        return self.formula.subs({"x": x, **{name: part.written() for name, part in self.parts.items()}})

    @cached_property
    def raised(self) -> "LikelihoodRatio":
        return self

    def drift(self, x: arb) -> arb:
        return x

    def at(self, x: arb) -> arb:
        """By the mean value theorem for log(L), whose slope is at most |gain| + 2*|drift| in size.

        For t that slope is r*E(S) - x, where S is tilted by exp(r*x*S). Its variance stays below 1, so the tilt adds
        at most |x| to E(S). For chi-squared and F it is G'/G - 1/2, and G'/G falls from the gain.
        """
        if not x.is_finite():
            return NAN
        middle = x.mid()
        value = arb(1) if middle.is_zero() else self._at_point(middle)
        if x.is_exact():
            return value
        steepest = abs(as_ball(self._gain.enclose())) + 2 * abs(self.drift(x))
        return value * (steepest * (x - middle)).exp()

    def score(self, x: arb) -> arb:
        """L'/L."""
        return as_ball(self._gain.enclose()) * self.raised.at(x) / self.at(x) - self.drift(x)

    @cached_property
    def side(self) -> int:
        """The sign of the peak's place."""
        return self.guess.compare(ZERO)

    def peak(self) -> tuple[arb, arb]:
        """Its place and its height."""
        if ctx.prec > self._peak[0]:
            side, guess = self.side, abs(as_ball(self.guess.enclose()))
            place = side * crossing(lambda x: side * self.score(side * x), guess) if side else arb(0)
            self._peak = ctx.prec, place, self.at(place)
        return self._peak[1:]

    def most(self, low: arb, high: arb) -> arb:
        """A ball whose upper end bounds L between two exact points, which may be infinite."""
        place, height = self.peak()
        return self.at(high) if high < place else self.at(low) if low > place else height

    def bound(self, box: acb) -> arb:
        """On |L| over a box."""
        with ctx.workprec(ROUGH):
            return (self.most(box.real.lower(), box.real.upper()) * (box.imag.abs_upper() ** 2 / 2).exp()).upper()

    def _values(self, *names: str) -> list[arb]:
        return [as_ball(self.parts[name].enclose()) for name in names]

    def _at_point(self, x: arb) -> arb:
        """The formula may cancel, and Arb limits the length of a series by the precision, so that is raised."""
        wanted = ctx.prec
        for bits in precisions(32 * (wanted // 32 + 2), 2 * wanted + 4 * SPARE_BITS):
            with ctx.workprec(bits):
                if bits not in self._curves:
                    point = {name: part.enclose() for name, part in self.parts.items()}
                    self._curves[bits] = Curve(self.formula, "x", scope_of(point)).at
                if (value := self._curves[bits](x)).rel_accuracy_bits() >= wanted:
                    return value
        return NAN


class StudentRatio(LikelihoodRatio):
    formula = formulas.T_RATIO
    gain = template("r") * formulas.CHI_MEAN

    @cached_property
    def raised(self) -> LikelihoodRatio:
        return StudentRatio(self.guess, r=self.parts["r"], k=Quantity(template("k + 1"), **self.parts))

    def bound(self, box: acb) -> arb:
        """Where t**2 is far above df, L varies slowly, and a bound that grows as exp(y**2/2) would be far too loose.

        L(x) is a constant times the integral of s**(k - 1)*exp(r*x*s - s**2/2 - x**2/2) over s > 0. If Re(x**2) > 0,
        turn that path through the angle of x from the real line, and rescale s. With u the root of Re(x**2) on the side
        of x, this gives |L(x)| <= (|x|/|u|)**k * L(u).
        """
        usual = super().bound(box)
        with ctx.workprec(ROUGH):
            near, far, y = box.real.abs_lower(), box.real.abs_upper(), box.imag.abs_upper()
            if not near > y > _TALL:
                return usual
            least, (k,) = ((near - y) * (near + y)).sqrt().lower(), self._values("k")
            height = self.most(least, far) if box.real > 0 else self.most(-far, -least)
            turned = (height * (abs(acb(near, y)) / least) ** k).upper()
        return turned if turned < usual else usual

    def _has_short_series(self, x: arb) -> bool:
        """The formula's two series are long, and may cancel, in proportion to |r*x|*(sqrt(k) + |r*x|/2)."""
        r, root = self._rough
        size = abs(r * float(x))
        return size * (2 * root + size) < ctx.prec

    @cached_property
    def _rough(self) -> tuple[float, float]:
        r, k = self._values("r", "k")
        return float(r), float(k.sqrt())

    def _at_point(self, x: arb) -> arb:
        if self._has_short_series(x):
            return super()._at_point(x)
        wanted, (k,) = ctx.prec, self._values("k")
        mantissa, exponent = (k + x * x).upper().man_exp()
        with ctx.workprec(wanted + 24 + int(mantissa.bit_length() + exponent)):  # terms of that size cancel
            r, k = self._values("r", "k")
            return (log_mean_exp(k, r * x, wanted) - x * x / 2).exp()


class FoldedRatio(StudentRatio):
    """g(x) = (L(x) + L(-x))/2 for a t test with |t| > 1.

    It is the mean of exp(Z*x - x**2/2) when Z takes either sign, so the bounds on L hold for it too. It is also the
    ratio of F = t**2 at the noncentrality x**2, so it has a single peak where x > 0.
    """

    formula = formulas.F_RATIO.subs({"d1": 1, "d2": sym("k") - 1, "R": sym("r") ** 2, "x": sym("x") ** 2})

    def __init__(self, whole: StudentRatio) -> None:
        super().__init__(Quantity(template("Abs(t)"), t=whole.guess), **whole.parts)
        self.whole = whole

    def score(self, x: arb) -> arb:
        right, left = self.whole.at(x), self.whole.at(-x)
        return (right * self.whole.score(x) - left * self.whole.score(-x)) / (right + left)

    def most(self, low: arb, high: arb) -> arb:
        nearest, farthest = low.max(-high).max(0), high.max(-low)
        return super().most(nearest, farthest)

    def _at_point(self, x: arb) -> arb:
        if self._has_short_series(x):
            return super()._at_point(x)
        return (self.whole.at(x) + self.whole.at(-x)) / 2


class ChiSquaredRatio(LikelihoodRatio):
    formula = formulas.CHI2_RATIO
    gain = template("y/(2*d1)")

    @cached_property
    def raised(self) -> LikelihoodRatio:
        return type(self)(self.guess, **self.parts | {"d1": Quantity(template("d1 + 2"), **self.parts)})

    def drift(self, x: arb) -> arb:
        return arb(0.5)

    def growth(self, x: arb) -> Callable[[int], arb]:
        """Term j + 1 of G over term j, which falls as j grows."""
        d1, y = self._values("d1", "y")
        z, b = x * y / 4, d1 / 2
        return lambda j: z / ((b + j) * (j + 1))

    def log_term(self, x: arb, j: int) -> arb:
        d1, y = self._values("d1", "y")
        return j * (x * y / 4).log() + (d1 / 2).lgamma() - (d1 / 2 + j).lgamma() - arb(j + 1).lgamma()

    def _at_point(self, x: arb) -> arb:
        """A long series is summed outwards from its greatest term. Each tail is below a geometric series."""
        wanted = ctx.prec
        growth = self.growth(x)
        if not growth(4 * wanted) > 1 or growth(_MOST_TERMS) > 1:
            return super()._at_point(x)
        top = bisect(range(_MOST_TERMS), False, key=lambda j: not growth(j) > 1)
        with ctx.workprec(wanted + 32 + top.bit_length()):
            growth, total, tolerance = self.growth(x), arb(1), arb((1, -wanted))
            for ratios in (map(growth, count(top)), (1 / growth(j) for j in reversed(range(top)))):
                term = arb(1)
                for ratio in ratios:
                    term *= ratio
                    if not term > tolerance:
                        total += (term / (1 - ratio)).union(0) if ratio < 1 else NAN
                        break
                    total += term
            return total * (self.log_term(x, top) - x / 2).exp()

    def bound(self, box: acb) -> arb:
        with ctx.workprec(ROUGH):
            left, height = box.real.lower(), box.imag.abs_upper()
            excess = abs(acb(left, height)) - left  # |x| - Re x is greatest at that corner
            return (self.most(box.abs_lower(), box.abs_upper()) * (excess / 2).exp()).upper()


class FRatio(ChiSquaredRatio):
    formula = formulas.F_RATIO
    gain = template("R*(d1 + d2)/(2*d1)")

    def growth(self, x: arb) -> Callable[[int], arb]:
        d1, d2, share = self._values("d1", "d2", "R")
        z, a, b = x * share / 2, (d1 + d2) / 2, d1 / 2
        return lambda j: z * (a + j) / ((b + j) * (j + 1))

    def log_term(self, x: arb, j: int) -> arb:
        d1, d2, share = self._values("d1", "d2", "R")
        a, b = (d1 + d2) / 2, d1 / 2
        rising = (a + j).lgamma() - a.lgamma() - (b + j).lgamma() + b.lgamma()
        return j * (x * share / 2).log() + rising - arb(j + 1).lgamma()


def no_signal(guess: Quantity) -> LikelihoodRatio:
    """Of a chi-squared statistic that is 0, where its own formula has no value. It is exp(-x/2), as it is for F."""
    return FRatio(guess, d1=Quantity(ONE), d2=Quantity(ONE), R=Quantity(ZERO))
