"""Figure 1 of Gómez-Villegas and Sanz: the p-value, the infimum for several eps, and the bound for pi0 = 1/2."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import log10
from typing import Any

from flint import arb

from pointnull_sym.bayes.answers import Withheld
from pointnull_sym.bayes.evidence.bounds import Bounds, located
from pointnull_sym.bayes.evidence.location import Location
from pointnull_sym.bayes.evidence.question import HypothesisTest
from pointnull_sym.bayes.models.samples import extremes
from pointnull_sym.errors import InputError, Undecided, Undefined
from pointnull_sym.formula.calculus import ONE, ZERO
from pointnull_sym.formula.reader import read_term
from pointnull_sym.formula.tree import Formula, node, num, sym
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.intervals import as_ball
from pointnull_sym.numeric.points import position
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.numeric.working_out import worked_out
from pointnull_sym.proof.order import compare
from pointnull_sym.render.blocks import Inline, Trace
from pointnull_sym.render.results import Drawing

EPSILONS = ("0.1", "0.2", "0.3", "0.4")
_ROUNDING, _HALF = Rounding(5), num(Fraction(1, 2))


def normal_figure(n: Any = 10, sigma: Any = 1, epsilons: Iterable[Any] = EPSILONS) -> Drawing:
    """For the mean of n normal observations, with t from 0 to 4. It runs in this process."""
    numbers = {"t": ZERO, "n": read_term(n), "sigma": read_term(sigma), "null": ZERO, "pi0": _HALF}
    return figure(HypothesisTest(None, (), numbers).checked(), [read_term(eps) for eps in epsilons])


def figure(question: HypothesisTest, epsilons: Sequence[Formula] = ()) -> Drawing:
    """Against the statistic for a location family. Any other model has none, so there the null varies instead."""
    stated = [*question.numbers.values(), *extremes(question.data or [ZERO]), *question.support, question.model]
    if any(each is not None and each.symbols - {"theta"} for each in stated):
        raise InputError("a plot needs a value for every symbol")
    if question.test in ("chi2", "f") or question.side or question.condition is not None:
        raise InputError("the plot is of Theorem 3.1, which is for a two-sided test of a point; use `over` for others")
    epsilons = epsilons or _epsilons(question)
    question = question._replace(numbers={**question.numbers, "pi0": _HALF}, prior=None)
    along = _along_statistic if question.test == "t" or located(question) else _along_null
    name, observed, cases = along(question)
    labels: list[list[Inline]] = [["p-value"]]
    labels += [["infimum, ", node("==", sym("eps"), eps)] for eps in epsilons]
    labels.append(["unimodal bound, ", node("==", sym("pi_0"), ONE / 2)])
    lines: list[list[tuple[float, float]]] = [[] for _ in labels]
    for x, case in cases:
        bounds = Bounds(case)
        others = [(bounds.with_eps(eps), "infimum") for eps in epsilons]
        wanted = [(bounds, "p_value"), *others, (bounds, "posterior_unimodal")]
        for line, (each, key) in zip(lines, wanted, strict=True):
            if (y := _height(each, key)) is not None:
                line.append((x, y))
    styles = ["dashed", *("line" for _ in epsilons), "dashed"]
    curves = [Trace(*each) for each in zip(labels, lines, styles, strict=True) if each[1]]
    if not curves:
        raise InputError("the plot has nothing to draw: none of the bounds exists for this likelihood")
    curves += [Trace(["this problem"], [(observed, 0.0)], "mark")] if observed is not None else []
    caption = "The p-value beside the least posterior probability of the null over unimodal symmetric priors."
    return Drawing(curves, [sym(name)], ["probability"], [caption])


def _epsilons(question: HypothesisTest) -> list[Formula]:
    """Around the user's eps. Without one, the paper's, moved to the scale of the statistic by a power of ten."""
    if (eps := question.numbers.get("eps")) is not None:
        return [worked_out(eps * Fraction(quarters, 4)) for quarters in (1, 2, 4, 8)]
    if question.model is None and "n" not in question.numbers:
        return []
    location = located(question)
    scale = max(_size(location.scale.written()), 1e-100) if location else 0.5
    scale = _size(question.effective_size) ** -0.5 if question.test == "t" else scale
    return [worked_out(read_term(eps) * Fraction(10) ** round(log10(2 * scale))) for eps in EPSILONS]


def _height(bounds: Bounds, key: str, rounding: Rounding = _ROUNDING) -> float | None:
    try:
        with precision(rounding.bits):
            return float(bounds.quantity(key).digits(rounding))
    except (Withheld, Undefined, Undecided):
        return None


def _size(term: Formula) -> float:
    with precision(128):
        value = float(position(term))
    if not abs(value) < 1e100:
        raise InputError("a plot cannot draw an axis that reaches beyond the limit of 1e100")
    return value


def _along_statistic(question: HypothesisTest) -> tuple[str, float | None, list[tuple[float, HypothesisTest]]]:
    location = located(question)
    observed = abs(_size(location.t.written() if location else question.numbers["t"]))
    end, cases = Fraction(max(4, round(1.2 * observed))), []
    for t in (end * step / 40 for step in range(41)):
        if location is None:  # a t test
            moved = question._replace(numbers={**question.numbers, "t": num(t)})
        elif len(question.data) > 1:  # they are normal
            size = {"n": num(len(question.data)), "sigma": location.parts["sigma"].formula}
            moved = question._replace(model=None, data=(), numbers={**question.numbers, **size, "z": num(t)})
        elif question.data:
            moved = question._replace(data=(question.null + t * location.scale.written(),))
        else:
            others = {name: value for name, value in question.numbers.items() if name != "p"}
            moved = question._replace(numbers={**others, "z": num(t)})
        cases.append((float(t), moved))
    return "z" if question.numbers.keys() & {"z", "p"} else "t", observed or None, cases


def _along_null(question: HypothesisTest) -> tuple[str, float | None, list[tuple[float, HypothesisTest]]]:
    """From the peak of the likelihood, past the null, to where the likelihood has fallen as it has at t = 4."""
    null, (low, high) = Fraction(_size(question.null)), question.support
    peak = _height(Bounds(question), "theta_all", Rounding(15))
    centre = null if peak is None or abs(peak) > 1e100 else Fraction(peak)
    side = 1 if null > centre or (null == centre and compare(num(null), high) < 0) else -1
    bounds, reach = Bounds(question), abs(null - centre) * 5 / 4 or Fraction(1, 2**30)

    def inside(x: Fraction) -> bool:
        return compare(low, num(x)) < 0 < compare(high, num(x))

    def likelihood(x: Fraction) -> arb:
        assert not isinstance(bounds.model, Location)
        return as_ball(bounds.model.height(num(x)).enclose())

    with precision(_ROUNDING.bits):
        while reach < 8 * (1 + abs(centre)) and inside(x := centre + side * reach):
            if likelihood(x) * 3000 < likelihood(centre):
                break
            reach *= Fraction(5, 4)
    edge = high if side > 0 else low
    reach = reach if inside(centre + side * reach) else abs(Fraction(_size(edge)) - centre)
    nulls = sorted(Fraction(f"{float(centre + side * reach * (2 * step + 1) / 48):.12g}") for step in range(24))
    cases = [(float(x), question._replace(numbers={**question.numbers, "null": num(x)})) for x in nulls]
    return "theta_0", float(null), cases
