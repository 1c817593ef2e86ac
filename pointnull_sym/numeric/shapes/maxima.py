"""The global suprema of a function and of its running mean, read off its monotone pieces."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from flint import arb, ctx

from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.calculus import ZERO, derivative
from pointnull_sym.formula.tree import OO, Formula, has_binder, infinity, node, num, sym
from pointnull_sym.numeric import suprema, switches
from pointnull_sym.numeric.enclose import enclose, precision, scope_of
from pointnull_sym.numeric.intervals import INFINITY, NAN
from pointnull_sym.numeric.points import Endpoint, Maximum, endpoint, guessed, position
from pointnull_sym.numeric.roots import ROUGH, Real, root
from pointnull_sym.numeric.shapes.axis import Abscissa
from pointnull_sym.numeric.shapes.parts import SmoothPart, branches, formula_parts
from pointnull_sym.numeric.shapes.pieces import Piece, pieces


class Candidate(NamedTuple):
    """The supremum is at least the lower end of every candidate's height, and at most the upper end of some."""

    height: arb
    place: Endpoint
    exact: Formula | None = None  # the height


def highest(
    axis: Abscissa, term: Formula, low: Formula, high: Formula, known: Sequence[Candidate] = (), falls: Formula = OO
) -> Maximum:
    """Of a term that is defined and not negative for low < x <= high, and of the `known` candidates.

    It is known to fall from `falls` on.
    """
    try:
        shape = _shape(axis, term, low, high, falls)
    except Undecided:
        shape = []
    found = [candidate for piece in shape for candidate in _tops(axis, term, piece)]
    best = best_of(axis, [*known, *found]) if found else Maximum(NAN, NAN)
    if best.height == INFINITY:
        return best
    if not best.height.is_finite() or best.height.rel_accuracy_bits() < 16:  # branch and bound is slower, but surer
        best = best_of(axis, [*known, _searched(axis, term, low, high, {}), *at_point(axis, term, high)])
    return best._replace(exactly=lambda: best.exactly() or _simple_peak(axis, term, best.place, low, high))


def _shape(axis: Abscissa, term: Formula, low: Formula, high: Formula, falls: Formula = OO) -> list[Piece]:
    with precision(4 * ctx.prec):  # turns are fenced off to a quarter of the precision, and here they are the answer
        if axis.compare(falls, high) >= 0:
            return pieces(axis, formula_parts(axis, term, low, high))
        start = falls if axis.compare(falls, low) > 0 else low
        near = formula_parts(axis, term, low, start) if start != low else []
        far = [SmoothPart(*each, -1 if each[0].symbols else 0) for each in branches(axis, term, start, high)]
        return pieces(axis, near + far)


def falling_from(axis: Abscissa, f: Formula, support: tuple[Formula, Formula], centre: Formula) -> Formula:
    """A distance from the centre beyond which f falls away on both sides, or oo."""
    try:
        with precision(ROUGH):
            shape = _shape(axis, f, *support)
            gap = (shape[-1].low.ball - position(centre)).max(position(centre) - shape[0].high.ball)
    except Undecided:
        return OO
    if (shape[0].trend, shape[-1].trend) != (1, -1) or not 2**-1000 < gap < 2**1000:
        return OO
    return num(2 * Fraction(float(gap.upper())))


def _tops(axis: Abscissa, term: Formula, piece: Piece) -> Iterator[Candidate]:
    if piece.trend is None:
        yield Candidate(arb.union(*piece.heights), Endpoint(piece.low.ball.union(piece.high.ball)))
    else:
        at, height = (piece.high, piece.heights[1]) if piece.trend > 0 else (piece.low, piece.heights[0])
        if piece.trend and not at.ball.is_finite():  # it rises towards an infinite end, where its limit is not known
            height = NAN
        yield Candidate(height, at, _value(axis, piece.smooth.term, at.exact))
    if piece.high.exact is not None:
        yield from at_point(axis, term, piece.high.exact)


def at_point(axis: Abscissa, term: Formula, x: Formula) -> Iterator[Candidate]:
    """The value at an end of a piece, if the term may jump there: it may then exceed both limits."""
    if not infinity(x) and switches.first_switch(switches.branched(term, axis.name), axis.name) is not None:
        with suppress(Undefined):
            yield Candidate(position(value := axis.at(term, x)), endpoint(x), value)


def _value(axis: Abscissa, term: Formula, x: Formula | None) -> Formula | None:
    if axis.name not in term.symbols:
        return term
    if x is None or infinity(x):
        return None
    with suppress(Undefined):
        if position(value := axis.at(term, x)).is_finite():
            return value
    return None


def _searched(axis: Abscissa, term: Formula, low: Formula, high: Formula, point: dict[str, arb]) -> Candidate:
    try:
        value, places = suprema.supremum(term, axis.name, low, high, scope_of(point))
    except suprema.Unbounded as error:
        if error.body == term:  # and not a Sup inside it, which leaves the term undefined
            return Candidate(INFINITY, Endpoint(NAN))
        raise
    place = places[0] if len(places) == 1 else NAN
    return Candidate(value, Endpoint(place, OO if place == arb.pos_inf() else -OO if place == arb.neg_inf() else None))


def best_of(axis: Abscissa, candidates: Sequence[Candidate]) -> Maximum:
    if any(each.height == INFINITY for each in candidates):
        return Maximum(INFINITY, NAN)
    if not all(each.height.is_finite() for each in candidates):
        return Maximum(NAN, NAN)
    floor = max(each.height.lower() for each in candidates)
    rivals = [each for each in candidates if not each.height < floor]
    height = floor.union(max(each.height.upper() for each in rivals))
    place = reduce(arb.union, (each.place.ball for each in rivals))

    def exactly() -> tuple[Formula, Formula] | None:
        best = None
        for _, (_, x), value in rivals:
            if value is None or x is None or has_binder(x):  # as at a kink that is known only by search
                return None
            if best is None or (value != best[0] and axis.compare(value, best[0]) > 0):
                best = value, x
        return best

    return Maximum(height, rivals[0].place.ball if len(rivals) == 1 else place, exactly)


def _simple_peak(
    axis: Abscissa, term: Formula, place: arb, low: Formula, high: Formula
) -> tuple[Formula, Formula] | None:
    """If it is at a fraction or the logarithm of one: a stationary point of a concave function is its maximum."""
    x, curve = guessed(place), axis.curve(term)
    if x is None or not axis.compare(low, x) <= 0 <= axis.compare(high, x):
        return None
    span = place.union(position(x))
    if not (curve.smooth(span).is_finite() and curve.slope.slope.smooth(span) < 0):
        return None
    return (axis.at(term, x), x) if axis.attains(derivative(term, axis.name), x) else None


def highest_mean(
    axis: Abscissa, term: Formula, low: Formula, high: Formula, known: Sequence[Candidate], falls: Formula
) -> Maximum:
    """Of A(k), the mean of the term g over (0, k), for low < k < high. If low > 0, `known` covers 0 < k <= low."""
    mean, found = _running_mean(axis, term), list(known)
    for piece in _shape(axis, term, low, high, falls):
        floor = max((each.height.lower() for each in found if each.height.is_finite()), default=arb(0))
        # On this piece, A lies below its first value, which earlier candidates bound, or below the top of g.
        top = NAN if piece.trend == 1 and not piece.high.ball.is_finite() else arb.max(*piece.heights)
        if not top < floor and not (piece.trend == 0 and top.is_zero()):
            found += _mean_tops(axis, term, piece, mean)
    return best_of(axis, found or [Candidate(arb(0), Endpoint(arb(0), ZERO), ZERO)])


def _mean_tops(axis: Abscissa, term: Formula, piece: Piece, mean: Real) -> Iterator[Candidate]:
    """As `mean_tops`, with exact heights where they are known, and on a piece that may rise or be flat for ever."""
    g, start, end = axis.curve(piece.smooth.term), piece.low, piece.high
    if piece.trend == 1 and not end.ball.is_finite():  # A tends to the limit of g
        yield _searched(axis, g.term, sym("#a"), OO, {"#a": (start.ball + 1).upper()})._replace(place=end)
    elif piece.trend == 0 and not end.ball.is_finite() and not start.ball.is_zero():
        yield Candidate(piece.heights[1], end, g.term)
    else:
        for top in mean_tops(piece, mean, g.enclosure, g.slope.enclosure):
            if top.place is start:
                top = top._replace(exact=_value(axis, g.term, start.exact))
            elif top.place is end and end.exact is not None:
                top = top._replace(exact=node("Integral", term, sym(axis.name), 0, end.exact) / end.exact)
            yield top


def mean_tops(piece: Piece, mean: Real, g: Real, slope: Real) -> Iterator[Candidate]:
    """Where A, the running `mean` of g, may be highest on a piece. The start is left out, unless it is 0.

    k**2*A' = k*(g - A) has the slope k*g'. So where g rises or is flat, A is highest at an end; and where g falls,
    A has at most one peak, at which it meets g.
    """
    a, b, (first, last) = piece.low.ball, piece.high.ball, piece.heights
    if piece.trend is None:
        values = first.union(last)
        if not a.is_zero():  # A(k) = A(a) + (1 - a/k)*(a mean of g - A(a))
            share = (1 - a / b).union(0) if b.is_finite() else arb(0).union(1)
            values = (level := mean(a)) + share * (values - level)
        yield Candidate(values, Endpoint(a.union(b)))
    elif piece.trend <= 0 and a.is_zero():
        yield Candidate(first, piece.low)
    elif piece.trend >= 0:
        yield Candidate(mean(b), piece.high)
    elif not first > (level := mean(a)):
        if not first < level:
            yield Candidate(level.union(first), Endpoint(a.union(b)))
    elif b.is_finite() and last > (level := mean(b)):
        yield Candidate(level, piece.high)
    else:
        base = a.upper()

        def excess(u: arb) -> arb:  # measured from the start of the piece, whose scale may be far smaller than a
            return (base + u) * (g(base + u) - mean(base + u))

        u = root(excess, lambda u: (base + u) * slope(base + u), arb(0), b - base, base / 4, rising=False)
        yield Candidate(g(base + u) if u.is_finite() else NAN, Endpoint(base + u))


def _running_mean(axis: Abscissa, term: Formula) -> Real:
    """Each integral starts from the nearest point met so far at no less precision."""
    # One for each summand: a steep product is bounded well, but a sum of them is not.
    summands = term.args if term.op == "add" else (term,)
    integral = node("add", 0, *(node("Integral", each, sym(axis.name), sym("#a"), sym("#b")) for each in summands))
    met = [(ctx.prec, arb(0), arb(0))]

    def mean(k: arb) -> arb:
        if not k > 0:
            return NAN
        x = k.mid()
        _, start, mass = min((each for each in met if each[0] >= ctx.prec), key=lambda each: abs(each[1] - x).mid())
        step = enclose(integral, {"#a": start, "#b": x}, ctx.prec) if start != x else arb(0)
        if not abs(step) < mass / 2 and start > x:  # the difference would cancel
            mass, step = arb(0), enclose(integral, {"#a": 0, "#b": x}, ctx.prec)
        met.append((ctx.prec, x, mass + step))
        return (mass + step + (0 if k.is_exact() else enclose(term, {axis.name: k}, ctx.prec) * (k - x))) / k

    return mean
