"""Long likelihoods, large mixtures and posterior summaries, against mpmath's quadrature of densities written here."""

import random
from fractions import Fraction
from functools import cache
from itertools import pairwise

import pytest
from mpmath import exp, fprod, fsum, gamma, inf, log, mp, mpf, npdf, pcfd, quad, sqrt

from pointnull_sym import credible, evidence
from pointnull_sym.bayes.credible.moments import MOMENTS
from pointnull_sym.bayes.models.parameter import LINE, narrowed
from pointnull_sym.bayes.models.reader import ArgumentReader
from pointnull_sym.bayes.models.samples import read_sample
from pointnull_sym.bayes.models.sampling import parameter_conditions
from pointnull_sym.bayes.surveys.cells import ball
from pointnull_sym.bayes.surveys.observations import long_likelihood
from pointnull_sym.formula.calculus import ONE
from pointnull_sym.numeric.enclose import precision

DIGITS = 11


@pytest.fixture(autouse=True)
def _precision():
    with mp.workdps(20):
        yield


def close(found, expected):
    assert abs(mpf(str(found)) - expected) <= 1e-9 * abs(expected), (found, expected)


def integral(f, cuts, start=-inf, end=inf):
    points = [max(start, cuts[0]), *(x for x in cuts[1:-1] if start < x < end), min(end, cuts[-1])]
    return quad(f, points, method="gauss-legendre")


def check_posterior(result, density, cuts, null):
    """`cuts` hold all but a negligible part of the mass, and every kink."""
    assert result.reasons == {}
    top = density(mpf(str(result.mode)))
    f = cache(lambda x: density(x) / top)
    assert max(f(a + (b - a) * step / 7) for a, b in pairwise(cuts) for step in range(1, 7)) <= 1
    assert f(mpf(str(result.mode)) - 1e-8) < 1 > f(mpf(str(result.mode)) + 1e-8)
    whole = integral(f, cuts)
    mean = integral(lambda x: x * f(x), cuts) / whole
    close(result.mean, mean)
    close(result.sd, sqrt(integral(lambda x: (x - mean) ** 2 * f(x), cuts) / whole))
    close(0.5, integral(f, cuts, end=mpf(str(result.median))) / whole)
    close(result.p_below, integral(f, cuts, end=mpf(null)) / whole)
    sets = [tuple(mpf(str(end)) for end in pair) for pair in result.hpd]
    close(0.95, fsum(integral(f, cuts, *pair) for pair in sets) / whole)
    heights = [f(end) for pair in sets for end in pair]
    assert max(heights) < min(heights) * (1 + 1e-7)


def steps(low, high, count):
    return [mpf(low) + (mpf(high) - low) * step / count for step in range(count + 1)]


# Each has a density in x and theta, a way to draw from it, and a range that holds the posterior.
MODELS = {
    "Cauchy(theta, 1)": (lambda x, t: 1 / (1 + (x - t) ** 2), lambda r: 1 + r.gauss(0, 1) / r.gauss(0, 1), -4, 6),
    "Laplace(theta, 1)": (lambda x, t: exp(-abs(x - t)), lambda r: r.gauss(1, 1), -2, 4),
    "Normal(theta, theta)": (lambda x, t: exp(-((x / t - 1) ** 2) / 2) / t, lambda r: r.gauss(1, 1), 0.25, 8),
    "Gamma(theta, rate=1)": (lambda x, t: x**t / gamma(t), lambda r: 0.01 + r.expovariate(1), 0.01, 4),
    "Weibull(theta, 1)": (lambda x, t: t * x**t * exp(-(x**t)), lambda r: 0.01 + r.expovariate(1), 0.05, 4),
}


@pytest.mark.parametrize("model", MODELS)
def test_a_sample(model):
    density, draw, low, high = MODELS[model]
    source = random.Random(model)
    texts = [f"{draw(source):.2f}" for _ in range(21)]
    data, null = list(map(mpf, texts)), mpf("1.4")
    likelihood = cache(lambda t: fprod(density(x, t) / density(x, null) for x in data))
    cuts = sorted({*steps(low, high, 12), *(x for x in data if "Laplace" in model and low < x < high)})
    options = {"data": list(map(float, texts)), "null": "1.4", "digits": DIGITS, "timeout": None}
    prior, weight = ("Normal(0, 2)", lambda t: npdf(t, 0, 2)) if low < 0 else ("Exponential(1)", lambda t: exp(-t))
    check_posterior(credible(model, prior=prior, **options), lambda t: likelihood(t) * weight(t), cuts, null)

    found = evidence(model, prior=prior, **options)
    close(found.bf10, integral(lambda t: likelihood(t) * weight(t), cuts))
    curves = {
        "all": (found.theta_all, likelihood, cuts),
        "symmetric": (found.k_symmetric, lambda k: (likelihood(null + k) + likelihood(null - k)) / 2, steps(0.1, 1, 9)),
        "unimodal": (found.k_unimodal, lambda k: integral(likelihood, cuts, null - k, null + k) / (2 * k), [0.3, 1]),
    }
    for name, (place, curve, others) in curves.items():
        top = 1 / mpf(str(found[f"bf01_{name}"]))
        close(top, 1 if place == 0 else curve(mpf(str(place))))
        assert max(map(curve, others)) <= top * (1 + 1e-9)


@pytest.mark.parametrize("model", [*MODELS, "Cauchy(0, theta)", "Logistic(theta, 2)/3 + 2*Normal(1, 3)/3"])
def test_each_cell_bounds_the_sum_over_the_observations(model):
    """Along random paths down the tree, and with enough observations that they are taken in groups."""
    source = random.Random(model)
    sample = read_sample([round(source.lognormvariate(0, 1), 4) + 0.01 for _ in range(600)])
    law = ArgumentReader(None, False).distribution(model)
    likelihood = long_likelihood(law, sample, narrowed(LINE, LINE, parameter_conditions(law)))
    if likelihood is None:
        assert model == "Normal(theta, theta)"
        return
    with precision(64), likelihood.working() as tree:
        for target in (Fraction(source.randint(5, 30), 11), Fraction(source.randint(100, 900), 7), Fraction(1, 77)):
            cell, value = tree.root, likelihood.source.terms().at(ball(target))
            for _ in range(16):
                least, most = (0, cell.beyond(ONE)[0]) if cell.inward else cell.heights
                assert value.is_finite() and not (least > value or most < value)
                if cell.taylor:
                    assert cell.taylor.over(ball(target)).exp().overlaps(value)
                cell = next(child for child in cell.children if child.low <= target <= child.high)


def test_the_higher_of_two_distant_peaks_is_found():
    """The median and the mean lie by the larger cluster, but the tighter one is higher."""
    data = [round(-40 + step / 1000, 3) for step in range(300)] + [round(40 + step / 10, 1) for step in range(310)]
    found = evidence("Cauchy(theta, 1)", data=data, null=0, only=["bf01_all", "theta_all"], digits=DIGITS)
    place = mp.findroot(lambda t: fsum((mpf(str(x)) - t) / (1 + (mpf(str(x)) - t) ** 2) for x in data), -39.85)
    close(found.theta_all, place)
    close(found.bf01_all, exp(fsum(log((1 + (mpf(str(x)) - place) ** 2) / (1 + mpf(str(x)) ** 2)) for x in data)))


@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
def test_the_survey_agrees_with_the_product_of_the_densities(alternative):
    data = [0.3, 1.9, -0.4, 2.2, 0.9, 1.4, 7.5, 1.1, 0.2]
    product = "*".join(f"1/(1 + ({x} - theta)**2)" for x in data)
    options = {"null": 0, "prior": "Uniform(-1, pi)", "eps": 0.1, "alternative": alternative, "timeout": None}
    long, short = evidence("Cauchy(theta, 1)", data=data, **options), evidence(likelihood=product, **options)
    assert not long.undecided
    assert {key: long[key] for key in short.values()} == {key: short[key] for key in short.values()}


def test_symmetric_data_give_exact_centres():
    found = credible("Cauchy(theta, 1)", 0, data=range(-5, 6), prior="Normal(0, 1)")
    assert (found.mean, found.median, found.mode, found.exit_code) == ("0", "0", "0", 0)


def test_a_pole_of_the_prior_stays_in_the_hpd_set():
    found = credible("Cauchy(theta, 1)", data=[2 + step / 4 for step in range(10)], prior="Gamma(1/2, rate=1)")
    assert (found.mode, found.hpd[0][0], len(found.hpd)) == ("0", "0", 2)


@pytest.mark.parametrize("seed", range(3))
def test_the_effect_of_a_t_test(seed):
    source = random.Random(seed)
    t, n, n2 = round(source.uniform(-4, 4), 2), source.randint(4, 30), source.randint(4, 30)
    df, size = n + n2 - 2, mpf(n * n2) / (n + n2)

    def density(theta):
        x = theta * sqrt(size)
        y = x * mpf(str(t)) / sqrt(df + mpf(str(t)) ** 2)
        return exp(y * y / 4 - x * x / 2) * pcfd(-df - 1, -y) / (1 + theta**2)

    found = credible(null=0, t=t, df=df, n=n, n2=n2, prior="Cauchy(0, 1)", digits=DIGITS, timeout=None)
    check_posterior(found, density, steps((t - 11) / sqrt(size), (t + 11) / sqrt(size), 6), 0)


def test_the_default_t_test_posterior():
    found = credible(t=2.6, df=19, n=20, prior="Cauchy(0, 1/sqrt(2))", only=["median", "mean"], digits=12)
    assert (found.median, found.mean) == ("0.515494619400", "0.518453967919")


@pytest.mark.parametrize("seed", range(2))
def test_a_large_mixture(seed):
    source = random.Random(seed)
    parts = [(source.random() < 0.3, round(source.uniform(-12, 12), 1), source.choice([0.5, 1])) for _ in range(12)]
    law = " + ".join(f"{'Laplace' if kinked else 'Normal'}({at}, {scale})/12" for kinked, at, scale in parts)

    def density(x):
        exact = [(kinked, mpf(str(at)), scale) for kinked, at, scale in parts]
        return fsum(exp(-abs(x - at) / s) / (2 * s) if kinked else npdf(x, at, s) for kinked, at, s in exact)

    cuts = sorted({-60, -30, 30, 60, *steps(-15, 15, 10), *(mpf(str(at)) for kinked, at, _ in parts if kinked)})
    check_posterior(credible(law, 1, digits=DIGITS, timeout=None), density, cuts, 1)


def test_a_large_mixture_with_jumps_agrees_with_a_short_one():
    parts = ["Gamma(3/2, rate=1)", "HalfNormal(1)", "Pareto(3, 4)", "Normal(9, 1)"]
    long, short = (credible(mixed(parts, times), 3) for times in (2, 1))
    assert long.values() == short.values() and len(long.hpd) > 1


PARTS = ["Normal(-2, 1/2)", "Laplace(1, 1/3)", "Uniform(0, 3)"]


def mixed(parts, times):
    """The same law, written with more components."""
    return " + ".join(f"{part}/{len(parts) * times}" for part in parts * times)


@pytest.mark.parametrize(("model", "x"), [("Cauchy(theta, 1)", -1), ("Normal(0, theta)", 2)])
def test_a_large_mixture_as_a_prior(model, x):
    long, short = (credible(model, 1, x=x, prior=mixed(PARTS, times), timeout=None) for times in (2, 1))
    assert long.values() == short.values() and not long.undecided


def test_a_large_mixture_as_a_model():
    parts = ["Normal(theta, 1/2)", "Normal(theta + 3, 1/3)"]
    long, short = (evidence(mixed(parts, times), x=1, null=0, eps=0.1, prior="Cauchy(0, 1)") for times in (3, 1))
    assert long.values() == short.values() and not long.undecided


@pytest.mark.parametrize("prior", ["LogNormal(0, 1)", "InverseGamma(2, 1)"])
def test_a_prior_that_has_no_value_at_its_end(prior):
    data = [0.3, 1.9, -0.4, 2.2, 0.9, 1.4, 7.5, 1.1, 0.2]
    product = "*".join(f"1/(1 + ({x} - theta)**2)" for x in data)
    long, short = credible("Cauchy(theta, 1)", 1, data=data, prior=prior), credible(product, 1, prior=prior)
    assert long.values() == short.values() and not long.undecided


def test_a_hundred_components():
    found = credible(" + ".join(f"0.01*Normal({20 * step}, 1)" for step in range(100)), only="hpd", timeout=None)
    assert len(found.hpd) == 100 and found.hpd[1] == ("18.0400", "21.9600")


LAWS = {
    "Normal(1, 2)": lambda x: npdf(x, 1, 2),
    "Laplace(1, 2)": lambda x: exp(-abs(x - 1) / 2),
    "Logistic(1, 2)": lambda x: mp.sech((x - 1) / 4) ** 2,
    "StudentT(7, 1, 2)": lambda x: (1 + (x - 1) ** 2 / 28) ** -4,
    "Uniform(1, 3)": lambda x: mpf(1 < x < 3),
    "Beta(2, 5)": lambda x: x * (1 - x) ** 4 * (0 < x < 1),
    "Gamma(3, rate=2)": lambda x: x**2 * exp(-2 * x) if x > 0 else 0,
    "Exponential(2)": lambda x: exp(-2 * x) if x > 0 else 0,
    "ChiSquared(6)": lambda x: x**2 * exp(-x / 2) if x > 0 else 0,
    "FDist(4, 10)": lambda x: x / (10 + 4 * x) ** 7 * 1e7 if x > 0 else 0,
    "InverseGamma(5, 2)": lambda x: x**-6 * exp(-2 / x) if x > 0 else 0,
    "LogNormal(1, 1/2)": lambda x: npdf(log(x), 1, 0.5) / x if x > 0 else 0,
    "HalfNormal(2)": lambda x: npdf(x, 0, 2) if x > 0 else 0,
    "Weibull(2, 3)": lambda x: x * exp(-((x / 3) ** 2)) if x > 0 else 0,
    "Pareto(3, 5)": lambda x: x**-6 if x > 3 else 0,
    "Truncated(Cauchy(0, 1), 1, 3)": lambda x: (1 < x < 3) / (1 + x * x),
    "Normal(1, 2)/4 + 3*Exponential(2)/4": lambda x: npdf(x, 1, 2) + (6 * exp(-2 * x) if x > 0 else 0),
    "exp(-theta**4 + theta)": lambda x: exp(-(x**4) + x),
}


@pytest.mark.parametrize("law", LAWS)
def test_moments(law):
    whole, first, second = (quad(lambda x, k=k: x**k * LAWS[law](x), [-inf, 0, 1, 3, 20, inf]) for k in range(3))
    found = credible(law, only=["mean", "sd"], digits=DIGITS, timeout=None)
    close(found.mean, first / whole)
    close(found.sd, sqrt(second / whole - (first / whole) ** 2))


def test_each_tabulated_moment_is_tested():
    assert {name for name, entry in MOMENTS.items() if entry[0]} <= {law.partition("(")[0] for law in LAWS}


@pytest.mark.parametrize(
    ("law", "expected"),
    [
        ("Cauchy(1, 2)", {"mean": "does not exist", "sd": "does not exist", "median": 1, "mode": 1}),
        ("StudentT(2, 1, 1)", {"mean": 1, "sd": "does not exist"}),
        ("1/(1 + theta**2)", {"mean": "does not exist", "sd": "does not exist", "median": 0, "mode": 0}),
        ("(1 + theta**2)**(-3/2)", {"mean": 0, "sd": "does not exist"}),
        ("Beta(1/2, 1/2)", {"mode": "unbounded at 0 and 1", "median": 0.5}),
        ("Gamma(1/2, rate=1)", {"mode": 0}),
        ("Beta(4, 1)", {"mode": 1}),
        ("Beta(4, 2)", {"mode": 0.75}),
        ("Uniform(1, 3)", {"mode": "flat at its top, from 1 to 3", "mean": 2}),
        ("Normal(-5, 1)/2 + Normal(5, 1)/2", {"mode": "peaks at -5 and 5", "mean": 0, "median": 0}),
        ("Normal(-1/2, 1)/2 + Normal(1/2, 1)/2", {"mode": 0}),
        ("Uniform(0, 1)/2 + Uniform(2, 4)/2", {"median": "no mass lies from 1 to 2"}),
        ("Max(0, 1 - theta**4)", {"mode": 0}),
        ("phi(theta)*exp(-Max(theta, 0))", {"mode": 0}),
        ("theta**2*phi(theta)*exp(theta)", {"mode": 2}),
    ],
)
def test_summaries_that_are_exact_or_do_not_exist(law, expected):
    found = credible(law, only=list(expected), timeout=None)
    assert found.exit_code == 0
    for key, value in expected.items():
        assert value in found.reasons[key] if isinstance(value, str) else getattr(found, key) == value


def test_summaries_with_symbols():
    found = credible("StudentT(nu, m, s)").formulas
    assert (str(found["median"]), str(found["mean"])) == ("m", "Piecewise((m, nu > 1))")
