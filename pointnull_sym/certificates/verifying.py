"""`verify`: replaying a certificate. It does no search, and runs none of the author's code."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from os import PathLike
from typing import Any, NamedTuple

from pointnull_sym import workers
from pointnull_sym.certificates.format import MAX_BYTES, Certified, read_certificate
from pointnull_sym.certificates.notation import PlainWriter
from pointnull_sym.certificates.wording import as_cited, as_proved, as_refuted
from pointnull_sym.errors import InputError, Undecided
from pointnull_sym.formula.draws import is_random
from pointnull_sym.formula.tree import FALSE, Formula, sym
from pointnull_sym.kernel.clauses import Solver
from pointnull_sym.kernel.proofs import Goal, Lemma, Proof, Refutation
from pointnull_sym.kernel.replay import Rejected, Replay, check_step
from pointnull_sym.render.blocks import Block, Text
from pointnull_sym.render.results import Result

BLOCK = 25  # neighbouring steps, which share formulas, go to one process

_text = PlainWriter().text


class Verified(NamedTuple):
    """What a certificate establishes of one claim. Its verdict is "unknown" if `failure` says that a step failed."""

    id: str
    goal: Goal
    verdict: str
    lemmas: tuple[Lemma, ...] = ()
    counterexample: Refutation | None = None
    failure: str = ""

    def witness(self) -> dict[str, str] | None:
        if self.counterexample is None:
            return None
        values = {_text(sym(name)): _text(value) for name, value in self.counterexample.witness.items()}
        for name, (parameters, body) in self.counterexample.functions.items():
            values[_text(Formula("call", tuple(map(sym, parameters)), name))] = _text(body)
        return values

    def json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "statement": _text(self.goal.claim),
            "given": list(map(_text, self.goal.given)),
            "verdict": self.verdict,
            "rests_on": [lemma.name for lemma in self.lemmas],
            "witness": self.witness(),
            "failure": self.failure or None,
        }

    def blocks(self) -> list[Block]:
        tone = {"refuted": "bad", "unknown": "unsure"}.get(self.verdict, "good")
        label = "Not established" if self.failure else self.verdict.title()
        remarks = [
            f"It rests on {lemma.name}, which is cited and not checked: {_goal(lemma.goal)}" for lemma in self.lemmas
        ]
        if is_random(self.goal.claim):
            remarks.append(f"In short, and without the laws: {self.goal.claim!s}")
        if self.counterexample:
            values = ", ".join(f"{name} = {value}" for name, value in (self.witness() or {}).items())
            fault = "undefined" if self.counterexample.undefined else "false"
            remarks.append(f"It is {fault} at {values}." if values else f"It is {fault}.")
        if self.failure:
            remarks.append(f"{self.failure[0].upper()}{self.failure[1:]}.")
        name = re.sub(r"\):+", ")", self.id)  # or the rest of an id would pass for the statement
        return [Text([_goal(self.goal)], f"{label} ({name}):", tone), *(Text([each], indent=1) for each in remarks)]


def _goal(goal: Goal) -> str:
    return f"{_text(goal.claim)}, given {'; '.join(map(_text, goal.given))}" if goal.given else _text(goal.claim)


@dataclass(frozen=True, repr=False)
class Verification(Result):
    """The statements that a certificate establishes. `exit_code` is 0 if every step and every claim holds."""

    claims: list[Verified]
    steps: int
    failures: list[str]  # of steps, in order
    finished: bool = True  # whether every step was checked in time

    @property
    def exit_code(self) -> int:
        if not self.finished:
            return 3
        return 1 if self.failures or any(claim.failure for claim in self.claims) else 0

    def json(self) -> dict[str, Any]:
        return {"claims": [claim.json() for claim in self.claims], "steps": self.steps, "failures": self.failures}

    def blocks(self) -> list[Block]:
        blocks = [block for claim in self.claims for block in claim.blocks()]
        if not self.exit_code:
            return [*blocks, Text([f"Every step holds ({self.steps:,} in all)."])]
        reason = self.failures[0] if self.failures else next(claim.failure for claim in self.claims if claim.failure)
        return [*blocks, Text([f"{reason}."], "The certificate does not verify:", "bad")]


def verify(file: str | PathLike[str], *, timeout: float | None = 10) -> Verification:
    """Replay a certificate that `prove` or `check` saved, and say which statements it establishes.

    `timeout` bounds each step. Raises InputError if the file is not a certificate.
    """
    workers.check_timeout(timeout)
    try:
        with open(file, "rb") as opened:
            content = opened.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise InputError(f"it is longer than the limit of {MAX_BYTES:,} bytes")
        certificate = read_certificate(content)
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{file} is not a certificate that can be read: {error}") from None
    outcomes = _outcomes(certificate.steps, timeout)
    numbers = {step: number for number, step in enumerate(certificate.steps)}

    def looked_up(step: Proof) -> None:
        if (problem := outcomes.get(numbers[step], "it was not reached")) is not None:
            raise Rejected(step, str(problem))

    def failure(step: Proof, reason: object) -> str:
        return f"step {numbers[step]} ({step.rule[:40]}) fails: {str(reason)[:300]}"

    replay, claims = Replay(looked_up), []
    for claim in certificate.claims:
        try:
            claims.append(_verified(claim, replay))
        except Rejected as rejected:
            claims.append(Verified(claim.id, claim.goal, "unknown", failure=failure(rejected.step, rejected)))
    failed = {number: problem for number, problem in sorted(outcomes.items()) if problem is not None}
    finished = not failed or not all(isinstance(problem, Undecided) for problem in failed.values())
    failures = [failure(certificate.steps[number], problem) for number, problem in failed.items()]
    return Verification(claims, len(certificate.steps), failures, finished)


def _verified(claim: Certified, replay: Replay) -> Verified:
    """Raises Rejected."""
    goal, evidence = claim.goal, claim.evidence
    if isinstance(evidence, Refutation):
        replay.refutation(evidence, goal)
        worded = as_refuted(evidence)
        found, last_step = Verified(claim.id, worded.goal, "refuted", counterexample=worded), evidence.proof
    else:
        cited = (lemma._replace(goal=as_cited(lemma.goal)) for lemma in replay.proof(evidence, goal))
        lemmas = tuple(sorted(cited, key=lambda lemma: (lemma.name, _goal(lemma.goal))))
        found, last_step = Verified(claim.id, as_proved(goal), "conditional" if lemmas else "proved", lemmas), evidence
        if goal.given:
            if claim.example is None or not set(goal.given) <= set(claim.example.goal.given):
                raise Rejected(evidence, "no example shows that its assumptions can be met")
            replay.refutation(claim.example, Goal(claim.example.goal.given, FALSE))
    if claim.verdict != found.verdict or sorted(claim.rests_on) != [lemma.name for lemma in found.lemmas]:
        raise Rejected(last_step, "the verdict or the cited lemmas are not as the certificate states")
    return found


def _outcomes(steps: Sequence[Proof], timeout: float | None) -> dict[int, object]:
    """By number: None for each step that holds, and for each that does not, why. They are checked on all cores."""
    width = max(1, min(workers.cores(), len(steps) // (4 * BLOCK)))
    shares = [[number for number in range(len(steps)) if number // BLOCK % width == core] for core in range(width)]
    waiting = [iter(share) for share in shares]
    outcomes: dict[int, object] = {}
    with closing(workers.gather([partial(_checked, steps, share) for share in shares], timeout)) as answers:
        for core, answer in answers:
            if (number := next(waiting[core], None)) is not None:
                outcomes[number] = answer
    return outcomes


def _checked(steps: Sequence[Proof], numbers: Sequence[int]) -> Iterator[str | None]:
    solver = Solver()
    for number in numbers:
        try:
            check_step(steps[number], solver)
        except Rejected as rejected:
            yield str(rejected)
        else:
            yield None
