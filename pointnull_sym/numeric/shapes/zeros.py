"""Every zero of a formula in theta over a range, each as an exact term; and its sign near an end of the range."""

from collections.abc import Iterator

from flint import arb, ctx

from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.calculus import derivative
from pointnull_sym.formula.tree import TRUE, Formula, Term, infinity, node, num, sym
from pointnull_sym.numeric import roots
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.ends.constants import Field, Unknown
from pointnull_sym.numeric.ends.tails import End, Tail, first_start, tails
from pointnull_sym.numeric.intervals import NAN, as_ball, as_fraction
from pointnull_sym.numeric.shapes.evident import evident_sign
from pointnull_sym.numeric.shapes.smooth import over
from pointnull_sym.numeric.tidying import tidied
from pointnull_sym.proof.order import compare
from pointnull_sym.proof.quantities import guessed, position
from pointnull_sym.proof.values import has_calculus


def zeros(term: Formula, low: Formula, high: Formula) -> list[Formula]:
    """Of a term with no kinks. Some outside the range may come too. Raises Undecided unless all are found."""
    slope = derivative(term, "theta")
    # An integral of a step has a second derivative of 0 too, but is no line.
    if not has_calculus(term) and not (bend := derivative(slope, "theta")).symbols:
        return _of_quadratic(*(each.subs({"theta": 0}) for each in (term, slope, bend)))
    term = tidied(term)
    if evident_sign(term.args[0] if term.op == "neg" else term) == 1:
        return []
    for bits in (2 * roots.ROUGH, 16 * roots.ROUGH):
        with precision(bits):
            if (found := _crossings(term, low, high)) is not None:
                return found
    raise Undecided(f"the zeros of {term!s} from {low!s} to {high!s} were not isolated")


def _of_quadratic(c: Formula, b: Formula, twice_a: Formula) -> list[Formula]:
    if not compare(twice_a, 0):
        return [tidied(-c / b)] if compare(b, 0) else []
    square = b * b - 2 * twice_a * c
    return [tidied((side * node("sqrt", square) - b) / twice_a) for side in (-1, 1) if compare(square, 0) >= 0]


def _crossings(term: Formula, low: Formula, high: Formula) -> list[Formula] | None:
    def values(span: arb) -> arb:
        return as_ball(over(term, span))

    edges, inner = (position(low), position(high)), []
    for end, edge, inward in zip((low, high), edges, (1, -1), strict=True):
        point = just_inside(edge, inward)
        if not (edge.is_finite() and roots.sign(values(edge.union(point)))):
            point, side = sign_near(term, end, inward, *edges)
            if side is None:
                return None
        inner.append(point)
    if not inner[0] < inner[1]:
        return None
    stretches, found = roots.signs(values, Curve(term, "theta", {}).slope.smooth, inner[0], inner[1], 1000), []
    for place, stretch in enumerate(stretches):
        if not stretch.sign:
            around = stretches[place - 1 : place + 2 : 2] if place else []
            if stretch.sign is None or {each.sign for each in around} != {1, -1}:
                return None
            found.append(_named(term, stretch, *around))
    return found


def _named(term: Formula, zero: roots.Stretch, before: roots.Stretch, after: roots.Stretch) -> Formula:
    """The only zero between two stretches of opposite signs."""
    guess = guessed(zero.low.union(zero.high))
    if guess is not None and before.low < position(guess) < after.high and attains(term, guess):
        return guess
    # It is the last point at which the term still has its first sign.
    r, start, end = sym("r"), *(_fraction(roots.between(each.low, each.high)) for each in (before, after))
    still = node(">" if before.sign == 1 else "<", term.subs({"theta": r}), 0)
    return node("Sup", node("Piecewise", r, still, start, TRUE), r, start, end)


def _fraction(point: arb) -> Formula:
    value = point.fmpq()
    return num(as_fraction(value))


def attains(term: Formula, x: Formula, value: Term = 0) -> bool:
    """Whether the term is shown to have exactly that value at theta = x."""
    try:  # nothing exact is known of a point that was found by search
        return not has_calculus(x) and not compare(term.subs({"theta": x}), value)
    except (Undecided, Undefined):
        return False


def just_inside(edge: arb, inward: int) -> arb:
    """An exact point at or beyond the whole ball."""
    return edge if edge.is_exact() else (arb.upper if inward > 0 else arb.lower)(edge + inward * edge.rad())


def sign_near(term: Formula, end: Formula, inward: int, low: arb, high: arb) -> tuple[arb, int | None]:
    """An exact point inside an end, and the term's sign between the two if an expansion shows it."""
    side, u = None, arb(ctx.prec).log() if infinity(end) else arb(ctx.prec // 4)
    for tail in expansions(term, end, inward, low, high):
        if side := tail_sign(tail) or None:
            u = tail.start
            break
    place = End(end, inward, Field({}))
    point, reach = place.at(u + 0.5).mid(), place.at(u)
    return point if inward * (reach - point) > 0 else NAN, side


def expansions(term: Formula, end: Formula, inward: int, low: arb, high: arb) -> Iterator[Tail]:
    place = End(end, inward, Field({}))
    return tails(term, "theta", place, first_start(place, low, high))


def tail_sign(tail: Tail) -> int:
    try:
        return tail.sign()
    except Unknown:  # its first term does not yet outweigh the rest
        return 0
