"""Integrals, limits, suprema and derivatives, from the scripts that LaTeX gives them."""

import re

from pointnull_sym.formula.latex.forms import Context, Factor, built, equation, size
from pointnull_sym.formula.latex.tex import Unreadable
from pointnull_sym.formula.names import Name
from pointnull_sym.formula.tree import OO, TRUE, Formula, ascending, conjuncts, fresh, infinity, node, num

_RANGES = {"reals": (-OO, OO), "positive reals": (num(0), OO), "nonnegative reals": (num(0), OO)}

# Forms that conventions.py spells out once the definitions are in place. Each holds Limit nodes, only so that the
# variable is bound meanwhile.
BOTH_SIDES, FROM_LEFT, EVALUATED, DIFFERENCE = PROVISIONAL = ("both sides", "from the left", "evaluated", "difference")

ARGUMENT = Formula("sym", (), "?")  # a name that no reader gives


def variable(name: Name, at: int) -> Formula:
    if name.latex in ("e", r"\mathrm{e}", r"\pi"):
        raise Unreadable(f"{name.latex} is a constant; give the variable another name, or a subscript", at)
    return Formula("sym", (), name.plain, name.latex)


def integral(sign: Factor, body: Formula, x: Formula) -> Formula:
    if sign.up is not None and sign.down is not None:
        return built(sign.at, "Integral", body, x, sign.single(sign.down), sign.single(sign.up))
    if isinstance(sign.down, str) and sign.down in _RANGES:
        return built(sign.at, "Integral", body, x, *_RANGES[sign.down])
    ends = region_ends(sign.single(sign.down), x, ("<", "<=", ">", ">=")) if isinstance(sign.down, list) else None
    if ends is None:
        raise Unreadable(
            r"an integral needs its range: write \int_a^b, \int_{\mathbb{R}} or \int_{|x-c| \le r}", sign.at
        )
    whole = built(sign.at, "Integral", body, x, *ends)
    # A region may be empty, and then the integral is 0, not minus the integral over the reversed ends.
    return whole if any(map(infinity, ends)) else node("Piecewise", whole, ends[0] <= ends[1], 0, TRUE)


def region_ends(region: Formula, x: Formula, ops: tuple[str, ...]) -> tuple[Formula, Formula] | None:
    """The ends of a region such as a < x < b, x > a or |x - c| < r."""
    lows, highs = [], []
    for link in conjuncts(region):
        if link.op not in ops:
            return None
        small, large = ascending(link)
        inner = small.args[0] if small.op == "Abs" else small
        if large == x:
            lows.append(small)
        elif small == x:
            highs.append(large)
        elif small.op == "Abs" and inner == x:
            lows, highs = [*lows, -large], [*highs, large]
        elif small.op == "Abs" and inner.op == "add" and inner.args[:-1] == (x,) and inner.args[1].op == "neg":
            centre = inner.args[1].args[0]
            lows, highs = [*lows, centre - large], [*highs, centre + large]
        else:
            return None
    if len(lows) > 1 or len(highs) > 1 or any(x.value in end.symbols for end in (*lows, *highs)):
        return None
    return (lows or [-OO])[0], (highs or [OO])[0]


def operator(sign: Factor, body: Formula) -> tuple[str, Formula]:
    """The variable's name, and the limit, the supremum or the like."""
    if sign.value == "Limit":
        arrow = equation(sign.down, "to", "up", "down")
        if arrow is None or sign.up is not None:
            raise Unreadable(r"write a limit as \lim_{x \to a}", sign.at)
        return arrow.args[0].value, _limit(sign.at, body, arrow)
    region = sign.single(sign.down or "")
    links = conjuncts(region)
    x = links[0].args[1] if len(links) == 2 and links[0].args[1:] else region.args[0] if region.args else region
    ends = (
        (_RANGES["reals"] if region.op == "Defined" else region_ends(region, x, ("<", ">"))) if x.op == "sym" else None
    )
    if ends is None or sign.up is not None:
        raise Unreadable(rf"write the range as an open interval, as in {sign.head}_{{0 < x < 1}}", sign.at)
    others = {end.value for end in ends if end.op == "sym"} & body.symbols
    if len(links) == 1 and region.op == "<" and others and re.fullmatch("[abc]|.*_0", x.value):
        raise Unreadable(rf"it is not clear which symbol varies; write {sign.head}_{{x \in (a, \infty)}}", sign.at)
    return x.value, built(sign.at, sign.value, body, x, *ends)


def _limit(at: int, body: Formula, arrow: Formula) -> Formula:
    x, point = arrow.args
    side = {"down": "+", "up": "-"}.get(arrow.op, "")
    if point.op == "side":
        side, point = point.value, point.args[0]
    from_right = built(at, "Limit", body, x, point)
    if side == "+" or infinity(point):
        return from_right
    return node(FROM_LEFT if side == "-" else BOTH_SIDES, from_right)


def derivative(sign: Factor, body: Formula) -> Formula:
    for name in sign.value:
        x = variable(name, sign.at)
        body = built(sign.at, "Derivative", body, x, x)
    return body


def primed(context: Context, body: Formula, point: Formula, count: int, at: int) -> Formula:
    """The derivative that primes show. ARGUMENT stands for the variable in `body`, until a free name is found."""
    size(body)
    taken = [Formula("sym", (), name) for name in context.declarations.names]
    name = point if point.op == "sym" and point not in taken else fresh("u", [*taken, point])
    body = body.subs({ARGUMENT.value: name})
    for order in range(count):
        body = built(at, "Derivative", body, name, point if order == count - 1 else name)
    return body


def evaluated(context: Context, bar: Factor, body: Formula) -> Formula:
    """\\left. ... \\right|_{x=a}, or the difference [ ... ]_{x=a}^{b}, in which a sole symbol need not be named."""
    size(body)
    if (where := equation(bar.down, "==")) is not None:
        x, point = where.args
    elif bar.up and bar.down and (sole := _sole_symbol(context, body)) is not None:
        x, point = sole, bar.single(bar.down)
    else:
        raise Unreadable(r"name the variable, as in \left. ... \right|_{x=a} or [ ... ]_{x=a}^{b}", bar.at)
    if bar.factorial or bar.side:
        raise Unreadable("this evaluation is not read; write the value out", bar.at)
    bottom = built(bar.at, "Limit", body, x, point)
    if bar.up is None:
        return node(EVALUATED, bottom)
    named = equation(bar.up, "==")
    top = named.args[1] if named is not None and named.args[0] == x else bar.single(bar.up)
    return node(DIFFERENCE, built(bar.at, "Limit", body, x, top), bottom)


def _sole_symbol(context: Context, body: Formula) -> Formula | None:
    if not body.symbols.isdisjoint(context.symbols):
        body = context.declarations.expanded(body)
    if len(body.symbols) != 1:
        return None
    return next(part for part in body.walk() if part.op == "sym" and part.value in body.symbols)
