"""A checked manuscript as one self-contained page: its own text, with each relation sign opening onto its verdict."""

import logging
import re
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from pathlib import PurePath
from typing import NamedTuple

from markdown_it import MarkdownIt
from pylatexenc import latex2text, latexwalker, macrospec

from pointnull_sym.manuscripts.results import CheckedManuscript, Link, Skipped, Span, Typeset
from pointnull_sym.manuscripts.summary import coverage, in_full, why_skipped
from pointnull_sym.render.blocks import Block
from pointnull_sym.render.html import html, mathml

# Private characters, which stand for a formula and for a heading while the prose around them is converted.
_OPEN, _CLOSE, _HEADING = "\ue000", "\ue001", "\ue002"
_PLACEHOLDER = re.compile(f"{_OPEN}([0-9]+){_CLOSE}")
_NOT_SHOWN = re.compile(r"\\(label|tag\*?)\s*\{[^{}]*\}|\\(nonumber|notag|qedhere)\b|(?<=\\operatorname) ?\*")
_LABEL = re.compile(r"\\(?:label|tag\*?)\s*\{([^{}]*)\}")
_REFERENCE = re.compile(r"\\@?(?:eq)?ref ?[{(]([^{}()]*)[})]")
_CHUNK = re.compile(r"^<<.*?>>=.*?^@", re.MULTILINE | re.DOTALL)
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_NOT_PROSE = re.compile(
    r"<!--.*?(?:-->|\Z)|^:::+.*?$|^\\(?:re)?newcommand\b.*?$|\{#[\w:-]+\}", re.MULTILINE | re.DOTALL
)
_KINDS = ("refuted", "proved", "unknown", "unread", "definition", "premise")

logging.getLogger("pylatexenc").addHandler(logging.NullHandler())  # its warnings about prose are not for a referee


class Mark(NamedTuple):
    """What was found at one relation sign. An empty span stands for the first formula that ends after it."""

    sign: Span
    kind: str
    blocks: Sequence[Block]


def marks_of(manuscript: CheckedManuscript) -> list[Mark]:
    def mark(entry: Link | Skipped) -> Mark:
        if isinstance(entry, Link):
            return Mark(entry.site.sign, entry.verdict, list(in_full(entry, manuscript)))
        return Mark(entry.site.sign, entry.kind, [why_skipped(entry, manuscript)])

    return list(map(mark, manuscript.entries))


def page(title: str, parts: Sequence[str]) -> str:
    style = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        f"<title>{escape(title)}</title>\n<style>\n{style}</style>\n</head>\n<body>\n"
        + "\n".join(parts)
        + "\n</body>\n</html>\n"
    )


def article(manuscript: CheckedManuscript, marks: Sequence[Mark], numbers: Iterator[int], tally: str = "") -> str:
    """`numbers` gives the marks of all the articles on a page their ids."""
    numbered = {next(numbers): mark for mark in marks}
    findings = "".join(
        f'<li><a class="refuted" href="#m{number}">{escape(mark.sign.file)}, line {mark.sign.line}</a></li>'
        for number, mark in numbered.items()
        if mark.kind == "refuted"
    )
    legend = " ".join(f'<span class="{kind}">{kind}</span>' for kind in _KINDS)
    parts = [
        f"<header><h1>{escape(manuscript.file)}</h1><p>{escape(tally or coverage(manuscript))}</p><ul>{findings}</ul>",
        f"<p>Select a coloured sign to see how it was read and judged.</p><p>{legend}</p></header>",
    ]
    for file in manuscript.texts:
        own = {number: mark for number, mark in numbered.items() if mark.sign.file == file}
        formulas = [each for each in manuscript.formulas if each.span.file == file]
        if file == manuscript.file or formulas or own:
            heading = "" if file == manuscript.file else f'<h2 class="file">{escape(file)}</h2>'
            parts.append(f"<section>{heading}{_file(file, manuscript.texts[file], formulas, own)}</section>")
    return f"<article>{''.join(parts)}</article>"


def _file(name: str, text: str, formulas: list[Typeset], marks: dict[int, Mark]) -> str:
    waiting = sorted(marks, key=lambda number: marks[number].sign.start, reverse=True)
    text = re.sub(f"[{_OPEN}{_CLOSE}{_HEADING}]", " ", text)
    pieces: list[str] = []
    shown: list[str] = []
    done = 0
    for formula in sorted(formulas, key=lambda each: each.span.start):
        own = {}
        while waiting and marks[waiting[-1]].sign.start < formula.span.end:
            number = waiting.pop()
            own[number] = marks[number]
        pieces += [text[done : formula.span.start], f"{_OPEN}{len(shown)}{_CLOSE}"]
        shown.append(_formula(formula, own))
        done = max(done, formula.span.end)
    is_latex = PurePath(name).suffix.lower() not in (".md", ".rmd", ".qmd", ".ipynb")
    prose = (_from_latex if is_latex else _from_markdown)("".join([*pieces, text[done:]]))
    unplaced = dict(enumerate(shown))
    prose = _PLACEHOLDER.sub(lambda found: unplaced.pop(int(found[1]), ""), prose)
    lost = (each for each in unplaced.values() if 'class="card' in each)  # such as those in a macro's argument
    return prose + "".join(lost) + "".join(_card(number, marks[number], is_open=True) for number in reversed(waiting))


def _formula(formula: Typeset, marks: dict[int, Mark]) -> str:
    """The formula with its signs made links, and then their cards."""
    latex, links = formula.latex, {}
    cards: list[str] = []
    for number, mark in reversed(marks.items()):
        place = formula.places.get(mark.sign.start) if mark.sign.end > mark.sign.start else None
        if place is not None:
            marker = f"pointnullmark{number}x"
            latex = rf"{latex[:place]}\text{{{marker}}}{latex[place:]}"
            links[marker] = f'class="{mark.kind}" href="#m{number}" title="{mark.kind}"'
        cards.insert(0, _card(number, mark, is_open=place is None or mark.kind == "refuted"))
    labels = " ".join(f"({each.strip()})" for each in _LABEL.findall(latex))
    latex = _for_the_converter(latex)
    if formula.environment == "inline":
        return mathml(latex, links=links) + "".join(cards)
    latex = re.sub(r"\\(begin|end)\s*\{(split|aligned|gathered)\}", r"\\\1{align*}", latex)
    if "eqnarray" in formula.environment:  # its signs have a column of their own
        latex = re.sub(r"(&\s*(?:\\text\{\w+\})?\s*(?:[=<>]|\\[a-z]+)?\s*)&", r"\1", latex)
    if formula.environment != "display" and not formula.environment.startswith("equation"):
        latex = rf"\begin{{align*}}{latex}\end{{align*}}"
    caption = f'<div class="label">{escape(labels)}</div>' if labels else ""
    return f'<div class="display">{mathml(latex, display=True, links=links)}{caption}</div>{"".join(cards)}'


def _for_the_converter(latex: str) -> str:
    """Without what it would print as it stands."""
    latex = _REFERENCE.sub(lambda found: rf"\text{{({found[1]})}}", _NOT_SHOWN.sub("", latex))
    latex = re.sub(r"(?<!\\)\$([^$]*)\$", r"}\1\\text{", latex)  # mathematics inside text
    latex = re.sub(r"\\\\ ?\[ ?-?[0-9.]+ ?[a-z]{2} ?\]", r"\\\\", latex)
    latex = re.sub(r"\\operatorname *(?=\{[a-z ]*\\)", r"\\mathrm", latex)
    latex = re.sub(r"\\(mathds|mathbbm)\b", r"\\mathbb", re.sub(r"\\(bm|pmb)\b", r"\\boldsymbol", latex))
    return latex.replace("`", r"\text{[code]}")


def _card(number: int, mark: Mark, *, is_open: bool) -> str:
    return f'<aside id="m{number}" class="card {mark.kind}{" open" if is_open else ""}">{html(mark.blocks)}</aside>'


def _from_markdown(text: str) -> str:
    text = _REFERENCE.sub(r"(\1)", _NOT_PROSE.sub("", _FRONT_MATTER.sub("", text)))
    markup: str = MarkdownIt("js-default").disable("image").render(text)  # HTML is escaped
    markup = re.sub(r"</?a\b[^>]*>", "", markup)  # a link could hold a formula, and would lead off the page
    return markup.replace("<p>", '<div class="p">').replace("</p>", "</div>")  # a <p> cannot hold a display


def _from_latex(text: str) -> str:
    _, begun, body = _CHUNK.sub("", text).rpartition(r"\begin{document}")
    if begun:
        body = body.partition(r"\end{document}")[0]
    parsing, writing = latexwalker.get_default_latex_context_db(), latex2text.get_default_latex_context_db()
    headings = ("chapter", "section", "subsection", "subsubsection")
    references = ("ref", "eqref", "cref", "Cref", "autoref", "pageref")
    citations = ("cite", "citep", "citet", "citealp", "textcite", "parencite", "autocite")
    arguments = {**dict.fromkeys(references, "{"), **dict.fromkeys(citations, "*[[{"), "href": "{{"}
    parsing.add_context_category(
        "page", macros=[macrospec.MacroSpec(*each) for each in arguments.items()], prepend=True
    )
    results = ("theorem", "lemma", "proposition", "corollary", "definition", "remark", "example", "proof", "abstract")
    writing.add_context_category(
        "page",
        macros=[
            *(latex2text.MacroTextSpec(name, f"\n\n{_HEADING}%(3)s\n\n") for name in headings),
            *(latex2text.MacroTextSpec(name, "(%(1)s)") for name in references),
            *(latex2text.MacroTextSpec(name, "[%(4)s]") for name in citations),
            latex2text.MacroTextSpec("href", "%(2)s"),
            *(latex2text.MacroTextSpec(name, "") for name in ("maketitle", "input", "include", "includegraphics")),
        ],
        environments=[latex2text.EnvironmentTextSpec(name, f"\n\n{name.title()}. %(body)s\n\n") for name in results],
        prepend=True,
    )
    try:
        body = latex2text.LatexNodes2Text(writing).latex_to_text(body, latex_context=parsing)
    except Exception:  # the converter fails in many ways, and the source is the next best thing to show
        return f'<div class="source">{escape(body)}</div>'
    paragraphs = filter(None, map(str.strip, re.split(r"\n\s*\n", body.replace("`", "‘"))))
    return "\n".join(
        f"<h2>{escape(each[1:])}</h2>" if each.startswith(_HEADING) else f'<div class="p">{escape(each)}</div>'
        for each in paragraphs
    )
