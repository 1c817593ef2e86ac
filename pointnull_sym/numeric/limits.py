"""Limits from the right, or at an infinity, read off an expansion."""

from contextlib import suppress

from flint import arb, fmpq

from pointnull_sym.errors import Divergent
from pointnull_sym.formula.tree import Formula, infinity
from pointnull_sym.numeric import switches
from pointnull_sym.numeric.compiler import brief
from pointnull_sym.numeric.ends.constants import ConstantField, NoRule, ball, is_varying
from pointnull_sym.numeric.ends.scales import split
from pointnull_sym.numeric.ends.tails import End, tails
from pointnull_sym.numeric.scope import Scope


def limit(body: Formula, x: str, point: Formula, scope: Scope) -> fmpq | arb:
    end = End(point, -1 if infinity(point) > 0 else 1, ConstantField(scope))
    for tail in tails(switches.branched(body, x), x, end, arb(2)):
        with suppress(NoRule):
            growing, constant, _ = split(tail.terms)
            if growing and tail.sign():
                raise Divergent(f"{brief(body)} is unbounded as {x} approaches {point!s}")
            if not growing and not is_varying(constant):  # a varying one may never settle
                return constant if isinstance(constant, fmpq) else ball(constant)
    raise NoRule(f"no expansion of its body settles as {x} approaches {point!s}")
