"""Level sets of a density: the e-value and the highest posterior density set.

The density is cut into monotone pieces first (see `numeric.shapes`), so that no part of a level set can be missed.
"""

from bisect import bisect_left
from functools import cache, cmp_to_key, lru_cache, partial
from itertools import groupby
from typing import NamedTuple

from flint import arb, ctx

from pointnull_sym.bayes.answers import Withheld
from pointnull_sym.bayes.credible.masses import measure
from pointnull_sym.bayes.credible.posteriors import Posterior, parts
from pointnull_sym.bayes.credible.surveyed import Survey, survey
from pointnull_sym.bayes.models.mixtures import Distribution
from pointnull_sym.bayes.models.parameter import AXIS
from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.calculus import ONE, ZERO
from pointnull_sym.formula.tree import Formula
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.intervals import NAN
from pointnull_sym.numeric.points import Endpoint, endpoint, guessed, position
from pointnull_sym.numeric.roots import ROUGH, root, sign
from pointnull_sym.numeric.rounding import SPARE_BITS, precisions
from pointnull_sym.numeric.shapes.parts import SmoothPart
from pointnull_sym.numeric.shapes.pieces import Piece, pieces, sharpened
from pointnull_sym.proof.order import compare
from pointnull_sym.proof.quantities import Quantity, searched, worded


class LevelInterval(NamedTuple):
    """`side` is 1 where the density is above the level, -1 where it is not, and 0 where that is in doubt."""

    low: Endpoint
    high: Endpoint
    side: int
    piece: Piece


class Level(NamedTuple):
    """A height. If `exact`, flat pieces at that very height count as on the side `flat`."""

    ball: arb
    exact: Formula | None = None
    flat: int = -1


class LevelSets:
    def __init__(self, posterior: Posterior) -> None:
        self.posterior, self.measure = posterior, measure(posterior)
        self.shapes: dict[int, list[Piece]] = {}
        self.guesses: dict[int, arb] = {}  # the latest crossing in each piece
        self.total = self.measure.total()  # it only steers

    def shape(self) -> list[Piece]:
        if ctx.prec not in self.shapes:
            self.shapes[ctx.prec] = pieces(AXIS, parts(self.posterior))
        return self.shapes[ctx.prec]

    def spans(self, shape: list[Piece], level: Level, through: Formula | None = None) -> list[LevelInterval]:
        """The support, cut where the density crosses the level. It is known to be at that level at `through`."""
        return [span for place, piece in enumerate(shape) for span in self._split(place, piece, level, through)]

    def _split(self, place: int, piece: Piece, level: Level, through: Formula | None) -> list[LevelInterval]:
        low, high, trend = piece.low, piece.high, piece.trend
        first, last = (1 if height > level.ball else -1 if height < level.ball else 0 for height in piece.heights)
        if first == last != 0:
            return [LevelInterval(low, high, first, piece)]
        if trend == 0 and level.exact is not None:
            return [LevelInterval(low, high, compare(piece.smooth.term, level.exact) or level.flat, piece)]
        if not trend:
            return [LevelInterval(low, high, 0, piece)]
        # The null is at the level, and an end of the piece may be.
        unsure = [end.exact for end, side in ((low, first), (high, last)) if not side and end.ball.is_finite()]
        for point in (through, *unsure):
            if point is None or level.exact is None:
                continue
            edge = endpoint(point)
            places = _order(low, edge), _order(edge, high)
            if places in ((-1, -1), (0, -1), (-1, 0)) and AXIS.attains(piece.smooth.term, point, level.exact):
                halves = LevelInterval(low, edge, -trend, piece), LevelInterval(edge, high, trend, piece)
                return [half for half, wide in zip(halves, places, strict=True) if wide]

        def excess(x: arb) -> arb:
            return (piece.value(x) / level.ball).log()

        if first and last:
            guess = self.guesses[place] if place in self.guesses else _guess(piece, level.ball, self.total)
            found = root(excess, piece.score, low.ball, high.ball, guess, rising=trend > 0)
            if found.is_finite():
                self.guesses[place] = found
                return [
                    LevelInterval(low, Endpoint(found), -trend, piece),
                    LevelInterval(Endpoint(found), high, trend, piece),
                ]
        # The crossing, if there is one, is closer to an end than this precision can tell.
        for shift in (ctx.prec * 3 // 4, ctx.prec // 3, ctx.prec // 8, ctx.prec // 24):
            for end, inward in ((low, 1), (high, -1)):
                x = (end.ball + inward * _scale(piece, end) * arb((1, -shift))).mid()
                if low.ball < x < high.ball and sign(excess(x)) == inward * trend:
                    # If the two ends are on opposite sides of the level, it crosses between x and this end.
                    edge = Endpoint(x.union(end.ball) if first and last else x)
                    far = inward * trend
                    near = -far if first and last else 0
                    left, right = (near, far) if inward > 0 else (far, near)
                    return [LevelInterval(low, edge, left, piece), LevelInterval(edge, high, right, piece)]
        return [LevelInterval(low, high, 0, piece)]

    def outside(self, spans: list[LevelInterval], level: arb) -> arb:
        """The mass that is not above the level."""
        total = arb(0)
        for low, high, side in _joined(spans):
            if side <= 0:
                mass = self.measure.mass(low.ball, high.ball)
                # Next to an end of the support, the width may be too small for this precision to tell.
                most = (level * (high.ball - low.ball) / self.measure.total()).abs_upper() if side else NAN
                total += most.union(0) if most < mass.rad() else mass if side else mass.union(0)
        return total

    def exactly(self, spans: list[LevelInterval], height: Formula | None) -> list[tuple[Formula, Formula, int]] | None:
        """The same with exact ends, if each crossing is a simple fraction at which the density has one height."""
        made = []
        for span in spans:
            edges = span.low, span.high
            ends = [edge.exact if edge.exact is not None else guessed(edge.ball) for edge in edges]
            for edge, end in zip(edges, ends, strict=True):
                if not span.side or edge is span.piece.low or edge is span.piece.high:  # no crossing
                    continue
                found = None if end is None else span.piece.smooth.term.subs({"theta": end})
                if found is None or (height is not None and compare(found, height)):
                    return None
                height = found
            made.append(span._replace(low=Endpoint(span.low.ball, ends[0]), high=Endpoint(span.high.ball, ends[1])))
        joined = [(low.exact, high.exact, side) for low, high, side in _joined(made)]
        whole = [(low, high, side) for low, high, side in joined if side and low is not None and high is not None]
        return whole if len(whole) == len(joined) else None

    def at_most(self, height: Formula, flat: int = -1, through: Formula | None = None) -> Quantity:
        """The mass where the density is at most a positive height, or with `flat` 1, where it is below it."""

        def spans(shape: list[Piece]) -> list[LevelInterval]:
            return self.spans(shape, Level(position(height), height, flat), through)

        def exact() -> Formula | None:
            found = self.exactly(spans(sharpened(self.shape())), height)
            return None if found is None else self.measure.between([(a, b) for a, b, side in found if side < 0])

        return searched(lambda: self.outside(spans(self.shape()), position(height)), exact)

    def cut(self, alpha: Formula) -> list[LevelInterval] | None:
        """The spans at the level that leaves out alpha, if no flat piece lies there and the precision suffices."""
        shape, share = self.shape(), position(alpha)
        tops = [max(piece.heights, key=arb.mid) for piece in shape if all(not h.is_nan() for h in piece.heights)]
        if len(tops) < len(shape):
            return None
        bounded = [top.mid() for top in tops if top.is_finite() and top > 0]
        # A shade above the highest peak, so that the round values of t that a search tries meet no plateau.
        unit, rate = (max(bounded, default=self.measure.total()) * 1.0123).mid(), NAN

        def excess(t: arb) -> arb:
            """At the level unit*exp(t)."""
            nonlocal rate
            level = unit * t.exp()
            spans = self.spans(shape, Level(level))
            left = self.outside(spans, level)
            crossings = [span for span in spans if span.high is not span.piece.high]
            # The level moves each crossing by 1/score for each unit of t.
            moved = sum(1 / abs(span.piece.score(span.high.ball.mid())) for span in crossings)
            rate = level * moved / (left * self.measure.total())
            return (left / share).log() if not left.is_zero() else -arb(1)

        # The search only proposes. What certifies is that the two levels around it leave out too little and too much.
        z = (share.erfcinv()).mid()
        top = arb(0) if len(bounded) == sum(top > 0 for top in tops) else arb.pos_inf()
        found = root(excess, lambda _: rate, arb.neg_inf(), top, -z * z, rising=True)
        if not found.is_finite():
            return None
        reach = 4 * found.rad() + (1 + abs(found)) * arb((1, 8 - ctx.prec))
        levels = [(unit * (found.mid() + side * reach).exp()).mid() for side in (-1, 1)]
        lower, upper = (self.spans(shape, Level(level)) for level in levels)
        same = [span.side for span in lower] == [span.side for span in upper] and all(span.side for span in lower)
        if not (same and all(a.piece is b.piece for a, b in zip(lower, upper, strict=True))):
            return None
        if not self.outside(lower, levels[0]) < share < self.outside(upper, levels[1]):
            return None
        return [
            a._replace(low=_both(a.low, b.low), high=_both(a.high, b.high)) for a, b in zip(lower, upper, strict=True)
        ]


class _SurveyedSets(LevelSets):
    """Only the heights that matter are resolved, and nothing is known exactly."""

    def __init__(self, posterior: Posterior, surveyed: Survey) -> None:
        super().__init__(posterior)
        self.surveyed = surveyed

    def shape(self) -> list[Piece]:
        if ctx.prec not in self.shapes:  # an HPD set that is cut lower than this is found at a higher precision
            graph = self.surveyed.graph
            self.shapes[ctx.prec] = graph.pieces(graph.high_value() * arb((1, -ctx.prec // 3)))
        return self.shapes[ctx.prec]

    def exactly(self, spans: list[LevelInterval], height: Formula | None) -> None:
        return None

    def e_value(self, null: Formula) -> arb:
        height = self.surveyed.height(null)
        if height.is_zero() or not height.is_finite():
            return arb(1) if height == arb.pos_inf() else height
        shape = self.surveyed.graph.pieces(height.lower(), height.upper())
        self.guesses = {}
        return self.outside(self.spans(shape, Level(height)), height)


@lru_cache(maxsize=16)
def level_sets(posterior: Posterior) -> LevelSets:
    return LevelSets(posterior) if (surveyed := survey(posterior)) is None else _SurveyedSets(posterior, surveyed)


@lru_cache(maxsize=16)
def e_value(posterior: Posterior, null: Formula) -> Quantity:
    """The mass where the density is at most its value at the null, which at a jump is the higher of its two limits."""
    sets, heights = level_sets(posterior), []
    if isinstance(sets, _SurveyedSets):
        return searched(partial(sets.e_value, null), lambda: None)
    for part in parts(posterior):
        if compare(part.low, null) <= 0 <= compare(part.high, null):
            height = _height(sets, part, null)
            if height is None:
                return Quantity(ONE)
            heights.append(height)
    if not heights:
        return Quantity(ZERO)
    height = heights[0] if compare(heights[0], heights[-1]) >= 0 else heights[-1]
    return sets.at_most(height, through=null) if compare(height, 0) > 0 else Quantity(ZERO)


def hpd_test(posterior: Posterior, null: Formula, alpha: Formula) -> int:
    """The sign of the e-value less alpha."""
    if isinstance(posterior, Distribution) and posterior.is_bell:  # twice the smaller tail, where a tie can be proved
        whole = measure(posterior)
        return min(whole.side(null, alpha / 2), -whole.side(null, 1 - alpha / 2))
    return e_value(posterior, null).compare(alpha)


def _height(sets: LevelSets, part: SmoothPart, x: Formula) -> Formula | None:
    """The part's value or limit at x; None at a pole."""
    term = part.term.subs({"theta": x})
    try:
        position(term)
    except Undefined:
        with precision(ROUGH):
            limits = [
                height
                for piece in sets.shape()
                for edge, height in zip((piece.low, piece.high), piece.heights, strict=True)
                if piece.trend and piece.smooth.term == part.term and _order(edge, endpoint(x)) == 0
            ]
        if any(limit == arb.pos_inf() for limit in limits):
            return None
        if limits and all(limit.is_zero() for limit in limits):
            return ZERO
        raise Undecided(f"the density's formula is undefined at the null, {x!s}") from None
    return term


def hpd(posterior: Posterior, alpha: Formula) -> list[tuple[Quantity, Quantity]]:
    """The ends of the intervals that make up the shortest set of mass 1 - alpha. Raises Withheld at a plateau."""
    whole = measure(posterior)
    if isinstance(posterior, Distribution) and posterior.is_bell:
        return [(whole.quantile(alpha / 2), whole.quantile(1 - alpha / 2))]
    sets = level_sets(posterior)
    has_formula = not isinstance(sets, _SurveyedSets)
    if has_formula and len(found := parts(posterior)) == 1 and found[0].trend:
        low, high = Quantity(whole.low), Quantity(whole.high)
        return [(whole.quantile(alpha), high) if found[0].trend > 0 else (low, whole.quantile(1 - alpha))]
    at_plateau = _plateau(sets, alpha) if has_formula else None

    @cache
    def spans(bits: int) -> list[LevelInterval] | None:
        if at_plateau is None:
            return sets.cut(alpha)
        made = sets.spans(sets.shape(), Level(position(at_plateau[0]), *at_plateau))
        return made if all(span.side for span in made) else None

    def intervals() -> list[tuple[Endpoint, Endpoint]]:
        return [(low, high) for low, high, side in _joined(spans(ctx.prec) or []) if side > 0]

    def end(place: int, side: int) -> Quantity:
        def exact() -> Formula | None:
            if not (made := spans(ctx.prec)):
                return None
            if (edge := intervals()[place][side]).exact is not None:
                return edge.exact
            inside = [(a, b) for a, b, above in sets.exactly(made, None) or [] if above > 0]
            return inside[place][side] if inside and not compare(whole.between(inside), 1 - alpha) else None

        return searched(lambda: intervals()[place][side].ball if spans(ctx.prec) else NAN, exact)

    for bits in precisions(ctx.prec, 2 * ctx.prec + SPARE_BITS):
        with precision(bits):
            if count := len(intervals()):
                return [(end(place, 0), end(place, 1)) for place in range(count)]
    raise Undecided("the density's level at the cut could not be told from its height at a peak, a valley or a kink")


def _plateau(sets: LevelSets, alpha: Formula) -> tuple[Formula, int] | None:
    """The height of a flat part and its side, if the set takes in exactly all of it or none of it."""
    flats = [part for part in parts(sets.posterior) if part.trend == 0 and compare(part.term, 0) > 0]
    heights = sorted(dict.fromkeys(part.term for part in flats), key=cmp_to_key(compare))
    side_at = cache(lambda height: sets.at_most(height).compare(alpha))
    # Only the lowest plateau that leaves out enough can lie at the cut.
    if (place := bisect_left(heights, 0, key=side_at)) == len(heights):
        return None
    height = heights[place]
    including, excluding = side_at(height), sets.at_most(height, flat=1).compare(alpha)
    if excluding > 0:
        return None
    if including and excluding:
        level = [part for part in flats if not compare(part.term, height)]
        places = " and ".join(f"from {worded(part.low)} to {worded(part.high)}" for part in level)
        raise Withheld(
            f"not unique: the density has a plateau at the cut, {places}, and any part of it would do as well"
        )
    return height, 1 if including else -1


def _joined(spans: list[LevelInterval]) -> list[tuple[Endpoint, Endpoint, int]]:
    runs = ((side, list(run)) for side, run in groupby(spans, lambda span: span.side))
    return [(run[0].low, run[-1].high, side) for side, run in runs]


def _both(one: Endpoint, other: Endpoint) -> Endpoint:
    return one if one is other else Endpoint(one.ball.union(other.ball))


def _order(left: Endpoint, right: Endpoint) -> int | None:
    if left.exact is not None and right.exact is not None:
        return compare(left.exact, right.exact)
    return sign(left.ball - right.ball) or None


def _scale(piece: Piece, end: Endpoint) -> arb:
    width = piece.high.ball - piece.low.ball
    return width if width.is_finite() else 1 + abs(end.ball)


def _guess(piece: Piece, level: arb, total: arb) -> arb | None:
    """Where a normal curve of the same peak and the same total would cross the level."""
    peak, height = (piece.high, piece.heights[1]) if piece.trend == 1 else (piece.low, piece.heights[0])
    guess = peak.ball - (piece.trend or 0) * ((height / level).log() / arb.pi()).sqrt() * total / height
    return guess if guess.is_finite() else None
