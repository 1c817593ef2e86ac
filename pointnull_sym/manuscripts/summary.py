"""A checked manuscript as display blocks: the findings, and then one line of coverage."""

from collections.abc import Iterator
from dataclasses import replace

from pointnull_sym.errors import InputError
from pointnull_sym.formula.latex.binders import PROVISIONAL
from pointnull_sym.formula.latex.conventions import spelt_out
from pointnull_sym.formula.tree import Formula
from pointnull_sym.manuscripts.results import Assumption, CheckedManuscript, Link, Site, Skipped
from pointnull_sym.manuscripts.showing import as_written, in_plain_names
from pointnull_sym.proof.verdicts import TONES
from pointnull_sym.render.blocks import Block, Inline, Text

_EXCERPT = 45  # characters of each side


def summary(manuscript: CheckedManuscript) -> Iterator[Block]:
    for link in manuscript.links:
        if link.verdict == "refuted" or (manuscript.strict and link.verdict == "unknown"):
            yield from in_full(link, manuscript)
    if manuscript.strict:
        for entry in manuscript.skipped:
            if entry.kind == "unread":
                yield why_skipped(entry, manuscript)
                yield from _excerpt(entry.site, manuscript)
    yield Text([f"{manuscript.file}: {coverage(manuscript)}"])


def coverage(manuscript: CheckedManuscript) -> str:
    counts = "{proved} proved, {refuted} refuted, {unknown} unknown, {unread} unread; "
    counts += "definitions: {definition}, premises: {premise}."
    return counts.format_map(manuscript.counts())


def why_skipped(entry: Skipped, manuscript: CheckedManuscript) -> Text:
    parts: list[Inline] = [in_plain_names(entry.reason, manuscript.glossary)]
    if entry.statement is not None and not entry.reason:
        parts = [as_written(entry.statement, manuscript.glossary)]
    return Text(
        parts, f"{entry.site.file}:{entry.site.line}: {entry.kind}:", "unsure" if entry.kind == "unread" else ""
    )


def _excerpt(site: Site, manuscript: CheckedManuscript) -> Iterator[Block]:
    """The source around a sign, since a line may have several."""
    left, sign, right = (" ".join(manuscript.source(each).split()) for each in (site.left, site.sign, site.right))
    if sign:
        left = left if len(left) <= _EXCERPT else f"... {left[-_EXCERPT:]}"
        right = right if len(right) <= _EXCERPT else f"{right[:_EXCERPT]} ..."
        yield Text([f"{left} {sign} {right}".strip()], indent=1)


def in_full(link: Link, manuscript: CheckedManuscript) -> Iterator[Block]:
    glossary = manuscript.glossary
    yield Text(
        [as_written(link.statement, glossary)],
        f"{link.site.file}:{link.site.line}: {link.verdict}:",
        TONES[link.verdict],
    )
    # Nothing rests on the unstated assumptions of a link that is unknown, and they can be many.
    for assumption in (each for each in link.given if each.span or link.verdict != "unknown"):
        statement = as_written(assumption.statement, glossary)
        yield Text([statement, f" ({_origin(assumption, link)})"], "Given", indent=1)
    if reason := in_plain_names(link.reason, glossary):
        yield Text([f"{reason[0].upper()}{reason[1:]}."], indent=1)
    elif link.judgement is not None:
        yield from link.judgement.grounds()
    if link.repair:
        old = " ".join(manuscript.source(link.repair.span).split())
        yield Text([f"It is proved with  {link.repair.latex}  in place of  {old}"], "Repair:", "good", indent=1)


def in_usual_terms(entry: Link | Skipped) -> Link | Skipped:
    """Without the forms that only the LaTeX reader knows, such as its evaluation bar."""
    if isinstance(entry, Skipped):
        return entry if entry.statement is None else replace(entry, statement=_spelt_out(entry.statement))
    given = tuple(each._replace(statement=_spelt_out(each.statement)) for each in entry.given)
    return replace(entry, statement=_spelt_out(entry.statement), given=given)


def _spelt_out(formula: Formula) -> Formula:
    if formula.op not in PROVISIONAL:
        return formula.map(_spelt_out)
    try:
        return spelt_out(formula, [])
    except InputError:  # then nothing was decided of it
        first, *rest = map(_spelt_out, formula.args)
        return first - rest[0] if rest else first


def _origin(assumption: Assumption, link: Link) -> str:
    span = assumption.span
    if span is None:
        return assumption.why
    return f"line {span.line}" if span.file == link.site.file else f"{span.file}:{span.line}"
