"""Work that may hang runs in another process, which can be killed.

A time-out is the processor time that the worker spends on the job, so it means the same on an idle and on a busy
machine. Workers are kept between calls, so that their imports and caches stay warm. A job may be a closure; its results
must be picklable. Inside a worker, jobs run in place.

The pool is imported with the first job, since `multiprocessing` would be a fifth of a command that needs no worker.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from numbers import Real
from typing import Any, TypeVar

from pointnull_sym.errors import InputError, Undecided
from pointnull_sym.workers import serving
from pointnull_sym.workers.serving import Job, allow, attempt, cores, note

__all__ = ["MAX_TIMEOUT", "allow", "check_timeout", "cores", "gather", "generate", "note", "race", "run", "stream"]

MAX_TIMEOUT = 1_000_000
LOOKAHEAD = 16  # how many results a core may hold back while an earlier item is still running

Item = TypeVar("Item")
Answer = TypeVar("Answer")
Other = TypeVar("Other")


def check_timeout(timeout: float | None) -> float:
    """The time-out in seconds. None asks for no limit, and gets the longest."""
    if timeout is None:
        return MAX_TIMEOUT
    if isinstance(timeout, bool) or not isinstance(timeout, Real):
        raise InputError(f"`timeout` must be a number of seconds, or None for no limit, not {timeout!r}")
    if not 0 < timeout <= MAX_TIMEOUT:
        raise InputError(f"`timeout` must be above 0 and at most {MAX_TIMEOUT:,} seconds, not {timeout}")
    return float(timeout)


def run(function: Callable[..., Answer], *args: Any, timeout: float | None, fresh: bool = False) -> Answer:
    """`function(*args)`, or Undecided on a time-out, lack of memory or a crash. Its own errors pass through.

    A `fresh` worker has done no other job, and is not used again.
    """
    job = Job(function, args, check_timeout(timeout))
    if serving.inside:
        return function(*args)
    (answer,) = _answers(job, fresh)
    return answer  # type: ignore[no-any-return]


def generate(
    function: Callable[..., Iterable[Answer]], *args: Any, timeout: float | None, fresh: bool = False
) -> Iterator[Answer]:
    """The items of `function(*args)` as one worker makes them, with a time-out for each. An error ends it."""
    job = Job(function, args, check_timeout(timeout), yields=True)
    return iter(function(*args)) if serving.inside else _answers(job, fresh)


def _answers(job: Job, fresh: bool) -> Iterator[Any]:
    from pointnull_sym.workers.pool import Worker

    worker = Worker(job, fresh)
    try:
        while True:
            kind, answer = worker.receive()
            if kind == "error":
                raise answer
            if kind == "item" or not job.yields:
                yield answer
            if kind == "done":
                return
    finally:
        worker.release()


def stream(
    function: Callable[[Item], Answer], items: Iterable[Item], timeout: float | None
) -> Generator[Answer | Exception, None, None]:
    """`function(item)` for each item, or the exception in its place: in order, lazily, and on all cores."""
    from pointnull_sym.workers.pool import Worker, ready

    seconds = check_timeout(timeout)
    if serving.inside:
        yield from (attempt(function, item)[1] for item in items)
        return
    jobs = (Job(function, (item,), seconds) for item in items)
    queue: deque[list[Any]] = deque()  # a slot for each item under way, empty until its answer comes
    busy: dict[Worker, list[Any]] = {}
    width = cores()
    try:
        while True:
            while len(busy) < width and len(queue) < LOOKAHEAD * width and (job := next(jobs, None)):
                queue.append([])
                busy[Worker(job)] = queue[-1]
            if not queue:
                return
            for worker in ready(list(busy), 0 if queue[0] else None):
                answer = worker.receive()[1]
                busy.pop(worker).append(answer)
                worker.release()
            if queue[0]:
                yield queue.popleft()[0]
    finally:
        for worker in busy:
            worker.release()


def gather(
    generators: Sequence[Callable[[], Iterable[Answer]]], timeout: float | None
) -> Generator[tuple[int, Answer | Exception], None, None]:
    """`generate` for several at once, in fresh workers: each item, or the error that ends them, with its number.

    They are started in order as cores fall free, so the longest should come first.
    """
    from pointnull_sym.workers.pool import Worker, ready

    seconds = check_timeout(timeout)
    waiting = deque(enumerate(generators))
    while serving.inside and waiting:
        number, generator = waiting.popleft()
        try:
            yield from ((number, item) for item in generator())
        except Exception as error:
            yield number, error
    busy: dict[Worker, int] = {}
    try:
        while waiting or busy:
            while waiting and len(busy) < cores():
                number, generator = waiting.popleft()
                busy[Worker(Job(generator, (), seconds, yields=True), fresh=True)] = number
            for worker in ready(list(busy)):
                kind, answer = worker.receive()
                if kind != "done":
                    yield busy[worker], answer
                if kind != "item":
                    del busy[worker]
                    worker.release()
    finally:
        for worker in busy:
            worker.release()


def race(
    first: Callable[[], Answer], second: Callable[[], Other], head_start: float, timeout: float | None
) -> Answer | Other:
    """Two ways to one answer: whichever gives it sooner. The second starts once the first is slow or Undecided.

    Speed never chooses between errors. The first's is raised, unless it is Undecided and the second's is not.
    """
    from pointnull_sym.workers.pool import Worker, ready

    seconds = check_timeout(timeout)
    if serving.inside:
        try:
            return first()
        except Undecided as doubt:
            try:
                return second()
            except Undecided:
                raise doubt from None
    favourite = Worker(Job(first, (), seconds))
    running, rival_started = [favourite], False
    errors: list[Exception] = []  # the first's, then the second's
    try:
        while running:
            for worker in ready(running, None if rival_started else head_start):
                kind, answer = worker.receive()
                if kind == "done":
                    return answer  # type: ignore[no-any-return]
                if worker is favourite and not isinstance(answer, Undecided):
                    raise answer
                errors.insert(0 if worker is favourite else 1, answer)
                running.remove(worker)
                worker.release()
            if not rival_started:
                running.append(Worker(Job(second, (), seconds)))
                rival_started = True
    finally:
        for worker in running:
            worker.release()
    raise errors[0] if isinstance(errors[1], Undecided) else errors[1]
