"""Quantiles and HPD sets at 50 digits, beside the same by mpmath's `findroot`. Run: python benchmarks/credible.py

Both run in this process and are timed by its CPU clock. Each repeat has new parameters, so that no cache helps. Our
time includes reading the distribution, the global search and certified rounding. mpmath is told the number of modes,
starts from a normal approximation, and works at 55 digits.
"""

import sys
from statistics import geometric_mean, median
from time import process_time

import mpmath as mp

from pointnull_sym.bayes.credible.hpd import hpd
from pointnull_sym.bayes.credible.masses import measure
from pointnull_sym.bayes.models.reader import ArgumentReader
from pointnull_sym.formula.reader import read
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.rounding import Rounding

ROUNDING, REPEATS, TARGET = Rounding(50), 25, 2
mp.mp.dps = 55
read_distribution = ArgumentReader(None, latex=False).distribution


def beta(a, b):
    a, b = mp.mpf(a), mp.mpf(b)
    scale, spread = mp.beta(a, b), mp.sqrt(a * b / (a + b + 1)) / (a + b)
    return (
        lambda x: x ** (a - 1) * (1 - x) ** (b - 1) / scale,
        lambda x: mp.betainc(a, b, 0, x, regularized=True),
        [((a - 1) / (a + b - 2), spread)],
    )


def gamma(shape):
    shape = mp.mpf(shape)
    scale = mp.gamma(shape)
    return (
        lambda x: x ** (shape - 1) * mp.exp(-x) / scale,
        lambda x: mp.gammainc(shape, 0, x, regularized=True),
        [(shape - 1, mp.sqrt(shape))],
    )


def student(df):
    df = mp.mpf(df)
    scale = mp.sqrt(df) * mp.beta(df / 2, 0.5)
    return (
        lambda x: (1 + x * x / df) ** (-(df + 1) / 2) / scale,
        lambda x: (1 + mp.sign(x) * mp.betainc(0.5, df / 2, 0, x * x / (df + x * x), regularized=True)) / 2,
        [(mp.mpf(0), mp.mpf(1))],
    )


def mixture(mean):
    mean, weight = mp.mpf(mean), mp.mpf("0.3")
    return (
        lambda x: weight * mp.npdf(x) + (1 - weight) * mp.npdf(x, mean, 2),
        lambda x: weight * mp.ncdf(x) + (1 - weight) * mp.ncdf(x, mean, 2),
        [(mp.mpf(0), mp.mpf(1)), (mean, mp.mpf(2))],
    )


WORKLOADS = [
    ("Beta(8.{}, 14.5)", lambda k: beta(f"8.{k}", "14.5")),
    ("Beta(300.{}, 700.5)", lambda k: beta(f"300.{k}", "700.5")),
    ("Gamma(12.{}, rate=1)", lambda k: gamma(f"12.{k}")),
    ("StudentT(7.{}, 0, 1)", lambda k: student(f"7.{k}")),
    ("0.3*Normal(0, 1) + 0.7*Normal(10.{}, 2)", lambda k: mixture(f"10.{k}")),
]


def our_quantile(text):
    return [measure(read_distribution(text)).quantile(read("0.975")).digits(ROUNDING)]


def our_hpd(text):
    with precision(ROUNDING.bits):
        return [end.digits(ROUNDING) for pair in hpd(read_distribution(text), read("0.05")) for end in pair]


def their_quantile(density, below, modes):
    (mode, spread), level = modes[-1], mp.mpf("0.975")
    return [mp.findroot(lambda x: below(x) - level, (mode + 1.96 * spread, mode + 2.06 * spread))]


def their_hpd(density, below, modes):
    def equations(*ends):
        mass = sum(below(high) - below(low) for low, high in zip(ends[::2], ends[1::2], strict=True))
        first, *others = map(density, ends)
        return [mass - mp.mpf("0.95"), *(height - first for height in others)]

    return list(mp.findroot(equations, [mode + side * 1.8 * spread for mode, spread in modes for side in (-1, 1)]))


def timed(function):
    start = process_time()
    return function(), process_time() - start


def main():
    ratios = []
    print(f"{'':52}{'pointnull':>10}{'mpmath':>10}{'ratio':>8}")
    for task, ours, theirs, first in ("quantile", our_quantile, their_quantile, 101), ("HPD", our_hpd, their_hpd, 201):
        for text, peer in WORKLOADS:
            times = []
            for k in range(first, first + REPEATS):
                digits, our_time = timed(lambda: ours(text.format(k)))  # noqa: B023
                values, their_time = timed(lambda: theirs(*peer(k)))  # noqa: B023
                assert all(mp.almosteq(mp.mpf(a), b, 1e-48) for a, b in zip(digits, values, strict=True))
                times.append((our_time, their_time))
            our_time, their_time = map(median, zip(*times, strict=True))
            ratios.append(their_time / our_time)
            name = f"{task} of {text.format('k')}"
            print(f"{name:52}{1000 * our_time:7.2f} ms{1000 * their_time:7.2f} ms{ratios[-1]:7.1f}x")
    print(f"least {min(ratios):.1f}x, geometric mean {geometric_mean(ratios):.1f}x; the target is {TARGET}x on each")
    return min(ratios) < TARGET


if __name__ == "__main__":
    sys.exit(main())
