"""Checks a manuscript in this process, for the tests of context and of judging."""

import re

from pointnull_sym.manuscripts.checking import checked, outline_of
from pointnull_sym.manuscripts.judging.inquiries import Effort
from pointnull_sym.manuscripts.results import Link, Span


def check(path, given=()):
    return checked(outline_of(str(path), [(each, Span("--given", 1, 0, 0)) for each in given]), Effort(10, 6, False))


def entries_of(folder, text, given=()):
    """Those on the last line of a Markdown text."""
    path = folder / "a.md"
    path.write_text(text + "\n", encoding="utf-8")
    return [each for each in check(path, given).entries if each.site.line == text.count("\n") + 1]


def verdict(entry):
    return entry.verdict if isinstance(entry, Link) else entry.kind


def version_of(text, number):
    """With the first or the second of each «one¦other»."""
    return re.sub("«(.*?)¦(.*?)»", lambda found: found[number], text)


def cases(table):
    """A line holds a name, a colon, and a manuscript in which ¶ parts the paragraphs."""
    rows = (line.split(": ", 1) for line in table.strip().splitlines())
    return {name: text.replace(" ¶ ", "\n\n") for name, text in rows}
