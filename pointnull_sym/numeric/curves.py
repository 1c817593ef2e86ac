"""A formula with no kinks as a fast function of one variable, with bounds on it over boxes in the complex plane.

Each box meets the real line. A finite bound shows that the formula is defined on the real part of the box and extends
analytically to the rest: every operation is checked to stay clear of its poles and branch cuts.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import Any

from flint import acb, arb, ctx

from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.calculus import derivative
from pointnull_sym.formula.tree import BINDERS, Formula, fresh, infinity, node, num, sym
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.numeric import holomorphic
from pointnull_sym.numeric.enclose import Point, enclose, value_at
from pointnull_sym.numeric.holomorphic import Singular
from pointnull_sym.numeric.intervals import NAN, Value, as_ball, is_wide

_Function = Callable[..., Any]

INFINITY = arb.pos_inf()
_UNKNOWN = Formula("call", (), "unknown")
_EXPONENTIAL = ("sinh", "cosh", "tanh", "factorial", "beta", "binomial", "phi")  # `equals` shows their exp or gamma
_INCOMPLETE = ("betainc_regularized", "lowergamma_regularized", "uppergamma_regularized")
_JUMPING = ("floor", "ceiling", "sign", "Heaviside", "Piecewise")
_STEEP = 100  # beyond this size, a constant may make a product's factors vary far more than the product does


class Curve:
    def __init__(self, term: Formula, x: str, point: Point) -> None:
        self.term, self.x, self.point, self.bits = term, x, point, ctx.prec
        self._values: dict[Formula, arb] = {}

    def bound(self, box: acb) -> arb:
        """An upper bound on the modulus over the box, or infinity."""
        size = self.over(box).abs_upper()
        if not size.is_finite() and (self.steep or _divides_exponentials(self.term, self.x)):
            size = _attempt(lambda: holomorphic.plain(self._scaled(box))).abs_upper()
        if not size.is_finite():
            return INFINITY
        if self.steep:  # f(z) = f(m) * exp((z - m) * a mean of f'/f)
            middle = box.real.mid()
            centred = abs(self.at(middle)) * ((box - middle) * self.log_slope.over(box)).real.upper().exp()
            size = centred.upper() if centred < size else size
            if self._mixture:
                terms, factor = self._mixture
                size = min(size, (sum(term.bound(box) for term in terms) * factor.bound(box)).upper())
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
        return _attempt(self._complex, box)

    def smooth(self, span: arb) -> arb:
        """The values on a real ball, finite only if the formula is analytic there."""
        values = self.over(acb(span)) if span.is_finite() else acb(NAN)
        return values.real if values.is_finite() else NAN

    def enclosure(self, span: arb) -> arb:
        """The values on a real ball, by the general evaluator: slower, tighter, and able to raise Undefined."""
        return as_ball(self.values(span))

    def values(self, span: Value) -> Value:
        return value_at(self.term, {**self.point, self.x: span})

    @cached_property
    def slope(self) -> Curve:
        """Finite only where this curve is defined and differentiable, provided that its enclosure is finite too."""
        return self._sibling(_slope(self.term, self.x))

    @cached_property
    def log_slope(self) -> Curve:
        return self._sibling(_log_slope(_opened(self.term, self.x, _EXPONENTIAL), self.x))

    def _sibling(self, term: Formula) -> Curve:
        sibling = Curve(term, self.x, self.point)
        sibling.bits, sibling._values = self.bits, self._values
        return sibling

    @cached_property
    def at(self) -> Callable[[arb], arb]:
        """The values on a narrow ball. It checks nothing: use it only within a box that has a finite bound."""
        return self._bind(self._form, (self.x,), self._real_form)

    @cached_property
    def typical(self) -> Curve:
        """The curve at the middle of any wide parameters. It is for judging sizes, and encloses nothing."""
        middles = {name: each.mid() for name, each in self.point.items() if type(each) is arb and is_wide(each)}
        if not middles:
            return self
        curve = Curve(self.term, self.x, {**self.point, **middles})
        curve.bits = self.bits
        return curve

    @cached_property
    def steep(self) -> bool:
        return any(abs(self.constant(part)) > _STEEP for part in _program(self._form, (self.x,))[0])

    @cached_property
    def _form(self) -> Formula:
        return _opened(self.term, self.x, ("phi", "erfinv"))

    @cached_property
    def _complex(self) -> Callable[[acb], Any]:
        return self._bind(self._form, (self.x,), partial(self._complex_form, holomorphic.checked, (self.x,)))

    @cached_property
    def _scaled(self) -> Callable[[acb], Any]:
        term = _opened(self.term, self.x, _EXPONENTIAL)
        return self._bind(term, (self.x,), partial(self._complex_form, holomorphic.scaled, (self.x,)))

    def constant(self, term: Formula) -> arb:
        """A term in the parameters alone. It is not finite if undefined, as it may lie in a branch not taken."""
        if term not in self._values:
            try:
                self._values[term] = enclose(term, self.point, self.bits)
            except Undefined:
                self._values[term] = NAN
        return self._values[term]

    def _bind(self, term: Formula, variables: tuple[str, ...], form: Callable[[Formula, Any], Any]) -> _Function:
        constants, calls, make = _program(term, variables)
        values = [self.constant(part) for part in constants]
        if not all(value.is_finite() for value in values):
            return lambda *_: NAN
        exponents = [part.args[1] if part.op == "pow" else None for part in calls]
        fixed = [self.constant(each) if each in constants else None for each in exponents]
        function: _Function = make(*values, *map(form, calls, fixed))
        return function

    def _real_form(self, part: Formula, exponent: arb | None) -> Any:
        if part.op == "pow":
            return pow if exponent is None or not exponent.is_integer() else holomorphic.whole_power
        return FUNCTIONS[part.op].ball if part.op in FUNCTIONS else Curve(part, self.x, self.point).enclosure

    def _complex_form(self, form: Any, variables: tuple[str, ...], part: Formula, exponent: arb | None) -> Any:
        fixed = [arg.symbols.isdisjoint(variables) for arg in part.args]
        if part.op == "Integral" and variables == (self.x,) and (fixed[0] or part.args[1].value == self.x):
            return Curve(part, self.x, self.point)._continued
        if part.op == "Integral" and not any(map(infinity, part.args[2:])):
            # Over a finite range the integral is a mean of its integrand, and analytic if that is at every step.
            body, y, start, end = part.args
            s = fresh("s", [part, body, *map(sym, variables)])
            moved, inner = body.subs({y.value: start + (end - start) * s}) * (end - start), (*variables, s.value)
            integrand = self._bind(moved, inner, partial(self._complex_form, holomorphic.checked, inner))
            return lambda *z: sum(integrand(*z, acb(arb(k / 16, 1 / 16))) for k in range(1, 16, 2)) / 8
        if part.op in _INCOMPLETE and fixed.count(False) == 1 and (at := fixed.index(False)) >= len(fixed) // 2:
            names = FUNCTIONS[part.op].parameters  # the shapes are the first half
            point = {name: self.constant(arg) for name, arg in zip(names, part.args, strict=True) if name != names[at]}
            function = Curve(node(part.op, *map(sym, names)), names[at], point)
            return lambda *args: function._continued(holomorphic.plain(args[at]))
        return form(part.op, exponent)

    def _continued(self, z: acb) -> acb:
        """Continue a function from a real point by integrating its derivative, which is elementary."""
        box, middle = acb(z.real, z.imag.union(0)), z.real.mid()
        rate = self.slope.over(box)
        if not rate.is_finite():
            rate = acb(*[arb(0, self.slope.bound(box))] * 2)
        try:
            # The ends of an integral must be analytic too. An incomplete function must stay within its domain.
            if self.term.op == "Integral":
                inside = [self._sibling(end).over(box) for end in self.term.args[2:] if not infinity(end)]
            elif not 0 < z.real < (1 if self.term.op == "betainc_regularized" else INFINITY):
                raise Singular  # an edge counts as singular even for whole shapes, since no box may reach past it
            else:
                inside = [self.enclosure(z.real.lower()), self.enclosure(z.real.upper())]
            if not all(each.is_finite() for each in (rate, *inside)):
                raise Singular
            return self.enclosure(middle) + (box - middle) * rate
        except Undefined:
            raise Singular from None


def _attempt(function: Callable[..., Any], *args: Any) -> acb:
    try:
        return acb(function(*args))
    except Singular:
        return acb(NAN)


@lru_cache(maxsize=1024)
def _program(term: Formula, variables: tuple[str, ...]) -> tuple[list[Formula], list[Formula], Any]:
    """Its constants, its calls, and a maker that takes a value for each. None of the user's text enters the code."""
    names = {Formula("sym", (), name): f"x{at}" for at, name in enumerate(variables)}
    inputs = ", ".join(names.values())
    constants: list[Formula] = []
    calls: list[Formula] = []
    lines: list[str] = []

    def emit(part: Formula) -> str:
        if part in names:
            return names[part]
        if part.symbols.isdisjoint(variables):
            constants.append(part)
            return names.setdefault(part, f"c{len(constants) - 1}")
        args = list(part.args)
        if part.op in ("add", "mul") and len(fixed := [a for a in args if a.symbols.isdisjoint(variables)]) > 1:
            args = [node(part.op, *fixed), *(arg for arg in args if arg not in fixed)]
        if part.op in ("add", "mul", "div", "neg"):
            code = "-" * (part.op == "neg") + {"add": "+", "mul": "*"}.get(part.op, "/").join(map(emit, args))
        else:
            operands = ", ".join(map(emit, args)) if part.op == "pow" or part.op in FUNCTIONS else inputs
            calls.append(part)
            code = f"f{len(calls) - 1}({operands})"
        lines.append(f"  v{len(lines)} = {code}\n")
        return names.setdefault(part, f"v{len(lines) - 1}")

    result, scope = emit(term), dict[str, Any]()
    given = ", ".join([*(f"c{at}" for at in range(len(constants))), *(f"f{at}" for at in range(len(calls)))])
    exec(f"def make({given}):\n def run({inputs}):\n{''.join(lines)}  return {result}\n return run", scope)
    return constants, calls, scope["make"]


@lru_cache(maxsize=1024)
def _opened(term: Formula, x: str, ops: tuple[str, ...]) -> Formula:
    if x not in term.symbols or term.op in BINDERS:
        return term
    term = term.map(lambda arg: _opened(arg, x, ops))
    return FUNCTIONS[term.op].at(FUNCTIONS[term.op].equals, term.args) if term.op in ops else term


@lru_cache(maxsize=1024)
def _divides_exponentials(term: Formula, x: str) -> bool:
    """Whether a plain ball may fail merely because an exponential's range, as a ball, holds 0."""

    def grows(part: Formula) -> bool:
        if part.op == "pow":
            return x in part.args[1].symbols
        return x in part.symbols and part.op in ("exp", "Phi", *_EXPONENTIAL)

    return any(
        part.op in ("gamma", "factorial", "beta", "binomial", "tanh")
        or (part.op in ("div", "pow", "log", "sqrt") and any(map(grows, part.args[part.op == "div"].walk())))
        for part in term.walk()
        if x in part.symbols
    )


@lru_cache(maxsize=1024)
def _slope(term: Formula, x: str) -> Formula:
    if any(part.op in _JUMPING and x in part.symbols for part in term.walk()):
        return _UNKNOWN  # their derivatives would hide the jumps
    try:
        return derivative(term, x)
    except Undecided:
        return _UNKNOWN


@lru_cache(maxsize=1024)
def _log_slope(term: Formula, x: str) -> Formula:
    """f'/f, factor by factor. Where it is finite, no factor is 0."""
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
            return _slope(exponent * node("log", base), x)
        case "exp", (inner,):
            return _slope(inner, x)
        case "gamma", (inner,):
            return node("digamma", inner) * _slope(inner, x)
    return _slope(term, x) / term
