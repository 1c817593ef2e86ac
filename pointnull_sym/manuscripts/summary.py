"""A checked manuscript as display blocks: the findings, and then one line of coverage."""

from collections.abc import Iterator

from pointnull_sym.manuscripts.results import CheckedManuscript, Link
from pointnull_sym.proof.verdicts import TONES
from pointnull_sym.render.blocks import Block, Text


def summary(manuscript: CheckedManuscript) -> Iterator[Block]:
    for link in manuscript.links:
        if link.verdict == "refuted" or (manuscript.strict and link.verdict == "unknown"):
            yield from in_full(link)
    for each in manuscript.skipped:
        if manuscript.strict and each.kind == "unread":
            yield Text([each.reason], f"{each.site.file}:{each.site.line}: unread:", "unsure")
    yield Text([f"{manuscript.file}: {coverage(manuscript)}"])


def coverage(manuscript: CheckedManuscript) -> str:
    counts = "{proved} proved, {refuted} refuted, {unknown} unknown, {unread} unread; "
    counts += "definitions: {definition}, premises: {premise}."
    return counts.format_map(manuscript.counts())


def in_full(link: Link) -> Iterator[Block]:
    yield Text([link.statement], f"{link.site.file}:{link.site.line}: {link.verdict}:", TONES[link.verdict])
    for statement, span, why in link.given:
        yield Text([statement, f" ({f'line {span.line}' if span else why})"], "Given", indent=1)
    if link.reason:
        yield Text([f"{link.reason[0].upper()}{link.reason[1:]}."], indent=1)
    elif link.judgement is not None:
        yield from link.judgement.grounds()
