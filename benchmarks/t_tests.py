"""The default Bayes factor of a t test, beside pingouin's `bayesfactor_ttest`. Run: python benchmarks/t_tests.py

pingouin works in double precision and certifies nothing. A single call of ours goes from the user's text to six
certified digits, with the default time-out, and every call has a new t and n. A table of ours is a whole command, from
the start of Python to the last line of output. pingouin's loop over the same cells is timed without its import.
"""

import csv
import random
import resource
import subprocess
import sys
from pathlib import Path
from statistics import median
from time import perf_counter, process_time

from pingouin import bayesfactor_ttest

from pointnull_sym.bayes.evidence import evidence

POINTNULL = str(Path(sys.executable).with_name("pointnull"))
PRIOR, SCALE = "Cauchy(0, 1/sqrt(2))", 0.5**0.5
CALLS, CALL_TARGET, TABLE_TARGET = 400, 15, 1
# The range of t, and that of n. The first is the one that the target is for.
SINGLES = (((0, 6), (5, 200)), ((0, 6), (200, 100_000)), ((6, 20), (10, 200)), ((10, 40), (3, 30)))
TABLES = (("0.03:6:0.03", "5:104"), ("0.25:5:0.25", "10:10000:10"), ("0.1:20:0.1", "2:101"))


def ours(t, n):
    return evidence(t=t, df=n - 1, n=n, prior=PRIOR, only="bf10").bf10


def peer(t, n):
    return bayesfactor_ttest(t, n, r=SCALE)


def differs(digits, value):
    return abs(float(digits) / value - 1) > 1e-5


def timed(function, *args):
    start = perf_counter()
    answer = function(*args)
    return perf_counter() - start, answer


def single(statistics, sizes):
    """The rivals take turns, so that a busy machine slows them alike."""
    rng = random.Random(0)
    cases = [(round(rng.uniform(*statistics), 4), rng.randint(*sizes)) for _ in range(CALLS)]
    rounds = [(timed(ours, *case), timed(peer, *case)) for case in cases]
    mine, theirs = (median(each[place][0] for each in rounds) for place in range(2))
    differences = sum(differs(first[1], second[1]) for first, second in rounds)
    print(
        f"one call, t in {statistics}, n in {sizes}: {1000 * mine:.3f} ms, pingouin {1000 * theirs:.3f} ms, "
        f"{mine / theirs:.1f}x its time (target {CALL_TARGET}); {differences} of {CALLS} differ"
    )
    return mine / theirs


def children_time():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def table(statistics, sizes):
    command = [POINTNULL, "evidence", "--df", "n - 1", "--prior", PRIOR, "--only", "bf10", "--format", "csv"]
    command += ["--over", f"t={statistics}", "--over", f"n={sizes}"]
    used = children_time()
    mine, output = timed(lambda: subprocess.run(command, capture_output=True, text=True, check=True).stdout)
    used = children_time() - used
    rows = list(csv.DictReader(line for line in output.splitlines() if not line.startswith("#")))
    cells, start = [(float(row["t"]), int(row["n"])) for row in rows], process_time()
    theirs, values = timed(lambda: [peer(*cell) for cell in cells])
    their_use = process_time() - start
    differences = sum(differs(row["bf10"], value) for row, value in zip(rows, values, strict=True))
    print(
        f"{len(rows):,} cells, t={statistics}, n={sizes}: {mine:.2f} s, pingouin {theirs:.2f} s, {theirs / mine:.1f}x "
        f"its speed (target {TABLE_TARGET}), or {their_use / used:.1f}x in processor time; {differences} differ"
    )
    return theirs / mine


def main():
    times, speeds = [single(*each) for each in SINGLES], [table(*each) for each in TABLES]
    return times[0] > CALL_TARGET or speeds[0] < TABLE_TARGET


if __name__ == "__main__":
    sys.exit(main())
