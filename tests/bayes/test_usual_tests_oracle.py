"""The t, chi-squared and F tests on random input, beside mpmath's quadrature of the densities' definitions."""

import math
import random
from functools import cache
from itertools import pairwise

import pytest
from mpmath import fp, mp
from mpmath.calculus.quadrature import GaussLegendre

from pointnull_sym.bayes.evidence import evidence

CLOSE = 2e-7  # the quadrature in double precision is no better at a million degrees of freedom
NODES = [(float(x), float(weight)) for x, weight in GaussLegendre(mp).calc_nodes(4, 53)]
STEPS = (-40, -12, -6, -3, -1, 0, 1, 3, 6, 12, 40)


def log_mass(ctx, t, df, ncp):
    """The log density of (Z + ncp)/w at t, up to a factor in df, where df*w**2 is chi-squared and u = log(w)."""
    a = df + t * t
    mode = (t * ncp + ctx.sqrt((t * ncp) ** 2 + 4 * a * (df + 1))) / (2 * a)
    centre, width = ctx.ln(mode), 1 / ctx.sqrt(a * mode**2 + df + 1)

    def exponent(u):
        return (df + 1) * u - df * ctx.expm1(2 * u) / 2 - (t * ctx.exp(u) - ncp) ** 2 / 2

    top, cuts = exponent(centre), [centre + width * step for step in (-150, -40, -8, -2, 2, 8, 25)]
    return top + ctx.ln(gauss(ctx, lambda u: ctx.exp(exponent(u) - top), cuts))


def gauss(ctx, function, cuts):
    """In floats it takes the nodes from `mp`, since mpmath's search for them in floats never ends."""
    if ctx is mp:
        return mp.quad(function, cuts, method="gauss-legendre")
    halves = (((a + b) / 2, (b - a) / 2) for a, b in pairwise(cuts))
    return math.fsum(half * weight * function(middle + half * x) for middle, half in halves for x, weight in NODES)


class Student:
    """Ratios are divided by exp(self.shift), which keeps them within the range of a float."""

    def __init__(self, t, df, size):
        self.t, self.df, self.root = t, df, math.sqrt(size)
        self.shift = log_mass(fp, t, df, t) - log_mass(fp, t, df, 0.0)
        self.top, self.at = log_mass(fp, t, df, t), cache(self._at)
        self.cuts = [(t + step * math.sqrt(1 + t * t / (2 * df))) / self.root for step in STEPS]

    def _at(self, theta):
        return math.exp(log_mass(fp, self.t, self.df, theta * self.root) - self.top)

    def integral(self, density, low=-math.inf, high=math.inf, kinks=()):
        low, high = max(low, self.cuts[0]), min(high, self.cuts[-1])
        cuts = sorted({low, high, *(cut for cut in (*self.cuts, *kinks) if low < cut < high)})
        return gauss(fp, lambda theta: self.at(theta) * density(theta), cuts)

    def scaled(self, bf01):
        """The mean ratio that a Bayes factor claims."""
        return float(mp.exp(-mp.log(mp.mpf(str(bf01))) - self.shift))


def random_test(rng):
    df = rng.choice([1, 2, 2.5, 7.3, 19, 58.61, 400, 10**4, 10**6])
    t = round(rng.choice([-1, 1]) * rng.choice([rng.uniform(0.05, 1), rng.uniform(1, 5), rng.uniform(5, 40)]), 3)
    n, n2 = math.ceil(df) + 1, rng.choice([None, 3, 30])
    return {"t": t, "df": df, "n": n, "n2": n2}, Student(t, df, n if n2 is None else n * n2 / (n + n2))


# Each prior, with its density and its mass above 0.
PRIORS = [
    ("Cauchy(0, 0.707)", lambda x: 0.707 / (math.pi * (0.707**2 + x * x)), 0.5),
    ("Normal(0, 2)", lambda x: fp.npdf(x, 0, 2), 0.5),
    ("Laplace(0.25, 1)", lambda x: math.exp(-abs(x - 0.25)) / 2, 1 - math.exp(-0.25) / 2),
    ("3*theta**2/(1 + theta**2)**2", lambda x: 2 / math.pi * x * x / (1 + x * x) ** 2, 0.5),
    ("Cauchy(0.35, 0.5)", lambda x: 0.5 / (math.pi * (0.25 + (x - 0.35) ** 2)), 0.5 + math.atan(0.7) / math.pi),
]
KINKS = (0, 0.25, *(sign * 2.0**power for sign in (1, -1) for power in range(-1, 8)))


@pytest.mark.parametrize("seed", range(20))
def test_the_factor_of_a_t_test_under_a_prior(seed):
    rng = random.Random(seed)
    (problem, oracle), (prior, density, above) = random_test(rng), PRIORS[seed % len(PRIORS)]
    ahead = "greater" if oracle.t > 0 else "less"
    for alternative in ("two-sided", ahead):
        low, high, mass = {"greater": (0, math.inf, above), "less": (-math.inf, 0, 1 - above)}.get(
            alternative, (-math.inf, math.inf, 1)
        )
        found = evidence(**problem, prior=prior, alternative=alternative, only="bf01", digits=12, timeout=None)
        expected = oracle.integral(density, low, high, KINKS) / mass
        assert oracle.scaled(found.bf01) == pytest.approx(expected, rel=CLOSE, abs=0), (problem, prior, alternative)


@pytest.mark.parametrize("seed", range(100, 110))
@pytest.mark.parametrize("is_one_sided", [False, True])
def test_the_least_factors_of_a_t_test(seed, is_one_sided):
    """The prior that is named attains each bound, and neither a narrower nor a wider one does better."""
    problem, oracle = random_test(random.Random(seed))
    side = math.copysign(1, oracle.t)
    alternative = "two-sided" if not is_one_sided else "greater" if side > 0 else "less"
    found = evidence(**problem, alternative=alternative, digits=12, timeout=None)
    low, high = sorted((0, side * math.inf)) if is_one_sided else (-math.inf, math.inf)
    twice = 2 if is_one_sided else 1
    means = {
        ("all", "theta_all"): oracle.at,
        ("symmetric", "k_symmetric"): lambda k: (
            (oracle.at(side * k) + oracle.at((side if is_one_sided else -side) * k)) / 2
        ),
        ("unimodal", "k_unimodal"): lambda k: oracle.integral(lambda _: twice / (2 * k), max(low, -k), min(high, k)),
        ("normal", "sd_normal"): lambda sd: oracle.integral(
            lambda x: twice * fp.npdf(x, 0, sd), low, high, [step * sd for step in STEPS]
        ),
    }
    assert not found.undecided
    for (name, key), mean in means.items():
        best, place = oracle.scaled(found[f"bf01_{name}"]), float(found[key])
        if place:
            assert best == pytest.approx(mean(place), rel=CLOSE, abs=0), (problem, name)
            assert max(mean(0.99 * place), mean(1.01 * place)) < best * (1 + CLOSE), (problem, name)
        else:
            assert found[f"bf01_{name}"] == 1
            assert mean(0.3 / oracle.root) < best


@pytest.mark.parametrize("seed", range(200, 206))
def test_theorem_3_1_and_an_interval_null_for_a_t_test(seed):
    problem, oracle = random_test(random.Random(seed))
    eps = round((abs(oracle.t) + 0.5) / oracle.root, 6)
    total, near = oracle.integral(lambda _: 1), oracle.integral(lambda _: 1, -eps, eps)
    found = evidence(**problem, eps=eps, only=["diffuse_limit", "interval_infimum"], digits=12, timeout=None)
    assert float(found.interval_infimum) == pytest.approx(near / total, rel=CLOSE)
    odds = 1 / mp.mpf(str(found.diffuse_limit)) - 1
    assert float(odds * mp.exp(-oracle.shift)) == pytest.approx(total / (2 * eps), rel=CLOSE)
    prior, density, _ = PRIORS[0]
    inside, mass = oracle.integral(density, -eps, eps, KINKS), 2 * math.atan(eps / 0.707) / math.pi
    outside = oracle.integral(density, kinks=KINKS) - inside
    found = evidence(**problem, prior=prior, null=f"Abs(theta) < {eps:f}", digits=12, timeout=None)
    assert float(found.posterior) == pytest.approx(inside / (inside + outside), rel=CLOSE)
    assert float(found.bf01) == pytest.approx(inside / outside * (1 - mass) / mass, rel=10 * CLOSE)


@pytest.mark.parametrize("seed", range(300, 312))
def test_a_point_alternative_to_thirty_digits(seed):
    """On either side of the null, and far from the data too."""
    rng = random.Random(seed)
    problem, _ = random_test(rng)
    theta = rng.choice(["0.001", "-0.2", "0.5", "-3"])
    found = evidence(**problem | {"n2": None}, prior=f"Point({theta})", only="bf10", digits=30, timeout=None)
    with mp.workdps(50):
        t, df = mp.mpf(str(problem["t"])), mp.mpf(str(problem["df"]))
        expected = mp.exp(log_mass(mp, t, df, mp.mpf(theta) * mp.sqrt(problem["n"])) - log_mass(mp, t, df, mp.zero))
        assert abs(mp.mpf(str(found.bf10)) / expected - 1) < 1e-29, (problem, theta)


def poisson_mixture(log_density, noncentrality):
    """A noncentral law is the central one with 2*j more degrees of freedom, where j is Poisson."""
    half = noncentrality / 2
    terms = (j * math.log(half) - half - math.lgamma(j + 1) + log_density(j) for j in range(int(3 * half) + 400))
    return math.fsum(math.exp(term - log_density(0)) for term in terms)


@pytest.mark.parametrize("seed", range(400, 412))
def test_chi_squared_and_f(seed):
    rng = random.Random(seed)
    d1, d2, f = rng.choice([1, 2, 3, 4.5, 30]), rng.choice([1, 5.5, 20, 1000]), round(rng.uniform(1.1, 30), 2)
    problem = {"chi2": f"{f}*{d1}", "df": d1} if seed % 2 else {"f": f, "df": (d1, d2)}

    def log_density(j, f=f):
        """Of the statistic over d1."""
        a = d1 / 2 + j
        if seed % 2:
            return a * math.log(f * d1 / 2) - f * d1 / 2 - math.lgamma(a) - math.log(f)
        log_beta = math.lgamma(a) + math.lgamma(d2 / 2) - math.lgamma(a + d2 / 2)
        return a * math.log(f * d1 / d2) - (a + d2 / 2) * math.log1p(f * d1 / d2) - log_beta - math.log(f)

    def stretched(g):
        return math.exp(log_density(0, f / (1 + g)) - log_density(0)) / (1 + g)

    found = evidence(**problem, prior="Uniform(1, 9)", digits=12, timeout=None)
    tail = fp.quad(lambda u: math.exp(log_density(0, f * math.exp(u)) - log_density(0) + u), [0, 0.01, 0.1, 1, 10, 90])
    assert float(found.p_value) == pytest.approx(tail * f * math.exp(log_density(0)), rel=CLOSE, abs=0)
    mean = gauss(fp, lambda x: poisson_mixture(log_density, x) / 8, [1, 3, 9])
    assert float(found.bf10) == pytest.approx(mean, rel=CLOSE)
    places = float(found.theta_all), float(found.sd_normal) ** 2
    means = lambda x: poisson_mixture(log_density, x), stretched
    for name, place, mean in zip(("all", "normal"), places, means, strict=True):
        assert 1 / float(found[f"bf01_{name}"]) == pytest.approx(mean(place), rel=CLOSE)
        assert max(mean(0.99 * place), mean(1.01 * place)) < mean(place)
