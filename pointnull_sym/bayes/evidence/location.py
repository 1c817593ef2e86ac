"""The bounds for a location family: normal, Student's t, Cauchy, Laplace or logistic. Here t = |x - theta0|/scale.

Both g(k) = (f(t + k) + f(t - k))/2 and its mean A(k) over (0, k) have at most one peak, so a positive stationary point
of either is its global maximum. Call a function a hump if, once it has ceased to be positive, it is negative. The
kernel checks that g' and k**2*A' are humps, and that g falls throughout unless s(0) > 0, where s is the family's entry
in RISING. It does so for every t and df, in tests/bayes/test_location.py. The steps are these:

    1. s falls on (0, t), and there the slope of r(k) = log(f'(t - k)/f'(t + k)) has the sign of s.
    2. By the mean value theorem, a function that starts at 0 and whose slope is a hump is itself a hump. So r is one.
    3. g' has the sign of r for k < t, and is negative beyond. And k**2*A' = k*(g - A) has the slope k*g'.

For Laplace's law, whose g has a kink at t, it checks the signs on each side of that.
"""

from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from math import erf, exp, log, pi, sqrt
from typing import NamedTuple

from flint import arb

from pointnull_sym.bayes import formulas
from pointnull_sym.bayes.answers import Withheld
from pointnull_sym.bayes.evidence.suprema import Supremum
from pointnull_sym.bayes.models.mixtures import Component
from pointnull_sym.formula.calculus import ONE, ZERO, derivative
from pointnull_sym.formula.distributions import FAMILIES
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import OO, Formula, node, sym
from pointnull_sym.numeric.enclose import compiled
from pointnull_sym.numeric.intervals import NAN, as_ball
from pointnull_sym.numeric.points import Maximum
from pointnull_sym.numeric.roots import root
from pointnull_sym.proof.quantities import Quantity

T, K = sym("t"), sym("k")

RISING = {
    "Normal": "t**2 - k**2 - 1",
    "StudentT": "(df + 2)*(t**2 - k**2)**2 + df*(df + 5)*(t**2 - k**2) - df**2 - 4*df*t**2",
    "Cauchy": "3*(t**2 - k**2)**2 + 6*(t**2 - k**2) - 1 - 4*t**2",
    "Laplace": "t",
    "Logistic": "cosh(t) - 2*cosh(k)",
}
PEAKS = {"Cauchy": "sqrt(2*t*sqrt(1 + t**2) - 1 - t**2)", "Laplace": "t"}  # of g, where that has a formula


class Forms(NamedTuple):
    """In t, n, sigma, eps and df. The scale is sigma/sqrt(n), and n is 1 for all but the normal model."""

    p_value: Formula
    ratio: Formula  # I/f0
    interval: Formula  # M_eps/I, free of cancellation for t <= 0
    factors: dict[str, Formula]  # for each class of priors. A Sup is the divisor of a quotient


def standardised(family: str) -> Component:
    return Component(FAMILIES[family], (sym("df"), ZERO, ONE) if family == "StudentT" else (ZERO, ONE))


@lru_cache
def forms(family: str) -> Forms:
    if family == "Normal":
        factors = {
            "all": formulas.NORMAL_BF_ALL,
            "symmetric": formulas.NORMAL_BF_SYMMETRIC,
            "unimodal": formulas.NORMAL_BF_UNIMODAL,
            "normal": formulas.NORMAL_BF_NORMAL,
        }
        return Forms(formulas.NORMAL_P_VALUE, formulas.NORMAL_I_OVER_F0, formulas.NORMAL_INTERVAL_INFIMUM, factors)
    standard = standardised(family)

    def f(x: Formula) -> Formula:
        return standard.at(standard.family.density, x=x)

    def below(x: Formula) -> Formula:
        return standard.at(standard.family.below, x=x)

    reach = template("eps/sigma")
    factors = {
        "all": f(T) / f(ZERO),
        "symmetric": f(T) / node("Sup", (f(T + K) + f(T - K)) / 2, K, 0, OO),
        "unimodal": f(T) / node("Sup", (below(K - T) - below(-K - T)) / (2 * K), K, 0, OO),
    }
    interval = formulas.INTERVAL_INFIMUM.subs({"M_eps": below(T + reach) - below(T - reach), "I": 1})
    return Forms(2 * below(-node("Abs", T)), sym("sigma") / f(T), interval, factors)


class Location:
    def __init__(self, family: str, t: Formula, n: Formula | None, sigma: Formula, df: Formula, null: Formula) -> None:
        self.family, self.forms, self.null, self.signed = family, forms(family), null, Quantity(t)
        # Every bound is even in t.
        self.t = self.signed if t.symbols else Quantity(template("Abs(t)"), t=self.signed)
        self.parts = {"t": self.t, "sigma": Quantity(sigma), "df": Quantity(df)}
        self.parts |= {} if n is None else {"n": Quantity(n)}
        self._supremum = cache(self._search)

    def p_value(self) -> Quantity:
        return Quantity(self.forms.p_value, **self.parts)

    def ratio(self) -> Quantity:
        return Quantity(self.forms.ratio, **self._sized)

    def interval(self, eps: Formula) -> Quantity:
        t = self.t if self.t.symbols else Quantity(-T, t=self.t)
        return Quantity(self.forms.interval, **self.parts | {"t": t, "eps": Quantity(eps)})

    def factor(self, priors: str) -> Quantity:
        formula = self.forms.factors[priors]
        if priors in ("all", "normal") or self._symbolic:
            return Quantity(formula, **self.parts)
        if not self._peaked:
            return Quantity(ONE)
        return Quantity(_over_supremum(formula), S=self._supremum(priors).height, **self.parts)

    def place(self, priors: str) -> Quantity:
        """The mode for all priors, the standard deviation for normal ones, and otherwise the half-width."""
        self.factor(priors)
        scale = self.scale
        if priors == "all":
            return Quantity(template("theta0 + t*scale"), theta0=self.null, t=self.signed, scale=scale)
        if priors == "normal":
            return Quantity(template("scale*sqrt(Max(t**2 - 1, 0))"), t=self.t, scale=scale)
        if self._symbolic or scale.symbols:
            raise Withheld("it has no formula")
        return Quantity(template("k*scale"), k=self._supremum(priors).place if self._peaked else ZERO, scale=scale)

    @cached_property
    def scale(self) -> Quantity:
        return Quantity(template("sigma/sqrt(n)"), **self._sized)

    @property
    def _sized(self) -> dict[str, Quantity]:
        """The parts, for a quantity that is on the scale of theta."""
        if "n" not in self.parts:
            raise Withheld("it needs the sample size n")
        return self.parts

    @property
    def _symbolic(self) -> bool:
        return bool(self.t.symbols or self.parts["df"].symbols)

    @cached_property
    def _peaked(self) -> bool:
        return Quantity(template(RISING[self.family]), k=ZERO, **self.parts).compare(ZERO) > 0

    def _search(self, priors: str) -> Supremum:
        search = self._symmetric if priors == "symmetric" else self._unimodal
        return Supremum(self.forms.factors[priors].args[1], search, patient=True, **self.parts)

    def _function(self, name: str) -> Callable[[arb], arb]:
        run, t = _functions(self.family, self.parts["df"].formula)[name], as_ball(self.t.enclose())
        return lambda k: run(k, t) if k > 0 else NAN

    def _symmetric(self) -> Maximum:
        if text := PEAKS.get(self.family):
            place = Quantity(template(text), t=self.t)
            height = Quantity(self.forms.factors["symmetric"].args[1].args[0], k=place, t=self.t)
            return Maximum(arb(height.enclose()), arb(place.enclose()), lambda: (height.written(), place.written()))
        t = as_ball(self.t.enclose())
        k = root(self._function("g'"), self._function("g''"), arb(0), (2 * t).upper(), t, rising=False)
        return Maximum(self._function("g")(k), k) if k > 0 else Maximum(NAN, NAN)

    def _unimodal(self) -> Maximum:
        t = as_ball(self.t.enclose())
        start = t.upper() if self.family == "Laplace" else arb(0)  # clear of its kink
        guess = arb(_normal_half_width(float(t))) if self.family == "Normal" and 1.1 < t < 30 else t + t.min(0.75)
        k = root(self._function("h"), self._function("h'"), start, arb.pos_inf(), guess, rising=False)
        return Maximum(self._function("g")(k), k) if k > 0 else Maximum(NAN, NAN)  # there A meets g


def _normal_half_width(t: float) -> float:
    """A guess in double precision, which saves the certified search half of its steps."""
    k = t + sqrt(0.3 + log(t)) * min(1, t - 0.9)
    for _ in range(6):
        near, far = exp(-((k - t) ** 2) / 2), exp(-((k + t) ** 2) / 2)
        mass = (erf((k - t) / sqrt(2)) + erf((k + t) / sqrt(2))) * sqrt(pi / 2)
        k += (k * (near + far) - mass) / (k * ((k - t) * near + (k + t) * far))
    return k


@lru_cache
def _over_supremum(factor: Formula) -> Formula:
    return factor.args[0] / sym("S")


@lru_cache
def _functions(family: str, df: Formula) -> dict[str, Callable[..., arb]]:
    g, mean = (forms(family).factors[priors].args[1].args[0] for priors in ("symmetric", "unimodal"))
    slope = derivative(g, "k")
    terms = {"g": g, "g'": slope, "g''": derivative(slope, "k"), "h": K * (g - mean), "h'": K * slope}
    return {name: compiled(term.subs({"df": df}), ["k", "t"]) for name, term in terms.items()}
