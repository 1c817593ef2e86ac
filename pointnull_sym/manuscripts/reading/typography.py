"""Takes out of a formula's tokens what only serves the printed page: sizes, spacing, labels, boxes and colours."""

import re
from collections.abc import Iterator

from pointnull_sym.formula.latex import vocabulary
from pointnull_sym.formula.latex.tex import Stream, Tex, Unreadable, spelled, tokens
from pointnull_sym.formula.names import ACCENTS, LETTERS
from pointnull_sym.manuscripts.reading.fences import paired, ungrouped
from pointnull_sym.manuscripts.reading.groups import closing
from pointnull_sym.manuscripts.reading.numbers import with_thousands
from pointnull_sym.manuscripts.reading.remarks import APPROACH, CONDITIONAL, THOUSANDS
from pointnull_sym.manuscripts.reading.spacing import with_gaps

_ALSO_SILENT = (
    "scriptscriptstyle displaylimits relax protect centering small footnotesize scriptsize tiny large Large normalsize "
    "qed space square blacksquare Box checkmark noindent mathord mathinner nobreak pause hline / - $ bgroup "
    "delimsize boldmath unboldmath pounds euro textdollar dollar vfill medskip smallskip bigskip "
    "hfill egroup allowdisplaybreaks"
)
_SILENT = vocabulary.SILENT | {"\\" + name for name in _ALSO_SILENT.split()}
_WRAPPERS = frozenset(
    "\\" + name
    for name in "boxed ensuremath lefteqn mathrel mathbin mathop mathclap mathllap mathrlap Aboxed cancel bcancel "  # noqa: SIM905
    "xcancel alert smashoperator structure highlight".split()
)
_OVERLAYS = (r"\only", r"\uncover", r"\onslide", r"\visible", r"\alert", r"\color", r"\textcolor")  # of slides
_KERNS = (r"\kern", r"\mkern", r"\mskip", r"\hskip")
_FONTS = (r"\mathrm", r"\text", r"\mathbb", r"\mathcal", r"\mathbf")
_LONG_ARROWS = (r"\to", r"\rightarrow", r"\longrightarrow")
_WITH_LABEL = (r"\overset", r"\stackrel", r"\underset", r"\textcolor", r"\colorbox")
_SYNONYMS = {
    other: usual
    for usual, *others in map(
        str.split,
        r"""| \vert
        \| \Vert \lVert \rVert \parallel
        \{ \lbrace
        \} \rbrace
        [ \lbrack
        ] \rbrack
        \\ \cr \newline
        \quad \qquad \hfill
        \mid \given
        \top \T \transpose
        \dots \ldots \cdots \dotsc \dotsb \dotsm \dotsi \dotso \hdots …
        \mathbf \boldsymbol \bm \pmb \vec \mathbfit \symbf \symbfit \symbfup \mathbold \bold
        \mathcal \mathscr \mathfrak
        \mathrm \textsf \mathsf \textsc \texttt \textbf \operatorname \symup \mathup
        \text \textrm \textup \textnormal \mbox \hbox \textit \emph
        \mathbb \mathds \mathbbm \Bbb
        \cdot \cdotp \centerdot
        \int \bigintssss \bigintsss \bigintss \bigints \bigint ∫
        \sum ∑
        \prod ∏
        \cap \&
        \bar \widebar \overbar \Bar
        \hat \Hat
        \tilde \Tilde
        \check \widecheck
        \underbrace \underbracket \undergroup
        \overbrace \overbracket \overgroup
        : \colon""".splitlines(),
    )
    for other in others
}
_SWITCHES = {r"\rm": r"\mathrm", r"\bf": r"\mathbf", r"\cal": r"\mathcal", r"\sf": r"\mathrm", r"\it": r"\mathit"}
_IN_LAW = re.compile(r"(\\\w+ ?)?\{? ?(d|D|L|law|p|P|a\.? ?s\.?|\\cdot|a|approx\.?|asy\w*\.?|\?) ?\}?")
_DEFINING = re.compile(r".*(def|\\Delta|\\triangle).*", re.IGNORECASE)
_CONDITION = re.compile(r"[<>=]|\\([lgn]eq?|to|rightarrow|in)\b|H\}?_")
_LENGTH = re.compile(r"\[ ?-?[0-9.]* ?(pt|pc|em|ex|mm|cm|in|\\jot|\\[a-z]*skip[a-z]*) ?\]")
_POWERS = {"²": "^2", "³": "^3", "\u2019": "'", "\u2032": "'"}  # and two signs for a prime
# What is bold for emphasis, and so no vector.
_BOLD = re.compile(
    r" ?\{ ?(?:(?P<number>(?![01] ?\})[0-9.]+)|BF|(?=[A-Za-z]{3})[A-Z]?[a-z]*[aeiou][a-z]+\b[^{}\\]*|[^{}\\]*:) ?\}"
)
_ONE_LETTER = re.compile(r" ?\\(cal ?[A-Z](?![A-Z])|[a-z]+ ?\{)")  # all that such a switch is meant for
_IID = r"(?:i\.? ?i\.? ?d|ind(?:ep)?)(?![A-Za-z])\.?"
_IID_IN_FONT = rf"(?:\\[a-z]+ ?\{{ ?(?:\\[a-z]+ )?{_IID} ?\}}|(?:\\[a-z]+ )?{_IID})"
_INDEPENDENCE = {
    r"\sim": re.compile(rf" ?(?:[_^] ?)?(?:\{{ ?{_IID_IN_FONT} ?\}}|{_IID_IN_FONT})"),
    ")": re.compile(r"(?: |~|\\[,;: ])*i\.?i\.?d(?![A-Za-z])\.?"),
}
_BOOKDOWN_LABEL = r"(\#"


def tidied(body: list[Tex], end: int) -> list[Tex]:
    try:
        return with_thousands(ungrouped(paired(list(_plain(Stream(with_gaps(_last_slide(body)), end))))))
    except Unreadable:  # a brace that is never closed, which the terms will report
        return body


def _last_slide(body: list[Tex]) -> list[Tex]:
    """Without what beamer's \\only shows on earlier slides alone."""
    places = [place for place, each in enumerate(body) if each.text == r"\only"]
    shown = {place: re.match(r" ?<([0-9, -]*)> ?(?=\{)", spelled(body[place + 1 : place + 16])) for place in places}
    slides = {place: found[1].replace(" ", "") for place, found in shown.items() if found}
    last = max((int(number) for each in slides.values() for number in re.findall("[0-9]+", each)), default=0)
    gone = set[int]()
    for place, each in slides.items():
        if not re.search(rf"-$|\b{last}$", each):
            gone.update(range(place, closing(body, place + len(each) + 3) + 1))
    return [each for place, each in enumerate(body) if place not in gone]


def _plain(stream: Stream) -> Iterator[Tex]:
    spaced = False
    while (token := stream.next()).text:
        text = _SYNONYMS.get(token.text, token.text)
        if text in _OVERLAYS and stream.take("<"):
            stream.until(">", token)
            if text.endswith("color"):
                stream.push([token])
            elif stream.peek().text == "{":
                stream.push(stream.argument())
        elif text in vocabulary.SIZES and stream.peek().text == ".":
            yield from (token, stream.next())
        elif text == r"\ind" and re.match(r" ?(\\[a-z]+ ?\{ ?[A-Z]|[A-Z][a-zA-Z]* ?\()", _ahead(stream, 12)):
            yield token._replace(text=r"\sim")  # of a package that is not at hand; elsewhere it is an indicator
        elif text in (r"\underbrace", r"\overbrace") and stream.option() is not None:  # the size of a bracket
            stream.push([token])
        elif text in (r"\imath", r"\jmath"):
            stream.push(list(tokens(rf"\mathrm{{{text[1]}}}", token.at)))
        elif text in _KERNS:
            length = re.match(r"[-+0-9. ]*[a-z]{2}", _ahead(stream, 10))
            for _ in length[0].replace(" ", "") if length else ():
                stream.next()
        elif text == r"\xrightarrow":
            stream.push(_arrow(token, [*(stream.option() or ()), *stream.argument()]))
        elif text in _FONTS and (letters := _in_font(token._replace(text=text), stream)) is not None:
            stream.push(letters)
        elif text in ACCENTS and _SYNONYMS.get(stream.peek().text, stream.peek().text) in _FONTS:
            font, brace = stream.next(), token._replace(text="{", spaced=False)
            letters = [font, brace, *stream.argument(), brace._replace(text="}")]
            stream.push([token, brace, *letters, brace._replace(text="}")])
        elif text in (r"\sim", ")") and (label := _independence(text, stream)):
            yield token
            for _ in tokens(label):
                stream.next()
        elif text == r"\dot" and _ahead(stream, 2).strip(" {").startswith(r"\sim"):
            yield stream.argument()[0]._replace(text=r"\asymp")
        elif text == "." == stream.peek().text:
            while stream.take("."):
                pass
            yield token._replace(text=r"\dots")
        elif text == r"\dots" == _SYNONYMS.get(stream.peek().text, stream.peek().text) or (
            text in ("_", "^") and (stream.peek().text, stream.peek(1).text) == ("{", "}")
        ):
            continue
        elif text in (r"\lvert", r"\rvert", r"\mid") and stream.take(text):
            yield token._replace(text=r"\|")
        elif text == "{" and stream.peek().text in (".", "=") and stream.peek(1).text == "}":
            yield stream.until("}", token)[0]
        elif text in _POWERS:
            yield from (token._replace(text=each) for each in _POWERS[text])
        elif text == r"\mathbf" and (bold := _BOLD.match(_ahead(stream, 24))):
            stream.push(stream.argument() if bold["number"] else [token._replace(text=r"\mathrm")])
        elif text == ":" and re.match(" ?& ?=", _ahead(stream, 2)):  # the column starts inside the sign
            yield from (stream.next(), token, stream.next()._replace(spaced=False))
        elif text in (r"\eqno", r"\leqno"):
            return
        elif text == "," and not token.spaced and re.match("000(?![0-9])", _ahead(stream, 4)):
            continue  # it parts thousands
        elif text == r"\," and re.fullmatch("[0-9]{3}[^0-9]*", _ahead(stream, 4)) and not token.spaced:
            continue  # so does this
        elif text == "{" and re.fullmatch(r",\}[0-9]{3}[^0-9]*", _ahead(stream, 6)):
            comma = stream.until("}", token)[0]
            yield from () if _ahead(stream, 3) == "000" else [comma._replace(text=THOUSANDS)]
        elif text in _WRAPPERS:
            stream.push(stream.argument())
        elif text in _WITH_LABEL:
            if "color" in text:
                stream.option()
            stream.push(_labelled(text, stream.argument(), stream.argument()))
        elif text in (r"\intertext", r"\shortintertext"):
            stream.argument()
            yield token._replace(text="\\\\")
        elif text in vocabulary.SILENT_WITH_ARGUMENT or text in (r"\mspace", r"\footnote", r"\cline"):
            stream.take("*")
            if text == r"\color":
                stream.option()
            if stream.peek().text == "{":
                stream.argument()
        elif text + stream.peek().text == _BOOKDOWN_LABEL:
            stream.until(")", token)
        elif text in _SILENT or (text == "{" and stream.take("}")):
            if text in vocabulary.SILENT_WITH_OPTION:
                stream.option()
            spaced = True
            continue
        elif text == r"\cal" or (text in _SWITCHES and stream.peek().text == "{"):  # used as if it took an argument
            stream.push([token._replace(text=_SWITCHES[text])])
            continue
        elif text == "{" and stream.peek().text in _SWITCHES and not _ONE_LETTER.match(_ahead(stream, 8)):
            font = stream.next()
            inner = [
                font._replace(text=_SWITCHES[font.text]),
                token,
                *stream.until("}", token),
                font._replace(text="}"),
            ]
            stream.push([token, *inner, font._replace(text="}")])
        elif text in (r"\begin", r"\end"):
            yield from _environment(token, stream)
        else:
            yield Tex(text, token.at, token.spaced or spaced)
            if text in ("\\\\", r"\mathrm"):
                stream.take("*")
            if text == "\\\\" and _LENGTH.match(_ahead(stream, 16).strip()):
                stream.option()
        spaced = False


def _ahead(stream: Stream, count: int) -> str:
    return spelled(map(stream.peek, range(count)))


def _independence(sign: str, stream: Stream) -> str:
    """The label "iid" that follows a tilde or a law, if there is one."""
    may_follow = sign != ")" or stream.peek().text in ("i", "~", r"\,", r"\;", r"\:", "\\ ")
    found = _INDEPENDENCE[sign].match(_ahead(stream, 16)) if may_follow else None
    return found[0] if found else ""


def _in_font(font: Tex, stream: Stream) -> list[Tex] | None:
    """The usual way to write a font and its argument, if they are written in another."""
    if stream.peek().text not in ("{", "*", ""):
        sign = stream.next()
        if re.fullmatch(r"[A-Za-z]|\\[A-Za-z]+", sign.text) or font.text not in (r"\text", r"\mathrm"):
            return [font, sign._replace(text="{", spaced=False), sign._replace(spaced=False), sign._replace(text="}")]
        return [sign]
    if stream.peek(1).text == r"\boldmath":  # as in \mbox{\boldmath $x$}
        inner = [each for each in stream.argument()[1:] if each.text != "$"]
        return [font._replace(text=r"\mathbf"), font._replace(text="{"), *inner, font._replace(text="}")]
    if font.text == r"\text" and stream.peek(1).text == "$" and re.match(r" ?\{ ?\$[^$]*\$ ?\}", _ahead(stream, 40)):
        inner = stream.argument()[1:-1]  # as a macro made for both modes has it
        is_sum = any(vocabulary.SIGNS.get(each.text, ("",))[0] in ("SIGN", "RELATION", "IN") for each in inner)
        return inner if is_sum else [font._replace(text="{"), *inner, font._replace(text="}")]
    if font.text == r"\mathbb" and stream.peek(1).text in LETTERS and stream.peek(2).text == "}":
        return [font._replace(text=r"\mathbf")]  # Greek has no such font, so bold is meant
    return None


def _arrow(sign: Tex, label: list[Tex]) -> list[Tex]:
    """Its label may say what tends where. Any other label makes it some other kind of convergence."""
    if not label:
        return [sign._replace(text=r"\to")]
    if sum(each.text in _LONG_ARROWS for each in label) != 1 or re.search(r",|\\text|^ ?.{1,4} ?$", spelled(label)):
        return [sign._replace(text=r"\rightsquigarrow")]
    return [*(sign._replace(text=each) for each in (r"\to", APPROACH, "{")), *label, sign._replace(text="}")]


def _labelled(command: str, label: list[Tex], base: list[Tex]) -> list[Tex]:
    """A label on a relation is mostly a reason. A few change what it says."""
    sign, words = spelled(base).strip(), spelled(label).strip()
    if command == r"\underset" and sign.startswith((r"\lim", r"\sup", r"\inf", r"\max", r"\min", r"\operatorname")):
        return [*base, *tokens("_{", base[0].at), *label, Tex("}", base[-1].at)]
    if sign in _LONG_ARROWS and "color" not in command:
        return _arrow(base[0], label)
    if sign == "=" and "ref" not in words:
        if _DEFINING.fullmatch(words):
            return [base[0]._replace(text=r"\coloneqq")]
        if words == "!" or "set" in words:
            return [base[0]._replace(text=r"\required")]
    if sign in ("=", r"\sim") and _IN_LAW.fullmatch(words):
        return [base[0]._replace(text=r"\asymp")]
    if sign == "=" and "ref" not in words and _CONDITION.search(words):
        return [*base, base[0]._replace(text=CONDITIONAL, spaced=True)]
    return base


def _environment(command: Tex, stream: Stream) -> Iterator[Tex]:
    """One token for each \\begin and \\end, such as \\begin{cases}. Those that only align rows go."""
    name = spelled(stream.argument()).strip()
    if command.text == r"\begin" and name in ("array", "aligned", "alignedat", "gathered"):
        if _ahead(stream, 3) in ("[t]", "[b]", "[c]"):
            stream.option()
        if name in ("array", "alignedat"):
            stream.argument()
    if name not in vocabulary.LAYOUTS:
        yield command._replace(text=f"{command.text}{{{name.removeprefix('d') if 'cases' in name else name}}}")
