"""A manuscript as one run of prose, and the formulas that stand in it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pointnull_sym.errors import InputError
from pointnull_sym.formula.latex.displays import Display, Finder
from pointnull_sym.formula.latex.sources import MAX_CHARACTERS, Sources
from pointnull_sym.formula.latex.tex import DEFINERS, Macro, Macros, Stream, Tex, Unreadable, spelled, tokens
from pointnull_sym.formula.latex.vocabulary import DISPLAYS
from pointnull_sym.manuscripts.formats.macros import AuthorMacros
from pointnull_sym.manuscripts.reading.remarks import PERCENT, without_remarks
from pointnull_sym.manuscripts.reading.typography import tidied
from pointnull_sym.manuscripts.results import Span
from pointnull_sym.texts import read_text

LATE_LABEL = r"\latelabel"  # of the display before it
_HEADINGS = (r"\chapter", r"\section", r"\subsection", r"\subsubsection")
_REFERENCE_IN_MATHS = re.compile(r"\(?\\(?:eq)?ref ?\{([^{}]+)\}\)?")  # as MathJax needs it
_REFERENCE = re.compile(r"\\(eq|[cC]|auto)?ref")
_WITHOUT_WORDS = re.compile(r"\\(label|pageref|cite\w*|includegraphics|bibliography\w*|[hv]space|Sexpr)")
_PARTS = {"thm": "theorem", "prop": "proposition", "lem": "lemma", "cor": "corollary", "defn": "definition"}
_DRAWINGS = ("tikzpicture", "picture", "thebibliography", "algorithmic")
_PACKAGES = {r"\usepackage": ".sty", r"\RequirePackage": ".sty", r"\documentclass": ".cls"}
_OTHER_DISPLAY = re.compile(r" ?\{(IEEEeqnarray|dmath|empheq)\*?\}")
_SELF_CONTAINED = re.compile(r" ?\{(proof|example|exercise|problem)\*?\}")
_DISPLAY_END = re.compile(r"\\\]|\$\$|\\end ?\{(equation|align|eqnarray|gather|multline|displaymath)\*?\}")
_ENVIRONMENT = re.compile(r" ?\{([\w*]+)\}")
_APPROACH = r"\$([^$,]{1,30}\\(?:to|rightarrow|downarrow|uparrow)\b[^$,]{1,20})\$(?!,? (?:and|with|while) \$)"
_APPROACH_AFTER = re.compile(rf"[ ,\n]*(?:as|when|for) {_APPROACH}")
_APPROACH_BEFORE = re.compile(rf"\b(?:[Aa]s|[Ww]hen|[Ff]or|[Ll]etting|limit) {_APPROACH}[^.$]*$")
_PERCENT = re.compile(r"(?:\$|\\\))(?:[ ~]|\\[, ])?(\\?%|per ?cent\b)")
_ENVIRONMENT_DEFINERS = (r"\newenvironment", r"\renewenvironment")
_MAX_ROOTS = 100  # files that are tried as the one which includes a chapter
_MAX_INLINE = 2_000  # tokens


class Maths(NamedTuple):
    """A formula. Its offsets are those of `Sources`."""

    body: list[Tex]  # with the macros expanded
    environment: str  # its name, or else "display" or "inline"
    start: int  # of its opening delimiter
    end: int  # of its closing delimiter
    place: range  # where it stands in the prose
    approach: str = ""  # such as n \to \infty, if the sentence around it has one

    @property
    def is_inline(self) -> bool:
        return self.environment == "inline"


@dataclass
class Passages:
    sources: Sources
    macros: Macros  # as they stand at the end
    prose: str = ""  # a line for each paragraph, with every formula between single dollar signs
    formulas: list[Maths] = field(default_factory=list)
    sections: list[int] = field(default_factory=list)  # where each starts in the prose
    closings: list[int] = field(default_factory=list)  # where a proof or an example is said to end
    references: list[tuple[int, str]] = field(default_factory=list)  # where each stands in the prose, and its label
    labels: dict[int, list[str]] = field(default_factory=dict)  # that follow a display, by its start
    problems: list[Unreadable] = field(default_factory=list)  # what could not be followed
    macro_files: set[Path] = field(default_factory=set)  # of which only the macros were taken

    def section(self, place: int) -> int:
        return bisect_right(self.sections, place)

    def span(self, start: int, end: int) -> Span:
        name, line = self.sources.place(start)
        first = self.sources.start_of_file(start)
        return Span(name, line, start - first, min(max(start, end), self.sources.end_of_file(start)) - first)


def passages(sources: Sources) -> Passages:
    finder = _WholeFinder(sources)
    finder.take_macros_of_root()
    finder.passages.problems += [each for each in finder.found() if isinstance(each, Unreadable)]
    finder.passages.prose = re.sub(r"\n(?=[a-z$])", " ", "".join(finder.words))  # a sentence runs on past a display
    finder.passages.formulas = [_with_approach(each, finder.passages.prose) for each in finder.passages.formulas]
    return finder.passages


def _with_approach(maths: Maths, prose: str) -> Maths:
    start, stop = maths.place.start, maths.place.stop
    found = _APPROACH_AFTER.match(prose, stop) or _APPROACH_BEFORE.search(prose, max(0, start - 200), start)
    return maths._replace(approach=found[1].rstrip(" .;")) if found else maths


class _WholeFinder(Finder):
    """Also keeps the prose and the inline formulas, and takes the macros of the project's own packages."""

    def __init__(self, sources: Sources) -> None:
        super().__init__(sources, with_marks=False)
        self.macros = AuthorMacros()
        self.titles = dict(_PARTS)  # of the environments for theorems and the like
        self.passages, self.words, self.length = Passages(sources, self.macros), list[str](), 0

    def next(self) -> Tex:
        """It also sees through the author's own environments for displays, and through macros that end a display."""
        token, stream = super().next(), self.stream
        if token.text in (r"\begin", r"\end") and (found := _ENVIRONMENT.match(spelled(map(stream.peek, range(24))))):
            own = token._replace(text=f"{token.text}{{{found[1]}}}")
            if own.text in self.macros:
                stream.argument()
                return self.first_of(own)
            if token.text == r"\end" and _SELF_CONTAINED.match(found[0]):
                self.passages.closings.append(self.length)
        elif token.text in self.macros and not self.macros[token.text].parameters:
            body = self.macros[token.text].body or []
            if len(body) < 60 and _DISPLAY_END.search(spelled(body)):
                return self.first_of(token)
        return token

    def first_of(self, use: Tex) -> Tex:
        """The first token that a macro stands for. The others are read next."""
        with suppress(Unreadable):
            self.expand(use)
        return self.stream.next()

    def environment_defined(self, stream: Stream) -> None:
        """One that holds a display is kept as two macros."""
        stream.take("*")
        name = spelled(stream.argument()).strip()
        stream.push([Tex(rf"\begin{{{name}}}", stream.peek().at)])
        self.macros.define(Tex(r"\newcommand", 0), stream)
        self.macros[rf"\end{{{name}}}"] = closing = Macro(stream.argument())
        if name in DISPLAYS or not _DISPLAY_END.search(spelled(closing.body or ())):
            for command in ("begin", "end"):
                self.macros.pop(rf"\{command}{{{name}}}", None)

    def step(self, token: Tex) -> Iterator[Display | Unreadable]:
        if token.text.isalpha():  # most of a manuscript, so a word is taken whole
            word = [" " if token.spaced else "", token.text]
            while (ahead := self.stream.peek()).text.isalpha():
                word += (" " if ahead.spaced else "", self.stream.next().text)
            self.write("" if self.in_preamble else "".join(word))
            return
        if token.text in _PACKAGES:
            self.in_preamble |= token.text == r"\documentclass"
            self.packages_named(token, self.stream)
            return
        if token.text in _ENVIRONMENT_DEFINERS:
            self.environment_defined(self.stream)
            return
        if token.text == r"\newtheorem":
            self.stream.take("*")
            name, _, title = self.name(), self.stream.option(), self.name()
            self.titles[name] = title if title.isalpha() else name
            return
        is_other = token.text == r"\begin" and _OTHER_DISPLAY.match(spelled(map(self.stream.peek, range(16))))
        for found in self.other_display(token) if is_other else super().step(token):
            if isinstance(found, Display):
                name = "display" if found.environment in ("$$", r"\]") else found.environment
                self.add(found.body, name, token.at, found.end)
            else:
                yield found

    def other_display(self, opener: Tex) -> Iterator[Display | Unreadable]:
        name = self.name()
        if not name.startswith("dmath"):
            self.stream.option()
            self.name()  # its columns, or the environment that it frames
        return self.display(name, opener)

    def packages_named(self, command: Tex, stream: Stream) -> None:
        stream.option()
        for name in spelled(stream.argument()).split(","):
            file = name.strip() + ("" if "." in name[-5:] else _PACKAGES.get(command.text, ""))
            path = self.sources.find(file, command.at)
            if path is not None and path.resolve() not in self.passages.macro_files:
                self.passages.macro_files.add(path.resolve())
                with suppress(InputError):  # A macro that is missed shows as unread where it is used.
                    self.take_macros(Stream(self.sources.included(path, command.at), command.at))

    def take_macros_of_root(self) -> None:
        """A chapter that is checked alone has the macros of the document in its project that includes it."""
        main = self.sources.files[0]
        path = Path(main.name).resolve()
        if path.suffix != ".tex" or re.search(r"\\document(class|style)(?!\[.*\]\{subfiles\})", main.text):
            return
        inclusion = re.compile(
            rf"^[^%\n]*\\(input|include|subfile) ?\{{([^}}]*/)?{re.escape(path.stem)}(\.tex)?\}}", re.M
        )
        folders = (each for each in path.parents if each.is_relative_to(self.sources.project))
        roots = (each for folder in folders for kind in ("*.tex", "*.Rnw") for each in sorted(folder.glob(kind)))
        for root in islice(roots, _MAX_ROOTS):
            with suppress(InputError):
                text = (
                    read_text(str(root), MAX_CHARACTERS) if root.resolve().is_relative_to(self.sources.project) else ""
                )
                if r"\begin{document}" in text and inclusion.search(text):
                    self.passages.macro_files.add(root.resolve())
                    items = self.sources.included(root, 0)
                    end = self.sources.files[-1].start + text.index(r"\begin{document}")
                    self.take_macros(Stream((each for each in items if each.at < end), end))
                    return

    def take_macros(self, stream: Stream) -> None:
        while (token := stream.next()).text:
            if token.text in DEFINERS and "@" not in spelled(map(stream.peek, range(4))):
                self.macros.define(token, stream)
            elif token.text in _ENVIRONMENT_DEFINERS:
                self.environment_defined(stream)
            elif token.text in (*_PACKAGES, r"\input"):
                self.packages_named(token, stream)

    def passed(self, token: Tex, environment: str = "") -> None:
        text, stream = token.text, self.stream
        if self.in_preamble or text[0] == "%":
            return
        if text in ("$", r"\("):
            self.inline_formula(token, "$" if text == "$" else r"\)")
        elif environment in _DRAWINGS:
            while (each := stream.next()).text and not (each.text == r"\end" and self.name() == environment):
                pass
        elif environment:
            self.write(f"\n{self.titles.get(environment, environment).title()}: ")
        elif text in _HEADINGS or text in (r"\par", r"\item"):
            self.write("\n")
            if text in _HEADINGS:
                self.passages.sections.append(self.length)
                self.end_heading(token)
        elif _REFERENCE.fullmatch(text):
            self.write(" " if token.spaced else "")
            self.passages.references += ((self.length, each.strip()) for each in self.name().split(","))
        elif text == LATE_LABEL and self.passages.formulas:
            self.passages.labels.setdefault(self.passages.formulas[-1].start, []).append(self.name())
        elif _WITHOUT_WORDS.fullmatch(text):
            stream.option()
            self.name()
        elif text == "\\\\":
            stream.take("[")
        elif self.hides(text, r"\\(eq)?ref\b|\\ensuremath|\$|\\\[|\\begin ?\{(equation|align|eqnarray)"):
            self.expand(token)
        elif text == r"\ensuremath":
            body = stream.argument()
            self.add(body, "inline", token.at, stream.peek().at)
        elif text[0] != "\\" and text not in "{}":
            self.write(re.sub(r"[\s~]+", " ", f" {text}" if token.spaced else text))
        elif token.spaced or text in ("\\ ", r"\,", r"\;"):
            self.write(" ")

    def end_heading(self, command: Tex) -> None:
        """Its words are no part of the sentence after it."""
        self.stream.take("*")
        if self.stream.peek().text == "{":
            self.stream.push([*self.stream.argument(), command._replace(text=r"\par")])

    def expand(self, use: Tex) -> None:
        """A macro that holds mathematics. The stream's credit ends one that uses itself."""
        self.stream.push(self.macros.replacement(use, self.stream))

    def inline_formula(self, opener: Tex, closer: str) -> None:
        self.inline = False
        depth = 0
        for count in range(_MAX_INLINE):
            ahead = self.stream.peek(count)
            if ahead.text in ("", r"\par") or (ahead.text == r"\(" and depth <= 0):
                return
            depth += {"{": 1, "}": -1}.get(ahead.text, 0)
            if ahead.text == closer and depth <= 0:
                body = [self.stream.next() for _ in range(count)]
                self.write(" " if opener.spaced else "")
                end = self.stream.next().at
                if found := _REFERENCE_IN_MATHS.fullmatch(spelled(body).strip()):
                    self.passages.references.append((self.length, found[1]))
                else:
                    self.add(body, "inline", opener.at, end)
                return

    def write(self, words: str) -> None:
        if self.words and self.words[-1].endswith((" ", "\n")):
            words = words.lstrip(" ")
        if words:
            self.words.append(words)
            self.length += len(words)

    def add(self, body: list[Tex], environment: str, start: int, end: int) -> None:
        body = self.expanded([each for each in body if each.text[0] != "%"], end)
        if environment != "inline":
            self.write(" ")
        elif body and body[-1].text.isdigit() and self.is_before_percent(start, end):
            body += (body[-1]._replace(text=each) for each in (r"\%", PERCENT))
        first = self.length
        self.write(f"${spelled(each for each in without_remarks(tidied(body, end)) if each.text != '$').strip()}$")
        self.passages.formulas.append(Maths(body, environment, start, end, range(first, self.length)))

    def is_before_percent(self, start: int, end: int) -> bool:
        """In LaTeX a bare % starts a comment."""
        span = self.passages.span(start, end)
        found = _PERCENT.match(self.sources.text_at(start), span.end)
        return found is not None and not (found[1] == "%" and span.file.lower().endswith((".tex", ".rnw")))

    def expanded(self, body: list[Tex], end: int) -> list[Tex]:
        """A macro that cannot be expanded stays, and costs only the terms that hold it."""
        stream, rest = Stream(body, end), list[Tex]()
        try:
            while (token := stream.next()).text:
                if token.text in DEFINERS:
                    self.macros.define(token, stream)
                elif token.text == r"\Sexpr":
                    stream.argument()
                    rest += tokens("`", token.at)
                elif token.text in self.macros and self.macros[token.text].body is None:
                    rest.append(token._replace(text=f"{token.text} "))
                else:
                    rest.append(token)
            return self.macros.expanded(rest, end)
        except Unreadable:
            return body
