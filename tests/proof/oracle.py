"""A second opinion on formulas, by Python's parser and mpmath. It shares no code with the package.

Rational arithmetic is exact. Otherwise numbers that agree to most of the working digits count as equal.
"""

import ast
import math
import operator
from fractions import Fraction
from functools import lru_cache, reduce

from mpmath import mp, mpf
from oracle_laws import SPECIAL, Law

COARSE = mpf("1e-11")  # the tolerance where a limit, a derivative or an integral was only approximated
RELATIONS = {
    ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt,
    ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge,
}  # fmt: skip


class NoValue(Exception):
    """The term is undefined, or tends to the infinity with this sign."""

    def __init__(self, sign=0):
        self.sign = sign


class Unsure(Exception):
    pass


@lru_cache(maxsize=4096)
def parsed(text):
    tree = ast.parse(text, mode="eval").body
    for part in ast.walk(tree):
        if isinstance(part, ast.Constant) and not isinstance(part.value, bool):
            part.value = Fraction(text[part.col_offset : part.end_col_offset])
    return tree


def real(x):
    return mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x


def require(condition):
    if not condition:
        raise NoValue


def infinite(tree):
    return {"oo": 1, "-oo": -1}.get(ast.unparse(tree), 0) if isinstance(tree, ast.Name | ast.UnaryOp) else 0


def kleene_and(values):
    values = list(values)
    return False if False in values else None if None in values else True


def kleene_not(value):
    return None if value is None else not value


class Oracle:
    """`known` maps the text of an Integral or a Sum to that of its value, which is undefined where it diverges.

    `functions` maps a name to the text of a formula in u. A call evaluates its argument first.
    """

    def __init__(self, digits, known=(), functions=()):
        self.digits, self.tolerance = digits, mpf(10) ** -(digits * 3 // 4)
        self.known = {ast.dump(parsed(binder)): parsed(value) for binder, value in dict(known).items()}
        self.coarse, self.functions = False, dict(functions)

    def at_digits(self, digits):
        return Oracle(digits, functions=self.functions)

    def truth(self, text, point):
        """True, False, or None where the statement is undefined."""
        with mp.workdps(self.digits):
            return self.holds(parsed(text), point)

    def value(self, text, point):
        with mp.workdps(self.digits):
            return self.term(parsed(text), point)

    def add(self, a, b):
        if isinstance(a, Fraction) and isinstance(b, Fraction):
            return a + b
        total = real(a) + real(b)
        if abs(total) > (COARSE if self.coarse else self.tolerance) * abs(real(a)):
            if abs(total) < 1e-150 * abs(real(a)) and self.digits > 500:  # as in erf(25) - 1, too few digits are left
                raise Unsure
            return total
        if abs(a) > 10 ** (self.digits // 2):  # as in cosh(625)**2 - sinh(625)**2, what is left may well matter
            raise Unsure
        return Fraction(0)

    def sign(self, a, b=Fraction(0)):
        gap = self.add(a, -b)
        return (gap > 0) - (gap < 0)

    def snapped(self, x):
        """An integer, if it is one but for rounding."""
        if isinstance(x, Fraction):
            return x
        if abs(x) > 10 ** (self.digits // 2):
            raise Unsure
        return Fraction(int(mp.nint(x))) if self.sign(x, mp.nint(x)) == 0 else x

    def whole(self, x):
        x = self.snapped(x)
        return isinstance(x, Fraction) and x.denominator == 1

    def holds(self, tree, point):
        if isinstance(tree, ast.Constant):
            return tree.value
        if isinstance(tree, ast.Compare):
            sides = [tree.left, *tree.comparators]
            return kleene_and(self.related(op, *sides[at : at + 2], point) for at, op in enumerate(tree.ops))
        if tree.func.id == "Proportional":
            return self.proportional(*tree.args, point)
        if tree.func.id == "integer":
            try:
                return self.whole(self.term(tree.args[0], point))
            except NoValue:
                return None
        parts = [self.holds(arg, point) for arg in tree.args]
        match tree.func.id:
            case "And":
                return kleene_and(parts)
            case "Or":
                return kleene_not(kleene_and(map(kleene_not, parts)))
            case "Not":
                return kleene_not(parts[0])
            case "Implies":
                return kleene_not(kleene_and([parts[0], kleene_not(parts[1])]))
        return None if None in parts else parts[0] == parts[1]

    def related(self, op, left, right, point):
        self.coarse = False
        try:
            b = infinite(right) or self.term(right, point)  # first, as only the left side is ever approximated
            a = self.term(left, point)
            order = -b if infinite(right) else self.sign(a, b)
            return RELATIONS[type(op)](order, 0)
        except NoValue as missing:
            return missing.sign == infinite(right) if infinite(right) and isinstance(op, ast.Eq) else None
        finally:
            self.coarse = False

    def term(self, tree, point):
        match tree:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return +mp.pi if name == "pi" else point[name]
            case ast.UnaryOp(_, operand):
                return -self.term(operand, point)
            case ast.BinOp(left, op, right):
                a, b = self.term(left, point), self.term(right, point)
                if isinstance(op, ast.Pow):
                    return self.power(a, b)
                if isinstance(op, ast.Add | ast.Sub):
                    return self.add(a, b if isinstance(op, ast.Add) else -b)
                require(isinstance(op, ast.Mult) or b != 0)
                if a == 0 or b == 0:
                    return Fraction(0)
                a, b = (a, b) if type(a) is type(b) else (real(a), real(b))
                return a * b if isinstance(op, ast.Mult) else a / b
        name = tree.func.id
        if name in self.functions:
            return self.term(parsed(self.functions[name]), point | {"u": self.term(*tree.args, point)})
        if name == "Piecewise":
            for pair in tree.args:
                taken = self.holds(pair.elts[1], point)
                require(taken is not None)
                if taken:
                    return self.term(pair.elts[0], point)
            raise NoValue
        if name in ("Root", "ArgMax", "ArgMin", "Inf", "Sup"):
            if ast.dump(tree) not in self.known:
                raise Unsure
            return self.term(self.known[ast.dump(tree)], point)
        if name in ("pdf", "cdf", "sf", "quantile"):
            return self.of_law(name, *tree.args, point)
        if name in SPECIAL:
            domain, function = SPECIAL[name]
            args = [real(self.snapped(self.term(arg, point))) for arg in tree.args]
            require(domain(*args))
            return function(*args)
        if name in ("Integral", "Sum", "Limit", "Derivative"):
            known = self.known.get(ast.dump(tree))
            if known:
                return self.term(known, point)
            for keyword in tree.keywords:  # Derivative(..., at=...)
                point = point | {tree.args[1].id: self.term(keyword.value, point)}
            return getattr(self, name.lower())(*tree.args, point)
        return self.function(name, *(self.term(arg, point) for arg in tree.args))

    def of_law(self, name, law, x, point):
        def number(tree):
            return infinite(tree) * mp.inf if infinite(tree) else real(self.snapped(self.term(tree, point)))

        law, *ends = law.args if law.func.id == "Truncated" else [law]
        parameters = [*law.args, *(keyword.value for keyword in law.keywords)]
        try:
            law, x = Law(law.func.id, list(map(number, parameters)), *map(number, ends)), number(x)
            require(law.valid)
            value = getattr(law, name)(x)
        except OverflowError:
            raise Unsure from None
        require(value is not None)
        if name in ("cdf", "sf") and law.low < x < law.high and min(value, 1 - value) < 1e-12:
            raise Unsure  # too few digits are left of the other tail
        return value

    def proportional(self, f, g, x, point):
        """Over 0 < x < 1."""
        places = [point[x.id], point.get("x_prime", point[x.id]), *(Fraction(k, 14) for k in (1, 7, 13))]
        try:
            pairs = [[real(self.term(side, point | {x.id: at})) for side in (f, g)] for at in places]
        except NoValue:
            return None
        ratios = [top / bottom if bottom else mp.zero for top, bottom in pairs if top or bottom]
        return all(ratio > 0 and self.sign(ratio, ratios[0]) == 0 for ratio in ratios)

    def power(self, base, exponent):
        if exponent == 0:  # 0**0 too
            return Fraction(1)
        require(base > 0 or (exponent > 0 if base == 0 else self.whole(exponent)))
        if base == 0:
            return Fraction(0)
        if isinstance(base, Fraction) and isinstance(exponent, Fraction) and exponent in range(-60, 61):
            return base ** int(exponent)
        size = self.function("exp", real(exponent) * mp.log(abs(real(base))))
        return -size if base < 0 and self.snapped(exponent) % 2 else size

    def function(self, name, x, *rest):
        match name:
            case "Abs":
                return abs(x)
            case "Min" | "Max":
                return reduce(lambda a, b: a if (self.sign(a, b) < 0) == (name == "Min") else b, rest, x)
            case "sign" | "Heaviside":
                return Fraction(self.sign(x)) if name == "sign" else Fraction(self.sign(x) + 1, 2)
            case "floor" | "ceiling":
                x = self.snapped(x)
                rounded = getattr(math if isinstance(x, Fraction) else mp, name.removesuffix("ing"))
                return Fraction(int(rounded(x)))
            case "sqrt":
                return self.power(x, Fraction(1, 2))
            case "factorial":
                return self.function("gamma", self.add(x, Fraction(1)))
            case "beta":
                return self.function("gamma", x) * self.function("gamma", *rest) * self.over_gamma(self.add(x, *rest))
            case "binomial":
                k = self.snapped(rest[0])
                if self.whole(k) and k < 500:
                    return math.prod(
                        (real(self.add(x, Fraction(-j))) / (j + 1) for j in range(int(k))), start=mpf(k >= 0)
                    )
                return self.function("factorial", x) * self.over_gamma(k + 1) * self.over_gamma(self.add(x + 1, -k))
            case "tan":
                cosine = self.function("cos", x)
                require(cosine != 0)
                return real(self.function("sin", x)) / real(cosine)
            case "log":
                require(x > 0)
                return Fraction(0) if self.sign(x, Fraction(1)) == 0 else mp.log(real(x))
            case "gamma" | "digamma" | "trigamma":
                require(x > 0 or not self.whole(x))
            case "loggamma":
                return self.function("log", self.function("gamma", x) if x > 0 else x)
            case "asin":
                require(self.sign(abs(x), Fraction(1)) <= 0)
                x = self.snapped(x)
            case "Phi_inv":
                return mp.sqrt(2) * self.function("erfinv", self.add(2 * x, Fraction(-1)))
            case "erfinv":
                require(self.sign(abs(x), Fraction(1)) < 0)
        x = real(x)
        if abs(x) > mpf(10) ** (self.digits // 3) and name != "atan":
            raise Unsure
        value = mp.psi(1, x) if name == "trigamma" else getattr(mp, {"Phi": "ncdf", "phi": "npdf"}.get(name, name))(x)
        return Fraction(0) if name in ("sin", "cos") and abs(value) <= self.tolerance * abs(x) else value

    def over_gamma(self, x):
        return mp.rgamma(real(self.snapped(x)))

    def limit(self, body, x, end, point):
        """From three points ever nearer, if they leave no doubt."""
        if any(abs(value) > 7 for value in point.values()):  # as in Phi(-25), a constant might hide the trend
            raise Unsure
        steps = [Fraction(10**size + 7, 3) for size in (20, 35, 50)]
        path = [infinite(end) * t or self.term(end, point) + 1 / t for t in steps]
        values = []
        with mp.workdps(500):
            inner = self.at_digits(500)
            for at in path:
                try:
                    values.append(real(inner.term(body, point | {x.id: at})))
                except NoValue:
                    values.append(None)
        if None in values:
            raise Unsure if any(values) else NoValue
        first, second, third = values
        self.coarse = True
        if abs(third) < 1e-14 and abs(third) <= abs(second) / 1000:
            return Fraction(0)
        if abs(third - second) < 1e-15 * abs(third):
            return third
        if second * third > 0 and 1e6 < 1e3 * abs(first) < abs(second) < abs(third) / 1e3:
            raise NoValue(1 if third > 0 else -1)
        raise Unsure

    def derivative(self, body, x, point):
        if not isinstance(point[x.id], Fraction):
            raise Unsure
        inner, slopes = self.at_digits(self.digits + 200), []
        with mp.workdps(inner.digits):
            for h in (Fraction(1, 10**60), Fraction(-1, 10**60), Fraction(1, 10**80)):
                ends = [inner.term(body, point | {x.id: point[x.id] + step}) for step in (0, h)]
                slopes.append(real(inner.add(ends[1], -ends[0])) / real(h))
                if slopes[-1] == 0 and not isinstance(ends[1], Fraction):  # as in erf(50), lost in the rounding
                    raise Unsure
        self.coarse = True
        if max(map(abs, slopes)) < 1e-14 and abs(slopes[2]) <= abs(slopes[0]) / 1000:
            return Fraction(0)
        require(all(self.sign(slope, slopes[0]) == 0 for slope in slopes))
        return slopes[2]

    def sum(self, body, ends, point):
        k, low, high = ends.elts
        endless, low = infinite(high), self.snapped(self.term(low, point))
        high = low + 60 if endless else self.snapped(self.term(high, point))
        require(self.whole(low) and self.whole(high))
        if high - low > 300:
            raise Unsure
        terms = [self.term(body, point | {k.id: Fraction(index)}) for index in range(int(low), int(high) + 1)]
        total = reduce(self.add, terms, Fraction(0))
        if endless and not all(abs(real(term)) < 1e-15 * abs(real(total)) for term in terms[-10:]):
            raise Unsure
        self.coarse |= bool(endless)
        return total

    def integral(self, body, ends, point):
        """Over a finite range, cut at each half-integer, if the quadrature settles."""
        x, low, high = ends.elts
        if infinite(low) or infinite(high):
            raise Unsure
        low, high = (real(self.term(end, point)) for end in (low, high))
        if max(abs(low), abs(high)) > 5:
            raise Unsure
        cuts = sorted({low, high, *(mpf(k) / 2 for k in range(-10, 11) if (k / 2 - low) * (k / 2 - high) < 0)})
        inner = self.at_digits(40)
        try:
            with mp.workdps(20):
                value, error = mp.quad(
                    lambda at: real(inner.term(body, point | {x.id: at})),
                    cuts * (2 if low == high else 1), error=True, method="gauss-legendre", maxdegree=3,
                )  # fmt: skip
        except NoValue:
            raise Unsure from None
        if not error < 1e-15 * abs(value) or abs(value) < 1e-6:
            raise Unsure
        self.coarse = True
        return value if low < high else -value
