"""What runs outside a worker must end, and must not end the caller, at any values."""

import subprocess
import sys

import pytest

from pointnull_sym import Undecided, evaluate, read, table, workers
from pointnull_sym.numeric.harmless import is_harmless

# In a process of its own, with little memory, so that a fault shows as a failure.
EXTREMES = """
import resource
from contextlib import suppress
from pointnull_sym import Grid, Undecided, Undefined, read
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.numeric.harmless import is_harmless
from pointnull_sym.proof.values import in_place
from pointnull_sym.tables.cells import _without_workers

resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
sizes = "0, 1, -3/7, 10**4, 2**70, 2**6000, 2**60000, 2**(10**12), 2**(2**(2**10)), exp(exp(exp(6))), 1/3**(10**12)"
calls = [f"{name}(s*x)" for name, function in FUNCTIONS.items() if len(function.parameters) == 1]
tried = 0
for term in map(read, [*calls, "s*x", "x**(s*x)", "Min(x, s)", "Piecewise((s, integer(x)), (x, True))"]):
    for rounding in ({"digits": 6}, {"digits": 1000}, {"decimals": 3}) if is_harmless(term, 64, 1) else ():
        grid = Grid(term + read("0*s"), {"x": sizes, "s": "1, -1"}, **rounding)
        _without_workers(grid.formula, grid.axes, grid.rounding, 1)
        for x in grid.axes[0].extremes():
            with suppress(Undefined, Undecided):
                in_place(term, grid.rounding, {"x": x, "s": -1}, 1)
        tried += 1
print(tried)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="memory is limited only on Linux")
def test_every_harmless_operation_ends_at_extreme_arguments():
    assert int(subprocess.check_output([sys.executable, "-c", EXTREMES], timeout=120)) > 100


@pytest.mark.parametrize(
    ("formula", "bits", "timeout"),
    [
        ("exp(1)", 40_000, 10),
        ("exp(1)", 64, 0.5),
        ("zeta(1/2)", 64, 10),
        ("1 + Sum(1/k, (k, 1, 5))", 64, 10),
        ("exp(1e1000)", 64, 10),
        ("+".join(["exp(1)"] * 100), 64, 10),
    ],
)
def test_what_might_run_long_needs_a_worker(formula, bits, timeout):
    assert is_harmless(read("exp(1)"), 64, 10) and not is_harmless(read(formula), bits, timeout)


def test_what_the_first_try_leaves_open_goes_to_a_worker_with_the_time_out(monkeypatch):
    def run(_, timeout):
        raise Undecided(f"stopped after {timeout}")

    monkeypatch.setattr(workers, "run", run)
    assert evaluate("1 - Phi(1)").value == "0.158655"
    with pytest.raises(Undecided, match="after 3"):
        evaluate("1 - Phi(40)", timeout=3)


def test_an_input_that_might_run_long_is_stopped():
    (cell,) = table("x + 1", {"x": ["Sum(sin(k**2), (k, 1, 10**9))"]}, timeout=1).cells
    assert cell.status == "undecided"


@pytest.mark.parametrize("formula", ["log(x)/y", "x/8 + y", "sqrt(x)*2**(10**12*y)", "1 - Phi(40*x) + y - y"])
@pytest.mark.parametrize("rounding", [{"digits": 2}, {"decimals": 2}])
def test_a_table_is_the_same_with_and_without_workers(formula, rounding):
    over = {"x": "-1:3", "y": "0,1/2"}
    assert table(formula, over, **rounding).cells == table(formula, over, **rounding, timeout=0.99).cells
