"""Writing a certificate. Nothing here is trusted: what it writes is only ever read back and replayed."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from pointnull_sym.certificates.format import NAME, VERSION, Certified
from pointnull_sym.certificates.notation import ExactWriter
from pointnull_sym.formula.text import is_reserved
from pointnull_sym.formula.tree import Formula
from pointnull_sym.kernel.proofs import Proof, Refutation
from pointnull_sym.kernel.replay import steps_in


def certificate_of(claims: Iterable[Certified]) -> bytes:
    """JSON with one claim, formula or step to a line."""
    writing = _Writing()
    entries = [writing.claim(claim) for claim in claims]
    texts, numbers = _listed(writing.formulas)
    steps = [json.dumps(step, default=numbers.__getitem__) for step in writing.steps]
    lists = {"claims": map(json.dumps, entries), "formulas": map(json.dumps, texts), "steps": steps}
    calls = {part.value for part in _distinct_parts([*writing.formulas, *writing.in_full]) if part.op == "call"}
    functions = sorted(name for name in calls if not is_reserved(name, called=True))
    lines = [f'"format": "{NAME}"', f'"version": {VERSION}', f'"functions": {json.dumps(functions)}']
    lines += [f'"{key}": [\n' + ",\n".join(items) + "\n]" for key, items in lists.items()]
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def _distinct_parts(formulas: Iterable[Formula]) -> Iterator[Formula]:
    """Each subformula once, after its own parts."""
    seen: set[Formula] = set()

    def parts(formula: Formula) -> Iterator[Formula]:
        if formula not in seen:
            seen.add(formula)
            for arg in formula.args:
                yield from parts(arg)
            yield formula

    return (part for formula in formulas for part in parts(formula))


def _listed(wanted: dict[Formula, None]) -> tuple[list[str], dict[Formula, int]]:
    """The texts of the wanted formulas and of the larger parts that they share, and the number of each."""
    parts = list(_distinct_parts(wanted))
    uses = Counter(arg for part in parts for arg in part.args)
    texts: list[str] = []
    numbers: dict[Formula, int] = {}
    for part in parts:
        if part in wanted or (uses[part] > 1 and any(arg.args for arg in part.args)):
            texts.append(ExactWriter(numbers).text(part))
            numbers[part] = len(numbers)
    return texts, numbers


class _Writing:
    def __init__(self) -> None:
        self.formulas: dict[Formula, None] = {}  # that steps refer to
        self.in_full: list[Formula] = []  # that claims spell out
        self.steps: list[dict[str, Any]] = []
        self._numbers: dict[Proof, int] = {}
        self._alike: dict[object, int] = {}  # equal steps come from different claims and processes

    def text(self, formula: Formula) -> str:
        self.in_full.append(formula)
        return ExactWriter({}).text(formula)

    def claim(self, claim: Certified) -> dict[str, Any]:
        entry: dict[str, Any] = {
            "id": claim.id,
            "statement": self.text(claim.goal.claim),
            "given": list(map(self.text, claim.goal.given)),
            "verdict": claim.verdict,
            "rests_on": list(claim.rests_on),
        }
        if isinstance(claim.evidence, Refutation):
            return entry | {"counterexample": self.refutation(claim.evidence)}
        entry["proof"] = self.proof(claim.evidence)
        if claim.example:
            entry["example"] = {"given": list(map(self.text, claim.example.goal.given))} | self.refutation(
                claim.example
            )
        return entry

    def refutation(self, refutation: Refutation) -> dict[str, Any]:
        functions = refutation.functions.items()
        return {
            "values": {name: self.text(value) for name, value in refutation.witness.items()},
            "functions": {name: {"of": parameters, "is": self.text(body)} for name, (parameters, body) in functions},
            "undefined": refutation.undefined,
            "proof": self.proof(refutation.proof),
        }

    def proof(self, proof: Proof) -> int:
        for step in steps_in(proof, self._numbers.__contains__):
            premises = tuple(self._numbers[premise] for premise in step.premises)
            # Any proof of a goal will do, unless a cited lemma may come with it.
            key = (step.goal, step.rule, premises, step.hints if step.rule == "cited" else None)
            if key not in self._alike:
                self._alike[key] = len(self.steps)
                self.formulas |= dict.fromkeys((*step.goal.given, step.claim))
                fields = {"claim": step.claim, "given": step.goal.given, "rule": step.rule, "premises": premises}
                self.steps.append({"step": len(self.steps), **fields, "hints": self.hint(step.hints)})
            self._numbers[step] = self._alike[key]
        return self._numbers[proof]

    def hint(self, value: Any) -> Any:
        if isinstance(value, Formula):
            self.formulas[value] = None
            return {"formula": value}
        if isinstance(value, dict):
            return {"names": {name: self.hint(each) for name, each in value.items()}}
        return list(map(self.hint, value)) if isinstance(value, list | tuple) else value
