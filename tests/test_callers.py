"""Programs that call the package, each in a process of its own, under each way of starting a worker.

The values are written with zeta, since a plainer one would need no worker.
"""

import os
import signal
import subprocess
import sys
from textwrap import dedent

import pytest

posix = pytest.mark.skipif(os.name != "posix", reason="the test itself needs POSIX")

# What Windows lacks.
WITHOUT_POSIX = """
import os, select, signal, sys
for name in ("fcntl", "resource", "termios", "pwd", "grp"):
    sys.modules[name] = None
for module, names in (
    (os, "fork register_at_fork sched_getaffinity"),
    (select, "poll epoll"),
    (signal, "SIGALRM SIGIO SIGPROF SIGPIPE alarm setitimer pthread_sigmask"),
):
    for name in names.split():
        vars(module).pop(name, None)
"""


@pytest.fixture(params=["fork", "spawn"])
def start(request, tmp_path):
    """Starts a script, which has no `__main__` guard."""

    def started(script, everywhere=""):
        (tmp_path / "script.py").write_text(dedent(script))
        (tmp_path / "sitecustomize.py").write_text(everywhere)
        path = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
        environment = os.environ | {"POINTNULL_START_METHOD": request.param, "PYTHONPATH": path}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([sys.executable, "script.py"], cwd=tmp_path, env=environment, text=True, **pipes)

    return started


def printed(process):
    try:
        out, err = process.communicate(timeout=120)
    finally:
        process.kill()
    assert (process.returncode, err) == (0, "")
    return out.split()


@posix
def test_no_worker_holds_a_pipe_or_a_lock(start):
    script = """
        import fcntl, os
        from pointnull_sym import evaluate
        reading, writing = os.pipe()
        with open("locked", "w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            print(evaluate("zeta(0)**2").value)
        os.close(writing)
        os.set_blocking(reading, False)
        print(os.read(reading, 1))
        with open("locked") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    """
    assert printed(start(script)) == ["0.250000", "b''"]


def test_a_script_runs_once_and_its_derivation_is_checked(start):
    script = """
        import multiprocessing
        from pointnull_sym import Derivation, check
        from pointnull_sym.render.blocks import Plot
        print("once")
        def helper():
            raise ValueError("drawn")
        paper = Derivation("Mine")
        square = paper.claim("square", "", "x**2 >= 0")
        paper.claim("next", "", "x**2 + 1 > 0", using=square)
        paper.figure(lambda: helper())
        print(*(claim["verdict"] for claim in check(paper).json()["claims"]))
        try:
            check(paper, figures=True)
        except ValueError as error:
            print(str(error).rpartition("script.py")[2])
        multiprocessing.set_start_method("spawn")  # the choice is still the script's
    """
    assert printed(start(script)) == ["once", "proved", "proved", ":7:", "ValueError:", "drawn"]


def test_a_function_that_the_script_redefines_is_not_stale(start):
    script = """
        from pointnull_sym import workers
        for answer in "ab":
            def job(answer=answer):
                return answer
            print(workers.run(job, timeout=20))
    """
    assert printed(start(script)) == ["a", "b"]


def test_the_start_method_of_multiprocessing_is_respected(start):
    script = """
        import multiprocessing, os
        from pointnull_sym import evaluate
        del os.environ["POINTNULL_START_METHOD"]
        multiprocessing.set_start_method("spawn")
        os.fork = None
        print(evaluate("zeta(0)**2").value)
    """
    assert printed(start(script)) == ["0.250000"]


def test_calls_from_a_pool(start):
    script = """
        import multiprocessing, os
        from pointnull_sym import evaluate
        def value(formula):
            return evaluate(f"-2*zeta(0)*{formula}").value
        if __name__ == "__main__":
            print(value("1"))
            method = os.environ["POINTNULL_START_METHOD"] if hasattr(os, "fork") else "spawn"
            with multiprocessing.get_context(method).Pool(2) as pool:
                print(*pool.map(value, ["2", "3"]))
                pool.close()
                pool.join()
            print(value("4"))
    """
    assert printed(start(script)) == ["1.00000", "2.00000", "3.00000", "4.00000"]


def test_a_call_beside_a_thread_that_is_importing(start, tmp_path):
    (tmp_path / "slow.py").write_text(
        "import __main__\nif hasattr(__main__, 'begun'):\n    __main__.begun.set()\n    __main__.ended.wait()\n"
    )
    script = """
        import threading
        from pointnull_sym import workers
        begun, ended = threading.Event(), threading.Event()
        threading.Thread(target=__import__, args=["slow"], daemon=True).start()
        begun.wait()
        print(workers.run(lambda: __import__("slow").__name__, timeout=5))
        ended.set()
    """
    assert printed(start(script)) == ["slow"]


@pytest.mark.parametrize("start", ["fork"], indirect=True)
def test_the_first_calls_come_from_several_threads(start):
    script = """
        import sys
        from concurrent.futures import ThreadPoolExecutor
        import flint
        import pointnull_sym as P
        sys.setswitchinterval(1e-5)
        flint.ctx.prec = 77
        def bound(timeout):
            return P.evidence("Cauchy(theta, 1)", x=[1, 2], null=0, only="bf01_all", timeout=timeout)["bf01_all"]
        calls = [
            lambda: P.evaluate("log(6) - log(2) - log(3) + Limit(sin(x)/x, x, 0)").value,
            lambda: P.credible("Beta(2, 3)", null=0.5).json()["e_value"],
            lambda: P.prove("exp(x) >= 1 + x").verdict,
            lambda: P.table("sqrt(x)", {"x": "4"}).json()["cells"][0]["value"],
            lambda: bound(10),
            *[lambda: bound(None)] * 5,
        ]
        with ThreadPoolExecutor(len(calls)) as pool:
            print(*pool.map(lambda call: call(), calls), flint.ctx.prec)
    """
    assert printed(start(script)) == ["1.00000", "0.479610", "proved", "2.00000", *["0.156250"] * 6, "77"]


@pytest.mark.parametrize("start", ["fork"], indirect=True)
def test_nothing_needs_posix(start):
    script = """
        import importlib, pkgutil
        import pointnull_sym as P
        for module in pkgutil.walk_packages(P.__path__, "pointnull_sym."):
            importlib.import_module(module.name)
        print(P.evaluate("zeta(0)**2").value, P.credible("Beta(2, 3)", null=0.5).json()["e_value"])
        print(P.prove("exp(x) >= 1 + x").verdict)
        try:
            P.workers.run(sum, range(10**15), timeout=0.1)
        except P.Undecided:
            print("stopped")
    """
    assert printed(start(script, WITHOUT_POSIX)) == ["0.250000", "0.479610", "proved", "stopped"]


@pytest.mark.parametrize("end", [pytest.param("interrupt", marks=posix), "kill"])
def test_no_worker_outlives_its_parent(start, end):
    script = """
        import signal
        from pointnull_sym import workers
        signal.signal(signal.SIGINT, signal.default_int_handler)
        workers.run(lambda: print("busy", flush=True) or sum(range(10**10)), timeout=999, fresh=True)
    """
    parent = start(script)
    assert parent.stderr.readline() == "busy\n"
    if end == "kill":
        parent.kill()
    else:
        parent.send_signal(signal.SIGINT)
    parent.communicate(timeout=20)  # a fresh worker shares stderr, so the pipe closes only when it has gone too
    assert parent.returncode != 0
