"""What was found of each claim, table and value of a document, and how each is shown."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pointnull_sym.errors import worst_exit_code
from pointnull_sym.formula.tree import Formula
from pointnull_sym.proof.chains import Place
from pointnull_sym.proof.verdicts import TONES, Judgement, listed
from pointnull_sym.render.blocks import Block, Chain, Inline, Link, Number, Text
from pointnull_sym.tables.printed import CheckedTable

FAULTS = ("refuted", "unknown")


class StepFinding(NamedTuple):
    statement: Formula
    reason: list[Inline]
    line: int
    linked: bool
    judgement: Judgement | None  # None if it was not reached


@dataclass(frozen=True)
class ClaimFinding:
    id: str
    title: list[Inline]
    place: Place
    statement: Formula  # as written, like `given`
    given: list[Formula]
    judgement: Judgement
    steps: list[StepFinding] = field(default_factory=list)
    uses: tuple[str, ...] = ()
    correction: str = ""  # of an erratum: the id of the claim that corrects it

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

    def _condition(self) -> list[Inline]:
        return [" Given ", *listed(self.given), ":"] if self.given else []

    def faults(self) -> list[Block]:
        """As a compiler reports: the file and line of each thing that is not as declared."""
        blocks: list[Block] = []
        for step in self.steps:
            if step.judgement is not None and step.judgement.verdict in FAULTS:
                where = f"{self.place.file}:{step.line}: {step.judgement.verdict}"
                blocks += [Text([f"step of {self.id}: ", step.statement], where, TONES[step.judgement.verdict])]
                blocks += step.judgement.grounds()
        where, name = f"{self.place.file}:{self.place.line}: {self.verdict}", f"{self.id}: " * bool(self.title)
        blocks.append(Text([name, self.statement], where, "unsure" if self.verdict == "unknown" else "bad"))
        if self.correction and self.verdict not in FAULTS:
            return [*blocks, Text(["It is recorded as an erratum, but it is true."], indent=1)]
        return blocks + self.judgement.grounds()

    def in_full(self, *, automatic: bool) -> list[Block]:
        """The statement and its derivation. `automatic` adds the steps that the checker found for itself."""
        kind = "Erratum" if self.correction and self.verdict == "refuted" else self.verdict.title()
        blocks: list[Block] = [Text([*self.title, *self._condition()], f"{kind} ({self.id})", TONES[self.verdict])]
        blocks.append(Chain(self.statement))
        if self.verdict == "refuted":
            parts = [part for sentence in self.judgement.counterexample() for part in (*sentence, " ")]
            mended = [f"The correction is {self.correction}."] * bool(self.correction)
            return [*blocks, *self._written(automatic), Text([*parts, *mended], "Counterexample", indent=1)]
        if self.verdict == "unknown":
            return [*blocks, *self._written(automatic), *self.judgement.grounds()]
        basis = [f" It uses {', '.join(self.uses)}."] * bool(self.uses)
        basis += [f" It rests on {', '.join(self.judgement.rests_on)}, cited and not checked."] * bool(
            self.judgement.rests_on
        )
        if self.steps:
            return [*blocks, Text(["Each line is checked.", *basis], "Proof", indent=1), *self._written(automatic)]
        blocks.append(Text([f"By {self.judgement.method}.", *basis], "Proof", indent=1))
        return blocks + (self.judgement.grounds(2) if automatic and self.judgement.steps[1:] else [])

    def _written(self, automatic: bool) -> list[Block]:
        """The author's lines, with the links of each chain gathered."""
        blocks: list[Block] = []
        for step in self.steps:
            statement, found, reason = step.statement, step.judgement, list(step.reason)
            if found is None or found.verdict in FAULTS:
                reason += [f"{': ' * bool(reason)}{'not checked' if found is None else found.verdict.upper()}"]
            elif automatic or not reason:
                reason += [f"{'; ' * bool(reason)}by {found.method}"]
            last = blocks[-1] if blocks else None
            if statement.op not in ("==", "!=", "<", "<=", ">", ">="):
                blocks += [Text([statement, " (", *reason, ")."], indent=1)]
            elif step.linked and isinstance(last, Chain) and last.links[-1].right == statement.args[0]:
                blocks[-1] = last._replace(links=[*last.links, Link(statement.op, statement.args[1], reason)])
            else:
                blocks.append(Chain(statement.args[0], [Link(statement.op, statement.args[1], reason)]))
        return blocks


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
        return worst_exit_code(codes)

    def json(self) -> dict[str, Any]:
        return {"id": self.id, **self.table.json(), "file": self.place.file, "line": self.place.line}

    def summary(self) -> list[Block]:
        tally = ", ".join(f"{count} {status}" for status, count in self.table.counts.items())
        opinion = "" if self.table.disagreements else " mpmath agrees with each value."
        blocks: list[Block] = [Text([f"{self.id}: {tally}.{opinion}"], "Table", "bad" if self._faulty() else "good")]
        for cell in self.table.cells:
            status, value, _, reason, second = cell.finding
            inputs = ", ".join(f"{name} = {text}" for name, text in cell.at.items())
            if status != "rounded":
                detail: list[Inline] = ["; the value is ", Number(value)] if value else [f"; {reason}"]
                blocks.append(Text([f"At {inputs}, {cell.printed} is {status}", *detail, "."], indent=1))
            if cell in self.table.disagreements:
                blocks.append(Text([f"At {inputs}, mpmath does not confirm {value}: {second}."], indent=1))
        if self.exit_code:
            record = f"{self.id}: the faults found, {self._faulty()}, are not those recorded, {self.recorded}."
            blocks.append(Text([record], f"{self.place.file}:{self.place.line}:", "bad"))
        return blocks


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
            return Text(self.parts, f"Value ({self.id})")
        word = "error" if self.exit_code == 2 else "undecided"
        return Text(
            self.parts, f"{self.place.file}:{self.place.line}: {word}", "bad" if self.exit_code == 2 else "unsure"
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

    def blocks(self) -> list[Block]:
        condition = [" Given ", *listed(self.given), ":"] if self.given else []
        return [
            Text([f"Cited, not checked: {self.source}.", *condition], f"Lemma ({self.name})", "unsure"),
            Chain(self.statement),
        ]


Finding = ClaimFinding | TableFinding | Notice
