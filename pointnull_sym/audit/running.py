"""`check`: running through derivation files and manuscripts, with a time limit on each item."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.resources import files
from os import PathLike
from pathlib import Path
from threading import Thread
from time import monotonic
from typing import Any

from pointnull_sym import workers
from pointnull_sym.audit.derivation import Derivation
from pointnull_sym.audit.entries import Begun, Loaded, Settings, entries
from pointnull_sym.audit.manuscripts import check_manuscript
from pointnull_sym.audit.results import Audit, Document
from pointnull_sym.errors import InputError, Undecided
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.outputs import File, check_output

Source = Derivation | str | PathLike[str]
Guard = Callable[[list[File]], None]  # is shown the files that are read, and refuses if one of them is an output


def bundled() -> list[Path]:
    """The derivation files that come with the package."""
    return sorted(
        Path(str(each))
        for each in files("pointnull_sym.derivations").iterdir()
        if each.name.endswith(".py") and each.name[0] != "_"
    )


def check(
    *sources: Source, digits: int = 6, timeout: float = 10, figures: bool = False, fragment: File | None = None
) -> Audit:
    """Check derivation files (.py), manuscripts (.tex) or Derivations; by default, the bundled papers.

    A derivation file is a Python program, and is run. `timeout` bounds each claim. `fragment` names a file that the
    caller means to write: it is refused if it is one of the inputs.
    """
    return guarded_audit(
        sources, digits, timeout, figures, partial(check_output, fragment) if fragment else lambda _: None
    )


def guarded_audit(sources: tuple[Source, ...], digits: int, timeout: float, figures: bool, guard: Guard) -> Audit:
    Rounding(digits).checked()
    workers.check_timeout(timeout)
    chosen = list(sources) or [*bundled()]
    paths = [Path(each) for each in chosen if not isinstance(each, Derivation)]
    guard([*paths])
    settings = Settings(digits, timeout, figures, {each.resolve() for each in paths})
    if not sources:
        import_module("pointnull_sym.formula.bridge")  # SymPy, once for all the workers
    results: list[Any] = [None] * len(chosen)

    def work(at: int) -> None:
        try:
            results[at] = _documents(chosen[at], settings, guard)
        except Exception as error:
            results[at] = error

    if len(chosen) > 1:  # each thread only waits on a process of its own
        for start in range(0, len(chosen), 2 * workers.cores()):
            threads = [
                Thread(target=work, args=(at,), daemon=True) for at in range(len(chosen))[start:][: 2 * workers.cores()]
            ]
            for act in (Thread.start, Thread.join):
                list(map(act, threads))
    else:
        work(0)
    for result in results:
        if isinstance(result, Exception):
            raise result
    documents: list[Document] = []
    for document in (each for result in results for each in result):
        if documents and document.unmarked is None and document.title == documents[-1].title:  # one paper in parts
            documents[-1].entries += document.entries
        else:
            documents.append(document)
    return Audit(documents)


def _documents(source: Source, settings: Settings, guard: Guard) -> list[Document]:
    if not isinstance(source, Derivation):
        if not Path(source).is_file():
            raise InputError(f"there is no file {source}")
        if Path(source).suffix.lower() == ".tex":
            return [check_manuscript(str(source), settings)]
        if Path(source).suffix.lower() != ".py":
            raise InputError(f"{source} is neither a derivation file (.py) nor a manuscript (.tex)")
    documents: list[Document] = []
    for entry in _gathered(source.root if isinstance(source, Derivation) else str(source), settings, guard):
        if isinstance(entry, Document):
            documents.append(entry)
        elif entry is not None:
            documents[-1].entries.append(entry)
    return documents


def _gathered(source: Derivation | str, settings: Settings, guard: Guard) -> list[Any]:
    """An item that kills its worker is marked as lost, and a new worker carries on from there."""
    found: list[Any] = []
    lost: dict[int, str] = {}
    while True:
        at, start = None, monotonic()
        try:
            job = partial(entries, source, settings, len(found), lost)
            for message in workers.generate(job, timeout=settings.patience + 1, fresh=True):
                if isinstance(message, Loaded):
                    guard([*message.inputs])
                elif isinstance(message, Begun):
                    at, start = message.at, monotonic()
                elif at == len(found):
                    found.append(message)
            return found
        except Undecided as error:
            if at is None or at in lost:
                name = source.title if isinstance(source, Derivation) else source
                raise Undecided(f"{name} could not be loaded: {error}") from None
            late = monotonic() - start >= 0.9 * settings.timeout  # the worker's own clock started a little sooner
            lost[at] = f"no answer within the time-out of {settings.timeout:g} s" if late else str(error)
