"""`prove` beside plain SymPy, on the same claims in one run. Run: python benchmarks/claims.py [FILE.jsonl ...]

Each side takes one claim at a time, in a worker process that has already imported its libraries, with 10 s for each.
SymPy is given symbols with the assumptions that it can carry, and then doit, simplify, equals and ask.
The targets are no wrong verdict, twice the speed, a median under 50 ms and, on claims.jsonl, twice the right answers.
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path
from statistics import median
from time import perf_counter

import sympy
import z3  # noqa: F401

from pointnull_sym import Undecided, prove, workers

CASES = Path(__file__).parent.parent / "tests" / "cases"
FILES = [CASES / "claims.jsonl", CASES / "textbook.jsonl"]
x = sympy.Dummy()
NAMES = {
    "Phi": sympy.Lambda(x, (1 + sympy.erf(x / sympy.sqrt(2))) / 2),
    "phi": sympy.Lambda(x, sympy.exp(-(x**2) / 2) / sympy.sqrt(2 * sympy.pi)),
    "Phi_inv": sympy.Lambda(x, sympy.sqrt(2) * sympy.erfinv(2 * x - 1)),
    "integer": sympy.Q.integer,
}


def plain_sympy(case):
    """The case files are this repository's own, so sympify may read them."""
    given = [part for text in case["given"] for part in re.sub(r"^(\S+ <=? (\w+)) (<)", r"\1;\2 \3", text).split(";")]
    names = dict(NAMES)
    for name in set(re.findall(r"\b[A-Za-z]\b", " ".join([case["claim"], *given]))):
        positive = f"{name} > 0" in given or f"0 < {name}" in given
        whole = f"integer({name})" in given
        names[name] = sympy.Symbol(name, real=True, positive=positive or None, integer=whole or None)

    def parsed(text):
        text = re.sub(
            r"\((\w+) == (\w+)\)|(?<=, )(\w+) == (\w+)(?=\))", lambda m: f"Eq({m[0].replace('==', ',')})", text
        )
        sides = text.split(" == ")
        return sympy.sympify(f"Eq({sides[0]}, {sides[1]})" if sides[1:] else text, names, rational=True)

    try:
        claim = parsed(case["claim"]).doit()
        answer = sympy.simplify(claim)
        if answer not in (True, False) and isinstance(claim, sympy.Eq):
            answer = claim.lhs.equals(claim.rhs)
        if answer not in (True, False):
            answer = sympy.ask(claim, sympy.And(*map(parsed, given)))
    except Exception:
        return "unknown"
    return "unknown" if answer not in (True, False) else "proved" if answer else "refuted"


def peer(case):
    try:
        return workers.run(plain_sympy, case, timeout=10)
    except Undecided:
        return "unknown"


def measured(decide, cases):
    tally, times = Counter(), []
    for case in cases:
        start, verdict = perf_counter(), decide(case)
        times.append(perf_counter() - start)
        right = verdict == ("proved" if case["truth"] else "refuted")
        tally["right" if right else "unknown" if verdict == "unknown" else "wrong"] += 1
    return tally, times


def main():
    met = True
    print(f"{'':16}{'':12}{'right':>6}{'wrong':>6}{'unknown':>8}{'total s':>9}{'median ms':>10}")
    for path in map(Path, sys.argv[1:] or FILES):
        cases = [json.loads(line) for line in path.read_text().splitlines()]
        ours, our_times = measured(lambda case: prove(case["claim"], case["given"]).verdict, cases)
        theirs, their_times = measured(peer, cases)
        for name, tally, times in (("pointnull", ours, our_times), ("SymPy", theirs, their_times)):
            counts = f"{tally['right']:6}{tally['wrong']:6}{tally['unknown']:8}"
            print(f"{path.name:16}{name:12}{counts}{sum(times):9.2f}{1000 * median(times):10.1f}")
        gain, speed = ours["right"] / max(1, theirs["right"]), sum(their_times) / sum(our_times)
        print(f"{'':16}{gain:.1f}x the right answers, {speed:.1f}x the speed")
        met &= not ours["wrong"] and speed >= 2 and median(our_times) < 0.05 and (gain >= 2 or path != FILES[0])
    return not met


if __name__ == "__main__":
    sys.exit(main())
