"""The one time-out: a worker's processor time, read from outside, so that it can end even C code."""

import os
import sys
from contextlib import suppress
from time import monotonic

from pointnull_sym.errors import Undecided

# The backstop: a job sleeps or is deadlocked if it gets less than this share of a core, for its time-out and this long.
LEAST_SHARE = 0.01
GRACE_SECONDS = 5


def processor_time(pid: int) -> float:
    """In seconds. It is 0 for a process that has gone, whose connection will say so."""
    if sys.platform == "linux":
        with suppress(OSError), open(f"/proc/{pid}/stat", "rb") as status:
            user, system = status.read().rpartition(b")")[2].split()[11:13]
            return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
    else:
        import psutil

        with suppress(psutil.NoSuchProcess):
            return float(sum(psutil.Process(pid).cpu_times()[:2]))
    return 0


class Clock:
    """For a worker that had `used` so many seconds of processor time, and may use `limit` more."""

    def __init__(self, limit: float, used: float) -> None:
        self.limit, self.note = limit, ""
        self._end, self._progress, self._waited = used + limit, used, 0.0
        self._pause(limit)  # a job has one thread, so its time cannot run out sooner

    def _pause(self, seconds: float) -> None:
        self._paused, self.next_look = seconds, monotonic() + seconds

    def overrun(self, used: float) -> bool:
        return used > self._end

    def look(self, pid: int) -> bool:
        """Whether the worker must be stopped. Ask again at `next_look`."""
        used, window = processor_time(pid), self.limit + GRACE_SECONDS
        self._waited += self._paused  # not the time that passed, for the whole program may have been suspended
        if used - self._progress > LEAST_SHARE * window:
            self._progress, self._waited = used, 0.0
        self._pause(min(1, max(0.02, self._end - used)))
        return self.overrun(used) or self._waited > window

    def error(self) -> Undecided:
        if self.note:
            return Undecided(f"{self.note} after {self.limit:g} s")
        return Undecided(f"no answer within the time-out of {self.limit:g} s")
