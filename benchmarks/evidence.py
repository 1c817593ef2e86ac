"""Times the unimodal bound at 50 digits, by `evidence` and by mpmath's findroot, in one run.

findroot is given the stationarity equation, closed-form distribution functions and a good start. It neither certifies
its digits nor knows that its root is the global maximum. `evidence` is timed from the user's text to the digits, both
in this process and behind its time-out. Every call has a new statistic, so that no answer comes from a cache.

    python benchmarks/evidence.py [--digits N] [--count N]
"""

import argparse
from collections.abc import Callable
from functools import partial
from statistics import median
from time import perf_counter
from typing import Any

from mpmath import mp

from pointnull_sym.bayes.evidence import evidence


def student_below(z: Any) -> Any:
    tail = mp.betainc(2.5, 0.5, 0, 5 / (5 + z * z), regularized=True) / 2
    return tail if z < 0 else 1 - tail


# The model, its density and its distribution function.
MODELS = {
    "normal": (None, mp.npdf, mp.ncdf),
    "Student t": (
        "StudentT(5, theta, 1)",
        lambda z: 8 / (3 * mp.pi * mp.sqrt(5) * (1 + z * z / 5) ** 3),
        student_below,
    ),
}


def by_findroot(density: Any, below: Any, digits: int, text: str) -> str:
    with mp.workdps(digits + 5):
        t = mp.mpf(text)

        def mass(k: Any) -> Any:
            return below(k - t) - below(-k - t)

        k = mp.findroot(lambda k: k * (density(k - t) + density(k + t)) - mass(k), t + 0.75)
        return mp.nstr(2 * k * density(t) / mass(k), digits, strip_zeros=False)


def by_evidence(model: str | None, digits: int, timeout: float | None, text: str) -> str:
    problem = {"z": text, "n": 10} if model is None else {"model": model, "x": text, "null": 0}
    return evidence(**problem, only="bf01_unimodal", digits=digits, timeout=timeout)["bf01_unimodal"]


def timed(function: Callable[[str], str], text: str) -> tuple[float, str]:
    start = perf_counter()
    answer = function(text)
    return perf_counter() - start, answer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--digits", type=int, default=50)
    parser.add_argument("--count", type=int, default=200)
    options = parser.parse_args()
    print(f"{'model':10} {'findroot':>9} {'in process':>18} {'with a time-out':>18}  differences")
    for name, (model, density, below) in MODELS.items():
        rivals = [partial(by_findroot, density, below, options.digits)]
        rivals += [partial(by_evidence, model, options.digits, timeout) for timeout in (None, 10)]
        statistics = [f"{1.5 + 2.5 * step / options.count:.6f}" for step in range(options.count + 1)]
        # The rivals take turns, so that a busy machine slows them alike. The first round only warms them up.
        rounds = [[timed(rival, text) for rival in rivals] for text in statistics][1:]
        peer, *ours = (median(each[place][0] for each in rounds) for place in range(3))
        with mp.workdps(options.digits + 5):
            differences = sum(len({mp.mpf(answer) for _, answer in each}) > 1 for each in rounds)
        columns = " ".join(f"{1000 * seconds:7.2f} ms ({peer / seconds:4.1f}x)" for seconds in ours)
        print(f"{name:10} {1000 * peer:6.2f} ms {columns}  {differences}")


if __name__ == "__main__":
    main()
