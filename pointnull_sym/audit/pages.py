"""An audit as a page of HTML."""

from collections.abc import Iterator
from itertools import accumulate, count

from pointnull_sym.audit.documents import Document
from pointnull_sym.audit.findings import ClaimFinding, Notice
from pointnull_sym.audit.results import Audit
from pointnull_sym.manuscripts.checking import as_typeset
from pointnull_sym.manuscripts.formats import read_passages
from pointnull_sym.manuscripts.page import Mark, article, marks_of, page
from pointnull_sym.manuscripts.results import Span
from pointnull_sym.render.html import html


def as_page(audit: Audit) -> str:
    """A manuscript is shown whole, with each link marked. Of a derivation file, the summary is shown."""
    numbers = count()
    parts = [_marked(each, numbers) if each.is_manuscript else html(each.summary()) for each in audit.documents]
    parts += (article(each, marks_of(each), numbers) for each in audit.manuscripts)
    titles = [*(each.title for each in audit.documents), *(each.file for each in audit.manuscripts)]
    return page(", ".join(titles), parts)


def _marked(document: Document, numbers: Iterator[int]) -> str:
    """A manuscript that was checked where it is marked. Its findings know their lines, but not their signs."""
    manuscript = as_typeset(read_passages(document.title))
    starts = {
        name: [0, *accumulate(len(line) + 1 for line in text.split("\n"))] for name, text in manuscript.texts.items()
    }
    marks = []
    for finding in document.findings:
        file, line = finding.place
        start = starts[file][line - 1]
        if isinstance(finding, ClaimFinding):
            kind = finding.verdict if finding.exit_code else "proved"
            marks.append(Mark(Span(file, line, start, start), kind, finding.faults()))
        elif isinstance(finding, Notice):
            marks.append(Mark(Span(file, line, start, start), "unread", [finding.block()]))
    return article(manuscript, marks, numbers, document.tally())
