"""Checked documents as an article: an abstract, the findings, numbered statements with their proofs, an index."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import PurePath

from pointnull_sym.audit.documents import Document, counted
from pointnull_sym.audit.findings import FAULTS, Citation, ClaimFinding, Notice, StepFinding, TableFinding, as_chains
from pointnull_sym.formula.tree import Formula, has_binder
from pointnull_sym.formula.writer import chained
from pointnull_sym.proof.verdicts import Judgement, listed
from pointnull_sym.render import latex
from pointnull_sym.render.blocks import Block, Calculation, Cell, Heading, Inline, Table, Text, prose
from pointnull_sym.render.lines import natural_width

_METHOD = (
    "A statement is proved when the checker established every step, for all real values that meet its assumptions. "
    "It is conditional when its proof also rests on a cited theorem, and refuted when a counterexample was confirmed "
    "exactly or with rigorous enclosures. What SymPy derives is only a proposal, and is checked like any other step. "
    "Each computed number is correctly rounded from a rigorous enclosure."
)
_LONGEST_INLINE = 12.0  # ems


class Article:
    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        self.claims = [claim for document in documents for claim in document.of(ClaimFinding)]
        self.names = [dict(_numbered(document, numbers)) for numbers in [Counter[str]()] for document in documents]

    def fragment(self) -> str:
        return latex.fragment([block for at in range(len(self.documents)) for block in self._statements(at)])

    def whole(self) -> str:
        alone = self.documents[0] if len(self.documents) == 1 else None
        blocks: list[Block] = [Heading("Findings"), Text([_METHOD])]
        for at, document in enumerate(self.documents):
            blocks += [Text([document.tally()], "Summary" if alone else document.authors or document.title)]
            blocks += self._findings(at)
        for at, document in enumerate(self.documents):
            heading = "Statements and proofs" if alone else ": ".join(filter(None, (document.authors, document.title)))
            blocks += [Heading(heading), *self._statements(at)]
        references = sorted({work for document in self.documents for work in document.references})
        return latex.article(self._title(), [*blocks, *self._index()], self._abstract(), references=references)

    def _title(self) -> str:
        first, *others = self.documents
        if not others:
            return f"A machine check of {PurePath(first.title).name}" if first.is_manuscript else first.title
        authors = [document.authors for document in self.documents if document.authors]
        whose = f" of papers by {' and by '.join(authors)}" if 1 < len(authors) < 4 else ""
        return f"A machine-checked audit{whose}"

    def _abstract(self) -> list[Inline]:
        verdicts = Counter(claim.verdict for claim in self.claims)
        words = {"proved": "proved", "conditional": "proved from cited theorems", "refuted": "refuted"}
        outcomes = [
            [f"{verdicts[each]} {word}"]
            for each, word in (words | {"unknown": "undecided"}).items()
            if each in verdicts
        ]
        parts = [part for document in self.documents if document.abstract for part in (*prose(document.abstract), " ")]
        parts += [f"The machine checked {counted(len(self.claims), 'statement')}"]
        parts += [": " if outcomes else "", *listed(outcomes), "."]
        tables = [table for document in self.documents for table in document.of(TableFinding)]
        if cells := sum(len(table.table.cells) for table in tables):
            faults = sum(len(table.misprints()) for table in tables)
            parts += [f" Of {counted(cells, 'printed table cell')}, it found {faults or 'none'} at fault."]
        if failed := sum(bool(notice.exit_code) for document in self.documents for notice in document.of(Notice)):
            parts += [f" The check is incomplete: {counted(failed, 'item')} could not be read or computed."]
        return parts

    def _name(self, at: int, id: str) -> str:
        """A claim of this document by preference, as ids need only differ within one."""
        return next((names[id] for names in (self.names[at], *self.names) if id in names), id)

    def _findings(self, at: int) -> Iterator[Block]:
        document = self.documents[at]
        for claim in document.of(ClaimFinding):
            if claim.verdict in FAULTS or claim.exit_code:
                outcome = f" See {self._name(at, claim.correction)}." if claim.is_erratum else ""
                said = claim.title or [claim.statement, "."]
                yield Text([*said, outcome], self._label(at, claim), indent=1)
        for table in document.of(TableFinding):
            if sentences := table.misprints():
                yield Text([part for each in sentences for part in (*each, " ")], self._name(at, table.id), indent=1)
        yield from (_typeset(notice.block()._replace(indent=1)) for notice in document.of(Notice) if notice.exit_code)
        if cited := [[lemma.name] for lemma in document.of(Citation)]:
            yield Text([*listed(cited), "."], "Cited, not checked", indent=1)

    def _label(self, at: int, claim: ClaimFinding) -> str:
        plain = claim.is_erratum or (claim.verdict == "proved" and not self.documents[at].is_manuscript)
        return self._name(at, claim.id) + ("" if plain else f" ({claim.verdict})")

    def _statements(self, at: int) -> list[Block]:
        document = self.documents[at]
        blocks: list[Block] = [Text(prose(document.note))] if document.note else []
        for entry, following in zip_longest(document.entries, document.entries[1:]):
            last = blocks[-1] if blocks else None
            match entry:
                case ClaimFinding():
                    blocks += [*_stated(self._label(at, entry), entry.title, entry), *self._grounds(at, entry)]
                case Citation():
                    blocks += _stated(f"{entry.name} (cited)", prose(entry.source.rstrip(".") + "."), entry)
                    blocks += entry.reading()
                case TableFinding():
                    blocks += entry.in_full()
                case Notice():
                    blocks.append(entry.block() if entry.exit_code else Text(entry.parts))
                case Text() if isinstance(last, Text) and not (last.label or last.indent or entry.label):
                    blocks[-1] = Text([*last.parts, " ", *entry.parts])
                case Calculation():
                    blocks.append(entry._replace(stop=_stop(following)))
                case _:
                    blocks.append(entry)
        return [_typeset(block) if isinstance(block, Text) else block for block in blocks]

    def _grounds(self, at: int, claim: ClaimFinding) -> list[Block]:
        def reason(step: StepFinding, found: Judgement) -> list[Inline]:
            used = [self._name(at, each) for each in claim.uses if each in {line.reason for line in found.steps}]
            return step.reason or listed([[each] for each in claim.techniques(found) or _grouped(used) or ["algebra"]])

        chains = claim.chains(reason)
        if claim.verdict == "refuted":
            mended = f" The correction is {self._name(at, claim.correction)}." if claim.is_erratum else ""
            return [Text([*claim.counterexample(), mended], "Counterexample", indent=1), *chains]
        if claim.verdict == "unknown":
            return [*claim.judgement.grounds(), *chains]
        return [*claim.notes(), *self._proof(at, claim, chains)]

    def _proof(self, at: int, claim: ClaimFinding, chains: list[Calculation]) -> list[Block]:
        basis = [*_grouped([self._name(at, each) for each in claim.uses]), *claim.judgement.rests_on]
        if len(chains) == 1 and chains[0].first == claim.statement:  # the line would only say it again
            using = [", with ", *listed([[each] for each in basis])] if basis else []
            return [Text(["In one step: ", *chains[0].reason, *using, "."], "Proof", indent=1)]
        if chains:
            whole = len(chains) == 1 and len(claim.steps) > 1 and chains[0].first in claim.statement.walk()
            lead = ["By ", *listed([[each] for each in basis]), ","] if basis else []
            steps = "this step" if len(claim.steps) == 1 else "these steps"
            lead = lead if whole else ["It follows from ", *listed([[each] for each in (*basis, steps)]), ":"]
            return [Text(lead, "Proof", indent=1), *chains]
        means = basis + claim.techniques(claim.judgement) or ["algebra"]
        return [Text(["By ", *listed([[each] for each in means]), "."], "Proof", indent=1)]

    def _index(self) -> list[Block]:
        """Each statement's id, in two columns."""
        pairs = [
            [Cell([("E" if claim.is_erratum else "") + self._name(at, claim.id).split()[1]]), Cell([claim.id])]
            for at, document in enumerate(self.documents)
            for claim in document.of(ClaimFinding)
            if document.is_long
        ]
        half = (len(pairs) + 1) // 2
        rows = [[cell for pair in pairs[row::half] for cell in pair] for row in range(half)]
        said = Text(["E marks an erratum. To see how a statement was checked, run pointnull check --show ID."])
        table = Table([Cell(["No."]), Cell(["ID"])] * 2, rows)
        return [Heading("Index of statements"), said, table] if pairs else []


def _numbered(document: Document, numbers: Counter[str]) -> Iterator[tuple[str, str]]:
    """Each id with its name. Lemmas and propositions share their numbers, which run through the article."""
    lemmas = document.lemmas()
    for claim in document.of(ClaimFinding):
        if document.is_manuscript:
            yield claim.id, f"Line {claim.place.line}"
            continue
        series = "Erratum" if claim.is_erratum else "Claim"
        numbers[series] += 1
        kind = series if claim.verdict in FAULTS else "Lemma" if claim.id in lemmas else "Proposition"
        yield claim.id, f"{kind} {numbers[series]}"
    for table in document.of(TableFinding):
        if table.table.caption:  # LaTeX counts no other
            numbers["Table"] += 1
        yield table.id, f"Table {numbers['Table']}" if table.table.caption else table.id


def _grouped(names: list[str]) -> list[str]:
    """Lemma 1 and Lemma 2 become Lemmas 1 and 2."""
    numbers = sorted(int(name[6:]) for name in names if name.startswith("Lemma ") and name[6:].isdigit())
    if len(numbers) < 2:
        return names
    lemmas = "Lemmas " + "".join(map(str, listed([[str(number)] for number in numbers])))
    return [lemmas, *(name for name in names if name not in {f"Lemma {number}" for number in numbers})]


def _stated(label: str, title: Sequence[Inline], claim: ClaimFinding | Citation) -> list[Block]:
    """A short statement stays in its paragraph."""
    false = isinstance(claim, ClaimFinding) and claim.verdict in FAULTS
    lead: list[Inline] = [*title, " "] if title else []
    if given := as_chains(_apart(claim.given)):
        lead += ["The claim is that if " if false else "If ", *listed(given), ", then "]
    elif false:
        lead.append("The claim is that ")
    elif title and isinstance(title[-1], str) and title[-1].endswith("."):
        lead[-2] = title[-1][:-1] + ":"
    if _is_small(claim.statement):
        return [Text([*lead, claim.statement, "."], label)]
    return [Text(lead, label), Calculation(claim.statement, stop=".")]


def _typeset(text: Text) -> Text:
    """A label in a compiler's form, such as "paper.tex:12: error:", becomes "Line 12 (error)"."""
    return text._replace(parts=_in_words(text.parts), label=re.sub(r"^.*:(\d+): (\w+):?$", r"Line \1 (\2)", text.label))


def _in_words(parts: Sequence[Inline]) -> list[Inline]:
    """In running text, "for all" follows what it governs, so that it cannot seem to govern what comes next."""
    worded: list[Inline] = []
    for part in parts:
        if not isinstance(part, Formula) or part.op != "ForAll":
            worded.append(part)
            continue
        body, names, conditions = part, list[Formula](), list[Formula]()
        # A name that a condition has already used would be another variable.
        while body.op == "Implies" or (
            body.op == "ForAll" and not any(body.variable.value in c.symbols for c in conditions)
        ):
            if body.op == "ForAll":
                body, names = body.body, [*names, body.variable]
            else:
                body, conditions = body.args[1], [*conditions, body.args[0]]
        where = [" with ", *listed(_apart(conditions))] if conditions else []
        worded += [body, " (for all ", *listed(names), *where, ")"]
    return worded


def _apart(conditions: Sequence[Formula]) -> list[Formula]:
    """Each conjunction as its parts, but for a chain such as 0 < p < 1."""
    return [
        part
        for each in conditions
        for part in (_apart(each.args) if each.op == "And" and not chained(each) else [each])
    ]


def _is_small(formula: Formula) -> bool:
    return natural_width([formula]) <= _LONGEST_INLINE and not has_binder(formula)


def _stop(following: object) -> str:
    """The punctuation after a displayed definition: a comma if the sentence goes on."""
    if isinstance(following, Text) and not following.label:
        return "," if isinstance(start := next(iter(following.parts), ""), str) and start[:1].islower() else "."
    return "," if isinstance(following, Calculation) else "."
