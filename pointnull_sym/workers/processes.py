"""Starting a process that holds nothing of its parent's, and that does not outlive it."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from pointnull_sym.errors import InputError

VARIABLE = "POINTNULL_START_METHOD"
_NAME = "pointnull worker"

_lock = threading.RLock()
_children: set["Child"] = set()
_guardian: "Child | None" = None


def start_method() -> str:
    """Either "fork", which is faster, or "spawn"."""
    chosen = os.environ.get(VARIABLE) or multiprocessing.get_start_method(allow_none=True)
    if chosen not in (None, "fork", "spawn", "forkserver"):
        raise InputError(f"{VARIABLE} must be fork or spawn, not {chosen!r}")
    wanted = chosen == "fork" or (chosen is None and sys.platform == "linux")
    # A fork copies the locks that other threads hold, such as that of a module being imported, and none is released.
    alone = threading.current_thread() is threading.main_thread() and threading.active_count() == 1
    return "fork" if wanted and alone and hasattr(os, "fork") else "spawn"


class Child:
    """The parent's end of a process that runs `target(connection, *args)`."""

    def __init__(self, method: str, target: Callable[..., None], *args: Any, keep_stderr: bool = False) -> None:
        context: Any = multiprocessing.get_context(method)
        self.connection, other_end = context.Pipe()
        # Nothing is written to it. It closes when this process ends, and Linux then kills a forked child.
        lifeline, self._lifeline = context.Pipe(duplex=False)
        arguments = (other_end, lifeline, method, keep_stderr, target, args)
        process = context.Process(target=_live, args=arguments, name=_NAME, daemon=False)
        with _lock, other_end, lifeline:
            # `process.start()` makes this same call. But it refuses inside a Pool's daemonic worker, and it lists the
            # process among the caller's own, which the caller may wait for.
            self._popen = _spawned(process) if method == "spawn" else process._Popen(process)
            self.pid: int = self._popen.pid
            _children.add(self)
        self._holds_inherited = method == "fork"

    def settle(self) -> None:
        """Wait until a fork has dropped what it inherited, such as a file that the caller has locked.

        It must be called before the caller's own code goes on. It is apart so that several children can start at once.
        """
        if self._holds_inherited:
            with suppress(EOFError, OSError):
                self.connection.recv_bytes()
            self._holds_inherited = False

    @property
    def alive(self) -> bool:
        return self in _children

    def kill(self) -> None:
        with _lock:
            if not self.alive:
                return
            _children.remove(self)
            self._popen.kill()
            with suppress(OSError):
                _tell_guardian()  # before the pid is free to be used again
        self._popen.wait()
        self._popen.close()
        self.close()

    def close(self) -> None:
        self.connection.close()
        self._lifeline.close()


def _spawned(process: Any) -> Any:
    """Left to itself, multiprocessing would run the caller's script again in the new process."""
    from multiprocessing import spawn

    usual = spawn.get_preparation_data

    def preparation(name: str) -> dict[str, Any]:
        return {"sys_path": list(sys.path), "sys_argv": sys.argv} if name == _NAME else usual(name)

    spawn.get_preparation_data = preparation
    try:
        return process._Popen(process)
    finally:
        spawn.get_preparation_data = usual


def _live(
    connection: Connection, lifeline: Connection, method: str, keep_stderr: bool, target: Callable[..., None], args: Any
) -> None:
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which kills its children
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.set_wakeup_fd(-1)
        own = connection.fileno(), lifeline.fileno()
        _drop_standard_streams(own, keep_stderr)
        if method == "fork":
            _drop_inherited(own)
            if sys.platform == "linux":
                _end_when_closed(lifeline)
            connection.send_bytes(b"")  # which fails if the parent has ended already
        target(connection, *args)
    finally:
        os._exit(0)  # never through exit handlers, which may be the parent's


def _end_when_closed(pipe: Connection) -> None:
    """Linux itself sends the signal, so that it ends even C code."""
    import fcntl

    fcntl.fcntl(pipe, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(pipe, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(pipe, fcntl.F_SETFL, os.O_ASYNC)


def _drop_inherited(keep: tuple[int, ...]) -> None:
    """Each descriptor becomes one that can be neither read nor written.

    If it were merely closed, its number would be reused, and a file object of the parent's would write to another file.
    """
    useless = os.open("/", os.O_RDONLY)
    for descriptor in map(int, os.listdir("/proc/self/fd" if sys.platform == "linux" else "/dev/fd")):
        if descriptor > 2 and descriptor not in (*keep, useless):
            os.dup2(useless, descriptor, inheritable=False)


def _drop_standard_streams(keep: tuple[int, ...], keep_stderr: bool) -> None:
    """What a library prints must not spoil JSON, so the caller's stdout is never kept."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    stderr = 2 if keep_stderr else nowhere
    for descriptor, replacement in ((0, nowhere), (1, stderr), (2, stderr)):
        if descriptor not in keep:
            os.dup2(replacement, descriptor)


def guarded(method: str, target: Callable[..., None], *args: Any, keep_stderr: bool = False) -> Child:
    """A Child that ends when this process does, however that comes about.

    A child that is deep in C code cannot notice, and only a fork on Linux is sent a signal. Otherwise one more process
    does nothing but wait for this one to end, and then kills the others.
    """
    global _guardian
    with _lock:
        child = Child(method, target, *args, keep_stderr=keep_stderr)
        if method == "fork" and sys.platform == "linux":
            return child
        try:
            _tell_guardian()
        except OSError:
            if _guardian is not None:
                _guardian.kill()
            _guardian = Child(method, _guard)
            _guardian.settle()
            _tell_guardian()
    return child


def _tell_guardian() -> None:
    if _guardian is None or not _guardian.alive:
        raise BrokenPipeError
    _guardian.connection.send([child.pid for child in _children if child is not _guardian])


def _guard(connection: Connection) -> None:
    pids = []
    with suppress(EOFError, OSError):
        while True:
            pids = connection.recv()
    for pid in pids:
        with suppress(OSError):
            os.kill(pid, getattr(signal, "SIGKILL", signal.SIGTERM))


def kill_all() -> None:
    with _lock:
        for child in _children - {_guardian}:
            child._popen.kill()  # so that they all end while the first is waited for
        for child in sorted(_children, key=lambda child: child is _guardian):
            child.kill()


def _disown() -> None:
    """After any fork: the children belong to the parent."""
    global _lock
    _lock = threading.RLock()
    while _children:
        _children.pop().close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)
