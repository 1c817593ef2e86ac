"""Times `pointnull table` beside SymPy's lambdify to mpmath, and beside python-flint written by hand.

Each contender is a process of its own that prints the same CSV. "Command" is the whole process; "Python" is the work
after the imports, compiling the formula included. Neither rival certifies or correctly rounds its digits; the last
column counts the cells in which the peer differs from pointnull by more than a few units in the last place.
A rival that is stopped for taking too long counts with the time that it had, so the gain marked > is a lower bound.

    python benchmarks/tables.py [--quick] [--only TEXT] [--repeat N] [--cpu]
"""

import argparse
import compileall
import os
import signal
import subprocess
import sys
import tempfile
from decimal import Decimal
from importlib.util import find_spec
from math import prod
from pathlib import Path
from statistics import geometric_mean, median
from time import perf_counter
from typing import NamedTuple

POINTNULL = str(Path(sys.executable).with_name("pointnull"))
PATIENCE = 15  # seconds of processor time for a rival


class Family(NamedTuple):
    """A formula in x and y, each in (0, 1); the sizes to run, as (digits, values of x, values of y)."""

    name: str
    formula: str
    by_hand: str
    sizes: tuple[tuple[int, int, int], ...]
    for_peer: str = ""  # where SymPy lacks a function, or lambdify mistranslates it


# fmt: off
TUNED = (
    Family(
        "elementary", "1/(1 + (1 - y)/y*exp(8*x**2)/sqrt(1 + 20*x)) + log(1 + x*y)",
        "1/(1 + (1 - y)/y*(8*x*x).exp()/(1 + 20*x).sqrt()) + (1 + x*y).log()",
        ((15, 1, 1), (15, 50, 20), (15, 1000, 100), (50, 100_000, 1), (1000, 100, 50), (10_000, 20, 10)),
    ),
    Family(
        "erf", "1/(1 + (1 - y)/(Phi(3*x + y) - Phi(3*x - y)) * phi(3*x)/2)",
        "1/(1 + (1 - y)/((((3*x + y)/R2).erf() - ((3*x - y)/R2).erf())/2) * (-9*x*x/2).exp()/R2PI/2)",
        ((15, 1, 1), (15, 1000, 100), (50, 200, 100), (1000, 25, 20), (10_000, 4, 2)),
        "1/(1 + (1 - y)/((erf((3*x + y)/sqrt(2)) - erf((3*x - y)/sqrt(2)))/2) * exp(-9*x**2/2)/sqrt(2*pi)/2)",
    ),
    Family(
        "gamma", "gamma(30*x + y)/(gamma(30*x)*gamma(y))*x**y",
        "(30*x + y).gamma()/((30*x).gamma()*y.gamma())*x**y",
        ((15, 1000, 100), (50, 200, 100), (1000, 25, 20), (10_000, 1, 1)),
    ),
    Family(
        "incomplete beta", "betainc_regularized(1/2 + 7*y, 9/2, 0, 0.9*x)",
        "(9*x/10).beta_lower(0.5 + 7*y, 4.5, regularized=True)",
        ((15, 200, 100), (50, 100, 50), (1000, 20, 10), (10_000, 2, 1)),
        "betainc(1/2 + 7*y, 9/2, 0, 9*x/10)/beta(1/2 + 7*y, 9/2)",
    ),
    Family(
        "integral", "Integral(exp(-(u - x)**2/2)/(1 + y*u**2), (u, -2, 3))",
        "acb.integral(lambda u, _: (-(u - x)*(u - x)/2).exp()/(1 + y*u*u), -2, 3).real",
        ((15, 1, 1), (15, 25, 20), (50, 20, 10), (1000, 1, 1)),
    ),
    Family(
        "logit-normal", "Integral(exp(-u**2/2)/(1 + exp(-x - y*u)), (u, -4, 4))",
        "acb.integral(lambda u, _: (-u*u/2).exp()/(1 + (-x - y*u).exp()), -4, 4).real",
        ((15, 20, 10), (50, 10, 10), (1000, 1, 1)),
    ),
    Family(
        "beta type", "Integral(u**(x - 1/2)*(1 - u)**y*exp(x*u), (u, 0, 1))",
        "x.hypgeom_1f1(x + 0.5, x + y + 1.5)*(x + 0.5).gamma()*(y + 1).gamma()/(x + y + 1.5).gamma()",
        ((15, 40, 25), (50, 20, 10)),  # Arb's integrator fails at such ends, so by hand it is a closed form
    ),
    Family(
        "closed integral", "Integral(u*exp(-x*u**2), (u, y, 3))", "((-x*y*y).exp() - (-9*x).exp())/(2*x)",
        ((15, 100, 50), (1000, 2, 2), (10_000, 1, 1)),
    ),
    Family(
        "gamma mixture", "Integral(u**(2*x)*exp(-u)/sqrt(1 + y*u), (u, 0, oo))",
        "acb.integral(lambda s, a: (s*(2*x + 1) - s.exp()).exp()*(1 + y*s.exp()).rsqrt(analytic=a),"
        " -ctx.prec, arb(ctx.prec).log() + 1).real",
        ((15, 40, 25), (50, 15, 10)),
    ),
)
# These were written after the tuning, and no change is made for their sake.
UNTUNED = (
    Family(
        "calibration", "1/(1 - 1/(exp(1)*x/3*log(x/3))*y/(1 - y)) + atan(x/y)*tanh(y)",
        "1/(1 - 1/(arb.const_e()*x/3*(x/3).log())*y/(1 - y)) + (x/y).atan()*y.tanh()",
        ((15, 400, 250), (50, 40, 25), (1000, 2000, 1), (10_000, 10, 5)),
    ),
    Family(
        "Mills ratio", "erfc(8*x*y)*exp((8*x*y)**2)*sqrt(pi)/2",
        "(8*x*y).erfc()*((8*x*y)**2).exp()*arb.pi().sqrt()/2",
        ((15, 50_000, 1), (50, 100, 100), (1000, 20, 10), (10_000, 2, 2)),
    ),
    Family(
        "Student density", "gamma((40*y + 1)/2)/gamma(20*y)/sqrt(40*pi*y)*(1 + 25*x**2/(40*y))**(-(40*y + 1)/2)",
        "((40*y + 1)/2).gamma()/(20*y).gamma()/(40*arb.pi()*y).sqrt()*(1 + 25*x*x/(40*y))**(-(40*y + 1)/2)",
        ((15, 2000, 50), (50, 100, 100), (1000, 50, 10)),
    ),
    Family(
        "Student tail", "betainc_regularized(15*y, 1/2, 0, 30*y/(30*y + 16*x**2))",
        "(30*y/(30*y + 16*x*x)).beta_lower(15*y, 0.5, regularized=True)",
        ((15, 500, 20), (50, 100, 20), (1000, 10, 5)),
        "betainc(15*y, 1/2, 0, 30*y/(30*y + 16*x**2))/beta(15*y, 1/2)",
    ),
    Family(
        "damped wave", "Integral(exp(-x*u)*cos(y*u)/(2 + u**2 + x*y), (u, 0, 5))",
        "acb.integral(lambda u, _: (-x*u).exp()*(y*u).cos()/(2 + u*u + x*y), 0, 5).real",
        ((15, 30, 20), (50, 10, 10), (1000, 1, 1)),
    ),
)
# fmt: on

PRODUCT = """
from pointnull_sym.tables.grid import table
start = perf_counter()
sys.stdout.write(table({formula!r}, {over!r}, digits={digits}, timeout=100).csv())
"""
LIMIT = f"import signal; signal.setitimer(signal.ITIMER_PROF, {PATIENCE})"
PEER = (
    LIMIT
    + """
import mpmath, sympy
start = perf_counter()
mpmath.mp.dps = {digits} + 5
f = sympy.lambdify(sympy.symbols("x y"), sympy.sympify({peer!r}, rational=True), "mpmath", cse=True)
xs, ys = ([(str(k/n), mpmath.mpf(k)/n) for k in range(71, n, 100)] for n in {scales})
sys.stdout.write("x,y,value\\n" + "".join(
    [f"{{a}},{{b}},{{mpmath.nstr(f(x, y), {digits})}}\\n" for a, x in xs for b, y in ys]))
"""
)
BY_HAND = (
    LIMIT
    + """
from flint import acb, arb, ctx
start = perf_counter()
ctx.dps = {digits} + 10
R2, R2PI = arb(2).sqrt(), (2*arb.pi()).sqrt()
xs, ys = ([(str(k/n), arb(k)/n) for k in range(71, n, 100)] for n in {scales})
sys.stdout.write("x,y,value\\n" + "".join(
    [f"{{a}},{{b}},{{({by_hand}).str({digits}, radius=False)}}\\n" for a, x in xs for b, y in ys]))
"""
)
T_TEST = (
    "Integral(((1 + t**2/((1 + n*g)*(n - 1)))/(1 + t**2/(n - 1)))**(-n/2)/sqrt(1 + n*g)"
    "*pdf(InverseGamma(1/2, 1/4), g), (g, 0, oo))"
)
PINGOUIN = """
from pingouin import bayesfactor_ttest
start = perf_counter()
print([bayesfactor_ttest(0.03 * step, n, r=0.5**0.5) for step in range(1, 201) for n in range(5, 105)])
"""


class Run(NamedTuple):
    seconds: float
    inner: float
    megabytes: float
    output: str


def measured(command: list[str], options: argparse.Namespace) -> Run:
    """The best of a few runs; a slow one is not repeated."""
    runs: list[Run] = []
    while len(runs) < options.repeat and sum(run.seconds for run in runs) < 2:
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            start = perf_counter()
            _, status, usage = os.wait4(subprocess.Popen(command, stdout=output, stderr=errors).pid, 0)
            seconds = usage.ru_utime + usage.ru_stime if options.cpu else perf_counter() - start
            output.seek(0), errors.seek(0)
            if os.WIFSIGNALED(status) and os.WTERMSIG(status) == signal.SIGPROF:
                return Run(PATIENCE, PATIENCE, 0, "")
            if status:
                sys.exit(f"{command[:3]} failed:\n{errors.read()}")
            runs.append(Run(seconds, float(errors.read() or 0), usage.ru_maxrss / 1024, output.read()))
    return min(runs)._replace(inner=min(run.inner for run in runs))


def script(body: str) -> list[str]:
    code = f"import sys\nfrom time import perf_counter\n{body}\nprint(perf_counter() - start, file=sys.stderr)"
    return [sys.executable, "-c", code]


def ranges(counts: tuple[int, int]) -> dict[str, str]:
    """Offset, so that even a single point is not a special value."""
    return {name: f"71/{100 * count}:1:1/{count}" for name, count in zip("xy", counts, strict=True)}


def command(formula: str, digits: int, counts: tuple[int, int]) -> list[str]:
    over = [f"--over={name}={values}" for name, values in ranges(counts).items()]
    return [POINTNULL, "table", formula, *over, f"--digits={digits}", "--format=csv", "--timeout=100"]


def differences(ours: str, theirs: str, digits: int) -> int:
    columns = ([Decimal(line.rpartition(",")[2]) for line in text.splitlines()[1:]] for text in (ours, theirs))
    return sum(abs(a - b) > abs(a).scaleb(2 - digits) for a, b in zip(*columns, strict=True))


def compare(title: str, families: tuple[Family, ...], options: argparse.Namespace) -> None:
    print(f"\n{title:<32}{'command, seconds':<32}Python, seconds")
    heads = f"{'ours':>7}{'peer':>8}{'flint':>8}{'gain':>8}"
    print(f"{'':<16}{'digits':>7}{'cells':>8}{heads} {heads}  differ")
    gains = []
    for family in (family for family in families if options.only in family.name):
        for digits, *counts in family.sizes[:2] if options.quick else family.sizes:
            size = (max(1, counts[0] // 5) if options.quick else counts[0], counts[1])
            fields = {**family._asdict(), "peer": family.for_peer or family.formula}
            fields |= {"digits": digits, "scales": [100 * count for count in size], "over": ranges(size)}
            ours = measured(command(family.formula, digits, size), options)
            python, peer, hand = (measured(script(body.format(**fields)), options) for body in (PRODUCT, PEER, BY_HAND))
            rows = [(ours.seconds, peer.seconds, hand.seconds), (python.inner, peer.inner, hand.inner)]
            times = " ".join(f"{a:7.3f}{b:8.3f}{c:8.3f}{b / a:7.1f}x" for a, b, c in rows)
            differ = differences(ours.output, peer.output, digits) if peer.output else ">"
            print(f"{family.name:<16}{digits:>7}{prod(size):>8}{times}{differ:>8}", flush=True)
            gains.append((peer.seconds / ours.seconds, peer.seconds / hand.seconds, peer.inner / python.inner))
    if gains:
        by_command, by_hand, by_python = zip(*gains, strict=True)
        print(
            f"Gain over the peer: the command {geometric_mean(by_command):.1f}x in geometric mean (target 5x), and at"
            f" least {min(by_command):.1f}x (target 3x), with median {median(by_command):.1f}x;"
            f" Python {geometric_mean(by_python):.1f}x, with median {median(by_python):.1f}x;"
            f" python-flint by hand {geometric_mean(by_hand):.1f}x"
        )


def overheads(options: argparse.Namespace) -> None:
    one = measured([POINTNULL, "eval", "Phi(-40)", "--digits=50"], options)
    importing = measured([sys.executable, "-c", "import sympy"], options)
    print(f"One eval takes {one.seconds:.3f} s; importing SymPy takes {importing.seconds:.3f} s")
    for count in (10, 100) if options.quick else (10, 100, 1000):
        run = measured(command(TUNED[0].formula, 15, (1000, count)), options)
        print(f"{1000 * count:>9,} cells to CSV: {run.seconds:.3f} s; the largest process has {run.megabytes:.0f} MB")


def shared_work(options: argparse.Namespace) -> None:
    """A table with an integral in each cell, beside pingouin if that is installed; and the judging of printed cells."""
    over = ["--over=t=0.03:6:0.03", "--over=n=5:104"]
    ours = measured([POINTNULL, "table", T_TEST, *over, "--format=csv"], options)
    print(f"20,000 default t-test Bayes factors, each written as an integral: {ours.seconds:.2f} s")
    if find_spec("pingouin"):
        peer = measured(script(PINGOUIN), options)
        print(f"pingouin, uncertified: {peer.seconds:.2f} s, or {peer.inner:.2f} s after its import")
    formula = "Phi(x + y) - Phi(x - y)"
    with tempfile.NamedTemporaryFile("w", suffix=".csv") as printed:
        over = ["--over=x=0.01:1:0.01", "--over=y=0.01:1:0.01"]
        subprocess.run([POINTNULL, "table", formula, *over, "--decimals=4", "--format=csv"], stdout=printed, check=True)
        judged = measured([POINTNULL, "table", formula, f"--against={printed.name}"], options)
    print(f"Judging 10,000 printed cells: {judged.seconds:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--quick", action="store_true", help="fewer and smaller workloads")
    parser.add_argument("--only", default="", help="the families whose names hold this text")
    parser.add_argument("--repeat", type=int, default=3)
    parser.add_argument("--cpu", action="store_true", help="time commands by CPU use over all cores, on a busy machine")
    options = parser.parse_args()
    if not find_spec("gmpy2"):
        sys.exit("the peer is only at its best with gmpy2: install it")
    for package in ("pointnull_sym", "sympy", "mpmath", "flint", "click"):
        compileall.compile_dir(Path(find_spec(package).origin).parent, quiet=2)
    if not options.only:
        overheads(options)
        shared_work(options)
    compare("Formulas used in tuning", TUNED, options)
    compare("Formulas not used in tuning", UNTUNED, options)


if __name__ == "__main__":
    main()
