"""A forked process and a connection to it. Importing `multiprocessing` for this would slow each command by a tenth."""

import os
import select
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

_HEADER = 8  # bytes, which give the length of a message


class Pipes:
    """One end of a connection, with the methods of `multiprocessing`'s that the workers use.

    Nothing is ever written to the `lifeline`, a third pipe, which closes when the parent ends.
    """

    def __init__(self, reading: int, writing: int, lifeline: int) -> None:
        self.reading, self.writing, self.lifeline = reading, writing, lifeline
        self.descriptors = [reading, writing, lifeline]

    def fileno(self) -> int:
        return self.reading

    def send_bytes(self, message: bytes) -> None:
        rest = memoryview(len(message).to_bytes(_HEADER) + message)
        while rest:
            rest = rest[os.write(self.writing, rest) :]

    def recv_bytes(self) -> bytes:
        return self._read(int.from_bytes(self._read(_HEADER)))

    def _read(self, size: int) -> bytes:
        parts = []
        while size:
            if not (part := os.read(self.reading, min(size, 1 << 16))):
                raise EOFError
            parts.append(part)
            size -= len(part)
        return b"".join(parts)

    def poll(self) -> bool:
        return bool(readable([self], 0))

    def close(self) -> None:
        self.reading = self.writing = self.lifeline = -1  # their numbers may be given to other files
        while self.descriptors:
            os.close(self.descriptors.pop())


def readable(connections: Sequence[Pipes], seconds: float) -> list[Pipes]:
    """Those that have a message or have been closed at the other end. It waits for one, but no longer than this."""
    poll = select.poll()
    for connection in connections:
        poll.register(connection, select.POLLIN)
    found = dict(poll.poll(1000 * seconds))
    return [connection for connection in connections if connection.reading in found]


class Fork:
    """The parent's end of a process that runs `target(connection)`, and holds none of the parent's files.

    On Linux it ends with the parent, however that comes about.
    """

    def __init__(self, target: Callable[[Any], None], keep_stderr: bool) -> None:
        for stream in (sys.stdout, sys.stderr):
            with suppress(AttributeError, ValueError):
                stream.flush()
        jobs, answers, lifeline = os.pipe(), os.pipe(), os.pipe()
        self.connection, other_end = Pipes(answers[0], jobs[1], lifeline[1]), Pipes(jobs[0], answers[1], lifeline[0])
        try:
            self.pid = os.fork()
            if self.pid == 0:
                self._live(other_end, target, keep_stderr)
        except OSError:
            self.connection.close()
            raise
        finally:
            other_end.close()

    def _live(self, connection: Pipes, target: Callable[[Any], None], keep_stderr: bool) -> None:
        try:
            self.connection.close()
            detach(connection.descriptors, keep_stderr)
            _drop_inherited(connection.descriptors)
            if sys.platform == "linux":
                _end_when_closed(connection.lifeline)
            connection.send_bytes(b"")  # which fails if the parent has ended already
            target(connection)
        finally:
            os._exit(0)  # never through exit handlers, which are the parent's

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            os.kill(self.pid, signal.SIGKILL)

    def wait(self) -> None:
        with suppress(ChildProcessError):  # the caller may have its children reaped for it
            os.waitpid(self.pid, 0)


def _end_when_closed(pipe: int) -> None:
    """Linux itself sends the signal, so that it ends even C code."""
    import fcntl

    fcntl.fcntl(pipe, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(pipe, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(pipe, fcntl.F_SETFL, os.O_ASYNC)


def detach(keep: Sequence[int], keep_stderr: bool) -> None:
    """Give up the parent's signals and streams. What a library prints must not spoil JSON, so stdout is never kept."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which kills its children
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.set_wakeup_fd(-1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    stderr = 2 if keep_stderr else nowhere
    for descriptor, replacement in ((0, nowhere), (1, stderr), (2, stderr)):
        if descriptor not in keep:
            os.dup2(replacement, descriptor)


def _drop_inherited(keep: Sequence[int]) -> None:
    """Each descriptor becomes one that can be neither read nor written.

    If it were merely closed, its number would be reused, and a file object of the parent's would write to another file.
    """
    useless = os.open("/", os.O_RDONLY)
    for descriptor in map(int, os.listdir("/proc/self/fd" if sys.platform == "linux" else "/dev/fd")):
        if descriptor > 2 and descriptor not in (*keep, useless):
            os.dup2(useless, descriptor, inheritable=False)
