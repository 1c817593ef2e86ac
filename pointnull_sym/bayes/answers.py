"""Answers the keys of a result, each within the time-out, and says why any is missing."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from pointnull_sym import workers
from pointnull_sym.errors import Undecided


class Withheld(Exception):
    """There is no such value, or no single one. The message says why."""


class Answer(NamedTuple):
    """A value; or None, with the reason."""

    value: Any = None
    reason: str = ""
    undecided: bool = False


def answered(
    solve: Callable[[str], Any],
    keys: Sequence[str],
    timeout: float | None,
    rests_on: Mapping[str, Collection[str]] | None = None,
) -> dict[str, Answer]:
    """One worker calls `solve` on the keys in turn, so that they share its searches.

    After a time-out another worker takes up the rest, but for those that rest on a key that ran out of time. With no
    time-out there is nothing to kill, and this process does the work.
    """
    answers: dict[str, Answer] = {}
    late: set[str] = set()
    while waiting := [key for key in keys if key not in answers]:
        try:
            if timeout is None:
                answers.update(_answers(solve, waiting))
            else:
                answers.update(workers.generate(_answers, solve, waiting, timeout=timeout))
        except Undecided as error:
            late.update([key for key in waiting if key not in answers][:1])
            for key in waiting:
                if key not in answers and (key in late or late.intersection((rests_on or {}).get(key, ()))):
                    answers[key] = Answer(reason=str(error), undecided=True)
                    late.add(key)
    return {key: answers[key] for key in keys}


def _answers(solve: Callable[[str], Any], keys: Sequence[str]) -> Iterator[tuple[str, Answer]]:
    for key in keys:
        try:
            yield key, Answer(solve(key))
        except (Withheld, Undecided) as error:
            yield key, Answer(reason=str(error), undecided=isinstance(error, Undecided))
