"""`check`: running through derivation files and manuscripts, with a time limit on each item."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from importlib import import_module
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any

from pointnull_sym import workers
from pointnull_sym.audit.entries import Begun, LoadedFile, Settings, entries
from pointnull_sym.audit.items import Paper
from pointnull_sym.audit.manuscripts import Whole, check_manuscript, check_whole
from pointnull_sym.audit.results import Audit, Document
from pointnull_sym.errors import InputError, Undecided
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.outputs import File, check_output, write
from pointnull_sym.workers.processes import start_method

Source = Paper | str | PathLike[str]
Guard = Callable[[list[File]], None]  # is shown the files that are read, and refuses if one of them is an output
_MANUSCRIPTS = (".tex", ".rnw", ".md", ".rmd", ".qmd", ".ipynb")


def bundled() -> list[Path]:
    """The derivation files that come with the package."""
    return sorted(
        Path(str(each))
        for each in files("pointnull_sym.derivations").iterdir()
        if each.name.endswith(".py") and each.name[0] != "_"
    )


def check(
    *sources: Source,
    digits: int = 6,
    timeout: float | None = 10,
    figures: bool = False,
    fragment: File | None = None,
    certificate: File | None = None,
    whole: bool = False,
    strict: bool = False,
    given: str | Sequence[str] = (),
    context: File | None = None,
    progress: Callable[[int, int], None] | None = None,
    html: File | None = None,
) -> Audit:
    """Check manuscripts, folders of them, derivation files (.py) or Derivations; by default, the bundled papers.

    A manuscript with no marks is checked whole, and with `whole` so is one with marks. `given`, and the lines of the
    file `context`, are further assumptions and definitions for those. With `strict`, a link that is unknown or unread
    gives the exit code 3. `progress` is told how many of a manuscript's links have been judged, and of how many.

    A derivation file is a Python program, and is run. `timeout` bounds each claim. `fragment` names a file that the
    caller means to write: it is refused if it is one of the inputs. `certificate` names a file in which to save the
    proofs and counterexamples, for `verify` to replay. `html` names a file in which to write the manuscripts, with each
    link marked.
    """

    def guard(inputs: list[File]) -> None:
        for output in filter(None, (fragment, certificate, html)):
            check_output(output, inputs)

    folders = [Path(each) for each in sources if not isinstance(each, Paper) and Path(each).is_dir()]
    manner = Whole(whole, strict, [given] if isinstance(given, str) else given, context, progress, folders)
    audit = guarded_audit(sources, digits, timeout, figures, guard, certify=bool(certificate), whole=manner)
    if html:
        from pointnull_sym.audit.pages import as_page

        write(html, as_page(audit).encode(errors="replace"))
    if certificate:
        from pointnull_sym.proof.certifying import save_certificate

        judged = [(name, claim.judgement) for name, claim in audit.claims.items()]
        links = (link for manuscript in audit.manuscripts for link in manuscript.links if link.verdict != "unknown")
        save_certificate(
            certificate, [*judged, *((link.id, link.judgement) for link in links if link.judgement is not None)]
        )
    return audit


def guarded_audit(
    sources: tuple[Source, ...],
    digits: int,
    timeout: float | None,
    figures: bool,
    guard: Guard,
    *,
    certify: bool = False,
    whole: Whole | None = None,
) -> Audit:
    """Without `whole`, a manuscript is checked only where it is marked."""
    Rounding(digits).checked()
    timeout = workers.check_timeout(timeout)
    chosen = [each for source in sources for each in _files_of(source)] or [*bundled()]
    paths = [Path(each) for each in chosen if not isinstance(each, Paper)]
    guard([*paths])
    settings = Settings(digits, timeout, figures, {each.resolve() for each in paths}, certify)
    for path in paths:
        if not path.is_file():
            raise InputError(f"there is no file {path}")
        if path.suffix.lower() not in ((".py", *_MANUSCRIPTS) if whole else (".py", ".tex")):
            kinds = ".tex, .Rnw, .md, .Rmd, .qmd or .ipynb" if whole else ".tex"
            raise InputError(f"{path} is neither a derivation file (.py) nor a manuscript ({kinds})")
    unmarked = {
        at for at, source in enumerate(chosen) if whole and _is_manuscript(source) and _is_whole(str(source), whole)
    }
    if whole and (whole.given or whole.context) and not unmarked:
        raise InputError(
            "`given` and `context` are for a manuscript that is checked whole; for one with marks add `whole`"
        )
    if not sources and start_method() == "fork":
        for library in ("pointnull_sym.formula.bridge", "z3"):  # SymPy and Z3, once for all the workers
            import_module(library)
    runs = {at: _Run(source, settings, guard) for at, source in enumerate(chosen) if not _is_manuscript(source)}
    _complete(list(runs.values()), settings)
    documents: list[Document] = []
    manuscripts = [check_whole(str(chosen[at]), whole, settings, guard) for at in sorted(unmarked) if whole]
    for at, source in enumerate(chosen):
        if at in unmarked:
            continue
        for document in runs[at].documents() if at in runs else [check_manuscript(str(source), settings, guard)]:
            if documents and document.unmarked is None and document.title == documents[-1].title:  # a paper in parts
                documents[-1].entries += document.entries
            else:
                documents.append(document)
    return Audit(documents, manuscripts=manuscripts)


def _is_manuscript(source: Source) -> bool:
    return not isinstance(source, Paper) and Path(source).suffix.lower() in _MANUSCRIPTS


def _is_whole(file: str, whole: Whole) -> bool:
    from pointnull_sym.manuscripts.finding import is_marked

    return whole.always or not is_marked(Path(file))


def _files_of(source: Source) -> Sequence[Source]:
    if isinstance(source, Paper) or not Path(source).is_dir():
        return [source]
    from pointnull_sym.manuscripts.finding import manuscripts_in

    return manuscripts_in(Path(source))


class _Run:
    """The entries of one derivation. An item that kills its worker is marked as lost, and a new worker carries on."""

    def __init__(self, source: Source, settings: Settings, guard: Guard) -> None:
        self.source = source.root if isinstance(source, Paper) else str(source)
        self.size = 0 if isinstance(source, Paper) else Path(source).stat().st_size  # as a guess at its time
        self.settings, self.guard = settings, guard
        self.found: list[Any] = []
        self.lost: dict[int, str] = {}
        self.at: int | None = None  # the item that the worker has begun
        self.needs_worker = True
        self.error: Exception | None = None

    def job(self) -> Callable[[], Iterator[Any]]:
        self.at, self.needs_worker = None, False
        return partial(entries, self.source, self.settings, len(self.found), self.lost)

    def take(self, message: Any) -> None:
        """Raises the error that ends the run, if this is one."""
        if isinstance(message, Undecided):
            if self.at is None or self.at in self.lost:
                name = self.source.title if isinstance(self.source, Paper) else self.source
                raise Undecided(f"{name} could not be loaded: {message}")
            self.lost[self.at], self.needs_worker = str(message), True
        elif isinstance(message, Exception):
            raise message
        elif isinstance(message, LoadedFile):
            self.guard([*message.inputs])
        elif isinstance(message, Begun):
            self.at = message.at
        elif self.at == len(self.found):
            self.found.append(message)

    def documents(self) -> list[Document]:
        if self.error:
            raise self.error
        documents: list[Document] = []
        for entry in self.found:
            if isinstance(entry, Document):
                documents.append(entry)
            elif entry is not None:
                documents[-1].entries.append(entry)
        return documents


def _complete(runs: list[_Run], settings: Settings) -> None:
    """All at once. An error waits with its run, so that the one reported is the first in order, not in time."""
    runs = sorted(runs, key=lambda run: run.size, reverse=True)
    while runs := [run for run in runs if run.needs_worker]:
        with closing(workers.gather([run.job() for run in runs], settings.longer_timeout)) as messages:
            for number, message in messages:
                run = runs[number]
                try:
                    if run.error is None:
                        run.take(message)
                except Exception as error:
                    run.error = error
