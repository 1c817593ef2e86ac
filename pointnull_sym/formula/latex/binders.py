"""Integrals, sums, limits, suprema and derivatives, from the scripts that LaTeX gives them."""

import math

from pointnull_sym.formula.latex.forms import Context, Factor, built, equation, size
from pointnull_sym.formula.latex.tex import Unreadable
from pointnull_sym.formula.names import Name, indices
from pointnull_sym.formula.tree import OO, TRUE, Formula, conjuncts, fresh, infinity, node, num

_RANGES = {"reals": (-OO, OO), "positive reals": (num(0), OO), "nonnegative reals": (num(0), OO)}
_TWO_SIDED = "two-sided"

ARGUMENT = Formula("sym", (), "?")  # a name that no reader gives


def variable(name: Name, at: int) -> Formula:
    if name.latex in ("e", r"\mathrm{e}", r"\pi"):
        raise Unreadable(f"{name.latex} is a constant; give the variable another name, or a subscript", at)
    return Formula("sym", (), name.plain, name.latex)


def check_labels(body: Formula, x: Formula, at: int) -> None:
    """A subscript is only a label, so the sum of x_i over i would be taken for a sum of equal terms."""
    size(body, at)
    for part in body.walk():
        if part.op == "sym" and part.value != x.value and x.value.split("_")[0] in indices(part.spelling):
            advice = "give it a definition, or write its formula"
            raise Unreadable(f"{part.spelling} depends on {x.spelling} in a way that is not stated; {advice}", at)


def _check_dependence(context: Context, body: Formula, x: Formula, at: int) -> None:
    """Whoever writes dy/dx, or the limit of P in k, does not mean a constant."""
    if body.symbols and not context.depends(body, x.value):
        advice = "write its formula, or give it a definition"
        raise Unreadable(f"the operand does not show how it depends on {x.spelling or x.value}; {advice}", at)


def binder(at: int, op: str, body: Formula, x: Formula, *ends: Formula) -> Formula:
    check_labels(body, x, at)
    return built(at, op, body, x, *ends)


def integral(sign: Factor, body: Formula, x: Formula) -> Formula:
    if sign.up is not None and sign.down is not None:
        return binder(sign.at, "Integral", body, x, sign.single(sign.down), sign.single(sign.up))
    if isinstance(sign.down, str) and sign.down in _RANGES:
        return binder(sign.at, "Integral", body, x, *_RANGES[sign.down])
    ends = _range(sign.single(sign.down), x, ("<", "<=", ">", ">=")) if isinstance(sign.down, list) else None
    if ends is None:
        raise Unreadable(
            r"an integral needs its range: write \int_a^b, \int_{\mathbb{R}} or \int_{|x-c| \le r}", sign.at
        )
    whole = binder(sign.at, "Integral", body, x, *ends)
    # A region may be empty, and then the integral is 0, not minus the integral over the reversed ends.
    return whole if any(map(infinity, ends)) else node("Piecewise", whole, ends[0] <= ends[1], 0, TRUE)


def _range(region: Formula, x: Formula, ops: tuple[str, ...]) -> tuple[Formula, Formula] | None:
    """The ends of a region such as a < x < b, x > a or |x - c| < r."""
    lows, highs = [], []
    for link in conjuncts(region):
        if link.op not in ops:
            return None
        small, large = link.args if "<" in link.op else link.args[::-1]
        inner = small.args[0] if small.op == "Abs" else small
        if large == x:
            lows.append(small)
        elif small == x:
            highs.append(large)
        elif small.op == "Abs" and inner == x:
            lows, highs = [*lows, -large], [*highs, large]
        elif (
            small.op == "Abs" and inner.op == "add" and inner.args[0] == x and [a.op for a in inner.args[1:]] == ["neg"]
        ):
            centre = inner.args[1].args[0]
            lows, highs = [*lows, centre - large], [*highs, centre + large]
        else:
            return None
    if len(lows) > 1 or len(highs) > 1 or any(x.value in end.symbols for end in (*lows, *highs)):
        return None
    return (lows or [-OO])[0], (highs or [OO])[0]


def operator(context: Context, sign: Factor, body: Formula) -> tuple[str, Formula]:
    """The variable's name, and the Sum, Limit or supremum."""
    if sign.value == "Sum":
        start = equation(sign.down, "==", ">=")
        if start is None or (start.op == "==") != (sign.up is not None):
            raise Unreadable(r"a sum needs its range: write \sum_{k=0}^{n}", sign.at)
        x, end = start.args[0], OO if sign.up is None else sign.single(sign.up)
        if start.op == ">=" and not (start.args[1].op == "num" and start.args[1].value.denominator == 1):
            raise Unreadable(r"write this sum as \sum_{k=m}^{\infty}", sign.at)
        return x.value, binder(sign.at, "Sum", body, x, start.args[1], end)
    if sign.value == "Limit":
        arrow = equation(sign.down, "to", "up", "down")
        if arrow is None or sign.up is not None:
            raise Unreadable(r"write a limit as \lim_{x \to a}", sign.at)
        _check_dependence(context, body, arrow.args[0], sign.at)
        return arrow.args[0].value, _limit(sign.at, body, arrow)
    region = sign.single(sign.down or "")
    links = conjuncts(region)
    x = links[0].args[1] if len(links) == 2 and links[0].args[1:] else region.args[0] if region.args else region
    ends = (_RANGES["reals"] if region.op == "Defined" else _range(region, x, ("<", ">"))) if x.op == "sym" else None
    if ends is None or sign.up is not None:
        raise Unreadable(rf"write the range as an open interval, as in {sign.head}_{{0 < x < 1}}", sign.at)
    _check_dependence(context, body, x, sign.at)
    if sign.value == "Sup":
        return x.value, binder(sign.at, "Sup", body, x, *ends)
    return x.value, -binder(sign.at, "Sup", built(sign.at, "neg", body), x, *ends)


def _limit(at: int, body: Formula, arrow: Formula) -> Formula:
    """The tree's Limit is from the right. One from the left is its mirror image, and a plain one needs both."""
    x, point = arrow.args
    side = {"down": "+", "up": "-"}.get(arrow.op, "")
    if point.op == "side":
        side, point = point.value, point.args[0]
    right = binder(at, "Limit", body, x, point)
    if side == "+" or infinity(point):
        return right
    left = node("Limit", body.subs({x.value: -x}), x, point if point == num(0) else -point)
    if side == "-":
        return left
    if any(_at_edge(part, x.value, point) for part in body.walk()):
        advice = rf"say which side is meant, as in {x.spelling} \to 0^+"
        raise Unreadable(f"the expression may be defined on only one side of this point; {advice}", at)
    return Formula("Piecewise", (right, node("==", right, left)), None, _TWO_SIDED)


def equality(at: int, left: Formula, right: Formula) -> Formula:
    """A two-sided limit equals a value, which may be infinite, when both its sides do."""
    for limit, other in ((left, right), (right, left)):
        if limit.spelling == _TWO_SIDED:
            return built(at, "And", *(built(at, "==", side, other) for side in limit.args[1].args))
    return built(at, "==", left, right)


def _at_edge(part: Formula, x: str, point: Formula) -> bool:
    """Whether a logarithm, root or quantile meets the edge of its domain. It only ever leads to a refusal."""
    fractional = part.op == "pow" and _estimate(part.args[1], {x: math.pi}) % 1 != 0
    if not (fractional or part.op in ("log", "sqrt", "loggamma", "Phi_inv", "erfinv", "asin")):
        return False
    operand, place = part.args[0], _estimate(point, {})
    edges = {"Phi_inv": (0, 1), "erfinv": (-1, 1), "asin": (-1, 1)}.get(part.op, (0,))
    beside = [_estimate(operand, {x: place + step}) for step in (-1e-6, 1e-6)]
    return x in operand.symbols and any((beside[0] - edge) * (beside[1] - edge) < 0 for edge in edges)


def _estimate(term: Formula, point: dict[str, float]) -> float:
    """A rough value, with other symbols at an arbitrary 0.37; nan if that takes more than arithmetic."""
    args = [_estimate(arg, point) for arg in term.args]
    try:
        match term.op:
            case "num" | "sym" | "pi":
                return float(term.value) if term.op == "num" else point.get(term.value, 0.37 if term.value else math.pi)
            case "add" | "mul":
                return sum(args) if term.op == "add" else math.prod(args)
            case "neg" | "div":
                return -args[0] if term.op == "neg" else args[0] / args[1]
            case "pow" | "exp" | "log" | "sin" | "cos" | "tan" | "sqrt":
                return float(getattr(math, term.op)(*args))
    except (ArithmeticError, ValueError):
        pass
    return math.nan


def derivative(context: Context, sign: Factor, body: Formula) -> Formula:
    for name in sign.value:
        _check_dependence(context, body, variable(name, sign.at), sign.at)
        body = binder(sign.at, "Derivative", body, *[variable(name, sign.at)] * 2)
    return body


def primed(body: Formula, point: Formula, count: int, at: int) -> Formula:
    """The derivative that primes show. ARGUMENT stands for the variable in `body`, until a free name is found."""
    size(body, at)
    name = point if point.op == "sym" and point.value not in body.symbols else fresh("u", [body, point])
    body = body.subs({ARGUMENT.value: name})
    for order in range(count):
        body = built(at, "Derivative", body, name, point if order == count - 1 else name)
    return body


def evaluated(context: Context, bar: Factor, body: Formula) -> Formula:
    """\\left. ... \\right|_{x=a}, or the difference [ ... ]_{x=a}^{b}, in which a sole symbol need not be named."""
    where, free = equation(bar.down, "=="), [part for part in body.walk() if part.op == "sym"]
    if where is not None:
        x, point = where.args
    elif bar.up and bar.down and len(body.symbols) == 1 and body.symbols.isdisjoint(context.symbols):
        x, point = next(part for part in free if part.value in body.symbols), bar.single(bar.down)
    else:
        raise Unreadable(r"name the variable, as in \left. ... \right|_{x=a} or [ ... ]_{x=a}^{b}", bar.at)
    if bar.factorial or x.value in context.symbols:
        raise Unreadable("this evaluation is not read; write the value out", bar.at)
    check_labels(body, x, bar.at)
    if bar.up is None:
        if infinity(point):
            raise Unreadable(r"infinity is not a value; write \lim", bar.at)
        return body.subs({x.value: point})
    named = equation(bar.up, "==")
    top = named.args[1] if named is not None and named.args[0] == x else bar.single(bar.up)
    ends = [built(bar.at, "Limit", body, x, end) for end in (top, point)]  # which checks that each is a quantity
    high, low = (end if infinity(end.args[2]) else body.subs({x.value: end.args[2]}) for end in ends)
    return node("add", high, -low)
