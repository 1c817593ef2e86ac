"""Whole commands, beside `python -c "import sympy"` in the same run. Run: python benchmarks/commands.py

Each figure is the median wall-clock time of five cold runs. Nothing is stored between runs but Python's bytecode.
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

ROOT = Path(__file__).parent.parent
POINTNULL = str(Path(sys.executable).with_name("pointnull"))
LINKS = (
    r"\frac{pB}{pB + N(1 - p)} = \left(1 + \frac{N(1-p)}{pB}\right)^{-1}",
    r"\int_0^\infty x e^{-N B x} \, dx = \frac{1}{N^2 B^2}",
    r"\log(1 + N B) < N B",
    r"\frac{d}{dB} \frac{B}{B + N} > 0",
)


def seconds(*command):
    times = []
    for _ in range(5):
        start = perf_counter()
        done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
        times.append(perf_counter() - start)
        assert done.returncode == 0, done.stdout + done.stderr
    return median(times)


def manuscript(folder, count):
    """Links that all differ, so that no cache helps."""
    displays = (LINKS[at % len(LINKS)].replace("N", str(at + 2)) for at in range(count))
    path = Path(folder, f"{count}.tex")
    path.write_text("".join(f"% check: 0 < p < 1, B > 0\n\\[ {each} \\]\n" for each in displays))
    return str(path)


def main():
    base = seconds(sys.executable, "-c", "import sympy")
    audit = seconds(POINTNULL, "check")
    memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000
    print(f"import sympy: {base:.2f} s")
    print(f"check: {audit:.2f} s, {audit / base:.1f} imports (target 15); the largest process has {memory:.0f} MB")
    with tempfile.TemporaryDirectory() as folder:
        certificate = str(Path(folder, "audit.json"))
        subprocess.run([POINTNULL, "check", "--certificate", certificate], capture_output=True, check=True)
        replay = seconds(POINTNULL, "verify", certificate)
    print(f"verify: {replay:.2f} s, {replay / base:.1f} imports (target 5)")
    for command in (
        ("prove", "exp(x) >= 1 + x"),
        ("eval", "Phi(-40)"),
        ("evidence", "--z", "1.96", "--n", "10", "--eps", "0.1"),
        ("credible", "Beta(3, 9)", "--null", "0.5"),
        ("rule", "examples/losses.csv", "--given", "0 < alpha < 1/2"),
        ("check", "examples/lindley.py"),
    ):
        taken = seconds(POINTNULL, *command)
        print(f"{' '.join(command)}: {taken:.2f} s, {taken / base:.1f} imports")
    with tempfile.TemporaryDirectory() as folder:
        short, long = (seconds(POINTNULL, "check", manuscript(folder, count)) for count in (20, 200))
    print(f"manuscripts of 20 and 200 links: {short:.2f} s and {long:.2f} s, {long / short:.1f}x (target 10)")
    return audit > 15 * base or replay > 5 * base or long > 10 * short


if __name__ == "__main__":
    sys.exit(main())
