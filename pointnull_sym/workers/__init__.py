"""Work that may hang runs in a forked process that can be killed.

Workers are kept between calls, so that their imports and caches stay warm. A job that cannot be pickled, such as a
closure, reaches a new worker through the fork itself. Results must be picklable. Inside a worker, jobs run in place.
"""

import atexit
import fcntl
import gc
import os
import pickle
import resource
import select
import signal
import sys
from _thread import RLock
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from time import monotonic
from typing import Any, NamedTuple, NoReturn, TypeVar

from pointnull_sym.errors import InputError, Undecided, Undefined

MEMORY = 2_000_000_000
MAX_TIMEOUT = 1_000_000
LOOKAHEAD = 16  # how many results a core may hold back while an earlier item is still running

Item = TypeVar("Item")
Answer = TypeVar("Answer")
Other = TypeVar("Other")


class _Job(NamedTuple):
    function: Callable[..., Any]
    args: tuple[Any, ...]
    yields: bool = False


_forking = RLock()  # so that no worker inherits the half-made pipes of another thread's
_alive: set["_Worker"] = set()
_idle: list["_Worker"] = []
_inside = False


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def check_timeout(timeout: float) -> None:
    if not 0 < timeout <= MAX_TIMEOUT:
        raise InputError(f"the time-out must be above 0 and at most {MAX_TIMEOUT:,} seconds, not {timeout}")


def run(function: Callable[..., Answer], *args: Any, timeout: float, fresh: bool = False) -> Answer:
    """`function(*args)`, or Undecided on a time-out, lack of memory or a crash. Its own errors pass through.

    A `fresh` worker sees this process as it is now, and is not used again.
    """
    if _inside:
        return function(*args)
    (answer,) = _answers(_Job(function, args), timeout, fresh)
    return answer  # type: ignore[no-any-return]


def generate(
    function: Callable[..., Iterable[Answer]], *args: Any, timeout: float, fresh: bool = False
) -> Iterator[Answer]:
    """The items of `function(*args)` as one worker makes them, with a time-out for each. An error ends it."""
    return iter(function(*args)) if _inside else _answers(_Job(function, args, yields=True), timeout, fresh)


def stream(
    function: Callable[[Item], Answer], items: Iterable[Item], timeout: float
) -> Generator[Answer | Exception, None, None]:
    """`function(item)` for each item, or the exception in its place: in order, lazily, and on all cores."""
    check_timeout(timeout)
    if _inside:
        yield from (_attempt(function, item)[1] for item in items)
        return
    jobs = (_Job(function, (item,)) for item in items)
    queue: deque[list[Any]] = deque()  # a slot for each item under way, empty until its answer comes
    busy: dict[_Worker, list[Any]] = {}
    width = cores()
    try:
        while True:
            while len(busy) < width and len(queue) < LOOKAHEAD * width and (job := next(jobs, None)):
                queue.append([])
                busy[_hire(job, timeout)] = queue[-1]
            if not queue:
                return
            for worker in _ready(list(busy), 0 if queue[0] else MAX_TIMEOUT):
                answer = worker.receive()[1]
                busy.pop(worker).append(answer)
                worker.release()
            if queue[0]:
                yield queue.popleft()[0]
    finally:
        for worker in busy:
            worker.kill()


def race(first: Callable[[], Answer], second: Callable[[], Other], head_start: float, timeout: float) -> Answer | Other:
    """Two ways to one answer: whichever is not Undecided sooner. The second starts only if the first is slow."""
    check_timeout(timeout)
    if _inside:
        return first()
    favourite = _hire(_Job(first, ()), timeout)
    running, doubts = [favourite], {}
    try:
        if not _ready(running, head_start) and head_start < timeout:
            running.append(_hire(_Job(second, ()), timeout - head_start))
        while running:
            for worker in _ready(running):
                kind, answer = worker.receive()
                running.remove(worker)
                worker.release()
                if kind == "done":
                    return answer  # type: ignore[no-any-return]
                if not isinstance(answer, Undecided):
                    raise answer
                doubts[worker] = answer
        raise doubts[favourite]
    finally:
        for worker in running:
            worker.kill()


def _answers(job: _Job, timeout: float, fresh: bool) -> Iterator[Any]:
    check_timeout(timeout)
    worker, kind = _Worker(job, timeout) if fresh else _hire(job, timeout), "item"
    try:
        while kind == "item":
            worker.deadline = monotonic() + timeout
            kind, answer = worker.receive()
            if kind == "error":
                raise answer
            if kind == "item" or not job.yields:
                yield answer
    finally:
        worker.kill() if fresh or kind == "item" else worker.release()


def _hire(job: _Job, timeout: float) -> "_Worker":
    # pop raises IndexError where none is idle; the others say that the job cannot be pickled.
    with suppress(IndexError, pickle.PicklingError, AttributeError, TypeError, RecursionError):
        if _idle:
            message, worker = pickle.dumps(job), _idle.pop()
            if worker.accepts(message, timeout):
                return worker
    return _Worker(job, timeout)


def _ready(workers: list["_Worker"], patience: float = MAX_TIMEOUT) -> list["_Worker"]:
    """Those that have answered, died or run out of time."""
    poll = select.poll()
    for worker in workers:
        poll.register(worker.answers, select.POLLIN)
    patience = min([patience, *(worker.deadline - monotonic() for worker in workers)])
    readable = dict(poll.poll(max(patience, 0) * 1000))
    for worker in workers:
        worker.late = worker.answers not in readable and monotonic() >= worker.deadline
    return [worker for worker in workers if worker.late or worker.answers in readable]


class _Worker:
    """The parent's end of one process, which starts on `job`."""

    def __init__(self, job: _Job, timeout: float) -> None:
        self.timeout, self.deadline, self.late = timeout, monotonic() + timeout, False
        with _forking:
            (jobs, self.jobs), (self.answers, answers), (lifeline, self.lifeline) = os.pipe(), os.pipe(), os.pipe()
            _alive.add(self)
            self.pid = os.fork()
            if not self.pid:
                _serve(job, jobs, answers, lifeline)
            for end in (jobs, answers, lifeline):
                os.close(end)

    def accepts(self, message: bytes, timeout: float) -> bool:
        """Hand over a job. A worker that has died, or is older than the job's function, is dismissed."""
        self.timeout, self.deadline = timeout, monotonic() + timeout
        accepted = False
        try:
            with suppress(BrokenPipeError):
                _write(self.jobs, message)
                while not _ready([self]):
                    pass
                accepted = not self.late and bool(os.read(self.answers, 1))
        finally:
            if not accepted:
                self.kill()
        return accepted

    def receive(self) -> tuple[str, Any]:
        while not _ready([self]):
            pass
        if self.late:
            self.kill()
            return "error", Undecided(f"no answer within the time-out of {self.timeout:g} s")
        if message := _read(self.answers):
            return pickle.loads(message)  # type: ignore[no-any-return]
        self.kill()
        return "error", Undecided("the computation stopped abruptly, most likely at the 2 GB limit on memory")

    def release(self) -> None:
        if self in _alive:
            _idle.append(self) if len(_idle) < cores() else self.kill()

    def kill(self) -> None:
        with _forking:
            if self not in _alive:
                return
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)
            self.forget()
        with suppress(ChildProcessError):
            os.waitpid(self.pid, 0)

    def forget(self) -> None:
        _alive.discard(self)
        for end in (self.jobs, self.answers, self.lifeline):
            os.close(end)


def _write(pipe: int, message: bytes) -> None:
    with open(pipe, "wb", closefd=False) as file:
        file.write(len(message).to_bytes(8) + message)


def _read(pipe: int) -> bytes:
    """One message, or nothing if the writer has gone."""
    size, parts = int.from_bytes(os.read(pipe, 8)), []
    while size and (part := os.read(pipe, min(size, 1 << 20))):
        parts.append(part)
        size -= len(part)
    return b"" if size else b"".join(parts)


def _attempt(function: Callable[..., Any], *args: Any) -> tuple[str, Any]:
    try:
        return "done", function(*args)
    except (InputError, Undefined, Undecided) as error:
        return "error", error
    except MemoryError:
        return "error", Undecided("the computation needs more than the 2 GB limit on memory")
    except RecursionError:
        return "error", Undecided("the computation is nested too deeply")
    except Exception as error:
        from traceback import format_exc

        error.add_note(format_exc())  # a traceback does not survive pickling
        return "error", error


def _serve(job: _Job, jobs: int, answers: int, lifeline: int) -> NoReturn:
    """The life of a worker."""
    global _inside
    _inside = True

    def work(job: _Job) -> Any:
        answer = job.function(*job.args)
        if not job.yields:
            return answer
        for item in answer:
            _write(answers, pickle.dumps(("item", item)))
        return None

    try:
        _confine(lifeline)
        while True:
            kind, message = _attempt(pickle.dumps, _attempt(work, job))
            _write(answers, message if kind == "done" else pickle.dumps((kind, message)))
            job = pickle.loads(_read(jobs))
            os.write(answers, b"!")
    finally:
        os._exit(0)  # never back into the parent's code, nor through its exit handlers


def _confine(lifeline: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which kills its workers
    signal.set_wakeup_fd(-1)
    gc.freeze()  # collecting would copy the parent's pages; and proofs make many objects that all stay alive
    gc.set_threshold(100_000)
    os.dup2(2, 1)  # what a library prints must not spoil JSON
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # However the parent ends, its end of this pipe closes, and SIGIO ends the worker even in the middle of C code.
    signal.signal(signal.SIGIO, signal.SIG_DFL)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    with suppress(OSError, ValueError), open("/proc/self/statm", "rb") as sizes:  # only Linux enforces the limit
        inherited = int(sizes.read().split()[0]) * resource.getpagesize()
        limit = max(MEMORY, inherited + MEMORY // 2)  # a large parent, such as a notebook, still leaves room
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))


def _disown() -> None:
    """After any fork: the workers belong to the parent."""
    global _forking
    _forking = RLock()
    _idle.clear()
    for worker in list(_alive):
        worker.forget()


@atexit.register
def dismiss() -> None:
    """End every worker. The next job starts a new one."""
    _idle.clear()
    for worker in list(_alive):
        worker.kill()


os.register_at_fork(after_in_child=_disown)
