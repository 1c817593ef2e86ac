"""Finds a manuscript's displayed formulas, with the comment that marks each and the macros then in force."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pointnull_sym.formula.latex.tex import DEFINERS, Macros, Stream, Tex, Unreadable, spelled, tokens
from pointnull_sym.formula.latex.vocabulary import DISPLAYS

_MARK = re.compile(r"%+\s*(check|define|function(?=\s*:.*\())\s*(?::(.*)|)", re.IGNORECASE)
_NEAR_MARK = re.compile(r"%+\s*(check|define)\b.*([<>]|\\(leq?|geq?|neq?|in)\b)", re.IGNORECASE)
_ALIAS = re.compile(r"\\\[|\\\]|\\(begin|end)\{[A-Za-z]+\*?\}")
_OTHER_DISPLAY = re.compile(r"(?!subequations).*(eq|math|align).*")


class Display(NamedTuple):
    mark: str  # "check", "define", "function" (which has no display) or ""
    conditions: list[Tex]
    environment: str
    body: list[Tex]
    end: int
    macros: Macros


def displays(source: str) -> Iterator[Display | Unreadable]:
    """Each display in order, and an error for each mark that has none."""
    return _Finder(source).found()


def _marked(comment: Tex | None) -> tuple[str, list[Tex]]:
    """The mark's word, and what follows its colon."""
    found = _MARK.fullmatch(comment.text.rstrip()) if comment else None
    written = tokens(found[2], comment.at + found.start(2)) if comment and found and found[2] else ()
    return found[1].lower() if found else "", [each for each in written if each.text[0] not in "$%"]


class _Finder:
    def __init__(self, source: str) -> None:
        self.source, self.stream, self.macros = source, Stream(tokens(source), len(source)), Macros()
        self.mark: Tex | None = None
        self.inline = False  # between single dollar signs

    def found(self) -> Iterator[Display | Unreadable]:
        while (token := self.next()).text:
            try:
                if token.text == r"\end" and self.name() == "document":
                    break
                yield from self.step(token)
            except Unreadable as error:
                yield error
        yield from self.unused("no display follows this mark")

    def next(self) -> Tex:
        """The next token, seeing through abbreviations such as \\be for \\begin{equation}."""
        token = self.stream.next()
        body = self.macros[token.text].body if token.text in self.macros else None
        if body and len(body) < 30 and _ALIAS.fullmatch(spelled(body).strip()):
            self.stream.push([each._replace(at=token.at) for each in body])
            return self.stream.next()
        return token

    def name(self) -> str:
        return spelled(self.stream.argument()).strip() if self.stream.peek().text == "{" else ""

    def is_mark(self, token: Tex) -> bool:
        if not (token.text[0] == "%" and (_MARK.fullmatch(token.text.rstrip()) or _NEAR_MARK.match(token.text))):
            return False
        return not self.source[self.source.rfind("\n", 0, token.at) + 1 : token.at].strip()

    def unused(self, problem: str) -> Iterator[Unreadable]:
        if self.mark is not None:
            yield Unreadable(problem, self.mark.at)
        self.mark = None

    def step(self, token: Tex) -> Iterator[Display | Unreadable]:
        text, stream = token.text, self.stream
        if self.is_mark(token) and (declaration := _marked(token))[0] == "function":
            yield Display(*declaration, "", [], token.at, self.macros)
        elif self.is_mark(token):
            yield from self.unused("another mark follows this one before any display")
            self.mark = token
            if not _MARK.fullmatch(text.rstrip()):
                yield from self.unused("put a colon before the assumptions, as in % check: x > 0")
        elif text in DEFINERS:
            self.macros.define(token, stream)
        elif text in (r"\newenvironment", r"\renewenvironment"):
            stream.argument(), stream.option(), stream.option(), stream.argument(), stream.argument()
        elif text == r"\iffalse":
            self.skip_conditional()
        elif text == "$" and not self.inline and stream.peek().text == "$" and not stream.peek().spaced:
            stream.next()
            yield from self.display("$$", token)
        elif text in ("$", r"\par"):
            self.inline = text == "$" and not self.inline
        elif text == r"\[":
            yield from self.display(r"\]", token)
        elif text == r"\begin" and (name := self.name()) in DISPLAYS:
            yield from self.display(name, token)
        elif (text == r"\begin" and _OTHER_DISPLAY.fullmatch(name)) or (self.mark and self.hides_display(text)):
            yield from self.unused(r"the display after this mark is of a kind that is not read; use equation or align")

    def hides_display(self, name: str) -> bool:
        body = self.macros[name].body if name in self.macros else None
        return bool(re.search(r"\\\[|\$\$|\\begin\{(equation|align|gather|eqnarray|multline)", spelled(body or ())))

    def skip_conditional(self) -> None:
        depth = 1
        while depth and (text := self.stream.next().text):
            depth += text.startswith(r"\if") and text not in (r"\iff", r"\ifthenelse")
            depth -= text == r"\fi" or (text == r"\else" and depth == 1)

    def display(self, closer: str, opener: Tex) -> Iterator[Display | Unreadable]:
        mark, self.mark, body = self.mark, None, list[Tex]()
        if closer.startswith("alignat"):
            self.stream.argument()
        while not self.closes(closer, token := self.next()):
            if not token.text:
                raise Unreadable("this display is never closed", opener.at)
            if self.is_mark(token):
                yield Unreadable("this mark is inside a display; put it on the line before", token.at)
            elif token.text[0] != "%":
                body.append(token)
        yield Display(*_marked(mark), closer, body, token.at, self.macros)

    def closes(self, closer: str, token: Tex) -> bool:
        stream = self.stream
        if closer == "$$":
            return token.text == "$" and not stream.peek().spaced and stream.take("$")
        if token.text == r"\end" and spelled(map(stream.peek, range(len(closer) + 2))).strip() == f"{{{closer}}}":
            return bool(stream.argument())
        return token.text == closer
