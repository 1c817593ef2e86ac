"""Assumptions and definitions that are given from outside a manuscript, so that its source need not be edited."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from pointnull_sym.errors import InputError
from pointnull_sym.formula.latex.sources import MAX_CHARACTERS
from pointnull_sym.formula.latex.tex import tokens
from pointnull_sym.formula.reader import read_statement
from pointnull_sym.formula.tree import Formula, conjuncts
from pointnull_sym.manuscripts.context.facts import OUTSIDE, Fact, is_name
from pointnull_sym.manuscripts.context.facts import Kind as FactKind
from pointnull_sym.manuscripts.context.outline import Outline
from pointnull_sym.manuscripts.formats.passages import Maths
from pointnull_sym.manuscripts.reading.chains import chains
from pointnull_sym.manuscripts.results import Span
from pointnull_sym.texts import read_text

_FORMULA = re.compile(r"\$\$(.+?)\$\$|\$(.+?)\$|\\\[(.+?)\\\]|\\\((.+?)\\\)")


def statements_from(given: Sequence[str], context: str | None) -> list[tuple[str, Span]]:
    """A file of context has a statement on each line. A line that starts with % or # is a comment."""
    found = [(text, Span("--given", number, 0, 0)) for number, text in enumerate(given, 1)]
    lines = read_text(context, MAX_CHARACTERS).splitlines() if context else []
    for number, line in enumerate(lines, 1):
        if line.strip() and line.strip()[0] not in "%#":
            found.append((line, Span(str(Path(context or "")), number, 0, 0)))
    return found


def take(outline: Outline, text: str, span: Span) -> None:
    """A statement is in the syntax of `prove`, or else in LaTeX, where the manuscript's macros apply."""
    try:
        if "\\" in text or "$" in text or "{" in text:
            raise InputError("it is LaTeX")
        statement = read_statement(
            re.sub(r"(?<![<>=!:])=(?!=)", "==", text) if "(" not in text or "~" not in text else text
        )
    except InputError:
        for latex in [found[found.lastindex or 0] for found in _FORMULA.finditer(text)] or [text]:
            _take_latex(outline, latex, span)
        return
    for fact in _facts(statement, span):
        outline.facts.add(fact)


def _facts(statement: Formula, span: Span) -> Iterator[Fact]:
    for each in conjuncts(statement):
        kinds: dict[str, FactKind] = {"~": "law", "Independent": "independence"}
        if each.op == "==":
            kinds["=="] = (
                "definition" if is_name(each.args[0]) and each.args[0] not in each.args[1].walk() else "constraint"
            )
        yield Fact(kinds.get(each.op, "bound"), each, OUTSIDE, span)


def _take_latex(outline: Outline, latex: str, span: Span) -> None:
    body = outline.passages.macros.expanded(list(tokens(latex)), len(latex))
    found = [each for each in chains(Maths(body, "inline", 0, len(latex), range(0))) if each.signs]
    entries = [entry for chain in found for entry in outline.given(chain, span)]
    unread = [
        each for each in entries if each.statement is None or each.statement.symbols & outline.glossary.unknowns.keys()
    ]
    if not entries or any(
        each.statement is None
        or not all(
            outline.glossary.unknowns[name].is_name
            for name in each.statement.symbols
            if name in outline.glossary.unknowns
        )
        for each in unread
    ):
        raise InputError(f"{span.file}:{span.line}: this is not a statement that can be read: {latex.strip()[:80]}")
