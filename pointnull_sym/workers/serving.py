"""Inside a worker: doing jobs, and telling the parent how they go.

Each message is a kind, its content, and the processor time used so far. A job gives "allow" as it begins, any number
of "allow", "note", "print" and "item", and then "done" or "error". One that cannot be unpickled gives only "refused".
"""

import gc
import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from time import process_time
from typing import TYPE_CHECKING, Any, NamedTuple

from pointnull_sym.errors import InputError, Undecided, Undefined

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

MEMORY = 2_000_000_000

inside = False
_parent: "Connection | None" = None


class Job(NamedTuple):
    function: Callable[..., Any]
    args: tuple[Any, ...]
    timeout: float
    yields: bool = False


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def allow(seconds: float) -> None:
    """Start the job's clock again, with this time-out until its next item."""
    _tell("allow", seconds)


def note(progress: str) -> None:
    """Should the time run out before the next note or item, the error will read "<progress> after 10 s"."""
    _tell("note", progress)


def _tell(kind: str, content: Any) -> None:
    if _parent is not None:
        _parent.send((kind, content, process_time()))


def attempt(function: Callable[..., Any], *args: Any) -> tuple[str, Any]:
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


def serve(connection: "Connection", inherited: Any, has_stderr: bool) -> None:
    """The life of a worker. An empty message stands for the job that it inherited through a fork."""
    import pickle

    global inside, _parent
    inside, _parent = True, connection
    gc.freeze()  # collecting would copy the parent's pages; and proofs make many objects that all stay alive
    gc.set_threshold(10_000, 100)  # young objects are collected while the processor's cache still holds them
    size_at_start = _size()
    _limit_memory(size_at_start)
    _callers = sys.stdout, sys.stderr  # kept, since to finalise them might close a descriptor
    if has_stderr:
        sys.stdout = sys.stderr = open(2, "w", buffering=1, errors="backslashreplace", closefd=False)  # noqa: SIM115
    else:
        sys.stdout = sys.stderr = _Forwarded()
    while True:
        message = connection.recv_bytes()
        kind, job = attempt(pickle.loads, message) if message else ("done", inherited)
        if kind == "error":
            _tell("refused", f"{type(job).__name__}: {job}")
            return
        allow(job.timeout)
        outcome = attempt(_work, job)
        sys.stderr.flush()
        if _size() > size_at_start + MEMORY // 5:  # what earlier jobs left behind must not use up a later one's room
            _tell("crowded", None)
        kind, error = attempt(_tell, *outcome)
        if kind == "error":  # the outcome cannot be pickled
            _tell(kind, error)


def _work(job: Job) -> Any:
    answer = job.function(*job.args)
    if not job.yields:
        return answer
    for item in answer:
        _tell("item", item)
    return None


class _Forwarded(io.TextIOBase):
    """Text for the parent's stderr, which a worker that is kept between calls must not hold."""

    def write(self, text: str) -> int:
        _tell("print", text)
        return len(text)


def _size() -> int:
    """In bytes, on Linux. Elsewhere it is 0, and memory is not limited."""
    if sys.platform != "linux":
        return 0
    with suppress(OSError), open("/proc/self/statm", "rb") as sizes:
        return int(sizes.read().split()[0]) * os.sysconf("SC_PAGE_SIZE")
    return 0


def _limit_memory(inherited: int) -> None:
    with suppress(ImportError, OSError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if inherited:
            limit = max(MEMORY, inherited + MEMORY // 2)  # a large parent still leaves room
            resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
