"""What a derivation holds: all that the checker needs to know of it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from pointnull_sym.formula.tree import Formula
from pointnull_sym.proof.chains import Claim, Place
from pointnull_sym.render.blocks import Block, Inline, Plot


class PrintedTable(NamedTuple):
    id: str
    place: Place
    arguments: dict[str, Any]  # for tables.printed.check_table
    misprints: Mapping[str, str]  # the status that is recorded for each printed cell that is not a correct rounding


class NamedValue(NamedTuple):
    id: str
    place: Place
    title: list[Inline]
    written: Formula
    term: Formula
    at: list[Formula]  # the equations that fix its symbols


class Figure(NamedTuple):
    id: str
    place: Place
    draw: Callable[[], Plot]


Item = Claim | PrintedTable | NamedValue | Figure | Block


class Paper:
    """The contents of a `Derivation`, which adds the methods that write and check them."""

    title: str
    authors: str
    note: str
    abstract: str
    references: tuple[str, ...]
    place: Place
    items: list[Item]
    root: Paper

    def __repr__(self) -> str:
        return f"<Derivation {self.title!r}: {sum(isinstance(item, Claim) for item in self.items)} claims>"


collectors: list[list[Paper]] = []


@contextmanager
def collecting() -> Iterator[list[Paper]]:
    """The Derivations that are made meanwhile, so that none goes unchecked for want of a name."""
    collectors.append([])
    try:
        yield collectors[-1]
    finally:
        collectors.pop()
