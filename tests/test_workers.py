import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest

from pointnull_sym import workers
from pointnull_sym.errors import InputError, Undecided, Undefined


def fail(error):
    raise error


def test_a_worker_is_reused_unless_a_fresh_one_is_asked_for():
    first = workers.run(os.getpid, timeout=20)
    assert first == workers.run(os.getpid, timeout=20) != os.getpid()
    assert workers.run(os.getpid, timeout=20, fresh=True) != first


def test_closures_run_and_nested_jobs_run_in_place():
    assert workers.run(lambda: workers.run(os.getpid, timeout=1) == os.getpid(), timeout=20)


@pytest.mark.parametrize("kind", [InputError, Undefined, Undecided, KeyError])
def test_errors_pass_through(kind):
    with pytest.raises(kind, match="cause"):
        workers.run(fail, kind("cause"), timeout=20)


@pytest.mark.parametrize(
    ("job", "timeout", "reason"),
    [
        (lambda: sum(range(10**15)), 0.1, "time-out of 0.1 s"),
        (lambda: fail(RecursionError()), 20, "nested"),
        (lambda: os.kill(os.getpid(), signal.SIGKILL), 20, "abruptly"),
        pytest.param(
            lambda: bytes(3 << 30), 20, "2 GB", marks=pytest.mark.skipif(sys.platform != "linux", reason="cap")
        ),
    ],
)
def test_failures_are_undecided_and_the_next_job_runs(job, timeout, reason):
    with pytest.raises(Undecided, match=reason):
        workers.run(job, timeout=timeout)
    assert workers.run(abs, -1, timeout=20) == 1


def test_a_worker_that_died_while_idle_is_replaced():
    os.kill(workers.run(os.getpid, timeout=20), signal.SIGKILL)
    assert workers.run(abs, -1, timeout=20) == 1


def test_a_stream_keeps_order_and_survives_a_hang():
    answers = list(workers.stream(lambda delay: time.sleep(delay) or delay, [0.05, 99, 0, -1, 0.01], timeout=1))
    assert [type(answer) for answer in answers] == [float, Undecided, int, ValueError, float]


def test_a_stream_is_lazy():
    assert list(islice(workers.stream(abs, count(), timeout=20), 100)) == list(range(100))


def test_a_generator_has_a_time_out_for_each_item():
    items = workers.generate(lambda: (time.sleep(delay) or delay for delay in (0, 0.01, 99)), timeout=1)
    assert (next(items), next(items)) == (0, 0.01)
    with pytest.raises(Undecided):
        next(items)


def test_a_race_takes_the_first_decided_answer():
    assert workers.race(lambda: time.sleep(99), lambda: "second", 0.01, 20) == "second"
    assert workers.race(lambda: time.sleep(0.1) or "first", lambda: fail(Undecided()), 0.01, 20) == "first"


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda n: workers.run(abs, -n, timeout=20), range(60))) == list(range(60))


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf")])
def test_an_absurd_time_out_is_refused(timeout):
    with pytest.raises(InputError):
        workers.run(abs, 1, timeout=timeout)


@pytest.mark.skipif(sys.platform != "linux", reason="SIGIO ends a process only on Linux")
@pytest.mark.parametrize("end", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_its_parent(end):
    script = (
        "import signal; from pointnull_sym import workers; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "workers.run(lambda: print('busy', flush=True) or sum(range(10**10)), timeout=99)"
    )
    parent = subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE)
    assert parent.stderr.readline() == b"busy\n"
    parent.send_signal(end)
    parent.communicate(timeout=20)  # the pipe closes only when the worker has gone too
    assert parent.returncode != 0
