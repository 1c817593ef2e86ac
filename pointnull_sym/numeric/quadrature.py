"""Adding up enclosures until they are tight."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import count
from typing import NamedTuple

from flint import acb, arb, ctx

from pointnull_sym import work
from pointnull_sym.formula.tree import BINDERS, Formula
from pointnull_sym.functions.gauss import GaussRule, gauss
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.intervals import INFINITY, NAN
from pointnull_sym.numeric.roots import split_point

GUARD = 12  # bits of the ambient precision that rounding errors may use up


class Part(NamedTuple):
    """An enclosure of a share of the total. `refine` takes an error to aim at and gives parts that add up to it."""

    ball: arb
    refine: Callable[[arb], Iterable[Part]] | None = None
    place: arb = NAN  # where the trouble is, if the ball is not finite
    rule: tuple[Curve, GaussRule] | None = None  # gives the share far more tightly than the ball does


class Share(NamedTuple):
    """A rule's weighted sum of a curve's values, and about how large that is."""

    curve: Curve
    rule: GaussRule
    size: arb


def effort(body: Formula) -> int:
    """How many steps a search may take. It grows with the precision, so that asking again tries harder."""
    return min(max(ctx.prec, 64) ** 2 // 8, 50_000) // (8 if _is_nested(body) else 1)


@lru_cache(maxsize=1024)
def _is_nested(body: Formula) -> bool:
    return any(part.op in BINDERS and part.symbols for part in body.walk())


def total(parts: Iterable[Part], most_steps: int, postponed: list[Share] | None = None) -> Part:
    """Refine the widest part until all are small beside the largest. The result is rigorous whenever it stops.

    Given a list for them, the weighted sums of quadrature are put there, and left out of the result.
    """
    done, scale, unit, order = arb(0), arb(0), arb((1, GUARD // 2 - ctx.prec)), count()
    waiting: list[tuple[arb, int, Part]] = []
    was_bounded = False
    for steps in count():
        for part in parts:
            if part.rule:
                curve, rule = part.rule
                work.spend(rule.degree * curve.cost)
                value = rule.integral((curve if postponed is None else curve.typical).at, curve.bits)
                if postponed is None:
                    part = Part(value if value.is_finite() else part.ball)
                else:
                    postponed.append(Share(curve, rule, abs(value)))
                    scale, part = scale.max(value.abs_lower()), Part(arb(0, rule.error))
            finite = part.ball.is_finite()
            if finite:
                scale = scale.max(part.ball.abs_lower())
            if part.refine:  # among parts with no bound the newest comes first, to run down a singularity quickly
                heapq.heappush(waiting, (-part.ball.rad() if finite else -INFINITY, -next(order), part))
            elif finite:
                done += part.ball
            else:
                return part
        tolerance = (scale * unit).max(done.rad() / 64).mid()
        widest = -waiting[0][0] if waiting else arb(0)
        # Refining a bounded part may give unbounded ones. Rather than lose the bound, take more steps to mend them.
        was_bounded = was_bounded or widest.is_finite()
        allowed = 2 * most_steps if was_bounded and not widest.is_finite() else most_steps
        if not widest > tolerance or steps >= allowed:
            break
        refine = heapq.heappop(waiting)[2].refine
        parts = refine(tolerance) if refine else ()
    return Part(
        sum((part.ball for _, _, part in waiting), done), None, NAN if widest.is_finite() else waiting[0][2].place
    )


def piece(curve: Curve, a: arb, b: arb, depth: int = 0) -> Part:
    """The integral from a to b, where a < b."""
    span, width = a.union(b), b - a
    size = curve.bound(acb(span))
    values = arb(0, size) if size.is_finite() else curve.enclosure(span) if depth > 2 and a < b else NAN
    return Part(width * values, partial(_refined, curve, a, b, depth, width * values), span)


def _refined(curve: Curve, a: arb, b: arb, depth: int, crude: arb, tolerance: arb) -> Iterator[Part]:
    middle = split_point(a, b)
    if crude.is_finite() and (rule := gauss(curve.typical.at, curve.bound, a, b, tolerance)):
        yield Part(crude, rule=(curve, rule))
    elif a < middle < b and depth < ctx.prec + 100:
        yield piece(curve, a, middle, depth + 1)
        yield piece(curve, middle, b, depth + 1)
    else:
        yield Part(crude, None, a.union(b))
