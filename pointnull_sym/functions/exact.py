"""Rational arithmetic, for as long as its numbers are short. Each function gives None past that."""

from flint import arb, ctx, fmpq, fmpz


def affordable(bits: int | fmpz) -> bool:
    """Exact numbers may be a few times longer than the working precision, so that raising it makes more exact."""
    return bits <= 2000 + 8 * ctx.prec


def from_ball(ball: arb) -> fmpq | None:
    """The value of a finite ball of radius zero."""
    mantissa, exponent = ball.man_exp()
    return mantissa * fmpq(2) ** exponent if affordable(abs(exponent)) else None


def power(base: fmpq, exponent: fmpq) -> fmpq | None:
    """A power that is defined, if it is rational."""
    if abs(exponent.p) > 1 and not affordable(base.height_bits() * abs(exponent.p)):
        return None
    if exponent.q == 1:
        return base**exponent.p
    if base in (0, 1):
        return base
    if exponent.q > base.height_bits():
        return None
    root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
    return root**exponent.p if root**exponent.q == base else None
