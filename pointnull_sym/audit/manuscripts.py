"""Checking the links of a manuscript: those that are marked, or all."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from pointnull_sym.audit.entries import Settings
from pointnull_sym.audit.findings import ClaimFinding, Notice
from pointnull_sym.audit.results import Document
from pointnull_sym.errors import InputError
from pointnull_sym.formula.tree import RELATIONS
from pointnull_sym.kernel.proofs import Goal, extended
from pointnull_sym.manuscripts.results import CheckedManuscript
from pointnull_sym.outputs import File
from pointnull_sym.proof.chains import Place
from pointnull_sym.proof.checking import judgement_named
from pointnull_sym.proof.claims import prove_all
from pointnull_sym.proof.verdicts import listed
from pointnull_sym.render.blocks import Text


class Whole(NamedTuple):
    """How manuscripts are checked whole."""

    always: bool = False  # even if they have marks
    strict: bool = False
    given: Sequence[str] = ()
    context: File | None = None
    progress: Callable[[int, int], None] | None = None
    folders: Sequence[Path] = ()  # that were named, each of which is one project


def check_whole(file: str, whole: Whole, settings: Settings, guard: Callable[[list[File]], None]) -> CheckedManuscript:
    from pointnull_sym.manuscripts.checking import checked, outline_of
    from pointnull_sym.manuscripts.context.outside import statements_from
    from pointnull_sym.manuscripts.judging.inquiries import Effort

    project = next((each for each in whole.folders if Path(file).is_relative_to(each)), None)
    outline = outline_of(file, statements_from(whole.given, str(whole.context) if whole.context else None), project)
    guard([*(each.name for each in outline.passages.sources.files), *filter(None, [whole.context])])
    effort = Effort(settings.timeout, settings.digits, settings.certify)
    return checked(outline, effort, strict=whole.strict, progress=whole.progress)


def check_manuscript(file: str, settings: Settings, guard: Callable[[list[File]], None]) -> Document:
    """`guard` is shown the files that are read."""
    from pointnull_sym.formula.manuscript import MarkedDefinition, Unread, read_manuscript

    manuscript = read_manuscript(file)
    guard([*manuscript.files])
    goals = (Goal(extended((), *link.assumptions), link.claim) for link in manuscript.links)
    results = iter(list(prove_all(goals, digits=settings.digits, timeout=settings.timeout, certify=settings.certify)))
    document, on_line = Document(file, unmarked=manuscript.unmarked), Counter[Place]()
    for entry in manuscript.entries:
        place, name = Place(entry.file, entry.line), f"{entry.file}:{entry.line}"
        if isinstance(entry, Unread):
            document.entries.append(Notice(name, place, [entry.message], 2))
            continue
        if isinstance(entry, MarkedDefinition):
            where = [", where ", *listed(entry.assumptions)] if entry.assumptions else []
            document.entries.append(Text([entry.written, *where], f"{name}: defined:"))
            continue
        on_line[place] += 1
        if on_line[place] > 1:
            name += f".{on_line[place]}"
        if isinstance(result := next(results), InputError):
            document.entries.append(Notice(name, place, [str(result)], 2))
            continue
        if entry.claim.op == entry.written.op in RELATIONS:
            result = judgement_named(result, dict(zip(entry.claim.args, entry.written.args, strict=True)))
        document.entries.append(ClaimFinding(name, [], place, entry.written, list(entry.assumptions), result))
    return document
