"""The macros of a manuscript that is checked whole: those of xparse, xargs and mathtools too, and some usual ones."""

import re
from collections.abc import Iterator
from functools import cache

from pointnull_sym.formula.latex import vocabulary
from pointnull_sym.formula.latex.tex import Macro, Macros, Parameter, Stream, Tex, Unreadable, spelled, tokens

_ABSENT = r"\NoValue"
_TESTS = (r"\if", r"\ifx", r"\ifnum", r"\ifdim", r"\ifcase", r"\ifmmode")
# A class or a preamble that redefines one of these changes only how it is set.
_KEPT = {*vocabulary.SILENT_WITH_ARGUMENT, *vocabulary.SIZES, r"\frac", r"\sqrt", r"\begin", r"\end", r"\text"}
_OWN_SIGNS = {*vocabulary.SIGNS, *vocabulary.UPRIGHT, r"\[", r"\]", "\\\\", r"\bar", r"\hat", r"\vec", r"\mathbf"}

# What these mean in the packages that define them, or else in nearly every preamble. A manuscript's own come first.
_USUAL = r"""
\NewDocumentCommand\dv{s o m g}{\dvwith{d}{#2}{#3}{#4}}
\NewDocumentCommand\odv{s o m g}{\dvwith{d}{#2}{#3}{#4}}
\NewDocumentCommand\pdv{s o m g g}{\IfNoValueTF{#5}{\dvwith{\partial}{#2}{#3}{#4}}
    {\frac{\partial^2 #3}{\partial #4 \partial #5}}}
\def\dvwith#1#2#3#4{\frac{#1\IfValueT{#2}{^{#2}} \IfValueT{#4}{#3}}
    {#1 \IfValueTF{#4}{#4}{#3}\IfValueT{#2}{^{#2}}}}
\NewDocumentCommand\dd{g}{\,\mathrm{d}\IfValueT{#1}{#1}}
\NewDocumentCommand\abs{s o g}{\IfValueTF{#3}{\left|#3\right|}{\operatorname{abs}}}
\NewDocumentCommand\norm{s g}{\IfValueTF{#2}{\|#2\|}{\operatorname{norm}}}
\NewDocumentCommand\eval{s m}{\left.#2\right|}
\def\pqty#1{(#1)} \def\bqty#1{[#1]} \def\Bqty#1{\{#1\}} \def\vqty#1{\left|#1\right|}
\def\floor#1{\lfloor#1\rfloor} \def\ceil#1{\lceil#1\rceil} \def\flatfrac#1#2{{#1}/{#2}}
\def\R{\mathbb{R}} \def\RR{\mathbb{R}} \def\eps{\varepsilon} \def\half{\frac{1}{2}} \def\num#1{#1}
\def\EE{\mathbb{E}} \def\PP{\mathbb{P}} \def\mat{\mathbf} \def\vect{\mathbf} \def\vb{\mathbf}
\def\iid{\sim} \def\simiid{\sim} \def\iidsim{\sim} \def\simind{\sim} \def\indsim{\sim}
\def\mathchoice#1#2#3#4{#1} \def\texorpdfstring#1#2{#1} \def\operatornamewithlimits{\operatorname}
\def\scaleto#1#2{#1} \def\scalebox#1#2{\text{#2}} \def\mathsmaller#1{#1} \def\mathlarger#1{#1}
"""


class AuthorMacros(Macros):
    def get(self, name: str, default: Macro | None = None) -> Macro | None:  # type: ignore[override]
        return super().get(name) or _usual().get(name, default)

    def __setitem__(self, name: str, macro: Macro) -> None:
        macro = macro._replace(body=macro.body and [each for each in macro.body if each.text[0] != "%"])
        is_internal = macro.body is None or "@" in spelled(macro.body)
        if not (name in _KEPT or (name in _OWN_SIGNS and is_internal)):
            super().__setitem__(name, macro)

    def _definition(self, kind: str, name: str, stream: Stream) -> Macro:
        if kind.endswith("DocumentCommand"):
            parameters, body = _by_xparse(stream.argument()), stream.argument()
        elif kind == "newcommandx":
            count, defaults = _count(stream), _by_number(stream.option() or [])
            parameters = [Parameter("[", "]", defaults[at]) if at in defaults else Parameter() for at in range(count)]
            body = stream.argument()
        elif kind.startswith("DeclarePairedDelimiter"):
            return _paired(kind, stream)
        elif kind in ("def", "gdef"):
            parameters, body = _by_pattern(stream), stream.argument()
        else:
            return super()._definition(kind, name, stream)
        return Macro(None) if parameters is None else Macro(body, tuple(parameters))

    def expanded(self, items: list[Tex], end: int) -> list[Tex]:
        return list(_chosen(Stream(super().expanded(items, end), end)))


@cache
def _usual() -> dict[str, Macro]:
    macros, stream = AuthorMacros(), Stream(tokens(_USUAL), 0)
    while (definer := stream.next()).text:
        macros.define(definer, stream)
    return dict(macros)


def _count(stream: Stream) -> int:
    written = spelled(stream.option() or ()).strip()
    return int(written) if re.fullmatch("[0-9]", written) else 0


def _by_xparse(specification: list[Tex]) -> list[Parameter] | None:
    stream, parameters, absent = Stream(specification, 0), [], [Tex(_ABSENT, 0)]
    while letter := stream.next().text:
        if letter == "m":
            parameters.append(Parameter())
        elif letter in ("o", "O", "g", "G"):
            opener, closer = "[]" if letter in "oO" else "{}"
            parameters.append(Parameter(opener, closer, stream.argument() if letter.isupper() else absent))
        elif letter in ("d", "D", "r"):
            opener, closer = stream.next().text, stream.next().text
            parameters.append(Parameter(opener, closer, stream.argument() if letter == "D" else absent))
        elif letter in ("s", "t"):
            parameters.append(Parameter("*" if letter == "s" else stream.next().text, "", absent))
        elif letter not in ("+", "!"):
            return None
    return parameters


def _by_number(options: list[Tex]) -> dict[int, list[Tex]]:
    """The defaults of xargs, as in 1=x,2={a,b}, by their places from 0."""
    stream, defaults = Stream([*options, Tex(",", 0)], 0), {}
    while stream.peek().text:
        key, *value = stream.until(",", stream.peek()) or [Tex("", 0)]
        is_group = (
            [each.text for each in value[1:] if each.text in "{}"]
            == ["{", "}"]
            == [each.text for each in (*value[1:2], *value[-1:])]
        )
        if key.text in tuple("123456789"):
            defaults[int(key.text) - 1] = value[2:-1] if is_group else value[1:]
    return defaults


def _by_pattern(stream: Stream) -> list[Parameter] | None:
    """Of a \\def whose delimiters are single tokens, as in \\def\\f(#1,#2)."""
    pattern = []
    while stream.peek().text not in ("{", "", r"\par"):
        pattern.append(stream.next().text)
    cuts = [place for place, text in enumerate(pattern) if text == "#"]
    lead, *delimiters = (pattern[start + 2 : end] for start, end in zip([-2, *cuts], [*cuts, None], strict=True))
    if any(len(each) > 1 for each in (lead, *delimiters)) or (lead and not delimiters) or "##" in "".join(pattern):
        return None
    return [Parameter("" if place else "".join(lead), "".join(each)) for place, each in enumerate(delimiters)]


def _paired(kind: str, stream: Stream) -> Macro:
    """Its first argument is optional, and only a size."""
    count = 1 if kind == "DeclarePairedDelimiter" else _count(stream)
    before = stream.argument() if kind.endswith("XPP") else []
    opener, closer = stream.argument(), stream.argument()
    after = stream.argument() if kind.endswith("XPP") else []
    inside = list(tokens("#1")) if kind == "DeclarePairedDelimiter" else stream.argument()
    body = [*before, *tokens(r"\left"), *opener, *inside, *tokens(r"\right"), *closer, *after]
    for place in range(1, len(body)):
        if body[place - 1].text == "#" and body[place].text in tuple("12345678"):
            body[place] = body[place]._replace(text=str(int(body[place].text) + 1))
    return Macro(body, (Parameter("[", "]", []), *[Parameter()] * count))


def _chosen(stream: Stream) -> Iterator[Tex]:
    """With the branch in place of each test of a macro's argument."""
    while (token := stream.next()).text:
        if test := re.fullmatch(r"\\If(NoValue|Value|Boolean)(T?F?)", token.text):
            holds = (spelled(stream.argument()).strip() == _ABSENT) == (test[1] == "NoValue")
            branches = {letter: stream.argument() for letter in test[2]}
            stream.push(branches.get("T" if holds else "F", []))
        elif token.text in (r"\ifstrempty", r"\ifblank", r"\ifthenelse"):
            subject, if_empty, otherwise = spelled(stream.argument()).strip(), stream.argument(), stream.argument()
            asked = re.fullmatch(r"\\isempty ?\{(.*)\}|\\equal ?\{(.*)\} ?\{\}", subject)
            if token.text == r"\ifthenelse" and not asked:
                yield token
            else:
                written = (asked[1] or asked[2] or "") if asked and token.text == r"\ifthenelse" else subject
                stream.push(otherwise if written.strip() else if_empty)
        elif token.text in _TESTS and (holds_now := _tested(token, stream)) is not None:
            stream.push(_branches(token, stream)[not holds_now])
        else:
            yield token


def _tested(test: Tex, stream: Stream) -> bool | None:
    """The outcome of one of TeX's own tests, if it is of the mode, of two numbers or of an empty argument."""
    ahead = spelled(map(stream.peek, range(40))).strip()
    if test.text == r"\ifnum" and (found := re.match(r"([0-9]{1,9}) ?([<=>]) ?([0-9]{1,9})", ahead)):
        holds = "=><"[(int(found[1]) > int(found[3])) - (int(found[1]) < int(found[3]))] == found[2]
    elif test.text == r"\if" and (found := re.match(r"\\relax ?\\detokenize ?\{(.*?)\} ?\\relax", ahead)):
        holds = not found[1].strip()
    else:
        return True if test.text == r"\ifmmode" else None
    for _ in tokens(found[0]):
        stream.next()
    return holds


def _branches(test: Tex, stream: Stream) -> tuple[list[Tex], list[Tex]]:
    branches, depth = [list[Tex]()], 0
    while (token := stream.next()).text != r"\fi" or depth:
        if not token.text:
            raise Unreadable(rf"this {test.text} has no \fi", test.at)
        depth += (token.text in _TESTS) - (token.text == r"\fi")
        if token.text == r"\else" and not depth:
            branches.append([])
        else:
            branches[-1].append(token)
    return branches[0], branches[1] if branches[1:] else []
