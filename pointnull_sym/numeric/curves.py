"""A formula with no kinks as a fast function of one variable, with bounds on it over boxes in the complex plane.

Each box meets the real line. A finite bound shows that the formula is defined on the real part of the box and extends
analytically to the rest: every operation is checked to stay clear of its poles and branch cuts.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from typing import Any

from flint import acb, arb, ctx

from pointnull_sym import work
from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.calculus import derivative, smooth_domain
from pointnull_sym.formula.conditions import body_at
from pointnull_sym.formula.tree import BINDERS, Formula, fresh, infinity, node, num, sym
from pointnull_sym.functions import FUNCTIONS, JUMPING
from pointnull_sym.numeric import holomorphic, logic
from pointnull_sym.numeric.compiler import or_nan
from pointnull_sym.numeric.evaluator import EXPONENTIAL, INNER, OPERATIONS, Evaluator, cost, opened
from pointnull_sym.numeric.holomorphic import Singular
from pointnull_sym.numeric.intervals import INFINITY, NAN, Value, as_ball, is_wide
from pointnull_sym.numeric.scope import Scope

_Function = Callable[..., Any]

_UNKNOWN = Formula("call", (), "unknown")
# The functions with no complex form. Each is called with the variables after its own arguments.
_REAL_ONLY = frozenset(name for name, each in FUNCTIONS.items() if not (each.holomorphic or each.has_breaks))
_SIGNS = {"add": "+", "mul": "*", "div": "/"}
BOX_COST = 10  # how many times more a box costs than a narrow ball
_STEEP = 100  # beyond this size, a constant may make a product's factors vary far more than the product does


class Curve:
    def __init__(self, term: Formula, x: str, scope: Scope) -> None:
        self.term, self.x, self.scope, self.bits = term, x, scope, ctx.prec
        self.cost = cost(term, ctx.prec)
        self._values: dict[Formula, arb] = {}

    def bound(self, box: acb) -> arb:
        """An upper bound on the modulus over the box, or infinity."""
        size = self.over(box).abs_upper()
        if not size.is_finite() and (self.steep or _divides_exponentials(self.term, self.x)):
            size = _attempt(lambda z: holomorphic.plain(self._scaled(z)), box).abs_upper()
        if not size.is_finite():
            return INFINITY
        if self.steep:  # f(z) = f(m) * exp((z - m) * a mean of f'/f)
            middle, rate = box.real.mid(), self.log_slope.over(box)
            if rate.is_finite():
                centred = abs(self.at(middle)) * ((box - middle) * rate).real.upper().exp()
                size = centred.upper() if centred < size else size
            if self._mixture:
                terms, factor = self._mixture
                size = min(size, (sum((term.bound(box) for term in terms), arb(0)) * factor.bound(box)).upper())
        return size

    @cached_property
    def _mixture(self) -> tuple[list[Curve], Curve] | None:
        """The terms of a sum of steep products, and the factor before it. The sum's own f'/f is of no use."""
        factors = self.term.args if self.term.op == "mul" else (self.term,)
        for at, factor in enumerate(factors):
            if factor.op == "add" and any(term.op == "mul" and self._sibling(term).steep for term in factor.args):
                rest = node("mul", 1, 1, *factors[:at], *factors[at + 1 :])
                return [self._sibling(term) for term in factor.args], self._sibling(rest)
        return None

    def over(self, box: acb) -> acb:
        work.spend(BOX_COST * self.cost)
        return self._complex(box)

    def over_several(self, variables: tuple[str, ...]) -> Callable[..., acb]:
        """As `over`, with a box for each of these variables. The formula has no binder in them."""
        f = self._bind(self.term, variables, partial(self._complex_form, holomorphic.checked, variables))
        return partial(_attempt, f)

    def smooth(self, span: arb) -> arb:
        """The values on a real ball, finite only if the formula is analytic there."""
        values = self.over(acb(span)) if span.is_finite() else acb(NAN)
        return values.real if values.is_finite() else NAN

    def enclosure(self, span: arb | int) -> arb:
        """The values on a real ball, by the general evaluator: slower, tighter, and able to raise Undefined."""
        return as_ball(self.values(span))

    def values(self, span: Value | Fraction | int) -> Value:
        work.spend(BOX_COST * self.cost)
        return self.scope.having({self.x: span}).value(self.term)

    @cached_property
    def slope(self) -> Curve:
        """Finite only where this curve is defined and differentiable, provided that its enclosure is finite too."""
        return self._sibling(slope_of(self.term, self.x))

    @cached_property
    def log_slope(self) -> Curve:
        return self._sibling(log_slope(self.term, self.x))

    def _sibling(self, term: Formula) -> Curve:
        sibling = Curve(term, self.x, self.scope)
        sibling.bits, sibling._values = self.bits, self._values
        return sibling

    @cached_property
    def at(self) -> Callable[[arb], arb]:
        """The values on a narrow ball. It checks nothing: use it only within a box that has a finite bound."""
        return self.of_several((self.x,))

    def of_several(self, variables: tuple[str, ...]) -> Callable[..., arb]:
        """As `at`, for a formula whose binders are free of these variables, or have only x."""
        return self._bind(self.term, variables, self._real_form)

    @cached_property
    def typical(self) -> Curve:
        """The curve at the middle of any wide parameters. It is for judging sizes, and encloses nothing."""
        middles = {
            name: each.mid() for name, each in self.scope.point.items() if isinstance(each, arb) and is_wide(each)
        }
        if not middles:
            return self
        curve = Curve(self.term, self.x, self.scope.having(middles))
        curve.bits = self.bits
        return curve

    @cached_property
    def is_nested(self) -> bool:
        return any(part.op == INNER for part in self.term.walk())

    @cached_property
    def steep(self) -> bool:
        return any(abs(self.constant(part)) > _STEEP for part in _program(self.term, (self.x,)).constants)

    @cached_property
    def _complex(self) -> Callable[[acb], acb]:
        return self.over_several((self.x,))

    @cached_property
    def _scaled(self) -> Callable[[acb], Any]:
        term = opened(self.term, self.x, EXPONENTIAL)
        return self._bind(term, (self.x,), partial(self._complex_form, holomorphic.scaled, (self.x,)))

    def constant(self, term: Formula) -> arb:
        """A term in the parameters alone. It is not finite if undefined, as it may lie in a branch not taken."""
        if term not in self._values:
            self._values[term] = or_nan(self.scope.ball, term, self.bits)
        return self._values[term]

    def _bind(self, term: Formula, variables: tuple[str, ...], form: Callable[[Formula, Any], Any]) -> _Function:
        """The term as a function of the variables. `form` takes a call and its constant exponent, and computes it."""
        program = _program(term, variables)
        values = [self.constant(part) for part in program.constants]
        if not all(value.is_finite() for value in values):
            return lambda *_: NAN

        def exponent(call: Formula) -> arb | None:
            return self.constant(call.args[1]) if call.op == "pow" and not program.varies(call.args[1]) else None

        return program.make(*values, *(form(call, exponent(call)) for call in program.calls))

    def _real_form(self, call: Formula, exponent: arb | None) -> _Function:
        if call.op == "pow":
            return _whole_power if exponent is not None and exponent.is_integer() else pow
        if call.op == INNER:
            return lambda x: as_ball(call.value.values(x))
        if call.op in _REAL_ONLY:
            return lambda *args: FUNCTIONS[call.op].ball(*args[: len(call.args)])
        return FUNCTIONS[call.op].ball if call.op in FUNCTIONS else Curve(call, self.x, self.scope).enclosure

    def _complex_form(self, form: Any, variables: tuple[str, ...], call: Formula, exponent: arb | None) -> Any:
        if call.op == INNER:
            return lambda z: _finite(call.value.over(acb(holomorphic.plain(z))))
        if call.op == "Integral" and variables == (self.x,) and self.x not in call.body.symbols - call.variable.symbols:
            return Curve(call, self.x, self.scope)._continued
        if call.op == "Integral" and not any(map(infinity, call.ends)):
            # Over a finite range the integral is a mean of its integrand, and analytic if that is at every step.
            s, width = fresh("s", [call, call.body, *map(sym, variables)]), call.high - call.low
            moved, inner = body_at(call, call.low + width * s) * width, (*variables, s.value)
            integrand = self._bind(moved, inner, partial(self._complex_form, holomorphic.checked, inner))
            return lambda *z: sum(integrand(*z, acb(arb(k / 16, 1 / 16))) for k in range(1, 16, 2)) / 8
        function = FUNCTIONS.get(call.op)
        varying = [at for at, arg in enumerate(call.args) if not arg.symbols.isdisjoint(variables)]
        if function and call.op in _REAL_ONLY and len(varying) == 1:
            (at,), names = varying, function.parameters
            point = {name: self.constant(arg) for name, arg in zip(names, call.args, strict=True) if name != names[at]}
            alone = Curve(node(call.op, *map(sym, names)), names[at], Scope(point, self.scope.binders))
            argument = self._sibling(call.args[at])
            if variables != (self.x,) or sum(part == sym(self.x) for part in argument.term.walk()) < 2:
                return lambda *args: alone._continued(acb(holomorphic.plain(args[at])))
            return lambda *args: alone._continued(argument._tightened(acb(holomorphic.plain(args[at])), args[-1]))
        return form(call.op, exponent)

    def _tightened(self, values: acb, box: acb) -> acb:
        """Its finite values over a box, or else its mean value form, if that is narrower."""
        middle = box.real.mid()
        centred = self.at(middle) + (box - middle) * self.slope.over(acb(box.real, box.imag.union(0)))
        return centred if values.is_finite() and centred.rad() < values.rad() else values

    def _continued(self, z: acb) -> acb:
        """For an integral, or a function with no complex form: f(z) = f(m) + (z - m) * a mean of f', with m real."""
        box, middle = acb(z.real, z.imag.union(0)), z.real.mid()
        if self.term.op == "Integral":
            inside = all(self._sibling(end).over(box).is_finite() for end in self.term.ends if not infinity(end))
        else:  # an edge of the domain counts as singular even if the derivative is not, since no box may pass it
            inside = self.scope.having({self.x: z.real}).outcomes(smooth_domain(self.term, self.x)) == logic.TRUE
        if not inside:
            raise Singular
        rate = self.slope.over(box)
        if not rate.is_finite():
            rate = acb(arb(0, most := self.slope.bound(box)), arb(0, most))
        if rate.is_finite():
            with suppress(Undefined):
                return self.enclosure(middle) + (box - middle) * rate
        raise Singular


def _attempt(function: _Function, *boxes: acb) -> acb:
    try:
        return acb(function(*boxes))
    except Singular:
        return acb(NAN)


def _finite(values: acb) -> acb:
    if not values.is_finite():
        raise Singular
    return values


def _whole_power(base: arb, exponent: arb) -> arb:
    if exponent == 2:
        return base * base
    value = base**exponent  # Arb refuses a base that holds 0
    return value if value.is_finite() or exponent <= 0 else arb(0, base.abs_upper() ** exponent)


class _Program(Evaluator[str]):
    """A term as straight-line Python, in which a value is the name of a local. None of the user's text enters it.

    `make` takes a ball for each of the `constants` and a function for each of the `calls`.
    """

    def __init__(self, term: Formula, variables: tuple[str, ...]) -> None:
        super().__init__({name: f"x{at}" for at, name in enumerate(variables)})
        self.constants: list[Formula] = []
        self.calls: list[Formula] = []
        self.lines: list[str] = []
        self.inputs = ", ".join(self.variables.values())
        self.lines.append(f"return {self.value(term)}")
        given = [*(f"c{at}" for at in range(len(self.constants))), *(f"f{at}" for at in range(len(self.calls)))]
        body, scope = "".join(f"  {line}\n" for line in self.lines), dict[str, Any]()
        exec(f"def make({', '.join(given)}):\n def run({self.inputs}):\n{body} return run", scope)
        self.make: Callable[..., _Function] = scope["make"]

    def whole(self, term: Formula) -> str | None:
        if not self.varies(term):
            self.constants.append(term)
            return f"c{len(self.constants) - 1}"
        if term.op not in OPERATIONS and term.op != INNER:
            return self.call(term, self.inputs)
        if term.op in ("add", "mul") and len(fixed := [arg for arg in term.args if not self.varies(arg)]) > 1:
            return self.value(node(term.op, node(term.op, *fixed), *filter(self.varies, term.args)))
        return None

    def operate(self, term: Formula, args: list[str]) -> str:
        if term.op == "neg":
            return self.line(f"-{args[0]}")
        if term.op in _SIGNS:
            return self.line(_SIGNS[term.op].join(args))
        return self.call(term, ", ".join([*args, self.inputs] if term.op in _REAL_ONLY else args))

    def call(self, term: Formula, operands: str) -> str:
        self.calls.append(term)
        return self.line(f"f{len(self.calls) - 1}({operands})")

    def line(self, code: str) -> str:
        self.lines.append(f"v{len(self.lines)} = {code}")
        return f"v{len(self.lines) - 1}"


_program = lru_cache(maxsize=1024)(_Program)


@lru_cache(maxsize=1024)
def _divides_exponentials(term: Formula, x: str) -> bool:
    """Whether a plain ball may fail merely because an exponential's range, as a ball, holds 0."""

    def grows(part: Formula) -> bool:
        return x in part.args[-1].symbols if part.op in ("exp", "pow") else False

    for part in opened(term, x, EXPONENTIAL).walk():
        if part.op in FUNCTIONS and FUNCTIONS[part.op].factored and x in part.symbols:
            return True
        if part.op in ("div", "pow", "log", "sqrt"):
            guarded = part.args[1] if part.op == "div" else part.args[0]
            if any(map(grows, guarded.walk())):
                return True
    return False


def is_continuous(term: Formula, x: str) -> bool:
    """Whether it has none of the operations that jump."""
    return not any(part.op in JUMPING and x in part.symbols for part in term.walk())


@lru_cache(maxsize=1024)
def slope_of(term: Formula, x: str) -> Formula:
    """The derivative, or a term that has no enclosure."""
    if not is_continuous(term, x):
        return _UNKNOWN  # a derivative would hide the jumps
    # By the chain rule, with a symbol in place of each inner integral or sum.
    inner: dict[str, Formula] = {}

    def masked(part: Formula) -> Formula:
        if part.op == INNER and x in part.symbols:
            inner[name := f"?{len(inner)}"] = part
            return sym(name)
        return part if part.op in BINDERS else part.map(masked)

    outer = masked(term)
    try:
        parts = [derivative(outer, x)]
        for name, part in inner.items():
            own = Formula(INNER, part.args, part.value.slope)
            parts.append(derivative(outer, name) * own * slope_of(part.args[0], x))
    except Undecided:
        return _UNKNOWN
    return node("add", *parts).subs(inner)


def log_slope(term: Formula, x: str) -> Formula:
    """f'/f. Where it and f are finite, f is differentiable and is not 0."""
    return _log_slope(opened(term, x, EXPONENTIAL - {"cosh"}), x)


@lru_cache(maxsize=1024)
def _log_slope(term: Formula, x: str) -> Formula:
    """Factor by factor. Where it is finite, no factor is 0."""
    if x not in term.symbols:
        return num(0)
    match term.op, term.args:
        case "mul" | "neg", args:
            return node("add", 0, *(_log_slope(arg, x) for arg in args))
        case "div", (top, bottom):
            return _log_slope(top, x) - _log_slope(bottom, x)
        case "pow", (base, exponent) if x not in exponent.symbols:
            return exponent * _log_slope(base, x)
        case "pow", (base, exponent):
            return slope_of(exponent * node("log", base), x)
        case "exp", (inner,):
            return slope_of(inner, x)
        case "cosh", (inner,):
            return node("tanh", inner) * slope_of(inner, x)
        case "gamma", (inner,):
            return node("digamma", inner) * slope_of(inner, x)
    return slope_of(term, x) / term
