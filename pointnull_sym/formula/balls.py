"""The Arb forms of functions that need more than one library call. Each takes and gives balls."""

from typing import Any

from flint import arb


def normal_cdf(x: Any) -> Any:
    # erfc keeps its relative accuracy in the left tail, where 1 + erf would cancel.
    return (-x / arb(2).sqrt()).erfc() / 2


def normal_density(x: Any) -> Any:
    return (-x * x / 2).exp() / (2 * arb.pi()).sqrt()


def normal_quantile(p: Any) -> Any:
    return -arb(2).sqrt() * (2 * p).erfcinv()


def beta(a: Any, b: Any) -> Any:
    return a.gamma() * b.gamma() * (a + b).rgamma()


def binomial(n: Any, k: Any) -> Any:
    if isinstance(k, arb) and k.is_integer() and not n > -1:
        return arb(0) if k < 0 else (n - k + 1).rising(k) * (k + 1).rgamma()
    return (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma()


def beta_mass(a: Any, b: Any, x1: Any, x2: Any) -> Any:
    return x2.beta_lower(a, b, regularized=True) - x1.beta_lower(a, b, regularized=True)


def gamma_below(a: Any, x: Any) -> Any:
    return x.gamma_lower(a, regularized=1)


def gamma_above(a: Any, x: Any) -> Any:
    return x.gamma_upper(a, regularized=1)
