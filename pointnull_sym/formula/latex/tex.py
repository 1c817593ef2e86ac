"""TeX's own tokens, and a manuscript's simple macros. TeX itself is never run."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pointnull_sym.errors import InputError
from pointnull_sym.formula.latex.vocabulary import BUILT_IN
from pointnull_sym.formula.tokens import MAX_LENGTH

MAX_GROWTH = 200  # tokens that macros may add for each one that is written

_TOKEN = re.compile(
    r"(?P<hidden>\\begin\s*\{(?P<verbatim>[vV]erbatim\*?|lstlisting|minted|comment)\}.*?(?:\\end\s*\{(?P=verbatim)\}|\Z)"
    r"|\\verb\*?(?P<fence>[^A-Za-z\s])[^\n]*?(?:(?P=fence)|$)|\\url\{[^}\n]*)"
    r"|(?P<paragraph>\n[ \t]*(?=\n))|(?P<space>[^\S\n]+|\n)|%[^\n]*|\\[A-Za-z]+|\\?.",
    re.DOTALL | re.MULTILINE,
)
DEFINERS = frozenset(
    "\\" + name
    for name in "newcommand renewcommand providecommand DeclareRobustCommand DeclareMathOperator def gdef let "  # noqa: SIM905
    "DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP newcommandx NewDocumentCommand "
    "RenewDocumentCommand DeclareDocumentCommand ProvideDocumentCommand edef".split()
)


class Unreadable(InputError):
    """LaTeX outside the subset. `at` is an offset into the source."""

    def __init__(self, problem: str, at: int) -> None:
        super().__init__(problem, at)
        self.problem, self.at = problem, at

    def __str__(self) -> str:
        return self.problem


class Tex(NamedTuple):
    """A character, a control sequence or a comment."""

    text: str
    at: int
    spaced: bool = False  # whether white space comes before it


BRACES = {"{": 1, "}": -1}  # how each changes the depth


def tokens(source: str, offset: int = 0) -> Iterator[Tex]:
    spaced = False
    for found in _TOKEN.finditer(source):
        if found["paragraph"]:
            yield Tex(r"\par", offset + found.start())
        elif not (found["space"] or found["hidden"]):
            yield Tex(
                r"\ " if found[0][1:].isspace() and found[0][0] == "\\" else found[0], offset + found.start(), spaced
            )
        spaced = bool(found.lastgroup)


class Stream:
    """Tokens with look-ahead. Past the end it gives empty tokens."""

    def __init__(self, items: Iterable[Tex], end: int) -> None:
        self.waiting, self.end = list(items)[::-1], Tex("", end)
        self.credit = MAX_LENGTH + 30 * len(self.waiting)  # reading stays linear, however much is put back

    def peek(self, skip: int = 0) -> Tex:
        return self.waiting[-1 - skip] if skip < len(self.waiting) else self.end

    def next(self) -> Tex:
        return self.waiting.pop() if self.waiting else self.end

    def take(self, *texts: str) -> bool:
        return self.peek().text in texts and bool(self.next())

    def push(self, items: list[Tex]) -> None:
        self.credit -= len(items)
        if self.credit < 0:
            raise Unreadable("text and mathematics are nested too often in one another", self.peek().at)
        self.waiting += items[::-1]

    def include(self, items: list[Tex]) -> None:
        """Another file's tokens, to be read next."""
        self.credit += 31 * len(items)
        self.push(items)

    def until(self, closer: str, opener: Tex) -> list[Tex]:
        """The tokens up to a `closer` outside all braces, which is dropped."""
        items: list[Tex] = []
        depth = 0
        while (token := self.next()).text != closer or depth:
            if not token.text:
                raise Unreadable(f"this {opener.text} is never closed", opener.at)
            depth += BRACES.get(token.text, 0)
            items.append(token)
        return items

    def argument(self) -> list[Tex]:
        """A group's contents, or a single token."""
        token = self.next()
        if token.text in ("", "}"):
            raise Unreadable("an argument in braces is missing", token.at)
        return self.until("}", token) if token.text == "{" else [token]

    def option(self) -> list[Tex] | None:
        return self.until("]", self.next()) if self.peek().text == "[" else None


def spelled(items: Iterable[Tex]) -> str:
    return "".join(f" {token.text}" if token.spaced else token.text for token in items)


class Parameter(NamedTuple):
    """Of a macro: a group or a token, or else what stands between two delimiters. With a default it is optional."""

    opener: str = ""
    closer: str = ""
    default: list[Tex] | None = None

    def argument(self, use: Tex, stream: Stream) -> list[Tex]:
        if self.opener and not stream.take(self.opener):
            if self.default is None:
                raise Unreadable(f"{use.text} must be followed by {self.opener}", use.at)
            return [token._replace(at=use.at) for token in self.default]
        if self.closer:
            return stream.until(self.closer, use._replace(text=self.opener or use.text))
        return stream.argument() if self.default is None else []  # a star has nothing more to it


class Macro(NamedTuple):
    body: list[Tex] | None  # None if the definition is beyond this reader
    parameters: tuple[Parameter, ...] = ()
    final: bool = False  # made by \let, so that its body is not looked up again


class Macros(dict[str, Macro]):
    def define(self, definer: Tex, stream: Stream) -> None:
        """Take the definition that follows one of the DEFINERS."""
        stream.take("*")
        name = spelled(stream.argument()).strip()
        macro = self._definition(definer.text[1:], name, stream)
        is_idle = definer.text.lower().startswith(r"\provide") and (name in self or name in BUILT_IN)
        if name.startswith("\\") and not is_idle:
            self[name] = macro

    def _definition(self, kind: str, name: str, stream: Stream) -> Macro:
        if kind == "let":
            stream.take("=")
            other = stream.next()
            return self.get(other.text, Macro([other], final=True))
        if kind == "DeclareMathOperator":
            return Macro([*tokens(r"\operatorname{"), *stream.argument(), *tokens("}")])
        if kind == "DeclarePairedDelimiter":
            body = [*tokens(r"\left"), *stream.argument(), *tokens(r"#1\right"), *stream.argument()]
            return Macro(body, (Parameter(),))
        if kind.endswith(("x", "X", "XPP")):  # of xargs and mathtools
            return Macro(None)
        if kind.endswith("DocumentCommand"):
            stream.argument()
            stream.argument()
            return Macro(None)
        if kind.endswith("def"):
            pattern = ""
            while stream.peek().text not in ("{", "", r"\par"):
                pattern += stream.next().text
            body = stream.argument()
            simple = kind != "edef" and "#1#2#3#4#5#6#7#8#9".startswith(pattern)
            return Macro(body if simple else None, (Parameter(),) * (len(pattern) // 2))
        count, default = spelled(stream.option() or ()).strip() or "0", stream.option()
        body = stream.argument()
        if not re.fullmatch("[0-9]", count):
            return Macro(None)
        optional = () if default is None else (Parameter("[", "]", default),)
        return Macro(body, optional + (Parameter(),) * (int(count) - len(optional)))

    def replacement(self, use: Tex, stream: Stream) -> list[Tex]:
        """What one use of a macro stands for, with its arguments from the stream."""
        return _replacement(self[use.text], use, stream, MAX_LENGTH)

    def expanded(self, items: list[Tex], end: int) -> list[Tex]:
        """The tokens with every macro replaced. What a macro brings is placed where it was used."""
        stream, result = Stream(items, end), []
        budget = min(MAX_LENGTH, MAX_GROWTH * len(items))
        awaited = [0]  # in each open group, the arguments that a fraction still lacks
        while (token := stream.next()).text:
            macro = self.get(token.text)
            if macro is None:
                result.append(token)
                awaited[-1] = 2 if token.text.endswith(("frac", "binom")) else max(awaited[-1] - 1, 0)
                if token.text == "{":
                    awaited.append(0)
                elif token.text == "}" and awaited[1:]:
                    awaited.pop()
                continue
            replacement = _replacement(macro, token, stream, budget)
            if awaited[-1] and not macro.final:  # the whole macro is the argument
                replacement = [Tex("{", token.at), *replacement, Tex("}", token.at)]
            budget -= len(replacement) + 1
            if macro.final:
                result += replacement
            else:
                stream.push(replacement)
        return result


def _replacement(macro: Macro, use: Tex, stream: Stream, budget: int) -> list[Tex]:
    if macro.body is None:
        raise Unreadable(rf"the definition of {use.text} is not a simple one; write it with \newcommand", use.at)
    if macro.parameters and macro.parameters[0].opener != "*":
        stream.take("*")  # \abs*{x} only sizes its bars
    numbered = {str(number): each.argument(use, stream) for number, each in enumerate(macro.parameters, 1)}
    body, result = Stream(macro.body, use.at), list[Tex]()
    while len(result) < budget:
        token = body.next()
        if not token.text:
            return [result[0]._replace(spaced=True), *result[1:]] if result else []
        is_parameter = token.text == "#" and body.peek().text in numbered
        result += numbered[body.next().text] if is_parameter else [token._replace(at=use.at)]
    raise Unreadable(f"the macro {use.text} expands without end, or to more than {MAX_GROWTH} times the text", use.at)
