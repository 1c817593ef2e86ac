"""TeX's tokens as the grammar's: whole numerals and names, arguments in braces, and bars that open or close."""

import re
from typing import Any, NoReturn

from lark import Token

from pointnull_sym.formula.distributions import LAWS
from pointnull_sym.formula.latex import differentials, doubts, idioms, vocabulary
from pointnull_sym.formula.latex.brackets import OPERAND_ENDS, Brackets, token
from pointnull_sym.formula.latex.groups import (
    SCRIPTS,
    UNPRINTED,
    check_prescripts,
    has_several_factors,
    misleads,
    outermost,
)
from pointnull_sym.formula.latex.proportions import Proportion
from pointnull_sym.formula.latex.symbols import marked, scan_accent, scan_word, subscripted
from pointnull_sym.formula.latex.tex import BRACES, Stream, Tex, Unreadable, spelled
from pointnull_sym.formula.names import ACCENTS, LETTERS, Name, greek_macro, unslanted
from pointnull_sym.formula.text import MAX_DEPTH

_DIGITS = frozenset("0123456789")
_FRACTIONS = {f"\\{size}{name}": name.upper() for size in ("", "d", "t", "c") for name in ("frac", "binom")}
_FRACTIONS |= {r"\nicefrac": "FRAC", r"\sfrac": "FRAC"}
_DECORATIONS = {r"\underbrace": "_", r"\overbrace": "^", r"\textcolor": ""}  # each with the sign before its label
_ROW_ENDS = ("", r"\\", r"\end")
# What may stand over a relation without changing it. A condition, such as (x > 0), may not.
_LABEL = (
    r"(?!.*([<>=]|\\([lgn]eq?|in|to)\b|law\)|\\mathcal|approx))"
    r"((\\text\w* ?\{)?\(|\\eqref|.*def|.*i\.?i\.?d|.*\bind)"
)
_LENGTH = r"\[[-+]?[0-9.,]*(p[tc]|bp|e[mx]|[mc]m|mu|in|\\jot|\\[a-z]*skip[a-z]*)(\]|plus|minus)"
_QUALIFIER = re.compile(
    r"\b(if|for|when\w*|where|provided|unless|assuming|given|under|approximately|asymptotically|up to|large|odd|even"
    r"|prime|fixed(?![- ](effect|point))"
    r"|small|positive|negative|only|except|not|false|at|approx|round\w*|in (distribution|law|probability|the limit)"
    r"|to \w+ (order|decimals?|places|digits|figures|significant)|(first|second|leading)[- ]order|mod|per ?cent|roughly"
    r"|eventually|in general|generally|typically|usually|sometimes|on average|in expectation|high probability)\b"
)
_STATED_CONDITION = re.compile(
    rf"(^\(?|\b({'|'.join(vocabulary.CONDITION_WORDS)})( all)?) ?\$[^$]*([<>=]|\\([lgn]e|in\b))"
)
_ONE_CHARACTER = {r"\cdot": "·", r"\!": "!", **dict.fromkeys(vocabulary.UPRIGHT, "§")}
_BEFORE_U = re.compile(r"(?<![A-Za-z])(?<!§\{)[mn](?=u(?![A-Za-z]))")
_DOTTED = re.compile(r"(?<![0-9])[0-9]+(·|\{·\}|!·!)[0-9]+(\1[0-9]+)+")
_SPACES = ("~", "\\ ", r"\,", r"\;", r"\:", r"\enspace")
POINTS = {"pt": 1, "em": 10, "ex": 4.3, "mm": 2.85, "cm": 28.5, "in": 72}
_GROUPS = {**BRACES, r"\left": 1, r"\right": -1, r"\begin": 1, r"\end": -1}
_INFIX = {r"\over": r"\frac", r"\choose": r"\binom"}


def scan(items: list[Tex], end: int, scanner: "type[Scanner] | None" = None) -> list[Token]:
    items = [each if each.text.isascii() else each._replace(text="".join(map(unslanted, each.text))) for each in items]
    check_prescripts(items)
    items = _with_products(items)
    signs = differentials.with_differentials(idioms.with_ranges((scanner or Scanner)(items, end, 0).run()))
    if scanner is None:  # another reader has its own rules for spaces
        doubts.check_spaces(items, signs)
        doubts.check_equation_number(items, signs)
    return signs


def _with_products(items: list[Tex]) -> list[Tex]:
    """Parts what is no word and no decimal: mu and nu beside a du or a lone u, and 1·3·5."""
    text = "".join(each.text if len(each.text) == 1 else _ONE_CHARACTER.get(each.text, "\\") for each in items)
    parted = {each.end() for each in _BEFORE_U.finditer(text)} if re.search(r"\bd?u\b", text) else set()
    parted.update(at for each in _DOTTED.finditer(text) for at in range(*each.span()) if not text[at].isdigit())
    return [each._replace(spaced=True) if at in parted else each for at, each in enumerate(items)]


class Scanner:
    def __init__(self, items: list[Tex], end: int, depth: int, after_arrow: bool = False) -> None:
        if depth > MAX_DEPTH:
            raise Unreadable(f"the formula is nested more than {MAX_DEPTH} deep", end)
        self.stream, self.depth = Stream(_prefixed(items), end), depth
        self.out: list[Token] = []
        self.brackets = Brackets(self.out)
        self.name: int | None = None  # the place of a name that may still get a subscript
        self.after_arrow = after_arrow  # it stays so, since the point approached may hold relations of its own
        self.last_label = ""  # that stood over a relation

    def run(self) -> list[Token]:
        while (first := self.stream.next()).text:
            self.step(first)
        self.brackets.finish()
        return self.out

    def emit(self, kind: str, source: Tex, value: Any = None) -> None:
        self.name = len(self.out) if kind == "NAME" else None
        self.out.append(token(kind, source.text, source.at, value))
        if kind == "RELATION":
            self.after_arrow |= value in idioms.ARROWS

    def inner(self, items: list[Tex]) -> list[Token]:
        end = items[-1].at + 1 if items else self.stream.peek().at
        return type(self)(items, end, self.depth + 1, self.after_arrow).run()

    def braced(self, items: list[Token], source: Tex) -> list[Token]:
        return [
            token("LEFT", "{", source.at),
            *items,
            token("RIGHT", "}", items[-1].start_pos or 0 if items else source.at),
        ]

    def step(self, first: Tex) -> None:
        text, stream = first.text, self.stream
        if text in _DIGITS or (text == "." and stream.peek().text in _DIGITS):
            self.numeral(first)
        elif (text.isascii() and text.isalpha()) or text in LETTERS or (len(text) == 1 and greek_macro(text)):
            self.letter(first)
        elif takes_gap(first, stream):
            self.emit("GAP", first, "gap")
        elif text in vocabulary.SILENT_WITH_ARGUMENT:
            stream.take("*")
            if _STATED_CONDITION.search(spelled(stream.argument())):
                raise Unreadable(rf"{text} may hold a condition; put it after \text{{for}}, or in the mark", first.at)
        elif text in vocabulary.SILENT_WITH_OPTION:
            stream.option()
        elif text in vocabulary.SILENT:
            pass
        elif text in vocabulary.UPRIGHT:
            self.upright(first)
        elif text in ACCENTS or text in (r"\mathcal", r"\Pr"):
            self.emit("NAME", first, scan_accent(first, stream, self.inner))
        elif text in ("^", "_", "'"):
            self.script(first)
        elif text in _FRACTIONS or text == r"\sqrt":
            self.construction(first)
        elif text in _DECORATIONS:
            self.decorated(first)
        elif text in (r"\propto", "∝"):
            self.emit("RELATION", first, Proportion(self.inner(self.script_argument()) if stream.take("_") else None))
        elif text == r"\arg" and (extreme := self.extreme()):
            self.emit("OPERATOR", first, extreme)
        elif text == r"\Re":
            self.emit("SET", first, vocabulary.SETS[text])
        elif text == "{":
            self.group(first)
        elif text in (r"\begin", r"\end"):
            self.environment(first)
        elif text.startswith(r"\math") and text[5:] in ("bb", "bf", "ds", "bbm", "frak"):
            self.blackboard(first)
        elif self.brackets.take(first, stream):
            self.name = None
        else:
            self.sign(first)

    def extreme(self) -> str:
        """The binder, if a max or a min follows an arg."""
        while self.stream.peek().text in vocabulary.SILENT:
            self.stream.next()
        return "ArgMax" if self.stream.take(r"\max") else "ArgMin" if self.stream.take(r"\min") else ""

    def decorated(self, first: Tex) -> None:
        if first.text == r"\textcolor":
            self.stream.argument()
        items = self.stream.argument()
        if _DECORATIONS[first.text] and self.stream.take(_DECORATIONS[first.text]):
            self.script_argument()
        self.stream.push(_grouped(items, first.at))

    def sign(self, first: Tex) -> None:
        text, stream = first.text, self.stream
        if text == ":" and stream.take("="):
            text = "="
        elif text in "<>=" and not stream.peek().spaced and stream.take("="):
            text = {"<": r"\le", ">": r"\ge", "=": "="}[text]
        elif text == r"\not" and stream.peek().text in ("=", r"\in"):
            text = r"\ne" if stream.next().text == "=" else r"\notin"
        elif text in (r"\overset", r"\stackrel") and self.is_label(spelled(stream.argument())):
            stream.push(stream.argument())
            return
        elif text == "!" and first.spaced and stream.peek().text == "=" and not stream.peek().spaced:
            raise Unreadable(r"write \ne for 'not equal', or close up the factorial", first.at)
        if text not in vocabulary.SIGNS:
            _unknown(first)
        kind, meaning = vocabulary.SIGNS[text]
        if kind == "ROW":
            stream.take("*")
            ahead = "".join(stream.peek(place).text for place in range(20))
            if re.match(_LENGTH, ahead):
                stream.option()
        if meaning == "Independent" and self.out and self.out[-1].value == meaning:  # the sign is often doubled
            return
        if meaning == "~":
            self.brackets.lone_bar()
        if kind == "RELATION":
            self.brackets.new_clause()
        self.emit(kind, first, meaning)

    def is_label(self, written: str) -> bool:
        """A (d) over a sign means "in distribution", unless it follows a (c)."""
        before, self.last_label = self.last_label, re.sub(r"\\\w+|[{} ]", "", written)
        return bool(re.match(_LABEL, written)) and (self.last_label != "(d)" or before == "(c)")

    def numeral(self, first: Tex) -> None:
        stream, text = self.stream, first.text
        if text == "." and not first.spaced and self.out and self.out[-1].type in OPERAND_ENDS:
            advice = r"write x^{0.5} with braces, and a product with \cdot"
            raise Unreadable(f"this point may belong to the digit before it, or mean a product; {advice}", first.at)

        def ahead() -> str:
            return spelled(map(stream.peek, range(8)))

        while True:
            if (stream.peek().text in _DIGITS and not stream.peek().spaced) or (
                "." not in text and re.match(r"\.[0-9]", ahead())
            ):
                text += stream.next().text
            elif re.match(r"\\allowbreak ?[0-9]|\\,[0-9]{3}(?![0-9])", ahead()) and re.search(r"[0-9]$", text):
                stream.next()
                text += stream.next().text
            elif re.match(r"\{,\}[0-9]", ahead()):
                text += stream.argument()[0].text
            else:
                break
        # 1{,}645 is a decimal in half the world, so one group counts as thousands only if it is 000.
        if "," in text and not re.fullmatch(r"[1-9][0-9]{0,2}(,000|(,[0-9]{3}){2,}|(,[0-9]{3})+\.[0-9]+)", text):
            raise Unreadable("a comma in a number may be decimal; write a point, or no separator", first.at)
        if re.match(r"[eE][-+]?[0-9]", ahead()):
            raise Unreadable(r"write a power of ten as 1.5 \times 10^{-3}, or a product as 2\,e - 3", first.at)
        if text.isdigit() and re.match(r"(·|\{\\cdot\}|\\!\\cdot\\!)(?!10\^)[0-9]", ahead()):
            raise Unreadable(r"a raised dot may be a decimal point; write a point, or \cdot with spaces", first.at)
        if re.match(r"0[0-9]", text):
            raise Unreadable("a number starts with a needless 0; is the comma before it decimal?", first.at)
        if text == "0" and self.after_arrow and self.out and self.out[-1].type == "SIGN":
            raise Unreadable(r"write the side of a limit as in x \to 0^+ or x \to a^-", first.at)
        self.emit("NUMBER", first._replace(text=text), text.replace(",", ""))

    def letter(self, first: Tex) -> None:
        if not (len(first.text) == 1 and first.text.isascii()):
            macro = first.text if first.text in LETTERS else greek_macro(first.text) or ""
            self.emit("NAME", first, Name((LETTERS[macro], macro)))
            return
        word, place = first.text, 0
        while place < 12 and re.fullmatch("[A-Za-z]", self.stream.peek(place).text):
            if self.stream.peek(place).spaced:
                break
            word, place = word + self.stream.peek(place).text, place + 1
        follower = self.stream.peek(place).text
        is_applied = word in (*LAWS, "Var", "var", "Cov", "cov") and follower in ("(", "[", r"\left")
        if is_applied or (follower == "=" and self.labels(word)):
            for _ in range(place):
                self.stream.next()
            self.emit("NAME", first, Name((word, rf"\mathrm{{{word}}}")))
            return
        if word == "Pr":
            self.emit("NAME", first, scan_accent(self.stream.next()._replace(text=r"\Pr"), self.stream, self.inner))
            return
        if word.startswith(vocabulary.WORDS_IN_ITALICS) or re.fullmatch(vocabulary.WORDS, word):
            known = f"\\{word}" in LETTERS or f"\\{word}" in vocabulary.SIGNS or word in ("sqrt", "frac")
            name = f"\\{word}" if known else rf"\mathrm{{{word}}}"
            advice = f"for one name write {name}, and for a product put spaces between them"
            advice = vocabulary.WORD_ADVICE.get(word, advice)
            raise Unreadable(f"the letters {word} look like a word; {advice}", first.at)
        self.emit("NAME", first, Name((first.text, first.text)))

    def labels(self, word: str) -> bool:
        """Whether the word starts an argument of a distribution, and is the name of one, as in Gamma(2, rate = 3)."""
        if len(word) == 1 or not self.out or self.out[-1].type not in ("OPEN", "COMMA"):
            return False
        written = {each.value.latex for each in self.out if each.type == "NAME"}
        families = [family for family in LAWS.values() if family.latex in written]
        return any(word in (*family.parameters, *family.reciprocal) for family in families)

    def upright(self, first: Tex) -> None:
        """A word, which names something, or a phrase, which may hold mathematics between dollar signs."""
        self.stream.take("*")
        items = self.stream.argument()
        dollars = [place for place, each in enumerate(items) if each.text in ("$", r"\(", r"\)")] + [len(items)]
        words = items[: dollars[0]]
        written = spelled(each._replace(text=" ") if each.text in vocabulary.SILENT else each for each in words)
        phrase = " ".join(written.strip(" .,;").lower().split())
        annotation = self.out and self.out[-1].type in ("GAP", "AMPERSAND") and self.brackets.all_closed
        if annotation and _is_reason(phrase, items, self.stream.peek().text in (*_ROW_ENDS, ".", ",", r"\label")):
            self.skip_reason(first, " ".join(spelled(items).lower().split()))
            return
        if phrase in vocabulary.SOLVERS and self.stream.peek().text in ("_", r"\limits"):
            self.emit("OPERATOR", first._replace(text=rf"\operatorname{{{phrase}}}"), vocabulary.SOLVERS[phrase])
        elif phrase in vocabulary.PHRASES:
            kind, meaning = vocabulary.PHRASES[phrase]
            self.emit(kind, first._replace(text=phrase), meaning)
            if kind == "INTEGER":
                self.out[-1:] = idioms.integers(first.at)
        elif (_QUALIFIER.fullmatch(phrase) or phrase == "always") and self.out and self.out[-1].type in OPERAND_ENDS:
            raise Unreadable(f"the text {phrase!r} is not read; state the condition as a formula", first.at)
        elif phrase:
            kind, value = scan_word(first, written)
            self.emit(kind, first._replace(text=written), value)
        if len(dollars) > 1:
            closing = dollars[1]
            self.stream.push([*items[dollars[0] + 1 : closing], first, *_grouped(items[closing + 1 :], first.at)])
        if not phrase:  # punctuation parts two formulas, which would otherwise be multiplied
            self.stream.push([each for each in words if each.text not in vocabulary.SILENT])

    def skip_reason(self, first: Tex, words: str) -> None:
        """To the end of the row, unless a condition or another formula follows the reason."""
        stream = self.stream
        leads_on = words.rpartition(" ")[2] in vocabulary.CONDITION_WORDS and stream.peek().text not in _ROW_ENDS
        if leads_on or _STATED_CONDITION.search(words):
            raise Unreadable(r"a condition may follow this reason; put it first, after \text{for}", first.at)
        if vocabulary.SIGNS.get(stream.peek().text, ("",))[0] == "RELATION":
            raise Unreadable("the chain goes on after this reason; put the reason at the end of the row", first.at)
        while (text := stream.peek().text) not in _ROW_ENDS:
            if text in (",", ";") and stream.peek(1).text in (r"\quad", r"\qquad", r"\hspace", "&"):
                return
            ahead = spelled(map(stream.peek, range(12))) if text in vocabulary.UPRIGHT else ""
            if (word := re.search(r"\{[ ,]*([a-z]+)", ahead)) and word[1] in vocabulary.CONDITION_WORDS:
                return
            stream.next()

    def script(self, first: Tex) -> None:
        stream = self.stream
        bare = first.text != "'" and stream.peek().text != "{"
        items = [first._replace(text=r"\prime")] if first.text == "'" else self.script_argument()
        if bare and items[0].text in _DIGITS and stream.peek().text in _DIGITS and not stream.peek().spaced:
            advice = f"write {first.text}{{{items[0].text}{stream.peek().text}}}, or put \\cdot before the next"
            raise Unreadable(f"TeX takes only one digit here; {advice}", first.at)
        if first.text == "^" and self.name is not None and items[1:] and items[0].text == "*" != items[1].text:
            stream.push([first, *_grouped(items[1:], first.at)])  # the star and the power of s^{*2}
            items = items[:1]
        if self.name is not None:
            old = self.out[self.name]
            name = subscripted(old.value, items, first) if first.text == "_" else marked(old.value, items)
            if name is not None:
                self.out[self.name] = token("NAME", old, old.start_pos, name)
                return
        if spelled(items).strip() == "+" and self.takes_positive_part(first):
            self.emit("SIDE", first, vocabulary.POSITIVE_PART)
            return
        if first.text == "^" and spelled(items).strip() in ("+", "-") and not (bare and stream.peek().text):
            self.emit("SIDE", first, items[0].text)
            return
        if first.text == "'" or (spelled(items).strip() in ("+", "-") and (bare or first.text == "_")):
            advice = r"write a derivative as \frac{d}{dx}" if first.text == "'" else "put the exponent in braces"
            if first.text == "_" or (items[0].text == "+" and stream.peek().text not in _DIGITS):
                advice = vocabulary.PARTS_ADVICE
            raise Unreadable(f"unexpected {first.text}; {advice}", first.at)
        self.out += [token("DOWN" if first.text == "_" else "UP", first.text, first.at)]
        self.out += self.braced(self.inner(items), first)

    def takes_positive_part(self, first: Tex) -> bool:
        """Whether a script + does. After an arrow, (a)^+ is the side from which a point is approached."""
        if not (self.out and self.out[-1].type == "CLOSE" and self.out[-1].value in (")", "]", "}")):
            return False
        return not self.after_arrow and (first.text == "_" or self.stream.peek().text not in _DIGITS)

    def script_argument(self) -> list[Tex]:
        """TeX lets a command and its arguments be a script or a radicand without braces, as in x^\\frac{1}{2}."""
        braced, items = self.stream.peek().text == "{", self.stream.argument()
        head = "" if braced else items[0].text
        count = 1 if head in vocabulary.UPRIGHT or head == r"\mathbb" else 0
        for _ in range(2 if head in _FRACTIONS else count):
            items += _grouped(self.stream.argument(), items[0].at)
        return items

    def construction(self, first: Tex) -> None:
        kind = _FRACTIONS.get(first.text, "ROOT")
        degree = self.stream.option() if kind == "ROOT" else None
        bare = self.stream.peek().text in _DIGITS
        parts = [self.inner(self.script_argument() if kind == "ROOT" else self.stream.argument())]
        if kind != "ROOT":
            bare = self.stream.peek().text in _DIGITS
            parts.append(self.inner(self.stream.argument()))
        if bare and self.stream.peek().text in _DIGITS:
            raise Unreadable(f"TeX takes only one digit here; put the arguments of {first.text} in braces", first.at)
        self.name = None
        if kind == "FRAC" and (derivative := differentials.derivative(parts[0], parts[1], first.at)):
            self.out += derivative
            return
        self.emit("SQRT" if kind == "ROOT" and degree is None else kind, first)
        for part in parts if degree is None else [self.inner(degree), *parts]:
            self.out += self.braced(part, first)

    def group(self, first: Tex) -> None:
        """Braces do not print, so they may not change how the printed formula reads."""
        items = self.stream.until("}", first)
        inner = self.inner(items)
        self.after_arrow |= any(sign.type == "RELATION" and sign.value in idioms.ARROWS for sign in outermost(inner))
        before, after = self.out[-1] if self.out else None, self.stream.peek().text
        if after in SCRIPTS and has_several_factors(inner):
            raise Unreadable(UNPRINTED, first.at)
        if misleads(self.out, inner, after):
            inner = self.loose_group(inner, first)
        if not inner and after == "_" and before is not None and before.type in OPERAND_ENDS:
            raise Unreadable("this subscript may belong to the symbol after it; put it after its symbol", first.at)
        if inner:
            self.name = len(self.out) if len(inner) == 1 and inner[0].type == "NAME" else None
            self.out += inner

    def loose_group(self, inner: list[Token], first: Tex) -> list[Token]:
        raise Unreadable(UNPRINTED, first.at)

    def environment(self, first: Tex) -> None:
        name = spelled(self.stream.argument())
        if name in ("cases", "dcases"):
            self.brackets.cases(first)
            self.name = None
        elif name not in vocabulary.LAYOUTS:
            raise Unreadable(f"the environment {name[:30]} is not read; write alternatives with cases", first.at)
        elif first.text == r"\begin":
            if spelled(map(self.stream.peek, range(3))) in ("[t]", "[b]", "[c]") and name.endswith("ed"):
                self.stream.option()
            if "at" in name[-3:]:
                self.stream.argument()

    def indicator(self, first: Tex) -> None:
        """Its condition may be a subscript: 1_{x > 0} and 1_{(0, 1)}(x) are 1(x > 0) and 1(x in (0, 1))."""
        self.emit("FUNCTION", first, "indicator")
        if self.stream.take("_"):
            condition = self.stream.argument()
            if not any(each.type in ("RELATION", "IN") for each in self.inner(condition)):
                if not self.stream.take("("):
                    raise Unreadable(r"write an indicator as \mathbb{1}(x > 0) or \mathbb{1}_{(0, 1)}(x)", first.at)
                condition = [*self.stream.until(")", first), Tex(r"\in", first.at), *condition]
            self.stream.push([Tex("(", first.at), *condition, Tex(")", first.at)])

    def blackboard(self, first: Tex) -> None:
        written = f"{first.text}{{{spelled(self.stream.argument()).strip()[:30]}}}"
        if written in vocabulary.INDICATORS:
            self.indicator(first)
            return
        if written in vocabulary.OPERATOR_NAMES:
            self.emit("NAME", first, Name((vocabulary.OPERATOR_NAMES[written], written)))
            return
        if self.stream.peek().text in ("^", "_"):
            written += self.stream.next().text + spelled(self.stream.argument()).replace(" ", "")[:30]
        if written in vocabulary.SETS:
            self.emit("SET", first, vocabulary.SETS[written])
        elif written in (r"\mathbb{N}", r"\mathbb{Z}_+", r"\mathbb{R}_+"):
            advice = rf"write {written[:10]}^+ if not, and \mathbb{{N}}_0 or x \ge 0 if so"
            raise Unreadable(f"authors differ on whether {written} holds 0; {advice}", first.at)
        else:
            _unknown(first if first.text == r"\mathbf" else first._replace(text=written))


def takes_gap(first: Tex, stream: Stream) -> bool:
    """Whether a space starts here that is about as wide as \\quad. If so, it is taken from the stream."""
    if all(each.text in _SPACES for each in (first, stream.peek(), stream.peek(1))):
        while stream.take(*_SPACES):
            pass
        return True
    ahead = spelled(map(stream.peek, range(12))) if first.text == r"\hspace" else ""
    length = re.match(r"\*? ?\{ ?([0-9]*\.?[0-9]+) ?(pt|em|ex|mm|cm|in) ?\}", ahead)
    if not length or float(length[1]) * POINTS[length[2]] < 10:
        return False
    stream.take("*")
    return bool(stream.argument())


def _grouped(items: list[Tex], at: int) -> list[Tex]:
    return [Tex("{", at), *items, Tex("}", at)]


def _prefixed(items: list[Tex]) -> list[Tex]:
    """The contents of a group, with plain TeX's {a \\over b}, {n \\choose k} and {\\rm d} rewritten as LaTeX."""
    if items and items[0].text == r"\rm":
        return [items[0]._replace(text=r"\mathrm"), *_grouped(items[1:], items[0].at)]
    depth = 0
    for place, each in enumerate(items):
        depth += _GROUPS.get(each.text, 0)
        if each.text in _INFIX and not depth:
            top, bottom = _grouped(items[:place], each.at), _grouped(items[place + 1 :], each.at)
            return [each._replace(text=_INFIX[each.text]), *top, *bottom]
    return items


def _is_reason(phrase: str, items: list[Tex], ends_row: bool) -> bool:
    """Whether an annotation beside a line gives its reason. One that may state a condition is not passed over."""
    if phrase.lstrip("(").partition(" ")[0] in vocabulary.REASONS:
        return True
    conditional = re.search(r"[$<>=]|\\\(|(?<![\w'])[b-z]\b", spelled(items)) or _QUALIFIER.search(phrase)
    return (
        ends_row and not conditional and not re.fullmatch("[a-z0-9]{,4}", phrase) and phrase not in vocabulary.PHRASES
    )


def _unknown(source: Tex) -> NoReturn:
    text = "%" if source.text.startswith("%") else source.text[:40]
    advice = vocabulary.ADVICE.get(text, r"write it out, or define it with \newcommand in a manuscript")
    if text == "}":
        raise Unreadable("this } closes nothing", source.at)
    raise Unreadable(
        f"{text if text.isprintable() else ascii(text)} is not in the subset that is read; {advice}", source.at
    )
