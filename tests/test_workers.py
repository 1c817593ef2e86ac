import mmap
import multiprocessing
import os
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest

import pointnull_sym
from pointnull_sym import workers
from pointnull_sym.errors import InputError, Undecided, Undefined
from pointnull_sym.workers import clock, processes
from pointnull_sym.workers.pool import dismiss

pytestmark = pytest.mark.usefixtures("method")


@pytest.fixture(scope="module", params=["fork", "spawn"])
def method(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(processes.VARIABLE, request.param)
        dismiss()
        yield request.param
    dismiss()


def fail(error):
    raise error


def spin():
    """C code that never lets go of the interpreter."""
    return sum(range(10**15))


def busy(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass
    return seconds


def after(seconds, outcome):
    time.sleep(seconds)
    return fail(outcome) if isinstance(outcome, Exception) else outcome


def test_a_worker_is_reused_unless_a_fresh_one_is_asked_for():
    first = workers.run(os.getpid, timeout=20)
    assert first == workers.run(os.getpid, timeout=20) != os.getpid()
    assert workers.run(os.getpid, timeout=20, fresh=True) != first
    assert multiprocessing.active_children() == []  # the caller may wait for those


def test_messages_may_be_longer_than_a_pipe_holds():
    long = bytes(range(256)) * 20_000
    assert [workers.run(bytes.swapcase, long, timeout=20) for _ in range(2)] == [long.swapcase()] * 2


def test_closures_run_and_nested_jobs_run_in_place():
    assert workers.run(lambda: workers.run(os.getpid, timeout=1) == os.getpid(), timeout=20)


@pytest.mark.parametrize("kind", [InputError, Undefined, Undecided, KeyError])
def test_errors_pass_through(kind):
    with pytest.raises(kind, match="cause"):
        workers.run(fail, kind("cause"), timeout=20)


@pytest.mark.parametrize(
    ("job", "timeout", "reason"),
    [
        (spin, 0.1, "time-out of 0.1 s"),
        (lambda: fail(RecursionError()), 20, "nested"),
        (lambda: os._exit(1), 20, "abruptly"),
        pytest.param(
            lambda: bytes(3 << 30), 20, "2 GB", marks=pytest.mark.skipif(not os.path.exists("/proc"), reason="cap")
        ),
    ],
)
def test_failures_are_undecided_and_the_next_job_runs(job, timeout, reason):
    with pytest.raises(Undecided, match=reason):
        workers.run(job, timeout=timeout)
    assert workers.run(abs, -1, timeout=20) == 1


def test_time_spent_waiting_for_the_processor_is_not_counted():
    assert workers.run(after, 0.5, "answer", timeout=0.1) == "answer"


def test_an_overrun_counts_even_if_the_parent_was_not_looking():
    items = workers.generate(lambda: map(busy, (0, 0.2)), timeout=0.1)
    next(items)
    time.sleep(0.4)
    with pytest.raises(Undecided, match="time-out"):
        next(items)


def test_a_job_that_sleeps_for_ever_meets_the_backstop(monkeypatch):
    monkeypatch.setattr(clock, "GRACE_SECONDS", 0.2)
    with pytest.raises(Undecided, match=r"time-out of 0\.1 s"):
        workers.run(time.sleep, 9999, timeout=0.1)


def test_processor_time_is_read_alike_on_other_systems(monkeypatch):
    pytest.importorskip("psutil")
    pid, used = workers.run(lambda: (busy(0.1) and os.getpid(), time.process_time()), timeout=20)
    assert clock.processor_time(pid) == pytest.approx(used, abs=0.05)
    monkeypatch.setattr(clock.sys, "platform", "darwin")
    assert clock.processor_time(pid) == pytest.approx(used, abs=0.05)


def test_a_job_may_set_its_own_time_out_and_say_where_it_is():
    with pytest.raises(Undecided, match=r"^stuck here after 0\.1 s$"):
        workers.run(lambda: (workers.allow(0.1), workers.note("stuck here"), spin()), timeout=999)


def test_a_worker_that_died_while_idle_is_replaced():
    os.kill(workers.run(os.getpid, timeout=20), signal.SIGTERM)
    assert workers.run(abs, -1, timeout=20) == 1


def test_what_a_job_prints_goes_to_stderr(capsys):
    workers.run(print, "said", timeout=20)
    assert capsys.readouterr() == ("", "said\n")


def test_a_stream_keeps_order_and_survives_a_hang():
    answers = list(workers.stream(lambda seconds: busy(seconds), [0.05, 99, 0, "", 0.01], timeout=0.3))
    assert [type(answer) for answer in answers] == [float, Undecided, int, TypeError, float]


def test_a_stream_is_lazy():
    assert list(islice(workers.stream(abs, count(), timeout=20), 100)) == list(range(100))


def test_a_generator_has_a_time_out_for_each_item():
    items = workers.generate(lambda: map(busy, (0.2, 0.2, 99)), timeout=0.3)
    assert (next(items), next(items)) == (0.2, 0.2)
    with pytest.raises(Undecided):
        next(items)


def test_generators_are_gathered_with_their_errors():
    found = list(workers.gather([lambda: "ab", lambda: map(int, "1x2")], timeout=20))
    assert [item for number, item in found if number == 0] == ["a", "b"]
    assert [type(item) for number, item in found if number == 1] == [int, ValueError]


def test_a_race_does_not_wait_for_the_loser():
    assert workers.race(lambda: time.sleep(9999), lambda: "second", 0.01, 9999) == "second"


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("digits", Undecided("second"), "digits"),
        (Undecided("first"), "digits", "digits"),
        (Undecided("first"), Undecided("second"), "first"),
        (Undefined("first"), Undefined("second"), "first"),
        (Undecided("first"), Undefined("second"), "second"),
    ],
)
def test_speed_does_not_choose_the_outcome_of_a_race(first, second, expected):
    def outcome(delays, head_start):
        try:
            return workers.race(lambda: after(delays[0], first), lambda: after(delays[1], second), head_start, 20)
        except (Undecided, Undefined) as error:
            return str(error)

    in_place = workers.run(outcome, (0, 0), 0, timeout=20)
    assert [outcome((0, 0), 20), outcome((0.1, 0), 0), outcome((0.02, 0.1), 0), in_place] == [expected] * 4


def test_threads_get_their_own_answers_and_never_fork():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda n: workers.run(abs, -n, timeout=20), range(60))) == list(range(60))
        assert processes.start_method() == pool.submit(processes.start_method).result() == "spawn"


def test_a_job_that_cannot_be_sent_is_refused(monkeypatch):
    monkeypatch.setenv(processes.VARIABLE, "spawn")
    with pytest.raises(InputError, match=r"cannot be sent.*lock"):
        workers.run(id, threading.Lock(), timeout=20)


def test_an_unknown_start_method_is_refused(monkeypatch):
    monkeypatch.setenv(processes.VARIABLE, "clone")
    with pytest.raises(InputError, match="fork or spawn"):
        workers.run(abs, 1, timeout=20)


CALLS = {
    "check": ("examples/lindley.py",),
    "check_table": ("sqrt(x)", "x,y\n2,1.41\n"),
    "credible": ("Beta(2, 3)",),
    "evaluate": ("Integral(x, (x, 0, 1))",),
    "evidence": ("Binomial(10, theta)",),
    "prove": ("x**2 >= 0",),
    "rule": ("examples/losses.csv", "0 < alpha < 1/2"),
    "table": ("sqrt(x)", {"x": "1:3"}),
}


@pytest.mark.parametrize("name", CALLS)
def test_every_function_takes_the_same_time_outs(name):
    def call(timeout):
        options = {"x": 3, "null": 0.5} if name == "evidence" else {}
        return getattr(pointnull_sym, name)(*CALLS[name], timeout=timeout, **options).json()

    for absurd in (0, -1, float("nan"), float("inf"), "10", True):
        with pytest.raises(InputError, match="`timeout` must be"):
            call(absurd)
    assert call(None) == call(20)


def hoard(megabytes):
    os.environ.hoard = mmap.mmap(-1, megabytes * 10**6)  # a bytearray might fit in the heap that a fork inherits
    return os.getpid()


@pytest.mark.skipif(sys.platform != "linux", reason="memory is limited only there")
def test_a_worker_that_has_grown_large_is_not_kept():
    assert workers.run(hoard, 1, timeout=20) == (crowded := workers.run(hoard, 700, timeout=20))
    assert workers.run(hoard, 1, timeout=20) != crowded
