"""What a certificate holds, and how it is read. docs/certificates.md describes the format."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from pointnull_sym.certificates.notation import Formulas
from pointnull_sym.errors import InputError
from pointnull_sym.formula.tree import FALSE, Formula
from pointnull_sym.kernel.proofs import Goal, Proof, Refutation

NAME = "pointnull certificate"
VERSION = 1
MAX_BYTES = 32_000_000

Kind = TypeVar("Kind")
_KINDS = {str: "text", int: "an integer", bool: "true or false", list: "a list", dict: "an object"}


class Certified(NamedTuple):
    """A verdict as it is stated, and the evidence for it."""

    id: str
    goal: Goal
    verdict: str
    rests_on: tuple[str, ...]
    evidence: Proof | Refutation
    example: Refutation | None  # of a claim that holds: that its assumptions can be met


class Certificate(NamedTuple):
    claims: list[Certified]
    steps: list[Proof]  # each after its premises


def read_certificate(content: bytes) -> Certificate:
    """Raises InputError, with the place, for anything that is not well formed. Nothing is checked yet."""
    try:
        whole = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not valid JSON ({error})") from None
    if not isinstance(whole, dict) or whole.get("format") != NAME:
        raise InputError(f'it does not say "format": "{NAME}"')
    if _field(whole, "version", int) != VERSION:
        raise InputError(f"it has version {whole['version']}, and this release of pointnull reads version {VERSION}")
    reading = _Reading(whole)
    claims = []
    for number, entry in enumerate(_field(whole, "claims", list)):
        with _at(f"claim {number}"):
            claims.append(reading.claim(entry))
    if not claims:
        raise InputError("it holds no claim")
    return Certificate(claims, reading.steps)


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except (InputError, RecursionError) as error:
        raise InputError(f"in {place}, {error}") from None


def _of(kind: type[Kind], value: Any, what: str = "an item") -> Kind:
    if type(value) is not kind:
        raise InputError(f"{what} should be {_KINDS[kind]}")
    return value


def _field(entry: Any, key: str, kind: type[Kind]) -> Kind:
    return _of(kind, _of(dict, entry).get(key), f'"{key}"')


def _numbered(items: Sequence[Kind], number: Any, noun: str) -> Kind:
    if not 0 <= _of(int, number, f"the number of a {noun}") < len(items):
        raise InputError(f"there is no earlier {noun} {number}")
    return items[number]  # type: ignore[no-any-return]


def _statement(formula: Formula) -> Formula:
    if not formula.is_statement:
        raise InputError("a quantity stands where a statement is needed")
    return formula


class _Reading:
    def __init__(self, whole: dict[str, Any]) -> None:
        self.formulas = Formulas({_of(str, name) for name in _field(whole, "functions", list)})
        self.steps: list[Proof] = []
        for number, text in enumerate(_field(whole, "formulas", list)):
            with _at(f"formula {number}"):
                self.formulas.listed.append(self.written(text))
        for number, entry in enumerate(_field(whole, "steps", list)):
            with _at(f"step {number}"):
                self.steps.append(self.step(entry))

    def written(self, text: Any) -> Formula:
        return self.formulas.read(_of(str, text, "a formula"))

    def formula(self, number: Any) -> Formula:
        return _numbered(self.formulas.listed, number, "formula")

    def step(self, entry: Any) -> Proof:
        given = tuple(_statement(self.formula(number)) for number in _field(entry, "given", list))
        claim = _statement(self.formula(entry.get("claim")))
        premises = tuple(_numbered(self.steps, number, "step") for number in _field(entry, "premises", list))
        return Proof(Goal(given, claim), _field(entry, "rule", str), self.hint(_field(entry, "hints", list)), premises)

    def hint(self, value: Any) -> Any:
        if isinstance(value, list):
            return tuple(map(self.hint, value))
        if not isinstance(value, dict):
            return value
        if "formula" in value:
            return self.formula(value["formula"])
        return {name: self.hint(each) for name, each in _field(value, "names", dict).items()}

    def assumptions(self, entry: Any) -> tuple[Formula, ...]:
        return tuple(_statement(self.written(text)) for text in _field(entry, "given", list))

    def claim(self, entry: Any) -> Certified:
        goal = Goal(self.assumptions(entry), _statement(self.written(entry.get("statement"))))
        verdict, lemmas = (
            _field(entry, "verdict", str),
            tuple(_of(str, each) for each in _field(entry, "rests_on", list)),
        )
        evidence: Proof | Refutation
        if "counterexample" in entry:
            evidence = self.refutation(entry["counterexample"], goal)
        else:
            evidence = _numbered(self.steps, entry.get("proof"), "step")
        example = entry.get("example")
        if example is not None:
            example = self.refutation(example, Goal(self.assumptions(example), FALSE))
        return Certified(_field(entry, "id", str), goal, verdict, lemmas, evidence, example)

    def refutation(self, entry: Any, goal: Goal) -> Refutation:
        witness = {name: self.written(text) for name, text in _field(entry, "values", dict).items()}
        functions = {
            name: (tuple(_of(str, each) for each in _field(function, "of", list)), self.written(function.get("is")))
            for name, function in _field(entry, "functions", dict).items()
        }
        proof = _numbered(self.steps, entry.get("proof"), "step")
        return Refutation(goal, witness, functions, _field(entry, "undefined", bool), proof)
