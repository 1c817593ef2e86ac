"""Finds a manuscript's displayed formulas, with the comment that marks each and the macros then in force."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pointnull_sym.formula.latex.conditionals import Conditionals
from pointnull_sym.formula.latex.forms import located
from pointnull_sym.formula.latex.marks import SourceMark, is_mark, read_mark
from pointnull_sym.formula.latex.sources import Sources
from pointnull_sym.formula.latex.tex import DEFINERS, Macro, Macros, Stream, Tex, Unreadable, spelled
from pointnull_sym.formula.latex.vocabulary import DISPLAYS

_ALIAS = re.compile(r"\\\[|\\\]|\\(begin|end)\{[A-Za-z]+\*?\}")
_OTHER_DISPLAY = re.compile(r"(?!subequations).*(eq|math|align).*")
_INCLUDES = {r"\input": 1, r"\include": 1, r"\subfile": 1, r"\import": 2, r"\subimport": 2, r"\InputIfFileExists": 1}
_OPENER = r"\\\[|\$\$|\\begin\{(equation|align|gather|eqnarray|multline)"
_LONE_INLINE = re.compile(r"(\$[^$]+\$|\\\(.*\\\))[\s.,;]*")


class Display(NamedTuple):
    mark: SourceMark | None  # a mark that declares functions has no body
    environment: str
    body: list[Tex]
    end: int
    macros: Macros


def displays(sources: Sources) -> Iterator[Display | Unreadable]:
    """Each display in order, and an error for each mark that has none and each file that cannot be followed."""
    return Finder(sources).found()


class Finder:
    def __init__(self, sources: Sources, *, with_marks: bool = True) -> None:
        self.with_marks = with_marks  # or else a mark is a comment like any other
        self.sources, self.stream, self.macros = sources, Stream(sources.main, sources.end - 1), Macros()
        self.mark: SourceMark | None = None
        self.inline = False  # between single dollar signs
        self.in_preamble = False
        self.groups = list[dict[str, Macro]]()  # for each that is open, the macros that it has redefined, as they were
        self.conditionals = Conditionals()
        self.last_end: int | None = None  # of the last display

    def found(self) -> Iterator[Display | Unreadable]:
        while (token := self.next()).text:
            try:
                if token.text == r"\end" and self.name() == "document" and self.sources.is_main(token.at):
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

    def unused(self, problem: str) -> Iterator[Unreadable]:
        if self.mark is not None:
            yield Unreadable(problem, self.mark.at)
        self.mark = None

    def step(self, token: Tex) -> Iterator[Display | Unreadable]:
        text, stream = token.text, self.stream
        if self.with_marks and is_mark(token, or_nearly=not self.in_preamble):
            yield from self.marked(token)
        elif text in _INCLUDES or self.hides(text, r"\\(input|include|subfile)\b"):
            self.include(token)
        elif text == r"\endinput":
            while token.at < stream.peek().at < self.sources.end_of_file(token.at):
                stream.next()
        elif text == r"\documentclass":
            self.in_preamble = True
        elif text in DEFINERS or (text == r"\global" and stream.peek().text in DEFINERS):
            self.define(token)
        elif text in (r"\newenvironment", r"\renewenvironment"):
            stream.argument(), stream.option(), stream.option(), stream.argument(), stream.argument()
        elif self.conditionals.takes(text, stream, self.macros):
            pass
        elif text == "$" and not self.inline and stream.peek().text == "$" and not stream.peek().spaced:
            stream.next()
            yield from self.display("$$", token)
        elif text in ("$", r"\par"):
            self.inline = text == "$" and not self.inline
            self.passed(token)
        elif text == r"\[":
            yield from self.display(r"\]", token)
        elif text == r"\begin" and (name := self.name()) in DISPLAYS:
            yield from self.display(name, token)
        elif text == r"\begin" and name == "document":
            self.in_preamble = False
        elif not self.with_marks:
            self.passed(token, name if text == r"\begin" else "")
        elif (text == r"\begin" and _OTHER_DISPLAY.fullmatch(name)) or (self.mark and self.hides(text, _OPENER)):
            self.groups += [{}] * (text == r"\begin")
            yield from self.unused(r"the display after this mark is of a kind that is not read; use equation or align")
        elif text in ("{", r"\begin", r"\begingroup") and not self.in_preamble:  # where braces hold arguments
            self.groups.append({})
        elif text in ("}", r"\end", r"\endgroup") and self.groups:
            self.macros.update(self.groups.pop())

    def define(self, first: Tex) -> None:
        """A redefinition lasts to the end of its group or environment, unless it is global."""
        before = dict(self.macros) if self.groups and first.text not in (r"\global", r"\gdef") else {}
        self.macros.define(self.stream.next() if first.text == r"\global" else first, self.stream)
        for name in (each for each in before if self.macros[each] is not before[each]):
            self.groups[-1].setdefault(name, before[name])

    def passed(self, token: Tex, environment: str = "") -> None:
        """A token of the prose, with the name of the environment that it begins, if it does."""

    def marked(self, comment: Tex) -> Iterator[Display | Unreadable]:
        mark = read_mark(comment, self.stream)
        if mark.word == "function":
            yield Display(mark, "", [], comment.at, Macros(self.macros))
            return
        yield from self.unused("another mark follows this one before any display")
        if self.last_end is not None and self.sources.place(self.last_end) == self.sources.place(comment.at):
            raise Unreadable("this mark follows a display; put it on the line before the one it is for", comment.at)
        before, rest = self.sources.line(self.stream.peek().at)
        if not before.strip() and _LONE_INLINE.fullmatch(rest):
            raise Unreadable(r"a mark is for a display; write the formula after it between \[ and \]", comment.at)
        self.mark = mark

    def include(self, command: Tex) -> None:
        stream = self.stream
        if command.text not in _INCLUDES:
            stream.push(self.macros.replacement(command, stream))
            return
        if stream.peek().text == "{":
            parts = [self.macros.expanded(stream.argument(), command.at) for _ in range(_INCLUDES[command.text])]
            name = "/".join(re.sub(r"(?<=[/.]) | (?=[/.])", "", spelled(part)).strip(' "') for part in parts)
        else:  # plain TeX's \input name
            name = stream.next().text
            while re.fullmatch(r"[\w./-]", stream.peek().text) and not stream.peek().spaced:
                name += stream.next().text
        path = self.sources.find(name, command.at)
        if path is None and (self.in_preamble or command.text == r"\InputIfFileExists" or r"\jobname" in name):
            return  # one of TeX's own files, such as glyphtounicode, or one that it writes
        if path is None:
            raise Unreadable(f"there is no file {name[:80]} to include, so it is not checked", command.at)
        with located(command.at):
            stream.include(self.sources.included(path, command.at))

    def hides(self, name: str, pattern: str) -> bool:
        """Whether a macro's definition holds the pattern."""
        return name in self.macros and bool(re.search(pattern, spelled(self.macros[name].body or ())))

    def display(self, closer: str, opener: Tex) -> Iterator[Display | Unreadable]:
        mark, self.mark, body = self.mark, None, list[Tex]()
        if closer.startswith("alignat"):
            self.stream.argument()
        while not self.closes(closer, token := self.next()):
            if not token.text:
                raise Unreadable("this display is never closed", opener.at)
            if token.text[0] != "%":
                body.append(token)
            elif not (self.with_marks and is_mark(token)):
                continue
            elif mark is None and self.sources.place(token.at) == self.sources.place(opener.at) and _is_blank(body):
                mark = read_mark(token, self.stream)
            else:
                yield Unreadable("this mark is inside a display; put it on the line before", token.at)
        self.last_end = token.at
        yield Display(mark, closer, body, token.at, Macros(self.macros) if mark else self.macros)

    def closes(self, closer: str, token: Tex) -> bool:
        stream = self.stream
        if closer == "$$":
            return token.text == "$" and not stream.peek().spaced and stream.take("$")
        if token.text == r"\end" and spelled(map(stream.peek, range(len(closer) + 2))).strip() == f"{{{closer}}}":
            return bool(stream.argument())
        return token.text == closer


def _is_blank(body: list[Tex]) -> bool:
    return bool(re.fullmatch(r"\s*(\\label\s*\{[^}]*\})?", spelled(body)))
