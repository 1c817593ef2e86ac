"""The mode of a posterior: the point at which its density is highest, or tends to its supremum."""

from functools import reduce

from flint import arb, ctx

from pointnull_sym.bayes.answers import Withheld
from pointnull_sym.bayes.credible.hpd import level_sets
from pointnull_sym.bayes.credible.masses import measure
from pointnull_sym.bayes.credible.posteriors import Posterior
from pointnull_sym.bayes.credible.surveyed import survey
from pointnull_sym.bayes.models.mixtures import Distribution
from pointnull_sym.bayes.models.parameter import AXIS
from pointnull_sym.errors import Undecided
from pointnull_sym.formula.tree import Formula
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.intervals import INFINITY, NAN
from pointnull_sym.numeric.points import guessed, position
from pointnull_sym.numeric.roots import root, sign
from pointnull_sym.numeric.shapes.pieces import Piece, top_of
from pointnull_sym.numeric.shapes.zeros import sign_near
from pointnull_sym.proof.quantities import Quantity, searched

Peak = list[Piece]  # those that may hold the supremum, and touch there


def mode(posterior: Posterior) -> Quantity:
    """Raises Withheld unless there is just one."""
    if isinstance(posterior, Distribution) and posterior.is_bell:
        return Quantity(posterior.components[0].at(posterior.components[0].family.centre))
    surveyed = survey(posterior)

    def shape() -> list[Piece]:
        return level_sets(posterior).shape() if surveyed is None else surveyed.graph.top()

    # A formula's turns are fenced off to a quarter of the precision.
    for bits in ctx.prec, (2 if surveyed else 8) * ctx.prec:
        with precision(bits):
            if len(peaks := _peaks(shape())) == 1:
                break
    _check_single(peaks, is_surveyed=surveyed is not None)

    def enclose() -> arb:
        with precision(max(bits, ctx.prec)):
            first, *others = _peaks(shape())
            return NAN if others else _place(first) if surveyed else _refined(first)

    def exact() -> Formula | None:
        peak, *others = _peaks(shape())
        known = {top_of(piece)[2].exact for piece in peak}
        if others:
            return None
        if None not in known and len(known) == 1:
            return known.pop()
        place = _place(peak)
        if surveyed:
            centre = guessed(place) if surveyed.graph.is_log_concave(place) else None
            return centre if centre is not None and measure(posterior).is_symmetric(centre) else None
        if len(known - {None}) > 1 or (point := next(iter(known - {None}), guessed(place))) is None:
            return None
        return point if all(_climbs_to(point, piece) for piece in peak if not piece.trend) else None

    return searched(enclose, exact)


def _climbs_to(point: Formula, piece: Piece) -> bool:
    """Whether a short piece that holds the point is shown to fall away from it, by an expansion of its slope."""
    at = position(point)
    if not (piece.low.exact == point or piece.low.ball < at) or not (piece.high.exact == point or at < piece.high.ball):
        return False
    for end, inward in (piece.high, 1), (piece.low, -1):
        if end.exact != point:
            span = (at, INFINITY) if inward > 0 else (-INFINITY, at)
            reach, side = sign_near(AXIS, piece.smooth.slope_term, point, inward, *span)
            if side != -inward or not inward * (reach - end.ball) >= 0:
                return False
    return True


def _place(peak: Peak) -> arb:
    return reduce(arb.union, (top_of(piece)[2].ball for piece in peak))


def _peaks(shape: list[Piece]) -> list[Peak]:
    tops = list(map(top_of, shape))
    if not all(most.is_finite() or least == INFINITY for least, most, _ in tops):
        raise Undecided("the density could not be bounded everywhere")
    floor = max(least if least == INFINITY else least.lower() for least, _, _ in tops)
    peaks: list[Peak] = []
    for piece, (_, most, at) in zip(shape, tops, strict=True):
        if most < floor:
            continue
        if peaks and at.ball.overlaps(_place(peaks[-1])):
            peaks[-1].append(piece)
        else:
            peaks.append([piece])
    return peaks


def _check_single(peaks: list[Peak], is_surveyed: bool) -> None:
    if peaks[1:]:
        places = [_rough(_place(peak)) for peak in peaks]
        listed = f"{', '.join(places[:-1])} and {places[-1]}" if len(places) < 6 else f"{', '.join(places[:4])}, ..."
        if top_of(peaks[0][0])[0] == INFINITY:
            raise Withheld(f"not unique: the density is unbounded at {listed}")
        raise Withheld(f"no single one was certified: the peaks at {listed} are equally high, as far as was computed")
    place = _place(peaks[0])
    span = f"from {_rough(_top_ends(peaks[0][0])[0])} to {_rough(_top_ends(peaks[0][-1])[1])}"
    if any(piece.trend == 0 for piece in peaks[0]):
        raise Withheld(f"not unique: the density is flat at its top, {span}")
    if is_surveyed and place.rad() > abs(place).max(1) * arb((1, -ctx.prec // 2)):
        raise Withheld(f"no single one was certified: the density is flat {span}, as far as was computed")


def _top_ends(piece: Piece) -> tuple[arb, arb]:
    return (top_of(piece)[2].ball,) * 2 if piece.trend else (piece.low.ball, piece.high.ball)


def _rough(x: arb) -> str:
    return "0" if x.contains(0) and x.rad() < 1e-9 else f"{float(x):.6g}"


def _refined(peak: Peak) -> arb:
    """Where the density rises into a short piece and falls out of it, the mode is a zero of the slope there."""
    place, smooth = _place(peak), peak[0].smooth
    inside = all(piece.smooth is smooth for piece in peak) and {piece.trend for piece in peak} == {1, None, -1}
    if not (inside and place.is_finite() and sign(smooth.bend(place))):
        return place
    found = root(smooth.slope, smooth.bend, place.lower(), place.upper(), rising=False)
    return found if found.is_finite() else place
