"""`check` and `report`: running through derivation files and manuscripts, with a time limit on each item."""

from __future__ import annotations

import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import redirect_stdout
from importlib import import_module
from importlib.resources import files
from os import PathLike
from pathlib import Path
from threading import Thread
from typing import Any

from pointnull_sym import workers
from pointnull_sym.audit.derivation import Derivation, Figure, Item, PrintedTable, Value
from pointnull_sym.audit.findings import Citation, ClaimFinding, Notice, StepFinding, TableFinding
from pointnull_sym.audit.results import Audit, Document
from pointnull_sym.errors import InputError, Undecided, Undefined
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.proof.chains import Claim, Place
from pointnull_sym.proof.checking import Checked, check_claim, cited
from pointnull_sym.proof.claims import SEARCH_SHARE, failure, prove_all
from pointnull_sym.proof.kernel.theorem import Goal, Theorem, extended
from pointnull_sym.proof.values import certified
from pointnull_sym.proof.verdicts import Judgement
from pointnull_sym.render.blocks import Number, prose
from pointnull_sym.tables.printed import check_table

Source = Derivation | str | PathLike[str]
LOADING_SECONDS = 10  # at the least, as SymPy derives while a file is loaded


def bundled() -> list[Path]:
    """The derivation files that come with the package."""
    return sorted(
        Path(str(each))
        for each in files("pointnull_sym.derivations").iterdir()
        if each.name.endswith(".py") and each.name[0] != "_"
    )


def check(*sources: Source, digits: int = 6, timeout: float = 10, figures: bool = False) -> Audit:
    """Check derivation files (.py), manuscripts (.tex) or Derivations; by default, the bundled papers.

    A derivation file is a Python program, and is run. `timeout` bounds each claim.
    """
    Rounding(digits).checked()
    workers.check_timeout(timeout)
    chosen = list(sources) or [*bundled()]
    if not sources:
        import_module("pointnull_sym.formula.bridge")  # SymPy, once for all the workers
    results: list[Any] = [None] * len(chosen)

    def work(at: int) -> None:
        try:
            results[at] = _documents(chosen[at], digits, timeout, figures)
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


def report(*sources: Source, out: str | PathLike[str], digits: int = 6, timeout: float = 10) -> Audit:
    """Check as `check` does, and write `out`/report.tex, an article for pdflatex, and values.tex if there are any."""
    audit = check(*sources, digits=digits, timeout=timeout, figures=True)
    texts = {"report.tex": audit.article()} | ({"values.tex": audit.macros()} if audit.values() else {})
    inputs = {Path(source).resolve() for source in sources if not isinstance(source, Derivation)}
    if clash := inputs & {Path(out, name).resolve() for name in texts}:
        raise InputError(f"the report would overwrite {clash.pop()}; choose another folder")
    try:
        Path(out).mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            Path(out, f".{name}").write_text(text, encoding="utf-8")
            Path(out, f".{name}").replace(Path(out, name))
    except OSError as error:
        raise InputError(f"cannot write to {out}: {error.strerror}") from None
    return audit


def load(path: str | PathLike[str]) -> list[Derivation]:
    """Run a derivation file, and give the Derivations that it makes."""
    file = str(path)
    sys.path.insert(0, str(Path(file).resolve().parent))
    try:
        with redirect_stdout(sys.stderr):
            names = runpy.run_path(file, run_name=Path(file).stem)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        raise InputError(f"{file}:{line}: {type(error).__name__}: {getattr(error, 'msg', error)}") from None
    finally:
        del sys.path[0]
    papers = list({id(each.items): each._root for each in names.values() if isinstance(each, Derivation)}.values())
    if not papers:
        raise InputError(f'{file} makes no derivation: it needs a line such as paper = Derivation("My paper")')
    return papers


def _documents(source: Source, digits: int, timeout: float, figures: bool) -> list[Document]:
    if not isinstance(source, Derivation):
        if not Path(source).is_file():
            raise InputError(f"there is no file {source}")
        if Path(source).suffix.lower() == ".tex":
            return [_manuscript(str(source), digits, timeout)]
        if Path(source).suffix.lower() != ".py":
            raise InputError(f"{source} is neither a derivation file (.py) nor a manuscript (.tex)")
    # An item that kills its worker is marked, and a new worker goes through the file again without it.
    lost: dict[int, str] = {}
    while True:
        documents: list[Document] = []
        count = 0
        try:
            for entry in workers.generate(
                _entries, source, digits, timeout, figures, lost, timeout=max(timeout, LOADING_SECONDS), fresh=True
            ):
                if isinstance(entry, Document):
                    documents.append(entry)
                else:
                    documents[-1].entries.append(entry)
                    count += 1
            return documents
        except Undecided as error:
            if not documents or count in lost:
                raise Undecided(f"{getattr(source, 'title', source)} could not be loaded: {error}") from None
            lost[count] = str(error)


def _entries(source: Source, digits: int, timeout: float, figures: bool, lost: dict[int, str]) -> Iterator[Any]:
    """Inside a worker: each paper's Document, followed by an entry for each of its items."""
    checker, count = _Checker(digits, timeout), 0
    for paper in [source] if isinstance(source, Derivation) else load(source):
        yield Document(paper.title, paper.authors, paper.note)
        for item in paper.items:
            if figures or not isinstance(item, Figure):
                yield checker.entry(item, lost.get(count, ""))
                count += 1


class _Checker:
    def __init__(self, digits: int, timeout: float) -> None:
        self.digits, self.seconds = digits, timeout * SEARCH_SHARE
        self.theorems: dict[Claim, Theorem] = {}
        self.checked: dict[Claim, Checked] = {}

    def entry(self, item: Item, lost: str) -> Any:
        if isinstance(item, Claim):
            return self.citation(item) if item.kind == "lemma" else self.claim(item, lost)
        if not isinstance(item, PrintedTable | Value | Figure):
            return item
        name, place = ("figure", Place("figure", 0)) if isinstance(item, Figure) else item[:2]
        try:
            if lost:
                raise Undecided(lost)
            if isinstance(item, Figure):
                return item.draw()
            if isinstance(item, PrintedTable):
                table = check_table(**item.arguments, digits=self.digits, second_opinion=True)
                return TableFinding(name, place, table, dict(item.misprints))
            number = Number(certified(item.term, self.digits, patience=self.seconds))
            return Notice(name, place, [*item.title, " ", item.written, " = ", number, "."], number=number)
        except (InputError, Undefined, Undecided) as error:
            return Notice(name, place, [f"{name}: {error}"], 3 if isinstance(error, Undecided) else 2)

    def citation(self, lemma: Claim) -> Citation:
        self.theorems[lemma] = cited(lemma)
        return Citation(lemma.title, lemma.source, lemma.statement, lemma.given)

    def establish(self, claim: Claim, lost: str = "") -> Checked:
        """Results that come from another file are checked here too."""
        if claim not in self.checked:
            self.checked[claim] = Checked(Judgement(claim.goal(), "unknown", lost or "it depends on itself"), [])
            for earlier in [] if lost else claim.needs():
                self.citation(earlier) if earlier.kind == "lemma" else self.establish(earlier)
            try:
                if not lost:
                    self.checked[claim], theorem = check_claim(claim, self.theorems, self.seconds, self.digits)
                    self.theorems |= {claim: theorem} if theorem else {}
            except InputError:
                raise
            except Exception as error:
                self.checked[claim] = Checked(Judgement(claim.goal(), "unknown", failure(error)), [])
        return self.checked[claim]

    def claim(self, claim: Claim, lost: str) -> ClaimFinding:
        judgement, lines = self.establish(claim, lost)
        words = claim.scope.arities
        steps = [
            StepFinding(
                line.statement, prose(line.reason, words), line.place.line, line.linked, lines[at] if lines else None
            )
            for at, line in enumerate(claim.lines)
        ]
        uses = tuple(each.id for each in claim.needs() if each.kind != "lemma")
        correction = claim.correction.id if claim.correction else ""
        return ClaimFinding(
            claim.id,
            prose(claim.title, words),
            claim.place,
            claim.statement,
            claim.given,
            judgement,
            steps,
            uses,
            correction,
        )


def _manuscript(file: str, digits: int, timeout: float) -> Document:
    from pointnull_sym.formula.manuscript import read_manuscript

    links, errors, unmarked = read_manuscript(file)
    findings: list[ClaimFinding | Notice] = [
        Notice(f"{file}:{line}", Place(file, line), [text], 2) for line, text in errors
    ]
    goals = (Goal(extended((), *link.assumptions), link.claim) for link in links)
    on_line: dict[int, int] = {}
    for link, result in zip(links, prove_all(goals, digits=digits, timeout=timeout), strict=True):
        on_line[link.line] = on_line.get(link.line, 0) + 1
        name, place = (
            f"{file}:{link.line}" + f".{on_line[link.line]}" * (on_line[link.line] > 1),
            Place(file, link.line),
        )
        if isinstance(result, InputError):
            findings.append(Notice(name, place, [str(result)], 2))
        else:
            findings.append(ClaimFinding(name, [], place, link.written, list(link.assumptions), result))
    return Document(file, unmarked=unmarked, entries=[*sorted(findings, key=lambda finding: finding.place.line)])
