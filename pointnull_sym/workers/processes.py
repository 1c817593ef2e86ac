"""Starting a process that holds nothing of its parent's, and that does not outlive it."""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

from pointnull_sym.errors import InputError
from pointnull_sym.workers.forking import Fork, Pipes, readable

VARIABLE = "POINTNULL_START_METHOD"

_lock = threading.RLock()
_children: set["Child"] = set()
_guardian: "Child | None" = None


def start_method() -> str:
    """Either "fork", which is faster, or "spawn"."""
    chosen = os.environ.get(VARIABLE) or None
    if chosen is None and "multiprocessing" in sys.modules:  # or else the caller cannot have set its method
        chosen = import_module("multiprocessing").get_start_method(allow_none=True)
    if chosen not in (None, "fork", "spawn", "forkserver"):
        raise InputError(f"{VARIABLE} must be fork or spawn, not {chosen!r}")
    wanted = chosen == "fork" or (chosen is None and sys.platform == "linux")
    # A fork copies the locks that other threads hold, such as that of a module being imported, and none is released.
    alone = threading.current_thread() is threading.main_thread() and threading.active_count() == 1
    return "fork" if wanted and alone and hasattr(os, "fork") else "spawn"


class Child:
    """The parent's end of a process that runs `target(connection)`."""

    def __init__(self, method: str, target: Callable[[Any], None], keep_stderr: bool = False) -> None:
        kind: Any = Fork if method == "fork" else import_module("pointnull_sym.workers.spawning").Spawn
        with _lock:
            self._process = kind(target, keep_stderr)
            self.pid: int = self._process.pid
            self.connection = self._process.connection
            _children.add(self)
        if method == "fork":
            with suppress(EOFError):
                self.connection.recv_bytes()  # until it says so, it may hold a file that the caller has locked

    @property
    def alive(self) -> bool:
        return self in _children

    def kill(self) -> None:
        with _lock:
            if not self.alive:
                return
            _children.remove(self)
            self._process.kill()
            with suppress(OSError):
                _tell_guardian()  # before the pid is free to be used again
        self._process.wait()
        self.connection.close()


def wait(connections: list[Any], seconds: float) -> list[Any]:
    """Those that can be read. It waits for one, but no longer than this."""
    if all(isinstance(each, Pipes) for each in connections):
        return readable(connections, seconds)
    from multiprocessing import connection

    return connection.wait(connections, seconds)


def guarded(method: str, target: Callable[[Any], None], keep_stderr: bool = False) -> Child:
    """A Child that ends when this process does, however that comes about.

    A child that is deep in C code cannot notice, and only a fork on Linux is sent a signal. Otherwise one more process
    does nothing but wait for this one to end, and then kills the others.
    """
    global _guardian
    with _lock:
        child = Child(method, target, keep_stderr)
        if method == "fork" and sys.platform == "linux":
            return child
        try:
            _tell_guardian()
        except OSError:
            if _guardian is not None:
                _guardian.kill()
            _guardian = Child(method, _guard)
            _tell_guardian()
    return child


def _tell_guardian() -> None:
    if _guardian is None or not _guardian.alive:
        raise BrokenPipeError
    _guardian.connection.send_bytes(pickle.dumps([child.pid for child in _children if child is not _guardian]))


def _guard(connection: Any) -> None:
    pids = []
    with suppress(EOFError, OSError):
        while True:
            pids = pickle.loads(connection.recv_bytes())
    for pid in pids:
        with suppress(OSError):
            os.kill(pid, getattr(signal, "SIGKILL", signal.SIGTERM))


def kill_all() -> None:
    with _lock:
        for child in sorted(_children, key=lambda child: child is _guardian):
            child.kill()


def _disown() -> None:
    """After any fork: the children belong to the parent."""
    global _lock
    _lock = threading.RLock()
    while _children:
        _children.pop().connection.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)
