"""The terms of a log-likelihood, one for each distinct observation, and what bounds their sum."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from flint import arb, arb_poly, ctx, fmpq

from pointnull_sym.bayes.models.factors import Power, Reduced, SufficientStatistic, X, powers, reduced
from pointnull_sym.bayes.models.mixtures import FEW_COMPONENTS, Distribution
from pointnull_sym.bayes.models.parameter import AXIS, THETA
from pointnull_sym.bayes.models.samples import Sample
from pointnull_sym.bayes.models.sampling import observed
from pointnull_sym.bayes.surveys.cells import Taylor, ball, span_of
from pointnull_sym.bayes.surveys.likelihoods import LongLikelihood
from pointnull_sym.bayes.surveys.series import NoSeries, PowerSeries
from pointnull_sym.errors import InputError, Undefined
from pointnull_sym.formula.calculus import derivative, rational
from pointnull_sym.formula.tree import Formula, node, num, sym
from pointnull_sym.numeric.enclose import program
from pointnull_sym.numeric.ends.constants import NoRule
from pointnull_sym.numeric.ends.tails import Tail
from pointnull_sym.numeric.intervals import INFINITY, NAN, Value, as_ball, as_fraction, as_value, ends, hull
from pointnull_sym.numeric.shapes.zeros import tail_of
from pointnull_sym.numeric.switches import is_linear
from pointnull_sym.numeric.working_out import worked_out
from pointnull_sym.render.blocks import Inline

SIDE = "#side"  # 1 where theta is above an observation's kink, and -1 where it is below
MAX_DISTINCT = 100_000  # observations, where there is no sufficient statistic

# Tuning: these decide only how soon an answer comes.
_FEW = 8  # distinct observations, up to which their product is a handy formula
_GROUPS, _MOST_GROUPS = 48, 400
_KEPT = 8  # so many observations make a tail integrable, even beside theta**2


class Group(NamedTuple):
    """The distinct observations from `start` up to `stop`. The values of `point` hold them all."""

    start: int
    stop: int
    size: int
    point: dict[str, Value]


class Observations(NamedTuple):
    model: Distribution
    sample: Sample

    def terms(self) -> "SampleTerms":
        terms = _terms(self.model, self.sample)
        assert terms is not None
        return terms

    def described(self) -> list[Inline]:
        return [f"the likelihood of {len(self.sample):,} observations from ", self.model.formula]

    def is_symmetric(self, centre: Formula) -> bool:
        """It is if the data are, and theta is the centre of a symmetric model and nothing else."""
        for part in self.model.components:
            others = part.parameters
            if others.pop(part.family.centre, None) != THETA or any(x.symbols for x in (part.weight, *others.values())):
                return False
        doubled = rational(worked_out(2 * centre * self.sample.denominator))
        pairs = zip(self.sample.counts, reversed(self.sample.counts), strict=True)
        return all(left + right == doubled and count == other for (left, count), (right, other) in pairs)


def long_likelihood(model: object, data: Sequence[Formula], support: tuple[Formula, Formula]) -> LongLikelihood | None:
    """None where a formula serves better, or nothing else would."""
    if not isinstance(model, Distribution) or model.symbols != {"theta"}:
        return None
    if not isinstance(data, Sample):
        if len(model.components) <= FEW_COMPONENTS or any(x.op != "num" for x in data):
            return None
        data = Sample([x.value for x in data])
    if support[0].symbols or support[1].symbols or _terms(model, data) is None:
        return None
    if not all(AXIS.throughout(each, *support) for each in observed(model, data) if "theta" in each.symbols):
        return None
    return LongLikelihood(Observations(model, data), support)


@lru_cache(maxsize=4)
def _terms(model: Distribution, sample: Sample) -> "SampleTerms | None":
    if (factors := powers(model, sample)) is None:
        return None
    short = reduced(factors, sample)
    is_small = len(sample.counts) <= _FEW and len(model.components) <= FEW_COMPONENTS
    if is_small or (short and not short.statistics):
        return None
    if not short and len(sample.counts) > MAX_DISTINCT:
        raise InputError(
            f"{model} has no sufficient statistic, so the limit is {MAX_DISTINCT:,} distinct observations, "
            f"and these are {len(sample.counts):,}"
        )
    try:
        return SampleTerms(short.powers, sample, short.statistics) if short else SampleTerms(factors, sample, None)
    except NoSeries:
        return None


class SampleTerms:
    """Its methods are those of `Terms`. With sufficient `statistics` there is only one term."""

    def __init__(self, factors: list[Power], sample: Sample, statistics: dict[str, SufficientStatistic] | None) -> None:
        self.kernel, self.sample = node("mul", *[each.formula for each in factors]), sample
        self.statistics = statistics
        self.count = len(sample.counts) if statistics is None else 1
        self.size = len(sample)
        self._before = [0, *accumulate(count for _, count in sample.counts)]
        own = [each for each in factors if X in each.formula.symbols]
        logarithm, self._kink = _without_kink(node("add", *list(map(_logarithm, own))))
        self._series, self._height = PowerSeries(logarithm), program(Reduced(own, {}).formula, ("theta", X))
        self._across: PowerSeries | None = None  # the series in the observation, with the two symbols exchanged
        with suppress(NoSeries):
            self._across = None if self._kink else PowerSeries(logarithm.subs({X: THETA, "theta": sym(X)}))
        self._spreads: dict[tuple[int, int], tuple[fmpq, fmpq]] = {}
        # The factors that hold no observation are worked out once.
        shared = Reduced([each for each in factors if each not in own], {})
        if any(part.op == "Abs" and "theta" in part.symbols for part in shared.formula.walk()):
            raise NoSeries
        self._shared_series = PowerSeries(node("add", *list(map(_logarithm, shared.powers))))
        self._shared_height = program(shared.formula, ("theta", *(statistics or ())))
        self._bits = 0
        self._known: dict[str, Value] = {}
        self._groups: dict[tuple[int, int], Group] = {}

    def group(self, start: int, stop: int) -> Group:
        if ctx.prec > self._bits:
            self._bits, self._groups = ctx.prec, {}
            self._known = {name: each.value(self.sample) for name, each in (self.statistics or {}).items()}
        if self.statistics is not None:
            return Group(0, 1, 1, self._known)
        if (start, stop) not in self._groups:
            least, most = (fmpq(self.sample.counts[place][0], self.sample.denominator) for place in (start, stop - 1))
            point: dict[str, Value] = {X: least if least == most else hull([least, most])}
            self._groups[start, stop] = Group(start, stop, self._before[stop] - self._before[start], point)
        return self._groups[start, stop]

    def groups(self, about: int = _GROUPS) -> list[Group]:
        """They shrink towards the ends, where observations lie far apart."""
        cuts = [0]
        while (at := cuts[-1]) < self.count:
            cuts.append(at + 1 + min(self.count // about, at, (self.count - at - 1) // 2))
        return [self.group(start, stop) for start, stop in pairwise(cuts)]

    def singles(self) -> list[Group]:
        return [self.group(place, place + 1) for place in range(self.count)]

    def halves(self, group: Group) -> list[Group]:
        middle = (group.start + group.stop) // 2
        return [self.group(group.start, middle), self.group(middle, group.stop)]

    def heights(self, theta: Value) -> tuple[arb, arb]:
        least, most = self._product(theta, self.groups())
        if self.count > 4 * _GROUPS and (logarithm := self._centred(theta)).is_finite():
            low, high = (end.exp() for end in ends(logarithm))
            return least.max(low).lower(), (most.min(high) if most.is_finite() else high).upper()
        return least, most

    def _centred(self, theta: Value) -> arb:
        """The log-likelihood, by Taylor's theorem about each group's mean and about the middle of the range.

        A group's terms of the first order in the observation cancel, and so, in part, do the slopes of the groups.
        """
        span = as_ball(theta)
        middle, shared, rate = span.mid(), self._shared(span.mid(), 1), self._shared(span, 2)
        if shared is None or rate is None or self._across is None:
            return NAN
        value, slope, waiting = shared[0], rate[1], self.groups()
        for _ in range(_MOST_GROUPS):
            if not waiting:
                return value + slope * arb(0, span.rad())
            group = waiting.pop()
            point, (mean, squares) = _balls(group, 1), self._spread(group.start, group.stop)
            bend = self._across.total(point[X], 3, [(1, {X: middle})])
            if group.stop - group.start > 1 and (bend is None or not (squares * bend[2]).rad() < 0.5):
                waiting += self.halves(group)
                continue
            level = self._across.total(arb(mean), 1, [(group.size, {X: middle})])
            rate = self._series.total(span, 2, [(group.size, point)])
            if level is None or bend is None or rate is None:
                break
            value, slope = value + level[0] + squares * bend[2], slope + rate[1]
        return NAN

    def _spread(self, start: int, stop: int) -> tuple[fmpq, fmpq]:
        """A group's mean, and the sum of the squared distances from it."""
        if (start, stop) not in self._spreads:
            counts, size = self.sample.counts[start:stop], self._before[stop] - self._before[start]
            first, second = (fmpq(sum(n * top**k for top, n in counts), self.sample.denominator**k) for k in (1, 2))
            self._spreads[start, stop] = first / size, second - first * first / size
        return self._spreads[start, stop]

    def _product(self, theta: Value, groups: list[Group]) -> tuple[arb, arb]:
        least, most = self._shared_heights(theta)
        for group in groups if self.statistics is None else ():
            try:
                low, high = ends(self._height([theta, group.point[X]]))
            except Undefined:
                return arb(0), INFINITY
            if not high.is_finite():
                return arb(0), INFINITY
            least, most = least * low.max(0) ** group.size, most * high**group.size
        return least.lower().max(0), most.upper() if most.is_finite() else INFINITY

    def _shared(self, theta: arb, length: int) -> arb_poly | None:
        whole = self.group(0, self.count)
        return self._shared_series.total(theta, length, [(whole.size, _balls(whole, 1))])

    def _shared_heights(self, theta: Value) -> tuple[arb, arb]:
        """Their logarithms may nearly cancel, as in a ratio of gamma functions, so the mean value theorem helps."""
        span, size = as_ball(theta), self.group(0, self.count).size
        try:
            least, most = ends(self._shared_height([theta, *self._known.values()]))
        except Undefined:
            least, most = NAN, NAN
        least, most = (least.max(0) ** size, most**size) if most.is_finite() else (arb(0), INFINITY)
        if (middle := self._shared(span.mid(), 1)) is None or (slope := self._shared(span, 2)) is None:
            return least, most
        low, high = (end.exp() for end in ends(middle[0] + slope[1] * arb(0, span.rad())))
        return least.max(low), most.min(high) if most.is_finite() else high

    def at(self, theta: arb) -> arb:
        least, most = self._product(as_value(theta), self.singles())
        return least.union(most) if most.is_finite() else NAN

    def has_kink(self, theta: Fraction) -> bool:
        return self._kink is not None and any(self._place(each) == theta for each in self.singles())

    def remainder(self, low: Fraction, high: Fraction, degree: int, tolerance: arb) -> arb | None:
        span = span_of(low, high)
        allowed, shared = tolerance / (self.size * span.rad() ** degree), self._shared(span, degree + 1)
        if shared is None or not (total := abs(shared[degree])) <= allowed * self.size:
            return None

        def largest(group: Group) -> arb:
            size = arb(0)
            for side in self._sides(group, low, high):
                series = self._series.total(span, degree + 1, [(1, _balls(group, side))])
                size = INFINITY if series is None else size.max(abs(series[degree]))
            return size

        waiting = self.groups()
        waiting.append(waiting.pop(len(waiting) // 2))  # a typical one first
        while waiting:
            group = waiting.pop()
            if (size := largest(group)) <= allowed:
                total += size * group.size
            elif group.stop - group.start > 1 and largest(self.group(group.start, group.start + 1)) <= allowed / 4:
                waiting += self.halves(group)
            else:
                return None
        return arb(0, total.abs_upper())

    def expansions(
        self, low: Fraction, high: Fraction, degree: int, remainder: arb
    ) -> Iterator[tuple[Fraction, Fraction, Taylor]]:
        """One between each two kinks. Passing a kink changes the side of just that observation's term."""
        centre, last = span_of(low, high).mid(), arb_poly([remainder]).left_shift(degree)

        def total(points: list[tuple[int, dict[str, arb]]]) -> arb_poly:
            found = self._series.total(centre, degree, points)
            return arb_poly([NAN] * 3) if found is None else found

        sided = [(each, self._sides(each, low, high)) for each in self.singles()]
        shared = self._shared(centre, degree)
        polynomial = total([(each.size, _balls(each, sides[0])) for each, sides in sided]) + last
        polynomial += arb_poly([NAN] * 3) if shared is None else shared
        kinks = [(self._place(each), each) for each, sides in sided if len(sides) > 1]
        for kink, each in sorted(kinks, key=lambda pair: pair[0]):
            if low < kink:
                yield low, kink, Taylor(centre, polynomial)
            low = kink
            polynomial += total([(each.size, _balls(each, 1)), (-each.size, _balls(each, -1))])
        yield low, high, Taylor(centre, polynomial)

    def _place(self, single: Group) -> Fraction:
        assert self._kink is not None
        place = self._kink([single.point[X]])
        if not isinstance(place, fmpq):
            raise NoSeries
        return as_fraction(place)

    def _sides(self, group: Group, low: Fraction, high: Fraction) -> tuple[int, ...]:
        if self._kink is None:
            return (1,)
        if isinstance(place := self._kink([group.point[X]]), fmpq):
            kink = as_fraction(place)
            return (1,) if kink <= low else (-1,) if kink >= high else (-1, 1)
        least, most = ends(place)
        return (1,) if most <= ball(low) else (-1,) if least >= ball(high) else (-1, 1)

    def beyond(self, weight: Formula, end: Formula, inward: int, u: arb, effort: int) -> tuple[arb, arb]:
        """Most observations' densities are replaced by their suprema.

        A few stay with the weight: the product of their densities is at most the mean of their powers.
        A large mixture goes by its m components, since the power k of their sum is at most m**(k - 1) times that of
        their powers.
        """

        def tail(body: Formula, group: Group) -> Tail:
            point = {name: each if isinstance(each, fmpq) else as_ball(each) for name, each in group.point.items()}
            return tail_of(AXIS, body, end, inward, u, point)

        is_long = self.kernel.op == "add" and len(self.kernel.args) > FEW_COMPONENTS
        summands = self.kernel.args if is_long else (self.kernel,)
        waiting = self.groups(min(2**effort, 4 * _GROUPS))
        middle = waiting.pop(len(waiting) * (1 + effort % 3) // 4)
        kept = min(middle.size, _KEPT)
        waiting += [middle._replace(size=middle.size - kept)] if middle.size > kept else []
        body, factor = [weight], arb(len(summands)) ** (kept - 1)
        with suppress(NoRule, Undefined):
            while waiting and len(body) < _KEPT:
                group = waiting.pop()
                is_single = group.stop - group.start == 1
                try:
                    top = sum((tail(each, group).supremum()[1] for each in summands), arb(0))
                except NoRule:
                    if is_single:
                        raise
                    top = INFINITY
                is_needed = is_single and not is_long and kept + len(body) <= _KEPT // 2  # too few are kept so far
                if top.is_finite() and not is_needed:
                    factor *= top**group.size
                elif group.start == middle.start:
                    raise NoRule
                elif not is_single:
                    waiting += self.halves(group)
                else:  # alone its density may be unbounded, as a Weibull's is in its shape at 1
                    x = Fraction(self.sample.counts[group.start][0], self.sample.denominator)
                    body.append(self.kernel.subs({X: x}) ** group.size)
            if not waiting:
                tails = [tail(worked_out(node("mul", *[*body, each**kept])), middle) for each in summands]
                masses = [INFINITY if (mass := each.integral(u)) is None else abs(mass) for each in tails]
                height = sum((each.supremum()[1] for each in tails), arb(0))
                return (factor * height).upper(), (factor * sum(masses, arb(0))).upper()
        return INFINITY, INFINITY


def _balls(group: Group, side: int) -> dict[str, arb]:
    return {SIDE: arb(side), **{name: as_ball(value) for name, value in group.point.items()}}


def _logarithm(power: Power) -> Formula:
    base, exponent = power
    if base is None:
        return exponent
    return worked_out(exponent * (node("loggamma", *base.args) if base.op == "gamma" else node("log", base)))


def _without_kink(term: Formula) -> tuple[Formula, Callable[[list[Value]], Value] | None]:
    """With Abs(u) as u times a sign, where u is linear in theta; and the place of that kink for an observation."""
    kinks = {part for part in term.walk() if part.op == "Abs" and "theta" in part.symbols}
    if not kinks:
        return term, None
    (inner,) = (kink := kinks.pop()).args
    slope = rational(worked_out(derivative(inner, "theta"))) if is_linear(inner, "theta") else None
    if kinks or not slope or inner.symbols != {X, "theta"}:
        raise NoSeries
    place = program(inner.subs({"theta": 0}) / num(-slope), (X,))
    if not isinstance(place([fmpq(1, 3)]), fmpq):
        raise NoSeries

    def signed(part: Formula) -> Formula:
        return sym(SIDE) * (inner if slope > 0 else -inner) if part == kink else part.map(signed)

    return signed(term), place
