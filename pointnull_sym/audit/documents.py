"""All that was found of one paper or manuscript, and its summary."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import TypeVar

from pointnull_sym.audit.findings import Citation, ClaimFinding, Finding, Notice, TableFinding
from pointnull_sym.formula.tree import Formula, node
from pointnull_sym.proof.verdicts import TONES
from pointnull_sym.render.blocks import Block, Calculation, Heading, Text

Kind = TypeVar("Kind")

MOST_TITLES = 8  # a summary of more claims than this lists only the ids of those that hold


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


@dataclass
class Document:
    title: str
    authors: str = ""
    note: str = ""
    unmarked: int | None = None  # of a manuscript: its displays with no mark
    entries: list[Finding | Citation | Block] = field(default_factory=list)
    abstract: str = ""
    references: tuple[str, ...] = ()

    def of(self, kind: type[Kind]) -> list[Kind]:
        return [entry for entry in self.entries if isinstance(entry, kind)]

    @property
    def findings(self) -> list[Finding]:
        return [entry for entry in self.entries if isinstance(entry, Finding)]

    @property
    def is_manuscript(self) -> bool:
        return self.unmarked is not None

    @property
    def is_long(self) -> bool:
        return not self.is_manuscript and len(self.of(ClaimFinding)) > MOST_TITLES

    def lemmas(self) -> set[str]:
        """The ids of the claims that serve later ones, and correct no erratum."""
        claims = self.of(ClaimFinding)
        return {each for claim in claims for each in claim.uses} - {claim.correction for claim in claims}

    def tally(self) -> str:
        verdicts = Counter(claim.verdict for claim in self.of(ClaimFinding))
        kinds = ", ".join(f"{verdicts[each]} {each}" for each in TONES if each in verdicts)
        parts = [counted(verdicts.total(), "link" if self.is_manuscript else "claim") + f": {kinds}" * bool(kinds)]
        if cells := [cell.finding.status for each in self.of(TableFinding) for cell in each.table.cells]:
            parts.append(f"{counted(len(cells), 'table cell')}, {len(cells) - cells.count('rounded')} at fault")
        if self.unmarked is not None:
            parts.append(f"{counted(self.unmarked, 'display')} not marked")
        codes = Counter(notice.exit_code for notice in self.of(Notice))
        if codes[2]:
            parts.append(counted(codes[2], "error"))
        if codes[3]:
            parts.append(f"{counted(codes[3], 'item')} undecided")
        return "; ".join(parts) + "."

    def summary(self) -> list[Block]:
        heading = Heading(", ".join(filter(None, (self.authors, self.title))))
        if self.is_manuscript:
            return [heading, *self._by_line(), Text([self.tally()])]
        return [
            heading,
            Text([self.tally()]),
            *self._what_holds(),
            *self._errata(),
            *(block for table in self.of(TableFinding) for block in table.summary()),
            *(notice.block() for notice in self.of(Notice)),
            *(block for claim in self.of(ClaimFinding) if claim.exit_code for block in claim.faults()),
        ]

    def _by_line(self) -> Iterator[Block]:
        for entry in self.entries:
            if isinstance(entry, ClaimFinding):
                yield from entry.faults() if entry.exit_code else [entry.located(), *entry.notes()]
            elif isinstance(entry, Notice | Text):
                yield entry.block() if isinstance(entry, Notice) else entry

    def _what_holds(self) -> Iterator[Block]:
        sound = [claim for claim in self.of(ClaimFinding) if not claim.exit_code and not claim.correction]
        lemmas = self.lemmas()
        for rests_on in sorted({claim.judgement.rests_on for claim in sound}):
            claims = [claim for claim in sound if claim.judgement.rests_on == rests_on]
            verdict, basis = claims[0].verdict.title(), f" on {', '.join(rests_on)} (cited)" * bool(rests_on)
            if self.is_long:
                ids = [claim.id for claim in claims if claim.id not in lemmas]
                parts = [", ".join(ids), counted(len(claims) - len(ids), "lemma") * (len(claims) > len(ids))]
                yield Text([", and ".join(filter(None, parts)) + "."], f"{verdict}{basis}:", "good")
            else:
                yield from (Text(claim.title, f"{verdict} ({claim.id}){basis}:", "good") for claim in claims)
        for lemma in self.of(Citation):
            yield from lemma.reading()
        for claim in sound:
            yield from (Text(parts, f"Reading ({claim.id}):") for parts in claim.judgement.notes())

    def _errata(self) -> Iterator[Block]:
        claims = {claim.id: claim for claim in self.of(ClaimFinding)}
        for erratum in (claim for claim in claims.values() if claim.is_erratum):
            yield Text(erratum.title, f"Erratum ({erratum.id}):", "bad")
            yield Text(erratum.counterexample(), indent=1)
            if mended := claims.get(erratum.correction):
                yield Text([f"Correction ({mended.id}, {mended.verdict}): ", *mended.title], indent=1)

    def only(self, ids: Collection[str]) -> Document:
        """These findings, each after the definitions that it needs."""
        entries: list[Finding | Citation | Block] = []
        for at, entry in enumerate(self.entries):
            if isinstance(entry, Finding) and entry.id in ids:
                needed = _definitions(entry, self.entries[:at]) if isinstance(entry, ClaimFinding) else []
                if needed:
                    entries += [Text(["Write"]), *needed]
                entries.append(entry)
                if isinstance(entry, ClaimFinding):
                    cited = (lemma for lemma in self.of(Citation) if lemma.name in entry.judgement.rests_on)
                    entries += [block for lemma in cited for block in lemma.reading()]
        return replace(self, entries=entries)

    def step_by_step(self) -> Iterator[Block]:
        for entry in self.entries:
            match entry:
                case ClaimFinding():
                    yield from entry.step_by_step()
                case TableFinding():
                    yield from entry.in_full()
                case Notice():
                    yield entry.block()
                case Calculation():
                    yield Calculation(node("==", entry.first, entry.links[0].right))
                case Text():
                    yield entry


def _definitions(claim: ClaimFinding, earlier: list[Finding | Citation | Block]) -> list[Calculation]:
    """The latest definition of each name that the claim or another of them mentions."""

    def names(formula: Formula) -> set[str]:
        return {*formula.symbols, *(part.value for part in formula.walk() if part.op == "call")}

    # What is still a name once the definitions are put in was not defined for this claim, whatever others defined.
    goal = claim.judgement.goal
    settled = {name for each in (goal.claim, *goal.given) for name in names(each)}
    written = [claim.statement, *claim.given, *(step.statement for step in claim.steps)]
    wanted = {name for each in written for name in names(each)}
    found: list[Calculation] = []
    for entry in reversed(earlier):
        if isinstance(entry, Calculation) and len(entry.links) == 1 and entry.first.value in wanted - settled:
            settled.add(entry.first.value)
            wanted |= names(entry.links[0].right) - {parameter.value for parameter in entry.first.args}
            found.append(entry)
    return found[::-1]
