"""Reads a batch of claims: one JSON object a line."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO

from pointnull_sym.errors import InputError
from pointnull_sym.kernel.proofs import Goal
from pointnull_sym.proof.claims import goal_of
from pointnull_sym.texts import text_of

MAX_BYTES = 100_000_000

# Any other key might hold an assumption, and to drop one would change the claim.
_REMARKS = (
    "name", "title", "label", "description", "note", "notes", "comment", "comments", "why", "source", "group", "topic",
    "category", "tags", "expect", "expected", "truth", "verdict",
)  # fmt: skip

# JSON takes the start of \beta, \frac, \nu, \rho or \theta for a control character, unless the backslash is doubled.
_LOST_IN_LATEX = re.compile(r"[\b\f\n\r\t][A-Za-z]+")
_LOST_IN_TEXT = re.compile(r"(?:[\b\f][A-Za-z]+|\nu|\rho|\tau|\theta)(?![A-Za-z])")


def read_batch(file: BinaryIO, given: Sequence[str], latex: bool) -> list[tuple[Any, Goal | InputError]]:
    """For each line its id, which is its number by default, and its goal or its fault."""
    name = getattr(file, "name", "the batch")
    entries = list(_entries(text_of(file, name, MAX_BYTES), given, latex))
    if not entries:
        raise InputError(f"{name} holds no claim")
    return entries


def _entries(text: str, given: Sequence[str], latex: bool) -> Iterator[tuple[Any, Goal | InputError]]:
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        name = str(number)
        try:
            fields = json.loads(line, parse_float=str, parse_constant=str, object_pairs_hook=_fields)
            if not isinstance(fields, dict):
                raise InputError('expected an object such as {"id": "a", "claim": "x < 1", "given": ["x < 0"]}')
            name = fields.get("id", name)
            claim, *own = _statements(fields, latex)
            yield name, goal_of(claim, [*given, *own], latex=latex)
        except InputError as error:
            yield name, InputError(f"line {number}: {error}")
        except (ValueError, RecursionError) as error:
            cause = str(getattr(error, "msg", error))
            advice = "; write each backslash twice" if "escape" in cause else ""
            yield name, InputError(f"line {number}: not valid JSON ({cause}){advice}")


def _fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for written, value in pairs:
        key = written.strip().lower()
        if key in fields:
            raise InputError(f"the key {json.dumps(key[:40])} is there twice")
        fields[key] = value
    return fields


def _statements(fields: dict[str, Any], latex: bool) -> list[str]:
    """The claim, and then its assumptions."""
    for key in fields:
        if key not in ("id", "claim", "given", *_REMARKS) and not key.startswith("_"):
            raise InputError(
                f'the key {json.dumps(key[:40])} is not known: the statement goes under "claim" and its assumptions '
                'under "given"; to have a key ignored, start it with _'
            )
    given = fields.get("given")
    if given is None or given == "":
        given = []
    statements = [fields.get("claim"), *(given if isinstance(given, list) else [given])]
    for text in statements:
        if not isinstance(text, str):
            raise InputError('"claim" must be a string, and "given" a list of strings')
        if found := (_LOST_IN_LATEX if latex else _LOST_IN_TEXT).search(text):
            macro = json.dumps(found[0][:20])[1:-1]
            raise InputError(
                f"in JSON, {macro} starts with a control character; write \\{macro} for the macro, "
                "or a space for a line break"
            )
    return list(map(str, statements))
