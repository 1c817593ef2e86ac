"""A checked manuscript as display blocks: the findings, and then one line of coverage."""

from collections.abc import Iterator

from pointnull_sym.manuscripts.results import Assumption, CheckedManuscript, Link, Skipped
from pointnull_sym.proof.verdicts import TONES
from pointnull_sym.render.blocks import Block, Inline, Text


def summary(manuscript: CheckedManuscript) -> Iterator[Block]:
    for link in manuscript.links:
        if link.verdict == "refuted" or (manuscript.strict and link.verdict == "unknown"):
            yield from in_full(link, manuscript)
    if manuscript.strict:
        yield from (why_skipped(each) for each in manuscript.skipped if each.kind == "unread")
    yield Text([f"{manuscript.file}: {coverage(manuscript)}"])


def coverage(manuscript: CheckedManuscript) -> str:
    counts = "{proved} proved, {refuted} refuted, {unknown} unknown, {unread} unread; "
    counts += "definitions: {definition}, premises: {premise}."
    return counts.format_map(manuscript.counts())


def why_skipped(entry: Skipped) -> Text:
    parts: list[Inline] = [entry.reason] if entry.statement is None or entry.reason else [entry.statement]
    return Text(
        parts, f"{entry.site.file}:{entry.site.line}: {entry.kind}:", "unsure" if entry.kind == "unread" else ""
    )


def in_full(link: Link, manuscript: CheckedManuscript) -> Iterator[Block]:
    yield Text([link.statement], f"{link.site.file}:{link.site.line}: {link.verdict}:", TONES[link.verdict])
    for assumption in link.given:
        yield Text([assumption.statement, f" ({_origin(assumption, link)})"], "Given", indent=1)
    if link.reason:
        yield Text([f"{link.reason[0].upper()}{link.reason[1:]}."], indent=1)
    elif link.judgement is not None:
        yield from link.judgement.grounds()
    if link.repair:
        old = " ".join(manuscript.source(link.repair.span).split())
        yield Text([f"It is proved with  {link.repair.latex}  in place of  {old}"], "Repair:", "good", indent=1)


def _origin(assumption: Assumption, link: Link) -> str:
    span = assumption.span
    if span is None:
        return assumption.why
    return f"line {span.line}" if span.file == link.site.file else f"{span.file}:{span.line}"
