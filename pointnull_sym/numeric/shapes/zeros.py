"""Every zero of a formula over a range, each as an exact term; and its sign near an end of the range."""

from collections.abc import Iterator

from flint import arb, ctx

from pointnull_sym.errors import Undecided
from pointnull_sym.formula.calculus import derivative
from pointnull_sym.formula.tree import TRUE, Formula, fresh, has_binder, infinity, node, num
from pointnull_sym.numeric import roots
from pointnull_sym.numeric.enclose import Point, precision, scope_of
from pointnull_sym.numeric.ends.constants import ConstantField
from pointnull_sym.numeric.ends.tails import End, Tail, first_start, tails
from pointnull_sym.numeric.intervals import NAN, as_ball, as_fraction
from pointnull_sym.numeric.points import guessed, position
from pointnull_sym.numeric.shapes.axis import Abscissa
from pointnull_sym.numeric.shapes.evident import evident_sign
from pointnull_sym.numeric.switches import branched
from pointnull_sym.numeric.working_out import worked_out


def zeros(axis: Abscissa, term: Formula, low: Formula, high: Formula) -> list[Formula]:
    """Of a term with no kinks. Some outside the range may come too. Raises Undecided unless all are found."""
    slope = derivative(term, axis.name)
    # An integral of a step has a second derivative of 0 too, but is no line.
    if not has_binder(term) and not (bend := derivative(slope, axis.name)).symbols:
        return _of_quadratic(axis, *(axis.at(each, 0) for each in (term, slope, bend)))
    term = worked_out(term)
    if term.op in ("mul", "neg") or (term.op == "pow" and _is_whole(term.args[1])):
        # Each factor alone, as a multiple zero cannot be isolated.
        return [zero for factor in term.args for zero in zeros(axis, factor, low, high)]
    if evident_sign(term) == 1:
        return []
    for bits in (2 * roots.ROUGH, 16 * roots.ROUGH):
        with precision(bits):
            if (found := _crossings(axis, term, low, high)) is not None:
                return found
    raise Undecided(f"the zeros of {term!s} from {low!s} to {high!s} were not isolated")


def _is_whole(exponent: Formula) -> bool:
    return exponent.op == "num" and exponent.value.denominator == 1


def _of_quadratic(axis: Abscissa, c: Formula, b: Formula, twice_a: Formula) -> list[Formula]:
    if not axis.compare(twice_a, 0):
        return [worked_out(-c / b)] if axis.compare(b, 0) else []
    square = b * b - 2 * twice_a * c
    return [worked_out((side * node("sqrt", square) - b) / twice_a) for side in (-1, 1) if axis.compare(square, 0) >= 0]


def _crossings(axis: Abscissa, term: Formula, low: Formula, high: Formula) -> list[Formula] | None:
    def values(span: arb) -> arb:
        return as_ball(axis.over(term, span))

    edges, inner = (position(low), position(high)), []
    for end, edge, inward in zip((low, high), edges, (1, -1), strict=True):
        point = just_inside(edge, inward)
        if not (edge.is_finite() and roots.sign(values(edge.union(point)))):
            point, side = sign_near(axis, term, end, inward, *edges)
            if side is None:
                return None
        inner.append(point)
    if not inner[0] < inner[1]:
        return None
    signs, found = roots.signs(values, axis.curve(term).slope.smooth, inner[0], inner[1], 1000), []
    for place, zero in enumerate(signs):
        if not zero.sign:
            around = [signs[place - 1], signs[place + 1]] if 0 < place < len(signs) - 1 else []
            if zero.sign is None or {each.sign for each in around} != {1, -1}:
                return None
            found.append(_named(axis, term, zero, *around))
    return found


def _named(
    axis: Abscissa, term: Formula, zero: roots.Subinterval, before: roots.Subinterval, after: roots.Subinterval
) -> Formula:
    """The only zero between two intervals of opposite signs."""
    guess = guessed(zero.low.union(zero.high))
    if guess is not None and before.low < position(guess) < after.high and axis.attains(term, guess):
        return guess
    # It is the last point at which the term still has its first sign.
    r, start, end = (
        fresh("r", [term]),
        *(num(as_fraction(roots.split_point(*each[:2]).fmpq())) for each in (before, after)),
    )
    still = node(">" if before.sign == 1 else "<", axis.at(term, r), 0)
    return node("Sup", node("Piecewise", r, still, start, TRUE), r, start, end)


def just_inside(edge: arb, inward: int) -> arb:
    """An exact point at or beyond the whole ball."""
    return edge if edge.is_exact() else (arb.upper if inward > 0 else arb.lower)(edge + inward * edge.rad())


def sign_near(axis: Abscissa, term: Formula, end: Formula, inward: int, low: arb, high: arb) -> tuple[arb, int | None]:
    """An exact point inside an end, and the term's sign between the two if an expansion shows it."""
    side, u = None, arb(ctx.prec).log() if infinity(end) else arb(ctx.prec // 4)
    for tail in expansions(axis, term, end, inward, low, high):
        if side := tail.sign() or None:
            u = tail.start
            break
    place = _end(end, inward)
    point, reach = place.at(u + 0.5).mid(), place.at(u)
    return point if inward * (reach - point) > 0 else NAN, side


def _end(end: Formula, inward: int, point: Point | None = None) -> End:
    return End(end, inward, ConstantField(scope_of(point or {})))


def tail_of(axis: Abscissa, term: Formula, end: Formula, inward: int, u: arb, point: Point | None = None) -> Tail:
    """Its expansion past the point u at that end. `point` gives the other symbols their values."""
    return Tail(branched(term, axis.name), axis.name, _end(end, inward, point), u.lower(), 3)


def expansions(axis: Abscissa, term: Formula, end: Formula, inward: int, low: arb, high: arb) -> Iterator[Tail]:
    place = _end(end, inward)
    return tails(term, axis.name, place, first_start(place, low, high))
