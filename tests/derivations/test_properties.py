"""What the derivations prove, tried on random models with mpmath alone."""

from statistics import NormalDist

import mpmath
import sympy
from hypothesis import assume, given
from hypothesis import strategies as st
from mpmath import mpf, ncdf, npdf

from pointnull_sym import evaluate
from pointnull_sym.bayes import formulas, losses

# Each standard density, with its distribution function.
MODELS = {
    "normal": (npdf, ncdf),
    "Cauchy": (lambda z: 1 / (mpmath.pi * (1 + z * z)), lambda z: 0.5 + mpmath.atan(z) / mpmath.pi),
    "Laplace": (lambda z: mpmath.exp(-abs(z)) / 2, lambda z: mpmath.exp(z) / 2 if z < 0 else 1 - mpmath.exp(-z) / 2),
}


def between(low, high):
    return st.integers(round(1000 * low), round(1000 * high)).map(lambda count: mpf(count) / 1000)


models, statistics, widths = st.sampled_from(list(MODELS)), between(-4, 4), between(0.01, 5)
levels, costs = between(0.005, 0.49), between(0.01, 3)


def window(model, t, k):
    return MODELS[model][1](t + k) - MODELS[model][1](t - k)


def posterior(model, t, eps, mixture):
    """By Bayes' formula, under uniform priors that are given as (weight, half-width)."""
    total = sum(weight for weight, _ in mixture)
    mass = sum(weight * min(1, eps / k) for weight, k in mixture) / total
    marginal = sum(weight * window(model, t, k) / (2 * k) for weight, k in mixture) / total
    return mass * MODELS[model][0](t) / (mass * MODELS[model][0](t) + (1 - mass) * marginal)


def value(formula, **at):
    """A formula that the derivations prove, through SymPy's reading of its text and not through the checker."""
    return mpf(sympy.sympify(str(formula), {name: sympy.Float(number, 20) for name, number in at.items()}))


def infimum(model, t, eps):
    """The supremum is taken over a grid, so this errs upwards, by less than a thousandth of itself."""
    peak = max(window(model, t, k) / (2 * k) for k in (1e-6, *(step / 20 for step in range(1, 160))))
    return value(formulas.INFIMUM, I=1, S=peak, f0=MODELS[model][0](t), eps=eps)


@given(models, statistics, widths, between(0, 5), widths)
def test_the_posterior_falls_as_the_prior_widens(model, t, eps, excess, step):
    narrow, wide = (posterior(model, t, eps, [(1, k)]) for k in (eps + excess, eps + excess + step))
    assert narrow > wide > value(formulas.DIFFUSE_LIMIT, I=1, f0=MODELS[model][0](t), eps=eps)


@given(models, statistics, widths, widths, widths)
def test_the_posterior_rises_with_eps(model, t, eps, step, excess):
    prior = [(1, eps + step + excess)]
    assert posterior(model, t, eps, prior) < posterior(model, t, eps + step, prior)


@given(statistics, between(0.01, 2), widths, widths)
def test_the_normal_posterior_falls_with_the_size_of_t(t, step, eps, excess):
    prior = [(1, eps + excess)]
    assert posterior("normal", t, eps, prior) > posterior("normal", abs(t) + step, eps, prior)


@given(models, statistics, between(0.01, 2), widths, widths)
def test_the_limit_rises_with_eps_and_falls_with_the_size_of_t(model, t, step, eps, more):
    def limit(t, eps):
        return value(formulas.DIFFUSE_LIMIT, I=1, f0=MODELS[model][0](t), eps=eps)

    assert limit(abs(t) + step, eps) < limit(t, eps) < limit(t, eps + more)


@given(models, statistics, widths, st.lists(st.tuples(between(0.001, 1), widths), max_size=3), between(-1, 6))
def test_no_mixture_falls_below_the_corrected_infimum(model, t, eps, mixture, power):
    assert posterior(model, t, eps, [*mixture, (1, 10**power)]) >= infimum(model, t, eps) * 0.999


@given(models, statistics, widths)
def test_mixtures_come_close_to_the_corrected_infimum(model, t, eps):
    priors = [[(1, 1e9)], *([(1e-5, k), (1, 1e12)] for k in (1e-4, *(step / 5 for step in range(1, 40))))]
    assert min(posterior(model, t, eps, prior) for prior in priors) <= infimum(model, t, eps) * 1.01


@given(models, statistics, widths, st.lists(st.tuples(between(0.001, 1), between(0.01, 50)), min_size=1, max_size=4))
def test_no_mixture_falls_below_the_interval_bound(model, t, eps, mixture):
    near, whole = (sum(w * window(model, t, min(k, end)) / k for w, k in mixture) for end in (eps, mpmath.inf))
    assert near / whole >= value(formulas.INTERVAL_INFIMUM, M_eps=window(model, t, eps), I=1) * (1 - 1e-9)


@given(statistics, widths)
def test_certified_values_agree_with_quadrature(t, eps):
    at = {"t": f"{float(t):.3f}", "eps": f"{float(eps):.3f}", "n": 1, "sigma": 1}
    with mpmath.workdps(30):
        expected = mpmath.quad(npdf, [mpf(at["t"]) - mpf(at["eps"]), mpf(at["t"]), mpf(at["t"]) + mpf(at["eps"])])
        found = mpf(evaluate(formulas.NORMAL_INTERVAL_INFIMUM, at=at, digits=20).json()["value"])
        assert abs(found - expected) <= 5e-20 * expected


# ---- Bayes actions, for a posterior that is a mixture of two normal distributions

posteriors = st.tuples(between(0, 1), between(-3, 3), between(0.2, 2), between(-3, 3), between(0.2, 2))


def cdf(mixture, x):
    weight, first, spread, second, other = mixture
    return weight * NormalDist(first, spread).cdf(x) + (1 - weight) * NormalDist(second, other).cdf(x)


def quantile(mixture, level):
    low, high = -30, 30
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if cdf(mixture, middle) < level else (low, middle)
    return low


def best(table, masses, **at):
    """The action of least expected loss. Ties are left out."""
    risks = {
        action: sum(value(loss, **at) * mass for loss, mass in zip(row, masses, strict=True))
        for action, row in table.actions.items()
    }
    first, second, *_ = sorted(risks, key=risks.get)
    assume(risks[second] - risks[first] > 1e-9)
    return first


@given(between(0, 1), costs, costs, costs)
def test_the_hpd_test_has_its_threshold(ev, a, b, c):
    assert (best(losses.HPD, [1 - ev, ev], a=a, b=b, c=c) == "reject") == (ev < (b + c) / (a + c))


@given(posteriors, statistics, levels)
def test_theorems_1_and_2_invert_the_central_interval(mixture, null, alpha):
    below, low, high = cdf(mixture, null), quantile(mixture, alpha / 2), quantile(mixture, 1 - alpha / 2)
    tails = 2 * min(below, 1 - below)
    assert (best(losses.HPD_AT_LEVEL, [1 - tails, tails], alpha=alpha) == "accept") == (low < null < high)
    named = "above" if null < low else "below" if null > high else "accept"
    assert best(losses.CENTRAL, [below, 0, 1 - below], alpha=alpha) == named
    assert best(losses.DIRECTIONAL, [below, 0, 1 - below], a=1 - alpha / 2, b=1, c=1) != "accept"


@given(between(0, 1), between(0.01, 1), costs, costs)
def test_the_general_loss_accepts_between_its_thresholds(below, a, b, c):
    assert (best(losses.DIRECTIONAL, [below, 0, 1 - below], a=a, b=b, c=c) == "accept") == (a / b < below < 1 - a / c)


@given(posteriors, statistics, levels)
def test_theorem_3_inverts_the_credible_bounds(mixture, null, alpha):
    below = cdf(mixture, null)
    assert (best(losses.BOUND, [below, 1 - below], alpha=alpha) == "reject") == (null < quantile(mixture, alpha))
    assert (best(losses.BOUND, [1 - below, below], alpha=alpha) == "reject") == (null > quantile(mixture, 1 - alpha))


@given(posteriors, statistics, levels)
def test_theorem_4_accepts_when_the_null_contains_a_credible_set(mixture, edge, alpha):
    """The null is theta <= edge, and the credible set that lies furthest left ends at the quantile 1 - alpha."""
    inside = cdf(mixture, edge)
    assert (best(losses.CAUTIOUS, [inside, 1 - inside], alpha=alpha) == "accept") == (
        quantile(mixture, 1 - alpha) <= edge
    )
