"""The parent's end of the workers: hiring them, waiting for them, and keeping some for the next job."""

import atexit
import os
import pickle
import sys
from contextlib import suppress
from multiprocessing.connection import wait
from time import monotonic
from typing import Any

from pointnull_sym.errors import InputError, Undecided
from pointnull_sym.workers.clock import Clock
from pointnull_sym.workers.processes import Child, guarded, kill_all, start_method
from pointnull_sym.workers.serving import Job, cores, serve

STARTING_SECONDS = 60  # for a worker to start and to import what its job needs; this is not the job's own time

_idle: list[tuple[Child, float]] = []  # each with the processor time that it has used


class Worker:
    """One job, in a process of its own. `release` it in the end, whatever happens."""

    def __init__(self, job: Job, fresh: bool = False) -> None:
        self._job, self._fresh, self._finished = job, fresh, False
        self._reusable = not fresh
        self.outcome: tuple[str, Any] | None = None  # the "item", "done" or "error" that is to be received next
        if fresh or not self._reuse():
            self._start()

    def _reuse(self) -> bool:
        try:
            self.child, self._used = _idle.pop()
        except IndexError:
            return False
        message = None
        try:
            message = _pickled(self._job)
        finally:
            if message is None:
                _idle.append((self.child, self._used))
        if message is not None:
            self._hand_over(message, may_be_stale=True)
        return message is not None

    def _start(self) -> None:
        method, has_stderr = start_method(), self._fresh and sys.__stderr__ is not None
        inherited, message = (self._job, b"") if method == "fork" else (None, _by_value(self._job))
        self.child, self._used = guarded(method, serve, inherited, has_stderr, keep_stderr=has_stderr), 0.0
        self._hand_over(message, may_be_stale=False)

    def _hand_over(self, message: bytes, may_be_stale: bool) -> None:
        """A kept worker is stale if it has died, or is older than the job's function. A new one then takes the job."""
        self._may_be_stale, self.clock = may_be_stale, Clock(STARTING_SECONDS, self._used)
        with suppress(OSError):  # reading will show that it has died
            self.child.connection.send_bytes(message)

    def read(self) -> None:
        """Take one message."""
        try:
            message = self.child.connection.recv_bytes()
        except (EOFError, OSError):
            self._lost(Undecided("the computation stopped abruptly, most likely at the 2 GB limit on memory"))
            return
        kind, content, self._used = pickle.loads(message)
        if self.clock.overrun(self._used):  # so that it does not matter how soon the parent looked
            self.stop(self.clock.error())
        elif kind == "refused":
            self._lost(InputError(f"the job could not be rebuilt in another process: {content}"))
        elif kind == "allow":
            self._may_be_stale, self.clock = False, Clock(content, self._used)
        elif kind == "crowded":
            self._reusable = False
        elif kind == "note":
            self.clock.note = content
        elif kind == "print":
            if sys.stderr is not None:
                sys.stderr.write(content)
        else:
            self.outcome, self._finished = (kind, content), kind != "item"
            self.clock = Clock(self._job.timeout, self._used)

    def _lost(self, error: Exception) -> None:
        if self._may_be_stale:
            self.child.kill()
            self._start()
            self.child.settle()
        else:
            self.stop(error)

    def stop(self, error: Exception) -> None:
        self.child.kill()
        self.outcome = "error", error

    def receive(self) -> tuple[str, Any]:
        while self.outcome is None:
            ready([self])
        outcome, self.outcome = self.outcome, None
        return outcome

    def release(self) -> None:
        if self._finished and self._reusable and len(_idle) < cores():
            _idle.append((self.child, self._used))
        else:
            self.child.kill()


def ready(workers: list[Worker], patience: float | None = None) -> list[Worker]:
    """Those that have an outcome to receive. It waits for one, but for no more than `patience` seconds."""
    until = float("inf") if patience is None else monotonic() + patience
    for worker in workers:
        worker.child.settle()
    while workers and not any(worker.outcome for worker in workers):
        pause = min(until, *(worker.clock.next_look for worker in workers)) - monotonic()
        readable = wait([worker.child.connection for worker in workers], max(pause, 0))
        for worker in workers:
            child, clock = worker.child, worker.clock
            if child.connection in readable:
                worker.read()
            elif monotonic() >= clock.next_look and clock.look(child.pid) and not child.connection.poll():
                worker.stop(clock.error())
        if not readable and monotonic() >= until:
            break
    return [worker for worker in workers if worker.outcome]


def _pickled(job: Job) -> bytes | None:
    """The job as a kept worker can take it; or None, if it had better reach a new one through a fork."""
    if start_method() == "spawn":
        return _by_value(job)
    with suppress(pickle.PicklingError, AttributeError, TypeError, RecursionError):
        message = pickle.dumps(job)
        if b"__main__" not in message:  # the script may have redefined that name since the worker was forked
            return message
    return None


def _by_value(job: Job) -> bytes:
    from pointnull_sym.workers.shipping import pickled

    return pickled(job)


@atexit.register
def dismiss() -> None:
    """End every worker. The next job starts a new one."""
    _idle.clear()
    kill_all()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)
