"""Random piecewise models and composite nulls, against the midpoint rule in floating point."""

import math
from random import Random

import pytest

from pointnull_sym.bayes.credible import credible
from pointnull_sym.bayes.evidence import evidence

# Every kink and jump below lies at a multiple of 1/8, and so between the nodes.
STEP = 1 / 512
NODES = [-3 + (count + 0.5) * STEP for count in range(6 * 512)]
PYTHON = {
    "Min": min,
    "Max": max,
    "Abs": abs,
    "floor": math.floor,
    "ceiling": math.ceil,
    "sign": lambda x: (x > 0) - (x < 0),
    "Heaviside": lambda x: (x > 0) + (x == 0) / 2,
    "Piecewise": lambda *cases: next(value for value, holds in cases if holds),
    "And": lambda *parts: all(parts),
    "Or": lambda *parts: any(parts),
    "Not": lambda part: not part,
    "Implies": lambda premise, conclusion: conclusion or not premise,
    "oo": math.inf,
}


def function(text):
    return eval(f"lambda theta: {text}", dict(PYTHON))


def kinked(random):
    a, b = random.randint(-3, 3) / 2, random.randint(-2, 2) / 2
    u = random.choice([f"theta - {a}", f"{a} - theta"])
    shapes = [f"Min({u}, {b})", f"Max({u}, {b})", f"Abs({u})", f"sign({u})", f"floor({u})", f"ceiling({u})"]
    shapes += [f"(theta + Heaviside({u}))", f"Piecewise((theta, {u} < 0), ({b}, True))", f"Min(Abs({u}), 1)"]
    return random.choice(shapes)


def condition(random, depth=1):
    if depth and random.random() < 0.5:
        connective = random.choice(["And({}, {})", "Or({}, {})", "Implies({}, {})", "And({}, Not({}))"])
        return connective.format(condition(random, 0), random.choice([condition(random, 0), "1 < 2", "theta < oo"]))
    relation = random.choice(["<", "<=", ">", ">=", "==", "!="])
    return f"{kinked(random)} {relation} {random.randint(-2, 2) / 2}"


def model(random):
    """Its text, the data, and the likelihood."""
    text = kinked(random)
    g, h = function(text), function(other := kinked(random))

    def normal(x, mean, sd=1):
        return math.exp(-(((x - mean) / sd) ** 2) / 2) / sd / math.sqrt(2 * math.pi)

    def uniform(x, low, high):
        return (low <= x <= high) / (high - low)

    return random.choice(
        [
            (f"Normal({text}, 1)", [0.5, 1], lambda t: normal(0.5, g(t)) * normal(1, g(t))),
            (f"Poisson(6 + {text})", [4], lambda t: (6 + g(t)) ** 4 * math.exp(-g(t))),
            (f"Poisson(Max({text}, 0))", [0], lambda t: math.exp(-max(g(t), 0))),
            (f"Binomial(3, Min(Abs({text}), 1))", [3], lambda t: min(abs(g(t)), 1) ** 3),
            (
                f"0.25*Normal({text}, 1) + 0.75*Normal({other}, 2)",
                [1],
                lambda t: normal(1, g(t)) / 4 + 3 * normal(1, h(t), 2) / 4,
            ),
            (
                f"0.5*Uniform(0, 6 + {text}) + 0.5*Uniform(0, 6)",
                [6, 0],
                lambda t: math.prod(uniform(x, 0, 6 + g(t)) + 1 / 6 for x in (6, 0)),
            ),
            (f"Uniform({text} - 2, {text} + 2)", [0.5], lambda t: uniform(0.5, g(t) - 2, g(t) + 2)),
        ]
    )


def probability(density, holds):
    return sum(density(t) for t in NODES if holds(t)) / sum(map(density, NODES))


@pytest.mark.parametrize("seed", range(40))
def test_a_composite_null(seed):
    null = condition(Random(seed))
    expected = probability(lambda t: math.exp(-8 * t * t / 2), function(null))
    assert float(credible("Normal(0, 1/sqrt(8))", null).p_null) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("seed", range(14))
def test_a_posterior(seed):
    random = Random(seed)
    (text, data, f), null = model(random), condition(random)
    result = credible(text, null, x=data, prior="Uniform(-3, 3)")
    assert float(result.p_null) == pytest.approx(probability(f, function(null)), abs=1e-5)
    if result.lower_bound is not None:
        assert probability(f, lambda t: t < float(result.lower_bound)) == pytest.approx(0.05, abs=2e-3)


@pytest.mark.parametrize("seed", range(100, 114))
def test_bayes_factors(seed):
    text, data, f = model(Random(seed))
    keys = ["bf01", "bf01_all", "bf01_symmetric", "bf01_unimodal"]
    result = evidence(text, x=data, null=0.25, support="-3,3", prior="Uniform(-3, 3)", only=keys)
    # The suprema may be at a jump, where a closed support gives a value of its own.
    points = [count / 8 + shift for count in range(-23, 24) for shift in (-1e-9, 0, 1e-9)]
    points += [*NODES, -3, 1e-9 - 3, 3 - 1e-9, 3]
    distances = [abs(t - 0.25) for t in points if 0 < abs(t - 0.25) < 2.75]
    folded = [(f(0.25 + k) + f(0.25 - k)) / 2 for k in [*distances, 2.75 - 1e-9, 2.75]]
    total, means = 0, folded[distances.index(min(distances)) :][:1]
    for count in range(1, round(2.75 / STEP) + 1):
        k = (count - 0.5) * STEP
        total += (f(0.25 + k) + f(0.25 - k)) / 2
        means.append(total / count)
    tops = [sum(map(f, NODES)) / len(NODES), max(map(f, points)), max(folded), max(means)]
    for key, top in zip(keys, tops, strict=True):
        assert float(result[key]) == pytest.approx(f(0.25) / top, rel=1e-4), key
