"""A spawned process and a connection to it, for where a fork is not safe or not possible."""

import multiprocessing
import os
import sys
from collections.abc import Callable
from multiprocessing import spawn
from typing import Any

from pointnull_sym.workers.forking import detach

_NAME = "pointnull worker"


class Spawn:
    """The parent's end of a new interpreter that runs `target(connection)`."""

    def __init__(self, target: Callable[[Any], None], keep_stderr: bool) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, other_end = context.Pipe()
        with other_end:
            arguments = (other_end, target, keep_stderr)
            self._popen = _started(context.Process(target=_live, args=arguments, name=_NAME, daemon=False))
        self.pid: int = self._popen.pid

    def kill(self) -> None:
        self._popen.kill()

    def wait(self) -> None:
        self._popen.wait()
        self._popen.close()


def _started(process: Any) -> Any:
    """Left to itself, multiprocessing would run the caller's script again in the new process."""
    usual = spawn.get_preparation_data

    def preparation(name: str) -> dict[str, Any]:
        return {"sys_path": list(sys.path), "sys_argv": sys.argv} if name == _NAME else usual(name)

    spawn.get_preparation_data = preparation
    try:
        # `process.start()` makes this same call. But it refuses inside a Pool's daemonic worker, and it lists the
        # process among the caller's own, which the caller may wait for.
        return process._Popen(process)
    finally:
        spawn.get_preparation_data = usual


def _live(connection: Any, target: Callable[[Any], None], keep_stderr: bool) -> None:
    try:
        detach([connection.fileno()], keep_stderr)
        target(connection)
    finally:
        os._exit(0)
