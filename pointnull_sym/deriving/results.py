"""What `derive` returns."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from pointnull_sym.digits import Digits
from pointnull_sym.evaluation import where
from pointnull_sym.formula.moments import operands_of
from pointnull_sym.formula.tree import Formula, node
from pointnull_sym.proof.verdicts import TONES, Judgement, as_constants, as_finite, listed
from pointnull_sym.render.blocks import Block, Calculation, CalculationStep, Inline, Number, Text
from pointnull_sym.render.results import Result

PROPORTIONAL = "∝"


class DerivedLine(NamedTuple):
    """A line of a derivation. Its relation is "==" or "∝"."""

    relation: str
    right: Formula
    reason: str


@dataclass(frozen=True, repr=False)
class Derived(Result):
    """A closed form or a posterior distribution in `result`, which is None unless the `verdict` is "proved".

    It holds under `conditions`, of which `added` lists those that were not given. Each of `steps` has been proved.
    With values for the symbols, `value` has the digits of a closed form, and `parameters` those of a posterior.
    Of a posterior, `kernel` is its density but for a constant factor, even where it has no name.
    """

    subject: Formula  # the term, or the parameter
    verdict: Literal["proved", "unknown"]
    result: Formula | None = None
    conditions: tuple[Formula, ...] = ()
    added: tuple[Formula, ...] = ()
    steps: tuple[DerivedLine, ...] = ()
    reason: str = ""  # why there is no result
    observed: tuple[Formula, ...] = ()  # what a posterior is conditional on
    joint: Formula | None = None  # the likelihood times the prior
    kernel: Formula | None = None
    posterior: "Derived | None" = None  # under which the steps take a moment such as E(theta | x)
    at: dict[str, Formula] = field(default_factory=dict)
    value: Digits | None = None
    parameters: dict[str, Digits] = field(default_factory=dict)
    proofs: dict[str, Judgement] = field(default_factory=dict)  # by id; kept only for a certificate
    constants: tuple[Formula, ...] = ()  # the names in its moments that are not taken to be random
    region: tuple[Formula, ...] = ()  # where a posterior's steps hold, if the data rule out other values
    finite: tuple[Formula, ...] = ()  # the integrals and the like that its assumptions take to be so

    @property
    def exit_code(self) -> int:
        return 0 if self.verdict == "proved" else 3

    def headline(self) -> str:
        return self.verdict if self.result is None else str(self.result)

    def values(self) -> dict[str, Number]:
        named = self.parameters if self.value is None else {"value": self.value}
        return {name: Number(digits) for name, digits in named.items()}

    def json(self) -> dict[str, Any]:
        lefts = [self._start, *(line.right for line in self.steps)]
        found: dict[str, Any] = {
            "result": None if self.result is None else str(self.result),
            "conditions": list(map(str, self.conditions)),
            "verdict": self.verdict,
            "steps": [
                {"statement": str(self._statement(left, line)), "reason": line.reason}
                for left, line in zip(lefts, self.steps, strict=False)
            ],
            "added": list(map(str, self.added)),
        }
        if self.finite:
            found["taken_as_finite"] = list(map(str, self.finite))
        if self.constants:
            found["taken_as_constant"] = list(map(str, self.constants))
        if self.posterior is not None:
            found["posterior"] = self.posterior.json()
        if self.kernel is not None:
            found["kernel"] = str(self.kernel)
        if self.value is not None:
            found["value"] = str(self.value)
        if self.parameters:
            found["parameters"] = {name: str(digits) for name, digits in self.parameters.items()}
        if self.reason:
            found["reason"] = self.reason
        return found

    def _statement(self, left: Formula, line: DerivedLine) -> Formula:
        if line.relation == PROPORTIONAL:
            return node("Proportional", left, line.right, self.subject)
        return node("==", left, line.right)

    def blocks(self) -> list[Block]:
        blocks: list[Block] = [Text(self._finding(), f"{self.verdict.title()}:", TONES[self.verdict])]
        if stated := [each for each in self.conditions if each not in self.added]:
            blocks.append(Text([*listed(stated), "."], "Given:", indent=1))
        if self.added:
            blocks.append(Text([*listed(self.added), "."], "Provided that:", indent=1))
        if self.finite:
            blocks.append(Text(as_finite(self.finite), indent=1))
        if self.constants:
            blocks.append(Text(as_constants(self.constants), indent=1))
        if self.posterior is not None and self.result is not None:
            blocks += self.posterior._derivation()
            blocks.append(Text(["So ", *self.posterior._finding(), " Under that distribution,"], indent=1))
        blocks += self._derivation()
        if self.value is not None:
            blocks.append(Text([Number(self.value), *where(self.at), "."], "Value:"))
        if self.parameters:
            named = [[f"{name} = ", Number(digits)] for name, digits in self.parameters.items()]
            blocks.append(Text([*listed(named), *where(self.at), "."], "Parameters:"))  # type: ignore[arg-type]
        return blocks

    def _derivation(self) -> list[Block]:
        if not self.steps:
            return []
        links = [CalculationStep(line.relation.replace("==", "="), line.right, [line.reason]) for line in self.steps]
        chain = Calculation(self._start, links, stop=".")
        if self.joint is None:
            return [chain]
        place = ["where ", *listed(self.region), ", "] if self.region else []
        return [Text(["By Bayes' theorem, ", *place, "the posterior density is proportional to"], indent=1), chain]

    @property
    def _start(self) -> Formula:
        """What the first step starts from."""
        if self.posterior is not None:
            return node(self.subject.op, *operands_of(self.subject))
        return self.subject if self.joint is None else self.joint

    def _finding(self) -> list[Inline]:
        if self.result is not None and self.observed:
            return [Formula("~", (self.subject, self.result, *self.observed)), "."]
        if self.result is not None:
            return [node("==", self.subject, self.result), "."]
        if self.kernel is not None:
            return [f"{self.reason[0].upper()}{self.reason[1:]}. Its density is proportional to ", self.kernel, "."]
        return ["Nothing was derived for ", self.subject, f": {self.reason}."]
