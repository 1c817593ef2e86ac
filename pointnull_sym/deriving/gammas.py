"""Other ways to write a product of gamma functions: with shifted arguments, betas and binomial coefficients."""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import Protocol

from pointnull_sym.kernel.ratios import Atom, Ratio

MAX_SHIFT = 2


class AtomWriter(Protocol):
    def formal(self, name: str, *args: Ratio) -> Ratio: ...

    def is_integer(self, value: Ratio) -> bool: ...


def regroupings(value: Ratio, writer: AtomWriter) -> Iterator[Ratio]:
    """Each is the value with one change."""
    gammas = [(factor.atoms[0], power) for factor, power in value.factors[1] if factor.argument_of("gamma")]
    for atom, power in gammas:
        for step in (1, -1):
            shifted = value / (_rising(atom.args[0], step) * atom.value) ** power
            if _degree(shifted) < _degree(value / atom.value**power):
                yield shifted * writer.formal("gamma", atom.args[0] + step) ** power
    for side in (1, -1):
        on_that_side = [(atom, power) for atom, power in gammas if power * side > 0]
        for (one, times), (other, _) in combinations_with_replacement(on_that_side, 2):
            if one is not other or abs(times) > 1:
                for third in (atom for atom, power in gammas if power * side < 0):
                    yield from (value * change**side for change in _for_three(one, other, third, writer))


def _for_three(one: Atom, other: Atom, third: Atom, writer: AtomWriter) -> Iterator[Ratio]:
    """Ratios that are equal to 1, and that put one function in place of gamma(a)*gamma(b)/gamma(c)."""
    a, b = sorted((one.args[0], other.args[0]), key=lambda each: (len(each.terms), str(each.formula())))
    c = third.args[0]
    gap = (a + b - c).constant
    if gap is None or gap.denominator != 1 or abs(gap) > MAX_SHIFT:
        return
    inverse = third.value / (one.value * other.value)
    counts = [each for each in (a, b) if writer.is_integer(each)]
    if counts and gap == 1:
        yield inverse / writer.formal("binomial", c - 1, counts[0] - 1)
    else:
        yield inverse * writer.formal("beta", a, b) * _rising(c, int(gap))


def _rising(x: Ratio, steps: int) -> Ratio:
    """gamma(x + steps)/gamma(x)."""
    total = x.field.ratio(1)
    for step in range(abs(steps)):
        total = total * (x + step) if steps > 0 else total / (x - step - 1)
    return total


def _degree(value: Ratio) -> int:
    return int(value.top.total_degree() + value.bottom.total_degree())
