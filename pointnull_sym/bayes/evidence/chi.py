"""The mean of exp(a*S), where S has the chi distribution with k >= 1 degrees of freedom, at any size of a and k.

It is J(a)/J(0), where J(a) is the integral of s**(k - 1)*exp(a*s - s**2/2) over s > 0. Let m > 0 solve m**2 = a*m + k,
and put s = m*w and w = exp(u). Then J(a) is m**k*exp(m**2/2 - k) times the integral over the line of

    f(u) = exp(-k*(w - 1 - u) - m**2*(w - 1)**2/2).

The step. If f is analytic for |Im u| <= y, and |f| integrates to at most M along each line there, the trapezoid rule
of step h errs by at most 2*M/(exp(2*pi*y/h) - 1). With c = cos(y) and y < pi/4, completing the square in w gives

    |f(u + i*y)| <= c**-k * exp(m**2*sin(y)**2/(2*cos(2*y))) * exp(-k*(c*w - 1 - log(c*w))).

The last factor integrates to exp(k)*gamma(k)/k**k, which is at most e.

The tails. log(f) has the slope (1 - w)*(k + m**2*w). So beyond any node f falls at least at the rate k*|1 - w|, and h
times the sum over the later nodes is at most f/(k*|1 - w|).
"""

from itertools import count

from flint import arb, ctx

_WIDEST_STRIP = arb(0.625)


def log_mean_exp(k: arb, a: arb, bits: int) -> arb:
    """Its logarithm, to about `bits` bits after the point, if the ambient precision has enough to spare."""
    root = (a * a + 4 * k).sqrt()
    m = (a + root) / 2 if a > 0 else 2 * k / (root - a)
    at_zero = (k / 2 - 1) * arb.const_log2() + (k / 2).lgamma()
    return k * m.log() + m * m / 2 - k + _trapezoid(k, m * m / 2, bits).log() - at_zero


def _trapezoid(k: arb, half_square: arb, bits: int) -> arb:
    curvature = k + 2 * half_square
    if not curvature.rel_accuracy_bits() > 16:
        return arb.nan()
    tolerance = arb((1, -bits)) / curvature.sqrt()  # the integral is about 2.5/sqrt(curvature)
    y = (-2 * tolerance.log() / curvature).sqrt().min(_WIDEST_STRIP).mid()
    most = arb.const_e() * (half_square * y.sin() ** 2 / (2 * y).cos() - k * y.cos().log()).exp()
    with ctx.workprec(30):  # a short step makes exact nodes
        h = (+(2 * arb.pi() * y / (2 * most / tolerance).log())).mid()
    total, error = arb(1), 2 * most / (2 * arb.pi() * y / h).expm1()
    if not (h > 0 and error.is_finite()):
        return arb.nan()
    for step in (h, -h):
        for node in count(1):
            u = step * node
            rise = u.expm1()
            value = (k * (u - rise) - half_square * rise * rise).exp()
            total += value
            if not value > tolerance:
                error += value / (k * abs(rise))
                break
    return h * total + arb(0, error.upper())
