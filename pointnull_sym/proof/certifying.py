"""Saving judgements as a certificate."""

from collections.abc import Iterable

from pointnull_sym.certificates.format import Certified
from pointnull_sym.certificates.writing import certificate_of
from pointnull_sym.outputs import File, write
from pointnull_sym.proof.verdicts import Judgement


def save_certificate(file: File, judgements: Iterable[tuple[str, Judgement]]) -> None:
    """Each judgement comes with its id. One that is unknown has no evidence, and is left out."""
    claims = (
        Certified(name, each.goal, each.verdict, each.rests_on, each.evidence, each.example)
        for name, each in judgements
        if each.evidence is not None
    )
    write(file, certificate_of(claims))
