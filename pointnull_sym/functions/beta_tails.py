"""Tails of the beta distribution with moderate parameters, several times faster than by Arb's general routine."""

from math import ceil, log2
from operator import add, mul
from typing import Any

from flint import arb, ctx, fmpq, fmpz

from pointnull_sym.functions.balls import MODERATE
from pointnull_sym.functions.tails import beta_between

SPLITTING_BITS = 600  # from here on, exact rational arguments are worth having

_HALF = arb(0.5)
_FEW_TERMS = arb(16)  # that cancel little


def beta_mass(a: fmpq | arb, b: fmpq | arb, start: fmpq | arb, end: fmpq | arb) -> arb:
    """betainc_regularized, for rationals or balls inside its domain."""
    if a < MODERATE and b < MODERATE and (start == 0 or end == 1):
        # The series in x gains -log2(x) bits a term, so work from the nearer end, unless that cancels.
        x, upper = (end, False) if start == 0 else (start, True)
        flip = x > _HALF
        tail = _lower_tail(b, a, 1 - x) if flip else _lower_tail(a, b, x)
        mass = tail if flip == upper else 1 - tail
        if mass.rel_accuracy_bits() > ctx.prec * 0.98 - 25:
            return mass
    return beta_between(arb(a), arb(b), arb(start), arb(end))


def _lower_tail(a: fmpq | arb, b: fmpq | arb, x: fmpq | arb) -> arb:
    if ctx.prec < SPLITTING_BITS and b > _FEW_TERMS and (whole := arb(b)).is_integer():
        return _negative_binomial(arb(a), int(whole.fmpz()), arb(x))
    if ctx.prec < SPLITTING_BITS or not (isinstance(a, fmpq) and isinstance(b, fmpq) and isinstance(x, fmpq)):
        return arb(x).beta_lower(a, b, regularized=True)
    if x == 0 or b.q == 1:  # Arb's series ends by itself
        return arb(x).beta_lower(a, b, regularized=True)
    # x**a (1 - x)**b / (a B(a, b)) times the sum over k of x**k (a + b)_k / (a + 1)_k.
    factor = arb(x) ** a * arb(1 - x) ** b * arb.gamma_fmpq(a + b) / (arb.gamma_fmpq(a + 1) * arb.gamma_fmpq(b))
    return factor * _series(a + b, a + 1, x)


def _negative_binomial(a: arb, b: int, x: arb) -> arb:
    """x**a times the sum over k < b of (1 - x)**k (a)_k / k!. Arb's own sum alternates, and then it integrates."""
    y, total = 1 - x, arb(1)
    for k in range(b - 1, 0, -1):
        total = total * y * (a + (k - 1)) / k + 1
    return x**a * total


def _series(top: fmpq, bottom: fmpq, x: fmpq) -> arb:
    """The sum over k of x**k (top)_k / (bottom)_k, for positive rationals and x <= 1/2, by binary splitting."""
    count = ceil((ctx.prec + 12 * float(top)) / (log2(int(x.q)) - log2(int(x.p)))) + 4 * ceil(float(top))
    # Term k + 1 is term k times p[k] / q[k]. Over a run of terms, their sum over the one before them is t / q.
    p = _progression(top.p * x.p * bottom.q, top.q * x.p * bottom.q, count)
    q = _progression(bottom.p * x.q * top.q, bottom.q * x.q * top.q, count)
    t, total, term, merges = p, arb(1), arb(1), 0
    while len(p) > 1 and q[0].bit_length() < ctx.prec:
        if merges == 3:  # Python's integers are the faster only while they are short
            p, q, t = (list(map(fmpz, each)) for each in (p, q, t))
        if len(p) % 2:
            p, q, t = [*p, 1], [*q, 1], [*t, 0]
        t = list(map(add, map(mul, t[::2], q[1::2]), map(mul, p[::2], t[1::2])))
        p, q, merges = list(map(mul, p[::2], p[1::2])), list(map(mul, q[::2], q[1::2])), merges + 1
    for numerator, denominator, partial in zip(p, q, t, strict=True):
        term /= denominator
        total, term = total + term * partial, term * numerator
    # count >= 4 top, so every later ratio is at most x (top + count) / count <= 5/8: the rest is under twice `term`.
    return total + arb(0, 2 * term)


def _progression(first: fmpz, step: fmpz, count: int) -> list[Any]:
    return list(range(int(first), int(first + count * step), int(step)))
