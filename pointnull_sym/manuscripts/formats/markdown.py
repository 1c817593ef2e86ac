"""Markdown, R Markdown and Quarto as the tokens of a LaTeX file that says the same. Dollar signs follow Pandoc."""

import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from pointnull_sym.formula.latex.sources import Loaded
from pointnull_sym.formula.latex.tex import Tex, tokens
from pointnull_sym.formula.latex.vocabulary import DISPLAYS, LAYOUTS
from pointnull_sym.manuscripts.formats.passages import LATE_LABEL
from pointnull_sym.manuscripts.formats.settings import DEFINITION, macros_in, package
from pointnull_sym.manuscripts.formats.sweave import without_code

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?!\n).*?\n(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_WITHIN_PARAGRAPH = r"(?:[^\n]|\n(?![ \t]*\n))"
# Markup or a paragraph of words, which shows that a $$ before it has lost its partner.
_NO_FORMULA = r"</[a-z]{1,9}>|\n\#{1,6} [A-Z]|\n[ \t]*\n[*_]{0,2}[A-Z][a-z]+ [a-z]{2,} [a-z]{2,}[ ,]"
_SPECIAL = re.compile(
    r"(?:\$|\{math\})`(?P<quoted>[^`\n]{1,2000})`\$?|\{\$\$\}(?P<leanpub>[^$]{1,20000})\{/\$\$\}"
    r"|^:::+ *\{math\}[^\n]*\n(?::\w+:[^\n]*\n)*(?P<directive>(?:(?!^:::).){1,20000}+)^:::+"
    rf"|(?P<code>(?<!`)(?P<ticks>`+)(?!`){_WITHIN_PARAGRAPH}{{1,2000}}?(?<!`)(?P=ticks)(?!`)|<!--.*?(?:-->|\Z)"
    r"|<(?P<tag>pre|code|script|style)\b.*?(?:</(?P=tag)>|\Z)|(?<=\])\([^()\s]*\))"
    r"|\\@?(?:eq)?ref[{(](?P<reference>[^\s})]{0,200})[})]|(?<!\w)@(?P<quarto>eq-[\w-]{1,200})"
    r"|\{\#(?P<label>eq-[\w-]{1,200})\}"
    rf"|\$\$(?:\$\$(?=[^$\n]+\${{4}}))?(?P<display>(?:(?!{_NO_FORMULA})[^$]|\$(?!\$))++)\$\$(?:\$\$(?=\s))?"
    r"|\\\\\[(?P<escaped_display>(?:[^\\]|\\(?!\\[\[\]])){1,20000}+)\\\\\]"
    r"|\\\\\((?P<escaped_inline>(?:[^\\\n]|\\(?!\\[()])){1,2000}+)\\\\\)"
    r"|\\\[(?P<bracketed>(?:[^\\]|\\[^\[\]]){1,20000}+)\\\]"
    rf"|\\\((?P<parenthesised>(?:(?!\\\(){_WITHIN_PARAGRAPH}){{1,2000}}?)\\\)"
    r"|\$(?![\s$])(?P<inline>(?:\\.|[^$\\\n]|\n(?![ \t]*\n))++)(?<!\s)\$(?![0-9])"
    r"|\$ (?P<padded>[^$\n]*\\[^$\n]*)\$(?![0-9])"
    rf"|(?P<rows>\\begin\{{(?P<layout>{'|'.join(sorted(LAYOUTS - DISPLAYS))})\}}"
    r"(?:(?!\\begin\{(?P=layout)\})[^$]){1,20000}?\\end\{(?P=layout)\})"
    rf"|(?P<raw>\\begin\{{(?P<name>{'|'.join(map(re.escape, sorted(DISPLAYS)))})\}}"
    rf"(?:(?!\\begin\{{(?P=name)\}}).){{1,20000}}?\\end\{{(?P=name)\}}"
    rf"|{DEFINITION})"
    r"|(?P<example>^:::+ *\{\#ex[mr]-[^\n]*)"
    r"|(?P<heading>^\#{1,6}[ \t])|(?P<paragraph>\n[ \t]*(?=\n)|\f)|(?P<escape>\\[^A-Za-z\n])",
    re.DOTALL | re.MULTILINE,
)
_HEADING_END = re.compile(r"^(\#{1,6}[ \t].*)\n(?=[A-Z])", re.MULTILINE)  # which ends a paragraph, as a form feed does
_QUOTATION = re.compile(r"^(?:[ \t]{0,3}>)+", re.MULTILINE)
_INLINE_CODE = re.compile(r"`\{?(?:r|python|julia)\b[^`]*`")
_INCLUDE = re.compile(r"""\{\{< *include +["']?([\w ./-]+?)["']? *>\}\}""")
_SHARED = ["_quarto.yml", "_output.yml"]  # the settings of a whole project
_MATHEMATICS = ("math", "{math}")
_TEXT = re.compile(  # the blocks of bookdown and MyST that are fenced like code
    r"\{(=(la)?tex|theorem|lemma|corollary|proposition|definition|example|exercise|proof|remark|solution|block2?"
    r"|admonition|note|tip|hint|important|prf:\w+)[ ,}]"
)
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&amp;": "&"}


def markdown_file(name: str, text: str, offset: int) -> Loaded:
    shared = _SHARED + (["index.Rmd"] if Path(name).with_name("_bookdown.yml").is_file() else [])
    items = [token for each in shared for token in package(each, offset)]
    start = 0
    if front := _FRONT_MATTER.match(text):
        start = front.end()
        items += macros_in(front[0], offset)
    body = _INCLUDE.sub(lambda found: rf"\input{{{found[1]}}}".ljust(len(found[0])), " " * start + text[start:])
    return Loaded(text, [*items, *_tokens(*_without_code(body), offset)])


def _without_code(text: str) -> tuple[str, list[range]]:
    """The text with blanks for its fenced code and its marks of quotation, and the places of its indented code."""
    from markdown_it import MarkdownIt

    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    indented = []
    for block in MarkdownIt("commonmark", {"html": False}).disable("inline").parse(text):
        first, last = block.map or (0, 0)
        if block.type == "fence" and block.info.strip() in _MATHEMATICS:
            lines[first:last] = [" " * len(line) if re.match(r"\s*:\w+:", line) else line for line in lines[first:last]]
            for place in (first, last - 1):
                lines[place] = "$$".ljust(len(lines[place]))[: len(lines[place])]
        elif block.type == "fence" and _TEXT.match(block.info.strip()):
            lines[first], lines[last - 1] = " " * len(lines[first]), lines[last - 1].replace("`", " ")
        elif block.type == "fence":
            lines[first:last] = [without_code(line) for line in lines[first:last]]
        elif block.type == "code_block":
            indented.append(range(starts[first], starts[last]))
        elif block.type == "blockquote_open":
            lines[first:last] = [_QUOTATION.sub(lambda found: " " * len(found[0]), line) for line in lines[first:last]]
    return _HEADING_END.sub("\\1\f", "\n".join(lines)), indented


def _tokens(text: str, indented: list[range], offset: int) -> Iterator[Tex]:
    """An indented block is code only if it starts outside a formula."""
    at, blocks = 0, indented[::-1]
    while found := _SPECIAL.search(text, at):
        while blocks and blocks[-1].start < at - 1:
            blocks.pop()
        if blocks and blocks[-1].start <= found.start():
            yield from _prose(text[at : blocks[-1].start], offset + at)
            at = blocks.pop().stop
            continue
        yield from _prose(text[at : found.start()], offset + at)
        yield from _special(found, offset)
        at = found.end()
    yield from _prose(text[at:], offset + at)


def _special(found: re.Match[str], offset: int) -> Iterator[Tex]:
    kind, at = found.lastgroup or "", offset + found.start()
    is_display = kind in ("display", "bracketed", "escaped_display", "directive", "rows", "leanpub")
    if is_display or kind in ("inline", "padded", "parenthesised", "escaped_inline", "quoted"):
        opener, closer = (r"\[", r"\]") if is_display else (r"\(", r"\)")
        yield Tex(opener, at)
        yield from _mathematics(found[kind], offset + found.start(kind))
        yield Tex(closer, offset + found.end(kind))
    elif kind == "raw":
        yield from _mathematics(found[0], at)
    elif kind in ("reference", "quarto", "label"):
        command = LATE_LABEL if kind == "label" else r"\ref"
        yield from (Tex(each, at) for each in (command, "{", f"{found[kind]} ", "}"))
    elif kind == "heading":
        yield Tex(r"\section" if len(found[0]) <= 3 else r"\subsection", at)
    elif kind == "example":  # of Quarto's, in which letters get new meanings
        yield Tex(r"\subsection", at)
    elif kind == "paragraph":
        yield Tex(r"\par", at)
    elif found[0] in ("\\ ", r"\,", r"\;"):
        yield Tex(" ", at)


def _mathematics(latex: str, at: int) -> Iterator[Tex]:
    latex = _INLINE_CODE.sub(lambda found: "`".ljust(len(found[0])), latex)
    for entity, character in _ENTITIES.items():
        latex = latex.replace(entity, character.ljust(len(entity)))
    return (each for each in tokens(latex, at) if each.text != r"\par" and each.text[0] != "%")


def _prose(text: str, at: int) -> Iterator[Tex]:
    """One token for a whole run of words, without the characters that TeX would act on."""
    if words := re.sub(r"[\\$%{}*\[\]]", "", text.replace("&nbsp;", " ")):
        yield Tex(words, at)
