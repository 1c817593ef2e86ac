"""Expands a formula as X -> oo. Success shows that it is defined throughout the region, and in a wedge analytic."""

from math import factorial

from flint import acb, arb, fmpq

from pointnull_sym.errors import Undefined
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import RELATIONS, Formula, branches, sym
from pointnull_sym.functions import FUNCTIONS, Function
from pointnull_sym.functions.exact import from_ball
from pointnull_sym.numeric.ends.constants import Field, Number, Unknown, ball, is_varying, sign
from pointnull_sym.numeric.ends.scales import (
    LINEAR,
    LOG,
    MEAN,
    ONE,
    UNIT,
    ZERO,
    Expansion,
    Region,
    Scale,
    collected,
    compare,
    product,
)

# Each function where its last argument is large and positive. `mean` stands for some number in [0, 1].
# The series are those whose remainder is a fraction of the first term left out (DLMF 5.11(ii), 7.12(i)).
_LARGE = {
    "Phi": "1 - phi(x)/x*(1 - 1/x**2 + 3*mean/x**4)",
    "atan": "pi/2 - atan(1/x)",
    "sin": "2*mean - 1",
    "cos": "2*mean - 1",
    "floor": "x - mean",
    "gamma": "exp(loggamma(x))",
    "loggamma": "(x - 1/2)*log(x) - x + log(2*pi)/2 + 1/(12*x) - 1/(360*x**3) + mean/(1260*x**5)",
    "digamma": "log(x) - 1/(2*x) - 1/(12*x**2) + mean/(120*x**4)",
    "trigamma": "1/x + 1/(2*x**2) + mean/(6*x**3)",
    # The tail is x**(a - 1)*exp(-x) times the mean of (1 + t/x)**(a - 1) for exponential t: see `large`.
    "lowergamma_regularized": "1 - x**(a - 1)*exp(-x)/gamma(a)/(1 - mean*(a - 1)/x)",
}
# Where it is small and positive. These integrals are a power times an average, which a convex ball holds.
_SMALL = {
    "gamma": "gamma(x + 1)/x",
    "digamma": "digamma(x + 1) - 1/x",
    "trigamma": "trigamma(x + 1) + 1/x**2",
    "Phi_inv": "-sqrt(-2*log(x))*(1 + mean)/2 + 0*log(1/10 - x)",  # for x < 1/10
    "lowergamma_regularized": "x**a/gamma(a + 1)*exp(-mean*x)",
    "betainc_regularized": "x2**a/(a*beta(a, b))*(1 - mean*x2)**(b - 1)",
}
_TAYLOR = ("exp", "log", "pow", "sin", "cos", "atan", "Phi")


class Expander:
    def __init__(self, field: Field, region: Region, length: int) -> None:
        self.field, self.region, self.length = field, region, length
        self.cancels = False  # whether leading terms cancelled, so that plain evaluation will lose digits
        self.narrow = False  # whether a wedge must be cut down to |Im u| <= 1/2

    def expand(self, term: Formula, values: dict[str, Expansion]) -> Expansion:
        """`values` has the symbols that vary; the field has the rest."""
        known = {sym(name): value for name, value in values.items()}

        def visit(part: Formula) -> Expansion:
            if part not in known:
                if part.symbols.isdisjoint(values):
                    try:
                        known[part] = _constant(self.field.value(part))
                    except Undefined:  # perhaps only in a branch that is never taken
                        raise Unknown from None
                elif part.op == "Piecewise" and part.args[-1].op == "True" and not self.region.wedge:
                    # Branches that alternate for ever: all must be defined, and the value is one of them.
                    for _, test in branches(part)[:-1]:
                        if test.op not in RELATIONS:
                            raise Unknown
                        visit(test.args[0]), visit(test.args[1])
                    known[part] = self.add(*(product([(UNIT, MEAN)], visit(each)) for each in part.args[::2]))
                elif part.op in ("add", "mul", "neg", "div", "pow", *FUNCTIONS):
                    known[part] = self.operate(part.op, [visit(arg) for arg in part.args])
                else:
                    known[part] = self.binder(part, values)
            return known[part]

        return visit(term)

    def binder(self, term: Formula, values: dict[str, Expansion]) -> Expansion:
        raise Unknown

    def operate(self, op: str, args: list[Expansion]) -> Expansion:
        match op:
            case "add":
                return self.add(*args)
            case "mul":
                return self.multiply(*args)
            case "neg":
                return [(scale, -size) for scale, size in args[0]]
            case "div":
                return self.multiply(args[0], self.power(args[1], -ONE))
            case "pow" if not args[0] and args[1] and self.region.collapsed(args[1])[1].real > 0:
                return []
            case "pow" if (exponent := _fixed(args[1])) is not None:
                return self.power(args[0], exponent)
            case "pow":
                return self.exp(self.multiply(args[1], self.log(args[0])))
            case "exp":
                return self.exp(args[0])
            case "log":
                return self.log(args[0])
        return self.function(FUNCTIONS[op], args)

    def add(self, *parts: Expansion) -> Expansion:
        terms = collected(term for part in parts for term in part)
        if terms and any(part and compare(part[0][0], terms[0][0]) > 0 for part in parts):
            self.cancels = True
        return self.shortened(terms)

    def multiply(self, first: Expansion, *rest: Expansion) -> Expansion:
        for factor in rest:
            first = self.shortened(product(first, factor))
        return first

    def shortened(self, terms: Expansion) -> Expansion:
        """Cut at the first varying term, or at the length wanted. Growing terms are spared, as exp needs them."""
        room = self.length
        for at, (scale, size) in enumerate(terms[:-1]):
            grows = scale.order() > 0 if scale.exponent or scale.power == 0 else ball(scale.power) > 0
            room -= at >= 6 or not grows
            if not room or is_varying(size):
                return [*terms[:at], self.region.collapsed(terms[at:])]
        return terms

    def power(self, base: Expansion, exponent: Number) -> Expansion:
        if exponent == 0:
            return [(UNIT, ONE)]
        if type(exponent) is fmpq and exponent.q == 1 and 0 < exponent <= 4:
            return self.multiply(*[base] * int(exponent.p))
        if not base or not (sign(base[0][1]) > 0 or (type(exponent) is fmpq and exponent.q == 1)):
            raise Unknown
        lead, size = base[0]
        factor = (lead.raised(exponent), self.field.apply("pow", size, exponent))
        return product([factor], self.taylor("pow", ONE, _relative(base), exponent))

    def log(self, argument: Expansion) -> Expansion:
        if not argument or sign(argument[0][1]) <= 0:
            raise Unknown
        (lead, size), rest = argument[0], _relative(argument)
        growing = [*lead.exponent, (LOG, lead.power)]
        if lead.logs != 0:  # log(u) has no scale of its own, but lies in [0, u]
            growing.append((LOG, self.mean() * lead.logs))
        self.cancels |= bool(rest) and not lead.order()
        return self.add(growing, _constant(self.field.apply("log", size)), self.taylor("log", ONE, rest))

    def exp(self, argument: Expansion) -> Expansion:
        growing, limit, small = split(argument)
        power, exponent, factor = ZERO, [], self.field.apply("exp", limit)
        for scale, size in growing:
            if compare(scale, LOG) < 0:
                raise Unknown
            if is_varying(size):  # only an upper bound is kept
                size, factor = from_ball(size.real.upper()), self.mean() * factor
                if size is None:
                    raise Unknown
            if compare(scale, LOG):
                exponent += [(scale, size)] if size != 0 else []
            else:
                power = size
        return product([(Scale(power, ZERO, tuple(exponent)), factor)], self.taylor("exp", ZERO, small))

    def mean(self) -> arb:
        if self.region.wedge:
            raise Unknown
        return MEAN

    def taylor(self, op: str, centre: Number, step: Expansion, exponent: Number = ZERO) -> Expansion:
        """At centre + step. The remainder is step**n/n! times an average of the nth derivative in between."""
        order = self.length - 1 if step else 1
        derivatives = self.derivatives(op, centre, order - 1, exponent)
        if step:
            derivatives.append(self.derivatives(op, centre + self.region.range(step), order, exponent)[-1])
        terms, power = [], [(UNIT, ONE)]
        for count, derivative in enumerate(derivatives):
            power = self.multiply(power, step) if count else power
            terms += product(_constant(derivative / factorial(count)), power)
        return self.shortened(collected(terms))

    def derivatives(self, op: str, y: Number, order: int, exponent: Number) -> list[Number]:
        """Those of order 0 to `order` at y, by the function's differential equation."""
        apply = self.field.apply
        if op in ("pow", "log") and y is not ONE and sign(y) <= 0:
            raise Unknown
        if op == "exp":
            return [ONE if y is ZERO else apply(op, y)] * (order + 1)
        found = [(ONE if y is ONE else apply(op, y, exponent)) if op == "pow" else apply(op, y)]
        for n in range(order):
            match op:
                case "pow":
                    found.append(found[n] * (exponent - n) / y)
                case "log":
                    found.append(found[n] * -n / y if n else 1 / y)
                case "sin" | "cos":
                    found.append(-found[n - 1] if n else apply("cos", y) if op == "sin" else -apply("sin", y))
                case "atan":
                    found.append((-2 * n * y * found[n] - n * (n - 1) * found[n - 1] if n else 1) / (1 + y * y))
                case "Phi" if n:
                    found.append(-y * found[n] - (n - 1) * found[n - 1])
                case _:
                    found.append(apply("exp", -y * y / 2) / self.field.value(template("sqrt(2*pi)")))
        if not ball(found[-1]).is_finite():
            raise Unknown
        return found

    def function(self, function: Function, args: list[Expansion]) -> Expansion:
        op, fixed = function.name, [_fixed(arg) for arg in args]
        if None not in fixed:
            return _constant(self.field.apply(op, *fixed))
        growing, limit, small = split(args[-1])
        if op == "loggamma" and not growing:
            self.log(args[0])  # `equals` has a wider domain
        if function.equals and not (growing and op == "loggamma"):
            return self.rewritten(function, function.equals, args)
        if op == "betainc_regularized" and args[2]:
            return self.rewritten(function, f"{op}(a, b, 0, x2) - {op}(a, b, 0, x1)", args)
        if None in fixed[:-1] or any(sign(shape) <= 0 for shape in fixed[:-1][:2]):
            raise Unknown
        if growing:
            try:
                return self.large(function, args)
            except Unknown:  # wide parameters may blur the series, but a probability still lies in [0, 1]
                if op != "Phi":
                    raise
                return [(UNIT, self.mean())]
        if op in _SMALL and limit == 0:
            self.log(args[-1])
            if op == "betainc_regularized":  # its series may outlast its domain
                self.log(self.rewritten(function, "1 - x2", args))
            return self.rewritten(function, _SMALL[op], args, self.mean() if op == "Phi_inv" else MEAN)
        if op == "Phi_inv" and limit == 1:
            return self.rewritten(function, "-Phi_inv(1 - x)", args)
        if op == "betainc_regularized" and limit == 1:
            return self.rewritten(function, f"1 - {op}(b, a, 0, 1 - x2)", args)
        if op in _TAYLOR:
            return self.taylor(op, limit, small)
        # The mean value theorem. A wedge is tried only once the real line has shown the function to be defined.
        around = ball(limit) + self.region.range(small)
        if not small or not function.derivatives[-1] or not function.continuous:
            return _constant(self.field.apply(op, *fixed[:-1], around))
        if not self.region.wedge:
            self.field.apply(op, *fixed[:-1], around)
        slope = self.rewritten(function, function.derivatives[-1], [*args[:-1], [(UNIT, around)]])
        return self.add(_constant(self.field.apply(op, *fixed[:-1], limit)), self.multiply(slope, small))

    def large(self, function: Function, args: list[Expansion]) -> Expansion:
        op, (lead, size), mean = function.name, self.region.collapsed(args[-1]), MEAN
        if op in ("sin", "cos", "floor"):
            return self.rewritten(function, _LARGE[op], args, self.mean())
        if size.real < 0 and function.reflection:
            return self.rewritten(function, function.reflection, [self.operate("neg", args)])
        if op not in _LARGE or not size.real > 0:
            raise Unknown
        if self.region.wedge and op not in ("atan", "gamma"):
            # For Re x > 0, Stirling's remainder is at most sec(arg(x)/2)**6 <= 8 times the term left out.
            if op != "loggamma" or compare(lead, LINEAR) or not size.real > abs(size.imag):
                raise Unknown
            mean, self.narrow = acb(arb(0, 8), arb(0, 8)), True
        if op == "lowergamma_regularized":
            # That mean lies between 1 and 1/(1 - (a - 1)/x), since 1 <= 1 + t/x <= exp(t/x).
            self.log(self.rewritten(function, "x - a", args))
        return self.rewritten(function, _LARGE[op], args, mean)

    def rewritten(self, function: Function, text: str, args: list[Expansion], mean: Number = MEAN) -> Expansion:
        return self.expand(template(text), dict(zip(function.parameters, args, strict=True), mean=[(UNIT, mean)]))


def _constant(number: Number) -> Expansion:
    return [] if type(number) is fmpq and number == 0 else [(UNIT, number)]


def _fixed(terms: Expansion) -> Number:
    """The value of an expansion that is a fixed number, or None."""
    if len(terms) > 1 or (terms and (is_varying(terms[0][1]) or terms[0][0] != UNIT)):
        return None
    return terms[0][1] if terms else ZERO


def split(terms: Expansion) -> tuple[Expansion, Number, Expansion]:
    """The terms that grow, the constant, and the terms that tend to 0."""
    groups: dict[int, Expansion] = {1: [], 0: [], -1: []}
    for term in terms:
        groups[term[0].order()].append(term)
    return groups[1], groups[0][0][1] if groups[0] else ZERO, groups[-1]


def _relative(terms: Expansion) -> Expansion:
    """h, where the expansion is its first term times 1 + h."""
    (lead, size), *rest = terms
    return product([(lead.raised(-1), 1 / size)], rest) if rest else []
