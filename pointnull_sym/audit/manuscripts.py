"""Checking the links of a manuscript."""

from __future__ import annotations

from collections import Counter
from typing import Any

from pointnull_sym.audit.entries import Settings
from pointnull_sym.audit.findings import ClaimFinding, Notice
from pointnull_sym.audit.results import Document
from pointnull_sym.errors import InputError
from pointnull_sym.formula.tree import RELATIONS
from pointnull_sym.kernel.proofs import Goal, extended
from pointnull_sym.proof.chains import Place
from pointnull_sym.proof.checking import judgement_named
from pointnull_sym.proof.claims import prove_all
from pointnull_sym.proof.verdicts import listed
from pointnull_sym.render.blocks import Text


def check_manuscript(file: str, settings: Settings) -> Document:
    from pointnull_sym.formula.manuscript import read_manuscript

    links, errors, unmarked, definitions = read_manuscript(file)
    found: list[tuple[int, Any]] = [
        (line, Notice(f"{file}:{line}", Place(file, line), [text], 2)) for line, text in errors
    ]
    for line, _, written, given in definitions:
        where = [", where ", *listed(given)] if given else []
        found.append((line, Text([written, *where], f"{file}:{line}: defined:")))
    goals = (Goal(extended((), *link.assumptions), link.claim) for link in links)
    on_line = Counter[int]()
    for link, result in zip(
        links, prove_all(goals, digits=settings.digits, timeout=settings.timeout, certify=settings.certify), strict=True
    ):
        on_line[link.line] += 1
        name = f"{file}:{link.line}" + f".{on_line[link.line]}" * (on_line[link.line] > 1)
        place = Place(file, link.line)
        if isinstance(result, InputError):
            found.append((link.line, Notice(name, place, [str(result)], 2)))
            continue
        if link.claim.op == link.written.op in RELATIONS:
            result = judgement_named(result, dict(zip(link.claim.args, link.written.args, strict=True)))
        found.append((link.line, ClaimFinding(name, [], place, link.written, list(link.assumptions), result)))
    return Document(file, unmarked=unmarked, entries=[entry for _, entry in sorted(found, key=lambda pair: pair[0])])
