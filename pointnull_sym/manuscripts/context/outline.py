"""A whole manuscript as a list of links to check and relations to skip, with the facts that it states."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from pointnull_sym.formula.latex.tex import tokens
from pointnull_sym.formula.tree import Formula
from pointnull_sym.manuscripts.context.chains import ReadChain
from pointnull_sym.manuscripts.context.citations import Citation
from pointnull_sym.manuscripts.context.cited import take_sources
from pointnull_sym.manuscripts.context.cues import CueReader, Cues
from pointnull_sym.manuscripts.context.facts import OUTSIDE, Fact, Facts
from pointnull_sym.manuscripts.context.prose import statements_in
from pointnull_sym.manuscripts.context.roles import entries
from pointnull_sym.manuscripts.context.steps import INEQUALITIES, Step
from pointnull_sym.manuscripts.context.subjects import with_subjects
from pointnull_sym.manuscripts.context.variables import Variables
from pointnull_sym.manuscripts.formats.passages import Maths, Passages
from pointnull_sym.manuscripts.reading.chains import Chain, chains
from pointnull_sym.manuscripts.reading.glossary import Glossary, names_in
from pointnull_sym.manuscripts.reading.restating import restated
from pointnull_sym.manuscripts.reading.terms import TermReader
from pointnull_sym.manuscripts.reading.usage import usages
from pointnull_sym.manuscripts.results import Site, Skipped, Span

_SIZE = re.compile(r"\\(right|[Bb]igg?r?)$")
_FENCE = re.compile(r"\s*(\\[A-Za-z]+|\\?.)")
_TRAILING = re.compile(r"(?:\s|\\[,;!: ]|(?<!\\)%[^\n]*)+\Z")
_ASSUMED = Cues("assumed", False, False, False, "")


class Outline:
    def __init__(self, passages: Passages) -> None:
        self.passages, self.facts, self.glossary = passages, Facts(), Glossary()
        self.cue_reader = CueReader(passages)
        self.chains = list(_chains_of(with_subjects(passages, self.cue_reader.citations)))
        self.usages = usages(passages, self.chains)
        self.entries: list[Step | Skipped] = []
        self.count = 0  # of the chains so far
        self.previous: Fact | None = None
        self.last_stated: Fact | None = None  # the same, but it may be inline
        self.variables: Variables = ((), ())
        self.anchor = 0.0
        self.used: set[str] = set()
        self.numbered: dict[int, range] = {}  # the chains of each formula, by its place
        self.equations: dict[int, Fact | None] = {}  # what each display with one chain comes to

    def read(self) -> None:
        passages = self.passages
        by_formula = {start: list(group) for start, group in groupby(self.chains, lambda each: each.maths.place.start)}
        in_words = statements_in(passages.prose)[::-1]
        for maths in passages.formulas:
            while in_words and in_words[-1][0] < maths.place.stop:
                self.said(in_words.pop()[1], maths)
            self.formula(by_formula.get(maths.place.start, []), self.cue_reader.of(maths))
        for _, latex in reversed(in_words):
            self.said(latex, passages.formulas[-1])

    def reader_at(self, place: int) -> TermReader:
        return TermReader(self.usages[self.passages.section(place)], self.glossary)

    def said(self, latex: str, near: Maths) -> None:
        """Takes what the prose says in words. It gives facts, but no entries."""
        body = [each._replace(at=near.start) for each in tokens(latex)]
        place = near.place.start
        position = self.cue_reader.position(near.place)._replace(order=self.count - 0.75, chain=-2)
        for chain in chains(near._replace(body=body, environment="inline")):
            reader = self.reader_at(place)
            if chain.signs:
                entries(ReadChain(chain, self.sites(chain), position, position, _ASSUMED, reader, self.facts, 0))

    def given(self, chain: Chain, span: Span) -> list[Step | Skipped]:
        """Takes a statement from outside the manuscript."""
        sites = [Site(span, span, span)] * len(chain.signs)
        reader = TermReader(self.usages[-1], self.glossary)
        return entries(ReadChain(chain, sites, OUTSIDE, OUTSIDE, _ASSUMED, reader, self.facts, 0))

    def formula(self, found: list[Chain], cues: Cues) -> None:
        """The conditions are read first, since the other chains need them."""
        found = [each for each in found if each.signs]
        if not found:
            return
        maths = found[0].maths
        here, first = self.cue_reader.position(maths.place), self.count
        if not (maths.is_inline or cues.explains):
            self.anchor = first - 0.5
        self.count += len(found)
        premises = set(_premises(found))
        self.numbered[maths.place.start] = range(first, self.count)
        rows = {each.row for each in found if each not in premises}
        last_row = max(rows, default=0)
        numbers = [len(self.entries)]
        for chain in found:
            numbers.append(numbers[-1] + len(chain.signs))
        results: dict[int, list[Step | Skipped]] = {}
        used: list[Formula] = []
        conditions: list[tuple[int, Fact]] = []
        unread_cases: list[int] = []  # the rows that have a condition which could not be read
        for at in sorted(range(len(found)), key=lambda at: found[at] not in premises):
            chain, position = found[at], here._replace(order=first + at, chain=first + at)
            is_premise = chain in premises
            anchor = (
                position._replace(order=self.anchor if cues.explains else first - 0.25)
                if is_premise or cues.explains
                else position
            )
            own_cues = cues._replace(mood="assumed") if is_premise else cues
            is_solving = (
                self.previous is not None
                and self.previous.kind == "constraint"
                and self.previous.position.chain >= first
            )
            if at and not is_premise and not cues.mood and _restates(chain, found[at - 1]):
                own_cues = cues._replace(mood="follows")
            if at and not is_premise and (chain.lead == "arrow" or cues.mood == "case" or is_solving):
                own_cues = cues._replace(mood="follows" if chain.lead == "arrow" else "")
            read = ReadChain(
                chain,
                self.sites(chain),
                position,
                anchor,
                own_cues,
                self.reader_at(maths.place.start),
                self.facts,
                numbers[at],
                self.used,
                carried=self.variables,
            )
            if not is_premise:
                read.conditions = tuple(
                    fact for row, fact in conditions if row == chain.row or len(rows) == 1 or row >= last_row
                )
                read.has_unread_case = any(row == chain.row or len(rows) == 1 for row in unread_cases)
                is_near = self.previous is not None and self.previous.position.section == here.section
                read.previous = self.previous if is_near and not (maths.is_inline or cues.explains) else None
                if not (at or maths.is_inline):
                    self.with_inline_row(read)
                if cues.cites and not at:
                    self.with_cited(read, self.cue_reader.citations[maths.place.start])
            results[at] = entries(read)
            used += (term.formula for term in read.terms if term.formula is not None)
            self.last_stated = read.equation
            if is_premise and chain.word not in ("where", "with"):
                stated = (each.statement for each in results[at] if each.statement is not None)
                if chain.word in ("if", "when", "whenever", "unless") and not read.is_read(results[at]):
                    unread_cases.append(chain.row)
                conditions += [(chain.row, read.fact("constraint", each, 0)) for each in stated if each.op != "~"]
            elif not (is_premise or maths.is_inline):
                self.previous, self.variables = read.equation, (read.variables, read.variable_doubts)
                self.equations[maths.place.start] = read.equation if len(found) - len(premises) == 1 else None
        self.used |= names_in(*used)
        self.entries += (entry for at in sorted(results) for entry in results[at])

    def with_inline_row(self, read: ReadChain) -> None:
        """The words before a display may say that it comes from a formula in the prose."""
        cues, row = read.cues, self.last_stated
        if cues.is_converse:
            read.previous = row
        elif row is not None and cues.is_solved and (row.kind == "constraint" or cues.is_solving):
            read.previous, read.cues = row._replace(kind="constraint"), cues._replace(mood="follows", is_solving=True)
        elif row is not None and row.kind == "constraint" and "root" in cues.qualifiers.topics:
            read.previous = row if row.position.section == read.position.section else read.previous

    def with_cited(self, read: ReadChain, citation: Citation) -> None:
        places = [each.place.start for each in citation.displays]
        read.cited = frozenset(number for place in places for number in self.numbered.get(place, ()))
        if citation.result is read.chain.maths:
            take_sources(read, citation, [row for place in places if (row := self.equations.get(place))])

    def sites(self, chain: Chain) -> list[Site]:
        sides = [self.trimmed(side.start, side.end) for side in chain.sides]
        signs = [self.trimmed(sign.start, sign.end) for sign in chain.signs]
        return [Site(sign, left, right) for sign, (left, right) in zip(signs, pairwise(sides), strict=True)]

    def trimmed(self, start: int, end: int) -> Span:
        span = self.passages.span(start, end)
        whole = self.passages.sources.text_at(start)
        if _SIZE.search(whole, max(span.start, span.end - 10), span.end) and (fence := _FENCE.match(whole, span.end)):
            return span._replace(end=fence.end())  # a sized bracket is placed where its size is
        text = whole[max(span.start, span.end - 200) : span.end]
        trailing = _TRAILING.search(text)
        return span._replace(end=span.end - len(trailing[0])) if trailing else span


def _chains_of(formulas: Sequence[Maths]) -> Iterator[Chain]:
    before, inline_end = None, -2
    for maths in formulas:
        starts_in_text = maths.place.start - inline_end <= 1  # as in: the deviation $s$ \[ = 2 \]
        found = chains(maths, None if maths.is_inline or starts_in_text else before)
        inline_end = maths.place.stop if maths.is_inline else -2
        yield from restated(found)
        if not maths.is_inline:
            before = next((each for each in reversed(found) if each.lead in ("", "arrow")), None)


def _restates(chain: Chain, before: Chain) -> bool:
    """Whether a row starts with the same left side as the row above it."""
    left, above = ([token.text for token in each.sides[0].tokens] for each in (chain, before))
    return left == above and chain.row > before.row and not before.lead


def _premises(found: list[Chain]) -> list[Chain]:
    """The conditions, and the bounds that stand beside another statement."""
    return [
        chain
        for chain in found
        if chain.lead == "condition"
        or (chain.lead == "aside" and all(sign.kind in (*INEQUALITIES, "in") for sign in chain.signs))
    ]
