"""Inside a worker: what is found of each item of a derivation."""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from pointnull_sym import work, workers
from pointnull_sym.audit.findings import Citation, ClaimFinding, Notice, StepFinding, TableFinding
from pointnull_sym.audit.items import Figure, Item, NamedValue, Paper, PrintedTable
from pointnull_sym.audit.loading import explained, load
from pointnull_sym.audit.results import Document
from pointnull_sym.errors import InputError, Undecided, Undefined
from pointnull_sym.kernel.proofs import Proof
from pointnull_sym.kernel.replay import Replay
from pointnull_sym.proof.chains import Claim, mistake
from pointnull_sym.proof.checking import Checked, check_claim, cited
from pointnull_sym.proof.claims import CEILING, SEARCH_SHARE, failure
from pointnull_sym.proof.examples import Examples
from pointnull_sym.proof.values import certified
from pointnull_sym.proof.verdicts import Judgement, listed
from pointnull_sym.render.blocks import Number, Plot, prose
from pointnull_sym.tables.printed import check_table

LOADING_SECONDS = 10  # at the least, as SymPy derives while a file is loaded


class Settings(NamedTuple):
    digits: int
    timeout: float
    figures: bool
    files: Collection[Path]  # all that are being checked, resolved
    certify: bool = False  # whether the proofs are wanted, for a certificate

    @property
    def longer_timeout(self) -> float:
        """For loading a file, or for a whole table or figure."""
        return max(self.timeout, LOADING_SECONDS)


class LoadedFile(NamedTuple):
    inputs: list[str | Path]  # the files that were or will be read


class Begun(NamedTuple):
    at: int


def entries(source: Paper | str, settings: Settings, done: int, lost: Mapping[int, str]) -> Iterator[Any]:
    """Loaded; then for each item from number `done` on, Begun and its entry, or None if there is nothing to show.

    Earlier claims are gone through again only if later ones need them. `lost` says why an item killed its worker.
    """
    modules = set(sys.modules)
    papers = [source] if isinstance(source, Paper) else load(source)
    own = {item for paper in papers for item in paper.items if isinstance(item, Claim)}
    items = _in_order(papers, settings)
    imported = [getattr(module, "__file__", None) for name, module in list(sys.modules.items()) if name not in modules]
    tables = [item.arguments["against"] for item in items if isinstance(item, PrintedTable)]
    yield LoadedFile([*filter(None, imported), *(each for each in tables if isinstance(each, Path))])
    needed: set[Claim] = set()
    for at, item in reversed(list(enumerate(items))):
        if isinstance(item, Claim) and (at >= done or item in needed):
            needed.update(item.needs())
    checker = _Checker(settings)
    for at, item in enumerate(items):
        if at >= done or (isinstance(item, Claim) and item in needed):
            yield Begun(at)
            entry = checker.entry(item, lost.get(at, ""))
            if isinstance(entry, ClaimFinding) and item not in own:  # another file's result is shown only at fault
                name = f"{Path(entry.place.file).stem}:{entry.id}"
                entry = replace(entry, id=name) if entry.exit_code else None
            yield entry


def _in_order(papers: list[Paper], settings: Settings) -> list[Item | Document]:
    """Each item once, and after the results that it needs, from whichever file."""
    items: list[Item | Document] = []
    seen: set[Claim] = set()

    def add(claim: Claim) -> None:
        if claim not in seen:
            seen.add(claim)
            correction = claim.correction
            unchecked = correction is not None and Path(correction.place.file).resolve() not in settings.files
            for earlier in [*claim.needs(), *([correction] if correction and unchecked else [])]:
                add(earlier)
            items.append(claim)

    for paper in papers:
        items.append(
            Document(paper.title, paper.authors, paper.note, abstract=paper.abstract, references=paper.references)
        )
        for item in paper.items:
            if isinstance(item, Claim):
                add(item)
            elif settings.figures or not isinstance(item, Figure):
                items.append(item)
    return items


class _Checker:
    def __init__(self, settings: Settings) -> None:
        self.digits, self.timeout, self.seconds = settings.digits, settings.timeout, settings.timeout * SEARCH_SHARE
        self.theorems: dict[Claim, Proof] = {}
        self.examples, self.certify = Examples(Replay()), settings.certify

    def entry(self, item: Item | Document, lost: str) -> Any:
        if isinstance(item, Claim):
            checked = self.checked(item, lost)
            if item.kind == "lemma" and item in self.theorems:
                return Citation(item.title, item.source, item.statement, item.given, checked.judgement.finite)
            return _finding(item, checked)
        if not isinstance(item, PrintedTable | NamedValue | Figure):
            return item
        try:
            if lost:
                raise Undecided(lost)
            return self.computed(item)
        except (InputError, Undefined, Undecided) as error:
            return Notice(item.id, item.place, [f"{item.id}: {error}"], 3 if isinstance(error, Undecided) else 2)
        except Exception as error:  # in the author's own function or options
            raise explained(error, item.place) from None

    def computed(self, item: PrintedTable | NamedValue | Figure) -> Any:
        if isinstance(item, Figure):
            if not isinstance(plot := item.draw(), Plot):
                raise InputError("the function must return a Plot")
            return plot
        if isinstance(item, PrintedTable):
            defaults: dict[str, Any] = {"digits": self.digits, "second_opinion": True}
            table = check_table(**defaults | item.arguments)
            return TableFinding(item.id, item.place, table, dict(item.misprints))
        workers.allow(self.timeout)
        number = Number(certified(item.term, self.digits, patience=self.seconds))
        where = [" at ", *listed(item.at)] if item.at else []
        return Notice(item.id, item.place, [*item.title, " ", item.written, " = ", number, *where, "."], number=number)

    def checked(self, claim: Claim, lost: str) -> Checked:
        if not lost:
            try:
                workers.allow(self.timeout)
                if claim.kind == "lemma":
                    checked, theorem = cited(claim, self.seconds, self.digits)
                else:
                    with work.allowance(self.seconds, CEILING * self.seconds):
                        checked, theorem = check_claim(claim, self.theorems, self.examples, self.seconds, self.digits)
                self.theorems |= {claim: theorem} if theorem else {}
                judgement = checked.judgement if self.certify else checked.judgement.without_evidence()
                return Checked(judgement, [line.without_evidence() for line in checked.lines])
            except InputError as error:
                raise mistake(claim.place, error) from None
            except Exception as error:
                lost = failure(error)
        return Checked(Judgement(claim.goal(), "unknown", lost), [])


def _finding(claim: Claim, checked: Checked) -> ClaimFinding:
    (judgement, lines), words = checked, claim.scope.arities
    steps = [
        StepFinding(each.statement, prose(each.reason, words), each.place.line, each.linked, found)
        for each, found in zip_longest(claim.lines, lines)
    ]
    uses = tuple(each.id for each in claim.needs() if each.kind != "lemma")
    correction = claim.correction.id if claim.correction else ""
    title = prose(claim.title, words)
    return ClaimFinding(claim.id, title, claim.place, claim.statement, claim.given, judgement, steps, uses, correction)
