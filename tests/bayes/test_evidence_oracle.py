"""The bounds against mpmath, which finds each supremum on a grid and polishes it, and the order among the bounds."""

from decimal import Decimal
from itertools import accumulate, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mpmath import fp

from pointnull_sym.bayes.evidence import evidence

DIGITS = 9
DENSITIES = {
    "Normal(theta, {s})": lambda z: fp.exp(-z * z / 2),
    "Cauchy(theta, {s})": lambda z: 1 / (1 + z * z),
    "StudentT(3.5, theta, {s})": lambda z: (1 + z * z / 3.5) ** -2.25,
    "Laplace(theta, {s})": lambda z: fp.exp(-abs(z)),
    "Logistic(theta, {s})": lambda z: fp.exp(-abs(z)) / (1 + fp.exp(-abs(z))) ** 2,
}
AS_FORMULAS = [
    "exp(-z**2/2)",
    "1/(1 + z**2)",
    "(1 + z**2/3.5)**(-2.25)",
    "exp(-Abs(z))",
    "1/cosh(z/2)**2",
]


def tenths(low, high):
    return st.integers(round(10 * low), round(10 * high)).map(lambda count: Decimal(count) / 10)


def polished(height, grid, heights):
    """Golden section around every local peak of the grid that might be the highest."""
    best = max(heights)
    for at, value in enumerate(heights):
        if value > 0.9 * best and value >= max(heights[max(at - 1, 0) : at + 2]):
            a, b = grid[max(at - 1, 0)], grid[min(at + 1, len(grid) - 1)]
            for _ in range(62):
                c, d = b - (b - a) * 0.618, a + (b - a) * 0.618
                a, b = (a, d) if height(c, at) > height(d, at) else (c, b)
            best = max(best, height((a + b) / 2, at))
    return best


def integral(f, a, b, kinks=()):
    size = 100 * (b - a) * f((a + b) / 2) or 1  # mpmath's tolerance is absolute
    return size * fp.quad(lambda x: f(x) / size, [a, *sorted(k for k in kinks if a < k < b), b])


def least_factors(f, null, reach, kinks=()):
    grid = [reach * step / 120 for step in range(121)]
    bends = [abs(kink - null) for kink in kinks]

    def g(k, _=None):
        return (f(null + k) + f(null - k)) / 2

    masses = list(accumulate((integral(g, a, b, bends) for a, b in pairwise(grid)), initial=0))

    def mean(k, at):
        at = max(at - 1, 0)
        return (masses[at] + integral(g, grid[at], k, bends)) / k if k else f(null)

    means = [f(null), *(mass / k for mass, k in zip(masses[1:], grid[1:], strict=True))]
    return {
        "bf01_symmetric": f(null) / polished(g, grid, list(map(g, grid))),
        "bf01_unimodal": f(null) / polished(mean, grid, means),
    }


def assert_rounded(result, expected):
    assert not result.undecided
    for key, value in expected.items():
        unit = float(Decimal(1).scaleb(Decimal(result[key]).adjusted() + 1 - DIGITS))
        assert abs(float(result[key]) - value) < 0.51 * unit, key


@pytest.mark.parametrize("model", DENSITIES)
@settings(max_examples=4)
@given(x=tenths(-4, 4), null=tenths(-2, 2), scale=tenths(0.8, 2), eps=tenths(0.1, 4))
def test_location_families(model, x, null, scale, eps):
    result = evidence(model.format(s=scale), x=x, null=null, eps=eps, digits=DIGITS, timeout=None)
    x, null, scale, eps = map(float, (x, null, scale, eps))

    def f(theta):
        return DENSITIES[model]((x - theta) / scale)

    total, gap = 2 * fp.quad(f, [x, x + 9, fp.inf]), abs(x - null)
    expected = least_factors(f, null, gap + 4 * scale, [x])
    diffuse = 1 / (1 + total / (2 * eps * f(null)))
    expected |= {
        "p_value": 2 * fp.quad(f, [x + gap, x + gap + 9, fp.inf]) / total,
        "bf01_all": f(null) / f(x),
        "diffuse_limit": diffuse,
        "infimum": min(diffuse, 1 / (1 + 1 / expected["bf01_unimodal"])),
        "interval_infimum": integral(f, null - eps, null + eps, [x]) / total,
    }
    assert_rounded(result, expected)


@settings(max_examples=8)
@given(
    bumps=st.lists(st.tuples(tenths(0.1, 3), tenths(-6, 6), tenths(0.3, 2)), min_size=2, max_size=3), null=tenths(-2, 2)
)
def test_likelihoods_with_several_modes(bumps, null):
    text = " + ".join(f"{w}*exp(-(theta - ({m}))**2/(2*{s}**2))" for w, m, s in bumps)
    result = evidence(likelihood=text, null=null, eps=1, digits=DIGITS, timeout=None)
    bumps, null = [tuple(map(float, bump)) for bump in bumps], float(null)

    def f(theta, _=None):
        return sum(w * fp.exp(-((theta - m) ** 2) / (2 * s * s)) for w, m, s in bumps)

    grid = [step / 10 for step in range(-70, 71)]
    total = sum(w * s for w, _, s in bumps) * fp.sqrt(2 * fp.pi)
    others = {
        "bf01_all": f(null) / polished(f, grid, list(map(f, grid))),
        "diffuse_limit": 1 / (1 + total / (2 * f(null))),
    }
    assert_rounded(result, least_factors(f, null, 14) | others)


@settings(max_examples=8)
@given(n=st.integers(1, 60), share=st.floats(0, 1), null=tenths(0.1, 0.9), a=tenths(0.5, 4), b=tenths(0.5, 4))
def test_binomial(n, share, null, a, b):
    x = round(n * share)
    result = evidence(f"Binomial({n}, theta)", x=x, null=null, prior=f"Beta({a}, {b})", digits=DIGITS)
    null, a, b = map(float, (null, a, b))

    def f(theta):
        return theta**x * (1 - theta) ** (n - x)

    masses = [fp.binomial(n, y) * null**y * (1 - null) ** (n - y) for y in range(n + 1)]
    others = {
        "p_value": min(1, 2 * sum(masses[: x + 1]), 2 * sum(masses[x:])),
        "bf01_all": f(null) / f(x / n),
        "bf01": f(null) * fp.beta(a, b) / fp.beta(a + x, b + n - x),
    }
    assert_rounded(result, least_factors(f, null, min(null, 1 - null)) | others)


@settings(max_examples=6)
@given(x=st.integers(0, 30), null=tenths(0.5, 15), shape=tenths(0.5, 4), rate=tenths(0.1, 3))
def test_poisson(x, null, shape, rate):
    result = evidence("Poisson(theta)", x=x, null=null, prior=f"Gamma({shape}, rate={rate})", digits=DIGITS)
    null, shape, rate = map(float, (null, shape, rate))

    def f(theta):
        return theta**x * fp.exp(-theta)

    marginal = rate**shape * fp.gamma(shape + x) / (fp.gamma(shape) * (rate + 1) ** (shape + x))
    assert_rounded(result, least_factors(f, null, null) | {"bf01": f(null) / marginal})


@pytest.mark.parametrize(("model", "formula"), list(zip(DENSITIES, AS_FORMULAS, strict=True)))
@settings(max_examples=8)
@given(x=tenths(-8, 8))
def test_the_single_peak_of_a_location_family_is_what_the_global_search_finds(model, formula, x):
    keys = ["bf01_all", "bf01_symmetric", "bf01_unimodal", "k_unimodal", "infimum", "interval_infimum"]
    common = {"null": 0, "eps": 2, "digits": 30, "only": keys}
    named = evidence(model.format(s=1), x=x, **common)
    searched = evidence(likelihood=formula.replace("z", f"(theta - ({x}))"), **common)
    assert [named[key] for key in keys] == [searched[key] for key in keys]
    assert None not in [named[key] for key in keys]


@given(model=st.sampled_from(list(DENSITIES)), x=tenths(-30, 30), eps=tenths(0.1, 5), width=tenths(0.1, 20))
def test_a_wider_class_of_priors_has_a_lower_bound(model, x, eps, width):
    keys = [
        "bf01_all",
        "bf01_symmetric",
        "bf01_unimodal",
        "bf01_normal",
        "infimum",
        "diffuse_limit",
        "posterior_unimodal",
    ]
    result = evidence(model.format(s=1), x=x, null=0, eps=eps, only=keys, digits=20, timeout=None)
    value = {key: Decimal(result[key]) for key in keys if result[key]}
    assert value["bf01_all"] <= value["bf01_symmetric"] <= value["bf01_unimodal"] <= value.get("bf01_normal", 1) <= 1
    assert value["bf01_symmetric"] <= 2 * value["bf01_all"] * (1 + Decimal("1e-18"))
    assert value["infimum"] == min(value["diffuse_limit"], value["posterior_unimodal"])

    def f(theta):
        return DENSITIES[model](float(x) - theta)

    uniform = f(0) * 2 * float(width) / integral(f, -float(width), float(width), [float(x)])
    assert float(value["bf01_unimodal"]) <= uniform * (1 + 1e-6)


@given(t=tenths(0, 6), n=st.integers(1, 10**9))
def test_the_infimum_at_eps_star_is_the_p_value(t, n):
    result = evidence(z=t, n=n, digits=30, timeout=None)
    if result.eps_star is None:
        assert Decimal(result.p_value) > Decimal(result.posterior_unimodal)
    else:
        again = evidence(z=t, n=n, eps=result.eps_star, digits=20, timeout=None)
        assert again.infimum == again.p_value
