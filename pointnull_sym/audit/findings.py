"""What was found of each claim, table and value of a document, and how each is shown."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pointnull_sym.errors import worst_exit_code
from pointnull_sym.formula.tree import Formula, node, sym
from pointnull_sym.formula.writer import chained
from pointnull_sym.proof.chains import Place
from pointnull_sym.proof.verdicts import TONES, Judgement, as_finite, listed
from pointnull_sym.render.blocks import Block, Calculation, CalculationStep, Cell, Inline, Number, Table, Text
from pointnull_sym.tables.printed import CheckedTable, Judged

FAULTS = ("refuted", "unknown")


class StepFinding(NamedTuple):
    statement: Formula
    reason: list[Inline]
    line: int
    linked: bool
    judgement: Judgement | None  # None if it was not reached


@dataclass(frozen=True, repr=False)
class ClaimFinding:
    """One claim of an `Audit`: its `statement` as written, its `verdict`, and the `judgement` behind that."""

    id: str
    title: list[Inline]
    place: Place
    statement: Formula  # as written, like `given`
    given: list[Formula]
    judgement: Judgement
    steps: list[StepFinding] = field(default_factory=list)
    uses: tuple[str, ...] = ()
    correction: str = ""  # of an erratum: the id of the claim that corrects it

    def __repr__(self) -> str:
        return f"<ClaimFinding {self.id} {self.verdict}: {self.statement!s}>"

    @property
    def verdict(self) -> str:
        return self.judgement.verdict

    @property
    def exit_code(self) -> int:
        """0 when it has the verdict that was declared for it."""
        if self.correction:
            return {"refuted": 0, "unknown": 3}.get(self.verdict, 1)
        return worst_exit_code(
            [self.judgement.exit_code, *(s.judgement.exit_code for s in self.steps if s.judgement is not None)]
        )

    def json(self) -> dict[str, Any]:
        found = {"id": self.id, **self.judgement.json(), "file": self.place.file, "line": self.place.line}
        found |= {"claim": str(self.statement), "as_declared": not self.exit_code, "uses": list(self.uses)}
        if self.steps:
            found["steps"] = [
                {"statement": str(step.statement), "reason": "".join(map(str, step.reason)), "line": step.line}
                | {
                    key: None if step.judgement is None else step.judgement.json()[key]
                    for key in ("verdict", "witness", "method")
                }
                for step in self.steps
            ]
        return found | ({"correction": self.correction} if self.correction else {})

    @property
    def is_erratum(self) -> bool:
        """Whether it was recorded as one, and is indeed refuted."""
        return bool(self.correction) and self.verdict == "refuted"

    def located(self) -> Text:
        """As a compiler reports."""
        tone = "bad" if self.exit_code == 1 else TONES[self.verdict]
        parts: list[Inline] = [f"{self.id}: " * bool(self.title), self.statement, *assuming(self.given)]
        return Text(parts, f"{self.place.file}:{self.place.line}: {self.verdict}:", tone)

    def notes(self) -> list[Block]:
        return [Text(parts, indent=1) for parts in self.judgement.notes()]

    def faults(self) -> list[Block]:
        """The file and line of each thing that is not as declared."""
        blocks: list[Block] = []
        for step in self.steps:
            if step.judgement is not None and step.judgement.verdict in FAULTS:
                where = f"{self.place.file}:{step.line}: {step.judgement.verdict}:"
                blocks += [Text([f"step of {self.id}: ", step.statement], where, TONES[step.judgement.verdict])]
                blocks += step.judgement.grounds(written=step.statement)
        blocks.append(self.located())
        if self.correction and self.verdict not in FAULTS:
            return [*blocks, Text(["It is recorded as an erratum, but it is true."], indent=1)]
        return blocks + self.judgement.grounds(written=self.statement)

    def counterexample(self) -> list[Inline]:
        """In one paragraph."""
        return [part for sentence in self.judgement.counterexample(self.statement) for part in (" ", *sentence)][1:]

    def step_by_step(self) -> list[Block]:
        """The statement and its derivation, with how the checker established each line."""
        label = f"{'Erratum' if self.is_erratum else self.verdict.title()} ({self.id}):"
        blocks: list[Block] = [Text(self.title, label, TONES[self.verdict]), Calculation(self.statement)]
        assumptions = as_chains(self.judgement.goal.given)
        facts: dict[str, list[Inline]] = {
            "Given:": listed(self.given),
            "All its assumptions, written out:": listed(assumptions) if assumptions != self.given else [],
            "Uses:": listed([[each] for each in self.uses]),
            "Cited, not checked:": listed([[each] for each in self.judgement.rests_on]),
            "Counterexample:": self.counterexample() if self.is_erratum else [],
            "Correction:": [self.correction] * self.is_erratum,
        }
        blocks += [Text(parts, label, indent=1) for label, parts in facts.items() if parts]
        if self.steps:
            blocks += [*self.notes(), Text([], "Steps:", indent=1), *self.chains(self._reason)]
        elif self.verdict not in FAULTS:
            blocks += [Text([], "Steps:", indent=1), *self.judgement.grounds(2)]
        return blocks + (self.faults() if self.exit_code else [])

    def _reason(self, step: StepFinding, found: Judgement) -> list[Inline]:
        checked = f"checked by {', '.join(self.techniques(found)) or 'algebra'}"
        return [*step.reason, "; " * bool(step.reason) + checked]

    def techniques(self, found: Judgement) -> list[str]:
        """What the checker did for one line, beyond algebra and the use of earlier results."""
        plain = {"algebra", "assumption", "the above", "simplifying", *self.uses, *self.judgement.rests_on}
        return [each for each in dict.fromkeys(step.reason or "cases" for step in found.steps) if each not in plain]

    def chains(self, reason_of: Callable[[StepFinding, Judgement], list[Inline]]) -> list[Calculation]:
        """The author's lines, with the links of each chain gathered. `reason_of` words the reason of a sound line."""
        chains: list[Calculation] = []
        for step in self.steps:
            statement, found = step.statement, step.judgement
            if found is None or found.verdict in FAULTS:
                reason = [
                    *step.reason,
                    ": " * bool(step.reason),
                    "not checked" if found is None else found.verdict.upper(),
                ]
            else:
                reason = reason_of(step, found)
            if not step.linked:
                chains.append(Calculation(statement, reason=reason))
                continue
            left, link = statement.args[0], CalculationStep(statement.op, statement.args[1], reason)
            if chains and chains[-1].links and chains[-1].links[-1].right == left:
                chains[-1] = chains[-1]._replace(links=[*chains[-1].links, link])
            else:
                chains.append(Calculation(left, [link]))
        return chains


def assuming(given: list[Formula]) -> list[Inline]:
    return [", given ", *listed(as_chains(given))] if given else []


def as_chains(conditions: Sequence[Formula]) -> list[Formula]:
    """0 < p and p < 1 become 0 < p < 1."""
    joined: list[Formula] = []
    for condition in conditions:
        if joined and chained(pair := node("And", joined[-1], condition)) and pair.args[0].op[0] == condition.op[0]:
            joined[-1] = pair
        else:
            joined.append(condition)
    return joined


@dataclass(frozen=True)
class TableFinding:
    id: str
    place: Place
    table: CheckedTable
    recorded: dict[str, str]

    def _faulty(self) -> dict[str, str]:
        return {cell.printed: cell.finding.status for cell in self.table.cells if cell.finding.status != "rounded"}

    @property
    def exit_code(self) -> int:
        """A recorded misprint is no failure, but a record that is not borne out is."""
        found = self._faulty()
        codes = [
            {"unreadable": 2, "wrong": 1, "undecided": 3}.get(status, 0)
            for cell, status in found.items()
            if self.recorded.get(cell) != status
        ]
        codes += [1 for cell, status in self.recorded.items() if found.get(cell) not in (status, "undecided")]
        return worst_exit_code([*codes, 3 if self.table.layout.doubts else 0])

    def json(self) -> dict[str, Any]:
        return {"id": self.id, **self.table.json(), "file": self.place.file, "line": self.place.line}

    def tally(self) -> str:
        counts = ", ".join(f"{count} {status}" for status, count in self.table.counts.items())
        opinions = [cell.finding.second_opinion for cell in self.table.cells if cell.finding.value]
        agreed = bool(opinions) and all(opinions) and not self.table.disagreements
        return f"{counts}{'; mpmath agrees with each value' * agreed}."

    def misprints(self) -> list[list[Inline]]:
        """A sentence for each cell that is not a correct rounding."""
        sentences: list[list[Inline]] = []
        for cell in self.table.cells:
            status, value, _, reason, _ = cell.finding
            if status != "rounded":
                detail: list[Inline] = ["the value is ", Number(value)] if value else [str(reason)]
                sentences.append([*_at(cell), Number(cell.printed), f" is {status}; ", *detail, "."])
        return sentences

    def doubts(self) -> list[Block]:
        """Where mpmath or the derivation's record says otherwise."""
        blocks: list[Block] = [
            Text([*_at(cell), f"mpmath does not confirm the value: {cell.finding.second_opinion}."], indent=1)
            for cell in self.table.disagreements
        ]
        blocks += [Text([f"Not judged: {doubt}."], indent=1) for doubt in self.table.layout.doubts]
        if self.exit_code and self._faulty() != self.recorded:
            record = f"{self.id}: the faults found, {self._faulty()}, are not those recorded, {self.recorded}."
            blocks.append(Text([record], f"{self.place.file}:{self.place.line}:", "bad"))
        return blocks

    def summary(self) -> list[Block]:
        head = Text([self.tally()], f"Table ({self.id}):", "bad" if self._faulty() else "good")
        return [head, *(Text(sentence, indent=1) for sentence in self.misprints()), *self.doubts()]

    def in_full(self) -> list[Block]:
        """The table as printed, with its faults marked, and then as computed."""
        printed = self.table.table()
        rows = [list(row) for row in printed.rows]
        for cell in self.table.cells:
            rows[cell.row][cell.column] = Cell([Number(cell.finding.value) if cell.finding.value else "none"])
        said = Text([f"Printed cells: {self.tally()} The certified values follow."])
        return [printed, said, Table(printed.header, rows), *self.doubts()]


def _at(cell: Judged) -> list[Inline]:
    inputs: list[list[Inline]] = [[sym(name), " = ", Number(text)] for name, text in cell.at.items()]
    return ["At ", *listed(inputs), ", "] if inputs else []


@dataclass(frozen=True)
class Notice:
    """A value, or something that could not be read or computed."""

    id: str
    place: Place
    parts: list[Inline]
    exit_code: int = 0
    number: Number | None = None

    def block(self) -> Text:
        if not self.exit_code:
            return Text(self.parts, f"Value ({self.id}):")
        word = "error" if self.exit_code == 2 else "undecided"
        return Text(
            self.parts, f"{self.place.file}:{self.place.line}: {word}:", "bad" if self.exit_code == 2 else "unsure"
        )

    def json(self) -> dict[str, Any]:
        said = (
            {"value": self.number.digits} if self.number else {"value": None, "message": "".join(map(str, self.parts))}
        )
        return {"id": self.id, "file": self.place.file, "line": self.place.line, **said}


class Citation(NamedTuple):
    name: str
    source: str
    statement: Formula
    given: list[Formula]
    finite: list[Formula]  # the integrals and the like that it is taken to say are so

    def reading(self) -> list[Block]:
        return [Text(as_finite(self.finite, "The cited lemma takes"), f"Reading ({self.name}):")] if self.finite else []

    def json(self) -> dict[str, Any]:
        finite = {"taken_as_finite": list(map(str, self.finite))} if self.finite else {}
        return {"name": self.name, "source": self.source, **finite}


Finding = ClaimFinding | TableFinding | Notice
