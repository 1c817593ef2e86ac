"""The result of checking documents: a summary, one claim step by step, or a whole report."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any

from pointnull_sym.audit.documents import Document as Document
from pointnull_sym.audit.findings import Citation, ClaimFinding, Notice, TableFinding
from pointnull_sym.errors import InputError, worst_exit_code
from pointnull_sym.manuscripts.results import COUNTED, CheckedManuscript
from pointnull_sym.manuscripts.summary import coverage, in_full, summary
from pointnull_sym.render.blocks import Block, Number, Text
from pointnull_sym.render.results import Result


@dataclass(frozen=True, repr=False)
class Audit(Result):
    """All that `check` found. It prints as a summary. `only` gives one claim step by step, and `latex` gives all."""

    documents: list[Document]
    detailed: bool = False
    manuscripts: list[CheckedManuscript] = field(default_factory=list)  # those that were checked whole

    @property
    def claims(self) -> dict[str, ClaimFinding]:
        """Each claim by its id, with its `verdict`, `statement` and `judgement`."""
        return {claim.id: claim for document in self.documents for claim in document.of(ClaimFinding)}

    @property
    def exit_code(self) -> int:
        codes = [finding.exit_code for document in self.documents for finding in document.findings]
        return worst_exit_code([*codes, *(each.exit_code for each in self.manuscripts)])

    def only(self, *ids: str) -> Audit:
        """These claims step by step, or these tables in full. An id's prefix may be left out."""
        known = [finding.id for document in self.documents for finding in document.findings]
        known += (link.id for each in self.manuscripts for link in each.links)
        chosen: set[str] = set()
        for name in ids:
            matches = [name] if name in known else [each for each in known if each.partition(".")[2] == name]
            if not matches:
                close = " or ".join(get_close_matches(name, known, n=3))
                hint = f"; did you mean {close}?" if close else ""
                raise InputError(f"there is no claim or table {name!r}{hint}")
            chosen.update(matches)
        kept = (document.only(chosen) for document in self.documents)
        manuscripts = [
            replace(each, entries=[link for link in each.links if link.id in chosen]) for each in self.manuscripts
        ]
        return Audit([document for document in kept if document.findings], True, manuscripts)

    def json(self) -> dict[str, Any]:
        notices = [notice for document in self.documents for notice in document.of(Notice)]
        claims = [claim.json() for document in self.documents for claim in document.of(ClaimFinding)]
        counts = [each.counts() for each in self.manuscripts]
        return {
            "claims": [*claims, *(link.json() for each in self.manuscripts for link in each.links)],
            "skipped": [entry.json() for each in self.manuscripts for entry in each.skipped],
            "summary": {name: sum(each[name] for each in counts) for name in COUNTED},
            "tables": [table.json() for document in self.documents for table in document.of(TableFinding)],
            "values": [notice.json() for notice in notices if notice.exit_code != 2],
            "errors": [notice.json() for notice in notices if notice.exit_code == 2],
            "lemmas": [each.json() for document in self.documents for each in document.of(Citation)],
            "unmarked": sum(document.unmarked or 0 for document in self.documents),
        }

    def values(self) -> dict[str, Number]:
        return {name: number for name, number in self._named().items() if number}

    def macros(self, prefix: str = "pn") -> str:
        from pointnull_sym.render.latex import macros

        return macros(self._named(), prefix)

    def _named(self) -> dict[str, Number | None]:
        """Each value, or None if it failed. An id that several papers use is led by the paper's title."""
        notices = [(document.title, notice) for document in self.documents for notice in document.of(Notice)]
        uses = Counter(notice.id for _, notice in notices)
        named: dict[str, Number | None] = {}
        for title, notice in notices:
            name = notice.id if uses[notice.id] == 1 else f"{title}: {notice.id}"
            if named.setdefault(name, notice.number) != notice.number:
                raise InputError(f"{notice.place.file}:{notice.place.line}: {title} has two values called {notice.id}")
        return named

    def headline(self) -> str:
        tallies = [f"{document.title}: {document.tally()}" for document in self.documents]
        return " ".join((*tallies, *(f"{each.file}: {coverage(each)}" for each in self.manuscripts)))

    def blocks(self) -> list[Block]:
        if self.detailed:
            links = [block for each in self.manuscripts for link in each.links for block in in_full(link, each)]
            return [*(block for document in self.documents for block in document.step_by_step()), *links]
        blocks = [block for document in self.documents for block in document.summary()]
        blocks += (block for each in self.manuscripts for block in summary(each))
        if any(document.is_long for document in self.documents):
            blocks.append(Text(["Add --show ID to see one claim step by step, or one table in full."]))
        return blocks

    def latex(self) -> str:
        from pointnull_sym.audit.article import Article

        if self.manuscripts:
            return super().latex()
        return Article(self.documents).fragment()

    def article(self) -> str:
        """A whole LaTeX document."""
        from pointnull_sym.audit.article import Article

        return Article(self.documents).whole()
