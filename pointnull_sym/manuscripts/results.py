"""What is found of a manuscript that is checked whole."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from pointnull_sym.formula.tree import Formula
from pointnull_sym.manuscripts.reading.glossary import Glossary
from pointnull_sym.proof.verdicts import Judgement

Verdict = Literal["proved", "refuted", "unknown"]
Kind = Literal["definition", "premise", "unread"]
COUNTED = ("proved", "refuted", "unknown", "definition", "premise", "unread")


class Span(NamedTuple):
    """The characters from `start` up to `end` of a file's text. `line` is that of the first."""

    file: str
    line: int
    start: int
    end: int


class Site(NamedTuple):
    """Where a relation stands. A side that is missing has an empty span."""

    sign: Span
    left: Span
    right: Span

    @property
    def file(self) -> str:
        return self.sign.file

    @property
    def line(self) -> int:
        return self.sign.line


class Assumption(NamedTuple):
    statement: Formula
    span: Span | None = None  # None if the manuscript does not state it
    why: str = ""  # it is assumed, if the manuscript does not state it

    def json(self) -> dict[str, Any]:
        file, line = (self.span.file, self.span.line) if self.span else (None, None)
        return {"statement": str(self.statement), "file": file, "line": line, "why": self.why or None}


class Repair(NamedTuple):
    """A small change that makes a refuted link provable."""

    span: Span
    latex: str  # to put in place of the span
    statement: Formula  # the link as it then reads

    def json(self) -> dict[str, Any]:
        return {**self.span._asdict(), "latex": self.latex, "statement": str(self.statement)}


@dataclass(frozen=True)
class Link:
    """One relation that the manuscript asserts."""

    id: str  # file:line, with .2, .3, ... for further links on a line
    site: Site
    statement: Formula  # as read, with the author's names
    verdict: Verdict
    given: tuple[Assumption, ...] = ()
    judgement: Judgement | None = None  # the prover's, of the statement with its definitions put in
    reason: str = ""  # why it is unknown
    repair: Repair | None = None

    def json(self) -> dict[str, Any]:
        found: dict[str, Any] = {"id": self.id, "file": self.site.file, "line": self.site.line, "witness": None}
        if self.judgement is not None:
            goal = self.judgement.goal
            found |= self.judgement.json()
            found["decided"] = {"claim": str(goal.claim), "given": list(map(str, goal.given))}
        return found | {
            "verdict": self.verdict,
            "statement": str(self.statement),
            "claim": str(self.statement),
            "given": [each.json() for each in self.given],
            "reason": self.reason or None,
            "repair": self.repair and self.repair.json(),
        }


@dataclass(frozen=True)
class Skipped:
    """A relation that is not checked."""

    site: Site
    kind: Kind
    reason: str = ""  # why it is unread
    statement: Formula | None = None

    def json(self) -> dict[str, Any]:
        statement = None if self.statement is None else str(self.statement)
        place = {"file": self.site.file, "line": self.site.line}
        return {**place, "kind": self.kind, "reason": self.reason or None, "statement": statement}


class Typeset(NamedTuple):
    """A formula of the manuscript. Its span includes its delimiters."""

    span: Span
    latex: str  # between the delimiters, with the author's macros expanded
    environment: str  # such as "align*"; "display" between \[ \] or $$ $$, and "inline" in the prose
    places: dict[int, int]  # for an offset in the file, the offset in `latex` of what stands there


@dataclass
class CheckedManuscript:
    file: str
    texts: dict[str, str]  # of each file that was read, the main one first; of a notebook, its Markdown cells
    formulas: list[Typeset] = field(default_factory=list)
    entries: list[Link | Skipped] = field(default_factory=list)  # in the order of reading
    strict: bool = False
    glossary: Glossary = field(default_factory=Glossary, repr=False)  # of the names that the reader made up

    @property
    def links(self) -> list[Link]:
        return [each for each in self.entries if isinstance(each, Link)]

    @property
    def skipped(self) -> list[Skipped]:
        return [each for each in self.entries if isinstance(each, Skipped)]

    def source(self, span: Span) -> str:
        return self.texts[span.file][span.start : span.end]

    def counts(self) -> dict[str, int]:
        found = Counter[str](each.verdict if isinstance(each, Link) else each.kind for each in self.entries)
        return {name: found[name] for name in COUNTED}

    @property
    def exit_code(self) -> int:
        counts = self.counts()
        if counts["refuted"]:
            return 1
        return 3 if self.strict and (counts["unknown"] or counts["unread"]) else 0
