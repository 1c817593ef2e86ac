"""Formulas in mpmath, which shares no arithmetic with Arb. Its values are careful, but not certified.

Unlike SymPy's `lambdify`, this keeps decimals and integer arguments exact, never goes complex, and raises the working
precision until two results agree, so that cancellation and far tails do not go unnoticed.
"""

import operator
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from math import sinh
from typing import Any

import mpmath
from flint import arb

from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import CALCULUS, RELATIONS, Formula, branches, infinity
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.numeric.compiler import brief, fault
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.rounding import Rounding

MAX_SPARE_BITS = 20_000
_COMPARE = dict(zip(RELATIONS, map(vars(operator).get, ("eq", "ne", "lt", "le", "gt", "ge")), strict=True))
_RATIONAL = {"Abs": abs, "Min": min, "Max": max, "floor": Fraction.__floor__, "ceiling": Fraction.__ceil__}
_DOMAINS = {"div": "y != 0", "pow": "Or(x > 0, And(x == 0, y >= 0), And(x < 0, integer(y)))"}
_SCAN = [2 * sinh(step / 8) for step in range(-24, 25)]  # from -20 to 20, and densest in the middle

Bindings = Mapping[str, Any]


def opinion(term: Formula, at: Mapping[str, Formula], rounding: Rounding, certified: str) -> str:
    """mpmath's digits. Next to a rounding boundary it cannot tell the sides apart, so it agrees with either."""
    bits = rounding.bits + 4 * len(certified) * (rounding.decimals is not None) - 20
    value = _SHARED.settled(term.subs(at), {}, bits)
    with precision(bits + 64):
        sides = [rounding.text(arb(value) * (1 + side * arb(2) ** (4 - bits))) for side in (0, 1, -1)]
    return certified if certified in sides else next(filter(None, sides))


class MpmathEvaluator:
    """Values are Fractions for as long as they can be, and then numbers of a context that nothing else changes."""

    def __init__(self) -> None:
        self.mp = mpmath.MPContext()

    def settled(self, term: Formula, numbers: Bindings, bits: int) -> Any:
        """Likely good to that many bits. But what cancels by more than the spare bits is lost, and may look settled."""
        mp, spare, previous = self.mp, 20, None
        costly = any(part.op in CALCULUS for part in term.walk())
        while True:
            mp.prec, last = bits + spare, spare >= (4 * bits if costly else MAX_SPARE_BITS)
            try:
                value = self.value(term, {name: mp.convert(number) for name, number in numbers.items()})
            except Undefined:
                if last:  # before that, rounding may be to blame: log(1 - erf(30))
                    raise
                value = None
            except (mp.NoConvergence, ArithmeticError, ValueError):
                value = None
            if isinstance(value, Fraction):
                return self.real(value)
            if value is not None and previous is not None:
                if value and abs(value - previous) <= mp.ldexp(abs(value), -bits):
                    return value
                if last and abs(value) <= mp.ldexp(abs(previous), -spare // 4) + mp.ldexp(1, -bits - spare // 2):
                    return mp.zero  # it has shrunk with the rounding error
            if last:
                raise Undecided(f"mpmath's results do not settle, at up to {mp.dps:,} digits")
            previous, spare = value, 2 * spare + 20

    def real(self, value: Any) -> Any:
        return self.mp.mpf(value.numerator) / value.denominator if isinstance(value, Fraction) else value

    def alike(self, values: list[Any]) -> list[Any]:
        return values if all(isinstance(value, Fraction) for value in values) else list(map(self.real, values))

    def value(self, term: Formula, scope: Bindings) -> Any:
        op = term.op
        if op in ("num", "sym"):
            return term.value if op == "num" else scope[term.value]
        if op in ("pi", "oo"):
            return +self.mp.pi if op == "pi" else self.mp.inf
        if op == "Piecewise":
            for value, test in branches(term):
                if self.holds(test, scope):
                    return self.value(value, scope)
            raise Undefined(fault(term))
        if op in CALCULUS:
            return self.calculus(term, scope)
        if op == "call":
            raise Undecided(f"mpmath has no form of {brief(term)}")
        args = [self.value(arg, scope) for arg in term.args]
        if op in ("add", "mul"):
            return reduce(operator.add if op == "add" else operator.mul, self.alike(args))
        if op == "neg":
            return -args[0]
        return self.applied(term, args)

    def applied(self, term: Formula, args: list[Any]) -> Any:
        op, function = term.op, FUNCTIONS.get(term.op)
        names = function.parameters if function else ("x", "y")
        condition = template(function.domain if function else _DOMAINS[op])
        if not self.holds(condition, dict(zip(names, args, strict=True))):
            raise Undefined(fault(term))
        rational = all(isinstance(arg, Fraction) for arg in args)
        if op == "div":
            return operator.truediv(*self.alike(args))
        if not function:
            base, exponent = args
            short = rational and abs(exponent) * (base.numerator * base.denominator).bit_length() < 8 * self.mp.prec
            return base**exponent if short and exponent.denominator == 1 else self.real(base) ** self.real(exponent)
        if rational and op in _RATIONAL:
            return Fraction(_RATIONAL[op](*args))  # type: ignore[operator]
        reals = list(map(self.real, args))
        value = function.mpmath(self.mp, *reals) if function.mpmath else getattr(self.mp, op)(*reals)
        if not self.mp.isfinite(value):
            raise ArithmeticError
        return self.mp.re(value)

    def holds(self, statement: Formula, scope: Bindings) -> bool:
        """Raises Undefined where the statement is."""
        op, args = statement.op, statement.args
        if op in _COMPARE:
            return bool(_COMPARE[op](*self.alike([self.value(arg, scope) for arg in args])))  # type: ignore[misc]
        if op in ("And", "Or", "Implies"):
            decisive, undefined = op != "And", None
            for place, arg in enumerate(args):
                try:
                    if self.holds(arg, scope) == (False if (op, place) == ("Implies", 0) else decisive):
                        return decisive
                except Undefined as error:
                    undefined = error
            if undefined:
                raise undefined
            return not decisive
        match op:
            case "True" | "False":
                return op == "True"
            case "Not":
                return not self.holds(args[0], scope)
            case "Equivalent":
                return self.holds(args[0], scope) == self.holds(args[1], scope)
            case "integer":
                value = self.value(args[0], scope)
                return value.denominator == 1 if isinstance(value, Fraction) else bool(self.mp.isint(value))
        raise Undecided(f"mpmath has no form of {brief(statement)}")

    def calculus(self, term: Formula, scope: Bindings) -> Any:
        mp, body, x, places = self.mp, term.body, term.variable, term.ends
        if not places:
            raise Undecided(f"mpmath has no form of {brief(term)}")
        ends = [self.real(self.value(place, scope)) for place in places]

        def f(point: Any) -> Any:
            return self.real(self.value(body, {**scope, x.value: point}))

        if term.op == "Derivative":
            return mp.diff(f, ends[0])
        if term.op == "Limit":
            side = infinity(places[0])
            return mp.limit((lambda n: f(side * n)) if side else lambda n: f(ends[0] + 1 / n), mp.inf, exp=True)
        if term.op == "Integral":
            return self.integral(f, ends, self.landmarks(body, x, scope))
        if term.op in ("Sup", "ArgMax", "Root"):
            return self.search(term, f, ends, self.landmarks(body, x, scope))
        if not all(mp.isint(end) or mp.isinf(end) for end in ends):
            raise Undefined(f"{brief(term)} is undefined: its ends must be integers")
        if all(map(mp.isfinite, ends)):
            terms = (f(Fraction(k)) for k in range(int(ends[0]), int(ends[1]) + 1))
            return mp.fprod(terms) if term.op == "Product" else mp.fsum(terms)
        return mp.nsum(f, ends, strict=True, maxterms=100 * mp.dps)

    def landmarks(self, body: Formula, x: Formula, scope: Bindings) -> set[Any]:
        """Where a peak or a kink is likely: 0, and the root of each sum or relation that is linear in x."""
        found = {self.mp.zero}
        for part in body.walk():
            if part.op in ("add", *RELATIONS) and x.value in part.symbols and not any(map(infinity, part.args)):
                level = part if part.op == "add" else part.args[0] - part.args[1]
                with suppress(Undefined, KeyError):  # a KeyError: the part is under another binder
                    a, b, c = (self.real(self.value(level, {**scope, x.value: Fraction(at)})) for at in (1, 2, 3))
                    if a != b and self.mp.almosteq(b - a, c - b, 1e-12):
                        found.add(1 - a / (b - a))
        return found

    def integral(self, f: Callable[[Any], Any], ends: list[Any], landmarks: set[Any]) -> Any:
        mp, (low, high) = self.mp, sorted(ends)
        cuts = [low, *sorted(mark for mark in landmarks if low < mark < high), high]

        def height(point: Any) -> Any:
            if any(mp.almosteq(point, cut) for cut in cuts if mp.isfinite(cut)):
                with suppress(Undefined):
                    return f(point)
                return mp.zero  # an improper end
            return f(point)

        def piece(start: Any, end: Any) -> Any:
            scale = abs(mp.quad(height, [start, end], maxdegree=3)) or 1  # quad's tolerance is absolute
            return scale * mp.quad(lambda point: height(point) / scale, [start, end])

        return mp.fsum(piece(*pair) for pair in pairwise(cuts)) * (1 if ends[0] < ends[1] else -1)

    def search(self, term: Formula, f: Callable[[Any], Any], ends: list[Any], landmarks: set[Any]) -> Any:
        low, high = ends
        if not low < high:
            raise Undefined(f"{brief(term)} is over an empty interval")
        cuts = [low, *sorted(mark for mark in landmarks if low < mark < high), high]
        if term.op == "Root":
            zeros = list(self.zeros(f, cuts))
            if len(zeros) != 1:
                raise Undecided(f"mpmath's scan finds {len(zeros)} changes of sign in {brief(term)}")
            return zeros[0]
        height, place = self.supremum(f, cuts)
        if term.op == "ArgMax" and place is None:
            raise Undecided(f"mpmath's scan finds no greatest value in {brief(term)}")
        return height if term.op == "Sup" else place

    def supremum(self, f: Callable[[Any], Any], cuts: list[Any]) -> tuple[Any, Any]:
        """The supremum, and where it is attained; or None for that, if it is only a limit."""
        found = [
            *((f(cut), cut) for cut in cuts[1:-1]),
            *(peak for pair in pairwise(cuts) for peak in self.peaks(f, *pair)),
        ]
        best = max(height for height, _ in found)
        attained = (peak for peak in found if peak[1] is not None and self.mp.almosteq(peak[0], best, abs_eps=0))
        return next(attained, (best, None))

    def along(self, s: Any, low: Any, high: Any) -> Any:
        """As s runs over the line, this runs from low to high. One of those is finite."""
        mp = self.mp
        if mp.isinf(low) or mp.isinf(high):
            return high - mp.exp(-s) if mp.isinf(low) else low + mp.exp(s)
        return low + (high - low) / (1 + mp.exp(-s))

    def peaks(self, f: Callable[[Any], Any], low: Any, high: Any) -> Iterator[tuple[Any, Any]]:
        """The best few maxima of a scan, with their places: each is a root of the derivative, or a limit at an end."""
        mp, bits = self.mp, self.mp.prec

        def height(s: Any) -> Any:
            return f(self.along(s, low, high))

        def slope(s: Any) -> Any:
            step = mp.ldexp(1, -bits // 3)
            return (height(s + step) - height(s - step)) / (2 * step * scale)

        with mp.workprec(min(bits, 200)):
            scan = [-mp.inf, *map(height, _SCAN), -mp.inf]
        maxima = [at for at in range(len(_SCAN)) if scan[at] <= scan[at + 1] >= scan[at + 2]]
        for at in sorted(maxima, key=lambda at: (-scan[at + 1], -abs(_SCAN[at])))[:3]:
            scale, s = abs(scan[at + 1]) or 1, mp.mpf(_SCAN[at])
            if 0 < at < len(_SCAN) - 1:
                with suppress(ZeroDivisionError):  # a plateau
                    around, small = (_SCAN[at - 1], _SCAN[at + 1]), mp.ldexp(1, -bits // 2 - 4)
                    s = mp.findroot(slope, around, "anderson", small, verify=False, maxsteps=60)
                yield height(s), self.along(s, low, high)
                continue
            with mp.workprec(4 * bits):
                before, limit = mp.inf, height(s)
                while abs(s) < 0.7 * bits and not mp.almosteq(before, limit, mp.ldexp(1, -bits), 0):
                    before, limit = limit, height(s := 1.5 * s)
            yield +limit, None

    def zeros(self, f: Callable[[Any], Any], cuts: list[Any]) -> Iterator[Any]:
        """Those at the cuts, and those between which a scan sees a change of sign."""
        mp = self.mp
        yield from (cut for cut in cuts[1:-1] if not f(cut))
        for low, high in pairwise(cuts):
            points = [self.along(mp.mpf(s), low, high) for s in _SCAN]
            signed = [(point, height) for point in points if (height := f(point))]
            for (a, at_a), (b, at_b) in pairwise(signed):
                if at_a * at_b < 0:
                    yield self.crossing(f, a, b, at_a, at_b)

    def crossing(self, f: Callable[[Any], Any], a: Any, b: Any, at_a: Any, at_b: Any) -> Any:
        """By bisection until the function is nearly straight, and then by mpmath's own solver."""
        for _ in range(12):
            if (height := f(middle := (a + b) / 2)) * at_a > 0:
                a, at_a = middle, height
            else:
                b, at_b = middle, height
        scale = abs(at_b - at_a)
        return self.mp.findroot(lambda x: f(x) / scale, (a, b), "anderson", verify=False, maxsteps=60)


_SHARED = MpmathEvaluator()  # for workers, which have one thread
