"""The shape of a posterior that is too long to study as a formula: one with a long likelihood, or a large mixture."""

from collections.abc import Callable
from functools import lru_cache

from flint import arb, ctx

from pointnull_sym.bayes.credible.posteriors import Posterior, Weighted, member_of
from pointnull_sym.bayes.models.mixtures import Distribution
from pointnull_sym.bayes.models.parameter import AXIS
from pointnull_sym.bayes.surveys import mixtures, shapes
from pointnull_sym.bayes.surveys.cells import Place, inner_place
from pointnull_sym.bayes.surveys.masses import smooth_parts
from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.tree import Formula
from pointnull_sym.numeric.points import position
from pointnull_sym.numeric.shapes.parts import branches
from pointnull_sym.proof.order import compare

_FEW = 5  # components, up to which the formula is quick enough, and can settle exact ties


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
    if not isinstance(posterior, Distribution) or len(posterior.components) <= _FEW:
        return None
    if (arcs := _arcs(posterior)) is None:
        return None
    supports = {end for part in posterior.components for end in part.support}
    cuts = sorted({inner_place(end, 1) for end in supports})
    return Survey(lambda: shapes.plain(mixtures.tree_of(arcs), cuts), lambda x: _mixture_height(posterior, x))


def _arcs(mixture: Distribution) -> list[mixtures.Arc] | None:
    """None if a component has a plateau or a pole, which need the formula, or an end that is not rational."""
    arcs = []
    for part in mixture.components:
        density, cuts, before, after = member_of(part)
        highest = [end for end, is_high in ((cuts[0], before < 0), (cuts[-1], after > 0)) if is_high]
        if not (before and after) or any(_is_pole(density, end) for end in highest):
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
    terms = [term for term, low, high in parts if compare(low, x) <= 0 <= compare(high, x)]
    if not terms:
        return arb(0)
    try:
        weight = position(AXIS.at(terms[0], x)).max(position(AXIS.at(terms[-1], x)))
    except Undefined:
        raise Undecided(f"the prior's formula is undefined at the null, {x!s}") from None
    return weight * posterior.likelihood.at(x)


def _mixture_height(mixture: Distribution, x: Formula) -> arb:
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
    return left.max(right)
