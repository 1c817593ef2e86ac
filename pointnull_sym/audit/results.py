"""The result of checking documents: a summary, one claim in full, or a whole report."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any, TypeVar

from pointnull_sym.audit.findings import Citation, ClaimFinding, Finding, Notice, TableFinding
from pointnull_sym.errors import InputError, worst_exit_code
from pointnull_sym.proof.verdicts import listed
from pointnull_sym.render.blocks import Block, Cell, Heading, Inline, Number, Result, Table, Text, prose

Kind = TypeVar("Kind")


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


@dataclass
class Document:
    title: str
    authors: str = ""
    note: str = ""
    unmarked: int | None = None  # of a manuscript: its displays with no mark
    entries: list[Finding | Citation | Block] = field(default_factory=list)

    def of(self, kind: type[Kind]) -> list[Kind]:
        return [entry for entry in self.entries if isinstance(entry, kind)]

    @property
    def findings(self) -> list[Finding]:
        return [entry for entry in self.entries if isinstance(entry, Finding)]

    def tally(self) -> str:
        claims, tables = self.of(ClaimFinding), self.of(TableFinding)
        verdicts = [claim.verdict for claim in claims]
        parts = [
            f"{verdicts.count(each)} {each}"
            for each in ("proved", "conditional", "refuted", "unknown")
            if each in verdicts
        ]
        text = counted(len(claims), "claim" if self.unmarked is None else "link") + f": {', '.join(parts)}" * bool(
            parts
        )
        cells = [cell.finding.status for each in tables for cell in each.table.cells]
        text += f"; {counted(len(cells), 'table cell')}, {len(cells) - cells.count('rounded')} at fault" * bool(cells)
        return text + ("." if self.unmarked is None else f"; {counted(self.unmarked, 'display')} not marked.")

    def summary(self) -> list[Block]:
        claims = self.of(ClaimFinding)
        blocks: list[Block] = [Heading(", ".join(filter(None, (self.authors, self.title))))]
        if self.unmarked is not None:
            for entry in self.findings:
                if isinstance(entry, ClaimFinding):
                    where = f"{entry.place.file}:{entry.place.line}: {entry.verdict}"
                    blocks += entry.faults() if entry.exit_code else [Text([entry.statement], where, "good")]
                elif isinstance(entry, Notice):
                    blocks.append(entry.block())
            return [*blocks, Text([self.tally()])]
        blocks.append(Text([self.tally()]))
        sound = [claim for claim in claims if not claim.exit_code]
        for rests_on in dict.fromkeys(claim.judgement.rests_on for claim in sound if not claim.correction):
            ids = [claim.id for claim in sound if not claim.correction and claim.judgement.rests_on == rests_on]
            basis = f"on {', '.join(rests_on)} (cited): " * bool(rests_on)
            blocks.append(Text([basis + ", ".join(ids)], "Conditional" if rests_on else "Proved", "good"))
        corrections = {claim.id: claim for claim in claims}
        for erratum in (claim for claim in sound if claim.correction):
            blocks.append(Text([f"{erratum.id}: ", *erratum.title], "Erratum", "bad"))
            blocks.append(Text(erratum.judgement.counterexample()[0], indent=1))
            if mended := corrections.get(erratum.correction):
                blocks.append(Text([f"Correction ({mended.id}, {mended.verdict}): ", *mended.title], indent=1))
        blocks += [block for table in self.of(TableFinding) for block in table.summary()]
        blocks += [notice.block() for notice in self.of(Notice)]
        return blocks + [block for claim in claims if claim.exit_code for block in claim.faults()]

    def in_full(self, *, automatic: bool = False) -> list[Block]:
        blocks: list[Block] = []
        for entry in self.entries:
            match entry:
                case ClaimFinding():
                    blocks += entry.in_full(automatic=automatic)
                    blocks += entry.faults() if automatic and entry.exit_code else []
                case TableFinding():
                    blocks += entry.table.blocks() + (entry.summary()[-1:] if entry.exit_code else [])
                case Notice():
                    blocks.append(entry.block())
                case Citation():
                    blocks += entry.blocks()
                case _:
                    blocks.append(entry)
        return blocks


@dataclass(frozen=True, repr=False)
class Audit(Result):
    """It prints as a summary. `only` gives one claim step by step, and `latex` everything in full."""

    documents: list[Document]
    detailed: bool = False

    @property
    def claims(self) -> dict[str, ClaimFinding]:
        return {claim.id: claim for document in self.documents for claim in document.of(ClaimFinding)}

    @property
    def exit_code(self) -> int:
        return worst_exit_code(finding.exit_code for document in self.documents for finding in document.findings)

    def only(self, *ids: str) -> Audit:
        known = [finding.id for document in self.documents for finding in document.findings]
        for name in set(ids) - set(known):
            close = get_close_matches(name, known, n=3)
            raise InputError(
                f"there is no claim or table {name!r}" + f"; did you mean {' or '.join(close)}?" * bool(close)
            )
        kept = [replace(each, entries=[found for found in each.findings if found.id in ids]) for each in self.documents]
        return Audit([document for document in kept if document.entries], detailed=True)

    def json(self) -> dict[str, Any]:
        notices = [notice for document in self.documents for notice in document.of(Notice)]
        return {
            "claims": [claim.json() for document in self.documents for claim in document.of(ClaimFinding)],
            "tables": [table.json() for document in self.documents for table in document.of(TableFinding)],
            "values": [notice.json() for notice in notices if notice.exit_code != 2],
            "errors": [notice.json() for notice in notices if notice.exit_code == 2],
            "lemmas": [
                {"name": each.name, "source": each.source}
                for document in self.documents
                for each in document.of(Citation)
            ],
            "unmarked": sum(document.unmarked or 0 for document in self.documents),
        }

    def values(self) -> dict[str, Number]:
        return {each.id: each.number for document in self.documents for each in document.of(Notice) if each.number}

    def blocks(self) -> list[Block]:
        if self.detailed:
            return [block for document in self.documents for block in document.in_full(automatic=True)]
        return [block for document in self.documents for block in document.summary()]

    def latex(self) -> str:
        from pointnull_sym.render.latex import fragment

        return fragment([block for document in self.documents for block in document.in_full()])

    def article(self) -> str:
        """A whole LaTeX document."""
        from pointnull_sym.render.latex import article

        one = self.documents[0] if len(self.documents) == 1 else None
        blocks: list[Block] = [Heading("Findings"), *self._overview()]
        for document in self.documents:
            blocks.append(Heading("Statements and proofs" if one else document.title))
            lead = [f"By {document.authors}. "] * bool(document.authors and not one) + prose(document.note)
            blocks += [Text(lead)] * bool(lead) + document.in_full()
        abstract = " ".join(f"{each.authors or each.title}: {each.tally()}" for each in self.documents)
        title = f"{one.title}: a machine-checked account" if one else "A machine-checked audit"
        return article(title, blocks, [_ABSTRACT, abstract], one.authors if one else "")

    def _overview(self) -> list[Block]:
        blocks: list[Block] = [Text([_VERDICTS])]
        rows = []
        for document in self.documents:
            for claim in document.of(ClaimFinding):
                if claim.verdict in ("refuted", "unknown"):
                    outcome = (
                        f"corrected in {claim.correction}"
                        if claim.verdict == "refuted" and claim.correction
                        else claim.verdict
                    )
                    rows.append([Cell([claim.id]), Cell(claim.title or [claim.statement]), Cell([outcome])])
        if rows:
            header = [Cell([heading]) for heading in ("Claim", "As printed", "Outcome")]
            blocks.append(Table(header, rows, ["The statements that do not stand as printed."]))
        lemmas: list[list[Inline]] = [[each.name] for document in self.documents for each in document.of(Citation)]
        return [*blocks, Text(["The cited lemmas are: ", *listed(lemmas), "."] if lemmas else ["No lemma is cited."])]


_ABSTRACT = (
    "Each statement below was checked by machine, and each number is correctly rounded from a rigorous enclosure. "
)
_VERDICTS = (
    "A statement is proved when the checker established every step, for all real values that meet its assumptions. "
    "It is conditional when it was proved from a cited textbook lemma, refuted when a counterexample was checked "
    "exactly or with rigorous enclosures, and unknown otherwise."
)
