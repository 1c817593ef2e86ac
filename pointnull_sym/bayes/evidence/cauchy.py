"""The default Bayes factor of a t test, under a Cauchy prior about the null or a half of one.

That prior is a normal one whose precision v, for the noncentrality, has the gamma law of shape 1/2 and rate
b = N*scale**2/2. Expand `formulas.T_HALF_NORMAL_PRIOR` in powers of r and take the mean over v. With a = k/2,

    BF10 = sqrt(b/pi) * the sum over m = 0, 1/2, 1, ... of gamma(a + m)/(gamma(a)*gamma(m + 1)) * I(m + 1/2) * r**(2*m),

where I(s) is the integral of (1 + v)**-s*exp(-b*v) over v > 0. For the other half r changes sign, so the whole prior
keeps just the whole m. By parts, s*I(s + 1) = 1 - b*I(s). The coefficients do not depend on t, so a table shares them.

The tail. I falls, and (a + m)/(m + 1) moves steadily towards 1. So from a term m on, each is at most q times the one
before, where q = r**2*max(1, (a + m)/(m + 1)); and together they are between 1 and 1/(1 - q) times the first.
"""

from collections.abc import Callable
from math import ceil, log2

from flint import arb, arb_poly, ctx

MOST_TERMS = 30_000  # past these limits quadrature is the faster
_MOST_LOST_BITS = 8000


def default_factor(df: arb, b: arb, side: int, reach: arb, bits: int, count: int = 1) -> Callable[[arb], arb] | None:
    """BF10 as a function of r, for |r| <= reach and to about that many bits; or None, if that would take long.

    It is to be called `count` times.
    """
    a, most = (df + 1) / 2, (reach * reach).upper()
    if not (most < 1 and a < 1e300 and 1e-300 < b < 1e300):
        return None
    # A term costs about as much to make as a node does to use, and twenty times less to use.
    longest = MOST_TERMS if side else min(MOST_TERMS, 3 * bits * (count + 1) * 20 // (count + 20))
    degree = _degree(float(a), float(most), bits, longest)
    factor = None if degree is None else _series(a, b, side, most, degree, bits)
    return factor if factor or side else _trapezoid(a, b, most, bits)


def _series(a: arb, b: arb, side: int, most: arb, degree: int, bits: int) -> Callable[[arb], arb] | None:
    front = (b / arb.pi()).sqrt()
    if (even := _polynomial(a, b, 0, front, most, degree, bits)) is None:
        return None
    if not side:
        return lambda r: even(r * r)
    with ctx.workprec(ctx.prec + 20):
        front *= side * (a + 0.5).gamma() / (a.gamma() * arb(1.5).gamma())
    odd = _polynomial(a, b, 0.5, front, most, degree, bits)
    return None if odd is None else lambda r: even(r * r) + r * odd(r * r)


def _trapezoid(a: arb, b: arb, most: arb, bits: int) -> Callable[[arb], arb] | None:
    """For the whole prior, where r**2 is so near 1 that the series is long.

    BF10 is sqrt(b/pi) times the integral of F(v) = exp(-b*v)*(1 + v)**(-1/2)*(1 - r**2/(1 + v))**-a over v > 0. Where
    Re v > 0, each factor is at most its value at Re v in size. So in u = log(v), the integral of the modulus along
    Im u = y is at most BF10/cos(y), and the rule of step h has a relative error of at most
    2/(cos(y)*(exp(2*pi*y/h) - 1)).

    F falls. So the nodes below the first, v0, add between F(v0) and F(0) times the sum of their weights. Those beyond
    the last, V >= 1/b, add at most F(V)/b.
    """
    y, steepest = arb(1.4375), b + 1 + a * most / (1 - most)  # the slope of log(F) is at most that in size
    h = (2 * arb.pi() * y / (bits * arb.const_log2() + 3)).mid()
    v, growth = (arb((1, -(bits // 2) - 1)) / steepest).mid(), h.exp()
    if not (steps := ((bits + 1) / (b * v)).log() / h) < MOST_TERMS:
        return None
    front, first, shares, weights = (b / arb.pi()).sqrt(), v, [], []
    for _ in range(ceil(float(steps)) + 1):
        shares.append(share := 1 / (1 + v))
        weights.append(v * (-b * v).exp() * share.sqrt())
        last, v = v, v * growth
    error = 2 / (y.cos() * (2 * arb.pi() * y / h).expm1())
    below, power = first / h.expm1(), -a

    def factor(r: arb) -> arb:
        square = r * r
        terms = [weight * (1 - square * share) ** power for share, weight in zip(shares, weights, strict=True)]
        left = below * (terms[0] / first).union((1 - square) ** power)
        right = (terms[-1] / (last * b)).union(0)
        return front * (h * (sum(terms) + left) + right) / (1 + arb(0, error.upper()))

    return factor


def _degree(a: float, most: float, bits: int, longest: int) -> int | None:
    """Where the terms have fallen that far from their peak. It only steers: the tail is bounded whatever it is."""
    if not a * most < longest * (1 - most):
        return None
    m, fallen = ceil(a * most / (1 - most)), 0.0
    while m < longest:
        ratio = max(most * max(1, (a + m) / (m + 1)), 1e-300)
        if fallen + log2(1 - ratio) > bits:
            return m
        stride = 1 + m // 16
        m, fallen = m + stride, fallen - stride * log2(ratio)
    return None


def _polynomial(a: arb, b: arb, first: float, front: arb, most: arb, degree: int, bits: int) -> arb_poly | None:
    """In r**2, for m = first, first + 1, ... The constant term is `front` times I."""
    centre = b.mid()
    if (integrals := _integrals(centre, first + 0.5, degree, bits)) is None:
        return None
    # b*v has a mean of at most 1 under a density that falls faster than exp(-b*v), so |d log(I)/d log(b)| <= 1.
    weight, coefficients = front * arb(0, (b / centre).log().abs_upper()).exp(), []
    top = a + first
    for step, integral in enumerate(integrals):
        coefficients.append(weight * integral)
        ratio = (top + step) / (first + step + 1)
        weight *= ratio
    rest = 1 - most * ratio.max(1)
    coefficients[-1] *= (1 / rest).union(1) if rest > 0 else arb.nan()
    return arb_poly(coefficients)


def _integrals(b: arb, first: float, degree: int, bits: int) -> list[arb] | None:
    """I(first), ..., I(first + degree), where first is 1/2 or 1. A step up multiplies an error by b/s."""
    size = float(b)
    if size > 2 * (degree + bits):
        extra = ceil(bits / log2(size / (degree + bits)))
        value, found = (1 / b).union(0), []
        for step in reversed(range(degree + 1 + extra)):
            found.append(value := (1 - (first + step) * value) / b)
        return found[extra:][::-1]
    if (lost := ceil(1.45 * size)) > _MOST_LOST_BITS:  # no product of such factors is much above exp(b)
        return None
    with ctx.workprec(ctx.prec + lost + 8):
        with ctx.workprec(ctx.prec + 2 * lost):  # Arb's own series may cancel by exp(2*b)
            value = b.exp() * (-(-b).ei() if first == 1 else (arb.pi() / b).sqrt() * b.sqrt().erfc())
        found = [value]
        for step in range(degree):
            found.append(value := (1 - b * value) / (first + step))
    return found
