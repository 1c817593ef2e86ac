"""The shape of a posterior that is too long to study as a formula: one with a long likelihood, or a large mixture."""

from collections.abc import Callable
from functools import lru_cache, partial

from flint import arb, ctx

from pointnull_sym.bayes.credible.posteriors import Posterior, Weighted, member_of
from pointnull_sym.bayes.models.mixtures import FEW_COMPONENTS, Distribution
from pointnull_sym.bayes.models.parameter import AXIS
from pointnull_sym.bayes.surveys import mixtures, shapes
from pointnull_sym.bayes.surveys.cells import Place, inner_place
from pointnull_sym.bayes.surveys.masses import smooth_parts
from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.calculus import ONE
from pointnull_sym.formula.tree import Formula
from pointnull_sym.numeric.points import endpoint, position
from pointnull_sym.numeric.shapes.parts import branches
from pointnull_sym.numeric.shapes.pieces import Smooth, limit_at
from pointnull_sym.proof.order import compare


class Survey:
    """The graph of the density, on the scale of its measure's `total`."""

    def __init__(self, draw: Callable[[], shapes.Graph], height: Callable[[Formula], arb]) -> None:
        """`height` takes the higher limit at a jump."""
        self._draw, self.height, self._bits = draw, height, 0

    @property
    def graph(self) -> shapes.Graph:
        if ctx.prec > self._bits:
            self._graph, self._bits = self._draw(), ctx.prec
        return self._graph


@lru_cache(maxsize=16)
def survey(posterior: Posterior) -> Survey | None:
    if isinstance(posterior, Weighted):
        return Survey(lambda: shapes.weighted(*posterior), lambda x: _weighted_height(posterior, x))
    weight, mixture = (ONE, posterior) if isinstance(posterior, Distribution) else posterior.factors or (ONE, None)
    if mixture is None or len(mixture.components) <= FEW_COMPONENTS or (arcs := _arcs(mixture)) is None:
        return None
    parts = smooth_parts(weight, *posterior.support)
    if any(_rational(end) is None for _, *span in parts for end in span):
        return None
    spans = [(term, inner_place(low, 1), inner_place(high, 1)) for term, low, high in parts]
    cuts = sorted({inner_place(end, 1) for part in mixture.components for end in part.support})
    height = partial(_mixture_height, mixture, parts)
    return Survey(lambda: shapes.between_cuts(mixtures.tree_of(arcs), spans, cuts), height)


def _arcs(mixture: Distribution) -> list[mixtures.Arc] | None:
    """None if it may have a plateau or a pole, which need the formula, or has an end that is not rational."""
    members, support, arcs = list(map(member_of, mixture.components)), mixture.support, []
    is_covered = any(each.after and (each.cuts[0], each.cuts[-1]) == support for each in members)
    for density, cuts, before, after in members:
        highest = [end for end, is_high in ((cuts[0], before < 0), (cuts[-1], after > 0)) if is_high]
        if not (after or is_covered) or any(_is_pole(density, end) for end in highest):
            return None
        sides = list(branches(AXIS, density, cuts[0], cuts[-1]))
        for place, (term, low, high) in enumerate(sides):
            start, end = _rational(low), _rational(high)
            if start is None or end is None:
                return None
            if len(sides) == 1:
                arcs.append(mixtures.Arc(term, start, end, cuts[1] if cuts[2:] else None, before, after))
            elif len(sides) == 2 and cuts[2:] and not compare(sides[0][2], cuts[1]):  # a kink at the peak
                arcs.append(mixtures.Arc(term, start, end, None, *[after if place else before] * 2))
            else:
                return None
    return arcs


def _is_pole(density: Formula, end: Formula) -> bool:
    try:
        return not position(AXIS.at(density, end)).is_finite()
    except Undefined:
        return True


def _rational(end: Formula) -> Place | None:
    return place if (place := inner_place(end, 1)) == inner_place(end, -1) else None


def _weighted_height(posterior: Weighted, x: Formula) -> arb:
    parts = smooth_parts(posterior.prior, *posterior.support)
    if compare(x, posterior.support[0]) < 0 or compare(x, posterior.support[1]) > 0:
        return arb(0)
    value = posterior.likelihood.at(x)
    return _higher(parts, x, value, value)


def _mixture_height(mixture: Distribution, parts: list[tuple[Formula, Formula, Formula]], x: Formula) -> arb:
    """Times a weight with those smooth parts."""
    left, right = arb(0), arb(0)
    for part in mixture.components:
        density, cuts, _, _ = member_of(part)
        past_start, past_end = compare(x, cuts[0]), compare(x, cuts[-1])
        if past_start < 0 or past_end > 0:
            continue
        try:
            value = position(AXIS.at(density, x))
        except Undefined:  # at an end that is no pole, it tends to 0
            continue
        left, right = left + value if past_start else left, right + value if past_end else right
    return _higher(parts, x, left, right)


def _higher(parts: list[tuple[Formula, Formula, Formula]], x: Formula, left: arb, right: arb) -> arb:
    """Of the two limits of a weight at x, each times the value on its side."""
    height = arb(0)
    for term, low, high in parts:
        past_start, past_end = compare(x, low), compare(x, high)
        if past_start >= 0 >= past_end:
            try:
                weight = position(AXIS.at(term, x))
            except Undefined:
                weight = _limit(term, x, low, high, -1 if past_start else 1)
            for is_there, value in (past_start, left), (past_end, right):
                height = height.max(weight * value) if is_there else height
    return height


def _limit(term: Formula, x: Formula, low: Formula, high: Formula, inward: int) -> arb:
    limit = limit_at(Smooth(AXIS, term), endpoint(x), inward, endpoint(high if inward > 0 else low))
    if limit.is_nan() or (compare(x, low) and compare(x, high)):
        raise Undecided(f"the density's formula is undefined at the null, {x!s}")
    return limit
